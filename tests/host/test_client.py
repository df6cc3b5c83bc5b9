import asyncio
import inspect
from collections import Counter
from urllib.parse import urlsplit

import httpx2
import pytest

from envgen.client import AsyncClient, Client, HostError
from envgen.errors import UsageError
from envgen.host.bodies import Start
from tests.host.serving import TOKEN, booking, serving, set_phone, solution


@pytest.fixture
def client(server):
    with Client(server.url, TOKEN) as made:
        yield made


def _everything(episode, task):
    seen = [episode.messages, episode.tools, episode.read_only("list_vets")]
    seen += [episode.call("find_owner", "{broken")]
    seen += [episode.call(call["name"], call["arguments"]) for call in solution(task)]
    seen += [episode.reply("Done."), episode.changes(), episode.state_hash(), episode.ended]
    fork = episode.fork()
    seen += [fork.call(**set_phone(task, "555-0100")), fork.state_hash(), fork.grade()]
    return [*seen, episode.grade()]


@pytest.mark.parametrize(
    "options", [{}, {"dialogue": True, "noise": 0.5, "seed": 3}, {"search": True}]
)
def test_a_remote_episode_behaves_like_a_local_one(client, clinic, options):
    for task in clinic.tasks[:4]:
        with client.start(task, **options) as remote:
            assert _everything(remote, task) == _everything(clinic.start(task, **options), task)


def test_the_server_takes_every_option_of_start_with_its_default(clinic):
    parameters = inspect.signature(clinic.start).parameters
    defaults = {name: field.default for name, field in Start.model_fields.items() if name != "pack"}
    assert defaults == {name: parameter.default for name, parameter in parameters.items()}


def test_async_episodes_run_side_by_side(server, clinic):
    async def solve(client, task):
        async with await client.start(task.id) as episode:
            for call in solution(task):
                await episode.call(call["name"], call["arguments"])
            async with await episode.fork() as fork:
                assert await fork.state_hash() == await episode.state_hash()
            return (await episode.grade()).reward

    async def run():
        async with AsyncClient(server.url, TOKEN) as client:
            return await asyncio.gather(*(solve(client, task) for task in clinic.tasks[:12]))

    assert asyncio.run(run()) == [1] * 12


def test_lost_responses_are_retried_without_doing_anything_twice(
    client, server, clinic, monkeypatch
):
    real, sent = client._http.handle_request, []

    def lose_every_other_response(request):
        sent.append(request)
        response = real(request)
        if len(sent) % 2:
            response.read()
            raise httpx2.ReadError("lost")
        return response

    monkeypatch.setattr(client._http, "handle_request", lose_every_other_response)
    task, book = booking(clinic)
    before = server.metric("envgen_episodes")
    with client.start(task) as episode, episode.fork():
        assert episode.call(**book).ok
        assert len(episode.trace()["steps"]) == 1
    assert server.metric("envgen_episodes") == before
    assert len(sent) == 12


def test_an_agents_excess_is_a_tool_error_and_a_lost_episode_raises(client, task):
    episode = client.start(task)
    assert "--max-body" in episode.call("find_owner", {"email": "x" * 300_000}).error
    episode.close()
    with pytest.raises(HostError, match="no such episode") as raised:
        episode.grade()
    assert raised.value.status == 404


def test_no_reply_spares_an_agent_its_grade(clinic_dir, clinic, task):
    local = clinic.start(task, dialogue=True)
    with serving(clinic_dir, "--max-calls", 2) as small, Client(small.url, TOKEN) as client:
        remote = client.start(task, dialogue=True)
        for text in "x" * 300_000, None:
            assert remote.reply(text) == local.reply(text) is not None
        assert remote.reply("One too many.") is None
        assert not remote.call("list_vets", {"number": 10**5000}).ok
        assert remote.grade().reward == 0


def test_a_number_too_long_to_read_is_the_agents_excess(server, task):
    body = '{"name": "list_vets", "arguments": {"n": ' + "9" * 5000 + "}}"
    response = server.agent.post(f"/episodes/{server.start(task)}/calls", content=body)
    assert (response.status_code, response.headers["Envgen-Past-Limit"]) == (400, "true")


def test_a_proxys_refusal_is_not_blamed_on_the_agent(client, task, monkeypatch):
    episode = client.start(task)
    monkeypatch.setattr(client._http, "handle_request", lambda request: httpx2.Response(429))
    with pytest.raises(HostError, match="429"):
        episode.call("list_vets")


def test_episodes_are_spread_over_servers_and_avoid_a_dead_one(server, clinic_dir, task):
    with serving(clinic_dir) as other, Client([server.url, other.url], TOKEN) as client:
        episodes = [client.start(task) for _ in range(8)]
        ports = Counter(urlsplit(episode.mcp_url).port for episode in episodes)
        assert ports == {server.port: 4, other.port: 4}
        assert all(episode.call("list_vets").ok for episode in episodes)
        other.stop()
        assert {urlsplit(client.start(task).mcp_url).port for _ in range(4)} == {server.port}
    with Client(other.url, TOKEN, timeout=0.2) as alone, pytest.raises(HostError, match="reach"):
        alone.start(task)


def test_a_bad_address_or_token_is_named(server, task, monkeypatch):
    monkeypatch.delenv("ENVGEN_TOKEN", raising=False)
    with pytest.raises(UsageError, match="ENVGEN_TOKEN"):
        Client(server.url)
    with pytest.raises(UsageError, match="not an address"):
        Client("localhost:8700", TOKEN)
    with Client(server.url, "wrong") as client, pytest.raises(HostError, match="token"):
        client.start(task)


def test_an_oversized_reply_is_graded_as_it_is_in_this_process(client, clinic, task):
    episodes = client.start(task, spoken=True), clinic.start(task, spoken=True)
    remote, local = ([e.reply("Done. " * 100_000), e.grade()] for e in episodes)
    assert remote == local and "A reply had more than 20,000 characters." in local[1].reasons
