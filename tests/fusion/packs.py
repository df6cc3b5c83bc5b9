"""Two small services and their bridge, and ways to look into their packs."""

import sqlite3
from contextlib import closing
from pathlib import Path

from click.testing import CliRunner

from envgen.cli import main

SERVICES = Path(__file__).with_name("services")
GARAGE, CLUB, REPAIRS = (SERVICES / f"{name}.py" for name in ("garage", "club", "repairs"))


def generate(folder, *arguments, tasks=30):
    words = ["generate", *arguments, "-o", folder, "--tasks", tasks, "--workers", 1]
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def query(folder, sql, *values):
    with closing(sqlite3.connect(folder / "world.sqlite")) as db:
        return db.execute(sql, values).fetchall()


def member_of(folder, task):
    sql = "SELECT club_account_id FROM person WHERE garage_account_id = ?"
    return query(folder, sql, task.user)[0][0]


def edited(tmp_path, path, *pairs):
    text = path.read_text()
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    (tmp_path / path.name).write_text(text)
    return tmp_path / path.name
