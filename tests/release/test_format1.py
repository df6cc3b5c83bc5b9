"""`tests/data/format1` is a pack of format 1, with rollouts. Never generate it again."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import envgen
from envgen.tasks.wording.values import ValueFormatter
from tests.conftest import DATA
from tests.kit import play


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The pack, under a generator whose dates read otherwise than those that made it."""
    monkeypatch.setattr(ValueFormatter, "day", lambda self, day: f"{day:%A, %B %d}")
    return shutil.copytree(DATA / "format1", tmp_path / "pack")


def test_it_opens_whole_and_its_tasks_grade_as_they_did(cli, folder):
    pack = envgen.load(folder)
    assert [play(pack.start(task), task.solution).grade().reward for task in pack.tasks] == [1] * 12
    result = cli("verify", folder)
    assert (result.exit_code, "not derived again" in result.output) == (0, True)
    report = json.loads(cli("verify", folder, "--json").stdout)
    assert report["variants"]["a violation, undone"] and not report["derived"]


def test_it_can_be_filtered(cli, folder, tmp_path):
    result = cli("filter", folder, "--run", 1, "--band", 0, 1, "-o", tmp_path / "kept")
    assert result.exit_code == 0, result.output
    assert cli("verify", tmp_path / "kept").exit_code == 0


def test_its_rollouts_regrade_the_same(cli, folder):
    assert cli("rollout", folder, "--regrade").exit_code == 0
    with closing(sqlite3.connect(folder / "runs.sqlite")) as db, db:
        assert db.execute("SELECT count(*), sum(reward) FROM rollouts").fetchone() == (18, 7)
        db.execute("UPDATE rollouts SET reward = 0 WHERE run = 1")
    assert cli("rollout", folder, "--regrade").exit_code == 1
