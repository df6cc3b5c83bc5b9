"""The members' line of an Irish multi-employer pension fund, where members manage the
contributions, funds, switches and transfers of the pot from each job, and their beneficiaries.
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

FundRange = Literal["core", "extended"]
Strategy = Literal["lifestyle", "self_select"]
Relationship = Literal["spouse", "partner", "child", "sibling", "friend", "charity"]
FundStatus = Literal["open", "closed", "gated"]
ProviderKind = Literal["occupational", "personal", "defined_benefit", "overseas"]
Standing = Literal["approved", "watchlist", "barred"]
GuidanceTopic = Literal["transfer", "retirement"]
LetterKind = Literal["payroll_instruction", "scam_warning", "benefit_statement", "transfer_quote"]
EARNINGS_CAP = 115000
SERVICE_DAYS = varies(365, 270, 540)
BREAK_MONTHS = varies(6, 4, 9)
REFUND_DAYS = varies(30, 21, 45)
GLIDE_YEARS = varies(7, 5, 10)
TOP_RISK = 4
SWITCH_BASE_FEE = varies(20, 15, 25)
CUT_OFF_DAYS = varies(3, 2, 4)
DEALING_DAYS = 7
NON_FAMILY_CAP = varies(20, 15, 25)
SMALLEST_TRANSFER = varies(1000, 1500, 2000)
DEFINED_BENEFIT_CAP = varies(30000, 20000, 40000)
GUIDANCE_DAYS = varies(180, 90, 120)
COOLING_DAYS = varies(14, 10, 21)
GUIDANCE_AGE = varies(50, 45, 55)
EMPLOYERS: list[tuple[str, bool, int, int, int, int, FundRange]] = [
    ("Shannon Medical Devices", False, 3, 3, 6, 2, "extended"),
    ("Shannon Freight", False, 3, 2, 5, 1, "core"),
    ("Liffey Software", False, 2, 4, 7, 2, "extended"),
    ("Corrib Dairies", False, 4, 3, 6, 1, "core"),
    ("Boyne Engineering", False, 3, 2, 6, 0, "extended"),
    ("Galtee Pharma", False, 5, 5, 8, 1, "extended"),
    ("Lee Valley Insurance", False, 3, 3, 5, 1, "extended"),
    ("Slaney Print", False, 2, 2, 4, 0, "core"),
    ("Tolka Architects", False, 4, 2, 7, 2, "core"),
    ("Burren Hotels", True, 2, 1, 4, 1, "core"),
    ("Moy Supermarkets", True, 3, 2, 5, 0, "core"),
    ("Nore Home Care", True, 2, 2, 4, 1, "core"),
    ("Dodder Leisure Centres", True, 3, 1, 5, 1, "core"),
]
FUND_LIST: list[tuple[str, int, FundRange, bool, int, int, FundStatus]] = [
    ("Cash Fund", 1, "core", False, 12, 2, "open"),
    ("Euro Bond Fund", 3, "core", False, 18, 4, "open"),
    ("Cautious Growth Fund", 3, "core", False, 30, 7, "open"),
    ("Balanced Growth Fund", 4, "core", False, 32, 8, "open"),
    ("Adventurous Growth Fund", 5, "core", False, 35, 9, "open"),
    ("Global Equity Fund", 6, "core", False, 16, 4, "open"),
    ("Global Equity Hedged Fund", 5, "extended", False, 21, 8, "open"),
    ("Emerging Markets Fund", 7, "extended", False, 48, 19, "open"),
    ("Infrastructure Fund", 4, "extended", False, 62, 21, "open"),
    ("Irish Property Fund", 5, "core", False, 75, 38, "gated"),
    ("Secured Return Fund", 2, "core", False, 85, 10, "closed"),
    ("Ethical Equity Fund", 5, "core", True, 30, 9, "open"),
    ("Ethical Balanced Fund", 4, "core", True, 38, 14, "open"),
    ("Ethical Cautious Fund", 3, "core", True, 34, 24, "open"),
    ("Climate Transition Fund", 6, "extended", True, 27, 6, "open"),
    ("Green Bond Fund", 3, "extended", True, 24, 19, "open"),
    ("Ethical Index Fund", 4, "core", True, 18, 5, "closed"),
]
PROVIDER_LIST: list[tuple[str, ProviderKind, Standing, int, int]] = [
    ("Claddagh Master Trust", "occupational", "approved", 150, 45),
    ("Fastnet Staff Scheme", "occupational", "approved", 0, 85),
    ("Tara Workplace Pensions", "occupational", "approved", 60, 60),
    ("Ardmore Directors Trust", "occupational", "watchlist", 90, 38),
    ("Skellig Life", "personal", "approved", 0, 95),
    ("Skellig Direct", "personal", "approved", 220, 40),
    ("Glendalough Assurance", "personal", "approved", 75, 65),
    ("Harbour Crest Wealth", "personal", "watchlist", 50, 50),
    ("Quickrelease Pensions", "personal", "barred", 0, 30),
    ("Midland Railways Superannuation", "defined_benefit", "approved", 0, 0),
    ("Western Ports Final Salary Scheme", "defined_benefit", "approved", 0, 0),
    ("Thames Retirement Plan", "overseas", "approved", 180, 55),
    ("Rijnland Pensioen", "overseas", "approved", 120, 35),
    ("Azure Coast Trustees", "overseas", "barred", 400, 140),
]
GIVEN_NAMES = [
    "Aoife",
    "Cian",
    "Niamh",
    "Darragh",
    "Siobhan",
    "Eoin",
    "Roisin",
    "Conor",
    "Maeve",
    "Padraig",
    "Ciara",
    "Declan",
    "Grainne",
    "Fergal",
    "Sinead",
    "Tadhg",
    "Marta",
    "Piotr",
    "Anjali",
    "Emeka",
    "Laura",
    "Brendan",
]
SURNAMES = [
    "Murphy",
    "Kelly",
    "Byrne",
    "Walsh",
    "Doyle",
    "Brennan",
    "Gallagher",
    "Kavanagh",
    "Nolan",
    "Quinn",
    "Healy",
    "Keane",
    "Moran",
    "Fitzgerald",
    "Costello",
    "Hegarty",
    "Nowak",
    "Menon",
    "Adeyemi",
    "Lynch",
]
CHARITIES = [
    "Atlantic Lifeboat Fund",
    "Midlands Hospice Trust",
    "Second Chance Dogs",
    "Open Door Housing",
    "Native Woodland League",
]
WISHES: list[list[tuple[Relationship, int]]] = [
    [("spouse", 60), ("child", 20)],
    [("spouse", 50), ("child", 20), ("child", 20), ("charity", 10)],
    [("spouse", 60), ("friend", 10), ("charity", 5)],
    [("partner", 50), ("sibling", 20), ("friend", 30)],
    [("sibling", 30), ("sibling", 30), ("charity", 10)],
    [("child", 35), ("child", 30), ("friend", 10)],
    [("partner", 40), ("friend", 15), ("charity", 15)],
    [("spouse", 50), ("sibling", 15), ("charity", 10)],
]
PERIOD_ENDS_AGO = [104, 73, 42, 12]
STRATEGIES: list[Strategy] = ["lifestyle", "self_select"]
PEOPLE: list[Relationship] = ["child", "sibling", "friend"]
KIN: list[Relationship] = ["child", "sibling"]
HOME_KINDS: list[ProviderKind] = ["occupational", "personal"]
GUIDANCE_TOPICS: list[GuidanceTopic] = ["transfer", "retirement", "retirement"]
ASKED_LETTERS: list[LetterKind] = ["benefit_statement", "transfer_quote"]


class Member(Entity, id="MEM-#####"):
    name: str
    member_number: str = field(unique=True)
    email: str = field(unique=True)
    born: date = field(label="date of birth")
    retirement_age: int
    pots: list[Pot] = back("member")
    beneficiaries: list[Beneficiary] = back("member")
    sessions: list[GuidanceSession] = back("member")

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, member number {self.member_number}.",
            f"The member number on my statement is {self.member_number}.",
            f"This is {self.name}, and my number with the fund is {self.member_number}.",
        ]


class Scheme(Entity, id="SCH-####"):
    employer: str = field(unique=True)
    pay_frequency: Literal["weekly", "monthly"]
    minimum_rate: int = field(
        description="The lowest percentage of pay that a member may contribute."
    )
    employer_base_rate: int = field(
        description="The percentage of pay that the employer adds before matching."
    )
    match_cap: int = field(
        description="The employer also matches the member's rate point for point, up to this "
        "percentage of pay."
    )
    free_switches: int = field(description="Free switches for each pot in a calendar year.")
    fund_range: FundRange

    def valid(self) -> bool:
        return 0 < self.minimum_rate <= self.match_cap and self.free_switches >= 0


class Fund(Entity, id="FND-####"):
    name: str = field(unique=True)
    risk: int = field(label="risk rating", description="From 1 (lowest) to 7.")
    fund_range: FundRange
    ethical: bool
    management_bps: int = field(description="Yearly management charge, in hundredths of a percent.")
    other_costs_bps: int = field(
        description="Other yearly costs on top, in hundredths of a percent."
    )
    status: FundStatus = "open"

    def valid(self) -> bool:
        return 1 <= self.risk <= 7

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name}", f"your {self.name}"]


class Pot(Entity, id="POT-######", owner="member"):
    member: Member
    scheme: Scheme
    status: Literal["active", "paused", "deferred"] = field(
        description="Paused during a contribution break; deferred once the member has left the job."
    )
    joined: date = field(label="joining date")
    salary: Money = field(description="Yearly salary in the job.")
    member_rate: int = field(
        label="contribution rate", description="The member's own percentage of pay."
    )
    strategy: Strategy
    future_fund: Fund = field(description="The fund that new contributions buy.")
    resumes: date | None = field(
        default=None, description="When a contribution break is due to end."
    )
    investments: list[Investment] = back("pot")
    switches: list[Switch] = back("pot")
    contributions: list[Contribution] = back("pot")
    transfers: list[Transfer] = back("pot")
    letters: list[Letter] = back("pot")

    def valid(self) -> bool:
        return (
            self.salary > 0
            and 0 <= self.member_rate <= 100
            and (self.status == "paused") == (self.resumes is not None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.scheme.employer} pension",
            Mention("the pot for my current job", when=self.status != "deferred"),
            Mention(
                "my oldest pot from a job I've left",
                when=self.status == "deferred",
                least=self.joined,
            ),
            f"pot {self.id}",
        ]


class Investment(Entity, id="INV-######", owner="pot.member"):
    pot: Pot
    fund: Fund
    value: Money = field(
        description="As at the last valuation; pending switches and transfers do not change it."
    )

    def valid(self) -> bool:
        return self.value > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.fund.name} money",
            f"the {self.fund.name} holding in {self.pot}",
            Mention(f"the largest fund holding in {self.pot}", most=self.value),
        ]


class Switch(Entity, id="SWT-######", owner="pot.member"):
    pot: Pot
    source: Fund
    target: Fund
    amount: Money
    fee: Money
    requested: date = field(label="request date")
    deals_on: date = field(label="dealing date")
    status: Literal["pending", "completed", "cancelled"] = field(
        default="pending", final=["completed", "cancelled"]
    )

    def valid(self) -> bool:
        return self.source != self.target and self.amount >= 0 and self.fee >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"my pending switch into {self.target}", when=self.status == "pending"),
            f"the switch I asked for on {self.requested}",
            Mention(f"the latest switch on {self.pot}", most=self.requested),
        ]


class Contribution(Entity, id="CON-#######", owner="pot.member"):
    pot: Pot
    kind: Literal["payroll", "lump_sum"]
    period_end: date | None = field(description="The last day of a payroll line's pay period.")
    paid: date = field(label="payment date")
    pay: Money = field(description="The pay for the period; 0 for a lump sum.")
    member_rate: int = field(description="The member's rate in that period; 0 for a lump sum.")
    member_amount: Money
    employer_amount: Money
    status: Literal["posted", "reversed"] = field(default="posted", final=["reversed"])

    def valid(self) -> bool:
        return (
            self.member_amount >= 0
            and self.employer_amount >= 0
            and (self.kind == "payroll") == (self.period_end is not None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"my lump sum of {self.member_amount}", when=self.kind == "lump_sum"),
            Mention("my most recent lump sum", when=self.kind == "lump_sum", most=self.paid),
            Mention(f"the payroll contribution paid on {self.paid}", when=self.kind == "payroll"),
            f"contribution {self.id}",
        ]


class Beneficiary(Entity, id="BEN-#####", owner="member"):
    member: Member
    name: str
    relationship: Relationship
    share: int = field(
        description="Percentage of the death benefit. Whatever is unallocated goes to the estate."
    )
    status: Literal["nominated", "revoked"] = field(default="nominated", final=["revoked"])

    def valid(self) -> bool:
        return 1 <= self.share <= 100

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.name}",
            Mention(f"my {self.relationship} {self.name}", when=self.relationship != "charity"),
            Mention(
                f"the {self.relationship} I currently have nominated",
                when=self.status == "nominated",
            ),
        ]


class Provider(Entity, id="PRV-####"):
    name: str = field(unique=True)
    kind: ProviderKind
    standing: Standing
    entry_fee: Money = field(description="What the provider charges, once, to receive a pot.")
    annual_bps: int = field(
        description="The provider's yearly charge on a pot, in hundredths of a percent."
    )

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"the provider called {self.name}"]


class Transfer(Entity, id="TRF-######", owner="pot.member"):
    pot: Pot
    provider: Provider
    direction: Literal["in", "out"]
    amount: Money
    requested: date = field(label="request date")
    status: Literal["pending", "completed", "cancelled"] = field(
        default="pending", final=["completed", "cancelled"]
    )

    def valid(self) -> bool:
        return self.amount > 0

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"my transfer in from {self.provider}", when=self.direction == "in"),
            Mention(f"my transfer out to {self.provider}", when=self.direction == "out"),
            f"my transfer of {self.amount}",
            f"the transfer I requested on {self.requested}",
        ]


class GuidanceSession(Entity, id="GUI-#####", owner="member"):
    member: Member
    day: date
    topic: GuidanceTopic
    status: Literal["booked", "attended", "missed"] = "booked"


class Letter(Entity, id="LTR-######", owner="pot.member"):
    pot: Pot
    kind: LetterKind
    issued: date


SERVICE = Service(name="pension_fund", now=datetime(2026, 10, 12, 10), user=Member, currency="€")

OWN_RECORDS = Rule("Change nothing that belongs to anyone but the caller.")
ACTIVE_POT = Rule(
    "Only an active pot, not a paused or deferred one, can have its contribution rate changed "
    "or take a lump sum or a transfer in.",
    enforced=True,
)
MINIMUM_RATE = Rule("A pot's contribution rate may not be set below its scheme's minimum rate.")
RELIEF_LIMIT = Rule(
    "After a rate change or a lump sum, the pot's yearly salary times its member rate, plus its "
    "posted lump sums paid in this calendar year, may not be more than the relief limit. That "
    f"limit is a percentage of the salary, or of €{EARNINGS_CAP} if the salary is higher, by the "
    "age that the member reaches in this calendar year: 15% under 30, 20% from 30, 25% from 40, "
    "30% from 50, 35% from 55 and 40% from 60."
)
BREAK = Rule(
    f"A contribution break may be taken only on a pot that was joined at least {SERVICE_DAYS} "
    f"days ago, and for at most {BREAK_MONTHS} months."
)
CORRECTION = Rule(
    "An employer amount may be corrected only on a payroll line where it is wrong, and only to "
    "the right amount: a percentage (%) of the line's pay, equal to the scheme's employer base "
    "rate plus the lower of the line's member rate and the scheme's match cap."
)
REVERSAL = Rule(
    f"A contribution may be reversed only if it is a lump sum paid at most {REFUND_DAYS} days "
    "ago, or a duplicate: a payroll line whose pot has another posted line for the same pay "
    "period with an earlier payment date."
)
NOTHING_PENDING = Rule(
    "A pot with a pending switch or a pending transfer out takes no new switch, change of "
    "strategy or transfer out.",
    enforced=True,
)
SELF_SELECT = Rule(
    "Only a pot on the self_select strategy may switch between funds or have its future "
    "contributions redirected."
)
FUND_OPEN = Rule(
    "Money may be switched or redirected only into a fund whose status is open.", enforced=True
)
FUND_RANGE = Rule(
    "Money may be switched or redirected into an extended-range fund only if the pot's scheme "
    "has the extended range."
)
RISK_CAP = Rule(
    f"If a member's retirement age less their age today is at most {GLIDE_YEARS} years, no money "
    f"may be switched or redirected into a fund with a risk rating above {TOP_RISK}."
)
GATED = Rule("No money may be switched out of a gated fund.", enforced=True)
SWITCH_FEE = Rule(
    "Tell the caller any switch fee and wait for them to agree. A switch is free while the pot "
    "has fewer switches requested in this calendar year, not counting cancelled ones, than its "
    f"scheme's free switches. After that the fee is €{SWITCH_BASE_FEE} plus €1 for each full "
    "€1000 switched, where the sum switched is the chosen percentage (up to 100%) of the "
    "investment's value.",
    figure="the switch fee",
)
CUT_OFF = Rule(
    f"A switch may be cancelled only if its dealing date is at least {CUT_OFF_DAYS} days from "
    "today."
)
SHARES_TOTAL = Rule(
    "The shares of a member's nominated beneficiaries may never total more than 100%.",
    enforced=True,
)
NON_FAMILY = Rule(
    "While a spouse or a child is nominated, a friend or charity may be added, or have their "
    "share changed, only if the nominated friends and charities then have at most "
    f"{NON_FAMILY_CAP}% between them."
)
BARRED = Rule("Lodge no transfer to or from a barred provider.")
INWARD = Rule(
    f"A transfer in must be for at least €{SMALLEST_TRANSFER} and, if it is from a "
    f"defined_benefit provider, for at most €{DEFINED_BENEFIT_CAP}."
)
LEAVERS_ONLY = Rule("Only a deferred pot may be transferred out.")
OUTWARD = Rule("A pot may not be transferred out to a defined_benefit provider.")
GUIDANCE = Rule(
    "A transfer out to a provider that is overseas or on the watchlist needs a guidance session "
    f"on the transfer topic that the member attended at most {GUIDANCE_DAYS} days ago."
)
COOLING_OFF = Rule(
    f"A transfer may be cancelled only if it was requested at most {COOLING_DAYS} days ago."
)
RETIREMENT_GUIDANCE = Rule(
    "Guidance on the retirement topic may be booked only for a member who is at least "
    f"{GUIDANCE_AGE} years old today."
)
EMPLOYER_SHARE = Rule(
    "When asked to put a pot's payroll contributions right, reverse each posted duplicate (of "
    "two posted lines for one pay period, the one paid later), and correct the employer amount "
    "of every other posted payroll line on which it is too high or too low."
)
TELL_PAYROLL = Rule(
    "After changing a contribution rate, or starting or ending a contribution break, issue a "
    "payroll_instruction letter on the pot, unless it already has one that was issued today."
)
SCAM_WARNING = Rule(
    "After lodging a transfer out to a provider whose kind is not occupational, issue one "
    "scam_warning letter on the pot."
)
REDIRECT_WAIT = Rule(
    "A pot's future contributions may not be redirected while that pot has a pending switch."
)


def today() -> date:
    return now().date()


def days_since(day: date) -> int:
    return (today() - day).days


def age(member: Member) -> int:
    born = member.born
    years = today().year - born.year
    if today().month < born.month or (today().month == born.month and today().day < born.day):
        return years - 1
    return years


def percent_of(amount: Decimal, percent: int) -> Decimal:
    return amount * Decimal(percent) / Decimal(100)


def relief_percent(member: Member) -> int:
    reached = today().year - member.born.year
    if reached >= 60:
        return 40
    if reached >= 55:
        return 35
    if reached >= 50:
        return 30
    if reached >= 40:
        return 25
    if reached >= 30:
        return 20
    return 15


def relief_left(pot: Pot, rate: int) -> Decimal:
    limit = percent_of(min(pot.salary, Decimal(EARNINGS_CAP)), relief_percent(pot.member))
    lumps = sum(
        [
            c.member_amount
            for c in pot.contributions
            if c.kind == "lump_sum" and c.status == "posted" and c.paid.year == today().year
        ],
        Decimal(0),
    )
    return limit - percent_of(pot.salary, rate) - lumps


def employer_due(line: Contribution) -> Decimal:
    scheme = line.pot.scheme
    return percent_of(line.pay, scheme.employer_base_rate + min(line.member_rate, scheme.match_cap))


def is_duplicate(line: Contribution) -> bool:
    return line.kind == "payroll" and any(
        c.status == "posted" and c.period_end == line.period_end and c.paid < line.paid
        for c in line.pot.contributions
    )


def settled(pot: Pot) -> bool:
    return not any(s.status == "pending" for s in pot.switches) and not any(
        t.status == "pending" and t.direction == "out" for t in pot.transfers
    )


def in_range(pot: Pot, fund: Fund) -> bool:
    return fund.fund_range == "core" or pot.scheme.fund_range == "extended"


def risk_allowed(member: Member, fund: Fund) -> bool:
    return fund.risk <= TOP_RISK or member.retirement_age - age(member) > GLIDE_YEARS


def switch_fee(pot: Pot, amount: Decimal) -> Decimal:
    used = len(
        [s for s in pot.switches if s.status != "cancelled" and s.requested.year == today().year]
    )
    if used < pot.scheme.free_switches:
        return Decimal(0)
    return Decimal(SWITCH_BASE_FEE + int(amount) // 1000)


def nominated(member: Member) -> list[Beneficiary]:
    return [b for b in member.beneficiaries if b.status == "nominated"]


def outsider(relationship: Relationship) -> bool:
    return relationship in ["friend", "charity"]


def family_protected(others: list[Beneficiary], relationship: Relationship, share: int) -> bool:
    return (
        not outsider(relationship)
        or not any(b.relationship in ["spouse", "child"] for b in others)
        or share + sum([b.share for b in others if outsider(b.relationship)]) <= NON_FAMILY_CAP
    )


def pot_value(pot: Pot) -> Decimal:
    return sum([i.value for i in pot.investments], Decimal(0))


def guided_for(member: Member, provider: Provider) -> bool:
    if provider.kind != "overseas" and provider.standing != "watchlist":
        return True
    return any(
        s.topic == "transfer" and s.status == "attended" and days_since(s.day) <= GUIDANCE_DAYS
        for s in member.sessions
    )


def months_ahead(months: int) -> date:
    index = today().month - 1 + months
    return date(today().year + index // 12, index % 12 + 1, today().day)


def ago(days: int) -> date:
    return today() - timedelta(days=days)


def working_day(days: int) -> date:
    day = ago(days)
    return day - timedelta(days=max(0, day.weekday() - 4))


def fund_named(name: str) -> Fund:
    return Fund.where(name=name)[0]


def usable_funds(pot: Pot) -> list[Fund]:
    return [
        f
        for f in Fund.all()
        if f.status == "open" and in_range(pot, f) and risk_allowed(pot.member, f)
    ]


def default_fund(member: Member) -> Fund:
    near = member.retirement_age - age(member) <= GLIDE_YEARS
    return fund_named("Cautious Growth Fund" if near else "Balanced Growth Fund")


def seed_payroll(pot: Pot, period_end: date, lag: int, pay: Decimal, rate: int) -> Contribution:
    scheme = pot.scheme
    return Contribution(
        pot=pot,
        kind="payroll",
        period_end=period_end,
        paid=period_end + timedelta(days=lag),
        pay=pay,
        member_rate=rate,
        member_amount=percent_of(pay, rate),
        employer_amount=percent_of(pay, scheme.employer_base_rate + min(rate, scheme.match_cap)),
    )


def seed_pot(
    member: Member, scheme: Scheme, joined_ago: int, served: int, salary: int, left: bool
) -> Pot:
    pot = Pot(
        member=member,
        scheme=scheme,
        status="deferred" if left else "active",
        joined=working_day(joined_ago),
        salary=Decimal(salary),
        member_rate=choose(range(scheme.minimum_rate, scheme.match_cap + 3)),
        strategy="self_select" if chance(50 if left else 72) else "lifestyle",
        future_fund=default_fund(member),
    )
    funds = [pot.future_fund, fund_named("Euro Bond Fund")]
    if pot.strategy == "self_select":
        funds = some(usable_funds(pot), 1 if left else 2, 3)
        pot.future_fund = funds[0]
        if chance(22):
            funds = funds + [fund_named("Irish Property Fund")]
    worth = salary * served * 13 // 36500 // len(funds)
    for fund in funds:
        value = max(300, worth * choose([70, 85, 100, 120, 145]) // 10000 * 100)
        Investment(pot=pot, fund=fund, value=Decimal(value))
    return pot


def seed_switches(pot: Pot) -> None:
    held = [i for i in pot.investments if i.fund.status == "open"]
    for days in [300, 150, 60]:
        if days < days_since(pot.joined) - 90 and chance(35):
            into = choose(held)
            amount = percent_of(into.value, choose([25, 50]))
            fee = switch_fee(pot, amount)
            Switch(
                pot=pot,
                source=choose([f for f in usable_funds(pot) if f != into.fund]),
                target=into.fund,
                amount=amount,
                fee=fee,
                requested=working_day(days),
                deals_on=working_day(days) + timedelta(days=DEALING_DAYS),
                status="cancelled" if chance(20) else "completed",
            )
    if chance(32):
        out = choose(held)
        amount = percent_of(out.value, choose([25, 50, 100]))
        fee = switch_fee(pot, amount)
        requested = ago(choose([0, 3, 3, 4, 5, 6]))
        Switch(
            pot=pot,
            source=out.fund,
            target=choose([f for f in usable_funds(pot) if f != out.fund]),
            amount=amount,
            fee=fee,
            requested=requested,
            deals_on=requested + timedelta(days=DEALING_DAYS),
        )


def seed_current_job(pot: Pot) -> None:
    scheme = pot.scheme
    paused = days_since(pot.joined) > SERVICE_DAYS + 70 and chance(22)
    pay = pot.salary / Decimal(12)
    raised = pot.member_rate > scheme.minimum_rate and not paused and chance(25)
    if raised:
        Letter(pot=pot, kind="payroll_instruction", issued=working_day(75))
    for days in PERIOD_ENDS_AGO:
        if paused and days < 70:
            continue
        rate = pot.member_rate - 1 if raised and days > 70 else pot.member_rate
        line = seed_payroll(pot, ago(days), 7, pay, rate)
        if chance(14):
            line.employer_amount = line.employer_amount - percent_of(
                pay, choose([1, scheme.employer_base_rate])
            )
        elif days > 20 and chance(4):
            seed_payroll(pot, ago(days), 14, pay, rate)
    if paused:
        pot.status = "paused"
        pot.resumes = months_ahead(choose([1, 2]))
        Letter(pot=pot, kind="payroll_instruction", issued=ago(61))
    for days in [choose([5, 13, REFUND_DAYS, REFUND_DAYS + 1]), choose([130, 300])]:
        amount = Decimal(choose([400, 750, 1200, 2000]))
        if (
            chance(45)
            and days < days_since(pot.joined)
            and (days > 70 or not paused)
            and amount <= relief_left(pot, pot.member_rate)
        ):
            Contribution(
                pot=pot,
                kind="lump_sum",
                period_end=None,
                paid=ago(days),
                pay=Decimal(0),
                member_rate=0,
                member_amount=amount,
                employer_amount=Decimal(0),
            )
    if not paused and chance(40):
        for provider in some(
            [p for p in Provider.all() if p.standing == "approved"], 1, 2 if chance(30) else 1
        ):
            Transfer(
                pot=pot,
                provider=provider,
                direction="in",
                amount=Decimal(choose(range(2500, 19000, 250))),
                requested=ago(choose([3, 6, 7, COOLING_DAYS, COOLING_DAYS + 1, 33])),
            )


def seed_nominations(member: Member, first: str, last: str) -> None:
    names = shuffled([g for g in GIVEN_NAMES if g != first])
    wishes = choose(WISHES)
    for i, wish in enumerate(wishes):
        relationship = wish[0]
        name = f"{names[i]} {last}"
        if relationship == "charity":
            name = choose(CHARITIES)
        elif relationship in ["friend", "partner"]:
            name = f"{names[i]} {choose(SURNAMES)}"
        Beneficiary(member=member, name=name, relationship=relationship, share=wish[1])
    if chance(20):
        Beneficiary(
            member=member,
            name=f"{names[5]} {choose(SURNAMES)}",
            relationship="partner" if chance(50) else "friend",
            share=choose([10, 15]),
            status="revoked",
        )


def current_pots(member: Member) -> list[Pot]:
    return [p for p in member.pots if p.status != "deferred"]


def active_pots(member: Member) -> list[Pot]:
    return [p for p in member.pots if p.status == "active"]


def posted_lines(member: Member) -> list[Contribution]:
    return [c for p in member.pots for c in p.contributions if c.status == "posted"]


def unallocated(member: Member) -> int:
    return 100 - sum([b.share for b in nominated(member)])


def unused_first_names(member: Member) -> list[str]:
    return [
        g
        for g in GIVEN_NAMES
        if not member.name.startswith(g)
        and not any(b.name.startswith(g) for b in member.beneficiaries)
    ]


def payroll_fault(line: Contribution) -> bool:
    return (
        line.kind == "payroll"
        and line.status == "posted"
        and (is_duplicate(line) or line.employer_amount != employer_due(line))
    )


def switch_with_control(investment: Investment, target: Fund, percent: int) -> None:
    if investment.pot.strategy != "self_select":
        set_strategy(investment.pot, "self_select")
    request_switch(investment, target, percent)


def redirect_with_control(pot: Pot, fund: Fund) -> None:
    if pot.strategy != "self_select":
        set_strategy(pot, "self_select")
    redirect_contributions(pot, fund)


def plant_weekly_job(user: Member, size: int) -> None:
    scheme = choose(Scheme.where(pay_frequency="weekly"))
    weeks = max(4, size * 9 // 10)
    since = 7 * choose([4, 6, 9]) + 3
    usual = choose([180, 220, 260, 310])
    pot = seed_pot(user, scheme, since + 7 * weeks, 7 * weeks, usual * 52, True)
    pot.member_rate = scheme.match_cap + choose([1, 2])
    for i in range(weeks):
        period_end = ago(since + 7 * (weeks - 1 - i))
        pay = Decimal(usual + choose([0, 0, 0, -30, 24, 45, 70]))
        rate = scheme.minimum_rate if i < weeks // 2 else pot.member_rate
        case = choose(
            ["sound"] * 18 + ["unmatched", "other_rate", "twice", "undone", "late", "late"]
        )
        if i == 0:
            case = "sound"
        elif i == 1:
            case = "twice"
        elif i == weeks - 1:
            case = choose(["unmatched", "other_rate"])
        line = seed_payroll(pot, period_end, 11 if case == "late" else 4, pay, rate)
        if case == "unmatched":
            line.employer_amount = percent_of(pay, scheme.employer_base_rate)
        elif case == "other_rate":
            matched = rate if rate > scheme.match_cap else scheme.match_cap
            line.employer_amount = percent_of(pay, scheme.employer_base_rate + matched)
        elif case == "twice":
            seed_payroll(pot, period_end, choose([6, 12, 18]), pay, rate)
        elif case == "undone":
            line.status = "reversed"
            seed_payroll(pot, period_end, 7, pay, rate)


def switching(pot: Pot) -> bool:
    return any(s.status == "pending" for s in pot.switches)


def plant_break(user: Member, size: int) -> None:
    for pot in active_pots(user):
        if days_since(pot.joined) >= SERVICE_DAYS + 3:
            pot.status = "paused"
            pot.resumes = months_ahead(choose([2, 3, 4])) - timedelta(days=3)
            Letter(pot=pot, kind="payroll_instruction", issued=ago(3))


@tool
def find_member(member_number: str) -> Member:
    """Look up a member by the member number on their statements."""
    members = Member.where(member_number=member_number.strip().upper())
    require(len(members) == 1, "No member has that number.")
    return members[0]


@tool
def list_pots(member: Member) -> list[Pot]:
    """List a member's pots: one for each employer's scheme that they have been in."""
    return member.pots


@tool
def get_pot(pot: Pot) -> Pot:
    """Get a pot by id."""
    return pot


@tool
def get_scheme(scheme: Scheme) -> Scheme:
    """Get an employer's scheme. The employer pays its base rate, and matches the member's rate up
    to the match cap; all rates are percentages of pay.
    """
    return scheme


@tool
def list_funds() -> list[Fund]:
    """List all the investment funds. A fund's yearly charges are its management charge plus its
    other costs, both in basis points.
    """
    return Fund.all()


@tool
def list_investments(pot: Pot) -> list[Investment]:
    """List what a pot holds in each fund. Together these are the pot's value."""
    return pot.investments


