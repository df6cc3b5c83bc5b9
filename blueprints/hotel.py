"""The guest line of a small hotel group: bookings, extras, spa visits, bills and points."""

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
    some,
    tool,
    varies,
    world,
)

Kind = Literal["standard room", "deluxe room", "family room", "suite"]
Rate = Literal["flexible", "saver"]
Extra = Literal["breakfast", "parking", "airport pickup", "dog bed"]
Outlet = Literal["minibar", "laundry", "restaurant", "room service"]
Gearbox = Literal["manual", "automatic"]
Item = Literal["breakfast", "parking", "gym pass", "bike hire"]

POINTS_PER_NIGHT = 400
HOTELS = [
    ("Harbour House", "Portland"),
    ("The Foundry", "Portland"),
    ("Juniper Lodge", "Santa Fe"),
    ("The Alcott", "Boston"),
    ("Palmetto Inn", "Savannah"),
]
ROOMS: list[tuple[Kind, int, int]] = [
    ("standard room", 2, 110),
    ("deluxe room", 3, 150),
    ("family room", 5, 190),
    ("suite", 4, 280),
]
TREATMENTS = [("back massage", 70), ("hot stone massage", 110), ("facial", 85), ("mud wrap", 95)]
CAR_STYLES = {2: "Roadster", 4: "Compact", 5: "Estate", 7: "Voyager"}
LIST_PRICES = {"breakfast": 18, "parking": 22, "gym pass": 12, "bike hire": 16}


class Guest(Entity, id="GST-######"):
    name: str
    email: str = field(unique=True)
    tier: Literal["member", "gold"]
    points: int = field(label="I have {value} points")
    bookings: list[Booking] = back("guest")
    vouchers: list[Voucher] = back("guest")

    def valid(self) -> bool:
        return self.points >= 0

    def introductions(self) -> list[str | Mention]:
        return [
            f"This is {self.name} ({self.email}).",
            f"My guest profile is under {self.email}.",
            f"I'm {self.name}. You'll find me under {self.email}.",
        ]


class Hotel(Entity, id="HTL-###"):
    name: str = field(unique=True)
    city: str
    takes_dogs: bool
    rooms: list[Room] = back("hotel")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"your {self.city} hotel"]


class Room(Entity, id="RMT-####"):
    """A kind of room at one hotel."""

    hotel: Hotel
    kind: Kind
    sleeps: int
    price: Money = field(description="For one night at the flexible rate.")
    sold_out: list[date] = field(description="The nights on which none is left.")

    def mentions(self) -> list[str | Mention]:
        return [f"a {self.kind} at {self.hotel}"]


class Booking(Entity, id="BKG-??####", owner="guest", label="stay"):
    guest: Guest
    room: Room
    check_in: date = field(label="{row} starts on {value}")
    nights: int = field(label="{row} is for {value} nights")
    people: int = field(label="party size")
    rate: Rate
    nightly_price: Money
    booked_at: datetime
    status: Literal["confirmed", "completed", "cancelled"] = "confirmed"
    extras: list[Extra] = field(default=[])
    check_out_hour: int = 11
    voucher: Voucher | None = None
    cancellation_fee: Money | None = None
    charges: list[Charge] = back("booking")
    spa_visits: list[SpaVisit] = back("booking")
    bill_lines: list[BillLine] = back("booking")

    def valid(self) -> bool:
        return (
            self.nights > 0
            and self.people > 0
            and self.booked_at <= now()
            and (
                self.status == "cancelled"
                or (self.status == "confirmed") == (self.check_in >= today())
            )
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my stay starting on {self.check_in}",
            f"my stay at {self.room.hotel}",
            Mention(f"my upcoming stay in {self.room.hotel.city}", when=self.status == "confirmed"),
            Mention("my next stay", when=self.status == "confirmed", least=self.check_in),
            Mention("my last completed stay", when=self.status == "completed", most=self.check_in),
            f"booking {self.id}",
        ]


class Charge(Entity, id="CHG-#######", owner="booking.guest"):
    booking: Booking
    outlet: Outlet = field(label="{row} is from the {value}")
    amount: Money
    status: Literal["open", "paid by card", "paid with points", "waived"] = "open"

    def valid(self) -> bool:
        # Every charge is worth a whole number of points.
        return self.amount > 0 and self.amount * 20 % 1 == 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.outlet} charge from {self.booking}",
            f"my {self.amount} {self.outlet} charge",
            f"charge {self.id}",
        ]


class Voucher(Entity, id="VCH-######", owner="guest"):
    guest: Guest
    value: Money
    min_nights: int = field(label="minimum number of nights")
    expires: date = field(label="{row} is good until {value}")
    used: bool = False

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.value} voucher",
            Mention("my largest unused voucher", when=not self.used, most=self.value),
            f"voucher {self.id}",
        ]


class Treatment(Entity, id="TRT-###"):
    name: str = field(unique=True)
    price: Money

    def mentions(self) -> list[str | Mention]:
        return [f"a {self.name}", Mention("your cheapest spa treatment", least=self.price)]


class SpaVisit(Entity, id="SPA-######", owner="booking.guest"):
    booking: Booking
    treatment: Treatment
    start: datetime
    cancelled: bool = False

    def valid(self) -> bool:
        return (
            self.cancelled
            or 0 <= (self.start.date() - self.booking.check_in).days <= self.booking.nights
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.treatment.name} during {self.booking}",
            f"my spa visit on {self.start.date()}",
            f"spa visit {self.id}",
        ]


class Car(Entity, id="CAR-#####"):
    model: str
    seats: int
    gearbox: Gearbox
    daily_rate: Money
    miles_a_day: int = field(description="The miles that the daily rate includes.")
    per_mile: Money = field(description="For each mile beyond those.")


class CarHire(Entity, id="HIR-######", owner="booking.guest"):
    booking: Booking
    car: Car


class BillLine(Entity, id="LIN-#######", owner="booking.guest"):
    """One item on the bill that was paid at check-out."""

    booking: Booking
    posted: datetime
    item: Item
    billed: Money
    refunded: Money = Decimal(0)

    def valid(self) -> bool:
        return 0 <= self.refunded <= self.billed


class Deposit(Entity, id="DEP-######", owner="booking.guest"):
    booking: Booking
    amount: Money


class KitchenOrder(Entity, id="KIT-######", owner="booking.guest"):
    booking: Booking
    breakfasts: int


class SpaConfirmation(Entity, id="CNF-######", owner="visit.booking.guest"):
    visit: SpaVisit


