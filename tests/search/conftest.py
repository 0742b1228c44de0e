from contextlib import closing

import pytest

from ruledex_kb.database import open_database
from ruledex_queries.search import Searcher
from search.library import write_library


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    return write_library(tmp_path_factory.mktemp("search") / "rules.db")


@pytest.fixture(scope="session")
def db(library):
    with closing(open_database(library)) as connection:
        yield connection


@pytest.fixture(scope="session")
def searcher(db):
    return Searcher(db)


@pytest.fixture(scope="session")
def names(searcher):
    """The names that a query finds, in the 10th edition unless told."""

    def found(query, game="wh40k10ed", **options):
        return [hit.name for hit in searcher.search(query, game=game, **options).hits]

    return found
