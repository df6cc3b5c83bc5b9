"""A weekly payroll console in which signed-in payroll officers check timesheets, work out overtime,
manage deductions, close pay runs and correct payslips, all before tax, for the pay groups that they
look after.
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
    request,
    require,
    say,
    shuffled,
    some,
    tool,
    varies,
    world,
)

Level = Literal["assistant", "officer", "senior"]
SchemeKind = Literal["voluntary", "court_order"]
RunStatus = Literal["open", "closed", "paid"]
CorrectionKind = Literal["back_pay", "recovery"]
NoticeKind = Literal["timesheet_returned", "recovery_raised"]
LONG_WEEK = varies(48, 46, 50)
AMEND_HOURS = varies(4, 3, 5)
OVERTIME_HOURS = varies(12, 10, 14)
REOPEN_DAYS = varies(2, 3)
RAISE_PERCENT = varies(8, 6, 10)
DEDUCTION_PERCENT = varies(10, 15, 20)
RECOVERY_DAYS = varies(10, 7, 12)
ASSISTANT_LIMIT = varies(75, 60, 90)
OFFICER_LIMIT = varies(150, 120, 180)
LEVEL_CYCLE: list[Level] = [
    "assistant",
    "officer",
    "senior",
    "officer",
    "assistant",
    "officer",
    "senior",
]
TRADES = ["Warehouse", "Production", "Maintenance", "Catering", "Security"]
TRADE_HOURS = [39, 40, 38, 37, 40]
TRADE_PERCENTS = [150, 140, 160, 130, 150]
TRADE_MINIMUM_CENTS = [1480, 1540, 1820, 1420, 1560]
JOB_TITLES: dict[str, list[str]] = {
    "Warehouse": ["picker", "packer", "forklift driver", "stock controller", "loader"],
    "Production": [
        "machine operator",
        "assembler",
        "quality checker",
        "line leader",
        "material handler",
    ],
    "Maintenance": ["electrician", "fitter", "plumber", "welder", "groundskeeper"],
    "Catering": ["cook", "kitchen porter", "counter assistant", "baker", "barista"],
    "Security": [
        "gate guard",
        "patrol guard",
        "control room operator",
        "receptionist",
        "dog handler",
    ],
}
SITES = [
    "Athlone",
    "Carlow",
    "Cork",
    "Drogheda",
    "Dundalk",
    "Ennis",
    "Galway",
    "Kilkenny",
    "Limerick",
    "Mallow",
    "Mullingar",
    "Naas",
    "Navan",
    "Portlaoise",
    "Shannon",
    "Sligo",
    "Swords",
    "Tralee",
    "Waterford",
    "Wexford",
]
VOLUNTARY_SCHEMES: dict[str, int] = {
    "Pension Top-Up": 12,
    "Credit Union Savings": 0,
    "Bike to Work": 52,
    "Health Plan": 26,
    "Holiday Savings Club": 8,
    "Commuter Ticket": 4,
}
COURT_SCHEMES = ["Maintenance Order", "Court Fine Order"]


class Officer(Entity, id="OFF-####"):
    name: str = field(unique=True)
    email: str = field(unique=True)
    level: Level
    groups: list[PayGroup] = back("officer")


class Agreement(Entity, id="AGR-###"):
    name: str = field(unique=True)
    standard_hours: int = field(description="The hours in a standard working week.")
    overtime_percent: int = field(
        label="overtime percentage",
        description="What an overtime hour pays, as a percentage of the hourly rate.",
    )
    minimum_rate: Money

    def valid(self) -> bool:
        return self.standard_hours > 0 and self.overtime_percent >= 100 and self.minimum_rate > 0


class PayWeek(Entity, id="WK-####"):
    number: int = field(unique=True, label="week number")
    ends_on: date = field(description="The Sunday on which the working week ends.")


class PayGroup(Entity, id="GRP-#####", owner="officer"):
    officer: Officer
    name: str
    agreement: Agreement
    workers: list[Worker] = back("group")
    runs: list[PayRun] = back("group")

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} group", f"my pay group on the {self.agreement.name}"]


class Worker(Entity, id="WRK-######", owner="group.officer"):
    group: PayGroup
    name: str
    staff_number: str = field(unique=True)
    job_title: str
    hourly_rate: Money
    long_hours_opt_in: bool = field(label="opt-in to long hours")
    bank_verified: bool = field(
        default=True,
        label="bank verification",
        description="False while a change of bank details awaits confirmation.",
    )
    timesheets: list[Timesheet] = back("worker")
    deductions: list[Deduction] = back("worker")
    notices: list[Notice] = back("worker")

    def valid(self) -> bool:
        return self.hourly_rate > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.name}",
            f"worker {self.staff_number}",
            f"the {self.job_title} in {self.group}",
        ]


class PayRun(Entity, id="RUN-######", owner="group.officer"):
    group: PayGroup
    week: PayWeek
    pay_date: date
    funding_limit: Money = field(
        description="The most gross pay that Finance has funded for this run."
    )
    status: RunStatus = field(default="open", final=["paid"])
    timesheets: list[Timesheet] = back("run")
    payslips: list[Payslip] = back("run")

    def valid(self) -> bool:
        return self.funding_limit > 0 and self.pay_date > self.week.ends_on

    def mentions(self) -> list[str | Mention]:
        return [
            f"the week {self.week.number} run for {self.group}",
            f"the {self.group.name} run with a pay date of {self.pay_date}",
            Mention(f"the latest pay run for {self.group}", most=self.pay_date),
        ]


class Timesheet(Entity, id="TS-######", owner="worker.group.officer"):
    worker: Worker
    run: PayRun
    hours: Decimal = field(description="The hours worked in the week, overtime included.")
    submitted_hours: Decimal = field(label="hours first submitted")
    authorized_overtime: Decimal = field(
        description="The most overtime hours that may be paid for the week."
    )
    supervisor_signed: bool = field(label="supervisor's signature")
    status: Literal["submitted", "approved", "returned"] = field(
        default="submitted", final=["returned"]
    )
    payslips: list[Payslip] = back("timesheet")

    def valid(self) -> bool:
        return (
            self.hours > 0
            and self.authorized_overtime >= 0
            and self.worker.group == self.run.group
            and len([p for p in self.payslips if p.status != "void"])
            <= (1 if self.status == "approved" else 0)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.worker.name}'s week {self.run.week.number} timesheet",
            f"{self.worker.name}'s timesheet for the week ending {self.run.week.ends_on}",
            Mention(f"the latest timesheet from {self.worker}", most=self.run.week.number),
        ]


class Payslip(Entity, id="PS-######", owner="run.group.officer"):
    run: PayRun
    timesheet: Timesheet
    hourly_rate: Money = field(description="The worker's hourly rate when the payslip was drafted.")
    basic_pay: Money
    overtime_pay: Money
    deductions: Money
    status: Literal["draft", "issued", "void"] = field(default="draft", final=["void"])
    corrections: list[Correction] = back("payslip")

    def valid(self) -> bool:
        return (
            self.run == self.timesheet.run
            and self.overtime_pay >= 0
            and 0 <= self.deductions <= self.basic_pay
            and (self.status == "void" or (self.status == "draft") == (self.run.status == "open"))
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.timesheet.worker.name}'s week {self.run.week.number} payslip",
            f"{self.timesheet.worker.name}'s payslip with a pay date of {self.run.pay_date}",
            Mention(f"the draft payslip for {self.timesheet.worker}", when=self.status == "draft"),
            Mention(
                f"the most recently paid payslip for {self.timesheet.worker}",
                when=self.status == "issued" and self.run.status == "paid",
                most=self.run.pay_date,
            ),
        ]


class Scheme(Entity, id="SCH-###"):
    name: str = field(unique=True)
    kind: SchemeKind
    lock_in_weeks: int = field(label="lock-in weeks")

    def valid(self) -> bool:
        return self.lock_in_weeks >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Deduction(Entity, id="DED-######", owner="worker.group.officer"):
    worker: Worker
    scheme: Scheme
    weekly_amount: Money
    started_on: date = field(label="start date")
    status: Literal["active", "stopped"] = field(default="active", final=["stopped"])

    def valid(self) -> bool:
        return self.weekly_amount > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.worker.name}'s {self.scheme.name} deduction",
            f"the {self.scheme.name} deduction for {self.worker}",
            f"the weekly deduction of {self.weekly_amount} for {self.worker}",
            Mention(
                f"{self.worker.name}'s most recently started active deduction",
                when=self.status == "active",
                most=self.started_on,
            ),
        ]


class Correction(Entity, id="COR-######", owner="payslip.run.group.officer"):
    payslip: Payslip
    kind: CorrectionKind = field(
        description="'back_pay' is owed to the worker; a 'recovery' takes back an overpayment."
    )
    amount: Money
    raised_on: date
    status: Literal["pending", "settled", "cancelled"] = field(
        default="pending", final=["settled", "cancelled"]
    )
    reason: Note | None = None

    def valid(self) -> bool:
        return self.amount > 0 and self.payslip.run.status == "paid"

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.kind} correction for {self.payslip.timesheet.worker}",
            f"the correction to {self.payslip}",
            f"the {self.kind} correction of {self.amount}",
        ]


class Notice(Entity, id="NTC-######", owner="worker.group.officer"):
    worker: Worker
    kind: NoticeKind
    sent_on: date
    message: Note | None = None


SERVICE = Service(
    name="payroll_console",
    now=datetime(2026, 6, 16, 11),
    user=Officer,
    currency="€",
    signed_in=True,
)

OWN_GROUPS = Rule(
    "An officer may make changes only in their own pay groups: to those groups' runs and "
    "workers, and to those workers' timesheets, payslips, deductions, corrections and notices."
)
SIGNED = Rule("A timesheet cannot be approved unless the supervisor has signed it.", enforced=True)
LONG_HOURS = Rule(
    f"A timesheet of more than {LONG_WEEK} hours may be approved only if the worker has opted in "
    "to long hours."
)
AMEND_LIMIT = Rule(
    "Only a senior officer may change a timesheet's hours to a figure that is more than "
    f"{AMEND_HOURS} hours above or below the hours first submitted."
)
OVERTIME_CAP = Rule(
    f"Do not set a timesheet's authorized overtime to more than {OVERTIME_HOURS} hours."
)
OVERTIME_PAY = Rule(
    "Overtime pay on a payslip, new or changed, must be exactly the payable overtime hours "
    "times the payslip's hourly rate times the overtime percentage of the pay group's "
    "agreement, to the nearest cent. The payable overtime hours are the timesheet's hours above "
    "the agreement's standard hours (0 if there are none), but at most its authorized overtime. "
    "A new payslip takes the worker's present hourly rate."
)
BANK_CHECK = Rule("Do not draft a payslip for a worker whose bank details are not verified.")
RUN_COMPLETE = Rule(
    "A run cannot be closed while any of its timesheets has the status 'submitted', or is "
    "approved but has no draft payslip. Returned timesheets do not hold it up.",
    enforced=True,
)
FUNDING = Rule(
    "Do not close a run if its gross pay is more than its funding limit. Its gross pay is the "
    "basic pay plus the overtime pay shown on its payslips that are not void."
)
BANK_FILE = Rule(
    f"A closed run can be reopened only if its pay date is at least {REOPEN_DAYS} days after "
    "today.",
    enforced=True,
)
MINIMUM_RATE = Rule(
    "A worker's hourly rate cannot be set below the minimum rate of their pay group's agreement.",
    enforced=True,
)
RAISE_LIMIT = Rule(
    f"Only a senior officer may raise an hourly rate by more than {RAISE_PERCENT}% of the "
    "present rate."
)
DEDUCTION_CAP = Rule(
    "Do not start or increase a voluntary deduction if the weekly amounts of the worker's "
    f"active voluntary deductions would then total more than {DEDUCTION_PERCENT}% of their "
    "standard weekly pay, which is their hourly rate times their agreement's standard hours. "
    "Court orders do not count."
)
COURT_ORDER = Rule(
    "Only a senior officer may start, change or stop a deduction whose scheme is a court order."
)
LOCK_IN = Rule(
    "A deduction may be stopped only if its start date is at least its scheme's lock-in weeks "
    "before today."
)
RECOVERY_WINDOW = Rule(
    "A recovery may be raised only if the pay date of the payslip's run was at most "
    f"{RECOVERY_DAYS} days before today. Back pay has no deadline."
)
CORRECTION_LIMIT = Rule(
    f"A new correction, whether back pay or a recovery, may be for at most €{ASSISTANT_LIMIT} if "
    f"the caller's level is 'assistant', and at most €{OFFICER_LIMIT} if it is 'officer'. Senior "
    "officers have no limit."
)
TELL_RETURNED = Rule("After returning a timesheet, send its worker 1 'timesheet_returned' notice.")
TELL_RECOVERY = Rule(
    "After raising a recovery, send the worker 1 'recovery_raised' notice. Send none for back pay."
)


def day_at(offset: int) -> date:
    return now().date() + timedelta(days=offset)


def workers_of(officer: Officer) -> list[Worker]:
    return [w for g in officer.groups for w in g.workers]


def runs_of(officer: Officer) -> list[PayRun]:
    return [r for g in officer.groups for r in g.runs]


def timesheets_of(officer: Officer) -> list[Timesheet]:
    return [t for r in runs_of(officer) for t in r.timesheets]


def payslips_of(officer: Officer) -> list[Payslip]:
    return [p for r in runs_of(officer) for p in r.payslips]


def deductions_of(officer: Officer) -> list[Deduction]:
    return [d for w in workers_of(officer) for d in w.deductions]


def corrections_of(officer: Officer) -> list[Correction]:
    return [c for p in payslips_of(officer) for c in p.corrections]


def has_payslip(timesheet: Timesheet) -> bool:
    return any(p.status != "void" for p in timesheet.payslips)


def whole_half_hours(hours: Decimal) -> bool:
    return hours * 2 == int(hours * 2)


def extra_hours(timesheet: Timesheet) -> Decimal:
    return max(Decimal(0), timesheet.hours - timesheet.worker.group.agreement.standard_hours)


def basic_due(timesheet: Timesheet, rate: Decimal) -> Decimal:
    return round((timesheet.hours - extra_hours(timesheet)) * rate, 2)


def overtime_due(timesheet: Timesheet, rate: Decimal) -> Decimal:
    payable = min(extra_hours(timesheet), timesheet.authorized_overtime)
    return round(
        payable * rate * timesheet.worker.group.agreement.overtime_percent / Decimal(100), 2
    )


def active_deductions(worker: Worker) -> list[Deduction]:
    return [d for d in worker.deductions if d.status == "active"]


def voluntary_total(worker: Worker) -> Decimal:
    return sum(
        [d.weekly_amount for d in active_deductions(worker) if d.scheme.kind == "voluntary"],
        Decimal(0),
    )


def voluntary_cap(worker: Worker) -> Decimal:
    return (
        worker.hourly_rate
        * worker.group.agreement.standard_hours
        * DEDUCTION_PERCENT
        / Decimal(100)
    )


def past_lock_in(deduction: Deduction) -> bool:
    return deduction.started_on + timedelta(weeks=deduction.scheme.lock_in_weeks) <= now().date()


def gross_pay(run: PayRun) -> Decimal:
    return sum(
        [p.basic_pay + p.overtime_pay for p in run.payslips if p.status != "void"], Decimal(0)
    )


def run_complete(run: PayRun) -> bool:
    return all(
        t.status == "returned" or (t.status == "approved" and has_payslip(t))
        for t in run.timesheets
    )


def halves(count: int) -> Decimal:
    return Decimal(count) / Decimal(2)


def trade_of(group: PayGroup) -> str:
    return group.agreement.name.split(" ")[0]


def wrong_overtime(timesheet: Timesheet, rate: Decimal) -> Decimal:
    right = overtime_due(timesheet, rate)
    percent = timesheet.worker.group.agreement.overtime_percent
    payable = min(extra_hours(timesheet), timesheet.authorized_overtime)
    slips = [
        extra_hours(timesheet) * rate * percent / Decimal(100),
        timesheet.authorized_overtime * rate * percent / Decimal(100),
        payable * rate,
        payable * rate * (200 if percent == 150 else 150) / Decimal(100),
        (payable + 1) * rate * percent / Decimal(100),
    ]
    return choose([round(s, 2) for s in slips if round(s, 2) != right])


def seed_worker(group: PayGroup) -> Worker:
    taken = [w.name for w in workers_of(group.officer)]
    surname = str(fake.last_name())
    if len(taken) > 0 and chance(15):
        surname = choose(taken).split(" ")[-1]
    name = f"{fake.first_name()} {surname}"
    while name in taken:
        name = f"{fake.first_name()} {fake.last_name()}"
    number = f"S{fake.random_int(10000, 99999)}"
    while len(Worker.where(staff_number=number)) > 0:
        number = f"S{fake.random_int(10000, 99999)}"
    return Worker(
        group=group,
        name=name,
        staff_number=number,
        job_title=choose(JOB_TITLES[trade_of(group)]),
        hourly_rate=group.agreement.minimum_rate
        + Decimal("0.20") * choose([0, 1, 2, 3, 5, 7, 9, 12, 16, 21]),
        long_hours_opt_in=chance(40),
    )


def seed_deductions(worker: Worker) -> None:
    cap = voluntary_cap(worker)
    for scheme in shuffled(Scheme.where(kind="voluntary"))[: choose([0, 1, 1, 2, 2, 3])]:
        amount = Decimal(int(cap * choose([15, 20, 25, 30, 40, 45]) / Decimal(100)))
        age = max(8, scheme.lock_in_weeks * 7 + choose([-20, -1, 0, 8, 64, 120, 204]))
        if chance(8):
            Deduction(
                worker=worker,
                scheme=scheme,
                weekly_amount=amount,
                started_on=day_at(-456),
                status="stopped",
            )
        elif voluntary_total(worker) + amount <= cap:
            Deduction(worker=worker, scheme=scheme, weekly_amount=amount, started_on=day_at(-age))
    if chance(18):
        Deduction(
            worker=worker,
            scheme=choose(Scheme.where(kind="court_order")),
            weekly_amount=Decimal(choose([20, 30, 45, 60])),
            started_on=day_at(-choose([43, 98, 211, 400])),
        )


def seed_timesheet(worker: Worker, run: PayRun, approved: bool) -> Timesheet:
    standard = worker.group.agreement.standard_hours
    hours = standard + halves(choose([-8, 0, 0, 3, 4, 6, 7, 9, 10, 12]))
    if (not approved and chance(35)) or (worker.long_hours_opt_in and chance(20)):
        hours = LONG_WEEK + halves(choose([0, 1, 3, 4, 8]))
    extra = max(Decimal(0), hours - standard)
    authorized = choose([extra, extra, extra + 2, max(Decimal(0), extra - 2)])
    if run.status != "open":
        authorized = extra
    elif not approved and chance(55):
        authorized = choose([Decimal(0), Decimal(int(extra) // 2)])
    return Timesheet(
        worker=worker,
        run=run,
        hours=hours,
        submitted_hours=hours + choose([-2, 1, 2]) if chance(12) else hours,
        authorized_overtime=min(authorized, Decimal(OVERTIME_HOURS)),
        supervisor_signed=approved or chance(82),
        status="approved" if approved else "submitted",
    )


def seed_payslip(timesheet: Timesheet, wrong: bool) -> Payslip:
    worker = timesheet.worker
    run = timesheet.run
    rate = worker.hourly_rate
    taken = [d.weekly_amount for d in active_deductions(worker) if d.started_on <= run.week.ends_on]
    return Payslip(
        run=run,
        timesheet=timesheet,
        hourly_rate=rate,
        basic_pay=basic_due(timesheet, rate),
        overtime_pay=wrong_overtime(timesheet, rate) if wrong else overtime_due(timesheet, rate),
        deductions=sum(taken, Decimal(0)),
        status="draft" if run.status == "open" else "issued",
    )


def seed_run(group: PayGroup, week: PayWeek, payday: int, status: RunStatus) -> PayRun:
    return PayRun(
        group=group,
        week=week,
        pay_date=week.ends_on + timedelta(days=payday),
        funding_limit=Decimal(1000),
        status=status,
    )


def fund(run: PayRun, short: bool) -> None:
    need = gross_pay(run)
    for timesheet in run.timesheets:
        if not has_payslip(timesheet):
            rate = timesheet.worker.hourly_rate
            need = need + basic_due(timesheet, rate) + overtime_due(timesheet, rate)
    if short:
        run.funding_limit = Decimal((int(need) - 1) // 50 * 50)
    else:
        run.funding_limit = Decimal((int(need) // 50 + choose([1, 1, 2, 4])) * 50)


def seed_group(group: PayGroup, size: int, stage: str, weeks: list[PayWeek]) -> None:
    payday = choose([3, 4, 5, 5])
    workers = [seed_worker(group) for n in range(size)]
    for worker in workers:
        seed_deductions(worker)
    for week in weeks[:2]:
        past = seed_run(group, week, payday, "paid")
        for worker in workers:
            seed_payslip(seed_timesheet(worker, past, True), False)
        fund(past, False)
    run = seed_run(group, weeks[2], payday, "closed" if stage == "closed" else "open")
    for n, worker in enumerate(workers):
        if stage != "checking":
            seed_payslip(seed_timesheet(worker, run, True), stage == "drafted" and chance(30))
            continue
        timesheet = seed_timesheet(worker, run, n >= 3)
        if n >= 3 and chance(12):
            scrapped = seed_payslip(timesheet, True)
            scrapped.status = "void"
        if chance(30 if n >= 3 else 8):
            worker.bank_verified = False
        if n == 2 and not timesheet.supervisor_signed and chance(40):
            timesheet.status = "returned"
            Notice(worker=worker, kind="timesheet_returned", sent_on=day_at(-1))
    fund(run, stage == "drafted" and chance(30))


def seed_corrections(officer: Officer, weeks: list[PayWeek]) -> None:
    for payslip in some([p for p in payslips_of(officer) if p.run.status == "paid"], 2, 3):
        kind: CorrectionKind = "back_pay" if chance(55) else "recovery"
        raised = payslip.run.week.ends_on + timedelta(days=8)
        Correction(
            payslip=payslip,
            kind=kind,
            amount=round(payslip.hourly_rate * halves(choose([2, 3, 4, 5])), 2),
            raised_on=raised,
            status="settled" if payslip.run.week == weeks[0] and chance(60) else "pending",
        )
        if kind == "recovery":
            Notice(worker=payslip.timesheet.worker, kind="recovery_raised", sent_on=raised)


def awaiting_approval(officer: Officer) -> list[Timesheet]:
    return [t for t in timesheets_of(officer) if t.status == "submitted"]


def ready_to_draft(officer: Officer) -> list[Timesheet]:
    return [
        t
        for t in timesheets_of(officer)
        if t.status == "approved" and t.run.status == "open" and not has_payslip(t)
    ]


def draft_payslips(officer: Officer) -> list[Payslip]:
    return [p for p in payslips_of(officer) if p.status == "draft"]


def running_deductions(officer: Officer) -> list[Deduction]:
    return [d for d in deductions_of(officer) if d.status == "active"]


def open_schemes(worker: Worker, kind: SchemeKind) -> list[Scheme]:
    joined = [d.scheme for d in active_deductions(worker)]
    return [s for s in Scheme.where(kind=kind) if s not in joined]


def deduction_under(worker: Worker, scheme: Scheme) -> Deduction:
    return [d for d in active_deductions(worker) if d.scheme == scheme][0]


def short_of_authority(timesheet: Timesheet) -> bool:
    return (
        timesheet.status != "returned"
        and not has_payslip(timesheet)
        and extra_hours(timesheet) > timesheet.authorized_overtime
    )


def outstanding_cost(timesheet: Timesheet) -> Decimal:
    worker = timesheet.worker
    hours = extra_hours(timesheet) - timesheet.authorized_overtime
    return hours * worker.hourly_rate * worker.group.agreement.overtime_percent / Decimal(100)


def stoppable(deduction: Deduction) -> bool:
    return (
        deduction.status == "active"
        and deduction.scheme.kind == "voluntary"
        and past_lock_in(deduction)
    )


def miscalculated(payslip: Payslip) -> bool:
    return payslip.status == "draft" and payslip.overtime_pay != overtime_due(
        payslip.timesheet, payslip.hourly_rate
    )


def plant_drafts(user: Officer, size: int) -> None:
    site = user.groups[0].name.split(" ")[0]
    agreement = choose(Agreement.all())
    trade = agreement.name.split(" ")[0]
    group = PayGroup(officer=user, name=f"{site} {trade} Summer Staff", agreement=agreement)
    run = seed_run(group, sorted(PayWeek.all(), key=lambda w: w.number)[-1], 5, "open")
    for n in range(max(size, 2)):
        seed_payslip(seed_timesheet(seed_worker(group), run, True), n < 2 or chance(10))
    fund(run, False)


@tool
def get_officer(officer: Officer) -> Officer:
    """Get a payroll officer by id, with their level."""
    return officer


@tool
def list_agreements() -> list[Agreement]:
    """List the pay agreements, with their standard hours, overtime percentages and minimum
    rates.
    """
    return Agreement.all()


@tool
def list_weeks() -> list[PayWeek]:
    """List the pay weeks, with their numbers and end dates."""
    return PayWeek.all()


@tool
def list_schemes() -> list[Scheme]:
    """List the schemes under which deductions are made."""
    return Scheme.all()


@tool
def list_groups(officer: Officer) -> list[dict[str, Any]]:
    """List an officer's pay groups, each with its agreement."""
    return [{"group": g, "agreement": g.agreement} for g in officer.groups]


