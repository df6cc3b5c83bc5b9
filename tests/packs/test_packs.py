import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

import envgen
from envgen.files import sha256
from tests.conftest import DATA

GENERATE = [sys.executable, "-m", "envgen", "generate", str(DATA / "clinic.py")]


@pytest.fixture
def copy(clinic_dir, tmp_path):
    return shutil.copytree(clinic_dir, tmp_path / "pack")


def contents(folder):
    return {path.relative_to(folder): sha256(path) for path in folder.rglob("*") if path.is_file()}


def rewrite(folder, name, text):
    """Changes a file and its hash, as a careless tool would."""
    (folder / name).write_text(text)
    manifest = json.loads((folder / "pack.json").read_text())
    manifest["files"][name] = sha256(folder / name)
    (folder / "pack.json").write_text(json.dumps(manifest))


@pytest.mark.slow
def test_tasks_depend_on_neither_the_hash_seed_nor_the_workers(clinic_dir, tmp_path):
    options = ["-o", tmp_path / "p", "--tasks", "120", "--workers", "2"]
    subprocess.run([*GENERATE, *options], env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    for name in ("tasks.jsonl", "quality.json", "graph.json", "tools.json"):
        assert (tmp_path / "p" / name).read_bytes() == (clinic_dir / name).read_bytes()


def test_a_pack_opens_without_faker_or_its_service(clinic_dir):
    code = (
        "import envgen, sys; p = envgen.load(sys.argv[1]); p.start(p.tasks[0]).grade(); "
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, clinic_dir], text=True).split()
    assert not {"faker", "sqlmodel", "fastmcp", "openai", "networkx", "hypothesis", "server"} & set(
        loaded
    )


def test_tasks_are_a_sequence(clinic):
    assert clinic.tasks[-1] == clinic.task(clinic.tasks[119].id) == clinic.tasks[118:][1]
    assert clinic.start(clinic.tasks[0]).reply("Anything else?") is None
    with pytest.raises(envgen.EnvgenError, match="no task"):
        clinic.task("nothing")


@pytest.mark.parametrize("name", ["tasks.jsonl", "world.sqlite", "blueprint.py", "pack.json"])
@pytest.mark.parametrize("damage", ["cut", "missing"])
def test_a_damaged_pack_gives_one_message(cli, copy, name, damage):
    data = (copy / name).read_bytes()
    (copy / name).unlink() if damage == "missing" else (copy / name).write_bytes(
        data[: len(data) // 2]
    )
    result = cli("verify", copy)
    assert (result.exit_code, len(result.output.splitlines()), name in result.output) == (
        1,
        1,
        True,
    )


def test_a_newer_format_is_refused(copy):
    manifest = json.loads((copy / "pack.json").read_text())
    (copy / "pack.json").write_text(json.dumps(manifest | {"format": 3}))
    with pytest.raises(envgen.EnvgenError, match="Upgrade envgen"):
        envgen.load(copy)


@pytest.mark.parametrize("name", ["../x", "a\0"])
def test_a_manifest_names_only_files_of_the_pack(cli, copy, name):
    manifest = json.loads((copy / "pack.json").read_text())
    manifest["files"][name] = "0"
    (copy / "pack.json").write_text(json.dumps(manifest))
    assert "pack.json is damaged" in cli("verify", copy).output


def test_opening_a_pack_checks_its_blueprint_again(copy):
    rewrite(copy, "blueprint.py", (copy / "blueprint.py").read_text() + "\nimport os\n")
    with pytest.raises(envgen.EnvgenError, match="`import os` is not allowed"):
        envgen.load(copy)


def test_a_task_that_expects_nothing_cannot_be_loaded(copy, clinic):
    task = clinic.tasks[0].to_json()
    task["expected"] = task["expected"] | {"changes": [], "answers": {}, "declined": []}
    rewrite(copy, "tasks.jsonl", json.dumps(task) + "\n")
    with pytest.raises(envgen.EnvgenError, match="expects nothing"):
        envgen.load(copy)


def without_look_ups(task):
    return replace(
        task, solution=[task.solution[0]] * (len(task.solution) - 1) + task.solution[-1:]
    )


def look_ups_last(task):
    return replace(task, solution=[task.solution[-1], *task.solution[:-1]])


def failing_call(task):
    return replace(
        task, solution=[*task.solution, {"name": "get_pet", "arguments": {"pet_id": "x"}}]
    )


def other_prompt(task):
    return replace(task, prompt=task.prompt.replace(task.turns[0]["stated"][0], "something"))


def other_outcome(task):
    return replace(task, expected=task.expected | {"declined": [["notice"]]})


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (without_look_ups, "no look-up shows"),
        (look_ups_last, "before the writes"),
        (failing_call, "call of get_pet fails"),
        (other_prompt, "its prompt does not say"),
        (other_outcome, "its expected outcome is not"),
    ],
)
def test_verify_derives_each_task_again(cli, copy, clinic, spoil, fault):
    task = next(
        t
        for t in clinic.tasks
        if len(t.requests) == 1
        and len(t.solution) > 3
        and "write" in t.tags
        and "decline" not in t.tags
        and t.turns[0]["stated"]
    )
    rewrite(copy, "tasks.jsonl", spoil(task).identified(clinic._environment.fingerprint).line())
    result = cli("verify", copy)
    assert (result.exit_code, fault in result.output) == (1, True), result.output


@pytest.mark.parametrize("held", ["runs.sqlite", "notes.txt", "not a pack"])
def test_nothing_is_overwritten_unasked(cli, copy, held):
    if held == "not a pack":
        (copy / "pack.json").unlink()
    else:
        (copy / held).write_text("mine")
    before = contents(copy)
    result = cli("generate", DATA / "clinic.py", "-o", copy)
    assert (result.exit_code, held in result.output, contents(copy)) == (1, True, before)


def test_force_replaces_a_pack_while_an_open_one_keeps_its_tasks(cli, copy):
    (copy / "runs.sqlite").write_text("mine")
    old = envgen.load(copy)
    assert (
        cli("generate", DATA / "condition.py", "-o", copy, "--tasks", 3, "--force").exit_code == 0
    )
    assert (len(envgen.load(copy).tasks), len(list(old.tasks))) == (3, 120)
    assert [path.name for path in copy.parent.iterdir()] == ["pack"]


@pytest.mark.slow
def test_a_kill_leaves_the_old_pack_whole(copy):
    before = contents(copy)
    with subprocess.Popen([*GENERATE, "-o", copy, "--tasks", "100000"]) as process:
        while process.poll() is None and not list(copy.parent.glob(".*/tasks.jsonl")):
            time.sleep(0.05)
        process.kill()
    assert (process.returncode, contents(copy)) == (-signal.SIGKILL, before)


@pytest.mark.slow
def test_a_full_disk_leaves_the_old_pack_whole(copy):
    before = contents(copy)
    result = subprocess.run(
        [*GENERATE, "-o", copy],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, contents(copy)) == (1, before)
    assert result.stderr.startswith("Error: Cannot write") and "Traceback" not in result.stderr
    assert [path.name for path in copy.parent.iterdir()] == ["pack"]


@pytest.mark.parametrize(
    "args",
    [
        ["generate"],
        ["generate", "clinic", "--tasks", "0"],
        ["generate", "clinic", "--recipe", "hrad"],
        ["nothing"],
    ],
)
def test_wrong_usage_exits_with_two(cli, args):
    assert cli(*args).exit_code == 2
