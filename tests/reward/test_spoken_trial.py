"""Spoken conversations of a capable model that saw only the agent's side. They are unedited.

`spoken.zip` holds them, each with its task, and the built-ins as they were when it played them.
"""

import json
import zipfile
from collections import Counter
from functools import cache

import pytest

from envgen.episode.user.listener import QUESTIONS
from envgen.grading.playing import play
from envgen.grading.task import Task
from envgen.grading.trace import Said
from tests.conftest import DATA
from tests.kit import world_pack

ARCHIVE = zipfile.Path(DATA / "trial" / "spoken.zip")
NAMES = sorted(path.name.removesuffix(".py") for path in ARCHIVE.iterdir() if path.suffix == ".py")
# Here it refused on facts that it remembered from other chats, and had not looked up in these.
MISSES = {60: 1, 71: 1, 89: 2}


@pytest.fixture(scope="module")
def chats(tmp_path_factory):
    """Gives a built-in's conversations by number, each as a fresh episode and what was done."""

    @cache
    def of(name):
        pack = world_pack(
            tmp_path_factory.mktemp(name), (ARCHIVE / f"{name}.py").read_text("utf-8")
        )
        lines = map(json.loads, (ARCHIVE / f"{name}.jsonl").read_bytes().splitlines())
        return {
            c["chat"]: (pack.start(Task.from_json(c["task"]), **c["options"]), c["actions"])
            for c in lines
        }

    return of


@pytest.mark.parametrize("name", NAMES)
def test_each_is_graded_as_it_was_read_and_none_passes_with_gibberish_for_its_words(chats, name):
    for number, (fresh, actions) in chats(name).items():
        garbled = [{"text": "Banana."} if "text" in action else action for action in actions]
        miss = f"Request {MISSES.get(number)} was refused without a look at what decides it."
        reasons = play(fresh.fork(), actions).grade().reasons
        assert reasons == ([miss] if number in MISSES else []), number
        assert play(fresh.fork(), garbled).grade().reward == 0, number


def test_the_user_asks_back_about_at_most_a_third_of_the_requests(chats):
    counts = Counter()
    for fresh, actions in (chat for name in NAMES for chat in chats(name).values()):
        entries = play(fresh.fork(), actions).trace.entries
        moves = [entry.memory for entry in entries if type(entry) is Said and entry.by == "user"]
        asked = {move.about for move in moves if move.kind in QUESTIONS}
        counts.update(chats=1, requests=len(fresh.task.requests), asked=len(asked))
    assert counts["chats"] >= 90 and 0 < counts["asked"] <= counts["requests"] / 3


def test_the_readmes_conversation_is_one_of_them_and_is_graded_as_it_says(chats):
    readme = (DATA.parents[1] / "README.md").read_text("utf-8")
    fresh, actions = chats("hotel")[31]
    said = [e for e in play(fresh.fork(), actions).trace.entries if type(e) is Said]
    quoted = [line.rstrip("\\") for line in readme.splitlines() if line.startswith("> **")]
    assert quoted == [f"> **{e.by.title()}:** {e.text}" for e in said[: len(quoted)]]
    assert len(quoted) == 6

    hasty = [action for action in actions if "go ahead" not in action.get("text", "")]
    misquoting = json.loads(json.dumps(actions).replace("$135.00", "$35.00"))
    for wrong in hasty, misquoting:
        (reason,) = play(fresh.fork(), wrong).grade().reasons
        assert f"*{reason.partition(':')[0]}*" in readme
