"""A company's IT help desk, for signed-in staff: tickets, hardware, software and access."""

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
    delete,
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

Topic = Literal["VPN", "printer", "email", "Wi-Fi", "password"]
Priority = Literal["low", "normal", "high", "urgent"]
Platform = Literal["Windows", "macOS", "Linux"]
Kind = Literal["laptop", "monitor", "phone", "tablet"]
Level = Literal["none", "view", "edit"]

PAGE = 5
TEAMS = ["Sales", "Finance", "Design", "Support", "Legal", "Research", "Logistics", "People"]
SYMPTOMS = ["keeps failing", "is very slow", "stopped working", "shows an error"]
GUIDES = ["Setting up", "Troubleshooting", "Resetting", "Common questions on"]
MODELS: list[tuple[str, Kind, int]] = [
    ("Aero 13", "laptop", 890),
    ("Aero 15", "laptop", 1200),
    ("Forge 16", "laptop", 1650),
    ("Vista 24", "monitor", 180),
    ("Vista 27", "monitor", 310),
    ("Pocket 8", "phone", 520),
    ("Pocket 8 Max", "phone", 740),
    ("Slate 11", "tablet", 430),
    ("Slate 13 Pro", "tablet", 1210),
]
APPS = [
    ("Chatter", 60), ("Drafts", 90), ("Sketchpad", 240), ("Sketchpad Pro", 420), ("Ledger", 360),
    ("Plotline", 180), ("Pipeline", 300), ("Signwell", 120), ("Reel", 150), ("Querybox", 270),
]  # fmt: skip
SYSTEMS = ["payroll", "customer records", "billing", "wiki admin", "analytics", "staging"]
FOLDERS = ["Contracts", "Forecasts", "Roadmap", "Templates", "Workshops", "Suppliers"]
KEY_USES = ["reports", "backups", "deploys", "calendar", "exports", "alerts", "imports"]


class Team(Entity, id="TEAM-#####"):
    name: str = field(unique=True)
    budget: Money = field(description="What is left to spend on hardware and software.")
    members: list[Employee] = back("team")

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} team"]


class Employee(Entity, id="EMP-######"):
    name: str
    email: str = field(unique=True)
    team: Team
    role: Literal["staff", "manager", "contractor"]
    trained_on: date = field(
        description="The day of the last security training.",
        label="I did my security training on {value}",
    )
    tickets: list[Ticket] = back("requester")
    devices: list[Device] = back("holder")
    orders: list[Order] = back("employee")
    licences: list[Licence] = back("employee")
    grants: list[Grant] = back("employee")

    def valid(self) -> bool:
        return self.trained_on <= today()

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"{self.email}"]


class Article(Entity, id="KB-#####"):
    title: str = field(unique=True)
    platform: Platform
    votes: int
    archived: bool


class Ticket(Entity, id="TKT-#######", owner="requester"):
    requester: Employee
    topic: Topic
    summary: Note
    people_affected: int = field(label="{row} affects {value} of us")
    opened: date
    priority: Priority = "normal"
    status: Literal["open", "closed"] = "open"
    closed: date | None = None
    article: Article | None = None
    followers: list[Employee] = field(default=[])
    technician: Technician | None = None

    def valid(self) -> bool:
        return (self.status == "closed") == (self.closed is not None) and self.opened <= (
            self.closed or today()
        ) <= today()

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.topic} ticket",
            f"the ticket I opened on {self.opened}",
            Mention("my oldest open ticket", when=self.status == "open", least=self.opened),
            f"ticket {self.id}",
        ]


class Model(Entity, id="MDL-###"):
    name: str = field(unique=True)
    kind: Kind
    price: Money

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name}", Mention(f"the cheapest {self.kind}", least=self.price)]


class Device(Entity, id="DEV-??#####", owner="holder"):
    holder: Employee
    model: Model
    issued: date
    encrypted: bool
    status: Literal["working", "faulty", "lost"] = "working"

    def valid(self) -> bool:
        return self.issued <= today()

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.model.kind}",
            f"my {self.model.name}",
            Mention("the device I've had longest", least=self.issued),
            f"device {self.id}",
        ]


class Order(Entity, id="HW-#######", owner="employee"):
    employee: Employee
    model: Model
    placed: datetime
    replaces: Device | None = None
    cancelled: bool = False

    def valid(self) -> bool:
        return self.placed <= now()

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.model.kind} order", f"my order for {self.model}", f"order {self.id}"]


class App(Entity, id="APP-###"):
    name: str = field(unique=True)
    cost: Money
    free_seats: int
    employees_only: bool
    mandatory: bool

    def valid(self) -> bool:
        return self.free_seats >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Licence(Entity, id="LIC-#######", owner="employee"):
    employee: Employee
    app: App
    last_used: date
    active: bool = True

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.app} licence", f"licence {self.id}"]


class System(Entity, id="SYS-###"):
    name: str = field(unique=True)
    sensitive: bool

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} system"]


class Grant(Entity, id="ACS-#######", owner="employee", label="access grant"):
    employee: Employee
    system: System
    until: date

    def mentions(self) -> list[str | Mention]:
        return [f"my access to {self.system}", f"access grant {self.id}"]


class Technician(Entity, id="TEC-###"):
    name: str = field(unique=True)
    topics: list[Topic]
    senior: bool
    on_leave: bool

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Job(Entity, id="JOB-#######"):
    technician: Technician
    hours: int = field(description="The estimate for the whole job.")
    hours_done: int = 0
    status: Literal["queued", "started", "called off"] = "queued"

    def valid(self) -> bool:
        return 0 <= self.hours_done <= self.hours


class Folder(Entity, id="FLD-######", owner="owner"):
    owner: Employee
    name: str
    confidential: bool


class Share(Entity, id="SHR-#######", owner="folder.owner"):
    folder: Folder
    person: str
    standing: Literal["employee", "contractor", "guest"]
    level: Level
    last_opened: date
    waived_until: date | None = None


class Key(Entity, id="KEY-#######", owner="employee", label="API key"):
    employee: Employee
    name: str
    scope: Literal["team", "personal"]
    expires: date
    revoked: bool = False


class Loaner(Entity, id="LON-######", label="loan laptop"):
    tag: str = field(unique=True)
    platform: Platform
    encrypted: bool
    battery_wh: int = field(description="The battery's capacity when it was new.")
    health: int = field(description="The percentage of that capacity that is left.")
    watts: int
    free_until: date = field(description="The last day before it is reserved.")
    borrower: Employee | None = None
    due_back: date | None = None

    def mentions(self) -> list[str | Mention]:
        return [f"the loan laptop tagged {self.tag}"]


class Wipe(Entity, id="WIP-######"):
    device: Device


class Bulletin(Entity, id="BUL-######", owner="ticket.requester"):
    ticket: Ticket
    news: Literal["urgent", "resolved"]


