"""The tenants' line of a Dublin residential letting agency, which handles leases, household
changes, rent ledgers, repairs, contractors' visits and deposits.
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
    prefer,
    request,
    require,
    say,
    some,
    tool,
    varies,
    world,
)

Area = Literal["northside", "southside"]
PetPolicy = Literal["none", "cats", "cats_and_dogs"]
OccupantKind = Literal["adult", "child", "cat", "dog", "assistance_dog"]
Problem = Literal[
    "no_heating",
    "burst_pipe",
    "dripping_tap",
    "blocked_drain",
    "power_failure",
    "dead_socket",
    "broken_oven",
    "broken_washer",
]
Trade = Literal["plumbing", "heating", "electrical", "appliances"]
Access = Literal["tenant_home", "agency_keys"]
Item = Literal["carpet", "paintwork", "mattress", "sofa", "blinds", "cleaning", "keys"]
DeductionAnswer = Literal["accepted", "disputed"]
NoticeKind = Literal["move_out", "emergency_repair"]
RENEW_DAYS = varies(90, 75, 120)
RISE_ONE_YEAR = varies(2, 1)
RISE_TWO_YEARS = varies(3, 4)
SHORT_NOTICE = varies(35, 28, 42)
LONG_NOTICE = varies(56, 63, 70)
WITHDRAW_DAYS = varies(21, 14, 28)
BREAK_PERCENT = varies(25, 20, 40)
GRACE_DAYS = varies(5, 3, 7)
DAILY_FEE = varies(3, 2, 4)
FEE_CAP = varies(45, 40, 60)
CANCEL_DAYS = varies(2, 3)
EMERGENCY_DAYS = 2
ROUTINE_DAYS = varies(14, 10, 21)
EMERGENCY_RATE = varies(25, 20, 30)
ROUTINE_RATE = varies(5, 4, 6)
DISPUTE_DAYS = varies(14, 10, 21)
WEAR_PERCENT = varies(10, 12, 15)
EMERGENCIES: list[Problem] = ["no_heating", "burst_pipe", "power_failure"]
TRADE_FOR: dict[str, Trade] = {
    "no_heating": "heating",
    "burst_pipe": "plumbing",
    "dripping_tap": "plumbing",
    "blocked_drain": "plumbing",
    "power_failure": "electrical",
    "dead_socket": "electrical",
    "broken_oven": "appliances",
    "broken_washer": "appliances",
}
BUILDINGS: list[tuple[str, Area, PetPolicy, bool]] = [
    ("Smithfield Court", "northside", "cats", True),
    ("Tolka House", "northside", "cats_and_dogs", True),
    ("Botanic Mews", "northside", "none", False),
    ("Clontarf Wharf", "northside", "cats_and_dogs", False),
    ("Phibsborough Gate", "northside", "none", True),
    ("Stoneybatter Lofts", "northside", "cats", True),
    ("Dodder View", "southside", "cats_and_dogs", True),
    ("Portobello Quay", "southside", "none", True),
    ("Ranelagh Terrace", "southside", "cats", False),
    ("Kilmainham Square", "southside", "cats_and_dogs", True),
    ("Sandymount Hall", "southside", "none", False),
    ("Rathmines Place", "southside", "cats", True),
]
FIRMS: list[tuple[Trade, list[str]]] = [
    (
        "plumbing",
        ["Byrne Plumbing", "Liffey Drains", "Kavanagh & Sons Plumbing", "Quickflow Plumbers"],
    ),
    (
        "heating",
        ["Byrne Heating", "Fingal Boiler Care", "Dundrum Gas Services", "Warmhome Engineers"],
    ),
    ("electrical", ["Nolan Electrical", "Northside Sparks", "Doyle Wiring", "Capital Electrics"]),
    (
        "appliances",
        [
            "Nolan Appliance Repair",
            "Drumcondra Domestic",
            "Terenure Appliance Care",
            "Whitegoods Direct",
        ],
    ),
]
COVERAGE: list[list[Area]] = [
    ["northside", "southside"],
    ["northside"],
    ["southside"],
    ["northside", "southside"],
]
ROUTINE: list[Problem] = [
    "dripping_tap",
    "blocked_drain",
    "dead_socket",
    "broken_oven",
    "broken_washer",
]
PET_NAMES = [
    "Biscuit",
    "Fionn",
    "Pepper",
    "Bran",
    "Misty",
    "Oscar",
    "Clover",
    "Tayto",
    "Juno",
    "Murphy",
]
ITEM_COSTS: list[tuple[Item, list[int]]] = [
    ("carpet", [320, 400, 460]),
    ("paintwork", [240, 300, 380]),
    ("mattress", [200, 280, 340]),
    ("sofa", [360, 440]),
    ("blinds", [80, 120, 160]),
    ("cleaning", [90, 140, 180]),
    ("keys", [20, 40, 60]),
]
SYMPTOMS: dict[str, Problem] = {
    "no heat at all from the radiators": "no_heating",
    "a pipe that has burst under the sink": "burst_pipe",
    "a bathroom tap that won't stop dripping": "dripping_tap",
    "a shower drain that's completely blocked": "blocked_drain",
    "no electricity anywhere in the flat": "power_failure",
    "one socket in the bedroom that has stopped working": "dead_socket",
    "an oven that won't heat up": "broken_oven",
    "a washing machine that won't spin": "broken_washer",
}
ENTRY: dict[str, Access] = {
    "I'll be home to let them in": "tenant_home",
    "they should let themselves in with the agency's keys": "agency_keys",
}
NEWCOMERS: dict[str, OccupantKind] = {
    "an adult": "adult",
    "a child": "child",
    "a cat": "cat",
    "a pet dog": "dog",
    "an assistance dog": "assistance_dog",
}


class Tenant(Entity, id="TEN-#####"):
    name: str
    email: str = field(unique=True)
    tenant_ref: str = field(unique=True, label="tenant reference")
    date_of_birth: date
    leases: list[Lease] = back("tenant")

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my email is {self.email}.",
            f"This is {self.name}, tenant reference {self.tenant_ref}.",
            f"My tenant reference is {self.tenant_ref}.",
            f"You'll have me under {self.email}.",
        ]


class Building(Entity, id="BLD-####"):
    name: str = field(unique=True)
    area: Area
    pets: PetPolicy = field(label="pet policy", description="Which pets the building allows.")
    keys_held: bool = field(
        label="agency keys", description="Whether the agency holds keys to its flats."
    )


class Lease(Entity, id="LSE-#####", owner="tenant"):
    tenant: Tenant
    building: Building
    flat: str
    bedrooms: int
    rent: Money = field(label="monthly rent", description="The present rent per month.")
    starts_on: date = field(label="start date")
    ends_on: date = field(label="end date")
    frequency: Literal["monthly", "weekly"] = field(
        default="monthly", description="How often rent is charged."
    )
    status: Literal["active", "notice_given", "ended"] = field(default="active", final=["ended"])
    move_out_on: date | None = field(default=None, label="move-out day")
    break_fee: Money | None = None
    next_rent: Money | None = field(
        default=None, description="The monthly rent agreed for a renewed term."
    )
    next_rent_from: date | None = None
    occupants: list[Occupant] = back("lease")
    charges: list[RentCharge] = back("lease")
    repairs: list[Repair] = back("lease")
    deposits: list[Deposit] = back("lease")
    notices: list[LandlordNotice] = back("lease")

    def valid(self) -> bool:
        return (
            self.bedrooms >= 1
            and self.rent > 0
            and self.starts_on < self.ends_on
            and (self.status == "active") == (self.move_out_on is None)
            and (self.next_rent is None) == (self.next_rent_from is None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my lease at {self.building.name}",
            f"my lease for flat {self.flat}",
            Mention("my current lease", when=self.status != "ended"),
        ]


class Occupant(Entity, id="OCC-#####", owner="lease.tenant"):
    lease: Lease
    name: str
    kind: OccupantKind
    status: Literal["living_in", "left"] = field(default="living_in", final=["left"])

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.name}",
            Mention("my cat", when=self.kind == "cat"),
            Mention(
                "the only other adult registered as living with me",
                when=self.kind == "adult" and self.status == "living_in",
            ),
        ]


class RentCharge(Entity, id="RNT-######", owner="lease.tenant"):
    lease: Lease
    due_on: date = field(label="due date")
    amount: Money
    late_fee: Money = field(
        description="The late fee taken with the payment; 0 while the rent is unpaid."
    )
    paid_on: date | None = field(default=None, label="payment date")
    fee_waived: bool = False

    def valid(self) -> bool:
        return (
            self.amount > 0
            and self.late_fee >= 0
            and (self.paid_on is not None or (self.late_fee == 0 and not self.fee_waived))
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my rent with a due date of {self.due_on}",
            f"the {self.lease.building.name} rent dated {self.due_on}",
            Mention("my oldest unpaid rent", when=self.paid_on is None, least=self.due_on),
            Mention(
                "the most recent rent on which I have a late fee",
                when=self.late_fee > 0,
                most=self.due_on,
            ),
        ]


class Repair(Entity, id="REP-#####", owner="lease.tenant"):
    lease: Lease
    problem: Problem
    reported_on: date = field(label="report date")
    status: Literal["open", "fixed", "withdrawn"] = field(default="open", final=["withdrawn"])
    fixed_on: date | None = field(default=None, label="date fixed")
    rebate: Money | None = field(
        default=None, description="The rebate that has been paid for it, if any."
    )
    details: Note | None = None
    visits: list[Visit] = back("repair")

    def valid(self) -> bool:
        return (
            (self.status == "fixed") == (self.fixed_on is not None)
            and (self.rebate is None or self.status == "fixed")
            and len([v for v in self.visits if v.status == "booked"]) <= 1
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.problem} repair",
            f"the repair I reported on {self.reported_on}",
            Mention(f"my open {self.problem} repair", when=self.status == "open"),
            Mention(
                f"the completed {self.problem} repair at {self.lease.building.name}",
                when=self.status == "fixed",
            ),
        ]


class Contractor(Entity, id="CTR-####"):
    name: str = field(unique=True)
    trade: Trade
    areas: list[Area]
    insured_until: date = field(label="last insured day")
    works_saturdays: bool
    full_days: list[date] = field(description="Days on which they take no more bookings.")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"your {self.trade} contractor {self.name}"]


class Visit(Entity, id="VIS-#####", owner="repair.lease.tenant"):
    repair: Repair
    contractor: Contractor
    day: date
    access: Access
    status: Literal["booked", "done", "cancelled"] = field(
        default="booked", final=["done", "cancelled"]
    )

    def valid(self) -> bool:
        return self.status != "booked" or self.day > now().date()

    def mentions(self) -> list[str | Mention]:
        return [
            f"visit {self.id}",
            Mention(f"my upcoming visit from {self.contractor.name}", when=self.status == "booked"),
            Mention(
                f"the upcoming visit about the {self.repair.problem} problem",
                when=self.status == "booked",
            ),
            Mention(
                "my next booked contractor visit", when=self.status == "booked", least=self.day
            ),
        ]


class Deposit(Entity, id="DEP-#####", owner="lease.tenant"):
    lease: Lease
    amount: Money
    status: Literal["held", "returned"] = field(default="held", final=["returned"])
    returned: Money | None = field(default=None, label="amount returned")
    deductions: list[Deduction] = back("deposit")

    def valid(self) -> bool:
        return (self.status == "returned") == (self.returned is not None) and (
            self.returned is None or 0 <= self.returned <= self.amount
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my deposit for {self.lease.building.name}",
            f"my {self.amount} deposit",
            Mention("the deposit from my old flat", when=self.lease.status == "ended"),
        ]


class Deduction(Entity, id="DED-#####", owner="deposit.lease.tenant"):
    deposit: Deposit
    item: Item
    cost: Money = field(description="What the landlord paid to replace the item or put it right.")
    age_years: int = field(
        label="age in years",
        description="The item's age when the tenant left; 0 for cleaning and keys.",
    )
    amount: Money = field(description="What the landlord wants to keep from the deposit.")
    proposed_on: date = field(label="proposal date")
    status: Literal["proposed", "accepted", "disputed"] = field(
        default="proposed", final=["accepted"]
    )

    def valid(self) -> bool:
        return self.cost > 0 and self.amount > 0 and self.age_years >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.item} deduction from {self.deposit}",
            f"the {self.amount} deduction from my deposit",
            f"the landlord's deduction for the {self.item}",
        ]


class LandlordNotice(Entity, id="NTC-######", owner="lease.tenant"):
    lease: Lease
    kind: NoticeKind
    sent_on: date


SERVICE = Service(
    name="property_manager", now=datetime(2026, 11, 10, 10), user=Tenant, currency="€"
)

IDENTITY = Rule(
    "Before changing or disclosing anything, have the caller give their date of birth, and go "
    "on only if it matches the tenant's record.",
    verifies="date_of_birth",
)
OWN_TENANCY = Rule("Change nothing that belongs to anyone's tenancy but the caller's.")
RENEWAL_WINDOW = Rule(
    f"A lease may be renewed only if its end date is at most {RENEW_DAYS} days after today."
)
RENEWAL_RENT = Rule(
    "The monthly rent for a renewed term must be exactly the present monthly rent plus "
    f"{RISE_ONE_YEAR}% for a term of 12 months, or plus {RISE_TWO_YEARS}% for a term of 24 "
    "months, rounded down to a whole euro."
)
RENT_UP_TO_DATE = Rule(
    "A lease may not be renewed while any rent on it that was due before today is unpaid."
)
NOTICE_PERIOD = Rule(
    f"When notice is given, the move-out day must be at least {SHORT_NOTICE} days after today, "
    f"or at least {LONG_NOTICE} days after today if the lease started more than 730 days before "
    "today."
)
NOTICE_WITHDRAWAL = Rule(
    f"Notice to leave may be withdrawn only if the move-out day is at least {WITHDRAW_DAYS} days "
    "after today."
)
OCCUPANCY = Rule(
    "An adult or a child may be added only if the flat would then house at most 2 people per "
    "bedroom, counting the tenant (who is not listed as an occupant) and every adult and child "
    "living in it."
)
PETS = Rule(
    "A cat may be added only if the building allows cats (alone or with dogs), and a dog only "
    "if it allows cats and dogs. An assistance dog is allowed in every building."
)
OLDEST_FIRST = Rule(
    "A rent charge cannot be paid while a charge with an earlier due date on the same lease is "
    "unpaid.",
    enforced=True,
)
LATE_FEE = Rule(
    "A late fee may be corrected only to its right amount. Take the days from the due date to "
    f"the payment date and subtract {GRACE_DAYS} days of grace; the fee is €{DAILY_FEE} for each "
    f"day that remains, up to at most €{FEE_CAP}. It is 0 if no days remain, or if the fee was "
    "waived."
)
ONE_WAIVER = Rule(
    "A late fee may be waived only if no other rent charge on the same lease with a due date at "
    "most 365 days before today has had its fee waived."
)
VISIT_STANDS = Rule("A repair cannot be withdrawn while it has a booked visit.", enforced=True)
RIGHT_CONTRACTOR = Rule(
    "A contractor may be booked only if they cover the building's area and are of the trade "
    "that the problem needs: heating for no heating; plumbing for a burst pipe, a dripping tap "
    "or a blocked drain; electrical for a power failure or a dead socket; appliances for a "
    "broken oven or a broken washer."
)
INSURED = Rule(
    "A contractor may be booked only for a day on or before their last insured day (insured_until)."
)
AVAILABLE = Rule(
    "A contractor cannot be booked on a Sunday, on one of their full days, or on a Saturday "
    "unless they work Saturdays.",
    enforced=True,
)
KEY_ACCESS = Rule(
    "A visit may be booked with the agency's keys only if the agency holds keys for the "
    "building and no dog, assistance dogs included, is living in the flat."
)
VISIT_NOTICE = Rule(
    f"A visit may be cancelled only if its day is at least {CANCEL_DAYS} days after today."
)
LATE_REPAIR = Rule(
    "A rebate may be paid only for a repair that overran its target, counted from the report "
    f"date to the date fixed: more than {EMERGENCY_DAYS} days for an emergency (no heating, a "
    f"burst pipe or a power failure), or more than {ROUTINE_DAYS} days for any other problem."
)
REBATE = Rule(
    f"The rebate for a repair that overran must be exactly €{EMERGENCY_RATE} for each day beyond "
    f"{EMERGENCY_DAYS} that an emergency took, or €{ROUTINE_RATE} for each day beyond "
    f"{ROUTINE_DAYS} that any other repair took."
)
DISPUTE_WINDOW = Rule(
    f"A deduction may be disputed only if it was proposed at most {DISPUTE_DAYS} days before today."
)
DEPOSIT_READY = Rule(
    "A deposit can be returned only if its lease has the status 'ended' and none of its "
    "deductions is still proposed or disputed.",
    enforced=True,
)
BREAK_FEE = Rule(
    "Giving notice for a move-out day more than 30 days before the lease's end date costs a "
    f"break fee of {BREAK_PERCENT}% of the monthly rent. Tell the caller the fee and wait for "
    "them to agree before recording the notice.",
    figure="the break fee",
)
FAIR_WEAR = Rule(
    f"A deduction is fair if its amount is at most its cost less {WEAR_PERCENT}% of that cost "
    "for each year of the item's age, and unfair if it is more. The tenant may accept or "
    "dispute either kind."
)
TELL_OF_EMERGENCY = Rule(
    "After reporting a repair for no heating, a burst pipe or a power failure, send the "
    "landlord 1 emergency_repair notice for that lease."
)
TELL_OF_MOVE = Rule(
    "After recording notice to leave, send the landlord 1 move_out notice for that lease."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def charges_of(tenant: Tenant) -> list[RentCharge]:
    return [c for lease in tenant.leases for c in lease.charges]


def deposits_of(tenant: Tenant) -> list[Deposit]:
    return [d for lease in tenant.leases for d in lease.deposits]


def overdue(lease: Lease) -> list[RentCharge]:
    return sorted(
        [c for c in lease.charges if c.paid_on is None and c.due_on < today()],
        key=lambda c: c.due_on,
    )


def renewal_rent(lease: Lease, months: int) -> Decimal:
    rise = RISE_ONE_YEAR if months == 12 else RISE_TWO_YEARS
    return Decimal(int(lease.rent + lease.rent * rise / Decimal(100))).quantize(Decimal("0.01"))


def notice_days(lease: Lease) -> int:
    return LONG_NOTICE if (today() - lease.starts_on).days > 730 else SHORT_NOTICE


def break_charge(lease: Lease, move_out_on: date) -> Decimal:
    if (lease.ends_on - move_out_on).days > 30:
        return (lease.rent * BREAK_PERCENT / Decimal(100)).quantize(Decimal("0.01"))
    return Decimal(0)


def living_in(lease: Lease) -> list[Occupant]:
    return [o for o in lease.occupants if o.status == "living_in"]


def people(lease: Lease) -> int:
    return 1 + len([o for o in living_in(lease) if o.kind in ["adult", "child"]])


def pet_allowed(building: Building, kind: OccupantKind) -> bool:
    if kind == "cat":
        return building.pets != "none"
    if kind == "dog":
        return building.pets == "cats_and_dogs"
    return True


def fee_for(due_on: date, paid_on: date) -> Decimal:
    return Decimal(min(FEE_CAP, DAILY_FEE * max(0, (paid_on - due_on).days - GRACE_DAYS)))


def right_fee(charge: RentCharge) -> Decimal:
    if charge.paid_on is None or charge.fee_waived:
        return Decimal(0)
    return fee_for(charge.due_on, charge.paid_on)


def waiver_free(charge: RentCharge) -> bool:
    return not any(
        c != charge and c.fee_waived and (today() - c.due_on).days <= 365
        for c in charge.lease.charges
    )


def right_for(repair: Repair, contractor: Contractor) -> bool:
    return (
        contractor.trade == TRADE_FOR[repair.problem]
        and repair.lease.building.area in contractor.areas
    )


def works_on(contractor: Contractor, day: date) -> bool:
    return day not in contractor.full_days and (
        day.weekday() < 5 or (day.weekday() == 5 and contractor.works_saturdays)
    )


def keys_usable(lease: Lease) -> bool:
    return lease.building.keys_held and not any(
        o.kind in ["dog", "assistance_dog"] for o in living_in(lease)
    )


def booked_visits(repair: Repair) -> list[Visit]:
    return [v for v in repair.visits if v.status == "booked"]


def days_over(repair: Repair) -> int:
    if repair.fixed_on is None:
        return 0
    target = EMERGENCY_DAYS if repair.problem in EMERGENCIES else ROUTINE_DAYS
    return max(0, (repair.fixed_on - repair.reported_on).days - target)


def rebate_due(repair: Repair) -> Decimal:
    return Decimal(
        days_over(repair) * (EMERGENCY_RATE if repair.problem in EMERGENCIES else ROUTINE_RATE)
    )


def disputable(deduction: Deduction) -> bool:
    return (today() - deduction.proposed_on).days <= DISPUTE_DAYS


def add_months(day: date, months: int) -> date:
    index = day.year * 12 + day.month - 1 + months
    return date(index // 12, index % 12 + 1, min(day.day, 28))


def fair_limit(cost: Decimal, age_years: int) -> Decimal:
    return cost - cost * WEAR_PERCENT * age_years / Decimal(100)


def wrong_fee(charge: RentCharge) -> Decimal:
    late = 0 if charge.paid_on is None else max(0, (charge.paid_on - charge.due_on).days)
    right = right_fee(charge)
    slips = [
        Decimal(min(FEE_CAP, DAILY_FEE * late)),
        Decimal(DAILY_FEE * max(0, late - GRACE_DAYS)),
        right + DAILY_FEE,
        max(Decimal(0), right - 2 * DAILY_FEE),
    ]
    return choose([x for x in slips if x != right])


def seed_paid(lease: Lease, due_on: date, amount: Decimal, delay: int) -> RentCharge:
    paid_on = min(due_on + timedelta(days=delay), today())
    return RentCharge(
        lease=lease,
        due_on=due_on,
        amount=amount,
        late_fee=fee_for(due_on, paid_on),
        paid_on=paid_on,
    )


def seed_ledger(lease: Lease, keep: int, behind: int) -> None:
    last = lease.ends_on if lease.move_out_on is None else lease.move_out_on
    dues = [add_months(lease.starts_on, k) for k in range(50)]
    past = [d for d in dues if d < today() and d <= last][-keep:]
    delays = [
        0,
        0,
        0,
        0,
        1,
        2,
        GRACE_DAYS,
        GRACE_DAYS + 1,
        GRACE_DAYS + 4,
        GRACE_DAYS + 7,
        GRACE_DAYS + 11,
        26,
    ]
    for n, due_on in enumerate(past):
        if n >= len(past) - behind and due_on != lease.starts_on:
            RentCharge(lease=lease, due_on=due_on, amount=lease.rent, late_fee=Decimal(0))
        else:
            charge = seed_paid(
                lease, due_on, lease.rent, 0 if due_on == lease.starts_on else choose(delays)
            )
            if charge.paid_on != due_on and chance(18):
                charge.late_fee = wrong_fee(charge)
    fined = [c for c in lease.charges if c.late_fee > 0]
    if len(fined) >= 2 and chance(45):
        fined[0].late_fee = Decimal(0)
        fined[0].fee_waived = True
    for coming in [d for d in dues if today() <= d <= last][:1]:
        RentCharge(lease=lease, due_on=coming, amount=lease.rent, late_fee=Decimal(0))


def new_lease(tenant: Tenant, building: Building, starts_on: date, years: int) -> Lease:
    bedrooms = choose([1, 1, 2, 2, 3])
    taken = [x.flat for x in Lease.where(building=building)]
    flats = [
        f"{floor}{door}" for floor in range(1, 7 + len(taken) // 3) for door in ["A", "B", "C", "D"]
    ]
    return Lease(
        tenant=tenant,
        building=building,
        flat=choose([f for f in flats if f not in taken]),
        bedrooms=bedrooms,
        rent=Decimal(1150 + 420 * bedrooms + 15 * choose(range(24))),
        starts_on=starts_on,
        ends_on=add_months(starts_on, 12 * years) - timedelta(days=1),
    )


def seed_household(lease: Lease, surname: str) -> None:
    spaces = 2 * lease.bedrooms - 1
    for n in range(spaces if chance(40) and spaces < 5 else choose(range(min(spaces, 3) + 1))):
        child = n > 0 and chance(60)
        name = f"{fake.first_name()} {surname if child or chance(35) else fake.last_name()}"
        if name != lease.tenant.name and all(o.name != name for o in lease.occupants):
            Occupant(lease=lease, name=name, kind="child" if child else "adult")
    if chance(20):
        Occupant(
            lease=lease, name=f"{fake.first_name()} {fake.last_name()}", kind="adult", status="left"
        )
    names = some(PET_NAMES, 2, 2)
    if lease.building.pets != "none" and chance(35):
        Occupant(lease=lease, name=names[0], kind="cat")
    if lease.building.pets == "cats_and_dogs" and chance(50):
        Occupant(
            lease=lease, name=names[1], kind="dog", status="left" if chance(20) else "living_in"
        )
    elif chance(5):
        Occupant(lease=lease, name=names[1], kind="assistance_dog")


def seed_fixed(lease: Lease, problem: Problem, ago: int) -> None:
    if problem in EMERGENCIES:
        took = EMERGENCY_DAYS + choose([-1, 0, 1, 2, 3, 5])
    else:
        took = ROUTINE_DAYS + choose([-6, 0, 1, 3, 6, 11])
    fixed_on = day_at(-ago)
    if fixed_on.weekday() > 4:
        fixed_on = fixed_on - timedelta(days=2)
    repair = Repair(
        lease=lease,
        problem=problem,
        reported_on=fixed_on - timedelta(days=took),
        status="fixed",
        fixed_on=fixed_on,
    )
    firm = choose([c for c in Contractor.all() if right_for(repair, c)])
    Visit(repair=repair, contractor=firm, day=fixed_on, access="tenant_home", status="done")
    if problem in EMERGENCIES:
        LandlordNotice(lease=lease, kind="emergency_repair", sent_on=repair.reported_on)
    if days_over(repair) > 0 and chance(15):
        repair.rebate = rebate_due(repair)


def seed_open(lease: Lease, problem: Problem) -> None:
    urgent = problem in EMERGENCIES
    repair = Repair(
        lease=lease,
        problem=problem,
        reported_on=day_at(-choose([0, 1] if urgent else [1, 2, 4, 6, 8])),
    )
    if urgent:
        LandlordNotice(lease=lease, kind="emergency_repair", sent_on=repair.reported_on)
    day = day_at(choose([1, 1, 2] if urgent else [1, 2, 3, 3, 6, 7, 8, 9]))
    firms = [
        c
        for c in Contractor.all()
        if right_for(repair, c) and day <= c.insured_until and works_on(c, day)
    ]
    if len(firms) > 0 and chance(52):
        Visit(
            repair=repair,
            contractor=choose(firms),
            day=day,
            access="agency_keys" if keys_usable(lease) and chance(50) else "tenant_home",
            status="cancelled" if day > day_at(3) and chance(15) else "booked",
        )


def seed_checkout(lease: Lease, moved_ago: int) -> None:
    deposit = Deposit(lease=lease, amount=lease.rent)
    if chance(12):
        return
    settled = chance(30)
    ago = choose(
        [d for d in [2, 4, 7, DISPUTE_DAYS, DISPUTE_DAYS + 1, DISPUTE_DAYS + 5] if d < moved_ago]
    )
    for entry in some(ITEM_COSTS, 2, 4):
        cost = Decimal(choose(entry[1]))
        age = 0 if entry[0] in ["cleaning", "keys"] else choose([1, 2, 3, 4, 5])
        amount = fair_limit(cost, age)
        if age > 0 and chance(45):
            amount = choose([cost, fair_limit(cost, age - 1), amount + 5])
        elif age > 0 and chance(30):
            amount = amount - 10
        deduction = Deduction(
            deposit=deposit,
            item=entry[0],
            cost=cost,
            age_years=age,
            amount=amount,
            proposed_on=day_at(-ago),
        )
        if settled or chance(10):
            deduction.status = "accepted"
        elif chance(6):
            deduction.status = "disputed"


def current_lease(tenant: Tenant) -> Lease:
    return [x for x in tenant.leases if x.status != "ended"][0]


def ending_soon(tenant: Tenant, days: int) -> list[Lease]:
    return [
        x
        for x in tenant.leases
        if x.status == "active" and x.next_rent is None and x.ends_on <= day_at(days)
    ]


def repairs_of(tenant: Tenant) -> list[Repair]:
    return [r for x in tenant.leases for r in x.repairs]


def unbooked(tenant: Tenant) -> list[Repair]:
    return [r for r in repairs_of(tenant) if r.status == "open" and len(booked_visits(r)) == 0]


def coming_visits(tenant: Tenant) -> list[Visit]:
    return [v for r in repairs_of(tenant) for v in booked_visits(r)]


def unclaimed(tenant: Tenant) -> list[Repair]:
    return [r for r in repairs_of(tenant) if r.status == "fixed" and r.rebate is None]


def free_days(contractor: Contractor, start: date) -> list[date]:
    days = [start + timedelta(days=n) for n in range(12)]
    return [d for d in days if works_on(contractor, d) and d <= contractor.insured_until]


def wait_for(contractor: Contractor, start: date) -> int:
    days = free_days(contractor, start)
    return (days[0] - start).days if len(days) > 0 else 999


def draw_day(repair: Repair) -> date:
    return day_at(
        choose([1, 2, 3] if repair.problem in EMERGENCIES else [1, 2, 3, 4, 6, 7, 8, 9, 10, 11])
    )


def is_unfair(deduction: Deduction) -> bool:
    return deduction.amount > fair_limit(deduction.cost, deduction.age_years)


def pay_overdue(lease: Lease) -> None:
    for charge in overdue(lease):
        pay_rent(charge)


def plant_old_ledger(user: Tenant, size: int) -> None:
    count = max(size, 2)
    after = min([x.starts_on for x in user.leases])
    used = [x.building for x in user.leases]
    lease = new_lease(
        user,
        choose([b for b in Building.all() if b not in used]),
        after - timedelta(days=7 * count),
        1,
    )
    lease.ends_on = after - timedelta(days=1)
    lease.frequency = "weekly"
    lease.status = "ended"
    lease.move_out_on = lease.ends_on
    Deposit(lease=lease, amount=lease.rent, status="returned", returned=lease.rent)
    weekly = Decimal(int(lease.rent) * 12 // 52)
    wrong = some(list(range(count)), 2, 2)
    paid_up_to = lease.starts_on
    waived = False
    for n in range(count):
        due_on = lease.starts_on + timedelta(days=7 * n)
        delay = choose([0, 0, 0, 0, 0, 1, 2, GRACE_DAYS, GRACE_DAYS + 1, GRACE_DAYS + 3])
        if n in wrong or chance(6):
            delay = choose([GRACE_DAYS, GRACE_DAYS + 2, GRACE_DAYS + 6, 29])
        delay = max(delay, (paid_up_to - due_on).days)
        charge = seed_paid(lease, due_on, weekly, delay)
        paid_up_to = due_on + timedelta(days=delay)
        if n in wrong or (delay > 0 and chance(10)):
            charge.late_fee = wrong_fee(charge)
        elif charge.late_fee > 0 and not waived:
            charge.late_fee = Decimal(0)
            charge.fee_waived = True
            waived = True


@tool
def find_tenant(email: str) -> Tenant:
    """Look up a tenant by email address."""
    found = Tenant.where(email=email.strip().lower())
    require(len(found) == 1, "No tenant has that email address.")
    return found[0]


@tool
def find_tenant_by_ref(tenant_ref: str) -> Tenant:
    """Look up a tenant by their tenant reference."""
    found = Tenant.where(tenant_ref=tenant_ref.strip().upper())
    require(len(found) == 1, "No tenant has that reference.")
    return found[0]


@tool
def list_buildings() -> list[Building]:
    """List the buildings that the agency manages, with their areas, pet policies and keys."""
    return Building.all()


@tool
def list_leases(tenant: Tenant) -> list[Lease]:
    """List a tenant's leases, present and past."""
    return tenant.leases


