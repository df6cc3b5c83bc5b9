"""The dispatch console of a freight forwarder: shipments, carriers, customs and claims."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal

from envgen.blueprint import (
    Entity, Mention, Money, Note, Rule, Service, assume, attempt, back, caller, chance, choose,
    fake, field, now, prefer, request, require, say, tool, world,
)

Mode = Literal["road", "sea", "air"]
Status = Literal["booked", "assigned", "in transit", "delivered", "cancelled"]
City = Literal["Rotterdam", "Hamburg", "Antwerp", "Genoa", "Gdansk", "Valencia", "Oslo", "Izmir"]
Paper = Literal["commercial invoice", "packing list", "certificate of origin"]
Cause = Literal["damage", "shortage", "delay"]

PAGE = 20
CLAIM_DAYS = 21
JUNIOR_LIMIT = 2000
CUSTOMS = ["Oslo", "Izmir"]


class Dispatcher(Entity, id="D-####"):
    name: str = field(unique=True)
    email: str = field(unique=True)
    grade: Literal["junior", "senior"]
    on_leave: bool = False
    shipments: list[Shipment] = back("dispatcher")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"the colleague with the address {self.email}"]


class Customer(Entity, id="CU-####"):
    name: str = field(unique=True)
    credit_hold: bool = False

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Carrier(Entity, id="CA-###"):
    name: str = field(unique=True)
    mode: Mode
    max_kg: int
    hazmat_licence: bool
    rate_per_100kg: Money

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Shipment(Entity, id="SH-######", owner="dispatcher"):
    reference: str = field(unique=True)
    dispatcher: Dispatcher
    customer: Customer
    mode: Mode
    origin: City
    destination: City
    weight_kg: int
    hazardous: bool
    pickup: date
    status: Status = field(default="booked", final=["cancelled"])
    carrier: Carrier | None = None
    delivered_on: date | None = None
    cancellation_fee: Money | None = None
    documents: list[Document] = back("shipment")
    claims: list[Claim] = back("shipment")

    def valid(self) -> bool:
        return self.weight_kg > 0 and self.origin != self.destination

    def mentions(self) -> list[str | Mention]:
        return [
            f"shipment {self.reference}",
            f"my shipment from {self.origin} to {self.destination}",
            f"my {self.mode} shipment for {self.customer}",
        ]


class Document(Entity, id="DOC-######", owner="shipment.dispatcher"):
    shipment: Shipment
    kind: Paper
    number: str = field(match="exact")


class Claim(Entity, id="CL-#####", owner="shipment.dispatcher"):
    shipment: Shipment
    cause: Cause
    amount: Money
    details: Note


SERVICE = Service(name="freight", now=datetime(2026, 5, 12, 9), user=Dispatcher, signed_in=True, currency="€")

OWN = Rule("Change or add to a shipment only if the signed-in dispatcher is in charge of it.")
EARLY = Rule("Only a booked or assigned shipment can be cancelled, rescheduled or given a carrier.")
FIT = Rule("A carrier must run the shipment's mode, and its weight limit must cover the shipment.")
HAZMAT = Rule("Hazardous goods go only with a carrier that has a hazmat licence.")
CREDIT = Rule("Book nothing new for a customer on credit hold.")
WEEKDAY = Rule("A new pickup date must be after today and fall on Monday to Friday.")
PAPERS = Rule("A shipment to Oslo or Izmir may depart only with a commercial invoice on file.")
WINDOW = Rule(f"A claim needs a shipment that was delivered at most {CLAIM_DAYS} days ago.")
AUTHORITY = Rule(f"Only a senior dispatcher may file a claim above €{JUNIOR_LIMIT}.")
COVER = Rule("Never hand a shipment to a colleague who is on leave.")
FEE = Rule(
    "Cancelling an assigned shipment costs €120; a booked one is free. State any fee and wait for agreement.",
    figure="the cancellation fee",
)


def is_early(s: Shipment) -> bool:
    return s.status in ["booked", "assigned"]


def workday(day: date) -> bool:
    return day > now().date() and day.weekday() < 5


@tool
def search_shipments(
    dispatcher: Dispatcher | None = None,
    customer: Customer | None = None,
    status: Status | None = None,
    mode: Mode | None = None,
    origin: City | None = None,
    destination: City | None = None,
    reference: str | None = None,
    page: int = 1,
) -> dict[str, Any]:
    """Search shipments, 20 to a page. Every filter is optional.

    Args:
        reference: The exact booking reference.
        page: The page number, from 1.
    """
    require(page >= 1, "Pages start at 1.")
    rows = Shipment.all() if dispatcher is None else dispatcher.shipments
    hits = [
        s for s in rows
        if (reference is None or s.reference == reference)
        and (customer is None or s.customer == customer)
        and (status is None or s.status == status)
        and (mode is None or s.mode == mode)
        and (origin is None or s.origin == origin)
        and (destination is None or s.destination == destination)
    ]
    return {"shipments": hits[(page - 1) * PAGE : page * PAGE], "page": page, "pages": (len(hits) + PAGE - 1) // PAGE}


@tool
def get_shipment(shipment: Shipment) -> dict[str, Any]:
    """Show a shipment with its documents and claims."""
    return {"shipment": shipment, "documents": shipment.documents, "claims": shipment.claims}


@tool
def get_dispatcher(dispatcher: Dispatcher) -> Dispatcher:
    """Show a dispatcher."""
    return dispatcher


@tool
def find_dispatchers(query: str) -> list[Dispatcher]:
    """Find colleagues by full name or email address."""
    return Dispatcher.where(name=query) + Dispatcher.where(email=query)


@tool
def find_customers(name: str) -> list[Customer]:
    """Find customers by part of their name."""
    return [c for c in Customer.all() if name.lower() in c.name.lower()]


@tool
def get_customer(customer: Customer) -> Customer:
    """Show a customer."""
    return customer


@tool
def list_carriers() -> list[Carrier]:
    """List the contracted carriers."""
    return Carrier.all()


@tool
def book_shipment(
    customer: Customer, reference: str, mode: Mode, origin: City, destination: City,
    weight_kg: int, pickup: date, hazardous: bool = False,
) -> Shipment:
    """Book a shipment under the signed-in dispatcher."""
    require(weight_kg > 0, "The weight must be positive.")
    require(origin != destination, "Origin and destination must differ.")
    CREDIT.check(not customer.credit_hold)
    WEEKDAY.check(workday(pickup))
    return Shipment(
        reference=reference, dispatcher=caller(), customer=customer, mode=mode, origin=origin,
        destination=destination, weight_kg=weight_kg, hazardous=hazardous, pickup=pickup,
    )


@tool
def assign_carrier(shipment: Shipment, carrier: Carrier) -> Shipment:
    """Give a shipment to a carrier, replacing any earlier one."""
    OWN.check(shipment.dispatcher == caller())
    EARLY.check(is_early(shipment))
    FIT.check(carrier.mode == shipment.mode and carrier.max_kg >= shipment.weight_kg)
    HAZMAT.check(not shipment.hazardous or carrier.hazmat_licence)
    shipment.carrier = carrier
    shipment.status = "assigned"
    return shipment


@tool
def reschedule_pickup(shipment: Shipment, pickup: date) -> Shipment:
    """Move a shipment's pickup."""
    OWN.check(shipment.dispatcher == caller())
    EARLY.check(is_early(shipment))
    WEEKDAY.check(workday(pickup))
    shipment.pickup = pickup
    return shipment


