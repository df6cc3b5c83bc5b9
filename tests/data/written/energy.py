"""An energy supplier's customer desk: meters, readings, tariffs, bills and engineers' visits."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Literal

from envgen.blueprint import (
    Entity, Mention, Money, Note, Rule, Service, assume, attempt, back, caller, chance, choose,
    fake, field, now, prefer, request, require, say, some, tool, world,
)

Fuel = Literal["electricity", "gas"]
Purpose = Literal["smart meter installation", "accuracy test", "safety check"]

MAX_JUMP = 3000
DISPUTE_DAYS = 45
PLAN_MINIMUM = 100


class Customer(Entity, id="AC-#######"):
    name: str
    email: str = field(unique=True)
    postcode: str
    credit: Money
    paperless: bool = False
    meters: list[Meter] = back("customer")

    def valid(self) -> bool:
        return self.credit >= 0

    def introductions(self) -> list[str | Mention]:
        return [f"My account number is {self.id}.", f"I'm {self.name}; my email is {self.email}."]


class Tariff(Entity, id="TF-###"):
    name: str = field(unique=True)
    fuel: Fuel
    pence_per_kwh: Decimal
    exit_fee: Money
    smart_only: bool
    on_sale: bool

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} tariff"]


class Meter(Entity, id="MT-######", owner="customer"):
    customer: Customer
    serial: str = field(unique=True)
    street: str
    fuel: Fuel
    smart: bool
    tariff: Tariff
    readings: list[Reading] = back("meter")
    bills: list[Bill] = back("meter")
    visits: list[Visit] = back("meter")

    def valid(self) -> bool:
        return self.tariff.fuel == self.fuel

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.fuel} meter", f"my {self.fuel} meter at {self.street}", f"meter {self.serial}"]


class Reading(Entity, id="RD-#######", owner="meter.customer"):
    meter: Meter
    day: date
    kwh: int


class Bill(Entity, id="BL-#######", owner="meter.customer"):
    meter: Meter
    issued: date
    amount: Money
    status: Literal["unpaid", "paid", "disputed", "on a plan"] = "unpaid"
    instalments: int | None = None

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.meter.fuel} bill of {self.issued}", f"my bill for {self.amount}", f"bill {self.id}"]


class Dispute(Entity, id="DS-#####", owner="bill.meter.customer"):
    bill: Bill
    reason: Note


class Visit(Entity, id="VS-#####", owner="meter.customer", label="engineer's visit"):
    meter: Meter
    purpose: Purpose
    day: date
    cancelled: bool = field(default=False, final=[True])

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.purpose}", f"my engineer's visit on {self.day}"]


class Refund(Entity, id="RF-#####", owner="customer"):
    customer: Customer
    amount: Money


SERVICE = Service(name="energy", now=datetime(2026, 2, 10, 10), user=Customer, currency="£")

VERIFY = Rule("Ask for the postcode on the account, and help only if it matches.", verifies="postcode")
OWN = Rule("Act only on the caller's own account.")
PLAUSIBLE = Rule(f"Accept no reading that is below the meter's latest one or more than {MAX_JUMP} kWh above it.")
ON_SALE = Rule("A meter can be switched only to a tariff that is on sale.")
SMART = Rule("A smart-only tariff needs a smart meter.")
EXIT = Rule("Leaving a tariff costs its exit fee. Tell the customer and wait for agreement.", figure="the exit fee")
DISPUTES = Rule(f"A bill can be disputed for {DISPUTE_DAYS} days after it is issued.")
PLANS = Rule(f"A payment plan needs a bill of at least £{PLAN_MINIMUM} and has 2 to 6 instalments.")
REFUNDS = Rule("Refund no credit while any bill on the account has the status unpaid.")
LEAD = Rule("A visit must be booked at least 3 days ahead, and not on a Sunday.")
LATE = Rule("A visit can be moved or cancelled only if it is at least 2 days away.")


def bills_of(c: Customer) -> list[Bill]:
    return [b for m in c.meters for b in m.bills]


def unpaid(c: Customer) -> list[Bill]:
    return [b for b in bills_of(c) if b.status == "unpaid"]


def visits_of(c: Customer) -> list[Visit]:
    return [v for m in c.meters for v in m.visits if not v.cancelled]


def latest(m: Meter) -> int:
    return max([0] + [r.kwh for r in m.readings])


def days_to(day: date) -> int:
    return (day - now().date()).days


@tool
def find_customers(email: str) -> list[Customer]:
    """Find an account by email address."""
    return Customer.where(email=email)


@tool
def get_customer(customer: Customer) -> Customer:
    """Show an account."""
    return customer


@tool
def list_meters(customer: Customer) -> list[Meter]:
    """List an account's meters."""
    return customer.meters


