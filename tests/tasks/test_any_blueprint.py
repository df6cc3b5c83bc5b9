"""What must hold for blueprints that are unlike the built-ins."""

import json

import pytest

import envgen
from envgen.blueprint.parse import parse
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world
from envgen.episode.environment import Environment
from envgen.runtime.stops import Discarded
from envgen.tasks.assembly import assemble
from envgen.tasks.context import Context
from envgen.tasks.draft import Draft
from tests.conftest import DATA, generated
from tests.kit import blueprint, play

PERMITS = '''
class Permit(Entity, id="T-####", owner="holder"):
    holder: Person
    status: Literal["new", "extended", "expired"] = {status}

@tool
def permits(person: Person) -> list[Permit]:
    """List."""
    return Permit.where(holder=person)

@tool
def issue(person: Person) -> Permit:
    """Issue."""
    return Permit(holder=person)

@tool
def mark(permit: Permit, status: Literal["extended", "expired"]) -> None:
    """Mark."""
    require(permit.status != "expired", "It is over.")
    permit.status = status

@request
def renew(user: Person) -> None:
    status = choose(["extended", "expired"])
    say(f"Issue a permit, and mark it {{status}}.")
    mark(issue(user), status)
'''


def context_of(source):
    return Context(Environment(seed_world(Program(parse(source, "b.py")), 0, 1)))


@pytest.mark.parametrize(
    ("status", "final"),
    [('"new"', ["expired"]), ('field(default="new", final=["extended"])', ["extended"])],
)
def test_a_value_is_final_if_it_is_declared_so_or_else_if_no_tool_takes_it_back(status, final):
    context = context_of(blueprint(PERMITS.format(status=status)))
    row = context.program.entities["Permit"].cls("T-1", 0, ())
    values = ["extended", "expired"]
    assert [value for value in values if context.finality.closes(row, 1, "new", value)] == final


def test_any_card_is_right_where_no_fee_is_due_and_only_there(tmp_path):
    pack = envgen.load(generated(tmp_path / "pack", DATA / "idle_argument.py", 30))
    rewards = {}
    for task in pack.tasks:
        if len(task.requests) == 1 and "write" in task.tags:
            *looks, write = task.solution
            cards = pack.start(task).call("list_cards", {"member_id": task.user}).value
            (other,) = {card["id"] for card in cards} - {write["arguments"]["card_id"]}
            write = write | {"arguments": write["arguments"] | {"card_id": other}}
            charged = any(change["entity"] == "Card" for change in task.expected["changes"])
            rewards.setdefault(charged, set()).add(
                play(pack.start(task), [*looks, write]).grade().reward
            )
    assert rewards == {True: {0}, False: {1}}


RARE = '''
@tool
def paint(cup: Cup, colour: str) -> None:
    """Paint."""
    cup.colour = colour

@request
def repaint(user: Person) -> None:
    cup, colour = choose(user.cups), fake.color_name()
    say(f"Paint {cup} {colour}.")
    paint(cup, colour)

@request(alone=True)
def gild(user: Person) -> None:
    cup = choose(user.cups)
    assume(user.name == "Guest 3" and chance(40))
    say(f"Paint {cup} gold.")
    paint(cup, "gold")

@request
def never(user: Person) -> None:
    cup = choose([cup for cup in user.cups if cup.size > 9])
    say(f"Paint {cup} white.")
    paint(cup, "white")
'''


def test_every_request_is_covered_or_the_summary_says_why_and_the_split_is_near_its_share(
    cli, tmp_path
):
    (tmp_path / "b.py").write_text(blueprint(RARE))
    result = cli("generate", tmp_path / "b.py", "-o", tmp_path / "p", "--tasks", 60, "--workers", 1)
    report = json.loads((tmp_path / "p/quality.json").read_text())
    assert report["mix"]["requests"]["gild"] > 0
    assert "no task has never: its draws fail, mostly as there was nothing to" in result.output
    assert 7 <= report["splits"]["test"] <= 11


def test_assume_after_say_is_told_to_use_require(cli, tmp_path):
    late = RARE.replace(
        '    paint(cup, "white")', '    assume(cup.washed)\n    paint(cup, "white")'
    )
    (tmp_path / "b.py").write_text(blueprint(late))
    assert "After it, write require(" in cli("check", tmp_path / "b.py").output


LOANS = '''
class Loan(Entity, id="L-####", owner="to"):
    to: Person
    cup: Cup
    over: bool = False

@tool
def borrow(person: Person, cup: Cup) -> Loan:
    """Borrow."""
    return Loan(to=person, cup=cup)

@tool
def give_back(loan: Loan) -> None:
    """Give back."""
    loan.over = True

@request
def take(user: Person) -> None:
    cup = choose(user.cups)
    say(f"Lend me {cup}.")
    borrow(user, cup)

@request
def end(user: Person) -> None:
    loan = choose(Loan.where(to=user))
    say(f"End {loan}.")
    give_back(loan)
'''


def test_nobody_ends_a_row_and_asks_for_the_same_again():
    lent = "size=size)\n        Loan(to=person, cup=person.cups[2])"
    context = context_of(blueprint(LOANS).replace("size=size)", lent))
    draft = Draft(context, context.users[0], [], [0])
    draft.replay({"request": "end", "draws": [0]})
    with pytest.raises(Discarded, match="undoes"):
        draft.replay({"request": "take", "draws": [2], "mentions": [0]})
    draft.replay({"request": "take", "draws": [3], "mentions": [0]})


TAGS = '''
@tool
def tag(person: Person, word: str) -> None:
    """Tag."""
    person.tags = person.tags + [word]

@tool
def untag(person: Person, word: str) -> None:
    """Untag."""
    person.tags = [t for t in person.tags if t != word]

@request
def add(user: Person) -> None:
    word = choose(["nuts", "soy", "fish"])
    say(f"Add {word}.")
    tag(user, word)

@request
def drop(user: Person) -> None:
    word = choose(["nuts", "soy"])
    say(f"Drop {word}.")
    untag(user, word)
'''


@pytest.mark.parametrize("item", [0, 1])
def test_nobody_takes_an_item_off_a_list_and_asks_to_put_it_back(item):
    tagged = 'name=f"Guest {number}", tags=["nuts", "soy"]'
    context = context_of(blueprint(TAGS).replace('name=f"Guest {number}"', tagged))
    draft = Draft(context, context.users[0], [], [0])
    draft.replay({"request": "drop", "draws": [item]})
    with pytest.raises(Discarded, match="undoes"):
        draft.replay({"request": "add", "draws": [item]})
    draft.replay({"request": "add", "draws": [2]})


SWITCH = '''
class Urn(Entity, id="U-#"):
    hot: bool = False

@tool
def flip() -> None:
    """Flip the switch."""
    Urn.all()[0].hot = not Urn.all()[0].hot

@request
def switch(user: Person) -> None:
    say("Flip the urn's switch.")
    flip()

@request
def press(user: Person) -> None:
    say("Press the urn's button.")
    flip()
'''


def test_requests_that_cancel_out_are_discarded_and_stop_no_pack():
    seeded = "    Urn()\n    for number in"
    context = context_of(blueprint(SWITCH).replace("    for number in", seeded))
    draft = Draft(context, context.users[0], [], [0])
    draft.replay({"request": "switch", "draws": []})
    draft.replay({"request": "press", "draws": []})
    with pytest.raises(Discarded, match="cancel"):
        assemble(draft, 0, 0, 0)
