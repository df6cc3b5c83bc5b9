"""Gym's session contract check, then the agent and its own model server on loopback.

`gym env start` would also start Ray, which listens beyond loopback, so the three servers are
started here as it starts them: each from its entry point, with the resolved configuration.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest.mock import MagicMock

import httpx
from envgen_nemo_gym.adapter import EnvgenServer
from nemo_gym import PARENT_DIR
from nemo_gym.base_resources_server import BaseResourcesServerConfig, ResourcesSeedSessionRequest
from nemo_gym.global_config import GlobalConfigDictParser, GlobalConfigDictParserConfig
from nemo_gym.server_utils import ServerClient
from nemo_gym.testing.session_conformance import check_resources_session_contract
from omegaconf import OmegaConf
from script import ATTEMPTS, report

rows = [json.loads(line) for line in Path("train.jsonl").read_text().splitlines()]
settings = BaseResourcesServerConfig(host="127.0.0.1", port=0, entrypoint="", name="envgen")
server = EnvgenServer(config=settings, server_client=MagicMock(spec=ServerClient))
seed = ResourcesSeedSessionRequest(
    resources_session_id="contract",
    episode_id={"rollout_id": "one"},
    task_id={"taskset": "envgen", "task_id": "one"},
    task_data={"envgen_task": rows[0]["envgen_task"]},
)
check_resources_session_contract(server.setup_webserver(), seed, keeps_state=True)

given = {
    "config_paths": [
        "resources_servers/envgen/configs/envgen.yaml",
        "responses_api_models/vllm_model/configs/vllm_model.yaml",
    ],
    "default_host": "127.0.0.1",
    "policy_base_url": sys.argv[1],
    "policy_api_key": "none",
    "policy_model_name": "scripted",
}
config = GlobalConfigDictParser().parse(
    GlobalConfigDictParserConfig(
        initial_global_config_dict=OmegaConf.create(given),
        skip_load_from_cli=True,
        skip_load_from_dotenv=True,
    )
)


def launch(stack, name, root):
    [(kind, inner)] = config[name].items()
    [(folder, entry)] = inner.items()
    assert entry.host == "127.0.0.1"
    variables = {"NEMO_GYM_CONFIG_DICT": OmegaConf.to_yaml(config), "NEMO_GYM_CONFIG_PATH": name}
    process = subprocess.Popen(
        ["timeout", "900", sys.executable, root / kind / folder / entry.entrypoint],
        env=os.environ | variables,
    )
    stack.enter_context(process)
    stack.callback(process.terminate)
    url = f"http://127.0.0.1:{entry.port}"
    while process.poll() is None:
        with suppress(httpx.TransportError):
            httpx.get(url)
            return url
        time.sleep(0.3)
    raise RuntimeError(f"{name} did not start")


def run(row):
    result = httpx.post(f"{agent}/run", json=row, timeout=300).raise_for_status().json()
    return None if result["mask_sample"] else result["reward"]


with ExitStack() as stack:
    launch(stack, "envgen", Path.cwd())
    launch(stack, "policy_model", PARENT_DIR)
    agent = launch(stack, "envgen_agent", Path.cwd())
    report(
        [
            {"task": row["envgen_task"], "way": way, "reward": run(row)}
            for row in rows[: int(sys.argv[2])]
            for way in ATTEMPTS
        ]
    )
    assert run(rows[-1] | {"envgen_task": "not-served"}) is None
