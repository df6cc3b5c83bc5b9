import json
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from envgen import EnvgenError
from tests.engine.store import STORE
from tests.kit import PEOPLE, blueprint, world_pack

ORDER = {"customer_id": "C-1", "card_ids": ["G-1a"], "stops": ["a"]}
LIST = {"customer_id": "C-1", "since": "2026-01-01", "at": "2026-01-01T10:00"}


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return world_pack(tmp_path_factory.mktemp("store"), STORE)


def test_a_row_is_its_id_and_stored_fields(pack):
    assert pack.start().call("get", {"customer_id": "C-1"}).value == {
        "id": "C-1", "email": "1@example.com", "phone": "555-0100", "credit": 20, "memo": "",
        "address": {"street": "1 High St", "hint": "", "floor": None},
    }  # fmt: skip


def test_schemas_use_wire_names_and_no_refs(pack):
    tools = {tool["function"]["name"]: tool["function"] for tool in pack.start().tools}
    update = tools["update"]["parameters"]
    assert list(update["properties"]) == ["customer_id", "email", "phone", "to", "memo"]
    assert update["required"] == ["customer_id"]
    assert update["properties"]["email"]["description"] == "Where we write to."
    assert tools["update"]["description"] == "Update."
    assert "$ref" not in json.dumps(tools)
    for tool in tools.values():
        Draft202012Validator.check_schema(tool["parameters"])


def test_a_failed_call_changes_nothing_and_uses_no_id(pack):
    failed, plain = pack.start(), pack.start()
    assert failed.call("order", ORDER | {"stops": ["nowhere"]}).error == "No such stop."
    assert failed.state_hash() == plain.state_hash()
    id = failed.call("order", ORDER).value["id"]
    assert id == plain.call("order", ORDER).value["id"]
    assert re.fullmatch(r"#W[A-Z]\d{3}", id)


def test_episodes_and_forks_see_only_their_own_writes(pack):
    first = pack.start()
    first.call("give", {"customer_id": "C-1", "amount": 1})
    fork = first.fork()
    assert fork.call("give", {"customer_id": "C-1", "amount": 2}).value == 23
    assert fork.call("order", ORDER).ok
    assert first.call("give", {"customer_id": "C-1", "amount": 4}).value == 25
    assert first.call("list_orders", LIST).value == []
    assert pack.start().call("get", {"customer_id": "C-1"}).value["credit"] == 20


def test_episodes_in_threads_stay_apart(pack):
    def run(amount):
        episode = pack.start()
        return [
            episode.call("give", {"customer_id": "C-1", "amount": amount}).value for _ in range(200)
        ][-1]

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(run, range(8))) == [20 + 200 * n for n in range(8)]


@pytest.mark.parametrize(("amount", "credit"), [(0.005, 20.01), ("1.10", 21.1), (0.1 + 0.2, 20.3)])
def test_money_is_rounded_half_up(pack, amount, credit):
    assert pack.start().call("give", {"customer_id": "C-1", "amount": amount}).value == credit


def test_a_row_that_is_referred_to_cannot_be_deleted(pack):
    episode = pack.start()
    episode.call("order", ORDER)
    assert "while any Order refers to it" in episode.call("drop_card", {"card_id": "G-1a"}).error
    assert episode.call("drop_card", {"card_id": "G-1b"}).value == {
        "id": "G-1b",
        "customer_id": "C-1",
    }
    assert episode.call("drop_card", {"card_id": "G-1b"}).error == 'No Card has the id "G-1b".'


TRAYS = '''
class Item(Record):
    label: str
    marks: list[int]

class Tray(Entity, id="T-#"):
    cup: Cup | None
    items: list[Item]

@tool
def break_cup(tray: Tray) -> None:
    """Deletes a tray's cup, and then puts it back on the tray."""
    cup = tray.cup
    if cup is not None:
        tray.cup = None
        delete(cup)
        tray.cup = cup

@tool
def arrange(tray: Tray, places: list[int]) -> Tray:
    """Takes the items at these places."""
    tray.items = [tray.items[place] for place in places]
    return tray
'''
TRAY = """
    items = [Item("a", [1]), Item("b", [2]), Item("c", [])]
    Tray(id="T-1", cup=Cup.all()[0], items=items)
"""


@pytest.fixture(scope="module")
def trays(tmp_path_factory):
    return world_pack(tmp_path_factory.mktemp("trays"), blueprint(TRAYS, base=PEOPLE + TRAY))


def test_a_reference_cannot_be_restored_after_its_row_was_deleted(trays):
    episode = trays.start()
    assert "which has been deleted" in episode.call("break_cup", {"tray_id": "T-1"}).error
    assert episode.changes() == []


@pytest.mark.parametrize("places", [[0, 1, 2], [0, 0, 2, 1], [1], []])
def test_a_changed_list_is_shown_as_it_now_is_whatever_was_done_to_earlier_results(trays, places):
    items = [
        {"label": "a", "marks": [1]},
        {"label": "b", "marks": [2]},
        {"label": "c", "marks": []},
    ]
    for _ in range(2):
        shown = trays.start().call("arrange", {"tray_id": "T-1", "places": places}).value["items"]
        assert shown == [items[place] for place in places]
        for item in shown:
            item["marks"].append(9)
        assert all(item["marks"].count(9) == 1 for item in shown)


