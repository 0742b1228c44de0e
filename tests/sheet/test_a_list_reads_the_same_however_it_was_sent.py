import re

import pytest

from sheet.dialects import APP, GIST, TEXTS, gist


def each_line(change):
    return lambda text: "\n".join(map(change, text.split("\n")))


SENT = {
    "code fence": lambda text: f"```text\n{text}```",
    "fence on the first line": lambda text: f"```{text.strip()}```",
    "quoted": each_line(lambda line: f"> > {line}"),
    "quotation marks": lambda text: f"“{text.strip()}”",
    "dashes for bullets": lambda text: re.sub("[•◦]", "-", text),
    "stars for bullets": lambda text: re.sub("[•◦]", "*", text),
    "emoji for bullets": lambda text: re.sub("[•◦]", "🔹", text),
    "no bullets": lambda text: re.sub("[•◦] ", "", text),
    "bold": each_line(lambda line: re.sub(r"^\w.*", r"**\g<0>**", line)),
    "bold with one star": each_line(lambda line: re.sub(r"^\w.*", r"*\g<0>*", line)),
    "coloured": each_line(lambda line: f"\x1b[1;32m{line}\x1b[0m"),
    "escaped": lambda text: re.sub(r"[-+\[\]()]", r"\\\g<0>", text),
    "no indentation": each_line(str.strip),
    "no indentation or bullets": each_line(lambda line: line.strip(" \t•◦")),
    "no blank lines": lambda text: re.sub("\n+", "\n", text),
    "double spacing": lambda text: text.replace("\n", "\n\n"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "entities": lambda text: text.replace(" ", "&nbsp;").replace("•", "&#8226;"),
    "stamp on the first line": lambda text: f"[25/12/2026, 09:41:07] Player 1: {text}",
    "stamp on each line": each_line(lambda line: f"12/25/26, 9:41\u202fAM - Player 1: {line}"),
    "IRC": each_line(lambda line: f"[09:41] <player1> {line}"),
    "speaker on each line": each_line(lambda line: f"Player 1: {line}"),
    "byline": lambda text: f"Player 1 — Today at 9:41 AM\n{text.strip()} (edited)",
    "bracketed byline": lambda text: f"Player 1, [25.12.2026 09:41]\n{text}",
    "CRLF and BOM": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252", "replace"),
}


@pytest.mark.parametrize("how", SENT)
def test_every_dialect_survives_the_journey(sheet_of, how):
    for dialect, text in TEXTS.items():
        assert gist(sheet_of(SENT[how](text))) == GIST, dialect


def test_bullets_that_were_garbled_or_run_together_are_still_bullets(sheet_of):
    assert gist(sheet_of(APP.encode().decode("cp1252"))) == GIST
    assert gist(sheet_of(re.sub(r"\n +", " ", APP))) == GIST


def test_talk_around_a_list_is_reported_and_costs_no_unit(sheet_of):
    sheet = sheet_of(f"here is what I am bringing\n{APP}\nany thoughts")
    assert gist(sheet) == GIST | {"unmatched": ["here is what I am bringing", "any thoughts"]}