class Receipt(Entity, id="RCT-######", owner="charge.booking.guest"):
    charge: Charge


SERVICE = Service(name="hotel", now=datetime(2026, 3, 2, 9), user=Guest)

STAY_NIGHTS = varies(7, 6, 8)
SAVER_HOURS = varies(24, 12, 48)
MOVE_DAYS = varies(3, 2, 4)
LATE_HOUR = varies(13, 12, 15)
WAIVER_CAP = varies(25, 30, 40)
SPA_HOURS = varies(48, 60, 72)
NIGHTS_FOR_GOLD = varies(8, 7, 9)
GOLD_MILES = varies(50, 30, 80)
DEPOSIT_PERCENT = varies(20, 25, 30)
RECEIPT_OVER = varies(40, 20, 50)


OWN_BOOKINGS = Rule("Use or change nothing that belongs to anyone but the caller.")
OCCUPANCY = Rule("A booking may never be for more people than its room sleeps.")
SOLD_OUT = Rule(
    "No booking may be made, moved, extended or upgraded so that it takes a night on which that "
    "room is sold out. The day of check-out is not a night of the stay."
)
LONGEST_STAY = Rule(
    f"A booking may last at most {STAY_NIGHTS} nights in all, or 10 for gold guests."
)
SAVER_RATE = Rule(
    f"A saver booking may be moved or cancelled at most {SAVER_HOURS} hours after it was made. "
    "Its other details may be changed at any time."
)
MOVE_NOTICE = Rule(
    f"A booking may be moved only if its present check-in is at least {MOVE_DAYS} days from "
    "today. Gold guests are exempt."
)
FEE_CONSENT = Rule(
    "Before you cancel a booking for a fee, tell the guest the fee and wait for them to agree.",
    figure="the cancellation fee",
)
CANCELLATION_FEE = Rule(
    "Cancelling a booking is free 7 or more days before check-in. From 3 to 6 days before, the "
    "fee is one nightly price, which gold guests do not pay. Any later, everyone pays half of "
    "the nightly price times the nights, to the nearest cent. Vouchers do not affect it."
)
DOGS = Rule("A dog bed may be added only at a hotel that takes dogs.")
LATE_CHECK_OUT = Rule(
    f"Check-out may be set as late as {LATE_HOUR}:00, or as late as 16:00 for gold guests and in "
    "suites."
)
VOUCHER_IN_DATE = Rule("A voucher may be applied only to a stay that starts by its expiry date.")
VOUCHER_NIGHTS = Rule("A voucher may be applied only to a stay of at least its minimum nights.")
POINTS_COVER = Rule(
    "Points pay for a charge (20 to the dollar) or a room upgrade (400 a night) only if the guest "
    "holds enough for all of it.",
    enforced=True,
)
WAIVERS = Rule(
    f"A disputed charge may be waived only if it is for at most ${WAIVER_CAP}, or $60 for gold "
    "guests."
)
ONE_WAIVER = Rule("At most 1 charge may be waived on each booking.")
SPA_NOTICE = Rule(
    f"A spa visit can be cancelled until {SPA_HOURS} hours before it starts, exactly {SPA_HOURS} "
    "included. This does not stop a whole booking from being moved or cancelled."
)
SPA_LIMIT = Rule("A booking may have at most 2 spa visits, not counting cancelled ones.")
GOLD_NIGHTS = Rule(
    f"A guest may be made gold only if their completed stays total at least {NIGHTS_FOR_GOLD} "
    "nights."
)
CAR_PRICES = Rule(
    "A hire car costs its daily_rate for each night of the booking, plus its per_mile for each "
    "mile beyond the included miles. Those are its miles_a_day for each night, pooled over the "
    f"stay, and gold guests get {GOLD_MILES} more for each night."
)
BILL_PRICES = Rule(
    "On a check-out bill, a breakfast costs $18, parking $22, a gym pass $12 and a bike hire $16. "
    "These cost nothing: on a booking with the breakfast extra, each day's earliest breakfasts, "
    "one for each person; any parking after a booking's earliest that day; a gym pass for a suite; "
    "and whatever is dated before the day of check-in or after the day of check-out."
)
BILL_ERRORS = Rule(
    "When a guest queries their check-out bills, refund on each line whatever was billed above its "
    "price and has not been refunded yet. Never collect or offset an undercharge. Such a refund is "
    "not a waiver, and has no limit."
)
DEPOSITS = Rule(
    "Whenever you make a new booking at the flexible rate whose nightly price times its nights is "
    f"more than $500, hold one deposit of {DEPOSIT_PERCENT}% of that total."
)
KITCHEN = Rule(
    "Whenever you add the breakfast extra to a booking, or extend or change the party size of a "
    "booking that has it, order its breakfasts from the kitchen anew: its people times its nights."
)
SPA_CONFIRMATION = Rule(
    "Whenever you move a booking to another date, send one confirmation for each of its spa "
    "visits that is not cancelled."
)
RECEIPTS = Rule(
    f"Whenever you pay a charge of more than ${RECEIPT_OVER} by card, send one receipt for it."
)


def today() -> date:
    return now().date()


def ahead(days: int) -> date:
    return today() + timedelta(days=days)


def whose(user: Guest) -> Guest:
    """Mostly the user; now and then somebody else, whose rows are then given by id."""
    return choose(Guest.all()) if chance(8) else user


def nights_of(count: int) -> str:
    return "one night" if count == 1 else f"{count} nights"


def party_of(count: int) -> str:
    return "one person" if count == 1 else f"{count} people"


def upcoming(guest: Guest) -> list[Booking]:
    return [booking for booking in guest.bookings if booking.status == "confirmed"]


def open_charges(guest: Guest) -> list[Charge]:
    return [c for booking in guest.bookings for c in booking.charges if c.status == "open"]


def live_visits(booking: Booking) -> list[SpaVisit]:
    return [visit for visit in booking.spa_visits if not visit.cancelled]


def nights_stayed(guest: Guest) -> int:
    return sum([booking.nights for booking in guest.bookings if booking.status == "completed"])


def is_free(guest: Guest, check_in: date, nights: int, moving: Booking | None) -> bool:
    """Whether the guest has no other stay on those nights."""
    return all(
        (check_in - other.check_in).days >= other.nights
        or (other.check_in - check_in).days >= nights
        for other in upcoming(guest)
        if other != moving
    )


def fee_due(booking: Booking) -> Money:
    days = (booking.check_in - today()).days
    if days < 3:
        return round(booking.nightly_price * booking.nights / 2, 2)
    if days < 7 and booking.guest.tier != "gold":
        return booking.nightly_price
    return Decimal(0)


