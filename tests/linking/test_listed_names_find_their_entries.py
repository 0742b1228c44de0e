from linking.made import entry, heresy, linked, links_of, profile, ref
from ruledex_kb.model import Kind, LinkType, Ref, Sort, Status

HEAVY_RULE = heresy("special-rule", "Heavy (X)", "Better at rest.")
HEAVY_TYPE = heresy("sub-type", "Heavy", "Slow.")


def has(name, sort=""):
    return Ref(LinkType.HAS, name, Kind.RULE, sort)


def test_a_weapons_cells_tell_a_rule_from_the_trait_of_its_name():
    gun = heresy("ranged", "Cooker", profiles=[profile("Cooker", "Melta (6), Heavy (D)", "Melta")])
    rules = (heresy("special-rule", "Melta (X)"), heresy("keyword", "Melta"))
    assert links_of(gun, *rules, HEAVY_RULE, HEAVY_TYPE) == [
        ("has", "special-rule/melta", "6"),
        ("has", "special-rule/heavy", "D"),
        ("has", "keyword/melta", None),
    ]


def test_a_rule_of_one_firing_mode_names_the_mode():
    modes = [profile("Low", "Pistol"), profile("High", "Pistol, Heavy (D)")]
    gun = heresy("ranged", "Zapper", profiles=modes)
    links, _ = linked(gun, HEAVY_RULE, heresy("special-rule", "Pistol"))
    assert [found.context for found in links] == [None, "High"]


def test_a_sub_type_is_never_the_rule_of_its_name():
    unit = heresy("unit", "Plodders", refs=[has("Heavy", Sort.SUB_TYPE)])
    assert links_of(unit, HEAVY_RULE, HEAVY_TYPE) == [("has", "sub-type/heavy", None)]
    assert links_of(unit, HEAVY_RULE) == []


def test_a_name_that_nothing_defines_is_kept_as_unresolved():
    unit = heresy("unit", "Plodders", refs=[has("Grumpy (2)")])
    _, (missing,) = linked(unit, entry("special-rule", "Grumpy"))
    assert (missing.source_id, missing.name, missing.parameter) == (unit.id, "Grumpy (2)", "2")


def test_misprints_and_other_spellings_resolve():
    gun = heresy("ranged", "Odd", profiles=[profile("Odd", "Armoubane, Twin Linked, Poison (2+)")])
    rules = [heresy("special-rule", n) for n in ("Armourbane", "Twin-linked", "Poisoned (X)")]
    assert [target for _, target, _ in links_of(gun, *rules)] == [
        "special-rule/armourbane",
        "special-rule/twin-linked",
        "special-rule/poisoned",
    ]


def test_a_known_target_keeps_its_x_but_not_the_brackets_of_its_own_name():
    tough, aura = entry("special-rule", "Feel No Pain"), entry("ability", "Dread (Aura)")
    refs = [ref("has", tough)._replace(name="Feel No Pain 5+"), ref("has", aura)]
    assert [x for *_, x in links_of(entry("unit", "Ogre", refs=refs), tough, aura)] == ["5+", None]


def test_its_own_faction_goes_first_and_strangers_that_differ_are_not_guessed():
    ours, theirs, others = (
        entry("ability", "Grit", f"Grit of {name}.", faction=name) for name in ("A", "B", "C")
    )
    unit = entry("unit", "Lads", faction="B", refs=[has("Grit")])
    assert links_of(unit, ours, theirs, others) == [("has", "ability/b/grit", None)]
    assert links_of(unit, ours, others) == []


def test_a_current_entry_goes_before_a_stale_one():
    stale = entry("special-rule", "Grit", scope="a", status=Status.SUPERSEDED)
    unit = entry("unit", "Lads", refs=[has("Grit")])
    assert links_of(unit, stale, entry("ability", "Grit")) == [("has", "ability/grit", None)]


def test_neither_a_house_rule_nor_another_modes_rule_passes_for_the_real_one():
    unit = entry("unit", "Lads", refs=[has("Grit")])
    others = (entry("house-rule", "Grit"), entry("special-rule", "Grit", mode="Crusade"))
    assert links_of(unit, *others) == []


def test_gear_that_is_ranged_and_melee_links_to_both():
    unit = heresy("unit", "Cutters", refs=[Ref(LinkType.EQUIPPED_WITH, "Cutters")])
    gear = (heresy("ranged", "Cutter"), heresy("melee", "Cutter"))
    assert {target for _, target, _ in links_of(unit, *gear)} == {"ranged/cutter", "melee/cutter"}


def test_one_line_of_gear_can_name_two_things():
    unit = heresy("unit", "Walker", refs=[Ref(LinkType.MAY_TAKE, "Claw and one cooker")])
    found = links_of(unit, heresy("melee", "Claw"), heresy("ranged", "Cooker"))
    assert [target for _, target, _ in found] == ["melee/claw", "ranged/cooker"]


def test_a_leader_can_name_its_units_by_a_run_of_keywords():
    foot, line = entry("keyword", "Infantry"), entry("keyword", "Battleline")
    both = entry("unit", "Lads", refs=[ref("has", foot), ref("has", line)])
    one = entry("unit", "Sneaks", refs=[ref("has", foot)])
    boss = entry("unit", "Boss", refs=[Ref(LinkType.LEADS, "BATTLELINE INFANTRY", Kind.UNIT)])
    assert links_of(boss, foot, line, both, one) == [("leads", "unit/lads", None)]


def test_options_lead_through_wargear_lists_even_in_a_ring():
    unit = heresy(
        "unit",
        "Section",
        "OPTIONS\n- Its pop gun can be traded for anything from the Big Guns list.\n"
        "- It may have one item from the Lost Things list.",
        refs=[Ref(LinkType.EQUIPPED_WITH, "Pop gun")],
    )
    links, missing = linked(
        unit,
        heresy("wargear-list", "Big Guns", "- Cooker +5 Points\n- Any of the Odd Guns list"),
        heresy("wargear-list", "Odd Guns", "- Zapper Free\n- Any of the Big Guns list"),
        *(heresy("ranged", name) for name in ("Pop gun", "Cooker", "Zapper")),
    )
    options = {
        found.target_id.rpartition("/")[2]: found.context
        for found in links
        if found.source_id == unit.id and found.type == "may_take"
    }
    assert options == {"big-guns": None} | dict.fromkeys(
        ("cooker", "odd-guns", "zapper"), "Big Guns"
    )
    assert [each.name for each in missing] == ["Lost Things"]
