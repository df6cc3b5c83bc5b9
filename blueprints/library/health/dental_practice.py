"""The reception of a private dental practice in England, where account holders manage their
family's appointments, staged treatment plans and estimates, membership plans and bills.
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
    tool,
    varies,
    world,
)

Role = Literal["dentist", "hygienist"]
Category = Literal["exam", "hygiene", "restorative", "cosmetic"]
Relation = Literal["self", "partner", "child"]
FollowUpKind = Literal["recall", "lab_order"]
EXAM_DAYS = varies(365, 270, 450)
ARREARS_DAYS = varies(30, 21, 45)
HISTORY_DAYS = varies(180, 150, 240)
NOTICE_HOURS = varies(48, 36, 72)
ESTIMATE_DAYS = varies(90, 60, 120)
LAB_PERCENT = varies(50, 40, 60)
OTHER_PERCENT = varies(20, 10, 25)
SPREAD_FROM = varies(500, 400, 600)
TERM_DAYS = varies(180, 120, 270)
LAB_DAYS = varies(2, 3)
RECALL_DAYS = varies(30, 21, 14)
SHORT_MONTHS = 6
LONG_MONTHS = 12
DIARY_HOURS = [9, 10, 11, 12, 14, 15, 16]
STAFF_TABLE: list[tuple[str, Role, bool]] = [
    ("Dr Anjali Patel", "dentist", True),
    ("Dr Rohan Patel", "dentist", False),
    ("Dr Helen Whitlock", "dentist", True),
    ("Dr Marek Nowak", "dentist", False),
    ("Gemma Hartley", "hygienist", True),
    ("Tom Okafor", "hygienist", False),
    ("Sian Pritchard", "hygienist", True),
]
PRICE_LIST: list[tuple[str, Category, int, int, bool]] = [
    ("routine check-up", "exam", 62, 20, False),
    ("check-up with X-rays", "exam", 89, 30, False),
    ("scale and polish", "hygiene", 72, 30, False),
    ("deep clean", "hygiene", 135, 60, False),
    ("small filling", "restorative", 145, 30, False),
    ("large filling", "restorative", 210, 60, False),
    ("root canal", "restorative", 495, 60, False),
    ("crown preparation", "restorative", 420, 60, True),
    ("crown fitting", "restorative", 330, 30, False),
    ("extraction", "restorative", 165, 30, False),
    ("denture impression", "restorative", 380, 30, True),
    ("denture fitting", "restorative", 290, 30, False),
    ("whitening impression", "cosmetic", 160, 30, True),
    ("whitening session", "cosmetic", 230, 60, False),
    ("veneer preparation", "cosmetic", 460, 60, True),
    ("veneer fitting", "cosmetic", 310, 30, False),
    ("stain removal", "cosmetic", 95, 30, False),
]
COURSES: dict[str, list[tuple[str, int]]] = {
    "root canal": [("root canal", 0), ("crown preparation", 14), ("crown fitting", 14)],
    "crown": [("crown preparation", 0), ("crown fitting", 14)],
    "partial denture": [("extraction", 0), ("denture impression", 21), ("denture fitting", 14)],
    "fillings": [("small filling", 0), ("large filling", 7)],
    "whitening": [("whitening impression", 0), ("whitening session", 10)],
    "veneer": [("veneer preparation", 0), ("veneer fitting", 14)],
}
SCHEME_TABLE: list[tuple[str, str, int, int, int]] = [
    ("Junior Smiles", "9.50", 20, 0, 17),
    ("Young Adult Care", "13.00", 15, 18, 25),
    ("Essential Care", "16.50", 10, 18, 120),
    ("Complete Care", "26.00", 20, 18, 120),
    ("Senior Care", "15.00", 15, 65, 120),
]


class AccountHolder(Entity, id="ACC-#####"):
    name: str
    email: str = field(unique=True)
    date_of_birth: date
    patients: list[Patient] = back("holder")

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my email is {self.email}.",
            f"This is {self.name}. The account is under {self.email}.",
            f"You'll find my account under {self.email}.",
        ]


class Patient(Entity, id="PAT-#####", owner="holder"):
    holder: AccountHolder
    name: str
    relation: Relation = field(description="Who the patient is to the account holder.")
    born_on: date = field(label="birth date")
    last_exam_on: date | None = field(default=None, label="last exam date")
    medical_history_on: date | None = field(
        default=None,
        label="medical history date",
        description="When the medical history was last confirmed, if ever.",
    )
    appointments: list[Appointment] = back("patient")
    plans: list[TreatmentPlan] = back("patient")
    memberships: list[Membership] = back("patient")
    charges: list[Charge] = back("patient")
    follow_ups: list[FollowUp] = back("patient")

    def valid(self) -> bool:
        return len([m for m in self.memberships if m.status == "active"]) <= 1

    def mentions(self) -> list[str | Mention]:
        return [
            Mention("myself", when=self.relation == "self"),
            Mention(f"{self.name}", when=self.relation != "self"),
            Mention("my partner", when=self.relation == "partner"),
            Mention("my youngest child", when=self.relation == "child", most=self.born_on),
        ]


class Clinician(Entity, id="CLN-###"):
    name: str = field(unique=True)
    role: Role
    sees_children: bool
    slots: list[Slot] = back("clinician")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"your {self.role} {self.name}"]


class Treatment(Entity, id="TRT-####"):
    name: str = field(unique=True)
    category: Category
    fee: Money = field(description="The full fee, before any membership benefit.")
    minutes: int = field(label="length in minutes")
    lab_work: bool = False

    def valid(self) -> bool:
        return self.fee > 0 and self.minutes > 0

    def mentions(self) -> list[str | Mention]:
        return [f"a {self.name}", f"a {self.name} appointment"]


class Slot(Entity, id="SLT-######"):
    clinician: Clinician
    start: datetime
    minutes: int = field(label="length in minutes")
    free: bool = True
    appointments: list[Appointment] = back("slot")

    def valid(self) -> bool:
        return self.minutes > 0 and len(
            [a for a in self.appointments if a.status != "cancelled"]
        ) == (0 if self.free else 1)


class TreatmentPlan(Entity, id="TPL-#####", owner="patient.holder"):
    patient: Patient
    title: str
    dentist: Clinician
    estimated_on: date = field(label="estimate date")
    status: Literal["proposed", "accepted", "declined"] = field(
        default="proposed", final=["declined"]
    )
    deposit: Money | None = None
    instalments: int | None = field(
        default=None, description="The months over which the balance is spread, if it is."
    )
    steps: list[PlanStep] = back("plan")

    def valid(self) -> bool:
        return (self.status == "accepted") == (self.deposit is not None) and (
            self.instalments is None or self.status == "accepted"
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.title} treatment plan for {self.patient}",
            Mention(f"my own {self.title} treatment plan", when=self.patient.relation == "self"),
            f"the {self.title} plan that {self.dentist.name} drew up",
        ]


class PlanStep(Entity, id="STG-######", owner="plan.patient.holder"):
    plan: TreatmentPlan
    stage: int = field(label="stage number")
    treatment: Treatment
    estimate: Money = field(
        description="The price of this stage, with any membership benefit already included."
    )
    healing_days: int = field(
        description="The days that must pass between the stage before and this one."
    )

    def valid(self) -> bool:
        return self.stage >= 1 and self.estimate > 0 and self.healing_days >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"stage {self.stage} of {self.plan}",
            f"the {self.treatment.name} stage of {self.plan}",
        ]


class Appointment(Entity, id="APT-######", owner="patient.holder"):
    patient: Patient
    slot: Slot
    treatment: Treatment
    step: PlanStep | None = field(default=None, label="plan stage")
    status: Literal["booked", "attended", "cancelled"] = field(
        default="booked", final=["attended", "cancelled"]
    )

    def valid(self) -> bool:
        return self.status != "booked" or self.slot.start > now()

    def mentions(self) -> list[str | Mention]:
        return [
            f"appointment {self.id}",
            Mention(
                f"the {self.treatment.name} booked for {self.patient}", when=self.status == "booked"
            ),
            Mention(f"the appointment booked for {self.slot.start}", when=self.status == "booked"),
            Mention(
                "the next booked appointment for anyone on my account",
                when=self.status == "booked",
                least=self.slot.start,
            ),
        ]


class MembershipPlan(Entity, id="MPL-###"):
    name: str = field(unique=True)
    monthly_fee: Money
    discount_percent: int = field(label="discount")
    min_age: int = field(label="minimum age")
    max_age: int = field(label="maximum age")

    def valid(self) -> bool:
        return (
            self.monthly_fee > 0
            and 0 <= self.discount_percent < 100
            and self.min_age <= self.max_age
        )

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} plan", f"your {self.monthly_fee} a month membership plan"]


class Membership(Entity, id="MEM-#####", owner="patient.holder"):
    patient: Patient
    plan: MembershipPlan
    started_on: date = field(label="start date")
    ended_on: date | None = field(
        default=None, label="end date", description="The first day that it no longer covers."
    )
    status: Literal["active", "ended"] = field(default="active", final=["ended"])

    def valid(self) -> bool:
        return (self.status == "ended") == (self.ended_on is not None)

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"the current membership for {self.patient}", when=self.status == "active"),
            Mention(
                f"the active {self.plan.name} membership on my account",
                when=self.status == "active",
            ),
            Mention(
                "my own current membership",
                when=self.status == "active" and self.patient.relation == "self",
            ),
        ]


class Charge(Entity, id="CHG-######", owner="patient.holder"):
    patient: Patient
    kind: Literal["treatment", "late_cancellation"]
    treatment: Treatment
    charged_on: date = field(label="charge date")
    amount: Money
    status: Literal["unpaid", "paid", "waived"] = field(default="unpaid", final=["waived"])

    def valid(self) -> bool:
        return self.amount >= 0 and (self.status != "waived" or self.kind == "late_cancellation")

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.amount} charge dated {self.charged_on}",
            Mention(
                f"the {self.treatment.name} treatment charge for {self.patient}",
                when=self.kind == "treatment",
            ),
            Mention(
                f"the unpaid late cancellation fee for {self.patient}",
                when=self.kind == "late_cancellation" and self.status == "unpaid",
            ),
        ]


class FollowUp(Entity, id="FUP-######", owner="patient.holder"):
    patient: Patient
    kind: FollowUpKind
    due_on: date = field(label="due date")
    status: Literal["open", "closed"] = field(default="open", final=["closed"])

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                f"the open check-up recall for {self.patient}",
                when=self.kind == "recall" and self.status == "open",
            ),
            Mention(f"the recall with a due date of {self.due_on}", when=self.kind == "recall"),
        ]


SERVICE = Service(
    name="dental_practice", now=datetime(2026, 9, 7, 8), user=AccountHolder, currency="£"
)

IDENTITY = Rule(
    "Before changing or disclosing anything, have the caller give their date of birth, and go "
    "on only if it matches the account holder's.",
    verifies="date_of_birth",
)
OWN_ACCOUNT = Rule(
    "Change nothing on any account but the caller's own, nor for any patient who is not on it."
)
RIGHT_CLINICIAN = Rule(
    "A hygiene visit can be booked or moved only into a hygienist's slot, and an exam only into "
    "a dentist's slot.",
    enforced=True,
)
SLOT_LENGTH = Rule(
    "An appointment cannot be booked or moved into a slot that has fewer minutes than its "
    "treatment takes. A longer slot is fine.",
    enforced=True,
)
CHILDREN = Rule(
    "An exam or a hygiene visit for a patient who is under 16 today may be booked or moved only "
    "into the slot of a clinician who sees children."
)
RECENT_EXAM = Rule(
    "A new hygiene visit may be booked only if the patient has had an exam, and their last one "
    f"was at most {EXAM_DAYS} days before today. An exam that is only booked does not count."
)
ARREARS = Rule(
    "No new appointment, a plan stage included, may be booked for a patient who is 18 or over "
    f"today while any patient on the account has an unpaid charge dated more than {ARREARS_DAYS} "
    "days before today. Moving an appointment is not affected."
)
PLAN_DENTIST = Rule(
    "A stage of a treatment plan may be booked only in a slot of that plan's own dentist."
)
MEDICAL_HISTORY = Rule(
    "A stage of a treatment plan may be booked only if the patient's medical history was last "
    f"confirmed at most {HISTORY_DAYS} days before today."
)
STAGE_ORDER = Rule(
    "A stage after the first may be booked only if the stage before it has a booked or attended "
    "appointment, and the new appointment's day is at least the new stage's healing days after "
    "that appointment's day."
)
MOVE_NOTICE = Rule(
    f"An appointment may be moved only if its present start is at least {NOTICE_HOURS} hours "
    "from now."
)
LATE_CANCEL = Rule(
    f"Cancelling an appointment less than {NOTICE_HOURS} hours before its start costs £1 for "
    "each minute that its treatment takes, if the patient is 18 or over today. Tell the caller "
    "the fee and wait for them to agree before cancelling.",
    figure="the late cancellation fee",
)
ESTIMATE_VALID = Rule(
    f"A treatment plan can be accepted only if its estimate is dated at most {ESTIMATE_DAYS} "
    "days before today.",
    enforced=True,
)
DEPOSIT = Rule(
    f"The deposit on accepting a treatment plan must be exactly {LAB_PERCENT}% of the estimates "
    f"of its stages whose treatment needs lab work, plus {OTHER_PERCENT}% of the estimates of "
    "its other stages."
)
SPREAD_MINIMUM = Rule(
    "A treatment plan's cost may be spread only if the estimates of all its stages, before "
    f"taking off the deposit, total at least £{SPREAD_FROM}."
)
INSTALMENTS = Rule(
    f"A treatment plan's cost may be spread over at most {SHORT_MONTHS} months, or at most "
    f"{LONG_MONTHS} months if its patient has an active membership."
)
AGE_BAND = Rule(
    "A patient can join a membership plan only if their age today is at least its minimum age "
    "and at most its maximum age.",
    enforced=True,
)
MINIMUM_TERM = Rule(
    "A membership may be ended, even to change to another plan, only if it started at least "
    f"{TERM_DAYS} days before today."
)
RIGHT_CHARGE = Rule(
    "A treatment charge may be corrected only to its right amount. That is the treatment's full "
    "fee, unless that same patient had a membership on the charge date (from its start date up "
    "to the day before any end date). With one, an exam is £0, hygiene and restorative work "
    "cost the fee less that membership plan's discount percent, and cosmetic work is still the "
    "full fee."
)
ONE_WAIVER = Rule(
    "A late cancellation fee may be waived only if no other charge dated at most 365 days "
    "before today, for any patient on the account, has been waived."
)
LAB_ORDER = Rule(
    "After booking a stage whose treatment needs lab work, open 1 lab_order follow-up for the "
    f"patient, even if they have one already. It is due {LAB_DAYS} days before the appointment's "
    "day, or today if that would be in the past."
)
RECALL = Rule(
    "After cancelling an appointment whose treatment is in the exam category, open 1 recall "
    f"follow-up for the patient, due {RECALL_DAYS} days after today, unless they already have an "
    "open recall."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def days_since(day: date) -> int:
    return (today() - day).days


def age_on(born_on: date, day: date) -> int:
    years = day.year - born_on.year
    if day.month < born_on.month or (day.month == born_on.month and day.day < born_on.day):
        return years - 1
    return years


def age_of(patient: Patient) -> int:
    return age_on(patient.born_on, today())


def appointments_of(holder: AccountHolder) -> list[Appointment]:
    return [a for p in holder.patients for a in p.appointments]


def plans_of(holder: AccountHolder) -> list[TreatmentPlan]:
    return [t for p in holder.patients for t in p.plans]


def memberships_of(holder: AccountHolder) -> list[Membership]:
    return [m for p in holder.patients for m in p.memberships]


def charges_of(holder: AccountHolder) -> list[Charge]:
    return [c for p in holder.patients for c in p.charges]


def follow_ups_of(holder: AccountHolder) -> list[FollowUp]:
    return [f for p in holder.patients for f in p.follow_ups]


def is_routine(treatment: Treatment) -> bool:
    return treatment.category == "exam" or treatment.category == "hygiene"


def role_for(treatment: Treatment) -> Role:
    if treatment.category == "hygiene":
        return "hygienist"
    return "dentist"


def is_open_slot(slot: Slot) -> bool:
    return slot.free and slot.start > now()


def overlaps(first: Slot, second: Slot) -> bool:
    return first.start < second.start + timedelta(
        minutes=second.minutes
    ) and second.start < first.start + timedelta(minutes=first.minutes)


def clashes(patient: Patient, slot: Slot, ignoring: Appointment | None) -> bool:
    return any(
        a.status == "booked" and a != ignoring and overlaps(a.slot, slot)
        for a in patient.appointments
    )


def may_see(clinician: Clinician, patient: Patient) -> bool:
    return clinician.sees_children or age_of(patient) >= 16


def exam_recent(patient: Patient) -> bool:
    return patient.last_exam_on is not None and days_since(patient.last_exam_on) <= EXAM_DAYS


def history_current(patient: Patient) -> bool:
    return (
        patient.medical_history_on is not None
        and days_since(patient.medical_history_on) <= HISTORY_DAYS
    )


def in_arrears(holder: AccountHolder) -> bool:
    return any(
        c.status == "unpaid" and days_since(c.charged_on) > ARREARS_DAYS for c in charges_of(holder)
    )


def clear_to_book(patient: Patient) -> bool:
    return age_of(patient) < 18 or not in_arrears(patient.holder)


def visits_for(step: PlanStep) -> list[Appointment]:
    return [a for a in step.plan.patient.appointments if a.step == step and a.status != "cancelled"]


def healed_by(step: PlanStep, day: date) -> bool:
    if step.stage == 1:
        return True
    earlier = [a for s in step.plan.steps if s.stage == step.stage - 1 for a in visits_for(s)]
    return any((day - a.slot.start.date()).days >= step.healing_days for a in earlier)


def has_later_stage(appointment: Appointment) -> bool:
    step = appointment.step
    if step is None:
        return False
    return any(s.stage > step.stage and len(visits_for(s)) > 0 for s in step.plan.steps)


def enough_notice(appointment: Appointment) -> bool:
    return appointment.slot.start - now() >= timedelta(hours=NOTICE_HOURS)


def cancellation_fee(appointment: Appointment) -> Decimal:
    if enough_notice(appointment) or age_of(appointment.patient) < 18:
        return Decimal(0)
    return Decimal(appointment.treatment.minutes)


def plan_total(plan: TreatmentPlan) -> Decimal:
    return sum([s.estimate for s in plan.steps], Decimal(0))


def deposit_for(plan: TreatmentPlan) -> Decimal:
    parts = [
        s.estimate * (LAB_PERCENT if s.treatment.lab_work else OTHER_PERCENT) for s in plan.steps
    ]
    return (sum(parts, Decimal(0)) / Decimal(100)).quantize(Decimal("0.01"))


def is_member(patient: Patient) -> bool:
    return any(m.status == "active" for m in patient.memberships)


def price_on(patient: Patient, treatment: Treatment, day: date) -> Decimal:
    cover = [
        m
        for m in patient.memberships
        if m.started_on <= day and (m.ended_on is None or day < m.ended_on)
    ]
    if len(cover) == 0 or treatment.category == "cosmetic":
        return treatment.fee
    if treatment.category == "exam":
        return Decimal(0)
    return (treatment.fee * (100 - cover[0].plan.discount_percent) / Decimal(100)).quantize(
        Decimal("0.01")
    )


def right_amount(charge: Charge) -> Decimal:
    return price_on(charge.patient, charge.treatment, charge.charged_on)


def waiver_free(charge: Charge) -> bool:
    return not any(
        c != charge and c.status == "waived" and days_since(c.charged_on) <= 365
        for c in charges_of(charge.patient.holder)
    )


def has_open_recall(patient: Patient) -> bool:
    return any(f.kind == "recall" and f.status == "open" for f in patient.follow_ups)


def treatment_named(name: str) -> Treatment:
    return Treatment.where(name=name)[0]


def weekday_ago(days: int) -> date:
    day = day_at(-days)
    while (
        day.weekday() >= 5
        or day == date(2026, 8, 31)
        or (day.month == 12 and day.day >= 25)
        or (day.month == 1 and day.day == 1)
    ):
        day = day - timedelta(days=1)
    return day


def draw_birth(age: int) -> date:
    return date(now().year - age, 9, 1) - timedelta(days=choose(range(0, 350)))


def take_slot(
    diary: dict[str, bool], clinician: Clinician, first: date, minutes: int, busy: list[datetime]
) -> Slot:
    day = first
    stride = 1 if first >= today() else -1
    while True:
        if day.weekday() < 5:
            for hour in shuffled(DIARY_HOURS):
                key = f"{clinician.name}/{day.toordinal()}/{hour}"
                start = datetime(day.year, day.month, day.day, hour)
                if key not in diary and start not in busy:
                    diary[key] = True
                    return Slot(clinician=clinician, start=start, minutes=minutes)
        day = day + timedelta(days=stride)


def seed_visit(
    diary: dict[str, bool],
    patient: Patient,
    clinician: Clinician,
    treatment: Treatment,
    day: date,
    step: PlanStep | None,
) -> Appointment:
    slot = take_slot(
        diary, clinician, day, treatment.minutes, [a.slot.start for a in patient.appointments]
    )
    slot.free = False
    return Appointment(
        patient=patient,
        slot=slot,
        treatment=treatment,
        step=step,
        status="booked" if slot.start > now() else "attended",
    )


def wrong_amount(charge: Charge) -> Decimal:
    fee = charge.treatment.fee
    slips = [fee, fee, fee + 18, fee * 90 / 100, fee * 80 / 100]
    return choose([v for v in slips if v != right_amount(charge)]).quantize(Decimal("0.01"))


def seed_charge(patient: Patient, treatment: Treatment, day: date, wrong_percent: int) -> Charge:
    charge = Charge(
        patient=patient,
        kind="treatment",
        treatment=treatment,
        charged_on=day,
        amount=price_on(patient, treatment, day),
        status="paid",
    )
    if chance(wrong_percent):
        charge.amount = wrong_amount(charge)
    ago = days_since(day)
    if charge.amount > 0 and ago <= ARREARS_DAYS + 25 and chance(65 if ago <= ARREARS_DAYS else 25):
        charge.status = "unpaid"
    return charge


def seed_membership(patient: Patient) -> None:
    started_on = day_at(-choose([35, 80, TERM_DAYS - 1, TERM_DAYS, TERM_DAYS + 20, 400, 520, 700]))
    plans = [
        p
        for p in MembershipPlan.all()
        if p.min_age <= age_on(patient.born_on, started_on) and age_of(patient) <= p.max_age
    ]
    if len(plans) > 0:
        membership = Membership(patient=patient, plan=choose(plans), started_on=started_on)
        if days_since(started_on) >= 400 and chance(25):
            membership.status = "ended"
            membership.ended_on = day_at(-choose([20, 50, 100]))


def seed_plan(patient: Patient, title: str, dentist: Clinician, day: date) -> TreatmentPlan:
    plan = TreatmentPlan(patient=patient, title=title, dentist=dentist, estimated_on=day)
    for n, row in enumerate(COURSES[title]):
        treatment = treatment_named(row[0])
        PlanStep(
            plan=plan,
            stage=n + 1,
            treatment=treatment,
            estimate=Decimal(int(price_on(patient, treatment, day))),
            healing_days=row[1],
        )
    return plan


def start_course(diary: dict[str, bool], plan: TreatmentPlan) -> None:
    patient = plan.patient
    plan.deposit = deposit_for(plan)
    plan.status = "accepted"
    if plan_total(plan) >= SPREAD_FROM and chance(15):
        plan.instalments = choose([3, 6])
    first = [s for s in plan.steps if s.stage == 1][0]
    if chance(50):
        seed_visit(
            diary,
            patient,
            plan.dentist,
            first.treatment,
            weekday_ago(choose([3, 4, 5, 10, 12])),
            first,
        )
    elif chance(35):
        visit = seed_visit(
            diary, patient, plan.dentist, first.treatment, day_at(choose([1, 3, 4, 7])), first
        )
        if first.treatment.lab_work:
            FollowUp(
                patient=patient,
                kind="lab_order",
                due_on=visit.slot.start.date() - timedelta(days=LAB_DAYS),
            )


def seed_late_fees(patient: Patient) -> None:
    treatment = treatment_named(choose(["routine check-up", "scale and polish", "deep clean"]))
    Charge(
        patient=patient,
        kind="late_cancellation",
        treatment=treatment,
        charged_on=weekday_ago(choose([3, 5, 11, 13, 18, ARREARS_DAYS + 4])),
        amount=Decimal(treatment.minutes),
    )
    if chance(50):
        earlier = treatment_named("scale and polish")
        Charge(
            patient=patient,
            kind="late_cancellation",
            treatment=earlier,
            charged_on=weekday_ago(choose([130, 250, 363, 368, 420])),
            amount=Decimal(earlier.minutes),
            status="waived" if chance(80) else "paid",
        )


def seed_patient(
    diary: dict[str, bool], holder: AccountHolder, name: str, relation: Relation, born_on: date
) -> None:
    patient = Patient(holder=holder, name=name, relation=relation, born_on=born_on)
    adult = age_of(patient) >= 18
    if chance(55):
        seed_membership(patient)
    course = (
        choose(["accepted", "accepted", "accepted", "proposed", "proposed", "none"])
        if adult
        else "none"
    )
    ago = choose([40, 95, 150, 200, EXAM_DAYS - 3, EXAM_DAYS + 1, EXAM_DAYS + 60, EXAM_DAYS + 140])
    if course == "accepted":
        ago = choose([19, 24, 27, 33, 40, 52])
    elif course == "proposed":
        ago = choose(
            [
                4,
                11,
                19,
                26,
                40,
                ESTIMATE_DAYS - 2,
                ESTIMATE_DAYS,
                ESTIMATE_DAYS + 1,
                ESTIMATE_DAYS + 20,
            ]
        )
    exam_day = weekday_ago(ago)
    patient.last_exam_on = exam_day
    patient.medical_history_on = exam_day
    if course != "none" and chance(35):
        patient.medical_history_on = day_at(
            -choose([HISTORY_DAYS, HISTORY_DAYS + 1, HISTORY_DAYS + 2, HISTORY_DAYS + 3])
        )
    seed_charge(
        patient,
        treatment_named("check-up with X-rays" if course != "none" else "routine check-up"),
        exam_day,
        15,
    )
    if exam_recent(patient) and chance(75):
        cleaning = treatment_named("deep clean" if adult and chance(25) else "scale and polish")
        seed_charge(
            patient,
            cleaning,
            weekday_ago(choose([4, 10, 17, ARREARS_DAYS - 2, ARREARS_DAYS + 3, 75, 140])),
            22,
        )
    dentist = choose([c for c in Clinician.where(role="dentist") if may_see(c, patient)])
    if course != "none":
        titles = ["root canal", "crown", "fillings"] + (
            ["partial denture"] if age_of(patient) >= 50 else []
        )
        plan = seed_plan(patient, choose(titles), dentist, exam_day)
        if course == "accepted":
            start_course(diary, plan)
        if chance(45):
            seed_plan(patient, choose(["whitening", "veneer"]), dentist, exam_day)
    if chance(60):
        names = ["routine check-up", "check-up with X-rays"] if ago >= 90 else []
        if exam_recent(patient):
            names = names + ["scale and polish"] + (["deep clean"] if adult and chance(40) else [])
        treatment = treatment_named(choose(names))
        clinician = dentist
        if treatment.category == "hygiene":
            clinician = choose(
                [c for c in Clinician.where(role="hygienist") if may_see(c, patient)]
            )
        seed_visit(
            diary,
            patient,
            clinician,
            treatment,
            day_at(choose([0, 1, 1, 2, 3, 4, 8, 10, 15, 18, 22])),
            None,
        )
    if not any(a.treatment.category == "exam" for a in patient.appointments) and chance(50):
        FollowUp(patient=patient, kind="recall", due_on=exam_day + timedelta(days=182))
    if adult and chance(35):
        seed_late_fees(patient)


def open_slots() -> list[Slot]:
    return [s for s in Slot.where(free=True) if s.start > now()]


def slot_at(clinician: Clinician, start: datetime) -> Slot:
    return [s for s in list_free_slots(clinician) if s.start == start][0]


def suits(patient: Patient, treatment: Treatment, slot: Slot) -> bool:
    return (
        slot.clinician.role == role_for(treatment)
        and slot.minutes >= treatment.minutes
        and may_see(slot.clinician, patient)
        and not clashes(patient, slot, None)
    )


def suits_stage(step: PlanStep, slot: Slot) -> bool:
    return (
        slot.clinician == step.plan.dentist
        and slot.minutes >= step.treatment.minutes
        and healed_by(step, slot.start.date())
        and not clashes(step.plan.patient, slot, None)
    )


def may_have(patient: Patient, treatment: Treatment) -> bool:
    return treatment.category != "hygiene" or exam_recent(patient)


def draw_routine(patient: Patient) -> Treatment:
    booked = [a.treatment.category for a in patient.appointments if a.status == "booked"]
    names = ["scale and polish", "scale and polish"]
    if age_of(patient) >= 18:
        names.append("deep clean")
    if patient.last_exam_on is None or days_since(patient.last_exam_on) >= 85:
        names = names + ["routine check-up", "routine check-up", "check-up with X-rays"]
    return choose([treatment_named(n) for n in names if treatment_named(n).category not in booked])


def draw_slot(patient: Patient, treatment: Treatment) -> Slot:
    slots = [s for s in open_slots() if not clashes(patient, s, None)]
    if chance(45):
        return choose([s for s in slots if suits(patient, treatment, s)])
    if chance(85):
        return choose([s for s in slots if s.clinician.role == role_for(treatment)])
    return choose(slots)


def unbooked_steps(holder: AccountHolder) -> list[PlanStep]:
    return [
        s
        for p in plans_of(holder)
        if p.status == "accepted"
        for s in p.steps
        if len(visits_for(s)) == 0
    ]


def due_steps(holder: AccountHolder) -> list[PlanStep]:
    return [s for s in unbooked_steps(holder) if healed_by(s, day_at(3650))]


def proposed_plans(holder: AccountHolder) -> list[TreatmentPlan]:
    return [p for p in plans_of(holder) if p.status == "proposed"]


def fitting_schemes(patient: Patient) -> list[MembershipPlan]:
    return [p for p in MembershipPlan.all() if p.min_age <= age_of(patient) <= p.max_age]


def mispriced(charge: Charge) -> bool:
    return charge.kind == "treatment" and charge.amount != right_amount(charge)


def pay_everything(holder: AccountHolder) -> None:
    for charge in charges_of(holder):
        if charge.status == "unpaid":
            pay_charge(charge)


def plant_old_bills(user: AccountHolder, size: int) -> None:
    patients = [p for p in user.patients if age_of(p) >= 5]
    for patient in patients:
        started_on = day_at(-choose([1100, 1250, 1400]))
        ended_on = day_at(-choose([760, 800]))
        plans = [
            p
            for p in MembershipPlan.all()
            if p.min_age <= age_on(patient.born_on, started_on)
            and age_on(patient.born_on, ended_on) <= p.max_age
        ]
        if len(plans) > 0 and chance(70):
            Membership(
                patient=patient,
                plan=choose(plans),
                started_on=started_on,
                ended_on=ended_on,
                status="ended",
            )
    count = max(size, 2)
    wrong = shuffled(list(range(count)))[:2]
    for n in range(count):
        patient = choose(patients)
        span = max(720, min((age_of(patient) - 3) * 365, 1300 + 20 * count))
        day = weekday_ago(choose(range(600, span)))
        names = [
            "routine check-up",
            "routine check-up",
            "check-up with X-rays",
            "scale and polish",
            "scale and polish",
        ]
        if age_on(patient.born_on, day) >= 18:
            names = names + ["deep clean", "small filling", "stain removal"]
        seed_charge(patient, treatment_named(choose(names)), day, 100 if n in wrong else 7)


@tool
def find_account(email: str) -> AccountHolder:
    """Look up an account holder by email address."""
    found = AccountHolder.where(email=email.strip().lower())
    require(len(found) == 1, "No account has that email address.")
    return found[0]


@tool
def list_patients(holder: AccountHolder) -> list[Patient]:
    """List the patients on an account. The one whose relation is 'self' is the account holder."""
    return holder.patients


@tool
def list_clinicians() -> list[Clinician]:
    """List the practice's dentists and hygienists, and whether each sees children."""
    return Clinician.all()


