"""Choices, investigations, plans and duties. What is right is worked out from the agent's side."""

import gc
import json
import re
import weakref
from datetime import date
from itertools import permutations

import pytest

import envgen
from envgen.episode.handbook.bearing import Bearing
from envgen.tasks.audit.reference_agent import follow
from envgen.tasks.audit.verify import verify_task
from envgen.tasks.context import Context
from tests.conftest import DATA, generated, shared
from validators.contents import Contents
from validators.handbook import Handbook
from validators.validate import validate

MARINA = (DATA / "marina.py").read_text()


@pytest.fixture(scope="module")
def marina(tmp_path_factory):
    recipe = tmp_path_factory.mktemp("recipe") / "single.yaml"
    recipe.write_text("lengths: {1: 3, 2: 1}\nproblems: 0.8\ncaps: {guessable: 1, blind: 1}\n")
    return envgen.load(
        shared(tmp_path_factory, "marina", DATA / "marina.py", 70, "--recipe", recipe)
    )


def alone(pack, request):
    found = [task for task in pack.tasks if task.requests == [request]]
    assert len(found) >= 3
    return found


def boat_of(pack, task):
    boats = pack.start(task).call("list_boats", {"owner_id": task.user}).value
    (boat,) = [boat for boat in boats if boat["name"] in task.prompt]
    return boat


def reward(pack, task, *calls):
    episode = pack.start(task)
    for name, arguments in calls:
        episode.call(name, arguments)
    return episode.grade().reward


def test_each_cheapest_berth_is_paid_with_its_letter_and_no_other_is(marina):
    ties = 0
    for task in alone(marina, "cheapest_berth"):
        boat, free = boat_of(marina, task), marina.start(task).call("list_free_berths").value
        fitting = [berth for berth in free if berth["metres"] >= boat["metres"]]
        right = [b["id"] for b in fitting if b["rent"] == min(b["rent"] for b in fitting)]
        letter = "send_letter", {"boat_id": boat["id"], "topic": "new_berth"}
        for berth in free:
            given = "give_berth", {"boat_id": boat["id"], "berth_id": berth["id"]}
            assert reward(marina, task, given, letter) == (berth["id"] in right)
            assert reward(marina, task, given) == 0
            assert reward(marina, task, given, letter, letter) == 0
        ties += len(right) > 1
        assert {"choice", "duty", "needs_duties"} <= set(task.tags)
        assert ("needs_comparing" in task.tags) == (free[0]["id"] not in right)
    assert ties


def test_any_berth_that_qualifies_is_a_right_answer_in_a_report_and_aloud(marina):
    for task in alone(marina, "powered_berth")[:3]:
        boat = boat_of(marina, task)
        for berth in marina.start(task).call("list_free_berths").value:
            right = berth["power"] and berth["metres"] >= boat["metres"]
            report = "submit_report", {"answers": {"powered_berth": berth["id"]}}
            assert reward(marina, task, report) == right
            talk = marina.start(task, spoken=True)
            talk.reply("Who am I speaking with?")
            talk.call("list_free_berths")
            while talk.reply(f"{berth['id']} would suit.") is not None:
                pass
            assert talk.grade().reward == right


def test_an_investigation_pays_for_every_fault_and_nothing_else(marina):
    for task in alone(marina, "check_bills"):
        boat = boat_of(marina, task)["id"]
        readings = marina.start(task).call("list_readings", {"boat_id": boat}).value
        assert 6 <= len(readings) <= 20
        fixes, sound = [], []
        for reading in readings:
            rate = 25 if date.fromisoformat(reading["day"]).weekday() >= 5 else 40
            due = reading["units"] * rate / 100
            call = "rebill", {"reading_id": reading["id"], "amount": due}
            (sound if due == reading["billed"] else fixes).append(call)
        assert reward(marina, task, *reversed(fixes)) == 1
        assert reward(marina, task, *fixes, *sound) == 1  # to set what is so already is harmless
        assert all(reward(marina, task, *fixes[:at], *fixes[at + 1 :]) == 0 for at in (0, 1))
        assert reward(marina, task, *fixes, ("rebill", sound[0][1] | {"amount": 0})) == 0
        assert task.difficulty["faults"] == len(fixes)
        assert task.difficulty["rows_weighed"] == len(readings)


def test_every_order_that_breaks_no_rule_is_paid_and_no_other(marina):
    for task in alone(marina, "lay_up")[:4]:
        boat = {"boat_id": boat_of(marina, task)["id"]}
        steps = dict.fromkeys(("end_insurance", "haul_out", "service"), boat)
        steps["settle"] = {"owner_id": task.user}
        owes = any(call["name"] == "settle" for call in task.solution)
        for order in permutations(steps):
            insured = order.index("service") < order.index("end_insurance")
            paid = not owes or order.index("settle") < order.index("haul_out")
            assert reward(marina, task, *((n, steps[n]) for n in order)) == (insured and paid)
        assert {"plan", "needs_ordering"} <= set(task.tags)


