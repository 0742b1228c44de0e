"""Look up tabletop wargame rules. `ruledex.open` is the way in; docs/python.md describes it."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ruledex._api import KnowledgeBase


def open(path: str | PathLike[str] | None = None) -> "KnowledgeBase":
    """Open a built database; with no path, the one in the data folder."""
    from ruledex._api import KnowledgeBase

    return KnowledgeBase(path)
