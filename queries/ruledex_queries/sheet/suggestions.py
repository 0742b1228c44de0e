"""What an unmatched name may have meant. These are offered, never used."""

from difflib import SequenceMatcher

from ruledex_kb.normalise import name_key
from ruledex_queries.briefs import Brief
from ruledex_queries.sheet.army import Army, Miss
from ruledex_queries.sheet.model import Unmatched
from ruledex_queries.sheet.phrases import stems

_MOST_SUGGESTIONS = 3
_MOST_HELPED = 40  # a file with more misses than this is hardly a list
_LEAST_LIKENESS = 0.62
_OWN_BONUS = 0.15  # for the unit's own wargear, or the faction's own units


def unmatched(army: Army) -> list[Unmatched]:
    misses = [*army.misses, *(miss for pick in army.picks for miss in pick.misses)]
    misses.sort(key=lambda miss: miss.line or 0)
    distinct = {(miss.line, miss.text, miss.unit): miss for miss in misses}.values()
    return [
        Unmatched(
            miss.line,
            miss.text,
            miss.unit.name if miss.unit else None,
            miss.choices or (_near(army, miss) if index < _MOST_HELPED else []),
        )
        for index, miss in enumerate(distinct)
    ]


def _near(army: Army, miss: Miss) -> list[Brief]:
    library = army.library
    others = list(library.names(*miss.kinds).entries.values())
    if miss.unit and "enhancement" not in miss.kinds:
        links = library.links(miss.unit.id, "equipped_with", "may_take")
        own = {link.entry.id: link.entry for link in links}
        others = [x for x in others if x.kind == "weapon" or x.sort == "wargear"]
        others = [*own.values(), *library.names("enhancement").entries.values(), *others]
        others = [x for x in others if x.id in own or army.fits(x)]
    else:
        own = {x.id: x for x in others if x.faction in army.factions}
    matcher = SequenceMatcher(b=name_key(miss.name)[:80], autojunk=False)
    words = set(stems(miss.name))
    scores: dict[Brief, float] = {}
    for entry in others:
        bonus = _OWN_BONUS * (entry.id in own)
        theirs = set(stems(entry.name))
        score = _LEAST_LIKENESS if words and theirs and (words <= theirs or theirs <= words) else 0
        matcher.set_seq1(name_key(entry.name))
        if min(matcher.real_quick_ratio(), matcher.quick_ratio()) >= _LEAST_LIKENESS:
            score = max(score, matcher.ratio())
        if score >= _LEAST_LIKENESS and entry.status == "current" and not entry.mode:
            scores[entry] = score + bonus
    best: dict[str, Brief] = {}
    for entry in sorted(scores, key=scores.__getitem__, reverse=True):
        best.setdefault(name_key(entry.name), entry)
    return list(best.values())[:_MOST_SUGGESTIONS]