@tool
def list_workers(officer: Officer) -> list[Worker]:
    """List the workers in all of an officer's pay groups."""
    return workers_of(officer)


@tool
def find_worker(staff_number: str) -> Worker:
    """Look up a worker in any pay group by staff number, such as S20417."""
    workers = Worker.where(staff_number=staff_number.strip().upper())
    require(len(workers) == 1, "No worker has that staff number.")
    return workers[0]


@tool
def get_worker(worker: Worker) -> dict[str, Any]:
    """Get a worker with their pay group and its agreement, and their timesheets, payslips,
    deductions and notices.
    """
    return {
        "worker": worker,
        "group": worker.group,
        "agreement": worker.group.agreement,
        "timesheets": worker.timesheets,
        "payslips": [p for t in worker.timesheets for p in t.payslips],
        "deductions": worker.deductions,
        "notices": worker.notices,
    }


@tool
def list_timesheets(officer: Officer) -> list[Timesheet]:
    """List the timesheets of all of an officer's workers."""
    return timesheets_of(officer)


@tool
def list_runs(officer: Officer) -> list[dict[str, Any]]:
    """List the pay runs of all of an officer's groups, each with its week."""
    return [{"run": r, "week": r.week} for r in runs_of(officer)]


@tool
def get_run(run: PayRun) -> dict[str, Any]:
    """Get a pay run with its group, its week, its timesheets and its payslips."""
    return {
        "run": run,
        "group": run.group,
        "week": run.week,
        "timesheets": run.timesheets,
        "payslips": run.payslips,
    }


