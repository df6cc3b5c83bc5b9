"""Customer support for an online shop: orders, returns, exchanges and addresses."""

from __future__ import annotations

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from envgen.blueprint import (
    Entity,
    Mention,
    Money,
    Note,
    Record,
    Rule,
    Service,
    Wire,
    assume,
    attempt,
    back,
    caller,
    chance,
    choose,
    fake,
    field,
    request,
    require,
    say,
    some,
    tool,
    world,
)

Reason = Literal["no longer needed", "ordered by mistake"]
Transaction = Literal["payment", "refund"]
Status = Literal[
    "pending",
    "pending (item modified)",
    "processed",
    "delivered",
    "cancelled",
    "exchange requested",
    "return requested",
]

CITIES = [
    ("Albany", "NY", "122"),
    ("Boise", "ID", "837"),
    ("Dayton", "OH", "454"),
    ("Eugene", "OR", "974"),
    ("Madison", "WI", "537"),
    ("Santa Fe", "NM", "875"),
    ("Tampa", "FL", "336"),
    ("Tulsa", "OK", "741"),
]
STREETS = ["Alder Court", "Canal Street", "Foundry Lane", "Juniper Way", "Orchard Road"]


class Address(Record):
    address1: str = field(match="exact")
    address2: str = field(match="exact")
    city: str = field(match="exact")
    state: str = field(match="exact")
    country: str = field(match="exact")
    zip: str = field(match="exact")


class User(Entity, id="user_#######"):
    first_name: str
    last_name: str
    email: str = field(unique=True)
    address: Address
    payment_methods: list[PaymentMethod] = back("user")
    orders: list[Order] = back("user")

    def valid(self) -> bool:
        # The look-ups ignore case by asking the index for these spellings.
        return self.email == self.email.lower() and self.last_name == self.last_name.capitalize()

    def introductions(self) -> list[str | Mention]:
        return [
            f"My email is {self.email}.",
            f"This is {self.first_name} {self.last_name} ({self.email}).",
            f"I'm {self.first_name} {self.last_name}, in zip code {self.address.zip}.",
        ]


class PaymentMethod(Entity, id="method_#######", owner="user"):
    user: User
    source: Literal["credit_card", "gift_card", "paypal"]
    brand: str = ""
    last_four: str = ""
    balance: Money | None = field(default=None, description="What is left on a gift card.")

    def valid(self) -> bool:
        return (self.balance is not None) == (self.source == "gift_card")

    def mentions(self) -> list[str | Mention]:
        return [
            Mention("my gift card", when=self.source == "gift_card"),
            Mention("my PayPal account", when=self.source == "paypal"),
            Mention("my credit card", when=self.source == "credit_card"),
            Mention(f"my card ending in {self.last_four}", when=self.source == "credit_card"),
        ]


class Product(Entity, id="##########"):
    name: str = field(unique=True)
    variants: list[Item] = back("product")

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name}"]


class Item(Entity, id="##########"):
    """One variant of a product."""

    product: Product
    options: dict[str, str]
    available: bool
    price: Money

    def mentions(self) -> list[str | Mention]:
        return [f"item {self.id}"]


class Line(Record):
    """One piece in an order, as it was sold."""

    name: str
    product: Product
    item: Item
    price: Money
    options: dict[str, str]


class Shipment(Record):
    tracking_id: list[str]
    items: list[Item]


class Payment(Record):
    transaction_type: Transaction
    amount: Money
    payment_method: PaymentMethod


class Order(Entity, id="\\#W#######", owner="user"):
    user: User
    address: Address
    items: list[Line] = field(ordered=True)
    status: Status
    fulfillments: list[Shipment]
    payment_history: list[Payment] = field(ordered=True)
    cancel_reason: Reason | None = None
    exchange_items: Annotated[list[Item] | None, Wire("exchange_items")] = None
    exchange_new_items: Annotated[list[Item] | None, Wire("exchange_new_items")] = None
    exchange_payment_method: PaymentMethod | None = None
    exchange_price_difference: Money | None = None
    return_items: Annotated[list[Item] | None, Wire("return_items")] = None
    return_payment_method: PaymentMethod | None = None

    def valid(self) -> bool:
        return len(self.payment_history) > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"order {self.id}",
            Mention(f"my {contents(self)} order", when=stands_out(self)),
            f"my order addressed to {self.address.city}",
            Mention("my delivered order", when=self.status == "delivered"),
            Mention("my pending order", when=is_pending(self)),
            Mention(
                "my order with the most items",
                when=len(self.user.orders) > 1,
                most=len(self.items),
            ),
        ]


