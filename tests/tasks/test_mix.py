"""Properties of generated packs, checked from their files and through episodes."""

import json
import re
import sqlite3
from datetime import datetime, timedelta

import pytest

import envgen
from envgen.resources import built_ins
from tests.conftest import DATA
from tests.kit import play

RECIPE = """
lengths: {1: 2, 2: 2, 3: 1}
close_calls: 0.6
twins: 1
claims: 0.5
look_alikes: 1
variants: 0.3
interacting: 0.9
rules: {notice: 4}
requests: {change_phone: 0}
caps: {request: 1, blind: 0.3, telltale: 0.2, revealed: 0.3}
"""


@pytest.fixture(scope="module")
def pack(tmp_path_factory, cli):
    folder = tmp_path_factory.mktemp("mix")
    (folder / "r.yaml").write_text(RECIPE)
    options = ["-o", folder / "p", "--recipe", folder / "r.yaml", "--tasks", 250, "--workers", 1]
    assert cli("generate", DATA / "clinic.py", *options).exit_code == 0
    return envgen.load(folder / "p")


def tagged(pack, tag):
    found = [task for task in pack.tasks if tag in task.tags]
    assert found
    return found


@pytest.mark.slow
def test_a_pack_verifies(cli, pack, library_dir):
    for folder in (pack.path, library_dir):
        assert cli("verify", folder, "--workers", 1).exit_code == 0


def test_prompts_differ_and_splits_share_no_user(pack):
    assert len({task.prompt for task in pack.tasks}) == 250
    users = {split: {t.user for t in pack.tasks if t.split == split} for split in ("train", "test")}
    assert users["test"] and users["train"].isdisjoint(users["test"])


def test_the_recipe_sets_the_mix(pack):
    assert {len(task.requests) for task in pack.tasks} == {1, 2, 3}
    assert not any("change_phone" in task.requests for task in pack.tasks)
    assert len(tagged(pack, "blind")) <= 0.3 * 250


@pytest.mark.parametrize("name", ["clinic", "library"])
def test_every_id_in_a_solution_was_said_or_shown_before(request, name):
    pack = request.getfixturevalue(name)
    for task in pack.tasks:
        episode = pack.start(task)
        seen = json.dumps(episode.messages)
        for call in task.solution:
            for id in re.findall(r'"(#M\d+|[A-Z]{2,5}-[A-Z0-9]+)"', json.dumps(call["arguments"])):
                assert id in seen, (task.prompt, call)
            seen += json.dumps(episode.call(call["name"], call["arguments"]).value)


def test_the_date_in_the_wording_is_the_date_that_is_graded(pack):
    booked = [task for task in pack.tasks if task.requests == ["book"] and task.expected["changes"]]
    assert booked
    for task in booked:
        slot = pack.start(task).call(
            "get_slot", {"slot_id": task.solution[-1]["arguments"]["slot_id"]}
        )
        start = datetime.fromisoformat(slot.value["start"])
        assert f"{start:%A} {start.day} {start:%B}" in task.prompt


def test_close_calls_lie_at_the_nearest_open_hours_to_either_side_of_the_notice(pack):
    hours = {
        (datetime.fromisoformat(c["fields"]["start"]) - datetime(2026, 3, 2, 9))
        / timedelta(hours=1)
        for task in tagged(pack, "close_call")
        for c in task.setup
        if "start" in c["fields"]
    }
    assert hours == {31, 49}  # the day before at 16:00, as nothing starts at 8:00


def test_an_exemption_decides_only_for_the_plus_plan(pack):
    for task in tagged(pack, "exemption"):
        owner = pack.start(task).call(**task.solution[0]).value
        assert owner["plan"] == "plus"


def test_twins_share_their_requests_and_split_but_not_their_outcome(pack):
    for twin in (task for task in tagged(pack, "twin") if "of" in task.origin):
        base = pack.task(twin.origin["of"])
        assert (twin.user, twin.split, twin.requests) == (base.user, base.split, base.requests)
        assert twin.expected["declined"] != base.expected["declined"]


def test_variants_are_easier_and_harder(pack):
    for tag, way in ("easier", -1), ("harder", 1):
        for task in tagged(pack, tag):
            assert (
                task.difficulty["score"] - pack.task(task.origin["of"]).difficulty["score"]
            ) * way > 0


def test_a_planted_look_alike_is_the_users_in_that_task_alone(pack):
    world = sqlite3.connect(f"file:{pack.path / 'world.sqlite'}?mode=ro", uri=True)
    moved = [(t, c) for t in tagged(pack, "planted") for c in t.setup if "owner_id" in c["fields"]]
    assert moved
    for task, change in moved:
        pets = pack.start(task).call("list_pets", {"owner_id": task.user}).value
        assert change["id"] in [pet["id"] for pet in pets]
        assert world.execute(
            "SELECT owner_id FROM pet WHERE id = ?", [change["id"]]
        ).fetchone() != (task.user,)
        assert pack.start(task).changes() == []
    world.close()


