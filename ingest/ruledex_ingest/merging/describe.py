"""The fields that can differ between two records, as a player would read them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ruledex_ingest.merging.compare import prices_key, same_stats, same_wording, stats_key
from ruledex_kb.model import Kind, Record

_MOST_NAMED = 2


class Field(NamedTuple):
    name: str
    describe: Callable[[Record], str]
    size: Callable[[Record], int]  # how much it says; 0 if it does not have the field
    agree: Callable[[Record, Record], bool]


def _stats(record: Record) -> str:
    return "\n".join(
        f"{profile.name}: " + ", ".join(f"{h} {v}" for h, v in profile.stats.items() if v)
        for profile in record.profiles
    )


def _cost(record: Record) -> str:
    if not record.prices:
        unit = "CP" if record.kind == Kind.STRATAGEM else " points"
        return "" if record.cost is None else f"{record.cost}{unit}"
    return "\n".join(
        f"{', '.join(filter(None, (p.tier, p.label)))}: {'+' * p.add_on}{p.points} points"
        for p in record.prices
    )


def _same_stats(a: Record, b: Record) -> bool:
    """One source may list fewer of a unit's models than another, which is no disagreement."""
    if a.kind != Kind.UNIT:
        return same_stats(a.profiles, b.profiles)
    ours, theirs = stats_key(a.profiles), stats_key(b.profiles)
    return ours <= theirs or theirs <= ours


def _same_cost(a: Record, b: Record) -> bool:
    """One source may list fewer unit sizes than another, which is no disagreement."""
    ours, theirs = ({n for n, add_on in prices_key(r.prices) if not add_on} for r in (a, b))
    return a.cost == b.cost and (ours <= theirs or theirs <= ours)


TEXT = Field(
    "text", lambda r: r.text, lambda r: len(r.text), lambda a, b: same_wording(a.text, b.text)
)
PROFILE = Field("profile", _stats, lambda r: len(stats_key(r.profiles)), _same_stats)
COST = Field(
    "cost", _cost, lambda r: 0 if r.cost is None else 1 + len(prices_key(r.prices)), _same_cost
)


def some_of(names: Iterable[str]) -> str:
    """A short list: "Boyz, Nobz and 12 more"."""
    distinct = sorted(set(filter(None, names)))
    if len(distinct) <= _MOST_NAMED + 1:
        return ", ".join(distinct)
    return f"{', '.join(distinct[:_MOST_NAMED])} and {len(distinct) - _MOST_NAMED} more"
