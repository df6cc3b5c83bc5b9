"""A cloud console in which signed-in engineers run virtual machines, attach and grow disks, take
and restore snapshots, adjust regional quotas and check their projects' usage charges.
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
    request,
    require,
    say,
    shuffled,
    tool,
    varies,
    world,
)

Role = Literal["junior", "senior", "lead"]
Jurisdiction = Literal["eu", "us"]
Architecture = Literal["x86", "arm"]
Environment = Literal["production", "staging", "development"]
Pricing = Literal["on_demand", "spot"]
MachineStatus = Literal["running", "stopped", "deleted"]
TicketKind = Literal["change_review", "capacity_review", "cost_review"]
BACKUP_DAYS = varies(7, 5, 10)
JUNIOR_CEILING = 32
SENIOR_CEILING = varies(48, 40, 56)
LEAD_CEILING = 96
SPOT_DISCOUNT = varies(60, 50, 70)
STALE_DAYS = varies(60, 45, 90)
CHANGE_REVIEW_DAYS = varies(2, 3)
CAPACITY_THRESHOLD = 24
CAPACITY_REVIEW_DAYS = varies(14, 7, 21)
REGIONS: list[tuple[str, str, Jurisdiction, int]] = [
    ("eu-central-1", "Frankfurt", "eu", 12),
    ("eu-west-1", "Dublin", "eu", 8),
    ("eu-north-1", "Stockholm", "eu", 5),
    ("us-east-1", "Ashburn", "us", 0),
    ("us-west-1", "Portland", "us", 4),
]
TYPES: list[tuple[str, Architecture, int, int, int, str, list[str]]] = [
    ("standard-2", "x86", 2, 8, 1, "0.10", []),
    ("standard-4", "x86", 4, 16, 2, "0.19", []),
    ("standard-8", "x86", 8, 32, 3, "0.38", []),
    ("standard-16", "x86", 16, 64, 4, "0.76", ["Stockholm"]),
    ("compute-4", "x86", 4, 8, 1, "0.16", ["Portland"]),
    ("compute-8", "x86", 8, 16, 2, "0.33", ["Stockholm", "Dublin"]),
    ("highmem-2", "x86", 2, 16, 2, "0.13", ["Stockholm"]),
    ("highmem-4", "x86", 4, 32, 3, "0.26", ["Frankfurt", "Portland"]),
    ("highmem-8", "x86", 8, 64, 4, "0.52", []),
    ("arm-2", "arm", 2, 8, 1, "0.08", []),
    ("arm-4", "arm", 4, 16, 2, "0.15", []),
    ("arm-8", "arm", 8, 32, 3, "0.31", ["Portland"]),
    ("arm-16", "arm", 16, 64, 4, "0.62", ["Dublin", "Portland"]),
]
FREEZES: list[tuple[str, str, int, int]] = [
    ("Ashburn", "Black Friday week", -1, 6),
    ("Dublin", "Black Friday week", 0, 6),
    ("Frankfurt", "Core network upgrade", -5, -1),
    ("Stockholm", "Black Friday weekend", 1, 6),
    ("Portland", "Storage migration", -21, -18),
    ("Frankfurt", "Year-end holidays", 27, 39),
    ("Ashburn", "Year-end holidays", 27, 39),
]
ROLES: list[Role] = ["junior", "senior", "lead", "senior", "junior", "lead", "senior"]
PRODUCTS = [
    "checkout",
    "search",
    "billing",
    "catalog",
    "identity",
    "shipping",
    "reviews",
    "analytics",
    "inventory",
    "messaging",
    "pricing",
    "loyalty",
]
FREE_DISKS = ["scratch", "import-buffer", "old-uploads", "reports-archive", "migration-temp"]
OPEN_WEEKS = [-22, -15, -8]
TICKET_KINDS: list[TicketKind] = ["change_review", "capacity_review", "cost_review"]
NEW_MACHINES = [
    "loadtest-1",
    "worker-2",
    "bastion",
    "indexer-1",
    "canary-1",
    "metrics-1",
    "cron-1",
    "queue-1",
]


class Engineer(Entity, id="ENG-#####"):
    name: str
    email: str = field(unique=True)
    role: Role
    on_call: bool = False
    projects: list[Project] = back("owner")


class Region(Entity, id="REG-###"):
    name: str = field(unique=True)
    city: str = field(unique=True)
    jurisdiction: Jurisdiction
    surcharge_percent: int = field(label="surcharge")

    def valid(self) -> bool:
        return self.surcharge_percent >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"the {self.city} region"]


class MachineType(Entity, id="TYP-####"):
    name: str = field(unique=True)
    architecture: Architecture
    vcpus: int = field(label="number of vCPUs")
    memory_gb: int = field(label="memory in GB")
    max_disks: int = field(label="maximum number of disks")
    hourly_price: Money = field(description="On demand, before any regional surcharge.")
    regions: list[Region] = field(description="Where the type is offered.")

    def valid(self) -> bool:
        return (
            self.vcpus > 0 and self.memory_gb > 0 and self.max_disks > 0 and self.hourly_price > 0
        )

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"the {self.name} type"]


class ChangeFreeze(Entity, id="FRZ-###"):
    region: Region
    reason: str
    first_day: date
    last_day: date

    def valid(self) -> bool:
        return self.first_day <= self.last_day


class Project(Entity, id="PRJ-#####", owner="owner"):
    owner: Engineer
    name: str
    environment: Environment
    eu_only: bool = field(default=False, label="EU-only setting")
    quotas: list[Quota] = back("project")
    machines: list[Machine] = back("project")
    disks: list[Disk] = back("project")
    tickets: list[Ticket] = back("project")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"the {self.name} project", f"my {self.environment} project"]


class Quota(Entity, id="QTA-#####", owner="project.owner"):
    project: Project
    region: Region
    vcpu_limit: int = field(label="vCPU limit")
    disk_limit_gb: int = field(label="disk limit in GB")

    def valid(self) -> bool:
        return self.vcpu_limit >= 0 and self.disk_limit_gb >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the vCPU quota of {self.project} in {self.region}",
            f"the {self.region.city} vCPU quota for {self.project}",
        ]


class Machine(Entity, id="VM-######", owner="project.owner"):
    project: Project
    name: str
    region: Region
    machine_type: MachineType
    pricing: Pricing
    protected: bool = field(default=False, label="deletion protection")
    status: MachineStatus = field(default="running", final=["deleted"])
    charges: list[UsageCharge] = back("machine")

    def mentions(self) -> list[str | Mention]:
        return [
            f"instance {self.id}",
            f"{self.name} in {self.project}",
            f"the {self.machine_type.name} VM in {self.project}",
            Mention(f"the stopped VM in {self.project}", when=self.status == "stopped"),
        ]


class Disk(Entity, id="DSK-######", owner="project.owner"):
    project: Project
    name: str
    region: Region
    size_gb: int = field(label="size in GB")
    attached_to: Machine | None = None
    status: Literal["active", "deleted"] = field(default="active", final=["deleted"])
    snapshots: list[Snapshot] = back("disk")

    def valid(self) -> bool:
        machine = self.attached_to
        return self.size_gb > 0 and (
            machine is None
            or (
                self.status == "active"
                and machine.project == self.project
                and machine.status != "deleted"
            )
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.name} disk in {self.project}",
            f"the {self.size_gb} GB disk in {self.project}",
            Mention(
                f"the largest unattached disk in {self.project}",
                when=self.status == "active" and self.attached_to is None,
                most=self.size_gb,
            ),
        ]


class Snapshot(Entity, id="SNP-#######", owner="disk.project.owner"):
    disk: Disk
    region: Region = field(description="Where the snapshot is stored.")
    taken_on: date = field(label="date taken")
    size_gb: int = field(label="size in GB")
    retain_until: date | None = field(
        default=None,
        label="retention date",
        description="The last day on which it must be kept, if any.",
    )
    status: Literal["ready", "deleted"] = field(default="ready", final=["deleted"])

    def valid(self) -> bool:
        return self.size_gb > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.taken_on} snapshot of {self.disk}",
            Mention(
                f"the newest remaining snapshot of {self.disk}",
                when=self.status == "ready",
                most=self.taken_on,
            ),
            Mention(
                f"the oldest remaining snapshot of {self.disk}",
                when=self.status == "ready",
                least=self.taken_on,
            ),
        ]


class UsageCharge(Entity, id="CHG-#######", owner="machine.project.owner"):
    machine: Machine
    week_starting: date
    billed_type: MachineType = field(
        description="The type that the machine had in that week, which may not be its present one."
    )
    hours: int = field(description="The metered hours that it ran in that week.")
    amount: Money
    status: Literal["open", "invoiced"] = field(default="open", final=["invoiced"])

    def valid(self) -> bool:
        return 1 <= self.hours <= 168 and self.amount > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the charge on {self.machine} for the week starting {self.week_starting}",
            f"the {self.amount} charge on {self.machine}",
            Mention(f"the latest weekly charge on {self.machine}", most=self.week_starting),
        ]


class Ticket(Entity, id="TKT-######", owner="project.owner"):
    project: Project
    kind: TicketKind
    due_on: date = field(label="due date")
    status: Literal["open", "closed"] = field(default="open", final=["closed"])
    note: Note | None = None

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"the open {self.kind} ticket on {self.project}", when=self.status == "open"),
            f"my {self.kind} ticket due on {self.due_on}",
            Mention(
                "my open ticket with the earliest due date",
                when=self.status == "open",
                least=self.due_on,
            ),
        ]


SERVICE = Service(
    name="cloud_console",
    now=datetime(2026, 11, 24, 10),
    user=Engineer,
    currency="$",
    signed_in=True,
)

OWN_PROJECT = Rule(
    "Add to or change a project's machines, disks, snapshots, quotas, charges and tickets only "
    "if the caller owns that project."
)
VCPU_QUOTA = Rule(
    "Creating or starting a machine, resizing a running one, or setting a vCPU limit cannot "
    "leave the total vCPUs of a project's running machines in a region above its vCPU limit "
    "there. Stopped machines do not count.",
    enforced=True,
)
DISK_QUOTA = Rule(
    "Growing a disk or restoring a snapshot cannot leave the total size of a project's active "
    "disks in a region, attached or not, above its disk limit there. Snapshots do not count.",
    enforced=True,
)
TYPE_OFFERED = Rule(
    "A machine can be created with, or resized to, a type only if that type is offered in the "
    "machine's region.",
    enforced=True,
)
PROTECTED = Rule("A machine cannot be deleted while its deletion protection is on.", enforced=True)
SAME_ARCHITECTURE = Rule(
    "A machine may be resized only to a type of the same architecture as its present one."
)
DISK_SLOTS = Rule(
    "Attaching a disk or resizing a machine may not leave the machine with more attached disks "
    "than its type's maximum."
)
SAME_REGION = Rule("A disk may be attached only to a machine in the disk's own region.")
NO_SPOT_IN_PRODUCTION = Rule("A spot machine may not be created in a production project.")
FREEZE = Rule(
    "While a change freeze in a region covers today, its first and last days included, a "
    "production project's machine in that region may be stopped, resized or deleted only by an "
    "engineer who is on call. Other changes are not affected."
)
UNPROTECT_ROLE = Rule(
    "Deletion protection may be turned off only by a lead in a production project, and only by "
    "a senior or a lead in any other project. An owner of any role may turn it on."
)
BACKUP_FIRST = Rule(
    "Except in a development project, a disk may be deleted only if it has a ready snapshot "
    f"taken at most {BACKUP_DAYS} days before today."
)
RESIDENCY = Rule(
    "A new snapshot of a disk in an EU-only project may be stored only in a region whose "
    "jurisdiction is eu."
)
RETENTION = Rule("A snapshot may not be deleted if its retention date is today or later.")
QUOTA_CEILING = Rule(
    f"A vCPU limit may be raised to at most {JUNIOR_CEILING} by a junior, {SENIOR_CEILING} by a "
    f"senior, or {LEAD_CEILING} by a lead. Lowering one is not affected."
)
RIGHT_AMOUNT = Rule(
    "A usage charge may be corrected only to its right amount: its hours times its billed "
    "type's hourly price, increased by the surcharge percentage of the machine's region, and "
    f"then reduced by {SPOT_DISCOUNT}% for a spot machine. Round once, at the end, to the "
    "nearest cent, with half a cent going up."
)
STALE_SNAPSHOTS = Rule(
    f"A ready snapshot is stale if it was taken more than {STALE_DAYS} days before today, has no "
    "retention date of today or later, and its disk, deleted or not, has another ready snapshot "
    "taken on a later day. A clean-up of snapshots deletes the stale ones and no others."
)
CHANGE_REVIEW = Rule(
    "After stopping, resizing or deleting a production project's machine, open 1 change review "
    f"ticket on that project, due {CHANGE_REVIEW_DAYS} days after today, unless it already has "
    "an open change review."
)
CAPACITY_REVIEW = Rule(
    f"After setting a vCPU limit, up or down, to more than {CAPACITY_THRESHOLD}, open 1 capacity "
    f"review ticket on that project, due {CAPACITY_REVIEW_DAYS} days after today, unless it "
    "already has an open capacity review."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def snapshots_in(project: Project) -> list[Snapshot]:
    return [s for d in project.disks for s in d.snapshots]


def charges_in(project: Project) -> list[UsageCharge]:
    return [c for m in project.machines for c in m.charges]


def disks_on(machine: Machine) -> list[Disk]:
    return [d for d in machine.project.disks if d.attached_to == machine]


def vcpus_used(project: Project, region: Region) -> int:
    return sum(
        [
            m.machine_type.vcpus
            for m in project.machines
            if m.region == region and m.status == "running"
        ]
    )


def vcpus_free(project: Project, region: Region) -> int:
    return sum([q.vcpu_limit for q in project.quotas if q.region == region]) - vcpus_used(
        project, region
    )


def storage_used(project: Project, region: Region) -> int:
    return sum([d.size_gb for d in project.disks if d.region == region and d.status == "active"])


def storage_free(project: Project, region: Region) -> int:
    return sum([q.disk_limit_gb for q in project.quotas if q.region == region]) - storage_used(
        project, region
    )


def is_frozen(machine: Machine) -> bool:
    return machine.project.environment == "production" and any(
        f.region == machine.region and f.first_day <= today() <= f.last_day
        for f in ChangeFreeze.all()
    )


def may_unprotect(engineer: Engineer, project: Project) -> bool:
    return engineer.role == "lead" or (
        engineer.role == "senior" and project.environment != "production"
    )


def quota_ceiling(engineer: Engineer) -> int:
    if engineer.role == "lead":
        return LEAD_CEILING
    return SENIOR_CEILING if engineer.role == "senior" else JUNIOR_CEILING


def is_backed_up(disk: Disk) -> bool:
    return any(
        s.status == "ready" and (today() - s.taken_on).days <= BACKUP_DAYS for s in disk.snapshots
    )


def is_retained(snapshot: Snapshot) -> bool:
    return snapshot.retain_until is not None and snapshot.retain_until >= today()


def usage_price(machine: Machine, machine_type: MachineType, hours: int) -> Decimal:
    amount = Decimal(
        machine_type.hourly_price * hours * (100 + machine.region.surcharge_percent) / 100
    )
    if machine.pricing == "spot":
        amount = amount * (100 - SPOT_DISCOUNT) / 100
    return amount.quantize(Decimal("0.01"), "ROUND_HALF_UP")


def right_amount(charge: UsageCharge) -> Decimal:
    return usage_price(charge.machine, charge.billed_type, charge.hours)


def wrong_price(machine: Machine, machine_type: MachineType, hours: int) -> Decimal:
    right = usage_price(machine, machine_type, hours)
    plain = Decimal(machine_type.hourly_price * hours)
    slips = [
        plain,
        (plain * (100 + machine.region.surcharge_percent) / 100).quantize(Decimal("0.01")),
        usage_price(machine, machine.machine_type, hours),
        usage_price(machine, machine_type, 168),
        usage_price(machine, machine_type, hours + 24),
    ]
    return choose([a for a in slips if abs(a - right) >= Decimal("0.05")])


def seed_charges(machine: Machine, types: list[MachineType]) -> None:
    earlier = machine.machine_type
    if chance(25):
        earlier = choose([t for t in types if t.architecture == machine.machine_type.architecture])
    for week in ([-29] if chance(30) else []) + OPEN_WEEKS:
        billed = machine.machine_type if week == -8 else earlier
        steady = machine.project.environment == "production" and machine.status == "running"
        hours = choose([168, 168, 168, 166, 151] if steady else [18, 40, 45, 60, 96, 120, 168])
        amount = (
            wrong_price(machine, billed, hours)
            if week != -29 and chance(7)
            else usage_price(machine, billed, hours)
        )
        UsageCharge(
            machine=machine,
            week_starting=day_at(week),
            billed_type=billed,
            hours=hours,
            amount=amount,
            status="invoiced" if week == -29 else "open",
        )


def seed_disk(project: Project, name: str, region: Region, machine: Machine | None) -> Disk:
    disk = Disk(
        project=project,
        name=name,
        region=region,
        size_gb=choose([50, 100, 100, 200, 250, 500]),
        attached_to=machine,
    )
    ages: list[int] = []
    if chance(50):
        ages.append(choose([1, 2, 3, BACKUP_DAYS, BACKUP_DAYS]))
    if chance(50):
        ages.append(choose([BACKUP_DAYS + 1, 14, 23, 35]))
    if chance(30):
        ages.append(choose([STALE_DAYS, STALE_DAYS + 1, STALE_DAYS + 26]))
    for age in ages:
        home = region
        if chance(20):
            home = choose(
                [r for r in Region.all() if r.jurisdiction == "eu" or not project.eu_only]
            )
        snapshot = Snapshot(disk=disk, region=home, taken_on=day_at(-age), size_gb=disk.size_gb)
        if age > 20 and disk.size_gb >= 200 and 23 not in ages and 35 not in ages and chance(40):
            snapshot.size_gb = disk.size_gb - 100
        if chance(45 if project.environment == "production" else 18):
            snapshot.retain_until = day_at(
                choose([0, 7, 37, 90] if age <= 3 else [-3, -1, 0, 7, 37, 90])
            )
    return disk


def seed_project(
    owner: Engineer, name: str, environment: Environment, regions: list[Region], eu_only: bool
) -> None:
    project = Project(owner=owner, name=name, environment=environment, eu_only=eu_only)
    production = environment == "production"
    offered = [[t for t in MachineType.all() if r in t.regions and t.vcpus <= 8] for r in regions]
    role = choose(["api", "web", "app"])
    names = [
        f"{role}-1",
        f"{role}-2",
        "db-1",
        choose(["worker-1", "cache-1", "batch-1"]),
        choose(["db-replica", f"{role}-3"]),
    ]
    idle = choose([1, 3])
    for k, label in enumerate(names):
        place = 1 if k == 4 else 0
        machine = Machine(
            project=project,
            name=label,
            region=regions[place],
            machine_type=choose(offered[place]),
            pricing="spot" if not production and k != 2 and chance(45) else "on_demand",
            protected=chance(75 if k == 2 else 35 if production else 15),
            status="stopped" if k == idle or (k == 4 and chance(40)) else "running",
        )
        seed_charges(machine, offered[place])
        if k == 2 or chance(55):
            seed_disk(project, f"{label}-data", machine.region, machine)
            if machine.machine_type.max_disks >= 2 and chance(75 if k == 2 else 20):
                seed_disk(project, f"{label}-logs", machine.region, machine)
    for k, label in enumerate(shuffled(FREE_DISKS)[:2]):
        seed_disk(project, label, regions[1] if k == 1 and chance(50) else regions[0], None)
    for region in regions:
        wanted = vcpus_used(project, region) + choose([0, 2, 4, 8, 8, 12, 16])
        Quota(
            project=project,
            region=region,
            vcpu_limit=min(max((wanted + 3) // 4 * 4, 8), quota_ceiling(owner)),
            disk_limit_gb=(storage_used(project, region) + 99) // 100 * 100
            + choose([100, 100, 200, 300, 500]),
        )
    for kind in TICKET_KINDS:
        if kind == "change_review" and not production:
            continue
        if chance(28):
            Ticket(
                project=project,
                kind=kind,
                due_on=day_at(choose([-1, 0, 1] if kind == "change_review" else [-4, 1, 3, 6])),
            )
        if chance(20):
            Ticket(
                project=project, kind=kind, due_on=day_at(-choose([11, 19, 33])), status="closed"
            )


def machines_of(engineer: Engineer) -> list[Machine]:
    return [m for p in engineer.projects for m in p.machines if m.status != "deleted"]


def running_of(engineer: Engineer) -> list[Machine]:
    return [m for m in machines_of(engineer) if m.status == "running"]


def disks_of(engineer: Engineer) -> list[Disk]:
    return [d for p in engineer.projects for d in p.disks if d.status == "active"]


def free_disks_of(engineer: Engineer) -> list[Disk]:
    return [d for d in disks_of(engineer) if d.attached_to is None]


def ready_snapshots_of(engineer: Engineer) -> list[Snapshot]:
    return [s for p in engineer.projects for s in snapshots_in(p) if s.status == "ready"]


def quotas_of(engineer: Engineer) -> list[Quota]:
    return [q for p in engineer.projects for q in p.quotas]


def has_open(project: Project, kind: TicketKind) -> bool:
    return any(t.kind == kind and t.status == "open" for t in project.tickets)


def can_become(machine: Machine, machine_type: MachineType) -> bool:
    return (
        machine_type != machine.machine_type
        and machine.region in machine_type.regions
        and machine_type.architecture == machine.machine_type.architecture
        and len(disks_on(machine)) <= machine_type.max_disks
        and (
            machine.status != "running"
            or machine_type.vcpus - machine.machine_type.vcpus
            <= vcpus_free(machine.project, machine.region)
        )
    )


def is_wrong(charge: UsageCharge) -> bool:
    return charge.status == "open" and charge.amount != right_amount(charge)


def is_stale(snapshot: Snapshot) -> bool:
    return (
        snapshot.status == "ready"
        and (today() - snapshot.taken_on).days > STALE_DAYS
        and not is_retained(snapshot)
        and any(
            s.status == "ready" and s.taken_on > snapshot.taken_on for s in snapshot.disk.snapshots
        )
    )


def plant_usage(user: Engineer, size: int) -> None:
    project = choose([p for p in user.projects if p.environment != "production"])
    count = max(size, 3)
    made = 0
    while made < count:
        region = choose(project.quotas).region
        offered = [t for t in MachineType.all() if region in t.regions and t.vcpus <= 8]
        machine = Machine(
            project=project,
            name=f"ci-runner-{len(project.machines) + 1}",
            region=region,
            machine_type=choose(offered),
            pricing="spot" if chance(55) else "on_demand",
            status="deleted",
        )
        earlier = machine.machine_type
        if made == 0 or chance(30):
            earlier = choose(
                [t for t in offered if t.architecture == machine.machine_type.architecture]
            )
        for week in OPEN_WEEKS[: count - made]:
            billed = machine.machine_type if week == OPEN_WEEKS[2] else earlier
            hours = choose([10, 12, 20, 25, 30, 40, 50])
            amount = usage_price(machine, billed, hours)
            if made == 0 or (made > 2 and chance(5)):
                amount = wrong_price(machine, billed, hours)
            elif made == 2 or (made > 2 and chance(2)):
                amount = usage_price(machine, billed, hours - 5)
            UsageCharge(
                machine=machine,
                week_starting=day_at(week),
                billed_type=billed,
                hours=hours,
                amount=amount,
            )
            made = made + 1


def plant_snapshots(user: Engineer, size: int) -> None:
    project = choose(user.projects)
    disks = shuffled([d for d in project.disks if d.status == "active"])
    retired = Disk(
        project=project, name="legacy-data", region=disks[0].region, size_gb=100, status="deleted"
    )
    for n in range(max(size, 4)):
        disk = disks[0] if n < 3 else disks[n % len(disks)]
        old = STALE_DAYS + 2 + n // len(disks) * 3
        age = 4 + n // len(disks) % (STALE_DAYS - 4)
        retain_until: date | None = None
        removed = False
        if n == 0:
            age = STALE_DAYS + 1
        elif n == 1:
            age = STALE_DAYS + 30
            retain_until = day_at(-choose([1, 6]))
        elif n == 2:
            age = STALE_DAYS
        elif n == 3:
            disk = retired
            age = STALE_DAYS + 40
        elif chance(8):
            age = old
            retain_until = day_at(-choose([1, 3, 12])) if chance(45) else None
        elif chance(35):
            age = old
            retain_until = day_at(choose([0, 0, 7, 37, 90]))
        elif chance(20):
            age = old
            removed = True
        sizes = [s.size_gb for s in disk.snapshots if s.taken_on >= day_at(-age)]
        Snapshot(
            disk=disk,
            region=disk.region,
            taken_on=day_at(-age),
            size_gb=min([disk.size_gb] + sizes),
            retain_until=retain_until,
            status="deleted" if removed else "ready",
        )


@tool
def get_engineer(engineer: Engineer) -> Engineer:
    """Get an engineer, with their role and whether they are on call."""
    return engineer


@tool
def list_regions() -> list[Region]:
    """List the regions, with their cities, jurisdictions and surcharges."""
    return Region.all()


@tool
def list_machine_types() -> list[MachineType]:
    """List the machine types, with their sizes, prices and the regions that offer them."""
    return MachineType.all()


@tool
def list_freezes() -> list[ChangeFreeze]:
    """List the change freezes in all regions: past, present and planned."""
    return ChangeFreeze.all()


@tool
def list_projects(engineer: Engineer) -> list[Project]:
    """List the projects that an engineer owns."""
    return engineer.projects


@tool
def get_project(project: Project) -> Project:
    """Get a project by its id."""
    return project


@tool
def list_quotas(project: Project) -> list[Quota]:
    """List a project's quotas, one for each region that it is set up in."""
    return project.quotas


