"""A sheet for the terminal."""

from collections.abc import Iterator

from ruledex._cli.card import profile_lines, wording_lines, wrapped
from ruledex._cli.output import flag_labels, styled, width
from ruledex._profiles import stat_tables
from ruledex._sheets.outline import Block, Part, Pointers, Remark, Stats, outline
from ruledex_queries.sheet import Sheet

_TONES: dict[str, dict[str, object]] = {
    "plain": {},
    "quiet": {"dim": True},
    "warning": {"fg": "yellow"},
}


def render(sheet: Sheet) -> str:
    lines = [*_part(outline(sheet), 0), *wrapped(sheet.credit, dim=True)]
    # Blocks ask for the space that they need, and two of them may ask for the same.
    kept = (line for line, before in zip(lines, ["", *lines], strict=False) if line or before)
    return "\n".join(kept)


def _part(part: Part, level: int) -> Iterator[str]:
    yield ""
    if level == 1:
        yield styled(f"{part.heading.upper()} ".ljust(width(), "="), bold=True)
    elif part.heading:
        flags = flag_labels(part.flags)
        aside = [styled(part.aside, dim=True)] if part.aside else []
        yield "  ".join([styled(part.heading, bold=True), *aside, *flags])
        if level == 2 and (part.entry is None or part.entry.kind == "unit"):
            yield "─" * width()
    for block in part.blocks:
        yield from _block(block)
    for inner in part.parts:
        yield from _part(inner, level + 1)
    if part.closing:
        yield ""
    for block in part.closing:
        yield from _block(block)


def _block(block: Block) -> Iterator[str]:
    if isinstance(block, Pointers):
        block = block.without_links
    if isinstance(block, Remark):
        text = f"{block.label}: {block.text}" if block.label else block.text
        yield from wrapped(text, "! " * (block.tone == "warning"), "  ", **_TONES[block.tone])
    elif isinstance(block, Stats):
        for _, rows in stat_tables(block.profiles):
            yield from (*profile_lines(rows), "")
    else:
        yield from wording_lines(block.text)
