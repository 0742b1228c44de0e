import json
from contextlib import closing

import pytest

from ruledex_kb.database import open_database
from ruledex_kb.parameters import split_names


@pytest.fixture
def db(corpus_db):
    with closing(open_database(corpus_db("all"))) as connection:
        yield connection


@pytest.mark.parametrize("game", ["heresy3", "wh40k10ed", "wh40k11ed"])
def test_the_rule_names_in_weapon_profiles_resolve(db, game):
    missing = set(map(tuple, db.execute("select source_id, name from unresolved")))
    query = """
        select e.id, p.stats from profiles p join entries e on e.id = p.entry_id
        where e.game = ? and e.kind = 'weapon' and e.status = 'current'"""
    printed = [
        (entry_id, name)
        for entry_id, stats in db.execute(query, (game,))
        for head in ("Keywords", "Special Rules")
        for name in split_names(json.loads(stats).get(head, ""))
    ]
    assert len(printed) > 500
    assert sum(each not in missing for each in printed) / len(printed) >= 0.99


def test_no_link_crosses_games_loops_or_leaves_its_text(db):
    query = """
        select l.* from links l
        join entries s on s.id = l.source_id left join entries t on t.id = l.target_id
        where t.game is not s.game or s.id = t.id or l.span_end > length(s.text)"""
    assert [tuple(row) for row in db.execute(query)] == []
