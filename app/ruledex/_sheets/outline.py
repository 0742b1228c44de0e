"""What a sheet says and in which order, whatever it is written in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ruledex._profiles import titled_profiles
from ruledex._wording_html import filled
from ruledex_kb.normalise import name_key
from ruledex_queries.briefs import Brief
from ruledex_queries.entries import Entry, Profile
from ruledex_queries.sheet.model import Copy, Named, Sheet, Stratagem, Unit, Unmatched

# Details that a heading already gives, or that matter only when a list is built.
_SAID_ELSEWHERE = ("phase", "role", "base")


class Remark(NamedTuple):
    """A line in our words."""

    text: str
    label: str = ""
    tone: Literal["plain", "quiet", "warning"] = "plain"


class Pointers(NamedTuple):
    """Names, each with the id of the entry that stands for it elsewhere on the sheet."""

    label: str
    names: list[tuple[str, str]]

    @property
    def without_links(self) -> Remark:
        return Remark(", ".join(name for name, _ in self.names), self.label)


class Wording(NamedTuple):
    text: str


class Stats(NamedTuple):
    profiles: list[Profile]


Block = Remark | Pointers | Wording | Stats


@dataclass(slots=True)
class Part:
    heading: str
    aside: str = ""  # what follows the heading in smaller type
    flags: list[str] = field(default_factory=list)
    entry: Brief | None = None
    blocks: list[Block] = field(default_factory=list)
    parts: list["Part"] = field(default_factory=list)
    closing: list[Block] = field(default_factory=list)  # after its parts


def outline(sheet: Sheet) -> Part:
    """The whole sheet but for its credit."""
    points = f"{sheet.points} points" if sheet.points else ""
    facts = (sheet.game_title, sheet.mode, *sheet.factions, *sheet.detachments, points)
    blocks: list[Block] = [Remark(_dotted(facts))]
    if sheet.settings:
        blocks.append(Remark(_dotted(sheet.settings), tone="quiet"))
    blocks += (Remark(warning, tone="warning") for warning in sheet.warnings)
    phases = [
        Part(phase.name, parts=[_stratagem(stratagem, sheet) for stratagem in phase.stratagems])
        for phase in sheet.phases
    ]
    sections = (
        Part("Not matched", blocks=list(_unmatched(sheet.unmatched))),
        Part("Army rules", parts=list(map(_rule, sheet.army_rules))),
        Part("Detachment rules", parts=list(map(_rule, sheet.detachment_rules))),
        Part("Enhancements", parts=list(map(_rule, sheet.enhancements))),
        Part("Units", parts=list(map(_unit, sheet.units))),
        Part("Rules", parts=list(map(_rule, sheet.rules))),
        Part("Stratagems", parts=phases),
        Part("FAQs and errata", parts=list(map(_faq, sheet.faqs))),
    )
    return Part(
        sheet.title or "Army sheet",
        blocks=blocks,
        parts=[section for section in sections if section.blocks or section.parts],
        closing=[Remark(", ".join(sheet.sources), "Rules from", "quiet")] if sheet.sources else [],
    )


def _unmatched(misses: list[Unmatched]) -> Iterator[Block]:
    """One remark for each name, however many copies of a unit repeat it."""
    alike: dict[tuple[str, str | None], list[Unmatched]] = {}
    for miss in misses:
        alike.setdefault((miss.text, miss.unit), []).append(miss)
    for (text, unit), same in alike.items():
        numbers = ", ".join(str(miss.line) for miss in same if miss.line)
        lines = numbers and f"{'Lines' if len(same) > 1 else 'Line'} {numbers}"
        names = [
            f"{x.name} ({', '.join(filter(None, (x.what, x.qualifier or x.faction, *x.flags)))})"
            for x in same[0].suggestions
        ]
        hint = f" Did you mean {' or '.join(names)}?" if names else ""
        yield Remark(f"“{text}”.{hint}", ", under ".join(filter(None, (lines, unit))), "warning")


def _rule(entry: Entry) -> Part:
    cost = f"{entry.cost} points" if entry.cost and entry.kind == "enhancement" else ""
    sort = entry.what if entry.sort not in ("army-rule", "detachment-rule", "ability") else ""
    aside = _dotted((cost, "" if cost else sort, entry.detachment, *_details(entry)))
    stats = [Stats(entry.profiles)] if entry.profiles else []
    return Part(entry.name, aside, entry.flags, entry, [*stats, *_wording(entry)])


def _stratagem(entry: Stratagem, sheet: Sheet) -> Part:
    cost = "" if entry.cost is None else f"{entry.cost}CP"
    aside = _dotted((cost, entry.detachment or entry.faction or "Core", *_details(entry)))
    others = [unit.name for unit in sheet.units if unit.name not in entry.units]
    label, names = ("Not for", others) if len(others) < len(entry.units) else ("For", entry.units)
    users = [Remark(", ".join(names), label, "quiet")] if names else []
    return Part(entry.name, aside, entry.flags, entry, [*_wording(entry), *users])


def _faq(entry: Entry) -> Part:
    """A question is its entry's name and also the first line of its text."""
    heading = entry.name if entry.sort == "erratum" or not entry.text.startswith("Q:") else ""
    return Part(heading, "", entry.flags, entry, list(_wording(entry)))


