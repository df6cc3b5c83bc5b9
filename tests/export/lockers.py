"""A parcel locker service: keep parcels longer, forward them, and reset pick-up codes."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Annotated, Literal

from envgen.blueprint import (
    Entity,
    Mention,
    Money,
    Record,
    Rule,
    Service,
    Wire,
    back,
    caller,
    choose,
    fake,
    field,
    now,
    request,
    say,
    tool,
    world,
)

Speed = Literal["standard", "express"]


class Address(Record):
    town: str
    postcode: str


class Customer(Entity, id="CUS-####"):
    email: str = field(unique=True)
    parcels: list[Parcel] = back("customer")

    def introductions(self) -> list[str | Mention]:
        return [f"Grüß Gott, my email is {self.email}."]


class Parcel(Entity, id="PAR-#####", owner="customer"):
    customer: Customer
    fragile: bool
    resets: int = 0
    insured: Money = Decimal(0)
    to: Address | None = None
    leaves: date | None = None
    speed: Speed = "standard"

    def mentions(self) -> list[str | Mention]:
        return [f"parcel {self.id}"]


SERVICE = Service(name="lockers", now=datetime(2026, 3, 2, 9), user=Customer)

OWN_PARCELS = Rule("Change only the caller's own parcels.")
FRAGILE = Rule('A "fragile" parcel is never forwarded.')


@tool
def find_customer(email: str) -> list[Customer]:
    """Find customers by email address."""
    return Customer.where(email=email)


@tool
def get_parcel(parcel: Parcel) -> Parcel:
    """Get a parcel's record."""
    return parcel


@tool
def reset(parcel: Parcel) -> Parcel:
    """Send a new pick-up code."""
    OWN_PARCELS.check(parcel.customer == caller())
    parcel.resets += 1
    return parcel


@tool
def insure(parcel: Parcel, amount: Money) -> Parcel:
    """Set the value that a parcel is insured for."""
    OWN_PARCELS.check(parcel.customer == caller())
    parcel.insured = amount
    return parcel


@tool
def forward(
    parcel: Parcel, to: Address, day: Annotated[date, Wire("from")], speed: Speed | None = None
) -> Parcel:
    """Forward a parcel to an address, from a given day."""
    OWN_PARCELS.check(parcel.customer == caller())
    FRAGILE.check(not parcel.fragile)
    parcel.to = to
    parcel.leaves = day
    parcel.speed = speed or "standard"
    return parcel


@request
def new_code(user: Customer) -> None:
    parcel = choose(user.parcels)
    say(f"I need a new pick-up code for {parcel}.")
    reset(parcel)


@request
def cover(user: Customer) -> None:
    parcel = choose(user.parcels)
    amount = Decimal(choose(["12.50", "19.99", "40.57"]))
    say(f"Insure {parcel} for {amount}.")
    insure(parcel, amount)


@request
def send_on(user: Customer) -> None:
    parcel = choose(user.parcels)
    town = choose(["Zürich", "L'Aquila"])
    postcode = fake.numerify("0####")
    day = now().date() + timedelta(days=choose(range(1, 9)))
    say(f"Forward {parcel} to {town}, postcode {postcode}, from {day}.")
    forward(parcel, Address(town=town, postcode=postcode), day)


@world
def populate(scale: int) -> None:
    for _ in range(30 * scale):
        customer = Customer(email=fake.unique.email())
        for fragile in [False, False, True]:
            Parcel(customer=customer, fragile=fragile)
