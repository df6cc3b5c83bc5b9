import shutil

import pytest

import envgen
from envgen.errors import EnvgenError


def checked_out(folder):
    """As git with core.autocrlf leaves it."""
    for path in folder.rglob("*"):
        if path.is_file() and b"\0" not in (data := path.read_bytes()):
            path.write_bytes(data.replace(b"\n", b"\r\n"))


def test_packs_and_exports_survive_a_change_of_line_ends(cli, clinic_dir, clinic, tmp_path):
    pack = shutil.copytree(clinic_dir, tmp_path / "pack")
    checked_out(pack)
    opened = envgen.load(pack)
    assert list(opened.tasks) == list(clinic.tasks)
    opened._check(opened._manifest["files"])
    export = ["export", pack, "--format", "jsonl", "-o", tmp_path / "out"]
    assert cli(*export).exit_code == 0
    checked_out(tmp_path / "out")
    assert cli(*export).exit_code == 0
    with (pack / "blueprint.py").open("ab") as file:
        file.write(b"\r\n")
    with pytest.raises(EnvgenError, match="damaged"):
        envgen.load(pack)
