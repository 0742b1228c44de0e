"""Deciding which claims are about one thing."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations

from ruledex_ingest.merging.claims import MOST_NAMESAKES, Claim, Thing, trust
from ruledex_ingest.merging.compare import (
    likeness,
    near_spelling,
    same_mechanics,
    stats_key,
    text_key,
)
from ruledex_kb.model import Kind, Publisher, Record, Sort
from ruledex_kb.normalise import name_key, tokens

# Two texts that share this much are versions of one rule, whatever each source files it under.
_ALIKE = 0.5
# Headings of these sorts are used again for other things, so a name alone proves nothing.
_HEADINGS = (Sort.CORE_RULE, Sort.FACTION_RULE, Sort.TERM, Sort.UNPLACED, Sort.HOUSE_RULE)
# Within each of these sets, sources differ in what they call one and the same rule.
_KINDRED = (
    {Sort.ARMY_RULE, Sort.DETACHMENT_RULE},
    {Sort.ABILITY, Sort.WARGEAR, Sort.SPECIAL_RULE},
    {Sort.TYPE, Sort.SUB_TYPE},
)
_SHORTEST_TELLING_TEXT = 60
_LARGEST_RESPELLING_GROUP = 40
_PLURAL = re.compile(r"(?<=\w\w\w)e?s$|(?<=\w\w\w)e$")


def identify(claims: Sequence[Claim]) -> list[Thing]:
    """Group the claims. Units go first, because a weapon's scope is its unit."""
    units = [claim for claim in claims if claim.record.kind == Kind.UNIT]
    others = [claim for claim in claims if claim.record.kind != Kind.UNIT]
    return [*_respell(_by_name(units)), *_respell(_by_name(others))]


def _by_name(claims: Iterable[Claim]) -> list[Thing]:
    namesakes: dict[Hashable, list[Claim]] = defaultdict(list)
    for claim in claims:
        namesakes[_shelf(claim), name_key(claim.record.name)].append(claim)
    found: list[Thing] = []
    for group in namesakes.values():
        if len(group) > 1:
            group.sort(key=_most_telling, reverse=True)
        things: list[Thing] = []
        seen: dict[Hashable, Thing] = {}
        for claim in group:
            record = claim.record
            # Most tooltips repeat word for word, and a repeat goes where the first one went.
            said = record.text, record.cost, record.sort, record.legends, claim.scope
            repeat = not record.profiles and (record.tooltip or id(claim.reading), said)
            thing = seen.get(repeat) or _best_fit(claim, things[-MOST_NAMESAKES:])
            if thing is None:
                things.append(thing := Thing([]))
            thing.absorb([claim])
            if repeat:
                seen[repeat] = thing
        found += things
    return found


def _shelf(claim: Claim) -> Hashable:
    """Claims on different shelves are never about one thing."""
    record = claim.record
    return (
        claim.source.game,
        record.kind,
        record.sort if record.kind == Kind.WEAPON else record.sort == Sort.UNPLACED,
        claim.source.publisher == Publisher.OTHER,
        claim.owner.thing if claim.owner else name_key(record.owner),
    )


def _most_telling(claim: Claim) -> tuple[object, ...]:
    """Full records found things, so that tooltips and summaries have something to choose from."""
    record = claim.record
    whole = not record.abridged or record.kind == Kind.UNIT
    return not record.tooltip, whole, not claim.removed, sum(map(bool, claim.scope)), trust(claim)


def _best_fit(claim: Claim, things: list[Thing]) -> Thing | None:
    best, best_fit = None, None
    for thing in things:
        fit = _fit(claim, thing, alone=len(things) == 1)
        if fit is not None and (best_fit is None or fit > best_fit):
            best, best_fit = thing, fit
    return best


