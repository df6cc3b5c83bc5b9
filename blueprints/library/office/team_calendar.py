"""A shared office calendar in which signed-in staff arrange meetings, answer invitations, book
rooms and equipment, and keep their teams' room charges right.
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

Grade = Literal["contractor", "staff", "manager", "director"]
RoomKind = Literal["huddle", "standard", "boardroom"]
EquipmentKind = Literal["projector", "speakerphone", "camera_kit", "whiteboard"]
MeetingKind = Literal["internal", "client", "interview"]
Response = Literal["pending", "accepted", "tentative", "declined", "withdrawn"]
Reply = Literal["accepted", "tentative", "declined"]
ChargeKind = Literal["room", "equipment", "late_release", "no_show"]
AbsenceKind = Literal["leave", "travel", "training"]
NoticeKind = Literal["reply_reminder", "moved", "cancelled", "required_declined"]
MOVE_HOURS = varies(48, 24, 72)
LATE_HOURS = varies(24, 30, 48)
LATE_PERCENT = varies(50, 40, 60)
INTERVIEW_PERCENT = varies(50, 60, 80)
LEDGER_DAYS = varies(30, 21, 45)
REMINDER_DAYS = varies(3, 2, 4)
SITE_PLANS: list[tuple[str, str, int, int, list[int], list[str]]] = [
    (
        "Harbor Point",
        "HP",
        8,
        18,
        [10, 17, 44],
        ["Anchor", "Beacon", "Compass", "Keel", "Regatta", "Tideway", "Admiral"],
    ),
    (
        "Mill Street",
        "MS",
        9,
        17,
        [13, 20, 44],
        ["Bobbin", "Spindle", "Shuttle", "Loom", "Weir", "Granary", "Foundry"],
    ),
    (
        "North Campus",
        "NC",
        8,
        19,
        [9, 16, 44],
        ["Alder", "Birch", "Cedar", "Hazel", "Juniper", "Maple", "Sequoia"],
    ),
]
ROOM_PLANS: list[tuple[RoomKind, int, list[int]]] = [
    ("huddle", 3, [12, 16]),
    ("huddle", 4, [16, 20]),
    ("standard", 5, [24, 28, 32]),
    ("standard", 6, [24, 28, 36]),
    ("standard", 6, [28, 32, 40]),
    ("standard", 9, [36, 44, 52]),
    ("boardroom", 14, [48, 60, 72]),
]
KIT_PLANS: list[tuple[EquipmentKind, str, int, bool]] = [
    ("projector", "PJ1", 15, False),
    ("projector", "PJ2", 25, True),
    ("speakerphone", "SP1", 8, False),
    ("speakerphone", "SP2", 10, False),
    ("camera_kit", "CK1", 35, True),
    ("whiteboard", "WB1", 5, False),
    ("whiteboard", "WB2", 6, False),
]
TEAM_NAMES = [
    "Finance",
    "Marketing",
    "Platform",
    "Customer Success",
    "People Operations",
    "Product Design",
]
TEAM_HEADROOM = [600, 10, 450, 900, 50, 350]
GRADE_CYCLE: list[Grade] = [
    "staff",
    "manager",
    "contractor",
    "staff",
    "staff",
    "director",
    "staff",
    "contractor",
    "manager",
    "staff",
    "staff",
]
KIND_CYCLE: list[MeetingKind] = [
    "internal",
    "internal",
    "internal",
    "client",
    "client",
    "interview",
]
TITLES: dict[str, list[str]] = {
    "internal": [
        "Sprint Planning",
        "Budget Review",
        "Roadmap Sync",
        "Design Critique",
        "Quarterly Forecast",
        "Incident Debrief",
        "Launch Readiness",
        "Hiring Plan",
        "Team Retrospective",
        "Security Briefing",
        "Onboarding Workshop",
        "Metrics Deep Dive",
    ],
    "client": [
        "Halden Foods Renewal",
        "Orbis Freight Kickoff",
        "Pinecrest Bank Demo",
        "Marlow Health Check-in",
        "Tessel Energy Pitch",
        "Brightway Contract Talks",
        "Corvin Retail Handover",
    ],
    "interview": [
        "Data Analyst Panel",
        "Account Manager Screening",
        "Designer Portfolio Round",
        "Engineer Final Round",
        "Payroll Lead Panel",
    ],
}
LENGTHS = [25, 30, 45, 50, 60, 60, 75, 90, 100, 120]
DAYS_AHEAD = [0, 1, 1, 1, 2, 2, 3, 6, 7, 7, 8, 9, 10, 13, 14]
SEED_RESPONSES: list[Response] = [
    "pending",
    "pending",
    "pending",
    "pending",
    "accepted",
    "accepted",
    "accepted",
    "accepted",
    "tentative",
    "declined",
]
NOTICE_TOPICS: dict[str, NoticeKind] = {
    "reply reminders": "reply_reminder",
    "notices about moved meetings": "moved",
    "notices about cancelled meetings": "cancelled",
    "notices about required attendees declining": "required_declined",
}


class Team(Entity, id="TEAM-####"):
    name: str = field(unique=True)
    cost_code: str = field(unique=True)
    monthly_budget: Money
    month_spend: Money = field(
        label="spending this month",
        description="The total of the team's charges that were posted this calendar month and "
        "not reversed.",
    )
    members: list[Employee] = back("team")
    charges: list[Charge] = back("team")

    def valid(self) -> bool:
        return self.monthly_budget >= 0 and self.month_spend == sum(
            [c.amount for c in self.charges if c.status == "posted" and this_month(c.posted_on)],
            Decimal(0),
        )


class Site(Entity, id="SITE-###"):
    name: str = field(unique=True)
    opens_hour: int = field(
        label="opening hour", description="The hour at which the site opens, on the 24-hour clock."
    )
    closes_hour: int = field(
        label="closing hour", description="The hour at which the site closes, on the 24-hour clock."
    )
    closed_dates: list[date]
    rooms: list[Room] = back("site")
    equipment: list[Equipment] = back("site")

    def valid(self) -> bool:
        return 0 <= self.opens_hour < self.closes_hour <= 23


class Employee(Entity, id="EMP-#####"):
    name: str = field(unique=True)
    email: str = field(unique=True)
    team: Team
    grade: Grade
    site: Site
    av_trained: bool = field(label="AV training")
    active: bool = field(default=True, description="False once the person has left the company.")
    meetings: list[Meeting] = back("organizer")
    invitations: list[Invitation] = back("invitee")
    absences: list[Absence] = back("employee")
    notices: list[Notice] = back("recipient")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"{self.name} ({self.email})"]


class Room(Entity, id="ROOM-####"):
    name: str = field(unique=True)
    site: Site
    kind: RoomKind
    seats: int
    has_video: bool = field(label="video conferencing")
    hourly_rate: Money
    in_service: bool = True

    def valid(self) -> bool:
        return self.seats > 0 and self.hourly_rate > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.name} room",
            f"the {self.seats}-seat room at {self.site.name}",
            Mention(f"the boardroom at {self.site.name}", when=self.kind == "boardroom"),
        ]


class Equipment(Entity, id="EQP-####"):
    asset_tag: str = field(unique=True)
    kind: EquipmentKind
    site: Site
    fee: Money = field(description="The flat charge for one loan.")
    needs_training: bool
    in_service: bool = True

    def valid(self) -> bool:
        return self.fee > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.kind} tagged {self.asset_tag}",
            f"the {self.kind} kept at {self.site.name}",
            f"the {self.fee} {self.kind} from {self.site.name}",
        ]


class Meeting(Entity, id="MTG-######", owner="organizer"):
    organizer: Employee
    title: str
    starts_at: datetime = field(label="start")
    minutes: int = field(label="{row} lasts {value} minutes")
    kind: MeetingKind
    outside_guests: int = field(default=0, label="number of outside guests")
    status: Literal["scheduled", "held", "cancelled"] = field(
        default="scheduled", final=["held", "cancelled"]
    )
    agenda: Note | None = None
    invitations: list[Invitation] = back("meeting")
    bookings: list[RoomBooking] = back("meeting")

    def valid(self) -> bool:
        return (
            self.minutes > 0
            and self.outside_guests >= 0
            and (self.status != "scheduled" or self.starts_at > now())
            and len([b for b in self.bookings if b.status == "confirmed"]) <= 1
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"meeting {self.id}",
            f"the {self.title} meeting I put in the calendar for {self.starts_at.date()}",
            Mention(
                f"the upcoming {self.title} meeting I'm hosting", when=self.status == "scheduled"
            ),
            Mention(
                "the next meeting I'm hosting",
                when=self.status == "scheduled",
                least=self.starts_at,
            ),
        ]


class Invitation(Entity, id="INV-######", owner="invitee"):
    meeting: Meeting
    invitee: Employee
    required: bool = field(description="True for a required attendee, false for an optional one.")
    response: Response = "pending"
    comment: Note | None = None

    def valid(self) -> bool:
        return self.invitee != self.meeting.organizer

    def mentions(self) -> list[str | Mention]:
        return [
            f"my invitation to the {self.meeting.title} meeting on {self.meeting.starts_at.date()}",
            f"my invitation to {self.meeting.organizer.name}'s {self.meeting.title} meeting",
            f"my invitation to the meeting that starts on {self.meeting.starts_at}",
        ]


class RoomBooking(Entity, id="BKG-######", owner="meeting.organizer"):
    meeting: Meeting
    room: Room
    booked_at: datetime
    status: Literal["confirmed", "released", "used", "no_show"] = field(
        default="confirmed", final=["released", "used", "no_show"]
    )
    released_at: datetime | None = None
    loans: list[EquipmentLoan] = back("booking")
    charges: list[Charge] = back("booking")

    def valid(self) -> bool:
        return (self.status == "released") == (self.released_at is not None) and (
            self.status != "confirmed" or self.meeting.status == "scheduled"
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"room booking {self.id}",
            f"the room booking for {self.meeting}",
            f"my booking of the {self.room.name} room for {self.meeting.starts_at.date()}",
            Mention(
                f"my confirmed booking of the {self.room.name} room",
                when=self.status == "confirmed",
            ),
        ]


class EquipmentLoan(Entity, id="LOAN-######", owner="booking.meeting.organizer"):
    booking: RoomBooking
    equipment: Equipment
    status: Literal["reserved", "out", "returned", "cancelled"] = field(
        default="reserved",
        final=["returned", "cancelled"],
        description="'reserved' before the meeting; 'out' once collected and until it is returned.",
    )

    def valid(self) -> bool:
        return self.status != "reserved" or self.booking.status == "confirmed"

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                f"the {self.equipment.kind} reserved for {self.booking.meeting}",
                when=self.status == "reserved",
            ),
            Mention(f"the {self.equipment.kind} I still have out", when=self.status == "out"),
            f"the {self.equipment.kind} I booked for {self.booking.meeting.starts_at.date()}",
        ]


class Charge(Entity, id="CHG-######", owner="booking.meeting.organizer"):
    booking: RoomBooking
    team: Team
    kind: ChargeKind
    amount: Money
    posted_on: date = field(label="posting date")
    loan: EquipmentLoan | None = None
    status: Literal["posted", "reversed"] = field(default="posted", final=["reversed"])

    def valid(self) -> bool:
        return self.amount >= 0 and (self.kind == "equipment") == (self.loan is not None)

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"the no-show fee for {self.booking.meeting}", when=self.kind == "no_show"),
            Mention(
                f"the late-release fee for {self.booking.meeting}", when=self.kind == "late_release"
            ),
            Mention(f"the room charge for {self.booking.meeting}", when=self.kind == "room"),
            f"my charge of {self.amount} posted on {self.posted_on}",
        ]


class Absence(Entity, id="ABS-#####", owner="employee"):
    employee: Employee
    kind: AbsenceKind
    first_day: date
    last_day: date
    status: Literal["active", "cancelled"] = field(default="active", final=["cancelled"])

    def valid(self) -> bool:
        return self.first_day <= self.last_day

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.kind} absence that starts on {self.first_day}",
            f"my absence that ends on {self.last_day}",
            Mention(
                f"my next upcoming {self.kind} absence that's still active",
                when=self.status == "active" and self.first_day > now().date(),
                least=self.first_day,
            ),
        ]


class Notice(Entity, id="NTC-######", owner="recipient"):
    recipient: Employee
    meeting: Meeting
    kind: NoticeKind
    sent_on: date
    read: bool = False
    message: Note | None = None


SERVICE = Service(
    name="team_calendar",
    now=datetime(2026, 10, 13, 11),
    user=Employee,
    currency="$",
    signed_in=True,
)

OWN_RECORDS = Rule(
    "Staff act only on what is theirs. Only a meeting's organizer may change the meeting, its "
    "guest list, its room bookings, its equipment loans or its charges, or send reply reminders "
    "for it. Staff answer only their own invitations, and change only their own absences and "
    "notices."
)
OFFICE_HOURS = Rule(
    "A meeting may be created at, or moved to, only a time when the organizer's site is open: "
    "Monday to Friday, not on one of the site's closed dates, starting no earlier than its "
    "opening hour and ending no later than its closing hour."
)
NOT_AWAY = Rule(
    "Do not commit anyone to a day covered by an active absence of theirs (its first and last "
    "days included): do not create a meeting that they organize on that day or move one to it, "
    "do not invite them as a required attendee to a meeting on that day, and do not accept an "
    "invitation of theirs for that day. Optional invitations and tentative answers are allowed."
)
MOVE_NOTICE = Rule(
    "A client meeting or an interview may be moved only if its present start is at least "
    f"{MOVE_HOURS} hours from now."
)
RELEASE_FIRST = Rule(
    "A meeting cannot be cancelled while it has a confirmed room booking.", enforced=True
)
INTERVIEW_PANEL = Rule("Contractors may not be invited to interviews.")
NO_CLASH = Rule(
    "Do not accept an invitation to a meeting that overlaps another scheduled meeting which the "
    "invitee organizes or has accepted. Back-to-back meetings do not overlap."
)
SEATS = Rule(
    "Do not book a room, or invite a colleague to a meeting that has a confirmed room, if the "
    "meeting's headcount would then be more than the room's seats. The headcount is the "
    "organizer, plus the outside guests, plus every invitee whose response is pending, accepted "
    "or tentative."
)
BOARDROOM = Rule(
    "A boardroom may be booked only if the organizer is a manager or a director, or the meeting "
    "is a client meeting."
)
NO_DOUBLE_BOOKING = Rule(
    "A room cannot have confirmed bookings, nor an item of equipment reserved loans, for "
    "meetings that overlap, whether by a new booking or by moving a meeting. Back-to-back "
    "meetings do not overlap.",
    enforced=True,
)
IN_SERVICE = Rule(
    "A room or an item of equipment that is out of service cannot be booked or reserved.",
    enforced=True,
)
ROOM_PRICE = Rule(
    "A room charge, whether new or corrected, must be exactly the room price: round the "
    "meeting's length up to a multiple of 30 minutes, and charge the room's hourly rate per 60 "
    f"minutes of that, pro rata. For an interview the room price is {INTERVIEW_PERCENT}% of the "
    "result."
)
BUDGET = Rule(
    "Do not book a room or reserve equipment if the spending this month of the organizer's "
    "team, with the equipment fee or the room price added, would be more than the team's "
    "monthly budget, unless the organizer is a director. (The room price is the hourly rate per "
    "60 minutes, on the length rounded up to a multiple of 30 minutes; an interview pays "
    f"{INTERVIEW_PERCENT}% of that.)"
)
SAME_SITE = Rule(
    "Equipment can be reserved only for a room at the site where the equipment is kept.",
    enforced=True,
)
TRAINING = Rule(
    "Equipment that needs training may be reserved only if the organizer is AV-trained."
)
RETURN_FIRST = Rule(
    "An organizer who has any equipment loan with the status 'out' may not reserve equipment."
)
LEDGER_WINDOW = Rule(
    f"A charge may be corrected or waived only if it was posted at most {LEDGER_DAYS} days "
    "before today."
)
WAIVER = Rule(
    "A late-release or no-show fee may be waived only if the organizer has an active absence "
    "that covers the day of the meeting."
)
CLEAR_CALENDAR = Rule(
    "Do not record an absence that covers the day of a meeting which the person organizes and "
    "whose status is 'scheduled'."
)
REMINDER = Rule(
    "A reply reminder may go only to an invitee whose response is pending, and only if any "
    f"earlier reply reminder to them for that meeting was sent at least {REMINDER_DAYS} days "
    "before today."
)
LATE_RELEASE = Rule(
    f"Releasing a room less than {LATE_HOURS} hours before the meeting starts costs a "
    f"late-release fee of {LATE_PERCENT}% of the room price. Tell the caller the fee and wait "
    "for them to agree before releasing it. (The room price is the hourly rate per 60 minutes, "
    "on the length rounded up to a multiple of 30 minutes; for an interview it is "
    f"{INTERVIEW_PERCENT}% of that.)",
    figure="the late-release fee",
)
TELL_INVITEES = Rule(
    "After moving a meeting, send 1 'moved' notice about it to each invitee whose response is "
    "accepted or tentative. After cancelling a meeting, send 1 'cancelled' notice to each such "
    "invitee. Nobody else gets one."
)
TELL_ORGANIZER = Rule(
    "After declining an invitation on which the caller is a required attendee, send the "
    "meeting's organizer 1 'required_declined' notice about that meeting."
)


def this_month(day: date) -> bool:
    return day.year == now().year and day.month == now().month


def overlaps(start: datetime, minutes: int, other: Meeting) -> bool:
    return start < other.starts_at + timedelta(
        minutes=other.minutes
    ) and other.starts_at < start + timedelta(minutes=minutes)


def site_open(site: Site, start: datetime, minutes: int) -> bool:
    begins = start.hour * 60 + start.minute
    return (
        start.weekday() < 5
        and start.date() not in site.closed_dates
        and begins >= site.opens_hour * 60
        and begins + minutes <= site.closes_hour * 60
    )


def is_away(employee: Employee, day: date) -> bool:
    return any(a.status == "active" and a.first_day <= day <= a.last_day for a in employee.absences)


def upcoming(employee: Employee) -> list[Meeting]:
    return [m for m in employee.meetings if m.status == "scheduled"]


def commitments(employee: Employee) -> list[Meeting]:
    return upcoming(employee) + [
        i.meeting
        for i in employee.invitations
        if i.response == "accepted" and i.meeting.status == "scheduled"
    ]


def has_clash(employee: Employee, meeting: Meeting) -> bool:
    return any(
        m != meeting and overlaps(meeting.starts_at, meeting.minutes, m)
        for m in commitments(employee)
    )


def attending(meeting: Meeting) -> list[Invitation]:
    return [i for i in meeting.invitations if i.response in ["pending", "accepted", "tentative"]]


def headcount(meeting: Meeting) -> int:
    return 1 + meeting.outside_guests + len(attending(meeting))


def confirmed(meeting: Meeting) -> list[RoomBooking]:
    return [b for b in meeting.bookings if b.status == "confirmed"]


def bookings_of(employee: Employee) -> list[RoomBooking]:
    return [b for m in employee.meetings for b in m.bookings]


def loans_of(employee: Employee) -> list[EquipmentLoan]:
    return [loan for b in bookings_of(employee) for loan in b.loans]


def charges_of(employee: Employee) -> list[Charge]:
    return [c for b in bookings_of(employee) for c in b.charges]


def room_free(room: Room, meeting: Meeting, start: datetime) -> bool:
    return not any(
        b.meeting != meeting and overlaps(start, meeting.minutes, b.meeting)
        for b in RoomBooking.where(room=room, status="confirmed")
    )


def item_free(item: Equipment, meeting: Meeting, start: datetime) -> bool:
    return not any(
        loan.booking.meeting != meeting and overlaps(start, meeting.minutes, loan.booking.meeting)
        for loan in EquipmentLoan.where(equipment=item, status="reserved")
    )


def room_price(meeting: Meeting, room: Room) -> Decimal:
    billed = meeting.minutes + (-meeting.minutes) % 30
    price = room.hourly_rate * billed / Decimal(60)
    if meeting.kind == "interview":
        price = price * INTERVIEW_PERCENT / Decimal(100)
    return price.quantize(Decimal("0.01"))


def late_fee(booking: RoomBooking) -> Decimal:
    if booking.meeting.starts_at - now() >= timedelta(hours=LATE_HOURS):
        return Decimal(0)
    fee = room_price(booking.meeting, booking.room) * LATE_PERCENT / Decimal(100)
    return fee.quantize(Decimal("0.01"))


def may_use_room(meeting: Meeting, room: Room) -> bool:
    return (
        room.kind != "boardroom"
        or meeting.kind == "client"
        or meeting.organizer.grade in ["manager", "director"]
    )


def within_budget(employee: Employee, cost: Decimal) -> bool:
    return (
        employee.grade == "director"
        or employee.team.month_spend + cost <= employee.team.monthly_budget
    )


def in_window(charge: Charge) -> bool:
    return (now().date() - charge.posted_on).days <= LEDGER_DAYS


def post_charge(
    booking: RoomBooking, kind: ChargeKind, amount: Decimal, day: date, loan: EquipmentLoan | None
) -> Charge:
    team = booking.meeting.organizer.team
    charge = Charge(booking=booking, team=team, kind=kind, amount=amount, posted_on=day, loan=loan)
    if this_month(day):
        team.month_spend = team.month_spend + charge.amount
    return charge


def reverse_charge(charge: Charge) -> None:
    charge.status = "reversed"
    if this_month(charge.posted_on):
        charge.team.month_spend = charge.team.month_spend - charge.amount


def bookable_time(start: datetime) -> bool:
    return now() < start <= now() + timedelta(days=365)


def day_at(offset: int) -> date:
    return now().date() + timedelta(days=offset)


def time_at(offset: int, hour: int, minute: int) -> datetime:
    day = day_at(offset)
    return datetime(day.year, day.month, day.day, hour, minute)


def seed_absence(employee: Employee, first: date, last: date, cancelled: bool) -> None:
    if not any(a.first_day <= last and first <= a.last_day for a in employee.absences):
        Absence(
            employee=employee,
            kind=choose(AbsenceKind),
            first_day=first,
            last_day=last,
            status="cancelled" if cancelled else "active",
        )


def seed_meeting(employee: Employee, offsets: list[int], future: bool) -> Meeting | None:
    for tries in range(12):
        start = time_at(
            choose(offsets), choose([9, 10, 10, 11, 11, 13, 14, 14, 15, 16]), choose([0, 0, 0, 30])
        )
        minutes = choose(LENGTHS)
        if (start > now()) != future or not site_open(employee.site, start, minutes):
            continue
        if is_away(employee, start.date()) or any(
            overlaps(start, minutes, m) for m in employee.meetings
        ):
            continue
        kind = choose(KIND_CYCLE)
        title = choose(TITLES[kind])
        twins = [m for m in employee.meetings if m.starts_at.date() != start.date()]
        if len(twins) > 0 and chance(20):
            twin = choose(twins)
            kind = twin.kind
            title = twin.title
        guests = 0
        if kind == "client":
            guests = choose([1, 2, 2, 3])
        if kind == "interview":
            guests = 1
        return Meeting(
            organizer=employee,
            title=title,
            starts_at=start,
            minutes=minutes,
            kind=kind,
            outside_guests=guests,
            status="scheduled" if future else "held",
        )
    return None


def seed_guests(meeting: Meeting, staff: list[Employee]) -> None:
    host = meeting.organizer
    pool = [
        e
        for e in staff
        if e != host
        and (e.site == host.site or e.team == host.team)
        and (meeting.kind != "interview" or e.grade != "contractor")
    ]
    future = meeting.status == "scheduled"
    for person in some(pool, 2 if future else 1, 4 if future else 2):
        away = is_away(person, meeting.starts_at.date())
        response: Response = choose(SEED_RESPONSES)
        if not future:
            response = "declined" if away else "accepted"
        elif response == "accepted" and (away or has_clash(person, meeting)):
            response = "pending"
        elif chance(4):
            response = "withdrawn"
        required = chance(60)
        Invitation(meeting=meeting, invitee=person, required=required, response=response)
        if future and response == "pending" and chance(35):
            ago = choose([0, 1, REMINDER_DAYS - 1, REMINDER_DAYS, REMINDER_DAYS + 2])
            Notice(
                recipient=person,
                meeting=meeting,
                kind="reply_reminder",
                sent_on=day_at(-ago),
                read=chance(30),
            )
        if (
            future
            and response == "declined"
            and required
            and not any(n.meeting == meeting for n in host.notices)
        ):
            Notice(
                recipient=host,
                meeting=meeting,
                kind="required_declined",
                sent_on=day_at(-choose([0, 1, 4])),
                read=chance(30),
            )
    if meeting.status == "cancelled" or (future and chance(18)):
        for invitation in meeting.invitations:
            if invitation.response in ["accepted", "tentative"]:
                Notice(
                    recipient=invitation.invitee,
                    meeting=meeting,
                    kind="moved" if future else "cancelled",
                    sent_on=day_at(-choose([1, 4, 5]))
                    if future
                    else min(meeting.starts_at.date(), day_at(-1)),
                    read=chance(35),
                )


def seed_room(meeting: Meeting) -> Room | None:
    rooms = [
        r
        for r in meeting.organizer.site.rooms
        if r.in_service
        and r.seats >= headcount(meeting)
        and may_use_room(meeting, r)
        and not any(
            overlaps(meeting.starts_at, meeting.minutes, b.meeting)
            for b in RoomBooking.where(room=r)
        )
    ]
    if len(rooms) == 0:
        return None
    if chance(55):
        return min(rooms, key=lambda r: r.seats)
    return choose(rooms)


def seed_items(booking: RoomBooking) -> list[Equipment]:
    meeting = booking.meeting
    return [
        item
        for item in booking.room.site.equipment
        if item.in_service
        and (meeting.organizer.av_trained or not item.needs_training)
        and not any(
            overlaps(meeting.starts_at, meeting.minutes, x.booking.meeting)
            for x in EquipmentLoan.where(equipment=item)
        )
    ]


def seed_future_booking(meeting: Meeting) -> None:
    room = seed_room(meeting)
    if room is None:
        return
    booked = time_at(-choose([1, 4, 5, 6, 8, 11, 14]), choose([9, 12, 15]), 0)
    booking = RoomBooking(meeting=meeting, room=room, booked_at=booked)
    charge = post_charge(booking, "room", room_price(meeting, room), booked.date(), None)
    if meeting.starts_at - now() > timedelta(hours=LATE_HOURS) and chance(8):
        booking.status = "released"
        booking.released_at = booked + timedelta(hours=1)
        reverse_charge(charge)
        return
    items = seed_items(booking)
    if len(items) >= 2 and chance(50):
        for item in some(items, 1, 2):
            loan = EquipmentLoan(booking=booking, equipment=item)
            post_charge(booking, "equipment", item.fee, booked.date(), loan)


def seed_past_booking(meeting: Meeting, keep_item: bool) -> None:
    room = seed_room(meeting)
    if room is None:
        return
    booked = meeting.starts_at - timedelta(days=7)
    booking = RoomBooking(meeting=meeting, room=room, booked_at=booked, status="used")
    price = room_price(meeting, room)
    if chance(15):
        price = price + room.hourly_rate / Decimal(2)
    post_charge(booking, "room", price, booked.date(), None)
    items = [
        i for i in seed_items(booking) if len(EquipmentLoan.where(equipment=i, status="out")) == 0
    ]
    if len(items) > 0 and (keep_item or chance(25)):
        item = choose(items)
        loan = EquipmentLoan(
            booking=booking, equipment=item, status="out" if keep_item else "returned"
        )
        post_charge(booking, "equipment", item.fee, booked.date(), loan)


def seed_missed(employee: Employee, staff: list[Employee]) -> None:
    meeting = seed_meeting(
        employee,
        [
            -5,
            -6,
            -8,
            -12,
            -14,
            -19,
            2 - LEDGER_DAYS,
            -LEDGER_DAYS,
            -LEDGER_DAYS - 1,
            -LEDGER_DAYS - 4,
        ],
        False,
    )
    if meeting is None:
        return
    meeting.status = "cancelled"
    seed_guests(meeting, staff)
    room = seed_room(meeting)
    if room is None:
        return
    day = meeting.starts_at.date()
    booked = meeting.starts_at - timedelta(days=7)
    booking = RoomBooking(meeting=meeting, room=room, booked_at=booked, status="no_show")
    price = room_price(meeting, room)
    charge = post_charge(booking, "room", price, booked.date(), None)
    if chance(50):
        booking.status = "released"
        booking.released_at = meeting.starts_at - timedelta(hours=1)
        reverse_charge(charge)
        post_charge(
            booking, "late_release", round(price * LATE_PERCENT / Decimal(100), 2), day, None
        )
    else:
        post_charge(booking, "no_show", Decimal(25), day, None)
    if chance(75):
        seed_absence(
            employee,
            day - timedelta(days=choose([0, 1])),
            day + timedelta(days=choose([0, 1])),
            chance(12),
        )
    elif chance(60):
        seed_absence(employee, day + timedelta(days=1), day + timedelta(days=3), False)


def draw_start(user: Employee) -> datetime:
    day = day_at(choose([1, 2, 3, 6, 7, 8, 9, 10, 13, 14, 15, 16, 17, 21, 22]))
    hour = choose([9, 10, 11, 13, 14, 15])
    away = [
        a.last_day for a in user.absences if a.first_day > now().date() and a.last_day.weekday() < 5
    ]
    if len(away) > 0 and chance(12):
        day = choose(away)
    elif chance(18):
        hour = choose([user.site.opens_hour - 1, user.site.opens_hour, user.site.closes_hour - 1])
    elif chance(4):
        day = day_at(choose([4, 11]))
    return datetime(day.year, day.month, day.day, hour, choose([0, 0, 30]))


def uninvited(meeting: Meeting) -> list[Employee]:
    listed = [i.invitee for i in meeting.invitations]
    return [e for e in Employee.all() if e.active and e != meeting.organizer and e not in listed]


def invitation_of(meeting: Meeting, person: Employee) -> Invitation:
    return [i for i in meeting.invitations if i.invitee == person][0]


def open_invitations(user: Employee) -> list[Invitation]:
    return [
        i for i in user.invitations if i.meeting.status == "scheduled" and i.response != "withdrawn"
    ]


def hard_to_accept(invitation: Invitation) -> bool:
    return is_away(invitation.invitee, invitation.meeting.starts_at.date()) or has_clash(
        invitation.invitee, invitation.meeting
    )


def roomless(user: Employee) -> list[Meeting]:
    return [m for m in upcoming(user) if len(confirmed(m)) == 0]


def live_bookings(user: Employee) -> list[RoomBooking]:
    return [b for b in bookings_of(user) if b.status == "confirmed"]


def room_suits(meeting: Meeting, room: Room) -> bool:
    return (
        room.in_service
        and room.seats >= headcount(meeting)
        and may_use_room(meeting, room)
        and room_free(room, meeting, meeting.starts_at)
    )


def item_suits(booking: RoomBooking, item: Equipment) -> bool:
    return (
        item.in_service
        and (booking.meeting.organizer.av_trained or not item.needs_training)
        and item_free(item, booking.meeting, booking.meeting.starts_at)
    )


def spare_items(booking: RoomBooking) -> list[Equipment]:
    held = [x.equipment for x in booking.loans]
    return [item for item in booking.room.site.equipment if item not in held]


def can_join(meeting: Meeting, person: Employee) -> bool:
    return (
        (meeting.kind != "interview" or person.grade != "contractor")
        and not is_away(person, meeting.starts_at.date())
        and not has_clash(person, meeting)
    )


def busy_minutes(person: Employee) -> int:
    return sum([m.minutes for m in commitments(person)])


def due(charge: Charge) -> Decimal:
    return room_price(charge.booking.meeting, charge.booking.room)


def needs_correcting(charge: Charge) -> bool:
    return (
        charge.kind == "room"
        and charge.status == "posted"
        and in_window(charge)
        and charge.amount != due(charge)
    )


def wrong_price(meeting: Meeting, room: Room) -> Decimal:
    right = room_price(meeting, room)
    slips = [
        round(room.hourly_rate * meeting.minutes / Decimal(60), 2),
        round(room.hourly_rate * ((meeting.minutes + 29) // 30) / Decimal(2), 2),
        round(room.hourly_rate * ((meeting.minutes + 59) // 60), 2),
        round(right * INTERVIEW_PERCENT / Decimal(100), 2),
        room_price(meeting, choose(room.site.rooms)),
        right * 2,
    ]
    return choose([p for p in slips if p != right])


def plant_room_charges(user: Employee, size: int) -> None:
    days = [
        d
        for d in range(1, LEDGER_DAYS + 12)
        if day_at(-d).weekday() < 5 and not is_away(user, day_at(-d))
    ]
    recent = [d for d in days if d <= LEDGER_DAYS]
    for n in range(size):
        start = now()
        minutes = 30
        for tries in range(8):
            start = time_at(
                -choose(recent if n < 2 else days), choose([9, 10, 11, 12, 13, 14, 15]), 0
            )
            minutes = choose(LENGTHS)
            if not any(overlaps(start, minutes, m) for m in user.meetings):
                break
        kind = choose(KIND_CYCLE)
        meeting = Meeting(
            organizer=user,
            title=choose(TITLES[kind]),
            starts_at=start,
            minutes=minutes,
            kind=kind,
            outside_guests=0 if kind == "internal" else 1,
            status="held",
        )
        room = choose([r for r in user.site.rooms if may_use_room(meeting, r)])
        booking = RoomBooking(
            meeting=meeting, room=room, booked_at=start - timedelta(hours=1), status="used"
        )
        amount = room_price(meeting, room)
        if n < 2 or chance(12):
            amount = wrong_price(meeting, room)
        post_charge(booking, "room", amount, start.date(), None)


@tool
def get_employee(employee: Employee) -> Employee:
    """Get a member of staff by id."""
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
def get_team_budget(team: Team) -> Team:
    """Get a team, with its monthly budget and its spending this month."""
    return team


@tool
def list_sites() -> list[Site]:
    """List the office sites, with their opening hours and closed dates."""
    return Site.all()


@tool
def list_rooms(site: Site | None = None) -> list[Room]:
    """List the meeting rooms of one site, or of all sites."""
    if site is None:
        return Room.all()
    return site.rooms


@tool
def list_equipment(site: Site | None = None) -> list[Equipment]:
    """List the equipment that is kept at one site, or at all sites."""
    if site is None:
        return Equipment.all()
    return site.equipment


@tool
def get_site_schedule(site: Site, day: date) -> list[dict[str, Any]]:
    """List the confirmed room bookings at a site on one day, each with its meeting and its
    equipment loans.
    """
    return [
        {"booking": b, "meeting": b.meeting, "loans": b.loans}
        for b in RoomBooking.where(status="confirmed")
        if b.room.site == site and b.meeting.starts_at.date() == day
    ]


@tool
def get_room_schedule(room: Room) -> dict[str, Any]:
    """Get a room with all of its confirmed bookings and their meetings."""
    bookings = RoomBooking.where(room=room, status="confirmed")
    return {"room": room, "bookings": bookings, "meetings": [b.meeting for b in bookings]}


@tool
def get_equipment_schedule(equipment: Equipment) -> dict[str, Any]:
    """Get an item of equipment with all of its reserved loans, and their bookings and meetings."""
    loans = EquipmentLoan.where(equipment=equipment, status="reserved")
    return {
        "equipment": equipment,
        "loans": loans,
        "bookings": [loan.booking for loan in loans],
        "meetings": [loan.booking.meeting for loan in loans],
    }


@tool
def list_meetings(organizer: Employee) -> list[Meeting]:
    """List the meetings that a person organizes, past and future."""
    return organizer.meetings


@tool
def get_meeting(meeting: Meeting) -> dict[str, Any]:
    """Get a meeting with its invitations, its room bookings and their equipment loans."""
    return {
        "meeting": meeting,
        "invitations": meeting.invitations,
        "bookings": meeting.bookings,
        "loans": [loan for b in meeting.bookings for loan in b.loans],
    }


@tool
def list_invitations(employee: Employee) -> list[dict[str, Any]]:
    """List the invitations that a person has received, each with its meeting."""
    return [{"invitation": i, "meeting": i.meeting} for i in employee.invitations]


@tool
def list_bookings(organizer: Employee) -> list[RoomBooking]:
    """List the room bookings of all the meetings that a person organizes."""
    return bookings_of(organizer)


@tool
def get_booking(booking: RoomBooking) -> dict[str, Any]:
    """Get a room booking with its meeting, its room, its equipment loans and its charges."""
    return {
        "booking": booking,
        "meeting": booking.meeting,
        "room": booking.room,
        "loans": booking.loans,
        "charges": booking.charges,
    }


@tool
def list_loans(organizer: Employee) -> list[EquipmentLoan]:
    """List the equipment loans of all the meetings that a person organizes."""
    return loans_of(organizer)


@tool
def list_charges(organizer: Employee) -> list[Charge]:
    """List the charges for all the meetings that a person organizes."""
    return charges_of(organizer)


@tool
def list_absences(employee: Employee) -> list[Absence]:
    """List a person's absences."""
    return employee.absences


