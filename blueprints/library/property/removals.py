"""The booking office of a house removals firm, where customers arrange surveys, keep the inventory
of a move, book a van and crew, order packing materials, settle their charges and claim for
breakages.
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
    shuffled,
    some,
    tool,
    varies,
    world,
)

Account = Literal["private", "forces", "corporate"]
Handling = Literal["ordinary", "fragile", "heavy", "dangerous"]
Cover = Literal["basic", "full"]
MoveStatus = Literal["enquiry", "booked", "completed", "cancelled"]
SurveyKind = Literal["video", "home_visit"]
Room = Literal["lounge", "dining_room", "kitchen", "bedroom", "study", "garage"]
Packer = Literal["owner", "crew"]
ChargeKind = Literal["haulage", "waiting_time", "packing_labour", "long_carry"]
TaskKind = Literal["parking_suspension", "crate_fitting", "damage_inspection", "call_back"]
HOME_VISIT_CUFT = varies(500, 450, 550)
SURVEY_CUFT = varies(400, 350, 420)
LEAD_DAYS = varies(3, 4, 5)
HEAVY_MOVERS = 3
ARREARS_DAYS = varies(28, 21, 30)
REBOOK_DAYS = varies(7, 6, 8)
FREE_CANCEL_DAYS = varies(10, 12, 14)
CANCEL_PERCENT = varies(50, 40, 60)
DELIVERY_DAYS = varies(2, 3)
RETURN_DAYS = varies(21, 14, 18)
MOVER_RATE = varies(110, 100, 120)
WAITING_RATE = varies(15, 12, 18)
FREE_WAIT_HOURS = 1
WAIVER_WAIT_HOURS = 3
PACKING_RATE = varies(28, 25, 32)
CARRY_RATE = 2
FREE_CARRY_METRES = 20
BASIC_CLAIM_DAYS = varies(7, 6, 8)
FULL_CLAIM_DAYS = varies(14, 12, 15)
BASIC_CAP = varies(40, 50, 60)
CRATE_VALUE = varies(500, 400, 600)
CRATE_DAYS = 2
INSPECT_ABOVE = varies(150, 120, 200)
INSPECT_DAYS = varies(5, 7)
FLEET: list[tuple[str, int, bool, int, str]] = [
    ("Transit", 350, False, 85, "0.95"),
    ("Transit", 400, False, 105, "0.70"),
    ("Luton", 550, False, 115, "1.15"),
    ("Luton", 550, True, 135, "1.00"),
    ("Luton", 600, True, 160, "0.75"),
    ("Luton", 650, False, 145, "0.85"),
    ("Luton", 650, True, 150, "1.20"),
    ("Lorry", 900, True, 195, "1.60"),
    ("Lorry", 900, False, 180, "1.35"),
    ("Lorry", 1000, True, 230, "1.10"),
    ("Lorry", 1000, True, 215, "1.40"),
    ("Lorry", 1400, True, 290, "1.75"),
]
FOREMAN_FIRST = [
    "Dave",
    "Marek",
    "Colin",
    "Femi",
    "Steve",
    "Tracey",
    "Gareth",
    "Imran",
    "Lee",
    "Rob",
    "Shona",
    "Terry",
]
FOREMAN_LAST = [
    "Pickett",
    "Nowak",
    "Harris",
    "Adeyemi",
    "Dunn",
    "Walsh",
    "Pugh",
    "Shah",
    "Cotton",
    "Marsh",
    "Baird",
    "Oakes",
]
TOWNS: dict[str, tuple[int, int]] = {
    "Reading": (0, 0),
    "Oxford": (-12, 21),
    "Swindon": (-35, 7),
    "Basingstoke": (-5, -13),
    "Guildford": (17, -15),
    "Winchester": (-15, -27),
    "Salisbury": (-36, -27),
    "Bristol": (-70, 0),
    "Bath": (-60, -5),
    "Cheltenham": (-48, 31),
    "Aldershot": (9, -14),
    "Portsmouth": (-5, -45),
    "Milton Keynes": (9, 40),
    "Newbury": (-15, -4),
}
STREETS = [
    "Albert Road",
    "Beech Grove",
    "Chapel Lane",
    "Coronation Avenue",
    "Elm Close",
    "Glebe Way",
    "Highfield Road",
    "Kingfisher Drive",
    "Manor Gardens",
    "Mill Street",
    "Orchard Rise",
    "Park Terrace",
    "Queens Crescent",
    "Station Road",
    "Tanners Row",
    "Vicarage Hill",
]
BOX_NAME = "packed box"
BOX_CUFT = 5
GOODS: list[tuple[str, int, Handling, int, int]] = [
    ("two-seater sofa", 35, "ordinary", 2, 380),
    ("three-seater sofa", 50, "ordinary", 1, 620),
    ("armchair", 20, "ordinary", 3, 160),
    ("bookcase", 25, "ordinary", 4, 70),
    ("dining table", 40, "ordinary", 1, 320),
    ("dining chair", 5, "ordinary", 8, 35),
    ("sideboard", 35, "ordinary", 1, 260),
    ("double bed", 60, "ordinary", 1, 450),
    ("single bed", 35, "ordinary", 2, 180),
    ("wardrobe", 45, "ordinary", 3, 220),
    ("chest of drawers", 20, "ordinary", 3, 90),
    ("desk", 30, "ordinary", 2, 130),
    ("washing machine", 15, "ordinary", 1, 280),
    ("bicycle", 15, "ordinary", 4, 240),
    ("television", 10, "fragile", 1, 420),
    ("mirror", 5, "fragile", 3, 60),
    ("framed painting", 5, "fragile", 5, 140),
    ("table lamp", 5, "fragile", 4, 30),
    ("glass cabinet", 30, "fragile", 2, 290),
    ("grandfather clock", 20, "fragile", 1, 900),
    ("upright piano", 60, "heavy", 1, 1800),
    ("American fridge", 55, "heavy", 1, 750),
    ("range cooker", 35, "heavy", 1, 950),
    ("floor safe", 10, "heavy", 1, 400),
    ("gas bottle", 5, "dangerous", 2, 45),
    ("can of petrol", 1, "dangerous", 2, 15),
    ("tin of solvent paint", 1, "dangerous", 6, 20),
]
ROOMS: dict[str, list[Room]] = {
    "packed box": ["kitchen", "garage", "study", "dining_room"],
    "two-seater sofa": ["lounge", "study"],
    "three-seater sofa": ["lounge"],
    "armchair": ["lounge", "bedroom", "study"],
    "bookcase": ["lounge", "study"],
    "dining table": ["dining_room", "kitchen"],
    "dining chair": ["dining_room", "kitchen"],
    "sideboard": ["dining_room", "lounge"],
    "double bed": ["bedroom"],
    "single bed": ["bedroom"],
    "wardrobe": ["bedroom"],
    "chest of drawers": ["bedroom", "study"],
    "desk": ["study", "bedroom"],
    "washing machine": ["kitchen"],
    "bicycle": ["garage"],
    "television": ["lounge", "bedroom"],
    "mirror": ["lounge", "bedroom", "dining_room"],
    "framed painting": ["lounge", "dining_room", "study"],
    "table lamp": ["lounge", "bedroom", "study"],
    "glass cabinet": ["dining_room", "lounge"],
    "grandfather clock": ["lounge", "dining_room"],
    "upright piano": ["lounge", "dining_room"],
    "American fridge": ["kitchen"],
    "range cooker": ["kitchen"],
    "floor safe": ["study"],
    "gas bottle": ["garage"],
    "can of petrol": ["garage"],
    "tin of solvent paint": ["garage"],
}
SUPPLIES: list[tuple[str, str, int, bool, int]] = [
    ("small cardboard boxes", "1.80", 420, False, 20),
    ("large cardboard boxes", "2.90", 260, False, 20),
    ("small plastic crates", "3.50", 140, True, 10),
    ("large plastic crates", "4.75", 15, True, 10),
    ("wardrobe cartons", "8.50", 6, True, 4),
    ("furniture blankets", "3.20", 90, True, 6),
    ("padded sofa covers", "9.00", 3, True, 2),
    ("rolls of bubble wrap", "11.50", 48, False, 2),
    ("rolls of packing tape", "1.60", 300, False, 4),
    ("mattress bags", "5.40", 2, False, 2),
]
SURVEY_KINDS: list[SurveyKind] = ["video", "home_visit", "home_visit"]
BILL_KINDS: list[ChargeKind] = ["haulage", "waiting_time", "packing_labour", "long_carry"]
EXTRA_HANDLINGS: list[Handling] = [
    "ordinary",
    "ordinary",
    "ordinary",
    "fragile",
    "fragile",
    "fragile",
    "fragile",
    "heavy",
    "heavy",
    "dangerous",
]


class Customer(Entity, id="CUS-######"):
    name: str
    email: str = field(unique=True)
    account: Account = field(label="account type")
    moves: list[Move] = back("customer")

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my email is {self.email}.",
            f"You'll have me on file under {self.email}.",
            f"This is {self.name}; I got my quote from you at {self.email}.",
        ]


class Van(Entity, id="VAN-####"):
    name: str = field(unique=True)
    capacity_cuft: int = field(label="capacity in cubic feet")
    tail_lift: bool
    day_rate: Money
    mile_rate: Money

    def valid(self) -> bool:
        return self.capacity_cuft > 0 and self.day_rate > 0 and self.mile_rate > 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"the van you call {self.name}"]


class CrewDay(Entity, id="DAY-######"):
    day: date
    van: Van
    foreman: str
    movers: int = field(
        label="number of movers", description="The size of the crew, the foreman included."
    )
    status: Literal["free", "taken"] = "free"

    def valid(self) -> bool:
        return self.movers > 0


class ItemType(Entity, id="TYP-####"):
    name: str = field(unique=True)
    cubic_feet: int = field(description="The space that one piece takes up in a van.")
    handling: Handling

    def valid(self) -> bool:
        return self.cubic_feet > 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Material(Entity, id="MAT-####"):
    name: str = field(unique=True)
    unit_price: Money
    in_stock: int = field(label="number in stock")
    returnable: bool

    def valid(self) -> bool:
        return self.unit_price > 0 and self.in_stock >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Move(Entity, id="MOV-######", owner="customer"):
    customer: Customer
    from_address: str
    to_address: str
    to_town: str = field(label="destination town")
    miles: int
    crew_day: CrewDay | None = field(
        default=None, description="Its van, crew and moving day, once it is booked."
    )
    cover: Cover = "basic"
    key_waiver: bool = field(
        default=False,
        description="Whether the customer bought extra free time for waiting on keys.",
    )
    status: MoveStatus = field(default="enquiry", final=["completed", "cancelled"])
    cancellation_fee: Money = Decimal(0)
    surveys: list[Survey] = back("move")
    inventory: list[InventoryItem] = back("move")
    orders: list[PackingOrder] = back("move")
    charges: list[Charge] = back("move")
    tasks: list[OfficeTask] = back("move")

    def valid(self) -> bool:
        slot = self.crew_day
        return (
            self.miles > 0
            and (self.status in ["booked", "completed"]) == (slot is not None)
            and (slot is None or slot.status == "taken")
            and (slot is None or (self.status == "booked") == (slot.day > now().date()))
            and (self.status == "cancelled" or self.cancellation_fee == 0)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"move {self.id}",
            f"my move to {self.to_town}",
            f"my move from {self.from_address}",
            Mention("the move I have booked with you", when=self.status == "booked"),
        ]


class Survey(Entity, id="SVY-######", owner="move.customer"):
    move: Move
    kind: SurveyKind
    day: date
    status: Literal["arranged", "done", "cancelled"] = field(
        default="arranged", final=["done", "cancelled"]
    )
    surveyed_cuft: int | None = field(
        default=None,
        description="The surveyor's rough estimate, for information only. A move's load goes by "
        "its inventory.",
    )

    def valid(self) -> bool:
        return (self.status == "done") == (self.surveyed_cuft is not None)

    def mentions(self) -> list[str | Mention]:
        return [
            f"my survey on {self.day}",
            f"the {self.kind} survey for {self.move}",
            Mention("my next arranged survey", when=self.status == "arranged", least=self.day),
        ]


class InventoryItem(Entity, id="INV-#######", owner="move.customer"):
    move: Move
    item_type: ItemType
    room: Room
    quantity: int = field(description="The number of pieces on this line.")
    declared_value: Money = field(description="The value of one piece.")
    packed_by: Packer = field(label="packer")
    status: Literal["listed", "struck_off"] = field(default="listed", final=["struck_off"])
    claims: list[BreakageClaim] = back("item")

    def valid(self) -> bool:
        return self.quantity > 0 and self.declared_value > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.item_type.name} entry on the inventory for {self.move}",
            f"the {self.item_type.name} entry under {self.room} for {self.move}",
            Mention(
                f"the listed entry with the highest declared value per piece on {self.move}",
                when=self.status == "listed",
                most=self.declared_value,
            ),
        ]


class PackingOrder(Entity, id="PKG-######", owner="move.customer"):
    move: Move
    material: Material
    quantity: int
    deliver_on: date = field(label="delivery date")
    returned: int = field(default=0, description="How many have been handed back so far.")
    status: Literal["ordered", "delivered", "cancelled"] = field(
        default="ordered", final=["cancelled"]
    )

    def valid(self) -> bool:
        return (
            self.quantity > 0
            and 0 <= self.returned <= self.quantity
            and (self.status == "delivered" or self.returned == 0)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my order of {self.material.name}",
            f"the order of {self.material.name} for {self.move}",
            f"my packing order with a delivery date of {self.deliver_on}",
        ]


class Charge(Entity, id="CHG-#######", owner="move.customer"):
    move: Move
    kind: ChargeKind
    units: int = field(
        description="All the hours waited for waiting_time, the hours worked for "
        "packing_labour, all the metres carried for long_carry, and 1 for haulage."
    )
    amount: Money
    billed_on: date = field(label="billing date")
    status: Literal["unpaid", "paid"] = field(default="unpaid", final=["paid"])

    def valid(self) -> bool:
        return self.units > 0 and self.amount >= 0 and self.move.status == "completed"

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.kind} charge on {self.move}",
            f"the {self.amount} charge on my account",
            Mention("my largest unpaid charge", when=self.status == "unpaid", most=self.amount),
        ]


class BreakageClaim(Entity, id="BRK-######", owner="item.move.customer"):
    item: InventoryItem
    pieces: int = field(label="number of broken pieces")
    amount: Money = field(description="The amount claimed.")
    filed_on: date
    offer: Money | None = field(
        default=None, description="What the firm has offered in settlement, if anything."
    )
    status: Literal["open", "offered", "settled"] = field(default="open", final=["settled"])

    def valid(self) -> bool:
        return (
            0 < self.pieces <= self.item.quantity
            and self.amount > 0
            and (self.status == "open") == (self.offer is None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.item.item_type.name} claim",
            f"my breakage claim for {self.amount}",
            f"the claim I filed on {self.filed_on}",
        ]


class OfficeTask(Entity, id="TSK-######", owner="move.customer"):
    move: Move
    kind: TaskKind
    due_on: date = field(label="due date")
    status: Literal["open", "done"] = field(default="open", final=["done"])
    note: Note | None = None


SERVICE = Service(name="removals", now=datetime(2026, 6, 10, 10), user=Customer, currency="£")

OWN_MOVES = Rule(
    "Change nothing on the moves of anyone but the caller, nor on their surveys, inventories, "
    "orders, charges, claims and tasks."
)
HOME_VISIT = Rule(
    f"A home visit survey may be arranged only if the move's load is at least {HOME_VISIT_CUFT} "
    "cubic feet, or the account is corporate. A move's load is quantity times the item type's "
    "cubic feet, summed over its listed inventory lines."
)
SURVEY_FIRST = Rule(
    f"An enquiry whose load is more than {SURVEY_CUFT} cubic feet may be booked only if it has a "
    "survey, of either kind, whose status is done."
)
LEAD_TIME = Rule(
    f"A move can be booked or rebooked only on a crew day that is at least {LEAD_DAYS} days "
    "after today.",
    enforced=True,
)
VAN_SPACE = Rule(
    "Booking a move, rebooking it, or adding a line to a booked move cannot leave its load "
    "greater than its van's capacity.",
    enforced=True,
)
HEAVY_LIFT = Rule(
    f"Heavy items need a crew day with a tail lift on its van and at least {HEAVY_MOVERS} "
    "movers. A move with a listed heavy item may be booked or rebooked only on such a crew day, "
    "and a heavy item may be added to a booked move only if its crew day is one."
)
DANGEROUS_GOODS = Rule("An item whose handling is dangerous may not be added to an inventory.")
FRAGILE_PACKING = Rule(
    "Under full cover, fragile items must be packed by the crew. A move may not be upgraded to "
    "full cover while it has a listed fragile line packed by the owner, and on a move with full "
    "cover a fragile line may not be added as, or changed to, packed by the owner."
)
ARREARS = Rule(
    "An enquiry may not be booked while the customer has an unpaid charge, on any move, that "
    f"was billed more than {ARREARS_DAYS} days before today. Rebooking is not affected."
)
REBOOK_NOTICE = Rule(
    f"A booked move may be rebooked only if its present moving day is at least {REBOOK_DAYS} "
    "days after today, or the account is a forces one."
)
CANCELLATION_FEE = Rule(
    f"Cancelling a move whose moving day is less than {FREE_CANCEL_DAYS} days after today costs "
    f"{CANCEL_PERCENT}% of its van's day rate. Tell the caller the fee and wait for them to "
    "agree before cancelling.",
    figure="the cancellation fee",
)
STOCK = Rule("No more of a packing material can be ordered than is in stock.", enforced=True)
DELIVERY_DATE = Rule(
    f"Packing materials can be ordered only for delivery at least {DELIVERY_DAYS} days after "
    "today and at least 1 day before the moving day.",
    enforced=True,
)
RETURNS = Rule(
    "Packing materials may be taken back only if the material is returnable and the moving day "
    f"was at most {RETURN_DAYS} days before today."
)
TARIFF = Rule(
    "A charge may be corrected only to its tariff amount, whether that is lower or higher. "
    "Haulage is the van's day rate, plus its mile rate times the move's miles, plus "
    f"£{MOVER_RATE} for each mover. Waiting time is £{WAITING_RATE} for each mover for each hour "
    f"beyond the first {FREE_WAIT_HOURS}, or beyond the first {WAIVER_WAIT_HOURS} if the move "
    f"has a key waiver. Packing labour is £{PACKING_RATE} for each hour, whatever the size of "
    f"the crew. A long carry is £{CARRY_RATE} for each metre beyond the first "
    f"{FREE_CARRY_METRES}. No amount is less than 0."
)
CLAIM_WINDOW = Rule(
    f"A breakage claim may be filed only if the moving day was at most {BASIC_CLAIM_DAYS} days "
    f"before today on basic cover, or at most {FULL_CLAIM_DAYS} days before today on full cover."
)
OWNER_PACKED = Rule(
    "No breakage claim may be filed on a fragile line that was packed by the owner."
)
CLAIM_AMOUNT = Rule(
    "A breakage claim must be for exactly the number of broken pieces times the declared value "
    f"of one piece, except that on basic cover a piece counts for at most £{BASIC_CAP}."
)
PAID_UP = Rule(
    "The offer on a breakage claim can be accepted only if its move has no unpaid haulage charge.",
    enforced=True,
)
CRATE_FITTING = Rule(
    f"After adding a fragile line with a declared value of more than £{CRATE_VALUE} a piece, "
    f"open 1 new crate_fitting task on its move, due {CRATE_DAYS} days after today, whatever its "
    "quantity and whoever packs it."
)
DAMAGE_INSPECTION = Rule(
    f"After filing a breakage claim for more than £{INSPECT_ABOVE} in all, open 1 new "
    f"damage_inspection task on its move, due {INSPECT_DAYS} days after today."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def days_to_move(move: Move) -> int:
    slot = move.crew_day
    return 0 if slot is None else (slot.day - today()).days


def days_since_move(move: Move) -> int:
    slot = move.crew_day
    return 0 if slot is None else (today() - slot.day).days


def is_upcoming(move: Move) -> bool:
    return move.status == "enquiry" or move.status == "booked"


def listed(move: Move) -> list[InventoryItem]:
    return [i for i in move.inventory if i.status == "listed"]


def bulk(item: InventoryItem) -> int:
    return item.quantity * item.item_type.cubic_feet


def load_of(move: Move) -> int:
    return sum([bulk(i) for i in listed(move)])


def has_heavy(move: Move) -> bool:
    return any(i.item_type.handling == "heavy" for i in listed(move))


def can_lift(crew_day: CrewDay) -> bool:
    return crew_day.van.tail_lift and crew_day.movers >= HEAVY_MOVERS


def own_risk(item: InventoryItem) -> bool:
    return item.item_type.handling == "fragile" and item.packed_by == "owner"


def is_surveyed(move: Move) -> bool:
    return any(s.status == "done" for s in move.surveys)


def surveys_of(customer: Customer) -> list[Survey]:
    return [s for m in customer.moves for s in m.surveys]


def items_of(customer: Customer) -> list[InventoryItem]:
    return [i for m in customer.moves for i in m.inventory]


def orders_of(customer: Customer) -> list[PackingOrder]:
    return [o for m in customer.moves for o in m.orders]


def charges_of(customer: Customer) -> list[Charge]:
    return [c for m in customer.moves for c in m.charges]


def claims_of(customer: Customer) -> list[BreakageClaim]:
    return [c for i in items_of(customer) for c in i.claims]


def in_arrears(customer: Customer) -> bool:
    return any(
        c.status == "unpaid" and (today() - c.billed_on).days > ARREARS_DAYS
        for c in charges_of(customer)
    )


def cancellation_cost(move: Move) -> Decimal:
    slot = move.crew_day
    if slot is None or days_to_move(move) >= FREE_CANCEL_DAYS:
        return Decimal(0)
    return round(slot.van.day_rate * CANCEL_PERCENT / Decimal(100), 2)


def haulage(move: Move, crew_day: CrewDay) -> Decimal:
    return (
        crew_day.van.day_rate + crew_day.van.mile_rate * move.miles + MOVER_RATE * crew_day.movers
    )


def tariff_for(move: Move, kind: ChargeKind, units: int) -> Decimal:
    if kind == "packing_labour":
        return Decimal(PACKING_RATE * units)
    if kind == "long_carry":
        return Decimal(CARRY_RATE * max(0, units - FREE_CARRY_METRES))
    slot = move.crew_day
    if slot is None:
        return Decimal(0)
    if kind == "haulage":
        return haulage(move, slot)
    free = WAIVER_WAIT_HOURS if move.key_waiver else FREE_WAIT_HOURS
    return Decimal(WAITING_RATE * slot.movers * max(0, units - free))


def tariff(charge: Charge) -> Decimal:
    return tariff_for(charge.move, charge.kind, charge.units)


def in_claim_window(move: Move) -> bool:
    return days_since_move(move) <= (FULL_CLAIM_DAYS if move.cover == "full" else BASIC_CLAIM_DAYS)


def claim_due(item: InventoryItem, pieces: int) -> Decimal:
    if item.move.cover == "full":
        return item.declared_value * pieces
    return min(item.declared_value, Decimal(BASIC_CAP)) * pieces


def working_day(offset: int) -> date:
    day = day_at(offset)
    return day_at(offset + 1) if day.weekday() == 6 else day


def foreman_of(van: Van) -> str:
    n = int(van.name.split(" ")[1]) - 1
    return f"{FOREMAN_FIRST[n % 12]} {FOREMAN_LAST[(n + n // 12) % 12]}"


def usual_movers(van: Van) -> int:
    if van.capacity_cuft < 500:
        return 2
    return choose([2, 3, 3]) if van.capacity_cuft < 800 else choose([2, 3, 3, 4])


def road_miles(origin: str, destination: str) -> int:
    across = abs(TOWNS[origin][0] - TOWNS[destination][0])
    up = abs(TOWNS[origin][1] - TOWNS[destination][1])
    return (max(across, up) + min(across, up) // 2) * 115 // 100 + choose([1, 2, 3])


def draw_address(town: str) -> str:
    return f"{fake.random_int(1, 140)} {choose(STREETS)}, {town}"


def type_named(name: str) -> ItemType:
    return ItemType.where(name=name)[0]


def usual_order(material: Material) -> int:
    return [s[4] for s in SUPPLIES if s[0] == material.name][0]


def seed_task(move: Move, kind: TaskKind, due: date) -> None:
    OfficeTask(move=move, kind=kind, due_on=due, status="open" if due >= today() else "done")


def seed_line(move: Move, handling: Handling, space: int) -> None:
    names = [i.item_type.name for i in move.inventory]
    options = [
        g
        for g in GOODS
        if g[2] == handling
        and g[1] <= space
        and names.count(g[0]) < len(ROOMS[g[0]])
        and (g[3] > 1 or g[0] not in names)
    ]
    if len(options) == 0:
        return
    twins = [g for g in options if g[0] in names]
    good = choose(twins if len(twins) > 0 and chance(30) else options)
    used = [i.room for i in move.inventory if i.item_type.name == good[0]]
    room: Room = choose([r for r in ROOMS[good[0]] if r not in used])
    packer: Packer = "owner"
    if handling == "heavy" or (handling == "fragile" and move.cover == "full") or chance(40):
        packer = "crew"
    InventoryItem(
        move=move,
        item_type=type_named(good[0]),
        room=room,
        quantity=min(space // good[1], choose(range((good[3] + 1) // 2, good[3] + 1))),
        declared_value=Decimal(good[4] * choose([70, 100, 100, 130]) // 500 * 5),
        packed_by=packer,
    )


def seed_inventory(move: Move) -> None:
    target = choose(
        [
            260,
            310,
            340,
            SURVEY_CUFT,
            SURVEY_CUFT + 10,
            HOME_VISIT_CUFT - 10,
            HOME_VISIT_CUFT,
            545,
            590,
            640,
            720,
            860,
        ]
    )
    seed_line(move, "fragile", 70)
    if chance(65):
        seed_line(move, "fragile", 70)
    if chance(30):
        seed_line(move, "heavy", 60)
    for n in range(target // 160 + 1):
        seed_line(move, "ordinary", target - 40 - load_of(move))
    if chance(15):
        last = [i for i in move.inventory if i.item_type.handling == "ordinary"]
        if len(last) > 1:
            dropped = choose(last)
            dropped.status = "struck_off"
    boxes = max(4, (target - load_of(move)) // BOX_CUFT)
    rooms = shuffled(ROOMS[BOX_NAME])
    shares = [boxes] if boxes <= 60 else [boxes // 3, boxes - boxes // 3]
    for n, share in enumerate(shares):
        InventoryItem(
            move=move,
            item_type=type_named(BOX_NAME),
            room=rooms[n],
            quantity=share,
            declared_value=Decimal(choose([25, 35, 50, 75])),
            packed_by="crew" if chance(25) else "owner",
        )


def take_slot(load: int, heavy: bool, offset: int) -> CrewDay:
    fitting = [v for v in Van.all() if v.capacity_cuft >= load and (v.tail_lift or not heavy)]
    step = 1 if offset > 0 else -1
    spare: list[Van] = []
    day = day_at(offset - step)
    while len(spare) == 0:
        day = day + timedelta(days=step)
        if day.weekday() != 6:
            busy = [c.van for c in CrewDay.where(day=day)]
            spare = sorted([v for v in fitting if v not in busy], key=lambda v: v.capacity_cuft)
    van = choose(spare[:2])
    movers = max(usual_movers(van), HEAVY_MOVERS if heavy else 2)
    return CrewDay(day=day, van=van, foreman=foreman_of(van), movers=movers, status="taken")


def seed_move(customer: Customer, from_address: str, origin: str, destination: str) -> Move:
    return Move(
        customer=customer,
        from_address=from_address,
        to_address=draw_address(destination),
        to_town=destination,
        miles=road_miles(origin, destination),
        cover="full" if chance(40) else "basic",
        key_waiver=chance(40),
    )


def draw_survey_kind(move: Move) -> SurveyKind:
    if (load_of(move) >= HOME_VISIT_CUFT or move.customer.account == "corporate") and chance(65):
        return "home_visit"
    return "video"


def seed_surveyed(move: Move, offset: int) -> None:
    estimate = (load_of(move) + choose([-30, 0, 20, 50])) // 25 * 25
    Survey(
        move=move,
        kind=draw_survey_kind(move),
        day=working_day(offset),
        status="done",
        surveyed_cuft=estimate,
    )


def seed_crating(move: Move, offset: int) -> None:
    for item in listed(move):
        if item.item_type.handling == "fragile" and item.declared_value > CRATE_VALUE:
            seed_task(move, "crate_fitting", day_at(offset + CRATE_DAYS))


def seed_orders(move: Move, offset: int) -> None:
    materials = Material.all()
    first = choose([m for m in materials if m.returnable])
    chosen = [first] if chance(85) else []
    if chance(55):
        chosen = chosen + [choose([m for m in materials if m != first])]
    for material in chosen:
        day = working_day(offset - choose([2, 3, 5, 7]))
        order = PackingOrder(
            move=move,
            material=material,
            quantity=usual_order(material) * choose([2, 2, 3, 4]) // 2,
            deliver_on=day,
            status="ordered" if day > today() else "delivered",
        )
        if move.status == "completed" and material.returnable and chance(20):
            order.returned = order.quantity // 2
        elif move.status == "booked" and chance(8):
            order.status = "cancelled"


def draw_units(move: Move, kind: ChargeKind) -> int:
    if kind == "waiting_time":
        return (WAIVER_WAIT_HOURS if move.key_waiver else FREE_WAIT_HOURS) + choose([1, 1, 2, 3])
    if kind == "packing_labour":
        return choose([2, 3, 4, 5, 6, 8])
    if kind == "long_carry":
        return choose([30, 35, 40, 50, 65])
    return 1


def wrong_amount(move: Move, kind: ChargeKind, units: int) -> Decimal:
    right = tariff_for(move, kind, units)
    slot = move.crew_day
    if slot is None:
        return right + 10
    slips = [right + PACKING_RATE, right * slot.movers, right - PACKING_RATE]
    if kind == "haulage":
        mileage = slot.van.mile_rate * move.miles
        slips = [right + MOVER_RATE, right + mileage, right + mileage, right - mileage]
    elif kind == "waiting_time":
        hourly = Decimal(WAITING_RATE * slot.movers)
        slips = [
            hourly * units,
            hourly * (units - FREE_WAIT_HOURS),
            right + hourly,
            right / Decimal(slot.movers),
        ]
    elif kind == "long_carry":
        slips = [Decimal(CARRY_RATE * units), right * 2]
    return round(choose([s for s in slips if s != right and s > 0]), 2)


def seed_charge(move: Move, kind: ChargeKind, paid: bool, wrong: bool) -> Charge:
    units = draw_units(move, kind)
    return Charge(
        move=move,
        kind=kind,
        units=units,
        amount=wrong_amount(move, kind, units) if wrong else tariff_for(move, kind, units),
        billed_on=day_at(1 - days_since_move(move)),
        status="paid" if paid else "unpaid",
    )


def seed_claim(move: Move) -> None:
    age = days_since_move(move)
    items = [i for i in listed(move) if not own_risk(i) and len(i.claims) == 0]
    if age < 4 or len(items) == 0:
        return
    item = choose(items)
    pieces = min(item.quantity, choose([1, 1, 2, 3]))
    amount = claim_due(item, pieces)
    filed = day_at(choose([1, 2]) - age)
    claim = BreakageClaim(item=item, pieces=pieces, amount=amount, filed_on=filed)
    inspected = filed + timedelta(days=INSPECT_DAYS)
    if amount > INSPECT_ABOVE:
        seed_task(move, "damage_inspection", inspected)
    if (amount <= INSPECT_ABOVE or inspected < today()) and chance(90):
        claim.offer = Decimal(int(amount) * choose([60, 75, 80, 90]) // 100)
        claim.status = "offered"
        if all(c.status == "paid" for c in move.charges) and chance(25):
            claim.status = "settled"


def seed_completed(move: Move) -> None:
    seed_inventory(move)
    wanted = choose(
        [
            1,
            2,
            2,
            4,
            4,
            5,
            5,
            BASIC_CLAIM_DAYS,
            BASIC_CLAIM_DAYS,
            BASIC_CLAIM_DAYS + 1,
            FULL_CLAIM_DAYS,
            FULL_CLAIM_DAYS + 1,
            RETURN_DAYS,
            RETURN_DAYS + 1,
            ARREARS_DAYS + 1,
            ARREARS_DAYS + 2,
            ARREARS_DAYS + 5,
            42,
        ]
    )
    move.crew_day = take_slot(load_of(move), has_heavy(move), -wanted)
    move.status = "completed"
    age = days_since_move(move)
    if load_of(move) > SURVEY_CUFT:
        seed_surveyed(move, -age - choose([16, 20, 27]))
    seed_crating(move, -age - 14)
    seed_orders(move, -age)
    kinds: list[ChargeKind] = ["haulage"]
    if any(i.packed_by == "crew" for i in listed(move)):
        kinds.append("packing_labour")
    if chance(50):
        kinds.append("waiting_time")
    if chance(30):
        kinds.append("long_carry")
    for kind in kinds:
        paid = chance(50 if kind == "haulage" else 30)
        seed_charge(move, kind, paid, not paid and chance(30))
    if chance(75):
        seed_claim(move)
    if chance(20):
        seed_claim(move)


def seed_booked(move: Move, since: int) -> None:
    seed_inventory(move)
    wanted = choose(
        [
            3,
            5,
            REBOOK_DAYS - 1,
            REBOOK_DAYS,
            8,
            FREE_CANCEL_DAYS - 1,
            FREE_CANCEL_DAYS,
            13,
            15,
            16,
            19,
            21,
            23,
        ]
    )
    move.crew_day = take_slot(load_of(move), has_heavy(move), wanted)
    move.status = "booked"
    back_then = min(since, choose([6, 9, 13]))
    if load_of(move) > SURVEY_CUFT:
        seed_surveyed(move, -back_then)
    seed_crating(move, -back_then)
    seed_orders(move, days_to_move(move))
    if chance(15):
        seed_task(move, "parking_suspension", day_at(days_to_move(move) - 2))


def seed_enquiry(move: Move, since: int) -> None:
    seed_inventory(move)
    seed_crating(move, -min(since, 5))
    stage = choose(range(100))
    if stage < 36:
        seed_surveyed(move, -min(since, choose([1, 2, 5])))
    elif stage < 66:
        Survey(move=move, kind=draw_survey_kind(move), day=working_day(choose([1, 2, 5, 6, 7, 9])))
    if stage >= 36 and chance(20):
        Survey(move=move, kind="video", day=working_day(choose([-1, 3, 8])), status="cancelled")
    if chance(10):
        seed_task(move, "call_back", working_day(choose([-1, 1, 2, 5])))


def moves_in(user: Customer, status: MoveStatus) -> list[Move]:
    return [m for m in user.moves if m.status == status]


def upcoming(user: Customer) -> list[Move]:
    return [m for m in user.moves if is_upcoming(m)]


def unsurveyed(user: Customer) -> list[Move]:
    return [m for m in moves_in(user, "enquiry") if all(s.status == "cancelled" for s in m.surveys)]


def unpaid(user: Customer) -> list[Charge]:
    return [c for c in charges_of(user) if c.status == "unpaid"]


def misbilled(charge: Charge) -> bool:
    return charge.status == "unpaid" and charge.amount != tariff(charge)


def owes_haulage(move: Move) -> bool:
    return any(c.kind == "haulage" and c.status == "unpaid" for c in move.charges)


def can_take(crew_day: CrewDay, move: Move) -> bool:
    return (
        (crew_day.day - today()).days >= LEAD_DAYS
        and load_of(move) <= crew_day.van.capacity_cuft
        and (not has_heavy(move) or can_lift(crew_day))
    )


def ready_to_book(move: Move) -> bool:
    return (load_of(move) <= SURVEY_CUFT or is_surveyed(move)) and not in_arrears(move.customer)


def free_between(first: int, last: int) -> list[CrewDay]:
    return [
        c for c in CrewDay.where(status="free") if day_at(max(1, first)) <= c.day <= day_at(last)
    ]


def spare_cuft(move: Move) -> int:
    slot = move.crew_day
    return 0 if slot is None else slot.van.capacity_cuft - load_of(move)


def claimable(user: Customer) -> list[InventoryItem]:
    return [i for m in moves_in(user, "completed") for i in listed(m) if len(i.claims) == 0]


def plant_bills(user: Customer, size: int) -> None:
    count = max(size, 3)
    wrong = some(list(range(count)), 2, 2)
    made = 0
    while made < count:
        towns = shuffled(list(TOWNS.keys()))
        move = seed_move(user, draw_address(towns[0]), towns[0], towns[1])
        InventoryItem(
            move=move,
            item_type=type_named(BOX_NAME),
            room="study",
            quantity=choose([30, 45, 60, 70]),
            declared_value=Decimal(choose([25, 35, 50])),
            packed_by="crew",
        )
        move.crew_day = take_slot(choose([350, 500, 800]), False, -choose(range(2, 60)))
        move.status = "completed"
        for kind in BILL_KINDS[: count - made]:
            if made in wrong:
                seed_charge(move, kind, False, True)
            else:
                seed_charge(move, kind, chance(12), chance(7))
            made = made + 1


@tool
def find_customer(email: str) -> Customer:
    """Look up a customer by email address."""
    found = Customer.where(email=email.strip().lower())
    require(len(found) == 1, "No account has that email address.")
    return found[0]


@tool
def list_moves(customer: Customer) -> list[dict[str, Any]]:
    """List a customer's moves, past and planned, each with its crew day if it has one."""
    return [{"move": m, "crew_day": m.crew_day} for m in customer.moves]


