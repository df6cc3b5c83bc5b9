"""The console of a wholesale distribution centre, with which signed-in supervisors receive, put
away, count, move and pick cases of stock across the bins of their own aisles.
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

Grade = Literal["trainee", "regular", "senior"]
Storage = Literal["ambient", "chilled", "hazmat"]
BinKind = Literal["dock", "reserve", "pick_face"]
Reason = Literal["count_gain", "count_loss", "damaged", "expired"]
WriteOffReason = Literal["damaged", "expired"]
TaskKind = Literal["replenish", "supplier_claim"]
OVER_PERCENT = varies(10, 5, 15)
SHORT_PERCENT = varies(80, 75, 90)
TRAINEE_LIMIT = varies(150, 100, 200)
REGULAR_LIMIT = varies(400, 300, 500)
SENIOR_LIMIT = varies(1000, 800, 1200)
COUNT_DAYS = varies(3, 2, 5)
DAMAGE_PERCENT = varies(70, 60, 80)
PERIOD_DAYS = varies(30, 21, 45)
CLAIM_DAYS = varies(7, 3, 10)
CATALOGUE: list[tuple[str, Storage, int, str, int, int]] = [
    ("Basmati Rice", "ambient", 20, "38.00", 180, 8),
    ("Jasmine Rice", "ambient", 20, "34.50", 180, 8),
    ("Chopped Tomatoes", "ambient", 10, "14.50", 240, 12),
    ("Peeled Tomatoes", "ambient", 10, "13.00", 240, 12),
    ("Olive Oil", "ambient", 12, "72.00", 150, 6),
    ("Sunflower Oil", "ambient", 15, "31.00", 150, 8),
    ("Espresso Beans", "ambient", 6, "84.00", 120, 6),
    ("Decaf Beans", "ambient", 6, "90.00", 120, 6),
    ("Bread Flour", "ambient", 16, "18.50", 90, 10),
    ("Pastry Flour", "ambient", 16, "19.50", 90, 10),
    ("Penne Pasta", "ambient", 12, "21.00", 200, 10),
    ("Sparkling Water", "ambient", 14, "11.50", 100, 12),
    ("Whole Milk", "chilled", 16, "17.00", 10, 12),
    ("Skim Milk", "chilled", 16, "16.00", 10, 12),
    ("Salted Butter", "chilled", 10, "66.00", 40, 6),
    ("Unsalted Butter", "chilled", 10, "68.00", 40, 6),
    ("Greek Yogurt", "chilled", 8, "26.50", 15, 8),
    ("Sliced Cheddar", "chilled", 9, "58.00", 30, 6),
    ("Chlorine Bleach", "hazmat", 18, "24.00", 120, 8),
    ("Oven Degreaser", "hazmat", 11, "47.50", 180, 6),
    ("Chafing Fuel", "hazmat", 14, "52.00", 240, 6),
    ("Alcohol Sanitizer", "hazmat", 12, "41.00", 150, 8),
]
SUPPLIERS: dict[str, list[str]] = {
    "ambient": [
        "Prairie Provisions",
        "Castellano Imports",
        "Goldfield Grocery Supply",
        "Harbor Dry Goods",
    ],
    "chilled": ["Clover Valley Dairy", "Lakeland Creamery", "Northfield Farms"],
    "hazmat": ["Brightline Chemical", "Keystone Janitorial", "ProKitchen Supply"],
}
CUSTOMERS = [
    "Bellamy Hotel",
    "Rosa's Trattoria",
    "Eastgate Hospital",
    "Juniper Cafe",
    "Midtown Catering",
    "Oakridge School",
    "The Copper Pot",
    "Summit Conference Center",
    "Riverside Diner",
    "Golden Lotus",
    "Fairview Care Home",
    "Union Street Bakery",
]
TRUCKS: list[tuple[str, int, int, bool, bool, list[int]]] = [
    ("Metro Freight", -1, 14, False, False, [120]),
    ("Polar Express Lines", -1, 16, True, False, [260]),
    ("Metro Freight", 0, 10, False, False, [90, 130, 180]),
    ("Polar Express Lines", 0, 12, True, False, [140, 220]),
    ("Redline Haulage", 0, 14, False, True, [160, 260]),
    ("Metro Freight", 0, 17, False, False, [1400, 2200]),
    ("Polar Express Lines", 1, 6, True, False, [900, 1600]),
    ("Redline Haulage", 1, 9, False, True, [700, 1500]),
    ("Metro Freight", 1, 15, False, False, [2600, 3100]),
    ("Crosstown Couriers", 2, 7, False, False, [200, 350]),
    ("Polar Express Lines", 2, 11, True, False, [2400, 2900]),
    ("Redline Haulage", 2, 16, False, True, [2800, 3300]),
    ("Polar Express Lines", 3, 8, True, False, [3600]),
    ("Redline Haulage", 3, 13, False, True, [4000]),
]
GRADES: list[Grade] = ["regular", "trainee", "senior", "regular", "senior", "regular", "trainee"]
PAST_REASONS: list[Reason] = ["damaged", "damaged", "count_loss", "count_gain"]


class Supervisor(Entity, id="SUP-####"):
    name: str
    aisle: str = field(unique=True)
    grade: Grade
    hazmat_until: date | None = field(
        default=None,
        label="hazmat certificate end date",
        description="The last day of the supervisor's hazmat certificate; empty if there is none.",
    )
    bins: list[Bin] = back("supervisor")
    deliveries: list[Delivery] = back("supervisor")
    orders: list[Order] = back("supervisor")
    tasks: list[Task] = back("supervisor")


class Product(Entity, id="PRD-####"):
    sku: str = field(unique=True)
    name: str = field(unique=True)
    storage: Storage = field(label="storage class")
    case_kg: int = field(label="case weight in kg")
    case_cost: Money
    min_life_days: int = field(label="minimum shelf life in days")
    reorder_cases: int = field(
        label="reorder level", description="The reorder level of a pick face, in cases."
    )

    def valid(self) -> bool:
        return (
            self.case_kg > 0
            and self.case_cost > 0
            and self.min_life_days >= 0
            and self.reorder_cases > 0
        )

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"SKU {self.sku}"]


class Bin(Entity, id="BIN-#####", owner="supervisor"):
    supervisor: Supervisor
    code: str = field(unique=True)
    kind: BinKind = field(
        description="Reserve bins and pick faces are the storage bins; the dock only stages new "
        "arrivals."
    )
    storage: Storage = field(label="storage class")
    max_kg: int = field(label="maximum load in kg")
    locked: bool = False
    stock: list[Stock] = back("bin")

    def valid(self) -> bool:
        return self.max_kg > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"bin {self.code}",
            f"location {self.code}",
            Mention(
                f"my {self.storage} reserve bin rated for {self.max_kg} kg",
                when=self.kind == "reserve",
            ),
            Mention(
                f"my {self.storage} pick face rated for {self.max_kg} kg",
                when=self.kind == "pick_face",
            ),
        ]


class Stock(Entity, id="STK-######", owner="bin.supervisor"):
    bin: Bin
    product: Product
    lot: str
    expires_on: date = field(
        label="expiry date",
        description="The last good day; the stock is expired from the day after.",
    )
    cases: int
    status: Literal["available", "quarantined"] = "available"
    counts: list[Count] = back("stock")
    adjustments: list[Adjustment] = back("stock")

    def valid(self) -> bool:
        return self.cases >= 0 and len([c for c in self.counts if c.status == "pending"]) <= 1

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.product.name} in bin {self.bin.code}",
            f"lot {self.lot} at {self.bin.code}",
            Mention(f"the {self.product.name} on my dock", when=self.bin.kind == "dock"),
            f"my {self.product.name} stock with an expiry date of {self.expires_on}",
        ]


class Delivery(Entity, id="DLV-#####", owner="supervisor"):
    supervisor: Supervisor
    po_number: str = field(unique=True, label="PO number")
    supplier: str
    due_on: date = field(label="arrival date")
    lines: list[DeliveryLine] = back("delivery")

    def mentions(self) -> list[str | Mention]:
        return [f"delivery {self.po_number}", f"the {self.supplier} delivery dated {self.due_on}"]


class DeliveryLine(Entity, id="DLN-######", owner="delivery.supervisor"):
    delivery: Delivery
    product: Product
    lot: str
    expires_on: date = field(label="expiry date")
    ordered: int = field(label="cases ordered")
    received: int = field(default=0, label="cases received")
    status: Literal["expected", "received", "refused"] = field(
        default="expected", final=["received", "refused"]
    )

    def valid(self) -> bool:
        return (
            self.ordered > 0
            and self.received >= 0
            and (self.status == "received") == (self.received > 0)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.product.name} on {self.delivery}",
            Mention(
                f"my outstanding {self.product.name} delivery line", when=self.status == "expected"
            ),
            f"the delivery line for lot {self.lot}",
        ]


class Departure(Entity, id="DEP-####"):
    carrier: str
    leaves_at: datetime = field(label="departure time")
    refrigerated: bool
    takes_hazmat: bool
    free_kg: int = field(label="free weight in kg")

    def valid(self) -> bool:
        return self.free_kg >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the truck leaving on {self.leaves_at}",
            f"the {self.carrier} truck on {self.leaves_at.date()}",
            Mention(
                f"the next {self.carrier} truck", when=self.leaves_at > now(), least=self.leaves_at
            ),
        ]


class Order(Entity, id="ORD-######", owner="supervisor"):
    supervisor: Supervisor
    customer: str
    ship_by: date = field(label="ship-by date")
    allows_short: bool = field(
        label="short shipment", description="Whether the customer accepts a short shipment."
    )
    departure: Departure | None = field(default=None, label="truck")
    status: Literal["open", "dispatched"] = field(default="open", final=["dispatched"])
    lines: list[OrderLine] = back("order")

    def valid(self) -> bool:
        return (self.status == "dispatched") == (self.departure is not None)

    def mentions(self) -> list[str | Mention]:
        return [
            f"order {self.id}",
            Mention(f"the open order for {self.customer}", when=self.status == "open"),
            f"the order for {self.customer} with a ship-by date of {self.ship_by}",
        ]


class OrderLine(Entity, id="OLN-######", owner="order.supervisor"):
    order: Order
    product: Product
    cases: int = field(label="cases ordered")
    picked: int = field(default=0, label="cases picked")

    def valid(self) -> bool:
        return self.cases > 0 and 0 <= self.picked <= self.cases


class Count(Entity, id="CNT-######", owner="stock.bin.supervisor"):
    stock: Stock
    counted_on: date = field(label="count date")
    book_cases: int = field(
        label="book quantity", description="The cases on record when the count was taken."
    )
    counted_cases: int = field(label="counted quantity")
    status: Literal["pending", "approved", "rejected"] = field(
        default="pending", final=["approved", "rejected"]
    )

    def valid(self) -> bool:
        return self.book_cases >= 0 and self.counted_cases >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"the pending count of {self.stock}", when=self.status == "pending"),
            Mention(f"my pending {self.stock.product.name} count", when=self.status == "pending"),
            f"the {self.stock.product.name} count taken on {self.counted_on}",
        ]


class Adjustment(Entity, id="ADJ-######", owner="stock.bin.supervisor"):
    stock: Stock
    reason: Reason
    cases: int
    value: Money
    posted_on: date = field(label="posting date")

    def valid(self) -> bool:
        return self.cases > 0 and self.value >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.value} adjustment for {self.stock.product.name}",
            f"my adjustment posted on {self.posted_on}",
            Mention(f"my latest adjustment for {self.stock.product.name}", most=self.posted_on),
        ]


class Task(Entity, id="TSK-######", owner="supervisor"):
    supervisor: Supervisor
    kind: TaskKind
    product: Product
    cases: int
    due_on: date = field(label="due date")
    status: Literal["open", "done"] = field(default="open", final=["done"])

    def valid(self) -> bool:
        return self.cases > 0

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                f"my open {self.kind} task for {self.product.name}", when=self.status == "open"
            ),
            f"the {self.product.name} task due on {self.due_on}",
            Mention(
                "my open task with the earliest due date",
                when=self.status == "open",
                least=self.due_on,
            ),
        ]


SERVICE = Service(
    name="warehouse", now=datetime(2026, 6, 9, 8), user=Supervisor, currency="$", signed_in=True
)

OWN_AISLE = Rule(
    "Supervisors may change or use only their own bins, stock, deliveries, orders, counts, "
    "adjustments and tasks."
)
OVER_DELIVERY = Rule(
    f"A delivery line may be received for at most {OVER_PERCENT}% more cases than were ordered."
)
SHELF_LIFE = Rule(
    "A delivery line may be received only if the number of days from today to its expiry date "
    "is at least its product's minimum shelf life (min_life_days)."
)
HAZMAT = Rule(
    "A hazmat product may be received, put away, moved or picked only by a supervisor whose "
    "hazmat certificate runs until today or later."
)
LOCKED_BIN = Rule(
    "Receiving, putting away, moving and picking cannot take stock into or out of a locked bin, "
    "the dock included.",
    enforced=True,
)
STORAGE_CLASS = Rule(
    "Stock may be put away or moved only into a bin whose storage class is the same as its "
    "product's."
)
BIN_WEIGHT = Rule(
    "Stock cannot be put away or moved into a bin if the bin's load would then be more than its "
    "maximum (max_kg). The load is cases times case weight, summed over all the stock in the "
    "bin, quarantined and expired stock included.",
    enforced=True,
)
ONE_PRODUCT_FACE = Rule(
    "Stock may not be put away or moved into a pick face that holds any cases of another product."
)
QUARANTINE = Rule("Quarantined stock may not be picked, nor put away or moved into a pick face.")
FEFO = Rule(
    "First expiry, first out: do not pick stock while any unlocked reserve bin or pick face of "
    "the same aisle holds cases of the same product that have an earlier expiry date and are "
    "neither quarantined nor expired."
)
NOT_EXPIRED = Rule("Stock whose expiry date is before today cannot be picked.", enforced=True)
SHIP_COMPLETE = Rule(
    "An order may be dispatched only if it is fully picked or, where it allows short shipment, "
    f"if at least {SHORT_PERCENT}% of its ordered cases, over all its lines together, are picked."
)
TRUCK_FIT = Rule(
    "An order with picked cases of a chilled product may be dispatched only on a refrigerated "
    "truck, and one with picked cases of a hazmat product only on a truck that takes hazmat."
)
TRUCK_SPACE = Rule(
    "An order cannot be dispatched on a truck whose free weight is less than the weight of the "
    "order's picked cases.",
    enforced=True,
)
SHIP_BY = Rule(
    "An order may be dispatched only on a truck that leaves on or before the order's ship-by date."
)
SIGN_OFF_LIMIT = Rule(
    "A supervisor may make a write-off, or approve a count, only if the cases involved come, at "
    f"full case cost, to at most ${TRAINEE_LIMIT} for a trainee, ${REGULAR_LIMIT} for a regular "
    f"supervisor or ${SENIOR_LIMIT} for a senior one. For a count, the cases involved are the "
    "difference, up or down, between its counted and book quantities. A write-off may not be "
    "split to get under the limit."
)
FRESH_COUNT = Rule(
    f"A count may be approved only if it was taken at most {COUNT_DAYS} days before today."
)
ADJUSTMENT_VALUE = Rule(
    "The value of a write-off, or of a revalued adjustment, must be exactly its cases times the "
    f"product's case cost, except that for the reason 'damaged' it must be {DAMAGE_PERCENT}% of "
    "that."
)
OPEN_PERIOD = Rule(
    f"An adjustment may be revalued only if it was posted at most {PERIOD_DAYS} days before today."
)
RELEASE_GRADE = Rule("A trainee may not release stock from quarantine.")
CLAIM_SHORTAGE = Rule(
    "After receiving a delivery line with fewer cases than were ordered, open 1 supplier_claim "
    f"task for that product, for the missing cases, due {CLAIM_DAYS} days after today. A refused "
    "line needs none."
)
REPLENISH = Rule(
    "After a pick from a pick face leaves that bin with fewer cases of the product (all lots "
    "together) than the product's reorder level, open 1 replenish task for that product, for as "
    "many cases as the reorder level, due 1 day after today, unless the supervisor already has "
    "an open replenish task for that product."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def stock_of(supervisor: Supervisor) -> list[Stock]:
    return [s for b in supervisor.bins for s in b.stock]


def counts_of(supervisor: Supervisor) -> list[Count]:
    return [c for s in stock_of(supervisor) for c in s.counts]


def adjustments_of(supervisor: Supervisor) -> list[Adjustment]:
    return [a for s in stock_of(supervisor) for a in s.adjustments]


def load_kg(place: Bin) -> int:
    return sum([s.cases * s.product.case_kg for s in place.stock])


def has_room(place: Bin, product: Product, cases: int) -> bool:
    return load_kg(place) + cases * product.case_kg <= place.max_kg


def face_takes(place: Bin, product: Product) -> bool:
    return place.kind != "pick_face" or not any(
        s.cases > 0 and s.product != product for s in place.stock
    )


def may_handle(supervisor: Supervisor, product: Product) -> bool:
    return product.storage != "hazmat" or (
        supervisor.hazmat_until is not None and supervisor.hazmat_until >= today()
    )


def is_expired(stock: Stock) -> bool:
    return stock.expires_on < today()


def pickable(stock: Stock) -> bool:
    return (
        stock.cases > 0
        and stock.bin.kind != "dock"
        and not stock.bin.locked
        and stock.status == "available"
        and not is_expired(stock)
    )


def first_out(stock: Stock) -> bool:
    return not any(
        s.product == stock.product and s.expires_on < stock.expires_on and pickable(s)
        for s in stock_of(stock.bin.supervisor)
    )


def picked_kg(order: Order) -> int:
    return sum([x.picked * x.product.case_kg for x in order.lines])


def ready_to_ship(order: Order) -> bool:
    picked = sum([x.picked for x in order.lines])
    wanted = sum([x.cases for x in order.lines])
    return picked == wanted or (order.allows_short and picked * 100 >= wanted * SHORT_PERCENT)


def truck_suits(order: Order, departure: Departure) -> bool:
    classes = [x.product.storage for x in order.lines if x.picked > 0]
    return ("chilled" not in classes or departure.refrigerated) and (
        "hazmat" not in classes or departure.takes_hazmat
    )


def sign_off_limit(supervisor: Supervisor) -> int:
    if supervisor.grade == "trainee":
        return TRAINEE_LIMIT
    if supervisor.grade == "regular":
        return REGULAR_LIMIT
    return SENIOR_LIMIT


def right_value(product: Product, cases: int, reason: Reason) -> Decimal:
    value = product.case_cost * cases
    if reason == "damaged":
        value = value * DAMAGE_PERCENT / Decimal(100)
    return value.quantize(Decimal("0.01"))


def in_period(adjustment: Adjustment) -> bool:
    return (today() - adjustment.posted_on).days <= PERIOD_DAYS


def lot_code(product: Product, offset: int) -> str:
    return f"L{product.sku[-3:]}-{2400 + offset}"


def seed_stock(place: Bin, product: Product, offset: int, cases: int) -> Stock:
    return Stock(
        bin=place,
        product=product,
        lot=lot_code(product, offset),
        expires_on=day_at(offset),
        cases=cases,
    )


def wrong_value(product: Product, cases: int, reason: Reason) -> Decimal:
    other = choose([p for p in Product.where(storage=product.storage) if p != product])
    slips = [
        right_value(product, cases, "count_loss" if reason == "damaged" else "damaged"),
        right_value(product, cases + 1, reason),
        right_value(other, cases, reason),
        right_value(product, 1, reason),
    ]
    return choose([v for v in slips if v != right_value(product, cases, reason)])


def seed_adjustment(stock: Stock, ago: int, wrong: bool) -> None:
    product = stock.product
    reason = choose(PAST_REASONS)
    cases = max(
        1,
        min(
            choose([1, 2, 3, 4, 5, 6]),
            int(sign_off_limit(stock.bin.supervisor) / product.case_cost),
        ),
    )
    if reason != "damaged":
        book = stock.cases + choose([8, 12, 15, 20])
        Count(
            stock=stock,
            counted_on=day_at(-ago),
            book_cases=book,
            counted_cases=book + cases if reason == "count_gain" else book - cases,
            status="approved",
        )
    Adjustment(
        stock=stock,
        reason=reason,
        cases=cases,
        value=wrong_value(product, cases, reason) if wrong else right_value(product, cases, reason),
        posted_on=day_at(-ago),
    )


def seed_section(
    supervisor: Supervisor, storage: Storage, products: list[Product], faces: int, racks: int
) -> None:
    start = len(supervisor.bins)
    fronts = [
        Bin(
            supervisor=supervisor,
            code=f"{supervisor.aisle}-P{start + k:02d}",
            kind="pick_face",
            storage=storage,
            max_kg=400,
        )
        for k in range(faces)
    ]
    backs = [
        Bin(
            supervisor=supervisor,
            code=f"{supervisor.aisle}-R{start + faces + k:02d}",
            kind="reserve",
            storage=storage,
            max_kg=1000,
        )
        for k in range(racks)
    ]
    for k, product in enumerate(products):
        step = product.min_life_days // 5
        front = seed_stock(
            fronts[k], product, 3 * step, product.reorder_cases + choose([1, 3, 5, 8, 14])
        )
        if chance(55):
            seed_stock(choose(backs), product, 3 * step, choose([10, 16, 20, 24]))
        later = seed_stock(choose(backs), product, 4 * step, choose([18, 24, 30, 36]))
        if chance(25):
            later.status = "quarantined"
        elif chance(8):
            front.status = "quarantined"
        if chance(35):
            early = seed_stock(choose(backs), product, 2 * step, choose([6, 9, 12, 15]))
            if chance(45):
                early.status = "quarantined"
        if chance(60 if storage == "chilled" else 35):
            seed_stock(
                choose(backs), product, choose([-9, -4, -2, -1, -1, 0]), choose([2, 3, 4, 6, 9, 14])
            )
    for place in fronts + backs:
        spare = (
            choose([60, 150, 300, 400])
            if place.kind == "pick_face"
            else choose([20, 100, 250, 450, 700, 900])
        )
        place.max_kg = max(300, (load_kg(place) + spare + 49) // 50 * 50)
        place.locked = chance(9)


def seed_deliveries(
    supervisor: Supervisor, dock: Bin, groups: list[list[Product]], number: int
) -> None:
    for g, products in enumerate(groups):
        suppliers = SUPPLIERS[products[0].storage]
        done = Delivery(
            supervisor=supervisor,
            po_number=f"PO-{number + 2 * g}",
            supplier=choose(suppliers),
            due_on=day_at(-1),
        )
        for product in some(products, 1, 2):
            offset = product.min_life_days + product.min_life_days // 5
            ordered = choose([12, 16, 20, 24, 30])
            got = ordered - choose([2, 3, 4]) if chance(30) else ordered
            DeliveryLine(
                delivery=done,
                product=product,
                lot=lot_code(product, offset),
                expires_on=day_at(offset),
                ordered=ordered,
                received=got,
                status="received",
            )
            staged = seed_stock(dock, product, offset, got)
            if chance(15):
                staged.status = "quarantined"
            if got < ordered:
                Task(
                    supervisor=supervisor,
                    kind="supplier_claim",
                    product=product,
                    cases=ordered - got,
                    due_on=day_at(CLAIM_DAYS - 1),
                )
        coming = Delivery(
            supervisor=supervisor,
            po_number=f"PO-{number + 2 * g + 1}",
            supplier=choose(suppliers),
            due_on=today(),
        )
        for product in products:
            life = product.min_life_days
            offset = choose(
                [life - 1, life, life + 2 * (life // 5), life + 3 * (life // 5), 2 * life]
            )
            DeliveryLine(
                delivery=coming,
                product=product,
                lot=lot_code(product, offset),
                expires_on=day_at(offset),
                ordered=choose([20, 20, 30, 40, 60]),
            )


def seed_orders(supervisor: Supervisor, groups: list[list[Product]]) -> None:
    names = some(CUSTOMERS, 5, 5)
    for k, stage in enumerate(["full", "full", "nearly", "last_line", "fresh", "gone"]):
        order = Order(
            supervisor=supervisor,
            customer=names[k] if k < 5 else choose(names),
            ship_by=day_at(choose([0, 1, 1, 2, 2, 3, 3])),
            allows_short=chance(65 if stage == "nearly" else 30),
        )
        products = some(groups[0], 1, 2)
        if stage != "gone" and (len(products) == 1 or chance(35)):
            products = products + [choose(groups[1])]
        for n, product in enumerate(shuffled(products)):
            cases = choose([5, 6, 8, 10, 12])
            picked = cases
            if stage == "fresh" or (stage == "last_line" and n == 0):
                picked = 0
            elif stage == "nearly" and n == 0:
                picked = cases - choose([1, 2, 3, 4])
            OrderLine(order=order, product=product, cases=cases, picked=picked)
        if stage == "gone":
            order.departure = choose([d for d in Departure.all() if d.leaves_at < now()])
            order.status = "dispatched"


def expected_lines(user: Supervisor) -> list[DeliveryLine]:
    return [x for d in user.deliveries for x in d.lines if x.status == "expected"]


def draw_arrived(line: DeliveryLine) -> int:
    top = line.ordered * OVER_PERCENT // 100
    return line.ordered + choose([0, 0, 0, -2, -3, -5, -8, top, top + 1, top + 6])


def on_dock(user: Supervisor) -> list[Stock]:
    return [s for s in stock_of(user) if s.bin.kind == "dock" and s.cases > 0]


def in_storage(user: Supervisor) -> list[Stock]:
    return [s for s in stock_of(user) if s.bin.kind != "dock" and s.cases > 0]


def free_to_shift(stock: Stock) -> bool:
    return not stock.bin.locked and may_handle(stock.bin.supervisor, stock.product)


def bin_accepts(place: Bin, stock: Stock, cases: int) -> bool:
    return (
        place.kind != "dock"
        and place != stock.bin
        and not place.locked
        and place.storage == stock.product.storage
        and face_takes(place, stock.product)
        and (stock.status == "available" or place.kind != "pick_face")
        and has_room(place, stock.product, cases)
    )


def draw_target(stock: Stock, cases: int) -> Bin:
    places = [b for b in stock.bin.supervisor.bins if b.kind != "dock" and b != stock.bin]
    good = [b for b in places if bin_accepts(b, stock, cases)]
    if len(good) > 0 and chance(50):
        return choose(good)
    if chance(80):
        return choose([b for b in places if b.storage == stock.product.storage])
    return choose(places)


def open_orders(user: Supervisor) -> list[Order]:
    return [o for o in user.orders if o.status == "open"]


def short_lines(order: Order) -> list[OrderLine]:
    return [x for x in order.lines if x.picked < x.cases]


def pick_rest(order: Order, stock: Stock) -> None:
    line = [x for x in order.lines if x.product == stock.product][0]
    pick_stock(line, stock, line.cases - line.picked)


def truck_works(order: Order, departure: Departure) -> bool:
    return (
        departure.leaves_at > now()
        and departure.leaves_at.date() <= order.ship_by
        and truck_suits(order, departure)
        and picked_kg(order) <= departure.free_kg
    )


def pending_counts(user: Supervisor) -> list[Count]:
    return [c for c in counts_of(user) if c.status == "pending"]


def proper_value(adjustment: Adjustment) -> Decimal:
    return right_value(adjustment.stock.product, adjustment.cases, adjustment.reason)


def misvalued(adjustment: Adjustment) -> bool:
    return in_period(adjustment) and adjustment.value != proper_value(adjustment)


def plant_adjustments(user: Supervisor, size: int) -> None:
    lasting = [s for s in in_storage(user) if s.product.storage != "chilled" and not is_expired(s)]
    for n in range(max(size, 2)):
        ago = choose(range(2, PERIOD_DAYS + (1 if n < 2 else 10)))
        seed_adjustment(choose(lasting), ago, n < 2 or chance(10))


@tool
def get_supervisor(supervisor: Supervisor) -> Supervisor:
    """Get a supervisor, with their aisle, grade and hazmat certificate."""
    return supervisor


@tool
def list_products() -> list[Product]:
    """List the product catalogue, with storage classes, case weights and case costs."""
    return Product.all()


@tool
def list_bins(supervisor: Supervisor) -> list[Bin]:
    """List the bins of a supervisor's aisle, including its dock."""
    return supervisor.bins


