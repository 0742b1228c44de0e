"""A sheet as Markdown, with GitHub's tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ruledex._profiles import stat_tables
from ruledex._sheets.outline import Block, Part, Pointers, Remark, Stats, outline
from ruledex_kb.wording import Line, lines
from ruledex_queries.sheet import Sheet

# Whatever could start a tag, a link, emphasis, a cell or, first on its line, a block.
_SPECIAL = re.compile(
    r"[\\`*_<>\[\]|~#]|&(?=#|\w+;)|^[-+](?= .|-)|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )"
)


def render(sheet: Sheet) -> str:
    paragraphs = [*_part(outline(sheet), 1), _escaped(sheet.credit)]
    return "\n\n".join(filter(None, paragraphs))


def _part(part: Part, level: int) -> Iterator[str]:
    if part.heading:
        flags = "".join(f" ({flag})" for flag in part.flags)
        yield f"{'#' * level} {_escaped(part.heading + flags)}"
    if part.aside:
        yield f"*{_escaped(part.aside)}*"
    for block in part.blocks:
        yield from _block(block)
    for inner in part.parts:
        yield from _part(inner, level + 1)
    if part.parts and part.closing:
        yield "---"
    for block in part.closing:
        yield from _block(block)


def _block(block: Block) -> Iterator[str]:
    if isinstance(block, Pointers):
        block = block.without_links
    if isinstance(block, Remark):
        label = f"**{_escaped(block.label)}:** " if block.label else ""
        yield f"{'> ' * (block.tone == 'warning')}{label}{_escaped(block.text)}"
    elif isinstance(block, Stats):
        for heads, rows in stat_tables(block.profiles):
            body = [[row.name, *(row.stats.get(head, "") for head in heads)] for row in rows]
            yield _table([["", *heads], *body])
    else:
        yield from _wording(block.text)


def _wording(text: str) -> Iterator[str]:
    def labelled(line: Line) -> str:
        rest = _escaped(text[line.start + len(line.label) : line.end])
        return f"**{_escaped(line.label)}**{rest}" if line.label else rest

    for shape, run in groupby(lines(text), lambda line: line.shape):
        if shape == "row":
            yield _table([text[line.start : line.end].split(" | ") for line in run])
        elif shape == "item":
            yield "\n".join(f"{'  ' * line.depth}- {labelled(line)}" for line in run)
        elif shape == "heading":
            yield from (f"**{labelled(line)}**" for line in run)
        else:
            yield from map(labelled, run)


def _table(rows: Sequence[Sequence[str]]) -> str:
    columns = max(map(len, rows))
    head, *body = ([*map(_escaped, row), *[""] * (columns - len(row))] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * columns, *body))


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