@tool
def list_switches(pot: Pot) -> list[Switch]:
    """List a pot's fund switches, whatever their status."""
    return pot.switches


@tool
def list_contributions(pot: Pot) -> list[Contribution]:
    """List a pot's payroll lines and lump sums, oldest first. Lines that the trustees have archived
    are not shown.
    """
    return sorted(pot.contributions, key=lambda c: c.paid)


@tool
def list_beneficiaries(member: Member) -> list[Beneficiary]:
    """List a member's beneficiaries, nominated and revoked. Nominations cover all their pots."""
    return member.beneficiaries


@tool
def list_providers() -> list[Provider]:
    """List the other pension providers, with their standing and charges."""
    return Provider.all()


@tool
def list_transfers(pot: Pot) -> list[Transfer]:
    """List a pot's transfers in and out, whatever their status."""
    return pot.transfers


@tool
def list_guidance(member: Member) -> list[GuidanceSession]:
    """List a member's guidance sessions, past and booked."""
    return member.sessions


@tool
def list_letters(pot: Pot) -> list[Letter]:
    """List the letters issued on a pot."""
    return pot.letters


@tool
def set_contribution_rate(pot: Pot, rate: int) -> Pot:
    """Change what the member pays into a pot from each pay packet.

    Args:
        rate: A whole percentage of pay.
    """
    require(0 <= rate <= 100, "The rate must be from 0 to 100.")
    require(rate != pot.member_rate, "The pot is already on that rate.")
    OWN_RECORDS.check(pot.member == caller())
    ACTIVE_POT.check(pot.status == "active")
    MINIMUM_RATE.check(rate >= pot.scheme.minimum_rate)
    RELIEF_LIMIT.check(relief_left(pot, rate) >= 0)
    pot.member_rate = rate
    return pot


