"""How requests are put together in one message."""

from random import Random

import pytest

from envgen.grading.task import Spec
from envgen.tasks.assembly import assemble
from envgen.tasks.draft import Draft
from envgen.tasks.joining import items
from tests.kit import PEOPLE, blueprint
from tests.tasks.test_any_blueprint import context_of

SOURCE = blueprint(
    '''
    class Guest(Record):
        name: str
        born: date

    class Seat(Record, label="seat {number} in row {row}"):
        row: str
        number: int

    SMALL = Rule("Only cups up to size 2 are washed.")

    @tool
    def wash(cup: Cup) -> None:
        """Wash."""
        SMALL.check(cup.size <= 2)
        cup.washed = not cup.washed

    @tool
    def grow(cup: Cup) -> None:
        """Grow."""
        cup.size += 1

    @tool
    def top_up(person: Person) -> None:
        """Top up."""
        person.credit += 5

    @request
    def clean(user: Person) -> None:
        cup = choose(user.cups)
        say(f"Wash {cup}.", f"Clean {cup}.", f"Scrub {cup}.")
        wash(cup)

    @request
    def enlarge(user: Person) -> None:
        cup = choose(user.cups)
        say(f"Enlarge {cup}.")
        grow(cup)

    @request
    def size_of(user: Person) -> int:
        """The size."""
        cup = choose(user.cups)
        say(f"How big is {cup}?")
        return cup.size

    @request
    def party(user: Person) -> None:
        guests = [Guest("Al", date(1990, 3, 9)), Guest("Bo", date(1991, 4, 1))]
        fee: Money = Decimal(5)
        say(f"Add {fee} for {guests}, in {Seat('C', 4)}.")
        top_up(user)
    ''',
    base=PEOPLE.replace("size: int", 'size: int = field(label="{row} holds {value} pints")'),
)
BLUE, GREEN = 2, 3


@pytest.fixture(scope="module")
def cups():
    return context_of(SOURCE)


def drafted(cups, *requests, **more):
    draft = Draft(cups, cups.users[0], [], [0])
    for name, *draws in requests:
        draft.replay(Spec(request=name, draws=draws, mentions=[0], **more))
    return draft


def told(draft):
    return [(item.wording.text, item.link) for item in items(draft)][1:]


def test_the_order_is_given_only_where_one_request_bears_on_another(cups):
    assert told(drafted(cups, ("enlarge", BLUE), ("size_of", GREEN))) == [
        ("How big is my green cup?", "also")
    ]
    assert told(drafted(cups, ("size_of", BLUE), ("party",), ("enlarge", BLUE)))[1][1] == "after"


def test_a_row_is_described_once_but_each_turn_stands_alone(cups):
    draft = drafted(cups, ("enlarge", BLUE), ("size_of", BLUE))
    assert told(draft) == [("How big is that cup?", "then")]
    assert assemble(draft, 0, 0, 0).turns[1]["text"] == "How big is my blue cup?"
    assert told(drafted(cups, ("enlarge", BLUE), ("enlarge", GREEN))) == [
        ("Do the same for my green cup.", "related")
    ]


def test_records_and_fields_are_spoken_of_by_their_labels(cups):
    assert drafted(cups, ("party",)).parts[0].wording.text == (
        "Add $5 for Al (born 9 March 1990) and Bo (born 1 April 1991), in seat 4 in row C."
    )
    blue = cups.untouched.select(cups.program.entities["Cup"])[BLUE]
    claim = {"row": blue.id, "field": "size", "value": 2, "hedge": 3}
    assert drafted(cups, ("clean", BLUE), claim=claim).parts[0].wording.text == (
        "Wash my blue cup. I believe that cup holds 2 pints."
    )


def test_the_test_split_has_wordings_of_its_own(cups):
    verbs = {"train": set(), "test": set()}
    for split, seed in ((split, seed) for split in verbs for seed in range(12)):
        draft = drafted(cups)
        draft.split = split
        part = draft.replay(Spec(request="clean", draws=[BLUE]), Random(seed))
        verbs[split].add(part.wording.text.split()[0])
    assert verbs == {"train": {"Wash", "Clean"}, "test": {"Scrub"}}
