"""A spreadsheet service in which signed-in staff keep departmental budget workbooks, with quarterly
sheets of line items, expenses, budget transfers, locked periods and sharing.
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
    request,
    require,
    say,
    shuffled,
    some,
    tool,
    varies,
    world,
)

Role = Literal["coordinator", "manager", "director", "contractor"]
Category = Literal["payroll", "operating", "capital"]
Currency = Literal["USD", "EUR", "GBP", "CAD"]
Access = Literal["viewer", "editor"]
FollowUpKind = Literal["variance_note", "relock", "transfer_memo"]
COORDINATOR_LIMIT = varies(1000, 750, 1500)
MANAGER_LIMIT = varies(2500, 2000, 3000)
DIRECTOR_LIMIT = varies(5000, 4000, 6000)
REVERSAL_DAYS = varies(14, 10, 21)
OVERSPEND_PERCENT = varies(10, 5, 15)
CONTRACTOR_DAYS = varies(30, 21, 45)
VARIANCE_DAYS = varies(5, 3, 7)
RELOCK_DAYS = varies(2, 3, 4)
MAX_EDITORS = 2
MAX_AMOUNT = 10000000
DEPARTMENT_NAMES = ["Marketing", "Engineering", "Customer Support", "Sales", "Human Resources"]
ROLE_CYCLE: list[Role] = [
    "manager",
    "coordinator",
    "director",
    "manager",
    "coordinator",
    "contractor",
    "manager",
]
CHART: list[tuple[str, str, Category, bool]] = [
    ("5020", "Overtime", "payroll", False),
    ("5030", "Temporary Staff", "payroll", False),
    ("6110", "Travel", "operating", False),
    ("6120", "Training", "operating", False),
    ("6210", "Software Subscriptions", "operating", False),
    ("6220", "Software Licenses", "operating", True),
    ("6310", "Professional Services", "operating", False),
    ("6410", "Meetings and Events", "operating", False),
    ("6420", "Printing", "operating", False),
    ("6430", "Print Advertising", "operating", True),
    ("6510", "Office Supplies", "operating", False),
    ("7010", "Computer Equipment", "capital", False),
    ("7020", "Furniture", "capital", False),
    ("7030", "Telephone Equipment", "capital", True),
]
RATE_TABLE: list[tuple[Currency, list[str]]] = [
    ("USD", ["1.00", "1.00", "1.00"]),
    ("EUR", ["1.12", "1.15", "1.16"]),
    ("GBP", ["1.29", "1.34", "1.32"]),
    ("CAD", ["0.71", "0.73", "0.74"]),
]
THEME_NAMES = ["Operations", "Projects", "Events", "Training"]
THEME_LINES: dict[str, list[tuple[str, str]]] = {
    "Operations": [
        ("Client travel", "6110"),
        ("Internal travel", "6110"),
        ("Stationery", "6510"),
        ("Team software", "6210"),
        ("Agency temps", "5030"),
        ("Laptops", "7010"),
    ],
    "Projects": [
        ("Strategy consulting", "6310"),
        ("Technical consulting", "6310"),
        ("Project software", "6210"),
        ("Site visits", "6110"),
        ("Project temps", "5030"),
        ("Test equipment", "7010"),
    ],
    "Events": [
        ("Customer events", "6410"),
        ("Staff events", "6410"),
        ("Brochures", "6420"),
        ("Speaker travel", "6110"),
        ("Event temps", "5030"),
        ("Demo equipment", "7010"),
    ],
    "Training": [
        ("Classroom courses", "6120"),
        ("Online courses", "6120"),
        ("Coaching", "6310"),
        ("Course handouts", "6420"),
        ("Backfill temps", "5030"),
        ("Classroom furniture", "7020"),
    ],
}
VENDORS: dict[str, list[tuple[str, Currency]]] = {
    "5030": [("Keystone Staffing", "USD"), ("Bridgeway Personnel", "USD")],
    "6110": [("Northgate Travel", "USD"), ("Rheinland Reisen", "EUR"), ("Albion Travel", "GBP")],
    "6120": [("Summit Learning", "USD"), ("Ashby Institute", "GBP"), ("Laurentian Academy", "CAD")],
    "6210": [("Cloudline Software", "USD"), ("Datenwerk", "EUR"), ("Maple Stack", "CAD")],
    "6310": [("Harlow Partners", "USD"), ("Harlow Advisory", "GBP"), ("Duval Conseil", "EUR")],
    "6410": [("Lakeside Venues", "USD"), ("Adler Messe", "EUR"), ("Harbourfront Events", "CAD")],
    "6420": [("Inkwell Press", "USD"), ("Ontario Print Works", "CAD")],
    "6510": [("Paper Trail Supply", "USD"), ("Deskmate Direct", "USD")],
    "7010": [("Corebyte Systems", "USD"), ("Nordtek Hardware", "EUR")],
    "7020": [("Oakline Interiors", "USD"), ("Mobilia Ufficio", "EUR")],
}
NEW_LINES: list[tuple[str, str]] = [
    ("Weekend overtime", "5020"),
    ("Holiday cover", "5030"),
    ("Conference travel", "6110"),
    ("First aid training", "6120"),
    ("Survey tools", "6210"),
    ("Design software licenses", "6220"),
    ("Translation services", "6310"),
    ("Team offsite", "6410"),
    ("Trade magazine ads", "6430"),
    ("Monitors", "7010"),
    ("Standing desks", "7020"),
    ("Conference phones", "7030"),
]


class Department(Entity, id="DEP-####"):
    name: str = field(unique=True)
    cost_center: str = field(unique=True)
    spending_freeze: bool = False


class Staff(Entity, id="STF-#####"):
    name: str = field(unique=True)
    email: str = field(unique=True)
    department: Department
    role: Role
    active: bool = True
    workbooks: list[Workbook] = back("keeper")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"{self.name} ({self.email})"]


class Account(Entity, id="ACC-####"):
    code: str = field(unique=True)
    name: str = field(unique=True)
    category: Category
    retired: bool = False

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} account", f"account {self.code}"]


class Period(Entity, id="PER-###"):
    name: str = field(unique=True)
    starts_on: date = field(label="first day")
    ends_on: date = field(label="last day")
    closed: bool = False

    def valid(self) -> bool:
        return self.starts_on <= self.ends_on


class ExchangeRate(Entity, id="FXR-####"):
    period: Period
    currency: Currency
    rate: Decimal = field(
        label="exchange rate", description="US dollars for 1 unit of the currency."
    )

    def valid(self) -> bool:
        return self.rate > 0


class Workbook(Entity, id="WBK-#####", owner="keeper"):
    keeper: Staff
    title: str
    department: Department
    ceiling: Money = field(
        description="The approved total for the budgets on all of the workbook's sheets."
    )
    confidential: bool = False
    sheets: list[Sheet] = back("workbook")
    shares: list[Share] = back("workbook")

    def valid(self) -> bool:
        return self.ceiling >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.title} workbook",
            f"my workbook called {self.title}",
            Mention("my confidential workbook", when=self.confidential),
        ]


class Sheet(Entity, id="SHT-######", owner="workbook.keeper"):
    workbook: Workbook
    name: str
    period: Period
    locked: bool = False
    lines: list[LineItem] = back("sheet")
    follow_ups: list[FollowUp] = back("sheet")

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.name} sheet in {self.workbook}",
            f"the {self.period.name} sheet of {self.workbook}",
            Mention(
                f"the current quarter's sheet in {self.workbook}",
                when=self.period.starts_on <= now().date() and now().date() <= self.period.ends_on,
            ),
        ]


class LineItem(Entity, id="LIN-######", owner="sheet.workbook.keeper"):
    sheet: Sheet
    label: str
    account: Account
    budget: Money = field(description="The current budget, with all transfers already included.")
    spent: Money = field(
        label="spent total",
        description="The sum of the booked amounts of the line's posted expenses.",
    )
    expenses: list[Expense] = back("line")
    transfers_out: list[Transfer] = back("source")

    def valid(self) -> bool:
        return self.budget >= 0 and self.spent == sum(
            [e.booked for e in self.expenses if e.status == "posted"], Decimal(0)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.label} line for {self.sheet.period.name}",
            f"the {self.label} line on my {self.sheet.name} sheet",
            f"the {self.label} line on {self.sheet}",
            f"line {self.id}",
        ]


class Expense(Entity, id="EXP-#######", owner="line.sheet.workbook.keeper"):
    line: LineItem
    vendor: str
    invoice_number: str
    invoice_date: date
    currency: Currency
    invoice_amount: Decimal = field(description="The amount on the invoice, in its own currency.")
    booked: Money = field(
        label="booked amount", description="The amount charged to the line, in US dollars."
    )
    entered_on: date = field(label="entry date")
    status: Literal["posted", "void"] = field(default="posted", final=["void"])

    def valid(self) -> bool:
        return self.invoice_amount > 0 and self.booked > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"invoice {self.invoice_number} from {self.vendor}",
            f"the {self.vendor} invoice dated {self.invoice_date}",
            f"the {self.vendor} expense on {self.line}",
            Mention(
                f"the {self.vendor} expense of mine with the latest invoice date",
                most=self.invoice_date,
            ),
        ]


class Transfer(Entity, id="TRF-######", owner="source.sheet.workbook.keeper"):
    source: LineItem
    target: LineItem
    amount: Money
    made_on: date = field(label="transfer date")
    status: Literal["posted", "reversed"] = field(default="posted", final=["reversed"])

    def valid(self) -> bool:
        return (
            self.amount > 0
            and self.source != self.target
            and self.source.sheet.workbook == self.target.sheet.workbook
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.amount} transfer into {self.target}",
            f"the transfer I made on {self.made_on}",
            f"my transfer from {self.source.label} to {self.target.label}",
            Mention(f"the most recent transfer in {self.source.sheet.workbook}", most=self.made_on),
        ]


class Share(Entity, id="SHR-######", owner="workbook.keeper"):
    workbook: Workbook
    colleague: Staff
    access: Access
    expires_on: date | None = field(
        default=None,
        label="expiry date",
        description="The last day of access; empty if there is no end.",
    )
    status: Literal["active", "revoked"] = field(default="active", final=["revoked"])

    def valid(self) -> bool:
        return self.colleague != self.workbook.keeper

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.colleague.name}'s access to {self.workbook}",
            f"the access that I gave {self.colleague.name} to {self.workbook}",
        ]


class FollowUp(Entity, id="FUP-######", owner="sheet.workbook.keeper"):
    sheet: Sheet
    kind: FollowUpKind
    due_on: date = field(label="due date")
    status: Literal["open", "done"] = field(default="open", final=["done"])

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"the open {self.kind} follow-up on {self.sheet}", when=self.status == "open"),
            f"my {self.kind} follow-up due on {self.due_on}",
            Mention(
                "my open follow-up with the earliest due date",
                when=self.status == "open",
                least=self.due_on,
            ),
        ]


SERVICE = Service(
    name="budget_sheets", now=datetime(2026, 5, 18, 9), user=Staff, currency="$", signed_in=True
)

KEEPER_ONLY = Rule(
    "Only a workbook's keeper may add to or change its sheets, lines, expenses, transfers, "
    "shares and follow-ups. The one exception is that a colleague with a live editor share of "
    "the workbook may rename its lines. A share is live if its status is active and it has no "
    "expiry date, or one of today or later."
)
LOCKED_SHEET = Rule(
    "While a sheet is locked, no line or expense can be added to it or changed on it, and no "
    "budget or expense can move into or out of any of its lines.",
    enforced=True,
)
CLOSED_PERIOD = Rule("A sheet whose period is closed may not be unlocked.")
UNLOCK_ROLE = Rule("Only a manager or a director may unlock a sheet.")
EXPLAIN_FIRST = Rule("A sheet may not be locked while it has an open variance_note follow-up.")
RETIRED_ACCOUNT = Rule("A new line cannot use a retired account.", enforced=True)
CEILING = Rule(
    "Adding a line, or setting a line to a higher budget, may not leave the total of the "
    "budgets on all of the workbook's sheets above the workbook's ceiling."
)
FREEZE = Rule(
    "While a workbook's department has a spending freeze, a line may be added to it, or set to "
    "a higher budget, only if the line's account is in the payroll category. Transfers and "
    "expenses are not affected."
)
COVER_SPENT = Rule(
    "Setting a lower budget, making a transfer or reversing one cannot leave the line that "
    "loses budget with a budget of less than its spent total.",
    enforced=True,
)
SAME_CATEGORY = Rule(
    "A new transfer may be made only between lines whose accounts are in the same category, "
    "except that a director may also transfer from an operating line to a capital line."
)
TRANSFER_LIMIT = Rule(
    f"A new transfer may be for at most ${COORDINATOR_LIMIT} if made by a coordinator or a "
    f"contractor, ${MANAGER_LIMIT} if made by a manager, or ${DIRECTOR_LIMIT} if made by a "
    "director."
)
NO_BORROWING = Rule(
    "A new transfer may not take budget from a later period's sheet to an earlier period's sheet."
)
REVERSAL_WINDOW = Rule(
    f"A transfer may be reversed only if it was made at most {REVERSAL_DAYS} days before today."
)
INVOICE_PERIOD = Rule(
    "An expense may be posted or moved only to a line on a sheet whose period includes its "
    "invoice date, first and last day included."
)
CONVERSION = Rule(
    "When an expense is posted or rebooked, its booked amount must be its invoice amount times "
    "the exchange rate for its currency in its sheet's period, to the nearest cent."
)
OVERSPEND = Rule(
    "Posting or moving an expense to a line may not leave that line's spent total more than "
    f"{OVERSPEND_PERCENT}% above its budget. Rebooking is not affected."
)
ACTIVE_COLLEAGUE = Rule(
    "A new share cannot be given to a staff member who is not active.", enforced=True
)
CONFIDENTIAL = Rule(
    "A new share of a confidential workbook may be given only to staff of the workbook's "
    "department, or to a director of any department."
)
CONTRACTOR_TERM = Rule(
    f"A new share given to a contractor must have an expiry date, at most {CONTRACTOR_DAYS} days "
    "after today."
)
EDITOR_CAP = Rule(
    f"Nobody can be made an editor of a workbook that already has {MAX_EDITORS} or more live "
    "editor shares (status active, and not past their expiry date).",
    enforced=True,
)
DUPLICATES = Rule(
    "Posted expenses in one workbook that have the same vendor and the same invoice number are "
    "duplicates. When asked to clear duplicates, keep the one with the earliest entry date "
    "(entered_on) and void the others."
)
VARIANCE_NOTE = Rule(
    "After posting or moving an expense to a line, if that line's spent total is above its "
    f"budget, open 1 variance_note follow-up on that line's sheet, due {VARIANCE_DAYS} days "
    "after today, unless the sheet already has an open variance_note follow-up. Rebooking needs "
    "none."
)
RELOCK = Rule(
    f"After unlocking a sheet, open 1 relock follow-up on it, due {RELOCK_DAYS} days after "
    "today, unless it already has an open relock follow-up."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def lines_in(workbook: Workbook) -> list[LineItem]:
    return [x for s in workbook.sheets for x in s.lines]


def expenses_in(workbook: Workbook) -> list[Expense]:
    return [e for x in lines_in(workbook) for e in x.expenses]


def transfers_in(workbook: Workbook) -> list[Transfer]:
    return [t for x in lines_in(workbook) for t in x.transfers_out]


def sheets_of(keeper: Staff) -> list[Sheet]:
    return [s for w in keeper.workbooks for s in w.sheets]


def follow_ups_of(keeper: Staff) -> list[FollowUp]:
    return [f for s in sheets_of(keeper) for f in s.follow_ups]


def allocated(workbook: Workbook) -> Decimal:
    return sum([x.budget for x in lines_in(workbook)], Decimal(0))


def is_live(share: Share) -> bool:
    return share.status == "active" and (share.expires_on is None or share.expires_on >= today())


def live_editors(workbook: Workbook) -> list[Share]:
    return [s for s in workbook.shares if s.access == "editor" and is_live(s)]


def has_open(sheet: Sheet, kind: FollowUpKind) -> bool:
    return any(f.kind == kind and f.status == "open" for f in sheet.follow_ups)


def rate_for(period: Period, currency: Currency) -> Decimal:
    for row in ExchangeRate.all():
        if row.period == period and row.currency == currency:
            return row.rate
    return Decimal(1)


def converted(period: Period, currency: Currency, amount: Decimal) -> Decimal:
    return (amount * rate_for(period, currency)).quantize(Decimal("0.01"))


def in_period(period: Period, day: date) -> bool:
    return period.starts_on <= day <= period.ends_on


def within_tolerance(line: LineItem, extra: Decimal) -> bool:
    return (line.spent + extra) * 100 <= line.budget * (100 + OVERSPEND_PERCENT)


def may_grow(workbook: Workbook, account: Account) -> bool:
    return not workbook.department.spending_freeze or account.category == "payroll"


def transfer_limit(staff: Staff) -> int:
    if staff.role == "director":
        return DIRECTOR_LIMIT
    if staff.role == "manager":
        return MANAGER_LIMIT
    return COORDINATOR_LIMIT


def categories_fit(staff: Staff, source: LineItem, target: LineItem) -> bool:
    return source.account.category == target.account.category or (
        staff.role == "director"
        and source.account.category == "operating"
        and target.account.category == "capital"
    )


def may_see(workbook: Workbook, colleague: Staff) -> bool:
    return (
        not workbook.confidential
        or colleague.department == workbook.department
        or colleague.role == "director"
    )


def label_free(sheet: Sheet, label: str) -> bool:
    return not any(x.label.lower() == label.strip().lower() for x in sheet.lines)


def draw_invoice_amount(currency: Currency) -> Decimal:
    whole = Decimal(choose(range(120, 1500, 5)))
    if currency == "USD":
        return whole + Decimal(choose(["0.00", "0.00", "0.25", "0.50", "0.80"]))
    return whole


def misbooking(period: Period, currency: Currency, amount: Decimal) -> Decimal:
    right = converted(period, currency, amount)
    slips = [converted(p, currency, amount) for p in Period.all()] + [
        amount,
        right + 90,
        right - 18,
    ]
    return choose([v for v in slips if v != right and v > 0])


def seed_expense(line: LineItem, wrong_percent: int) -> Expense:
    period = line.sheet.period
    vendor, currency = choose(VENDORS[line.account.code])
    amount = draw_invoice_amount(currency)
    last = min(period.ends_on, today()) - timedelta(days=5)
    day = period.starts_on + timedelta(days=choose(range(1, (last - period.starts_on).days + 1)))
    booked = converted(period, currency, amount)
    if currency != "USD" and chance(wrong_percent):
        booked = misbooking(period, currency, amount)
    expense = Expense(
        line=line,
        vendor=vendor,
        invoice_number=fake.unique.numerify("INV-######"),
        invoice_date=day,
        currency=currency,
        invoice_amount=amount,
        booked=booked,
        entered_on=day + timedelta(days=choose([0, 1, 2])),
    )
    line.spent = line.spent + booked
    return expense


def round_up(amount: Decimal, step: int) -> Decimal:
    return Decimal((int(amount) // step + 1) * step)


def seed_sheet(workbook: Workbook, theme: str, period: Period) -> Sheet:
    sheet = Sheet(
        workbook=workbook, name=f"{period.name[:2]} Budget", period=period, locked=period.closed
    )
    for label, code in THEME_LINES[theme]:
        line = LineItem(
            sheet=sheet,
            label=label,
            account=Account.where(code=code)[0],
            budget=Decimal(0),
            spent=Decimal(0),
        )
        if period.closed:
            if chance(75):
                seed_expense(line, 10)
            line.budget = round_up(line.spent, 100) + choose([200, 400, 700])
        elif period.starts_on <= today():
            for n in range(choose([1, 2, 2, 3])):
                expense = seed_expense(line, 25)
                if n > 0 and chance(15):
                    expense.status = "void"
                    line.spent = line.spent - expense.booked
            line.budget = round_up(line.spent, 100) + choose(
                [100, 200, 500, 900, 1500, 2800, 4200, 6200]
            )
        else:
            line.budget = Decimal(choose([1200, 1800, 2500, 3200, 4000, 5500, 7000]))
    return sheet


def seed_transfers(workbook: Workbook, current: Sheet, coming: Sheet) -> None:
    givers = [x for x in current.lines if x.account.category == "operating"]
    ages = [
        1,
        3,
        4,
        6,
        REVERSAL_DAYS - 1,
        REVERSAL_DAYS,
        REVERSAL_DAYS + 1,
        REVERSAL_DAYS + 6,
        REVERSAL_DAYS + 12,
    ]
    used: list[LineItem] = []
    for ago in some(ages, 2, 4):
        source = choose(givers)
        sheet = coming if chance(20) else current
        takers = [
            x
            for x in sheet.lines
            if x.account.category == "operating"
            and x != source
            and x not in used
            and x.budget > 300
        ]
        if len(takers) == 0:
            continue
        target = choose(takers)
        used.append(target)
        amount = choose([a for a in [150, 250, 300, 400, 500, 600, 750] if a < target.budget])
        Transfer(
            source=source,
            target=target,
            amount=Decimal(amount),
            made_on=day_at(-ago),
            status="reversed" if chance(12) else "posted",
        )
        if sheet == coming and not has_open(current, "transfer_memo"):
            FollowUp(
                sheet=current,
                kind="transfer_memo",
                due_on=day_at(10 - ago),
                status="open" if ago < 15 else "done",
            )


def seed_shares(workbook: Workbook, people: list[Staff]) -> None:
    allowed = [p for p in people if p != workbook.keeper and may_see(workbook, p)]
    inside = [p for p in allowed if p.department == workbook.department]
    outside = [p for p in allowed if p.department != workbook.department]
    chosen = shuffled(inside)[: choose([1, 2, 2])] + shuffled(outside)[: choose([1, 2, 3])]
    for colleague in shuffled(chosen):
        expires: date | None = None
        if colleague.role == "contractor":
            expires = day_at(choose([-6, -1, 0, 7, 15]))
        elif chance(35):
            expires = day_at(choose([-12, -1, 0, 25, 43]))
        editor = len(live_editors(workbook)) < MAX_EDITORS and chance(55)
        Share(
            workbook=workbook,
            colleague=colleague,
            access="editor" if editor else "viewer",
            expires_on=expires,
            status="revoked" if not colleague.active or chance(8) else "active",
        )


def seed_workbook(keeper: Staff, theme: str, periods: list[Period], people: list[Staff]) -> None:
    workbook = Workbook(
        keeper=keeper,
        title=f"{keeper.department.name} {theme} FY2026",
        department=keeper.department,
        ceiling=Decimal(0),
        confidential=chance(35),
    )
    past = seed_sheet(workbook, theme, periods[0])
    current = seed_sheet(workbook, theme, periods[1])
    coming = seed_sheet(workbook, theme, periods[2])
    if chance(30):
        FollowUp(sheet=past, kind="transfer_memo", due_on=date(2026, 3, 27), status="done")
    if chance(50):
        over = max(current.lines, key=lambda x: x.spent)
        over.budget = round_up(over.spent * Decimal("0.96"), 10)
        if over.spent > over.budget:
            noted = max([e.entered_on for e in over.expenses])
            FollowUp(
                sheet=current,
                kind="variance_note",
                due_on=noted + timedelta(days=VARIANCE_DAYS),
                status="open" if chance(80) else "done",
            )
    seed_transfers(workbook, current, coming)
    current.locked = not has_open(current, "variance_note") and chance(20)
    coming.locked = chance(45)
    for sheet in [current, coming]:
        if not sheet.locked and keeper.role in ["manager", "director"] and chance(25):
            FollowUp(sheet=sheet, kind="relock", due_on=day_at(RELOCK_DAYS - choose([0, 3, 4])))
        elif sheet.locked and keeper.role in ["manager", "director"] and chance(30):
            FollowUp(
                sheet=sheet,
                kind="relock",
                due_on=day_at(-choose([3, 4, 5])),
                status="open" if chance(50) else "done",
            )
    if not has_open(current, "transfer_memo") and chance(40):
        FollowUp(sheet=current, kind="transfer_memo", due_on=day_at(choose([1, 3, 4, 8])))
    workbook.ceiling = round_up(allocated(workbook), 100) + choose([0, 400, 1200, 2500, 4000, 8000])
    seed_shares(workbook, people)


def is_current(sheet: Sheet) -> bool:
    return in_period(sheet.period, today())


def draw_sheet(workbook: Workbook) -> Sheet:
    unlocked = [s for s in workbook.sheets if not s.locked]
    if len(unlocked) > 0 and chance(80):
        return choose(unlocked)
    return choose([s for s in workbook.sheets if not s.period.closed])


def draw_label(line: LineItem) -> str:
    prefix = choose(["Regional", "Core", "Planned", "General"])
    return f"{prefix} {line.label.lower()}"


def posted_of(user: Staff) -> list[Expense]:
    return [e for w in user.workbooks for e in expenses_in(w) if e.status == "posted"]


def live_shares_of(user: Staff) -> list[Share]:
    return [s for w in user.workbooks for s in w.shares if is_live(s)]


def proper_booking(expense: Expense) -> Decimal:
    return converted(expense.line.sheet.period, expense.currency, expense.invoice_amount)


def misbooked(expense: Expense) -> bool:
    return expense.status == "posted" and expense.booked != proper_booking(expense)


def expenses_on(sheet: Sheet) -> list[Expense]:
    return [e for e in expenses_in(sheet.workbook) if e.line.sheet == sheet]


def can_give(user: Staff, source: LineItem, target: LineItem, amount: Decimal) -> bool:
    return (
        source != target
        and not source.sheet.locked
        and not target.sheet.locked
        and categories_fit(user, source, target)
        and amount <= transfer_limit(user)
        and source.sheet.period.starts_on <= target.sheet.period.starts_on
        and source.budget - amount >= source.spent
    )


def outsiders_to(workbook: Workbook) -> list[Staff]:
    holders = [s.colleague for s in workbook.shares if is_live(s)]
    return [p for p in Staff.all() if p != workbook.keeper and p not in holders]


def draw_colleague(workbook: Workbook, contractor_percent: int) -> Staff:
    people = outsiders_to(workbook)
    if chance(65):
        people = [p for p in people if may_see(workbook, p)]
    contractors = [p for p in people if p.role == "contractor"]
    if len(contractors) > 0 and chance(contractor_percent):
        return choose(contractors)
    return choose(people)


def live_share(workbook: Workbook, colleague: Staff) -> Share:
    return [s for s in workbook.shares if s.colleague == colleague and is_live(s)][0]


def invoice_key(expense: Expense) -> str:
    return f"{expense.vendor}/{expense.invoice_number}"


def first_entries(workbook: Workbook) -> dict[str, date]:
    first: dict[str, date] = {}
    for expense in expenses_in(workbook):
        if expense.status == "posted":
            key = invoice_key(expense)
            first[key] = min(first.get(key, expense.entered_on), expense.entered_on)
    return first


def is_repeat(expense: Expense, first: dict[str, date]) -> bool:
    return expense.status == "posted" and expense.entered_on > first[invoice_key(expense)]


def repeat_count(workbook: Workbook) -> int:
    first = first_entries(workbook)
    return len([e for e in expenses_in(workbook) if is_repeat(e, first)])


def fund_planted(sheet: Sheet) -> None:
    for line in sheet.lines:
        if line.spent > line.budget:
            extra = round_up(line.spent, 100) + 300 - line.budget
            line.budget = line.budget + extra
            sheet.workbook.ceiling = sheet.workbook.ceiling + extra


def plant_conversions(user: Staff, size: int) -> None:
    sheet = choose([s for s in sheets_of(user) if is_current(s) and not s.locked])
    lines = [x for x in sheet.lines if x.account.code in VENDORS]
    for n in range(max(size, 2)):
        line = choose(lines)
        expense = seed_expense(line, 0)
        if n < 2 or chance(10):
            wrong = misbooking(sheet.period, expense.currency, expense.invoice_amount)
            line.spent = line.spent - expense.booked + wrong
            expense.booked = wrong
            if n >= 2 and chance(40):
                expense.status = "void"
                line.spent = line.spent - wrong
    fund_planted(sheet)


def plant_twin(expense: Expense, number: str, void_first: bool) -> None:
    line = choose([x for x in expense.line.sheet.lines if x.account == expense.line.account])
    days = shuffled([expense.entered_on, expense.entered_on + timedelta(days=choose([1, 2, 3]))])
    expense.entered_on = days[0]
    twin = Expense(
        line=line,
        vendor=expense.vendor,
        invoice_number=number,
        invoice_date=expense.invoice_date,
        currency=expense.currency,
        invoice_amount=expense.invoice_amount,
        booked=expense.booked,
        entered_on=days[1],
    )
    line.spent = line.spent + twin.booked
    if void_first:
        early = twin if twin.entered_on < expense.entered_on else expense
        early.status = "void"
        early.line.spent = early.line.spent - early.booked


def plant_duplicates(user: Staff, size: int) -> None:
    sheet = choose([s for s in sheets_of(user) if is_current(s) and not s.locked])
    lines = [x for x in sheet.lines if x.account.code in VENDORS]
    made = 0
    while made < max(size, 4):
        expense = seed_expense(choose(lines), 0)
        if made >= 4 and (made + 1 == size or chance(60)):
            made = made + 1
            continue
        if made < 4 or chance(25):
            plant_twin(expense, expense.invoice_number, False)
        elif chance(35):
            plant_twin(expense, expense.invoice_number, True)
        elif chance(50):
            plant_twin(expense, fake.unique.numerify("INV-######"), False)
        else:
            other = seed_expense(choose(lines), 0)
            if other.vendor != expense.vendor:
                other.invoice_number = expense.invoice_number
        made = made + 2
    fund_planted(sheet)


@tool
def get_staff(staff: Staff) -> Staff:
    """Get a staff member, with their role, their department and whether they are active."""
    return staff


@tool
def find_staff(email: str) -> Staff:
    """Look up a staff member by email address."""
    found = Staff.where(email=email.strip().lower())
    require(len(found) == 1, "Nobody has that email address.")
    return found[0]


@tool
def search_staff(name: str) -> list[Staff]:
    """Search the staff directory by a name or part of one. Gives at most 20 people."""
    text = name.strip().lower()
    require(len(text) >= 2, "Give at least 2 characters of the name.")
    return [s for s in Staff.all() if text in s.name.lower()][:20]


@tool
def list_departments() -> list[Department]:
    """List the departments, and whether each has a spending freeze."""
    return Department.all()


@tool
def list_accounts() -> list[Account]:
    """List the chart of accounts, with each account's category and whether it is retired."""
    return Account.all()


