"""An incident and on-call tool in which signed-in engineers triage alerts, run and escalate
incidents, hand over rota shifts, claim call-outs and complete follow-up reviews.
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

Level = Literal["trainee", "engineer", "senior", "lead"]
Environment = Literal["production", "staging"]
Tier = Literal["critical", "standard", "internal"]
Layer = Literal["primary", "secondary", "duty_lead"]
Priority = Literal["low", "high"]
AlertStatus = Literal["firing", "acknowledged", "snoozed", "closed"]
Severity = Literal["sev1", "sev2", "sev3"]
IncidentStatus = Literal["open", "mitigated", "resolved"]
PageStatus = Literal["pending", "acknowledged", "missed", "cancelled"]
CalloutStatus = Literal["submitted", "paid", "void"]
ReviewStatus = Literal["draft", "submitted", "approved"]
RootCause = Literal["deploy", "configuration", "capacity", "third_party", "hardware"]
ItemKind = Literal["prevent", "detect", "document"]
ItemStatus = Literal["open", "done", "dropped"]
URGENT_SNOOZE_HOURS = varies(4, 2, 6)
OTHER_SNOOZE_HOURS = varies(24, 12, 36)
SEV1_CUSTOMERS = varies(500, 400, 1000)
SEV2_CUSTOMERS = varies(100, 50, 200)
CLAIM_DAYS = varies(14, 10, 21)
MAX_EXTENSIONS = varies(2, 3)
SEV1_REVIEW_DAYS = varies(5, 3, 7)
SEV2_REVIEW_DAYS = varies(10, 12, 14)
TEAM_NAMES = ["Payments", "Identity", "Discovery", "Messaging"]
TEAM_SYSTEMS = [
    ["checkout-api", "card-vault", "invoice-worker", "refund-console"],
    ["login-gateway", "token-service", "profile-api", "access-console"],
    ["search-api", "catalog-cache", "search-indexer", "ranking-lab"],
    ["chat-gateway", "push-relay", "email-sender", "template-editor"],
]
STAFF_LEVELS: list[Level] = [
    "lead",
    "senior",
    "senior",
    "senior",
    "engineer",
    "engineer",
    "engineer",
    "trainee",
]
HOLIDAY_OFFSETS = [
    ("Good Friday", -40),
    ("Easter Monday", -37),
    ("Liberation Day", -18),
    ("Labour Day", -12),
    ("Early May Bank Holiday", -9),
    ("Victory Day", -5),
    ("Europe Day", -4),
    ("Spring Bank Holiday", 12),
]
ALERT_TITLES = [
    "5xx error rate",
    "4xx error rate",
    "p99 latency",
    "p50 latency",
    "disk pressure",
    "memory pressure",
    "CPU throttling",
    "pod crash loop",
    "replica lag",
    "consumer lag",
    "queue backlog",
    "dead-letter growth",
    "certificate expiry",
    "connection pool exhaustion",
    "health check failure",
    "DNS lookup failure",
    "cache miss spike",
    "upstream timeout",
    "database deadlock",
    "backup failure",
    "missing heartbeat",
    "traffic drop",
    "packet loss",
    "clock drift",
]
ITEM_TITLES: dict[str, list[str]] = {
    "prevent": [
        "Add a canary stage",
        "Cap client retries",
        "Validate config before rollout",
        "Raise the connection pool size",
        "Automate certificate renewal",
        "Add a circuit breaker",
    ],
    "detect": [
        "Add a synthetic probe",
        "Alert on queue age",
        "Tighten the latency threshold",
        "Build a saturation dashboard",
        "Trace upstream calls",
    ],
    "document": [
        "Update the failover runbook",
        "Write up the rollback steps",
        "Map the service dependencies",
        "Refresh the vendor contact list",
        "Record the capacity limits",
    ],
}


class Team(Entity, id="TEAM-####"):
    name: str = field(unique=True)
    callout_hourly_rate: Money = field(label="hourly call-out rate")
    max_shifts_per_month: int = field(label="monthly maximum of shifts")
    engineers: list[Engineer] = back("team")
    components: list[Component] = back("team")
    rotas: list[Rota] = back("team")
    holidays: list[Holiday] = back("team")

    def valid(self) -> bool:
        return self.callout_hourly_rate > 0 and self.max_shifts_per_month > 0

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} team", f"team {self.name}"]


class Engineer(Entity, id="ENG-#####"):
    name: str
    handle: str = field(unique=True)
    team: Team
    level: Level
    commander_certified_until: date | None = field(
        default=None,
        label="commander certification end date",
        description="The last day of the commander certification; empty if never certified.",
    )
    away_from: date | None = field(default=None, label="first day away")
    away_until: date | None = field(default=None, label="last day away")
    shifts: list[Shift] = back("engineer")
    incidents: list[Incident] = back("commander")
    callouts: list[Callout] = back("engineer")
    reviews: list[Review] = back("author")
    action_items: list[ActionItem] = back("assignee")

    def valid(self) -> bool:
        if self.away_from is None or self.away_until is None:
            return self.away_from is None and self.away_until is None
        return self.away_from <= self.away_until

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name} (@{self.handle})", f"@{self.handle}"]


class Component(Entity, id="CMP-#####"):
    name: str
    environment: Environment
    team: Team
    tier: Tier
    monthly_downtime_budget_minutes: int = field(label="monthly downtime budget in minutes")
    alerts: list[Alert] = back("component")
    incidents: list[Incident] = back("component")

    def valid(self) -> bool:
        return self.monthly_downtime_budget_minutes > 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name} in {self.environment}", f"the {self.environment} {self.name}"]


class Rota(Entity, id="ROTA-#####"):
    name: str
    team: Team
    layer: Layer
    ack_timeout_minutes: int = field(label="acknowledgement timeout in minutes")
    shifts: list[Shift] = back("rota")

    def valid(self) -> bool:
        return self.ack_timeout_minutes > 0

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"{self.team}'s primary rota", when=self.layer == "primary"),
            Mention(f"{self.team}'s secondary rota", when=self.layer == "secondary"),
            Mention(f"{self.team}'s duty lead rota", when=self.layer == "duty_lead"),
        ]


class Shift(Entity, id="SHF-######", owner="engineer"):
    rota: Rota
    engineer: Engineer
    starts_at: datetime = field(label="start")
    ends_at: datetime = field(label="end")
    handed_over_by: Engineer | None = None

    def valid(self) -> bool:
        return self.starts_at < self.ends_at

    def mentions(self) -> list[str | Mention]:
        return [
            f"shift {self.id}",
            f"my shift that starts on {self.starts_at.date()}",
            f"my shift that ends on {self.ends_at.date()}",
            Mention(
                "my next shift that has yet to start",
                when=self.starts_at > now(),
                least=self.starts_at,
            ),
        ]


class Alert(Entity, id="ALT-######"):
    component: Component
    title: str
    fired_at: datetime
    priority: Priority
    status: AlertStatus = field(default="firing", final=["closed"])
    acknowledged_by: Engineer | None = None
    snoozed_until: datetime | None = None
    incident: Incident | None = None

    def valid(self) -> bool:
        return (
            (self.status == "snoozed") == (self.snoozed_until is not None)
            and (self.status != "acknowledged" or self.acknowledged_by is not None)
            and (self.incident is None or self.incident.component == self.component)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"alert {self.id}",
            f"the {self.title} alert on {self.component}",
            f"the {self.status} {self.title} alert on {self.component}",
            Mention(
                f"the newest alert still marked as firing on {self.component}",
                when=self.status == "firing",
                most=self.fired_at,
            ),
        ]


class Incident(Entity, id="INC-######", owner="commander"):
    title: str
    component: Component
    commander: Engineer
    severity: Severity
    status: IncidentStatus = field(default="open", final=["resolved"])
    started_at: datetime
    mitigated_at: datetime | None = None
    customers_affected: int = field(label="number of customers affected")
    alerts: list[Alert] = back("incident")
    escalations: list[Escalation] = back("incident")
    reviews: list[Review] = back("incident")

    def valid(self) -> bool:
        return (
            self.customers_affected >= 0
            and (self.status == "open") == (self.mitigated_at is None)
            and (self.mitigated_at is None or self.mitigated_at >= self.started_at)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"incident {self.id}",
            f"my {self.title} incident",
            f"my {self.severity} incident on {self.component}",
            Mention("my most recently started incident", most=self.started_at),
        ]


class Escalation(Entity, id="ESC-######"):
    incident: Incident
    rota: Rota
    paged: Engineer
    paged_at: datetime
    status: PageStatus = field(default="pending", final=["cancelled"])


class Callout(Entity, id="CALL-######", owner="engineer"):
    engineer: Engineer
    incident: Incident
    worked_on: date = field(label="day worked")
    minutes: int
    amount: Money
    status: CalloutStatus = field(default="submitted", final=["void"])

    def valid(self) -> bool:
        return self.minutes > 0 and self.amount > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"call-out {self.id}",
            f"my call-out for {self.worked_on}",
            f"my {self.minutes}-minute call-out",
            f"the call-out I logged against {self.incident}",
        ]


class Review(Entity, id="REV-######", owner="author"):
    incident: Incident
    author: Engineer
    due_on: date = field(label="due date")
    status: ReviewStatus = "draft"
    root_cause: RootCause | None = None
    approved_by: Engineer | None = None
    action_items: list[ActionItem] = back("review")

    def valid(self) -> bool:
        return (self.status == "draft") == (self.root_cause is None) and (
            self.status == "approved"
        ) == (self.approved_by is not None)

    def mentions(self) -> list[str | Mention]:
        return [
            f"review {self.id}",
            f"the review I'm writing for {self.incident}",
            f"my review due on {self.due_on}",
            Mention(
                "my draft review with the earliest due date",
                when=self.status == "draft",
                least=self.due_on,
            ),
        ]


class ActionItem(Entity, id="ACT-######", owner="assignee"):
    review: Review
    title: str
    assignee: Engineer
    kind: ItemKind
    due_on: date = field(label="due date")
    status: ItemStatus = field(default="open", final=["done", "dropped"])
    extensions: int = field(default=0, label="number of extensions so far")

    def valid(self) -> bool:
        return self.extensions >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"action item {self.id}",
            f"my '{self.title}' action item",
            Mention(f"my open action item due on {self.due_on}", when=self.status == "open"),
            Mention(
                "my open action item with the earliest due date",
                when=self.status == "open",
                least=self.due_on,
            ),
        ]


class Holiday(Entity, id="HOL-#####"):
    name: str
    day: date
    team: Team


SERVICE = Service(
    name="on_call", now=datetime(2026, 5, 13, 14), user=Engineer, currency="$", signed_in=True
)

TEAM_ALERTS = Rule(
    "Acknowledge, snooze, close or declare an incident from an alert only if its component "
    "belongs to the caller's team."
)
SNOOZE_LIMIT = Rule(
    "A high-priority alert on a production component may be snoozed for at most "
    f"{URGENT_SNOOZE_HOURS} hours, and any other alert for at most {OTHER_SNOOZE_HOURS} hours."
)
MITIGATE_FIRST = Rule(
    "An alert that is linked to an incident may not be closed while that incident's status is open."
)
SEVERITY = Rule(
    "A new incident must have exactly this severity. On a staging or internal-tier component it "
    "is sev3. Otherwise it is sev1 if the component's tier is critical and at least "
    f"{SEV1_CUSTOMERS} customers are affected; failing that, sev2 if the tier is critical or at "
    f"least {SEV2_CUSTOMERS} customers are affected; and sev3 in every other case."
)
CERTIFIED = Rule(
    "Whoever takes command of a sev1 or sev2 incident, by declaring it or by transfer, must "
    "have a commander certification that runs until today or later."
)
COMMANDER_ONLY = Rule(
    "An incident may be mitigated or resolved, its command transferred, a rota paged for it or "
    "its review opened only if the caller is its current commander."
)
ALERTS_CLOSED = Rule(
    "An incident may be resolved only when every alert linked to it is closed.", enforced=True
)
LADDER = Rule(
    "A duty lead rota may be paged only for a sev1 incident, or for an incident with a page to "
    "a secondary rota that was missed or has been pending for more than that secondary rota's "
    "acknowledgement timeout."
)
OWN_WORK = Rule(
    "Callers may hand over only their own shifts, correct or void only their own call-outs, "
    "submit or add action items to only the reviews that they author, and extend or complete "
    "only the action items assigned to them."
)
COVER_QUALIFIED = Rule(
    "Whoever takes over a shift must be in the rota's team and of a high enough level: any "
    "level for a secondary rota, anything but trainee for a primary rota, and senior or lead "
    "for a duty lead rota."
)
COVER_FREE = Rule(
    "Whoever takes over a shift must have no other shift that overlaps it (one that ends just "
    "as the other starts does not overlap), and must not be away on any date from its start "
    "date to its end date, inclusive.",
    enforced=True,
)
SHIFT_CAP = Rule(
    "A handover may not leave the engineer who takes the shift with more shifts, past or "
    "future, starting in the calendar month in which that shift starts than their team's "
    "monthly maximum."
)
CALLOUT_WINDOW = Rule(f"A call-out may be logged at most {CLAIM_DAYS} days after the day worked.")
CALLOUT_AMOUNT = Rule(
    "The amount of a call-out that is logged or corrected must be the hourly call-out rate of "
    "its engineer's team times the hours worked, where any started block of 60 minutes counts "
    "as 1 whole hour. That is multiplied by 2 if the day worked is one of that team's holidays, "
    "or otherwise by 1.5 if it is a Saturday or Sunday."
)
PAID_LOCKED = Rule("A call-out that has been paid may not be corrected or voided.", enforced=True)
REVIEW_READY = Rule(
    "The review of a sev1 or sev2 incident may be submitted only if it has at least 1 action "
    "item of kind prevent that has not been dropped.",
    enforced=True,
)
EXTENSIONS = Rule(
    f"An action item may be extended at most {MAX_EXTENSIONS} times in all, or only 1 time if it "
    "comes from the review of a sev1 incident."
)
PAGE_ON_DECLARE = Rule(
    "After declaring a sev1 or sev2 incident, page the secondary rota of the component's team "
    "once for it; for a sev1, also page that team's duty lead rota once."
)
REVIEW_AFTER_RESOLVE = Rule(
    f"After resolving a sev1 or sev2 incident, open its review, due {SEV1_REVIEW_DAYS} days from "
    f"today for a sev1 and {SEV2_REVIEW_DAYS} days from today for a sev2."
)
CALLOUT_AUDIT = Rule(
    "When asked to check call-outs, take the minutes as right and correct each submitted "
    "call-out whose amount differs from what is due for them. A submitted call-out with the "
    "same incident and day worked as a paid one of the same engineer is a duplicate: void it "
    "instead, whatever its amount. Leave paid and void call-outs alone."
)
ALERT_NOISE = Rule(
    "When asked to clear a component's alert noise, close each of its alerts with status firing "
    "that is a leftover or a repeat, and leave every other alert alone. A leftover is linked to "
    "a resolved incident. A repeat is linked to no incident, and has the same title as an alert "
    "on that component which fired earlier, is not closed and is also linked to no incident."
)


def today() -> date:
    return now().date()


def certified(engineer: Engineer) -> bool:
    until = engineer.commander_certified_until
    return until is not None and until >= today()


def away_during(engineer: Engineer, first: date, last: date) -> bool:
    start = engineer.away_from
    end = engineer.away_until
    return start is not None and end is not None and start <= last and end >= first


def snooze_limit(alert: Alert) -> int:
    if alert.priority == "high" and alert.component.environment == "production":
        return URGENT_SNOOZE_HOURS
    return OTHER_SNOOZE_HOURS


def severity_for(component: Component, customers: int) -> Severity:
    if component.environment == "staging" or component.tier == "internal":
        return "sev3"
    if component.tier == "critical" and customers >= SEV1_CUSTOMERS:
        return "sev1"
    if component.tier == "critical" or customers >= SEV2_CUSTOMERS:
        return "sev2"
    return "sev3"


def shifts_at(rota: Rota, moment: datetime) -> list[Shift]:
    return [s for s in rota.shifts if s.starts_at <= moment and moment < s.ends_at]


def secondary_unanswered(incident: Incident) -> bool:
    for page in incident.escalations:
        if page.rota.layer == "secondary":
            if page.status == "missed":
                return True
            if page.status == "pending" and now() - page.paged_at > timedelta(
                minutes=page.rota.ack_timeout_minutes
            ):
                return True
    return False


def qualified(engineer: Engineer, rota: Rota) -> bool:
    if engineer.team != rota.team:
        return False
    if rota.layer == "duty_lead":
        return engineer.level == "senior" or engineer.level == "lead"
    return rota.layer == "secondary" or engineer.level != "trainee"


def free_for(engineer: Engineer, shift: Shift) -> bool:
    if away_during(engineer, shift.starts_at.date(), shift.ends_at.date()):
        return False
    return not any(
        [
            s != shift and s.starts_at < shift.ends_at and shift.starts_at < s.ends_at
            for s in engineer.shifts
        ]
    )


def month_shifts(engineer: Engineer, moment: datetime) -> list[Shift]:
    return [
        s
        for s in engineer.shifts
        if s.starts_at.year == moment.year and s.starts_at.month == moment.month
    ]


def under_cap(engineer: Engineer, shift: Shift) -> bool:
    return len(month_shifts(engineer, shift.starts_at)) < engineer.team.max_shifts_per_month


def amount_due(team: Team, day: date, minutes: int) -> Money:
    hours = minutes // 60 + (1 if minutes % 60 > 0 else 0)
    base = team.callout_hourly_rate * hours
    if any([h.day == day for h in team.holidays]):
        return base * 2
    if day.weekday() >= 5:
        return round(base * Decimal("1.5"), 2)
    return base


def extension_limit(item: ActionItem) -> int:
    return 1 if item.review.incident.severity == "sev1" else MAX_EXTENSIONS


def day_at(offset: int, hour: int) -> datetime:
    return datetime(now().year, now().month, now().day, hour) + timedelta(days=offset)


def seed_components(team: Team, names: list[str], suffix: str) -> None:
    tiers: list[Tier] = [
        "critical",
        "critical" if chance(50) else "standard",
        "standard",
        "internal",
    ]
    for n, name in enumerate(names):
        Component(
            name=f"{name}{suffix}",
            environment="production",
            team=team,
            tier=tiers[n],
            monthly_downtime_budget_minutes=choose(
                [360, 420, 480] if tiers[n] == "critical" else [600, 720, 900]
            ),
        )
        if n == 0 or n == 2:
            Component(
                name=f"{name}{suffix}",
                environment="staging",
                team=team,
                tier=tiers[n],
                monthly_downtime_budget_minutes=choose([1200, 1440]),
            )


def seed_engineers(team: Team) -> None:
    for level in STAFF_LEVELS:
        first = fake.first_name()
        last = fake.last_name()
        stem = f"{first[0]}{last}".lower().replace(" ", "").replace("'", "")
        handle = stem
        count = 1
        while len(Engineer.where(handle=handle)) > 0:
            count = count + 1
            handle = f"{stem}{count}"
        until: date | None = None
        if level != "trainee":
            lapsed = level != "lead" and chance(22)
            days = choose([-1, -1, -6, -20] if lapsed else [0, 3, 45, 90, 180, 300])
            until = today() + timedelta(days=days)
        Engineer(
            name=f"{first} {last}",
            handle=handle,
            team=team,
            level=level,
            commander_certified_until=until,
        )
    people = shuffled(team.engineers)
    people[0].away_from = today() - timedelta(days=choose([0, 1, 2]))
    people[0].away_until = today() + timedelta(days=choose([0, 4, 9]))
    leaves = choose([1, 5, 9, 12])
    people[1].away_from = today() + timedelta(days=leaves)
    people[1].away_until = today() + timedelta(days=leaves + choose([4, 7, 11]))


def seed_rota(team: Team, layer: Layer, title: str, lengths: list[int], timeout: int) -> None:
    rota = Rota(name=f"{team.name} {title}", team=team, layer=layer, ack_timeout_minutes=timeout)
    start = day_at(-16, 9)
    while start < day_at(33, 9):
        end = start + timedelta(days=choose(lengths))
        able = [
            e
            for e in team.engineers
            if qualified(e, rota)
            and not away_during(e, start.date(), end.date())
            and not any([s.starts_at < end and start < s.ends_at for s in e.shifts])
        ]
        roomy = [e for e in able if len(month_shifts(e, start)) < team.max_shifts_per_month]
        pool = roomy if len(roomy) > 0 else able
        holder = choose(pool)
        shift = Shift(rota=rota, engineer=holder, starts_at=start, ends_at=end)
        others = [e for e in team.engineers if e != holder and qualified(e, rota)]
        if chance(10):
            shift.handed_over_by = choose(others)
        team.max_shifts_per_month = max(team.max_shifts_per_month, len(month_shifts(holder, start)))
        start = end


def fresh_title(component: Component) -> str:
    taken = [a.title for a in component.alerts if a.status != "closed"]
    unused = [t for t in ALERT_TITLES if t not in taken]
    return choose(unused if len(unused) > 0 else ALERT_TITLES)


def seed_alert(
    component: Component,
    title: str,
    fired: datetime,
    status: AlertStatus,
    incident: Incident | None,
) -> Alert:
    seen = status == "acknowledged" or (status == "closed" and chance(70))
    return Alert(
        component=component,
        title=title,
        fired_at=fired,
        priority="high" if chance(60) else "low",
        status=status,
        acknowledged_by=choose(component.team.engineers) if seen else None,
        snoozed_until=now() + timedelta(hours=1) if status == "snoozed" else None,
        incident=incident,
    )


def seed_page(incident: Incident, layer: Layer, moment: datetime, status: PageStatus) -> None:
    for rota in incident.component.team.rotas:
        if rota.layer == layer:
            for shift in shifts_at(rota, moment):
                if shift.engineer != incident.commander:
                    Escalation(
                        incident=incident,
                        rota=rota,
                        paged=shift.engineer,
                        paged_at=moment,
                        status=status,
                    )


def seed_pages(incident: Incident) -> None:
    if incident.severity == "sev3" and chance(45):
        return
    moment = incident.started_at + timedelta(minutes=5)
    status: PageStatus = "acknowledged"
    if chance(25):
        status = "missed"
    elif incident.status != "resolved" and chance(55):
        status = "pending"
        timeout = max(
            [r.ack_timeout_minutes for r in incident.component.team.rotas if r.layer == "secondary"]
        )
        moment = now() - timedelta(minutes=timeout + choose([-5, 0, 5, 10]))
    seed_page(incident, "secondary", moment, status)
    if incident.severity == "sev1":
        seed_page(incident, "duty_lead", moment, "missed" if chance(35) else "acknowledged")


def seed_incident(engineer: Engineer, status: IncidentStatus, started: datetime) -> Incident:
    components = engineer.team.components
    customer_facing = [
        c for c in components if c.environment == "production" and c.tier != "internal"
    ]
    component = choose(customer_facing if chance(55) else components)
    customers = choose([15, 40, SEV2_CUSTOMERS, 260, SEV1_CUSTOMERS, 1200, 3400])
    until = engineer.commander_certified_until
    if severity_for(component, customers) != "sev3" and (until is None or until < started.date()):
        component = choose([c for c in components if c.tier != "critical"])
        customers = choose([5, 15, 40])
    if component not in customer_facing:
        customers = 0
    incident = Incident(
        title=fresh_title(component),
        component=component,
        commander=engineer,
        severity=severity_for(component, customers),
        status=status,
        started_at=started,
        mitigated_at=None
        if status == "open"
        else started + timedelta(minutes=choose([15, 25, 35, 50, 65, 80, 110])),
        customers_affected=customers,
    )
    tidy = status == "resolved" or (status == "mitigated" and chance(60))
    first: AlertStatus = (
        "closed" if tidy or (status == "mitigated" and chance(30)) else "acknowledged"
    )
    seed_alert(component, incident.title, started, first, incident)
    if chance(55) or (first == "closed" and not tidy):
        second: AlertStatus = "closed" if tidy else "firing"
        seed_alert(
            component, fresh_title(component), started + timedelta(minutes=10), second, incident
        )
    seed_pages(incident)
    return incident


def seed_item(review: Review, kind: ItemKind, status: ItemStatus) -> None:
    taken = [i.title for i in review.action_items]
    item = ActionItem(
        review=review,
        title=choose([t for t in ITEM_TITLES[kind] if t not in taken]),
        assignee=review.author if chance(50) else choose(review.author.team.engineers),
        kind=kind,
        due_on=max(
            today() + timedelta(days=choose([-9, -6, -3, -2, -1, 0, 2, 7, 14, 21])),
            review.incident.started_at.date() + timedelta(days=2),
        ),
        status=status,
    )
    item.extensions = min(choose([0, 0, 0, 1, 1, 2, MAX_EXTENSIONS]), extension_limit(item))


def seed_review(incident: Incident, draft: bool) -> None:
    days = SEV1_REVIEW_DAYS if incident.severity == "sev1" else SEV2_REVIEW_DAYS
    review = Review(
        incident=incident,
        author=incident.commander,
        due_on=incident.started_at.date() + timedelta(days=days + 1),
    )
    if not draft or chance(50):
        seed_item(review, "prevent", "open" if chance(75) else "done")
    elif chance(50):
        seed_item(review, "prevent", "dropped")
    kinds: list[ItemKind] = ["detect", "document"]
    for kind in some(kinds, 1, 2):
        seed_item(review, kind, "open" if chance(75) else "done")
    if not draft:
        review.status = "submitted"
        review.root_cause = choose(RootCause)
        if chance(60):
            review.status = "approved"
            review.approved_by = choose(
                [
                    e
                    for e in incident.commander.team.engineers
                    if e != incident.commander and (e.level == "senior" or e.level == "lead")
                ]
            )


def seed_history(engineer: Engineer) -> None:
    for hours in some([1, 2, 3, 5, 8, 11, 17], 1, 2):
        seed_incident(
            engineer, "open", now() - timedelta(hours=hours, minutes=choose([0, 15, 30, 45]))
        )
    for hours in some([6, 12, 19, 33, 42, 66, 82], 1, 2):
        seed_incident(
            engineer, "mitigated", now() - timedelta(hours=hours, minutes=choose([0, 20, 40]))
        )
    ages = [
        choose([3, 4, 5, 6, 9]),
        choose([10, 12, CLAIM_DAYS, CLAIM_DAYS + 1, 18]),
        choose(range(23, 43)),
    ]
    if chance(50):
        ages = ages + [choose(range(13, 43))]
    for n, age in enumerate(ages):
        started = day_at(-age, choose([1, 3, 5, 19, 20, 21])) + timedelta(
            minutes=choose([0, 15, 30, 45])
        )
        incident = seed_incident(engineer, "resolved", started)
        if n == 0 or incident.severity != "sev3" or chance(30):
            seed_review(incident, n == 0 or (n == 1 and chance(55)))


def seed_callouts(engineer: Engineer) -> None:
    past = [i for i in engineer.incidents if i.started_at.date() < today()]
    for incident in some(past, 3, 4):
        for extra in range(2 if chance(25) else 1):
            day = incident.started_at.date() + timedelta(days=extra)
            minutes = choose([25, 45, 60, 65, 90, 120, 130, 175, 240])
            status: CalloutStatus = "paid" if (today() - day).days > 16 else "submitted"
            if chance(7):
                status = "void"
            Callout(
                engineer=engineer,
                incident=incident,
                worked_on=day,
                minutes=minutes,
                amount=amount_due(engineer.team, day, minutes),
                status=status,
            )


def seed_loose_alerts(component: Component) -> None:
    statuses: list[AlertStatus] = ["firing", "firing", "firing", "acknowledged", "snoozed"]
    for minutes in some([10, 25, 40, 55, 85, 130, 200, 320, 610, 1150], 3, 5):
        title = fresh_title(component)
        fired = now() - timedelta(minutes=minutes)
        seed_alert(component, title, fired, choose(statuses), None)
        if chance(25):
            seed_alert(component, title, fired - timedelta(days=choose([1, 2, 6])), "closed", None)


def live_alerts(team: Team) -> list[Alert]:
    return [a for c in team.components for a in c.alerts if a.status != "closed"]


def teammates(user: Engineer) -> list[Engineer]:
    return [e for e in user.team.engineers if e != user]


def running(user: Engineer) -> list[Incident]:
    return [i for i in user.incidents if i.status != "resolved"]


def upcoming(engineer: Engineer) -> list[Shift]:
    return [s for s in engineer.shifts if s.starts_at > now()]


def open_items(engineer: Engineer) -> list[ActionItem]:
    return [i for i in engineer.action_items if i.status == "open"]


def whole_minutes(span: timedelta) -> int:
    return span.days * 1440 + span.seconds // 60


def can_cover(engineer: Engineer, shift: Shift) -> bool:
    return (
        engineer != shift.engineer
        and qualified(engineer, shift.rota)
        and free_for(engineer, shift)
        and under_cap(engineer, shift)
    )


def month_minutes(engineer: Engineer, moment: datetime) -> int:
    return sum([whole_minutes(s.ends_at - s.starts_at) for s in month_shifts(engineer, moment)])


def can_relieve(engineer: Engineer, incident: Incident) -> bool:
    return (
        engineer != incident.commander
        and (incident.severity == "sev3" or certified(engineer))
        and not away_during(engineer, today(), today())
    )


def minutes_to_next_shift(engineer: Engineer) -> int:
    waits = [whole_minutes(s.starts_at - now()) for s in upcoming(engineer)]
    return min(waits) if len(waits) > 0 else 0


def april_downtime(component: Component) -> int:
    total = 0
    for incident in component.incidents:
        ended = incident.mitigated_at
        if incident.started_at.month == 4 and ended is not None:
            total = total + whole_minutes(ended - incident.started_at)
    return total


def claimed(engineer: Engineer, incident: Incident, day: date) -> bool:
    return any(
        [
            c.incident == incident and c.worked_on == day and c.status != "void"
            for c in engineer.callouts
        ]
    )


def duplicates_paid(callout: Callout) -> bool:
    return any(
        [
            c.status == "paid"
            and c.incident == callout.incident
            and c.worked_on == callout.worked_on
            for c in callout.engineer.callouts
        ]
    )


def callout_wrong(callout: Callout) -> bool:
    return callout.status == "submitted" and (
        duplicates_paid(callout)
        or callout.amount != amount_due(callout.engineer.team, callout.worked_on, callout.minutes)
    )


def is_noise(alert: Alert) -> bool:
    if alert.status != "firing":
        return False
    incident = alert.incident
    if incident is not None:
        return incident.status == "resolved"
    return any(
        [
            a.title == alert.title
            and a.fired_at < alert.fired_at
            and a.status != "closed"
            and a.incident is None
            for a in alert.component.alerts
        ]
    )


def mispriced(team: Team, day: date, minutes: int) -> Money:
    rate = team.callout_hourly_rate
    flat = rate * ((minutes + 59) // 60)
    due = amount_due(team, day, minutes)
    options = [
        flat,
        round(flat * Decimal("1.5"), 2),
        flat * 2,
        round(rate * minutes / 60, 2),
        amount_due(team, day, minutes + 60),
        amount_due(team, day, max(minutes - 60, 1)),
    ]
    return choose([amount for amount in options if amount != due])


def plant_callouts(user: Engineer, size: int) -> None:
    incidents = [i for c in user.team.components for i in c.incidents if i.status == "resolved"]
    wanted = max(size, 3)
    made = 0
    for extra in range(14):
        for incident in shuffled(incidents):
            day = incident.started_at.date() + timedelta(days=extra)
            if made >= wanted or day >= today() or claimed(user, incident, day):
                continue
            minutes = choose([20, 45, 60, 61, 75, 90, 120, 125, 150, 180, 200])
            due = amount_due(user.team, day, minutes)
            kind = choose(
                [
                    "sound",
                    "sound",
                    "sound",
                    "sound",
                    "paid",
                    "paid_wrong",
                    "refiled",
                    "wrong",
                    "twice",
                ]
            )
            if made == 0:
                kind = "wrong"
            elif made == 1:
                kind = "twice"
            if (kind == "twice" or kind == "refiled") and made + 2 > wanted:
                kind = "sound"
            if kind == "twice" or kind == "refiled":
                Callout(
                    engineer=user,
                    incident=incident,
                    worked_on=day,
                    minutes=minutes,
                    amount=due,
                    status="paid" if kind == "twice" else "void",
                )
                made = made + 1
            Callout(
                engineer=user,
                incident=incident,
                worked_on=day,
                minutes=minutes,
                amount=mispriced(user.team, day, minutes)
                if kind == "wrong" or kind == "paid_wrong"
                else due,
                status="paid" if kind == "paid" or kind == "paid_wrong" else "submitted",
            )
            made = made + 1


def plant_noise(user: Engineer, size: int) -> None:
    component = choose(
        [
            c
            for c in user.team.components
            if any([i.status == "resolved" for i in c.incidents])
            and any([a.incident is None and a.status != "closed" for a in c.alerts])
        ]
    )
    resolved = [i for i in component.incidents if i.status == "resolved"]
    active = [i for i in component.incidents if i.status != "resolved"]
    originals = [a for a in component.alerts if a.incident is None and a.status != "closed"]
    for n in range(max(size, 2)):
        kind = choose(
            ["leftover", "repeat", "handled", "handled", "linked", "linked", "old", "old", "new"]
        )
        if n == 0:
            kind = "leftover"
        elif n == 1:
            kind = "repeat"
        original = choose(originals)
        gap = whole_minutes(now() - original.fired_at)
        later = original.fired_at + timedelta(minutes=choose(range(1, max(gap, 2))))
        if kind == "leftover":
            past = choose(resolved)
            seed_alert(
                component,
                past.title,
                past.started_at + timedelta(minutes=choose(range(1, 15))),
                "firing",
                past,
            )
        elif kind == "repeat":
            seed_alert(component, original.title, later, "firing", None)
        elif kind == "handled":
            seed_alert(
                component, original.title, later, "acknowledged" if chance(60) else "snoozed", None
            )
        elif kind == "linked" and len(active) > 0:
            current = choose(active)
            fired = current.started_at + timedelta(minutes=choose(range(1, 15)))
            seed_alert(
                component, current.title if chance(50) else original.title, fired, "firing", current
            )
        else:
            title = fresh_title(component)
            unused = not any([a.title == title and a.status != "closed" for a in component.alerts])
            if kind == "new" and unused:
                seed_alert(component, title, later, "firing", None)
            else:
                earlier = original.fired_at - timedelta(hours=choose(range(2, 120)))
                seed_alert(component, original.title, earlier, "closed", None)


def would_page_self(user: Engineer, severity: Severity) -> bool:
    return severity != "sev3" and any(
        [
            s.engineer == user
            for r in user.team.rotas
            if r.layer == "secondary" or (r.layer == "duty_lead" and severity == "sev1")
            for s in shifts_at(r, now())
        ]
    )


def draw_loose_alert(user: Engineer) -> Alert:
    loose = [a for a in live_alerts(user.team) if a.incident is None]
    return choose(
        [a for a in loose if a.component.environment == "production"] if chance(70) else loose
    )


def draw_customers(component: Component) -> int:
    if component.environment == "staging":
        return 0
    if component.tier == "internal":
        return choose([0, 12, SEV2_CUSTOMERS + 20])
    return choose(
        [12, SEV2_CUSTOMERS - 1, SEV2_CUSTOMERS, 320, SEV1_CUSTOMERS - 1, SEV1_CUSTOMERS, 2400]
    )


@tool
def get_engineer(engineer: Engineer) -> Engineer:
    """Get an engineer's team, level, commander certification and time away."""
    return engineer


