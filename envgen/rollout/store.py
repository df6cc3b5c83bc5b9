"""`runs.sqlite`, format 1. `docs/formats.md` describes the tables."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from envgen import __version__
from envgen.errors import EnvgenError
from envgen.pack.manifest import RUNS
from envgen.rollout.record import Rollout, Score, Setup

FORMAT = 1
_APPLICATION = int.from_bytes(b"envr")
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS runs (
    id INTEGER PRIMARY KEY,
    setup TEXT NOT NULL,
    envgen TEXT NOT NULL,
    started TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE IF NOT EXISTS rollouts (
    run INTEGER NOT NULL REFERENCES runs,
    task TEXT NOT NULL,
    sample INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    stop TEXT NOT NULL,
    error TEXT,
    reward REAL,
    progress REAL,
    prompt_tokens INTEGER NOT NULL,
    completion_tokens INTEGER NOT NULL,
    user_tokens INTEGER NOT NULL,
    drifts INTEGER NOT NULL,
    reasons TEXT NOT NULL,
    changes TEXT NOT NULL,
    steps TEXT NOT NULL,
    messages TEXT NOT NULL,
    PRIMARY KEY (run, task, sample),
    CHECK ((reward IS NULL) = (error IS NOT NULL))
);
CREATE TABLE IF NOT EXISTS judgements (
    task TEXT NOT NULL,
    question TEXT NOT NULL,
    judge TEXT NOT NULL,
    key TEXT NOT NULL,
    sound INTEGER NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (task, question, judge, key)
);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_COLUMNS = [field.name for field in fields(Rollout)]
_JSON = ("reasons", "changes", "steps", "messages")
_INSERT = f"INSERT INTO rollouts (run, {', '.join(_COLUMNS)}) VALUES (?{', ?' * len(_COLUMNS)})"


def _row(run: int, rollout: Rollout) -> list[Any]:
    values = ((name, getattr(rollout, name)) for name in _COLUMNS)
    return [run, *(json.dumps(value) if name in _JSON else value for name, value in values)]


class Judgement(NamedTuple):
    task: str
    question: str  # "clarity" or "suspect"
    judge: str
    key: str  # the vote's number, or a hash of the outcome that was examined
    sound: bool
    reason: str


class Store:
    """A pack's rollouts. Unless `write` is set no file is made, and a missing one is empty."""

    def __init__(self, folder: Path, write: bool = False) -> None:
        self.path = folder / RUNS
        with self._guarded():
            self._db = sqlite3.connect(
                self.path if write or self.path.exists() else ":memory:", timeout=60
            )
            try:
                self._prepare(write)
            except (sqlite3.Error, EnvgenError):
                self._db.close()
                raise

    def _prepare(self, write: bool) -> None:
        kind, version, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not tables:
            if not write:
                self._db.close()
                self._db = sqlite3.connect(":memory:")
            self._db.executescript(_SCHEMA)
        elif kind != _APPLICATION:
            raise EnvgenError(f"{self.path} is not a file of envgen's. Move it out of the pack.")
        elif version > FORMAT:
            raise EnvgenError(
                f"{self.path} has format {version}, which is newer than this envgen reads "
                f"({FORMAT}). Upgrade envgen."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise EnvgenError(
                f"Cannot use {self.path}: {error}. Check that its folder can be written and has "
                "room, then run the command again."
            ) from None
        except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
            raise EnvgenError(
                f"{self.path} is damaged: {error}. Restore it, or move it away to start afresh."
            ) from None

    def _query(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        # Everything is fetched at once, since an open cursor would lock a writer out.
        with self._guarded(), self._db:
            return self._db.execute(sql, values).fetchall()

    def runs(self) -> dict[int, Setup]:
        """Every run by its id, oldest first."""
        with self._guarded():
            return {
                id: Setup.from_json(json.loads(setup))
                for id, setup in self._query("SELECT id, setup FROM runs ORDER BY id")
            }

    def run(self, setup: Setup) -> int:
        """The id of the run with this setup, which is begun if there is none."""
        if setup not in self.runs().values():
            self._query(
                "INSERT INTO runs (setup, envgen) SELECT ?1, ?2 "
                "WHERE NOT EXISTS (SELECT 1 FROM runs WHERE setup = ?1)",
                (json.dumps(setup.to_json()), __version__),
            )
        return next(id for id, other in self.runs().items() if other == setup)

    def recent(self) -> list[int]:
        """The runs without a hint, by when they last had a rollout scored: the latest first."""
        sql = "SELECT run FROM rollouts WHERE reward NOTNULL GROUP BY +run ORDER BY max(rowid) DESC"
        rows, runs = self._query(sql), self.runs()
        return [run for (run,) in rows if not runs[run].hint]

    def latest(self, agent: str | None = None) -> int | None:
        recent, runs = self.recent(), self.runs()
        return next((run for run in recent if agent in (None, runs[run].agent)), None)

    def add(self, run: int, rollout: Rollout) -> None:
        """Commits a rollout. It takes the place of a failure, and never of one with a reward."""
        self._query(
            f"{_INSERT} ON CONFLICT DO UPDATE SET "
            f"{', '.join(f'{name} = excluded.{name}' for name in _COLUMNS)}, "
            "rowid = (SELECT max(rowid) + 1 FROM rollouts) "  # `recent` goes by it
            "WHERE reward IS NULL",
            _row(run, rollout),
        )

    def append(self, run: int, rollout: Rollout, key: str) -> None:
        """Commits a rollout as the next sample of its task, unless `key` has been given before."""
        with self._guarded(), self._db as db:
            db.execute("BEGIN IMMEDIATE")
            db.execute("CREATE TABLE IF NOT EXISTS recorded (key TEXT PRIMARY KEY) WITHOUT ROWID")
            if db.execute("INSERT OR IGNORE INTO recorded VALUES (?)", [key]).rowcount:
                sql = "SELECT ifnull(max(sample) + 1, 0) FROM rollouts WHERE run = ? AND task = ?"
                (sample,) = db.execute(sql, [run, rollout.task]).fetchone()
                db.execute(_INSERT, _row(run, replace(rollout, sample=sample)))

    def scores(self, run: int) -> list[Score]:
        sql = f"SELECT {', '.join(Score._fields)} FROM rollouts WHERE run = ? ORDER BY task, sample"
        return [Score(*row) for row in self._query(sql, [run])]

    def rollouts(self, run: int, task: str) -> list[Rollout]:
        sql = f"SELECT {', '.join(_COLUMNS)} FROM rollouts WHERE run = ? AND task = ?"
        found = []
        with self._guarded():
            for row in self._query(f"{sql} ORDER BY sample", [run, task]):
                values = dict(zip(_COLUMNS, row, strict=True))
                found.append(Rollout(**values | {name: json.loads(values[name]) for name in _JSON}))
        return found

    def judgements(self, task: str) -> list[Judgement]:
        sql = f"SELECT {', '.join(Judgement._fields)} FROM judgements WHERE task = ?"
        rows = self._query(f"{sql} ORDER BY question, judge, key", [task])
        return [Judgement(*row)._replace(sound=bool(row[4])) for row in rows]

    def add_judgement(self, judgement: Judgement) -> None:
        self._query("INSERT OR IGNORE INTO judgements VALUES (?, ?, ?, ?, ?, ?)", judgement)

    def copy(self, folder: Path, tasks: Collection[str]) -> None:
        """Makes a store in `folder` with what this one has on the given tasks."""
        with Store(folder, write=True) as other, other._guarded(), other._db as db:
            db.execute("ATTACH ? AS source", [str(self.path)])
            db.execute("CREATE TEMP TABLE kept (id TEXT PRIMARY KEY)")
            db.executemany("INSERT INTO kept VALUES (?)", ((id,) for id in tasks))
            for table, columns in (
                ("rollouts", ", ".join(["run", *_COLUMNS])),
                ("judgements", ", ".join(Judgement._fields)),
            ):
                db.execute(
                    f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM source.{table} "
                    "WHERE task IN kept ORDER BY rowid"
                )
            db.execute(
                "INSERT INTO main.runs SELECT id, setup, envgen, started FROM source.runs "
                "WHERE id IN (SELECT run FROM main.rollouts)"
            )
