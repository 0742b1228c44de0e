"""Which things are no longer part of the game."""

from collections import defaultdict
from collections.abc import Sequence

from ruledex_ingest.merging.claims import Thing
from ruledex_kb.model import Kind, Reading, Status
from ruledex_kb.normalise import name_key

_Covers = dict[tuple[str, str, Kind, str], list[tuple[str, set[str]]]]


def mark_status(things: Sequence[Thing], newest: Sequence[Reading]) -> None:
    """Units and detachments take what they print with them when they go."""
    covers: _Covers = defaultdict(list)
    for reading in newest:
        if reading.source.date and not reading.partial:
            modes = {"", *(record.mode for record in reading.records)}
            for faction, kind, sort in reading.covers:
                covers[reading.source.game, faction, kind, sort].append(
                    (reading.source.date, modes)
                )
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
        if holder and thing.status == Status.CURRENT and _last_seen(thing) <= _last_seen(holder):
            thing.status = holder.status


def _status(thing: Thing, covers: _Covers) -> Status:
    seen = _last_seen(thing)
    removed = max(claim.removed for claim in thing.claims)
    if removed and (removed[:10] > seen or all(claim.removed for claim in thing.claims)):
        return Status.REMOVED
    faction = thing.scope_part("faction")
    for sort in ("", thing.scope_part("sort")):
        for date, modes in covers.get((thing.game, faction, thing.kind, sort), ()):
            if date[:10] > seen and thing.scope_part("mode") in modes:
                return Status.SUPERSEDED
    return Status.CURRENT


def _last_seen(thing: Thing) -> str:
    """The day of the newest source that holds it; empty if none of them is dated."""
    return max((claim.source.date[:10] for claim in thing.claims if not claim.removed), default="")
