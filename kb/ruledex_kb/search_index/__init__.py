"""The search index. Vocabularies are compiled in, so a query reads no data file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ruledex_kb.model import Entry, Link
from ruledex_kb.search_index.documents import read_documents
from ruledex_kb.search_index.names import name_rows
from ruledex_kb.search_index.postings import Postings
from ruledex_kb.search_index.spellings import spelling_rows, word_rows
from ruledex_kb.search_index.vocabulary import Vocabulary


def search_tables(
    entries: Sequence[Entry], links: Sequence[Link], referrers: Mapping[str, int]
) -> dict[str, list[Sequence[object]]]:
    """The rows of each table in schema.sql. The entries are in the order of their own table."""
    documents = read_documents(entries, links, referrers)
    rows: dict[str, list[Sequence[object]]] = defaultdict(list)
    rows["search_entries"] += [(d.number, d.row, d.standing, d.general) for d in documents]
    for game in sorted({each.game for each in documents}):
        own = [each for each in documents if each.game == game]
        current = [each for each in own if each.current and not each.echo]
        vocabulary = Vocabulary(game, current)
        postings = Postings(game, current, vocabulary)
        uses = postings.uses()
        names = name_rows(game, own, vocabulary, uses)
        words = word_rows(game, current, vocabulary, uses)
        rows["search_names"] += names
        rows["search_postings"] += postings.rows()
        rows["search_phrases"] += vocabulary.phrase_rows()
        rows["search_words"] += words
        rows["search_spellings"] += spelling_rows(game, names, words)
    return rows
