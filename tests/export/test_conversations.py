"""Exports with options, and the stepping interface."""

import json
import re
import shutil
from collections import Counter

import pyarrow.parquet as pq
import pytest
import yaml

import envgen
from envgen.client import Client, HostError
from envgen.training import Reward, Stepper
from tests.conftest import DATA, generated
from tests.export.exports import lines, replayed, rows
from tests.host.serving import TOKEN, serving
from tests.model_server import ModelServer, calls

SPOKEN = ("--spoken", "--noise", "0.5", "--seed", "7")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return envgen.load(generated(tmp_path_factory.mktemp("small") / "p", DATA / "clinic.py", 30))


@pytest.fixture(scope="module")
def spoken(cli, small, tmp_path_factory):
    out = tmp_path_factory.mktemp("spoken") / "out"
    assert cli("export", small.path, "--format", "sft", *SPOKEN, "-o", out).exit_code == 0
    return rows(out)


def start(pack, row):
    return pack.start(row["task_id"], **row["options"])


def words(row):
    return [m["content"] for m in row["messages"] if m["role"] == "assistant" and m["content"]]


@pytest.mark.parametrize(
    "flags",
    [
        SPOKEN,
        ("--dialogue", "--noise", "1", "--search"),
        ("--noise", "1"),
        pytest.param((*SPOKEN, "--handbook", "--search"), marks=pytest.mark.slow),
        pytest.param(("--handbook",), marks=pytest.mark.slow),
    ],
    ids=" ".join,
)
def test_a_transcript_is_what_its_options_replay_to(export, small, lockers, flags):
    packs = {"clinic": small, "lockers": lockers}
    for row in rows(export("sft", small, lockers, options=flags)):
        stepper = replayed(start(packs[row["pack"]], row), row)
        assert (stepper.messages, stepper.tools) == (row["messages"], row["tools"])
        assert stepper.done
        assert stepper.finish().score == 1
        assert not any(m["content"] and m.get("tool_calls") for m in row["messages"])


def test_the_reference_agent_says_what_it_did_and_why_in_varied_words(spoken, small):
    rules, refusals = small._environment.program.rules, 0
    for row in spoken:
        said, task = " ".join(words(row)), small.task(row["task_id"])
        shown = json.dumps([m for m in row["messages"] if m["role"] != "assistant"])
        assert all(id in shown for id in re.findall(r"[A-Z]{3,}-\d+", said))
        for group in task.expected["declined"]:
            refusals += 1
            assert rules[group[0]] in said
        if task.expected["changes"]:
            assert any(change["id"] in said for change in task.expected["changes"]) or (
                "your account" in said.lower()
            )
    assert refusals
    lines = Counter(line for row in spoken for line in words(row))
    assert max(lines.values()) < len(spoken) / 2
    assert any("check_call" in json.dumps(row["messages"][2:]) for row in spoken)


def test_a_hosted_episode_steps_as_a_local_one_and_a_lost_one_has_no_grade(spoken, small):
    with serving(small.path) as server, Client(server.url, TOKEN) as client:
        for row in spoken[:3]:
            for say in None, "Banana.":
                hosted = replayed(client.start(row["task_id"], **row["options"]), row, say).finish()
                assert hosted == replayed(start(small, row), row, say).finish()
                assert hosted.score == (say is None)
        assert server.metric("envgen_episodes") == 0
        lost = Stepper(client.start(row["task_id"], **row["options"]))
        lost.episode.grade()  # the host now refuses steps, and would still give a 0
        with pytest.raises(HostError):
            lost.step({"content": "Hello."})
        with pytest.raises(HostError):
            lost.finish()


def test_the_user_hears_neither_thoughts_nor_the_words_beside_a_call(spoken, small):
    for row in spoken[:5]:
        stepper = Stepper(start(small, row))
        for message in (m for m in row["messages"] if m["role"] == "assistant"):
            text = f"<think>I can't. Is it APT-00000?</think>{message['content']}"
            content = "I can't." if "tool_calls" in message else [{"type": "text", "text": text}]
            stepper.step(message | {"content": content})
        assert stepper.finish().reward == 1


def test_a_failure_costs_its_greatest_weight_and_a_term_is_added(spoken, small):
    row = next(row for row in spoken if small.task(row["task_id"]).expected["changes"])

    def score(right, **reward):
        stepper = Stepper(start(small, row), Reward(**reward))
        for message in (m for m in row["messages"] if right and m["role"] == "assistant"):
            last = message is row["messages"][-1]
            stepper.step({"content": "Your reference is APT-00000."} if last else message)
        return stepper.finish()

    assert [name for name, found in score(True).faults.items() if found] == ["speech"]
    assert [score(True, weights={"speech": w}).score for w in (0, 0.25, 1, 2)] == [1, 0.75, 0, -1]
    assert score(False, weights={"speech": 0, "rules": 2}).score == 0  # idling earns nothing
    turns = sum(message["role"] == "assistant" for message in row["messages"])
    assert score(True, term=lambda graded: -graded.turns / 8).score == -turns / 8
    with pytest.raises(ValueError, match='"speach" is no criterion'):
        score(True, weights={"speach": 0})
    with pytest.raises(ValueError, match="gave nan"):
        score(True, term=lambda graded: float("nan"))


