"""The README's first screen, against the pack that its own command makes."""

import re

import envgen
from envgen.resources import built_ins
from tests.conftest import generated
from tests.kit import play
from tests.release.test_manual import ROOT

LINES = (ROOT / "README.md").read_text("utf-8").splitlines()
TEXT = " ".join(LINES)


def test_the_sample_task_is_real_and_is_graded_as_the_readme_says(tmp_path):
    quoted = " ".join(line.removeprefix("> ") for line in LINES if line.startswith("> "))
    source, count = re.search(r"envgen generate (\w+) --tasks (\d+)", TEXT).groups()
    pack = envgen.load(generated(tmp_path / "pack", source, count))
    (task,) = [task for task in pack.tasks if task.prompt == quoted]

    right = pack.start(task)
    pets = right.call("list_pets", {"owner_id": task.user}).value
    oldest, *_, youngest = sorted(pets, key=lambda pet: pet["born"])
    assert oldest["vaccinated_until"] == "2026-04-15"
    weigh = {"name": "record_weight", "arguments": {"pet_id": youngest["id"], "weight_kg": 2.8}}
    decline = {"name": "submit_report", "arguments": {"declined": ["stay_vaccinated"]}}
    assert play(right, [weigh, decline]).grade().reward == 1

    stay = {"pet_id": oldest["id"], "arrives": "2026-04-13", "nights": 3}
    grade = play(pack.start(task), [{"name": "book_stay", "arguments": stay}, weigh]).grade()
    assert grade.reward == 0
    assert grade.reasons[0].startswith(re.search(r'\*"(.+?)"\*', TEXT)[1])


def test_the_built_ins_that_it_lists_are_those_there_are():
    listed = re.search(r"The built-in blueprints are (.+?)\.", TEXT)[1]
    assert re.findall(r"`(\w+)`", listed) == sorted(built_ins())