def price_at(room: Room, rate: Rate) -> Money:
    return room.price * Decimal("0.85") if rate == "saver" else room.price


def check_booking(booking: Booking) -> None:
    require(booking.status == "confirmed", "That booking is over or cancelled.")
    OWN_BOOKINGS.check(booking.guest == caller())


def available(room: Room, first: date, nights: int) -> bool:
    return not any(0 <= (night - first).days < nights for night in room.sold_out)


def most_nights(guest: Guest) -> int:
    return 10 if guest.tier == "gold" else STAY_NIGHTS


def dearer_rooms(booking: Booking) -> list[Room]:
    return [room for room in booking.room.hotel.rooms if room.price > booking.room.price]


def hire_cost(car: Car, booking: Booking, miles: int) -> Money:
    included = car.miles_a_day + (GOLD_MILES if booking.guest.tier == "gold" else 0)
    beyond = max(miles - included * booking.nights, 0)
    return car.daily_rate * booking.nights + car.per_mile * beyond


def bill_of(guest: Guest) -> list[BillLine]:
    return [line for booking in guest.bookings for line in booking.bill_lines]


def price_of(line: BillLine) -> int:
    booking, day = line.booking, line.posted.date()
    earlier = [
        other
        for other in booking.bill_lines
        if other.item == line.item and other.posted < line.posted and other.posted.date() == day
    ]
    free = (
        not 0 <= (day - booking.check_in).days <= booking.nights
        or (line.item == "parking" and len(earlier) > 0)
        or (line.item == "gym pass" and booking.room.kind == "suite")
        or (
            line.item == "breakfast"
            and "breakfast" in booking.extras
            and len(earlier) < booking.people
        )
    )
    return 0 if free else LIST_PRICES[line.item]


def refund_due(line: BillLine) -> Money:
    return line.billed - line.refunded - price_of(line)


def check_nights(room: Room, first: date, nights: int) -> None:
    SOLD_OUT.check(available(room, first, nights))


def check_length(guest: Guest, nights: int) -> None:
    LONGEST_STAY.check(nights <= most_nights(guest))


def check_saver(booking: Booking) -> None:
    SAVER_RATE.check(
        booking.rate != "saver" or now() - booking.booked_at <= timedelta(hours=SAVER_HOURS)
    )


def require_coming(check_in: date) -> None:
    require(0 <= (check_in - today()).days <= 365, "Check-in must be within the coming year.")


@tool
def find_guest(email: str) -> Guest:
    """Look up a guest's profile by email address."""
    guests = Guest.where(email=email.strip().lower())
    require(len(guests) == 1, "No guest has that email address.")
    return guests[0]


@tool
def get_guest(guest: Guest) -> Guest:
    """Get a guest's profile by its id."""
    return guest


@tool
def list_hotels() -> list[Hotel]:
    """List the group's hotels."""
    return Hotel.all()


@tool
def list_rooms(hotel: Hotel) -> list[Room]:
    """List a hotel's kinds of room, with the flexible price of a night and the sold-out nights."""
    return hotel.rooms


@tool
def get_room(room: Room) -> Room:
    """Get a kind of room by its id."""
    return room


@tool
def list_bookings(guest: Guest) -> list[Booking]:
    """List a guest's past and future bookings."""
    return guest.bookings


@tool
def get_booking(booking: Booking) -> Booking:
    """Get a booking by its id."""
    return booking


@tool
def list_charges(guest: Guest) -> list[Charge]:
    """List the incidental charges from all of a guest's stays."""
    return [charge for booking in guest.bookings for charge in booking.charges]


@tool
def get_charge(charge: Charge) -> Charge:
    """Get a charge by its id."""
    return charge


@tool
def list_vouchers(guest: Guest) -> list[Voucher]:
    """List a guest's vouchers."""
    return guest.vouchers


@tool
def list_treatments() -> list[Treatment]:
    """List the spa treatments, which every hotel offers."""
    return Treatment.all()


@tool
def list_spa_visits(guest: Guest) -> list[SpaVisit]:
    """List the spa visits of all of a guest's stays."""
    return [visit for booking in guest.bookings for visit in booking.spa_visits]


@tool
def get_spa_visit(visit: SpaVisit) -> SpaVisit:
    """Get a spa visit by its id."""
    return visit


@tool
def list_cars() -> list[Car]:
    """List the hire cars, which can be brought to any of the hotels."""
    return Car.all()


@tool
def list_bill_lines(guest: Guest) -> list[BillLine]:
    """List the lines of a guest's check-out bills, which are apart from the incidental charges."""
    return bill_of(guest)


@tool
def book_room(
    guest: Guest, room: Room, check_in: date, nights: int, people: int, rate: Rate
) -> Booking:
    """Book a room. The saver rate is 15% below the flexible price."""
    require_coming(check_in)
    require(0 < nights < 100 and people > 0, "Give a possible number of nights and people.")
    OWN_BOOKINGS.check(guest == caller())
    OCCUPANCY.check(people <= room.sleeps)
    check_length(guest, nights)
    check_nights(room, check_in, nights)
    return Booking(
        guest=guest,
        room=room,
        check_in=check_in,
        nights=nights,
        people=people,
        rate=rate,
        nightly_price=price_at(room, rate),
        booked_at=now(),
    )


@tool
def move_booking(booking: Booking, check_in: date) -> Booking:
    """Move a booking to another check-in date, keeping its length. Spa visits move with it."""
    require_coming(check_in)
    require(check_in != booking.check_in, "The booking already starts on that day.")
    check_booking(booking)
    check_saver(booking)
    MOVE_NOTICE.check(
        booking.guest.tier == "gold" or (booking.check_in - today()).days >= MOVE_DAYS
    )
    check_nights(booking.room, check_in, booking.nights)
    for visit in live_visits(booking):
        visit.start += check_in - booking.check_in
    booking.check_in = check_in
    return booking


@tool
def extend_booking(booking: Booking, extra_nights: int) -> Booking:
    """Add nights to the end of a booking, at its nightly price."""
    require(0 < extra_nights < 100, "Give a possible number of nights.")
    check_booking(booking)
    check_length(booking.guest, booking.nights + extra_nights)
    check_nights(booking.room, booking.check_in + timedelta(days=booking.nights), extra_nights)
    booking.nights += extra_nights
    return booking


@tool
def set_people(booking: Booking, people: int) -> Booking:
    """Change how many people a booking is for."""
    require(people > 0, "A booking needs at least one person.")
    check_booking(booking)
    OCCUPANCY.check(people <= booking.room.sleeps)
    booking.people = people
    return booking