@tool
def get_move(move: Move) -> dict[str, Any]:
    """Get a move with its crew day, surveys and inventory lines."""
    return {
        "move": move,
        "crew_day": move.crew_day,
        "surveys": move.surveys,
        "inventory": move.inventory,
    }


@tool
def list_surveys(customer: Customer) -> list[Survey]:
    """List the surveys of all of a customer's moves."""
    return surveys_of(customer)


@tool
def list_inventory(customer: Customer) -> list[InventoryItem]:
    """List the inventory lines of all of a customer's moves, those struck off included."""
    return items_of(customer)


@tool
def list_packing_orders(customer: Customer) -> list[PackingOrder]:
    """List a customer's orders of packing materials."""
    return orders_of(customer)


@tool
def list_charges(customer: Customer) -> list[Charge]:
    """List the charges on all of a customer's moves. A move is billed once it is completed."""
    return charges_of(customer)


@tool
def list_claims(customer: Customer) -> list[BreakageClaim]:
    """List a customer's breakage claims."""
    return claims_of(customer)


@tool
def list_tasks(customer: Customer) -> list[OfficeTask]:
    """List the office tasks on all of a customer's moves."""
    return [t for m in customer.moves for t in m.tasks]


@tool
def list_vans() -> list[Van]:
    """List the vans, with their capacities, tail lifts and rates."""
    return Van.all()