SERVICE = Service(name="retail", now=datetime(2024, 5, 15, 15), user=User)

OWN_ACCOUNT = Rule("Change no order or address of anyone but the caller.")
UNTOUCHED_ORDER = Rule(
    'An order can be cancelled, or have items changed, only while its status is exactly "pending". '
    "Items can be changed just once, so make all the changes to an order in one call.",
    enforced=True,
)
NOT_YET_SENT = Rule(
    'An order\'s address or payment method can be changed only while its status is "pending" or '
    '"pending (item modified)".',
    enforced=True,
)
DELIVERED_ORDER = Rule(
    'Items can be returned or exchanged only while their order\'s status is "delivered". An order '
    "gets one return or one exchange, so put all its items in one call.",
    enforced=True,
)
SAME_PRODUCT = Rule("An item can be replaced only by a variant of the same product.", enforced=True)
IN_STOCK = Rule("A replacement item must be available.", enforced=True)
GIFT_CARD_COVERS = Rule(
    "A gift card can be used only if its balance covers the whole charge: the order's payment, or "
    "what the new items cost more than the old ones.",
    enforced=True,
)
ONE_PAYMENT = Rule(
    "An order's payment method can be changed only while its history is a single payment, and only "
    "to a different method.",
    enforced=True,
)
REFUND_ROUTE = Rule(
    "A return is refunded to the method of the order's first payment or to a gift card, and to "
    "nothing else.",
    enforced=True,
)
ADDRESS_AS_GIVEN = Rule(
    "Enter each part of an address to the letter, as the user or the record has it."
)
HAND_OVER = Rule(
    "Transfer the user to a person if they want a cancelled order restored or a damaged item "
    "repaired, and in no other case. A transfer is not a refusal."
)


def contents(order: Order) -> list[str]:
    return sorted([line.name for line in order.items])


def stands_out(order: Order) -> bool:
    """Whether no other order of its user has all of its products."""
    others = [contents(other) for other in order.user.orders if other != order]
    return not any(all(name in names for name in contents(order)) for names in others)


def is_pending(order: Order) -> bool:
    return order.status in ["pending", "pending (item modified)"]


def first_method(order: Order) -> PaymentMethod:
    return order.payment_history[0].payment_method


def check_method(order: Order, method: PaymentMethod) -> None:
    require(method.user == order.user, "That payment method is not one of this order's user.")


def check_covers(method: PaymentMethod, charge: Money) -> None:
    GIFT_CARD_COVERS.check(method.balance is None or method.balance >= charge)


def check_held(order: Order, items: list[Item]) -> None:
    held = [line.item for line in order.items]
    for item in items:
        require(items.count(item) <= held.count(item), f"The order has too few of item {item.id}.")


def price_difference(order: Order, items: list[Item], new_items: list[Item]) -> Money:
    """Checks the replacements, and gives what they cost more."""
    check_held(order, items)
    require(len(items) == len(new_items), "Give one new item for each old one.")
    difference = Decimal(0)
    for old, new in zip(items, new_items, strict=False):
        line = order.items[[line.item for line in order.items].index(old)]
        SAME_PRODUCT.check(new.product == line.product)
        IN_STOCK.check(new.available)
        difference += new.price - line.price
    return difference


def book(order: Order, kind: Transaction, amount: Money, method: PaymentMethod) -> None:
    """Adds to the order's history. Only a gift card has a balance to move."""
    order.payment_history = order.payment_history + [Payment(kind, amount, method)]
    if method.balance is not None:
        method.balance += amount if kind == "refund" else -amount


def line_of(item: Item) -> Line:
    return Line(item.product.name, item.product, item, item.price, item.options)


@tool
def find_user_id_by_email(email: str) -> str:
    """Get the id of the user with an email address."""
    users = User.where(email=email.lower())
    require(len(users) > 0, "No user has that email address.")
    return users[0].id


@tool
def find_user_id_by_name_zip(first_name: str, last_name: str, zip: str) -> str:
    """Get the id of the user with a name and the zip code of their default address."""
    users = [
        user
        for user in User.where(last_name=last_name.lower().capitalize())
        if user.first_name.lower() == first_name.lower() and user.address.zip == zip
    ]
    require(len(users) > 0, "No user has that name and zip code.")
    return users[0].id


