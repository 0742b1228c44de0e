"""Deciding which claims of one name are about one thing."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from ruledex_ingest.merging.claims import MOST_NAMESAKES, Claim, Thing, trust
from ruledex_ingest.merging.compare import likeness, same_mechanics
from ruledex_ingest.merging.kinship import ALIKE, conflict, is_full, name_is_enough, shelf
from ruledex_ingest.merging.respelling import respell
from ruledex_kb.model import Kind, Record
from ruledex_kb.normalise import name_key

_SAMPLE = 4  # claims of a thing that stand for all of them


def identify(claims: Sequence[Claim]) -> list[Thing]:
    """Group the claims. Units go first, because a weapon's scope is its unit."""
    units = [claim for claim in claims if claim.record.kind == Kind.UNIT]
    others = [claim for claim in claims if claim.record.kind != Kind.UNIT]
    return [*respell(_by_name(units)), *respell(_by_name(others))]


def _by_name(claims: Iterable[Claim]) -> list[Thing]:
    namesakes: dict[Hashable, list[Claim]] = defaultdict(list)
    for claim in claims:
        namesakes[shelf(claim), name_key(claim.record.name)].append(claim)
    return [thing for group in namesakes.values() for thing in _sort_out(group)]


def _sort_out(namesakes: list[Claim]) -> list[Thing]:
    if len(namesakes) == 1:
        return [Thing.of(namesakes)]
    if namesakes[0].record.kind in (Kind.KEYWORD, Kind.FACTION):
        return [Thing.of(sorted(namesakes, key=lambda claim: claim.record.tooltip))]
    things: list[Thing] = []
    seen: dict[Hashable, Thing] = {}
    for claim in sorted(namesakes, key=_most_telling, reverse=True):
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
    return things


def _most_telling(claim: Claim) -> tuple[object, ...]:
    """Full records found things, so that tooltips and summaries have something to choose from."""
    record = claim.record
    whole = not record.abridged or record.kind == Kind.UNIT
    return not record.tooltip, whole, not claim.removed, sum(map(bool, claim.scope)), trust(claim)


def _best_fit(claim: Claim, things: list[Thing]) -> Thing | None:
    possible = [thing for thing in things if _fits(claim, thing)]
    if len(possible) < 2:
        return possible[0] if possible else None
    return max(possible, key=lambda thing: _closeness(claim, thing))


def _fits(claim: Claim, thing: Thing) -> bool:
    record, scope, first = claim.record, claim.scope, thing.claims[0]
    others = thing.claims[:MOST_NAMESAKES]
    if any(conflict(scope, other.scope) for other in others):
        return False
    for other in () if record.tooltip else others:
        if other.reading is claim.reading and not other.record.tooltip:
            # One source that prints a name twice means two things, unless it says the same.
            if scope != other.scope or record.legends != other.record.legends:
                return False
            empty = record.kind != Kind.UNIT and not (is_full(record) and is_full(other.record))
            return empty or same_mechanics(record, other.record)
    if scope.mode == first.scope.mode and name_is_enough(
        record, first.record, scope == first.scope
    ):
        return True
    return _likeness(record, thing) >= ALIKE


def _closeness(claim: Claim, thing: Thing) -> tuple[float, ...]:
    record, first = claim.record, thing.claims[0]
    ours, theirs = ({name_key(ref.name) for ref in r.refs} for r in (record, first.record))
    return (
        claim.scope.mode == first.scope.mode,
        record.legends == first.record.legends,
        _likeness(record, thing) + (claim.scope == first.scope) / 4,
        record.cost == first.record.cost,
        len(ours & theirs),
    )


def _likeness(record: Record, thing: Thing) -> float:
    return max(likeness(record, other.record) for other in thing.claims[:_SAMPLE])
