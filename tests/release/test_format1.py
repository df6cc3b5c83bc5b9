"""`tests/data/format1` is a pack of format 1, with rollouts. Never generate it again."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import envgen
from tests.conftest import DATA
from tests.kit import play


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DATA / "format1", tmp_path / "pack")


def test_it_opens_whole_and_its_tasks_grade_as_they_did(cli, folder):
    pack = envgen.load(folder)
    assert [play(pack.start(task), task.solution).grade().reward for task in pack.tasks] == [1] * 12
    assert cli("verify", folder).exit_code == 0


def test_its_rollouts_regrade_the_same(cli, folder):
    assert cli("rollout", folder, "--regrade").exit_code == 0
    with closing(sqlite3.connect(folder / "runs.sqlite")) as db, db:
        assert db.execute("SELECT count(*), sum(reward) FROM rollouts").fetchone() == (18, 7)
        db.execute("UPDATE rollouts SET reward = 0 WHERE run = 1")
    assert cli("rollout", folder, "--regrade").exit_code == 1
