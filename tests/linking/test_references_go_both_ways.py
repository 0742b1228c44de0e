import csv
import json

import pytest

from ruledex_kb.errors import RuledexError
from ruledex_queries.references import around, incoming, incoming_counts, outgoing, tree

LETHAL = "wh40k10ed/special-rule/lethal-hits"


def names(found):
    return [each.entry.name for each in found]


def test_outgoing_keeps_the_listed_order(small):
    found = outgoing(small, "heresy3/ranged/spike-gun")
    assert [(each.entry.name, each.parameter) for each in found] == [
        ("Breaching (X)", "6+"),
        ("Pinning (X)", "1"),
    ]


def test_incoming_is_grouped_by_type_with_other_modes_last(small):
    counts = incoming_counts(small, LETHAL)
    assert list(counts.items()) == [("about", 1), ("grants", 3), ("mentions", 2)]
    assert names(incoming(small, LETHAL, type="grants")) == ["Kau’s Eye", "MORE SHOTS", "BREAK IN"]
    assert names(incoming(small, LETHAL, limit=1, offset=1)) == ["Kau’s Eye"]


def test_incoming_leaves_out_what_is_not_current(small):
    assert names(incoming(small, "wh40k10ed/keyword/psyker")) == ["Seer"]


def test_a_faction_keeps_what_holds_for_the_whole_game(small):
    found = incoming(small, LETHAL, kind="stratagem", faction="tau")
    assert names(found) == ["BREAK IN"]


def test_a_tree_shows_each_entry_once_though_rules_refer_in_a_ring(small):
    (pinned,) = tree(small, "heresy3/special-rule/pinning", 9)
    (rush,) = pinned.children
    assert (names([pinned, rush]), rush.children) == (["Pinned", "Rush"], [])
    assert tree(small, "heresy3/special-rule/pinning", 1)[0].children == []


@pytest.mark.parametrize("wrong", [{"direction": "up"}, {"type": "x"}, {"kind": "x"}, {"depth": 0}])
def test_a_wrong_filter_is_refused_rather_than_matching_nothing(small, wrong):
    with pytest.raises(RuledexError, match=next(iter(wrong))):
        around(small, LETHAL, **wrong)


def test_refs_prints_both_directions_unless_told(cli):
    both = cli("refs", "pinning").stdout
    assert "Grants (1)" in both
    assert "Held by (1)" in both
    assert "Grants" not in cli("refs", "pinning", "--direction", "in").stdout


def test_refs_cuts_a_long_list_short_and_says_so(cli):
    assert "and 7 more" in cli("refs", "infantry").stdout
    assert cli("refs", "infantry", "--all").stdout.count("Crowd") == 20
    assert len(json.loads(cli("refs", "infantry", "--json").stdout)["incoming"]) == 22


def test_refs_draws_a_tree_and_flattens_it_for_csv(cli):
    assert "   └─ Rush" in cli("refs", "pinning", "--depth", "2").stdout
    rows = csv.DictReader(cli("refs", "pinning", "--depth", "2", "--csv").stdout.splitlines())
    assert [(row["depth"], row["name"]) for row in rows] == [("1", "Pinned"), ("2", "Rush")]


def test_refs_fails_when_there_is_nothing_to_show(cli):
    assert cli("refs", "pinning", "--type", "leads").exit_code == 1
    assert "no faction called" in cli("refs", "pinning", "--faction", "Elves").stderr
    assert cli("refs", "pinning", "--depth", "2", "--direction", "in").exit_code == 2


def test_a_value_that_holds_a_comma_is_given_as_printed(small):
    found = incoming(small, "heresy3/special-rule/shock", type="has")
    assert [each.parameter for each in found] == ["Pinned, Stunned", "Stunned"]
