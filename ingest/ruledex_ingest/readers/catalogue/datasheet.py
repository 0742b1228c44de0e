"""One unit's record, with the weapons and abilities that are printed on its datasheet."""

import re
from collections.abc import Iterator

from ruledex_ingest.readers.catalogue.costs import muster
from ruledex_ingest.readers.catalogue.files import attribute
from ruledex_ingest.readers.catalogue.library import RULE, Library
from ruledex_ingest.readers.catalogue.options import UNLIMITED, Info, Option
from ruledex_ingest.readers.catalogue.profiles import MODEL, PROSE, TRAIT, WEAPON, Profiles
from ruledex_ingest.readers.catalogue.rules import Rules
from ruledex_ingest.readers.catalogue.wording import plain_name, plain_text
from ruledex_kb.model import Kind, LinkType, Profile, Record, Ref, Sort
from ruledex_kb.normalise import name_key

_SAVE = re.compile(r"\b[2-6]\+")
_PLAIN_SAVE = re.compile(
    r"(?:(?:this|each|models in this) (?:model|unit) ha(?:s|ve) an? )?"
    r"(?:\d\+|\d\+ invulnerable save|invulnerable save of \d\+)\.?",
    re.IGNORECASE,
)
_LED = re.compile(r"following units?:?[ ]*(.*(?:\n- .*)*)", re.IGNORECASE)


