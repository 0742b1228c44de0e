"""Links from an entry's text: which namesake each mention means, and what type of link it is."""

from collections.abc import Iterator

from ruledex_ingest.linking import granting
from ruledex_ingest.linking.mentions import Mention, MentionFinder
from ruledex_ingest.linking.names import GEAR, Names, Reach, category, eligible, is_stale
from ruledex_ingest.linking.vocabulary import Origin, Sense
from ruledex_kb.model import Entry, Kind, Link, LinkType, Sort
from ruledex_kb.normalise import name_key
from ruledex_kb.wording import lines

# Among namesakes that are equally near, the likeliest first. Any other category comes last.
_LIKELIEST = (
    *(Sort.STATUS, Sort.SPECIAL_RULE, Sort.TYPE, Sort.SUB_TYPE, Sort.CHARACTERISTIC),
    *(Sort.REACTION, Sort.CORE_RULE, Sort.TERM, Sort.ARMY_RULE, Sort.DETACHMENT_RULE),
    *(Kind.KEYWORD, Sort.WARGEAR_LIST, Sort.WARGEAR, Kind.WEAPON, Kind.UNIT, Sort.ABILITY),
)
_LIKELIHOOD = {sort: place for place, sort in enumerate(_LIKELIEST)}
# In prose a rule of the whole game goes before one that only shares the faction.
_NEARNESS = {Reach.OWN: 0, Reach.GAME: 1, Reach.FACTION: 2, Reach.FOREIGN: 3}
_GRANTABLE = frozenset(
    (Sort.SPECIAL_RULE, Sort.ABILITY, Sort.ARMY_RULE, Sort.TYPE, Sort.SUB_TYPE, Kind.KEYWORD)
)
_DESCRIPTIVE = frozenset((Sort.CORE_RULE, Sort.TERM, Sort.CHARACTERISTIC, Sort.UNPLACED))
# What a question names in passing, if it also names something more particular.
_BACKGROUND = _DESCRIPTIVE | {Kind.KEYWORD, Kind.FACTION, Sort.TYPE, Sort.SUB_TYPE}


