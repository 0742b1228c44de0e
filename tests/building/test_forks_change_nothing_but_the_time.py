import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from commands import RULEDEX, dump, ruledex, select
from ruledex_kb.forks import cores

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


def start_writing(source, target):
    command = [*RULEDEX, "build", source, "--db", target]
    build = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    next(line for line in build.stderr if line.startswith(("Writing", "Waiting")))
    return build


@pytest.mark.skipif(cores() < 2, reason="needs a second core")
@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="cannot find forks")
def test_the_fork_of_a_killed_build_cannot_touch_the_next_one(packs, tmp_path):
    first, second = sorted(packs.iterdir())
    target, clean = tmp_path / "rules.db", tmp_path / "clean.db"
    with start_writing(first, target) as killed:
        forks = []
        while not forks and killed.poll() is None:
            forks = Path(f"/proc/{killed.pid}/task/{killed.pid}/children").read_text().split()
        orphan = int(forks[0])
        time.sleep(0.01)  # for it to let go of the lock
        os.kill(orphan, signal.SIGSTOP)  # as on a machine that is out of memory
        killed.kill()
    try:
        with start_writing(second, target) as build:
            for _ in range(2000):  # bounded, in case the build is waiting for the orphan
                if list(tmp_path.glob("*.draft")):
                    break
                time.sleep(0.001)
            os.kill(orphan, signal.SIGCONT)
            build.communicate()
    finally:
        with suppress(ProcessLookupError):
            os.kill(orphan, signal.SIGKILL)
    ruledex("build", second, "--db", clean)
    assert build.returncode == 0 and dump(target) == dump(clean)
    ruledex("build", second, "--db", target, "--force")
    assert not list(tmp_path.glob("*.draft"))