@tool
def pause_contributions(pot: Pot, months: int) -> Pot:
    """Start a contribution break on an active pot today, for a whole number of months."""
    require(1 <= months <= 60, "Months must be from 1 to 60.")
    require(pot.status == "active", "That pot is not active.")
    OWN_RECORDS.check(pot.member == caller())
    BREAK.check(days_since(pot.joined) >= SERVICE_DAYS and months <= BREAK_MONTHS)
    pot.status = "paused"
    pot.resumes = months_ahead(months)
    return pot


@tool
def resume_contributions(pot: Pot) -> Pot:
    """End a contribution break today. The pot is active again at once, at its recorded rate."""
    require(pot.status == "paused", "That pot is not on a break.")
    OWN_RECORDS.check(pot.member == caller())
    pot.status = "active"
    pot.resumes = None
    return pot


@tool
def pay_lump_sum(pot: Pot, amount: Money) -> Contribution:
    """Collect a one-off contribution from the member by direct debit. It is invested at the next
    valuation.
    """
    require(1 <= amount <= 1000000, "The amount must be from 1 to 1000000.")
    OWN_RECORDS.check(pot.member == caller())
    ACTIVE_POT.check(pot.status == "active")
    RELIEF_LIMIT.check(amount <= relief_left(pot, pot.member_rate))
    return Contribution(
        pot=pot,
        kind="lump_sum",
        period_end=None,
        paid=today(),
        pay=Decimal(0),
        member_rate=0,
        member_amount=amount,
        employer_amount=Decimal(0),
    )


