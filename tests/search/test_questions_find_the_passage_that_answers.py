from hypothesis import given
from hypothesis import strategies as st

from ruledex_queries.search.snippets import LENGTH, snippet


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.marks]


def test_table_talk_finds_a_rule_that_shares_no_word_with_it(names):
    assert names("how far apart can my guys be")[0] == "Unit Coherency"


def test_table_talk_finds_a_section_that_a_source_heads_differently(names):
    assert names("can I sprint to move faster", "heresy3")[0] == "Rush Moves Explained"


def test_the_snippet_is_the_sentence_that_answers(searcher):
    hit = searcher.search("can I charge after getting out of my transport").hits[0]
    assert hit.snippet == "Riders who disembark late lose their charge."
    assert marked(hit) == ["disembark", "charge"]


def test_an_entry_asked_for_by_name_starts_at_its_top(searcher):
    hit = searcher.search("disembark").hits[0]
    assert hit.snippet.startswith("Both players") and hit.snippet.endswith("…")


def test_a_weapon_shows_its_numbers_and_says_if_it_has_other_profiles(searcher):
    bolter, launcher = (searcher.search(q).hits[0] for q in ("heavy bolter", "missile launcher"))
    assert bolter.snippet == 'Range 36" · S 5 · D 2 · Keywords LETHAL HITS'
    assert launcher.snippet.startswith('mode 0 (1 of 2 profiles): Range 48"')


def test_an_faq_is_found_by_its_question(searcher):
    assert searcher.search("can I throw a flare twice").hits[0].kind == "faq"


def test_marks_respect_accents_and_signs():
    text, marks = snippet("Khârn adds +1, not -1, to 1 roll.", {"kharn": 1, "1": 1}, False)
    assert [(text[start:end], start) for start, end in marks] == [("Khârn", 0), ("1", 26)]


@given(st.text("ab İßâ.\n+-1", max_size=600), st.sets(st.sampled_from(["a", "ab", "1", "+1", "b"])))
def test_marks_are_in_order_and_inside_the_snippet(text, roots):
    passage, marks = snippet(text, dict.fromkeys(roots, 1.0), False)
    edges = [0, *(edge for mark in marks for edge in mark), len(passage)]
    assert edges == sorted(edges)
    assert len(passage) <= LENGTH + 2
