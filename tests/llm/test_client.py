import asyncio
import json
import threading

import pytest

from envgen.errors import UsageError
from envgen.llm.client import Client, settle
from envgen.llm.errors import BadReply, BudgetSpent, Waiting
from envgen.llm.settings import Settings
from tests.model_server import ModelServer, completion


def talk(settings, texts, cache=None, role="agent"):
    async def main():
        async with Client(settings, cache) as client:
            jobs = (
                client.chat(role, [{"role": "user", "content": t}], max_tokens=100) for t in texts
            )
            return await settle(jobs), client.budget

    return asyncio.run(main())


def test_no_model_or_no_server_says_how_to_set_one():
    with pytest.raises(UsageError, match="--model"):
        Settings().endpoint("agent")
    with pytest.raises(UsageError, match="OPENAI_API_KEY"):
        Settings("m").endpoint("agent")
    with pytest.raises(UsageError, match="must look like"):
        Settings("m", "localhost:8000").endpoint("agent")


def test_a_role_has_its_own_model_server_and_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY_USER", "for-users")
    with ModelServer([]) as main, ModelServer(["hi"]) as other:
        talk(Settings("big", main.url, {"user": f"small@2@{other.url}"}), ["a"], role="user")
    assert main.requests == []
    assert (other.requests[0]["model"], other.keys) == ("small@2", ["Bearer for-users"])


def test_requests_run_side_by_side_up_to_the_limit():
    together = threading.Barrier(3, timeout=60)
    with ModelServer(lambda _: str(together.wait())) as server:
        talk(Settings("m", server.url, concurrency=3), "abcdefghi")
    assert (len(server.requests), server.most_in_flight) == (9, 3)


def test_the_budget_holds_with_requests_in_flight():
    with ModelServer(lambda _: completion("x", usage=(20, 100))) as server:
        replies, budget = talk(Settings("m", server.url, budget=500), "abcdefgh")
    assert (len(server.requests), budget.spent) == (4, 480)
    assert sum(isinstance(reply, BudgetSpent) for reply in replies) == 4
    assert budget.table().splitlines()[1].split() == ["agent", "4", "0", "80", "400"]


def test_a_server_that_counts_nothing_still_spends_the_budget():
    with ModelServer([completion("word " * 60, usage=None)]) as server:
        assert talk(Settings("m", server.url), "a")[1].spent > 60


def test_a_rerun_sends_only_what_is_new_even_after_a_torn_write(tmp_path):
    cache = tmp_path / "replies.jsonl"
    with ModelServer(lambda body: body["messages"][0]["content"].upper()) as server:
        talk(Settings("m", server.url), "a", cache)
        cache.write_text(cache.read_text() + '\n{"id": "agent-1", "bo')
        talk(Settings("m", server.url), "ab", cache)
        replies, budget = talk(Settings("m", server.url), "ab", cache)
    assert ([r.text for r in replies], len(server.requests), budget.spent) == (["A", "B"], 2, 0)


def test_a_cache_that_is_edited_in_use_gives_no_other_requests_reply(tmp_path):
    cache = tmp_path / "replies.jsonl"

    async def run(url):
        async with Client(Settings("m", url), cache) as client:
            said = []
            for text in "abab":
                if len(said) == 2:
                    cache.write_text("\n".join(["", *cache.read_text().split("\n")[:0:-1]]))
                reply = await client.chat("agent", [{"role": "user", "content": text}])
                said.append(reply.text)
            return said

    with ModelServer(lambda body: body["messages"][0]["content"].upper()) as server:
        assert asyncio.run(run(server.url)) == ["A", "B", "A", "B"]


def test_a_batch_asks_again_only_for_missing_and_expired_results(tmp_path):
    settings = Settings("m", batch=tmp_path)

    def pending():
        lines = map(json.loads, (tmp_path / "requests.jsonl").read_text().splitlines())
        return {line["body"]["messages"][0]["content"]: line["custom_id"] for line in lines}

    def result(request_id, text):
        response = {"status_code": 200, "body": completion(text)}
        return json.dumps({"custom_id": request_id, "response": response, "error": None})

    with pytest.raises(Waiting, match="3 requests are waiting"):
        talk(settings, "abc")
    ids = pending()
    expired = {"custom_id": ids["b"], "response": None, "error": {"message": "It expired."}}
    (tmp_path / "results.jsonl").write_text(f"{json.dumps(expired)}\n{result(ids['a'], 'A')}\n{{")
    with pytest.raises(Waiting) as raised:
        talk(settings, "abc")
    for note in ("It expired", "it has no result", "results.jsonl:3: not a batch result"):
        assert note in str(raised.value)
    assert sorted(pending()) == ["b", "c"]
    (tmp_path / "results.jsonl").write_text(f"{result(ids['c'], 'C')}\n{result(ids['b'], 'B')}")
    assert [reply.text for reply in talk(settings, "abc")[0]] == ["A", "B", "C"]
    assert not (tmp_path / "requests.jsonl").exists()


def test_a_batch_holds_no_more_than_the_budget_can_pay_for(tmp_path):
    with pytest.raises(Waiting, match="2 requests are waiting"):
        talk(Settings("m", batch=tmp_path, budget=300), "abcdef")


def test_a_batch_request_whose_cap_was_refused_is_asked_again_with_less(tmp_path):
    async def ask():
        async with Client(Settings("m", batch=tmp_path)) as client:
            await client.chat("designer", [{"role": "user", "content": "a"}], max_tokens=32_000)

    def pending():
        with pytest.raises(Waiting):
            asyncio.run(ask())
        return json.loads((tmp_path / "requests.jsonl").read_text())

    said = "max_tokens is too large: 32000. This model supports at most 16384 completion tokens."
    response = {"status_code": 400, "body": {"error": {"message": said}}}
    entry = {"custom_id": pending()["custom_id"], "response": response}
    (tmp_path / "results.jsonl").write_text(json.dumps(entry))
    assert pending()["body"]["max_completion_tokens"] == 16384


def test_a_rerun_gets_new_tries_after_unusable_replies(tmp_path):
    async def ask(url):
        async with Client(Settings("m", url), tmp_path / "replies.jsonl") as client:
            return await client.insist("designer", [{"role": "user", "content": "a"}], int)

    with ModelServer(["one", "two", "three", "4"]) as server:
        with pytest.raises(BadReply):
            asyncio.run(ask(server.url))
        assert (asyncio.run(ask(server.url)), len(server.requests)) == (4, 4)
