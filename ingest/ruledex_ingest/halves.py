"""Sharing a long loop with a second core, where a process can be forked safely."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_WORTH_FORKING = 2_000  # items


def map_in_halves(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`map`, with every other item done in a fork, which sees all that is in memory for free."""
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    if len(items) < _WORTH_FORKING or not can_fork or (os.cpu_count() or 1) < 2:
        return list(map(function, items))

    def work(sender: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        receiver.close()  # so that sending fails, and this ends, if the build is killed
        try:
            sender.send(list(map(function, items[1::2])))
        finally:
            os._exit(0)

    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=work, args=(sender,))
    child.start()
    sender.close()
    try:
        ours = list(map(function, items[::2]))
        try:
            theirs: list[R] = receiver.recv()
        except (EOFError, OSError):  # it failed: doing its part here gives the result or the cause
            theirs = list(map(function, items[1::2]))
    finally:
        receiver.close()
        child.kill()
        child.join()
    results = ours + theirs
    results[::2], results[1::2] = ours, theirs
    return results