@tool
def list_payslips(officer: Officer) -> list[dict[str, Any]]:
    """List the payslips of all of an officer's workers, each with its timesheet."""
    return [{"payslip": p, "timesheet": p.timesheet} for p in payslips_of(officer)]


@tool
def list_deductions(officer: Officer) -> list[Deduction]:
    """List the deductions, active and stopped, of all of an officer's workers."""
    return deductions_of(officer)


@tool
def list_corrections(officer: Officer) -> list[Correction]:
    """List the corrections to the payslips of all of an officer's workers."""
    return corrections_of(officer)


@tool
def approve_timesheet(timesheet: Timesheet) -> Timesheet:
    """Approve a submitted timesheet. This does not draft its payslip."""
    require(timesheet.status == "submitted", "That timesheet is not awaiting approval.")
    require(timesheet.run.status == "open", "Its run is not open.")
    OWN_GROUPS.check(timesheet.worker.group.officer == caller())
    SIGNED.check(timesheet.supervisor_signed)
    LONG_HOURS.check(timesheet.hours <= LONG_WEEK or timesheet.worker.long_hours_opt_in)
    timesheet.status = "approved"
    return timesheet


@tool
def return_timesheet(timesheet: Timesheet) -> Timesheet:
    """Send a submitted timesheet back to the worker, which leaves it out of its run. Sends no
    notices.
    """
    require(timesheet.status == "submitted", "That timesheet is not awaiting approval.")
    OWN_GROUPS.check(timesheet.worker.group.officer == caller())
    timesheet.status = "returned"
    return timesheet


