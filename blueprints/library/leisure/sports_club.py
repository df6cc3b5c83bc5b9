"""The members' desk of an English tennis and squash club, where members manage their membership,
court bookings and guests, coaching clinics, box league matches and the club account that they spend
at the bar.
"""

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
    shuffled,
    some,
    tool,
    varies,
    world,
)

Sport = Literal["tennis", "squash"]
Surface = Literal["grass", "clay", "hard", "wood"]
Lighting = Literal["none", "floodlit", "indoor"]
LineKind = Literal["top_up", "refund", "bar", "kitchen", "lights", "guest", "coaching", "league"]
NoticeKind = Literal["late_cancellation", "low_balance", "opponent_told"]
FIRST_SLOT = 8
LAST_SLOT = 21
DUSK_HOUR = varies(19, 18, 20)
MAX_HELD = varies(3, 4)
TENNIS_GUESTS = 3
SQUASH_GUESTS = 1
GUEST_FEE = varies(6, 5, 8)
MAX_DEBT = varies(20, 15, 30)
CLINIC_HOURS = varies(48, 36, 72)
REPORT_DAYS = varies(3, 2, 5)
WIN_BONUS = varies(2, 3, 4)
LATE_HOURS = varies(36, 24, 48)
BAR_PENCE = [380, 540, 620, 760, 880, 1080, 1240, 1460, 1820]
KITCHEN_PENCE = [460, 680, 840, 980, 1160, 1380]
PLAY_HOURS = [8, 9, 10, 12, 13, 14, 16, 17, 18, 19, 20, 21]


class Category(Entity, id="CAT-###"):
    name: str = field(unique=True)
    annual_fee: Money
    sports: list[Sport] = field(description="The sports that the category covers.")
    peak_play: bool
    advance_days: int = field(description="How many days ahead its members may book a court.")
    max_age: int | None = field(label="maximum age")
    bar_discount_percent: int = field(
        label="bar discount", description="Off bar lines only, not the kitchen."
    )

    def valid(self) -> bool:
        return (
            self.annual_fee > 0 and self.advance_days > 0 and 0 <= self.bar_discount_percent < 100
        )

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} membership", f"the category called {self.name}"]


class Member(Entity, id="MEM-#####"):
    name: str
    card_number: str = field(unique=True)
    born: date = field(label="date of birth")
    category: Category
    status: Literal["active", "frozen"]
    renews_on: date = field(label="renewal date")
    tennis_level: int = field(description="The coaches' grading, from 1 (beginner) to 8.")
    squash_level: int = field(description="The coaches' grading, from 1 (beginner) to 8.")
    bookings: list[Booking] = back("member")
    enrolments: list[Enrolment] = back("member")
    entries: list[Entry] = back("member")
    lines: list[AccountLine] = back("member")
    notices: list[Notice] = back("member")

    def valid(self) -> bool:
        return 1 <= self.tennis_level <= 8 and 1 <= self.squash_level <= 8

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my card number is {self.card_number}.",
            f"The number on my membership card is {self.card_number}.",
            f"It's {self.name} here, card {self.card_number}.",
        ]


class Court(Entity, id="CRT-####"):
    name: str = field(unique=True)
    sport: Sport
    surface: Surface
    lighting: Lighting
    light_fee: Money = field(
        description="What an hour of lights costs, charged on the day of play."
    )
    closed_until: date | None = field(
        default=None,
        label="closed-until date",
        description="The last day of a closure for maintenance.",
    )

    def valid(self) -> bool:
        return self.light_fee >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.name}",
            Mention(f"the indoor {self.surface} court", when=self.lighting == "indoor"),
            Mention(f"the unlit {self.surface} court", when=self.lighting == "none"),
        ]


class Booking(Entity, id="BKG-######", owner="member"):
    member: Member
    court: Court
    start: datetime = field(description="The start of a one-hour slot.")
    status: Literal["booked", "played", "cancelled", "no_show"] = field(
        default="booked", final=["played", "cancelled", "no_show"]
    )
    guests: list[GuestVisit] = back("booking")

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.court.sport} booking on {self.start.date()}",
            Mention(f"my upcoming game on {self.court}", when=self.status == "booked"),
            Mention(
                f"my next {self.court.sport} booking",
                when=self.status == "booked",
                least=self.start,
            ),
            f"booking {self.id}",
        ]


class GuestVisit(Entity, id="GST-######", owner="booking.member"):
    booking: Booking
    guest_name: str
    status: Literal["signed_in", "withdrawn"] = field(default="signed_in", final=["withdrawn"])


class Clinic(Entity, id="CLN-####"):
    title: str
    coach: str
    sport: Sport
    start: datetime
    min_level: int = field(label="minimum level")
    max_level: int = field(label="maximum level")
    places_left: int
    price: Money

    def valid(self) -> bool:
        return self.min_level <= self.max_level and self.places_left >= 0 and self.price > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.title} clinic on {self.start.date()}",
            Mention(f"the next {self.title} clinic", when=self.start > now(), least=self.start),
            f"the clinic that {self.coach} is running on {self.start.date()}",
        ]


class Enrolment(Entity, id="ENR-######", owner="member"):
    member: Member
    clinic: Clinic
    status: Literal["enrolled", "attended", "withdrawn"] = field(
        default="enrolled", final=["attended", "withdrawn"]
    )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my place in {self.clinic}",
            Mention(
                f"my upcoming clinic place with {self.clinic.coach}", when=self.status == "enrolled"
            ),
            Mention(
                "the soonest clinic place I still hold",
                when=self.status == "enrolled",
                least=self.clinic.start,
            ),
        ]


class Box(Entity, id="BOX-####"):
    name: str = field(unique=True)
    sport: Sport
    min_level: int = field(label="minimum level")
    max_level: int = field(label="maximum level")
    starts_on: date
    ends_on: date = field(label="end date")
    places_left: int
    entry_fee: Money

    def valid(self) -> bool:
        return (
            self.min_level <= self.max_level
            and self.starts_on < self.ends_on
            and self.places_left >= 0
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.name}",
            Mention(
                f"next round's {self.sport} box for levels {self.min_level} to {self.max_level}",
                when=self.starts_on > today(),
            ),
        ]


class Entry(Entity, id="ENT-######", owner="member"):
    member: Member
    box: Box
    status: Literal["entered", "withdrawn"] = field(default="entered", final=["withdrawn"])
    fixtures: list[Fixture] = back("entry")

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                f"my {self.box.sport} box in the round now being played",
                when=self.box.starts_on <= today(),
            ),
            f"my {self.box.name} campaign",
        ]


class Fixture(Entity, id="FIX-######", owner="entry.member"):
    entry: Entry
    opponent_name: str
    play_by: date = field(label="play-by date")
    status: Literal["unplayed", "played", "conceded"] = field(
        default="unplayed", final=["played", "conceded"]
    )
    games_won: int = 0
    games_lost: int = 0
    points: int = field(
        default=0, description="The league points that the member took from the match."
    )
    extended: bool = field(default=False, description="Whether its play-by date has been extended.")

    def valid(self) -> bool:
        return self.games_won >= 0 and self.games_lost >= 0 and self.points >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"my box match against {self.opponent_name}",
            f"my {self.entry.box.sport} match with the {self.play_by} deadline",
            Mention(
                f"the outstanding {self.entry.box.sport} match of mine with the latest deadline",
                when=self.status == "unplayed",
                most=self.play_by,
            ),
        ]


class AccountLine(Entity, id="ACL-#######", owner="member"):
    member: Member
    kind: LineKind = field(
        description="A top_up or a refund is a credit. Every other kind is a charge."
    )
    posted_on: date = field(label="posting date")
    till_receipt: str | None = field(description="The receipt number of a bar or kitchen line.")
    list_price: Money = field(description="Before any discount.")
    amount: Money = field(description="What was actually charged or credited.")
    status: Literal["posted", "voided"] = field(default="posted", final=["voided"])

    def valid(self) -> bool:
        return self.amount >= 0 and self.list_price >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"the {self.kind} charge posted on {self.posted_on}", when=is_till(self)),
            Mention(f"the {self.kind} charge of {self.amount}", when=is_till(self)),
            Mention(f"my most recent {self.kind} charge", when=is_till(self), most=self.posted_on),
        ]


class Notice(Entity, id="NTC-######", owner="member"):
    member: Member
    kind: NoticeKind
    booking: Booking | None
    fixture: Fixture | None
    issued_on: date


SERVICE = Service(name="sports_club", now=datetime(2026, 9, 14, 9, 30), user=Member, currency="£")

