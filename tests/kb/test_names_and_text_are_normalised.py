import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruledex_kb.normalise import clean, name_key, printable, slug, tokens
from ruledex_kb.wording import lines


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Khârn", "KHARN"),
        ("Twin-linked", "Twin Linked"),
        ("Heavy (X)", "heavy"),
        ("2. Rally", "Rally"),
    ],
)
def test_one_name_has_one_key(a, b):
    assert name_key(a) == name_key(b)


def test_numbers_keep_their_meaning():
    assert tokens('4+ 4 +1 −1 1-2 D6+2 6"') == ["4+", "4", "+1", "-1", "1", "2", "d6", "+2", "6"]


@given(st.text())
def test_cleaning_twice_changes_nothing_more(text):
    assert clean(clean(text)) == clean(text)


@given(st.text())
def test_no_control_character_survives(text):
    left = {c for c in printable(text) + clean(text) if ord(c) < 32 or 127 <= ord(c) < 160}
    assert left <= {"\n", "\t"}


@given(st.text())
def test_a_slug_is_one_segment_of_an_id(text):
    assert all(character.isalnum() or character == "-" for character in slug(text))


NAMES = st.text('aX1 .()+-’`éÆß\u0301_"', max_size=12)


@given(NAMES)
def test_a_key_is_a_slug_without_its_hyphens(name):
    assert name_key(name) == slug(name).replace("-", "")


@given(NAMES)
def test_a_sign_elsewhere_changes_no_token(text):
    assert tokens(f"{text} +1") == [*tokens(text), "+1"]


def test_the_shape_of_wording_is_read_back():
    text = "OPTIONS\nWHEN: Any time.\n- One\n  - Two\nRoll | Effect"
    assert [(line.shape, text[line.start : line.end], line.depth) for line in lines(text)] == [
        ("heading", "OPTIONS", 0),
        ("paragraph", "WHEN: Any time.", 0),
        ("item", "One", 0),
        ("item", "Two", 1),
        ("row", "Roll | Effect", 0),
    ]