class Datasheet:
    def __init__(
        self, library: Library, profiles: Profiles, rules: Rules, unit: Record, root: Option
    ) -> None:
        self._library, self._profiles, self._rules = library, profiles, rules
        self._unit, self._root = unit, root
        self._usual = muster(root, usual=True).counts
        self._own: dict[str, Record] = {}
        self._sections: dict[str, str] = {}
        self._saves: list[str] = []

    def read(self) -> list[Record]:
        """Fills in the unit. Returns the records that it owns."""
        unit = self._unit
        for option in self._root.walk():
            self._read_option(option)
        self._add_saves()
        carried = {ref.key for ref in unit.refs if ref.type == LinkType.EQUIPPED_WITH}
        unit.refs = [
            ref
            for ref in dict.fromkeys(unit.refs)
            if ref.type != LinkType.MAY_TAKE or ref.key not in carried
        ]
        sections = {
            "UNIT COMPOSITION": "\n".join(dict.fromkeys(self._composition(self._root))),
            "WARGEAR": "\n".join(
                f"- {r.name}" for r in unit.refs if r.type == LinkType.EQUIPPED_WITH
            ),
            self._library.data["options_heading"]: "\n".join(dict.fromkeys(self._choices())),
        } | self._sections
        unit.text = "\n".join(f"{heading}\n{text}" for heading, text in sections.items() if text)
        unit.abridged = True
        return list(self._own.values())

    def _read_option(self, option: Option) -> None:
        body = option is self._root or option.type in ("model", "unit")
        kit = LinkType.EQUIPPED_WITH if option in self._usual else LinkType.MAY_TAKE
        shapes = [(info, self._profiles.shape(info)) for info in option.infos]
        armed = any(shape in WEAPON for _, shape in shapes)
        if armed:
            self._add_weapons(option, kit)
        if body and self._library.data["categories_are_keywords"]:
            self._add_keywords(option)
        for info, shape in shapes:
            if shape == MODEL:
                self._add_model(info)
            elif shape == TRAIT and (body or option in self._usual) and not armed:
                self._unit.refs.append(Ref(LinkType.HAS, info.name, Kind.KEYWORD))
            elif shape == PROSE and not self._add_section(info, body or option.type == "group"):
                self._add_rule(info, option, body, armed, kit)

    def _add_weapons(self, option: Option, kit: LinkType) -> None:
        if self._library.shared_armoury:
            armed = [info for info in option.infos if self._profiles.shape(info) in WEAPON]
            weapons = [self._rules.record(info.node) for info in armed]
        else:
            found = self._profiles.weapons(option.infos, option.name)
            weapons = [self._keep(weapon) for weapon, _ in found]
        self._unit.refs += [ref_to(weapon, kit) for weapon in weapons if weapon]

    def _keep(self, record: Record) -> Record:
        """Makes a record the unit's own. A namesake with other stats gives it more profiles."""
        unit = self._unit
        record.key = f"{unit.key}/{record.sort}/{name_key(record.name)}"
        record.owner, record.faction = unit.name, unit.faction
        record.legends, record.mode = unit.legends, unit.mode
        first = self._own.setdefault(record.key, record)
        known = [profile.stats for profile in first.profiles]
        first.profiles += [profile for profile in record.profiles if profile.stats not in known]
        return first

    def _add_rule(self, info: Info, option: Option, body: bool, armed: bool, kit: LinkType) -> None:
        defined_here = info.node.parent is not info.node.catalogue.root
        owned = not self._library.shared_armoury and (info.node.tag != RULE or defined_here)
        if owned:
            self._rules.printed_on_units.add(info.node)
            worn = option.type == "upgrade" and not armed and not body
            rule: Record | None = self._profiles.prose(info, Sort.WARGEAR if worn else Sort.ABILITY)
            rule = self._keep(rule) if rule and rule.text and rule.name else None
        else:
            rule = self._rules.record(info.node, self._unit.faction)
        if rule and rule.sort == Sort.WARGEAR:
            self._unit.refs.append(ref_to(rule, kit))
        elif rule and (body or owned or (option.type == "group" and option in self._usual)):
            printed = rule.name if owned else self._library.without("name_notes", info.name)
            self._unit.refs.append(ref_to(rule, LinkType.HAS, printed))
        elif rule and not armed and name_key(rule.name) == name_key(option.name):
            self._unit.refs.append(ref_to(rule, kit))

    def _add_keywords(self, option: Option) -> None:
        model = "" if option is self._root else option.name
        held = {ref.name for ref in self._unit.refs if ref.kind == Kind.KEYWORD and not ref.context}
        for key, printed in option.categories.items():
            category = self._library.by_id.get(key)
            name = plain_name(category.name if category else printed)
            hidden = category and attribute(category.raw, "hidden") == "true"
            if name and not hidden and not self._library.named("not_keywords", name):
                name = self._library.without("keyword_affixes", name)
                if name not in held:
                    self._unit.refs.append(Ref(LinkType.HAS, name, Kind.KEYWORD, context=model))

    def _add_model(self, info: Info) -> None:
        unit, stats = self._unit, self._profiles.stats(info)
        for head in self._library.data["detail_heads"]:
            if value := stats.pop(head, ""):
                unit.details[head.lower()] = value
        if types := stats.pop("Type", "") if self._library.data["types_are_rules"] else "":
            for position, name in enumerate(re.findall(r"[^(),\s][^(),]*", types)):
                sort = Sort.SUB_TYPE if position else Sort.TYPE
                unit.refs.append(
                    Ref(LinkType.HAS, name.strip(), Kind.RULE, sort, context=info.name)
                )
        profile = Profile(info.name, stats)
        # Where a datasheet prints one line for several models, catalogues repeat it for each.
        known = [one.stats for one in unit.profiles if not self._library.shared_armoury]
        if profile not in unit.profiles and stats not in known:
            unit.profiles.append(profile)

    def _add_section(self, info: Info, printed: bool) -> bool:
        """Takes what catalogues hold as abilities but a datasheet prints in a place of its own."""
        named = self._library.named
        title = info.type if named("sections", info.type) else info.name
        if not printed or not info.cells or not (named("sections", title) or named("saves", title)):
            return False
        text = "\n".join(filter(None, map(plain_text, info.cells.values())))
        if named("saves", title):
            self._saves.append(text)
            return bool(_SAVE.search(text))
        self._sections[title.upper()] = text
        if named("leading", title) and (led := _LED.search(text)):
            for name in filter(None, (one.strip(" .*") for one in re.split(r"\n- |,", led[1]))):
                self._unit.refs.append(Ref(LinkType.LEADS, name, Kind.UNIT))
        return True

    def _add_saves(self) -> None:
        """A save is every model's, unless its text names some."""
        unit = self._unit
        for text in self._saves:
            if save := _SAVE.search(text):
                named = [one for one in unit.profiles if name_key(one.name) in name_key(text)]
                for profile in named or unit.profiles:
                    profile.stats.setdefault("InSv", save[0])
        if conditions := [text for text in self._saves if not _PLAIN_SAVE.fullmatch(text)]:
            unit.details["invulnerable save"] = " ".join(
                " ".join(dict.fromkeys(conditions)).split()
            )

    def _composition(self, option: Option) -> Iterator[str]:
        if option is self._root and option.type == "model":
            yield f"- 1 {self._unit.name}"
            return
        for child in option.options:
            inside = child.type != "model" and any(one.type == "model" for one in child.walk())
            if child.type == "model" or (
                inside and child.type == "group" and child.most > 1 and child.least
            ):
                yield f"- {_amount(child)}"
            elif inside and child.most:
                yield from self._composition(child)

    def _choices(self) -> Iterator[str]:
        """A line for each group of options, and one for a model's loose ones."""
        for holder in self._root.walk():
            free = [
                option.name + (f" (+{option.points:g} points)" if option.points > 0 else "")
                for option in holder.options
                if not option.least
                and option.most
                and (
                    option.type == "upgrade"
                    or (
                        option.type == holder.type == "group"
                        and option.node.parent is option.node.catalogue.root
                    )
                )
                and (option.options or option.infos)
            ]
            shared = holder.type == "group" and holder.node.parent is holder.node.catalogue.root
            if free and holder.most and not (shared and self._library.shared_armoury):
                yield f"- {holder.name.rstrip(': ')}: {'; '.join(free)}"


def ref_to(record: Record, link: LinkType, name: str = "") -> Ref:
    return Ref(link, name or record.name, record.kind, record.sort, record.key)


def _amount(option: Option) -> str:
    if option.name[:1].isdigit():
        return option.name
    if option.most == UNLIMITED:
        return f"{option.least or 'Any number of'} {option.name}"
    span = option.least if option.least == option.most else f"{option.least}-{option.most}"
    return f"{span} {option.name}"
