"""From a target to a stored file: asked for conditionally, checked, and only then kept."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from ruledex_ingest.fetching.checks import Download, archive_members
from ruledex_ingest.fetching.client import Client, http_date, web_address
from ruledex_ingest.fetching.sites import Target
from ruledex_ingest.raw.records import StoredFile
from ruledex_ingest.raw.run import Run
from ruledex_ingest.raw.shelf import Seen, Shelf

Check = Callable[[Download], None]


@dataclass(frozen=True, slots=True)
class Fetched:
    body: bytes
    file: StoredFile | None  # None in a dry run
    # By the site's own clock, if it was asked and said so.
    answered: datetime | None = None
    modified: datetime | None = None


@dataclass(frozen=True, slots=True)
class Downloader:
    client: Client
    run: Run
    dry: bool = False  # store nothing
    accept_smaller: bool = False

    def shelf(self, target: Target) -> Shelf:
        return Shelf(self.run.folder, target.place)

    def fetch(self, target: Target, check: Check, occasion: str | None = None) -> Fetched:
        """The file as the site has it now. It is in no copy until it is committed.

        A file that was had on the same occasion (by default, in this run) is not asked for again.
        """
        occasion = self.run.started if occasion is None else occasion
        shelf = self.shelf(target)
        host = web_address(target.address).host
        seen = shelf.seen.get(target.name)
        held = shelf.read(seen.file) if seen else None
        if (
            seen
            and held is not None
            and occasion
            and (seen.occasion, seen.host) == (occasion, host)
        ):
            return Fetched(held, seen.file)
        conditions = _conditions(seen, host) if seen and held is not None else {}
        answer = self.client.get(target.address, conditions)
        etag, modified = (answer.headers.get(name, "") for name in ("etag", "last-modified"))
        if seen and held is not None and answer.status == 304:
            body, etag, modified = held, etag or seen.etag, modified or seen.modified
        else:
            body = answer.body
            earlier = shelf.read(shelf.newest().get(target.name))
            if earlier is not None and _same(body, earlier):
                body = earlier
            else:
                check(Download(target, body, answer.url, None if self.accept_smaller else earlier))
        file = None if self.dry else shelf.put(target.name, target.url, body)
        if file:
            shelf.remember(Seen(file, host, etag, modified, occasion))
        return Fetched(body, file, http_date(answer.headers.get("date", "")), http_date(modified))

    def keep(self, target: Target, *fetched: Fetched) -> bool:
        """Make these files the newest copy of the target's source. False if they are already."""
        files = [each.file for each in fetched if each.file]
        return bool(files) and self.shelf(target).commit(files, self.run.date)


def _conditions(seen: Seen, host: str) -> dict[str, str]:
    """One host's validators mean nothing to another."""
    headers = {"If-None-Match": seen.etag, "If-Modified-Since": seen.modified}
    return {name: value for name, value in headers.items() if value and seen.host == host}


def _same(body: bytes, earlier: bytes) -> bool:
    """An archive that was only packed again is not a new copy."""
    if body == earlier or not body.startswith(b"PK"):
        return body == earlier
    members = archive_members(body)
    return members is not None and members == archive_members(earlier)
