"""Gathering the rules of a matched army, so that each stands once."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator

from ruledex_kb.normalise import name_key
from ruledex_queries.briefs import Brief
from ruledex_queries.credit import credit
from ruledex_queries.entries import Entry
from ruledex_queries.sheet.army import Army, Pick
from ruledex_queries.sheet.army_rules import army_rules, of_detachment
from ruledex_queries.sheet.library import Library
from ruledex_queries.sheet.loadout import carried, text_in_play
from ruledex_queries.sheet.model import Copy, Named, Sheet, Unit, extended
from ruledex_queries.sheet.shared_rules import shared_rules
from ruledex_queries.sheet.stratagems import stratagems_by_phase
from ruledex_queries.sheet.suggestions import unmatched
from ruledex_queries.sheet.warnings import warnings

# The sorts of rule that sources list model by model, even when all models agree.
_EVERY_MODEL = ("type", "sub-type")


def assemble(army: Army) -> Sheet:
    library = army.library
    whole_army = _entries(library, army_rules(army))
    detachment_rules = _entries(library, _detachment_rules(army))
    enhancements = _entries(library, army.enhancements.values())
    placed = {entry.id for entry in (*whole_army, *detachment_rules, *enhancements)}
    units = _units(army, placed)
    placed |= {entry.id for unit in units for entry in unit.abilities}
    phases, unusable = stratagems_by_phase(army)

    shown: list[Entry] = [*whole_army, *detachment_rules, *enhancements]
    shown += (entry for unit in units for entry in (*unit.weapons, *unit.abilities))
    shown += (stratagem for phase in phases for stratagem in phase.stratagems)
    rules = shared_rules(army, units, shown, placed)
    shown += (*units, *rules)
    faqs = _faqs(army, [*shown, *army.detachments.values()])

    query = "select title from games where id = ?"
    allies = [unit.faction for unit in army.units if unit.faction and not army.fits(unit)]
    return Sheet(
        title=army.title,
        game=library.game,
        game_title=library.db.execute(query, (library.game,)).fetchone()[0],
        mode=army.mode,
        points=army.points,
        factions=_once([*army.factions[:1], *army.sub_factions, *army.factions, *allies]),
        detachments=[detachment.name for detachment in army.detachments.values()],
        settings=_once(army.settings),
        warnings=warnings(army, unusable),
        unmatched=unmatched(army),
        army_rules=whole_army,
        detachment_rules=detachment_rules,
        enhancements=enhancements,
        units=units,
        rules=rules,
        phases=phases,
        faqs=faqs,
        sources=_sources(shown),
        credit=credit(library.db),
    )


def _detachment_rules(army: Army) -> list[Brief]:
    found = []
    for detachment in army.detachments.values():
        if army.library.entry(detachment.id).text:
            found.append(detachment)
        found += of_detachment(army.library, detachment, "rule")
    return found


def _units(army: Army, placed: set[str]) -> list[Unit]:
    library = army.library
    copies: dict[Brief, list[tuple[Pick, list[Brief]]]] = {}
    for pick in army.picks:
        copies.setdefault(pick.unit, []).append((pick, carried(army, pick)))
    rules = {unit: _rules_of(library, unit, picks) for unit, picks in copies.items()}
    owners = Counter(rule_id for named in rules.values() for rule_id in {x.id for x in named})

    def is_own(rule: Named) -> bool:
        entry = library.entry(rule.id)
        printed_here = entry.sort in ("ability", "wargear") and not entry.name.endswith("(X)")
        return printed_here and owners[rule.id] == 1 and rule.id not in placed

    units = []
    for unit, picks in copies.items():
        weapons = [entry for _, gear in picks for entry in gear if entry.kind == "weapon"]
        led = [x.entry for x in library.links(unit.id, "leads") if x.entry in copies]
        units.append(
            extended(
                Unit,
                library.entry(unit.id),
                text=text_in_play(library, unit, [pick for pick, _ in picks]),
                copies=[_copy(pick, gear) for pick, gear in picks],
                weapons=sorted(_entries(library, weapons), key=lambda x: x.sort == "melee"),
                abilities=_entries(library, (rule for rule in rules[unit] if is_own(rule))),
                rules=[rule for rule in rules[unit] if not is_own(rule)],
                keywords=_keywords(library, unit),
                leads=[Named(entry.id, entry.name) for entry in dict.fromkeys(led)],
                undefined=_once(
                    [*library.undefined(unit), *(x for pick, _ in picks for x in pick.undefined)]
                ),
            )
        )
    return units


def _rules_of(library: Library, unit: Brief, picks: list[tuple[Pick, list[Brief]]]) -> list[Named]:
    """Its rules, and those of the wargear that it takes."""
    optional = {link.entry.id for link in library.links(unit.id, "may_take", "equipped_with")}
    found = [
        Named(entry.id, entry.name, parameter, models)
        for entry, parameter, models in _had(library, unit, "rule")
        if entry.id not in optional
    ]
    held = {rule.id for rule in found}
    gear = (x for _, gear in picks for x in gear if x.kind != "weapon" and x.id not in held)
    return list(dict.fromkeys([*found, *(Named(entry.id, entry.name) for entry in gear)]))


def _had(
    library: Library, unit: Brief, kind: str
) -> Iterator[tuple[Brief, str | None, str | None]]:
    """Each rule or keyword of a unit, with its X and, if only some have it, their names."""
    holders: dict[tuple[Brief, str | None], list[str]] = {}
    for link in library.links(unit.id, "has"):
        if link.entry.kind == kind:
            holders.setdefault((link.entry, link.parameter), []).append(link.context or "")
    models = len(library.entry(unit.id).profiles)
    for (entry, parameter), names in holders.items():
        is_for_all = "" in names or (len(set(names)) >= models and entry.sort in _EVERY_MODEL)
        yield entry, parameter, None if is_for_all else ", ".join(dict.fromkeys(names))


def _keywords(library: Library, unit: Brief) -> list[str]:
    had = _had(library, unit, "keyword")
    return [f"{entry.name} ({models})" if models else entry.name for entry, _, models in had]


def _copy(pick: Pick, gear: list[Brief]) -> Copy:
    wargear = _once(entry.name for entry in gear)
    return Copy(
        pick.item.line, pick.name, pick.item.points, wargear + _once(pick.undefined), pick.notes
    )


def _faqs(army: Army, about: list[Brief]) -> list[Entry]:
    found = army.library.select(
        """e.kind = 'faq' and e.status = 'current' and (e.mode is null or e.mode = ?)
        and e.id in (
            select l.source_id from json_each(?) j
            join links l on l.target_id = j.value and l.type = 'about')""",
        army.mode,
        json.dumps([entry.id for entry in about]),
    )
    allies = {unit.faction for unit in army.units}
    return _entries(army.library, (x for x in found if army.fits(x) or x.faction in allies))


def _sources(entries: list[Entry]) -> list[str]:
    cited = {(x.publisher, x.date or "") for entry in entries for x in entry.citations[:1]}
    return [f"{publisher} ({date or 'undated'})" for publisher, date in sorted(cited)]


def _entries(library: Library, briefs: Iterable[Brief | Named]) -> list[Entry]:
    return [library.entry(entry_id) for entry_id in dict.fromkeys(brief.id for brief in briefs)]


def _once(names: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(name_key(name), name)
    return list(first.values())
