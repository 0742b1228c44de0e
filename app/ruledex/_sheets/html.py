"""A sheet as one page that needs no script and no network."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from ruledex._profiles import stat_tables
from ruledex._sheets.outline import Block, Part, Pointers, Remark, Stats, outline
from ruledex._wording_html import wording_html
from ruledex_kb.model import LIST_COLUMNS
from ruledex_kb.normalise import name_key, printable, slug
from ruledex_kb.parameters import split_names, split_parameter
from ruledex_queries.entries import Profile
from ruledex_queries.sheet import Sheet

# The page's one `<style>` element holds exactly this, so a server can allow it by its hash.
STYLE = Path(__file__).with_name("sheet.css").read_text(encoding="utf-8")
_MOST_COLUMNS = 8  # with more, a phone puts each name on a line of its own


def render(sheet: Sheet) -> str:
    root = outline(sheet)
    page = _Page(sheet)
    body = "\n".join(page.part(section, 2) for section in root.parts)
    return printable(f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(root.heading)}</title>
<style>{STYLE}</style>
</head>
<body>
<header id="top"><h1>{escape(root.heading)}</h1>{page.blocks(root.blocks, 2)}</header>
{"".join(_navigation(root))}
<main>
{body}
</main>
<footer>{page.blocks(root.closing, 2)}<p>{escape(sheet.credit)}</p></footer>
</body>
</html>""")


def _navigation(root: Part) -> Iterator[str]:
    yield '<nav aria-label="Contents">'
    for section in root.parts:
        inner = [part for part in section.parts if not part.entry or part.entry.kind == "unit"]
        yield f"<div><b>{_link(section.heading, _anchor(section))}</b>"
        yield from (f" {_link(part.heading, _anchor(part))}" for part in inner)
        yield "</div>"
    yield '</nav><a class="top" href="#top">Top</a>'


def _anchor(part: Part) -> str:
    return part.entry.id if part.entry else slug(part.heading)


def _link(text: str, anchor: str) -> str:
    return f'<a href="#{escape(anchor)}">{escape(text)}</a>'


class _Page:
    def __init__(self, sheet: Sheet) -> None:
        # Melta is both a rule and a trait, and the column says which is meant.
        self._rules = {(name_key(x.name), x.kind == "keyword"): x.id for x in sheet.rules}

    def part(self, part: Part, level: int) -> str:
        heading = escape(part.heading)
        heading += "".join(f" <mark>{escape(flag)}</mark>" for flag in part.flags)
        heading += f" <small>{escape(part.aside)}</small>" if part.aside else ""
        inner = "\n".join(self.part(inner, level + 1) for inner in part.parts)
        return (
            f'<section id="{escape(_anchor(part))}" class="{escape(_style_of(part))}">'
            + (f"<h{level}>{heading}</h{level}>" if part.heading else "")
            + self.blocks(part.blocks, level + 1)
            + (f'<div class="parts">{inner}</div>' if inner else "")
            + f"{self.blocks(part.closing, level + 1)}</section>"
        )

    def blocks(self, blocks: list[Block], level: int) -> str:
        return "".join(self._block(block, level) for block in blocks)

    def _block(self, block: Block, level: int) -> str:
        if isinstance(block, Pointers):
            links = ", ".join(_link(name, entry_id) for name, entry_id in block.names)
            return f"<p><b>{block.label}:</b> {links}</p>"
        if isinstance(block, Remark):
            label = f"<b>{escape(block.label)}:</b> " if block.label else ""
            return f'<p class="{block.tone}">{label}{escape(block.text)}</p>'
        if isinstance(block, Stats):
            return "".join(self._table(heads, rows) for heads, rows in stat_tables(block.profiles))
        return wording_html(block.text, lambda start, end: escape(block.text[start:end]), level)

    def _table(self, heads: list[str], rows: list[Profile]) -> str:
        columns = [head for head in heads if head not in LIST_COLUMNS]
        html = ["<thead><tr><td></td>", *(f"<th>{escape(head)}</th>" for head in columns)]
        html.append("</tr></thead><tbody>")
        for row in rows:
            listed = [
                x for head in LIST_COLUMNS for x in self._listed(head, row.stats.get(head, ""))
            ]
            rules = f"<small>{', '.join(listed)}</small>" if listed else ""
            html.append(f'<tr><th scope="row">{escape(row.name)}{rules}</th>')
            html += (f"<td>{escape(row.stats.get(head, ''))}</td>" for head in columns)
            html.append("</tr>")
        wide = " wide" * (len(columns) > _MOST_COLUMNS)
        return f'<table class="stats{wide}">{"".join(html)}</tbody></table>'

    def _listed(self, head: str, cell: str) -> Iterator[str]:
        for printed in split_names(cell):
            keys = (name_key(printed), name_key(split_parameter(printed).name))
            found = [self._rules.get((key, head == "Traits")) for key in keys]
            anchor = next(filter(None, found), None)
            yield _link(printed, anchor) if anchor else escape(printed)


def _style_of(part: Part) -> str:
    if part.entry is None:
        return "group"
    return "unit" if part.entry.kind == "unit" else "rule"