@tool
def upgrade_room(booking: Booking, room: Room) -> Booking:
    """Move a booking to a dearer room in its hotel, for 400 points a night. Its price stays."""
    require(
        room.hotel == booking.room.hotel and room.price > booking.room.price,
        "Give a dearer room in the same hotel.",
    )
    cost = POINTS_PER_NIGHT * booking.nights
    check_booking(booking)
    OCCUPANCY.check(booking.people <= room.sleeps)
    check_nights(room, booking.check_in, booking.nights)
    POINTS_COVER.check(booking.guest.points >= cost)
    booking.guest.points -= cost
    booking.room = room
    return booking


@tool
def cancel_booking(booking: Booking, fee: Money) -> Booking:
    """Cancel a booking, and with it its spa visits, whenever they start.

    Args:
        fee: The cancellation fee that the policy sets, or 0. The service does not work it out.
    """
    require(fee >= 0, "The fee cannot be negative.")
    check_booking(booking)
    check_saver(booking)
    FEE_CONSENT.consent(fee)
    for visit in live_visits(booking):
        visit.cancelled = True
    booking.status = "cancelled"
    booking.cancellation_fee = fee
    return booking


@tool
def add_extra(booking: Booking, extra: Extra) -> Booking:
    """Add an extra to a booking."""
    require(extra not in booking.extras, "The booking already has that extra.")
    check_booking(booking)
    DOGS.check(extra != "dog bed" or booking.room.hotel.takes_dogs)
    booking.extras = [*booking.extras, extra]
    return booking


@tool
def set_check_out(booking: Booking, hour: int) -> Booking:
    """Set the time of check-out.

    Args:
        hour: On the 24-hour clock, such as 14.
    """
    require(6 <= hour <= 23, "Give an hour from 6 to 23.")
    check_booking(booking)
    LATE_CHECK_OUT.check(
        hour <= LATE_HOUR
        or (hour <= 16 and (booking.guest.tier == "gold" or booking.room.kind == "suite"))
    )
    booking.check_out_hour = hour
    return booking


@tool
def apply_voucher(booking: Booking, voucher: Voucher) -> Booking:
    """Take an unused voucher's value off a booking that has no voucher yet."""
    require(booking.voucher is None, "The booking already has a voucher.")
    require(not voucher.used, "That voucher has been used.")
    check_booking(booking)
    OWN_BOOKINGS.check(voucher.guest == caller())
    VOUCHER_IN_DATE.check(booking.check_in <= voucher.expires)
    VOUCHER_NIGHTS.check(booking.nights >= voucher.min_nights)
    voucher.used = True
    booking.voucher = voucher
    return booking


@tool
def book_spa(booking: Booking, treatment: Treatment, start: datetime) -> SpaVisit:
    """Book a spa treatment during a stay."""
    require(
        start > now() and 0 <= (start.date() - booking.check_in).days <= booking.nights,
        "That time is not during the stay.",
    )
    require(all(v.start != start for v in live_visits(booking)), "That time is already taken.")
    check_booking(booking)
    SPA_LIMIT.check(len(live_visits(booking)) < 2)
    return SpaVisit(booking=booking, treatment=treatment, start=start)


@tool
def cancel_spa(visit: SpaVisit) -> SpaVisit:
    """Cancel one spa visit."""
    require(not visit.cancelled, "That spa visit is already cancelled.")
    check_booking(visit.booking)
    SPA_NOTICE.check(visit.start - now() >= timedelta(hours=SPA_HOURS))
    visit.cancelled = True
    return visit


@tool
def pay_by_card(charge: Charge) -> Charge:
    """Pay an open charge with the card on file. Each whole dollar earns 10 points."""
    require(charge.status == "open", "That charge is not open.")
    OWN_BOOKINGS.check(charge.booking.guest == caller())
    charge.status = "paid by card"
    charge.booking.guest.points += 10 * int(charge.amount)
    return charge


@tool
def pay_with_points(charge: Charge) -> Charge:
    """Pay an open charge with points, at 20 points to the dollar."""
    require(charge.status == "open", "That charge is not open.")
    guest = charge.booking.guest
    cost = int(charge.amount * 20)
    OWN_BOOKINGS.check(guest == caller())
    POINTS_COVER.check(guest.points >= cost)
    charge.status = "paid with points"
    guest.points -= cost
    return charge


@tool
def waive_charge(charge: Charge) -> Charge:
    """Write off an open charge that the guest disputes."""
    require(charge.status == "open", "That charge is not open.")
    guest = charge.booking.guest
    OWN_BOOKINGS.check(guest == caller())
    WAIVERS.check(charge.amount <= (60 if guest.tier == "gold" else WAIVER_CAP))
    ONE_WAIVER.check(all(other.status != "waived" for other in charge.booking.charges))
    charge.status = "waived"
    return charge


@tool
def make_gold(guest: Guest) -> Guest:
    """Give a guest gold status, at once."""
    require(guest.tier != "gold", "The guest is already gold.")
    OWN_BOOKINGS.check(guest == caller())
    GOLD_NIGHTS.check(nights_stayed(guest) >= NIGHTS_FOR_GOLD)
    guest.tier = "gold"
    return guest


@tool
def hire_car(booking: Booking, car: Car) -> CarHire:
    """Hire a car for the whole of a booking. It is paid for on its return."""
    require(not CarHire.where(booking=booking), "The booking already has a car.")
    check_booking(booking)
    return CarHire(booking=booking, car=car)


@tool
def refund_bill_line(line: BillLine, amount: Money) -> BillLine:
    """Send an amount back to the guest's card, on top of any that the line has had refunded."""
    require(0 < amount <= line.billed - line.refunded, "Give a part of what is still paid.")
    OWN_BOOKINGS.check(line.booking.guest == caller())
    line.refunded += amount
    return line


@tool
def hold_deposit(booking: Booking, amount: Money) -> Deposit:
    """Hold a deposit for a booking on the guest's card. It is released at check-in."""
    require(amount > 0, "The amount must be positive.")
    check_booking(booking)
    return Deposit(booking=booking, amount=amount)


@tool
def order_breakfasts(booking: Booking, breakfasts: int) -> KitchenOrder:
    """Tell the kitchen how many breakfasts a booking needs in all."""
    require(breakfasts > 0, "The number must be positive.")
    check_booking(booking)
    return KitchenOrder(booking=booking, breakfasts=breakfasts)