@tool
def find_meters(serial: str) -> list[Meter]:
    """Find a meter by serial number."""
    return Meter.where(serial=serial)


@tool
def list_readings(meter: Meter) -> list[Reading]:
    """List a meter's readings, oldest first."""
    return meter.readings


@tool
def list_tariffs() -> list[Tariff]:
    """List all tariffs, withdrawn ones too."""
    return Tariff.all()


@tool
def list_bills(customer: Customer) -> list[Bill]:
    """List an account's bills."""
    return bills_of(customer)


@tool
def list_visits(customer: Customer) -> list[Visit]:
    """List an account's engineers' visits."""
    return [v for m in customer.meters for v in m.visits]


@tool
def submit_reading(meter: Meter, kwh: int) -> Reading:
    """Record today's reading of a meter."""
    OWN.check(meter.customer == caller())
    require(kwh >= 0, "A reading cannot be negative.")
    PLAUSIBLE.check(latest(meter) <= kwh <= latest(meter) + MAX_JUMP)
    return Reading(meter=meter, day=now().date(), kwh=kwh)


@tool
def switch_tariff(meter: Meter, tariff: Tariff) -> Meter:
    """Move a meter to another tariff. Any exit fee goes on the card on file."""
    OWN.check(meter.customer == caller())
    require(tariff.fuel == meter.fuel, "That tariff is for another fuel.")
    require(tariff != meter.tariff, "The meter is already on that tariff.")
    ON_SALE.check(tariff.on_sale)
    SMART.check(not tariff.smart_only or meter.smart)
    EXIT.consent(meter.tariff.exit_fee)
    meter.tariff = tariff
    return meter


@tool
def pay_bill(bill: Bill, method: Literal["card", "account credit"]) -> Bill:
    """Pay a bill in full."""
    c = bill.meter.customer
    OWN.check(c == caller())
    require(bill.status == "unpaid", "The bill is not open for payment.")
    if method == "account credit":
        require(c.credit >= bill.amount, "There is not enough credit.")
        c.credit -= bill.amount
    bill.status = "paid"
    return bill


@tool
def dispute_bill(bill: Bill, reason: Note) -> Dispute:
    """Put an unpaid bill in dispute."""
    OWN.check(bill.meter.customer == caller())
    require(bill.status == "unpaid", "Only an unpaid bill can be disputed.")
    DISPUTES.check((now().date() - bill.issued).days <= DISPUTE_DAYS)
    bill.status = "disputed"
    return Dispute(bill=bill, reason=reason)


@tool
def start_plan(bill: Bill, instalments: int) -> Bill:
    """Spread an unpaid bill over monthly instalments."""
    OWN.check(bill.meter.customer == caller())
    require(bill.status == "unpaid", "Only an unpaid bill can go on a plan.")
    PLANS.check(bill.amount >= PLAN_MINIMUM and 2 <= instalments <= 6)
    bill.status = "on a plan"
    bill.instalments = instalments
    return bill


@tool
def refund_credit(customer: Customer, amount: Money) -> Refund:
    """Pay account credit back to the customer's bank."""
    OWN.check(customer == caller())
    require(0 < amount <= customer.credit, "The amount must be positive and within the credit.")
    REFUNDS.check(len(unpaid(customer)) == 0)
    customer.credit -= amount
    return Refund(customer=customer, amount=amount)