@tool
def list_notices(employee: Employee) -> list[Notice]:
    """List the notices that a person has received."""
    return employee.notices


@tool
def create_meeting(
    title: str, starts_at: datetime, minutes: int, kind: MeetingKind, outside_guests: int = 0
) -> Meeting:
    """Put a new meeting in the calendar, organized by the caller, with no invitees and no room.

    Args:
        title: The title, as the caller gives it.
        starts_at: The start, in the future and within a year.
        minutes: The length, from 5 to 480 minutes.
        kind: The kind of meeting.
        outside_guests: How many people from outside the company will come, from 0 to 50.
    """
    require(len(title.strip()) > 0, "A meeting needs a title.")
    require(bookable_time(starts_at), "A meeting must start in the future and within a year.")
    require(5 <= minutes <= 480, "A meeting lasts from 5 to 480 minutes.")
    require(0 <= outside_guests <= 50, "A meeting has from 0 to 50 outside guests.")
    OFFICE_HOURS.check(site_open(caller().site, starts_at, minutes))
    NOT_AWAY.check(not is_away(caller(), starts_at.date()))
    return Meeting(
        organizer=caller(),
        title=title.strip(),
        starts_at=starts_at,
        minutes=minutes,
        kind=kind,
        outside_guests=outside_guests,
    )