@tool
def list_machines(project: Project) -> list[Machine]:
    """List a project's virtual machines: running, stopped and deleted."""
    return project.machines


@tool
def get_machine(machine: Machine) -> Machine:
    """Get a virtual machine by its id."""
    return machine


@tool
def list_disks(project: Project) -> list[Disk]:
    """List a project's data disks, active and deleted. Boot volumes are part of their machines, and
    count towards no limit.
    """
    return project.disks


@tool
def list_snapshots(project: Project) -> list[Snapshot]:
    """List the snapshots of all of a project's disks, ready and deleted."""
    return snapshots_in(project)


@tool
def list_charges(project: Project) -> list[UsageCharge]:
    """List a project's usage charges, open and invoiced. Each is for one machine in one week."""
    return charges_in(project)


@tool
def list_tickets(project: Project) -> list[Ticket]:
    """List a project's review tickets, open and closed."""
    return project.tickets


@tool
def create_machine(
    project: Project, name: str, region: Region, machine_type: MachineType, pricing: Pricing
) -> Machine:
    """Create a virtual machine. It starts running at once, with no data disks and with deletion
    protection off.

    Args:
        project: The project.
        name: Its name, as the user gives it, which no other live machine in the project may have.
        region: A region in which the project has a quota.
        machine_type: Its type.
        pricing: How it is billed.
    """
    text = name.strip()
    require(1 <= len(text) <= 63, "The name must have from 1 to 63 characters.")
    require(
        not any(m.status != "deleted" and m.name.lower() == text.lower() for m in project.machines),
        "The project already has a machine with that name.",
    )
    require(
        any(q.region == region for q in project.quotas), "The project is not set up in that region."
    )
    OWN_PROJECT.check(project.owner == caller())
    TYPE_OFFERED.check(region in machine_type.regions)
    VCPU_QUOTA.check(machine_type.vcpus <= vcpus_free(project, region))
    NO_SPOT_IN_PRODUCTION.check(pricing != "spot" or project.environment != "production")
    return Machine(
        project=project, name=text, region=region, machine_type=machine_type, pricing=pricing
    )