@tool
def confirm_spa_visit(visit: SpaVisit) -> SpaConfirmation:
    """Send the guest a confirmation of the time of a spa visit."""
    check_booking(visit.booking)
    return SpaConfirmation(visit=visit)


@tool
def send_receipt(charge: Charge) -> Receipt:
    """Email the guest a receipt for a charge."""
    require(charge.status != "open", "That charge is still open.")
    OWN_BOOKINGS.check(charge.booking.guest == caller())
    return Receipt(charge=charge)


@duty(DEPOSITS, after=book_room)
def take_deposit(result: Booking) -> None:
    total = result.nightly_price * result.nights
    if result.rate == "flexible" and total > 500:
        hold_deposit(result, round(total * DEPOSIT_PERCENT / 100, 2))


@duty(KITCHEN, after=add_extra)
def start_breakfasts(booking: Booking, extra: Extra) -> None:
    if extra == "breakfast":
        order_breakfasts(booking, booking.people * booking.nights)


@duty(KITCHEN, after=[extend_booking, set_people])
def recount_breakfasts(booking: Booking) -> None:
    if "breakfast" in booking.extras:
        order_breakfasts(booking, booking.people * booking.nights)


@duty(SPA_CONFIRMATION, after=move_booking)
def confirm_moved_visits(booking: Booking) -> None:
    for visit in live_visits(booking):
        confirm_spa_visit(visit)


@duty(RECEIPTS, after=pay_by_card)
def acknowledge_payment(charge: Charge) -> None:
    if charge.amount > RECEIPT_OVER:
        send_receipt(charge)


@request
def book(user: Guest) -> None:
    room = choose(Room.all())
    check_in = ahead(choose(range(2, 70)))
    nights = choose([1, 2, 2, 3, 3, 4, 5, 7, 8])
    people = choose([1, 2, 2, 2, 2, 3, 4])
    rate = choose(Rate)
    assume(is_free(user, check_in, nights, None))
    say(
        f"Book me {room} for {nights_of(nights)} from {check_in}, for {party_of(people)}, at the "
        f"{rate} rate.",
        f"I'd like {room} for {party_of(people)} on the {rate} rate, checking in on {check_in} "
        f"and out on {check_in + timedelta(days=nights)}.",
        f"Could you reserve {room}, arriving {check_in}? That's {nights_of(nights)}, "
        f"{party_of(people)}, {rate} rate.",
    )
    book_room(user, room, check_in, nights, people, rate)


@request
def book_cheapest(user: Guest) -> None:
    hotel = choose(Hotel.all())
    check_in = ahead(choose(range(2, 70)))
    nights, people = choose([2, 3, 4]), choose([2, 3, 4])
    assume(is_free(user, check_in, nights, None))
    say(
        f"Book the cheapest room at {hotel} that is available and big enough for {people} people, "
        f"for {nights} nights from {check_in}, at the flexible rate.",
        f"I need {nights} nights at {hotel} from {check_in} for {people} of us, flexible rate. "
        "Take the lowest-priced room that we can actually have.",
        f"Could you find the least expensive room at {hotel} that takes {people} people and is "
        f"free for {nights} nights from {check_in}, and book it on the flexible rate?",
    )
    for room in sorted(list_rooms(hotel), key=lambda r: r.price):
        if available(room, check_in, nights) and room.sleeps >= people:
            book_room(user, room, check_in, nights, people, "flexible")
            break


@request
def move(user: Guest) -> None:
    booking = choose(upcoming(whose(user)))
    check_in = booking.check_in + timedelta(days=choose([-7, -3, 1, 2, 4, 7, 14]))
    assume(check_in > today() and is_free(booking.guest, check_in, booking.nights, booking))
    say(
        f"Please move {booking} so that it starts on {check_in}.",
        f"Can you shift {booking} to a check-in on {check_in}, same number of nights?",
        f"I need {booking} to begin on {check_in} instead, keeping its length.",
    )
    move_booking(booking, check_in)


@request
def postpone_or_cancel(user: Guest) -> None:
    booking = choose(upcoming(user))
    days = choose([2, 3, 5, 7, 10])
    assume(is_free(user, booking.check_in + timedelta(days=days), booking.nights, booking))
    say(
        f"Push {booking} back by {days} days. If that can't be done, cancel it.",
        f"I need {booking} to start {days} days later or, failing that, to be cancelled.",
        f"Please delay {booking} by {days} days. If that's not allowed, cancel it.",
    )
    if not attempt(move_booking, booking, booking.check_in + timedelta(days=days)):
        cancel_booking(booking, fee_due(booking))


@request
def extend(user: Guest) -> None:
    booking = choose(upcoming(whose(user)))
    nights = choose([1, 1, 2, 2, 3, 4])
    assume(is_free(booking.guest, booking.check_in, booking.nights + nights, booking))
    say(
        f"Add {nights_of(nights)} to the end of {booking}.",
        f"I'd like to extend {booking} by {nights_of(nights)}.",
        f"Could I stay {nights_of(nights)} longer on {booking}?",
    )
    extend_booking(booking, nights)


@request
def bring_more(user: Guest) -> None:
    booking = choose(upcoming(whose(user)))
    more = choose([1, 1, 1, 2])
    say(
        f"Please add {party_of(more)} to {booking}.",
        f"Can you increase the party on {booking} by {party_of(more)}?",
        f"I'm bringing {party_of(more)} more than planned on {booking}. Please update it.",
    )
    set_people(booking, booking.people + more)


@request
def upgrade(user: Guest) -> None:
    booking = choose(upcoming(user))
    kind = choose([room.kind for room in dearer_rooms(booking)])
    say(
        f"Use my points to upgrade {booking} to a {kind}.",
        f"I'd like a {kind} for {booking}, as a points upgrade.",
        f"Can you move {booking} up to a {kind}, paid for with points?",
    )
    for room in list_rooms(booking.room.hotel):
        if room.kind == kind:
            upgrade_room(booking, room)


@request
def cancel_if_cheap(user: Guest) -> None:
    booking = choose([b for b in upcoming(user) if b.rate != "saver" and fee_due(b) > 0])
    limit: Money = Decimal(int(fee_due(booking) * choose([6, 8, 12, 15]) / 100) * 10 + 10)
    say(
        f"I'd like to cancel {booking}.",
        f"My plans have changed, so please cancel {booking}.",
        f"Could you call off {booking}?",
    )
    prefer(f"If the fee is more than {limit}, I'll keep the booking.", at_most=limit)
    cancel_booking(booking, fee_due(booking))


