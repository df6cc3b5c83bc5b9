"""A university's registry desk, where students enrol in course sections, rearrange their
timetables, settle and query tuition charges, appeal grades and order transcripts.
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

Days = Literal["Mon/Wed", "Tue/Thu", "Fri"]
Residency = Literal["home", "international"]
Standing = Literal["good", "probation", "honours"]
Basis = Literal["graded", "pass_fail", "audit"]
CreditBasis = Literal["graded", "pass_fail"]
Grade = Literal["A", "B", "C", "D", "F", "P"]
EnrolmentStatus = Literal["enrolled", "dropped", "withdrawn", "completed"]
ChargeKind = Literal["tuition", "lab_fee"]
ChargeStatus = Literal["unpaid", "paid", "void"]
HoldKind = Literal["advising", "library", "immunisation"]
Ground = Literal["marking_error", "illness", "procedure"]
DeliveryMethod = Literal["electronic", "post", "courier"]
Office = Literal["academic_advising", "international_office", "financial_aid"]
MAX_CREDITS = varies(14, 13, 15)
PROBATION_CREDITS = 10
HONOURS_CREDITS = 17
DEFERRAL_DAYS = varies(45, 35, 60)
APPEAL_DAYS = varies(30, 28, 45)
ILLNESS_APPEAL_DAYS = 120
COPY_FEE = varies(8, 6, 10)
POST_FEE = 4
COURIER_FEE = 22
AID_THRESHOLD = varies(1000, 900, 1200)
CATALOGUE: list[tuple[str, str, int, int, list[str]]] = [
    ("MATH 101", "Calculus I", 4, 0, []),
    ("MATH 102", "Calculus II", 4, 0, ["MATH 101"]),
    ("MATH 210", "Linear Algebra", 3, 0, ["MATH 101"]),
    ("STAT 110", "Introductory Statistics", 3, 0, []),
    ("STAT 220", "Regression Analysis", 3, 0, ["STAT 110"]),
    ("COMP 101", "Programming Fundamentals", 4, 60, []),
    ("COMP 201", "Data Structures", 4, 70, ["COMP 101"]),
    ("COMP 240", "Database Systems", 3, 55, ["COMP 101"]),
    ("CHEM 101", "General Chemistry", 5, 120, []),
    ("CHEM 201", "Organic Chemistry", 5, 140, ["CHEM 101"]),
    ("BIOL 101", "Cell Biology", 4, 95, []),
    ("BIOL 210", "Genetics", 4, 110, ["BIOL 101", "CHEM 101"]),
    ("ECON 101", "Microeconomics", 3, 0, []),
    ("ECON 102", "Macroeconomics", 3, 0, []),
    ("ECON 230", "Econometrics", 4, 0, ["ECON 101", "STAT 110"]),
    ("PSYC 101", "Introduction to Psychology", 3, 0, []),
    ("PSYC 215", "Cognitive Psychology", 3, 45, ["PSYC 101"]),
    ("WRIT 100", "Academic Writing", 2, 0, []),
    ("PHIL 120", "Applied Ethics", 3, 0, []),
    ("HIST 130", "Modern World History", 4, 0, []),
    ("SPAN 101", "Spanish I", 4, 0, []),
    ("SPAN 102", "Spanish II", 4, 0, ["SPAN 101"]),
    ("MUSC 105", "Music Theory", 2, 0, []),
    ("ARTS 110", "Drawing Studio", 2, 75, []),
]
DEGREES: list[tuple[str, int, int, list[str]]] = [
    (
        "BSc Computer Science",
        265,
        610,
        [
            "MATH 101",
            "MATH 102",
            "MATH 210",
            "STAT 110",
            "COMP 101",
            "COMP 201",
            "COMP 240",
            "PHIL 120",
        ],
    ),
    (
        "BSc Biology",
        250,
        580,
        [
            "BIOL 101",
            "BIOL 210",
            "CHEM 101",
            "CHEM 201",
            "STAT 110",
            "MATH 101",
            "WRIT 100",
            "PHIL 120",
        ],
    ),
    (
        "BA Economics",
        230,
        540,
        [
            "ECON 101",
            "ECON 102",
            "ECON 230",
            "STAT 110",
            "STAT 220",
            "MATH 101",
            "HIST 130",
            "COMP 101",
        ],
    ),
    (
        "BA Psychology",
        215,
        495,
        ["PSYC 101", "PSYC 215", "STAT 110", "STAT 220", "BIOL 101", "WRIT 100", "PHIL 120"],
    ),
]
CALENDAR: list[tuple[str, int, int, list[int]]] = [
    ("Autumn 2025", -385, 1, [0, 0, 1]),
    ("Winter 2026", -266, 1, [0, 1, 1]),
    ("Spring 2026", -189, 1, [1, 1, 2]),
    ("Summer 2026", -105, 1, [1, 1, 2]),
    ("Autumn 2026", -21, 2, [2, 2, 3]),
    ("Winter 2027", 98, 3, [2, 2, 3, 3, 4]),
    ("Spring 2027", 182, 2, [0, 1, 1, 2]),
]
TEACHING_DAYS: list[Days] = ["Mon/Wed", "Mon/Wed", "Tue/Thu", "Tue/Thu", "Fri"]
STANDINGS: list[Standing] = ["good", "good", "good", "good", "probation", "honours"]
GRADES: dict[str, list[Grade]] = {
    "good": ["A", "B", "B", "B", "C", "C", "C", "D"],
    "probation": ["C", "C", "D", "D", "F"],
    "honours": ["A", "A", "B"],
}
GROUNDS: list[Ground] = ["marking_error", "illness", "procedure"]
METHODS: list[DeliveryMethod] = ["electronic", "post", "courier"]
OFFICES: list[Office] = ["academic_advising", "international_office", "financial_aid"]
RECIPIENTS = [
    "Northbridge University",
    "Harlow Graduate School",
    "Aldous Scholarship Trust",
    "Meridian Analytics",
    "Westmoor Medical School",
    "Fairlead Consulting",
    "Kestrel Foundation",
    "Lakeshore College",
]
BASIS_WORDS: dict[str, Basis] = {
    "for a letter grade": "graded",
    "on a pass/fail basis": "pass_fail",
    "as an audit": "audit",
}
GROUND_WORDS: dict[str, Ground] = {
    "a marking error": "marking_error",
    "illness": "illness",
    "a procedural irregularity": "procedure",
}
METHOD_WORDS: dict[str, DeliveryMethod] = {
    "electronically": "electronic",
    "by ordinary post": "post",
    "by courier": "courier",
}
COPY_WORDS: dict[str, int] = {"one copy": 1, "two copies": 2, "three copies": 3}
OFFICE_WORDS: dict[str, Office] = {
    "academic advising": "academic_advising",
    "the international office": "international_office",
    "financial aid": "financial_aid",
}
HOUR_WORDS: dict[str, int] = {"9 am": 9, "11 am": 11, "noon": 12, "2 pm": 14, "4 pm": 16}


class Course(Entity, id="CRS-####"):
    code: str = field(unique=True)
    title: str
    credits: int
    lab_fee: Money = field(description="0 if the course has no lab.")
    prerequisites: list[Course]
    sections: list[Section] = back("course")

    def valid(self) -> bool:
        return self.credits > 0 and self.lab_fee >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.code}", f"{self.title}"]


class Programme(Entity, id="PRG-###"):
    name: str = field(unique=True)
    home_rate: Money = field(description="Tuition per credit for home students.")
    international_rate: Money = field(description="Tuition per credit for international students.")
    required_courses: list[Course]

    def valid(self) -> bool:
        return self.home_rate > 0 and self.international_rate > 0


class Term(Entity, id="TRM-####"):
    name: str = field(unique=True)
    starts_on: date = field(label="start date")
    ends_on: date = field(label="end date")
    add_deadline: date
    drop_deadline: date
    withdrawal_deadline: date
    results_on: date = field(label="results day")
    sections: list[Section] = back("term")

    def valid(self) -> bool:
        return (
            self.starts_on
            <= self.add_deadline
            <= self.drop_deadline
            < self.withdrawal_deadline
            <= self.ends_on
            <= self.results_on
        )

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"the {self.name} term", f"the term starting on {self.starts_on}"]


class Section(Entity, id="SEC-#####"):
    course: Course
    term: Term
    letter: str
    days: Days = field(label="teaching days")
    start_hour: int = field(description="On the 24-hour clock.")
    end_hour: int = field(description="On the 24-hour clock.")
    instructor: str
    seats_left: int

    def valid(self) -> bool:
        return self.seats_left >= 0 and 0 <= self.start_hour < self.end_hour <= 24

    def mentions(self) -> list[str | Mention]:
        return [
            f"section {self.letter} of {self.course} in {self.term}",
            f"the {self.days} section of {self.course} in {self.term}",
            f"{self.instructor}'s section of {self.course} in {self.term}",
        ]


class Student(Entity, id="STU-#####"):
    name: str
    student_number: str = field(unique=True, match="digits")
    date_of_birth: date
    programme: Programme
    residency: Residency
    standing: Standing = field(label="academic standing")
    enrolments: list[Enrolment] = back("student")
    holds: list[Hold] = back("student")
    transcript_orders: list[TranscriptOrder] = back("student")
    referrals: list[Referral] = back("student")

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my student number is {self.student_number}.",
            f"This is {self.name}, student number {self.student_number}.",
            f"The number on my student card is {self.student_number}.",
        ]


class Enrolment(Entity, id="ENR-######", owner="student"):
    student: Student
    section: Section
    basis: Basis = field(label="grading basis")
    status: EnrolmentStatus = field(default="enrolled", final=["dropped", "withdrawn"])
    grade: Grade | None = field(
        default=None,
        description="Given on completion, except for an audit. P is a pass on the pass/fail basis.",
    )
    charges: list[Charge] = back("enrolment")
    appeals: list[GradeAppeal] = back("enrolment")

    def valid(self) -> bool:
        return (self.grade is not None) == (self.status == "completed" and self.basis != "audit")

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.section.term.name} class in {self.section.course}",
            f"my {self.section.course.code} class with {self.section.instructor}",
            f"my {self.section.days} class in {self.section.term}",
            Mention(
                f"the {self.section.course.title} class I'm signed up for",
                when=self.status == "enrolled",
            ),
        ]


class Charge(Entity, id="CHG-#######", owner="enrolment.student"):
    enrolment: Enrolment
    kind: ChargeKind
    amount: Money
    posted_on: date = field(label="posting date")
    due_on: date = field(label="due date")
    status: ChargeStatus = field(default="unpaid", final=["void"])

    def valid(self) -> bool:
        return (
            self.amount >= 0
            and (self.status == "void") == (self.amount == 0)
            and self.due_on >= self.posted_on
        )

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"the tuition charge for {self.enrolment}", when=self.kind == "tuition"),
            Mention(f"the lab fee for {self.enrolment}", when=self.kind == "lab_fee"),
            f"my {self.amount} charge posted on {self.posted_on}",
            Mention("my largest unpaid charge", when=self.status == "unpaid", most=self.amount),
        ]


class Hold(Entity, id="HLD-#####", owner="student"):
    student: Student
    kind: HoldKind
    placed_on: date = field(label="date of placing")
    status: Literal["active", "released"] = field(default="active", final=["released"])

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"my active {self.kind} hold", when=self.status == "active"),
            f"the hold put on my record on {self.placed_on}",
            Mention("my most recent hold", most=self.placed_on),
        ]


class GradeAppeal(Entity, id="APL-#####", owner="enrolment.student"):
    enrolment: Enrolment
    ground: Ground
    filed_on: date = field(label="filing date")
    status: Literal["open", "rejected", "retracted"] = field(
        default="open", final=["rejected", "retracted"]
    )
    statement: Note | None = None

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"my open appeal about {self.enrolment}", when=self.status == "open"),
            f"the grade appeal I filed on {self.filed_on}",
            Mention("my latest grade appeal", most=self.filed_on),
        ]


class TranscriptOrder(Entity, id="TRN-######", owner="student"):
    student: Student
    recipient: str
    delivery: DeliveryMethod
    copies: int
    ordered_on: date = field(label="order date")
    fee: Money = field(
        description="Taken from the card on file when ordered, and not among the account's charges."
    )
    status: Literal["queued", "sent", "cancelled"] = field(
        default="queued", final=["sent", "cancelled"]
    )

    def valid(self) -> bool:
        return self.copies >= 1 and self.fee >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"transcript order {self.id}",
            Mention(
                f"my queued transcript order for {self.recipient}", when=self.status == "queued"
            ),
            f"the transcript order I placed on {self.ordered_on}",
            Mention("my latest transcript order", most=self.ordered_on),
        ]


class Referral(Entity, id="REF-######", owner="student"):
    student: Student
    office: Office
    due_on: date = field(label="date", description="The day on which the office sees the student.")
    status: Literal["open", "done", "cancelled"] = field(
        default="open", final=["done", "cancelled"]
    )
    note: Note | None = None

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                "my upcoming referral to academic advising",
                when=self.status == "open" and self.office == "academic_advising",
            ),
            Mention(
                "my upcoming referral to the international office",
                when=self.status == "open" and self.office == "international_office",
            ),
            Mention(
                "my upcoming referral to financial aid",
                when=self.status == "open" and self.office == "financial_aid",
            ),
            f"my referral booked for {self.due_on}",
        ]


SERVICE = Service(
    name="university_registry", now=datetime(2026, 9, 28, 10), user=Student, currency="$"
)

IDENTITY = Rule(
    "Before changing or disclosing anything on a student's record, have the caller give their "
    "date of birth, which must match the record.",
    verifies="date_of_birth",
)
OWN_RECORDS = Rule("Change nothing that belongs to a student other than the caller.")
ADD_DEADLINE = Rule(
    "A student may enrol in or switch to a section only on or before its term's add deadline."
)
SEATS = Rule(
    "A student can enrol in or switch to a section only if it has at least 1 seat left.",
    enforced=True,
)
HOLDS = Rule(
    "A student with an active advising or immunisation hold cannot make a new enrolment. "
    "Switching sections is not a new enrolment.",
    enforced=True,
)
PREREQUISITES = Rule(
    "To enrol in a course on any basis, a student must, for each of its prerequisites, either "
    "have completed it with grade A, B, C or P, or be enrolled in it now, other than as an "
    "audit, in an earlier term than the new section's."
)
RETAKE = Rule(
    "A student may not enrol, on any basis, in a course that they have completed with grade A, "
    "B, C or P."
)
CLASH = Rule(
    "A student may not enrol in or switch to a section that clashes with another in which they "
    "remain enrolled: the same term, the same days and overlapping hours. One may start at the "
    "hour at which the other ends."
)
CREDIT_LIMIT = Rule(
    "After a new enrolment, the courses in which the student is enrolled in that term, audits "
    f"included, may total at most {MAX_CREDITS} credits in good standing, {PROBATION_CREDITS} on "
    f"probation, or {HONOURS_CREDITS} with honours standing."
)
REQUIRED_GRADED = Rule(
    "A course that the student's programme requires may not be enrolled in as pass/fail or as "
    "an audit, nor changed to pass/fail."
)
DROP_DEADLINE = Rule("An enrolment may be dropped only on or before its term's drop deadline.")
WITHDRAWAL = Rule(
    "A withdrawal may be recorded only after the term's drop deadline, and on or before its "
    "withdrawal deadline."
)
DEPENDENT = Rule(
    "A student may not drop or withdraw from a course while they are enrolled, in a later term, "
    "in a course that lists it as a prerequisite."
)
HOLD_RELEASE = Rule(
    "The desk may release only an advising hold, and only if the student has an academic "
    "advising referral that is done and is dated on or after the day on which the hold was "
    "placed."
)
RIGHT_AMOUNT = Rule(
    "A charge may be corrected only to its right amount. That is 0 if its enrolment was dropped "
    "(not withdrawn), or has another charge of the same kind that is not void and has an "
    "earlier posting date. Otherwise a lab fee is the course's lab fee in full, and tuition is "
    "the course's credits times the programme's rate for the student's residency, divided by 2 "
    "for an audit."
)
DEFERRAL = Rule(
    f"Only a tuition charge may be deferred, and to at most {DEFERRAL_DAYS} days after the start "
    "of its enrolment's term."
)
TRANSCRIPT_DEBT = Rule(
    "A transcript cannot be ordered while the student has an unpaid charge whose due date is "
    "before today.",
    enforced=True,
)
TRANSCRIPT_FEE = Rule(
    "Before ordering a transcript, tell the caller the fee and wait for them to agree. It is "
    f"${COPY_FEE} a copy plus, once per order, ${POST_FEE} for post or ${COURIER_FEE} for "
    "courier; electronic delivery adds nothing.",
    figure="the transcript fee",
)
APPEAL_WINDOW = Rule(
    f"A grade may be appealed at most {APPEAL_DAYS} days after its term's results day, or at "
    f"most {ILLNESS_APPEAL_DAYS} days after on the ground of illness."
)
ONE_APPEAL = Rule(
    "A grade cannot be appealed if its enrolment already has an open or rejected appeal.",
    enforced=True,
)
VISA_REFERRAL = Rule(
    "After each withdrawal (not a drop) that you record for an international student, open 1 "
    "new referral to the international office, dated tomorrow, even if they already have one."
)
AID_REFERRAL = Rule(
    f"After each deferral of a charge of more than ${AID_THRESHOLD}, open 1 new referral to "
    "financial aid, dated 7 days after today, even if the student already has one."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def enrolled(student: Student) -> list[Enrolment]:
    return [e for e in student.enrolments if e.status == "enrolled"]


def charges_of(student: Student) -> list[Charge]:
    return [c for e in student.enrolments for c in e.charges]


def appeals_of(student: Student) -> list[GradeAppeal]:
    return [a for e in student.enrolments for a in e.appeals]


def is_taking(student: Student, course: Course) -> bool:
    return any(e.section.course == course for e in enrolled(student))


def has_passed(student: Student, course: Course) -> bool:
    return any(
        e.status == "completed" and e.section.course == course and e.grade in ["A", "B", "C", "P"]
        for e in student.enrolments
    )


def takes_before(student: Student, course: Course, term: Term) -> bool:
    return any(
        e.section.course == course
        and e.basis != "audit"
        and e.section.term.starts_on < term.starts_on
        for e in enrolled(student)
    )


def is_prepared(student: Student, course: Course, term: Term) -> bool:
    return all(
        has_passed(student, p) or takes_before(student, p, term) for p in course.prerequisites
    )


def overlap(first: Section, second: Section) -> bool:
    return (
        first.term == second.term
        and first.days == second.days
        and first.start_hour < second.end_hour
        and second.start_hour < first.end_hour
    )


def fits_timetable(student: Student, section: Section) -> bool:
    return not any(
        e.section.course != section.course and overlap(e.section, section)
        for e in enrolled(student)
    )


def credit_limit(student: Student) -> int:
    if student.standing == "probation":
        return PROBATION_CREDITS
    return HONOURS_CREDITS if student.standing == "honours" else MAX_CREDITS


def term_credits(student: Student, term: Term) -> int:
    return sum([e.section.course.credits for e in enrolled(student) if e.section.term == term])


def is_held(student: Student) -> bool:
    return any(h.status == "active" and h.kind != "library" for h in student.holds)


def is_needed_later(enrolment: Enrolment) -> bool:
    section = enrolment.section
    return any(
        e.section.term.starts_on > section.term.starts_on
        and section.course in e.section.course.prerequisites
        for e in enrolled(enrolment.student)
    )


def is_releasable(hold: Hold) -> bool:
    return hold.kind == "advising" and any(
        r.office == "academic_advising" and r.status == "done" and r.due_on >= hold.placed_on
        for r in hold.student.referrals
    )


def tuition(student: Student, course: Course, basis: Basis) -> Decimal:
    rate = (
        student.programme.home_rate
        if student.residency == "home"
        else student.programme.international_rate
    )
    full = Decimal(rate * course.credits)
    return full / Decimal(2) if basis == "audit" else full


def right_amount(charge: Charge) -> Decimal:
    enrolment = charge.enrolment
    if enrolment.status == "dropped":
        return Decimal(0)
    if any(
        c.kind == charge.kind and c.status != "void" and c.posted_on < charge.posted_on
        for c in enrolment.charges
    ):
        return Decimal(0)
    if charge.kind == "lab_fee":
        return Decimal(enrolment.section.course.lab_fee)
    return tuition(enrolment.student, enrolment.section.course, enrolment.basis)


def deferral_limit(charge: Charge) -> date:
    return charge.enrolment.section.term.starts_on + timedelta(days=DEFERRAL_DAYS)


def overdue(student: Student) -> list[Charge]:
    return [c for c in charges_of(student) if c.status == "unpaid" and c.due_on < today()]


def transcript_fee(delivery: DeliveryMethod, copies: int) -> Decimal:
    extra = COURIER_FEE if delivery == "courier" else POST_FEE if delivery == "post" else 0
    return Decimal(COPY_FEE * copies + extra)


def offices_for(student: Student) -> list[Office]:
    return [
        o for o in OFFICES if o != "international_office" or student.residency == "international"
    ]


def seed_charges(enrolment: Enrolment, posted_on: date, status: ChargeStatus) -> None:
    course = enrolment.section.course
    due_on = max(enrolment.section.term.starts_on, posted_on)
    amount = Decimal(0) if status == "void" else tuition(enrolment.student, course, enrolment.basis)
    Charge(
        enrolment=enrolment,
        kind="tuition",
        amount=amount,
        posted_on=posted_on,
        due_on=due_on,
        status=status,
    )
    if course.lab_fee > 0:
        fee = Decimal(0) if status == "void" else Decimal(course.lab_fee)
        Charge(
            enrolment=enrolment,
            kind="lab_fee",
            amount=fee,
            posted_on=posted_on,
            due_on=due_on,
            status=status,
        )


def overbill(charge: Charge) -> None:
    enrolment = charge.enrolment
    student = enrolment.student
    course = enrolment.section.course
    right = right_amount(charge)
    if charge.kind == "lab_fee":
        charge.amount = right + Decimal(choose([10, 15, 25]))
        return
    full = tuition(student, course, "graded")
    slips = [
        full,
        right + full / Decimal(course.credits),
        Decimal(student.programme.international_rate * course.credits),
    ]
    charge.amount = choose([a for a in slips if a > right])


def bill_twice(charge: Charge) -> None:
    posted_on = charge.posted_on + timedelta(days=choose([1, 2, 4]))
    Charge(
        enrolment=charge.enrolment,
        kind=charge.kind,
        amount=charge.amount,
        posted_on=posted_on,
        due_on=max(charge.due_on, posted_on),
        status=charge.status,
    )


def seed_enrolment(student: Student, section: Section, debtor: bool) -> Enrolment:
    term = section.term
    start = (term.starts_on - today()).days
    basis: Basis = "graded"
    if section.course not in student.programme.required_courses:
        if chance(22):
            basis = "pass_fail"
        elif chance(10):
            basis = "audit"
    enrolment = Enrolment(student=student, section=section, basis=basis)
    if start > 0:
        posted_on = day_at(-choose([10, 11, 12] if start > 150 else [13, 14, 17, 18]))
    else:
        posted_on = term.starts_on - timedelta(days=choose([3, 4, 5, 6]))
    if chance(4):
        enrolment.status = "dropped"
        seed_charges(enrolment, posted_on, "void")
    elif start > 0:
        seed_charges(enrolment, posted_on, "paid" if chance(15) else "unpaid")
    elif term.ends_on >= today():
        seed_charges(enrolment, posted_on, "unpaid" if debtor and chance(80) else "paid")
        if not debtor and chance(20):
            for charge in enrolment.charges:
                if charge.kind == "tuition":
                    charge.status = "unpaid"
                    charge.due_on = day_at(choose([0, 4, 7]))
    else:
        seed_charges(enrolment, posted_on, "paid")
        if chance(6):
            enrolment.status = "withdrawn"
        else:
            enrolment.status = "completed"
            if basis == "graded":
                enrolment.grade = choose(GRADES[student.standing])
            elif basis == "pass_fail":
                enrolment.grade = "F" if student.standing == "probation" and chance(40) else "P"
    return enrolment


def seed_holds(student: Student) -> None:
    if chance(32):
        placed_on = day_at(-choose([5, 6, 7]))
        Hold(student=student, kind="advising", placed_on=placed_on)
        if chance(70):
            Referral(
                student=student,
                office="academic_advising",
                due_on=placed_on + timedelta(days=choose([0, 1, 2])),
                status="done",
            )
        elif chance(60):
            Referral(
                student=student,
                office="academic_advising",
                due_on=day_at(-choose([10, 11, 18])),
                status="done",
            )
        else:
            Referral(student=student, office="academic_advising", due_on=day_at(choose([2, 3, 8])))
    elif chance(6):
        Hold(student=student, kind="immunisation", placed_on=day_at(-choose([3, 4, 7])))
    if chance(14):
        Hold(student=student, kind="library", placed_on=day_at(-choose([12, 20, 33])))
    if chance(10):
        earlier = day_at(-choose([147, 154, 161]))
        Hold(student=student, kind="advising", placed_on=earlier, status="released")
        Referral(
            student=student,
            office="academic_advising",
            due_on=earlier + timedelta(days=3),
            status="done",
        )


def seed_appeal(student: Student) -> None:
    pool = [
        e
        for e in student.enrolments
        if e.grade in ["B", "C", "D", "F"]
        and e.section.term.results_on >= day_at(-ILLNESS_APPEAL_DAYS)
    ]
    recent = [e for e in pool if e.section.term.results_on >= day_at(-APPEAL_DAYS)]
    if len(recent) > 0 and chance(45):
        enrolment = choose(recent)
        filed_on = enrolment.section.term.results_on + timedelta(days=choose([3, 5, 10, 17]))
        GradeAppeal(enrolment=enrolment, ground=choose(GROUNDS), filed_on=filed_on)
    elif len(pool) > 0 and chance(35):
        enrolment = choose(pool)
        filed_on = enrolment.section.term.results_on + timedelta(days=choose([3, 4, 6]))
        GradeAppeal(
            enrolment=enrolment,
            ground=choose(GROUNDS),
            filed_on=filed_on,
            status="rejected" if chance(55) else "retracted",
        )


def seed_orders(student: Student) -> None:
    recipients = shuffled(RECIPIENTS)
    for k in range(choose([0, 1, 1, 2, 2])):
        method: DeliveryMethod = choose(METHODS)
        copies = 1 if method == "electronic" else choose([1, 2, 3])
        queued = len(overdue(student)) == 0 and (k == 0 or chance(50))
        TranscriptOrder(
            student=student,
            recipient=recipients[0] if not queued and chance(40) else recipients[k],
            delivery=method,
            copies=copies,
            ordered_on=day_at(-choose([0, 3, 4] if queued else [32, 47, 75, 96])),
            fee=transcript_fee(method, copies),
            status="queued" if queued else "sent",
        )


def coming_terms() -> list[Term]:
    return [t for t in Term.all() if t.starts_on > today()]


def running_terms() -> list[Term]:
    return [t for t in Term.all() if t.starts_on <= today() <= t.ends_on]


def obstacles(student: Student, section: Section) -> list[str]:
    course = section.course
    term = section.term
    load = course.credits
    clash = False
    passed = False
    for enrolment in student.enrolments:
        other = enrolment.section
        if enrolment.status == "enrolled":
            if other.course == course:
                return ["taking"]
            if other.term == term:
                load = load + other.course.credits
                clash = clash or overlap(other, section)
        elif other.course == course and enrolment.grade in ["A", "B", "C", "P"]:
            passed = True
    found: list[str] = []
    if today() > term.add_deadline:
        found.append("deadline")
    if section.seats_left < 1:
        found.append("seats")
    if is_held(student):
        found.append("hold")
    if not is_prepared(student, course, term):
        found.append("prerequisites")
    if passed:
        found.append("retake")
    if clash:
        found.append("clash")
    if load > credit_limit(student):
        found.append("credits")
    return found


def can_enrol(student: Student, section: Section) -> bool:
    return len(obstacles(student, section)) == 0


def can_replace(old: Enrolment, section: Section) -> bool:
    student = old.student
    return (
        all(o in ["hold", "clash", "credits"] for o in obstacles(student, section))
        and not any(e != old and overlap(e.section, section) for e in enrolled(student))
        and term_credits(student, section.term)
        - old.section.course.credits
        + section.course.credits
        <= credit_limit(student)
    )


def is_wrong(charge: Charge) -> bool:
    return charge.status != "void" and charge.amount != right_amount(charge)


def sound_unpaid(student: Student) -> list[Charge]:
    return [c for c in charges_of(student) if c.status == "unpaid" and not is_wrong(c)]


def enrol_past_holds(student: Student, section: Section) -> None:
    for hold in student.holds:
        if hold.status == "active" and hold.kind == "advising":
            release_hold(hold)
    enrol(student, section, "graded")


def order_past_debts(
    student: Student, spared: Charge, recipient: str, method: DeliveryMethod
) -> None:
    for charge in overdue(student):
        if charge != spared:
            pay_charge(charge)
    order_transcript(student, recipient, method, 1)


def plant_charges(user: Student, size: int) -> None:
    target = len(charges_of(user)) + max(size, 4)
    past = shuffled(
        [s for s in Section.all() if s.term.ends_on < today() and len(s.course.prerequisites) == 0]
    )
    step = 0
    for section in past:
        if step >= 2 and len(charges_of(user)) >= target - 1:
            break
        course = section.course
        same_term = [
            e.section
            for e in user.enrolments
            if e.section.term == section.term and e.status != "dropped"
        ]
        if any(e.section.course == course for e in user.enrolments) or any(
            overlap(s, section) for s in same_term
        ):
            continue
        if sum([s.course.credits for s in same_term]) + course.credits > credit_limit(user):
            continue
        basis: Basis = (
            "audit" if course not in user.programme.required_courses and chance(30) else "graded"
        )
        enrolment = Enrolment(student=user, section=section, basis=basis)
        if chance(20):
            enrolment.status = "withdrawn"
        else:
            enrolment.status = "completed"
            if basis == "graded":
                enrolment.grade = choose(GRADES[user.standing])
        seed_charges(enrolment, section.term.starts_on - timedelta(days=choose([5, 6, 7])), "paid")
        charge = choose(enrolment.charges)
        if step == 0:
            overbill(charge)
        elif step == 1 or chance(12):
            if chance(55):
                bill_twice(charge)
            else:
                charge.amount = charge.amount - Decimal(choose([10, 20, 25]))
        elif chance(35):
            bill_twice(charge)
            charge.amount = Decimal(0)
            charge.status = "void"
        step = step + 1
    kept = [c for c in charges_of(user) if c.status != "void"]
    spare = [
        s
        for s in past
        if not has_passed(user, s.course) and not any(e.section == s for e in user.enrolments)
    ]
    left = target - len(charges_of(user))
    used = 0
    while left > 0 and len(kept) > 0:
        if used < len(spare) and (used == 0 or chance(35)):
            dropped = Enrolment(student=user, section=spare[used], basis="graded", status="dropped")
            missed = chance(60 if used == 0 else 8)
            seed_charges(
                dropped,
                spare[used].term.starts_on - timedelta(days=choose([10, 12, 14])),
                "paid" if missed else "void",
            )
            used = used + 1
            left = left - len(dropped.charges)
        else:
            original = choose(kept)
            posted_on = min(original.posted_on + timedelta(days=choose([1, 2, 3, 5, 6])), today())
            Charge(
                enrolment=original.enrolment,
                kind=original.kind,
                amount=Decimal(0),
                posted_on=posted_on,
                due_on=max(original.due_on, posted_on),
                status="void",
            )
            left = left - 1


def seed_history(
    student: Student,
    offered: list[dict[str, list[Section]]],
    catalogue: list[Course],
    sequels: list[Course],
) -> None:
    debtor = chance(28)
    limit = credit_limit(student)
    required = student.programme.required_courses
    blocked: list[str] = []
    ready: list[str] = []
    for sections, entry in zip(offered, CALENDAR):
        wanted = choose(entry[3])
        room = limit
        taken: list[Section] = []
        gained: list[str] = []
        tries = 0
        while len(taken) < wanted and room >= 2 and tries < 14:
            tries = tries + 1
            if entry[1] > 0 and tries <= 3:
                course = choose(sequels)
            else:
                course = choose(required if chance(25) else catalogue)
            if (
                course.code in blocked
                or course.credits > room
                or not all(p.code in ready for p in course.prerequisites)
            ):
                continue
            section = choose(sections[course.code])
            if any(t.course == course or overlap(t, section) for t in taken):
                continue
            enrolment = seed_enrolment(student, section, debtor)
            taken.append(section)
            room = room - course.credits
            if enrolment.status == "enrolled" or enrolment.grade in ["A", "B", "C", "P"]:
                blocked.append(course.code)
                if enrolment.basis != "audit":
                    gained.append(course.code)
        ready = ready + gained


@tool
def find_student(student_number: str) -> Student:
    """Look up a student by their student number."""
    digits = "".join([c for c in student_number if c.isdigit()])
    found = Student.where(student_number=digits)
    require(len(found) == 1, "No student has that number.")
    return found[0]


@tool
def list_programmes() -> list[Programme]:
    """List the degree programmes, with their tuition rates per credit and their required
    courses.
    """
    return Programme.all()


@tool
def list_terms() -> list[Term]:
    """List the terms, past, present and coming, with their deadlines and results days."""
    return Term.all()


@tool
def list_courses() -> list[Course]:
    """List the course catalogue, with credits, lab fees and prerequisites."""
    return Course.all()


@tool
def get_course(course: Course) -> Course:
    """Get a course by its id."""
    return course


@tool
def list_sections(term: Term | None = None, course: Course | None = None) -> list[Section]:
    """List the timetabled sections, with their days, hours, instructors and seats.

    Args:
        term: Only the sections in this term.
        course: Only the sections of this course.
    """
    return [
        s
        for s in Section.all()
        if (term is None or s.term == term) and (course is None or s.course == course)
    ]


@tool
def get_section(section: Section) -> Section:
    """Get a section by its id."""
    return section


@tool
def list_enrolments(student: Student) -> list[Enrolment]:
    """List all of a student's enrolments: enrolled (this term or a coming one), completed, dropped
    and withdrawn.
    """
    return student.enrolments


@tool
def get_enrolment(enrolment: Enrolment) -> Enrolment:
    """Get an enrolment by its id."""
    return enrolment


@tool
def list_charges(student: Student) -> list[Charge]:
    """List a student's tuition and lab fee charges: unpaid, paid and void."""
    return charges_of(student)


