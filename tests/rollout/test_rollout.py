import json
import shutil
import sys

import pytest

import envgen
from envgen.agents import rollout
from envgen.errors import EnvgenError
from envgen.rollout.store import Store
from tests.conftest import DATA
from tests.model_server import ModelServer, calls, completion, error
from tests.rollout.agents import by_seed, careful, rows, skilled, solving


def always(task, prompt):
    return 1


def test_rates_by_request_show_a_planted_weakness(clinic, roll):
    tasks = clinic.tasks[:20]
    weak = tasks[0].requests[0]
    with ModelServer(skilled(clinic, lambda task, _: weak not in task.requests)) as server:
        summary = roll(server, "--limit", 20, "--samples", 2)
    failing = sum(weak in task.requests for task in tasks)
    assert (summary["rollouts"], summary["scored"]) == (40, 40)
    assert summary["pass_rate"] == pytest.approx(1 - failing / 20)
    assert summary["pass@k"]["2"]["rate"] == summary["pass^k"]["2"]["rate"] == summary["pass_rate"]
    assert summary["by_request"][weak]["rate"] == 0
    assert summary["by_request"][weak]["tasks"] == failing
    assert sum(rate["tasks"] for rate in summary["by_difficulty"].values()) == 20
    assert summary["tokens"]["prompt"] == 10 * len(server.requests)
    assert summary["stops"] == {"finished": 40}


def test_a_second_run_plays_only_what_is_missing(clinic, roll):
    with ModelServer(skilled(clinic, always)) as server:
        roll(server, "--limit", 3)
        assert roll(server, "--limit", 4, "--samples", 2)["played"] == 5
        fewer = roll(server, "--limit", 2)
        assert (fewer["played"], fewer["rollouts"], len(server.requests)) == (0, 2, 16)
        assert roll(server, "--limit", 2, "--temperature", 0)["played"] == 2


@pytest.mark.parametrize(
    ("failure", "stop"),
    [
        (error(500), "provider_failed"),
        ({"error": {"code": 429, "message": "slow down"}}, "provider_failed"),
        (error(400, "maximum context length exceeded"), "context_full"),
        (completion("Let me", finish="length", usage=(10, 192)), "context_full"),
    ],
)
def test_a_failure_has_no_reward_and_is_played_again(clinic, roll, folder, failure, stop):
    agent, victim = skilled(clinic, always), clinic.tasks[1].prompt

    def flaky(body):
        return failure if body["messages"][1]["content"] == victim else agent(body)

    with ModelServer(flaky) as server:
        summary = roll(server, "--limit", 3, status=int(stop == "provider_failed"))
    assert (summary["rollouts"], summary["scored"], summary["pass_rate"]) == (3, 2, 1)
    assert rows(folder, "SELECT stop, progress FROM rollouts WHERE reward IS NULL") == [
        (stop, None)
    ]
    with ModelServer(agent) as server:
        summary = roll(server, "--limit", 3)
    assert (summary["rollouts"], summary["scored"], summary["played"]) == (3, 3, 1)


def test_a_run_that_only_replays_its_failures_becomes_the_latest(cli, roll, folder):
    with ModelServer(["No.", error(400), "No.", "No."]) as server:
        roll(server, "--limit", 2, "--concurrency", 1, status=1)
        roll(server, "--limit", 1, "--seed", 1)
        assert roll(server, "--limit", 2)["played"] == 1
    assert json.loads(cli("rollout", folder, "--regrade", "--json").stdout)["seed"] == 0


def test_a_run_in_which_nothing_is_scored_fails_early(cli, folder, roll):
    with ModelServer(lambda _: error(400, "no tools here")) as server:
        assert roll(server, "--limit", 2, status=1)["pass_rate"] is None
        result = cli("rollout", folder, "--model", "m", "--base-url", server.url, "--limit", 49)
    assert result.exit_code == 1 and "no tools here" in result.stderr
    assert len(server.requests) < 30


