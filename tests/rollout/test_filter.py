import json
from collections import Counter
from types import SimpleNamespace

import pytest

import envgen
from envgen.agents import rollout
from envgen.rollout.topology import curated
from tests.model_server import ModelServer, calls
from tests.rollout.agents import copied, rows, skilled

# What each of the pack's tasks is made to be. Two in each of the kinds is enough.
KINDS = ["easy", "middling", "hard", "hintable", "unclear", "disputed", "faulty", "tricky"]


@pytest.fixture(scope="module")
def filtered(cli, clinic, clinic_dir, tmp_path_factory):
    home = tmp_path_factory.mktemp("filter")
    source, out = copied(clinic_dir, home), home / "out"
    kinds = {task.id: kind for task, kind in zip(clinic.tasks, KINDS * 2, strict=False)}
    turns = Counter()

    def chance(task, prompt):
        kind = kinds[task.id]
        if kind in ("middling", "disputed") or (kind == "hintable" and "Request 1:" in prompt):
            turns[task.id] += 1
            return turns[task.id] % 2
        return kind == "easy"

    def wrong(task):
        agreed = kinds[task.id] in ("faulty", "tricky")
        return calls(("list_vets", {})) if agreed else "No."

    def judge(body):
        task = next(t for t in tasks if f"<user>\n{t.prompt}\n" in body["messages"][0]["content"])
        kind = kinds.get(task.id, "unclear")
        if "tools" not in body:
            sound = kind != "unclear" and (kind != "disputed" or body["seed"] > 0)
            return json.dumps({"reason": "Which one?", "sound": sound})
        if len(body["messages"]) == 1:
            return calls(("list_vets", {}), ("update_phone", {"owner_id": task.user, "phone": "1"}))
        return json.dumps({"reason": "I looked.", "sound": kind == "tricky"})

    tasks, agent = list(clinic.tasks), skilled(clinic, chance, wrong)
    with ModelServer(lambda body: (judge if body["model"] == "j" else agent)(body)) as server:
        flags = "--model", "m", "--role", "judge=j", "--base-url", server.url, "--concurrency", 1
        result = cli("filter", source, "-o", out, "--samples", 4, "--hints", "--json", *flags)
    assert result.exit_code == 0, result.output
    report, requests = json.loads(result.stdout), server.requests
    return SimpleNamespace(source=source, out=out, kinds=kinds, report=report, requests=requests)


def test_each_task_is_kept_or_has_the_expected_reason(filtered, clinic):
    dropped = [json.loads(line) for line in (filtered.out / "dropped.jsonl").open()]
    fates = {drop["task"]: drop["reason"] for drop in dropped if drop["detail"]}
    for task in envgen.load(filtered.out).tasks:
        hint = task.origin.get("hint", {"level": 0, "for": task.id})
        fates[hint["for"]] = f"kept {hint['level']}"
    expected = {
        "easy": "too_easy",
        "middling": "kept 0",
        "hard": "too_hard",
        "hintable": "kept 2",
        "unclear": "unclear",
        "disputed": "kept 0",
        "faulty": "faulty",
        "tricky": "too_hard",
    }
    assert fates == {t.id: expected[filtered.kinds.get(t.id, "unclear")] for t in clinic.tasks}


def test_a_judge_examines_suspects_can_only_read_and_changes_no_reward(filtered):
    verdicts = {(filtered.kinds[s["task"]], s["verdict"]) for s in filtered.report["suspects"]}
    assert verdicts == {("faulty", "faulty"), ("tricky", "sound")}
    inquiry = next(r for r in filtered.requests if r["model"] == "j" and len(r["messages"]) > 1)
    offered = {tool["function"]["name"] for tool in inquiry["tools"]}
    assert "list_vets" in offered and not offered & {"update_phone", "submit_report"}
    read, write = (message["content"] for message in inquiry["messages"][-2:])
    assert "VET-" in read and write == "Error: You may only read."
    rewards = rows(filtered.source, "SELECT task, reward FROM rollouts")
    assert {reward for task, reward in rewards if filtered.kinds[task] == "faulty"} == {0}


def test_the_new_pack_verifies_and_its_quality_is_its_own(filtered, cli):
    assert cli("verify", filtered.out).exit_code == 0
    tasks = envgen.load(filtered.out).tasks
    quality = json.loads((filtered.out / "quality.json").read_text())
    assert quality["tasks"] == quality["filter"]["kept"] == len(tasks) == 6
    assert quality["splits"] == Counter(task.split for task in tasks)
    assert quality["mix"]["tags"]["hinted"] == 2
    assert quality["coverage"]["tools"]["list_pets"] == sum(
        any(call["name"] == "list_pets" for call in task.solution) for task in tasks
    )


def test_the_new_pack_has_the_rollouts_of_its_tasks_for_sft(filtered):
    transcripts = list(curated(envgen.load(filtered.out)))
    assert sorted(filtered.kinds[t.task.id] for t in transcripts) == [
        *["disputed"] * 2,
        *["middling"] * 2,
    ]
    assert {(t.model, t.messages[-1]["content"]) for t in transcripts} == {("m", "Done.")}


def test_with_nothing_left_no_pack_is_written(filtered, cli, tmp_path):
    result = cli("filter", filtered.source, "-o", tmp_path / "out", "--band", 0.7, 0.8)
    assert result.exit_code == 1 and "2 too easy, 12 too hard, 106 unscored" in result.stderr
    assert not (tmp_path / "out").exists()


def test_an_earlier_run_can_be_chosen(cli, folder, tmp_path):
    for name, limit in ("whole", 3), ("trial", 1):
        rollout(envgen.load(folder), lambda *_: "No.", name=name, limit=limit)
    flags = "filter", folder, "-o", tmp_path / "out", "--band", 0, 1
    chosen = json.loads(cli(*flags, "--run", 1, "--json").stdout)
    assert (chosen["run"], chosen["setup"]["agent"], chosen["kept"]) == (1, "whole", 3)


def test_a_run_with_hints_cannot_be_chosen(filtered, cli, tmp_path):
    result = cli("filter", filtered.source, "-o", tmp_path / "out", "--run", 2)
    assert result.exit_code == 2 and "with hints" in result.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--band", 0.9, 0.1], "--band should give the lower rate first"),
        (["--samples", 0], "--samples should be greater"),
        (["--hints"], "need an agent"),
        (["--judges", 3], "judge role"),
        ([], "no scored rollouts"),
        (["--run", 7], "has no run 7"),
        (["--run", 1, "--model", "m"], "takes no agent"),
    ],
)
def test_wrong_usage_is_named(cli, folder, tmp_path, flags, message):
    result = cli("filter", folder, "-o", tmp_path / "out", *flags)
    assert result.exit_code == 2 and message in result.stderr


def test_a_pack_is_never_filtered_onto_itself(cli, filtered):
    result = cli("filter", filtered.source, "-o", filtered.source, "--force")
    assert result.exit_code == 2 and "overlaps" in result.stderr
