"""`ruledex show`."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click

from ruledex._cli.card import card_lines, profile_lines, wording_lines, wrapped
from ruledex._cli.completion import complete_name
from ruledex._cli.options import connect, db_option, game_option, json_option
from ruledex._cli.output import headline, note, say, say_json, styled
from ruledex._lookup import resolve
from ruledex._profiles import titled_profiles
from ruledex._wording_html import filled
from ruledex_queries.briefs import namesakes
from ruledex_queries.credit import credit, is_starter
from ruledex_queries.entries import Entry, Version, load
from ruledex_queries.references import INCOMING_LABELS, OUTGOING_LABELS, incoming, outgoing

_MOST_LISTED = 30
_MOST_SOURCES = 4
_MOST_NAMESAKES = 5
_WHY_NOT_CURRENT = {
    "removed": "Removed: a newer copy of its source no longer has this.",
    "superseded": "Superseded: only an older source has this, and a newer, complete one does not.",
}


@click.command("show")
@click.argument("name", nargs=-1, required=True, shell_complete=complete_name)
@db_option
@game_option
@json_option
def command(name: tuple[str, ...], db: Path | None, game: str | None, as_json: bool) -> None:
    """Show one entry, by its name, an alias or its id."""
    base = connect(db, game)
    entry = load(base, resolve(base, " ".join(name), game).id)
    if as_json:
        say_json(entry)
    else:
        say("\n".join(_page(base, entry)))
    note(credit(base))


def _page(db: sqlite3.Connection, entry: Entry) -> Iterator[str]:
    card = card_lines(entry)
    yield next(card)
    yield from wrapped(_WHY_NOT_CURRENT.get(entry.status, ""), fg="red", bold=True)
    if is_starter(db):
        yield styled("A starter summary, not the rule as written.", fg="yellow")
    yield from card
    if entry.kind == "unit":
        yield from _datasheet(db, entry)
    yield from _lists(db, entry)
    yield from _disagreements(entry)
    yield ""
    for citation in entry.citations[:_MOST_SOURCES]:
        yield styled(f"Source: {citation}", dim=True)
    if len(entry.citations) > _MOST_SOURCES:
        yield styled(f"Source: {len(entry.citations) - _MOST_SOURCES} more, in --json", dim=True)
    yield styled(f"Id: {entry.id}", dim=True)
    others = [other for other in namesakes(db, entry) if other.kind != "keyword"]
    for other in others[:_MOST_NAMESAKES]:
        yield f"Not to be confused with: {headline(other)}  {styled(other.id, dim=True)}"


def _datasheet(db: sqlite3.Connection, unit: Entry) -> Iterator[str]:
    """A unit's weapons as tables, and its own abilities in full."""
    listed = {
        link.entry.id: link.entry
        for link in outgoing(db, unit.id)
        if link.type in ("has", "equipped_with", "may_take") and link.entry.status == unit.status
    }
    weapons = [load(db, key) for key, entry in listed.items() if entry.kind == "weapon"]
    for _, alike in groupby(sorted(weapons, key=lambda w: w.sort != "ranged"), lambda w: w.sort):
        yield ""
        yield from profile_lines([line for weapon in alike for line in titled_profiles(weapon)])
    for key, entry in listed.items():
        if entry.sort == "ability":
            ability = load(db, key)
            yield ""
            yield styled(ability.name, bold=True)
            yield from wrapped(ability.caveat or "", fg="yellow")
            yield from wording_lines(ability.text)


def _lists(db: sqlite3.Connection, entry: Entry) -> Iterator[str]:
    """What it lists and what it holds, by name. `refs` has the rest."""
    lists: dict[str, dict[str, None]] = {}
    for link in outgoing(db, entry.id):
        if link.type not in ("may_use", "mentions") and entry.kind != "weapon":
            label = "Keywords" if link.entry.kind == "keyword" else OUTGOING_LABELS[link.type]
            name = filled(link.entry.name, link.parameter)
            flags = f" [{link.entry.status}]" * (link.entry.status != entry.status)
            lists.setdefault(label, {})[f"{name}{flags}"] = None
    held = ("has",) if entry.kind == "keyword" else ()
    for type in ("leads", "belongs_to", "about", *held):
        for link in incoming(db, entry.id, type=type):
            lists.setdefault(INCOMING_LABELS[type], {})[link.entry.name] = None
    if lists:
        yield ""
    for label, names in lists.items():
        more = len(names) - _MOST_LISTED
        shown = [*names][:_MOST_LISTED] + [f"and {more} more (`ruledex refs`)"] * (more > 0)
        first, *rest = wrapped(f"{label}: {'; '.join(shown)}", "", "  ")
        yield first.replace(label, styled(label, bold=True), 1)
        yield from rest


def _disagreements(entry: Entry) -> Iterator[str]:
    for field, sides in groupby(entry.versions, lambda version: version.field):
        yield ""
        yield styled(f"The sources disagree on its {field}.", fg="yellow", bold=True)
        for side in sides:
            if side.current:
                yield from wrapped(f"Shown above: {_origin(side)}.")
            else:
                yield from wrapped(f"Not current: {_origin(side)}, which says:")
                for line in side.value.split("\n"):
                    yield from wrapped(line, "    ", "    ", dim=True)


def _origin(side: Version) -> str:
    whose = side.note and f"for {side.note}"
    return ", ".join(filter(None, (side.publisher, side.date or "undated", side.source, whose)))
