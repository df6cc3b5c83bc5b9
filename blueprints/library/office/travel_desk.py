"""A company's travel desk, where signed-in staff request business trips, get them approved, book
trains and hotels within spending limits, and claim per diems and expenses afterwards.
"""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal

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

Grade = Literal["associate", "senior", "manager", "director"]
Purpose = Literal["client_visit", "conference", "training", "internal"]
TripStatus = Literal["draft", "submitted", "approved", "rejected", "completed", "cancelled"]
TravelClass = Literal["standard", "first"]
FareType = Literal["saver", "flexible"]
ClaimKind = Literal["per_diem", "taxi", "parking", "client_meal"]
ExpenseKind = Literal["taxi", "parking", "client_meal"]
NoticeKind = Literal["approval_reminder", "trip_approved", "trip_rejected", "trip_cancelled"]
LEAD_DAYS = varies(7, 8, 10)
ESCALATE_ABOVE = varies(800, 700, 900)
FIRST_CLASS_MINUTES = varies(150, 135, 180)
SAVER_DAYS = varies(5, 4, 7)
PREFERRED_PERCENT = varies(15, 10, 20)
SAVER_FEE_PERCENT = varies(50, 40, 60)
BREAKFAST_DEDUCTION = varies(8, 6, 10)
CLAIM_DAYS = varies(30, 21, 28)
RECEIPT_ABOVE = varies(25, 20, 30)
REMINDER_DAYS = varies(3, 2, 4)
CITY_NAMES = ["London", "Manchester", "Leeds", "Edinburgh", "Bristol", "Newcastle"]
CITY_CAPS = [200, 140, 120, 160, 140, 120]
CITY_PER_DIEMS = [60, 46, 42, 52, 48, 40]
HOTEL_NAMES: dict[str, list[str]] = {
    "London": [
        "Cartwright Lodge",
        "Argyle Square Inn",
        "Fitzroy House",
        "Regent Canal Hotel",
        "Bloomsbury Court",
        "Bloomsbury Grand",
    ],
    "Manchester": [
        "Ancoats Lodge",
        "Cotton Exchange Inn",
        "Whitworth House",
        "Medlock Hotel",
        "Deansgate Court",
        "Deansgate Grand",
    ],
    "Leeds": [
        "Kirkgate Lodge",
        "Aire Wharf Inn",
        "Park Row House",
        "Cloth Hall Hotel",
        "Headrow Court",
        "Headrow Grand",
    ],
    "Edinburgh": [
        "Leith Walk Lodge",
        "Canongate Inn",
        "Calton House",
        "Thistle Lane Hotel",
        "Charlotte Court",
        "Charlotte Grand",
    ],
    "Bristol": [
        "Redcliffe Lodge",
        "Welsh Back Inn",
        "Brunel House",
        "Floating Harbour Hotel",
        "Queen Square Court",
        "Queen Square Grand",
    ],
    "Newcastle": [
        "Ouseburn Lodge",
        "Keelman Inn",
        "Stephenson House",
        "Tyne Bridge Hotel",
        "Grainger Court",
        "Grainger Grand",
    ],
}
ROUTES: dict[str, list[int]] = {
    "London-Manchester": [130, 120],
    "Leeds-London": [135, 112],
    "Edinburgh-London": [265, 160],
    "Bristol-London": [95, 88],
    "London-Newcastle": [170, 140],
    "Leeds-Manchester": [55, 36],
    "Edinburgh-Manchester": [195, 92],
    "Bristol-Manchester": [180, 104],
    "Manchester-Newcastle": [145, 76],
}
OPERATORS: dict[str, str] = {
    "London-Manchester": "VT",
    "Leeds-London": "GR",
    "Edinburgh-London": "GR",
    "Bristol-London": "GW",
    "London-Newcastle": "GR",
    "Leeds-Manchester": "TP",
    "Edinburgh-Manchester": "TP",
    "Bristol-Manchester": "XC",
    "Manchester-Newcastle": "TP",
}
CENTER_NAMES = ["Sales", "Consulting", "Engineering", "Marketing", "Operations"]
CENTER_HEADROOM = [500, 650, 1800, 750, 2600]
PURPOSE_MIX: list[Purpose] = [
    "client_visit",
    "client_visit",
    "conference",
    "training",
    "internal",
    "internal",
]
BANK_HOLIDAYS = [-36, -8, 13]
NOTICE_TOPICS: dict[str, NoticeKind] = {
    "approval reminders": "approval_reminder",
    "notices about trips being approved": "trip_approved",
    "notices about trips being rejected": "trip_rejected",
    "notices about trips being cancelled": "trip_cancelled",
}


class CostCenter(Entity, id="CC-####"):
    name: str = field(unique=True)
    code: str = field(unique=True)
    travel_budget: Money = field(
        description="The most that may be committed to upcoming trips at any one time."
    )
    committed: Money = field(
        label="committed amount",
        description="The total of the spending limits of its staff's trips whose status is "
        "approved.",
    )
    members: list[Employee] = back("cost_center")

    def valid(self) -> bool:
        return self.travel_budget >= 0 and self.committed == sum(
            [t.spending_limit for e in self.members for t in e.trips if t.status == "approved"],
            Decimal(0),
        )


class City(Entity, id="CITY-###"):
    name: str = field(unique=True)
    nightly_cap: Money
    per_diem: Money = field(
        label="per diem rate", description="The allowance for one full day in this city."
    )
    hotels: list[Hotel] = back("city")

    def valid(self) -> bool:
        return self.nightly_cap > 0 and self.per_diem > 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Employee(Entity, id="EMP-#####"):
    name: str = field(unique=True)
    email: str = field(unique=True)
    grade: Grade
    cost_center: CostCenter
    home_city: City
    manager: Employee | None = None
    railcard_until: date | None = field(
        default=None,
        description="The last day on which the person's railcard is valid, if they have one.",
    )
    trips: list[Trip] = back("traveler")
    approvals: list[Approval] = back("approver")
    notices: list[Notice] = back("recipient")

    def valid(self) -> bool:
        return self.manager != self

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"{self.name} ({self.email})"]


class Trip(Entity, id="TRIP-######", owner="traveler"):
    traveler: Employee
    destination: City
    purpose: Purpose
    first_day: date
    last_day: date
    spending_limit: Money = field(
        description="The most that the trip's trains and hotels may cost."
    )
    status: TripStatus = field(default="draft", final=["completed", "cancelled"])
    approvals: list[Approval] = back("trip")
    tickets: list[Ticket] = back("trip")
    stays: list[Stay] = back("trip")
    claims: list[Claim] = back("trip")
    notices: list[Notice] = back("trip")

    def valid(self) -> bool:
        return (
            self.first_day <= self.last_day
            and self.spending_limit > 0
            and len([a for a in self.approvals if a.status == "pending"])
            == (1 if self.status == "submitted" else 0)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"trip {self.id}",
            f"my {self.destination.name} trip with a start date of {self.first_day}",
            f"my {self.status} trip to {self.destination.name}",
            Mention(
                "my most recent completed trip", when=self.status == "completed", most=self.last_day
            ),
        ]


class Approval(Entity, id="APR-######", owner="approver"):
    trip: Trip
    approver: Employee
    requested_on: date = field(label="request date")
    status: Literal["pending", "granted", "refused", "withdrawn"] = field(
        default="pending", final=["granted", "refused", "withdrawn"]
    )
    comment: Note | None = None

    def valid(self) -> bool:
        return self.approver != self.trip.traveler

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.trip.traveler.name}'s request to travel to {self.trip.destination.name} on "
            f"{self.trip.first_day}",
            Mention(
                f"the pending request that {self.trip.traveler.name} sent me for a trip to "
                f"{self.trip.destination.name}",
                when=self.status == "pending",
            ),
            Mention(
                "the travel request that has been pending with me the longest",
                when=self.status == "pending",
                least=self.requested_on,
            ),
        ]


class Train(Entity, id="TRN-######"):
    number: str = field(
        unique=True, description="The service number, which identifies one departure on one day."
    )
    origin: City
    destination: City
    departs_at: datetime = field(label="departure")
    minutes: int = field(label="{row} takes {value} minutes", description="The journey time.")
    base_fare: Money = field(
        description="The price of a flexible ticket in standard class, with no railcard."
    )
    seats_left: int
    status: Literal["running", "cancelled"] = "running"

    def valid(self) -> bool:
        return (
            self.origin != self.destination
            and self.minutes > 0
            and self.base_fare > 0
            and self.seats_left >= 0
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"service {self.number}",
            f"the {self.origin.name} to {self.destination.name} train leaving on {self.departs_at}",
        ]


class Ticket(Entity, id="TKT-######", owner="trip.traveler"):
    trip: Trip
    train: Train
    travel_class: TravelClass
    fare_type: FareType
    price: Money
    status: Literal["booked", "used", "cancelled"] = field(
        default="booked", final=["used", "cancelled"]
    )
    cancellation_fee: Money = field(
        default=Decimal(0), description="What was charged when it was cancelled."
    )

    def valid(self) -> bool:
        return 0 <= self.cancellation_fee <= self.price and (
            self.status == "cancelled" or self.cancellation_fee == 0
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.train.origin.name} to {self.train.destination.name} ticket for "
            f"{self.train.departs_at.date()}",
            f"my ticket on service {self.train.number}",
            Mention(
                f"the outward ticket I currently hold for {self.trip}",
                when=self.status == "booked" and self.train.destination == self.trip.destination,
            ),
            Mention(
                f"the homeward ticket I currently hold for {self.trip}",
                when=self.status == "booked" and self.train.origin == self.trip.destination,
            ),
        ]


class Hotel(Entity, id="HTL-####"):
    name: str = field(unique=True)
    city: City
    nightly_rate: Money
    preferred: bool = field(
        label="preferred status", description="True if the company has an agreement with it."
    )
    breakfast_included: bool
    walk_minutes: int = field(description="The walk from the city's main station.")
    free_cancel_days: int = field(label="free cancellation days")
    sold_out_nights: list[date] = field(
        description="The nights with no room left, each by the date on which it begins."
    )

    def valid(self) -> bool:
        return self.nightly_rate > 0 and self.walk_minutes > 0 and self.free_cancel_days >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name}", f"the {self.name} in {self.city.name}"]


