"""The service's own copy of the seeded database."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Engine, event
from sqlmodel import create_engine

# An id is never given out twice, so these remember how far each entity's ids have come.
# The clock is as far on as the waits add up to.
_BOOKKEEPING = """
CREATE TABLE IF NOT EXISTS _cursors (entity TEXT PRIMARY KEY, next INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS _deleted (entity TEXT, id TEXT, PRIMARY KEY (entity, id));
CREATE TABLE IF NOT EXISTS _waits (hours INTEGER NOT NULL);
"""


class SetupError(Exception):
    """The service cannot start as asked. The message says what to do."""


def _connect(path: Path, mode: str) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", uri=True, timeout=30))


def _tables(db: sqlite3.Connection) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for table, column in db.execute(
        "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c "
        "WHERE t.type = 'table' ORDER BY c.cid"
    ):
        found.setdefault(table, []).append(column)
    return found


def lacks(path: Path, table: str, id: str) -> bool:
    """Whether a row is missing. What is wrong with the file itself is for `prepare` to say."""
    try:
        with _connect(path, "ro") as db:
            return db.execute(f'SELECT 1 FROM "{table}" WHERE id = ?', [id]).fetchone() is None
    except UnicodeError:
        return True
    except sqlite3.Error:
        return False


def prepare(path: Path, seed: Path, reset: bool) -> None:
    """Fills `path` from `seed` if it is new or empty, or on a reset. No other file is replaced."""
    for original in seed, seed.parent.parent / seed.name:
        if path.exists() and original.exists() and path.samefile(original):
            raise SetupError(f"{path} is the seeded world, which never changes. Give another --db.")
    if not seed.is_file():
        raise SetupError(f"{seed} is missing. Restore it, or generate the pack again.")
    try:
        with _connect(seed, "ro&immutable=1") as source, _connect(path, "rwc") as db:
            found = _tables(db)
            fits = all(found.get(name) == columns for name, columns in _tables(source).items())
            if found and not fits and not (reset and "_cursors" in found):
                way_out = "pass --reset or " * ("_cursors" in found) + "give another --db"
                raise SetupError(f"{path} is not this service's database: {way_out}.")
            if reset or not found:
                source.backup(db)
            db.executescript(_BOOKKEEPING)
    except sqlite3.Error as error:
        raise SetupError(f"{path} cannot be used: {error}. Give another --db.") from None


def engine_for(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path.resolve()))
    engine = create_engine(url, connect_args={"timeout": 30, "isolation_level": None})
    event.listen(engine, "connect", lambda db, _: db.execute("PRAGMA foreign_keys = ON"))
    # Taking the lock first keeps a call whole when several processes share the file.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN IMMEDIATE"))
    return engine