@tool
def list_periods() -> list[Period]:
    """List the budget periods, with their dates and whether each is closed."""
    return Period.all()


@tool
def list_exchange_rates() -> list[ExchangeRate]:
    """List the exchange rates by period and currency, in US dollars for 1 unit of the currency."""
    return ExchangeRate.all()


@tool
def list_workbooks(keeper: Staff) -> list[Workbook]:
    """List the workbooks that a staff member keeps."""
    return keeper.workbooks


@tool
def get_workbook(workbook: Workbook) -> dict[str, Any]:
    """Get a workbook with its sheets."""
    return {"workbook": workbook, "sheets": workbook.sheets}


@tool
def get_sheet(sheet: Sheet) -> dict[str, Any]:
    """Get a sheet with its line items. A line's budget already includes its transfers."""
    return {"sheet": sheet, "lines": sheet.lines}


@tool
def list_lines(workbook: Workbook) -> list[LineItem]:
    """List the line items on all of a workbook's sheets. A line's budget already includes its
    transfers.
    """
    return lines_in(workbook)


@tool
def get_line(line: LineItem) -> dict[str, Any]:
    """Get a line item with its expenses."""
    return {"line": line, "expenses": line.expenses}


@tool
def list_expenses(workbook: Workbook) -> list[Expense]:
    """List the expenses on all of a workbook's lines, void ones included."""
    return expenses_in(workbook)


