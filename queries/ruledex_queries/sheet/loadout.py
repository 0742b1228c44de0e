"""What a unit carries: the list's choices, and the defaults that the list leaves unsaid."""

import re
from collections.abc import Iterator

from ruledex_queries.entries import Brief
from ruledex_queries.sheet.army import Pick
from ruledex_queries.sheet.library import Library
from ruledex_queries.sheet.lists.vocabulary import is_one_of
from ruledex_queries.sheet.phrases import mentions

_SECTION = re.compile(r"^(?=[A-Z][^a-z\n]*$)", re.MULTILINE)
_EQUIPS = re.compile(r"\bequipped with (?:\d|an?|one|the following)\b[^.]*")


def carried(library: Library, pick: Pick) -> list[Brief]:
    """Its weapons, wargear and upgrades, each once."""
    taken = dict(pick.taken)
    defaults = [link.entry for link in library.links(pick.unit.id, "equipped_with")]
    optional = [link.entry for link in library.links(pick.unit.id, "may_take")]
    if _names_weapons(pick):
        # Builders print every weapon, but often not the wargear that cannot be given up.
        options = "".join(
            text for text, topic in _sections(library, pick.unit) if topic == "options"
        )
        defaults = [
            entry
            for entry in defaults
            if entry.kind != "weapon" and options and not mentions(options, entry.name)
        ]
    taken.update((entry.id, entry) for entry in defaults)
    for wargear in [entry for entry in taken.values() if entry.kind == "rule"]:
        equips = " ".join(_EQUIPS.findall(library.entry(wargear.id).text))
        taken.update((x.id, x) for x in optional if x.kind == "weapon" and mentions(equips, x.name))
    return list(taken.values())


def text_in_play(library: Library, unit: Brief, picks: list[Pick]) -> str:
    """A unit's prose without its options, and without its defaults if the list has chosen."""
    left_out = ("options", "defaults") if all(map(_names_weapons, picks)) else ("options",)
    return "".join(
        text for text, topic in _sections(library, unit) if topic not in left_out
    ).strip()


def _names_weapons(pick: Pick) -> bool:
    return any(entry.kind == "weapon" for entry in pick.taken.values())


def _sections(library: Library, unit: Brief) -> Iterator[tuple[str, str]]:
    for text in _SECTION.split(library.entry(unit.id).text):
        heading = text.partition("\n")[0]
        topics = (
            x for x in ("options", "defaults") if is_one_of(library.game, f"unit.{x}", heading)
        )
        yield text, next(topics, "")
