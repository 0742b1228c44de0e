import pytest

from export_tables import SITE, TABLES, WEAPON, listed, named, read
from ruledex_kb.model import Coverage, Kind, Price


@pytest.fixture(scope="module")
def reading():
    return read()


def test_the_links_name_the_game_and_last_update_dates_it(reading):
    assert (reading.source.game, reading.source.date) == ("wh40k10ed", "2026-02-14T02:04:00+03:00")
    assert Coverage("Orks", Kind.UNIT) in reading.covers


def test_a_unit_reads_as_its_datasheet_prints_it(reading):
    boss = named(reading, "Scrap Boss")
    assert boss.text.split("\n") == [
        "UNIT COMPOSITION",
        "- 1 Scrap Boss",
        "This model is equipped with: 2 rivet guns; spanner.",
        "WARGEAR OPTIONS",
        "- Swap its spanner for:",
        "  - 1 big spanner",
        "LEADER",
        "Never alone.",
        "DAMAGED: 1-4 WOUNDS REMAINING",
        "It limps.",
    ]
    assert boss.profiles[0].stats["InSv"] == "5+"
    assert boss.details["invulnerable save"] == "Only in the rain"
    assert boss.flavour == '"Louder," he said.'
    assert (boss.book, boss.version, boss.url) == ("Orks", "1.1", f"{SITE}/Boss")


def test_a_unit_refers_to_its_weapons_rules_and_bodyguards(reading):
    boss = named(reading, "Scrap Boss")
    assert listed(boss, "equipped_with") == ["Rivet gun", "Spanner"]
    assert listed(boss, "may_take") == ["Big spanner"]
    assert listed(boss, "has") == ["Deadly Demise D3", "Tinker", "Orks"]
    assert listed(boss, "leads") == ["Scrap Mob"]
    assert listed(boss, "may_use") == ["Loot", "Lucky Bolt", "STAND FIRM"]
    assert {ref.key for ref in boss.refs} <= {"", *(record.key for record in reading.records)}


def test_firing_modes_are_one_weapon(reading):
    hot, cold = named(reading, "Rivet gun").profiles
    assert (hot.name, hot.stats["Range"], hot.stats["BS"]) == ("hot", '12"', "5+")
    assert hot.stats["Keywords"] == "MELTA 2, PISTOL"
    assert (cold.name, cold.stats["BS"]) == ("cold", "N/A")


def test_a_raw_line_break_stays_inside_its_record(reading):
    assert named(reading, "Tinker").text == "Mend one wound.\nThen shout."


def test_an_add_on_is_not_the_cost_of_a_unit(reading):
    mob = named(reading, "Scrap Mob")
    assert (mob.cost, mob.prices[-1]) == (80, Price("Scrap Cart", 60, add_on=True))
    assert mob.legends


def test_a_core_ability_is_parted_from_its_title_lore_and_summary(reading):
    rule = named(reading, "Deadly Demise")
    assert (rule.text, rule.flavour, rule.summary) == ("It may burst.", "Bang.", "- Bursts.")


def test_another_game_mode_never_passes_for_the_core_one(reading):
    assert named(reading, "STAND FIRM", mode="").text == "WHEN: Early.\nEFFECT: Stay."
    assert named(reading, "STAND FIRM", mode="Boarding Actions").text == "WHEN: Late."
    assert named(reading, "KICK IN").mode == "Boarding Actions"


def test_a_stratagem_row_with_no_cost_is_a_rule(reading):
    manoeuvre = named(reading, "SIDESTEP")
    assert (manoeuvre.kind, manoeuvre.detachment) == ("rule", "")


def test_virtual_units_and_ids_that_lead_nowhere_are_reported(reading):
    skipped = " ".join(notice.message for notice in reading.notices)
    assert "Example Wargear" in skipped
    assert "99002" in skipped
    assert not reading.partial


def test_a_renamed_unit_keeps_its_key(reading):
    rows = [row.replace("Scrap Boss", "Junk Boss") for row in TABLES["Datasheets"]]
    assert named(read(Datasheets=rows), "Junk Boss").key == named(reading, "Scrap Boss").key


def test_eleventh_edition_costs_have_tiers_and_no_repeats():
    rows = ["YOUR 1ST UNIT COSTS|"] * 2 + ["1 model|75"] * 2
    rows += ["YOUR 2ND+ UNIT COSTS|", "1 model|90", "WARGEAR OPTIONS|", "per Big spanner|5"]
    costs = [f"000000001|{line}|{row}" for line, row in enumerate(rows, 1)]
    reading = read(Datasheets_models_cost=[TABLES["Datasheets_models_cost"][0], *costs])
    boss = named(reading, "Scrap Boss")
    assert boss.cost == 75
    assert boss.prices == [
        Price("1 model", 75, "YOUR 1ST UNIT COSTS"),
        Price("1 model", 90, "YOUR 2ND+ UNIT COSTS"),
        Price("per Big spanner", 5, "WARGEAR OPTIONS", add_on=True),
    ]


def test_eleventh_edition_tables_and_columns_are_read():
    reading = read(
        Datasheets=None,
        Factions=None,
        Detachments=[
            "id|faction_id|name|legend|type|dp|force_disposition",
            "000000010|ORK|Scrap Drive|||2|Take and Hold",
        ],
        Detachments_chapter_dp=["detachment_id|keyword|dp", "000000010|Goffs|3"],
        Enhancements_wargear=[f"enhancement_id|{WEAPON}", "30002|1|1||Bolt||6|Ranged|1|4|4|0|1"],
        Stratagems=[
            *TABLES["Stratagems"][:2],
            "|STAND FIRM|000000050002|Core Stratagem|1||Your turn|Any phase|||<b>WHEN:</b> Now.",
        ],
    )
    assert reading.source.game == "wh40k11ed"
    assert named(reading, "Scrap Drive", faction="Orks").details == {
        "detachment points": "2 (Goffs: 3)",
        "force disposition": "Take and Hold",
    }
    assert listed(named(reading, "Lucky Bolt"), "grants") == ["Bolt"]
    assert named(reading, "STAND FIRM").text == "WHEN: Now."


def test_a_stratagem_that_units_use_and_the_table_lacks_is_not_taken_for_gone(reading):
    assert Coverage("Orks", Kind.STRATAGEM) not in reading.covers
    whole = read(Datasheets_stratagems=TABLES["Datasheets_stratagems"][:-1])
    assert Coverage("Orks", Kind.STRATAGEM) in whole.covers