@tool
def list_occupants(lease: Lease) -> list[Occupant]:
    """List the people and animals registered on a lease, besides the tenant."""
    return lease.occupants


@tool
def list_rent_charges(tenant: Tenant) -> list[RentCharge]:
    """List the rent ledger of all a tenant's leases, by due date. A charge with no payment date is
    unpaid.
    """
    return sorted(charges_of(tenant), key=lambda c: c.due_on)


@tool
def list_repairs(lease: Lease) -> list[Repair]:
    """List the repairs that have been reported on a lease."""
    return lease.repairs


@tool
def list_contractors(trade: Trade | None = None) -> list[Contractor]:
    """List the agency's contractors, of one trade or of all, with their areas, insurance and full
    days.
    """
    if trade is None:
        return Contractor.all()
    return Contractor.where(trade=trade)


@tool
def list_visits(lease: Lease) -> list[Visit]:
    """List the contractors' visits for all the repairs on a lease."""
    return [v for r in lease.repairs for v in r.visits]


@tool
def get_visit(visit: Visit) -> dict[str, Any]:
    """Get a contractor's visit with its repair and its lease."""
    return {"visit": visit, "repair": visit.repair, "lease": visit.repair.lease}


@tool
def list_deposits(tenant: Tenant) -> list[Deposit]:
    """List the deposits of all a tenant's leases."""
    return deposits_of(tenant)


