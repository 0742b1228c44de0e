"""Web pages, as served or as saved by a browser."""

import re
from collections.abc import Sequence

from ruledex_ingest.documents import Document, Reader
from ruledex_ingest.pages import html
from ruledex_ingest.pages.read import read_page
from ruledex_kb.model import Reading

_WHOLE_PAGE = re.compile(r"<!doctype html|<(?:html|head|body)[\s>]|<!-- saved from url", re.I)
_FRAGMENT = re.compile(r"</(?:div|p|h[1-6]|li|td|th|span|section|article|title)>", re.I)
_MARKDOWN_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)


def _claims(start: str) -> bool:
    if not start.lstrip().startswith("<"):
        return False
    if _WHOLE_PAGE.search(start):
        return True
    return bool(_FRAGMENT.search(start)) and not _MARKDOWN_HEADING.search(start)


def _read(documents: Sequence[Document], game: str | None) -> list[Reading]:
    return [read_page(html.parse(document), document, game) for document in documents]


READER = Reader("html", _claims, _read)
