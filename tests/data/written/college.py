"""A college registrar's desk, where students enrol, drop courses and join waiting lists."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal

from envgen.blueprint import (
    Entity, Mention, Money, Rule, Service, assume, attempt, back, caller, chance, choose,
    delete, fake, field, now, request, require, say, shuffled, some, tool, world,
)

Subject = Literal["Biology", "History", "Mathematics", "Economics", "Physics", "Philosophy"]
Slot = Literal["Monday morning", "Monday afternoon", "Tuesday morning", "Tuesday afternoon", "Wednesday morning", "Thursday morning", "Thursday afternoon", "Friday morning"]
Basis = Literal["letter grade", "pass/fail"]
Delivery = Literal["email", "post", "courier"]

MAX_CREDITS = 14
MAX_WAITS = 2
SUBJECTS = ["Biology", "History", "Mathematics", "Economics", "Physics", "Philosophy"]


class Student(Entity, id="S-######"):
    name: str
    email: str = field(unique=True)
    major: Subject
    year: int
    balance: Money
    enrolments: list[Enrolment] = back("student")
    waits: list[Wait] = back("student")
    results: list[Result] = back("student")

    def valid(self) -> bool:
        return self.balance >= 0

    def introductions(self) -> list[str | Mention]:
        return [f"My student number is {self.id}.", f"This is {self.name}, {self.email}."]


class Course(Entity, id="C-####"):
    code: str = field(unique=True)
    title: str = field(unique=True)
    subject: Subject
    credits: int
    prerequisite: Course | None = None
    sections: list[Section] = back("course")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.code}", f"{self.title}"]


class Section(Entity, id="SEC-####"):
    course: Course
    slot: Slot
    instructor: str
    seats_left: int
    drop_deadline: date

    def valid(self) -> bool:
        return self.seats_left >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.slot} section of {self.course}", f"the section of {self.course} taught by {self.instructor}"]


class Enrolment(Entity, id="E-######", owner="student"):
    student: Student
    section: Section
    basis: Basis = "letter grade"
    dropped: bool = field(default=False, final=[True])

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.section.course} class", f"my {self.section.slot} class"]


class Wait(Entity, id="W-#####", owner="student", label="waiting-list place"):
    student: Student
    section: Section

    def mentions(self) -> list[str | Mention]:
        return [f"my waiting-list place for {self.section.course}"]


class Result(Entity, id="RS-######", owner="student"):
    student: Student
    course: Course
    grade: Literal["A", "B", "C", "F"]


class TranscriptOrder(Entity, id="T-#####", owner="student"):
    student: Student
    delivery: Delivery
    copies: int


SERVICE = Service(name="college", now=datetime(2026, 9, 8, 11), user=Student)

OWN = Rule("Act only for the student who is calling.")
HOLD = Rule("A student who owes more than $500 may not enrol or order transcripts.")
PREREQUISITE = Rule("To enrol in a course or wait for it, a student must have passed any prerequisite (any grade but F).")
LOAD = Rule(f"A student may carry at most {MAX_CREDITS} credits this term.")
CLASH = Rule("A student may not be enrolled in two sections with the same time slot.")
SEATS = Rule("Nobody can enter a section that has no seats left.", enforced=True)
DEADLINE = Rule("A class can be dropped up to and including its section's drop deadline.")
WAITING = Rule(f"A student may be on at most {MAX_WAITS} waiting lists, and only for full sections.")
PASS_FAIL = Rule("A course in the student's major subject may not be taken pass/fail.")
MAJOR = Rule("Students in year 4 may not change their major.")
FEE = Rule("Transcripts cost $5 a copy by post, $20 by courier and nothing by email. State the total and get agreement.", figure="the total fee")


def current(s: Student) -> list[Enrolment]:
    return [e for e in s.enrolments if not e.dropped]


def load(s: Student) -> int:
    return sum(e.section.course.credits for e in current(s))


def prepared(s: Student, c: Course) -> bool:
    return c.prerequisite is None or any(r.course == c.prerequisite and r.grade != "F" for r in s.results)


def fresh_sections(s: Student) -> list[Section]:
    seen = [e.section.course for e in s.enrolments] + [w.section.course for w in s.waits] + [r.course for r in s.results]
    return [x for x in Section.all() if x.course not in seen]


@tool
def find_students(email: str) -> list[Student]:
    """Find a student by email address."""
    return Student.where(email=email)


@tool
def get_student(student: Student) -> Student:
    """Show a student's record."""
    return student


@tool
def list_courses() -> list[Course]:
    """List this term's catalogue."""
    return Course.all()


@tool
def list_sections(course: Course) -> list[Section]:
    """List a course's sections."""
    return course.sections


@tool
def get_section(section: Section) -> dict[str, Any]:
    """Show a section with its course."""
    return {"section": section, "course": section.course}


