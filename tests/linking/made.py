"""Entries made by hand, with invented wording, for the linker and the queries."""

from itertools import groupby

from ruledex_ingest.linking import link
from ruledex_kb.model import (
    Entry,
    Form,
    Kind,
    LinkType,
    Profile,
    Publisher,
    Record,
    Ref,
    Source,
    Status,
)
from ruledex_kb.normalise import slug

HERESY = "heresy3"
TENTH = "wh40k10ed"


def entry(what, name, text="", *, game=TENTH, scope="", status=Status.CURRENT, **fields):
    """`what` is a kind, a sort of rule, or "ranged" or "melee"."""
    if what in ("ranged", "melee"):
        kind, sort = Kind.WEAPON, what
    else:
        kind, sort = (Kind(what), "") if what in list(Kind) else (Kind.RULE, what)
    record = Record(kind, name, sort, text=text, **fields)
    parts = (game, what, slug(record.mode), slug(record.faction), scope, slug(name))
    return Entry(
        "/".join(filter(None, parts)),
        game,
        record,
        Source(game, "pages", game, Form.HTML, Publisher.WAHAPEDIA),
        status,
        factions=(record.faction,) if record.faction else (),
    )


def heresy(what, name, text="", **fields):
    return entry(what, name, text, game=HERESY, **fields)


def profile(name, rules="", traits="", head="Special Rules"):
    return Profile(name, {head: rules, "Traits": traits})


def ref(type, target):
    return Ref(LinkType(type), target.record.name, target.record.kind, key=target.id)


def linked(*entries):
    ordered = sorted(entries, key=lambda each: (each.game, each.id))
    games = [link(list(own)) for _, own in groupby(ordered, lambda each: each.game)]
    return [one for links, _ in games for one in links], [one for _, lost in games for one in lost]


def links_of(source, *others):
    """(type, target id without its game, parameter) for each link from the first entry."""
    links, _ = linked(source, *others)
    return [
        (found.type, found.target_id.partition("/")[2], found.parameter)
        for found in links
        if found.source_id == source.id
    ]


def marks_of(source, *others):
    """The marked words of the first entry's text, each with its target's id without the game."""
    links, _ = linked(source, *others)
    return [
        (source.record.text[found.span_start : found.span_end], found.target_id.partition("/")[2])
        for found in links
        if found.source_id == source.id and found.span_start is not None
    ]