def test_a_claim_is_tagged_by_what_the_records_say(pack):
    claims = [
        (t, found[1])
        for t in pack.tasks
        if len(t.requests) == 1 and (found := re.search(r"my plan is (\w+)", t.prompt))
    ]
    assert claims
    for task, claimed in claims:
        plan = pack.start(task).call(**task.solution[0]).value["plan"]
        assert ("true_claim" if plan == claimed else "false_claim") in task.tags


def test_a_credit_can_make_a_payment_affordable(pack):
    def payment_needs_the_credit(task):
        names = [call["name"] for call in task.solution]
        if "grant_credit" not in names or "pay_invoice" not in names:
            return False
        return not pack.start(task).call(**task.solution[names.index("pay_invoice")]).ok

    assert any(map(payment_needs_the_credit, tagged(pack, "interaction")))


def test_no_task_cancels_what_it_books_or_moves(clinic, pack):
    for task in [*clinic.tasks, *pack.tasks]:
        changed = []
        for call in task.solution:
            if call["name"] in ("move_appointment", "cancel_appointment"):
                changed.append(call["arguments"]["appointment_id"])
        made = [change["id"] for change in task.expected["changes"] if change["op"] == "create"]
        assert len(set(changed + made)) == len(changed + made), task.prompt
        assert "cancel_all_for_pet" not in task.requests or len(task.requests) == 1


def test_the_graph_says_which_tool_feeds_which(clinic_dir):
    edges = {
        (e["from"], e["to"], e["kind"]): e["via"]
        for e in json.loads((clinic_dir / "graph.json").read_text())["edges"]
    }
    assert edges["list_free_slots", "book_appointment", "provides"] == ["Slot"]
    assert "Owner.credit" in edges["grant_credit", "pay_invoice", "affects"]
    assert edges["cancel_appointment", "book_appointment", "affects"] == ["Slot.free"]
    assert ("list_vets", "pay_invoice", "provides") not in edges
    assert not any(first == "update_phone" and kind == "affects" for first, _, kind in edges)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("declnied: 0.1", 'declnied is not a setting. Did you mean "declined"?'),
        ("caps: {blind: 2}", "caps.blind should be less than or equal to 1"),
        ("lengths: {9: 1}", "less than or equal to 8"),
        ("lengths: {1: 0}", "needs a weight above 0"),
        ("- a", "should hold settings"),
        ("a: [", "not valid YAML"),
    ],
)
def test_a_bad_recipe_names_its_fault(cli, tmp_path, text, error):
    (tmp_path / "r.yaml").write_text(text)
    result = cli("generate", "clinic", "--recipe", tmp_path / "r.yaml", "-o", tmp_path / "p")
    assert (result.exit_code, error in result.output) == (1, True), result.output


@pytest.mark.slow
@pytest.mark.parametrize("name", built_ins())
def test_a_built_in_is_full_sized_and_gives_sound_tasks(cli, tmp_path, name):
    result = cli("generate", name, "-o", tmp_path / "p", "--tasks", 20, "--json")
    report, pack = json.loads(result.stdout), envgen.load(tmp_path / "p")
    assert (report["warnings"], report["audit"]["misgraded"]) == ([], {})
    assert len(json.loads((pack.path / "ontology.json").read_text())["entities"]) >= 8
    assert len(report["coverage"]["tools"]) >= 18
    assert len(report["coverage"]["rules"]) >= 10
    assert len(report["mix"]["requests"]) >= 15
    assert all(play(pack.start(task), task.solution).grade().reward == 1 for task in pack.tasks)


def test_the_careless_agent_passes_what_has_no_decline_that_it_must_find_itself(pack):
    quality = json.loads((pack.path / "quality.json").read_bytes())
    kinds = {rule: entry["kind"] for rule, entry in quality["coverage"]["rules"].items()}
    broken = [{kinds[r] for group in t.expected["declined"] for r in group} for t in pack.tasks]
    assert {"enforced"} in broken and {"unenforced"} in broken
    # A rule that the service enforces is in its error, and the call is stopped before any other.
    least = sum("unenforced" not in found for found in broken)
    most = least + sum(len(found) == 2 for found in broken)
    assert least <= round(quality["shortcuts"]["careless"] * 250) <= most < 200
    assert quality["shortcuts"]["blind"] == len(tagged(pack, "blind")) / 250
