"""Finding known phrases in a line, in one pass however many phrases there are."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Generic, TypeVar

from ruledex_kb.normalise import fold

T = TypeVar("T")

# An apostrophe is part of a word (T’au, Emperor’s). A hyphen is not, so "Twin Linked" matches.
_WORD = re.compile(r"([^\W_]+(?:['’][^\W_]+)*)")
_JOINERS = frozenset((" ", "-", "‐", "‑"))


class Words:
    """A line cut into words, and the gaps around them. Gap `n` stands before word `n`."""

    __slots__ = ("_offsets", "gaps", "line", "words")

    def __init__(self, line: str) -> None:
        parts = _WORD.split(line)
        self.line = line
        self.gaps: list[str] = parts[::2]
        self.words: list[str] = parts[1::2]
        self._offsets = list(accumulate(map(len, parts)))

    def start(self, index: int) -> int:
        return self._offsets[2 * index]

    def end(self, index: int) -> int:
        return self._offsets[2 * index + 1]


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


class Phrases(Generic[T]):
    """A trie of words. Punctuation inside a phrase matches itself, or a space."""

    def __init__(self) -> None:
        self._root: _Node[T] = _Node()
        self._stems = _Stems()

    def add(self, phrase: str, value: T) -> None:
        cut = Words(phrase)
        stems = [self._stems[word] for word in cut.words]
        marked = stems[:1] + [_step(*pair) for pair in zip(cut.gaps[1:], stems[1:], strict=False)]
        for path in (stems, marked) if marked != stems else (stems,):
            node = self._root
            for step in path:
                node = node.following.get(step) or node.following.setdefault(step, _Node())
            node.values.append(value)

    def find(self, cut: Words) -> Iterator[tuple[int, list[tuple[int, list[T]]]]]:
        """Each word at which phrases start, with their last words and values, longest first."""
        stems = list(map(self._stems.__getitem__, cut.words))
        starts, gaps, count = self._root.following, cut.gaps, len(stems)
        for first in [index for index, stem in enumerate(stems) if stem in starts]:
            node: _Node[T] | None = starts[stems[first]]
            found = []
            following = first
            while node:
                if node.values:
                    found.append((following, node.values))
                following += 1
                if following == count:
                    break
                gap, stem = gaps[following], stems[following]
                node = node.following.get(stem if gap == " " else _step(gap, stem))
            if found:
                yield first, found[::-1]


def _step(gap: str, stem: str) -> str:
    return stem if gap in _JOINERS else fold(gap).strip() + stem
