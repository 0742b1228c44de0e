"""Whether a sentence gives a rule to something, or only talks about it."""

import re

# How far from a name its verb and the start of its clause are looked for.
_CLAUSE_CHARACTERS = 200
_VERB_CHARACTERS = 50
_AMOUNT = r"(?:(?:an additional|a further|a number of|one|up to|\S*\d\S*|additional) ){0,3}"
_VERB = re.compile(
    r"\b(gains?|gaining|receives?|(?:is|are|be) (?:given|granted)|grants?|gives?|confers?"
    r"|inflicts?|inflicting|apply|applies|suffers?|suffering|becomes?|is|are|has|have|as having)"
    rf" (?:instead |also |both |either )?(?:the |an? )?{_AMOUNT}[\[‘']?$"
)
# The second thing given: "have a Strength of 8 and the [LANCE] ability".
_EARLIER_VERB = re.compile(
    r"\b(gains?|has|have) (?:(?!\b(?:with|that|which|has|have|gains?|loses?)\b)[^.,:]){1,70}"
    r",? and (?:the |an? \d\+ )\[?$"
)
_DESCRIBING = ("is", "are", "has", "have", "as having")
_CLAUSE_START = re.compile(r".*(?:[.,:;(] ?|\bthen )")
_CONDITION = re.compile(
    r"\b(?:if|unless|while|whilst|when|whenever|whether|provided|each time|for each|as long as"
    r"|because|after|before|though|would|neither|nor|normally|some|many|most|no)\b"
    r"|\b(?:(?<!are )(?<!is )not|cannot|never|without|already)\b(?: \w+){0,2} $"
    r"|\b(?:that|which|who|must|eligible to|able to)(?: also| all| do| does)? $"
    r"|\b(?:that|which) (?:is|are|has|have|do|does|contains?|includes?)\b.* (?:and|or) $",
    re.IGNORECASE,
)
_ASIDE = re.compile(r" ?\([^()]*\)")
# Between two things that one verb gives: "[LANCE] and [ASSAULT]", "Stealth ability and a 4+ ...".
_AND = re.compile(
    r"[\]’']?(?: [A-Za-z-]+){0,3}?(?:[,;]|,? (?:and|or|and/or|&|as well as))"
    r" (?:the |an? )?(?:\d\+ )?[\[‘']?"
)
_CHOICE = re.compile(r"\b[Ss]elect (?:either |one of )?(?:the )?(?:following[^.:]*: )?\[?$")
_CHOSEN = re.compile(
    r"\b(?:has|have|gains?) (?:that|those|this|the selected|the chosen|until)\b|\bto apply to\b"
)
_APPLIED = re.compile(r"(?: Tactical)? Status (?:is|must be) applied\b")
# The line above a list of things given, and the ways in which an item of such a list starts.
_OFFER = re.compile(
    r"\b(?:gains?|have|has)"
    r"(?::| (?:(?:one of )?the following|that abilit|the selected abilit|until)[^.]*[:.])$"
    r"|\b[Ss]elect (?:\w+ ){1,3}the (?:following )?(?:abilit|Special Rule)[^.]*:$"
)
_BARE_ITEM = re.compile(r" ?(?:The |An? \d\+ )?[\[‘']?")
_VERB_ITEM = re.compile(r"(?:Have|Has|Gains?) ")


def gives(line: str, start: int, end: int, *, lead: str, is_state: bool, describes: bool) -> bool:
    """Whether the clause that holds a name gives it, or inflicts it.

    `lead` is the line above the list of which `line` is an item. A unit "is" only ever a state,
    such as Battle-shocked. In text that `describes`, as the rulebook does, "has" gives nothing.
    """
    before = line[max(0, start - _CLAUSE_CHARACTERS) : start]
    if lead and not describes:
        lead = lead[-_CLAUSE_CHARACTERS:]
        if _BARE_ITEM.fullmatch(before):
            offer = _OFFER.search(lead)
            return offer is not None and _is_asserted(lead[: offer.start()])
        if _VERB_ITEM.match(before):
            before = f"{lead.rstrip(':')} {before[0].lower()}{before[1:]}"
    verb = _VERB.search(before, max(0, len(before) - _VERB_CHARACTERS))
    if not verb and " and " in before[-len(" and an 8+ [") :]:
        verb = _EARLIER_VERB.search(before)
    if not verb:
        if "elect " in before and _CHOICE.search(before):
            return bool(_CHOSEN.search(line, max(0, start - 80), end + _CLAUSE_CHARACTERS))
        return bool(_APPLIED.match(line, end)) and _is_asserted(before)
    if (describes and verb[1] in _DESCRIBING) or (verb[1] in ("is", "are") and not is_state):
        return False
    return _is_asserted(before[: verb.start()])


def joins(line: str, end: int, start: int) -> bool:
    """Whether what one verb gives runs on from one name to the next."""
    return bool(_AND.fullmatch(line, end, start))


def _is_asserted(before: str) -> bool:
    """Whether a verb that follows this text states a fact, not a condition or a denial."""
    before = _ASIDE.sub("", before)
    if "For example" in before.rpartition(". ")[2]:
        return False
    opening = _CLAUSE_START.match(before)
    return not _CONDITION.search(before, opening.end() if opening else 0)