@tool
def get_timetable(student: Student) -> list[dict[str, Any]]:
    """List a student's enrolments, dropped ones too, with their sections and courses."""
    return [{"enrolment": e, "section": e.section, "course": e.section.course} for e in student.enrolments]


@tool
def list_waits(student: Student) -> list[Wait]:
    """List a student's waiting-list places."""
    return student.waits


@tool
def list_results(student: Student) -> list[Result]:
    """List a student's grades from earlier terms."""
    return student.results


@tool
def enrol(student: Student, section: Section) -> Enrolment:
    """Enrol a student in a section, for a letter grade."""
    OWN.check(student == caller())
    require(all(e.section.course != section.course for e in current(student)), "Already enrolled in this course.")
    SEATS.check(section.seats_left > 0)
    HOLD.check(student.balance <= 500)
    PREREQUISITE.check(prepared(student, section.course))
    LOAD.check(load(student) + section.course.credits <= MAX_CREDITS)
    CLASH.check(all(e.section.slot != section.slot for e in current(student)))
    section.seats_left -= 1
    return Enrolment(student=student, section=section)


@tool
def drop_class(enrolment: Enrolment) -> Enrolment:
    """Drop a class and free its seat."""
    OWN.check(enrolment.student == caller())
    require(not enrolment.dropped, "Already dropped.")
    DEADLINE.check(now().date() <= enrolment.section.drop_deadline)
    enrolment.dropped = True
    enrolment.section.seats_left += 1
    return enrolment


@tool
def switch_section(enrolment: Enrolment, section: Section) -> Enrolment:
    """Move an enrolment to another section of the same course."""
    OWN.check(enrolment.student == caller())
    require(not enrolment.dropped, "The class was dropped.")
    require(section.course == enrolment.section.course and section != enrolment.section, "Pick another section of this course.")
    SEATS.check(section.seats_left > 0)
    CLASH.check(all(e == enrolment or e.section.slot != section.slot for e in current(enrolment.student)))
    enrolment.section.seats_left += 1
    section.seats_left -= 1
    enrolment.section = section
    return enrolment


@tool
def join_waiting_list(student: Student, section: Section) -> Wait:
    """Put a student on a section's waiting list."""
    OWN.check(student == caller())
    require(all(w.section != section for w in student.waits), "Already on this list.")
    WAITING.check(section.seats_left == 0 and len(student.waits) < MAX_WAITS)
    PREREQUISITE.check(prepared(student, section.course))
    return Wait(student=student, section=section)


@tool
def leave_waiting_list(wait: Wait) -> str:
    """Give up a waiting-list place."""
    OWN.check(wait.student == caller())
    delete(wait)
    return "Removed."


@tool
def set_grading(enrolment: Enrolment, basis: Basis) -> Enrolment:
    """Choose how a class is graded."""
    OWN.check(enrolment.student == caller())
    require(not enrolment.dropped, "The class was dropped.")
    PASS_FAIL.check(basis != "pass/fail" or enrolment.section.course.subject != enrolment.student.major)
    enrolment.basis = basis
    return enrolment


@tool
def change_major(student: Student, major: Subject) -> Student:
    """Change a student's major."""
    OWN.check(student == caller())
    MAJOR.check(student.year != 4)
    student.major = major
    return student


@tool
def pay_balance(student: Student, amount: Money) -> Student:
    """Take a payment from the card on file."""
    OWN.check(student == caller())
    require(amount > 0 and amount <= student.balance, "The amount must be positive and within the balance.")
    student.balance -= amount
    return student


@tool
def order_transcript(student: Student, delivery: Delivery, copies: int) -> TranscriptOrder:
    """Order official transcripts, charged to the card on file."""
    OWN.check(student == caller())
    require(1 <= copies <= 10, "Order 1 to 10 copies.")
    HOLD.check(student.balance <= 500)
    fee: Money = Decimal({"email": 0, "post": 5, "courier": 20}[delivery] * copies)
    FEE.consent(fee)
    return TranscriptOrder(student=student, delivery=delivery, copies=copies)


@request
def add_class(user: Student) -> None:
    s = choose(fresh_sections(user))
    say(f"Please enrol me in {s}.", f"I'd like to take {s}.", f"Sign me up for {s}.")
    enrol(user, s)


@request
def add_or_wait(user: Student) -> None:
    s = choose(fresh_sections(user))
    say(
        f"Enrol me in {s} or, if it's full, put me on its waiting list.",
        f"I want {s}. If there are no seats, I'll join the waiting list.",
        f"If {s} has room, sign me up; if not, waitlist me.",
    )
    if s.seats_left > 0:
        enrol(user, s)
    else:
        join_waiting_list(user, s)


@request
def drop(user: Student) -> None:
    e = choose(current(user))
    say(f"Please drop {e}.", f"Take me out of {e}.", f"I want to withdraw from {e}.")
    drop_class(e)