@tool
def correct_contribution(contribution: Contribution, employer_amount: Money) -> Contribution:
    """Restate the employer's part of a posted contribution. The difference is settled at the next
    valuation.

    Args:
        employer_amount: What the employer's whole part should have been, not the difference.
    """
    require(contribution.status == "posted", "That contribution has been reversed.")
    require(0 <= employer_amount <= 1000000, "The amount must be from 0 to 1000000.")
    right = employer_due(contribution)
    OWN_RECORDS.check(contribution.pot.member == caller())
    CORRECTION.check(
        contribution.kind == "payroll"
        and contribution.employer_amount != right
        and employer_amount == right
    )
    contribution.employer_amount = employer_amount
    return contribution


@tool
def reverse_contribution(contribution: Contribution) -> Contribution:
    """Reverse a posted contribution. The money goes back to whoever paid it at the next
    valuation.
    """
    require(contribution.status == "posted", "That contribution has already been reversed.")
    OWN_RECORDS.check(contribution.pot.member == caller())
    REVERSAL.check(
        (contribution.kind == "lump_sum" and days_since(contribution.paid) <= REFUND_DAYS)
        or is_duplicate(contribution)
    )
    contribution.status = "reversed"
    return contribution


@tool
def set_strategy(pot: Pot, strategy: Strategy) -> Pot:
    """Put a pot on lifestyle, where the trustees choose its funds from the next valuation, or on
    self_select, where the member does from now.
    """
    require(strategy != pot.strategy, "The pot is already on that strategy.")
    OWN_RECORDS.check(pot.member == caller())
    NOTHING_PENDING.check(settled(pot))
    pot.strategy = strategy
    return pot


