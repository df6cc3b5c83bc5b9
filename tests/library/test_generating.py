import json
import os
import signal
import subprocess
import sys
import time

import pytest

import envgen
from envgen import resources
from envgen.errors import EnvgenError
from envgen.host.listing import Listing
from envgen.parallel.apart import each_apart


def library(cli, out, *flags, tasks=6):
    result = cli("library", "-o", out, "--tasks", tasks, "--workers", 2, "--json", *flags)
    return result, {os.path.relpath(r["pack"], out): r["status"] for r in json.loads(result.stdout)}


def rows(folder, split):
    path = folder / f"{split}.jsonl"
    return [json.loads(line)["pack"] for line in path.read_text().splitlines()]


def test_held_out_domains_never_reach_training_and_a_second_run_keeps_all(cli, shelf, tmp_path):
    out = tmp_path / "out"
    assert library(cli, out, "kitchen")[1] == {"cups": "made", "held_out/jugs": "made"}
    assert library(cli, out, "kitchen")[1] == {"cups": "kept", "held_out/jugs": "kept"}
    assert list(Listing([out]).packs) == ["cups"]
    cli("export", out, "--format", "jsonl", "-o", tmp_path / "one")
    assert list(json.loads((tmp_path / "one" / "export.json").read_bytes())["packs"]) == ["cups"]
    cli("export", *out.iterdir(), "--format", "jsonl", "-o", tmp_path / "all")  # as out/* does
    assert set(rows(tmp_path / "all", "train")) == {"cups"}
    assert rows(tmp_path / "all", "test").count("jugs") == 6


@pytest.mark.slow
def test_only_what_failed_changed_or_was_damaged_is_made_again(cli, shelf, tmp_path):
    out, pots = tmp_path / "out", shelf / "garden" / "pots.py"
    sound = pots.read_text()
    pots.write_text(sound.replace("cup.washed = True", "cup.wished = True"))
    result, statuses = library(cli, out)
    assert statuses == {"cups": "made", "held_out/jugs": "made", "pots": "failed"}
    assert result.exit_code == 1 and "pots.py:" in result.stderr and "1 of 3" in result.stderr
    pots.write_text(sound)
    (out / "cups" / "tasks.jsonl").write_text("")
    assert library(cli, out)[1] == {"cups": "made", "held_out/jugs": "kept", "pots": "made"}
    pots.write_text(sound.replace("Wash {cup}", "Clean {cup}"))
    assert library(cli, out)[1] == {"cups": "kept", "held_out/jugs": "kept", "pots": "made"}
    assert library(cli, out, "cups", tasks=7)[1] == {"cups": "made"}
    assert library(cli, out, "cups", "--seed", 1, tasks=7)[1] == {"cups": "made"}
    assert cli("verify", out / "held_out" / "jugs").exit_code == 0


@pytest.mark.slow
def test_a_killed_run_leaves_nothing_half_made(cli, shelf, tmp_path):
    out = tmp_path / "out"
    code = (
        f"import envgen.resources as r; r.__file__ = {resources.__file__!r}; "
        "from envgen.cli import main; main()"
    )
    command = [sys.executable, "-c", code, "library", "cups", "-o", out, "--tasks", "100000"]
    with subprocess.Popen(command) as run:
        while not list(out.glob(".*/tasks.jsonl")):
            assert run.poll() is None
            time.sleep(0.02)
        run.kill()
    deadline = time.monotonic() + 30
    while list(out.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert list(out.iterdir()) == []
    assert library(cli, out, "cups")[1] == {"cups": "made"}
    assert len(envgen.load(out / "cups").tasks) == 6


def test_a_pack_is_no_folder_for_packs(cli, clinic_dir):
    result = cli("library", "clinic", "-o", clinic_dir)
    assert result.exit_code == 1 and "Give -o a folder to put packs in" in result.output


def test_a_job_that_crashes_or_is_killed_loses_no_other():
    crashed = dict(each_apart(int, ["x", "7"], 1))
    assert crashed["7"] == 7 and "a bug in envgen" in str(crashed["x"])
    killed = dict(each_apart(signal.raise_signal, [signal.SIGKILL, signal.SIGCONT], 1))
    assert killed[signal.SIGCONT] is None and isinstance(killed[signal.SIGKILL], EnvgenError)