@tool
def find_bin(code: str) -> Bin:
    """Look up a bin in any aisle by the code on its label."""
    found = Bin.where(code=code.strip().upper())
    require(len(found) == 1, "No bin has that code.")
    return found[0]


@tool
def get_bin(location: Bin) -> dict[str, Any]:
    """Get a bin with the stock that it holds."""
    return {"bin": location, "stock": location.stock}


@tool
def list_stock(supervisor: Supervisor) -> list[Stock]:
    """List the stock in all of a supervisor's bins. Each record is one lot of a product in one bin;
    emptied records stay, with 0 cases.
    """
    return stock_of(supervisor)


@tool
def list_deliveries(supervisor: Supervisor) -> list[Delivery]:
    """List a supervisor's inbound deliveries."""
    return supervisor.deliveries


@tool
def list_delivery_lines(delivery: Delivery) -> list[DeliveryLine]:
    """List the lines of a delivery."""
    return delivery.lines


@tool
def list_orders(supervisor: Supervisor) -> list[Order]:
    """List a supervisor's outbound orders."""
    return supervisor.orders


@tool
def get_order(order: Order) -> dict[str, Any]:
    """Get an outbound order with its lines."""
    return {"order": order, "lines": order.lines}


@tool
def list_departures() -> list[Departure]:
    """List the outbound trucks in order of departure, with the weight that each still has free."""
    return sorted(Departure.all(), key=lambda d: d.leaves_at)


