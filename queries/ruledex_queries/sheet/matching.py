"""Matching a list's items to the entries of one game."""

import re
from collections import Counter, deque
from collections.abc import Iterator

from ruledex_kb.games import game_data
from ruledex_kb.normalise import name_key
from ruledex_queries.entries import Brief
from ruledex_queries.sheet import header
from ruledex_queries.sheet.army import Army, Miss, Pick, narrowed
from ruledex_queries.sheet.library import Library
from ruledex_queries.sheet.lists.items import Item, Role
from ruledex_queries.sheet.lists.vocabulary import pattern
from ruledex_queries.sheet.phrases import COMMAS, CONNECTIVES, bracketed, split, without_count
from ruledex_queries.sheet.wargear import Datasheet, Outfitter, enhancements_called

_WITH = re.compile(r" (?:with|w/|[-–—]) ?", re.IGNORECASE)
_LONGEST_FACTION = 4  # words


def match_army(library: Library, items: list[Item], mode: str | None) -> Army:
    return _Matcher(Army(library, mode)).match(items)


class _Matcher:
    def __init__(self, army: Army) -> None:
        self._army, self._library = army, army.library
        self._datasheets: dict[str, Datasheet] = {}

    def match(self, items: list[Item]) -> Army:
        """Factions come first and detachments next, since they choose among namesakes."""
        army = self._army
        items = self._without_title(items)
        self._take_factions(items)
        items = [item for item in items if not self._take_header(item)]
        if not army.detachments and army.title:
            header.take_title_detachments(army, army.title)
        for item in self._units(items):
            self._take_unit(item)
        for pick in army.picks:
            army.enhancements |= {k: x for k, x in pick.taken.items() if x.kind == "enhancement"}
        return army

    def _without_title(self, items: list[Item]) -> list[Item]:
        """Mark the title, and lift out the units that are indented under it or under a heading."""
        priced = [item for top in items for item in top.walk() if item.points is not None]
        if priced and priced[0] in items and priced[0].role is Role.UNKNOWN:
            first, rest = priced[0], sum(x.points or 0 for x in priced[1:])
            after = [*first.children, *items[items.index(first) + 1 :]][:1]
            before_header = any(self._is_header(item) for item in after)
            is_total = len(priced) > 2 and (first.points or 0) >= rest * 0.8
            names_faction = header.factions_in(self._army, first.name)
            if before_header or ((is_total or names_faction) and not self._named(first.name)):
                first.role = Role.TITLE
        elif not priced and len(items) > 1 and self._is_header(items[1]):
            first = items[0]
            if first.role is Role.UNKNOWN and not (
                self._is_header(first) or self._named(first.name)
            ):
                first.role = Role.TITLE
        lifted: list[Item] = []
        for item in items:
            lifted.append(item)
            if item.role is Role.TITLE or (item.role is Role.UNKNOWN and self._is_header(item)):
                lifted += item.children
                item.children = []
        return lifted

    def _is_header(self, item: Item) -> bool:
        if item.role is not Role.UNKNOWN:
            return item.role in (Role.FACTION, Role.DETACHMENT, Role.SETTING)
        return item.points is None and (self._is_faction(item) or self._is_detachment(item))

    def _is_faction(self, item: Item) -> bool:
        last = item.name.rpartition(" - ")[2]
        return name_key(last) in self._library.spellings and not self._named(item.name)

    def _is_detachment(self, item: Item) -> bool:
        names = header.detachment_names(self._army, item.name)
        known = any(header.detachments_called(self._army, name) for name in names)
        return (known or "detachment points" in item.name.lower()) and not self._named(item.name)

    def _take_factions(self, items: list[Item]) -> None:
        army = self._army
        for item in items:
            if item.role is Role.UNKNOWN and item.points is None and self._is_faction(item):
                item.role = Role.FACTION
            if item.role is Role.FACTION and not header.take_factions(army, item.name):
                army.settings.append(item.name)
        if not army.factions:
            for item in items:
                if item.role is Role.TITLE:
                    header.take_factions(army, item.name)
        if not army.factions:
            votes = Counter(
                faction
                for item in items
                for faction in sorted({x.faction for x in self._named(item.name) if x.faction})
            ).most_common(2)
            if votes and (len(votes) == 1 or votes[0][1] > votes[1][1]):
                army.factions.append(votes[0][0])

    def _take_header(self, item: Item) -> bool:
        army = self._army
        if item.role is Role.TITLE and not army.title:
            army.title, army.points = item.name, item.points
        elif item.role is Role.TITLE and self._named(item.name):
            item.role = Role.UNIT  # a player's own list may draw its units as headings
            return False
        elif item.role in (Role.TITLE, Role.SETTING):
            header.take_setting(army, item)
        elif item.role is Role.DETACHMENT or (item.role is Role.UNKNOWN and self._is_header(item)):
            header.take_detachments(army, item.name, item.line)
        else:
            return item.role is Role.FACTION
        return True

    def _units(self, items: list[Item]) -> list[Item]:
        """The items that stand for units, each with the lines after it that belong to it."""
        units: list[Item] = []
        priced = any(item.points is not None for item in items)
        waiting = deque(items)
        while waiting:
            item = waiting.popleft()
            is_unknown = item.role is Role.UNKNOWN and not self._named(item.name)
            if is_unknown and (inner := self._units_within(item)):
                waiting.extendleft(reversed(inner))
            elif units and self._belongs(item, units[-1], priced):
                units[-1].children.append(item)
            elif item.role is Role.ENHANCEMENT:
                self._take_enhancements(item)
            else:
                units.append(item)
        return units

    def _units_within(self, item: Item) -> list[Item]:
        """The units of a line that names several, or that only heads them."""
        if item.points is None and any(
            child.points is not None and self._named(child.name) for child in item.children
        ):
            children, item.children = item.children, []
            return [item, *children]
        for separator in (COMMAS, CONNECTIVES):
            names = list(split(item.name, separator, self._named))
            if len(names) > 1 and sum(bool(self._named(name)) for name in names) > len(names) / 2:
                if item.points is not None and " + " in item.name:
                    # The sum of an attached unit, whose parts follow.
                    self._army.settings.append(item.name)
                    return [*item.children, Item("", Role.MARK)]
                units = [Item(name, Role.UNIT, name, item.line) for name in names]
                units[-1].children = item.children
                return units
        return []

    def _belongs(self, item: Item, unit: Item, priced: bool) -> bool:
        """Whether a line that stands no deeper than a unit is still part of it."""
        if item.role is not Role.UNKNOWN:
            return item.role is not Role.UNIT
        found = self._named(unit.name)
        name = without_count(item.name)
        sheets = [self._datasheet(entry) for entry in found]
        is_own = any(sheet.own.find(name) or sheet.is_model(name) for sheet in sheets)
        if self._named(item.name):
            return priced and item.points is None and is_own
        if item.points is not None:
            return is_own
        if priced:
            return unit.points is not None
        first = next(split(item.name, COMMAS, bool), "")
        return any(self._outfitter(Pick(x, unit, ""))[1].knows(first) for x in found)

    def _take_enhancements(self, item: Item) -> None:
        army = self._army
        for name in split(item.name, COMMAS, lambda name: enhancements_called(army, name)):
            found = enhancements_called(army, name)
            army.enhancements.update((entry.id, entry) for entry in found)
            if not found:
                army.misses.append(Miss(name, item.line, name, ("enhancement",)))

    def _take_unit(self, item: Item) -> None:
        army = self._army
        name = without_count(item.name)
        found = self._named(name)
        if not found:
            for head, rest in self._heads(name):
                if found := self._named(head):
                    name = head
                    item.children.insert(0, Item(rest, text=rest, line=item.line))
                    break
        picks = [self._outfit(Pick(unit, item, name)) for unit in self._likeliest(found, name)]
        fewest = min((len(pick.misses) for pick in picks), default=0)
        by_id = {pick.unit.id: pick for pick in picks if len(pick.misses) == fewest}
        best = narrowed(
            (pick.unit for pick in by_id.values()),
            lambda unit: name_key(unit.name) == name_key(name),
            lambda unit: not unit.legends,
            lambda unit: self._library.costs(unit, item.points),
        )
        if len(best) == 1:
            army.picks.append(by_id[best[0].id])
        elif item.name:
            army.misses.append(Miss(item.text, item.line, name, ("unit", "detachment"), None, best))

    @staticmethod
    def _heads(name: str) -> Iterator[tuple[str, str]]:
        """The ways to read a line as a unit and its wargear, the longest unit first."""
        if (parts := bracketed(name))[1]:
            yield parts
        for joint in list(_WITH.finditer(name))[2::-1]:
            yield name[: joint.start()], name[joint.end() :]

    def _likeliest(self, units: list[Brief], name: str) -> list[Brief]:
        army, library = self._army, self._library
        own = {name_key(spelling) for spelling in army.sub_factions}
        allies = game_data(library.game, "lists")["allies"]

        def sub_factions(unit: Brief) -> set[str]:
            keys = (name_key(keyword) for keyword in library.keywords(unit))
            return {key for key in keys if len(set(library.spellings.get(key, ()))) == 2}

        units = narrowed(
            army.likeliest(units),
            lambda unit: unit.legends and "legends]" in name.lower(),
            lambda unit: army.factions and unit.faction in allies,
        )
        if len(units) < 2:
            return units
        shared = set.intersection(*map(sub_factions, units))
        return narrowed(
            units,
            lambda unit: (sub_factions(unit) - shared) & own,
            lambda unit: not sub_factions(unit) - shared,
        )

    def _named(self, text: str) -> list[Brief]:
        """The units that answer to a name, with or without a faction's name before it."""
        units = self._library.names("unit")
        name = without_count(text)
        plain = pattern(self._library.game, "decorations").sub("", name)
        found = units.find(name) or units.find(plain)
        words = plain.split(maxsplit=_LONGEST_FACTION)
        for count in range(1, len(words)) if not found else ():
            if spelling := self._library.spellings.get(name_key(" ".join(words[:count]))):
                found += [
                    x for x in units.find(" ".join(words[count:])) if x.faction == spelling[1]
                ]
        return found

    def _datasheet(self, unit: Brief) -> Datasheet:
        if unit.id not in self._datasheets:
            self._datasheets[unit.id] = Datasheet(self._library, unit)
        return self._datasheets[unit.id]

    def _outfitter(self, pick: Pick) -> tuple[Pick, Outfitter]:
        return pick, Outfitter(self._army, pick, self._datasheet(pick.unit))

    def _outfit(self, pick: Pick) -> Pick:
        outfitter = self._outfitter(pick)[1]
        for child in pick.item.children:
            outfitter.take(child)
        return pick