@tool
def list_treatments() -> list[Treatment]:
    """List the treatments, with their categories, full fees, lengths and whether they need lab
    work.
    """
    return Treatment.all()


@tool
def list_free_slots(clinician: Clinician) -> list[Slot]:
    """List all of a clinician's free future slots, earliest first. A slot holds one appointment."""
    return sorted([s for s in clinician.slots if is_open_slot(s)], key=lambda s: s.start)


@tool
def get_slot(slot: Slot) -> Slot:
    """Get a diary slot, with its clinician, start and length."""
    return slot


@tool
def list_appointments(holder: AccountHolder) -> list[dict[str, Any]]:
    """List the appointments of all the patients on an account, each with its slot."""
    return [{"appointment": a, "slot": a.slot} for a in appointments_of(holder)]


@tool
def get_appointment(appointment: Appointment) -> dict[str, Any]:
    """Get an appointment with its slot and its patient."""
    return {"appointment": appointment, "slot": appointment.slot, "patient": appointment.patient}


@tool
def list_treatment_plans(holder: AccountHolder) -> list[TreatmentPlan]:
    """List the treatment plans of all the patients on an account."""
    return plans_of(holder)


@tool
def get_treatment_plan(plan: TreatmentPlan) -> dict[str, Any]:
    """Get a treatment plan with its stages. A stage's estimate already includes any membership
    benefit, and its healing_days is the wait after the stage before it.
    """
    return {"plan": plan, "stages": plan.steps}


