"""The named queries: the files in sql/, which the CLI, the Python API and Datasette all run.

A file starts with comment lines: its title, its description, then `@name help` for each parameter,
with `@name?` for one that may be left out.
"""

import re
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ruledex_kb.errors import RuledexError
from ruledex_kb.limits import QUERY_CHARACTERS
from ruledex_kb.normalise import clean
from ruledex_queries.factions import factions_meant
from ruledex_queries.games import check_game

_FOLDER = Path(__file__).parent / "sql"
_PARAMETER = re.compile(r"@(\w+)(\??) (.*)")


@dataclass(frozen=True, slots=True)
class NamedQuery:
    name: str
    title: str
    description: str
    sql: str
    parameters: dict[str, str]  # each name, in order, with its help
    required: tuple[str, ...]

    def bind(self, parameters: Mapping[str, str]) -> dict[str, str]:
        """A checked value for each parameter: the empty string for one that is not given."""
        values = dict.fromkeys(self.parameters, "")
        for key, value in parameters.items():
            if key not in values:
                takes = ", ".join(values) or "none"
                raise RuledexError(f"{self.name} has no parameter {key!r}. It takes: {takes}.")
            values[key] = clean(str(value))
            if len(values[key]) > QUERY_CHARACTERS:
                raise RuledexError(f"{key} is longer than {QUERY_CHARACTERS} characters.")
        for key in self.required:
            if not values[key]:
                raise RuledexError(f"{self.name} needs a value for {key}. {self.parameters[key]}")
        return values


@cache
def named_queries() -> dict[str, NamedQuery]:
    return {path.stem: _read(path) for path in sorted(_FOLDER.glob("*.sql"))}


def named_query(name: str) -> NamedQuery:
    queries = named_queries()
    if found := queries.get(name.lower().replace("_", "-")):
        return found
    raise RuledexError(f"No query is called {name!r}. There are: {', '.join(queries)}.")


def run(db: sqlite3.Connection, name: str, parameters: Mapping[str, str]) -> list[dict[str, Any]]:
    """The rows of a named query."""
    query = named_query(name)
    values = query.bind(parameters)
    game = values.get("game") or None
    check_game(db, game)
    # SQL matches the start of a faction's name, but knows no other spelling or sub-faction.
    typed = values.get("faction")
    heads: list[str] = []
    rows: dict[tuple[Any, ...], None] = {}
    for faction in factions_meant(db, typed, game) if typed else [""]:
        cursor = db.execute(query.sql, values | {"faction": faction})
        heads = [column[0] for column in cursor.description]
        rows |= dict.fromkeys(map(tuple, cursor))
    return [dict(zip(heads, row, strict=True)) for row in rows]


def _read(path: Path) -> NamedQuery:
    sql = path.read_text(encoding="utf-8")
    header = sql.partition("\n\n")[0]
    title, *lines = (line.removeprefix("-- ") for line in header.splitlines())
    declared = [match for line in lines if (match := _PARAMETER.fullmatch(line))]
    return NamedQuery(
        name=path.stem,
        title=title,
        description=" ".join(line for line in lines if not line.startswith("@")),
        sql=sql,
        parameters={match[1]: match[3] for match in declared},
        required=tuple(match[1] for match in declared if not match[2]),
    )