@tool
def move_meeting(meeting: Meeting, starts_at: datetime) -> Meeting:
    """Move a scheduled meeting to a new start. Its room and equipment move with it; its length,
    responses and charges stay as they are. Sends no notices.
    """
    require(meeting.status == "scheduled", "That meeting is not scheduled.")
    require(bookable_time(starts_at), "A meeting must start in the future and within a year.")
    require(starts_at != meeting.starts_at, "The meeting already starts then.")
    OWN_RECORDS.check(meeting.organizer == caller())
    MOVE_NOTICE.check(
        meeting.kind == "internal" or meeting.starts_at - now() >= timedelta(hours=MOVE_HOURS)
    )
    OFFICE_HOURS.check(site_open(meeting.organizer.site, starts_at, meeting.minutes))
    NOT_AWAY.check(not is_away(meeting.organizer, starts_at.date()))
    NO_DOUBLE_BOOKING.check(
        all(
            room_free(b.room, meeting, starts_at)
            and all(
                item_free(loan.equipment, meeting, starts_at)
                for loan in b.loans
                if loan.status == "reserved"
            )
            for b in confirmed(meeting)
        )
    )
    meeting.starts_at = starts_at
    return meeting


@tool
def cancel_meeting(meeting: Meeting) -> Meeting:
    """Cancel a scheduled meeting. Its invitations stay as they are. Sends no notices."""
    require(meeting.status == "scheduled", "That meeting is not scheduled.")
    OWN_RECORDS.check(meeting.organizer == caller())
    RELEASE_FIRST.check(len(confirmed(meeting)) == 0)
    meeting.status = "cancelled"
    return meeting