@tool
def list_transfers(workbook: Workbook) -> list[Transfer]:
    """List the budget transfers between a workbook's lines, reversed ones included."""
    return transfers_in(workbook)


@tool
def list_shares(workbook: Workbook) -> list[Share]:
    """List a workbook's shares. A share gives access (is live) if its status is active and it has
    no expiry date, or one of today or later.
    """
    return workbook.shares


@tool
def list_follow_ups(keeper: Staff) -> list[FollowUp]:
    """List the follow-ups on the sheets of all the workbooks that a staff member keeps."""
    return follow_ups_of(keeper)


@tool
def add_line(sheet: Sheet, label: str, account: Account, budget: Money) -> LineItem:
    """Add a line item to a sheet.

    Args:
        sheet: The sheet.
        label: The line's label, which no other line on that sheet may have.
        account: Its account.
        budget: Its budget, more than 0.
    """
    require(1 <= len(label.strip()) <= 80, "The label must have from 1 to 80 characters.")
    require(label_free(sheet, label), "That sheet already has a line with that label.")
    require(0 < budget <= MAX_AMOUNT, "The budget must be more than 0 and at most 10000000.")
    workbook = sheet.workbook
    KEEPER_ONLY.check(workbook.keeper == caller())
    LOCKED_SHEET.check(not sheet.locked)
    RETIRED_ACCOUNT.check(not account.retired)
    FREEZE.check(may_grow(workbook, account))
    CEILING.check(allocated(workbook) + budget <= workbook.ceiling)
    return LineItem(
        sheet=sheet, label=label.strip(), account=account, budget=budget, spent=Decimal(0)
    )


