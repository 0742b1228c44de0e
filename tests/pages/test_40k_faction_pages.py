import pytest

from pages.wh40k_pages import (
    books,
    chapter,
    enhancement,
    faq,
    heading,
    lore,
    named,
    page,
    read,
    refs,
    stratagem,
    tooltip,
)

LOGO = '<img class="tooltip logo1" title="Expansion. Boarding Actions (10th edition, version 1.1)">'
OPTION = '<p class="impact18">Big Shout</p><p>Everyone hears it.</p>'
BOOKS = books(
    ("Orks", "Codex", 10, "1.3", "May 2025"), ("Points", "Expansion", 10, "3.6", "June 2025")
)


def detachment(name, level=2):
    return f"""{chapter(name, level)}{lore("They come in a heap.")}
    {heading(2, "Detachment Rule")}You must bring boots.
    {heading(3, "Stomp")}Each model stomps in a {name} of level {level}.
    <span class="hi_custom">RESTRICTIONS</span><br>No sandals.
    {heading(2, "Enhancements")}{enhancement("Lucky Tooth", 15)}
    {heading(2, "Stratagems")}{stratagem("DIG IN", f"{name} – Wargear", cost=level)}"""


BODY = f"""{lore("Green and many.")}{BOOKS}
{chapter("FAQ")}{heading(3, "Codex: Orks")}{faq("May I shout twice?", "No.")}
{chapter("Army Rules")}{heading(2, "Shouting")}Pick one:{OPTION}{heading(3, "Sulking")}Sit down.
{detachment("Mud Mob")}
{chapter("Crusade Rules")}{chapter("Requisitions", 4)}<div class="stratWrapper_CS">
<div class="stratName_CS"><span>NEW BOOTS</span><span>2RP</span></div>Buy some.</div>
{chapter("Boarding Actions", inside=LOGO)}{detachment("Mud Mob", 3)}"""


def orks(*tooltips, body=BODY, title="Orks"):
    return read(page("factions/orks/", title, body, *tooltips))


@pytest.fixture(scope="module")
def reading():
    return orks(OPTION)


def test_the_faction_has_its_lore_and_books_and_dates_the_page(reading):
    faction = named(reading, "Orks", kind="faction")
    assert faction.flavour == "Green and many."
    assert faction.text.split("\n")[1] == "Orks | Codex | 10 | 1.3 | May 2025"
    assert reading.source.date == "2025-06-01"


def test_an_army_rule_holds_its_options_and_goes_by_their_names(reading):
    rule = named(reading, "Shouting", sort="army-rule", faction="Orks", book="Orks")
    assert (rule.text, rule.aliases) == ("Pick one:\nBig Shout\nEveryone hears it.", ["Big Shout"])
    assert not named(reading, "Sulking", sort="army-rule").parent
    assert "Big Shout" not in [record.name for record in reading.records]


def test_what_a_detachment_holds_belongs_to_it(reading):
    mob = named(reading, "Mud Mob", mode="")
    assert (mob.text, mob.flavour) == ("You must bring boots.", "They come in a heap.")
    for name in ("Stomp", "Lucky Tooth", "DIG IN"):
        record = named(reading, name, faction="Orks", detachment="Mud Mob", mode="")
        assert [ref.key for ref in record.refs if ref.type == "belongs_to"] == [mob.key]
    assert named(reading, "Stomp", mode="").text.endswith("RESTRICTIONS\nNo sandals.")


def test_an_enhancement_has_its_cost_and_lore_apart(reading):
    tooth = named(reading, "Lucky Tooth", kind="enhancement", mode="")
    assert (tooth.cost, tooth.flavour) == (15, "It gleams.")
    assert tooth.text == "ORKS model only. Add 1 to its luck."


def test_other_modes_are_marked_and_kept_apart_from_their_namesakes(reading):
    boarding = named(reading, "DIG IN", mode="Boarding Actions")
    assert (boarding.cost, boarding.book, boarding.version) == (3, "Boarding Actions", "1.1")
    boots = named(reading, "NEW BOOTS", mode="Crusade", sort="faction-rule")
    assert boots.details == {"cost": "2RP", "section": "Requisitions"}


def test_a_question_is_its_factions(reading):
    question = named(reading, "May I shout twice?", kind="faq", faction="Orks")
    assert question.text == "Q: May I shout twice?\nA: No."


def test_only_a_whole_page_of_the_whole_faction_covers_it(reading):
    kinds = {"detachment", "rule", "stratagem", "enhancement"}
    assert {(cover.faction, cover.kind) for cover in reading.covers} == {("Orks", k) for k in kinds}
    assert not orks().covers  # cut off before its tooltips
    assert not orks(OPTION, title="Speed Freeks").covers


def test_a_tooltip_takes_the_scope_of_the_rule_on_the_page():
    tip = '<div class="stratWrapper_CS"><div class="stratName_CS">NEW BOOTS</div>Buy some.</div>'
    boots = named(orks(tip), "NEW BOOTS", tooltip=True)
    assert (boots.sort, boots.faction, boots.mode) == ("faction-rule", "Orks", "Crusade")


@pytest.mark.parametrize(
    ("tip", "why"),
    [
        (stratagem("OLD TRICK", "Lost Mob – Wargear"), "Lost Mob"),
        (tooltip("OLD TRICK", "factions/squats/#Trick", "Dig."), "Squats"),
        (
            '<div class="str10Wrap"><div class="str10Name">OLD TRICK</div><div>2CP</div>'
            "Use this Stratagem at tea time.</div>",
            "earlier edition",
        ),
    ],
)
def test_a_stale_tooltip_is_reported_and_left_out(tip, why):
    reading = orks(tip)
    assert "OLD TRICK" not in [record.name for record in reading.records]
    (notice,) = reading.notices
    assert notice.level == "skipped"
    assert why in notice.message


def test_a_shared_tooltip_does_not_carry_one_pages_scope_to_the_next():
    tip = stratagem("DIG IN", "Mud Mob – Wargear")
    first = named(orks(tip), "DIG IN", tooltip=True)
    other = named(read(page("factions/necrons/", "Necrons", "", tip)), "DIG IN")
    assert (other.faction, refs(other, "belongs_to")) == ("Necrons", ["Mud Mob"])
    assert named(orks(tip), "DIG IN", tooltip=True) == first


def test_the_keywords_that_it_names_are_records_unless_they_might_be_two():
    tip = "<p>The MUD MOB and GROT keywords are used in the following Orks datasheets:</p>"
    reading = orks(tip, body=f"{heading(2, 'Fog')}It hides BEAST or BIG RED units, and FLY models.")
    keywords = [record.name for record in reading.records if record.kind == "keyword"]
    assert keywords == ["BEAST", "FLY", "MUD MOB", "GROT"]
