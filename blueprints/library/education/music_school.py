"""The office of a music school, where parents manage their children's lessons, teachers, instrument
hire, grade exams and term fees.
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

Discipline = Literal["piano", "violin", "cello", "flute", "clarinet", "trumpet"]
HireKind = Literal["violin", "cello", "flute", "clarinet", "trumpet"]
Size = Literal["quarter", "half", "three_quarter", "full"]
Bursary = Literal["none", "partial", "full"]
Subject = Literal["practical", "theory"]
Outcome = Literal["excused", "forfeited"]
LessonStatus = Literal[
    "booked", "attended", "excused", "forfeited", "teacher_cancelled", "made_up", "credited"
]
FeeKind = Literal[
    "tuition",
    "extra_lesson",
    "hire",
    "deposit",
    "exam",
    "repair",
    "late_fee",
    "practice_room",
    "credit",
]
Topic = Literal["progress_report", "teacher_call", "fee_query", "instrument_check"]
ABSENCE_HOURS = varies(48, 24, 72)
ARREARS_DAYS = varies(30, 21, 28)
ADVANCED_GRADE = varies(4, 3, 5)
REFUND_DAYS = varies(14, 10, 21)
WAIVER_LIMIT = varies(15, 10, 20)
ROOM_RATE = varies(4, 6, 8)
PARTIAL_DISCOUNT = 25
FULL_DISCOUNT = 50
COVER_PRICE = 8
CHILD_NAMES = [
    "Amara",
    "Ben",
    "Clara",
    "Dev",
    "Elsie",
    "Felix",
    "Greta",
    "Hugo",
    "Imogen",
    "Jonah",
    "Keiko",
    "Leo",
    "Maya",
    "Nico",
    "Orla",
    "Priya",
    "Rafael",
    "Sofia",
    "Theo",
    "Una",
    "Wren",
    "Yusuf",
    "Zara",
    "Oscar",
]
STAFF: list[tuple[str, list[Discipline], int, int, int, int]] = [
    ("Helena Marsh", ["piano"], 8, 5, 34, 14),
    ("Tomas Novak", ["piano", "cello"], 5, 6, 24, 0),
    ("Ruth Okafor", ["piano", "flute"], 3, 5, 20, 7),
    ("Daniel Marsh", ["piano", "trumpet"], 8, 11, 28, 10),
    ("Mei Tanaka", ["violin"], 8, 5, 36, 10),
    ("Oliver Penrose", ["violin", "cello"], 4, 7, 22, 0),
    ("Anya Petrova", ["violin", "piano"], 6, 9, 26, 14),
    ("Gabriel Duarte", ["violin", "cello"], 8, 12, 30, 7),
    ("Fiona Lindqvist", ["cello"], 8, 6, 32, 0),
    ("Samir Haddad", ["violin"], 5, 10, 20, 8),
    ("Claire Beaumont", ["flute", "clarinet"], 8, 6, 32, 7),
    ("Isaac Whitlock", ["clarinet", "trumpet"], 5, 8, 22, 14),
    ("Nadia Rahman", ["flute", "clarinet"], 6, 10, 24, 0),
    ("Marcus Bell", ["trumpet"], 8, 6, 30, 8),
    ("Joanna Bell", ["flute", "violin"], 7, 8, 28, 0),
    ("Luca Ferraro", ["clarinet", "trumpet", "cello"], 7, 9, 26, 10),
]
SITTING_PLAN: list[tuple[str, Subject, int, int, int, int]] = [
    ("Corn Exchange", "practical", 5, -23, 8, 2),
    ("St Cecilia's Hall", "practical", REFUND_DAYS - 1, -15, 8, 3),
    ("Assembly Rooms", "practical", REFUND_DAYS, -12, 8, 4),
    ("Corn Exchange", "practical", 26, -1, 8, 5),
    ("St Cecilia's Hall", "practical", 33, 0, 8, 6),
    ("Assembly Rooms", "practical", 40, 8, 5, 9),
    ("Corn Exchange", "practical", 40, 8, 8, 0),
    ("St Cecilia's Hall", "practical", 47, 15, 8, 1),
    ("Assembly Rooms", "practical", 53, 22, 8, 12),
    ("Corn Exchange", "practical", 110, 78, 8, 20),
    ("Central Library", "theory", 24, -4, 8, 7),
    ("Central Library", "theory", 38, 10, 5, 11),
    ("Assembly Rooms", "theory", 52, 21, 8, 14),
]
TAG_PREFIX = {"violin": "VN", "cello": "VC", "flute": "FL", "clarinet": "CL", "trumpet": "TR"}
BASE_RATE = {"violin": 36, "cello": 58, "flute": 40, "clarinet": 42, "trumpet": 38}
TAUGHT: list[Discipline] = ["piano", "violin", "cello", "flute", "clarinet", "trumpet"]
HIRED: list[HireKind] = ["violin", "cello", "flute", "clarinet", "trumpet"]
SIZES: list[Size] = ["quarter", "half", "three_quarter", "full"]
BURSARY_MIX: list[Bursary] = ["none", "none", "none", "none", "partial", "partial", "full"]
PAST_MIX: list[LessonStatus] = [
    "attended",
    "attended",
    "attended",
    "attended",
    "attended",
    "attended",
    "attended",
    "excused",
    "excused",
    "excused",
    "teacher_cancelled",
    "teacher_cancelled",
    "teacher_cancelled",
    "forfeited",
    "credited",
]
TOPICS: list[Topic] = ["progress_report", "teacher_call", "fee_query", "instrument_check"]
TOPIC_NOTES = {
    "progress_report": "Written report wanted on this term's progress.",
    "teacher_call": "Parent would like a call about practice at home.",
    "fee_query": "Parent would like the last statement explained.",
    "instrument_check": "Workshop to look over the instrument.",
}
TEACHING_DAYS = [0, 1, 2, 4]
ASKED_TOPICS: list[Topic] = ["progress_report", "teacher_call"]
NEXT_SIZE_CM = {"quarter": 51, "half": 56, "three_quarter": 60}


class Parent(Entity, id="PAR-#####"):
    name: str
    email: str = field(unique=True)
    phone: str = field(match="digits")
    bursary: Bursary
    pupils: list[Pupil] = back("parent")

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my email is {self.email}.",
            f"This is {self.name}; the family account is under {self.email}.",
            f"I'm a parent at the school, and you have me on file as {self.email}.",
        ]


class Pupil(Entity, id="PUP-#####", owner="parent"):
    parent: Parent
    name: str
    born: date = field(label="date of birth")
    arm_length_cm: int = field(label="arm length in cm")
    enrolments: list[Enrolment] = back("pupil")
    hires: list[Hire] = back("pupil")
    fee_lines: list[FeeLine] = back("pupil")
    follow_ups: list[FollowUp] = back("pupil")

    def valid(self) -> bool:
        return 30 <= self.arm_length_cm <= 90

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.name}",
            f"my child {self.name}",
            Mention("my youngest child", when=len(self.parent.pupils) > 1, most=self.born),
            Mention("my eldest child", when=len(self.parent.pupils) > 1, least=self.born),
        ]


class Teacher(Entity, id="TCH-####"):
    name: str
    instruments: list[Discipline]
    highest_grade_taught: int
    minimum_age: int
    half_hour_rate: Money
    extra_notice_days: int = field(
        description="How many days before a term's notice deadline this teacher needs notice to "
        "leave."
    )
    slots: list[Slot] = back("teacher")

    def valid(self) -> bool:
        return self.half_hour_rate > 0 and self.extra_notice_days >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"the teacher {self.name}"]


class Term(Entity, id="TRM-###"):
    name: str = field(unique=True)
    starts: date
    ends: date
    notice_deadline: date

    def valid(self) -> bool:
        return self.starts <= self.notice_deadline <= self.ends

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} term", f"the term that runs until {self.ends}"]


class Enrolment(Entity, id="ENR-#####", owner="pupil.parent"):
    pupil: Pupil
    teacher: Teacher
    instrument: Discipline
    lesson_minutes: int = field(label="lesson length in minutes")
    grade_passed: int = field(description="The highest practical grade passed; 0 if none.")
    recommended_grade: int | None = field(
        default=None, description="The practical grade that the teacher has recommended, if any."
    )
    status: Literal["active", "leaving", "ended"] = field(default="active", final=["ended"])
    last_term: Term | None = None
    lessons: list[Lesson] = back("enrolment")
    entries: list[ExamEntry] = back("enrolment")

    def valid(self) -> bool:
        return (
            self.lesson_minutes > 0
            and 0 <= self.grade_passed <= 8
            and (self.status == "active") == (self.last_term is None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.pupil}'s {self.instrument} lessons",
            f"{self.pupil}'s lessons with {self.teacher}",
            f"the {self.instrument} lessons for {self.pupil}",
        ]


class Slot(Entity, id="SLT-######"):
    teacher: Teacher
    term: Term
    starts: datetime = field(label="start time")
    minutes: int = field(label="length in minutes")
    room: str
    status: Literal["open", "taken", "withdrawn"] = "open"

    def valid(self) -> bool:
        return self.minutes > 0

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                f"the open slot with {self.teacher} on {self.starts}", when=self.status == "open"
            ),
            Mention(
                f"the slot that {self.teacher} has free on {self.starts}",
                when=self.status == "open",
            ),
            f"slot {self.id}",
        ]


class Lesson(Entity, id="LES-######", owner="enrolment.pupil.parent"):
    enrolment: Enrolment
    slot: Slot
    starts: datetime = field(label="start time")
    kind: Literal["regular", "make_up", "extra"]
    price: Money
    status: LessonStatus = "booked"
    replaces: Lesson | None = field(
        default=None, description="For a make-up, the missed lesson that it stands in for."
    )

    def valid(self) -> bool:
        return self.price >= 0 and self.starts == self.slot.starts

    def mentions(self) -> list[str | Mention]:
        return [
            f"lesson {self.id}",
            f"{self.enrolment.pupil}'s {self.enrolment.instrument} lesson on {self.starts.date()}",
            f"{self.enrolment.pupil}'s lesson on {self.starts}",
            Mention(
                f"{self.enrolment.pupil}'s next booked {self.enrolment.instrument} lesson",
                when=self.status == "booked",
                least=self.starts,
            ),
        ]


class Instrument(Entity, id="INS-#####"):
    tag: str = field(unique=True)
    kind: HireKind
    size: Size
    quality: Literal["student", "advanced"]
    term_rate: Money
    deposit: Money
    status: Literal["available", "on_hire", "in_repair"] = "available"

    def valid(self) -> bool:
        return self.term_rate > 0 and self.deposit > 0

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.kind} tagged {self.tag}", f"the instrument with the tag {self.tag}"]


class Hire(Entity, id="HIR-#####", owner="pupil.parent"):
    pupil: Pupil
    instrument: Instrument
    started: date
    paid_until: Term = field(description="The last term for which the hire has been charged.")
    damage_cover: bool
    deposit_held: Money
    status: Literal["active", "returned"] = field(default="active", final=["returned"])

    def valid(self) -> bool:
        return self.deposit_held >= 0 and (
            self.status == "returned" or self.instrument.status == "on_hire"
        )

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                f"the {self.instrument.kind} that {self.pupil} has on hire now",
                when=self.status == "active",
            ),
            f"the {self.instrument.kind} we hired for {self.pupil} on {self.started}",
            Mention(f"{self.pupil}'s current hire instrument", when=self.status == "active"),
        ]


class ExamSitting(Entity, id="SIT-####"):
    venue: str
    day: date
    subject: Subject
    entries_close: date = field(label="closing date")
    highest_grade: int
    places_left: int

    def valid(self) -> bool:
        return self.places_left >= 0 and self.entries_close < self.day

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.subject} sitting at {self.venue} on {self.day}",
            f"the {self.subject} sitting on {self.day}",
        ]


class ExamEntry(Entity, id="EXM-#####", owner="enrolment.pupil.parent"):
    enrolment: Enrolment
    sitting: ExamSitting
    grade: int
    fee: Money
    status: Literal["entered", "withdrawn", "passed", "failed", "under_review"] = field(
        default="entered", final=["withdrawn"]
    )
    mark: int | None = None

    def valid(self) -> bool:
        return 1 <= self.grade <= 8 and self.fee >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                f"{self.enrolment.pupil}'s upcoming grade {self.grade} {self.sitting.subject} exam",
                when=self.status == "entered",
            ),
            f"{self.enrolment.pupil}'s exam at {self.sitting.venue} on {self.sitting.day}",
            Mention(
                f"{self.enrolment.pupil}'s next exam",
                when=self.status == "entered",
                least=self.sitting.day,
            ),
        ]


class FeeLine(Entity, id="FEE-######", owner="pupil.parent"):
    pupil: Pupil
    term: Term
    kind: FeeKind
    label: str
    amount: Money = field(description="Negative for a credit.")
    posted: date = field(label="posting date")
    status: Literal["due", "paid", "void"] = field(default="due", final=["void"])
    session: datetime | None = field(
        default=None, description="For a practice room charge, when the session began."
    )
    minutes: int | None = field(
        default=None, description="For a practice room charge, how long the session lasted."
    )

    def valid(self) -> bool:
        return self.amount <= 0 if self.kind == "credit" else self.amount >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the item '{self.label}' on {self.pupil}'s statement",
            Mention(
                f"{self.pupil}'s unpaid charge of {self.amount}",
                when=self.status == "due" and self.kind != "credit",
            ),
            Mention(
                f"{self.pupil}'s oldest unpaid charge",
                when=self.status == "due" and self.kind != "credit",
                least=self.posted,
            ),
            Mention(
                f"{self.pupil}'s unpaid late fee",
                when=self.status == "due" and self.kind == "late_fee",
            ),
        ]


class FollowUp(Entity, id="FUP-#####", owner="pupil.parent"):
    pupil: Pupil
    topic: Topic
    opened: date
    message: Note
    status: Literal["open", "closed"] = field(default="open", final=["closed"])


SERVICE = Service(name="music_school", now=datetime(2026, 2, 9, 9), user=Parent, currency="$")

OWN_FAMILY = Rule("Change nothing that concerns a pupil who is not the caller's own child.")
ABSENCE = Rule(
    "Record an absence as excused if the lesson is a regular one and starts at least "
    f"{ABSENCE_HOURS} hours from now; otherwise record it as forfeited."
)
MAKE_UP = Rule(
    "A make-up may be booked only for a lesson whose status is excused or teacher_cancelled.",
    enforced=True,
)
SLOT_FIT = Rule(
    "A make-up or extra lesson must be in a slot of the enrolment's own teacher that is at "
    "least as long as the enrolment's lessons."
)
ARREARS = Rule(
    "Book no extra lesson, start no hire and make no exam entry for a pupil who has a charge "
    f"(not a credit) still due that was posted more than {ARREARS_DAYS} days ago, unless the "
    "family has a full bursary."
)
EXTRA_PRICE = Rule(
    "Tell the caller the price of an extra lesson and wait for them to agree. It is the "
    "teacher's rate for 30 minutes, pro rata for the enrolment's lesson length, less "
    f"{PARTIAL_DISCOUNT}% on a partial bursary or {FULL_DISCOUNT}% on a full one.",
    figure="the price of the extra lesson",
)
CREDIT = Rule(
    "A lesson may be credited only if its status is teacher_cancelled, or if its status is "
    "excused and the enrolment's status is leaving."
)
TEACHER_FIT = Rule(
    "A new teacher must teach the enrolment's instrument, teach up to a grade higher than its "
    "grade passed, and have a minimum age that the pupil has reached by today."
)
NOTICE = Rule(
    "Notice to leave at the end of a term may be given only on or before the last day for it, "
    "which is that term's notice deadline brought forward by the extra notice days of the "
    "enrolment's teacher.",
    enforced=True,
)
HIRE_STUDIED = Rule(
    "A pupil may hire only a kind of instrument in which they have an active enrolment (not a "
    "leaving or ended one), and an advanced instrument only if that enrolment's grade passed is "
    f"at least {ADVANCED_GRADE}."
)
HIRE_SIZE = Rule(
    "A violin or cello may be hired only in the size for the pupil's recorded arm length: "
    "quarter below 51 cm, half from 51 cm to below 56 cm, three_quarter from 56 cm to below 60 "
    "cm, and full from 60 cm."
)
ONE_HIRE = Rule(
    "A pupil may not hire an instrument while they have an active hire of the same kind of "
    "instrument.",
    enforced=True,
)
SITTING_OPEN = Rule(
    "A sitting takes an entry only on or before its closing date, while it has a place left, "
    "and for a grade no higher than its highest grade.",
    enforced=True,
)
EXAM_GRADE = Rule(
    "A practical entry must be for a grade above the enrolment's grade passed, and either "
    "exactly 1 above it or no higher than the enrolment's recommended grade."
)
THEORY_FIRST = Rule(
    "A practical entry at grade 6 or above needs a passed theory exam at grade 5 or above, "
    "under any of the pupil's enrolments."
)
ONE_ENTRY = Rule(
    "Make no exam entry for an enrolment that already has one with the status entered in the "
    "same subject (practical or theory)."
)
EXAM_REFUND = Rule(
    "The refund for withdrawing an exam entry is its whole fee on or before the sitting's "
    f"closing date; after that, 50% of its fee if the exam is at least {REFUND_DAYS} days away, "
    "and otherwise 0."
)
AMENDABLE = Rule(
    "Only practice room charges may be amended or voided, except that a late fee of at most "
    f"${WAIVER_LIMIT} may be voided for a family with a partial or full bursary."
)
ONE_FOLLOW_UP = Rule("Do not open a follow-up for a pupil who has an open one on the same topic.")
ROOM_CHARGES = Rule(
    f"The right charge for a practice room session is ${ROOM_RATE} for each 30 minutes or part "
    f"of 30 minutes, less {PARTIAL_DISCOUNT}% on a partial bursary or {FULL_DISCOUNT}% on a full "
    "one. When asked to put these charges right, change only lines that are due: void a line if "
    "the pupil has an earlier-posted line, not void, for the same session (the same date and "
    "time); amend any other line whose amount is too high or too low to the right charge."
)
HANDOVER = Rule(
    "After changing an enrolment's teacher, open a progress_report follow-up for the pupil, "
    "unless they already have an open one on that topic."
)
RETURN_CHECK = Rule(
    "After returning a hire that has no damage cover, open an instrument_check follow-up for "
    "the pupil, unless they already have an open one on that topic."
)


def today() -> date:
    return now().date()


def current_term() -> Term:
    begun = [t for t in Term.all() if t.starts <= today()]
    require(len(begun) > 0, "No term has begun.")
    return max(begun, key=lambda t: t.starts)


def age(pupil: Pupil) -> int:
    years = today().year - pupil.born.year
    if today().month < pupil.born.month or (
        today().month == pupil.born.month and today().day < pupil.born.day
    ):
        return years - 1
    return years


def after_bursary(parent: Parent, amount: Decimal) -> Decimal:
    percent = 0
    if parent.bursary == "partial":
        percent = PARTIAL_DISCOUNT
    elif parent.bursary == "full":
        percent = FULL_DISCOUNT
    return round(amount * Decimal(100 - percent) / Decimal(100), 2)


def lesson_price(enrolment: Enrolment) -> Decimal:
    gross = enrolment.teacher.half_hour_rate * Decimal(enrolment.lesson_minutes) / Decimal(30)
    return after_bursary(enrolment.pupil.parent, gross)


def room_charge(parent: Parent, minutes: int) -> Decimal:
    return after_bursary(parent, Decimal(ROOM_RATE * ((minutes + 29) // 30)))


def absence_outcome(lesson: Lesson) -> Outcome:
    if lesson.kind == "regular" and lesson.starts - now() >= timedelta(hours=ABSENCE_HOURS):
        return "excused"
    return "forfeited"


def slot_fits(enrolment: Enrolment, slot: Slot) -> bool:
    return slot.teacher == enrolment.teacher and slot.minutes >= enrolment.lesson_minutes


def overdue(line: FeeLine) -> bool:
    return (
        line.status == "due"
        and line.kind != "credit"
        and (today() - line.posted).days > ARREARS_DAYS
    )


def in_good_standing(pupil: Pupil) -> bool:
    return pupil.parent.bursary == "full" or not any(overdue(line) for line in pupil.fee_lines)


def teacher_fits(enrolment: Enrolment, teacher: Teacher) -> bool:
    return (
        enrolment.instrument in teacher.instruments
        and teacher.highest_grade_taught > enrolment.grade_passed
        and age(enrolment.pupil) >= teacher.minimum_age
    )


def last_notice_day(enrolment: Enrolment, term: Term) -> date:
    return term.notice_deadline - timedelta(days=enrolment.teacher.extra_notice_days)


def size_for(cm: int) -> Size:
    if cm < 51:
        return "quarter"
    if cm < 56:
        return "half"
    if cm < 60:
        return "three_quarter"
    return "full"


def size_fits(pupil: Pupil, instrument: Instrument) -> bool:
    return instrument.kind not in ["violin", "cello"] or instrument.size == size_for(
        pupil.arm_length_cm
    )


def studies_for(pupil: Pupil, instrument: Instrument) -> bool:
    return any(
        e.status == "active"
        and e.instrument == instrument.kind
        and (instrument.quality != "advanced" or e.grade_passed >= ADVANCED_GRADE)
        for e in pupil.enrolments
    )


def has_theory(pupil: Pupil) -> bool:
    return any(
        x.status == "passed" and x.grade >= 5 and x.sitting.subject == "theory"
        for e in pupil.enrolments
        for x in e.entries
    )


def exam_fee(subject: Subject, grade: int) -> Decimal:
    if subject == "theory":
        return Decimal(26 + 6 * grade)
    return Decimal(44 + 11 * grade)


def refund_due(entry: ExamEntry) -> Decimal:
    if today() <= entry.sitting.entries_close:
        return entry.fee
    if (entry.sitting.day - today()).days >= REFUND_DAYS:
        return round(entry.fee * Decimal(50) / Decimal(100), 2)
    return Decimal(0)


def has_open_follow_up(pupil: Pupil, topic: Topic) -> bool:
    return any(f.status == "open" and f.topic == topic for f in pupil.follow_ups)


def post_line(pupil: Pupil, kind: FeeKind, label: str, amount: Decimal) -> None:
    FeeLine(pupil=pupil, term=current_term(), kind=kind, label=label, amount=amount, posted=today())


def at_hour(days: int, hour: int) -> datetime:
    return now() + timedelta(days=days, hours=hour - 9)


def days_off(days: int) -> date:
    return today() + timedelta(days=days)


def seed_line(
    pupil: Pupil, term: Term, kind: FeeKind, label: str, amount: Decimal, posted: date, paid: bool
) -> None:
    FeeLine(
        pupil=pupil,
        term=term,
        kind=kind,
        label=label,
        amount=amount,
        posted=posted,
        status="paid" if paid else "due",
    )


def seed_instrument(kind: HireKind, size: Size, advanced: bool) -> Instrument:
    return Instrument(
        tag=f"{TAG_PREFIX[kind]}-{101 + len(Instrument.where(kind=kind))}",
        kind=kind,
        size=size,
        quality="advanced" if advanced else "student",
        term_rate=Decimal(BASE_RATE[kind] + choose([0, 3, 6, 9, 14, 18]) + (16 if advanced else 0)),
        deposit=Decimal(choose([40, 50, 60, 75]) + (20 if advanced else 0)),
    )


def seed_lessons(enrolment: Enrolment, term: Term, day: int, hour: int, room: str) -> None:
    price = lesson_price(enrolment)
    pupil = enrolment.pupil
    for week in [-2, -1, 0, 1]:
        starts = at_hour(7 * week + day, hour)
        status: LessonStatus = "booked"
        if week < 0:
            status = choose(PAST_MIX)
        elif week == 1 and chance(10):
            status = "excused" if chance(50) else "teacher_cancelled"
        slot = Slot(
            teacher=enrolment.teacher,
            term=term,
            starts=starts,
            minutes=enrolment.lesson_minutes,
            room=room,
            status="withdrawn" if status in ["teacher_cancelled", "credited"] else "taken",
        )
        Lesson(
            enrolment=enrolment,
            slot=slot,
            starts=starts,
            kind="regular",
            price=price,
            status=status,
        )
        if status == "credited":
            label = f"Missed {enrolment.instrument} lesson"
            seed_line(pupil, term, "credit", label, Decimal(0) - price, starts.date(), False)
    paid = chance(55)
    ago = choose([15, 16, 18, ARREARS_DAYS - 1, ARREARS_DAYS, ARREARS_DAYS + 1, ARREARS_DAYS + 4])
    label = f"Tuition in {enrolment.instrument}, weeks 1 to 4"
    seed_line(pupil, term, "tuition", label, price * 4, days_off(-ago), paid)
    spare = [s for s in enrolment.teacher.slots if s.status == "open"]
    busy = [x.starts for e in pupil.enrolments for x in e.lessons]
    fitting = [s for s in spare if s.minutes >= enrolment.lesson_minutes and s.starts not in busy]
    if len(spare) > 8 and len(fitting) > 2 and chance(25):
        taken = choose(fitting)
        taken.status = "taken"
        missed = [x for x in enrolment.lessons if x.status in ["excused", "teacher_cancelled"]]
        if len(missed) > 0:
            missed[0].status = "made_up"
            Lesson(
                enrolment=enrolment,
                slot=taken,
                starts=taken.starts,
                kind="make_up",
                price=Decimal(0),
                replaces=missed[0],
            )
        else:
            Lesson(enrolment=enrolment, slot=taken, starts=taken.starts, kind="extra", price=price)
            label = f"Extra {enrolment.instrument} lesson"
            seed_line(pupil, term, "extra_lesson", label, price, days_off(-4), chance(40))


def seed_entry(enrolment: Enrolment, sitting: ExamSitting, grade: int, term: Term) -> ExamEntry:
    fee = exam_fee(sitting.subject, grade)
    posted = min(today(), sitting.entries_close) - timedelta(days=choose([3, 4, 5]))
    label = f"Grade {grade} {sitting.subject} exam ({enrolment.instrument})"
    seed_line(
        enrolment.pupil, term, "exam", label, fee, posted, sitting.day < today() or chance(65)
    )
    return ExamEntry(enrolment=enrolment, sitting=sitting, grade=grade, fee=fee)


def seed_exams(
    enrolment: Enrolment,
    autumn: Term,
    spring: Term,
    old_practical: ExamSitting,
    old_theory: ExamSitting,
) -> None:
    pupil = enrolment.pupil
    passed = enrolment.grade_passed
    if passed >= 5 and not has_theory(pupil):
        theory = seed_entry(enrolment, old_theory, 5, autumn)
        if passed >= 6 or chance(35):
            theory.status = "passed"
            theory.mark = choose(range(66, 96))
        elif chance(50):
            theory.status = "failed"
            theory.mark = choose(range(50, 66))
        else:
            theory.grade = 4
            theory.fee = exam_fee("theory", 4)
            theory.status = "passed"
            theory.mark = choose(range(66, 96))
            for line in pupil.fee_lines:
                if line.label == f"Grade 5 theory exam ({enrolment.instrument})":
                    line.label = f"Grade 4 theory exam ({enrolment.instrument})"
                    line.amount = theory.fee
    if passed >= 1 and chance(12):
        earlier = seed_entry(enrolment, old_practical, passed, autumn)
        earlier.status = "passed"
        earlier.mark = choose(range(100, 142))
    ahead = [s for s in ExamSitting.all() if today() < s.day < days_off(60)]
    if chance(40) and (passed < 5 or has_theory(pupil)):
        options = [s for s in ahead if s.subject == "practical" and s.highest_grade > passed]
        seed_entry(enrolment, choose(options), passed + 1, spring)
    if chance(14) and not has_theory(pupil):
        options = [s for s in ahead if s.subject == "theory"]
        seed_entry(enrolment, choose(options), min(5, passed + 1), spring)


def seed_hire(enrolment: Enrolment, kind: HireKind, autumn: Term, spring: Term) -> None:
    pupil = enrolment.pupil
    size: Size = size_for(pupil.arm_length_cm) if kind in ["violin", "cello"] else "full"
    if kind in ["violin", "cello"] and size != "quarter" and chance(15):
        old = seed_instrument(kind, size_for(pupil.arm_length_cm - 4), False)
        old.status = "in_repair"
        Hire(
            pupil=pupil,
            instrument=old,
            started=autumn.starts,
            paid_until=autumn,
            damage_cover=chance(50),
            deposit_held=Decimal(0),
            status="returned",
        )
    instrument = seed_instrument(
        kind, size, enrolment.grade_passed >= ADVANCED_GRADE and chance(30)
    )
    instrument.status = "on_hire"
    cover = chance(45)
    started = spring.starts + timedelta(days=choose([0, 1, 2, 4]))
    Hire(
        pupil=pupil,
        instrument=instrument,
        started=started,
        paid_until=spring,
        damage_cover=cover,
        deposit_held=instrument.deposit,
    )
    charge = instrument.term_rate + Decimal(COVER_PRICE if cover else 0)
    seed_line(
        pupil, spring, "hire", f"Hire of {kind} {instrument.tag}", charge, started, chance(55)
    )
    seed_line(
        pupil,
        spring,
        "deposit",
        f"Deposit on {kind} {instrument.tag}",
        instrument.deposit,
        started,
        True,
    )
    if not cover and chance(15):
        amount = Decimal(choose([12, 18, 35]))
        seed_line(
            pupil,
            spring,
            "repair",
            f"Repair to {kind} {instrument.tag}",
            amount,
            days_off(-3),
            False,
        )


def seed_sundries(pupil: Pupil, spring: Term) -> None:
    if chance(40):
        amount = Decimal(choose([WAIVER_LIMIT - 5, WAIVER_LIMIT, WAIVER_LIMIT, WAIVER_LIMIT + 5]))
        posted = days_off(-choose([5, 7, 12, 14]))
        seed_line(
            pupil, spring, "late_fee", "Late payment of autumn fees", amount, posted, chance(10)
        )
    if chance(20):
        for ago in some([2, 4, 9, 11], 1, 2):
            minutes = choose([30, 40, 60, 75])
            FeeLine(
                pupil=pupil,
                term=spring,
                kind="practice_room",
                label="Practice room",
                amount=room_charge(pupil.parent, minutes),
                posted=days_off(-ago),
                status="paid" if chance(40) else "due",
                session=at_hour(-ago, 16),
                minutes=minutes,
            )
    if chance(55):
        for topic in some(TOPICS, 1, 2):
            FollowUp(
                pupil=pupil,
                topic=topic,
                opened=days_off(-choose([3, 5, 6, 10, 13])),
                message=TOPIC_NOTES[topic],
                status="open" if chance(70) else "closed",
            )


def live_enrolments(parent: Parent) -> list[Enrolment]:
    return [e for p in parent.pupils for e in p.enrolments if e.status != "ended"]


def booked_lessons(parent: Parent) -> list[Lesson]:
    return [x for e in live_enrolments(parent) for x in e.lessons if x.status == "booked"]


def missed_lessons(parent: Parent) -> list[Lesson]:
    return [
        x
        for e in live_enrolments(parent)
        for x in e.lessons
        if x.status in ["excused", "teacher_cancelled", "forfeited"]
    ]


def active_hires(parent: Parent) -> list[Hire]:
    return [h for p in parent.pupils for h in p.hires if h.status == "active"]


def pending_entries(parent: Parent) -> list[ExamEntry]:
    return [x for e in live_enrolments(parent) for x in e.entries if x.status == "entered"]


def due_charges(parent: Parent) -> list[FeeLine]:
    return [
        x for p in parent.pupils for x in p.fee_lines if x.status == "due" and x.kind != "credit"
    ]


def pupil_free(pupil: Pupil, slot: Slot) -> bool:
    return not any(x.starts == slot.starts for e in pupil.enrolments for x in e.lessons)


def holds_kind(pupil: Pupil, kind: HireKind) -> bool:
    return any(h.status == "active" and h.instrument.kind == kind for h in pupil.hires)


def slots_to_ask_for(enrolment: Enrolment, own_teacher: bool, long_enough: bool) -> list[Slot]:
    return [
        s
        for t in Teacher.all()
        if enrolment.instrument in t.instruments and (t == enrolment.teacher) == own_teacher
        for s in t.slots
        if s.status == "open"
        and (not long_enough or s.minutes >= enrolment.lesson_minutes)
        and pupil_free(enrolment.pupil, s)
    ]


def right_room_amount(line: FeeLine) -> Decimal:
    if any(
        other.kind == "practice_room"
        and other.status != "void"
        and other.session == line.session
        and other.posted < line.posted
        for other in line.pupil.fee_lines
    ):
        return Decimal(0)
    return room_charge(line.pupil.parent, line.minutes if line.minutes is not None else 0)


def wrong_room_line(line: FeeLine) -> bool:
    return (
        line.kind == "practice_room"
        and line.status == "due"
        and line.amount != right_room_amount(line)
    )


def seed_room_line(
    pupil: Pupil, session: datetime, minutes: int, amount: Decimal, lag: int
) -> FeeLine:
    term = max([t for t in Term.all() if t.starts <= session.date()], key=lambda t: t.starts)
    return FeeLine(
        pupil=pupil,
        term=term,
        kind="practice_room",
        label="Practice room",
        amount=amount,
        posted=session.date() + timedelta(days=lag),
        session=session,
        minutes=minutes,
    )


def plant_room_charges(user: Parent, size: int) -> None:
    pupil = choose(user.pupils)
    made = 0
    i = 0
    while made < max(size, 4):
        session = at_hour(-(3 + i // 2), 18 if i % 2 == 0 else 7)
        minutes = choose([25, 30, 35, 45, 60, 65, 75, 90])
        right = room_charge(user, minutes)
        case = choose(
            ["sound"] * 12
            + ["over", "under", "discount", "twice", "reposted", "settled", "settled"]
        )
        if i == 0:
            case = choose(["over", "under", "discount"])
        elif i == 1:
            case = "twice"
        elif i == 2:
            case = "sound"
        if case == "over":
            seed_room_line(pupil, session, minutes, room_charge(user, minutes + 30), 0)
        elif case == "under":
            minutes = choose([35, 45, 65, 75])
            seed_room_line(pupil, session, minutes, room_charge(user, minutes - 30), 0)
        elif case == "discount":
            gross = Decimal(ROOM_RATE * ((minutes + 29) // 30))
            wrong = gross * Decimal("0.75") if user.bursary == "none" else gross
            seed_room_line(pupil, session, minutes, wrong, 0)
        elif case == "twice":
            for lag in shuffled([0, choose([1, 2])]):
                seed_room_line(pupil, session, minutes, right, lag)
            made += 1
        elif case == "reposted":
            voided = seed_room_line(pupil, session, minutes, Decimal(0), 0)
            voided.status = "void"
            seed_room_line(pupil, session, minutes, right, 1)
            made += 1
        elif case == "settled":
            amount = room_charge(user, minutes + 30) if chance(30) else right
            settled = seed_room_line(pupil, session, minutes, amount, 0)
            settled.status = "paid"
        else:
            seed_room_line(pupil, session, minutes, right, choose([0, 0, 1]))
        made += 1
        i += 1


@tool
def find_parent(email: str) -> Parent:
    """Look up a parent's account by email address."""
    parents = Parent.where(email=email.strip().lower())
    require(len(parents) == 1, "No account has that email address.")
    return parents[0]