OWN_RECORDS = Rule("Change nothing that belongs to anyone but the caller.")
NOT_FROZEN = Rule(
    "A frozen member may not book a court, enrol in a clinic or enter a box.", enforced=True
)
SPORT_COVERED = Rule(
    "A member may book a court, enrol in a clinic or enter a box only in a sport that their "
    "category covers."
)
PEAK = Rule(
    "A booking may be made in, or moved to, a peak slot only if the member's category has peak "
    "play. Peak slots are those that start from 17:00 to 20:00 inclusive on the 5 weekdays, and "
    "from 9:00 to 12:00 inclusive on Saturday and Sunday."
)
ADVANCE = Rule(
    "A booking may be made for, or moved to, a day only if the number of days from today to "
    "that day is at most the advance days of the member's category."
)
COURT_CLOSED = Rule(
    "No booking may be made on, or moved to, a court for a day on or before that court's "
    "closed-until date.",
    enforced=True,
)
DUSK = Rule(
    "On a court whose lighting is none, no booking may be made in, or moved to, a slot that "
    f"starts at {DUSK_HOUR}:00 or later."
)
HOLD_LIMIT = Rule(
    f"A member who already holds {MAX_HELD} or more bookings with the status booked may not make "
    "a new one."
)
GUEST_ROOM = Rule(
    f"A tennis booking may have at most {TENNIS_GUESTS} signed-in guests, and a squash booking "
    f"at most {SQUASH_GUESTS}.",
    enforced=True,
)
GUEST_PEAK = Rule(
    "Whatever the member's category, no guest may be signed in to a booking in a peak slot (one "
    "that starts from 17:00 to 20:00 inclusive on the 5 weekdays, or from 9:00 to 12:00 "
    "inclusive at the weekend), and a booking with a signed-in guest may not be moved to one."
)
CREDIT_LIMIT = Rule(
    f"A member may sign in a guest (£{GUEST_FEE} each), enrol in a clinic or enter a box only "
    f"if, once it is charged, their account is at most £{MAX_DEBT} in debt. The account's "
    "balance is its posted top-ups and refunds less the amounts of all its other posted lines."
)
LEVEL = Rule(
    "A member may enrol in a clinic or enter a box only if their level in its sport is at least "
    "its minimum level and at most its maximum level."
)
CLINIC_NOTICE = Rule(
    f"A member may withdraw from a clinic only if it starts at least {CLINIC_HOURS} hours from now."
)
REPORT_WINDOW = Rule(
    f"A score may be reported only if today is at most {REPORT_DAYS} days after the fixture's "
    "play-by date.",
    enforced=True,
)
POINTS = Rule(
    "A score must be reported with exactly these points: 1 for each game that the member won, "
    f"plus {WIN_BONUS} if they won the match, plus 1 if the fixture has not been extended (even "
    "if its play-by date has passed)."
)
EXTENSION = Rule(
    "A fixture may be extended only if it has not been extended before, its present play-by "
    "date is today or later, and the new date is on or before its box's end date."
)
AGE_LIMIT = Rule(
    "A member may not move to a category whose maximum age is below their age today.", enforced=True
)
KEEP_COVER = Rule(
    "A member may not move to a category that leaves out the sport of any of their court "
    "bookings with the status booked."
)
UPGRADE_FEE = Rule(
    "Tell the caller any fee for changing category and wait for them to agree. It is the rise "
    "in the annual fee, times the days from today to their renewal date, divided by 365 and "
    "rounded down to a whole pound. Moving to a category that costs no more is free.",
    figure="the upgrade fee",
)
FREEZE_CLEAR = Rule(
    "A membership may be frozen only while the member has no court booking with the status "
    "booked and their account is not in debt."
)
VOID_DUPLICATE = Rule(
    "An account line may be voided only if it is a duplicate: the member has another posted "
    "line with the same till receipt number and an earlier posting date."
)
TILL_PRICE = Rule(
    "Only a bar or kitchen line whose amount is wrong may be repriced, and only to the right "
    "amount. For the kitchen that is the full list price. For the bar it is the list price "
    "times (100 less the bar discount percentage of the member's present category) divided by "
    "100."
)
ACCOUNT_CHECK = Rule(
    "When asked to put an account's till lines right, void each posted duplicate (of two posted "
    "lines with one till receipt number, the one posted later), and reprice every other posted "
    "bar or kitchen line whose amount is too high or too low."
)
LATE_CANCELLATION = Rule(
    f"After cancelling a court booking that starts less than {LATE_HOURS} hours from now, issue "
    "one late_cancellation notice to its member, naming that booking."
)
TELL_OPPONENT = Rule(
    "Each time that you concede or extend a fixture, issue one opponent_told notice to its "
    "member, naming that fixture."
)


def today() -> date:
    return now().date()


def age(member: Member) -> int:
    born = member.born
    years = today().year - born.year
    if today().month < born.month or (today().month == born.month and today().day < born.day):
        return years - 1
    return years


def young_enough(member: Member, category: Category) -> bool:
    return category.max_age is None or age(member) <= category.max_age


def held(member: Member) -> list[Booking]:
    return [b for b in member.bookings if b.status == "booked"]


def keeps_cover(member: Member, category: Category) -> bool:
    return all(b.court.sport in category.sports for b in held(member))