@tool
def list_counts(supervisor: Supervisor) -> list[Count]:
    """List the cycle counts of a supervisor's stock."""
    return counts_of(supervisor)


@tool
def list_adjustments(supervisor: Supervisor) -> list[Adjustment]:
    """List the ledger of write-offs and count adjustments for a supervisor's stock. Cases and
    values are always shown as positive.
    """
    return adjustments_of(supervisor)


@tool
def list_tasks(supervisor: Supervisor) -> list[Task]:
    """List a supervisor's follow-up tasks."""
    return supervisor.tasks


@tool
def receive_line(line: DeliveryLine, cases: int) -> Stock:
    """Book an expected line of a delivery that has arrived into the aisle's dock, which takes any
    storage class and weight. A line is received once only. Opens no task.

    Args:
        line: The delivery line.
        cases: How many cases actually came.
    """
    require(line.status == "expected", "That line has already been dealt with.")
    require(line.delivery.due_on <= today(), "That delivery has not arrived yet.")
    require(1 <= cases <= 10000, "The cases must be from 1 to 10000.")
    docks = [b for b in line.delivery.supervisor.bins if b.kind == "dock"]
    require(len(docks) > 0, "That aisle has no dock.")
    OWN_AISLE.check(line.delivery.supervisor == caller())
    LOCKED_BIN.check(not docks[0].locked)
    HAZMAT.check(may_handle(caller(), line.product))
    SHELF_LIFE.check((line.expires_on - today()).days >= line.product.min_life_days)
    OVER_DELIVERY.check((cases - line.ordered) * 100 <= line.ordered * OVER_PERCENT)
    line.status = "received"
    line.received = cases
    return Stock(
        bin=docks[0], product=line.product, lot=line.lot, expires_on=line.expires_on, cases=cases
    )


