"""Packs for the report's tests, and an agent that sometimes errs."""

import copy
import json
import random
import re
import shutil
from collections import Counter
from pathlib import Path

import envgen
from envgen.agents import rollout
from envgen.files import sha256
from envgen.grading import playing
from envgen.rollout.recording import record
from envgen.tasks.audit.reference_agent import follow

MARKUP = "</script><img src=x onerror=alert(1)><!--<script>"


def careless(pack, rate=0.3):
    """Follows each solution, but may leave out a write, get a number wrong or skip the report."""
    tasks, tries = {task.prompt: task for task in pack.tasks}, Counter()

    def act(messages, tools):
        if len(messages) > 2:
            return "That is all taken care of. Is there anything else?"
        task = tasks[messages[1]["content"]]
        tries[task.id] += 1
        chance = random.Random(f"{task.id} {tries[task.id]}")
        calls = json.loads(json.dumps(task.solution))
        reads = pack.start(task).read_only
        if chance.random() < rate:
            call = chance.choice([call for call in calls if not reads(call["name"])])
            values = call["arguments"].get("answers", call["arguments"])
            if numbers := [key for key, value in values.items() if type(value) in (int, float)]:
                values[chance.choice(numbers)] += 1
            else:
                calls.remove(call)
        return {"tool_calls": [{"function": call} for call in calls]}

    return act


def play(folder, agent=None, name="careless", samples=4, **options):
    pack = envgen.load(folder)
    return rollout(
        pack, agent or careless(pack), name=name, samples=samples, concurrency=1, **options
    )


def scripted(calls, text="Done."):
    def act(messages, tools):
        return text if len(messages) > 2 else {"tool_calls": [{"function": c} for c in calls]}

    return act


def recorded(folder, name, task, edit=lambda actions: actions, **options):
    """Stores the reference agent's episode, with its actions changed by `edit`."""
    pack = envgen.load(folder)
    follow(right := pack.start(task, **options), task)
    actions = edit([action for _, action in copy.deepcopy(right.trace.actions())])
    episode = playing.play(pack.start(task, **options), actions)
    record(folder, name, repr((name, task.id, options, actions)), episode)
    return episode


def reseal(folder):
    """Makes the manifest agree with files that were edited."""
    manifest = json.loads((folder / "pack.json").read_text())
    manifest["files"] = {name: sha256(folder / name) for name in manifest["files"]}
    (folder / "pack.json").write_text(json.dumps(manifest))


def repeated(source, folder, count):
    """A pack of `count` tasks: those of `source`, over and over, under new ids."""
    shutil.copytree(source, folder)
    lines = (source / "tasks.jsonl").read_text().splitlines(keepends=True)
    with (folder / "tasks.jsonl").open("w") as file:
        for n in range(count):
            file.write(f'{{"id":"{n:020x}",' + lines[n % len(lines)].partition(",")[2])
    reseal(folder)
    return folder


def embedded(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text("utf-8"))[1])["packs"][
        0
    ]


def marked_up(folder):
    """Writes the small clinic with markup in its rows, its policy and its descriptions."""
    source = (Path(__file__).parents[1] / "data" / "clinic.py").read_text()
    source, pets = re.subn(
        r"(?m)^PET_NAMES = \[.*", f"PET_NAMES = [{MARKUP!r}, 'Max', 'Luna']", source
    )
    source, rules = re.subn(r'Rule\(\s*"', lambda found: f"{found[0]}{MARKUP} ", source)
    source, docs = re.subn(r'(?m)^ *"""(?=\w)', lambda found: f"{found[0]}{MARKUP} ", source)
    assert pets and rules and docs
    (folder / "clinic.py").write_text(source)
    return folder / "clinic.py"
