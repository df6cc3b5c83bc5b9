"""The SQLite file in which live episodes outlast their server."""

import os
import secrets
import sqlite3
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from envgen.errors import EnvgenError
from envgen.host.record import Origin, Record
from envgen.host.wire import TRY_AGAIN, Refusal

_APPLICATION = 0x656E766A  # "envj"
_SCHEMA = """
CREATE TABLE server (secret BLOB NOT NULL);
CREATE TABLE packs (name TEXT PRIMARY KEY, fingerprint TEXT NOT NULL);
CREATE TABLE episodes (
    id TEXT PRIMARY KEY, pack TEXT NOT NULL, task TEXT, options TEXT NOT NULL, graded INT NOT NULL
) WITHOUT ROWID;
CREATE TABLE steps (
    episode TEXT NOT NULL, number INT NOT NULL, step TEXT NOT NULL, key TEXT,
    PRIMARY KEY (episode, number)
) WITHOUT ROWID;
"""


class Journal:
    """One worker's connection. Each method has committed by the time that it returns."""

    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, timeout=30, isolation_level="IMMEDIATE")
        # A commit reaches the operating system, which a killed process cannot undo.
        self._db.execute("PRAGMA synchronous = NORMAL")

    def records(self, wanted: Callable[[str], bool]) -> Iterator[Record]:
        for id_, pack, task, options, graded in self._db.execute("SELECT * FROM episodes"):
            if wanted(id_):
                record = Record(id_, Origin(pack, task, options), graded=bool(graded))
                query = "SELECT step, key FROM steps WHERE episode = ? ORDER BY number"
                for step, key in self._db.execute(query, (id_,)):
                    record.stored.append(step)
                    record.add(key)
                yield record

    def start(self, record: Record, steps: Iterable[str]) -> None:
        with self._writing() as db:
            db.execute("INSERT INTO episodes VALUES (?, ?, ?, ?, 0)", (record.id, *record.origin))
            rows = ((record.id, number, step) for number, step in enumerate(steps))
            db.executemany("INSERT INTO steps VALUES (?, ?, ?, NULL)", rows)

    def step(self, record: Record, step: str, key: str | None) -> None:
        with self._writing() as db:
            row = (record.id, record.count, step, key)
            db.execute("INSERT INTO steps VALUES (?, ?, ?, ?)", row)

    def grade(self, record: Record) -> None:
        with self._writing() as db:
            db.execute("UPDATE episodes SET graded = 1 WHERE id = ?", (record.id,))

    def forget(self, ids: list[str]) -> None:
        with self._writing() as db:
            db.executemany("DELETE FROM steps WHERE episode = ?", zip(ids))
            db.executemany("DELETE FROM episodes WHERE id = ?", zip(ids))

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._db:
                yield self._db
        except sqlite3.OperationalError as error:
            message = f"The server cannot write its journal ({error}). Nothing was done."
            raise Refusal(503, message, TRY_AGAIN) from error


@contextmanager
def claim(
    path: Path, fingerprints: Mapping[str, str], has_task: Callable[[str, str], bool]
) -> Iterator[bytes]:
    """Makes or checks a journal and keeps other servers off it. Yields its secret."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Episode ids are credentials, so the file is its owner's alone.
    os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
    with _locked(path):
        try:
            with closing(sqlite3.connect(path)) as db:
                _prepare(db, path)
                _check_packs(db, path, fingerprints, has_task)
                (secret,) = db.execute("SELECT secret FROM server").fetchone()
        except sqlite3.DatabaseError as error:
            raise EnvgenError(f"Cannot use {path} as a journal: {error}.") from error
        yield secret


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    with Path(f"{path.resolve()}-lock").open("ab") as file:
        deadline = time.monotonic() + 3  # the workers of a killed server take a moment to follow
        while not _try_lock(file.fileno()):
            if time.monotonic() > deadline:
                raise EnvgenError(f"Another server is using {path}. Give each its own journal.")
            time.sleep(0.05)
        yield


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone() == (_APPLICATION,):
        return
    if db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise EnvgenError(f"{path} is some other database. Give --journal a new file.")
    db.execute("PRAGMA journal_mode = WAL")
    with db:
        db.executescript(f"BEGIN; PRAGMA application_id = {_APPLICATION}; {_SCHEMA}")
        db.execute("INSERT INTO server VALUES (?)", (secrets.token_bytes(32),))


def _check_packs(
    db: sqlite3.Connection,
    path: Path,
    fingerprints: Mapping[str, str],
    has_task: Callable[[str, str], bool],
) -> None:
    """Replaying an episode on another world would give it a reward that it never earned."""
    known = dict(db.execute("SELECT name, fingerprint FROM packs"))
    for pack, task in db.execute("SELECT DISTINCT pack, task FROM episodes").fetchall():
        if pack not in fingerprints:
            fault = "is not being served"
        elif fingerprints[pack] != known[pack]:
            fault = "has changed since"
        elif task is not None and not has_task(pack, task):
            fault = f"no longer has task {task}"
        else:
            continue
        raise EnvgenError(
            f'{path} holds live episodes of the pack "{pack}", which {fault}. '
            "Serve the same packs as before, or give --journal a new file."
        )
    with db:
        db.executemany("INSERT OR REPLACE INTO packs VALUES (?, ?)", fingerprints.items())