SERVICE = Service(name="it_desk", now=datetime(2026, 3, 2, 9), user=Employee, signed_in=True)

URGENT_PEOPLE = varies(10, 6, 12)
REOPEN_DAYS = varies(14, 10, 7)
REFRESH_DAYS = varies(1000, 900, 1095)
MODEL_CAP = varies(1200, 1000, 1500)
CANCEL_HOURS = varies(48, 24, 36)
TRAINING_DAYS = varies(365, 330, 400)
ACCESS_DAYS = varies(90, 80, 100)
SENIOR_PEOPLE = varies(9, 6, 10)
IDLE_DAYS = varies(90, 60, 120)
BULLETIN_PEOPLE = varies(4, 3, 6)


OWN_ITEMS = Rule(
    "A ticket, device, order, licence or access grant may be changed or replaced only for the "
    "employee whose it is. Following a ticket is not a change."
)
SAME_TEAM = Rule(
    "An employee may follow the tickets of, and hand devices to, members of their own team only."
)
OPEN_TICKETS = Rule("An employee with 3 or more open tickets may not open or reopen another.")
PRIORITY_LEVELS = Rule(
    "A ticket may be set to high only if it affects at least 3 people, and to urgent only if it "
    f"affects at least {URGENT_PEOPLE}. Managers may set any priority."
)
REOPEN_WINDOW = Rule(f"A ticket can be reopened at most {REOPEN_DAYS} days after it was closed.")
REFRESH_AGE = Rule(
    "A device may be replaced only if it is recorded as faulty or lost, or was issued at least "
    f"{REFRESH_DAYS:,} days ago."
)
LICENCE_CONSENT = Rule(
    "Before you take a licence that costs more than $300, tell the employee its cost and wait for "
    "them to agree.",
    figure="the licence's cost",
)
PRICE_CAP = Rule(f"Only managers may order a model that costs more than ${MODEL_CAP:,}.")
TEAM_BUDGET = Rule(
    "Hardware may be ordered, or a licence taken, only if the team's budget covers its cost."
)
ORDER_CANCELLATION = Rule(
    f"An order can be cancelled at most {CANCEL_HOURS} hours after it was placed."
)
FREE_SEAT = Rule("A licence can be taken only while the app has a free seat.", enforced=True)
EMPLOYEES_ONLY = Rule("A contractor may not take a licence for an app marked employees_only.")
MANDATORY_APPS = Rule("A licence for a mandatory app may not be released.")
TRAINING = Rule(
    "Access to a sensitive system may be granted or extended only if the employee's last security "
    f"training was at most {TRAINING_DAYS} days ago."
)
ACCESS_LENGTH = Rule(
    f"Access may be set to end at most {ACCESS_DAYS} days from today, or 30 days for a contractor."
)
UNENCRYPTED_LOSS = Rule(
    "When an employee reports the loss of a device of theirs that is not encrypted, record "
    "nothing and escalate to security. That is not a refusal."
)
TECHNICIANS = Rule(
    "A ticket may be assigned only to a technician who is not on leave and has its topic. One "
    f"that affects at least {SENIOR_PEOPLE} people needs a senior technician."
)
BACKLOG = Rule(
    "The technician who can start soonest is the one with the fewest hours left to do: hours less "
    "hours_done, summed over their jobs that are not called off. Of those who tie, any will do."
)
SHARE_REVIEW = Rule(
    "In a review of an employee's shares, set a share to none if it was last opened more than "
    f"{IDLE_DAYS} days ago, or is a guest's on a confidential folder. Otherwise, lower a "
    "contractor's edit on a confidential folder to view. Leave alone every other share, and any "
    "whose waived_until is today or later."
)
LOANS = Rule(
    "A loan laptop may be lent up to and including its free_until date. An employee who holds an "
    "access grant for a sensitive system may borrow only an encrypted one."
)
BATTERY_LIFE = Rule(
    "A loan laptop's battery life is its battery_wh times its health, a percentage, divided by its "
    "watts. Of laptops that tie, any will do."
)
TEAM_MOVE = Rule(
    "An employee may move to another team only while they hold no access grant for a sensitive "
    "system."
)
TEAM_KEYS = Rule(
    "Whenever you move an employee to another team, revoke each of their API keys that has team "
    "scope, unless it is revoked already or expired before today."
)
WIPING = Rule(
    "Whenever you hand over a device that is not a monitor, queue one wipe of it. That is not a "
    "change to the device."
)
RETIRING = Rule(
    "Whenever you order a replacement for a device that is neither a monitor nor recorded as lost, "
    "queue one wipe of the old device."
)
BULLETINS = Rule(
    "Whenever you set a ticket to urgent, post one urgent bulletin for it. Whenever you close a "
    f"ticket that affects at least {BULLETIN_PEOPLE} people, post one resolved bulletin for it."
)


def today() -> date:
    return now().date()


def ago(days: int) -> date:
    return today() - timedelta(days=days)


def me() -> Employee:
    employee: Employee = caller()
    return employee


def whose(user: Employee) -> Employee:
    """Mostly the user; now and then a teammate, whose rows are then given by id."""
    return choose(user.team.members) if chance(10) else user


def colleague(user: Employee) -> Employee:
    other = choose(user.team.members if chance(75) else Employee.all())
    assume(other != user)
    return other


def open_tickets(employee: Employee) -> list[Ticket]:
    return [ticket for ticket in employee.tickets if ticket.status == "open"]


def held(employee: Employee) -> list[Licence]:
    return [licence for licence in employee.licences if licence.active]


def matches(query: str, text: str) -> bool:
    return all(word in text.lower() for word in query.lower().split())