@tool
def list_pupils(parent: Parent) -> list[Pupil]:
    """List a parent's children at the school."""
    return parent.pupils


@tool
def get_pupil(pupil: Pupil) -> Pupil:
    """Get a pupil by id."""
    return pupil


@tool
def list_teachers() -> list[Teacher]:
    """List all the school's teachers."""
    return Teacher.all()


@tool
def get_teacher(teacher: Teacher) -> Teacher:
    """Get a teacher by id."""
    return teacher


@tool
def list_terms() -> list[Term]:
    """List the school's terms, with their dates and notice deadlines."""
    return sorted(Term.all(), key=lambda t: t.starts)


@tool
def list_enrolments(pupil: Pupil) -> list[Enrolment]:
    """List a pupil's enrolments: one for each instrument that they learn or have learnt."""
    return pupil.enrolments


@tool
def get_enrolment(enrolment: Enrolment) -> Enrolment:
    """Get an enrolment by id."""
    return enrolment


@tool
def list_lessons(enrolment: Enrolment) -> list[Lesson]:
    """List an enrolment's lessons, past and future, in order of time."""
    return sorted(enrolment.lessons, key=lambda x: x.starts)


@tool
def get_lesson(lesson: Lesson) -> Lesson:
    """Get a lesson by id."""
    return lesson


