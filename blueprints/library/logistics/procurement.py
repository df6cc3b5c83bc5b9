"""The purchasing system of a food manufacturer, in which signed-in buyers turn requisitions into
purchase orders from suppliers' quotes or contracts, book goods receipts and returns, and match
invoices for payment.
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
    tool,
    varies,
    world,
)

Grade = Literal["junior", "senior", "lead"]
NoticeKind = Literal["expedite", "late_delivery", "collection_request"]
JUNIOR_LIMIT = varies(5000, 4500, 6000)
SENIOR_LIMIT = varies(10000, 8000, 12000)
LEAD_LIMIT = varies(20000, 15000, 25000)
TENDER_THRESHOLD = varies(3000, 2500, 3500)
CUTOFF_DAYS = varies(3, 2, 5)
OVER_PERCENT = varies(5, 4, 10)
PRICE_PERCENT = varies(2, 3, 4)
MIN_QUOTES = 3
MAX_UNITS = 100000
MAX_AMOUNT = 10000000
GRADE_CYCLE: list[Grade] = ["junior", "senior", "junior", "senior", "lead"]
CATALOG: list[tuple[str, str, bool, int, str]] = [
    ("ING-101", "Bread Flour 25 kg", True, 40, "18.50"),
    ("ING-102", "Pastry Flour 25 kg", True, 40, "21.00"),
    ("ING-110", "Cane Sugar 25 kg", True, 20, "27.00"),
    ("ING-111", "Brown Sugar 25 kg", True, 20, "31.00"),
    ("ING-120", "Canola Oil 20 L", True, 10, "42.00"),
    ("ING-130", "Cocoa Powder 10 kg", True, 10, "78.00"),
    ("PKG-201", "Clear Wrap Film", True, 10, "36.00"),
    ("PKG-202", "Printed Wrap Film", True, 10, "52.00"),
    ("PKG-210", "Baking Parchment", True, 20, "14.00"),
    ("PKG-220", "Small Shipping Cartons", False, 250, "0.95"),
    ("PKG-221", "Large Shipping Cartons", False, 250, "1.40"),
    ("PKG-230", "Pallet Wrap", False, 12, "17.00"),
    ("MRO-301", "Nitrile Gloves", True, 50, "8.40"),
    ("MRO-302", "Vinyl Gloves", True, 50, "5.60"),
    ("MRO-310", "Floor Degreaser 20 L", False, 4, "58.00"),
    ("MRO-320", "Conveyor Bearings", False, 10, "24.00"),
    ("MRO-330", "Air Filter Cartridges", False, 6, "46.00"),
    ("MRO-340", "Disposable Coveralls", False, 25, "6.80"),
]
SUPPLIER_TABLE: list[tuple[str, str, bool, int | None, int, int, int]] = [
    ("Prairie Ingredients", "ING", False, 290, 2, 10, 10),
    ("Prairie Foodstuffs", "ING", False, 9, 0, 0, 14),
    ("Holloway Commodities", "ING", False, 170, 1, 14, 7),
    ("Red River Provisions", "ING", False, 230, 2, 7, 14),
    ("Marlowe Trading", "ING", True, 120, 0, 0, 7),
    ("Crestline Packaging", "PKG", False, 260, 2, 10, 14),
    ("Crestview Packaging", "PKG", False, -14, 1, 10, 21),
    ("Tri-State Container", "PKG", False, 140, 0, 0, 10),
    ("Ardent Pack", "PKG", False, 320, 3, 7, 14),
    ("Belmont Paper and Film", "PKG", False, 12, 1, 14, 7),
    ("Garrison Industrial", "MRO", False, 200, 2, 10, 21),
    ("Garrison Safety Supply", "MRO", False, 110, 0, 0, 14),
    ("Midland Plant Supply", "MRO", False, None, 1, 10, 10),
    ("Keller Wholesale", "MRO", False, 350, 2, 14, 14),
    ("Dunbar Distribution", "MRO", True, 80, 0, 0, 30),
]
CENTER_TABLE: list[tuple[str, str, list[str], bool]] = [
    ("4110", "Bakery Line 1", ["ING"], False),
    ("4120", "Bakery Line 2", ["ING"], False),
    ("4130", "Snack Line", ["ING", "PKG"], False),
    ("4140", "Cereal Line", ["ING", "PKG"], True),
    ("4210", "North Packing Hall", ["PKG", "MRO"], False),
    ("4220", "South Packing Hall", ["PKG", "MRO"], True),
    ("4310", "Plant Services", ["MRO"], False),
]


class Buyer(Entity, id="BUY-#####"):
    name: str
    email: str = field(unique=True)
    grade: Grade
    requisitions: list[Requisition] = back("buyer")


class CostCenter(Entity, id="CC-####"):
    code: str = field(unique=True)
    name: str = field(unique=True)
    closed: bool = False

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} cost center", f"cost center {self.code}"]


class Item(Entity, id="ITM-####"):
    sku: str = field(unique=True, label="SKU")
    name: str = field(unique=True)
    food_contact: bool = field(
        label="food contact", description="Whether it is an ingredient or touches food."
    )
    pack_size: int = field(description="How many units make one pack.")
    standard_cost: Money = field(
        description="The planning cost of one unit; orders use their own prices."
    )

    def valid(self) -> bool:
        return self.pack_size > 0 and self.standard_cost > 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"SKU {self.sku}"]


class Supplier(Entity, id="SUP-####"):
    name: str = field(unique=True)
    status: Literal["approved", "suspended"] = "approved"
    certified_until: date | None = field(
        default=None,
        label="food safety certificate end date",
        description="The last day of its food safety certificate; empty if it has none.",
    )
    discount_percent: int = field(default=0, label="early payment discount")
    discount_days: int = field(
        default=0, description="For how many days after an invoice's date the discount applies."
    )
    return_days: int = field(
        default=14, description="For how many days after receipt it takes goods back."
    )

    def valid(self) -> bool:
        return (
            0 <= self.discount_percent < 100 and self.discount_days >= 0 and self.return_days >= 0
        )

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"our supplier {self.name}"]


class Contract(Entity, id="CON-####"):
    supplier: Supplier
    item: Item
    unit_price: Money = field(description="The delivered price; contracts carry no freight.")
    min_quantity: int = field(label="minimum quantity")
    lead_days: int = field(label="lead time in days")
    ends_on: date = field(label="end date")

    def valid(self) -> bool:
        return self.unit_price > 0 and self.min_quantity > 0 and self.lead_days > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.supplier.name} contract for {self.item.name}",
            f"our {self.item.name} contract at {self.unit_price} a unit",
            f"contract {self.id}",
        ]


class Requisition(Entity, id="REQ-######", owner="buyer"):
    buyer: Buyer
    item: Item
    quantity: int
    cost_center: CostCenter
    need_by: date = field(label="need-by date")
    sole_source: bool = field(default=False, label="sole source")
    status: Literal["open", "ordered", "withdrawn"] = field(default="open", final=["withdrawn"])
    quotes: list[Quote] = back("requisition")
    orders: list[PurchaseOrder] = back("requisition")

    def valid(self) -> bool:
        return self.quantity > 0 and len([o for o in self.orders if o.status != "cancelled"]) == (
            1 if self.status == "ordered" else 0
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"requisition {self.id}",
            Mention(f"my open {self.item.name} requisition", when=self.status == "open"),
            f"the {self.item.name} requisition for {self.cost_center.name}",
            f"my requisition for {self.quantity} units of {self.item.name}",
        ]


class Quote(Entity, id="QUO-######", owner="requisition.buyer"):
    requisition: Requisition
    supplier: Supplier
    unit_price: Money
    freight: Money = field(description="The freight for the whole order.")
    lead_days: int = field(label="lead time in days")
    valid_until: date = field(label="last valid day")

    def valid(self) -> bool:
        return self.unit_price > 0 and self.freight >= 0 and self.lead_days > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.supplier.name} quote on {self.requisition}",
            f"the quote from {self.supplier.name} for {self.requisition.item.name}",
            f"the {self.supplier.name} quote at {self.unit_price} a unit",
        ]


class PurchaseOrder(Entity, id="PO-######", owner="requisition.buyer"):
    requisition: Requisition
    supplier: Supplier
    quantity: int
    unit_price: Money
    freight: Money = field(description="The freight for the whole order.")
    ordered_on: date = field(label="order date")
    due_on: date = field(label="due date")
    status: Literal["open", "closed", "cancelled"] = field(
        default="open", final=["closed", "cancelled"]
    )
    receipts: list[GoodsReceipt] = back("order")
    invoices: list[Invoice] = back("order")
    notices: list[SupplierNotice] = back("order")

    def valid(self) -> bool:
        return (
            self.quantity > 0
            and self.unit_price > 0
            and self.freight >= 0
            and self.ordered_on < self.due_on
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"order {self.id}",
            f"my {self.requisition.item.name} order with {self.supplier.name}",
            Mention(f"my open order for {self.requisition.item.name}", when=self.status == "open"),
            Mention(
                f"the order I placed most recently with {self.supplier.name}", most=self.ordered_on
            ),
        ]


class GoodsReceipt(Entity, id="GRN-######", owner="order.requisition.buyer"):
    order: PurchaseOrder
    delivery_note: str = field(label="delivery note number")
    received_on: date = field(label="receipt date")
    quantity: int = field(label="units received")
    accrued: Money = field(
        label="accrual", description="The value at which the goods that were kept are carried."
    )
    returned: int = field(default=0, label="units returned")

    def valid(self) -> bool:
        return self.quantity > 0 and 0 <= self.returned <= self.quantity and self.accrued >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the receipt for delivery note {self.delivery_note}",
            f"the {self.order.requisition.item.name} receipt dated {self.received_on}",
            Mention(f"the latest receipt on {self.order}", most=self.received_on),
        ]


class Invoice(Entity, id="INV-######", owner="order.requisition.buyer"):
    order: PurchaseOrder
    number: str = field(label="supplier's invoice number")
    invoice_date: date
    quantity: int
    unit_price: Money
    freight: Money
    status: Literal["pending", "approved", "disputed"] = field(
        default="pending", final=["approved"]
    )
    payable: Money | None = field(default=None, label="amount approved")

    def valid(self) -> bool:
        return (
            self.quantity > 0
            and self.unit_price > 0
            and self.freight >= 0
            and (self.status == "approved") == (self.payable is not None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"invoice {self.number} from {self.order.supplier.name}",
            f"the {self.order.supplier.name} invoice dated {self.invoice_date}",
            Mention(f"the pending invoice on {self.order}", when=self.status == "pending"),
            Mention(
                f"my pending invoice for {self.order.requisition.item.name}",
                when=self.status == "pending",
            ),
        ]


class SupplierNotice(Entity, id="NTC-######", owner="order.requisition.buyer"):
    order: PurchaseOrder
    kind: NoticeKind
    sent_on: date
    message: Note | None = None


SERVICE = Service(
    name="procurement", now=datetime(2026, 10, 14, 10), user=Buyer, currency="$", signed_in=True
)

OWN_WORK = Rule(
    "A buyer may act only on their own requisitions, and on the quotes, orders, receipts and "
    "invoices that belong to those requisitions."
)
OPEN_COST_CENTER = Rule(
    "A new requisition cannot be raised against a closed cost center.", enforced=True
)
WHOLE_PACKS = Rule(
    "The quantity of a new requisition, or the new quantity of an amended order, must be a "
    "whole multiple of the item's pack size."
)
SUSPENDED = Rule("A new order cannot be placed with a suspended supplier.", enforced=True)
OFFER_VALID = Rule(
    "An order cannot be placed on a quote whose last valid day, or on a contract whose end "
    "date, is before today.",
    enforced=True,
)
FOOD_SAFETY = Rule(
    "A new order for a food-contact item may be placed only with a supplier whose food safety "
    "certificate runs until the order's due date (today plus the lead days) or later."
)
IN_TIME = Rule(
    "A new order may be placed only if its due date (today plus the lead days, in calendar "
    "days) is on or before the requisition's need-by date."
)
SIGNING_LIMIT = Rule(
    "An order may be placed, or its quantity raised, only if its total (quantity times unit "
    f"price, plus freight) is then at most ${JUNIOR_LIMIT} for a junior buyer, ${SENIOR_LIMIT} "
    f"for a senior buyer or ${LEAD_LIMIT} for a lead buyer."
)
THREE_QUOTES = Rule(
    "A quote whose total (quantity times unit price, plus freight) is more than "
    f"${TENDER_THRESHOLD} may be awarded only if its requisition is marked sole source or has at "
    f"least {MIN_QUOTES} quotes whose last valid day is today or later. Every such quote counts, "
    "this one included, even if it could not itself be awarded. Contract orders and amendments "
    "need no quotes."
)
CONTRACT_MINIMUM = Rule(
    "A new order cannot be placed on a contract if the requisition's quantity is less than the "
    "contract's minimum quantity.",
    enforced=True,
)
CHANGE_CUTOFF = Rule(
    f"An order may be amended or cancelled only if its due date is at least {CUTOFF_DAYS} days "
    "after today, except that an order whose due date is before today may be cancelled (but not "
    "amended)."
)
OVER_RECEIPT = Rule(
    "A new receipt may not take an order's units received, less units returned, over all its "
    f"receipts, to more than {OVER_PERCENT}% above the order's quantity."
)
RETURN_WINDOW = Rule(
    "Goods may be returned only if their receipt date is at most the supplier's return days "
    "(return_days) before today."
)
ACCRUAL = Rule(
    "A receipt's accrual may be corrected only to its right value: its units received, less its "
    "units returned, times the order's unit price, with no freight or discount."
)
QUANTITY_MATCH = Rule(
    "An invoice may be approved only if its quantity, added to the quantities of the order's "
    "already approved invoices, is at most the order's units received less units returned."
)
PRICE_MATCH = Rule(
    "An invoice may be approved only if its prices match the order: its unit price is at most "
    f"{PRICE_PERCENT}% above the order's unit price, and its freight is at most the order's "
    "freight."
)
PAYABLE = Rule(
    "The amount approved for an invoice must be exactly its goods value (its own quantity times "
    "its own unit price), less any early payment discount, plus its freight. The discount "
    "applies only if the invoice date is at most the supplier's discount days before today; it "
    "is the supplier's discount percent of the goods value, rounded down to a whole cent."
)
CLOSE_CLEAN = Rule(
    "An order cannot be closed while it has a pending or a disputed invoice.", enforced=True
)
LATE_NOTICE = Rule(
    "After booking a receipt on an order whose due date is before today, send 1 late_delivery "
    "notice for that order, unless it already has a late_delivery notice."
)
COLLECTION = Rule(
    "After each return of goods, send 1 collection_request notice for that order, even if it "
    "has had one before."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def quotes_of(buyer: Buyer) -> list[Quote]:
    return [q for r in buyer.requisitions for q in r.quotes]


def orders_of(buyer: Buyer) -> list[PurchaseOrder]:
    return [o for r in buyer.requisitions for o in r.orders]


def receipts_of(buyer: Buyer) -> list[GoodsReceipt]:
    return [g for o in orders_of(buyer) for g in o.receipts]


def invoices_of(buyer: Buyer) -> list[Invoice]:
    return [i for o in orders_of(buyer) for i in o.invoices]


def signing_limit(buyer: Buyer) -> int:
    if buyer.grade == "junior":
        return JUNIOR_LIMIT
    if buyer.grade == "senior":
        return SENIOR_LIMIT
    return LEAD_LIMIT


def quote_total(quote: Quote) -> Decimal:
    return quote.unit_price * quote.requisition.quantity + quote.freight


def order_total(order: PurchaseOrder) -> Decimal:
    return order.unit_price * order.quantity + order.freight


def food_safe(item: Item, supplier: Supplier, due_on: date) -> bool:
    return not item.food_contact or (
        supplier.certified_until is not None and supplier.certified_until >= due_on
    )


def competed(quote: Quote) -> bool:
    requisition = quote.requisition
    return (
        quote_total(quote) <= TENDER_THRESHOLD
        or requisition.sole_source
        or len([q for q in requisition.quotes if q.valid_until >= today()]) >= MIN_QUOTES
    )


def before_cutoff(order: PurchaseOrder) -> bool:
    return (order.due_on - today()).days >= CUTOFF_DAYS


def untouched(order: PurchaseOrder) -> bool:
    return len(order.receipts) == 0 and len(order.invoices) == 0


def units_kept(order: PurchaseOrder) -> int:
    return sum([g.quantity - g.returned for g in order.receipts])


def units_approved(order: PurchaseOrder) -> int:
    return sum([i.quantity for i in order.invoices if i.status == "approved"])


def right_accrual(receipt: GoodsReceipt) -> Decimal:
    return receipt.order.unit_price * (receipt.quantity - receipt.returned)


def quantity_matches(invoice: Invoice) -> bool:
    return invoice.quantity + units_approved(invoice.order) <= units_kept(invoice.order)


def prices_match(invoice: Invoice) -> bool:
    order = invoice.order
    return (
        invoice.unit_price * 100 <= order.unit_price * (100 + PRICE_PERCENT)
        and invoice.freight <= order.freight
    )


def payable_on(invoice: Invoice, day: date) -> Decimal:
    supplier = invoice.order.supplier
    goods = invoice.unit_price * invoice.quantity
    discount = Decimal(0)
    if (day - invoice.invoice_date).days <= supplier.discount_days:
        discount = Decimal(int(goods * supplier.discount_percent)) / Decimal(100)
    return (goods - discount + invoice.freight).quantize(Decimal("0.01"))


def has_notice(order: PurchaseOrder, kind: NoticeKind) -> bool:
    return any(n.kind == kind for n in order.notices)


def suppliers_for(item: Item) -> list[Supplier]:
    names = [row[0] for row in SUPPLIER_TABLE if row[1] == item.sku[:3]]
    return [s for s in Supplier.all() if s.name in names]


def centers_for(item: Item) -> list[CostCenter]:
    codes = [row[0] for row in CENTER_TABLE if item.sku[:3] in row[2]]
    return [c for c in CostCenter.all() if c.code in codes]


def percent_of(price: Decimal, percent: int) -> Decimal:
    return (Decimal(int(price * percent)) / Decimal(100)).quantize(Decimal("0.01"))


def draw_price(item: Item) -> Decimal:
    return percent_of(item.standard_cost, choose(range(94, 109)))


def draw_freight() -> Decimal:
    return Decimal(choose([0, 0, 45, 80, 120, 175, 240]))


def units_for(item: Item, value: int) -> int:
    return item.pack_size * max(2, int(Decimal(value) / (item.standard_cost * item.pack_size)))


def seed_open_requisition(buyer: Buyer, item: Item) -> None:
    limit = signing_limit(buyer)
    value = choose(
        [1200, 1800, 2400, TENDER_THRESHOLD, 3600, 4000, limit * 8 // 10, limit * 21 // 20]
    )
    requisition = Requisition(
        buyer=buyer,
        item=item,
        quantity=units_for(item, value),
        cost_center=choose([c for c in centers_for(item) if not c.closed]),
        need_by=day_at(choose([9, 12, 14, 16, 21, 23, 28])),
        sole_source=chance(10),
    )
    count = 1 if requisition.sole_source else choose([2, 3, 3, 4, 4])
    for supplier in shuffled(suppliers_for(item))[:count]:
        Quote(
            requisition=requisition,
            supplier=supplier,
            unit_price=draw_price(item),
            freight=draw_freight(),
            lead_days=choose([5, 7, 7, 9, 12, 14, 16, 21]),
            valid_until=day_at(choose([-5, -1, 0, 2, 6, 9, 12, 16, 17, 23, 30])),
        )


def seed_order(buyer: Buyer, item: Item, offset: int) -> PurchaseOrder:
    due_on = day_at(offset)
    value = choose([1100, 1500, 1900, 2300, 3400, signing_limit(buyer) * 8 // 10])
    requisition = Requisition(
        buyer=buyer,
        item=item,
        quantity=units_for(item, value),
        cost_center=choose([c for c in centers_for(item) if not c.closed]),
        need_by=due_on + timedelta(days=choose([0, 2, 5, 7])),
        status="ordered",
    )
    usable = [
        s for s in suppliers_for(item) if s.status == "approved" and food_safe(item, s, due_on)
    ]
    contracts = [
        c
        for c in Contract.where(item=item)
        if c.supplier in usable
        and c.min_quantity <= requisition.quantity
        and c.lead_days >= offset + 2
        and c.ends_on >= due_on
    ]
    supplier = choose(usable)
    price = draw_price(item)
    freight = draw_freight()
    lead = max(choose([5, 7, 10, 14]), offset + 2)
    if len(contracts) > 0 and chance(50):
        contract = choose(contracts)
        supplier = contract.supplier
        price = contract.unit_price
        freight = Decimal(0)
        lead = contract.lead_days
    else:
        bidders = [supplier]
        if price * requisition.quantity + freight > TENDER_THRESHOLD:
            bidders = bidders + shuffled([s for s in suppliers_for(item) if s != supplier])[:2]
        for bidder in bidders:
            Quote(
                requisition=requisition,
                supplier=bidder,
                unit_price=price
                if bidder == supplier
                else percent_of(price, choose([103, 105, 108])),
                freight=freight if bidder == supplier else draw_freight(),
                lead_days=lead if bidder == supplier else choose([7, 10, 14, 21]),
                valid_until=due_on + timedelta(days=choose([3, 10, 20]) - lead),
            )
    return PurchaseOrder(
        requisition=requisition,
        supplier=supplier,
        quantity=requisition.quantity,
        unit_price=price,
        freight=freight,
        ordered_on=due_on - timedelta(days=lead),
        due_on=due_on,
    )


def wrong_accrual(receipt: GoodsReceipt) -> Decimal:
    order = receipt.order
    right = right_accrual(receipt)
    kept = receipt.quantity - receipt.returned
    slips = [
        order.unit_price * receipt.quantity,
        order.unit_price * order.quantity,
        order.requisition.item.standard_cost * kept,
        right + order.freight,
        right + 90,
    ]
    return choose([v for v in slips if v != right])


def seed_receipt(
    order: PurchaseOrder, quantity: int, day: date, return_percent: int
) -> GoodsReceipt:
    received_on = min(day, day_at(-1))
    returned = 0
    if quantity >= 4 and chance(return_percent):
        returned = max(1, quantity // choose([5, 10, 20]))
    if received_on > order.due_on and not has_notice(order, "late_delivery"):
        SupplierNotice(order=order, kind="late_delivery", sent_on=received_on)
    if returned > 0:
        SupplierNotice(
            order=order, kind="collection_request", sent_on=received_on + timedelta(days=1)
        )
    return GoodsReceipt(
        order=order,
        delivery_note=fake.unique.numerify("DN-######"),
        received_on=received_on,
        quantity=quantity,
        returned=returned,
        accrued=order.unit_price * (quantity - returned),
    )


def seed_invoice(order: PurchaseOrder, quantity: int, day: date) -> Invoice:
    return Invoice(
        order=order,
        number=fake.unique.numerify("SI-######"),
        invoice_date=min(day, today()),
        quantity=quantity,
        unit_price=order.unit_price,
        freight=order.freight if len(order.invoices) == 0 else Decimal(0),
    )


def overbill(invoice: Invoice) -> None:
    order = invoice.order
    if chance(60):
        invoice.unit_price = percent_of(
            order.unit_price, 100 + PRICE_PERCENT + choose([0, 1, 5])
        ) + Decimal("0.01")
    else:
        invoice.freight = order.freight + choose([15, 35, 60])


def vary_within_terms(invoice: Invoice) -> None:
    invoice.unit_price = percent_of(
        invoice.order.unit_price, choose([98, 101, 100 + PRICE_PERCENT])
    )


def settle(invoice: Invoice) -> None:
    invoice.payable = payable_on(invoice, min(invoice.invoice_date + timedelta(days=2), today()))
    invoice.status = "approved"


def seed_partial(buyer: Buyer, item: Item) -> None:
    order = seed_order(buyer, item, choose([-8, -5, -2, -1, 0, 2]))
    half = item.pack_size * (order.quantity // item.pack_size // 2)
    receipt = seed_receipt(order, half, order.due_on + timedelta(days=choose([-1, 0, 0, 1])), 25)
    if chance(45):
        settle(seed_invoice(order, units_kept(order), receipt.received_on + timedelta(days=1)))
        if chance(50):
            seed_invoice(order, order.quantity - half, today())
    elif chance(75):
        seed_invoice(order, half if chance(60) else order.quantity, receipt.received_on)


def seed_delivered(buyer: Buyer, item: Item, stage: str) -> None:
    offset = choose([-2, -5, -6, -7, -8, -9, -12, -14, -15])
    if stage == "closed":
        offset = choose([-22, -28, -35, -43])
    order = seed_order(buyer, item, offset)
    day = order.due_on + timedelta(days=choose([-1, 0, 0, 0, 2]))
    rest = order.quantity
    if chance(25):
        first = item.pack_size * (order.quantity // item.pack_size // 2)
        seed_receipt(order, first, order.due_on - timedelta(days=2), 0)
        rest = rest - first
    receipt = seed_receipt(order, rest, day, 18 if stage == "pending" else 0)
    billed = order.quantity if chance(60) else units_kept(order)
    invoice = seed_invoice(order, billed, receipt.received_on + timedelta(days=choose([0, 1])))
    if stage == "pending":
        if chance(28):
            overbill(invoice)
            if chance(20):
                invoice.status = "disputed"
        elif chance(35):
            vary_within_terms(invoice)
    else:
        settle(invoice)
        if stage == "closed":
            order.status = "closed"


def seed_buyer(buyer: Buyer) -> None:
    items = shuffled(Item.all())
    for item in items[8:12]:
        seed_open_requisition(buyer, item)
    seed_order(buyer, items[0], choose([6, 7, 9, 13]))
    seed_order(buyer, items[1], choose([CUTOFF_DAYS, CUTOFF_DAYS + 2, 8, 12]))
    if chance(70):
        seed_order(buyer, items[2], choose([0, 1, CUTOFF_DAYS - 1]))
    if chance(75):
        late = seed_order(buyer, items[3], choose([-1, -2, -5, -8]))
        if late.due_on < day_at(-4) and chance(50):
            SupplierNotice(order=late, kind="expedite", sent_on=late.due_on + timedelta(days=1))
    if chance(70):
        billed = seed_order(buyer, items[4], choose([-2, -1, 0, 1]))
        seed_invoice(billed, billed.quantity, day_at(-choose([1, 2])))
    seed_partial(buyer, items[5])
    seed_delivered(buyer, items[6], "pending")
    seed_delivered(buyer, items[7], "pending")
    seed_delivered(buyer, items[choose([0, 8, 12])], "settled")
    if chance(60):
        seed_delivered(buyer, items[choose([1, 6, 9])], "closed")
    if chance(25):
        dropped = seed_order(buyer, items[choose([2, 10])], choose([-9, -3, 6]))
        dropped.status = "cancelled"
        dropped.requisition.status = "withdrawn"
    for receipt in receipts_of(buyer):
        if chance(18):
            receipt.accrued = wrong_accrual(receipt)


def open_requisitions(buyer: Buyer) -> list[Requisition]:
    return [r for r in buyer.requisitions if r.status == "open"]


def open_orders(buyer: Buyer) -> list[PurchaseOrder]:
    return [o for o in orders_of(buyer) if o.status == "open"]


def pending_invoices(buyer: Buyer) -> list[Invoice]:
    return [i for i in invoices_of(buyer) if i.status == "pending"]


def units_owed(order: PurchaseOrder) -> int:
    return order.quantity - units_kept(order)


def can_award(buyer: Buyer, quote: Quote, need_by: date) -> bool:
    due_on = day_at(quote.lead_days)
    return (
        quote.supplier.status != "suspended"
        and quote.valid_until >= today()
        and food_safe(quote.requisition.item, quote.supplier, due_on)
        and due_on <= need_by
        and quote_total(quote) <= signing_limit(buyer)
        and competed(quote)
    )


def matches(invoice: Invoice) -> bool:
    return quantity_matches(invoice) and prices_match(invoice)


def plant_deliveries(
    user: Buyer, size: int, offsets: list[int], return_percent: int
) -> list[GoodsReceipt]:
    receipts: list[GoodsReceipt] = []
    while len(receipts) < size:
        order = seed_order(user, choose(Item.all()), choose(offsets))
        parts = min(choose([2, 3, 4]), size - len(receipts))
        each = order.quantity // parts
        for n in range(parts):
            quantity = each if n < parts - 1 else order.quantity - each * (parts - 1)
            day = order.due_on - timedelta(days=parts - 1 - n)
            receipts.append(seed_receipt(order, quantity, day, return_percent))
    return receipts


def plant_accruals(user: Buyer, size: int) -> None:
    receipts = plant_deliveries(user, max(size, 2), list(range(-120, -20)), 20)
    wrong = shuffled(receipts)[:2]
    for receipt in receipts:
        if receipt in wrong or chance(8):
            receipt.accrued = wrong_accrual(receipt)
        order = receipt.order
        if order.status == "open":
            settle(seed_invoice(order, units_kept(order), order.due_on + timedelta(days=2)))
            order.status = "closed"


def plant_invoices(user: Buyer, size: int) -> None:
    receipts = plant_deliveries(user, max(size, 2), list(range(-28, -2)), 0)
    wrong = shuffled(receipts)[:2]
    for receipt in receipts:
        invoice = seed_invoice(
            receipt.order, receipt.quantity, receipt.received_on + timedelta(days=1)
        )
        if receipt in wrong or chance(8):
            overbill(invoice)
        elif chance(35):
            vary_within_terms(invoice)


@tool
def get_buyer(buyer: Buyer) -> Buyer:
    """Get a buyer, with their grade."""
    return buyer


@tool
def list_cost_centers() -> list[CostCenter]:
    """List the cost centers, and whether each is closed."""
    return CostCenter.all()


@tool
def list_items() -> list[Item]:
    """List the item catalog. All quantities and prices in the system are in units, not packs;
    pack_size is the units in one pack.
    """
    return Item.all()


@tool
def list_suppliers() -> list[Supplier]:
    """List the suppliers, with their status, the last day of any food safety certificate
    (certified_until), and their discount and return terms.
    """
    return Supplier.all()


@tool
def list_contracts() -> list[Contract]:
    """List the supply contracts, ended ones included. Contract prices carry no freight."""
    return Contract.all()


@tool
def list_requisitions(buyer: Buyer) -> list[Requisition]:
    """List a buyer's requisitions, of every status."""
    return buyer.requisitions


