import pytest


def test_every_current_name_finds_itself_first(db, searcher):
    query = "select game, name from entries where status = 'current' and name not like '% 5+'"
    for game, name in db.execute(query):
        assert searcher.search(name, game=game).hits[0].name.startswith(name)


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("deepstrike", "Deep Strike"),
        ("DEEP  STRIKE", "Deep Strike"),
        ("twin linked", "Twin-linked"),
        ("kharn", "Khârn The Betrayer"),
        ("lethal hit", "Lethal Hits"),
        ("grenades", "GRENADE"),
        ("terminators", "Terminator Squad"),
        ("anti-infantry 4+", "Anti"),
        ("anti vehicle", "Anti"),
        ("[MELTA 2]", "Melta"),
        ("melta2", "Melta"),
        ("feel no pain 5+", "Feel No Pain"),
        ("what is deep strike", "Deep Strike"),
        ("fnp", "Feel No Pain"),
        ("5+ fnp", "Feel No Pain"),
        ("4++", "Invulnerable Saves"),
        ("4+++", "Feel No Pain"),
        ("dev wounds", "Devastating Wounds"),
        ("termie assault squad", "Terminator Assault Squad"),
        ("crons", "Necrons"),
        ("rts", "Relic Terminator Squad"),
        ("deep str", "Deep Strike"),
        ("invulnera", "Invulnerable Saves"),
    ],
)
def test_a_form_of_a_name_finds_it_with_no_correction(searcher, query, name):
    results = searcher.search(query, game="wh40k10ed")
    assert (results.hits[0].name, results.corrected) == (name, None)


@pytest.mark.parametrize(
    ("query", "sort"),
    [("heavy", "special-rule"), ("heavy (rs)", "special-rule"), ("heavy sub-type", "sub-type")],
)
def test_namesakes_come_in_the_order_that_players_mean(searcher, query, sort):
    assert searcher.search(query, game="heresy3").hits[0].sort == sort


def test_a_units_own_word_means_the_unit(names):
    assert names("mastodon", "heresy3")[0] == "Mastodon Super-Heavy Assault Transport"


def test_a_keyword_that_repeats_a_unit_is_no_second_hit(names):
    assert names("monolith") == ["Monolith"]


def test_numbers_keep_their_signs(names):
    assert "Invulnerable Saves" in names("4+")
    assert "Hit Roll" not in names("4+")
    assert names("4") == ["Hit Roll"]
    assert names("+1") == ["Hit Roll"]
    assert names("-1")[0] == "Darkness"


def test_games_are_searched_together_unless_one_is_given(searcher):
    hits = searcher.search("deep strike").hits
    assert {hit.game for hit in hits[:2]} == {"heresy3", "wh40k10ed"}
    assert {hit.game for hit in searcher.search("deep strike", game="heresy3").hits} == {"heresy3"}


def test_a_removed_entry_answers_only_to_its_name(searcher, names):
    assert searcher.search("karandras").hits[0].flags == ["removed"]
    assert names("karand") == names("karandrass") == []
    assert searcher.complete("karand") == []
    assert names("is:removed") == ["Karandras"]


def test_a_renamed_entry_answers_to_its_old_name(names):
    assert names("destroyer lord")[0] == "Lokhust Lord"


def test_only_sure_meanings_are_named(searcher):
    assert [entry.name for entry in searcher.named("fnp", "wh40k10ed")] == ["Feel No Pain"]
    assert [entry.name for entry in searcher.named("Breaching (6+)")] == ["Breaching (X)"]
    for unsure in ("deep str", "dep strike", "rts", "orbit", ""):
        assert searcher.named(unsure) == []


def test_names_are_completed_from_any_word_and_once_each(searcher):
    def completed(prefix):
        return [entry.name for entry in searcher.complete(prefix, "wh40k10ed")]

    assert completed("termi")[2:] == ["Relic Terminator Squad"]
    assert completed("bolt p") == ["Bolt pistol"]
    assert completed("KHÂ") == ["Khârn The Betrayer"]
    assert completed("fnp")[0] == "Feel No Pain"
    assert completed(" ") == []


def test_among_fillers_the_name_as_typed_comes_before_others_of_its_stem(names):
    assert names("what is stunned", "heresy3")[:2] == ["Stunned", "Stun (X)"]
    assert names("what is stun", "heresy3")[0] == "Stun (X)"
