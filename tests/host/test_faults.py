"""Faults that users of other hosts have reported."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx2

from tests.host.serving import booking, eventually, serving, set_phone

_COUNT_EPISODES = """
import gc
from envgen.episode.episode import Episode
from envgen.host import handlers, wire
count = lambda: sum(isinstance(found, Episode) for found in gc.get_objects())
handlers.Handlers._health = lambda self, request: (gc.collect(), wire.respond(count()))[1]
"""


def _send_and_hang_up(server, episode, call, key):
    body = json.dumps(call)
    head = f"POST /episodes/{episode}/calls HTTP/1.1\r\nHost: localhost\r\nIdempotency-Key: {key}"
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        eventually(lambda: any(s["arguments"] == call["arguments"] for s in server.steps(episode)))


def test_concurrent_episodes_see_only_their_own_writes(server, clinic):
    task, book = booking(clinic)

    def run(number):
        episode, phone = server.start(task), f"555-01{number:02}"
        owner = server.call(episode, set_phone(task, phone)).json()["value"]
        booked = server.call(episode, book).json()["ok"]
        find = {"name": "find_owner", "arguments": {"email": owner["email"]}}
        return booked and server.call(episode, find).json()["value"]["phone"] == phone

    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(run, range(32)))


def test_closed_and_abandoned_episodes_free_their_memory(clinic_dir, task):
    with serving(clinic_dir, "--max-idle", 2, prelude=_COUNT_EPISODES) as server:
        closed = server.start(task)
        assert server.agent.get("/health").json() == 1
        server.trainer.delete(f"/episodes/{closed}")
        assert server.agent.get("/health").json() == 0
        busy, abandoned = server.start(task), server.start(task)
        eventually(lambda: server.steps(busy) == [] and server.metric("envgen_episodes") == 1)
        assert server.agent.get("/health").json() == 1
        assert server.metric("envgen_episodes_expired_total") == 1
        assert server.trainer.post(f"/episodes/{abandoned}/grade").status_code == 404


def test_a_retry_with_the_same_key_writes_once(server, clinic):
    task, book = booking(clinic)
    episode = server.start(task)
    _send_and_hang_up(server, episode, book, "once")
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: server.call(episode, book, "once").json(), range(8)))
    assert answers[0]["ok"] and answers == [answers[0]] * 8
    assert len(server.steps(episode)) == 1
    assert not server.call(episode, book, "twice").json()["ok"]
    server.trainer.post(f"/episodes/{episode}/grade")
    assert server.call(episode, book, "once").json() == answers[0]
    assert server.call(episode, {"name": "list_vets"}, "once").status_code == 422


def test_a_retried_start_makes_one_episode_on_any_connection(server, clinic):
    def start(task):
        headers = {"Idempotency-Key": "one start", "Connection": "close"}
        return server.trainer.post("/episodes", json={"task": task.id}, headers=headers)

    before = server.metric("envgen_episodes")
    assert len({start(clinic.tasks[0]).json()["id"] for _ in range(12)}) == 1
    assert start(clinic.tasks[1]).status_code == 422
    assert server.metric("envgen_episodes") == before + 1


def test_a_reply_belongs_to_its_call_after_others_have_timed_out(server, task):
    episode = server.start(task)

    def run(number):
        phone = f"555-02{number:02}"
        try:
            path, wait = f"/episodes/{episode}/calls", httpx2.Timeout(60, read=1e-6)
            server.agent.post(path, json=set_phone(task, "555-0000"), timeout=wait)
        except httpx2.ReadTimeout:
            timed_out.append(number)
        return server.call(episode, set_phone(task, phone)).json()["value"]["phone"] == phone

    timed_out = []
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(run, range(60)))
    assert timed_out


def test_a_fault_of_the_host_is_a_status_and_leaves_no_half_step(clinic_dir, clinic):
    fail_after_booking_once = """
from envgen.episode.episode import Episode
real, faults = Episode.call, [RuntimeError("the planted secret")]
def call(self, *arguments):
    result = real(self, *arguments)
    if faults:
        raise faults.pop()
    return result
Episode.call = call
"""
    task, book = booking(clinic)
    with serving(clinic_dir, prelude=fail_after_booking_once) as server:
        episode = server.start(task)
        failed = server.call(episode, book)
        assert failed.status_code == 500 and "secret" not in failed.text
        assert server.call(episode, book).json()["ok"]
        assert len(server.steps(episode)) == 1
