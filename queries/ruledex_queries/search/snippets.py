"""The passage of an entry that answers a query, with the spans to highlight."""

import json
import re
from bisect import bisect_right

from ruledex_kb.normalise import fold
from ruledex_kb.search_terms import stem

Span = tuple[int, int]

LENGTH = 200  # characters
_MOST_PLACES = 12  # of one word in one text
_REST_OF_WORD = re.compile(r"\w*(?:(?<=\d)\++)?")
_SENTENCE_START = re.compile(r"[.?!] |\n")


def snippet(text: str, roots: dict[str, float], from_start: bool) -> tuple[str, list[Span]]:
    """`roots` gives the worth of each stem. An entry asked for by name starts at its top."""
    found = _places(text[: LENGTH + 20] if from_start else text, roots)
    start = 0 if from_start or len(text) <= LENGTH else _best_start(text, found, roots)
    end = len(text)
    if end > start + LENGTH:
        space = text.rfind(" ", start + LENGTH // 2, start + LENGTH)
        end = space if space > 0 else start + LENGTH
    lead = "…" if start and text[start - 1] != "\n" and text[start - 2] not in ".?!" else ""
    shift = len(lead) - start
    marks = [
        (left + shift, right + shift) for left, right, _ in found if start <= left < right <= end
    ]
    return lead + text[start:end].replace("\n", " ") + ("…" if end < len(text) else ""), marks


def stat_line(stats: str) -> str:
    """A profile on one line, for an entry whose numbers are what a player wants."""
    cells: dict[str, str] = json.loads(stats)
    return " · ".join(f"{head} {value}" for head, value in cells.items() if value not in ("", "-"))


def _places(text: str, roots: dict[str, float]) -> list[tuple[int, int, str]]:
    """Where each stem stands. `find` is used because a pattern for each query costs more."""
    folded = text.lower()
    if len(folded) != len(text) or not all(map(str.isascii, roots)) or _ACCENTED.search(folded):
        folded = "".join(fold(letter)[:1] or letter for letter in text)
    places = {}
    for root in roots:
        opening = root[:-1] if len(root) > 3 and root[-1] in "ei" else root
        left = folded.find(opening)
        for _ in range(_MOST_PLACES):
            if left < 0:
                break
            rest = _REST_OF_WORD.match(folded, left + len(opening))
            right = rest.end() if rest else left
            if stem(folded[left:right]) == root and not folded[left - 1 : left].isalnum():
                places[right] = (left, right, root)
            left = folded.find(opening, right)
    return sorted(places.values())


_ACCENTED = re.compile("[\u00e0-\u017f]")


def _best_start(text: str, found: list[tuple[int, int, str]], roots: dict[str, float]) -> int:
    """The start of the sentence from which a snippet shows the most of the query."""
    if not found or found[-1][1] < LENGTH - 20:
        return 0
    sentences = [0, *(match.end() for match in _SENTENCE_START.finditer(text, 0, found[-1][0]))]
    starts = {0}
    for left, _, _ in found:
        start = sentences[bisect_right(sentences, left) - 1]
        far = left - start > LENGTH - 60
        starts.add(text.rfind(" ", start, left - 40) + 1 if far else start)

    def worth(start: int) -> float:
        end = start + LENGTH - 10
        return sum(roots[root] for root in {r for left, _, r in found if start <= left < end})

    return max(sorted(starts), key=lambda start: round(worth(start), 3))
