import random
import sqlite3
from contextlib import closing

import pytest

from ruledex._web.views.entry import PAGE_BYTES
from web.hosting import crawl, hosted

# Each way in which an entry can be large.
MEASURES = (
    "referrers",
    "length(text)",
    "length(flavour)",
    "(select count(*) from links where source_id = id)",
    "(select count(*) from links where source_id = id and type != 'may_use')",
    "(select count(*) from links where target_id = id and type in ('about', 'belongs_to'))",
    "(select sum(length(value)) from versions where entry_id = id)",
    "(select sum(length(new)) from changes where entry_id = id)",
    "(select count(*) from occurrences where entry_id = id)",
)


@pytest.fixture(scope="module")
def whole_site(corpus_db):
    with hosted(corpus_db("all")) as client:
        yield client


def test_none_of_2000_links_is_broken(whole_site):
    assert crawl(whole_site, "/", 2000, random.Random(1)) == (2000, [])


def test_the_largest_and_most_used_entries_are_under_50_kb(whole_site, corpus_db):
    with closing(sqlite3.connect(corpus_db("all"))) as db:
        query = "select id from entries order by {} desc limit 25"
        ids = {row[0] for measure in MEASURES for row in db.execute(query.format(measure))}
    pages = {each: whole_site.get(f"/entry/{each}").raise_for_status() for each in ids}
    assert PAGE_BYTES == 50_000
    assert [each for each, page in pages.items() if len(page.content) >= PAGE_BYTES] == []
