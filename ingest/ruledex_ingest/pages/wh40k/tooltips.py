"""Tooltips to records, named and scoped like the rules that they repeat."""

from collections.abc import Iterator
from urllib.parse import urljoin

from ruledex_ingest.pages.blocks import OPENS_BOX, Block, Shape
from ruledex_ingest.pages.html import hints
from ruledex_ingest.pages.wh40k.labels import Labels
from ruledex_ingest.pages.wh40k.outline import outline
from ruledex_ingest.pages.wh40k.records import Records
from ruledex_ingest.pages.wh40k.scope import Scope, scope_of_address
from ruledex_kb.model import Kind, Record, Sort
from ruledex_kb.normalise import name_key


def read_tooltips(blocks: list[Block], records: Records, page: Scope) -> None:
    labels = records.labels
    at_home: dict[tuple[Kind, str], list[Record]] = {}
    for record in records.all:
        if not record.owner:
            at_home.setdefault((record.kind, name_key(record.name)), []).append(record)
    by_address = {record.url: record for record in reversed(records.all)}
    options = []
    for tooltip in _split(blocks):
        first = tooltip[0]
        if labels.line["furniture"].search(first.text):
            continue
        if hints.OPTION in first.hints:
            options.append(tooltip)
        elif first.shape is not Shape.HEADING:
            records.unplaced("A tooltip with no name", tooltip, Scope(page.faction))
        else:
            address = urljoin(records.url, first.link) if first.link and records.url else ""
            for index, record in enumerate(_read(tooltip, records, page)):
                record.url = address
                namesakes = at_home.get((record.kind, name_key(record.name)), [])
                same = by_address.get(address) if address and not index else None
                if same and name_key(same.name).startswith(name_key(record.name)):
                    namesakes = [same]
                elif first.link and address.partition("#")[0] != records.url:
                    continue
                _follow(record, namesakes)
    # An option is a part of some rule, and stands alone only if that rule is not here.
    held = {name_key(alias) for record in records.all for alias in record.aliases}
    for tooltip in options:
        if name_key(tooltip[0].text) not in held:
            _read(tooltip, records, page)


def _split(blocks: list[Block]) -> Iterator[list[Block]]:
    start = 0
    for index, block in enumerate(blocks):
        if OPENS_BOX in block.hints and index:
            yield blocks[start:index]
            start = index
    if blocks:
        yield blocks[start:]


def _read(tooltip: list[Block], records: Records, page: Scope) -> list[Record]:
    scope = _home(tooltip, records.labels, page)
    sections = outline(tooltip, records.labels, sub_rules=not scope.faction)
    found = records.read(sections, scope, tooltip=True)
    for record in found:
        if record.sort == Sort.ARMY_RULE and record.detachment:
            record.sort = Sort.DETACHMENT_RULE
    return found


def _home(tooltip: list[Block], labels: Labels, page: Scope) -> Scope:
    """The scope of the rule that a tooltip repeats, by its link or else by its looks."""
    first = tooltip[0]
    if scope := scope_of_address(first.link, labels):
        return scope._replace(part="army-rules" if scope.faction else "")
    if hints.CRUSADE in first.hints:
        return Scope(mode=labels.mode(hints.CRUSADE))
    lines = [block.text for block in tooltip[1:4]]
    if any(map(labels.line["army_rule"].match, lines)):
        return Scope(page.faction, part="army-rules")
    if any(map(labels.line["detachment"].match, lines)):
        return Scope(page.faction, part="army-rules")
    priced = any(map(labels.line["command_points"].match, lines))
    return (
        Scope(page.faction)
        if priced or first.hints & {hints.ENHANCEMENT, hints.OPTION}
        else Scope()
    )


def _follow(record: Record, namesakes: list[Record]) -> None:
    """Takes the name and scope of the rule on this page that a tooltip repeats, if there is one."""
    if record.kind is Kind.STRATAGEM or record.detachment:
        detachment = name_key(record.detachment)
        namesakes = [one for one in namesakes if name_key(one.detachment) == detachment]
    if record.sort == Sort.SPECIAL_RULE or (record.kind is Kind.STRATAGEM and not record.faction):
        return
    if namesakes:
        home = min(namesakes, key=lambda one: one.text != record.text)
        record.name, record.sort, record.faction = home.name, home.sort, home.faction
        record.detachment, record.mode, record.legends = home.detachment, home.mode, home.legends