@tool
def list_open_slots(teacher: Teacher) -> list[Slot]:
    """List a teacher's open slots, which can be booked for make-ups and extra lessons."""
    return [s for s in teacher.slots if s.status == "open"]


@tool
def get_slot(slot: Slot) -> Slot:
    """Get a timetable slot by id."""
    return slot


@tool
def list_instruments(kind: HireKind) -> list[Instrument]:
    """List the school's instruments of one kind that are available for hire."""
    return Instrument.where(kind=kind, status="available")


@tool
def get_instrument(instrument: Instrument) -> Instrument:
    """Get an instrument by id."""
    return instrument


@tool
def find_instrument(tag: str) -> Instrument:
    """Look up an instrument by the tag on its case."""
    found = Instrument.where(tag=tag.strip().upper())
    require(len(found) == 1, "No instrument has that tag.")
    return found[0]


@tool
def list_hires(pupil: Pupil) -> list[Hire]:
    """List a pupil's instrument hires, active and returned."""
    return pupil.hires


@tool
def list_sittings() -> list[ExamSitting]:
    """List all exam sittings, past and future."""
    return sorted(ExamSitting.all(), key=lambda s: s.day)


@tool
def list_exam_entries(enrolment: Enrolment) -> list[ExamEntry]:
    """List the exam entries made under an enrolment, practical and theory."""
    return enrolment.entries