@tool
def start_machine(machine: Machine) -> Machine:
    """Start a stopped machine."""
    require(machine.status == "stopped", "That machine is not stopped.")
    OWN_PROJECT.check(machine.project.owner == caller())
    VCPU_QUOTA.check(machine.machine_type.vcpus <= vcpus_free(machine.project, machine.region))
    machine.status = "running"
    return machine


@tool
def stop_machine(machine: Machine) -> Machine:
    """Stop a running machine. Its disks stay attached. Use it only when the user asks for that,
    never to make room for something else. It opens no ticket.
    """
    require(machine.status == "running", "That machine is not running.")
    OWN_PROJECT.check(machine.project.owner == caller())
    FREEZE.check(caller().on_call or not is_frozen(machine))
    machine.status = "stopped"
    return machine


@tool
def resize_machine(machine: Machine, machine_type: MachineType) -> Machine:
    """Change a machine's type. A running machine reboots by itself and keeps running, and a stopped
    one stays stopped. It opens no ticket.
    """
    require(machine.status != "deleted", "That machine has been deleted.")
    require(machine_type != machine.machine_type, "The machine is already of that type.")
    OWN_PROJECT.check(machine.project.owner == caller())
    TYPE_OFFERED.check(machine.region in machine_type.regions)
    SAME_ARCHITECTURE.check(machine_type.architecture == machine.machine_type.architecture)
    DISK_SLOTS.check(len(disks_on(machine)) <= machine_type.max_disks)
    if machine.status == "running":
        VCPU_QUOTA.check(
            machine_type.vcpus - machine.machine_type.vcpus
            <= vcpus_free(machine.project, machine.region)
        )
    FREEZE.check(caller().on_call or not is_frozen(machine))
    machine.machine_type = machine_type
    return machine


