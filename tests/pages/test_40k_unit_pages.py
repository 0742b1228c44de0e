import pytest

from pages.wh40k_pages import (
    SITE,
    datasheet,
    enhancement,
    named,
    page,
    part,
    read,
    refs,
    stat_line,
    stratagem,
    tooltip,
    weapons,
)

OPTION = """<li>A model can swap its mud gun for one of these:<ul>
<li>1 very long and rather heavy spade</li><li>1 rather short and very light spade</li></ul></li>"""
RANGED = weapons(
    "RANGED WEAPONS",
    "BS",
    ("Mud gun – wet", ["ignores cover", "torrent"], '12" D6 N/A 4 0 1'),
    ("Mud gun – dry", ["[rapid fire 1]"], '24" 1 5+ 6 -1 2'),
)
MELEE = weapons("MELEE WEAPONS", "WS", ("Mud gun", [], "Melee 2 3+ 4 0 1"))
PRICES = "<table><tr><td>5 models<td>65<tr><td>10 models<td>120<tr><td>Grot<td>+10</table>"
SHEET = f"""{stat_line('6" 5 4+ 2 7+ 1', "MUD BOSS", "(⌀40mm)")}
<div class="dsInvulWrap"><div>INVULNERABLE SAVE*</div><div>5+</div></div><div>* Only in rain.</div>
{stat_line('6" 5 5+ 1 7+ 2', "MUD BOY", "(⌀32mm)", heads=False)}
<table class="wTable">{RANGED}{MELEE}</table>
<div class="dsAbility"><b>Soggy:</b> It fires once.</div>
<div class="dsHeader">WARGEAR OPTIONS</div><ul>{OPTION}{OPTION.replace("A model", "The boss")}</ul>
{part("ABILITIES", "CORE: <b>Scouts 6&#34;, Leader</b>", "FACTION: Shouting (Mud Boss only)")}
<div class="dsAbility"><b>Wallow:</b> Roll in it.<br><b>Twice:</b> if you can.
<div class="dsLineHor"></div><b>Stink (Aura):</b> All smell it.</div>
{part("WARGEAR ABILITIES", "<b>Bucket:</b> Holds mud.")}
{part("UNIT COMPOSITION", "<ul><li>1 Mud Boss</li></ul>It is equipped with: mud gun.", PRICES)}
{part("LEADER", "This model can be attached to the following units:<ul><li>Boyz</li></ul>")}
{part("BOSS RULES", "It must go first:<ul><li>always</li></ul>")}
{part("DAMAGED: 1-2 WOUNDS REMAINING", "It limps.")}
<div>KEYWORDS – ALL MODELS: INFANTRY, MUD<span class="dsVertLine"></span>MUD BOSS: CHARACTER</div>
<div>FACTION KEYWORDS:<br>ORKS</div>
<div class="dsHeader">STRATAGEMS</div>
<div class="s10Wrap"><div>DIG IN</div><div>1CP</div><div>Core – Wargear</div></div>
<div class="s10Wrap sShowBoardingActions"><div>DIG IN</div><div>1CP</div>
<div>Deck Mob – Wargear</div></div>{part("DETACHMENT ABILITY", "<div>Stomp</div>")}
{part("ENHANCEMENTS", "<div>Lucky Tooth</div><div>15</div>")}"""
TIPS = (
    stratagem("DIG IN", "Deck Mob – Wargear"),
    stratagem("DIG IN", "Core – Wargear"),
    tooltip("Stomp", "factions/orks/#Stomp", '<div class="detachName">Mud Mob Detachment</div>Do.'),
    enhancement("Lucky Tooth", 15).replace("</ul>", "</ul><div>Mud Mob Detachment</div>"),
    "<p>The MUD keyword is used in the following Orks datasheets:</p>",
)


@pytest.fixture(scope="module")
def reading():
    return read(
        page("factions/orks/Mud-Boyz", "Orks – Mud Boyz", datasheet("Mud Boyz", SHEET), *TIPS)
    )


@pytest.fixture(scope="module")
def unit(reading):
    return named(reading, "Mud Boyz", kind="unit", faction="Orks")