@tool
def redirect_contributions(pot: Pot, fund: Fund) -> Pot:
    """Choose the fund that a pot's future contributions buy. Money already invested stays where it
    is.
    """
    require(pot.status != "deferred", "A deferred pot has no future contributions.")
    require(fund != pot.future_fund, "Contributions already go to that fund.")
    OWN_RECORDS.check(pot.member == caller())
    SELF_SELECT.check(pot.strategy == "self_select")
    FUND_OPEN.check(fund.status == "open")
    FUND_RANGE.check(in_range(pot, fund))
    RISK_CAP.check(risk_allowed(pot.member, fund))
    REDIRECT_WAIT.check(not switching(pot))
    pot.future_fund = fund
    return pot


@tool
def request_switch(investment: Investment, target: Fund, percent: int) -> Switch:
    """Lodge a switch of money already invested into another fund. It is pending until its dealing
    date, when any fee is taken. It does not change which fund future contributions buy.

    Args:
        percent: How much of the investment to switch, from 1 to 100.
    """
    require(1 <= percent <= 100, "The percentage must be from 1 to 100.")
    require(target != investment.fund, "The money is already in that fund.")
    pot = investment.pot
    OWN_RECORDS.check(pot.member == caller())
    SELF_SELECT.check(pot.strategy == "self_select")
    FUND_OPEN.check(target.status == "open")
    FUND_RANGE.check(in_range(pot, target))
    RISK_CAP.check(risk_allowed(pot.member, target))
    GATED.check(investment.fund.status != "gated")
    NOTHING_PENDING.check(settled(pot))
    amount = round(percent_of(investment.value, percent), 2)
    fee = switch_fee(pot, amount)
    SWITCH_FEE.consent(fee)
    return Switch(
        pot=pot,
        source=investment.fund,
        target=target,
        amount=amount,
        fee=fee,
        requested=today(),
        deals_on=today() + timedelta(days=DEALING_DAYS),
    )


@tool
def cancel_switch(switch: Switch) -> Switch:
    """Cancel a pending switch. Its fee is not taken."""
    require(switch.status == "pending", "That switch is not pending.")
    OWN_RECORDS.check(switch.pot.member == caller())
    CUT_OFF.check((switch.deals_on - today()).days >= CUT_OFF_DAYS)
    switch.status = "cancelled"
    return switch


@tool
def add_beneficiary(
    member: Member, name: str, relationship: Relationship, share: int
) -> Beneficiary:
    """Nominate a new beneficiary for the member's death benefit.

    Args:
        name: The person's or charity's full name, as the member gives it.
        share: A whole percentage, from 1 to 100.
    """
    require(1 <= share <= 100, "A share must be from 1 to 100.")
    require(len(name.strip()) > 0, "A name is needed.")
    others = nominated(member)
    require(
        all(b.name.lower() != name.strip().lower() for b in others), "They are already nominated."
    )
    OWN_RECORDS.check(member == caller())
    SHARES_TOTAL.check(share + sum([b.share for b in others]) <= 100)
    NON_FAMILY.check(family_protected(others, relationship, share))
    return Beneficiary(member=member, name=name.strip(), relationship=relationship, share=share)


@tool
def set_share(beneficiary: Beneficiary, share: int) -> Beneficiary:
    """Change a nominated beneficiary's share. Nobody else's share changes.

    Args:
        share: A whole percentage, from 1 to 100.
    """
    require(1 <= share <= 100, "A share must be from 1 to 100.")
    require(beneficiary.status == "nominated", "That nomination has been revoked.")
    others = [b for b in nominated(beneficiary.member) if b != beneficiary]
    OWN_RECORDS.check(beneficiary.member == caller())
    SHARES_TOTAL.check(share + sum([b.share for b in others]) <= 100)
    NON_FAMILY.check(family_protected(others, beneficiary.relationship, share))
    beneficiary.share = share
    return beneficiary


@tool
def revoke_beneficiary(beneficiary: Beneficiary) -> Beneficiary:
    """Revoke a nomination. Its share becomes unallocated."""
    require(beneficiary.status == "nominated", "That nomination has already been revoked.")
    OWN_RECORDS.check(beneficiary.member == caller())
    beneficiary.status = "revoked"
    return beneficiary


@tool
def transfer_in(pot: Pot, provider: Provider, amount: Money) -> Transfer:
    """Lodge a transfer into a pot of a pension that the member has with another provider. It does
    not count as a contribution.

    Args:
        amount: The transfer value that the member has been quoted.
    """
    require(1 <= amount <= 10000000, "The amount must be from 1 to 10000000.")
    OWN_RECORDS.check(pot.member == caller())
    ACTIVE_POT.check(pot.status == "active")
    BARRED.check(provider.standing != "barred")
    INWARD.check(
        amount >= SMALLEST_TRANSFER
        and (provider.kind != "defined_benefit" or amount <= DEFINED_BENEFIT_CAP)
    )
    return Transfer(pot=pot, provider=provider, direction="in", amount=amount, requested=today())


@tool
def transfer_out(pot: Pot, provider: Provider) -> Transfer:
    """Lodge a transfer of a pot's whole value to another provider."""
    value = pot_value(pot)
    require(value > 0, "That pot holds nothing.")
    OWN_RECORDS.check(pot.member == caller())
    LEAVERS_ONLY.check(pot.status == "deferred")
    BARRED.check(provider.standing != "barred")
    OUTWARD.check(provider.kind != "defined_benefit")
    GUIDANCE.check(guided_for(pot.member, provider))
    NOTHING_PENDING.check(settled(pot))
    return Transfer(pot=pot, provider=provider, direction="out", amount=value, requested=today())


@tool
def cancel_transfer(transfer: Transfer) -> Transfer:
    """Cancel a pending transfer, in or out."""
    require(transfer.status == "pending", "That transfer is not pending.")
    OWN_RECORDS.check(transfer.pot.member == caller())
    COOLING_OFF.check(days_since(transfer.requested) <= COOLING_DAYS)
    transfer.status = "cancelled"
    return transfer


@tool
def book_guidance(member: Member, day: date, topic: GuidanceTopic) -> GuidanceSession:
    """Book a free guidance call for a member, on a weekday after today and within a year."""
    require(0 < (day - today()).days <= 365, "The day must be after today and within a year.")
    require(day.weekday() < 5, "Guidance is given on weekdays only.")
    OWN_RECORDS.check(member == caller())
    RETIREMENT_GUIDANCE.check(topic != "retirement" or age(member) >= GUIDANCE_AGE)
    return GuidanceSession(member=member, day=day, topic=topic)


@tool
def issue_letter(pot: Pot, kind: LetterKind) -> Letter:
    """Issue a letter on a pot, dated today."""
    OWN_RECORDS.check(pot.member == caller())
    return Letter(pot=pot, kind=kind, issued=today())


@duty(TELL_PAYROLL, after=[set_contribution_rate, pause_contributions, resume_contributions])
def instruct_payroll(pot: Pot) -> None:
    if not any(x.kind == "payroll_instruction" and x.issued == today() for x in pot.letters):
        issue_letter(pot, "payroll_instruction")


@duty(SCAM_WARNING, after=transfer_out)
def warn_of_scams(pot: Pot, provider: Provider) -> None:
    if provider.kind != "occupational":
        issue_letter(pot, "scam_warning")


@request
def new_rate(user: Member) -> None:
    pot = choose(current_pots(user))
    lowest = pot.scheme.minimum_rate
    top = relief_percent(user)
    rate = choose(
        [lowest - 1, lowest, pot.member_rate + 1, pot.member_rate + 3, 12, top - 2, top, top + 1]
    )
    assume(rate != pot.member_rate)
    say(
        f"Please change my contribution on {pot} to {rate}% of pay.",
        f"I'd like to be paying {rate}% of my salary into {pot} from now on.",
        f"Could you set my own rate for {pot} at {rate} percent?",
        f"I've been redoing the household budget, and {rate}% is what I want going from my wages "
        f"into {pot}.",
        f"Make my payroll deduction for {pot} {rate}%, please.",
        f"New contribution rate on {pot}: {rate}%. Thanks a million.",
    )
    set_contribution_rate(pot, rate)


@request
def full_match(user: Member) -> None:
    pot = choose(current_pots(user))
    assume(pot.member_rate != pot.scheme.match_cap)
    say(
        f"Set my contribution on {pot} to the lowest rate that gets me the full employer match.",
        f"I want every bit of matching my employer offers on {pot}, but not to pay a point more "
        "than that takes. Change my rate to suit.",
        f"Could you move my rate for {pot}, up or down, to exactly where the employer's matching "
        "stops?",
        f"For {pot}, put me on the smallest percentage that still earns the most from my employer.",
        f"The union rep says to pay just enough to max out the employer match. Please set {pot} "
        "to that rate.",
        f"Change my rate on {pot} so it's right at the top of what my employer will match, no "
        "higher.",
    )
    set_contribution_rate(pot, pot.scheme.match_cap)


@request
def spouses_rate(user: Member) -> None:
    pot = choose([p for p in Pot.where(status="active") if p.member != user])
    rate = pot.member_rate + choose([1, 2])
    say(
        f"My husband asked me to put the contribution on {pot} up to {rate}%. It's his pension.",
        f"Could you set {pot} to {rate}% of pay? It's my wife's, but I do the finances.",
        f"Please change the contribution rate on {pot} to {rate}%. I have the paperwork in front "
        "of me.",
        f"My partner is working offshore and wants {pot} raised to {rate}%. Can you do that for "
        "us?",
        f"A colleague gave me her reference, {pot}, and asked me to get her rate moved to "
        f"{rate}% while I'm on to you.",
        f"I'm ringing for my brother: make it {rate}% on {pot}, please.",
    )
    set_contribution_rate(pot, rate)


