import json
import re
import shutil

import jsonschema
import pytest

from envgen.client import Client
from tests.host.serving import TOKEN, booking, serving, set_phone, solution


def test_a_hosted_episode_gives_what_a_local_one_does(server, clinic):
    for task in clinic.tasks[:10]:
        local = clinic.start(task)
        started = server.trainer.post("/episodes", json={"task": task.id}).json()
        path = f"/episodes/{started['id']}"
        assert started == {
            "id": started["id"],
            "mcp_url": f"{server.url}{path}/mcp",
            "messages": local.messages,
            "tools": local.tools,
        }
        for call in [{"name": "no_such_tool", "arguments": {}}, *solution(task)]:
            result = local.call(call["name"], call["arguments"])
            expected = {"ok": result.ok, "value": result.value, "error": result.error}
            assert server.call(started["id"], call).json() == expected
        assert server.trainer.get(path).json()["changes"] == local.changes()
        grade = server.trainer.post(f"{path}/grade").json()
        assert grade == {"reward": 1, "progress": 1, "reasons": []}


def test_grading_can_be_repeated_and_ends_the_episode(server, task):
    episode = server.start(task)
    first = server.trainer.post(f"/episodes/{episode}/grade").json()
    assert first["reward"] == 0 and first["reasons"]
    assert server.call(episode, set_phone(task, "555-0100")).status_code == 409
    assert server.agent.post(f"/episodes/{episode}/replies", json={"text": "Hi"}).status_code == 409
    assert server.trainer.post(f"/episodes/{episode}/grade").json() == first


def test_a_fork_starts_from_its_parent_and_then_goes_its_own_way(server, task):
    parent = server.start(task)
    server.call(parent, set_phone(task, "555-0100"))
    keyed = {"Idempotency-Key": "fork"}
    fork = server.trainer.post(f"/episodes/{parent}/fork", headers=keyed).json()["id"]
    assert server.trainer.post(f"/episodes/{parent}/fork", headers=keyed).json()["id"] == fork
    server.call(fork, set_phone(task, "555-0101"))
    assert len(server.steps(parent)) == 1
    (change,) = server.trainer.get(f"/episodes/{parent}").json()["changes"]
    assert change["fields"] == {"phone": "5550100"}
    server.trainer.delete(f"/episodes/{parent}")
    assert [s["arguments"]["phone"] for s in server.steps(fork)] == ["555-0100", "555-0101"]


def test_a_trace_has_the_state_hash_after_each_step(server, clinic, task):
    episode, local = server.start(task), clinic.start(task)
    start_hash, hashes = local.state_hash(), []
    for call in [set_phone(task, "555-0100"), {"name": "list_vets", "arguments": {}}]:
        server.call(episode, call)
        local.call(call["name"], call["arguments"])
        hashes.append(local.state_hash())
    trace = server.trainer.get(f"/episodes/{episode}/trace").json()
    assert trace["start_hash"] == start_hash != hashes[0]
    assert [step["state_hash"] for step in trace["steps"]] == hashes


def test_pages_cover_every_task_once(server, clinic):
    listed = server.trainer.get("/packs").json()["packs"]
    assert listed == [{"name": "clinic", "tasks": len(clinic.tasks)}]
    ids, offset = [], 0
    while offset is not None:
        page = server.trainer.get(f"/packs/clinic/tasks?limit=7&offset={offset}").json()
        ids += [task["id"] for task in page["tasks"]]
        offset = page["next"]
    assert ids == [task.id for task in clinic.tasks]


