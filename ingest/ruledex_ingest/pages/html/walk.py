"""A tree of elements to blocks."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborNode as Node

from ruledex_ingest.pages.blocks import OPENS_BOX, TOOLTIP, Block, Shape
from ruledex_ingest.pages.html import selectors
from ruledex_ingest.pages.html.hints import BOOK, CARD, NOTE, OPENS_PART
from ruledex_ingest.pages.html.selectors import Role, meaning
from ruledex_ingest.pages.text import looks_like_heading
from ruledex_kb.limits import MARKUP_DEPTH
from ruledex_kb.normalise import clean

_NO_HINTS: frozenset[str] = frozenset()
_LOOSE_PLUS = re.compile(r"(?<=\d) \+(?![\w])")
_WIDEST_SPAN = 50


class TooDeepError(Exception):
    """Elements are nested past the limit."""


class Walk:
    """Gathers text until an element ends the line, and then makes a block of it."""

    def __init__(self, depth: int = 0) -> None:
        self.blocks: list[Block] = []
        self._depth = depth
        self._words: list[str] = []
        self._bold: list[str] = []
        self._hints = _NO_HINTS  # of the elements that are open
        self._lists: list[int] = []  # for each open list, its next number; 0 for bullets
        self._layout = False
        self._after_die = False
        # These wait for the next block.
        self._opens = _NO_HINTS
        self._label = ""
        self._anchor = ""
        self._is_item = False
        self._notes: list[Block] = []  # these come after it

    def read(self, node: Node) -> list[Block]:
        """The blocks inside an element."""
        self._block(node)
        if self._label:
            self._emit(Block(Shape.PARAGRAPH))
        return self.blocks + self._notes

    def _inline(self, node: Node) -> None:
        self._depth += 1
        if self._depth > MARKUP_DEPTH:
            raise TooDeepError
        for child in node.iter(include_text=True):
            tag = child.tag or ""
            if tag == "-text":
                self._words.append(child.text_content or "")
                continue
            if tag.startswith("-"):
                continue
            role, given = meaning(tag, child.attrs.get("class") or "")
            if role is Role.WORDS:
                self._words.append(child.text())
            elif role is Role.FURNITURE or ((name := child.id) and name.startswith(selectors.FURNITURE_IDS)):
                continue
            elif given and role is not Role.INLINE:
                self._hinted(child, role, given)
            else:
                if name and role is Role.HEADING:
                    self._end_line()
                    self._anchor = self._anchor or name
                _HANDLERS[role](self, child)
        self._depth -= 1

    def _hinted(self, node: Node, role: Role, given: frozenset[str]) -> None:
        if NOTE in given:
            text = clean(node.attrs.get("title") or "") if role is Role.HOVER else self._line(node)
            if text or BOOK in given:
                self._notes.append(Block(Shape.PARAGRAPH, text, hints=given))
            return
        self._end_line()
        outer = self._hints
        if CARD in given and CARD not in outer and TOOLTIP not in outer:
            self._opens |= {OPENS_BOX}
        if role is Role.HEADING:
            self._anchor = self._anchor or node.id or ""
        self._hints = outer | given
        _HANDLERS[role](self, node)
        self._end_line()
        self._hints = outer

    def _end_line(self, _: Node | None = None) -> None:
        if not self._words:
            return
        text = clean("".join(self._words))
        bold = bool(self._bold) and clean("".join(self._bold)) == text
        self._words.clear()
        self._bold.clear()
        self._after_die = False
        if not text:
            return
        if self._is_item:
            self._emit(Block(Shape.ITEM, text, max(len(self._lists) - 1, 0)))
        elif bold and not self._lists and not self._label and looks_like_heading(text):
            self._emit(Block(Shape.HEADING, text))
        else:
            self._emit(Block(Shape.PARAGRAPH, text))

    def _emit(self, block: Block) -> None:
        if self._label:
            block.text = f"{self._label} {block.text}".strip()
        block.hints = self._hints | self._opens if self._opens else self._hints
        block.anchor = self._anchor
        self.blocks.append(block)
        self._opens, self._label, self._anchor, self._is_item = _NO_HINTS, "", "", False
        if self._notes:
            self._place_notes()

    def _place_notes(self) -> None:
        for note in self._notes:
            note.hints |= self._hints & {CARD, TOOLTIP}
        self.blocks += self._notes
        self._notes = []

    def _line(self, node: Node) -> str:
        """All the text of an element, on one line."""
        first = node.first_child
        if first is None or (first.next is None and first.tag == "-text"):
            return clean(node.text())
        inner = Walk(self._depth)
        inner._block(node)
        self._notes += [block for block in inner.blocks + inner._notes if NOTE in block.hints]
        self._anchor = self._anchor or inner._anchor
        lines = [_flat(block) for block in inner.blocks if NOTE not in block.hints]
        return _LOOSE_PLUS.sub("+", " ".join([*lines, inner._label]).strip())

    # One method for each role.

    def _block(self, node: Node) -> None:
        self._end_line()
        self._inline(node)
        self._end_line()

    def _emphasis(self, node: Node) -> None:
        start = len(self._words)
        held = len(self._bold)
        count = len(self.blocks)
        self._inline(node)
        if count == len(self.blocks):
            self._bold[held:] = self._words[start:]

    def _heading(self, node: Node) -> None:
        self._end_line()
        tag = node.tag or ""
        if text := self._line(node):
            level = int(tag[1]) if tag[0] == "h" and tag[1:].isdigit() else 0
            self._emit(Block(Shape.HEADING, text, level))

    def _title(self, node: Node) -> None:
        self._end_line()
        holder = node.css_first("li") or node
        parts = [child for child in holder.iter() if child.tag in ("span", "div")]
        loose = holder.text(deep=False).strip()
        self._heading(holder if loose or not parts else parts[0])
        for part in [] if loose else parts[1:]:
            self._block(part)
        self._place_notes()

    def _list(self, node: Node) -> None:
        self._end_line()
        start = node.attrs.get("start") or "1"
        numbered = node.tag == "ol"
        self._lists.append(int(start) if start.isdecimal() and len(start) < 6 else 1)
        self._lists[-1] *= numbered
        self._block(node)
        self._lists.pop()

    def _item(self, node: Node) -> None:
        self._end_line()
        self._is_item = True
        if self._lists and self._lists[-1]:
            self._label = f"{self._lists[-1]}."
            self._lists[-1] += 1
        self._block(node)
        if self._is_item:
            self._is_item, self._label = False, ""

    def _table(self, node: Node) -> None:
        self._end_line()
        rows = [
            [cell for cell in row.iter() if cell.tag in ("td", "th")]
            for part in node.iter()
            for row in part.iter()
            if row.tag == "tr"
            and meaning("tr", row.attrs.get("class") or "")[0] is not Role.FURNITURE
        ]
        if self._layout or _is_layout(node, rows):
            self._block(node)
            return
        for caption in node.iter():
            if caption.tag == "caption":
                self._heading(caption)
        cells = [[text for cell in row for text in self._cell(cell)] for row in rows]
        if any(map(any, cells)):
            self._label = ""
            self._emit(Block(Shape.TABLE, rows=[row for row in cells if any(row)]))

    def _cell(self, node: Node) -> list[str]:
        """A cell's text, and an empty cell for each further column that it spans."""
        span = node.attrs.get("colspan") or ""
        width = min(int(span), _WIDEST_SPAN) if span.isdecimal() and len(span) < 6 else 1
        return [self._line(node), *[""] * (width - 1)]

    def _arrangement(self, node: Node) -> None:
        outer, self._layout = self._layout, True
        self._block(node)
        self._layout = outer

    def _link(self, node: Node) -> None:
        attributes = node.attrs
        if "href" not in attributes:
            if not "".join(self._words).strip() or node.first_child is None:
                self._end_line()
                self._anchor = attributes.get("name") or node.id or ""
        elif self.blocks and _holds(node, selectors.TOOLTIP_LINK):
            self.blocks[-1].link = attributes.get("href") or ""
        self._inline(node)

    def _image(self, node: Node) -> None:
        drawn = selectors.DRAWN_NUMBER.search(node.attrs.get("src") or "")
        alt = clean(node.attrs.get("alt") or "")
        if drawn:
            self._number(drawn[1])
        elif alt.rstrip('+"').isdecimal():
            self._number(alt)

    def _die(self, node: Node) -> None:
        face = selectors.DIE_CLASS.search(node.attrs.get("class") or "")
        if face and face[1]:
            self._number(face[1])
        else:
            self._words.append("+")

    def _number(self, face: str) -> None:
        follows_die = self._after_die and self._words[-1].isdecimal()
        self._words += [", " if follows_die else " ", face]
        self._after_die = True

    def _lead(self, node: Node) -> None:
        self._end_line()
        label = self._line(node)
        self._label = f"{label}." if label.isalnum() else label

    def _spaced(self, node: Node) -> None:
        self._words.append(f" {node.text()} ")

    def _variant(self, node: Node) -> None:
        before = node.prev
        if before is None or before.tag != "span" or not _has_role(before, Role.VARIANT):
            self._inline(node)

    def _tag(self, node: Node) -> None:
        text = node.text().strip()
        self._words.append(text if text.startswith("[") or not text else f" [{text}]")

    def _part(self, node: Node) -> None:
        self._end_line()
        self._opens |= {OPENS_PART}
        self._block(node)
        if node.first_child is not None:
            self._opens -= {OPENS_PART}

    def _tooltips(self, node: Node) -> None:
        self._end_line()
        for furniture in reversed(node.css(selectors.TOOLTIP_FURNITURE)):
            furniture.decompose()
        outer, self._hints = self._hints, frozenset({TOOLTIP})
        for tooltip in [child for child in node.iter() if child.id] or [node]:
            self._opens, self._anchor = frozenset({OPENS_BOX}), ""
            self._block(tooltip)
        self._hints, self._opens, self._label, self._notes = outer, _NO_HINTS, "", []


