import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pages import test_40k_faction_pages as factions
from pages import test_40k_flattened as flattened
from pages import test_40k_rules_pages as rules
from pages import test_40k_unit_pages as units
from pages.wh40k_pages import datasheet, page, read
from ruledex_kb.errors import RuledexError

PAGES = [
    page(rules.CORE, "Core Rules", rules.BODY, *units.TIPS),
    page("factions/orks/", "Orks", factions.BODY, *units.TIPS),
    page("factions/orks/Boyz", "Orks", datasheet("Boyz", units.SHEET), *units.TIPS),
    flattened.FACTION,
    flattened.UNIT,
]


@pytest.mark.parametrize("whole", PAGES, ids=["rules", "faction", "unit", "text", "unit-text"])
@settings(max_examples=40)
@given(cuts=st.lists(st.tuples(*[st.integers(0, 2000)] * 2, st.integers(1, 12)), max_size=6))
def test_a_page_with_pieces_lost_or_moved_still_gives_sound_records(whole, cuts):
    pieces = re.split(r"(?=<)|(?<=\n)", whole)
    for source, target, length in cuts:
        source, target = source % len(pieces), target % len(pieces)
        pieces[target : target + length] = pieces[source : source + length // 2]
    with suppress(RuledexError):
        records = read("".join(pieces)).records
        keys = [record.key for record in records if record.key]
        assert len(set(keys)) == len(keys)
        for record in records:
            assert record.name.strip()
            assert {record.parent, *(ref.key for ref in record.refs)} <= {"", *keys}


def test_a_cost_inside_lore_does_not_make_a_stratagem():
    body = '<h2>Fog</h2><p class="ShowFluff">1CP</p>'
    (record,) = read(page(rules.CORE, "Core Rules", body)).records
    assert (record.kind, record.flavour) == ("rule", "1CP")


def test_namesakes_within_and_between_tooltips_get_keys_of_their_own():
    card = '<div class="abWrap"><div class="abName">FOG</div>Thick.</div>'
    records = read(page(rules.CORE, "Core Rules", "", card * 2, card, card * 2)).records
    assert len({record.key for record in records}) == 5