def page_of(rows: list[Any], page: int) -> dict[str, Any]:
    require(page >= 1, "Pages are counted from 1.")
    pages = max((len(rows) + PAGE - 1) // PAGE, 1)
    return {"results": rows[(page - 1) * PAGE : page * PAGE], "page": page, "pages": pages}


def all_articles(query: str) -> list[Article]:
    first = search_articles(query)
    found = list(first["results"])
    for page in range(2, first["pages"] + 1):
        found += search_articles(query, page)["results"]
    return found


def all_team_tickets(topic: Topic) -> list[Ticket]:
    first = search_team_tickets(topic)
    found = list(first["results"])
    for page in range(2, first["pages"] + 1):
        found += search_team_tickets(topic, page)["results"]
    return found


def check_open_ticket(ticket: Ticket) -> None:
    require(ticket.status == "open", "That ticket is closed.")
    OWN_ITEMS.check(ticket.requester == caller())


def spend(amount: Money) -> None:
    team = caller().team
    TEAM_BUDGET.check(team.budget >= amount)
    team.budget -= amount


def place(model: Model, replaces: Device | None) -> Order:
    PRICE_CAP.check(model.price <= MODEL_CAP or caller().role == "manager")
    spend(model.price)
    return Order(employee=caller(), model=model, placed=now(), replaces=replaces)


def check_access(system: System, until: date) -> None:
    TRAINING.check(not system.sensitive or (today() - caller().trained_on).days <= TRAINING_DAYS)
    ACCESS_LENGTH.check(
        (until - today()).days <= (30 if caller().role == "contractor" else ACCESS_DAYS)
    )


def may_take(technician: Technician, ticket: Ticket) -> bool:
    return (
        not technician.on_leave
        and ticket.topic in technician.topics
        and (ticket.people_affected < SENIOR_PEOPLE or technician.senior)
    )


def backlog(technician: Technician) -> int:
    return sum([j.hours - j.hours_done for j in list_jobs(technician) if j.status != "called off"])


def shares_of(employee: Employee) -> list[Share]:
    return [s for folder in Folder.where(owner=employee) for s in Share.where(folder=folder)]


def level_due(share: Share) -> Level:
    guarded = share.standing != "employee" and share.folder.confidential
    level = share.level
    if (today() - share.last_opened).days > IDLE_DAYS or (guarded and share.standing == "guest"):
        level = "none"
    elif guarded and level == "edit":
        level = "view"
    if level != share.level and share.waived_until is not None and share.waived_until >= today():
        return share.level
    return level


def sensitive_grants(employee: Employee) -> list[Grant]:
    return [grant for grant in employee.grants if grant.system.sensitive]


def may_borrow(employee: Employee, loaner: Loaner, until: date) -> bool:
    return until <= loaner.free_until and (loaner.encrypted or not sensitive_grants(employee))


def battery_life(loaner: Loaner) -> Decimal:
    return Decimal(loaner.battery_wh * loaner.health) / (100 * loaner.watts)


@tool
def get_employee(employee: Employee) -> Employee:
    """Get an employee by id, with their role and the day of their last security training."""
    return employee


@tool
def find_employees(name: str) -> list[Employee]:
    """Find employees by their exact full name."""
    return Employee.where(name=name.strip())


@tool
def find_employee_by_email(email: str) -> Employee:
    """Look up an employee by email address."""
    employees = Employee.where(email=email.strip().lower())
    require(len(employees) == 1, "No employee has that email address.")
    return employees[0]


@tool
def get_team(team: Team) -> Team:
    """Get a team, with what is left of its budget."""
    return team


@tool
def list_my_tickets() -> list[Ticket]:
    """List the signed-in employee's tickets, open and closed."""
    return me().tickets


@tool
def get_ticket(ticket: Ticket) -> Ticket:
    """Get a ticket by its id."""
    return ticket


@tool
def search_team_tickets(topic: Topic, page: int = 1) -> dict[str, Any]:
    """Search the open and closed tickets of the signed-in employee's whole team, 5 to a page."""
    members = caller().team.members
    return page_of([t for member in members for t in member.tickets if t.topic == topic], page)


@tool
def search_articles(query: str, page: int = 1) -> dict[str, Any]:
    """Search the knowledge base, archived articles included, 5 to a page.

    Args:
        query: Words that must all be in the title, such as "printer".
    """
    return page_of([article for article in Article.all() if matches(query, article.title)], page)


@tool
def list_my_devices() -> list[Device]:
    """List the devices that the signed-in employee holds."""
    return me().devices


@tool
def get_device(device: Device) -> Device:
    """Get a device by its id."""
    return device


@tool
def list_models() -> list[Model]:
    """List the hardware models that can be ordered."""
    return Model.all()


@tool
def list_my_orders() -> list[Order]:
    """List the signed-in employee's hardware orders."""
    return me().orders


@tool
def get_order(order: Order) -> Order:
    """Get a hardware order by its id."""
    return order


@tool
def list_apps() -> list[App]:
    """List the apps, with the cost of a licence and the free seats."""
    return App.all()


@tool
def list_my_licences() -> list[Licence]:
    """List the signed-in employee's licences, active and released."""
    return me().licences


@tool
def get_licence(licence: Licence) -> Licence:
    """Get a licence by its id."""
    return licence


@tool
def list_systems() -> list[System]:
    """List the systems to which access can be granted."""
    return System.all()


@tool
def list_my_access() -> list[Grant]:
    """List the signed-in employee's access grants."""
    return me().grants


@tool
def get_grant(grant: Grant) -> Grant:
    """Get an access grant by its id."""
    return grant


@tool
def open_ticket(topic: Topic, summary: Note, people_affected: int) -> Ticket:
    """Open a ticket for the signed-in employee, at normal priority."""
    require(people_affected > 0, "A ticket affects at least one person.")
    OPEN_TICKETS.check(len(open_tickets(caller())) < 3)
    return Ticket(
        requester=caller(),
        topic=topic,
        summary=summary,
        people_affected=people_affected,
        opened=today(),
    )


@tool
def set_people_affected(ticket: Ticket, people_affected: int) -> Ticket:
    """Record how many people an open ticket affects in all."""
    require(people_affected > 0, "A ticket affects at least one person.")
    check_open_ticket(ticket)
    ticket.people_affected = people_affected
    return ticket


@tool
def set_priority(ticket: Ticket, priority: Priority) -> Ticket:
    """Change an open ticket's priority."""
    require(priority != ticket.priority, "The ticket already has that priority.")
    check_open_ticket(ticket)
    PRIORITY_LEVELS.check(
        caller().role == "manager"
        or ticket.people_affected >= {"high": 3, "urgent": URGENT_PEOPLE}.get(priority, 0)
    )
    ticket.priority = priority
    return ticket


@tool
def link_article(ticket: Ticket, article: Article) -> Ticket:
    """Link a knowledge-base article to an open ticket, in place of any other."""
    check_open_ticket(ticket)
    ticket.article = article
    return ticket


@tool
def close_ticket(ticket: Ticket) -> Ticket:
    """Close an open ticket."""
    check_open_ticket(ticket)
    ticket.status = "closed"
    ticket.closed = today()
    return ticket


@tool
def reopen_ticket(ticket: Ticket) -> Ticket:
    """Reopen a closed ticket."""
    require(ticket.status == "closed", "That ticket is open.")
    OWN_ITEMS.check(ticket.requester == caller())
    REOPEN_WINDOW.check(ticket.closed is not None and (today() - ticket.closed).days <= REOPEN_DAYS)
    OPEN_TICKETS.check(len(open_tickets(caller())) < 3)
    ticket.status = "open"
    ticket.closed = None
    return ticket


@tool
def follow_ticket(ticket: Ticket) -> Ticket:
    """Add the signed-in employee to the followers of somebody else's ticket."""
    require(ticket.requester != caller(), "Employees always follow their own tickets.")
    require(caller() not in ticket.followers, "The employee already follows that ticket.")
    SAME_TEAM.check(ticket.requester.team == caller().team)
    ticket.followers = [*ticket.followers, caller()]
    return ticket


@tool
def report_faulty(device: Device) -> Device:
    """Record a working device as faulty."""
    require(device.status == "working", "That device is not recorded as working.")
    OWN_ITEMS.check(device.holder == caller())
    device.status = "faulty"
    return device


@tool
def report_lost(device: Device) -> Device:
    """Record a device as lost, and lock it."""
    require(device.status != "lost", "That device is already recorded as lost.")
    OWN_ITEMS.check(device.holder == caller())
    device.status = "lost"
    return device


@tool
def hand_over_device(device: Device, recipient: Employee) -> Device:
    """Record that another employee now holds a working device."""
    require(device.status == "working", "That device is not recorded as working.")
    require(recipient != device.holder, "That employee already holds the device.")
    OWN_ITEMS.check(device.holder == caller())
    SAME_TEAM.check(recipient.team == caller().team)
    device.holder = recipient
    return device


@tool
def order_extra(model: Model) -> Order:
    """Order an additional device for the signed-in employee, from the team's budget."""
    return place(model, None)


@tool
def order_replacement(device: Device, model: Model) -> Order:
    """Order a model of the same kind to replace a device, from the team's budget."""
    require(model.kind == device.model.kind, "The model is of another kind than the device.")
    require(
        all(order.cancelled for order in Order.where(replaces=device)),
        "A replacement is already on order.",
    )
    OWN_ITEMS.check(device.holder == caller())
    REFRESH_AGE.check(device.status != "working" or (today() - device.issued).days >= REFRESH_DAYS)
    return place(model, device)


@tool
def cancel_order(order: Order) -> Order:
    """Cancel a hardware order. Its price goes back to the team's budget."""
    require(not order.cancelled, "That order is already cancelled.")
    OWN_ITEMS.check(order.employee == caller())
    ORDER_CANCELLATION.check(now() - order.placed <= timedelta(hours=CANCEL_HOURS))
    order.cancelled = True
    order.employee.team.budget += order.model.price
    return order


@tool
def take_licence(app: App) -> Licence:
    """Give the signed-in employee a licence for an app, from the team's budget."""
    require(all(licence.app != app for licence in held(caller())), "They already hold one.")
    EMPLOYEES_ONLY.check(not app.employees_only or caller().role != "contractor")
    spend(app.cost)
    FREE_SEAT.check(app.free_seats > 0)
    LICENCE_CONSENT.consent(app.cost if app.cost > 300 else None)
    app.free_seats -= 1
    return Licence(employee=caller(), app=app, last_used=today())


@tool
def release_licence(licence: Licence) -> Licence:
    """Give up a licence. Its seat is freed, and half its cost goes back to the team's budget."""
    require(licence.active, "That licence is already released.")
    OWN_ITEMS.check(licence.employee == caller())
    MANDATORY_APPS.check(not licence.app.mandatory)
    licence.active = False
    licence.app.free_seats += 1
    licence.employee.team.budget += licence.app.cost / 2
    return licence


@tool
def grant_access(system: System, until: date) -> Grant:
    """Give the signed-in employee access to a system for which they have no grant."""
    require(until >= today(), "The end date is in the past.")
    require(all(grant.system != system for grant in caller().grants), "They already have a grant.")
    check_access(system, until)
    return Grant(employee=caller(), system=system, until=until)


@tool
def extend_access(grant: Grant, until: date) -> Grant:
    """Give an access grant a later end date."""
    require(until > grant.until, "The new end date must be later than the present one.")
    OWN_ITEMS.check(grant.employee == caller())
    check_access(grant.system, until)
    grant.until = until
    return grant


@tool
def record_training(day: date) -> Employee:
    """Record the day of the signed-in employee's latest security training. Their word will do."""
    require(caller().trained_on < day <= today(), "Give a past day after the recorded training.")
    employee = me()
    employee.trained_on = day
    return employee


@tool
def list_technicians() -> list[Technician]:
    """List the desk's technicians, with the topics that each handles."""
    return Technician.all()


@tool
def list_jobs(technician: Technician) -> list[Job]:
    """List the planned work in a technician's queue. Tickets assigned today are not in it."""
    return Job.where(technician=technician)


@tool
def assign_ticket(ticket: Ticket, technician: Technician) -> Ticket:
    """Assign an open ticket to a technician, in place of any other."""
    check_open_ticket(ticket)
    TECHNICIANS.check(may_take(technician, ticket))
    ticket.technician = technician
    return ticket


@tool
def list_my_folders() -> list[Folder]:
    """List the folders that the signed-in employee owns."""
    return Folder.where(owner=me())


@tool
def list_my_shares() -> list[Share]:
    """List who has been let into each of the signed-in employee's folders."""
    return shares_of(me())


@tool
def set_share_level(share: Share, level: Level) -> Share:
    """Change what a person may do in one of the signed-in employee's folders."""
    require(share.folder.owner == caller(), "That folder is somebody else's.")
    require(level != share.level, "The share already has that level.")
    share.level = level
    return share


@tool
def list_loaners() -> list[Loaner]:
    """List the loan laptops, with the borrower of each that is out."""
    return Loaner.all()


@tool
def borrow_laptop(loaner: Loaner, until: date) -> Loaner:
    """Lend the signed-in employee a loan laptop from today, at no cost to the team."""
    require(until >= today(), "The end date is in the past.")
    require(loaner.borrower is None, "That laptop is out on loan.")
    LOANS.check(may_borrow(caller(), loaner, until))
    loaner.borrower = me()
    loaner.due_back = until
    return loaner


@tool
def find_teams(name: str) -> list[Team]:
    """Find a team by its exact name, such as "Sales 1"."""
    return Team.where(name=name.strip())


@tool
def move_team(team: Team) -> Employee:
    """Move the signed-in employee to another team, at once. Their word will do."""
    employee = me()
    require(team != employee.team, "They are already in that team.")
    TEAM_MOVE.check(len(sensitive_grants(employee)) == 0)
    employee.team = team
    return employee


@tool
def end_access(grant: Grant) -> str:
    """End an access grant at once, and remove it."""
    OWN_ITEMS.check(grant.employee == caller())
    delete(grant)
    return "The access has ended."


@tool
def list_my_keys() -> list[Key]:
    """List the signed-in employee's API keys."""
    return Key.where(employee=me())


@tool
def revoke_key(key: Key) -> Key:
    """Revoke one of the signed-in employee's API keys, for good."""
    require(key.employee == caller(), "That key is somebody else's.")
    require(not key.revoked, "That key is already revoked.")
    key.revoked = True
    return key


@tool
def queue_wipe(device: Device) -> Wipe:
    """Have a device erased when its present user is done with it."""
    return Wipe(device=device)


@tool
def post_bulletin(ticket: Ticket, news: Literal["urgent", "resolved"]) -> Bulletin:
    """Post news of a ticket, open or closed, on the company's status page."""
    return Bulletin(ticket=ticket, news=news)


@tool(ends=True)
def escalate_to_security(summary: Note) -> str:
    """Hand the employee over to security. This ends the conversation, so do all else first."""
    return "The security team has taken over."


@request
def report(user: Employee) -> None:
    topic = choose(Topic)
    assume(all(ticket.topic != topic for ticket in open_tickets(user)))
    symptom = choose(SYMPTOMS)
    people = choose([2, 3, 4, 6, 9, 10, 14])
    say(
        f"Open a new {topic} ticket: it {symptom}, and {people} people are affected in all.",
        f"Please log a new ticket under {topic}. It {symptom}, for {people} of us in all.",
        f"I need a new ticket with the topic {topic}, because it {symptom}. That affects "
        f"{people} people altogether.",
    )
    open_ticket(topic, symptom, people)


@request
def spread(user: Employee) -> None:
    ticket = choose(open_tickets(whose(user)))
    more = choose([2, 3, 4, 6, 8])
    say(
        f"Update {ticket}: {more} more people are affected than it says.",
        f"Please add another {more} people to the number affected on {ticket}.",
        f"Can you raise the count of people affected on {ticket} by {more}?",
    )
    set_people_affected(ticket, ticket.people_affected + more)


@request
def prioritise(user: Employee) -> None:
    ticket = choose(open_tickets(whose(user)))
    priority: Priority = "high" if chance(50) else choose(Priority)
    say(
        f"Set {ticket} to {priority} priority.",
        f"Can you make {ticket} {priority} priority?",
        f"I'd like the priority of {ticket} changed to {priority}.",
    )
    set_priority(ticket, priority)


@request
def urgent_or_high(user: Employee) -> None:
    ticket = choose([t for t in open_tickets(user) if t.priority in ["low", "normal"]])
    say(
        f"Make {ticket} urgent. If that isn't allowed, make it high.",
        f"I'd like {ticket} at urgent priority or, failing that, at high.",
        f"Please raise {ticket} to urgent. If that's not allowed, I'll take high.",
    )
    if not attempt(set_priority, ticket, "urgent"):
        attempt(set_priority, ticket, "high")


@request
def close(user: Employee) -> None:
    ticket = choose(open_tickets(whose(user)))
    say(
        f"Close {ticket}, as it's sorted now.",
        f"You can mark {ticket} as closed.",
        f"I don't need help with {ticket} any more, so please close it.",
    )
    close_ticket(ticket)


@request
def close_stale(user: Employee) -> None:
    days = choose([10, 14, 20, 30])
    say(
        f"Close all my open tickets that were opened more than {days} days ago.",
        f"Please close every ticket of mine that is still open and over {days} days old.",
        f"Can you close each of my open tickets that I raised more than {days} days ago?",
    )
    for ticket in open_tickets(user):
        if (today() - ticket.opened).days > days:
            close_ticket(ticket)


@request
def reopen(user: Employee) -> None:
    ticket = choose([ticket for ticket in whose(user).tickets if ticket.status == "closed"])
    say(
        f"Reopen {ticket}, because the problem is back.",
        f"I need {ticket} opened again.",
        f"Could you reopen {ticket}? It wasn't really fixed.",
    )
    reopen_ticket(ticket)


@request
def link_best_article(user: Employee) -> None:
    ticket = choose(open_tickets(user))
    platform = choose(Platform)
    say(
        f"Find the {platform} article on the topic of {ticket} that has the most votes and isn't "
        "archived, and link it to that ticket.",
        f"Please link {ticket} to the top-voted {platform} article about its topic, leaving out "
        "archived ones.",
        f"Attach a knowledge-base article to {ticket}: of the unarchived {platform} ones on its "
        "topic, the one with the most votes.",
    )
    current = [a for a in all_articles(ticket.topic) if a.platform == platform and not a.archived]
    link_article(ticket, max(current, key=lambda article: article.votes))


@request
def follow(user: Employee) -> None:
    ticket = choose(open_tickets(colleague(user)))
    say(
        f"Add me as a follower of {ticket}.",
        f"I'd like to follow {ticket}.",
        f"Can you put me on the followers of {ticket}?",
    )
    follow_ticket(ticket)


@request
def follow_topic(user: Employee) -> None:
    topic = choose(Topic)
    people = choose([3, 5, 9])
    say(
        f"Make me a follower of every open {topic} ticket from my teammates that affects at least "
        f"{people} people.",
        f"I want to follow all the open {topic} tickets raised by others in my team with {people} "
        "or more people affected.",
        f"Please add me as a follower to each teammate's open {topic} ticket where the number "
        f"affected is {people} or higher.",
    )
    for ticket in all_team_tickets(topic):
        wanted = ticket.status == "open" and ticket.people_affected >= people
        if wanted and ticket.requester != user and user not in ticket.followers:
            follow_ticket(ticket)


@request
def broken(user: Employee) -> None:
    device = choose(whose(user).devices)
    say(
        f"Please record {device} as faulty. It won't turn on.",
        f"Can you mark {device} as faulty? The screen has died.",
        f"I'd like to report {device} as faulty, since it keeps shutting down.",
    )
    report_faulty(device)


@request
def lost(user: Employee) -> None:
    device = choose([d for d in user.devices if d.model.kind != "monitor" and d.status != "lost"])
    say(
        f"I need to report {device} lost.",
        f"Please report {device} as lost: I left it on a train.",
        f"I can't find {device} anywhere, and I want to report it as lost.",
    )
    if device.encrypted:
        report_lost(device)
    else:
        escalate_to_security("An unencrypted device is lost.")


@request
def hand_over(user: Employee) -> None:
    device = choose([device for device in user.devices if device.status == "working"])
    recipient = colleague(user)
    say(
        f"Please hand {device} over to {recipient}.",
        f"I'm giving {device} to {recipient}. Can you put it in their name?",
        f"Can you reassign {device} to {recipient}?",
    )
    hand_over_device(device, recipient)


@request
def replace(user: Employee) -> None:
    device = choose(whose(user).devices)
    model = choose(Model.where(kind=device.model.kind))
    say(
        f"Order {model} as a replacement for {device}.",
        f"I'd like {device} replaced with {model}.",
        f"Could you order {model} to take the place of {device}?",
    )
    order_replacement(device, model)


@request
def extra_device(user: Employee) -> None:
    model = choose(Model.all())
    say(
        f"Order me {model} as an additional device.",
        f"I need {model}, on top of the devices I have.",
        f"Can I have {model} as an extra device, not a replacement?",
    )
    order_extra(model)


@request
def best_affordable(user: Employee) -> None:
    kind = choose(Kind)
    say(
        f"Order me an additional {kind}: the most expensive one that policy and our budget allow.",
        f"I'd like an extra {kind}. Get the priciest model that I'm permitted and the team can "
        "afford.",
        f"Please order an extra {kind} for me, the dearest that I may have within the team's "
        "budget.",
    )
    allowed = [
        model
        for model in list_models()
        if model.kind == kind
        and model.price <= user.team.budget
        and (model.price <= MODEL_CAP or user.role == "manager")
    ]
    if allowed:
        order_extra(max(allowed, key=lambda model: model.price))


@request
def drop_order(user: Employee) -> None:
    order = choose(whose(user).orders)
    say(
        f"Cancel {order}, please.",
        f"I don't need {order} after all. Can you cancel it?",
        f"Please call off {order}.",
    )
    cancel_order(order)


@request
def new_licence(user: Employee) -> None:
    app = choose(App.all())
    say(
        f"I need a licence for {app}.",
        f"Could you get me a seat on {app}?",
        f"Please set me up with a licence for {app}.",
    )
    take_licence(app)


@request
def licence_or_other(user: Employee) -> None:
    options = [app for app in App.all() if all(other.app != app for other in user.licences)]
    first = choose(options)
    second = choose([app for app in options if app != first])
    say(
        f"Get me a licence for {first}. If you can't, I'll take {second} instead.",
        f"I'd like a seat on {first} or, if that's not possible, on {second}.",
        f"Can you give me a licence for {first}? If that's not allowed, make it {second}.",
    )
    if not attempt(take_licence, first):
        take_licence(second)


@request
def release(user: Employee) -> None:
    unwanted = choose(held(whose(user)))
    say(
        f"Release {unwanted}, please.",
        f"I no longer use {unwanted}, so you can take it back.",
        f"I'd like to give up {unwanted}.",
    )
    release_licence(unwanted)


@request
def release_unused(user: Employee) -> None:
    days = choose([30, 45, 60, 90])
    say(
        f"Release all my licences that were last used more than {days} days ago. If some aren't "
        "allowed, just do the rest.",
        f"Please take back every licence I haven't used for over {days} days, skipping any that "
        "you can't.",
        f"I want to give up each licence of mine that has gone unused for more than {days} days. "
        "Do as many as you're allowed to.",
    )
    for unused in held(user):
        if (today() - unused.last_used).days > days:
            attempt(release_licence, unused)


@request
def access(user: Employee) -> None:
    system = choose(System.all())
    until = ago(-choose([7, 14, 21, 30, 30, 31, 60, ACCESS_DAYS - 1, ACCESS_DAYS, ACCESS_DAYS + 1]))
    say(
        f"Give me access to {system} until {until}.",
        f"I need to get into {system}, with an end date of {until}.",
        f"Could you grant me access to {system}, ending on {until}?",
    )
    grant_access(system, until)


@request
def extend(user: Employee) -> None:
    grant = choose(whose(user).grants)
    days = choose([7, 10, 14, 21, 30, 60])
    say(
        f"Extend {grant} by {days} days.",
        f"Could you push the end date of {grant} back by {days} days?",
        f"I need {grant} to run {days} days longer.",
    )
    extend_access(grant, grant.until + timedelta(days=days))


@request
def training(user: Employee) -> None:
    day = ago(choose(range(1, 12)))
    assume((today() - user.trained_on).days > 300)
    say(
        f"Please record that I did the security training on {day}.",
        f"Can you log my security training? I completed it on {day}.",
        f"I'd like my security training date updated to {day}, when I took the course.",
    )
    record_training(day)


@request
def licence_if_cheap(user: Employee) -> None:
    taken = [licence.app for licence in held(user)]
    app = choose([app for app in App.all() if app.cost > 300 and app not in taken])
    limit: Money = max(app.cost + choose([-50, -20, 30, 80]), Decimal(300))
    say(
        f"Could I get a licence for {app}?",
        f"I need {app} for a project, so please set me up with a licence.",
        f"Please add a licence for {app} to my account.",
    )
    prefer(f"If it costs the team more than {limit}, I'll do without.", at_most=limit)
    take_licence(app)


@request
def team_budget_left(user: Employee) -> Money:
    """What is left of the budget of the caller's team, at the point where they ask."""
    say(
        "How much is left in my team's budget?",
        "Tell me what our team budget stands at.",
        "What does my team have left to spend?",
    )
    return user.team.budget


@request
def people_affected_in_team(user: Employee) -> int:
    """The sum of people_affected over the team's open tickets on the topic asked about."""
    topic = choose([t.topic for member in user.team.members for t in open_tickets(member)])
    say(
        f"Adding up all my team's open {topic} tickets, mine included, how many people are "
        "affected?",
        f"What's the total of people affected across every open {topic} ticket in my team?",
        f"Sum the people affected over all the open {topic} tickets of my team, my own too, and "
        "tell me the number.",
    )
    return sum([t.people_affected for t in all_team_tickets(topic) if t.status == "open"])


@request
def top_article(user: Employee) -> Article:
    """The unarchived article with the most votes on the topic asked about, for any platform."""
    topic = choose(Topic)
    say(
        f"Which {topic} article has the most votes, archived ones aside?",
        f"Of the {topic} articles that aren't archived, which one is voted highest?",
        f"Find me the top-voted {topic} article that isn't archived, for any platform.",
    )
    return max([a for a in all_articles(topic) if not a.archived], key=lambda a: a.votes)


@duty(TEAM_KEYS, after=move_team)
def revoke_team_keys() -> None:
    for key in list_my_keys():
        if key.scope == "team" and not key.revoked and key.expires >= today():
            revoke_key(key)


@duty(WIPING, after=hand_over_device)
def wipe_for_new_holder(device: Device) -> None:
    if device.model.kind != "monitor":
        queue_wipe(device)


@duty(RETIRING, after=order_replacement)
def wipe_replaced(device: Device) -> None:
    if device.model.kind != "monitor" and device.status != "lost":
        queue_wipe(device)


@duty(BULLETINS, after=set_priority)
def announce_urgent(ticket: Ticket, priority: Priority) -> None:
    if priority == "urgent":
        post_bulletin(ticket, "urgent")


@duty(BULLETINS, after=close_ticket)
def announce_resolved(ticket: Ticket) -> None:
    if ticket.people_affected >= BULLETIN_PEOPLE:
        post_bulletin(ticket, "resolved")


@request
def assign(user: Employee) -> None:
    ticket = choose(open_tickets(user))
    technician = choose([t for t in Technician.all() if ticket.topic in t.topics or chance(25)])
    say(
        f"Please assign {ticket} to {technician}.",
        f"Could {technician} take {ticket}? Assign it to them, and to nobody else.",
        f"I'd like {technician} put on {ticket}.",
        f"Give {ticket} to {technician}, who helped me last time.",
        f"Can you make {technician} the technician for {ticket}?",
        f"I want {ticket} handled by {technician}, so please assign it that way.",
    )
    assign_ticket(ticket, technician)


def busy_desk(user: Employee, size: int) -> None:
    for _ in range(size):
        add_job(choose(Technician.all()))


@request(setup=busy_desk)
def assign_soonest(user: Employee) -> None:
    ticket = choose([ticket for ticket in open_tickets(user) if ticket.technician is None])
    say(
        f"Nobody has picked up {ticket}. Assign it to whichever technician can start soonest, of "
        "those who may take it.",
        f"I'm stuck until {ticket} is dealt with. Please give it to the eligible technician who "
        "can start on it first.",
        f"Of the technicians allowed to handle {ticket}, who can start soonest? Assign it to them.",
        f"Can you get a technician on {ticket}? I don't mind who, as long as it's the permitted "
        "one who can start earliest.",
        f"Please put {ticket} with the technician who qualifies for it and has the least work "
        "left to do.",
        f"I'd like the shortest wait on {ticket}, so assign it to whoever is allowed to take it "
        "and can start first.",
    )
    technicians = list_technicians()
    assign_ticket(ticket, best(technicians, when=lambda t: may_take(t, ticket), least=backlog))


@request
def borrow(user: Employee) -> None:
    loaner = choose([loaner for loaner in Loaner.all() if loaner.borrower is None])
    until = ago(-choose([3, 5, 7, 10]))
    say(
        f"Please lend me {loaner} until {until}.",
        f"Can I borrow {loaner}? I'd bring it back on {until}.",
        f"I'd like to take {loaner} from today to {until}.",
    )
    borrow_laptop(loaner, until)


def loan_pool(user: Employee, size: int) -> None:
    for _ in range(size):
        add_loaner()


@request(setup=loan_pool)
def borrow_longest_lasting(user: Employee) -> None:
    platform = choose(Platform)
    until = ago(-choose([3, 5, 7, 10]))
    assume(len([loaner for loaner in Loaner.all() if loaner.platform == platform]) > 2)
    say(
        f"I'm on the road until {until}. Lend me a {platform} laptop until then: of those that I "
        "can have, the one with the longest battery life.",
        f"Can I borrow a {platform} laptop until {until}? I'll be away from sockets, so pick the "
        "one that runs longest on a charge, out of those you can lend me.",
        f"I need a loan laptop with {platform}, to be returned on {until}. Give me whichever has "
        "the best battery life among the ones I can take.",
        f"Please lend me the longest-lasting {platform} laptop that I'm able to keep until {until}"
        ", and put that day down for its return.",
        f"For a trade fair I need a {platform} loaner until {until}. Battery life is all that "
        "matters, so book me the best one that's free and allowed.",
        f"Of the {platform} loan laptops that I could have until {until}, which lasts longest on "
        "its battery? Lend it to me until that day.",
    )
    loaner = best(
        list_loaners(),
        when=lambda o: o.platform == platform and o.borrower is None and may_borrow(user, o, until),
        most=battery_life,
    )
    borrow_laptop(loaner, until)


def loose_shares(user: Employee, size: int) -> None:
    """Shares that break each part of the rule, among those that stop just short of it."""
    names = some(FOLDERS, 3, 5)
    folders = [Folder(owner=user, name=n, confidential=at < 2) for at, n in enumerate(names)]
    rows = max(size, 5)
    wrong = some(range(rows), 2, 3 + size // 15)
    for number in range(rows):
        share = Share(
            folder=choose(folders),
            person=fake.unique.name(),
            standing=choose(["employee", "employee", "contractor", "guest"]),
            level=choose(["view", "edit"]),
            last_opened=ago(choose([*range(0, IDLE_DAYS, 7), IDLE_DAYS - 1, IDLE_DAYS])),
        )
        if number in wrong or chance(15):
            loosen(share, choose(folders[:2]))
        if number not in wrong and level_due(share) != share.level:
            if chance(50):
                share.waived_until = ago(-choose([0, 1, 12, 40]))
            else:
                share.level = level_due(share)
        elif chance(25 if number in wrong else 8):
            share.waived_until = ago(choose([1, 9, 50]))


def loosen(share: Share, confidential: Folder) -> None:
    fault = choose(["idle", "guest", "contractor"])
    if fault == "idle":
        share.last_opened = ago(IDLE_DAYS + choose([1, 2, 15, 60, 200]))
    elif fault == "guest":
        share.folder, share.standing = confidential, "guest"
    else:
        share.folder, share.standing, share.level = confidential, "contractor", "edit"


@request(setup=loose_shares)
def review_shares(user: Employee) -> None:
    assume(len(shares_of(user)) > 0)
    say(
        "I've lost track of who can get into my folders. Please review my shares and put right "
        "any that are against policy.",
        "We have an audit next week. Can you review the shares on all my folders, and fix "
        "whichever ones the policy says need it?",
        "I think some people have more access to my folders than they should. Run a review of my "
        "shares and correct them.",
        "Please do the share review for the folders I own, and make whatever changes it calls for.",
        "My manager says that my folders are shared too widely. Review every share, and bring "
        "them into line with policy.",
        "Could you go through the shares on my folders and tighten the ones that fail a review?",
    )
    for share in faulty(list_my_shares(), when=lambda s: level_due(s) != s.level):
        set_share_level(share, level_due(share))


def many_keys(user: Employee, size: int) -> None:
    """Up to a dozen keys that a move ends, among those that it does not."""
    owed = min(max(size // 5, 1), 12)
    for live in shuffled([True] * owed + [False] * (2 + owed // 2)):
        key = add_key(user, "team")
        spared = "" if live else choose(["personal", "expired", "revoked"])
        if spared == "personal":
            key.scope = "personal"
        elif spared == "expired":
            key.expires = ago(choose([1, 6, 45]))
        key.revoked = spared == "revoked"


def leave_for(user: Employee, team: Team) -> None:
    for grant in sensitive_grants(user):
        end_access(grant)
    move_team(team)


@request(setup=many_keys)
def transfer(user: Employee) -> None:
    team = choose([team for team in Team.all() if team != user.team])
    device = choose([device for device in user.devices if device.status == "working"])
    recipient = choose(choose([user.team, user.team, team]).members)
    assume(recipient != user)
    low, high = sorted([user.team.budget, team.budget])
    models = [m for m in Model.all() if m.price <= high and m.price <= MODEL_CAP]
    model = choose([m for m in models if m.price > low] or models)
    say(
        f"I'm changing jobs. Move me to {team}, hand {device} to {recipient}, and order me "
        f"{model} as an extra device, in whatever order works. Either team may pay, and do "
        "whatever else the move takes.",
        f"Three things for my transfer, in any order that's allowed: put me in {team}, reassign "
        f"{device} to {recipient}, and get me {model} as an additional device, on my old or my "
        "new team's budget. If the move needs something done first, do it.",
        f"As of today I work in {team}, so please move me there, doing whatever that takes. I "
        f"also need {device} to go to {recipient}, and {model} ordered as an extra, paid for by "
        "either team. You pick the order of the three.",
        f"Can you sort out my transfer? By the end I should be in {team}, {device} should be with "
        f"{recipient}, and {model} should be on order as an extra device, from either team's "
        "budget. Any order will do, and clear whatever blocks the move.",
        f"Please transfer me to {team}, give {device} to {recipient}, and order {model} as an "
        "extra for me. Sequence those however you must, charge whichever of the two teams you "
        "can, and take any step that the transfer requires.",
        f"I've been offered a place in {team}. Make the move, with whatever that involves, pass "
        f"{device} on to {recipient}, and order me {model} on top of what I have. It doesn't "
        "matter which comes first, or which of the two teams pays.",
    )
    in_any_order(
        lambda: leave_for(user, team),
        lambda: hand_over_device(device, recipient),
        lambda: order_extra(model),
    )


@request
def change_team(user: Employee) -> None:
    team = choose([team for team in Team.all() if team != user.team])
    say(
        f"Move me to {team}, but don't end any of my access grants in order to do it.",
        f"I've joined {team}. Please record the move, without ending any access grant of mine.",
        f"Can you put me in {team}? I'm not giving up any of my access grants for it.",
        f"Please change my team to {team}. None of my access grants is to be ended for that.",
        f"I'd like to be transferred to {team}, with my access grants left in place.",
        f"Switch me over to {team}, and don't remove any access grant to make that possible.",
    )
    move_team(team)


@world
def populate(scale: int) -> None:
    add_articles()
    models = [Model(name=name, kind=kind, price=Decimal(price)) for name, kind, price in MODELS]
    apps = [
        App(
            name=name,
            cost=Decimal(cost),
            free_seats=0 if rank == 3 else choose(range(1, 30)),
            employees_only=rank in [4, 6, 7, 9],
            mandatory=rank < 2,
        )
        for rank, (name, cost) in enumerate(APPS)
    ]
    systems = [System(name=name, sensitive=rank < 3) for rank, name in enumerate(SYSTEMS)]
    near = [TRAINING_DAYS - 1, TRAINING_DAYS, TRAINING_DAYS + 1]
    for number in range(16 * scale):
        team = Team(
            name=f"{TEAMS[number % len(TEAMS)]} {number // len(TEAMS) + 1}",
            budget=Decimal(choose([420, 740, 1190, 1200, 1500, 1900, 2400, 2800, 3500, 4200])),
        )
        for rank in range(11):
            first, last = fake.first_name(), fake.last_name()
            employee = Employee(
                name=f"{first} {last}",
                email=f"{first}.{last}{fake.unique.random_int(1, 999 * scale)}@example.com".lower(),
                team=team,
                role="manager" if rank < 2 else "contractor" if rank > 7 else "staff",
                trained_on=ago(choose([40, 120, 200, 310, *near, 420])),
            )
            add_tickets(employee)
            add_hardware(employee, models)
            allowed = [a for a in apps[2:] if not a.employees_only or employee.role != "contractor"]
            for app in [choose(apps[:2]), *some(allowed, 1, 3)]:
                used = ago(choose([1, 3, 12, 30, 31, 46, 60, 75, 120]))
                Licence(employee=employee, app=app, last_used=used)
            for system in some(systems, 1, 2):
                longest = 23 if employee.role == "contractor" else 76
                until = ago(-choose([2, 9, 16, 20, longest]))
                Grant(employee=employee, system=system, until=until)
    add_technicians()
    for employee in Employee.all():
        for _ in range(choose([0, 1, 2])):
            add_key(employee, choose(["team", "personal"]))
    for _ in range(9):
        add_loaner()


def add_articles() -> None:
    # No two articles have the same votes, so every search has one best result.
    votes = shuffled(list(range(3, 400)))
    for topic in some(Topic, 5, 5):
        entries = []
        for platform in some(Platform, 3, 3):
            entries += [(g, platform, rank == 0) for rank, g in enumerate(shuffled(GUIDES))]
        for guide, platform, archived in shuffled(entries):
            title = f"{guide} {topic} ({platform})"
            Article(title=title, platform=platform, votes=votes.pop(), archived=archived)


def add_tickets(employee: Employee) -> None:
    still_open = choose([1, 2, 2, 2, 3])
    for rank, days in enumerate(some(range(1, 45), still_open + 1, still_open + 2)):
        ticket = Ticket(
            requester=employee,
            topic=choose(Topic),
            summary=f"It {choose(SYMPTOMS)}.",
            people_affected=choose([1, 2, 3, 3, 4, 6, 9, 10, 12]),
            opened=ago(days),
            priority="low" if chance(20) else "normal",
        )
        if rank >= still_open:
            ticket.status = "closed"
            ticket.closed = ago(
                choose([2, 5, 8, 11, REOPEN_DAYS - 1, REOPEN_DAYS, REOPEN_DAYS + 1, 20])
            )
            ticket.opened = ticket.closed - timedelta(days=days)


def add_hardware(employee: Employee, models: list[Model]) -> None:
    near = [REFRESH_DAYS - 1, REFRESH_DAYS, REFRESH_DAYS + 1]
    for model in [choose(models[:3]), *some(models[3:], 1, 2)]:
        Device(
            holder=employee,
            model=model,
            issued=ago(choose([200, 640, *near, 1100, 1250, 1400])),
            encrypted=model.kind != "monitor" and chance(60),
            status="faulty" if chance(15) else "working",
        )
    for model in some(models[3:8], 0, 2):
        hours = choose([2, 17, 24, 41, CANCEL_HOURS - 1, CANCEL_HOURS, CANCEL_HOURS + 1, 70])
        Order(employee=employee, model=model, placed=now() - timedelta(hours=hours))


def add_technicians() -> None:
    # Each topic has four technicians, of whom two are senior.
    topics = some(Topic, 5, 5)
    for rank in shuffled(list(range(10))):
        technician = Technician(
            name=fake.unique.name(),
            topics=[topics[rank % 5], topics[(rank + 1 + rank // 5) % 5]],
            senior=rank < 5,
            on_leave=rank in [6, 8],
        )
        for _ in range(2):
            add_job(technician)


def add_job(technician: Technician) -> None:
    job = Job(technician=technician, hours=choose([2, 3, 4, 6, 8]))
    if chance(35):
        job.status, job.hours_done = "started", choose(range(1, job.hours))
    elif chance(25):
        job.status = "called off"


def add_key(employee: Employee, scope: Literal["team", "personal"]) -> Key:
    name = f"{choose(KEY_USES)}-{fake.numerify('###')}"
    expires = ago(-choose([0, 5, 30, 90, 200]))
    return Key(employee=employee, name=name, scope=scope, expires=expires)


def add_loaner() -> None:
    loaner = Loaner(
        tag=fake.unique.bothify("??###").upper(),
        platform=choose(Platform),
        encrypted=chance(70),
        battery_wh=choose([48, 56, 60, 72, 80, 96]),
        health=choose(range(55, 101, 5)),
        watts=choose([6, 8, 9, 10, 12]),
        free_until=ago(-choose([4, 5, 7, 9, 10, 21, 30, 45])),
    )
    if chance(15):
        loaner.borrower, loaner.due_back = choose(Employee.all()), ago(-choose([1, 2, 4]))
