"""A city's parking desk, for residents' permits, visitor passes and fines."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Literal

from envgen.blueprint import (
    Entity, Mention, Money, Note, Rule, Service, assume, attempt, back, caller, chance, choose,
    delete, fake, field, now, prefer, request, require, say, tool, world,
)

Fuel = Literal["petrol", "diesel", "electric"]
Offence = Literal["expired meter", "blocked driveway", "bus lane", "no permit"]
Ground = Literal["unclear signs", "broken meter", "medical emergency"]

MAX_PERMITS = 2
RENEW_DAYS = 30
APPEAL_DAYS = 28
MAX_KG = 3500
MAX_PASSES = 3


class Zone(Entity, id="Z-##"):
    name: str = field(unique=True)
    annual_price: Money

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} zone"]


class Resident(Entity, id="R-######"):
    name: str
    email: str = field(unique=True)
    date_of_birth: date
    zone: Zone
    phone: str = field(match="digits")
    vehicles: list[Vehicle] = back("resident")
    passes: list[VisitorPass] = back("resident")

    def introductions(self) -> list[str | Mention]:
        return [f"I'm {self.name}, and my email is {self.email}.", f"My resident number is {self.id}."]


class Vehicle(Entity, id="V-######", owner="resident"):
    resident: Resident
    plate: str = field(unique=True)
    make: str
    fuel: Fuel
    weight_kg: int
    permits: list[Permit] = back("vehicle")
    fines: list[Fine] = back("vehicle")

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.make}", f"my {self.fuel} vehicle", f"the vehicle with plate {self.plate}"]


class Permit(Entity, id="P-######", owner="vehicle.resident"):
    vehicle: Vehicle
    zone: Zone
    expires: date
    paid: Money
    status: Literal["active", "surrendered"] = field(default="active", final=["surrendered"])

    def mentions(self) -> list[str | Mention]:
        return [f"the permit for {self.vehicle}", f"my permit that runs to {self.expires}", f"permit {self.id}"]


class Fine(Entity, id="F-#######", owner="vehicle.resident"):
    vehicle: Vehicle
    offence: Offence
    issued: date
    amount: Money
    status: Literal["unpaid", "paid", "appealed"] = "unpaid"

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.offence} fine", f"my fine of {self.issued}", f"fine {self.id}"]


class Appeal(Entity, id="AP-#####", owner="fine.vehicle.resident"):
    fine: Fine
    ground: Ground
    statement: Note


class VisitorPass(Entity, id="VP-#####", owner="resident", label="visitor pass"):
    resident: Resident
    plate: str
    day: date

    def mentions(self) -> list[str | Mention]:
        return [f"my visitor pass for {self.day}", f"my visitor pass for plate {self.plate}"]


SERVICE = Service(name="permits", now=datetime(2026, 4, 14, 10), user=Resident)

VERIFY = Rule("Ask for the caller's date of birth, and help only if it matches the record.", verifies="date_of_birth")
OWN = Rule("Act only on the caller's own record, vehicles, permits, passes and fines.")
HOME = Rule("A permit is issued only for the zone in which the resident lives.")
CAP = Rule(f"A resident may hold at most {MAX_PERMITS} active permits.")
HEAVY = Rule(f"No permit may be issued or moved to a vehicle over {MAX_KG} kg.")
ARREARS = Rule("No permit is issued or renewed while the resident has an unpaid fine more than 60 days old.")
RENEWAL = Rule(f"A permit can be renewed no earlier than {RENEW_DAYS} days before it expires.")
APPEALS = Rule(f"Only an unpaid fine issued at most {APPEAL_DAYS} days ago can be appealed.")
PASSES = Rule(f"A resident may hold at most {MAX_PASSES} visitor passes for today or later.")
PAST = Rule("A visitor pass can be cancelled only before its day.")
PRICE = Rule(
    "A year's permit costs the zone's price, halved for an electric vehicle. State it and wait for agreement.",
    figure="the price",
)


def permits_of(r: Resident) -> list[Permit]:
    return [p for v in r.vehicles for p in v.permits if p.status == "active"]


def fines_of(r: Resident) -> list[Fine]:
    return [f for v in r.vehicles for f in v.fines]


def in_arrears(r: Resident) -> bool:
    return any(f.status == "unpaid" and (now().date() - f.issued).days > 60 for f in fines_of(r))


def covered(v: Vehicle) -> bool:
    return any(p.status == "active" for p in v.permits)


def price(v: Vehicle, z: Zone) -> Money:
    return z.annual_price / 2 if v.fuel == "electric" else z.annual_price


@tool
def find_residents(email: str) -> list[Resident]:
    """Find a resident by email address."""
    return Resident.where(email=email)


@tool
def get_resident(resident: Resident) -> Resident:
    """Show a resident's record."""
    return resident


