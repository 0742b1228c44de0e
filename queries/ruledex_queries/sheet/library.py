"""One game's entries, as a list would name them."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ruledex_kb.games import game_data
from ruledex_kb.normalise import name_key
from ruledex_queries.entries import BRIEF_COLUMNS, Brief, Entry, load
from ruledex_queries.sheet.phrases import loose_key


class Linked(NamedTuple):
    type: str
    parameter: str | None
    entry: Brief


class Names:
    """Entries by name: as spelled or under a former name, else whatever the plurals."""

    def __init__(self, named: Iterable[tuple[str, Brief]]) -> None:
        self._exact: dict[str, dict[str, Brief]] = defaultdict(dict)
        self._loose: dict[str, dict[str, Brief]] = defaultdict(dict)
        named = list(named)
        self.entries = list({entry.id: entry for _, entry in named}.values())
        for name, entry in named:
            self._exact[name_key(name)][entry.id] = entry
            self._loose[loose_key(name)][entry.id] = entry
        self._exact.pop("", None)
        self._loose.pop("", None)

    def exact(self, name: str) -> list[Brief]:
        return list(self._exact.get(name_key(name), {}).values())

    def find(self, name: str) -> list[Brief]:
        return self.exact(name) or list(self._loose.get(loose_key(name), {}).values())


class Library:
    def __init__(self, db: sqlite3.Connection, game: str) -> None:
        self.db, self.game = db, game
        self.shared_armoury = bool(game_data(game, "game").get("shared_armoury"))
        self._names: dict[tuple[str, ...], Names] = {}
        self._links: dict[str, list[Linked]] = {}
        self._entries: dict[str, Entry] = {}
        self._factions: dict[str, set[str]] = {}
        spellings = game_data(game, "game").get("factions", {})
        held = db.execute("select name from entries where game = ? and kind = 'faction'", (game,))
        # Each spelling of a faction or sub-faction, with the faction that it is filed under.
        self.spellings: dict[str, tuple[str, str]] = {
            name_key(name): (name, name) for (name,) in held
        } | {
            name_key(spelling): (spelling, faction)
            for faction, others in spellings.items()
            for spelling in (faction, *others)
        }

    def select(self, condition: str, *values: object) -> list[Brief]:
        query = f"""
            select {BRIEF_COLUMNS} from entries e where e.game = ? and {condition}
            order by e.position, e.name, e.id"""
        return [Brief(*row) for row in self.db.execute(query, (self.game, *values))]

    def names(self, *kinds: str) -> Names:
        if kinds not in self._names:
            condition = "e.kind in (select value from json_each(?))"
            self._names[kinds] = self.names_of(self.select(condition, json.dumps(kinds)))
        return self._names[kinds]

    def names_of(self, entries: Iterable[Brief]) -> Names:
        by_id = {entry.id: entry for entry in entries}
        query = """
            select a.alias, a.entry_id from json_each(?) j
            join aliases a on a.entry_id = j.value and a.type != 'id'"""
        aliases = self.db.execute(query, (json.dumps(list(by_id)),))
        own = [(entry.name, entry) for entry in by_id.values()]
        return Names(own + [(alias, by_id[entry_id]) for alias, entry_id in aliases])

    def entry(self, entry_id: str) -> Entry:
        if entry_id not in self._entries:
            self._entries[entry_id] = load(self.db, entry_id)
        return self._entries[entry_id]

    def links(self, entry_id: str, *types: str) -> list[Linked]:
        """What an entry refers to, in the order that it lists them."""
        if entry_id not in self._links:
            query = f"""
                select l.type, l.parameter, {BRIEF_COLUMNS}
                from links l join entries e on e.id = l.target_id
                where l.source_id = ? order by l.rowid"""
            rows = self.db.execute(query, (entry_id,))
            self._links[entry_id] = [Linked(row[0], row[1], Brief(*row[2:])) for row in rows]
        return [link for link in self._links[entry_id] if link.type in types]

    def factions(self, entry: Brief) -> set[str]:
        """Every faction that holds an entry; none for one that holds for the whole game."""
        if entry.id not in self._factions:
            query = "select faction from entry_factions where entry_id = ?"
            held = {row[0] for row in self.db.execute(query, (entry.id,))}
            self._factions[entry.id] = held | ({entry.faction} if entry.faction else set())
        return self._factions[entry.id]

    def costs(self, unit: Brief, points: int | None) -> bool:
        """Whether the unit has this price at some size."""
        return any(price.points == points for price in self.entry(unit.id).prices)

    def keywords(self, unit: Brief) -> list[str]:
        links = self.links(unit.id, "has")
        return list(dict.fromkeys(x.entry.name for x in links if x.entry.kind == "keyword"))
