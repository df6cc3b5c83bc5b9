"""Scripted agents of known skill, as scripts for `ModelServer`."""

import json
import shutil
import sqlite3
from contextlib import closing
from random import Random

from envgen.grading.trace import Result
from envgen.rollout.record import Job, Setup
from envgen.tasks.audit.reference_agent import follow
from tests.model_server import calls


def copied(source, folder):
    return shutil.copytree(source, folder / "pack")


def rows(folder, sql):
    with closing(sqlite3.connect(folder / "runs.sqlite")) as db, db:
        return db.execute(sql).fetchall()


def passes(task, seed, chance):
    """The same coin for the same rollout, however often and in whatever order it is played."""
    return Random(f"{task.id}/{seed}").random() < chance


def solving(task):
    return calls(*((step["name"], step["arguments"]) for step in task.solution))


def skilled(pack, chance, wrong=lambda task: "I can't help with that."):
    """Solves a task in one turn with `chance(task, prompt)`; otherwise its turn is `wrong`."""
    tasks = {task.prompt: task for task in pack.tasks}

    def script(body):
        prompt = body["messages"][1]["content"]
        task = tasks[prompt.partition("\n\nHint: ")[0]]
        if len(body["messages"]) > 2:
            return "Done."
        return solving(task) if passes(task, body["seed"], chance(task, prompt)) else wrong(task)

    return script


def by_seed(pack, samples=1):
    return {Job(t.id, n).seed(Setup("")): t for t in pack.tasks for n in range(samples)}


class _Turn(Exception):
    pass


class _Rerun:
    """An episode that repeats a chat's results, and raises with the first turn that is new."""

    def __init__(self, body, dialogue):
        self._dialogue = dialogue
        self.tools = body["tools"]
        self._heard = [m["content"] for m in body["messages"][2:] if m["role"] != "assistant"]

    def call(self, name, arguments=None):
        if not self._heard:
            raise _Turn(calls((name, arguments or {})))
        text = self._heard.pop(0)
        if text.startswith("Error: "):
            return Result(False, error=text.removeprefix("Error: "))
        return Result(True, json.loads(text))

    def reply(self, text):
        if not self._dialogue:
            return None
        if not self._heard:
            raise _Turn(text)
        return self._heard.pop(0)


def careful(pack, samples=1, dialogue=True):
    """Is always right, a call at a time, with any user and any noise."""
    tasks = by_seed(pack, samples)

    def script(body):
        try:
            follow(_Rerun(body, dialogue), tasks[body["seed"]])
        except _Turn as turn:
            return turn.args[0]
        return "Done."

    return script