@tool
def refuse_line(line: DeliveryLine) -> DeliveryLine:
    """Turn away an expected delivery line, so that none of it is received."""
    require(line.status == "expected", "That line has already been dealt with.")
    OWN_AISLE.check(line.delivery.supervisor == caller())
    line.status = "refused"
    return line


@tool
def put_away(stock: Stock, target: Bin) -> Stock:
    """Put all the cases of a stock record that is on the dock into one reserve bin or pick face."""
    require(stock.bin.kind == "dock", "That stock is not on the dock.")
    require(stock.cases > 0, "That record has no cases.")
    require(target.kind != "dock", "The target must be a reserve bin or a pick face.")
    OWN_AISLE.check(stock.bin.supervisor == caller() and target.supervisor == caller())
    LOCKED_BIN.check(not stock.bin.locked and not target.locked)
    HAZMAT.check(may_handle(caller(), stock.product))
    STORAGE_CLASS.check(target.storage == stock.product.storage)
    ONE_PRODUCT_FACE.check(face_takes(target, stock.product))
    QUARANTINE.check(stock.status == "available" or target.kind != "pick_face")
    BIN_WEIGHT.check(has_room(target, stock.product, stock.cases))
    stock.bin = target
    return stock


@tool
def move_stock(stock: Stock, target: Bin, cases: int) -> Stock:
    """Move cases from one storage bin to another, not to or from the dock. They keep their lot and
    status. Returns their record in the target bin. Closes no task.

    Args:
        stock: The record to take them from.
        target: The reserve bin or pick face to put them in.
        cases: How many cases to move.
    """
    require(stock.bin.kind != "dock", "Stock on the dock has to be put away.")
    require(target.kind != "dock", "The target must be a reserve bin or a pick face.")
    require(target != stock.bin, "The stock is already in that bin.")
    require(1 <= cases <= stock.cases, "The cases must be from 1 to the number on that record.")
    OWN_AISLE.check(stock.bin.supervisor == caller() and target.supervisor == caller())
    LOCKED_BIN.check(not stock.bin.locked and not target.locked)
    HAZMAT.check(may_handle(caller(), stock.product))
    STORAGE_CLASS.check(target.storage == stock.product.storage)
    ONE_PRODUCT_FACE.check(face_takes(target, stock.product))
    QUARANTINE.check(stock.status == "available" or target.kind != "pick_face")
    BIN_WEIGHT.check(has_room(target, stock.product, cases))
    stock.cases = stock.cases - cases
    for other in target.stock:
        if (
            other.product == stock.product
            and other.lot == stock.lot
            and other.status == stock.status
        ):
            other.cases = other.cases + cases
            return other
    return Stock(
        bin=target,
        product=stock.product,
        lot=stock.lot,
        expires_on=stock.expires_on,
        cases=cases,
        status=stock.status,
    )


