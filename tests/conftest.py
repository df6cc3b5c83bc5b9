import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock

import envgen
from envgen.cli import main

DATA = Path(__file__).parent / "data"
os.environ["FASTMCP_CHECK_FOR_UPDATES"] = "off"
for variable in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "ENVGEN_TOKEN"):
    os.environ.pop(variable, None)


def run(*args):
    return CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)


def generated(folder, source, tasks, *flags):
    result = run("generate", source, "-o", folder, "--tasks", tasks, "--workers", 1, *flags)
    assert result.exit_code == 0, result.output
    return folder


def shared(factory, name, *arguments):
    """A copy of a pack that is generated once, however many processes run the tests."""
    base = factory.getbasetemp()
    first = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / f"shared-{name}"
    with FileLock(f"{first}.lock"):
        if not first.exists():
            generated(first, *arguments)
    return shutil.copytree(first, factory.mktemp("packs") / name)


@pytest.fixture(scope="session")
def cli():
    return run


@pytest.fixture(scope="session")
def clinic_dir(tmp_path_factory):
    return shared(tmp_path_factory, "clinic", DATA / "clinic.py", 120)


@pytest.fixture(scope="session")
def clinic(clinic_dir):
    return envgen.load(clinic_dir)


@pytest.fixture(scope="session")
def library_dir(tmp_path_factory):
    return shared(tmp_path_factory, "library", DATA / "library.py", 120)


@pytest.fixture(scope="session")
def library(library_dir):
    return envgen.load(library_dir)
