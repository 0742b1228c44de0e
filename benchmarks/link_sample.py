"""Draw a seeded random sample of the links in prose, each with its context, to be read and judged.

    python benchmarks/link_sample.py rules.db --size 200 --seed 1
    python benchmarks/link_sample.py rules.db --size 50 --seed 1 --type grants

Half come from The Horus Heresy and half from Warhammer 40,000, however many links each has.
"""

import random
from contextlib import closing
from pathlib import Path

import click

from ruledex_kb.database import open_database

_FAMILIES = ("heresy", "wh40k")
_BEFORE, _AFTER = 110, 50
_LINKS = """
    select l.source_id, l.span_start, l.span_end, l.type, l.target_id, l.parameter, e.text
    from links l join entries e on e.id = l.source_id
    where l.span_start is not null and e.status = 'current' and e.game like :family || '%'
    and :type in ('', l.type) order by 1, 2"""


@click.command(help=__doc__)
@click.argument("database", type=click.Path(path_type=Path))
@click.option("--size", type=int, default=200)
@click.option("--seed", type=int, required=True)
@click.option("--type", default="", help="Only links of this type.")
def main(database: Path, size: int, seed: int, type: str) -> None:
    chance = random.Random(seed)
    drawn = []
    with closing(open_database(database)) as db:
        for family in _FAMILIES:
            rows = db.execute(_LINKS, {"family": family, "type": type}).fetchall()
            drawn += chance.sample(rows, min(len(rows), size // len(_FAMILIES)))
    for number, (source, start, end, link_type, target, parameter, text) in enumerate(drawn, 1):
        before, after = text[max(0, start - _BEFORE) : start], text[end : end + _AFTER]
        context = f"{before}«{text[start:end]}»{after}".replace("\n", " ¶ ")
        click.echo(f"{number}. {source} {link_type} {target} {parameter or ''}\n  {context}")


if __name__ == "__main__":
    main()
