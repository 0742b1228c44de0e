"""The few lines that end a build."""

import sqlite3

from ruledex._cli.output import counted
from ruledex_kb.database import read_meta

_MOST_WARNINGS = 8
_MOST_ERRORS = 20


def errors_in(db: sqlite3.Connection) -> int:
    return _count(db, "report where level = 'error'")


def report_lines(db: sqlite3.Connection) -> list[str]:
    entries = _count(db, "entries")
    records = int(read_meta(db, "records") or 0)
    lines = [
        f"Read {counted(records, 'record')} from {counted(_count(db, 'sources'), 'source')}.",
        f"Merged them into {entries:,} entries:",
    ]
    per_game: dict[str, list[str]] = {}
    for game, kind, count in db.execute("select game, kind, count(*) from entries group by 1, 2"):
        per_game.setdefault(game, []).append(counted(count, "FAQ" if kind == "faq" else kind))
    lines += [f"  {game}: {', '.join(counts)}" for game, counts in per_game.items()]
    disputed = _count(db, "(select distinct entry_id from versions)")
    if disputed:
        lines.append(f"Sources disagree on {disputed:,} (`ruledex query disagreements`).")
    unresolved = _count(db, "(select distinct name from unresolved)")
    lines.append(f"Linked {_count(db, 'links'):,} references. Names unresolved: {unresolved:,}.")
    shown = 0
    for level, label, most in (
        ("error", "Not read", _MOST_ERRORS),
        ("warning", "Warning", _MOST_WARNINGS),
    ):
        query = "select file, message from report where level = ? limit ?"
        notices = [f"{label}: {file}: {why}" for file, why in db.execute(query, (level, most))]
        lines += notices
        shown += len(notices)
    skipped = _count(db, "report where level = 'skipped'")
    pointer = " `ruledex query report` has the whole report." * (_count(db, "report") > shown)
    return [*lines, f"Records and files skipped: {skipped:,}.{pointer}"]


def _count(db: sqlite3.Connection, rows: str) -> int:
    return int(db.execute(f"select count(*) from {rows}").fetchone()[0])