def test_each_model_has_its_profile_base_and_save(unit):
    boss, boy = unit.profiles
    assert (boss.name, boy.name) == ("MUD BOSS", "MUD BOY")
    assert boy.stats == {"M": '6"', "T": "5", "Sv": "5+", "W": "1", "Ld": "7+", "OC": "2"}
    assert boss.stats["InSv"] == "5+"
    assert unit.details == {
        "base": "MUD BOSS: 40mm; MUD BOY: 32mm",
        "invulnerable save": "Only in rain.",
    }


def test_a_unit_has_its_lore_book_and_cheapest_cost(unit):
    assert (unit.flavour, unit.book, unit.version) == ("They never wash.", "Orks", "1.3")
    assert unit.cost == 65
    assert [price.add_on for price in unit.prices] == [False, False, True]


def test_its_text_is_its_composition_options_and_damage(unit):
    lines = unit.text.split("\n")
    headings = ["UNIT COMPOSITION", "WARGEAR OPTIONS", "DAMAGED: 1-2 WOUNDS REMAINING"]
    assert [line for line in lines if line.isupper()] == headings
    assert lines.count("  - 1 very long and rather heavy spade") == 2


def test_a_weapon_has_a_profile_for_each_mode(reading, unit):
    wet, dry = named(reading, "Mud gun", sort="ranged", owner="Mud Boyz").profiles
    assert (wet.name, wet.stats["Keywords"]) == ("wet", "IGNORES COVER, TORRENT")
    assert (dry.stats["Range"], dry.stats["Keywords"]) == ('24"', "RAPID FIRE 1")
    assert named(reading, "Mud gun", sort="melee").profiles[0].stats["WS"] == "3+"
    assert (refs(unit, "equipped_with"), refs(unit, "may_take")) == (["Mud gun"] * 2, ["Bucket"])


def test_its_own_abilities_are_records(reading):
    assert {record.name: record.text for record in reading.records if record.sort == "ability"} == {
        "Soggy": "It fires once.",
        "Wallow": "Roll in it.\nTwice: if you can.",
        "Stink (Aura)": "All smell it.",
        "BOSS RULES": "It must go first:\n- always",
    }


def test_it_lists_its_rules_and_keywords_with_the_model_that_has_them(unit):
    listed = {ref.name: (ref.sort or ref.kind, ref.context) for ref in unit.refs}
    assert listed['Scouts 6"'] == ("special-rule", "")
    assert listed["Shouting"] == ("army-rule", "Mud Boss")
    assert (listed["CHARACTER"], listed["ORKS"]) == (("keyword", "MUD BOSS"), ("keyword", ""))
    assert refs(unit, "leads") == ["Boyz"]


def test_it_may_use_the_very_tooltips_that_it_lists(reading, unit):
    by_key = {record.key: record for record in reading.records}
    used = [by_key[ref.key] for ref in unit.refs if ref.type == "may_use"]
    assert [(one.sort or one.kind, one.detachment, one.mode) for one in used] == [
        ("stratagem", "", ""),
        ("stratagem", "Deck Mob", "Boarding Actions"),
        ("detachment-rule", "Mud Mob", ""),
        ("enhancement", "Mud Mob", ""),
    ]
    assert named(reading, "Deck Mob", kind="detachment", tooltip=True).mode == "Boarding Actions"


def test_nothing_is_unplaced_and_a_unit_page_covers_nothing(reading):
    assert "unplaced" not in [record.sort for record in reading.records]
    assert not reading.covers


def test_a_collated_page_gives_each_unit_its_anchor_and_marks_legends():
    body = datasheet("Mud Boyz", SHEET) + datasheet("Old Boyz", SHEET, classes="sLegendary")
    reading = read(page("factions/orks/datasheets.html", "Orks – Datasheets", body, *TIPS))
    new, old = named(reading, "Mud Boyz"), named(reading, "Old Boyz")
    assert old.url == f"{SITE}/wh40k10ed/factions/orks/datasheets.html#Old-Boyz"
    assert (new.legends, old.legends) == (False, True)
    assert new.text == old.text
    assert named(reading, "Soggy", owner="Old Boyz").legends