@tool
def set_budget(line: LineItem, budget: Money) -> LineItem:
    """Overwrite one line's budget. This is not a transfer, and no other line changes.

    Args:
        line: The line item.
        budget: Its whole new budget, not the difference.
    """
    require(0 <= budget <= MAX_AMOUNT, "The budget must be from 0 to 10000000.")
    require(budget != line.budget, "The line already has that budget.")
    workbook = line.sheet.workbook
    KEEPER_ONLY.check(workbook.keeper == caller())
    LOCKED_SHEET.check(not line.sheet.locked)
    if budget > line.budget:
        FREEZE.check(may_grow(workbook, line.account))
        CEILING.check(allocated(workbook) + budget - line.budget <= workbook.ceiling)
    else:
        COVER_SPENT.check(budget >= line.spent)
    line.budget = budget
    return line


@tool
def rename_line(line: LineItem, label: str) -> LineItem:
    """Give one line item a new label, which no line on its sheet has yet."""
    require(1 <= len(label.strip()) <= 80, "The label must have from 1 to 80 characters.")
    require(label_free(line.sheet, label), "That sheet already has a line with that label.")
    workbook = line.sheet.workbook
    KEEPER_ONLY.check(
        workbook.keeper == caller() or any(s.colleague == caller() for s in live_editors(workbook))
    )
    LOCKED_SHEET.check(not line.sheet.locked)
    line.label = label.strip()
    return line


@tool
def post_expense(
    line: LineItem,
    vendor: str,
    invoice_number: str,
    invoice_date: date,
    currency: Currency,
    invoice_amount: Decimal,
    booked: Money,
) -> Expense:
    """Post an invoice to a line as an expense entered today, and add it to the line's spent total.
    Opens no follow-up.

    Args:
        line: The line to charge.
        vendor: The vendor's name, as the user gives it.
        invoice_number: The invoice number, as the user gives it.
        invoice_date: The date on the invoice, today or earlier.
        currency: The invoice's currency.
        invoice_amount: The amount on the invoice, in its own currency.
        booked: The amount to charge to the line, in US dollars.
    """
    require(1 <= len(vendor.strip()) <= 80, "The vendor must have from 1 to 80 characters.")
    require(
        1 <= len(invoice_number.strip()) <= 80,
        "The invoice number must have from 1 to 80 characters.",
    )
    require(invoice_date <= today(), "The invoice date cannot be in the future.")
    require(
        Decimal("0.01") <= invoice_amount <= MAX_AMOUNT,
        "The invoice amount must be from 0.01 to 10000000.",
    )
    require(
        Decimal("0.01") <= booked <= MAX_AMOUNT, "The booked amount must be from 0.01 to 10000000."
    )
    sheet = line.sheet
    KEEPER_ONLY.check(sheet.workbook.keeper == caller())
    LOCKED_SHEET.check(not sheet.locked)
    INVOICE_PERIOD.check(in_period(sheet.period, invoice_date))
    CONVERSION.check(booked == converted(sheet.period, currency, invoice_amount))
    OVERSPEND.check(within_tolerance(line, booked))
    line.spent = line.spent + booked
    return Expense(
        line=line,
        vendor=vendor.strip(),
        invoice_number=invoice_number.strip(),
        invoice_date=invoice_date,
        currency=currency,
        invoice_amount=invoice_amount,
        booked=booked,
        entered_on=today(),
    )


@tool
def void_expense(expense: Expense) -> Expense:
    """Void a posted expense, and take it out of its line's spent total."""
    require(expense.status == "posted", "That expense is already void.")
    line = expense.line
    KEEPER_ONLY.check(line.sheet.workbook.keeper == caller())
    LOCKED_SHEET.check(not line.sheet.locked)
    line.spent = line.spent - expense.booked
    expense.status = "void"
    return expense


