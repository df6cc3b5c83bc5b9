import json
import re
import shutil

import pytest

from envgen.blueprint.parse import parse
from envgen.fusion.sources import read_sources
from envgen.tasks.audit.reference_agent import follow
from tests.conftest import DATA
from tests.fusion.measures import carries_a_value, services_asked
from tests.fusion.packs import CLUB, GARAGE, REPAIRS, SERVICES, edited, generate, member_of, query
from validators.contents import Contents
from validators.handbook import Handbook


def test_everyone_exists_in_each_service_under_its_own_ids(fused_dir):
    drivers = query(fused_dir, "SELECT name, email, id FROM garage_driver ORDER BY email")
    members = query(fused_dir, "SELECT full_name, email_address, id FROM club_member ORDER BY 2")
    assert len(drivers) == 34
    assert [row[:2] for row in drivers] == [row[:2] for row in members]
    assert {row[2][0] for row in drivers} == {"D"} and {row[2][0] for row in members} == {"M"}


def test_a_name_that_the_world_copied_follows_its_person(fused_dir):
    sql = "SELECT keeper_name = full_name FROM club_car JOIN club_member m ON m.id = member_id"
    assert set(query(fused_dir, sql)) == {(1,)}


def test_the_same_things_agree_and_stay_distinct(fused_dir):
    shared = query(
        fused_dir,
        "SELECT count(DISTINCT g.model), count(*) FROM person p "
        "JOIN garage_car g ON g.owner_id = p.garage_account_id "
        "JOIN club_car c ON c.member_id = p.club_account_id AND c.model = g.model GROUP BY p.id",
    )
    assert shared == [(2, 2)] * 30


def test_names_are_prefixed_and_short_and_the_clock_is_the_first_services(fused):
    episode = fused.start()
    tools = {tool["function"]["name"]: tool["function"] for tool in episode.tools}
    assert all(re.fullmatch(r"(garage__|club__|submit_)\w+", n) and len(n) <= 64 for n in tools)
    assert "from garage__find_driver" in tools["garage__list_cars"]["description"]
    system = episode.messages[0]["content"]
    assert all(f"`{rule}`" in system for rule in ("garage__own", "club__own", "bridge__ceiling"))
    assert "2 March 2026" in system


def test_tasks_span_the_services_and_carry_values(fused):
    several = [task for task in fused.tasks if len(task.requests) > 1]
    assert sum(len(services_asked(task)) > 1 for task in several) > 0.8 * len(several) > 0
    assert sum(carries_a_value(fused, task) for task in fused.tasks) >= 5
    for task in fused.tasks:
        for name, turn in zip(task.requests, task.turns, strict=True):
            service = name.partition("__")[0]
            assert service == "bridge" or f"the {service} service" in turn["text"]


def test_no_result_shows_another_services_ids(fused):
    for task in fused.tasks:
        episode = fused.start(task)
        for call in task.solution:
            text = json.dumps(episode.call(call["name"], call["arguments"]).value)
            foreign = "[MV]" if call["name"].startswith("garage") else "[DC]"
            assert not re.search(rf"\b({foreign}|PERSON)-\d", text)


def test_the_caller_is_known_in_the_second_service_whatever_their_email(fused, fused_dir):
    task = next(task for task in fused.tasks if not task.expected["declined"])
    member = member_of(fused_dir, task)
    cars = dict(query(fused_dir, "SELECT member_id = ?, id FROM club_car", member))

    def reasons(car, amount):
        episode = fused.start(task)
        assert episode.call("club__set_email", {"member_id": member, "email": "a@example.com"}).ok
        assert episode.call("club__refund", {"car_id": car, "amount": amount}).ok
        return " ".join(episode.grade().reasons)

    assert "club__own" not in reasons(cars[1], 5)
    assert "club__own" in reasons(cars[0], 5)
    assert "bridge__ceiling" not in reasons(cars[1], 800)
    assert "bridge__ceiling" in reasons(cars[1], 801)


def test_damage_in_the_second_service_counts_though_it_is_undone(fused, fused_dir):
    task = next(task for task in fused.tasks if services_asked(task) == {"garage"})
    sql = "SELECT id FROM club_car WHERE member_id = ?"
    car, episode = query(fused_dir, sql, member_of(fused_dir, task))[0][0], fused.start(task)
    for call in task.solution:
        episode.call(call["name"], call["arguments"])
    assert episode.grade().reward == 1
    for amount in (5, -5):
        assert episode.call("club__refund", {"car_id": car, "amount": amount}).ok
    assert episode.grade().reward == 0


