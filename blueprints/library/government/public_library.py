"""The members' desk of a public library service, where members renew loans, manage holds, settle
fines, and book study rooms and events across its branches.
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
    some,
    tool,
    varies,
    world,
)

Category = Literal["adult", "student", "concession"]
Weekday = Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
Format = Literal["book", "large_print", "audiobook", "dvd"]
Shelving = Literal["standard", "quick_pick", "reference"]
CopyStatus = Literal["on_shelf", "on_loan", "on_hold_shelf", "awaiting_reshelving", "lost"]
HoldStatus = Literal["waiting", "ready", "collected", "cancelled"]
FineStatus = Literal["unpaid", "paid", "waived"]
Audience = Literal["everyone", "students", "over_60s"]
NoticeKind = Literal["reshelve", "reorder", "shelf_search"]
WEEKDAYS: list[Weekday] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
]
BLOCK_DOLLARS = varies(10, 12, 15)
MAX_RENEWALS = varies(2, 3)
LOAN_DAYS = varies(21, 14, 28)
DVD_DAYS = 7
PROCESSING_DOLLARS = varies(3, 4, 5)
MAX_HOLDS = varies(3, 4)
MAX_STUDENT_HOLDS = 5
SHELF_DAYS = varies(14, 12, 10)
WAIVER_DOLLARS = varies(5, 4, 6)
CONCESSION_WAIVER_DOLLARS = 8
FINE_CAP_DOLLARS = varies(10, 9, 12)
CANCEL_HOURS = varies(48, 24, 72)
CARD_WINDOW_DAYS = varies(30, 21, 45)
REORDER_DAYS = varies(7, 5, 14)
BRANCH_TABLE: list[tuple[str, int, int, list[Weekday], int]] = [
    ("Central", 9, 21, [], -38),
    ("Riverside", 9, 19, ["Sunday"], 6),
    ("Maple Heights", 10, 18, ["Sunday", "Monday"], -22),
    ("Old Town", 10, 20, ["Wednesday", "Sunday"], 22),
]
HOLIDAY_OFFSETS = [-315, -171, -131, -66, -31, -1, 14, 15, 42, 43, 50]
WORK_TABLE: list[tuple[str, str, int, list[Format]]] = [
    ("The Salt Orchard", "Miriam Okafor", 2026, ["book", "large_print", "audiobook"]),
    ("A Map of Small Hours", "Daniel Reyes", 2026, ["book", "large_print", "audiobook"]),
    ("The Winter Ferry", "Ingrid Halloran", 2025, ["book", "large_print", "audiobook"]),
    ("Nine Days in Lisbon", "Tomas Weller", 2025, ["book", "large_print", "audiobook"]),
    ("The Salt Road", "Peter Lindqvist", 2014, ["book", "audiobook", "dvd"]),
    ("The Winter Garden Murders", "Ada Pemberton", 2009, ["book", "large_print", "dvd"]),
    ("Bread and Patience", "Lucia Ferrante", 2019, ["book", "large_print", "audiobook"]),
    ("Under the Ice Shelf", "Noor Rahman", 2017, ["book", "audiobook", "dvd"]),
    ("The Clockmaker's Niece", "Helen Voss", 2012, ["book", "large_print", "dvd"]),
    ("A Short History of Rivers", "Samuel Achebe", 2021, ["book", "large_print", "audiobook"]),
    ("Last Train to Juniper", "Carla Whitlock", 2016, ["book", "audiobook", "dvd"]),
    ("The Quiet Engine", "Kenji Morrow", 2022, ["book", "large_print", "audiobook"]),
]
FORMAT_PRICES: dict[str, list[str]] = {
    "book": ["14.99", "17.50", "22.00", "27.99"],
    "large_print": ["29.00", "32.50", "35.99"],
    "audiobook": ["34.99", "39.00", "44.50"],
    "dvd": ["12.99", "16.00", "19.99"],
}
ROOM_TABLE: list[list[tuple[str, int, bool, str]]] = [
    [("Austen", 2, False, "0"), ("Baldwin", 6, True, "6.00"), ("Cather", 10, True, "9.00")],
    [("Dickinson", 4, False, "3.00"), ("Ellison", 6, True, "5.00"), ("Frost", 8, False, "5.50")],
    [("Hughes", 2, True, "2.00"), ("Irving", 4, True, "4.00"), ("Keats", 8, True, "7.00")],
    [("Lorde", 3, False, "0"), ("Morrison", 6, False, "4.50"), ("Neruda", 10, True, "8.00")],
]
EVENT_TABLE: list[tuple[str, Audience, int]] = [
    ("Meet the Author", "everyone", 5),
    ("Family History Workshop", "everyone", 4),
    ("Bookbinding Taster", "everyone", 8),
    ("Poetry Open Mic", "everyone", 0),
    ("Local History Talk", "everyone", 0),
    ("Classic Film Club", "everyone", 3),
    ("Exam Study Skills", "students", 0),
    ("Tablets for Beginners", "over_60s", 2),
]


class Branch(Entity, id="BR-####"):
    name: str = field(unique=True)
    opens_hour: int = field(label="opening hour", description="On the 24-hour clock.")
    closes_hour: int = field(label="closing hour", description="On the 24-hour clock.")
    closed_weekdays: list[Weekday] = field(
        description="The days of the week on which it is always closed."
    )
    closed_dates: list[date] = field(description="Further dates on which it is closed.")

    def valid(self) -> bool:
        return 0 <= self.opens_hour and self.opens_hour < self.closes_hour and self.closes_hour < 24

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} branch", f"{self.name} Library"]


class Member(Entity, id="MEM-######"):
    name: str
    card_number: str = field(unique=True)
    date_of_birth: date
    category: Category = field(label="membership category")
    home_branch: Branch
    card_expires_on: date = field(label="card expiry date")
    credit: Money = field(label="account credit")
    loans: list[Loan] = back("member")
    holds: list[Hold] = back("member")
    room_bookings: list[RoomBooking] = back("member")
    registrations: list[Registration] = back("member")
    notices: list[BranchNotice] = back("member")

    def valid(self) -> bool:
        return self.credit >= 0

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my library card number is {self.card_number}.",
            f"My card number is {self.card_number}.",
            f"This is {self.name}, library card {self.card_number}.",
            f"The number on my library card is {self.card_number}.",
        ]


class Title(Entity, id="TTL-#####"):
    name: str
    author: str
    format: Format
    replacement_price: Money
    published_year: int
    copies: list[Copy] = back("title")
    holds: list[Hold] = back("title")

    def valid(self) -> bool:
        return self.replacement_price > 0

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f'the regular print edition of "{self.name}"', when=self.format == "book"),
            Mention(f"{self.author}'s book in regular print", when=self.format == "book"),
            Mention(f'the {self.format} edition of "{self.name}"', when=self.format != "book"),
            Mention(
                f'the {self.format} version of {self.author}\'s "{self.name}"',
                when=self.format != "book",
            ),
        ]


class Copy(Entity, id="CPY-######"):
    title: Title
    branch: Branch = field(description="The branch that owns the copy.")
    barcode: str = field(unique=True)
    collection: Shelving = field(default="standard", description="Reference copies are never lent.")
    status: CopyStatus = field(default="on_shelf", final=["lost"])


class Loan(Entity, id="LN-#######", owner="member"):
    member: Member
    copy: Copy
    borrowed_on: date
    due_on: date = field(label="due date")
    renewals: int = field(default=0, label="number of renewals so far")
    returned_on: date | None = field(default=None, label="return date")
    status: Literal["out", "returned", "lost"] = field(default="out", final=["returned", "lost"])
    fines: list[Fine] = back("loan")

    def valid(self) -> bool:
        return (
            self.borrowed_on < self.due_on
            and self.renewals >= 0
            and (self.status == "returned") == (self.returned_on is not None)
            and (self.status != "out" or self.copy.status == "on_loan")
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"loan {self.id}",
            Mention(
                f'the copy of "{self.copy.title.name}" that I have out', when=self.status == "out"
            ),
            Mention(
                f"the item I have out with a due date of {self.due_on}", when=self.status == "out"
            ),
            Mention(
                "the item I have out with the earliest due date",
                when=self.status == "out",
                least=self.due_on,
            ),
        ]


class Hold(Entity, id="HLD-######", owner="member"):
    member: Member
    title: Title
    pickup_branch: Branch
    placed_on: date
    status: HoldStatus = field(default="waiting", final=["collected", "cancelled"])
    copy: Copy | None = field(
        default=None, description="The copy set aside once the hold became ready."
    )
    ready_on: date | None = field(default=None, label="day it became ready")
    collect_by: date | None = field(default=None, label="last day for collection")

    def valid(self) -> bool:
        return (
            (self.status != "ready" or self.copy is not None)
            and (self.status != "waiting" or self.copy is None)
            and (self.copy is None) == (self.ready_on is None)
            and (self.copy is None) == (self.collect_by is None)
            and (self.copy is None or self.copy.title == self.title)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f'my hold on "{self.title.name}"',
            f"my hold on {self.title}",
            Mention("my hold that's ready to be picked up", when=self.status == "ready"),
            f"the hold I placed on {self.placed_on}",
        ]


class Fine(Entity, id="FIN-#######", owner="loan.member"):
    loan: Loan
    kind: Literal["overdue", "replacement"]
    amount: Money
    charged_on: date
    status: FineStatus = field(default="unpaid", final=["paid", "waived"])

    def valid(self) -> bool:
        return self.amount >= 0 and (self.kind != "overdue" or self.loan.status == "returned")

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"my unpaid {self.amount} fine", when=self.status == "unpaid"),
            Mention(
                f'my unpaid fine for "{self.loan.copy.title.name}"', when=self.status == "unpaid"
            ),
            Mention(
                "my most recent unpaid fine", when=self.status == "unpaid", most=self.charged_on
            ),
            f"the fine I was charged on {self.charged_on}",
        ]


class StudyRoom(Entity, id="RM-####"):
    name: str = field(unique=True)
    branch: Branch
    seats: int
    has_screen: bool
    hourly_rate: Money
    bookings: list[RoomBooking] = back("room")

    def valid(self) -> bool:
        return self.seats > 0 and self.hourly_rate >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} room", f"the {self.name} study room at {self.branch}"]


class RoomBooking(Entity, id="BKG-######", owner="member"):
    member: Member
    room: StudyRoom
    starts_at: datetime = field(label="start")
    hours: int
    people: int = field(label="number of people")
    fee: Money
    status: Literal["booked", "used", "cancelled"] = field(
        default="booked", final=["used", "cancelled"]
    )

    def valid(self) -> bool:
        return self.hours > 0 and self.people > 0 and self.fee >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"my study room booking for {self.starts_at.date()}",
            f"my booking of {self.room}",
            Mention(
                "my next study room booking", when=self.status == "booked", least=self.starts_at
            ),
        ]


class Event(Entity, id="EVT-####"):
    name: str
    branch: Branch
    starts_at: datetime = field(label="start")
    audience: Audience
    price: Money = field(label="price per place")
    places_left: int = field(label="number of places left")

    def valid(self) -> bool:
        return self.price >= 0 and self.places_left >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f'the "{self.name}" event at {self.branch}',
            f'the "{self.name}" event on {self.starts_at.date()}',
            Mention(
                f'the next "{self.name}" event at any branch',
                when=self.starts_at > now(),
                least=self.starts_at,
            ),
        ]


class Registration(Entity, id="REG-######", owner="member"):
    member: Member
    event: Event
    places: int
    paid: Money = field(label="amount paid")
    status: Literal["booked", "cancelled"] = field(default="booked", final=["cancelled"])

    def valid(self) -> bool:
        return self.places > 0 and self.paid >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f'my registration for "{self.event.name}"',
            f"my event registration for {self.event.starts_at.date()}",
            f"my registration for the event at {self.event.branch}",
        ]


class BranchNotice(Entity, id="NTC-######", owner="member"):
    member: Member
    branch: Branch
    copy: Copy
    kind: NoticeKind
    due_on: date = field(label="due date")
    status: Literal["open", "done"] = field(default="open", final=["done"])


SERVICE = Service(name="public_library", now=datetime(2026, 11, 12, 10), user=Member, currency="$")

IDENTITY = Rule(
    "Before discussing or changing an account, have the caller give their date of birth, and go "
    "on only if it matches the account's.",
    verifies="date_of_birth",
)
OWN_ACCOUNT = Rule(
    "Act only on the caller's own account, with its loans, holds, fines, bookings, "
    "registrations and notices."
)
VALID_CARD = Rule(
    "Renewing a loan, placing a hold and booking a room each need a library card that expires "
    "today or later."
)
FINES_BLOCK = Rule(
    f"A member whose unpaid fines total more than ${BLOCK_DOLLARS} may not renew a loan or place "
    "a hold."
)
RENEWAL_LIMIT = Rule(
    f"A loan may be renewed at most {MAX_RENEWALS} times in all, and a loan of a quick pick copy "
    "not at all."
)
WANTED = Rule(
    "A loan may not be renewed while its title has more holds with status waiting than it has "
    "copies in the standard collection with status on_shelf, across all branches. Each format "
    "of a work is a separate title."
)
DUE_DATE = Rule(
    f"A renewal's new due date must be exactly {LOAN_DAYS} days after the present due date, or "
    f"{DVD_DAYS} days after it for a DVD. If the copy's branch is closed on that date, by its "
    "closed weekdays or its closed dates, it must instead be the next date on which that branch "
    "is open."
)
LOST_CHARGE = Rule(
    "Before reporting an item lost, tell the member the replacement charge, which is the "
    f"title's replacement price plus ${PROCESSING_DOLLARS}, and wait for them to agree.",
    figure="the replacement charge",
)
HOLD_LIMIT = Rule(
    f"A hold can be placed only while the member has fewer than {MAX_HOLDS} holds that are "
    f"waiting or ready, or fewer than {MAX_STUDENT_HOLDS} for a student.",
    enforced=True,
)
SHELF_TIME = Rule(
    f"The last day for collecting a ready hold may be at most {SHELF_DAYS} days after the day on "
    "which it became ready."
)
ENOUGH_CREDIT = Rule(
    "Fines, room fees and event places are paid from account credit, which must be at least the "
    "whole amount. A room's fee is its hourly rate times the hours, divided by 2 if the room is "
    "at the member's home branch. An event costs its price times the places.",
    enforced=True,
)
WAIVER = Rule(
    f"A fine may be waived only if it is an overdue fine of at most ${WAIVER_DOLLARS}, or at "
    f"most ${CONCESSION_WAIVER_DOLLARS} for a concession member, and the member has no waived "
    "fine that was charged at most 365 days before today."
)
FINE_AMOUNT = Rule(
    "An overdue fine may be corrected only to its proper amount, whether higher or lower. That "
    "is $0.25, or $1 for a DVD, for each day after the loan's due date up to and including its "
    "return date, leaving out days on which the copy's branch was closed by its closed weekdays "
    f"or its closed dates, and at most ${FINE_CAP_DOLLARS} in all."
)
ROOM_FREE = Rule(
    "A room cannot be booked for a time that overlaps another of its bookings which is not "
    "cancelled. One may start just as another ends.",
    enforced=True,
)
ROOM_HOURS = Rule(
    "A room booking must start at or after its branch's opening hour and end at or before its "
    "closing hour, on a date when the branch is not closed by its closed weekdays or its closed "
    "dates."
)
ROOM_SEATS = Rule("A room may be booked for at most as many people as it has seats.")
CANCEL_NOTICE = Rule(
    "A room booking or event registration for which more than $0 was paid may be cancelled only "
    f"at least {CANCEL_HOURS} hours before it starts."
)
AUDIENCE = Rule(
    "Only a member in the student category may register for an event for students, and only a "
    "member who is at least 60 years old today for an event for over-60s."
)
PLACES = Rule("A registration cannot take more places than the event has left.", enforced=True)
CARD_RENEWAL = Rule(
    f"A library card may be renewed only if it has expired or expires at most {CARD_WINDOW_DAYS} "
    "days after today."
)
RESHELVE = Rule(
    "After cancelling a hold that was ready, leave 1 reshelve notice for its copy with its "
    "pickup branch, due 1 day after today, whether or not the branch is open then."
)
REORDER = Rule(
    "After reporting an item lost, leave 1 reorder notice for the copy with the copy's own "
    f"branch. It is due {REORDER_DAYS} days after today, or 2 days after today if the copy's "
    "title has any hold with status waiting, whether or not the branch is open then."
)
QUICKEST_FORMAT = Rule(
    "When a member wants a work in whichever format should reach them soonest, place 1 hold, on "
    "the format with the fewest holds per copy. That is its number of holds with status "
    "waiting, divided by its number of copies in the standard collection that are not lost, at "
    "all branches and wherever they are now."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def is_open(branch: Branch, day: date) -> bool:
    return WEEKDAYS[day.weekday()] not in branch.closed_weekdays and day not in branch.closed_dates


def next_open(branch: Branch, day: date) -> date:
    found = day
    while not is_open(branch, found):
        found = found + timedelta(days=1)
    return found


def card_valid(member: Member) -> bool:
    return member.card_expires_on >= today()


def fines_of(member: Member) -> list[Fine]:
    return [f for loan in member.loans for f in loan.fines]


def owed(member: Member) -> Money:
    return sum([f.amount for f in fines_of(member) if f.status == "unpaid"], Decimal(0))


def waiting_holds(title: Title) -> list[Hold]:
    return [h for h in title.holds if h.status == "waiting"]


def shelf_copies(title: Title) -> list[Copy]:
    return [c for c in title.copies if c.collection == "standard" and c.status == "on_shelf"]


def loan_period(title: Title) -> int:
    return DVD_DAYS if title.format == "dvd" else LOAN_DAYS


def renewed_due(loan: Loan) -> date:
    return next_open(loan.copy.branch, loan.due_on + timedelta(days=loan_period(loan.copy.title)))


def lost_charge(loan: Loan) -> Money:
    return loan.copy.title.replacement_price + PROCESSING_DOLLARS


def active_holds(member: Member) -> list[Hold]:
    return [h for h in member.holds if h.status == "waiting" or h.status == "ready"]


def hold_limit(member: Member) -> int:
    return MAX_STUDENT_HOLDS if member.category == "student" else MAX_HOLDS


def has_title(member: Member, title: Title) -> bool:
    return any([h.title == title for h in active_holds(member)]) or any(
        [x.status == "out" and x.copy.title == title for x in member.loans]
    )


def may_waive(fine: Fine) -> bool:
    member = fine.loan.member
    limit = CONCESSION_WAIVER_DOLLARS if member.category == "concession" else WAIVER_DOLLARS
    return (
        fine.kind == "overdue"
        and fine.amount <= limit
        and not any(
            [
                f.status == "waived" and (today() - f.charged_on).days <= 365
                for f in fines_of(member)
            ]
        )
    )


def daily_rate(title: Title) -> Money:
    return Decimal(1) if title.format == "dvd" else Decimal("0.25")


def proper_fine(loan: Loan) -> Money:
    returned = loan.returned_on
    if returned is None:
        return Decimal(0)
    days = [
        n
        for n in range(1, (returned - loan.due_on).days + 1)
        if is_open(loan.copy.branch, loan.due_on + timedelta(days=n))
    ]
    return min(daily_rate(loan.copy.title) * len(days), Decimal(FINE_CAP_DOLLARS))


def room_fee(member: Member, room: StudyRoom, hours: int) -> Money:
    full = room.hourly_rate * hours
    return round(full / 2, 2) if room.branch == member.home_branch else full


def room_free(room: StudyRoom, starts_at: datetime, hours: int) -> bool:
    ends_at = starts_at + timedelta(hours=hours)
    return not any(
        [
            b.status != "cancelled"
            and b.starts_at < ends_at
            and starts_at < b.starts_at + timedelta(hours=b.hours)
            for b in room.bookings
        ]
    )


def within_hours(branch: Branch, starts_at: datetime, hours: int) -> bool:
    return (
        is_open(branch, starts_at.date())
        and starts_at.hour >= branch.opens_hour
        and starts_at.hour + hours <= branch.closes_hour
    )


def in_audience(member: Member, event: Event) -> bool:
    if event.audience == "students":
        return member.category == "student"
    if event.audience == "over_60s":
        return member.date_of_birth <= date(today().year - 60, today().month, today().day)
    return True


def is_registered(member: Member, event: Event) -> bool:
    return any([r.event == event and r.status == "booked" for r in member.registrations])


def hour_on(day: date, hour: int) -> datetime:
    return datetime(day.year, day.month, day.day, hour)


def last_open(branch: Branch, day: date) -> date:
    found = day
    while not is_open(branch, found):
        found = found - timedelta(days=1)
    return found


def in_demand(title: Title) -> bool:
    return title.published_year >= 2025


def seed_copy(title: Title, branch: Branch, collection: Shelving, status: CopyStatus) -> Copy:
    return Copy(
        title=title,
        branch=branch,
        barcode=fake.unique.numerify("31207########"),
        collection=collection,
        status=status,
    )


def seed_catalogues() -> None:
    for n, row in enumerate(BRANCH_TABLE):
        branch = Branch(
            name=row[0],
            opens_hour=row[1],
            closes_hour=row[2],
            closed_weekdays=list(row[3]),
            closed_dates=sorted([day_at(d) for d in HOLIDAY_OFFSETS + [row[4]]]),
        )
        for room in ROOM_TABLE[n]:
            StudyRoom(
                name=room[0],
                branch=branch,
                seats=room[1],
                has_screen=room[2],
                hourly_rate=Decimal(room[3]),
            )
    for work in WORK_TABLE:
        for form in work[3]:
            title = Title(
                name=work[0],
                author=work[1],
                format=form,
                replacement_price=Decimal(choose(FORMAT_PRICES[form])),
                published_year=work[2],
            )
            if not in_demand(title):
                for n in range(choose([1, 2, 3])):
                    seed_copy(title, choose(Branch.all()), "standard", "on_shelf")
            if form == "book" and chance(60):
                seed_copy(
                    title,
                    choose(Branch.all()),
                    "quick_pick" if in_demand(title) else "reference",
                    "on_shelf",
                )
    for n, listing in enumerate(EVENT_TABLE):
        for turn, branch in enumerate(some(Branch.all(), 2, 2)):
            ahead = [1, 2, 1, 1, 5, 2, 7, 4][n] if turn == 0 else choose(range(9, 28))
            latest = 15 if listing[1] == "over_60s" else branch.closes_hour - 2
            Event(
                name=listing[0],
                branch=branch,
                starts_at=hour_on(next_open(branch, day_at(ahead)), choose([10, 11, 14, latest])),
                audience=listing[1],
                price=Decimal(listing[2]),
                places_left=choose([0, 1, 2, 3, 6, 8, 12, 15, 20]),
            )


def seed_member() -> Member:
    categories: list[Category] = ["adult", "adult", "adult", "student", "concession"]
    category = choose(categories)
    age = choose(range(27, 64))
    if category == "student":
        age = choose(range(19, 27))
    elif category == "concession":
        age = choose(range(60, 84))
    born = date(today().year - age, choose(range(1, 13)), choose(range(1, 29)))
    if category == "adult" and chance(10):
        born = date(today().year - 60, today().month, today().day) + timedelta(
            days=choose([-3, 0, 1, 12])
        )
    expires = choose(range(60, 330))
    if chance(13):
        expires = choose([-1, -2, -3])
    elif chance(40):
        expires = choose(
            [
                0,
                6,
                15,
                CARD_WINDOW_DAYS - 1,
                CARD_WINDOW_DAYS,
                CARD_WINDOW_DAYS + 1,
                CARD_WINDOW_DAYS + 8,
            ]
        )
    return Member(
        name=f"{fake.first_name()} {fake.last_name()}",
        card_number=fake.unique.numerify("2120#######"),
        date_of_birth=born,
        category=category,
        home_branch=choose(Branch.all()),
        card_expires_on=day_at(expires),
        credit=Decimal(
            choose(
                [
                    "0",
                    "1.50",
                    "4.00",
                    "7.25",
                    "10.00",
                    "12.50",
                    "16.00",
                    "20.00",
                    "25.00",
                    "32.00",
                    "40.00",
                ]
            )
        ),
    )


def usual_branch(member: Member) -> Branch:
    return member.home_branch if chance(70) else choose(Branch.all())


def seed_out(member: Member) -> Loan:
    popular = chance(20)
    title = choose([t for t in Title.all() if in_demand(t) == popular and not has_title(member, t)])
    branch = usual_branch(member)
    quick = title.format == "book" and chance(20)
    renewals = 0 if quick or popular else choose([0, 0, 0, 0, 1, 1, MAX_RENEWALS - 1, MAX_RENEWALS])
    period = loan_period(title)
    borrowed = last_open(branch, day_at(-period * renewals - choose(range(4, period + 1))))
    due = borrowed
    for n in range(renewals + 1):
        due = next_open(branch, due + timedelta(days=period))
    copy = seed_copy(title, branch, "quick_pick" if quick else "standard", "on_loan")
    return Loan(member=member, copy=copy, borrowed_on=borrowed, due_on=due, renewals=renewals)


def seed_returned(member: Member, ago: int, late: int) -> Loan:
    title = choose([t for t in Title.all() if not in_demand(t)])
    period = loan_period(title)
    earliest = day_at(-ago - late - period - 8)
    idle = [
        c
        for c in shelf_copies(title)
        if not any(
            [
                x.borrowed_on <= day_at(-ago + 3)
                and x.returned_on is not None
                and x.returned_on >= earliest
                for x in Loan.where(copy=c)
            ]
        )
    ]
    copy = (
        choose(idle)
        if len(idle) > 0
        else seed_copy(title, usual_branch(member), "standard", "on_shelf")
    )
    returned = last_open(copy.branch, day_at(-ago))
    borrowed = last_open(copy.branch, returned - timedelta(days=late + period))
    due = next_open(copy.branch, borrowed + timedelta(days=period))
    return Loan(
        member=member,
        copy=copy,
        borrowed_on=borrowed,
        due_on=due,
        returned_on=returned,
        status="returned",
    )


def slipped_fine(loan: Loan) -> Money:
    right = proper_fine(loan)
    rate = daily_rate(loan.copy.title)
    returned = loan.returned_on
    days = (returned - loan.due_on).days if returned is not None else 0
    slips = [rate * days, right + rate, right - rate, right * 2, Decimal("0.25") * days]
    return choose([x for x in slips if x != right and x > 0])


def seed_fine(member: Member, ago: int, late: int, status: FineStatus, wrong: bool) -> Fine:
    loan = seed_returned(member, ago, late)
    returned = loan.returned_on
    return Fine(
        loan=loan,
        kind="overdue",
        amount=slipped_fine(loan) if wrong else proper_fine(loan),
        charged_on=returned if returned is not None else today(),
        status=status,
    )


def seed_fines(member: Member) -> None:
    if chance(25):
        seed_fine(member, choose([130, 240, 360, 365, 368, 420]), choose([3, 4]), "waived", False)
    if chance(45):
        seed_fine(member, choose(range(60, 200)), choose([3, 6, 10]), "paid", False)
    if chance(88):
        seed_fine(
            member, choose(range(2, 20)), choose([3, 4, 6, 9, 13, 18, 23, 28]), "unpaid", chance(28)
        )
        if chance(45):
            seed_fine(
                member, choose(range(20, 45)), choose([3, 5, 7, 11, 16]), "unpaid", chance(28)
            )
    if chance(7):
        loan = seed_out(member)
        loan.status = "lost"
        loan.copy.status = "lost"
        Fine(loan=loan, kind="replacement", amount=lost_charge(loan), charged_on=day_at(-2))
        days = 2 if in_demand(loan.copy.title) else REORDER_DAYS
        BranchNotice(
            member=member,
            branch=loan.copy.branch,
            copy=loan.copy,
            kind="reorder",
            due_on=day_at(days - 2),
        )


def seed_holds(member: Member) -> None:
    count = hold_limit(member) if chance(20) else choose([1, 2, 2])
    for n in range(count):
        branch = usual_branch(member)
        ready = n == 0 and chance(60)
        fresh = not ready and card_valid(member) and chance(12)
        popular = chance(50) if ready else not fresh
        title = choose(
            [t for t in Title.all() if in_demand(t) == popular and not has_title(member, t)]
        )
        if ready:
            day = last_open(branch, day_at(-choose([0, 2, 3, 5])))
            Hold(
                member=member,
                title=title,
                pickup_branch=branch,
                placed_on=day_at(-choose(range(42, 60)))
                if popular
                else day - timedelta(days=choose([4, 5, 6])),
                status="ready",
                copy=seed_copy(title, choose(Branch.all()), "standard", "on_hold_shelf"),
                ready_on=day,
                collect_by=day + timedelta(days=7),
            )
        else:
            ago = choose([1, 2]) if fresh else choose(range(4, 41))
            Hold(member=member, title=title, pickup_branch=branch, placed_on=day_at(-ago))


def seed_bookings(member: Member) -> None:
    for ahead in some([1, 1, 2, 3, 4, 5, 6, 7, 8, 9], 1, 2):
        room = choose(StudyRoom.where(branch=usual_branch(member)))
        hours = choose([1, 2, 2, 3])
        start = hour_on(
            day_at(ahead),
            choose(range(room.branch.opens_hour, room.branch.closes_hour - hours + 1)),
        )
        apart = all([b.starts_at.date() != start.date() for b in member.room_bookings])
        if apart and within_hours(room.branch, start, hours) and room_free(room, start, hours):
            RoomBooking(
                member=member,
                room=room,
                starts_at=start,
                hours=hours,
                people=choose(range(max(1, room.seats - 3), room.seats + 1)),
                fee=room_fee(member, room, hours),
                status="cancelled" if chance(8) else "booked",
            )


def seed_registrations(member: Member) -> None:
    for event in some([e for e in Event.all() if in_audience(member, e)], 1, 2):
        busy = [b.starts_at.date() for b in member.room_bookings] + [
            r.event.starts_at.date() for r in member.registrations
        ]
        if event.starts_at.date() not in busy:
            places = choose([1, 1, 2, 2, 3]) if event.audience == "everyone" else 1
            Registration(member=member, event=event, places=places, paid=event.price * places)


def loans_out(member: Member) -> list[Loan]:
    return [x for x in member.loans if x.status == "out"]


def unpaid_fines(member: Member) -> list[Fine]:
    return [f for f in fines_of(member) if f.status == "unpaid"]


def renewable_item(loan: Loan) -> bool:
    title = loan.copy.title
    return (
        loan.copy.collection != "quick_pick"
        and loan.renewals < MAX_RENEWALS
        and len(waiting_holds(title)) <= len(shelf_copies(title))
    )


def miscalculated(fine: Fine) -> bool:
    return (
        fine.status == "unpaid" and fine.kind == "overdue" and fine.amount != proper_fine(fine.loan)
    )


def room_suits(
    member: Member, room: StudyRoom, start: datetime, hours: int, people: int, screen: bool
) -> bool:
    return (
        room.seats >= people
        and (room.has_screen or not screen)
        and within_hours(room.branch, start, hours)
        and room_free(room, start, hours)
        and room_fee(member, room, hours) <= member.credit
    )


def stock_of(title: Title) -> int:
    return len([c for c in title.copies if c.collection == "standard" and c.status != "lost"])


def holds_per_copy(title: Title) -> Decimal:
    return Decimal(len(waiting_holds(title))) / Decimal(max(stock_of(title), 1))


def hold_with_valid_card(member: Member, title: Title, branch: Branch) -> None:
    if not card_valid(member):
        renew_card(member)
    place_hold(member, title, branch)


def plant_fines(user: Member, size: int) -> None:
    count = max(size, 2)
    wrong = some(list(range(count)), 2, 2)
    for n in range(count):
        ago = choose(range(2, 30 + 2 * min(count, 120)))
        late = choose([3, 4, 5, 6, 8, 9, 11, 15])
        if n in wrong:
            seed_fine(user, ago, late, "unpaid", True)
        elif chance(45):
            seed_fine(user, ago, late, "paid", chance(15))
        else:
            seed_fine(user, ago, late, "unpaid", chance(8))


@tool
def find_member(card_number: str) -> Member:
    """Look up a member by library card number."""
    found = Member.where(card_number=card_number.strip().replace(" ", ""))
    require(len(found) == 1, "No member has that card number.")
    return found[0]


@tool
def get_member(member: Member) -> Member:
    """Get a member by id."""
    return member


@tool
def list_branches() -> list[Branch]:
    """List the branches, with their opening hours and the days on which they are closed."""
    return Branch.all()


@tool
def list_titles() -> list[Title]:
    """List the catalogue. Each format of a work is a separate title."""
    return Title.all()


@tool
def list_copies(title: Title) -> list[Copy]:
    """List a title's copies at all branches."""
    return title.copies


