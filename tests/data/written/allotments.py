"""An allotment society, which lets garden plots and lends tools to its members."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal

from envgen.blueprint import (
    Entity, Mention, Money, Note, Rule, Service, assume, attempt, back, caller, chance, choose,
    delete, fake, field, now, prefer, request, require, say, some, tool, world,
)

Building = Literal["shed", "greenhouse", "polytunnel"]

MAX_PLOTS = 2
MAX_LOANS = 2
LOAN_DAYS = 7
KINDS = ["rotavator", "strimmer", "shredder", "wheelbarrow", "broadfork", "seed drill"]


class Member(Entity, id="M-####"):
    name: str
    email: str = field(unique=True)
    trained: bool = field(description="Has done the power tool training.")
    owing: Money
    tenancies: list[Tenancy] = back("member")
    loans: list[Loan] = back("member")
    signups: list[Signup] = back("member")

    def valid(self) -> bool:
        return self.owing >= 0

    def introductions(self) -> list[str | Mention]:
        return [f"I'm member {self.id}.", f"It's {self.name} here, {self.email}."]


class Site(Entity, id="ST-##"):
    name: str = field(unique=True)
    buildings_allowed: bool

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Plot(Entity, id="PL-####"):
    site: Site
    number: str = field(unique=True)
    area_m2: int
    rent: Money
    vacant: bool

    def mentions(self) -> list[str | Mention]:
        return [f"plot {self.number}"]


class Tenancy(Entity, id="TN-#####", owner="member"):
    member: Member
    plot: Plot
    ends: date
    inspection: Literal["good", "neglected"] = "good"
    buildings: list[Building]
    ended: bool = field(default=False, final=[True])

    def mentions(self) -> list[str | Mention]:
        return [f"my tenancy of {self.plot}", f"my tenancy at {self.plot.site}"]


class Implement(Entity, id="TL-###", label="tool"):
    tag: str = field(unique=True)
    kind: str
    powered: bool
    in_shed: bool = True

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.kind} tagged {self.tag}"]


class Loan(Entity, id="LN-#####", owner="member"):
    member: Member
    implement: Implement
    due: date
    extended: bool = False
    returned: bool = field(default=False, final=[True])

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.implement.kind} loan", f"my loan due on {self.due}"]


class WorkParty(Entity, id="WP-###", label="work party"):
    job: str = field(unique=True)
    day: date
    places_left: int

    def valid(self) -> bool:
        return self.places_left >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.job} work party", f"the work party on {self.day}"]


class Signup(Entity, id="SU-#####", owner="member"):
    member: Member
    party: WorkParty

    def mentions(self) -> list[str | Mention]:
        return [f"my place in {self.party}"]


class Fault(Entity, id="FT-####", owner="member"):
    member: Member
    site: Site
    description: Note


SERVICE = Service(name="allotments", now=datetime(2026, 3, 18, 10), user=Member, currency="£")

OWN = Rule("Act only for the member who is calling.")
PLOTS = Rule(f"A member may rent at most {MAX_PLOTS} plots at a time.")
DEBT = Rule("A member who owes more than £20 may not take a plot or borrow a tool.")
RENEWAL = Rule("A tenancy can be renewed only if it ends within 60 days and its inspection is good.")
BUILDINGS = Rule("A building needs a site that allows buildings and a plot of at least 100 square metres.")
TRAINING = Rule("Powered tools are lent only to trained members.")
LOANS = Rule(f"A member may have at most {MAX_LOANS} tools out at a time.")
EXTENSION = Rule("A loan can be extended only once, and not when it is overdue.")
FULL = Rule("A work party with no places left takes nobody else.", enforced=True)
RENT = Rule("Taking or renewing a plot costs its yearly rent. State it and wait for agreement.", figure="the rent")


def held(m: Member) -> list[Tenancy]:
    return [t for t in m.tenancies if not t.ended]


def out(m: Member) -> list[Loan]:
    return [x for x in m.loans if not x.returned]


@tool
def find_members(email: str) -> list[Member]:
    """Find a member by email address."""
    return Member.where(email=email)


@tool
def get_member(member: Member) -> Member:
    """Show a member."""
    return member


@tool
def list_sites() -> list[Site]:
    """List the society's sites."""
    return Site.all()


@tool
def find_plots(number: str) -> list[Plot]:
    """Find a plot by the number on its gate."""
    return Plot.where(number=number)


@tool
def list_vacant_plots(site: Site) -> list[Plot]:
    """List a site's vacant plots."""
    return Plot.where(site=site, vacant=True)


@tool
def list_tenancies(member: Member) -> list[dict[str, Any]]:
    """List a member's tenancies with their plots."""
    return [{"tenancy": t, "plot": t.plot} for t in member.tenancies]


@tool
def find_implements(kind: str | None = None, tag: str | None = None) -> list[Implement]:
    """Find tools by kind (rotavator, strimmer, shredder, wheelbarrow, broadfork, seed drill) or tag."""
    return [i for i in Implement.all() if (kind is None or i.kind == kind) and (tag is None or i.tag == tag)]


