import json
import subprocess
import sys

from click.shell_completion import ShellComplete

from commands import ruledex
from ruledex._cli import main


def test_hits_go_to_standard_output_and_the_correction_to_standard_error(library):
    run = ruledex("search", "dep", "strike", "--db", library, "--game", "heresy3", "--explain")
    assert run.stdout.startswith("Deep Strike  special rule · heresy3\n  Arrive by teleporter.")
    assert "its name" in run.stdout
    assert "Searched for: Deep Strike" in run.stderr


def test_json_is_a_list_of_hits(library):
    hits = json.loads(ruledex("search", "fnp", "--json", "--limit", 1, "--db", library).stdout)
    assert [(hit["name"], hit["kind"], hit["game"]) for hit in hits] == [
        ("Feel No Pain", "rule", "wh40k10ed")
    ]


def test_nothing_found_exits_1(library):
    run = ruledex("search", "qzxwv", "--json", "--db", library)
    assert (run.returncode, json.loads(run.stdout)) == (1, [])


def test_a_minus_starts_a_word_but_two_start_an_option(library):
    run = ruledex("search", "pistol", "-shuriken", "--db", library)
    assert "Bolt pistol" in run.stdout and "Shuriken" not in run.stdout
    assert ruledex("search", "pistol", "--jsno", "--db", library).returncode == 2


def test_quotes_that_the_shell_took_from_a_filter_are_put_back(library):
    run = ruledex("search", "kind:rule", "grants:lethal hits", "--json", "--db", library)
    assert [hit["name"] for hit in json.loads(run.stdout)] == ["Keen Edge"]
    run = ruledex("search", "kind:unit", "has:deep strike", "--json", "--db", library)
    assert {hit["name"] for hit in json.loads(run.stdout)} == {"Monolith", "Terminator Squad"}


def test_a_plain_search_loads_nothing_heavy(library):
    command = [sys.executable, "-X", "importtime", "-m", "ruledex", "search", "deep strike"]
    run = subprocess.run([*command, "--db", library], capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"whoosh", "tomllib", "rich", "sqlite_utils"}


def completions(*words):
    shell = ShellComplete(main, {}, "ruledex", "_RULEDEX_COMPLETE")
    return [item.value for item in shell.get_completions(list(map(str, words[:-1])), words[-1])]


def test_the_shell_completes_names_word_by_word(library):
    assert completions("search", "--db", library, "monol") == ["monolith"]
    assert completions("search", "--db", library, "Tomb", "b") == ["blades"]
    assert completions("search", "--db", library, "breach") == ["breaching"]


def test_the_shell_completes_nothing_and_builds_nothing_without_a_database(home):
    assert completions("search", "monol") == []
    assert not home.exists()