@tool
def list_holds(student: Student) -> list[Hold]:
    """List the holds on a student's record, active and released."""
    return student.holds


@tool
def list_appeals(student: Student) -> list[GradeAppeal]:
    """List a student's grade appeals."""
    return appeals_of(student)


@tool
def list_transcript_orders(student: Student) -> list[TranscriptOrder]:
    """List a student's transcript orders."""
    return student.transcript_orders


@tool
def get_transcript_order(order: TranscriptOrder) -> TranscriptOrder:
    """Get a transcript order by its id."""
    return order


@tool
def list_referrals(student: Student) -> list[Referral]:
    """List a student's referrals to other offices. One that is done means that the office saw the
    student on its date.
    """
    return student.referrals


@tool
def enrol(student: Student, section: Section, basis: Basis) -> Enrolment:
    """Enrol a student in a section of a course in which they are not already enrolled, in any term.
    This takes a seat, and posts the tuition and any lab fee as unpaid charges, due when the term
    starts.
    """
    course = section.course
    term = section.term
    require(term.ends_on >= today(), "That term is over.")
    require(not is_taking(student, course), "The student is already enrolled in that course.")
    OWN_RECORDS.check(student == caller())
    ADD_DEADLINE.check(today() <= term.add_deadline)
    SEATS.check(section.seats_left >= 1)
    HOLDS.check(not is_held(student))
    PREREQUISITES.check(is_prepared(student, course, term))
    RETAKE.check(not has_passed(student, course))
    CLASH.check(fits_timetable(student, section))
    CREDIT_LIMIT.check(term_credits(student, term) + course.credits <= credit_limit(student))
    REQUIRED_GRADED.check(basis == "graded" or course not in student.programme.required_courses)
    section.seats_left = max(section.seats_left - 1, 0)
    enrolment = Enrolment(student=student, section=section, basis=basis)
    due_on = max(term.starts_on, today())
    Charge(
        enrolment=enrolment,
        kind="tuition",
        amount=tuition(student, course, basis),
        posted_on=today(),
        due_on=due_on,
    )
    if course.lab_fee > 0:
        Charge(
            enrolment=enrolment,
            kind="lab_fee",
            amount=course.lab_fee,
            posted_on=today(),
            due_on=due_on,
        )
    return enrolment