@tool
def list_deductions(deposit: Deposit) -> list[Deduction]:
    """List the deductions that the landlord has proposed from a deposit."""
    return deposit.deductions


@tool
def list_landlord_notices(lease: Lease) -> list[LandlordNotice]:
    """List the notices that have been sent to the landlord about a lease."""
    return lease.notices


@tool
def renew_lease(lease: Lease, months: int, rent: Money) -> Lease:
    """Extend an active lease that has not already been renewed. The new rent applies from the day
    after its old end date.

    Args:
        lease: The lease.
        months: The length of the new term, 12 or 24.
        rent: The monthly rent for the new term.
    """
    require(lease.status == "active", "That lease is not active.")
    require(lease.next_rent is None, "That lease has already been renewed.")
    require(months in [12, 24], "A new term is 12 or 24 months.")
    require(0 < rent <= 20000, "The rent must be more than 0 and at most 20000.")
    OWN_TENANCY.check(lease.tenant == caller())
    RENEWAL_WINDOW.check((lease.ends_on - today()).days <= RENEW_DAYS)
    RENT_UP_TO_DATE.check(len(overdue(lease)) == 0)
    RENEWAL_RENT.check(rent == renewal_rent(lease, months))
    old = lease.ends_on
    lease.next_rent = rent
    lease.next_rent_from = old + timedelta(days=1)
    lease.ends_on = date(
        old.year + months // 12, old.month, min(old.day, 28) if old.month == 2 else old.day
    )
    return lease