@tool
def pick_stock(line: OrderLine, stock: Stock, cases: int) -> OrderLine:
    """Pick cases for a line of an open order from a stock record in a reserve bin or pick face.
    Opens no task.

    Args:
        line: The order line.
        stock: A record of the line's product.
        cases: How many cases to pick now, at most what the line still needs.
    """
    require(line.order.status == "open", "That order has been dispatched.")
    require(stock.product == line.product, "That stock is a different product.")
    require(stock.bin.kind != "dock", "Stock on the dock has to be put away first.")
    require(1 <= cases <= stock.cases, "The cases must be from 1 to the number on that record.")
    require(cases <= line.cases - line.picked, "The line does not need that many cases.")
    OWN_AISLE.check(line.order.supervisor == caller() and stock.bin.supervisor == caller())
    LOCKED_BIN.check(not stock.bin.locked)
    NOT_EXPIRED.check(not is_expired(stock))
    HAZMAT.check(may_handle(caller(), stock.product))
    QUARANTINE.check(stock.status == "available")
    FEFO.check(first_out(stock))
    stock.cases = stock.cases - cases
    line.picked = line.picked + cases
    return line


@tool
def dispatch_order(order: Order, departure: Departure) -> Order:
    """Load what has been picked for an open order onto a truck that has not yet left, and close the
    order.
    """
    require(order.status == "open", "That order has already been dispatched.")
    require(departure.leaves_at > now(), "That truck has left.")
    OWN_AISLE.check(order.supervisor == caller())
    SHIP_COMPLETE.check(ready_to_ship(order))
    SHIP_BY.check(departure.leaves_at.date() <= order.ship_by)
    TRUCK_FIT.check(truck_suits(order, departure))
    TRUCK_SPACE.check(picked_kg(order) <= departure.free_kg)
    departure.free_kg = max(0, departure.free_kg - picked_kg(order))
    order.departure = departure
    order.status = "dispatched"
    return order


@tool
def record_count(stock: Stock, cases: int) -> Count:
    """Record today's cycle count of a stock record that has no pending count. The count stays
    pending, and the stock is unchanged until it is approved.

    Args:
        stock: The record that was counted.
        cases: How many cases were found.
    """
    require(0 <= cases <= 10000, "The cases must be from 0 to 10000.")
    require(
        not any(c.status == "pending" for c in stock.counts),
        "That record already has a pending count.",
    )
    OWN_AISLE.check(stock.bin.supervisor == caller())
    return Count(stock=stock, counted_on=today(), book_cases=stock.cases, counted_cases=cases)


@tool
def approve_count(count: Count) -> Count:
    """Approve a pending count. Any difference between its counted and book quantities is applied to
    the stock and posted to the ledger automatically.
    """
    require(count.status == "pending", "That count is not pending.")
    stock = count.stock
    variance = count.counted_cases - count.book_cases
    require(stock.cases + variance >= 0, "The record no longer has enough cases for that loss.")
    OWN_AISLE.check(stock.bin.supervisor == caller())
    FRESH_COUNT.check((today() - count.counted_on).days <= COUNT_DAYS)
    SIGN_OFF_LIMIT.check(stock.product.case_cost * abs(variance) <= sign_off_limit(caller()))
    count.status = "approved"
    if variance != 0:
        reason: Reason = "count_gain" if variance > 0 else "count_loss"
        stock.cases = stock.cases + variance
        Adjustment(
            stock=stock,
            reason=reason,
            cases=abs(variance),
            value=right_value(stock.product, abs(variance), reason),
            posted_on=today(),
        )
    return count


@tool
def reject_count(count: Count) -> Count:
    """Reject a pending count, leaving the stock as it is."""
    require(count.status == "pending", "That count is not pending.")
    OWN_AISLE.check(count.stock.bin.supervisor == caller())
    count.status = "rejected"
    return count


@tool
def write_off(stock: Stock, cases: int, reason: WriteOffReason, value: Money) -> Adjustment:
    """Remove damaged or expired cases from a stock record in any bin, locked or not, and post the
    loss to the ledger.

    Args:
        stock: The record.
        cases: How many cases to remove.
        reason: Why; 'expired' is only for stock whose expiry date is before today.
        value: The value to post.
    """
    require(1 <= cases <= stock.cases, "The cases must be from 1 to the number on that record.")
    require(reason != "expired" or is_expired(stock), "That stock has not expired.")
    require(0 <= value <= 1000000, "The value must be from 0 to 1000000.")
    OWN_AISLE.check(stock.bin.supervisor == caller())
    SIGN_OFF_LIMIT.check(stock.product.case_cost * cases <= sign_off_limit(caller()))
    ADJUSTMENT_VALUE.check(value == right_value(stock.product, cases, reason))
    stock.cases = stock.cases - cases
    return Adjustment(stock=stock, reason=reason, cases=cases, value=value, posted_on=today())


@tool
def revalue_adjustment(adjustment: Adjustment, value: Money) -> Adjustment:
    """Correct the value of a ledger adjustment. Its cases and posting date stay as they are.

    Args:
        adjustment: The adjustment.
        value: Its whole new value, not the difference.
    """
    require(0 <= value <= 1000000, "The value must be from 0 to 1000000.")
    require(value != adjustment.value, "The adjustment already has that value.")
    OWN_AISLE.check(adjustment.stock.bin.supervisor == caller())
    OPEN_PERIOD.check(in_period(adjustment))
    ADJUSTMENT_VALUE.check(
        value == right_value(adjustment.stock.product, adjustment.cases, adjustment.reason)
    )
    adjustment.value = value
    return adjustment


@tool
def set_quarantine(stock: Stock, quarantined: bool) -> Stock:
    """Put a stock record that has cases in quarantine where it stands (true), or release it
    (false).
    """
    require(stock.cases > 0, "That record has no cases.")
    require((stock.status == "quarantined") != quarantined, "The stock is already in that state.")
    OWN_AISLE.check(stock.bin.supervisor == caller())
    RELEASE_GRADE.check(quarantined or caller().grade != "trainee")
    stock.status = "quarantined" if quarantined else "available"
    return stock


@tool
def set_bin_lock(location: Bin, locked: bool) -> Bin:
    """Lock a bin (true) or unlock it (false)."""
    require(location.locked != locked, "The bin is already in that state.")
    OWN_AISLE.check(location.supervisor == caller())
    location.locked = locked
    return location


@tool
def open_task(kind: TaskKind, product: Product, cases: int, due_on: date) -> Task:
    """Open a follow-up task for the caller, due today or within a year."""
    require(1 <= cases <= 10000, "The cases must be from 1 to 10000.")
    require(0 <= (due_on - today()).days <= 365, "The due date must be today or within a year.")
    return Task(supervisor=caller(), kind=kind, product=product, cases=cases, due_on=due_on)


@tool
def close_task(task: Task) -> Task:
    """Mark an open task as done. No stock is changed."""
    require(task.status == "open", "That task is already done.")
    OWN_AISLE.check(task.supervisor == caller())
    task.status = "done"
    return task


@duty(CLAIM_SHORTAGE, after=receive_line)
def claim_shortage(line: DeliveryLine) -> None:
    if line.received < line.ordered:
        open_task("supplier_claim", line.product, line.ordered - line.received, day_at(CLAIM_DAYS))


@duty(REPLENISH, after=pick_stock)
def order_replenishment(stock: Stock) -> None:
    if stock.bin.kind == "pick_face":
        left = sum([s.cases for s in stock.bin.stock if s.product == stock.product])
        if left < stock.product.reorder_cases and not any(
            t.kind == "replenish" and t.status == "open" and t.product == stock.product
            for t in stock.bin.supervisor.tasks
        ):
            open_task("replenish", stock.product, stock.product.reorder_cases, day_at(1))


@request
def book_in(user: Supervisor) -> None:
    line = choose(expected_lines(user))
    cases = draw_arrived(line)
    say(
        f"We've unloaded {cases} cases for {line}. Book in exactly that many, or else leave the "
        "line open.",
        f"Receive {line} at {cases} cases, please. No other quantity, and don't turn it away.",
        f"The tally for {line} came to {cases} cases. Can you receive them all? If not, leave "
        "the line as it is.",
        f"Goods in: {line}, {cases} cases. Receive the lot or hold off for now.",
        f"I've checked {line} and count {cases} cases. Please book in that full number, or "
        "change nothing.",
        f"Could you put {cases} cases on the dock against {line}? It has to be that figure; "
        "otherwise just leave it.",
    )
    receive_line(line, cases)