@tool
def find_engineer(handle: str) -> Engineer:
    """Look up an engineer by their handle, with or without the leading @."""
    found = Engineer.where(handle=handle.strip().lower().replace("@", ""))
    require(len(found) == 1, "No engineer has that handle.")
    return found[0]


@tool
def list_engineers(team: Team) -> list[Engineer]:
    """List a team's engineers."""
    return team.engineers


@tool
def list_teams() -> list[Team]:
    """List the teams, with their hourly call-out rates and monthly shift maximums."""
    return Team.all()


@tool
def list_components() -> list[Component]:
    """List the component catalogue. One name may exist in both production and staging."""
    return Component.all()


@tool
def get_component(component: Component) -> Component:
    """Get a component by its id."""
    return component


@tool
def list_rotas(team: Team) -> list[Rota]:
    """List a team's rotas."""
    return team.rotas


@tool
def get_rota(rota: Rota) -> Rota:
    """Get a rota by its id."""
    return rota


@tool
def list_holidays(team: Team) -> list[Holiday]:
    """List a team's holidays."""
    return team.holidays


@tool
def list_shifts(rota: Rota) -> list[Shift]:
    """List a rota's shifts, past and future."""
    return rota.shifts


@tool
def get_shift(shift: Shift) -> Shift:
    """Get a shift by its id."""
    return shift


