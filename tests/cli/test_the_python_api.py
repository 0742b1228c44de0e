import pytest

import ruledex


@pytest.fixture
def rules(starter_db):
    with ruledex.open(starter_db) as opened:
        yield opened


def test_search_gives_hits_with_their_id_name_kind_and_game(rules):
    (hit,) = rules.search("breaching", game="heresy3", limit=1)
    assert (hit.id, hit.name, hit.kind, hit.game) == (
        "heresy3/special-rule/breaching",
        "Breaching (X)",
        "rule",
        "heresy3",
    )


def test_show_gives_the_whole_entry(rules):
    entry = rules.show("plasma gun")
    assert [profile.stats["RS"] for profile in entry.profiles] == ["6", "7"]


def test_a_doubtful_name_raises_with_what_it_could_be(rules):
    with pytest.raises(ruledex.AmbiguousNameError) as ambiguous:
        rules.show("heavy")
    assert {"special-rule", "sub-type"} <= {choice.sort for choice in ambiguous.value.choices}
    with pytest.raises(ruledex.NotFoundError) as unknown:
        rules.show("armorbain")
    assert unknown.value.suggestions[0].name == "Armourbane"


def test_refs_go_both_ways(rules):
    carried = {(r.entry.name, r.parameter) for r in rules.refs("breaching", type="has").incoming}
    assert ("Power axe", "5+") in carried
    assert "Breaching (X)" in [r.entry.name for r in rules.refs("power axe").outgoing]


def test_named_queries_take_keyword_arguments(rules):
    assert "Power axe" in repr(rules.query("weapons-with", rule="Breaching"))


def test_a_sheet_is_made_from_text_or_from_a_file(rules, tmp_path):
    (tmp_path / "army.txt").write_text("Phalanx Warder Squad\n")
    for army in ("Phalanx Warder Squad", tmp_path / "army.txt"):
        assert [unit.name for unit in rules.sheet(army).units] == ["Phalanx Warder Squad"]


def test_one_copy_of_a_source_has_no_changes(rules):
    assert rules.changes() == rules.changes("breaching") == []


def test_with_no_path_it_opens_the_data_folder(home):
    with ruledex.open() as rules:
        assert "starter summaries" in rules.credit
        assert rules.complete("phalanx w")[0].name == "Phalanx Warder Squad"


@pytest.mark.parametrize("method", ["search", "complete", "show", "sheet"])
def test_an_unknown_game_is_refused_rather_than_finding_nothing(rules, method):
    with pytest.raises(ruledex.RuledexError, match="no game called"):
        getattr(rules, method)("breaching", game="chess")


def test_a_list_that_cannot_be_read_is_named(rules, tmp_path):
    with pytest.raises(ruledex.RuledexError, match="nowhere"):
        rules.sheet(tmp_path / "nowhere.txt")
