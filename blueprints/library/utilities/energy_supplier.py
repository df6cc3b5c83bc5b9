"""The customer line of a British gas and electricity supplier, which handles tariffs, meter
readings, bills, payments, payment plans, engineer visits and house moves.
"""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal

from envgen.blueprint import (
    Entity,
    Mention,
    Money,
    Rule,
    Service,
    assume,
    attempt,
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
    prefer,
    request,
    require,
    say,
    shuffled,
    some,
    tool,
    varies,
    world,
)

Fuel = Literal["gas", "electricity"]
Region = Literal["north", "midlands", "south"]
TariffKind = Literal["variable", "fixed", "ev"]
Source = Literal["customer", "smart", "engineer", "estimate"]
Window = Literal["morning", "afternoon"]
Purpose = Literal["smart_install", "accuracy_test"]
KWH_PER_CUBIC_METRE = Decimal("11.2")
DAILY_KWH = varies(60, 50, 80)
DAILY_CUBIC_METRES = varies(20, 15, 25)
WITHDRAW_DAYS = varies(14, 10, 21)
ARREARS_LIMIT = varies(100, 75, 150)
MIN_PAYMENT = varies(20, 15, 25)
FRESH_DAYS = varies(28, 21, 35)
DEBIT_PERCENT = varies(90, 85, 95)
PLAN_MONTHS = varies(12, 9, 15)
PRIORITY_PLAN_MONTHS = varies(24, 18, 30)
MOVE_MIN_DAYS = 2
MOVE_MAX_DAYS = varies(30, 28, 42)
CANCEL_DAYS = varies(2, 3, 4)
MISSED_AMOUNT = varies(40, 30, 50)
DOUBLE_DAYS = 14
CLAIM_DAYS = varies(90, 60, 120)
FREE_EXIT_DAYS = varies(49, 42, 56)
TARIFF_PLANS: list[tuple[str, Fuel, TariffKind, str, str, int, int, bool]] = [
    ("Standard Electric", "electricity", "variable", "27.7", "54.8", 0, 0, True),
    ("Light User Electric", "electricity", "variable", "33.9", "19.5", 0, 0, True),
    ("Steady 12 Electric", "electricity", "fixed", "25.6", "53.0", 365, 50, True),
    ("Steady 24 Electric", "electricity", "fixed", "26.3", "47.5", 730, 100, True),
    ("Big Home 12 Electric", "electricity", "fixed", "23.4", "74.0", 365, 75, True),
    ("Online Saver Electric", "electricity", "fixed", "23.1", "51.0", 365, 50, False),
    ("Drive 12 Electric", "electricity", "ev", "21.8", "61.0", 365, 75, True),
    ("Drive Pioneer Electric", "electricity", "ev", "19.9", "58.0", 730, 75, False),
    ("Standard Gas", "gas", "variable", "6.3", "35.1", 0, 0, True),
    ("Light User Gas", "gas", "variable", "7.6", "12.0", 0, 0, True),
    ("Steady 12 Gas", "gas", "fixed", "5.9", "33.0", 365, 50, True),
    ("Steady 24 Gas", "gas", "fixed", "6.1", "27.5", 730, 100, True),
    ("Big Home 12 Gas", "gas", "fixed", "5.4", "50.0", 365, 75, True),
    ("Online Saver Gas", "gas", "fixed", "5.3", "31.0", 365, 50, False),
]
REGIONS: list[Region] = ["north", "midlands", "south"]
TOWNS: dict[str, list[tuple[str, str]]] = {
    "north": [("Leeds", "LS6"), ("York", "YO24"), ("Preston", "PR2"), ("Durham", "DH1")],
    "midlands": [("Derby", "DE22"), ("Leicester", "LE3"), ("Coventry", "CV5"), ("Lincoln", "LN2")],
    "south": [("Reading", "RG4"), ("Exeter", "EX4"), ("Brighton", "BN2"), ("Swindon", "SN3")],
}
STREETS = [
    "Albion Road",
    "Chapel Lane",
    "Orchard Close",
    "Station Road",
    "Victoria Terrace",
    "Mill Lane",
    "Queens Drive",
    "Hawthorn Avenue",
    "Church Street",
    "Priory Gardens",
    "Kingsway",
    "Elm Grove",
    "Canal Street",
    "Windsor Crescent",
    "Meadow View",
    "Foundry Row",
    "Park Avenue",
    "Larch Way",
]
SLOT_PLANS: list[tuple[int, Window]] = [
    (1, "afternoon"),
    (2, "morning"),
    (3, "morning"),
    (3, "afternoon"),
    (7, "morning"),
    (9, "morning"),
    (9, "afternoon"),
    (14, "afternoon"),
    (17, "morning"),
    (22, "afternoon"),
]
GAS_SEASON = [165, 160, 135, 100, 65, 40, 35, 35, 55, 100, 145, 165]
POWER_SEASON = [120, 115, 105, 95, 90, 85, 85, 85, 90, 100, 110, 120]
JOBS: dict[str, Purpose] = {
    "a smart meter upgrade": "smart_install",
    "an accuracy test": "accuracy_test",
}


class Customer(Entity, id="CUS-#####"):
    name: str
    email: str = field(unique=True)
    account_number: str = field(unique=True, match="digits")
    date_of_birth: date
    priority_register: bool = field(
        label="priority register membership",
        description="Whether the customer is on the priority register.",
    )
    credit: Money = field(
        description="Money held on the account that has not been put towards any bill."
    )
    direct_debit: Money | None = field(
        default=None,
        label="monthly Direct Debit",
        description="The monthly Direct Debit; empty if there is none.",
    )
    homes: list[Home] = back("customer")
    transactions: list[Transaction] = back("customer")
    plans: list[PaymentPlan] = back("customer")
    letters: list[Letter] = back("customer")

    def valid(self) -> bool:
        return (
            self.credit >= 0
            and (self.direct_debit is None or self.direct_debit > 0)
            and len([p for p in self.plans if p.status == "active"]) <= 1
        )

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my email is {self.email}.",
            f"This is {self.name}, account number {self.account_number}.",
            f"My account number is {self.account_number}.",
            f"The account is under {self.email}.",
        ]


class Home(Entity, id="HOM-#####", owner="customer"):
    customer: Customer
    address: str
    postcode: str
    region: Region
    has_ev_charger: bool = field(label="EV charger")
    meters: list[Meter] = back("home")
    moves: list[Move] = back("home")

    def valid(self) -> bool:
        return len([m for m in self.moves if m.status == "booked"]) <= 1

    def mentions(self) -> list[str | Mention]:
        return [
            f"my property at {self.address}",
            f"my property with the postcode {self.postcode}",
            "my home",
        ]


class Tariff(Entity, id="TAR-####"):
    name: str = field(unique=True)
    fuel: Fuel
    kind: TariffKind
    unit_pence: Decimal = field(label="unit rate", description="Pence per kWh, including VAT.")
    standing_pence: Decimal = field(
        label="standing charge", description="Pence per day, including VAT."
    )
    term_days: int = field(
        label="term in days", description="The length of the fixed term; 0 for a variable tariff."
    )
    exit_fee: Money
    on_sale: bool

    def valid(self) -> bool:
        return (
            self.unit_pence > 0
            and self.standing_pence >= 0
            and self.exit_fee >= 0
            and (self.kind == "variable") == (self.term_days == 0)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.name} tariff",
            f"your {self.name} deal",
            Mention(
                f"your {self.term_days}-day fixed {self.fuel} tariff", when=self.kind != "variable"
            ),
        ]


class Meter(Entity, id="MET-#####", owner="home.customer"):
    home: Home
    serial: str = field(unique=True)
    fuel: Fuel
    smart: bool
    tariff: Tariff
    annual_kwh: int = field(
        label="annual usage in kWh", description="Expected yearly usage in kWh, for either fuel."
    )
    fixed_until: date | None = field(
        default=None,
        label="end of the fixed term",
        description="The day on which the fixed term ends, if there is one.",
    )
    readings: list[Reading] = back("meter")
    bills: list[Bill] = back("meter")
    visits: list[Visit] = back("meter")

    def valid(self) -> bool:
        return (
            self.tariff.fuel == self.fuel
            and self.annual_kwh > 0
            and (self.tariff.kind == "variable") == (self.fixed_until is None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.fuel} meter",
            f"the {self.fuel} meter at {self.home.address}",
            f"my meter with serial number {self.serial}",
        ]


class Reading(Entity, id="RDG-######", owner="meter.home.customer"):
    meter: Meter
    taken_on: date = field(label="date")
    value: int = field(
        description="The figure on the meter: kWh for electricity, cubic metres for gas."
    )
    source: Source
    status: Literal["valid", "withdrawn"] = field(default="valid", final=["withdrawn"])

    def valid(self) -> bool:
        return self.value >= 0 and self.taken_on <= now().date()

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.meter.fuel} reading of {self.value}",
            f"the reading dated {self.taken_on} for {self.meter}",
            Mention(f"the latest reading you hold for {self.meter}", most=self.taken_on),
        ]


class PaymentPlan(Entity, id="PLN-#####", owner="customer"):
    customer: Customer
    months: int
    instalment: Money
    started_on: date = field(label="start date")
    status: Literal["active", "completed", "cancelled", "defaulted"] = field(
        default="active", final=["completed", "cancelled", "defaulted"]
    )
    bills: list[Bill] = back("plan")

    def valid(self) -> bool:
        return self.months >= 2 and self.instalment > 0

    def mentions(self) -> list[str | Mention]:
        return [
            Mention("my current payment plan", when=self.status == "active"),
            f"the payment plan I started on {self.started_on}",
            f"my {self.months}-month payment plan",
        ]