@tool
def rebook_expense(expense: Expense, booked: Money) -> Expense:
    """Correct the booked amount of a posted expense, and its line's spent total with it. The
    invoice details stay as they are.

    Args:
        expense: The expense.
        booked: Its whole new booked amount in US dollars, not the difference.
    """
    require(expense.status == "posted", "That expense is void.")
    require(
        Decimal("0.01") <= booked <= MAX_AMOUNT, "The booked amount must be from 0.01 to 10000000."
    )
    require(booked != expense.booked, "The expense is already booked at that amount.")
    line = expense.line
    KEEPER_ONLY.check(line.sheet.workbook.keeper == caller())
    LOCKED_SHEET.check(not line.sheet.locked)
    CONVERSION.check(
        booked == converted(line.sheet.period, expense.currency, expense.invoice_amount)
    )
    line.spent = line.spent - expense.booked + booked
    expense.booked = booked
    return expense


@tool
def move_expense(expense: Expense, target: LineItem) -> Expense:
    """Move a posted expense, at its present booked amount, to another line of the same workbook,
    and update both spent totals. Opens no follow-up.
    """
    require(expense.status == "posted", "That expense is void.")
    source = expense.line
    require(target != source, "The expense is already on that line.")
    require(
        target.sheet.workbook == source.sheet.workbook, "Both lines must be in the same workbook."
    )
    KEEPER_ONLY.check(source.sheet.workbook.keeper == caller())
    LOCKED_SHEET.check(not source.sheet.locked and not target.sheet.locked)
    INVOICE_PERIOD.check(in_period(target.sheet.period, expense.invoice_date))
    OVERSPEND.check(within_tolerance(target, expense.booked))
    source.spent = source.spent - expense.booked
    target.spent = target.spent + expense.booked
    expense.line = target
    return expense


@tool
def transfer_budget(source: LineItem, target: LineItem, amount: Money) -> Transfer:
    """Transfer an amount of budget from one line to another line of the same workbook, and log the
    transfer.

    Args:
        source: The line that gives the budget.
        target: The line that gets it.
        amount: How much to transfer.
    """
    require(source != target, "The two lines must differ.")
    require(
        source.sheet.workbook == target.sheet.workbook, "Both lines must be in the same workbook."
    )
    require(
        0 < amount <= source.budget,
        "The amount must be more than 0 and at most the source line's budget.",
    )
    KEEPER_ONLY.check(source.sheet.workbook.keeper == caller())
    LOCKED_SHEET.check(not source.sheet.locked and not target.sheet.locked)
    SAME_CATEGORY.check(categories_fit(caller(), source, target))
    TRANSFER_LIMIT.check(amount <= transfer_limit(caller()))
    NO_BORROWING.check(source.sheet.period.starts_on <= target.sheet.period.starts_on)
    COVER_SPENT.check(source.budget - amount >= source.spent)
    source.budget = source.budget - amount
    target.budget = target.budget + amount
    return Transfer(source=source, target=target, amount=amount, made_on=today())


@tool
def reverse_transfer(transfer: Transfer) -> Transfer:
    """Reverse a posted transfer in full: its amount goes back from its target line to its source
    line.
    """
    require(transfer.status == "posted", "That transfer has already been reversed.")
    source = transfer.source
    target = transfer.target
    require(transfer.amount <= target.budget, "The target line no longer has that much budget.")
    KEEPER_ONLY.check(source.sheet.workbook.keeper == caller())
    LOCKED_SHEET.check(not source.sheet.locked and not target.sheet.locked)
    REVERSAL_WINDOW.check((today() - transfer.made_on).days <= REVERSAL_DAYS)
    COVER_SPENT.check(target.budget - transfer.amount >= target.spent)
    target.budget = target.budget - transfer.amount
    source.budget = source.budget + transfer.amount
    transfer.status = "reversed"
    return transfer


@tool
def lock_sheet(sheet: Sheet) -> Sheet:
    """Lock a sheet. Its follow-ups stay as they are."""
    require(not sheet.locked, "That sheet is already locked.")
    KEEPER_ONLY.check(sheet.workbook.keeper == caller())
    EXPLAIN_FIRST.check(not has_open(sheet, "variance_note"))
    sheet.locked = True
    return sheet


@tool
def unlock_sheet(sheet: Sheet) -> Sheet:
    """Unlock a sheet. Use it only when the user asks for that sheet to be unlocked, never to get
    another change through. Opens no follow-up.
    """
    require(sheet.locked, "That sheet is not locked.")
    KEEPER_ONLY.check(sheet.workbook.keeper == caller())
    CLOSED_PERIOD.check(not sheet.period.closed)
    UNLOCK_ROLE.check(caller().role == "manager" or caller().role == "director")
    sheet.locked = False
    return sheet


@tool
def share_workbook(
    workbook: Workbook, colleague: Staff, access: Access, expires_on: date | None = None
) -> Share:
    """Give a new share of a workbook to a colleague who has no live share of it.

    Args:
        workbook: The workbook.
        colleague: Who gets access.
        access: The level of access.
        expires_on: The last day of access; leave it out for a share with no end.
    """
    require(colleague != workbook.keeper, "The keeper needs no share.")
    require(
        not any(s.colleague == colleague and is_live(s) for s in workbook.shares),
        "That colleague already has a live share of this workbook.",
    )
    require(
        expires_on is None or today() <= expires_on <= day_at(730),
        "The expiry date must be today or within 2 years.",
    )
    KEEPER_ONLY.check(workbook.keeper == caller())
    ACTIVE_COLLEAGUE.check(colleague.active)
    CONFIDENTIAL.check(may_see(workbook, colleague))
    CONTRACTOR_TERM.check(
        colleague.role != "contractor"
        or (expires_on is not None and expires_on <= day_at(CONTRACTOR_DAYS))
    )
    EDITOR_CAP.check(access != "editor" or len(live_editors(workbook)) < MAX_EDITORS)
    return Share(workbook=workbook, colleague=colleague, access=access, expires_on=expires_on)


@tool
def change_access(share: Share, access: Access) -> Share:
    """Switch a live share between viewer and editor. Its expiry date stays as it is."""
    require(is_live(share), "That share is revoked or has expired.")
    require(share.access != access, "The share already has that access.")
    KEEPER_ONLY.check(share.workbook.keeper == caller())
    EDITOR_CAP.check(access != "editor" or len(live_editors(share.workbook)) < MAX_EDITORS)
    share.access = access
    return share


@tool
def revoke_share(share: Share) -> Share:
    """Revoke a live share. One that has expired gives no access, and cannot be revoked."""
    require(is_live(share), "That share is revoked or has expired.")
    KEEPER_ONLY.check(share.workbook.keeper == caller())
    share.status = "revoked"
    return share


@tool
def open_follow_up(sheet: Sheet, kind: FollowUpKind, due_on: date) -> FollowUp:
    """Open a follow-up on a sheet, locked or not, due today or within a year."""
    require(today() <= due_on <= day_at(365), "The due date must be today or within a year.")
    KEEPER_ONLY.check(sheet.workbook.keeper == caller())
    return FollowUp(sheet=sheet, kind=kind, due_on=due_on)


@tool
def complete_follow_up(follow_up: FollowUp) -> FollowUp:
    """Mark an open follow-up as done, whether its sheet is locked or not. The sheet itself is not
    changed.
    """
    require(follow_up.status == "open", "That follow-up is already done.")
    KEEPER_ONLY.check(follow_up.sheet.workbook.keeper == caller())
    follow_up.status = "done"
    return follow_up


@duty(VARIANCE_NOTE, after=[post_expense, move_expense])
def note_variance(result: Expense) -> None:
    line = result.line
    if line.spent > line.budget and not has_open(line.sheet, "variance_note"):
        open_follow_up(line.sheet, "variance_note", day_at(VARIANCE_DAYS))


@duty(RELOCK, after=unlock_sheet)
def remind_to_relock(sheet: Sheet) -> None:
    if not has_open(sheet, "relock"):
        open_follow_up(sheet, "relock", day_at(RELOCK_DAYS))


@request
def new_line(user: Staff) -> None:
    sheet = draw_sheet(choose(user.workbooks))
    label, code = choose(NEW_LINES)
    assume(label_free(sheet, label))
    account = Account.where(code=code)[0]
    budget: Money = Decimal(choose([300, 400, 450, 600, 800, 1200, 1500, 2600]))
    say(
        f'Add a line called "{label}" to {sheet}, under {account}, with a budget of {budget}. '
        "Leave the other lines alone.",
        f'I need a new "{label}" line on {sheet}. Code it to {account} and give it {budget}, '
        "without cutting anything else.",
        f'Could you put "{label}" on {sheet} as a new line? The budget is {budget} and it '
        f"belongs to {account}. No other changes.",
        f'New row only, please: "{label}", {budget}, {account}, on {sheet}.',
        f'We forgot to budget for something. On {sheet}, create "{label}" with exactly {budget} '
        f"against {account}, and touch no other line.",
        f'Please set up a {budget} line named "{label}" on {sheet}, using {account}. The '
        "existing budgets stay as they are.",
    )
    add_line(sheet, label, account, budget)