@request
def receive_or_refuse(user: Supervisor) -> None:
    assume(not any(b.kind == "dock" and b.locked for b in user.bins))
    line = choose(expected_lines(user))
    cases = draw_arrived(line)
    say(
        f"The driver has {cases} cases for {line}. Receive them all if you can; if not, refuse "
        "the line.",
        f"Book in {cases} cases against {line}. If that full quantity can't be received, send "
        "the whole line back.",
        f"For {line} we've got {cases} cases. Either take all of them in or, if we can't, mark "
        "it refused.",
        f"The truck's waiting. Try receiving {line} at exactly {cases} cases, and failing that, "
        "turn the line away.",
        f"Could you receive all {cases} cases that came for {line}? If that isn't allowed, "
        "please refuse it instead.",
        f"All or nothing on {line}: {cases} cases received if possible, otherwise refuse the line.",
    )
    if not attempt(receive_line, line, cases):
        refuse_line(line)


@request
def receive_whole_delivery(user: Supervisor) -> None:
    assume(not any(b.kind == "dock" and b.locked for b in user.bins))
    delivery = choose(
        [d for d in user.deliveries if len([x for x in d.lines if x.status == "expected"]) >= 2]
    )
    say(
        f"Everything on {delivery} came in the quantities ordered. Receive every line you can, "
        "and leave the rest open.",
        f"Book in {delivery} as ordered. If a line can't be received, skip it without refusing it.",
        f"The counts on {delivery} all match the order. Could you receive as many of its lines "
        "as possible and leave any others alone?",
        f"Receive all lines of {delivery} at the ordered quantities, wherever that's allowed. "
        "Don't turn anything away yet.",
        f"No shorts or overs on {delivery}. Take in each line that can be taken in; I'll deal "
        "with any that can't.",
        f"Please get {delivery} onto the dock, each line in full as ordered. Any that won't go "
        "through can stay as they are.",
    )
    for line in delivery.lines:
        if line.status == "expected":
            attempt(receive_line, line, line.ordered)


@request
def shelve(user: Supervisor) -> None:
    stock = choose(on_dock(user))
    target = draw_target(stock, stock.cases)
    say(
        f"Put {stock} away in {target}, and change nothing else.",
        f"I want to clear the dock. Can all of {stock} go into {target} as things stand? Do it "
        "if so.",
        f"Putaway, please: {stock} to {target}. Leave any locks and holds alone.",
        f"Could you shelve the whole of {stock} in {target}? No other changes.",
        f"The forklift's free, so take {stock} and put it away in {target}, without shifting or "
        "unlocking anything first.",
        f"Just one job: {stock} goes into {target}.",
    )
    put_away(stock, target)


@request
def relocate(user: Supervisor) -> None:
    stock = choose([s for s in in_storage(user) if s.bin.kind == "reserve" and not is_expired(s)])
    cases = choose([n for n in [4, 6, 8, 10, 12, 16, 20] if n <= stock.cases])
    target = draw_target(stock, cases)
    say(
        f"Move {cases} cases of {stock} to {target}, and change nothing else.",
        f"I'm rearranging the aisle. Shift exactly {cases} cases of {stock} into {target}, "
        "leaving locks and holds as they are.",
        f"Bin transfer, nothing more: {cases} cases from {stock} over to {target}.",
        f"Could you take {cases} cases of {stock} and put them in {target}? No other changes, "
        "please.",
        f"I'd like {cases} cases of {stock} in {target}. Just the move; don't unlock or release "
        "anything.",
        f"One job only: transfer {cases} cases of {stock} to {target}.",
    )
    move_stock(stock, target, cases)


@request
def pick_named_lot(user: Supervisor) -> None:
    line = choose([x for o in open_orders(user) for x in short_lines(o)])
    order = line.order
    options = [
        s
        for s in in_storage(user)
        if s.product == line.product and s.cases >= line.cases - line.picked
    ]
    good = [s for s in options if pickable(s) and first_out(s)]
    old = [s for s in options if is_expired(s)]
    if len(old) > 0 and chance(30):
        options = old
    elif len(good) > 0 and chance(55):
        options = good
    stock = choose(options)
    say(
        f"Use {stock} to pick whatever {order} still needs of that product. No other stock, and "
        "leave locks and holds alone.",
        f"Finish that product's line on {order} from {stock}, and only from there. Don't unlock "
        "or release anything.",
        f"The picker is standing at {stock}. Take from it the cases of that item still owed on "
        f"{order}, with no substitutions or unlocking.",
        f"Could you pick the outstanding cases of that product for {order} out of {stock}? It "
        "must be that stock, as it stands.",
        f"For {order}, I want the rest of that item to come from {stock} and nowhere else. "
        "Please pick it without touching any lock or hold.",
        f"Pick from {stock}, just as it is, to complete its line on {order}. Don't use any other "
        "lot or bin.",
    )
    pick_rest(order, stock)


@request
def load_truck(user: Supervisor) -> None:
    ready = [o for o in open_orders(user) if ready_to_ship(o)]
    order = choose(ready if chance(65) else [o for o in open_orders(user) if picked_kg(o) > 0])
    coming = [d for d in Departure.all() if d.leaves_at > now()]
    good = [d for d in coming if truck_works(order, d)]
    departure = choose(good if len(good) > 0 and chance(55) else coming)
    say(
        f"Dispatch {order} on {departure}, with what's been picked so far.",
        f"Can you load {order} onto {departure} as it stands? No more picking.",
        f"I want {order} to go out on {departure}. Ship only what's already picked.",
        f"Outbound: {order}, as picked, on {departure}.",
        f"The customer is chasing, so put {order} on {departure} without picking anything further.",
        f"Please close out {order} in its present state and send it on {departure}.",
    )
    dispatch_order(order, departure)


@request
def cycle_count(user: Supervisor) -> None:
    stock = choose(
        [s for s in in_storage(user) if not any(c.status == "pending" for c in s.counts)]
    )
    cases = stock.cases + choose([0, 0, -1, -2, -3, 1, 2])
    assume(cases >= 2)
    say(
        f"I've just counted {stock} and found {cases} cases. Log the count, but don't approve it "
        "yet.",
        f"Cycle count for {stock}: {cases} cases. Leave it pending.",
        f"Could you record today's count of {cases} cases for {stock}? I'll sign it off later.",
        f"We make it {cases} cases of {stock} this morning. Just enter the count, with no "
        "approval.",
        f"Please put in a count of {cases} for {stock}, to be reviewed afterwards.",
        f"My counter reports {cases} cases for {stock}. Record that without adjusting the stock.",
    )
    record_count(stock, cases)


@request
def sign_off_count(user: Supervisor) -> None:
    count = choose(pending_counts(user))
    say(
        f"Approve {count}, please.",
        f"I'm happy with {count}. Sign it off.",
        f"Could you accept {count} so the books match it?",
        f"I've reviewed {count}, and it can be approved as it is.",
        f"Let's get {count} off my list. Approve it.",
        f"Please post {count} as approved.",
    )
    approve_count(count)


@request
def recount(user: Supervisor) -> None:
    count = choose([c for c in pending_counts(user) if c.counted_cases != c.book_cases])
    cases = count.book_cases + choose([0, 0, -1, 1])
    assume(cases >= 2 and cases != count.counted_cases)
    say(
        f"Throw out {count}. We recounted that stock today and got {cases} cases, so record that "
        "and leave it pending.",
        f"I don't believe {count}. Reject it and log a fresh count of {cases} cases for the same "
        "stock, without approving it.",
        f"Could you reject {count} and enter {cases} as today's recount? I'll approve it myself "
        "later.",
        f"Recount done: {cases} cases. Reject {count} and put the new figure in as pending.",
        f"Someone misread the pallet in {count}. Please discard it and record a new count of "
        f"{cases} cases, unapproved for now.",
        f"Replace {count} with a new count of {cases} cases: reject the old one, and don't sign "
        "off the new one yet.",
    )
    reject_count(count)
    record_count(count.stock, cases)


@request
def report_damage(user: Supervisor) -> None:
    stock = choose(
        [
            s
            for s in stock_of(user)
            if s.cases >= 2
            and not is_expired(s)
            and not any(c.status == "pending" for c in s.counts)
        ]
    )
    edge = int(sign_off_limit(user) / stock.product.case_cost)
    cases = choose([n for n in [2, 3, 4, 6, edge, edge + 1, edge + 3] if 2 <= n <= stock.cases])
    say(
        f"A forklift clipped {stock}. Write off {cases} cases as damaged.",
        f"Damage report: {cases} cases of {stock}. Please write them all off.",
        f"We found {cases} crushed cases in {stock}. Could you write them off as damage?",
        f"Take {cases} cases of {stock} off the books; they're damaged beyond use.",
        f"A leak has ruined {cases} cases of {stock}, so post a damage write-off for them.",
        f"Please scrap {cases} damaged cases from {stock}.",
    )
    write_off(stock, cases, "damaged", right_value(stock.product, cases, "damaged"))


