"""Turning the names in lists, weapon profiles and prose into links."""

from collections import defaultdict
from collections.abc import Sequence

from ruledex_ingest.linking.listed import ListLinker
from ruledex_ingest.linking.names import Names
from ruledex_ingest.linking.options import gear_behind_options, undefined_lists
from ruledex_ingest.linking.prose import ProseLinker
from ruledex_kb.model import Entry, Kind, Link, Unresolved


def link(entries: Sequence[Entry]) -> tuple[list[Link], list[Unresolved]]:
    """Every link, and every listed name that no entry bears. Each game is linked on its own."""
    games: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        games[entry.game].append(entry)
    links: dict[str, list[Link]] = {}
    unresolved: list[Unresolved] = []
    for game, members in games.items():
        names = Names(game, members)
        lists, prose = ListLinker(names), ProseLinker(names)
        for entry in members:
            listed, missing = lists.link(entry)
            links[entry.id] = listed + prose.link(entry, listed)
            unresolved += missing
        if names.shared_armoury:
            for unit in (entry for entry in members if entry.record.kind == Kind.UNIT):
                links[unit.id] += list(gear_behind_options(names, unit, links))
                unresolved += undefined_lists(names, unit)
    return [found for own in links.values() for found in own], unresolved
