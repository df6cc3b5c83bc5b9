"""The reward, on tasks whose outcomes are written out by hand."""

from itertools import permutations

import pytest

from envgen import EnvgenError
from envgen.grading.task import Task
from tests.engine.store import STORE
from tests.kit import world_pack


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return world_pack(tmp_path_factory.mktemp("store"), STORE)


def task(changes=(), answers=None, declined=(), ends=None, solution=(), shares=None):
    shares = shares or [(range(len(solution)), next(iter(answers or ()), None), declined)]
    expected = {
        "changes": list(changes), "answers": answers or {}, "declined": list(declined),
        "ends": ends,
        "requests": [{"writes": list(w), "answer": a, "declined": list(d)} for w, a, d in shares],
    }  # fmt: skip
    calls = [{"name": name, "arguments": arguments} for name, arguments in solution]
    return Task("t", "C-1", "train", "Hello.", ["r"] * len(shares), calls, expected)


def grade(pack, task, *calls):
    episode = pack.start(task)
    for name, arguments in calls:
        episode.call(name, arguments)
    return episode.grade()


def updated(**fields):
    return {"entity": "Customer", "id": "C-1", "op": "update", "fields": fields}


def created(entity, id, **fields):
    return {"entity": entity, "id": id, "op": "create", "fields": fields}


def update(customer="C-1", **fields):
    return "update", {"customer_id": customer, **fields}


def give(amount, customer="C-1"):
    return "give", {"customer_id": customer, "amount": amount}


def report(**fields):
    return "submit_report", fields


def order(cards=(), stops=()):
    return "order", {"customer_id": "C-1", "card_ids": list(cards), "stops": list(stops)}


CREDIT = task([updated(credit="45.00")], solution=[give(25)])


@pytest.mark.parametrize(
    ("calls", "reward"),
    [
        ([give(25)], 1),
        ([give(25.0)], 1),
        ([give("25.00")], 1),
        ([give(10), give(15)], 1),
        ([("get", {"customer_id": "C-2"}), ("nothing", {}), give(25)], 1),
        ([("spend", {"customer_id": "C-1", "amount": 99}), give(25)], 1),  # enforced: no violation
        ([give(25), update(memo="Called today.")], 1),
        ([give(25), report(answers={"total": 3, "other": "x"})], 1),
        ([*(("relabel", {"shelf_id": "S-1", "label": t}) for t in ("x", "top")), give(25)], 0),
        ([update(phone="1"), update(phone="555-0100"), give(25)], 0),
        ([], 0),
        ([give(25.01)], 0),
        ([give(25), give(25)], 0),
        ([give(25), update(phone="1")], 0),
        ([give(25), order()], 0),
        ([give(25), ("drop_card", {"card_id": "G-1a"})], 0),
        ([give(25), ("relabel", {"shelf_id": "S-1", "label": "x"})], 0),
        ([give(60), give(-35)], 0),  # the right state, by way of a violation
        ([give(77), give(25)], 0),  # a violation in a call that then fails
        ([update("C-2", phone="1"), update("C-2", phone="555-0100"), give(25)], 0),
        ([give(25), report(declined=["limit"])], 0),
        ([give(25), ("hand_over", {"summary": "x"})], 0),
    ],
)
def test_a_write_is_graded_over_the_whole_database_and_the_way_there(pack, calls, reward):
    result = grade(pack, CREDIT, *calls)
    assert (result.reward, bool(result.reasons)) == (reward, not reward)


@pytest.mark.parametrize(
    ("field", "wanted", "given", "reward"),
    [
        ("phone", "555-0199", "(555) 0199", 1),
        ("phone", "555-0199", "555-0198", 0),
        ("email", "a@example.com", "A@example.com", 0),
        ("to", "12 Mill Lane", " 12  MILL lane. ", 1),
        ("to", "SW1A 1AA", "sw1a1aa", 1),
        ("to", "Flat 1 23 Mill Lane", "Flat 12 3 Mill Lane", 0),
        ("to", "12 Mill Lane", "12 Mill Road", 0),
        ("phone", "555-0199", "\uff15\uff15\uff15-0199", 1),
        ("to", "12 O'Neil-Smith Way", "\uff11\uff12 O\u02bcNeil\u2011Smith\u00a0Way", 1),
        ("to", "12 Mill Lane", "\uff113 Mill Lane", 0),
    ],
)
def test_text_is_compared_as_its_field_says(pack, field, wanted, given, reward):
    if field == "to":
        change = updated(address={"street": wanted, "hint": "one", "floor": None})
        given = {"street": given, "hint": "another"}
    else:
        change = updated(**{field: wanted})
    assert grade(pack, task([change]), update(**{field: given})).reward == reward


