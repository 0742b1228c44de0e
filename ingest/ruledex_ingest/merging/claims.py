"""A claim is a record together with what is known of its source; a thing is all claims about it."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from ruledex_kb.model import Change, Form, Kind, Reading, Record, Source, Status
from ruledex_kb.normalise import name_key

# How many namesakes are compared with each other. Real data has a few dozen; the work is quadratic.
MOST_NAMESAKES = 100
_REWRITTEN = 1 / 3  # of its weapons; one or two may just be named differently
_FORMS = {form: -order for order, form in enumerate(Form)}


class Scope(NamedTuple):
    faction: str
    detachment: str
    mode: str


@cache
def _scope(*names: str) -> Scope:
    return Scope(*map(name_key, names))


@dataclass(eq=False, slots=True)
class Claim:
    record: Record
    reading: Reading
    source: Source  # of its reading; as a property it took half a million calls
    order: int  # in its reading
    owner: "Claim | None" = None  # the unit that prints it
    prints: "list[Claim]" = field(default_factory=list)  # the claims that it is the owner of
    earlier: "list[Claim]" = field(default_factory=list)  # itself, in older copies of its source
    changes: list[Change] = field(default_factory=list)
    removed: str = ""  # the day of the first copy that lacks it
    thing: "Thing | None" = None

    @property
    def scope(self) -> Scope:
        record = self.record
        return _scope(record.faction, record.detachment, record.mode)

    def lost_weapons(self) -> list[str]:
        """The weapons that it prints for a unit and that a newer datasheet has dropped."""
        return [
            claim.record.name
            for claim in self.prints
            if claim.record.kind == Kind.WEAPON and claim.thing and self.thing
            if claim.thing.status == Status.SUPERSEDED != self.thing.status
        ]

    def is_rewritten(self) -> bool:
        """True for a datasheet so unlike the newest that none of it can be trusted."""
        lost = len(self.lost_weapons())
        weapons = sum(claim.record.kind == Kind.WEAPON for claim in self.prints)
        return lost > 1 and lost >= weapons * _REWRITTEN


@dataclass(eq=False, slots=True)
class Thing:
    claims: list[Claim]
    status: Status = Status.CURRENT

    @classmethod
    def of(cls, claims: list[Claim]) -> "Thing":
        thing = cls([])
        thing.absorb(claims)
        return thing

    @property
    def kind(self) -> Kind:
        return self.claims[0].record.kind

    @property
    def game(self) -> str:
        return self.claims[0].source.game

    @property
    def owner(self) -> "Thing | None":
        owner = self.claims[0].owner
        return owner.thing if owner else None

    def absorb(self, claims: list[Claim]) -> None:
        self.claims += claims
        for claim in claims:
            claim.thing = self
            for copy in claim.earlier:
                copy.thing = self

    def living(self) -> list[Claim]:
        """Its claims, most trusted first, without those that their source has dropped."""
        if len(self.claims) == 1:
            return self.claims
        alive = [claim for claim in self.claims if not claim.removed] or self.claims
        return sorted(alive, key=trust, reverse=True)

    def scope_part(self, part: str) -> str:
        """Its faction, detachment, mode or sort, from the first claim that gives one."""
        return next(filter(None, (getattr(claim.record, part) for claim in self.claims)), "")


def trust(claim: Claim) -> tuple[bool, str, tuple[bool, int]]:
    """Which of two claims is current: any form before flattened text, then the newer."""
    source = claim.source
    return source.form != Form.TEXT, source.as_of, fidelity(claim)


def fidelity(claim: Claim) -> tuple[bool, int]:
    """Which of two claims that agree is the better copy to show."""
    return not claim.record.tooltip, _FORMS[claim.source.form]
