import json

import pytest

from ruledex_kb.errors import RuledexError
from ruledex_kb.normalise import name_key

# Names that lists of 2023 print, and that no source in the corpus has any more.
GONE = {"Primaris Captain", "Primaris Lieutenant", "Scythe of Dust"}


def test_each_list_of_the_answer_key_gives_its_units(corpus, corpus_db, sheet_of):
    key = (corpus.parent / "checks" / "lists.jsonl").read_text(encoding="utf-8")
    for case in map(json.loads, key.splitlines()[1:]):
        sheet = sheet_of((corpus / case["list"]).read_bytes(), corpus_db("search"))
        assert {name_key(x.name) for x in sheet.units} == set(map(name_key, case["units"]))


def test_each_list_finds_its_edition_and_every_name_that_still_exists(corpus, corpus_db, sheet_of):
    games = {"10e": "wh40k10ed", "11e": "wh40k11ed", "hh3": "heresy3"}
    for path in sorted((corpus / "lists").iterdir()):
        sheet = sheet_of(path.read_bytes(), corpus_db("all"))
        assert sheet.game == games[path.name[:3]], path.name
        assert {miss.text for miss in sheet.unmatched} <= GONE, path.name


def test_an_eleventh_edition_list_does_not_get_tenth_edition_rules(corpus, corpus_db, sheet_of):
    with pytest.raises(RuledexError, match="11th edition, which is not in the database"):
        sheet_of((corpus / "lists" / "11e_app_tau.txt").read_bytes(), corpus_db("search"))
