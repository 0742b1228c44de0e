"""Stat lines as tables, for the terminal, the site and army sheets."""

from collections.abc import Iterator
from itertools import groupby

from ruledex_kb.normalise import name_key
from ruledex_queries.entries import Entry, Profile


def stat_tables(profiles: list[Profile]) -> Iterator[tuple[list[str], list[Profile]]]:
    """The column heads and rows of each run of stat lines that start with the same columns."""
    for _, run in groupby(profiles, lambda profile: list(profile.stats)[:3]):
        rows = list(run)
        yield list(dict.fromkeys(head for profile in rows for head in profile.stats)), rows


def titled_profiles(weapon: Entry) -> Iterator[Profile]:
    """Its stat lines for a table of several weapons, where a firing mode is not name enough."""
    for profile in weapon.profiles:
        whole = name_key(weapon.name) in name_key(profile.name)
        yield profile if whole else Profile(f"{weapon.name} – {profile.name}", profile.stats)
