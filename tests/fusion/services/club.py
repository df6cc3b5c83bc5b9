"""A motoring club."""

from __future__ import annotations

from datetime import datetime
from decimal import Decimal

from envgen.blueprint import (
    Entity,
    Money,
    Rule,
    Service,
    back,
    caller,
    choose,
    fake,
    field,
    request,
    require,
    say,
    some,
    tool,
    world,
)


class Member(Entity, id="M-####"):
    full_name: str
    email_address: str = field(unique=True)
    cars: list[Car] = back("member")

    def introductions(self) -> list[str]:
        return [f"My address is {self.email_address}."]


class Car(Entity, id="V-####", owner="member"):
    member: Member
    model: str
    keeper_name: str
    refunded: Money = Decimal(0)

    def mentions(self) -> list[str]:
        return [f"my {self.model}"]


SERVICE = Service(name="club", now=datetime(2020, 1, 1), user=Member, signed_in=False)
OWN = Rule("Refund only the caller's cars.")


@tool
def find_member(email: str) -> Member:
    """Find a member."""
    members = Member.where(email_address=email)
    require(len(members) == 1, "There is no such member.")
    return members[0]


@tool
def list_cars(member: Member) -> list[Car]:
    """List a member's cars."""
    return member.cars


@tool
def set_email(member: Member, email: str) -> Member:
    """Change a member's email address."""
    member.email_address = email
    return member


@tool
def refund(car: Car, amount: Money) -> Car:
    """Refund a repair."""
    OWN.check(car.member == caller())
    car.refunded += amount
    return car


@request
def ask_refund(user: Member) -> None:
    car = choose(user.cars)
    amount = Decimal(choose(range(10, 90)))
    say(f"Refund {amount} on {car}.")
    refund(car, amount)


@world
def populate(scale: int) -> None:
    for _ in range(34 * scale):
        member = Member(full_name=fake.name(), email_address=fake.unique.safe_email())
        for model in some(["cabriolet", "estate", "saloon"], 2, 2):
            Car(member=member, model=model, keeper_name=member.full_name)
