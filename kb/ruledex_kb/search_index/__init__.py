"""The search index. Vocabularies are compiled in, so a query reads no data file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ruledex_kb.forks import map_groups
from ruledex_kb.model import Entry, Link
from ruledex_kb.rows import Row
from ruledex_kb.search_index.documents import Document, read_documents
from ruledex_kb.search_index.names import name_rows
from ruledex_kb.search_index.postings import Postings
from ruledex_kb.search_index.spellings import spelling_rows, word_rows
from ruledex_kb.search_index.vocabulary import Vocabulary

_Tables = Mapping[str, Sequence[Row]]


def search_tables(
    entries: Sequence[Entry], links: Sequence[Link], referrers: Mapping[str, int]
) -> _Tables:
    """The rows of each table in schema.sql. The entries are in the order of their own table."""
    documents = read_documents(entries, links, referrers)
    games: dict[str, list[Document]] = defaultdict(list)
    for each in documents:
        games[each.game].append(each)
    rows: dict[str, list[Row]] = defaultdict(list)
    rows["search_entries"] += [(d.number, d.row, d.standing, int(d.general)) for d in documents]
    for tables in map_groups(_game_tables, [games[game] for game in sorted(games)], len):
        for table, own in tables.items():
            rows[table] += own
    return rows


def _game_tables(documents: list[Document]) -> _Tables:
    game = documents[0].game
    current = [each for each in documents if each.current and not each.echo]
    vocabulary = Vocabulary(game, current)
    postings = Postings(game, current, vocabulary)
    uses = postings.uses()
    names = name_rows(game, documents, vocabulary, uses)
    words = word_rows(game, current, vocabulary, uses)
    return {
        "search_names": names,
        "search_postings": postings.rows(),
        "search_phrases": vocabulary.phrase_rows(),
        "search_words": words,
        "search_spellings": spelling_rows(game, names, words),
    }
