"""Episodes of a strong model that saw only the agent's side. Its calls are as it made them.

They differ from the solutions in their look-ups, order and spelling, as real episodes do.
`blueprints.zip` holds the built-ins as they were when it played them.
"""

import json
import zipfile

import pytest

from envgen.grading.task import Task
from tests.conftest import DATA
from tests.kit import world_pack


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bank", "clinic", "hotel", "it_desk", "pet_insurance", "shop"])
def test_the_models_ten_episodes_score_1_and_none_does_without_its_writes(name, tmp_path):
    pack = world_pack(
        tmp_path, zipfile.Path(DATA / "trial" / "blueprints.zip", f"{name}.py").read_text("utf-8")
    )
    played = list(map(json.loads, (DATA / "trial" / f"{name}.jsonl").read_bytes().splitlines()))
    assert sorted(entry["band"] for entry in played) == ["hardest"] * 5 + ["rest"] * 5
    for entry in played:
        task = Task.from_json(entry["task"])
        episode, reader = pack.start(task), pack.start(task)
        for call in entry["calls"]:
            episode.call(**call)
            if reader.read_only(call["name"]):
                reader.call(**call)
        assert (episode.grade().reasons, reader.grade().reward) == ([], 0), task.id
