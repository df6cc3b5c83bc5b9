"""What the page is given. tests/integration/report tests what it shows."""

import copy
import json
import sqlite3
from contextlib import closing

import pytest

from envgen.report import cases
from envgen.rollout.store import Judgement, Store
from tests.report.kit import MARKUP, careless, embedded, play, repeated, reseal, scripted


@pytest.fixture
def report(cli):
    def write(folder, *options):
        result = cli("report", folder, *options)
        assert result.exit_code == 0, result.output
        return embedded(folder / "report.html")

    return write


def lines(rollout):
    return [(title, *line) for title, group in rollout["outcome"] for line in group]


def attempt(folder, report, task, calls):
    (folder / "tasks.jsonl").write_text(task.line())
    reseal(folder)
    play(folder, scripted(calls), samples=1)
    return report(folder)["tasks"][0]["rollouts"][0]


def phone_change(clinic):
    """A task with nothing to decline, a copy of its solution, and the new number's place in it."""
    task = next(t for t in clinic.tasks if "change_phone" in t.requests and "decline" not in t.tags)
    calls = copy.deepcopy(task.solution)
    return task, calls, next(c["arguments"] for c in calls if c["name"] == "update_phone")


def test_a_pack_without_rollouts_has_every_task_and_gains_no_store(folder, clinic, report):
    data = report(folder)
    assert [t["prompt"] for t in data["tasks"]] == [task.prompt for task in clinic.tasks]
    for shown, task in zip(data["tasks"], clinic.tasks, strict=True):
        calls = [(c["tool"], json.loads(data["texts"][c["arguments"]])) for c in shown["solution"]]
        assert calls == [(call["name"], call["arguments"]) for call in task.solution]
        assert shown["expected"]
    assert data["summary"] is None
    assert not (folder / "runs.sqlite").exists()


def test_failures_come_first_and_the_table_agrees_with_the_reward(folder, report):
    summary = play(folder, limit=25)
    data = report(folder)
    assert data["summary"]["pass@k"] == summary["pass@k"]
    rates = [t["passed"] / t["scored"] for t in data["tasks"][:25]]
    assert rates == sorted(rates)
    assert rates[0] < rates[-1]
    for task in data["tasks"][:25]:
        rewards = [rollout["reward"] for rollout in task["rollouts"]]
        assert rewards == [0] * (4 - task["passed"]) + [1] * task["passed"]
        assert task["solved"] is (True if task["passed"] < 4 else None)
        for rollout in task["rollouts"]:
            assert all(line[-1] for line in lines(rollout)) == (rollout["reward"] == 1)
            assert not rollout["regraded"]


def test_a_wrong_value_stands_beside_the_right_one(folder, clinic, report):
    task, calls, arguments = phone_change(clinic)
    right, arguments["phone"] = arguments["phone"], "555 000 1111"
    old = clinic.start(task).call(**task.solution[0]).value["phone"]
    rollout = attempt(folder, report, task, calls)
    title = f"update Owner {task.user}"
    wrong = [line for line in lines(rollout) if not line[-1]]
    assert wrong == [(title, "phone", old, right, "555 000 1111", False)]
    steps = [fault["step"] for fault in rollout["faults"] if fault["step"] is not None]
    assert [rollout["chat"][step]["tool"] for step in steps] == ["update_phone"]


def test_a_fault_keeps_its_step_past_a_call_that_could_not_be_read(folder, clinic, report):
    task, calls, arguments = phone_change(clinic)
    arguments["phone"] = "555 000 1111"
    unreadable = {"name": "update_phone", "arguments": '{"phone": '}
    rollout = attempt(folder, report, task, [unreadable, *calls])
    [step] = [fault["step"] for fault in rollout["faults"] if fault["step"] is not None]
    assert rollout["chat"][step]["changes"][0][1][0][2] == "555 000 1111"


def test_another_spelling_is_no_difference(folder, clinic, report):
    task, calls, arguments = phone_change(clinic)
    spelled = arguments["phone"] = arguments["phone"].replace("-", " ")
    report_call = {"name": "submit_report", "arguments": {"declined": ["notice"]}}
    found = lines(attempt(folder, report, task, [*calls, report_call]))
    wrong = [line for line in found if not line[-1]]
    assert wrong == [("report", "decline under", None, None, "notice", False)]
    assert (spelled, True) in [line[-2:] for line in found]


def test_agreeing_failures_make_a_suspect_and_judges_are_quoted(folder, clinic, report):
    task = clinic.tasks[0]
    play(folder, scripted([{"name": "list_vets", "arguments": {}}]), limit=1)
    with Store(folder, write=True) as store:
        store.add_judgement(Judgement(task.id, "suspect", "judge", "0", False, "It is vague."))
    first = report(folder)["tasks"][0]
    assert (first["id"], first["agreeing"]) == (task.id, 4)
    assert first["judgements"][0]["reason"] == "It is vague."


