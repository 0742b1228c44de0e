"""The layout of the small picture of an entry's neighbours."""

from collections.abc import Iterable
from typing import NamedTuple

from ruledex_queries.briefs import Brief
from ruledex_queries.references import Reference

WIDTH = 320
_BOX_WIDTH = 142
_ROW = 34
_GAP = 16
_EACH_WAY = 6


class Box(NamedTuple):
    entry: Brief
    x: int
    y: int
    line: str  # an SVG path between it and the middle


class Picture(NamedTuple):
    height: int
    middle: int
    above: list[Box]
    below: list[Box]


def neighbours(incoming: Iterable[Reference], outgoing: Iterable[Reference]) -> Picture | None:
    """What refers to an entry stands above it, and what it refers to below, in two columns."""
    above, below = _chosen(incoming), _chosen(outgoing)
    if not above and not below:
        return None
    middle = _depth(above) + _ROW // 2
    return Picture(
        middle + _ROW // 2 + _depth(below),
        middle,
        [_box(entry, place, middle, -1) for place, entry in enumerate(above)],
        [_box(entry, place, middle, 1) for place, entry in enumerate(below)],
    )


def _chosen(references: Iterable[Reference]) -> list[Brief]:
    """Rules before other kinds, since they are what one must read next. No name stands twice."""
    entries = sorted((r.entry for r in references), key=lambda entry: entry.kind != "rule")
    named: dict[str, Brief] = {}
    for entry in entries:
        if entry.kind not in ("faq", "faction"):
            named.setdefault(entry.name.casefold(), entry)
    return list(named.values())[:_EACH_WAY]


def _depth(entries: list[Brief]) -> int:
    return (len(entries) + 1) // 2 * _ROW + _GAP if entries else 0


def _box(entry: Brief, place: int, middle: int, way: int) -> Box:
    row, right = divmod(place, 2)
    y = middle + way * ((row + 1) * _ROW + _GAP)
    edge = WIDTH - _BOX_WIDTH if right else _BOX_WIDTH
    centre = WIDTH // 2
    line = f"M{edge} {y}Q{centre} {y} {centre} {y - way * _GAP}V{middle}"
    return Box(entry, edge if right else 0, y, line)