@tool
def cancel_shipment(shipment: Shipment) -> Shipment:
    """Cancel a shipment and record any fee."""
    OWN.check(shipment.dispatcher == caller())
    EARLY.check(is_early(shipment))
    fee: Money = Decimal(120 if shipment.status == "assigned" else 0)
    FEE.consent(fee)
    shipment.cancellation_fee = fee
    shipment.status = "cancelled"
    return shipment


@tool
def file_document(shipment: Shipment, kind: Paper, number: str) -> Document:
    """File a customs document."""
    OWN.check(shipment.dispatcher == caller())
    require(all(d.kind != kind for d in shipment.documents), "Such a document is already on file.")
    return Document(shipment=shipment, kind=kind, number=number)


@tool
def mark_departed(shipment: Shipment) -> Shipment:
    """Record that an assigned shipment has left."""
    OWN.check(shipment.dispatcher == caller())
    require(shipment.status == "assigned", "Only an assigned shipment can depart.")
    PAPERS.check(shipment.destination not in CUSTOMS or any(d.kind == "commercial invoice" for d in shipment.documents))
    shipment.status = "in transit"
    return shipment


@tool
def mark_delivered(shipment: Shipment, day: date) -> Shipment:
    """Record the delivery of a shipment in transit."""
    OWN.check(shipment.dispatcher == caller())
    require(shipment.status == "in transit", "The shipment is not in transit.")
    require(day <= now().date(), "That day is in the future.")
    shipment.status = "delivered"
    shipment.delivered_on = day
    return shipment


