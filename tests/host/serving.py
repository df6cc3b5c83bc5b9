"""A real `envgen serve` process on a free loopback port."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx2

TOKEN = "a-token-for-tests"
TRAINER = {"Authorization": f"Bearer {TOKEN}"}


class Server:
    def __init__(self, *arguments, port=0, token=TOKEN, prelude="", log=None):
        """`prelude` is Python that runs in the server's process first, to plant a fault.

        `log` is a file for its standard error.
        """
        program = f"{prelude}\nfrom envgen.cli import main\nmain()"
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, "serve", "--port", str(port), *map(str, arguments)],
            env=os.environ | {"ENVGEN_TOKEN": token},
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        )
        self.printed = ""
        for line in self.process.stdout:
            self.printed += line
            if found := re.search(r"at (http://127\.0\.0\.1:(\d+))$", line):
                self.url, self.port = found[1], int(found[2])
                break
        else:
            raise AssertionError(f"The server ended with status {self.process.wait()}.")
        self.agent = httpx2.Client(base_url=self.url, timeout=60, trust_env=False, verify=False)
        self.trainer = httpx2.Client(
            base_url=self.url, headers=TRAINER, timeout=60, trust_env=False, verify=False
        )

    def start(self, task, **options):
        response = self.trainer.post("/episodes", json={"task": task.id, **options})
        assert response.status_code == 200, response.text
        return response.json()["id"]

    def call(self, episode, call, key=None):
        headers = {"Idempotency-Key": key} if key else {}
        return self.agent.post(f"/episodes/{episode}/calls", json=call, headers=headers)

    def steps(self, episode):
        return self.trainer.get(f"/episodes/{episode}/trace").json()["steps"]

    def metric(self, name):
        text = self.trainer.get("/metrics").text
        return float(re.search(rf"^{re.escape(name)} (\S+)$", text, re.MULTILINE)[1])

    def workers(self):
        found = subprocess.check_output(["pgrep", "-P", str(self.process.pid)], text=True)
        return [int(pid) for pid in found.split()]

    def kill(self):
        self.process.kill()
        self.stop()

    def stop(self):
        self.process.terminate()
        status = self.process.wait(60)
        self.process.stdout.close()
        self.agent.close()
        self.trainer.close()
        return status


@contextmanager
def serving(*arguments, **options):
    server = Server(*arguments, **options)
    try:
        yield server
    finally:
        server.stop()


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.05)


def solution(task):
    return task.to_json()["solution"]


def set_phone(task, phone):
    return {"name": "update_phone", "arguments": {"owner_id": task.user, "phone": phone}}


def booking(pack):
    """A task and a call that succeeds once in its episode, and fails if it is made again."""
    for task in pack.tasks:
        for call in solution(task):
            if call["name"] == "book_appointment" and pack.start(task).call(**call).ok:
                return task, call
    raise AssertionError("No task books an appointment.")