@tool
def get_user_details(user: User) -> dict[str, Any]:
    """Get a user's profile, payment methods and order ids."""
    return {
        "user": user,
        "payment_methods": user.payment_methods,
        "order_ids": [order.id for order in user.orders],
    }


@tool
def get_order_details(order: Order) -> Order:
    """Get an order's status, items, address, shipments and payments.

    Args:
        order: The order's id, with its leading #.
    """
    return order


@tool
def list_all_product_types() -> list[Product]:
    """List the id and name of every product."""
    return sorted(Product.all(), key=lambda product: product.name)


@tool
def get_product_details(product: Product) -> dict[str, Any]:
    """Get a product with all its variants. Products and their variants have different ids."""
    return {"product": product, "variants": product.variants}


@tool
def get_item_details(item: Item) -> Item:
    """Get one variant's options, price and availability."""
    return item


@tool
def cancel_pending_order(order: Order, reason: Reason) -> Order:
    """Cancel an order, and refund every entry of its payment history."""
    OWN_ACCOUNT.check(order.user == caller())
    UNTOUCHED_ORDER.check(order.status == "pending")
    for entry in order.payment_history:
        book(order, "refund", entry.amount, entry.payment_method)
    order.status = "cancelled"
    order.cancel_reason = reason
    return order


@tool
def modify_pending_order_address(
    order: Order, address1: str, address2: str, city: str, state: str, country: str, zip: str
) -> Order:
    """Change where an order goes.

    Args:
        address1: The house number and street.
        address2: The apartment or suite, or "".
    """
    OWN_ACCOUNT.check(order.user == caller())
    NOT_YET_SENT.check(is_pending(order))
    order.address = Address(address1, address2, city, state, country, zip)
    return order


@tool
def modify_pending_order_items(
    order: Order, items: list[Item], new_items: list[Item], payment_method: PaymentMethod
) -> Order:
    """Replace items of an order by other variants, and charge or refund the difference.

    Args:
        items: The items to replace; repeat an id for each piece.
        new_items: The replacement for each, in the same order.
    """
    OWN_ACCOUNT.check(order.user == caller())
    UNTOUCHED_ORDER.check(order.status == "pending")
    difference = price_difference(order, items, new_items)
    pairs = list(zip(items, new_items, strict=False))
    require(all(old != new for old, new in pairs), "A new item must differ from the old one.")
    check_method(order, payment_method)
    check_covers(payment_method, difference)
    book(order, "payment" if difference > 0 else "refund", abs(difference), payment_method)
    lines = list(order.items)
    for old, new in pairs:
        lines[[line.item for line in lines].index(old)] = line_of(new)
    order.items = lines
    order.status = "pending (item modified)"
    return order


@tool
def modify_pending_order_payment(order: Order, payment_method: PaymentMethod) -> Order:
    """Charge an order to another payment method, and refund the first one."""
    first = order.payment_history[0]
    OWN_ACCOUNT.check(order.user == caller())
    NOT_YET_SENT.check(is_pending(order))
    check_method(order, payment_method)
    ONE_PAYMENT.check(
        len(order.payment_history) == 1
        and first.transaction_type == "payment"
        and first.payment_method != payment_method
    )
    check_covers(payment_method, first.amount)
    book(order, "payment", first.amount, payment_method)
    book(order, "refund", first.amount, first.payment_method)
    return order


@tool
def modify_user_address(
    user: User, address1: str, address2: str, city: str, state: str, country: str, zip: str
) -> User:
    """Change a user's default address. Their orders keep theirs.

    Args:
        address1: The house number and street.
        address2: The apartment or suite, or "".
    """
    OWN_ACCOUNT.check(user == caller())
    user.address = Address(address1, address2, city, state, country, zip)
    return user


@tool
def return_delivered_order_items(
    order: Order, items: list[Item], payment_method: PaymentMethod
) -> Order:
    """Record that items will be sent back. No money moves until they arrive.

    Args:
        items: The items to return; repeat an id for each piece.
        payment_method: Where the refund will go.
    """
    OWN_ACCOUNT.check(order.user == caller())
    DELIVERED_ORDER.check(order.status == "delivered")
    check_method(order, payment_method)
    REFUND_ROUTE.check(
        payment_method.source == "gift_card" or payment_method == first_method(order)
    )
    check_held(order, items)
    order.status = "return requested"
    order.return_items = sorted(items, key=lambda item: item.id)
    order.return_payment_method = payment_method
    return order


