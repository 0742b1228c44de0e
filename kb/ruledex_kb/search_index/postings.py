"""For each term, the entries that hold it and how much it says about each (BM25F).

FTS5 would score every match of a common word at query time, and cannot weigh standing, signs or
table talk. Here the weights are worked out once and stored heaviest first, so a query reads only
the head of each list.
"""

import math
from array import array
from collections import Counter, defaultdict
from itertools import combinations, starmap

from ruledex_kb.games import game_data
from ruledex_kb.model import Kind
from ruledex_kb.normalise import tokens
from ruledex_kb.search_index.documents import Document
from ruledex_kb.search_index.vocabulary import Vocabulary
from ruledex_kb.search_terms import pair, stem, stems

PostingRow = tuple[str, str, float, bytes, bytes]


def posting_rows(
    game: str, documents: list[Document], vocabulary: Vocabulary, uses: Counter[str]
) -> list[PostingRow]:
    """The rows of `search_postings`. `uses` is filled with the count of entries for each word."""
    fields = game_data(game, "ranking")["fields"]
    saturation = fields["saturation"]
    talk = vocabulary.talk()
    postings: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for document in documents:
        words = tokens(document.text)
        uses.update(set(words))
        counts = _counts(document, words, talk.get(document.number, []), vocabulary, fields)
        standing, number = document.standing, document.number
        for term, count in counts.items():
            postings[term].append((-standing * count / (count + saturation), number))
    rows = []
    for term, found in sorted(postings.items()):
        found.sort()
        weights, numbers = zip(*found, strict=True)
        rarity = round(math.log(1 + (len(documents) + 1) / len(found)), 3)
        packed = array("f", map(abs, weights)).tobytes()
        rows.append((term, game, rarity, array("I", numbers).tobytes(), packed))
    return rows


def _counts(
    document: Document,
    words: list[str],
    talk: list[str],
    vocabulary: Vocabulary,
    fields: dict[str, float],
) -> dict[str, float]:
    """How often each term stands in an entry, each field counted by its weight."""
    fillers = vocabulary.fillers

    def terms(roots: list[str], paired: bool) -> list[str]:
        kept = [root for root in roots if root not in fillers]
        return kept + list(map(pair, kept, kept[1:])) if paired else kept

    scale = 1 / (1 - fields["length"] + fields["length"] * len(words) / fields["usual_length"])
    body = Counter(terms(list(map(stem, words)), document.general))
    counts = {term: count * scale for term, count in body.items()}

    def add(found: list[str], weight: float) -> None:
        for term in found:
            counts[term] = counts.get(term, 0) + weight

    name = list(map(stem, document.words))
    if document.kind != Kind.FAQ:
        add(terms(name, True), fields["name"] / math.sqrt(len(name) or 1))
    add(terms(stems(" ".join(document.aliases)), False), fields["alias"])
    add(terms(list(dict.fromkeys(stems(document.setting))), False), fields["setting"])
    for saying in talk:
        said = terms(stems(saying), False)
        add(said + list(starmap(pair, combinations(said, 2))), fields["talk"])
    return counts