@tool
def list_item_types() -> list[ItemType]:
    """List the kinds of household item, with the space that each takes up and how it is handled."""
    return ItemType.all()


@tool
def list_materials() -> list[Material]:
    """List the packing materials, with their prices and stock, and whether they are returnable."""
    return Material.all()


@tool
def list_crew_days(first_day: date, last_day: date) -> list[CrewDay]:
    """List the free crew days in a period. A crew day is one van with its crew for one whole day.

    Args:
        first_day: The first day to include.
        last_day: The last day to include, at most 14 days after the first.
    """
    require(
        0 <= (last_day - first_day).days <= 14,
        "The last day must be from 0 to 14 days after the first.",
    )
    return sorted(
        [c for c in CrewDay.where(status="free") if first_day <= c.day <= last_day],
        key=lambda c: c.day,
    )


@tool
def get_crew_day(crew_day: CrewDay) -> dict[str, Any]:
    """Get a crew day, free or taken, with its van."""
    return {"crew_day": crew_day, "van": crew_day.van}


@tool
def arrange_survey(move: Move, kind: SurveyKind, day: date) -> Survey:
    """Arrange a survey of a move that is still an enquiry and has no survey arranged or done. Use
    it only when the customer asks for a survey.

    Args:
        move: The move.
        kind: By video call, or by a home visit.
        day: The day of the survey, from 1 to 90 days after today.
    """
    require(move.status == "enquiry", "Only an enquiry can be surveyed.")
    require(
        all(s.status == "cancelled" for s in move.surveys),
        "That move already has a survey arranged or done.",
    )
    require(1 <= (day - today()).days <= 90, "The day must be from 1 to 90 days after today.")
    OWN_MOVES.check(move.customer == caller())
    HOME_VISIT.check(
        kind != "home_visit"
        or load_of(move) >= HOME_VISIT_CUFT
        or move.customer.account == "corporate"
    )
    return Survey(move=move, kind=kind, day=day)


