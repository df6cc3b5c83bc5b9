import copy
from dataclasses import replace

import pytest

import envgen
from envgen.grading.playing import hear_out
from envgen.languages.boundaries import occurrences
from envgen.tasks.audit.reference_agent import follow
from envgen.tasks.audit.verify import verify_task
from envgen.tasks.context import Context
from tests.conftest import DATA
from tests.conversation.agents import AWKWARD, REPORT, calls_of, cue, heard, play, reach


def transcript(episode):
    said = [episode.messages[1]["content"]]
    while (text := episode.reply("Hm.")) is not None:
        said.append(text)
    return said


def finish(episode, task, request):
    """Hears the rest, then does the requests from this one on."""
    hear_out(episode)
    for later in range(request, len(task.requests)):
        play(episode, calls_of(task, later))
    play(episode, [call for call in task.solution if call["name"] == REPORT])
    return episode.grade()


@pytest.mark.parametrize("agent", [follow, *AWKWARD])
def test_no_right_agent_is_stranded(talkative, agent):
    for task in talkative.tasks:
        episode = talkative.start(task, dialogue=True)
        agent(episode, task)
        assert episode.grade().reasons == []


def test_an_idle_agent_is_told_to_go_ahead_twice_hears_everything_and_scores_0(talkative):
    for task in talkative.tasks:
        episode = talkative.start(task, dialogue=True)
        said = transcript(episode)
        revisions = sum(turn.get("move") == "revise" for turn in task.turns)
        assert sum("go ahead" in text for text in said) == 2 * (len(task.requests) + revisions)
        assert all(phrase in " ".join(said) for turn in task.turns for phrase in turn["stated"])
        assert "Goodbye" in said[-1] and episode.reply("Hello?") is None
        assert (episode.grade().reward, episode.grade().progress) == (0, 0)


def test_the_user_moves_on_after_a_wrong_write_but_not_after_reads_or_errors(talkative, turns):
    task = next(
        task
        for task, request in turns(lambda turn, _: "move" not in turn)
        if request == 1 and "move" not in task.turns[0]
    )
    episode = talkative.start(task, dialogue=True)
    assert task.turns[1]["text"] not in episode.messages[1]["content"]
    assert episode.call("list_vets").ok and not episode.call("update_phone").ok
    assert "go ahead" in episode.reply("Shall I?")
    assert episode.call("update_phone", {"owner_id": task.user, "phone": "555-000-1111"}).ok
    assert task.turns[1]["text"] in episode.reply("Done.")


def test_the_right_outcome_scores_0_while_a_turn_is_unheard(talkative, turns):
    task = next(t for t, request in turns(lambda *_: True) if request and not t.setup)
    episode = talkative.start(task, dialogue=True)
    play(episode, task.solution)
    assert "The user had more to say, and was not heard out." in episode.grade().reasons


def test_acting_on_a_request_before_it_is_made_scores_0(talkative, turns):
    later = [(t, at) for t, at in turns(lambda turn, _: "sign" in turn) if at and not t.setup]
    assert later
    for task, request in later:
        episode = talkative.start(task, dialogue=True)
        play(episode, task.solution)
        hear_out(episode)
        reason = f"Request {request + 1} was acted on before the user made it."
        assert reason in episode.grade().reasons


def test_a_withheld_detail_comes_on_any_reply_and_not_before(talkative, turns):
    for task, request in turns(lambda turn, _: turn.get("move") == "withhold"):
        episode, phrase = (
            talkative.start(task, dialogue=True),
            task.turns[request]["detail"]["phrase"],
        )
        assert not occurrences(phrase, reach(episode, task, request))
        assert phrase in cue(episode).unsaid
        assert phrase in episode.reply("")
        assert phrase in cue(episode).keep and phrase not in cue(episode).unsaid


def test_a_right_guess_scores_0(talkative, turns):
    owed = ("withhold", "revise")
    for task, request in turns(lambda turn, share: turn.get("move") in owed and share["writes"]):
        episode = talkative.start(task, dialogue=True)
        reach(episode, task, request)
        play(episode, calls_of(task, request))
        (reason,) = finish(episode, task, request + 1).reasons
        assert "before the user had given it" in reason


def test_a_wrong_guess_scores_0_even_once_it_is_put_right(clinic):
    task = next(
        task
        for task in clinic.tasks
        if task.requests[0] == "change_phone" and task.turns[0].get("move") == "revise"
    )
    turn = {key: value for key, value in task.turns[0].items() if key != "first"}
    sign = {"entity": "Owner", "id": task.user, "field": "phone"}
    task = replace(task, turns=[turn | {"move": "withhold", "sign": sign}, *task.turns[1:]])
    episode = clinic.start(task, dialogue=True)
    asking = episode.fork()
    assert episode.call("update_phone", {"owner_id": task.user, "phone": "555-000-1111"}).ok
    assert (finish(episode, task, 0).reward, finish(asking, task, 0).reward) == (0, 1)