def test_an_unscored_rollout_is_no_failure(folder, report):
    agent = scripted([])
    play(folder, lambda m, t: agent(m, t) if len(m[1]["content"]) % 2 else 1 / 0, limit=10)
    data = report(folder)
    crashed = [t for t in data["tasks"] if t["played"] and not t["scored"]]
    assert 0 < len(crashed) == 10 - data["failing"]
    assert "ZeroDivisionError" in crashed[0]["rollouts"][0]["error"]


def test_a_noisy_conversation_replays_to_its_stored_reward(folder, report):
    agent = scripted([{"name": "list_vets", "arguments": {}}])
    play(folder, agent, limit=15, samples=1, dialogue=True, noise=0.8)
    rollouts = [r for task in report(folder)["tasks"] for r in task["rollouts"]]
    assert [r["regraded"] for r in rollouts] == [False] * 15
    assert any(sum(e.get("role") == "user" for e in r["chat"]) > 1 for r in rollouts)


def test_a_stored_reward_that_a_replay_contradicts_is_marked(folder, clinic, report):
    play(folder, careless(clinic, 0), limit=1, samples=1)
    with closing(sqlite3.connect(folder / "runs.sqlite")) as db, db:
        db.execute("UPDATE rollouts SET reward = 0")
    assert report(folder)["tasks"][0]["rollouts"][0]["regraded"]


def test_run_chooses_among_runs(folder, clinic, report, cli):
    play(folder, careless(clinic, 0), "right", limit=3)
    play(folder, scripted([]), "idle", limit=3)
    latest = report(folder)
    assert [run["rate"]["rate"] for run in latest["runs"]] == [1, 0]
    assert (latest["failing"], report(folder, "--run", 1)["failing"]) == (3, 0)
    result = cli("report", folder, "--run", 7)
    assert result.exit_code == 2
    assert "1 (right), 2 (idle)" in result.output


def test_a_sample_keeps_every_failure_and_spans_the_pack(clinic_dir, tmp_path, report, monkeypatch):
    monkeypatch.setattr(cases, "MAX_TASKS", 100)
    monkeypatch.setattr(cases, "MAX_ROLLOUTS", 60)
    folder = repeated(clinic_dir, tmp_path / "big", 5000)
    summary = play(folder, limit=30)
    failures = round(120 * (1 - summary["pass_rate"]))
    data = report(folder)
    positions = [int(task["id"], 16) for task in data["tasks"]]
    assert (data["total"], len(set(positions))) == (5000, 100)
    assert set(positions[:30]) == set(range(30))
    assert {position // 500 for position in positions[30:]} == set(range(10))
    rewards = [rollout["reward"] for task in data["tasks"] for rollout in task["rollouts"]]
    assert (len(rewards), rewards.count(0)) == (60, failures)


def test_when_text_runs_out_failures_keep_their_transcripts(folder, report, monkeypatch):
    play(folder, limit=20)
    monkeypatch.setattr(cases, "MAX_TASKS", 10)
    whole = report(folder)
    references = 3 * sum(len(task["solution"]) for task in whole["tasks"])
    with monkeypatch.context() as patch:
        patch.setattr(cases, "MAX_TEXTS", sum(map(len, whole["texts"])) + 30 * references)
        rollouts = [r for task in report(folder)["tasks"] for r in task["rollouts"]]
    kept = [r["chat"] is not None for r in sorted(rollouts, key=lambda r: r["reward"])]
    assert kept == sorted(kept, reverse=True)
    assert kept[0] and not kept[-1]
    assert all(r["outcome"] for r in rollouts)


def test_text_cannot_leave_its_element_and_a_long_one_is_cut(folder, report):
    play(folder, lambda m, t: f"{MARKUP}\u2028{'x' * 50_000}end", limit=1, samples=1)
    text = next(text for text in report(folder)["texts"] if text.startswith(MARKUP))
    assert len(text) < 9000
    assert "characters left out" in text and text.endswith("end")
    page = (folder / "report.html").read_text("utf-8")
    assert (page.count("<script"), page.count("</script"), page.count("<img")) == (2, 2, 0)


def test_text_that_comes_with_calls_is_not_said(folder, report):
    def act(messages, tools):
        call = {"function": {"name": "list_vets", "arguments": {}}}
        return "Goodbye." if len(messages) > 2 else {"content": "Done.", "tool_calls": [call]}

    play(folder, act, limit=1, samples=1, spoken=True)
    data = report(folder)
    chat = data["tasks"][0]["rollouts"][0]["chat"]
    said = {(data["texts"][e["text"]], "unsaid" in e) for e in chat if e.get("role") == "assistant"}
    assert said == {("Done.", True), ("Goodbye.", False)}