@request(alone=True)
def drop_everything(user: Student) -> None:
    assume(len(current(user)) > 1)
    say("Drop as many of my classes as you can.", "I'm taking the term off. Drop every class that can still be dropped.", "Withdraw me from all the classes you're allowed to.")
    for e in sorted(current(user), key=lambda x: x.id):
        attempt(drop_class, e)


@request
def switch(user: Student) -> None:
    e = choose(current(user))
    s = choose([x for x in e.section.course.sections if x != e.section])
    say(f"Move {e} to {s}.", f"Can I switch from {e} to {s}?", f"Instead of {e}, put me in {s}.")
    switch_section(e, s)


@request
def join_list(user: Student) -> None:
    s = choose([x for x in fresh_sections(user) if x.seats_left <= 1])
    say(f"Put me on the waiting list for {s}.", f"Waitlist me for {s}.", f"I'd like to join the waiting list of {s}.")
    join_waiting_list(user, s)


@request
def leave_list(user: Student) -> None:
    w = choose(user.waits)
    say(f"Cancel {w}.", f"I'm giving up {w}.", f"Please remove {w}.")
    leave_waiting_list(w)


@request
def grading(user: Student) -> None:
    e = choose(current(user))
    basis = choose(Basis)
    assume(basis != e.basis)
    say(f"Change {e} to {basis}.", f"I want {e} on a {basis} basis.", f"Set the grading of {e} to {basis}.")
    set_grading(e, basis)


@request
def new_major(user: Student) -> None:
    major = choose(Subject)
    assume(major != user.major)
    say(f"Change my major to {major}.", f"I want to major in {major} now.", f"Please declare {major} as my new major.")
    change_major(user, major)


@request
def settle(user: Student) -> None:
    assume(user.balance > 0)
    say("I'd like to pay my whole balance.", "Charge all that I owe to my card.", "Please clear my account balance.")
    pay_balance(user, user.balance)


@request
def transcript(user: Student) -> None:
    delivery = choose(Delivery)
    copies = choose(range(2, 5))
    say(f"Send me {copies} transcripts by {delivery}.", f"I need {copies} copies of my transcript by {delivery}.", f"Order my transcript by {delivery}, {copies} copies.")
    order_transcript(user, delivery, copies)


@request
def credit_load(user: Student) -> int:
    """The credits in which the student is enrolled this term."""
    say("How many credits am I taking?", "What's my credit load this term?", "What do my current classes add up to in credits?")
    return load(user)


@request
def last_day_to_drop(user: Student) -> date:
    """The class's drop deadline."""
    e = choose(current(user))
    say(f"What's the drop deadline of {e}?", f"What is the last day for dropping {e}?", f"Tell me the deadline to drop {e}.")
    return e.section.drop_deadline


@request
def free_seats(user: Student) -> int:
    """The seats left in all sections of the course."""
    c = choose(Course.all())
    say(f"How many seats are left in {c} altogether?", f"Across its sections, how many free seats has {c}?", f"What's the total of open seats in {c}?")
    return sum(s.seats_left for s in c.sections)


@world
def populate(scale: int) -> None:
    for subject in SUBJECTS:
        first = None
        for i, prefix in enumerate(["Foundations of", "Methods in", "Advanced"]):
            c = Course(
                code=f"{subject[:4].upper()} {i + 1}01", title=f"{prefix} {subject}", subject=subject,
                credits=choose([3, 4]), prerequisite=first if i == 2 else None,
            )
            if i == 0:
                first = c
            for slot in some(Slot, 2, 3):
                Section(
                    course=c, slot=slot, instructor=f"Dr {fake.unique.last_name()}",
                    seats_left=0 if chance(28) else choose(range(1, 12)),
                    drop_deadline=now().date() + timedelta(days=choose(range(-4, 14))),
                )
    basics = [c for c in Course.all() if c.code.endswith("101")]
    for _ in range(80 * scale):
        s = Student(
            name=fake.name(), email=fake.unique.email(), major=choose(Subject), year=choose(range(1, 5)),
            balance=Decimal(choose([0, 0, 0, 120, 340, 500, 860])),
        )
        for c in some(basics, 1, 4):
            Result(student=s, course=c, grade=choose(["A", "B", "B", "C", "F"]))
        for x in shuffled(fresh_sections(s))[: choose([2, 3, 4])]:
            clear = all(e.section.slot != x.slot and e.section.course != x.course for e in s.enrolments)
            if clear and prepared(s, x.course) and load(s) + x.course.credits <= MAX_CREDITS:
                Enrolment(student=s, section=x, basis="pass/fail" if x.course.subject != s.major and chance(20) else "letter grade")
        for x in shuffled([y for y in fresh_sections(s) if y.seats_left == 0 and prepared(s, y.course)])[: choose([0, 1, 1, 2])]:
            Wait(student=s, section=x)
