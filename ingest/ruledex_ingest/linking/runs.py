"""A list item that calls a unit by a run of its keywords, as TERMINATOR SORCERER does."""

import re
from dataclasses import replace

from ruledex_ingest.linking.mentions import Named
from ruledex_ingest.linking.names import Names, Reach, eligible, is_stale
from ruledex_kb.model import Entry, Kind

_END_OF_A_NAME = re.compile(r"\**(?:$| \()")


def as_one_unit(names: Names, source: Entry, item: str, named: Named) -> Named:
    """The item's links, with the run as one if just one unit has all of its keywords."""
    holders: list[set[str]] = []
    start = 0
    for mention, target in named:
        if mention.start != start or target.record.kind not in (Kind.KEYWORD, Kind.UNIT):
            break
        holders.append(names.holders(target.record.name))
        start = mention.end + 1
    if len(holders) < 2 or not _END_OF_A_NAME.match(item, start - 1):
        return named
    units = [
        unit
        for unit in eligible(source, map(names.entries.__getitem__, set.intersection(*holders)))
        if not is_stale(unit) and names.reach(source, unit) != Reach.FOREIGN
    ]
    if len(units) != 1 or units[0] is source:
        return named
    return [(replace(named[0][0], end=start - 1), units[0]), *named[len(holders) :]]
