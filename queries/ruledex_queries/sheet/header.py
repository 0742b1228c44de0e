"""Matching what a list says of the whole army: title, factions, detachments and settings."""

import re

from ruledex_kb.normalise import name_key
from ruledex_queries.entries import Brief
from ruledex_queries.sheet.army import Army, Miss
from ruledex_queries.sheet.lists.items import Item
from ruledex_queries.sheet.lists.vocabulary import is_one_of, pattern
from ruledex_queries.sheet.phrases import COMMAS, CONNECTIVES, bracketed, split

# "Imperium - Adeptus Astartes - Ultramarines", "Army Roster (Xenos - Necrons)".
_PARTS = re.compile(r" [-–—·] |[(),:]")


def factions_in(army: Army, text: str) -> list[tuple[str, str]]:
    """Each spelling of a faction that is a whole part of the text, with its faction."""
    keys = (name_key(part).removesuffix("library") for part in _PARTS.split(text))
    return [army.library.spellings[key] for key in keys if key in army.library.spellings]


def take_factions(army: Army, text: str) -> bool:
    found = factions_in(army, text)
    for spelling, faction in found:
        if faction not in army.factions:
            army.factions.append(faction)
        if spelling != faction and spelling not in army.sub_factions:
            army.sub_factions.append(spelling)
    return bool(found)


def detachment_names(army: Army, text: str) -> list[str]:
    """The names in "Alpha Host (2DP) + Beta Host (1DP)" or "Alpha, Beta and Gamma (3 ...)"."""

    def known(name: str) -> list[Brief]:
        return detachments_called(army, name)

    runs = split(text, COMMAS, known)
    return [name for run in runs for name in split(run, CONNECTIVES, known)]


def detachments_called(army: Army, name: str) -> list[Brief]:
    names = army.library.names("detachment")
    name = pattern(army.library.game, "force_prefixes").sub("", name)
    head = bracketed(name)[0]
    found = names.find(name) or ([] if "(" in head else names.find(head))
    return army.likeliest(entry for entry in found if army.fits(entry))


def take_detachments(army: Army, text: str, line: int | None) -> None:
    for name in detachment_names(army, text):
        found = detachments_called(army, name)
        if len(found) == 1:
            army.detachments[found[0].id] = found[0]
        else:
            army.misses.append(Miss(name, line, bracketed(name)[0], ("detachment",), None, found))


def take_title_detachments(army: Army, title: str) -> None:
    """Some builders name the detachment nowhere but in the title."""
    for part in _PARTS.split(title):
        if len(found := detachments_called(army, part)) == 1:
            army.detachments[found[0].id] = found[0]


def take_setting(army: Army, item: Item) -> None:
    """A setting brings any detachment or rule that it names. Others are repeated as they stand."""
    library = army.library
    if len(found := detachments_called(army, item.name)) == 1:
        army.detachments[found[0].id] = found[0]
        return
    chosen = [child.name for child in item.children]
    setting = f"{item.name}: {', '.join(chosen)}" if chosen else item.name
    if not is_one_of(library.game, "furniture", setting):
        army.settings.append(setting)
    names = [setting, bracketed(setting)[0]]
    for choice in item.walk():
        names += choice.defines or _PARTS.split(choice.name)
    for name in names:
        rules = library.names("rule").exact(name)
        rules = [x for x in rules if army.fits(x) and x.sort not in ("core-rule", "ability")]
        if len(rules := army.likeliest(rules)) == 1 and library.factions(rules[0]):
            army.rules[rules[0].id] = rules[0]
