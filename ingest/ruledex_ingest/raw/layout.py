"""The names inside the raw folder, and the version of that layout."""

import json
from pathlib import Path

from ruledex_kb.errors import RuledexError

FORMAT = 1
MARKER = "ruledex-raw.json"
PULLED = "pulled"
ADDED = "added"
# Nothing in here is needed to build: the lock, half-written files and an unfinished pull.
WORK = ".work"


def check_format(folder: Path) -> None:
    """Refuse a layout that this version would misread or damage."""
    marker = folder / MARKER
    if not marker.exists():
        return
    try:
        version = json.loads(marker.read_bytes())["format"]
        newer = version > FORMAT
    except (ValueError, TypeError, KeyError):
        raise RuledexError(
            f"{marker}: this file is damaged. It only notes the layout of its folder: "
            "delete it, and run the command again."
        ) from None
    if newer:
        raise RuledexError(
            f"{folder}: its layout is format {version}, and this ruledex reads up to {FORMAT}. "
            "Upgrade ruledex."
        )
