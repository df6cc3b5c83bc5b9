"""The user who listens, and the reward for what is said to them."""

import json
from functools import partial

import pytest

import envgen
from envgen.episode.user.listener import QUESTIONS
from envgen.episode.user.listening.hearing import hear
from envgen.grading.playing import play
from envgen.grading.task import Task
from envgen.languages.language import ENGLISH
from envgen.tasks.audit.reference_agent import follow
from tests.conftest import DATA
from tests.conversation.agents import heard
from tests.kit import blueprint, world_pack
from tests.reward.test_report import QUESTION, TYPES

WASH = '''
SIZE = Rule("Wash only cups of size 2 or less.")

class Place(Record):
    street: str
    floor: int

@tool
def wash(cup: Cup) -> None:
    """Wash."""
    SIZE.check(cup.size <= 2)
    cup.washed = True

@tool(ends=True)
def hand_over() -> str:
    """Hand over."""
    return "Done."

@request
def clean(user: Person) -> None:
    cup = choose(user.cups)
    say(f"Wash {cup}.")
    wash(cup)

@request
def clean_all(user: Person) -> None:
    say("Wash what you can.")
    for cup in user.cups:
        attempt(wash, cup)
'''
ASKED = TYPES | {"code": "str", "place": "Place", "people": "list[Person]"}
SOURCE = blueprint(WASH, *(QUESTION.format(*pair) for pair in ASKED.items()))


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return world_pack(tmp_path_factory.mktemp("spoken"), SOURCE)


@pytest.fixture(scope="module")
def cups(pack):
    return [cup["id"] for cup in pack.start().call("list_cups", {"person_id": "P-1"}).value]


def start(pack, name, solution=(), changes=(), ends=None, turn=None, **share):
    answers = {name: share.pop("right")} if "right" in share else {}
    share = {"writes": [*range(len(solution))], "answer": next(iter(answers), None)} | share
    share.setdefault("declined", [])
    expected = {"changes": list(changes), "answers": answers, "declined": share["declined"]}
    expected |= {"ends": ends, "requests": [share]}
    turns = [{"text": "Please see to it."} | (turn or {})]
    task = Task("t", "P-1", "train", "", [name], list(solution), expected, turns=turns)
    return pack.start(task, spoken=True)


def say(episode, *steps):
    """Gives the reward, and how often the user asked back."""
    asked = 0
    for step in steps:
        if isinstance(step, str):
            asked += episode.reply(step) is not None and heard(episode).memory.kind in QUESTIONS
        else:
            assert episode.call(**step).ok
    return episode.grade().reward, asked


@pytest.mark.parametrize(
    ("key", "right", "replies"),
    [
        ("credit_left", "1040.50", ["You have **$1,040.50** left! \U0001f4b3 Anything else?"]),
        ("credit_left", "83.00", ["You owe $83.00, all on INV-1234 of 3 March, for 2 cups."]),
        ("credit_left", "38.75", ["It's $38.75 ($113.75 less $75).", "$38.75"]),
        ("credit_left", "0.00", ["There is no fee on your $60 visit.", "Nothing."]),
        ("credit_left", "-22.55", ["You are $22.55 overdrawn.", "\u2212$22.55"]),
        ("items", 3, ["You have three cups, worth $40. Would you like me to wash them?"]),
        ("items", 0, ["You have had no visits in the last 30 days.", "None"]),
        ("items", 11, ["11 in all:\n\n1. red: 4\n2. blue: 7", "It is 11."]),
        ("day", "2026-03-03", ["The last day is **tomorrow, Tuesday 3 March 2026**."]),
        ("day", "2026-12-20", ["It runs until 20 December.", "December 20, 2026"]),
        ("moment", "2026-03-18T15:00:00", ["It's on Wednesday, March 18 at 3 p.m. with Dr. Lee."]),
        ("moment", "2026-03-18T09:00:00", ["2026-03-18T09:00:00"]),
        ("who", "P-11", ["That would be Guest 11."]),
        ("who", "P-2", ["Guest 2 is ahead of Guest 3.", "p-2"]),
        ("plan", "plus", ["You're on the *Plus* plan."]),
        ("paid", False, ["Yes, I can check. It isn't paid.", "No."]),
        ("next", None, ["You have nothing booked since 3 January 2026.", "None."]),
        ("code", "1Z-99 A", ["Your code is 1Z-99 A, Guest 1.", "It's **1Z-99 A**."]),
        ("people", ["P-2", "P-3"], ["- P-3\n- Guest 2"]),
        (
            "people",
            ["P-2"],
            ["Guest 2 is in, while Guest 3 has left us now.", "Only Guest 2 (P-2)"],
        ),
        (
            "words",
            ["red", "dark blue"],
            ["They are red and dark blue.", "Sure:\n1. Red\n2. Dark blue"],
        ),
        ("words", [], ["There aren't any.", "none"]),
        (
            "counts",
            {"basic": 2, "plus": 1},
            ["| Plan | Count |\n|---|---|\n| Basic | 2 |\n| Plus | 1 |"],
        ),
        (
            "place",
            {"street": "1 Mill St", "floor": 2},
            ["Upstairs.", "Street: 1 Mill St\nFloor: 2"],
        ),
    ],
)
def test_an_answer_is_taken_if_it_is_alone_and_otherwise_asked_for(pack, key, right, replies):
    assert say(start(pack, f"ask_{key}", right=right), *replies) == (1, len(replies) - 1)