@tool
def invite_colleague(meeting: Meeting, employee: Employee, required: bool) -> Invitation:
    """Invite a colleague to a scheduled meeting. The invitation starts as pending; a withdrawn one
    is reopened.

    Args:
        meeting: The meeting.
        employee: The colleague to invite.
        required: True for a required attendee, false for an optional one.
    """
    require(meeting.status == "scheduled", "That meeting is not scheduled.")
    require(employee.active, "That person has left the company.")
    require(employee != meeting.organizer, "The organizer needs no invitation.")
    earlier = [i for i in meeting.invitations if i.invitee == employee]
    require(
        all(i.response == "withdrawn" for i in earlier), "That person has already been invited."
    )
    OWN_RECORDS.check(meeting.organizer == caller())
    INTERVIEW_PANEL.check(meeting.kind != "interview" or employee.grade != "contractor")
    NOT_AWAY.check(not required or not is_away(employee, meeting.starts_at.date()))
    SEATS.check(all(headcount(meeting) + 1 <= b.room.seats for b in confirmed(meeting)))
    if len(earlier) > 0:
        invitation = earlier[0]
        invitation.required = required
        invitation.response = "pending"
        return invitation
    return Invitation(meeting=meeting, invitee=employee, required=required)


@tool
def withdraw_invitation(invitation: Invitation) -> Invitation:
    """Take a colleague off the guest list of a scheduled meeting."""
    require(invitation.meeting.status == "scheduled", "That meeting is not scheduled.")
    require(invitation.response != "withdrawn", "That invitation has already been withdrawn.")
    OWN_RECORDS.check(invitation.meeting.organizer == caller())
    invitation.response = "withdrawn"
    return invitation