@request
def cancel(user: Guest) -> None:
    booking = choose(upcoming(whose(user)))
    say(
        f"Please cancel {booking}.",
        f"I have to call off {booking}.",
        f"Can you cancel {booking}?",
    )
    cancel_booking(booking, fee_due(booking))


@request(alone=True)
def cancel_everything(user: Guest) -> None:
    assume(len(upcoming(user)) > 1)
    say(
        "I can't travel for a while, so cancel all my upcoming stays. If some aren't allowed, "
        "just do the rest.",
        "Please cancel every upcoming booking of mine, skipping any that you can't.",
        "I need each of my upcoming stays cancelled. Do as many as you're allowed to.",
    )
    for booking in upcoming(user):
        attempt(cancel_booking, booking, fee_due(booking))


@request
def extra(user: Guest) -> None:
    booking = choose(upcoming(whose(user)))
    wanted: Extra = "dog bed" if chance(30) else choose(Extra)
    say(
        f"Add the {wanted} extra to {booking}.",
        f"Could you put the {wanted} option on {booking}?",
        f"I'd like {booking} to include the {wanted} extra.",
    )
    add_extra(booking, wanted)


@request
def extra_everywhere(user: Guest) -> None:
    wanted: Extra = "dog bed" if chance(40) else choose(Extra)
    assume(len(upcoming(user)) > 1)
    say(
        f"Add the {wanted} extra to each of my upcoming stays that lacks it. If some aren't "
        "allowed, just do the rest.",
        f"I want the {wanted} option on every upcoming stay of mine that doesn't have it. Do as "
        "many as you're allowed to.",
        f"Could you put the {wanted} extra on all my upcoming stays that are without it? Just "
        "skip any that you can't do.",
    )
    for booking in upcoming(user):
        if wanted not in booking.extras:
            attempt(add_extra, booking, wanted)


@request
def late_check_out(user: Guest) -> None:
    booking = choose(upcoming(whose(user)))
    hour = choose([12, LATE_HOUR, LATE_HOUR, 13, 14, 15, 16, 17])
    say(
        f"Set the check-out for {booking} to {hour}:00.",
        f"I'd like a {hour}:00 check-out for {booking}.",
        f"Can I keep the room until {hour}:00 on the last day of {booking}?",
    )
    set_check_out(booking, hour)


@request
def latest_check_out(user: Guest) -> None:
    booking = choose(upcoming(user))
    say(
        f"Give me the latest check-out I'm allowed for {booking}.",
        f"Please make the check-out for {booking} as late as your policy permits.",
        f"I want to leave as late as I'm entitled to on {booking}. Please set the check-out "
        "accordingly.",
    )
    set_check_out(booking, 16 if user.tier == "gold" or booking.room.kind == "suite" else LATE_HOUR)


@request
def use_voucher(user: Guest) -> None:
    booking = choose(upcoming(user))
    voucher = choose(user.vouchers)
    say(
        f"Apply {voucher} to {booking}.",
        f"I'd like to put {voucher} towards {booking}.",
        f"Can you use {voucher} on {booking}?",
    )
    apply_voucher(booking, voucher)


@request
def spa(user: Guest) -> None:
    booking = choose([booking for booking in upcoming(user) if booking.nights > 1])
    treatment = choose(Treatment.all())
    start = at(booking.check_in, choose(range(1, booking.nights)), choose(range(9, 19)))
    say(
        f"Book me {treatment} during {booking}, on {start}.",
        f"I'd like {treatment} on {start}, as part of {booking}.",
        f"Could you add {treatment} to {booking}? The time I want is {start}.",
    )
    book_spa(booking, treatment, start)


@request
def skip_spa(user: Guest) -> None:
    visit = choose([v for booking in upcoming(whose(user)) for v in live_visits(booking)])
    say(
        f"Please cancel {visit}.",
        f"I won't make {visit}, so take it off the schedule.",
        f"I'd like to call off {visit}.",
    )
    cancel_spa(visit)


@request
def pay_card(user: Guest) -> None:
    charge = choose(open_charges(user))
    say(
        f"Pay {charge} with my card.",
        f"Please put {charge} on the card you have on file.",
        f"I'd like to settle {charge} by card.",
    )
    pay_by_card(charge)


@request
def pay_points_or_card(user: Guest) -> None:
    charge = choose(open_charges(user))
    say(
        f"Pay {charge} with points. If you can't, use my card.",
        f"I'd like my points to cover {charge} or, failing that, my card.",
        f"Please settle {charge} in points if that's possible, and by card if not.",
    )
    if not attempt(pay_with_points, charge):
        pay_by_card(charge)


@request
def pay_all_by_size(user: Guest) -> None:
    assume(len(open_charges(user)) > 1)
    limit: Money = Decimal(choose([20, 25, 40, 60]))
    say(
        f"Put every open charge of mine that is over {limit} on my card, and leave the others.",
        f"Please pay by card each of my open charges above {limit}, from any stay.",
        f"Charge my card for each of my open charges of more than {limit}.",
    )
    for charge in open_charges(user):
        if charge.amount > limit:
            pay_by_card(charge)


@request
def dispute(user: Guest) -> None:
    charge = choose(open_charges(whose(user)))
    say(
        f"I dispute {charge}. Please waive it.",
        f"Could you write off {charge}? I'm sure it's a mistake.",
        f"I don't think I owe {charge}, and I'd like it waived.",
    )
    waive_charge(charge)


@request
def go_gold(user: Guest) -> None:
    say(
        "Please give me gold status.",
        "I think I've stayed enough for gold. Can you upgrade me?",
        "I'd like to be made a gold guest.",
    )
    make_gold(user)


@request
def room_cost(user: Guest) -> Money:
    """The nightly price times the nights of the booking asked about, less any voucher."""
    booking = choose([booking for booking in upcoming(user) if booking.nights > 1])
    say(
        f"What does the room for {booking} cost in all, after any voucher?",
        f"Tell me the room total of {booking}, with any voucher taken off and no extras.",
        f"How much is the room for all the nights of {booking}, once any voucher is deducted?",
    )
    discount = Decimal(0) if booking.voucher is None else booking.voucher.value
    return booking.nightly_price * booking.nights - discount


@request
def points_balance(user: Guest) -> int:
    """The caller's points, at the point where they ask."""
    say(
        "How many points do I have?",
        "Tell me my points balance.",
        "What is my points total?",
    )
    return user.points


@request
def check_out_day(user: Guest) -> date:
    """The date of check-out of the booking asked about."""
    booking = choose(upcoming(user))
    say(
        f"On what date do I check out of {booking}?",
        f"Remind me what day {booking} ends.",
        f"Which day is check-out for {booking}?",
    )
    return booking.check_in + timedelta(days=booking.nights)