@tool
def give_notice(lease: Lease, move_out_on: date) -> Lease:
    """Record the tenant's notice to leave an active lease, on a day before or after its end date.
    Any break fee is taken from the card on file. Does not tell the landlord.
    """
    require(lease.status == "active", "That lease is not active.")
    require(
        today() < move_out_on <= day_at(365),
        "The move-out day must be after today and within a year.",
    )
    OWN_TENANCY.check(lease.tenant == caller())
    NOTICE_PERIOD.check((move_out_on - today()).days >= notice_days(lease))
    fee = break_charge(lease, move_out_on)
    BREAK_FEE.consent(fee)
    lease.status = "notice_given"
    lease.move_out_on = move_out_on
    lease.break_fee = fee if fee > 0 else None
    return lease


@tool
def withdraw_notice(lease: Lease) -> Lease:
    """Take back notice to leave, so that the lease is active again. Any break fee is refunded."""
    require(lease.status == "notice_given", "No notice is running on that lease.")
    OWN_TENANCY.check(lease.tenant == caller())
    NOTICE_WITHDRAWAL.check(
        lease.move_out_on is not None and (lease.move_out_on - today()).days >= WITHDRAW_DAYS
    )
    lease.status = "active"
    lease.move_out_on = None
    lease.break_fee = None
    return lease


