import errno
import json
import os
import shutil
import threading

import pytest

from pull import small_game as game
from pull.small_game import ARCHIVE, GAME, NECRONS, ORKS, SHEETS, STAMP, UNITS
from ruledex_ingest.raw import stored_inputs

# Ends the process as a kill would, just before its nth file would have appeared.
DIE = """
import os
left = {}
def dying(move):
    def moved(*args, **kwargs):
        global left
        left -= 1
        return move(*args, **kwargs) if left else os._exit(9)
    return moved
os.replace, os.rename = dying(os.replace), dying(os.rename)
"""
COST = "select cost from entries where name = 'Scrap Mob' and kind = 'unit'"


def contents(raw):
    return {each: each.path.read_bytes() for each in stored_inputs(raw)}


def update(site, github):
    site.files |= game.export("2026-02-01 10:00:00", UNITS | {"Scrap Mob": 85}, toughness=6)
    site.files[ORKS] = site.files[ORKS].replace(b"each A roll", b"each Z roll")
    github.files[ARCHIVE] = game.archive("Move last.")
    site.mend(), github.mend()


@pytest.mark.parametrize("point", [3, 4, 16, 28, 31, 35])
def test_a_pull_killed_while_it_writes_loses_nothing(
    pull, pull_arguments, start, site, github, home, ask, copies, point
):
    pull()
    before = contents(home / "raw")
    update(site, github)
    assert start(*pull_arguments, GAME, before=DIE.format(point)).wait() == 9
    assert before.items() <= contents(home / "raw").items()
    assert sum("export" in each.group for each in contents(home / "raw")) % len(game.tables()) == 0
    assert ask(COST) == [(80,)]

    result = pull()
    assert result.exit_code == 0
    assert ask(COST) == [(85,)]
    assert [len(copies(source)) for source in ("export", "orks", "necrons")] == [2, 2, 1]
    assert f"{ask('select count(*) from changes')[0][0]} changes" in result.stdout


def test_an_interrupted_pull_resumes_where_it_stopped(pull, pull_arguments, start, site, ask):
    site.on_request = lambda path: path == NECRONS and process.kill()
    process = start(*pull_arguments, GAME)
    process.wait()
    site.on_request = lambda path: None
    site.mend()
    assert "Carrying on" in pull().stderr
    assert site.asked() == ["/robots.txt", STAMP, NECRONS]
    assert ask(COST) == [(80,)]


def test_half_an_export_is_not_joined_to_a_later_one(pull, pull_arguments, start, site, ask):
    site.on_request = lambda path: path.endswith("Stratagems.csv") and process.kill()
    process = start(*pull_arguments, GAME)
    process.wait()
    site.on_request = lambda path: None
    site.files |= game.export("2026-02-01 10:00:00", UNITS | {"Scrap Mob": 85})
    pull()
    assert ask(COST) == [(85,)]


@pytest.mark.parametrize("point", [2, 12, 22])
def test_an_add_that_is_killed_adds_no_part_of_a_folder(run, start, tmp_path, home, ask, point):
    (tmp_path / "export").mkdir()
    for name, body in game.tables().items():
        (tmp_path / "export" / name).write_bytes(body)
    assert start("add", tmp_path / "export", before=DIE.format(point)).wait() == 9
    assert stored_inputs(home / "raw") == []
    assert run("add", tmp_path / "export").exit_code == 0
    assert ask(COST) == [(80,)]


def test_a_second_run_waits_for_the_first(pull_arguments, start, site, copies):
    inside, go_on = threading.Event(), threading.Event()
    site.on_request = lambda path: path == SHEETS and (inside.set(), go_on.wait(60))
    first = start(*pull_arguments, GAME)
    assert inside.wait(60)
    second = start(*pull_arguments, GAME)
    assert "Waiting for another" in second.stderr.readline()
    go_on.set()
    assert (first.wait(), second.wait()) == (0, 0)
    assert len(copies("")) == 1
    assert len(site.bodies_sent()) == len(site.files)


@pytest.mark.parametrize("writes", [0, 2, 15, 25])
def test_a_full_disk_says_what_to_do(pull, site, github, home, ask, monkeypatch, writes):
    def sync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    pull()
    before, room = contents(home / "raw"), iter(range(writes))
    update(site, github)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", sync)
        result = pull()
    assert result.exit_code == 1
    assert os.strerror(errno.ENOSPC) in result.stderr
    assert "Make room" in result.stderr
    assert contents(home / "raw") == before
    assert not list(home.rglob(".part"))
    assert pull().exit_code == 0
    assert ask(COST) == [(85,)]


def test_a_folder_that_cannot_be_written_stops_the_pull_before_any_request(pull, site, home):
    home.write_text("a file, where the folder should be")
    result = pull()
    assert result.exit_code == 1
    assert "RULEDEX_HOME" in result.stderr
    assert site.asked() == []


@pytest.mark.parametrize("damage", [b"", b"{", b"[]", b'{"date": 1, "files": [{}]}', b"\0\xff"])
def test_a_damaged_record_is_reported_and_the_next_pull_makes_it_good(pull, home, copies, damage):
    pull()
    (record,) = home.glob("raw/pulled/*/export/*Z.json")
    record.write_bytes(damage)
    notices = []
    assert not any("export" in each.group for each in stored_inputs(home / "raw", notices))
    assert [notice.file for notice in notices] == [record.relative_to(home / "raw").as_posix()]
    assert record.name in pull().stderr
    assert len(copies("export")) == 1


def test_a_record_cannot_name_a_file_outside_its_folder(pull, home, copies):
    pull()
    (record,) = home.glob("raw/pulled/*/factions/orks/*Z.json")
    fields = json.loads(record.read_text())
    fields["files"][0]["file"] = "../../../../ruledex-raw.json"
    record.write_text(json.dumps(fields))
    assert copies("orks") == []


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_bytes(b"x")])
def test_a_damaged_file_is_downloaded_again(pull, site, home, harm):
    pull()
    before = contents(home / "raw")
    for pattern in ("orks.*", "datasheets.*"):
        harm(next(home.rglob(pattern)))
    site.mend()
    pull()
    assert site.bodies_sent() == [SHEETS, ORKS]
    assert contents(home / "raw") == before


def test_the_working_files_can_be_lost(pull, home):
    pull()
    before = contents(home / "raw")
    shutil.rmtree(home / "raw" / ".work")
    for seen in home.rglob(".seen.json"):
        seen.write_text("[1]")
    assert pull().exit_code == 0
    assert contents(home / "raw") == before


@pytest.mark.parametrize(("marker", "advice"), [('{"format": 2}', "Upgrade"), ("", "delete it")])
def test_an_unknown_layout_is_left_alone(pull, run, site, home, marker, advice):
    (home / "raw").mkdir(parents=True)
    (home / "raw" / "ruledex-raw.json").write_text(marker)
    for result in (pull(), run("add", site.url + ORKS), run("build")):
        assert result.exit_code == 1
        assert advice in result.stderr
    assert [path.name for path in (home / "raw").iterdir()] == ["ruledex-raw.json"]
    assert site.asked() == []