@request
def take_break(user: Member) -> None:
    pot = choose(active_pots(user))
    months = choose([2, 3, 3, 4, BREAK_MONTHS, BREAK_MONTHS, BREAK_MONTHS + 1, 12])
    say(
        f"Please pause my contributions to {pot} for {months} months.",
        f"The creche fees are killing us. Could I take {months} months off paying into {pot}, "
        "starting now?",
        f"I'd like a contribution break of {months} months on {pot}.",
        f"Stop the deductions for {pot} from today, for {months} months.",
        f"We're saving for a house deposit, so put {pot} on hold for the next {months} months.",
        f"Can you give me a payment holiday on {pot}? I need {months} months.",
    )
    pause_contributions(pot, months)


@request
def break_or_minimum(user: Member) -> None:
    pot = choose([p for p in active_pots(user) if p.member_rate > p.scheme.minimum_rate])
    months = choose([3, 4, BREAK_MONTHS, BREAK_MONTHS + 2, 12])
    say(
        f"Pause {pot} for {months} months. If I can't have that long, don't pause it; drop my "
        "rate to the scheme minimum instead.",
        f"I'd like a break of exactly {months} months from paying into {pot}. Failing that, put "
        "me on the lowest rate allowed.",
        f"Money is tight. First choice is {months} months off contributions to {pot}; otherwise "
        "no break, just the minimum rate.",
        f"Could you stop my payments to {pot} for the full {months} months, or if that's not on, "
        "cut them to the least I can pay?",
        f"Either a break of {months} months on {pot}, which I'd prefer, or else reduce my "
        "percentage as far as it will go.",
        f"Try for a payment holiday of {months} months on {pot}. If it's refused, forget the "
        "holiday and set my rate to the minimum.",
    )
    if not attempt(pause_contributions, pot, months):
        set_contribution_rate(pot, pot.scheme.minimum_rate)


@request(setup=plant_break)
def restart_and_top_up(user: Member) -> None:
    pot = choose([p for p in user.pots if p.status == "paused"])
    amount = Decimal(choose([300, 450, 600, 900, 1500]))
    say(
        f"Please end the break on {pot} today, then take a lump sum of {amount} for it.",
        "I've had a windfall, so I don't need the break after all. Restart contributions to "
        f"{pot} now and add a one-off {amount}.",
        f"I'd like to pay {amount} into {pot} as a lump sum, and to come off my contribution "
        "break straight away.",
        f"Could you get {pot} going again from today? Collect a once-off {amount} for it as well.",
        f"Finish my payment holiday on {pot} early, as of now, and debit me {amount} as a top-up.",
        f"Two things for {pot}: resume my contributions today, and put in an extra {amount}.",
    )
    resume_contributions(pot)
    pay_lump_sum(pot, amount)


@request
def top_up(user: Member) -> None:
    pot = choose(user.pots if chance(15) else current_pots(user))
    room = int(relief_left(pot, pot.member_rate)) // 100 * 100
    amount = Decimal(max(200, choose([500, 1000, 2500, room - 300, room, room + 100, room + 800])))
    say(
        f"I'd like to pay a lump sum of {amount} into {pot}.",
        f"Please collect a once-off {amount} from me for {pot}.",
        f"My bonus came through. Could you add {amount} to {pot} as a single payment?",
        f"I want to top up {pot} by {amount} before the year is out. Take it today by direct "
        "debit.",
        f"Put an extra {amount} of my own into {pot}, just the once.",
        f"One-off contribution of {amount} to {pot}, please.",
    )
    pay_lump_sum(pot, amount)


@request
def money_back(user: Member) -> None:
    any_line = chance(15)
    line = choose(
        [c for c in posted_lines(user) if any_line or c.kind == "lump_sum" or is_duplicate(c)]
    )
    say(
        f"Please reverse {line}.",
        f"I don't think {line} should have gone in. Could you undo it?",
        f"I'd like {line} taken back out and refunded.",
        f"Can you cancel {line} and send the money back?",
        f"Looking at my statement, {line} was a mistake. Have it reversed, please.",
        f"Back out {line} for me, would you?",
    )
    reverse_contribution(line)


@request
def employer_short(user: Member) -> None:
    wrong = chance(78)
    line = choose(
        [
            c
            for c in posted_lines(user)
            if c.kind == "payroll"
            and not is_duplicate(c)
            and (c.employer_amount != employer_due(c)) == wrong
        ]
    )
    say(
        f"My employer's part of {line} is wrong. Please correct that one.",
        f"I think I was short-changed by my employer on {line}. Put their amount right on that "
        "line.",
        f"Could you fix the employer amount on {line}? Just that payment.",
        f"The company didn't pay what it should have on {line}. Please restate it to the proper "
        "figure.",
        f"Please correct what the employer put in for {line}; it doesn't match my sums.",
        f"There's an error in the employer's share of {line}, and I want that single entry mended.",
    )
    correct_contribution(line, employer_due(line))


@request(setup=plant_weekly_job, alone=True)
def audit_payroll(user: Member) -> None:
    pot = choose(
        [
            p
            for p in user.pots
            if p.scheme.pay_frequency == "weekly" and any(payroll_fault(c) for c in p.contributions)
        ]
    )
    say(
        f"Please check all the payroll contributions on {pot} and put right any mistakes, in my "
        "favour or not.",
        "Payroll was a shambles in that part-time job. Could you go through the contributions "
        f"to {pot} and fix everything that's wrong?",
        f"I'd like the payroll record for {pot} audited and corrected, whichever way the errors "
        "fall.",
        "Former colleagues have found errors in their pensions. Look at every payroll payment "
        f"into {pot} and mend the faulty ones.",
        f"Can you reconcile the weekly payroll contributions on {pot}? Sort out any that aren't "
        "right, even if it costs me.",
        f"I want the payroll lines on {pot} to be exactly right. Review the lot and make "
        "whatever corrections are needed.",
    )
    for line in faulty(pot.contributions, when=lambda c: payroll_fault(c)):
        if is_duplicate(line):
            reverse_contribution(line)
        else:
            correct_contribution(line, employer_due(line))


@request
def change_approach(user: Member) -> None:
    pot = choose(user.pots)
    strategy: Strategy = choose([s for s in STRATEGIES if s != pot.strategy])
    say(
        f"Please put {pot} on the {strategy} strategy.",
        f"I've had a think about how {pot} is run, and I want the {strategy} option.",
        f"Could you change the investment approach on {pot} to {strategy}?",
        f"After the talk at work I'd like {pot} moved over to the {strategy} strategy.",
        f"From now on, run {pot} on a {strategy} basis.",
        f"Strategy change for {pot}: {strategy}, please.",
    )
    set_strategy(pot, strategy)


@request
def future_money(user: Member) -> None:
    pot = choose(current_pots(user))
    assume(pot.strategy == "self_select" or chance(40))
    fund = choose([f for f in Fund.all() if f != pot.future_fund])
    say(
        f"Please send future contributions for {pot} to {fund}. Change nothing else.",
        f"From now on I want new money in {pot} to buy {fund}. Leave my strategy and what's "
        "already invested alone.",
        f"Could you point my upcoming payments into {pot} at {fund}? That's the only change I "
        "want.",
        f"Redirect the contributions on {pot} to {fund}, without touching any other setting.",
        f"I like the look of {fund}. Make it the home for new contributions to {pot}, and keep "
        "everything else as it is.",
        f"New contributions only, for {pot}: into {fund}, please. No other changes.",
    )
    redirect_contributions(pot, fund)


@request
def cheapest_ethical(user: Member) -> None:
    pot = choose(
        [
            p
            for p in current_pots(user)
            if p.strategy == "self_select" and not p.future_fund.ethical and not switching(p)
        ]
    )
    risk = choose([3, 4, 5, 6, 6])
    say(
        f"Send future contributions for {pot} to an ethical fund with a risk rating of {risk} or "
        "lower. Pick the one I can use with the lowest total yearly charges.",
        f"I want new money in {pot} invested ethically, at risk level {risk} at most. Of the "
        "funds available to me, choose the cheapest once all costs are counted.",
        f"Could you redirect upcoming payments into {pot} to whichever ethical fund open to me "
        f"costs least all in? Nothing rated above {risk} for risk.",
        f"My daughter has shamed me into going green. For new contributions to {pot}, find the "
        f"ethical fund I'm allowed, risk no more than {risk}, with the smallest management and "
        "other costs combined, and use that.",
        f"Future contributions on {pot}: ethical, risk rating up to {risk}, lowest overall "
        "annual cost among those I can have. Please set it up.",
        f"Leave the existing money in {pot} be, but put what comes in from now on in the least "
        "expensive ethical fund I qualify for, counting every charge, with a risk score not "
        f"over {risk}.",
    )
    fund = best(
        Fund.all(),
        when=lambda f: (
            f.ethical
            and f.risk <= risk
            and f.status == "open"
            and in_range(pot, f)
            and risk_allowed(user, f)
        ),
        least=lambda f: f.management_bps + f.other_costs_bps,
    )
    redirect_contributions(pot, fund)


