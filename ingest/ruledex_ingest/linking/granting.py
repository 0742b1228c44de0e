"""Whether a sentence gives a rule to something, or only talks about it."""

import re

# How far back from a name its verb and the start of its clause are looked for.
_CLAUSE_CHARACTERS = 200
_AMOUNT = r"(?:(?:an additional|a further|a number of|one|up to|\S*\d\S*|additional) ){0,3}"
_VERB = re.compile(
    r"\b(gains?|gaining|receives?|(?:is|are|be) (?:given|granted)|grants?|gives?|confers?"
    r"|inflicts?|inflicting|apply|applies|suffers?|suffering|becomes?|is|are|has|have|as having)"
    r" (?:instead |also |both |either )?(?:the |an? )?"
    rf"{_AMOUNT}[\[‘']?$"
)
_STATES = ("is", "are", "has", "have", "as having")
_CLAUSE_START = re.compile(r".*(?:[.,:;(] ?|\bthen )", re.DOTALL)
_CONDITION = re.compile(
    r"\b(?:if|unless|while|whilst|when|whenever|whether|provided|each time|for each|as long as"
    r"|because|after|before|not|cannot|never|no longer|without|already|would|neither|nor"
    r"|normally|some|many|most)\b"
    r"|\b(?:that|which|who|must|to)(?: also| all)? $"
    r"|\b(?:that|which) (?:is|are|has|have|contains?|includes?)\b.* (?:and|or) $",
    re.IGNORECASE,
)
_ASIDE = re.compile(r" ?\([^()]*\)")
# Between two things that one verb gives: "[LANCE] and [ASSAULT]", "Stealth ability and a 4+ ...".
_AND = re.compile(
    r"[\]’']?(?: [A-Za-z-]+){0,2}?(?:,|,? (?:and|or|and/or|as well as))"
    r" (?:the |an? )?(?:\d\+ )?[\[‘']?"
)
_CHOICE = re.compile(r"\b[Ss]elect (?:either |one of )?(?:the )?(?:following[a-z ]*: )?\[?$")
_CHOSEN = re.compile(r"\b(?:has|have|gains?) (?:that|those|the selected|the chosen) ")
_APPLIED = re.compile(r"(?: Tactical)? Status (?:is|must be) applied\b")
_OFFER = re.compile(
    r"\b(?:[Ss]elect|gains?|have|has) (?:\w+ ){0,3}the (?:following )?(?:\w+ ){0,2}"
    r"(?:abilit|Special Rule|keyword|Trait)[^.]*:$"
)


def gives(line: str, start: int, end: int, *, is_state: bool, describes: bool) -> bool:
    """Whether the clause that holds a name gives it, or inflicts it.

    A unit "is" only ever a state, such as Battle-shocked. In text that `describes`, as the
    rulebook does, "has" and "is" give nothing.
    """
    before = line[max(0, start - _CLAUSE_CHARACTERS) : start]
    verb = _VERB.search(before, max(0, len(before) - 50))
    if not verb:
        if _CHOICE.search(before):
            return bool(_CHOSEN.search(line, end, end + 2 * _CLAUSE_CHARACTERS))
        return bool(_APPLIED.match(line, end)) and _is_asserted(before)
    if verb[1] in _STATES and describes:
        return False
    if verb[1] in ("is", "are") and not is_state:
        return False
    return _is_asserted(before[: verb.start()])


def joins(line: str, end: int, start: int) -> bool:
    """Whether what one verb gives runs on from one name to the next."""
    return bool(_AND.fullmatch(line, end, start))


def offers(line: str) -> bool:
    """Whether the list that follows a line is one of things given."""
    offer = _OFFER.search(line[-_CLAUSE_CHARACTERS:]) if line.endswith(":") else None
    return offer is not None and _is_asserted(offer.string[: offer.start()])


def _is_asserted(before: str) -> bool:
    before = _ASIDE.sub("", before)
    opening = _CLAUSE_START.match(before)
    return not _CONDITION.search(before[opening.end() if opening else 0 :])
