"""Sorts the entries that another has or holds into the parts of its page."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ruledex_queries.cards import Card, cards
from ruledex_queries.references import Reference, incoming

# On a datasheet these are printed in full. A unit's other rules are printed by name.
_PRINTED_ON_A_UNIT = ("ability", "wargear")
# With more options than this, they would push the unit's own rules out of sight.
_OPEN_OPTIONS = 8


class Shown(NamedTuple):
    """An entry that is printed in full, and the link that brought it."""

    card: Card
    reference: Reference


@dataclass
class Parts:
    weapons: dict[str, list[Shown]] = field(default_factory=lambda: defaultdict(list))  # by sort
    options: dict[str, list[Shown]] = field(default_factory=lambda: defaultdict(list))  # folded
    rules: list[Shown] = field(default_factory=list)
    optional_rules: list[Shown] = field(default_factory=list)  # folded
    members: list[Card] = field(default_factory=list)  # a detachment's
    leaders: list[Reference] = field(default_factory=list)  # a unit's
    keywords: list[Reference] = field(default_factory=list)
    named: dict[str, list[Reference]] = field(default_factory=lambda: defaultdict(list))  # by type


def parts(db: sqlite3.Connection, card: Card, *, in_full: bool, options: bool) -> Parts:
    listed = _listed(card)
    wanted = [
        reference.entry.id
        for reference in listed
        if in_full and _is_printed(card, reference) and (options or reference.type != "may_take")
    ]
    printed = cards(db, wanted)
    found = Parts()
    folds = card.kind == "unit" and sum(r.type == "may_take" for r in listed) > _OPEN_OPTIONS
    for reference in listed:
        other = printed.get(reference.entry.id)
        folded = folds and reference.type == "may_take"
        if other and other.profiles:
            (found.options if folded else found.weapons)[other.sort or ""].append(
                Shown(other, reference)
            )
        elif other and other.text:
            (found.optional_rules if folded else found.rules).append(Shown(other, reference))
        elif reference.type == "has" and reference.entry.kind == "keyword":
            found.keywords.append(reference)
        else:
            found.named[reference.type].append(reference)
    if card.kind == "unit":
        found.leaders = incoming(db, card.id, type="leads")
    if card.kind == "detachment" and in_full:
        members = cards(db, [r.entry.id for r in incoming(db, card.id, type="belongs_to")])
        found.members = sorted(
            members.values(), key=lambda c: (c.kind != "rule", c.kind != "stratagem")
        )
    return found


def _listed(card: Card) -> list[Reference]:
    """Its links outside prose, each once. What a unit comes with is not also called an option."""
    repeats: dict[tuple[str, str | None], list[Reference]] = defaultdict(list)
    for reference in sorted(card.references, key=lambda r: r.type == "may_take"):
        in_the_trail = reference.entry.kind == "faction" and reference.entry.name == card.faction
        if (reference.span_start is None and not in_the_trail) or _is_option(card, reference):
            repeats[reference.entry.id, reference.parameter].append(reference)
    models = {profile.name for profile in card.profiles}
    listed = []
    for first, *others in repeats.values():
        holders = dict.fromkeys(r.context or "" for r in (first, *others) if r.type == first.type)
        for_all = "" in holders or set(holders) == models
        listed.append(replace(first, context=None if for_all else ", ".join(holders)))
    return listed


def _is_option(card: Card, reference: Reference) -> bool:
    return card.kind == "unit" and reference.type in ("may_take", "equipped_with")


def _is_printed(card: Card, reference: Reference) -> bool:
    other = reference.entry
    if card.kind == "unit":
        return other.kind == "weapon" or other.sort in _PRINTED_ON_A_UNIT
    if card.kind == "weapon":
        return reference.type == "has" and other.kind == "rule"
    return other.kind == "weapon" and reference.type in ("has", "may_take")