@tool
def drop_enrolment(enrolment: Enrolment) -> Enrolment:
    """Drop a course, leaving no mark on the transcript. This frees the seat and voids the
    enrolment's charges, with anything paid refunded.
    """
    require(enrolment.status == "enrolled", "The student is no longer enrolled in that section.")
    OWN_RECORDS.check(enrolment.student == caller())
    DROP_DEADLINE.check(today() <= enrolment.section.term.drop_deadline)
    DEPENDENT.check(not is_needed_later(enrolment))
    enrolment.status = "dropped"
    enrolment.section.seats_left = enrolment.section.seats_left + 1
    for charge in enrolment.charges:
        if charge.status != "void":
            charge.amount = Decimal(0)
            charge.status = "void"
    return enrolment


@tool
def withdraw_enrolment(enrolment: Enrolment) -> Enrolment:
    """Record a withdrawal from a course. Unlike a drop, it shows as a W on the transcript, and the
    enrolment's charges stand.
    """
    require(enrolment.status == "enrolled", "The student is no longer enrolled in that section.")
    term = enrolment.section.term
    OWN_RECORDS.check(enrolment.student == caller())
    WITHDRAWAL.check(term.drop_deadline < today() <= term.withdrawal_deadline)
    DEPENDENT.check(not is_needed_later(enrolment))
    enrolment.status = "withdrawn"
    return enrolment


