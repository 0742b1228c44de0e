import os

from commands import STARTER, dump, house_rules, ruledex, select
from ruledex_kb.database import FORMAT_VERSION


def test_another_order_and_hash_seed_give_the_same_rows(tmp_path):
    for seed, paths in enumerate((STARTER, STARTER[::-1]), 1):
        ruledex("build", *paths, "--db", tmp_path / f"{seed}.db", env={"PYTHONHASHSEED": str(seed)})
    assert dump(tmp_path / "1.db") == dump(tmp_path / "2.db")


def test_the_corpus_in_another_order_gives_the_same_rows(corpus, corpus_db, tmp_path):
    paths = [corpus / game for game in ("wh40k11ed", "wh40k10ed", "heresy3")]
    assert ruledex("build", *paths, "--db", tmp_path / "again.db").returncode == 0
    first, again = dump(corpus_db("all")), dump(tmp_path / "again.db")
    assert [table for table in first if first[table] != again[table]] == []
    assert select(tmp_path / "again.db", "pragma foreign_key_check") == []


def test_it_is_a_plain_sqlite_file_with_keys_a_version_and_an_index(starter_db):
    assert select(starter_db, "pragma user_version") == [(FORMAT_VERSION,)]
    assert select(starter_db, "pragma foreign_key_check") == []
    assert len(select(starter_db, "pragma foreign_key_list(links)")) == 2
    found = "select e.name from entries_fts f join entries e on e.rowid = f.rowid where entries_fts"
    assert ("Breaching (X)",) in select(starter_db, f"{found} match 'breaching'")


def test_no_path_of_this_machine_is_stored(tmp_path):
    (tmp_path / "club.md").write_text(house_rules())
    ruledex("build", tmp_path / "club.md", "--db", tmp_path / "rules.db")
    assert tmp_path.name not in repr(dump(tmp_path / "rules.db"))


def test_a_build_is_skipped_until_a_file_changes(tmp_path):
    page, target = tmp_path / "club.md", tmp_path / "rules.db"
    page.write_text(house_rules(reach=12))
    assert "Nothing has changed" not in ruledex("build", page, "--db", target).stderr
    assert "Nothing has changed" in ruledex("build", page, "--db", target).stderr
    before = page.stat()
    page.write_text(house_rules(reach=18))
    os.utime(page, ns=(before.st_atime_ns, before.st_mtime_ns))
    ruledex("build", page, "--db", target)
    assert "18 inches" in repr(select(target, "select text from entries"))