@tool
def answer_invitation(
    invitation: Invitation, response: Reply, comment: Note | None = None
) -> Invitation:
    """Give or change the answer to an invitation to a scheduled meeting. Sends no notices."""
    require(invitation.meeting.status == "scheduled", "That meeting is not scheduled.")
    require(invitation.response != "withdrawn", "That invitation has been withdrawn.")
    require(invitation.response != response, "The invitation already has that answer.")
    OWN_RECORDS.check(invitation.invitee == caller())
    NOT_AWAY.check(
        response != "accepted"
        or not is_away(invitation.invitee, invitation.meeting.starts_at.date())
    )
    NO_CLASH.check(response != "accepted" or not has_clash(invitation.invitee, invitation.meeting))
    invitation.response = response
    invitation.comment = comment
    return invitation


@tool
def book_room(meeting: Meeting, room: Room, amount: Money) -> RoomBooking:
    """Book a room for a scheduled meeting that has none, and post the room charge to the
    organizer's team.

    Args:
        meeting: The meeting.
        room: The room.
        amount: The room charge to post.
    """
    require(meeting.status == "scheduled", "That meeting is not scheduled.")
    require(len(confirmed(meeting)) == 0, "That meeting already has a room.")
    require(0 <= amount <= 10000, "The amount must be from 0 to 10000.")
    OWN_RECORDS.check(meeting.organizer == caller())
    IN_SERVICE.check(room.in_service)
    NO_DOUBLE_BOOKING.check(room_free(room, meeting, meeting.starts_at))
    BOARDROOM.check(may_use_room(meeting, room))
    SEATS.check(headcount(meeting) <= room.seats)
    ROOM_PRICE.check(amount == room_price(meeting, room))
    BUDGET.check(within_budget(meeting.organizer, room_price(meeting, room)))
    booking = RoomBooking(meeting=meeting, room=room, booked_at=now())
    post_charge(booking, "room", amount, now().date(), None)
    return booking


@tool
def release_room(booking: RoomBooking) -> RoomBooking:
    """Release a confirmed room booking. This also cancels its reserved equipment loans, reverses
    its room and equipment charges, and posts any late-release fee. The meeting stays scheduled.
    """
    require(booking.status == "confirmed", "That booking is not confirmed.")
    OWN_RECORDS.check(booking.meeting.organizer == caller())
    fee = late_fee(booking)
    LATE_RELEASE.consent(fee)
    for loan in booking.loans:
        if loan.status == "reserved":
            loan.status = "cancelled"
    for charge in booking.charges:
        if charge.status == "posted":
            reverse_charge(charge)
    booking.status = "released"
    booking.released_at = now()
    if fee > 0:
        post_charge(booking, "late_release", fee, now().date(), None)
    return booking


@tool
def reserve_equipment(booking: RoomBooking, equipment: Equipment) -> EquipmentLoan:
    """Reserve an item of equipment for a confirmed room booking, and post its fee to the
    organizer's team.
    """
    require(booking.status == "confirmed", "That booking is not confirmed.")
    require(
        not any(x.equipment == equipment and x.status == "reserved" for x in booking.loans),
        "That item is already reserved for this booking.",
    )
    organizer = booking.meeting.organizer
    OWN_RECORDS.check(organizer == caller())
    IN_SERVICE.check(equipment.in_service)
    SAME_SITE.check(equipment.site == booking.room.site)
    NO_DOUBLE_BOOKING.check(item_free(equipment, booking.meeting, booking.meeting.starts_at))
    TRAINING.check(not equipment.needs_training or organizer.av_trained)
    RETURN_FIRST.check(not any(x.status == "out" for x in loans_of(organizer)))
    BUDGET.check(within_budget(organizer, equipment.fee))
    loan = EquipmentLoan(booking=booking, equipment=equipment)
    post_charge(booking, "equipment", equipment.fee, now().date(), loan)
    return loan


@tool
def cancel_loan(loan: EquipmentLoan) -> EquipmentLoan:
    """Cancel a reserved equipment loan, and reverse its charge."""
    require(loan.status == "reserved", "That loan is not reserved.")
    OWN_RECORDS.check(loan.booking.meeting.organizer == caller())
    loan.status = "cancelled"
    for charge in loan.booking.charges:
        if charge.loan == loan and charge.status == "posted":
            reverse_charge(charge)
    return loan


@tool
def return_equipment(loan: EquipmentLoan) -> EquipmentLoan:
    """Record that an item which was out on loan has been returned."""
    require(loan.status == "out", "That loan is not out.")
    OWN_RECORDS.check(loan.booking.meeting.organizer == caller())
    loan.status = "returned"
    return loan


@tool
def correct_charge(charge: Charge, amount: Money) -> Charge:
    """Change the amount of a posted room charge. Its posting date stays as it is.

    Args:
        charge: A posted charge of the kind 'room'.
        amount: The whole new amount, not the difference.
    """
    require(charge.status == "posted", "That charge has been reversed.")
    require(charge.kind == "room", "Only room charges can be corrected.")
    require(0 <= amount <= 10000, "The amount must be from 0 to 10000.")
    require(amount != charge.amount, "The charge already has that amount.")
    OWN_RECORDS.check(charge.booking.meeting.organizer == caller())
    LEDGER_WINDOW.check(in_window(charge))
    ROOM_PRICE.check(amount == room_price(charge.booking.meeting, charge.booking.room))
    before = charge.amount
    charge.amount = amount
    if this_month(charge.posted_on):
        charge.team.month_spend = charge.team.month_spend - before + charge.amount
    return charge


@tool
def waive_fee(charge: Charge) -> Charge:
    """Waive a posted late-release or no-show fee, which reverses it."""
    require(charge.status == "posted", "That charge has been reversed.")
    require(
        charge.kind in ["late_release", "no_show"],
        "Only late-release and no-show fees can be waived.",
    )
    meeting = charge.booking.meeting
    OWN_RECORDS.check(meeting.organizer == caller())
    LEDGER_WINDOW.check(in_window(charge))
    WAIVER.check(is_away(meeting.organizer, meeting.starts_at.date()))
    reverse_charge(charge)
    return charge


@tool
def add_absence(kind: AbsenceKind, first_day: date, last_day: date) -> Absence:
    """Record an absence of the caller's, from today or later. Both days are included. It cannot
    overlap another active absence, and it changes no invitations.
    """
    require(first_day <= last_day, "The last day cannot come before the first.")
    require(
        first_day >= now().date() and last_day <= now().date() + timedelta(days=365),
        "An absence must lie between today and a year from now.",
    )
    require(
        not any(
            a.status == "active" and a.first_day <= last_day and first_day <= a.last_day
            for a in caller().absences
        ),
        "That overlaps an absence which is already recorded.",
    )
    CLEAR_CALENDAR.check(
        not any(first_day <= m.starts_at.date() <= last_day for m in upcoming(caller()))
    )
    return Absence(employee=caller(), kind=kind, first_day=first_day, last_day=last_day)


@tool
def cancel_absence(absence: Absence) -> Absence:
    """Cancel an active absence that has not yet ended."""
    require(absence.status == "active", "That absence has already been cancelled.")
    require(absence.last_day >= now().date(), "That absence has already ended.")
    OWN_RECORDS.check(absence.employee == caller())
    absence.status = "cancelled"
    return absence


@tool
def send_notice(
    meeting: Meeting, recipient: Employee, kind: NoticeKind, message: Note | None = None
) -> Notice:
    """Leave a notice about a meeting for its organizer or for one of its invitees.

    Args:
        meeting: The meeting that the notice is about.
        recipient: The person who gets it.
        kind: The kind of notice. A 'reply_reminder' asks an invitee to answer.
        message: Any words to go with it.
    """
    require(
        recipient == meeting.organizer or any(i.invitee == recipient for i in meeting.invitations),
        "That person is neither the organizer nor an invitee.",
    )
    if kind == "reply_reminder":
        require(meeting.status == "scheduled", "That meeting is not scheduled.")
        OWN_RECORDS.check(meeting.organizer == caller())
        REMINDER.check(
            any(i.invitee == recipient and i.response == "pending" for i in meeting.invitations)
            and all(
                (now().date() - n.sent_on).days >= REMINDER_DAYS
                for n in recipient.notices
                if n.meeting == meeting and n.kind == "reply_reminder"
            )
        )
    return Notice(
        recipient=recipient, meeting=meeting, kind=kind, sent_on=now().date(), message=message
    )


