"""The current version of a thing, and where its sources disagree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ruledex_ingest.merging.claims import Claim, Thing, fidelity
from ruledex_ingest.merging.compare import holds_wording
from ruledex_ingest.merging.describe import COST, PROFILE, TEXT, Field
from ruledex_kb.model import Form, Publisher, Record, Sort, Version
from ruledex_kb.normalise import name_key

_VAGUE_SORTS = (Sort.CORE_RULE, Sort.FACTION_RULE, Sort.TERM)


@dataclass(eq=False, slots=True)
class Chosen:
    thing: Thing
    record: Record  # its `refs` and `parent` are not settled yet
    shown: Claim  # where its wording, or else its stats, come from
    versions: list[Version]


def choose(thing: Thing) -> Chosen:
    claims = thing.living()
    if len(claims) == 1:
        return Chosen(thing, replace(claims[0].record), claims[0], [])
    versions: list[Version] = []
    # A summary stands in only where no source has the rule in full.
    full = [claim for claim in claims if claim.record.text and not claim.record.abridged]
    text = _settle(TEXT, full, versions) or next((c for c in claims if c.record.text), None)
    profile = _settle(PROFILE, claims, versions)
    cost = _settle(COST, claims, versions)
    shown = (text if full else None) or profile or text or claims[0]
    faithful = sorted(claims, key=fidelity, reverse=True)
    records = [claim.record for claim in faithful]
    record = replace(
        (text or shown).record,
        name=_name(faithful),
        sort=min((r.sort for r in records), key=lambda sort: (not sort, sort in _VAGUE_SORTS)),
        faction=_faction(thing),
        detachment=thing.scope_part("detachment"),
        mode=thing.claims[0].record.mode,
        legends=claims[0].record.legends,
        flavour=next(filter(None, (r.flavour for r in records)), ""),
        profiles=profile.record.profiles if profile else [],
        cost=cost.record.cost if cost else None,
        prices=cost.record.prices if cost else [],
        details={k: v for claim in reversed(claims) for k, v in claim.record.details.items()},
    )
    if not record.summary:
        summaries = (r.summary for r in records if r.summary and r.summary not in record.text)
        record.summary = next(summaries, "")
    return Chosen(thing, record, shown, versions)


def _settle(field: Field, claims: Sequence[Claim], versions: list[Version]) -> Claim | None:
    """The claim to show for one field. Each side of a disagreement is added to `versions`."""
    sides: list[list[Claim]] = []
    for claim in claims:
        if field.given(claim.record):
            side = next((side for side in sides if _agree(field, side[0], claim)), None)
            if side is None:
                sides.append([claim])
            else:
                side.append(claim)
    best = [max(side, key=_best_copy) for side in sides]
    if len(sides) > 1:
        for side, claim in zip(sides, best, strict=True):
            value = field.describe(claim.record)
            versions.append(Version(field.name, value, side[0].source, claim is best[0]))
    return best[0] if best else None


def _agree(field: Field, a: Claim, b: Claim) -> bool:
    """A tooltip or a flattened page may leave part of a rule out, which is no disagreement."""
    return field.agree(a.record, b.record) or (
        field is TEXT
        and any(
            (part.record.tooltip or part.source.form == Form.TEXT)
            and holds_wording(whole.record.text, part.record.text)
            for whole, part in ((a, b), (b, a))
        )
    )


def _best_copy(claim: Claim) -> tuple[object, ...]:
    return not claim.record.caveat, fidelity(claim), len(claim.record.prices)


def _name(faithful: Sequence[Claim]) -> str:
    """Wahapedia's spelling, in the best case and punctuation that any source gives it."""
    first = max(
        faithful,
        key=lambda c: (not c.record.caveat, c.source.publisher == Publisher.WAHAPEDIA),
    )
    key = name_key(first.record.name)
    names = [claim.record.name for claim in faithful if name_key(claim.record.name) == key]
    return max(names, key=lambda name: ("(X)" in name, not name.isupper(), not name.islower()))


def _faction(thing: Thing) -> str:
    """None, if the home of the thing in any source is outside every faction."""
    homes = [claim.record for claim in thing.claims if not claim.record.tooltip]
    general = any(not record.faction for record in homes)
    only_in_factions = thing.scope_part("detachment") or thing.kind in ("unit", "detachment")
    return "" if general and not only_in_factions else thing.scope_part("faction")