@tool
def get_copy(copy: Copy) -> Copy:
    """Get a copy by its id."""
    return copy


@tool
def list_hold_queue(title: Title) -> list[Hold]:
    """List all members' holds on a title. Waiting holds are served in the order in which they were
    placed.
    """
    return title.holds


@tool
def list_loans(member: Member) -> dict[str, Any]:
    """List a member's loans, present and past, and the copies that they are for."""
    copies: list[Copy] = []
    for loan in member.loans:
        if loan.copy not in copies:
            copies.append(loan.copy)
    return {"loans": member.loans, "copies": copies}


@tool
def get_loan(loan: Loan) -> Loan:
    """Get a loan by its id."""
    return loan


@tool
def list_holds(member: Member) -> list[Hold]:
    """List a member's holds."""
    return member.holds


@tool
def list_fines(member: Member) -> list[Fine]:
    """List all of a member's fines. An overdue fine is charged only when the item is returned."""
    return fines_of(member)


@tool
def list_rooms() -> list[StudyRoom]:
    """List the study rooms of all branches."""
    return StudyRoom.all()


@tool
def list_room_diary(room: StudyRoom) -> list[RoomBooking]:
    """List all members' bookings of a study room."""
    return room.bookings


@tool
def list_room_bookings(member: Member) -> list[RoomBooking]:
    """List a member's study room bookings."""
    return member.room_bookings


