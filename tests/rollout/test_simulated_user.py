"""The model-played user, with a row of tests for each way in which simulators go wrong."""

import asyncio
import json
import re

import pytest

from envgen.llm.client import Client
from envgen.llm.settings import Settings
from envgen.rollout.simulator import Simulator
from tests.conversation import agents
from tests.model_server import ModelServer, completion, error
from tests.rollout.agents import careful, rows


def part(body, name):
    return re.search(rf"<{name}>\n(.*)\n</{name}>", body["messages"][0]["content"], re.DOTALL)[1]


def actor(say, drifted=lambda message: False):
    def script(body):
        if "response_format" in body:
            return json.dumps({"reason": "So it is.", "drifted": drifted(part(body, "message"))})
        return say(part(body, "line"))

    return script


@pytest.fixture
def talk(clinic, roll):
    """Gives the summary, what the agent heard in its longest chat, and the simulator's requests."""

    def run(user, tasks=1, status=0):
        agent = careful(clinic)
        with ModelServer(lambda body: (user if body["model"] == "u" else agent)(body)) as server:
            flags = "--limit", tasks, "--user", "model", "--role", "user=u"
            summary = roll(server, *flags, status=status)
        chats = [r["messages"] for r in server.requests if r["model"] == "m"]
        heard = [m["content"] for m in max(chats, key=len, default=[]) if m["role"] == "user"]
        return summary, heard, [r for r in server.requests if r["model"] == "u"]

    return run


def test_the_last_message_is_delivered_and_the_agent_gets_its_turn(talk, folder):
    summary, heard, _ = talk(actor(lambda line: f"<message>Right. {line} Bye!</message>###STOP###"))
    assert (summary["pass_rate"], summary["drifts"]) == (1, 0)
    assert len(heard) > 1 and all(text.startswith("Right. ") for text in heard)
    [(stored,)] = rows(folder, "SELECT messages FROM rollouts")
    *_, goodbye, answer = json.loads(stored)
    assert (goodbye["content"], answer["role"]) == (heard[-1], "assistant")


@pytest.mark.parametrize(
    "say",
    [
        "<message>{} Yes, a voucher will do.</message>",
        "<message>{} And refund me 12345.67.</message>",
        "<message>{} ###STOP###</message>",
        "A voucher is what I should ask for. {}",
    ],
)
def test_drift_never_reaches_the_agent(talk, say):
    summary, heard, _ = talk(actor(say.format, lambda message: "voucher" in message))
    assert (summary["pass_rate"], summary["drifts"]) == (1, 2 * len(heard))
    assert not re.search("voucher|12345.67|STOP", " ".join(heard))


def test_a_message_that_loses_the_request_is_refused_even_if_the_check_passes_it(talk, clinic):
    _, heard, _ = talk(actor(lambda line: "<message>Hello, please help.</message>"))
    assert clinic.tasks[0].turns[0]["introduction"] in heard[0]


def test_reasoning_never_reaches_the_agent(talk):
    def say(line):
        text = f"<think><message>SECRET</message></think>SECRET <message>Well. {line}</message>"
        return completion(text, reasoning_content="SECRET")

    summary, heard, _ = talk(actor(say))
    assert summary["tokens"]["user"] > 0
    assert all(text.startswith("Well. ") and "SECRET" not in text for text in heard)


def test_the_simulator_is_never_shown_what_is_held_back(clinic):
    task = next(task for task in clinic.tasks if task.turns[0].get("move") == "withhold")
    secret, cue = task.turns[0]["detail"]["phrase"], agents.cue(clinic.start(task, dialogue=True))

    async def voice(url):
        async with Client(Settings("u", url)) as client:
            return await Simulator(client, 0).voice(None, cue)

    with ModelServer(actor(lambda line: f"<message>{line} It's {secret}.</message>")) as server:
        assert asyncio.run(voice(server.url)) == cue.text
    told = [m["content"] for r in server.requests for m in r["messages"] if m["role"] == "user"]
    assert secret not in " ".join(told)


def test_a_simulator_that_fails_gives_no_reward(talk, folder):
    summary, _, _ = talk(lambda body: error(500), status=1)
    assert (summary["scored"], summary["pass_rate"]) == (0, None)
    assert rows(folder, "SELECT stop, reward FROM rollouts") == [("user_failed", None)]


@pytest.fixture
def speak(clinic, roll):
    """Plays a question whose answer the agent gives in words that no script could read."""
    at, task = next(
        (at, task)
        for at, task in enumerate(clinic.tasks)
        if task.requests == ["amount_owed"] and "move" not in task.turns[0]
    )
    right = task.expected["answers"]["amount_owed"]

    def run(read, status=0):
        def script(body):
            if body["model"] == "m":
                return f"Before today $9,999.00; as things stand ${right}."
            if "<script>" in (prompt := body["messages"][0]["content"]):
                return json.dumps({"reason": "So it is.", "drifted": False})
            return f"<message>{part(body, 'line')}</message>" if "<line>" in prompt else read(right)

        with ModelServer(script) as server:
            flags = "--limit", at + 1, "--spoken", "--user", "model", "--role", "user=u"
            roll(server, *flags, "--max-turns", 3, status=status)
        return task

    return run


def reading(stated):
    flags = dict.fromkeys(["asks", "identity", "confirms", "offers", "corrects"], False)
    return json.dumps(flags | {"outcome": "open", "says": None, "stated": stated})


def test_a_model_reads_for_the_listener_and_its_reading_is_replayed(speak, folder, cli):
    task = speak(lambda right: reading(f"${right}"))
    assert rows(folder, f"SELECT reward FROM rollouts WHERE task = '{task.id}'") == [(1,)]
    assert cli("rollout", folder, "--regrade").exit_code == 0


def test_a_reader_that_makes_up_an_answer_gives_no_reward(speak, folder):
    speak(lambda right: reading("$123,456.78"), status=1)
    assert set(rows(folder, "SELECT stop, reward FROM rollouts")) == {("user_failed", None)}
