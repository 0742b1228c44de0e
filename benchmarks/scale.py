"""A corpus several times as large, in which each copy has its own factions, names and wording."""

import re
import sqlite3
import statistics
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from benchmarks.builds import build

import ruledex
import ruledex_kb

# The older export is history, and adds no entries.
_SOURCES = ("heresy3", "wh40k10ed/pages", "wh40k10ed/export-2026-02-14", "wh40k11ed")
_NAME_WORD = re.compile(r"\b[A-Z][A-Za-z]{3,}\b")
_QUERIES = ("deep strike", "lethal hits", "breeching", "can I shoot after falling back", "fnp")


class Size(NamedTuple):
    entries: int
    seconds: float
    megabytes: float
    search_ms: float


def measure(corpus: Path, scratch: Path, copies: int) -> Size:
    sources = [*(corpus / source for source in _SOURCES), *corpus.glob("wh40k10ed/*.zip")]
    database = scratch / "rules.db"
    if copies > 1:
        build(sources, database)
        words = _name_words(database)
        for number in range(1, copies):
            _copy(sources, corpus, scratch / "more" / str(number), _renamer(words, number))
        sources.append(scratch / "more")
    seconds, megabytes = build(sources, database, "--force", watch=True)
    with closing(sqlite3.connect(database)) as db:
        (entries,) = db.execute("select count(*) from entries").fetchone()
    return Size(entries, seconds, megabytes, statistics.median(_search_ms(database)))


def _name_words(database: Path) -> set[str]:
    """The words of factions' and entries' names that are no part of any game's grammar."""
    with closing(sqlite3.connect(database)) as db:
        names = db.execute("select name from entries where faction is not null").fetchall()
        factions = db.execute("select name from entries where kind = 'faction'").fetchall()
        core = db.execute(
            "select name from entries where sort like '%-rule' and faction is null"
        ).fetchall()
    games = Path(ruledex_kb.__file__).parent / "games"
    topics = ("labels", "pages", "catalogue", "export")
    grammar = [
        path.read_text("utf-8") for topic in topics for path in games.glob(f"*/{topic}.toml")
    ]
    fixed = set(re.findall(r"[a-z]+", f"{grammar}{core}".lower()))
    own, of_factions = (
        {w.lower() for w in _NAME_WORD.findall(str(rows))} for rows in (names, factions)
    )
    return (own - fixed) | of_factions


def _renamer(words: set[str], number: int) -> Callable[[bytes], bytes]:
    ending = "z" + chr(ord("a") + number)

    def rename(match: re.Match[str]) -> str:
        word = match[0]
        if word.lower() not in words:
            return word
        return word + (ending.upper() if word.isupper() else ending)

    return lambda data: _NAME_WORD.sub(rename, data.decode()).encode()


def _copy(
    sources: list[Path], corpus: Path, folder: Path, rename: Callable[[bytes], bytes]
) -> None:
    files = (file for source in sources for file in (source, *source.rglob("*")) if file.is_file())
    for file in files:
        target = folder / file.relative_to(corpus)
        target.parent.mkdir(parents=True, exist_ok=True)
        if file.suffix != ".zip":
            target.write_bytes(rename(file.read_bytes()))
            continue
        with zipfile.ZipFile(file) as old, zipfile.ZipFile(target, "w") as new:
            for member in old.infolist():
                new.writestr(member, rename(old.read(member)), compresslevel=1)


def _search_ms(database: Path) -> Iterator[float]:
    with ruledex.open(database) as rules:
        for query in _QUERIES * 3:
            started = time.perf_counter()
            rules.search(query)
            yield (time.perf_counter() - started) * 1000