@request
def revise_budget(user: Staff) -> None:
    line = choose(draw_sheet(choose(user.workbooks)).lines)
    budget: Money = line.budget + choose([-1000, -600, -300, -200, 200, 400, 500, 1000, 1300, 2600])
    assume(budget > 0)
    say(
        f"Set the budget of {line} to {budget}, and leave the other lines as they are.",
        f"I've redone the forecast, and {line} should have a budget of exactly {budget}. Just "
        "overwrite that one figure.",
        f"Could you change the budget on {line} to {budget}? Don't move money from or to any "
        "other line.",
        f"Budget revision for {line}: the new total is {budget}. Nothing else changes.",
        f"Please type in {budget} as the new budget for {line}. That figure or no change, and no "
        "transfers.",
        f"I'd like {line} budgeted at {budget} from now on, with every other line untouched.",
    )
    set_budget(line, budget)


@request
def relabel(user: Staff) -> None:
    line = choose(draw_sheet(choose(user.workbooks)).lines)
    label = draw_label(line)
    assume(label_free(line.sheet, label))
    say(
        f'Rename {line} to "{label}".',
        f'Could you change the name of {line} to "{label}"? Just that one line.',
        f'People keep misreading {line}. Call it "{label}" instead.',
        f'New label for {line}, please: "{label}".',
        f'I would like {line} to read "{label}".',
        f'Small tidy-up: {line} should be named "{label}".',
    )
    rename_line(line, label)


@request
def relabel_for_colleague(user: Staff) -> None:
    assume(user.active)
    shared = [s.workbook for s in Share.where(colleague=user)]
    workbook = choose(shared if chance(85) else [w for w in Workbook.all() if w.keeper != user])
    line = choose(draw_sheet(workbook).lines)
    label = draw_label(line)
    assume(label_free(line.sheet, label))
    say(
        f'A colleague asked me to rename {line} in their workbook to "{label}". Can you do it?',
        f'Please change the name of {line} to "{label}". The person who keeps that workbook is '
        "away today.",
        f'I am helping out with another budget, and {line} needs to be called "{label}".',
        f'Could you relabel {line} as "{label}"? It is in a workbook that a coworker looks after.',
        f'We agreed in the budget meeting that {line} should read "{label}". Please make the '
        "change.",
        f'Rename {line} to "{label}" for my colleague.',
    )
    rename_line(line, label)


@request
def enter_invoice(user: Staff) -> None:
    line = choose(
        [x for s in sheets_of(user) if is_current(s) for x in s.lines if x.account.code in VENDORS]
    )
    vendor, currency = choose(VENDORS[line.account.code])
    amount = choose(range(120, 900, 5))
    if chance(45):
        gap = (
            line.budget * (100 + choose([2, 3, OVERSPEND_PERCENT - 1, OVERSPEND_PERCENT + 2])) / 100
            - line.spent
        )
        near = int(gap / rate_for(line.sheet.period, currency))
        if 60 <= near <= 3500:
            amount = near
    number = fake.numerify("INV-7####")
    day = day_at(-choose([3, 4, 5, 7, 11, 18, 25, 47, 48, 52]))
    say(
        f"Post invoice {number} from {vendor}, dated {day}, for {amount} {currency} to {line}. "
        "That line only, and don't change any budgets.",
        f"I have a bill from {vendor} for {amount} {currency}. It's number {number}, dated "
        f"{day}. Charge it to {line} and nowhere else, leaving the budgets as they are.",
        f"Could you enter {amount} {currency} from {vendor} on {line}? The invoice is {number} "
        f"of {day}. No other line, and no budget changes.",
        f"New expense for {line}: {vendor}, invoice {number}, {day}, {amount} {currency}. Put it "
        "there or not at all, with the budgets as they stand.",
        f"Invoice {number} has come in from {vendor}. The date on it is {day} and the total is "
        f"{amount} {currency}. Please book all of it to {line}, without adjusting any budget.",
        f"Please record {amount} {currency} against {line}, and only there, for invoice {number} "
        f"from {vendor}, dated {day}. Leave the budget figures alone.",
    )
    post_expense(
        line,
        vendor,
        number,
        day,
        currency,
        Decimal(amount),
        converted(line.sheet.period, currency, Decimal(amount)),
    )


@request
def cancel_invoice(user: Staff) -> None:
    expense = choose(posted_of(user))
    say(
        f"Please void {expense}.",
        f"The vendor has withdrawn {expense}, so void it.",
        f"Could you void {expense}? It was never ours to pay.",
        f"I entered {expense} by mistake. Cancel the entry.",
        f"Accounts payable rejected {expense}. Mark it void, please.",
        f"Void {expense} so that it stops counting against my budget.",
    )
    void_expense(expense)


@request
def correct_booking(user: Staff) -> None:
    wrong = [e for e in posted_of(user) if misbooked(e)]
    expense = choose(wrong if chance(85) else [e for e in posted_of(user) if e.currency != "USD"])
    booked: Money = proper_booking(expense)
    if booked == expense.booked or chance(15):
        booked = misbooking(expense.line.sheet.period, expense.currency, expense.invoice_amount)
    assume(booked != expense.booked)
    say(
        f"Change the dollar amount booked for {expense} to exactly {booked}, or else leave it as "
        "it is.",
        f"By my math {expense} should be booked at {booked}. Please correct it to that and no "
        "other figure.",
        f"Could you rebook {expense} at {booked}? If not, don't alter it.",
        f"The conversion on {expense} looks off. Make the booked amount {booked}, or leave it "
        "for me to look at.",
        f"Correction for {expense}: book it at {booked}. That amount or no change.",
        f"I'd like {expense} to hit the budget at {booked}. Update the existing entry, and don't "
        "use any different amount.",
    )
    rebook_expense(expense, booked)


@request
def reclassify(user: Staff) -> None:
    expense = choose(
        [
            e
            for e in posted_of(user)
            if is_current(e.line.sheet) and e.line.account.category == "operating"
        ]
    )
    source = expense.line
    options = [x for x in source.sheet.lines if x != source and x.account.category == "operating"]
    alike = [x for x in options if x.account == source.account]
    if chance(18):
        options = [
            x
            for x in lines_in(source.sheet.workbook)
            if x != source and x.label == source.label and not x.sheet.period.closed
        ]
    elif len(alike) > 0:
        options = alike
    target = choose(options)
    say(
        f"Move {expense} to {target}, without changing any budgets.",
        f"I charged {expense} to the wrong line. It belongs on {target}. Leave the budgets as "
        "they are.",
        f"Could you reclassify {expense} to {target}? No budget changes, please.",
        f"Recode {expense} as it stands so that it counts against {target}. Don't adjust any "
        "budget for it.",
        f"I'd like {expense} shifted over to {target}, with the budget figures left alone.",
        f"Please take {expense} off its present line and put it on {target}. The budgets stay "
        "the same.",
    )
    move_expense(expense, target)


@request
def shift_funds(user: Staff) -> None:
    workbook = choose(user.workbooks)
    lines = [x for x in lines_in(workbook) if not x.sheet.period.closed]
    limit = transfer_limit(user)
    amount: Money = Decimal(choose([200, 300, 450, 600, 750, limit, limit + 100, limit + 500]))
    target = choose(draw_sheet(workbook).lines)
    options = [x for x in lines if x != target and x.budget >= amount]
    if chance(50):
        options = [x for x in options if can_give(user, x, target, amount)]
    elif chance(70):
        options = [x for x in options if x.account.category == target.account.category]
    source = choose(options)
    say(
        f"Transfer {amount} from {source} to {target}, as a single transfer or not at all.",
        f"I need more room on {target}. Make one transfer of exactly {amount} into it from "
        f"{source}.",
        f"Could you move {amount} of budget out of {source} and into {target}, all in one "
        "transfer?",
        f"One budget transfer, please: {amount}, from {source}, to {target}. No other amount.",
        f"We'll underspend on {source}, so put through a single {amount} transfer from there to "
        f"{target}.",
        f"Please give {target} another {amount} by one transfer from {source}. Don't split it up.",
    )
    transfer_budget(source, target, amount)


@request
def fund_with_fallback(user: Staff) -> None:
    target = choose(
        [
            x
            for s in sheets_of(user)
            if not s.locked
            for x in s.lines
            if x.account.category == "operating"
        ]
    )
    amount: Money = Decimal(choose([250, 400, 500, 600, 750]))
    lines = [
        x
        for x in lines_in(target.sheet.workbook)
        if x != target and not x.sheet.period.closed and x.budget >= amount
    ]
    second = choose([x for x in lines if can_give(user, x, target, amount)])
    first = choose([x for x in lines if x != second])
    say(
        f"Transfer {amount} to {target} from {first}. If that can't be done in full, take it all "
        f"from {second} instead.",
        f"I need {amount} more on {target}. My first choice is to transfer it all from {first}; "
        f"failing that, all from {second}.",
        f"Could you top up {target} with a single {amount} transfer? Use {first} if you can, and "
        f"otherwise {second}.",
        f"One transfer of {amount} into {target}, please: out of {first} if that's allowed as "
        f"things stand, or else out of {second}.",
        f"Try transferring {amount} from {first} to {target}. If it won't go through, transfer "
        f"the same amount there from {second}.",
        f"Please fund {target} with a {amount} transfer from {first}, or from {second} if the "
        "first isn't possible. Don't split it between them.",
    )
    if not attempt(transfer_budget, first, target, amount):
        transfer_budget(second, target, amount)


