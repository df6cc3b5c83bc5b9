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
from tests.conftest import generated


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


def test_editions_add_to_a_library_and_held_out_ones_stay_so(cli, shelf, tmp_path):
    out = tmp_path / "out"
    library(cli, out, "cups", tasks=3)
    assert library(cli, out, "kitchen", "--editions", 2, tasks=3)[1] == {
        "cups": "kept",
        "cups-e1": "made",
        "held_out/jugs": "made",
        "held_out/jugs-e1": "made",
    }
    again = cli("library", "kitchen", "-o", out, "--tasks", 3, "--editions", 2)
    assert "Made 0 packs and kept 4" in again.output and "2 domains, in 2 editions" in again.output
    assert set(Listing([out]).packs) == {"cups", "cups-e1"}
    assert {task.split for task in envgen.load(out / "held_out" / "jugs-e1").tasks} == {"test"}
    leak = ["--hold-out", out / "cups-e1", "--format", "jsonl", "-o", tmp_path / "export"]
    assert "is the same service" in cli("export", out / "cups", *leak).output


@pytest.mark.slow
def test_the_checks_that_edition_0_spares_the_others_change_no_task(cli, shelf, tmp_path):
    library(cli, tmp_path / "out", "cups", "--editions", 2)
    alone = generated(tmp_path / "alone", "cups", 6, "--edition", 1)
    made = tmp_path / "out" / "cups-e1"
    assert (made / "tasks.jsonl").read_bytes() == (alone / "tasks.jsonl").read_bytes()


@pytest.mark.slow
def test_no_edition_is_spared_a_check_that_edition_0_failed(cli, shelf, tmp_path):
    crashing = '''
@tool
def share(cup: Cup, guests: int) -> int:
    """How much of a cup each guest gets."""
    return cup.size // guests
'''
    with (shelf / "kitchen" / "cups.py").open("a") as file:
        file.write(crashing)
    result, statuses = library(cli, tmp_path / "out", "cups", "--editions", 2)
    assert statuses == {"cups": "failed", "cups-e1": "failed"} and "In edition 1" in result.stderr