@tool
def list_fee_lines(pupil: Pupil) -> list[FeeLine]:
    """List a pupil's whole fee ledger. A credit has a negative amount, and is due until the office
    sets it off.
    """
    return pupil.fee_lines


@tool
def list_follow_ups(pupil: Pupil) -> list[FollowUp]:
    """List a pupil's follow-ups, open and closed."""
    return pupil.follow_ups


@tool
def report_absence(lesson: Lesson, outcome: Outcome) -> Lesson:
    """Record that the pupil will miss a booked lesson. Its slot is not offered again.

    Args:
        outcome: How the absence is recorded under the policy.
    """
    require(lesson.status == "booked", "That lesson is not booked.")
    OWN_FAMILY.check(lesson.enrolment.pupil.parent == caller())
    ABSENCE.check(outcome == absence_outcome(lesson))
    lesson.status = outcome
    return lesson


@tool
def book_make_up(lesson: Lesson, slot: Slot) -> Lesson:
    """Book a free make-up in an open slot. The missed lesson becomes made_up, and the new lesson is
    returned.

    Args:
        lesson: The lesson that was, or will be, missed.
    """
    enrolment = lesson.enrolment
    require(enrolment.status != "ended", "That enrolment has ended.")
    require(slot.status == "open" and slot.starts > now(), "That slot is not open.")
    OWN_FAMILY.check(enrolment.pupil.parent == caller())
    MAKE_UP.check(lesson.status in ["excused", "teacher_cancelled"])
    SLOT_FIT.check(slot_fits(enrolment, slot))
    lesson.status = "made_up"
    slot.status = "taken"
    return Lesson(
        enrolment=enrolment,
        slot=slot,
        starts=slot.starts,
        kind="make_up",
        price=Decimal(0),
        replaces=lesson,
    )