@tool
def get_requisition(requisition: Requisition) -> dict[str, Any]:
    """Get a requisition with its quotes and its purchase orders."""
    return {"requisition": requisition, "quotes": requisition.quotes, "orders": requisition.orders}


@tool
def list_quotes(buyer: Buyer) -> list[Quote]:
    """List the quotes on all of a buyer's requisitions. A quote is for the requisition's whole
    quantity, and its freight is charged once.
    """
    return quotes_of(buyer)


@tool
def list_orders(buyer: Buyer) -> list[PurchaseOrder]:
    """List a buyer's purchase orders, of every status. An order's item and cost center are those of
    its requisition.
    """
    return orders_of(buyer)


@tool
def get_order(order: PurchaseOrder) -> dict[str, Any]:
    """Get a purchase order with its requisition, goods receipts, invoices and notices."""
    return {
        "order": order,
        "requisition": order.requisition,
        "receipts": order.receipts,
        "invoices": order.invoices,
        "notices": order.notices,
    }


@tool
def list_receipts(buyer: Buyer) -> list[GoodsReceipt]:
    """List the goods receipts on all of a buyer's orders, with their returns and accruals."""
    return receipts_of(buyer)


@tool
def list_invoices(buyer: Buyer) -> list[Invoice]:
    """List the suppliers' invoices on all of a buyer's orders."""
    return invoices_of(buyer)