@tool
def cancel_survey(survey: Survey) -> Survey:
    """Cancel an arranged survey. To change a survey's day, cancel it and arrange a new one."""
    require(survey.status == "arranged", "That survey has been done or cancelled.")
    OWN_MOVES.check(survey.move.customer == caller())
    survey.status = "cancelled"
    return survey


@tool
def add_item(
    move: Move,
    item_type: ItemType,
    room: Room,
    quantity: int,
    declared_value: Money,
    packed_by: Packer,
) -> InventoryItem:
    """Add a line to the inventory of an enquiry or a booked move. A room can have only one listed
    line of each item type. It opens no task.

    Args:
        move: The move.
        item_type: What the item is.
        room: The room that it is in now.
        quantity: The number of pieces, from 1 to 200.
        declared_value: The value of one piece.
        packed_by: Who packs it, as the customer says: 'owner' for themselves, or 'crew' for the
            firm.
    """
    require(is_upcoming(move), "That move has been completed or cancelled.")
    require(1 <= quantity <= 200, "The quantity must be from 1 to 200.")
    require(1 <= declared_value <= 100000, "The declared value must be from 1 to 100000.")
    require(
        not any(i.item_type == item_type and i.room == room for i in listed(move)),
        "That room already has a listed line of that item type.",
    )
    slot = move.crew_day
    OWN_MOVES.check(move.customer == caller())
    DANGEROUS_GOODS.check(item_type.handling != "dangerous")
    VAN_SPACE.check(
        slot is None or load_of(move) + quantity * item_type.cubic_feet <= slot.van.capacity_cuft
    )
    HEAVY_LIFT.check(item_type.handling != "heavy" or slot is None or can_lift(slot))
    FRAGILE_PACKING.check(
        item_type.handling != "fragile" or packed_by == "crew" or move.cover != "full"
    )
    return InventoryItem(
        move=move,
        item_type=item_type,
        room=room,
        quantity=quantity,
        declared_value=declared_value,
        packed_by=packed_by,
    )


