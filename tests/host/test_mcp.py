import asyncio
import itertools
import json

import pytest
from mcp import Client
from mcp.shared.inbound import classify_inbound_request, encode_header_value

from envgen.tasks.audit.reference_agent import follow
from tests.host.serving import solution


@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_official_client_sees_the_episode_and_solves_it(server, clinic, task, mode, revision):
    episode, local = server.start(task), clinic.start(task)

    async def run():
        async with Client(f"{server.url}/episodes/{episode}/mcp", mode=mode) as client:
            assert client.protocol_version == revision
            assert client.instructions == local.messages[0]["content"]
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            functions = [tool["function"] for tool in local.tools]
            assert {name: tool.input_schema for name, tool in tools.items()} == {
                function["name"]: function["parameters"] for function in functions
            }
            assert tools["list_vets"].annotations.read_only_hint is True
            assert tools["update_phone"].annotations.read_only_hint is False
            vets = await client.call_tool("list_vets")
            assert vets.structured_content == {"result": local.call("list_vets", {}).value}
            for name, arguments in [("get_pet", {"pet_id": 3}), ("no_such_tool", {})]:
                failed = await client.call_tool(name, arguments)
                assert failed.is_error
                assert failed.content[0].text == local.call(name, arguments).error
            for call in solution(task):
                result = await client.call_tool(call["name"], call["arguments"])
                value = local.call(call["name"], call["arguments"]).value
                assert not result.is_error and json.loads(result.content[0].text) == value
                assert result.structured_content in (value, {"result": value})
            assert server.trainer.post(f"/episodes/{episode}/grade").json()["reward"] == 1
            late = await client.call_tool("list_vets")
            assert late.is_error and "graded" in late.content[0].text

    asyncio.run(run())


def test_with_the_handbook_a_client_is_told_no_rule_and_can_search(server, clinic, task):
    episode, local = server.start(task, handbook=True), clinic.start(task, handbook=True)

    async def run():
        async with Client(f"{server.url}/episodes/{episode}/mcp") as client:
            told = client.instructions + (await client.list_tools()).model_dump_json()
            assert not any(text in told for text in clinic._environment.program.rules.values())
            query = {"query": "cancel_appointment"}
            found = (await client.call_tool("search_handbook", query)).structured_content
            assert found["articles"] and found == local.call("search_handbook", query).value

    asyncio.run(run())


def _request(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


@pytest.mark.parametrize(
    ("asked", "agreed"), [("2025-03-26", "2025-03-26"), ("1999-01-01", "2025-11-25")]
)
def test_a_handshake_agrees_on_a_revision(server, task, asked, agreed):
    hello = _request("initialize", protocolVersion=asked)
    answer = server.agent.post(f"/episodes/{server.start(task)}/mcp", json=hello).json()
    assert answer["result"]["protocolVersion"] == agreed


@pytest.mark.parametrize(
    ("message", "headers", "status", "code"),
    [
        ("{", {}, 400, -32700),
        ([_request("ping")], {}, 400, -32600),
        (_request("ping") | {"id": {}}, {}, 400, -32600),
        (_request("resources/list"), {}, 200, -32601),
        (_request("tools/call", name=7), {}, 200, -32602),
        (_request("tools/list"), {"MCP-Protocol-Version": "2026-07-28"}, 400, -32602),
    ],
)
def test_bad_messages_get_protocol_errors(server, task, message, headers, status, code):
    body = message if isinstance(message, str) else json.dumps(message)
    answer = server.agent.post(f"/episodes/{server.start(task)}/mcp", content=body, headers=headers)
    assert (answer.status_code, answer.json()["error"]["code"]) == (status, code)


def test_envelopes_are_judged_as_the_sdk_judges_them(server, task):
    path, prefix, verdicts = (
        f"/episodes/{server.start(task)}/mcp",
        "io.modelcontextprotocol/",
        set(),
    )
    revisions = ["2026-07-28", "2099-01-01"]
    for stated, sent, method, name, tool, capabilities in itertools.product(
        revisions, revisions, ["tools/call", "ping"], ["né", "x"], ["né", "x"], [True, False]
    ):
        meta = {f"{prefix}protocolVersion": stated}
        meta |= {f"{prefix}clientCapabilities": {}} if capabilities else {}
        message = _request("tools/call", name=tool, _meta=meta)
        headers = {"mcp-protocol-version": sent, "mcp-method": method}
        headers["mcp-name"] = encode_header_value(name)
        verdict = classify_inbound_request(message, headers=headers)
        error = server.agent.post(path, json=message, headers=headers).json().get("error", {})
        assert error.get("code") == getattr(verdict, "code", None)
        assert error.get("data") == getattr(verdict, "data", None)
        verdicts.add(error.get("code"))
    assert len(verdicts) == 4


def test_an_idempotency_key_holds_over_mcp_too(server, task):
    episode = server.start(task)
    for _ in range(2):
        message, headers = _request("tools/call", name="list_vets"), {"Idempotency-Key": "k"}
        server.agent.post(f"/episodes/{episode}/mcp", json=message, headers=headers)
    assert len(server.steps(episode)) == 1


def test_a_client_with_no_other_channel_holds_a_spoken_conversation(server, clinic, task):
    episode, local = server.start(task, spoken=True), clinic.start(task, spoken=True)
    follow(local, task)

    async def run():
        async with Client(f"{server.url}/episodes/{episode}/mcp") as client:
            first = local.messages[1]["content"]
            assert client.instructions.endswith(first)
            assert "message_user" in [tool.name for tool in (await client.list_tools()).tools]
            said = (await client.call_tool("message_user")).structured_content
            assert said == {"user": first, "finished": False}
            for _, action in local.trace.actions():
                call = ("message_user", {"message": action["text"]}) if "text" in action else None
                result = await client.call_tool(*call or action.values())
            assert result.structured_content == {"user": None, "finished": True}

    asyncio.run(run())
    assert server.trainer.post(f"/episodes/{episode}/grade").json()["reward"] == 1