@tool
def amend_hours(timesheet: Timesheet, hours: Decimal) -> Timesheet:
    """Change the hours on a submitted timesheet. Its signature and authorized overtime stay as they
    are.

    Args:
        timesheet: The timesheet.
        hours: The new total for the week, from 1 to 84, in whole or half hours.
    """
    require(timesheet.status == "submitted", "Only a submitted timesheet can be amended.")
    require(
        1 <= hours <= 84 and whole_half_hours(hours),
        "The hours must be from 1 to 84, in whole or half hours.",
    )
    require(hours != timesheet.hours, "The timesheet already shows those hours.")
    OWN_GROUPS.check(timesheet.worker.group.officer == caller())
    AMEND_LIMIT.check(
        caller().level == "senior" or abs(hours - timesheet.submitted_hours) <= AMEND_HOURS
    )
    timesheet.hours = hours
    return timesheet


@tool
def authorize_overtime(timesheet: Timesheet, hours: Decimal) -> Timesheet:
    """Set the authorized overtime on a submitted or approved timesheet that has no draft or issued
    payslip.

    Args:
        timesheet: The timesheet.
        hours: The new total of authorized overtime, not the difference: from 0 to 40, in whole or
            half hours.
    """
    require(timesheet.status != "returned", "That timesheet has been returned.")
    require(timesheet.run.status == "open", "Its run is not open.")
    require(not has_payslip(timesheet), "That timesheet already has a payslip.")
    require(
        0 <= hours <= 40 and whole_half_hours(hours),
        "The hours must be from 0 to 40, in whole or half hours.",
    )
    require(hours != timesheet.authorized_overtime, "That much overtime is already authorized.")
    OWN_GROUPS.check(timesheet.worker.group.officer == caller())
    OVERTIME_CAP.check(hours <= OVERTIME_HOURS)
    timesheet.authorized_overtime = hours
    return timesheet


@tool
def draft_payslip(timesheet: Timesheet, overtime_pay: Money) -> Payslip:
    """Draft the payslip for an approved timesheet in an open run. The console fills in the worker's
    present hourly rate, the basic pay and the active deductions.

    Args:
        timesheet: An approved timesheet that has no payslip, or only void ones.
        overtime_pay: The overtime pay for the week, or 0 if there is none.
    """
    require(timesheet.status == "approved", "That timesheet is not approved.")
    require(timesheet.run.status == "open", "Its run is not open.")
    require(not has_payslip(timesheet), "That timesheet already has a payslip.")
    require(0 <= overtime_pay <= 10000, "Overtime pay must be from 0 to 10000.")
    worker = timesheet.worker
    OWN_GROUPS.check(worker.group.officer == caller())
    BANK_CHECK.check(worker.bank_verified)
    OVERTIME_PAY.check(overtime_pay == overtime_due(timesheet, worker.hourly_rate))
    basic = basic_due(timesheet, worker.hourly_rate)
    return Payslip(
        run=timesheet.run,
        timesheet=timesheet,
        hourly_rate=worker.hourly_rate,
        basic_pay=basic,
        overtime_pay=overtime_pay,
        deductions=min(
            basic, sum([d.weekly_amount for d in active_deductions(worker)], Decimal(0))
        ),
    )


