"""Each export under the trainer that it names, in that trainer's own environment."""

import json
import math
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections import defaultdict
from contextlib import contextmanager
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path
from uuid import uuid4

import pytest

from tests.conftest import generated, run
from tests.export.exports import LOCKERS, lines, rows
from tests.host.serving import TOKEN, eventually, serving
from tests.integration.trainers.script import ATTEMPTS, GIBBERISH, next_message, row_in
from tests.integration.trainers.venvs import ROOT, venv
from tests.model_server import ModelServer, calls, completion

DRIVERS = Path(__file__).with_name("trainers")
QUIET = {
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "GRADIO_ANALYTICS_ENABLED": "False",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "RAY_USAGE_STATS_ENABLED": "0",
    "UV_PYTHON_DOWNLOADS": "never",
    "WANDB_MODE": "disabled",
    "OMP_NUM_THREADS": "1",
}
TEMPLATES = ["qwen2_5", "qwen3", "qwen3_coder", "llama3_1", "gptoss", "glm4moe"]
WAYS = {"spoken": ("--spoken", "--noise", "0.5"), "plain": ()}
FAULTY_HOST = """
from envgen.episode.episode import Episode
call = Episode.call
Episode.call = lambda self, name, args: 1 / 0 if "crash" in str(args) else call(self, name, args)
"""


class Mix:
    """Two packs with no tool in common but the report, and a right transcript for each task."""

    def __init__(self, paths, flags, folder):
        self.paths, self.flags = paths, flags
        out = self.export("sft", folder)
        self.train = [row["task_id"] for row in lines(out / "train.jsonl")]
        self.rows = {row["task_id"]: row | {"messages": together(row)} for row in rows(out)}

    def export(self, format, folder):
        """An export that has been moved since it was written."""
        result = run("export", *self.paths, *self.flags, "--format", format, "-o", folder / "first")
        assert result.exit_code == 0, result.output
        return (folder / "first").rename(folder / f"moved {format}")

    def check(self, rollouts, count):
        """Each of the first tasks, which come from the packs in turn, was tried in three ways."""
        paid = {(rollout["task"], rollout["way"]): rollout["reward"] for rollout in rollouts}
        wanted = {"right": 1, "wrong": 0, "lost": None}
        assert paid == {(id, way): wanted[way] for id in self.train[:count] for way in wanted}
        assert len({self.rows[id]["pack"] for id, _ in paid}) == 2
        for rollout in (rollout for rollout in rollouts if "tools" in rollout):
            assert rollout["tools"] == self.rows[rollout["task"]]["tools"]

    def check_tokens(self, rollouts):
        for rollout in (rollout for rollout in rollouts if rollout["way"] != "lost"):
            tokens = list(zip(rollout["ids"], rollout["mask"], strict=True))
            runs = [(mask, [id for id, _ in run]) for mask, run in groupby(tokens, itemgetter(1))]
            assert [ids for mask, ids in runs if mask] == rollout["sampled"]
            if rollout["way"] == "right":
                assert rollout["text"] == rollout["rendered"].removesuffix("\n")


def together(row):
    """The transcript, with the calls between two messages made in one turn."""
    messages = []
    for silent, part in groupby(row["messages"], lambda m: "tool_calls" in m or "name" in m):
        part = list(part)
        if silent:
            made = [message["tool_calls"][0] for message in part[::2]]
            part = [part[0] | {"tool_calls": made}, *part[1::2]]
        messages += part
    return messages


