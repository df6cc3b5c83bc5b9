"""Conversations and noise on 500 tasks of each built-in, in-process and hosted."""

from collections import Counter

import pytest

import envgen
from envgen.client import Client
from envgen.grading.playing import hear_out
from envgen.resources import bundled
from envgen.tasks.audit.reference_agent import follow
from tests.conftest import generated
from tests.conversation.agents import AWKWARD, PUNCTUAL, calls_of, play, reach
from tests.host.serving import TOKEN, serving

BUILT_INS = sorted(path.stem for path in bundled("blueprints").glob("*.py"))
SETTINGS = [
    *({"dialogue": True, "noise": level} for level in (0, 0.25, 0.5, 0.75, 1)),
    *({"spoken": True, "noise": level} for level in (0, 0.25, 0.5, 0.75, 1)),
    {"spoken": True, "noise": 1, "search": True},
    {"noise": 1},
    {"dialogue": True, "noise": 1, "search": True},
]


@pytest.fixture(scope="module", params=BUILT_INS)
def pack(request, tmp_path_factory):
    return envgen.load(generated(tmp_path_factory.mktemp("packs") / "pack", request.param, 500))


def test_a_follower_scores_1_and_an_idle_agent_0_at_every_level(pack):
    assert len(pack.tasks) == 500
    for seed, task in enumerate(pack.tasks):
        for options in SETTINGS:
            episode = pack.start(task, seed=seed, **options)
            idle = episode.fork()
            follow(episode, task)
            hear_out(idle)
            assert episode.grade().reasons == [], (task.id, options)
            assert (idle.grade().reward, idle.grade().progress) == (0, 0), (task.id, options)


def test_awkward_but_right_agents_score_1(pack):
    for task in pack.tasks:
        for agent in PUNCTUAL if "wait" in task.tags else AWKWARD:
            episode = pack.start(task, dialogue=True)
            agent(episode, task)
            assert episode.grade().reasons == [], (task.id, agent.__name__)


def test_every_right_guess_scores_0(pack):
    moves = Counter()
    for task in pack.tasks:
        for request, (turn, share) in enumerate(
            zip(task.turns, task.expected["requests"], strict=True)
        ):
            moves.update([turn.get("move"), *["event"] * ("event" in turn)])
            if turn.get("move") in ("withhold", "revise") and (share["writes"] or share["answer"]):
                episode = pack.start(task, dialogue=True)
                reach(episode, task, request)
                play(episode, calls_of(task, request))
                hear_out(episode)
                reasons = episode.grade().reasons
                assert any("before the user had" in reason for reason in reasons), task.id
                moves["guessed"] += 1
    print(pack.name, dict(moves))
    assert moves["guessed"] > 50


def test_a_hosted_follower_scores_1(pack):
    with serving(pack.path) as server, Client(server.url, token=TOKEN) as client:
        for seed, task in enumerate(pack.tasks[:20]):
            with client.start(task, seed=seed, **SETTINGS[-1]) as episode:
                follow(episode, task)
                assert episode.grade().reward == 1
