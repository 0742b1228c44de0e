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


@cache
def named_queries() -> dict[str, NamedQuery]:
    return {path.stem: _read(path) for path in sorted(_FOLDER.glob("*.sql"))}


def named_query(name: str) -> NamedQuery:
    queries = named_queries()
    if found := queries.get(name.lower().replace("_", "-")):
        return found
    raise RuledexError(f"No query is called {name!r}. There are: {', '.join(queries)}.")


def run(db: sqlite3.Connection, name: str, parameters: Mapping[str, str]) -> list[dict[str, Any]]:
    """The rows of a named query. A parameter that is not given is the empty string."""
    query = named_query(name)
    values = dict.fromkeys(query.parameters, "")
    for key, value in parameters.items():
        if key not in values:
            takes = ", ".join(values) or "none"
            raise RuledexError(f"{query.name} has no parameter {key!r}. It takes: {takes}.")
        values[key] = clean(str(value))
        if len(values[key]) > QUERY_CHARACTERS:
            raise RuledexError(f"{key} is longer than {QUERY_CHARACTERS} characters.")
    for key in query.required:
        if not values[key]:
            raise RuledexError(f"{query.name} needs a value for {key}. {query.parameters[key]}")
    check_game(db, values.get("game") or None)
    cursor = db.execute(query.sql, values)
    heads = [column[0] for column in cursor.description]
    return [dict(zip(heads, row, strict=True)) for row in cursor]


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