def _unit(unit: Unit) -> Part:
    blocks: list[Block] = [Stats(unit.profiles)] if unit.profiles else []
    blocks += (
        Remark(value, label.capitalize())
        for label, value in unit.details.items()
        if label not in _SAID_ELSEWHERE
    )
    if weapons := [profile for weapon in unit.weapons for profile in _modes(weapon)]:
        blocks.append(Stats(weapons))
    for label, named in (("Rules", unit.rules), ("Can join", unit.leads)):
        if named:
            blocks.append(Pointers(label, [(_printed(rule), rule.id) for rule in named]))
    closing = list(_wording(unit))
    if unit.keywords:
        closing.append(Remark(", ".join(unit.keywords), "Keywords"))
    if unit.undefined:
        closing.append(Remark(", ".join(unit.undefined), "No rules in the database", "warning"))
    closing += _copies(unit)
    count = f"×{len(unit.copies)}" if len(unit.copies) > 1 else ""
    aside = _dotted((count, unit.details.get("role")))
    return Part(unit.name, aside, unit.flags, unit, blocks, [*map(_rule, unit.abilities)], closing)


def _printed(rule: Named) -> str:
    return filled(rule.name, rule.parameter) + (f" ({rule.models})" if rule.models else "")


def _modes(weapon: Entry) -> Iterator[Profile]:
    flags = "".join(f" [{flag}]" for flag in weapon.flags if flag != "Legends")
    return (Profile(line.name + flags, line.stats) for line in titled_profiles(weapon))


def _copies(unit: Unit) -> Iterator[Remark]:
    """How the list takes the unit, with equal copies on one line."""
    counts: dict[tuple[str, str], int] = {}
    for copy in unit.copies:
        line = (
            _listed(unit, copy),
            "; ".join(map(", ".join, filter(None, (copy.notes, copy.wargear)))),
        )
        counts[line] = counts.get(line, 0) + 1
    for (label, text), count in counts.items():
        yield Remark(
            text or "as its datasheet", f"{label} ×{count}" if count > 1 else label, "quiet"
        )


def _listed(unit: Unit, copy: Copy) -> str:
    name = f" as {copy.name}" if name_key(copy.name) != name_key(unit.name) else ""
    return f"Listed{name}" + (f" ({copy.points} pts)" if copy.points else "")


def _wording(entry: Entry) -> Iterator[Block]:
    if entry.caveat:
        yield Remark(entry.caveat, tone="warning")
    if entry.text:
        yield Wording(entry.text)
    elif entry.kind != "unit" and not entry.profiles:
        yield Remark("The database has no wording for this.", tone="warning")


def _details(entry: Entry) -> Iterator[str]:
    for label, value in entry.details.items():
        if label not in _SAID_ELSEWHERE:
            yield value if label in ("type", "turn") else f"{label}: {value}"


def _dotted(facts: Iterable[str | None]) -> str:
    return " · ".join(filter(None, facts))
