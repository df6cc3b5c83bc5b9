import pytest

import envgen
from tests.export.exports import LOCKERS


@pytest.fixture(scope="session")
def lockers(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "lockers"
    result = cli("generate", LOCKERS, "--tasks", 40, "--workers", 1, "-o", folder)
    assert result.exit_code == 0, result.output
    return envgen.load(folder)


@pytest.fixture
def export(cli, tmp_path):
    def run(format, *packs, options=(), name="out"):
        paths = [str(pack.path) for pack in packs]
        result = cli("export", *paths, "--format", format, "-o", str(tmp_path / name), *options)
        assert result.exit_code == 0, result.output
        return tmp_path / name

    return run