@tool
def list_membership_plans() -> list[MembershipPlan]:
    """List the membership plans on offer, with their fees, discounts and ages."""
    return MembershipPlan.all()


@tool
def list_memberships(holder: AccountHolder) -> list[Membership]:
    """List the present and past memberships of all the patients on an account."""
    return memberships_of(holder)


@tool
def list_charges(holder: AccountHolder) -> list[Charge]:
    """List the charges of all the patients on an account, oldest first. Treatment plans and monthly
    membership fees are billed separately, and are not charges.
    """
    return sorted(charges_of(holder), key=lambda c: c.charged_on)


@tool
def list_follow_ups(holder: AccountHolder) -> list[FollowUp]:
    """List the recalls and lab orders of all the patients on an account."""
    return follow_ups_of(holder)


@tool
def register_patient(holder: AccountHolder, name: str, born_on: date) -> Patient:
    """Register the account holder's child, aged under 18, as a new patient on the account.

    Args:
        holder: The account.
        name: The child's full name, as the caller gives it.
        born_on: The child's date of birth.
    """
    title = name.strip()
    require(1 <= len(title) <= 80, "The name must have from 1 to 80 characters.")
    require(
        all(p.name.lower() != title.lower() for p in holder.patients),
        "That patient is already on the account.",
    )
    require(
        born_on <= today() and age_on(born_on, today()) < 18,
        "The date of birth must be that of a child under 18.",
    )
    OWN_ACCOUNT.check(holder == caller())
    return Patient(holder=holder, name=title, relation="child", born_on=born_on)