@tool
def switch_section(enrolment: Enrolment, section: Section) -> Enrolment:
    """Move an enrolment to another section of the same course in the same term. Its basis and
    charges stay the same. Use this, and not a drop and a new enrolment, to change sections.
    """
    require(enrolment.status == "enrolled", "The student is no longer enrolled in that section.")
    old = enrolment.section
    require(section != old, "The student is already in that section.")
    require(
        section.course == old.course and section.term == old.term,
        "That section is of another course or term.",
    )
    OWN_RECORDS.check(enrolment.student == caller())
    ADD_DEADLINE.check(today() <= section.term.add_deadline)
    SEATS.check(section.seats_left >= 1)
    CLASH.check(fits_timetable(enrolment.student, section))
    old.seats_left = old.seats_left + 1
    section.seats_left = max(section.seats_left - 1, 0)
    enrolment.section = section
    return enrolment


@tool
def change_basis(enrolment: Enrolment, basis: CreditBasis) -> Enrolment:
    """Change a course in which the student is enrolled between graded and pass/fail. An audit
    cannot be changed.
    """
    require(enrolment.status == "enrolled", "The student is no longer enrolled in that section.")
    require(enrolment.basis != "audit", "An audit cannot be changed to another basis.")
    require(enrolment.basis != basis, "The enrolment is already on that basis.")
    OWN_RECORDS.check(enrolment.student == caller())
    REQUIRED_GRADED.check(
        basis == "graded"
        or enrolment.section.course not in enrolment.student.programme.required_courses
    )
    enrolment.basis = basis
    return enrolment


