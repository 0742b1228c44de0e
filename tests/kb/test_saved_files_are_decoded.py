import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruledex_kb.decode import decode
from ruledex_kb.errors import RuledexError

TEXT = "Khârn’s reach is 6” – no more.\nA second line.\n"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_each_encoding_and_line_end_reads_the_same(encoding, end):
    assert decode(TEXT.replace("\n", end).encode(encoding), "page") == TEXT


def test_one_damaged_byte_does_not_garble_the_rest():
    assert decode(TEXT.encode() + b"\xff.", "page") == TEXT + "\ufffd."


def test_a_binary_file_is_named_as_one():
    with pytest.raises(RuledexError, match=r"photo\.jpg: this is a binary file"):
        decode(random.Random(1).randbytes(2000), "photo.jpg")


@given(st.binary(max_size=200))
def test_any_bytes_give_text_or_a_clear_error(data):
    try:
        assert "\r" not in decode(data, "file")
    except RuledexError as error:
        assert str(error).startswith("file: ")