class Agent:
    """A model that tries each task in the three ways in turn. Its first message shows which."""

    def __init__(self, mix):
        self.rows, self.tries, self.shown, self.heard = mix.rows, defaultdict(count), {}, {}
        self.train, self.lock = mix.train, threading.Lock()

    def __call__(self, body):
        row = row_in(self.rows, text(body["messages"][1]))
        own = [message for message in body["messages"] if message["role"] == "assistant"]
        with self.lock:
            attempt = signature(own[0]) if own else next(self.tries[row["task_id"]])
        self.shown[row["task_id"]] = body["tools"]
        if ATTEMPTS[attempt] == "right":
            self.heard[row["task_id"]] = [(m["role"], text(m)) for m in answers(body["messages"])]
        message = next_message(row, ATTEMPTS[attempt], len(own))
        made = [tuple(call["function"].values()) for call in message.get("tool_calls", [])]
        reply = calls(*made) if made else completion(message["content"])
        reply |= {"id": f"reply-{uuid4().hex}", "created": 0, "model": "scripted"}
        reply["usage"]["total_tokens"] = 15
        [choice] = reply["choices"]
        for index, call in enumerate(choice["message"].get("tool_calls", [])):
            call["id"] = f"call_{attempt}_{len(own)}_{index}"
            if body.get("stream"):
                call["index"] = index
        if not body.get("stream"):
            return reply
        choice["delta"], reply["object"] = choice.pop("message"), "chat.completion.chunk"
        return f"data: {json.dumps(reply)}\n\ndata: [DONE]\n\n".encode()

    def check(self, count):
        """A right try was shown every result and every message of the user's, and nothing else."""
        for id in self.train[:count]:
            wanted = answers(self.rows[id]["messages"])
            assert self.heard[id] == [(message["role"], message["content"]) for message in wanted]


def signature(message):
    if message.get("tool_calls"):
        return int(message["tool_calls"][0]["id"].split("_")[1])
    return int(text(message) == GIBBERISH)


def answers(messages):
    return [message for message in messages if message["role"] in ("user", "tool")]


def text(message):
    content = message["content"]
    return content if isinstance(content, str) else content[0]["text"]


class Trainer:
    def __init__(self, name, mix, folder):
        self.bin, self.mix, self.folder = venv(name), mix, folder
        self.env = os.environ | QUIET | {"HF_HOME": str(folder.parent / "hf")}
        self.env["PATH"] = f"{self.bin}{os.pathsep}{os.environ['PATH']}"

    def run(self, program, *arguments):
        tasks = json.dumps(self.mix.rows)
        command = [self.bin / program, *map(str, arguments)]
        options = {"cwd": self.folder, "env": self.env, "timeout": 1800, "text": True}
        subprocess.run(command, input=tasks, check=True, **options)

    def drive(self, driver, *arguments):
        self.run("python", DRIVERS / f"drive_{driver}.py", *arguments)
        return json.loads((self.folder / "result.json").read_text())


@contextmanager
def installed(name, mix, tmp_path):
    """The trainer with the export's package installed, and the export's own packs served."""
    trainer = Trainer(name, mix, mix.export(name, tmp_path))
    trainer.run("pip", "install", "-q", ".", "--no-deps", "--force-reinstall")
    trainer.run("pip", "check")
    assert not list(trainer.bin.glob("envgen"))
    with serving(*(trainer.folder / "packs").iterdir(), prelude=FAULTY_HOST) as server:
        trainer.env |= {"ENVGEN_URL": server.url, "ENVGEN_TOKEN": TOKEN}
        yield trainer
        eventually(lambda: server.metric("envgen_episodes") == 0)


@pytest.fixture(scope="module")
def packs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs")
    sources = {"clinic": ROOT / "tests/data/clinic.py", "lockers": LOCKERS}
    return [generated(folder / name, source, 12) for name, source in sources.items()]


@pytest.fixture(scope="module", params=WAYS)
def mix(request, packs, tmp_path_factory):
    return Mix(packs, WAYS[request.param], tmp_path_factory.mktemp("mix"))


