"""Every key that an entry answers to: its name, and what players make of it."""

import re
from collections.abc import Iterator

from ruledex_kb.model import Kind
from ruledex_kb.normalise import name_key, tokens
from ruledex_kb.search_index.documents import Document
from ruledex_kb.search_index.vocabulary import Vocabulary
from ruledex_kb.search_terms import Naming, is_value, joined, stem, stems

NameRow = tuple[str, str, int, int, float]

_EPITHET = re.compile(r",| \(| [-–] |:")
_LONGEST_NAME = 8  # words; a longer one is a sentence


def name_rows(game: str, documents: list[Document], vocabulary: Vocabulary) -> list[NameRow]:
    surest: dict[tuple[str, int], int] = {}
    for document in documents:
        for key, naming in _keys(document, vocabulary):
            surest.setdefault((key, document.number), naming.value)
    for saying, meant in vocabulary.slang():
        for document in meant:
            for key in (joined(tokens(saying)), joined(stems(saying))):
                place = (key, document.number)
                surest[place] = min(surest.get(place, Naming.TAIL), Naming.SLANG.value)
    standings = {document.number: document.standing for document in documents}
    return sorted(
        (key, game, naming, number, standings[number])
        for (key, number), naming in surest.items()
        if key
    )


def _keys(document: Document, vocabulary: Vocabulary) -> Iterator[tuple[str, Naming]]:
    words = document.words
    yield document.key, Naming.NAME
    for alias in document.aliases:
        yield name_key(alias), Naming.ALIAS
    roots = list(map(stem, words))
    yield joined(roots), Naming.INFLECTED
    for parameter in document.parameters:
        value = [stem(word) for word in tokens(parameter) if not is_value(word)]
        yield joined(roots + value), Naming.PRINTED
    if not document.current or document.kind == Kind.FAQ or not 1 < len(words) <= _LONGEST_NAME:
        return
    yield joined(root for root in roots if root not in vocabulary.droppable), Naming.SHORT
    if epithet := _EPITHET.search(document.name):
        yield joined(stems(document.name[: epithet.start()])), Naming.SHORT
    if document.kind != Kind.KEYWORD:
        yield joined(word[0] for word in words), Naming.INITIALS
    for start in range(1, len(words)):
        if roots[start] not in vocabulary.fillers:
            yield joined(words[start:]), Naming.TAIL