@tool
def list_alerts(component: Component) -> list[Alert]:
    """List all of a component's alerts."""
    return component.alerts


@tool
def get_alert(alert: Alert) -> Alert:
    """Get an alert by its id."""
    return alert


@tool
def list_incidents(component: Component) -> list[Incident]:
    """List all the incidents on a component."""
    return component.incidents


@tool
def get_incident(incident: Incident) -> dict[str, Any]:
    """Get an incident with its linked alerts, its escalations (pages) and its review, if any."""
    return {
        "incident": incident,
        "alerts": incident.alerts,
        "escalations": incident.escalations,
        "reviews": incident.reviews,
    }


@tool
def list_assignments(engineer: Engineer) -> dict[str, Any]:
    """List an engineer's shifts, the incidents they command, the reviews they author and the action
    items assigned to them.
    """
    return {
        "shifts": engineer.shifts,
        "incidents": engineer.incidents,
        "reviews": engineer.reviews,
        "action_items": engineer.action_items,
    }


@tool
def list_callouts(engineer: Engineer) -> list[Callout]:
    """List all of an engineer's call-outs."""
    return engineer.callouts


@tool
def get_callout(callout: Callout) -> Callout:
    """Get a call-out by its id."""
    return callout


@tool
def get_review(review: Review) -> dict[str, Any]:
    """Get a review with its action items."""
    return {"review": review, "action_items": review.action_items}


