"""Small blueprints for tests, and packs of them that have a world and no tasks."""

import textwrap

import envgen
from envgen.blueprint.parse import parse
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world
from envgen.episode.environment import Environment
from envgen.pack.writing import write_tasks, writing

HEADER = '''"""A service for tests."""
from __future__ import annotations
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal
from envgen.blueprint import (
    Entity, Mention, Money, Note, Record, Rule, Service, Wire, assume, attempt, back, caller,
    chance, choose, delete, fake, field, now, request, require, say, shuffled, some, tool, world,
)
'''

PEOPLE = '''
class Person(Entity, id="P-####"):
    name: str = field(unique=True)
    plan: Literal["basic", "plus"] = "basic"
    credit: Money = Decimal(10)
    tags: list[str] = field(default=[])
    cups: list[Cup] = back("owner")

    def valid(self) -> bool:
        return self.credit >= 0

    def introductions(self) -> list[str | Mention]:
        return [f"I'm {self.name}."]

class Cup(Entity, id="C-####", owner="owner"):
    owner: Person
    colour: str
    size: int
    washed: bool = False

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.colour} cup", Mention("my largest cup", most=self.size)]

SERVICE = Service(name="cups", now=datetime(2026, 3, 2, 9), user=Person)

@tool
def find_person(name: str) -> list[Person]:
    """Find a person by name."""
    return Person.where(name=name)

@tool
def list_cups(person: Person) -> list[Cup]:
    """List a person's cups."""
    return person.cups

@world
def populate(scale: int) -> None:
    for number in range(12 * scale):
        person = Person(id=f"P-{number}", name=f"Guest {number}")
        for colour, size in [("red", 1), ("red", 2), ("blue", 3), ("green", 3 + number % 2)]:
            Cup(owner=person, colour=colour, size=size)
'''


def blueprint(*parts, base=PEOPLE):
    return HEADER + base + "\n".join(map(textwrap.dedent, parts))


def line_of(source, text):
    (number,) = [n for n, line in enumerate(source.splitlines(), 1) if text in line]
    return number


def world_pack(folder, source, seed=0, **manifest):
    world = seed_world(Program(parse(source, "test.py")), seed, 1)
    with writing(folder / "pack", Environment(world), {"scale": 1} | manifest) as draft:
        write_tasks(draft, [])
    return envgen.load(folder / "pack")


def play(episode, calls):
    for call in calls:
        result = episode.call(call["name"], call["arguments"])
        assert result.ok, result.error
    return episode
