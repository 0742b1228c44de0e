"""Giving work to a second core. A fork sees all that is in memory for free."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_WORTH_FORKING = 2_000  # entries


def cores() -> int:
    """How many this process may use, which in a container can be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def meanwhile(work: Callable[[], R], entries: int) -> Iterator[Callable[[], R]]:
    """Start `work`, and give a function that waits for its result.

    Where forking is unsafe or not worth it, that function does the work itself.
    """
    alone = threading.active_count() == 1 and not multiprocessing.parent_process()
    can_fork = sys.platform == "linux" and alone
    if entries < _WORTH_FORKING or not can_fork or cores() < 2:
        yield work
        return

    def in_fork() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        receiver.close()  # so that sending fails, and this ends, if the build is killed
        try:
            sender.send(work())
        finally:
            os._exit(0)

    def result() -> R:
        try:
            received: R = receiver.recv()
        except (EOFError, OSError):  # it failed: doing it here gives the result or the cause
            return work()
        return received

    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=in_fork)
    child.start()
    sender.close()
    try:
        yield result
    finally:
        receiver.close()
        child.kill()
        child.join()


def map_in_halves(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`map`, with every other item done meanwhile."""
    with meanwhile(lambda: list(map(function, items[1::2])), len(items)) as other_half:
        ours = list(map(function, items[::2]))
        theirs = other_half()
    results = ours + theirs
    results[::2], results[1::2] = ours, theirs
    return results


def map_groups(
    function: Callable[[T], R], groups: Sequence[T], size: Callable[[T], int]
) -> list[R]:
    """`map`, with the largest group done here and the others meanwhile. `size` is in entries."""
    if not groups:
        return []
    sizes = list(map(size, groups))
    largest = sizes.index(max(sizes))
    others = [*groups[:largest], *groups[largest + 1 :]]
    with meanwhile(lambda: list(map(function, others)), sum(sizes) - max(sizes)) as rest:
        ours = function(groups[largest])
        results = rest()
    results.insert(largest, ours)
    return results