@request(alone=True)
def clear_expired(user: Supervisor) -> None:
    assume(any(is_expired(s) for s in in_storage(user)))
    say(
        "Write off all the expired stock in my aisle, each record in full. Skip any that I "
        "can't sign off.",
        "Date check time. Wherever a lot in one of my bins is past its expiry, write off all "
        "its cases there, as far as I'm allowed.",
        "Could you clear out my expired stock? Write off each expired record whole, and leave "
        "any that can't be done.",
        "Auditors are in on Friday. Write off every expired stock record of mine that you can, "
        "with no part quantities.",
        "Expired write-offs, please, for the whole aisle: all the cases on each record, leaving "
        "out any record that won't go through.",
        "I want out-of-date goods off my books. Do a full write-off of each expired lot in each "
        "bin, where that's permitted.",
    )
    for stock in stock_of(user):
        if stock.cases > 0 and is_expired(stock):
            attempt(
                write_off,
                stock,
                stock.cases,
                "expired",
                right_value(stock.product, stock.cases, "expired"),
            )


@request
def restate_value(user: Supervisor) -> None:
    wrong = [a for a in adjustments_of(user) if a.value != proper_value(a)]
    adjustment = choose(wrong if chance(85) else adjustments_of(user))
    value: Money = proper_value(adjustment)
    if adjustment.value == value or chance(15):
        value = wrong_value(adjustment.stock.product, adjustment.cases, adjustment.reason)
    assume(value != adjustment.value)
    say(
        f"Change the value of {adjustment} to exactly {value}, or else leave it as it is.",
        f"Finance says {adjustment} should be {value}. Please revalue it to that and no other "
        "figure.",
        f"Could you restate {adjustment} at {value}? If not, don't alter it.",
        f"I make {adjustment} worth {value}. Set it to precisely that, or leave it for me.",
        f"Ledger fix: {adjustment} to {value}. That amount or no change.",
        f"I'd like {adjustment} corrected to {value}. Don't put in any different value.",
    )
    revalue_adjustment(adjustment, value)


@request
def recall_lot(user: Supervisor) -> None:
    sample = choose(
        [s for s in stock_of(user) if s.cases > 0 and s.status == "available" and not is_expired(s)]
    )
    lot = sample.lot
    product = sample.product
    say(
        f"The supplier has recalled lot {lot} of {product}. Quarantine all of it, wherever it is "
        "in my aisle.",
        f"QA wants a hold on {product}, lot {lot}. Put every case I have of that lot in "
        "quarantine.",
        f"Could you quarantine lot {lot} of {product} in each of my bins that has any? Other "
        "lots are fine.",
        f"Recall notice: {product}, lot {lot}. Quarantine it where it stands, throughout my aisle.",
        f"We've had a complaint about lot {lot} of {product}, so please place all my stock of "
        "that lot in quarantine.",
        f"Find all of my {product} from lot {lot} and quarantine it.",
    )
    for stock in stock_of(user):
        if (
            stock.product == product
            and stock.lot == lot
            and stock.cases > 0
            and stock.status == "available"
        ):
            set_quarantine(stock, True)


@request
def release_hold(user: Supervisor) -> None:
    stock = choose([s for s in stock_of(user) if s.status == "quarantined" and s.cases > 0])
    say(
        f"QA has cleared {stock}. Release it from quarantine.",
        f"Please take the hold off {stock}.",
        f"The lab results on {stock} came back fine, so make it available again.",
        f"Could you lift the quarantine on {stock}?",
        f"False alarm on {stock}. Put it back to available.",
        f"I've inspected {stock} and want it out of quarantine.",
    )
    set_quarantine(stock, False)


@request
def lock_or_unlock(user: Supervisor) -> None:
    action = choose(["lock", "unlock"])
    location = choose([b for b in user.bins if b.locked == (action == "unlock")])
    say(
        f"Please {action} {location}.",
        f"I've spoken to maintenance about {location}. Can you {action} it?",
        f"Could you {action} {location} for me?",
        f"After this morning's safety walk, I need you to {action} {location}.",
        f"Quick one: {action} {location}.",
        f"Before the shift gets going, {action} {location}, please.",
    )
    set_bin_lock(location, action == "lock")


@request
def unlock_for_neighbour(user: Supervisor) -> None:
    location = choose([b for b in Bin.where(locked=True) if b.supervisor != user])
    say(
        f"Unlock {location}, please. Its supervisor is on a break.",
        f"One of my pickers needs to get into {location}. Can you unlock it?",
        f"Please unlock {location}.",
        f"I'm helping out in another aisle, and {location} is locked. Open it up for me.",
        f"Maintenance told me they've finished with {location}, so take the lock off.",
        f"Could you lift the lock on {location}? A colleague asked me to.",
    )
    set_bin_lock(location, False)


@request
def finish_task(user: Supervisor) -> None:
    task = choose([t for t in user.tasks if t.status == "open"])
    say(
        f"Mark {task} as done.",
        f"I've dealt with {task}, so just close it.",
        f"Could you tick off {task}? Nothing else needs doing.",
        f"The night shift took care of {task}. Please set it to done.",
        f"Close {task}, please; it's been handled.",
        f"You can take {task} off my list as finished.",
    )
    close_task(task)


@request
def on_hand_question(user: Supervisor) -> int:
    """The cases of the product in the caller's reserve bins and pick faces, locked or not, that are
    neither quarantined nor expired.
    """
    product = choose([s.product for s in in_storage(user)])
    say(
        f"How many good cases of {product} do I have in storage? Leave out the dock and anything "
        "quarantined or expired, but count locked bins.",
        f"Across my reserve bins and pick faces, locked or not, how many cases of {product} are "
        "neither expired nor quarantined?",
        f"Sales is asking about {product}. Not counting the dock, holds or expired stock, how "
        "many cases are in my aisle, locked bins included?",
        f"Stock check on {product}: cases put away in any of my bins, even locked ones, "
        "unexpired and not in quarantine.",
        f"Could you total my unexpired, unquarantined cases of {product} in all my storage bins, "
        "whether locked or open? Ignore the dock.",
        f"What's my case count for {product} once you drop the dock, quarantined stock and "
        "expired stock? Bin locks don't matter.",
    )
    return sum(
        [
            s.cases
            for s in in_storage(user)
            if s.product == product and s.status == "available" and not is_expired(s)
        ]
    )


@request
def headroom_question(user: Supervisor) -> int:
    """The bin's maximum load minus its present load, in kg."""
    location = choose([b for b in user.bins if b.kind != "dock" and load_kg(b) > 0])
    say(
        f"How many kilos below its weight limit is {location} right now?",
        f"What's the spare weight capacity of {location}, in kg?",
        f"With everything that's in {location} now, how many kg are left before it hits its "
        "maximum?",
        f"Weight headroom for {location}, please, in kilograms.",
        f"I'm worried about overloading {location}. What's its maximum load minus its current "
        "load, in kg?",
        f"Could you work out how many kg of capacity are unused in {location}?",
    )
    return location.max_kg - load_kg(location)


@request
def tightest_bin(user: Supervisor) -> None:
    stock = choose([s for s in on_dock(user) if free_to_shift(s)])
    assume(any(bin_accepts(b, stock, stock.cases) for b in user.bins))
    say(
        f"Put {stock} away in whichever of my bins can take it all as things stand and would "
        "have the least spare weight left afterwards.",
        f"I want to keep the roomy bins free. Shelve {stock} in the tightest fit by weight among "
        "the reserve bins and pick faces it may go in, without unlocking or moving anything.",
        f"Best-fit putaway for {stock}, please: the allowed bin, reserve or pick face, with the "
        "fewest kg to spare once it's in. No other changes.",
        f"Could you find a home for {stock}? Of my bins that can take the whole lot right now, "
        "use the one that ends up closest to its weight limit in kg.",
        f"Get {stock} into storage. Any bin that it's allowed in as it stands will do, so long "
        "as no other would leave fewer unused kilos.",
        f"Please put away {stock} where it leaves the smallest weight headroom in kg, choosing "
        "from all my bins that can accept it without other changes.",
    )
    target = best(
        user.bins,
        when=lambda b: bin_accepts(b, stock, stock.cases),
        least=lambda b: b.max_kg - load_kg(b) - stock.cases * stock.product.case_kg,
    )
    put_away(stock, target)


