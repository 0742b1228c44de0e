"""What a player should know before trusting a sheet."""

from ruledex_kb.games import game_data
from ruledex_kb.normalise import name_key
from ruledex_queries.briefs import Brief
from ruledex_queries.sheet.army import Army


def warnings(army: Army, unusable: list[Brief]) -> list[str]:
    library = army.library
    found = list(army.warnings)
    if not army.picks:
        return [*found, "No unit of the list was found in the database."]
    taken = (entry for pick in army.picks for entry in (pick.unit, *pick.taken.values()))
    for entry in dict.fromkeys((*army.detachments.values(), *taken)):
        if entry.status != "current":
            found.append(
                f"{entry.name} is not in the newest sources ({entry.status}). "
                "Its last known rules are shown."
            )
    allies = game_data(library.game, "lists")["allies"]
    found += (
        f"The database has no {unit.name} for {army.factions[0]}, "
        f"so that of {unit.faction} is shown."
        for unit in army.units
        if not army.fits(unit) and unit.faction not in allies
    )
    if game_data(library.game, "lists")["phases"]:
        if not library.select("e.kind = 'stratagem'"):
            found.append(
                "The database has no stratagems for this game. "
                f"`ruledex pull {library.game}` gets them."
            )
        if not army.detachments:
            found.append(
                "No detachment was found in the list, so its rules and stratagems are missing. "
                "A line such as `Detachment: NAME` adds them."
            )
    if undefined := {name_key(name): name for pick in army.picks for name in pick.undefined}:
        found.append(
            f"The database has no rules for some wargear as these units take it: "
            f"{', '.join(undefined.values())}. Each such unit says so."
        )
    if unusable:
        names = ", ".join(entry.name for entry in unusable)
        found.append(f"Stratagems left out because no unit of this army can use them: {names}.")
    return found
