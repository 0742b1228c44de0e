"""Turns a flattened unit page back into HTML, in several markups that its site might have."""

import re
from html import escape
from itertools import groupby

LABELS = ("WARGEAR", "TRAITS", "SPECIAL RULES", "TYPE", "OPTIONS")
CANONICAL = '<link rel="canonical" href="https://wahapedia.ru/heresy3/factions/{}/{}">'


def pieces(text):
    """The page as (shape, content). Partial rows, repeated boxes and furniture are all kept."""
    text = re.sub(r"(?<=[a-z][.:])(?=[A-Z]|- )", "\n", text)
    for is_row, lines in groupby(text.splitlines(), lambda line: "|" in line):
        if is_row:
            yield "table", [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
            continue
        for line in lines:
            if line.startswith(("- ", "• ")):
                yield "item", line[2:]
            elif len(line) < 60 and not re.search(r"[.:]", line):
                yield "label" if line in LABELS else "title", line
            else:
                yield "text", line


def boxes(text):
    """The page's pieces in groups: the unit's own sheet, then each tooltip."""
    groups = [[]]
    found = list(pieces(text))
    for index, (shape, content) in enumerate(found):
        below = found[index + 1 : index + 4]
        if shape == "title":
            printed_twice = below and below[0][0] == "text" and below[0] in below[1:]
            opens = len(groups) > 1 and content != "Process" and not printed_twice
        else:
            opens = shape == "text" and re.search(
                r"^[^.]{3,40} – |datasheets:$|^This data", content
            )
        if opens:
            groups.append([])
        groups[-1].append((shape, content))
    return groups


def render(group, title, label, text, items=("<ul>", "<li>{}</li>", "</ul>"), cell="<td>{}</td>"):
    html = []
    for shape, run in groupby(group, lambda piece: piece[0]):
        contents = [content for _, content in run]
        if shape == "table":
            rows = ("".join(cell.format(escape(c)) for c in row) for row in contents[0])
            html.append(f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>")
        elif shape == "item":
            html += [items[0], *(items[1].format(escape(item)) for item in contents), items[2]]
        else:
            html += [{"title": title, "label": label, "text": text}[shape](c) for c in contents]
    return "\n".join(html)


def tag(opening, change=escape):
    return lambda text: f"<{opening}>{change(text)}</{opening.split()[0]}>"


def page(text, body, addressed=True):
    title = text.partition("\n")[0]
    link = CANONICAL.format(*title.replace(" ", "-").lower().split("-–-")) if addressed else ""
    head = f"<title>{title.partition(' – ')[2]}</title>{link}"
    return f"<!DOCTYPE html><html><head>{head}</head><body><h1>{title}</h1>{body}</body></html>"


def sheet_and_tooltips(text):
    sheet, *tooltips = boxes(text)
    return sheet[1:], tooltips


def headings(text):
    """Plain, semantic HTML."""
    sheet, tooltips = sheet_and_tooltips(text)
    body = render(sheet, tag("h3"), tag("h2"), tag("p"))
    body += "".join(render(box, tag("h2"), tag("h2"), tag("p")) for box in tooltips)
    return page(text, f"<nav><a href='/'>Home</a></nav><main>{body}</main>")


def divs(text):
    """Nothing but `div`s, with no hint and no address."""
    sheet, tooltips = sheet_and_tooltips(text)
    div, items = tag("div"), ("<div>", "<div>• {}</div>", "</div>")
    body = "".join(render(box, div, div, div, items) for box in [sheet, *tooltips])
    return page(text, body, addressed=False)


def line_breaks(text):
    """Bold lines and `<br>`, inside a table that only lays the page out."""
    sheet, tooltips = sheet_and_tooltips(text)

    def bold(line):
        return f"<b>{escape(line)}</b><br>"

    boxed = (render(box, bold, bold, lambda t: f"{escape(t)}<br>") for box in [sheet, *tooltips])
    return page(text, f"<table><tr><td>{'</td></tr><tr><td>'.join(boxed)}</td></tr></table>")


def definitions(text):
    """Definition lists, with labels that only a style sheet puts in capitals."""
    sheet, tooltips = sheet_and_tooltips(text)
    label = tag("dt", str.title)
    boxed = (
        render(box, tag("dt"), label, tag("dd"), cell="<th><span>{}</span></th>")
        for box in [sheet, *tooltips]
    )
    return page(text, f"<dl>{'</dl><dl>'.join(boxed)}</dl>")


def like_the_site(text):
    """The classes of the site's 40k pages: hidden tooltips, and a `span` around each game word."""
    sheet, tooltips = sheet_and_tooltips(text)

    def linked(line):
        return re.sub(r"\b[A-Z][a-z]+", r'<span class="tt">\g<0></span>', escape(line))

    header, para = tag('div class="tooltip_header"'), tag("div", linked)
    body = render(sheet, tag("div"), tag('div class="dsHeader"'), para)
    body = f'<div class="page_ads_wrapper">Buy now</div><div class="datasheet">{body}</div>'
    for number, box in enumerate(tooltips):
        inside = render(box, header, header, para)
        inside = f'<span id="tooltip_content{number}">{inside}</span>'
        body += f'<div class="tooltip_templates">{inside}</div>'
    return page(text, body)


MARKUPS = [headings, divs, line_breaks, definitions, like_the_site]