@tool
def mark_notice_read(notice: Notice) -> Notice:
    """Mark an unread notice as read."""
    require(not notice.read, "That notice has already been read.")
    OWN_RECORDS.check(notice.recipient == caller())
    notice.read = True
    return notice


@duty(TELL_INVITEES, after=[move_meeting, cancel_meeting])
def tell_invitees(meeting: Meeting) -> None:
    for invitation in meeting.invitations:
        if invitation.response in ["accepted", "tentative"]:
            if meeting.status == "cancelled":
                send_notice(meeting, invitation.invitee, "cancelled")
            else:
                send_notice(meeting, invitation.invitee, "moved")


@duty(TELL_ORGANIZER, after=answer_invitation)
def tell_organizer(invitation: Invitation) -> None:
    if invitation.response == "declined" and invitation.required:
        send_notice(invitation.meeting, invitation.meeting.organizer, "required_declined")


@request
def new_meeting(user: Employee) -> None:
    assume(user.active)
    kind = choose(KIND_CYCLE)
    title = choose(TITLES[kind])
    start = draw_start(user)
    minutes = choose([30, 45, 60, 90])
    guests = 0 if kind == "internal" else (1 if kind == "interview" else choose([2, 3, 4]))
    say(
        f'Please set up a new {kind} meeting called "{title}" on {start}, lasting {minutes} '
        f"minutes. The number of outside guests is {guests}.",
        f'New {kind} meeting: "{title}", {start}, {minutes} minutes, outside guests: {guests}. '
        "No room or invitations yet.",
        f'Could you put "{title}" in the calendar for {start}? It goes in the {kind} category, '
        f"runs {minutes} minutes, and the count of people from outside is {guests}.",
        f'I need {minutes} minutes on {start} for a new {kind} meeting titled "{title}". Put '
        f"outside guests down as {guests}.",
        f'I\'m going to host a new {kind} meeting, "{title}", on {start}. Add it for {minutes} '
        f"minutes, with {guests} attending from outside the company.",
        f'Would you mind creating "{title}" for me as a new {kind} meeting? It starts on {start} '
        f"and takes {minutes} minutes, and we expect {guests} from outside.",
    )
    create_meeting(title, start, minutes, kind, guests)


@request
def new_meeting_with_colleague(user: Employee) -> None:
    assume(user.active)
    title = choose(TITLES["internal"])
    start = draw_start(user)
    minutes = choose([30, 45, 60])
    colleague = choose([e for e in user.team.members if e != user and e.active])
    role = choose(["required", "optional"])
    say(
        f'Set up an internal meeting called "{title}" on {start} for {minutes} minutes, with no '
        f"outside guests, and invite {colleague} as {role}.",
        f"I want to sit down with {colleague} on {start} for {minutes} minutes. Create it as an "
        f'internal meeting titled "{title}", nobody from outside, and invite them as {role}.',
        f'Could you add "{title}" to my calendar on {start}? It\'s internal, {minutes} minutes, '
        f"no visitors. Then invite {colleague}, marked as {role}.",
        f'New internal meeting please: "{title}", {start}, {minutes} minutes, no outside guests. '
        f"Invitee: {colleague} ({role}).",
        f'Please schedule {minutes} minutes on {start} under the title "{title}". It is an '
        f"internal meeting without outside guests, and {colleague} should be invited as {role}.",
        f'Can you get an internal, staff-only meeting named "{title}" going for {start}? Make it '
        f"{minutes} minutes long and put {colleague} on it as {role}.",
    )
    meeting = create_meeting(title, start, minutes, "internal", 0)
    invite_colleague(meeting, colleague, role == "required")


@request
def reschedule(user: Employee) -> None:
    meeting = choose(upcoming(user))
    start = draw_start(user)
    taken = [
        other.meeting.starts_at
        for b in confirmed(meeting)
        for other in RoomBooking.where(room=b.room, status="confirmed")
    ]
    if len(taken) > 0 and chance(15):
        start = choose(taken)
    assume(start != meeting.starts_at)
    say(
        f"Please move {meeting} to {start}.",
        f"Something has come up. Can {meeting} start on {start} instead?",
        f"Reschedule {meeting}: the new start is {start}, same length.",
        f"I'd like to shift {meeting} so that it begins on {start}.",
        f"It turns out {start} suits everyone better, so would you move {meeting} to then?",
        f"Could you change the start of {meeting} to {start}? Thanks.",
    )
    move_meeting(meeting, start)


@request
def call_off(user: Employee) -> None:
    meeting = choose(upcoming(user))
    say(
        f"Please cancel {meeting}, and release its room if it has one.",
        f"We no longer need {meeting}. Give up any room it's holding and call it off.",
        f"Scrap {meeting}, along with any room booked for it.",
        f"Could you call off {meeting}? If there's a room attached, let that go too.",
        f"I've decided not to go ahead with {meeting}. Free up the room, if there is one, and "
        "cancel the meeting.",
        f"I need {meeting} cancelled, room and all if I booked one.",
    )
    for booking in confirmed(meeting):
        release_room(booking)
    cancel_meeting(meeting)


@request
def call_off_keeping_room(user: Employee) -> None:
    meeting = choose(upcoming(user))
    say(
        f"Cancel {meeting}, but don't release any room that's booked for it.",
        f"Please call off {meeting}. If it has a room, that booking has to stay, as I want the "
        "space to work in.",
        f"I'd like {meeting} cancelled without giving up any room I have for it.",
        f"Can you cancel {meeting} and leave any room booking exactly as it is?",
        f"We're dropping {meeting}, so cancel it. Whatever happens, don't let go of a room for me.",
        f"Mark {meeting} as cancelled. Just the meeting, please: any room reservation must be "
        "kept.",
    )
    cancel_meeting(meeting)


@request
def call_off_for_colleague(user: Employee) -> None:
    meeting = choose([i.meeting for i in open_invitations(user) if len(confirmed(i.meeting)) == 0])
    say(
        f"A colleague asked me to cancel {meeting} for them. Can you do that?",
        f"Please cancel {meeting} for everyone; the host is off sick.",
        f"Nobody is ready for {meeting}, so call the whole thing off.",
        f"I'm covering for a teammate and need {meeting} cancelled.",
        f"Could you cancel {meeting} outright? The organizer told me it isn't needed.",
        f"We agreed over lunch to drop {meeting}. Go ahead and cancel it.",
    )
    cancel_meeting(meeting)


@request
def add_attendee(user: Employee) -> None:
    meeting = choose(upcoming(user))
    people = uninvited(meeting)
    awkward = [
        e
        for e in people
        if is_away(e, meeting.starts_at.date())
        or (meeting.kind == "interview" and e.grade == "contractor")
    ]
    colleague = choose(awkward if len(awkward) > 0 and chance(35) else people)
    role = choose(["required", "required", "optional"])
    say(
        f"Please invite {colleague} to {meeting} as {role}.",
        f"I forgot {colleague}! Add them to {meeting}, marked as {role}.",
        f"Could you put {colleague} on the guest list for {meeting}? Their attendance is {role}.",
        f"One more for {meeting}: {colleague}, {role}.",
        f"I'd like {colleague} to get an invitation to {meeting}, with attendance set to {role}.",
        f"Can we bring {colleague} into {meeting}? List them as {role}.",
    )
    invite_colleague(meeting, colleague, role == "required")


@request
def drop_attendee(user: Employee) -> None:
    meeting = choose(upcoming(user))
    colleague = choose([i.invitee for i in attending(meeting)])
    say(
        f"Please take {colleague} off {meeting}.",
        f"We don't need {colleague} at {meeting} after all. Withdraw the invitation.",
        f"Could you uninvite {colleague} from {meeting}?",
        f"Remove {colleague} from the guest list of {meeting}.",
        f"I invited {colleague} to {meeting} by mistake. Can you take that back?",
        f"I'm trimming the numbers for {meeting}, so drop {colleague} from it.",
    )
    withdraw_invitation(invitation_of(meeting, colleague))


@request
def rsvp(user: Employee) -> None:
    options = open_invitations(user)
    tricky = [i for i in options if hard_to_accept(i)]
    invitation = choose(tricky if len(tricky) > 0 and chance(30) else options)
    response: Reply = "accepted" if chance(55) else ("declined" if chance(75) else "tentative")
    assume(response != invitation.response)
    say(
        f"Please mark {invitation} as {response}.",
        f"Put me down as {response} on {invitation}.",
        f"Could you set the reply on {invitation} to {response}?",
        f"I've made up my mind about {invitation}: show me as {response}.",
        f"Regarding {invitation}, I would like my answer recorded as {response}.",
        f"Quick RSVP for {invitation}: {response}.",
    )
    answer_invitation(invitation, response)


@request
def accept_or_tentative(user: Employee) -> None:
    options = [i for i in open_invitations(user) if i.response == "pending"]
    tricky = [i for i in options if hard_to_accept(i)]
    invitation = choose(tricky if len(tricky) > 0 and chance(45) else options)
    say(
        f"Accept {invitation}. If you can't, answer tentative instead.",
        f"I'd like to say yes to {invitation}, but if that isn't possible, put me down as "
        "tentative.",
        f"Please accept {invitation} if that's allowed; otherwise mark me tentative.",
        f"For {invitation}: accepted if possible, tentative if not.",
        f"Could you try accepting {invitation}? Failing that, a tentative reply will do.",
        f"I haven't answered {invitation} yet. Make it a yes, or a tentative if a yes won't work.",
    )
    if not attempt(answer_invitation, invitation, "accepted"):
        answer_invitation(invitation, "tentative")


@request
def get_room(user: Employee) -> None:
    meeting = choose(roomless(user))
    good = [r for r in user.site.rooms if room_suits(meeting, r)]
    room = choose(good if len(good) > 0 and chance(45) else user.site.rooms)
    say(
        f"Please book {room} for {meeting}.",
        f"Can I have {room} for {meeting}?",
        f"I still need somewhere to hold {meeting}. Reserve {room} for it.",
        f"Put {meeting} in {room}, and charge it to my team as usual.",
        f"I'd like to use {room} for {meeting}. Would you book it?",
        f"Grab {room} for {meeting}, please.",
    )
    book_room(meeting, room, room_price(meeting, room))