@tool
def exchange_delivered_order_items(
    order: Order, items: list[Item], new_items: list[Item], payment_method: PaymentMethod
) -> Order:
    """Record that items will be exchanged for other variants. No money moves until they arrive.

    Args:
        items: The items to send back; repeat an id for each piece.
        new_items: The replacement for each, in the same order.
        payment_method: What will pay, or receive, the difference in price.
    """
    OWN_ACCOUNT.check(order.user == caller())
    DELIVERED_ORDER.check(order.status == "delivered")
    difference = price_difference(order, items, new_items)
    check_method(order, payment_method)
    check_covers(payment_method, difference)
    order.status = "exchange requested"
    order.exchange_items = sorted(items, key=lambda item: item.id)
    order.exchange_new_items = sorted(new_items, key=lambda item: item.id)
    order.exchange_payment_method = payment_method
    order.exchange_price_difference = difference
    return order


@tool(ends=True)
def transfer_to_human_agents(summary: Note) -> str:
    """Hand the conversation to a person, with a summary of what the user wants."""
    return "The user has been transferred."


def likely(user: User, status: str) -> list[Order]:
    """Mostly the orders with a status, since people do not always know it."""
    orders = [order for order in user.orders if order.status != "cancelled"]
    return orders if chance(15) else [order for order in orders if order.status == status]


def single_lines(order: Order) -> list[Line]:
    return [line for line in order.items if contents(order).count(line.name) == 1]


def pick_line(order: Order) -> Line:
    return choose(single_lines(order), mentions=lambda line: [f"the {line.name}"])


def differences(item: Item, line: Line) -> list[str]:
    return [f'{key} "{value}"' for key, value in item.options.items() if line.options[key] != value]


def pick_variant(line: Line) -> Item:
    new = choose(
        line.product.variants,
        mentions=lambda item: [
            f"the one with {differences(item, line)} but otherwise the same",
            Mention("the cheapest available one", when=item.available, least=item.price),
            Mention("the most expensive available one", when=item.available, most=item.price),
        ],
    )
    assume(new != line.item and (new.available or chance(20)))
    return new


def new_address() -> Address:
    city, state, area = choose(CITIES)
    street = f"{choose(range(10, 990))} {choose(STREETS)}"
    unit = f"{choose(['Apt', 'Suite', 'Unit'])} {choose(range(2, 90))}"
    return Address(street, unit, city, state, "USA", area + fake.numerify("##"))


def written(to: Address) -> str:
    return f"{to.address1}, {to.address2}, {to.city}, {to.state} {to.zip}, {to.country}"


def send_to(order: Order, to: Address) -> None:
    modify_pending_order_address(
        order, to.address1, to.address2, to.city, to.state, to.country, to.zip
    )


def move_to(user: User, to: Address) -> None:
    modify_user_address(user, to.address1, to.address2, to.city, to.state, to.country, to.zip)


@request
def cancel(user: User) -> None:
    order = choose(likely(user, "pending"))
    reason = choose(Reason)
    say(f"Please cancel {order}. The reason: {reason}.", f"Cancel {order} ({reason}).")
    cancel_pending_order(order, reason)


@request(alone=True)
def cancel_all(user: User) -> None:
    assume(len([order for order in user.orders if order.status == "pending"]) > 1)
    say("Cancel every order of mine that is still pending. I no longer need any of them.")
    for order in user.orders:
        if order.status == "pending":
            cancel_pending_order(order, "no longer needed")


@request
def cancel_or_return(user: User) -> None:
    order = choose([order for order in user.orders if order.status in ["pending", "delivered"]])
    say(
        f"I placed {order} by mistake, so cancel it. If you can't, return everything in it, with "
        "the refund going to the method I paid with."
    )
    if not attempt(cancel_pending_order, order, "ordered by mistake"):
        items = [line.item for line in order.items]
        return_delivered_order_items(order, items, first_method(order))


@request
def cancel_for_friend(user: User) -> None:
    order = choose(Order.where(status="pending"))
    assume(order.user != user)
    say(f"A friend of mine no longer needs {order}, and asked me to have it cancelled.")
    cancel_pending_order(order, "no longer needed")