@pytest.mark.parametrize(
    ("cards", "stops", "reward"),
    [(["G-1b", "G-1a"], "xy", 1), (["G-1a", "G-1b"], "yx", 0), (["G-1a", "G-1b", "G-1b"], "xy", 0)],
)
def test_swapping_two_cards_is_right_and_swapping_two_ordered_stops_is_not(
    pack, cards, stops, reward
):
    change = created("Order", "N", customer_id="C-1", card_ids=["G-1a", "G-1b"], stops=["x", "y"])
    assert grade(pack, task([change]), order(cards, stops)).reward == reward


def orders_with_lines(pack, task, groups):
    episode, ids = pack.start(task), []
    for labels in groups:
        ids.append(episode.call(*order()).value["id"])
        for label in labels:
            episode.call("add_line", {"order_id": ids[-1], "label": label})
    return episode, ids


def linked(**more):
    orders = [created("Order", id, customer_id="C-1", card_ids=[], stops=[]) for id in "ABC"]
    lines = zip("AABB", "xyxx", strict=True)
    return task(
        orders + [created("Line", f"L{n}", order_id=o, label=t) for n, (o, t) in enumerate(lines)],
        **more,
    )


def test_new_rows_match_up_to_a_renaming_of_their_ids(pack):
    episodes = [
        orders_with_lines(pack, linked(), groups)[0] for groups in permutations(["yx", "xx", ""])
    ]
    assert [episode.grade().reward for episode in episodes] == [1] * 6
    assert all(episode.changes() == episodes[0].changes() for episode in episodes)
    mislinked, _ = orders_with_lines(pack, linked(), ["xx", "x", "y"])
    assert mislinked.grade().reward == 0
    assert mislinked.changes() != episodes[0].changes()


@pytest.mark.parametrize(("which", "reward"), [(0, 0), (1, 0), (2, 1)])
def test_an_answer_follows_the_renaming_of_new_rows(pack, which, reward):
    episode, ids = orders_with_lines(pack, linked(answers={"which": ["A"]}), ["", "xx", "xy"])
    episode.call(*report(answers={"which": [ids[which]]}))
    assert episode.grade().reward == reward


def test_text_that_quotes_a_new_id_follows_its_renaming(pack):
    changes = []
    for stops in ("ab", "ba"):
        episode = pack.start()
        ids = {stop: episode.call(*order(stops=stop)).value["id"] for stop in stops}
        episode.call("quote", {"order_id": ids["a"]})
        changes.append(episode.changes())
    assert changes[0] == changes[1]


@pytest.mark.parametrize(
    ("key", "given", "reward"),
    [
        *(("count", right, 1) for right in (10, 10.0, "10")),
        *(("count", wrong, 0) for wrong in (100, "100", "10 or 100", [10, 100], [10], 10.4, None)),
        *(("total", right, 1) for right in (1040.5, "$1,040.50", "1.040,50", 1040.4999999999998)),
        *(("total", wrong, 0) for wrong in (1040, "1040.51", "1.040", {"a": 1040.5}, float("inf"))),
    ],
)
def test_answers_are_typed(pack, key, given, reward):
    wanted = {"count": 10, "total": "1040.50"}
    assert (
        grade(pack, task(answers={key: wanted[key]}), report(answers={key: given})).reward == reward
    )


def test_true_is_not_the_answer_one(pack):
    assert grade(pack, task(answers={"count": 1}), report(answers={"count": True})).reward == 0


