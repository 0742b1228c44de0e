"""An entry's page, its preview, and the longer lists that the page only begins."""

from dataclasses import dataclass
from typing import NamedTuple

from ruledex._web.exchange import RefusalError, Reply, Request, redirect
from ruledex._web.templating import KINDS
from ruledex._web.views import layout
from ruledex_kb.wording import Line, lines
from ruledex_queries import browse
from ruledex_queries.briefs import Brief, find, namesakes
from ruledex_queries.cards import Card, cards
from ruledex_queries.changes import history
from ruledex_queries.entries import load
from ruledex_queries.references import INCOMING_LABELS, Reference, incoming, incoming_counts

PAGE_BYTES = 50_000
_REFERENCES_PER_PAGE = 60
_FAQS_PER_PAGE = 15
_PREVIEW_CHARACTERS = 4_000
_NO_END = 1_000_000


@dataclass(frozen=True)
class Room:
    """How much of each part a page shows. Whatever is left out is a link away."""

    referrers: int = 8
    faqs: int = 6
    changes: int = 6
    names: int = 80
    options: bool = True  # optional weapons and wargear in full
    versions: bool = True  # each side of a disagreement
    others: bool = True  # the rest of the entries that it has or holds, in full
    characters: int = _NO_END
    sources: int = 6


# Tried in turn until the page is small enough.
_ROOMS = (
    Room(),
    Room(referrers=4, faqs=2, changes=0, versions=False),
    Room(referrers=4, faqs=0, changes=0, versions=False, options=False),
    Room(3, 0, 0, 60, options=False, versions=False, others=False, characters=20_000),
    Room(0, 0, 0, 15, options=False, versions=False, others=False, characters=3_000),
)
_WHOLE = Room(changes=_NO_END, names=_NO_END, sources=_NO_END)


class Group(NamedTuple):
    type: str
    total: int
    first: list[Reference]


def page(request: Request, entry_id: str) -> Reply:
    found = find(request.db, entry_id)
    if not found:
        name = entry_id.rpartition("/")[2].replace("-", " ")
        near = request.site.searcher.suggest(name)
        return request.html("choices.html", 404, name=name, choices=near, missing=True)
    if len(found) > 1:
        return request.html("choices.html", name=entry_id, choices=found)
    if found[0].id != entry_id:
        return redirect(request.site.to.entry(found[0].id, **request.args))
    card = cards(request.db, [entry_id])[entry_id]
    return _VIEWS[request.choice("view", list(_VIEWS)) or "fitted"](request, card)


def _fitted(request: Request, card: Card) -> Reply:
    for room in _ROOMS:
        reply = _page(request, card, room)
        if len(reply.text.encode()) < PAGE_BYTES:
            break
    return reply


def _page(request: Request, card: Card, room: Room) -> Reply:
    db = request.db
    counts = incoming_counts(db, card.id)
    faqs = incoming(db, card.id, type="about", limit=room.faqs) if "about" in counts else []
    faq_count = counts.pop("about", 0)
    parts = layout.parts(db, card, in_full=room.others, options=room.options)
    if parts.members or parts.leaders:
        del counts["belongs_to" if parts.members else "leads"]
    groups = [
        Group(type, total, incoming(db, card.id, type=type, limit=room.referrers))
        for type, total in counts.items()
    ]
    return request.html(
        "unit.html" if card.kind == "unit" else "entry.html",
        card=card,
        entry=load(db, card.id),
        room=room,
        x=_value_of_x(request, card),
        wording=_beginning(card, room.characters),
        parts=parts,
        faqs=cards(db, [faq.entry.id for faq in faqs]).values(),
        faq_count=faq_count,
        groups=groups,
        referrers=[reference for group in groups for reference in group.first],
        history=history(db, card),
        ancestors=browse.ancestors(db, card.id),
        children=[] if card.kind == "detachment" else browse.children(db, card.id),
        namesakes=_told_apart(card, namesakes(db, card)),
        undefined=browse.undefined(db, card.id),
        usable=browse.usable(db, card.id) if card.kind == "unit" else [],
    )


def _preview(request: Request, card: Card) -> Reply:
    return request.html(
        "preview.html",
        card=card,
        x=_value_of_x(request, card),
        wording=_beginning(card, _PREVIEW_CHARACTERS),
        faq_count=incoming_counts(request.db, card.id, type="about").get("about"),
    )


def _references(request: Request, card: Card) -> Reply:
    db = request.db
    type = request.choice("type", list(INCOMING_LABELS)) or "mentions"
    kind, faction = request.choice("kind", list(KINDS)), request.get("faction")
    size = _FAQS_PER_PAGE if type == "about" else _REFERENCES_PER_PAGE
    offset = (request.page_number - 1) * size
    found = incoming(db, card.id, type=type, kind=kind, faction=faction, limit=size, offset=offset)
    total = incoming_counts(db, card.id, type=type, kind=kind, faction=faction).get(type, 0)
    return request.html(
        "references.html",
        card=card,
        type=type,
        total=total,
        found=found,
        faqs=cards(db, [faq.entry.id for faq in found]).values() if type == "about" else [],
        more=offset + size < total,
    )


def _usable(request: Request, card: Card) -> Reply:
    detachment, mode = request.get("detachment"), request.get("mode")
    ids = browse.usable_in(request.db, card.id, detachment, mode)
    if not ids:
        raise RefusalError(404, f"{card.name} can use nothing of that detachment.")
    found = cards(request.db, ids).values()
    title = find(request.db, detachment)[0].name if detachment else "Core"
    return request.html("usable.html", card=card, title=title, found=found)


_VIEWS = {
    "fitted": _fitted,
    "whole": lambda request, card: _page(request, card, _WHOLE),
    "preview": _preview,
    "references": _references,
    "usable": _usable,
}


def _value_of_x(request: Request, card: Card) -> str | None:
    """Only a value that a source prints: an address must not be able to reword a rule."""
    x = request.get("x")
    return x if x and browse.is_printed_with(request.db, card.id, x) else None


class Wording(NamedTuple):
    lines: list[Line]
    cut: bool


def _beginning(card: Card, characters: int) -> Wording:
    every = lines(card.text)
    shown = [
        line._replace(end=min(line.end, 2 * characters))
        for line in every
        if line.start < characters
    ]
    return Wording(shown, shown != every)


def _told_apart(card: Card, others: list[Brief]) -> list[Brief]:
    """The namesakes that it could be taken for. Each unit's keyword bears the unit's name."""
    named_after = card.kind in ("unit", "faction")
    return [other for other in others if not (named_after and other.kind == "keyword")]
