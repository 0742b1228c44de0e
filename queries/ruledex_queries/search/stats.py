"""Printed characteristics as numbers, to compare and sort by."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache

from ruledex_kb.games import game_data
from ruledex_kb.normalise import fold, name_key

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    ":": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_AMOUNT = re.compile(
    r"(?:(?P<dice>\d{0,3})d(?P<sides>\d{1,3})(?=[-+\"*]|$))?(?P<number>[+-]?\d{1,9}(?:\.\d{1,9})?)?"
    r"[+\"'*]{0,3}"
)


@lru_cache(maxsize=4096)
def amount(printed: object) -> float | None:
    """`24"` is 24, `3+` is 3, and a roll is its average. `Melee` and `-` have no amount."""
    match = _AMOUNT.fullmatch(fold(str(printed)).replace(" ", ""))
    if not match or not (match["sides"] or match["number"]):
        return None
    roll = int(match["dice"] or 1) * (int(match["sides"]) + 1) / 2 if match["sides"] else 0
    return roll + float(match["number"] or 0)


def stat_heads(games: list[str]) -> dict[str, set[str]]:
    """Each name that a filter can use for a characteristic, with the column heads it means."""
    heads: dict[str, set[str]] = {}
    for game in games:
        names = game_data(game, "filters")["stats"]
        for columns in game_data(game, "game").get("columns", {}).values():
            for head in columns:
                for name in names.get(head, [name_key(head)]):
                    heads.setdefault(name, set()).add(head)
    return heads