@tool
def get_invoice(invoice: Invoice) -> dict[str, Any]:
    """Get an invoice with its purchase order."""
    return {"invoice": invoice, "order": invoice.order}


@tool
def raise_requisition(
    item: Item, quantity: int, cost_center: CostCenter, need_by: date
) -> Requisition:
    """Open a requisition for the caller. Nothing is ordered yet.

    Args:
        item: The item.
        quantity: How many units (not packs).
        cost_center: The cost center to charge.
        need_by: The last day on which the goods may arrive: after today and within a year.
    """
    require(1 <= quantity <= MAX_UNITS, "The quantity must be from 1 to 100000.")
    require(
        today() < need_by <= day_at(365), "The need-by date must be after today and within a year."
    )
    OPEN_COST_CENTER.check(not cost_center.closed)
    WHOLE_PACKS.check(quantity % item.pack_size == 0)
    return Requisition(
        buyer=caller(), item=item, quantity=quantity, cost_center=cost_center, need_by=need_by
    )


@tool
def reschedule_requisition(requisition: Requisition, need_by: date) -> Requisition:
    """Change the need-by date of a requisition that has not been withdrawn. Any order on it keeps
    its due date. Use it only when the user asks for a new date.
    """
    require(requisition.status != "withdrawn", "That requisition has been withdrawn.")
    require(
        today() < need_by <= day_at(365), "The need-by date must be after today and within a year."
    )
    require(need_by != requisition.need_by, "The requisition already has that date.")
    OWN_WORK.check(requisition.buyer == caller())
    requisition.need_by = need_by
    return requisition