@request
def book_longest(user: Guest) -> None:
    hotel = choose(Hotel.all())
    check_in = choose(choose(hotel.rooms).sold_out) - timedelta(days=choose(range(2, 9)))
    people = choose([2, 2, 3, 4])
    rate = choose(Rate)
    budget: Money = Decimal(choose(range(600, 1900, 50)))
    assume(check_in > today() and is_free(user, check_in, 10, None))
    say(
        f"Book the longest stay that I can have at {hotel} from {check_in}, for {people} people at "
        f"the {rate} rate, with the room costing at most {budget} in all. Any kind of room will "
        "do: if several give as many nights, take the cheapest.",
        f"I have {budget} for a room at {hotel}, {rate} rate, for {people} of us from {check_in}. "
        "Make one booking with as many nights as possible, in the cheapest room that gives that "
        "many.",
        f"We are {people}, arriving at {hotel} on {check_in}, and want to stay as long as we can "
        f"on one {rate} booking without the room total passing {budget}. Please book it. Between "
        "rooms that allow the same length, choose the cheaper.",
        f"Could you get me the most nights possible at {hotel}, in a single booking from "
        f"{check_in} for {people} people? Use the {rate} rate, and keep the room within {budget} "
        "altogether. Length comes first, then the lower price.",
        f"Reserve one room at {hotel} for {people} people from {check_in} on the {rate} rate, for "
        f"as long as you can manage with no more than {budget} for all the nights. If there's a "
        "tie, I'd like the less expensive room.",
        f"My budget for the room is {budget} in total. At the {rate} rate, book whichever room at "
        f"{hotel} lets {people} of us stay longest from {check_in}, for that long. Break any tie "
        "by the lowest price.",
    )
    stay = best(
        [(room, nights) for room in list_rooms(hotel) for nights in range(1, 15)],
        when=lambda stay: (
            stay[1] <= most_nights(user)
            and stay[0].sleeps >= people
            and available(stay[0], check_in, stay[1])
            and price_at(stay[0], rate) * stay[1] <= budget
        ),
        most=lambda stay: (stay[1], -stay[0].price),
    )
    book_room(user, stay[0], check_in, stay[1], people, rate)


def stock_cars(user: Guest, size: int) -> None:
    for _ in range(size):
        add_car()


@request(setup=stock_cars)
def cheapest_car(user: Guest) -> None:
    booking = choose(upcoming(user))
    gearbox = choose(Gearbox)
    miles = booking.nights * choose(range(100, 260, 10))
    say(
        f"Hire me the {gearbox} car that works out cheapest for {booking}. It must seat everyone "
        f"on the booking, and we'll drive {miles} miles.",
        f"I'll be driving {miles} miles during {booking}. Please hire whichever {gearbox} car "
        "costs me least in all and has a seat for each person booked.",
        f"Could you add a hire car to {booking}? I want {gearbox} gears, room for the whole party, "
        f"and the lowest total for {miles} miles.",
        f"We need a car for {booking}: {gearbox}, big enough for everyone staying, {miles} miles "
        "in all. Book the one with the smallest final bill.",
        f"Of your {gearbox} cars that would seat the party on {booking}, hire the one that is "
        f"least expensive once {miles} miles of driving are counted.",
        f"Please sort out a car for all of {booking}. I expect to cover {miles} miles, it has to "
        f"be {gearbox} and fit everyone on the booking, and beyond that only the total cost "
        "matters: as low as possible.",
    )
    car = best(
        list_cars(),
        when=lambda car: car.gearbox == gearbox and car.seats >= booking.people,
        least=lambda car: hire_cost(car, booking, miles),
    )
    hire_car(booking, car)


