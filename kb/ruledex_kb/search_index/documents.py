"""Entries as the index sees them, each with its standing: how likely a player is to mean it."""

import math
import sqlite3
from collections import defaultdict
from dataclasses import dataclass

from ruledex_kb.games import game_data
from ruledex_kb.model import Kind, Sort, Status
from ruledex_kb.normalise import tokens, wording_key
from ruledex_kb.search_terms import TWIN_BITS

_ENTRIES = """
    select e.rowid as row, e.*, parent.name as parent from entries e
    left join entries parent on parent.id = e.parent_id order by e.id"""
_ALIASES = "select entry_id, alias from aliases where type != 'id' order by 1, 2"
_PARAMETERS = """
    select distinct target_id, parameter from links where parameter is not null order by 1, 2"""
_WEAPON_RULES = """
    select distinct entry_id, cell.value from profiles, json_each(stats) cell
    where cell.key in ('Keywords', 'Special Rules', 'Traits') order by 1, 2"""
# Sections share headings such as "Restrictions" without being alike.
_FOLDED_BY_TEXT = (Sort.CORE_RULE, Sort.FACTION_RULE, Sort.MISSION, Sort.UNPLACED, Sort.ERRATUM)


@dataclass(slots=True)
class Document:
    row: int
    game: str
    kind: str
    name: str
    key: str
    words: list[str]  # of its name
    aliases: list[str]
    parameters: list[str]  # each X that it is given
    setting: str  # its section, faction, detachment and owner
    text: str
    current: bool
    general: bool  # an official rule of the ordinary game that holds for every faction
    standing: float
    likeness: tuple[object, ...]  # equal for entries that fold into one hit
    number: int = 0


def read_documents(db: sqlite3.Connection) -> list[Document]:
    """Every entry, numbered from the highest standing down."""
    aliases, weapon_rules = _grouped(db, _ALIASES), _grouped(db, _WEAPON_RULES)
    parameters = _grouped(db, _PARAMETERS)
    cursor = db.cursor()
    cursor.row_factory = sqlite3.Row  # type: ignore[assignment]
    entries = cursor.execute(_ENTRIES).fetchall()
    named = {(e["game"], e["key"]) for e in entries if e["kind"] != Kind.KEYWORD}
    documents = []
    for entry in entries:
        echo = entry["kind"] == Kind.KEYWORD and (entry["game"], entry["key"]) in named
        setting = (entry["parent"], entry["faction"], entry["detachment"], entry["qualifier"])
        documents.append(
            Document(
                row=entry["row"],
                game=entry["game"],
                kind=entry["kind"],
                name=entry["name"],
                key=entry["key"],
                words=[word for word in tokens(entry["name"]) if word != "x"],
                aliases=aliases.get(entry["id"], []),
                parameters=parameters.get(entry["id"], []),
                setting=" ".join(filter(None, setting)),
                text="\n".join(
                    (entry["summary"] or "", entry["text"], *weapon_rules.get(entry["id"], ()))
                ),
                current=entry["status"] == Status.CURRENT,
                general=_is_general(entry),
                standing=_standing(entry, echo),
                likeness=_likeness(entry),
            )
        )
    documents.sort(key=lambda each: -each.standing)
    twins = defaultdict(list)
    for document in documents:
        twins[document.likeness].append(document)
    first = 0
    for group in twins.values():
        for number, document in enumerate(group, first << TWIN_BITS):
            document.number = number
        first = (group[-1].number >> TWIN_BITS) + 1
    return sorted(documents, key=lambda each: each.number)


def _is_general(entry: sqlite3.Row) -> bool:
    if entry["faction"] or entry["detachment"] or entry["mode"]:
        return False
    if entry["kind"] == Kind.RULE:
        return entry["sort"] in game_data(entry["game"], "ranking")["general_sorts"]
    return entry["kind"] in (Kind.STRATAGEM, Kind.FAQ)


def _standing(entry: sqlite3.Row, echo: bool) -> float:
    ranking = game_data(entry["game"], "ranking")
    factors = ranking["factors"]
    standing: float = ranking["sorts"].get(entry["sort"]) or ranking["kinds"][entry["kind"]]
    standing *= 1 + factors["referrers"] * math.log1p(entry["referrers"])
    if _is_general(entry):
        standing *= factors["general"]
    if echo:
        standing *= factors["echo"]
    if entry["legends"]:
        standing *= factors["legends"]
    if entry["mode"]:
        standing *= factors["mode"]
    if entry["status"] != Status.CURRENT:
        standing *= factors["not_current"]
    return round(standing, 4)


def _likeness(entry: sqlite3.Row) -> tuple[object, ...]:
    same = (entry["game"], entry["kind"], entry["sort"], entry["key"], entry["status"])
    if entry["kind"] == Kind.UNIT:
        return (entry["id"],)
    if entry["sort"] in _FOLDED_BY_TEXT:
        return (*same, wording_key(entry["text"][:200]))
    return (*same, entry["mode"])


def _grouped(db: sqlite3.Connection, query: str) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for entry_id, value in db.execute(query):
        grouped[entry_id].append(value)
    return grouped