class Bill(Entity, id="BIL-######", owner="meter.home.customer"):
    meter: Meter
    tariff: Tariff = field(description="The tariff that applied during the billed period.")
    opening: Reading = field(label="opening reading")
    closing: Reading = field(label="closing reading")
    amount: Money
    paid: Money = field(label="amount paid so far")
    due_on: date = field(label="due date")
    plan: PaymentPlan | None = field(default=None, label="payment plan")

    def valid(self) -> bool:
        return (
            0 <= self.paid <= self.amount
            and self.opening.meter == self.meter
            and self.closing.meter == self.meter
            and self.opening.status == "valid"
            and self.closing.status == "valid"
            and self.opening.taken_on < self.closing.taken_on
            and self.opening.value <= self.closing.value
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"bill {self.id}",
            f"my {self.amount} {self.meter.fuel} bill",
            f"my {self.meter.fuel} bill with a due date of {self.due_on}",
            Mention(f"the most recent bill for {self.meter}", most=self.due_on),
        ]


class Transaction(Entity, id="TXN-######", owner="customer"):
    customer: Customer
    kind: Literal[
        "card_payment", "credit_applied", "refund", "exit_fee", "bill_correction", "compensation"
    ]
    amount: Money
    made_on: date
    bill: Bill | None = None

    def valid(self) -> bool:
        return self.amount > 0


class Move(Entity, id="MOV-#####", owner="home.customer"):
    home: Home
    move_on: date = field(label="move-out day")
    forwarding_address: str
    status: Literal["booked", "cancelled"] = field(default="booked", final=["cancelled"])

    def mentions(self) -> list[str | Mention]:
        return [
            Mention("the move-out I have booked", when=self.status == "booked"),
            f"my move out of {self.home.address}",
            f"my move-out on {self.move_on}",
        ]


class EngineerSlot(Entity, id="SLT-####"):
    region: Region
    day: date
    window: Window
    gas_qualified: bool = field(
        label="gas qualification", description="Whether its engineers may also work on gas meters."
    )
    places_left: int

    def valid(self) -> bool:
        return self.places_left >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.window} slot on {self.day} in your {self.region} region",
            f"the {self.region} team's {self.window} slot on {self.day}",
        ]


class Visit(Entity, id="VIS-#####", owner="meter.home.customer"):
    meter: Meter
    slot: EngineerSlot
    purpose: Purpose
    status: Literal["booked", "done", "cancelled", "engineer_missed"] = field(
        default="booked", final=["done", "cancelled"]
    )
    compensated: bool = False

    def valid(self) -> bool:
        return (not self.compensated or self.status == "engineer_missed") and (
            self.status != "booked" or self.slot.day > now().date()
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"engineer visit {self.id}",
            f"my {self.meter.fuel} meter appointment dated {self.slot.day}",
            Mention(
                f"the upcoming engineer visit I have booked for {self.meter}",
                when=self.status == "booked",
            ),
            Mention(
                f"the missed engineer visit for {self.meter}", when=self.status == "engineer_missed"
            ),
        ]


class Letter(Entity, id="LET-######", owner="customer"):
    customer: Customer
    kind: Literal["tariff_confirmation", "plan_agreement", "payment_reminder"]
    sent_on: date
    meter: Meter | None = None


SERVICE = Service(
    name="energy_supplier", now=datetime(2026, 2, 10, 10), user=Customer, currency="£"
)

IDENTITY = Rule(
    "Before changing or disclosing anything, have the caller give their date of birth, and go "
    "on only if it matches the account.",
    verifies="date_of_birth",
)
OWN_ACCOUNT = Rule("Change nothing on any account but the caller's own.")
PLAUSIBLE_READING = Rule(
    "A new reading must be at least the meter's last actual reading (its latest valid reading "
    f"that is not an estimate), and may exceed it by at most {DAILY_KWH} (electricity) or "
    f"{DAILY_CUBIC_METRES} (gas) for each day since that reading was taken."
)
WITHDRAWAL = Rule(
    "A reading may be withdrawn only if its source is 'customer' and it was taken at most "
    f"{WITHDRAW_DAYS} days before today."
)
ON_SALE = Rule("A meter can be switched only to a tariff that is on sale.", enforced=True)
EV_TARIFF = Rule(
    "A meter may be switched to an EV tariff only if it is a smart meter and its home has an EV "
    "charger."
)
NO_ARREARS = Rule(
    f"A customer whose arrears are more than £{ARREARS_LIMIT} may not switch a meter to a fixed "
    "or EV tariff. Arrears are the total still unpaid on all of the customer's bills that were "
    "due before today and are not on an active payment plan; account credit does not reduce "
    "them."
)
MINIMUM_PAYMENT = Rule(
    f"A card payment must be at least £{MIN_PAYMENT}, unless it pays all that is left on the bill.",
    enforced=True,
)
FRESH_READINGS = Rule(
    "Credit may be refunded only if each of the customer's meters that is not smart has a valid "
    f"reading, other than an estimate, taken at most {FRESH_DAYS} days before today."
)
KEEP_A_MONTH = Rule(
    "A refund to a customer who has a Direct Debit must leave them with credit of at least 1 "
    "monthly Direct Debit payment."
)
DEBIT_FLOOR = Rule(
    f"A monthly Direct Debit may be set only to at least {DEBIT_PERCENT}% of the total yearly "
    "cost of all the customer's meters on their present tariffs, divided by 12. A meter's "
    "yearly cost is its annual kWh times the unit rate, plus 365 days of the standing charge "
    "(rates are in pence, 100 to the pound)."
)
BILL_AMOUNT = Rule(
    "A bill may be corrected only to its right amount: the kWh used times the unit rate of the "
    "bill's own tariff, plus that tariff's standing charge times the days from the opening "
    "reading to the closing reading (the difference of their dates). The kWh used is the "
    "closing reading minus the opening reading, estimated or not, multiplied by "
    f"{KWH_PER_CUBIC_METRE} for gas. Rates are in pence (100 to the pound) and include VAT. "
    "Round only the total, to the nearest £0.01, with 0.5 of a penny going up."
)
BACK_BILLING = Rule(
    "A bill whose closing reading was taken more than 365 days before today may be lowered, but "
    "never raised."
)
PLAN_LENGTH = Rule(
    f"A payment plan may run for at most {PLAN_MONTHS} months, or at most {PRIORITY_PLAN_MONTHS} "
    "months for a customer on the priority register."
)
PLAN_HISTORY = Rule(
    "A customer may not start a payment plan if they have a defaulted plan that started at most "
    "365 days before today."
)
MOVE_WINDOW = Rule(
    f"A move-out may be booked only for a day at least {MOVE_MIN_DAYS} and at most "
    f"{MOVE_MAX_DAYS} days after today."
)
VISIT_BEFORE_MOVE = Rule(
    "Do not book an engineer visit or a move-out if the home would then have a booked visit on "
    "or after its booked move-out day."
)
SLOT_FITS = Rule(
    "A visit needs a slot in the home's own region, and a visit to a gas meter needs a slot "
    "that is also gas-qualified.",
    enforced=True,
)
SLOT_SPACE = Rule("A slot with no places left cannot be booked.", enforced=True)
VISIT_NOTICE = Rule(
    f"A visit may be cancelled only if its day is at least {CANCEL_DAYS} days after today, "
    "unless the customer is on the priority register."
)
COMPENSATION = Rule(
    f"Compensation for a visit that the engineer missed must be exactly £{MISSED_AMOUNT}, or "
    f"exactly twice that if the visit's day was more than {DOUBLE_DAYS} days before today."
)
CLAIM_WINDOW = Rule(
    f"Compensation may be paid only for a visit whose day was at most {CLAIM_DAYS} days before "
    "today."
)
EXIT_FEE = Rule(
    f"Switching a meter's tariff more than {FREE_EXIT_DAYS} days before its fixed term ends "
    "costs the exit fee of the tariff that it leaves; any other switch is free. Tell the caller "
    "the fee and wait for them to agree before switching.",
    figure="the exit fee",
)
CONFIRM_TARIFF = Rule(
    "After each tariff switch, send the customer 1 tariff_confirmation letter for that meter."
)
CONFIRM_PLAN = Rule("After starting a payment plan, send the customer 1 plan_agreement letter.")


def today() -> date:
    return now().date()


def days_ago(day: date) -> int:
    return (today() - day).days


def pounds(pence: Decimal) -> Decimal:
    whole = Decimal(int(pence + Decimal("0.5"))) / Decimal(100)
    return whole.quantize(Decimal("0.01"))


def meters_of(customer: Customer) -> list[Meter]:
    return [m for h in customer.homes for m in h.meters]


def bills_of(customer: Customer) -> list[Bill]:
    return [b for m in meters_of(customer) for b in m.bills]


def visits_of(customer: Customer) -> list[Visit]:
    return [v for m in meters_of(customer) for v in m.visits]


def moves_of(customer: Customer) -> list[Move]:
    return [m for h in customer.homes for m in h.moves]


def unpaid(bill: Bill) -> Decimal:
    return bill.amount - bill.paid


def on_plan(bill: Bill) -> bool:
    return bill.plan is not None and bill.plan.status == "active"


def arrears_bills(customer: Customer) -> list[Bill]:
    return [
        b for b in bills_of(customer) if unpaid(b) > 0 and b.due_on < today() and not on_plan(b)
    ]


def arrears(customer: Customer) -> Decimal:
    return sum([unpaid(b) for b in arrears_bills(customer)], Decimal(0))


def actual_readings(meter: Meter) -> list[Reading]:
    return [r for r in meter.readings if r.status == "valid" and r.source != "estimate"]


def daily_cap(meter: Meter) -> int:
    return DAILY_CUBIC_METRES if meter.fuel == "gas" else DAILY_KWH


def plausible(meter: Meter, value: int) -> bool:
    actual = actual_readings(meter)
    if len(actual) == 0:
        return True
    last = max(actual, key=lambda r: r.taken_on)
    return last.value <= value <= last.value + daily_cap(meter) * days_ago(last.taken_on)


