"""The support desk of an online outdoor shop: orders, returns, coupons and store credit."""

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

Department = Literal["clothing", "camping", "electronics"]
Size = Literal["small", "medium", "large"]
Reason = Literal["faulty", "wrong_size", "unwanted"]
Postage = Literal["battery", "tracked"]

REASONS = {
    "faulty": "it arrived broken",
    "wrong_size": "it's the wrong size",
    "unwanted": "I've simply changed my mind",
}
EXPRESS_FEE = 12
GOLD_POINTS = 500
SIZES: list[Size] = ["small", "medium", "large"]
COLOURS = ["black", "blue", "green", "red", "grey"]
RANGES: list[tuple[Department, str, int]] = [
    ("clothing", "rain jacket", 84),
    ("clothing", "down jacket", 139),
    ("clothing", "fleece", 46),
    ("clothing", "wool hat", 19),
    ("clothing", "sun hat", 22),
    ("camping", "daypack", 52),
    ("camping", "sleeping bag", 96),
    ("camping", "sleeping mat", 41),
    ("camping", "flask", 24),
    ("electronics", "lantern", 33),
    ("electronics", "power bank", 44),
    ("electronics", "GPS watch", 169),
]
COUPONS = ["TRAIL", "SUMMIT", "CAMP", "RIVER"]
SELLERS = ["Peak Supply", "Fell & Field", "Northbound", "Outpost", "Second Ascent", "Tarn Gear"]


class Customer(Entity, id="CST-######"):
    name: str
    email: str = field(unique=True)
    tier: Literal["regular", "gold"]
    credit: Money = field(description="Store credit.", label="I have {value} in store credit")
    points: int = field(label="I have {value} points")
    addresses: list[Address] = back("customer")
    orders: list[Order] = back("customer")
    gift_cards: list[GiftCard] = back("buyer")

    def valid(self) -> bool:
        return self.credit >= 0 and self.points >= 0

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name} and I shop as {self.email}.",
            f"My login is {self.email}.",
            f"It's {self.name} here, email {self.email}.",
        ]


class Address(Entity, id="ADR-######", owner="customer"):
    customer: Customer
    label: str
    street: str
    city: str
    overseas: bool = False

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.label} address", f"my address in {self.city}"]


class Product(Entity, id="PRD-####"):
    name: str = field(unique=True)
    department: Department
    final_sale: bool
    variants: list[Variant] = back("product")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Variant(Entity, id="SKU-#####"):
    product: Product
    colour: str
    size: Size
    price: Money
    stock: int

    def valid(self) -> bool:
        return self.stock >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.size} {self.colour} {self.product}",
            f"the {self.product} in {self.colour}, size {self.size}",
        ]


class Coupon(Entity, id="CPN-####"):
    code: str = field(unique=True)
    percent: int
    minimum: Money
    expires: date = field(label="{row} is good until {value}")

    def mentions(self) -> list[str | Mention]:
        return [f"coupon {self.code}", f"the code {self.code}"]


class Order(Entity, id="ORD-#######", owner="customer"):
    customer: Customer
    address: Address
    placed: date
    promised: date
    status: Literal["processing", "packed", "shipped", "delivered", "missing", "cancelled"] = field(
        default="processing", label="{row} is showing as {value}"
    )
    delivered: date | None = None
    express: bool = False
    coupon: Coupon | None = None
    late_credit: Money = Decimal(0)
    cancel_reason: Note | None = None
    items: list[Item] = back("order")

    def valid(self) -> bool:
        return (
            (
                self.status == "cancelled"
                or (self.status in ["delivered", "missing"]) == (self.delivered is not None)
            )
            and self.placed <= (self.delivered or today()) <= today()
            and self.placed <= self.promised
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the order I placed on {self.placed}",
            Mention("my most recent order", most=self.placed),
            Mention(f"my order that arrived on {self.delivered}", when=self.delivered is not None),
            f"order {self.id}",
        ]


class Item(Entity, id="ITM-#######", owner="order.customer"):
    order: Order
    variant: Variant
    quantity: int
    unit_price: Money = field(description="Before any coupon.")
    status: Literal["bought", "returned", "exchanged"] = "bought"
    exchanged_for: Variant | None = None
    returns: list[Return] = back("item")
    reviews: list[Review] = back("item")

    def valid(self) -> bool:
        return self.quantity > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.variant.product} from {self.order}",
            f"the {self.variant.colour} {self.variant.product} I ordered",
            f"item {self.id}",
        ]


class Return(Entity, id="RET-######", owner="item.order.customer"):
    item: Item
    reason: Reason
    refund: Money


class Claim(Entity, id="CLM-######", owner="order.customer"):
    order: Order
    decision: Literal["awaited", "accepted", "rejected"] = "awaited"
    settled: Literal["no", "refunded", "sent_again"] = "no"


class Signature(Entity, id="SIG-######", owner="order.customer"):
    """The carrier's own proof of a delivery, which no tool shows."""

    order: Order


class Review(Entity, id="REV-######", owner="item.order.customer"):
    item: Item
    stars: int
    text: Note


class GiftCard(Entity, id="GFT-######", owner="buyer"):
    buyer: Customer
    recipient_email: str
    amount: Money


class Listing(Entity, id="LST-######"):
    product: Product
    seller: str
    condition: Literal["new", "used"]
    price: Money
    shipping: Money
    free_from: Money | None
    stock: int
    arrives: date

    def valid(self) -> bool:
        return self.stock >= 0


class Purchase(Entity, id="MKT-######", owner="address.customer", label="marketplace purchase"):
    address: Address
    listing: Listing
    quantity: int


class Voucher(Entity, id="VCH-######", owner="customer", label="cashback voucher"):
    customer: Customer
    department: Department | None
    percent: int
    cap: Money
    expires: date
    used_on: Order | None = None
    paid: Money = Decimal(0)


class Receipt(Entity, id="RCP-#######", owner="customer", label="store receipt"):
    customer: Customer
    day: date
    department: Department
    amount: Money
    refunded: Money
    points: int = field(description="Those that were given for it.")

    def valid(self) -> bool:
        return 0 <= self.refunded <= self.amount and self.points >= 0


class Restock(Entity, id="RST-#####", label="restock request"):
    variant: Variant


class Label(Entity, id="LBL-######", owner="item.order.customer", label="return label"):
    item: Item
    postage: Postage


class Declaration(Entity, id="DCL-######", owner="item.order.customer"):
    item: Item


SERVICE = Service(name="shop", now=datetime(2026, 3, 2, 9), user=Customer)

MOST_UNITS = varies(4, 3, 5)
RETURN_DAYS = varies(30, 21, 28)
KEPT_PERCENT = varies(15, 10, 20)
EXCHANGE_MARGIN = varies(5, 3, 4)
LATE_RATE = varies(3, 2, 4)
GIFT_CARD_TOTAL = varies(150, 140, 175)
RECEIPT_POINTS = varies(200, 150, 250)
LOW_STOCK = varies(8, 6, 10)
TRACKED_ABOVE = varies(70, 50, 90)


