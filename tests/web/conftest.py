from contextlib import ExitStack

import pytest

from web.hosting import changed_copy, hosted


@pytest.fixture(scope="package")
def starter_site(starter_db, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setenv("RULEDEX_HOME", str(tmp_path_factory.mktemp("home")))
        client = stack.enter_context(hosted(starter_db))
        patch.undo()
        yield client


@pytest.fixture
def site(starter_site):
    """A client of the starter pages' site, with no cookies."""
    starter_site.cookies.clear()
    return starter_site


@pytest.fixture
def host():
    """Serves a database until the test ends."""
    with ExitStack() as stack:
        yield lambda database, **options: stack.enter_context(hosted(database, **options))


@pytest.fixture
def site_after(host, starter_db, tmp_path):
    """Serves a copy of the starter database that some SQL has changed."""
    return lambda sql: host(changed_copy(starter_db, tmp_path / "changed.db", sql))
