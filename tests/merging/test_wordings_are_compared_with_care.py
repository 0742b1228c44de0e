import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruledex_ingest.merging.compare import same_wording

RULE = "If this unit can see the target, add {} to the Hit roll of each {} attack that it makes."


@pytest.mark.parametrize(
    "other",
    [
        "if this unit can see the target add 1 to the hit-roll of each melee attack that it makes",
        RULE.format(1, "melee").replace("target", "tarqet"),
        RULE.format(1, "melee").replace("the Hit", "Hit"),
    ],
)
def test_case_punctuation_and_a_slip_make_no_new_wording(other):
    assert same_wording(RULE.format(1, "melee"), other)


@pytest.mark.parametrize(
    ("word", "other"),
    [
        ("can", "cannot"),
        ("can", "can't"),
        ("melee", "ranged"),
        ("add", "subtract"),
        (" 1 ", " -1 "),
    ],
)
def test_a_word_that_changes_the_rule_is_never_a_slip(word, other):
    text = RULE.format(1, "melee")
    assert not same_wording(text, text.replace(word, other))


@pytest.mark.parametrize(
    ("word", "other"), [("increased", "decreased"), ("including", "excluding"), ("four", "your")]
)
def test_opposites_that_look_alike_are_never_one(word, other):
    assert not same_wording(RULE.format(1, word), RULE.format(1, other))


@given(st.integers(0, 999), st.integers(0, 999), st.sampled_from(["{}", "{}+", "D{}", '{}"']))
def test_texts_that_differ_in_a_number_are_never_one(a, b, form):
    first, second = (RULE.format(form.format(n), "melee") for n in (a, b))
    assert same_wording(first, second) == (a == b)