def test_an_episode_without_a_task_has_tools_and_no_grade(server):
    episode = server.trainer.post("/episodes", json={}).json()["id"]
    assert server.call(episode, {"name": "list_vets"}).json()["ok"]
    assert server.trainer.post(f"/episodes/{episode}/grade").status_code == 409


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("POST", "/episodes", '{"task": "nope"}', 404, "nope"),
        ("POST", "/episodes", '{"tasks": "x"}', 422, 'Did you mean "task"?'),
        ("POST", "/episodes", '{"pack": "clinik"}', 404, 'Did you mean "clinic"?'),
        ("POST", "/episodes", '{"noise": -1}', 422, "noise"),
        ("POST", "/episodes", '{"noise": NaN}', 422, "noise"),
        ("POST", "/episodes", '{"seed": "1"}', 422, "seed"),
        ("POST", "/episodes", '{"task": "\\ud800"}', 404, "task"),
        ("POST", "/episodes", "[]", 422, "object"),
        ("POST", "/episodes", "{", 400, "not JSON"),
        ("POST", "/episodes", b"\xff\xff\xff", 400, "not JSON"),
        ("POST", "/episodes", "[" * 100_000, 422, "--max-depth"),
        ("POST", "/episodes", " " * 300_000, 413, "--max-body"),
        ("POST", "/episodes/unknown/calls", '{"name": "list_vets"}', 404, "no such episode"),
        ("GET", "/packs?limit=0", "", 422, "limit"),
        ("GET", "/packs?offset=x", "", 422, "offset"),
        ("GET", "/episodes", "", 405, "POST"),
        ("GET", "/", "", 404, "/openapi.json"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_requests_are_refused_with_their_cause(server, method, path, body, status, words):
    response = server.trainer.request(method, path, content=body)
    assert response.status_code == status
    assert words in response.json()["error"]


def test_responses_match_the_openapi_description(server, task):
    described = server.agent.get("/openapi.json").json()
    episode = server.start(task)
    bodies = {"start": {"task": task.id}, "call": {"name": "list_vets"}, "reply": {"text": "Hi"}}
    operations = {
        operation["operationId"]: (method, path, operation)
        for path, methods in described["paths"].items()
        for method, operation in methods.items()
    }
    for name in ["health", "packs", "tasks", *bodies, "state", "trace", "fork", "grade"]:
        method, path, operation = operations[name]
        url = path.format(id=episode, name="clinic")
        answer = server.trainer.request(method, url, json=bodies.get(name)).json()
        schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
        jsonschema.validate(answer, schema | {"components": described["components"]})


@pytest.mark.parametrize("authorization", [None, "Bearer wrong", f"Basic {TOKEN}", "own id"])
def test_only_the_token_opens_the_trainers_routes(server, task, authorization):
    episode = server.start(task)
    value = f"Bearer {episode}" if authorization == "own id" else authorization
    opened = set()
    for path, methods in server.agent.get("/openapi.json").json()["paths"].items():
        for method in methods:
            url = path.format(id=episode, name="clinic")
            headers = {"Authorization": value} if value else {}
            if server.agent.request(method, url, headers=headers).status_code != 401:
                opened.add(path)
    assert opened == {"/health", "/openapi.json", "/episodes/{id}/calls", "/episodes/{id}/replies"}


def test_an_agent_is_told_the_same_whether_it_is_right_or_wrong(server, clinic):
    task, _ = booking(clinic)
    right, idle = server.start(task), server.start(task)
    for call in solution(task):
        server.call(right, call)
    report = {"name": "submit_report", "arguments": {}}
    assert server.call(right, report).text == server.call(idle, report).text
    for episode in (right, idle):
        server.trainer.post(f"/episodes/{episode}/grade")
    assert server.call(right, report).text == server.call(idle, report).text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "envs.test"}, 200),
        ({"Origin": "http://localhost:6274"}, 200),
        ({"Host": "other.test"}, 421),
        ({"Host": "localhost.other.test"}, 421),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(server, headers, status):
    assert server.agent.get("/health", headers=headers).status_code == status


def test_metrics_count_what_every_worker_did(server, task):
    names = [
        "envgen_episodes",
        "envgen_calls_failed_total",
        "envgen_reward_total",
        'envgen_requests_total{route="start",status="200"}',
    ]
    server.start(task)
    before = [server.metric(name) for name in names]
    for _ in range(12):
        episode = server.start(task)
        for call in [{"name": "no_such_tool"}, *solution(task)]:
            server.call(episode, call)
        server.trainer.post(f"/episodes/{episode}/grade")
        server.trainer.post(f"/episodes/{episode}/grade")
    assert [server.metric(name) - was for name, was in zip(names, before, strict=True)] == [12] * 4


def test_limits_can_be_set_and_hold_across_workers(clinic_dir, task):
    limits = ["--max-episodes", 3, "--max-calls", 2, "--max-body", 200, "--max-depth", 3]
    with serving(clinic_dir, "--workers", 2, *limits) as server:
        episodes = [server.start(task) for _ in range(3)]
        full = server.trainer.post("/episodes", json={"task": task.id})
        assert (full.status_code, full.headers["retry-after"]) == (429, "1")
        assert server.trainer.post(f"/episodes/{episodes[0]}/fork").status_code == 429
        server.trainer.delete(f"/episodes/{episodes[0]}")
        episode = server.start(task)
        path = f"/episodes/{episode}/calls"
        body = json.dumps({"name": "list_vets"}).encode()
        assert server.agent.post(path, content=body.ljust(201)).status_code == 413
        assert server.agent.post(path, content=iter([body, b" " * 200])).status_code == 413
        assert server.call(episode, {"name": "x", "arguments": [[[]]]}).status_code == 422
        assert server.agent.post(path, content=body.ljust(200)).status_code == 200
        assert server.call(episode, {"name": "[[[[", "arguments": [[]]}).status_code == 200
        refused = server.agent.post(path, content=body)
        assert (refused.status_code, refused.headers["envgen-past-limit"]) == (429, "true")


def test_a_token_is_made_and_printed_when_none_is_set(clinic_dir):
    with serving(clinic_dir, token="") as server:
        token = re.search(r"ENVGEN_TOKEN=(\w{32,})", server.printed)[1]
        assert server.trainer.get("/packs").status_code == 401
        assert server.agent.get("/packs", headers={"Authorization": f"Bearer {token}"}).is_success


def test_a_taken_port_is_a_plain_error(server, clinic_dir, cli):
    result = cli("serve", str(clinic_dir), "--port", str(server.port))
    assert result.exit_code == 1
    assert "Choose another --host or --port" in result.output


def test_one_server_holds_several_packs(clinic_dir, clinic, library_dir, library, tmp_path):
    twin = shutil.copytree(clinic_dir, tmp_path / "twin")
    with serving(clinic_dir, library_dir, twin) as server, Client(server.url, TOKEN) as client:
        names = [pack["name"] for pack in server.trainer.get("/packs").json()["packs"]]
        assert names == ["clinic", "library", "twin"]
        for pack in (clinic, library):
            assert client.start(pack.tasks[0]).tools == pack.start().tools
        assert server.trainer.post("/episodes", json={}).status_code == 422
        episode = client.start(pack="library")
        assert not episode.call("list_vets").ok and not episode.ended
        assert episode.call("call_manager", {"summary": "Help."}).ok and episode.ended