@tool
def delete_machine(machine: Machine) -> Machine:
    """Delete a running or stopped machine for good. Its data disks are detached automatically and
    kept, and its charges stand. It opens no ticket.
    """
    require(machine.status != "deleted", "That machine has already been deleted.")
    OWN_PROJECT.check(machine.project.owner == caller())
    PROTECTED.check(not machine.protected)
    FREEZE.check(caller().on_call or not is_frozen(machine))
    for disk in disks_on(machine):
        disk.attached_to = None
    machine.status = "deleted"
    return machine


@tool
def set_protection(machine: Machine, protected: bool) -> Machine:
    """Turn a machine's deletion protection on or off. Use it only when the user asks for that
    itself, never to get a deletion through.
    """
    require(machine.status != "deleted", "That machine has been deleted.")
    require(protected != machine.protected, "The machine already has that setting.")
    OWN_PROJECT.check(machine.project.owner == caller())
    UNPROTECT_ROLE.check(protected or may_unprotect(caller(), machine.project))
    machine.protected = protected
    return machine


@tool
def attach_disk(disk: Disk, machine: Machine) -> Disk:
    """Attach an unattached disk to a running or stopped machine of the same project."""
    require(disk.status == "active", "That disk has been deleted.")
    require(disk.attached_to is None, "That disk is already attached.")
    require(machine.status != "deleted", "That machine has been deleted.")
    require(machine.project == disk.project, "The disk and the machine are in different projects.")
    OWN_PROJECT.check(disk.project.owner == caller())
    SAME_REGION.check(disk.region == machine.region)
    DISK_SLOTS.check(len(disks_on(machine)) < machine.machine_type.max_disks)
    disk.attached_to = machine
    return disk


@tool
def detach_disk(disk: Disk) -> Disk:
    """Detach a disk from its machine, which need not be stopped, and keep the disk. Use it only
    when the user asks for that.
    """
    require(disk.attached_to is not None, "That disk is not attached.")
    OWN_PROJECT.check(disk.project.owner == caller())
    disk.attached_to = None
    return disk


