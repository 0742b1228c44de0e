"""From a name that a player typed to one entry."""

import sqlite3

from ruledex._errors import AmbiguousNameError, NotFoundError
from ruledex._home import aliases_file
from ruledex_queries.briefs import Brief, find


def resolve(db: sqlite3.Connection, name: str, game: str | None = None) -> Brief:
    """The one entry that an id, a name, an alias or a piece of slang means."""
    found = find(db, name, game)
    if not found:
        from ruledex_queries.search import Searcher

        searcher = Searcher(db, aliases_file())
        found = list(searcher.named(name, game))
        if not found:
            raise NotFoundError(name, list(searcher.suggest(name, game)))
    if len(found) > 1:
        raise AmbiguousNameError(name, found)
    return found[0]
