"""The build: raw files in, one database out."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ruledex_ingest.cache import Cache
from ruledex_ingest.documents import Input
from ruledex_ingest.fingerprint import Fingerprints
from ruledex_ingest.jobs import plan
from ruledex_ingest.linking import link
from ruledex_ingest.merging import merge
from ruledex_ingest.progress import Progress
from ruledex_ingest.reading import read_all
from ruledex_kb.errors import RuledexError
from ruledex_kb.model import Notice
from ruledex_kb.store import Contents, publish

_MOST_CAUSES = 10


class Order(NamedTuple):
    """What to build from, and how."""

    inputs: Sequence[Input]
    notices: Sequence[Notice]  # from finding the inputs
    fingerprints: Fingerprints
    game: str | None = None
    strict: bool = False
    cache: Cache | None = None


def build(order: Order, target: Path, progress: Progress) -> None:
    """Replace `target` with a database of exactly these inputs, or raise and leave it be."""
    with _no_garbage_collection():
        jobs, unread = plan(order.inputs)
        readings, failed = read_all(jobs, order.game, order.cache, progress)
        progress.stage("Merging")
        merged = merge(readings, order.game)
        notices = sorted({*order.notices, *unread, *failed, *merged.notices})
        _check_errors(notices, strict=order.strict, empty=not merged.entries)
        progress.stage("Linking")
        links, unresolved = link(merged.entries)
        progress.stage("Writing")
        meta = {"fingerprint": order.fingerprints.of(order.inputs), "records": str(merged.records)}
        publish(Contents(merged.sources, merged.entries, links, unresolved, notices, meta), target)


def _check_errors(notices: Sequence[Notice], *, strict: bool, empty: bool) -> None:
    errors = [f"{notice.file}: {notice.message}" for notice in notices if notice.level == "error"]
    if empty or (strict and errors):
        why = "No rules were found" if empty else "A file could not be read and --strict is set"
        more = [f"and {len(errors) - _MOST_CAUSES} more"] if len(errors) > _MOST_CAUSES else []
        lines = [f"{why}, so the database was left as it was.", *errors[:_MOST_CAUSES], *more]
        raise RuledexError("\n  ".join(lines))


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """A build makes millions of objects that all live to its end; scanning them frees nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