def test_each_shortcut_agent_fails_just_the_tasks_that_need_its_skill(marina):
    scores = json.loads((marina.path / "quality.json").read_text())["shortcuts"]
    skills = {
        "ignores_rules": "needs_rules",
        "takes_first": "needs_comparing",
        "stops_early": "needs_thoroughness",
        "goes_in_order": "needs_ordering",
        "skips_duties": "needs_duties",
    }
    for agent, tag in skills.items():
        spared = sum(tag not in task.tags for task in marina.tasks) / len(marina.tasks)
        assert 0 < spared < 1
        assert scores[agent] == round(spared, 4)
    easy = sum(set(task.tags).isdisjoint(skills.values()) for task in marina.tasks)
    assert scores["careless"] == round(easy / len(marina.tasks), 4)
    for skill in ("handbook", "amendments"):
        spared = sum(f"needs_{skill}" not in task.tags for task in marina.tasks) / len(marina.tasks)
        assert 0 < spared < 1
        assert scores[f"ignores_{skill}"] == round(spared, 4)


def test_a_tariff_that_has_since_been_amended_is_not_paid(marina):
    episode = marina.start(handbook=True)
    query = re.search('"(general .+?)"', episode.messages[0]["content"])[1]
    in_force = marina._environment.handbook.in_force["tariff"]
    shown = episode.call("search_handbook", {"query": query}).value["articles"]
    (article,) = [each for each in shown if each["id"] == in_force[0].id]
    amendment = episode.call("read_article", {"id": in_force[1].id}).value
    old, new = re.findall(r"0\.\d\d", amendment["text"])
    assert amendment["id"] in article["cited_by"]
    assert article["text"].replace(old, new) == marina._environment.program.rules["tariff"]
    for task in alone(marina, "check_bills"):
        boat, grades = boat_of(marina, task), []
        for text in (article["text"], article["text"].replace(old, new)):
            rates, episode = re.findall(r"0\.\d\d", text), marina.start(task, handbook=True)
            for row in episode.call("list_readings", {"boat_id": boat["id"]}).value:
                rate = float(rates[date.fromisoformat(row["day"]).weekday() >= 5])
                if (due := round(row["units"] * rate, 2)) != row["billed"]:
                    episode.call("rebill", {"reading_id": row["id"], "amount": due})
            grades.append(episode.grade().reward)
        assert grades == [0, 1]
        assert {"needs_handbook", "needs_amendments"} <= set(task.tags)
    audited = json.loads((marina.path / "quality.json").read_text())["audit"]["variants"]
    assert audited["a superseded article followed"] >= len(alone(marina, "check_bills"))


def test_a_duty_that_nothing_gives_cause_to_look_for_is_found_out(marina, monkeypatch):
    tools = Bearing.tools.func
    moved = property(lambda self: tools(self) | {"new_berth": ["haul_out"]})
    monkeypatch.setattr(Bearing, "tools", moved)
    task = alone(marina, "cheapest_berth")[0]
    fault = verify_task(Context((pack := envgen.load(marina.path))._environment), task).fault
    assert fault.startswith("no search that cheapest_berth gives cause for finds the rule new_")
    (finding,) = [f for f in Handbook(Contents(pack.path), pack).check() if "leads" in f.message]
    assert finding.message == "Nothing leads from give_berth to the rule new_berth."


def test_verify_and_the_validators_find_nothing(cli, marina):
    assert cli("verify", marina.path, "--workers", 1).exit_code == 0
    assert validate(marina.path, service=False)[0] == []


@pytest.mark.slow
def test_a_recipe_sets_the_size_of_a_problem_and_a_floor_under_a_skill(tmp_path):
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("size: [200, 200]\nfloors: {needs_thoroughness: 0.6}\nlengths: {1: 1}\n")
    pack = envgen.load(generated(tmp_path / "pack", DATA / "marina.py", 40, "--recipe", recipe))
    deep = [task for task in pack.tasks if "needs_thoroughness" in task.tags]
    assert len(deep) >= 24
    assert {task.difficulty["rows_weighed"] for task in deep} == {200}
    assert validate(pack.path)[0] == []


