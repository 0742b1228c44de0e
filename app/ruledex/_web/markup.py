"""Source text as HTML. Every piece is escaped here, before any tag is put round it."""

import re
from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape

from ruledex._web.addresses import Addresses
from ruledex._wording_html import X, filled, wording_html
from ruledex_kb.normalise import name_key
from ruledex_kb.parameters import split_names
from ruledex_kb.wording import Line
from ruledex_queries.cards import Card
from ruledex_queries.changes import word_diff
from ruledex_queries.references import Reference

_LAST_NUMBER = re.compile(r"(?<= )D?\d\S*$")
_COMMAND = re.compile(r"`([^`]+)`")
_WORDS_AROUND_A_CHANGE = 14


def link(to: Addresses, reference: Reference, text: str | None = None) -> Markup:
    """A link that the script gives a preview. It carries the value of X."""
    target, x = reference.entry, reference.parameter
    if text is None:
        text = filled(target.name, x)
    address = to.entry(target.id, x=x)
    return Markup(f'<a class="ref" href="{escape(address)}">{escape(text)}</a>')


def prose(
    to: Addresses, card: Card, x: str | None = None, level: int = 2, only: Sequence[Line] = ()
) -> Markup:
    """An entry's wording, or `only` some lines of it, with references marked and X filled in."""
    return Markup(wording_html(card.text, _Writer(to, card, x).stretch, level, only))


def shaped(text: str) -> Markup:
    """Wording that has no links of its own, such as a summary."""
    return Markup(wording_html(text, lambda start, end: str(escape(text[start:end])), 3))


class _Writer:
    """Writes stretches of one text, in order, laying its links over them."""

    def __init__(self, to: Addresses, card: Card, x: str | None) -> None:
        self._to, self._text = to, card.text
        # In "Anti-Infantry 4+" the text's X stands for the number alone.
        self._x = number[0] if x and (number := _LAST_NUMBER.search(x)) else x
        spans = [(r.span_start, r.span_end, r) for r in card.references]
        placed = [(start, end, r) for start, end, r in spans if start is not None and end]
        self._spans = sorted(placed, key=lambda span: span[0], reverse=True)

    def stretch(self, start: int, end: int) -> str:
        html: list[str] = []
        while self._spans and self._spans[-1][0] < end:
            first, last, reference = self._spans.pop()
            if start <= first and last <= end:
                marked = link(self._to, reference, self._text[first:last])
                html += (self._plain(self._text[start:first]), marked)
                start = last
        return "".join((*html, self._plain(self._text[start:end])))

    def _plain(self, text: str) -> str:
        if not self._x:
            return escape(text)
        html: list[str] = []
        start = 0
        for match in X.finditer(text):
            # "X+" with the value "5+" reads 5+, not 5++.
            sign = "" if self._x.endswith(("+", '"', "”")) else match[1]
            html += (escape(text[start : match.start()]), f"<var>{escape(self._x + sign)}</var>")
            start = match.end()
        return "".join((*html, escape(text[start:])))


def listed(to: Addresses, card: Card, head: str, cell: str) -> list[Markup]:
    """Each name in a cell of a weapon's rules or traits, linked if an entry defines it."""
    known = [r for r in card.references if r.type == "has" and r.span_start is None]
    items = []
    for printed in split_names(cell):
        if key := name_key(printed):
            meant = [r for r in known if key.startswith(name_key(r.entry.name))]
            # PSYCHIC is short for Psychic Weapons.
            meant = meant or [r for r in known if name_key(r.entry.name).startswith(key)]
            best = max(meant, key=lambda r: _fit(r, key, head), default=None)
            items.append(link(to, best, printed) if best else escape(printed))
    return items


def _fit(reference: Reference, key: str, head: str) -> tuple[bool, int, bool]:
    """How well a link answers to a printed name. Melta is both a rule and a trait."""
    name = name_key(reference.entry.name)
    exact = key == name + name_key(reference.parameter or "")
    return exact, len(name), (reference.entry.kind == "keyword") == (head == "Traits")


def marked(text: str, marks: Iterable[tuple[int, int]]) -> Markup:
    html: list[str] = []
    at = 0
    for start, end in sorted(marks):
        if start >= at:
            html += (escape(text[at:start]), Markup("<mark>{}</mark>").format(text[start:end]))
            at = end
    return Markup("").join((*html, text[at:]))


def diff(old: str | None, new: str | None) -> Markup:
    """Removed and added words, with long stretches of unchanged ones cut short."""
    runs = word_diff(old, new)
    html = []
    for index, (op, text) in enumerate(runs):
        if op == "same":
            words = text.split(" ")
            before = words[:_WORDS_AROUND_A_CHANGE] if index else []
            after = words[-_WORDS_AROUND_A_CHANGE:] if index < len(runs) - 1 else []
            long = len(runs) > 1 and len(words) > len(before) + len(after) + _WORDS_AROUND_A_CHANGE
            html.append(escape(" ".join((*before, "…", *after)) if long else text))
        else:
            tag = "del" if op == "removed" else "ins"
            words_only = text.rstrip()
            html.append(Markup(f"<{tag}>{{}}</{tag}>").format(words_only))
            html.append(escape(text[len(words_only) :] or " "))
    return Markup("").join(html)


def commands(text: str) -> Markup:
    """A message of ours, with what it puts in backticks set as code."""
    return Markup(_COMMAND.sub(r"<code>\1</code>", str(escape(text))))