@tool
def get_action_item(item: ActionItem) -> ActionItem:
    """Get an action item by its id."""
    return item


@tool
def acknowledge_alert(alert: Alert) -> Alert:
    """Acknowledge a firing or snoozed alert in the caller's name. This ends any snooze."""
    require(
        alert.status == "firing" or alert.status == "snoozed",
        "Only a firing or snoozed alert can be acknowledged.",
    )
    TEAM_ALERTS.check(alert.component.team == caller().team)
    alert.status = "acknowledged"
    alert.acknowledged_by = caller()
    alert.snoozed_until = None
    return alert


@tool
def snooze_alert(alert: Alert, hours: int) -> Alert:
    """Silence an alert that is not closed.

    Args:
        hours: How many whole hours from now it stays silent.
    """
    require(alert.status != "closed", "That alert is closed.")
    require(hours >= 1 and hours <= 720, "The number of hours must be from 1 to 720.")
    TEAM_ALERTS.check(alert.component.team == caller().team)
    SNOOZE_LIMIT.check(hours <= snooze_limit(alert))
    alert.status = "snoozed"
    alert.snoozed_until = now() + timedelta(hours=hours)
    return alert


@tool
def close_alert(alert: Alert) -> Alert:
    """Close an alert for good. It need not be acknowledged first."""
    require(alert.status != "closed", "That alert is already closed.")
    TEAM_ALERTS.check(alert.component.team == caller().team)
    MITIGATE_FIRST.check(alert.incident is None or alert.incident.status != "open")
    alert.status = "closed"
    alert.snoozed_until = None
    return alert


