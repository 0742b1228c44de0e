"""A unit's smallest form, and its price at each size."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ruledex_ingest.readers.catalogue.files import Raw, parts
from ruledex_ingest.readers.catalogue.modifiers import Situation
from ruledex_ingest.readers.catalogue.options import UNLIMITED, Option, TangledError
from ruledex_kb import limits
from ruledex_kb.model import Price

_MOST_MODELS = 60
_MOST_COPIES = 6  # prices rise with the second, third or fourth copy of a unit


@dataclass(slots=True)
class Muster:
    """One legal form of a unit: how many of each option it holds."""

    counts: Counter[Option]

    @property
    def models(self) -> int:
        return sum(count for option, count in self.counts.items() if option.type == "model")

    def points(self, situation: Situation) -> int:
        priced = [
            (option, count)
            for option, count in self.counts.items()
            if option.type != "group" and (option.points or option.changes)
        ]
        held: Counter[str] = Counter()
        for option, count in self.counts.items():
            for key in option.ids:
                held[key] += count
        situation = replace(situation, counts=held)
        fields = {
            key
            for key, name in situation.library.names("costTypes").items()
            if situation.library.named("points", name)
        }
        field = min(fields, default="")
        return round(
            sum(
                count * situation.amount(option.points, option.points_id or field, option.changes)
                for option, count in priced
            )
        )


class _Recruiter:
    """Fills a unit's compulsory choices, and then `extra` more models where there is room."""

    def __init__(self, usual: bool, extra: int = 0, favourite: Option | None = None) -> None:
        self.counts: Counter[Option] = Counter()
        self._usual, self._extra, self._favourite = usual, extra, favourite
        self._steps = 0

    def take(self, option: Option, count: int) -> None:
        self._steps += 1
        if self._steps > limits.CATALOGUE_ENTRY_LINKS or count > UNLIMITED:
            raise TangledError
        self.counts[option] += count
        for child in option.options:
            self._fill(child, count, child.least, UNLIMITED)

    def _fill(self, option: Option, parents: int, wanted: int, room: int) -> int:
        """Takes `wanted` of an option for each parent. Returns how many it took for each."""
        if option.type != "group":
            if self._usual and not wanted:
                wanted = min(option.preset, option.most, room)
            if option.type == "model" and wanted and self._extra and parents == 1:
                more = max(0, min(self._extra, option.most - wanted, room - wanted))
                self._extra -= more
                wanted += more
            if wanted > 0:
                self.take(option, parents * wanted)
            return wanted
        self._steps += 1
        if self._steps > limits.CATALOGUE_ENTRY_LINKS:
            raise TangledError
        shares = {child: _least(child) for child in option.options}
        lacking = wanted - sum(shares.values())
        if lacking > 0:
            for child in sorted(shares, key=lambda child: self._rank(option, child)):
                more = max(0, min(lacking, child.most - shares[child]))
                shares[child] += more
                lacking -= more
        spare = min(room, option.most) - sum(shares.values())
        taken = 0
        for child, share in shares.items():
            got = self._fill(child, parents, share, share + max(spare, 0))
            spare -= got - share
            taken += got
        self.counts[option] += taken * parents
        return taken

    def _rank(self, group: Option, option: Option) -> tuple[bool, float, float, bool]:
        unusual = group.default_id not in option.ids and not option.preset
        price = _price(option)
        order = (unusual, price) if self._usual else (price, unusual)
        return option is not self._favourite, *order, not option.least


def _least(option: Option) -> int:
    if option.type == "group":
        return max(option.least, sum(child.least for child in option.options))
    return option.least


def _price(option: Option, depth: int = 2) -> float:
    """Near enough to tell which of a group's options is the cheapest."""
    if not depth or not option.options:
        return UNLIMITED if option.type == "group" and depth else option.points
    if option.type == "group":
        return min(_price(child, depth - 1) for child in option.options)
    return option.points + sum(
        child.least * _price(child, depth - 1)
        for child in option.options
        if child.least and (child.options or child.points)
    )


def muster(unit: Option, usual: bool, extra: int = 0, favourite: Option | None = None) -> Muster:
    """The unit as its datasheet equips it if `usual`, else at its cheapest."""
    recruiter = _Recruiter(usual, extra, favourite)
    recruiter.take(unit, 1)
    return Muster(+recruiter.counts)


def prices(unit: Option, situation: Situation) -> list[Price]:
    """The first row is the cheapest legal unit. There is none if the unit costs nothing."""
    smallest = muster(unit, usual=False)
    per_model = [
        Price(f"each additional {option.name}", round(option.points), add_on=True)
        for option in unit.walk()
        if option is not unit
        and option.type != "upgrade"
        and option.points > 0
        and option.most > max(option.least, 1)
    ]
    musters = [smallest] if per_model else list(_sizes(unit, smallest))
    tiers: dict[int, list[tuple[int, int]]] = {}
    tiered = any(_counts_copies(change.raw) for change in unit.changes)
    for copies in range(_MOST_COPIES if tiered else 1):
        rows = _bands(musters, replace(situation, earlier_copies=copies))
        if rows not in tiers.values():
            tiers[copies] = rows
    ends = [*list(tiers)[1:], 0]
    found = [
        Price(f"{models} model{'s' * (models > 1)}", points, _tier(first + 1, last))
        for (first, rows), last in zip(tiers.items(), ends, strict=True)
        for models, points in rows
    ]
    return [*found, *dict.fromkeys(per_model)] if found[0].points > 0 else []


def _counts_copies(raw: Raw) -> bool:
    return any(parts(group, "localConditionGroups") for group in parts(raw, "conditionGroups"))


def _sizes(unit: Option, smallest: Muster) -> Iterator[Muster]:
    """Each size that adding models gives, and each that a choice between compositions gives."""
    yield smallest
    size = smallest.models
    for extra in range(1, _MOST_MODELS if unit.type != "model" else 0):
        larger = muster(unit, usual=False, extra=extra)
        if larger.models <= size:
            break
        size = larger.models
        yield larger
    for group in unit.options:
        if group.type == "group" and group.least == group.most == 1:
            for choice in group.options:
                if choice.type != "model" and any(one.type == "model" for one in choice.walk()):
                    yield muster(unit, usual=False, favourite=choice)


def _bands(musters: list[Muster], situation: Situation) -> list[tuple[int, int]]:
    """Each price, with the most models that it pays for."""
    most: dict[int, int] = {}
    for form in musters:
        points = form.points(situation)
        most[points] = max(most.get(points, 1), form.models)
    return [(most[points], points) for points in sorted(most)]


def _tier(first: int, last: int) -> str:
    """The heading that the points list gives to the first, or later, copies of a unit."""
    ordinals = ("", "1ST", "2ND", "3RD", "4TH", "5TH", "6TH")
    if not last:
        return f"YOUR {ordinals[first]}+ UNIT COSTS" if first > 1 else ""
    if first == last:
        return f"YOUR {ordinals[first]} UNIT COSTS"
    return f"YOUR {ordinals[first]} TO {ordinals[last]} UNITS COST"