@tool
def list_zones() -> list[Zone]:
    """List the parking zones and their prices."""
    return Zone.all()


@tool
def list_vehicles(resident: Resident) -> list[Vehicle]:
    """List a resident's vehicles."""
    return resident.vehicles


@tool
def find_vehicles(plate: str) -> list[Vehicle]:
    """Find a vehicle by its plate."""
    return Vehicle.where(plate=plate)


@tool
def list_permits(resident: Resident) -> list[Permit]:
    """List all permits of a resident's vehicles."""
    return [p for v in resident.vehicles for p in v.permits]


@tool
def list_fines(resident: Resident) -> list[Fine]:
    """List all fines of a resident's vehicles."""
    return fines_of(resident)


@tool
def list_passes(resident: Resident) -> list[VisitorPass]:
    """List a resident's visitor passes."""
    return resident.passes


@tool
def register_vehicle(resident: Resident, plate: str, make: str, fuel: Fuel, weight_kg: int) -> Vehicle:
    """Add a vehicle to a resident's record."""
    OWN.check(resident == caller())
    require(weight_kg > 0, "The weight must be positive.")
    return Vehicle(resident=resident, plate=plate, make=make, fuel=fuel, weight_kg=weight_kg)


@tool
def issue_permit(vehicle: Vehicle, zone: Zone) -> Permit:
    """Issue a permit for 365 days from today."""
    r = vehicle.resident
    OWN.check(r == caller())
    require(not covered(vehicle), "The vehicle already has a permit.")
    HOME.check(zone == r.zone)
    CAP.check(len(permits_of(r)) < MAX_PERMITS)
    HEAVY.check(vehicle.weight_kg <= MAX_KG)
    ARREARS.check(not in_arrears(r))
    PRICE.consent(price(vehicle, zone))
    return Permit(vehicle=vehicle, zone=zone, expires=now().date() + timedelta(days=365), paid=price(vehicle, zone))


@tool
def renew_permit(permit: Permit) -> Permit:
    """Extend a permit by 365 days."""
    OWN.check(permit.vehicle.resident == caller())
    require(permit.status == "active", "The permit was surrendered.")
    RENEWAL.check((permit.expires - now().date()).days <= RENEW_DAYS)
    ARREARS.check(not in_arrears(permit.vehicle.resident))
    cost = price(permit.vehicle, permit.zone)
    PRICE.consent(cost)
    permit.expires = permit.expires + timedelta(days=365)
    permit.paid = permit.paid + cost
    return permit


@tool
def move_permit(permit: Permit, vehicle: Vehicle) -> Permit:
    """Move a permit to another vehicle, free of charge."""
    OWN.check(permit.vehicle.resident == caller() and vehicle.resident == caller())
    require(permit.status == "active", "The permit was surrendered.")
    require(not covered(vehicle), "The vehicle already has a permit.")
    HEAVY.check(vehicle.weight_kg <= MAX_KG)
    permit.vehicle = vehicle
    return permit


@tool
def surrender_permit(permit: Permit) -> Permit:
    """End a permit, with no refund."""
    OWN.check(permit.vehicle.resident == caller())
    permit.status = "surrendered"
    return permit


@tool
def pay_fine(fine: Fine) -> Fine:
    """Pay a fine in full from the card on file."""
    OWN.check(fine.vehicle.resident == caller())
    require(fine.status == "unpaid", "The fine is not open for payment.")
    fine.status = "paid"
    return fine