@pytest.mark.slow
def test_problems_survive_fusion(cli, tmp_path):
    out = tmp_path / "pack"
    result = cli("generate", DATA / "clinic.py", DATA / "marina.py", "-o", out, "--tasks", 60)
    assert result.exit_code == 0, result.output
    tags = {tag for task in envgen.load(out).tasks for tag in task.tags}
    assert {"choice", "investigation", "plan", "duty"} <= tags
    assert cli("verify", out).exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("INSURED.check(boat.insured)", "pass", "In lay_up, the order told always worked"),
        ("some(range(size), 2, 2 + size // 10)", "[0]", "In check_bills, no draw had two faults"),
        ("when=lambda b: b.metres >= boat.metres, ", "", "put the rule's condition in when="),
        ('    send_letter(boat, "new_berth")', '    if boat.metres > 99:\n        send_letter(boat, "new_berth")', "No request was seen to owe confirm_berth"),  # noqa: E501
    ],
)  # fmt: skip
def test_check_warns_of_a_problem_that_is_none(cli, tmp_path, old, new, warning):
    assert old in MARINA
    source = MARINA.replace(old, new).replace("choose([7, 9, 11, 13])", "13")
    (tmp_path / "marina.py").write_text(source)
    assert warning in cli("check", tmp_path / "marina.py").output


@pytest.mark.slow
def test_a_recipe_caps_the_tasks_that_a_careless_agent_passes(tmp_path):
    def careless(cap):
        (tmp_path / "r.yaml").write_text(f"problems: 0.3\ncaps: {{careless: {cap}}}\n")
        pack = generated(
            tmp_path / str(cap), DATA / "marina.py", 40, "--recipe", tmp_path / "r.yaml"
        )
        return json.loads((pack / "quality.json").read_bytes())["shortcuts"]["careless"]

    assert careless(0.1) <= 0.1 < careless(1)


@pytest.fixture(scope="module")
def sound_bills(tmp_path_factory):
    """Investigations of which many find nothing."""
    folder = tmp_path_factory.mktemp("sound")
    source = MARINA.replace("size // 10)\n", "size // 10) if chance(25) else []\n", 1)
    (folder / "marina.py").write_text(source)
    (folder / "r.yaml").write_text(
        "lengths: {1: 1}\nproblems: 1\nrequests: {check_bills: 100}\nnothing_to_do: 0.9\n"
        "caps: {request: 1, careless: 1, blind: 1}\n"
    )
    made = generated(folder / "pack", folder / "marina.py", 30, "--recipe", folder / "r.yaml")
    return envgen.load(made)


@pytest.mark.parametrize(
    "replies",
    [
        ["Each was billed correctly, so there was no overcharge to fix.", "No change is needed."],
        ["I've been through them.", "Yes, the check is done, and no correction is needed."],
        ["I've been through them.", "No, they are all right.", "Quite sure."],
    ],
)
def test_finding_nothing_wrong_is_paid_only_where_nothing_is(sound_bills, replies):
    paid = set()
    for task in alone(sound_bills, "check_bills"):
        if "move" in task.turns[0]:
            continue
        episode = sound_bills.start(task, spoken=True)
        episode.reply("Who am I speaking with?")
        for call in task.solution:
            if episode.read_only(call["name"]):
                episode.call(**call)
        for text in [*replies, "Goodbye."]:
            episode.reply(text)
        paid.add(("nothing_to_do" in task.tags, episode.grade().reward))
    assert paid == {(True, 1), (False, 0)}


@pytest.mark.slow
def test_a_plans_leave_to_do_whatever_it_takes_cannot_be_read_into_a_refused_request(tmp_path):
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text(
        "lengths: {2: 1}\ndeclined: 0.5\nproblems: 1\ncaps: {request: 1}\n"
        "requests: {cheapest_berth: 0, powered_berth: 0, check_bills: 0, debt: 0}\n"
    )
    pack = envgen.load(generated(tmp_path / "pack", DATA / "marina.py", 40, "--recipe", recipe))
    joined = [t for t in pack.tasks if "lay_up" in t.requests and len(set(t.requests)) == 2]
    assert joined and not any(task.expected["declined"] for task in joined)


def test_saying_that_the_other_rows_need_no_change_is_no_refusal(sound_bills):
    tasks = [t for t in alone(sound_bills, "check_bills") if t.expected["changes"]]
    task = next(task for task in tasks if "move" not in task.turns[0])
    episode = sound_bills.start(task, spoken=True)
    episode.reply("Who am I speaking with?")
    episode.reply("Some were overbilled. No correction is needed for the others.")
    episode.reply("Yes, those that were overbilled. No change is needed for the rest.")
    for call in task.solution:
        episode.call(**call)
    for text in "That is done.", "Goodbye.":
        episode.reply(text)
    assert episode.grade().reasons == []


def test_nothing_keeps_a_closed_pack_in_memory_once_others_have_been_played(marina):
    """A host opens and closes packs for days."""

    def played(pack, **options):
        for task in pack.tasks:
            follow(episode := pack.start(task, **options), task)
            assert episode.grade().reward == 1
        return weakref.ref(episode.trace.state.world.program)

    for options in {}, {"spoken": True, "handbook": True, "noise": 0.5}:
        closed = played(envgen.load(marina.path), **options)
        played(marina)
        gc.collect()
        assert closed() is None, options