OWN_ORDERS = Rule("Use or change nothing that belongs to anyone but the caller.")
STILL_OPEN = Rule(
    "An order can be cancelled, or its items, address, coupon or speed changed, only while it is "
    "processing. Gold customers may also do so while it is packed."
)
QUANTITY_LIMIT = Rule(
    f"An order may hold at most {MOST_UNITS} units of a variant, or 2 for electronics."
)
IN_STOCK = Rule("Units can be ordered, or sent in exchange, only if that many are in stock.")
NO_ELECTRONICS_OVERSEAS = Rule(
    "An order that goes to an overseas address may not contain anything from electronics."
)
COUPON_IN_DATE = Rule("A coupon can be applied up to and including its expiry date.")
COUPON_MINIMUM = Rule(
    "A coupon can be applied only if the order's items (unit price times quantity) total at "
    "least its minimum."
)
RETURN_WINDOW = Rule(
    f"An item can be returned or exchanged at most {RETURN_DAYS} days after delivery, or 60 for "
    "gold customers. This holds for faulty items too."
)
FINAL_SALE = Rule(
    "A final-sale product can never be exchanged, and can be returned only if it is faulty."
)
REFUND_AMOUNT = Rule(
    "The refund for a return is unit price times quantity, less the percent of the order's "
    f"coupon, if any. For electronics that are not faulty, {KEPT_PERCENT}% of that is then kept "
    "back. Round once, at the end, to the nearest cent."
)
EXCHANGE_PRICE = Rule(
    f"An item can be exchanged only for a variant whose price is at most ${EXCHANGE_MARGIN} above "
    "the item's unit price. No money moves."
)
LATE_DELIVERY = Rule(
    "An order delivered 2 or more days after its promised date earns store credit, once: "
    f"${LATE_RATE} for each day after that date, or $5 if it was express, up to $25."
)
CLAIM_WINDOW = Rule(
    "An order that shows as delivered can be reported missing at most 30 days after that date."
)
ORDER_CONSENT = Rule(
    "Before you start a new order worth more than $100, tell the customer its total and wait for "
    "them to agree.",
    figure="the total",
)
CREDIT_COVERS = Rule(
    "Store credit pays for the $12 express fee or a gift card only if it covers all of it.",
    enforced=True,
)
GIFT_CARD_CAP = Rule(
    f"The gift cards that a customer has bought may total at most ${GIFT_CARD_TOTAL}."
)
GOLD_MEMBERSHIP = Rule("A customer may join gold only if they hold at least 500 points.")
MARKETPLACE = Rule(
    "Buy from a marketplace listing only for a customer who asks for the marketplace. Such a "
    "purchase is not an order of the shop's. Its total is the price times the quantity, plus "
    "shipping once, which is waived where price times quantity is at least the listing's free_from."
)
CASHBACK = Rule(
    "A cashback voucher is no coupon. It can be used once, up to and including its expiry date, "
    "on a delivered order that has had none. It pays its percent of unit price times quantity, "
    "before any coupon, over the items in its department (or in all, if it has none) that were not "
    "returned. Round to the nearest cent, and pay no more than its cap."
)
STORE_POINTS = Rule(
    "A store receipt earns a point for each whole dollar of its amount that was not refunded. "
    "Camping earns 3 times as many, and any other department twice as many on a Saturday or "
    f"Sunday. No receipt earns more than {RECEIPT_POINTS} points."
)
POINTS_REVIEW = Rule(
    "In a review of store receipts, raise the points of each that has fewer than it earns to just "
    "that number. Leave alone one that has more."
)
RESTOCKING = Rule(
    "Whenever you place an order for a variant, add it to an order, change its quantity there or "
    f"send it in exchange, and fewer than {LOW_STOCK} are then in stock, request a restock of it, "
    "unless it has a restock request already."
)
RETURN_LABELS = Rule(
    "Whenever you return or exchange an item from electronics, issue one battery label for it. For "
    "any other, issue one tracked label if its unit price times quantity is more than "
    f"${TRACKED_ABOVE}, and otherwise none."
)
CUSTOMS = Rule(
    "Whenever you place an order to an overseas address or redirect one there, file one customs "
    "declaration for each of its items. File one too for an item that you add to such an order."
)


def today() -> date:
    return now().date()


def ago(days: int) -> date:
    return today() - timedelta(days=days)


def whose(user: Customer) -> Customer:
    """Mostly the user; now and then somebody else, whose rows are then given by id."""
    return choose(Customer.all()) if chance(8) else user


def units(count: int) -> str:
    return "one" if count == 1 else str(count)


def on_its_way(customer: Customer) -> list[Order]:
    return [o for o in customer.orders if o.status in ["processing", "packed", "shipped"]]


def delivered(customer: Customer) -> list[Order]:
    return [order for order in customer.orders if order.status == "delivered"]


def kept_items(customer: Customer) -> list[Item]:
    return [item for o in delivered(customer) for item in o.items if item.status == "bought"]


def any_variant() -> Variant:
    return choose(choose(Product.all()).variants)


def subtotal(order: Order) -> Money:
    return sum([item.unit_price * item.quantity for item in order.items], Decimal(0))


def after_coupon(order: Order, amount: Money) -> Money:
    return amount if order.coupon is None else amount * (100 - order.coupon.percent) / 100


def refund_due(item: Item, reason: Reason) -> Money:
    paid = after_coupon(item.order, item.unit_price * item.quantity)
    if reason != "faulty" and item.variant.product.department == "electronics":
        return round(paid * (100 - KEPT_PERCENT) / 100, 2)
    return round(paid, 2)


def days_late(order: Order) -> int:
    return 0 if order.delivered is None else (order.delivered - order.promised).days


def late_credit_due(order: Order) -> Money:
    return Decimal(min(max(days_late(order), 1) * (5 if order.express else LATE_RATE), 25))


def check_open(order: Order) -> None:
    require(order.status != "cancelled", "That order is cancelled.")
    OWN_ORDERS.check(order.customer == caller())
    STILL_OPEN.check(
        order.status == "processing" or (order.status == "packed" and order.customer.tier == "gold")
    )


def check_quantity(variant: Variant, quantity: int) -> None:
    QUANTITY_LIMIT.check(
        quantity <= (2 if variant.product.department == "electronics" else MOST_UNITS)
    )


def check_destination(variant: Variant, address: Address) -> None:
    NO_ELECTRONICS_OVERSEAS.check(
        not address.overseas or variant.product.department != "electronics"
    )


def take_stock(variant: Variant, quantity: int) -> None:
    IN_STOCK.check(quantity <= variant.stock)
    # What is oversold goes on back order, which the shop does not track.
    variant.stock = max(variant.stock - quantity, 0)