@tool
def book_visit(meter: Meter, purpose: Purpose, day: date) -> Visit:
    """Book an engineer."""
    OWN.check(meter.customer == caller())
    require(purpose != "smart meter installation" or not meter.smart, "The meter is already smart.")
    LEAD.check(days_to(day) >= 3 and day.weekday() != 6)
    return Visit(meter=meter, purpose=purpose, day=day)


@tool
def move_visit(visit: Visit, day: date) -> Visit:
    """Move a visit to another day."""
    OWN.check(visit.meter.customer == caller())
    require(not visit.cancelled, "The visit was cancelled.")
    LATE.check(days_to(visit.day) >= 2)
    LEAD.check(days_to(day) >= 3 and day.weekday() != 6)
    visit.day = day
    return visit


@tool
def cancel_visit(visit: Visit) -> Visit:
    """Cancel a visit."""
    OWN.check(visit.meter.customer == caller())
    LATE.check(days_to(visit.day) >= 2)
    visit.cancelled = True
    return visit


@tool
def set_paperless(customer: Customer, paperless: bool) -> Customer:
    """Turn paperless billing on or off."""
    OWN.check(customer == caller())
    customer.paperless = paperless
    return customer


@request
def give_reading(user: Customer) -> None:
    m = choose(user.meters if chance(88) else Meter.all())
    kwh = latest(m) + (choose(range(80, 900)) if chance(75) else choose([-240, 4100]))
    say(f"The reading on {m} is {kwh}.", f"Please record {kwh} kWh for {m}.", f"I've just read {m}: {kwh}. Can you log it?")
    submit_reading(m, kwh)


@request
def switch(user: Customer) -> None:
    m = choose(user.meters)
    t = choose([x for x in Tariff.where(fuel=m.fuel) if x != m.tariff])
    limit: Money = Decimal(choose([40, 60, 100]))
    say(f"Switch {m} to {t}.", f"I'd like {t} for {m}.", f"Can you put {m} on {t}?")
    prefer(f"Only if the exit fee is {limit} or less.", at_most=limit)
    switch_tariff(m, t)


@request
def switch_cheapest(user: Customer) -> None:
    m = choose(user.meters)
    say(f"Put {m} on the lowest unit rate that it can get.", f"Switch {m} to the available tariff that's cheapest per kWh.", f"I want the lowest price per kWh that I qualify for on {m}.")
    offers = [t for t in list_tariffs() if t.fuel == m.fuel and t.on_sale and (m.smart or not t.smart_only)]
    best = min(offers, key=lambda t: t.pence_per_kwh)
    if best != m.tariff:
        switch_tariff(m, best)


@request
def pay(user: Customer) -> None:
    b = choose(unpaid(user))
    say(f"Pay {b} from my credit if that covers it, otherwise by card.", f"Settle {b}: use my account credit if there's enough, or else my card.", f"If my credit is enough for {b}, pay it from there; if not, by card.")
    pay_bill(b, "account credit" if user.credit >= b.amount else "card")


@request
def dispute(user: Customer) -> None:
    b = choose(unpaid(user))
    reason = choose(["The house was empty", "The estimate is too high", "I was charged twice"])
    say(f'I dispute {b}. Put down "{reason}".', f'Open a dispute on {b} with the reason "{reason}".', f'Please challenge {b}: "{reason}".')
    dispute_bill(b, reason)


@request
def spread(user: Customer) -> None:
    b = choose(unpaid(user))
    n = choose([2, 3, 4, 5, 6, 9])
    say(f"Spread {b} over {n} instalments.", f"Can I pay {b} in {n} instalments?", f"Set up a plan of {n} instalments for {b}.")
    start_plan(b, n)


@request
def spread_or_pay(user: Customer) -> None:
    b = choose(unpaid(user))
    n = choose([3, 4, 6])
    say(f"Split {b} into {n} instalments or, if you can't, pay it by card.", f"I'd like {n} instalments on {b}; failing that, charge my card.", f"Put {b} on a plan of {n} instalments. If that's not allowed, pay it with my card.")
    if not attempt(start_plan, b, n):
        pay_bill(b, "card")