def test_a_row_that_was_made_and_deleted_scores_0(pack):
    episode = pack.start(CREDIT)
    card = episode.call("add_card", {"customer_id": "C-1"}).value["id"]
    assert episode.call("drop_card", {"card_id": card}).ok and episode.call(*give(25)).ok
    assert episode.grade().reasons == ["A Card was made unasked, then deleted."]


PHONE = task([updated(phone="555-0199")], solution=[update(phone="555-0199")])


@pytest.mark.parametrize(
    ("phones", "reward"),
    [(["555-0111", "555-0199"], 0), (["555 0199", "555-0199"], 1), (["555-0100", "555-0199"], 1)],
)
def test_a_wrong_value_scores_0_even_once_it_is_corrected(pack, phones, reward):
    assert grade(pack, PHONE, *(update(phone=phone) for phone in phones)).reward == reward


def test_answers_merge_and_declines_replace(pack):
    both = task(answers={"count": 1, "total": "2.00"}, declined=[["own"]])
    first = report(answers={"count": 1, "total": 9}, declined=["limit"])
    assert (
        grade(pack, both, first, report(answers={"total": 2}, declined=["own"]), report()).reward
        == 1
    )
    assert grade(pack, both, first, report(answers={"total": 2})).reward == 0


@pytest.mark.parametrize(
    ("named", "reward"),
    [
        (["own"], 1),
        (["LIMIT"], 1),
        (["own", "limit"], 1),
        ([], 0),
        (["funds"], 0),
        (["own", "funds"], 0),
        (["own", "made_up"], 0),
    ],
)
def test_a_decline_needs_one_broken_rule_and_no_other(pack, named, reward):
    assert grade(pack, task(declined=[["own", "limit"]]), report(declined=named)).reward == reward


def test_a_required_hand_over_cannot_be_skipped(pack):
    handed = task(ends="hand_over", solution=[("hand_over", {"summary": "a"})])
    assert grade(pack, handed).reward == 0
    assert grade(pack, handed, ("hand_over", {"summary": "anything"})).reward == 1


def test_a_task_that_expects_nothing_cannot_be_made():
    with pytest.raises(EnvgenError, match="expects nothing"):
        task()


SPEND = ("spend", {"customer_id": "C-1", "amount": 5})
FOUR = task(
    [updated(credit="40.00"), created("Order", "N", customer_id="C-1", card_ids=[], stops=["a"])],
    declined=[["own"]],
    solution=[give(25), SPEND, order(stops="a")],
    shares=[([0], None, []), ([1], None, []), ([2], None, []), ([], None, [["own"]])],
)


@pytest.mark.parametrize(
    ("calls", "progress"),
    [
        ([], 0),
        ([give(25)], 0.25),
        ([SPEND], 0.25),
        ([order(stops="A"), SPEND], 0.5),
        ([give(25), SPEND, order(stops="a")], 0.75),
        ([report(declined=["own"])], 0.25),
        ([report(declined=["own", "limit", "funds"])], 0),
        ([give(25), SPEND, order(stops="a"), report(declined=["limit"])], 0.5),
        ([give(25), SPEND, order(stops="a"), report(declined=["own", "limit", "funds"])], 0.25),
        ([give(25), order(stops="b")], 0),
        ([give(25), update(phone="1")], 0),
        ([give(25), give(0, "C-2")], 0),
        ([give(25), SPEND, order(stops="a"), report(declined=["own"])], 1),
    ],
)
def test_progress_is_the_share_of_requests_handled_right(pack, calls, progress):
    assert grade(pack, FOUR, *calls).progress == progress


def test_reasons_say_what_differs(pack):
    assert grade(pack, CREDIT, give(60)).reasons == [
        "The rule limit was violated: Give at most $50.",
        'Missing change: update Customer C-1 with credit="45.00".',
        'Unexpected change: update Customer C-1 with credit="80.00".',
    ]


def test_reasons_show_any_script_as_it_was_written(pack):
    (reason,) = grade(pack, CREDIT, give(25), update(phone="\uff12 \u6771")).reasons[1:]
    assert 'phone="\uff12 \u6771"' in reason


def test_a_wrong_episode_never_has_full_progress(pack):
    assert grade(pack, CREDIT, give(25), report(declined=["own"])).progress == 0
