"""Links from the names that an entry lists: its refs, and the cells of its weapon profiles."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from ruledex_ingest.linking.names import Names, Reach, category, eligible, is_gear, is_stale
from ruledex_kb.model import Entry, Kind, Link, LinkType, Ref, Sort, Unresolved
from ruledex_kb.normalise import name_key
from ruledex_kb.parameters import split_names, split_parameter

_AND_MORE = re.compile(r" (?:and|with) (?:one|two|an?) ")
_GEAR_TYPES = (LinkType.EQUIPPED_WITH, LinkType.MAY_TAKE)
# What a list of rules most likely means by a name, likeliest first. Any other sort comes last.
_LIKELY_SORTS = (Sort.SPECIAL_RULE, Sort.ABILITY, Sort.ARMY_RULE, Sort.WARGEAR, Sort.FACTION_RULE)
# One letter wrong in six or more: "Armoubane". At 0.85, "Shocked" would pass for "Stocked".
_MISPRINT_LIKENESS = 0.9


class ListLinker:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._special_rules = {
            name_key(entry.record.name): None
            for entry in names.entries.values()
            if entry.record.sort == Sort.SPECIAL_RULE
        }
        self._corrections: dict[str, list[Entry]] = {}

    def link(self, entry: Entry) -> tuple[list[Link], list[Unresolved]]:
        links: dict[Link, None] = {}
        unresolved: dict[Unresolved, None] = {}
        entries = self._names.entries
        for ref in (*entry.record.refs, *self._cell_refs(entry)):
            context = ref.context or None
            if known := entries.get(ref.key):
                targets = [known]
                parameter = _parameter(ref, known) if ref.type == LinkType.HAS else None
            else:
                targets, parameter = self._resolve(entry, ref)
                if not targets:
                    unresolved[Unresolved(entry.id, ref.name, ref.type, parameter, context)] = None
            for target in targets:
                if target is not entry:
                    links[Link(entry.id, target.id, ref.type, parameter, context)] = None
        return list(links), list(unresolved)

    def _cell_refs(self, entry: Entry) -> Iterator[Ref]:
        profiles = entry.record.profiles
        for head, kind in self._names.terms["cells"].items():
            cells = [split_names(profile.stats.get(head, "")) for profile in profiles]
            for profile, cell in zip(profiles, cells, strict=True):
                for name in cell:
                    context = "" if all(name in other for other in cells) else profile.name
                    yield Ref(LinkType.HAS, name, Kind(kind), context=context)

    def _resolve(self, source: Entry, ref: Ref) -> tuple[list[Entry], str | None]:
        names = self._names
        bare, parameter = split_parameter(ref.name)
        # An alias may hold a value, as "Blast (3")" does, so the bare name goes before it.
        attempts = (
            (names.named, ref.name, None),
            (names.named, bare, parameter),
            (names.aliased, bare, parameter),
            (names.aliased, ref.name, None),
            (names.inflected, bare, parameter),
            (self._corrected, bare, parameter),
        )
        for look_up, name, value in attempts:
            fitting = [entry for entry in look_up(name) if _fits(ref, entry)]
            if targets := self._nearest(source, ref, eligible(source, fitting)):
                return targets, value
        # A form that terms.toml lists holds whatever sort the list took it for.
        fitting = [entry for entry in names.termed(bare) if _fits(ref._replace(sort=""), entry)]
        if targets := self._nearest(source, ref, eligible(source, fitting)):
            return targets, parameter
        return self._parts(source, ref), None if ref.type in _GEAR_TYPES else parameter

    def _parts(self, source: Entry, ref: Ref) -> list[Entry]:
        """The gear in "siege claw and one meltagun", if every part of it is known."""
        parts = _AND_MORE.split(ref.name, maxsplit=1) if ref.type in _GEAR_TYPES else []
        if len(parts) < 2:
            return []
        found = [self._resolve(source, ref._replace(name=part))[0] for part in parts]
        return [entry for entries in found for entry in entries] if all(found) else []

    def _corrected(self, name: str) -> list[Entry]:
        """The special rule of which a name is a misprint, if there is just one."""
        key = name_key(name)
        if key not in self._corrections:
            close = get_close_matches(key, self._special_rules, 2, _MISPRINT_LIKENESS)
            found = self._names.named(close[0]) if len(close) == 1 else []
            self._corrections[key] = [e for e in found if e.record.sort == Sort.SPECIAL_RULE]
        return self._corrections[key]

    def _nearest(self, source: Entry, ref: Ref, candidates: list[Entry]) -> list[Entry]:
        """One entry, or one of each sort for gear that is both a ranged and a melee weapon."""
        names = self._names

        def rank(entry: Entry) -> tuple[bool, bool, int, int]:
            sort = entry.record.sort
            likely = _LIKELY_SORTS.index(sort) if sort in _LIKELY_SORTS else len(_LIKELY_SORTS)
            unlikely = entry.record.kind == Kind.RULE and likely == len(_LIKELY_SORTS)
            return is_stale(entry), unlikely, names.reach(source, entry), likely

        ranked = sorted(candidates, key=rank)
        if len(ranked) > 1:
            ranked = [entry for entry in ranked if entry is not source]
        if not ranked:
            return []
        best = ranked[0]
        if names.reach(source, best) == Reach.FOREIGN:
            # Allies and shared kit are real, but among several strangers any choice is a guess.
            wordings = {(e.record.sort, e.record.text, repr(e.record.profiles)) for e in ranked}
            if len(wordings) > len({category(e) + e.record.sort for e in ranked}):
                return []
        if ref.type not in _GEAR_TYPES or not is_gear(best):
            return [best]
        sorts: dict[str, Entry] = {}
        for entry in ranked:
            if is_gear(entry) and is_stale(entry) == is_stale(best):
                sorts.setdefault(entry.record.sort, entry)
        return list(sorts.values())


def _fits(ref: Ref, entry: Entry) -> bool:
    record = entry.record
    if ref.sort and record.sort != ref.sort:
        return False
    if ref.kind:
        return record.kind == ref.kind
    if ref.type in _GEAR_TYPES:
        return is_gear(entry) or record.sort in (*_LIKELY_SORTS, Sort.PSYCHIC)
    return record.kind == Kind.UNIT if ref.type == LinkType.LEADS else record.kind != Kind.KEYWORD


def _parameter(ref: Ref, target: Entry) -> str | None:
    """The X of a ref whose target is known. Brackets in the target's own name are not one."""
    if name_key(ref.name) == name_key(target.record.name):
        return None
    return split_parameter(ref.name).parameter