class Stay(Entity, id="STAY-######", owner="trip.traveler"):
    trip: Trip
    hotel: Hotel
    check_in: date
    check_out: date
    total: Money
    status: Literal["booked", "completed", "cancelled"] = field(
        default="booked", final=["completed", "cancelled"]
    )
    cancellation_fee: Money = field(
        default=Decimal(0), description="What was charged when it was cancelled."
    )

    def valid(self) -> bool:
        return (
            self.check_in < self.check_out
            and self.total == self.hotel.nightly_rate * (self.check_out - self.check_in).days
            and 0 <= self.cancellation_fee <= self.total
            and (self.status == "cancelled" or self.cancellation_fee == 0)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my stay at the {self.hotel.name}",
            f"my hotel booking with check-in on {self.check_in}",
            f"the hotel booking for {self.trip}",
            Mention("my next booked hotel stay", when=self.status == "booked", least=self.check_in),
        ]


class Claim(Entity, id="CLM-######", owner="trip.traveler"):
    trip: Trip
    kind: ClaimKind
    day: date = field(description="The day of the trip that the claim is for.")
    amount: Money
    has_receipt: bool = field(default=False, label="receipt")
    status: Literal["filed", "paid", "withdrawn"] = field(
        default="filed",
        final=["paid", "withdrawn"],
        description="'filed' until it is paid or withdrawn.",
    )

    def valid(self) -> bool:
        return self.amount > 0 and self.trip.first_day <= self.day <= self.trip.last_day

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.kind} claim for {self.day}",
            f"my {self.kind} claim of {self.amount}",
            f"the {self.kind} claim on {self.trip}",
        ]


class Notice(Entity, id="NTC-######", owner="recipient"):
    recipient: Employee
    trip: Trip
    kind: NoticeKind
    sent_on: date
    read: bool = False
    message: Note | None = None


SERVICE = Service(
    name="travel_desk", now=datetime(2026, 5, 12, 10), user=Employee, currency="£", signed_in=True
)

OWN_RECORDS = Rule(
    "Only a trip's traveler may change, submit or cancel it, book or cancel its tickets and "
    "stays, file, correct or withdraw its claims, or send an approval reminder for it. Only the "
    "approver named on an approval request may grant or refuse it, and only a notice's "
    "recipient may mark it as read."
)
NO_OVERLAP = Rule(
    "Do not create a trip that shares a day with another trip of the traveler's whose status is "
    "draft, submitted or approved. First and last days count."
)
LEAD_TIME = Rule(
    f"A trip may be submitted only if its first day is at least {LEAD_DAYS} days after today, "
    "unless it is a client visit."
)
ROUTING = Rule(
    "A trip must be submitted to the traveler's manager, except that if its spending limit is "
    f"more than £{ESCALATE_ABOVE} and that manager is not a director, it must be submitted to "
    "that manager's own manager."
)
BUDGET = Rule(
    "Do not grant an approval if the committed amount of the traveler's cost center plus the "
    "trip's spending limit would be more than that cost center's travel budget."
)
APPROVED_FIRST = Rule(
    "Tickets and stays can be booked only on a trip whose status is approved.", enforced=True
)
ITINERARY = Rule(
    "A booking must fit its trip. A train must run between the traveler's home city and the "
    "trip's destination, in either direction, and depart on one of the trip's days. A hotel "
    "must be in the trip's destination, with check-in and check-out both on days of the trip.",
    enforced=True,
)
FIRST_CLASS = Rule(
    "First class may be booked only if the traveler is a director or the train takes at least "
    f"{FIRST_CLASS_MINUTES} minutes."
)
SAVER_ADVANCE = Rule(
    f"A saver fare can be booked only if the train's departure date is at least {SAVER_DAYS} "
    "days after today.",
    enforced=True,
)
ONE_EACH_WAY = Rule(
    "Do not book a ticket if the trip already has a ticket with the status 'booked' from the "
    "same origin to the same destination, even one for a train that has been cancelled."
)
HOTEL_CAP = Rule(
    "A hotel may be booked only if its nightly rate is at most its city's nightly cap or, for a "
    f"preferred hotel, at most {PREFERRED_PERCENT}% above that cap."
)
TRIP_LIMIT = Rule(
    "Do not book a ticket or a stay if the trip's cost would then be more than its spending "
    "limit. A trip's cost is the prices of its tickets and the totals of its stays that are not "
    "cancelled, plus the cancellation fees of those that are. Claims do not count. A new "
    "ticket's price is the train's base fare, times 1.6 in first class, times 0.7 for a saver, "
    "and times 0.75 in standard class if the traveler's railcard is valid on the day of "
    "departure. A new stay's total is the hotel's nightly rate times the number of nights."
)
CLEAR_FIRST = Rule(
    "A trip cannot be cancelled while it has a ticket or a stay with the status 'booked'.",
    enforced=True,
)
CANCEL_FEE = Rule(
    f"Cancelling a saver ticket costs {SAVER_FEE_PERCENT}% of its price, to the nearest penny, "
    "unless its train has been cancelled. Cancelling a stay costs 1 night at the hotel's rate "
    "if the number of days from today to check-in is less than the hotel's free cancellation "
    "days. Any other cancellation is free. Tell the caller any fee and wait for them to agree "
    "before cancelling.",
    figure="the cancellation fee",
)
PER_DIEM = Rule(
    "A per diem claim, new or corrected, must be exactly the amount due for its day. Start from "
    "the destination's per diem rate, divided by 2 if the day is the trip's first or last. Then "
    f"take off £{BREAKFAST_DEDUCTION} if the trip has a completed stay at a hotel with breakfast "
    "included, and the day is after that stay's check-in and no later than its check-out."
)
CLAIM_WINDOW = Rule(
    f"A new claim of any kind may be filed only if the trip's last day was at most {CLAIM_DAYS} "
    "days before today. This does not limit correcting or withdrawing a claim."
)
RECEIPT = Rule(
    f"A taxi, parking or client meal claim of more than £{RECEIPT_ABOVE} may be filed only with "
    "a receipt."
)
REMINDER = Rule(
    "An approval reminder may go only to the approver of the trip's pending approval request, "
    "and only if that request, and every earlier approval reminder about the trip, dates from "
    f"at least {REMINDER_DAYS} days before today."
)
TELL_TRAVELER = Rule(
    "After granting an approval, send the traveler 1 'trip_approved' notice about the trip. "
    "After refusing one, send the traveler 1 'trip_rejected' notice about the trip."
)
TELL_APPROVER = Rule(
    "After cancelling a trip that had been approved, send 1 'trip_cancelled' notice about it to "
    "the person who granted its approval. Send none for a trip that was never approved."
)


def days_until(day: date) -> int:
    return (day - now().date()).days


def day_at(offset: int) -> date:
    return now().date() + timedelta(days=offset)


def tickets_of(employee: Employee) -> list[Ticket]:
    return [ticket for trip in employee.trips for ticket in trip.tickets]


def stays_of(employee: Employee) -> list[Stay]:
    return [stay for trip in employee.trips for stay in trip.stays]


def claims_of(employee: Employee) -> list[Claim]:
    return [claim for trip in employee.trips for claim in trip.claims]


def booked_tickets(trip: Trip) -> list[Ticket]:
    return [t for t in trip.tickets if t.status == "booked"]


def booked_stays(trip: Trip) -> list[Stay]:
    return [s for s in trip.stays if s.status == "booked"]


def clashing_trips(employee: Employee, first_day: date, last_day: date) -> list[Trip]:
    return [
        t
        for t in employee.trips
        if t.status in ["draft", "submitted", "approved"]
        and t.first_day <= last_day
        and first_day <= t.last_day
    ]


def approver_for(trip: Trip) -> Employee:
    manager = trip.traveler.manager
    if manager is None:
        return trip.traveler
    if trip.spending_limit > ESCALATE_ABOVE and manager.grade != "director":
        above = manager.manager
        if above is not None:
            return above
    return manager


def within_budget(trip: Trip) -> bool:
    center = trip.traveler.cost_center
    return center.committed + trip.spending_limit <= center.travel_budget


def trip_cost(trip: Trip) -> Decimal:
    rail = sum(
        [t.cancellation_fee if t.status == "cancelled" else t.price for t in trip.tickets],
        Decimal(0),
    )
    lodging = sum(
        [s.cancellation_fee if s.status == "cancelled" else s.total for s in trip.stays], Decimal(0)
    )
    return rail + lodging


def within_limit(trip: Trip, extra: Decimal) -> bool:
    return trip_cost(trip) + extra <= trip.spending_limit


def fare(
    traveler: Employee, train: Train, travel_class: TravelClass, fare_type: FareType
) -> Decimal:
    price: Decimal = train.base_fare
    if travel_class == "first":
        price = price * Decimal("1.6")
    else:
        until = traveler.railcard_until
        if until is not None and train.departs_at.date() <= until:
            price = price * Decimal("0.75")
    if fare_type == "saver":
        price = price * Decimal("0.7")
    return round(price, 2)


def train_fits(trip: Trip, train: Train) -> bool:
    home = trip.traveler.home_city
    outward = train.origin == home and train.destination == trip.destination
    homeward = train.origin == trip.destination and train.destination == home
    return (outward or homeward) and trip.first_day <= train.departs_at.date() <= trip.last_day


def has_leg(trip: Trip, origin: City, destination: City) -> bool:
    return any(
        t.train.origin == origin and t.train.destination == destination
        for t in booked_tickets(trip)
    )


def under_cap(hotel: Hotel) -> bool:
    percent = 100 + PREFERRED_PERCENT if hotel.preferred else 100
    return hotel.nightly_rate * 100 <= hotel.city.nightly_cap * percent


def has_rooms(hotel: Hotel, check_in: date, check_out: date) -> bool:
    return not any(check_in <= night < check_out for night in hotel.sold_out_nights)


def stay_total(hotel: Hotel, check_in: date, check_out: date) -> Decimal:
    return round(hotel.nightly_rate * (check_out - check_in).days, 2)


def ticket_fee(ticket: Ticket) -> Decimal:
    if ticket.fare_type == "flexible" or ticket.train.status == "cancelled":
        return Decimal(0)
    return round(ticket.price * SAVER_FEE_PERCENT / Decimal(100), 2)