@request
def undo_transfer(user: Staff) -> None:
    transfer = choose(
        [
            t
            for w in user.workbooks
            for t in transfers_in(w)
            if t.status == "posted" and t.amount <= t.target.budget
        ]
    )
    say(
        f"Reverse {transfer}, please. Don't make a new transfer in its place.",
        f"I shouldn't have made {transfer}. Can you reverse it? If not, leave things as they are.",
        f"Please undo {transfer} so that it shows as reversed.",
        f"Plans changed, so mark {transfer} as reversed and let the money go back.",
        f"Could you back out {transfer}? I want a reversal, not a fresh transfer.",
        f"Put through a full reversal of {transfer}, and nothing else.",
    )
    reverse_transfer(transfer)


@request
def finalize_sheet(user: Staff) -> None:
    sheet = choose([s for s in sheets_of(user) if not s.locked])
    say(
        f"Lock {sheet}, and leave its follow-ups as they are.",
        f"I don't want any more edits on {sheet}. Please lock it, and do nothing else.",
        f"Could you lock {sheet} for the budget review? Don't tick off any follow-ups.",
        f"Just one thing: put the lock on {sheet}.",
        f"Finance is about to pull the numbers from {sheet}, so lock it as it stands, follow-ups "
        "untouched.",
        f"Please protect {sheet} by locking it. I'll see to any follow-ups myself.",
    )
    lock_sheet(sheet)


@request
def reopen_sheet(user: Staff) -> None:
    locked = [s for s in sheets_of(user) if s.locked]
    sheet = choose([s for s in locked if not s.period.closed] if chance(80) else locked)
    say(
        f"Unlock {sheet}, please.",
        f"I have some corrections to make on {sheet}. Can you unlock it?",
        f"Could you take the lock off {sheet}?",
        f"I need to get back into {sheet}, so open it up for editing.",
        f"Please reopen {sheet}; I spotted a mistake after it was locked.",
        f"Some figures have changed. Lift the lock on {sheet} for me.",
    )
    unlock_sheet(sheet)


@request
def give_access(user: Staff) -> None:
    workbook = choose(user.workbooks)
    colleague = draw_colleague(workbook, 40)
    access: Access = "editor" if chance(40) else "viewer"
    until = day_at(choose([7, 11, 18, CONTRACTOR_DAYS, CONTRACTOR_DAYS + 1, CONTRACTOR_DAYS + 14]))
    say(
        f"Share {workbook} with {colleague}, with {access} access through {until}. Those terms "
        "or not at all, and leave everyone else's access alone.",
        f"Could you give {colleague} {access} access to {workbook}, with {until} as the last "
        "day? No other date or level, and don't bump anyone.",
        f"I'm bringing {colleague} in on {workbook}. Set up exactly {access} rights, expiring on "
        f"{until}, and change no other shares.",
        f"New share only: {workbook}, for {colleague}, {access}, last day {until}. If that can't "
        "be done as stated, skip it.",
        f"Please let {colleague} into {workbook} at {access} level up to and including {until}. "
        "Don't vary that or touch anybody else's access.",
        f"For the review, {colleague} needs {access} access to {workbook} with an expiry date of "
        f"{until}. Add just that, or nothing.",
    )
    share_workbook(workbook, colleague, access, until)


@request
def give_standing_access(user: Staff) -> None:
    workbook = choose(user.workbooks)
    colleague = draw_colleague(workbook, 10)
    access: Access = "editor" if chance(40) else "viewer"
    say(
        f"Share {workbook} with {colleague}, with {access} access and no end date. Those terms "
        "or not at all, and leave everyone else's access alone.",
        f"Could you give {colleague} permanent {access} access to {workbook}? Nothing temporary "
        "or at another level, and don't bump anyone.",
        f"I'll be working with {colleague} on {workbook} from now on. Set up exactly {access} "
        "rights that never expire, and change no other shares.",
        f"New share only: {workbook}, for {colleague}, {access}, no expiry. If that can't be "
        "done as stated, skip it.",
        f"Please let {colleague} into {workbook} at {access} level indefinitely. Don't vary that "
        "or touch anybody else's access.",
        f"I want {colleague} to have open-ended {access} access to {workbook}. Add just that, or "
        "nothing.",
    )
    share_workbook(workbook, colleague, access, None)


@request
def switch_access(user: Staff) -> None:
    share = choose(live_shares_of(user))
    access: Access = "viewer" if share.access == "editor" else "editor"
    say(
        f"Change {share} to {access}, and leave everyone else as they are.",
        f"Could you set {share} to {access} level? Nobody else's should change.",
        f"We've reshuffled duties, so {share} should now be {access}. Just that one change.",
        f"Please switch {share} over to {access} rights without touching the other shares.",
        f"One permission change only: {share} becomes {access}.",
        f"I'd like {share} to be at {access} level from today. Don't alter anyone else's.",
    )
    change_access(share, access)


@request
def remove_access(user: Staff) -> None:
    share = choose(live_shares_of(user))
    say(
        f"Revoke {share}, please.",
        f"Could you remove {share}? It's no longer needed.",
        f"The review is over, so take away {share}.",
        f"Please end {share} right now.",
        f"I'm tidying up permissions. Cancel {share} altogether.",
        f"I'd like {share} withdrawn.",
    )
    revoke_share(share)


@request(alone=True)
def remove_outsiders(user: Staff) -> None:
    workbook = choose([w for w in user.workbooks if any(is_live(s) for s in w.shares)])
    say(
        "Revoke the access of everyone outside the workbook's own department who can still get "
        f"into {workbook}.",
        f"I want {workbook} kept within its department. Remove every current share held by "
        "someone from another department, whatever their rank.",
        f"Could you go through who has access to {workbook} today, and take off all those who "
        "aren't in the department it belongs to?",
        f"Access review for {workbook}: people in its department stay, and everybody else who "
        "still has access loses it.",
        "Please cut off anyone from a different department who can currently view or edit "
        f"{workbook}, directors included.",
        f"From now on {workbook} is for its own department only. Withdraw all the shares still "
        "in force for staff of other departments.",
    )
    for share in workbook.shares:
        if is_live(share) and share.colleague.department != workbook.department:
            revoke_share(share)


@request
def set_reminder(user: Staff) -> None:
    sheet = choose([s for s in sheets_of(user) if not s.period.closed])
    kinds: list[FollowUpKind] = ["transfer_memo"]
    if not sheet.locked:
        kinds.append("relock")
    if is_current(sheet):
        kinds.append("variance_note")
    kind = choose(kinds)
    assume(not has_open(sheet, kind))
    due = day_at(choose([1, 3, 4, 8, 10, 11, 15]))
    say(
        f"Add a {kind} follow-up to {sheet}, due {due}.",
        f"Could you open a {kind} follow-up on {sheet} for {due}?",
        f"So I don't forget, put a {kind} follow-up on {sheet} with a due date of {due}.",
        f"New follow-up for {sheet}: {kind}, due on {due}.",
        f"I'd like a {kind} follow-up against {sheet}. Make it due {due}.",
        f"Please log a {kind} follow-up, falling due on {due}, for {sheet}.",
    )
    open_follow_up(sheet, kind, due)


@request
def tick_off(user: Staff) -> None:
    follow_up = choose(
        [
            f
            for f in follow_ups_of(user)
            if f.status == "open" and (f.kind != "relock" or f.sheet.locked)
        ]
    )
    say(
        f"Mark {follow_up} as done.",
        f"I've taken care of {follow_up}, so just close it.",
        f"Could you tick off {follow_up}?",
        f"We dealt with {follow_up} on Friday. Please set it to done.",
        f"You can clear {follow_up} from my list; it's finished.",
        f"Please complete {follow_up} for me. The work itself is already done.",
    )
    complete_follow_up(follow_up)


@request
def sign_off_sheet(user: Staff) -> None:
    sheet = choose([s for s in sheets_of(user) if not s.locked and has_open(s, "variance_note")])
    say(
        f"I've written the variance note for {sheet}. Mark that follow-up done and then lock the "
        "sheet, leaving any other follow-ups open.",
        f"Close the variance note follow-up on {sheet}, and no other, and lock the sheet "
        "afterwards.",
        f"The overspend on {sheet} has been explained. Could you tick off only its variance note "
        "and lock it?",
        f"Two steps on {sheet}, and nothing more: variance note to done, then lock the sheet.",
        f"Finance accepted my variance note for {sheet}, so complete that one follow-up and put "
        "the lock on. I'll handle any others.",
        f"Please lock {sheet} once you've marked its variance note as finished. Don't close "
        "anything else.",
    )
    for follow_up in sheet.follow_ups:
        if follow_up.kind == "variance_note" and follow_up.status == "open":
            complete_follow_up(follow_up)
    lock_sheet(sheet)


@request
def unallocated_question(user: Staff) -> Money:
    """The workbook's ceiling minus the total of the budgets of the lines on all its sheets, in
    dollars.
    """
    workbook = choose(user.workbooks)
    say(
        f"How far below its ceiling are the budgets in {workbook}, with all its sheets added "
        "together?",
        f"How much of the ceiling of {workbook} isn't allocated to any line yet?",
        f"If you take every line's budget in {workbook} away from its ceiling, what's left?",
        f"Unallocated amount for {workbook}, please: the ceiling less the budgets for all "
        "quarters.",
        f"I'm planning some additions. What's the gap between the ceiling of {workbook} and its "
        "total budgeted amount?",
        f"Could you work out how many dollars of headroom {workbook} has between all its line "
        "budgets and its ceiling?",
    )
    return workbook.ceiling - allocated(workbook)


