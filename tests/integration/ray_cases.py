"""`--ray` on two nodes, neither of which can see the driver's files. `test_ray.py` runs these."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

import envgen
from tests.model_server import ModelServer, completion
from tests.rollout.agents import rows, skilled

ROOT = Path(__file__).parents[2]
ADDRESS = "127.0.0.1:6379"
RAY = ["--ray", ADDRESS]
ORDER = ["clinic.py", "--tasks", 200, "--seed", 3]
ROLLOUTS = "SELECT task, sample, reward, messages FROM rollouts ORDER BY task, sample"


def until(condition):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Cluster:
    def __init__(self, folder, scratch):
        self.folder, self.scratch, self.nodes = folder, scratch, []
        self.env = {
            name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ
        } | {
            "HOME": scratch,
            "RAY_TMPDIR": scratch,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_worker_niceness": "0",  # or a busy machine starves them
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
        }

    def add_node(self):
        """Each has an empty folder where the driver's is, and a hash seed of its own."""
        head = ["--head", "--port=6379", "--include-dashboard=false"]
        start = [Path(sys.executable).with_name("ray"), "start", "--block", "--num-cpus=1"]
        start += ["--num-gpus=0", "--node-ip-address=127.0.0.1", "--object-store-memory=100000000"]
        start += ["--disable-usage-stats", *([f"--address={ADDRESS}"] if self.nodes else head)]
        start += ["--min-worker-port=0", "--max-worker-port=0"]
        apart = ["--pid", "--kill-child", "--mount-proc"] if self.nodes else ["--mount"]
        hide = ["sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', self.folder]
        log = Path(self.scratch, f"node{len(self.nodes)}.log")
        env = self.env | {"PYTHONHASHSEED": str(len(self.nodes) + 1), "PYTHONUNBUFFERED": "1"}
        with log.open("w") as out:
            node = subprocess.Popen(
                ["unshare", *apart, *hide, *start], env=env, stdout=out, stderr=out, cwd="/"
            )
        self.nodes.append(node)
        until(lambda: "Ray runtime started" in log.read_text() or node.poll() is not None)
        assert node.poll() is None, log.read_text()

    def second_node_runs(self, title):
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                away = (process / "ns/pid").readlink() != Path("/proc/self/ns/pid").readlink()
                if away and (process / "cmdline").read_bytes().startswith(title):
                    return True
        return False

    def begin(self, *arguments, **variables):
        return subprocess.Popen(
            [sys.executable, "-m", "envgen", *map(str, arguments)],
            cwd=self.folder,
            env=self.env | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *arguments, status=0, **variables):
        return ended(self.begin(*arguments, **variables), status)

    def copy(self, name):
        return shutil.copytree(self.folder / "alone", self.folder / name)


def ended(process, status=0):
    out, err = process.communicate(timeout=900)
    assert process.returncode == status and "Traceback" not in err, out + err
    return err if status else out


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not routes and os.getppid() == 1, "Run test_ray.py, which cuts the network off."
    folder = tmp_path_factory.mktemp("driver")
    shutil.copy(ROOT / "tests/data/clinic.py", folder)
    # Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(prefix="r", ignore_cleanup_errors=True) as scratch:
        cluster = Cluster(folder, scratch)
        try:
            cluster.run("generate", *ORDER, "--workers", 1, "-o", "alone")
            cluster.add_node()
            yield cluster
        finally:
            for node in cluster.nodes[1:]:
                node.kill()
            for head in cluster.nodes[:1]:
                head.terminate()
                head.wait(120)


@pytest.fixture
def cluster(running):
    if len(running.nodes) == 1 or running.nodes[-1].poll() is not None:
        running.add_node()
    return running


def kill(node):
    node.kill()  # and with it every process of its namespace
    node.wait()


def files(folder):
    return {name: (folder / name).read_bytes() for name in ("tasks.jsonl", "quality.json")}


def test_the_tasks_are_those_of_one_process(cluster):
    cluster.run("generate", *ORDER, *RAY, "-o", "spread")
    assert files(cluster.folder / "spread") == files(cluster.folder / "alone")


def test_so_are_those_of_a_fused_world(cluster):
    sources = sorted((ROOT / "tests/fusion/services").glob("*.py"))
    cluster.run("generate", *sources, "--tasks", 60, "--workers", 1, "-o", "fused")
    cluster.run("generate", *sources, "--tasks", 60, *RAY, "-o", "fused-spread")
    assert files(cluster.folder / "fused-spread") == files(cluster.folder / "fused")


def test_verify_gives_the_same_report(cluster):
    spread = json.loads(cluster.run("verify", "alone", "--json", *RAY))
    assert spread == json.loads(cluster.run("verify", "alone", "--json"))
    assert spread["ok"] and spread["tasks"] == 200


def test_an_agents_file_travels_to_the_nodes(cluster):
    (cluster.folder / "agent.py").write_text(
        "import os\n"
        "def act(messages, tools):\n"
        f"    return str(os.listdir({str(cluster.folder)!r}))\n"
    )
    pack = cluster.copy("by-file")
    cluster.run("rollout", pack, "--agent", "agent.py:act", "--limit", 20, *RAY)
    played = rows(pack, ROLLOUTS)
    assert [(row[2], json.loads(row[3])[-1]["content"]) for row in played] == [(0, "[]")] * 20


def test_the_nodes_share_one_budget(cluster):
    pack = cluster.copy("budgeted")
    with ModelServer(lambda body: completion("No.", usage=(100, 4900))) as server:
        model = ["--model", "m", "--base-url", server.url, "--budget", 100_000, "--limit", 40]
        assert "budget of 100,000" in cluster.run("rollout", pack, *model, *RAY, status=1)
    assert 15 <= len(rows(pack, ROLLOUTS)) == len(server.requests) <= 20


def test_a_node_may_die_during_generation(cluster):
    run = cluster.begin("generate", *ORDER, *RAY, "-o", "killed/pack")
    drafts = cluster.folder / "killed"
    until(lambda: any(path.stat().st_size for path in drafts.rglob("tasks.jsonl")))
    until(lambda: cluster.second_node_runs(b"ray::_run"))
    kill(cluster.nodes[-1])
    assert not (drafts / "pack/pack.json").exists()
    ended(run)
    assert files(drafts / "pack") == files(cluster.folder / "alone")


def test_a_node_may_die_during_rollouts(cluster):
    here, there = cluster.copy("here"), cluster.copy("there")
    script, killed = skilled(envgen.load(here), lambda task, prompt: 0.6), threading.Event()

    def slow(body):
        killed.wait(0.5)
        return script(body)

    flags = ["--model", "m", "--limit", 120, "--concurrency", 4]
    with ModelServer(script) as server:
        cluster.run("rollout", here, *flags, "--base-url", server.url)
    with ModelServer(slow) as server:
        run = cluster.begin(
            "rollout", there, *flags, "--base-url", server.url, *RAY, OPENAI_API_KEY="made-up"
        )
        until(lambda: len(server.requests) > 40 and cluster.second_node_runs(b"ray::_Seat"))
        assert server.most_in_flight <= 4
        kill(cluster.nodes[-1])
        killed.set()
        ended(run)
    assert rows(there, ROLLOUTS) == rows(here, ROLLOUTS)
    assert {row[2] for row in rows(there, ROLLOUTS)} == {0, 1}
    assert set(server.keys) == {"Bearer made-up"}


def test_a_wrong_address_is_refused_at_once(cluster):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        assert "No Ray cluster" in cluster.run("verify", "alone", "--ray", address, status=1)
    assert "HOST:PORT" in cluster.run("verify", "alone", "--ray", "local", status=2)
    assert "Drop --workers" in cluster.run("verify", "alone", *RAY, "--workers", 2, status=2)
