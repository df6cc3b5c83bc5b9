import json
from collections import Counter

import pytest

from envgen.client import Client
from envgen.episode.tools.noise import CUT, TIMED_OUT, UNAVAILABLE
from envgen.errors import UsageError
from envgen.grading.playing import hear_out
from envgen.tasks.audit.reference_agent import follow
from tests.host.serving import TOKEN, serving

EVERYTHING = {"dialogue": True, "noise": 1, "search": True}


class Recorder:
    def __init__(self, episode):
        self.episode, self.tools, self.log = episode, episode.tools, [episode.messages]

    def call(self, name, arguments=None):
        self.log.append(self.episode.call(name, arguments))
        return self.log[-1]

    def reply(self, text):
        self.log.append(self.episode.reply(text))
        return self.log[-1]


def recorded(episode, task):
    recorder = Recorder(episode)
    follow(recorder, task)
    return [recorder.tools, *recorder.log, episode.state_hash(), episode.grade()]


def names(episode):
    return [tool["function"]["name"] for tool in episode.tools]


@pytest.mark.parametrize("options", [{"noise": 0.3}, {"noise": 1}, {"search": True}, EVERYTHING])
def test_noise_leaves_tasks_solvable_and_pays_no_idler(clinic, options):
    for seed, task in enumerate(clinic.tasks[:60]):
        episode = clinic.start(task, seed=seed, **options)
        idle = episode.fork()
        follow(episode, task)
        hear_out(idle)
        assert (episode.grade().reward, idle.grade().reward) == (1, 0)


def test_a_spoiled_read_can_be_recovered(clinic):
    truth, kinds = clinic.start().call("list_vets").value, Counter()
    for seed in range(200):
        episode = clinic.start(noise=1, seed=seed)
        result = episode.call("list_vets")
        if result.value == truth:
            kinds["clean"] += 1
            continue
        if isinstance(result.value, dict):
            assert result.value.pop("result") == truth
            kinds.update(list(result.value))
        elif result.ok:
            assert json.dumps(truth).startswith(result.value.removesuffix(CUT))
            kinds["cut"] += 1
        else:
            kinds[result.error] += 1
        assert episode.call("list_vets", "{}").value == truth
    assert set(kinds) == {"clean", "meta", "hint", "cut", UNAVAILABLE}
    assert 75 < kinds["clean"] < 125


def test_a_failed_write_says_truly_whether_it_took_effect(clinic):
    task, seen = clinic.tasks[0], set()
    for seed in range(80):
        episode = clinic.start(task, noise=1, seed=seed)
        error = episode.call("update_phone", {"owner_id": task.user, "phone": "555-01"}).error
        if error == UNAVAILABLE:
            assert episode.changes() == []
            seen.add(error)
        elif error:
            status = episode.call("check_call", {"reference": error.removeprefix(TIMED_OUT)}).value
            assert status["carried_out"] == bool(episode.changes())
            assert not status["carried_out"] or status["result"]["phone"] == "555-01"
            seen.add(status["carried_out"])
    assert seen == {UNAVAILABLE, True, False}


def test_noise_hides_no_error_of_the_agents(clinic):
    truth = clinic.start().call("get_pet", {"pet_id": "none"})
    for seed in range(20):
        assert clinic.start(noise=1, seed=seed).call("get_pet", {"pet_id": "none"}) == truth


def test_a_noisy_prompt_still_holds_every_stated_phrase(clinic):
    prompts = []
    for task in clinic.tasks:
        prompts.append(clinic.start(task, noise=1).messages[1]["content"])
        assert all(p.lower() in prompts[-1].lower() for turn in task.turns for p in turn["stated"])
    for mark in ('" I mean ', "changed my mind: not", "repeat myself", "trombone"):
        assert any(mark in prompt for prompt in prompts), mark


def test_distractors_grow_with_the_level_and_do_nothing(clinic):
    task = clinic.tasks[0]
    own = {*names(clinic.start(task)), "check_call"}
    assert len(set(names(clinic.start(task, noise=0.25))) - own) == 3
    episode = clinic.start(task, noise=1)
    extra, before = set(names(episode)) - own, episode.state_hash()
    assert len(extra) == 12
    for name in extra:
        result = episode.call(name)
        assert result.ok or "administrators" in result.error
        assert episode.read_only(name) and not clinic.start(task).call(name).ok
    assert episode.state_hash() == before
    follow(episode, task)
    assert episode.grade().reward == 1


def test_tools_must_be_found_before_they_are_used(clinic):
    episode = clinic.start(search=True)
    early = episode.fork()
    assert names(episode) == ["search_tools", "call_tool", "submit_report"]
    found = episode.call("search_tools", {"query": "cancelling my appointments"}).value
    assert found["tools"][0]["name"] == "cancel_appointment"
    assert "search_tools" in episode.call("call_tool", {"name": "list_vets"}).error
    assert "search_tools" in episode.call("list_vets").error
    pages = [episode.call("search_tools", {"query": "", "page": n}).value for n in range(1, 6)]
    shown = [tool["name"] for page in pages for tool in page["tools"]]
    assert shown == sorted(names(clinic.start())[:-1])
    assert episode.call("call_tool", {"name": "list_vets"}) == clinic.start().call("list_vets")
    assert not early.call("list_vets").ok


@pytest.mark.parametrize("name", ["search_tools", "call_tool", "check_call", None, ["x"]])
@pytest.mark.parametrize(
    "arguments",
    [
        None,
        "{",
        [],
        {"x": 1},
        {"query": 1},
        {"query": "a", "page": 0},
        {"name": "call_tool"},
        {"reference": "x"},
    ],
)
def test_bad_calls_of_the_extra_tools_are_error_results(clinic, name, arguments):
    assert clinic.start(noise=1, search=True).call(name, arguments).error


@pytest.mark.parametrize(
    "options",
    [{"noise": -0.1}, {"noise": 2}, {"noise": float("nan")}, {"noise": "high"}, {"seed": 0.5}],
)
def test_bad_options_are_refused(clinic, options):
    with pytest.raises(UsageError, match=next(iter(options))):
        clinic.start(clinic.tasks[0], **options)


def test_the_system_message_states_only_the_conventions_in_force(clinic):
    marks = {"dialogue": "Never guess", "noise": "check_call", "search": "search_tools"}
    for option in marks:
        system = clinic.start(clinic.tasks[0], **{option: True}).messages[0]["content"]
        assert [name for name, mark in marks.items() if mark in system] == [option]


def test_an_episode_is_a_function_of_its_seed_even_through_a_fork(clinic):
    task = max(clinic.tasks, key=lambda task: len(task.solution))
    episode = clinic.start(task, seed=1, **EVERYTHING)
    fork = episode.fork()
    assert recorded(episode, task) == recorded(fork, task)
    assert (
        recorded(clinic.start(task, seed=2, **EVERYTHING), task)[2:]
        != recorded(clinic.start(task, seed=1, **EVERYTHING), task)[2:]
    )


@pytest.mark.slow
def test_hosted_episodes_are_the_same_as_in_process(talkative, turns):
    tasks = [
        turns(lambda turn, _, mark=mark: mark in (turn.get("move"), *turn))[0][0]
        for mark in ("withhold", "revise", "correct", "event")
    ]
    with serving(talkative.path) as server, Client(server.url, token=TOKEN) as client:
        for seed, task in enumerate(tasks):
            with client.start(task, seed=seed, **EVERYTHING) as hosted:
                local = recorded(talkative.start(task, seed=seed, **EVERYTHING), task)
                assert recorded(hosted, task) == local and local[-1].reward == 1
