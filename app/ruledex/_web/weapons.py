"""Weapon profiles as the rows of a datasheet's tables."""

from collections.abc import Iterable
from typing import NamedTuple

from ruledex_kb.model import LIST_COLUMNS
from ruledex_queries.cards import Card
from ruledex_queries.references import Reference


class Row(NamedTuple):
    card: Card
    mode: str
    optional: bool
    values: list[str]
    lists: list[tuple[str, str]]


def weapon_rows(
    weapons: Iterable[tuple[Card, Reference | None]],
) -> Iterable[tuple[tuple[str, ...], list[Row]]]:
    """The rows under each set of column heads."""
    tables: dict[tuple[str, ...], list[Row]] = {}
    for card, reference in weapons:
        optional = reference is not None and reference.type == "may_take"
        for profile in card.profiles:
            stats = {
                head: value for head, value in profile.stats.items() if head not in LIST_COLUMNS
            }
            lists = [
                (head, profile.stats[head]) for head in LIST_COLUMNS if profile.stats.get(head)
            ]
            row = Row(card, _mode(card.name, profile.name), optional, list(stats.values()), lists)
            tables.setdefault(tuple(stats), []).append(row)
    return tables.items()


def _mode(weapon: str, profile: str) -> str:
    if profile.casefold().startswith(weapon.casefold()):
        return profile[len(weapon) :].strip(" -–—:")
    return profile