def test_a_refused_key_or_a_spent_budget_stops_the_run_and_keeps_its_rollouts(cli, clinic, folder):
    agent, flags = skilled(clinic, always), ["--model", "m", "--concurrency", 1]
    flags += ["--limit", 9, "--base-url"]
    with ModelServer(lambda b: agent(b) if len(server.requests) <= 4 else error(401)) as server:
        result = cli("rollout", folder, *flags, server.url)
        assert result.exit_code == 1 and "OPENAI_API_KEY" in result.stderr
        result = cli("rollout", folder, *flags, server.url, "--budget", 100)
        assert result.exit_code == 1 and "--budget" in result.stderr
    assert rows(folder, "SELECT reward FROM rollouts") == [(1,), (1,)]


def test_an_agents_own_failures_are_graded_and_named(clinic, roll, folder):
    turns = [
        completion(None),
        completion("Let me", finish="length", usage=(10, 4096)),
        completion(None, refusal="No."),
        calls(("list_vets", "{broken")),
    ]
    script = dict(zip(by_seed(clinic), turns, strict=False))
    with ModelServer(lambda body: script[body["seed"]]) as server:
        summary = roll(server, "--limit", 4, "--max-turns", 2)
    assert summary["stops"] == {"empty": 1, "truncated": 1, "refusal": 1, "max_turns": 1}
    assert (summary["scored"], summary["pass_rate"]) == (4, 0)
    longest = max((request["messages"] for request in server.requests), key=len)
    assert "not valid JSON" in longest[-1]["content"]


def test_regrading_needs_no_model_and_notices_a_wrong_grade(cli, clinic, roll, folder):
    with ModelServer(careful(clinic)) as server:
        played = roll(server, "--limit", 3, "--user", "scripted", "--noise", 1, "--search")
    assert played["pass_rate"] == 1
    again = json.loads(cli("rollout", folder, "--regrade", "--json").stdout)
    assert (again["regraded"], again["changed"], again["pass@k"]) == (3, 0, played["pass@k"])
    rows(folder, "UPDATE rollouts SET steps = '[]' WHERE rowid = 1")
    result = cli("rollout", folder, "--regrade")
    assert result.exit_code == 1 and "3 rollouts; 1 differ" in result.stdout


def test_the_store_has_the_transcript_the_reasons_and_the_changes(clinic, roll, folder):
    task = next(task for task in clinic.tasks if task.expected["changes"])
    extra = ("submit_report", {"declined": ["no_such_rule"]})
    turn = calls(*((step["name"], step["arguments"]) for step in task.solution), extra)
    with ModelServer(skilled(clinic, lambda *_: 0, lambda _: turn)) as server:
        roll(server, "--limit", clinic.tasks.index(task) + 1)
    with Store(folder) as store:
        [stored] = store.rollouts(store.latest(), task.id)
    episode = clinic.start(task)
    for step in task.solution:
        episode.call(step["name"], step["arguments"])
    assert stored.changes == episode.changes() != []
    assert stored.reward == 0 and "no_such_rule" in " ".join(stored.reasons)
    assert stored.messages[:2] == episode.messages and stored.messages[-1]["content"] == "Done."


def test_noise_rises_only_while_the_agent_copes(clinic, roll, tmp_path):
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("curriculum: {levels: [0.01, 0.02, 0.03], window: 2}")
    tasks, plain = by_seed(clinic), len(clinic.start().tools)
    late, agent = clinic.tasks[2:6], careful(clinic, dialogue=False)

    def script(body):
        stumped = len(body["tools"]) > plain and tasks[body["seed"]] in late
        return "I give up." if stumped else agent(body)

    with ModelServer(script) as server:
        summary = roll(server, "--limit", 6, "--noise", "auto", "--recipe", recipe)
    stages = [(s["noise"], s["clean"], s["noisy"]) for s in summary["curriculum"]]
    assert stages == [(0.01, 1, 1), (0.02, 1, 0), (0.02, 1, 0)]
    assert (summary["noise"], summary["rollouts"]) == (0.02, 12)