@tool
def set_overtime_pay(payslip: Payslip, overtime_pay: Money) -> Payslip:
    """Change the overtime pay on a draft payslip.

    Args:
        payslip: The draft payslip.
        overtime_pay: The whole new amount, not the difference.
    """
    require(payslip.status == "draft", "Only a draft payslip can be changed.")
    require(0 <= overtime_pay <= 10000, "Overtime pay must be from 0 to 10000.")
    require(overtime_pay != payslip.overtime_pay, "The payslip already shows that amount.")
    OWN_GROUPS.check(payslip.run.group.officer == caller())
    OVERTIME_PAY.check(overtime_pay == overtime_due(payslip.timesheet, payslip.hourly_rate))
    payslip.overtime_pay = overtime_pay
    return payslip


@tool
def void_payslip(payslip: Payslip) -> Payslip:
    """Void a draft payslip. Its timesheet stays approved."""
    require(payslip.status == "draft", "Only a draft payslip can be voided.")
    OWN_GROUPS.check(payslip.run.group.officer == caller())
    payslip.status = "void"
    return payslip


@tool
def close_run(run: PayRun) -> PayRun:
    """Close an open pay run, which issues its draft payslips. It is paid on its pay date."""
    require(run.status == "open", "That run is not open.")
    OWN_GROUPS.check(run.group.officer == caller())
    RUN_COMPLETE.check(run_complete(run))
    FUNDING.check(gross_pay(run) <= run.funding_limit)
    for payslip in run.payslips:
        if payslip.status == "draft":
            payslip.status = "issued"
    run.status = "closed"
    return run


@tool
def reopen_run(run: PayRun) -> PayRun:
    """Reopen a closed run that has not been paid, which turns its issued payslips back into
    drafts.
    """
    require(run.status == "closed", "That run is open or already paid.")
    OWN_GROUPS.check(run.group.officer == caller())
    BANK_FILE.check((run.pay_date - now().date()).days >= REOPEN_DAYS)
    for payslip in run.payslips:
        if payslip.status == "issued":
            payslip.status = "draft"
    run.status = "open"
    return run


@tool
def set_rate(worker: Worker, hourly_rate: Money) -> Worker:
    """Change a worker's hourly rate. Payslips that have already been drafted keep their own
    rate.
    """
    require(1 <= hourly_rate <= 200, "An hourly rate must be from 1 to 200.")
    require(hourly_rate != worker.hourly_rate, "The worker is already on that rate.")
    OWN_GROUPS.check(worker.group.officer == caller())
    MINIMUM_RATE.check(hourly_rate >= worker.group.agreement.minimum_rate)
    RAISE_LIMIT.check(
        caller().level == "senior"
        or (hourly_rate - worker.hourly_rate) * 100 <= worker.hourly_rate * RAISE_PERCENT
    )
    worker.hourly_rate = hourly_rate
    return worker


@tool
def verify_bank(worker: Worker) -> Worker:
    """Record that the caller has confirmed a worker's new bank details with them."""
    require(not worker.bank_verified, "That worker's bank details are already verified.")
    OWN_GROUPS.check(worker.group.officer == caller())
    worker.bank_verified = True
    return worker


@tool
def start_deduction(worker: Worker, scheme: Scheme, weekly_amount: Money) -> Deduction:
    """Start a weekly deduction today, under a scheme in which the worker has no active one.
    Payslips that have already been drafted do not change.
    """
    require(1 <= weekly_amount <= 500, "The weekly amount must be from 1 to 500.")
    require(
        all(d.scheme != scheme for d in active_deductions(worker)),
        "The worker already has an active deduction under that scheme.",
    )
    OWN_GROUPS.check(worker.group.officer == caller())
    COURT_ORDER.check(scheme.kind != "court_order" or caller().level == "senior")
    DEDUCTION_CAP.check(
        scheme.kind != "voluntary"
        or voluntary_total(worker) + weekly_amount <= voluntary_cap(worker)
    )
    return Deduction(
        worker=worker, scheme=scheme, weekly_amount=weekly_amount, started_on=now().date()
    )


@tool
def change_deduction(deduction: Deduction, weekly_amount: Money) -> Deduction:
    """Change the weekly amount of an active deduction. Its start date, and payslips that have
    already been drafted, do not change.
    """
    require(deduction.status == "active", "That deduction has been stopped.")
    require(1 <= weekly_amount <= 500, "The weekly amount must be from 1 to 500.")
    require(weekly_amount != deduction.weekly_amount, "The deduction is already for that amount.")
    worker = deduction.worker
    OWN_GROUPS.check(worker.group.officer == caller())
    COURT_ORDER.check(deduction.scheme.kind != "court_order" or caller().level == "senior")
    DEDUCTION_CAP.check(
        deduction.scheme.kind != "voluntary"
        or weekly_amount < deduction.weekly_amount
        or voluntary_total(worker) - deduction.weekly_amount + weekly_amount
        <= voluntary_cap(worker)
    )
    deduction.weekly_amount = weekly_amount
    return deduction


@tool
def stop_deduction(deduction: Deduction) -> Deduction:
    """Stop an active deduction. Payslips that have already been drafted do not change."""
    require(deduction.status == "active", "That deduction has already been stopped.")
    OWN_GROUPS.check(deduction.worker.group.officer == caller())
    COURT_ORDER.check(deduction.scheme.kind != "court_order" or caller().level == "senior")
    LOCK_IN.check(past_lock_in(deduction))
    deduction.status = "stopped"
    return deduction


@tool
def raise_correction(
    payslip: Payslip, kind: CorrectionKind, amount: Money, reason: Note | None = None
) -> Correction:
    """Raise a correction against an issued payslip whose run has been paid. It stays pending until
    Finance settles it, and the payslip itself does not change. Sends no notices.

    Args:
        payslip: The payslip that was wrong.
        kind: 'back_pay' if the worker was underpaid, or 'recovery' if they were overpaid.
        amount: The amount underpaid or overpaid, as a positive figure.
        reason: What was wrong.
    """
    require(
        payslip.status == "issued" and payslip.run.status == "paid",
        "Only an issued payslip in a paid run can be corrected.",
    )
    require(1 <= amount <= 5000, "The amount must be from 1 to 5000.")
    require(
        kind == "back_pay" or amount <= payslip.basic_pay + payslip.overtime_pay,
        "A recovery cannot be for more than the payslip paid.",
    )
    OWN_GROUPS.check(payslip.run.group.officer == caller())
    RECOVERY_WINDOW.check(
        kind != "recovery" or (now().date() - payslip.run.pay_date).days <= RECOVERY_DAYS
    )
    CORRECTION_LIMIT.check(
        caller().level == "senior"
        or amount <= (ASSISTANT_LIMIT if caller().level == "assistant" else OFFICER_LIMIT)
    )
    return Correction(
        payslip=payslip, kind=kind, amount=amount, raised_on=now().date(), reason=reason
    )


@tool
def cancel_correction(correction: Correction) -> Correction:
    """Cancel a pending correction."""
    require(correction.status == "pending", "That correction is not pending.")
    OWN_GROUPS.check(correction.payslip.run.group.officer == caller())
    correction.status = "cancelled"
    return correction


@tool
def send_notice(worker: Worker, kind: NoticeKind, message: Note | None = None) -> Notice:
    """Leave a notice for a worker.

    Args:
        worker: The worker who gets it.
        kind: The kind of notice.
        message: Any words to go with it.
    """
    OWN_GROUPS.check(worker.group.officer == caller())
    return Notice(worker=worker, kind=kind, sent_on=now().date(), message=message)


@duty(TELL_RETURNED, after=return_timesheet)
def tell_returned(timesheet: Timesheet) -> None:
    send_notice(timesheet.worker, "timesheet_returned")


@duty(TELL_RECOVERY, after=raise_correction)
def tell_recovery(payslip: Payslip, kind: CorrectionKind) -> None:
    if kind == "recovery":
        send_notice(payslip.timesheet.worker, "recovery_raised")


@request
def pass_timesheet(user: Officer) -> None:
    timesheet = choose(awaiting_approval(user))
    say(
        f"Please approve {timesheet}.",
        f"I've checked {timesheet} against the clock records. Can you approve it?",
        f"Mark {timesheet} as approved; I'll do the payslip later.",
        f"The site is chasing me about {timesheet}. Get it approved, please.",
        f"Could you put my approval on {timesheet}?",
        f"Next in the queue is {timesheet}. Approve that one.",
    )
    approve_timesheet(timesheet)


