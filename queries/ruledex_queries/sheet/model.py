"""What a sheet holds. The field names are those of its JSON."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from ruledex_queries.briefs import Brief
from ruledex_queries.entries import Entry

_E = TypeVar("_E", bound=Entry)


@dataclass(frozen=True, slots=True)
class Named:
    """A rule that stands in full elsewhere on the sheet."""

    id: str
    name: str
    parameter: str | None = None  # its value of X
    models: str | None = None  # those that have it, if not all do


@dataclass(frozen=True, slots=True)
class Copy:
    """One place where the list takes a unit."""

    line: int | None  # rosters have no lines
    name: str  # as the list spells it
    points: int | None  # as the list says
    wargear: list[str]
    notes: list[str]  # its models, and choices that have no rule of their own


@dataclass(frozen=True, slots=True)
class Unit(Entry):
    """A datasheet, cut down to what the list takes."""

    copies: list[Copy]
    weapons: list[Entry]
    abilities: list[Entry]  # those that no other unit of the army has
    rules: list[Named]
    keywords: list[str]
    leads: list[Named]  # the units of this army that it can join
    undefined: list[str]  # what it is known to have, though the database has no rule for it


@dataclass(frozen=True, slots=True)
class Stratagem(Entry):
    units: list[str]  # who can use it; empty if every unit can, or the sources do not say


@dataclass(frozen=True, slots=True)
class Phase:
    name: str
    stratagems: list[Stratagem]


@dataclass(frozen=True, slots=True)
class Unmatched:
    """Part of the list that no entry answers to, or that several do."""

    line: int | None
    text: str
    unit: str | None  # the unit under which it stands
    suggestions: list[Brief]


@dataclass(frozen=True, slots=True)
class Sheet:
    title: str
    game: str
    game_title: str
    mode: str | None
    points: int | None  # as the list says
    factions: list[str]  # the army's own first, then its sub-faction and allies
    detachments: list[str]
    settings: list[str]  # other facts that the list states, such as its battle size
    warnings: list[str]
    unmatched: list[Unmatched]
    army_rules: list[Entry]
    detachment_rules: list[Entry]
    enhancements: list[Entry]
    units: list[Unit]
    rules: list[Entry]  # those that units share or weapons name, from A to Z
    phases: list[Phase]
    faqs: list[Entry]
    sources: list[str]  # each publisher, with the date of its copy
    credit: str

    @property
    def entry_ids(self) -> list[str]:
        return list(dict.fromkeys(entry.id for entry in self._entries()))

    def _entries(self) -> Iterator[Entry]:
        yield from (*self.army_rules, *self.detachment_rules, *self.enhancements)
        for unit in self.units:
            yield from (unit, *unit.weapons, *unit.abilities)
        yield from self.rules
        for phase in self.phases:
            yield from phase.stratagems
        yield from self.faqs


def extended(kind: type[_E], entry: Entry, **more: Any) -> _E:
    """An entry as a Unit or a Stratagem."""
    return kind(**{field.name: getattr(entry, field.name) for field in fields(Entry)} | more)