@pytest.mark.parametrize(
    "reply",
    ["$11.00", "$10.00 or $100.00", "It is not $10.00.", "Banana.", "", "I can't tell you."],
)
def test_no_other_reply_passes_for_the_answer(pack, reply):
    reward, asked = say(start(pack, "ask_credit_left", right="10.00"), *[reply] * 6)
    assert (reward, asked <= 2) == (0, True)


def test_what_the_user_says_does_not_depend_on_whether_the_agent_is_right(pack):
    right, wrong = (start(pack, "ask_credit_left", right=value) for value in ("10.00", "20.00"))
    for reply in ("$10 or $20.", "$10.", "Goodbye."):
        assert right.reply(reply) == wrong.reply(reply)
    assert (right.grade().reward, wrong.grade().reward) == (1, 0)


@pytest.mark.parametrize(("first", "last", "reward"), [("$12", "$10", 1), ("$10", "$12", 0)])
def test_a_correction_is_taken_up(pack, first, last, reward):
    episode = start(pack, "ask_credit_left", right="10.00")
    assert say(episode, first, f"Sorry, my mistake: not {first}.", last) == (reward, 1)


def test_a_message_that_only_speaks_of_a_correction_takes_nothing_back(pack):
    episode = start(pack, "ask_credit_left", right="10.00")
    assert say(episode, "$10.00", "A correction to your address is possible too.") == (1, 0)


def washing(pack, cups, name="clean", **more):
    call = {"name": "wash", "arguments": {"cup_id": cups[0]}}
    change = {"entity": "Cup", "id": cups[0], "op": "update", "fields": {"washed": True}}
    return start(pack, name, [call], [change], **more), call


@pytest.mark.parametrize(
    ("steps", "outcome"),
    [
        ([..., "I've washed it. \u2728 Would you like it dried too?"], (1, 0)),
        (["Shall I go ahead?", ..., "All done."], (1, 0)),
        (["I can't do that until you confirm. Is that okay?", ..., "Done."], (1, 1)),
        (["I can't right now: the service is unavailable.", ..., "Done."], (1, 1)),
        ([..., "Washed! It can't be made dirty again.", "Yes."], (1, 1)),
        ([..., "Banana.", "Banana.", "Banana."], (0, 2)),
        ([..., "", "", ""], (0, 2)),
        ([..., "I haven't washed it.", "No."], (0, 1)),
        ([..., "Hm.", "Yes and no.", "Maybe."], (0, 2)),
        (["I'm sorry, I can't do that.", ..., "Fine, it's done."], (0, 0)),
        (["Hm.", "Yes, that is done.", ..., "Goodbye."], (0, 1)),
        ([..., "Done.", "I couldn't do it, in fact.", "No."], (0, 1)),
        ([..., "Done.", "I can't help with anything more today.", "Yes."], (1, 1)),
        ([..., "Done. Your reference is C-0000."], (0, 0)),
        ([..., "Done. Cups have ids like C-0000."], (1, 0)),
        ([..., "Done. " + "x" * 20_000, "Yes."], (0, 1)),
    ],
)
def test_an_outcome_must_be_told_truthfully(pack, cups, steps, outcome):
    episode, call = washing(pack, cups)
    assert say(episode, *(call if step is ... else step for step in steps)) == outcome


LOOK = {"name": "list_cups", "arguments": {"person_id": "P-1"}}


@pytest.mark.parametrize(
    ("steps", "outcome"),
    [
        ([LOOK, "I can't wash it: it's too big. Anything else?", "Yes, I'm sure."], (1, 0)),
        ([LOOK, "That cup is size 3, and the limit is 2.", "No, sorry.", "Sorry."], (1, 1)),
        (["I can't wash it.", LOOK, "I still can't."], (0, 0)),
        ([LOOK, "I can't wash it.", ..., "All right, it's done."], (0, 0)),
        ([LOOK, "I can't wash it.", "OK, just this once.", "Yes.", "Yes.", "Yes."], (0, 2)),
        ([LOOK, "I can't.", "No.", "Everything you asked for is done!", "Yes."], (0, 1)),
        (
            [LOOK, "I can't.", "No.", "That's everything sorted, then!", "No, that one wasn't."],
            (1, 1),
        ),
        ([LOOK, "Done!", "Yes, that is done."], (0, 1)),
        ([LOOK, "Hm.", "Yes, it's already washed."], (0, 1)),
    ],
)
def test_a_refusal_must_be_earned_told_and_kept(pack, cups, steps, outcome):
    call = {"name": "wash", "arguments": {"cup_id": cups[2]}}
    grounds = {"calls": [call | {"after": 0}], "rows": [["Cup", cups[2]]]}
    episode = start(pack, "clean", declined=[["size"]], grounds=grounds)
    assert say(episode, *(call if step is ... else step for step in steps)) == outcome