def test_a_python_function_can_be_the_agent(folder):
    pack = envgen.load(folder)
    tasks = {task.prompt: task for task in pack.tasks[:3]}

    async def agent(messages, tools):
        task = tasks[messages[1]["content"]]
        tools.clear()
        if task == pack.tasks[2]:
            raise RuntimeError("out of memory")
        return "Done." if len(messages) > 2 else solving(task)["choices"][0]["message"]

    summary = rollout(pack, agent, name="mine", limit=3)
    assert (summary["rollouts"], summary["scored"], summary["pass_rate"]) == (3, 2, 1)
    assert "RuntimeError: out of memory" in next(iter(summary["errors"]))
    assert "must return text" in str(rollout(pack, lambda *_: 7, name="odd", limit=1)["errors"])


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        (lambda *_: {"tool_calls": [{"name": "list_vets"}]}, '{"function":'),
        (lambda *_: {"tool_calls": [{"function": "list_vets"}]}, '{"function":'),
        (lambda *_: {"tool_calls": {"function": {"name": "list_vets"}}}, "must be a list"),
        (lambda *_: next(iter(())), "raised StopIteration"),
        (lambda *_: sys.exit(0), "raised SystemExit"),
        (lambda *_: 10**5000, "must return text"),
    ],
)
def test_a_broken_python_agent_has_no_reward(folder, agent, message):
    summary = rollout(envgen.load(folder), agent, name="broken", limit=1)
    assert summary["scored"] == 0 and message in next(iter(summary["errors"]))


@pytest.mark.parametrize("option", [{"noise": float("nan")}, {"noise": 2}, {"seed": "one"}])
def test_a_bad_option_from_python_stores_no_run(folder, option):
    with pytest.raises(EnvgenError, match=next(iter(option))):
        rollout(envgen.load(folder), lambda *_: "No.", name="idle", **option)
    assert not (folder / "runs.sqlite").exists()


def test_a_python_agent_is_named_by_its_file(cli, folder, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "idle.py").write_text("def act(messages, tools):\n    return 'Sorry.'\n")
    result = cli("rollout", folder, "--agent", f"{tmp_path}/idle.py:act", "--limit", 1)
    assert result.exit_code == 0 and "1 rollout, 1 scored, on 1 task\n" in result.stdout
    assert "stored earlier" not in result.stdout
    result = cli("rollout", folder, "--agent", f"{tmp_path}/idle.py:act", "--limit", 3)
    assert "1 of these was stored earlier" in result.stdout
    result = cli("rollout", folder, "--agent", f"{tmp_path}/idle.py:acts")
    assert result.exit_code == 2 and 'Did you mean "act"' in result.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "There is no agent"),
        (["--model", "m"], "There is no server"),
        (["--agent", "a.py:f", "--noise", "nan"], "from 0 to 1"),
        (["--agent", "a.py:f", "--user", "model"], "the user role"),
        (["--agent", "a.py"], "FILE.py:FUNCTION"),
        (["--regrade"], "no scored rollouts"),
    ],
)
def test_wrong_usage_is_named_and_writes_nothing(cli, folder, flags, message):
    result = cli("rollout", folder, *flags)
    assert result.exit_code == 2 and message in result.stderr
    assert not (folder / "runs.sqlite").exists()


def test_a_store_of_format_1_opens(tmp_path):
    shutil.copy(DATA / "runs-1.sqlite", tmp_path / "runs.sqlite")
    with Store(tmp_path) as store:
        [(run, setup)] = store.runs().items()
        [stored, failed] = store.rollouts(run, "t1")
        assert (setup.agent, setup.user, store.run(setup)) == ("m", "scripted", run)
        assert (stored.reward, stored.steps, failed.reward) == (1, [{"text": "Done."}], None)
        assert [(j.question, j.sound) for j in store.judgements("t1")] == [("clarity", True)]


def test_a_newer_foreign_or_damaged_store_is_refused_and_left_alone(tmp_path):
    path = shutil.copy(DATA / "runs-1.sqlite", tmp_path / "runs.sqlite")
    for spoil, message in (
        (lambda: rows(tmp_path, "PRAGMA user_version = 2"), "Upgrade envgen"),
        (lambda: rows(tmp_path, "PRAGMA application_id = 0"), "not a file of envgen's"),
        (lambda: path.write_bytes(b"nonsense" * 100), "damaged"),
    ):
        spoil()
        before = path.read_bytes()
        with pytest.raises(EnvgenError, match=message):
            Store(tmp_path, write=True)
        assert path.read_bytes() == before
