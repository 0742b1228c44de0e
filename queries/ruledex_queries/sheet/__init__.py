"""Every rule that an army list uses: read the list, match its names, then gather the rules."""

import sqlite3

from ruledex_queries.sheet.assemble import assemble
from ruledex_queries.sheet.edition import best_army
from ruledex_queries.sheet.lists import read_list
from ruledex_queries.sheet.model import Sheet

__all__ = ["Sheet", "make_sheet"]


def make_sheet(
    db: sqlite3.Connection,
    data: bytes,
    name: str,
    *,
    game: str | None = None,
    mode: str | None = None,
) -> Sheet:
    """The sheet for the bytes of a list. `name` is what messages call the list."""
    return assemble(best_army(db, read_list(data, name), game, mode))