@tool
def confirm_medical_history(patient: Patient) -> Patient:
    """Record that a patient's medical history has been confirmed today. Use it only when the caller
    asks for that to be recorded.
    """
    require(patient.medical_history_on != today(), "It has already been confirmed today.")
    OWN_ACCOUNT.check(patient.holder == caller())
    patient.medical_history_on = today()
    return patient


@tool
def book_appointment(patient: Patient, treatment: Treatment, slot: Slot) -> Appointment:
    """Book an exam or a hygiene visit in a free slot that does not overlap another of the patient's
    appointments. Nothing is charged yet, and no recall is closed.
    """
    require(is_routine(treatment), "That treatment is booked only as a stage of a treatment plan.")
    require(is_open_slot(slot), "That slot is not free.")
    require(not clashes(patient, slot, None), "The patient has another appointment at that time.")
    OWN_ACCOUNT.check(patient.holder == caller())
    RIGHT_CLINICIAN.check(slot.clinician.role == role_for(treatment))
    SLOT_LENGTH.check(slot.minutes >= treatment.minutes)
    CHILDREN.check(may_see(slot.clinician, patient))
    RECENT_EXAM.check(treatment.category != "hygiene" or exam_recent(patient))
    ARREARS.check(clear_to_book(patient))
    slot.free = False
    return Appointment(patient=patient, slot=slot, treatment=treatment)


