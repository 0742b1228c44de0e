"""The entries that a whole query names, and how surely."""

from typing import NamedTuple

from ruledex_kb.normalise import name_key
from ruledex_kb.search_terms import Naming, is_value, joined
from ruledex_queries.search.index import Index, NameRow
from ruledex_queries.search.reading import Reading
from ruledex_queries.search.weights import Tier

_MOST_GUESSES = 60
_TIERS = {
    Naming.NAME: Tier.NAME,
    Naming.ALIAS: Tier.ALIAS,
    Naming.SLANG: Tier.SLANG,
    Naming.INFLECTED: Tier.INFLECTED,
    Naming.PRINTED: Tier.INFLECTED,
    Naming.SHORT: Tier.SHORT,
    Naming.RARE_WORD: Tier.PARTIAL,
}


class Named(NamedTuple):
    tier: Tier
    standing: float
    reason: str


Names = dict[int, Named]  # by entry number


def by_name(index: Index, text: str, words: list[str], readings: list[Reading]) -> Names:
    """Each way of taking the query as a name can reach a tier no higher than its own."""
    ways = [(name_key(text), Tier.NAME, ""), (joined(words), Tier.SLANG, "")]
    for reading in readings:
        roots, spelled = reading.roots, reading.spelled_out
        ways += [
            (joined(roots), Tier.INFLECTED, ""),
            (joined(words).removesuffix("s"), Tier.INFLECTED, ""),
            (joined(spelled), Tier.INFLECTED, ", with slang spelled out"),
            (_without_values(roots), Tier.INFLECTED, ", with a value"),
            (_without_values(spelled), Tier.INFLECTED, ", with a value"),
            (joined(idea.root for idea in reading.ideas), Tier.PARTIAL, ", among fillers"),
        ]
    if "(" in text:
        ways.append((name_key(text.partition("(")[0]), Tier.PARTIAL, ", with a value"))
    ceilings: dict[str, tuple[Tier, str]] = {}
    for key, ceiling, note in sorted(ways, key=lambda way: -way[1]):
        ceilings.setdefault(key, (ceiling, note))
    found: Names = {}
    for row in index.names(ceilings):
        ceiling, note = ceilings[row.key]
        if tier := _TIERS.get(Naming(row.naming)):
            _keep(found, row, min(tier, ceiling), _REASONS[Naming(row.naming)] + note)
    return found


def by_guess(index: Index, words: list[str]) -> Names:
    """For a query with a word that no entry holds: initials, or the start of a name."""
    key = joined(words)
    found: Names = {}
    for row in index.names([key]):
        _keep(found, row, Tier.GUESSED, _REASONS[Naming(row.naming)])
    for row in index.starting(key, _MOST_GUESSES):
        typed = (len(key) / len(row.key)) ** 0.2 / (2 if row.naming == Naming.TAIL else 1)
        _keep(
            found,
            row._replace(standing=row.standing * typed),
            Tier.GUESSED,
            "the start of its name",
        )
    return found


def _without_values(roots: list[str]) -> str:
    return joined(root for root in roots if not is_value(root) and root != "inch")


def _keep(found: Names, row: NameRow, tier: Tier, reason: str) -> None:
    named = Named(tier, row.standing, reason)
    found[row.number] = max(found.get(row.number, named), named, key=lambda each: each[:2])


_REASONS = {
    Naming.NAME: "its name",
    Naming.ALIAS: "another of its names",
    Naming.SLANG: "slang for it",
    Naming.INFLECTED: "a form of its name",
    Naming.PRINTED: "its name as printed",
    Naming.SHORT: "its name in short",
    Naming.RARE_WORD: "a word that only its name has",
    Naming.INITIALS: "its initials",
    Naming.TAIL: "the end of its name",
}