def _fit(claim: Claim, thing: Thing, *, alone: bool) -> tuple[float, ...] | None:
    """How well a claim fits a namesake, or None if it is about something else."""
    record, first = claim.record, thing.claims[0]
    if record.kind in (Kind.KEYWORD, Kind.FACTION):
        return ()
    scope = claim.scope
    others = thing.claims[:MOST_NAMESAKES]
    if any(_conflict(scope, other.scope) for other in others):
        return None
    same_scope = scope == first.scope
    if not record.tooltip:
        for other in others:
            if other.reading is claim.reading and not other.record.tooltip:
                # One source that prints a name twice means two things, unless it says the same.
                twin = scope == other.scope and record.legends == other.record.legends
                if not (twin and same_mechanics(record, other.record)):
                    return None if _is_full(record) and _is_full(other.record) else (0,)
    same_mode = scope[2] == first.scope[2]
    by_name = same_mode and _name_is_enough(record, first.record, same_scope)
    if by_name and alone:
        return ()
    alike = max(likeness(record, other.record) for other in others[:4])
    if not by_name and alike < _ALIKE:
        return None
    return same_mode, record.legends == first.record.legends, alike + same_scope / 4


def _conflict(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    return ours != theirs and any(a and b and a != b for a, b in zip(ours, theirs, strict=True))


def _is_full(record: Record) -> bool:
    return bool(record.profiles or (record.text and not record.abridged))


def _name_is_enough(a: Record, b: Record, same_scope: bool) -> bool:
    """True where two sources that use one name must mean one thing, whatever they say of it."""
    if a.kind == Kind.STRATAGEM:
        return same_scope
    if a.kind != Kind.RULE:
        return True
    if a.sort in _HEADINGS or b.sort in _HEADINGS:
        return same_scope and not (_is_full(a) and _is_full(b))
    return a.sort == b.sort or any({a.sort, b.sort} <= sorts for sorts in _KINDRED)


def _respell(things: list[Thing]) -> list[Thing]:
    """Join things that sources of different forms spell differently."""
    groups: dict[Hashable, list[Thing]] = defaultdict(list)
    for thing in things:
        claim = thing.claims[0]
        record, shelf = claim.record, _shelf(claim)
        if record.kind == Kind.KEYWORD:
            continue
        groups[shelf, "name", _loose_name(record.name)].append(thing)
        if record.profiles:
            groups[shelf, "stats", stats_key(record.profiles)].append(thing)
        elif len(record.text) >= _SHORTEST_TELLING_TEXT:
            groups[shelf, "text", text_key(record.text)].append(thing)
        elif record.kind == Kind.DETACHMENT:
            groups[shelf, "scope", claim.scope[0]].append(thing)
    for (_, shared, _), group in groups.items():  # type: ignore[misc]
        if 1 < len(group) <= _LARGEST_RESPELLING_GROUP:
            for a, b in combinations(group, 2):
                if a.claims and b.claims and _one_thing(a, b, shared):
                    a.absorb(b.claims)
                    b.claims = []
    return [thing for thing in things if thing.claims]


def _one_thing(a: Thing, b: Thing, shared: str) -> bool:
    if {claim.source.form for claim in a.claims} & {claim.source.form for claim in b.claims}:
        return False
    ours, theirs = a.claims[0], b.claims[0]
    if _conflict(ours.scope, theirs.scope) or ours.scope[2] != theirs.scope[2]:
        return False
    first, second = ours.record, theirs.record
    if shared == "name":
        same_scope = ours.scope == theirs.scope
        return _name_is_enough(first, second, same_scope) or likeness(first, second) >= _ALIKE
    if near_spelling(name_key(first.name), name_key(second.name), 1 + (len(first.name) > 10)):
        return re.findall(r"\d+", first.name) == re.findall(r"\d+", second.name)
    if shared == "text":  # a name that was lost, or that one source has its own word for
        return bool(first.caveat or second.caveat or a.owner)
    return bool(a.owner) and _has_words_of(first.name, second.name)


def _has_words_of(a: str, b: str) -> bool:
    ours, theirs = set(_loose_name(a).split()), set(_loose_name(b).split())
    return ours <= theirs or theirs <= ours


def _loose_name(name: str) -> str:
    return " ".join(_PLURAL.sub("", word) for word in tokens(name) if word not in ("the", "x"))