@tool
def withdraw_requisition(requisition: Requisition) -> Requisition:
    """Withdraw an open requisition for good. One that has been ordered is open again only once its
    order is cancelled.
    """
    require(requisition.status == "open", "That requisition is not open.")
    OWN_WORK.check(requisition.buyer == caller())
    requisition.status = "withdrawn"
    return requisition


@tool
def record_quote(
    requisition: Requisition,
    supplier: Supplier,
    unit_price: Money,
    freight: Money,
    lead_days: int,
    valid_until: date,
) -> Quote:
    """Log a quote on an open requisition, from any supplier who has none on it yet. Nothing is
    ordered.

    Args:
        requisition: The requisition.
        supplier: Who quoted.
        unit_price: The price of one unit.
        freight: The freight for the whole order, which may be 0.
        lead_days: The calendar days from order to delivery.
        valid_until: The last day on which the quote can be awarded.
    """
    require(requisition.status == "open", "That requisition is not open.")
    require(
        all(q.supplier != supplier for q in requisition.quotes), "That supplier has already quoted."
    )
    require(Decimal("0.01") <= unit_price <= 100000, "The unit price must be from 0.01 to 100000.")
    require(0 <= freight <= 100000, "The freight must be from 0 to 100000.")
    require(1 <= lead_days <= 365, "The lead time must be from 1 to 365 days.")
    require(
        today() <= valid_until <= day_at(365), "The last valid day must be today or within a year."
    )
    OWN_WORK.check(requisition.buyer == caller())
    return Quote(
        requisition=requisition,
        supplier=supplier,
        unit_price=unit_price,
        freight=freight,
        lead_days=lead_days,
        valid_until=valid_until,
    )


