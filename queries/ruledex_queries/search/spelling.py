"""Corrects typos, in a whole name or word by word. Whoosh is imported only when there is one."""

from os.path import commonprefix

from ruledex_kb.search_terms import RARE_USES, Naming, letter_mask, stem
from ruledex_queries.search.index import Index, NameRow, Word

_SHORTEST = 4  # letters
_MOST_COMPARED = 60
_MOST_CORRECTED = 6  # words of one query
_SWAMPED = 15  # how many times commoner the right spelling is than a source's slip


def suspects(words: list[str], known: dict[str, Word]) -> list[str]:
    """The words that may be typos: unknown ones, and those so rare as to be a source's slip."""
    return [
        word
        for word in dict.fromkeys(words)
        if not word.isdigit() and (word not in known or sum(known[word]) <= RARE_USES)
    ]


def slips_allowed(spelling: str) -> int:
    length = len(spelling)
    return 0 if length < _SHORTEST else 1 if length < 6 else 2 if length < 13 else 3


def near_names(index: Index, key: str, slips: int) -> list[NameRow]:
    """The names within some slips of a key, the nearest and then the likeliest first."""
    costs = _near(index, key, slips, whole_names=True)
    rows = [row for row in index.names(costs) if row.naming <= Naming.SHORT]
    # An entry's standing is worth a little distance, so that a common rule beats an obscure one.
    return sorted(rows, key=lambda row: (costs[row.key] - 0.4 * row.standing, row[1:3]))


def corrected_words(
    index: Index, words: list[str], known: dict[str, Word], cautious: bool
) -> list[str]:
    """The words with each typo replaced. Questions hold everyday words, so they need `cautious`."""
    fixes = {
        word: _correction(index, word, known.get(word), cautious)
        for word in suspects(words, known)[:_MOST_CORRECTED]
        if word.isalpha()
    }
    return [part for word in words for part in (fixes.get(word) or word).split()]


def _correction(index: Index, word: str, own: Word | None, cautious: bool) -> str | None:
    slips = slips_allowed(word[2:] if cautious else word)
    costs = _near(index, word, min(slips, 1 if own else 2), whole_names=False)
    if any(other != word and stem(other) == stem(word) for other in costs):
        return None  # another form of a known word
    if not own and not costs and (split := _split(index, word)):
        return split
    if not own and not costs and slips > 1:
        costs = _by_sound(index, word)
    counts = {other: found.uses + 3 * found.named for other, found in index.words(costs).items()}
    least = _SWAMPED * sum(own) if own else 1
    options = [other for other in costs if other != word and counts[other] >= least]
    return min(options, key=lambda o: (costs[o] - 0.05 * counts[o].bit_length(), o), default=None)


def _split(index: Index, word: str) -> str | None:
    """Two words that were run together."""
    cuts = [(word[:cut], word[cut:]) for cut in range(3, min(len(word), 30) - 2)]
    known = index.words(half for cut in cuts for half in cut)
    options = [cut for cut in cuts if all(half in known for half in cut)]
    best = max(options, key=lambda cut: min(sum(known[half]) for half in cut), default=None)
    return best and " ".join(best)


def _by_sound(index: Index, word: str) -> dict[str, float]:
    from whoosh.lang.dmetaphone import double_metaphone

    if not word.isascii():
        return {}
    most = len(word) // 2
    alike = index.sounding(double_metaphone(word)[0])
    return {other: cost for other in alike if (cost := _cost(word, other, most)) is not None}


def _near(index: Index, typed: str, slips: int, whole_names: bool) -> dict[str, float]:
    """Letter masks rule out nearly every spelling, so few edit distances are worked out."""
    if not slips:
        return {}
    mask, size = letter_mask(typed), len(typed)
    close = []
    for length, masks, spellings in index.spellings(
        whole_names, range(size - slips, size + slips + 1)
    ):
        most = 2 * slips - abs(length - size)
        close += [
            (apart, spellings[place * length : (place + 1) * length])
            for place, other in enumerate(memoryview(masks).cast("Q"))
            if (apart := (mask ^ other).bit_count()) <= most
        ]
    # Slips leave the start or the end of a spelling as it was.
    likely = sorted(
        {each for each in close if each[1][0] == typed[0] or each[1][-2:] == typed[-2:]}
    )
    costs = {}
    for apart, other in likely[:_MOST_COMPARED]:
        if apart <= 2 * slips and (cost := _cost(typed, other, slips)) is not None:
            costs[other] = cost
            slips = min(slips, int(cost) + 1)
    return costs


def _cost(typed: str, meant: str, slips: int) -> float | None:
    """The edit distance if it is within `slips`, a little less for the slips that people make."""
    from whoosh.support.levenshtein import damerau_levenshtein

    start = len(commonprefix([typed, meant]))  # noqa: RUF071 (letters, not a path)
    end = len(commonprefix([typed[start:][::-1], meant[start:][::-1]]))  # noqa: RUF071
    one, other = typed[start : len(typed) - end], meant[start : len(meant) - end]
    distance = damerau_levenshtein(one, other, slips) if one and other else len(one + other)
    if distance > slips:
        return None
    if distance and _skeleton(typed) == _skeleton(meant):
        return distance * 0.6
    if distance and sorted(one) == sorted(other):
        return distance * 0.7
    return distance + (0.3 if start == 0 else 0.0)


def _skeleton(word: str) -> list[str]:
    """A word's consonants, without their doubling."""
    return [
        letter
        for place, letter in enumerate(word)
        if not place or (letter not in "aeiouy" and letter != word[place - 1])
    ]