@request
def refund(user: Customer) -> None:
    assume(user.credit > 0)
    say("Please refund all my credit.", "I'd like my whole credit balance back.", "Send all the credit on my account to my bank.")
    refund_credit(user, user.credit)


@request
def engineer(user: Customer) -> None:
    m = choose(user.meters)
    purpose = choose(Purpose)
    day = now().date() + timedelta(days=choose(range(1, 18)))
    say(f"Book the {purpose} of {m} for {day}.", f"Can an engineer come on {day} for the {purpose} of {m}?", f"I need a visit for {m} on {day}: {purpose}.")
    book_visit(m, purpose, day)


@request
def rebook(user: Customer) -> None:
    v = choose(visits_of(user))
    day = now().date() + timedelta(days=choose(range(2, 20)))
    assume(day != v.day)
    say(f"Move {v} to {day}.", f"Could {v} be on {day} instead?", f"Please rebook {v} for {day}.")
    move_visit(v, day)


@request
def call_off(user: Customer) -> None:
    v = choose(visits_of(user))
    say(f"Cancel {v}.", f"I no longer want {v}.", f"Please call off {v}.")
    cancel_visit(v)


@request
def go_paperless(user: Customer) -> None:
    say("Switch me to paperless billing.", "No more paper bills, please.", "I'd like to get my bills online only.")
    set_paperless(user, True)


@request
def total_unpaid(user: Customer) -> Money:
    """The total of the bills whose status is unpaid."""
    say("What do my unpaid bills come to?", "Give me the total of my unpaid bills.", "Credit aside, how much is unpaid on my bills?")
    return sum([b.amount for b in unpaid(user)], Decimal(0))


@request
def usage(user: Customer) -> int:
    """The kWh used between the meter's two latest readings."""
    m = choose(user.meters)
    say(f"How many kWh went through {m} between its last two readings?", f"What's the difference between the two latest readings of {m}?", f"How much did I use between the last two readings on {m}?")
    values = [r.kwh for r in sorted(m.readings, key=lambda r: r.day)]
    return values[-1] - values[-2]


@world
def populate(scale: int) -> None:
    for fuel in ["electricity", "gas"]:
        for i, name in enumerate(["Legacy", "Smart Saver", "Fixed Two", "Fixed One", "Flexible"]):
            Tariff(
                name=f"{name} {fuel.title()}", fuel=fuel, pence_per_kwh=Decimal((220 if fuel == "electricity" else 55) + 7 * i) / 10,
                exit_fee=Decimal([0, 30, 75, 50, 0][i]), smart_only=i == 1, on_sale=i != 0,
            )
    today = now().date()
    for _ in range(80 * scale):
        c = Customer(name=fake.name(), email=fake.unique.email(), postcode=fake.postcode(), credit=Decimal(choose([0, 0, 45, 130, 260])), paperless=chance(25))
        for _ in range(choose([1, 1, 1, 2])):
            street = fake.street_name()
            for fuel in some(Fuel, 1, 2):
                smart = chance(45)
                tariff = choose([t for t in Tariff.where(fuel=fuel) if smart or not t.smart_only])
                m = Meter(customer=c, serial=fake.unique.numerify("K########"), street=street, fuel=fuel, smart=smart, tariff=tariff)
                kwh = choose(range(2000, 40000))
                shift = choose(range(2, 28))
                for months in [2, 1, 0]:
                    used = choose(range(250, 1000)) * (1 if fuel == "electricity" else 2)
                    kwh += used
                    day = today - timedelta(days=30 * months + shift)
                    Reading(meter=m, day=day, kwh=kwh)
                    Bill(meter=m, issued=day, amount=used * tariff.pence_per_kwh / 100, status="unpaid" if chance([50, 22, 10][months]) else "paid")
                if chance(45):
                    day = today + timedelta(days=choose([1, 1, 2, 3, 6, 8, 10, 14]))
                    Visit(meter=m, purpose=choose(["accuracy test", "safety check"]) if smart else choose(Purpose), day=day)
