"""The one search behind the CLI, the API and the site."""

import json
import sqlite3
from array import array
from pathlib import Path

from ruledex_kb.normalise import name_key, tokens
from ruledex_kb.search_terms import Naming, joined, stems
from ruledex_queries.entries import BRIEF_COLUMNS, Brief
from ruledex_queries.search.results import Hit, Results

_ROWS = f"""
    select {BRIEF_COLUMNS}, e.text from json_each(?) j
    join search_entries s on s.number = j.value join entries e on e.rowid = s.entry_row
    order by j.key"""


class Searcher:
    def __init__(self, db: sqlite3.Connection, aliases_file: Path | None = None) -> None:
        self._db = db

    def search(
        self,
        query: str,
        *,
        game: str | None = None,
        kind: str | None = None,
        faction: str | None = None,
        limit: int = 10,
        offset: int = 0,
        explain: bool = False,
    ) -> Results:
        scores: dict[int, float] = {}
        for term in stems(query):
            for rarity, numbers, weights in self._db.execute(
                "select rarity, numbers, weights from search_postings where term = ? and game = coalesce(?, game)",
                (term, game),
            ):
                for number, weight in zip(array("I", numbers), array("f", weights), strict=True):
                    scores[number] = scores.get(number, 0) + rarity * weight
        order = list(
            dict.fromkeys(
                self._names(query, game, Naming.SHORT) + sorted(scores, key=lambda n: -scores[n])
            )
        )
        rows = [
            row
            for row in self._db.execute(_ROWS, (json.dumps(order[:500]),))
            if kind in (None, row["kind"]) and faction in (None, row["faction"])
        ]
        hits = [
            Hit(*row[:-1], " ".join(row[-1][:160].split()), [], 0, [])
            for row in rows[offset : offset + limit]
        ]
        return Results(hits, len(rows) > offset + limit, None, [])

    def complete(self, prefix: str, game: str | None = None, limit: int = 8) -> list[Brief]:
        query = "select distinct number from search_names where key between ?1 and ?1 || 'zz' and game = coalesce(?2, game) order by number limit ?3"
        return self._briefs(
            [row[0] for row in self._db.execute(query, (name_key(prefix), game, limit))]
        )

    def named(self, name: str, game: str | None = None) -> list[Brief]:
        return self._briefs(self._names(name, game, Naming.INFLECTED))

    def suggest(self, name: str, game: str | None = None, limit: int = 5) -> list[Brief]:
        return list(self.search(name, game=game, limit=limit).hits)

    def _names(self, name: str, game: str | None, naming: Naming) -> list[int]:
        query = "select number from search_names where key in (?, ?, ?) and game = coalesce(?, game) and naming <= ? order by naming, number"
        keys = (name_key(name), joined(tokens(name)), joined(stems(name)))
        return [row[0] for row in self._db.execute(query, (*keys, game, naming))]

    def _briefs(self, numbers: list[int]) -> list[Brief]:
        return [Brief(*row[:-1]) for row in self._db.execute(_ROWS, (json.dumps(numbers),))]
