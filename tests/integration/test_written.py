"""Model-written blueprints of services unlike the built-ins, unedited, each give a full pack."""

import json

import pytest

from tests.conftest import DATA

WRITTEN = sorted((DATA / "written").glob("*.py"))
TASKS = 1000


@pytest.mark.parametrize("path", WRITTEN, ids=lambda path: path.stem)
def test_it_gives_a_verified_pack_with_every_request(cli, tmp_path, path):
    result = cli("generate", path, "-o", tmp_path / "pack", "--tasks", TASKS)
    assert result.exit_code == 0, result.output
    report = json.loads((tmp_path / "pack/quality.json").read_bytes())
    assert (report["tasks"], report["coverage"]["missing_requests"]) == (TASKS, {})
    if report["mix"]["caps_held"]:
        assert report["splits"]["test"] == pytest.approx(0.15 * TASKS, abs=0.03 * TASKS)
    verified = cli("verify", tmp_path / "pack")
    assert verified.exit_code == 0, verified.output
