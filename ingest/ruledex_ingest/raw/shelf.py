"""The folder of one downloaded source: its files, and a record for each dated copy."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from ruledex_ingest.raw.layout import PULLED
from ruledex_ingest.raw.records import RECORD_NAMES, Copy, StoredFile, read_record, stored_file
from ruledex_ingest.raw.writing import write_file, write_json
from ruledex_kb.errors import RuledexError
from ruledex_kb.normalise import slug

_SEEN = ".seen.json"
_LONGEST_NAME = 60
_HASH_IN_NAME = 12
# Below one block of a disk, compressing saves nothing.
_WORTH_COMPRESSING = 4096
_DEVICES = {"con", "prn", "aux", "nul", *(f"{p}{n}" for p in ("com", "lpt") for n in range(10))}


@dataclass(frozen=True, slots=True)
class Seen:
    """The last good answer for one file. Losing it costs one download, and nothing else."""

    file: StoredFile
    host: str
    etag: str
    modified: str
    occasion: str  # the run in which it needs no asking again


class Shelf:
    """Writing needs the lock of the raw folder."""

    def __init__(self, raw: Path, place: Iterable[str]) -> None:
        self.folder = raw.joinpath(PULLED, *map(_safe_name, place))
        self.seen = self._read_seen()

    def newest(self) -> dict[str, StoredFile]:
        """The files of the newest sound copy, by name."""
        for record in sorted(self.folder.glob(RECORD_NAMES), reverse=True):
            with suppress(RuledexError):
                return {file.name: file for file in read_record(record).files}
        return {}

    def read(self, file: StoredFile | None) -> bytes | None:
        """A file as it was downloaded, or None if it is gone or damaged."""
        if file is None:
            return None
        try:
            data = (self.folder / file.file).read_bytes()
            data = gzip.decompress(data) if file.file.endswith(".gz") else data
        except (OSError, EOFError, zlib.error):
            return None
        return data if hashlib.sha256(data).hexdigest() == file.sha256 else None

    def put(self, name: str, url: str, data: bytes) -> StoredFile:
        """Store a body under its hash, so that it is kept once however many copies hold it."""
        digest = hashlib.sha256(data).hexdigest()
        path = PurePosixPath(name)
        suffix = _safe_name(path.suffix or "txt")
        compress = len(data) > _WORTH_COMPRESSING and suffix != "zip"
        stored = f"{_safe_name(path.stem)}.{digest[:_HASH_IN_NAME]}.{suffix}"
        file = StoredFile(
            name, url, f"{stored}.gz" if compress or suffix == "gz" else stored, digest
        )
        if self.read(file) is None:
            packed = gzip.compress(data, 6, mtime=0) if file.file.endswith(".gz") else data
            write_file(self.folder / file.file, packed)
        return file

    def remember(self, seen: Seen) -> None:
        self._replace_seen({**self.seen, seen.file.name: seen})

    def forget(self) -> None:
        """Give up the files of a copy that turned out to be bad."""
        kept = set(self.newest().values())
        self._replace_seen({name: seen for name, seen in self.seen.items() if seen.file in kept})

    def commit(self, files: Iterable[StoredFile], date: datetime) -> bool:
        """Make stored files the newest copy. False if they are that already."""
        copy = Copy(date, tuple(files))
        if set(copy.files) == set(self.newest().values()):
            return False
        write_json(self.folder / f"{copy.stamp}.json", copy.record())
        return True

    def _read_seen(self) -> dict[str, Seen]:
        try:
            found = [
                Seen(stored_file(fields.pop("file")), **{k: str(v) for k, v in fields.items()})
                for fields in json.loads((self.folder / _SEEN).read_bytes())
            ]
        except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
            return {}
        return {seen.file.name: seen for seen in found}

    def _replace_seen(self, seen: dict[str, Seen]) -> None:
        write_json(self.folder / _SEEN, [asdict(each) for each in seen.values()])
        dropped = {each.file.file for each in self.seen.values()}
        dropped -= {each.file.file for each in seen.values()}
        self.seen = seen
        # With a damaged record there is no telling what is still needed, so all is kept.
        with suppress(RuledexError, OSError):
            for record in self.folder.glob(RECORD_NAMES) if dropped else ():
                dropped -= {file.file for file in read_record(record).files}
            for name in dropped:
                (self.folder / name).unlink()


def _safe_name(text: str) -> str:
    """Part of an address as a name that every file system takes, and that leads nowhere else."""
    name = slug(text).encode("ascii", "ignore").decode()[:_LONGEST_NAME].strip("-")
    return name if name and name not in _DEVICES else f"{name}_"