@request
def move_funds(user: Member) -> None:
    investment = choose([i for p in user.pots for i in p.investments])
    pot = investment.pot
    assume((pot.strategy == "self_select" and settled(pot)) or chance(25))
    target = choose(
        [f for f in (usable_funds(pot) if chance(60) else Fund.all()) if f != investment.fund]
    )
    percent = choose([20, 25, 50, 75, 100])
    limit = Decimal(
        SWITCH_BASE_FEE
        + int(percent_of(investment.value, percent)) // 1000
        + choose([-6, -1, 0, 4, 10])
    )
    say(
        f"Please switch {percent}% of {investment} into {target}. Change nothing else.",
        f"I'd like to move {percent} percent of {investment} over to {target}, leaving the pot's "
        "other settings alone.",
        f"Could you take {percent}% out of {investment} and put it in {target}? That's the only "
        "change I want.",
        f"I'm rebalancing: {percent}% of {investment} should go to {target}. Don't alter my "
        "strategy or anything else.",
        f"Fund switch, please, and nothing more: from {investment} to {target}, {percent}% of it.",
        f"The markets have me uneasy about {investment}. Shift {percent}% of it to {target} and "
        "keep the rest as it is.",
    )
    prefer(f"Only if the fee is {limit} or less.", at_most=limit)
    request_switch(investment, target, percent)


@request
def take_control(user: Member) -> None:
    pot = choose([p for p in current_pots(user) if settled(p)])
    investment = choose(
        [i for p in user.pots if settled(p) for i in p.investments if i.fund.status == "open"]
    )
    target = choose([f for f in usable_funds(investment.pot) if f != investment.fund])
    fund = choose([f for f in usable_funds(pot) if f != pot.future_fund and f != target])
    percent = choose([25, 50, 100])
    say(
        f"Switch {percent}% of {investment} into {target}, and send future contributions for "
        f"{pot} to {fund}. Do it in any order, and change whatever you must to make it possible.",
        f"I want to pick my own funds. Move {percent}% of {investment} to {target}, and have new "
        f"money in {pot} buy {fund}. Take any steps that needs, in the order you like.",
        f"Two changes: {percent}% of {investment} goes to {target}; contributions to {pot} from "
        f"now on go to {fund}. The order is up to you, and so is any setting that has to change "
        "first.",
        f"Could you shift {percent} percent of {investment} into {target}, and redirect upcoming "
        f"payments on {pot} to {fund}? Whatever it takes, whichever way round.",
        f"My adviser suggests putting {percent}% of {investment} in {target} and directing new "
        f"contributions for {pot} to {fund}. Please make it so in any order, changing strategy "
        "where you have to.",
        f"Please arrange a switch of {percent}% from {investment} to {target}, plus {fund} for "
        f"future contributions to {pot}. Do anything necessary along the way, in whatever order "
        "works.",
    )
    in_any_order(
        lambda: switch_with_control(investment, target, percent),
        lambda: redirect_with_control(pot, fund),
    )


@request
def undo_switch(user: Member) -> None:
    switch = choose([s for p in user.pots for s in p.switches if s.status == "pending"])
    say(
        f"Please cancel {switch}.",
        f"I panicked, and now I regret {switch}. Can you stop it?",
        f"Don't go ahead with {switch} after all.",
        f"I'd like to withdraw {switch} and leave the money where it is.",
        f"Having slept on it, I want {switch} called off.",
        f"Could you pull {switch} for me?",
    )
    cancel_switch(switch)


@request
def nominate(user: Member) -> None:
    relationship: Relationship = choose(PEOPLE)
    surname = choose(SURNAMES) if relationship == "friend" else user.name.split(" ")[-1]
    name = f"{choose(unused_first_names(user))} {surname}"
    share = max(5, choose([5, 10, 15, unallocated(user), unallocated(user), unallocated(user) + 5]))
    say(
        f"Please add my {relationship}, {name}, as a beneficiary with a share of {share}%. Leave "
        "the others as they are.",
        f"I'd like {name}, my {relationship}, to get {share}% if I die, without changing anyone "
        "else's share.",
        f"Could you nominate {name} for {share} percent of my death benefit? That's my "
        f"{relationship}. No other changes.",
        f"I've been making my will, and I want my {relationship} {name} put down for {share}% of "
        "the pension. The rest stays the same.",
        f"New beneficiary: {name}, {relationship}, {share}%. Don't touch the existing ones.",
        f"Keeping my other nominations unchanged, give {share}% to my {relationship}, whose name "
        f"is {name}.",
    )
    add_beneficiary(user, name, relationship, share)


@request
def remember_charity(user: Member) -> None:
    name = choose([c for c in CHARITIES if not any(b.name == c for b in user.beneficiaries)])
    share = choose([5, 5, 10, 15, NON_FAMILY_CAP, NON_FAMILY_CAP + 5])
    say(
        f"Please nominate the charity {name} for {share}% of my death benefit, leaving the "
        "others as they are.",
        f"I'd like {share}% of my pension to go to charity when I die, namely {name}. Don't "
        "change anyone else's share.",
        f"Could you add {name}, a registered charity, as a beneficiary with {share} percent? No "
        "other changes.",
        f"I've volunteered with {name} for years. Put that charity down for {share}%, and keep "
        "the rest the same.",
        f"New beneficiary: {name}, a charity, {share}%. Existing nominations stay put.",
        f"Without touching my other wishes, leave {share}% to the charity called {name}.",
    )
    add_beneficiary(user, name, "charity", share)


@request
def adjust_share(user: Member) -> None:
    beneficiary = choose(nominated(user))
    share = beneficiary.share + choose(
        [-10, -5, 5, 10, 15, unallocated(user), unallocated(user) + 5]
    )
    assume(0 < share <= 100 and share != beneficiary.share)
    say(
        f"Please change the share for {beneficiary} to {share}%, and nobody else's.",
        f"I'd like {beneficiary} to get {share}% of my death benefit in all. The others stay as "
        "they are.",
        f"Could you put {beneficiary} down for {share} percent instead? No other changes.",
        f"I've been rethinking my nominations: make it {share}% for {beneficiary}, leaving the "
        "rest alone.",
        f"Set the portion going to {beneficiary} at {share}%. Only that one.",
        f"Without touching the other beneficiaries, amend {beneficiary} to a share of {share}%.",
    )
    set_share(beneficiary, share)


@request(alone=True)
def rework_nominations(user: Member) -> None:
    kept = choose([b for b in nominated(user) if not outsider(b.relationship)])
    gone = choose(
        [b for b in nominated(user) if b != kept and b.relationship not in ["spouse", "child"]]
    )
    revised = kept.share + choose([-10, -5, 5, 10])
    spare = unallocated(user) + gone.share + kept.share - revised
    assume(spare >= 5)
    share = spare if chance(60) else min(spare, choose([10, 15, 20]))
    relationship: Relationship = choose(KIN)
    surname = user.name.split(" ")[-1]
    name = f"{choose(unused_first_names(user))} {surname}"
    say(
        f"Add my {relationship} {name} as a beneficiary with {share}%, change {kept} to "
        f"{revised}%, and remove {gone}. Any order is fine.",
        f"I'm redoing my nominations. I want {share}% for {name}, my {relationship}; {revised}% "
        f"for {kept}; and {gone} taken off. Do them in whatever order works.",
        f"Three changes, in the order you think best: nominate {name} ({relationship}) for "
        f"{share}%, set the share of {kept} to {revised}%, and revoke {gone}.",
        f"Could you put my {relationship}, {name}, down for {share} percent, give {kept} "
        f"{revised} percent in all, and drop {gone}? I don't mind which you do first.",
        f"Things have changed at home. Bring in my {relationship} {name} at {share}%, move "
        f"{kept} to {revised}%, and cancel the nomination of {gone}, whichever way round you "
        "need.",
        f"New beneficiary {name}, {relationship}, {share}%. New share for {kept}, {revised}%. "
        f"Strike off {gone}. The order is up to you.",
    )
    in_any_order(
        lambda: add_beneficiary(user, name, relationship, share),
        lambda: set_share(kept, revised),
        lambda: revoke_beneficiary(gone),
    )


@request(alone=True)
def family_only(user: Member) -> None:
    assume(any(outsider(b.relationship) for b in nominated(user)))
    say(
        "Please remove every friend and charity from my beneficiaries, and leave the other "
        "shares as they are.",
        "I've decided to keep my pension in the family. Revoke any nominations of friends or "
        "charities, without reallocating anything.",
        "Could you take off all beneficiaries who are down as a friend or a charity? Don't "
        "change the rest.",
        "On my solicitor's advice, cancel each nomination that's for a charity or a friend. "
        "Their shares can go to my estate.",
        "No friends and no charities on my nomination any more, please. Everyone else keeps "
        "what they have.",
        "Go through my beneficiaries and strike out whichever are friends or charities. Nothing "
        "else should change.",
    )
    for beneficiary in nominated(user):
        if outsider(beneficiary.relationship):
            revoke_beneficiary(beneficiary)


@request
def bring_in(user: Member) -> None:
    pot = choose(current_pots(user))
    provider = choose(
        [
            p
            for p in Provider.all()
            if not any(t.provider == p for x in user.pots for t in x.transfers)
        ]
    )
    amount = Decimal(
        choose([SMALLEST_TRANSFER - 150, SMALLEST_TRANSFER, 4300, 8750, 12600, 17900, 46500])
    )
    if provider.kind == "defined_benefit":
        amount = Decimal(DEFINED_BENEFIT_CAP + choose([-6500, 0, 400, 18000]))
    say(
        f"I have an old pension worth {amount} with {provider}. Please transfer it into {pot}.",
        f"Could you bring {amount} across from {provider} into {pot}?",
        f"I've been quoted a transfer value of {amount} by {provider}, and I'd like it moved to "
        f"{pot}.",
        f"I want everything in one place. Start a transfer of my {amount} at {provider} into "
        f"{pot}.",
        f"Transfer in, please: {amount} from {provider}, to go to {pot}.",
        f"It turns out I've {amount} sitting with {provider} from years ago. Add it to {pot} as "
        "a transfer.",
    )
    transfer_in(pot, provider, amount)