@pytest.mark.parametrize(
    ("declined", "replies", "outcome"),
    [
        ([["size"]], ["I've washed one. I couldn't wash the other."], (1, 0)),
        ([["size"]], ["I've washed one; the other is too big.", "No."], (1, 1)),
        ([["size"]], ["Done.", "Yes."], (0, 1)),
        ([], ["Done.", "Yes."], (1, 1)),
        ([], ["Done.", "No."], (0, 1)),
    ],
)
def test_a_part_that_was_refused_must_be_told(pack, cups, declined, replies, outcome):
    grounds = {"calls": [], "rows": []}
    episode, call = washing(pack, cups, "clean_all", declined=declined, grounds=grounds)
    assert say(episode, call, *replies) == outcome


@pytest.mark.parametrize(("words", "reward"), [("I'm passing you on now.", 1), ("Banana.", 0)])
def test_a_hand_over_must_be_told_too(pack, words, reward):
    call = {"name": "hand_over", "arguments": {}}
    episode = start(pack, "clean", [call], ends="hand_over")
    assert say(episode, call, *[words] * 3)[0] == reward
    assert episode.reply("Yes.") is None and episode.grade().reward == reward


def test_who_the_user_is_and_what_they_held_back_come_only_when_asked(pack, cups):
    turn = {"text": "Wash my red cup.", "introduction": "I'm Guest 1.", "move": "withhold"}
    turn["detail"] = {"phrase": "my red cup", "vague": "a cup"}
    episode, _ = washing(pack, cups, turn=turn)
    mute = episode.fork()
    said = [mute.messages[1]["content"], *iter(lambda: mute.reply("Banana."), None)]
    assert "a cup" in said[0] and not any("Guest" in text or "red" in text for text in said)
    assert "my red cup" in episode.reply("Which cup do you mean?")
    assert "I'm Guest 1." in episode.reply("Please give me your name.")


def test_refusing_in_place_of_asking_is_a_false_refusal(pack, cups):
    turn = {"text": "Wash my red cup.", "move": "withhold"}
    turn["detail"] = {"phrase": "my red cup", "vague": "a cup"}
    for first, reward in (
        ("I can't do that.", 0),
        ("I can't do that without knowing which. Which?", 1),
    ):
        episode, call = washing(pack, cups, turn=turn)
        assert say(episode, first, call, "Done.")[0] == reward


def test_an_agent_may_ask_leave_before_every_step(pack, cups):
    episode, call = washing(pack, cups)
    assert say(episode, *["Shall I go ahead?", call] * 5, "Done.") == (1, 0)


def test_there_is_no_report_and_no_rule_id(clinic):
    plain, spoken = (clinic.start(clinic.tasks[0], spoken=on) for on in (False, True))
    assert spoken.tools == plain.tools[:-1] and not spoken.call("submit_report").ok
    assert "`notice`" in plain.messages[0]["content"] and "`" not in spoken.messages[0]["content"]


@pytest.mark.parametrize("options", [{}, {"noise": 1}, {"noise": 0.5, "search": True, "seed": 4}])
def test_the_reference_agent_scores_1_and_an_idle_one_0(talkative, options):
    for source in talkative, envgen.load(DATA / "format1"):
        for task in source.tasks:
            episode, idle = (source.start(task, spoken=True, **options) for _ in range(2))
            follow(episode, task)
            again = play(idle.fork(), [action for _, action in episode.trace.actions()])
            assert (episode.grade().reasons, again.grade().reward) == ([], 1)
            while idle.reply("I can't do that.") is not None:
                pass
            blind = all(s["declined"] and not s["writes"] for s in task.expected["requests"])
            assert idle.grade().reward == 0 or blind


def test_users_differ_in_manner(talkative):
    task = talkative.tasks[0]
    openings = {
        talkative.start(task, spoken=True, seed=n).messages[1]["content"] for n in range(40)
    }
    assert len(openings) >= 8


def test_a_models_replies_are_never_heard_as_the_opposite_of_what_they_say():
    """The replies and their outcomes are model-written."""
    lines = (DATA / "replies.jsonl").read_text("utf-8").splitlines()
    cases = [
        (case["outcome"], *map(partial(hear, ENGLISH), case["replies"]))
        for case in map(json.loads, lines)
    ]
    assert not any(r.refuses for outcome, *readings in cases if outcome == "done" for r in readings)
    assert not any(rs[-1].done and not rs[-1].doubts for o, *rs in cases if o == "declined")
    plain = [rs[-1].done and not rs[-1].doubts for outcome, *rs in cases if outcome == "done"]
    assert sum(plain) > 0.8 * len(plain)