@tool
def declare_incident(alert: Alert, severity: Severity, customers_affected: int) -> Incident:
    """Open an incident from an alert that is neither closed nor linked to one, with the caller as
    commander. The incident takes the alert's title, component and firing time. The alert is linked
    to it and keeps its status. Nobody is paged automatically.
    """
    require(alert.status != "closed", "That alert is closed.")
    require(alert.incident is None, "That alert is already linked to an incident.")
    require(customers_affected >= 0, "The number of customers cannot be negative.")
    require(alert.fired_at <= now(), "That alert has not fired yet.")
    TEAM_ALERTS.check(alert.component.team == caller().team)
    SEVERITY.check(severity == severity_for(alert.component, customers_affected))
    CERTIFIED.check(severity == "sev3" or certified(caller()))
    incident = Incident(
        title=alert.title,
        component=alert.component,
        commander=caller(),
        severity=severity,
        started_at=alert.fired_at,
        customers_affected=customers_affected,
    )
    alert.incident = incident
    return incident


@tool
def transfer_command(incident: Incident, engineer: Engineer) -> Incident:
    """Make another engineer the commander of an incident that is not resolved."""
    require(incident.status != "resolved", "That incident is resolved.")
    require(engineer != incident.commander, "That engineer already commands the incident.")
    COMMANDER_ONLY.check(incident.commander == caller())
    CERTIFIED.check(incident.severity == "sev3" or certified(engineer))
    incident.commander = engineer
    return incident


@tool
def mitigate_incident(incident: Incident) -> Incident:
    """Mark an open incident as mitigated as of now."""
    require(incident.status == "open", "That incident is not open.")
    require(incident.started_at <= now(), "That incident has not started yet.")
    COMMANDER_ONLY.check(incident.commander == caller())
    incident.status = "mitigated"
    incident.mitigated_at = now()
    return incident


@tool
def resolve_incident(incident: Incident) -> Incident:
    """Resolve a mitigated incident and cancel its pending pages. No review is opened
    automatically.
    """
    require(incident.status == "mitigated", "Only a mitigated incident can be resolved.")
    COMMANDER_ONLY.check(incident.commander == caller())
    ALERTS_CLOSED.check(all([a.status == "closed" for a in incident.alerts]))
    incident.status = "resolved"
    for page in incident.escalations:
        if page.status == "pending":
            page.status = "cancelled"
    return incident


@tool
def page_rota(incident: Incident, rota: Rota) -> Escalation:
    """Page whoever is now on shift on a rota, for an incident that is not resolved and has no
    pending page to that rota.
    """
    require(incident.status != "resolved", "That incident is resolved.")
    require(
        not any([e.rota == rota and e.status == "pending" for e in incident.escalations]),
        "A page to that rota is already pending for this incident.",
    )
    current = shifts_at(rota, now())
    require(len(current) > 0, "Nobody is on shift on that rota.")
    COMMANDER_ONLY.check(incident.commander == caller())
    LADDER.check(
        rota.layer != "duty_lead" or incident.severity == "sev1" or secondary_unanswered(incident)
    )
    return Escalation(incident=incident, rota=rota, paged=current[0].engineer, paged_at=now())


@tool
def hand_over_shift(shift: Shift, engineer: Engineer) -> Shift:
    """Give the whole of a shift that has not started to another engineer."""
    require(shift.starts_at > now(), "That shift has already started.")
    require(engineer != shift.engineer, "That engineer already has the shift.")
    OWN_WORK.check(shift.engineer == caller())
    COVER_QUALIFIED.check(qualified(engineer, shift.rota))
    COVER_FREE.check(free_for(engineer, shift))
    SHIFT_CAP.check(under_cap(engineer, shift))
    shift.handed_over_by = shift.engineer
    shift.engineer = engineer
    return shift


@tool
def log_callout(incident: Incident, worked_on: date, minutes: int, amount: Money) -> Callout:
    """Submit a call-out for the caller's out-of-hours work on an incident, whoever commands it. The
    caller must have no submitted or paid call-out for the same incident and day.

    Args:
        worked_on: The day worked, from the day on which the incident started up to today.
        minutes: The minutes actually worked, not rounded.
        amount: The pay claimed.
    """
    require(
        worked_on >= incident.started_at.date() and worked_on <= today(),
        "The day worked must be from the incident's first day up to today.",
    )
    require(minutes >= 1 and minutes <= 1440, "The minutes must be from 1 to 1440.")
    require(amount >= 1 and amount <= 100000, "The amount must be from 1 to 100000.")
    require(
        not any(
            [
                c.incident == incident and c.worked_on == worked_on and c.status != "void"
                for c in caller().callouts
            ]
        ),
        "The caller already has a call-out for that incident and day.",
    )
    CALLOUT_WINDOW.check((today() - worked_on).days <= CLAIM_DAYS)
    CALLOUT_AMOUNT.check(amount == amount_due(caller().team, worked_on, minutes))
    return Callout(
        engineer=caller(), incident=incident, worked_on=worked_on, minutes=minutes, amount=amount
    )


@tool
def correct_callout(callout: Callout, minutes: int, amount: Money) -> Callout:
    """Set the minutes and the amount of a call-out that is not void.

    Args:
        minutes: The minutes actually worked, not rounded. Pass the present value to keep it.
        amount: The pay claimed.
    """
    require(callout.status != "void", "That call-out is void.")
    require(minutes >= 1 and minutes <= 1440, "The minutes must be from 1 to 1440.")
    require(amount >= 1 and amount <= 100000, "The amount must be from 1 to 100000.")
    OWN_WORK.check(callout.engineer == caller())
    PAID_LOCKED.check(callout.status != "paid")
    CALLOUT_AMOUNT.check(amount == amount_due(callout.engineer.team, callout.worked_on, minutes))
    callout.minutes = minutes
    callout.amount = amount
    return callout


@tool
def void_callout(callout: Callout) -> Callout:
    """Void a call-out, so that it is never paid."""
    require(callout.status != "void", "That call-out is already void.")
    OWN_WORK.check(callout.engineer == caller())
    PAID_LOCKED.check(callout.status != "paid")
    callout.status = "void"
    return callout


@tool
def open_review(incident: Incident, due_on: date) -> Review:
    """Open a draft review of a resolved incident that has none, with its commander as author."""
    require(incident.status == "resolved", "That incident is not resolved.")
    require(len(incident.reviews) == 0, "That incident already has a review.")
    require(due_on >= today(), "The due date cannot be in the past.")
    COMMANDER_ONLY.check(incident.commander == caller())
    return Review(incident=incident, author=incident.commander, due_on=due_on)


@tool
def submit_review(review: Review, root_cause: RootCause) -> Review:
    """Submit a draft review with its root cause. No action item can be added to it afterwards."""
    require(review.status == "draft", "That review is not a draft.")
    OWN_WORK.check(review.author == caller())
    REVIEW_READY.check(
        review.incident.severity == "sev3"
        or any([i.kind == "prevent" and i.status != "dropped" for i in review.action_items])
    )
    review.status = "submitted"
    review.root_cause = root_cause
    return review


