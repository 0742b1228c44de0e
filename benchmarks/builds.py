"""Timing builds and whole commands, and the other tools that they are measured against."""

import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.search import current_entries, whoosh_index
from bs4 import BeautifulSoup

SEARCH_SOURCES = (
    "wh40k10ed/export-2026-02-14",
    "wh40k10ed/pages/rules",
    "heresy3",
    "reference/fire-support-troop.txt",
    "reference/phalanx-warder-squad.txt",
)
_RULEDEX = [sys.executable, "-m", "ruledex"]
_REPEATS = 3
_PROCESSES = 40
_SAMPLE_SECONDS = 0.2


class Build(NamedTuple):
    seconds: float
    megabytes: float  # the peak over the build and its workers; 0 if not watched


def best(measure: Callable[[], float]) -> float:
    return min(measure() for _ in range(_REPEATS))


def build(paths: Sequence[Path], target: Path, *flags: str, watch: bool = False) -> Build:
    """Run `ruledex build` as a whole process."""
    started, peak = time.perf_counter(), 0.0
    command = [*_RULEDEX, "build", *map(str, paths), "--db", str(target), *flags]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while watch and process.poll() is None:
            peak = max(peak, _megabytes(process.pid))
            time.sleep(_SAMPLE_SECONDS)
    if process.returncode:
        raise RuntimeError(f"failed: {' '.join(command)}")
    return Build(time.perf_counter() - started, peak)


def soup_seconds(folder: Path) -> float:
    started = time.perf_counter()
    for path in folder.rglob("*.html"):
        BeautifulSoup(path.read_bytes(), "lxml").get_text()
    return time.perf_counter() - started


def whoosh_seconds(database: Path) -> float:
    with closing(sqlite3.connect(database)) as db, TemporaryDirectory() as folder:
        db.row_factory = sqlite3.Row
        entries = current_entries(db)
        started = time.perf_counter()
        whoosh_index(entries, Path(folder))
        return time.perf_counter() - started


def search_and_start_seconds(database: Path) -> tuple[float, float]:
    """The medians of the two commands, run turn about."""

    def seconds(*command: str) -> float:
        started = time.perf_counter()
        subprocess.run(command, capture_output=True, check=True)
        return time.perf_counter() - started

    script = str(Path(sys.executable).with_name("ruledex"))
    pairs = [
        (
            seconds(script, "search", "deep strike", "--db", str(database)),
            seconds(sys.executable, "-c", "import click, sqlite3"),
        )
        for _ in range(_PROCESSES)
    ]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    return ours, theirs


def _megabytes(pid: int) -> float:
    """The resident memory of a process and its children, on Linux."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return pages * 4 / 1024 + sum(_megabytes(int(child)) for child in children)