@pytest.fixture(scope="module")
def model(packs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    trl = Trainer("trl", Mix(packs, WAYS["spoken"], folder), folder)
    trl.run("python", DRIVERS / "tiny_model.py", "moved sft/train.jsonl", "tiny")
    return folder / "tiny"


@pytest.mark.parametrize(("format", "suffix"), [("jsonl",) * 2, ("parquet",) * 2, ("sft", "jsonl")])
def test_load_dataset_gives_back_what_was_written(mix, tmp_path, format, suffix):
    plain = mix.export("sft" if format == "sft" else "jsonl", tmp_path / "plain")
    written = {path.stem: lines(path) for path in plain.glob("*.jsonl")}
    out = mix.export(format, tmp_path)
    by_card, bare = Trainer("trl", mix, out).drive("datasets", out, suffix)
    assert by_card == written
    assert bare == written


def test_sft_trainer_takes_a_step_and_real_templates_render_cleanly(mix, model, tmp_path):
    out = mix.export("sft", tmp_path)
    result = Trainer("trl", mix, out).drive("sft", model, out, *TEMPLATES)
    assert result["learned"]
    assert math.isfinite(result["loss"])
    assert result["trained_on"] == result["rendered"]["qwen2_5"]
    for id in mix.train:
        _, first, *rest = mix.rows[id]["messages"]
        made = [call["function"] for message in rest for call in message.get("tool_calls", [])]
        for call in made:
            assert json.dumps(call, ensure_ascii=False) in result["trained_on"][id]
        for name, rendered in result["rendered"].items():
            turns = rendered[id].split(first["content"])[1]
            assert "None" not in rendered[id], name
            assert all(call["name"] in turns for call in made), name
            assert all(m["content"] in turns for m in rest if m["role"] != "tool"), name
            for key in {key for call in made for key in call["arguments"]}:
                assert f'"{key}"' in turns or f"={key}>" in turns or f">{key}<" in turns, name


def test_trl_takes_a_grpo_step(mix, model, tmp_path):
    with installed("trl", mix, tmp_path) as trl:
        result = trl.drive("grpo", model, "conversation" if mix.flags else "stock")
        trl.run(
            *("python", "train.py", "--model", model, "--output_dir", tmp_path / "trained"),
            *("--use_cpu", "--bf16=false", "--max_steps=1", "--max_completion_length=8"),
            *("--num_generations=2", "--per_device_train_batch_size=2"),
        )
    assert (tmp_path / "trained/model.safetensors").exists()
    assert result["learned"]
    mix.check(result["rollouts"], 2)
    mix.check_tokens(result["rollouts"])
    assert [round(r["advantage"], 2) for r in result["rollouts"]] == [0.71, -0.71, 0] * 2


def test_verls_default_worker_runs_under_the_recipe(mix, model, tmp_path):
    with installed("verl", mix, tmp_path) as verl:
        result = verl.drive("verl", model, 4)
    mix.check(result["rollouts"], 4)
    mix.check_tokens(result["rollouts"])
    assert result["steps"] > 0
    assert "refused ENVGEN_TOKEN" in result["wrong token"]
    assert "Raise data.max_prompt_length" in result["too long"]


def test_vf_eval_runs(mix, tmp_path):
    agent = Agent(mix)
    with installed("verifiers", mix, tmp_path) as verifiers, ModelServer(agent) as model:
        verifiers.env["MODEL_KEY"] = "none"
        verifiers.run(
            *("vf-eval", "envgen-verifiers", "--model", "scripted", "-n", 2, "-r", 3, "--no-push"),
            *("--env.agent.runtime.type", "subprocess", "--no-rich", "-o", tmp_path / "eval"),
            *("--client.base-url", model.url, "--client.api-key-var", "MODEL_KEY"),
        )
    [file] = (tmp_path / "eval").rglob("traces.jsonl")
    rollouts = []
    for [trace] in (episode["traces"] for episode in lines(file)):
        id, reward = trace["task"]["key"], trace["rewards"].get("envgen")
        assert bool(trace["errors"]) == (reward is None)
        # What verifiers trains on is what it marks as sampled.
        nodes = trace["nodes"]
        assert all(node["sampled"] == (node["message"]["role"] == "assistant") for node in nodes)
        way = way_of(next(node["message"] for node in nodes if node["sampled"]))
        paid = reward and reward["score"]
        rollouts.append({"task": id, "way": way, "reward": paid, "tools": agent.shown[id]})
    mix.check(rollouts, 2)
    agent.check(2)


def way_of(first):
    return ATTEMPTS[signature(first)]


def test_openenvs_client_plays_episodes(mix, tmp_path):
    with (
        installed("openenv", mix, tmp_path) as openenv,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        fd, url = listener.fileno(), f"http://127.0.0.1:{listener.getsockname()[1]}"
        command = ["timeout", "900", openenv.bin / "uvicorn", "envgen_openenv:app", f"--fd={fd}"]
        with subprocess.Popen(command, env=openenv.env, cwd=tmp_path, pass_fds=[fd]) as server:
            try:
                result = openenv.drive("openenv", url, 4)
            finally:
                server.terminate()
    mix.check(result, 4)


def test_nemo_gyms_contract_check_passes_and_the_agent_plays(mix, tmp_path):
    agent = Agent(mix)
    with installed("nemo-gym", mix, tmp_path) as gym, ModelServer(agent) as model:
        gym.run(
            *("gym", "env", "validate", "--resources-server=envgen", "--model-type=vllm_model"),
            *("--model=scripted", "--model-url", model.url, "--model-api-key=none"),
        )
        result = gym.drive("nemo_gym", model.url, 4)
    for tool in (tool for tools in agent.shown.values() for tool in tools):
        tool["function"].pop("strict", None)
    mix.check([rollout | {"tools": agent.shown[rollout["task"]]} for rollout in result], 4)
    agent.check(4)


def test_inspect_eval_runs(mix, tmp_path):
    agent = Agent(mix)
    with installed("inspect", mix, tmp_path) as inspect, ModelServer(agent) as model:
        inspect.env |= {"SCRIPTED_BASE_URL": model.url, "SCRIPTED_API_KEY": "none"}
        inspect.run(
            *("inspect", "eval", "task.py", "--model", "openai-api/scripted/model", "--limit", 4),
            *("-T", "split=train", "--epochs", 3, "--no-fail-on-error", "--display", "none"),
            *("--log-format", "json", "--log-dir", tmp_path / "logs"),
        )
    [file] = (tmp_path / "logs").glob("2*.json")
    rollouts = []
    for sample in json.loads(file.read_text())["samples"]:
        score = sample.get("scores", {}).get("graded")
        assert bool(sample.get("error")) == (score is None)
        way, paid = way_of(sample["messages"][2]), score and score["value"]
        rollouts.append({"task": sample["id"], "way": way, "reward": paid})
    mix.check(rollouts, 4)
    agent.check(4)
    for id, tools in agent.shown.items():
        assert list(map(outline, tools)) == list(map(outline, mix.rows[id]["tools"]))


def outline(tool):
    """Inspect leaves some keywords out of a schema, depending on the provider."""
    function = tool["function"]
    return function["name"], function["description"], list(function["parameters"]["properties"])


def test_the_recipe_for_one_gpu_gets_to_its_table_without_one(packs, model, tmp_path):
    (bin := tmp_path / "bin").mkdir()
    programs = {name: venv("trl") / name for name in ("python", "pip")}
    programs["vllm"] = f"timeout 900 {sys.executable} {DRIVERS / 'scripted_vllm.py'}"
    for name, command in programs.items():
        (bin / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (bin / name).chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        ports = {"HOST_PORT": str(a.getsockname()[1]), "MODEL_PORT": str(b.getsockname()[1])}
    env = os.environ | QUIET | ports | {"TRAINER": str(bin), "MODEL": str(model), "SAMPLES": "1"}
    env |= {"PYTHONPATH": str(ROOT), "PATH": f"{Path(sys.executable).parent}:{env['PATH']}"}
    held = shutil.copytree(packs[1], tmp_path / "held/lockers").parent
    command = [
        *(ROOT / "recipes/trainers/one_gpu.sh", packs[0], held, "run", "--use_vllm=false"),
        *("--use_cpu", "--bf16=false", "--max_steps=1", "--max_completion_length=8"),
        *("--num_generations=2", "--gradient_accumulation_steps=2"),
    ]
    subprocess.run(command, cwd=tmp_path, env=env, check=True, timeout=1800)
    trained_on = lines(tmp_path / "run/export/envgen_trl/train.jsonl")
    assert {row["pack"] for row in trained_on} == {"clinic"}
    assert "12 tasks" in (tmp_path / "run/table.txt").read_text()
