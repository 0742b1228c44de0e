"""The rules, and in some games the weapons, that are defined once for all who use them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from ruledex_ingest.readers.catalogue.library import ENTRY, PROFILE, RULE, Node
from ruledex_ingest.readers.catalogue.options import Info, Resolver
from ruledex_ingest.readers.catalogue.profiles import PROSE, TRAIT, Profiles
from ruledex_ingest.readers.catalogue.wording import plain_name
from ruledex_kb.model import Kind, Record, Sort


class Rules:
    """Records by the node that defines them. Each is made when it is first asked for."""

    def __init__(self, resolver: Resolver, profiles: Profiles) -> None:
        self._resolver, self._profiles = resolver, profiles
        self._library = resolver.library
        self._records: dict[Node, Record | None] = {}
        self._users: dict[Node, Counter[str]] = defaultdict(Counter)
        self.printed_on_units: set[Node] = set()

    def record(self, node: Node, faction: str = "") -> Record | None:
        """None for a node with nothing to read. `faction` is that of a unit that has it."""
        if faction:
            self._users[node][faction] += 1
        if node not in self._records:
            self._records[node] = None
            info = self._info(node)
            shape = self._profiles.shape(info)
            if shape in (PROSE, TRAIT):
                self._records[node] = self._rule(info, shape)
            elif shape in (Sort.RANGED, Sort.MELEE) and self._library.shared_armoury:
                self._add_weapons(node)
        return self._records[node]

    def finish(self) -> list[Record]:
        """All that were asked for, and those that no unit has."""
        for node in self._others():
            if node not in self.printed_on_units:
                self.record(node)
        records = {id(record): (record, node) for node, record in self._records.items() if record}
        for record, node in records.values():
            users = self._users.get(node)
            if record.sort == Sort.ARMY_RULE and users and record.faction not in users:
                record.faction = users.most_common(1)[0][0]
        return [record for record, _ in records.values()]

    def _others(self) -> Iterator[Node]:
        everything = self._library.data["read_unused_rules"]
        for catalogue in self._library.catalogues:
            for node in catalogue.nodes:
                top = node.parent is catalogue.root
                wanted = everything or (top and (node.tag == RULE or node in catalogue.root.infos))
                if wanted and node.tag in (RULE, PROFILE) and not node.left_out:
                    yield node

    def _info(self, node: Node) -> Info:
        return self._resolver.info(node, node, self._resolver.situation(node.catalogue.id))

    def _rule(self, info: Info, shape: str) -> Record | None:
        node, data = info.node, self._library.data
        own = self._library.shared_armoury or node.catalogue.is_system or not data["army_rules"]
        record = self._profiles.prose(info, Sort.SPECIAL_RULE if own else Sort.ARMY_RULE)
        record.key, record.faction = self._library.key(node), node.catalogue.faction
        if shape == TRAIT:
            record.kind, record.sort = Kind.KEYWORD, ""
        elif info.type:
            record.sort = data["sorts"].get(info.type.rstrip(":"), Sort.FACTION_RULE)
        for pattern, sort in data["named_sorts"].items():
            if shape == PROSE and (found := re.fullmatch(pattern, record.name, re.IGNORECASE)):
                record.name, record.sort = found[1], sort
        return record if record.text and record.name else None

    def _add_weapons(self, node: Node) -> None:
        holder = node.parent if node.parent and node.parent.tag == ENTRY else None
        siblings = [one for one in holder.infos if one.tag == PROFILE] if holder else [node]
        infos = [self._info(one) for one in siblings]
        name = plain_name(holder.name if holder else node.name)
        for record, nodes in self._profiles.weapons(infos, name):
            record.key, record.faction = self._library.key(nodes[0]), node.catalogue.faction
            self._records |= dict.fromkeys(nodes, record)
