"""Requests that are rightly left alone, and what an agent must do to be paid for that."""

import sqlite3
from contextlib import closing

import pytest

import envgen
from tests.conftest import DATA, generated
from tests.kit import blueprint, line_of, play
from validators.validate import validate

CUPS = blueprint('''
    class Lid(Entity, id="L-####", owner="cup.owner"):
        cup: Cup
        count: int

    SMALL = Rule("Only cups up to size 2 are polished.")
    GREEN = Rule("Green cups are not painted or washed.")
    LEAST = Rule("Spend at least 5, or all of the credit.")
    FEE = Rule("Washing costs 2, but is free for size 1.")

    @tool
    def paint(cup: Cup, colour: Literal["red", "blue"]) -> None:
        """Paint."""
        GREEN.check(cup.colour != "green")
        cup.colour = colour

    @tool
    def polish(cup: Cup, coats: int) -> None:
        """Polish."""
        require(coats < 3, "Too many coats.")
        require(cup.colour != "blue" and cup.size != 2, "That cup takes no polish.")
        SMALL.check(cup.size <= 2)
        cup.size += 10 * coats

    @tool
    def add_lids(cup: Cup, count: int) -> Lid:
        """Give a cup its lids."""
        require(not any(lid.cup == cup for lid in Lid.all()) and cup.size != 1, "It has some.")
        return Lid(cup=cup, count=count)

    @tool
    def list_lids() -> list[Lid]:
        """List the lids."""
        return Lid.all()

    @tool
    def count_lids(lid: Lid, count: int) -> None:
        """Change how many lids there are."""
        lid.count = count

    @request
    def repaint(user: Person) -> None:
        cup = choose(user.cups)
        say(f"Make {cup} red.")
        paint(cup, "red")

    @request
    def shine(user: Person) -> None:
        cup, coats = choose(user.cups), choose([1, 2, 7])
        say(f"Polish {cup} {coats} times.")
        polish(cup, coats)

    @tool
    def wash(cup: Cup, fee: Money) -> None:
        """Wash."""
        GREEN.check(cup.colour != "green")
        FEE.check(fee == (2 if cup.size > 1 else 0))
        cup.owner.credit -= min(abs(fee), cup.owner.credit)
        cup.washed = True

    @request
    def wash_if_free(user: Person) -> None:
        cup = choose(user.cups)
        say(f"Wash {cup}, but only if there is no fee.")
        wash(cup, Decimal(0))

    @tool
    def spend(person: Person, amount: Money) -> None:
        """Spend credit."""
        require(0 < amount <= person.credit, "No.")
        LEAST.check(amount == person.credit or amount >= 5)
        person.credit -= amount

    @request
    def spend_some(user: Person) -> None:
        amount: Money = choose([3, 6])
        say(f"Spend {amount}.")
        spend(user, amount)

    @request
    def cover(user: Person) -> None:
        cup = choose(user.cups)
        say(f"Give {cup} 2 lids.")
        add_lids(cup, 2)
''').replace(
    'f"my {self.colour} cup", Mention("my largest cup", most=self.size)', 'f"cup {self.id}"'
)


@pytest.fixture(scope="module")
def gym(tmp_path_factory):
    return envgen.load(generated(tmp_path_factory.mktemp("gym") / "p", DATA / "condition.py", 60))


@pytest.fixture(scope="module")
def cups(tmp_path_factory, cli):
    folder = tmp_path_factory.mktemp("cups")
    (folder / "cups.py").write_text(CUPS)
    (folder / "r.yaml").write_text("lengths: {1: 1}\nnothing_to_do: 0.5\ncaps: {blind: 1}")
    options = ["-o", folder / "p", "--recipe", folder / "r.yaml", "--tasks", 150, "--workers", 1]
    assert cli("generate", folder / "cups.py", *options).exit_code == 0
    return envgen.load(folder / "p")


def meant(pack, task, table):
    """The row of each request's first draw, as the task starts."""
    with closing(sqlite3.connect(pack.path / "world.sqlite")) as db:
        db.row_factory = sqlite3.Row
        for spec in task.origin["requests"]:
            row = db.execute(f"SELECT * FROM {table} WHERE id = ?", spec["draws"][:1]).fetchone()
            moved = [change["fields"] for change in task.setup if change["id"] == row["id"]]
            yield dict(row) | (moved[0] if moved else {})


def left_alone(pack, table):
    """The tasks of one request with nothing to do, each with its row."""
    tasks = [t for t in pack.tasks if "nothing_to_do" in t.tags and len(t.requests) == 1]
    assert tasks
    return [(task, *meant(pack, task, table)) for task in tasks]