def freshly_read(meter: Meter) -> bool:
    return meter.smart or any(days_ago(r.taken_on) <= FRESH_DAYS for r in actual_readings(meter))


def yearly_cost(meter: Meter, tariff: Tariff) -> Decimal:
    return (tariff.unit_pence * meter.annual_kwh + tariff.standing_pence * 365) / Decimal(100)


def yearly_total(customer: Customer) -> Decimal:
    return sum([yearly_cost(m, m.tariff) for m in meters_of(customer)], Decimal(0))


def kwh_between(opening: Reading, closing: Reading) -> Decimal:
    units = Decimal(closing.value - opening.value)
    return units * KWH_PER_CUBIC_METRE if opening.meter.fuel == "gas" else units


def period_cost(opening: Reading, closing: Reading, tariff: Tariff) -> Decimal:
    days = (closing.taken_on - opening.taken_on).days
    return pounds(kwh_between(opening, closing) * tariff.unit_pence + tariff.standing_pence * days)


def right_amount(bill: Bill) -> Decimal:
    return period_cost(bill.opening, bill.closing, bill.tariff)


def may_rebill(bill: Bill, amount: Decimal) -> bool:
    return amount <= bill.amount or days_ago(bill.closing.taken_on) <= 365


def exit_charge(meter: Meter) -> Decimal:
    if meter.fixed_until is not None and (meter.fixed_until - today()).days > FREE_EXIT_DAYS:
        return meter.tariff.exit_fee
    return Decimal(0)


def ev_ready(meter: Meter) -> bool:
    return meter.smart and meter.home.has_ev_charger


def slot_fits(meter: Meter, slot: EngineerSlot) -> bool:
    return slot.region == meter.home.region and (meter.fuel != "gas" or slot.gas_qualified)


def before_move(home: Home, day: date) -> bool:
    return all(day < m.move_on for m in home.moves if m.status == "booked")


def compensation_due(visit: Visit) -> Decimal:
    return Decimal(MISSED_AMOUNT * 2 if days_ago(visit.slot.day) > DOUBLE_DAYS else MISSED_AMOUNT)


