"""What single requests yield, on a world small enough to reason about.

Each person has cups red 1, red 2, blue 3 and green 3 (even people) or green 4 (odd people).
"""

import json
import re

import pytest

import envgen
from tests.kit import blueprint

SOURCE = blueprint('''
    class Secret(Entity, id="X-#"):
        level: int

    SMALL = Rule("Only cups up to size 2 are washed.")
    FUNDS = Rule("A rinse needs 20 credit.", enforced=True)
    BLUE = Rule("Blue cups are not rinsed.")
    QUIET = Rule("Nothing is polished while there is a secret.")

    @tool
    def wash(cup: Cup) -> Cup:
        """Wash."""
        SMALL.check(cup.size <= 2)
        cup.washed = True
        return cup

    @tool
    def rinse(cup: Cup) -> None:
        """Rinse."""
        FUNDS.check(cup.owner.credit >= 20)
        BLUE.check(cup.colour != "blue")
        cup.washed = True

    @tool
    def paint(cup: Cup, colour: str) -> None:
        """Paint."""
        cup.colour = colour

    @tool
    def polish(cup: Cup) -> None:
        """Polish."""
        QUIET.check(len(Secret.all()) == 0)
        cup.washed = True

    @tool
    def tag(person: Person, label: str) -> None:
        """Tag."""
        require(len(person.tags) < 9, "Too many.")
        person.tags = person.tags + [label]

    @request
    def repaint(user: Person) -> None:
        cup = choose(user.cups)
        say(f"Paint {cup} ochre.")
        paint(cup, "ochre")

    @request
    def by_colour(user: Person) -> None:
        cup = choose(user.cups)
        say(f"Make the {cup.colour} one a {'ivory'} one.")
        paint(cup, "ivory")

    @request
    def rinse_one(user: Person) -> None:
        cup = choose(user.cups)
        say(f"Rinse {cup}.")
        rinse(cup)

    @request
    def wash_all(user: Person) -> None:
        say("Wash as many of my cups as you can.")
        for cup in user.cups:
            attempt(wash, cup)

    @request
    def fall_back(user: Person) -> None:
        cup = choose(user.cups)
        say(f"Wash {cup} or, failing that, rinse it.")
        if not attempt(wash, cup):
            rinse(cup)

    @request
    def biggest(user: Person) -> Cup:
        """The largest cup."""
        say("Which of my cups is the largest?")
        return max(user.cups, key=lambda cup: cup.size)

    @request
    def worded(user: Person) -> None:
        amount: Money = Decimal("1040.5")
        moment, day = datetime(2026, 3, 10, 15), date(2025, 12, 1)
        say(f"Tag {user}'s account late: {amount}, {moment}, {day}, {[1, 2, 3]}.")
        tag(user, "late")

    @request
    def unseen_rule(user: Person) -> None:
        cup = choose(user.cups)
        say(f"Polish {cup}.")
        polish(cup)

    @request
    def unseen_text(user: Person) -> None:
        say("Tag me.")
        tag(user, "zebra")

    @request
    def unpinned(user: Person) -> None:
        moment = now() + timedelta(hours=choose(range(99)))
        say(f"Tag me on {moment.date()}.")
        tag(user, str(moment))

    @request
    def in_some_order(user: Person) -> None:
        say("Paint one cup teal.")
        for cup in user.cups:
            paint(cup, "teal")
            break

    @request
    def half_done(user: Person) -> None:
        say("Wash all my cups, smallest first.")
        for cup in sorted(user.cups, key=lambda cup: (cup.size, cup.colour)):
            wash(cup)
''')
RECIPE = """
lengths: {1: 1}
close_calls: 0
look_alikes: 0
claims: 0
variants: 0
caps: {request: 1, blind: 1, guessable: 1, telltale: 1, revealed: 1}
"""


@pytest.fixture(scope="module")
def pack(tmp_path_factory, cli):
    folder = tmp_path_factory.mktemp("cups")
    (folder / "b.py").write_text(SOURCE)
    (folder / "r.yaml").write_text(RECIPE)
    result = cli(
        "generate",
        folder / "b.py",
        "-o",
        folder / "p",
        "--recipe",
        folder / "r.yaml",
        "--tasks",
        5000,
        "--workers",
        1,
    )
    assert re.search(
        r"only \d+ of 5000 tasks, as new tasks ran out: mostly it duplicates", result.output
    )
    return envgen.load(folder / "p")


def tasks(pack, request):
    found = [task for task in pack.tasks if task.requests == [request] and not task.setup]
    assert found
    return found


def cup(pack, task):
    (change,) = task.expected["changes"]
    cups = pack.start().call("list_cups", {"person_id": task.user}).value
    return next((c["colour"], c["size"]) for c in cups if c["id"] == change["id"])


def test_a_mention_is_used_only_where_it_finds_one_row(pack):
    said = {(task.turns[0]["stated"][0], cup(pack, task)) for task in tasks(pack, "repaint")}
    assert said | {("my largest cup", ("green", 4))} == {
        ("my blue cup", ("blue", 3)),
        ("my green cup", ("green", 3)),
        ("my green cup", ("green", 4)),
        ("my largest cup", ("green", 4)),
    }
    # Only users with an odd number have one largest cup.
    largest = {task.user for task in pack.tasks if "my largest cup" in task.turns[0]["stated"]}
    assert largest and all(int(user.removeprefix("P-")) % 2 for user in largest)


def test_a_local_inside_an_expression_must_be_pinned_down(pack):
    assert {cup(pack, task)[0] for task in tasks(pack, "by_colour")} == {"blue", "green"}
    assert "an ivory one" in tasks(pack, "by_colour")[0].prompt


def test_the_solution_looks_up_the_user_and_then_the_row(pack):
    for task in tasks(pack, "repaint"):
        assert [call["name"] for call in task.solution] == ["find_person", "list_cups", "paint"]


def test_rules_checked_after_an_enforced_one_count_as_broken(pack):
    declined = {("blue" in t.prompt, *t.expected["declined"][0]) for t in tasks(pack, "rinse_one")}
    assert declined == {(True, "funds", "blue"), (False, "funds")}


def test_attempt_does_what_it_can_and_names_the_rule(pack):
    expected = tasks(pack, "wash_all")[0].expected
    assert (len(expected["changes"]), expected["declined"]) == (2, [["small"]])


def test_a_declined_fallback_needs_both_rules(pack):
    for task in tasks(pack, "fall_back"):
        assert [group[0] for group in task.expected["declined"]] == ["small", "funds"]


def test_a_question_with_a_tie_is_not_asked(pack):
    assert {task.user for task in tasks(pack, "biggest")} == {f"P-{n}" for n in range(1, 12, 2)}


def test_values_are_written_as_a_person_would(pack):
    assert tasks(pack, "worded")[0].turns[0]["text"] == (
        "Tag my account late: $1,040.50, Tuesday 10 March at 15:00, 1 December 2025, 1, 2 and 3."
    )


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("unseen_rule", "no look-up shows all rows of Secret"),
        ("unseen_text", "label of tag is text that nothing states"),
        ("unpinned", 'does not pin down "moment"'),
        ("in_some_order", "hangs on the order of a list"),
        ("half_done", "a rule was broken after something had changed"),
    ],
)
def test_an_unfair_request_yields_no_task_and_says_why(pack, name, why):
    warnings = json.loads((pack.path / "quality.json").read_text())["warnings"]
    assert any(f"{name} yields no task" in line and why in line for line in warnings), warnings