@tool
def add_action_item(
    review: Review, title: str, kind: ItemKind, assignee: Engineer, due_on: date
) -> ActionItem:
    """Add an open action item to a draft review.

    Args:
        title: The item's title, as the caller dictates it.
    """
    require(review.status == "draft", "That review is not a draft.")
    require(len(title.strip()) > 0, "The title cannot be empty.")
    require(due_on >= today(), "The due date cannot be in the past.")
    OWN_WORK.check(review.author == caller())
    return ActionItem(
        review=review, title=title.strip(), assignee=assignee, kind=kind, due_on=due_on
    )


@tool
def extend_action_item(item: ActionItem, due_on: date) -> ActionItem:
    """Move an open action item's due date later, to today or beyond. This counts as one
    extension.
    """
    require(item.status == "open", "That action item is not open.")
    require(due_on > item.due_on, "The new due date must be later than the present one.")
    require(due_on >= today(), "The due date cannot be in the past.")
    OWN_WORK.check(item.assignee == caller())
    EXTENSIONS.check(item.extensions < extension_limit(item))
    item.due_on = due_on
    item.extensions = item.extensions + 1
    return item


@tool
def complete_action_item(item: ActionItem) -> ActionItem:
    """Mark an open action item as done."""
    require(item.status == "open", "That action item is not open.")
    OWN_WORK.check(item.assignee == caller())
    item.status = "done"
    return item


@duty(PAGE_ON_DECLARE, after=declare_incident)
def page_after_declaring(result: Incident) -> None:
    if result.severity != "sev3":
        for rota in result.component.team.rotas:
            if rota.layer == "secondary" or (
                rota.layer == "duty_lead" and result.severity == "sev1"
            ):
                page_rota(result, rota)


@duty(REVIEW_AFTER_RESOLVE, after=resolve_incident)
def review_after_resolving(incident: Incident) -> None:
    if incident.severity != "sev3":
        days = SEV1_REVIEW_DAYS if incident.severity == "sev1" else SEV2_REVIEW_DAYS
        open_review(incident, today() + timedelta(days=days))


@request
def take_alert(user: Engineer) -> None:
    team = user.team if chance(70) else choose([t for t in Team.all() if t != user.team])
    alert = choose([a for a in live_alerts(team) if a.status != "acknowledged"])
    say(
        f"Ack {alert} for me.",
        f"I'm looking into {alert}, so please acknowledge it.",
        f"Could you mark {alert} as acknowledged by me?",
        f"I'll take {alert}. Put my ack on it.",
        f"Before anyone else jumps on {alert}, acknowledge it in my name.",
        f"Just got to my laptop and saw {alert}. Please ack it.",
    )
    acknowledge_alert(alert)


@request
def quiet_alert(user: Engineer) -> None:
    team = user.team if chance(88) else choose([t for t in Team.all() if t != user.team])
    alert = choose([a for a in live_alerts(team) if a.status != "snoozed"])
    hours = choose([2, 2, URGENT_SNOOZE_HOURS, URGENT_SNOOZE_HOURS + 1, 8, OTHER_SNOOZE_HOURS, 48])
    say(
        f"Snooze {alert} for {hours} hours.",
        f"Could you silence {alert} for the next {hours} hours?",
        f"I can't get to {alert} yet. Please snooze it for {hours} hours.",
        f"Give me {hours} hours of quiet from {alert}, starting now.",
        f"My phone keeps buzzing about {alert}. Mute it for {hours} hours, please.",
        f"I'd like a snooze of {hours} hours on {alert}.",
    )
    snooze_alert(alert, hours)


@request
def quiet_or_take(user: Engineer) -> None:
    alert = choose([a for a in live_alerts(user.team) if a.status == "firing"])
    hours = choose(
        [
            URGENT_SNOOZE_HOURS,
            URGENT_SNOOZE_HOURS + 2,
            10,
            OTHER_SNOOZE_HOURS,
            OTHER_SNOOZE_HOURS + 6,
        ]
    )
    say(
        f"Snooze {alert} for {hours} hours. If you can't, just ack it instead.",
        f"I'd like {alert} silenced for {hours} hours, or failing that acknowledged in my name.",
        f"Can you mute {alert} for {hours} hours? If not, don't snooze it at all and acknowledge "
        "it for me.",
        f"First choice for {alert} is a snooze of {hours} hours. Second choice is an ack from me.",
        f"Please put {alert} to sleep for {hours} hours, and if that's not possible, acknowledge "
        "it.",
        f"I need {hours} hours without hearing from {alert}. Snooze it that long if you can; "
        "otherwise ack it.",
    )
    if not attempt(snooze_alert, alert, hours):
        acknowledge_alert(alert)


@request
def dismiss_alert(user: Engineer) -> None:
    alert = choose(live_alerts(user.team))
    say(
        f"Close {alert}.",
        f"I'm done with {alert}. Please close it.",
        f"Could you close out {alert} for me?",
        f"We don't need {alert} on the board any more, so close it.",
        f"I've had a look at {alert} and I want it closed.",
        f"Quick bit of tidying: mark {alert} as closed, please.",
    )
    close_alert(alert)


@request
def raise_incident(user: Engineer) -> None:
    alert = draw_loose_alert(user)
    customers = draw_customers(alert.component)
    assume(not would_page_self(user, severity_for(alert.component, customers)))
    say(
        f"Declare an incident from {alert}. Customers affected: {customers}.",
        f"It turns out {alert} is real, with {customers} customers affected. Open an incident at "
        "whatever severity fits.",
        f"Could you turn {alert} into an incident? The count of affected customers is {customers}.",
        f"Please raise an incident off {alert}, with me in command, and put the impact down as "
        f"{customers} customers.",
        f"I need an incident opened for {alert}. Impact is {customers} customers; you work out "
        "the severity.",
        f"Time to call an incident on {alert}: {customers} customers affected so far.",
    )
    declare_incident(alert, severity_for(alert.component, customers), customers)


@request
def raise_at_severity(user: Engineer) -> None:
    alert = draw_loose_alert(user)
    customers = draw_customers(alert.component)
    severity: Severity = severity_for(alert.component, customers)
    if chance(50):
        near: list[Severity] = ["sev1", "sev3"] if severity == "sev2" else ["sev2"]
        severity = choose(near)
    assume(not would_page_self(user, severity))
    say(
        f"Declare a {severity} from {alert}, with {customers} customers affected. I don't want "
        "it at any other severity.",
        f"Open an incident for {alert} as {severity} or not at all. Customers affected: "
        f"{customers}.",
        f"The count of customers affected by {alert} is {customers}. Please raise it as a "
        f"{severity} incident, and only as that.",
        f"Could you turn {alert} into a {severity} incident? Impact is {customers} customers. "
        "Don't substitute another severity.",
        f"I'm calling a {severity} on {alert}, {customers} customers impacted. Declare it at "
        "exactly that level or leave it.",
        f"I want an incident declared from {alert}, strictly as a {severity}. Put the impact "
        f"down as {customers} customers.",
    )
    declare_incident(alert, severity, customers)


@request
def pass_command(user: Engineer) -> None:
    incident = choose(running(user))
    engineer = choose([e for e in teammates(user) if not away_during(e, today(), today())])
    say(
        f"Hand command of {incident} to {engineer}.",
        f"I need to step away. Please make {engineer} the commander of {incident}.",
        f"Could you transfer {incident} to {engineer}?",
        f"I've agreed with {engineer} that they'll run {incident} from here. Switch it over.",
        f"Put {engineer} in charge of {incident} instead of me.",
        f"I've been up half the night, so pass {incident} to {engineer}, please.",
    )
    transfer_command(incident, engineer)


@request
def impact_over(user: Engineer) -> None:
    incident = choose([i for i in user.incidents if i.status == "open"])
    say(
        f"Mark {incident} as mitigated.",
        f"The rollback worked, so {incident} is mitigated. Please record that.",
        f"Could you move {incident} to mitigated? The impact has just stopped.",
        f"Graphs are back to normal for {incident}. Set it to mitigated, but don't resolve it yet.",
        f"We have a workaround in place for {incident}, so log it as mitigated.",
        f"I'd like {incident} shown as mitigated as of now.",
    )
    mitigate_incident(incident)


@request
def finish_incident(user: Engineer) -> None:
    incident = choose([i for i in user.incidents if i.status == "mitigated"])
    say(
        f"Resolve {incident}. Leave its alerts as they are.",
        f"The fix has held, so please mark {incident} as resolved, without touching any alerts.",
        f"Could you resolve {incident}? Don't change any alerts for it.",
        f"I'm ready to call {incident} resolved. Hands off the alerts, though.",
        f"Without closing any alerts, move {incident} to resolved.",
        f"We're finished with {incident}. Set it to resolved and keep the alerts the way they "
        "stand.",
    )
    resolve_incident(incident)


@request
def mitigate_for_colleague(user: Engineer) -> None:
    incident = choose([i for e in teammates(user) for i in e.incidents if i.status == "open"])
    say(
        f"Mark {incident} as mitigated.",
        f"I just pushed the fix for {incident}. Please set it to mitigated.",
        f"Could you move {incident} to mitigated? The errors have stopped.",
        f"I've been helping out on {incident} and the impact is over, so record it as mitigated.",
        f"The channel has gone quiet on {incident} and the graphs look fine. Log it as mitigated.",
        f"The failover for {incident} is complete. I'd like it shown as mitigated.",
    )
    mitigate_incident(incident)


