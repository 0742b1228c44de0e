"""An entry laid out for the terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Protocol

from ruledex._cli.output import headline, styled, table, width
from ruledex_kb.wording import lines
from ruledex_queries.entries import Entry


class _StatLine(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def stats(self) -> dict[str, str]: ...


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
        yield from wrapped(f"In short: {entry.summary}", italic=True)
    if entry.text:
        yield ""
        yield from wording_lines(entry.text)
    for tier, prices in groupby(entry.prices, lambda price: price.tier):
        yield ""
        rows = [(price.label, f"{'+' * price.add_on}{price.points}") for price in prices]
        yield from table((tier or "Cost", "Points"), rows)


def profile_lines(profiles: Sequence[_StatLine]) -> Iterator[str]:
    """One table for each run of stat lines that start with the same columns."""
    for _, run in groupby(profiles, lambda profile: list(profile.stats)[:3]):
        rows = list(run)
        heads = list(dict.fromkeys(head for profile in rows for head in profile.stats))
        yield from table(["", *heads], [[p.name, *(p.stats.get(h) for h in heads)] for p in rows])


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