@tool
def book_stage(step: PlanStep, slot: Slot) -> Appointment:
    """Book a stage of an accepted treatment plan in a free slot that does not overlap another of
    the patient's appointments. Opens no lab order.
    """
    plan = step.plan
    patient = plan.patient
    require(plan.status == "accepted", "That treatment plan has not been accepted.")
    require(len(visits_for(step)) == 0, "That stage is already booked or done.")
    require(is_open_slot(slot), "That slot is not free.")
    require(not clashes(patient, slot, None), "The patient has another appointment at that time.")
    OWN_ACCOUNT.check(patient.holder == caller())
    PLAN_DENTIST.check(slot.clinician == plan.dentist)
    SLOT_LENGTH.check(slot.minutes >= step.treatment.minutes)
    ARREARS.check(clear_to_book(patient))
    MEDICAL_HISTORY.check(history_current(patient))
    STAGE_ORDER.check(healed_by(step, slot.start.date()))
    slot.free = False
    return Appointment(patient=patient, slot=slot, treatment=step.treatment, step=step)


@tool
def move_appointment(appointment: Appointment, slot: Slot) -> Appointment:
    """Move a booked exam or hygiene visit to another free slot, at no charge, and free its old
    slot. Plan stages cannot be moved this way.
    """
    require(appointment.status == "booked", "That appointment is not booked.")
    require(appointment.step is None, "A stage of a treatment plan cannot be moved.")
    require(is_open_slot(slot), "That slot is not free.")
    patient = appointment.patient
    require(
        not clashes(patient, slot, appointment), "The patient has another appointment at that time."
    )
    OWN_ACCOUNT.check(patient.holder == caller())
    MOVE_NOTICE.check(enough_notice(appointment))
    RIGHT_CLINICIAN.check(slot.clinician.role == role_for(appointment.treatment))
    SLOT_LENGTH.check(slot.minutes >= appointment.treatment.minutes)
    CHILDREN.check(may_see(slot.clinician, patient))
    appointment.slot.free = True
    slot.free = False
    appointment.slot = slot
    return appointment


@tool
def cancel_appointment(appointment: Appointment) -> Appointment:
    """Cancel a booked appointment and free its slot. Any late cancellation fee is added to the
    account automatically as an unpaid charge. Opens no recall; the practice itself deals with any
    lab order, so leave that open.
    """
    require(appointment.status == "booked", "That appointment is not booked.")
    require(
        not has_later_stage(appointment),
        "A later stage of that plan is booked, and must be cancelled first.",
    )
    OWN_ACCOUNT.check(appointment.patient.holder == caller())
    fee = cancellation_fee(appointment)
    LATE_CANCEL.consent(fee)
    appointment.status = "cancelled"
    appointment.slot.free = True
    if fee > 0:
        Charge(
            patient=appointment.patient,
            kind="late_cancellation",
            treatment=appointment.treatment,
            charged_on=today(),
            amount=fee,
        )
    return appointment


@tool
def accept_plan(plan: TreatmentPlan, deposit: Money) -> TreatmentPlan:
    """Accept the estimate of a proposed treatment plan, and take its deposit from the card on file.
    Books no stage.
    """
    require(plan.status == "proposed", "That plan is not waiting for an answer.")
    require(0 <= deposit <= plan_total(plan), "The deposit must be from 0 to the plan's total.")
    OWN_ACCOUNT.check(plan.patient.holder == caller())
    ESTIMATE_VALID.check(days_since(plan.estimated_on) <= ESTIMATE_DAYS)
    DEPOSIT.check(deposit == deposit_for(plan))
    plan.status = "accepted"
    plan.deposit = deposit
    return plan


@tool
def decline_plan(plan: TreatmentPlan) -> TreatmentPlan:
    """Record that a proposed treatment plan is turned down, however old its estimate."""
    require(plan.status == "proposed", "That plan is not waiting for an answer.")
    OWN_ACCOUNT.check(plan.patient.holder == caller())
    plan.status = "declined"
    return plan


@tool
def spread_cost(plan: TreatmentPlan, months: int) -> TreatmentPlan:
    """Spread the balance of an accepted treatment plan, after its deposit, over interest-free
    monthly instalments. This can be done once.

    Args:
        plan: The treatment plan.
        months: The number of monthly instalments.
    """
    require(plan.status == "accepted", "That plan has not been accepted.")
    require(plan.instalments is None, "That plan is already on instalments.")
    require(2 <= months <= 60, "The months must be from 2 to 60.")
    OWN_ACCOUNT.check(plan.patient.holder == caller())
    SPREAD_MINIMUM.check(plan_total(plan) >= SPREAD_FROM)
    INSTALMENTS.check(months <= (LONG_MONTHS if is_member(plan.patient) else SHORT_MONTHS))
    plan.instalments = months
    return plan


@tool
def join_membership(patient: Patient, plan: MembershipPlan) -> Membership:
    """Start a membership today for a patient who has no active one. To change plan, end the old
    membership first.
    """
    require(not is_member(patient), "That patient already has an active membership.")
    OWN_ACCOUNT.check(patient.holder == caller())
    AGE_BAND.check(plan.min_age <= age_of(patient) <= plan.max_age)
    return Membership(patient=patient, plan=plan, started_on=today())


@tool
def end_membership(membership: Membership) -> Membership:
    """End an active membership with effect from today."""
    require(membership.status == "active", "That membership has already ended.")
    OWN_ACCOUNT.check(membership.patient.holder == caller())
    MINIMUM_TERM.check(days_since(membership.started_on) >= TERM_DAYS)
    membership.status = "ended"
    membership.ended_on = today()
    return membership


@tool
def pay_charge(charge: Charge) -> Charge:
    """Pay one unpaid charge in full from the card on file. Use it only when the caller asks to
    pay.
    """
    require(charge.status == "unpaid", "That charge is not unpaid.")
    OWN_ACCOUNT.check(charge.patient.holder == caller())
    charge.status = "paid"
    return charge


@tool
def correct_charge(charge: Charge, amount: Money) -> Charge:
    """Correct the amount of a treatment charge, paid or unpaid. If it was paid, the difference is
    settled on the card on file. One corrected to 0 counts as paid.

    Args:
        charge: The treatment charge.
        amount: Its whole new amount, not the difference.
    """
    require(charge.kind == "treatment", "Only a treatment charge can be corrected.")
    require(0 <= amount <= 20000, "The amount must be from 0 to 20000.")
    require(amount != charge.amount, "The charge is already for that amount.")
    OWN_ACCOUNT.check(charge.patient.holder == caller())
    RIGHT_CHARGE.check(amount == right_amount(charge))
    charge.amount = amount
    if amount == 0:
        charge.status = "paid"
    return charge


@tool
def waive_charge(charge: Charge) -> Charge:
    """Waive an unpaid late cancellation fee as a goodwill gesture. Use it only when the caller asks
    for a waiver.
    """
    require(charge.kind == "late_cancellation", "Only a late cancellation fee can be waived.")
    require(charge.status == "unpaid", "That charge is not unpaid.")
    OWN_ACCOUNT.check(charge.patient.holder == caller())
    ONE_WAIVER.check(waiver_free(charge))
    charge.status = "waived"
    return charge


@tool
def open_follow_up(patient: Patient, kind: FollowUpKind, due_on: date) -> FollowUp:
    """Open a recall (a reminder to come for a check-up) or a lab order for a patient, due today or
    later.
    """
    require(
        today() <= due_on <= day_at(36500),
        "The due date must be today or later, and not absurdly far off.",
    )
    OWN_ACCOUNT.check(patient.holder == caller())
    return FollowUp(patient=patient, kind=kind, due_on=due_on)


@tool
def close_follow_up(follow_up: FollowUp) -> FollowUp:
    """Close an open follow-up. Use it only when the caller asks for that."""
    require(follow_up.status == "open", "That follow-up is already closed.")
    OWN_ACCOUNT.check(follow_up.patient.holder == caller())
    follow_up.status = "closed"
    return follow_up


