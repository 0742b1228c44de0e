"""The grammar of pages that are not the publisher's: a rule under each heading."""

from ruledex_ingest.pages.blocks import Block, Page, PageContent, Shape
from ruledex_ingest.pages.wording import wording
from ruledex_kb.model import Kind, Record, Sort


def read(page: Page, game: str) -> PageContent:
    """A house rule for each heading that has text under it."""
    parts: list[tuple[Block, list[Block]]] = [(Block(Shape.HEADING, page.title or page.name), [])]
    for block in page.blocks:
        if block.shape is Shape.HEADING:
            parts.append((block, []))
        else:
            parts[-1][1].append(block)
    records = [
        Record(Kind.RULE, heading.text, Sort.HOUSE_RULE, text=wording(body))
        for heading, body in parts
        if body
    ]
    return PageContent(records)