_HANDLERS: dict[Role, Callable[[Walk, Node], None]] = {
    Role.INLINE: Walk._inline,
    Role.BOLD: Walk._emphasis,
    Role.BLOCK: Walk._block,
    Role.BREAK: Walk._end_line,
    Role.HEADING: Walk._heading,
    Role.TITLE: Walk._title,
    Role.LIST: Walk._list,
    Role.ITEM: Walk._item,
    Role.TABLE: Walk._table,
    Role.LAYOUT: Walk._arrangement,
    Role.ANCHOR: Walk._link,
    Role.IMAGE: Walk._image,
    Role.DIE: Walk._die,
    Role.LABEL: Walk._lead,
    Role.NUMBER: Walk._spaced,
    Role.VARIANT: Walk._variant,
    Role.TAG: Walk._tag,
    Role.PART: Walk._part,
    Role.TOOLTIPS: Walk._tooltips,
}


def _flat(block: Block) -> str:
    if block.shape is Shape.ITEM:
        return f"- {block.text}"
    return block.text or " ".join(cell for row in block.rows for cell in row if cell)


def _has_role(node: Node, role: Role) -> bool:
    return meaning(node.tag or "", node.attrs.get("class") or "")[0] is role


def _holds(node: Node, prefix: str) -> bool:
    first = node.first_child
    if first is None or first.tag != "div":
        return False
    return (first.attrs.get("class") or "").startswith(prefix)


def _is_layout(table: Node, rows: list[list[Node]]) -> bool:
    """Whether a table only arranges text: it has one column, or holds what no cell of data does."""
    if all(len(row) < 2 for row in rows):
        return True
    if any(found != table for found in table.css(selectors.NOT_IN_A_DATA_TABLE)[:2]):
        return True
    return len(rows) == 1 and table.css_first("ul, ol, p + p, br") is not None
