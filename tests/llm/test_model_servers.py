"""The ways in which real model servers differ and fail."""

import asyncio
import json
import socket

import pytest
from pydantic import BaseModel

from envgen.llm.client import Client
from envgen.llm.errors import BadReply, ModelError, ModelUnavailable, PromptTooLong
from envgen.llm.settings import Settings
from tests.model_server import ModelServer, calls, completion, error

HELLO = [{"role": "user", "content": "Hello"}]


class Pet(BaseModel):
    name: str
    age: int = 0


class Home(BaseModel):
    pets: list[Pet]


def run(url, job, cache=None):
    async def main():
        async with Client(Settings("m", url), cache) as client:
            return await job(client)

    return asyncio.run(main())


def chat(script, cache=None, **options):
    with ModelServer(script) as server:
        return run(server.url, lambda c: c.chat("agent", HELLO, **options), cache), server.requests


def ask(script):
    with ModelServer(script) as server:
        return run(server.url, lambda c: c.ask("judge", HELLO, Home)), server.requests


@pytest.mark.parametrize("encode", [json.dumps, dict, lambda a: json.dumps(json.dumps(a))])
def test_arguments_parse_as_text_or_as_an_object(encode):
    reply, _ = chat([calls(("find", {"id": "A"}), encode=encode)])
    assert [(c.name, c.arguments, c.error) for c in reply.calls] == [("find", {"id": "A"}, None)]
    assert reply.message["tool_calls"][0]["function"]["arguments"] == '{"id": "A"}'


@pytest.mark.parametrize("arguments", ['{"id": "A', "[1]", '{"n": NaN}', "[" * 5000])
def test_broken_arguments_are_an_error_for_the_agent_and_stay_out_of_the_history(arguments):
    reply, _ = chat([calls(("find", arguments))])
    assert "JSON" in reply.calls[0].error
    assert reply.message["tool_calls"][0]["function"]["arguments"] == "{}"


def test_calls_without_ids_get_distinct_ones():
    body = calls(("a", "null"), ("b", ""))
    for call in body["choices"][0]["message"]["tool_calls"]:
        del call["id"]
    reply, _ = chat([body])
    assert len({call.id for call in reply.calls}) == 2
    assert [call.error for call in reply.calls] == [None, None]


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        (completion(None), "empty"),
        (completion("<think>Hm.</think>\n"), "empty"),
        (completion("Once upon", "length"), "truncated"),
        (completion(None, refusal="No."), "refusal"),
        (completion([{"type": "text", "text": "Hi"}]), "text"),
    ],
)
def test_every_turn_has_a_named_outcome(body, outcome):
    assert chat([body])[0].outcome == outcome


def test_reasoning_stays_in_the_history_and_out_of_the_text():
    reply, _ = chat([completion("<think>secret</think> Hi.", reasoning_content="why")])
    assert reply.text == "Hi."
    assert reply.message["reasoning_content"] == "why"


def test_half_a_surrogate_pair_can_go_back_to_the_server():
    async def job(client):
        first = await client.chat("agent", HELLO)
        json.dumps(first.message, ensure_ascii=False).encode()
        quoted = {"role": "user", "content": "You wrote \ud83d"}
        return await client.chat("agent", [*HELLO, first.message, quoted])

    with ModelServer([calls(("a\ud83d", {}), reasoning_content="b\ud83d"), "ok"]) as server:
        assert run(server.url, job).text == "ok"


def test_the_cap_holds_where_only_max_tokens_is_read():
    reply, _ = chat(
        lambda body: completion("x", usage=(1, body.get("max_tokens", 999))), max_tokens=7
    )
    assert reply.completion_tokens == 7


def test_the_cap_holds_where_max_tokens_is_refused():
    def script(body):
        if "max_tokens" in body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
        return completion("x", usage=(1, body["max_completion_tokens"]))

    assert chat(script, max_tokens=7)[0].completion_tokens == 7


def test_a_cap_above_the_models_own_is_lowered():
    def script(body):
        return error(400, "max_tokens is too large") if body["max_tokens"] > 9000 else "ok"

    assert chat(script, max_tokens=32000)[1][-1]["max_tokens"] == 8000


def test_a_refused_temperature_is_dropped():
    _, sent = chat([error(400, "Unsupported value: 'temperature'"), "ok"], temperature=0.5, seed=1)
    assert "temperature" not in sent[1]
    assert sent[1]["seed"] == 1


def test_a_rejected_schema_falls_back_and_the_reply_is_still_validated():
    texts = iter(['{"pets": [{"age": 2}]}', 'Sure {x}:\n```json\n{"pets": [{"name": "Bo"}]}\n```'])
    home, sent = ask(
        lambda body: error(400, "response_format") if "response_format" in body else next(texts)
    )
    assert home.pets == [Pet(name="Bo")]
    formats = [body.get("response_format", {}).get("type") for body in sent]
    assert formats == ["json_schema", "json_object", None, None]
    assert "pets.0.name" in sent[-1]["messages"][-1]["content"]


def test_a_schema_is_sent_closed_and_without_references():
    _, sent = ask(['{"pets": []}'])
    schema = sent[0]["response_format"]["json_schema"]["schema"]
    assert "$" not in json.dumps(schema)
    pet = schema["properties"]["pets"]["items"]
    assert (pet["required"], pet["additionalProperties"]) == (["name", "age"], False)


def test_a_model_that_never_complies_is_named():
    with pytest.raises(BadReply, match=r"m gave no usable judge reply in 3 tries.*refusal"):
        ask([completion(""), completion('{"pe', "length"), completion(None, refusal="No")])


def test_a_429_inside_a_200_is_retried_and_never_cached(tmp_path):
    cache = tmp_path / "replies.jsonl"
    reply, sent = chat([error(429, "slow down")[1], error(503), (200, b"<html>"), "ok"], cache)
    assert (reply.text, len(sent)) == ("ok", 4)
    assert "slow down" not in cache.read_text()


def test_a_lasting_failure_is_an_error_and_not_a_reply(tmp_path):
    with pytest.raises(ModelError, match="429: slow down"):
        chat(lambda _: error(429, "slow down")[1], tmp_path / "replies.jsonl")
    assert (tmp_path / "replies.jsonl").read_text() == ""


def test_a_long_prompt_is_not_retried():
    with pytest.raises(PromptTooLong):
        chat([error(400, "request exceeds the available context size"), "ok"])


def test_an_unreachable_server_is_named_without_its_password():
    with socket.socket() as held:  # bound but not listening, so the port is ours and refuses
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(ModelUnavailable, match=f"Cannot reach m at http://{address}/v1"):
            run(f"http://me:hunter2@{address}/v1", lambda c: c.chat("agent", HELLO))


def test_a_key_that_the_server_echoes_reaches_no_message_and_no_cache(tmp_path, monkeypatch):
    key = "sk-made-up-for-this-test"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    with pytest.raises(ModelUnavailable, match="OPENAI_API_KEY") as raised:
        chat([error(401, f"Incorrect key: {key}")])
    chat([f"Your key is {key}"], tmp_path / "replies.jsonl")
    assert key not in str(raised.value) + (tmp_path / "replies.jsonl").read_text()
