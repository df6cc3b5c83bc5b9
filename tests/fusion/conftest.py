import pytest

import envgen
from tests.fusion.packs import CLUB, GARAGE, REPAIRS, generate


@pytest.fixture(scope="session")
def fused_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fused") / "pack"
    result = generate(folder, GARAGE, CLUB, REPAIRS)
    assert result.exit_code == 0, result.output
    return folder


@pytest.fixture(scope="session")
def fused(fused_dir):
    return envgen.load(fused_dir)
