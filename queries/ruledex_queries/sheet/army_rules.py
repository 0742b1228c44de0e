"""The rules of an army as a whole: its faction's, and its detachments'."""

from ruledex_queries.entries import Brief
from ruledex_queries.sheet.army import Army


def army_rules(army: Army) -> list[Brief]:
    library = army.library
    found = [
        link.entry
        for unit in army.units
        if library.factions(unit) & set(army.factions[:1])
        for link in library.links(unit.id, "has")
        if link.entry.sort == "army-rule"
    ]
    return list({entry.id: entry for entry in (*found, *army.rules.values())}.values())


def of_detachments(army: Army, kind: str) -> list[Brief]:
    """The current rules or stratagems of the army's detachments."""
    found: dict[str, Brief] = {}
    for detachment in army.detachments.values():
        members = army.library.select(
            "e.kind = ? and e.id in "
            "(select source_id from links where target_id = ? and type = 'belongs_to')",
            kind,
            detachment.id,
        )
        found.update((x.id, x) for x in members if x.status in ("current", detachment.status))
    return list(found.values())
