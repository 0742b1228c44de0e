"""What changed between dated copies of the sources."""

from ruledex._web.exchange import Reply, Request
from ruledex_queries.changes import changes

_PER_PAGE = 50


def page(request: Request) -> Reply:
    site, game = request.site, request.game
    found = changes(
        request.db,
        game=game,
        faction=request.get("faction"),
        since=request.get("since"),
        limit=_PER_PAGE + 1,
        offset=(request.page_number - 1) * _PER_PAGE,
    )
    return request.html(
        "changes.html",
        game=game,
        factions=site.faction_names(game),
        found=found[:_PER_PAGE],
        more=len(found) > _PER_PAGE,
    )