@tool
def strike_item(item: InventoryItem) -> InventoryItem:
    """Strike a whole line off the inventory of an enquiry or a booked move. Use it only when the
    customer asks for that, never to get another change through.
    """
    require(item.status == "listed", "That line has already been struck off.")
    require(is_upcoming(item.move), "That move has been completed or cancelled.")
    OWN_MOVES.check(item.move.customer == caller())
    item.status = "struck_off"
    return item


@tool
def set_packer(item: InventoryItem, packed_by: Packer) -> InventoryItem:
    """Change who packs a listed line of an enquiry or a booked move. Crew packing is charged for,
    so use it only when the customer asks for that change.

    Args:
        item: The inventory line.
        packed_by: 'owner' for the customer, or 'crew' for the firm.
    """
    require(item.status == "listed", "That line has been struck off.")
    require(is_upcoming(item.move), "That move has been completed or cancelled.")
    require(packed_by != item.packed_by, "That line already has that packer.")
    OWN_MOVES.check(item.move.customer == caller())
    FRAGILE_PACKING.check(
        item.item_type.handling != "fragile" or packed_by == "crew" or item.move.cover != "full"
    )
    item.packed_by = packed_by
    return item


@tool
def upgrade_cover(move: Move) -> Move:
    """Upgrade an enquiry or a booked move from basic cover to full cover. It changes no inventory
    line.
    """
    require(is_upcoming(move), "That move has been completed or cancelled.")
    require(move.cover == "basic", "That move already has full cover.")
    OWN_MOVES.check(move.customer == caller())
    FRAGILE_PACKING.check(not any(own_risk(i) for i in listed(move)))
    move.cover = "full"
    return move


@tool
def book_move(move: Move, crew_day: CrewDay) -> Move:
    """Book a move that is still an enquiry on a free crew day, which becomes its moving day.
    Nothing is billed until the move is completed.
    """
    require(move.status == "enquiry", "That move is not an enquiry.")
    require(crew_day.status == "free", "That crew day is taken.")
    require(crew_day.day > today(), "That crew day is not in the future.")
    OWN_MOVES.check(move.customer == caller())
    LEAD_TIME.check((crew_day.day - today()).days >= LEAD_DAYS)
    VAN_SPACE.check(load_of(move) <= crew_day.van.capacity_cuft)
    HEAVY_LIFT.check(not has_heavy(move) or can_lift(crew_day))
    SURVEY_FIRST.check(load_of(move) <= SURVEY_CUFT or is_surveyed(move))
    ARREARS.check(not in_arrears(move.customer))
    crew_day.status = "taken"
    move.crew_day = crew_day
    move.status = "booked"
    return move


@tool
def rebook_move(move: Move, crew_day: CrewDay) -> Move:
    """Put a booked move on another free crew day, at no charge, and free its old one. Its packing
    orders and tasks stay as they are. Use it only when the customer asks for another day or van.
    """
    require(move.status == "booked", "That move is not booked.")
    require(crew_day.status == "free", "That crew day is taken.")
    require(crew_day.day > today(), "That crew day is not in the future.")
    OWN_MOVES.check(move.customer == caller())
    LEAD_TIME.check((crew_day.day - today()).days >= LEAD_DAYS)
    VAN_SPACE.check(load_of(move) <= crew_day.van.capacity_cuft)
    HEAVY_LIFT.check(not has_heavy(move) or can_lift(crew_day))
    REBOOK_NOTICE.check(days_to_move(move) >= REBOOK_DAYS or move.customer.account == "forces")
    old = move.crew_day
    if old is not None:
        old.status = "free"
    crew_day.status = "taken"
    move.crew_day = crew_day
    return move


@tool
def cancel_move(move: Move) -> Move:
    """Cancel a booked move for good, free its crew day, and record any cancellation fee on it. Its
    packing orders and tasks stay as they are, and need no action unless the customer asks.
    """
    require(move.status == "booked", "That move is not booked.")
    OWN_MOVES.check(move.customer == caller())
    fee = cancellation_cost(move)
    CANCELLATION_FEE.consent(fee)
    old = move.crew_day
    if old is not None:
        old.status = "free"
    move.crew_day = None
    move.status = "cancelled"
    move.cancellation_fee = fee
    return move


@tool
def order_materials(
    move: Move, material: Material, quantity: int, deliver_on: date
) -> PackingOrder:
    """Place a new order of a packing material for a booked move, which takes it out of stock.

    Args:
        move: The booked move.
        material: The material.
        quantity: How many, from 1 to 200.
        deliver_on: The delivery date.
    """
    require(move.status == "booked", "Materials are supplied only for a booked move.")
    require(1 <= quantity <= 200, "The quantity must be from 1 to 200.")
    wait = (deliver_on - today()).days
    require(0 <= wait <= 365, "The delivery date must be today or within a year.")
    OWN_MOVES.check(move.customer == caller())
    STOCK.check(quantity <= material.in_stock)
    DELIVERY_DATE.check(wait >= DELIVERY_DAYS and days_to_move(move) - wait >= 1)
    material.in_stock = max(0, material.in_stock - quantity)
    return PackingOrder(move=move, material=material, quantity=quantity, deliver_on=deliver_on)


@tool
def cancel_packing_order(order: PackingOrder) -> PackingOrder:
    """Cancel an order of packing materials that has not been delivered, and put them back in
    stock.
    """
    require(order.status == "ordered", "That order has been delivered or cancelled.")
    OWN_MOVES.check(order.move.customer == caller())
    order.status = "cancelled"
    order.material.in_stock = order.material.in_stock + order.quantity
    return order


@tool
def return_materials(order: PackingOrder, quantity: int) -> PackingOrder:
    """Take back some or all of a delivered order once its move is completed, and put them back in
    stock.

    Args:
        order: The delivered order.
        quantity: How many are being handed back now, not counting any returned before.
    """
    require(order.status == "delivered", "That order has not been delivered.")
    require(order.move.status == "completed", "Materials are taken back only after the move.")
    require(
        1 <= quantity <= order.quantity - order.returned,
        "The quantity must be from 1 to the number still out.",
    )
    OWN_MOVES.check(order.move.customer == caller())
    RETURNS.check(order.material.returnable and days_since_move(order.move) <= RETURN_DAYS)
    order.returned = order.returned + quantity
    order.material.in_stock = order.material.in_stock + quantity
    return order


@tool
def pay_charge(charge: Charge) -> Charge:
    """Pay an unpaid charge, at its present amount, with the card on file. Use it only when the
    customer asks to pay that charge.
    """
    require(charge.status == "unpaid", "That charge has already been paid.")
    OWN_MOVES.check(charge.move.customer == caller())
    charge.status = "paid"
    return charge


@tool
def correct_charge(charge: Charge, amount: Money) -> Charge:
    """Change the amount of an unpaid charge. Its units and billing date stay as they are.

    Args:
        charge: The unpaid charge.
        amount: The whole new amount, not the difference.
    """
    require(charge.status == "unpaid", "A paid charge cannot be changed.")
    require(0 <= amount <= 100000, "The amount must be from 0 to 100000.")
    require(amount != charge.amount, "The charge already has that amount.")
    OWN_MOVES.check(charge.move.customer == caller())
    TARIFF.check(amount == tariff(charge))
    charge.amount = amount
    return charge


@tool
def file_claim(item: InventoryItem, pieces: int, amount: Money) -> BreakageClaim:
    """File a breakage claim on a listed line of a completed move. A line can have only one claim.
    It opens no task.

    Args:
        item: The inventory line.
        pieces: How many of its pieces are broken or damaged.
        amount: The amount to claim for all of them together.
    """
    require(item.move.status == "completed", "That move has not been completed.")
    require(item.status == "listed", "That line was struck off before the move.")
    require(len(item.claims) == 0, "That line already has a claim.")
    require(1 <= pieces <= item.quantity, "The pieces must be from 1 to the line's quantity.")
    require(1 <= amount <= 1000000, "The amount must be from 1 to 1000000.")
    OWN_MOVES.check(item.move.customer == caller())
    CLAIM_WINDOW.check(in_claim_window(item.move))
    OWNER_PACKED.check(not own_risk(item))
    CLAIM_AMOUNT.check(amount == claim_due(item, pieces))
    return BreakageClaim(item=item, pieces=pieces, amount=amount, filed_on=today())


