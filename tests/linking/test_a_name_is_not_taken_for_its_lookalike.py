"""Words that only look like a name, and names that are printed in another way."""

import pytest

from linking.made import entry, heresy, links_of, marks_of
from ruledex_kb.model import Kind, LinkType, Ref


def has(*keywords):
    return [Ref(LinkType.HAS, name, Kind.KEYWORD) for name in keywords]


def test_rolling_off_something_is_no_roll_off():
    rule = entry("core-rule", "Dice", "If it rolls off the tray, sigh.\nTo settle it, roll off.")
    assert marks_of(rule, entry("core-rule", "Roll-offs")) == [("roll off", "core-rule/roll-offs")]


def test_a_campaign_means_the_army_rule_only_when_it_says_so():
    text = "Feed your Uproar daily.\nRest the Uproar army rule."
    rank = entry("faction-rule", "Big Chief", text, faction="Orks", mode="Crusade")
    assert len(marks_of(rank, entry("army-rule", "Uproar", faction="Orks"))) == 1


@pytest.mark.parametrize(
    ("other", "marks"), [("Short", ["TALL WIZARD"]), ("Tall", ["TALL", "WIZARD"])]
)
def test_a_listed_run_of_keywords_is_the_one_unit_that_has_them(other, marks):
    muster = entry("faction-rule", "Muster", "Take:\n- TALL WIZARD (1 model)", faction="Orks")
    others = [
        entry("unit", "Mage on Stilts", faction="Orks", refs=has("Tall", "Wizard")),
        entry("unit", "Hedge Mage", faction="Orks", refs=has(other, "Wizard")),
        *(entry("keyword", name) for name in ("Tall", "Short", "Wizard")),
    ]
    assert [words for words, _ in marks_of(muster, *others)] == marks


@pytest.mark.parametrize("traits", [("Loyalist", "[Allegiance]"), ("[Allegiance]", "Loyalist")])
def test_a_unit_has_an_allegiance_or_the_choice_of_one(traits):
    keywords = [heresy("keyword", name) for name in traits]
    [(_, target, _)] = links_of(heresy("unit", "Barge", refs=has(*traits)), *keywords)
    assert keywords[0].id.endswith(target)


def test_a_leaders_list_may_leave_out_squad():
    chief = entry("unit", "Chief", refs=[Ref(LinkType.LEADS, "Pikemen", Kind.UNIT)])
    assert links_of(chief, entry("unit", "Pikemen Squad")) == [
        ("leads", "unit/pikemen-squad", None)
    ]


def test_a_weapon_is_found_without_its_ammunition():
    unit = heresy("unit", "Section", refs=[Ref(LinkType.MAY_TAKE, "Pop gun with corks")])
    assert links_of(unit, heresy("ranged", "Pop gun")) == [("may_take", "ranged/pop-gun", None)]


def test_a_traits_text_can_name_a_factions_rule():
    trait = heresy("keyword", "Gloom", "Sulkers gain the Mopers Special Rule.")
    assert len(links_of(trait, heresy("special-rule", "Mopers", faction="Mechanicum"))) == 1