@tool
def book_extra_lesson(enrolment: Enrolment, slot: Slot) -> Lesson:
    """Book an extra, paid lesson in an open slot, and post its price to the pupil's ledger."""
    require(enrolment.status != "ended", "That enrolment has ended.")
    require(slot.status == "open" and slot.starts > now(), "That slot is not open.")
    OWN_FAMILY.check(enrolment.pupil.parent == caller())
    SLOT_FIT.check(slot_fits(enrolment, slot))
    ARREARS.check(in_good_standing(enrolment.pupil))
    price = lesson_price(enrolment)
    EXTRA_PRICE.consent(price)
    slot.status = "taken"
    post_line(enrolment.pupil, "extra_lesson", f"Extra {enrolment.instrument} lesson", price)
    return Lesson(enrolment=enrolment, slot=slot, starts=slot.starts, kind="extra", price=price)


@tool
def credit_lesson(lesson: Lesson) -> Lesson:
    """Credit a missed lesson's price to the pupil's ledger, in place of a make-up."""
    require(lesson.status != "credited", "That lesson has already been credited.")
    enrolment = lesson.enrolment
    OWN_FAMILY.check(enrolment.pupil.parent == caller())
    CREDIT.check(
        lesson.status == "teacher_cancelled"
        or (lesson.status == "excused" and enrolment.status == "leaving")
    )
    lesson.status = "credited"
    post_line(
        enrolment.pupil,
        "credit",
        f"Missed {enrolment.instrument} lesson",
        Decimal(0) - lesson.price,
    )
    return lesson


@tool
def change_teacher(enrolment: Enrolment, teacher: Teacher) -> Enrolment:
    """Move an enrolment to another teacher. Lessons that are already booked stay as they are."""
    require(enrolment.status != "ended", "That enrolment has ended.")
    require(teacher != enrolment.teacher, "That is already the enrolment's teacher.")
    OWN_FAMILY.check(enrolment.pupil.parent == caller())
    TEACHER_FIT.check(teacher_fits(enrolment, teacher))
    enrolment.teacher = teacher
    return enrolment


@tool
def give_notice(enrolment: Enrolment, last_term: Term) -> Enrolment:
    """Give notice on an active enrolment. It becomes leaving, and lessons go on to the end of its
    last term.
    """
    require(enrolment.status == "active", "That enrolment is not active.")
    OWN_FAMILY.check(enrolment.pupil.parent == caller())
    NOTICE.check(today() <= last_notice_day(enrolment, last_term))
    enrolment.status = "leaving"
    enrolment.last_term = last_term
    return enrolment


@tool
def record_arm_length(pupil: Pupil, cm: int) -> Pupil:
    """Record a new measurement of a pupil's arm, by which violins and cellos are sized.

    Args:
        cm: From neck to palm, in whole centimetres (30 to 90).
    """
    require(30 <= cm <= 90, "An arm length must be from 30 to 90 cm.")
    OWN_FAMILY.check(pupil.parent == caller())
    pupil.arm_length_cm = cm
    return pupil


@tool
def hire_instrument(pupil: Pupil, instrument: Instrument, damage_cover: bool) -> Hire:
    """Start a hire of an available instrument, and post its term rate and its deposit to the
    pupil's ledger.

    Args:
        damage_cover: Whether to take damage cover, which adds $8 to the term's charge.
    """
    require(instrument.status == "available", "That instrument is not available.")
    OWN_FAMILY.check(pupil.parent == caller())
    ARREARS.check(in_good_standing(pupil))
    HIRE_STUDIED.check(studies_for(pupil, instrument))
    HIRE_SIZE.check(size_fits(pupil, instrument))
    ONE_HIRE.check(
        not any(h.status == "active" and h.instrument.kind == instrument.kind for h in pupil.hires)
    )
    instrument.status = "on_hire"
    charge = instrument.term_rate + Decimal(COVER_PRICE if damage_cover else 0)
    post_line(pupil, "hire", f"Hire of {instrument.kind} {instrument.tag}", charge)
    post_line(
        pupil, "deposit", f"Deposit on {instrument.kind} {instrument.tag}", instrument.deposit
    )
    return Hire(
        pupil=pupil,
        instrument=instrument,
        started=today(),
        paid_until=current_term(),
        damage_cover=damage_cover,
        deposit_held=instrument.deposit,
    )


@tool
def return_instrument(hire: Hire) -> Hire:
    """End an active hire. The instrument goes to the workshop, and the deposit held is credited to
    the pupil's ledger.
    """
    require(hire.status == "active", "That hire is not active.")
    OWN_FAMILY.check(hire.pupil.parent == caller())
    instrument = hire.instrument
    post_line(
        hire.pupil,
        "credit",
        f"Deposit back on {instrument.kind} {instrument.tag}",
        Decimal(0) - hire.deposit_held,
    )
    hire.status = "returned"
    hire.deposit_held = Decimal(0)
    instrument.status = "in_repair"
    return hire


@tool
def enter_exam(enrolment: Enrolment, sitting: ExamSitting, grade: int) -> ExamEntry:
    """Enter a pupil for a grade exam under one of their enrolments, and post the fee to their
    ledger.

    Args:
        grade: From 1 to 8.
    """
    require(1 <= grade <= 8, "Grades run from 1 to 8.")
    require(enrolment.status != "ended", "That enrolment has ended.")
    pupil = enrolment.pupil
    OWN_FAMILY.check(pupil.parent == caller())
    ARREARS.check(in_good_standing(pupil))
    SITTING_OPEN.check(
        today() <= sitting.entries_close
        and sitting.places_left > 0
        and grade <= sitting.highest_grade
    )
    EXAM_GRADE.check(
        sitting.subject != "practical"
        or grade == enrolment.grade_passed + 1
        or (
            enrolment.recommended_grade is not None
            and enrolment.grade_passed < grade <= enrolment.recommended_grade
        )
    )
    THEORY_FIRST.check(sitting.subject != "practical" or grade < 6 or has_theory(pupil))
    ONE_ENTRY.check(
        not any(
            x.status == "entered" and x.sitting.subject == sitting.subject
            for x in enrolment.entries
        )
    )
    fee = exam_fee(sitting.subject, grade)
    sitting.places_left = max(0, sitting.places_left - 1)
    post_line(pupil, "exam", f"Grade {grade} {sitting.subject} exam ({enrolment.instrument})", fee)
    return ExamEntry(enrolment=enrolment, sitting=sitting, grade=grade, fee=fee)


@tool
def withdraw_entry(entry: ExamEntry, refund: Money) -> ExamEntry:
    """Withdraw an exam entry and free its place. The original charge stays on the ledger, and any
    refund is posted as a credit.

    Args:
        refund: The refund that the policy gives, which may be 0.
    """
    require(entry.status == "entered", "Only an entry with the status entered can be withdrawn.")
    require(0 <= refund <= entry.fee, "The refund must be from 0 to the entry's fee.")
    OWN_FAMILY.check(entry.enrolment.pupil.parent == caller())
    EXAM_REFUND.check(refund == refund_due(entry))
    entry.status = "withdrawn"
    entry.sitting.places_left = entry.sitting.places_left + 1
    if refund > 0:
        post_line(
            entry.enrolment.pupil,
            "credit",
            f"Refund of grade {entry.grade} exam",
            Decimal(0) - refund,
        )
    return entry


@tool
def pay_fee(line: FeeLine) -> FeeLine:
    """Pay a due charge in full from the family's card on file."""
    require(line.status == "due", "That line is not due.")
    require(line.kind != "credit", "A credit cannot be paid.")
    OWN_FAMILY.check(line.pupil.parent == caller())
    line.status = "paid"
    return line


@tool
def amend_fee(line: FeeLine, amount: Money) -> FeeLine:
    """Change the amount of a due charge, or void it.

    Args:
        amount: The new amount. 0 voids the line.
    """
    require(line.status == "due", "That line is not due.")
    require(line.kind != "credit", "A credit cannot be amended.")
    require(0 <= amount <= 10000, "The amount must be from 0 to 10000.")
    OWN_FAMILY.check(line.pupil.parent == caller())
    AMENDABLE.check(
        line.kind == "practice_room"
        or (
            line.kind == "late_fee"
            and amount == 0
            and line.amount <= WAIVER_LIMIT
            and line.pupil.parent.bursary != "none"
        )
    )
    line.amount = amount
    if amount == 0:
        line.status = "void"
    return line


@tool
def open_follow_up(pupil: Pupil, topic: Topic, message: Note) -> FollowUp:
    """Open a follow-up about a pupil for the school's staff.

    Args:
        topic: progress_report for a written report, teacher_call for a phone call from the teacher,
            fee_query for the bursar to explain the fees, or instrument_check for the workshop to
            look over an instrument.
    """
    OWN_FAMILY.check(pupil.parent == caller())
    ONE_FOLLOW_UP.check(not has_open_follow_up(pupil, topic))
    return FollowUp(pupil=pupil, topic=topic, opened=today(), message=message)


@duty(HANDOVER, after=change_teacher)
def hand_over_report(enrolment: Enrolment) -> None:
    if not has_open_follow_up(enrolment.pupil, "progress_report"):
        open_follow_up(enrolment.pupil, "progress_report", "Report needed for the new teacher.")


@duty(RETURN_CHECK, after=return_instrument)
def check_returned_instrument(hire: Hire) -> None:
    if not hire.damage_cover and not has_open_follow_up(hire.pupil, "instrument_check"):
        open_follow_up(
            hire.pupil, "instrument_check", "Returned without damage cover; please inspect."
        )


@request
def miss_lesson(user: Parent) -> None:
    lesson = choose(booked_lessons(user))
    say(
        f"We can't make {lesson}. Please record the absence, however it has to be counted.",
        f"There's a dentist appointment that clashes with {lesson}, so put that down as an "
        "absence, excused or not.",
        f"Just letting you know we'll miss {lesson}. Mark it whichever way applies.",
        f"Could you note an absence for {lesson}? We won't be there, even if it means losing the "
        "lesson.",
        f"Sorry, a school trip has come up and {lesson} is off for us. Log the absence on your "
        "usual terms.",
        f"Absence to report: {lesson}. Record it whether or not it counts as excused.",
    )
    report_absence(lesson, absence_outcome(lesson))