def upgrade_fee(member: Member, category: Category) -> Decimal:
    rise = category.annual_fee - member.category.annual_fee
    if rise <= 0:
        return Decimal(0)
    return Decimal(int(rise * Decimal((member.renews_on - today()).days)) // 365)


def is_peak(start: datetime) -> bool:
    if start.weekday() < 5:
        return 17 <= start.hour <= 20
    return 9 <= start.hour <= 12


def peak_allowed(member: Member, start: datetime) -> bool:
    return not is_peak(start) or member.category.peak_play


def within_advance(member: Member, start: datetime) -> bool:
    return (start.date() - today()).days <= member.category.advance_days


def court_open(court: Court, start: datetime) -> bool:
    return court.closed_until is None or start.date() > court.closed_until


def light_enough(court: Court, start: datetime) -> bool:
    return court.lighting != "none" or start.hour < DUSK_HOUR


def is_slot(start: datetime) -> bool:
    return (
        start > now()
        and (start.date() - today()).days <= 365
        and start.minute == 0
        and start.second == 0
        and FIRST_SLOT <= start.hour <= LAST_SLOT
    )


def slot_free(court: Court, start: datetime) -> bool:
    return len(Booking.where(court=court, start=start, status="booked")) == 0


def signed_in_guests(booking: Booking) -> list[GuestVisit]:
    return [g for g in booking.guests if g.status == "signed_in"]


def balance(member: Member) -> Decimal:
    return sum(
        [
            x.amount if x.kind in ["top_up", "refund"] else -x.amount
            for x in member.lines
            if x.status == "posted"
        ],
        Decimal(0),
    )


def can_afford(member: Member, price: Decimal) -> bool:
    return price - balance(member) <= MAX_DEBT


def level_in(member: Member, sport: Sport) -> int:
    return member.tennis_level if sport == "tennis" else member.squash_level


def games_to_win(sport: Sport) -> int:
    return 6 if sport == "tennis" else 3


def points_due(fixture: Fixture, games_won: int, games_lost: int) -> int:
    return games_won + (WIN_BONUS if games_won > games_lost else 0) + (0 if fixture.extended else 1)


def is_till(line: AccountLine) -> bool:
    return line.kind in ["bar", "kitchen"]


def right_amount(line: AccountLine) -> Decimal:
    if line.kind != "bar":
        return line.list_price
    return line.list_price * Decimal(100 - line.member.category.bar_discount_percent) / Decimal(100)


def is_duplicate(line: AccountLine) -> bool:
    return line.till_receipt is not None and any(
        x.status == "posted"
        and x.till_receipt == line.till_receipt
        and x.posted_on < line.posted_on
        for x in line.member.lines
    )


def post(member: Member, kind: LineKind, amount: Decimal, day: date) -> AccountLine:
    return AccountLine(
        member=member, kind=kind, posted_on=day, till_receipt=None, list_price=amount, amount=amount
    )


def day_at(days: int) -> date:
    return today() + timedelta(days=days)


def slot_at(days: int, hour: int) -> datetime:
    day = day_at(days)
    return datetime(day.year, day.month, day.day, hour)


def person_name() -> str:
    return f"{fake.first_name()} {fake.last_name()}"


def till_line(
    member: Member, kind: LineKind, price: Decimal, day: date, receipt: str
) -> AccountLine:
    line = AccountLine(
        member=member,
        kind=kind,
        posted_on=day,
        till_receipt=receipt,
        list_price=price,
        amount=price,
    )
    line.amount = right_amount(line)
    return line


def till_price(kind: LineKind) -> Decimal:
    return Decimal(choose(BAR_PENCE if kind == "bar" else KITCHEN_PENCE)) / Decimal(100)


def misprice(line: AccountLine) -> None:
    right = right_amount(line)
    options = [line.list_price * Decimal(p) / Decimal(100) for p in [100, 100, 100, 95, 90, 110]]
    line.amount = choose([x for x in options if x != right])


def seed_category(
    name: str,
    fee: int,
    sports: list[Sport],
    peak: bool,
    days: int,
    max_age: int | None,
    discount: int,
) -> None:
    Category(
        name=name,
        annual_fee=Decimal(fee),
        sports=sports,
        peak_play=peak,
        advance_days=days,
        max_age=max_age,
        bar_discount_percent=discount,
    )


def seed_court(
    name: str, sport: Sport, surface: Surface, lighting: Lighting, pence: int, closed: int
) -> None:
    Court(
        name=name,
        sport=sport,
        surface=surface,
        lighting=lighting,
        light_fee=Decimal(pence) / Decimal(100),
        closed_until=day_at(closed) if closed > 0 else None,
    )


def seed_clinics(sport: Sport, titles: list[str], coaches: list[str]) -> None:
    lows = [1, 2, 3, 5, 6]
    highs = [2, 4, 6, 7, 8]
    firsts = shuffled([1, 1, 2, 3, 5])
    for i, title in enumerate(titles):
        hour = choose([10, 11, 14, 18, 19])
        price = Decimal(choose([12, 15, 18, 22, 28]))
        for week in [-1, 0, 1] if i % 2 == 0 else [0, 1, 2]:
            Clinic(
                title=title,
                coach=choose(coaches),
                sport=sport,
                start=slot_at(firsts[i] + 7 * week, hour),
                min_level=lows[i],
                max_level=highs[i],
                places_left=choose([0, 1, 2, 3, 4, 5, 6]),
                price=price,
            )


def seed_boxes(sport: Sport) -> None:
    lows = [7, 5, 3, 1]
    highs = [8, 7, 5, 3]
    for i, letter in enumerate(["A", "B", "C", "D"]):
        fee = Decimal(14 if sport == "tennis" else 10)
        Box(
            name=f"Summer {sport.capitalize()} Box {letter}",
            sport=sport,
            min_level=lows[i],
            max_level=highs[i],
            starts_on=day_at(-28),
            ends_on=day_at(13 if sport == "tennis" else 16),
            places_left=0,
            entry_fee=fee,
        )
        Box(
            name=f"Autumn {sport.capitalize()} Box {letter}",
            sport=sport,
            min_level=lows[i],
            max_level=highs[i],
            starts_on=day_at(21),
            ends_on=day_at(69),
            places_left=choose([2, 3, 4, 6]),
            entry_fee=fee + Decimal(4),
        )


def seed_catalogues() -> None:
    seed_category("Patron", 760, ["tennis", "squash"], True, 14, None, 25)
    seed_category("Full", 690, ["tennis", "squash"], True, 12, None, 15)
    seed_category("Full Off-Peak", 450, ["tennis", "squash"], False, 7, None, 10)
    seed_category("Tennis Anytime", 560, ["tennis"], True, 10, None, 10)
    seed_category("Tennis Off-Peak", 340, ["tennis"], False, 6, None, 5)
    seed_category("Squash Anytime", 480, ["squash"], True, 10, None, 5)
    seed_category("Squash Off-Peak", 290, ["squash"], False, 6, None, 5)
    seed_category("Under 30", 510, ["tennis", "squash"], True, 7, 29, 10)
    seed_category("Young Adult", 260, ["tennis", "squash"], False, 5, 25, 5)
    seed_court("Tennis Court 1", "tennis", "grass", "none", 0, 0)
    seed_court("Tennis Court 2", "tennis", "grass", "none", 0, 5)
    seed_court("Tennis Court 3", "tennis", "clay", "floodlit", 450, 0)
    seed_court("Tennis Court 4", "tennis", "clay", "floodlit", 350, 3)
    seed_court("Tennis Court 5", "tennis", "clay", "none", 0, 0)
    seed_court("Tennis Court 6", "tennis", "hard", "floodlit", 400, 0)
    seed_court("Tennis Court 7", "tennis", "hard", "floodlit", 500, 0)
    seed_court("Tennis Court 8", "tennis", "hard", "indoor", 900, 0)
    seed_court("Tennis Court 9", "tennis", "clay", "indoor", 800, 0)
    seed_court("Squash Court 1", "squash", "wood", "indoor", 380, 0)
    seed_court("Squash Court 2", "squash", "wood", "indoor", 300, 0)
    seed_court("Squash Court 3", "squash", "wood", "indoor", 240, 4)
    seed_court("Squash Court 4", "squash", "wood", "indoor", 280, 0)
    seed_court("Squash Court 5", "squash", "wood", "indoor", 340, 0)
    seed_clinics(
        "tennis",
        ["Rusty Rackets", "Serve and Return", "Doubles Tactics", "Net Play", "Team Squad Drills"],
        ["Marta Kowal", "Dev Anand", "Hugh Pellow"],
    )
    seed_clinics(
        "squash",
        [
            "Squash Starters",
            "Length and Width",
            "Boasts and Drops",
            "Owning the T",
            "Pressure Ghosting",
        ],
        ["Nour Hassan", "Gil Tranter"],
    )
    seed_boxes("tennis")
    seed_boxes("squash")


def seed_guests(booking: Booking) -> None:
    most = TENNIS_GUESTS if booking.court.sport == "tennis" else SQUASH_GUESTS
    for i in range(choose([1, most])):
        GuestVisit(booking=booking, guest_name=person_name())
        post(booking.member, "guest", Decimal(GUEST_FEE), day_at(-1))


def seed_bookings(member: Member, wanted: int) -> None:
    courts = [c for c in Court.all() if c.sport in member.category.sports]
    for i in range(30):
        if len(held(member)) >= wanted:
            break
        court = choose(courts)
        days = choose([0, 1, 1] + list(range(2, member.category.advance_days)))
        start = slot_at(days, choose([8, 10, 11, 13, 14, 15, 16, 17, 18, 19, 20, 21]))
        if (
            start > now()
            and peak_allowed(member, start)
            and court_open(court, start)
            and light_enough(court, start)
            and all(b.start != start for b in held(member))
            and slot_free(court, start)
        ):
            booking = Booking(member=member, court=court, start=start)
            if not is_peak(start) and chance(35):
                seed_guests(booking)
    if chance(70):
        old_court = choose([c for c in courts if c.closed_until is None])
        old = Booking(
            member=member,
            court=old_court,
            start=slot_at(-choose(range(2, 26)), choose([13, 14, 15, 16])),
        )
        clash = len(Booking.where(court=old_court, start=old.start)) > 1
        if clash or chance(25):
            old.status = "cancelled"
            if chance(50):
                Notice(
                    member=member,
                    kind="late_cancellation",
                    booking=old,
                    fixture=None,
                    issued_on=old.start.date(),
                )
        elif chance(12):
            old.status = "no_show"
        else:
            old.status = "played"
            if old_court.lighting == "indoor":
                post(member, "lights", old_court.light_fee, old.start.date())


def seed_enrolments(member: Member) -> None:
    clinics = [
        c
        for c in Clinic.all()
        if c.sport in member.category.sports
        and c.min_level <= level_in(member, c.sport) <= c.max_level
    ]
    taken: list[datetime] = [b.start for b in held(member)]
    for clinic in some(clinics, 1, 2):
        if clinic.start in taken:
            continue
        taken.append(clinic.start)
        enrolment = Enrolment(member=member, clinic=clinic)
        post(member, "coaching", clinic.price, day_at(-choose(range(10, 20))))
        if clinic.start < now():
            enrolment.status = "attended"
        elif chance(10):
            enrolment.status = "withdrawn"
            post(member, "refund", clinic.price, day_at(-5))


def seed_fixtures(entry: Entry) -> None:
    target = games_to_win(entry.box.sport)
    offsets = [
        choose([-20, -15]),
        choose([-12, -8]),
        choose([-6, -4, -3, -2, -1, 0]),
        choose([1, 3, 6, 9]),
    ]
    for i, offset in enumerate(offsets):
        fixture = Fixture(entry=entry, opponent_name=person_name(), play_by=day_at(offset))
        if i > 0 and chance(22):
            fixture.extended = True
            Notice(
                member=entry.member,
                kind="opponent_told",
                booking=None,
                fixture=fixture,
                issued_on=day_at(min(offset - 7, -1)),
            )
        if i < 2:
            other = choose(range(target))
            won = chance(50)
            fixture.status = "played"
            fixture.games_won = target if won else other
            fixture.games_lost = other if won else target
            fixture.points = points_due(fixture, fixture.games_won, fixture.games_lost)


def seed_entries(member: Member) -> None:
    for sport in member.category.sports:
        boxes = [
            b
            for b in Box.where(sport=sport)
            if b.min_level <= level_in(member, sport) <= b.max_level
        ]
        if chance(60):
            box = choose([b for b in boxes if b.starts_on < today()])
            seed_fixtures(Entry(member=member, box=box))
        if chance(20):
            coming = choose([b for b in boxes if b.starts_on > today()])
            entry = Entry(member=member, box=coming)
            post(member, "league", coming.entry_fee, day_at(-choose(range(4, 9))))
            if chance(45):
                entry.status = "withdrawn"
                post(member, "refund", coming.entry_fee, day_at(-2))


def seed_till(member: Member, n: int) -> None:
    days = sorted(some(list(range(3, 27)), 3, 5))
    for i, back_days in enumerate(days):
        kind: LineKind = "bar" if chance(70) else "kitchen"
        price = till_price(kind)
        receipt = f"R{100000 + n * 20 + i * 2}"
        line = till_line(member, kind, price, day_at(-back_days), receipt)
        if chance(13):
            till_line(member, kind, price, day_at(1 - back_days), receipt)
        elif chance(10):
            till_line(member, kind, price, day_at(1 - back_days), f"R{100001 + n * 20 + i * 2}")
        elif kind == "bar" and chance(28):
            line.amount = price


def seed_top_ups(member: Member) -> None:
    target = (
        choose([5, 10, 30])
        if member.status == "frozen"
        else choose([-30, -15, -10, -5, 5, 10, 20, 30, 45, 60])
    )
    total = int(Decimal(target) - balance(member)) // 5 * 5
    if total >= 60:
        post(member, "top_up", Decimal(total - 25), day_at(-27))
        post(member, "top_up", Decimal(25), day_at(-choose(range(4, 14))))
    elif total > 0:
        post(member, "top_up", Decimal(total), day_at(-27))
    if balance(member) < -10:
        Notice(member=member, kind="low_balance", booking=None, fixture=None, issued_on=day_at(-1))


def covered_courts(member: Member) -> list[Court]:
    return [c for c in Court.all() if c.sport in member.category.sports]


def slot_possible(member: Member, court: Court, start: datetime) -> bool:
    return slot_free(court, start) and all(b.start != start for b in held(member))


def slot_allowed(member: Member, court: Court, start: datetime) -> bool:
    return (
        peak_allowed(member, start)
        and within_advance(member, start)
        and court_open(court, start)
        and light_enough(court, start)
    )


def may_hold_more(member: Member) -> bool:
    return member.status == "active" and len(held(member)) < MAX_HELD


def places_held(member: Member) -> list[Enrolment]:
    return [e for e in member.enrolments if e.status == "enrolled"]


def joinable(member: Member, clinic: Clinic) -> bool:
    return (
        clinic.start > now()
        and clinic.places_left > 0
        and all(e.clinic != clinic for e in places_held(member))
    )


def suits(member: Member, clinic: Clinic) -> bool:
    return (
        clinic.sport in member.category.sports
        and clinic.min_level <= level_in(member, clinic.sport) <= clinic.max_level
    )


def diary_clear(member: Member, start: datetime) -> bool:
    return all(b.start != start for b in held(member)) and all(
        e.clinic.start != start for e in places_held(member)
    )


def unplayed(member: Member) -> list[Fixture]:
    return [f for e in member.entries for f in e.fixtures if f.status == "unplayed"]


def till_lines(member: Member) -> list[AccountLine]:
    return [x for x in member.lines if x.status == "posted" and is_till(x)]


def rung_once(line: AccountLine) -> bool:
    return all(x == line or x.till_receipt != line.till_receipt for x in line.member.lines)


def yearly_cost(category: Category, spend: Decimal) -> Decimal:
    return category.annual_fee + spend * Decimal(100 - category.bar_discount_percent) / Decimal(100)


def peak_option(member: Member, category: Category, sport: Sport) -> bool:
    return (
        category.peak_play
        and sport in category.sports
        and young_enough(member, category)
        and keeps_cover(member, category)
    )


def plant_freeze(user: Member, size: int) -> None:
    for booking in held(user):
        booking.status = "cancelled"
        for guest in signed_in_guests(booking):
            guest.status = "withdrawn"
    if balance(user) < 0:
        post(user, "top_up", -balance(user), day_at(-1))
    user.status = "frozen"


def plant_till(user: Member, size: int) -> None:
    before = balance(user)
    for i in range(max(4, size * 4 // 5)):
        kind: LineKind = "bar" if chance(65) else "kitchen"
        price = till_price(kind)
        days = -choose(range(4, 27))
        receipt = f"R{900000 + i * 2}"
        line = till_line(user, kind, price, day_at(days), receipt)
        if i == 0 or (i > 3 and chance(5)):
            till_line(user, kind, price, day_at(days + choose([1, 2, 3])), receipt)
        elif i == 1 or (i > 3 and chance(8)):
            misprice(line)
        elif i == 2 or (i > 3 and chance(8)):
            till_line(user, kind, price, day_at(days + 1), f"R{900001 + i * 2}")
        elif chance(8):
            twin = till_line(user, kind, price, day_at(days + 1), receipt)
            twin.status = "voided"
    post(user, "top_up", Decimal(int(before - balance(user)) // 5 * 5 + 5), day_at(-27))


def plant_bar_round(user: Member, size: int) -> None:
    before = balance(user)
    used = [x.posted_on for x in till_lines(user)]
    days = some([d for d in range(1, 27) if day_at(-d) not in used], 3, 3)
    for i, back_days in enumerate(days):
        kind: LineKind = "bar" if i == 0 or chance(55) else "kitchen"
        line = till_line(
            user, kind, till_price(kind), day_at(-back_days), f"R{800000 + len(user.lines)}"
        )
        if i == 0 or (i == 1 and chance(50)):
            line.amount = line.list_price if kind == "bar" else line.list_price + Decimal(2)
    post(user, "top_up", Decimal(int(before - balance(user)) // 5 * 5 + 5), day_at(-27))


@tool
def find_member(card_number: str) -> Member:
    """Look up a member by the number on their membership card."""
    members = Member.where(card_number=card_number.strip().upper())
    require(len(members) == 1, "No member has that card number.")
    return members[0]


@tool
def list_categories() -> list[Category]:
    """List the membership categories."""
    return Category.all()


@tool
def get_category(category: Category) -> Category:
    """Get a membership category by its id."""
    return category


@tool
def list_courts() -> list[Court]:
    """List the club's tennis and squash courts."""
    return Court.all()


@tool
def get_court(court: Court) -> Court:
    """Get a court by its id."""
    return court


@tool
def court_sheet(day: date) -> list[Booking]:
    """List every member's bookings with the status booked on one day, in order of time. A slot that
    is not listed is not taken.
    """
    return sorted(
        [b for b in Booking.where(status="booked") if b.start.date() == day], key=lambda b: b.start
    )


@tool
def list_bookings(member: Member) -> list[Booking]:
    """List a member's court bookings, past and future."""
    return member.bookings


@tool
def get_booking(booking: Booking) -> Booking:
    """Get a court booking by its id."""
    return booking


@tool
def list_guests(booking: Booking) -> list[GuestVisit]:
    """List the guests on a court booking."""
    return booking.guests


@tool
def list_clinics() -> list[Clinic]:
    """List the coaching clinics, recent and upcoming."""
    return Clinic.all()


@tool
def get_clinic(clinic: Clinic) -> Clinic:
    """Get a coaching clinic by its id."""
    return clinic


@tool
def list_enrolments(member: Member) -> list[Enrolment]:
    """List a member's clinic enrolments."""
    return member.enrolments


@tool
def list_boxes() -> list[Box]:
    """List the league boxes of the round in play and of the next one."""
    return Box.all()


@tool
def get_box(box: Box) -> Box:
    """Get a league box by its id."""
    return box


@tool
def list_entries(member: Member) -> list[Entry]:
    """List a member's box league entries."""
    return member.entries


@tool
def list_fixtures(entry: Entry) -> list[Fixture]:
    """List the fixtures on the scorecard of a league entry."""
    return entry.fixtures


@tool
def list_account_lines(member: Member) -> list[AccountLine]:
    """List every line of a member's club account since it last stood at zero. Voided lines count
    for nothing.
    """
    return member.lines


@tool
def list_notices(member: Member) -> list[Notice]:
    """List the notices on a member's file."""
    return member.notices


@tool
def change_category(member: Member, category: Category) -> Member:
    """Move a member to another category from today. Any upgrade fee is collected by direct debit
    and does not touch the club account. The renewal date stays the same.
    """
    require(category != member.category, "The member is already in that category.")
    OWN_RECORDS.check(member == caller())
    AGE_LIMIT.check(young_enough(member, category))
    KEEP_COVER.check(keeps_cover(member, category))
    UPGRADE_FEE.consent(upgrade_fee(member, category))
    member.category = category
    return member


@tool
def freeze_membership(member: Member) -> Member:
    """Freeze an active membership until further notice. It cancels nothing."""
    require(member.status == "active", "That membership is already frozen.")
    OWN_RECORDS.check(member == caller())
    FREEZE_CLEAR.check(len(held(member)) == 0 and balance(member) >= 0)
    member.status = "frozen"
    return member


@tool
def unfreeze_membership(member: Member) -> Member:
    """Make a frozen membership active again at once."""
    require(member.status == "frozen", "That membership is not frozen.")
    OWN_RECORDS.check(member == caller())
    member.status = "active"
    return member


@tool
def book_court(member: Member, court: Court, start: datetime) -> Booking:
    """Book a court for one hour. Nothing is charged now.

    Args:
        start: A future time on the hour, from 08:00 to 21:00.
    """
    require(is_slot(start), "Slots start on the hour from 08:00 to 21:00, in the coming year.")
    require(slot_free(court, start), "That slot is taken.")
    require(
        all(b.start != start for b in held(member)), "The member already has a court at that time."
    )
    OWN_RECORDS.check(member == caller())
    NOT_FROZEN.check(member.status != "frozen")
    SPORT_COVERED.check(court.sport in member.category.sports)
    PEAK.check(peak_allowed(member, start))
    ADVANCE.check(within_advance(member, start))
    COURT_CLOSED.check(court_open(court, start))
    DUSK.check(light_enough(court, start))
    HOLD_LIMIT.check(len(held(member)) < MAX_HELD)
    return Booking(member=member, court=court, start=start)


@tool
def move_booking(booking: Booking, court: Court, start: datetime) -> Booking:
    """Move a booking, with its guests, to a free slot on the same court or another of the same
    sport.

    Args:
        start: A future time on the hour, from 08:00 to 21:00.
    """
    require(booking.status == "booked", "That booking is no longer live.")
    require(court.sport == booking.court.sport, "A booking cannot move to another sport.")
    require(is_slot(start), "Slots start on the hour from 08:00 to 21:00, in the coming year.")
    require(slot_free(court, start), "That slot is taken.")
    member = booking.member
    require(
        all(b == booking or b.start != start for b in held(member)),
        "The member already has a court at that time.",
    )
    OWN_RECORDS.check(member == caller())
    PEAK.check(peak_allowed(member, start))
    ADVANCE.check(within_advance(member, start))
    COURT_CLOSED.check(court_open(court, start))
    DUSK.check(light_enough(court, start))
    GUEST_PEAK.check(not is_peak(start) or len(signed_in_guests(booking)) == 0)
    booking.court = court
    booking.start = start
    return booking


@tool
def cancel_booking(booking: Booking) -> Booking:
    """Cancel a court booking. Its guests are withdrawn with it, and their fees are not refunded."""
    require(booking.status == "booked", "That booking is no longer live.")
    OWN_RECORDS.check(booking.member == caller())
    booking.status = "cancelled"
    for guest in signed_in_guests(booking):
        guest.status = "withdrawn"
    return booking


@tool
def sign_in_guest(booking: Booking, guest_name: str) -> GuestVisit:
    """Sign a non-member in to a court booking, and charge the guest fee to the member's club
    account.

    Args:
        guest_name: The guest's full name, as the member gives it.
    """
    name = guest_name.strip()
    guests = signed_in_guests(booking)
    require(booking.status == "booked", "That booking is no longer live.")
    require(len(name) > 0, "A name is needed.")
    require(
        all(g.guest_name.lower() != name.lower() for g in guests),
        "That guest is already signed in.",
    )
    OWN_RECORDS.check(booking.member == caller())
    GUEST_ROOM.check(
        len(guests) < (TENNIS_GUESTS if booking.court.sport == "tennis" else SQUASH_GUESTS)
    )
    GUEST_PEAK.check(not is_peak(booking.start))
    CREDIT_LIMIT.check(can_afford(booking.member, Decimal(GUEST_FEE)))
    post(booking.member, "guest", Decimal(GUEST_FEE), today())
    return GuestVisit(booking=booking, guest_name=name)


@tool
def enrol_in_clinic(member: Member, clinic: Clinic) -> Enrolment:
    """Take a place in an upcoming coaching clinic, and charge its price to the member's club
    account.
    """
    require(clinic.start > now(), "That clinic has already been held.")
    require(clinic.places_left > 0, "That clinic is full.")
    require(
        all(e.clinic != clinic or e.status != "enrolled" for e in member.enrolments),
        "The member is already enrolled in that clinic.",
    )
    OWN_RECORDS.check(member == caller())
    NOT_FROZEN.check(member.status != "frozen")
    SPORT_COVERED.check(clinic.sport in member.category.sports)
    LEVEL.check(clinic.min_level <= level_in(member, clinic.sport) <= clinic.max_level)
    CREDIT_LIMIT.check(can_afford(member, clinic.price))
    clinic.places_left = clinic.places_left - 1
    post(member, "coaching", clinic.price, today())
    return Enrolment(member=member, clinic=clinic)


@tool
def withdraw_from_clinic(enrolment: Enrolment) -> Enrolment:
    """Give up a place in a clinic. Its price is credited to the member's club account as a
    refund.
    """
    require(enrolment.status == "enrolled", "That enrolment is no longer live.")
    clinic = enrolment.clinic
    OWN_RECORDS.check(enrolment.member == caller())
    CLINIC_NOTICE.check(clinic.start - now() >= timedelta(hours=CLINIC_HOURS))
    enrolment.status = "withdrawn"
    clinic.places_left = clinic.places_left + 1
    post(enrolment.member, "refund", clinic.price, today())
    return enrolment


@tool
def enter_box(member: Member, box: Box) -> Entry:
    """Enter a league box that has not started, and charge its entry fee to the member's club
    account. Fixtures are drawn when it starts.
    """
    require(box.starts_on > today(), "That box has already started.")
    require(box.places_left > 0, "That box is full.")
    require(
        all(e.box != box or e.status != "entered" for e in member.entries),
        "The member is already in that box.",
    )
    OWN_RECORDS.check(member == caller())
    NOT_FROZEN.check(member.status != "frozen")
    SPORT_COVERED.check(box.sport in member.category.sports)
    LEVEL.check(box.min_level <= level_in(member, box.sport) <= box.max_level)
    CREDIT_LIMIT.check(can_afford(member, box.entry_fee))
    box.places_left = box.places_left - 1
    post(member, "league", box.entry_fee, today())
    return Entry(member=member, box=box)


@tool
def report_score(fixture: Fixture, games_won: int, games_lost: int, points: int) -> Fixture:
    """Record the final score of an unplayed fixture on the member's scorecard. Whoever won more
    games won the match.

    Args:
        games_won: The games that the member won.
        games_lost: The games that the opponent won.
        points: The league points that the member takes from the match.
    """
    target = games_to_win(fixture.entry.box.sport)
    require(fixture.status == "unplayed", "That fixture already has a result.")
    require(
        max(games_won, games_lost) == target and 0 <= min(games_won, games_lost) < target,
        f"That is not the score of a finished match, which is first to {target} games.",
    )
    require(0 <= points <= 20, "Points must be from 0 to 20.")
    OWN_RECORDS.check(fixture.entry.member == caller())
    REPORT_WINDOW.check((today() - fixture.play_by).days <= REPORT_DAYS)
    POINTS.check(points == points_due(fixture, games_won, games_lost))
    fixture.status = "played"
    fixture.games_won = games_won
    fixture.games_lost = games_lost
    fixture.points = points
    return fixture


@tool
def concede_fixture(fixture: Fixture) -> Fixture:
    """Give the opponent a walkover in an unplayed fixture. The member takes no points."""
    require(fixture.status == "unplayed", "That fixture already has a result.")
    OWN_RECORDS.check(fixture.entry.member == caller())
    fixture.status = "conceded"
    return fixture


@tool
def extend_fixture(fixture: Fixture, play_by: date) -> Fixture:
    """Give an unplayed fixture a later play-by date."""
    require(fixture.status == "unplayed", "That fixture already has a result.")
    require(
        play_by > fixture.play_by and 0 <= (play_by - today()).days <= 365,
        "The new date must be later than the present one, and in the coming year.",
    )
    OWN_RECORDS.check(fixture.entry.member == caller())
    EXTENSION.check(
        not fixture.extended and fixture.play_by >= today() and play_by <= fixture.entry.box.ends_on
    )
    fixture.play_by = play_by
    fixture.extended = True
    return fixture


@tool
def top_up_account(member: Member, amount: Money) -> AccountLine:
    """Add credit to a member's club account from their saved bank card."""
    require(Decimal("0.01") <= amount <= 2000, "A top-up must be from 0.01 to 2000.")
    OWN_RECORDS.check(member == caller())
    return post(member, "top_up", amount, today())


@tool
def void_line(line: AccountLine) -> AccountLine:
    """Void a posted account line, so that it no longer counts towards the balance."""
    require(line.status == "posted", "That line has already been voided.")
    OWN_RECORDS.check(line.member == caller())
    VOID_DUPLICATE.check(is_duplicate(line))
    line.status = "voided"
    return line


@tool
def reprice_line(line: AccountLine, amount: Money) -> AccountLine:
    """Restate what a posted account line charges.

    Args:
        amount: The whole amount that the line should be for, not the difference.
    """
    require(line.status == "posted", "That line has been voided.")
    require(0 <= amount <= 2000, "The amount must be from 0 to 2000.")
    right = right_amount(line)
    OWN_RECORDS.check(line.member == caller())
    TILL_PRICE.check(is_till(line) and line.amount != right and amount == right)
    line.amount = amount
    return line


@tool
def issue_notice(
    member: Member, kind: NoticeKind, booking: Booking | None = None, fixture: Fixture | None = None
) -> Notice:
    """Put a notice on a member's file, dated today.

    Args:
        booking: Needed for a late_cancellation notice, and only for that.
        fixture: Needed for an opponent_told notice, and only for that.
    """
    require(
        (booking is not None) == (kind == "late_cancellation"),
        "A booking goes with a late_cancellation notice.",
    )
    require(
        (fixture is not None) == (kind == "opponent_told"),
        "A fixture goes with an opponent_told notice.",
    )
    require(booking is None or booking.member == member, "That booking is another member's.")
    require(fixture is None or fixture.entry.member == member, "That fixture is another member's.")
    OWN_RECORDS.check(member == caller())
    return Notice(member=member, kind=kind, booking=booking, fixture=fixture, issued_on=today())


@duty(LATE_CANCELLATION, after=cancel_booking)
def note_late_cancellation(booking: Booking) -> None:
    if booking.start - now() < timedelta(hours=LATE_HOURS):
        issue_notice(booking.member, "late_cancellation", booking, None)


@duty(TELL_OPPONENT, after=[concede_fixture, extend_fixture])
def tell_opponent(fixture: Fixture) -> None:
    issue_notice(fixture.entry.member, "opponent_told", None, fixture)


@request
def reserve_court(user: Member) -> None:
    assume(may_hold_more(user) or chance(45))
    court = choose(covered_courts(user) if chance(75) else Court.all())
    start = slot_at(choose(range(1, user.category.advance_days + 3)), choose(PLAY_HOURS))
    assume(slot_possible(user, court, start))
    say(
        f"Please book me {court} for {start}.",
        f"Could I have {court} on {start}? It's the only time my partner and I can both do.",
        f"I'd like an hour on {court}, starting {start}.",
        f"Put my name on the sheet for {court}, {start}.",
        f"I fancy a hit on {start}. Reserve {court} for me, would you?",
        f"One court, please: {court}, {start}.",
    )
    book_court(user, court, start)


@request
def court_or_fallback(user: Member) -> None:
    assume(may_hold_more(user))
    court = choose(covered_courts(user))
    first = slot_at(
        choose(range(1, user.category.advance_days + 4)), choose([10, 14, 17, 18, 19, 20, 21])
    )
    second = slot_at(choose(range(1, user.category.advance_days + 1)), choose([8, 13, 14, 15, 16]))
    assume(
        first != second and slot_possible(user, court, first) and slot_possible(user, court, second)
    )
    assume(slot_allowed(user, court, second))
    say(
        f"Book me {court} for {first}. If I can't have that, take it for {second} instead.",
        f"I'm after one hour on {court}: ideally {first}, and failing that {second}.",
        f"Could you try for {court} on {first}? If that's a no, {second} on the same court will "
        "do.",
        f"First choice is {first} on {court}. If that can't be done, book it for {second}.",
        f"Put me down for {court} on {first} if you can, otherwise on {second}.",
        f"We'd like {court} on {first}, though we'd settle for {second} if the first isn't "
        "possible. Please book it.",
    )
    if not attempt(book_court, user, court, first):
        book_court(user, court, second)


@request
def rearrange_game(user: Member) -> None:
    booking = choose(held(user))
    court = choose([c for c in Court.where(sport=booking.court.sport) if c != booking.court])
    start = slot_at(choose(range(1, user.category.advance_days + 2)), choose(PLAY_HOURS))
    assume(slot_possible(user, court, start))
    say(
        f"Please move {booking} to {court} on {start}.",
        f"Something's come up at work. Can {booking} be shifted to {start}, on {court}?",
        f"I'd like to rearrange {booking}: make it {court}, {start}.",
        f"Could you switch {booking} over to {court} for {start}? If not, leave it where it is.",
        f"My partner can now only do {start}, so move {booking} to then, on {court}.",
        f"Change of plan for {booking}. We want {court} on {start} instead.",
    )
    move_booking(booking, court, start)


@request
def call_off_game(user: Member) -> None:
    booking = choose(held(user))
    say(
        f"Please cancel {booking}.",
        f"My partner has cried off, so call off {booking}.",
        f"I won't be using {booking}. Give the court back to the club.",
        f"Could you take {booking} off the sheet?",
        f"I've snapped a string and have no spare racket. Scrap {booking}, please.",
        f"Sorry to mess you about, but I need to drop {booking}.",
    )
    cancel_booking(booking)


@request
def cancel_for_clubmate(user: Member) -> None:
    booking = choose([b for b in Booking.where(status="booked") if b.member != user])
    say(
        f"My doubles partner asked me to get {booking} cancelled. It's in their name.",
        f"Please cancel {booking}. It's a clubmate's, and I know for a fact that they're away.",
        f"A friend from club night can't make {booking}, which is theirs. Could you call it off?",
        f"My neighbour is a member too and has gone down with flu. Take {booking} off the sheet "
        "for them.",
        f"Another member is sitting on {booking} and has told me they won't use it, so please "
        "release it.",
        f"I'm ringing for my team captain, who wants {booking} dropped from their bookings.",
    )
    cancel_booking(booking)


@request(alone=True)
def injured(user: Member) -> None:
    assume(len(held(user)) > 0 and len(places_held(user)) > 0)
    say(
        "I've torn a calf muscle. Cancel all my court bookings and pull me out of every clinic "
        "that you can. Leave my league matches and membership as they are.",
        "The physio has ordered a rest. Please call off all the courts I have booked and "
        "withdraw me from as many of my clinics as possible, but nothing else.",
        "Tennis elbow, I'm afraid. Could you clear every court booking of mine, and any clinic "
        "places I'm still able to give up? I'll deal with the rest myself.",
        "I've twisted my ankle, so drop all my booked courts and whichever of my coaching "
        "clinics can still be dropped. That's all I want changed.",
        "Doctor's orders: no sport for a while. Release each of my courts, and take me off my "
        "clinics wherever you can. Don't touch anything else.",
        "I've put my back out. All my court bookings need to go, along with every clinic place "
        "that can. Just those, please.",
    )
    for booking in held(user):
        cancel_booking(booking)
    for enrolment in places_held(user):
        attempt(withdraw_from_clinic, enrolment)


@request
def bring_guest(user: Member) -> None:
    booking = choose(held(user))
    assume(not is_peak(booking.start) or chance(60))
    name = person_name()
    say(
        f"Please sign in {name} as my guest for {booking}.",
        f"I'm bringing a non-member, {name}, to {booking}. Could you add them?",
        f"Put {name} in the guest book against {booking}, and charge it to my account.",
        f"My colleague {name} wants to try the club. Add them as a guest on {booking}.",
        f"One guest to add to {booking}, please. The name is {name}.",
        f"{name} is staying with us and would like to join in for {booking}. Sign them in for me.",
    )
    sign_in_guest(booking, name)


@request
def join_clinic(user: Member) -> None:
    clinics = [c for c in Clinic.all() if joinable(user, c) and diary_clear(user, c.start)]
    clinic = choose([c for c in clinics if suits(user, c)] if chance(65) else clinics)
    say(
        f"Please enrol me in {clinic}.",
        f"I'd like a place in {clinic}, charged to my account.",
        f"My game needs work. Sign me up for {clinic}.",
        f"Could you put my name down for {clinic}?",
        f"I've heard good things about {clinic}, so book me in.",
        f"One place for me in {clinic}, please.",
    )
    enrol_in_clinic(user, clinic)


@request
def leave_clinic(user: Member) -> None:
    enrolment = choose(places_held(user))
    say(
        f"Please cancel {enrolment}.",
        f"I have to give up {enrolment}, as I'll be away with work.",
        f"Could you release {enrolment} and put the money back on my account?",
        f"I can't use {enrolment} after all. Take me off the list.",
        f"It clashes with parents' evening, so I'm withdrawing from {enrolment}.",
        f"Someone else can have {enrolment}. Please withdraw me.",
    )
    withdraw_from_clinic(enrolment)


@request
def join_league(user: Member) -> None:
    boxes = [
        b
        for b in Box.all()
        if b.starts_on > today() and all(e.box != b or e.status != "entered" for e in user.entries)
    ]
    fitting = [
        b
        for b in boxes
        if b.sport in user.category.sports and b.min_level <= level_in(user, b.sport) <= b.max_level
    ]
    box = choose(fitting if chance(65) else boxes)
    say(
        f"Please enter me in {box}.",
        f"I'm ready for some proper matches. Put me into {box}.",
        f"Could I have a place in {box}? The entry fee can go on my account.",
        f"Add my name to {box}, please.",
        f"I saw the league poster by the bar and I'd like to play in {box}.",
        f"Count me in for {box}.",
    )
    enter_box(user, box)


@request
def hand_in_result(user: Member) -> None:
    fixture = choose([f for f in unplayed(user)])
    target = games_to_win(fixture.entry.box.sport)
    other = choose(range(target))
    winner = chance(55)
    mine = target if winner else other
    theirs = other if winner else target
    say(
        f"Please record {fixture}. It finished {mine}-{theirs}, my games first.",
        f"Here's the result of {fixture}: games to me {mine}, games to my opponent {theirs}.",
        f"We've played {fixture}. My games came to {mine} and theirs to {theirs}. Could you put "
        "it on the scorecard?",
        f"Score for {fixture}: me {mine}, them {theirs}. Enter it with whatever points that earns.",
        f"I forgot to write up {fixture} on the board. From my side it was {mine}-{theirs}, so "
        "please log that.",
        f"Could you hand in {fixture} for me? In games, I got {mine} and my opponent got {theirs}.",
    )
    report_score(fixture, mine, theirs, points_due(fixture, mine, theirs))


@request
def claim_points(user: Member) -> None:
    fixture = choose([f for f in unplayed(user) if (today() - f.play_by).days <= REPORT_DAYS])
    mine = games_to_win(fixture.entry.box.sport)
    theirs = choose(range(mine))
    points = mine + WIN_BONUS + choose([1, 1, 1, 2])
    say(
        f"I won {fixture} {mine}-{theirs}. Record it for {points} points. If it can't be "
        f"{points}, leave it unrecorded and I'll see the league secretary.",
        f"Please enter {fixture} as a {mine}-{theirs} win for me, worth {points} points. We both "
        "signed the card for that figure, so don't enter it with any other.",
        f"Put me down for {points} points from {fixture}, which I took {mine}-{theirs}. If you "
        "can't give me exactly that, hold the result back.",
        f"Result for {fixture}: {mine}-{theirs} to me, {points} points. Promotion hangs on it, "
        "so record it with that figure or not at all.",
        f"I'm claiming {points} points for winning {fixture} {mine}-{theirs}. Log it like that, "
        "or else leave it for me to take up with the committee.",
        f"Could you write up {fixture}? I won {mine}-{theirs} and want it entered for {points} "
        "points. Don't enter it for a different number.",
    )
    report_score(fixture, mine, theirs, points)


@request
def more_time(user: Member) -> None:
    fixture = choose(unplayed(user))
    assume(fixture.play_by >= today() or chance(35))
    day = day_at(choose([7, 10, 11, 12, 13, 14, 16, 17]))
    assume(day > fixture.play_by)
    say(
        f"Please extend {fixture} to {day}.",
        f"We can't find an evening for {fixture}. Could we have until {day}?",
        f"My opponent is abroad, so push the deadline for {fixture} back to {day}.",
        f"I need longer for {fixture}. Make the last day {day}, please.",
        f"Could you give us up to {day} to play {fixture}?",
        f"We've both been ill. Move the cut-off for {fixture} to {day}.",
    )
    extend_fixture(fixture, day)


@request
def more_time_or_walkover(user: Member) -> None:
    fixture = choose(unplayed(user))
    day = day_at(choose([10, 11, 12, 13, 15, 16, 18]))
    assume(day > fixture.play_by)
    say(
        f"I can't play {fixture} before {day}. Extend it to then if you can, and otherwise "
        "concede it for me.",
        f"Please push the deadline for {fixture} back to {day}. If that isn't possible, give my "
        "opponent the walkover.",
        f"Either get me until {day} for {fixture} or, failing that, forfeit it.",
        f"I'm away with work. Could {fixture} be extended to {day}? If not, I'll concede, so "
        "record that.",
        f"Try for an extension on {fixture}, to {day}. If the answer's no, mark it as conceded "
        "by me.",
        f"My first choice for {fixture} is a new deadline of {day}. If I can't have it, hand "
        "them the match.",
    )
    if not attempt(extend_fixture, fixture, day):
        concede_fixture(fixture)


@request
def switch_category(user: Member) -> None:
    category = choose([c for c in Category.all() if c != user.category])
    assume(category.max_age is None or age(user) <= category.max_age + 5 or chance(15))
    fee = int(upgrade_fee(user, category))
    limit = Decimal(max(10, fee // 5 * 5 + choose([-25, -5, 5, 10, 40])))
    say(
        f"Please move me to {category}.",
        f"I'd like to change to {category} from today, keeping all my bookings as they are.",
        f"I've been through the rates, and {category} suits me better. Switch me over.",
        f"Could you put me on {category}? Don't change anything else.",
        f"My working hours have changed, so I want {category} instead of what I have.",
        f"Transfer me to {category}, please.",
    )
    prefer(f"Only if it costs {limit} or less.", at_most=limit)
    change_category(user, category)


@request
def take_a_break(user: Member) -> None:
    assume(user.status == "active")
    assume((len(held(user)) == 0 and balance(user) >= 0) or chance(22))
    say(
        "I'm being posted abroad for a few months. Please freeze my membership, and change "
        "nothing else.",
        "Could you put my membership on hold? Don't cancel or pay anything for me.",
        "I'm having a knee operation, so I'd like my membership frozen. That's the only change "
        "I want.",
        "Freeze my membership until further notice, leaving my bookings and account just as "
        "they are.",
        "With a baby on the way I won't be playing much. Pause my membership, but don't touch "
        "anything else.",
        "I want to suspend my membership for now. Just that, please.",
    )
    freeze_membership(user)


@request(setup=plant_freeze)
def back_on_court(user: Member) -> None:
    assume(user.status == "frozen")
    court = choose(covered_courts(user))
    start = slot_at(choose(range(1, user.category.advance_days + 1)), choose(PLAY_HOURS))
    assume(slot_possible(user, court, start) and slot_allowed(user, court, start))
    say(
        f"I'm fit again. Please unfreeze my membership and book me {court} for {start}.",
        f"I'm back from abroad, so take my membership off hold. Then I'd like {court} on {start}.",
        f"Could you reactivate my membership and put me down for {court}, {start}?",
        f"The physio has cleared me to play. Restart my membership and reserve {court} for "
        f"{start}.",
        f"Two things: lift the freeze on my membership, and get me {court} on {start}.",
        f"Time for my comeback. Make me an active member again, with an hour on {court} on "
        f"{start}.",
    )
    unfreeze_membership(user)
    book_court(user, court, start)


@request
def clear_slate(user: Member) -> None:
    assume(balance(user) < 0 or chance(12))
    say(
        "If my club account is in the red, top it up by exactly what I owe. Take the charges as "
        "they stand.",
        "Please bring my account back to zero from my saved card, without querying any charges. "
        "If I owe nothing, leave it.",
        "I think I've run up a slate. Going by the account as it is, pay off whatever I owe, if "
        "anything, and not a penny more.",
        "Could you settle any debt on my club account to the penny? Don't alter any of the "
        "lines on it.",
        "Check whether my account is overdrawn as it stands, and if it is, add just enough "
        "credit to clear it.",
        "I hate owing the bar. Accept every charge as it's shown, and if I'm in debt, top up "
        "the exact amount.",
    )
    owed = -balance(user)
    if owed > 0:
        top_up_account(user, owed)


@request
def dispute_line(user: Member) -> None:
    line = choose(
        [
            x
            for x in till_lines(user)
            if is_duplicate(x) or (rung_once(x) and x.amount == right_amount(x))
        ]
    )
    assume(is_duplicate(line) or chance(15))
    say(
        f"I think {line} is something I'd already paid for. Please take it off my account.",
        f"Could you void {line}? I reckon the till rang it up twice.",
        f"I'm disputing {line} and want it struck off altogether.",
        f"I don't believe I should be paying {line}. Remove it, please.",
        f"Looking at my statement, {line} seems to be a repeat. Cancel that one.",
        f"Please wipe {line} from my club account.",
    )
    void_line(line)


@request(setup=plant_bar_round)
def missing_discount(user: Member) -> None:
    lines = [x for x in till_lines(user) if rung_once(x)]
    line = choose([x for x in lines if x.amount != right_amount(x)] if chance(75) else lines)
    say(
        f"I'm not sure I got the right price on {line}. Check that one, and correct it if it's "
        "wrong.",
        f"Could you look at {line}? If it isn't what someone on my membership should pay, put it "
        "right.",
        f"The new steward may have mispriced {line}. Fix the amount if so, and leave my other "
        "charges alone.",
        f"Please check {line} against any discount I'm due, and amend it if it's out.",
        f"If {line} was rung up at the wrong amount, change it to the right one.",
        f"Just one query on my account: {line}. Correct the price if it needs correcting.",
    )
    if line.amount != right_amount(line):
        reprice_line(line, right_amount(line))


@request
def name_a_price(user: Member) -> None:
    line = choose(
        [
            x
            for x in till_lines(user)
            if rung_once(x) and (x.kind == "kitchen" or x.amount != right_amount(x))
        ]
    )
    assume(line.kind == "bar" or chance(50))
    amount = line.list_price * Decimal(100 - user.category.bar_discount_percent) / Decimal(100)
    assume(amount != line.amount)
    say(
        f"My member's discount is missing from {line}. Please change it to {amount}.",
        f"By my sums {line} should be {amount}. Could you amend it?",
        f"Reduce {line} to {amount}, please. I did show my card.",
        f"I was charged full whack for {line}. Make it {amount}.",
        f"Could you reprice {line} at {amount}? That's with my discount taken off.",
        f"I'd like {line} brought down to {amount}.",
    )
    reprice_line(line, amount)


@request
def bar_spend(user: Member) -> Money:
    """The total of the amounts of the caller's posted bar and kitchen lines dated on or after the
    given day, as they stand, in pounds.
    """
    day = day_at(-choose([10, 13, 14, 17, 21]))
    assume(len([x for x in till_lines(user) if x.posted_on >= day]) > 1)
    say(
        "As my account stands, how much have I been charged by the bar and kitchen together "
        f"from {day} onwards?",
        f"What do my bar and kitchen charges add up to since {day}, that day included? Take them "
        "as posted, right or wrong.",
        "I'm doing my budget. Total up everything now on my account for the bar and kitchen, "
        f"dated {day} or later.",
        f"Counting from {day} itself, what's the sum of the bar and kitchen charges showing on "
        "my account?",
        "Without correcting anything, tell me what I've been billed for clubhouse food and "
        f"drink on or after {day}.",
        f"My other half wants to know what the bar and kitchen have charged me from {day} to "
        "today inclusive. What does the account say?",
    )
    return sum([x.amount for x in till_lines(user) if x.posted_on >= day], Decimal(0))


@request
def box_points(user: Member) -> int:
    """The total of the league points recorded on the fixtures of that entry."""
    entry = choose([e for e in user.entries if len(e.fixtures) > 0])
    say(
        f"How many points do I have so far in {entry}?",
        f"What's my points total for {entry}?",
        f"Could you add up the league points on my scorecard for {entry}?",
        f"I'm wondering about promotion. How many points has {entry} brought me up to now?",
        f"Tell me my running points tally in {entry}.",
        f"Going by the results recorded, what am I on in {entry}, in points?",
    )
    return sum([f.points for f in entry.fixtures])


@request
def any_court(user: Member) -> None:
    assume(may_hold_more(user))
    sport = choose(user.category.sports)
    hours = [18, 19, 19, 20, 20, 21] if user.category.peak_play else [21]
    start = slot_at(choose(range(1, 6)), choose(hours))
    assume(diary_clear(user, start))
    assume(
        any(slot_free(c, start) and slot_allowed(user, c, start) for c in Court.where(sport=sport))
    )
    say(
        f"Book me a {sport} court for {start}: of the ones I can have, whichever costs least for "
        "lights.",
        f"I need any {sport} court on {start}. Pick the one open to me with the lowest light "
        "fee, nothing at all being best.",
        f"Could you find me somewhere to play {sport} on {start} and book it? I want to pay as "
        "little as possible for lighting.",
        f"We don't care which {sport} court we get on {start}, so reserve the available one "
        "that's cheapest on lights.",
        f"One {sport} court, {start}, please. Go for the smallest lighting charge among those I "
        "could book.",
        f"I'm watching the pennies. For {start}, put me on whichever usable {sport} court has "
        "the lowest charge for lights.",
    )
    taken = [b.court for b in court_sheet(start.date()) if b.start == start]
    court = best(
        Court.all(),
        when=lambda c: (
            c.sport == sport and c not in taken and court_open(c, start) and light_enough(c, start)
        ),
        least=lambda c: c.light_fee,
    )
    book_court(user, court, start)


@request
def suitable_clinic(user: Member) -> None:
    assume(user.status == "active")
    sport = choose(user.category.sports)
    options = [
        c
        for c in Clinic.where(sport=sport)
        if joinable(user, c) and suits(user, c) and can_afford(user, c.price)
    ]
    assume(len(options) > 0 and all(diary_clear(user, c.start) for c in options))
    say(
        f"Enrol me in the soonest {sport} clinic that I can join and am not already in, without "
        "topping up my account.",
        f"I want some extra {sport} coaching as early as possible. Book the first clinic that "
        "can take me, beyond any I'm on already. No top-ups, please.",
        f"Could you find the earliest {sport} clinic I'm able to add, with my account as it "
        "stands, and sign me up?",
        f"Put me in one more {sport} clinic than I have now: the very next that I'm allowed to "
        "join and that has room. I don't want to add any money.",
        f"My game has gone to pot. Get me a new place in whichever {sport} clinic open to me "
        "comes first. Charge it to my account, but don't top that up.",
        f"Of the {sport} clinics I could join today without paying anything in, and haven't "
        "already, book me on the one that starts soonest.",
    )
    clinic = best(
        Clinic.all(),
        when=lambda c: (
            c.sport == sport and joinable(user, c) and suits(user, c) and can_afford(user, c.price)
        ),
        least=lambda c: c.start,
    )
    enrol_in_clinic(user, clinic)


@request
def best_value_category(user: Member) -> None:
    sport = choose(user.category.sports)
    spend = Decimal(choose([400, 800, 1000, 1200, 1500, 1800, 2400]))
    lowest = min([yearly_cost(c, spend) for c in Category.all() if peak_option(user, c, sport)])
    assume(
        not peak_option(user, user.category, sport) or yearly_cost(user.category, spend) > lowest
    )
    say(
        f"I want to play {sport} at peak times, and I get through {spend} a year at the bar "
        "before discount. Keeping my bookings, move me to the category I can have where the "
        "annual fee and that bar bill come to least.",
        f"Put me on the best-value membership open to me with peak-time {sport}. Judge it on the "
        f"yearly fee plus what I'd really pay for {spend} of drinks at list price. Don't cancel "
        "any courts.",
        f"My bar tab runs to {spend} a year at full prices. Of the categories I could take today "
        f"that allow peak {sport}, switch me to the cheapest, counting the annual fee and the "
        "tab after discount.",
        "Could you change my membership to whichever one costs least over a full year, "
        f"subscription and bar together? I need {sport} at peak hours, I buy {spend} of drinks a "
        "year before any discount, and my bookings must stay.",
        f"Work out which category available to me, as things stand, gives peak {sport} for the "
        f"lowest annual fee plus discounted bar spending, on {spend} a year at list prices. Then "
        "move me to it.",
        f"I've been told I'm on the wrong membership. I need peak-time {sport}, and my yearly "
        f"bar spend is {spend} undiscounted. Without touching my bookings, transfer me to the "
        "one I qualify for with the smallest yearly total of fee and bar.",
    )
    category = best(
        Category.all(),
        when=lambda c: peak_option(user, c, sport),
        least=lambda c: yearly_cost(c, spend),
    )
    change_category(user, category)


@request(setup=plant_till, alone=True)
def audit_bar_account(user: Member) -> None:
    assume(any(is_duplicate(x) or x.amount != right_amount(x) for x in till_lines(user)))
    say(
        "The bar's new till has been playing up. Please go through all my bar and kitchen "
        "charges and put them right.",
        "My club account looks off. Check every till line on it and fix whatever is wrong, "
        "whether it's in my favour or not.",
        "Could you audit what the bar and kitchen have charged me, and correct all the mistakes?",
        "The treasurer says some till charges went through twice or at the wrong price. Put all "
        "of mine right, please.",
        "I don't trust the food and drink lines on my account. Go over the lot and mend any "
        "errors.",
        "Before I pay in any more, I want my till charges straightened out, every one that "
        "needs it.",
    )
    for line in faulty(
        user.lines,
        when=lambda x: (
            x.status == "posted" and is_till(x) and (is_duplicate(x) or x.amount != right_amount(x))
        ),
    ):
        if is_duplicate(line):
            void_line(line)
        else:
            reprice_line(line, right_amount(line))


@request
def busy_week(user: Member) -> None:
    old = choose(held(user))
    court = choose(covered_courts(user))
    start = slot_at(choose(range(1, user.category.advance_days + 1)), choose([8, 13, 14, 15, 16]))
    assume(
        slot_possible(user, court, start)
        and slot_allowed(user, court, start)
        and diary_clear(user, start)
    )
    clinic = choose(
        [
            c
            for c in Clinic.all()
            if joinable(user, c)
            and suits(user, c)
            and diary_clear(user, c.start)
            and c.start != start
        ]
    )
    amount = Decimal(
        choose([a for a in [20, 30, 40, 50] if can_afford(user, clinic.price - Decimal(a))])
    )
    assume(len(held(user)) >= MAX_HELD or not can_afford(user, clinic.price) or chance(35))
    say(
        f"A few things, in whatever order works: book me {court} for {start} as a new booking, "
        f"enrol me in {clinic}, cancel {old}, and top up my account by {amount}.",
        f"I'm sorting out my diary. I want a fresh booking of {court} on {start}, a place in "
        f"{clinic}, {old} cancelled outright, and {amount} added to my account. The order is up "
        "to you.",
        f"Could you make a new booking for {court} on {start}, sign me up for {clinic}, cancel "
        f"{old}, and put {amount} on my account? Do them whichever way round you need to.",
        f"Four jobs, any order: a new reservation of {court} for {start}; enrol me in {clinic}; "
        f"cancel {old}; top me up by {amount}.",
        f"Please add a booking on {court} for {start} and get me into {clinic}. Separately, "
        f"cancel {old} and pay {amount} into my account. Sequence it as you see fit.",
        f"Here's my list, to be done in any order that gets it all through: book {court} afresh "
        f"for {start}, take a place in {clinic}, call off {old}, and load {amount} onto my "
        "account.",
    )
    in_any_order(
        lambda: book_court(user, court, start),
        lambda: enrol_in_clinic(user, clinic),
        lambda: cancel_booking(old),
        lambda: top_up_account(user, amount),
    )


@world
def populate(scale: int) -> None:
    seed_catalogues()
    for n in range(100 * scale):
        years = (
            choose([20, 24, 25, 26, 26, 29, 30, 30, 31]) if chance(35) else choose(range(32, 74))
        )
        member = Member(
            name=person_name(),
            card_number=f"RC{20400 + n * 7}",
            born=date(today().year - years, choose(range(1, 13)), choose(range(1, 29))),
            category=choose([c for c in Category.all() if c.max_age is None or years <= c.max_age]),
            status="frozen" if chance(13) else "active",
            renews_on=day_at(choose(range(25, 330))),
            tennis_level=choose([1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8]),
            squash_level=choose([1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8]),
        )
        if member.status == "active":
            seed_bookings(
                member, choose([0, 0, 1, 1, 2, 2, MAX_HELD - 1, MAX_HELD - 1, MAX_HELD, MAX_HELD])
            )
            if chance(80):
                seed_enrolments(member)
            seed_entries(member)
        else:
            seed_bookings(member, 0)
        seed_till(member, n)
        seed_top_ups(member)
