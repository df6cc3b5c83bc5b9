"""Several packs at once, and two runs task by task."""

import json
import shutil
from random import Random

import pytest

import envgen
from envgen.agents import rollout
from envgen.rollout import paired
from tests.rollout.agents import rows


def agent(packs, chance, salt=""):
    """Solves a task with `chance(task)`, by a coin of its own for each task."""
    tasks = {task.prompt: task for pack in packs for task in pack.tasks}

    def act(messages, tools):
        task = tasks[messages[1]["content"]]
        solves = len(messages) == 2 and Random(salt + task.id).random() < chance(task)
        return {"tool_calls": [{"function": c} for c in task.solution]} if solves else "Done."

    return act


@pytest.fixture
def compare(cli):
    def run(*arguments):
        result = cli("compare", *arguments, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run


def named(result):
    return [(cause["kind"], cause["name"], cause["verdict"]) for cause in result["causes"]]


def test_a_planted_difference_is_named_and_equal_agents_show_none(cli, compare, folder):
    pack = envgen.load(folder)
    rollout(pack, agent([pack], lambda _: 0.9, "a"), name="base")
    rollout(pack, agent([pack], lambda _: 0.9, "b"), name="twin")
    rollout(pack, agent([pack], lambda t: 0.9 * ("refill" not in t.requests), "c"), name="weak")

    planted = compare(folder, "--before", "base", "--after", "weak")
    assert named(planted) == [("request", "refill", "worse")]
    assert planted["by_request"]["refill"]["after"] == 0
    rewards = rows(
        folder,
        "SELECT task, b.reward - a.reward FROM rollouts a JOIN rollouts b USING (task) "
        "WHERE a.run = 1 AND b.run = 3 AND a.reward != b.reward",
    )
    assert {c["task"]: c["after"] - c["before"] for c in planted["changed"]} == dict(rewards)
    assert planted["change"] == pytest.approx(sum(change for _, change in rewards) / 120, abs=1e-6)
    assert planted["worse"] == sum(change < 0 for _, change in rewards)
    assert named(compare(folder, "--before", 3, "--after", 1)) == [("request", "refill", "better")]
    assert "From twin to weak" in (text := cli("compare", folder).output)
    assert "What stands out: the request refill (-" in text

    equal = compare(folder, "--before", "base", "--after", "twin")
    assert equal["better"] and equal["worse"] and equal["low"] < 0 < equal["high"]
    tables = [equal[f"by_{kind}"].values() for kind in ("request", "rule", "tag")]
    assert not (equal["verdict"] or named(equal) or any(r["verdict"] for t in tables for r in t))


def test_several_packs_are_played_and_compared_on_a_split(
    cli, compare, clinic_dir, library_dir, tmp_path
):
    both = tmp_path / "packs"
    packs = [envgen.load(shutil.copytree(d, both / d.name)) for d in (clinic_dir, library_dir)]
    held = [[task.id for task in pack.tasks if task.split == "test"] for pack in packs]
    (tmp_path / "idle.py").write_text("def act(messages, tools):\n    return 'No.'\n")
    idle = f"{tmp_path / 'idle.py'}:act"
    summary = json.loads(cli("rollout", both, "--agent", idle, "--split", "test", "--json").stdout)
    assert [rate["tasks"] for rate in summary["by_pack"].values()] == list(map(len, held))
    assert {name.partition("/")[0] for name in summary["by_request"]} == set(summary["by_pack"])
    for pack, ids in zip(packs, held, strict=True):
        assert sorted(rows(pack.path, "SELECT task FROM rollouts")) == sorted(zip(ids))

    good = agent(packs, lambda task: task.id in held[1])
    assert rollout(packs, good, name="good", split="test", limit=5)["pass_rate"] == 0.5
    result = compare(both, "--before", idle, "--after", "good", "--split", "test")
    assert [row["change"] for row in result["by_pack"].values()] == [0, 1]
    assert result["unpaired"] == {"before": sum(map(len, held)) - 10, "after": 0}

    rollout(packs[0], good, name="partial", limit=120)
    assert compare(both, "--before", "good", "--after", "partial")["left_out"] == [packs[1].name]
    refused = cli("compare", both, "--split", "train")
    assert refused.exit_code == 2 and "No task of the train split" in refused.output


def test_names_pick_runs_under_the_same_conditions(cli, compare, folder):
    pack = envgen.load(folder)
    assert "two different runs" in cli("compare", folder).output
    for name, noise in [("old", 0), ("old", 0.5), ("new", 0)]:
        rollout(pack, lambda *_: "No.", name=name, noise=noise, limit=2)
    assert compare(folder, "--before", "old", "--after", "new")["conditions_differ"] == []
    assert "differ in noise (0.5, then 0.0)" in cli("compare", folder).output
    missing = cli("compare", folder, "--before", "olde")
    assert missing.exit_code == 2 and 'no run of "olde"' in missing.output


def test_the_interval_is_bonett_and_prices():
    # 37 of 400 got worse and 32 better: cells of (32 + 1) / 402 and (37 + 1) / 402.
    up, down = 33 / 402, 38 / 402
    reach = 1.959964 * ((up + down - (up - down) ** 2) / 402) ** 0.5
    found = paired.interval([1] * 32 + [-1] * 37 + [0] * 331)
    assert found == pytest.approx((up - down - reach, up - down + reach))
    assert paired.interval([1, 1])[0] < 0


@pytest.mark.parametrize("gain", [0, 0.3])
def test_chance_or_a_gain_on_every_task_is_seldom_put_down_to_a_group(gain):
    random, tasks = Random(0), [str(n) for n in range(200)]
    groups = {n: random.sample(tasks, random.randint(5, 120)) for n in range(30)}
    blamed = covered = 0
    for _ in range(150):
        changes = {t: (random.random() < 0.5 + gain) - (random.random() < 0.5) for t in tasks}
        low, high = paired.interval(list(changes.values()))
        covered += low <= gain <= high
        blamed += bool(paired.explaining(changes, groups))
    assert covered >= 138 and blamed <= 10
