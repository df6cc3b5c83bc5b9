"""`submit_report` reads what has one reading, and asks again for what has none."""

import pytest

from envgen.grading.task import Task
from tests.kit import blueprint, world_pack

TYPES = {
    "credit_left": "Money", "items": "int", "day": "date", "moment": "datetime", "who": "Person",
    "cups": "list[Cup]", "words": "list[str]", "counts": "dict[str, int]", "next": "date | None",
    "plan": 'Literal["basic", "plus"]', "paid": "bool",
}  # fmt: skip
QUESTION = '''
@request
def ask_{0}(user: Person) -> {1}:
    """A question."""
    say("Well?")
    return 1
'''
SOURCE = blueprint('LATE_FEE = Rule("Pay.")', *(QUESTION.format(*pair) for pair in TYPES.items()))


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return world_pack(tmp_path_factory.mktemp("questions"), SOURCE)


def asked(pack, key, right, declined=(), prompt="Hello."):
    share = {"writes": [], "answer": f"ask_{key}", "declined": list(declined)}
    expected = {"changes": [], "answers": {f"ask_{key}": right}, "declined": list(declined)}
    expected |= {"ends": None, "requests": [share]}
    return pack.start(Task("t", "P-1", "train", prompt, [f"ask_{key}"], [], expected))


@pytest.mark.parametrize(
    ("key", "right", "spellings"),
    [
        ("credit_left", "231.00", ["231.00 USD", "USD231", "$231 in credit", "\uff12\uff13\uff11"]),
        ("credit_left", "1742.50", ["1742,50", "1.742,50", "1 742,50 $", "**$1,742.5**"]),
        ("credit_left", "-22.55", ["\u221222.55", "-$22.55", "$-22.55", "minus 22.55"]),
        ("items", 39, ["39 items", "thirty-nine", "`39`"]),
        (
            "day",
            "2026-03-02",
            ["Monday 2 March 2026", "March 2nd, 2026", "Mon 2 Mar", "2026/03/02"],
        ),
        ("day", "2026-03-13", ["13/03/2026", "3/13/2026"]),
        ("day", "2025-12-31", ["Wednesday 31 December"]),
        ("moment", "2026-03-02T15:00:00", ["2 March 2026 at 3 pm", "3:00 PM on March 2, 2026"]),
        ("who", "P-11", ["p-11", "Guest 11", "`P-11`", "Guest 11 (P-11)"]),
        ("words", ["red", "dark blue"], ['["dark blue", "red"]', "red and dark blue"]),
        ("words", [], ["none", "[]"]),
        ("counts", {"red": 2, "blue": 1}, ['{"red": "2 cups", "blue": 1}', "red: 2, blue: 1"]),
        ("next", None, ["none", None]),
        ("plan", "plus", ["`Plus`"]),
        ("paid", True, ["Yes, it is."]),
    ],
)
def test_what_has_one_reading_is_read(pack, key, right, spellings):
    for spelling in spellings:
        episode = asked(pack, key, right)
        result = episode.call("submit_report", {"answers": {f"ask_{key}": spelling}})
        assert (spelling, result.value, episode.grade().reasons) == (spelling, "Recorded.", [])


@pytest.mark.parametrize(
    ("key", "right", "other", "spellings"),
    [
        (
            "credit_left",
            "10.00",
            "7.00",
            ["10 or 100", "at least 10", ">10", "10k", "not 10", [10]],
        ),
        ("items", 10, 7, ["10-12", "10.5", "many", "about 10", "10 dozen"]),
        ("day", "2026-03-02", "2026-04-01", ["02/03/2026", "2 March", "2 or 3 March 2026", "soon"]),
        ("moment", "2026-03-02T00:00:00", "2026-04-01T09:00:00", ["Monday 2 March 2026"]),
        ("who", "P-1", "P-2", ["P-1 or P-2", "P-999", "not P-1", "somebody"]),
        ("words", ["red"], ["blue"], ["red or blue", 3]),
        ("counts", {"a": 1, "b": 2}, {"a": 3}, ["a: 1\nb: 2 or a: 3\nb: 2", "a: 3, A: 1, b: 2"]),
    ],
)
def test_what_has_none_gets_an_error_that_reveals_nothing(pack, key, right, other, spellings):
    for spelling in spellings:
        episode, twin = asked(pack, key, right), asked(pack, key, other)
        good, bad = ({"answers": {f"ask_{key}": value}} for value in (right, spelling))
        episode.call("submit_report", good)
        result = episode.call("submit_report", bad)
        assert (spelling, result.ok, episode.grade().reward) == (spelling, False, 0)
        assert result == twin.call("submit_report", bad)
        assert episode.call("submit_report", good).ok and episode.grade().reward == 1


def test_a_name_that_the_user_gave_does_not_stand_for_its_id(pack):
    episode = asked(pack, "who", "P-3", prompt="What is the id of Guest 3?")
    assert not episode.call("submit_report", {"answers": {"ask_who": "Guest 3"}}).ok


@pytest.mark.parametrize(
    ("answers", "named", "declined", "ok", "reward"),
    [
        ({"Ask_Credit_Left": 5}, ["none"], [], True, 1),
        ({"ask_credit_left": 5}, ["`late_fee`"], [["late_fee"]], True, 1),
        ({"ask_credit_left": 5, "remark": "x"}, ["Late Fee"], [["late_fee"]], True, 1),
        ({"credit": 5}, [], [], False, 0),
        ({"ask_credit_left": 5}, ["lateness"], [["late_fee"]], False, 0),
    ],
)
def test_keys_and_rules_are_read_loosely(pack, answers, named, declined, ok, reward):
    episode = asked(pack, "credit_left", "5.00", declined)
    result = episode.call("submit_report", {"answers": answers, "declined": named})
    assert (result.ok, episode.grade().reward) == (ok, reward)
