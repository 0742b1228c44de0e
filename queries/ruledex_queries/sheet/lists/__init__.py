"""Reading an army list, in whatever form it was saved. Nothing here looks at the database."""

import io
import re
import zipfile
import zlib
from functools import partial

from ruledex_kb.decode import decode
from ruledex_kb.errors import RuledexError
from ruledex_kb.limits import LIST_BYTES, LIST_UNPACKED_BYTES, MEGABYTE
from ruledex_queries.sheet.lists.items import ArmyList
from ruledex_queries.sheet.lists.pasted import plain_lines
from ruledex_queries.sheet.lists.roster import read_roster
from ruledex_queries.sheet.lists.text import read_items

_ROSTER = re.compile(r'\s*(<\?xml|<roster|<!DOCTYPE roster|\{\s*")')
_OTHER_DOCUMENT = re.compile(r"\s*(<!doctype|<html|%PDF|\{\\rtf)", re.IGNORECASE)
_WHAT_IS_READ = "Give the list as plain text, or as a .ros or .rosz roster."


def read_list(data: bytes, name: str) -> ArmyList:
    if len(data) > LIST_BYTES:
        raise RuledexError(f"{name}: an army list may be up to {LIST_BYTES // MEGABYTE} MB")
    if data.startswith(b"PK\x03\x04"):
        return read_roster(decode(_unpack(data, name), name), name)
    text = decode(data, name)
    if _ROSTER.match(text):
        return read_roster(text, name)
    if _OTHER_DOCUMENT.match(text):
        raise RuledexError(f"{name}: this is a web page or a document. {_WHAT_IS_READ}")
    lines = plain_lines(text, name)
    if not lines:
        raise RuledexError(f"{name}: the list is empty")
    return ArmyList(name, "", "\n".join(line.text for line in lines), partial(read_items, lines))


def _unpack(data: bytes, name: str) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            rosters = [
                member
                for member in archive.infolist()
                if member.filename.lower().endswith(".ros") and "__MACOSX" not in member.filename
            ]
            if len(rosters) != 1:
                raise RuledexError(
                    f"{name}: the archive holds {len(rosters)} rosters, not one. {_WHAT_IS_READ}"
                )
            # zipfile unpacks the other methods in pieces of unbounded size.
            if rosters[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise RuledexError(f"{name}: the archive is not packed as a .rosz roster is")
            with archive.open(rosters[0]) as member:
                roster = member.read(LIST_UNPACKED_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise RuledexError(f"{name}: the archive is damaged ({error})") from error
    if len(roster) > LIST_UNPACKED_BYTES:
        raise RuledexError(
            f"{name}: a roster may unpack to {LIST_UNPACKED_BYTES // MEGABYTE} MB at most"
        )
    return roster