@tool
def list_loans(member: Member) -> list[dict[str, Any]]:
    """List a member's loans with their tools."""
    return [{"loan": x, "implement": x.implement} for x in member.loans]


@tool
def list_work_parties() -> list[WorkParty]:
    """List the coming work parties."""
    return WorkParty.all()


@tool
def list_signups(member: Member) -> list[Signup]:
    """List a member's places in work parties."""
    return member.signups


@tool
def let_plot(member: Member, plot: Plot) -> Tenancy:
    """Let a plot for 365 days. The rent goes on the card on file."""
    OWN.check(member == caller())
    require(plot.vacant, "The plot is taken.")
    PLOTS.check(len(held(member)) < MAX_PLOTS)
    DEBT.check(member.owing <= 20)
    RENT.consent(plot.rent)
    plot.vacant = False
    return Tenancy(member=member, plot=plot, ends=now().date() + timedelta(days=365), buildings=[])


@tool
def renew_tenancy(tenancy: Tenancy) -> Tenancy:
    """Add 365 days to a tenancy."""
    OWN.check(tenancy.member == caller())
    require(not tenancy.ended, "The tenancy has ended.")
    RENEWAL.check((tenancy.ends - now().date()).days <= 60 and tenancy.inspection == "good")
    RENT.consent(tenancy.plot.rent)
    tenancy.ends = tenancy.ends + timedelta(days=365)
    return tenancy


@tool
def end_tenancy(tenancy: Tenancy) -> Tenancy:
    """End a tenancy today and free its plot."""
    OWN.check(tenancy.member == caller())
    require(not tenancy.ended, "The tenancy has ended.")
    tenancy.ended = True
    tenancy.plot.vacant = True
    return tenancy


@tool
def approve_building(tenancy: Tenancy, building: Building) -> Tenancy:
    """Give permission for a building on a plot."""
    OWN.check(tenancy.member == caller())
    require(not tenancy.ended, "The tenancy has ended.")
    require(building not in tenancy.buildings, "Already approved.")
    BUILDINGS.check(tenancy.plot.site.buildings_allowed and tenancy.plot.area_m2 >= 100)
    tenancy.buildings = tenancy.buildings + [building]
    return tenancy


@tool
def lend(member: Member, implement: Implement) -> Loan:
    """Lend a tool for 7 days."""
    OWN.check(member == caller())
    require(implement.in_shed, "The tool is out on loan.")
    DEBT.check(member.owing <= 20)
    TRAINING.check(not implement.powered or member.trained)
    LOANS.check(len(out(member)) < MAX_LOANS)
    implement.in_shed = False
    return Loan(member=member, implement=implement, due=now().date() + timedelta(days=LOAN_DAYS))


@tool
def extend_loan(loan: Loan) -> Loan:
    """Add 7 days to a loan."""
    OWN.check(loan.member == caller())
    require(not loan.returned, "The tool is back already.")
    EXTENSION.check(not loan.extended and loan.due >= now().date())
    loan.due = loan.due + timedelta(days=LOAN_DAYS)
    loan.extended = True
    return loan


@tool
def return_loan(loan: Loan) -> Loan:
    """Check a tool back in."""
    OWN.check(loan.member == caller())
    require(not loan.returned, "The tool is back already.")
    loan.returned = True
    loan.implement.in_shed = True
    return loan


@tool
def pay_dues(member: Member, amount: Money) -> Member:
    """Take a payment from the card on file."""
    OWN.check(member == caller())
    require(0 < amount <= member.owing, "The amount must be positive and no more than is owed.")
    member.owing -= amount
    return member


@tool
def join_party(member: Member, party: WorkParty) -> Signup:
    """Sign a member up for a work party."""
    OWN.check(member == caller())
    require(all(s.party != party for s in member.signups), "Already signed up.")
    FULL.check(party.places_left > 0)
    party.places_left -= 1
    return Signup(member=member, party=party)


@tool
def leave_party(signup: Signup) -> str:
    """Give up a place in a work party."""
    OWN.check(signup.member == caller())
    signup.party.places_left += 1
    delete(signup)
    return "Removed."


@tool
def report_fault(member: Member, site: Site, description: Note) -> Fault:
    """Report something broken at a site."""
    OWN.check(member == caller())
    return Fault(member=member, site=site, description=description)


@request
def take_plot(user: Member) -> None:
    p = choose(Plot.where(vacant=True))
    limit: Money = Decimal(choose([60, 90, 130]))
    say(f"I'd like to rent {p}.", f"Can I take on {p}?", f"Please let {p} to me.")
    prefer(f"Only if the rent is {limit} or less.", at_most=limit)
    let_plot(user, p)


@request
def take_largest(user: Member) -> None:
    site = choose(Site.all())
    say(f"I'll take the largest vacant plot at {site}.", f"Let me the biggest free plot at {site}.", f"Of the empty plots at {site}, I want to rent the largest.")
    let_plot(user, max(list_vacant_plots(site), key=lambda p: p.area_m2))


@request
def renew(user: Member) -> None:
    t = choose(held(user))
    say(f"Please renew {t}.", f"I'd like another year of {t}.", f"Can you extend {t} by a year?")
    renew_tenancy(t)