def stay_fee(stay: Stay) -> Decimal:
    if days_until(stay.check_in) < stay.hotel.free_cancel_days:
        return round(stay.hotel.nightly_rate, 2)
    return Decimal(0)


def per_diem_due(trip: Trip, day: date) -> Decimal:
    amount: Decimal = trip.destination.per_diem
    if day == trip.first_day or day == trip.last_day:
        amount = amount / Decimal(2)
    if any(
        s.status == "completed" and s.hotel.breakfast_included and s.check_in < day <= s.check_out
        for s in trip.stays
    ):
        amount = amount - BREAKFAST_DEDUCTION
    return round(amount, 2)


def has_per_diem(trip: Trip, day: date) -> bool:
    return any(
        c.kind == "per_diem" and c.day == day and c.status != "withdrawn" for c in trip.claims
    )


def in_claim_window(trip: Trip) -> bool:
    return (now().date() - trip.last_day).days <= CLAIM_DAYS


def route_key(one: City, other: City) -> str:
    return "-".join(sorted([one.name, other.name]))


def working_day(day: date) -> date:
    result = day
    while result.weekday() >= 5 or days_until(result) in BANK_HOLIDAYS:
        result = result - timedelta(days=1)
    return result


def round_up(amount: Decimal, step: int) -> Decimal:
    return Decimal((int(amount) // step + 1) * step)


def seed_train(origin: City, destination: City, departs_at: datetime, slow: bool) -> Train:
    key = route_key(origin, destination)
    base = ROUTES[key][1] + choose([-8, -4, 0, 4, 12])
    if departs_at.hour < 10 or departs_at.hour >= 16:
        base = base + 16
    if slow:
        base = base - 12
    return Train(
        number=OPERATORS[key] + str(fake.unique.numerify("#####")),
        origin=origin,
        destination=destination,
        departs_at=departs_at,
        minutes=ROUTES[key][0] + (choose([35, 40, 45]) if slow else choose([0, 0, 5])),
        base_fare=Decimal(base),
        seats_left=choose([0, 2, 6, 14, 23, 37, 48, 61, 85]),
    )


def seed_timetable(origin: City, destination: City, day: date) -> list[Train]:
    trains = [
        t for t in Train.where(origin=origin, destination=destination) if t.departs_at.date() == day
    ]
    if len(trains) == 0:
        for hour in [choose([7, 8]), choose([11, 12, 13]), choose([16, 17])]:
            start = datetime(day.year, day.month, day.day, hour, choose([0, 10, 15]))
            slow_first = chance(60)
            trains.append(seed_train(origin, destination, start, slow_first))
            trains.append(
                seed_train(
                    origin, destination, start + timedelta(minutes=choose([20, 30])), not slow_first
                )
            )
        if chance(35):
            struck = choose(trains)
            struck.status = "cancelled"
    return sorted(trains, key=lambda t: t.departs_at)


def seed_past_train(origin: City, destination: City, day: date, hour: int) -> Train:
    start = datetime(day.year, day.month, day.day, hour, 0)
    trains = Train.where(origin=origin, destination=destination, departs_at=start)
    if len(trains) > 0:
        return trains[0]
    return seed_train(origin, destination, start, False)


def seed_ticket(trip: Trip, train: Train) -> Ticket:
    travel_class: TravelClass = "standard"
    if (trip.traveler.grade == "director" or train.minutes >= FIRST_CLASS_MINUTES) and chance(30):
        travel_class = "first"
    fare_type: FareType = "saver" if chance(60) else "flexible"
    ticket = Ticket(
        trip=trip,
        train=train,
        travel_class=travel_class,
        fare_type=fare_type,
        price=fare(trip.traveler, train, travel_class, fare_type),
    )
    if trip.status == "completed":
        ticket.status = "used"
    return ticket


def seed_stay(trip: Trip) -> Stay:
    hotel = choose([h for h in trip.destination.hotels if under_cap(h)])
    stay = Stay(
        trip=trip,
        hotel=hotel,
        check_in=trip.first_day,
        check_out=trip.last_day,
        total=stay_total(hotel, trip.first_day, trip.last_day),
    )
    if trip.status == "completed":
        stay.status = "completed"
    return stay


def usual_limit(home: City, destination: City, nights: int) -> Decimal:
    rail = ROUTES[route_key(home, destination)][1] * 5 // 2
    return round_up(destination.nightly_cap * nights + rail + choose([20, 60, 120, 200]), 50)


def seed_trip(person: Employee, destination: City, monday: int, status: TripStatus) -> Trip:
    if monday == -1:
        weekday = choose([2, 2, 3])
    elif monday in BANK_HOLIDAYS:
        weekday = choose([1, 2])
    else:
        weekday = choose([0, 0, 1, 1, 2])
    nights = min(choose([1, 2, 2, 3]), 4 - weekday)
    return Trip(
        traveler=person,
        destination=destination,
        purpose=choose(PURPOSE_MIX),
        first_day=day_at(monday + weekday),
        last_day=day_at(monday + weekday + nights),
        spending_limit=usual_limit(person.home_city, destination, nights),
        status=status,
    )


def seed_decision(trip: Trip, granted: bool) -> Approval:
    decided = working_day(
        min(day_at(-choose([1, 4, 5, 7, 11])), trip.first_day - timedelta(days=LEAD_DAYS + 1))
    )
    approval = Approval(
        trip=trip,
        approver=approver_for(trip),
        requested_on=working_day(decided - timedelta(days=choose([1, 2, 3]))),
        status="granted" if granted else "refused",
    )
    Notice(
        recipient=trip.traveler,
        trip=trip,
        kind="trip_approved" if granted else "trip_rejected",
        sent_on=decided,
        read=trip.status == "completed" or chance(40),
    )
    return approval


def seed_claims(trip: Trip) -> None:
    days = [
        trip.first_day + timedelta(days=n) for n in range((trip.last_day - trip.first_day).days + 1)
    ]
    settled = days_until(trip.last_day) < -12 and chance(65)
    claims: list[Claim] = []
    for day in days:
        if chance(45):
            claims.append(
                Claim(trip=trip, kind="per_diem", day=day, amount=per_diem_due(trip, day))
            )
    kinds: list[ExpenseKind] = ["taxi", "parking"]
    if trip.purpose == "client_visit":
        kinds.append("client_meal")
    for kind in some(kinds, 1, 2):
        pence = (
            choose(range(4800, 14000, 50))
            if kind == "client_meal"
            else choose(range(800, 4200, 20))
        )
        amount = round(Decimal(pence) / Decimal(100), 2)
        claim = Claim(
            trip=trip,
            kind=kind,
            day=choose(days),
            amount=amount,
            has_receipt=amount > RECEIPT_ABOVE or chance(50),
        )
        if chance(8):
            claim.status = "withdrawn"
        else:
            claims.append(claim)
    if settled:
        for item in claims:
            item.status = "paid"


def seed_completed(person: Employee, destination: City, monday: int) -> Trip:
    trip = seed_trip(person, destination, monday, "completed")
    seed_ticket(trip, seed_past_train(person.home_city, destination, trip.first_day, 8))
    seed_ticket(trip, seed_past_train(destination, person.home_city, trip.last_day, 17))
    seed_stay(trip)
    trip.spending_limit = max(trip.spending_limit, round_up(trip_cost(trip), 50))
    seed_decision(trip, True)
    return trip


def seed_approved(trip: Trip) -> None:
    home = trip.traveler.home_city
    outward = seed_timetable(home, trip.destination, trip.first_day)
    homeward = seed_timetable(trip.destination, home, trip.last_day)
    if chance(80):
        if chance(12):
            dropped = seed_ticket(trip, outward[4])
            dropped.status = "cancelled"
            dropped.cancellation_fee = ticket_fee(dropped)
        if chance(65):
            seed_ticket(trip, choose(outward[:4]))
        if chance(40):
            seed_ticket(trip, choose(homeward[2:]))
        if chance(75 if days_until(trip.first_day) < 10 else 50):
            seed_stay(trip)
    cost = trip_cost(trip)
    if cost > 150 and chance(25):
        trip.spending_limit = round_up(cost + choose([20, 50, 80]), 10)
    else:
        trip.spending_limit = max(trip.spending_limit, round_up(cost, 50))
    seed_decision(trip, True)
    center = trip.traveler.cost_center
    center.committed = center.committed + trip.spending_limit


def seed_submitted(trip: Trip) -> None:
    asked = day_at(-choose([0, 1, 1, 4, 5, 6, 7, 11]))
    if trip.purpose != "client_visit":
        asked = working_day(min(asked, trip.first_day - timedelta(days=LEAD_DAYS)))
    approver = approver_for(trip)
    Approval(trip=trip, approver=approver, requested_on=asked)
    reminded = day_at(-choose([0, 1, 4]))
    if (reminded - asked).days >= REMINDER_DAYS and chance(50):
        Notice(
            recipient=approver,
            trip=trip,
            kind="approval_reminder",
            sent_on=reminded,
            read=chance(30),
        )


def seed_upcoming(person: Employee, destination: City, monday: int, status: TripStatus) -> None:
    trip = seed_trip(person, destination, monday, status)
    if status == "approved":
        seed_approved(trip)
        return
    if trip.spending_limit >= 550 and chance(40):
        trip.spending_limit = Decimal(ESCALATE_ABOVE + choose([-50, 0, 50, 100]))
    if status == "submitted":
        seed_submitted(trip)
    elif status == "rejected":
        seed_decision(trip, False)
    elif status == "cancelled":
        approval = seed_decision(trip, True)
        Notice(
            recipient=approval.approver,
            trip=trip,
            kind="trip_cancelled",
            sent_on=day_at(-choose([0, 1])),
            read=chance(30),
        )
    if status in ["draft", "submitted"] and chance(20):
        seed_timetable(person.home_city, destination, trip.first_day)


def seed_person(grade: Grade, center: CostCenter, home: City, manager: Employee | None) -> Employee:
    first = str(fake.first_name())
    last = str(fake.last_name())
    while len(Employee.where(email=f"{first}.{last}@wrenfield.example".lower())) > 0:
        first = str(fake.first_name())
        last = str(fake.last_name())
    return Employee(
        name=f"{first} {last}",
        email=f"{first}.{last}@wrenfield.example".lower(),
        grade=grade,
        cost_center=center,
        home_city=home,
        manager=manager,
        railcard_until=day_at(choose([-20, 8, 15, 22, 110, 240])) if chance(50) else None,
    )


def seed_hotels(city: City) -> None:
    cap = int(city.nightly_cap)
    ceiling = cap * (100 + PREFERRED_PERCENT) // 100
    grand_preferred = chance(50)
    rates = [
        cap - choose([30, 32, 34]),
        cap - choose([22, 24, 26]),
        cap - choose([14, 17, 19]),
        cap - choose([0, 0, 6]),
        ceiling - choose([0, 3, 5]),
        ceiling + choose([2, 9]) if grand_preferred else cap + choose([4, 9]),
    ]
    preferred = [False, chance(50), False, chance(30), True, grand_preferred]
    breakfast = [False, True, chance(50), chance(60), True, chance(50)]
    nights = [day_at(n) for n in range(1, 46) if day_at(n).weekday() < 4]
    for n in range(6):
        Hotel(
            name=HOTEL_NAMES[city.name][n],
            city=city,
            nightly_rate=Decimal(rates[n]),
            preferred=preferred[n],
            breakfast_included=breakfast[n],
            walk_minutes=choose([8, 12, 14, 18, 22]) if n < 3 else choose([3, 5, 7, 10, 13]),
            free_cancel_days=choose([2, 3, 7, 7, 14, 14, 21]),
            sold_out_nights=sorted(some(nights, 1, 4)),
        )


def trips_with(user: Employee, statuses: list[str]) -> list[Trip]:
    return [t for t in user.trips if t.status in statuses]


def waiting_on(user: Employee) -> list[Approval]:
    return [a for a in user.approvals if a.status == "pending"]


def has_bookings(trip: Trip) -> bool:
    return len(booked_tickets(trip)) + len(booked_stays(trip)) > 0


def on_sale(train: Train) -> bool:
    return train.status == "running" and train.seats_left > 0 and train.departs_at > now()


def trains_on_sale(origin: City, destination: City, day: date) -> list[Train]:
    return [
        t
        for t in Train.where(origin=origin, destination=destination)
        if t.departs_at.date() == day and on_sale(t)
    ]


def trains_for(trip: Trip) -> list[Train]:
    home = trip.traveler.home_city
    return trains_on_sale(home, trip.destination, trip.first_day) + trains_on_sale(
        trip.destination, home, trip.last_day
    )


def train_suits(trip: Trip, train: Train, earliest: datetime) -> bool:
    return (
        on_sale(train)
        and train.departs_at >= earliest
        and within_limit(trip, fare(trip.traveler, train, "standard", "flexible"))
    )


def hotel_suits(trip: Trip, hotel: Hotel, walk: int) -> bool:
    return (
        hotel.walk_minutes <= walk
        and under_cap(hotel)
        and has_rooms(hotel, trip.first_day, trip.last_day)
        and within_limit(trip, stay_total(hotel, trip.first_day, trip.last_day))
    )


def bed_and_breakfast(hotel: Hotel, breakfast: Decimal) -> Decimal:
    if hotel.breakfast_included:
        return hotel.nightly_rate
    return hotel.nightly_rate + breakfast


def days_of(trip: Trip) -> list[date]:
    return [
        trip.first_day + timedelta(days=n) for n in range((trip.last_day - trip.first_day).days + 1)
    ]


def unclaimed_days(trip: Trip) -> list[date]:
    return [day for day in days_of(trip) if not has_per_diem(trip, day)]


def needs_correcting(claim: Claim) -> bool:
    return (
        claim.kind == "per_diem"
        and claim.status == "filed"
        and claim.amount != per_diem_due(claim.trip, claim.day)
    )


def wrong_per_diem(trip: Trip, day: date) -> Decimal:
    rate = trip.destination.per_diem
    right = per_diem_due(trip, day)
    slips = [rate, rate - BREAKFAST_DEDUCTION, right + BREAKFAST_DEDUCTION]
    if day == trip.first_day or day == trip.last_day:
        slips = slips + [
            rate / Decimal(2),
            rate / Decimal(2) - BREAKFAST_DEDUCTION,
            (rate - BREAKFAST_DEDUCTION) / Decimal(2),
        ]
    else:
        slips = slips + [rate / Decimal(2), trip.traveler.home_city.per_diem]
    return round(choose([s for s in slips if s != right]), 2)


def plant_per_diems(user: Employee, size: int) -> None:
    wanted = max(size, 2)
    planted = 0
    monday = -8
    away = [c for c in City.all() if c != user.home_city]
    while planted < wanted:
        monday = monday - 7
        if any(
            t.first_day <= day_at(monday + 4) and day_at(monday) <= t.last_day for t in user.trips
        ):
            continue
        trip = seed_trip(user, choose(away), monday, "completed")
        seed_stay(trip)
        if user.manager is not None:
            seed_decision(trip, True)
        paid = planted >= 4 and chance(15)
        for day in days_of(trip):
            if planted < wanted:
                amount = (
                    wrong_per_diem(trip, day)
                    if planted < 2 or chance(12)
                    else per_diem_due(trip, day)
                )
                Claim(
                    trip=trip,
                    kind="per_diem",
                    day=day,
                    amount=amount,
                    status="paid" if paid else "filed",
                )
                planted = planted + 1


@tool
def get_employee(employee: Employee) -> Employee:
    """Get a member of staff by id, with their grade, manager, cost center, home city and
    railcard.
    """
    return employee


@tool
def search_employees(query: str) -> list[Employee]:
    """Find staff by name or email address. Gives at most 20 matches.

    Args:
        query: All or part of a name or an email address.
    """
    text = query.strip().lower()
    require(len(text) > 0, "Give a name or an email address.")
    return [e for e in Employee.all() if text in e.name.lower() or text in e.email.lower()][:20]


@tool
def get_cost_center(cost_center: CostCenter) -> CostCenter:
    """Get a cost center, with its travel budget and its committed amount."""
    return cost_center


@tool
def list_cities() -> list[City]:
    """List the cities that staff travel between, with their nightly caps and per diem rates."""
    return City.all()


@tool
def list_trips(traveler: Employee) -> list[Trip]:
    """List a person's trips, past and future."""
    return traveler.trips


@tool
def get_trip(trip: Trip) -> dict[str, Any]:
    """Get a trip with its destination, approval requests, tickets and their trains, stays and their
    hotels, claims and notices.
    """
    return {
        "trip": trip,
        "destination": trip.destination,
        "approvals": trip.approvals,
        "tickets": trip.tickets,
        "trains": [t.train for t in trip.tickets],
        "stays": trip.stays,
        "hotels": [s.hotel for s in trip.stays],
        "claims": trip.claims,
        "notices": trip.notices,
    }


@tool
def list_approvals(approver: Employee) -> list[dict[str, Any]]:
    """List the approval requests that were sent to a person, each with its trip and its
    traveler.
    """
    return [
        {"approval": a, "trip": a.trip, "traveler": a.trip.traveler} for a in approver.approvals
    ]


@tool
def search_trains(origin: City, destination: City, day: date) -> list[Train]:
    """List the trains from one city to another on one day, full and cancelled ones included."""
    trains = [
        t for t in Train.where(origin=origin, destination=destination) if t.departs_at.date() == day
    ]
    return sorted(trains, key=lambda t: t.departs_at)


@tool
def get_train(train: Train) -> Train:
    """Get a train by its id."""
    return train


@tool
def find_train(number: str) -> Train:
    """Look up a train by its service number, such as GW40215."""
    trains = Train.where(number=number.strip().upper())
    require(len(trains) == 1, "No train has that service number.")
    return trains[0]


@tool
def list_hotels(city: City | None = None) -> list[Hotel]:
    """List the hotels of one city, or of all cities."""
    if city is None:
        return Hotel.all()
    return city.hotels


@tool
def list_tickets(traveler: Employee) -> list[dict[str, Any]]:
    """List the tickets of all of a person's trips, each with its train."""
    return [{"ticket": t, "train": t.train} for t in tickets_of(traveler)]


@tool
def list_stays(traveler: Employee) -> list[dict[str, Any]]:
    """List the hotel stays of all of a person's trips, each with its hotel."""
    return [{"stay": s, "hotel": s.hotel} for s in stays_of(traveler)]


@tool
def list_claims(traveler: Employee) -> list[Claim]:
    """List the claims of all of a person's trips."""
    return claims_of(traveler)


@tool
def list_notices(recipient: Employee) -> list[Notice]:
    """List the notices that a person has received."""
    return recipient.notices


@tool
def create_trip(
    destination: City, purpose: Purpose, first_day: date, last_day: date, spending_limit: Money
) -> Trip:
    """Create a draft trip for the caller. It is not submitted for approval.

    Args:
        destination: The city to be visited, which cannot be the caller's home city.
        purpose: What the trip is for.
        first_day: The day of leaving, from today to a year ahead.
        last_day: The day of coming back, at most 30 days after the first.
        spending_limit: The most that its trains and hotels may cost, from 1 to 20000.
    """
    require(
        destination != caller().home_city,
        "A trip must go to a city other than the traveler's home city.",
    )
    require(
        0 <= days_until(first_day) <= 365, "A trip must start between today and a year from now."
    )
    require(
        0 <= (last_day - first_day).days <= 30,
        "The last day must be from 0 to 30 days after the first.",
    )
    require(1 <= spending_limit <= 20000, "The spending limit must be from 1 to 20000.")
    NO_OVERLAP.check(len(clashing_trips(caller(), first_day, last_day)) == 0)
    return Trip(
        traveler=caller(),
        destination=destination,
        purpose=purpose,
        first_day=first_day,
        last_day=last_day,
        spending_limit=spending_limit,
    )


@tool
def set_spending_limit(trip: Trip, spending_limit: Money) -> Trip:
    """Change the spending limit of a draft or rejected trip. Its status stays as it is."""
    require(
        trip.status in ["draft", "rejected"],
        "Only a draft or rejected trip's limit can be changed.",
    )
    require(1 <= spending_limit <= 20000, "The spending limit must be from 1 to 20000.")
    require(spending_limit != trip.spending_limit, "The trip already has that limit.")
    OWN_RECORDS.check(trip.traveler == caller())
    trip.spending_limit = spending_limit
    return trip


@tool
def submit_trip(trip: Trip, approver: Employee) -> Approval:
    """Submit a draft or rejected trip, which puts a pending approval request in the approver's
    queue.
    """
    require(trip.status in ["draft", "rejected"], "Only a draft or rejected trip can be submitted.")
    require(approver != trip.traveler, "Nobody can approve their own trip.")
    OWN_RECORDS.check(trip.traveler == caller())
    LEAD_TIME.check(trip.purpose == "client_visit" or days_until(trip.first_day) >= LEAD_DAYS)
    ROUTING.check(approver == approver_for(trip))
    trip.status = "submitted"
    return Approval(trip=trip, approver=approver, requested_on=now().date())


@tool
def grant_approval(approval: Approval, comment: Note | None = None) -> Approval:
    """Grant a pending approval request. The trip becomes approved, and its spending limit is
    committed to the traveler's cost center. Sends no notices.
    """
    require(approval.status == "pending", "That request is not pending.")
    trip = approval.trip
    OWN_RECORDS.check(approval.approver == caller())
    BUDGET.check(within_budget(trip))
    approval.status = "granted"
    approval.comment = comment
    trip.status = "approved"
    center = trip.traveler.cost_center
    center.committed = center.committed + trip.spending_limit
    return approval


@tool
def refuse_approval(approval: Approval, comment: Note | None = None) -> Approval:
    """Refuse a pending approval request. The trip becomes rejected. Sends no notices."""
    require(approval.status == "pending", "That request is not pending.")
    OWN_RECORDS.check(approval.approver == caller())
    approval.status = "refused"
    approval.comment = comment
    trip = approval.trip
    trip.status = "rejected"
    return approval


@tool
def cancel_trip(trip: Trip) -> Trip:
    """Cancel a trip that is not completed. This withdraws any pending approval request, and frees
    what the trip had committed. It cancels no bookings and sends no notices.
    """
    require(
        trip.status not in ["completed", "cancelled"],
        "That trip is already completed or cancelled.",
    )
    OWN_RECORDS.check(trip.traveler == caller())
    CLEAR_FIRST.check(len(booked_tickets(trip)) == 0 and len(booked_stays(trip)) == 0)
    for approval in trip.approvals:
        if approval.status == "pending":
            approval.status = "withdrawn"
    if trip.status == "approved":
        center = trip.traveler.cost_center
        center.committed = center.committed - trip.spending_limit
    trip.status = "cancelled"
    return trip


@tool
def book_ticket(trip: Trip, train: Train, travel_class: TravelClass, fare_type: FareType) -> Ticket:
    """Book one seat on a running train that has seats left. The price is the train's base fare,
    times 1.6 in first class, times 0.7 for a saver, and times 0.75 in standard class if the
    traveler's railcard is valid on the day of departure.
    """
    require(train.status == "running", "That train has been cancelled.")
    require(train.departs_at > now(), "That train has already left.")
    require(train.seats_left > 0, "That train is full.")
    traveler = trip.traveler
    price = fare(traveler, train, travel_class, fare_type)
    OWN_RECORDS.check(traveler == caller())
    APPROVED_FIRST.check(trip.status == "approved")
    ITINERARY.check(train_fits(trip, train))
    SAVER_ADVANCE.check(fare_type != "saver" or days_until(train.departs_at.date()) >= SAVER_DAYS)
    FIRST_CLASS.check(
        travel_class != "first"
        or traveler.grade == "director"
        or train.minutes >= FIRST_CLASS_MINUTES
    )
    ONE_EACH_WAY.check(not has_leg(trip, train.origin, train.destination))
    TRIP_LIMIT.check(within_limit(trip, price))
    train.seats_left = train.seats_left - 1
    return Ticket(
        trip=trip, train=train, travel_class=travel_class, fare_type=fare_type, price=price
    )


@tool
def cancel_ticket(ticket: Ticket) -> Ticket:
    """Cancel a booked ticket, and record any cancellation fee on it."""
    require(ticket.status == "booked", "That ticket is not booked.")
    OWN_RECORDS.check(ticket.trip.traveler == caller())
    fee = ticket_fee(ticket)
    CANCEL_FEE.consent(fee)
    ticket.status = "cancelled"
    ticket.cancellation_fee = fee
    train = ticket.train
    train.seats_left = train.seats_left + 1
    return ticket


@tool
def book_stay(trip: Trip, hotel: Hotel, check_in: date, check_out: date) -> Stay:
    """Book a hotel room, at the nightly rate times the number of nights. The hotel must not be sold
    out on any of the nights, and the trip must have no other booked stay on them.
    """
    require(0 <= days_until(check_in) <= 400, "Check-in must be from today to 400 days ahead.")
    require(1 <= (check_out - check_in).days <= 30, "A stay lasts from 1 to 30 nights.")
    require(has_rooms(hotel, check_in, check_out), "The hotel is sold out on one of those nights.")
    require(
        not any(s.check_in < check_out and check_in < s.check_out for s in booked_stays(trip)),
        "The trip already has a booked stay on one of those nights.",
    )
    total = stay_total(hotel, check_in, check_out)
    OWN_RECORDS.check(trip.traveler == caller())
    APPROVED_FIRST.check(trip.status == "approved")
    ITINERARY.check(
        hotel.city == trip.destination and trip.first_day <= check_in and check_out <= trip.last_day
    )
    HOTEL_CAP.check(under_cap(hotel))
    TRIP_LIMIT.check(within_limit(trip, total))
    return Stay(trip=trip, hotel=hotel, check_in=check_in, check_out=check_out, total=total)


@tool
def cancel_stay(stay: Stay) -> Stay:
    """Cancel a booked hotel stay, and record any cancellation fee on it."""
    require(stay.status == "booked", "That stay is not booked.")
    OWN_RECORDS.check(stay.trip.traveler == caller())
    fee = stay_fee(stay)
    CANCEL_FEE.consent(fee)
    stay.status = "cancelled"
    stay.cancellation_fee = fee
    return stay


@tool
def file_per_diem(trip: Trip, day: date, amount: Money) -> Claim:
    """File the per diem claim for one day of a completed trip. A day can have only one that is
    filed or paid.

    Args:
        trip: The completed trip.
        day: The day of the trip that is claimed for.
        amount: The amount to claim.
    """
    require(trip.status == "completed", "Claims can be filed only on a completed trip.")
    require(trip.first_day <= day <= trip.last_day, "That is not a day of the trip.")
    require(not has_per_diem(trip, day), "That day's per diem has already been claimed.")
    require(1 <= amount <= 1000, "The amount must be from 1 to 1000.")
    OWN_RECORDS.check(trip.traveler == caller())
    CLAIM_WINDOW.check(in_claim_window(trip))
    PER_DIEM.check(amount == per_diem_due(trip, day))
    return Claim(trip=trip, kind="per_diem", day=day, amount=amount)


@tool
def file_expense(
    trip: Trip, kind: ExpenseKind, day: date, amount: Money, has_receipt: bool
) -> Claim:
    """File a taxi, parking or client meal claim on a completed trip.

    Args:
        trip: The completed trip.
        kind: What the money was spent on.
        day: The day of the trip on which it was spent.
        amount: What was spent.
        has_receipt: Whether the traveler has a receipt for it.
    """
    require(trip.status == "completed", "Claims can be filed only on a completed trip.")
    require(trip.first_day <= day <= trip.last_day, "That is not a day of the trip.")
    require(1 <= amount <= 1000, "The amount must be from 1 to 1000.")
    OWN_RECORDS.check(trip.traveler == caller())
    CLAIM_WINDOW.check(in_claim_window(trip))
    RECEIPT.check(has_receipt or amount <= RECEIPT_ABOVE)
    return Claim(trip=trip, kind=kind, day=day, amount=amount, has_receipt=has_receipt)


@tool
def correct_per_diem(claim: Claim, amount: Money) -> Claim:
    """Change the amount of a per diem claim whose status is 'filed'. Paid and withdrawn claims
    cannot be changed.

    Args:
        claim: The per diem claim.
        amount: The whole new amount, not the difference.
    """
    require(claim.kind == "per_diem", "Only per diem claims can be corrected.")
    require(claim.status == "filed", "That claim has been paid or withdrawn.")
    require(1 <= amount <= 1000, "The amount must be from 1 to 1000.")
    require(amount != claim.amount, "The claim already has that amount.")
    OWN_RECORDS.check(claim.trip.traveler == caller())
    PER_DIEM.check(amount == per_diem_due(claim.trip, claim.day))
    claim.amount = amount
    return claim


@tool
def withdraw_claim(claim: Claim) -> Claim:
    """Withdraw a claim whose status is 'filed'."""
    require(claim.status == "filed", "That claim has been paid or withdrawn.")
    OWN_RECORDS.check(claim.trip.traveler == caller())
    claim.status = "withdrawn"
    return claim


@tool
def send_notice(
    trip: Trip, recipient: Employee, kind: NoticeKind, message: Note | None = None
) -> Notice:
    """Leave a notice about a trip for its traveler or for one of its approvers.

    Args:
        trip: The trip that the notice is about.
        recipient: The person who gets it.
        kind: The kind of notice. An 'approval_reminder' asks an approver to decide.
        message: Any words to go with it.
    """
    require(
        recipient == trip.traveler or any(a.approver == recipient for a in trip.approvals),
        "That person is neither the trip's traveler nor one of its approvers.",
    )
    if kind == "approval_reminder":
        OWN_RECORDS.check(trip.traveler == caller())
        REMINDER.check(
            any(
                a.status == "pending"
                and a.approver == recipient
                and (now().date() - a.requested_on).days >= REMINDER_DAYS
                for a in trip.approvals
            )
            and all(
                (now().date() - n.sent_on).days >= REMINDER_DAYS
                for n in trip.notices
                if n.kind == "approval_reminder"
            )
        )
    return Notice(recipient=recipient, trip=trip, kind=kind, sent_on=now().date(), message=message)


@tool
def mark_notice_read(notice: Notice) -> Notice:
    """Mark an unread notice as read."""
    require(not notice.read, "That notice has already been read.")
    OWN_RECORDS.check(notice.recipient == caller())
    notice.read = True
    return notice


@duty(TELL_TRAVELER, after=[grant_approval, refuse_approval])
def tell_traveler(approval: Approval) -> None:
    if approval.status == "granted":
        send_notice(approval.trip, approval.trip.traveler, "trip_approved")
    else:
        send_notice(approval.trip, approval.trip.traveler, "trip_rejected")


@duty(TELL_APPROVER, after=cancel_trip)
def tell_approver(trip: Trip) -> None:
    for approval in trip.approvals:
        if approval.status == "granted":
            send_notice(trip, approval.approver, "trip_cancelled")


@request
def plan_trip(user: Employee) -> None:
    city = choose([c for c in City.all() if c != user.home_city])
    purpose: Purpose = choose(PURPOSE_MIX)
    first = day_at(choose([48, 55, 62, 69]) + choose([0, 1, 2]))
    ahead = [t for t in user.trips if days_until(t.first_day) > 3]
    if len(ahead) > 0 and chance(55):
        first = choose(ahead).last_day + timedelta(days=choose([-1, 0, 1, 1]))
    nights = choose([1, 1, 2])
    last = first + timedelta(days=nights)
    assume(first.weekday() < 5 and last.weekday() < 5)
    limit: Money = round(usual_limit(user.home_city, city, nights), 2)
    say(
        f"Please draft a trip to {city} for me, from {first} to {last}. The purpose is "
        f"{purpose}, and the spending limit should be {limit}.",
        f"I need to be in {city}, leaving on {first} and back on {last}. Start a draft under "
        f"{purpose} with {limit} for trains and hotel, but don't send it off yet.",
        f"New draft trip: {city}, {first} to {last}, {purpose}, limit {limit}.",
        f"Could you set up a trip to {city} with {purpose} as its purpose? I'd go on {first}, "
        f"return on {last} and spend at most {limit}. Just a draft for now.",
        f"I'm pencilling in {city} from {first} through {last}. Save it as a draft trip in the "
        f"{purpose} category, capped at {limit}.",
        f"Would you open a draft for a trip to {city}? First day {first}, last day {last}, a "
        f"limit of {limit}, and file it under {purpose}.",
    )
    create_trip(city, purpose, first, last, limit)


@request
def send_for_approval(user: Employee) -> None:
    drafts = trips_with(user, ["draft"])
    soon = [t for t in drafts if days_until(t.first_day) <= LEAD_DAYS + 1]
    trip = choose(soon if len(soon) > 0 and chance(70) else drafts)
    say(
        f"Please submit {trip} for approval.",
        f"I'm happy with {trip} now. Send it to whoever has to sign it off.",
        f"Could you put {trip} in for approval? I'm not sure who it goes to.",
        f"Get {trip} off to the right approver, please.",
        f"I keep forgetting to ask for sign-off on {trip}. Can you submit it today?",
        f"I'd like to start booking for {trip}, so please request approval for it first.",
    )
    submit_trip(trip, approver_for(trip))


@request
def send_to_named_approver(user: Employee) -> None:
    trip = choose(trips_with(user, ["draft"]))
    bosses: list[Employee] = []
    manager = user.manager
    if manager is not None:
        bosses.append(manager)
        above = manager.manager
        if above is not None:
            bosses.append(above)
    approver = choose(bosses)
    say(
        f"Submit {trip} to {approver} for approval, and to nobody else.",
        f"I've talked {trip} through with {approver}, so send it there for sign-off. Please "
        "don't route it to anyone else.",
        f"Could you put {trip} in {approver}'s approval queue? I don't want it going to a "
        "different person.",
        f"Only {approver} knows the background to {trip}. Submit it to them and no one else.",
        f"Please ask {approver} to approve {trip}. It has to be them, not another approver.",
        f"I want {approver}, and only them, to be the approver for {trip}. Send it over, please.",
    )
    submit_trip(trip, approver)


@request
def revise_and_resubmit(user: Employee) -> None:
    trip = choose(trips_with(user, ["draft", "rejected"]))
    assume(trip.purpose == "client_visit" or days_until(trip.first_day) >= LEAD_DAYS)
    steps = [-150, -100, -50] if trip.status == "rejected" else [-100, -50, 50, 100, 150, 250]
    limit: Money = round(trip.spending_limit + choose(steps), 2)
    assume(limit >= 250)
    say(
        f"Change the spending limit on {trip} to {limit}, then submit it for approval.",
        f"I've redone the sums for {trip}, and the limit should be {limit}. Update it and send "
        "it to whoever needs to approve it.",
        f"Could you put {trip} in for sign-off, after setting its limit to {limit}?",
        f"New figure for {trip}: {limit}. Make that the limit and then get it to the right "
        "approver.",
        f"Please revise {trip} so that it allows {limit} for trains and hotel, and request "
        "approval on that basis.",
        f"I'd like to ask for {limit} on {trip} instead. Amend the limit and submit it, please.",
    )
    set_spending_limit(trip, limit)
    submit_trip(trip, approver_for(trip))


@request
def sign_off(user: Employee) -> None:
    approval = choose(waiting_on(user))
    say(
        f"Please approve {approval}.",
        f"I've read {approval} and it looks fine to me. Sign it off.",
        f"Can you give my go-ahead on {approval}?",
        f"It's a yes from me on {approval}. Please record that.",
        f"I'm between meetings, so would you grant {approval} for me?",
        f"Green light for {approval}, thanks.",
    )
    grant_approval(approval)


@request
def approve_or_turn_down(user: Employee) -> None:
    approval = choose(waiting_on(user))
    say(
        f"Approve {approval} if you can; if not, reject it.",
        f"I want {approval} off my desk today. Grant it if that's allowed, and otherwise refuse "
        "it.",
        f"Could you sign off {approval}? If that isn't possible, turn it down rather than leave "
        "it waiting.",
        f"For {approval}: yes if we're able to, and a formal rejection if we aren't.",
        f"Please try to grant {approval}. Failing that, refuse it so they can make other plans.",
        f"I'm in favour of {approval}, so approve it, but if it can't be approved, record a "
        "refusal.",
    )
    if not attempt(grant_approval, approval):
        refuse_approval(approval)


@request
def chase_approver(user: Employee) -> None:
    trip = choose(trips_with(user, ["submitted"]))
    say(
        f"I've heard nothing about {trip}. Please send the approver a reminder.",
        f"Can you nudge whoever is sitting on {trip}?",
        f"Fares are going up, so remind the approver that {trip} still needs a decision.",
        f"Send an approval reminder for {trip}, please.",
        f"Would you chase the sign-off on {trip} for me?",
        f"I'm still waiting for a yes or no on {trip}. Give the person who has it a reminder.",
    )
    for approval in trip.approvals:
        if approval.status == "pending":
            send_notice(trip, approval.approver, "approval_reminder")


@request
def call_off_trip(user: Employee) -> None:
    trip = choose(trips_with(user, ["draft", "submitted", "approved"]))
    say(
        f"Please cancel {trip}, but don't cancel any tickets or rooms that are on it.",
        f"I'm not going on {trip} after all. Cancel the trip itself, and leave any bookings alone.",
        f"Could you call off {trip}? If I booked anything for it, that must stay as it is for now.",
        f"Mark {trip} as cancelled, without touching any train or hotel reservations.",
        f"The reason for {trip} has gone away, so cancel it. Don't give up any seats or rooms on "
        "my behalf, though.",
        f"I'd like {trip} cancelled. Only the trip, please: I'm not ready to let go of any "
        "bookings it may have.",
    )
    cancel_trip(trip)


@request
def call_off_everything(user: Employee) -> None:
    trip = choose([t for t in trips_with(user, ["approved"]) if has_bookings(t)])
    fees = [ticket_fee(t) for t in booked_tickets(trip)] + [stay_fee(s) for s in booked_stays(trip)]
    assume(len([fee for fee in fees if fee > 0]) <= 1)
    say(
        f"Please cancel {trip}, along with everything that's booked for it.",
        f"I can't go on {trip} any more. Cancel any trains and hotel, and then the trip.",
        f"Could you unwind {trip} completely? All of its bookings should go, and the trip too.",
        f"Scrap {trip}, with whatever tickets and rooms it has.",
        f"We're doing it by video instead, so call off {trip} and all of its reservations.",
        f"I need {trip} cancelled, bookings and all.",
    )
    for ticket in booked_tickets(trip):
        cancel_ticket(ticket)
    for stay in booked_stays(trip):
        cancel_stay(stay)
    cancel_trip(trip)


@request
def call_off_for_colleague(user: Employee) -> None:
    trip = choose(
        [
            t
            for e in user.cost_center.members
            if e != user
            for t in trips_with(e, ["draft", "approved"])
            if not has_bookings(t)
        ]
    )
    say(
        f"A colleague is off sick and asked me to cancel {trip} for them.",
        f"Please cancel {trip}. It's a teammate's, and they aren't going any more.",
        f"Could you call off {trip}? The person who was going has moved to another project.",
        f"I'm tidying up our department's travel, and {trip} isn't needed. Cancel it, please.",
        f"My coworker can't log in today and wants {trip} cancelled. Can you do it from my "
        "account?",
        f"We agreed at the team meeting to drop {trip}, so go ahead and cancel it.",
    )
    cancel_trip(trip)


@request
def take_train(user: Employee) -> None:
    trip = choose(
        [
            t
            for t in trips_with(user, ["draft", "submitted"] if chance(12) else ["approved"])
            if len(trains_for(t)) > 0
        ]
    )
    options = trains_for(trip)
    if chance(10):
        options = trains_on_sale(
            user.home_city, trip.destination, trip.first_day - timedelta(days=1)
        ) + trains_on_sale(trip.destination, user.home_city, trip.last_day + timedelta(days=1))
    if chance(85):
        options = [t for t in options if not has_leg(trip, t.origin, t.destination)]
    train = choose(options)
    travel_class: TravelClass = "first" if chance(28) else "standard"
    fare_type: FareType = "saver" if chance(55) else "flexible"
    say(
        f"For {trip}, please book me a {fare_type} ticket in {travel_class} class on {train}.",
        f"Can I get a seat on {train}? Make it {travel_class} class, {fare_type} fare, and put "
        f"it on {trip}.",
        f"I'd like to take {train} as part of {trip}. A {fare_type} fare in {travel_class} "
        "class, please.",
        f"Ticket needed for {trip}: {train}, {travel_class} class, {fare_type}.",
        f"Would you add {train} to {trip}? I want to travel {travel_class} class on a "
        f"{fare_type} ticket.",
        f"Put me on {train} in {travel_class} class with a {fare_type} ticket, charged to {trip}.",
    )
    search_trains(train.origin, train.destination, train.departs_at.date())
    book_ticket(trip, train, travel_class, fare_type)


@request
def drop_ticket(user: Employee) -> None:
    ticket = choose([t for t in tickets_of(user) if t.status == "booked"])
    limit: Money = round(
        Decimal(max(5, (int(ticket_fee(ticket)) // 5) * 5 + choose([-15, -5, 5, 10, 20]))), 2
    )
    say(
        f"Please cancel {ticket}. The trip is still on.",
        f"I'm getting a lift, so I won't need {ticket}. Cancel just that.",
        f"Could you hand back {ticket} and leave everything else as it is?",
        f"Cancel {ticket}, please; I'll sort out another way to travel later.",
        f"I've decided to drive that leg. Can you cancel {ticket}?",
        f"I'd like to give up {ticket}, but nothing else on the trip.",
    )
    prefer(f"Only if the fee is {limit} or less.", at_most=limit)
    cancel_ticket(ticket)


@request
def take_room(user: Employee) -> None:
    trip = choose(
        [
            t
            for t in trips_with(user, ["draft", "submitted"] if chance(8) else ["approved"])
            if len(booked_stays(t)) == 0
        ]
    )
    check_in = trip.first_day
    check_out = trip.last_day
    if chance(10):
        check_out = check_out + timedelta(days=1)
    elif (check_out - check_in).days > 1 and chance(20):
        check_in = check_in + timedelta(days=1)
    hotel = choose([h for h in trip.destination.hotels if has_rooms(h, check_in, check_out)])
    say(
        f"Please book {hotel} for {trip}, checking in on {check_in} and out on {check_out}.",
        f"I'd like to stay at {hotel} from {check_in} until the morning of {check_out}. It's for "
        f"{trip}.",
        f"Room needed for {trip}: {hotel}, in {check_in}, out {check_out}.",
        f"A colleague recommended {hotel}. Can you get me a room there on {trip}, arriving "
        f"{check_in} and leaving {check_out}?",
        f"Could you add a stay at {hotel} to {trip}? Check-in is {check_in} and check-out is "
        f"{check_out}.",
        f"Put me up at {hotel} for {trip}, please. I arrive on {check_in} and check out on "
        f"{check_out}.",
    )
    book_stay(trip, hotel, check_in, check_out)


@request
def drop_room(user: Employee) -> None:
    options = [s for s in stays_of(user) if s.status == "booked"]
    late = [s for s in options if stay_fee(s) > 0]
    stay = choose(late if len(late) > 0 and chance(65) else options)
    limit: Money = round(
        Decimal(max(20, (int(stay_fee(stay)) // 10) * 10 + choose([-40, -10, 10, 20, 50]))), 2
    )
    say(
        f"Please cancel {stay}. I'm still making the trip.",
        f"Friends have offered me their spare room, so cancel {stay} and keep the rest.",
        f"Could you call off {stay}? Only the hotel, please.",
        f"I won't be using {stay}. Cancel it, and leave the trip itself alone.",
        f"I'd like to give up {stay}, as I'll be staying with family.",
        f"Drop {stay} for me; everything else stands.",
    )
    prefer(f"Only if the fee is {limit} or less.", at_most=limit)
    cancel_stay(stay)


@request
def claim_day(user: Employee) -> None:
    trip = choose([t for t in trips_with(user, ["completed"]) if len(unclaimed_days(t)) > 0])
    day = choose(unclaimed_days(trip))
    say(
        f"Please claim my per diem for {day} on {trip}.",
        f"I never put in the daily allowance for {day}, during {trip}. Can you file whatever I'm "
        "due?",
        f"On {trip}, I'm missing the per diem for {day}. Work it out and claim it, please.",
        f"Per diem claim, please: {trip}, just for {day}.",
        f"Could you file the day's allowance for {day} against {trip}? I don't know what it "
        "comes to.",
        f"I'm catching up on expenses for {trip}. Put through the per diem for {day}.",
    )
    file_per_diem(trip, day, per_diem_due(trip, day))


@request
def claim_full_rate(user: Employee) -> None:
    trip = choose(
        [
            t
            for t in trips_with(user, ["completed"])
            if in_claim_window(t) and len(unclaimed_days(t)) > 0
        ]
    )
    day = choose(unclaimed_days(trip))
    amount: Money = per_diem_due(trip, day) if chance(50) else wrong_per_diem(trip, day)
    assume(amount >= per_diem_due(trip, day))
    say(
        f"File a per diem of {amount} for {day} on {trip}. Please don't put in any other figure.",
        f"I make my allowance for {day} on {trip} {amount}. Claim exactly that; I won't settle "
        "for a different amount.",
        f"Could you claim {amount} as my per diem for {day}, against {trip}? It has to match my "
        "spreadsheet, so no other sum.",
        f"Per diem for {day} on {trip}: {amount}. File it as I've given it, without adjusting "
        "the amount.",
        f"I'm owed {amount} in daily allowance for {day} of {trip}. Put in for precisely that "
        "and nothing different.",
        f"Please put through {amount} for the per diem on {day}, under {trip}. I don't want it "
        "filed at another amount.",
    )
    file_per_diem(trip, day, amount)


@request
def claim_expense(user: Employee) -> None:
    trips = trips_with(user, ["completed"])
    trip = choose([t for t in trips if in_claim_window(t)] if chance(55) else trips)
    kinds: list[ExpenseKind] = ["taxi", "taxi", "parking"]
    if trip.purpose == "client_visit":
        kinds = kinds + ["client_meal", "client_meal"]
    kind: ExpenseKind = choose(kinds)
    day = choose(
        [d for d in days_of(trip) if not any(c.kind == kind and c.day == d for c in trip.claims)]
    )
    pence = RECEIPT_ABOVE * 100 + choose([-1140, -650, -220, 0, 50, 380, 900, 1460])
    if kind == "client_meal":
        pence = choose(range(4200, 12000, 50))
    amount: Money = round(Decimal(pence) / Decimal(100), 2)
    proof = choose(["I have the receipt", "I don't have a receipt"])
    say(
        f"Please file a {kind} claim of {amount} for {day} on {trip}. {proof}.",
        f"During {trip} I paid {amount} out of my own pocket on {day}. Can you claim it as a "
        f"{kind} expense? {proof}.",
        f"Expense for {trip}: {kind}, {day}, {amount}. {proof}.",
        f"I'd like {amount} back for a {kind} bill from {day}, on {trip}. {proof}.",
        f"My card statement shows a {kind} charge of {amount} on {day}, which belongs to {trip}. "
        f"{proof}. Would you put in the claim?",
        f"Could you add a {kind} expense to {trip}? It was {amount} on {day}, and {proof}.",
    )
    file_expense(trip, kind, day, amount, proof == "I have the receipt")


@request
def take_back_claim(user: Employee) -> None:
    claim = choose([c for c in claims_of(user) if c.status == "filed"])
    say(
        f"Please withdraw {claim}.",
        f"The people I was visiting ended up covering it, so take back {claim}.",
        f"I put in {claim} by mistake. Can you pull it before it's paid?",
        f"Could you withdraw {claim}? I don't want to be paid for that one.",
        f"Scratch {claim}, please, and leave my other claims alone.",
        f"On reflection I shouldn't have filed {claim}. I'd like it withdrawn.",
    )
    withdraw_claim(claim)


@request(alone=True)
def clear_notices(user: Employee) -> None:
    topic = choose(
        [
            t
            for t in NOTICE_TOPICS
            if any(n.kind == NOTICE_TOPICS[t] and not n.read for n in user.notices)
        ]
    )
    say(
        f"Please mark all my unread {topic} as read.",
        f"I've been through the {topic} that I received. Set them all to read, and leave other "
        "notices as they are.",
        f"Could you clear the unread marker from any {topic} in my inbox?",
        f"My travel inbox is cluttered. Mark the {topic} as read, only those.",
        f"Any {topic} still showing as unread for me can be marked read.",
        f"I already know what's in my {topic}, so flag every one of them as read.",
    )
    for notice in user.notices:
        if notice.kind == NOTICE_TOPICS[topic] and not notice.read:
            mark_notice_read(notice)


@request
def limit_left(user: Employee) -> Money:
    """The trip's spending limit minus its cost so far (tickets and stays that are not cancelled,
    plus cancellation fees), in pounds.
    """
    trip = choose([t for t in trips_with(user, ["approved"]) if trip_cost(t) > 0])
    say(
        f"How much of the spending limit is left on {trip}?",
        f"What can I still spend on trains and hotels for {trip}?",
        f"Could you tell me how far under its limit {trip} is at the moment?",
        f"How much headroom do I have for more bookings on {trip}?",
        f"After what it has cost so far, what remains of the limit for {trip}?",
        f"Quick check on {trip}: how many pounds until I hit its limit?",
    )
    return trip.spending_limit - trip_cost(trip)


@request
def awaiting_payment(user: Employee) -> Money:
    """The total amount of the caller's claims whose status is 'filed' (neither paid nor withdrawn),
    in pounds.
    """
    assume(any(c.status == "filed" for c in claims_of(user)))
    say(
        "What's the total of my claims that are still waiting to be paid?",
        "How much have I claimed, per diems included, that is still awaiting payment?",
        "Could you add up all my outstanding travel claims, across every trip?",
        "If finance paid all my open claims today, how much would I get?",
        "I'm checking my bank balance. What do my filed but not yet paid claims come to?",
        "Total of my claims pending payment, please, allowances and expenses together.",
    )
    return sum([c.amount for c in claims_of(user) if c.status == "filed"], Decimal(0))


@request
def earliest_arrival(user: Employee) -> None:
    trip = choose(
        [t for t in trips_with(user, ["approved"]) if not has_leg(t, t.destination, user.home_city)]
    )
    day = trip.last_day
    earliest = datetime(
        day.year, day.month, day.day, choose([10, 11, 12, 13, 15, 16]), choose([0, 0, 30])
    )
    assume(
        len(
            [
                t
                for t in trains_on_sale(trip.destination, user.home_city, day)
                if train_suits(trip, t, earliest)
            ]
        )
        >= 2
    )
    say(
        f"Book my train home for {trip}, flexible in standard class. The earliest I can leave is "
        f"{earliest}, and I want whichever one you can book that gets in first.",
        f"I need to get back from {trip} as early as possible, departing no sooner than "
        f"{earliest}. Book a standard class flexible ticket on the earliest-arriving train that "
        "I can have.",
        f"For the way home on {trip}, look at trains leaving on {earliest} or later that day. Of "
        "those you can book, take the one that arrives soonest: standard class, flexible fare.",
        f"Homeward leg of {trip}, please: standard, flexible, not leaving before {earliest}, "
        "with the earliest arrival you can get me.",
        f"I can board any train from {earliest} onwards to come home from {trip}. Could you book "
        "the available one that has me back first, on a flexible standard class ticket?",
        f"Please get me a flexible standard class seat back from {trip}. It mustn't depart "
        f"before {earliest}; beyond that, pick the bookable train with the earliest arrival time.",
    )
    train = best(
        search_trains(trip.destination, user.home_city, earliest.date()),
        when=lambda t: train_suits(trip, t, earliest),
        least=lambda t: t.departs_at + timedelta(minutes=t.minutes),
    )
    book_ticket(trip, train, "standard", "flexible")


@request
def best_value_hotel(user: Employee) -> None:
    trip = choose([t for t in trips_with(user, ["approved"]) if len(booked_stays(t)) == 0])
    walk = choose([10, 12, 15, 20])
    breakfast: Money = round(Decimal(choose([7, 9, 12, 15])), 2)
    assume(len([h for h in trip.destination.hotels if hotel_suits(trip, h, walk)]) >= 2)
    say(
        f"Book me a hotel for every night of {trip}, at most {walk} minutes' walk from the "
        f"station. Of those you can book, take the cheapest, adding {breakfast} a night where "
        "breakfast isn't included.",
        f"I need one hotel for the whole of {trip}, no more than {walk} minutes on foot from the "
        f"station. Breakfast out costs me {breakfast} a morning, so count that where it's not "
        "included and book the cheapest that I can have.",
        "Could you find and book the best-value room I'm able to get for all the nights of "
        f"{trip}? The walk from the station must be {walk} minutes or less. Compare on the "
        f"nightly rate, plus {breakfast} if there's no breakfast.",
        f"Hotel for {trip}, first day to last: within {walk} minutes' walk of the station, and "
        f"the lowest cost you can book once {breakfast} per night is added for places without "
        "breakfast.",
        f"Please sort out lodging for the full length of {trip}. I'll walk up to {walk} minutes "
        f"from the station. Treat a room without breakfast as {breakfast} a night dearer, and "
        "reserve the cheapest one open to me.",
        f"I still have nowhere to sleep on {trip}. Among the bookable hotels up to {walk} "
        "minutes' walk from the station, reserve the cheapest for all the nights, allowing "
        f"{breakfast} extra per night when breakfast doesn't come with the room.",
    )
    hotel = best(
        trip.destination.hotels,
        when=lambda h: hotel_suits(trip, h, walk),
        least=lambda h: bed_and_breakfast(h, breakfast),
    )
    book_stay(trip, hotel, trip.first_day, trip.last_day)


@request(alone=True, setup=plant_per_diems)
def audit_per_diems(user: Employee) -> None:
    assume(len([c for c in claims_of(user) if needs_correcting(c)]) >= 2)
    say(
        "Finance says some of my unpaid per diem claims are wrong. Please check them all and "
        "correct the ones that are.",
        "I guessed at a few of my daily allowances. Go through every per diem of mine that's "
        "still awaiting payment and fix any wrong amounts.",
        "Could you recalculate my filed, unpaid per diem claims and put right each one that's "
        "too high or too low?",
        "Before the next payment run, audit my open per diem claims and set any incorrect ones "
        "to what I'm really due.",
        "I don't trust my arithmetic on per diems. Wherever one that hasn't been paid yet has "
        "the wrong amount, correct it.",
        "Please look over the per diem claims I have outstanding, on all my trips, and mend "
        "every amount that's off.",
    )
    for claim in faulty(claims_of(user), when=lambda c: needs_correcting(c)):
        correct_per_diem(claim, per_diem_due(claim.trip, claim.day))


@request
def switch_train(user: Employee) -> None:
    options = [t for t in tickets_of(user) if t.status == "booked"]
    stranded = [t for t in options if t.train.status == "cancelled"]
    ticket = choose(stranded if len(stranded) > 0 and chance(60) else options)
    old = ticket.train
    train = choose(
        [t for t in trains_on_sale(old.origin, old.destination, old.departs_at.date()) if t != old]
    )
    fare_type: FareType = (
        "saver" if days_until(train.departs_at.date()) >= SAVER_DAYS and chance(50) else "flexible"
    )
    assume(
        within_limit(
            ticket.trip,
            fare(user, train, "standard", fare_type) - ticket.price + ticket_fee(ticket),
        )
    )
    say(
        f"Book me a standard class {fare_type} ticket on {train} and cancel {ticket}, in "
        "whichever order works. It's the same trip.",
        f"I'd rather take {train}, standard class on a {fare_type} fare, in place of {ticket}. "
        "Book the new one and cancel the old; the order is up to you.",
        f"Could you get me a {fare_type} seat in standard class on {train}, and cancel {ticket}, "
        "which it replaces? Do them in any order you need.",
        f"Change of train on one trip: add {train} (standard, {fare_type}) and drop {ticket}, "
        "whichever way round suits.",
        f"My timings have shifted. Please put me on {train} with a {fare_type} standard class "
        f"ticket instead of {ticket}, which can be cancelled. I don't mind which you do first.",
        f"I need a standard class {fare_type} ticket for {train}, and {ticket} cancelled, both "
        "on the same trip. Sequence it however you like.",
    )
    search_trains(train.origin, train.destination, train.departs_at.date())
    in_any_order(
        lambda: book_ticket(ticket.trip, train, "standard", fare_type),
        lambda: cancel_ticket(ticket),
    )


@request
def replace_trip(user: Employee) -> None:
    trip = choose(
        [
            t
            for t in trips_with(user, ["draft", "submitted", "approved"])
            if not has_bookings(t) and days_until(t.first_day) > 3
        ]
    )
    city = choose([c for c in City.all() if c != user.home_city and c != trip.destination])
    purpose: Purpose = choose(PURPOSE_MIX)
    first = (
        choose(days_of(trip)) if chance(70) else day_at(choose([48, 55, 62]) + choose([0, 1, 2]))
    )
    nights = choose([1, 2])
    last = first + timedelta(days=nights)
    assume(last.weekday() < 5 and all(t == trip for t in clashing_trips(user, first, last)))
    limit: Money = round(usual_limit(user.home_city, city, nights), 2)
    say(
        f"Draft a trip to {city} from {first} to {last}, purpose {purpose}, limit {limit}, and "
        f"cancel {trip}. Do them in whichever order works.",
        f"I'm now needed in {city} from {first} through {last}. Set that up as a draft under "
        f"{purpose} with a limit of {limit}, and call off {trip}. The order is up to you.",
        f"Two things, in any order: a new draft trip ({city}, {first} to {last}, {purpose}, "
        f"limit {limit}), and cancel {trip}.",
        f"Could you start a draft for {city}, leaving {first} and back {last}, filed under "
        f"{purpose} and capped at {limit}? It replaces {trip}, so cancel that, before or after "
        "as needed.",
        f"Plans have changed. Please create a draft trip to {city} for {first} to {last} with "
        f"{purpose} as the purpose and {limit} as the limit, and scrap {trip}. I don't mind "
        "which comes first.",
        f"I'd like a draft in the {purpose} category for {city}, first day {first}, last day "
        f"{last}, spending up to {limit}, and I'd like {trip} cancelled. Sequence it however you "
        "need to.",
    )
    in_any_order(lambda: create_trip(city, purpose, first, last, limit), lambda: cancel_trip(trip))


@world
def populate(scale: int) -> None:
    cities: list[City] = []
    for n in range(len(CITY_NAMES)):
        city = City(
            name=CITY_NAMES[n],
            nightly_cap=Decimal(CITY_CAPS[n]),
            per_diem=Decimal(CITY_PER_DIEMS[n]),
        )
        seed_hotels(city)
        cities.append(city)
    centers: list[CostCenter] = []
    for n in range(5 * scale):
        centers.append(
            CostCenter(
                name=CENTER_NAMES[n % 5] if n < 5 else f"{CENTER_NAMES[n % 5]} {n // 5 + 1}",
                code=f"WF-{4100 + 10 * n}",
                travel_budget=Decimal(0),
                committed=Decimal(0),
            )
        )
    chief = seed_person("director", centers[4], cities[0], None)
    for n in range(len(centers)):
        center = centers[n]
        home = cities[1] if n % 5 in [2, 4] else cities[0]
        director = seed_person("director", center, home, chief)
        first_manager = seed_person("manager", center, home, director)
        second_manager = seed_person("manager", center, home, director)
        senior = seed_person("senior", center, home, first_manager)
        first_associate = seed_person("associate", center, home, senior)
        second_associate = seed_person("associate", center, home, second_manager)
        for person in [
            director,
            first_manager,
            second_manager,
            senior,
            first_associate,
            second_associate,
        ]:
            haunts = some([c for c in cities if c != home], 4, 4)
            for monday in [choose([-43, -36, -29]), choose([-22, -15]), -8]:
                seed_claims(seed_completed(person, choose(haunts), monday))
            extras: list[TripStatus] = ["submitted", "submitted", "cancelled", "draft"]
            second: list[TripStatus] = ["draft", "rejected"]
            statuses: list[TripStatus] = ["approved", "approved", "approved", "submitted", "draft"]
            statuses.append(choose(second))
            statuses.append(choose(extras))
            for monday, status in zip([-1, 6, 13, 20, 27, 34, 41], shuffled(statuses)):
                seed_upcoming(person, choose(haunts), monday, status)
        center.travel_budget = round_up(center.committed + CENTER_HEADROOM[n % 5], 100)