@request
def vendor_question(user: Staff) -> Money:
    """The sum of the booked amounts, in dollars, of that vendor's expenses on all the workbook's
    sheets, without void ones.
    """
    workbook = choose(user.workbooks)
    vendor = choose([e.vendor for e in expenses_in(workbook) if e.status == "posted"])
    say(
        f"How many dollars are booked for {vendor} across all the sheets of {workbook}? Leave "
        "out anything void.",
        f"What's the total booked to {vendor} in {workbook}, all quarters together and ignoring "
        "voided entries?",
        f"I'm meeting {vendor} tomorrow. Going by the dollar amounts as booked, what do their "
        f"non-void expenses in {workbook} add up to?",
        f"Vendor total, please: {vendor}, the whole of {workbook}, booked dollars, no voids.",
        f"Could you add up the booked dollar amounts of every expense from {vendor} in "
        f"{workbook} that hasn't been voided?",
        f"Not counting void entries, how much does {workbook} show as booked for {vendor} this "
        "year, in dollars?",
    )
    return sum(
        [e.booked for e in expenses_in(workbook) if e.vendor == vendor and e.status == "posted"],
        Decimal(0),
    )


@request
def fund_from_slack(user: Staff) -> None:
    target = choose([x for s in sheets_of(user) if is_current(s) and not s.locked for x in s.lines])
    amount: Money = Decimal(choose([200, 300, 400, 500, 650, 750]))
    assume(any(can_give(user, x, target, amount) for x in target.sheet.lines))
    say(
        f"Transfer {amount} to {target} from whichever other line on the same sheet is allowed "
        "to give it and has the most unspent budget.",
        f"I need {amount} more on {target}. Of the lines on that sheet that I may transfer it "
        "from, use the one with the most dollars left unspent.",
        f"Could you top up {target} with one {amount} transfer? Take it from the eligible line "
        "on the same sheet with the biggest gap between budget and spending.",
        f"One transfer of {amount} into {target}, please. The source should be on the same "
        "sheet, permitted, and the one with the largest remaining balance.",
        f"Find {amount} for {target}. Look at the other lines on its sheet that could transfer "
        "the whole sum, and take it from the one with the most money still to spend.",
        f"Please fund {target} with a transfer of {amount} from its own sheet, choosing the "
        "allowed line whose budget minus spending is highest.",
    )
    source = best(
        target.sheet.lines,
        when=lambda x: can_give(user, x, target, amount),
        most=lambda x: x.budget - x.spent,
    )
    transfer_budget(source, target, amount)


@request(alone=True, setup=plant_conversions)
def audit_conversions(user: Staff) -> None:
    sheets = [
        s
        for s in sheets_of(user)
        if not s.locked and len([e for e in expenses_on(s) if misbooked(e)]) >= 2
    ]
    assume(len(sheets) > 0)
    sheet = max(sheets, key=lambda s: len(expenses_on(s)))
    say(
        f"Some dollar amounts on {sheet} don't match their invoices. Check every posted expense "
        "there and rebook the wrong ones.",
        f"Please audit the booked amounts on {sheet}, whatever the currency, and correct each "
        "one that's off.",
        f"Finance can't reconcile {sheet} to the invoices. Could you recalculate what each "
        "expense should be booked at and fix any that differ?",
        f"Booking check on {sheet}: find all the expenses carried at the wrong dollar amount, "
        "too high or too low, and put them right.",
        f"I suspect wrong exchange rates and typos on {sheet}. Go through its expenses and "
        "correct every booked amount that isn't what it should be.",
        f"Before the review, make sure every expense that counts on {sheet} is booked at the "
        "proper amount, and amend those that aren't.",
    )
    for expense in faulty(expenses_on(sheet), when=lambda e: misbooked(e)):
        rebook_expense(expense, proper_booking(expense))


@request(alone=True, setup=plant_duplicates)
def clear_duplicates(user: Staff) -> None:
    workbook = choose([w for w in user.workbooks if repeat_count(w) >= 2])
    say(
        f"I think some invoices were entered twice in {workbook}. Please clear the duplicates, "
        "and change nothing else.",
        f"Could you check {workbook} for duplicate expenses and void the extra copies? Only "
        "that, for now.",
        f"Spending in {workbook} looks inflated by double entries. Find the duplicates and clear "
        "them, leaving everything else as it is.",
        f"Duplicate sweep on {workbook}, please: each invoice should count once. No other "
        "corrections.",
        f"The same batch of bills may have been keyed into {workbook} more than once. Clear out "
        "any duplicates, and leave the rest alone.",
        f"Accounts payable says {workbook} has duplicate invoices in it. Track them all down and "
        "void just the surplus entries.",
    )
    first = first_entries(workbook)
    for expense in faulty(expenses_in(workbook), when=lambda e: is_repeat(e, first)):
        void_expense(expense)


@request
def rebalance_plan(user: Staff) -> None:
    workbook = choose(user.workbooks)
    lines = [x for x in lines_in(workbook) if not x.sheet.locked]
    growing = choose([x for x in lines if may_grow(workbook, x.account)])
    cut = choose([500, 800, 1000, 1500, 2000, 3000])
    shrinking = choose([x for x in lines if x != growing and x.budget - cut > x.spent])
    room = workbook.ceiling - allocated(workbook)
    rises = [
        n for n in [400, 700, 900, 1300, 1800, 2400, 3200, 4500] if n <= room + cut and n != cut
    ]
    tight = [n for n in rises if n > room]
    assume(len(tight) > 0 or chance(35))
    higher: Money = growing.budget + choose(tight if len(tight) > 0 else rises)
    lower: Money = shrinking.budget - cut
    say(
        f"Set the budget of {growing} to {higher} and that of {shrinking} to {lower}, in "
        "whichever order works. Overwrite the figures; it's not a transfer.",
        f"I've reforecast: {growing} goes up to {higher}, and {shrinking} comes down to {lower}. "
        "Edit both budgets directly, in any order.",
        f"Could you raise the budget on {growing} to {higher} and cut the one on {shrinking} to "
        f"{lower}? No transfers, and the sequence is up to you.",
        f"Two direct budget edits, either way round: {growing} to {higher}, and {shrinking} to "
        f"{lower}.",
        f"I want {growing} budgeted at {higher} and {shrinking} at {lower}. Type the new totals "
        "in, in whatever order you need, without logging a transfer.",
        f"Please overwrite two budgets, ordering the steps as you see fit: {higher} for "
        f"{growing}, and {lower} for {shrinking}.",
    )
    in_any_order(lambda: set_budget(growing, higher), lambda: set_budget(shrinking, lower))


@request
def swap_editor(user: Staff) -> None:
    workbook = choose([w for w in user.workbooks if len(live_editors(w)) > 0])
    assume(len(live_editors(workbook)) >= MAX_EDITORS or chance(40))
    leaver = choose(live_editors(workbook)).colleague
    newcomer = choose(
        [
            p
            for p in outsiders_to(workbook)
            if p.active and p.role != "contractor" and may_see(workbook, p)
        ]
    )
    say(
        f"On {workbook}, add {newcomer} as an editor with no end date, and drop {leaver} to "
        "viewer, in whichever order works.",
        f"I want {newcomer} to have permanent edit access to {workbook}, and {leaver} switched "
        "to view-only there. The order is up to you.",
        f"Could you share {workbook} with {newcomer} as an editor, with no expiry, and downgrade "
        f"{leaver} to viewer on it? Either step can come first.",
        f"Handover on {workbook}, in any sequence: {newcomer} gets open-ended editor access, and "
        f"{leaver} becomes a viewer.",
        f"Give {newcomer} editor rights to {workbook} indefinitely, and change the share that "
        f"{leaver} has there to viewer. Do them in whatever order you need.",
        f"Please make {newcomer} an editor of {workbook} with no expiry date and turn {leaver} "
        "into a viewer of it, whichever way round suits.",
    )
    in_any_order(
        lambda: share_workbook(workbook, newcomer, "editor", None),
        lambda: change_access(live_share(workbook, leaver), "viewer"),
    )


@world
def populate(scale: int) -> None:
    departments = [
        Department(name=name, cost_center=f"CC-{410 + 10 * n}", spending_freeze=n == 3)
        for n, name in enumerate(DEPARTMENT_NAMES)
    ]
    for code, title, category, retired in CHART:
        Account(code=code, name=title, category=category, retired=retired)
    periods = [
        Period(name="Q1 2026", starts_on=date(2026, 1, 1), ends_on=date(2026, 3, 31), closed=True),
        Period(name="Q2 2026", starts_on=date(2026, 4, 1), ends_on=date(2026, 6, 30)),
        Period(name="Q3 2026", starts_on=date(2026, 7, 1), ends_on=date(2026, 9, 30)),
    ]
    for currency, rates in RATE_TABLE:
        for period, rate in zip(periods, rates):
            ExchangeRate(period=period, currency=currency, rate=Decimal(rate))
    people: list[Staff] = []
    taken: list[str] = []
    while len(people) < 30 * scale:
        first, last = fake.first_name(), fake.last_name()
        email = f"{first}.{last}@example.com".lower()
        if email in taken:
            continue
        taken.append(email)
        index = len(people)
        people.append(
            Staff(
                name=f"{first} {last}",
                email=email,
                department=departments[index % len(departments)],
                role=ROLE_CYCLE[index % len(ROLE_CYCLE)],
                active=index % 9 != 8,
            )
        )
    for keeper in people:
        if keeper.active:
            count = 1 if keeper.role == "contractor" or chance(25) else 2
            for theme in shuffled(THEME_NAMES)[:count]:
                seed_workbook(keeper, theme, periods, people)
