import re
from urllib.parse import urlsplit

from pull.small_game import ARCHIVE, GAME

ENTRIES = "select id, kind, name, faction, cost, text, status from entries order by id"


def test_it_gives_the_same_entries_as_a_build_and_then_fetches_nothing(
    corpus, pull, run, site, github, ask, tmp_path
):
    folder = corpus / GAME
    export, archive = folder / "export-2026-02-14", next(folder.glob("bsdata-*.zip"))
    pages = [*folder.glob("pages/rules/*"), *folder.glob("pages/factions/*")]
    site.files = {f"/{GAME}/{table.name}": table.read_bytes() for table in export.iterdir()}
    for page in pages:
        link = re.search(r'rel="canonical" href="([^"]+)', page.read_text(encoding="utf-8"))
        site.files[urlsplit(link[1]).path] = page.read_bytes()
    github.files[ARCHIVE] = archive.read_bytes()

    assert pull().exit_code == 0
    assert sorted(site.bodies_sent()) == sorted(site.files)
    run("build", export, archive, *pages, "--db", tmp_path / "built.db")
    assert ask(ENTRIES) == ask(ENTRIES, tmp_path / "built.db")

    site.mend(), github.mend()
    assert "No rule has changed" in pull().stdout
    assert site.bodies_sent() == github.bodies_sent() == []
