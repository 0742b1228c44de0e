"""Printed names and their value of X: `Breaching (6+)`, `Rapid Fire D3`, `Anti-Infantry 4+`."""

import re
from functools import lru_cache
from typing import NamedTuple

from ruledex_kb.games import game_data
from ruledex_kb.normalise import clean, name_key

# A number or a roll, as it follows a name with no brackets: 2, 4+, 6", D3, 2D6+1.
VALUE = r"(?:\d{0,2}[Dd]\d{1,2}(?:\+\d{1,2})?|\d{1,3})(?:[+\"”″]|''|’’)?"

_TERMS = game_data("common", "terms")
_BLANKS = {"", *map(name_key, _TERMS["blanks"])}
_BRACKETED = re.compile(r"([^(]+)\(([^()]*)")
_TRAILING = re.compile(rf"(.+) ({VALUE}|[Xx]\+?)")
_PREFIXED = re.compile(rf"({'|'.join(_TERMS['prefixes'])})[-‐‑– ](.+ {VALUE})", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"[Xx][+\"]?|")
# A comma outside brackets ends a name, as does a full stop or closing bracket printed in its place.
_SEPARATOR = re.compile(r"[,;](?![^(),]{0,40}(?:,[^(),]{0,40}){0,5}\))|(?:\.|(?<=\))) (?=[A-Z])")


class Printed(NamedTuple):
    name: str
    parameter: str | None


@lru_cache(maxsize=16384)
def split_parameter(printed: str) -> Printed:
    """A name and its X, which is None where there is none or the letter itself is printed.

    This goes by form alone, so `Vigilator 2` splits too. Look the whole name up first.
    """
    text = clean(printed)
    if text.startswith("["):
        text = text.removeprefix("[").removesuffix("]").strip()
    match = _PREFIXED.fullmatch(text) or _BRACKETED.match(text) or _TRAILING.fullmatch(text)
    if not match:
        return Printed(text, None)
    value = match[2].strip()
    return Printed(match[1].strip(), None if _PLACEHOLDER.fullmatch(value) else value)


@lru_cache(maxsize=16384)
def split_names(cell: str) -> tuple[str, ...]:
    """The names that one cell of a profile lists, each as printed."""
    names = (name.strip(" .") for name in _SEPARATOR.split(clean(cell)))
    return tuple(name for name in names if name_key(name) not in _BLANKS)