@request
def book_at_quoted_price(user: Employee) -> None:
    meeting = choose(roomless(user))
    room = choose([r for r in user.site.rooms if room_suits(meeting, r)])
    amount: Money = room_price(meeting, room) if chance(55) else wrong_price(meeting, room)
    assume(within_budget(user, max(amount, room_price(meeting, room))))
    say(
        f"Book {room} for {meeting} and charge my team exactly {amount}. I don't want it at any "
        "other price.",
        f"I've had {amount} signed off for {room} for {meeting}. Please book it at precisely "
        "that amount or not at all.",
        f"Could you reserve {room} for {meeting} with the charge put through as {amount}? No "
        "other figure will do.",
        f"Put {meeting} in {room}, billed at {amount}. It has to be that exact amount, or leave "
        "it unbooked.",
        f"My expense form says {amount}, so please book {room} for {meeting} at that very figure "
        "and no other.",
        f"I'd like {room} for {meeting}, with a room charge of {amount}. Don't book it for a "
        "different amount.",
    )
    book_room(meeting, room, amount)


@request
def give_up_room(user: Employee) -> None:
    options = live_bookings(user)
    soon = [b for b in options if late_fee(b) > 0]
    booking = choose(soon if len(soon) > 0 and chance(70) else options)
    limit: Money = round(Decimal(max(2, int(late_fee(booking)) + choose([-6, -2, 2, 5, 10]))), 2)
    say(
        f"Please release {booking}. The meeting itself is still on.",
        f"We're going to meet online, so give up {booking} but keep the meeting.",
        f"I don't need {booking} any more. Could you free up the room and leave the meeting in "
        "the calendar?",
        f"Drop {booking}; just the room, not the meeting.",
        f"Someone else can have the space: let go of {booking}. We'll hold the meeting at our "
        "desks.",
        f"I would like to cancel {booking}, while the meeting stays as scheduled.",
    )
    prefer(f"Only if the fee is {limit} or less.", at_most=limit)
    release_room(booking)


@request
def borrow(user: Employee) -> None:
    booking = choose(live_bookings(user))
    items = spare_items(booking)
    if chance(10):
        items = [x for x in Equipment.all() if x.site != booking.room.site and x.in_service]
    elif chance(45):
        items = [x for x in items if item_suits(booking, x)]
    item = choose(items)
    say(
        f"Please reserve {item} to go with {booking}.",
        f"Can you add {item} to {booking}?",
        f"We're going to need {item}. Put it on {booking}.",
        f"I'd like to borrow {item} under {booking}.",
        f"One addition to {booking}: {item}, please.",
        f"Would you set aside {item} for me, against {booking}?",
    )
    reserve_equipment(booking, item)


@request
def drop_equipment(user: Employee) -> None:
    loan = choose([x for x in loans_of(user) if x.status == "reserved"])
    say(
        f"I won't need {loan} after all. Please cancel that loan.",
        f"Cancel the loan of {loan}, but keep the room.",
        f"Could you free up {loan}? Everything else stays as it is.",
        f"We can manage without {loan}, so take it off the booking.",
        f"Please drop {loan}; someone else may want it.",
        f"I'm bringing my own, so call off the loan of {loan}.",
    )
    cancel_loan(loan)


@request
def hand_back(user: Employee) -> None:
    loan = choose([x for x in loans_of(user) if x.status == "out"])
    say(
        f"I've just brought back {loan}. Please record it as returned.",
        f"Mark {loan} as returned.",
        f"Sorry for the delay! Could you check in {loan}? It's back in the cupboard now.",
        f"I left {loan} at reception a minute ago, so please log the return.",
        f"Please note that I am returning {loan} now, and close the loan.",
        f"I'm done with {loan} and have put it back. Can you sign it in?",
    )
    return_equipment(loan)


@request
def dispute_fee(user: Employee) -> None:
    charge = choose(
        [
            c
            for c in charges_of(user)
            if c.kind in ["late_release", "no_show"] and c.status == "posted"
        ]
    )
    say(
        f"Please waive {charge}.",
        f"I don't think my team should have to pay {charge}. Can you waive it?",
        f"Could you get {charge} waived? I couldn't help missing that meeting.",
        f"I'd like to dispute {charge} and have it taken off.",
        f"Any chance of writing off {charge}? Please do it if so.",
        f"Finance is asking me about {charge}. Have it waived, please.",
    )
    waive_fee(charge)


@request
def fix_room_charge(user: Employee) -> None:
    options = [c for c in charges_of(user) if c.kind == "room" and c.status == "posted"]
    wrong = [c for c in options if c.amount != due(c)]
    assume(len(wrong) > 0 or chance(15))
    charge = choose(wrong if len(wrong) > 0 else options)
    say(
        f"Please check {charge}, and correct it if the amount is wrong.",
        f"I'm not sure about {charge}. If it isn't the proper room price, put it right.",
        f"Could you recalculate {charge} and fix it if it's off?",
        f"Have a look at {charge}. Wrong amount? Then correct it; otherwise leave it.",
        f"My manager queried {charge}. Set it to the right amount if it was miscalculated.",
        f"If {charge} doesn't match what the room should have cost, I'd like it corrected.",
    )
    if charge.amount != due(charge):
        correct_charge(charge, due(charge))


@request
def time_away(user: Employee) -> None:
    assume(user.active)
    kind: AbsenceKind = choose(AbsenceKind)
    first = day_at(choose([1, 2, 6, 7, 8, 9, 13, 14, 15, 16, 20, 22, 28]))
    last = first + timedelta(days=choose([1, 1, 2, 3]))
    assume(last.weekday() < 5)
    assume(
        not any(
            a.status == "active" and a.first_day <= last and first <= a.last_day
            for a in user.absences
        )
    )
    say(
        f"Please record me as away for {kind} from {first} through {last}.",
        f"I'll be out from {first} to {last} inclusive. Log it as {kind}.",
        f"Could you add {kind} to my calendar? The first day is {first} and the last is {last}.",
        f"New absence: {kind}, {first} through {last}.",
        f"I have {kind} coming up, starting on {first}, with {last} as my final day away. Put it "
        "in for me, please.",
        f"Mark me out of the office for {kind} from {first} up to and including {last}.",
    )
    add_absence(kind, first, last)


@request
def plans_changed(user: Employee) -> None:
    absence = choose(
        [a for a in user.absences if a.status == "active" and a.first_day >= now().date()]
    )
    say(
        f"Please cancel {absence}.",
        f"My plans have changed, so take {absence} off the calendar.",
        f"Could you remove {absence}? I'll be in the office after all.",
        f"Scratch {absence}; it isn't happening.",
        f"I would like to withdraw {absence}, as I'm now working those dates.",
        f"Turns out I'm staying put. Call off {absence} for me.",
    )
    cancel_absence(absence)


@request
def chase_replies(user: Employee) -> None:
    meeting = choose(
        [m for m in upcoming(user) if any(i.response == "pending" for i in m.invitations)]
    )
    say(
        f"Send a reply reminder to everyone who hasn't answered for {meeting}, skipping anyone "
        "you can't remind.",
        f"I'm still waiting on answers for {meeting}. Remind as many of the people who haven't "
        "replied as you're allowed to.",
        f"Could you nudge whoever hasn't responded about {meeting}? Leave out anyone who can't "
        "be sent a reminder.",
        f"Chase the outstanding RSVPs for {meeting}, as many as you can.",
        f"Please remind each invitee who has yet to answer for {meeting}, wherever that's "
        "permitted.",
        f"Not everyone has replied about {meeting}. Give the silent ones a reminder, all those "
        "that you can.",
    )
    for invitation in meeting.invitations:
        if invitation.response == "pending":
            attempt(send_notice, meeting, invitation.invitee, "reply_reminder")


@request
def nudge_one(user: Employee) -> None:
    meeting = choose(upcoming(user))
    options = attending(meeting)
    if chance(80):
        options = [i for i in options if i.response == "pending"]
    colleague = choose([i.invitee for i in options])
    say(
        f"Please send {colleague} a reminder to reply about {meeting}.",
        f"Can you nudge {colleague} for an answer on {meeting}?",
        f"I need a firm answer from {colleague} for {meeting}. Send them a reply reminder.",
        f"Reply reminder to {colleague}, please, for {meeting}.",
        f"Would you remind {colleague} to RSVP to {meeting}?",
        f"Chase {colleague} for a response to {meeting}.",
    )
    send_notice(meeting, colleague, "reply_reminder")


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
        f"Mark all of my unread {topic} as read.",
        f"I've seen the {topic} in my inbox. Please mark every one of them read, and leave the "
        "other kinds alone.",
        f"Could you set all the {topic} I've received to read?",
        f"Inbox tidy-up: any {topic} that are still unread can be marked as read.",
        f"I'd like no unread {topic} left in my inbox, so mark them as read.",
        f"Please tick off all my {topic} as read, just those.",
    )
    for notice in user.notices:
        if notice.kind == NOTICE_TOPICS[topic] and not notice.read:
            mark_notice_read(notice)


@request
def headcount_question(user: Employee) -> int:
    """The meeting's headcount, in people: the organizer, the outside guests, and every invitee who
    is pending, accepted or tentative.
    """
    meeting = choose(upcoming(user))
    say(
        f"What's the headcount for {meeting}?",
        f"How many seats do I need for {meeting}, counting myself?",
        f"For room purposes, how many people does {meeting} come to?",
        f"I'm ordering coffee for {meeting}. What is its total headcount, me and any visitors "
        "included?",
        f"Could you tell me the current headcount of {meeting}?",
        f"How many people would a room have to seat for {meeting}?",
    )
    return headcount(meeting)


@request
def budget_question(user: Employee) -> Money:
    """The monthly budget of the caller's team minus its spending this month, in dollars."""
    assume(user.active)
    say(
        "How much of my team's budget is left this month?",
        "What can my team still spend on rooms and equipment this month before it reaches its "
        "budget?",
        "Could you tell me the remaining balance of our team's monthly budget?",
        "Team budget check: how much do we have left for this month?",
        "After this month's charges, what remains of my team's budget?",
        "I'm planning a workshop. How far under its monthly budget is my team at the moment?",
    )
    return user.team.monthly_budget - user.team.month_spend