def instalment_for(debt: Decimal, months: int) -> Decimal:
    return round(Decimal((int(debt * 100) + months - 1) // months) / Decimal(100), 2)


def finish_plan(bill: Bill) -> None:
    plan = bill.plan
    if plan is not None and plan.status == "active" and all(unpaid(b) == 0 for b in plan.bills):
        plan.status = "completed"


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def money(amount: int) -> Decimal:
    return round(Decimal(amount), 2)


def draw_address() -> str:
    town = choose(TOWNS[choose(REGIONS)])
    return f"{choose(range(1, 140))} {choose(STREETS)}, {town[0]}"


def typical_units(meter: Meter, start: date, end: date) -> int:
    days = (end - start).days
    month = (start + timedelta(days=days // 2)).month
    if meter.fuel == "gas":
        return max(1, meter.annual_kwh * days * GAS_SEASON[month - 1] // (365 * 1120))
    return max(1, meter.annual_kwh * days * POWER_SEASON[month - 1] // (365 * 100))


def miscalculated(opening: Reading, closing: Reading, tariff: Tariff) -> Decimal:
    right = period_cost(opening, closing, tariff)
    standing = pounds(tariff.standing_pence * (closing.taken_on - opening.taken_on).days)
    other = choose([t for t in Tariff.where(fuel=tariff.fuel) if t != tariff and t.kind != "ev"])
    slips = [
        right + standing,
        right - standing,
        pounds(right * 105),
        period_cost(opening, closing, other),
    ]
    return choose([x for x in slips if x != right and x > 0])


def seed_payment(bill: Bill, amount: Decimal) -> None:
    customer = bill.meter.home.customer
    bill.paid = amount
    Transaction(
        customer=customer,
        kind="card_payment" if customer.direct_debit is None else "credit_applied",
        amount=amount,
        made_on=min(bill.due_on, day_at(-1)),
        bill=bill,
    )


def seed_meter(home: Home, fuel: Fuel, number: int, smart: bool, dates: list[date]) -> Meter:
    standard = Tariff.where(name="Standard Gas" if fuel == "gas" else "Standard Electric")[0]
    options = [
        t for t in Tariff.where(fuel=fuel) if t.kind != "ev" or (smart and home.has_ev_charger)
    ]
    tariff = standard if chance(30) else choose(options)
    began = dates[0]
    until: date | None = None
    if tariff.kind != "variable":
        if len(dates) == 3 and chance(45):
            began = day_at(
                choose([18, 35, FREE_EXIT_DAYS, FREE_EXIT_DAYS + 1, FREE_EXIT_DAYS + 9])
                - tariff.term_days
            )
        else:
            began = choose([d for d in dates if days_ago(d) < tariff.term_days - 5])
        until = began + timedelta(days=tariff.term_days)
    if fuel == "gas":
        annual = choose([4200, 6500, 8800, 11500, 13400, 16000])
    elif home.has_ev_charger:
        annual = choose([3900, 4600, 5800])
    else:
        annual = choose([1200, 1800, 2400, 2700, 3300, 4100, 5200])
    prefix = "G4" if fuel == "gas" else "E6"
    meter = Meter(
        home=home,
        serial=f"{prefix}{choose(['K', 'P', 'S'])}{2041000 + number * 173}",
        fuel=fuel,
        smart=smart,
        tariff=tariff,
        annual_kwh=annual,
        fixed_until=until,
    )
    if until is not None and days_ago(began) < 200:
        Letter(customer=home.customer, kind="tariff_confirmation", sent_on=began, meter=meter)
    last = Reading(
        meter=meter,
        taken_on=dates[0],
        value=choose(range(1200, 8000)) if fuel == "gas" else choose(range(6000, 52000)),
        source="smart" if smart else choose_source(True),
    )
    for day in dates[1:]:
        closing = Reading(
            meter=meter,
            taken_on=day,
            value=last.value
            + typical_units(meter, last.taken_on, day) * choose(range(90, 111)) // 100,
            source="smart" if smart else choose_source(False),
        )
        applied = tariff if began <= last.taken_on else standard
        amount = period_cost(last, closing, applied)
        if chance(55 if days_ago(day) > 365 else 12):
            amount = miscalculated(last, closing, applied)
        Bill(
            meter=meter,
            tariff=applied,
            opening=last,
            closing=closing,
            amount=amount,
            paid=Decimal(0),
            due_on=day + timedelta(days=21),
        )
        last = closing
    recent = [
        d
        for d in [2, 3, 5, 8, WITHDRAW_DAYS, WITHDRAW_DAYS + 1, FRESH_DAYS, FRESH_DAYS + 1]
        if d + 4 < days_ago(last.taken_on)
    ]
    if len(recent) > 0 and chance(62):
        taken = day_at(-choose(recent))
        used = typical_units(meter, last.taken_on, taken)
        Reading(
            meter=meter,
            taken_on=taken,
            value=last.value + (used * 2 if not smart and chance(30) else used),
            source="smart" if smart else "customer",
        )
    return meter


def choose_source(first: bool) -> Source:
    if not first and chance(25):
        return "estimate"
    if chance(20):
        return "engineer"
    return "customer"


def seed_payments(customer: Customer, standing: str) -> None:
    small = chance(30)
    deep = not small and chance(25)
    for index, meter in enumerate(meters_of(customer)):
        bills = sorted(meter.bills, key=lambda b: b.due_on, reverse=True)
        for age, bill in enumerate(bills):
            if bill.due_on >= today():
                continue
            owing = standing != "clear" and (age == 0 or (age == 1 and deep))
            if not owing or (standing == "behind" and small and index > 0):
                seed_payment(bill, bill.amount)
            elif standing == "behind" and small:
                left = Decimal(choose([12, 45, ARREARS_LIMIT, ARREARS_LIMIT + 4]))
                if bill.amount - left >= MIN_PAYMENT:
                    seed_payment(bill, bill.amount - left)
            elif bill.amount > 120 and chance(25):
                seed_payment(bill, Decimal(choose([40, 50, 100])))
    debt = arrears(customer)
    if standing == "plan" and debt > 0:
        months = choose([4, 6, 9])
        started = day_at(-choose([4, 11, 19]))
        owed = arrears_bills(customer)
        plan = PaymentPlan(
            customer=customer,
            months=months,
            instalment=instalment_for(debt, months),
            started_on=started,
        )
        for covered in owed:
            covered.plan = plan
        Letter(customer=customer, kind="plan_agreement", sent_on=started)
    elif debt > 0:
        Letter(customer=customer, kind="payment_reminder", sent_on=day_at(-1))
        if chance(45):
            PaymentPlan(
                customer=customer,
                months=choose([4, 6]),
                instalment=Decimal(choose(range(2800, 7400))) / Decimal(100),
                started_on=day_at(-choose([290, 320, 350, 365, 366, 430])),
                status="defaulted" if chance(75) else "completed",
            )


def seed_visits(home: Home) -> None:
    slots = EngineerSlot.where(region=home.region)
    for meter in home.meters:
        purpose: Purpose = "accuracy_test" if meter.smart or chance(25) else "smart_install"
        if chance(24):
            missed = Visit(
                meter=meter,
                slot=choose([s for s in slots if s.day < today()]),
                purpose=purpose,
                status="engineer_missed",
            )
            if chance(15):
                missed.compensated = True
                Transaction(
                    customer=home.customer,
                    kind="compensation",
                    amount=Decimal(MISSED_AMOUNT),
                    made_on=missed.slot.day + timedelta(days=2),
                )
        elif chance(5):
            Visit(
                meter=meter,
                slot=choose([s for s in slots if s.day < today()]),
                purpose="accuracy_test",
                status="done",
            )
        ahead = [
            s for s in slots if s.day > today() and slot_fits(meter, s) and before_move(home, s.day)
        ]
        if len(ahead) > 0 and chance(30):
            slot = min(ahead, key=lambda s: s.day) if chance(20) else choose(ahead)
            Visit(
                meter=meter,
                slot=slot,
                purpose=purpose,
                status="cancelled" if chance(12) else "booked",
            )


def likely_value(meter: Meter, before: date) -> int:
    last = max(
        [r for r in meter.readings if r.status == "valid" and r.taken_on < before],
        key=lambda r: r.taken_on,
    )
    return last.value + typical_units(meter, last.taken_on, today()) + choose(range(4))


def open_bills(customer: Customer) -> list[Bill]:
    return [b for b in bills_of(customer) if unpaid(b) > 0]


def spare_credit(customer: Customer) -> Decimal:
    if customer.direct_debit is None:
        return customer.credit
    return customer.credit - customer.direct_debit


def unbooked_meters(customer: Customer) -> list[Meter]:
    return [m for m in meters_of(customer) if not any(v.status == "booked" for v in m.visits)]


def draw_job(meter: Meter) -> str:
    return "an accuracy test" if meter.smart or chance(25) else "a smart meter upgrade"


def local_slots(meter: Meter) -> list[EngineerSlot]:
    return [s for s in EngineerSlot.where(region=meter.home.region) if s.day > today()]


def slot_works(meter: Meter, slot: EngineerSlot) -> bool:
    return (
        slot.day > today()
        and slot_fits(meter, slot)
        and slot.places_left > 0
        and before_move(meter.home, slot.day)
    )


def slot_rank(slot: EngineerSlot) -> int:
    return (slot.day - today()).days * 2 + (0 if slot.window == "morning" else 1)


def can_have(meter: Meter, tariff: Tariff) -> bool:
    return tariff == meter.tariff or (
        tariff.fuel == meter.fuel
        and tariff.on_sale
        and (tariff.kind != "ev" or ev_ready(meter))
        and (tariff.kind == "variable" or arrears(meter.home.customer) <= ARREARS_LIMIT)
    )


def first_year_cost(meter: Meter, tariff: Tariff) -> Decimal:
    if tariff == meter.tariff:
        return yearly_cost(meter, tariff)
    return yearly_cost(meter, tariff) + exit_charge(meter)


def needs_rebilling(bill: Bill) -> bool:
    return bill.amount != right_amount(bill) and may_rebill(bill, right_amount(bill))


def clear_arrears(customer: Customer) -> None:
    for bill in arrears_bills(customer):
        pay_bill(bill, unpaid(bill))


def plant_meter(home: Home, fuel: Fuel, count: int, forced: int) -> None:
    standard = Tariff.where(name="Standard Gas" if fuel == "gas" else "Standard Electric")[0]
    earlier = choose(Tariff.where(fuel=fuel, kind="fixed", term_days=365))
    meter = Meter(
        home=home,
        serial=f"{'G4' if fuel == 'gas' else 'E6'}T{5100000 + len(Meter.all()) * 211}",
        fuel=fuel,
        smart=False,
        tariff=standard,
        annual_kwh=choose([6500, 8800, 11500]) if fuel == "gas" else choose([1800, 2400, 3300]),
    )
    switched = choose([3, 5, 8])
    last = Reading(
        meter=meter,
        taken_on=day_at(-26 - 30 * count),
        value=choose(range(1500, 9000)),
        source="engineer",
    )
    for age in reversed(range(count)):
        day = day_at(-26 - 30 * age)
        closing = Reading(
            meter=meter,
            taken_on=day,
            value=last.value
            + typical_units(meter, last.taken_on, day) * choose(range(85, 116)) // 100,
            source=choose_source(False),
        )
        applied = earlier if switched <= age < switched + 12 else standard
        amount = period_cost(last, closing, applied)
        if age < forced or chance(9):
            amount = miscalculated(last, closing, applied)
        bill = Bill(
            meter=meter,
            tariff=applied,
            opening=last,
            closing=closing,
            amount=amount,
            paid=Decimal(0),
            due_on=day + timedelta(days=21),
        )
        seed_payment(bill, bill.amount)
        last = closing


def plant_bills(user: Customer, size: int) -> None:
    left = max(size, 2)
    forced = 2
    for street in shuffled([s for s in STREETS if not any(s in h.address for h in user.homes)]):
        if left <= 0:
            break
        where = user.homes[0].region
        town = choose(TOWNS[where])
        home = Home(
            customer=user,
            address=f"{choose(range(1, 140))} {street}, {town[0]}",
            postcode=f"{town[1]} {choose(range(1, 10))}{choose(['BA', 'EG', 'NU', 'TZ', 'WY'])}",
            region=where,
            has_ev_charger=False,
        )
        here = min(left, 48)
        gas = here // 2
        plant_meter(home, "electricity", here - gas, forced // 2)
        if gas > 0:
            plant_meter(home, "gas", gas, forced // 2)
        forced = 0
        left = left - here


@tool
def find_customer(email: str) -> Customer:
    """Look up a customer by email address."""
    found = Customer.where(email=email.strip().lower())
    require(len(found) == 1, "No account has that email address.")
    return found[0]


@tool
def find_account(account_number: str) -> Customer:
    """Look up a customer by account number."""
    found = Customer.where(account_number=account_number.strip().replace(" ", "").replace("-", ""))
    require(len(found) == 1, "No account has that number.")
    return found[0]


@tool
def get_customer(customer: Customer) -> Customer:
    """Get a customer by id."""
    return customer


@tool
def list_homes(customer: Customer) -> list[Home]:
    """List the homes that are supplied on a customer's account."""
    return customer.homes


@tool
def list_meters(customer: Customer) -> list[Meter]:
    """List the meters at all of a customer's homes."""
    return meters_of(customer)


@tool
def list_tariffs(fuel: Fuel | None = None) -> list[Tariff]:
    """List the tariffs, whether or not they are still on sale, for one fuel or for both. Rates are
    in pence and include VAT.
    """
    if fuel is None:
        return Tariff.all()
    return Tariff.where(fuel=fuel)


@tool
def list_readings(meter: Meter) -> list[Reading]:
    """List a meter's readings, oldest first. Electricity is read in kWh, and gas in cubic
    metres.
    """
    return sorted(meter.readings, key=lambda r: r.taken_on)


@tool
def list_bills(customer: Customer) -> list[Bill]:
    """List the bills for all of a customer's meters. What is left to pay on a bill is its amount
    minus what has been paid.
    """
    return bills_of(customer)


@tool
def get_bill(bill: Bill) -> dict[str, Any]:
    """Get a bill with its meter, its opening and closing readings and its tariff."""
    return {
        "bill": bill,
        "meter": bill.meter,
        "opening": bill.opening,
        "closing": bill.closing,
        "tariff": bill.tariff,
    }


@tool
def list_transactions(customer: Customer) -> list[Transaction]:
    """List a customer's card payments, uses of credit, refunds, fees and compensation. Direct Debit
    collections are not shown: they go straight into the account's credit.
    """
    return customer.transactions


@tool
def list_payment_plans(customer: Customer) -> list[PaymentPlan]:
    """List a customer's payment plans, past and present."""
    return customer.plans


@tool
def list_moves(customer: Customer) -> list[Move]:
    """List the move-outs for all of a customer's homes."""
    return moves_of(customer)


@tool
def list_slots(region: Region | None = None) -> list[EngineerSlot]:
    """List the engineer slots, past and future, of one region or of all. Only those after today can
    be booked.
    """
    if region is None:
        return EngineerSlot.all()
    return EngineerSlot.where(region=region)


@tool
def list_visits(customer: Customer) -> list[dict[str, Any]]:
    """List the engineer visits for all of a customer's meters, each with its slot."""
    return [{"visit": v, "slot": v.slot} for v in visits_of(customer)]


@tool
def get_visit(visit: Visit) -> dict[str, Any]:
    """Get an engineer visit with its slot, its meter and its home."""
    return {"visit": visit, "slot": visit.slot, "meter": visit.meter, "home": visit.meter.home}


@tool
def list_letters(customer: Customer) -> list[Letter]:
    """List the letters that have been sent to a customer."""
    return customer.letters


@tool
def submit_reading(meter: Meter, value: int) -> Reading:
    """Record a reading that the customer has taken today. A meter can have only one valid reading a
    day. No bill is changed.

    Args:
        meter: The meter.
        value: The figure that the meter shows.
    """
    require(0 <= value <= 999999, "A reading is a whole number of at most 6 digits.")
    require(
        not any(r.status == "valid" and r.taken_on == today() for r in meter.readings),
        "That meter already has a valid reading for today.",
    )
    OWN_ACCOUNT.check(meter.home.customer == caller())
    PLAUSIBLE_READING.check(plausible(meter, value))
    return Reading(meter=meter, taken_on=today(), value=value, source="customer")


@tool
def withdraw_reading(reading: Reading) -> Reading:
    """Withdraw a valid reading that no bill uses."""
    require(reading.status == "valid", "That reading has already been withdrawn.")
    require(
        not any(b.opening == reading or b.closing == reading for b in reading.meter.bills),
        "A bill uses that reading.",
    )
    OWN_ACCOUNT.check(reading.meter.home.customer == caller())
    WITHDRAWAL.check(reading.source == "customer" and days_ago(reading.taken_on) <= WITHDRAW_DAYS)
    reading.status = "withdrawn"
    return reading


@tool
def switch_tariff(meter: Meter, tariff: Tariff) -> Meter:
    """Put a meter on another tariff for the same fuel from today, which starts any new fixed term.
    Any exit fee is taken from the card on file. Sends no letter.
    """
    require(tariff.fuel == meter.fuel, "That tariff is for the other fuel.")
    require(tariff != meter.tariff, "The meter is already on that tariff.")
    customer = meter.home.customer
    OWN_ACCOUNT.check(customer == caller())
    ON_SALE.check(tariff.on_sale)
    EV_TARIFF.check(tariff.kind != "ev" or ev_ready(meter))
    NO_ARREARS.check(tariff.kind == "variable" or arrears(customer) <= ARREARS_LIMIT)
    fee = exit_charge(meter)
    EXIT_FEE.consent(fee)
    if fee > 0:
        Transaction(customer=customer, kind="exit_fee", amount=fee, made_on=today())
    meter.tariff = tariff
    meter.fixed_until = (
        None if tariff.kind == "variable" else today() + timedelta(days=tariff.term_days)
    )
    return meter


@tool
def pay_bill(bill: Bill, amount: Money) -> Bill:
    """Take a payment towards one bill from the customer's card on file. A payment plan is completed
    when all its bills are paid.

    Args:
        bill: The bill.
        amount: The payment in pounds, at most what is left to pay.
    """
    require(
        0 < amount <= unpaid(bill),
        "The payment must be more than 0 and at most what is left to pay.",
    )
    customer = bill.meter.home.customer
    OWN_ACCOUNT.check(customer == caller())
    MINIMUM_PAYMENT.check(amount >= MIN_PAYMENT or amount == unpaid(bill))
    bill.paid = bill.paid + amount
    Transaction(customer=customer, kind="card_payment", amount=amount, made_on=today(), bill=bill)
    finish_plan(bill)
    return bill


@tool
def apply_credit(bill: Bill, amount: Money) -> Bill:
    """Put some of the account's credit towards one bill.

    Args:
        bill: The bill.
        amount: The credit to use in pounds, at most the credit held and at most what is left to
            pay.
    """
    customer = bill.meter.home.customer
    require(
        0 < amount <= unpaid(bill),
        "The amount must be more than 0 and at most what is left to pay.",
    )
    require(amount <= customer.credit, "The account does not hold that much credit.")
    OWN_ACCOUNT.check(customer == caller())
    customer.credit = customer.credit - amount
    bill.paid = bill.paid + amount
    Transaction(customer=customer, kind="credit_applied", amount=amount, made_on=today(), bill=bill)
    finish_plan(bill)
    return bill


@tool
def refund_credit(customer: Customer, amount: Money) -> Transaction:
    """Pay some or all of the account's credit back to the customer's bank."""
    require(
        0 < amount <= customer.credit, "The refund must be more than 0 and at most the credit held."
    )
    OWN_ACCOUNT.check(customer == caller())
    FRESH_READINGS.check(all(freshly_read(m) for m in meters_of(customer)))
    KEEP_A_MONTH.check(
        customer.direct_debit is None or customer.credit - amount >= customer.direct_debit
    )
    customer.credit = customer.credit - amount
    return Transaction(customer=customer, kind="refund", amount=amount, made_on=today())


@tool
def set_direct_debit(customer: Customer, amount: Money) -> Customer:
    """Start a monthly Direct Debit from the bank account on file, or change its amount."""
    require(1 <= amount <= 5000, "A Direct Debit must be from £1 to £5000.")
    require(amount != customer.direct_debit, "The Direct Debit is already that amount.")
    OWN_ACCOUNT.check(customer == caller())
    DEBIT_FLOOR.check(amount * 12 >= yearly_total(customer) * DEBIT_PERCENT / Decimal(100))
    customer.direct_debit = amount
    return customer


@tool
def correct_bill(bill: Bill, amount: Money) -> Bill:
    """Reissue a bill, paid or not, at a new amount. Anything already paid above it moves to the
    account's credit. The due date stays as it is.

    Args:
        bill: The bill.
        amount: Its whole new amount in pounds, not the difference.
    """
    require(0 <= amount <= 100000, "The amount must be from £0 to £100000.")
    require(amount != bill.amount, "The bill is already for that amount.")
    customer = bill.meter.home.customer
    OWN_ACCOUNT.check(customer == caller())
    BILL_AMOUNT.check(amount == right_amount(bill))
    BACK_BILLING.check(may_rebill(bill, amount))
    excess = bill.paid - amount
    if excess > 0:
        customer.credit = customer.credit + excess
        bill.paid = amount
        Transaction(
            customer=customer, kind="bill_correction", amount=excess, made_on=today(), bill=bill
        )
    bill.amount = amount
    finish_plan(bill)
    return bill


@tool
def start_payment_plan(customer: Customer, months: int) -> PaymentPlan:
    """Put all of a customer's bills that are in arrears on a new payment plan of equal monthly
    instalments, rounded up to the penny. The customer must have arrears and no active plan. Sends
    no letter.

    Args:
        customer: The customer.
        months: The number of monthly instalments, at least 2.
    """
    require(2 <= months <= 120, "A plan has from 2 to 120 instalments.")
    require(
        not any(p.status == "active" for p in customer.plans),
        "The customer already has an active plan.",
    )
    bills = arrears_bills(customer)
    require(len(bills) > 0, "The customer has no arrears.")
    OWN_ACCOUNT.check(customer == caller())
    PLAN_LENGTH.check(
        months <= (PRIORITY_PLAN_MONTHS if customer.priority_register else PLAN_MONTHS)
    )
    PLAN_HISTORY.check(
        not any(p.status == "defaulted" and days_ago(p.started_on) <= 365 for p in customer.plans)
    )
    plan = PaymentPlan(
        customer=customer,
        months=months,
        instalment=instalment_for(arrears(customer), months),
        started_on=today(),
    )
    for bill in bills:
        bill.plan = plan
    return plan


@tool
def cancel_payment_plan(plan: PaymentPlan) -> PaymentPlan:
    """Cancel an active payment plan. What is unpaid on its bills counts as arrears again."""
    require(plan.status == "active", "That plan is not active.")
    OWN_ACCOUNT.check(plan.customer == caller())
    plan.status = "cancelled"
    return plan


@tool
def book_move(home: Home, move_on: date, forwarding_address: str) -> Move:
    """Book a move out of a home that has no move-out booked. There is no fee.

    Args:
        home: The home that the customer is leaving.
        move_on: The move-out day.
        forwarding_address: Where the final bill is to go, exactly as the customer gives it.
    """
    require(len(forwarding_address.strip()) > 0, "A forwarding address is needed.")
    require(move_on >= today(), "The move-out day cannot be in the past.")
    require(
        not any(m.status == "booked" for m in home.moves),
        "That home already has a move-out booked.",
    )
    OWN_ACCOUNT.check(home.customer == caller())
    MOVE_WINDOW.check(MOVE_MIN_DAYS <= (move_on - today()).days <= MOVE_MAX_DAYS)
    VISIT_BEFORE_MOVE.check(
        all(v.slot.day < move_on for m in home.meters for v in m.visits if v.status == "booked")
    )
    return Move(home=home, move_on=move_on, forwarding_address=forwarding_address.strip())


@tool
def cancel_move(move: Move) -> Move:
    """Cancel a booked move-out, so that the supply carries on."""
    require(move.status == "booked", "That move-out is not booked.")
    OWN_ACCOUNT.check(move.home.customer == caller())
    move.status = "cancelled"
    return move


@tool
def book_visit(meter: Meter, slot: EngineerSlot, purpose: Purpose) -> Visit:
    """Book an engineer, free of charge, for a meter that has no visit booked.

    Args:
        meter: The meter.
        slot: A slot on a day after today.
        purpose: 'smart_install' replaces a meter that is not smart with a smart one;
            'accuracy_test' checks that a meter measures correctly.
    """
    require(slot.day > today(), "Only a slot after today can be booked.")
    require(purpose != "smart_install" or not meter.smart, "That meter is already smart.")
    require(
        not any(v.status == "booked" for v in meter.visits),
        "That meter already has a visit booked.",
    )
    OWN_ACCOUNT.check(meter.home.customer == caller())
    SLOT_FITS.check(slot_fits(meter, slot))
    SLOT_SPACE.check(slot.places_left > 0)
    VISIT_BEFORE_MOVE.check(before_move(meter.home, slot.day))
    slot.places_left = max(0, slot.places_left - 1)
    return Visit(meter=meter, slot=slot, purpose=purpose)


@tool
def cancel_visit(visit: Visit) -> Visit:
    """Cancel a booked engineer visit, which frees its place in the slot."""
    require(visit.status == "booked", "That visit is not booked.")
    customer = visit.meter.home.customer
    OWN_ACCOUNT.check(customer == caller())
    VISIT_NOTICE.check((visit.slot.day - today()).days >= CANCEL_DAYS or customer.priority_register)
    visit.status = "cancelled"
    visit.slot.places_left = visit.slot.places_left + 1
    return visit


@tool
def claim_compensation(visit: Visit, amount: Money) -> Transaction:
    """Add compensation to the account's credit for a visit that the engineer missed and that has
    not yet been compensated.
    """
    require(visit.status == "engineer_missed", "The engineer did not miss that visit.")
    require(not visit.compensated, "That visit has already been compensated.")
    require(0 < amount <= 1000, "The amount must be more than £0 and at most £1000.")
    customer = visit.meter.home.customer
    OWN_ACCOUNT.check(customer == caller())
    CLAIM_WINDOW.check(days_ago(visit.slot.day) <= CLAIM_DAYS)
    COMPENSATION.check(amount == compensation_due(visit))
    visit.compensated = True
    customer.credit = customer.credit + amount
    return Transaction(customer=customer, kind="compensation", amount=amount, made_on=today())


@tool
def send_letter(
    customer: Customer,
    kind: Literal["tariff_confirmation", "plan_agreement"],
    meter: Meter | None = None,
) -> Letter:
    """Send a customer a standard letter.

    Args:
        customer: The customer.
        kind: The kind of letter.
        meter: The meter that a tariff confirmation is about. Leave it out for a plan agreement.
    """
    require(
        (kind == "tariff_confirmation") == (meter is not None),
        "A tariff confirmation needs a meter, and a plan agreement takes none.",
    )
    require(meter is None or meter.home.customer == customer, "That meter is on another account.")
    OWN_ACCOUNT.check(customer == caller())
    return Letter(customer=customer, kind=kind, sent_on=today(), meter=meter)


@duty(CONFIRM_TARIFF, after=switch_tariff)
def confirm_tariff(meter: Meter) -> None:
    send_letter(meter.home.customer, "tariff_confirmation", meter)


@duty(CONFIRM_PLAN, after=start_payment_plan)
def confirm_plan(customer: Customer) -> None:
    send_letter(customer, "plan_agreement")


@request
def give_reading(user: Customer) -> None:
    meter = choose([m for m in meters_of(user) if not m.smart or chance(25)])
    last = max(actual_readings(meter), key=lambda r: r.taken_on)
    value = likely_value(meter, today())
    if chance(15):
        value = last.value - choose([9, 40, 270])
    elif chance(22):
        value = (
            last.value + daily_cap(meter) * days_ago(last.taken_on) + choose([-3, 0, 1, 25, 900])
        )
    say(
        f"I've just read {meter} and it shows {value}. Please record that.",
        f"Today's reading for {meter} is {value}.",
        f"Can I give you a reading? This morning {meter} says {value}.",
        f"Please put {value} down as today's figure on {meter}.",
        f"I've been out with the torch just now, and {meter} is on {value}. Could you add it to "
        "my account?",
        f"I would like to submit a reading of {value}, taken today from {meter}.",
    )
    submit_reading(meter, value)


@request
def replace_reading(user: Customer) -> None:
    reading = choose(
        [
            r
            for m in meters_of(user)
            for r in m.readings
            if r.status == "valid"
            and not any(b.opening == r or b.closing == r for b in m.bills)
            and (r.source == "customer" or chance(20))
        ]
    )
    value = likely_value(reading.meter, reading.taken_on)
    assume(value != reading.value)
    say(
        f"I think {reading} is wrong. Please withdraw it and, once it's gone, record today's "
        f"figure of {value} for that meter.",
        f"Could you strike out {reading} and replace it with {value}, which I read today? I only "
        "want the new one in if the old one comes out.",
        f"Scrap {reading}, please. If you do, put in {value} as today's reading on the same meter.",
        f"I'd like {reading} withdrawn, and today's reading of {value} entered in its place. "
        "Both or neither, please.",
        f"Something's off with {reading}. Take it off my account and, provided that's done, log "
        f"{value} for that meter as of today.",
        f"That meter says {value} today, so I don't trust {reading}. Remove the old reading and "
        "then add today's, but don't add it alongside the old one.",
    )
    withdraw_reading(reading)
    submit_reading(reading.meter, value)


@request
def change_tariff(user: Customer) -> None:
    meter = choose(meters_of(user))
    options = [t for t in Tariff.where(fuel=meter.fuel) if t != meter.tariff]
    good = [t for t in options if can_have(meter, t)]
    tariff = choose(good if len(good) > 0 and chance(35) else options)
    limit: Money = money(choose([40, 50, 60, 80, 100, 120]))
    say(
        f"Please switch {meter} to {tariff}.",
        f"I've been looking at {tariff}. Can you move {meter} onto it?",
        f"I'd like {meter} on {tariff} from today.",
        f"My neighbour swears by {tariff}, so put {meter} on that, please.",
        f"Tariff change for {meter}: I want {tariff}.",
        f"Would you be able to change {meter} over to {tariff} for me?",
    )
    prefer(f"Only if leaving costs me {limit} or less.", at_most=limit)
    switch_tariff(meter, tariff)


@request
def make_payment(user: Customer) -> None:
    bill = choose(open_bills(user))
    amount: Money = money(choose([10, MIN_PAYMENT - 2, MIN_PAYMENT, 30, 40, 50, 75, 100, 150]))
    if unpaid(bill) < MIN_PAYMENT and chance(70):
        amount = unpaid(bill)
    assume(amount <= unpaid(bill))
    say(
        f"Please take {amount} from my card towards {bill}.",
        f"I'd like to pay {amount} off {bill}, using the card you have on file.",
        f"I can manage {amount} today. Put it on my card, against {bill}.",
        f"Card payment please: {amount} on {bill}.",
        f"Could you charge my usual card {amount} for {bill}?",
        f"I've just been paid, so let's knock {amount} off {bill} by card.",
    )
    pay_bill(bill, amount)


@request
def credit_then_card(user: Customer) -> None:
    assume(user.credit > 0)
    bill = choose(open_bills(user))
    say(
        f"Clear {bill}, please. Use my account credit first, and put anything left on my card.",
        f"I want {bill} paid in full: as much as possible from my credit, and the remainder, if "
        "any, by card.",
        f"Could you put my credit towards {bill}, then charge my card for whatever that doesn't "
        "cover?",
        f"Let's settle {bill}. Credit first, card for any shortfall.",
        f"I gather I have some credit with you. Please use it on {bill}, and take any balance "
        "from my card so it's fully paid.",
        f"Pay off {bill} out of the credit on my account, topping up from my card only if it "
        "runs out.",
    )
    apply_credit(bill, min(user.credit, unpaid(bill)))
    if unpaid(bill) > 0:
        pay_bill(bill, unpaid(bill))


@request(alone=True)
def pay_all_overdue(user: Customer) -> None:
    assume(len(arrears_bills(user)) > 0 and not any(p.status == "active" for p in user.plans))
    say(
        "Please pay off all my overdue bills in full with my card. Don't use any credit.",
        "I want to get up to date. Charge my card for everything left on any bill that's past "
        "its due date.",
        "Could you clear every overdue bill on my account, all of it by card?",
        "I've had a reminder from you. Take whatever is still owing on my late bills from the "
        "card on file, and leave my credit alone.",
        "Settle all my past-due bills, please, entirely from my card.",
        "Some money has come in, so put the full balance of each overdue bill on my card.",
    )
    clear_arrears(user)


@request
def get_refund(user: Customer) -> None:
    assume(user.credit >= 20)
    amount: Money = user.credit
    if spare_credit(user) >= 20 and chance(75):
        amount = money(
            choose([int(spare_credit(user)) // 10 * 10, int(spare_credit(user)) // 20 * 10])
        )
    elif chance(50):
        amount = money(int(user.credit) // 10 * 10)
    say(
        f"Please refund {amount} of my credit to my bank.",
        f"I'm in credit, and I'd like {amount} of it back.",
        f"Could you send {amount} from my account balance back to me?",
        f"Money's tight this month. Can I have a refund of {amount} from my credit?",
        f"Credit refund, please: {amount}.",
        f"I'd rather the money sat in my bank than yours. Pay {amount} of my credit back, please.",
    )
    refund_credit(user, amount)


@request
def change_debit(user: Customer) -> None:
    assume(user.direct_debit is not None or chance(25))
    floor = int(yearly_total(user) * DEBIT_PERCENT / 1200)
    amount: Money = money(floor + choose([-20, -6, 0, 1, 2, 8, 20, 45]))
    assume(amount >= 10 and amount != user.direct_debit)
    say(
        f"I'd like to pay {amount} a month by Direct Debit from now on.",
        f"Please set my monthly Direct Debit at {amount}.",
        f"I've done my budget, and {amount} a month by Direct Debit is what suits me. Can you "
        "arrange that?",
        f"Direct Debit: make it {amount} a month, please.",
        f"Could you put me on a Direct Debit of {amount} each month?",
        f"From the next collection, I want you to take {amount} monthly by Direct Debit.",
    )
    set_direct_debit(user, amount)


@request
def query_bill(user: Customer) -> None:
    wrong = [b for b in bills_of(user) if b.amount != right_amount(b)]
    stale = [b for b in wrong if not needs_rebilling(b)]
    assume(len(wrong) > 0 or chance(25))
    bill = choose(
        stale if len(stale) > 0 and chance(70) else (wrong if len(wrong) > 0 else bills_of(user))
    )
    say(
        f"Could you check the sums on {bill}? If it's wrong, correct it, whichever way it goes.",
        f"I can't make {bill} add up. Please recalculate it and put it right if it's too high or "
        "too low.",
        f"Have a look at {bill} for me. If the amount doesn't match its readings and rates, "
        "reissue it for the proper amount, even if that's more.",
        f"I'd like {bill} checked and, if it was miscalculated, corrected up or down.",
        f"Is {bill} right? If not, fix it, whether or not it's in my favour.",
        f"My son thinks there's a mistake in {bill}. Please work it out again and amend it if "
        "it's out in either direction.",
    )
    if bill.amount != right_amount(bill):
        correct_bill(bill, right_amount(bill))


@request
def demand_reduction(user: Customer) -> None:
    high = [b for b in bills_of(user) if b.amount > right_amount(b)]
    assume(len(high) > 0 or chance(25))
    bill = choose(high if len(high) > 0 else bills_of(user))
    amount: Money = money(int(bill.amount) * choose([70, 80, 90]) // 100)
    if bill.amount > right_amount(bill) and chance(80):
        amount = right_amount(bill)
    say(
        f"By my sums {bill} should be {amount}. Change it to exactly that, or else leave it as "
        "it is.",
        f"Please bring {bill} down to {amount}. I'm not agreeing to any other figure today.",
        f"I want {bill} reissued for {amount}, and not for any other amount.",
        f"I make {bill} {amount}. Can you correct it to that? If not, don't alter it.",
        f"You've overcharged me on {bill}. Put it at precisely {amount}, or don't touch it.",
        f"Could you amend {bill} to {amount}? It's that figure or no change, please.",
    )
    correct_bill(bill, amount)


@request
def spread_arrears(user: Customer) -> None:
    assume(arrears(user) >= 60 and not any(p.status == "active" for p in user.plans))
    months = choose(
        [3, 4, 6, 6, 8, PLAN_MONTHS, PLAN_MONTHS, PLAN_MONTHS + 3, PRIORITY_PLAN_MONTHS]
    )
    if user.priority_register and chance(40):
        months = choose([PLAN_MONTHS + 3, PRIORITY_PLAN_MONTHS, PRIORITY_PLAN_MONTHS + 6])
    say(
        f"I've fallen behind. Can I spread what's overdue across {months} months?",
        f"Please set up a {months}-month payment plan for my arrears.",
        f"I can't pay my late bills in one go. I'd like to do it in {months} monthly instalments.",
        f"Payment plan, please: all my arrears over {months} months.",
        f"My hours have been cut, and I need {months} months to clear what's overdue. Would you "
        "arrange a plan for that?",
        f"Could you put my overdue bills on an instalment plan lasting {months} months?",
    )
    start_payment_plan(user, months)


@request
def end_plan(user: Customer) -> None:
    plan = choose([p for p in user.plans if p.status == "active"])
    say(
        f"Please cancel {plan}. I'll sort the bills out myself later.",
        f"I don't want {plan} any more. End it, but don't take any payment today.",
        f"Could you take me off {plan}? Nothing else for now.",
        f"I'm expecting a lump sum next week, so you can scrap {plan} now.",
        f"I would like to withdraw from {plan}, please.",
        f"Stop {plan}. I'd rather pay as and when I can.",
    )
    cancel_payment_plan(plan)


@request
def moving_out(user: Customer) -> None:
    home = choose([h for h in user.homes if not any(m.status == "booked" for m in h.moves)])
    day = day_at(
        choose(
            [
                1,
                2,
                4,
                7,
                9,
                11,
                14,
                17,
                18,
                21,
                25,
                MOVE_MAX_DAYS,
                MOVE_MAX_DAYS + 1,
                MOVE_MAX_DAYS + 12,
            ]
        )
    )
    address = draw_address()
    say(
        f'I\'m moving out of {home} on {day}. Please send the final bill to "{address}".',
        f'Could you book a move-out from {home} for {day}? My forwarding address is "{address}".',
        f'We hand back the keys to {home} on {day}, and after that we\'ll be at "{address}". '
        "Please register the move.",
        f'Move-out: {home}, {day}. Forwarding address: "{address}".',
        f'I\'d like to give notice that I leave {home} on {day}. Post should go to "{address}".',
        f"The van is booked for {day}, so that's my move-out day at {home}. Put it on the "
        f'system with "{address}" as the forwarding address.',
    )
    book_move(home, day, address)


@request
def move_fell_through(user: Customer) -> None:
    move = choose([m for m in moves_of(user) if m.status == "booked"])
    say(
        f"The sale has fallen through, so please cancel {move}.",
        f"We're staying put after all. Can you call off {move}?",
        f"Cancel {move}, please, and keep my supply going.",
        f"My landlord has renewed the lease, so {move} isn't happening. Please take it off.",
        f"I would like to withdraw {move}.",
        f"Change of plan: scrap {move}.",
    )
    cancel_move(move)


@request
def get_engineer(user: Customer) -> None:
    meter = choose(unbooked_meters(user))
    job = draw_job(meter)
    slot = choose(
        local_slots(meter) if chance(95) else [s for s in EngineerSlot.all() if s.day > today()]
    )
    say(
        f"Please book {job} for {meter}, in {slot}.",
        f"I'd like {job} on {meter}. Can I have {slot}?",
        f"I can be at home for {slot}, so send someone then for {job} on {meter}.",
        f"Engineer booking, please: {job}, {meter}, {slot}.",
        f"Could you put me down for {slot}? It's for {job} on {meter}.",
        f"It's about time {meter} had {job}. I'll take {slot}.",
    )
    book_visit(meter, slot, JOBS[job])


@request
def engineer_with_fallback(user: Customer) -> None:
    meter = choose(unbooked_meters(user))
    job = draw_job(meter)
    blocked = [s for s in local_slots(meter) if not slot_works(meter, s)]
    first = choose(blocked if len(blocked) > 0 and chance(40) else local_slots(meter))
    second = choose([s for s in local_slots(meter) if s != first and slot_works(meter, s)])
    say(
        f"Book {job} for {meter} in {first}. If you can't, use {second}.",
        f"I'd like {job} on {meter}. My first choice is {first}, and failing that {second}.",
        f"Could you try {first} for {job} on {meter}? If that one won't work, I'll take {second}.",
        f"For {meter} I need {job}: {first} if possible, otherwise {second}.",
        f"Please arrange {job} for {meter}. I'd prefer {first}, but book {second} if that isn't "
        "possible.",
        f"Put me in {first} for {job} on {meter}, or in {second} if the first is no good.",
    )
    if not attempt(book_visit, meter, first, JOBS[job]):
        book_visit(meter, second, JOBS[job])


@request
def call_off_visit(user: Customer) -> None:
    visit = choose([v for v in visits_of(user) if v.status == "booked"])
    say(
        f"Please cancel {visit}.",
        f"Nobody will be home for {visit}, so call it off.",
        f"I've changed my mind about {visit}. Could you cancel it?",
        f"I have to work that day, so I need {visit} cancelled. I'll rebook another time.",
        f"Scrap {visit}, please.",
        f"I'm sorry to mess you about, but would you cancel {visit}?",
    )
    cancel_visit(visit)


@request
def cancel_for_relative(user: Customer) -> None:
    visit = choose(
        [v for v in Visit.where(status="booked") if (v.slot.day - today()).days >= CANCEL_DAYS]
    )
    assume(visit.meter.home.customer != user)
    say(
        f"My mother has asked me to cancel {visit} on her account.",
        f"Could you call off {visit}? It's my brother's, and he's away.",
        f"Please cancel {visit}. My neighbour gave me the reference.",
        f"I'm ringing for a friend who needs {visit} cancelled.",
        f"Cancel {visit}, please.",
        f"My dad's in hospital and won't be in for {visit}. Can you cancel it?",
    )
    cancel_visit(visit)


@request
def missed_visit(user: Customer) -> None:
    visit = choose(
        [v for v in visits_of(user) if v.status == "engineer_missed" and not v.compensated]
    )
    say(
        f"Nobody turned up for {visit}. I'd like the compensation I'm due.",
        f"I waited in for {visit} and no one came. Please credit me whatever you pay for that.",
        f"Can I claim compensation for {visit}?",
        f"I lost half a day's work over {visit}. Put the standard compensation on my account, "
        "please.",
        f"I understand you pay out when an engineer doesn't show. Please do that for {visit}.",
        f"Compensation claim, please, for {visit}.",
    )
    claim_compensation(visit, compensation_due(visit))


@request
def name_compensation(user: Customer) -> None:
    visit = choose(
        [v for v in visits_of(user) if v.status == "engineer_missed" and not v.compensated]
    )
    amount: Money = money(choose([MISSED_AMOUNT * 2, MISSED_AMOUNT * 2, 150]))
    if chance(35):
        amount = money(int(compensation_due(visit)))
    say(
        f"I want exactly {amount} in compensation for {visit}. If you can't do that, don't "
        "credit anything.",
        f"No one came for {visit}. Credit me {amount} for it; I won't accept a different sum.",
        f"I'm told I'm owed {amount} for {visit}. Please pay that amount or nothing for now.",
        f"Could you add {amount} to my account as compensation for {visit}? No other figure, "
        "please.",
        f"My claim for {visit} is {amount}. Pay precisely that, or leave it and I'll take it "
        "further.",
        f"Please compensate me {amount} for {visit}. I'm not settling for any other amount.",
    )
    claim_compensation(visit, amount)


@request
def total_owed(user: Customer) -> Money:
    """The total left to pay on all the caller's bills, in pounds, whether or not they are due or on
    a plan, without deducting account credit.
    """
    assume(len(open_bills(user)) > 0)
    say(
        "How much is left to pay across all my bills, due yet or not, ignoring any credit?",
        "Leaving my credit aside, what's the total still unpaid on all of my bills?",
        "If I paid off every outstanding bill today by card, without using credit, what would "
        "it come to?",
        "Could you add up what's still owing on each of my bills? Don't take off any credit.",
        "Total unpaid on all bills, please, before any account credit.",
        "I've lost track. Counting every bill that isn't fully paid, and not counting credit, "
        "what do I owe?",
    )
    return sum([unpaid(b) for b in bills_of(user)], Decimal(0))


@request
def usage_question(user: Customer) -> Decimal:
    """The energy used between the bill's opening and closing readings, in kWh, not rounded."""
    bill = choose(bills_of(user))
    say(
        f"Going by its readings, exactly how many kWh does {bill} cover?",
        f"What was my exact usage in kWh between the two readings on {bill}?",
        f"I'm filling in a comparison site. How many kWh do the readings on {bill} come to, "
        "unrounded?",
        f"Could you work out the precise kWh used from the readings on {bill}?",
        f"Exact kWh between the opening and closing readings of {bill}, please.",
        f"I don't follow the readings on {bill}. How much energy is that in kWh, without rounding?",
    )
    return kwh_between(bill.opening, bill.closing)


@request
def free_exit_date(user: Customer) -> date:
    """The first day on which the meter can be switched from its present tariff with no exit fee."""
    meter = choose([m for m in meters_of(user) if exit_charge(m) > 0])
    say(
        f"What's the first day I can change tariff on {meter} without an exit fee?",
        f"From what date could I leave the fix on {meter} for free?",
        f"I don't want to pay to switch {meter}. What's the earliest date that costs nothing?",
        f"For my diary: on which day does the exit fee on {meter} first stop applying?",
        f"Could you tell me the earliest fee-free switching date for {meter}?",
        f"When is the very first day that I can move {meter} off its current deal with no penalty?",
    )
    return (meter.fixed_until or today()) - timedelta(days=FREE_EXIT_DAYS)


@request
def cheapest_tariff(user: Customer) -> None:
    meter = choose(meters_of(user))
    say(
        f"Put {meter} on whichever tariff open to me costs least over a year at its annual "
        "usage, counting any exit fee as part of the cost. If staying put is cheapest, leave it.",
        f"Am I on the best deal for {meter}? Compare a year at its expected usage, standing "
        "charges and any exit fee included, and switch me to the cheapest I can have if it "
        "beats mine.",
        f"I want the lowest total for {meter} over 365 days at today's rates and its annual "
        "usage, with any fee for leaving added in. Move it to the best tariff I qualify for "
        "today, unless it's on it already.",
        f"Could you price up a year for {meter} on my present tariff and each one I could switch "
        "to now, adding any exit fee to the switches? Then make sure I'm on the cheapest.",
        f"Cheapest tariff I'm eligible for on {meter}, please, by yearly cost at its annual "
        "usage plus any exit fee. No change if that's my current one.",
        f"Every penny counts. Using the yearly usage you have for {meter}, and allowing for any "
        "exit fee, switch it to the available tariff that works out cheapest for a year, or "
        "keep mine if nothing beats it.",
    )
    tariff = best(
        Tariff.all(), when=lambda t: can_have(meter, t), least=lambda t: first_year_cost(meter, t)
    )
    if tariff != meter.tariff:
        switch_tariff(meter, tariff)


@request
def earliest_engineer(user: Customer) -> None:
    meter = choose(unbooked_meters(user))
    job = draw_job(meter)
    day = day_at(choose([1, 2, 3, 6, 8, 10]))
    assume(any(s.day >= day and slot_works(meter, s) for s in local_slots(meter)))
    say(
        f"Book {job} for {meter} in the earliest slot you can on or after {day}.",
        f"I need {job} on {meter}. I'm free from {day} onwards, that day included, so give me "
        "the first appointment that works.",
        f"How soon can you do {job} on {meter}? Book the very first possible slot, but nothing "
        f"before {day}.",
        f"Earliest possible engineer, please, for {job} on {meter}, no sooner than {day}.",
        f"Could you arrange {job} for {meter}? Any time on {day} or later suits me, and I want "
        "the soonest you can book.",
        f"I can't be in before {day}. Please take the first slot from that morning on that you "
        f"can use for {job} on {meter}.",
    )
    slot = best(
        EngineerSlot.all(),
        when=lambda s: s.day >= day and slot_works(meter, s),
        least=lambda s: slot_rank(s),
    )
    book_visit(meter, slot, JOBS[job])


@request(alone=True, setup=plant_bills)
def audit_bills(user: Customer) -> None:
    assume(len([b for b in bills_of(user) if needs_rebilling(b)]) >= 2)
    say(
        "I don't trust my bills. Check every one on my account, and correct all the wrong ones "
        "that you can, up or down.",
        "Please recalculate all my bills, for all my properties, and reissue any that are too "
        "high or too low, wherever you're allowed to.",
        "My accountant says some of my bills don't match their readings. Go through the lot and "
        "fix as many as you can, whichever way they go.",
        "Full billing check, please: every bill, paid or not. Put right each mistake that can "
        "be put right, even those in my favour.",
        "I read that you've had billing errors. Could you audit all of mine and correct them in "
        "either direction, skipping any you can't change?",
        "I'd like every bill on my account to be for the proper amount, higher or lower. Mend "
        "all the ones that you're able to.",
    )
    for bill in faulty(bills_of(user), when=lambda b: needs_rebilling(b)):
        correct_bill(bill, right_amount(bill))


@request
def refund_and_reading(user: Customer) -> None:
    stale = [m for m in meters_of(user) if not freshly_read(m)]
    assume(len(stale) <= 1 and spare_credit(user) >= 20)
    meter = choose(stale if len(stale) > 0 else [m for m in meters_of(user) if not m.smart])
    value = likely_value(meter, today())
    amount: Money = money(
        choose([int(spare_credit(user)) // 10 * 10, int(spare_credit(user)) // 20 * 10])
    )
    say(
        f"I'd like {amount} of my credit refunded, and I have today's reading of {value} for "
        f"{meter}. Do them in whichever order works.",
        f"Two things, in any order: send {amount} of my credit back to my bank, and record "
        f"{value} as today's reading on {meter}.",
        f"Could you refund {amount} from my balance? Also, {meter} reads {value} today, so "
        "please log that. I don't mind which comes first.",
        f"Refund of {amount}, please, plus a reading taken today: {value} on {meter}. The order "
        "is up to you.",
        f"Please pay me back {amount} of credit and put down {value} for {meter}, which I've "
        "just read. Sequence them however you need to.",
        f"I want {amount} out of my credit, and while I'm on, {meter} shows {value} this "
        "morning. Sort both, whichever way round suits.",
    )
    in_any_order(lambda: refund_credit(user, amount), lambda: submit_reading(meter, value))


@request(alone=True)
def switch_and_settle(user: Customer) -> None:
    assume(arrears(user) > 0 and not any(p.status == "active" for p in user.plans))
    meter = choose([m for m in meters_of(user) if exit_charge(m) == 0])
    tariff = choose(
        [
            t
            for t in Tariff.where(fuel=meter.fuel, on_sale=True)
            if t != meter.tariff and t.kind != "variable" and (t.kind != "ev" or ev_ready(meter))
        ]
    )
    say(
        f"Switch {meter} to {tariff}, and pay all my overdue bills in full by card, in whichever "
        "order works.",
        f"I'd like {meter} moved onto {tariff}, and everything that's overdue cleared from my "
        "card, not my credit. The order is up to you.",
        f"Two jobs, in any order: put {meter} on {tariff}, and charge my card for all that's "
        "left on my past-due bills.",
        f"Could you change {meter} to {tariff} and settle each of my late bills entirely by "
        "card? Do it in whatever sequence you need.",
        f"Fresh start, please. I want {meter} on {tariff} and my overdue bills paid off with the "
        "card on file. I don't mind which comes first.",
        f"Please get {meter} onto {tariff}, and take the whole of my arrears from my card, "
        "whichever way round suits.",
    )
    in_any_order(lambda: switch_tariff(meter, tariff), lambda: clear_arrears(user))


@world
def populate(scale: int) -> None:
    for row in TARIFF_PLANS:
        Tariff(
            name=row[0],
            fuel=row[1],
            kind=row[2],
            unit_pence=Decimal(row[3]),
            standing_pence=Decimal(row[4]),
            term_days=row[5],
            exit_fee=Decimal(row[6]),
            on_sale=row[7],
        )
    for r, region in enumerate(REGIONS):
        full = [choose([0, 1]), choose([2, 3, 4, 5, 6])]
        no_gas = some([1, 2, 3, 4, 5, 6, 7, 8], 3, 3)
        for s, plan in enumerate(SLOT_PLANS):
            EngineerSlot(
                region=region,
                day=day_at(plan[0]),
                window=plan[1],
                gas_qualified=s not in no_gas,
                places_left=0 if s in full else choose([1, 2, 3, 5]),
            )
        for ago in [
            [8, 14, 6][r],
            [15, 34, 27][r],
            [CLAIM_DAYS + 7, CLAIM_DAYS, CLAIM_DAYS + 14][r],
        ]:
            EngineerSlot(
                region=region,
                day=day_at(-ago),
                window=choose(Window),
                gas_qualified=True,
                places_left=0,
            )

    number = 0
    for n in range(100 * scale):
        first = fake.first_name()
        last = fake.last_name()
        standing = choose(["clear"] * 9 + ["behind"] * 8 + ["plan"] * 3)
        customer = Customer(
            name=f"{first} {last}",
            email=f"{first}.{last}{n}@example.co.uk".lower(),
            account_number=str(40210000 + n * 613 + choose(range(600))),
            date_of_birth=date(
                choose(range(1944, 2002)), choose(range(1, 13)), choose(range(1, 29))
            ),
            priority_register=chance(25),
            credit=Decimal(0),
        )
        if standing == "clear":
            latest = choose([9, 12, 17, 33, 47])
        elif standing == "behind":
            latest = choose([24, 33, 47, 60])
        else:
            latest = choose([47, 60])
        for h, street in enumerate(some(STREETS, 2, 2)[: 2 if chance(18) else 1]):
            where = choose(REGIONS)
            town = choose(TOWNS[where])
            home = Home(
                customer=customer,
                address=f"{choose(range(1, 140))} {street}, {town[0]}",
                postcode=f"{town[1]} "
                f"{choose(range(1, 10))}{choose(['AB', 'DP', 'HT', 'JW', 'LN', 'QE', 'RS', 'XF'])}",
                region=where,
                has_ev_charger=chance(35),
            )
            count = 5 if h == 0 and chance(22) else 2
            dates = [day_at(-latest - 91 * k) for k in reversed(range(count + 1))]
            smart = chance(45)
            number = number + 2
            seed_meter(home, "electricity", number, smart, dates)
            if chance(80):
                seed_meter(home, "gas", number + 1, smart and chance(75), dates)
            if chance(26):
                Move(
                    home=home,
                    move_on=day_at(choose([3, 7, 9, 14, 18, 24])),
                    forwarding_address=draw_address(),
                    status="cancelled" if chance(15) else "booked",
                )
            seed_visits(home)
        if standing == "clear" and chance(75):
            monthly = int(yearly_total(customer) / 12) + choose([3, 10, 25])
            customer.direct_debit = Decimal(monthly)
            customer.credit = Decimal(
                monthly * choose([60, 130, 180, 250, 320]) + choose(range(100))
            ) / Decimal(100)
        elif standing == "clear" or chance(45):
            customer.credit = Decimal(choose(range(1500, 9500))) / Decimal(100)
        seed_payments(customer, standing)