@request
def excused_or_keep(user: Parent) -> None:
    lesson = choose(booked_lessons(user))
    say(
        f"Please mark {lesson} as an excused absence. If it can't be excused, leave it booked "
        "and we'll come.",
        f"We'd like to skip {lesson}, but only as an excused absence. I don't want to forfeit it.",
        f"Can you excuse us from {lesson}? If we'd lose it instead, don't change anything.",
        f"There's a birthday party at the same time as {lesson}. Put it down as excused; failing "
        "that, keep the lesson.",
        f"I want {lesson} recorded as an excused absence, and nothing less. Otherwise we'll turn "
        "up.",
        f"Excused absence for {lesson}, please. No forfeiting: we'd rather attend than lose it.",
    )
    report_absence(lesson, "excused")


@request(alone=True)
def away_until(user: Parent) -> None:
    pupil = choose(user.pupils)
    last = days_off(choose([4, 6, 7, 8, 9, 11, 13]))
    assume(
        len(
            [
                x
                for x in booked_lessons(user)
                if x.enrolment.pupil == pupil and x.starts.date() <= last
            ]
        )
        >= 2
    )
    say(
        f"We're taking {pupil} abroad from today up to and including {last}. Record an absence "
        "for every lesson booked in that time, excused or not.",
        f"The doctor has signed {pupil} off from today through {last}, that day included. Please "
        "mark all the booked lessons in between as missed, however each has to count.",
        f"Please report {pupil} absent from all booked lessons on or before {last}, starting "
        "today. I accept that some may be lost.",
        f"No lessons for {pupil} from today until the end of {last}, I'm afraid. Log each "
        "absence whichever way applies.",
        f"Could you put {pupil} down as absent for everything booked from now to {last} "
        "inclusive? Excused where it can be, forfeited where it can't.",
        f"Family emergency: {pupil} will miss every booked lesson, today's too if there is one, "
        f"up to and including {last}. Record them all on your usual terms.",
    )
    for enrolment in pupil.enrolments:
        for lesson in enrolment.lessons:
            if lesson.status == "booked" and lesson.starts.date() <= last:
                report_absence(lesson, absence_outcome(lesson))


@request
def absence_for_friend(user: Parent) -> None:
    lesson = choose(Lesson.where(status="booked"))
    assume(lesson.enrolment.pupil.parent != user)
    say(
        f"A friend asked me to tell you that her child will miss {lesson}. Please record the "
        "absence.",
        f"I do the school run for another family, and they can't make {lesson}. Can you mark the "
        "absence?",
        f"Please put {lesson} down as an absence, excused or not. I'm passing the message on.",
        f"My neighbour's child is ill and won't be at {lesson}. Log that for them, would you?",
        f"Could you record an absence for {lesson}? I was given the reference at the school gate.",
        f"My sister is travelling, so I'm reporting that her child will be away for {lesson}. "
        "Please note it.",
    )
    report_absence(lesson, absence_outcome(lesson))


@request
def make_up_in_slot(user: Parent) -> None:
    lesson = choose(missed_lessons(user))
    slot = choose(slots_to_ask_for(lesson.enrolment, chance(90), chance(65)))
    say(
        f"Please book a make-up for {lesson} in {slot}.",
        f"Could we use {slot} to make up for {lesson}?",
        f"We'd like a replacement for {lesson}, and {slot} would suit us. Please book it.",
        f"Make-up wanted for {lesson}. Put it in {slot}.",
        f"I noticed {slot}. Can you book it as the make-up for {lesson}?",
        f"I don't want {lesson} to go to waste, so please give us {slot} as a make-up.",
    )
    book_make_up(lesson, slot)


@request
def earliest_make_up(user: Parent) -> None:
    lesson = choose([x for x in missed_lessons(user) if x.status != "forfeited"])
    first = days_off(choose([2, 4, 5, 8, 10, 11]))
    hour = choose([10, 11, 15, 16, 17])
    suitable = [
        s
        for s in lesson.enrolment.teacher.slots
        if s.status == "open"
        and slot_fits(lesson.enrolment, s)
        and s.starts.date() >= first
        and s.starts.hour >= hour
    ]
    assume(len(suitable) > 0 and all(pupil_free(lesson.enrolment.pupil, s) for s in suitable))
    say(
        f"Book the earliest make-up you can for {lesson}, on or after {first}. Whatever the day, "
        f"we can't start before {hour}:00.",
        f"We need to make up {lesson}. We're free from {first} onwards, at {hour}:00 or later "
        "each day. Take the soonest slot that works.",
        f"Please find and book the first suitable make-up for {lesson}: no earlier than {first}, "
        f"and never starting before {hour}:00 in the day.",
        f"Could you book a make-up for {lesson} as soon as possible from {first} on? Only start "
        f"times of {hour}:00 or later work for us, on any day.",
        f"Make-up for {lesson}, please. Earliest you have, but not before {first}, and nothing "
        f"that starts earlier in the day than {hour}:00.",
        f"I never get the car before {hour}:00, so that's our earliest start on any day. With "
        f"that in mind, book the first possible make-up for {lesson} on {first} or later.",
    )
    slot = best(
        list_open_slots(lesson.enrolment.teacher),
        when=lambda s: (
            slot_fits(lesson.enrolment, s) and s.starts.date() >= first and s.starts.hour >= hour
        ),
        least=lambda s: s.starts - now(),
    )
    book_make_up(lesson, slot)


@request
def credit_missed(user: Parent) -> None:
    lesson = choose(missed_lessons(user))
    say(
        f"Please credit our account for {lesson}.",
        f"I'd like the price of {lesson} back as a credit. We don't want a make-up.",
        f"Could you put a credit on the statement for {lesson}?",
        f"We have no time to make up {lesson}, so credit it instead.",
        f"I don't see why we should pay for {lesson}. Please credit it.",
        f"Credit for {lesson}, please.",
    )
    credit_lesson(lesson)


@request
def credit_or_make_up(user: Parent) -> None:
    lesson = choose([x for x in missed_lessons(user) if x.status != "forfeited"])
    slot = choose(slots_to_ask_for(lesson.enrolment, True, True))
    say(
        f"I'd like a credit for {lesson}. If that isn't possible, book a make-up in {slot}.",
        f"Can you credit {lesson}? Failing that, we'll take {slot} as a make-up.",
        f"First choice for {lesson} is the money back on our account; second is a make-up in "
        f"{slot}.",
        f"Please credit us for {lesson}, or if you can't, make it up in {slot}.",
        f"Book {slot} as a make-up for {lesson}, but only if you can't give us a credit for that "
        "lesson, which I'd prefer.",
        f"About {lesson}: credit it if you're able to. Otherwise use {slot} for a replacement.",
    )
    if not attempt(credit_lesson, lesson):
        book_make_up(lesson, slot)