@tool
def file_claim(shipment: Shipment, cause: Cause, amount: Money, details: Note) -> Claim:
    """File a claim against the carrier."""
    require(amount > 0, "The amount must be positive.")
    OWN.check(shipment.dispatcher == caller())
    WINDOW.check(shipment.delivered_on is not None and (now().date() - shipment.delivered_on).days <= CLAIM_DAYS)
    AUTHORITY.check(amount <= JUNIOR_LIMIT or caller().grade == "senior")
    return Claim(shipment=shipment, cause=cause, amount=amount, details=details)


@tool
def hand_over(shipment: Shipment, colleague: Dispatcher) -> Shipment:
    """Put a colleague in charge of a shipment."""
    OWN.check(shipment.dispatcher == caller())
    COVER.check(not colleague.on_leave)
    shipment.dispatcher = colleague
    return shipment


@request
def book(user: Dispatcher) -> None:
    customer = choose(Customer.all())
    mode = choose(Mode)
    origin = choose(City)
    destination = choose(City)
    assume(origin != destination)
    kg = choose(range(200, 9000, 50))
    day = now().date() + timedelta(days=choose(range(1, 12)))
    ref = fake.numerify("NB-######")
    say(
        f"Book {kg} kg, not hazardous, for {customer} by {mode} from {origin} to {destination}, pickup {day}, reference {ref}.",
        f"New job {ref} for {customer}: from {origin} to {destination} by {mode}, {kg} kg of ordinary cargo, collect on {day}.",
        f"{customer} needs {kg} kg of harmless goods picked up in {origin} on {day} for {destination}, by {mode}. Book it as {ref}.",
    )
    book_shipment(customer, ref, mode, origin, destination, kg, day)


@request
def assign(user: Dispatcher) -> None:
    s = choose([x for x in user.shipments if x.status == "booked"])
    carrier = choose(Carrier.where(mode=s.mode))
    say(f"Give {s} to {carrier}.", f"Assign {carrier} to {s}.", f"I want {carrier} to carry {s}.")
    assign_carrier(s, carrier)


@request
def assign_cheapest(user: Dispatcher) -> None:
    s = choose([x for x in user.shipments if x.status == "booked"])
    say(
        f"Assign the cheapest carrier that may take {s}.",
        f"Put {s} with the eligible carrier that has the lowest rate.",
        f"Of the carriers allowed to move {s}, assign the cheapest.",
    )
    able = [c for c in list_carriers() if c.mode == s.mode and c.max_kg >= s.weight_kg and (c.hazmat_licence or not s.hazardous)]
    assign_carrier(s, min(able, key=lambda c: c.rate_per_100kg))


@request
def reschedule(user: Dispatcher) -> None:
    s = choose(user.shipments if chance(85) else Shipment.where(status="booked"))
    assume(s.status not in ["delivered", "cancelled"])
    day = now().date() + timedelta(days=choose(range(1, 14)))
    say(f"Move the pickup of {s} to {day}.", f"Reschedule {s} for {day}.", f"Have {s} collected on {day} instead.")
    reschedule_pickup(s, day)


@request
def cancel(user: Dispatcher) -> None:
    s = choose([x for x in user.shipments if x.status not in ["delivered", "cancelled"]])
    say(f"Cancel {s}.", f"The customer has pulled {s}; cancel it.", f"Please call off {s}.")
    cancel_shipment(s)


@request
def cancel_if_cheap(user: Dispatcher) -> None:
    s = choose([x for x in user.shipments if x.status == "assigned"])
    limit: Money = Decimal(choose([100, 150, 200]))
    say(f"I'd like to cancel {s}.", f"Could you cancel {s}?", f"Let's scrap {s}.")
    prefer(f"Only if the fee is {limit} or less.", at_most=limit)
    cancel_shipment(s)


@request
def add_paper(user: Dispatcher) -> None:
    s = choose([x for x in user.shipments if is_early(x)])
    kind = choose(Paper)
    number = fake.numerify("EX#######")
    say(f"File {kind} {number} on {s}.", f"Add the {kind}, number {number}, to {s}.", f"The {kind} for {s} is {number}. File it.")
    file_document(s, kind, number)


@request
def depart(user: Dispatcher) -> None:
    s = choose([x for x in user.shipments if x.status == "assigned"])
    say(f"Mark {s} as departed.", f"Release {s} for departure.", f"Set {s} to in transit.")
    mark_departed(s)