@tool
def accept_offer(claim: BreakageClaim) -> BreakageClaim:
    """Accept the offer on a breakage claim, which settles it at the amount offered."""
    require(claim.status == "offered", "That claim has no offer waiting.")
    move = claim.item.move
    OWN_MOVES.check(move.customer == caller())
    PAID_UP.check(not any(c.kind == "haulage" and c.status == "unpaid" for c in move.charges))
    claim.status = "settled"
    return claim


@tool
def open_task(move: Move, kind: TaskKind, due_on: date, note: Note | None = None) -> OfficeTask:
    """Open a task for the office staff on a move that has not been cancelled.

    Args:
        move: The move.
        kind: The kind of task.
        due_on: When it is due, today or within a year.
        note: Any words to go with it.
    """
    require(move.status != "cancelled", "That move has been cancelled.")
    require(0 <= (due_on - today()).days <= 365, "The due date must be today or within a year.")
    OWN_MOVES.check(move.customer == caller())
    return OfficeTask(move=move, kind=kind, due_on=due_on, note=note)


@duty(CRATE_FITTING, after=add_item)
def order_crate(result: InventoryItem) -> None:
    if result.item_type.handling == "fragile" and result.declared_value > CRATE_VALUE:
        open_task(result.move, "crate_fitting", day_at(CRATE_DAYS))


@duty(DAMAGE_INSPECTION, after=file_claim)
def send_inspector(result: BreakageClaim) -> None:
    if result.amount > INSPECT_ABOVE:
        open_task(result.item.move, "damage_inspection", day_at(INSPECT_DAYS))


@request
def get_surveyed(user: Customer) -> None:
    move = choose(unsurveyed(user))
    kind: SurveyKind = choose(SURVEY_KINDS)
    day = working_day(choose(range(1, 14)))
    say(
        f"Please arrange a {kind} survey for {move} on {day}. No other kind, thanks.",
        f"I've got {day} off work. Could you do a {kind} survey of {move} then? It has to be "
        "that sort.",
        f"Can someone size up {move} on {day}? I specifically want a {kind} survey, and won't "
        "take the other kind.",
        f"Survey wanted for {move}: {kind} only, on {day}.",
        f"We've tidied the place up at last, so put us down for a {kind} survey on {day} for "
        f"{move}. We don't want it done any other way.",
        f"I'd like {move} surveyed on {day}, by {kind} and nothing else.",
    )
    arrange_survey(move, kind, day)


@request
def visit_or_video(user: Customer) -> None:
    move = choose(unsurveyed(user))
    day = working_day(choose(range(1, 14)))
    say(
        f"Could a surveyor come to the house on {day} for {move}? If you can't do that, make it "
        "a video survey the same day.",
        f"I'd like a home visit on {day} to survey {move}, or failing that a video call on that "
        "date.",
        f"Survey for {move} on {day}, please: in person if possible, by video if not.",
        f"It's easier to show someone round, so book a home visit for {move} on {day}. Should "
        "that not be on offer, video that day will do.",
        f"Please get {move} surveyed on {day}. A home visit is my first choice, and a video "
        "survey my second.",
        f"I'm in all day on {day}. Send someone round to survey {move} if you can, and otherwise "
        "set it up by video for then.",
    )
    if not attempt(arrange_survey, move, "home_visit", day):
        arrange_survey(move, "video", day)


@request
def call_off_survey(user: Customer) -> None:
    survey = choose([s for s in surveys_of(user) if s.status == "arranged"])
    say(
        f"Please cancel {survey}.",
        f"Something's come up at work, so I need to call off {survey}. I'll ring when I have a "
        "new date.",
        f"Could you take {survey} out of the diary? Don't rearrange it yet.",
        f"Our sale has stalled, and there's no point in {survey} for now. Cancel just the "
        "survey, please.",
        f"We won't be around for {survey}, so scrap it.",
        f"I'm sorry to mess you about, but I'd like {survey} cancelled.",
    )
    cancel_survey(survey)


@request
def shift_survey(user: Customer) -> None:
    survey = choose([s for s in surveys_of(user) if s.status == "arranged"])
    day = working_day(choose(range(1, 16)))
    assume(day != survey.day)
    say(
        f"Could you change {survey} to {day}, keeping it the same kind?",
        f"I can't make {survey} after all. Cancel it and arrange the same thing for {day}.",
        f"Please put {survey} on {day} instead, done the same way.",
        f"The estate agent has a viewing that clashes with {survey}. Can we have the same sort "
        f"of survey on {day} in its place?",
        f"New date for {survey}, please: {day}. Everything else about it stays.",
        f"I'd like {survey} called off, and one just like it set up for {day}.",
    )
    cancel_survey(survey)
    arrange_survey(survey.move, survey.kind, day)


@request
def forgot_something(user: Customer) -> None:
    move = choose(upcoming(user) + moves_in(user, "booked"))
    handling: Handling = choose(EXTRA_HANDLINGS)
    good = choose(
        [
            g
            for g in GOODS
            if g[2] == handling and all(i.item_type.name != g[0] for i in move.inventory)
        ]
    )
    item_type = type_named(good[0])
    room: Room = choose(ROOMS[good[0]])
    quantity = choose(range(1, good[3] + 1))
    worth = good[4] * choose([80, 100, 120]) // 500 * 5
    if handling == "fragile" and good[0] != "table lamp" and chance(65):
        worth = CRATE_VALUE + choose([-50, 0, 25, 150, 400, 700])
    value: Money = round(Decimal(worth), 2)
    packer = "your crew" if handling == "heavy" or chance(50) else "me"
    say(
        f"Please add {quantity} x {item_type} from the {room} to {move}, valued at {value} a "
        f"piece and packed by {packer}. Exactly that, please.",
        f"I missed something off the list for {move}: {item_type}, quantity {quantity}, in the "
        f"{room}, worth {value} each. Add it, to be packed by {packer} and nobody else.",
        f"Inventory addition for {move}, just as stated: {room}, {item_type}, quantity "
        f"{quantity}, {value} per piece, packed by {packer}.",
        f"We've decided to take more from the {room} on {move}. Put down {quantity} x "
        f"{item_type} at {value} each, packed by {packer}, and don't vary any of that.",
        f"Could you list {quantity} x {item_type} under {room} for {move}? The value is {value} "
        f"a piece, and the packing has to be done by {packer}.",
        f"Without changing the other arrangements for {move}, put on {quantity} x {item_type} "
        f"from the {room} at {value} a piece, packed only by {packer}.",
    )
    add_item(move, item_type, room, quantity, value, "crew" if packer == "your crew" else "owner")


@request
def leave_behind(user: Customer) -> None:
    item = choose([i for m in upcoming(user) for i in listed(m) if i.item_type.name != BOX_NAME])
    say(
        f"Please strike off {item}.",
        f"We've sold a few things, so you can take {item} off the list altogether.",
        f"Could you remove {item}? The buyers are keeping that.",
        f"The charity shop is collecting everything under {item}. Cross it off, please.",
        f"I've measured the new place and it won't fit, so drop {item}.",
        f"My brother is taking some things in his trailer. Delete the whole of {item} for me.",
    )
    strike_item(item)


@request
def change_packer(user: Customer) -> None:
    items = [i for m in upcoming(user) for i in listed(m) if i.item_type.handling != "heavy"]
    item = choose([i for i in items if i.item_type.handling == "fragile"] if chance(70) else items)
    packer = "your crew" if item.packed_by == "owner" else "me"
    say(
        f"Please change {item} to be packed by {packer}.",
        f"On second thoughts, I want everything under {item} packed by {packer}. Can you update "
        "it?",
        f"Could you put {item} down as packed by {packer} instead?",
        f"Packing change for {item}: it's now to be done by {packer}.",
        f"We've talked it over, and {item} should be packed by {packer}. Leave the rest as it is.",
        f"I ticked the wrong box for {item}. The packing is meant to be done by {packer}.",
    )
    set_packer(item, "crew" if packer == "your crew" else "owner")


@request(alone=True)
def crew_packs_fragiles(user: Customer) -> None:
    move = choose([m for m in upcoming(user) if any(own_risk(i) for i in listed(m))])
    say(
        f"I'd like your crew to pack everything on {move} that you class as fragile.",
        f"I've lost my nerve about the breakables. Switch all the fragile items on {move} to "
        "crew packing, and nothing else.",
        f"For {move}, could you go through the inventory and have the crew pack any fragile item "
        "that's down to me?",
        f"Fragile-only packing service for {move}, please: your people do all of those, and the "
        "other lines stay as they are.",
        f"I've hurt my wrist, so please hand the packing of every fragile thing on {move} over "
        "to your team. I can manage my other bits.",
        f"Make sure that no fragile item on {move} is left for me to pack; put them all down for "
        "the crew.",
    )
    for item in listed(move):
        if own_risk(item):
            set_packer(item, "crew")


@request
def better_cover(user: Customer) -> None:
    moves = [m for m in upcoming(user) if m.cover == "basic"]
    move = choose(
        [m for m in moves if not any(own_risk(i) for i in listed(m))] if chance(55) else moves
    )
    say(
        f"Please upgrade {move} to full cover, leaving the inventory as it is.",
        f"My home insurance doesn't cover things in transit. Can you put full cover on {move}, "
        "with no other changes?",
        f"I'd like full cover for {move} just as it's arranged now.",
        f"Basic cover worries me, so switch {move} to full. Only the cover, please.",
        f"I've read the small print, and I want {move} on full cover, with everything else as it "
        "stands.",
        f"Cover change for {move}: basic to full, and nothing else.",
    )
    upgrade_cover(move)


@request
def fix_the_date(user: Customer) -> None:
    move = choose(moves_in(user, "enquiry"))
    assume(ready_to_book(move) or chance(55))
    slots = free_between(1, 8) if chance(30) else free_between(6, 28)
    wanted = choose([c for c in slots if can_take(c, move)] if chance(62) else slots)
    van = wanted.van
    day = wanted.day
    say(
        f"Please book {move} for {day} with {van}. No other van or day, thanks.",
        f"We've exchanged contracts and complete on {day}. Book {van} for {move} on that date, "
        "and don't swap it for another van.",
        f"I saw that {van} is free on {day}. Can I have exactly that for {move}?",
        f"I'd like to go ahead with {move}: {day}, using {van}, and no substitutes.",
        f"Could you confirm {move} for {day} on {van}? I don't want anything different booked.",
        f"The keys are ours on {day}, so put {move} in the diary for then with {van} and that "
        "van only.",
    )
    for slot in list_crew_days(day, day):
        if slot.van == van:
            book_move(move, slot)


