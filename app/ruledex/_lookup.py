"""From a name that a player typed to one entry."""

import sqlite3

from ruledex._home import aliases_file
from ruledex_kb.errors import RuledexError
from ruledex_queries.entries import Brief, find

_MOST_CHOICES = 25


class NotFoundError(RuledexError):
    """No entry has this name. `suggestions` holds those with a name like it."""

    def __init__(self, name: str, suggestions: list[Brief]) -> None:
        hint = f" Did you mean:\n{_listed(suggestions)}" if suggestions else ""
        super().__init__(f"Nothing is called {name!r}.{hint}")
        self.suggestions = suggestions


class AmbiguousNameError(RuledexError):
    """Several entries have this name. `choices` holds them."""

    def __init__(self, name: str, choices: list[Brief]) -> None:
        super().__init__(f"{name!r} can mean several entries. Give an id:\n{_listed(choices)}")
        self.choices = choices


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


def _listed(entries: list[Brief]) -> str:
    lines = [
        f"  {entry.id}  {entry.name} "
        f"({'; '.join(filter(None, (entry.what, entry.qualifier or entry.faction, *entry.flags)))})"
        for entry in entries[:_MOST_CHOICES]
    ]
    if len(entries) > _MOST_CHOICES:
        lines.append(f"  and {len(entries) - _MOST_CHOICES} more: `ruledex search` can filter them")
    return "\n".join(lines)