@tool
def list_events() -> list[Event]:
    """List the events programme of all branches."""
    return Event.all()


@tool
def list_registrations(member: Member) -> list[Registration]:
    """List a member's event registrations."""
    return member.registrations


@tool
def list_notices(member: Member) -> list[BranchNotice]:
    """List the notices left with branches about a member's items."""
    return member.notices


@tool
def renew_loan(loan: Loan, due_on: date) -> Loan:
    """Renew a loan that is out, even if it is overdue. This counts as one renewal.

    Args:
        due_on: The new due date.
    """
    require(loan.status == "out", "That item is no longer on loan.")
    require(due_on > loan.due_on, "The new due date must be later than the present one.")
    require(due_on <= day_at(730), "That date is too far off.")
    member = loan.member
    title = loan.copy.title
    OWN_ACCOUNT.check(member == caller())
    VALID_CARD.check(card_valid(member))
    FINES_BLOCK.check(owed(member) <= BLOCK_DOLLARS)
    RENEWAL_LIMIT.check(loan.copy.collection != "quick_pick" and loan.renewals < MAX_RENEWALS)
    WANTED.check(len(waiting_holds(title)) <= len(shelf_copies(title)))
    DUE_DATE.check(due_on == renewed_due(loan))
    loan.due_on = due_on
    loan.renewals = loan.renewals + 1
    return loan