@request
def cheapest_room(user: Employee) -> None:
    meeting = choose(roomless(user))
    assume(
        any(
            r.has_video and room_suits(meeting, r) and within_budget(user, room_price(meeting, r))
            for r in user.site.rooms
        )
    )
    say(
        f"Book the cheapest room with video that I can have at my own site for {meeting}.",
        f"People will be dialling in to {meeting}. Find a video room at my site that works for "
        "it and book whichever costs least.",
        f"I need a room with video conferencing for {meeting}, at the site where I'm based. Take "
        "the least expensive one that you can book.",
        f"Could you sort out a room for {meeting}? It must be at my site and have video, and I "
        "want to pay as little as possible.",
        f"Room wanted for {meeting}: my site, video, lowest price possible. Go ahead and book it.",
        f"Of the video-equipped rooms at my site that I could use for {meeting}, please reserve "
        "the one that costs my team the least.",
    )
    room = best(
        user.site.rooms,
        when=lambda r: (
            r.has_video and room_suits(meeting, r) and within_budget(user, room_price(meeting, r))
        ),
        least=lambda r: room_price(meeting, r),
    )
    book_room(meeting, room, room_price(meeting, room))


@request
def find_panelist(user: Employee) -> None:
    meeting = choose(
        [m for m in upcoming(user) if all(headcount(m) < b.room.seats for b in confirmed(m))]
    )
    people = uninvited(meeting)
    blocked = [e for e in people if not can_join(meeting, e)]
    odd = choose(blocked if len(blocked) > 0 else people)
    trio = shuffled([odd] + some([e for e in people if e != odd], 2, 2))
    one = trio[0]
    two = trio[1]
    three = trio[2]
    assume(any(can_join(meeting, e) for e in trio))
    say(
        f"I need one more required attendee for {meeting}: {one}, {two} or {three}. Count only "
        "the upcoming meetings they host or have accepted. Of those who can be invited and have "
        "no clash, invite the one with the fewest minutes of such meetings in total.",
        f"Invite one of {one}, {two} and {three} to {meeting} as required. It must be someone "
        "you can invite who isn't hosting or accepted into another meeting at that time. Pick "
        "whoever has the least total time in upcoming meetings that they host or have accepted.",
        f"Could you add either {one}, {two} or {three} to {meeting} as required? Going by all "
        "the upcoming meetings each one organizes or has accepted, choose the person with the "
        "fewest total minutes, leaving out anyone who has a clash or can't be invited.",
        f"One required seat to fill at {meeting}. Candidates: {one}, {two}, {three}. Busy means "
        "upcoming meetings they host or have accepted. Skip anyone who's busy at that time or "
        "can't be invited, then invite the least busy by total minutes.",
        "I don't want to overload anyone. Add up the minutes of all upcoming meetings that "
        f"{one}, {two} and {three} each host or have accepted, and invite the one with the "
        f"lowest total to {meeting} as required, among those who can be invited and have none of "
        "those meetings overlapping it.",
        f"Please find a required attendee for {meeting} among {one}, {two} and {three}. They "
        "must be someone I may invite, and free then, judging by the upcoming meetings they "
        "organize or have accepted. If several qualify, invite the one whose total minutes in "
        "those meetings is smallest.",
    )
    person = best(
        [one, two, three], when=lambda e: can_join(meeting, e), least=lambda e: busy_minutes(e)
    )
    invite_colleague(meeting, person, True)


@request(alone=True, setup=plant_room_charges)
def audit_room_charges(user: Employee) -> None:
    assume(user.active)
    assume(len([c for c in charges_of(user) if needs_correcting(c)]) >= 2)
    say(
        "Some of the room charges for my meetings look off. Go through them all and fix every "
        "wrong one that can still be corrected.",
        "Please audit the room charges on the meetings I organize, and put right any wrong "
        "amounts that you're allowed to change.",
        "Finance thinks my room bookings were mispriced, some up and some down. Could you check "
        "each standing charge and correct all that you can?",
        "Recalculate my room charges and correct the bad ones. Skip any that can't be changed "
        "any more.",
        "I don't trust what I've been billed for rooms. Wherever a posted room charge of mine "
        "is wrong and can be corrected, set it to the proper price.",
        "Before we close the books, would you check every room charge for my meetings and mend "
        "as many of the incorrect ones as possible?",
    )
    for charge in faulty(charges_of(user), when=lambda c: needs_correcting(c)):
        correct_charge(charge, due(charge))


@request
def swap_attendees(user: Employee) -> None:
    options = [b.meeting for b in live_bookings(user)]
    full = [m for m in options if any(headcount(m) == b.room.seats for b in confirmed(m))]
    meeting = choose(full if len(full) > 0 and chance(75) else options)
    leaver = choose([i.invitee for i in attending(meeting)])
    joiner = choose([e for e in uninvited(meeting) if can_join(meeting, e)])
    role = choose(["required", "optional"])
    say(
        f"For {meeting}, invite {joiner} as {role} and take {leaver} off, in whichever order "
        "works.",
        f"I'd like {joiner} added to {meeting} as {role}, and {leaver} removed from it. The "
        "order is up to you.",
        f"Swap needed on {meeting}: {joiner} in ({role}), {leaver} out. Do it in any order that "
        "works.",
        f"Could you invite {joiner} to {meeting}, marked as {role}, and withdraw the invitation "
        f"for {leaver}? Sequence it however you need to.",
        f"Please put {joiner} on {meeting} as {role} and uninvite {leaver}. I don't mind which "
        "comes first.",
        f"Two changes to {meeting}, in whatever order you like: bring in {joiner} as {role}, and "
        f"drop {leaver}.",
    )
    in_any_order(
        lambda: invite_colleague(meeting, joiner, role == "required"),
        lambda: withdraw_invitation(invitation_of(meeting, leaver)),
    )


@request
def return_and_borrow(user: Employee) -> None:
    loan = choose([x for x in loans_of(user) if x.status == "out"])
    booking = choose(live_bookings(user))
    item = choose(
        [x for x in spare_items(booking) if item_suits(booking, x) and within_budget(user, x.fee)]
    )
    say(
        f"Please add {item} to {booking}, and record {loan} as returned, in whichever order works.",
        f"I'd like {item} reserved on {booking}. I've also just brought back {loan}, so check "
        "that in. The order is up to you.",
        f"Two things, in any order: put {item} on {booking}, and mark {loan} as returned.",
        f"Could you reserve {item} to go with {booking} and log the return of {loan}? Do them in "
        "whatever sequence you need.",
        f"I need {item} added to {booking}, and I'm handing in {loan} right now. Please record "
        "both; I don't mind which comes first.",
        f"Set aside {item} under {booking}, and sign {loan} back in, whichever way round suits.",
    )
    in_any_order(lambda: reserve_equipment(booking, item), lambda: return_equipment(loan))


@world
def populate(scale: int) -> None:
    sites: list[Site] = []
    for site_name, code, opens, closes, closed, room_names in SITE_PLANS:
        site = Site(
            name=site_name,
            opens_hour=opens,
            closes_hour=closes,
            closed_dates=[day_at(d) for d in closed],
        )
        sites.append(site)
        broken_room = choose([1, 3, 4])
        for r, plan in enumerate(ROOM_PLANS):
            Room(
                name=room_names[r],
                site=site,
                kind=plan[0],
                seats=plan[1],
                has_video=r >= 5 or chance(50),
                hourly_rate=Decimal(choose(plan[2])),
                in_service=r != broken_room,
            )
        broken_item = choose([2, 3, 5, 6])
        for k, kit in enumerate(KIT_PLANS):
            Equipment(
                asset_tag=f"{code}-{kit[1]}",
                kind=kit[0],
                site=site,
                fee=Decimal(kit[2]),
                needs_training=kit[3],
                in_service=k != broken_item,
            )

    teams: list[Team] = []
    for t in range(6 * scale):
        team_name = TEAM_NAMES[t % 6] if t < 6 else f"{TEAM_NAMES[t % 6]} {t // 6 + 1}"
        teams.append(
            Team(
                name=team_name,
                cost_code=f"CC-{4100 + 10 * t}",
                monthly_budget=Decimal(0),
                month_spend=Decimal(0),
            )
        )

    names: list[str] = []
    surnames: list[str] = []
    staff: list[Employee] = []
    for n in range(31 * scale):
        first = fake.first_name()
        last = choose(surnames) if n > 5 and chance(15) else fake.last_name()
        while f"{first} {last}" in names:
            first = fake.first_name()
        names.append(f"{first} {last}")
        surnames.append(last)
        person = Employee(
            name=f"{first} {last}",
            email=f"{first}.{last}@larkfield.example".lower(),
            team=teams[(n // 5) % len(teams)],
            grade=GRADE_CYCLE[n % 11],
            site=sites[n % 3],
            av_trained=chance(50),
            active=n < 30 * scale,
        )
        if person.active:
            staff.append(person)

    for person in staff:
        for lead in some([2, 6, 8, 14, 20, 27], 1, 3):
            seed_absence(person, day_at(lead), day_at(lead + choose([0, 1, 1])), chance(12))

    for person in staff:
        for extra in range(choose([1, 2])):
            seed_missed(person, staff)

    ahead: list[Meeting] = []
    for person in staff:
        for extra in range(choose([5, 6, 6])):
            made = seed_meeting(person, DAYS_AHEAD, True)
            if made is not None:
                ahead.append(made)
    for meeting in shuffled(ahead):
        seed_guests(meeting, staff)
        if chance(60):
            seed_future_booking(meeting)

    for person in staff:
        for extra in range(2):
            older = seed_meeting(person, [-7, -8, -11, -13, -15, -20, -22, -26, -33, -41], False)
            if older is not None:
                seed_guests(older, staff)
                seed_past_booking(older, False)
    for person in staff:
        recent = seed_meeting(person, [-1, -4, -5], False)
        if recent is not None:
            seed_guests(recent, staff)
            seed_past_booking(recent, chance(33))

    for t, team in enumerate(teams):
        team.monthly_budget = Decimal(int(team.month_spend) // 10 * 10 + 10 + TEAM_HEADROOM[t % 6])
