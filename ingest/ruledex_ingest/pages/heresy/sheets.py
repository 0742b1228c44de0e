"""What a unit's own sheet defines, below its lists."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ruledex_ingest.pages.heresy.labels import Labels
from ruledex_ingest.pages.heresy.outline import Section
from ruledex_ingest.pages.heresy.prose import leading_lore
from ruledex_ingest.pages.heresy.stats import weapons
from ruledex_ingest.pages.heresy.untitled import cut, names_for
from ruledex_ingest.pages.wording import wording
from ruledex_kb.model import Kind, LinkType, Record
from ruledex_kb.normalise import name_key

_UNNAMED = "This copy of the page has lost the titles of the rules at the end of this text."


def with_titles(
    sections: list[Section], units: dict[Section, Record], labels: Labels
) -> Iterator[Section]:
    """The sections, with each untitled part of a sheet named, or else given to its unit."""
    damaged = any(section.unit and section.body and not section.title for section in sections)
    own: dict[Section, list[Section]] = defaultdict(list)
    for section in sections:
        if section.unit:
            own[section.unit] += cut(section, labels) if damaged else [section]
    # A rule that some unit lists and does not define is not a unit's own.
    shared = {
        name
        for section, unit in units.items()
        if not any(part.part == "SPECIAL RULES" for part in own[section])
        for name in _listed(unit, "SPECIAL RULES")
    }
    for section in sections:
        if not section.unit:
            yield section
        if section.is_unit:
            yield from _named(own[section], units[section], shared, labels)


def _named(parts: list[Section], unit: Record, shared: set[str], labels: Labels) -> list[Section]:
    armed = {part: [w.name for b in part.body for w in weapons(b, labels)] for part in parts}
    taken = {name_key(name) for part in parts for name in (part.title, *armed[part])}
    for label in ("WARGEAR", "SPECIAL RULES"):
        untitled = [
            part
            for part in parts
            if part.part == label and part.body and not part.title and not armed[part]
        ]
        candidates = [
            name
            for name in _listed(unit, label)
            if name not in shared and name_key(name) not in taken
        ]
        lost = []
        for part, name in zip(untitled, names_for(untitled, candidates, labels), strict=True):
            part.head, part.rebuilt = replace(part.head, text=name), True
            if not name:
                lost += leading_lore(part.body, labels)[1]
        if lost:
            unit.text += f"\n{label}\n{wording(lost)}"
            unit.caveat = _UNNAMED
    return [part for part in parts if part.title or armed[part]]


def _listed(unit: Record, label: str) -> list[str]:
    """The names in one of a unit's lists. A rule with a value in brackets is a shared one."""
    if label == "WARGEAR":
        refs = [ref for ref in unit.refs if ref.type is not LinkType.HAS]
    else:
        refs = [ref for ref in unit.refs if ref.kind is Kind.RULE and not ref.sort]
    return list(dict.fromkeys(ref.name for ref in refs if "(" not in ref.name))