def test_a_recipe_mixes_options_by_share(export, lockers, tmp_path):
    recipe = tmp_path / "mix.yaml"
    recipe.write_text("export: [{share: 3, spoken: true, noise: 1}, {share: 1}]")
    out = export("parquet", lockers, options=["--recipe", recipe, "--noise", "0.25"])
    found = pq.read_table(out / "train.parquet").to_pylist()
    ways = Counter((row["options"]["spoken"], row["options"]["noise"]) for row in found)
    assert ways.keys() == {(True, 1), (False, 0.25)}
    assert abs(ways[True, 1] - 0.75 * len(found)) < 1
    for row in found:
        episode = start(lockers, row)
        assert (row["messages"], list(map(json.loads, row["tools"]))) == (
            episode.messages,
            episode.tools,
        )


@pytest.mark.parametrize(
    ("flags", "recipe", "named"),
    [
        (["--noise", "nan"], None, "noise is a number from 0 to 1"),
        (["--seed", str(2**64)], None, "seed is from 0"),
        (["--from", "rollouts", "--seed", "1"], None, "--seed cannot"),
        (["--from", "rollouts"], "export: [{share: 1}]", "--recipe cannot"),
        ([], "declined: 0.1", "no `export` list"),
        ([], "export: [{share: 1, spokn: true}]", 'Did you mean "spoken"'),
        ([], "export: [{share: 1, spoken: 'no'}]", "export.0: spoken takes true or false"),
        ([], "export: [{spoken: true}]", "export.0.share"),
    ],
)
def test_a_bad_option_is_refused_by_name(cli, lockers, tmp_path, flags, recipe, named):
    if recipe:
        (tmp_path / "r.yaml").write_text(recipe)
        flags = [*flags, "--recipe", tmp_path / "r.yaml"]
    result = cli("export", lockers.path, "--format", "sft", "-o", tmp_path / "out", *flags)
    assert result.exit_code in (1, 2)
    assert named in result.output
    assert not (tmp_path / "out").exists()


def test_a_held_out_pack_is_wholly_in_test(cli, export, small, lockers, tmp_path):
    out = export("jsonl", small, options=["--hold-out", lockers.path])
    assert {row["pack"] for row in lines(out / "train.jsonl")} == {"clinic"}
    held = [row["task_id"] for row in lines(out / "test.jsonl") if row["pack"] == "lockers"]
    assert held == [task.id for task in lockers.tasks]
    twin = shutil.copytree(lockers.path, tmp_path / "twin")
    result = cli("export", twin, "--hold-out", lockers.path, "--format", "jsonl", "-o", out)
    assert "is the same service" in result.output


def test_limits_come_from_the_rows_and_a_long_row_is_reported(cli, small, lockers, tmp_path):
    def exported(pack, *flags):
        result = cli("export", pack.path, "--format", "verl", "-o", tmp_path / "out", *flags)
        sizes = yaml.safe_load((tmp_path / "out/sizes.yaml").read_text())["data"]
        return result.output, sizes, json.loads((tmp_path / "out/export.json").read_text())

    output, short, manifest = exported(lockers)
    assert "Warning" not in output
    assert 0 < short["train_batch_size"] <= manifest["rows"]["train"] < 64
    _, long, _ = exported(small, *SPOKEN)
    assert short["max_prompt_length"] < long["max_prompt_length"]
    assert short["max_response_length"] < long["max_response_length"]
    output, cut, manifest = exported(small, *SPOKEN, "--context", long["max_prompt_length"] + 2048)
    assert cut["max_response_length"] == 2048
    assert 0 < len(manifest["too_long"]) < len(small.tasks)
    enough = re.search(r"--context (\d+) fits them all", output)[1]
    assert not exported(small, *SPOKEN, "--context", enough)[2]["too_long"]


def test_noisy_rollouts_are_exported_with_their_own_options(cli, export, lockers, tmp_path):
    pack = envgen.load(shutil.copytree(lockers.path, tmp_path / "played"))

    def agent(body):
        """It makes the solution's calls blindly, so it passes unless a write was spoiled."""
        told = body["messages"][1]["content"]
        task = next((t for t in pack.tasks if t.prompt in told), None)
        if task is None or len(body["messages"]) > 2:
            return "All done."
        return calls(*[(call["name"], call["arguments"]) for call in task.solution])

    with ModelServer(agent) as server:
        flags = "--model", "scripted", "--base-url", server.url, "--noise", "0.3", "--limit", 12
        assert cli("rollout", pack.path, *flags).exit_code == 0
    found = rows(export("sft", pack, options=["--from", "rollouts"]))
    assert len({row["options"]["seed"] for row in found}) == len(found) > 1
    for row in found:
        stepper = replayed(start(pack, row), row)
        assert (stepper.messages, stepper.tools) == (row["messages"], row["tools"])
        assert (row["options"]["noise"], stepper.finish().reward) == (0.3, 1)
    clean = "--format", "sft", "--from", "rollouts", "--noise", "0", "-o", tmp_path / "clean"
    assert "no rollout that passed" in cli("export", pack.path, *clean).output