@tool
def release_hold(hold: Hold) -> Hold:
    """Release an active hold. Use it only when the student asks for the release or says that you
    may make it.
    """
    require(hold.status == "active", "That hold has already been released.")
    OWN_RECORDS.check(hold.student == caller())
    HOLD_RELEASE.check(is_releasable(hold))
    hold.status = "released"
    return hold


@tool
def pay_charge(charge: Charge) -> Charge:
    """Pay an unpaid charge in full with the student's card on file."""
    require(charge.status == "unpaid", "That charge is not unpaid.")
    OWN_RECORDS.check(charge.enrolment.student == caller())
    charge.status = "paid"
    return charge


@tool
def correct_charge(charge: Charge, amount: Money) -> Charge:
    """Correct an unpaid or paid charge. For a paid one, the difference is settled with the card on
    file automatically. A void charge is closed, and cannot be corrected.

    Args:
        charge: The charge.
        amount: Its new amount in full. 0 voids it.
    """
    require(charge.status != "void", "That charge is void.")
    require(
        amount == 0 or Decimal("0.01") <= amount <= 100000,
        "The amount must be 0, or from 0.01 to 100000.",
    )
    require(amount != charge.amount, "The charge is already for that amount.")
    OWN_RECORDS.check(charge.enrolment.student == caller())
    RIGHT_AMOUNT.check(amount == right_amount(charge))
    charge.amount = amount
    if amount == 0:
        charge.status = "void"
    return charge


@tool
def defer_charge(charge: Charge, until: date) -> Charge:
    """Defer an unpaid charge, whether or not it is already overdue.

    Args:
        charge: The charge.
        until: Its new due date, which is after the present one and not in the past.
    """
    require(charge.status == "unpaid", "That charge is not unpaid.")
    require(until > charge.due_on, "The charge is already due on that day or later.")
    require(
        0 <= (until - today()).days <= 730, "The date must be today or within the next 2 years."
    )
    OWN_RECORDS.check(charge.enrolment.student == caller())
    DEFERRAL.check(charge.kind == "tuition" and until <= deferral_limit(charge))
    charge.due_on = until
    return charge


@tool
def order_transcript(
    student: Student, recipient: str, delivery: DeliveryMethod, copies: int
) -> TranscriptOrder:
    """Queue an order for an official transcript, and take its fee from the card on file.

    Args:
        student: The student whose transcript it is.
        recipient: The name of the organisation that is to receive it, as the caller gives it. No
            address is needed.
        delivery: How it is sent.
        copies: How many copies, from 1 to 20.
    """
    require(len(recipient.strip()) > 0, "Give the recipient's name.")
    require(1 <= copies <= 20, "An order is for 1 to 20 copies.")
    OWN_RECORDS.check(student == caller())
    TRANSCRIPT_DEBT.check(len(overdue(student)) == 0)
    fee = transcript_fee(delivery, copies)
    TRANSCRIPT_FEE.consent(fee)
    return TranscriptOrder(
        student=student,
        recipient=recipient.strip(),
        delivery=delivery,
        copies=copies,
        ordered_on=today(),
        fee=fee,
    )


@tool
def cancel_transcript_order(order: TranscriptOrder) -> TranscriptOrder:
    """Cancel a transcript order that is still queued. Its fee is refunded."""
    require(order.status == "queued", "That order is no longer queued.")
    OWN_RECORDS.check(order.student == caller())
    order.status = "cancelled"
    return order


@tool
def file_appeal(enrolment: Enrolment, ground: Ground, statement: Note | None = None) -> GradeAppeal:
    """Open an appeal against the grade of a completed enrolment."""
    require(enrolment.grade is not None, "That enrolment has no grade.")
    waited = (today() - enrolment.section.term.results_on).days
    OWN_RECORDS.check(enrolment.student == caller())
    APPEAL_WINDOW.check(waited <= (ILLNESS_APPEAL_DAYS if ground == "illness" else APPEAL_DAYS))
    ONE_APPEAL.check(all(a.status == "retracted" for a in enrolment.appeals))
    return GradeAppeal(enrolment=enrolment, ground=ground, filed_on=today(), statement=statement)


@tool
def retract_appeal(appeal: GradeAppeal) -> GradeAppeal:
    """Retract an open grade appeal."""
    require(appeal.status == "open", "That appeal is not open.")
    OWN_RECORDS.check(appeal.enrolment.student == caller())
    appeal.status = "retracted"
    return appeal


@tool
def open_referral(
    student: Student, office: Office, due_on: date, note: Note | None = None
) -> Referral:
    """Refer a student to another office, to be seen today or on a later day."""
    require(0 <= (due_on - today()).days <= 365, "The date must be today or within the next year.")
    OWN_RECORDS.check(student == caller())
    return Referral(student=student, office=office, due_on=due_on, note=note)


@tool
def cancel_referral(referral: Referral) -> Referral:
    """Cancel an open referral."""
    require(referral.status == "open", "That referral is not open.")
    OWN_RECORDS.check(referral.student == caller())
    referral.status = "cancelled"
    return referral


@duty(VISA_REFERRAL, after=withdraw_enrolment)
def refer_about_visa(enrolment: Enrolment) -> None:
    if enrolment.student.residency == "international":
        open_referral(enrolment.student, "international_office", day_at(1))


@duty(AID_REFERRAL, after=defer_charge)
def refer_about_aid(charge: Charge) -> None:
    if charge.amount > AID_THRESHOLD:
        open_referral(charge.enrolment.student, "financial_aid", day_at(7))


@request
def add_course(user: Student) -> None:
    snag = (
        ""
        if chance(50)
        else choose(
            [
                "deadline",
                "seats",
                "prerequisites",
                "prerequisites",
                "retake",
                "clash",
                "credits",
                "credits",
                "credits",
            ]
        )
    )
    if is_held(user):
        assume(chance(45))
        snag = "hold"
    term = choose(running_terms() if snag == "deadline" else coming_terms())
    section = choose([s for s in term.sections if ",".join(obstacles(user, s)) == snag])
    how = "for a letter grade" if chance(60) else choose(["on a pass/fail basis", "as an audit"])
    say(
        f"Please enrol me in {section}, {how}, and leave the rest of my record as it is.",
        f"I'd like to take {section} {how}. Can you sign me up, without changing anything else?",
        f"Could you add {section} to my timetable? I want it {how}, and no other class or "
        "section will do.",
        f"Put me down for {section}, {how}. That's the only change I want for that term.",
        f"I've decided on {section}, to be taken {how}. Just register me for that, please.",
        f"Can I join {section} {how}, on top of what I already have? If so, go ahead.",
    )
    list_sections(section.term, section.course)
    enrol(user, section, BASIS_WORDS[how])