def check_returnable(item: Item) -> None:
    order = item.order
    require(order.status == "delivered", "That order has not been delivered.")
    require(item.status == "bought", "That item has already been returned or exchanged.")
    OWN_ORDERS.check(order.customer == caller())
    RETURN_WINDOW.check(
        order.delivered is not None
        and (today() - order.delivered).days
        <= (60 if order.customer.tier == "gold" else RETURN_DAYS)
    )


def listing_total(listing: Listing, quantity: int) -> Money:
    goods = listing.price * quantity
    free = listing.free_from is not None and goods >= listing.free_from
    return goods if free else goods + listing.shipping


def kept_by_department(order: Order) -> dict[str, Money]:
    totals: dict[str, Money] = {}
    for item in order.items:
        if item.status != "returned":
            department = item.variant.product.department
            totals[department] = (
                totals.get(department, Decimal(0)) + item.unit_price * item.quantity
            )
    return totals


def cashback_due(voucher: Voucher, kept: dict[str, Money]) -> Money:
    spent = sum([kept[d] for d in kept if voucher.department in [None, d]], Decimal(0))
    return min(round(spent * voucher.percent / 100, 2), voucher.cap)


def points_earned(receipt: Receipt) -> int:
    times = 3 if receipt.department == "camping" else 2 if receipt.day.weekday() >= 5 else 1
    return min(int(receipt.amount - receipt.refunded) * times, RECEIPT_POINTS)


@tool
def find_customer(email: str) -> Customer:
    """Look up a customer by email address."""
    customers = Customer.where(email=email.strip().lower())
    require(len(customers) == 1, "No customer has that email address.")
    return customers[0]


@tool
def get_customer(customer: Customer) -> Customer:
    """Get a customer by id."""
    return customer


@tool
def list_addresses(customer: Customer) -> list[Address]:
    """List a customer's saved addresses."""
    return customer.addresses


@tool
def list_orders(customer: Customer) -> list[Order]:
    """List a customer's orders, without their items."""
    return customer.orders


@tool
def get_order(order: Order) -> Order:
    """Get an order by its id."""
    return order


@tool
def list_items(order: Order) -> list[Item]:
    """List the items of an order. Unit prices are before any coupon."""
    return order.items


@tool
def get_item(item: Item) -> Item:
    """Get an ordered item by its id."""
    return item


@tool
def list_products() -> list[Product]:
    """List the products, with the department of each and whether it is final sale."""
    return Product.all()


@tool
def list_variants(product: Product) -> list[Variant]:
    """List a product's colours and sizes, with today's price and stock."""
    return product.variants


@tool
def get_variant(variant: Variant) -> Variant:
    """Get a variant by its id."""
    return variant


@tool
def list_coupons() -> list[Coupon]:
    """List the coupons, current and expired."""
    return Coupon.all()


@tool
def list_reviews(item: Item) -> list[Review]:
    """List the customer's reviews of an ordered item."""
    return item.reviews


@tool
def list_gift_cards(customer: Customer) -> list[GiftCard]:
    """List the gift cards that a customer has bought."""
    return customer.gift_cards


@tool
def add_address(customer: Customer, label: str, street: str, city: str) -> Address:
    """Save a new domestic address.

    Args:
        label: The customer's name for it, such as "home".
        street: The house number and street.
    """
    require(all(part.strip() != "" for part in [label, street, city]), "A part is missing.")
    require(all(a.label.lower() != label.lower() for a in customer.addresses), "Label in use.")
    OWN_ORDERS.check(customer == caller())
    return Address(customer=customer, label=label, street=street, city=city)


@tool
def place_order(address: Address, variant: Variant, quantity: int) -> Order:
    """Start a new order for the address's customer, with one item. It is billed on dispatch."""
    require(quantity > 0, "The quantity must be positive.")
    OWN_ORDERS.check(address.customer == caller())
    check_quantity(variant, quantity)
    check_destination(variant, address)
    total = variant.price * quantity
    ORDER_CONSENT.consent(total if total > 100 else None)
    take_stock(variant, quantity)
    order = Order(customer=address.customer, address=address, placed=today(), promised=ago(-6))
    Item(order=order, variant=variant, quantity=quantity, unit_price=variant.price)
    return order


@tool
def add_item(order: Order, variant: Variant, quantity: int) -> Item:
    """Add a variant that an order does not yet have, at today's price."""
    require(quantity > 0, "The quantity must be positive.")
    require(all(i.variant != variant for i in order.items), "The order already has that variant.")
    check_open(order)
    check_quantity(variant, quantity)
    check_destination(variant, order.address)
    take_stock(variant, quantity)
    return Item(order=order, variant=variant, quantity=quantity, unit_price=variant.price)


@tool
def set_quantity(item: Item, quantity: int) -> Item:
    """Change how many units of an item are ordered. Only added units are taken from stock."""
    require(quantity > 0 and quantity != item.quantity, "Give a new, positive quantity.")
    check_open(item.order)
    check_quantity(item.variant, quantity)
    take_stock(item.variant, quantity - item.quantity)
    item.quantity = quantity
    return item


@tool
def change_address(order: Order, address: Address) -> Order:
    """Send an order to another saved address."""
    require(address != order.address, "The order already goes there.")
    check_open(order)
    OWN_ORDERS.check(address.customer == caller())
    for item in order.items:
        check_destination(item.variant, address)
    order.address = address
    return order


@tool
def apply_coupon(order: Order, coupon: Coupon) -> Order:
    """Apply a coupon to an order that has none."""
    require(order.coupon is None, "The order already has a coupon.")
    check_open(order)
    COUPON_IN_DATE.check(coupon.expires >= today())
    COUPON_MINIMUM.check(subtotal(order) >= coupon.minimum)
    order.coupon = coupon
    return order


@tool
def make_express(order: Order) -> Order:
    """Upgrade an order to express delivery: free for gold customers, else $12 of store credit."""
    require(not order.express, "The order is already express.")
    check_open(order)
    if order.customer.tier != "gold":
        CREDIT_COVERS.check(order.customer.credit >= EXPRESS_FEE)
        order.customer.credit -= EXPRESS_FEE
    order.express = True
    return order


@tool
def cancel_order(order: Order, reason: Note) -> Order:
    """Cancel an order and put its items back in stock. Nothing was billed, so no refund is due."""
    check_open(order)
    for item in order.items:
        item.variant.stock += item.quantity
    order.status = "cancelled"
    order.cancel_reason = reason
    return order


@tool
def return_item(item: Item, reason: Reason, refund: Money) -> Return:
    """Return all units of a delivered item, and add the refund to the store credit at once.

    Args:
        refund: What the policy says is due. The service does not work it out.
    """
    require(refund > 0, "The refund must be positive.")
    check_returnable(item)
    FINAL_SALE.check(reason == "faulty" or not item.variant.product.final_sale)
    item.status = "returned"
    item.order.customer.credit += refund
    return Return(item=item, reason=reason, refund=refund)


