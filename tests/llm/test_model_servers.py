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
            return error(400, "Error code: 400 - Unsupported parameter: 'max_tokens'.")
        return completion("x", usage=(1, body["max_completion_tokens"]))

    assert chat(script, max_tokens=7)[0].completion_tokens == 7


def test_a_cap_above_the_models_own_is_lowered():
    def script(body):
        said = "Error code: 400 - max_tokens is too large for m-2024-08-06"
        return error(400, said) if body["max_tokens"] > 9000 else "ok"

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


@pytest.mark.parametrize(
    "complaint",
    [
        "max_tokens={cap} cannot be greater than max_model_len=max_total_tokens=8192.",
        "The maximum context length of 9192 tokens is passed by a total of {total} tokens: "
        "1000 tokens from the input messages and {cap} tokens for the completion.",
        "The maximum context length is 9192 tokens. You requested about {total} tokens "
        "(400 of text input, 600 of tool input, {cap} in the output).",
        "input length and `max_tokens` exceed context limit: 1,000 + {cap:,} > 9,192",
        "Range of max_tokens should be [1, 8192]",
    ],
)
def test_a_cap_is_lowered_to_the_room_that_the_servers_figures_leave(complaint):
    def script(body):
        cap = body["max_tokens"]
        return error(400, complaint.format(cap=cap, total=cap + 1000)) if cap > 8192 else "ok"

    assert [body["max_tokens"] for body in chat(script, max_tokens=32000)[1]] == [32000, 8192]


def test_a_cap_is_halved_where_the_prompt_is_counted_only_to_one_token_too_many():
    def script(body):
        cap = body["max_tokens"]
        said = (
            f"The maximum context length is 40000 tokens. You requested {cap} output tokens and "
            f"your prompt contains at least {40001 - cap} input tokens, for a total of 40001."
        )
        return error(400, said) if cap > 9000 else "ok"

    sent = chat(script, max_tokens=32000)[1]
    assert [body["max_tokens"] for body in sent] == [32000, 16000, 8000]


def test_a_prompt_that_leaves_no_room_is_too_long():
    said = "The maximum context length is 8192. You requested 13096 (9000 input, 4096 output)."
    with pytest.raises(PromptTooLong, match="--max-model-len"):
        chat([error(400, said), "ok"])


@pytest.mark.parametrize(
    ("status", "said", "fix"),
    [
        (400, {"message": "Your credit balance is too low."}, "Add credit"),
        (429, {"message": "No more.", "type": "insufficient_quota", "code": None}, "Add credit"),
        (402, {"message": "Pay first."}, "Add credit"),
        (400, {"message": '"auto" tool choice requires --enable-auto-tool-choice'}, "tool parser"),
        (500, {"message": "tools param requires --jinja flag"}, "tool parser"),
        (400, {"message": "Invalid 'tools': array too long. Expected 128."}, "--search"),
    ],
)
def test_a_hopeless_error_is_not_retried_and_names_the_fix(status, said, fix):
    with pytest.raises(ModelUnavailable, match=fix):
        chat([(status, {"error": said}), "ok"])


def test_a_routers_error_shows_the_cause_that_it_wraps():
    raw = json.dumps({"error": {"message": "The tool schema is invalid"}})
    wrapped = {"message": "Provider returned error", "code": 400, "metadata": {"raw": raw}}
    with pytest.raises(ModelError, match="Provider returned error: The tool schema is invalid"):
        chat([(400, {"error": wrapped})])


def test_moderation_fails_one_request_and_is_no_refused_key():
    with pytest.raises(ModelError, match="moderation of m") as raised:
        chat([error(403, "m requires moderation. Your input was flagged for violence")])
    assert not isinstance(raised.value, ModelUnavailable)


def test_thinking_that_is_only_in_the_total_is_counted():
    body = completion("Hi", usage=(20, 5))
    body["usage"]["total_tokens"] = 425
    assert chat([body])[0].completion_tokens == 405


def test_a_query_in_the_base_url_follows_the_path(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    with ModelServer(["ok"]) as server:
        run(f"{server.url}?api-version=2025-04-01", lambda c: c.chat("agent", HELLO))
    assert server.routes == [("/v1/chat/completions?api-version=2025-04-01", "made-up")]


def test_a_schema_and_the_ends_of_a_turn_pass_through_the_responses_api():
    async def main(url):
        async with Client(Settings("m", url, api={"judge": "responses"})) as client:
            return await client.ask("judge", HELLO, Home)

    def response(text, **more):
        said = {"type": "message", "content": [{"type": "output_text", "text": text}]}
        return {"status": "incomplete" if more else "completed", "output": [said], **more}

    failed = response("", error={"code": "server_error", "message": "Sorry"})
    cut = response('{"pe', incomplete_details={"reason": "max_output_tokens"})
    with ModelServer([failed, cut, response('{"pets": []}')]) as server:
        assert asyncio.run(main(server.url)).pets == []
    assert "cut off" in server.requests[2]["input"][-1]["content"]
    wanted = server.requests[0]["text"]["format"]
    assert (wanted["type"], wanted["schema"]["required"]) == ("json_schema", ["pets"])
