import pytest

from pages.wh40k_pages import named, read


@pytest.fixture(scope="module")
def real(corpus):
    return lambda path: read((corpus / "wh40k10ed/pages" / path).read_text(encoding="utf-8"))


def test_every_tooltip_of_a_core_rule_is_worded_as_the_rule_itself(real):
    rules = {
        (one.name.lower(), one.sort): one for one in real("rules/core-rules.html").records[::-1]
    }
    tooltips = [
        one
        for one in real("datasheets/Hive_Tyrant.html").records
        if one.tooltip and one.kind == "rule" and not one.faction
    ]
    assert len(tooltips) > 20
    for tooltip in tooltips:
        assert tooltip.text == rules[tooltip.name.lower(), tooltip.sort].text


def test_the_wound_table_has_its_drawn_numbers(real):
    rule = named(real("rules/core-rules.html"), "Wound Roll", tooltip=False)
    rows = [line.split(" | ")[1] for line in rule.text.split("\n") if " | " in line]
    assert rows[1:] == ["2+", "3+", "4+", "5+", "6+"]