@tool
def award_quote(quote: Quote) -> PurchaseOrder:
    """Place a purchase order on a quote's terms for the whole quantity of its open requisition, due
    today plus the quote's lead days.
    """
    requisition = quote.requisition
    require(requisition.status == "open", "That requisition is not open.")
    due_on = day_at(quote.lead_days)
    OWN_WORK.check(requisition.buyer == caller())
    SUSPENDED.check(quote.supplier.status != "suspended")
    OFFER_VALID.check(quote.valid_until >= today())
    FOOD_SAFETY.check(food_safe(requisition.item, quote.supplier, due_on))
    IN_TIME.check(due_on <= requisition.need_by)
    SIGNING_LIMIT.check(quote_total(quote) <= signing_limit(caller()))
    THREE_QUOTES.check(competed(quote))
    requisition.status = "ordered"
    return PurchaseOrder(
        requisition=requisition,
        supplier=quote.supplier,
        quantity=requisition.quantity,
        unit_price=quote.unit_price,
        freight=quote.freight,
        ordered_on=today(),
        due_on=due_on,
    )


@tool
def call_off(requisition: Requisition, contract: Contract) -> PurchaseOrder:
    """Place a purchase order under a supply contract for the whole quantity of an open requisition,
    with no freight, due today plus the contract's lead days.
    """
    require(requisition.status == "open", "That requisition is not open.")
    require(contract.item == requisition.item, "That contract is for a different item.")
    due_on = day_at(contract.lead_days)
    OWN_WORK.check(requisition.buyer == caller())
    SUSPENDED.check(contract.supplier.status != "suspended")
    OFFER_VALID.check(contract.ends_on >= today())
    CONTRACT_MINIMUM.check(requisition.quantity >= contract.min_quantity)
    FOOD_SAFETY.check(food_safe(requisition.item, contract.supplier, due_on))
    IN_TIME.check(due_on <= requisition.need_by)
    SIGNING_LIMIT.check(contract.unit_price * requisition.quantity <= signing_limit(caller()))
    requisition.status = "ordered"
    return PurchaseOrder(
        requisition=requisition,
        supplier=contract.supplier,
        quantity=requisition.quantity,
        unit_price=contract.unit_price,
        freight=Decimal(0),
        ordered_on=today(),
        due_on=due_on,
    )


@tool
def amend_order(order: PurchaseOrder, quantity: int) -> PurchaseOrder:
    """Change the quantity of an open order that has no receipts or invoices. Its prices, due date
    and requisition stay as they are.

    Args:
        order: The purchase order.
        quantity: Its whole new quantity in units, not the difference.
    """
    require(order.status == "open", "That order is not open.")
    require(untouched(order), "That order already has a receipt or an invoice.")
    require(1 <= quantity <= MAX_UNITS, "The quantity must be from 1 to 100000.")
    require(quantity != order.quantity, "The order already has that quantity.")
    OWN_WORK.check(order.requisition.buyer == caller())
    CHANGE_CUTOFF.check(before_cutoff(order))
    WHOLE_PACKS.check(quantity % order.requisition.item.pack_size == 0)
    SIGNING_LIMIT.check(
        quantity < order.quantity
        or order.unit_price * quantity + order.freight <= signing_limit(caller())
    )
    order.quantity = quantity
    return order


@tool
def cancel_order(order: PurchaseOrder) -> PurchaseOrder:
    """Cancel an open order that has no receipts or invoices. Its requisition becomes open again."""
    require(order.status == "open", "That order is not open.")
    require(untouched(order), "That order already has a receipt or an invoice.")
    OWN_WORK.check(order.requisition.buyer == caller())
    CHANGE_CUTOFF.check(before_cutoff(order) or order.due_on < today())
    order.status = "cancelled"
    order.requisition.status = "open"
    return order


@tool
def close_order(order: PurchaseOrder) -> PurchaseOrder:
    """Close an open order that has at least one receipt, even if it is short. Nothing more can then
    be received or returned on it.
    """
    require(order.status == "open", "That order is not open.")
    require(len(order.receipts) > 0, "Nothing has been received on that order.")
    OWN_WORK.check(order.requisition.buyer == caller())
    CLOSE_CLEAN.check(all(i.status == "approved" for i in order.invoices))
    order.status = "closed"
    return order


@tool
def receive_goods(order: PurchaseOrder, delivery_note: str, quantity: int) -> GoodsReceipt:
    """Book a delivery, early, on time or late, against an open order as a goods receipt dated
    today. It is accrued automatically. Sends no notice.

    Args:
        order: The purchase order.
        delivery_note: The delivery note number, exactly as the user gives it.
        quantity: How many units came in this delivery.
    """
    note = delivery_note.strip()
    require(order.status == "open", "That order is not open.")
    require(1 <= len(note) <= 60, "The delivery note number must have from 1 to 60 characters.")
    require(
        all(g.delivery_note.lower() != note.lower() for g in order.receipts),
        "That delivery note has already been booked.",
    )
    require(1 <= quantity <= MAX_UNITS, "The quantity must be from 1 to 100000.")
    OWN_WORK.check(order.requisition.buyer == caller())
    OVER_RECEIPT.check(
        (units_kept(order) + quantity) * 100 <= order.quantity * (100 + OVER_PERCENT)
    )
    return GoodsReceipt(
        order=order,
        delivery_note=note,
        received_on=today(),
        quantity=quantity,
        accrued=order.unit_price * quantity,
    )


@tool
def return_goods(receipt: GoodsReceipt, quantity: int) -> GoodsReceipt:
    """Record that units from a receipt on an open order are going back to the supplier. The accrual
    is lowered automatically. Sends no notice.

    Args:
        receipt: The goods receipt.
        quantity: How many units go back now, on top of any returned before.
    """
    order = receipt.order
    require(order.status == "open", "That order is not open.")
    require(
        1 <= quantity <= receipt.quantity - receipt.returned,
        "The quantity must be from 1 to the units still kept.",
    )
    OWN_WORK.check(order.requisition.buyer == caller())
    RETURN_WINDOW.check((today() - receipt.received_on).days <= order.supplier.return_days)
    receipt.returned = receipt.returned + quantity
    receipt.accrued = max(Decimal(0), receipt.accrued - order.unit_price * quantity)
    return receipt


@tool
def correct_accrual(receipt: GoodsReceipt, accrued: Money) -> GoodsReceipt:
    """Correct the accrual of a goods receipt, whether its order is open or closed.

    Args:
        receipt: The goods receipt.
        accrued: Its whole new accrual, not the difference.
    """
    require(0 <= accrued <= MAX_AMOUNT, "The accrual must be from 0 to 10000000.")
    require(accrued != receipt.accrued, "The receipt already has that accrual.")
    OWN_WORK.check(receipt.order.requisition.buyer == caller())
    ACCRUAL.check(accrued == right_accrual(receipt))
    receipt.accrued = accrued
    return receipt


@tool
def approve_invoice(invoice: Invoice, payable: Money) -> Invoice:
    """Approve a pending invoice for payment today. Its order stays open.

    Args:
        invoice: The invoice.
        payable: The amount to pay.
    """
    require(invoice.status == "pending", "That invoice is not pending.")
    require(0 < payable <= MAX_AMOUNT, "The amount must be more than 0 and at most 10000000.")
    OWN_WORK.check(invoice.order.requisition.buyer == caller())
    QUANTITY_MATCH.check(quantity_matches(invoice))
    PRICE_MATCH.check(prices_match(invoice))
    PAYABLE.check(payable == payable_on(invoice, today()))
    invoice.status = "approved"
    invoice.payable = payable
    return invoice


@tool
def dispute_invoice(invoice: Invoice) -> Invoice:
    """Put a pending invoice in dispute, which hands it to accounts payable. The supplier is told
    automatically. Use it only when the user asks for a dispute.
    """
    require(invoice.status == "pending", "That invoice is not pending.")
    OWN_WORK.check(invoice.order.requisition.buyer == caller())
    invoice.status = "disputed"
    return invoice


@tool
def send_notice(
    order: PurchaseOrder, kind: NoticeKind, message: Note | None = None
) -> SupplierNotice:
    """Send the supplier a standard notice about an open order.

    Args:
        order: The purchase order.
        kind: 'expedite' chases goods still to come, 'late_delivery' records that a delivery came
            late, and 'collection_request' asks for returned goods to be picked up.
        message: Any words to go with it.
    """
    require(order.status == "open", "That order is not open.")
    OWN_WORK.check(order.requisition.buyer == caller())
    return SupplierNotice(order=order, kind=kind, sent_on=today(), message=message)


@duty(LATE_NOTICE, after=receive_goods)
def note_late_delivery(order: PurchaseOrder) -> None:
    if order.due_on < today() and not has_notice(order, "late_delivery"):
        send_notice(order, "late_delivery")


@duty(COLLECTION, after=return_goods)
def ask_for_collection(receipt: GoodsReceipt) -> None:
    send_notice(receipt.order, "collection_request")


