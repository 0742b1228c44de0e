"""Reading one entry whole."""

import json
import sqlite3
from dataclasses import dataclass

from ruledex_queries.briefs import BRIEF_FIELDS, Brief


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
    stats: dict[str, str]


@dataclass(frozen=True, slots=True)
class Price:
    tier: str | None
    label: str
    points: int
    add_on: bool


@dataclass(frozen=True, slots=True)
class Citation:
    """One source of an entry."""

    publisher: str
    source: str
    date: str | None
    url: str | None
    book: str | None
    version: str | None
    page: str | None

    def __str__(self) -> str:
        book = self.book and " ".join(filter(None, (self.book, self.version)))
        parts = (book, self.page and f"p. {self.page}", self.publisher, self.date)
        return ", ".join(filter(None, (*parts, self.url or self.source)))


@dataclass(frozen=True, slots=True)
class Version:
    """One side of a disagreement between sources."""

    field: str
    value: str
    note: str | None
    publisher: str
    source: str
    date: str | None
    current: bool


@dataclass(frozen=True, slots=True)
class Entry(Brief):
    detachment: str | None
    text: str
    summary: str | None
    flavour: str | None
    caveat: str | None
    parent_id: str | None
    details: dict[str, str]
    profiles: list[Profile]
    prices: list[Price]
    aliases: list[str]
    citations: list[Citation]  # the source of the current wording first
    versions: list[Version]


def load(db: sqlite3.Connection, entry_id: str) -> Entry:
    """The whole entry. The id is one that `find` or a link gave."""
    row = db.execute("select * from entries where id = ?", (entry_id,)).fetchone()
    plain = (*BRIEF_FIELDS, "detachment", "text", "summary", "flavour", "caveat", "parent_id")

    def rows(query: str) -> list[sqlite3.Row]:
        return db.execute(query, {"id": entry_id, "source": row["source_id"]}).fetchall()

    return Entry(
        **{column: row[column] for column in plain},
        details=json.loads(row["details"]),
        profiles=[Profile(name, json.loads(stats)) for name, stats in rows(_PROFILES)],
        prices=[Price(tier, label, n, bool(add_on)) for tier, label, n, add_on in rows(_PRICES)],
        aliases=[alias for (alias,) in rows(_ALIASES)],
        citations=[Citation(*found[:-1]) for found in rows(_CITATIONS)],
        versions=[
            Version(field, value, note, publisher, source, date, bool(current))
            for field, value, note, publisher, source, date, current in rows(_VERSIONS)
        ],
    )


_PROFILES = "select name, stats from profiles where entry_id = :id order by rowid"
_PRICES = "select tier, label, points, add_on from prices where entry_id = :id order by rowid"
_ALIASES = "select alias from aliases where entry_id = :id and type != 'id' order by rowid"
# One citation for each dated copy: the bare columns come from the row that `min` picks.
_CITATIONS = """
    select s.publisher, o.source, substr(s.date, 1, 10), o.url, o.book, o.version, o.page,
        min(o.rowid)
    from occurrences o join sources s on s.id = o.source_id
    where o.entry_id = :id group by s.id order by s.id != :source, min(o.rowid)"""
_VERSIONS = """
    select v.field, v.value, v.note, s.publisher, s.name, substr(s.date, 1, 10), v.current
    from versions v join sources s on s.id = v.source_id where v.entry_id = :id order by v.rowid"""
