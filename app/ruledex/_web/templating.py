"""The Jinja environment of our pages. Datasette's own gets the same filters and globals."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from jinja2 import Environment, FileSystemLoader

from ruledex._web import markup, picture, weapons
from ruledex._web.assets import assets
from ruledex._wording_html import filled
from ruledex_kb.normalise import slug
from ruledex_queries.named import named_queries
from ruledex_queries.references import INCOMING_LABELS, OUTGOING_LABELS

TEMPLATES = Path(__file__).parent / "templates"

KINDS = {
    "rule": "Rules",
    "unit": "Units",
    "weapon": "Weapons",
    "stratagem": "Stratagems",
    "enhancement": "Enhancements",
    "detachment": "Detachments",
    "keyword": "Keywords",
    "faction": "Factions",
    "faq": "FAQs",
}
GLOBALS = {
    "KINDS": KINDS,
    "INCOMING_LABELS": INCOMING_LABELS,
    "OUTGOING_LABELS": OUTGOING_LABELS,
    "NAMED_QUERIES": named_queries(),
    "weapon_rows": weapons.weapon_rows,
    "prose": markup.prose,
    "listed": markup.listed,
    "link": markup.link,
    "filled": filled,
    "diff": markup.diff,
    "neighbours": picture.neighbours,
}
FILTERS: dict[str, Callable[..., Any]] = {
    "commands": markup.commands,
    "marked": markup.marked,
    "shaped": markup.shaped,
    "slug": slug,
    "zip": zip,
    "thousands": "{:,}".format,
    "sentence": lambda text: text[:1].upper() + text[1:],
    "on_the_web": lambda url: (url or "").lower().startswith(("http://", "https://")),
    # Datasette's links name the host that it was asked at, which a proxy may have changed.
    "query_only": lambda url: f"?{urlsplit(url).query}",
}


def environment(template_globals: dict[str, Any]) -> Environment:
    env = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    env.globals.update(template_globals)
    env.filters.update(FILTERS)
    return env


@cache
def release() -> tuple[str, ...]:
    """What else, beside the data, a cached page depends on."""
    return version("ruledex"), *(asset.version for asset in assets().values())