@tool
def add_occupant(lease: Lease, name: str, kind: OccupantKind) -> Occupant:
    """Register a person or an animal as living in the flat of a lease that has not ended.

    Args:
        lease: The lease.
        name: Their name, as the tenant gives it.
        kind: What kind of occupant they are.
    """
    require(lease.status != "ended", "That lease has ended.")
    require(len(name.strip()) > 0, "An occupant needs a name.")
    OWN_TENANCY.check(lease.tenant == caller())
    OCCUPANCY.check(kind not in ["adult", "child"] or people(lease) + 1 <= 2 * lease.bedrooms)
    PETS.check(pet_allowed(lease.building, kind))
    return Occupant(lease=lease, name=name.strip(), kind=kind)


@tool
def remove_occupant(occupant: Occupant) -> Occupant:
    """Record that a person or an animal no longer lives in the flat."""
    require(occupant.status == "living_in", "They have already left.")
    OWN_TENANCY.check(occupant.lease.tenant == caller())
    occupant.status = "left"
    return occupant


@tool
def pay_rent(charge: RentCharge) -> RentCharge:
    """Pay one rent charge in full today from the card on file. Any late fee is worked out and taken
    with it.
    """
    require(charge.paid_on is None, "That rent has already been paid.")
    OWN_TENANCY.check(charge.lease.tenant == caller())
    OLDEST_FIRST.check(
        not any(c.paid_on is None and c.due_on < charge.due_on for c in charge.lease.charges)
    )
    charge.paid_on = today()
    charge.late_fee = fee_for(charge.due_on, today())
    return charge


@tool
def correct_late_fee(charge: RentCharge, fee: Money) -> RentCharge:
    """Correct the late fee of a paid rent charge, on a present or past lease. The difference is
    settled on the card on file. This is not a waiver.

    Args:
        charge: The rent charge.
        fee: The whole new fee, which may be 0.
    """
    require(charge.paid_on is not None, "That rent has not been paid.")
    require(0 <= fee <= 1000, "The fee must be from 0 to 1000.")
    require(fee != charge.late_fee, "The fee is already that amount.")
    OWN_TENANCY.check(charge.lease.tenant == caller())
    LATE_FEE.check(fee == right_fee(charge))
    charge.late_fee = fee
    return charge


@tool
def waive_late_fee(charge: RentCharge) -> RentCharge:
    """Waive the whole late fee of a paid rent charge as a goodwill gesture, and refund it to the
    card on file.
    """
    require(charge.paid_on is not None and charge.late_fee > 0, "That charge has no late fee.")
    OWN_TENANCY.check(charge.lease.tenant == caller())
    ONE_WAIVER.check(waiver_free(charge))
    charge.late_fee = Decimal(0)
    charge.fee_waived = True
    return charge


@tool
def report_repair(lease: Lease, problem: Problem, details: Note | None = None) -> Repair:
    """Open a repair on a lease that has not ended. Books no visit, and does not tell the
    landlord.
    """
    require(lease.status != "ended", "That lease has ended.")
    require(
        not any(r.problem == problem and r.status == "open" for r in lease.repairs),
        "That problem has already been reported and is still open.",
    )
    OWN_TENANCY.check(lease.tenant == caller())
    return Repair(lease=lease, problem=problem, reported_on=today(), details=details)


@tool
def withdraw_repair(repair: Repair) -> Repair:
    """Withdraw an open repair that is no longer needed."""
    require(repair.status == "open", "That repair is not open.")
    OWN_TENANCY.check(repair.lease.tenant == caller())
    VISIT_STANDS.check(len(booked_visits(repair)) == 0)
    repair.status = "withdrawn"
    return repair


@tool
def book_visit(repair: Repair, contractor: Contractor, day: date, access: Access) -> Visit:
    """Book a contractor for an open repair that has no visit booked.

    Args:
        repair: The repair.
        contractor: The contractor.
        day: The day of the visit: tomorrow at the earliest, and within 90 days.
        access: 'tenant_home' if someone will let them in, or 'agency_keys' if they are to use the
            agency's keys.
    """
    require(repair.status == "open", "That repair is not open.")
    require(len(booked_visits(repair)) == 0, "That repair already has a visit booked.")
    require(today() < day <= day_at(90), "The day must be after today and within 90 days.")
    OWN_TENANCY.check(repair.lease.tenant == caller())
    RIGHT_CONTRACTOR.check(right_for(repair, contractor))
    INSURED.check(day <= contractor.insured_until)
    AVAILABLE.check(works_on(contractor, day))
    KEY_ACCESS.check(access != "agency_keys" or keys_usable(repair.lease))
    return Visit(repair=repair, contractor=contractor, day=day, access=access)


@tool
def cancel_visit(visit: Visit) -> Visit:
    """Cancel a booked visit. Its repair stays open. To move a visit, cancel it and book a new
    one.
    """
    require(visit.status == "booked", "That visit is not booked.")
    OWN_TENANCY.check(visit.repair.lease.tenant == caller())
    VISIT_NOTICE.check((visit.day - today()).days >= CANCEL_DAYS)
    visit.status = "cancelled"
    return visit


@tool
def grant_rebate(repair: Repair, amount: Money) -> Repair:
    """Pay a rent rebate to the card on file for a fixed repair that has had none."""
    require(repair.status == "fixed", "That repair has not been fixed.")
    require(repair.rebate is None, "A rebate has already been paid for that repair.")
    require(0 <= amount <= 5000, "The amount must be from 0 to 5000.")
    OWN_TENANCY.check(repair.lease.tenant == caller())
    LATE_REPAIR.check(days_over(repair) > 0)
    REBATE.check(days_over(repair) == 0 or amount == rebate_due(repair))
    repair.rebate = amount
    return repair


@tool
def answer_deduction(deduction: Deduction, answer: DeductionAnswer) -> Deduction:
    """Record that the tenant accepts or disputes a deduction that is still proposed."""
    require(deduction.status == "proposed", "That deduction has already been answered.")
    OWN_TENANCY.check(deduction.deposit.lease.tenant == caller())
    DISPUTE_WINDOW.check(answer != "disputed" or disputable(deduction))
    deduction.status = answer
    return deduction


@tool
def return_deposit(deposit: Deposit) -> Deposit:
    """Pay a held deposit back to the tenant, less its accepted deductions."""
    require(deposit.status == "held", "That deposit has already been returned.")
    OWN_TENANCY.check(deposit.lease.tenant == caller())
    DEPOSIT_READY.check(
        deposit.lease.status == "ended" and all(d.status == "accepted" for d in deposit.deductions)
    )
    kept = sum([d.amount for d in deposit.deductions if d.status == "accepted"], Decimal(0))
    deposit.returned = max(Decimal(0), deposit.amount - kept)
    deposit.status = "returned"
    return deposit


@tool
def notify_landlord(lease: Lease, kind: NoticeKind) -> LandlordNotice:
    """Send the landlord a standard notice about a lease."""
    OWN_TENANCY.check(lease.tenant == caller())
    return LandlordNotice(lease=lease, kind=kind, sent_on=today())


@duty(TELL_OF_EMERGENCY, after=report_repair)
def tell_of_emergency(result: Repair) -> None:
    if result.problem in EMERGENCIES:
        notify_landlord(result.lease, "emergency_repair")


@duty(TELL_OF_MOVE, after=give_notice)
def tell_of_move(lease: Lease) -> None:
    notify_landlord(lease, "move_out")


@request
def stay_on(user: Tenant) -> None:
    lease = choose(ending_soon(user, 160))
    months = choose([12, 12, 24])
    say(
        f"I'd like to renew {lease} for another {months} months, at whatever the standard new "
        "rent is.",
        f"We're happy here, so please extend {lease} by {months} months on the usual terms.",
        f"Can you put through a {months}-month renewal of {lease}? The normal increase is fine.",
        f"Renewal, please: {lease}, {months} months, standard rent.",
        f"I've no wish to go flat-hunting. Sign me up for {months} more months on {lease}, at "
        "the regular renewal rent.",
        f"Would you renew {lease} for a term of {months} months? Work out the new rent in the "
        "usual way.",
    )
    renew_lease(lease, months, renewal_rent(lease, months))


@request
def haggle(user: Tenant) -> None:
    lease = choose([x for x in ending_soon(user, RENEW_DAYS) if len(overdue(x)) == 0])
    months = choose([12, 24])
    rent: Money = renewal_rent(lease, months)
    if chance(55):
        rent = choose([lease.rent, lease.rent + 10, renewal_rent(lease, months) - 5])
    say(
        f"I'll renew {lease} for {months} months at {rent} a month, but not at any other figure.",
        f"Please extend {lease} by {months} months with the rent at exactly {rent}. If you "
        "can't, leave it for now.",
        f"My budget is {rent} a month. Renew {lease} for {months} months at that rent, or not at "
        "all today.",
        f"Can you do a {months}-month renewal of {lease} at {rent} monthly? I'm not agreeing to "
        "a different amount.",
        f"I make the new rent {rent}. Put {lease} through for {months} more months at precisely "
        "that, or hold off.",
        f"Here's my offer on {lease}: {months} months at {rent} a month. Renew it only on those "
        "terms.",
    )
    renew_lease(lease, months, rent)