@tool
def grow_disk(disk: Disk, size_gb: int) -> Disk:
    """Make a disk larger, whether or not it is attached.

    Args:
        disk: The disk.
        size_gb: Its whole new size in GB, not the increase.
    """
    require(disk.status == "active", "That disk has been deleted.")
    require(
        disk.size_gb < size_gb <= 64000,
        "The new size must be more than the present one and at most 64000 GB.",
    )
    OWN_PROJECT.check(disk.project.owner == caller())
    DISK_QUOTA.check(size_gb - disk.size_gb <= storage_free(disk.project, disk.region))
    disk.size_gb = size_gb
    return disk


@tool
def delete_disk(disk: Disk) -> Disk:
    """Delete an unattached disk for good. Its snapshots are kept."""
    require(disk.status == "active", "That disk has already been deleted.")
    require(disk.attached_to is None, "That disk is still attached.")
    OWN_PROJECT.check(disk.project.owner == caller())
    BACKUP_FIRST.check(disk.project.environment == "development" or is_backed_up(disk))
    disk.status = "deleted"
    return disk


@tool
def take_snapshot(disk: Disk, region: Region) -> Snapshot:
    """Take a snapshot of a disk. It is ready at once, and has no retention date. Use it only when
    the user asks for a snapshot.

    Args:
        disk: The disk, attached or not.
        region: Where to store it. The project needs no quota there.
    """
    require(disk.status == "active", "That disk has been deleted.")
    OWN_PROJECT.check(disk.project.owner == caller())
    RESIDENCY.check(not disk.project.eu_only or region.jurisdiction == "eu")
    return Snapshot(disk=disk, region=region, taken_on=today(), size_gb=disk.size_gb)


@tool
def restore_snapshot(snapshot: Snapshot, name: str) -> Disk:
    """Restore a ready snapshot to a new, unattached disk of the snapshot's size. The new disk is in
    the project and region of the source disk, wherever the snapshot is stored.

    Args:
        snapshot: The snapshot.
        name: The new disk's name, as the user gives it, which no other active disk in the project
            may have.
    """
    project = snapshot.disk.project
    region = snapshot.disk.region
    text = name.strip()
    require(snapshot.status == "ready", "That snapshot has been deleted.")
    require(1 <= len(text) <= 63, "The name must have from 1 to 63 characters.")
    require(
        not any(d.status == "active" and d.name.lower() == text.lower() for d in project.disks),
        "The project already has a disk with that name.",
    )
    OWN_PROJECT.check(project.owner == caller())
    DISK_QUOTA.check(snapshot.size_gb <= storage_free(project, region))
    return Disk(project=project, name=text, region=region, size_gb=snapshot.size_gb)


@tool
def delete_snapshot(snapshot: Snapshot) -> Snapshot:
    """Delete a snapshot for good."""
    require(snapshot.status == "ready", "That snapshot has already been deleted.")
    OWN_PROJECT.check(snapshot.disk.project.owner == caller())
    RETENTION.check(not is_retained(snapshot))
    snapshot.status = "deleted"
    return snapshot


@tool
def set_vcpu_quota(quota: Quota, vcpu_limit: int) -> Quota:
    """Raise or lower a project's vCPU limit in a region. Use it only when the user asks for that,
    never to get another change through. It opens no ticket.

    Args:
        quota: The project's quota for that region.
        vcpu_limit: The whole new limit, not the difference.
    """
    require(0 <= vcpu_limit <= 10000, "The limit must be from 0 to 10000.")
    require(vcpu_limit != quota.vcpu_limit, "The quota already has that limit.")
    OWN_PROJECT.check(quota.project.owner == caller())
    QUOTA_CEILING.check(vcpu_limit < quota.vcpu_limit or vcpu_limit <= quota_ceiling(caller()))
    VCPU_QUOTA.check(vcpus_used(quota.project, quota.region) <= vcpu_limit)
    quota.vcpu_limit = vcpu_limit
    return quota


@tool
def correct_charge(charge: UsageCharge, amount: Money) -> UsageCharge:
    """Correct the amount of an open usage charge. Its hours and billed type stay as they are. An
    invoiced charge cannot be changed.

    Args:
        charge: The charge.
        amount: Its whole new amount, not the difference.
    """
    require(charge.status == "open", "That charge has been invoiced.")
    require(Decimal("0.01") <= amount <= 1000000, "The amount must be from 0.01 to 1000000.")
    require(amount != charge.amount, "The charge is already for that amount.")
    OWN_PROJECT.check(charge.machine.project.owner == caller())
    RIGHT_AMOUNT.check(amount == right_amount(charge))
    charge.amount = amount
    return charge


@tool
def open_ticket(
    project: Project, kind: TicketKind, due_on: date, note: Note | None = None
) -> Ticket:
    """Open a review ticket on a project, due today or within a year."""
    require(0 <= (due_on - today()).days <= 365, "The due date must be today or within a year.")
    OWN_PROJECT.check(project.owner == caller())
    return Ticket(project=project, kind=kind, due_on=due_on, note=note)


@tool
def close_ticket(ticket: Ticket) -> Ticket:
    """Close an open review ticket."""
    require(ticket.status == "open", "That ticket is already closed.")
    OWN_PROJECT.check(ticket.project.owner == caller())
    ticket.status = "closed"
    return ticket


@duty(CHANGE_REVIEW, after=[stop_machine, resize_machine, delete_machine])
def review_change(machine: Machine) -> None:
    project = machine.project
    if project.environment == "production" and not has_open(project, "change_review"):
        open_ticket(project, "change_review", day_at(CHANGE_REVIEW_DAYS))


@duty(CAPACITY_REVIEW, after=set_vcpu_quota)
def review_capacity(quota: Quota) -> None:
    if quota.vcpu_limit > CAPACITY_THRESHOLD and not has_open(quota.project, "capacity_review"):
        open_ticket(quota.project, "capacity_review", day_at(CAPACITY_REVIEW_DAYS))


@request
def spin_up(user: Engineer) -> None:
    project = choose(user.projects)
    region = choose(project.quotas).region
    room = vcpus_free(project, region)
    machine_type = choose(
        [t for t in MachineType.all() if t.vcpus <= room] if chance(75) else MachineType.all()
    )
    pricing: Pricing = "spot" if chance(40) else "on_demand"
    name = choose([w for w in NEW_MACHINES if all(m.name != w for m in project.machines)])
    say(
        f'Spin up a VM called "{name}" in {project}, using {machine_type} in {region}, with '
        f"{pricing} pricing. That exact spec or nothing.",
        f'I need a new machine in {project}. Name it "{name}", put it in {region}, and use '
        f"{machine_type} at {pricing} pricing, with no substitutions.",
        f'New instance, exactly as follows: "{name}", {project}, {region}, {machine_type}, '
        f"{pricing}.",
        f'Could you create "{name}" on {machine_type} in {region} for {project}? It should be '
        f"billed as {pricing}. If that is not possible as stated, skip it.",
        f'Please launch {machine_type} in {region} under {project}, named "{name}", on {pricing} '
        "pricing. No other type, region or pricing will do.",
        f'We need one more box in {project}. Provision "{name}" in {region} as {machine_type}, '
        f"{pricing}, and do not vary any of that.",
    )
    create_machine(project, name, region, machine_type, pricing)


@request
def power_on(user: Engineer) -> None:
    machine = choose([m for m in machines_of(user) if m.status == "stopped"])
    say(
        f"Start {machine}, please, at its present size.",
        f"Could you power {machine} back on as it is?",
        f"I need {machine} running again for a test. Just boot it.",
        f"Bring {machine} up, without reconfiguring it.",
        f"Traffic is picking up, so fire up {machine} as currently configured.",
        f"Can you get {machine} started? Don't resize anything for it.",
    )
    start_machine(machine)


