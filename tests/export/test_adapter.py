"""What every adapter shares, through TRL's, which runs without its trainer."""

import importlib
import inspect
import socket
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.host.serving import TOKEN, serving


@pytest.fixture(scope="module")
def server(clinic_dir, lockers):
    with serving(clinic_dir, lockers.path, "--max-calls", 60) as running:
        yield running


@pytest.fixture
def adapter(export, server, clinic, lockers, monkeypatch):
    def load(*options):
        out = export("trl", clinic, lockers, options=options)
        monkeypatch.syspath_prepend(out.rename(out.with_name("moved")))
        package = importlib.import_module("envgen_trl")
        monkeypatch.setattr("envgen_trl.client.PAUSES", (0,))
        return package

    monkeypatch.setenv("ENVGEN_URL", server.url)
    monkeypatch.setenv("ENVGEN_TOKEN", TOKEN)
    yield load
    for name in [name for name in sys.modules if name.startswith("envgen_trl")]:
        del sys.modules[name]


@pytest.fixture
def dead_url():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@contextmanager
def refusing(status):
    requests = []

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response_only(status)
            self.end_headers()
            self.wfile.write(b"<html>" if status >= 500 else b'{"error": "Refused."}')

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}", requests
        finally:
            proxy.shutdown()


def tools(environment):
    """As GRPOTrainer finds them."""
    names = [name for name, _ in inspect.getmembers(type(environment), inspect.isfunction)]
    found = [
        getattr(environment, n) for n in names if n[0] != "_" and n not in ("reset", "get_reward")
    ]
    return {tool.__name__: tool for tool in found}


def make(environment, calls):
    return [tools(environment)[call["name"]](**call["arguments"]) for call in calls]


def test_each_environment_has_its_packs_schemas_and_pays_only_a_right_episode(
    adapter, server, clinic, lockers
):
    factories, live = adapter().environment_factory(), server.metric("envgen_episodes")
    for pack in clinic, lockers:
        environment = factories[pack.name]()
        assert list(tools(environment).values()) == pack.start().tools
        for task in pack.tasks[:10]:
            environment.reset(task_id=task.id, prompt=[])
            make(environment, task.solution)
            assert environment.get_reward() == 1
            environment.reset(task_id=task.id, prompt=[])
            assert environment.get_reward() == 0
    assert server.metric("envgen_episodes") == live


@pytest.mark.parametrize(("options", "paid"), [((), 0), (("--reward", "progress"), 0.5)])
def test_half_a_task_is_paid_only_on_request(adapter, clinic, options, paid):
    task = next(
        task
        for task in clinic.tasks
        if [len(share["writes"]) for share in task.expected["requests"]] == [1, 1]
        and not task.expected["declined"]
    )
    environment = adapter(*options).environment_factory()["clinic"]()
    environment.reset(task_id=task.id)
    make(environment, task.solution[: task.expected["requests"][0]["writes"][0] + 1])
    assert environment.get_reward() == paid


def test_a_lost_call_masks_the_rollout_even_if_the_host_comes_back(
    adapter, lockers, dead_url, monkeypatch
):
    environment, task = adapter().environment_factory()["lockers"](), lockers.tasks[0]
    environment.reset(task_id=task.id)
    with monkeypatch.context() as down:
        down.setenv("ENVGEN_URL", dead_url)
        assert make(environment, task.solution[:1]) == ["Error: the service is unavailable."]
    make(environment, task.solution)
    assert environment.get_reward() is None
    with monkeypatch.context() as down:
        down.setenv("ENVGEN_URL", dead_url)
        environment.reset(task_id=task.id)
    assert environment.get_reward() is None
    environment.reset(task_id=task.id)
    make(environment, task.solution)
    assert environment.get_reward() == 1


def test_a_proxys_refusal_masks_the_rollout(adapter, lockers, monkeypatch):
    environment, task = adapter().environment_factory()["lockers"](), lockers.tasks[0]
    for status, tries in {400: 1, 413: 1, 422: 1, 429: 1, 502: 2, 504: 2}.items():
        environment.reset(task_id=task.id)
        with refusing(status) as (url, requests), monkeypatch.context() as proxied:
            proxied.setenv("ENVGEN_URL", url)
            make(environment, task.solution[:1])
        assert (environment.get_reward(), len(requests)) == (None, tries)


def test_no_mistake_of_the_policy_is_masked(adapter, lockers):
    environment = adapter().environment_factory()["lockers"]()
    environment.reset(task_id=lockers.tasks[0].id)
    nested = []
    for _ in range(100):
        nested = [nested]
    get_parcel = tools(environment)["get_parcel"]
    for value in ["x" * 10**6, nested, float("nan"), "\ud800", 10**400, {1, 2}, *[None] * 61]:
        assert get_parcel(parcel_id=value, self=1).startswith("Error: ")
    assert "--max-calls" in get_parcel()
    assert environment.get_reward() == 0


def test_a_wrong_set_up_raises_before_training(adapter, lockers, dead_url, monkeypatch):
    package = adapter()
    with serving(lockers.path) as partial:
        for name, value, message in [
            ("ENVGEN_TOKEN", "another", "refused ENVGEN_TOKEN"),
            ("ENVGEN_URL", "", "ENVGEN_URL is not set"),
            ("ENVGEN_URL", dead_url.removeprefix("http://"), "must begin with http"),
            ("ENVGEN_URL", dead_url, "No answer"),
            ("ENVGEN_URL", partial.url, "Serve every folder"),
        ]:
            with monkeypatch.context() as wrong, pytest.raises(RuntimeError, match=message):
                wrong.setenv(name, value)
                package.environment_factory()


def test_a_file_weighs_the_criteria_and_adds_a_term(adapter, lockers, tmp_path, monkeypatch):
    file, task = tmp_path / "reward.py", lockers.tasks[0]
    monkeypatch.setenv("ENVGEN_REWARD", str(file))
    package = adapter()
    file.write_text("WEIGHTS = {'stat': 2}")
    with pytest.raises(ValueError, match='"stat" is no criterion'):
        package.environment_factory()
    package.client.reward.cache_clear()
    file.write_text("WEIGHTS = {'state': 2}\ndef term(graded): return -graded.calls / 64")
    environment = package.environment_factory()["lockers"]()
    environment.reset(task_id=task.id)
    make(environment, task.solution)
    assert environment.get_reward() == 1 - len(task.solution) / 64
    environment.reset(task_id=next(t for t in lockers.tasks if t.expected["changes"]).id)
    assert environment.get_reward() == -1


def test_trls_own_loop_is_refused_a_conversation(adapter):
    with pytest.raises(ValueError, match="ConversationTrainer"):
        adapter("--dialogue").environment_factory()


def test_no_words_of_the_policys_are_masked(adapter, clinic):
    start = adapter().client.start
    for text in "\ud800", "\0", "\U0001f600" * 10**5, None:
        stepper = start(clinic.tasks[0].id, {"spoken": True})
        assert [said["role"] for said in stepper.step({"content": text})] == ["user"]
        for arguments in ["[" * 10**4, "{", "NaN", [1], *[{}] * 57]:
            stepper.step({"tool_calls": [{"function": {"name": None, "arguments": arguments}}]})
        assert stepper.step({"content": "I have used up my calls."}) == []
        assert stepper.finish().score == 0
