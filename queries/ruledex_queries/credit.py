"""What must be said wherever the sources' text is shown."""

import sqlite3

from ruledex_kb.database import read_meta

STARTER_NOTICE = (
    "These are starter summaries, not the rules as written. "
    "Get the real rules with `ruledex pull heresy3` or `ruledex pull wh40k11ed`."
)
_CREDITS = {"Wahapedia": "Powered by Wahapedia", "BSData": "Catalogues by the BSData community"}


def credit(db: sqlite3.Connection) -> str:
    """One line: the starter notice for the starter pages, else the credit for each source."""
    if is_starter(db):
        return STARTER_NOTICE
    publishers = {row[0] for row in db.execute("select publisher from sources")}
    return " ".join(f"{line}." for name, line in _CREDITS.items() if name in publishers)


def is_starter(db: sqlite3.Connection) -> bool:
    return read_meta(db, "starter") == "1"
