"""Turning the names in lists, weapon profiles and prose into links."""

from collections import defaultdict
from collections.abc import Sequence

from ruledex_ingest.linking.listed import ListLinker
from ruledex_ingest.linking.names import Names
from ruledex_ingest.linking.options import gear_behind_options, undefined_lists
from ruledex_ingest.linking.prose import ProseLinker
from ruledex_kb.forks import map_in_halves
from ruledex_kb.model import Entry, Kind, Link, Unresolved


def link(entries: Sequence[Entry]) -> tuple[list[Link], list[Unresolved]]:
    """Every link, and every listed name that no entry bears. Each game is linked on its own."""
    games: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        games[entry.game].append(entry)
    linked = [_link_game(Names(game, members), members) for game, members in games.items()]
    return (
        [found for links, _ in linked for found in links],
        [missing for _, unresolved in linked for missing in unresolved],
    )


def _link_game(names: Names, entries: list[Entry]) -> tuple[list[Link], list[Unresolved]]:
    lists, prose = ListLinker(names), ProseLinker(names)
    links: dict[str, list[Link]] = {}
    unresolved: list[Unresolved] = []
    for entry in entries:
        links[entry.id], missing = lists.link(entry)
        unresolved += missing
    in_prose = map_in_halves(lambda entry: prose.link(entry, links[entry.id]), entries)
    for entry, found in zip(entries, in_prose, strict=True):
        links[entry.id] += found
    if names.shared_armoury:
        for unit in (entry for entry in entries if entry.record.kind == Kind.UNIT):
            links[unit.id] += list(gear_behind_options(names, unit, links))
            unresolved += undefined_lists(names, unit)
    return [found for own in links.values() for found in own], unresolved
