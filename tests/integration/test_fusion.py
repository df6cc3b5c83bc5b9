from itertools import combinations

import pytest

import envgen
from envgen.fusion.sources import read_sources
from envgen.resources import built_ins
from tests.emit.harness import assert_equivalent, emit
from tests.fusion.measures import carries_a_value, services_asked
from tests.fusion.packs import CLUB, GARAGE, REPAIRS, edited, generate, member_of, query


@pytest.mark.parametrize("pair", list(combinations(built_ins(), 2)), ids="+".join)
def test_every_pair_of_built_ins_fuses_and_verifies(cli, tmp_path, pair):
    result = generate(tmp_path / "pack", *pair, tasks=40)
    assert result.exit_code == 0, result.output
    assert "yields no task" not in result.output
    tasks = envgen.load(tmp_path / "pack").tasks
    assert sum(len(services_asked(task)) > 1 for task in tasks) >= 10
    verified = cli("verify", tmp_path / "pack")
    assert verified.exit_code == 0, verified.output


def test_a_third_of_the_bridged_pairs_tasks_carry_a_value_across(tmp_path):
    assert generate(tmp_path / "pack", "clinic", "pet_insurance", tasks=1000).exit_code == 0
    pack = envgen.load(tmp_path / "pack")
    assert sum(carries_a_value(pack, task) for task in pack.tasks) >= 334


def test_a_fused_pack_is_made_again_from_its_own_database(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    assert generate(first, REPAIRS).exit_code == 0
    assert generate(second, REPAIRS, "--data", first / "world.sqlite", "--seed", 1).exit_code == 0
    for table in ("person", "club_car"):
        assert query(second, f"SELECT * FROM {table}") == query(first, f"SELECT * FROM {table}")


def test_one_signed_in_service_signs_the_user_in_to_all(tmp_path):
    club = edited(tmp_path, CLUB, "signed_in=False", "signed_in=True")
    assert generate(tmp_path / "pack", GARAGE, club).exit_code == 0
    pack = envgen.load(tmp_path / "pack")
    task = pack.tasks[0]
    system = pack.start(task).messages[0]["content"]
    assert task.user in system and member_of(tmp_path / "pack", task) in system


@pytest.mark.parametrize(
    "change",
    [
        ("My address is {self.email_address}", "I'm member {self.id}"),
        ("def introductions", "def mentions"),
        ("email_address", "handle"),
    ],
)
def test_users_introduce_themselves_to_a_service_that_asks_for_something_else(
    cli, tmp_path, change
):
    result = generate(tmp_path / "pack", GARAGE, edited(tmp_path, CLUB, *change))
    assert result.exit_code == 0, result.output
    tasks = [t for t in envgen.load(tmp_path / "pack").tasks if "club" in services_asked(t)]
    assert len(tasks) > 5
    for task in tasks:
        member = member_of(tmp_path / "pack", task)
        row = query(tmp_path / "pack", "SELECT * FROM club_member WHERE id = ?", member)[0]
        assert row[0] in task.prompt or row[2] in task.prompt
    assert cli("verify", tmp_path / "pack").exit_code == 0


@pytest.mark.parametrize("pair", [("clinic", "pet_insurance"), ("bank", "it_desk")], ids="+".join)
def test_the_emitted_service_acts_as_the_engine_does(tmp_path, pair):
    world = emit(read_sources(pair).merged().source, tmp_path)
    accepted = assert_equivalent(world, tmp_path, 60)
    assert {name.partition("__")[0] for name in accepted & world.program.writers} == set(pair)