@request
def deliver(user: Dispatcher) -> None:
    s = choose([x for x in user.shipments if x.status == "in transit"])
    day = now().date() - timedelta(days=choose(range(0, 3)))
    say(f"Record {s} as delivered on {day}.", f"Log the delivery of {s} on {day}.", f"They signed for {s} on {day}. Record it.")
    mark_delivered(s, day)


@request
def claim(user: Dispatcher) -> None:
    s = choose([x for x in user.shipments if x.status == "delivered"])
    cause = choose(Cause)
    amount: Money = Decimal(choose(range(250, 3500, 50)))
    say(f"File a {cause} claim of {amount} on {s}.", f"Claim {amount} for {cause} on {s}.", f"Open a claim on {s}: {cause}, {amount}.")
    file_claim(s, cause, amount, "Reported by the consignee.")


@request(alone=True)
def pass_on(user: Dispatcher) -> None:
    s = choose([x for x in user.shipments if is_early(x)])
    first = choose([d for d in Dispatcher.all() if d != user])
    second = choose([d for d in Dispatcher.all() if d != user and d != first])
    say(
        f"Hand {s} to {first} or, if that isn't allowed, to {second}.",
        f"Put {first} in charge of {s}; failing that, {second}.",
        f"Pass {s} on to {first}. If they can't have it, use {second}.",
    )
    if not attempt(hand_over, s, first):
        hand_over(s, second)


@request
def shipment_count(user: Dispatcher) -> int:
    """The number of matching shipments."""
    city = choose(City)
    mode = choose(Mode)
    say(
        f"Across the company, how many {mode} shipments to {city} are in transit?",
        f"Count everyone's shipments in transit to {city} by {mode}.",
        f"Company-wide, how many shipments are in transit by {mode} with destination {city}?",
    )
    return len(search_shipments(status="in transit", mode=mode, destination=city)["shipments"])


@request
def delivered_kg(user: Dispatcher) -> int:
    """The total delivered weight in kilograms."""
    customer = choose(Customer.all())
    say(
        f"How many kilograms has the company delivered for {customer}?",
        f"Total the weight of all delivered shipments of {customer}.",
        f"What do the delivered shipments of {customer} weigh together, whoever handled them?",
    )
    return sum(s.weight_kg for s in search_shipments(customer=customer, status="delivered")["shipments"])


@world
def populate(scale: int) -> None:
    for mode in ["road", "sea", "air"]:
        for i in range(4):
            Carrier(
                name=f"{fake.unique.last_name()} Logistics", mode=mode, max_kg=[4000, 8000, 12000, 24000][i],
                hazmat_licence=i % 2 == 1, rate_per_100kg=Decimal(fake.unique.random_int(900, 6000)) / 100,
            )
    customers = [Customer(name=f"{fake.unique.last_name()} Trading", credit_hold=i % 6 == 0) for i in range(30 * scale)]
    for _ in range(60 * scale):
        d = Dispatcher(name=fake.unique.name(), email=fake.unique.email(), grade=choose(["junior", "senior"]), on_leave=chance(20))
        for _ in range(8):
            origin = choose(City)
            destination = choose(City)
            while destination == origin:
                destination = choose(City)
            status = choose(["booked", "booked", "assigned", "assigned", "in transit", "delivered", "delivered", "cancelled"])
            s = Shipment(
                reference=fake.unique.numerify("FW-######"), dispatcher=d, customer=choose(customers), mode=choose(Mode),
                origin=origin, destination=destination, weight_kg=choose(range(200, 11000, 10)), hazardous=chance(25),
                pickup=now().date() + timedelta(days=choose(range(0, 14))), status=status,
            )
            if status not in ["booked", "cancelled"]:
                s.carrier = choose([c for c in Carrier.where(mode=s.mode) if c.max_kg >= s.weight_kg and (c.hazmat_licence or not s.hazardous)])
            if status == "in transit":
                s.pickup = now().date() - timedelta(days=choose(range(3, 10)))
            if status == "delivered":
                day = now().date() - timedelta(days=choose(range(1, 32)))
                s.delivered_on = day
                s.pickup = day - timedelta(days=5)
                if chance(10):
                    Claim(shipment=s, cause=choose(Cause), amount=Decimal(400), details="Noted on the delivery slip.")
            if chance(45):
                Document(shipment=s, kind="commercial invoice", number=fake.numerify("EX#######"))
