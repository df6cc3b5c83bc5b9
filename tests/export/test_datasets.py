import hashlib
import json
import shutil
import sys

import pyarrow.parquet as pq
import pytest
import yaml

import envgen
from tests.export.exports import contents, lines, rows
from tests.model_server import ModelServer, calls

FORMATS = ["jsonl", "parquet", "sft", "trl", "verl", "verifiers", "openenv", "nemo-gym", "inspect"]


def test_each_task_is_one_row_of_its_split_with_its_own_packs_tools(export, clinic, lockers):
    out = export("jsonl", clinic, lockers)
    for split in "train", "test":
        found = {row["task_id"]: row for row in lines(out / f"{split}.jsonl")}
        wanted = [(p, t) for p in (clinic, lockers) for t in p.tasks if t.split == split]
        assert len(found) == len(wanted) > 0
        for pack, task in wanted:
            episode, row = pack.start(task), found[task.id]
            assert (row["messages"], row["tools"]) == (episode.messages, episode.tools)
            assert (row["pack"], row["metadata"]["requests"]) == (pack.name, task.requests)
    assert {row["pack"] for row in lines(out / "train.jsonl")[:6]} == {"clinic", "lockers"}


def test_tools_come_back_unchanged_from_parquet(export, clinic, lockers, monkeypatch):
    monkeypatch.setattr("envgen.export.tables.ROW_GROUP", 7)
    table = pq.read_table(export("parquet", clinic, lockers) / "train.parquet").to_pylist()
    read = [row | {"tools": [json.loads(tool) for tool in row["tools"]]} for row in table]
    assert read == lines(export("jsonl", clinic, lockers) / "train.jsonl")


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "sft"])
def test_outside_the_packs_nothing_gives_a_solution_away(export, clinic, format):
    out = export(format, clinic)
    text = "".join(
        str(pq.read_table(out / path).to_pylist()) if path.suffix == ".parquet" else data.decode()
        for path, data in contents(out).items()
        if path.parts[0] != "packs"
    )
    # No user says the id of a slot, so one could only have come from a solution or an outcome.
    slots = {c["arguments"].get("slot_id") for task in clinic.tasks for c in task.solution} - {None}
    assert slots
    assert not [slot for slot in slots if slot in text]
    assert all(task.id in text for task in clinic.tasks)


@pytest.mark.parametrize("format", FORMATS)
def test_the_same_pack_anywhere_gives_the_same_bytes(export, lockers, tmp_path, format):
    moved = envgen.load(shutil.copytree(lockers.path, tmp_path / "elsewhere"))
    assert contents(export(format, lockers)) == contents(export(format, moved, name="again"))


def test_the_card_and_manifest_carry_splits_hashes_and_the_recipe(export, clinic):
    out = export("jsonl", clinic)
    card, manifest = (out / "README.md").read_text(), json.loads((out / "export.json").read_text())
    pack = json.loads((clinic.path / "pack.json").read_text())
    assert "recipe" in pack
    assert manifest["packs"]["clinic"]["manifest"] == pack
    assert json.loads(card.split("```json\n")[1].split("\n```")[0]) == pack
    assert "synthetic" in yaml.safe_load(card.split("---\n")[1])["tags"]
    for split in "train", "test":
        count = sum(task.split == split for task in clinic.tasks)
        digest = hashlib.sha256((out / f"{split}.jsonl").read_bytes()).hexdigest()
        assert f"| `{split}.jsonl` | {count} | `{digest}` |" in card
        assert (manifest["rows"][split], manifest["files"][f"{split}.jsonl"]) == (count, digest)


def test_a_task_in_two_packs_is_written_once(export, lockers, tmp_path):
    copy = envgen.load(shutil.copytree(lockers.path, tmp_path / "copy"))
    out = export("jsonl", lockers, copy, lockers)
    assert sorted(row["task_id"] for row in rows(out)) == sorted(t.id for t in lockers.tasks)
    assert json.loads((out / "export.json").read_text())["repeated"] == len(lockers.tasks)


def test_transcripts_replay_to_a_reward_and_hold_what_templates_expect(export, clinic, lockers):
    packs = {"clinic": clinic, "lockers": lockers}
    transcripts = rows(export("sft", clinic, lockers))
    assert len(transcripts) == len(clinic.tasks) + len(lockers.tasks)
    for row in transcripts:
        episode, messages = packs[row["pack"]].start(row["task_id"]), row["messages"]
        assert (row["source"], messages[:2]) == ("solution", episode.messages)
        for asked, answered in zip(messages[2:-1:2], messages[3::2], strict=True):
            [call] = asked["tool_calls"]
            assert isinstance(call["function"]["arguments"], dict)
            assert (asked["content"], call["id"]) == ("", answered["tool_call_id"])
            result = episode.call(**call["function"])
            if result.ok:
                assert json.loads(answered["content"]) == result.value
            else:
                assert result.error in answered["content"]
        assert episode.grade().reward == 1
        declined = packs[row["pack"]].task(row["task_id"]).expected["declined"]
        assert messages[-1]["content"]
        rules = packs[row["pack"]]._environment.program.rules
        assert all(rules[group[0]] in messages[-1]["content"] for group in declined)


def test_a_missing_extra_gives_the_command_that_installs_it(cli, lockers, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    result = cli("export", str(lockers.path), "--format", "verl", "-o", str(tmp_path / "out"))
    assert result.exit_code == 1
    assert 'pip install "pyarrow' in result.output
    assert not list(tmp_path.iterdir())


def test_transcripts_from_rollouts_are_the_passes_and_say_who_wrote_them(
    cli, export, lockers, tmp_path
):
    pack = envgen.load(shutil.copytree(lockers.path, tmp_path / "played"))
    arguments = ("export", pack.path, "--format", "sft", "--from", "rollouts", "-o", tmp_path / "x")
    assert "Run `envgen rollout" in cli(*arguments).output
    tasks = {task.prompt: task for task in pack.tasks}
    solved = pack.tasks[:3]

    def agent(body):
        task = tasks[body["messages"][1]["content"]]
        if task not in solved or len(body["messages"]) > 2:
            return "All done."
        return calls(*[(c["name"], c["arguments"]) for c in task.solution], reasoning="Hmm.")

    with ModelServer(agent) as server:
        played = cli("rollout", pack.path, "--model", "scripted", "--base-url", server.url)
    assert played.exit_code == 0, played.output
    out = export("sft", pack, options=["--from", "rollouts"])
    assert sorted(row["task_id"] for row in rows(out)) == sorted(task.id for task in solved)
    for row in rows(out):
        asked, *results, last = row["messages"][2:]
        solution = pack.task(row["task_id"]).solution
        assert (row["source"], row["model"]) == ("rollout", "scripted")
        assert [call["function"] for call in asked["tool_calls"]] == solution
        assert [result["name"] for result in results] == [call["name"] for call in solution]
        assert (asked["content"], asked["reasoning_content"]) == ("", "Hmm.")
        assert last == {"role": "assistant", "content": "All done."}
    assert "transcripts are model-written" in (out / "README.md").read_text()