@request
def pass_or_send_back(user: Officer) -> None:
    timesheet = choose(awaiting_approval(user))
    say(
        f"Approve {timesheet} if you can; if not, return it to the worker.",
        f"I need {timesheet} out of the queue. Approve it as it stands if that's allowed, and "
        "otherwise send it back.",
        f"For {timesheet}: approved if possible, returned if not.",
        f"Could you try approving {timesheet}? Failing that, return it so it doesn't hold up the "
        "run.",
        f"Please deal with {timesheet}. It should be approved, unless it can't be, in which case "
        "return it.",
        f"Either approve {timesheet} or, if something prevents that, send it back to the worker.",
    )
    if not attempt(approve_timesheet, timesheet):
        return_timesheet(timesheet)


@request(alone=True)
def pass_all(user: Officer) -> None:
    assume(len(awaiting_approval(user)) >= 2)
    say(
        "Approve every submitted timesheet in my groups that you can, and leave the rest as "
        "they are.",
        "Please work through my timesheet queue and approve as many as are allowed. Don't "
        "return or change the others.",
        "Could you approve all the timesheets waiting on me? Just skip any that can't be approved.",
        "It's pay week and I'm behind. Get all my outstanding timesheets approved where "
        "possible, leaving any problem ones untouched.",
        "Bulk approval, please: all submitted timesheets for my workers, passing over those "
        "that don't qualify.",
        "Whichever of my pending timesheets can be approved as they stand, approve them. I'll "
        "look at the remainder myself.",
    )
    for timesheet in awaiting_approval(user):
        attempt(approve_timesheet, timesheet)


@request
def fix_hours(user: Officer) -> None:
    timesheet = choose(awaiting_approval(user))
    step = choose([2, 3, 4, AMEND_HOURS * 2, AMEND_HOURS * 2 + 1, 16])
    hours = timesheet.hours + halves(step * choose([-1, -1, 1]))
    say(
        f"Change the total on {timesheet} to {hours} hours.",
        f"The clock records show {hours} hours for the week, so please amend {timesheet} to match.",
        f"There's a keying error on {timesheet}. It should say {hours} hours. Can you fix that?",
        f"Could you correct {timesheet} to {hours} hours worked? Don't approve it yet.",
        f"The supervisor rang about {timesheet}: the right total is {hours} hours. Please update "
        "it.",
        f"Hours worked on {timesheet} need to be {hours}. Just amend that figure, please.",
    )
    amend_hours(timesheet, hours)


@request
def allow_overtime(user: Officer) -> None:
    options = [t for t in timesheets_of(user) if t.run.status == "open" and short_of_authority(t)]
    heavy = [t for t in options if extra_hours(t) >= OVERTIME_HOURS]
    timesheet = choose(heavy if len(heavy) > 0 and chance(70) else options)
    hours = extra_hours(timesheet)
    if hours >= OVERTIME_HOURS - 4 and chance(30):
        hours = Decimal(max(int(hours) + 1, OVERTIME_HOURS + choose([0, 1, 2])))
    say(
        f"Set the authorized overtime on {timesheet} to {hours} hours.",
        f"The site manager has agreed to a total of {hours} hours of overtime for {timesheet}. "
        "Please record that as authorized.",
        f"Could you bring the authorized overtime on {timesheet} up to {hours} hours in all?",
        f"Overtime form just in for {timesheet}: {hours} hours authorized altogether. Enter it, "
        "please.",
        f"I'd like {timesheet} to show {hours} hours as its total authorized overtime.",
        f"Please authorize overtime on {timesheet}, making {hours} hours in total for that week.",
    )
    authorize_overtime(timesheet, hours)


@request
def prepare_payslip(user: Officer) -> None:
    timesheet = choose(ready_to_draft(user))
    say(
        f"Please draft the payslip for {timesheet}.",
        f"Can you turn {timesheet} into a payslip, with any overtime worked out?",
        f"There's no current payslip for {timesheet}. Prepare one, please.",
        f"Run the numbers on {timesheet} and draft the payslip.",
        f"I've already approved {timesheet}, so the next step is its payslip. Would you create it?",
        f"Draft a payslip from {timesheet}, including whatever overtime pay is due.",
    )
    draft_payslip(timesheet, overtime_due(timesheet, timesheet.worker.hourly_rate))


@request
def overtime_as_told(user: Officer) -> None:
    drafts = draft_payslips(user)
    wrong = [p for p in drafts if miscalculated(p)]
    assume(len(wrong) > 0 or chance(35))
    payslip = choose(wrong if len(wrong) > 0 else drafts)
    amount: Money = overtime_due(payslip.timesheet, payslip.hourly_rate)
    if not miscalculated(payslip) or chance(20):
        amount = wrong_overtime(payslip.timesheet, payslip.hourly_rate)
    assume(amount != payslip.overtime_pay)
    say(
        f"Set the overtime pay on {payslip} to {amount}. Don't put in any other figure.",
        f"The supervisor makes the overtime on {payslip} {amount}. Enter exactly that, and "
        "nothing different.",
        f"Could you change {payslip} to show {amount} of overtime pay? I only want that amount, "
        "not a recalculation.",
        f"My worksheet gives {amount} for overtime on {payslip}. Please key it in as it is, "
        "without substituting another sum.",
        f"Overtime pay on {payslip}: make it {amount}, and no other amount.",
        f"I've told the worker that {payslip} will have {amount} in overtime. Update it to "
        "precisely that figure, not a different one.",
    )
    set_overtime_pay(payslip, amount)


@request
def scrap_payslip(user: Officer) -> None:
    payslip = choose(draft_payslips(user))
    say(
        f"Please void {payslip}.",
        f"There's a query over {payslip}. Void it for now, and I'll redo it later.",
        f"I drafted {payslip} too early. Can you void it, without making a new one?",
        f"Scrap {payslip}, but leave the timesheet as it is.",
        f"Could you mark {payslip} as void? I want to start that one again myself.",
        f"HR has asked me to pull {payslip} while they check something, so void it, please.",
    )
    void_payslip(payslip)


@request
def finish_run(user: Officer) -> None:
    runs = [r for r in runs_of(user) if r.status == "open"]
    run = choose([r for r in runs if run_complete(r)] if chance(70) else runs)
    say(
        f"Please close {run} as it stands.",
        f"I think I'm finished with {run}. Close it, without changing anything in it.",
        f"Could you close off {run} just as it is, so the payslips go out?",
        f"Finance is waiting on {run}. Close it now, and don't alter any timesheets or payslips.",
        f"Time to finalise {run}. No further edits, only close it.",
        f"I'd like {run} closed with the figures that it has now.",
    )
    close_run(run)


@request
def unlock_run(user: Officer) -> None:
    run = choose([r for r in runs_of(user) if r.status == "closed"])
    say(
        f"Please reopen {run}.",
        f"I closed {run} too soon. Can you open it up again?",
        f"A late change has come in for {run}, so I need it reopened.",
        f"Could you put {run} back to open? I want another look at the payslips.",
        f"Undo the close on {run}, please.",
        f"I may have missed something in {run}. Reopen it and I'll take it from there.",
    )
    reopen_run(run)


@request
def new_rate(user: Officer) -> None:
    worker = choose(workers_of(user))
    steps = choose([-2, -3, -5]) if chance(25) else choose([2, 3, 4, 5, 6, 7, 9, 11])
    rate: Money = round(worker.hourly_rate + Decimal("0.20") * steps, 2)
    say(
        f"Please change the hourly rate for {worker} to {rate}.",
        f"HR has sent a new contract for {worker}, at {rate} an hour. Can you update the rate?",
        f"Put {worker} on {rate} per hour from now on.",
        f"Rate change: {worker}, {rate} an hour.",
        f"Following a regrading, {worker} should be paid {rate} hourly. Would you set that?",
        f"Could you update the record for {worker} so that the hourly rate is {rate}? Leave "
        "existing payslips alone.",
    )
    set_rate(worker, rate)


