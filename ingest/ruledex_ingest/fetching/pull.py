"""Pulling one game from one source. A failure costs that file, or at most that source."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from ruledex_ingest.fetching import discovery, export
from ruledex_ingest.fetching.checks import check_archive, check_site_page
from ruledex_ingest.fetching.downloader import Check, Downloader, Fetched
from ruledex_ingest.fetching.failures import (
    DISALLOWED,
    ClosedError,
    DisallowedError,
    FetchError,
    MissingError,
    RefusedError,
    UnavailableError,
)
from ruledex_ingest.fetching.progress import Outcome, Progress, duration
from ruledex_ingest.fetching.sites import BSDATA, WAHAPEDIA, Site, Target

_ADVICE = {
    WAHAPEDIA: "You can save pages from your browser and run `ruledex add` on them.",
    BSDATA: "You can save that archive from your browser and run `ruledex add` on it.",
}


class _GiveUpError(Exception):
    """Ends the visit. Its cause has been reported."""


@dataclass(slots=True)
class Visit:
    downloader: Downloader
    site: Site
    outcome: Outcome
    tell: Callable[[str], None]
    _let_in: bool = False
    _troubled: bool = False

    def pull(self, factions: Sequence[str] = ()) -> None:
        try:
            if self.site.source == BSDATA:
                self._pull_all([self.site.archive()], check_archive)
            else:
                self._pull_wahapedia(factions)
        except _GiveUpError:
            self.tell(f"Nothing more is asked of {self.site.base} for {self.site.game}.")

    def _pull_wahapedia(self, factions: Sequence[str]) -> None:
        site = self.site
        self.tell(f"Finding the pages of {site.game} at {site.base}.")
        first, menu = site.page(f"the-rules/{site.data['rules_pages'][0]}"), None
        self._check_open([first, site.table(export.STAMP), site.page("factions/any")])
        with self._reported():
            menu = self.downloader.fetch(first, check_site_page)
            self._had(first, menu)
        paths: list[str] = []
        with self._reported(counts=False):
            paths = discovery.find_pages(self.downloader, site, self._menu(first, menu))
        slugs = self._chosen(discovery.faction_slugs(paths), factions)
        paths = [path for path in paths if not path.startswith("factions/")]
        paths += [f"factions/{slug}" for slug in slugs]
        stamp, tables = None, []
        with self._reported(vital=True):
            stamp = export.fetch_stamp(self.downloader, site)
            if stamp is None:
                paths += [f"factions/{slug}/datasheets.html" for slug in slugs]
            else:
                tables = export.stale_tables(self.downloader, site, stamp)
                self._had_stamp(changed=bool(tables))
        pages = [page for page in map(site.page, paths) if page != first]
        self._pull_all(pages, check_site_page, stamp, tables)

    def _pull_all(
        self,
        targets: list[Target],
        check: Check,
        stamp: Fetched | None = None,
        tables: Sequence[Target] = (),
    ) -> None:
        targets = self._allowed(targets)
        if self.downloader.dry:
            self.outcome.planned += [each.address for each in (*self._allowed(tables), *targets)]
            return
        total, spacing = len(tables) + len(targets), self.downloader.client.spacing(self.site.base)
        if total > 1 and spacing:
            self.tell(f"{total} files to check, {spacing:g} s apart: {duration(total * spacing)}.")
        progress = Progress(total, spacing, self.tell)
        if stamp and tables:
            with self._reported(vital=True):
                new = export.fetch_export(self.downloader, self.site, stamp, tables, progress.step)
                self.tell(f"{self.site.game} export: {self.outcome.count(new)}")
        for target in targets:
            result = "not fetched"
            with self._reported(vital=self.site.source == BSDATA):
                fetched = self.downloader.fetch(target, check)
                result = self.outcome.count(self.downloader.keep(target, fetched))
            progress.step(target, result)

    def _had(self, target: Target, fetched: Fetched) -> None:
        if self.downloader.dry:
            self.outcome.planned.append(target.address)
        else:
            result = self.outcome.count(self.downloader.keep(target, fetched))
            self.tell(f"{target.label}: {result}")

    def _had_stamp(self, changed: bool) -> None:
        if self.downloader.dry:
            self.outcome.planned.append(self.site.table(export.STAMP).address)
        elif not changed:
            self.tell(f"{self.site.game} export: {self.outcome.count(False)}")

    def _menu(self, first: Target, fetched: Fetched | None) -> bytes:
        """The page with the menu: the stored copy will do if today's could not be had."""
        if fetched:
            return fetched.body
        shelf = self.downloader.shelf(first)
        return shelf.read(shelf.newest().get(first.name)) or b""

    def _chosen(self, slugs: list[str], factions: Sequence[str]) -> list[str]:
        game = self.site.game
        if not slugs:
            self.outcome.failures.append(f"No menu or sitemap lists the factions of {game}.")
        if not slugs or not factions:
            return slugs
        matches = {typed: discovery.match_faction(game, typed, slugs) for typed in factions}
        chosen = [slug for slug in slugs if any(slug in found for found in matches.values())]
        if unknown := " or ".join(repr(typed) for typed, found in matches.items() if not found):
            message = f"{game} has no faction called {unknown}. It has {', '.join(slugs)}."
            (self.outcome.warnings if chosen else self.outcome.failures).append(message)
        if not chosen:
            raise _GiveUpError
        return chosen

    def _check_open(self, samples: list[Target]) -> None:
        """Where robots.txt closes the whole game, one message says so."""
        if not self._permitted(samples):
            self._refused(f"{self.site.base}/{self.site.game}/: {DISALLOWED}")
            raise _GiveUpError

    def _allowed(self, targets: Sequence[Target]) -> list[Target]:
        """Leave out what robots.txt forbids, in one message."""
        allowed = self._permitted(targets)
        if barred := [target.address for target in targets if target not in allowed]:
            more = f" and {len(barred) - 1} more" if len(barred) > 1 else ""
            self._refused(f"{barred[0]}{more}: {DISALLOWED}")
        return allowed

    def _permitted(self, targets: Sequence[Target]) -> list[Target]:
        with self._reported(counts=False):
            robots = self.downloader.client.robots(self.site.base)
        return [target for target in targets if robots.allows(target.address)]

    def _refused(self, message: str) -> None:
        self.outcome.refusals.append(f"{message}. {_ADVICE[self.site.source]}")

    @contextmanager
    def _reported(self, vital: bool = False, counts: bool = True) -> Iterator[None]:
        """Report a failure and go on. A missing file is only a warning unless it is vital.

        One refusal or outage may be about one page. Two in a row, or a refusal before anything
        was given, are about us. Success `counts` only for a step that is sure to ask the site.
        """
        try:
            yield
        except FetchError as error:
            if isinstance(error, RefusedError | DisallowedError):
                self._refused(str(error))
            elif isinstance(error, MissingError) and not vital:
                self.outcome.missing.append(error.url.removeprefix(self.site.base))
            else:
                self.outcome.failures.append(f"{error}.")
            troubled = isinstance(error, RefusedError | UnavailableError)
            shut_out = isinstance(error, RefusedError) and not self._let_in
            if isinstance(error, ClosedError) or shut_out or (troubled and self._troubled):
                raise _GiveUpError from error
            self._troubled = troubled
        else:
            if counts:
                self._let_in, self._troubled = True, False