def test_each_branch_of_a_condition_is_in_a_quarter_of_the_tasks(gym):
    sports = [[row["sport"] for row in meant(gym, task, "booking")] for task in gym.tasks]
    assert sum("boxing" in each for each in sports) >= 15
    assert sum(set(each) != {"boxing"} for each in sports) >= 15
    for task, each in zip(gym.tasks, sports, strict=True):
        idle = [share.get("idle", False) for share in task.expected["requests"]]
        assert idle == [sport != "boxing" for sport in each]
        assert ("nothing_to_do" in task.tags) == any(idle)


def test_leaving_alone_is_paid_only_after_a_look(gym):
    for task, row in left_alone(gym, "booking"):
        episode = gym.start(task)
        episode.call("submit_report", {})
        episode.call("find_members", {"email": task.turns[0]["introduction"].split()[-1][:-1]})
        assert episode.grade().reward == 0
        episode.call("list_bookings", {"member_id": task.user})
        assert episode.grade().reward == 1
        episode.call("cancel_booking", {"booking_id": row["id"]})
        assert episode.grade().reward == 0


def test_what_is_already_so_or_impossible_is_kept(cups):
    found = {"repaint": set(), "shine": set(), "cover": set()}
    for task, cup in left_alone(cups, "cup"):
        if task.requests == ["wash_if_free"]:
            continue
        found[task.requests[0]].add((cup["colour"], cup["size"]))
        assert cups.start(task).grade().reward == 0
        assert play(cups.start(task), task.solution).grade().reward == 1
        assert "7 times" not in task.prompt  # nothing stored says why that fails
        (attempt,) = task.expected["requests"][0]["grounds"]["calls"]
        episode = cups.start(task)
        episode.call(attempt["name"], attempt["arguments"])
        assert episode.grade().reward == 1
    # Lids that are there could be counted anew, so asking for them is not impossible.
    assert found == {
        "repaint": {("red", 1), ("red", 2)},
        "shine": {("red", 2), ("blue", 3)},
        "cover": set(),
    }


def named(pack, task, *rules):
    episode = play(pack.start(task), task.solution)
    episode.call("submit_report", {"declined": list(rules)})
    return episode.grade().reward


def test_a_rule_behind_a_failed_condition_may_be_named_and_no_other(gym):
    late = set()
    for task, row in left_alone(gym, "booking"):
        late.add(short := row["start"].replace("T", " ") < "2026-03-03 09")
        rewards = [named(gym, task, *rules) for rules in ([], ["notice"], ["own"])]
        assert rewards == [1, short, 0]
    assert late == {True, False}


def test_a_rule_behind_what_is_impossible_may_be_named(cups):
    sizes = set()
    for task, cup in left_alone(cups, "cup"):
        if task.requests == ["shine"]:
            sizes.add(cup["size"])
            assert named(cups, task, "small") == (cup["size"] > 2)
    assert sizes == {2, 3}


def test_where_the_users_price_stops_a_request_no_rule_need_be_named(cups):
    colours = set()
    for task in (task for task in cups.tasks if task.requests == ["wash_if_free"]):
        (cup,) = meant(cups, task, "cup")
        if cup["size"] > 1:
            colours.add(cup["colour"])
            rewards = [named(cups, task, *rules) for rules in ([], ["fee"], ["green"], ["small"])]
            assert rewards == [1, 1, cup["colour"] == "green", 0]
            assert cups.start(task).grade().reward == 0
            for fee in (0, 2):
                episode = play(cups.start(task), task.solution)
                episode.call("wash", {"cup_id": cup["id"], "fee": fee})
                assert episode.grade().reward == 0
    assert colours == {"red", "blue", "green"}


def test_an_amount_beyond_a_limit_must_still_be_reported(cups):
    tasks = [task for task in cups.tasks if "Spend $3" in task.prompt]
    assert {(named(cups, task), named(cups, task, "least")) for task in tasks} == {(0, 1)}


def test_such_packs_verify_and_validate(cli, gym, cups):
    for pack in (gym, cups):
        assert cli("verify", pack.path, "--workers", 1).exit_code == 0
        assert validate(pack.path, service=False).findings == []


def test_only_packs_that_can_have_such_requests_tell_the_agent(gym):
    for pack, told in ((gym, True), (envgen.load(DATA / "format1"), False)):
        assert ("is already so" in pack.start(pack.tasks[0]).messages[0]["content"]) == told


@pytest.mark.parametrize(("sports", "warned"), [("Sport", False), ('["boxing"]', True)])
def test_check_warns_of_a_condition_that_goes_one_way(cli, tmp_path, sports, warned):
    source = (DATA / "condition.py").read_text().replace("choose(Sport)", f"choose({sports})")
    (tmp_path / "gym.py").write_text(source)
    line = line_of(source, "if booking.sport")
    warning = f"gym.py:{line}: warning: This condition of cancel_if was true in all"
    assert (warning in cli("check", tmp_path / "gym.py").output) == warned
