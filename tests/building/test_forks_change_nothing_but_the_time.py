import os
import sys

import pytest

from commands import dump, ruledex, select

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
RULES = 2100  # enough for each stage to fork


@pytest.fixture(scope="module")
def packs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs")
    for game in ("Horus Heresy", "Warhammer 40,000 10th edition"):
        rules = (f"## Oath {n}\n\nKeep Oath {n + 1} for {n} turns.\n" for n in range(RULES))
        (folder / f"{game}.md").write_text("\n".join([f"# {game} club rules\n", *rules]))
    return folder


def test_one_core_builds_the_same_database(packs, tmp_path):
    shared, alone = tmp_path / "it's 100% ?#é.db", tmp_path / "alone.db"
    assert ruledex("build", packs, "--db", shared).returncode == 0
    one_core = {min(os.sched_getaffinity(0))}
    ruledex("build", packs, "--db", alone, preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    assert dump(shared) == dump(alone)
    assert select(shared, "select count(distinct game) from search_postings") == [(2,)]
    assert select(shared, "pragma integrity_check") == [("ok",)]


@pytest.mark.parametrize("share", [0.3, 0.95])
def test_a_disk_that_fills_under_a_fork_or_after_it_loses_nothing(share, packs, tmp_path):
    import resource

    target = tmp_path / "rules.db"
    ruledex("build", packs, "--db", target)
    before = target.read_bytes()

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(len(before) * share),) * 2)

    run = ruledex("build", packs, "--db", target, "--force", preexec_fn=fill_disk)
    assert run.returncode == 1 and "Free some space" in run.stderr
    assert target.read_bytes() == before and not list(tmp_path.glob("*.draft"))
