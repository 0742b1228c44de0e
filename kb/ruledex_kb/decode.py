"""Bytes to text, for files as people save them."""

import codecs
import re

from ruledex_kb.errors import RuledexError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|\x00")
_SAMPLE = 4096
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r\x0b\x0c\x1a\x1b"))
_MOST_CONTROLS = 0.05  # random bytes hold 10%


def decode(data: bytes, name: str) -> str:
    """The text of a file, with `\\n` for each line end. `name` is for the error message."""
    encoding = _unicode_encoding(data)
    sample = data[:_SAMPLE]
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if not encoding and controls > len(sample) * _MOST_CONTROLS:
        raise RuledexError(f"{name}: this is a binary file, not text")
    try:
        # Not final: a file cut off inside its last character is still in this encoding.
        text = codecs.getincrementaldecoder(encoding or "utf-8")().decode(data)
    except UnicodeError:
        text = data.decode(encoding, "replace") if encoding else _decode_legacy(data)
    if "\x1b" in text or "\x00" in text:
        text = _TERMINAL_CODES.sub("", text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _unicode_encoding(data: bytes) -> str | None:
    """The encoding that a byte order mark, or the zero bytes of UTF-16, give away."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[:_SAMPLE:2], data[1:_SAMPLE:2]
    for zeros, letters, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > len(zeros) * 0.7 and letters.count(0) < len(letters) * 0.1:
            return encoding
    return None


def _decode_legacy(data: bytes) -> str:
    """UTF-8 with a few damaged bytes, else what the markup declares, else Windows-1252."""
    from bs4.dammit import EncodingDetector

    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) > 2 * damaged:
        return text
    declared = EncodingDetector.find_declared_encoding(data, is_html=True) or ""
    if declared.startswith(("windows-125", "koi8", "iso-8859-")) and declared != "iso-8859-1":
        try:
            return data.decode(declared, "replace")
        except LookupError:
            pass
    return data.decode("cp1252", "replace")