@request
def give_up(user: Member) -> None:
    t = choose(held(user))
    say(f"I'm giving up {t}.", f"Please end {t}.", f"My back can't take it any more. End {t}.")
    end_tenancy(t)


@request
def build(user: Member) -> None:
    t = choose(held(user))
    b = choose(Building)
    say(f"Please approve a {b} under {t}.", f"I want permission for a {b} on {t}.", f"Can you add a {b} to {t}?")
    approve_building(t, b)


@request
def borrow(user: Member) -> None:
    i = choose(Implement.where(in_shed=True))
    say(f"I'd like to borrow {i}.", f"Can you lend me {i}?", f"Please sign {i} out to me.")
    lend(user, i)


@request
def extend(user: Member) -> None:
    loan = choose(out(user))
    say(f"Please extend {loan}.", f"I need another week on {loan}.", f"Can {loan} run a week longer?")
    extend_loan(loan)


@request
def extend_or_return(user: Member) -> None:
    loan = choose(out(user))
    say(f"Extend {loan}; if you can't, check it back in.", f"I'd like more time on {loan}, or else I'll return it now.", f"Either extend {loan} or, failing that, mark it returned.")
    if not attempt(extend_loan, loan):
        return_loan(loan)


@request
def bring_back(user: Member) -> None:
    loan = choose(out(user))
    say(f"Mark {loan} as returned.", f"The tool is back in the shed, so please close {loan}.", f"Check in {loan}, please.")
    return_loan(loan)


@request
def settle(user: Member) -> None:
    assume(user.owing > 0)
    say("I'd like to pay all I owe.", "Clear my dues from my card, please.", "Please settle my account in full.")
    pay_dues(user, user.owing)


@request
def volunteer(user: Member) -> None:
    p = choose(WorkParty.all())
    say(f"Sign me up for {p}.", f"I'd like to help at {p}.", f"Put my name down for {p}.")
    join_party(user, p)


@request
def back_out(user: Member) -> None:
    s = choose(user.signups)
    say(f"Cancel {s}.", f"I have to give up {s}.", f"Please release {s}.")
    leave_party(s)


@request
def fault(user: Member) -> None:
    site = choose(Site.all())
    text = choose(["The gate lock is jammed", "The water tap leaks", "A fence panel is down"])
    say(f'Report a fault at {site}: "{text}".', f'Please log "{text}" for {site}.', f'There is a problem at {site}. Write "{text}".')
    report_fault(user, site, text)


@request
def yearly_rent(user: Member) -> Money:
    """The yearly rent of all the member's current plots."""
    assume(len(held(user)) > 0)
    say("What's my total yearly rent?", "How much rent do I pay a year in all?", "What does my rent come to each year?")
    return sum([t.plot.rent for t in held(user)], Decimal(0))


@request
def vacancies(user: Member) -> int:
    """The number of vacant plots at the site."""
    site = choose(Site.all())
    say(f"How many plots are vacant at {site}?", f"What's the number of free plots at {site}?", f"How many empty plots has {site}?")
    return len(list_vacant_plots(site))


def new_plot(site: Site, vacant: bool) -> Plot:
    area = choose(range(60, 260, 2))
    return Plot(site=site, number=fake.unique.numerify("G####"), area_m2=area, rent=Decimal(area) * 45 / 100, vacant=vacant)


@world
def populate(scale: int) -> None:
    today = now().date()
    sites = [Site(name=n, buildings_allowed=n != "Abbey Meadow") for n in ["Abbey Meadow", "Canal Side", "Kiln Lane", "Windmill Hill"]]
    for site in sites:
        for _ in range(choose(range(4, 9)) * scale):
            new_plot(site, True)
    for n in range(132 * scale):
        Implement(tag=fake.unique.numerify("T####"), kind=KINDS[n % 6], powered=n % 6 < 3)
    for n, job in enumerate(["hedge cutting", "path laying", "pond clearing", "compost turning", "fence painting", "orchard pruning"]):
        WorkParty(job=job, day=today + timedelta(days=3 + 7 * n), places_left=0 if n % 3 == 1 else choose(range(2, 9)))
    for _ in range(70 * scale):
        m = Member(name=fake.name(), email=fake.unique.email(), trained=chance(60), owing=Decimal(choose([0, 0, 0, 8, 20, 36])))
        for _ in range(choose([0, 1, 1, 1, 2])):
            plot = new_plot(choose(sites), False)
            Tenancy(
                member=m, plot=plot, ends=today + timedelta(days=choose(range(5, 90))), inspection="good" if chance(82) else "neglected",
                buildings=["shed"] if plot.site.buildings_allowed and plot.area_m2 >= 100 and chance(30) else [],
            )
        for i in some([x for x in Implement.where(in_shed=True) if m.trained or not x.powered], 1, 2) if chance(55) else []:
            i.in_shed = False
            Loan(member=m, implement=i, due=today + timedelta(days=choose(range(-2, 8))), extended=chance(20))
        if chance(55):
            for p in some(WorkParty.all(), 1, 2):
                Signup(member=m, party=p)
