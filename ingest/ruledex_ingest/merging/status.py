"""Which things are no longer part of the game."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from ruledex_ingest.merging.claims import Claim, Scope, Thing
from ruledex_kb.model import Form, Kind, Reading, Sort, Status
from ruledex_kb.normalise import name_key

# The day of the newest complete source, by game, faction, kind, sort, mode and detachment.
_Covers = dict[tuple[str, str, Kind, str, str, str], str]


def mark_status(things: Sequence[Thing], newest: Sequence[Reading]) -> None:
    """Units and detachments take what they print with them when they go."""
    covers = _covers(newest)
    # A unit is asked about once for each thing that it prints.
    last_armed, is_rewritten = cache(_last_armed), cache(Claim.is_rewritten)
    detachments: dict[tuple[str, str, str], Thing] = {}
    for thing in things:
        thing.status = _status(thing, covers)
        if thing.kind == Kind.DETACHMENT:
            for claim in thing.claims:
                detachments[thing.game, claim.record.faction, name_key(claim.record.name)] = thing
    for thing in things:
        record = thing.claims[0].record
        holder = thing.owner or detachments.get(
            (thing.game, record.faction, name_key(record.detachment))
        )
        if not holder or thing.status != Status.CURRENT:
            continue
        if holder.status != Status.CURRENT and _last_seen(thing) <= _last_seen(holder):
            thing.status = holder.status
        elif thing.kind == Kind.WEAPON and _last_seen(thing) < last_armed(holder):
            thing.status = Status.SUPERSEDED
    for thing in things:
        if thing.kind == Kind.RULE and all(c.owner and is_rewritten(c.owner) for c in thing.claims):
            thing.status = Status.SUPERSEDED
    _restore_overlooked(things)


def _restore_overlooked(things: Sequence[Thing]) -> None:
    """An export lacks some second rules of detachments: one is gone only if another replaces it."""
    rules: dict[tuple[str, Scope], list[Thing]] = defaultdict(list)
    for thing in things:
        if thing.claims[0].record.sort == Sort.DETACHMENT_RULE:
            rules[thing.game, thing.claims[0].scope].append(thing)
    for siblings in rules.values():
        current = [
            {id(c.reading) for c in t.claims} for t in siblings if t.status == Status.CURRENT
        ]
        for thing in siblings:
            held_by = {id(claim.reading) for claim in thing.claims}
            if thing.status == Status.SUPERSEDED and current and all(held_by & c for c in current):
                thing.status = Status.CURRENT


def _covers(readings: Sequence[Reading]) -> _Covers:
    """A source covers a game mode, or the inside of a detachment, only if it has some of it."""
    covers: _Covers = {}
    for reading in readings:
        if reading.partial or not reading.covers:
            continue
        held = {
            (r.faction, r.kind, r.sort, r.mode, name_key(r.detachment))
            for r in reading.records
            if r.mode or r.detachment
        }
        claimed = [(*coverage, "", "") for coverage in reading.covers]
        claimed += [h for h in held if h[:3] in reading.covers or (*h[:2], "") in reading.covers]
        for where in claimed:
            key = reading.source.game, *where
            covers[key] = max(covers.get(key, ""), reading.source.as_of)
    return covers


def _status(thing: Thing, covers: _Covers) -> Status:
    seen = _last_seen(thing)
    removed = faction = sort = mode = detachment = ""
    for claim in thing.claims:  # one pass, where `scope_part` for each took half of this time
        record = claim.record
        removed = max(removed, claim.removed)
        faction, sort = faction or record.faction, sort or record.sort
        mode, detachment = mode or record.mode, detachment or record.detachment
    if removed and (removed > seen or all(claim.removed for claim in thing.claims)):
        return Status.REMOVED
    game, kind, within = thing.game, thing.kind, name_key(detachment)
    for covered in ("", sort):
        if covers.get((game, faction, kind, covered, mode, within), "") > seen:
            return Status.SUPERSEDED
    return Status.CURRENT


def _last_seen(thing: Thing) -> str:
    """The day of the newest source that holds it; empty if none of them is dated."""
    seen = ""
    for claim in thing.claims:
        if not claim.removed and (day := claim.source.as_of) > seen:
            seen = day
    return seen


def _last_armed(unit: Thing) -> str:
    """The day of the newest source whose list of the unit's weapons can be taken as whole."""
    return max((claim.source.as_of for claim in unit.claims if _arms_in_full(claim)), default="")


def _arms_in_full(unit: Claim) -> bool:
    """A catalogue that only lacks a weapon has usually overlooked it; a new kit also adds one."""
    weapons = [claim.thing for claim in unit.prints if claim.record.kind == Kind.WEAPON]
    if unit.source.form == Form.CATALOGUE:
        weapons = [thing for thing in weapons if thing and len(thing.claims) == 1]
    return bool(weapons) and not (unit.removed or unit.reading.partial)
