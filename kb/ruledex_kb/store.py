"""Writing a database beside the old one, and swapping it in."""

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from ruledex_kb.database import APPLICATION_ID, FORMAT_VERSION
from ruledex_kb.errors import RuledexError
from ruledex_kb.forks import meanwhile
from ruledex_kb.games import game_data
from ruledex_kb.model import Entry, Link, LinkType, Notice, Publisher, Source, Status, Unresolved
from ruledex_kb.normalise import name_key
from ruledex_kb.schema import script
from ruledex_kb.search_index import search_tables

_Row = Sequence[object]
_ROWS_AT_ONCE = 200
# With no adapter, sqlite3 makes two failed look-ups for each of these: half the time of loading.
sqlite3.register_adapter(type(None), lambda nothing: nothing)
sqlite3.register_adapter(LinkType, str.__str__)
_json = json.JSONEncoder(ensure_ascii=False).encode


class Contents(NamedTuple):
    sources: dict[Source, bool]  # True for the newest copy of its source
    entries: list[Entry]
    links: list[Link]  # those of one entry together
    unresolved: list[Unresolved]
    notices: list[Notice]
    meta: dict[str, str]


def publish(contents: Contents, target: Path) -> None:
    """Whatever happens, `target` is the old database or the new one. The caller holds its lock."""
    draft = target.with_name(f".{target.name}.draft")
    try:
        draft.unlink(missing_ok=True)  # left by a build that was killed
        _write(draft, contents)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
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


def _write(draft: Path, contents: Contents) -> None:
    entries, referrers = contents.entries, _count_referrers(contents)
    indexing = meanwhile(lambda: search_tables(entries, contents.links, referrers), len(entries))
    with indexing as search_rows, closing(sqlite3.connect(draft)) as db:
        from sqlite_utils import Database

        database = Database(db, execute_plugins=False)
        # A draft is thrown away if anything fails, so it needs no journal.
        database.executescript(
            f"""pragma journal_mode = off; pragma synchronous = off; pragma cache_size = -65536;
            pragma application_id = {APPLICATION_ID}; pragma user_version = {FORMAT_VERSION};"""
        )
        database.executescript(script("schema") + script("search_index/schema"))
        for table, rows in _tables(contents, referrers):
            _insert(db, table, rows)
        db.commit()
        database.executescript(script("indexes"))
        for table, rows in search_rows().items():
            _insert(db, table, rows)
        db.commit()
        database.executescript("pragma analysis_limit = 400; analyze;")


def _count_referrers(contents: Contents) -> Counter[str]:
    current = {entry.id for entry in contents.entries if entry.status == Status.CURRENT}
    referrers: Counter[str] = Counter()
    for source, links in groupby(contents.links, itemgetter(0)):
        if source in current:
            referrers.update(set(map(itemgetter(1), links)))
    return referrers


def _insert(db: sqlite3.Connection, table: str, rows: Iterable[_Row]) -> None:
    """Many rows to a statement, which takes half the time of `executemany`."""
    waiting = iter(rows)
    while batch := list(islice(waiting, _ROWS_AT_ONCE)):
        marks = ",".join([f"({','.join('?' * len(batch[0]))})"] * len(batch))
        db.execute(f"insert into {table} values {marks}", list(chain.from_iterable(batch)))


def _tables(contents: Contents, referrers: Counter[str]) -> Iterator[tuple[str, Iterable[_Row]]]:
    numbers = {source: number for number, source in enumerate(contents.sources, 1)}
    starter = any(source.publisher == Publisher.STARTER for source in numbers)
    meta = {"format": str(FORMAT_VERSION), "starter": str(int(starter)), **contents.meta}
    yield "games", _games(contents.sources)
    yield "sources", _sources(contents.sources)
    yield "entries", (_entry(entry, numbers, referrers) for entry in contents.entries)
    yield from _parts(contents.entries, numbers).items()
    yield "links", contents.links
    yield "unresolved", contents.unresolved
    yield "report", contents.notices
    yield "meta", sorted(meta.items())


def _sources(sources: dict[Source, bool]) -> Iterator[_Row]:
    for number, (s, newest) in enumerate(sources.items(), 1):
        yield number, s.name, s.game, s.publisher, s.form, s.date or None, s.url or None, newest


def _games(sources: Iterable[Source]) -> Iterator[_Row]:
    titles: dict[str, str] = {}
    for source in sources:
        titles[source.game] = source.game_title or titles.get(source.game, source.game)
    for game in sorted(titles):
        data = game_data(game, "game")
        yield game, data.get("title", titles[game]), data.get("short_title", titles[game])


def _entry(entry: Entry, numbers: dict[Source, int], referrers: Counter[str]) -> _Row:
    record = entry.record
    return (
        entry.id,
        entry.game,
        record.kind,
        record.sort or None,
        record.name,
        entry.qualifier or None,
        record.faction or None,
        record.detachment or None,
        record.cost,
        record.text,
        record.summary or None,
        record.flavour or None,
        entry.status,
        record.mode or None,
        record.legends,
        _json(record.details) if record.details else "{}",
        record.caveat or None,
        record.parent or None,
        entry.position,
        numbers[entry.source],
        referrers[entry.id],
        name_key(record.name),
    )


def _parts(entries: list[Entry], numbers: dict[Source, int]) -> dict[str, Iterable[_Row]]:
    """The tables that hold what an entry has several of."""
    return {
        "entry_factions": ((e.id, faction) for e in entries for faction in e.factions),
        "profiles": ((e.id, p.name, _json(p.stats)) for e in entries for p in e.record.profiles),
        "prices": (
            (e.id, p.tier or None, p.label, p.points, p.add_on)
            for e in entries
            for p in e.record.prices
        ),
        "aliases": (row for entry in entries for row in _aliases(entry)),
        "occurrences": (
            (e.id, o.file, numbers[o.source], *[part or None for part in o[2:]])
            for e in entries
            for o in e.occurrences
        ),
        "versions": (
            (e.id, v.field, v.value, v.note or None, numbers[v.source], v.current)
            for e in entries
            for v in e.versions
        ),
        "changes": (
            (e.id, c.date, c.change, c.field, c.old, c.new, c.note or None, numbers[c.source])
            for e in entries
            for c in e.changes
        ),
    }


def _aliases(entry: Entry) -> Iterator[_Row]:
    yield from ((name, entry.id, "name", name_key(name)) for name in entry.record.aliases)
    yield from ((name, entry.id, "former name", name_key(name)) for name in entry.former_names)
    yield from ((alias, entry.id, "id", alias) for alias in entry.former_ids)