@tool
def appeal_fine(fine: Fine, ground: Ground, statement: Note) -> Appeal:
    """Lodge an appeal, which suspends the fine."""
    OWN.check(fine.vehicle.resident == caller())
    APPEALS.check(fine.status == "unpaid" and (now().date() - fine.issued).days <= APPEAL_DAYS)
    fine.status = "appealed"
    return Appeal(fine=fine, ground=ground, statement=statement)


@tool
def book_pass(resident: Resident, plate: str, day: date) -> VisitorPass:
    """Book a free one-day pass for a visitor's car."""
    OWN.check(resident == caller())
    require(day >= now().date(), "That day has passed.")
    PASSES.check(len([p for p in resident.passes if p.day >= now().date()]) < MAX_PASSES)
    return VisitorPass(resident=resident, plate=plate, day=day)


@tool
def cancel_pass(visitor_pass: VisitorPass) -> str:
    """Cancel a visitor pass."""
    OWN.check(visitor_pass.resident == caller())
    PAST.check(visitor_pass.day > now().date())
    delete(visitor_pass)
    return "Cancelled."


@tool
def update_phone(resident: Resident, phone: str) -> Resident:
    """Change a resident's phone number."""
    OWN.check(resident == caller())
    resident.phone = phone
    return resident


@request
def new_vehicle(user: Resident) -> None:
    plate = fake.numerify("NW-####")
    make = choose(["Kia", "Mazda", "Subaru"])
    fuel = choose(Fuel)
    kg = choose(range(1100, 2400, 10))
    say(
        f"Please register my {fuel} {make}, plate {plate}, {kg} kg.",
        f"I bought a {make} ({fuel}, {kg} kg) with plate {plate}. Add it to my record.",
        f"Add a vehicle for me: plate {plate}, make {make}, {fuel}, weight {kg} kg.",
    )
    register_vehicle(user, plate, make, fuel, kg)


@request
def new_permit(user: Resident) -> None:
    v = choose([x for x in user.vehicles if not covered(x)])
    zone = user.zone if chance(80) else choose(Zone.all())
    say(f"I need a permit for {v} in {zone}.", f"Please issue a permit in {zone} for {v}.", f"Can {v} get a permit for {zone}?")
    issue_permit(v, zone)


@request
def renew(user: Resident) -> None:
    p = choose(permits_of(user))
    limit: Money = Decimal(choose([100, 150, 250]))
    say(f"Please renew {p}.", f"I'd like another year on {p}.", f"Can you extend {p}?")
    prefer(f"Only if it costs {limit} or less.", at_most=limit)
    renew_permit(p)


@request
def move(user: Resident) -> None:
    p = choose(permits_of(user))
    v = choose([x for x in user.vehicles if not covered(x)])
    say(f"Move {p} to {v}.", f"I want {p} transferred to {v}.", f"Could {p} cover {v} instead?")
    move_permit(p, v)


@request
def surrender(user: Resident) -> None:
    p = choose(permits_of(user))
    say(f"I want to give up {p}.", f"Please end {p}.", f"I no longer need {p}; cancel it.")
    surrender_permit(p)


@request
def pay_all(user: Resident) -> None:
    assume(any(f.status == "unpaid" for f in fines_of(user)))
    say("Pay all my unpaid fines.", "Please settle every fine of mine that is marked unpaid.", "Put all my unpaid fines on my card.")
    for f in sorted(fines_of(user), key=lambda x: x.id):
        if f.status == "unpaid":
            pay_fine(f)


@request
def appeal(user: Resident) -> None:
    f = choose([x for x in fines_of(user) if x.status == "unpaid"])
    ground = choose(Ground)
    words = choose(["I have photographs", "A neighbour saw it", "I can send proof"])
    say(
        f'Appeal {f} on the ground of {ground}, with the statement "{words}".',
        f'I contest {f}: {ground}. Write down "{words}".',
        f'Lodge an appeal against {f} for {ground}, saying "{words}".',
    )
    appeal_fine(f, ground, words)


