import json
import os
import shutil
import signal
import socket
import sqlite3
from contextlib import closing

import pytest

from envgen.client import Client
from tests.conftest import DATA
from tests.host.serving import TOKEN, booking, eventually, serving, set_phone, solution


def test_episodes_survive_a_kill_and_a_change_of_workers(clinic_dir, clinic, tmp_path):
    task, book = booking(clinic)
    arguments = [clinic_dir, "--journal", tmp_path / "journal.sqlite"]
    with serving(*arguments, "--workers", 2) as server:
        episodes = [server.start(task, noise=0.5, seed=seed) for seed in range(8)]
        answers = [server.call(episode, book, "key").json() for episode in episodes]
        episodes.append(server.trainer.post(f"/episodes/{episodes[0]}/fork").json()["id"])
        states = [server.trainer.get(f"/episodes/{episode}").json() for episode in episodes]
        graded, closed = server.start(task), server.start(task)
        for call in solution(task):
            server.call(graded, call)
        server.trainer.post(f"/episodes/{graded}/grade")
        server.trainer.delete(f"/episodes/{closed}")
        keyed = {"json": {"task": task.id}, "headers": {"Idempotency-Key": "start"}}
        started = server.trainer.post("/episodes", **keyed).json()
        server.kill()
    with serving(*arguments, "--workers", 3, port=server.port) as server:
        assert [server.trainer.get(f"/episodes/{e}").json() for e in episodes] == states
        assert [server.call(episode, book, "key").json() for episode in episodes[:8]] == answers
        assert server.trainer.post("/episodes", **keyed).json() == started
        assert server.call(graded, book).status_code == 409
        assert server.trainer.post(f"/episodes/{graded}/grade").json()["reward"] == 1
        assert server.call(closed, book).status_code == 404
        assert server.metric("envgen_episodes") == 11


def test_a_killed_worker_is_replaced_and_clients_carry_on(clinic_dir, task, tmp_path):
    with (
        serving(clinic_dir, "--journal", tmp_path / "journal.sqlite", "--workers", 2) as server,
        Client(server.url, TOKEN) as client,
    ):
        episodes = [client.start(task) for _ in range(12)]
        for episode in episodes:
            episode.call(**set_phone(task, "555-0100"))
        os.kill(server.workers()[0], signal.SIGKILL)
        for episode in episodes:
            assert episode.call(**set_phone(task, "555-0101")).ok
            assert len(episode.trace()["steps"]) == 2


def test_a_call_that_the_journal_cannot_hold_never_happened(clinic_dir, clinic, tmp_path):
    small_disk = """
from envgen.host.journal import Journal
real = Journal.__init__
def init(self, *arguments):
    real(self, *arguments)
    self._db.execute("PRAGMA max_page_count = 12")
Journal.__init__ = init
"""
    task = clinic.tasks[0]
    with serving(clinic_dir, "--journal", tmp_path / "j.sqlite", prelude=small_disk) as server:
        episode = server.start(task)
        statuses = []
        while 503 not in statuses:
            call = set_phone(task, f"555-{len(statuses):04}")
            statuses.append(server.call(episode, call).status_code)
        assert len(server.steps(episode)) == len(statuses) - 1
        (change,) = server.trainer.get(f"/episodes/{episode}").json()["changes"]
        assert change["fields"] == {"phone": f"555{len(statuses) - 2:04}"}


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_finishes_a_request_under_way_and_exits_with_0(clinic_dir, task, workers):
    def refuses():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", server.port)) != 0

    with serving(clinic_dir, "--workers", workers) as server:
        body = b'{"name": "list_vets"}'
        head = f"POST /episodes/{server.start(task)}/calls HTTP/1.1\r\nHost: localhost\r\n"
        head += f"Expect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n"
        with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
            connection.sendall(head.encode())
            assert connection.recv(999).startswith(b"HTTP/1.1 100")
            server.process.terminate()
            eventually(refuses)
            connection.sendall(body)
            assert connection.recv(999).startswith(b"HTTP/1.1 200")
        assert server.process.wait(60) == 0


def test_a_journal_is_refused_when_in_use_or_for_other_packs(clinic_dir, task, tmp_path, cli):
    journal = tmp_path / "journal.sqlite"
    arguments = ["serve", str(clinic_dir), "--port", "0", "--journal", str(journal)]
    with serving(clinic_dir, "--journal", journal) as server:
        server.start(task)
        assert "Another server is using" in cli(*arguments).output
    with closing(sqlite3.connect(journal)) as db, db:
        db.execute("UPDATE packs SET fingerprint = 'of another world'")
    assert 'the pack "clinic", which has changed' in cli(*arguments).output


@pytest.mark.parametrize("name", ["world.sqlite", "policy.md"])
def test_another_file_is_never_taken_for_a_journal(clinic_dir, tmp_path, cli, name):
    other, content = tmp_path / name, (clinic_dir / name).read_bytes()
    other.write_bytes(content)
    result = cli("serve", str(clinic_dir), "--port", "0", "--journal", str(other))
    assert result.exit_code == 1 and "journal" in result.output
    assert other.read_bytes() == content


def test_a_journal_of_the_first_release_opens_with_its_episodes_and_keys(tmp_path):
    """That release wrote the journal, and gave the traces that are kept beside it."""
    journal = shutil.copy(DATA / "journal-1.sqlite", tmp_path)
    with serving(DATA / "format1", "--journal", journal) as server:
        for episode, trace in json.loads((DATA / "journal-1.json").read_text()).items():
            first = trace["steps"][0]
            call = {"name": first["name"], "arguments": first["arguments"]}
            assert server.call(episode, call, "key0").json() == first["result"]
            assert server.trainer.get(f"/episodes/{episode}/trace").json() == trace
    with closing(sqlite3.connect(journal)) as db:
        assert db.execute("PRAGMA auto_vacuum").fetchone() == (2,)
