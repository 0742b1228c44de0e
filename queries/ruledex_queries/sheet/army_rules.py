"""The rules of an army as a whole: its faction's, and its detachments'."""

from ruledex_queries.entries import Brief
from ruledex_queries.sheet.army import Army
from ruledex_queries.sheet.library import Library
from ruledex_queries.sheet.phrases import mentions


def army_rules(army: Army) -> list[Brief]:
    """Those that its own units have, that the list chooses, and that speak of its sub-faction."""
    library = army.library
    found = [
        link.entry
        for unit in army.units
        if not army.factions or unit.faction == army.factions[0]
        for link in library.links(unit.id, "has")
        if link.entry.sort == "army-rule"
    ]
    of_faction = library.select("e.kind = 'rule' and e.sort = 'army-rule' and e.status = 'current'")
    of_faction = [x for x in of_faction if not library.factions(x).isdisjoint(army.factions)]
    if not any(rule.sort == "army-rule" for rule in army.rules.values()):
        for rule in of_faction:
            text = f"{rule.name}\n{library.entry(rule.id).text}"
            if rule.mode in (None, army.mode) and any(mentions(text, x) for x in army.sub_factions):
                found.append(rule)
    found += army.rules.values()
    return list(dict.fromkeys(part for rule in found for part in (rule, *parts_of(library, rule))))


def parts_of(library: Library, rule: Brief) -> list[Brief]:
    """What is printed inside a rule, such as the gambit of a Rite of War."""
    return library.select("e.parent_id = ? and e.status = 'current' and e.kind != 'faq'", rule.id)


def of_detachment(library: Library, detachment: Brief, kind: str) -> list[Brief]:
    """A detachment's rules or stratagems."""
    members = library.select(
        "e.id in (select source_id from links where target_id = ? and type = 'belongs_to')",
        detachment.id,
    )
    return [x for x in members if x.kind == kind and x.status in ("current", detachment.status)]
