"""Running ruledex as a user does, and reading what it built."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import ruledex_starter

STARTER = sorted(Path(ruledex_starter.__file__).parent.glob("*.txt"))
RULEDEX = [sys.executable, "-m", "ruledex"]


def ruledex(*arguments, env=None, **options):
    run = subprocess.run(
        [*RULEDEX, *map(str, arguments)],
        capture_output=True,
        env=os.environ | (env or {}),
        **{"text": True, "timeout": 300} | options,
    )
    assert "Traceback" not in str(run.stderr), run.stderr
    return run


def select(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        tables = db.execute("select name from sqlite_master where type = 'table'").fetchall()
        return {name: db.execute(f"select * from {name}").fetchall() for (name,) in tables}


def house_rules(title="Night Fighting", reach=12):
    return f"# Heresy club rules\n\n## {title}\n\nNo unit may shoot farther than {reach} inches.\n"
