"""Stat lines as tables, for the formats that draw their own."""

from collections.abc import Iterator
from itertools import groupby

from ruledex_queries.entries import Profile


def stat_tables(profiles: list[Profile]) -> Iterator[tuple[list[str], list[Profile]]]:
    """The column heads and rows of each run of stat lines that start with the same columns."""
    for _, run in groupby(profiles, lambda profile: list(profile.stats)[:3]):
        rows = list(run)
        yield list(dict.fromkeys(head for profile in rows for head in profile.stats)), rows