@request
def appeal_or_pay(user: Resident) -> None:
    f = choose([x for x in fines_of(user) if x.status == "unpaid"])
    ground = choose(Ground)
    say(
        f"Appeal {f} for {ground}; if that can't be done, pay it.",
        f"If I may still appeal {f}, do so, citing {ground}. Otherwise pay it.",
        f"I'd like to contest {f} because of {ground}, or else just pay it.",
    )
    if not attempt(appeal_fine, f, ground, "Appeal by phone."):
        pay_fine(f)


@request
def visitor(user: Resident) -> None:
    plate = fake.numerify("GS-####")
    day = now().date() + timedelta(days=choose(range(1, 20)))
    say(f"Book a visitor pass for {plate} on {day}.", f"A guest comes on {day}, plate {plate}. I need a pass.", f"One visitor pass, please: {day}, plate {plate}.")
    book_pass(user, plate, day)


@request
def drop_visitor(user: Resident) -> None:
    p = choose(user.passes)
    say(f"Cancel {p}.", f"I don't need {p}. Please remove it.", f"Could you withdraw {p}?")
    cancel_pass(p)


@request
def neighbours_permit(user: Resident) -> None:
    v = choose([x for x in Vehicle.all() if x.resident != user and not covered(x)])
    zone = v.resident.zone
    say(f"Issue a permit in {zone} for {v}; it's my friend's.", f"My cousin owns {v}. Get it a permit for {zone}.", f"I want a permit in {zone} for {v}, my colleague's car.")
    issue_permit(v, zone)


@request
def new_phone(user: Resident) -> None:
    phone = fake.numerify("555-###-####")
    say(f"My new phone number is {phone}.", f"Change my phone to {phone}.", f"Please put {phone} down as my number.")
    update_phone(user, phone)


@request
def amount_owed(user: Resident) -> Money:
    """The total of the unpaid fines, leaving out those under appeal."""
    assume(len(fines_of(user)) > 0)
    say("What do my unpaid fines come to?", "How much do I owe in fines, appeals aside?", "Tell me the total of my unpaid fines.")
    return sum([f.amount for f in fines_of(user) if f.status == "unpaid"], Decimal(0))


@request
def expiry_date(user: Resident) -> date:
    """The day on which the permit expires."""
    v = choose([x for x in user.vehicles if covered(x)])
    say(f"When does the permit of {v} expire?", f"Until when is {v} covered?", f"What is the expiry date on the permit for {v}?")
    return max(p.expires for p in v.permits if p.status == "active")


@world
def populate(scale: int) -> None:
    names = ["Old Town", "Harbour", "Millfield", "Northgate", "Riverside", "University"]
    zones = [Zone(name=n, annual_price=Decimal(90 + 24 * i)) for i, n in enumerate(names)]
    today = now().date()
    for _ in range(90 * scale):
        r = Resident(
            name=fake.name(), email=fake.unique.email(), zone=choose(zones), phone=fake.numerify("555-###-####"),
            date_of_birth=date(1950, 1, 1) + timedelta(days=choose(range(19000))),
        )
        for i in range(choose([1, 2, 2, 3, 3])):
            v = Vehicle(
                resident=r, plate=fake.unique.numerify("CT-#####"), make=choose(["Ford", "Toyota", "Volvo", "Fiat", "Renault"]),
                fuel=choose(Fuel), weight_kg=3900 if chance(12) else choose(range(1000, 2600, 10)),
            )
            if i < 2 and v.weight_kg <= MAX_KG and chance(65):
                left = choose(range(1, 31)) if chance(65) else choose(range(31, 300))
                Permit(vehicle=v, zone=r.zone, expires=today + timedelta(days=left), paid=price(v, r.zone))
            for _ in range(choose([0, 1, 1, 2])):
                Fine(
                    vehicle=v, offence=choose(Offence), amount=Decimal(choose([35, 50, 65, 110])),
                    issued=today - timedelta(days=choose(range(1, 35)) if chance(70) else choose(range(35, 100))),
                    status="unpaid" if chance(70) else "paid",
                )
        for _ in range(choose([0, 1, 2, 3, 4])):
            ahead = len([p for p in r.passes if p.day >= today])
            VisitorPass(resident=r, plate=fake.numerify("GS-####"), day=today + timedelta(days=choose(range(-3, 15)) if ahead < 3 else -4))