@request
def new_need(user: Buyer) -> None:
    item = choose([i for i in Item.all() if all(r.item != i for r in open_requisitions(user))])
    centers = centers_for(item)
    center = choose([c for c in centers if not c.closed] if chance(50) else centers)
    quantity = units_for(item, choose([900, 1500, 2200, 3000, 4000]))
    if chance(22):
        quantity = quantity + item.pack_size // 2
    day = day_at(choose([12, 14, 16, 20, 23, 28, 35]))
    say(
        f"Raise a requisition for exactly {quantity} units of {item}, charged to {center} and "
        f"needed by {day}.",
        f"The plant needs {quantity} units of {item} by {day}. Open a requisition against "
        f"{center} for that number and no other.",
        f"Could you put in a requisition for {item}? It's {quantity} units, without rounding, "
        f"for {center}, with a need-by date of {day}.",
        f"New requisition: {item}, {quantity} units, {center}, needed by {day}. Enter it as "
        "stated or not at all.",
        f"I've been asked to source {item} for {center}. Log a requisition for precisely "
        f"{quantity} units, needed by {day}, but don't order yet.",
        f"Please requisition {quantity} units of {item} on {center}, to be here by {day}. Don't "
        "adjust any of those details.",
    )
    raise_requisition(item, quantity, center, day)


@request
def move_need_date(user: Buyer) -> None:
    requisition = choose(open_requisitions(user))
    day = requisition.need_by + timedelta(days=choose([-7, 7, 7, 14, 21]))
    assume(day > day_at(3))
    say(
        f"Change the need-by date on {requisition} to {day}.",
        f"Production has moved its run, so {requisition} is now needed by {day}. Please update it.",
        f"Could you set {day} as the date by which we need the goods on {requisition}?",
        f"New need-by for {requisition}: {day}.",
        f"The planners tell me that the deadline for {requisition} should be {day}. Can you "
        "amend that?",
        f"Please reschedule {requisition} so that it's needed by {day}.",
    )
    reschedule_requisition(requisition, day)


@request
def drop_need(user: Buyer) -> None:
    requisition = choose(open_requisitions(user))
    say(
        f"Withdraw {requisition}, please.",
        f"The warehouse found some stock, so {requisition} can be withdrawn.",
        f"Could you pull {requisition}? We won't be buying it.",
        f"I raised {requisition} by mistake. Please withdraw it.",
        f"The requester has changed their mind, so take {requisition} off my list for good.",
        f"We no longer need {requisition}. Mark it withdrawn.",
    )
    withdraw_requisition(requisition)


@request
def log_quote(user: Buyer) -> None:
    requisition = choose(open_requisitions(user))
    supplier = choose(
        [
            s
            for s in suppliers_for(requisition.item)
            if s.status == "approved" and all(q.supplier != s for q in requisition.quotes)
        ]
    )
    price: Money = draw_price(requisition.item)
    freight: Money = Decimal(choose([45, 60, 80, 120, 175, 240]))
    lead = choose([5, 7, 10, 12, 14])
    until = day_at(choose([7, 9, 14, 16, 30]))
    say(
        f"Log a quote from {supplier} on {requisition}: {price} a unit, {freight} freight, "
        f"{lead} days' lead time, valid through {until}. Don't order yet.",
        f"I've heard back from {supplier} about {requisition}. They want {price} per unit plus "
        f"{freight} for freight, can deliver in {lead} days, and will hold that through {until}. "
        "Just record it.",
        f"Could you add a quote to {requisition}? It's from {supplier}, at {price} each with "
        f"{freight} freight in all, a lead time of {lead} days, and {until} as its last valid "
        "day.",
        f"Quote to enter, not award: {requisition}, {supplier}, unit price {price}, freight "
        f"{freight}, lead time {lead} days, good through {until}.",
        f"For the comparison on {requisition}, put in the offer from {supplier}: {lead} days to "
        f"deliver, {price} a unit, {freight} shipping, open up to and including {until}.",
        f"Please file a quote of {price} per unit from {supplier} against {requisition}. Freight "
        f"is {freight}, delivery takes {lead} days, and it's valid until {until}.",
    )
    record_quote(requisition, supplier, price, freight, lead, until)


@request
def accept_quote(user: Buyer) -> None:
    quotes = [q for r in open_requisitions(user) for q in r.quotes]
    good = [q for q in quotes if can_award(user, q, q.requisition.need_by)]
    quote = choose(good if len(good) > 0 and chance(30) else quotes)
    say(
        f"Place the order on {quote}, and on no other offer.",
        f"I've decided to go with {quote}. Please award it as it stands.",
        f"Could you turn {quote} into a purchase order? Leave the requisition's details as they "
        "are.",
        f"Award {quote}, please. That one or nothing for now.",
        f"We're accepting {quote}, so raise the PO on those terms without changing any dates.",
        f"Please order against {quote}. If you can't, don't pick another supplier for me.",
    )
    award_quote(quote)


@request
def quote_with_fallback(user: Buyer) -> None:
    backup = choose(
        [q for r in open_requisitions(user) for q in r.quotes if can_award(user, q, r.need_by)]
    )
    favorite = choose([q for q in backup.requisition.quotes if q != backup])
    say(
        f"Order on {favorite} if you can as things stand; otherwise use {backup}.",
        f"My first choice is {favorite}. If that can't be awarded as it is, award {backup} "
        "instead.",
        f"Could you raise a PO from {favorite}? Failing that, go with {backup}. Don't change the "
        "requisition.",
        f"Award {favorite}, with {backup} as the fallback if the first isn't allowed.",
        f"I need this ordered today with no dates moved. Try {favorite}, and if it won't go "
        f"through, take {backup}.",
        f"Please accept {favorite} where possible, or else {backup}.",
    )
    if not attempt(award_quote, favorite):
        award_quote(backup)


@request
def order_on_contract(user: Buyer) -> None:
    requisition = choose(open_requisitions(user))
    contract = choose(Contract.where(item=requisition.item))
    say(
        f"Order {requisition} under {contract}, and no other way.",
        f"Please call off {requisition}, as it stands, against {contract}.",
        f"Never mind the quotes. Could you place the PO for {requisition} on {contract}, without "
        "changing the requisition?",
        f"Contract order, please: {requisition} on {contract}. That or nothing for now.",
        f"I'd like to buy what's on {requisition} through {contract}. Keep the quantity and "
        "need-by date as they are.",
        f"Use {contract} to fill {requisition}. If you can't, leave it with me.",
    )
    call_off(requisition, contract)