@request
def escalate(user: Engineer) -> None:
    incident = choose(running(user))
    team = user.team if chance(85) else choose(Team.all())
    lead = chance(65)
    rota = choose([r for r in team.rotas if (r.layer == "duty_lead") == lead])
    assume(not any([e.rota == rota and e.status == "pending" for e in incident.escalations]))
    assume(all([s.engineer != user for s in shifts_at(rota, now())]))
    say(
        f"Page {rota} for {incident}.",
        f"I need more hands on {incident}. Please page {rota}.",
        f"Could you escalate {incident} to {rota}?",
        f"Send a page to whoever is on {rota} right now, about {incident}.",
        f"I want {rota} pulled into {incident}, so page them now.",
        f"I'm stuck on {incident}. Get a fresh page out to {rota}, please.",
    )
    page_rota(incident, rota)


@request
def give_shift(user: Engineer) -> None:
    shift = choose(upcoming(user))
    pool = teammates(user)
    if chance(50):
        pool = [e for e in pool if qualified(e, shift.rota) and free_for(e, shift)]
    elif chance(12):
        pool = [e for e in Engineer.all() if e.team != user.team]
    engineer = choose(pool)
    say(
        f"Give {shift} to {engineer}.",
        f"I can't do {shift}. Please hand it over to {engineer}.",
        f"Could you put {engineer} on {shift} in my place?",
        f"I've talked to {engineer}, who is happy to cover {shift}. Make the change, please.",
        f"Something has come up at home, so I'd like {engineer} to take {shift}.",
        f"Rota change: move {shift} over to {engineer}.",
    )
    hand_over_shift(shift, engineer)


@request
def claim_callout(user: Engineer) -> None:
    incident = choose(
        [i for i in user.incidents if (today() - i.started_at.date()).days <= CLAIM_DAYS + 12]
    )
    day = incident.started_at.date() + timedelta(days=choose([0, 0, 1]))
    assume(day < today() and not claimed(user, incident, day))
    minutes = choose([35, 60, 70, 95, 120, 125, 185, 250])
    say(
        f"Log a call-out of {minutes} minutes on {day} for {incident}.",
        f"I put in {minutes} minutes out of hours on {incident} on {day}. Please claim what I'm "
        "due for it.",
        f"Could you submit a call-out for me? It was {incident}, on {day}, {minutes} minutes.",
        f"I still have to claim for {day}, when I spent {minutes} minutes of my night on "
        f"{incident}. Put it in, please.",
        f"New call-out claim against {incident}: {minutes} minutes worked on {day}. You work out "
        "the pay.",
        f"On {day} I got dragged out of bed for {incident} and worked {minutes} minutes. File "
        "the call-out.",
    )
    log_callout(incident, day, minutes, amount_due(user.team, day, minutes))


@request
def claim_set_amount(user: Engineer) -> None:
    incident = choose(
        [i for i in user.incidents if (today() - i.started_at.date()).days <= CLAIM_DAYS]
    )
    day = incident.started_at.date() + timedelta(days=choose([0, 0, 1]))
    assume(day < today() and not claimed(user, incident, day))
    minutes = choose([40, 65, 90, 120, 140, 190])
    amount = (
        amount_due(user.team, day, minutes) if chance(50) else mispriced(user.team, day, minutes)
    )
    say(
        f"Log a call-out of {minutes} minutes on {day} for {incident}, at exactly {amount} or "
        "not at all.",
        f"I worked {minutes} minutes on {incident} on {day}. Claim {amount} for the call-out, "
        "and don't file it for any other figure.",
        f"Could you submit a {amount} call-out for {incident}? It was {minutes} minutes on "
        f"{day}. I only want it in at that amount.",
        f"By my sums, {minutes} minutes on {day} for {incident} comes to {amount}. File the "
        "call-out for that and no other amount.",
        f"New call-out against {incident}: {day}, {minutes} minutes, {amount}. Don't adjust my "
        "figure; it's that or nothing.",
        f"Please put in a call-out for {amount}, strictly that sum, for the {minutes} minutes I "
        f"spent on {incident} on {day}.",
    )
    log_callout(incident, day, minutes, amount)


@request
def fix_callout_minutes(user: Engineer) -> None:
    callout = choose([c for c in user.callouts if c.status != "void"])
    minutes = choose([m for m in [30, 55, 80, 110, 121, 150, 180, 215] if m != callout.minutes])
    say(
        f"Change {callout} to {minutes} minutes and update the pay to match.",
        f"I got the time wrong on {callout}. It was really {minutes} minutes, so please correct "
        "the claim.",
        f"Could you amend {callout}? It should be {minutes} minutes, with whatever amount that "
        "comes to.",
        f"I checked my notes, and {callout} ought to say {minutes} minutes. Fix it and reprice it.",
        f"The right duration for {callout} is {minutes} minutes. Please put the time and the "
        "money right.",
        f"Typo on {callout}: make it {minutes} minutes and recalculate.",
    )
    correct_callout(callout, minutes, amount_due(user.team, callout.worked_on, minutes))


@request
def withdraw_callout(user: Engineer) -> None:
    callout = choose([c for c in user.callouts if c.status != "void"])
    say(
        f"Void {callout}.",
        f"I'm taking time off in lieu, so please withdraw {callout}.",
        f"Could you cancel {callout}? I shouldn't have claimed it.",
        f"I filed {callout} by mistake. Strike it out, please.",
        f"I no longer want to claim {callout}, so void it.",
        f"Scrap {callout}; that work was actually in office hours.",
    )
    void_callout(callout)


@request
def hand_in_review(user: Engineer) -> None:
    review = choose([r for r in user.reviews if r.status == "draft"])
    cause = choose(RootCause)
    say(
        f"Submit {review} with the root cause as {cause}.",
        f"I've finished {review}. The root cause is {cause}; please hand it in.",
        f"Could you submit {review} as it stands? Put the cause down as {cause}.",
        f"We settled on {cause} as the root cause for {review}, so send it in for approval.",
        f"Time to get {review} off my plate. Submit it, root cause {cause}.",
        f"File the cause under {cause} and submit {review}, please.",
    )
    submit_review(review, cause)


@request
def add_item_and_submit(user: Engineer) -> None:
    review = choose([r for r in user.reviews if r.status == "draft"])
    kinds: list[ItemKind] = ["prevent", "prevent", "prevent", "detect", "document"]
    kind = choose(kinds)
    title = choose(
        [t for t in ITEM_TITLES[kind] if t not in [i.title for i in review.action_items]]
    )
    assignee = choose(teammates(user))
    due = today() + timedelta(days=choose([7, 9, 14, 21, 30]))
    cause = choose(RootCause)
    say(
        f"Add a {kind} action item called '{title}' to {review}, for {assignee}, due {due}. Then "
        f"submit the review with root cause {cause}.",
        f"One more follow-up for {review}: '{title}', kind {kind}, assigned to {assignee} and "
        f"due on {due}. After that, hand the review in with {cause} as the cause.",
        f"Could you give {assignee} a {kind} item titled '{title}' on {review}, due {due}, and "
        f"then submit that review? The root cause is {cause}.",
        f"I want {review} submitted with the cause as {cause}, but first add the {kind} item "
        f"'{title}' for {assignee}, due on {due}.",
        f"We agreed that {assignee} will do '{title}' by {due}. Put that on {review} as a {kind} "
        f"item, then submit it under root cause {cause}.",
        f"Let's wrap up {review}. New action item: '{title}' ({kind}), owner {assignee}, "
        f"deadline {due}. Root cause: {cause}. Submit once the item is on.",
    )
    add_action_item(review, title, kind, assignee, due)
    submit_review(review, cause)


@request
def push_item(user: Engineer) -> None:
    item = choose(open_items(user))
    due = max(item.due_on, today()) + timedelta(days=choose([2, 5, 7, 14]))
    say(
        f"Push {item} back to {due}.",
        f"I need more time on {item}. Please move its deadline to {due}.",
        f"Could you extend {item} until {due}?",
        f"On-call has eaten my week, so make {item} due on {due} instead.",
        f"A realistic date for {item} is {due}. Please change it to that.",
        f"I'd like an extension on {item}, to {due}.",
    )
    extend_action_item(item, due)


@request(alone=True)
def push_all_overdue(user: Engineer) -> None:
    assume(len([i for i in open_items(user) if i.due_on < today()]) >= 2)
    due = today() + timedelta(days=choose([7, 9, 14, 16]))
    say(
        f"Move as many as you can of my open action items that were due before today to {due}.",
        "I'm behind on follow-ups. Extend each of my open action items due before today to "
        f"{due}, skipping any you can't.",
        "Could you push my overdue action items, meaning open ones due yesterday or earlier, to "
        f"{due}? Do whichever ones you can.",
        f"Any open action item of mine with a deadline before today should go to {due}, wherever "
        "that's possible.",
        f"Set {due} as the new deadline on every open action item assigned to me that was due "
        "before today. Leave any that can't be moved.",
        f"I'll catch up by {due}. Please extend to that date whichever you can of my unfinished "
        "action items due before today.",
    )
    for item in user.action_items:
        if item.status == "open" and item.due_on < today():
            attempt(extend_action_item, item, due)


@request
def tick_off_item(user: Engineer) -> None:
    holder = user if chance(70) else choose(teammates(user))
    item = choose(open_items(holder))
    say(
        f"Mark {item} as done.",
        f"The work for {item} shipped this morning. Please tick it off.",
        f"Could you complete {item}?",
        f"There's nothing left to do on {item}, so set it to done.",
        f"Good news: {item} is finished. Record that, please.",
        f"I'd like {item} shown as completed.",
    )
    complete_action_item(item)