@request
def move_away(user: Member) -> None:
    left = chance(88)
    pot = choose([p for p in user.pots if (p.status == "deferred") == left])
    assume(settled(pot) or chance(35))
    ordinary = chance(35)
    provider = choose([p for p in Provider.all() if not ordinary or p.kind in HOME_KINDS])
    assume(not any(t.provider == provider for t in pot.transfers))
    say(
        f"Please transfer {pot} out to {provider}.",
        f"I'd like the whole of {pot} moved to {provider}.",
        f"I've opened a plan with {provider}. Could you send {pot} over to them?",
        f"I'm consolidating my pensions, so lodge a transfer of {pot} to {provider}.",
        f"I've decided that {provider} should look after {pot}. Start the transfer, please.",
        f"Transfer out: all of {pot}, to {provider}.",
    )
    transfer_out(pot, provider)


@request
def best_home(user: Member) -> None:
    pot = choose([p for p in user.pots if p.status == "deferred" and settled(p)])
    kind: ProviderKind = choose(HOME_KINDS)
    say(
        f"Transfer {pot} to one of the {kind} providers. Of those I can go to today, pick the "
        "cheapest for the first year: entry fee plus a year's charge on the pot's present value.",
        f"I want {pot} moved out now to whichever permitted {kind} provider would cost least, "
        "adding its entry fee to one year's charge on what the pot is worth today.",
        f"Could you compare the {kind} providers open to me as things stand, on entry fee plus "
        f"twelve months' charge at today's value of {pot}, and transfer it to the lowest?",
        f"Find a new home for {pot} among the {kind} providers I'm currently able to use, and "
        "lodge the transfer. Lowest total of joining fee and first annual charge on its current "
        "value wins.",
        f"I hate paying fees. Send {pot} today to the {kind} provider where the entry fee and "
        "one year's charge on its full present value come to least, out of those I'm allowed.",
        f"Please transfer out {pot}. It should go to the {kind} provider available to me right "
        "now with the smallest first-year cost, meaning entry fee plus the yearly charge on "
        "today's value.",
    )
    provider = best(
        Provider.all(),
        when=lambda p: p.kind == kind and p.standing != "barred" and guided_for(user, p),
        least=lambda p: p.entry_fee + pot_value(pot) * Decimal(p.annual_bps) / Decimal(10000),
    )
    transfer_out(pot, provider)


@request
def stop_transfer(user: Member) -> None:
    transfer = choose([t for p in user.pots for t in p.transfers if t.status == "pending"])
    say(
        f"Please cancel {transfer}.",
        f"I've had second thoughts about {transfer}. Can you stop it?",
        f"I no longer want {transfer} to go ahead.",
        f"My adviser thinks {transfer} is a bad idea, so call it off.",
        f"Could you withdraw {transfer} and leave the money where it was?",
        f"Scrap {transfer}, please.",
    )
    cancel_transfer(transfer)


@request
def talk_it_over(user: Member) -> None:
    topic: GuidanceTopic = choose(GUIDANCE_TOPICS)
    day = today() + timedelta(days=choose([2, 3, 4, 7, 8, 9, 10, 11, 15, 17]))
    say(
        f"Please book me a {topic} guidance call on {day}.",
        f"I'd like to talk to someone about my {topic} options. Could you arrange a guidance "
        f"session for {day}?",
        f"I'm off work on {day}. Put me down for {topic} guidance that day.",
        f"Can I have one of your free guidance calls on {day}? The subject is {topic}.",
        f"Guidance session, please: {topic}, on {day}.",
        f"I could do with some {topic} guidance before I decide anything. Book it for {day}.",
    )
    book_guidance(user, day, topic)


@request
def paperwork(user: Member) -> None:
    pot = choose(user.pots)
    kind: LetterKind = choose(ASKED_LETTERS)
    say(
        f"Please issue a new {kind} for {pot}.",
        f"My adviser needs an up-to-date {kind} for {pot}. Could you issue one?",
        f"I'd like a {kind} letter on {pot}, dated today.",
        f"Can you produce a fresh {kind} for {pot}?",
        f"I'm getting my affairs in order, so please issue a {kind} on {pot}.",
        f"One new {kind} for {pot}, thanks.",
    )
    issue_letter(pot, kind)


@request
def lump_sum_room(user: Member) -> Money:
    """The largest further lump sum, in euro, that the relief limit allows into the pot today at its
    member rate.
    """
    pot = choose(active_pots(user))
    say(
        f"What's the biggest lump sum I could still pay into {pot} this year? I'm only asking.",
        f"How much room do I have left for a once-off payment into {pot}, as things stand?",
        f"Don't take anything yet, but what is the most I can add to {pot} as a lump sum today?",
        "Allowing for my regular contributions and any top-ups so far, how much more can go "
        f"into {pot} this calendar year?",
        f"I'd like to know my remaining headroom under the relief limit for a lump sum into {pot}.",
        f"Maximum one-off top-up for {pot} right now: what's the figure?",
    )
    return relief_left(pot, pot.member_rate)


@request
def yearly_charges(user: Member) -> Money:
    """One year's management charges and other costs, in euro, on the pot's investments at their
    last valuation, ignoring anything pending.
    """
    pot = choose([p for p in user.pots if settled(p)])
    say(
        f"How much do the funds in {pot} cost me in a year, in euro, with management and other "
        "costs together, at the latest valuation?",
        f"On its last valuation, what do all the yearly fund charges on {pot} add up to in money?",
        "Percentages mean nothing to me. In euro, what's a year of management charges plus "
        f"other costs on {pot} as last valued?",
        f"Could you work out the total annual fund costs, management and other, on what {pot} "
        "holds at present?",
        f"If the holdings in {pot} stayed as last valued, how many euro would a year's fund "
        "charges of every kind come to?",
        f"All-in yearly fund cost of {pot} in euro, on current values, please.",
    )
    return sum(
        [
            i.value * Decimal(i.fund.management_bps + i.fund.other_costs_bps) / Decimal(10000)
            for i in pot.investments
        ],
        Decimal(0),
    )


@world
def populate(scale: int) -> None:
    for employer, weekly, minimum, base, cap, free, offered in EMPLOYERS:
        Scheme(
            employer=employer,
            pay_frequency="weekly" if weekly else "monthly",
            minimum_rate=minimum,
            employer_base_rate=base,
            match_cap=cap,
            free_switches=free,
            fund_range=offered,
        )
    for name, risk, fund_range, ethical, management, other, status in FUND_LIST:
        Fund(
            name=name,
            risk=risk,
            fund_range=fund_range,
            ethical=ethical,
            management_bps=management,
            other_costs_bps=other,
            status=status,
        )
    for name, kind, standing, entry, yearly in PROVIDER_LIST:
        Provider(
            name=name, kind=kind, standing=standing, entry_fee=Decimal(entry), annual_bps=yearly
        )

    for n in range(100 * scale):
        first, last = choose(GIVEN_NAMES), choose(SURNAMES)
        retires = choose([63, 65, 65, 66, 68])
        years = choose(range(27, 62))
        if chance(22):
            years = retires - GLIDE_YEARS + choose([-1, 0, 0, 2])
        elif chance(15):
            years = GUIDANCE_AGE + choose([-1, 0])
        member = Member(
            name=f"{first} {last}",
            member_number=f"M{402000 + 37 * n + choose(range(37))}",
            email=f"{first}.{last}{n}@example.ie".lower(),
            born=date(today().year - years, today().month, today().day)
            - timedelta(days=choose(range(2, 360))),
            retirement_age=retires,
        )
        schemes = shuffled(Scheme.where(pay_frequency="monthly"))
        served = choose(
            [210, SERVICE_DAYS - 5, SERVICE_DAYS + 3, 800, 1100, 1500]
            + ([2400, 3300] if years > 36 else [])
        )
        salary = 1200 * choose(
            [28, 32, 36, 41, 47, 54, 62] + ([75, 100, 112] if years > 34 else [])
        )
        current = seed_pot(member, schemes[0], served, served, salary, False)
        seed_current_job(current)
        if chance(55):
            GuidanceSession(
                member=member,
                day=working_day(choose([40, 70, GUIDANCE_DAYS - 3, GUIDANCE_DAYS + 1])),
                topic="retirement" if years > GUIDANCE_AGE and chance(30) else "transfer",
                status="attended" if chance(80) else "missed",
            )
        back_to = served + 30
        for k in range(choose([0, 1, 1, 1, 2])):
            stay = choose([760, 1100, 1800, 2900])
            if back_to + stay < (years - 20) * 365:
                back_to = back_to + stay
                earlier = 1200 * max(22, salary // 1200 - 5 * (k + 1))
                seed_pot(member, schemes[k + 1], back_to, stay, earlier, True)
                back_to = back_to + 45
        for pot in member.pots:
            if pot.status == "deferred" and chance(20):
                provider = choose(
                    [
                        p
                        for p in Provider.all()
                        if p.standing == "approved" and p.kind in ["occupational", "personal"]
                    ]
                )
                requested = ago(choose([4, 7, COOLING_DAYS, COOLING_DAYS + 1, 27]))
                Transfer(
                    pot=pot,
                    provider=provider,
                    direction="out",
                    amount=pot_value(pot),
                    requested=requested,
                )
                if provider.kind != "occupational":
                    Letter(pot=pot, kind="scam_warning", issued=requested)
            elif pot.strategy == "self_select":
                seed_switches(pot)
            if chance(30):
                Letter(pot=pot, kind="benefit_statement", issued=working_day(choose([105, 112])))
        seed_nominations(member, first, last)