@tool
def exchange_item(item: Item, variant: Variant) -> Item:
    """Exchange all units of a delivered item for another variant of the same product."""
    require(
        variant != item.variant and variant.product == item.variant.product,
        "Give another variant of the same product.",
    )
    check_returnable(item)
    FINAL_SALE.check(not variant.product.final_sale)
    EXCHANGE_PRICE.check(variant.price <= item.unit_price + EXCHANGE_MARGIN)
    take_stock(variant, item.quantity)
    item.status = "exchanged"
    item.exchanged_for = variant
    return item


@tool
def credit_late_delivery(order: Order, amount: Money) -> Customer:
    """Give store credit for an order that was delivered late."""
    require(amount > 0 and order.status == "delivered", "Give a delivered order and an amount.")
    OWN_ORDERS.check(order.customer == caller())
    LATE_DELIVERY.check(
        days_late(order) >= 2 and order.late_credit == 0 and amount == late_credit_due(order)
    )
    order.late_credit += amount
    order.customer.credit += amount
    return order.customer


@tool
def report_missing(order: Order) -> Claim:
    """File a claim with the carrier for an order that shows as delivered, but never came."""
    require(order.status == "delivered", "That order does not show as delivered.")
    OWN_ORDERS.check(order.customer == caller())
    CLAIM_WINDOW.check(order.delivered is not None and order.delivered >= ago(30))
    order.status = "missing"
    return Claim(order=order)


@tool(news="The carrier has written to say that my claim has been decided, but not which way.")
def wait_for_carrier() -> None:
    """Wait for the carrier to decide the claims that have been filed."""
    for claim in Claim.where(decision="awaited"):
        claim.decision = "rejected" if Signature.where(order=claim.order) else "accepted"


@tool
def list_claims(order: Order) -> list[Claim]:
    """List the claims for a missing order, with the carrier's decision."""
    return Claim.where(order=order)


@tool
def settle_claim(claim: Claim, how: Literal["refunded", "sent_again"]) -> Claim:
    """Settle a decided claim: refund the order as store credit, or send it again for free."""
    require(claim.settled == "no", "That claim is settled.")
    OWN_ORDERS.check(claim.order.customer == caller())
    claim.settled = how
    if how == "refunded":
        claim.order.customer.credit += after_coupon(claim.order, subtotal(claim.order))
    return claim


@tool
def post_review(item: Item, stars: int, text: Note) -> Review:
    """Post the customer's review of a delivered item. It earns them 50 points."""
    require(1 <= stars <= 5, "Give from 1 to 5 stars.")
    require(item.order.status == "delivered", "That order has not been delivered.")
    require(len(item.reviews) == 0, "That item already has a review.")
    OWN_ORDERS.check(item.order.customer == caller())
    item.order.customer.points += 50
    return Review(item=item, stars=stars, text=text)


@tool
def redeem_points(customer: Customer, points: int) -> Customer:
    """Turn points into store credit, in blocks of 50 points worth $2 each."""
    require(points > 0 and points % 50 == 0, "Points are redeemed in blocks of 50.")
    require(points <= customer.points, "The customer does not have that many points.")
    OWN_ORDERS.check(customer == caller())
    customer.points -= points
    customer.credit += points // 50 * 2
    return customer


@tool
def join_gold(customer: Customer) -> Customer:
    """Make a customer gold, at once. This uses up 500 of their points."""
    require(customer.tier != "gold", "The customer is already gold.")
    OWN_ORDERS.check(customer == caller())
    GOLD_MEMBERSHIP.check(customer.points >= GOLD_POINTS)
    customer.points = max(customer.points - GOLD_POINTS, 0)
    customer.tier = "gold"
    return customer


@tool
def send_gift_card(buyer: Customer, recipient_email: str, amount: Money) -> GiftCard:
    """Email a gift card, paid for from the buyer's store credit."""
    require(amount > 0 and "@" in recipient_email, "Give a positive amount and an email address.")
    OWN_ORDERS.check(buyer == caller())
    GIFT_CARD_CAP.check(sum([card.amount for card in buyer.gift_cards], amount) <= GIFT_CARD_TOTAL)
    CREDIT_COVERS.check(buyer.credit >= amount)
    buyer.credit -= amount
    return GiftCard(buyer=buyer, recipient_email=recipient_email, amount=amount)


@tool
def list_listings(product: Product) -> list[Listing]:
    """List other sellers' marketplace listings of a product, with the day that each would come."""
    return Listing.where(product=product)


@tool
def buy_listing(listing: Listing, quantity: int, address: Address) -> Purchase:
    """Buy from a marketplace listing, for a domestic address. The seller bills the customer."""
    require(0 < quantity <= listing.stock, "Give a positive quantity that the seller has in stock.")
    require(not address.overseas, "Marketplace sellers do not ship overseas.")
    OWN_ORDERS.check(address.customer == caller())
    listing.stock -= quantity
    return Purchase(address=address, listing=listing, quantity=quantity)


@tool
def list_vouchers(customer: Customer) -> list[Voucher]:
    """List a customer's cashback vouchers, used and expired ones included."""
    return Voucher.where(customer=customer)


@tool
def pay_cashback(voucher: Voucher, order: Order, amount: Money) -> Voucher:
    """Use a cashback voucher on a delivered order, and add the amount to the store credit.

    Args:
        amount: What the policy says is due. The service does not work it out.
    """
    require(amount > 0 and order.status == "delivered", "Give a delivered order and an amount.")
    require(voucher.used_on is None and voucher.expires >= today(), "It is used or expired.")
    require(len(Voucher.where(used_on=order)) == 0, "That order has had a voucher.")
    OWN_ORDERS.check(voucher.customer == caller() and order.customer == caller())
    voucher.used_on = order
    voucher.paid = amount
    order.customer.credit += amount
    return voucher


@tool
def list_receipts(customer: Customer) -> list[Receipt]:
    """List a customer's receipts from the shop's own stores, with the points given for each."""
    return Receipt.where(customer=customer)


@tool
def raise_points(receipt: Receipt, points: int) -> Receipt:
    """Raise the points given for a store receipt. The customer gains the difference.

    Args:
        points: The receipt's new number of points. The service does not work it out.
    """
    require(points > receipt.points, "Give more points than the receipt has.")
    OWN_ORDERS.check(receipt.customer == caller())
    receipt.customer.points += points - receipt.points
    receipt.points = points
    return receipt


@tool
def list_restocks() -> list[Restock]:
    """List the restock requests that the buyers have in hand."""
    return Restock.all()


