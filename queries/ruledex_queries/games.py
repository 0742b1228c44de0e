"""The games that a database holds."""

import sqlite3

from ruledex_kb.errors import RuledexError


def check_game(db: sqlite3.Connection, game: str | None) -> None:
    """Refuse a game that is not there, which would otherwise look like a rule that is not."""
    if game is None:
        return
    held = [row[0] for row in db.execute("select id from games order by id")]
    if game not in held:
        raise RuledexError(f"The database has no game called {game!r}. It has {', '.join(held)}.")
