"""Many entries at once, each with all that is needed to show it in full on another's page."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ruledex_queries.briefs import BRIEF_COLUMNS, BRIEF_FIELDS, Brief
from ruledex_queries.entries import Profile
from ruledex_queries.references import Reference

_IDS = "(select value from json_each(?))"
_CARDS = f"""
    select {BRIEF_COLUMNS}, e.detachment, e.text, e.summary, e.caveat, e.details
    from entries e where e.id in {_IDS}"""
_PROFILES = f"select entry_id, name, stats from profiles where entry_id in {_IDS} order by rowid"
_REFERENCES = f"""
    select l.source_id, {BRIEF_COLUMNS}, l.type, l.parameter, l.context, l.span_start, l.span_end
    from links l join entries e on e.id = l.target_id
    where l.source_id in {_IDS} and (l.type != 'may_use' or l.span_start is not null)
    order by l.rowid"""


@dataclass(frozen=True, slots=True)
class Card(Brief):
    detachment: str | None
    text: str
    summary: str | None
    caveat: str | None
    details: dict[str, str]
    profiles: list[Profile]
    references: list[Reference]  # all but the hundreds of things that a unit may use


def cards(db: sqlite3.Connection, ids: Iterable[str]) -> dict[str, Card]:
    """The cards of these entries, in the order given."""
    wanted = list(ids)
    given = (json.dumps(wanted),)
    found = {}
    for row in db.execute(_CARDS, given):
        values: list[Any] = [*row[:-1], json.loads(row["details"]), [], []]
        found[row["id"]] = Card(*values)
    for entry_id, name, stats in db.execute(_PROFILES, given):
        found[entry_id].profiles.append(Profile(name, json.loads(stats)))
    split = 1 + len(BRIEF_FIELDS)
    for row in db.execute(_REFERENCES, given):
        found[row[0]].references.append(Reference(Brief(*row[1:split]), *row[split:]))
    return {entry_id: found[entry_id] for entry_id in wanted}
