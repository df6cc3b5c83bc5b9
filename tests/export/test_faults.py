import shutil
from dataclasses import replace

import pytest

from envgen.export.package import ADAPTERS
from tests.export.exports import contents


@pytest.fixture
def refused(cli):
    def run(pack, out, *options, format="jsonl", status=1):
        result = cli("export", str(pack), "--format", format, "-o", str(out), *options)
        assert (result.exit_code, type(result.exception)) == (status, SystemExit), result.output
        return result.output

    return run


def test_an_untouched_export_is_replaced_whole(export, lockers):
    export("trl", lockers)
    names = {path.name for path in export("jsonl", lockers).iterdir()}
    assert names == {"README.md", "export.json", "train.jsonl", "test.jsonl"}


@pytest.mark.parametrize("name", ["train.py", "packs/lockers/runs.sqlite", "model.safetensors"])
def test_what_someone_changed_or_added_is_never_lost(export, refused, lockers, name):
    out = export("trl", lockers)
    (out / name).write_text("mine")
    before = contents(out)
    assert name in refused(lockers.path, out)
    assert contents(out) == before


def test_other_folders_and_files_are_left_alone(refused, lockers, tmp_path, monkeypatch):
    (tmp_path / "export.json").write_text('{"files": {}}')
    assert "not part of an export" in refused(lockers.path, tmp_path)
    assert "is a file" in refused(lockers.path, tmp_path / "export.json")
    assert "would remove" in refused(lockers.path, lockers.path, status=2)
    assert "inside the pack" in refused(lockers.path, lockers.path / "out", status=2)
    monkeypatch.chdir(tmp_path)
    assert "from inside" in refused(lockers.path, ".")


def test_a_failed_export_leaves_the_old_one(export, refused, lockers, tmp_path):
    out = export("jsonl", lockers)
    before = contents(out)
    damaged = shutil.copytree(lockers.path, tmp_path / "damaged")
    (damaged / "tools.json").write_text("[]")
    assert "tools.json has changed" in refused(damaged, out, format="trl")
    assert "is not a pack" in refused(tmp_path / "nothing", out)
    assert contents(out) == before


def test_an_option_that_would_do_nothing_is_refused(refused, lockers, tmp_path):
    assert "--reward" in refused(lockers.path, tmp_path, "--reward", "progress", status=2)
    assert "--from" in refused(lockers.path, tmp_path, "--from", "rollouts", status=2)


def test_a_tool_whose_name_the_trainer_keeps_is_refused(refused, lockers, tmp_path, monkeypatch):
    monkeypatch.setitem(ADAPTERS, "nemo-gym", replace(ADAPTERS["nemo-gym"], reserved=("reset",)))
    assert "keeps the name reset" in refused(lockers.path, tmp_path / "out", format="nemo-gym")