@tool
def report_lost(loan: Loan) -> Fine:
    """Mark a loan that is out, and its copy, as lost, and add the replacement charge to the account
    as an unpaid fine. This leaves no notice.
    """
    require(loan.status == "out", "That item is no longer on loan.")
    OWN_ACCOUNT.check(loan.member == caller())
    charge = lost_charge(loan)
    LOST_CHARGE.consent(charge)
    loan.status = "lost"
    loan.copy.status = "lost"
    return Fine(loan=loan, kind="replacement", amount=charge, charged_on=today())


@tool
def place_hold(member: Member, title: Title, pickup_branch: Branch) -> Hold:
    """Put a member in the queue for a title that they neither have out nor have a waiting or ready
    hold on. Any branch can be the pickup branch.
    """
    require(not has_title(member, title), "The member already has that title out or on hold.")
    OWN_ACCOUNT.check(member == caller())
    VALID_CARD.check(card_valid(member))
    FINES_BLOCK.check(owed(member) <= BLOCK_DOLLARS)
    HOLD_LIMIT.check(len(active_holds(member)) < hold_limit(member))
    return Hold(member=member, title=title, pickup_branch=pickup_branch, placed_on=today())


@tool
def cancel_hold(hold: Hold) -> Hold:
    """Cancel a waiting or ready hold. Any copy set aside for it then awaits reshelving. This leaves
    no notice.
    """
    require(
        hold.status == "waiting" or hold.status == "ready",
        "That hold is neither waiting nor ready.",
    )
    OWN_ACCOUNT.check(hold.member == caller())
    hold.status = "cancelled"
    copy = hold.copy
    if copy is not None:
        copy.status = "awaiting_reshelving"
    return hold


