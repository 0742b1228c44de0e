"""Which detachment rules concern a unit. Catalogues do not say, so it goes by their keywords."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ruledex_ingest.datasheets import ref_to
from ruledex_ingest.readers.catalogue.library import Catalogue
from ruledex_kb.model import Kind, LinkType, Record
from ruledex_kb.normalise import name_key

_LONGEST_KEYWORD = 6  # in words
_EXCLUDED = re.compile(
    r"\(excluding [^()]*\)|\benemy [^.,]{0,60}?\b(?:unit|model)| the [^.,]{1,40} keywords?"
)
_ANY_UNIT = re.compile(r"(?:\b[a-z]{1,5}|Each|[.,]) (?:unit|model)s? from your army")
_CAPITALISED = re.compile(r"\b[A-Z][\w’'‑-]*(?: (?:of |the |with ){0,2}[A-Z][\w’'‑-]*)*")


def offer_rules(
    rules: Sequence[tuple[Record, set[str]]], units: Sequence[tuple[Record, Catalogue]]
) -> None:
    """Takes each rule with the armies that may take it, and each unit with its own catalogue."""
    factions: dict[str, list[tuple[Record, Catalogue, set[str]]]] = defaultdict(list)
    known: dict[str, set[str]] = defaultdict(set)
    for unit, home in units if rules else ():
        keywords = {_key(ref.name) for ref in unit.refs if ref.kind == Kind.KEYWORD}
        factions[unit.faction].append((unit, home, keywords))
        known[unit.faction] |= keywords
    for rule, armies in rules:
        if rule.mode:  # another game mode has its own list of units
            continue
        for_all = _ANY_UNIT.search(rule.text)
        wanted = [] if for_all else list(_keyword_runs(rule.text, known[rule.faction]))
        ref = ref_to(rule, LinkType.MAY_USE)
        for unit, home, keywords in factions[rule.faction]:
            # A chapter's own units serve in no other chapter's detachment.
            barred = home.sub_faction and not home.is_library and home.id not in armies
            if not barred and (not wanted or any(run <= keywords for run in wanted)):
                unit.refs.append(ref)


def _keyword_runs(text: str, known: set[str]) -> Iterator[set[str]]:
    """Keywords that stand together must all be had: ORKS WALKER is not every ORKS unit."""
    for phrase in set(_CAPITALISED.findall(_EXCLUDED.sub("", text))):
        words, run = phrase.split(), set()
        while words:
            sizes = range(min(len(words), _LONGEST_KEYWORD), 0, -1)
            size = next((size for size in sizes if _key(" ".join(words[:size])) in known), 0)
            if size:
                run.add(_key(" ".join(words[:size])))
            del words[: size or 1]
        if run:
            yield run


def _key(keyword: str) -> str:
    return name_key(keyword).removesuffix("s")
