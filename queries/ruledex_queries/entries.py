"""Finding an entry by its name or id, and reading it whole."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, fields

from ruledex_kb.normalise import name_key


@dataclass(frozen=True, slots=True)
class Brief:
    """Enough of an entry to list it and tell it from its namesakes."""

    id: str
    name: str
    kind: str
    game: str
    sort: str | None
    faction: str | None
    qualifier: str | None
    cost: int | None
    status: str
    mode: str | None
    legends: bool

    def __post_init__(self) -> None:
        object.__setattr__(self, "legends", bool(self.legends))

    @property
    def what(self) -> str:
        """Its kind in a player's words: "special rule", "melee weapon"."""
        if self.kind == "weapon" and self.sort:
            return f"{self.sort} weapon"
        if self.kind == "faq" and self.sort != "erratum":
            return "FAQ"
        if self.sort in (None, "sub-type"):
            return self.sort or self.kind
        return "unplaced text" if self.sort == "unplaced" else str(self.sort).replace("-", " ")

    @property
    def flags(self) -> list[str]:
        """Each reason why it may not apply to an ordinary game today."""
        found = [self.status != "current" and self.status, self.legends and "Legends", self.mode]
        return [flag for flag in found if flag]


BRIEF_FIELDS = tuple(field.name for field in fields(Brief))
# For a query that calls the entries table `e`.
BRIEF_COLUMNS = ", ".join(f"e.{name}" for name in BRIEF_FIELDS)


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

    def profile_title(self, profile: Profile) -> str:
        """A stat line's name for a table of several weapons, where a firing mode is not enough."""
        whole = name_key(self.name) in name_key(profile.name)
        return profile.name if whole else f"{self.name} – {profile.name}"


def find(db: sqlite3.Connection, name: str, game: str | None = None) -> list[Brief]:
    """The entries that an id, name or alias may mean, the most referred to first.

    One entry means that there is no doubt. Official, current entries of the ordinary game hide
    their other namesakes, and an empty keyword gives way to the unit or faction that it names.
    """
    name = name.strip().encode(errors="replace").decode()
    by_id = _select(db, "e.id = :key", name, game)
    if by_id or ("/" in name and (by_id := _select(db, _ALIASED, name.lower(), game))):
        return by_id
    key = name_key(name)
    found = _select(db, "e.key = :key", key, game) or _select(db, _ALIASED, key, game)
    if name.casefold().endswith("(x)"):
        found = [entry for entry in found if entry.name.casefold().endswith("(x)")] or found
    found = [entry for entry in found if entry.status == "current"] or found
    found = [entry for entry in found if entry.sort != "house-rule"] or found
    found = [entry for entry in found if not entry.mode] or found
    if any(entry.kind in ("unit", "faction") for entry in found):
        found = [entry for entry in found if entry.kind != "keyword"]
    return found


def namesakes(db: sqlite3.Connection, entry: Brief) -> list[Brief]:
    """The other entries of its game that have or had its name."""
    found = _select(db, f"(e.key = :key or {_ALIASED})", name_key(entry.name), entry.game)
    return [other for other in found if other.id != entry.id]


def briefs(db: sqlite3.Connection, ids: Iterable[str]) -> dict[str, Brief]:
    query = f"select {BRIEF_COLUMNS} from json_each(?) j join entries e on e.id = j.value"
    return {row[0]: Brief(*row) for row in db.execute(query, (json.dumps(list(ids)),))}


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


def _select(db: sqlite3.Connection, condition: str, key: str, game: str | None) -> list[Brief]:
    query = f"""
        select {BRIEF_COLUMNS} from entries e
        where {condition} and (:game is null or e.game = :game)
        order by e.referrers desc, e.id"""
    return [Brief(*row) for row in db.execute(query, {"key": key, "game": game})]


_ALIASED = "e.id in (select entry_id from aliases where key = :key)"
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