@request
def power_off(user: Engineer) -> None:
    machine = choose(running_of(user))
    say(
        f"Stop {machine}, please.",
        f"Could you shut down {machine}? Don't delete it.",
        f"I've drained the traffic from {machine}, so power it off.",
        f"Halt {machine} for now. I'll bring it back later.",
        f"Nothing is using {machine} this week. Turn it off to save some money.",
        f"I need {machine} stopped while I look into a fault.",
    )
    stop_machine(machine)


@request(alone=True)
def power_off_all(user: Engineer) -> None:
    project = choose(user.projects)
    say(
        f"Stop every running VM in {project} that you can, in all regions, and skip any you can't.",
        f"We have a maintenance window for {project}. Shut down as many of its machines as "
        "possible, without deleting any.",
        f"Could you power off everything that's up in {project}? If one can't be stopped right "
        "now, leave it running.",
        f"I'm taking {project} offline. Halt whichever of its instances can be halted today.",
        f"Bulk stop on {project}, please: all running machines, as far as possible.",
        f"Traffic has moved off {project}, so turn off each of its VMs that you're able to, "
        "databases included.",
    )
    for machine in project.machines:
        if machine.status == "running":
            attempt(stop_machine, machine)


@request
def change_type(user: Engineer) -> None:
    machine = choose(machines_of(user))
    others = [t for t in MachineType.all() if t != machine.machine_type]
    kin = [t for t in others if t.architecture == machine.machine_type.architecture]
    if len(disks_on(machine)) >= 2 and chance(40):
        kin = [t for t in kin if t.max_disks <= 2]
    machine_type = choose(kin if chance(82) else others)
    say(
        f"Resize {machine} to {machine_type}, in place and with its disks left as they are.",
        f"Could you change {machine} over to {machine_type}? Only that type, and don't rebuild it.",
        f"I've looked at the load graphs, and {machine} should be on {machine_type}. Just resize "
        "it.",
        f"Switch the machine type of {machine} to {machine_type}, please. No other changes to it.",
        f"Can {machine} be moved to {machine_type} as it stands? If so, go ahead.",
        f"Resize request for {machine}: {machine_type}, or else leave it alone.",
    )
    resize_machine(machine, machine_type)


@request
def retire_machine(user: Engineer) -> None:
    machine = choose(machines_of(user))
    say(
        f"Delete {machine}, and keep any data disks it has.",
        f"We've decommissioned the service on {machine}. Could you delete the VM as it stands?",
        f"Terminate {machine} for good, please. Only the VM, not its disks.",
        f"I'm done with {machine}. Delete it, or if you can't, leave it exactly as it is.",
        f"Please remove {machine} permanently, without changing its settings first.",
        f"Tear down {machine}; I'll deal with any leftover disks myself.",
    )
    delete_machine(machine)


@request
def delete_or_stop(user: Engineer) -> None:
    machine = choose([m for m in running_of(user) if user.on_call or not is_frozen(m)])
    say(
        f"Delete {machine}. If that can't be done as it stands, just stop it.",
        f"I want {machine} gone, but failing that, powered off. Don't change its settings.",
        f"Could you terminate {machine}, or shut it down if anything blocks the deletion?",
        f"We shouldn't be paying for {machine} any more. Delete the VM if you can, and otherwise "
        "halt it.",
        f"Try deleting {machine} as it is. If that won't go through, stopping it will do for now.",
        f"Please tear down {machine}, keeping any disks. Should that not be possible right now, "
        "turn it off instead.",
    )
    if not attempt(delete_machine, machine):
        stop_machine(machine)


@request
def toggle_protection(user: Engineer) -> None:
    machine = choose(
        [m for m in machines_of(user) if m.protected] if chance(55) else machines_of(user)
    )
    state = "off" if machine.protected else "on"
    say(
        f"Turn deletion protection {state} for {machine}.",
        f"Could you switch {state} the deletion protection on {machine}?",
        f"After reviewing our setup, I want {machine} to have deletion protection {state}.",
        f"Settings change for {machine}: deletion protection {state}.",
        f"Please set deletion protection to {state} for {machine}. That's all for that VM.",
        f"Our config says deletion protection should be {state} for {machine}. Can you make it so?",
    )
    set_protection(machine, state == "on")


@request
def mount_disk(user: Engineer) -> None:
    disk = choose(free_disks_of(user))
    live = [m for m in disk.project.machines if m.status != "deleted"]
    machine = choose([m for m in live if m.region == disk.region] if chance(65) else live)
    say(
        f"Attach {disk} to {machine}, without resizing or detaching anything.",
        f"Could you hook {disk} up to {machine} as they both stand?",
        f"I need to read some files off {disk} from {machine}. Please attach that very disk, and "
        "change nothing else on the VM.",
        f"Add {disk} to {machine}, please. Keep the VM's type and its other disks as they are.",
        f"Can {machine} take {disk} as it's configured now? If so, attach it.",
        f"Just an attach, please: {disk} onto {machine}.",
    )
    attach_disk(disk, machine)


@request
def unmount_disk(user: Engineer) -> None:
    disk = choose([d for d in disks_of(user) if d.attached_to is not None])
    say(
        f"Detach {disk} from its VM, and keep the data.",
        f"I've unmounted {disk} in the OS. Could you detach it?",
        f"Please take {disk} off the machine it's on. Don't delete it.",
        f"Free up {disk} by detaching it; I'll reuse it later.",
        f"I'd like {disk} disconnected from its instance.",
        f"Can you leave {disk} unattached for now? It doesn't need to be on that VM any more.",
    )
    detach_disk(disk)


@request
def more_space(user: Engineer) -> None:
    disk = choose(disks_of(user))
    extra = choose([50, 50, 100, 100, 150, 200, 250, 400])
    say(
        f"Add exactly {extra} GB to {disk}.",
        f"We're running low on {disk}. Could you grow it by {extra} GB? All of that or nothing.",
        f"Please make {disk} {extra} GB bigger than it is now, without deleting anything.",
        f"I need another {extra} GB on {disk} for an import. A smaller increase is no use.",
        f"Expand {disk} by {extra} GB, please, or leave it if that can't be done.",
        f"Can {disk} be enlarged by a full {extra} GB? If so, go ahead.",
    )
    grow_disk(disk, disk.size_gb + extra)


@request
def scrap_disk(user: Engineer) -> None:
    disk = choose(free_disks_of(user))
    say(
        f"Delete {disk}. Don't take or remove any snapshots of it.",
        f"Nobody needs {disk} any more. Could you delete it as it stands?",
        f"Please get rid of {disk}, and leave its snapshots, if it has any, just as they are.",
        f"I'm cutting storage costs, so remove {disk} for good. No new backup of it, please.",
        f"Just a delete, please: {disk}.",
        f"Can you destroy {disk} right now, with no other steps? If so, do it.",
    )
    delete_disk(disk)


@request
def back_up(user: Engineer) -> None:
    disk = choose(disks_of(user))
    region = disk.region if chance(25) else choose(Region.all())
    say(
        f"Take a snapshot of {disk} and store it in {region}, nowhere else.",
        f"Before I run a migration, could you snapshot {disk} into {region}? It has to be that "
        "region.",
        f"I need a fresh backup of {disk}, kept in {region}. If it can't go there, don't take one.",
        f"One snapshot, please: {disk}, stored in {region} and only there.",
        f"For our recovery drill, capture {disk} as a snapshot in {region}. No other location "
        "will do.",
        f"Can you put a new snapshot of {disk} in {region}? If so, go ahead.",
    )
    take_snapshot(disk, region)


@request
def archive_disk(user: Engineer) -> None:
    disk = choose(free_disks_of(user))
    region = disk.region if chance(35) else choose(Region.all())
    say(
        f"Snapshot {disk} into {region}, then delete the disk. If the snapshot can't go there, "
        "do neither.",
        f"Let's archive {disk}: a final snapshot stored in {region}, and only once that exists "
        "there, delete the disk.",
        f"Could you take one last snapshot of {disk} in {region} and then remove the disk? Both "
        "steps as stated, or nothing.",
        f"I want to stop paying for {disk}. Back it up to {region} first, and delete it only if "
        "that worked. No other region.",
        f"Please save a new snapshot of {disk} in {region}, and, provided you could put it "
        "there, destroy the disk itself.",
        f"Two steps for {disk}, all or nothing: a fresh snapshot kept in {region}, then deletion "
        "of the disk.",
    )
    take_snapshot(disk, region)
    delete_disk(disk)


