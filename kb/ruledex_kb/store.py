"""Writing a database beside the old one, and swapping it in."""

import glob
import math
import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from ruledex_kb.database import APPLICATION_ID, FORMAT_VERSION
from ruledex_kb.errors import RuledexError
from ruledex_kb.forks import meanwhile
from ruledex_kb.model import Kind, LinkType, Sort, Status
from ruledex_kb.rows import Contents, Row, count_referrers, tables
from ruledex_kb.schema import script
from ruledex_kb.search_index import search_tables

_NamedRows = Iterable[tuple[str, Iterable[Row]]]
_ROWS_AT_ONCE = 200
_PAGE_BYTES = 16_384  # reaches the disk three times as fast as the usual 4,096
# A draft is thrown away if anything fails, so it needs no journal.
_HASTE = (
    "pragma {0}.journal_mode = off; pragma {0}.synchronous = off; pragma {0}.cache_size = -65536;"
)
# sqlite3 seeks an adapter for anything but a plain string or number, and these swaps take 40% off
# the time of loading the links. SQLite stores a NaN as null.
_PLAIN: dict[object, object] = {None: math.nan}
_PLAIN |= {member: str(member) for member in chain(Kind, LinkType, Sort, Status)}


def publish(contents: Contents, target: Path) -> None:
    """Whatever happens, `target` is the old database or the new one. The caller holds its lock."""
    # The fork of a killed build can outlive its lock, so each build's draft has a name of its own.
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.draft")
    try:
        for left in target.parent.glob(f".{glob.escape(target.name)}.????????.draft"):
            left.unlink(missing_ok=True)
        _write(contents, draft)
        draft.replace(target)
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise RuledexError(
            f"{target}: cannot be written ({cause}). The old database is as it was. "
            "Free some space, or choose another place with --db."
        ) from error
    finally:
        if draft.exists():
            draft.unlink()


def _write(contents: Contents, draft: Path) -> None:
    """A fork writes the draft while the search index is made in memory, to be copied in."""
    entries, referrers = contents.entries, count_referrers(contents)
    with meanwhile(lambda: _write_tables(tables(contents, referrers), draft), len(entries)) as wait:
        index = search_tables(entries, contents.links, referrers)
        with closing(sqlite3.connect(":memory:")) as db:
            db.executescript(script("search_index/schema"))
            _load(db, index.items())
            wait()
            db.execute("attach ? as draft", [os.fsencode(draft.absolute())])
            copies = "".join(f"insert into draft.{name} select * from {name};" for name in index)
            db.executescript(
                f"{_HASTE.format('draft')} {copies} pragma analysis_limit = 400; analyze draft;"
            )
    _sync(draft)


def _write_tables(named_rows: _NamedRows, draft: Path) -> None:
    from sqlite_utils import Database

    draft.unlink(missing_ok=True)  # left by a fork that failed
    with closing(sqlite3.connect(draft)) as db:
        database = Database(db, execute_plugins=False)
        database.executescript(
            f"""pragma page_size = {_PAGE_BYTES}; {_HASTE.format("main")}
            pragma application_id = {APPLICATION_ID}; pragma user_version = {FORMAT_VERSION};"""
        )
        database.executescript(script("schema") + script("search_index/schema"))
        _load(db, named_rows, _PLAIN)
        database.executescript(script("indexes"))
    _sync(draft)  # so that little is left to reach the disk at the end


def _load(
    db: sqlite3.Connection, named_rows: _NamedRows, swaps: dict[object, object] | None = None
) -> None:
    """Many rows to a statement, which takes half the time of `executemany`."""
    for table, rows in named_rows:
        waiting = iter(rows)
        while batch := list(islice(waiting, _ROWS_AT_ONCE)):
            marks = ",".join([f"({','.join('?' * len(batch[0]))})"] * len(batch))
            values = list(chain.from_iterable(batch))
            bound = list(map(swaps.get, values, values)) if swaps else values
            db.execute(f"insert into {table} values {marks}", bound)
    db.commit()


def _sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