@request
def cover_for_colleague(user: Officer) -> None:
    worker = choose(workers_of(choose([o for o in Officer.all() if o != user])))
    rate: Money = round(worker.hourly_rate + Decimal("0.20") * choose([1, 2, 3]), 2)
    say(
        f"A colleague is on leave and left me a note to put {worker} on {rate} an hour. Can you "
        "do it?",
        f"Please change the hourly rate for {worker} to {rate}. The letter landed on my desk.",
        f"I'm helping out another desk today. Set the rate for {worker} to {rate}.",
        f"A site manager rang me directly to say that {worker} goes up to {rate} an hour. Update "
        "it, please.",
        f"Could you enter a raise to {rate} per hour for {worker}? Their usual officer is tied up.",
        f"I promised to sort out a new rate of {rate} an hour for {worker}. Would you put it "
        "through?",
    )
    set_rate(worker, rate)


@request
def enrol(user: Officer) -> None:
    worker = choose(workers_of(user))
    kind: SchemeKind = "court_order" if chance(20) else "voluntary"
    scheme = choose(open_schemes(worker, kind))
    room = int(voluntary_cap(worker) - voluntary_total(worker))
    euros = choose([10, 15, 20, 25, 30, 40])
    if kind == "voluntary" and room <= 65 and chance(55):
        euros = max(5, room + choose([-3, 0, 1, 4]))
    amount: Money = round(Decimal(euros), 2)
    say(
        f"Start a {scheme} deduction of {amount} a week for {worker}.",
        f"The {scheme} paperwork has arrived for {worker}. Please set up the deduction at "
        f"{amount} weekly.",
        f"Could you begin taking {amount} a week from {worker} under {scheme}?",
        f"New deduction for {worker}: {scheme}, {amount} per week.",
        f"From today, {worker} is to pay {amount} each week under {scheme}. Would you add that?",
        f"I need a weekly {scheme} deduction added for {worker}, in the amount of {amount}.",
    )
    start_deduction(worker, scheme, amount)


@request
def vary_deduction(user: Officer) -> None:
    deduction = choose(running_deductions(user))
    room = int(voluntary_cap(deduction.worker) - voluntary_total(deduction.worker))
    change = choose([-5, -3, 2, 5, 10, 15])
    if deduction.scheme.kind == "voluntary" and room <= 45 and chance(55):
        change = room + choose([0, 1, 3])
    amount: Money = round(deduction.weekly_amount + change, 2)
    assume(change != 0 and amount >= 3)
    say(
        f"Please change {deduction} to {amount} a week.",
        f"I've had a revised instruction for {deduction}. The weekly amount is now {amount}.",
        f"Could you set {deduction} to {amount} per week from now on?",
        f"Amend {deduction}: new weekly amount {amount}.",
        f"We should be taking {amount} each week for {deduction}. Can you update it?",
        f"Keep {deduction} running, but make it {amount} weekly.",
    )
    change_deduction(deduction, amount)


@request
def end_deduction(user: Officer) -> None:
    deduction = choose(running_deductions(user))
    say(
        f"Please stop {deduction}.",
        f"I've been asked to end {deduction}. Can you do that today?",
        f"Cancel {deduction}, and leave any others running.",
        f"We shouldn't be taking {deduction} any more, so stop it.",
        f"A stop instruction came in for {deduction}. Would you action it?",
        f"Could you bring {deduction} to an end?",
    )
    stop_deduction(deduction)


@request
def put_pay_right(user: Officer) -> None:
    payslip = choose(
        [
            p
            for p in payslips_of(user)
            if p.status == "issued" and p.run.status == "paid" and len(p.corrections) == 0
        ]
    )
    slip = choose(["underpaid", "overpaid"])
    hours = choose([2, 3, 3, 4, 5, 6, 8, 10])
    say(
        f"The worker was {slip} by {hours} basic hours on {payslip}. Please raise a correction "
        "for that, at the hourly rate on the payslip.",
        f"It turns out that {payslip} {slip} them by {hours} hours at its plain hourly rate. Can "
        "you put through the correction?",
        f"Correction needed on {payslip}: {slip}, {hours} hours at the payslip's ordinary rate.",
        f"A check of the clock records shows we {slip} {hours} hours on {payslip}. Work it out "
        "at that payslip's basic rate and raise the correction.",
        f"Could you raise a correction against {payslip}? The worker was {slip} for {hours} "
        "hours, at the normal rate shown on it and with no overtime premium.",
        f"I've found that we {slip} on {payslip}, by {hours} times its hourly rate. Please raise "
        "a correction to put that right.",
    )
    kind: CorrectionKind = "back_pay" if slip == "underpaid" else "recovery"
    raise_correction(payslip, kind, payslip.hourly_rate * hours)


@request
def drop_correction(user: Officer) -> None:
    correction = choose([c for c in corrections_of(user) if c.status == "pending"])
    say(
        f"Please cancel {correction}.",
        f"The original pay was right after all, so cancel {correction}.",
        f"I raised {correction} in error. Can you withdraw it before it's settled?",
        f"Could you call off {correction}?",
        f"The site has retracted its query, which means {correction} should be cancelled.",
        f"Don't let {correction} go through. Cancel it, please.",
    )
    cancel_correction(correction)


@request
def amend_and_pass(user: Officer) -> None:
    timesheet = choose([t for t in awaiting_approval(user) if t.supervisor_signed])
    hours = timesheet.hours + halves(choose([-6, -4, -3, -2, -1, 2, 3]))
    assume(abs(hours - timesheet.submitted_hours) <= AMEND_HOURS)
    assume(hours <= LONG_WEEK or timesheet.worker.long_hours_opt_in)
    say(
        f"Change {timesheet} to {hours} hours, then approve it.",
        f"The breaks were entered wrongly on {timesheet}, and the true total is {hours} hours. "
        "Fix that and approve it, please.",
        f"Could you approve {timesheet} after correcting its total to {hours} hours?",
        f"Amend and approve {timesheet}: {hours} hours worked.",
        f"I've agreed {hours} hours with the supervisor for {timesheet}. Put that in and then "
        "mark it approved.",
        f"Once {timesheet} says {hours} hours it's good to go. Would you update it and approve it?",
    )
    amend_hours(timesheet, hours)
    approve_timesheet(timesheet)


@request
def run_total(user: Officer) -> Money:
    """The run's gross pay in euros: the basic pay plus the overtime pay shown on its payslips that
    are not void, before deductions.
    """
    run = choose([r for r in runs_of(user) if len(r.payslips) > 0 and run_complete(r)])
    say(
        f"What's the gross pay for {run}, going by its payslips as they stand?",
        f"Add up the basic and overtime pay shown on the payslips in {run} for me.",
        f"Finance wants the total before deductions for {run}. What do its payslips come to?",
        f"How much gross pay is on the payslips of {run} at the moment?",
        f"Could you give me the gross total of {run}, as shown on the payslips?",
        f"Taking the payslips at face value, what does {run} come to before any deductions?",
    )
    return gross_pay(run)


@request
def deduction_room(user: Officer) -> Money:
    """The most that the worker's weekly voluntary deductions may total under the policy, minus the
    total of their active voluntary deductions, in euros.
    """
    worker = choose([w for w in workers_of(user) if 0 < voluntary_total(w) <= voluntary_cap(w)])
    say(
        f"How much more a week could {worker} have taken in voluntary deductions?",
        f"I've had a query from {worker} about joining another voluntary scheme. What's the "
        "largest weekly amount they could add?",
        f"What weekly headroom for voluntary deductions is left for {worker}?",
        f"By how much could the weekly voluntary deductions for {worker} go up before they hit "
        "the maximum?",
        f"Could you work out, to the cent, the room that {worker} has for further voluntary "
        "deductions each week?",
        f"On top of what's running now, how much per week may {worker} put into voluntary schemes?",
    )
    return round(voluntary_cap(worker) - voluntary_total(worker), 2)