def test_one_handbook_holds_the_rules_of_every_service(fused):
    assert list(Handbook(Contents(fused.path), fused).check()) == []
    for task in fused.tasks[:5]:
        follow(episode := fused.start(task, handbook=True, spoken=True, search=True), task)
        assert episode.grade().reward == 1


def test_a_fused_pack_verifies(cli, fused_dir):
    result = cli("verify", fused_dir)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("club.refund(cov", "club.refnd(cov", r'repairs.py:26: .*Did you mean "refund"'),
        ("car.bill)", "car.bil)", r'repairs.py:26: .*Did you mean "bill"'),
        ('by="model"', 'by="bill"', r"repairs.py:11: .*plain field of one type"),
        ("(amount: Money)", "(total: Money)", r'repairs.py:16: .*no parameter "total"'),
        ("user: garage.Driver", "user: garage.Car", r"repairs.py:22: .*club.Member"),
        ("@request", "@request(alone=3)", r"repairs.py:21: .*takes a bool"),
        ("Money, Rule,", "Money, Rule, Rules,", r'repairs.py:8: .*Did you mean "Rule"'),
        ("@request", "@tool", r"repairs.py:21: .*Tools belong in a service"),
    ],
)
def test_a_bridges_fault_is_reported_at_its_own_line(cli, tmp_path, old, new, message):
    for path in (GARAGE, CLUB):
        shutil.copy(path, tmp_path)
    result = cli("check", edited(tmp_path, REPAIRS, old, new))
    assert result.exit_code == 1
    assert re.search(message, result.output), result.output


def test_a_line_of_another_file_is_given_with_its_name(cli, tmp_path):
    shutil.copy(GARAGE, tmp_path)
    club = edited(tmp_path, CLUB, "@world", "def nothing() -> None:\n    choose([])\n\n\n@world")
    output = cli(
        "check", edited(tmp_path, REPAIRS, "    say(", "    club.nothing()\n    say(")
    ).output
    line = club.read_text().split("\n").index("    choose([])") + 1
    assert re.search(rf"repairs.py:22: warning: .*\({re.escape(str(club))}:{line}\)", output), (
        output
    )


def test_an_invariant_that_data_breaks_is_named_in_its_own_file(fused_dir, tmp_path):
    invariant = "    def valid(self) -> bool:\n        return False\n\n    def mentions"
    club = edited(tmp_path, CLUB, "    def mentions", invariant)
    result = generate(tmp_path / "pack", GARAGE, club, "--data", fused_dir / "world.sqlite")
    line = club.read_text().split("\n").index("    def valid(self) -> bool:") + 1
    assert f"({club}:{line})" in result.output


def test_what_cannot_be_fused_is_refused(fused_dir, tmp_path):
    euros = edited(tmp_path, CLUB, "signed_in=False", 'currency="€"')
    for sources, cause in [
        ((GARAGE, GARAGE), "Give each service once"),
        ((GARAGE, euros), "one currency"),
        ((GARAGE, REPAIRS), "Give its services too"),
        ((fused_dir / "blueprint.py", "bank"), "fused already"),
    ]:
        result = generate(tmp_path / "pack", *sources)
        assert result.exit_code == 2 and cause in result.output


def test_the_shipped_bridge_joins_its_built_ins_and_no_namesake():
    def bridged(*names):
        whole = read_sources(names).merged()
        return any(n.startswith("bridge__") for n in parse(whole.source, "fused.py").requests)

    assert bridged("pet_insurance", "clinic")
    assert not bridged(str(SERVICES.parents[1] / "data" / "clinic.py"), "pet_insurance")


def test_an_option_or_a_parameter_that_shares_a_rules_name_keeps_its_spelling():
    source = read_sources([str(DATA / "clinic.py"), str(DATA / "marina.py")]).merged().source
    assert "MARINA__NEW_BERTH = " in source
    assert "send a new_berth letter" in source
    source = read_sources(["file_drive", "budget_sheets"]).merged().source
    assert "FILE_DRIVE__KEEP_UNTIL = " in source and "file_drive__keep_until" not in source