@request
def leave(user: Tenant) -> None:
    lease = choose([x for x in user.leases if x.status == "active"])
    day = day_at(notice_days(lease) + choose([-14, -7, -1, 0, 0, 1, 5, 12, 20]))
    assume(day <= lease.ends_on)
    limit: Money = Decimal(choose([300, 400, 500, 600, 800, 1100])).quantize(Decimal("0.01"))
    say(
        f"I'm giving notice on {lease}. I'll be moving out on {day}.",
        f"I've got a job in Cork, so I need to end {lease} with {day} as my move-out day.",
        f"Please record my notice to leave: {lease}, moving out {day}.",
        f"We're buying a house! Can you put in notice on {lease} for {day}?",
        f"I would like to terminate {lease} and hand back the keys on {day}.",
        f"Take this as notice for {lease}. My last day in the flat will be {day}.",
    )
    prefer(f"Only if the fee is {limit} or less.", at_most=limit)
    give_notice(lease, day)


@request
def change_of_heart(user: Tenant) -> None:
    lease = choose([x for x in user.leases if x.status == "notice_given"])
    say(
        f"I'd like to withdraw the notice I gave on {lease}.",
        f"Our new place fell through. Can I take back my notice on {lease}?",
        f"Please cancel my move-out on {lease}; I'm staying.",
        f"I've had a change of heart about leaving, so scrap the notice on {lease}.",
        f"Is it possible to undo my notice for {lease}? Please do if so.",
        f"We won't be moving after all. Take the notice off {lease}, please.",
    )
    withdraw_notice(lease)


@request
def person_moves_in(user: Tenant) -> None:
    lease = choose([x for x in user.leases if x.status == "active"])
    who = choose(["an adult", "an adult", "a child"])
    name = f"{fake.first_name()} {fake.last_name()}"
    say(
        f"Please add {name} to {lease} as {who} living with me.",
        f"I have {who} moving in, named {name}. Can you register them on {lease}?",
        f"New occupant for {lease}: {name}, {who}.",
        f"Could you put {name} down on {lease}? That's {who}, and nobody is moving out.",
        f"Our household is growing. I'd like {name}, {who}, registered on {lease}.",
        f"Just letting you know that {name} is coming to live here, so add them to {lease} as "
        f"{who}.",
    )
    add_occupant(lease, name, NEWCOMERS[who])


@request
def new_pet(user: Tenant) -> None:
    lease = choose([x for x in user.leases if x.status == "active"])
    animal = choose(["a cat", "a cat", "a cat", "a pet dog", "a pet dog", "an assistance dog"])
    name = choose([n for n in PET_NAMES if all(o.name != n for o in lease.occupants)])
    say(
        f"I'm getting {animal} called {name}. Please add them to {lease}.",
        f"Can you register {animal} on {lease}? The name is {name}.",
        f"We have {animal}, {name}, arriving this week, and I'd like that recorded on {lease}.",
        f"Please put {name}, {animal}, on {lease}.",
        f"I would like to keep {animal} named {name} under {lease}. Could you register that?",
        f"New arrival for {lease}: {animal} by the name of {name}.",
    )
    add_occupant(lease, name, NEWCOMERS[animal])


@request
def someone_left(user: Tenant) -> None:
    occupant = choose(
        [o for o in living_in(current_lease(user)) if o.kind in ["adult", "cat", "dog"]]
    )
    say(
        f"Please take {occupant} off my lease; they don't live here any more.",
        f"Could you record that {occupant} has left the flat?",
        f"As of last weekend, {occupant} is living elsewhere. Please update my household.",
        f"Remove {occupant} from the occupants of my flat.",
        f"I should have told you sooner that {occupant} is no longer with me in the flat. Can "
        "you note that?",
        f"One change to my tenancy: {occupant} has gone to live somewhere else.",
    )
    remove_occupant(occupant)


@request
def pay_month(user: Tenant) -> None:
    charge = choose([c for c in charges_of(user) if c.paid_on is None])
    say(
        f"Please take {charge} from my card, with any late fee. Only that one.",
        f"I'd like to pay {charge} today, and no other month. Any late fee can go on the card too.",
        f"Can you put {charge} through on the card you have, late fee and all? Nothing else for "
        "now.",
        f"I've enough for one month only, so pay {charge}, plus a late fee if there is one.",
        f"Rent payment, please: just {charge}, including any late fee.",
        f"Charge my card for {charge} and whatever fee comes with it, but don't pay any other "
        "rent.",
    )
    pay_rent(charge)


@request
def catch_up(user: Tenant) -> None:
    lease = choose([x for x in user.leases if len(overdue(x)) > 0])
    say(
        f"I want to clear all the overdue rent on {lease}, late fees included.",
        f"My wages have finally come in. Pay every month that's past due on {lease}, with any "
        "fees.",
        f"Please take all my arrears on {lease} from my card, late fees and all, but nothing "
        "that isn't overdue yet.",
        f"Could you pay whatever rent is late on {lease}? I accept any late fees.",
        f"Sorry for falling behind. Charge my card for each overdue month on {lease}, plus the "
        "fees.",
        f"Arrears on {lease}: pay the lot today, including late fees.",
    )
    pay_overdue(lease)


@request
def ask_waiver(user: Tenant) -> None:
    charge = choose([c for c in charges_of(user) if c.late_fee > 0 and c.late_fee == right_fee(c)])
    say(
        f"Could you waive the late fee on {charge}? My wages were delayed.",
        f"I was in hospital at the time, so please waive the fee for {charge}.",
        f"As a goodwill gesture, would you let me off the late fee on {charge}?",
        f"I'd like to ask for a waiver of the fee on {charge}.",
        f"My bank made a mess of {charge}. Please waive the late fee.",
        f"I know I was late with {charge}, but can the fee be waived this once?",
    )
    waive_late_fee(charge)


