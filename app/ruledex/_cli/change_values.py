"""The old and new values of one change, cut down to what differs."""

import re

from ruledex._cli.output import styled
from ruledex_kb.games import game_data
from ruledex_kb.normalise import fold, name_key
from ruledex_queries.changes import Change, word_diff

_CONTEXT_WORDS = 8
_NAME_LISTS = ("keywords", "weapons", "abilities", "leads")
_NONE = "none"


def difference(change: Change) -> list[str]:
    """One or more lines, safe for the terminal. They can be read without colour."""
    old, new = change.old or "", change.new or ""
    if change.field == "text":
        lines = _words(old, new)
    elif change.field in _NAME_LISTS:
        lines = _names(old, new)
    elif change.field == "cost":
        lines = _prices(old, new)
    elif change.field == "profile":
        lines = _stats(old, new, change.entry.game)
    else:
        lines = []
    return lines or [_arrow(old.replace("\n", "; "), new.replace("\n", "; "))]


def _arrow(old: str, new: str) -> str:
    return f"{_red(old or _NONE)} → {_green(new or _NONE)}"


def _red(text: str) -> str:
    return styled(text, fg="red")


def _green(text: str) -> str:
    return styled(text, fg="green")


def _words(old: str, new: str) -> list[str]:
    runs = word_diff(old, new)
    parts = []
    for number, (op, text) in enumerate(runs):
        words = text.replace("\n", " / ").strip(" /").split()
        if op == "same":
            head = words[:_CONTEXT_WORDS] if number else []
            tail = words[-_CONTEXT_WORDS:] if number < len(runs) - 1 else []
            short = len(words) <= len(head) + len(tail) + 2
            parts.append(styled(" ".join(words if short else [*head, "…", *tail])))
        else:
            passage = " ".join(words)
            parts.append(_red(f"[-{passage}-]") if op == "removed" else _green(f"{{+{passage}+}}"))
        if text.endswith("\n") and op != "removed":
            parts.append("/")
    return [" ".join(parts)] if any(op != "same" for op, _ in runs) else []


def _names(old: str, new: str) -> list[str]:
    before, after = ({name_key(n): n for n in side.splitlines()} for side in (old, new))
    lost = ", ".join(name for key, name in before.items() if key not in after)
    gained = ", ".join(name for key, name in after.items() if key not in before)
    return [_red(f"- {lost}")] * bool(lost) + [_green(f"+ {gained}")] * bool(gained)


def _prices(old: str, new: str) -> list[str]:
    lines = []
    for label, before, after in _rows(old, new, last_colon=True):
        if before != after:
            points = _arrow(before.removesuffix(" points") if after else before, after)
            lines.append(styled(f"{label}: " if label else "") + points)
    return lines


def _stats(old: str, new: str, game: str) -> list[str]:
    columns = game_data(game, "game").get("columns", {}).values()
    heads = sorted({head for group in columns for head in group}, key=len, reverse=True)
    cell = re.compile(f"(?:^|, )({'|'.join(map(re.escape, heads))}) ")
    rows = _rows(old, new, last_colon=False)
    lines = []
    for label, before, after in rows:
        was, now = (cell.split(side) for side in (before, after))
        if not (before and after) or was[0] or now[0]:  # a whole line, or heads that are unknown
            parts = [_arrow(before, after)] if before != after else []
        else:
            were, are = (dict(zip(side[1::2], side[2::2], strict=True)) for side in (was, now))
            parts = [
                f"{styled(head)} {_arrow(were.get(head, ''), are.get(head, ''))}"
                for head in {**were, **are}
                if fold(were.get(head, "")) != fold(are.get(head, ""))
            ]
        if parts:
            lines.append(styled(f"{label}: " if len(rows) > 1 else "") + "; ".join(parts))
    return lines


def _rows(old: str, new: str, last_colon: bool) -> list[tuple[str, str, str]]:
    """Lines of the form `label: value`, paired by label: the label, the old value and the new."""
    sides: list[dict[tuple[str, int], tuple[str, str]]] = [{}, {}]
    for side, text in zip(sides, (old, new), strict=True):
        repeats: dict[str, int] = {}
        for line in text.splitlines():
            label, _, value = line.rpartition(": ") if last_colon else line.partition(": ")
            key = name_key(label)
            repeats[key] = repeats.get(key, 0) + 1
            side[key, repeats[key]] = label, value
    before, after = sides
    if not last_colon and len(before) == len(after) == 1:  # one stat line, whatever it is called
        before = dict(zip(after, before.values(), strict=True))
    nothing = ("", "")
    return [
        (label, before.get(key, nothing)[1], after.get(key, nothing)[1])
        for key, (label, _) in {**before, **after}.items()
    ]
