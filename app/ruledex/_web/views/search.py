"""The home page and the results of a search."""

from contextlib import suppress
from http.cookies import CookieError, SimpleCookie

from ruledex._web.exchange import Reply, Request
from ruledex._web.templating import KINDS
from ruledex_queries import browse

_PER_PAGE = 20
_COMPLETIONS = 3
_COOKIE = "ruledex_game"
_A_YEAR = 365 * 24 * 60 * 60


def page(request: Request) -> Reply:
    site, query = request.site, request.get("q")
    game = request.game if "game" in request.args else _remembered_game(request)
    factions = site.faction_names(game)
    kind = request.choice("kind", list(KINDS))
    # A faction chosen under another game is dropped, so that changing the game never fails.
    faction = request.get("faction") if request.get("faction") in factions else None
    found: dict[str, object] = {}
    if query or kind or faction:
        found = _results(request, query or "", game, kind, faction)
    else:
        found["examples"] = site.remember(browse.examples, game)
    chosen = {"query": query, "game": game, "kind": kind, "faction": faction}
    reply = request.html("search.html", factions=factions, **chosen, **found)
    reply.headers["cache-control"] = "private, no-cache"
    if "game" in request.args:
        reply.headers["set-cookie"] = (
            f"{_COOKIE}={game or ''}; Path={site.to.base}; Max-Age={_A_YEAR}; SameSite=Lax"
        )
    return reply


def _remembered_game(request: Request) -> str | None:
    cookies = SimpleCookie()
    with suppress(CookieError):
        cookies.load(request.headers.get("cookie", ""))
    game = cookies[_COOKIE].value if _COOKIE in cookies else None
    return game if game in request.site.games else None


def _results(
    request: Request, query: str, game: str | None, kind: str | None, faction: str | None
) -> dict[str, object]:
    searcher, offset = request.site.searcher, (request.page_number - 1) * _PER_PAGE
    results = searcher.search(
        query, game=game, kind=kind, faction=faction, limit=_PER_PAGE, offset=offset
    )
    unfinished = query and not (offset or kind or faction or searcher.named(query, game))
    in_sight = {hit.name for hit in results.hits[:_COMPLETIONS]}
    completions = searcher.complete(query, game, _COMPLETIONS) if unfinished else []
    return {
        "results": results,
        "completions": [entry.name for entry in completions if entry.name not in in_sight],
        "near": searcher.suggest(query, game) if query and not results.hits else [],
    }