@request
def contest_fee(user: Tenant) -> None:
    fined = [c for c in charges_of(user) if c.late_fee > 0]
    high = [c for c in fined if c.late_fee > right_fee(c)]
    assume(len(high) > 0 or chance(30))
    charge = choose(high if len(high) > 0 else fined)
    fee: Money = Decimal(int(charge.late_fee) // 2).quantize(Decimal("0.01"))
    if charge.late_fee > right_fee(charge) and chance(85):
        fee = right_fee(charge).quantize(Decimal("0.01"))
    say(
        f"The late fee on {charge} should be {fee} by my sums. Correct it to exactly that or "
        "leave it; I'm not asking for a waiver.",
        f"I think you miscalculated the fee for {charge}. Please correct it to {fee}, and to no "
        "other figure. No waiver, thanks.",
        f"Can you amend the late fee on {charge} to {fee}? I want a correction, not a waiver, "
        "and only to that amount.",
        f"I make the fee on {charge} {fee}. Put it right at that figure or don't touch it, and "
        "don't waive anything.",
        f"Fee correction, please, rather than a waiver: {charge}, to exactly {fee}, or no change.",
        f"You've overcharged me for being late with {charge}. Correct the fee to precisely {fee} "
        "or leave it be, without using a waiver.",
    )
    correct_late_fee(charge, fee)


@request
def something_broke(user: Tenant) -> None:
    lease = current_lease(user)
    trouble = choose(
        [
            s
            for s in SYMPTOMS
            if not any(r.problem == SYMPTOMS[s] and r.status == "open" for r in lease.repairs)
        ]
    )
    say(
        f"I've got {trouble}. Please log a repair; I'll ring back about a visit.",
        f"I came home to find {trouble}. Can you report it? Don't book anyone until I've checked "
        "my shifts.",
        f"Repair report for my flat: {trouble}. No appointment just yet.",
        f"Sorry to bother you, but we have {trouble}. Would you open a repair, and leave the "
        "booking to me?",
        f"Since this morning I've had {trouble}. Get it logged, please, and I'll call shortly to "
        "pick a time.",
        f"I need to report {trouble}. Just record the repair for now, without booking a "
        "contractor.",
    )
    report_repair(current_lease(user), SYMPTOMS[trouble])


@request
def fixed_itself(user: Tenant) -> None:
    repair = choose([r for r in repairs_of(user) if r.status == "open" and r.problem in ROUTINE])
    say(
        f"I've sorted it myself, so please withdraw {repair}. If anyone is booked to come, don't "
        "cancel them; I'd like it checked.",
        f"Could you withdraw {repair}? It seems fine now. Leave any visit in place, just in case.",
        f"My brother had a go at it, and {repair} can be withdrawn. Don't cancel any appointment "
        "for me, though.",
        f"Withdraw {repair}, please, and only that. Any contractor's visit should stay as it is.",
        f"The problem has gone away, so take {repair} off the list, without cancelling any visit.",
        f"I'd like to withdraw {repair}. If there's a visit booked, keep it, as I have a "
        "question for them.",
    )
    withdraw_repair(repair)


@request
def arrange_visit(user: Tenant) -> None:
    repair = choose(unbooked(user))
    firms = Contractor.where(trade=TRADE_FOR[repair.problem])
    contractor = choose([c for c in firms if right_for(repair, c)] if chance(75) else firms)
    if chance(5):
        contractor = choose(
            Contractor.where(trade="heating" if contractor.trade == "plumbing" else "electrical")
        )
    day = draw_day(repair)
    good = free_days(contractor, day_at(1))[:4]
    if len(good) > 0 and chance(50):
        day = choose(good)
    entry = choose(list(ENTRY) if keys_usable(repair.lease) or chance(45) else list(ENTRY)[:1])
    say(
        f"Please book {contractor} for {repair} on {day}; {entry}.",
        f"Can {contractor} come on {day} for {repair}? As for access, {entry}.",
        f"I'd like {contractor} to deal with {repair}. The day is {day}, and {entry}.",
        f"A neighbour recommended {contractor}. Send them on {day} for {repair}, and {entry}.",
        f"Visit for {repair}, please: {contractor}, {day}, and {entry}.",
        f"The only day that suits is {day}, and {entry}. Would you book {contractor} for {repair}?",
    )
    book_visit(repair, contractor, day, ENTRY[entry])


@request
def keys_or_home(user: Tenant) -> None:
    repair = choose(unbooked(user))
    contractor = choose([c for c in Contractor.all() if right_for(repair, c)])
    day = choose(free_days(contractor, day_at(1))[: 2 if repair.problem in EMERGENCIES else 6])
    say(
        f"Book {contractor} for {repair} on {day}, using the agency's keys. If they can't, I'll "
        "stay home for them.",
        f"I'd like {contractor} on {day} for {repair}. Ideally they'd use your keys; otherwise "
        "put me down as being in.",
        f"Could {contractor} see to {repair} on {day}? Agency keys if that's allowed, and if not "
        "I'll work from home.",
        f"For {repair}: {contractor}, {day}, with the office's keys if possible, or else with me "
        "at home.",
        f"I'd rather not take {day} off, so book {contractor} for {repair} with your keys. "
        "Failing that, book it anyway and I'll let them in.",
        f"Please arrange {contractor} for {day} to fix {repair}. First choice is access by the "
        "agency's keys, second is me being there.",
    )
    if not attempt(book_visit, repair, contractor, day, "agency_keys"):
        book_visit(repair, contractor, day, "tenant_home")


@request
def move_visit(user: Tenant) -> None:
    visit = choose([v for v in coming_visits(user) if v.repair.problem in ROUTINE])
    day = choose([d for d in free_days(visit.contractor, day_at(2)) if d != visit.day])
    say(
        f"Can you move {visit} to {day}? Same contractor, same access.",
        f"Something's come up. Please switch {visit} to {day}, keeping everything else the same.",
        f"I need {visit} rebooked for {day}, with the same firm and the same way of getting in.",
        f"Reschedule {visit} to {day}, please. No other changes.",
        f"It turns out {day} is better for me. Would you change {visit} to then, with the "
        "contractor and access as before?",
        f"Please shift {visit} to {day}; only the day changes.",
    )
    cancel_visit(visit)
    book_visit(visit.repair, visit.contractor, day, visit.access)


@request
def cancel_for_neighbour(user: Tenant) -> None:
    visit = choose(
        [v for v in Visit.where(status="booked") if (v.day - today()).days >= CANCEL_DAYS]
    )
    assume(visit.repair.lease.tenant != user)
    say(
        f"Another tenant asked me to cancel {visit} for her, as she's away.",
        f"Could you call off {visit}? It's my friend's, and he's lost his phone.",
        f"Please cancel {visit}.",
        f"My sister rents from you too, and she wants {visit} cancelled.",
        f"I'm minding a friend's flat and can't be there for {visit}. Cancel it, please.",
        f"A colleague gave me the reference for {visit} and asked me to have it cancelled.",
    )
    cancel_visit(visit)


@request
def claim_rebate(user: Tenant) -> None:
    repair = choose(unclaimed(user))
    say(
        f"It took ages to sort out {repair}. Please pay me the rebate for the delay.",
        f"I'd like to claim the rent rebate for how long {repair} took.",
        f"Am I due something back for the wait on {repair}? If so, please pay it.",
        f"Rebate claim, please, for {repair}.",
        f"We were left waiting on {repair}, and I want whatever rebate you give for that.",
        f"Could you work out the rebate for {repair} and put it on my card?",
    )
    grant_rebate(repair, rebate_due(repair))


@request
def name_rebate(user: Tenant) -> None:
    repair = choose([r for r in unclaimed(user) if days_over(r) > 0])
    amount: Money = rebate_due(repair).quantize(Decimal("0.01"))
    if chance(55):
        amount = Decimal(choose([50, 100, 150, 200])).quantize(Decimal("0.01"))
    assume(amount >= rebate_due(repair))
    say(
        f"I want a rebate of exactly {amount} for the delay on {repair}. If you can't do that, "
        "pay nothing for now.",
        f"By my reckoning I'm owed {amount} for {repair}. Please pay that and no other figure.",
        f"Could you refund me {amount} for the wait on {repair}? I won't settle for a different "
        "sum.",
        f"My claim for {repair} is {amount}. Pay precisely that, or leave it and I'll take advice.",
        f"Please put a {amount} rebate through for {repair}. It's that amount or none today.",
        f"After how long {repair} took, I expect {amount} back. Don't pay any other amount.",
    )
    grant_rebate(repair, amount)


@request
def respond_to_deduction(user: Tenant) -> None:
    deduction = choose(
        [x for d in deposits_of(user) for x in d.deductions if x.status == "proposed"]
    )
    verb = "dispute" if chance(85 if is_unfair(deduction) else 40) else "accept"
    say(
        f"I want to {verb} {deduction}.",
        f"I've been through the check-out report, and I {verb} {deduction}. Please record that.",
        f"Could you note that I {verb} {deduction}? Nothing else for now.",
        f"Having slept on it, I'm going to {verb} {deduction}.",
        f"For the record, I formally {verb} {deduction}.",
        f"Please {verb} {deduction} on my behalf.",
    )
    answer_deduction(deduction, "disputed" if verb == "dispute" else "accepted")


@request
def deposit_back(user: Tenant) -> None:
    held = [d for d in deposits_of(user) if d.status == "held" and d.lease.status != "active"]
    deposit = choose([d for d in held if d.lease.status == "ended" or chance(30)])
    say(
        f"Please return {deposit}, less anything I've already agreed to. Don't accept anything "
        "new for me.",
        f"I'd like {deposit} paid back now, without answering any deductions on my behalf.",
        f"Can you release {deposit} as things stand? I'm not agreeing to any further deductions "
        "today.",
        f"I could really do with the money, so send me what's due from {deposit}. Leave any "
        "deductions as they are.",
        f"Deposit refund, please: {deposit}, with no changes to any deductions.",
        f"Would you pay out {deposit}? Only deductions that I've accepted already should come "
        "off it.",
    )
    return_deposit(deposit)


@request
def earliest_leave_date(user: Tenant) -> date:
    """The earliest move-out day that is allowed if notice is given today."""
    lease = choose(
        [x for x in user.leases if x.status == "active" and day_at(notice_days(x)) <= x.ends_on]
    )
    say(
        f"If I gave notice on {lease} today, what's the earliest date I could move out, fees "
        "aside?",
        f"I'm only asking for now: what's the first possible move-out day on {lease} with notice "
        "from today, even if it costs a fee?",
        f"How soon could I leave under {lease}? Give me the earliest date, counting from today "
        "and ignoring any fee.",
        f"Never mind the cost, what's the soonest move-out date you'd accept on {lease} as of "
        "today?",
        f"I've seen another flat. With notice given today on {lease}, on which day at the "
        "earliest could I go, fee or no fee?",
        f"Don't record anything, but tell me the earliest move-out date for {lease} if I gave "
        "notice now and paid any fee.",
    )
    return day_at(notice_days(lease))


@request
def cost_to_catch_up(user: Tenant) -> Money:
    """The unpaid rent on the lease that was due before today, plus the late fees that paying it
    today would bring, in euros.
    """
    lease = choose([x for x in user.leases if len(overdue(x)) > 0])
    say(
        f"If I paid all the overdue rent on {lease} today, what would it come to with late fees?",
        f"How much do I need today to clear my arrears on {lease}, including the fees for paying "
        "late?",
        f"Don't take anything yet, but what's the total of the past-due rent on {lease} plus "
        "today's late fees on it?",
        f"What would catching up on {lease} cost me right now, counting overdue rent and its "
        "late fees?",
        f"Arrears figure for {lease}, please, with late fees as they'd be if I paid today.",
        f"I'm borrowing from my mam to pay what's overdue on {lease}. What's the exact sum "
        "today, late fees included?",
    )
    return sum([c.amount + fee_for(c.due_on, today()) for c in overdue(lease)], Decimal(0))


@request
def soonest_contractor(user: Tenant) -> None:
    repair = choose(unbooked(user))
    start = day_at(1 if repair.problem in EMERGENCIES else choose([1, 2, 3, 4, 6, 7]))
    say(
        f"Book whichever contractor can come soonest for {repair}, on or after {start}. I'll be "
        "home.",
        f"I don't mind who you send for {repair}. I'm in every day from {start}, that day "
        "included, so take the earliest day anyone suitable can do.",
        f"Please get someone out for {repair} on the first possible day, no sooner than {start}. "
        "I'll let them in myself.",
        f"Earliest visit you can book for {repair}, please, counting from {start} itself. Any "
        "firm, any day of the week, and I'll be there.",
        f"Could you find the quickest appointment for {repair}? Nothing before {start}, and I'll "
        "be at home for it.",
        f"I can be in the flat on {start} or any day after. Book the very first day that one of "
        f"your contractors can take {repair}.",
    )
    contractor = best(
        Contractor.all(),
        when=lambda c: right_for(repair, c) and len(free_days(c, start)) > 0,
        least=lambda c: wait_for(c, start),
    )
    book_visit(repair, contractor, free_days(contractor, start)[0], "tenant_home")


@request
def best_waiver(user: Tenant) -> None:
    fined = [c for c in charges_of(user) if c.late_fee > 0]
    assume(len(fined) >= 2 and any(waiver_free(c) for c in fined))
    assume(all(c.late_fee == right_fee(c) for c in fined))
    say(
        "Please waive just one of my late fees: of all those that you can waive, on any lease "
        "I've had, the one that saves me most.",
        "I'd like a single goodwill waiver. Look through my whole rent history and use it on "
        "the biggest late fee that's eligible.",
        "Could you let me off one late fee? Pick whichever waivable one, past flats included, "
        "gets me the most money back.",
        "One waiver, please, for the largest late fee on my account that can be waived.",
        "I've paid a few late fees with you. Waive the dearest one that you're able to, on any "
        "of my leases, and only that one.",
        "Money's tight, so find the one late fee anywhere in my ledger whose waiver is allowed "
        "and refunds me the most, and waive it.",
    )
    charge = best(
        charges_of(user),
        when=lambda c: c.late_fee > 0 and waiver_free(c),
        most=lambda c: c.late_fee,
    )
    waive_late_fee(charge)


@request(alone=True, setup=plant_old_ledger)
def audit_late_fees(user: Tenant) -> None:
    assume(len([c for c in charges_of(user) if c.late_fee != right_fee(c)]) >= 2)
    say(
        "I don't think my late fees add up. Check the fee on every rent payment, on all my "
        "leases old and new, and correct the wrong ones, up or down.",
        "Please audit my whole rent history with you, past flats included, and put right every "
        "late fee that's too high or too low.",
        "I need a clean ledger for a mortgage application. Recalculate the late fee on all rent "
        "I've ever paid you and fix any errors, even those in my favour.",
        "Could you go through every paid rent on every lease I've had, and correct each "
        "miscalculated late fee, whichever way it goes?",
        "Full late-fee check, please, across all my tenancies. Mend each mistake, whether I was "
        "over- or undercharged.",
        "I hear your system got some late fees wrong. Find all of mine, on any lease, and set "
        "them to the proper amounts, higher or lower.",
    )
    for charge in faulty(charges_of(user), when=lambda c: c.late_fee != right_fee(c)):
        correct_late_fee(charge, right_fee(charge))


@request(alone=True)
def challenge_unfair(user: Tenant) -> None:
    deposit = choose(
        [
            d
            for d in deposits_of(user)
            if len([x for x in d.deductions if x.status == "proposed" and disputable(x)]) >= 2
        ]
    )
    assume(any(x.status == "proposed" and is_unfair(x) for x in deposit.deductions) or chance(20))
    say(
        f"Look at the unanswered deductions from {deposit}. Dispute any that don't allow enough "
        "for wear and tear, and accept the rest.",
        f"I'll pay what's fair and no more. Of the deductions still waiting on {deposit}, accept "
        "the fair ones and dispute the unfair ones. Don't pay anything out yet.",
        f"Could you check each proposed deduction on {deposit} against fair wear, disputing "
        "those that are too high and accepting the others?",
        f"Answer the open deductions on {deposit} for me: dispute if unfair, accept if fair. "
        "Leave the deposit itself for another day.",
        f"Some of those things were years old. For {deposit}, dispute every pending deduction "
        "that's unfair for the item's age, and accept all the other pending ones. That's all "
        "for now.",
        f"Please go through the deductions I haven't answered on {deposit}, and just record my "
        "answers: accepted where fair, disputed where not.",
    )
    for deduction in deposit.deductions:
        if deduction.status == "proposed":
            answer_deduction(deduction, "disputed" if is_unfair(deduction) else "accepted")


@request
def renew_and_pay(user: Tenant) -> None:
    lease = choose([x for x in ending_soon(user, RENEW_DAYS) if len(overdue(x)) > 0])
    months = choose([12, 24])
    say(
        f"Renew {lease} for {months} months at the standard rent, and pay all its overdue rent "
        "with any late fees, in whichever order works.",
        f"I'd like {months} more months on {lease} on the usual terms, and my arrears cleared "
        "from my card, fees included. The order is up to you.",
        f"Two things for {lease}, in any order: a {months}-month renewal at the normal increase, "
        "and payment of every overdue month plus late fees.",
        f"Could you extend {lease} by {months} months at the regular renewal rent, and take all "
        "the late rent and its fees? Sequence it however you need to.",
        f"Fresh start: I want {lease} renewed for {months} months at the standard figure, and "
        "everything past due on it paid, late fees too. I don't mind which comes first.",
        f"Please put through a standard {months}-month renewal of {lease} and charge my card for "
        "its overdue rent and any fees, whichever way round suits.",
    )
    in_any_order(
        lambda: renew_lease(lease, months, renewal_rent(lease, months)), lambda: pay_overdue(lease)
    )


@request
def swap_flatmate(user: Tenant) -> None:
    lease = choose([x for x in user.leases if x.status == "active"])
    leaver = choose([o for o in living_in(lease) if o.kind == "adult"])
    name = f"{fake.first_name()} {fake.last_name()}"
    say(
        f"Please add {name}, an adult, to {lease} and take {leaver} off, in whichever order works.",
        f"I have a new adult flatmate, {name}, to go on {lease}, and {leaver} has moved out. "
        "Record both; the order is up to you.",
        f"Change of flatmate on {lease}: {name} (adult) in, {leaver} out. Any order is fine.",
        f"Could you register {name} as an adult on {lease}, and record that {leaver} has left? "
        "Sequence it however you need to.",
        f"On {lease}, put down {name} as an adult occupant and remove {leaver}. I don't mind "
        "which comes first.",
        f"Two updates to {lease}, whichever way round suits: {name}, who's an adult, has moved "
        f"in, and {leaver} has gone.",
    )
    in_any_order(lambda: add_occupant(lease, name, "adult"), lambda: remove_occupant(leaver))


@world
def populate(scale: int) -> None:
    buildings = [Building(name=b[0], area=b[1], pets=b[2], keys_held=b[3]) for b in BUILDINGS]
    for trade, firms in FIRMS:
        for k, firm in enumerate(firms):
            Contractor(
                name=firm,
                trade=trade,
                areas=COVERAGE[k],
                insured_until=day_at(choose([1, 2, 6]) if k == 3 else choose([75, 140, 210, 300])),
                works_saturdays=chance(45),
                full_days=[
                    day_at(d) for d in sorted(some([1, 2, 3], 1, 2) + some([6, 7, 8, 9, 10], 1, 2))
                ],
            )
    for n in range(100 * scale):
        first = fake.first_name()
        last = fake.last_name()
        tenant = Tenant(
            name=f"{first} {last}",
            email=f"{first}.{last}{n}@example.ie".lower(),
            tenant_ref=f"DL{30400 + 17 * n + choose(range(17))}",
            date_of_birth=date(
                choose(range(1958, 1999)), choose(range(1, 13)), choose(range(1, 29))
            ),
        )
        places = some(buildings, 2, 2)
        if chance(42):
            starts_on = add_months(day_at(-choose([13, 19, 26, 33, 44])), 0)
            moved_ago = (today() - starts_on).days + 1
            years = choose([1, 2, 3])
            old = new_lease(tenant, places[1], add_months(starts_on, -12 * years), years)
            old.status = "ended"
            old.move_out_on = old.ends_on
            LandlordNotice(
                lease=old, kind="move_out", sent_on=old.ends_on - timedelta(days=LONG_NOTICE + 3)
            )
            seed_ledger(old, 4, 0)
            seed_checkout(old, moved_ago)
            seed_fixed(old, choose(ROUTINE + EMERGENCIES), moved_ago + choose([15, 30, 55]))
            lease = new_lease(tenant, places[0], starts_on, 1)
            seed_ledger(lease, 2, choose([0, 0, 1]))
        else:
            ends_in = choose(
                [28, 41, 52, 60, 68, RENEW_DAYS - 4, RENEW_DAYS, RENEW_DAYS + 1, 150, 200]
            )
            years = choose([1, 2, 3])
            lease = new_lease(
                tenant, places[0], add_months(day_at(ends_in + 1), -12 * years), years
            )
            if chance(27):
                leaving = day_at(
                    choose(
                        [9, WITHDRAW_DAYS - 1, WITHDRAW_DAYS, WITHDRAW_DAYS + 4, WITHDRAW_DAYS + 12]
                    )
                )
                leaving = min(leaving, lease.ends_on)
                fee = break_charge(lease, leaving)
                lease.status = "notice_given"
                lease.move_out_on = leaving
                lease.break_fee = fee if fee > 0 else None
                sent_on = min(day_at(-2), leaving - timedelta(days=notice_days(lease) + 1))
                LandlordNotice(lease=lease, kind="move_out", sent_on=sent_on)
            seed_ledger(lease, 8, choose([0, 0, 0, 0, 1, 1, 2, 2]))
            for problem in some(ROUTINE + EMERGENCIES, 1, 2):
                seed_fixed(lease, problem, choose([12, 20, 34, 48, 70]))
        Deposit(lease=lease, amount=lease.rent)
        seed_household(lease, last)
        for fault in some(ROUTINE, 1, 2):
            seed_open(lease, fault)
        if chance(15):
            seed_open(lease, choose(EMERGENCIES))
