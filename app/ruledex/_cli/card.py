"""An entry laid out for the terminal."""

import textwrap
from collections.abc import Iterator
from itertools import groupby

from ruledex._cli.output import headline, styled, table, width
from ruledex._profiles import stat_tables
from ruledex_kb.model import LIST_COLUMNS
from ruledex_kb.wording import lines
from ruledex_queries.entries import Entry, Profile


def card_lines(entry: Entry) -> Iterator[str]:
    """The entry itself: name, facts, stats and wording."""
    yield headline(entry)
    facts = [f"{label.capitalize()}: {value}" for label, value in entry.details.items()]
    if entry.cost is not None and not entry.prices:
        facts.insert(0, f"{entry.cost}CP" if entry.kind == "stratagem" else f"{entry.cost} points")
    yield from wrapped(" · ".join(facts))
    yield from wrapped(entry.caveat or "", fg="yellow")
    if entry.profiles:
        yield ""
        yield from profile_lines(entry.profiles)
    if entry.summary:
        yield ""
        if "\n" in entry.summary:
            yield styled("In short:", italic=True)
            yield from wording_lines(entry.summary)
        else:
            yield from wrapped(f"In short: {entry.summary}", italic=True)
    if entry.text:
        yield ""
        yield from wording_lines(entry.text)
    for tier, prices in groupby(entry.prices, lambda price: price.tier):
        yield ""
        rows = [(price.label, f"{'+' * price.add_on}{price.points}") for price in prices]
        yield from table((tier or "Cost", "Points"), rows)


def profile_lines(profiles: list[Profile]) -> Iterator[str]:
    """Stat tables. Where one is too wide, each row's lists of rules go on a line below it."""
    for columns, members in stat_tables(profiles):
        heads = sorted(columns, key=lambda head: head in LIST_COLUMNS)
        rows = [[one.name, *(one.stats.get(head, "") for head in heads)] for one in members]
        aligned = table(["", *heads], rows)
        if max(map(len, aligned)) <= width():
            yield from aligned
            continue
        numbers = 1 + sum(head not in LIST_COLUMNS for head in heads)
        head, *narrow = table(["", *heads][:numbers], [row[:numbers] for row in rows])
        yield head
        for line, row in zip(narrow, rows, strict=True):
            yield line
            lists = " · ".join(cell for cell in row[numbers:] if cell not in ("", "-"))
            yield from wrapped(lists, "    ", "    ", dim=True)


def wording_lines(text: str) -> Iterator[str]:
    for shape, run in groupby(lines(text), lambda line: line.shape):
        if shape == "row":
            rows = [text[line.start : line.end].split(" | ") for line in run]
            columns = max(map(len, rows))
            head, *body = ([*row, *[""] * (columns - len(row))] for row in rows)
            aligned = table(head, body)
            if max(map(len, aligned)) <= width():
                yield from aligned
            else:
                yield from (line for row in rows for line in wrapped(" | ".join(row), "", "    "))
            continue
        for line in run:
            content = text[line.start : line.end]
            if shape == "heading":
                yield from ([""] if line.start else []) + wrapped(content, bold=True)
            elif shape == "item":
                indent = "  " * line.depth
                yield from wrapped(content, f"{indent}- ", f"{indent}  ")
            else:
                first, *rest = wrapped(content) or [""]
                yield first.replace(line.label, styled(line.label, bold=True), 1)
                yield from rest


def wrapped(text: str, first: str = "", rest: str = "", **style: object) -> list[str]:
    """A paragraph, broken at spaces to fit the terminal."""
    broken = textwrap.wrap(
        text,
        width(),
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return [styled(line, **style) for line in broken]
