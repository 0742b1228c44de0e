"""The Python API: the CLI's look-ups, as methods."""

from os import PathLike
from pathlib import Path

from ruledex._home import aliases_file, ready_database
from ruledex_kb.database import open_database
from ruledex_queries.search import Hit, Searcher


class KnowledgeBase:
    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self._db = open_database(ready_database(None if path is None else Path(path)))
        self._searcher = Searcher(self._db, aliases_file())

    def search(self, query: str, game: str | None = None, limit: int = 10) -> list[Hit]:
        return self._searcher.search(query, game=game, limit=limit).hits
