"""The booking line of a car hire firm, where customers reserve and change cars, name extra drivers,
query fuel and toll charges, and answer damage claims.
"""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Literal

from envgen.blueprint import (
    Entity,
    Mention,
    Money,
    Note,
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

Region = Literal["north", "south"]
Tier = Literal["standard", "gold"]
Relation = Literal["self", "partner", "child", "friend", "colleague"]
Plan = Literal["flexible", "saver"]
Cover = Literal["basic", "glass_and_tyres", "full"]
ReservationStatus = Literal["booked", "on_hire", "returned", "cancelled"]
Part = Literal["bumper", "door", "windscreen", "tyre", "interior"]
ChargeKind = Literal["fuel", "toll"]
ChargeStatus = Literal["unpaid", "paid", "void"]
ClaimStatus = Literal["open", "disputed", "settled", "dropped"]
TaskKind = Literal["licence_check", "damage_review", "callback"]
ARREARS_DAYS = varies(30, 21, 45)
MAX_POINTS = varies(6, 5, 8)
MAX_DAYS = varies(21, 18, 28)
SAVER_NOTICE_DAYS = varies(14, 10, 21)
SAVER_FEE_PERCENT = varies(40, 30, 50)
LATE_CANCEL_DAYS = 3
FREE_LITRES = 2
REFUEL_FEE = varies(12, 10, 15)
TOLL_FEE = varies(3, 2, 4)
DISPUTE_DAYS = varies(14, 10, 21)
REVIEW_DAYS = 7
EXTRA_DRIVER_FEE = 30
COVER_RATES: dict[str, int] = {"basic": 0, "glass_and_tyres": 4, "full": 13}
PEAK_HOURS = [7, 8, 9, 16, 17, 18]
BRANCHES: list[tuple[str, Region, str]] = [
    ("Manchester Airport", "north", "1.89"),
    ("Manchester Piccadilly", "north", "1.72"),
    ("Leeds City", "north", "1.68"),
    ("Bristol Airport", "south", "1.85"),
    ("Southampton Central", "south", "1.74"),
]
CLASSES: list[tuple[str, int, int, bool, int, int, bool, int]] = [
    ("Economy", 4, 1, False, 21, 750, True, 35),
    ("Compact Manual", 5, 2, False, 21, 850, True, 41),
    ("Compact Automatic", 5, 2, True, 23, 900, True, 48),
    ("Estate", 5, 4, False, 23, 1000, True, 56),
    ("SUV", 5, 4, True, 25, 1250, True, 63),
    ("People Carrier", 7, 4, True, 25, 1400, False, 69),
    ("Executive", 5, 3, True, 30, 1800, False, 72),
]
ROADS: list[tuple[str, str, str]] = [
    ("Midland Expressway", "9.80", "6.40"),
    ("Estuary Bridge", "3.50", "2.20"),
    ("Estuary Tunnel", "4.20", "2.60"),
    ("Western Relief Road", "5.60", "3.90"),
]
PLANS: list[Plan] = ["flexible", "saver"]
COVERS: list[Cover] = ["basic", "basic", "glass_and_tyres", "full"]
PARTS: list[Part] = ["bumper", "door", "windscreen", "tyre", "interior"]
COMPANIONS: list[Relation] = ["partner", "child", "friend", "colleague"]
REPAIRS: dict[str, list[int]] = {
    "bumper": [340, 620, 980, 1320],
    "door": [480, 870, 1150, 1640],
    "windscreen": [95, 420, 790],
    "tyre": [110, 145, 210],
    "interior": [85, 160, 380],
}
COVER_WORDS: dict[str, Cover] = {
    "basic cover": "basic",
    "glass and tyres cover": "glass_and_tyres",
    "full cover": "full",
}


class Branch(Entity, id="BRN-###"):
    name: str = field(unique=True)
    region: Region
    fuel_price: Money = field(description="Per litre.")

    def valid(self) -> bool:
        return self.fuel_price > 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"your {self.name} branch"]


class VehicleClass(Entity, id="CLS-###"):
    name: str = field(unique=True)
    seats: int = field(description="Including the driver's.")
    bags: int = field(description="How many suitcases the boot takes.")
    automatic: bool
    min_age: int = field(label="minimum age")
    excess: Money = field(description="The most that a customer pays on one damage claim.")
    one_way_allowed: bool

    def valid(self) -> bool:
        return self.seats > 0 and self.bags >= 0 and self.excess > 0

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} class", f"your {self.name} class"]


class Fleet(Entity, id="FLT-####"):
    branch: Branch
    vehicle_class: VehicleClass
    daily_rate: Money
    weekly_rate: Money
    on_sale: bool = True

    def valid(self) -> bool:
        return self.daily_rate > 0 and self.weekly_rate > 0


class TollRoad(Entity, id="TOL-###"):
    name: str = field(unique=True)
    peak_toll: Money
    off_peak_toll: Money

    def valid(self) -> bool:
        return self.peak_toll >= self.off_peak_toll > 0


class Customer(Entity, id="CUS-#####"):
    name: str
    email: str = field(unique=True)
    postcode: str
    tier: Tier
    drivers: list[Driver] = back("customer")
    reservations: list[Reservation] = back("customer")

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my email is {self.email}.",
            f"This is {self.name}; my account is under {self.email}.",
            f"You'll find me under {self.email}.",
        ]


class Driver(Entity, id="DRV-######", owner="customer"):
    customer: Customer
    name: str
    relation: Relation = field(
        description="To the customer. The one marked self is the customer, who is the main "
        "driver on all their reservations."
    )
    born_on: date = field(label="date of birth")
    licence_expires_on: date = field(label="licence expiry date")
    penalty_points: int

    def valid(self) -> bool:
        return self.penalty_points >= 0 and self.born_on < self.licence_expires_on

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.name}",
            Mention(f"my {self.relation}", when=self.relation != "self"),
            Mention(f"my {self.relation} {self.name}", when=self.relation != "self"),
        ]


class Reservation(Entity, id="RES-######", owner="customer"):
    customer: Customer
    fleet: Fleet = field(description="Gives the pick-up branch and the vehicle class.")
    return_branch: Branch
    pickup_on: date = field(label="pick-up day")
    return_on: date = field(label="return day")
    plan: Plan
    cover: Cover
    hire_price: Money = field(
        description="For the car and its cover, without extra drivers, fuel or tolls."
    )
    status: ReservationStatus = field(default="booked", final=["returned", "cancelled"])
    cancellation_fee: Money | None = None
    extra_drivers: list[ExtraDriver] = back("reservation")
    rentals: list[Rental] = back("reservation")
    tasks: list[BranchTask] = back("reservation")

    def valid(self) -> bool:
        return (
            self.pickup_on < self.return_on
            and self.hire_price
            == price_for(self.fleet, (self.return_on - self.pickup_on).days, self.plan, self.cover)
            and (self.status == "cancelled") == (self.cancellation_fee is not None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"booking {self.id}",
            f"my hire with the pick-up on {self.pickup_on}",
            f"my {self.fleet.vehicle_class.name} hire from {self.fleet.branch.name}",
            Mention("my next upcoming hire", when=self.status == "booked", least=self.pickup_on),
        ]


class ExtraDriver(Entity, id="XDR-######", owner="reservation.customer"):
    reservation: Reservation
    driver: Driver
    fee: Money
    status: Literal["named", "removed"] = field(default="named", final=["removed"])

    def valid(self) -> bool:
        return (
            self.fee >= 0
            and self.driver.customer == self.reservation.customer
            and self.driver.relation != "self"
        )


class Rental(Entity, id="RNT-######", owner="reservation.customer"):
    reservation: Reservation
    registration: str
    collected_at: datetime = field(label="collection time")
    returned_at: datetime | None = field(
        default=None, label="return time", description="Empty while the car is still out."
    )
    fuel_prepaid: bool = False
    litres_short: int | None = field(
        default=None, description="How far below full the tank was on return."
    )
    toll_pass: bool = False
    marked_at_pickup: list[Part] = field(
        description="The parts noted as already damaged when the car was collected."
    )
    charges: list[Charge] = back("rental")
    claims: list[DamageClaim] = back("rental")

    def valid(self) -> bool:
        return (self.returned_at is None) == (self.litres_short is None) and (
            self.returned_at is None or self.returned_at > self.collected_at
        )


class Charge(Entity, id="CHG-#######", owner="rental.reservation.customer"):
    rental: Rental
    kind: ChargeKind
    toll_road: TollRoad | None = None
    incurred_at: datetime = field(
        label="time incurred",
        description="When the car passed the toll point, or was checked in for a fuel charge.",
    )
    amount: Money
    status: ChargeStatus = field(default="unpaid", final=["void"])

    def valid(self) -> bool:
        return (
            self.amount >= 0
            and (self.status == "void") == (self.amount == 0)
            and (self.kind == "toll") == (self.toll_road is not None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"the fuel charge on {self.rental.reservation}", when=self.kind == "fuel"),
            Mention(f"the toll charge dated {self.incurred_at}", when=self.kind == "toll"),
            f"the {self.amount} {self.kind} charge on {self.rental.reservation}",
            Mention(f"my most recent {self.kind} charge", most=self.incurred_at),
        ]


class DamageClaim(Entity, id="DMG-#####", owner="rental.reservation.customer"):
    rental: Rental
    part: Part
    repair_cost: Money
    notified_on: date = field(label="notification date")
    paid: Money | None = field(default=None, description="What the customer paid to settle it.")
    status: ClaimStatus = field(default="open", final=["settled", "dropped"])
    statement: Note | None = None

    def valid(self) -> bool:
        return self.repair_cost > 0 and (self.status == "settled") == (self.paid is not None)

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.part} claim on {self.rental.reservation}",
            Mention(f"the open claim for {self.part} damage", when=self.status == "open"),
            f"the damage claim you told me about on {self.notified_on}",
            f"the {self.part} claim on the car registered {self.rental.registration}",
        ]


