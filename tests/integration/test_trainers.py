"""Each export under the trainer that it names, in that trainer's own environment."""

import json
import math
import os
import socket
import subprocess
from collections import defaultdict
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

import envgen
from tests.conftest import generated, run
from tests.export.exports import LOCKERS, lines
from tests.host.serving import TOKEN, eventually, serving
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
CRASH = {"name": "submit_report", "arguments": {"crash": 0}}
FAULTY_HOST = """
from envgen.episode.episode import Episode
call = Episode.call
Episode.call = lambda self, name, args: 1 / 0 if "crash" in str(args) else call(self, name, args)
"""


class Mix:
    """Two packs with no tool in common but the report."""

    def __init__(self, folder):
        self.paths = [folder / "clinic", folder / "lockers"]
        for source, path in zip([ROOT / "tests/data/clinic.py", LOCKERS], self.paths, strict=True):
            generated(path, source, 12)
        packs = [envgen.load(path) for path in self.paths]
        self.tasks = {task.id: task for pack in packs for task in pack.tasks}
        self.tools = {task.id: pack.start(task).tools for pack in packs for task in pack.tasks}
        self.train = [id for id, task in self.tasks.items() if task.split == "train"]

    def export(self, format, folder):
        """An export that has been moved since it was written."""
        result = run("export", *self.paths, "--format", format, "-o", folder / "first")
        assert result.exit_code == 0, result.output
        return (folder / "first").rename(folder / f"moved {format}")

    def check(self, result):
        for name, reward in ("right", 1), ("idle", 0):
            assert sorted(rollout["task"] for rollout in result[name]) == sorted(self.train)
            assert all(rollout["reward"] == reward for rollout in result[name])
            assert all(rollout["tools"] == self.tools[rollout["task"]] for rollout in result[name])


class Agent:
    """A model whose first try at a task is right, whose second is idle, and whose third would be
    right had the host not failed on its last call."""

    def __init__(self, mix):
        self.tasks = {task.prompt: task for task in mix.tasks.values()}
        self.tries, self.shown = defaultdict(count), {}

    def __call__(self, body):
        task = self.tasks[text(body["messages"][1])]
        self.shown[task.id] = body["tools"]
        made = [message["tool_call_id"] for message in body["messages"][3::2]]
        attempt = int(made[0].split("_")[1]) if made else next(self.tries[task.id])
        plan = [task.solution, [], [*task.solution, CRASH]][attempt][len(made) :]
        reply = calls((plan[0]["name"], plan[0]["arguments"])) if plan else completion("Done.")
        reply |= {"id": "reply", "created": 0, "model": "scripted"}
        reply["usage"]["total_tokens"] = 15
        [choice] = reply["choices"]
        for call in choice["message"].get("tool_calls", []):
            call["id"] = f"call_{attempt}_{len(made)}"
            if body.get("stream"):
                call["index"] = 0
        if not body.get("stream"):
            return reply
        choice["delta"], reply["object"] = choice.pop("message"), "chat.completion.chunk"
        return f"data: {json.dumps(reply)}\n\ndata: [DONE]\n\n".encode()


def text(message):
    content = message["content"]
    return content if isinstance(content, str) else content[0]["text"]


class Trainer:
    def __init__(self, name, mix, folder):
        self.bin, self.mix, self.folder = venv(name), mix, folder
        self.env = os.environ | QUIET | {"HF_HOME": str(folder.parent / "hf")}
        self.env["PATH"] = f"{self.bin}{os.pathsep}{os.environ['PATH']}"

    def run(self, program, *arguments):
        tasks = json.dumps({id: task.to_json() for id, task in self.mix.tasks.items()})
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
def mix(tmp_path_factory):
    return Mix(tmp_path_factory.mktemp("packs"))


