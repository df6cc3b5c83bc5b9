"""Runs `ray_cases.py` in namespaces of its own, where Ray can reach nothing but loopback."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ISOLATED = ["unshare", "--map-root-user", "--net", "--uts", "--pid", "--kill-child", "--mount-proc"]
# With no route out, Ray takes the address of the machine's name.
LOOPBACK = 'ip link set lo up && hostname localhost && "$@"'


def test_a_cluster_of_two_nodes():
    pytest.importorskip("ray", reason="it needs the ray extra")
    tools = shutil.which("unshare") and shutil.which("ip")
    if not tools or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("it needs Linux's user namespaces, unshare and ip")
    cases = [sys.executable, "-m", "pytest", "-q", Path(__file__).with_name("ray_cases.py")]
    command = [*ISOLATED, "sh", "-c", LOOPBACK, "sh", *cases]
    done = subprocess.run(command, capture_output=True, text=True, timeout=3600)
    assert done.returncode == 0, done.stdout + done.stderr
