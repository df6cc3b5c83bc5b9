"""The SQLite file in which live episodes outlast their server."""

import os
import secrets
import sqlite3
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from envgen.errors import EnvgenError
from envgen.host.health import Health
from envgen.host.record import Origin, Record
from envgen.host.wire import TRY_AGAIN, Refusal

_APPLICATION = 0x656E766A  # "envj"
_SUBJECT = "The journal"
_INCREMENTAL = 2  # SQLite's auto_vacuum mode, in which free pages can be given back
_SPARE_PAGES = 256  # free ones that are kept, since they will soon be needed
_PAGES_AT_ONCE = 2048
_LOG_BYTES = 4 * 2**20  # to which SQLite cuts its write-ahead log back
_TRIAL_BYTES = 65_536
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

    def __init__(self, path: Path, health: Health) -> None:
        self._path, self._health = path, health
        self._file = path.stat()
        self._db = sqlite3.connect(path, timeout=30, isolation_level="IMMEDIATE")
        # A commit reaches the operating system, which a killed process cannot undo.
        self._db.execute("PRAGMA synchronous = NORMAL")
        self._db.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")

    def records(self, wanted: Callable[[str], bool]) -> Iterator[Record]:
        for id_, pack, task, options, graded in self._db.execute("SELECT * FROM episodes"):
            if wanted(id_):
                yield Record(id_, Origin(pack, task, options), graded=bool(graded))

    def steps(self, record: Record) -> list[tuple[str, str | None]]:
        """Each with its idempotency key."""
        query = "SELECT step, key FROM steps WHERE episode = ? ORDER BY number"
        with self._using("read") as db:
            return db.execute(query, (record.id,)).fetchall()

    def start(self, record: Record, steps: Iterable[str]) -> None:
        with self._using("written") as db:
            db.execute("INSERT INTO episodes VALUES (?, ?, ?, ?, 0)", (record.id, *record.origin))
            rows = ((record.id, number, step) for number, step in enumerate(steps))
            db.executemany("INSERT INTO steps VALUES (?, ?, ?, NULL)", rows)

    def step(self, record: Record, step: str, key: str | None) -> None:
        with self._using("written") as db:
            row = (record.id, record.count, step, key)
            db.execute("INSERT INTO steps VALUES (?, ?, ?, ?)", row)

    def grade(self, record: Record) -> None:
        with self._using("written") as db:
            db.execute("UPDATE episodes SET graded = 1 WHERE id = ?", (record.id,))

    def forget(self, ids: list[str]) -> None:
        with self._using("written") as db:
            db.executemany("DELETE FROM steps WHERE episode = ?", zip(ids))
            db.executemany("DELETE FROM episodes WHERE id = ?", zip(ids))

    def tend(self) -> None:
        """Gives free space back, and sees whether a fault has come or gone."""
        if not self._in_place():
            what = "has been moved or deleted, so live episodes would not outlast a restart"
            self._health.fail(_SUBJECT, what, f"It was {self._path}.")
            return
        with suppress(Refusal):
            if self._health.fault(_SUBJECT):
                with self._using("written") as db:
                    db.execute("PRAGMA wal_checkpoint")  # after which the log's room is used again
                    db.execute("INSERT INTO steps VALUES ('', 0, zeroblob(?), '')", [_TRIAL_BYTES])
                    db.execute("DELETE FROM steps WHERE episode = ''")
                self._health.mend(_SUBJECT)
            with self._using("written") as db:
                (free,) = db.execute("PRAGMA freelist_count").fetchone()
                if free > 2 * _SPARE_PAGES:
                    pages = min(free - _SPARE_PAGES, _PAGES_AT_ONCE)
                    db.executescript(f"PRAGMA incremental_vacuum({pages}); PRAGMA wal_checkpoint")

    def close(self) -> None:
        self._db.close()

    def _in_place(self) -> bool:
        try:
            return os.path.samestat(self._file, self._path.stat())
        except OSError:
            return False

    @contextmanager
    def _using(self, how: str) -> Iterator[sqlite3.Connection]:
        try:
            with self._db:
                yield self._db
        except sqlite3.DatabaseError as error:
            detail = f"It is {self._path}."
            fault = self._health.fail(_SUBJECT, f"cannot be {how} ({error})", detail)
            raise Refusal(503, f"{fault} Nothing was done.", TRY_AGAIN) from error


@contextmanager
def claim(
    path: Path, fingerprints: Mapping[str, str], holders: Callable[[str], Iterable[str]]
) -> Iterator[bytes]:
    """Makes or checks a journal and keeps other servers off it. Yields its secret."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Episode ids are credentials, so the file is its owner's alone.
    os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
    with _locked(path):
        try:
            with closing(sqlite3.connect(path)) as db:
                _prepare(db, path)
                _check_packs(db, path, fingerprints, holders)
                _let_shrink(db)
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


def _let_shrink(db: sqlite3.Connection) -> None:
    """A journal that was made without this is rewritten once, if there is room to."""
    if db.execute("PRAGMA auto_vacuum").fetchone() != (_INCREMENTAL,):
        with suppress(sqlite3.OperationalError):
            db.executescript(f"PRAGMA auto_vacuum = {_INCREMENTAL}; VACUUM")


def _check_packs(
    db: sqlite3.Connection,
    path: Path,
    fingerprints: Mapping[str, str],
    holders: Callable[[str], Iterable[str]],
) -> None:
    """Replaying an episode on another world would give it a reward that it never earned."""
    known = dict(db.execute("SELECT name, fingerprint FROM packs"))
    for pack, task in db.execute("SELECT DISTINCT pack, task FROM episodes").fetchall():
        if pack not in fingerprints:
            fault = "is not being served"
        elif fingerprints[pack] != known[pack]:
            fault = "has changed since"
        elif task is not None and pack not in holders(task):
            fault = f"no longer has task {task}"
        else:
            continue
        raise EnvgenError(
            f'{path} holds live episodes of the pack "{pack}", which {fault}. '
            "Serve the same packs as before, or give --journal a new file."
        )
    with db:
        db.executemany("INSERT OR REPLACE INTO packs VALUES (?, ?)", fingerprints.items())
