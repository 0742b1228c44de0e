import sqlite3
from contextlib import closing

from commands import dump
from search.library import write_library


def test_near_identical_hits_are_one(searcher):
    hits = searcher.search("bolt pistol").hits
    assert [(hit.name, hit.similar) for hit in hits if hit.name == "Bolt pistol"] == [
        ("Bolt pistol", 119)
    ]


def test_a_crowd_of_namesakes_hides_no_other_hit(names):
    assert names("pistol", limit=2) == ["Bolt pistol", "Shuriken pistol"]


def test_legends_other_modes_and_house_rules_come_lower(searcher, names):
    assert names("terminator")[-1] == "Relic Terminator Squad"
    assert [hit.mode for hit in searcher.search("grenade").hits] == [None, "Boarding Actions"]
    assert names("drops from orbit") == ["Deep Strike", "Club Drops"]


def test_pages_follow_on_from_each_other(searcher):
    whole = searcher.search("kind:rule", limit=100)
    pages = [searcher.search("kind:rule", limit=4, offset=n) for n in range(0, len(whole.hits), 4)]
    assert [hit for page in pages for hit in page.hits] == whole.hits
    assert [page.more for page in pages] == [True] * (len(pages) - 1) + [False]


def test_a_hit_explains_itself_only_when_asked(searcher):
    assert searcher.search("fnp").hits[0].explanation == []
    assert "slang for it" in searcher.search("fnp", explain=True).hits[0].explanation[0]
    (why,) = searcher.search("riders getting out late", explain=True).hits[0].explanation
    assert "'rider'" in why and "score" in why


def test_the_same_entries_give_the_same_index(library, tmp_path):
    assert dump(write_library(tmp_path / "again.db")) == dump(library)


def test_plain_sqlite_can_use_the_full_text_index(library):
    query = """
        select e.name from entries_fts join entries e on e.rowid = entries_fts.rowid
        where entries_fts match 'kharn OR teleporters' order by e.name"""
    with closing(sqlite3.connect(library)) as db:
        assert db.execute(query).fetchall() == [("Deep Strike",), ("Khârn The Betrayer",)]


def test_stock_datasette_finds_the_full_text_index(library):
    from datasette.utils import detect_fts

    with closing(sqlite3.connect(library)) as db:
        assert detect_fts(db, "entries") == "entries_fts"
