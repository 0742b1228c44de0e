import json

from commands import ruledex


def test_a_unit_has_its_stats_weapons_cost_and_source(starter_db):
    card = ruledex("show", "phalanx", "warder", "squad", "--db", starter_db).stdout
    rows = [line.split() for line in card.splitlines()]
    assert [
        "Warder",
        "Sergeant",
        "7",
        "4",
        "4",
        "4",
        "4",
        "1",
        "4",
        "2",
        "8",
        "8",
        "7",
        "7",
        "3+",
        "5+",
    ] in rows
    assert any(row[:7] == ["Power", "axe", "-1", "A", "+1", "3", "1"] for row in rows)
    assert "200" in card and "Source: Starter summary" in card


def test_an_ambiguous_name_lists_the_choices_and_each_id_works(starter_db):
    run = ruledex("show", "heavy", "--db", starter_db)
    assert run.returncode == 1
    for choice in ("heresy3/special-rule/heavy", "heresy3/sub-type/heavy"):
        assert choice in run.stderr
        assert (
            json.loads(ruledex("show", choice, "--json", "--db", starter_db).stdout)["id"] == choice
        )


def test_an_unknown_name_suggests_near_ones(starter_db):
    run = ruledex("show", "armorbain", "--db", starter_db)
    assert (run.returncode, run.stdout) == (1, "")
    assert "Armourbane" in run.stderr


def test_with_no_data_the_starter_pages_are_built_and_labelled(home):
    run = ruledex("show", "breaching")
    assert "starter summary" in run.stdout and "ruledex pull" in run.stderr
    assert (home / "rules.db").is_file()


def test_a_stale_entry_is_labelled_and_a_disagreement_shown(corpus_db):
    stale = ruledex("show", "noble lance", "--db", corpus_db("merge")).stdout
    assert "Superseded" in stale
    disputed = ruledex(
        "show", "wh40k10ed/army-rule/imperial-knights/code-chivalric", "--db", corpus_db("merge")
    )
    assert "The sources disagree on its text" in disputed.stdout