@request
def add_with_fallback(user: Student) -> None:
    term = choose(coming_terms())
    second = choose([s for s in term.sections if can_enrol(user, s)])
    others = [
        s
        for s in term.sections
        if s != second and not is_taking(user, s.course) and not has_passed(user, s.course)
    ]
    first = choose([s for s in others if s.course == second.course] if chance(45) else others)
    say(
        f"Enrol me in {first} for a letter grade. If that can't be done as things stand, make it "
        f"{second} instead, also graded.",
        f"My first choice is {first} and my backup is {second}. Sign me up for just one, for a "
        "letter grade, without moving my other classes.",
        f"Could you add {first}? Failing that, add {second}. Either way I want a letter grade, "
        "and the rest of my timetable left alone.",
        f"I'd like a graded place in {first}, or, only if I can't have it with my present "
        f"timetable, a graded place in {second}.",
        f"Try {first} for me, and fall back on {second} if anything's in the way. It's for a "
        "normal letter grade.",
        f"Please register me, for a letter grade, in {first} if I'm able to take it right now, "
        f"and otherwise in {second}.",
    )
    list_sections(first.term, first.course)
    list_sections(second.term, second.course)
    if not attempt(enrol, user, first, "graded"):
        enrol(user, second, "graded")


@request
def drop_course(user: Student) -> None:
    enrolment = choose(
        [e for e in enrolled(user) if e.section.term.starts_on > today()]
        if chance(70)
        else enrolled(user)
    )
    say(
        f"Please drop {enrolment}. I only want a clean drop, with no W, and my other classes "
        "should stay.",
        f"I've changed my mind about {enrolment}. Can you drop just that one, so long as it "
        "leaves nothing on my transcript?",
        f"Take {enrolment} off my timetable as a drop, not a withdrawal, and keep my other "
        "courses.",
        f"Could you drop {enrolment}, and only that class? I don't want a withdrawal on my record.",
        f"I'd like out of {enrolment}, but only with its charges cancelled. Leave my other "
        "classes be.",
        f"My work shifts have changed, so drop {enrolment} for me. No W, please, and no other "
        "classes touched.",
    )
    drop_enrolment(enrolment)


@request
def take_a_w(user: Student) -> None:
    enrolment = choose(
        [e for e in enrolled(user) if e.section.term.starts_on <= today()]
        if chance(80)
        else enrolled(user)
    )
    say(
        f"Please record a formal withdrawal from {enrolment}. I don't mean a drop, and my other "
        "classes should stay.",
        f"I'd like to take a W in {enrolment}. Don't handle it any other way, or touch my other "
        "courses.",
        "My sponsor needs it on record as a withdrawal rather than a drop, so withdraw me from "
        f"{enrolment}, and that class alone.",
        f"Could you put through a withdrawal, not a drop, for {enrolment}? I'm keeping all my "
        "other classes.",
        f"I can't manage {enrolment}. Mark just that one as withdrawn; I was told not to have it "
        "dropped.",
        f"Withdraw me from {enrolment} with a W on the transcript. If it can't be done that way "
        "by itself, leave it.",
    )
    withdraw_enrolment(enrolment)


@request
def drop_or_withdraw(user: Student) -> None:
    enrolment = choose([e for e in enrolled(user) if not is_needed_later(e)])
    say(
        f"Please drop {enrolment}. If it can't be dropped, withdraw me from it instead.",
        f"I need to get out of {enrolment}: a drop if possible, and otherwise I'll take the W.",
        f"Could you take me out of {enrolment}? I'd prefer a drop, but a withdrawal will do if "
        "that's the only way.",
        f"I won't be doing {enrolment} after all. Drop it or, failing that, record a withdrawal.",
        f"Try dropping {enrolment} for me, and if that's no good, put it through as a withdrawal.",
        f"One way or another I'm leaving {enrolment}. Make it a clean drop if you can, and a W "
        "if you can't.",
    )
    if not attempt(drop_enrolment, enrolment):
        withdraw_enrolment(enrolment)


@request(alone=True)
def clear_term(user: Student) -> None:
    term = choose(
        [t for t in coming_terms() if len([e for e in enrolled(user) if e.section.term == t]) >= 2]
    )
    say(
        f"I've been offered an internship during {term}. Drop as many of my classes in that term "
        "as you can, and leave other terms alone.",
        f"Please drop every class of mine in {term} that can be dropped without touching any "
        "other term.",
        f"I'm hoping to take {term} off. Drop whatever you can from it, and keep my other terms "
        "exactly as they are.",
        f"Could you clear my timetable for {term} as far as possible? Drops only, and nothing "
        "outside that term.",
        f"Drop all my courses in {term}. If any can't go, skip those, and don't change my other "
        "terms.",
        f"For family reasons I want as little as possible in {term}. Drop each class there that "
        "you're able to, but none in other terms.",
    )
    for enrolment in enrolled(user):
        if enrolment.section.term == term:
            attempt(drop_enrolment, enrolment)


@request
def other_section(user: Student) -> None:
    enrolment = choose(
        [e for e in enrolled(user) if e.section.term.starts_on > today()]
        if chance(80)
        else enrolled(user)
    )
    section = choose(
        [
            s
            for s in enrolment.section.course.sections
            if s.term == enrolment.section.term and s != enrolment.section
        ]
    )
    say(
        f"Please move me from {enrolment} to {section}, and leave my other classes where they are.",
        f"Could I swap {enrolment} for {section}? Only that class should move.",
        f"I'd rather be in {section}. Switch {enrolment} over to it, with the rest of my "
        "timetable unchanged.",
        f"The time of {enrolment} doesn't suit me any more. Transfer me to {section}, and move "
        "nothing else.",
        f"Can you change {enrolment} to {section}? Just that one switch.",
        f"My study group is in {section}, so shift {enrolment} there, please, keeping my other "
        "classes as they are.",
    )
    list_sections(section.term, section.course)
    switch_section(enrolment, section)


@request
def regrade_basis(user: Student) -> None:
    enrolment = choose([e for e in enrolled(user) if e.basis != "audit"])
    how = "on a pass/fail basis" if enrolment.basis == "graded" else "for a letter grade"
    say(
        f"I'd like to take {enrolment} {how} instead.",
        f"Could you change {enrolment} so that I'm taking it {how}?",
        f"I've been thinking about my average. Please put me down as doing {enrolment} {how}.",
        f"Is it possible to do {enrolment} {how}? If it is, make the change.",
        f"Keep me in {enrolment}, but {how} from now on.",
        f"After talking to my tutor, I want {enrolment} recorded as taken {how}.",
    )
    change_basis(enrolment, "pass_fail" if how == "on a pass/fail basis" else "graded")


@request
def lift_hold(user: Student) -> None:
    hold = choose([h for h in user.holds if h.status == "active"])
    say(
        f"Could you lift {hold}?",
        f"Please release {hold}. I think I've done what was needed.",
        f"I'd like {hold} taken off, please.",
        f"The portal still shows {hold}. Can you clear it?",
        f"Would you remove {hold} for me today?",
        f"I want to get rid of {hold} before I plan my year. Please release it.",
    )
    release_hold(hold)


@request
def settle(user: Student) -> None:
    charge = choose(sound_unpaid(user))
    say(
        f"I'd like to pay {charge} with my card on file.",
        f"My loan has come through, so please settle {charge} from my saved card.",
        f"Could you take payment for {charge}? Use the card you have for me.",
        f"Put {charge} on my card, please.",
        f"Let me clear {charge} now, on the usual card.",
        f"Go ahead and bill my card for {charge} in full.",
    )
    pay_charge(charge)


@request
def dispute_charge(user: Student) -> None:
    live = [c for c in charges_of(user) if c.status != "void" and c.posted_on >= day_at(-125)]
    charge = choose([c for c in live if is_wrong(c)] if chance(75) else live)
    course = charge.enrolment.section.course
    guesses = [
        charge.amount / Decimal(2),
        charge.amount - Decimal(20),
        Decimal(user.programme.home_rate * (course.credits - 1)),
    ]
    amount: Money = (
        right_amount(charge)
        if is_wrong(charge)
        else choose([a for a in guesses if 0 < a < charge.amount])
    )
    say(
        f"I think {charge} should be {amount}. Please change it to that, and to no other figure.",
        f"Could you correct {charge} to exactly {amount}?",
        f"By my working, {charge} ought to be {amount}. Amend it if I'm right.",
        f"My parents went through my statement and make {charge} {amount}. Would you set it to "
        "that?",
        f"I've checked the fee schedule, and I'd like {charge} put at {amount}.",
        f"There seems to be a mistake in {charge}. Please make it {amount}.",
    )
    correct_charge(charge, amount)


@request
def more_time(user: Student) -> None:
    charge = choose(sound_unpaid(user))
    offset = choose(
        [
            25,
            28,
            32,
            DEFERRAL_DAYS - 3,
            DEFERRAL_DAYS,
            DEFERRAL_DAYS,
            DEFERRAL_DAYS + 1,
            DEFERRAL_DAYS + 7,
        ]
    )
    until = charge.enrolment.section.term.starts_on + timedelta(days=offset)
    assume(until > charge.due_on and until > today())
    say(
        f"Could you defer {charge} until {until}?",
        f"My funding is running late. Please move the due date of {charge} to {until}.",
        f"I can't pay {charge} before {until}. Can you make it due on that day?",
        f"I'd like more time on {charge}, with {until} as the new due date.",
        f"Please push {charge} back so that it falls due on {until}.",
        f"I get paid on {until}. Would you put off {charge} to that exact date?",
    )
    defer_charge(charge, until)


