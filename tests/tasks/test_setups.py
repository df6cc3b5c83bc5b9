"""A task's setup is a state that the service could have reached."""

from datetime import timedelta
from decimal import Decimal
from random import Random

import pytest

from envgen.tasks.scenario.history import moved
from envgen.tasks.scenario.look_alikes import plant
from tests.kit import blueprint
from tests.tasks.test_any_blueprint import context_of

BASE = '''
class Person(Entity, id="P-####"):
    spent: Money = Decimal(0)
    trucks: list[Truck] = back("owner")

class Truck(Entity, id="T-####", owner="owner"):
    owner: Person
    terminal: Literal["north", "south"]
    pickups: list[Pickup] = back("truck")

class Box(Entity, id="B-####"):
    terminal: Literal["north", "south"]

class Pickup(Entity, id="K-####", owner="truck.owner"):
    truck: Truck
    box: Box
    day: date

class Fee(Entity, id="F-####", owner="payer"):
    payer: Person
    kind: Literal["gate", "damage"]
    amount: Money

class Payment(Entity, id="Y-####", owner="payer"):
    payer: Person
    amount: Money

SERVICE = Service(name="port", now=datetime(2026, 3, 2, 9), user=Person)
LIMIT = Rule("Nobody spends more than $500.")

@tool
def pay(person: Person, amount: Money) -> Payment:
    """Pay."""
    LIMIT.check(person.spent + amount <= 500)
    person.spent += amount
    return Payment(payer=person, amount=amount)

@request
def send(user: Person) -> None:
    amount: Money = Decimal(choose(range(10, 90)))
    say(f"Pay {amount}.")
    pay(user, amount)

@world
def populate(scale: int) -> None:
    for n in range(40):
        person = Person(spent=Decimal(n + 1))
        Payment(payer=person, amount=Decimal(1))
        Payment(payer=person, amount=Decimal(n))
        truck = Truck(owner=person, terminal="north" if n % 2 else "south")
        for _ in range(2):
            day = now().date() + timedelta(weeks=choose(range(30)), days=choose(range(5)))
            Pickup(truck=truck, box=Box(terminal=truck.terminal), day=day)
        Fee(payer=person, kind="gate", amount=Decimal(100 + n))
        Fee(payer=person, kind="damage", amount=Decimal(1000 + 100 * n))
'''


@pytest.fixture(scope="module")
def port():
    return context_of(blueprint(base=BASE))


def first(port, entity):
    return port.untouched.select(port.program.entities[entity])[0]


def move(port, entity, field, by):
    row = first(port, entity)
    at = row.table.position[field]
    scale = port.field_stats.scale(row.table, at)
    return moved(port, port.untouched, port.users[0], (row, at), scale, by, 0)


def test_a_total_moves_only_with_the_rows_behind_it_and_within_the_rules(port):
    state, user = move(port, "Person", "spent", Decimal("321.50")), port.users[0]
    payments = state.select(port.program.entities["Payment"], 0, user)
    assert state.get(user, 0) == sum(state.get(row, 1) for row in payments) == Decimal("322.50")
    assert move(port, "Person", "spent", Decimal(600)) is None
    assert move(port, "Person", "spent", Decimal(-1)) is None
    assert move(port, "Payment", "amount", Decimal(5)) is None
    assert plant(port, port.untouched, first(port, "Payment"), Random(0)) is None


def test_a_value_stays_among_those_of_its_kind(port):
    assert move(port, "Fee", "amount", Decimal(20))
    assert move(port, "Fee", "amount", Decimal(4000)) is None
    day = first(port, "Pickup").base[2]
    assert move(port, "Pickup", "day", timedelta(days=4 - day.weekday()))
    assert move(port, "Pickup", "day", timedelta(days=5 - day.weekday())) is None


def test_a_planted_row_agrees_with_the_rows_around_it(port):
    for seed in range(10):
        state = plant(port, port.untouched, first(port, "Pickup"), Random(seed))
        ((truck, box, _),) = state.changed.values()
        assert truck.base[1] == box.base[0] == "south"