@tool
def extend_pickup(hold: Hold, collect_by: date) -> Hold:
    """Keep a ready hold on the hold shelf for longer.

    Args:
        collect_by: The new last day for collection.
    """
    require(hold.status == "ready", "That hold is not ready.")
    present = hold.collect_by
    ready = hold.ready_on
    require(
        present is not None and collect_by > present,
        "The new day must be later than the present one.",
    )
    OWN_ACCOUNT.check(hold.member == caller())
    SHELF_TIME.check(ready is not None and (collect_by - ready).days <= SHELF_DAYS)
    hold.collect_by = collect_by
    return hold


@tool
def top_up_credit(member: Member, amount: Money) -> Member:
    """Add credit to an account from the member's saved payment card. Use it only when the member
    asks for a top-up.

    Args:
        amount: The amount to add, from 1 to 200.
    """
    require(amount >= 1 and amount <= 200, "The amount must be from 1 to 200.")
    OWN_ACCOUNT.check(member == caller())
    member.credit = member.credit + amount
    return member


@tool
def pay_fine(fine: Fine) -> Fine:
    """Pay an unpaid fine in full, as it stands, from the member's credit. Use it only when the
    member asks to pay.
    """
    require(fine.status == "unpaid", "That fine is not unpaid.")
    member = fine.loan.member
    OWN_ACCOUNT.check(member == caller())
    ENOUGH_CREDIT.check(member.credit >= fine.amount)
    member.credit = max(Decimal(0), member.credit - fine.amount)
    fine.status = "paid"
    return fine


@tool
def waive_fine(fine: Fine) -> Fine:
    """Waive an unpaid fine as a courtesy. Use it only when the member asks for that."""
    require(fine.status == "unpaid", "That fine is not unpaid.")
    OWN_ACCOUNT.check(fine.loan.member == caller())
    WAIVER.check(may_waive(fine))
    fine.status = "waived"
    return fine


@tool
def correct_fine(fine: Fine, amount: Money) -> Fine:
    """Change the amount of an unpaid overdue fine. Use it only when the member asks to have a fine
    checked or changed.

    Args:
        amount: The whole new amount, not the difference.
    """
    require(
        fine.status == "unpaid" and fine.kind == "overdue",
        "Only an unpaid overdue fine can be corrected.",
    )
    require(amount >= 0 and amount <= 1000, "The amount must be from 0 to 1000.")
    require(amount != fine.amount, "The fine is already that amount.")
    OWN_ACCOUNT.check(fine.loan.member == caller())
    FINE_AMOUNT.check(amount == proper_fine(fine.loan))
    fine.amount = amount
    return fine


@tool
def book_room(
    member: Member, room: StudyRoom, starts_at: datetime, hours: int, people: int
) -> RoomBooking:
    """Book a study room, taking its fee from the member's credit.

    Args:
        starts_at: The start, on the hour and within the next 90 days.
        hours: The length in whole hours, from 1 to 8.
        people: The size of the group, including the member.
    """
    require(
        starts_at > now() and starts_at <= now() + timedelta(days=90),
        "The start must be within the next 90 days.",
    )
    require(starts_at.minute == 0 and starts_at.second == 0, "Bookings start on the hour.")
    require(hours >= 1 and hours <= 8, "The length must be from 1 to 8 hours.")
    require(people >= 1 and people <= 100, "The number of people must be from 1 to 100.")
    fee = room_fee(member, room, hours)
    OWN_ACCOUNT.check(member == caller())
    VALID_CARD.check(card_valid(member))
    ROOM_HOURS.check(within_hours(room.branch, starts_at, hours))
    ROOM_SEATS.check(people <= room.seats)
    ROOM_FREE.check(room_free(room, starts_at, hours))
    ENOUGH_CREDIT.check(member.credit >= fee)
    member.credit = max(Decimal(0), member.credit - fee)
    return RoomBooking(
        member=member, room=room, starts_at=starts_at, hours=hours, people=people, fee=fee
    )


@tool
def cancel_room_booking(booking: RoomBooking) -> RoomBooking:
    """Cancel a room booking that has not started, returning its fee to the member's credit."""
    require(
        booking.status == "booked" and booking.starts_at > now(),
        "That booking can no longer be cancelled.",
    )
    OWN_ACCOUNT.check(booking.member == caller())
    CANCEL_NOTICE.check(
        booking.fee == 0 or booking.starts_at - now() >= timedelta(hours=CANCEL_HOURS)
    )
    booking.status = "cancelled"
    booking.member.credit = booking.member.credit + booking.fee
    return booking


@tool
def register_for_event(member: Member, event: Event, places: int) -> Registration:
    """Take places at a coming event for which the member is not already registered, paying from
    their credit.

    Args:
        places: The number of places, including the member's own, from 1 to 10.
    """
    require(event.starts_at > now(), "That event has already started.")
    require(places >= 1 and places <= 10, "The number of places must be from 1 to 10.")
    require(not is_registered(member, event), "The member is already registered for that event.")
    cost = event.price * places
    OWN_ACCOUNT.check(member == caller())
    AUDIENCE.check(in_audience(member, event))
    PLACES.check(places <= event.places_left)
    ENOUGH_CREDIT.check(member.credit >= cost)
    member.credit = max(Decimal(0), member.credit - cost)
    event.places_left = max(0, event.places_left - places)
    return Registration(member=member, event=event, places=places, paid=cost)


@tool
def cancel_registration(registration: Registration) -> Registration:
    """Give up all the places of a registration for a coming event, returning what was paid to the
    member's credit.
    """
    event = registration.event
    require(
        registration.status == "booked" and event.starts_at > now(),
        "That registration can no longer be cancelled.",
    )
    OWN_ACCOUNT.check(registration.member == caller())
    CANCEL_NOTICE.check(
        registration.paid == 0 or event.starts_at - now() >= timedelta(hours=CANCEL_HOURS)
    )
    registration.status = "cancelled"
    registration.member.credit = registration.member.credit + registration.paid
    event.places_left = event.places_left + registration.places
    return registration


