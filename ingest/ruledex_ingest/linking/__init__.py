"""Turning the names in lists, weapon profiles and prose into links."""

from collections import defaultdict
from collections.abc import Sequence

from ruledex_ingest.linking.listed import ListLinker
from ruledex_ingest.linking.names import Names
from ruledex_kb.model import Entry, Link, Unresolved


def link(entries: Sequence[Entry]) -> tuple[list[Link], list[Unresolved]]:
    """Every link, and every listed name that no entry bears. Each game is linked on its own."""
    games: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        games[entry.game].append(entry)
    links: list[Link] = []
    unresolved: list[Unresolved] = []
    for game, members in games.items():
        lists = ListLinker(Names(game, members))
        for entry in members:
            found, missing = lists.link(entry)
            links += found
            unresolved += missing
    return links, unresolved