@tool
def request_restock(variant: Variant) -> Restock:
    """Ask the buyers for more of a variant. Its stock stays as it is until that comes."""
    return Restock(variant=variant)


@tool
def issue_label(item: Item, postage: Postage) -> Label:
    """Email the customer a prepaid label for sending an item back."""
    OWN_ORDERS.check(item.order.customer == caller())
    return Label(item=item, postage=postage)


@tool
def declare_item(item: Item) -> Declaration:
    """File a customs declaration for an ordered item, which covers any quantity of it."""
    OWN_ORDERS.check(item.order.customer == caller())
    return Declaration(item=item)


@request
def buy(user: Customer) -> None:
    variant = any_variant()
    quantity = choose([1, 1, 2, 2, 2, 3, 4, 5])
    address = choose(user.addresses)
    say(
        f"Place a new order for {variant}, quantity {quantity}, to {address}.",
        f"I'd like {variant} (quantity {quantity}) sent to {address}, as a new order.",
        f"Can you start a new order to {address}? I want {variant}, quantity {quantity}.",
    )
    place_order(address, variant, quantity)


@request
def buy_within_budget(user: Customer) -> None:
    variant = any_variant()
    quantity = choose([2, 3])
    address = choose(user.addresses)
    limit: Money = Decimal(int(variant.price * quantity / 10) * 10 + choose([-10, 0, 10, 30]))
    assume(limit >= 100 and variant.price * quantity > 100)
    say(
        f"Could I have {variant}, quantity {quantity}, in a new order to {address}?",
        f"Please start a new order to {address} for {variant}, quantity {quantity}.",
        f"I want {variant} (quantity {quantity}) as a new order, going to {address}.",
    )
    prefer(f"If the total is over {limit}, don't order anything.", at_most=limit)
    place_order(address, variant, quantity)


@request
def buy_cheapest(user: Customer) -> None:
    product = choose(Product.all())
    variant = choose(
        product.variants,
        mentions=lambda v: [
            Mention("the cheapest version in stock", when=v.stock > 0, least=v.price),
            Mention(f"the cheapest {v.size} one in stock", when=v.stock > 0, least=v.price),
        ],
    )
    address = choose(user.addresses)
    say(
        f"Start a new order to {address} for one {product}: {variant}.",
        f"I need one {product}, in a new order to {address}. Pick {variant}.",
        f"Please send one {product} to {address} as a new order. I'll take {variant}.",
    )
    place_order(address, variant, 1)


@request
def add_to_order(user: Customer) -> None:
    order = choose(on_its_way(whose(user)))
    variant = any_variant()
    quantity = choose([1, 1, 1, 2, 2, 3])
    say(
        f"Add {variant} to {order}, quantity {quantity}.",
        f"Could you put {variant} (quantity {quantity}) in with {order}?",
        f"I forgot something on {order}. Please add {variant}, quantity {quantity}.",
    )
    add_item(order, variant, quantity)


@request
def more_units(user: Customer) -> None:
    item = choose(choose(on_its_way(whose(user))).items)
    more = choose([1, 1, 2, 3])
    say(
        f"Increase the quantity of {item} by {units(more)}.",
        f"I need {units(more)} more of {item}. Please change the quantity.",
        f"Can you put the quantity of {item} up by {units(more)}?",
    )
    set_quantity(item, item.quantity + more)


@request
def redirect(user: Customer) -> None:
    order = choose(on_its_way(whose(user)))
    address = choose([address for address in user.addresses if address != order.address])
    say(
        f"Please send {order} to {address} instead.",
        f"Can you change the delivery of {order} to {address}?",
        f"I'd like {order} delivered to {address} instead.",
    )
    change_address(order, address)


@request
def redirect_all(user: Customer) -> None:
    address = choose(user.addresses)
    assume(len([order for order in on_its_way(user) if order.address != address]) > 1)
    say(
        f"Redirect to {address} every order of mine that is still to arrive and is addressed "
        "elsewhere. If some aren't allowed, just do the rest.",
        f"I want all my orders that are still to arrive to go to {address}. Change each one that "
        "doesn't already, skipping any that you can't.",
        f"Can you switch each order I'm still waiting for to {address}, where it isn't going "
        "there already? Do as many as you're allowed to.",
    )
    for order in on_its_way(user):
        if order.address != address:
            attempt(change_address, order, address)


@request
def save_address(user: Customer) -> None:
    label = choose(["studio", "cabin", "workshop"])
    street = f"{choose(range(2, 400))} {fake.last_name()} {choose(['Road', 'Lane', 'Avenue'])}"
    city = fake.city()
    say(
        f'Save a new address labelled "{label}": "{street}" in {city}.',
        f'Please add "{street}", in the city of {city}, to my addresses under the label "{label}".',
        f'Can you save another address, called "{label}"? The street is "{street}" and the '
        f"city is {city}.",
    )
    add_address(user, label, street, city)


@request
def use_coupon(user: Customer) -> None:
    order = choose(on_its_way(whose(user)))
    coupon = choose(Coupon.all())
    say(
        f"Apply {coupon} to {order}.",
        f"I forgot to enter {coupon} on {order}. Can you add it?",
        f"Could you use {coupon} on {order}?",
    )
    apply_coupon(order, coupon)


@request
def use_best_coupon(user: Customer) -> None:
    order = choose([order for order in on_its_way(user) if order.status == "processing"])
    say(
        f"Give {order} the biggest percentage off of all the coupons that it qualifies for.",
        f"Of the coupons that are valid for {order}, please apply the one that saves me most.",
        f"Find the coupon with the highest percentage that {order} is eligible for, and apply it.",
    )
    usable = [c for c in list_coupons() if c.expires >= today() and c.minimum <= subtotal(order)]
    if usable:
        apply_coupon(order, max(usable, key=lambda coupon: coupon.percent))


@request
def speed_up(user: Customer) -> None:
    order = choose(on_its_way(whose(user)))
    say(
        f"Upgrade {order} to express delivery.",
        f"I need {order} sooner. Can you make it express?",
        f"Please switch {order} to express.",
    )
    make_express(order)


@request
def cancel(user: Customer) -> None:
    order = choose(on_its_way(whose(user)))
    reason = choose(["the trip is off", "I found it cheaper", "I ordered by mistake"])
    say(
        f"Cancel {order}, because {reason}.",
        f"Please call off {order}: {reason}.",
        f"I no longer want {order}, as {reason}. Can you cancel it?",
    )
    cancel_order(order, reason)


@request
def express_or_cancel(user: Customer) -> None:
    order = choose([order for order in on_its_way(user) if not order.express])
    day = order.promised + timedelta(days=choose([-2, -1, 0, 0, 1, 3]))
    assume(day > today())
    say(
        f"Check the promised date of {order}. If it's later than {day}, cancel the order, and "
        "otherwise make it express.",
        f"If {order} is currently promised for {day} or earlier, upgrade it to express. If not, "
        "cancel it.",
        f"Cancel {order} if its promised date is after {day}. Otherwise keep it and switch it to "
        "express.",
    )
    if order.promised > day:
        cancel_order(order, "too late")
    else:
        make_express(order)