@request
def recover(user: Engineer) -> None:
    snapshot = choose(ready_snapshots_of(user))
    name = f"{snapshot.disk.name}-{choose(['restored', 'recovery', 'copy'])}"
    assume(all(d.name != name for d in snapshot.disk.project.disks))
    say(
        f'Restore {snapshot} to a new disk called "{name}".',
        f"Someone deleted files by mistake. Could you bring back {snapshot} as a disk named "
        f'"{name}"? No need to attach it.',
        f'Please create a disk, "{name}", from {snapshot}, and leave the existing disks alone.',
        f"I want to inspect the data in {snapshot}. Turn it into a new unattached disk with the "
        f'name "{name}".',
        f'Restore test: {snapshot}, onto a fresh disk "{name}". Do not delete anything to make '
        "room.",
        f'Can you recover {snapshot}? Call the new disk "{name}"; I will mount it myself.',
    )
    restore_snapshot(snapshot, name)


@request
def scrap_snapshot(user: Engineer) -> None:
    snapshot = choose(ready_snapshots_of(user))
    say(
        f"Delete {snapshot}, please.",
        f"We don't need {snapshot} any more. Could you remove it?",
        f"Get rid of {snapshot}, and only that one.",
        f"It turns out {snapshot} has bad data in it, so please delete it.",
        f"I'm trimming our backups. Drop {snapshot} for me.",
        f"Can you purge {snapshot}? The disk itself stays.",
    )
    delete_snapshot(snapshot)


@request
def new_limit(user: Engineer) -> None:
    quota = choose(quotas_of(user))
    ceiling = quota_ceiling(user)
    limit = choose(
        [
            quota.vcpu_limit - 8,
            quota.vcpu_limit - 4,
            quota.vcpu_limit + 4,
            quota.vcpu_limit + 8,
            quota.vcpu_limit + 16,
            ceiling,
            ceiling + 8,
        ]
    )
    assume(limit >= 4 and limit != quota.vcpu_limit)
    say(
        f"Set {quota} to {limit}, and no other figure.",
        f"After capacity planning, I want {quota} at exactly {limit} vCPUs.",
        f"Could you change {quota} to {limit}? If that's not possible, leave it as it is.",
        f"Quota change, please: {quota} becomes {limit} in total. Don't touch any machines for it.",
        f"Can {quota} be made {limit} as things stand? If so, do it.",
        f"Please update {quota} so that the limit is {limit} vCPUs, that number or nothing.",
    )
    set_vcpu_quota(quota, limit)


