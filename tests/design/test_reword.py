import asyncio
import json
import re
from pathlib import Path

import pytest

import envgen
from envgen.design.reword import reword
from envgen.llm.client import Client
from envgen.llm.settings import Settings
from tests.design.designer import Designer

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
    task = type(task)(**task.to_json() | fields)

    async def run(url):
        async with Client(Settings("m", url)) as client:
            return await reword(client, clinic._environment.program.blueprint, "world", [task])

    def attempt(text, second):
        with Designer(reword=[text], recover=[second]) as server:
            (new,), verdicts = asyncio.run(run(server.url))
        return task, new, next(iter(verdicts)), server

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


def test_a_reworded_pack_verifies(cli, tmp_path):
    source = re.sub(r"@request.*?\ndef (?!amount_owed)", "def ", CLINIC.read_text())
    source = re.sub(r"\ndef \w+\(user: Owner\) -> None:\n(?:    .*\n)+", "", source)
    (tmp_path / "owed.py").write_text(source)
    with Designer(reword=chatty, recover=lambda _: reading("amount_owed")) as server:
        args = ["--reword", "--model", "m", "--base-url", server.url, "--tasks", 3, "--workers", 1]
        result = cli("generate", tmp_path / "owed.py", "-o", tmp_path / "pack", *args)
    assert "Reworded 3 of 3 prompts." in result.output
    for task in envgen.load(tmp_path / "pack").tasks:
        assert task.prompt == f"Sorry to bother you! {task.original_prompt}"
    verified = cli("verify", tmp_path / "pack")
    assert verified.exit_code == 0, verified.output
