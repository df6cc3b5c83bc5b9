"""1,000 default and 1,000 hard tasks of each built-in. `-k "bank and hard"` picks one pack."""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict

import pytest

import envgen
from envgen.resources import built_ins
from envgen.tasks.mix.shortcuts import NEEDS

TASKS = 1000
KINDS = {"choice", "investigation", "plan", "duty"}
# The least share of tasks with a problem, and the most that the careless agent may pass.
DEPTH = {"default": (0.3, 0.3), "hard": (0.7, 0.1)}
WRONG = {
    "choice": "a second-best choice",
    "investigation": "one planted fault missed",
    "plan": "the forbidden order that was told",
    "duty": "every duty skipped",
}


@pytest.fixture(scope="module", params=[(n, r) for n in built_ins() for r in DEPTH], ids="-".join)
def pack(request, tmp_path_factory):
    name, recipe = request.param
    folder = tmp_path_factory.mktemp(name) / recipe
    command = ["generate", name, "-o", folder, "--tasks", str(TASKS), "--recipe", recipe]
    subprocess.run([sys.executable, "-m", "envgen", *command], check=True)
    return envgen.load(folder)


def test_problems_are_common_and_audited_and_shortcuts_do_not_pay(pack):
    quality, tags = json.loads((pack.path / "quality.json").read_bytes()), Counter()
    for task in pack.tasks:
        tags.update([*task.tags, *["problem"] * bool(KINDS & {*task.tags})])
    least, most = DEPTH[pack.path.name]
    print(
        pack.name, pack.path.name, {k: tags[k] for k in (*KINDS, "problem")}, quality["shortcuts"]
    )
    assert tags["problem"] >= least * TASKS
    assert quality["shortcuts"]["careless"] <= most
    assert len(KINDS & tags.keys()) >= (4 if pack.name == "bank" else 2)
    for name, tag in NEEDS.items():
        assert round(quality["shortcuts"][name] * TASKS) <= TASKS - tags[tag], name
    played = quality["audit"]["variants"]
    wanted = {WRONG[kind] for kind in KINDS & tags.keys()} | {"a superseded article followed"}
    assert wanted | {"a row that only looked wrong changed"} <= played.keys()


def test_verify_finds_nothing(pack):
    assert subprocess.run([sys.executable, "-m", "envgen", "verify", pack.path]).returncode == 0


def test_the_validators_find_nothing(pack):
    assert subprocess.run([sys.executable, "-m", "validators", pack.path]).returncode == 0


def test_tasks_are_varied_and_balanced(pack):
    if pack.path.name != "default":
        pytest.skip("These are the default recipe's figures.")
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
    assert figures["rarest_rule"] >= 5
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
    assert score <= 0.05
