"""The office of a marina, which lets berths and bills for electricity."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Literal

from envgen.blueprint import (
    Entity,
    Mention,
    Money,
    Rule,
    Service,
    assume,
    back,
    best,
    caller,
    chance,
    choose,
    duty,
    fake,
    faulty,
    field,
    in_any_order,
    now,
    request,
    require,
    say,
    shuffled,
    some,
    tool,
    world,
)

Topic = Literal["new_berth", "large_refund"]


class Owner(Entity, id="OWN-#####"):
    email: str = field(unique=True)
    owing: Money
    boats: list[Boat] = back("owner")

    def introductions(self) -> list[str | Mention]:
        return [f"My email is {self.email}."]


class Berth(Entity, id="BER-####"):
    metres: int = field(description="The longest boat that fits.")
    rent: Money
    power: bool
    taken: bool = False


class Boat(Entity, id="BOA-#####", owner="owner"):
    owner: Owner
    name: str
    metres: int
    berth: Berth | None
    insured: bool
    serviced: bool = False
    readings: list[Reading] = back("boat")

    def mentions(self) -> list[str | Mention]:
        return [f"my boat {self.name}"]


class Reading(Entity, id="REA-#######", owner="boat.owner"):
    boat: Boat
    day: date
    units: int
    billed: Money


class Letter(Entity, id="LET-######", owner="boat.owner"):
    boat: Boat
    topic: Topic


SERVICE = Service(name="marina", now=datetime(2026, 3, 2, 9), user=Owner)
OWN = Rule("Change only what is the caller's own.")
FIT = Rule("A boat may be given only a berth that it fits.")
TARIFF = Rule("Electricity costs $0.40 a unit, or $0.25 on Saturdays and Sundays.")
PAID_UP = Rule("A boat may be hauled out only if its owner owes nothing.")
INSURED = Rule("A boat may be serviced only while it is insured.")
NEW_BERTH = Rule("Whenever you give a boat a berth, send a new_berth letter about it.")


def due(reading: Reading) -> Money:
    return reading.units * (Decimal("0.25") if reading.day.weekday() >= 5 else Decimal("0.40"))


@tool
def find_owners(email: str) -> list[Owner]:
    """Find an owner by email address."""
    return Owner.where(email=email)


@tool
def list_boats(owner: Owner) -> list[Boat]:
    """List an owner's boats."""
    return owner.boats


@tool
def list_free_berths() -> list[Berth]:
    """List the berths that no boat has."""
    return Berth.where(taken=False)


@tool
def list_readings(boat: Boat) -> list[Reading]:
    """List a boat's electricity readings, each with what was billed for it."""
    return boat.readings


@tool
def give_berth(boat: Boat, berth: Berth) -> Boat:
    """Give a free berth to a boat that has none."""
    require(boat.berth is None and not berth.taken, "The boat has a berth, or this one is taken.")
    OWN.check(boat.owner == caller())
    FIT.check(boat.metres <= berth.metres)
    boat.berth = berth
    berth.taken = True
    return boat


@tool
def rebill(reading: Reading, amount: Money) -> Reading:
    """Set what a reading is billed at."""
    OWN.check(reading.boat.owner == caller())
    reading.billed = amount
    return reading


@tool
def settle(owner: Owner) -> Owner:
    """Take all that an owner owes from their card."""
    require(owner.owing > 0, "Nothing is owed.")
    OWN.check(owner == caller())
    owner.owing = Decimal(0)
    return owner


@tool
def haul_out(boat: Boat) -> Boat:
    """Take a boat out of the water. It loses its berth."""
    require(boat.berth is not None, "The boat is ashore.")
    OWN.check(boat.owner == caller())
    PAID_UP.check(boat.owner.owing == 0)
    boat.berth = None
    return boat


@tool
def service(boat: Boat) -> Boat:
    """Service a boat's engine."""
    require(not boat.serviced, "It has been serviced.")
    OWN.check(boat.owner == caller())
    INSURED.check(boat.insured)
    boat.serviced = True
    return boat


@tool
def end_insurance(boat: Boat) -> Boat:
    """End a boat's insurance."""
    require(boat.insured, "It is not insured.")
    OWN.check(boat.owner == caller())
    boat.insured = False
    return boat


@tool
def send_letter(boat: Boat, topic: Topic) -> Letter:
    """Write to a boat's owner."""
    return Letter(boat=boat, topic=topic)


@duty(NEW_BERTH, after=give_berth)
def confirm_berth(boat: Boat) -> None:
    send_letter(boat, "new_berth")


@request
def cheapest_berth(user: Owner) -> None:
    boat = choose([boat for boat in user.boats if boat.berth is None])
    say(f"Give {boat} the cheapest berth that it fits.")
    free = list_free_berths()
    give_berth(boat, best(free, when=lambda b: b.metres >= boat.metres, least=lambda b: b.rent))


@request
def powered_berth(user: Owner) -> Berth:
    """A free berth that would do."""
    boat = choose(user.boats)
    say(f"Name any one free berth with power that {boat} would fit.")
    return best(list_free_berths(), when=lambda b: b.power and b.metres >= boat.metres)


def misbilled(user: Owner, size: int) -> None:
    wrong = some(range(size), 2, 2 + size // 10)
    for number in range(size):
        day = now().date() - timedelta(days=number + 1)
        reading = Reading(
            boat=user.boats[0], day=day, units=choose(range(4, 60)), billed=Decimal(0)
        )
        reading.billed = due(reading) + (choose([1, 3]) if number in wrong else 0)


@request(setup=misbilled)
def check_bills(user: Owner) -> None:
    boat = choose([boat for boat in user.boats if boat.readings])
    say(f"The electricity bills of {boat} look wrong. Please put right any that are.")
    for reading in faulty(boat.readings, when=lambda r: r.billed != due(r)):
        rebill(reading, due(reading))


def clear_and_haul(boat: Boat) -> None:
    if boat.owner.owing > 0:
        settle(boat.owner)
    haul_out(boat)


@request
def lay_up(user: Owner) -> None:
    boat = choose(user.boats)
    assume(boat.berth is not None and boat.insured)
    say(
        f"I'm laying up {boat}: end its insurance, haul it out and service it, in whatever order "
        "works. Do whatever else that takes."
    )
    in_any_order(lambda: end_insurance(boat), lambda: clear_and_haul(boat), lambda: service(boat))


@request
def book_service(user: Owner) -> None:
    boat = choose(user.boats)
    say(f"Please service {boat}.")
    service(boat)


@request
def lift(user: Owner) -> None:
    boat = choose([boat for boat in user.boats if boat.berth is not None])
    say(f"Please haul out {boat}.")
    haul_out(boat)


@request
def debt(user: Owner) -> Money:
    """What the caller owes."""
    say("What do I owe?")
    return user.owing


def add_berth(taken: bool) -> Berth:
    metres = choose([8, 10, 12, 14])
    rent = Decimal(metres * 20 + choose([0, 0, 60]))
    return Berth(metres=metres, rent=rent, power=chance(50), taken=taken)


@world
def populate(scale: int) -> None:
    for _ in range(14):
        add_berth(False)
    for _ in range(60 * scale):
        owner = Owner(email=fake.unique.email(), owing=Decimal(choose([0, 0, 45, 120, 310])))
        for name in shuffled(some(["Tern", "Puffin", "Skua", "Petrel"], 2, 3)):
            berth = add_berth(True) if chance(55) else None
            metres = berth.metres if berth else choose([7, 9, 11, 13])
            Boat(owner=owner, name=name, metres=metres, berth=berth, insured=chance(75))