def test_a_call_that_would_break_an_invariant_of_another_row_is_undone(pack):
    episode = pack.start()
    line = {"order_id": episode.call("order", ORDER).value["id"], "label": "x"}
    assert [episode.call("add_line", line).ok for _ in range(3)] == [True, True, False]
    assert len(episode.changes()) == 3


@pytest.mark.parametrize(
    ("name", "arguments", "error"),
    [
        ("gett", {}, 'Did you mean "get"?'),
        ("get", {}, "customer_id: is required"),
        ("get", {"customer": "C-1"}, "get takes: customer_id."),
        ("get", {"customer_id": 1}, "should be a valid string"),
        ("get", '{"customer_id": ', "not valid JSON"),
        ("get", ["C-1"], "must be a JSON object"),
        ("give", {"customer_id": "C-1", "amount": True}, "should be a number"),
        ("give", {"customer_id": "C-1", "amount": float("nan")}, "finite"),
        ("give", {"customer_id": "C-1", "amount": "1e999999"}, "less than or equal"),
        ("spend", {"customer_id": "C-1", "amount": 21}, "Spend only what there is."),
        ("update", {"customer_id": "C-1", "email": "2@example.com"}, "already has the email"),
        ("update", {"customer_id": "C-1", "email": "x" * 10_001}, "at most 10000 characters"),
        (
            "update",
            {"customer_id": "C-1", "to": {"street": "a", "floor": 100}},
            "not a valid Address",
        ),
        ("order", ORDER | {"stops": ["a"] * 201}, "at most 200 items"),
        ("list_orders", LIST | {"since": "1 May"}, "such as 2026-03-10"),
        ("list_orders", LIST | {"at": "2026-01-01T10:00+02:00"}, "with no offset"),
        ("submit_report", {"declined": "own"}, "a list of rule ids"),
    ],
)
def test_a_mistake_gets_an_error_that_names_it(pack, name, arguments, error):
    assert error in pack.start().call(name, arguments).error


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(st.characters(), max_size=5)
    | st.sampled_from(["C-1", "G-1a"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["street", "total", "which"]), inner)
    ),
    max_leaves=4,
)


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.data())
def test_no_call_raises(pack, data):
    episode = pack.start()
    tool = data.draw(st.sampled_from(episode.tools))["function"]
    fields = {
        name: st.just("C-1") if name == "customer_id" else JSON
        for name in tool["parameters"]["properties"]
    }
    result = episode.call(
        tool["name"], data.draw(st.fixed_dictionaries({}, optional=fields) | JSON)
    )
    assert result.ok == (result.error is None)
    json.dumps([result.value, result.error], ensure_ascii=False, allow_nan=False).encode()


def test_only_the_report_works_after_the_end(pack):
    episode = pack.start()
    episode.call("hand_over", {"summary": "x"})
    assert "has ended" in episode.call("get", {"customer_id": "C-1"}).error
    assert episode.call("submit_report", {}).ok


def test_an_episode_without_a_task_has_no_grade(pack):
    with pytest.raises(EnvgenError, match="no task"):
        pack.start().grade()


def test_the_world_is_a_typed_database_with_keys_and_indexes(clinic_dir):
    db = sqlite3.connect(f"file:{clinic_dir / 'world.sqlite'}?mode=ro", uri=True)
    types = {name: type for _, name, type, *_ in db.execute("PRAGMA table_info(invoice)")}
    assert types == {
        "id": "TEXT",
        "appointment_id": "TEXT",
        "amount": "NUMERIC(15, 2)",
        "paid": "BOOLEAN",
        "goodwill": "NUMERIC(15, 2)",
    }
    assert [key[2:5] for key in db.execute("PRAGMA foreign_key_list(pet)")] == [
        ("owner", "owner_id", "id")
    ]
    assert "pet:owner_id" in [index[1] for index in db.execute("PRAGMA index_list(pet)")]
    assert db.execute("PRAGMA foreign_key_check").fetchall() == []
    assert db.execute("SELECT count(*) FROM owner").fetchone() == (120,)
    db.close()


BILLS = '''
class Share(Record):
    amount: Money

class Bill(Entity, id="B-#"):
    shares: list[Share]

@tool
def split(shares: list[Share]) -> str:
    """Records who paid what."""
    return str(Bill(shares=shares).shares[0].amount)
'''


def test_an_amount_inside_an_argument_is_stored_in_cents(tmp_path):
    episode = world_pack(tmp_path, blueprint(BILLS)).start()
    assert episode.call("split", {"shares": [{"amount": 270}]}).value == "270.00"


COUNT = '''
@tool
def count_up() -> int:
    """Counts for a while."""
    return sum(1 for _ in range(100_000))
'''


@pytest.mark.parametrize(("stalls", "ok"), [(1, True), (2, False)])
def test_a_call_outlasts_one_stall_but_not_steps_that_stay_slow(tmp_path, monkeypatch, stalls, ok):
    episode = world_pack(tmp_path, blueprint(COUNT)).start()
    readings = iter(range(1, 60 * stalls, 60))
    monkeypatch.setattr(time, "thread_time", lambda: next(readings, 1 + 60 * stalls))
    assert episode.call("count_up", {}).ok == ok