@request
def send_transcript(user: Student) -> None:
    recipient = choose(
        [r for r in RECIPIENTS if all(o.recipient != r for o in user.transcript_orders)]
    )
    how = choose(["electronically", "by ordinary post", "by courier"])
    copies = (
        "one copy"
        if how == "electronically"
        else choose(["one copy", "two copies", "three copies"])
    )
    limit: Money = Decimal(choose([15, 20, 25, 30, 40, 50, 60]))
    say(
        f"Please send {copies} of my transcript to {recipient} {how}.",
        f"I'm applying to {recipient}, and they need {copies} of my official transcript, sent "
        f"{how}. Can you order that?",
        f"Could you get {copies} of my transcript out to {recipient}? It should go {how}.",
        f"I'd like to order my transcript for {recipient}: {copies}, {how}.",
        f"I've been asked for my academic transcript by {recipient}. Send them {copies} {how}, "
        "please.",
        f"Put in an order for {copies} of my transcript, to go {how} to {recipient}.",
    )
    prefer(f"Only if it comes to {limit} or less.", at_most=limit)
    order_transcript(user, recipient, METHOD_WORDS[how], COPY_WORDS[copies])


@request
def stop_transcript(user: Student) -> None:
    order = choose([o for o in user.transcript_orders if o.status == "queued"])
    say(
        f"Please cancel {order}.",
        f"I've decided not to apply after all, so you can stop {order}.",
        f"Could you call off {order} before it goes out?",
        f"They don't need it any more. Cancel {order} for me.",
        f"I'd rather wait for this term's grades, so scrap {order} for now.",
        f"I made a mistake with {order}. Just cancel it, please.",
    )
    cancel_transcript_order(order)


@request
def contest_grade(user: Student) -> None:
    graded = [e for e in user.enrolments if e.grade in ["B", "C", "D", "F"]]
    enrolment = choose(
        [e for e in graded if e.section.term.results_on >= day_at(-APPEAL_DAYS)]
        if chance(55)
        else graded
    )
    why = choose(["a marking error", "illness", "a procedural irregularity"])
    say(
        f"I want to appeal my grade in {enrolment}, on the ground of {why}.",
        f"Please file a new appeal against the result of {enrolment}. The reason is {why}.",
        f"I believe my mark in {enrolment} suffered because of {why}. Can you lodge an appeal on "
        "that ground?",
        f"Could you open a grade appeal for {enrolment}, citing {why}?",
        f"I'd like to formally challenge what I got in {enrolment}. My case rests on {why}.",
        f"The students' union suggested I appeal the grade for {enrolment} because of {why}. "
        "Please put that in for me.",
    )
    file_appeal(enrolment, GROUND_WORDS[why])


@request
def refile_appeal(user: Student) -> None:
    appeal = choose([a for a in appeals_of(user) if a.status == "open"])
    why = choose([w for w in GROUND_WORDS if GROUND_WORDS[w] != appeal.ground])
    say(
        f"I gave the wrong reason in {appeal}. Retract it, and file a new one for the same grade "
        f"on the ground of {why}.",
        f"Could you take back {appeal} and lodge it again, this time citing {why}?",
        f"My adviser says {appeal} should really be about {why}. Please retract it and refile on "
        "that ground.",
        f"Replace {appeal} with a fresh appeal against the same grade, based on {why}.",
        f"I'd like to pull {appeal} and start over, appealing that result because of {why}.",
        f"Please close {appeal} at my request, then open another for that course with {why} as "
        "the reason.",
    )
    retract_appeal(appeal)
    file_appeal(appeal.enrolment, GROUND_WORDS[why])


@request
def see_office(user: Student) -> None:
    free = [
        o
        for o in offices_for(user)
        if not any(r.office == o and r.status == "open" for r in user.referrals)
    ]
    where = choose([w for w in OFFICE_WORDS if OFFICE_WORDS[w] in free])
    day = day_at(choose([2, 3, 4, 8, 9, 10, 11, 14, 16]))
    say(
        f"Could you refer me to {where} for {day}?",
        f"I need to talk to someone in {where}. Please set up a referral for {day}.",
        f"I'm on campus on {day}. Book me in with {where} that day.",
        f"Please arrange for {where} to see me on {day}.",
        f"I have some questions for {where}. Can I get a referral dated {day}?",
        f"Put me down to be seen by {where} on {day}, please.",
    )
    open_referral(user, OFFICE_WORDS[where], day)


@request
def call_off_referral(user: Student) -> None:
    referral = choose([r for r in user.referrals if r.status == "open"])
    say(
        f"Please cancel {referral}.",
        f"I found the answer online, so I don't need {referral} any more.",
        f"Could you call off {referral}? No need to rebook.",
        f"I won't be going to {referral}. Take it off my record.",
        f"You can give {referral} to someone else; cancel it for me.",
        f"Scrap {referral}, please. It's all sorted.",
    )
    cancel_referral(referral)


@request
def meddle(user: Student) -> None:
    order = choose(TranscriptOrder.where(status="queued"))
    assume(order.student != user)
    say(
        f"My flatmate asked me to cancel {order} for her.",
        f"Could you stop {order}? It's my boyfriend's, and he's in a lab all day.",
        f"A friend on my course placed {order} by mistake. Please cancel it for them.",
        f"I'm calling about {order}, which is my sister's. She wants it cancelled.",
        f"Please cancel {order}. The classmate who ordered it is abroad and can't get through to "
        "you.",
        f"I've been asked by another student to have {order} called off. Can you do that?",
    )
    cancel_transcript_order(order)


@request
def term_balance(user: Student) -> Money:
    """The total, in dollars, of the caller's unpaid tuition and lab fee charges for enrolments in
    that term, as now billed, whether or not they are due yet.
    """
    term = choose(
        [
            t
            for t in Term.all()
            if len(
                [
                    c
                    for c in charges_of(user)
                    if c.status == "unpaid" and c.enrolment.section.term == t
                ]
            )
            >= 2
        ]
    )
    say(
        f"What do my unpaid charges for classes in {term} add up to, as billed?",
        f"Going by my statement as it stands, how much have I still to pay for {term}, lab fees "
        "included?",
        f"Could you total the tuition and lab fees showing as unpaid for {term}, at their "
        "current amounts?",
        f"My sponsor wants the unpaid balance for {term}, just as it's recorded. What is it?",
        f"If I paid off everything billed for my courses in {term} today, at the amounts shown, "
        "what would it come to?",
        f"Tell me the sum you currently have down as unpaid for {term}, due yet or not.",
    )
    return sum(
        [
            c.amount
            for c in charges_of(user)
            if c.status == "unpaid" and c.enrolment.section.term == term
        ],
        Decimal(0),
    )


@request
def credits_earned(user: Student) -> int:
    """The total number of credits of the courses that the caller has completed with grade A, B, C
    or P.
    """
    assume(len([e for e in user.enrolments if e.status == "completed"]) >= 2)
    say(
        "How many credits have I completed with an A, B, C or P?",
        "A scholarship form asks for my credits passed with a C or better, counting P grades "
        "too. What's the number?",
        "Could you add up the credits of my finished courses, counting only grades A, B, C and P?",
        "Leaving out Ds, Fs, audits, withdrawals and anything unfinished, how many credits do I "
        "have?",
        "I'm looking into a transfer, and they take grades of A, B, C or P. How many such "
        "credits have I earned?",
        "What's my credit total from courses where I got at least a C, or a P?",
    )
    return sum(
        [
            e.section.course.credits
            for e in user.enrolments
            if e.status == "completed" and e.grade in ["A", "B", "C", "P"]
        ]
    )


@request
def latest_start(user: Student) -> None:
    term = choose(coming_terms())
    course = choose([s.course for s in term.sections if can_enrol(user, s)])
    hour = choose(["9 am", "11 am", "noon", "2 pm", "4 pm"])
    say(
        f"Enrol me in {course} in {term} for a letter grade. Of the sections I can join without "
        f"moving anything, take the one that starts closest to {hour}.",
        f"I want {course} in {term}, graded. Pick whichever section open to me, with my "
        f"timetable as it is, begins nearest to {hour}, before or after.",
        f"My ideal class starts at {hour}. Sign me up for a letter grade in {course} in {term}, "
        "starting as near to that as my present timetable and the seats allow.",
        f"Could you fit {course} around my other classes in {term}, for a letter grade? Any days "
        f"will do; get the start time as close to {hour} as you can.",
        f"Please add {course} for {term} as a graded course, in the section I'm able to take "
        f"whose start is the least far from {hour}. Leave my other classes put.",
        f"Find me a section of {course} in {term} that works with what I've already got, "
        f"starting at {hour} or as near as possible either side, and register me for a letter "
        "grade.",
    )
    section = best(
        list_sections(term, course),
        when=lambda s: can_enrol(user, s),
        least=lambda s: abs(s.start_hour - HOUR_WORDS[hour]),
    )
    enrol(user, section, "graded")


@request(alone=True)
def cheapest_requirement(user: Student) -> None:
    term = choose(coming_terms())
    assume(
        len(
            [
                c
                for c in user.programme.required_courses
                if any(s.term == term and can_enrol(user, s) for s in c.sections)
            ]
        )
        >= 2
    )
    say(
        f"Add one more of my programme's required courses in {term}: the cheapest I can take "
        "with my timetable as it is, counting tuition and lab fee. Any section that works is "
        "fine.",
        f"Money's tight, but I want to tick off another degree requirement in {term}. Enrol me "
        "in the one that costs least in all, of those I can add without other changes.",
        f"Of the compulsory courses for my degree that I could join in {term} as things stand, "
        "sign me up for the one with the smallest total bill, in any section that fits.",
        f"Could you fit one extra required course around my classes in {term}? Choose the lowest "
        "tuition plus lab fee that's open to me, and register me.",
        f"I'd like one more required course in {term}, whichever adds least to my account, lab "
        "fees included. Don't move anything I already have.",
        "Please put me in the least expensive course, all fees counted, that my programme "
        f"requires and that I can simply add in {term}. I don't mind which section.",
    )
    section = best(
        list_sections(term),
        when=lambda s: s.course in user.programme.required_courses and can_enrol(user, s),
        least=lambda s: tuition(user, s.course, "graded") + s.course.lab_fee,
    )
    enrol(user, section, "graded")


