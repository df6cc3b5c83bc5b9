import asyncio
import json
import re
from functools import partial
from pathlib import Path

import pytest

import envgen
from envgen.design.reword import reword
from envgen.llm.client import Client
from envgen.llm.settings import Settings
from tests.design.conftest import check_once
from tests.design.designer import Designer
from tests.model_server import completion

CLINIC = Path(__file__).parents[1] / "data" / "clinic.py"


def chatty(body):
    message = re.search(r"<message>\n(.*)\n</message>", body["messages"][0]["content"], re.S)[1]
    return f"Sorry to bother you! {message}"


def reading(name, differences="", **values):
    listed = [{"placeholder": f"{{{key}}}", "words": words} for key, words in values.items()]
    return json.dumps({"requests": [{"name": name, "values": listed}], "differences": differences})


@pytest.fixture
def move(clinic):
    """Rewords one plain request to move an appointment, with scripted replies."""
    task = clinic.tasks[0]
    turn = {"text": "Can you move Max's checkup to Monday at 10:00?", "introduction": "I'm Ann."}
    turn["stated"] = ["Max's checkup", "Monday at 10:00"]
    fields = {"prompt": f"I'm Ann. {turn['text']}", "requests": ["move"], "turns": [turn]}
    fields["expected"] = task.expected | {"requests": task.expected["requests"][:1]}
    fields["solution"] = [{"name": "find_pets", "arguments": {"names": ["Max"]}}]
    task = type(task)(**task.to_json() | fields)

    async def run(url):
        async with Client(Settings("m", url)) as client:
            blueprint = clinic._environment.program.blueprint
            return [result async for result in reword(client, blueprint, "world", [task], 1)]

    def attempt(text, second):
        with Designer(reword=[text], recover=[second]) as server:
            [(new, verdict)] = asyncio.run(run(server.url))
        return task, new, verdict, server

    return attempt


GOOD = "I'm Ann. Monday at 10:00 would suit better for Max's checkup, so please shift it."
RIGHT = reading("move", appointment="Max's checkup", slot="Monday at 10:00")


def test_a_faithful_rewording_is_kept_beside_the_original(move):
    old, new, _, server = move(GOOD, RIGHT)
    assert (new.prompt, new.original_prompt, new.solution) == (GOOD, old.prompt, old.solution)
    assert new.id != old.id
    assert "Can you move Max" not in server.asked("recover")[0]


@pytest.mark.parametrize(
    ("text", "second", "why"),
    [
        (GOOD.replace("Monday at 10:00", "Monday at ten"), RIGHT, "lost or added"),
        (GOOD.replace("checkup", "checkups"), RIGHT, "lost or added"),
        (GOOD.replace("I'm Ann. ", ""), RIGHT, "lost or added"),
        (GOOD.replace("Max", "max"), RIGHT, "lost or added"),
        (f"{GOOD} Or at 11.", RIGHT, "lost or added"),
        ("", RIGHT, "no new wording"),
        (GOOD, RIGHT.replace("move", "book"), "other requests"),
        (GOOD, RIGHT.replace('"differences": ""', '"differences": "if free"'), "other requests"),
        (GOOD, reading("move", slot="Max's checkup", appointment="Monday at 10:00"), "mentions"),
        (GOOD, "Looks fine.", "unusable"),
    ],
)
def test_any_other_rewording_leaves_the_task_as_it_was(move, text, second, why):
    old, new, verdict, _ = move(text, second)
    assert new == old
    assert why in verdict


@pytest.fixture
def owed(cli, tmp_path, monkeypatch):
    """Rewords five tasks that each ask one question, two tasks at a time."""
    monkeypatch.setattr("envgen.design.reword.WINDOW", 2)
    monkeypatch.setattr("envgen.pack.building.check_blueprint", check_once)
    source = re.sub(r"@request.*?\ndef (?!amount_owed)", "def ", CLINIC.read_text())
    source = re.sub(r"\ndef \w+\(user: Owner\) -> None:\n(?:    .*\n)+", "", source)
    (tmp_path / "owed.py").write_text(source)

    def generate(*args):
        small = ["--tasks", 5, "--workers", 1]
        return cli("generate", tmp_path / "owed.py", "-o", tmp_path / "pack", *small, *args)

    generate()
    plain = [task.prompt for task in envgen.load(tmp_path / "pack").tasks]
    with Designer(reword=chatty, recover=lambda _: reading("amount_owed")) as server:
        yield partial(generate, "--reword", "--model", "m", "--base-url", server.url), server, plain


def test_a_pack_is_reworded_a_window_at_a_time_and_verifies(owed, cli, tmp_path):
    generate, server, plain = owed
    assert "Reworded 5 of 5 prompts." in generate().output
    windows = [sorted(server.stages[start : start + 4]) for start in (0, 4, 8)]
    assert windows == [["recover"] * size + ["reword"] * size for size in (2, 2, 1)]
    assert [(t.original_prompt, t.prompt) for t in envgen.load(tmp_path / "pack").tasks] == [
        (prompt, f"Sorry to bother you! {prompt}") for prompt in plain
    ]
    verified = cli("verify", tmp_path / "pack")
    assert verified.exit_code == 0, verified.output


def test_one_batch_holds_a_stage_of_every_window(owed, tmp_path):
    generate, server, plain = owed
    batch, asked = tmp_path / "batch", []
    while (result := generate("--batch", batch)).exit_code == 3:
        lines = list(map(json.loads, (batch / "requests.jsonl").read_text().splitlines()))
        asked.append([line["custom_id"].partition("-")[0] for line in lines])
        with (batch / "results.jsonl").open("w") as results:
            for line in lines:
                response = {"body": completion(server.reply(line["body"]))}
                print(json.dumps(line | {"response": response}), file=results)
    assert (result.exit_code, asked) == (0, [["reword"] * 5, ["recover"] * 5])
    assert [task.original_prompt for task in envgen.load(tmp_path / "pack").tasks] == plain
