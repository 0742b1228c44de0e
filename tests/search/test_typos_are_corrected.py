import pytest


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("dep strike", "Deep Strike"),
        ("leathal hits", "Lethal Hits"),
        ("monoltih", "Monolith"),
        ("nonolith", "Monolith"),
        ("feel no pane", "Feel No Pain"),
        ("invunerable save", "Invulnerable Saves"),
        ("gazghkull", "Ghazghkull Thraka"),
        ("devestating wounds", "Devastating Wounds"),  # a source has the same slip
    ],
)
def test_a_mistyped_name_is_found_and_the_correction_is_told(searcher, query, name):
    results = searcher.search(query, game="wh40k10ed")
    assert (results.hits[0].name, results.corrected) == (name, name)


def test_a_word_of_a_question_is_corrected(searcher):
    results = searcher.search("can I charge after I dissembark")
    assert results.corrected == "can i charge after i disembark"
    assert results.hits[0].name == "Disembark"


def test_plain_english_in_a_question_is_left_alone(searcher):
    assert searcher.search("can my flame drop from orbit on a whim").corrected is None


def test_an_unfinished_last_word_is_finished(searcher):
    assert searcher.search("when can riders disemb").corrected == "when can riders disembark"


def test_a_phrase_is_searched_for_as_it_is_typed(searcher):
    results = searcher.search('"devestating reach"')
    assert ([hit.name for hit in results.hits], results.corrected) == (["Misprint"], None)


def test_nonsense_finds_nothing(searcher):
    results = searcher.search("qzxwv")
    assert (results.hits, results.corrected, results.more) == ([], None, False)


def test_near_names_are_suggested(searcher):
    assert searcher.suggest("tomb blaids")[0].name == "Tomb Blades"
    assert searcher.suggest("qzxwv") == []


def test_near_names_are_not_padded_with_entries_that_mention_them(searcher):
    assert {entry.name for entry in searcher.suggest("leathal hits")} == {"Lethal Hits"}


def test_a_rare_word_stands_where_a_rule_has_the_words_together(searcher):
    results = searcher.search("cocked dice", game="heresy3")
    assert (results.hits[0].name, results.corrected) == ("Tilted Throws", None)
    assert searcher.search("cocked squads", game="heresy3").corrected == "locked squads"
