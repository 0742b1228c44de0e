"""Finding known phrases in a line, in one pass however many phrases there are."""

import re
from functools import lru_cache
from itertools import accumulate, compress
from operator import add
from typing import Generic, TypeVar

from ruledex_kb.normalise import fold

T = TypeVar("T")

# An apostrophe is part of a word (T’au, Emperor’s). A hyphen is not, so "Twin Linked" matches.
_WORD = re.compile(r"(\w++(?:['’]\w++)*+)")
_JOINERS = frozenset((" ", "-", "‐", "‑"))


class Words:
    """A line cut into words, and the gaps around them. Gap `n` stands before word `n`."""

    __slots__ = ("edges", "gaps", "line", "words")

    def __init__(self, line: str) -> None:
        parts = _WORD.split(line)
        self.line = line
        self.gaps: list[str] = parts[::2]
        self.words: list[str] = parts[1::2]
        self.edges = list(accumulate(map(len, parts)))  # word `n` runs from edge `2n` to the next


class _Stems(dict[str, str]):
    """Each word without its case, accents, possessive or plural. A dict, for the speed of `map`."""

    def __missing__(self, word: str) -> str:
        stem = fold(word).removesuffix("'s").replace("'", "")
        if len(stem) > 3:
            if stem.endswith("ies"):
                stem = stem[:-3] + "y"
            elif stem.endswith(("sses", "shes", "ches", "uses")):
                stem = stem[:-2]
            elif not stem.endswith(("ss", "us")):
                stem = stem.removesuffix("s")
        self[word] = stem
        return stem


class _Node(Generic[T]):
    __slots__ = ("following", "values")

    def __init__(self) -> None:
        self.following: dict[str, _Node[T]] = {}
        self.values: list[T] = []


class _Starts(dict[str, "_Node[T] | None"]):
    """The node at which each word starts, as it is printed. Most lower-case words start none."""

    def __init__(self, stems: _Stems) -> None:
        self.stems = stems
        self.capital: _Node[T] = _Node()
        self.lower: _Node[T] = _Node()

    def __missing__(self, word: str) -> _Node[T] | None:
        root = self.lower if word[0].islower() else self.capital
        node = self[word] = root.following.get(self.stems[word])
        return node


class Phrases(Generic[T]):
    """A trie of words, filled before it is read. Punctuation matches itself, or a space."""

    def __init__(self) -> None:
        self._stems = _Stems()
        self._starts: _Starts[T] = _Starts(self._stems)

    def add(self, phrase: str, value: T, *, in_lower_case: bool) -> None:
        parts = _WORD.split(phrase)
        stems = list(map(self._stems.__getitem__, parts[1::2]))
        marked = stems
        if any(marks := list(map(_mark, parts[2:-1:2]))):
            marked = stems[:1] + list(map(add, marks, stems[1:]))
        starts = self._starts
        for root in (starts.capital, starts.lower) if in_lower_case else (starts.capital,):
            for path in (stems, marked) if marked != stems else (stems,):
                node = root
                for step in path:
                    node = node.following.get(step) or node.following.setdefault(step, _Node())
                node.values.append(value)

    def find(self, cut: Words) -> list[tuple[int, int, list[T]]]:
        """The first word, last word and values of each phrase: leftmost, then longest, first."""
        words, gaps, stems, count = cut.words, cut.gaps, self._stems, len(cut.words)
        nodes = list(map(self._starts.__getitem__, words))
        found: list[tuple[int, int, list[T]]] = []
        for first in compress(range(count), nodes):
            node = nodes[first]
            shorter = len(found)
            following = first
            while node:
                if node.values:
                    found.insert(shorter, (first, following, node.values))
                following += 1
                if following == count or not node.following:
                    break
                gap, stem = gaps[following], stems[words[following]]
                node = node.following.get(stem if gap == " " else _mark(gap) + stem)
        return found


@lru_cache(maxsize=4096)
def _mark(gap: str) -> str:
    return "" if gap in _JOINERS else fold(gap).strip()