@request
def redirect(user: User) -> None:
    order = choose(likely(user, "pending"))
    to = new_address()
    say(f"Send {order} to {written(to)} instead.", f"Can {order} go to {written(to)}?")
    send_to(order, to)


@request
def redirect_home(user: User) -> None:
    order = choose([order for order in likely(user, "pending") if order.address != user.address])
    say(f"Please have {order} sent to the default address on my account.")
    send_to(order, user.address)


@request
def move(user: User) -> None:
    to = new_address()
    say(f"Change my default address to {written(to)}, and leave my orders as they are.")
    move_to(user, to)


@request(alone=True)
def move_with_orders(user: User) -> None:
    assume(any(is_pending(order) for order in user.orders))
    to = new_address()
    say(f"I've moved to {written(to)}. Update my account, and all my pending orders too.")
    move_to(user, to)
    for order in user.orders:
        if is_pending(order):
            send_to(order, to)


@request
def move_to_order_address(user: User) -> None:
    order = choose([order for order in user.orders if order.address != user.address])
    say(f"Make the address on {order} my default address.")
    move_to(user, order.address)


@request
def change_payment(user: User) -> None:
    order = choose(likely(user, "pending"))
    method = choose(user.payment_methods)
    assume(method != first_method(order) or chance(10))
    say(f"Charge {order} to {method} instead.", f"I'd rather pay for {order} with {method}.")
    modify_pending_order_payment(order, method)


@request
def gift_card_or_cancel(user: User) -> None:
    order = choose([order for order in user.orders if order.status == "pending"])
    card = choose([method for method in user.payment_methods if method.source == "gift_card"])
    assume(card != first_method(order))
    say(f"Charge {order} to {card} instead. If you can't, cancel it as no longer needed.")
    if not attempt(modify_pending_order_payment, order, card):
        cancel_pending_order(order, "no longer needed")


@request
def change_item(user: User) -> None:
    order = choose(likely(user, "pending"))
    line = pick_line(order)
    new = pick_variant(line)
    method = choose(user.payment_methods)
    assume(order.status != "delivered")
    say(f"Before {order} ships, change {line} to {new}. Use {method} for the difference.")
    modify_pending_order_items(order, [line.item], [new], method)


@request
def change_two_items(user: User) -> None:
    order = choose([order for order in user.orders if order.status == "pending"])
    line, other = pick_line(order), pick_line(order)
    assume(line != other)
    new, other_new = pick_variant(line), pick_variant(other)
    say(
        f"In {order}, change {line} to {new}, and {other} to {other_new}: both or neither. Settle "
        "the difference with the method I first paid with."
    )
    modify_pending_order_items(
        order, [line.item, other.item], [new, other_new], first_method(order)
    )


@request
def exchange(user: User) -> None:
    order = choose(likely(user, "delivered"))
    line = pick_line(order)
    new = pick_variant(line)
    method = choose(user.payment_methods)
    assume(not is_pending(order))
    say(
        f"From {order}, I'd like to exchange {line} for {new}. Use {method} for the difference.",
        f"Exchange {line} in {order} for {new}, and settle up with {method}.",
    )
    exchange_delivered_order_items(order, [line.item], [new], method)


@request
def exchange_by_number(user: User) -> None:
    order = choose([order for order in user.orders if order.status == "delivered"])
    line = pick_line(order)
    new = choose((choose(Product.all()) if chance(25) else line.product).variants)
    assume(new != line.item and (new.available or chance(20)))
    say(f"Swap {line} in {order} for {new}. Settle up with the method I paid with.")
    exchange_delivered_order_items(order, [line.item], [new], first_method(order))


@request
def exchange_two(user: User) -> None:
    order = choose([order for order in user.orders if order.status == "delivered"])
    line, other = pick_line(order), pick_line(order)
    assume(line != other)
    new, other_new = pick_variant(line), pick_variant(other)
    method = choose(user.payment_methods)
    say(
        f"From {order}, exchange {line} for {new}, and {other} for {other_new}: both or neither. "
        f"Use {method} for the difference."
    )
    exchange_delivered_order_items(order, [line.item, other.item], [new, other_new], method)


@request
def return_some(user: User) -> None:
    order = choose(likely(user, "delivered"))
    lines = some(single_lines(order), 1, 3, mentions=lambda line: [f"the {line.name}"])
    method = choose(user.payment_methods)
    say(
        f"I want to return {lines} from {order}, with the refund going to {method}.",
        f"Take back {lines} from {order}, and refund {method}.",
    )
    return_delivered_order_items(order, [line.item for line in lines], method)