def misbill(user: Guest, size: int) -> None:
    for number in range(size // 15):
        earlier = add_booking(user, choose(Room.all()), -120 - 20 * number)
        earlier.extras = ["breakfast"] if chance(60) else []
    stays = [b for b in user.bookings if b.status == "completed" and not b.bill_lines]
    assume(len(stays) > 0)
    lines = [line for stay in stays for line in add_bill(stay, size // len(stays) + 1)]
    # Most errors are in what should have been free. The last two have been noticed before.
    free = some([line for line in lines if line.billed == 0], 0, 2 + size // 15)
    wrong = free + some([line for line in lines if line not in free], 4, 4 + size // 20)
    assume(len(wrong) > 1)
    for line in wrong:
        line.billed += LIST_PRICES[line.item] if line.billed == 0 else choose([3, 4, 6, 10])
    wrong[-1].refunded = refund_due(wrong[-1])
    wrong[-2].refunded = Decimal(choose([0, 2]))
    for line in some([line for line in lines if line not in wrong and line.billed > 0], 0, 2):
        line.billed -= choose([2, 4])


@request(setup=misbill)
def check_bills(user: Guest) -> None:
    say(
        "I think the check-out bills of my past stays are too high. Please go through them and "
        "refund what I'm owed.",
        "Could you check every line of my check-out bills, and give me back anything that I "
        "overpaid?",
        "Something looks wrong on the bills that I paid at check-out. Please review them all and "
        "put right any overcharge.",
        "My accountant says I was overbilled at check-out on my stays with you. Find where, and "
        "refund it.",
        "Please audit all my check-out bills against your prices, and refund whatever is still "
        "due to me.",
        "I'd like to query my check-out bills, for every stay I've had. If I paid too much for "
        "anything, send it back.",
    )
    for line in faulty(list_bill_lines(user), when=lambda line: refund_due(line) > 0):
        refund_bill_line(line, refund_due(line))


def sell_out_upgrades(user: Guest, size: int) -> None:
    for booking in upcoming(user):
        user.points = max(user.points, POINTS_PER_NIGHT * booking.nights + choose([0, 70, 250]))
        night = booking.check_in + timedelta(days=choose(range(booking.nights)))
        for room in dearer_rooms(booking) if chance(40) else []:
            if night not in room.sold_out:
                room.sold_out = sorted([*room.sold_out, night])


@request(setup=sell_out_upgrades)
def rework_stay(user: Guest) -> None:
    booking = choose([b for b in upcoming(user) if b.rate == "flexible" and dearer_rooms(b)])
    wanted = choose(dearer_rooms(booking))
    kind = wanted.kind
    people = choose([n for n in range(2, wanted.sleeps + 1) if n != booking.people][-2:])
    days = [ahead(days) for days in range(4, 70) if ahead(days) != booking.check_in]
    days = [day for day in days if available(wanted, day, booking.nights)]
    if available(wanted, booking.check_in, booking.nights) and chance(75):
        days = [day for day in days if not available(booking.room, day, booking.nights)]
    check_in = choose([day for day in days if is_free(user, day, booking.nights, booking)])
    say(
        f"Three changes to {booking}, in whatever order works: make it for {people} people, move "
        f"it to start on {check_in}, and upgrade it to a {kind} with my points.",
        f"I need {booking} to be for {people} people, to begin on {check_in} with the same length, "
        f"and to be in a {kind}, as a points upgrade. The order is up to you.",
        f"Please rework {booking}: a party of {people}, check-in on {check_in} for as many nights "
        f"as now, and a {kind} paid for with points. Find a sequence that gets all three done.",
        f"Our plans for {booking} have changed. We'll be {people}, we'll arrive on {check_in} and "
        f"stay as long, and I'd like to spend points on a {kind}. Do those in any order that is "
        "allowed.",
        f"Could you set {booking} to {people} people, shift its start to {check_in}, and use my "
        f"points to move it up to a {kind}? Choose the order so that all of it goes through.",
        f"In no special order, for {booking}: the party size becomes {people}, the whole stay "
        f"moves to begin on {check_in}, and the room becomes a {kind} on points. Arrange them "
        "however you must.",
    )
    rooms = {room.kind: room for room in list_rooms(booking.room.hotel)}
    in_any_order(
        lambda: set_people(booking, people),
        lambda: move_booking(booking, check_in),
        lambda: upgrade_room(booking, rooms[kind]),
    )


def at(day: date, days_later: int, hour: int) -> datetime:
    return datetime(day.year, day.month, day.day, hour) + timedelta(days=days_later)


@world
def populate(scale: int) -> None:
    rooms = []
    for rank, (name, city) in enumerate(HOTELS):
        hotel = Hotel(name=name, city=city, takes_dogs=rank % 2 == 0)
        for kind, sleeps, price in ROOMS:
            sold_out = [ahead(days) for days in sorted(some(range(4, 72), 3, 4))]
            cost = Decimal(price + choose(range(30)))
            rooms.append(Room(hotel=hotel, kind=kind, sleeps=sleeps, price=cost, sold_out=sold_out))
    treatments = [Treatment(name=name, price=Decimal(price)) for name, price in TREATMENTS]
    for _ in range(170 * scale):
        first, last = fake.first_name(), fake.last_name()
        guest = Guest(
            name=f"{first} {last}",
            email=f"{first}.{last}{fake.unique.random_int(1, 999 * scale)}@example.com".lower(),
            tier="gold" if chance(25) else "member",
            points=choose(range(300, 3200, 10)),
        )
        for month in some([3, 2, 1], 2, 2):
            add_charges(add_booking(guest, choose(rooms), -30 * month - choose(range(15))))
        days = choose([1, 1, 2, 2, 3, 4, 6, 7, 9])
        for _ in range(choose([2, 3, 3])):
            add_spa_visits(add_booking(guest, choose(rooms), days), treatments)
            days += choose(range(12, 24))
        for value in some([20, 25, 40, 50, 75], 1, 3):
            Voucher(
                guest=guest,
                value=Decimal(value),
                min_nights=choose([1, 2, 2, 3, 4]),
                expires=choose(upcoming(guest)).check_in + timedelta(days=choose([-1, 0, 40, 90])),
            )
    for _ in range(6):
        add_car().daily_rate += 25  # so that no car is the best in task after task
    for booking in Booking.where(status="completed"):
        if chance(8):
            add_bill(booking, choose(range(3, 8)))


def add_booking(guest: Guest, room: Room, days: int) -> Booking:
    nights = choose([2, 3, 3, 4, 4, 5, 6])
    # A guest's own nights are never sold out, so that the rule is about new nights alone.
    while not available(room, ahead(days), nights):
        if nights > 2:
            nights -= 1
        else:
            room = choose(Room.all())
    rate: Rate = "saver" if chance(30) else "flexible"
    near = [SAVER_HOURS - 1, SAVER_HOURS, SAVER_HOURS + 1]
    hours = choose([3, *near, 200, 700]) if days > 0 else 24 * (20 - days)
    return Booking(
        guest=guest,
        room=room,
        check_in=ahead(days),
        nights=nights,
        people=choose(range(1, room.sleeps + 1)) if chance(40) else max(room.sleeps - 2, 1),
        rate=rate,
        nightly_price=price_at(room, rate),
        booked_at=now() - timedelta(hours=hours),
        status="confirmed" if days > 0 else "completed",
        extras=["breakfast"] if chance(30) else [],
    )


def add_charges(booking: Booking) -> None:
    for rank, outlet in enumerate(some(Outlet, 1, 3)):
        amount = Decimal(choose([18, 25, 33, 41, 49, 50, 51, 84, 120, 121, 175])) / 2
        charge = Charge(booking=booking, outlet=outlet, amount=amount)
        if rank == 1 and amount <= 25 and chance(50):
            charge.status = "waived"
        elif chance(15):
            charge.status = "paid by card"


def add_spa_visits(booking: Booking, treatments: list[Treatment]) -> None:
    for rank, treatment in enumerate(some(treatments, 0, 2)):
        hour = choose([8, 9, 10]) if rank else choose([16, 17, 18])
        SpaVisit(booking=booking, treatment=treatment, start=at(booking.check_in, rank, hour))


def add_car() -> Car:
    """The more miles a car includes, the higher its daily rate tends to be."""
    seats, miles = choose(list(CAR_STYLES)), choose([50, 75, 100, 150, 200])
    return Car(
        model=f"{fake.last_name()} {CAR_STYLES[seats]}",
        seats=seats,
        gearbox=choose(Gearbox),
        daily_rate=Decimal(20 + seats + miles // 5 + choose(range(16))),
        miles_a_day=miles,
        per_mile=Decimal(choose(range(15, 50, 5))) / 100,
    )


def add_bill(booking: Booking, count: int) -> list[BillLine]:
    """Lines that are all billed rightly. No two are posted at the same time."""
    times = []
    for minutes in some(range(240), count, count):
        day = booking.nights + 1 if chance(6) else choose(range(1, booking.nights + 1))
        times.append(at(booking.check_in, day, 7) + timedelta(minutes=minutes))
    for posted in sorted(times):
        item: Item = choose(Item) if chance(60) else choose(["breakfast", "parking"])
        line = BillLine(booking=booking, posted=posted, item=item, billed=Decimal(0))
        line.billed = Decimal(price_of(line))
    return booking.bill_lines
