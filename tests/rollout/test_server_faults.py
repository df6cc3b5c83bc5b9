"""A server's fault is never stored as a 0, and never ends with status 0."""

import asyncio
import json
import threading

import pytest

from envgen.llm.settings import Settings
from envgen.pack.pack import Pack
from envgen.rollout.evaluation import evaluate
from envgen.rollout.record import Setup
from tests.model_server import ModelServer, calls, completion, error
from tests.rollout.agents import careful, rows, skilled
from tests.rollout.imitations import counting, reasoning, size, unparsed

HERMES = '<tool_call>\n{"name": "NAME", "arguments": ARGUMENTS}\n</tool_call>'


@pytest.fixture
def perfect(clinic):
    return skilled(clinic, lambda *_: 1)


@pytest.fixture
def failing(cli, folder):
    def run(script, *flags, command="rollout"):
        with ModelServer(script) as server:
            result = cli(command, folder, "--model", "m", "--base-url", server.url, *flags)
        assert result.exit_code == 1, result.output
        assert not rows(folder, "SELECT task FROM rollouts WHERE reward = 0")
        return result.stderr, server.requests

    return run


def opening(clinic):
    episode = clinic.start(clinic.tasks[0])
    return size([episode.messages, episode.tools])


@pytest.mark.parametrize("room", [-100, 200])
def test_a_server_that_drops_old_messages_is_found_out(clinic, failing, room):
    script = counting(careful(clinic, dialogue=False), opening(clinic) + room, drops=True)
    assert "OLLAMA_CONTEXT_LENGTH" in failing(script, "--limit", 4)[0]


def test_a_server_with_room_is_probed_only_a_few_times(clinic, perfect, roll):
    with ModelServer(counting(perfect, 100_000, drops=True)) as server:
        summary = roll(server, "--limit", 50)
    assert (summary["scored"], summary["pass_rate"]) == (50, 1)
    assert 100 < len(server.requests) <= 106


def test_a_server_whose_count_never_changes_is_not_accused(perfect, roll):
    def script(body):
        reply = perfect(body) if "seed" in body else "OK"
        reply = completion(reply) if isinstance(reply, str) else reply
        return reply | {"usage": {"prompt_tokens": 300, "completion_tokens": 5}}

    with ModelServer(script) as server:
        assert roll(server, "--limit", 2)["pass_rate"] == 1


@pytest.mark.parametrize(
    "form",
    [
        HERMES,
        "<tool_call>\n<function=NAME>\n</function>\n</tool_call>",
        "[TOOL_CALLS]NAME[ARGS]ARGUMENTS",
        '<|python_tag|>{"name": "NAME", "parameters": ARGUMENTS}',
    ],
)
def test_calls_that_stay_in_the_text_have_no_reward(perfect, failing, form):
    assert "--tool-call-parser" in failing(unparsed(perfect, form), "--limit", 2)[0]


def test_a_call_in_the_text_is_the_models_slip_where_others_were_parsed(clinic, roll):
    name = clinic.tasks[0].solution[0]["name"]
    with ModelServer([calls((name, {})), HERMES.replace("NAME", name)]) as server:
        assert roll(server, "--limit", 1)["pass_rate"] == 0


@pytest.mark.parametrize(
    ("fault", "fix"),
    [
        ("parser", "--tool-call-parser"),
        ("template", "does not show the model its tools"),
        ("dropping", "OLLAMA_CONTEXT_LENGTH"),
        ("short", "--max-model-len"),
        ("api", "--api"),
    ],
)
def test_a_long_run_begins_with_a_trial(clinic, perfect, failing, folder, fault, fix):
    script = {
        "parser": unparsed(perfect, HERMES),
        "template": counting(perfect, shows_tools=False),
        "dropping": counting(perfect, opening(clinic) + 200, drops=True),
        "short": counting(perfect, opening(clinic) + 200),
        "api": reasoning({}),
    }[fault]
    said, sent = failing(script, "--api", "chat")
    assert "the run was not begun" in said and fix in said
    assert len(sent) < 16 and not rows(folder, "SELECT task FROM rollouts")


def test_a_turn_that_the_server_gave_up_on_has_no_reward(failing):
    script = lambda _: completion("Let me", "insufficient_system_resource")  # noqa: E731
    assert "insufficient_system_resource" in failing(script, "--limit", 1)[0]


