"""Agents of known skill behind a server, at sizes at which the figures mean something."""

import json
import subprocess
import sys
import threading
from collections import Counter

import pytest

import envgen
from envgen.rollout.record import Job, Setup
from tests.model_server import ModelServer
from tests.rollout.agents import copied, passes, rows, skilled

SKILLS = (0, 0.05, 0.3, 0.5, 0.7, 0.95, 1, 1)


@pytest.fixture
def folder(clinic_dir, tmp_path):
    return copied(clinic_dir, tmp_path)


def run(cli, *args):
    result = cli(*args, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_rates_and_kept_tasks_are_those_of_the_known_skill(cli, clinic, folder, tmp_path):
    skill = {task.id: SKILLS[n % len(SKILLS)] for n, task in enumerate(clinic.tasks)}
    wins = {
        task.id: sum(
            passes(task, Job(task.id, n).seed(Setup("m")), skill[task.id]) for n in range(16)
        )
        for task in clinic.tasks
    }
    sides = ["too_hard"] * 2 + ["kept"] * 13 + ["too_easy"] * 2
    expected = {id: sides[count] for id, count in wins.items()}

    def fates(out):
        dropped = [json.loads(line) for line in (out / "dropped.jsonl").open()]
        kept = {task.id: "kept" for task in envgen.load(out).tasks}
        return kept | {drop["task"]: drop["reason"] for drop in dropped}

    with ModelServer(skilled(clinic, lambda task, _: skill[task.id])) as server:
        model = "--model", "m", "--base-url", server.url
        adaptive = run(cli, "filter", folder, "-o", tmp_path / "few", "--judges", 0, *model)
        summary = run(cli, "rollout", folder, "--samples", 16, *model)
    same = sum(fate == expected[id] for id, fate in fates(tmp_path / "few").items()) / len(wins)
    spent = adaptive["played"] / (16 * len(wins))
    print(f"adaptive sampling: {same:.1%} of the decisions with {spent:.1%} of the rollouts")
    assert same >= 0.95 and spent <= 0.6

    assert summary["played"] + adaptive["played"] == summary["scored"] == 16 * len(wins)
    assert summary["pass_rate"] == pytest.approx(sum(wins.values()) / summary["scored"], abs=1e-6)
    for k in (1, 4, 16):
        for name, truths in (
            ("pass@k", [1 - (1 - p) ** k for p in SKILLS]),
            ("pass^k", [p**k for p in SKILLS]),
        ):
            rate, truth = summary[name][str(k)], sum(truths) / len(truths)
            print(f"{name} at {k}: measured {rate['rate']:.3f}, true {truth:.3f}")
            assert rate["low"] <= truth <= rate["high"]

    run(cli, "filter", folder, "-o", tmp_path / "all")
    assert fates(tmp_path / "all") == expected
    top = run(cli, "filter", tmp_path / "all", "-o", tmp_path / "top", "--top", 0.5)
    assert top["dropped"] == {"topology": top["tasks"] // 2}
    assert run(cli, "verify", tmp_path / "top")["ok"]


def test_a_filter_that_keeps_everything_leaves_the_quality_as_it_was(cli, clinic, folder, tmp_path):
    with ModelServer(skilled(clinic, lambda *_: 1)) as server:
        run(cli, "rollout", folder, "--model", "m", "--base-url", server.url)
    run(cli, "filter", folder, "-o", tmp_path / "out", "--band", 0, 1)
    old, new = (json.loads((at / "quality.json").read_text()) for at in (folder, tmp_path / "out"))
    assert new.pop("filter")["dropped"] == {}
    assert new == old


WEAKNESSES = {
    "request refill": lambda task: "refill" in task.requests,
    "rule own_records": lambda task: ["own_records"] in task.expected["declined"],
    "rule notice": lambda task: any("notice" in group for group in task.expected["declined"]),
    "trap close_call": lambda task: "close_call" in task.tags,
    "trap interaction": lambda task: "interaction" in task.tags,
}


@pytest.mark.parametrize("name", WEAKNESSES)
def test_focus_doubles_the_share_of_a_planted_weakness(cli, clinic, folder, tmp_path, name):
    weak = WEAKNESSES[name]
    with ModelServer(skilled(clinic, lambda task, _: 0.1 if weak(task) else 0.9)) as server:
        run(cli, "rollout", folder, "--model", "m", "--base-url", server.url, "--samples", 2)
    result = cli("generate", "--focus", folder, "-o", tmp_path / "more", "--tasks", 120)
    assert result.exit_code == 0, result.output
    before, after = (
        sum(map(weak, tasks)) / len(tasks)
        for tasks in (clinic.tasks, envgen.load(tmp_path / "more").tasks)
    )
    print(f"{name}: {before:.0%} before, {after:.0%} after. {result.stderr}")
    assert f"the {name} " in result.stderr
    assert after >= 2 * before


def test_focus_on_an_agent_with_no_weakness_says_so(cli, clinic, folder, tmp_path):
    with ModelServer(skilled(clinic, lambda *_: 1)) as server:
        run(cli, "rollout", folder, "--model", "m", "--base-url", server.url, "--limit", 20)
    result = cli("generate", "--focus", folder, "-o", tmp_path / "more")
    assert result.exit_code == 1 and "nothing to focus on" in result.stderr


def test_a_killed_run_resumes_with_nothing_lost_or_repeated(clinic, folder):
    agent, begun = skilled(clinic, lambda *_: 0.5), Counter()
    due, kills = threading.Event(), [30, 110, 170]

    def script(body):
        if len(body["messages"]) == 2:
            begun[body["seed"]] += 1
            if kills and begun.total() >= kills[0]:
                due.set()
        return agent(body)

    everything = "SELECT seed, * FROM rollouts"
    with ModelServer(script) as server:
        command = [sys.executable, "-m", "envgen", "rollout", folder, "--samples", "2", "--json"]
        command += ["--model", "m", "--base-url", server.url, "--concurrency", "4"]
        saved = {}
        while kills:
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                reached = due.wait(300)
                process.kill()
            assert reached
            kills.pop(0)
            due.clear()
            saved = {row: begun[row[0]] for row in rows(folder, everything)} | saved
        assert 0 < len(saved) < 240
        last = subprocess.run(command, capture_output=True, check=True, timeout=600)
    summary, stored = json.loads(last.stdout), rows(folder, everything)
    assert (summary["scored"], summary["played"]) == (240, 240 - len(saved))
    assert len({row[0] for row in stored}) == len(stored) == 240 and set(saved) <= set(stored)
    assert all(begun[row[0]] == count for row, count in saved.items())
    # Only those in flight at a kill are begun again.
    assert begun.total() <= 240 + 3 * 4