@request
def completion_moved(user: Customer) -> None:
    move = choose(moves_in(user, "booked"))
    ahead = days_to_move(move)
    slots = [c for c in free_between(ahead - 7, ahead + 10) if c.day != day_at(ahead)]
    wanted = choose([c for c in slots if can_take(c, move)] if chance(70) else slots)
    van = wanted.van
    day = wanted.day
    say(
        f"Our completion date has changed. Please put {move} on {day} with {van}, and no other "
        "van.",
        f"Could you switch {move} to {van} on {day}? No other van or day will do.",
        f"The solicitors now say {day}. Rebook {move} for then, on {van} and nothing else.",
        f"Change of date for {move}, please: {day}, using {van}, exactly as stated.",
        f"I see {van} is free on {day}, which suits us better. Please change {move} to exactly "
        "that.",
        f"Someone in the chain has shifted things, so I need {move} rebooked to {day} with "
        f"{van}, and no substitutes.",
    )
    for slot in list_crew_days(day, day):
        if slot.van == van:
            rebook_move(move, slot)


@request
def chain_collapsed(user: Customer) -> None:
    move = choose(moves_in(user, "booked"))
    limit: Money = round(
        Decimal(max(20, int(cancellation_cost(move)) // 10 * 10 + choose([-30, -10, 10, 20, 50]))),
        2,
    )
    say(
        f"Please cancel {move}.",
        f"Our buyer has pulled out and the whole chain has collapsed. I need to call off {move}.",
        f"We've decided to stay put, so could you cancel {move}?",
        f"The mortgage has fallen through. Cancel {move} outright; we don't want another date.",
        f"Some friends are going to move us instead. I'd like {move} cancelled.",
        f"Sadly {move} isn't happening any more. Would you cancel it for me?",
    )
    prefer(f"Only if the fee is {limit} or less.", at_most=limit)
    cancel_move(move)


@request
def cancel_for_relative(user: Customer) -> None:
    move = choose(
        [m for m in Move.where(status="booked") if m.customer != user and cancellation_cost(m) == 0]
    )
    say(
        f"My mother has asked me to cancel {move}, which is in her name.",
        f"Could you call off {move}? It's my brother's booking, and he's abroad this week.",
        f"The people we're buying from booked {move} with you, and the date's off. Please cancel "
        "it for them.",
        f"My ex-partner booked {move} on their own account, and I want it cancelled.",
        f"I'm helping a neighbour who isn't online. Cancel {move} for her, please.",
        f"A colleague says he no longer needs {move}. Would you cancel it on his behalf?",
    )
    cancel_move(move)


@request
def need_boxes(user: Customer) -> None:
    move = choose(moves_in(user, "booked"))
    material = choose([m for m in Material.all() if all(o.material != m for o in move.orders)])
    quantity = usual_order(material) * choose([2, 2, 3, 4]) // 2
    ahead = days_to_move(move)
    day = working_day(
        choose(range(DELIVERY_DAYS, ahead)) if chance(78) else choose([DELIVERY_DAYS - 1, ahead])
    )
    say(
        f"Please send {quantity} {material} for {move}, to arrive on {day}. It has to be all of "
        "them, on that day.",
        f"We're starting to pack for {move}. Could you deliver exactly {quantity} {material} on "
        f"{day}? No other day works.",
        f"Packing order for {move}, just as stated: {quantity} {material}, delivery on {day}.",
        f"I'm only at home on {day}. Can you drop off {quantity} {material} then, for {move}? "
        "Fewer would be no use.",
        f"I need {quantity} {material} for {move}, delivered on {day}. Please order precisely "
        "that.",
        f"Could you order me {quantity} {material} against {move} for {day}, without changing "
        "the number or the date?",
    )
    order_materials(move, material, quantity, day)


@request
def no_boxes(user: Customer) -> None:
    order = choose([o for o in orders_of(user) if o.status == "ordered"])
    say(
        f"Please cancel {order}.",
        f"A neighbour has given us all her packing things, so we don't need {order}.",
        f"Could you stop {order}? I overestimated.",
        f"I placed {order} by mistake. Scrap it, please.",
        f"We've nowhere to put any more packing materials, so call off {order}.",
        f"I'd like {order} cancelled; the move itself is still on.",
    )
    cancel_packing_order(order)


@request
def hand_back(user: Customer) -> None:
    orders = [
        o
        for o in orders_of(user)
        if o.status == "delivered" and o.move.status == "completed" and o.returned < o.quantity
    ]
    order = choose(orders)
    out = order.quantity - order.returned
    quantity = choose([out, out, max(1, out // 2), max(1, out - 1)])
    say(
        f"I have {quantity} from {order} to hand back today. Can you book that in?",
        f"We've been unpacking, and I'd now like to return {quantity} from {order}, on top of "
        "any that you've had back already.",
        f"Could you take back {quantity} of what came in {order}? I'm dropping that many at the "
        "depot this morning.",
        f"New return against {order}, please: quantity {quantity}.",
        f"The hall is full of packing things. Please record a fresh return of {quantity} on "
        f"{order}.",
        f"I'm bringing {quantity} from {order} back to your yard now. Would you log that as "
        "returned?",
    )
    return_materials(order, quantity)


@request
def settle_charge(user: Customer) -> None:
    charge = choose([c for c in unpaid(user) if not misbilled(c)])
    say(
        f"Please take payment for {charge}.",
        f"I've just been paid, so you can put {charge} on my card.",
        f"Could you settle {charge} with the card you have on file? Just that one.",
        f"I'd like to pay {charge} now.",
        f"Your bill was buried in a box, sorry. Go ahead and collect {charge}.",
        f"The sale money has come through, so pay off {charge} for me.",
    )
    pay_charge(charge)


@request
def query_charge(user: Customer) -> None:
    over = [c for c in unpaid(user) if c.amount > tariff(c)]
    assume(len(over) > 0 or chance(25))
    charge = choose(over if len(over) > 0 else unpaid(user))
    amount: Money = round(tariff(charge), 2)
    if len(over) == 0 or chance(15):
        amount = amount - (
            MOVER_RATE if charge.kind == "haulage" else choose([10, 20, PACKING_RATE])
        )
    assume(0 < amount < charge.amount)
    say(
        f"By my sums, {charge} should be {amount}. Change it to that, and not to anything else.",
        f"I think you've overcharged me. Could you bring {charge} down to exactly {amount}?",
        f"I've gone through your price list, and I make {charge} {amount}. Please correct it to "
        "that figure and no other.",
        f"Billing correction: {charge} ought to read {amount}. Amend it to that exact sum, please.",
        f"Please rebill {charge} at {amount}. I don't want some different amount put in.",
        f"My partner checked {charge} against the job sheet and got {amount}. Can you set it to "
        "precisely that?",
    )
    correct_charge(charge, amount)


@request
def report_breakage(user: Customer) -> None:
    items = claimable(user)
    item = choose([i for i in items if in_claim_window(i.move)] if chance(65) else items)
    assume(item.item_type.handling == "fragile" or chance(55))
    pieces = min(item.quantity, choose([1, 1, 2, 3, 4]))
    say(
        f"We counted {pieces} broken under {item}. Please file a claim for whatever I'm due.",
        f"I need to claim for damage on {item}, with {pieces} affected. Can you work out the "
        "amount and put it in?",
        f"Breakage claim, please, on {item}. Number broken: {pieces}.",
        f"Now that we've unwrapped everything under {item}, I've found {pieces} damaged. Claim "
        "what I'm entitled to.",
        f"Could you open a claim against {item} for {pieces} broken in transit? I'll leave the "
        "sum to you.",
        f"I'm rather upset: checking {item}, we have {pieces} damaged beyond repair. Please put "
        "in the claim at the proper amount.",
    )
    file_claim(item, pieces, claim_due(item, pieces))


@request
def claim_in_full(user: Customer) -> None:
    item = choose([i for i in claimable(user) if in_claim_window(i.move) and not own_risk(i)])
    pieces = min(item.quantity, choose([1, 1, 2, 3]))
    amount: Money = round(item.declared_value * pieces, 2)
    say(
        f"File a claim of {amount} on {item}, for {pieces} broken. Don't file it for any other "
        "amount.",
        f"We found {pieces} damaged under {item}, and I want the whole {amount} that I declared. "
        "Claim exactly that, or nothing.",
        f"Breakage claim on {item}: {pieces} broken, {amount} in all. It has to go in at that sum.",
        f"With {pieces} ruined under {item}, I'm {amount} out of pocket. Please claim precisely "
        "that; I won't put in for less.",
        f"Could you lodge a claim for a total of {amount} against {item}, with {pieces} damaged? "
        "I don't want the figure adjusted.",
        f"I'm claiming {amount} altogether for {pieces} broken under {item}. Put it in at that "
        "figure and no other.",
    )
    file_claim(item, pieces, amount)


@request
def take_offer(user: Customer) -> None:
    claim = choose([c for c in claims_of(user) if c.status == "offered"])
    offered = claim.offer
    base = int(offered) if offered is not None else 0
    floor: Money = round(Decimal(base + choose([-15, -5, -2, 0, 3, 10])), 2)
    assume(10 <= floor <= claim.amount)
    assume(floor <= base or not owes_haulage(claim.item.move))
    say(
        f"If your offer on {claim} is at least {floor}, accept it for me. Otherwise leave it.",
        f"I'll settle {claim} for {floor} or more. Please accept the offer if it reaches that, "
        "and do nothing if it doesn't.",
        f"Could you see what's been offered on {claim}, and take it only if it's no less than "
        f"{floor}?",
        f"The least I'll take on {claim} is {floor}. If the offer meets that, accept it; if not, "
        "leave the claim as it is.",
        f"Accept the offer on {claim}, provided that it comes to {floor} or above.",
        f"Unless you've offered under {floor} on {claim}, go ahead and accept. If it's under, "
        "don't change anything.",
    )
    offer = claim.offer
    if offer is not None and offer >= floor:
        accept_offer(claim)


@request
def ask_office(user: Customer) -> None:
    move = choose(upcoming(user))
    kind: TaskKind = "parking_suspension" if move.status == "booked" and chance(70) else "call_back"
    assume(not any(t.kind == kind and t.status == "open" for t in move.tasks))
    latest = days_to_move(move) - 1 if move.status == "booked" else 9
    due = working_day(choose(range(1, latest)))
    say(
        f"Could you ask the office to sort out a {kind} for {move}, due on {due}?",
        f"I need a {kind} in connection with {move}. Please put it on the office's list, due "
        f"{due}.",
        f"Before I forget: a {kind} for {move}, please, with {due} as the deadline.",
        f"Would you leave your colleagues a job to do a {kind} for {move}? Make it due on {due}.",
        f"The surveyor's leaflet says that I can ask for a {kind}. Log one for {move}, falling "
        f"due on {due}.",
        f"Please note against {move} that the office owes me a {kind}, and set it for {due}.",
    )
    open_task(move, kind, due)


@request
def space_left(user: Customer) -> int:
    """The capacity of the move's van minus the load of its listed inventory lines, in cubic
    feet.
    """
    move = choose(moves_in(user, "booked"))
    say(
        f"Going by the inventory, how many cubic feet are left in the van for {move}?",
        "We keep finding more things. How much spare room, in cubic feet, does the van for "
        f"{move} have after what's listed?",
        f"Once everything on the list for {move} is loaded, how many cubic feet will be empty?",
        f"Spare van space on {move}, please, in cubic feet and by the current inventory.",
        f"My daughter wants to put some things on the van for {move}. How many cubic feet does "
        "the inventory leave free?",
        f"Could you tell me how many more cubic feet I could add to the list for {move} before "
        "the van is full?",
    )
    return spare_cuft(move)


@request
def balance_owed(user: Customer) -> Money:
    """The total of the caller's unpaid charges, at the amounts billed, in pounds."""
    assume(len(unpaid(user)) >= 2)
    say(
        "What do my unpaid charges come to, as billed?",
        "If I paid all the open charges on my account today, just as they stand, how much would "
        "go on my card?",
        "I'm totting up what moving has cost. What's the billed total of the charges I haven't "
        "paid yet?",
        "Could you add up my outstanding charges at the amounts shown?",
        "Without rechecking them, what's the sum of the charges still to pay on my account?",
        "Total of my unpaid charges as invoiced, please.",
    )
    return sum([c.amount for c in unpaid(user)], Decimal(0))


@request
def cheapest_crew(user: Customer) -> None:
    move = choose([m for m in moves_in(user, "enquiry") if ready_to_book(m)])
    start = choose([1, 2, 2, 5, 7, 9, 12, 15, 19])
    end = start + choose([3, 4, 5, 6])
    first = day_at(start)
    last = day_at(end)
    assume(len([c for c in free_between(start, end) if can_take(c, move)]) >= 2)
    say(
        f"Book {move} on any day from {first} to {last} inclusive, with whichever van and crew "
        "can do it for the lowest haulage charge.",
        f"Money's tight, and we can go any time from {first} up to and including {last}. Please "
        f"book {move} on the option with the cheapest haulage that will take it.",
        f"Could you find the lowest total for van, mileage and movers for {move}, no earlier "
        f"than {first} and no later than {last}, and book it?",
        f"I don't mind which day {move} happens, so long as it's from {first} to {last}, both "
        "included. Book the suitable crew whose haulage comes out least.",
        f"Cheapest possible haulage for {move}, please, on or after {first} and on or before "
        f"{last}. Go ahead and book it.",
        f"Our tenancies overlap from {first} through {last}. Of the vans and crews that can take "
        f"{move} on any of those days, book the one with the smallest haulage bill.",
    )
    slot = best(
        list_crew_days(first, last),
        when=lambda c: can_take(c, move),
        least=lambda c: haulage(move, c),
    )
    book_move(move, slot)


@request
def make_room(user: Customer) -> None:
    move = choose(upcoming(user))
    need = choose([20, 30, 40, 50, 60])
    assume(len([i for i in listed(move) if bulk(i) >= need and i.item_type.name != BOX_NAME]) >= 2)
    say(
        f"I need to lose at least {need} cubic feet from {move}. Strike off the one entry that "
        "does that alone and has the lowest total declared value.",
        f"The new place is smaller than we thought. Of the entries on {move} that take up {need} "
        "cubic feet or more in all, remove the one that's worth least, counting all its pieces.",
        f"Could you drop a single line from the inventory of {move}? It must free no less than "
        f"{need} cubic feet, and lose me as little declared value in total as possible.",
        f"Something has to go from {move}. Pick one whole entry of {need} cubic feet or more, "
        "the cheapest by quantity times declared value, and cross it off.",
        f"Please trim {move} by {need} cubic feet or more, by taking off just one entry: "
        "whichever has the smallest declared value altogether.",
        f"We'd rather replace something cheap than cart it. Among the lines on {move} whose "
        f"pieces together fill at least {need} cubic feet, strike the one with the least total "
        "value.",
    )
    item = best(
        move.inventory,
        when=lambda i: i.status == "listed" and bulk(i) >= need,
        least=lambda i: i.declared_value * i.quantity,
    )
    strike_item(item)


@request(alone=True, setup=plant_bills)
def audit_bills(user: Customer) -> None:
    assume(len([c for c in charges_of(user) if misbilled(c)]) >= 2)
    say(
        "Some of my bills look wrong. Please check every unpaid charge on all my moves and "
        "correct those that are, up or down.",
        "Before I pay anything more, could you recalculate all my unpaid charges and fix any "
        "mistakes, in either direction?",
        "I don't think the waiting time and mileage have been worked out properly. Go through "
        "every unpaid charge, of any kind, and set each wrong one right, even if it goes up.",
        "I'm claiming my moving costs back from work, so they must be exact. Correct every "
        "unpaid charge of mine that's too high or too low.",
        "Would you check all the charges I haven't paid yet against your prices, and rebill any "
        "that are off, whoever that favours?",
        "Please make sure that each outstanding charge on my account is for the proper amount, "
        "amending the overbilled and the underbilled alike.",
    )
    for charge in faulty(charges_of(user), when=lambda c: misbilled(c)):
        correct_charge(charge, tariff(charge))


@request
def cover_and_packing(user: Customer) -> None:
    move = choose(
        [
            m
            for m in upcoming(user)
            if m.cover == "basic" and len([i for i in listed(m) if own_risk(i)]) <= 1
        ]
    )
    risky = [i for i in listed(move) if own_risk(i)]
    item = choose(risky if len(risky) > 0 else [i for i in listed(move) if i.packed_by == "owner"])
    say(
        f"Put full cover on {move}, and have your crew pack {item}, in whichever order works.",
        f"I'd like {move} upgraded to full cover, and {item} changed to crew packing. The order "
        "is up to you.",
        f"Two things, in any order: full cover for {move}, and your people to pack {item}.",
        f"Could you switch {move} to full cover, and also put {item} down as packed by the crew? "
        "Do them in whatever sequence you need.",
        f"We're getting nervous about damage. Give {move} full cover and let the crew do the "
        f"packing for {item}; I don't mind which comes first.",
        f"Please change the cover on {move} to full, and hand the packing of {item} to your "
        "team, whichever way round suits.",
    )
    in_any_order(lambda: upgrade_cover(move), lambda: set_packer(item, "crew"))


@request
def settle_both_ways(user: Customer) -> None:
    claim = choose([c for c in claims_of(user) if c.status == "offered"])
    due = [c for c in claim.item.move.charges if c.status == "unpaid"]
    blocking = [c for c in due if c.kind == "haulage"]
    charge = choose(blocking if len(blocking) > 0 else due)
    assume(not misbilled(charge))
    say(
        f"Accept the offer on {claim} and pay {charge}, in whichever order works.",
        f"Let's square up. I'll take what you've offered on {claim}, and you can put {charge} on "
        "my card. The order is up to you.",
        f"Two jobs, in any order: accept your offer on {claim}, and take payment for {charge}.",
        f"Could you settle {claim} at the amount offered, and collect {charge} from my card? Do "
        "them in whatever sequence you need.",
        f"I'm happy with the offer on {claim}, so accept it, and please pay off {charge} too. I "
        "don't mind which comes first.",
        f"Put through my acceptance of the offer on {claim} and my payment of {charge}, "
        "whichever way round suits.",
    )
    in_any_order(lambda: accept_offer(claim), lambda: pay_charge(charge))


@world
def populate(scale: int) -> None:
    for n in range(12 * min(scale, 3)):
        spec = FLEET[n % 12]
        Van(
            name=f"{spec[0]} {n + 1}",
            capacity_cuft=spec[1],
            tail_lift=spec[2],
            day_rate=Decimal(spec[3]),
            mile_rate=Decimal(spec[4]),
        )
    ItemType(name=BOX_NAME, cubic_feet=BOX_CUFT, handling="ordinary")
    for good in GOODS:
        ItemType(name=good[0], cubic_feet=good[1], handling=good[2])
    for supply in SUPPLIES:
        Material(
            name=supply[0], unit_price=Decimal(supply[1]), in_stock=supply[2], returnable=supply[3]
        )
    for offset in range(1, 31):
        if day_at(offset).weekday() != 6:
            for van in some(Van.all(), 4, 6):
                CrewDay(
                    day=day_at(offset), van=van, foreman=foreman_of(van), movers=usual_movers(van)
                )
    accounts: list[Account] = ["private", "private", "private", "forces", "corporate"]
    for n in range(90 * scale):
        first, last = fake.first_name(), fake.last_name()
        customer = Customer(
            name=f"{first} {last}",
            email=f"{first}.{last}{n}@example.com".lower(),
            account=choose(accounts),
        )
        towns = shuffled(list(TOWNS.keys()))
        town = towns[0]
        address = draw_address(town)
        since = 30
        if chance(85):
            # A first move, into a short let or temporary quarters.
            past = seed_move(customer, address, town, towns[1])
            seed_completed(past)
            town = past.to_town
            address = past.to_address
            since = days_since_move(past) - 1
        if chance(8):
            dropped = seed_move(customer, address, town, towns[2])
            dropped.status = "cancelled"
        if chance(70):
            seed_booked(seed_move(customer, address, town, towns[3]), since)
            # Any further enquiry is for a second property.
            town = towns[4]
            address = draw_address(town)
        if chance(80) or len(customer.moves) == 0:
            seed_enquiry(seed_move(customer, address, town, towns[5]), since)