@request
def return_the_rest(user: User) -> None:
    order = choose(likely(user, "delivered"))
    kept = pick_line(order)
    assume(len(order.items) > 2)
    say(f"Return everything in {order} except {kept}. Refund the method I paid with.")
    items = [line.item for line in order.items if line.item != kept.item]
    return_delivered_order_items(order, items, first_method(order))


@request(alone=True)
def restore_order(user: User) -> None:
    order = choose([order for order in user.orders if order.status == "cancelled"])
    say(f"I shouldn't have cancelled {order}. Can you restore it?")
    transfer_to_human_agents("The user wants a cancelled order restored.")


@request(alone=True)
def repair(user: User) -> None:
    order = choose([order for order in user.orders if order.status == "delivered"])
    line = pick_line(order)
    say(f"In {order}, {line} arrived damaged. I want it repaired, not returned or exchanged.")
    transfer_to_human_agents("The user wants a damaged item repaired.")


@request
def gift_card_balance(user: User) -> Money:
    """What is left on the caller's gift card."""
    card = choose([method for method in user.payment_methods if method.source == "gift_card"])
    say(f"How much is left on {card}?", f"What is the balance of {card}?")
    return card.balance or Decimal(0)


@request
def order_total(user: User) -> Money:
    """The sum of the prices of the items in the order that was asked about."""
    order = choose([order for order in user.orders if len(order.items) > 1])
    say(f"What do the items in {order} add up to?")
    return sum([line.price for line in order.items], Decimal(0))


@request
def tracking_number(user: User) -> str:
    """The tracking id of the order that was asked about."""
    order = choose([order for order in user.orders if len(order.fulfillments) == 1])
    assume(len(order.fulfillments[0].tracking_id) == 1)
    say(f"What is the tracking number of {order}?")
    return order.fulfillments[0].tracking_id[0]


@request
def variants_available(user: User) -> int:
    """How many variants of the product that was asked about are available."""
    product = choose(Product.all())
    say(f"How many versions of {product} are available right now?")
    return len([item for item in product.variants if item.available])


@request
def lowest_price(user: User) -> Money:
    """The lowest price among the available variants of the product that was asked about."""
    product = choose(Product.all())
    assume(any(item.available for item in product.variants))
    say(f"What does the cheapest available version of {product} cost?")
    return min([item.price for item in product.variants if item.available])


@world
def populate(scale: int) -> None:
    """A stand-in for the benchmark's database, so that the blueprint also runs by itself."""
    for name in ["Apron", "Blanket", "Cushion", "Doormat", "Hammock", "Rucksack", "Towel"]:
        product = Product(name=name)
        for colour in ["grey", "olive", "rust"]:
            for size in ["small", "large"]:
                Item(
                    product=product,
                    options={"color": colour, "size": size},
                    available=chance(70),
                    price=Decimal(choose(range(1500, 9000))) / 100,
                )
    for _ in range(100 * scale):
        first, last = fake.first_name(), fake.last_name().capitalize()
        email = f"{first}.{last}{fake.unique.random_int(1, 999 * scale)}@example.com".lower()
        user = User(first_name=first, last_name=last, email=email, address=new_address())
        PaymentMethod(
            user=user, source="credit_card", brand="visa", last_four=fake.numerify("####")
        )
        if chance(50):
            PaymentMethod(user=user, source="paypal")
        if chance(60):
            PaymentMethod(user=user, source="gift_card", balance=Decimal(choose(range(200))))
        for _ in range(choose([2, 3, 4])):
            add_order(user)


def add_order(user: User) -> None:
    lines = [line_of(choose(product.variants)) for product in some(Product.all(), 1, 4)]
    total = sum([line.price for line in lines], Decimal(0))
    order = Order(
        user=user,
        address=user.address if chance(70) else new_address(),
        items=lines,
        status=choose(["pending", "pending", "delivered", "delivered", "processed", "cancelled"]),
        fulfillments=[],
        payment_history=[Payment("payment", total, choose(user.payment_methods))],
    )
    if order.status == "cancelled":
        book(order, "refund", total, first_method(order))
    elif order.status != "pending":
        order.fulfillments = [Shipment([fake.numerify("%###########")], [x.item for x in lines])]