@request
def send_back(user: Customer) -> None:
    item = choose(kept_items(whose(user)))
    reason = choose(Reason)
    say(
        f"I'd like to return {item}, because {REASONS[reason]}.",
        f"Please take back {item} for a refund: {REASONS[reason]}.",
        f"Can I get a refund on {item}? I'm returning it as {REASONS[reason]}.",
    )
    return_item(item, reason, refund_due(item, reason))


@request
def send_back_order(user: Customer) -> None:
    order = choose([order for order in delivered(user) if len(order.items) > 1])
    assume(all(item.status == "bought" for item in order.items))
    say(
        f"Return all the items in {order}. Nothing is wrong with them, I just don't want them. If "
        "some aren't allowed, just do the rest.",
        f"I've changed my mind about everything in {order}. Please refund each item, skipping any "
        "that you can't.",
        f"I'd like to send back every item of {order}, simply because I don't want them. Do as "
        "many as you're allowed to.",
    )
    for item in order.items:
        attempt(return_item, item, "unwanted", refund_due(item, "unwanted"))


@request
def exchange(user: Customer) -> None:
    item = choose(kept_items(user))
    variant = choose(
        [other for other in item.variant.product.variants if other != item.variant],
        mentions=lambda v: [f"the {v.size} {v.colour} one", f"the {v.colour} one in {v.size}"],
    )
    say(
        f"Please exchange {item} for {variant}.",
        f"Can I swap {item} for {variant}?",
        f"I'd like to trade {item} for {variant}.",
    )
    exchange_item(item, variant)


@request
def exchange_or_return(user: Customer) -> None:
    item = choose(kept_items(user))
    variant = choose(
        [other for other in item.variant.product.variants if other.size != item.variant.size],
        mentions=lambda v: [f"the {v.size} {v.colour} one"],
    )
    say(
        f"Exchange {item} for {variant}. If you can't, return it as the wrong size.",
        f"I got the size wrong on {item}. Swap it for {variant} or, failing that, refund it.",
        f"Can you swap {item} for {variant}? If that's not allowed, refund it, as the size is "
        "wrong.",
    )
    if not attempt(exchange_item, item, variant):
        return_item(item, "wrong_size", refund_due(item, "wrong_size"))


@request
def late(user: Customer) -> None:
    order = choose([order for order in delivered(whose(user)) if days_late(order) > 0])
    say(
        f"I'd like the late-delivery credit for {order}.",
        f"Please give me whatever credit is due for the delay to {order}.",
        f"I waited too long for {order}. Can I have the store credit for that?",
    )
    credit_late_delivery(order, late_credit_due(order))


@request
def review(user: Customer) -> None:
    item = choose(kept_items(user))
    stars, verdict = choose(
        [(2, "Not as sturdy as it looks"), (3, "Does the job"), (4, "Good value"), (5, "Love it")]
    )
    say(
        f'Post a {stars}-star review of {item}, saying "{verdict}".',
        f'I\'d like to give {item} {stars} stars, with the comment "{verdict}".',
        f'Can you put up my review of {item}? Give it {stars} stars, with the words "{verdict}".',
    )
    post_review(item, stars, verdict)


@request
def claim_missing(user: Customer) -> None:
    order = choose([o for o in delivered(user) if all(i.status == "bought" for i in o.items)])
    say(
        f"I never got {order}, whatever the tracking says. Report it missing. If the carrier "
        "accepts the claim, refund me, and if they reject it, send the order again.",
        f"Please file a claim for {order}: it shows as delivered, but it never came. Once the "
        "carrier has decided, I'd like a refund if they accept, and the order re-sent if not.",
        f"The parcel for {order} is nowhere to be found. Can you claim for it with the carrier? "
        "Should they turn the claim down, send it again, and otherwise refund it.",
    )
    claim = report_missing(order)
    wait_for_carrier()
    settle_claim(claim, "refunded" if claim.decision == "accepted" else "sent_again")


@request
def claim_missing_for_refund(user: Customer) -> None:
    order = choose([o for o in delivered(user) if all(i.status == "bought" for i in o.items)])
    say(
        f"Report {order} as missing, and refund it if the carrier accepts the claim. If they "
        "don't, leave it there: I don't want it sent again.",
        f"I can't find the parcel for {order}. Please file a claim, and refund me if it is "
        "accepted. If it is rejected, do nothing more.",
        f"Could you claim for {order}, which never reached me? If the carrier accepts, I'll take "
        "the refund, and if not, just let it go.",
    )
    claim = report_missing(order)
    wait_for_carrier()
    if claim.decision == "accepted":
        settle_claim(claim, "refunded")


