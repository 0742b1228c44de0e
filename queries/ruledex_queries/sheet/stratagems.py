"""The stratagems that an army can use, by phase."""

from collections import defaultdict

from ruledex_kb.games import game_data
from ruledex_kb.normalise import name_key, tokens
from ruledex_queries.briefs import Brief
from ruledex_queries.sheet.army import Army
from ruledex_queries.sheet.army_rules import of_detachment
from ruledex_queries.sheet.model import Phase, Stratagem, extended

_NO_PHASE = "Other times"


def stratagems_by_phase(army: Army) -> tuple[list[Phase], list[Brief]]:
    """The phases in the order of play, and the stratagems that no unit of the army can use."""
    library = army.library
    by_phase: dict[str, list[Stratagem]] = defaultdict(list)
    unusable = []
    # One that several detachments share is told by the army's own.
    homes: dict[Brief, str | None] = {
        stratagem: detachment.name
        for detachment in army.detachments.values()
        for stratagem in of_detachment(library, detachment, "stratagem")
    }
    for brief, home in (homes | dict.fromkeys(_core(army))).items():
        users = _users(army, brief)
        if users == []:
            unusable.append(brief)
            continue
        entry = library.entry(brief.id)
        names = [x.name for x in users] if users and len(users) < len(army.units) else []
        phase = entry.details.get("phase") or _NO_PHASE
        by_phase[phase].append(extended(Stratagem, entry, units=names, detachment=home))
    order = [phase.lower() for phase in game_data(library.game, "lists")["phases"]]

    def place(phase: str) -> tuple[list[int], str]:
        return [order.index(word) for word in tokens(phase) if word in order] or [len(order)], phase

    return [Phase(phase, by_phase[phase]) for phase in sorted(by_phase, key=place)], unusable


def _core(army: Army) -> list[Brief]:
    """A mode's own stratagem takes the place of the ordinary one of that name."""
    found = army.library.select(
        """e.kind = 'stratagem' and e.detachment is null and e.status = 'current'
        and (e.mode is null or e.mode = ?) and not exists (
            select 1 from links l join entries d on d.id = l.target_id
            where l.source_id = e.id and l.type = 'belongs_to' and d.kind = 'detachment')""",
        army.mode,
    )
    found = [x for x in found if not army.library.factions(x) or (army.factions and army.fits(x))]
    replaced = {name_key(entry.name) for entry in found if entry.mode}
    return [entry for entry in found if entry.mode or name_key(entry.name) not in replaced]


def _users(army: Army, stratagem: Brief) -> list[Brief] | None:
    """The units that may use it. None where the sources do not say so for every unit."""
    library = army.library
    if any("unit" in miss.kinds for miss in army.misses):
        return None
    query = "select 1 from links where target_id = ? and type = 'may_use' limit 1"
    if not army.units or not library.db.execute(query, (stratagem.id,)).fetchone():
        return None
    if not all(map(library.stratagems, army.units)):
        return None
    return [unit for unit in army.units if stratagem.id in library.stratagems(unit)]
