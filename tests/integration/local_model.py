"""A real OpenAI-compatible server: a 135M model under llama.cpp, set up on first use.

Import the `local_model` fixture, which gives the base URL. The server takes any model name.
The set-up files are in $ENVGEN_LOCAL_MODEL, or ../shared/local-model from the checkout.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx2
import pytest

CHECKOUT = Path(__file__).parents[2]
HOME = CHECKOUT / ".venv-local-model"
FILES = Path(os.environ.get("ENVGEN_LOCAL_MODEL") or CHECKOUT.parent / "shared" / "local-model")
LIFETIME = 3600  # the server stops by itself if the tests are killed


def _run(*command):
    environment = os.environ | {
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }
    subprocess.run([str(word) for word in command], check=True, timeout=1200, env=environment)


def _set_up():
    server, model = HOME / "llama" / "bin" / "llama-server", HOME / "model.gguf"
    if not (FILES / "to_gguf.py").exists():
        pytest.skip(f"{FILES} has no to_gguf.py; set ENVGEN_LOCAL_MODEL to the folder that has.")
    if not server.exists():
        if not shutil.which("micromamba"):
            pytest.skip("micromamba is needed to install llama.cpp.")
        _run("micromamba", "create", "-qy", "-p", HOME / "llama", "-c", "conda-forge", "llama.cpp")
    if not model.exists():
        python = HOME / "convert" / "bin" / "python"
        _run(sys.executable, "-m", "venv", HOME / "convert")
        _run(python, "-m", "pip", "install", "-q", "gguf", "huggingface_hub")
        _run(python, FILES / "to_gguf.py", HOME / "draft.gguf", "q8_0")
        (HOME / "draft.gguf").rename(model)
    return server, model


def _ready(port):
    try:
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx2.TransportError:
        return False


@pytest.fixture(scope="module")
def local_model(tmp_path_factory):
    server, model = _set_up()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log = tmp_path_factory.mktemp("local-model") / "server.log"
    command = ["timeout", LIFETIME] if shutil.which("timeout") else []
    command += [server, "-m", model, "--host", "127.0.0.1", "--port", port, "-c", 8192, "-np", 1]
    command += ["-t", 1, "--jinja", "--chat-template-file", FILES / "tools.jinja"]
    with log.open("wb") as output:
        process = subprocess.Popen(map(str, command), stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 300
        while not _ready(port):
            if process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"llama-server did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.3)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.terminate()
        process.wait(120)
