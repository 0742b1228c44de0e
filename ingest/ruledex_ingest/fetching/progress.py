"""What a pull says as it goes, and what it has to report at the end."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ruledex_ingest.fetching.sites import Target


@dataclass(slots=True)
class Outcome:
    new: int = 0  # sources with a new copy
    unchanged: int = 0
    planned: list[str] = field(default_factory=list)  # addresses, in a dry run
    refusals: list[str] = field(default_factory=list)  # where a site said no
    failures: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # the paths of pages
    warnings: list[str] = field(default_factory=list)

    def count(self, new: bool) -> str:
        """Count a source that was had, and give the word for it."""
        self.new += new
        self.unchanged += not new
        return "new copy" if new else "unchanged"


class Progress:
    """One line for each file, with the time left at the pace so far."""

    def __init__(self, total: int, spacing: float, tell: Callable[[str], None]) -> None:
        self._total, self._spacing, self._tell = total, spacing, tell
        self._done = 0
        self._started = time.monotonic()

    def step(self, target: Target, result: str) -> None:
        self._done += 1
        pace = max(self._spacing, (time.monotonic() - self._started) / self._done)
        left = self._total - self._done
        estimate = f", about {duration(pace * left)} left" if left else ""
        self._tell(f"[{self._done}/{self._total}{estimate}] {target.label}: {result}")


def duration(seconds: float) -> str:
    return f"{max(1, round(seconds))} s" if seconds < 90 else f"{round(seconds / 60)} min"
