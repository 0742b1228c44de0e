"""Writes the search index. Vocabularies are compiled in, so a query reads no data file."""

import sqlite3
from pathlib import Path

from ruledex_kb.search_index.documents import read_documents
from ruledex_kb.search_index.names import name_rows
from ruledex_kb.search_index.postings import Postings
from ruledex_kb.search_index.spellings import spelling_rows, word_rows
from ruledex_kb.search_index.vocabulary import Vocabulary

_SCHEMA = Path(__file__).with_name("schema.sql")


def build_index(db: sqlite3.Connection) -> None:
    """Index the filled tables. The same rows give the same index."""
    for statement in _SCHEMA.read_text(encoding="utf-8").split(";\n"):
        db.execute(statement)
    db.execute("insert into entries_fts (entries_fts) values ('rebuild')")
    documents = read_documents(db)
    db.executemany(
        "insert into search_entries values (?, ?, ?, ?)",
        [(each.number, each.row, each.standing, each.general) for each in documents],
    )
    for game in sorted({each.game for each in documents}):
        own = [each for each in documents if each.game == game]
        current = [each for each in own if each.current and not each.echo]
        vocabulary = Vocabulary(game, current)
        postings = Postings(game, current, vocabulary)
        uses = postings.uses()
        names = name_rows(game, own, vocabulary, uses)
        words = word_rows(game, current, vocabulary, uses)
        phrases = vocabulary.phrase_rows()
        db.executemany("insert into search_names values (?, ?, ?, ?, ?)", names)
        db.executemany("insert into search_postings values (?, ?, ?, ?)", postings.rows())
        db.executemany("insert into search_phrases values (?, ?, ?, ?)", phrases)
        db.executemany("insert into search_words values (?, ?, ?, ?, ?)", words)
        db.executemany(
            "insert into search_spellings values (?, ?, ?, ?, ?)", spelling_rows(game, names, words)
        )