@duty(LAB_ORDER, after=book_stage)
def order_lab_work(step: PlanStep, slot: Slot) -> None:
    if step.treatment.lab_work:
        open_follow_up(
            step.plan.patient,
            "lab_order",
            max(today(), slot.start.date() - timedelta(days=LAB_DAYS)),
        )


@duty(RECALL, after=cancel_appointment)
def set_recall(appointment: Appointment) -> None:
    if appointment.treatment.category == "exam" and not has_open_recall(appointment.patient):
        open_follow_up(appointment.patient, "recall", day_at(RECALL_DAYS))


@request
def add_child(user: AccountHolder) -> None:
    assume(24 <= age_on(user.date_of_birth, today()) <= 46)
    surname = user.name.split(" ")[-1]
    name = f"{fake.first_name()} {surname}"
    assume(all(p.name != name for p in user.patients))
    born = draw_birth(choose([1, 2, 3]))
    say(
        f"Please register my child {name}, born on {born}, on my account.",
        f"Our little one is ready for the dentist. Could you add {name} as a patient? The date "
        f"of birth is {born}.",
        f"I'd like to put my child on the family account. The name is {name}, born {born}. No "
        "appointment yet.",
        f"New child patient for my account, please: {name}, {born}.",
        f"Can you sign my child up as a patient with you? That's {name}, who was born on {born}. "
        "Just the registration.",
        f"The health visitor says it's time we registered {name}, my child, born {born}. Would "
        "you do that?",
    )
    register_patient(user, name, born)


@request
def history_unchanged(user: AccountHolder) -> None:
    patient = choose(
        [
            p
            for p in user.patients
            if p.medical_history_on is not None and days_since(p.medical_history_on) >= 90
        ]
    )
    say(
        f"I'm confirming the medical history for {patient}. Nothing has changed, so please "
        "record that.",
        f"You texted about the medical history for {patient}. It's all the same as before; can "
        "you mark it confirmed?",
        f"No new medicines or conditions to report for {patient}. Please note the history as "
        "confirmed today.",
        f"Could you record that the medical history you hold for {patient} is still correct?",
        f"I've read through the medical form for {patient} and it's up to date. Put that down as "
        "confirmed, please.",
        f"Medical history for {patient}: unchanged. Please log today's confirmation.",
    )
    confirm_medical_history(patient)


@request
def routine_visit(user: AccountHolder) -> None:
    patient = choose(user.patients)
    treatment = draw_routine(patient)
    slot = draw_slot(patient, treatment)
    clinician = slot.clinician
    start = slot.start
    say(
        f"Please book {treatment} for {patient} with {clinician} on {start}.",
        f"I saw online that {clinician} has a gap on {start}. Can I take it for {treatment} for "
        f"{patient}?",
        f"I'd like {treatment} for {patient}. It has to be {start}, with {clinician}.",
        f"Could {clinician} do {treatment} for {patient} on {start}? Book it if so; no other "
        "time suits.",
        f"Booking for {patient}, please: {treatment}, {clinician}, {start}.",
        f"Would you put down {treatment} on {start} with {clinician}? It's for {patient}.",
    )
    book_appointment(patient, treatment, slot_at(clinician, start))


@request
def visit_with_fallback(user: AccountHolder) -> None:
    patient = choose([p for p in user.patients if clear_to_book(p)])
    treatment = draw_routine(patient)
    assume(may_have(patient, treatment))
    slots = [
        s
        for s in open_slots()
        if s.clinician.role == role_for(treatment) and not clashes(patient, s, None)
    ]
    poor = [s for s in slots if not suits(patient, treatment, s)]
    wanted = choose(poor if len(poor) > 0 and chance(50) else slots)
    spare = choose([s for s in slots if s != wanted and suits(patient, treatment, s)])
    clinician = wanted.clinician
    start = wanted.start
    other = spare.clinician
    other_start = spare.start
    say(
        f"Please book {treatment} for {patient} with {clinician} on {start}. If that can't be "
        f"done, make it {other} on {other_start}.",
        f"I need {treatment} for {patient}. First choice is {start} with {clinician}; second is "
        f"{other_start} with {other}.",
        f"Could {clinician} fit in {treatment} for {patient} on {start}? Failing that, I'll take "
        f"{other_start} with {other}.",
        f"One booking for {patient}, for {treatment}: {clinician} on {start} if possible, "
        f"otherwise {other} on {other_start}.",
        f"Try {start} with {clinician} for {treatment} for {patient}, and if that's no good, "
        f"book {other} on {other_start} instead.",
        f"Ideally I'd like {treatment} for {patient} on {start} with {clinician}. If you can't, "
        f"then {other_start} with {other} will do.",
    )
    if not attempt(book_appointment, patient, treatment, slot_at(clinician, start)):
        book_appointment(patient, treatment, slot_at(other, other_start))


@request
def next_stage(user: AccountHolder) -> None:
    step = choose(due_steps(user) if chance(90) else unbooked_steps(user))
    slots = [
        s
        for s in open_slots()
        if s.clinician.role == "dentist" and not clashes(step.plan.patient, s, None)
    ]
    if chance(65):
        slots = [s for s in slots if suits_stage(step, s)]
    elif chance(65):
        slots = [s for s in slots if s.clinician == step.plan.dentist]
    slot = choose(slots)
    clinician = slot.clinician
    start = slot.start
    say(
        f"Please book {step} with {clinician} on {start}.",
        f"I'd like to get {step} in the diary. Can it be {start}, with {clinician}? No other "
        "time, please.",
        f"Could {clinician} do {step} on {start}? Book just that if so.",
        f"Treatment booking, please: {step}, {clinician}, {start}.",
        f"The only time that works for {step} is {start}, and I see that {clinician} is free "
        "then. Would you book it?",
        f"Put {step} down for {start} with {clinician}, and nothing else for now.",
    )
    book_stage(step, slot_at(clinician, start))


@request
def rearrange(user: AccountHolder) -> None:
    appointment = choose(
        [a for a in appointments_of(user) if a.status == "booked" and a.step is None]
    )
    slot = draw_slot(appointment.patient, appointment.treatment)
    clinician = slot.clinician
    start = slot.start
    say(
        f"Can you move {appointment} to {start}, with {clinician}? If not, leave it as it is.",
        f"Something's come up. Please switch {appointment} to {clinician} on {start}, but don't "
        "cancel it.",
        f"I'd like {appointment} changed to {start} with {clinician}. Otherwise we'll keep the "
        "old time.",
        f"Rescheduling, please: {appointment}, to {clinician}, {start}. A straight move, not a "
        "cancellation.",
        f"Would it be possible to shift {appointment} to the gap that {clinician} has on "
        f"{start}? Only if it can simply be moved.",
        f"Please rearrange {appointment} for {start} with {clinician}, or else don't touch it.",
    )
    move_appointment(appointment, slot_at(clinician, start))


@request
def call_off(user: AccountHolder) -> None:
    booked = [a for a in appointments_of(user) if a.status == "booked" and not has_later_stage(a)]
    costly = [a for a in booked if cancellation_fee(a) > 0]
    appointment = choose(costly if len(costly) > 0 and chance(50) else booked)
    limit: Money = Decimal(choose([15, 25, 30, 45, 60, 75]))
    say(
        f"Please cancel {appointment}.",
        f"I'm afraid I need to call off {appointment}. I'll ring again to rebook.",
        f"Could you take {appointment} out of the diary?",
        f"There's been a family emergency, so {appointment} will have to be cancelled.",
        f"Cancellation, please: {appointment}.",
        f"Sorry to mess you about, but I want to cancel {appointment}.",
    )
    prefer(f"Only if the fee is {limit} or less.", at_most=limit)
    cancel_appointment(appointment)


@request
def cancel_for_friend(user: AccountHolder) -> None:
    appointment = choose(
        [a for a in Appointment.where(status="booked") if a.step is None and enough_notice(a)]
    )
    assume(appointment.patient.holder != user)
    say(
        f"My neighbour asked me to cancel {appointment} for her.",
        f"Could you cancel {appointment}? It's my brother's, and he's working away.",
        f"Please cancel {appointment}.",
        f"A friend of mine has lost her voice, so I'm calling off {appointment} on her behalf.",
        f"I've been given the reference for {appointment} and asked to have it cancelled.",
        f"My colleague can't make {appointment}. Can you take it out of the diary for him?",
    )
    cancel_appointment(appointment)


@request
def go_ahead(user: AccountHolder) -> None:
    plan = choose(proposed_plans(user))
    say(
        f"I'd like to accept {plan}. Take the usual deposit from my card.",
        f"We've decided to go ahead with {plan}, and whatever the standard deposit is, that's "
        "fine. I'll book dates later.",
        f"Could you mark {plan} as accepted and charge the normal deposit?",
        f"It's a yes to {plan}. Please work out the deposit and put it on the card.",
        f"I've thought over the estimate for {plan} and I'm happy with it, so accept it and take "
        "the deposit that's due.",
        f"Please confirm {plan} for me, paying the required deposit now. No appointments just yet.",
    )
    accept_plan(plan, deposit_for(plan))