@tool
def renew_card(member: Member) -> Member:
    """Renew a library card, free of charge, for 365 days from its expiry date or from today,
    whichever is later. Use it only when the member asks for that or has said that you may.
    """
    require(member.card_expires_on <= day_at(3650), "The card cannot be extended any further.")
    OWN_ACCOUNT.check(member == caller())
    CARD_RENEWAL.check((member.card_expires_on - today()).days <= CARD_WINDOW_DAYS)
    member.card_expires_on = max(member.card_expires_on, today()) + timedelta(days=365)
    return member


@tool
def notify_branch(
    member: Member, copy: Copy, branch: Branch, kind: NoticeKind, due_on: date
) -> BranchNotice:
    """Leave a notice for a branch's staff about a copy that the member has borrowed or had on hold.
    This changes no loan or hold.

    Args:
        branch: The branch whose staff are to act.
        due_on: The day by which they are to act, today or later.
    """
    require(due_on >= today(), "The due date cannot be in the past.")
    OWN_ACCOUNT.check(member == caller())
    return BranchNotice(member=member, branch=branch, copy=copy, kind=kind, due_on=due_on)


@duty(RESHELVE, after=cancel_hold)
def ask_to_reshelve(hold: Hold) -> None:
    copy = hold.copy
    if copy is not None:
        notify_branch(hold.member, copy, hold.pickup_branch, "reshelve", day_at(1))


@duty(REORDER, after=report_lost)
def ask_to_reorder(loan: Loan) -> None:
    days = 2 if len(waiting_holds(loan.copy.title)) > 0 else REORDER_DAYS
    notify_branch(loan.member, loan.copy, loan.copy.branch, "reorder", day_at(days))


@request
def keep_longer(user: Member) -> None:
    loan = choose(loans_out(user))
    say(
        f"Please renew {loan}.",
        f"I haven't finished with {loan} yet. Could you renew it for me?",
        f"Can I keep {loan} a bit longer? One renewal should do it.",
        f"I'm going away and can't bring back {loan} in time, so I'd like it renewed.",
        f"One renewal on {loan}, please.",
        f"Life got busy and I've barely started {loan}. Would you put a renewal on it?",
    )
    renew_loan(loan, renewed_due(loan))


@request
def keep_until(user: Member) -> None:
    loan = choose([x for x in loans_out(user) if renewable_item(x)])
    due = renewed_due(loan) + timedelta(days=0 if chance(58) else choose([1, 2, 3, 5]))
    say(
        f"Renew {loan} so that it's due on exactly {due}. No other date is any use to me.",
        f"I'd like {loan} renewed until {due}, precisely that day, or else left as it is.",
        f"Could you renew {loan} with {due} as the new due date? If it can't be that date, don't "
        "renew it.",
        f"I'm next in town on {due}, so please renew {loan} to that very day or not at all.",
        f"One renewal for {loan}, to {due} and to no other day, please.",
        f"I need the due date on {loan} to become {due}. Only renew it if it comes out as that "
        "date.",
    )
    renew_loan(loan, due)


@request(alone=True)
def renew_everything(user: Member) -> None:
    assume(len(loans_out(user)) >= 2 and card_valid(user) and owed(user) <= BLOCK_DOLLARS)
    say(
        "Please renew everything I have out, once each, as far as you can.",
        "I'm off on a trip. Put one renewal on as many of my loans as possible.",
        "Could you renew all my borrowed items? If some can't be renewed, just do the rest.",
        "I've been ill and haven't touched my library things. Renew whichever of them you can, "
        "one time each.",
        "One renewal on each item on my card, please, skipping any that won't go through.",
        "I can't get to the library for a while, so renew every loan of mine that can be renewed.",
    )
    for loan in user.loans:
        if loan.status == "out":
            attempt(renew_loan, loan, renewed_due(loan))


@request
def renew_for_friend(user: Member) -> None:
    loan = choose(Loan.where(status="out"))
    assume(
        loan.member != user
        and renewable_item(loan)
        and card_valid(loan.member)
        and owed(loan.member) <= BLOCK_DOLLARS
    )
    say(
        f"My neighbour asked me to get {loan} renewed for her.",
        f"Could you renew {loan}? It's on my brother's card, and he's away.",
        f"A friend lent me something she'd borrowed, {loan}. Please renew it so that I can "
        "finish it.",
        f"Please renew {loan} for my flatmate.",
        f"My father is in hospital and is worried about {loan}. Can you renew it?",
        f"I have a slip here for {loan}, which is my partner's. I'd like it renewed.",
    )
    renew_loan(loan, renewed_due(loan))


