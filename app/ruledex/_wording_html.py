"""The shape of an entry's wording as HTML, for the site and for army sheets."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from ruledex_kb.wording import Line, lines

# A small x between two measures is a multiplication sign.
X = re.compile(r"(?<![\w-])(?:X|(?<![\d\"”] )x)(?![\w-])([+\"”]?)")

# Gives `text[start:end]` as HTML. It is called for each stretch in turn, and must escape it.
Stretch = Callable[[int, int], str]


def filled(name: str, x: str | None) -> str:
    """A rule's name with its value: Breaching (6+), Deadly Demise D3."""
    if not x:
        return name
    named, count = X.subn(lambda _: x, name, count=1)
    joint = "-" if " " in x and x[0].isalpha() else " "  # Anti-Infantry 4+
    return named if count else f"{name}{joint}{x}"


def wording_html(text: str, stretch: Stretch, level: int, only: Sequence[Line] = ()) -> str:
    """Paragraphs, lists, tables and headings of this `level`, for all lines or `only` some."""

    def labelled(line: Line) -> str:
        cut = line.start + len(line.label)
        label = f"<b>{stretch(line.start, cut)}</b>" if line.label else ""
        return label + stretch(cut, line.end)

    def item(line: Line) -> str:
        depth = f' class="in{min(line.depth, 2)}"' if line.depth else ""
        return f"<li{depth}>{labelled(line)}</li>"

    def row(line: Line) -> str:
        cells, start = [], line.start
        for cell in text[line.start : line.end].split(" | "):
            cells.append(f"<td>{stretch(start, start + len(cell))}</td>")
            start += len(cell) + len(" | ")
        return f"<tr>{''.join(cells)}</tr>"

    html = []
    for shape, group in groupby(only or lines(text), key=lambda line: line.shape):
        if shape == "item":
            html.append(f"<ul>{''.join(map(item, group))}</ul>")
        elif shape == "row":
            rows = "".join(map(row, group))
            html.append(f'<div class="scroll" tabindex="0"><table>{rows}</table></div>')
        elif shape == "heading":
            html += (f'<h{level} class="sub">{labelled(line)}</h{level}>' for line in group)
        else:
            html += (f"<p>{labelled(line)}</p>" for line in group)
    return "".join(html)
