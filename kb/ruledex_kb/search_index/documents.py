"""Entries as the index sees them, each with its standing: how likely a player is to mean it."""

import math
import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from ruledex_kb.games import game_data
from ruledex_kb.model import Kind, Sort, Status
from ruledex_kb.normalise import tokens, wording_key
from ruledex_kb.search_terms import TWIN_BITS

_ENTRIES = """
    select e.rowid, e.id, e.game, e.kind, e.sort, e.name, e.key, e.status, e.mode, e.legends,
        e.referrers, e.faction is null and e.detachment is null,
        coalesce(e.summary || char(10), '') || e.text,
        printf('%s %s %s %s', parent.name, e.faction, e.detachment, e.qualifier)
    from entries e left join entries parent on parent.id = e.parent_id order by e.id"""
_ALIASES = "select entry_id, alias from aliases where type != 'id' order by 1, 2"
_PARAMETERS = """
    select distinct target_id, parameter from links not indexed
    where parameter glob '*[A-Za-z][A-Za-z]*' or parameter glob '[A-Za-z]' order by 1, 2"""
_WEAPON_RULES = """
    select entry_id, json_extract(stats, '$.Keywords', '$."Special Rules"', '$.Traits') as cells
    from profiles where cells != '[null,null,null]' order by rowid"""
_QUESTIONS = """
    select distinct l.target_id, faq.name
    from links l cross join entries faq on l.source_id = faq.id
    where faq.sort = 'question' and faq.status = 'current' and l.type = 'about' order by 1, 2"""
# Sections share headings such as "Restrictions" without being alike.
_FOLDED_BY_TEXT = (Sort.CORE_RULE, Sort.FACTION_RULE, Sort.MISSION, Sort.UNPLACED, Sort.ERRATUM)


class _Row(NamedTuple):
    row: int
    id: str
    game: str
    kind: str
    sort: str | None
    name: str
    key: str
    status: str
    mode: str | None
    legends: bool
    referrers: int
    shared: bool  # it has no one faction or detachment
    text: str
    setting: str


@dataclass(slots=True)
class Document:
    row: int
    game: str
    kind: str
    sort: str | None
    name: str
    key: str
    words: list[str]  # of its name
    aliases: list[str]
    parameters: list[str]  # each X in words that it is given
    questions: list[str]  # of the FAQs about it
    setting: str  # its section, faction, detachment and owner
    text: str
    current: bool
    general: bool  # an official rule of the ordinary game that holds for every faction
    echo: bool  # a keyword that only repeats the name of a unit
    standing: float
    number: int = 0


def read_documents(db: sqlite3.Connection) -> list[Document]:
    """Every entry, numbered from the highest standing down, near-identical ones together."""
    aliases, parameters, questions, weapon_rules = (
        _grouped(db, query) for query in (_ALIASES, _PARAMETERS, _QUESTIONS, _WEAPON_RULES)
    )
    rows = list(map(_Row._make, db.execute(_ENTRIES)))
    units = {(e.game, e.key) for e in rows if e.kind == Kind.UNIT and e.status == Status.CURRENT}
    twins = defaultdict(list)
    for entry in rows:
        general = _is_general(entry)
        echo = entry.kind == Kind.KEYWORD and (entry.game, entry.key) in units
        cells = " ".join(weapon_rules.get(entry.id, ())).replace("null", "")
        document = Document(
            row=entry.row,
            game=entry.game,
            kind=entry.kind,
            sort=entry.sort,
            name=entry.name,
            key=entry.key,
            words=[word for word in tokens(entry.name) if word != "x"],
            aliases=aliases.get(entry.id, []),
            parameters=parameters.get(entry.id, []),
            questions=questions.get(entry.id, []),
            setting=entry.setting,
            text=f"{entry.text} {cells}",
            current=entry.status == Status.CURRENT,
            general=general,
            echo=echo,
            standing=_standing(entry, general),
        )
        twins[_likeness(entry)].append(document)
    for group in twins.values():
        group.sort(key=lambda each: -each.standing)
    documents, first = [], 0
    for group in sorted(twins.values(), key=lambda group: -group[0].standing):
        for number, document in enumerate(group, first << TWIN_BITS):
            document.number = number
        first = (group[-1].number >> TWIN_BITS) + 1
        documents += group
    return documents


def _is_general(entry: _Row) -> bool:
    if not entry.shared or entry.mode:
        return False
    if entry.kind == Kind.RULE:
        return entry.sort in game_data(entry.game, "ranking")["general_sorts"]
    return entry.kind in (Kind.STRATAGEM, Kind.FAQ)


def _standing(entry: _Row, general: bool) -> float:
    ranking = game_data(entry.game, "ranking")
    factors: dict[str, float] = ranking["factors"]
    standing = float(ranking["sorts"].get(entry.sort) or ranking["kinds"][entry.kind])
    standing *= 1 + factors["referrers"] * math.log1p(entry.referrers)
    if general:
        standing *= factors["general"]
    if entry.legends:
        standing *= factors["legends"]
    if entry.mode:
        standing *= factors["mode"]
    return round(standing, 4)


def _likeness(entry: _Row) -> tuple[object, ...]:
    """Equal for entries that fold into one hit."""
    if entry.kind == Kind.UNIT:
        return (entry.id,)
    same = (entry.game, entry.kind, entry.sort, entry.key, entry.status, entry.mode)
    return (*same, wording_key(entry.text[:200])) if entry.sort in _FOLDED_BY_TEXT else same


def _grouped(db: sqlite3.Connection, query: str) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for entry_id, value in db.execute(query):
        grouped[entry_id].append(value)
    return grouped
