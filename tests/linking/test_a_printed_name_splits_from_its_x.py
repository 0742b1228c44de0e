import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruledex_kb.parameters import split_names, split_parameter


@pytest.mark.parametrize(
    ("printed", "name", "parameter"),
    [
        ("Breaching (6+)", "Breaching", "6+"),
        ("Breaching (6+", "Breaching", "6+"),
        ("Melta(12)", "Melta", "12"),
        ('Blast (5") (Frag)', "Blast", '5"'),
        ("Heavy (FP & AP)", "Heavy", "FP & AP"),
        ("Heavy (X)", "Heavy", None),
        ("[SUSTAINED HITS D3]", "SUSTAINED HITS", "D3"),
        ("Rapid Fire D6+3", "Rapid Fire", "D6+3"),
        ("Deadly Demise 2D6", "Deadly Demise", "2D6"),
        ("Feel\u00a0No Pain 5+", "Feel No Pain", "5+"),
        ("Feel No Pain X+", "Feel No Pain", None),
        ("Scouts 6”", "Scouts", "6”"),
        ("Anti-Infantry 4+", "Anti", "Infantry 4+"),
        ("ANTI‑EPIC HERO 2+", "ANTI", "EPIC HERO 2+"),
        ("Anti Vehicle 3+", "Anti", "Vehicle 3+"),
        ("Anti-grav Upwash", "Anti-grav Upwash", None),
        ("Twin-linked", "Twin-linked", None),
    ],
)
def test_each_printed_form(printed, name, parameter):
    assert split_parameter(printed) == (name, parameter)


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Hatred (Vehicle, Walker), Pistol", ("Hatred (Vehicle, Walker)", "Pistol")),
        ("Breaching (6+, Heavy (D)", ("Breaching (6+", "Heavy (D)")),
        ("Shred (6+) Reaping Blow (1)", ("Shred (6+)", "Reaping Blow (1)")),
        ("Heavy (FP). Combi", ("Heavy (FP)", "Combi")),
        ("BLAST. PRECISION", ("BLAST", "PRECISION")),
        ("-", ()),
        ("None", ()),
    ],
)
def test_a_cell_splits_into_names(cell, names):
    assert split_names(cell) == names


@given(st.text(alphabet='Anti-D36+X ()[],."é'))
def test_no_text_breaks_it_and_nothing_is_invented(text):
    spaced = " ".join(text.split())
    for printed in split_names(text):
        name, parameter = split_parameter(printed)
        assert name in spaced
        assert parameter is None or parameter in spaced