class ProseLinker:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._finder = MentionFinder(names)
        self._mentions: dict[str, list[Mention]] = {}
        self._states = set(map(name_key, names.terms["states"]))
        self._effects = set(map(name_key, names.terms["effects"]))

    def link(self, source: Entry, listed: list[Link]) -> list[Link]:
        """A link for the first time that each line names a thing. `listed` are its other links."""
        text = source.record.text
        relations = {link.target_id: link.type for link in listed if link.type != LinkType.MAY_USE}
        links: list[Link] = []
        heading, offered = "", False
        for line in lines(text):
            offset = line.start + len(line.label)
            content = text[offset : line.end]
            if (
                line.shape != "item"
                and text[line.start : line.end].isupper()
                and "[" not in content
            ):
                heading = text[line.start : line.end]
                continue
            named = list(self._named(source, content, relations))
            if source.record.kind == Kind.FAQ:
                types = _faq_types(named, line.label)
            else:
                opens_grant = offered and line.shape == "item"
                types = self._types(source, content, named, heading, opens_grant)
            seen = set()
            for (mention, target), type in zip(named, types, strict=True):
                if type in (LinkType.MENTIONS, LinkType.MAY_TAKE):
                    type = relations.get(target.id, type)
                if (key := (target.id, type, mention.parameter)) not in seen:
                    seen.add(key)
                    span = (offset + mention.start, offset + mention.end)
                    links.append(Link(source.id, *key, None, *span))
            if line.shape != "item":
                offered = granting.offers(content)
        return links

    def _named(
        self, source: Entry, line: str, relations: dict[str, LinkType]
    ) -> Iterator[tuple[Mention, Entry]]:
        if (mentions := self._mentions.get(line)) is None:
            mentions = self._mentions[line] = self._finder.find(line)
        for mention in mentions:
            if target := self._target(source, mention, relations):
                yield mention, target

    def _target(
        self, source: Entry, mention: Mention, relations: dict[str, LinkType]
    ) -> Entry | None:
        """The one entry that a mention means, or None if it is the source or in doubt."""
        ranks: dict[str, tuple[int, ...]] = {}
        candidates = []
        for sense in mention.senses:
            for entry in sense.entries:
                if entry is source:
                    if sense.origin == Origin.NAME or len(mention.senses) == 1:
                        return None
                    reach = Reach.OWN
                elif entry.id in relations and sense.category != Kind.KEYWORD:
                    reach = Reach.OWN
                else:
                    reach = self._names.reach(source, entry)
                    if not self._is_within(source, mention, sense, reach):
                        continue
                candidates.append(entry)
                ranks[entry.id] = (
                    is_stale(entry),
                    sense.origin == Origin.STAND_IN,
                    _NEARNESS[reach],
                    sense.origin,
                    _LIKELIHOOD.get(sense.category, len(_LIKELIHOOD)),
                    entry.record.sort == Sort.MELEE,
                )
        ranked = sorted(eligible(source, candidates), key=lambda entry: ranks[entry.id])
        if not ranked or ranked[0] is source:
            return None
        best = ranked[0]
        if len(ranked) > 1 and ranks[ranked[1].id] == ranks[best.id]:
            tied = [entry for entry in ranked if ranks[entry.id] == ranks[best.id]]
            return _break_tie(source, tied)
        return best

    def _is_within(self, source: Entry, mention: Mention, sense: Sense, reach: Reach) -> bool:
        """Whether an entry is near enough to the source for its text to mean it."""
        kind, one_word = source.record.kind, mention.first == mention.last
        if sense.category in GEAR:
            if reach == Reach.OWN or (self._names.shared_armoury and _lists_gear(source)):
                return True
            near = self._names.shared_armoury or not self._names.units(source)
            return near and reach != Reach.FOREIGN and not one_word
        if kind == Kind.UNIT and not mention.sure and sense.category not in _DESCRIPTIVE:
            # A datasheet names its own models, which share their names with keywords and units.
            return sense.category == Sort.SPECIAL_RULE and not one_word
        if reach == Reach.FOREIGN:
            if sense.category == Kind.FACTION:
                return True
            unscoped = not self._names.factions(source)
            return unscoped and not one_word and (mention.sure or kind == Kind.FAQ)
        if reach == Reach.FACTION and sense.category in (Sort.ABILITY, Sort.FACTION_RULE):
            return mention.sure or not one_word
        return True

    def _types(
        self,
        source: Entry,
        line: str,
        named: list[tuple[Mention, Entry]],
        heading: str,
        opens_grant: bool,
    ) -> list[LinkType]:
        types: list[LinkType] = []
        given_end = None
        for mention, target in named:
            type = LinkType.MENTIONS
            if category(target) in GEAR:
                if self._names.shared_armoury and _offers_gear(source, heading):
                    type = LinkType.MAY_TAKE
            elif self._is_grantable(target) and (
                (opens_grant and mention.start <= 1)
                or (given_end is not None and granting.joins(line, given_end, mention.start))
                or granting.gives(
                    line,
                    mention.start,
                    mention.end,
                    is_state=self._is_state(target),
                    plain_verbs=category(source) not in _DESCRIPTIVE,
                )
            ):
                type = LinkType.GRANTS
            given_end = mention.end if type == LinkType.GRANTS else None
            types.append(type)
        return types

    def _is_state(self, target: Entry) -> bool:
        return target.record.sort == Sort.STATUS or name_key(target.record.name) in self._states

    def _is_grantable(self, target: Entry) -> bool:
        if category(target) in _GRANTABLE or self._is_state(target):
            return True
        return name_key(target.record.name) in self._effects


def _lists_gear(source: Entry) -> bool:
    return category(source) in (Kind.UNIT, Sort.WARGEAR_LIST)


def _offers_gear(source: Entry, heading: str) -> bool:
    if source.record.kind == Kind.UNIT:
        return heading.endswith("OPTIONS")
    return source.record.sort == Sort.WARGEAR_LIST


def _faq_types(named: list[tuple[Mention, Entry]], label: str) -> list[LinkType]:
    """An FAQ is about what its question names, and mentions what its answer does."""
    particular = [category(target) not in _BACKGROUND for _, target in named]
    subjects = particular if any(particular) else [True] * len(named)
    return [LinkType.ABOUT if label == "Q:" and is_it else LinkType.MENTIONS for is_it in subjects]


def _break_tie(source: Entry, tied: list[Entry]) -> Entry | None:
    """Of equal namesakes, one from the source's own section, else the fullest of the rulebook's."""
    if parent := source.record.parent:
        for entry in tied:
            if parent in (entry.record.parent, entry.id):
                return entry
    if len({(entry.record.text, repr(entry.record.profiles)) for entry in tied}) == 1:
        return tied[0]
    if category(tied[0]) in _DESCRIPTIVE:
        return max(tied, key=lambda entry: len(entry.record.text))
    return None
