"""A blueprint with fixed rows, so that tests can work out every expected value by hand."""

from tests.kit import blueprint

STORE = blueprint(
    '''
class Address(Record):
    street: str
    hint: Note = ""
    floor: int | None = None

    def valid(self) -> bool:
        return self.floor is None or self.floor < 100

class Customer(Entity, id="C-###"):
    email: str = field(unique=True, match="exact")
    phone: str = field(match="digits")
    address: Address
    credit: Money
    memo: Note = ""
    orders: list[Order] = back("customer")

    def valid(self) -> bool:
        return self.credit >= 0

class Card(Entity, id="G-###", owner="customer"):
    customer: Customer

class Shelf(Entity, id="S-#"):
    label: str

class Order(Entity, id="\\\\#W?###", owner="customer"):
    customer: Customer
    cards: list[Card]
    stops: list[str] = field(ordered=True)
    lines: list[Line] = back("order")

    def valid(self) -> bool:
        return len(self.lines) <= 2

class Line(Entity, id="L-###", owner="order.customer"):
    order: Order
    label: str

SERVICE = Service(name="store", now=datetime(2026, 3, 2, 9), user=Customer)
OWN = Rule("Serve only the caller.")
LIMIT = Rule("Give at most $50.")
FUNDS = Rule("Spend only what there is.", enforced=True)

@tool
def get(customer: Customer) -> Customer:
    """Get."""
    return customer

@tool
def update(
    customer: Customer, email: str | None = None, phone: str | None = None,
    address: Annotated[Address | None, Wire("to")] = None, memo: Note | None = None,
) -> Customer:
    """Update.

    Args:
        email: Where we
            write to.
    """
    customer.email = email or customer.email
    customer.phone = phone or customer.phone
    customer.address = address or customer.address
    customer.memo = memo or customer.memo
    return customer

@tool
def give(customer: Customer, amount: Money) -> Money:
    """Give."""
    OWN.check(customer == caller())
    LIMIT.check(amount <= 50)
    customer.credit += amount
    require(amount != 77, "Not 77.")
    return customer.credit

@tool
def spend(customer: Customer, amount: Money) -> None:
    """Spend."""
    FUNDS.check(customer.credit >= amount)
    customer.credit -= amount

@tool
def order(customer: Customer, cards: list[Card], stops: list[str]) -> Order:
    """Order."""
    made = Order(customer=customer, cards=cards, stops=stops)
    require("nowhere" not in stops, "No such stop.")
    return made

@tool
def add_line(order: Order, label: str) -> Line:
    """Add."""
    return Line(order=order, label=label)

@tool
def quote(order: Order) -> Line:
    """Add a line that quotes its order."""
    return Line(order=order, label=f"See {order.id}")

@tool
def add_card(customer: Customer) -> Card:
    """Add."""
    return Card(customer=customer)

@tool
def drop_card(card: Card) -> Card:
    """Drop."""
    delete(card)
    return card

@tool
def relabel(shelf: Shelf, label: str) -> None:
    """Relabel."""
    shelf.label = label

@tool
def list_orders(customer: Customer, since: date, at: datetime, count: int = 5) -> list[Order]:
    """List."""
    return customer.orders[:count]

@tool(ends=True)
def hand_over(summary: Note) -> str:
    """Hand over."""
    return "Done."

@request
def total(user: Customer) -> Money:
    """A total."""
    say("Total?")
    return user.credit

@request
def count(user: Customer) -> int:
    """A count."""
    say("Count?")
    return 1

@request
def which(user: Customer) -> list[Order]:
    """Some orders."""
    say("Which?")
    return user.orders

@world
def populate(scale: int) -> None:
    Shelf(id="S-1", label="top")
    for n in [1, 2]:
        customer = Customer(
            id=f"C-{n}", email=f"{n}@example.com", phone="555-0100", credit=20,
            address=Address("1 High St"),
        )
        Card(id=f"G-{n}a", customer=customer)
        Card(id=f"G-{n}b", customer=customer)
''',
    base="",
)
