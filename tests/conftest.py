import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def corpus():
    """The folder of real pages. Tests that need it skip without it, except in CI."""
    if not (SHARED / "corpus").is_dir():
        stop = pytest.fail if os.environ.get("RULEDEX_REQUIRE_ALL") else pytest.skip
        stop("needs the corpus in ../shared")
    return SHARED / "corpus"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty data folder, so that no test touches the user's own."""
    monkeypatch.setenv("RULEDEX_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
