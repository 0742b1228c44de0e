"""What the search index and its queries must agree on: stems, keys and the sorts of name."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache

from ruledex_kb.normalise import tokens

LONGEST_PHRASE = 5  # words
# Entries that fold into one hit have numbers that differ only in this many low bits.
TWIN_BITS = 10
RARE_USES = 2  # a word in no more entries than this may be slang, or a source's own slip
WEIGHT_SCALE = 10_000  # a posting holds its weight as a whole number

_VOWEL = re.compile("[aeiouy]")
_ONE_SHORT_SYLLABLE = re.compile("[^aeiou]*[aeiouy][^aeiouwxy]")
_LETTER_BITS = {letter: 1 << place for place, letter in enumerate("abcdefghijklmnopqrstuvwxyz")}


class Naming(IntEnum):
    """How a key in `search_names` names its entry, the surest first."""

    NAME = 0
    ALIAS = 1
    SLANG = 2
    INFLECTED = 3  # the stems of its name
    PRINTED = 4  # its name with an X or its kind: "Anti-Infantry", "Melta trait"
    SHORT = 5  # its name without a word such as "Squad", or up to its comma
    RARE_WORD = 6  # a word of a unit's name that no other unit has
    INITIALS = 7
    TAIL = 8  # its name from a later word on
    RETIRED = 9  # the name or alias of an entry that is not current


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """A token without its plural, -ed or -ing. Porter's other steps join too many names."""
    if len(word) < 4 or not word.isalpha():
        return word
    if word.endswith("ies") and len(word) > 4:
        word = word[:-2]
    elif word[-1] == "s" and word[-2] not in "su":
        word = word[:-1]
    ending = 3 if word.endswith("ing") else 2 if word.endswith("ed") and word[-3] != "e" else 0
    if ending and _VOWEL.search(word[:-ending]):
        word = word[:-ending]
        if _ONE_SHORT_SYLLABLE.fullmatch(word):
            return word + "e"
        if len(word) > 3 and word[-1] == word[-2] and word[-1] not in "lsz":
            word = word[:-1]
    elif len(word) > 3 and word[-1] == "e" and not _ONE_SHORT_SYLLABLE.fullmatch(word[:-1]):
        word = word[:-1]
    if len(word) > 3 and word[-1] == "y" and word[-2] not in "aeiou":
        return word[:-1] + "i"
    return word[:-1] if len(word) > 6 and word.endswith("ll") else word


def stems(text: str) -> list[str]:
    return list(map(stem, tokens(text)))


def pair(first: str, second: str) -> str:
    """The term for two stems that stand side by side, in either order."""
    return f"{first} {second}" if first < second else f"{second} {first}"


def joined(words: Iterable[str]) -> str:
    """Words as a key of `search_names`. Unlike `name_key`, it tells `4++` from `4+++`."""
    return "".join(words)


def is_value(word: str) -> bool:
    """Whether a token could be the X of a rule: `2`, `4+`, `d3`, `+1`, or the letter itself."""
    return word == "x" or (not word.isalpha() and not word.strip("+-0123456789d"))


def letter_mask(word: str) -> int:
    """A bit for each letter, and another for its repeat. One slip changes two bits at most."""
    mask = 0
    for letter in word:
        bit = _LETTER_BITS.get(letter, 0)
        mask |= bit << 26 if mask & bit else bit
    return mask
