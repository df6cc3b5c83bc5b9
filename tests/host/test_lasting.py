"""What a server needs to last a training run: bounds on what it holds, and honest health."""

import json
import os
import resource
import shutil
import signal
import socket
import sys
from contextlib import ExitStack, contextmanager

import pytest

from envgen.client import Client
from tests.host.serving import TOKEN, eventually, serving, set_phone

SHORT_LIMITS = """
from envgen.host import connection
connection.IDLE_SECONDS, connection.REQUEST_SECONDS, connection.GRACE_SECONDS = {}
"""
PADDING = {"name": "no_such_tool", "arguments": {"text": "x" * 200_000}}


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


@contextmanager
def logged(log, *arguments, **options):
    with log.open("w") as file, serving(*arguments, log=file, **options) as server:
        yield server


def unwell(server):
    return server.agent.get("/health", headers={"Connection": "close"}).json().get("error")


def test_an_episode_has_a_size_limit_and_the_journal_gives_space_back(clinic_dir, task, tmp_path):
    journal = tmp_path / "journal.sqlite"
    flags = [clinic_dir, "--journal", journal, "--max-size", 6_100_000]
    with serving(*flags) as server:
        episode = server.start(task)
        statuses = [server.call(episode, PADDING, str(n)).status_code for n in range(31)]
        assert statuses == [200] * 30 + [429]
    assert journal.stat().st_size > 6_000_000
    with serving(*flags) as server:
        fork = server.trainer.post(f"/episodes/{episode}/fork").json()["id"]
        for full in (episode, fork):
            refused = server.agent.post(f"/episodes/{full}/replies", json={"text": "x" * 200_000})
            assert "--max-size" in refused.text and refused.headers["envgen-past-limit"]
        assert server.call(episode, PADDING, "3").status_code == 200
        assert server.trainer.post(f"/episodes/{episode}/grade").json()["reward"] == 0
        for full in (episode, fork):
            server.trainer.delete(f"/episodes/{full}")
        eventually(lambda: journal.stat().st_size < 2_200_000)


def test_each_state_that_a_write_leaves_counts_towards_the_size(clinic, clinic_dir):
    def steps_taken(calls):
        with client.start(pack="clinic") as episode:
            return sum(episode.call(**call).ok for call in calls)

    tasks = list({task.user: task for task in clinic.tasks}.values())[:40]
    with serving(clinic_dir, "--max-size", 30_000) as server, Client(server.url, TOKEN) as client:
        assert steps_taken(set_phone(tasks[0], f"555-01{n:02}") for n in range(40)) == 40
        assert 5 < steps_taken(set_phone(task, "555-0100") for task in tasks) < len(tasks)


@pytest.mark.skipif(sys.platform != "linux", reason="It changes another process's limits.")
def test_health_tells_of_a_journal_that_is_full_or_gone(clinic_dir, task, tmp_path, log):
    def allow(size):
        for worker in server.workers():
            resource.prlimit(worker, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    journal = tmp_path / "journal.sqlite"
    with logged(log, clinic_dir, "--journal", journal, "--workers", 2) as server:
        episode = server.start(task)
        allow(10_000)
        assert server.call(episode, PADDING).status_code == 503
        assert all("journal cannot be written" in unwell(server) for _ in range(8))
        allow(resource.RLIM_INFINITY)
        eventually(lambda: not unwell(server))
        assert server.call(episode, PADDING).status_code == 200
        assert len(server.steps(episode)) == 1
        journal.unlink()
        eventually(lambda: "moved or deleted" in (unwell(server) or ""))
    assert str(journal) in log.read_text() and "in order again" in log.read_text()


def test_workers_need_no_temporary_files(clinic_dir, task, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with serving(clinic_dir, "--workers", 2) as server:
        shutil.rmtree(scratch)
        first = server.workers()[0]
        os.kill(first, signal.SIGKILL)
        eventually(lambda: first not in server.workers())
        assert len({server.start(task) for _ in range(16)}) == 16


@pytest.fixture
def shelf(clinic_dir, library_dir, tmp_path):
    """Four packs of one name, which go by their folders', and another."""
    for name in "abcd":
        shutil.copytree(clinic_dir, tmp_path / "shelf" / name)
    shutil.copytree(library_dir, tmp_path / "shelf" / "e")
    return tmp_path / "shelf"


def test_packs_open_when_used_and_only_so_many_stay_open(shelf, library, task, log):
    (shelf / "d" / "world.sqlite").write_bytes(b"")
    with logged(log, shelf, "--max-open", 1) as server, Client(server.url, TOKEN) as client:
        listed = server.trainer.get("/packs").json()["packs"]
        assert [(p["name"], p["tasks"]) for p in listed] == [(n, 120) for n in [*"abcd", "library"]]
        assert server.metric("envgen_packs_open") == 0 and not unwell(server)
        kept = client.start(task, pack="b")
        client.start(task).close()
        with client.start(library.tasks[7]) as episode:
            assert episode.messages == library.start(library.tasks[7]).messages
        assert server.metric("envgen_packs_open") == 2
        assert kept.call(**set_phone(task, "555-0100")).ok
        kept.close()
        assert server.metric("envgen_packs_open") == 1
        refused = server.trainer.post("/episodes", json={"task": task.id, "pack": "d"})
        assert refused.status_code == 503 and 'pack "d" is damaged' in unwell(server)
    assert "world.sqlite has changed" in log.read_text()


def test_health_tells_of_a_pack_that_is_written_over_until_it_is_back(
    clinic, clinic_dir, library_dir, tmp_path, log
):
    folder = shutil.copytree(clinic_dir, tmp_path / "served")
    with logged(log, folder) as server:
        episode = server.start(clinic.tasks[0])
        shutil.copytree(library_dir, folder, dirs_exist_ok=True)
        eventually(lambda: unwell(server))
        assert "changed on disk" in unwell(server) and str(folder) not in unwell(server)
        refused = server.trainer.post("/episodes", json={"task": clinic.tasks[5].id})
        assert refused.status_code == 503
        assert server.call(episode, set_phone(clinic.tasks[0], "555-0100")).json()["ok"]
        shutil.rmtree(folder)
        shutil.copytree(clinic_dir, folder)
        eventually(lambda: not unwell(server))
        server.start(clinic.tasks[5])
    assert f"{folder} holds another pack" in log.read_text()


def stalled(stack, server, episode):
    """Connections that have sent nothing, half a head, and half a body."""
    head = f"POST /episodes/{episode}/calls HTTP/1.1\r\nHost: localhost\r\n"
    connections = []
    for sent in ("", head, f"{head}Content-Length: 99\r\n\r\n{json.dumps({})}"):
        connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
        stack.enter_context(connection).sendall(sent.encode())
        connections.append(connection)
    return connections


def test_stalled_connections_time_out(clinic_dir, task):
    with serving(clinic_dir, prelude=SHORT_LIMITS.format("2, 0.2, 10")) as server, ExitStack() as s:
        assert [c.recv(99) for c in stalled(s, server, server.start(task))] == [b""] * 3


def test_stalled_connections_do_not_make_the_stop_noisy(clinic_dir, task, log):
    limits = SHORT_LIMITS.format("650, 600, 0.2")
    with logged(log, clinic_dir, prelude=limits) as server, ExitStack() as stack:
        stalled(stack, server, server.start(task))
        assert not unwell(server)
        assert server.stop() == 0
    assert log.read_text() == ""
