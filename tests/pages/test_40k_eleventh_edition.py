import pytest

from pages.wh40k_pages import (
    ability_card,
    chapter,
    datasheet,
    enhancement,
    faq,
    heading,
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


def number(digits, classes="h_number"):
    return f'<span class="{classes}">{digits}</span>'


def spoiler(body):
    return f"""<div class="faqErrataSpoiler"><div class="faqErrataHead"><h3>FAQ</h3>Show</div>
    <div class="faqErrataSpoilerBody"><div class="faqErrataSecH">FAQ</div>{body}</div></div>"""


def erratum(title, change):
    return f'<div><div class="errata_H">{title}</div><div class="errata">{change}</div></div>'


def eleventh(path, title, body, *tooltips):
    return read(page(path, title, body, *tooltips, game="wh40k11ed"))


@pytest.fixture(scope="module")
def rules():
    body = f"""{heading(2, "BASIC RULES", "super_header")}
    {chapter("Moving", 3, number("03", "h_number_red"))}<p class="legend">How to go.</p>
    {heading(3, "1. Step Off", inside=number("03.01"))}Lift a foot.<br>
    <span class="hi_custom">WHILE RUNNING</span><br>Lift both.
    <div class="blackComment"><div class="bcHeader">WET FEET</div>They squelch.</div>
    <div class="CornerSeeAlso"><span class="hi_custom">SEE ALSO</span>
    <ul><li>Hopping <span class="kwn">03.01.02</span></li></ul></div>
    {spoiler(faq("Which foot?", "Either."))}Then put it down.
    <div class="str11Wrap"><div class="str11Name">SLOW MOVE{number("03.02")}</div>
    <div class="str11Text"><b>ELIGIBLE IF:</b> Any unit.</div></div>
    <h2>03.02.01 Very Slow Moves</h2>Barely.
    {chapter("Abilities", 2, number("24", "h_number_red"))}Here they are.
    {ability_card(f"[LOUD]{number('24.01')}", "It wakes all.")}
    {ability_card(f"LEADER {number('24.02')} / SUPPORT {number('24.03')}", "It joins in.")}
    {stratagem("DIG IN", "Core", edition=11, number="24.04")}"""
    hopping = tooltip("03.01.02 Hopping", "the-rules/rules-appendix/#Hopping", "On one foot.")
    return eleventh("the-rules/core-rules/", "Core Rules", body, hopping)


def test_rule_numbers_give_the_hierarchy_whatever_the_heading_levels(rules):
    names = {record.key: record.name for record in rules.records}
    parents = {record.name: names.get(record.parent) for record in rules.records}
    assert rules.source.game == "wh40k11ed"
    assert parents["Moving"] == parents["Abilities"] == "BASIC RULES"
    assert parents["Step Off"] == parents["SLOW MOVE"] == "Moving"
    assert parents["Very Slow Moves"] == "SLOW MOVE"
    assert named(rules, "Step Off").details == {"number": "03.01"}
    assert named(rules, "Hopping", tooltip=True, mode="").details == {"number": "03.01.02"}


def test_boxes_and_questions_under_a_rule_are_not_its_text(rules):
    rule = named(rules, "Step Off")
    assert rule.text == "Lift a foot.\nWHILE RUNNING\nLift both.\nThen put it down."
    assert refs(rule, "mentions") == ["Hopping"]
    assert named(rules, "WET FEET").parent == rule.key
    assert [ref.key for ref in named(rules, "Which foot?").refs] == [rule.key]


def test_cards_are_abilities_moves_or_stratagems_by_what_they_print(rules):
    assert named(rules, "LOUD").sort == "special-rule"
    assert named(rules, "LEADER").text == named(rules, "SUPPORT").text == "It joins in."
    assert named(rules, "SLOW MOVE").sort == "core-rule"
    assert named(rules, "DIG IN", kind="stratagem", detachment="").details["number"] == "24.04"


def test_a_detachment_has_its_points_upgrades_and_errata():
    badge = '<span class="EnhUpgrade">UPGRADE</span>'
    points = '<span class="dpPts"><img class="dpFD" title="Force Disposition: Hold">2DP</span>'
    body = f"""{chapter("FAQ")}{erratum("Mud Mob, Lucky Tooth Enhancement", "Change 1 to 2.")}
    {heading(2, "Keywords")}<div><span class="kwb">MUD</span> (2); </div>
    {chapter("Mud Mob", inside=points)}{heading(2, "Detachment Rule")}{heading(3, "Stomp")}Do.
    {spoiler(erratum("Stomp Detachment Rule", "Change to:<br>‘Do not.’"))}
    {heading(2, "Enhancements")}{enhancement("Lucky Tooth", 15, badge)}
    {heading(2, "Stratagems")}{stratagem("DIG IN", "Mud Mob", edition=11)}
    {spoiler(faq("How deep?", "Very."))}"""
    reading = eleventh("factions/orks/", "Orks", body)
    assert named(reading, "Mud Mob").details == {
        "detachment points": "2",
        "force disposition": "Hold",
    }
    assert named(reading, "Lucky Tooth", cost=15).details == {"type": "Upgrade"}
    assert named(reading, "Stomp").text == "Do."
    change = named(reading, "Stomp Detachment Rule", sort="erratum")
    assert (change.text, refs(change, "about")) == ("Change to:\n‘Do not.’", ["Stomp"])
    assert refs(named(reading, "Mud Mob, Lucky Tooth Enhancement"), "about") == ["Lucky Tooth"]
    assert refs(named(reading, "How deep?"), "about") == ["DIG IN"]
    assert named(reading, "DIG IN").detachment == "Mud Mob"
    assert "Keywords" not in [record.name for record in reading.records]


def test_a_datasheet_has_tiered_costs_and_its_rules_in_a_table():
    costs = """<table><tr><td colspan="2">YOUR 1ST UNIT COSTS<tr><td>1 model<td>90
    <tr><td colspan="2">WARGEAR OPTIONS<tr><td>per spade<td>5</table>"""
    sheet = f"""{stat_line('8" 9 2+ 9 7+ 3')}<div><div>INSV</div><div>4+</div></div>
    <table>{weapons("MELEE WEAPONS", "WS", ("Spade", ["cleave 1"], "Melee 6 2+ 9 -2 3"))}</table>
    <table class="dsCoreArmy"><tr><td>CORE ABILITIES<td><b>Deadly Demise D3, Support</b>
    <tr><td>ARMY RULES<td><b>Shouting</b></table>
    {part("UNIT COMPOSITION", "<ul><li>1 Mud Lord</li></ul>", costs)}
    {part("SUPPORT", "This model can be attached to the following unit:<ul><li>BOYZ</li></ul>")}
    <div class="ds2colKWFlat"><div>KEYWORDS: MONSTER; MUD LORD</div></div>
    <div class="faqErrataColumns"><div class="faqErrataColH">Errata</div>
    {erratum("Mud Lord – Wallow Ability", "Delete it.")}</div>"""
    warning = """<div class="tooltipSelectionWarning">Filtered out.</div><span><p>The MUD keyword
    is used in the following Orks datasheets:</p><span class="contents">Boyz</span></span>"""
    reading = eleventh("factions/orks/Mud-Lord", "Orks", datasheet("Mud Lord", sheet), warning)
    unit = named(reading, "Mud Lord")
    assert (unit.cost, unit.prices[0].tier) == (90, "YOUR 1ST UNIT COSTS")
    assert unit.profiles[0].stats["InSv"] == "4+"
    assert refs(unit, "has") == ["Deadly Demise D3", "Support", "Shouting", "MONSTER", "MUD LORD"]
    assert (refs(unit, "leads"), unit.text) == (["BOYZ"], "UNIT COMPOSITION\n- 1 Mud Lord")
    assert refs(named(reading, "Mud Lord – Wallow Ability"), "about") == ["Mud Lord", "Wallow"]
    assert len(reading.records) == 3