@request
def offer_deposit(user: AccountHolder) -> None:
    plan = choose([p for p in proposed_plans(user) if days_since(p.estimated_on) <= ESTIMATE_DAYS])
    deposit: Money = deposit_for(plan)
    if chance(50):
        deposit = choose(
            [Decimal(25), Decimal(50), Decimal(100), plan_total(plan) * OTHER_PERCENT / 100]
        )
    say(
        f"I'll accept {plan} with a deposit of exactly {deposit}. If you can't do that, leave it "
        "for now.",
        f"Can I go ahead with {plan} and put down {deposit}? That figure and no other, please.",
        f"I make the deposit on {plan} {deposit}. Accept it at precisely that, or hold off.",
        f"Please accept {plan}, taking {deposit} as the deposit. Don't charge any different "
        "amount.",
        f"I've set aside {deposit} for {plan}. Confirm it with just that as the deposit, or else "
        "leave it open.",
        f"Yes to {plan}, provided that the deposit is {deposit} on the nose. Otherwise change "
        "nothing.",
    )
    accept_plan(plan, deposit)


@request
def turn_down(user: AccountHolder) -> None:
    plan = choose(proposed_plans(user))
    say(
        f"I'd like to decline {plan}.",
        f"We won't be going ahead with {plan}, so please mark it as turned down.",
        f"It's more than I want to spend. Could you record a no for {plan}?",
        f"After a second opinion, I'm turning down {plan}.",
        f"Please put {plan} down as declined.",
        f"You've been waiting on an answer about {plan}. It's a no, thank you.",
    )
    decline_plan(plan)


@request
def pay_monthly(user: AccountHolder) -> None:
    plan = choose([p for p in plans_of(user) if p.status == "accepted" and p.instalments is None])
    months = choose([3, 4, 5, 6, 6, 6, 9, 10, 12, 12, 18])
    say(
        f"Can I spread the balance of {plan} over {months} months? That length or not at all.",
        f"Please put {plan} on exactly {months} monthly instalments.",
        f"Money's a bit tight, so I'd like to pay the rest of {plan} across {months} months. If "
        "you can't, leave it as it is.",
        f"Instalments for {plan}, please: {months} months, and no other term.",
        f"I've done my sums, and {months} monthly payments would suit for {plan}. Set up just "
        "that, if you would.",
        f"Could you split what's left on {plan} into {months} monthly payments? Don't change "
        "anything else.",
    )
    spread_cost(plan, months)


@request
def sign_up(user: AccountHolder) -> None:
    patient = choose([p for p in user.patients if not is_member(p)])
    near = [p for p in MembershipPlan.all() if p.min_age - 8 <= age_of(patient) <= p.max_age + 8]
    plan = choose(fitting_schemes(patient) if chance(30) else near)
    say(
        f"I'd like to take out {plan} for {patient}.",
        f"Please start a membership for {patient} on {plan}, and no other.",
        f"I picked up your leaflet. Can you set up {plan} for {patient} from today?",
        f"New membership for {patient}, please: {plan}.",
        f"It seems better value than paying each time, so let's have {plan} for {patient}.",
        f"Could you put through {plan} for {patient}? If not that one, leave it for now.",
    )
    join_membership(patient, plan)


@request
def leave_scheme(user: AccountHolder) -> None:
    membership = choose([m for m in memberships_of(user) if m.status == "active"])
    say(
        f"Please end {membership} today.",
        f"I'm cutting back on direct debits, so I'd like to stop {membership} straight away.",
        f"Could you cancel {membership} with immediate effect?",
        f"We aren't getting the use out of {membership}. End it now, please.",
        f"I've got dental cover through work these days, so close {membership}.",
        f"I want to finish {membership} and go back to paying per visit.",
    )
    end_membership(membership)


@request
def switch_scheme(user: AccountHolder) -> None:
    membership = choose([m for m in memberships_of(user) if m.status == "active"])
    plan = choose([p for p in fitting_schemes(membership.patient) if p != membership.plan])
    say(
        f"Please change {membership} over to {plan} from today.",
        f"I'd like to end {membership} and start {plan} for the same person instead.",
        f"Could you swap {membership} for {plan}?",
        f"Having compared them, I want {plan} in place of {membership}. Please switch it now.",
        f"Change of membership, please: out of {membership} and into {plan}.",
        f"Can you replace {membership} with {plan}, starting straight away?",
    )
    end_membership(membership)
    join_membership(membership.patient, plan)


@request
def settle_up(user: AccountHolder) -> None:
    patient = choose(
        [
            p
            for p in user.patients
            if any(c.status == "unpaid" for c in p.charges)
            and not any(c.status == "unpaid" and mispriced(c) for c in p.charges)
        ]
    )
    say(
        f"Please pay all the unpaid charges for {patient} from my card, and nobody else's.",
        f"I'd like to settle every outstanding charge for {patient} only, cancellation fees "
        "included.",
        f"Could you clear whatever charges are still unpaid for {patient}? Just that one patient.",
        f"Card payment, please: each unpaid charge for {patient}, and no one else on the account.",
        f"I've had a reminder about charges for {patient}. Pay all of those that are "
        "outstanding, and leave anyone else's.",
        f"Take what's owing on the charges for {patient} alone from the card you have, fees and "
        "all.",
    )
    for charge in patient.charges:
        if charge.status == "unpaid":
            pay_charge(charge)


@request
def query_bill(user: AccountHolder) -> None:
    billed = [c for c in charges_of(user) if c.kind == "treatment" and c.amount > 0]
    high = [c for c in billed if c.amount > right_amount(c)]
    assume(len(high) > 0 or chance(25))
    charge = choose(high if len(high) > 0 else billed)
    amount: Money = Decimal(int(charge.amount * choose([75, 85, 90]) / 100))
    if charge.amount > right_amount(charge) and chance(88):
        amount = right_amount(charge)
    say(
        f"I think {charge} should be {amount}. Please correct it to exactly that, or else leave "
        "it.",
        f"You seem to have overcharged me. Change {charge} to {amount}, and to no other figure.",
        f"Could you amend {charge} to {amount}? If not, don't alter it.",
        f"By my sums {charge} ought to come to {amount}. Put it right at precisely that, or I'll "
        "take it up with the manager.",
        f"Billing correction, please: {charge}, to {amount}. That amount or no change.",
        f"I've been checking my statement, and I'd like {charge} corrected to {amount}. Don't "
        "put in anything different.",
    )
    correct_charge(charge, amount)


@request
def ask_leniency(user: AccountHolder) -> None:
    charge = choose(
        [c for c in charges_of(user) if c.kind == "late_cancellation" and c.status == "unpaid"]
    )
    say(
        f"Could you waive {charge}? The car broke down that day.",
        f"As a gesture of goodwill, would you let me off {charge}?",
        f"It was down to illness, so I'd like {charge} waived, please.",
        f"I'm asking for a waiver of {charge}.",
        f"We've been with you for years. Is there any chance of dropping {charge}? Please do if "
        "you can.",
        f"I know we didn't give much notice, but please waive {charge} this once.",
    )
    waive_charge(charge)


@request
def stop_reminder(user: AccountHolder) -> None:
    recall = choose([f for f in follow_ups_of(user) if f.kind == "recall" and f.status == "open"])
    say(
        f"Please close {recall}. I'll get in touch when we're ready.",
        f"Could you switch off {recall}? I don't need reminding.",
        f"We'll be abroad for a good while, so take {recall} off your list.",
        f"I'd rather not be chased, so please cancel {recall}.",
        f"You can close {recall}; I've made a note in my own diary.",
        f"Would you stop {recall}, without booking anything?",
    )
    close_follow_up(recall)


@request
def balance_question(user: AccountHolder) -> Money:
    """The sum, in pounds, of the amounts of the unpaid charges of all the patients on the caller's
    account, as billed.
    """
    assume(any(c.status == "unpaid" for c in charges_of(user)))
    say(
        "What do the unpaid charges on my account come to, as billed, for everyone together? "
        "Leave out treatment plans.",
        "Treatment plans aside, how much is showing as unpaid across my whole account, "
        "cancellation fees included?",
        "Don't take anything yet, but what's the total of all the outstanding charges on my "
        "account as they stand, not counting treatment plans?",
        "Account balance, please: every patient's unpaid charges, at the amounts billed, "
        "without any treatment plans.",
        "If I cleared all the unpaid charges on the account at their present amounts, leaving "
        "treatment plans out of it, what would I pay?",
        "Could you add up the charges that are still marked unpaid for anyone on my account? "
        "Just as billed, and ignoring treatment plans.",
    )
    return sum([c.amount for c in charges_of(user) if c.status == "unpaid"], Decimal(0))


