"""From a page of blocks to a reading, by the grammar of the page's game."""

from importlib import import_module

from ruledex_ingest.documents import Document
from ruledex_ingest.pages import origin, sections
from ruledex_ingest.pages.blocks import Page, PageContent
from ruledex_kb.errors import RuledexError
from ruledex_kb.games import game_data
from ruledex_kb.model import Notice, Publisher, Reading, Record, Sort, Source
from ruledex_kb.normalise import slug

_MUCH_UNPLACED = 0.2  # of a page's text


def read_page(page: Page, document: Document, game: str | None) -> Reading:
    """All that a page says. `game` overrides what the page gives away."""
    if not page.blocks:
        raise RuledexError(f"{document.name}: there is no text in this file")
    if origin.is_error_page(page):
        raise RuledexError(f"{document.name}: this is a web site's error page, not rules")
    url = page.url = (page.url or document.url).partition("#")[0]
    publisher, found = origin.identify(page)
    game = game or found
    content = _grammar_content(page, game, publisher)
    title = page.title or page.blocks[0].text
    source = Source(
        series=url.split("://")[-1].rstrip("/") or f"{game}/{page.form}/{slug(title)}",
        name=document.name,
        game=game,
        form=page.form,
        publisher=publisher,
        date=document.date or page.date or content.date,
        url=url,
    )
    notices = content.notices + _unplaced_warning(document.name, content.records)
    return Reading(source, content.records, notices, content.covers)


def _grammar_content(page: Page, game: str, publisher: Publisher) -> PageContent:
    grammar = game_data(game, "pages").get("grammar")
    if publisher is Publisher.OTHER or not grammar:
        return sections.read(page, game)
    content: PageContent = import_module(f"{__package__}.{grammar}").read(page, game)
    return content


def _unplaced_warning(file: str, records: list[Record]) -> list[Notice]:
    unplaced = sum(len(record.text) for record in records if record.sort == Sort.UNPLACED)
    share = unplaced / (sum(len(record.text) for record in records) or 1)
    if share <= _MUCH_UNPLACED:
        return []
    return [Notice(file, "warning", f"{share:.0%} of the text could not be placed under a rule")]