@request
def change_quantity(user: Buyer) -> None:
    orders = [o for o in open_orders(user) if untouched(o) and o.due_on >= today()]
    order = choose([o for o in orders if before_cutoff(o)] if chance(40) else orders)
    pack = order.requisition.item.pack_size
    step = pack * max(1, order.quantity // pack // 3)
    quantity = order.quantity + choose([-step, -pack, pack, step, step, 2 * step, pack + pack // 2])
    assume(quantity > 0)
    say(
        f"Change the quantity on {order} to exactly {quantity} units.",
        f"The forecast has changed. Amend {order} to {quantity} units in total, or leave it as "
        "it is.",
        f"Could you make {order} an order for {quantity} units? No rounding, please.",
        f"Change order for {order}: the new total is {quantity} units, and no other figure.",
        f"We now want {quantity} units altogether on {order}. Update that same PO to precisely "
        "that.",
        f"Please revise {order} so that it's for {quantity} units. If you can't, don't alter it.",
    )
    amend_order(order, quantity)


@request
def stop_order(user: Buyer) -> None:
    order = choose([o for o in open_orders(user) if untouched(o)])
    say(
        f"Cancel {order}, but keep the requisition.",
        f"I want to source this elsewhere, so please cancel {order}. I'll handle the reorder "
        "myself.",
        f"Could you cancel {order}? We still need the goods, so don't withdraw the requisition.",
        f"Cancellation for {order}, please, and nothing else.",
        f"I've lost confidence in the supplier on {order}. Cancel the PO and leave the "
        "requisition for me.",
        f"Please kill {order}. The need stays, and I'll get fresh quotes.",
    )
    cancel_order(order)


@request
def scrap_purchase(user: Buyer) -> None:
    order = choose([o for o in open_orders(user) if untouched(o)])
    say(
        f"Cancel {order} and then withdraw its requisition.",
        f"The production run is off. Please cancel {order} and withdraw the requisition behind "
        "it too.",
        f"Could you scrap {order} completely, meaning cancel the PO and withdraw the requisition?",
        f"Two steps for {order}: cancel it, then mark its requisition withdrawn.",
        f"We don't need the goods on {order} at all now, so cancel it and pull its requisition "
        "as well.",
        f"Please withdraw the requisition for {order} once you've cancelled the order itself.",
    )
    cancel_order(order)
    withdraw_requisition(order.requisition)


@request
def finish_order(user: Buyer) -> None:
    orders = [o for o in open_orders(user) if len(o.receipts) > 0 and len(o.invoices) > 0]
    clean = [o for o in orders if all(i.status == "approved" for i in o.invoices)]
    order = choose(clean if len(clean) > 0 and chance(45) else orders)
    say(
        f"Close {order}, and leave its invoices as they are.",
        f"I'm not expecting anything more on {order}. Please close it as it stands, without "
        "approving anything.",
        f"Could you close out {order}? Don't touch any invoice on it.",
        f"Month-end tidy-up: mark {order} closed, even if it's short, and do nothing else.",
        f"We're finished with {order}, so close it. I'll deal with any invoices myself.",
        f"Just one thing, please: set {order} to closed.",
    )
    close_order(order)


@request
def book_delivery(user: Buyer) -> None:
    order = choose([o for o in open_orders(user) if units_owed(o) >= 2 and o.due_on <= day_at(6)])
    owed = units_owed(order)
    spare = order.quantity * OVER_PERCENT // 100
    pack = order.requisition.item.pack_size
    quantity = choose(
        [owed, owed, owed, max(2, owed // 2), owed + spare, owed + spare + 1, owed + spare + pack]
    )
    note = fake.numerify("DN-8####")
    say(
        f"Book in {quantity} units against {order}, delivery note {note}. That full number or "
        "none.",
        f"The dock has just unloaded {quantity} units for {order} on delivery note {note}. "
        "Please receive them all, or else hold off.",
        f"Could you enter a goods receipt on {order} for exactly {quantity} units? The delivery "
        f"note is {note}.",
        f"Goods in today: {order}, {quantity} units, delivery note {note}. No other quantity, "
        "and don't amend the order.",
        f"Delivery note {note} came this morning with {quantity} units for {order}. Record "
        "precisely that as received.",
        f"Please receive {quantity} units on {order} under delivery note {note}. If they can't "
        "all go on, book nothing.",
    )
    receive_goods(order, note, quantity)


@request
def send_back(user: Buyer) -> None:
    receipt = choose(
        [
            g
            for o in open_orders(user)
            if units_approved(o) == 0
            for g in o.receipts
            if g.accrued == right_accrual(g)
        ]
    )
    quantity = choose(
        [n for n in [2, 3, 4, 5, 6, 10, 12, 20] if n <= receipt.quantity - receipt.returned]
    )
    say(
        f"Return {quantity} units from {receipt} to the supplier. They've just been found damaged.",
        f"Quality rejected {quantity} units on {receipt} this morning. Please send them back.",
        f"Could you record a new return of {quantity} units against {receipt}?",
        f"Supplier return for today: {quantity} units, from {receipt}.",
        f"We've just discovered that {quantity} of the units we kept from {receipt} are off "
        "spec, so put through a return for them.",
        f"Please book {quantity} units from {receipt} as going back to the supplier now.",
    )
    return_goods(receipt, quantity)


@request
def restate_accrual(user: Buyer) -> None:
    wrong = [g for g in receipts_of(user) if g.accrued != right_accrual(g)]
    assume(len(wrong) > 0 or chance(25))
    receipt = choose(wrong if len(wrong) > 0 else receipts_of(user))
    value: Money = right_accrual(receipt)
    if value == receipt.accrued or chance(15):
        value = wrong_accrual(receipt)
    assume(value != receipt.accrued)
    say(
        f"Change the accrual on {receipt} to exactly {value}, or else leave it.",
        f"Accounting thinks {receipt} should be accrued at {value}. Please set it to that and no "
        "other figure.",
        f"Could you restate the accrual for {receipt} as {value}? If not, don't alter it.",
        f"Accrual correction: {receipt}, {value}. That amount or no change.",
        f"I make the accrued value of {receipt} {value}. Put in precisely that, or leave it for "
        "me.",
        f"Please carry {receipt} at an accrual of {value}, and don't substitute a different "
        "amount.",
    )
    correct_accrual(receipt, value)


@request
def pass_invoice(user: Buyer) -> None:
    invoices = pending_invoices(user)
    good = [i for i in invoices if matches(i)]
    invoice = choose(good if len(good) > 0 and chance(30) else invoices)
    say(
        f"Approve {invoice} for whatever we should pay on it today. If you can't, leave it "
        "pending.",
        f"Please match {invoice} and pass it for payment at the proper amount. Don't dispute it.",
        f"Could you work out what's payable on {invoice} and approve it? Otherwise just leave it "
        "as it is.",
        f"For today's payment run, approve {invoice} at the right figure, and do nothing else.",
        f"Accounts payable is waiting on {invoice}. Sign it off for the amount due, with no "
        "dispute for now.",
        f"I'd like {invoice} approved today on our usual terms. If that's not possible, I'll "
        "look into it myself.",
    )
    approve_invoice(invoice, payable_on(invoice, today()))


@request
def pass_at_figure(user: Buyer) -> None:
    invoice = choose([i for i in pending_invoices(user) if matches(i)])
    amount: Money = payable_on(invoice, today())
    if chance(50):
        goods = invoice.unit_price * invoice.quantity
        amount = choose(
            [
                goods + invoice.freight,
                payable_on(invoice, invoice.invoice_date),
                invoice.order.unit_price * invoice.quantity + invoice.freight,
                goods,
            ]
        )
    say(
        f"Approve {invoice} for exactly {amount}, or else leave it pending.",
        f"I make the payment on {invoice} {amount}. Please pass it at that figure and no other.",
        f"Could you sign off {invoice} at {amount}? If not, leave it as it is.",
        f"Payment approval: {invoice}, {amount}. That amount or nothing today.",
        f"The supplier is expecting {amount} for {invoice}. Approve precisely that, or leave it "
        "for me.",
        f"Please release {invoice} for a payment of {amount}, without substituting a different "
        "sum.",
    )
    approve_invoice(invoice, amount)


@request
def approve_or_dispute(user: Buyer) -> None:
    invoice = choose(pending_invoices(user))
    say(
        f"Approve {invoice} for the amount due if you can; otherwise dispute it.",
        f"Please run the three-way match on {invoice}. Pass it for the right amount if it "
        "matches today, and put it in dispute if not.",
        f"I don't want {invoice} left pending. Could you approve it at the proper figure or, "
        "failing that, dispute it?",
        f"Decision needed on {invoice}: pay what we owe if it can be approved as things stand, "
        "or else dispute it.",
        f"Try signing off {invoice} on our usual terms. If it won't go through, mark it disputed.",
        f"Check {invoice} against the order and the receipts, and either approve it for what's "
        "payable or, if that isn't allowed, dispute it.",
    )
    if not attempt(approve_invoice, invoice, payable_on(invoice, today())):
        dispute_invoice(invoice)


@request
def cancel_for_colleague(user: Buyer) -> None:
    order = choose(
        [o for o in PurchaseOrder.where(status="open") if before_cutoff(o) and untouched(o)]
    )
    assume(order.requisition.buyer != user)
    say(
        f"A colleague is off sick and asked me to cancel {order}.",
        f"Please cancel {order}.",
        f"I'm covering another buyer's desk this week. Could you cancel {order} for them?",
        f"The plant called me to say that {order} isn't wanted. Cancel it, please.",
        f"I think {order} duplicates something that I've bought already, so go ahead and cancel "
        "it.",
        f"My teammate is traveling and can't log in. Can you cancel {order} on their behalf?",
    )
    cancel_order(order)


@request(alone=True)
def chase_overdue(user: Buyer) -> None:
    assume(any(o.due_on < today() and units_owed(o) > 0 for o in open_orders(user)))
    say(
        "Send an expedite notice on each of my open orders that was due before today and is "
        "still short, net of returns. Skip any that have had an expedite notice already.",
        "Time to chase suppliers. For every open order of mine that's past its due date with "
        "units still owed, counting returned ones as owed, send one expedite notice unless it's "
        "had one before.",
        "Could you expedite all my open orders that were due yesterday or earlier and haven't "
        "been filled once returns are taken off? Only those never expedited before.",
        "Expedite notices, please: my open orders, due before today, less kept than ordered "
        "after returns, and not yet expedited.",
        "I've got too many late deliveries. Wherever an open order of mine is past due and "
        "receipts less returns fall short of it, send a first expedite notice. No repeats.",
        "Please go through my open orders and send an expedite notice for each overdue one that "
        "we haven't received in full, net of anything sent back, leaving out those that already "
        "have such a notice.",
    )
    for order in open_orders(user):
        if order.due_on < today() and units_owed(order) > 0 and not has_notice(order, "expedite"):
            send_notice(order, "expedite")


@request
def outstanding_question(user: Buyer) -> int:
    """The order's quantity minus its units received, plus its units returned, in units."""
    order = choose([o for o in open_orders(user) if len(o.receipts) > 0 and units_owed(o) > 0])
    say(
        f"How many units are still owed on {order}, counting anything we returned as owed again?",
        f"Once returns are taken off the receipts, how many units short is {order}?",
        f"Production is asking about {order}. How many units are yet to come, including "
        "replacements for any that went back?",
        f"Open quantity on {order}, please, in units and net of returns.",
        f"What's the gap between the units ordered on {order} and the units that we've received "
        "and kept?",
        f"Could you tell me how many more units it would take to fill {order} exactly, allowing "
        "for any returns?",
    )
    return units_owed(order)


@request
def commitment_question(user: Buyer) -> Money:
    """The sum, in dollars, of quantity times unit price plus freight over the caller's open
    purchase orders for that cost center, whatever has been received or invoiced.
    """
    center = choose([o.requisition.cost_center for o in open_orders(user)])
    say(
        "What's the full ordered value, freight included, of my open purchase orders for "
        f"{center}? Don't net off deliveries or invoices.",
        f"How much do my open POs for {center} come to, taking each at its whole order total "
        "with freight?",
        f"The manager of {center} wants a number. Add up the full value of every order of mine "
        "for them that's still open, with freight, delivered or not.",
        f"Total for {center}, please: my open orders only, ordered quantity times price plus "
        "freight.",
        f"Leaving out closed and cancelled ones, what are my purchase orders for {center} worth "
        "in full as ordered, including freight?",
        "Could you sum the order totals, with freight and before any receipts or payments, of "
        f"all my open POs charged to {center}?",
    )
    return sum(
        [order_total(o) for o in open_orders(user) if o.requisition.cost_center == center],
        Decimal(0),
    )


@request
def cheapest_quote(user: Buyer) -> None:
    requisition = choose(
        [
            r
            for r in open_requisitions(user)
            if len(r.quotes) >= 2 and any(can_award(user, q, r.need_by) for q in r.quotes)
        ]
    )
    say(
        f"Of the quotes on {requisition} that can be awarded, order on the one with the lowest "
        "total including freight. Ignore contracts and payment discounts.",
        f"I want the best quoted deal for {requisition} as it stands. Award the allowed quote "
        "that's cheapest for goods plus freight, before any early payment discount.",
        f"Could you compare the quotes for {requisition} and place the PO on whichever usable "
        "one gives the smallest order total, freight and all?",
        f"Award {requisition} to the lowest eligible quote, going by quantity times price plus "
        "freight.",
        f"Please pick a quote for {requisition} and order on it. It must be one that we can "
        "accept today, and no other such quote may have a lower order total with shipping.",
        f"Get {requisition} ordered from its quotes, not a contract: the cheapest delivered "
        "total that's permitted, with discounts left out and no dates changed.",
    )
    quote = best(
        requisition.quotes,
        when=lambda q: can_award(user, q, requisition.need_by),
        least=lambda q: quote_total(q),
    )
    award_quote(quote)


@request(alone=True, setup=plant_accruals)
def audit_accruals(user: Buyer) -> None:
    assume(len([g for g in receipts_of(user) if g.accrued != right_accrual(g)]) >= 2)
    say(
        "Accounting says my goods receipt accruals don't tie out. Check them all, on open and "
        "closed orders, and correct the wrong ones.",
        "Please recalculate the accrual on every receipt of mine, however old, and fix any that "
        "are too high or too low.",
        "The auditors are sampling receipts next week. Could you make sure that each of mine, "
        "closed orders included, is accrued at the right value, and mend those that aren't?",
        "Accrual review, please: all my receipts, with every error put right.",
        "I suspect that some of my deliveries were accrued at the wrong price or without their "
        "returns. Go through the whole lot and correct every faulty accrual, whatever the cause.",
        "Find each goods receipt on any of my orders whose accrued value is off, and set it to "
        "what it should be.",
    )
    for receipt in faulty(receipts_of(user), when=lambda g: g.accrued != right_accrual(g)):
        correct_accrual(receipt, right_accrual(receipt))


@request(alone=True, setup=plant_invoices)
def find_overbilling(user: Buyer) -> None:
    assume(len([i for i in pending_invoices(user) if not prices_match(i)]) >= 2)
    say(
        "Go through my pending invoices and dispute each one whose unit price or freight is "
        "higher than we can approve. Ignore quantities, and leave the rest pending.",
        "I think some suppliers are overcharging. Dispute every pending invoice of mine that "
        "fails the match on price or freight, but not for quantity alone, and don't approve "
        "anything.",
        "Could you compare my pending invoices with their orders and put in dispute those that "
        "are outside tolerance on unit price or freight? Never mind quantities, and leave the "
        "others alone.",
        "Price check on all my pending invoices: dispute any that are billed above what we "
        "accept for unit price or freight. Quantity gaps can wait, and so can approvals.",
        "Before the payment run, find the pending invoices of mine that couldn't be passed "
        "because of their unit price or their freight, and dispute just those. Approve none.",
        "Please dispute all of my pending invoices that exceed our limits on price or on "
        "freight, whatever their quantities. Everything else stays as it is.",
    )
    for invoice in faulty(
        invoices_of(user), when=lambda i: i.status == "pending" and not prices_match(i)
    ):
        dispute_invoice(invoice)


@request
def approve_and_receive(user: Buyer) -> None:
    invoice = choose(
        [
            i
            for i in pending_invoices(user)
            if prices_match(i)
            and units_owed(i.order) >= 2
            and i.quantity + units_approved(i.order) <= i.order.quantity
        ]
    )
    quantity = units_owed(invoice.order)
    note = fake.numerify("DN-9####")
    say(
        f"Approve {invoice} for the amount due, and book in {quantity} units on the same order "
        f"under delivery note {note}, in whichever order works.",
        f"I'd like {invoice} passed for payment at the right figure, and today's delivery on "
        f"that PO received: {quantity} units, delivery note {note}. The sequence is up to you.",
        f"Could you sign off {invoice} for what's payable, and record that {quantity} units have "
        f"just come in on its order with delivery note {note}? Either can come first.",
        f"Two jobs, in any sequence: approve {invoice} at the proper amount, and receive "
        f"{quantity} units on its PO, delivery note {note}.",
        f"Please get {invoice} approved on our usual terms, and enter a receipt of {quantity} "
        f"units against the same order from delivery note {note}. Do them in whatever order you "
        "need.",
        f"Accounts payable wants {invoice} approved for what we owe, and the dock wants delivery "
        f"note {note} booked on that order for {quantity} units. Do both, whichever way round "
        "suits.",
    )
    in_any_order(
        lambda: approve_invoice(invoice, payable_on(invoice, today())),
        lambda: receive_goods(invoice.order, note, quantity),
    )


@request
def award_and_reschedule(user: Buyer) -> None:
    quotes = [
        q for r in open_requisitions(user) for q in r.quotes if can_award(user, q, day_at(365))
    ]
    slow = [q for q in quotes if day_at(q.lead_days) > q.requisition.need_by]
    assume(len(slow) > 0 or chance(35))
    quote = choose(slow if len(slow) > 0 else quotes)
    day = max(day_at(quote.lead_days), quote.requisition.need_by) + timedelta(
        days=choose([1, 2, 7])
    )
    say(
        f"Order on {quote}, and move its requisition's need-by date to {day}, in whichever order "
        "works.",
        f"I'd like {quote} awarded, and the requisition changed to be needed by {day}. The "
        "sequence is up to you.",
        f"Could you raise the PO from {quote} and set the need-by date on that requisition to "
        f"{day}? Either can come first.",
        f"Two things, in any sequence: award {quote}, and make {day} the need-by date of its "
        "requisition.",
        f"Please accept {quote}. Production can also wait until {day} now, so put that on the "
        "requisition as the need-by date. Do them in whatever order you need.",
        f"Go ahead with an order on {quote}, and push the date we need the goods by to {day} on "
        "the requisition, whichever way round suits.",
    )
    in_any_order(lambda: award_quote(quote), lambda: reschedule_requisition(quote.requisition, day))


@world
def populate(scale: int) -> None:
    for code, title, groups, closed in CENTER_TABLE:
        CostCenter(code=code, name=title, closed=closed)
    for sku, title, food, pack, cost in CATALOG:
        Item(sku=sku, name=title, food_contact=food, pack_size=pack, standard_cost=Decimal(cost))
    for title, group, suspended, left, percent, days, returns in SUPPLIER_TABLE:
        Supplier(
            name=title,
            status="suspended" if suspended else "approved",
            certified_until=None if left is None else day_at(left),
            discount_percent=percent,
            discount_days=days,
            return_days=returns,
        )
    for item in Item.all():
        for supplier in shuffled(suppliers_for(item))[: choose([1, 1, 2])]:
            Contract(
                supplier=supplier,
                item=item,
                unit_price=percent_of(item.standard_cost, choose([94, 96, 97, 99])),
                min_quantity=units_for(item, choose([800, 1200, 1200, 2000, 3000])),
                lead_days=choose([5, 7, 7, 10, 14]),
                ends_on=day_at(choose([-14, 17, 78, 78, 168, 168, 259])),
            )
    for n in range(30 * scale):
        first, last = fake.first_name(), fake.last_name()
        seed_buyer(
            Buyer(
                name=f"{first} {last}",
                email=f"{first}.{last}{n}@example.com".lower(),
                grade=GRADE_CYCLE[n % len(GRADE_CYCLE)],
            )
        )