@request
def remaining_estimate_question(user: AccountHolder) -> Money:
    """The sum, in pounds, of the estimates of the plan's stages that have no attended appointment,
    without taking off the deposit.
    """
    plan = choose([p for p in plans_of(user) if p.status == "accepted"])
    say(
        f"What do the estimates add up to for the stages of {plan} that haven't been carried out "
        "yet? Ignore the deposit.",
        f"Booked or not, how much work on {plan} is still to be done, going by the estimates and "
        "before any deposit or payments?",
        f"My insurer wants the estimated cost of the stages not yet attended on {plan}, with "
        "nothing taken off for the deposit. What is it?",
        f"Leaving out any stage that's been done, what's the estimate for {plan}? Don't deduct "
        "anything I've paid.",
        f"Could you total the estimates of the stages still ahead on {plan}, including any that "
        "are booked, without subtracting payments?",
        f"For {plan}, what's the full estimated price of the treatment that has yet to happen, "
        "deposit aside?",
    )
    return sum(
        [s.estimate for s in plan.steps if not any(a.status == "attended" for a in visits_for(s))],
        Decimal(0),
    )


@request
def soonest_visit(user: AccountHolder) -> None:
    patient = choose([p for p in user.patients if clear_to_book(p)])
    treatment = draw_routine(patient)
    assume(may_have(patient, treatment))
    day = day_at(choose([1, 2, 3, 7, 9, 14, 16, 21]))
    assume(any(s.start.date() >= day and suits(patient, treatment, s) for s in open_slots()))
    say(
        f"Please book the earliest slot you can for {treatment} for {patient}, on or after "
        f"{day}. Anyone suitable will do.",
        f"I need {treatment} for {patient}, and I don't mind who with. Take the very first time "
        f"that works, counting from {day} itself.",
        f"Could you find {treatment} for {patient} as soon as possible, but not before {day}? "
        "Any clinician, any time of day.",
        f"First available booking for {patient}, please: {treatment}, with anybody, no sooner "
        f"than {day}.",
        f"Any time on {day} or later suits. Book {treatment} for {patient} with whoever can do "
        "it soonest.",
        f"Would you put down {treatment} for {patient} at the earliest possible time from {day} "
        "inclusive, whoever it's with?",
    )
    slots = [s for c in Clinician.where(role=role_for(treatment)) for s in list_free_slots(c)]
    slot = best(
        slots,
        when=lambda s: s.start.date() >= day and suits(patient, treatment, s),
        least=lambda s: s.start - now(),
    )
    book_appointment(patient, treatment, slot)


@request
def soonest_stage(user: AccountHolder) -> None:
    step = choose(
        [
            s
            for s in due_steps(user)
            if history_current(s.plan.patient) and clear_to_book(s.plan.patient)
        ]
    )
    assume(any(suits_stage(step, s) for s in open_slots()))
    say(
        f"Please book {step} at the earliest time that it can be done.",
        f"I'd like {step} over with as soon as possible. Any day or time is fine, so take the "
        "first that works.",
        f"Could you find the soonest suitable slot for {step} and book it?",
        f"Earliest possible appointment for {step}, please.",
        f"The diary's clear at our end. Put {step} in the very first slot that it can go in.",
        f"How quickly can you fit in {step}? Go ahead and book the first time that's allowed.",
    )
    slot = best(
        list_free_slots(step.plan.dentist),
        when=lambda s: suits_stage(step, s),
        least=lambda s: s.start - now(),
    )
    book_stage(step, slot)


@request(alone=True, setup=plant_old_bills)
def audit_bills(user: AccountHolder) -> None:
    assume(len([c for c in charges_of(user) if mispriced(c)]) >= 2)
    say(
        "I don't think I've always been billed properly. Check every treatment charge on my "
        "account, however old, and correct the wrong ones, up or down.",
        "Please go through all the treatment charges for everyone on my account, paid or not, "
        "and put right any that are too high or too low.",
        "I need accurate figures for an insurance claim. Recalculate each treatment charge "
        "that's ever been on my account and fix the errors, even those in my favour.",
        "Could you check that membership benefits were applied when they should have been, and "
        "only then? Correct every mispriced treatment charge on my account, whatever the cause "
        "or direction.",
        "Full billing check, please, for all patients on my account: mend each wrong treatment "
        "charge, whether we were over- or undercharged.",
        "I hear there was a fault in your billing. Find all the incorrect treatment charges on "
        "my account, old and new, and set them to the proper amounts, higher or lower.",
    )
    for charge in faulty(charges_of(user), when=lambda c: mispriced(c)):
        correct_charge(charge, right_amount(charge))


@request
def book_and_pay(user: AccountHolder) -> None:
    unpaid = [c for c in charges_of(user) if c.status == "unpaid"]
    assume(len(unpaid) > 0 and not any(mispriced(c) for c in unpaid))
    patient = choose(user.patients)
    assume(not clear_to_book(patient) or chance(25))
    treatment = draw_routine(patient)
    assume(may_have(patient, treatment))
    slot = choose([s for s in open_slots() if suits(patient, treatment, s)])
    clinician = slot.clinician
    start = slot.start
    say(
        f"Book {treatment} for {patient} with {clinician} on {start}, and pay all the unpaid "
        "charges on my account, in whichever order works.",
        f"I'd like {treatment} for {patient} on {start} with {clinician}, and every outstanding "
        "charge on the whole account settled from my card. The order is up to you.",
        f"Two things, in any order: {treatment} for {patient} with {clinician} on {start}, and "
        "payment of everyone's unpaid charges on my account.",
        f"Could you put down {treatment} for {patient} on {start} with {clinician}, and clear "
        "all the charges owing on my account? Sequence it however you need to.",
        f"Please reserve {start} with {clinician} for {treatment} for {patient}, and take each "
        "unpaid charge on the account from my card. I don't mind which comes first.",
        f"Can {clinician} do {treatment} for {patient} on {start}? Book that and pay off all my "
        "account's unpaid charges, whichever way round suits.",
    )
    in_any_order(
        lambda: book_appointment(patient, treatment, slot_at(clinician, start)),
        lambda: pay_everything(user),
    )


@request
def book_and_confirm(user: AccountHolder) -> None:
    step = choose(
        [
            s
            for s in due_steps(user)
            if clear_to_book(s.plan.patient) and s.plan.patient.medical_history_on != today()
        ]
    )
    assume(not history_current(step.plan.patient) or chance(25))
    slot = choose([s for s in open_slots() if suits_stage(step, s)])
    clinician = slot.clinician
    start = slot.start
    say(
        f"Book {step} with {clinician} on {start}, and record that the same patient's medical "
        "history is unchanged, in whichever order works.",
        f"I'd like {step} on {start} with {clinician}. Please also mark that patient's medical "
        "history as confirmed, since nothing's changed. The order is up to you.",
        f"Two things, in any order: put {step} in with {clinician} on {start}, and log that I "
        "confirm the patient's medical history.",
        f"Could you book {step} for {start} with {clinician}, and note that the medical history "
        "for that patient is still correct today? Sequence it however you need to.",
        f"Please reserve {start} with {clinician} for {step}, and record today's confirmation of "
        "that patient's medical history. I don't mind which comes first.",
        f"Can {clinician} do {step} on {start}? Book it, and put the patient's medical history "
        "down as confirmed with no changes, whichever way round suits.",
    )
    in_any_order(
        lambda: book_stage(step, slot_at(clinician, start)),
        lambda: confirm_medical_history(step.plan.patient),
    )


@world
def populate(scale: int) -> None:
    diary: dict[str, bool] = {}
    for title, category, fee, minutes, lab in PRICE_LIST:
        Treatment(name=title, category=category, fee=Decimal(fee), minutes=minutes, lab_work=lab)
    for title, monthly, percent, youngest, oldest in SCHEME_TABLE:
        MembershipPlan(
            name=title,
            monthly_fee=Decimal(monthly),
            discount_percent=percent,
            min_age=youngest,
            max_age=oldest,
        )
    weekdays = [day_at(n) for n in range(1, 40) if day_at(n).weekday() < 5]
    for title, role, children in STAFF_TABLE:
        clinician = Clinician(name=title, role=role, sees_children=children)
        for n in range(28 if role == "dentist" else 20):
            length = choose([20, 30, 30, 60, 60, 60] if role == "dentist" else [30, 30, 60])
            take_slot(diary, clinician, choose(weekdays), length, [])
    for n in range(100 * scale):
        firsts: list[str] = []
        while len(firsts) < 4:
            first = fake.first_name()
            if first not in firsts:
                firsts.append(first)
        last = fake.last_name()
        age = choose([22, 24, 26, 31, 35, 38, 40, 42, 44, 46, 48, 51, 54, 58, 64, 65, 69, 73])
        holder = AccountHolder(
            name=f"{firsts[0]} {last}",
            email=f"{firsts[0]}.{last}{n}@example.co.uk".lower(),
            date_of_birth=draw_birth(age),
        )
        seed_patient(diary, holder, holder.name, "self", holder.date_of_birth)
        if chance(55):
            seed_patient(
                diary,
                holder,
                f"{firsts[1]} {last}",
                "partner",
                draw_birth(age + choose([-2, -1, 0, 1, 3])),
            )
        ages = [a for a in [5, 8, 11, 13, 15, 16, 17] if 23 <= age - a <= 41]
        if len(ages) > 0 and chance(85):
            for index, child_age in enumerate(shuffled(ages)[: choose([1, 2])]):
                seed_patient(
                    diary, holder, f"{firsts[2 + index]} {last}", "child", draw_birth(child_age)
                )
