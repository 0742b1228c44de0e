"""The data folder, and which database a look-up uses."""

import os
from pathlib import Path


def data_folder() -> Path:
    if home := os.environ.get("RULEDEX_HOME"):
        return Path(home).expanduser()
    from platformdirs import user_data_path

    return user_data_path("ruledex", appauthor=False)


def raw_folder() -> Path:
    return data_folder() / "raw"


def aliases_file() -> Path:
    return data_folder() / "aliases.toml"


def default_database() -> Path:
    return data_folder() / "rules.db"


def ready_database(chosen: Path | None) -> Path:
    """The database to read. The default one is built first if it is missing."""
    if chosen is not None:
        return chosen
    path = default_database()
    if not path.exists():
        from ruledex._building import build_database

        build_database([], path)
    return path
