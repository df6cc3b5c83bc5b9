"""A design that is killed or interrupted goes on without paying for any reply again."""

import signal
import subprocess
import sys

import pytest

from tests.design.designer import EXAMPLE, SMALL_RECIPE, SOUND, STAGES, Designer
from tests.model_server import error

BROKEN = SOUND["code"].replace("return owner.pets", "return owner.animals")


def start(folder, url):
    (folder / "small.yaml").write_text(SMALL_RECIPE)
    command = [sys.executable, "-m", "envgen", "generate", "--describe", "a clinic", "--model", "m"]
    command += ["--base-url", url, "--recipe", "small.yaml", "--tasks", "4", "--workers", "1"]
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize(
    ("stage", "how"), [*((stage, signal.SIGKILL) for stage in STAGES), ("world", signal.SIGINT)]
)
def test_a_stopped_run_repeats_only_the_request_that_got_no_reply(tmp_path, stage, how):
    def stop(_):
        process.send_signal(how)
        process.wait(120)
        return error(500)

    scripts = {"code": [BROKEN], "repair": [EXAMPLE.definitions["list_pets"].text]}
    scripts[stage] = [stop, *scripts.get(stage, [])]
    with Designer(**scripts) as server:
        process = start(tmp_path, server.url)
        said = process.communicate(timeout=300)[1]
        assert process.returncode == (-how if how == signal.SIGKILL else 1)
        resumed = start(tmp_path, server.url)
        log = resumed.communicate(timeout=300)[1]
    assert resumed.returncode == 0, log
    assert sorted(server.stages) == sorted([*STAGES, stage])
    if how == signal.SIGINT:
        assert "Traceback" not in said
        assert "The best draft so far is" in said