def test_a_reasoning_model_plays_through_the_responses_api(clinic, roll):
    flags = ["--limit", 3, "--extra-body", 'agent={"top_p": 0.9}', "--reasoning-effort"]
    with ModelServer(reasoning({task.prompt: task.solution for task in clinic.tasks})) as server:
        summary = roll(server, *flags, "high")
        assert (summary["pass_rate"], summary["tokens"]["prompt"]) == (1, 3 * 2 * 7)
        last = server.requests[-1]
        assert (last["reasoning"], last["top_p"], last["store"]) == ({"effort": "high"}, 0.9, False)
        assert [roll(server, *flags, effort)["played"] for effort in ("high", "low")] == [0, 3]


@pytest.mark.parametrize(
    "flags",
    [
        ["--extra-body", "[1]"],
        ["--extra-body", '{"stream": true}'],
        ["--reasoning-effort", "agnet=low"],
        ["--api", "grpc"],
        ["--timeout", "nan"],
    ],
)
def test_a_wrong_model_flag_is_wrong_usage(cli, folder, flags):
    result = cli("rollout", folder, "--agent", "a.py:f", *flags)
    assert result.exit_code == 2 and "a.py" not in result.stderr


def breaking(agent, failure, after):
    answered = iter(range(after))
    return lambda body: failure if next(answered, None) is None else agent(body)


@pytest.mark.parametrize("failure", [error(400, "credit balance is too low"), error(400, "broke")])
def test_a_server_that_breaks_stops_the_run_which_then_resumes(perfect, failing, roll, failure):
    said, sent = failing(breaking(perfect, failure, 2), "--limit", 40, "--concurrency", 1)
    assert failure[1]["error"]["message"] in said and "resumes" in said and len(sent) <= 18
    with ModelServer(perfect) as server:
        assert roll(server, "--limit", 40)["played"] == 39


def test_filter_gives_no_verdict_on_a_task_that_the_server_failed(clinic, failing, tmp_path):
    agent, victim = skilled(clinic, lambda *_: 1), clinic.tasks[3].prompt

    def script(body):
        return error(400, "broke") if body["messages"][1]["content"] == victim else agent(body)

    flags = ["-o", tmp_path / "out", "--judges", 0, "--samples", 1, "--band", 0, 1]
    said, _ = failing(script, *flags, command="filter")
    assert "broke" in said and "--run 1" in said and not (tmp_path / "out").exists()


def test_filter_stops_when_its_judges_server_is_broken(failing, tmp_path):
    said, sent = failing(lambda _: error(400, "broke"), "-o", tmp_path / "out", command="filter")
    assert "judges failed in a row" in said and "broke" in said and len(sent) < 40


def test_a_hung_request_is_announced_and_then_given_up(failing):
    over = threading.Event()
    said, sent = failing(lambda _: str(over.wait(60)), "--limit", 1, "--timeout", 0.2)
    over.set()
    assert "has not answered a request in" in said and "Raise --timeout" in said and len(sent) <= 2


def test_odd_numbers_in_a_reply_fail_one_rollout_at_most(clinic, perfect, roll):
    name, long = clinic.tasks[0].solution[0]["name"], "9" * 5000
    arguments = list(clinic.tasks[0].solution[0]["arguments"])
    odd = [
        json.dumps(calls((name, {"a": "LONG"}), encode=dict)).replace('"LONG"', long).encode(),
        calls((name, f'{{"a": {long}}}'), (name, dict.fromkeys(arguments, long))),
        calls((name, {}), reasoning_details=[{"score": float("nan")}]),
        calls((name, {})) | {"usage": {"prompt_tokens": 2**64 - 1, "completion_tokens": 2**64 - 1}},
    ]
    firsts = dict(zip((task.prompt for task in clinic.tasks), odd, strict=False))

    def script(body):
        messages = body["messages"]
        return (200, firsts[messages[1]["content"]]) if len(messages) == 2 else completion("Bye.")

    with ModelServer(script) as server:
        summary = roll(server, "--limit", 4, status=1)
    assert summary["stops"] == {"finished": 3, "provider_failed": 1}
    assert summary["tokens"]["prompt"] < 10**6


def test_two_equal_commands_at_once_pay_once(folder, perfect):
    async def both(url):
        models = Settings("m", url)
        return await asyncio.gather(
            *(evaluate([Pack(folder)], Setup("m"), models, None, 1, 3) for _ in range(2))
        )

    with ModelServer(perfect) as server:
        summaries = asyncio.run(both(server.url))
    assert sorted(summary["played"] for summary in summaries) == [0, 3]
    assert [summary["scored"] for summary in summaries] == [3, 3] and len(server.requests) == 6
