"""One virtual environment for each trainer, kept in the checkout. They cannot share one."""

import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).parents[3]
REQUIREMENTS = {
    "trl": ["torch==2.13.0", "trl==1.20.0"],
    # The rest come with its extra for vLLM, which needs a GPU.
    "verl": ["torch==2.13.0", "verl==0.9.1", "TransferQueue", "cachetools", "fastapi", "uvicorn"],
    "verifiers": ["verifiers==0.4.0", "uv"],
    "openenv": ["openenv==0.10.0"],
    "nemo-gym": ["nemo-gym==0.7.0"],
    "inspect": ["inspect-ai==0.3.298", "openai"],
}


def venv(trainer):
    """The `bin` folder of the trainer's environment, which is made on first use."""
    folder = ROOT / f".venv-{trainer}"
    stamp, wanted = folder / "installed.txt", "\n".join(REQUIREMENTS[trainer])
    if not folder.exists():
        python = python_3_13() if trainer == "nemo-gym" else sys.executable
        subprocess.run([python, "-m", "venv", folder], check=True)
    if not stamp.exists() or stamp.read_text() != wanted:
        pip = [folder / "bin/python", "-m", "pip", "install", "-q", "--no-compile"]
        subprocess.run([*pip, *REQUIREMENTS[trainer]], check=True)
        stamp.write_text(wanted)
    return folder / "bin"


@FileLock(ROOT / ".venv-python3.13.lock")  # two files of tests need it, and may run at once
def python_3_13():
    """NeMo Gym needs 3.13.14 or later."""
    folder = ROOT / ".venv-python3.13"
    check = "import sys; sys.exit(sys.version_info < (3, 13, 14))"
    for name in (folder / "bin/python", "python3.13"):
        found = shutil.which(name)
        if found and subprocess.run([found, "-c", check], capture_output=True).returncode == 0:
            return found
    if not shutil.which("micromamba"):
        raise RuntimeError("NeMo Gym needs Python 3.13.14 or later: install it, or micromamba.")
    create = ["micromamba", "create", "-q", "-y", "-p", folder, "-c", "conda-forge"]
    subprocess.run([*create, "python=3.13.16"], check=True)
    return folder / "bin/python"