class BranchTask(Entity, id="TSK-######", owner="reservation.customer"):
    reservation: Reservation
    kind: TaskKind
    due_on: date = field(label="due date")
    status: Literal["open", "done", "cancelled"] = field(
        default="open", final=["done", "cancelled"]
    )
    note: Note | None = None

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                f"the pending callback about {self.reservation}",
                when=self.status == "open" and self.kind == "callback",
            ),
            Mention(
                f"the pending callback set for {self.due_on}",
                when=self.status == "open" and self.kind == "callback",
            ),
            Mention(
                f"the pending licence check on {self.reservation}",
                when=self.status == "open" and self.kind == "licence_check",
            ),
            Mention(
                f"the pending damage review on {self.reservation}",
                when=self.status == "open" and self.kind == "damage_review",
            ),
        ]


SERVICE = Service(name="car_hire", now=datetime(2026, 7, 13, 11), user=Customer, currency="£")

IDENTITY = Rule(
    "Before changing or disclosing anything on an account, have the caller give their postcode, "
    "which must match the account.",
    verifies="postcode",
)
OWN_ACCOUNT = Rule("Change nothing that belongs to a customer other than the caller.")
ON_SALE = Rule(
    "A reservation can be made in, or changed to, a fleet only if that fleet is on sale.",
    enforced=True,
)
ARREARS = Rule(
    f"A customer with an unpaid fuel or toll charge incurred on a day more than {ARREARS_DAYS} "
    "days before today cannot make a new reservation or extend a car that is on hire.",
    enforced=True,
)
MIN_AGE = Rule(
    "Making a reservation or changing its class requires the customer and all its named extra "
    "drivers to be at least the class's minimum age on the pick-up day. Adding an extra driver "
    "requires that of the added driver."
)
LICENCE = Rule(
    "Making a reservation, changing its dates or extending it requires the recorded licences of "
    "the customer and all its named extra drivers to expire on or after the new return day. "
    "Adding an extra driver requires the added driver's to expire on or after the reservation's "
    "return day."
)
POINTS = Rule(
    f"A driver with more than {MAX_POINTS} penalty points may not be added as an extra driver."
)
DRIVER_LIMIT = Rule(
    "A reservation can have at most 1 named extra driver, or 2 for a gold customer. Removed "
    "ones do not count.",
    enforced=True,
)
MAX_LENGTH = Rule(
    "A reservation may be made, given new dates or extended only if its return day is then at "
    f"most {MAX_DAYS} days after its pick-up day."
)
SAVER_DATES = Rule(
    "The dates of a saver reservation that is not yet on hire may be changed only if its "
    f"present pick-up day is at least {SAVER_NOTICE_DAYS} days after today."
)
ONE_WAY = Rule(
    "A change of class or of return branch may not leave a reservation returning to a branch "
    "other than its pick-up branch in a class that does not allow one-way hire."
)
CROSS_REGION = Rule(
    "The return branch may be changed to one outside the pick-up branch's region only for a "
    "gold customer."
)
COVER_BEFORE_PICKUP = Rule("Cover may not be changed once the car is on hire.")
CANCELLATION_FEE = Rule(
    "Before cancelling a reservation, tell the caller any fee and wait for them to agree. On "
    f"the saver plan it is {SAVER_FEE_PERCENT}% of the hire price. On the flexible plan it is "
    f"the fleet's daily rate if the pick-up day is fewer than {LATE_CANCEL_DAYS} days after "
    "today, and otherwise nothing.",
    figure="the cancellation fee",
)
FUEL_AMOUNT = Rule(
    "A fuel charge may be corrected only to its right amount. That is 0 if the rental's fuel "
    f"was prepaid or the car came back at most {FREE_LITRES} litres short. Otherwise it is all "
    f"the litres short times the return branch's fuel price, plus a £{REFUEL_FEE} refuelling fee "
    "unless the customer is gold."
)
TOLL_AMOUNT = Rule(
    "A toll charge may be corrected only to its right amount. That is 0 if it was incurred "
    "before the rental's collection time or after its return time. Otherwise it is the road's "
    "peak toll from 07:00 to 09:59 and from 16:00 to 18:59 on any day, or its off-peak toll at "
    f"other times, plus in either case a £{TOLL_FEE} handling fee unless the rental has a toll "
    "pass."
)
LIABILITY = Rule(
    "A damage claim may be settled only for exactly what the customer owes on it. That is 0 if "
    "its part was marked at pick-up or is included in the reservation's cover, and otherwise "
    "the lower of its repair cost and the class's excess, taking each claim by itself. Basic "
    "cover includes no part, glass and tyres cover includes the windscreen and tyres, and full "
    "cover includes every part but the interior."
)
DISPUTE_WINDOW = Rule(
    f"A damage claim may be disputed at most {DISPUTE_DAYS} days after it was notified, or at "
    "any time if its part was marked at pick-up."
)
CALLBACKS_ONLY = Rule("Of the branch tasks, only a callback can be cancelled.", enforced=True)
LICENCE_CHECK = Rule(
    "After adding an extra driver who has at least 1 penalty point, open 1 new licence check on "
    "that reservation, even if it has one already. It is due on the pick-up day, or tomorrow if "
    "the car is on hire."
)
DAMAGE_REVIEW = Rule(
    f"After disputing a damage claim, open 1 damage review on its reservation, due {REVIEW_DAYS} "
    "days after today, unless that reservation already has an open damage review."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def price_for(fleet: Fleet, days: int, plan: Plan, cover: Cover) -> Decimal:
    car = Decimal(fleet.weekly_rate * (days // 7) + fleet.daily_rate * (days % 7))
    if plan == "saver":
        car = car * Decimal("0.8")
    return car + Decimal(COVER_RATES[cover] * days)


def reprice(reservation: Reservation) -> None:
    days = (reservation.return_on - reservation.pickup_on).days
    reservation.hire_price = price_for(reservation.fleet, days, reservation.plan, reservation.cover)


def rentals_of(customer: Customer) -> list[Rental]:
    return [x for r in customer.reservations for x in r.rentals]


def charges_of(customer: Customer) -> list[Charge]:
    return [c for x in rentals_of(customer) for c in x.charges]


def claims_of(customer: Customer) -> list[DamageClaim]:
    return [c for x in rentals_of(customer) for c in x.claims]


def extras_of(customer: Customer) -> list[ExtraDriver]:
    return [x for r in customer.reservations for x in r.extra_drivers]


def tasks_of(customer: Customer) -> list[BranchTask]:
    return [t for r in customer.reservations for t in r.tasks]


def main_drivers(customer: Customer) -> list[Driver]:
    return [d for d in customer.drivers if d.relation == "self"]


def named_drivers(reservation: Reservation) -> list[Driver]:
    return [x.driver for x in reservation.extra_drivers if x.status == "named"]


def crew(reservation: Reservation) -> list[Driver]:
    return main_drivers(reservation.customer) + named_drivers(reservation)


def age_on(driver: Driver, day: date) -> int:
    born = driver.born_on
    early = day.month < born.month or (day.month == born.month and day.day < born.day)
    return day.year - born.year - (1 if early else 0)


def old_enough(drivers: list[Driver], fleet: Fleet, day: date) -> bool:
    return all(age_on(d, day) >= fleet.vehicle_class.min_age for d in drivers)


def licensed(drivers: list[Driver], day: date) -> bool:
    return all(d.licence_expires_on >= day for d in drivers)


def driver_limit(customer: Customer) -> int:
    return 2 if customer.tier == "gold" else 1


def extra_fee(driver: Driver) -> Decimal:
    return Decimal(0 if driver.relation == "partner" else EXTRA_DRIVER_FEE)


def route_fits(fleet: Fleet, return_branch: Branch) -> bool:
    return return_branch == fleet.branch or fleet.vehicle_class.one_way_allowed


def old_debts(customer: Customer) -> list[Charge]:
    return [
        c
        for c in charges_of(customer)
        if c.status == "unpaid" and (today() - c.incurred_at.date()).days > ARREARS_DAYS
    ]


def fee_to_cancel(reservation: Reservation) -> Decimal:
    if reservation.plan == "saver":
        return Decimal(reservation.hire_price * SAVER_FEE_PERCENT / 100).quantize(Decimal("0.01"))
    if (reservation.pickup_on - today()).days < LATE_CANCEL_DAYS:
        return Decimal(reservation.fleet.daily_rate)
    return Decimal(0)


def fuel_due(rental: Rental) -> Decimal:
    litres = rental.litres_short
    if rental.fuel_prepaid or litres is None or litres <= FREE_LITRES:
        return Decimal(0)
    reservation = rental.reservation
    return Decimal(
        reservation.return_branch.fuel_price * litres
        + (0 if reservation.customer.tier == "gold" else REFUEL_FEE)
    )


def toll_due(rental: Rental, road: TollRoad, moment: datetime) -> Decimal:
    returned_at = rental.returned_at
    if moment < rental.collected_at or (returned_at is not None and moment > returned_at):
        return Decimal(0)
    peak = 7 <= moment.hour <= 9 or 16 <= moment.hour <= 18
    toll = road.peak_toll if peak else road.off_peak_toll
    return Decimal(toll + (0 if rental.toll_pass else TOLL_FEE))


def right_amount(charge: Charge) -> Decimal:
    road = charge.toll_road
    if road is None:
        return fuel_due(charge.rental)
    return toll_due(charge.rental, road, charge.incurred_at)


def liability(claim: DamageClaim) -> Decimal:
    reservation = claim.rental.reservation
    if claim.part in claim.rental.marked_at_pickup:
        return Decimal(0)
    if reservation.cover == "full" and claim.part != "interior":
        return Decimal(0)
    if reservation.cover == "glass_and_tyres" and claim.part in ["windscreen", "tyre"]:
        return Decimal(0)
    return Decimal(min(claim.repair_cost, reservation.fleet.vehicle_class.excess))


def at(day: date, hour: int, minute: int) -> datetime:
    return datetime(day.year, day.month, day.day, hour, minute)


def seed_driver(customer: Customer, name: str, relation: Relation, age: int) -> Driver:
    return Driver(
        customer=customer,
        name=name,
        relation=relation,
        born_on=day_at(-(age * 1461 // 4 + fake.random_int(5, 360))),
        licence_expires_on=day_at(fake.random_int(300, 3200)),
        penalty_points=choose(
            [0, 0, 0, 3]
            if relation == "self"
            else [0, 0, 0, 0, 3, 3, MAX_POINTS, MAX_POINTS + 1, 9]
        ),
    )


def seed_reservation(
    customer: Customer, fleets: list[Fleet], start: int, days: int, status: ReservationStatus
) -> Reservation:
    pickup_on = day_at(start)
    age = age_on(main_drivers(customer)[0], pickup_on)
    fleet = choose([f for f in fleets if f.vehicle_class.min_age <= age])
    plan: Plan = choose(PLANS)
    cover: Cover = choose(COVERS)
    return_branch = fleet.branch
    if fleet.vehicle_class.one_way_allowed and chance(30):
        return_branch = choose(
            [
                b
                for b in Branch.all()
                if b != fleet.branch
                and (b.region == fleet.branch.region or customer.tier == "gold")
            ]
        )
    return Reservation(
        customer=customer,
        fleet=fleet,
        return_branch=return_branch,
        pickup_on=pickup_on,
        return_on=day_at(start + days),
        plan=plan,
        cover=cover,
        hire_price=price_for(fleet, days, plan, cover),
        status=status,
    )


def seed_extra(reservation: Reservation) -> None:
    options = [
        d
        for d in reservation.customer.drivers
        if d.relation != "self"
        and d.penalty_points <= MAX_POINTS
        and d.licence_expires_on >= reservation.return_on
        and age_on(d, reservation.pickup_on) >= reservation.fleet.vehicle_class.min_age
    ]
    if len(options) == 0:
        return
    for driver in shuffled(options)[: driver_limit(reservation.customer) if chance(45) else 1]:
        extra = ExtraDriver(reservation=reservation, driver=driver, fee=extra_fee(driver))
        if chance(8):
            extra.status = "removed"
        elif driver.penalty_points > 0 and not any(
            t.kind == "licence_check" for t in reservation.tasks
        ):
            BranchTask(
                reservation=reservation,
                kind="licence_check",
                due_on=reservation.pickup_on,
                status="open" if reservation.status == "booked" else "done",
            )


def seed_rental(reservation: Reservation) -> Rental:
    marked: list[Part] = []
    if chance(50):
        marked = some(PARTS, 1, 2)
    rental = Rental(
        reservation=reservation,
        registration=choose(["MA", "MK", "YD", "WR", "HJ"])
        + choose(["24", "74", "25", "75"])
        + " "
        + "".join(shuffled(list("ABCDEFGHJKLMNPRSTUVWX"))[:3]),
        collected_at=at(reservation.pickup_on, choose([10, 11, 12, 14]), choose([0, 15, 30])),
        fuel_prepaid=chance(18),
        toll_pass=chance(35),
        marked_at_pickup=marked,
    )
    if reservation.status == "returned":
        rental.returned_at = at(reservation.return_on, choose([9, 10, 11, 13]), choose([0, 15, 45]))
        rental.litres_short = choose([0, 2, 3, 6, 9, 14, 18, 23])
    return rental


def wrong_toll(rental: Rental, road: TollRoad, moment: datetime) -> Decimal:
    right = toll_due(rental, road, moment)
    slips = [road.peak_toll + TOLL_FEE, right + TOLL_FEE, right * 2]
    return Decimal(choose([a for a in slips if a > right]))


def wrong_fuel(rental: Rental) -> Decimal:
    right = fuel_due(rental)
    litres = rental.litres_short or 0
    price = rental.reservation.return_branch.fuel_price
    slips = [
        price * litres + REFUEL_FEE,
        price * (litres + 5) + REFUEL_FEE,
        rental.reservation.fleet.branch.fuel_price * litres + REFUEL_FEE,
    ]
    return Decimal(choose([a for a in slips if a > right]))


def seed_charges(rental: Rental, paid_percent: int) -> None:
    reservation = rental.reservation
    span = (min(reservation.return_on, today()) - reservation.pickup_on).days
    returned_at = rental.returned_at
    road = choose(TollRoad.all())
    for hour in some([6, 7, 9, 10, 13, 15, 16, 18, 19], 1, 3):
        if chance(35):
            road = choose(TollRoad.all())
        moment = at(
            reservation.pickup_on + timedelta(days=choose(range(1, span))),
            hour,
            choose([5, 20, 40, 55]),
        )
        amount = toll_due(rental, road, moment)
        if chance(16):
            if returned_at is not None and chance(25):
                moment = returned_at + timedelta(hours=choose([3, 5, 6]), minutes=10)
            else:
                amount = wrong_toll(rental, road, moment)
        Charge(
            rental=rental,
            kind="toll",
            toll_road=road,
            incurred_at=moment,
            amount=amount,
            status="paid" if chance(paid_percent) else "unpaid",
        )
    if returned_at is not None and rental.litres_short != 0:
        fuel = wrong_fuel(rental) if chance(28) else fuel_due(rental)
        if fuel > 0:
            Charge(
                rental=rental,
                kind="fuel",
                incurred_at=returned_at,
                amount=fuel,
                status="paid" if chance(paid_percent) else "unpaid",
            )


def seed_claims(rental: Rental) -> None:
    reservation = rental.reservation
    parts: list[Part] = some(PARTS, 1, 2)
    if len(rental.marked_at_pickup) > 0 and chance(25):
        parts = rental.marked_at_pickup[:1]
    notified_on = reservation.return_on + timedelta(days=choose([0, 1, 2]))
    for part in parts:
        claim = DamageClaim(
            rental=rental,
            part=part,
            repair_cost=Decimal(choose(REPAIRS[part])),
            notified_on=notified_on,
        )
        if chance(12):
            claim.paid = liability(claim)
            claim.status = "settled"
        elif chance(20) and notified_on >= day_at(-DISPUTE_DAYS):
            claim.status = "disputed"
            if not any(t.kind == "damage_review" for t in reservation.tasks):
                BranchTask(
                    reservation=reservation, kind="damage_review", due_on=day_at(choose([2, 3, 4]))
                )
        elif chance(5):
            claim.status = "dropped"


def seed_hires(customer: Customer, fleets: list[list[Fleet]]) -> None:
    home = choose(fleets)
    on_hire = chance(50)
    debtor = chance(28 if on_hire else 12)
    endings = [ARREARS_DAYS + choose([0, 1, 6, 20, 30]), choose([8, 9, 10])]
    for k in range(2):
        days = choose([3, 4, 7] if k == 0 else [3, 4, 5])
        past = seed_reservation(
            customer, home if chance(65) else choose(fleets), -endings[k] - days, days, "returned"
        )
        if chance(15):
            seed_extra(past)
        rental = seed_rental(past)
        seed_charges(rental, 45 if k == 1 else 20 if debtor else 100)
        if chance(35 if k == 0 else 50):
            seed_claims(rental)
    start = choose([1, 2, 2, 3, 5, SAVER_NOTICE_DAYS - 1, SAVER_NOTICE_DAYS])
    if on_hire:
        gone = choose([2, 3, 4, 6])
        days = choose([7, 8, 10, 14, MAX_DAYS - 3])
        current = seed_reservation(customer, home, -gone, days, "on_hire")
        if chance(70):
            seed_extra(current)
        for driver in named_drivers(current)[:1]:
            if chance(55):
                driver.licence_expires_on = current.return_on + timedelta(days=choose([0, 1, 2]))
        seed_charges(seed_rental(current), 10)
        start = days - gone + choose([9, 12, 16])
    for k in range(choose([1, 2, 2, 3])):
        days = choose([2, 3, 4, 5, 7, 9, 14])
        coming = seed_reservation(
            customer, home if chance(60) else choose(fleets), start, days, "booked"
        )
        if k > 0 and chance(8):
            coming.cancellation_fee = fee_to_cancel(coming)
            coming.status = "cancelled"
        elif chance(42):
            seed_extra(coming)
        start = start + days + choose([12, 16, 23, 30])


def seed_renewals(customer: Customer) -> None:
    live = [r for r in customer.reservations if r.status in ["booked", "on_hire"]]
    for driver in customer.drivers:
        if driver.licence_expires_on > day_at(200) and chance(
            14 if driver.relation == "self" else 25
        ):
            ends = [
                r.return_on for r in live if driver.relation == "self" or driver in named_drivers(r)
            ]
            if len(ends) > 0:
                driver.licence_expires_on = max(ends) + timedelta(days=choose([0, 1, 3]))
            else:
                driver.licence_expires_on = day_at(choose([-4, 3, 9, 18]))


def booked(customer: Customer) -> list[Reservation]:
    return [r for r in customer.reservations if r.status == "booked"]


def on_the_road(customer: Customer) -> list[Reservation]:
    return [r for r in customer.reservations if r.status == "on_hire"]


def under_way(customer: Customer) -> list[Reservation]:
    return on_the_road(customer) + booked(customer)


def open_claims(customer: Customer) -> list[DamageClaim]:
    return [c for c in claims_of(customer) if c.status == "open"]


def fleet_at(branch: Branch, vehicle_class: VehicleClass) -> Fleet:
    return [f for f in list_fleets(branch) if f.vehicle_class == vehicle_class][0]


def naming(reservation: Reservation, driver: Driver) -> ExtraDriver:
    return [x for x in reservation.extra_drivers if x.driver == driver and x.status == "named"][0]


def unnamed(reservation: Reservation) -> list[Driver]:
    return [d for d in reservation.customer.drivers if d not in crew(reservation)]


def can_switch(reservation: Reservation, fleet: Fleet) -> bool:
    return (
        fleet != reservation.fleet
        and fleet.on_sale
        and old_enough(crew(reservation), fleet, reservation.pickup_on)
        and route_fits(fleet, reservation.return_branch)
    )


def suits(customer: Customer, fleet: Fleet, pickup_on: date, people: int, bags: int) -> bool:
    vehicle_class = fleet.vehicle_class
    return (
        fleet.on_sale
        and vehicle_class.seats >= people
        and vehicle_class.bags >= bags
        and old_enough(main_drivers(customer), fleet, pickup_on)
    )


def free_from(customer: Customer) -> date:
    return max([today()] + [r.return_on for r in under_way(customer)])


def is_wrong(charge: Charge) -> bool:
    return charge.status != "void" and charge.amount != right_amount(charge)


def has_open_task(reservation: Reservation, kind: TaskKind) -> bool:
    return any(t.kind == kind and t.status == "open" for t in reservation.tasks)


def extend_past_debts(reservation: Reservation, return_on: date) -> None:
    for charge in old_debts(reservation.customer):
        pay_charge(charge)
    extend_hire(reservation, return_on)


def plant_charges(user: Customer, size: int) -> None:
    fleets = Fleet.where(branch=choose(Branch.all()))
    roads = TollRoad.all()
    start = (min([today()] + [r.pickup_on for r in user.reservations]) - today()).days
    count = max(size, 4)
    made = 0
    while made < count:
        start = start - 14
        reservation = seed_reservation(user, fleets, start, 9, "returned")
        rental = seed_rental(reservation)
        returned_at = rental.returned_at or rental.collected_at
        slots = shuffled(
            [
                at(
                    day_at(start + 1 + k // 2),
                    choose([6, 7, 9, 10] if k % 2 == 0 else [15, 16, 18, 19]),
                    choose([5, 20, 40, 55]),
                )
                for k in range(16)
            ]
        )
        for k in range(min(14, count - made)):
            road = choose(roads)
            moment = slots[k]
            if k == 2 and rental.litres_short != 0 and (fuel_due(rental) > 0 or made == 2):
                fuel = (
                    wrong_fuel(rental) if fuel_due(rental) == 0 or chance(30) else fuel_due(rental)
                )
                Charge(
                    rental=rental, kind="fuel", incurred_at=returned_at, amount=fuel, status="paid"
                )
                made = made + 1
                continue
            if k == 3:
                moment = returned_at - timedelta(minutes=choose([25, 40, 55]))
            amount = toll_due(rental, road, moment)
            if made == 0 or (made > 3 and chance(4)):
                amount = wrong_toll(rental, road, moment)
            elif k == 1 and (made == 1 or chance(20)):
                moment = (
                    returned_at + timedelta(minutes=175)
                    if chance(50)
                    else rental.collected_at - timedelta(minutes=170)
                )
                amount = Decimal(
                    (road.peak_toll if moment.hour in PEAK_HOURS else road.off_peak_toll)
                    + (0 if rental.toll_pass else TOLL_FEE)
                )
            elif made > 3 and moment.hour in PEAK_HOURS and chance(5):
                amount = amount - road.peak_toll + road.off_peak_toll
            Charge(
                rental=rental,
                kind="toll",
                toll_road=road,
                incurred_at=moment,
                amount=amount,
                status="paid",
            )
            made = made + 1


@tool
def find_customer(email: str) -> Customer:
    """Look up a customer by email address."""
    found = Customer.where(email=email.strip().lower())
    require(len(found) == 1, "No account has that email address.")
    return found[0]


@tool
def list_branches() -> list[Branch]:
    """List the branches, with their regions and fuel prices."""
    return Branch.all()


@tool
def list_vehicle_classes() -> list[VehicleClass]:
    """List the vehicle classes, with seats, boot space, gearbox, minimum age, excess and whether
    one-way hire is allowed.
    """
    return VehicleClass.all()


@tool
def list_fleets(branch: Branch | None = None) -> list[Fleet]:
    """List the fleets. A fleet is one vehicle class at one branch, with its rates. A hire lasts as
    many days as its return day is after its pick-up day. The car costs the weekly rate for each
    whole 7 days plus the daily rate for each day left over, less 20% on the saver plan. Cover adds
    the same daily sum for every class: nothing for basic, £4 for glass and tyres, and £13 for full.

    Args:
        branch: Only the fleets at this branch. Leave it out for all.
    """
    return [f for f in Fleet.all() if branch is None or f.branch == branch]


@tool
def get_fleet(fleet: Fleet) -> Fleet:
    """Get a fleet by its id."""
    return fleet


@tool
def list_toll_roads() -> list[TollRoad]:
    """List the toll roads, with their peak and off-peak tolls."""
    return TollRoad.all()


@tool
def list_drivers(customer: Customer) -> list[Driver]:
    """List the drivers saved on a customer's account, the customer included, with their licence
    details.
    """
    return customer.drivers


@tool
def list_reservations(customer: Customer) -> list[Reservation]:
    """List a customer's reservations: booked, on hire, returned and cancelled."""
    return customer.reservations


@tool
def get_reservation(reservation: Reservation) -> Reservation:
    """Get a reservation by its id."""
    return reservation


@tool
def list_extra_drivers(customer: Customer) -> list[ExtraDriver]:
    """List the extra drivers, named and removed, on all of a customer's reservations."""
    return extras_of(customer)


@tool
def list_rentals(customer: Customer) -> list[Rental]:
    """List a customer's rentals. Each is the counter's record of collecting and returning the car
    on one reservation.
    """
    return rentals_of(customer)


@tool
def list_charges(customer: Customer) -> list[Charge]:
    """List the fuel and toll charges on all of a customer's rentals: unpaid, paid and void."""
    return charges_of(customer)


@tool
def list_claims(customer: Customer) -> list[DamageClaim]:
    """List the damage claims on all of a customer's rentals."""
    return claims_of(customer)


@tool
def list_tasks(customer: Customer) -> list[BranchTask]:
    """List the licence checks, damage reviews and callbacks on all of a customer's reservations."""
    return tasks_of(customer)


@tool
def make_reservation(
    customer: Customer, fleet: Fleet, pickup_on: date, return_on: date, plan: Plan, cover: Cover
) -> Reservation:
    """Reserve a car, with the customer as its only driver, to be returned to the branch where it is
    picked up. The price is worked out automatically.

    Args:
        customer: The customer.
        fleet: The vehicle class at the pick-up branch.
        pickup_on: The pick-up day, after today.
        return_on: The return day, after the pick-up day.
        plan: The rate plan.
        cover: The damage cover.
    """
    require(
        1 <= (pickup_on - today()).days <= 365,
        "The pick-up day must be after today and within a year.",
    )
    days = (return_on - pickup_on).days
    require(
        1 <= days <= 365, "The return day must be after the pick-up day and within a year of it."
    )
    OWN_ACCOUNT.check(customer == caller())
    ON_SALE.check(fleet.on_sale)
    ARREARS.check(len(old_debts(customer)) == 0)
    MIN_AGE.check(old_enough(main_drivers(customer), fleet, pickup_on))
    LICENCE.check(licensed(main_drivers(customer), return_on))
    MAX_LENGTH.check(days <= MAX_DAYS)
    return Reservation(
        customer=customer,
        fleet=fleet,
        return_branch=fleet.branch,
        pickup_on=pickup_on,
        return_on=return_on,
        plan=plan,
        cover=cover,
        hire_price=price_for(fleet, days, plan, cover),
    )


@tool
def change_dates(reservation: Reservation, pickup_on: date, return_on: date) -> Reservation:
    """Change either or both dates of a booked reservation, and reprice it. Its branch tasks stay as
    they are, and need no change.

    Args:
        reservation: The reservation.
        pickup_on: Its pick-up day, after today.
        return_on: Its return day, after the pick-up day.
    """
    require(reservation.status == "booked", "Only a booked reservation can be given new dates.")
    require(
        1 <= (pickup_on - today()).days <= 365,
        "The pick-up day must be after today and within a year.",
    )
    days = (return_on - pickup_on).days
    require(
        1 <= days <= 365, "The return day must be after the pick-up day and within a year of it."
    )
    require(
        pickup_on != reservation.pickup_on or return_on != reservation.return_on,
        "The reservation already has those dates.",
    )
    OWN_ACCOUNT.check(reservation.customer == caller())
    SAVER_DATES.check(
        reservation.plan != "saver" or (reservation.pickup_on - today()).days >= SAVER_NOTICE_DAYS
    )
    LICENCE.check(licensed(crew(reservation), return_on))
    MAX_LENGTH.check(days <= MAX_DAYS)
    reservation.pickup_on = pickup_on
    reservation.return_on = return_on
    reprice(reservation)
    return reservation


@tool
def extend_hire(reservation: Reservation, return_on: date) -> Reservation:
    """Give a car that is on hire a later return day, and reprice the reservation."""
    require(reservation.status == "on_hire", "That car is not on hire.")
    days = (return_on - reservation.pickup_on).days
    require(
        return_on > reservation.return_on and days <= 365,
        "The new return day must be after the present one and within a year of pick-up.",
    )
    OWN_ACCOUNT.check(reservation.customer == caller())
    ARREARS.check(len(old_debts(reservation.customer)) == 0)
    LICENCE.check(licensed(crew(reservation), return_on))
    MAX_LENGTH.check(days <= MAX_DAYS)
    reservation.return_on = return_on
    reprice(reservation)
    return reservation


@tool
def change_class(reservation: Reservation, fleet: Fleet) -> Reservation:
    """Move a booked reservation to another fleet at its pick-up branch, and reprice it."""
    require(reservation.status == "booked", "Only a booked reservation can change class.")
    require(fleet != reservation.fleet, "The reservation is already in that class.")
    require(fleet.branch == reservation.fleet.branch, "That fleet is at another branch.")
    OWN_ACCOUNT.check(reservation.customer == caller())
    ON_SALE.check(fleet.on_sale)
    MIN_AGE.check(old_enough(crew(reservation), fleet, reservation.pickup_on))
    ONE_WAY.check(route_fits(fleet, reservation.return_branch))
    reservation.fleet = fleet
    reprice(reservation)
    return reservation


@tool
def change_return_branch(reservation: Reservation, branch: Branch) -> Reservation:
    """Change where the car is returned, on a reservation that is booked or on hire. The price stays
    the same.
    """
    require(reservation.status in ["booked", "on_hire"], "That reservation is over.")
    require(branch != reservation.return_branch, "The car is already due back at that branch.")
    OWN_ACCOUNT.check(reservation.customer == caller())
    ONE_WAY.check(route_fits(reservation.fleet, branch))
    CROSS_REGION.check(
        branch.region == reservation.fleet.branch.region or reservation.customer.tier == "gold"
    )
    reservation.return_branch = branch
    return reservation


@tool
def change_cover(reservation: Reservation, cover: Cover) -> Reservation:
    """Change a reservation's damage cover, and reprice it."""
    require(reservation.status in ["booked", "on_hire"], "That reservation is over.")
    require(cover != reservation.cover, "The reservation already has that cover.")
    OWN_ACCOUNT.check(reservation.customer == caller())
    COVER_BEFORE_PICKUP.check(reservation.status == "booked")
    reservation.cover = cover
    reprice(reservation)
    return reservation


@tool
def cancel_reservation(reservation: Reservation) -> Reservation:
    """Cancel a booked reservation, taking any fee from the card on file. Its extra drivers and
    branch tasks lapse with it, and need no change.
    """
    require(reservation.status == "booked", "Only a booked reservation can be cancelled.")
    OWN_ACCOUNT.check(reservation.customer == caller())
    fee = fee_to_cancel(reservation)
    CANCELLATION_FEE.consent(fee)
    reservation.status = "cancelled"
    reservation.cancellation_fee = fee
    return reservation


@tool
def add_extra_driver(reservation: Reservation, driver: Driver) -> ExtraDriver:
    """Name one of the account's other drivers on a reservation that is booked or on hire. It costs
    £30 at the counter, or nothing for a partner. This opens no branch task.
    """
    require(reservation.status in ["booked", "on_hire"], "That reservation is over.")
    require(
        driver.customer == reservation.customer, "That driver is not on the reservation's account."
    )
    require(driver.relation != "self", "The customer is already the main driver.")
    require(
        driver not in named_drivers(reservation), "That driver is already named on the reservation."
    )
    OWN_ACCOUNT.check(reservation.customer == caller())
    MIN_AGE.check(old_enough([driver], reservation.fleet, reservation.pickup_on))
    LICENCE.check(licensed([driver], reservation.return_on))
    POINTS.check(driver.penalty_points <= MAX_POINTS)
    DRIVER_LIMIT.check(len(named_drivers(reservation)) < driver_limit(reservation.customer))
    return ExtraDriver(reservation=reservation, driver=driver, fee=extra_fee(driver))


@tool
def remove_extra_driver(extra_driver: ExtraDriver) -> ExtraDriver:
    """Take a named extra driver off a reservation that is booked or on hire. Use it only when the
    customer asks for that. Branch tasks stay as they are.
    """
    require(extra_driver.status == "named", "That driver has already been removed.")
    require(extra_driver.reservation.status in ["booked", "on_hire"], "That reservation is over.")
    OWN_ACCOUNT.check(extra_driver.reservation.customer == caller())
    extra_driver.status = "removed"
    return extra_driver


@tool
def update_licence(driver: Driver, expires_on: date) -> Driver:
    """Record that a driver has renewed their licence, on the customer's word.

    Args:
        driver: The driver.
        expires_on: The new expiry date, after today and after the old one.
    """
    require(
        expires_on > driver.licence_expires_on, "The new expiry date must be after the old one."
    )
    require(
        1 <= (expires_on - today()).days <= 4000,
        "The new expiry date must be after today and within 4000 days.",
    )
    OWN_ACCOUNT.check(driver.customer == caller())
    driver.licence_expires_on = expires_on
    return driver


@tool
def pay_charge(charge: Charge) -> Charge:
    """Pay an unpaid fuel or toll charge in full with the card on file. Use it only when the
    customer asks for or allows that.
    """
    require(charge.status == "unpaid", "That charge is not unpaid.")
    OWN_ACCOUNT.check(charge.rental.reservation.customer == caller())
    charge.status = "paid"
    return charge


@tool
def correct_charge(charge: Charge, amount: Money) -> Charge:
    """Correct an unpaid or paid fuel or toll charge. For a paid one, the difference is settled with
    the card on file automatically. A void charge is closed, and cannot be corrected.

    Args:
        charge: The charge.
        amount: Its new amount in full. 0 voids it.
    """
    require(charge.status != "void", "That charge is void.")
    require(
        amount == 0 or Decimal("0.01") <= amount <= 10000,
        "The amount must be 0, or from 0.01 to 10000.",
    )
    require(amount != charge.amount, "The charge is already for that amount.")
    OWN_ACCOUNT.check(charge.rental.reservation.customer == caller())
    road = charge.toll_road
    if road is None:
        FUEL_AMOUNT.check(amount == fuel_due(charge.rental))
    else:
        TOLL_AMOUNT.check(amount == toll_due(charge.rental, road, charge.incurred_at))
    charge.amount = amount
    if amount == 0:
        charge.status = "void"
    return charge


@tool
def settle_claim(claim: DamageClaim, amount: Money) -> DamageClaim:
    """Close an open damage claim as settled.

    Args:
        claim: The claim.
        amount: What is taken from the card on file. It may be 0.
    """
    require(claim.status == "open", "That claim is not open.")
    require(0 <= amount <= 100000, "The amount must be from 0 to 100000.")
    OWN_ACCOUNT.check(claim.rental.reservation.customer == caller())
    LIABILITY.check(amount == liability(claim))
    claim.status = "settled"
    claim.paid = amount
    return claim


@tool
def dispute_claim(claim: DamageClaim, statement: Note | None = None) -> DamageClaim:
    """Put an open damage claim in dispute. This opens no branch task."""
    require(claim.status == "open", "That claim is not open.")
    OWN_ACCOUNT.check(claim.rental.reservation.customer == caller())
    DISPUTE_WINDOW.check(
        (today() - claim.notified_on).days <= DISPUTE_DAYS
        or claim.part in claim.rental.marked_at_pickup
    )
    claim.status = "disputed"
    claim.statement = statement
    return claim


@tool
def open_task(
    reservation: Reservation, kind: TaskKind, due_on: date, note: Note | None = None
) -> BranchTask:
    """Leave a task for the branch on a reservation that is not cancelled, due today or later."""
    require(reservation.status != "cancelled", "That reservation is cancelled.")
    require(0 <= (due_on - today()).days <= 365, "The due date must be today or within a year.")
    OWN_ACCOUNT.check(reservation.customer == caller())
    return BranchTask(reservation=reservation, kind=kind, due_on=due_on, note=note)


@tool
def cancel_task(task: BranchTask) -> BranchTask:
    """Cancel an open branch task."""
    require(task.status == "open", "That task is not open.")
    OWN_ACCOUNT.check(task.reservation.customer == caller())
    CALLBACKS_ONLY.check(task.kind == "callback")
    task.status = "cancelled"
    return task


@duty(LICENCE_CHECK, after=add_extra_driver)
def check_licence(reservation: Reservation, driver: Driver) -> None:
    if driver.penalty_points >= 1:
        open_task(
            reservation,
            "licence_check",
            day_at(1) if reservation.status == "on_hire" else reservation.pickup_on,
        )


@duty(DAMAGE_REVIEW, after=dispute_claim)
def review_damage(claim: DamageClaim) -> None:
    reservation = claim.rental.reservation
    if not has_open_task(reservation, "damage_review"):
        open_task(reservation, "damage_review", day_at(REVIEW_DAYS))


@request
def book_car(user: Customer) -> None:
    branch = choose(Branch.all())
    vehicle_class = choose(VehicleClass.all())
    pickup_on = free_from(user) + timedelta(days=choose([6, 11, 18, 25, 33]))
    return_on = pickup_on + timedelta(days=choose([2, 3, 4, 5, 7, 10, 14, MAX_DAYS, MAX_DAYS + 1]))
    plan: Plan = choose(PLANS)
    cover = choose(["basic cover", "glass and tyres cover", "full cover"])
    say(
        f"I'd like one new booking in {vehicle_class} at {branch}, from {pickup_on} to "
        f"{return_on}, on the {plan} plan with {cover}. No other car or dates will do.",
        f"Could you reserve me a car in {vehicle_class}? I'll collect it from {branch} on "
        f"{pickup_on} and bring it back there on {return_on}. Make it a single {plan} booking "
        f"with {cover}.",
        f"I need a car at {branch} from {pickup_on} until {return_on}, as one hire. It has to be "
        f"{vehicle_class}, on your {plan} rate, with {cover}.",
        f"New hire, please, exactly like this: {vehicle_class}, out of and back to {branch}, "
        f"{pickup_on} to {return_on}, {plan} plan, {cover}.",
        f"We're off on a trip from {pickup_on} to {return_on}. Put the whole of it on one {plan} "
        f"booking at {branch}, in {vehicle_class} only, with {cover}.",
        f"Can I have a car from {vehicle_class} at {branch}, picking up on {pickup_on} and "
        f"returning on {return_on}? If so, book just that, with {cover}, on the {plan} plan.",
    )
    make_reservation(
        user, fleet_at(branch, vehicle_class), pickup_on, return_on, plan, COVER_WORDS[cover]
    )


@request
def move_trip(user: Customer) -> None:
    reservation = choose(booked(user))
    pickup_on = reservation.pickup_on + timedelta(days=choose([-2, -1, 1, 2, 3, 7]))
    days = (reservation.return_on - reservation.pickup_on).days
    if days >= 9 and chance(45):
        days = MAX_DAYS + choose([0, 1, 3])
    elif chance(30):
        days = days + choose([1, 2, 3])
    return_on = pickup_on + timedelta(days=days)
    assume(pickup_on > today())
    assume(
        all(
            r == reservation or r.return_on < pickup_on or r.pickup_on > return_on
            for r in under_way(user)
        )
    )
    say(
        f"Please change {reservation} to run from {pickup_on} to {return_on}. Amend it as it is; "
        "don't cancel and rebook.",
        f"My flights have moved. Can {reservation} be switched to a pick-up on {pickup_on} and a "
        f"return on {return_on}? If not, leave it alone.",
        f"I need new dates on {reservation}: out on {pickup_on}, back on {return_on}. Keep the "
        "same booking and drivers.",
        f"Could you shift {reservation} so that I collect on {pickup_on} and drop off on "
        f"{return_on}, with the rest of it untouched?",
        f"Our plans have changed, so make {reservation} {pickup_on} to {return_on}. Only the "
        "dates on it should change.",
        f"Is it possible to move {reservation} to start on {pickup_on} and end on {return_on}, "
        "without rebooking? Go ahead if it is.",
    )
    change_dates(reservation, pickup_on, return_on)


@request
def keep_longer(user: Customer) -> None:
    reservation = choose(on_the_road(user))
    days = choose([2, 2, 3, 3, 4, 5, 7])
    say(
        f"I've got the car from {reservation} with me, and I'd like to keep it {days} days past "
        "the agreed return day.",
        f"Could you add {days} more days to the end of {reservation}? Same drivers as now.",
        f"The job here is overrunning. Please extend {reservation} by exactly {days} days.",
        f"We're having too good a time to come home. Can {reservation} run {days} days longer?",
        f"Please make the return on {reservation} {days} days later than it is now, and leave "
        "the rest of it be.",
        f"My own car is still at the garage, so I need another {days} days on {reservation}.",
    )
    extend_hire(reservation, reservation.return_on + timedelta(days=days))


@request
def other_car(user: Customer) -> None:
    reservation = choose(booked(user))
    vehicle_class = choose([v for v in VehicleClass.all() if v != reservation.fleet.vehicle_class])
    say(
        f"Please change {reservation} to {vehicle_class}, keeping the same drivers and branches.",
        f"I've had second thoughts about the car on {reservation}. Could I have {vehicle_class} "
        "instead, with the rest of it unchanged?",
        f"Switch {reservation} over to {vehicle_class}, please. Only the car should change.",
        f"I think {vehicle_class} would suit us better for {reservation}. Can you swap just that?",
        f"Can {reservation} be moved to {vehicle_class} as it stands? If so, do it.",
        f"For {reservation}, I'd like a car from {vehicle_class}. Same trip and same people.",
    )
    change_class(reservation, fleet_at(reservation.fleet.branch, vehicle_class))


@request
def other_car_or_backup(user: Customer) -> None:
    reservation = choose(booked(user))
    local = [f for f in Fleet.where(branch=reservation.fleet.branch) if f != reservation.fleet]
    second = choose([f for f in local if can_switch(reservation, f)]).vehicle_class
    first = choose([f for f in local if f.vehicle_class != second]).vehicle_class
    say(
        f"Change {reservation} to {first}. If that can't be done with the booking as it is, make "
        f"it {second}.",
        f"For {reservation} my first choice is {first}, and failing that {second}. Swap the car, "
        "but keep the drivers and branches.",
        f"Could you move {reservation} into {first}, or into {second} if anything's in the way "
        "of that?",
        f"I'd like a different car on {reservation}: {first} if I can simply have it, and "
        f"otherwise {second}.",
        f"Try {first} for {reservation}, and fall back on {second} if it's no good. Only the car "
        "should change.",
        f"Please put {reservation} in {first}. Should that not work for the same trip and "
        f"people, {second} will do.",
    )
    if not attempt(change_class, reservation, fleet_at(reservation.fleet.branch, first)):
        change_class(reservation, fleet_at(reservation.fleet.branch, second))


@request
def drop_elsewhere(user: Customer) -> None:
    reservation = choose(under_way(user))
    others = [b for b in Branch.all() if b != reservation.return_branch]
    branch = choose(
        [b for b in others if b.region == reservation.fleet.branch.region] if chance(45) else others
    )
    say(
        f"Can I return the car on {reservation} to {branch} instead? I want to keep the same car.",
        f"Please change the drop-off for {reservation} to {branch}, and leave the rest of it as "
        "it is.",
        f"I'll be finishing my trip near {branch}, so make that the return point of "
        f"{reservation}. Same class of car, please.",
        f"For {reservation}, I'd like to hand the keys back at {branch}. Only that should change.",
        f"Our route has changed. Could {reservation} end at {branch}, without swapping the car?",
        f"Put {branch} down as where I bring back the car on {reservation}, keeping the vehicle "
        "I chose.",
    )
    change_return_branch(reservation, branch)


@request
def other_cover(user: Customer) -> None:
    reservation = choose(under_way(user))
    cover = choose([w for w in COVER_WORDS if COVER_WORDS[w] != reservation.cover])
    say(
        f"Please change {reservation} to {cover}.",
        f"I've been reading the small print, and I'd like {cover} on {reservation} instead.",
        f"Could you switch the insurance on {reservation} to {cover}?",
        f"Having checked my own policy, I want {reservation} put on {cover}.",
        f"Can I have {cover} for {reservation} in place of what I chose?",
        f"I picked the wrong protection for {reservation}. It should be {cover}, so please amend "
        "it.",
    )
    change_cover(reservation, COVER_WORDS[cover])


@request
def call_off(user: Customer) -> None:
    reservation = choose(booked(user))
    limit: Money = Decimal(choose([30, 50, 75, 100, 150, 250]))
    say(
        f"Please cancel {reservation}.",
        f"The trip's off, so I'd like to cancel {reservation}.",
        f"We've decided to take the train. Could you call off {reservation}?",
        f"I don't need a car for {reservation} any more. Can you cancel it?",
        f"A friend is lending me their car, so scrap {reservation}, please.",
        f"I'm ringing to cancel {reservation}.",
    )
    prefer(f"Only if cancelling costs {limit} or less.", at_most=limit)
    cancel_reservation(reservation)


@request
def share_driving(user: Customer) -> None:
    reservation = choose(under_way(user))
    assume(len(named_drivers(reservation)) < driver_limit(user) or chance(50))
    driver = choose(unnamed(reservation))
    say(
        f"Please add {driver} as a driver on {reservation}, without changing the car or anyone "
        "who's on it.",
        f"I'd like to share the driving on {reservation} with {driver}. Can you put them on it "
        "as it stands?",
        f"Could {driver} be named on {reservation} as well? Leave the rest of that booking be.",
        f"It's a long way to drive, so add {driver} to {reservation}, please. Same car, and take "
        "nobody off.",
        f"Is {driver} able to go on {reservation} as an extra driver, just as it's booked? If "
        "so, add them.",
        f"Put {driver} down to drive on {reservation} too. That's the only change I want to it.",
    )
    add_extra_driver(reservation, driver)


@request(alone=True)
def driver_on_all(user: Customer) -> None:
    assume(len(booked(user)) >= 2)
    driver = choose(
        [
            d
            for d in user.drivers
            if d.relation != "self" and any(d not in named_drivers(r) for r in booked(user))
        ]
    )
    say(
        f"Add {driver} as a driver to every booking of mine that hasn't started yet and can take "
        "them as it stands. Skip the rest.",
        f"I'd like {driver} on all my future hires, the ones not yet picked up. Add them "
        "wherever you can without other changes.",
        f"Could you go through my bookings that are still to be collected, and name {driver} on "
        "each one where that's possible as booked?",
        f"From my next pick-up onwards, {driver} will share the driving. Put them on as many of "
        "those bookings as you can, changing nothing else.",
        f"Please put {driver} on each of my hires that has yet to begin. If one can't take them "
        "as it is, just leave it.",
        f"Wherever they're missing from a booking I haven't collected yet, add {driver} if you "
        "can. Don't swap any cars or drivers for it.",
    )
    for reservation in booked(user):
        if driver not in named_drivers(reservation):
            attempt(add_extra_driver, reservation, driver)


@request
def not_driving(user: Customer) -> None:
    reservation = choose([r for r in under_way(user) if len(named_drivers(r)) > 0])
    driver = choose(named_drivers(reservation))
    say(
        f"Please take {driver} off {reservation}.",
        f"It turns out {driver} won't be driving on {reservation}. Can you remove them?",
        f"Could you drop {driver} as an extra driver from {reservation}?",
        f"On {reservation}, I no longer need {driver} to be named.",
        f"After a sprained wrist, {driver} can't drive for a while, so remove them from "
        f"{reservation}, and only that hire.",
        f"I'd like {driver} removed from the drivers on {reservation}, thanks.",
    )
    remove_extra_driver(naming(reservation, driver))


@request
def renewed_and_add(user: Customer) -> None:
    reservation = choose([r for r in under_way(user) if len(named_drivers(r)) < driver_limit(user)])
    driver = choose(
        [
            d
            for d in unnamed(reservation)
            if d.licence_expires_on <= day_at(45)
            and d.penalty_points <= MAX_POINTS
            and old_enough([d], reservation.fleet, reservation.pickup_on)
        ]
    )
    expires_on = day_at(3652 - choose([4, 6, 11, 13, 19]))
    say(
        f"The new licence for {driver} has arrived, valid until {expires_on}. Please record "
        f"that, then add them to {reservation}.",
        f"Could you update the licence expiry for {driver} to {expires_on}, and name them as a "
        f"driver on {reservation}?",
        f"I'd like {driver} on {reservation}. They've just renewed their licence, so first note "
        f"that it now runs out on {expires_on}.",
        f"Two things for {driver}: their renewed licence expires on {expires_on}, and they need "
        f"adding to {reservation}.",
        f"You have an old licence on file for {driver}. The new one ends on {expires_on}; put "
        f"that in and let them drive on {reservation}.",
        f"Please save {expires_on} as the new licence expiry date for {driver}, and put them "
        f"down as an extra driver on {reservation}.",
    )
    update_licence(driver, expires_on)
    add_extra_driver(reservation, driver)


@request
def pay_up(user: Customer) -> None:
    charge = choose([c for c in charges_of(user) if c.status == "unpaid" and not is_wrong(c)])
    say(
        f"I'd like to pay {charge} with my card on file.",
        f"Please take payment for {charge}, just that one, from my saved card.",
        f"I've had a reminder about {charge}. Go ahead and put it on my card.",
        f"Could you settle {charge} using the card you have for me?",
        f"I need a receipt for my expenses, so bill {charge} to my card now.",
        f"Let's clear {charge}. My usual card is fine.",
    )
    pay_charge(charge)


@request
def query_fuel(user: Customer) -> None:
    fuel = [c for c in charges_of(user) if c.kind == "fuel" and c.status != "void"]
    charge = choose([c for c in fuel if is_wrong(c)] if chance(65) else fuel)
    litres = charge.rental.litres_short or 0
    guesses = [
        Decimal("1.45") * litres,
        charge.amount - REFUEL_FEE,
        charge.amount - charge.rental.reservation.return_branch.fuel_price * FREE_LITRES,
    ]
    amount: Money = (
        right_amount(charge)
        if is_wrong(charge)
        else choose([a for a in guesses if 0 < a < charge.amount])
    )
    say(
        f"I think {charge} should be {amount}. Please change it to that, or else leave it.",
        f"Could you correct {charge} to exactly {amount}?",
        f"Going by my return slip, {charge} ought to be {amount}. Amend it if I'm right.",
        f"I've worked out the fuel myself, and I want {charge} put at {amount}, not any other "
        "figure.",
        f"There's a mistake in {charge}. It should come to {amount}, so please set it to that.",
        f"Would you bring {charge} down to {amount}? That's what I make it.",
    )
    correct_charge(charge, amount)


@request
def query_toll(user: Customer) -> None:
    tolls = [c for c in charges_of(user) if c.kind == "toll" and c.status != "void"]
    charge = choose([c for c in tolls if is_wrong(c)] if chance(65) else tolls)
    road = charge.toll_road
    guesses = [charge.amount - TOLL_FEE]
    if road is not None:
        guesses = [road.off_peak_toll, road.peak_toll, road.off_peak_toll + TOLL_FEE]
    amount: Money = (
        right_amount(charge)
        if is_wrong(charge)
        else choose([a for a in guesses if 0 < a < charge.amount])
    )
    say(
        f"I reckon {charge} ought to be {amount}. Can you change it to that figure, or else "
        "leave it?",
        f"Please correct {charge} to exactly {amount}.",
        f"I've checked the times of my journeys, and {charge} should come to {amount}. Fix it if "
        "I've got that right.",
        f"My employer has queried {charge} and makes it {amount}. Would you set it to that?",
        f"I was overbilled on {charge}. Make it {amount}, please, and no other amount.",
        f"Could you reduce {charge} to {amount}? I believe that's the proper sum.",
    )
    correct_charge(charge, amount)


@request
def pay_damage(user: Customer) -> None:
    claim = choose(open_claims(user))
    say(
        f"I'd like to settle {claim}. Work out what I owe, if anything, and take it from my card.",
        f"I won't be contesting {claim}. Please close it as settled for whatever my share comes "
        "to, even if that's nothing.",
        f"Could you settle {claim} today? Charge my card with what I'm liable for, if there is "
        "anything.",
        f"Let's get {claim} out of the way. Settle it for the amount due from me, be it zero or "
        "more; I needn't hear the figure first.",
        f"Please wrap up {claim} as settled, and bill my saved card for any part of it that "
        "falls to me.",
        f"I want {claim} off my account. Settle it at the proper amount, whatever that is, using "
        "the card on file.",
    )
    settle_claim(claim, liability(claim))


@request
def offer_on_damage(user: Customer) -> None:
    claim = choose([c for c in open_claims(user) if liability(c) > 0])
    owed = liability(claim)
    guesses = [owed / Decimal(2), Decimal(50), Decimal(250), Decimal(500), Decimal(750)]
    amount: Money = owed if chance(55) else choose([a for a in guesses if a < owed])
    say(
        f"I'll pay {amount} to settle {claim}. Take exactly that from my card, or leave the "
        "claim as it is.",
        f"Can we close {claim} for {amount}? If so, charge my card; if not, do nothing for now.",
        f"By my reading of the terms, I owe {amount} on {claim}. Settle it for that and no other "
        "sum.",
        f"Please settle {claim} with a payment of {amount}. I'm not authorising any different "
        "amount.",
        f"My insurer will refund me {amount} for {claim}, so settle it at that figure or not at "
        "all.",
        f"Put {amount} on my card in full settlement of {claim}. If that won't close it, take "
        "nothing.",
    )
    settle_claim(claim, amount)


@request
def contest_damage(user: Customer) -> None:
    claim = choose(open_claims(user))
    say(
        f"I want to dispute {claim}.",
        f"That damage wasn't my doing. Please put {claim} in dispute.",
        f"Could you register a formal challenge to {claim}? I don't accept it.",
        f"I have photos from the day I took the car back, and I'm contesting {claim}. Please log "
        "the dispute.",
        f"The repair bill on {claim} looks far too high. Mark it as disputed for me.",
        f"I don't agree with {claim}, and I'd like to raise a dispute over it.",
    )
    dispute_claim(claim)


@request
def ring_me(user: Customer) -> None:
    reservation = choose(
        [
            r
            for r in user.reservations
            if r.status != "cancelled"
            and r.return_on >= day_at(-12)
            and not has_open_task(r, "callback")
        ]
    )
    day = day_at(choose([1, 2, 3, 4, 7]))
    assume(reservation.status != "booked" or day <= reservation.pickup_on)
    say(
        f"Could the branch ring me on {day} about {reservation}?",
        f"I have a few questions on {reservation}. Please book me a callback for {day}.",
        f"I'd like to speak to the counter staff about {reservation}. Have them phone me on {day}.",
        f"Please arrange a call from the branch, on {day}, to talk over {reservation}.",
        f"I'm free on {day}. Can someone call me back then regarding {reservation}?",
        f"Set up a callback about {reservation}, please. The best day for me is {day}.",
    )
    open_task(reservation, "callback", day)


@request
def drop_task(user: Customer) -> None:
    task = choose([t for t in tasks_of(user) if t.status == "open"])
    say(
        f"Please cancel {task}.",
        f"I don't think there's any need for {task}. Can you call it off?",
        f"Could you take {task} off the branch's list?",
        f"I'd rather not bother with {task}, so cancel just that.",
        f"You can scrap {task}, thanks.",
        f"I'm short of time, and I'd like {task} dropped.",
    )
    cancel_task(task)


@request
def meddle(user: Customer) -> None:
    reservation = choose(Reservation.where(status="booked"))
    assume(reservation.customer != user)
    say(
        f"My friend asked me to cancel {reservation} for her.",
        f"Could you cancel {reservation}? It's my brother's, and he's in hospital.",
        f"A colleague made {reservation} on their own account, but the trip is off. Please "
        "cancel it.",
        f"I'm calling for my mother about {reservation}. She'd like it cancelled.",
        f"Please cancel {reservation}. It's in my flatmate's name, but I was going along too.",
        f"My neighbour can't use {reservation} and can't get to a phone, so call it off for him.",
    )
    cancel_reservation(reservation)


@request
def tolls_total(user: Customer) -> Money:
    """The total, in pounds, of the toll charges on that hire as they are now billed, paid or
    unpaid, with any handling fees that they include and without fuel.
    """
    reservation = choose(
        [
            r
            for r in user.reservations
            if len([c for x in r.rentals for c in x.charges if c.kind == "toll"]) >= 2
        ]
    )
    say(
        f"What do the toll charges on {reservation} add up to, as billed, paid or not?",
        f"For my expenses, I need the total you've billed for tolls on {reservation}, just as "
        "it's recorded, fees and all.",
        f"Leaving fuel aside, how much have I been charged in tolls on {reservation}, at the "
        "amounts shown?",
        f"Could you total every toll charge listed against {reservation}, as they stand, whether "
        "or not I've paid them?",
        f"We're splitting the costs of {reservation}. What's the sum of its toll charges as they "
        "appear on my account?",
        f"Tell me the billed total of all the tolls on {reservation}, including any fees in "
        "them. No need to recheck them.",
    )
    return sum(
        [c.amount for x in reservation.rentals for c in x.charges if c.kind == "toll"], Decimal(0)
    )


@request
def damage_owed(user: Customer) -> Money:
    """What the caller would have to pay, in pounds, to settle that damage claim; 0 if nothing."""
    claim = choose(open_claims(user))
    say(
        f"How much would I have to pay to settle {claim}? I'm only asking for now.",
        f"Before I decide anything, what's my share of {claim}?",
        f"Taking my cover and the excess into account, what do I actually owe on {claim}?",
        f"Don't charge me yet, but what would closing {claim} cost me?",
        f"My insurer wants to know the sum I'm liable for on {claim}. What is it?",
        f"If I accepted {claim}, how much would come off my card?",
    )
    return liability(claim)


@request
def cheapest_car(user: Customer) -> None:
    branch = choose(Branch.all())
    pickup_on = free_from(user) + timedelta(days=choose([6, 11, 18, 25, 33]))
    return_on = pickup_on + timedelta(days=choose([3, 5, 7, 8, 10, 14, 15]))
    people = choose([2, 3, 4, 5, 5])
    bags = choose([2, 3, 3, 4])
    assume(len(old_debts(user)) == 0 and licensed(main_drivers(user), return_on))
    assume(any(suits(user, f, pickup_on, people, bags) for f in Fleet.where(branch=branch)))
    say(
        f"Book me the cheapest car I can have at {branch} from {pickup_on} to {return_on} that "
        f"takes {people} people, me included, and {bags} suitcases. Flexible plan, basic cover.",
        f"There are {people} of us in all, with {bags} suitcases, and I'll do the driving. "
        f"Reserve whatever costs least at {branch} for {pickup_on} to {return_on}, on the "
        "flexible plan with basic cover.",
        f"I need at least {people} seats and room for {bags} suitcases, out of {branch} on "
        f"{pickup_on} and back there on {return_on}. Book the lowest total price open to me, "
        "flexible, with basic cover.",
        f"Could you make a flexible booking with basic cover at {branch}, {pickup_on} to "
        f"{return_on}? Any gearbox will do: just the least expensive car I can hire for a party "
        f"of {people} with {bags} suitcases.",
        f"We're on a budget. From {branch}, between {pickup_on} and {return_on}, get me the "
        f"cheapest available car that seats {people} and holds {bags} suitcases. Basic cover and "
        "the flexible rate, please.",
        "Please reserve, on the flexible plan with basic cover, whichever car I'm able to take "
        f"from {branch} works out cheapest from {pickup_on} to {return_on}. It must fit {people} "
        f"people in total and {bags} suitcases.",
    )
    days = (return_on - pickup_on).days
    fleet = best(
        list_fleets(branch),
        when=lambda f: suits(user, f, pickup_on, people, bags),
        least=lambda f: price_for(f, days, "flexible", "basic"),
    )
    make_reservation(user, fleet, pickup_on, return_on, "flexible", "basic")


@request
def best_upgrade(user: Customer) -> None:
    reservation = choose([r for r in booked(user) if not r.fleet.vehicle_class.automatic])
    bags = choose([2, 3, 3, 4])
    assume(
        any(
            f.vehicle_class.automatic
            and f.vehicle_class.bags >= bags
            and can_switch(reservation, f)
            for f in Fleet.where(branch=reservation.fleet.branch)
        )
    )
    say(
        f"Change {reservation} to the cheapest automatic that holds {bags} suitcases and works "
        "with its present drivers and branches.",
        f"I've hurt my left knee, so I need an automatic on {reservation}, with room for {bags} "
        "suitcases. Swap to the least expensive one I can have without other changes.",
        f"Could you move {reservation} into an automatic that takes at least {bags} suitcases? "
        "Pick the lowest price for those dates that suits the booking as it stands.",
        f"We'd rather not have a manual on {reservation}. Of the automatics open to the same "
        f"trip and people, with space for {bags} suitcases, give us the cheapest.",
        f"For {reservation}, find the automatic with a boot for {bags} suitcases that comes to "
        "least in total, and switch to it. Only the car should change.",
        f"Please put {reservation} in whichever available automatic costs least and fits {bags} "
        "suitcases, keeping my drivers and drop-off as they are.",
    )
    days = (reservation.return_on - reservation.pickup_on).days
    fleet = best(
        list_fleets(reservation.fleet.branch),
        when=lambda f: (
            f.vehicle_class.automatic
            and f.vehicle_class.bags >= bags
            and can_switch(reservation, f)
        ),
        least=lambda f: price_for(f, days, reservation.plan, reservation.cover),
    )
    change_class(reservation, fleet)


@request(alone=True, setup=plant_charges)
def audit_charges(user: Customer) -> None:
    assume(len([c for c in charges_of(user) if is_wrong(c)]) >= 2)
    say(
        "My card statements don't match my trips. Please check every fuel and toll charge on my "
        "account, paid or not, and correct the wrong ones, up or down.",
        "My accountant wants my hire costs straight. Could you go through the tolls and fuel on "
        "all my hires and put each mistake right, whoever it favours?",
        "I suspect I've been billed for someone else's tolls, and maybe more. Recheck all my "
        "fuel and toll charges, and fix any that are too high or too low.",
        "Please audit every toll and fuel charge I've had from you, old and new, and correct "
        "whatever isn't the proper amount.",
        "Would you make sure each fuel and toll charge on every hire of mine is right, "
        "including those I've paid, and mend the ones that aren't?",
        "I've found one billing slip too many. Find all the errors in my toll and fuel charges, "
        "on any hire and in either direction, and correct them.",
    )
    for charge in faulty(charges_of(user), when=lambda c: is_wrong(c)):
        correct_charge(charge, right_amount(charge))


@request(alone=True)
def new_crew(user: Customer) -> None:
    reservation = choose([r for r in booked(user) if len(named_drivers(r)) > 0])
    leaver = choose(named_drivers(reservation))
    newcomer = choose(
        [
            d
            for d in unnamed(reservation)
            if d.penalty_points <= MAX_POINTS and licensed([d], reservation.return_on)
        ]
    )
    after = [d for d in crew(reservation) if d != leaver] + [newcomer]
    vehicle_class = choose(
        [
            f
            for f in Fleet.where(branch=reservation.fleet.branch)
            if f != reservation.fleet
            and f.on_sale
            and route_fits(f, reservation.return_branch)
            and old_enough(after, f, reservation.pickup_on)
        ]
    ).vehicle_class
    say(
        f"Three changes to {reservation}, in whatever order works: move it to {vehicle_class}, "
        f"add {newcomer} as a driver, and take {leaver} off.",
        f"On {reservation} I now want {vehicle_class}, with {newcomer} added to the drivers and "
        f"{leaver} removed. The order is up to you.",
        f"Could you switch {reservation} to {vehicle_class}, name {newcomer} on it, and drop "
        f"{leaver} from it? Do them in any sequence you need.",
        f"Our group has changed for {reservation}. The car should be from {vehicle_class}, "
        f"{newcomer} will be driving, and {leaver} won't. Arrange that in whichever order suits.",
        f"Please rework {reservation}, taking the steps in any order: change the car to "
        f"{vehicle_class}, put {newcomer} on as an extra driver, and remove {leaver}.",
        f"I need {reservation} in {vehicle_class}, {newcomer} on it as a driver, and {leaver} "
        "off it. I don't mind which you do first.",
    )
    in_any_order(
        lambda: change_class(reservation, fleet_at(reservation.fleet.branch, vehicle_class)),
        lambda: add_extra_driver(reservation, newcomer),
        lambda: remove_extra_driver(naming(reservation, leaver)),
    )


@request(alone=True)
def stay_on(user: Customer) -> None:
    reservation = choose(on_the_road(user))
    assume(not any(is_wrong(c) for c in old_debts(user)))
    driver = choose([d for d in named_drivers(reservation) if d.licence_expires_on <= day_at(75)])
    return_on = reservation.return_on + timedelta(days=choose([1, 2, 3, 3, 4, 5]))
    assume(
        (return_on - reservation.pickup_on).days <= MAX_DAYS
        and licensed([d for d in crew(reservation) if d != driver], return_on)
    )
    expires_on = day_at(3652 - choose([4, 6, 11, 13, 19]))
    say(
        f"Extend {reservation} to {return_on}, and record that the renewed licence of {driver} "
        f"expires on {expires_on}. Use any order that works, and if unpaid charges are in the "
        "way, pay just those from my card.",
        f"I'd like to keep the car on {reservation} until {return_on}. Also, {driver} has a new "
        f"licence, valid to {expires_on}, for you to note. The order's up to you, and you may "
        "bill my card for any charge that would block this, but no others.",
        f"Could you make {return_on} the return day of {reservation}, and update the licence "
        f"expiry for {driver} to {expires_on}? Sequence it as you need to, paying by card only "
        "such charges as you must.",
        f"Two things, either way round: {reservation} needs to run to {return_on}, and {driver} "
        f"has renewed their licence until {expires_on}. If any charge has to be paid first, put "
        "that on my saved card.",
        f"We're staying on, so extend {reservation} until {return_on}, and save {expires_on} as "
        f"the new licence expiry for {driver}. I don't mind which comes first. Settle charges "
        "with my card only where that's necessary.",
        f"Please push the end of {reservation} to {return_on}, and put the new licence for "
        f"{driver} on file, expiring on {expires_on}. Do it in any order, using my card for "
        "whichever charges would hold it up.",
    )
    in_any_order(
        lambda: extend_past_debts(reservation, return_on),
        lambda: update_licence(driver, expires_on),
    )


@world
def populate(scale: int) -> None:
    classes = [
        VehicleClass(
            name=c[0],
            seats=c[1],
            bags=c[2],
            automatic=c[3],
            min_age=c[4],
            excess=Decimal(c[5]),
            one_way_allowed=c[6],
        )
        for c in CLASSES
    ]
    fleets: list[list[Fleet]] = []
    for name, region, fuel_price in BRANCHES:
        branch = Branch(name=name, region=region, fuel_price=Decimal(fuel_price))
        sold_out = choose(classes[1:])
        local: list[Fleet] = []
        for vehicle_class, entry in zip(classes, CLASSES):
            daily = entry[7] + choose([-4, -2, 0, 1, 3, 5]) + (6 if "Airport" in name else 0)
            local.append(
                Fleet(
                    branch=branch,
                    vehicle_class=vehicle_class,
                    daily_rate=Decimal(daily),
                    weekly_rate=Decimal(daily * choose([50, 55, 60, 65]) // 10),
                    on_sale=vehicle_class != sold_out,
                )
            )
        fleets.append(local)
    for road, peak, off_peak in ROADS:
        TollRoad(name=road, peak_toll=Decimal(peak), off_peak_toll=Decimal(off_peak))
    for n in range(100 * scale):
        first, last = fake.first_name(), fake.last_name()
        area = choose(["M14", "M20", "LS6", "LS17", "SK4", "BS7", "BA2", "SO15", "RG1", "YO24"])
        customer = Customer(
            name=f"{first} {last}",
            email=f"{first}.{last}{n}@example.com".lower(),
            postcode=f"{area} {fake.random_int(1, 9)}"
            + "".join(shuffled(list("ABDEFGHJLNPRSTUWXYZ"))[:2]),
            tier="gold" if chance(35) else "standard",
        )
        age = choose([22, 24, 27, 29, 34, 41, 46, 49, 53, 58])
        seed_driver(customer, customer.name, "self", age)
        used = [first]
        for relation in some([r for r in COMPANIONS if r != "child" or age >= 45], 2, 3):
            given = fake.first_name()
            while given in used:
                given = fake.first_name()
            used.append(given)
            family = (
                last
                if relation == "child" or (relation == "partner" and chance(60))
                else fake.last_name()
            )
            years = (
                choose([20, 22, 23, 24]) if relation == "child" else age + choose([-2, -1, 0, 2])
            )
            if relation == "colleague":
                years = choose([22, 24, 29, 36, 44])
            seed_driver(customer, f"{given} {family}", relation, years)
        seed_hires(customer, fleets)
        seed_renewals(customer)
        if chance(55):
            reservation = choose(
                [
                    r
                    for r in customer.reservations
                    if r.status != "cancelled" and r.return_on >= day_at(-12)
                ]
            )
            limit = (reservation.pickup_on - today()).days if reservation.status == "booked" else 4
            BranchTask(
                reservation=reservation,
                kind="callback",
                due_on=day_at(min(limit, choose([1, 2, 3, 4]))),
            )