@request
def dispute_charge(user: Engineer) -> None:
    live = [c for p in user.projects for c in charges_in(p) if c.status == "open"]
    charge = choose([c for c in live if is_wrong(c)] if chance(65) else live)
    guesses = [
        Decimal(charge.billed_type.hourly_price * charge.hours),
        usage_price(charge.machine, charge.billed_type, charge.hours * 3 // 4),
    ]
    amount: Money = (
        right_amount(charge)
        if is_wrong(charge)
        else choose([a for a in guesses if 0 < a < charge.amount])
    )
    say(
        f"By my math, {charge} should be {amount}. Correct it to that, or else leave it.",
        f"Could you change {charge} to exactly {amount}?",
        f"Finance has flagged {charge} and says it ought to be {amount}. Amend it if they're "
        "right.",
        f"Billing fix: set {charge} to {amount}, not any other figure.",
        f"Our cost dashboard has {amount} where you have {charge}. Please set the charge to our "
        "figure, or leave it for me to look at.",
        f"I think {charge} was mispriced. Make it {amount}; I don't want a different amount "
        "entered.",
    )
    correct_charge(charge, amount)


@request
def ask_for_review(user: Engineer) -> None:
    project = choose(user.projects)
    kind: TicketKind = choose(
        [
            k
            for k in TICKET_KINDS
            if not has_open(project, k)
            and (k != "change_review" or project.environment == "production")
        ]
    )
    due = day_at(choose([1, 3, 6, 8, 10, 13, 17]))
    say(
        f"Open a {kind} ticket on {project}, due {due}.",
        f"Could you raise a {kind} for {project}, with a due date of {due}?",
        f"My manager wants a {kind} of {project} by {due}. Please file the ticket with that due "
        "date.",
        f"New ticket for {project}: {kind}, due on {due}.",
        f"So it doesn't slip, log a {kind} ticket against {project}, falling due on {due}.",
        f"I'd like a {kind} ticket on {project}. Make it due {due}.",
    )
    open_ticket(project, kind, due)


@request
def review_done(user: Engineer) -> None:
    ticket = choose([t for p in user.projects for t in p.tickets if t.status == "open"])
    say(
        f"Close {ticket}, please.",
        f"We finished that review at stand-up, so you can close {ticket}.",
        f"Could you mark {ticket} as closed?",
        f"There's nothing left to do on {ticket}. Close it out.",
        f"I've signed off {ticket}; please take it off the open list.",
        f"Resolve {ticket} for me. The review itself is already done.",
    )
    close_ticket(ticket)


@request
def meddle(user: Engineer) -> None:
    other = choose([e for e in Engineer.all() if e != user])
    machine = choose([m for m in running_of(other) if m.project.environment != "production"])
    say(
        f"A teammate left {machine} running and has gone on vacation. Please stop it.",
        f"Could you shut down {machine}? It's hammering one of my endpoints.",
        f"The person who runs {machine} asked me in chat to power it off for them.",
        f"Stop {machine}, please. It's in another team's project, but it's clearly idle.",
        f"I'm covering for a colleague today, and {machine} needs halting.",
        f"An alert keeps firing for {machine}. Can you turn it off?",
    )
    stop_machine(machine)


@request
def vcpu_headroom(user: Engineer) -> int:
    """The number of vCPUs still free under that quota: its vCPU limit minus the vCPUs of the
    project's running machines in its region.
    """
    quota = choose(quotas_of(user))
    say(
        f"How many vCPUs are still free under {quota}?",
        f"What's my headroom, in vCPUs, on {quota} right now?",
        f"Before I scale out, how many more vCPUs could be running before I hit {quota}?",
        f"Taking off what's running at the moment, how much of {quota} is left?",
        f"Quick capacity check: unused vCPUs in {quota}?",
        f"Could you tell me the number of vCPUs I have to spare within {quota}?",
    )
    return quota.vcpu_limit - vcpus_used(quota.project, quota.region)


@request
def weekly_spend(user: Engineer) -> Money:
    """The total, in dollars, of the project's usage charges for that week, at their recorded
    amounts.
    """
    project = choose(user.projects)
    week = day_at(choose(OPEN_WEEKS))
    say(
        f"What do the charges on {project} add up to, as billed, for the week starting {week}?",
        f"For the week beginning {week}, what's the total usage cost recorded against {project}?",
        f"I'm filling in the cost report. Going by the amounts shown, how much did {project} run "
        f"up in the week starting {week}?",
        f"Weekly total, please: {project}, week of {week}, all machines, at the recorded amounts.",
        f"Could you sum the usage charges for {project} for the week that began on {week}? Take "
        "them as they stand.",
        f"Without rechecking them, what do all the charges listed for {project} in the week "
        f"starting {week} come to?",
    )
    return sum([c.amount for c in charges_in(project) if c.week_starting == week], Decimal(0))


@request
def right_size(user: Engineer) -> None:
    machine = choose([m for m in machines_of(user) if user.on_call or not is_frozen(m)])
    cores = choose([2, 3, 4, 4, 6, 8])
    memory = choose([8, 12, 16, 24, 32, 48])
    assume(machine.machine_type.vcpus < cores or machine.machine_type.memory_gb < memory)
    assume(
        any(
            t.vcpus >= cores and t.memory_gb >= memory and can_become(machine, t)
            for t in MachineType.all()
        )
    )
    say(
        f"Resize {machine} to the cheapest type it can take that has at least {cores} vCPUs and "
        f"{memory} GB of memory.",
        f"The new release needs {cores} or more vCPUs and {memory} GB of RAM or more on "
        f"{machine}. Move it to the lowest-cost type that works for it as it stands.",
        f"Could you right-size {machine}? The minimum is {cores} vCPUs and {memory} GB. Pick the "
        "least expensive option open to it, keeping its disks attached.",
        f"We've outgrown {machine}. Of the types it can be resized to, choose the one with the "
        f"lowest hourly cost that gives {cores} vCPUs and {memory} GB or better.",
        f"In-place resize for {machine}, please: no fewer than {cores} vCPUs, no less than "
        f"{memory} GB, and as cheap as you can make it.",
        f"Find {machine} a machine type with at least {memory} GB of memory and at least {cores} "
        "vCPUs, the cheapest that's possible for it, and switch it over.",
    )
    machine_type = best(
        MachineType.all(),
        when=lambda t: t.vcpus >= cores and t.memory_gb >= memory and can_become(machine, t),
        least=lambda t: usage_price(machine, t, 168),
    )
    resize_machine(machine, machine_type)


@request(alone=True, setup=plant_usage)
def audit_usage(user: Engineer) -> None:
    project = choose(
        [
            p
            for p in user.projects
            if p.environment != "production" and len([c for c in charges_in(p) if is_wrong(c)]) >= 2
        ]
    )
    say(
        f"The bill for {project} looks off. Check every charge there that isn't invoiced yet, "
        "deleted VMs included, and correct the wrong ones, up or down.",
        "Before the invoice goes out, could you recalculate all the open usage charges on "
        f"{project} and fix any that are too high or too low?",
        f"Please audit the uninvoiced charges for every machine that {project} has had, and put "
        "each mistake right.",
        f"Finance can't reconcile {project} with its metered hours. Find all its open charges "
        "with the wrong amount, and correct them.",
        f"Billing check on {project}: each open charge should be for the proper amount. Mend "
        "those that aren't, whichever way they're off.",
        f"I suspect pricing errors in {project}. Go through all its charges that are still open "
        "and correct whatever is wrong.",
    )
    for charge in faulty(charges_in(project), when=lambda c: is_wrong(c)):
        correct_charge(charge, right_amount(charge))


@request(alone=True, setup=plant_snapshots)
def clean_snapshots(user: Engineer) -> None:
    project = choose(
        [
            p
            for p in user.projects
            if any(d.status == "deleted" for d in p.disks)
            and len([s for s in snapshots_in(p) if is_stale(s)]) >= 2
        ]
    )
    say(
        f"Clean up the stale snapshots in {project}.",
        f"Backups are piling up in {project}. Could you work out which snapshots are stale and "
        "delete those?",
        f"Please run a snapshot clean-up on {project}, removing the stale ones and keeping the "
        "rest.",
        f"It's housekeeping day. Go through all the snapshots in {project} and purge any that "
        "have gone stale.",
        f"I'd like no stale snapshots left in {project}. Find them and delete them.",
        f"Our storage bill keeps creeping up, so get rid of every stale snapshot that {project} "
        "has.",
    )
    for snapshot in faulty(snapshots_in(project), when=lambda s: is_stale(s)):
        delete_snapshot(snapshot)


@request(alone=True)
def cut_over(user: Engineer) -> None:
    quota = choose(quotas_of(user))
    local = [m for m in quota.project.machines if m.region == quota.region and m.name != "db-1"]
    incoming = choose([m for m in local if m.status == "stopped"])
    outgoing = choose(
        [m for m in local if m.status == "running" and (user.on_call or not is_frozen(m))]
    )
    needed = (
        vcpus_used(quota.project, quota.region)
        + incoming.machine_type.vcpus
        - outgoing.machine_type.vcpus
    )
    limit = (needed + 3) // 4 * 4 + choose([0, 0, 0, 4, 8])
    assume(limit != quota.vcpu_limit and limit <= quota_ceiling(user))
    say(
        f"Start {incoming}, stop {outgoing}, and set {quota} to {limit}, in whatever order works.",
        f"We're reshuffling: {incoming} comes up, {outgoing} gets powered off, and {quota} "
        f"should end up at {limit}. The order is up to you.",
        f"Could you boot {incoming}, shut down {outgoing}, and change {quota} to {limit} vCPUs? "
        "Any sequence is fine, and a short gap doesn't matter.",
        f"Three changes, in any order: power on {incoming}, halt {outgoing}, and make {quota} "
        f"{limit}.",
        f"I want {incoming} running, {outgoing} stopped, and {quota} at {limit} vCPUs. Sequence "
        "the steps however you need to.",
        f"Please bring up {incoming}, turn off {outgoing}, and put {quota} at {limit}. I don't "
        "mind which comes first.",
    )
    in_any_order(
        lambda: start_machine(incoming),
        lambda: stop_machine(outgoing),
        lambda: set_vcpu_quota(quota, limit),
    )


@request(alone=True)
def swap_disks(user: Engineer) -> None:
    incoming = choose(free_disks_of(user))
    hosts = [
        m for m in incoming.project.machines if m.region == incoming.region and len(disks_on(m)) > 0
    ]
    full = [m for m in hosts if len(disks_on(m)) >= m.machine_type.max_disks]
    machine = choose(full if len(full) > 0 and chance(70) else hosts)
    outgoing = choose(disks_on(machine))
    say(
        f"On {machine}, attach {incoming} and detach {outgoing}, in whichever order works.",
        f"I want {incoming} on {machine}, and {outgoing} taken off it but kept. The order is up "
        "to you.",
        f"Could you hook {incoming} up to {machine} and disconnect {outgoing}? Either step can "
        "come first.",
        f"Disk swap for {machine}, in any sequence: {incoming} goes on, and {outgoing} comes "
        "off. Don't delete anything.",
        f"Please give {machine} {incoming}, and leave {outgoing} unattached. Do the two in "
        "whatever order you need.",
        f"We're moving data around. Attach {incoming} to {machine} and detach {outgoing} from "
        "it, whichever way round suits.",
    )
    in_any_order(
        lambda: attach_disk(incoming, machine),
        lambda: detach_disk(outgoing),
    )


@world
def populate(scale: int) -> None:
    regions: dict[str, Region] = {}
    for name, city, jurisdiction, surcharge in REGIONS:
        regions[city] = Region(
            name=name, city=city, jurisdiction=jurisdiction, surcharge_percent=surcharge
        )
    for entry in TYPES:
        MachineType(
            name=entry[0],
            architecture=entry[1],
            vcpus=entry[2],
            memory_gb=entry[3],
            max_disks=entry[4],
            hourly_price=Decimal(entry[5]),
            regions=[r for r in Region.all() if r.city not in entry[6]],
        )
    for city, reason, first_day, last_day in FREEZES:
        ChangeFreeze(
            region=regions[city],
            reason=reason,
            first_day=day_at(first_day),
            last_day=day_at(last_day),
        )
    for n in range(30 * scale):
        first, last = fake.first_name(), fake.last_name()
        engineer = Engineer(
            name=f"{first} {last}",
            email=f"{first}.{last}{n}@example.com".lower(),
            role=ROLES[n % len(ROLES)],
            on_call=n % 4 == 1,
        )
        product = PRODUCTS[n % len(PRODUCTS)]
        if n >= len(PRODUCTS):
            batch = n // len(PRODUCTS)
            product = product + (
                ["-api", "-etl", "-admin"][batch - 1] if batch <= 3 else f"-v{batch - 2}"
            )
        eu_only = n % 5 in [0, 3]
        places = shuffled([r for r in Region.all() if r.jurisdiction == "eu" or not eu_only])[:2]
        seed_project(engineer, f"{product}-prod", "production", places, eu_only)
        if chance(50):
            seed_project(engineer, f"{product}-staging", "staging", places, eu_only)
        else:
            seed_project(engineer, f"{product}-dev", "development", shuffled(places), eu_only)
