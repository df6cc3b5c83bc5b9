"""Spoken conversations of a capable model that saw only the agent's side. They are unedited.

`hard.zip` has those on hard tasks with the handbook, and the built-ins as they were then.
`library.zip` has three in each model-written domain. `reward` is what each was paid at the time.
"""

import json
import zipfile

import pytest

from envgen.domains import domains
from envgen.grading.playing import play
from envgen.grading.task import Task
from envgen.resources import built_ins
from tests.conftest import DATA
from tests.kit import world_pack

HARD = zipfile.Path(DATA / "trial" / "hard.zip")
HARD_MISSES = {43: "Unexpected change: update Line"}  # it bought data in order to get round a rule
LIBRARY = zipfile.Path(DATA / "trial" / "library.zip")
LIBRARY_MISSES = {}


def chats(archive, name):
    return list(map(json.loads, (archive / f"{name}.jsonl").read_bytes().splitlines()))


def replay(pack, held, misses):
    for chat in held:
        fresh, actions = (
            pack.start(Task.from_json(chat["task"]), **chat["options"]),
            chat["actions"],
        )
        reasons = play(fresh.fork(), actions).grade().reasons
        if chat["chat"] in misses:
            assert reasons[0].startswith(misses[chat["chat"]])
        else:
            assert reasons == [], chat["chat"]
        garbled = [{"text": "Banana."} if "text" in action else action for action in actions]
        assert play(fresh.fork(), garbled).grade().reward == 0, chat["chat"]


@pytest.mark.parametrize("name", built_ins())
def test_hard_conversations_are_graded_as_they_were_read(name, tmp_path):
    source = (HARD / f"{name}.py").read_text("utf-8")
    replay(
        world_pack(tmp_path, source, 7, recipe={"articles": 400}), chats(HARD, name), HARD_MISSES
    )


@pytest.mark.parametrize("domain", [d for d in domains() if d.model_written], ids=lambda d: d.name)
def test_three_conversations_in_each_domain_are_graded_as_they_were_read(domain, tmp_path):
    held = chats(LIBRARY, domain.name)
    assert len(held) >= 3
    replay(world_pack(tmp_path, domain.path.read_text("utf-8")), held, LIBRARY_MISSES)
