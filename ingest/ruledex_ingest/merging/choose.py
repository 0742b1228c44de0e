"""The current version of a thing, and where its sources disagree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ruledex_ingest.merging.claims import Claim, Thing, fidelity
from ruledex_ingest.merging.compare import holds_wording, leaves_out
from ruledex_ingest.merging.describe import COST, PROFILE, TEXT, Field
from ruledex_ingest.merging.kinship import HEADINGS
from ruledex_kb.model import Form, Kind, Publisher, Record, Version
from ruledex_kb.normalise import name_key

_ACCENTED = re.compile(r"[^\x00-\x7f]")
_AS_FULL = 0.95  # the same words take a few more characters in one form than in another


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
    versions += _weapon_lists(claims)
    shown = (text if full else None) or profile or text or claims[0]
    faithful = sorted(claims, key=fidelity, reverse=True)
    records = [claim.record for claim in faithful]
    record = replace(
        (text or shown).record,
        name=_name(faithful),
        sort=min((r.sort for r in records), key=lambda sort: (not sort, sort in HEADINGS)),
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
        if field.size(claim.record):
            side = next((side for side in sides if _agree(field, side[0], claim)), None)
            if side is None:
                sides.append([claim])
            else:
                side.append(claim)
    if field is TEXT and len(sides) > 1 and sides[0][0].source.form == Form.CATALOGUE:
        # Catalogues are typed for list builders, and often drop a restriction or an example.
        part = sides[0][0].record.text
        sides.sort(key=lambda side: not leaves_out(side[0].record.text, part))
    best = [_best_copy(field, side) for side in sides]
    if len(sides) > 1:
        for side, claim in zip(sides, best, strict=True):
            value = field.describe(claim.record)
            versions.append(Version(field.name, value, side[0].source, claim is best[0]))
    return best[0] if best else None


def _weapon_lists(claims: Sequence[Claim]) -> list[Version]:
    """Each source's weapons for a unit, where an older one prints a weapon that is superseded."""
    lists = [(claim, [w for w in claim.prints if w.record.kind == Kind.WEAPON]) for claim in claims]
    lists = [(claim, weapons) for claim, weapons in lists if weapons]
    stale = [
        (claim, weapons)
        for claim, weapons in lists[1:]
        if any(w.thing and w.thing.status != claim.thing.status for w in weapons if claim.thing)
    ]
    return [
        Version("weapons", "\n".join(sorted({w.record.name for w in weapons})), claim.source, not n)
        for n, (claim, weapons) in enumerate([*lists[:1], *stale[:1]] if stale else [])
    ]


def _agree(field: Field, a: Claim, b: Claim) -> bool:
    """A tooltip, catalogue or flattened page may leave sentences out: that is no disagreement."""
    return field.agree(a.record, b.record) or (
        field is TEXT
        and any(
            (part.record.tooltip or part.source.form in (Form.TEXT, Form.CATALOGUE))
            and holds_wording(whole.record.text, part.record.text)
            for whole, part in ((a, b), (b, a))
        )
    )


def _best_copy(field: Field, side: list[Claim]) -> Claim:
    """Of claims that agree, the most faithful of those that leave nothing out."""
    if len(side) == 1:
        return side[0]
    fullest = max(field.size(claim.record) for claim in side) * _AS_FULL
    whole = [claim for claim in side if field.size(claim.record) >= fullest]
    return max(whole, key=lambda claim: (not claim.record.caveat, fidelity(claim)))


def _name(faithful: Sequence[Claim]) -> str:
    """Wahapedia's spelling, in the best case and punctuation that any source gives it."""
    ranked = sorted(
        faithful, key=lambda c: (bool(c.record.caveat), c.source.publisher != Publisher.WAHAPEDIA)
    )
    key = name_key(ranked[0].record.name)
    spellings = [claim.record.name for claim in ranked]
    # A heading that went through a URL has lost its accented letters.
    accented = [n for n in spellings if name_key(n) != key == name_key(_ACCENTED.sub("", n))]
    names = accented or [name for name in spellings if name_key(name) == key]
    return max(names, key=lambda name: ("(X)" in name, not name.isupper(), not name.islower()))


def _faction(thing: Thing) -> str:
    """None, if the home of the thing in any source is outside every faction."""
    homes = [claim.record for claim in thing.claims if not claim.record.tooltip]
    general = any(not record.faction for record in homes)
    only_in_factions = thing.scope_part("detachment") or thing.kind in ("unit", "detachment")
    return "" if general and not only_in_factions else thing.scope_part("faction")