@pytest.fixture(scope="module")
def model(mix, tmp_path_factory):
    out = mix.export("sft", tmp_path_factory.mktemp("model"))
    Trainer("trl", mix, out).run("python", DRIVERS / "tiny_model.py", "train.jsonl", "tiny")
    return out / "tiny"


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
        for call in mix.tasks[id].solution:
            assert json.dumps(call, ensure_ascii=False) in result["trained_on"][id]
        for name, rendered in result["rendered"].items():
            turns = rendered[id].split(mix.tasks[id].prompt)[1]
            assert "None" not in rendered[id], name
            assert all(call["name"] in turns for call in mix.tasks[id].solution), name
            for key in {key for call in mix.tasks[id].solution for key in call["arguments"]}:
                assert f'"{key}"' in turns or f"={key}>" in turns or f">{key}<" in turns, name


def test_grpo_trainer_takes_a_step_on_two_packs(mix, model, tmp_path):
    with installed("trl", mix, tmp_path) as trl:
        result = trl.drive("grpo", model)
        trl.run(
            *("python", "train.py", "--model", model, "--output_dir", tmp_path / "trained"),
            *("--use_cpu", "--bf16=false", "--max_steps=1", "--max_completion_length=8"),
            *("--num_generations=2", "--per_device_train_batch_size=2"),
        )
    assert (tmp_path / "trained/model.safetensors").exists()
    rollouts = result["rollouts"]
    assert result["learned"]
    assert [rollout["reward"] for rollout in rollouts] == [1, 0, None] * 4
    assert [round(rollout["advantage"], 2) for rollout in rollouts] == [0.71, -0.71, 0] * 4
    assert all(rollout["tools"] == mix.tools[rollout["task"]] for rollout in rollouts)
    assert len({json.dumps(rollout["tools"]) for rollout in rollouts}) == 2


def test_verls_loader_and_agent_loop_run_under_the_recipe(mix, model, tmp_path):
    with installed("verl", mix, tmp_path) as verl:
        result = verl.drive("verl", model)
    mix.check(result)
    for rollout in result["right"]:
        assert rollout["text"].count("<tool_response>") == len(mix.tasks[rollout["task"]].solution)
        assert "truncated" not in rollout["text"]
    assert result["not served"].startswith("HostError")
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
    outcomes = defaultdict(set)
    for [trace] in (episode["traces"] for episode in lines(file)):
        reward = trace["rewards"].get("envgen")
        outcomes[trace["task"]["key"]].add((reward and reward["score"], bool(trace["errors"])))
    assert list(outcomes.values()) == [{(1, False), (0, False), (None, True)}] * 2
    first, second = agent.shown.values()
    assert first != second
    assert agent.shown == {id: mix.tools[id] for id in outcomes}


def test_openenvs_client_plays_episodes(mix, tmp_path):
    with (
        installed("openenv", mix, tmp_path) as openenv,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        fd, url = listener.fileno(), f"http://127.0.0.1:{listener.getsockname()[1]}"
        command = ["timeout", "900", openenv.bin / "uvicorn", "envgen_openenv:app", f"--fd={fd}"]
        with subprocess.Popen(command, env=openenv.env, cwd=tmp_path, pass_fds=[fd]) as server:
            try:
                result = openenv.drive("openenv", url, len(mix.train))
            finally:
                server.terminate()
    mix.check(result)
    assert ["status 500" in error for error in result["errors"]] == [True, True]


def test_nemo_gyms_contract_check_passes_and_its_agent_plays(mix, tmp_path):
    agent = Agent(mix)
    with installed("nemo-gym", mix, tmp_path) as gym, ModelServer(agent) as model:
        gym.run(
            *("gym", "env", "validate", "--resources-server=envgen", "--model-type=vllm_model"),
            *("--model=scripted", "--model-url", model.url, "--model-api-key=none"),
        )
        result = gym.drive("nemo_gym", model.url)
    assert [lost["mask_sample"] for lost in result.pop("lost")] == [True, True]
    for rollouts in result.values():
        for rollout in rollouts:
            assert not rollout["mask_sample"]
            rollout["task"] = rollout["envgen_task"]
            rollout["tools"] = agent.shown[rollout["task"]]
            for tool in rollout["tools"]:
                tool["function"].pop("strict", None)
    mix.check(result)