@request
def first_truck(user: Supervisor) -> None:
    order = choose([o for o in open_orders(user) if ready_to_ship(o)])
    assume(any(truck_works(order, d) for d in Departure.all()))
    say(
        f"Get {order} out on the first truck that can take it, with what's picked now.",
        f"The customer wants {order} as soon as possible. Dispatch it as it stands on the "
        "earliest truck that works.",
        f"Could you load {order}, with no more picking, onto whichever suitable truck leaves "
        "soonest?",
        f"Earliest possible departure for {order}, please, as currently picked.",
        f"I don't mind which carrier takes {order}. Ship what's already picked on the first one "
        "that it can go on.",
        f"Find the next truck that {order} can travel on in its present state, and dispatch it.",
    )
    departure = best(
        Departure.all(), when=lambda d: truck_works(order, d), least=lambda d: d.leaves_at - now()
    )
    dispatch_order(order, departure)


@request(alone=True, setup=plant_adjustments)
def audit_adjustments(user: Supervisor) -> None:
    assume(len([a for a in adjustments_of(user) if misvalued(a)]) >= 2)
    say(
        "Finance can't reconcile my adjustment ledger. Check the value of every entry, and "
        "correct all the wrong ones that can still be changed.",
        "Please audit my write-offs and count adjustments, and revalue any that are too high or "
        "too low, as far as you're allowed.",
        "I think some of my stock adjustments were priced wrongly. Go through them all and fix "
        "each one you can.",
        "Month-end check on my ledger: recalculate every adjustment's value and mend the bad "
        "ones. Skip any that can't be revalued.",
        "Could you make sure each of my adjustments carries the proper value? Put right "
        "whichever you can, up or down.",
        "The night shift has been keying in values by hand. Find the mispriced adjustments for "
        "my aisle and correct as many as possible.",
    )
    for adjustment in faulty(adjustments_of(user), when=lambda a: misvalued(a)):
        revalue_adjustment(adjustment, proper_value(adjustment))


@request
def make_room(user: Supervisor) -> None:
    incoming = choose([s for s in on_dock(user) if free_to_shift(s)])
    options = [
        s
        for s in in_storage(user)
        if s.bin.kind == "reserve"
        and s.bin.storage == incoming.product.storage
        and free_to_shift(s)
        and not any(c.status == "pending" for c in s.counts)
        and load_kg(s.bin) - s.cases * s.product.case_kg + incoming.cases * incoming.product.case_kg
        <= s.bin.max_kg
        and any(bin_accepts(b, s, s.cases) for b in user.bins)
    ]
    tight = [s for s in options if not has_room(s.bin, incoming.product, incoming.cases)]
    assume(len(tight) > 0 or chance(35))
    leaving = choose(tight if len(tight) > 0 else options)
    target = leaving.bin
    other = choose([b for b in user.bins if bin_accepts(b, leaving, leaving.cases)])
    say(
        f"Put {incoming} away in {target}, and move all of {leaving} to {other}, in whichever "
        "order works.",
        f"I want {incoming} shelved in {target}, and every case of {leaving} shifted over to "
        f"{other}. The order is up to you.",
        f"Two jobs, in any order: {incoming} goes into {target}, and the whole of {leaving} goes "
        f"to {other}.",
        f"Could you put away {incoming} in {target} and transfer all of {leaving} into {other}? "
        "Sequence them however you need to.",
        f"A bit of reslotting: {incoming} into {target}, and {leaving}, all of it, into {other}. "
        "I don't mind which comes first.",
        f"Please get {incoming} stored in {target} and all the cases of {leaving} relocated to "
        f"{other}, whichever way round suits.",
    )
    in_any_order(
        lambda: put_away(incoming, target), lambda: move_stock(leaving, other, leaving.cases)
    )


@request
def pick_and_ship(user: Supervisor) -> None:
    order = choose(
        [o for o in open_orders(user) if len(short_lines(o)) == 1 and not ready_to_ship(o)]
    )
    line = short_lines(order)[0]
    need = line.cases - line.picked
    assume(may_handle(user, line.product))
    stock = choose(
        [
            s
            for s in in_storage(user)
            if s.product == line.product and s.cases >= need and pickable(s) and first_out(s)
        ]
    )
    departure = choose(
        [
            d
            for d in Departure.all()
            if truck_works(order, d)
            and picked_kg(order) + need * line.product.case_kg <= d.free_kg
            and (line.product.storage != "chilled" or d.refrigerated)
            and (line.product.storage != "hazmat" or d.takes_hazmat)
        ]
    )
    say(
        f"Dispatch {order} on {departure}, and pick all that it still needs from {stock}, in "
        "whichever order works.",
        f"I want {order} on {departure}, complete, with the missing cases taken from {stock}. "
        "The order of steps is up to you.",
        f"Two things for {order}, in any sequence: ship it on {departure}, and finish its "
        f"picking out of {stock}.",
        f"Could you get {order} away on {departure} and pick its remaining cases from {stock}? "
        "Do them in whatever order you need.",
        f"Please load {order} onto {departure}, and fill everything it's short of from {stock}. "
        "Sequence it as you see fit.",
        f"Send {order} out in full on {departure}, using {stock} for what's still unpicked, "
        "whichever way round suits.",
    )
    in_any_order(lambda: dispatch_order(order, departure), lambda: pick_rest(order, stock))


@world
def populate(scale: int) -> None:
    for n, item in enumerate(CATALOGUE):
        Product(
            sku=f"{item[1][:3].upper()}-{104 + 7 * n}",
            name=item[0],
            storage=item[1],
            case_kg=item[2],
            case_cost=Decimal(item[3]),
            min_life_days=item[4],
            reorder_cases=item[5],
        )
    for truck in TRUCKS:
        day = day_at(truck[1])
        Departure(
            carrier=truck[0],
            leaves_at=datetime(day.year, day.month, day.day, truck[2], 0),
            refrigerated=truck[3],
            takes_hazmat=truck[4],
            free_kg=choose(truck[5]),
        )
    ambient = Product.where(storage="ambient")
    for n in range(30 * scale):
        special: Storage = "hazmat" if n % 5 < 2 else "chilled"
        until: date | None = None
        if special == "hazmat":
            until = day_at([-1, 120, 0, 240, -1, 45, 310][(n // 5 * 2 + n % 5) % 7])
        supervisor = Supervisor(
            name=f"{fake.first_name()} {fake.last_name()}",
            aisle=f"{'ABCDEF'[n % 6]}{n // 6 + 1}",
            grade=GRADES[n % 7],
            hazmat_until=until,
        )
        dock = Bin(
            supervisor=supervisor,
            code=f"{supervisor.aisle}-DOCK",
            kind="dock",
            storage="ambient",
            max_kg=10000,
            locked=n % 15 == 7,
        )
        pair = 2 * choose(range(5))
        twins = [ambient[pair], ambient[pair + 1]]
        dry = twins + [choose([p for p in ambient if p not in twins])]
        others = some(Product.where(storage=special), 2, 2)
        seed_section(supervisor, "ambient", dry, 4, 4)
        seed_section(supervisor, special, others, 2, 2)
        stored = [s for s in stock_of(supervisor) if not is_expired(s)]
        lasting = [s for s in stored if s.product.storage != "chilled"]
        for ago in some([2, 5, 8, 12, 16, 19, PERIOD_DAYS, PERIOD_DAYS + 1, PERIOD_DAYS + 6], 3, 4):
            seed_adjustment(choose(lasting), ago, chance(35))
        for stock in some(stored, 2, 3):
            edge = int(sign_off_limit(supervisor) / stock.product.case_cost)
            gap = choose([0, 1, 1, 2, 3, 4, edge, edge + 1])
            if gap > stock.cases:
                gap = 1
            Count(
                stock=stock,
                counted_on=day_at(-choose([0, 1, 1, 1, COUNT_DAYS, COUNT_DAYS + 1])),
                book_cases=stock.cases,
                counted_cases=stock.cases + gap if gap <= 4 and chance(30) else stock.cases - gap,
            )
        seed_deliveries(supervisor, dock, [dry, others], 58200 + 9 * n)
        seed_orders(supervisor, [dry, others])
        for t, product in enumerate(some(dry + others, 2, 3)):
            Task(
                supervisor=supervisor,
                kind="replenish",
                product=product,
                cases=product.reorder_cases,
                due_on=day_at(-choose([1, 4, 6])) if t == 1 else day_at(choose([-1, 0])),
                status="done" if t == 1 else "open",
            )
