import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruledex_kb.limits import QUERY_CHARACTERS, QUERY_CLAUSES

PIECES = [
    *"\"()-+:<>=* \t\0\ud800'“”%_\\",
    *(
        "OR",
        "AND",
        "NOT",
        " OR ",
        " AND ",
        " -",
        "kind:",
        "has:",
        "kw:",
        "sort:",
        "is:",
        "faction:",
    ),
    *(
        "t>=",
        "cost<",
        "phase:",
        "game:",
        "unit",
        "deep",
        "strike",
        "fnp",
        "4+",
        "d6",
        "x",
        "é",
        "漢",
    ),
]
QUERIES = st.one_of(
    st.text(st.characters(), max_size=60),
    st.lists(st.sampled_from(PIECES), max_size=14).map("".join),
    st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join),
)


def ask_every_way(searcher, query):
    results = searcher.search(query, limit=5, explain=True)
    assert len({hit.id for hit in results.hits}) == len(results.hits) <= 5
    for text in (*results.messages, results.corrected or ""):
        assert text.isprintable()
    assert len(searcher.complete(query)) <= 8
    assert len(searcher.suggest(query)) <= 5
    assert all(entry.status == "current" for entry in searcher.named(query))


@settings(max_examples=300)
@given(QUERIES)
def test_no_string_makes_search_raise(searcher, query):
    ask_every_way(searcher, query)


@pytest.mark.parametrize(
    "piece",
    ["(", "-(", '"', '6" ', '"6', "a OR ", "(a OR ", "a AND ", "-a ", "t>1 ", "zq", "9", "ﷺ"],
)
def test_the_longest_repeats_neither_hang_nor_overflow(searcher, piece):
    ask_every_way(searcher, ('"1 ' + piece * QUERY_CHARACTERS)[:QUERY_CHARACTERS])
    ask_every_way(searcher, ("-a " + piece * QUERY_CHARACTERS)[:QUERY_CHARACTERS])


def test_an_overlong_query_is_refused(searcher):
    results = searcher.search("deep strike " * QUERY_CHARACTERS)
    assert results.hits == []
    assert str(QUERY_CHARACTERS) in results.messages[0]


def test_too_many_clauses_are_refused(searcher):
    (message,) = searcher.search(" OR ".join(['"1"'] * (QUERY_CLAUSES + 1))).messages
    assert str(QUERY_CLAUSES) in message


def test_any_limit_and_offset_are_taken(searcher):
    assert searcher.search("melta", limit=0).hits == []
    assert searcher.search("melta", limit=10**30, offset=-5).hits[0].name == "Melta"
    assert searcher.search("melta", offset=10**30).hits == []