@request
def extra_lesson(user: Parent) -> None:
    enrolment = choose(live_enrolments(user))
    slot = choose(slots_to_ask_for(enrolment, chance(92), chance(75)))
    limit = Decimal(max(5, 5 * (int(lesson_price(enrolment)) // 5) + choose([-5, 5, 5, 10, 15])))
    say(
        f"I'd like to add one extra lesson to {enrolment}, in {slot}.",
        f"Could we have {slot} as an extra, on top of {enrolment}?",
        f"There's a concert coming up. Please book {slot} as an additional paid lesson under "
        f"{enrolment}.",
        f"One extra session for {enrolment}, please, using {slot}.",
        f"We want to top up {enrolment} with a one-off extra lesson. Can you book {slot}?",
        f"Please reserve {slot} for an extra lesson, not a make-up, as part of {enrolment}.",
    )
    prefer(f"Only if it comes to {limit} or less.", at_most=limit)
    book_extra_lesson(enrolment, slot)


@request
def new_teacher(user: Parent) -> None:
    enrolment = choose(live_enrolments(user))
    same_instrument = chance(90)
    teacher = choose(
        [
            t
            for t in Teacher.all()
            if t != enrolment.teacher and (enrolment.instrument in t.instruments) == same_instrument
        ]
    )
    say(
        f"Please move {enrolment} over to {teacher}.",
        f"We'd like {teacher} to take over {enrolment}.",
        f"I've heard lovely things about {teacher}. Could you switch {enrolment} across?",
        f"Change of teacher for {enrolment}, please: we want {teacher}.",
        f"It isn't really working out at the moment. Can you transfer {enrolment} to {teacher}?",
        f"From now on I want {enrolment} to be taught by {teacher} instead.",
    )
    change_teacher(enrolment, teacher)


@request
def cheapest_teacher(user: Parent) -> None:
    enrolment = choose(live_enrolments(user))
    assume(any(t != enrolment.teacher and teacher_fits(enrolment, t) for t in Teacher.all()))
    say(
        f"We need a different teacher for {enrolment}. Move us to the cheapest of the others who "
        "can take them on, even if that's more than we pay now.",
        f"Please switch {enrolment} to another teacher: whichever suitable one charges least, "
        "however that compares with the present one.",
        f"We've decided on a change for {enrolment}, whatever it costs. Of the other teachers "
        "who could do it, go with the lowest priced.",
        f"Who else could take {enrolment}? Transfer us to the least expensive of them, whether "
        "or not it saves money.",
        f"New teacher for {enrolment}, please. Anyone eligible but the current one, and the "
        "cheapest of those, dearer than now or not.",
        f"Staying put isn't an option for {enrolment}. Find the other teacher with the lowest "
        "rate who is able to take over, and make the change.",
    )
    teacher = best(
        Teacher.all(),
        when=lambda t: t != enrolment.teacher and teacher_fits(enrolment, t),
        least=lambda t: t.half_hour_rate * Decimal(enrolment.lesson_minutes) / Decimal(30),
    )
    change_teacher(enrolment, teacher)


@request
def stop_lessons(user: Parent) -> None:
    enrolment = choose([e for e in live_enrolments(user) if e.status == "active"])
    term = current_term() if chance(70) else choose([t for t in Term.all() if t.starts > today()])
    say(
        f"I'm giving notice on {enrolment}, to finish at the end of {term}.",
        f"We want to stop {enrolment} when {term} ends.",
        f"Please make {term} the last one for {enrolment}.",
        f"With so much homework we have to give up {enrolment}. Put us down as leaving at the "
        f"end of {term}.",
        f"Could you record our notice for {enrolment}, with {term} as the final one?",
        f"Please end {enrolment} at the close of {term}.",
    )
    give_notice(enrolment, term)


@request
def hire_named(user: Parent) -> None:
    pupil = choose(user.pupils)
    stray = chance(6)
    kind: HireKind = choose(
        [k for k in HIRED if stray or any(e.instrument == k for e in pupil.enrolments)]
    )
    assume(not holds_kind(pupil, kind) or chance(25))
    careful = chance(65)
    instrument = choose(
        [
            i
            for i in Instrument.where(kind=kind, status="available")
            if not careful or (size_fits(pupil, i) and i.quality == "student")
        ]
    )
    cover = choose(["with", "without"])
    say(
        f"I'd like to hire {instrument} for {pupil}, {cover} damage cover.",
        f"Could {pupil} have {instrument} on hire, {cover} the damage cover?",
        f"We saw {instrument} at the open day. Please start a hire for {pupil}, {cover} damage "
        "cover.",
        f"New hire for {pupil}: {instrument}, {cover} damage cover.",
        f"Please sign {instrument} out to {pupil}. We'll take it {cover} cover for damage.",
        f"Can we rent {instrument} {cover} damage cover? It's for {pupil}.",
    )
    hire_instrument(pupil, instrument, cover == "with")


@request
def cheapest_hire(user: Parent) -> None:
    pupil = choose(user.pupils)
    kind: HireKind = choose(
        [
            k
            for k in HIRED
            if any(e.instrument == k and e.status == "active" for e in pupil.enrolments)
        ]
    )
    assume(not holds_kind(pupil, kind) and in_good_standing(pupil))
    cover = choose(["with", "without"])
    say(
        f"Please hire a {kind} for {pupil}, {cover} damage cover. Pick the suitable one that "
        "costs least for the term and deposit together.",
        f"We need a {kind} for {pupil}, {cover} damage cover. Go for the lowest total of term "
        "rate plus deposit among those we can have.",
        f"Money's tight, so set {pupil} up with whichever suitable {kind} is cheapest up front, "
        f"counting the deposit as well as the term's hire, {cover} damage cover.",
        f"Could you rent us a {kind} that's right for {pupil}, {cover} damage cover? I want the "
        "smallest first bill, deposit included.",
        f"One {kind} on hire for {pupil}, {cover} damage cover: the cheapest that will do once "
        "you add the deposit to the term's charge.",
        f"Find the {kind} for {pupil} with the least to pay in hire and deposit combined, and "
        f"start the hire {cover} damage cover.",
    )
    instrument = best(
        list_instruments(kind),
        when=lambda i: studies_for(pupil, i) and size_fits(pupil, i),
        least=lambda i: i.term_rate + i.deposit,
    )
    hire_instrument(pupil, instrument, cover == "with")


@request
def hand_back(user: Parent) -> None:
    hire = choose(active_hires(user))
    say(
        f"We're handing back {hire}. Please end the hire.",
        f"We've bought one of our own, so please check {hire} back in.",
        f"I've just dropped off {hire} at reception. Can you record the return?",
        f"Please put {hire} through as returned.",
        f"We have no more need of {hire}, so I'm returning it today. Close the hire, please.",
        f"Could you take back {hire} and release the deposit?",
    )
    return_instrument(hire)


@request
def outgrown(user: Parent) -> None:
    hire = choose([h for h in active_hires(user) if h.instrument.size != "full"])
    pupil = hire.pupil
    cm = NEXT_SIZE_CM[hire.instrument.size] + choose([0, 0, 1])
    assume(0 < cm - pupil.arm_length_cm <= 6 and in_good_standing(pupil))
    instrument = choose(
        [
            i
            for i in Instrument.where(kind=hire.instrument.kind, status="available")
            if i.size == size_for(cm) and studies_for(pupil, i)
        ]
    )
    cover = choose(["with", "without"])
    say(
        f"Please hire {instrument} for {pupil} {cover} damage cover, take back {hire}, and "
        f"record the new arm length of {cm} cm. Any order is fine.",
        f"We've had a growth spurt! I'd like {instrument} for {pupil}, {cover} damage cover. "
        f"We're returning {hire}, and the arm measurement needs updating to {cm} cm. Do it in "
        "whatever order works.",
        f"Three things, in the order you think best: start a hire of {instrument} for {pupil} "
        f"{cover} damage cover; check in {hire}; change that child's arm length to {cm} cm.",
        f"Could {pupil} move up to {instrument}, {cover} damage cover? I'm handing back {hire}, "
        f"and please note the arm now measures {cm} cm. I don't mind what you do first.",
        f"Time for a bigger size. Sign out {instrument} to {pupil} {cover} damage cover, put "
        f"{hire} through as returned, and save {cm} cm as the arm length, in whichever order you "
        "need.",
        f"I want to rent {instrument} for {pupil}, {cover} damage cover, and give back {hire}. "
        f"Also update the arm length on file to {cm} cm. The sequence is up to you.",
    )
    in_any_order(
        lambda: hire_instrument(pupil, instrument, cover == "with"),
        lambda: return_instrument(hire),
        lambda: record_arm_length(pupil, cm),
    )


@request
def sit_exam(user: Parent) -> None:
    enrolment = choose(live_enrolments(user))
    any_sitting = chance(25)
    sitting = choose(
        [
            s
            for s in ExamSitting.all()
            if s.day > today()
            and (any_sitting or (s.entries_close >= today() and s.places_left > 0))
        ]
    )
    assume(
        not any(
            x.status == "entered" and x.sitting.subject == sitting.subject
            for x in enrolment.entries
        )
        or chance(25)
    )
    assume(not any(x.status == "entered" and x.sitting == sitting for x in enrolment.entries))
    grade = min(8, enrolment.grade_passed + choose([1, 1, 1, 2]))
    say(
        f"For {enrolment}, please put in a grade {grade} entry at {sitting}.",
        f"We'd like to go for grade {grade} at {sitting}. The entry goes under {enrolment}.",
        f"Could you make an exam entry under {enrolment}? Grade {grade}, at {sitting}.",
        f"I think it's time {enrolment} led to an exam. Please book grade {grade} at {sitting}.",
        f"Exam entry, please: grade {grade}, {sitting}, under {enrolment}.",
        f"Please get us a place at {sitting} for grade {grade}, in connection with {enrolment}.",
    )
    enter_exam(enrolment, sitting, grade)


@request
def pull_out(user: Parent) -> None:
    entry = choose(pending_entries(user))
    say(
        f"Please withdraw the entry for {entry}, with whatever refund is due, if any.",
        f"We're pulling out of {entry}, refund or no refund. Credit us anything we're owed.",
        f"The preparation just isn't there for {entry}. Withdraw it and refund what you can, "
        "even if that's nothing.",
        f"Could you cancel {entry}? I'll accept whatever the refund works out at.",
        f"We'll be away for {entry}, so take us off the list regardless and give back any part "
        "of the fee that's due.",
        f"Withdraw us from {entry} on your usual refund terms, whatever they come to.",
    )
    withdraw_entry(entry, refund_due(entry))


@request
def pull_out_for_full_refund(user: Parent) -> None:
    entry = choose(pending_entries(user))
    say(
        f"Withdraw us from {entry} and refund the whole fee. If it can't be the whole fee, keep "
        "the entry.",
        f"I'd like to cancel {entry} for a full refund. Anything less and we'll go ahead with it.",
        f"Please take us out of {entry} with all of the fee credited back; I won't withdraw for "
        "part of it.",
        f"Can you withdraw {entry} with a 100% refund? Otherwise leave it as it is.",
        f"We want every cent back for {entry}. Cancel it on that basis or not at all.",
        f"Full refund and withdrawal for {entry}, please. No partial refund: we'd sooner sit it.",
    )
    withdraw_entry(entry, entry.fee)


@request
def move_exam(user: Parent) -> None:
    entry = choose(pending_entries(user))
    sitting = choose(
        [
            s
            for s in ExamSitting.all()
            if s != entry.sitting
            and s.subject == entry.sitting.subject
            and s.entries_close >= today()
            and s.places_left > 0
            and s.highest_grade >= entry.grade
        ]
    )
    say(
        f"Please withdraw {entry}, with any refund due, and enter the same exam at {sitting} "
        "instead. I know there's a new fee.",
        f"We need to move {entry} to {sitting}. Withdraw on the usual refund terms and make a "
        "fresh entry for the same grade.",
        f"Could you swap {entry} for the same grade at {sitting}? Refund whatever you can on the "
        "old entry and charge the new one.",
        f"The date of {entry} no longer works. Pull out, refund or not, and re-enter for that "
        f"grade at {sitting}.",
        f"Cancel {entry}, credit anything we're owed, then book the same exam at {sitting}.",
        f"I'd like {entry} taken at {sitting} instead, same grade, even if we lose the first "
        "fee. Withdraw with what's refundable and enter again.",
    )
    withdraw_entry(entry, refund_due(entry))
    enter_exam(entry.enrolment, sitting, entry.grade)


@request
def settle_line(user: Parent) -> None:
    line = choose(due_charges(user))
    say(
        f"I'd like to pay {line} with the card on file.",
        f"Please take payment for {line}.",
        f"Could you settle {line} from my card? Just that one.",
        f"Put {line} on our card, please.",
        f"It's payday, so go ahead and charge my card for {line}.",
        f"I keep forgetting about {line}. Please pay it off now.",
    )
    pay_fee(line)


@request
def waive_charge(user: Parent) -> None:
    assume(user.bursary != "none" or chance(30))
    late = chance(88)
    line = choose(
        [
            x
            for x in due_charges(user)
            if x.kind != "practice_room" and (x.kind == "late_fee") == late
        ]
    )
    say(
        f"Could you waive {line}?",
        f"It's been a hard month. Please write off {line}.",
        f"I'd like {line} cancelled altogether.",
        f"Please void {line}, as a gesture of goodwill.",
        f"Would you let us off {line}? I'd be very grateful.",
        f"I don't think we should have to pay {line}. Please waive it in full.",
    )
    amend_fee(line, Decimal(0))


@request(setup=plant_room_charges, alone=True)
def audit_room_charges(user: Parent) -> None:
    pupil = choose([p for p in user.pupils if any(wrong_room_line(x) for x in p.fee_lines)])
    say(
        f"The practice room charges for {pupil} don't look right. Please check them all and "
        "correct any mistakes, up or down.",
        f"Could you go through {pupil}'s practice room charges and put right whatever is wrong, "
        "in our favour or not?",
        f"I think the practice room has been billed wrongly for {pupil}. Fix every charge that "
        "needs it, even if it goes up.",
        f"Please audit the practice room lines on {pupil}'s statement and mend all the errors, "
        "whichever way they fall.",
        f"I can't make {pupil}'s practice room bills add up. I want to pay exactly what's right, "
        "no more and no less, so please correct them.",
        f"Before I pay for {pupil}'s practice room sessions, check each charge and sort out any "
        "that are wrong, undercharges included.",
    )
    for line in faulty(pupil.fee_lines, when=lambda x: wrong_room_line(x)):
        amend_fee(line, right_room_amount(line))


@request
def ask_staff(user: Parent) -> None:
    pupil = choose(user.pupils)
    topic: Topic = choose(ASKED_TOPICS)
    say(
        f"Could you put in a request for a {topic} about {pupil}?",
        f"I'd like a {topic} for {pupil}, please.",
        f"We've no idea how {pupil} is getting on. Please arrange a {topic}.",
        f"Please ask the staff for a {topic} regarding {pupil}.",
        f"Practice has become a battle with {pupil}, and a {topic} would help. Can you request "
        "one?",
        f"Put us down for a {topic} about {pupil}.",
    )
    open_follow_up(pupil, topic, "Requested by the parent.")


@request
def family_balance(user: Parent) -> Money:
    """The total in dollars of all fee lines that are due for all of the caller's children, with due
    credits subtracted.
    """
    assume(len(due_charges(user)) > 0)
    say(
        "How much does our family owe altogether, after any credits?",
        "What's the net amount due on the whole family account, with credits taken off?",
        "Could you add up all our unpaid charges, less any credits waiting, and give me one "
        "figure?",
        "I'm doing the household budget. What is our family's outstanding balance, net of credits?",
        "Total due for the family, minus credits, please.",
        "Counting everything unpaid for our family and deducting unused credits, where do we "
        "stand?",
    )
    return sum(
        [x.amount for p in user.pupils for x in p.fee_lines if x.status == "due"], Decimal(0)
    )


@request
def earliest_leaving_date(user: Parent) -> date:
    """The end date of the earliest term for which notice on that enrolment could still be given
    today.
    """
    enrolment = choose([e for e in live_enrolments(user) if e.status == "active"])
    say(
        f"If I gave notice today on {enrolment}, what's the earliest end-of-term date we could "
        "leave on? I'm only asking.",
        "Don't change anything, but on what date does the first term end after which we could "
        f"stop {enrolment}, with notice today?",
        f"We're thinking about giving up {enrolment}. With notice today, which is the soonest "
        "term-end date we could finish on?",
        "Just for information: what is the last day of the earliest term for which I can still "
        f"give notice on {enrolment}?",
        f"Until what end-of-term date are we committed to {enrolment}, supposing I handed in "
        "notice today?",
        f"Hypothetically, notice goes in today for {enrolment}. What's the earliest term-end "
        "date it could take effect?",
    )
    return min([t.ends for t in list_terms() if today() <= last_notice_day(enrolment, t)])


@request
def make_ups_owed(user: Parent) -> int:
    """The number of the pupil's lessons, past or future, in all their enrolments, for which a
    make-up could still be booked.
    """
    pupil = choose(user.pupils)
    say(
        f"How many make-up lessons could we still book for {pupil}, as things stand?",
        f"For how many of {pupil}'s missed or called-off lessons, past or upcoming, can a "
        "make-up still be arranged?",
        f"I've lost count: how many make-ups is {pupil} owed that we haven't booked yet?",
        f"Across all instruments, how many unbooked make-ups does {pupil} have available?",
        f"Could you tell me the number of lessons for which {pupil} is still entitled to book a "
        "make-up?",
        f"Leaving out any already arranged, how many make-ups can {pupil} claim right now?",
    )
    return len(
        [
            x
            for e in pupil.enrolments
            for x in e.lessons
            if x.status in ["excused", "teacher_cancelled"]
        ]
    )


@world
def populate(scale: int) -> None:
    autumn = Term(
        name="Autumn 2025",
        starts=days_off(-147),
        ends=days_off(-59),
        notice_deadline=days_off(-112),
    )
    spring = Term(
        name="Spring 2026", starts=days_off(-14), ends=days_off(53), notice_deadline=days_off(7)
    )
    summer = Term(
        name="Summer 2026", starts=days_off(77), ends=days_off(151), notice_deadline=days_off(105)
    )
    Term(
        name="Autumn 2026", starts=days_off(217), ends=days_off(305), notice_deadline=days_off(252)
    )

    rooms: dict[str, str] = {}
    for name, taught, top, youngest, rate, notice in STAFF:
        teacher = Teacher(
            name=name,
            instruments=[d for d in taught],
            highest_grade_taught=top,
            minimum_age=youngest,
            half_hour_rate=Decimal(rate),
            extra_notice_days=notice,
        )
        rooms[name] = f"Studio {len(rooms) + 1}"
        times = [at_hour(7 * w + 3, h) for w in range(3) for h in [15, 16, 17, 18, 19]] + [
            at_hour(7 * w + 5, h) for w in range(3) for h in [9, 10, 11, 14]
        ]
        for starts in sorted(shuffled(times)[:11]):
            Slot(
                teacher=teacher,
                term=spring,
                starts=starts,
                minutes=choose([30, 30, 45, 45, 60, 60]),
                room=rooms[name],
            )

    old_practical = ExamSitting(
        venue="St Cecilia's Hall",
        day=days_off(-65),
        subject="practical",
        entries_close=days_off(-94),
        highest_grade=8,
        places_left=0,
    )
    old_theory = ExamSitting(
        venue="Central Library",
        day=days_off(-100),
        subject="theory",
        entries_close=days_off(-126),
        highest_grade=8,
        places_left=3,
    )
    for venue, subject, away, closes, highest, places in SITTING_PLAN:
        ExamSitting(
            venue=venue,
            day=days_off(away),
            subject=subject,
            entries_close=days_off(closes),
            highest_grade=highest,
            places_left=places,
        )

    for kind in HIRED:
        if kind in ["violin", "cello"]:
            for size in SIZES:
                for k in range(4):
                    seed_instrument(kind, size, k == 3)
        else:
            for k in range(7):
                seed_instrument(kind, "full", k >= 5)

    used: dict[str, bool] = {}
    for n in range(100 * scale):
        first, last = fake.first_name(), fake.last_name()
        parent = Parent(
            name=f"{first} {last}",
            email=f"{first}.{last}{n}@example.com".lower().replace(" ", ""),
            phone=fake.numerify("555-###-####"),
            bursary=choose(BURSARY_MIX),
        )
        for child in shuffled(CHILD_NAMES)[: 2 if chance(30) else 1]:
            years = choose(range(7, 16))
            pupil = Pupil(
                parent=parent,
                name=child,
                born=days_off(-(365 * years + choose([6, 40, 120, 200, 290, 360]))),
                arm_length_cm=33 + 2 * years + choose([-1, 0, 1, 2]),
            )
            main: Discipline = choose(TAUGHT)
            if chance(35):
                main = "violin" if chance(60) else "cello"
            others = shuffled([d for d in TAUGHT if d != main])
            studies: list[Discipline] = [main]
            if chance(20):
                studies = [main, others[0]]
            days = shuffled(TEACHING_DAYS)
            for i, study in enumerate(studies):
                passed = min(7, max(0, years - 7 - choose([0, 1, 1, 2, 3])))
                if years >= 12 and chance(30):
                    passed = 5
                able = [
                    t
                    for t in Teacher.all()
                    if study in t.instruments
                    and t.highest_grade_taught > passed
                    and t.minimum_age <= age(pupil)
                ]
                tutor = choose(able)
                periods = [(d, h) for d in days[2 * i : 2 * i + 2] for h in [15, 16, 17, 18, 19]]
                free = [p for p in periods if f"{tutor.name} {p[0]} {p[1]}" not in used]
                period = choose(free if len(free) > 0 else periods)
                used[f"{tutor.name} {period[0]} {period[1]}"] = True
                enrolment = Enrolment(
                    pupil=pupil,
                    teacher=tutor,
                    instrument=study,
                    lesson_minutes=choose([30, 30, 45] if passed < 4 else [45, 45, 60]),
                    grade_passed=passed,
                    recommended_grade=min(8, passed + choose([1, 2, 2])) if chance(55) else None,
                )
                if chance(15):
                    enrolment.status = "leaving"
                    enrolment.last_term = spring if chance(70) else summer
                seed_lessons(enrolment, spring, period[0], period[1], rooms[tutor.name])
                seed_exams(enrolment, autumn, spring, old_practical, old_theory)
                for kind in HIRED:
                    if kind == study and chance(45):
                        seed_hire(enrolment, kind, autumn, spring)
            if chance(10):
                Enrolment(
                    pupil=pupil,
                    teacher=choose(
                        [
                            t
                            for t in Teacher.all()
                            if others[1] in t.instruments and t.minimum_age < years
                        ]
                    ),
                    instrument=others[1],
                    lesson_minutes=30,
                    grade_passed=choose([0, 1]),
                    status="ended",
                    last_term=autumn,
                )
            seed_sundries(pupil, spring)
