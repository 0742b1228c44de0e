"""Every speed target, as a ratio measured in one run: `python -m benchmarks [CORPUS]`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
from benchmarks import builds, scale, site


class Row(NamedTuple):
    work: str
    ours: str
    against: str
    ratio: float
    target: float
    at_most: bool = False

    @property
    def holds(self) -> bool:
        return self.ratio <= self.target if self.at_most else self.ratio >= self.target


def _faster(work: str, ours: float, theirs: float, target: float) -> Row:
    return Row(work, f"{ours:.2f} s", f"{theirs:.2f} s", theirs / ours, target)


def _speed(corpus: Path, scratch: Path) -> Iterator[Row]:
    pages, database = corpus / "wh40k10ed" / "pages", scratch / "rules.db"
    ours = builds.best(lambda: builds.build([pages], scratch / "pages.db", "--force").seconds)
    soup = builds.best(lambda: builds.soup_seconds(pages))
    yield _faster("Building the pages, against Beautiful Soup", ours, soup, 3)
    sources = [corpus / source for source in builds.SEARCH_SOURCES]
    full = builds.best(lambda: builds.build(sources, database, "--force").seconds)
    whoosh = builds.best(lambda: builds.whoosh_seconds(database))
    yield _faster("Building the search sources, against Whoosh", full, whoosh, 1)
    unchanged = builds.best(lambda: builds.build(sources, database).seconds)
    yield _faster("An unchanged build, against the full one", unchanged, full, 10)
    search, start = builds.search_and_start_seconds(database)
    yield Row(
        "A search process, against importing click and sqlite3",
        f"{search * 1000:.0f} ms",
        f"{start * 1000:.0f} ms",
        search / start,
        2,
        at_most=True,
    )
    rates = site.web_rates(database)
    for key, work, target in (("search", "/api/search", 2), ("entry", "An entry page", 3)):
        rate = rates[key]
        per_second = f"{rate.ours:.0f}/s", f"{rate.stock:.0f}/s"
        yield Row(f"{work}, against stock Datasette", *per_second, rate.ratio, target)


def _growth(corpus: Path, scratch: Path) -> Iterator[Row]:
    once, tenfold = (scale.measure(corpus, scratch / str(n), n) for n in (1, 10))
    for work, unit, big, small, target in (
        ("Entries", "", tenfold.entries, once.entries, 12),
        ("Build time", " s", tenfold.seconds, once.seconds, 12),
        ("Build memory", " MB", tenfold.megabytes, once.megabytes, 12),
        ("A median search", " ms", tenfold.search_ms, once.search_ms, 12),
    ):
        figures = (f"{figure:,.1f}".removesuffix(".0") + unit for figure in (big, small))
        yield Row(f"{work} at ten times the corpus", *figures, big / small, target, at_most=True)


@click.command()
@click.argument("corpus", default="../shared/corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--scale", "tenfold", is_flag=True, help="Measure ten times the corpus instead.")
@click.option("--soak", is_flag=True, help="Hold 50 clients for a minute of rebuilds instead.")
def main(corpus: Path, tenfold: bool, soak: bool) -> None:
    """Print each ratio with its target, and exit with 1 if one is missed."""
    if soak:
        result = site.soak()
        click.echo(f"{result.requests:,} requests, {result.rebuilds} rebuilds: {result.errors}")
        sys.exit(bool(result.errors))
    missed = False
    click.echo("| Work | Ours | Against | Ratio | Target |\n|---|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        for row in (_growth if tenfold else _speed)(corpus, Path(scratch)):
            target = f"at {'most' if row.at_most else 'least'} {row.target}"
            verdict = "" if row.holds else ", missed"
            click.echo(f"| {' | '.join(row[:3])} | {row.ratio:.1f} | {target}{verdict} |")
            missed |= not row.holds
    sys.exit(missed)


if __name__ == "__main__":
    main()
