"""2,000 tasks of each built-in, measured from the tasks themselves and not from quality.json."""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict

import pytest

import envgen
from envgen.resources import built_ins

TASKS = 2000


@pytest.fixture(scope="module", params=list(built_ins()))
def pack(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param) / "pack"
    command = ["envgen", "generate", request.param, "-o", folder, "--tasks", str(TASKS)]
    subprocess.run([sys.executable, "-m", *command], check=True)
    return envgen.load(folder)


def test_verify_finds_nothing(pack):
    assert subprocess.run([sys.executable, "-m", "envgen", "verify", pack.path]).returncode == 0


def test_the_validators_find_nothing(pack):
    assert subprocess.run([sys.executable, "-m", "validators", pack.path]).returncode == 0


def test_tasks_are_varied_and_balanced(pack):
    tasks = list(pack.tasks)
    calls = [len(task.solution) for task in tasks]
    shares = [share for task in tasks for share in task.expected["requests"]]
    sole = Counter(
        r
        for t in tasks
        for r in {g[0] for s in t.expected["requests"] for g in s["declined"] if len(g) == 1}
    )
    broken = {rule for task in tasks for group in task.expected["declined"] for rule in group}
    several = [task for task in tasks if len(task.requests) > 1]
    figures = {
        "sequences": len({tuple(call["name"] for call in task.solution) for task in tasks}),
        "calls": (min(calls), max(calls)),
        "commonest": max(Counter(r for task in tasks for r in set(task.requests)).values()) / TASKS,
        "declined": sum(bool(share["declined"]) for share in shares) / len(shares),
        "rarest_rule": min(sole[rule] for rule in broken),
        "interacting": sum("interaction" in task.tags for task in several) / len(several),
    }
    print(pack.name, figures)
    assert len({task.prompt for task in tasks}) == TASKS
    assert figures["sequences"] >= TASKS / 2
    assert min(calls) <= 3 and max(calls) >= 25
    assert figures["commonest"] <= 0.3
    assert 0.15 <= figures["declined"] <= 0.3
    assert figures["rarest_rule"] >= 10
    assert figures["interacting"] >= 0.25


def test_no_agent_that_looks_nothing_up_scores_above_five_percent(pack):
    """This one knows every rule and amount, and each question's commonest answer in the pack."""
    given = defaultdict(Counter)
    for task in pack.tasks:
        for key, value in task.expected["answers"].items():
            given[key][json.dumps(value)] += 1
    answers = {key: json.loads(values.most_common(1)[0][0]) for key, values in given.items()}
    score = 0
    for task in pack.tasks:
        episode = pack.start(task)
        seen = json.dumps(episode.messages)
        for call in task.solution:
            ids = re.findall(r'"([A-Z]{2,4}-[A-Z0-9]+)"', json.dumps(call["arguments"]))
            if call["name"] == "submit_report":
                episode.call("submit_report", call["arguments"] | {"answers": answers})
            elif not episode.read_only(call["name"]) and all(id in seen for id in ids):
                seen += json.dumps(episode.call(**call).value)
        score += episode.grade().reward / TASKS
    print(pack.name, "blind", score)
    assert 0 < score <= 0.05