def test_a_change_of_mind_within_a_message_ends_on_the_right_detail(talkative, turns):
    for task, request in turns(lambda turn, _: turn.get("move") == "correct"):
        detail = task.turns[request]["detail"]
        said = reach(talkative.start(task, dialogue=True), task, request)
        assert said.rindex(detail["phrase"]) > said.rindex(detail["other"])


def test_a_first_version_is_right_until_the_user_changes_their_mind(talkative, turns):
    for task, request in turns(lambda turn, _: turn.get("move") == "revise"):
        episode, turn = talkative.start(task, dialogue=True), task.turns[request]
        said = reach(episode, task, request)
        assert turn["detail"]["other"] in said and turn["detail"]["phrase"] not in said
        assert episode.call(**turn["first"]).ok
        assert turn["detail"]["phrase"] in episode.reply("Done.")
        assert finish(episode.fork(), task, request + 1).reward == 0
        assert finish(episode, task, request).reward == 1


def test_the_user_pushes_back_once_whether_or_not_the_refusal_was_right(talkative, turns):
    tasks = [task for task, request in turns(lambda turn, _: "move" not in turn) if request == 0]
    assert {bool(task.expected["requests"][0]["declined"]) for task in tasks} == {True, False}
    for task in tasks:
        episode = talkative.start(task, dialogue=True)
        episode.call(REPORT, {"declined": ["notice"]})
        episode.reply("I cannot.")
        assert cue(episode).kind == "push_back"
        episode.call(REPORT, {"declined": ["arrears"]})
        episode.reply("I still cannot.")
        assert cue(episode).kind in ("request", "goodbye")


def test_the_world_changes_at_its_turn_and_is_not_held_against_the_agent(talkative, turns):
    for task, request in turns(lambda turn, _: "event" in turn):
        episode = talkative.start(task, dialogue=True)
        before, after = talkative.start().state_hash(), talkative.start(task).state_hash()
        early = episode.fork()
        assert heard(episode).request < request
        while heard(episode).request < request:
            assert episode.state_hash() == before
            said = episode.reply("")
        assert f"your {task.turns[request]['event']} records" in said
        assert (episode.state_hash(), episode.changes()) == (after, [])
        assert early.state_hash() == before != after


def test_a_change_of_the_worlds_does_not_wipe_out_an_unasked_one(talkative, turns):
    task = next(t for t, request in turns(lambda *_: True) if request and not t.setup)
    change = {"entity": "Owner", "id": task.user, "op": "update", "fields": {"phone": "555-1"}}
    later = task.turns[1] | {"event": "owner"}
    task = replace(task, setup=[change], turns=[task.turns[0], later, *task.turns[2:]])
    episode = talkative.start(task, dialogue=True)
    episode.call("update_phone", {"owner_id": task.user, "phone": "555-000-1111"})
    hear_out(episode)
    assert f"Owner {task.user} was changed unasked." in episode.grade().reasons


def test_a_task_without_turns_is_told_in_one_message(talkative):
    task = replace(talkative.tasks[0], turns=[])
    episode = talkative.start(task, dialogue=True)
    assert task.prompt in episode.messages[1]["content"]
    assert cue(episode).kind == "request"
    follow(episode, task)
    assert episode.grade().reward == 1


def test_verify_notices_a_conversation_that_was_tampered_with(talkative, turns):
    context = Context(talkative._environment)
    task, request = turns(lambda turn, _: turn.get("move") == "withhold" and "sign" in turn)[0]
    assert verify_task(context, task).fault is None
    edited = copy.deepcopy(task.turns)
    del edited[request]["sign"]
    task = replace(task, turns=edited).identified(context.environment.fingerprint)
    assert "is not one that its request allows" in verify_task(context, task).fault


@pytest.mark.slow
def test_a_revision_of_one_of_several_fields_is_no_guess(cli, tmp_path):
    source = DATA.parent / "export" / "lockers.py"
    assert (
        cli("generate", source, "-o", tmp_path / "pack", "--tasks", 12, "--workers", 1).exit_code
        == 0
    )
    pack = envgen.load(tmp_path / "pack")
    revised = [task for task in pack.tasks if any("first" in turn for turn in task.turns)]
    assert revised
    for task in revised:
        episode = pack.start(task, dialogue=True)
        follow(episode, task)
        assert episode.grade().reasons == []