@request
def redeem(user: Customer) -> None:
    keep = choose([100, 150, 200, 300])
    say(
        f"Redeem as many of my points as you can while leaving me at least {keep}.",
        f"Please turn my points into store credit, as many as possible without going below {keep}.",
        f"I'd like to keep {keep} points or more, and cash in as many of the rest as I can.",
    )
    redeem_points(user, (user.points - keep) // 50 * 50)


@request
def go_gold(user: Customer) -> None:
    say(
        "Use my points to make me a gold customer.",
        "I'd like to join gold, please.",
        "Can you upgrade me to gold with my points?",
    )
    join_gold(user)


@request
def gift(user: Customer) -> None:
    amount: Money = Decimal(choose([20, 25, 30, 40, 50, 60, 75]))
    email = f"{fake.first_name()}.{fake.last_name()}@example.org".lower()
    say(
        f"Send a {amount} gift card to {email} from my store credit.",
        f"I'd like {email} to get a gift card for {amount}, paid with my credit.",
        f"Could you email a gift card worth {amount} to {email}? Use my store credit.",
    )
    send_gift_card(user, email, amount)


@request
def order_total(user: Customer) -> Money:
    """What the items of the order asked about cost after its coupon, to the nearest cent."""
    order = choose(on_its_way(user))
    say(
        f"What do the items in {order} come to, after any coupon?",
        f"Tell me the total of {order}, with any coupon taken off and delivery left out.",
        f"How much is {order} once any coupon is deducted, not counting delivery?",
    )
    return round(after_coupon(order, subtotal(order)), 2)


@request
def store_credit(user: Customer) -> Money:
    """The caller's store credit, at the point where they ask."""
    assume(user.credit > 0)
    say(
        "How much store credit do I have?",
        "Let me know my store credit balance.",
        "What does my store credit stand at?",
    )
    return user.credit


@request
def last_return_day(user: Customer) -> date:
    """The last day of the return window of the order asked about."""
    order = choose([o for o in delivered(user) if o.delivered and o.delivered >= ago(RETURN_DAYS)])
    say(
        f"What is the last day of the return window for {order}?",
        f"Until what date, inclusive, does the return window of {order} run?",
        f"On what date does the return window for {order} close? I mean the last day that still "
        "counts.",
    )
    return (order.delivered or today()) + timedelta(days=60 if user.tier == "gold" else RETURN_DAYS)


def restock_if_low(variant: Variant) -> None:
    if variant.stock < LOW_STOCK and all(asked.variant != variant for asked in list_restocks()):
        request_restock(variant)


@duty(RESTOCKING, after=[place_order, add_item, exchange_item])
def restock(variant: Variant) -> None:
    restock_if_low(variant)


@duty(RESTOCKING, after=set_quantity)
def restock_item(item: Item) -> None:
    restock_if_low(item.variant)


@duty(RETURN_LABELS, after=[return_item, exchange_item])
def send_label(item: Item) -> None:
    if item.variant.product.department == "electronics":
        issue_label(item, "battery")
    elif item.unit_price * item.quantity > TRACKED_ABOVE:
        issue_label(item, "tracked")


@duty(CUSTOMS, after=[place_order, change_address])
def declare_order(result: Order) -> None:
    for item in result.items if result.address.overseas else []:
        declare_item(item)


@duty(CUSTOMS, after=add_item)
def declare_added(result: Item) -> None:
    if result.order.address.overseas:
        declare_item(result)


def stock_marketplace(user: Customer, size: int) -> None:
    product = choose(Product.all())
    usual = int(product.variants[0].price)
    for _ in range(max(size, 4)):
        used = chance(20)
        Listing(
            product=product,
            seller=choose(SELLERS),
            condition="used" if used else "new",
            price=Decimal(usual - (4 if used else 0)) - Decimal(choose(range(16))) / 2,
            shipping=Decimal(choose([0, 4, 6, 9, 12, 15, 18])),
            free_from=Decimal(usual * choose([1, 2, 3]) // 5 * 5) if chance(40) else None,
            stock=choose([1, 2, 3, 5, 8, 14]),
            arrives=ago(-choose(range(2, 13))),
        )


@request(setup=stock_marketplace)
def buy_on_marketplace(user: Customer) -> None:
    product = choose(Listing.all()).product
    quantity, by = choose([2, 3]), ago(-choose([7, 9, 11]))
    address = choose([address for address in user.addresses if not address.overseas])
    say(
        f"I need a new {product} from the marketplace, quantity {quantity}, at {address} on or "
        f"before {by}. Buy them all from whichever one listing is cheapest with shipping.",
        f"Find the marketplace listing that can get the {product}, quantity {quantity} and not "
        f"used, to {address} no later than {by} for the lowest total, and buy from it.",
        f"We leave straight after {by}, so that's the last day for delivery to {address}. Get me "
        f"the {product}, quantity {quantity}, in new condition, from the single marketplace "
        "listing that costs least in all.",
        f"Could you shop the marketplace for the {product}? I want {quantity}, new, from one "
        f"listing, arriving at {address} on {by} or sooner, for as little as possible in total.",
        f"Which marketplace listing of the {product} is cheapest, delivery included, for "
        f"{quantity} new ones that come by {by} at the latest? Buy them there, for {address}.",
        f"Please buy the {product} on the marketplace, quantity {quantity}, for {address}. Nothing "
        f"used, nothing that arrives after {by}, one listing only, and the lowest total cost.",
    )
    listing = best(
        list_listings(product),
        when=lambda o: o.condition == "new" and o.stock >= quantity and o.arrives <= by,
        least=lambda o: listing_total(o, quantity),
    )
    buy_listing(listing, quantity, address)


def hand_out_vouchers(user: Customer, size: int) -> None:
    """The higher the percent, the lower the cap, so that neither alone shows the best."""
    for _ in range(max(size, 4)):
        percent = choose(range(5, 31))
        Voucher(
            customer=user,
            department=choose(Department) if chance(75) else None,
            percent=percent,
            cap=Decimal(choose(range(20, 91)) * (40 - percent) // 50) / 2,
            expires=ago(choose([20, 1, 0, -6, -15, -30, -30, -60])),
        )


@request(setup=hand_out_vouchers)
def use_best_voucher(user: Customer) -> None:
    assume(len(Voucher.where(customer=user)) > 0)
    order = choose([order for order in delivered(user) if len(order.items) > 1])
    say(
        f"I have a pile of cashback vouchers. Use the one that pays me most on {order}.",
        f"Which of my cashback vouchers would give the most back on {order}? Please use it there.",
        f"Please claim cashback on {order}, with whichever of my vouchers leaves me best off.",
        f"I can't work out my cashback vouchers. Pick the usable one that's worth most on {order}, "
        "and pay it out.",
        f"Get me as much cashback as one voucher can on {order}.",
        f"Before I forget, put a cashback voucher of mine on {order}: the one with the largest "
        "payout.",
    )
    kept = kept_by_department(order)
    voucher = best(
        list_vouchers(user),
        when=lambda v: v.used_on is None and v.expires >= today() and cashback_due(v, kept) > 0,
        most=lambda v: cashback_due(v, kept),
    )
    pay_cashback(voucher, order, cashback_due(voucher, kept))


def short_receipts(user: Customer, size: int) -> None:
    """Points that are short in four ways, among refunds, capped receipts and a few too many."""
    rows = max(size, 5)
    wrong = some(range(rows), 2, 3 + size // 15)
    for number in range(rows):
        amount = Decimal(choose(range(1200, 13000, 5))) / 100
        receipt = Receipt(
            customer=user,
            day=ago(1 + 2 * number + choose([0, 1])),
            department=choose(Department),
            amount=amount,
            refunded=Decimal(choose([5, 8, 10])) if chance(20) else Decimal(0),
            points=0,
        )
        if number not in wrong and chance(10):
            receipt.refunded = amount
        earned, plain = points_earned(receipt), int(amount - receipt.refunded)
        # None at all, no multiple, the weekend's for camping, and a refund taken off twice.
        slips = [0, plain, plain, 2 * plain, earned - int(receipt.refunded)]
        if number in wrong:
            receipt.points = choose([slip for slip in slips if 0 <= slip < earned])
        else:
            receipt.points = earned + (10 if chance(8) else 0)


@request(setup=short_receipts)
def review_points(user: Customer) -> None:
    assume(len(Receipt.where(customer=user)) > 0)
    say(
        "My points look low for what I've spent in your stores. Please review my store receipts, "
        "and put right any that were short.",
        "I think the tills have been giving me too few points. Can you check all my store receipts "
        "and correct them?",
        "Please go through my store receipts, and give me whatever points I'm still owed on them.",
        "A friend got more points than I did for the same things in store. Review my receipts and "
        "fix any shortfall.",
        "I can't make the points on my store receipts add up. Would you audit them, and raise the "
        "ones that are too low?",
        "Something is off with the points from my visits to your stores. Find each receipt that "
        "earned more than I got, and mend it.",
    )
    for receipt in faulty(list_receipts(user), when=lambda r: r.points < points_earned(r)):
        raise_points(receipt, points_earned(receipt))


def adjustable(user: Customer) -> list[Order]:
    return [o for o in user.orders if o.status == "processing" and not o.express and not o.coupon]


def second_thoughts(user: Customer, size: int) -> None:
    """An order with a quantity that can go down too, and often too little credit for express."""
    choose(choose(adjustable(user)).items).quantity = choose([1, 2])
    if chance(60):
        user.credit = Decimal(choose(range(0, 1200, 25))) / 100


def pay_for_express(order: Order) -> None:
    customer = order.customer
    points = 0
    while customer.tier != "gold" and customer.credit + points // 50 * 2 < EXPRESS_FEE:
        points += 50
    if points > 0:
        redeem_points(customer, points)
    make_express(order)


@request(setup=second_thoughts)
def rework_order(user: Customer) -> None:
    order = choose(adjustable(user))
    item = choose(order.items)
    quantity = choose([count for count in [1, 2, 3] if count != item.quantity])
    total = subtotal(order)
    low, high = sorted([total, total + (quantity - item.quantity) * item.unit_price])
    coupon = choose([c for c in Coupon.all() if c.expires >= today() and low < c.minimum <= high])
    say(
        f"Three things on {order}, in whatever order works: apply {coupon}, change the quantity of "
        f"its {item.variant.product} to {quantity}, and make it express. If my credit falls short, "
        "redeem the fewest points that will do.",
        f"I want {order} to have {coupon} on it, a quantity of {quantity} for the "
        f"{item.variant.product}, and express delivery. You pick the sequence. Turn points into "
        "credit only if you must, and no more than you must.",
        f"Can you sort out {order}? By the end {coupon} should be applied, its "
        f"{item.variant.product} should be at quantity {quantity}, and it should be express. Any "
        "sequence will do. Should that take more credit than I have, redeem just enough points.",
        f"Please add {coupon} to {order}, set its {item.variant.product} to quantity {quantity}, "
        "and upgrade it to express. Sequence those however you have to, and cover any lack of "
        "credit with as few of my points as possible.",
        f"For {order} I need {coupon}, the {item.variant.product} changed to quantity {quantity}, "
        "and express shipping. It doesn't matter which comes first. If a lack of credit blocks any "
        "of it, redeem the minimum of points.",
        f"I've had second thoughts about {order}. Use {coupon} on it, make the quantity of the "
        f"{item.variant.product} {quantity}, and switch it to express, in any sequence that's "
        "allowed. You may redeem points where the credit won't stretch, but only what it takes.",
    )
    in_any_order(
        lambda: apply_coupon(order, coupon),
        lambda: set_quantity(item, quantity),
        lambda: pay_for_express(order),
    )


@world
def populate(scale: int) -> None:
    products = [add_product(rank) for rank in range(len(RANGES))]
    # No two coupons take off the same percent, so every order has one best coupon.
    terms = [(5, 0, 40), (8, 50, 25), (10, 75, 0), (12, 40, -1), (15, 150, 12), (18, 100, -9)]
    coupons = [
        Coupon(
            code=f"{COUPONS[rank % len(COUPONS)]}{percent}",
            percent=percent,
            minimum=Decimal(minimum),
            expires=ago(-days),
        )
        for rank, (percent, minimum, days) in enumerate([*terms, (20, 250, 30), (7, 25, 60)])
    ]
    near = [RETURN_DAYS - 1, RETURN_DAYS, RETURN_DAYS + 1]
    for _ in range(150 * scale):
        first, last = fake.first_name(), fake.last_name()
        customer = Customer(
            name=f"{first} {last}",
            email=f"{first}.{last}{fake.unique.random_int(1, 999 * scale)}@example.com".lower(),
            tier="gold" if chance(25) else "regular",
            credit=Decimal(choose(range(0, 12000, 25))) / 100,
            points=choose([230, 380, 450, 470, 495, 500, 540, 620, 760, 910]),
        )
        addresses = [
            Address(customer=customer, label=label, street=street_name(), city=fake.city())
            for label in ["home", "work"]
        ]
        if chance(50):
            city = choose(["Lisbon", "Oslo", "Auckland", "Dublin"])
            Address(
                customer=customer, label="holiday", street=street_name(), city=city, overseas=True
            )
        if chance(35):
            amount = Decimal(choose([75, 100, 110, 125]))
            GiftCard(buyer=customer, recipient_email=fake.safe_email(), amount=amount)
        for days in sorted(some([3, 9, 16, 22, *near, 45, 60, 61], 2, 3), reverse=True):
            add_delivered(add_order(choose(addresses), days + 12, products, coupons), days)
        for days in sorted(some(range(1, 6), 2, 3), reverse=True):
            order = add_order(choose(addresses), days, products, coupons)
            if chance(25):
                order.status = "packed" if chance(70) else "shipped"
    for order in Order.where(status="delivered"):
        if chance(50):
            Signature(order=order)
    for variant in Variant.all():
        if variant.stock < LOW_STOCK and chance(30):
            Restock(variant=variant)


def street_name() -> str:
    return f"{choose(range(2, 400))} {fake.last_name()} Street"


def add_product(rank: int) -> Product:
    department, name, price = RANGES[rank]
    product = Product(name=name, department=department, final_sale=rank % 5 == 4)
    extras = shuffled([0, 1, 2, 4, 5, 7])
    for colour in some(COLOURS, 2, 2):
        for size in SIZES:
            Variant(
                product=product,
                colour=colour,
                size=size,
                price=price + extras.pop() + Decimal("0.95"),
                stock=choose([0, 1, 2, 4, 7, 9, 12, 15, 20, 26, 31, 40]),
            )
    return product


def add_order(address: Address, days: int, products: list[Product], coupons: list[Coupon]) -> Order:
    order = Order(
        customer=address.customer,
        address=address,
        placed=ago(days),
        promised=ago(days - 7),
        express=chance(20),
    )
    for product in some(products, 1, 2 if chance(70) else 3):
        variant = choose(product.variants)
        Item(order=order, variant=variant, quantity=choose([1, 1, 1, 2]), unit_price=variant.price)
    if chance(50 if days > 7 else 12):
        order.coupon = choose([c for c in coupons if c.minimum <= subtotal(order)])
    return order


def add_delivered(order: Order, days: int) -> None:
    order.status = "delivered"
    order.delivered = ago(days)
    order.promised = ago(days + choose([-1, 0, 0, 1, 2, 2, 3, 4, 6, 9]))
    if days_late(order) >= 2 and chance(12):
        order.late_credit = late_credit_due(order)