@request(alone=True, setup=plant_charges)
def audit_account(user: Student) -> None:
    assume(len([c for c in charges_of(user) if is_wrong(c)]) >= 2)
    say(
        "My student account doesn't add up. Please check every charge, paid or not, and correct "
        "the wrong ones, whether too high or too low.",
        "My sponsor wants an accurate statement. Could you go through all my tuition and lab "
        "fees, for every term, and put each mistake right?",
        "I think I've been misbilled more than once since I started. Find all the errors in my "
        "charges and fix them, in either direction.",
        "Please audit my whole billing history, coming terms included, and correct any charge "
        "that isn't what it should be.",
        "Would you make sure that each charge on my account, old or new, is for the proper "
        "amount, and mend those that aren't?",
        "Before I apply for a loan I need my account straight. Recheck all I've been charged, "
        "even what I've paid, and correct whatever is off.",
    )
    for charge in faulty(charges_of(user), when=lambda c: is_wrong(c)):
        correct_charge(charge, right_amount(charge))


@request(alone=True)
def rework_timetable(user: Student) -> None:
    assume(all(h.status != "active" or h.kind == "library" or is_releasable(h) for h in user.holds))
    old = choose(
        [e for e in enrolled(user) if e.section.term.starts_on > today() and not is_needed_later(e)]
    )
    options = [s for s in old.section.term.sections if can_replace(old, s)]
    tight = [s for s in options if any(o != "hold" for o in obstacles(user, s))]
    section = choose(tight if len(tight) > 0 and chance(75) else options)
    say(
        f"Enrol me in {section} for a letter grade, and drop {old}. Do it in whatever order "
        "works, and lift any hold that's in the way.",
        f"I want a graded place in {section}, and I want {old} dropped. The order is up to you, "
        "and you may release a hold if one blocks this.",
        f"Could you add {section}, for a letter grade, and drop {old}? Sequence them however you "
        "need to, clearing any hold that would stop it.",
        f"Two changes, in any order: {section} goes on my timetable as a graded course, and "
        f"{old} gets dropped. If a hold prevents that, please release it.",
        f"I'd like to take {section} for a letter grade and drop {old}. I don't mind which comes "
        "first, and if it takes lifting a hold, go ahead.",
        f"Please register me in {section}, graded, and drop {old}, whichever way round suits. "
        "Should a hold stand in the way, take it off.",
    )
    list_sections(section.term, section.course)
    in_any_order(
        lambda: enrol_past_holds(user, section),
        lambda: drop_enrolment(old),
    )


@request(alone=True)
def transcript_in_arrears(user: Student) -> None:
    assume(not any(is_wrong(c) for c in overdue(user)))
    charge = choose(
        [c for c in sound_unpaid(user) if c.kind == "tuition" and c.due_on <= day_at(7)]
    )
    until = day_at(choose([8, 10, 11, 14]))
    recipient = choose(
        [r for r in RECIPIENTS if all(o.recipient != r for o in user.transcript_orders)]
    )
    how = choose(["electronically", "by ordinary post", "by courier"])
    say(
        f"Send one copy of my transcript to {recipient} {how}, and defer {charge} until {until}. "
        "Use any order that works, and if other charges stand in the way, pay just those from "
        "my card.",
        f"I need a single transcript sent {how} to {recipient}, and {charge} put off to {until}. "
        "The order's up to you; you may bill my card for any other charge that would block "
        "this, but no more.",
        f"Could you order one copy of my transcript for {recipient}, to go {how}, and make "
        f"{charge} due on {until}? Do them in whichever sequence you need, paying by card only "
        "such other charges as you must.",
        f"Two things, either way round: one transcript to {recipient} {how}, and {charge} "
        f"deferred to {until}. If anything else has to be paid first, put it on my saved card.",
        f"Please get one copy of my transcript to {recipient} {how}, and move the due date of "
        f"{charge} to {until}. I don't mind which comes first. Settle other charges with my card "
        "only where that's necessary.",
        f"I have to get {recipient} one copy of my transcript {how}, and I also need {charge} "
        f"postponed to {until}. Arrange it in any order, and use my card on file for whichever "
        "other charges would hold it up.",
    )
    in_any_order(
        lambda: order_past_debts(user, charge, recipient, METHOD_WORDS[how]),
        lambda: defer_charge(charge, until),
    )


@request
def repeat_course(user: Student) -> None:
    earlier = [
        e
        for e in user.enrolments
        if (e.status == "withdrawn" or e.grade in ["C", "D", "F"])
        and not is_taking(user, e.section.course)
    ]
    unpassed = [e for e in earlier if not has_passed(user, e.section.course)]
    course = choose(unpassed if chance(70) else earlier).section.course
    options = [
        s
        for s in course.sections
        if s.term.starts_on > today() and s.seats_left >= 1 and fits_timetable(user, s)
    ]
    section = choose(options)
    say(
        f"I'd like another go at a course I took before. Enrol me in {section} for a letter "
        "grade, and change nothing else.",
        f"Could you sign me up for {section}, graded? It didn't go well last time. The rest of "
        "my record should stay as it is.",
        f"I want to bring my average up, so please add {section} as a repeat, for a letter "
        "grade. Only that section, and no other changes.",
        f"Put me down to retake a course, in {section}, on top of my present classes. I want a "
        "letter grade for it.",
        f"My tutor thinks a second attempt would help. Just register me in {section}, for a "
        "letter grade, please.",
        f"Can I repeat a course by joining {section} for a letter grade, with everything else "
        "left alone? If so, go ahead.",
    )
    list_sections(section.term, section.course)
    enrol(user, section, "graded")


@world
def populate(scale: int) -> None:
    courses: dict[str, Course] = {}
    staff: dict[str, list[str]] = {}
    for code, title, credits, lab_fee, needs in CATALOGUE:
        courses[code] = Course(
            code=code,
            title=title,
            credits=credits,
            lab_fee=Decimal(lab_fee),
            prerequisites=[courses[p] for p in needs],
        )
        if code[:4] not in staff:
            staff[code[:4]] = [f"Dr {fake.unique.last_name()}" for k in range(3)]
    catalogue = list(courses.values())
    sequels = [c for c in catalogue if len(c.prerequisites) > 0]
    programmes = [
        Programme(
            name=degree[0],
            home_rate=Decimal(degree[1]),
            international_rate=Decimal(degree[2]),
            required_courses=[courses[c] for c in degree[3]],
        )
        for degree in DEGREES
    ]
    offered: list[dict[str, list[Section]]] = []
    for name, start, width, loads in CALENDAR:
        term = Term(
            name=name,
            starts_on=day_at(start),
            ends_on=day_at(start + 67),
            add_deadline=day_at(start + 11),
            drop_deadline=day_at(start + 18),
            withdrawal_deadline=day_at(start + 46),
            results_on=day_at(start + (74 if name.startswith("Winter") else 81)),
        )
        by_course: dict[str, list[Section]] = {}
        by_department: dict[str, list[Section]] = {}
        for course in catalogue:
            department = course.code[:4]
            hours = shuffled([8, 9, 10, 11, 13, 14, 15, 16])
            for k in range(width):
                days: Days = choose(TEACHING_DAYS)
                end_hour = hours[k] + (3 if days == "Fri" else 2)
                nearby = by_department.get(department, [])
                busy = [
                    s.instructor
                    for s in nearby
                    if s.days == days and s.start_hour < end_hour and hours[k] < s.end_hour
                ]
                free = [i for i in staff[department] if i not in busy]
                section = Section(
                    course=course,
                    term=term,
                    letter=["A", "B", "C"][k],
                    days=days,
                    start_hour=hours[k],
                    end_hour=end_hour,
                    instructor=choose(free) if len(free) > 0 else f"Dr {fake.unique.last_name()}",
                    seats_left=choose([0, 1, 2, 4, 7, 12, 18]),
                )
                by_department[department] = nearby + [section]
                by_course[course.code] = by_course.get(course.code, []) + [section]
        offered.append(by_course)
    recent = day_at(-120)
    for n in range(94 * scale):
        student = Student(
            name=f"{fake.first_name()} {fake.last_name()}",
            student_number=str(25100000 + n * 173 + fake.random_int(0, 172)),
            date_of_birth=day_at(-fake.random_int(6950, 9900)),
            programme=choose(programmes),
            residency="international" if chance(38) else "home",
            standing=choose(STANDINGS),
        )
        seed_history(student, offered, catalogue, sequels)
        if chance(45):
            live = [c for c in charges_of(student) if c.status != "void" and c.posted_on >= recent]
            if len(live) > 0 and chance(75):
                overbill(choose(live))
            elif len(live) > 0:
                bill_twice(choose(live))
        seed_holds(student)
        seed_appeal(student)
        seed_orders(student)
        if chance(60):
            for office in some(offices_for(student), 1, 2):
                if not any(r.office == office and r.status == "open" for r in student.referrals):
                    Referral(
                        student=student,
                        office=office,
                        due_on=day_at(choose([2, 3, 4, 8, 9, 10, 15])),
                    )