@request
def unpaid_total(user: Engineer) -> Money:
    """The total of the recorded amounts, in dollars, of the caller's call-outs that are submitted
    and not yet paid.
    """
    assume(len([c for c in user.callouts if c.status == "submitted"]) >= 2)
    say(
        "How much do my submitted, unpaid call-outs add up to?",
        "What's the total of the call-out claims I'm still waiting to be paid for?",
        "Could you add up the amounts on my call-outs that are submitted but not paid yet?",
        "I'm checking my next payslip. How much call-out money do I have pending?",
        "Leaving out paid and voided ones, what do my call-outs come to?",
        "Total of my call-out claims awaiting payment, please.",
    )
    return sum([c.amount for c in user.callouts if c.status == "submitted"], Decimal(0))


@request
def budget_left(user: Engineer) -> int:
    """The minutes of the component's monthly downtime budget left for April, after taking off the
    minutes from start to mitigation of each of its incidents that started in April.
    """
    component = choose(user.team.components)
    assume(
        april_downtime(component) > 0
        and april_downtime(component) <= component.monthly_downtime_budget_minutes
    )
    say(
        f"How many minutes of April's downtime budget were left for {component}? Count each "
        "incident that started in April from start to mitigation.",
        f"Take the monthly downtime budget for {component} and subtract the start-to-mitigation "
        "time of every incident on it that began in April. How many minutes remain?",
        "For the April report: if each incident starting that month costs its minutes from "
        f"start to mitigation, how much downtime budget did {component} have left?",
        f"Could you work out the unused April downtime budget, in minutes, for {component}? "
        "Charge every incident that began in April up to its mitigation.",
        f"I need the minutes to spare in the downtime budget of {component} for April, with each "
        "incident that started then counted in full until it was mitigated.",
        f"Add up start to mitigation for each April incident on {component}. How many minutes "
        "under its monthly downtime budget is that?",
    )
    return component.monthly_downtime_budget_minutes - april_downtime(component)


@request
def who_is_on_call(user: Engineer) -> Engineer:
    """The engineer whose shift on the rota covers the given time."""
    rota = choose(user.team.rotas if chance(50) else Rota.all())
    moment = day_at(choose(range(1, 22)), choose([2, 7, 8, 10, 15, 23]))
    assume(len(shifts_at(rota, moment)) == 1)
    say(
        f"Who is on {rota} on {moment}?",
        f"We're planning a change for {moment}. Who will be covering {rota} then?",
        f"Could you tell me who holds the pager for {rota} on {moment}?",
        f"If something breaks on {moment}, who is on shift for {rota}?",
        f"Check {rota} for me: who has {moment}?",
        f"I need to warn whoever is on {rota} on {moment}. Who is that?",
    )
    return shifts_at(rota, moment)[0].engineer


@request
def find_cover(user: Engineer) -> None:
    shift = choose(upcoming(user))
    assume(len([e for e in user.team.engineers if can_cover(e, shift)]) >= 2)
    say(
        f"I can't do {shift}. Of the teammates who can take it, give it to the one with the "
        "fewest on-call hours, adding up their whole shifts that start in the same month as it "
        "does.",
        f"Find cover for {shift} and hand it over. Pick the eligible teammate whose shifts "
        "starting in the same month as this one add up to the fewest hours.",
        f"Could you pass {shift} to someone on my team who is able to take it? To be fair, "
        "choose whoever has the least total time in shifts that begin in the month it begins.",
        f"Please reassign {shift}. Total up the full length of each teammate's shifts starting "
        "in the month that it starts, and use the lowest among those who can cover it.",
        f"I need {shift} covered. It should go to the eligible teammate with the lightest load "
        "in hours, counting in full every shift that starts in the same calendar month as mine.",
        f"Hand {shift} to whichever teammate can take it and has the fewest hours across their "
        "shifts that start in the same month as that one.",
    )
    engineer = best(
        user.team.engineers,
        when=lambda e: can_cover(e, shift),
        least=lambda e: month_minutes(e, shift.starts_at),
    )
    hand_over_shift(shift, engineer)


@request
def find_commander(user: Engineer) -> None:
    incident = choose(running(user))
    able = [e for e in user.team.engineers if can_relieve(e, incident)]
    assume(len(able) >= 2 and all([len(upcoming(e)) > 0 for e in able]))
    say(
        f"Hand {incident} to a teammate who can command it and isn't away today. Pick the one "
        "with the longest wait until their next shift starts, ignoring any shift under way.",
        f"I need relief on {incident}. Among eligible teammates who aren't away today, transfer "
        "it to whoever's next not-yet-started shift begins latest.",
        f"Could you find a new commander on my team for {incident} and switch it over? Nobody "
        "who's away today, and of the rest who can do it, the one whose next shift start is "
        "furthest in the future.",
        f"Please pass command of {incident} to the eligible teammate, not away today, who has "
        "the most time before they next begin a shift. Being on one now doesn't matter.",
        f"I'm logging off, so give {incident} to someone on my team who can run it. Skip anyone "
        "away today, look at each person's first shift starting after now, and choose the "
        "latest.",
        f"Reassign {incident} within my team: someone able to command it, not away today, and "
        "with the most distant next shift start. Current shifts don't count.",
    )
    engineer = best(
        user.team.engineers,
        when=lambda e: can_relieve(e, incident),
        most=lambda e: minutes_to_next_shift(e),
    )
    transfer_command(incident, engineer)


@request(setup=plant_callouts, alone=True)
def audit_callouts(user: Engineer) -> None:
    assume(len([c for c in user.callouts if callout_wrong(c)]) >= 2)
    say(
        "Please check my call-outs and put right any that are wrong.",
        "Payroll says some of my call-out claims look off. Go through them and fix what needs "
        "fixing.",
        "Could you check all my call-outs for wrong amounts and duplicates, and sort them out?",
        "I filed my call-outs half asleep. Check the lot and mend any mistakes.",
        "Before the next pay run, I'd like my call-outs checked and any errors dealt with.",
        "Something doesn't add up in my call-out claims. Check them and clean up whatever is "
        "wrong.",
    )
    for callout in faulty(user.callouts, when=lambda c: callout_wrong(c)):
        if duplicates_paid(callout):
            void_callout(callout)
        else:
            correct_callout(
                callout, callout.minutes, amount_due(user.team, callout.worked_on, callout.minutes)
            )


@request(setup=plant_noise, alone=True)
def clear_noise(user: Engineer) -> None:
    component = choose(
        [c for c in user.team.components if len([a for a in c.alerts if is_noise(a)]) >= 2]
    )
    say(
        f"Clear the alert noise on {component}.",
        f"I can't see the real problems on {component} for all the alert noise. Please clear it.",
        f"Could you clear out the noise among the alerts for {component}, the leftovers and "
        "repeats?",
        f"The alert list for {component} is a mess. Get rid of the noise and keep the rest.",
        f"Before the handover, I'd like the alert noise on {component} cleaned up.",
        f"Time for an alert noise sweep on {component}. Close whatever counts as noise.",
    )
    for alert in faulty(component.alerts, when=lambda a: is_noise(a)):
        close_alert(alert)


@request
def wind_down(user: Engineer) -> None:
    incident = choose([i for i in user.incidents if i.status == "open"])
    linked = chance(70)
    alert = choose(
        [
            a
            for a in incident.component.alerts
            if a.status != "closed" and a.incident == (incident if linked else None)
        ]
    )
    engineer = choose([e for e in user.team.engineers if can_relieve(e, incident)])
    say(
        f"Close {alert}, hand {incident} to {engineer}, and mark that incident as mitigated. Any "
        "order that works is fine.",
        f"Three things before I log off, in whatever order you need: close {alert}, make "
        f"{engineer} commander of {incident}, and record the incident as mitigated.",
        f"Could you get {alert} closed, {incident} transferred to {engineer}, and the same "
        "incident set to mitigated? You pick the order.",
        f"The fix is in. I want {alert} closed, {engineer} in charge of {incident}, and that "
        "incident showing as mitigated. Sequence it however it has to go.",
        f"My handover list, in no particular order: close {alert}; pass {incident} to "
        f"{engineer}; mark it mitigated.",
        f"Please close out {alert}, give {engineer} command of {incident} and log that incident "
        "as mitigated, in whichever order gets it all done.",
    )
    in_any_order(
        lambda: close_alert(alert),
        lambda: transfer_command(incident, engineer),
        lambda: mitigate_incident(incident),
    )


@world
def populate(scale: int) -> None:
    for n in range(4 * scale):
        group = n // 4 + 1
        team = Team(
            name=TEAM_NAMES[n % 4] if group == 1 else f"{TEAM_NAMES[n % 4]} {group}",
            callout_hourly_rate=Decimal(choose([42, 48, 55, 60, 64, 75])),
            max_shifts_per_month=choose([5, 5, 6]),
        )
        for holiday in some(HOLIDAY_OFFSETS, 4, 6):
            Holiday(name=holiday[0], day=today() + timedelta(days=holiday[1]), team=team)
        seed_components(team, TEAM_SYSTEMS[n % 4], "" if group == 1 else f"-{group}")
        seed_engineers(team)
        seed_rota(team, "duty_lead", "duty lead", [4, 5, 7], choose([10, 15]))
        seed_rota(team, "primary", "primary", [2, 2, 3], choose([5, 10]))
        seed_rota(team, "secondary", "secondary", [3, 3, 4], choose([15, 20, 30]))
        for engineer in team.engineers:
            seed_history(engineer)
            seed_callouts(engineer)
        for component in team.components:
            seed_loose_alerts(component)