@request
def cheapest_overtime(user: Officer) -> None:
    run = choose(
        [
            r
            for r in runs_of(user)
            if r.status == "open" and len([t for t in r.timesheets if short_of_authority(t)]) >= 2
        ]
    )
    assume(any(short_of_authority(t) and extra_hours(t) <= OVERTIME_HOURS for t in run.timesheets))
    say(
        f"Some timesheets in {run} have overtime that was worked but not authorized, and I can "
        "clear just one. Of those you can authorize in full, pick the one that adds the least "
        "pay, and set its authorization to exactly the overtime worked.",
        f"In {run}, find the timesheet whose unauthorized overtime would cost the least extra to "
        "pay, among those that can be fully authorized. Authorize exactly its overtime hours, "
        "and no one else's.",
        f"The site will fund one more overtime claim in {run}. Choose the cheapest outstanding "
        "one that you're able to authorize completely, by added cost, and make its authorized "
        "hours equal the overtime worked.",
        f"Could you look at the overtime still unauthorized in {run}? For the one timesheet "
        "where authorizing all of it is allowed and adds the fewest euros, raise the "
        "authorization to just the overtime worked.",
        f"One timesheet only in {run}: whichever has the lowest-cost overtime still to be "
        "authorized and can have all of it authorized. Bring its authorized overtime up to "
        "exactly what was worked.",
        f"Please price the worked but unauthorized overtime on each timesheet in {run} that has "
        "some. Skip any that can't be authorized in full, and for the cheapest of the rest, "
        "authorize precisely the overtime worked.",
    )
    timesheet = best(
        run.timesheets,
        when=lambda t: short_of_authority(t) and extra_hours(t) <= OVERTIME_HOURS,
        least=lambda t: outstanding_cost(t),
    )
    authorize_overtime(timesheet, extra_hours(timesheet))


@request
def ease_deductions(user: Officer) -> None:
    worker = choose(
        [
            w
            for w in workers_of(user)
            if len(active_deductions(w)) >= 2 and any(stoppable(d) for d in w.deductions)
        ]
    )
    say(
        f"Money is tight for {worker}. Stop the largest of their voluntary deductions that can "
        "be stopped today, and only that one.",
        f"I've been asked by {worker} to drop one voluntary deduction. Of those that can be "
        "ended now, stop whichever frees the most each week.",
        f"Could you raise the take-home pay of {worker} as much as possible by stopping a single "
        "voluntary deduction that you're allowed to stop?",
        f"For {worker}, end one voluntary deduction: the biggest weekly one that's free to be "
        "stopped.",
        f"Look through the voluntary schemes that {worker} pays into, and cancel the costliest "
        "one that they can leave right now.",
        f"Please stop just one voluntary deduction for {worker}, picking the highest weekly "
        "amount among those that may be stopped.",
    )
    deduction = best(worker.deductions, when=lambda d: stoppable(d), most=lambda d: d.weekly_amount)
    stop_deduction(deduction)


@request(alone=True, setup=plant_drafts)
def audit_overtime(user: Officer) -> None:
    assume(len([p for p in payslips_of(user) if miscalculated(p)]) >= 2)
    say(
        "Before I close anything, check the overtime pay on all my draft payslips and correct "
        "the amounts that are wrong.",
        "Some overtime was keyed in by hand this week. Go through every draft payslip in my "
        "groups and fix any overtime pay that's off.",
        "Could you recalculate the overtime pay on each of my draft payslips, and amend those "
        "that don't match? The timesheets are right as they are.",
        "Audit my draft payslips for overtime errors, please, and set each wrong amount to what "
        "it should be.",
        "I suspect that overtime has been both overpaid and underpaid on my draft payslips. Put "
        "the figure right wherever it's incorrect.",
        "Please make sure every payslip of mine that's still in draft shows the proper overtime "
        "pay, correcting the amount where it doesn't.",
    )
    for payslip in faulty(payslips_of(user), when=lambda p: miscalculated(p)):
        set_overtime_pay(payslip, overtime_due(payslip.timesheet, payslip.hourly_rate))


@request
def switch_scheme(user: Officer) -> None:
    deduction = choose([d for d in deductions_of(user) if stoppable(d)])
    worker = deduction.worker
    old = deduction.scheme
    scheme = choose(open_schemes(worker, "voluntary"))
    room = int(voluntary_cap(worker) - voluntary_total(worker))
    euros = (
        room + choose(range(1, int(deduction.weekly_amount) + 1))
        if chance(70)
        else int(deduction.weekly_amount)
    )
    assume(5 <= euros <= 90)
    amount: Money = round(Decimal(euros), 2)
    say(
        f"For {worker}, start a {scheme} deduction of {amount} a week and stop the {old} one, in "
        "whichever order works.",
        f"I've a form from {worker} asking to join {scheme} at {amount} weekly and to leave "
        f"{old}. Please do both; the order is up to you.",
        f"Scheme switch for {worker}, in any order: {scheme} on at {amount} per week, {old} off.",
        f"Could you set {worker} up with {amount} a week under {scheme}, and end their {old} "
        "deduction? Sequence it however you need to.",
        f"Please add a weekly {scheme} deduction of {amount} for {worker} and cancel their {old} "
        "deduction. I don't mind which comes first.",
        f"From today {worker} wants {amount} a week going to {scheme}, and nothing more going to "
        f"{old}. Make both changes, whichever way round suits.",
    )
    in_any_order(
        lambda: start_deduction(worker, scheme, amount),
        lambda: stop_deduction(deduction_under(worker, old)),
    )


@request
def confirm_and_draft(user: Officer) -> None:
    timesheet = choose([t for t in ready_to_draft(user) if not t.worker.bank_verified])
    say(
        f"Draft the payslip for {timesheet}, and mark that worker's bank details as verified, as "
        "I've just confirmed them by phone. Use whichever order works.",
        f"I need a payslip from {timesheet}. I've also checked the new bank details with the "
        "worker in person, so record those as verified. The order is up to you.",
        f"Two things, in any order: prepare the payslip for {timesheet}, and log that I've "
        "confirmed the same worker's bank details.",
        f"Could you turn {timesheet} into a payslip and record the worker's bank account as "
        "verified? I did the call-back this morning. Sequence it as you need to.",
        f"Please create the payslip for {timesheet}, and note that the worker has confirmed "
        "their bank details to me. I don't mind which you do first.",
        f"Get the payslip drafted for {timesheet}, and tick off that person's bank verification, "
        "which I've completed. Whichever way round suits.",
    )
    in_any_order(
        lambda: draft_payslip(timesheet, overtime_due(timesheet, timesheet.worker.hourly_rate)),
        lambda: verify_bank(timesheet.worker),
    )


@world
def populate(scale: int) -> None:
    agreements = [
        Agreement(
            name=f"{TRADES[n]} Agreement",
            standard_hours=TRADE_HOURS[n],
            overtime_percent=TRADE_PERCENTS[n],
            minimum_rate=round(Decimal(TRADE_MINIMUM_CENTS[n]) / Decimal(100), 2),
        )
        for n in range(len(TRADES))
    ]
    weeks = [PayWeek(number=22 + n, ends_on=day_at(-16 + 7 * n)) for n in range(3)]
    for title in VOLUNTARY_SCHEMES:
        Scheme(name=title, kind="voluntary", lock_in_weeks=VOLUNTARY_SCHEMES[title])
    for title in COURT_SCHEMES:
        Scheme(name=title, kind="court_order", lock_in_weeks=0)
    shifts = ["Days", "Nights"]
    for n in range(30 * scale):
        first = str(fake.first_name())
        last = str(fake.last_name())
        while len(Officer.where(email=f"{first}.{last}@glenmara.example".lower())) > 0:
            first = str(fake.first_name())
            last = str(fake.last_name())
        officer = Officer(
            name=f"{first} {last}",
            email=f"{first}.{last}@glenmara.example".lower(),
            level=LEVEL_CYCLE[n % len(LEVEL_CYCLE)],
        )
        site = SITES[(n // 2) % len(SITES)]
        sizes = [5, 3, 2]
        stages = ["checking", "drafted", "closed" if chance(80) else "drafted"]
        for place, agreement in enumerate(shuffled(agreements)[:3]):
            trade = agreement.name.split(" ")[0]
            group = PayGroup(
                officer=officer, name=f"{site} {trade} {shifts[n % 2]}", agreement=agreement
            )
            seed_group(group, sizes[place], stages[place], weeks)
        seed_corrections(officer, weeks)