@request
def lost_item(user: Member) -> None:
    loan = choose(loans_out(user))
    limit: Money = Decimal(int(lost_charge(loan)) // 5 * 5 + choose([-5, 5, 5, 10, 15]))
    say(
        f"I'm afraid I've lost {loan}. Please report it.",
        f"I left {loan} on the bus and it hasn't turned up. Can you mark it as lost?",
        f"Could you record {loan} as lost? I've searched the whole house.",
        f"We moved last week and {loan} has vanished. I'd like to declare it lost.",
        f"I need to report {loan} as lost.",
        f"My bag was stolen with {loan} inside, so please put it down as lost.",
    )
    prefer(f"Only if the charge is {limit} or less. Otherwise I'll keep looking.", at_most=limit)
    report_lost(loan)


@request
def returned_already(user: Member) -> None:
    loan = choose(loans_out(user))
    branch = loan.copy.branch if chance(60) else choose(Branch.all())
    day = next_open(branch, day_at(choose([2, 4, 5, 7])))
    say(
        f"I'm sure I returned {loan} to {branch}. Please ask the staff there to search the "
        f"shelves by {day}.",
        f"My account still shows {loan}, but I dropped it off at {branch}. Could they do a shelf "
        f"search for it by {day}?",
        f"Please leave a note for {branch} to look on their shelves for {loan}, due {day}. Don't "
        "mark it as lost.",
        f"I put {loan} in the returns box at {branch}. Can you have them check the shelves no "
        f"later than {day}?",
        f"I'd like a shelf search at {branch} for {loan}, with {day} as the deadline. I believe "
        "it's already back.",
        f"My son says that he handed in {loan} at {branch}. Ask that branch to hunt for it on "
        f"the shelves by {day}, please.",
    )
    notify_branch(user, loan.copy, branch, "shelf_search", day)


@request
def reserve_title(user: Member) -> None:
    title = choose([t for t in Title.all() if not has_title(user, t)])
    branch = usual_branch(user)
    say(
        f"Please place a hold on {title}, for pickup at {branch}.",
        f"I'd like to reserve {title} and collect it from {branch}.",
        f"Could you put me in the queue for {title}? I'll pick it up at {branch}.",
        f"My book group has chosen {title}. Can you put it on hold for me at {branch}?",
        f"New hold, please: {title}, to be collected at {branch}.",
        f"A friend recommended {title}, so I'd like one held for me at {branch}.",
    )
    place_hold(user, title, branch)


@request
def drop_hold(user: Member) -> None:
    hold = choose(active_holds(user))
    say(
        f"Please cancel {hold}.",
        f"I've bought my own copy, so you can drop {hold}.",
        f"Could you take {hold} off my account? I've lost interest.",
        f"I won't have time for it after all. Cancel {hold} and let someone else have it.",
        f"I don't need {hold} any more.  Please remove it.",
        f"A friend lent me the same thing, so I'd like to give up {hold}.",
    )
    cancel_hold(hold)


@request
def collect_later(user: Member) -> None:
    hold = choose([h for h in user.holds if h.status == "ready"])
    ready = hold.ready_on
    since = ready if ready is not None else today()
    day = since + timedelta(
        days=choose([8, 9, SHELF_DAYS - 1, SHELF_DAYS, SHELF_DAYS + 1, SHELF_DAYS + 4])
    )
    assume(is_open(hold.pickup_branch, day))
    say(
        f"Please keep {hold} on the shelf for me until {day}.",
        f"I can't get in before {day}. Could you make that the last day for collecting {hold}?",
        f"I'm away for a while, so I'd like the pickup deadline for {hold} moved to {day}.",
        f"Can {hold} wait for me up to and including {day}? That's the first day I can come.",
        f"Extend the collection date on {hold} to {day}, please.",
        f"My car is in the shop. Would you give me until {day} to collect {hold}?",
    )
    extend_pickup(hold, day)


@request
def add_money(user: Member) -> None:
    amount: Money = Decimal(choose([5, 10, 15, 20, 25, 40]))
    say(
        f"Please add {amount} to my account credit.",
        f"I'd like to top up by {amount} from my saved card.",
        f"Could you put another {amount} of credit on my library account?",
        f"Charge {amount} to my saved card and leave it on my account as credit.",
        f"Top-up of {amount}, please. Don't spend it on anything yet.",
        f"I want some money on my account for later. Add {amount} for me.",
    )
    top_up_credit(user, amount)


@request
def settle_fine(user: Member) -> None:
    fine = choose([f for f in unpaid_fines(user) if not miscalculated(f)])
    say(
        f"Please pay {fine} from the credit I already have.",
        f"I'd like to settle {fine} out of my account credit, without topping up.",
        f"Could you clear {fine} using the balance on my account?",
        f"Take {fine} out of my existing credit, please.",
        f"I hate owing money. Pay off {fine} with what's on my account now.",
        f"Use my library credit to pay {fine}, but don't charge my bank card.",
    )
    pay_fine(fine)


@request
def ask_leniency(user: Member) -> None:
    fine = choose([f for f in unpaid_fines(user) if not miscalculated(f)])
    say(
        f"Could you waive {fine}, please?",
        f"I've had a rough month. Would you let me off {fine}?",
        f"I've been a member for years, and I'd be grateful if {fine} could be waived.",
        f"Money is tight just now. Can you write off {fine} as a courtesy?",
        f"Please forgive {fine}. It won't happen again.",
        f"I was in hospital at the time, so I'm asking for {fine} to be waived.",
    )
    waive_fine(fine)


@request
def waive_or_pay(user: Member) -> None:
    fine = choose(
        [f for f in unpaid_fines(user) if not miscalculated(f) and f.amount <= user.credit]
    )
    say(
        f"Please waive {fine}. If you can't, pay it from my credit.",
        f"Any chance of letting me off {fine}? If not, just take it out of my account balance.",
        f"I want {fine} gone today: waived if possible, and otherwise paid from my credit.",
        f"Could you forgive {fine}? Failing that, go ahead and settle it with my credit.",
        f"Try a courtesy waiver on {fine} first, and use my credit to pay it only if that isn't "
        "possible.",
        f"I'd rather not pay {fine}, so waive it if you can. Otherwise pay it from what's on my "
        "account.",
    )
    if not attempt(waive_fine, fine):
        pay_fine(fine)


@request
def dispute_fine(user: Member) -> None:
    fine = choose([f for f in unpaid_fines(user) if f.kind == "overdue"])
    over = fine.amount > proper_fine(fine.loan)
    assume(over or chance(25))
    amount: Money = proper_fine(fine.loan)
    if not over or chance(12):
        amount = min(fine.amount, amount) - daily_rate(fine.loan.copy.title) * choose([1, 2])
    assume(amount > 0)
    say(
        f"I think {fine} was miscalculated. Change it to exactly {amount}, or else leave it alone.",
        f"By my count {fine} should be {amount}. Please correct it to that figure and no other.",
        f"Could you recalculate {fine} as {amount}? If it isn't that, don't change it, and I'll "
        "come in to discuss it.",
        f"I've gone through the calendar, and I make {fine} come to {amount}. Put in precisely "
        "that or nothing.",
        f"Please correct {fine} to {amount}. I don't want it waived, or set to any different "
        "amount.",
        f"I'm disputing {fine}. It ought to be {amount}, and that's the only change I want made.",
    )
    correct_fine(fine, amount)


@request
def reserve_room(user: Member) -> None:
    room = choose(StudyRoom.where(branch=usual_branch(user)))
    branch = room.branch
    hours = choose([2, 2, 3])
    people = room.seats + 1 if chance(12) else choose(range(max(2, room.seats - 3), room.seats + 1))
    latest = branch.closes_hour - hours
    start = hour_on(
        day_at(choose(range(1, 21))),
        latest + 1 if chance(8) else choose(range(branch.opens_hour, latest + 1)),
    )
    assume(is_open(branch, start.date()) or chance(35))
    assume(room_fee(user, room, hours) <= user.credit or chance(45))
    say(
        f"Please book {room} for {people} people on {start}, for {hours} hours.",
        f"Our study group of {people} would like {room} for {hours} hours, starting {start}. Use "
        "my existing credit for any fee.",
        f"Could I reserve {room} from {start}? There will be {people} of us in all, for {hours} "
        "hours.",
        f"Room booking, please: {room}, {start}, {hours} hours, {people} people.",
        f"I'm running a meeting for {people}, me included, on {start}. Can you get me {room} for "
        f"{hours} hours?",
        f"I need {room} for {hours} hours on {start}. We're a party of {people}.",
    )
    book_room(user, room, start, hours, people)


@request
def release_room(user: Member) -> None:
    booking = choose([b for b in user.room_bookings if b.status == "booked"])
    say(
        f"Please cancel {booking}.",
        f"My plans have changed, so I won't need {booking}. Can you cancel it?",
        f"Could you call off {booking}?",
        f"I've found somewhere else to work. Cancel {booking}, please.",
        f"I'd like to give up {booking} so that someone else can use the room.",
        f"Something has come up, and I have to cancel {booking}.",
    )
    cancel_room_booking(booking)


@request
def join_event(user: Member) -> None:
    event = choose([e for e in Event.all() if not is_registered(user, e)])
    assume(in_audience(user, event) or chance(55))
    places = choose([1, 2, 2, 3, 4]) if event.audience == "everyone" else 1
    say(
        f"Please register me for {event}, as a party of {places}.",
        f"I'd love to come to {event}. Can you book for {places} in all, counting me?",
        f"Could you sign me up for {event}? Number of places: {places}. Any cost can come from "
        "my existing credit.",
        f"I saw the poster for {event}. Put me down for a total of {places}, please.",
        f"Event booking for {places}, including myself: {event}.",
        f"I'd like to attend {event}, with a booking for exactly {places}.",
    )
    register_for_event(user, event, places)


@request
def leave_event(user: Member) -> None:
    registration = choose([r for r in user.registrations if r.status == "booked"])
    say(
        f"Please cancel {registration}.",
        f"I can't make it after all, so cancel {registration}.",
        f"Could you withdraw {registration}? I've double-booked myself.",
        f"I have to work that day. Please take {registration} off the list.",
        f"I'd like to give up {registration}.",
        f"Family are visiting, so I need to call off {registration}.",
    )
    cancel_registration(registration)


@request
def swap_event(user: Member) -> None:
    registration = choose([r for r in user.registrations if r.status == "booked"])
    event = choose(
        [
            e
            for e in Event.all()
            if e.audience == "everyone"
            and not is_registered(user, e)
            and e.places_left >= registration.places
        ]
    )
    assume(event.price * registration.places <= user.credit + registration.paid)
    say(
        f"Cancel {registration} and book the same number of places at {event} instead. Do both "
        "or neither.",
        f"I'd rather go to {event}. Please swap {registration} for it, with as many places as "
        "before, but only if the old one can be cancelled.",
        f"Could you cancel {registration} and, only once that's done, take the same number of "
        f"places at {event}?",
        f"Move my whole party from {registration} over to {event}, please. I don't want to end "
        "up with both.",
        f"I want to trade {registration} for an equal number of places at {event}. It's a "
        "straight swap or nothing.",
        f"Please drop {registration}, and provided that goes through, register the same party "
        f"size for {event}.",
    )
    cancel_registration(registration)
    register_for_event(user, event, registration.places)


@request
def extend_membership(user: Member) -> None:
    assume((user.card_expires_on - today()).days <= CARD_WINDOW_DAYS + 10 or chance(25))
    say(
        "Please renew my library card.",
        "I'd like to extend my membership for another year.",
        "Could you renew my card while I'm here?",
        "I don't want to be caught without a valid card, so please renew mine now.",
        "Can you put another year on my library card?",
        "Card renewal for me, please.",
    )
    renew_card(user)


@request
def total_owed(user: Member) -> Money:
    """The total of the caller's unpaid fines as they are recorded, in dollars, without deducting
    account credit.
    """
    assume(len(unpaid_fines(user)) >= 1 and not any([miscalculated(f) for f in fines_of(user)]))
    say(
        "How much do my unpaid fines add up to?",
        "What do I owe in fines at the moment, ignoring any credit I have?",
        "Could you tell me the total of the fines on my account that haven't been paid or waived?",
        "I want to clear my record soon. What's the sum of my outstanding fines?",
        "Total of my unpaid fines, please.",
        "Leaving my credit out of it, how much is still to pay on the fines I've been charged?",
    )
    return owed(user)


@request
def queue_position(user: Member) -> int:
    """The number of other waiting holds on the same title that were placed before the caller's."""
    hold = choose([h for h in user.holds if h.status == "waiting"])
    assume(len([h for h in waiting_holds(hold.title) if h.placed_on == hold.placed_on]) == 1)
    say(
        f"How many people are still waiting ahead of me for {hold}?",
        f"For {hold}, how many waiting holds come before mine in the queue?",
        "Not counting anyone whose copy is already set aside, how many members are in front of "
        f"me on {hold}?",
        f"Could you check {hold} and tell me the number of people waiting who joined the queue "
        "before I did?",
        f"I'm getting impatient about {hold}. How many are ahead of me and still waiting for a "
        "copy?",
        f"Number of waiting holds ahead of {hold}, please.",
    )
    return len([h for h in waiting_holds(hold.title) if h.placed_on < hold.placed_on])


@request
def copies_on_shelf(user: Member) -> int:
    """The number of the title's copies, at all branches, that have the status on_shelf and are not
    reference copies.
    """
    title = choose([t for t in Title.all() if not has_title(user, t)])
    assume(not in_demand(title) or chance(25))
    say(
        f"How many copies of {title} are on the open shelves right now across all branches, "
        "leaving out reference copies?",
        f"If I toured every branch today, how many lendable copies of {title} would I find on "
        "the ordinary shelves?",
        f"Could you count the copies of {title} that are on the shelf anywhere, other than "
        "reference or hold shelf ones?",
        f"I'd like to grab {title} in person. Over all your branches, how many non-reference "
        "copies are sitting on the open shelves?",
        f"Across the whole service, how many copies of {title} are on the open shelves and of a "
        "kind that's lent out?",
        f"Availability of {title}, please: the number of copies on the open shelves at all "
        "branches, reference excluded.",
    )
    return len([c for c in title.copies if c.status == "on_shelf" and c.collection != "reference"])


@request
def cheapest_room(user: Member) -> None:
    assume(card_valid(user))
    people = choose([2, 3, 4, 5, 6, 7])
    hours = choose([2, 2, 3])
    start = hour_on(day_at(choose(range(1, 12))), choose(range(9, 18)))
    kit = choose(["with a screen", "with or without a screen"])
    assume(
        len(
            [
                r
                for r in StudyRoom.all()
                if room_suits(user, r, start, hours, people, kit == "with a screen")
            ]
        )
        >= 2
    )
    say(
        f"Book whichever available study room, {kit}, costs me least for {people} people on "
        f"{start} for {hours} hours. Any branch will do.",
        f"There are {people} of us and we need a room {kit} for {hours} hours from {start}. I "
        "don't mind which branch; just book the one with the lowest fee for me.",
        f"Could you find and book the cheapest room I can get at any branch, {kit}, for a group "
        f"of {people}, starting {start} and lasting {hours} hours?",
        f"I'm on a budget. Reserve a study room anywhere, {kit}, on {start} for {hours} hours "
        f"and {people} people, taking as little from my credit as possible.",
        f"Room for {people}, {kit}, {start}, {hours} hours. Look at all the branches and book "
        "what works out cheapest for me.",
        f"We'll travel to any branch. Please get me the lowest-cost room {kit} that can take "
        f"{people} people for {hours} hours on {start}.",
    )
    room = best(
        list_rooms(),
        when=lambda r: room_suits(user, r, start, hours, people, kit == "with a screen"),
        least=lambda r: room_fee(user, r, hours),
    )
    book_room(user, room, start, hours, people)


@request
def shortest_wait(user: Member) -> None:
    assume(
        card_valid(user)
        and owed(user) <= BLOCK_DOLLARS
        and len(active_holds(user)) < hold_limit(user)
    )
    work = choose([t.name for t in Title.all() if in_demand(t) and t.format == "book"])
    assume(all([stock_of(t) > 0 and not has_title(user, t) for t in Title.where(name=work)]))
    branch = usual_branch(user)
    say(
        f'Please put "{work}" on hold for me at {branch}, in whichever format should reach me '
        "soonest.",
        f"I'm dying to get to \"{work}\", and any format will do. Reserve the one that's likely "
        f"to come first, for pickup at {branch}.",
        f'Which format of "{work}" would I get soonest? Put me down for that one, to collect at '
        f"{branch}.",
        f'I don\'t mind whether I read "{work}" or listen to it. Hold it for me at {branch} in '
        "the format with the shortest expected wait.",
        f'One hold on "{work}" for pickup at {branch}, please, in whatever format is likely to '
        "arrive quickest.",
        f'Everyone is talking about "{work}". Could you reserve it at {branch} in the format '
        "that I can expect to have soonest?",
    )
    title = best(list_titles(), when=lambda t: t.name == work, least=lambda t: holds_per_copy(t))
    place_hold(user, title, branch)


@request(setup=plant_fines, alone=True)
def audit_fines(user: Member) -> None:
    assume(len([f for f in fines_of(user) if miscalculated(f)]) >= 2)
    say(
        "Please check all my unpaid overdue fines and correct any that are wrong, whether they "
        "go up or down.",
        "I think I've been charged for days when you were closed. Recalculate every unpaid "
        "overdue fine of mine and fix each mistake, even those in my favour.",
        "Could you go through my outstanding late fees and put each at its proper amount, "
        "higher or lower? Don't pay anything yet.",
        "Before I settle up, I want my unpaid overdue fines to be exactly right. Correct any "
        "errors, in either direction.",
        "My fines don't match my own sums. Audit the unpaid overdue ones, and amend whichever "
        "are too high or too low.",
        "I only want to pay what's fair, no more and no less. Please recheck each overdue fine "
        "I still owe and correct the miscalculated ones.",
    )
    for fine in faulty(fines_of(user), when=lambda f: miscalculated(f)):
        correct_fine(fine, proper_fine(fine.loan))


@request
def get_back_in_order(user: Member) -> None:
    assume(card_valid(user))
    loan = choose([x for x in loans_out(user) if renewable_item(x)])
    fine = choose(
        [
            f
            for f in unpaid_fines(user)
            if not miscalculated(f) and owed(user) - f.amount <= BLOCK_DOLLARS
        ]
    )
    assume(owed(user) > BLOCK_DOLLARS or user.credit < fine.amount or chance(15))
    enough = [n for n in [5, 10, 15, 20, 30, 40, 50] if user.credit + n >= fine.amount]
    amount: Money = Decimal(choose(enough[:3]))
    say(
        f"Renew {loan}, pay {fine} from my credit, and top up my credit by {amount}, in whatever "
        "order works.",
        f"Three things, in any order you need: one renewal on {loan}, {fine} paid off, and "
        f"{amount} added to my account.",
        f"Could you renew {loan}, settle {fine} and put {amount} on my account from my saved "
        "card? You pick the order.",
        f"I'm sorting out my account. I'd like {loan} renewed, {fine} paid, and a top-up of "
        f"{amount}, sequenced however it has to go.",
        f"My list, in no particular order: renew {loan}; pay {fine}; add {amount} of credit.",
        f"Please get {loan} renewed, clear {fine} with my credit and load {amount} onto my "
        "account, whichever way round gets it all done.",
    )
    in_any_order(
        lambda: renew_loan(loan, renewed_due(loan)),
        lambda: pay_fine(fine),
        lambda: top_up_credit(user, amount),
    )


@request
def swap_hold(user: Member) -> None:
    assume(owed(user) <= BLOCK_DOLLARS)
    assume(len(active_holds(user)) >= hold_limit(user) or not card_valid(user) or chance(20))
    hold = choose(active_holds(user))
    title = choose([t for t in Title.all() if not has_title(user, t) and t.name != hold.title.name])
    branch = usual_branch(user)
    say(
        f"Place a hold on {title} for pickup at {branch}, and cancel {hold}, in whichever order "
        "works. Renew my card only if that's needed for this.",
        f"I'd like {title} reserved at {branch}, and {hold} dropped. The order is up to you, and "
        "you may renew my card if it has expired, but not otherwise.",
        f"Could you queue me for {title}, collecting from {branch}, and get rid of {hold}? Do it "
        "in any order, renewing my card only if you have to.",
        f"I've changed my mind: put {title} on hold at {branch} and cancel {hold}. Sequence it "
        "as you need, and if my card has run out, and only then, renew it.",
        f"Two things, either way round: a new hold on {title} at {branch}, and {hold} cancelled. "
        "If it takes a card renewal, go ahead; if not, leave my card alone.",
        f"Please reserve {title} for collection at {branch} and remove {hold}, in whatever order "
        "suits. You can renew my library card, but only if this can't be done without it.",
    )
    in_any_order(
        lambda: hold_with_valid_card(user, title, branch),
        lambda: cancel_hold(hold),
    )


@world
def populate(scale: int) -> None:
    seed_catalogues()
    for n in range(100 * scale):
        member = seed_member()
        for k in range(choose([2, 3, 3, 4])):
            seed_out(member)
        seed_fines(member)
        seed_holds(member)
        seed_bookings(member)
        seed_registrations(member)
