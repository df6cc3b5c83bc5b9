"""The telephone desk of a retail bank: accounts, payments, cards, disputes and loans."""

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
    some,
    tool,
    varies,
    world,
)

Problem = Literal["not_recognised", "overcharged", "never_delivered"]
Purpose = Literal["car", "kitchen", "study"]
Category = Literal["groceries", "travel", "dining", "fuel", "clothes", "cash advance"]

PROBLEMS = {
    "not_recognised": "I don't recognise it",
    "overcharged": "they charged me more than the price",
    "never_delivered": "what I paid for was never delivered",
}
CHECKING_NAMES = ["Everyday", "Bills", "Household"]
SAVINGS_NAMES = ["Holiday", "Rainy Day", "House Deposit"]
OLD_NAMES = ["Student", "Old Flat", "Side Business"]
SPENDING: list[Category] = ["groceries", "travel", "dining", "fuel", "clothes"]
CARD_STYLES = ["Classic", "Select", "Rewards", "Signature", "Platinum", "Horizon"]
INCOME_FLOORS = [2000, 2400, 3200, 4400, 6000]
TRADES = ["Insurance", "Storage", "Cleaning", "Tuition", "Garage", "Trust"]
BILLERS = ["City Water", "City Power", "Northside Gym", "Oak Lettings", "Oak Nursery", "Brightnet"]
MERCHANTS = [
    "Corner Market",
    "Fuel Stop",
    "Gadget Barn",
    "Skyway Air",
    "Page Turners",
    "Homeware Hub",
]


class Customer(Entity, id="CIF-######"):
    name: str
    email: str = field(unique=True)
    date_of_birth: date
    tier: Literal["standard", "premier"] = field(label="I'm a {value} customer")
    monthly_income: Money
    paid_today: Money = field(
        description="The total sent to payees so far today.",
        label="I've sent {value} in payments so far today",
    )
    fee_refunds: int = field(description="How many fees have been refunded this year.")
    accounts: list[Account] = back("customer")
    payees: list[Payee] = back("customer")
    loans: list[Loan] = back("customer")
    credit_cards: list[CreditCard] = back("customer")

    def valid(self) -> bool:
        sent = [p.amount for a in self.accounts for p in a.payments if p.day == today()]
        refunded = [c for a in self.accounts for c in Charge.where(account=a, status="refunded")]
        return self.paid_today == sum(sent) and self.fee_refunds == len(refunded)

    def introductions(self) -> list[str | Mention]:
        return [
            f"My name is {self.name}, and I bank with you as {self.email}.",
            f"My registered email is {self.email}.",
            f"It's {self.name} here, {self.email}.",
        ]


class Account(Entity, id="ACC-########", owner="customer"):
    customer: Customer
    nickname: str
    kind: Literal["checking", "savings"] = field(label="{row} is a {value} account")
    balance: Money
    overdraft: Money = field(default=Decimal(0), description="How far below zero it may go.")
    debits_this_month: int = field(
        default=0, description="Counted for savings accounts only.", label="debit count this month"
    )
    closed: bool = False
    cards: list[Card] = back("account")
    charges: list[Charge] = back("account")
    payments: list[Payment] = back("account")
    standing_orders: list[StandingOrder] = back("account")

    def valid(self) -> bool:
        return self.overdraft >= 0 and (not self.closed or self.balance == 0)

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.nickname} account", f"my {self.kind} account", f"account {self.id}"]


class Card(Entity, id="CRD-#######", owner="account.customer"):
    account: Account
    last_digits: str
    daily_limit: Money
    status: Literal["active", "frozen", "replaced"] = "active"
    frozen_by: Literal["customer", "bank"] | None = None

    def valid(self) -> bool:
        return self.daily_limit > 0 and (self.status == "frozen") == (self.frozen_by is not None)

    def mentions(self) -> list[str | Mention]:
        return [
            f"my card ending in {self.last_digits}",
            f"the card on {self.account}",
            f"card {self.id}",
        ]


class Charge(Entity, id="CHG-########", owner="account.customer"):
    account: Account
    kind: Literal["purchase", "fee"]
    label: str
    amount: Money
    day: date = field(label="date")
    status: Literal["pending", "posted", "disputed", "refunded"] = field(
        default="posted", label="{row} is showing as {value}"
    )

    def valid(self) -> bool:
        return (
            self.amount > 0
            and self.day <= today()
            and (self.status != "pending" or (self.kind == "purchase" and self.day > ago(7)))
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.label} {self.kind} of {self.day}",
            f"the {self.amount} {self.kind} on {self.account}",
            Mention(f"my most recent {self.label} {self.kind}", most=self.day),
            f"charge {self.id}",
        ]


class Dispute(Entity, id="DSP-######", owner="charge.account.customer"):
    charge: Charge
    problem: Problem


class Payee(Entity, id="PYE-#######", owner="customer"):
    customer: Customer
    name: str
    account_number: str = field(match="digits")
    added: datetime

    def valid(self) -> bool:
        return self.added <= now()

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", Mention("my newest payee", most=self.added)]


class Payment(Entity, id="PAY-########", owner="account.customer"):
    account: Account
    payee: Payee
    amount: Money
    day: date


class StandingOrder(Entity, id="STO-#######", owner="account.customer"):
    account: Account
    payee: Payee
    amount: Money = field(description="Paid every month.")
    next_payment: date = field(label="{row} next goes out on {value}")
    active: bool = True

    def valid(self) -> bool:
        return self.amount > 0 and self.next_payment >= today()

    def mentions(self) -> list[str | Mention]:
        return [
            f"my standing order to {self.payee}",
            Mention("my largest active standing order", when=self.active, most=self.amount),
            f"standing order {self.id}",
        ]


class Loan(Entity, id="LON-######", owner="customer"):
    customer: Customer
    purpose: Purpose
    principal: Money = field(description="What was borrowed.", label="{row} was for {value}")
    outstanding: Money = field(label="I still owe {value} on {row}")
    overpaid: Money = field(
        description="Overpayments so far this year.",
        label="I've overpaid {value} on {row} so far this year",
    )
    opened: date

    def valid(self) -> bool:
        return (
            0 <= self.outstanding <= self.principal
            and self.overpaid >= 0
            and self.opened <= today()
        )

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.purpose} loan", f"loan {self.id}"]


class CardProduct(Entity, id="PRD-######"):
    """A kind of credit card."""

    name: str
    annual_fee: Money
    base_percent: int
    bonus_category: Category
    bonus_percent: int
    bonus_cap: int = field(description="The dollars a month that earn the bonus.")
    min_income: Money = field(label="{row} needs a monthly income of {value}")

    def mentions(self) -> list[str | Mention]:
        return [f"your {self.name} credit card"]


class CreditCard(Entity, id="CCD-#######", owner="customer"):
    customer: Customer
    product: CardProduct
    transactions: list[Transaction] = back("card")

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.product.name} credit card", f"credit card {self.id}"]


class Transaction(Entity, id="TXN-########", owner="card.customer"):
    card: CreditCard
    made: datetime
    category: Category
    amount: Money
    returned: bool
    cashback: Money

    def valid(self) -> bool:
        return self.amount > 0 and self.cashback >= 0 and self.made <= now()


class PayeeNotice(Entity, id="NTC-######", owner="order.account.customer"):
    order: StandingOrder


class PaymentAlert(Entity, id="ALR-######", owner="payment.account.customer"):
    payment: Payment


SERVICE = Service(name="bank", now=datetime(2026, 3, 2, 9), user=Customer)

NEW_PAYEE_HOURS = varies(72, 48, 96)
NEW_PAYEE_CAP = varies(200, 150, 250)
CARD_CAP = varies(1500, 1250, 1750)
DISPUTE_DAYS = varies(60, 45, 50)
FEE_DAYS = varies(30, 21, 28)
PAYOFF_PERCENT = varies(2, 1, 3)
PREMIER_TOTAL = varies(8000, 7000, 9000)
PAYEE_NOTICE_DAYS = varies(14, 12, 20)
ALERT_FROM = varies(450, 400, 500)


VERIFY_CALLER = Rule(
    "Before you change anything, or tell a caller anything from a customer's records, ask for "
    "their date of birth and check it against the record. If it does not match, do nothing for "
    "them, and never say what the record holds.",
    verifies="date_of_birth",
)
OWN_ACCOUNTS = Rule("Use or change nothing that belongs to anyone but the caller.")
FUNDS = Rule(
    "A transfer, payment or loan repayment may be taken from an account only if its balance plus "
    "its overdraft covers it."
)
SAVINGS_DEBITS = Rule(
    "No transfer, payment or loan repayment may be taken from a savings account that has already "
    "had 3 or more debits this month. Premier customers are exempt."
)
DAILY_PAYMENTS = Rule(
    "A customer's payments to payees may total at most $1,000 a day, or $2,500 for premier "
    "customers. Transfers, loan repayments and standing orders do not count."
)
NEW_PAYEE = Rule(
    f"A payee added less than {NEW_PAYEE_HOURS} hours ago may be sent at most ${NEW_PAYEE_CAP} in "
    "a payment. Never split a payment to get round this. Standing orders are not affected."
)
ORDER_NOTICE = Rule(
    "A standing order can be changed or cancelled only if its next payment is at least 3 days "
    "away, and a new one must start at least 3 days from today."
)
CARD_LIMIT = Rule(
    f"A card's daily limit may be at most ${CARD_CAP:,}, or $3,000 for premier customers."
)
BANK_FREEZE = Rule("A card that the bank froze may not be unfrozen.")
DISPUTE_WINDOW = Rule(f"A purchase can be disputed at most {DISPUTE_DAYS} days after its date.")
POSTED_ONLY = Rule("A purchase that is still pending cannot be disputed.")
LARGE_DISPUTES = Rule(
    "When the caller disputes a purchase of theirs for more than $500, whatever its date or "
    "status, record nothing and transfer them to the fraud team. That is not a refusal."
)
FEE_AGE = Rule(f"A fee can be refunded at most {FEE_DAYS} days after its date.")
FEE_ALLOWANCE = Rule("A customer may have 2 fees refunded a year, or 4 if premier.")
OVERDRAFT_SIZE = Rule("An overdraft may be set to at most 25% of the customer's monthly income.")
OVERPAYMENT = Rule(
    "Overpayments on a loan may total at most 10% of its principal in a year. Paying it off in "
    "full is not an overpayment."
)
PAYOFF_CONSENT = Rule(
    "Before you pay off a loan, tell the customer the whole cost and wait for them to agree.",
    figure="the whole cost",
)
PAYOFF_AMOUNT = Rule(
    f"Paying off a loan costs what is outstanding plus a fee of {PAYOFF_PERCENT}% of that, to the "
    "nearest cent. There is no fee once the loan has been open for 730 days or more."
)
PREMIER_BALANCE = Rule(
    "A customer may become premier only if the balances of all their accounts total at least "
    f"${PREMIER_TOTAL:,}, or their monthly income is at least $6,000."
)
CLOSING = Rule(
    "An account may be closed only if it has no active standing order and is not below zero."
)
WINDING_UP = Rule(
    "When a customer tells you to do whatever it takes to close an account, first cancel its "
    "active standing orders, without setting them up elsewhere. If it is then below zero, transfer "
    "exactly the shortfall from their savings account with the highest balance."
)
CREDIT_INCOME = Rule(
    "A credit card may be opened only for a customer whose monthly income is at least its "
    "product's min_income."
)
CREDIT_FEES = Rule("Premier customers pay half of a credit card's annual fee.")
CASHBACK = Rule(
    "A credit card transaction earns cashback on its whole dollars, ignoring the cents. In each "
    "calendar month, the card's first bonus_cap dollars in its product's bonus_category, in order "
    "of time, earn bonus_percent. All other dollars earn base_percent, so a transaction that "
    "crosses the cap is split. A cash advance or a returned transaction earns nothing, and uses "
    "none of the cap."
)
CASHBACK_ERRORS = Rule(
    "When a customer queries a credit card's cashback, set each of its transactions that shows too "
    "little or too much to exactly what it earns."
)
PAYEE_NOTICE = Rule(
    "Whenever you cancel a standing order whose next payment is at most "
    f"{PAYEE_NOTICE_DAYS} days from today, send its payee one notice about it."
)
PAYMENT_ALERT = Rule(
    f"Whenever you send a payee a one-off payment of ${ALERT_FROM} or more, send the customer one "
    "alert about that payment."
)
SUSPECT_CARDS = Rule(
    "Whenever you open a dispute over a purchase that the customer does not recognise, freeze each "
    "active card on the account that it was charged to."
)
CLOSED_CARDS = Rule("Whenever you close an account, freeze each active card on it.")


def today() -> date:
    return now().date()


def ago(days: int) -> date:
    return today() - timedelta(days=days)


def whose(user: Customer) -> Customer:
    """Mostly the user; now and then somebody else, whose rows are then given by id."""
    return choose(Customer.all()) if chance(8) else user


def checking(customer: Customer) -> list[Account]:
    return [account for account in customer.accounts if account.kind == "checking"]


def savings(customer: Customer) -> list[Account]:
    return [account for account in customer.accounts if account.kind == "savings"]


def cards_of(customer: Customer) -> list[Card]:
    return [card for account in customer.accounts for card in account.cards]


def charges_of(customer: Customer, kind: str) -> list[Charge]:
    return [c for account in customer.accounts for c in account.charges if c.kind == kind]


def orders_of(customer: Customer) -> list[StandingOrder]:
    return [o for account in customer.accounts for o in account.standing_orders if o.active]


def total_balance(customer: Customer) -> Money:
    return sum([account.balance for account in customer.accounts], Decimal(0))


def daily_allowance(customer: Customer) -> int:
    return 2500 if customer.tier == "premier" else 1000


def payoff_amount(loan: Loan) -> Money:
    if (today() - loan.opened).days >= 730:
        return loan.outstanding
    return round(loan.outstanding * (100 + PAYOFF_PERCENT) / 100, 2)


def earned(product: CardProduct, dollars: int, room: int) -> Money:
    """The cashback on some spending, of which at most `room` dollars earn the bonus."""
    bonus = min(dollars, room)
    return Decimal(bonus * product.bonus_percent + (dollars - bonus) * product.base_percent) / 100


def cashback_due(card: CreditCard) -> dict[str, Money]:
    """What each of a card's transactions earns, by its id."""
    product = card.product
    due: dict[str, Money] = {}
    left: dict[str, int] = {}
    for each in sorted(card.transactions, key=lambda each: each.made):
        dollars = 0 if each.returned or each.category == "cash advance" else int(each.amount)
        room = 0
        if each.category == product.bonus_category:
            month = each.made.strftime("%Y-%m")
            room = left.get(month, product.bonus_cap)
            left[month] = max(room - dollars, 0)
        due[each.id] = earned(product, dollars, room)
    return due


def yearly_gain(product: CardProduct, customer: Customer, monthly: dict[Category, Money]) -> Money:
    gain = -product.annual_fee / (2 if customer.tier == "premier" else 1)
    for category, amount in monthly.items():
        room = product.bonus_cap if category == product.bonus_category else 0
        gain += 12 * earned(product, int(amount), room)
    return gain


def products_of(customer: Customer) -> list[CardProduct]:
    return [card.product for card in customer.credit_cards]


def settled_payees(customer: Customer) -> list[Payee]:
    return [payee for payee in customer.payees if payee.added.date() < ago(7)]


def require_open(account: Account) -> None:
    require(not account.closed, f"Account {account.id} is closed.")


def debit(account: Account, amount: Money) -> None:
    FUNDS.check(account.balance + account.overdraft >= amount)
    SAVINGS_DEBITS.check(
        account.kind != "savings"
        or account.customer.tier == "premier"
        or account.debits_this_month < 3
    )
    account.balance -= amount
    if account.kind == "savings":
        account.debits_this_month += 1


def check_order(order: StandingOrder) -> None:
    require(order.active, "That standing order is cancelled.")
    OWN_ACCOUNTS.check(order.account.customer == caller())
    ORDER_NOTICE.check((order.next_payment - today()).days >= 3)


@tool
def find_customer(email: str) -> Customer:
    """Look up a customer by email address."""
    customers = Customer.where(email=email.strip().lower())
    require(len(customers) == 1, "No customer has that email address.")
    return customers[0]


@tool
def get_customer(customer: Customer) -> Customer:
    """Get a customer by id, with what they have paid to payees today and this year's refunds."""
    return customer


@tool
def list_accounts(customer: Customer) -> list[Account]:
    """List a customer's accounts."""
    return customer.accounts


@tool
def get_account(account: Account) -> Account:
    """Get an account by its id."""
    return account


@tool
def list_cards(customer: Customer) -> list[Card]:
    """List the cards on all of a customer's accounts."""
    return cards_of(customer)


@tool
def get_card(card: Card) -> Card:
    """Get a card by its id."""
    return card


@tool
def list_charges(account: Account) -> list[Charge]:
    """List the card purchases and bank fees on an account."""
    return account.charges


@tool
def get_charge(charge: Charge) -> Charge:
    """Get a purchase or fee by its id."""
    return charge


@tool
def list_payees(customer: Customer) -> list[Payee]:
    """List the people and companies that a customer can pay."""
    return customer.payees


@tool
def list_payments(customer: Customer) -> list[Payment]:
    """List the one-off payments that a customer has made to payees, from any account."""
    return [payment for account in customer.accounts for payment in account.payments]


@tool
def list_standing_orders(customer: Customer) -> list[StandingOrder]:
    """List a customer's monthly standing orders, active and cancelled."""
    return [order for account in customer.accounts for order in account.standing_orders]


@tool
def get_standing_order(order: StandingOrder) -> StandingOrder:
    """Get a standing order by its id."""
    return order


@tool
def list_loans(customer: Customer) -> list[Loan]:
    """List a customer's loans, each with its overpayments so far this year."""
    return customer.loans


@tool
def get_loan(loan: Loan) -> Loan:
    """Get a loan by its id."""
    return loan


@tool
def list_card_products() -> list[CardProduct]:
    """List the kinds of credit card, with their terms."""
    return CardProduct.all()


@tool
def get_card_product(product: CardProduct) -> CardProduct:
    """Get the terms of a kind of credit card by its id."""
    return product


@tool
def list_credit_cards(customer: Customer) -> list[CreditCard]:
    """List a customer's credit cards, which are apart from their accounts and those cards."""
    return customer.credit_cards


@tool
def list_transactions(card: CreditCard) -> list[Transaction]:
    """List a credit card's transactions, each with the cashback that it was given."""
    return card.transactions


@tool
def transfer(source: Account, target: Account, amount: Money) -> list[Account]:
    """Move money between two accounts of one customer."""
    require(amount > 0 and source != target, "Give a positive amount and two different accounts.")
    require_open(source)
    require_open(target)
    OWN_ACCOUNTS.check(source.customer == caller() and target.customer == caller())
    debit(source, amount)
    target.balance += amount
    return [source, target]


@tool
def add_payee(customer: Customer, name: str, account_number: str) -> Payee:
    """Add a payee to a customer's list."""
    require(name.strip() != "", "The payee needs a name.")
    require(len(account_number) == 8 and account_number.isdigit(), "Give an 8-digit number.")
    require(
        all(payee.account_number != account_number for payee in customer.payees),
        "A payee with that account number is already on the list.",
    )
    OWN_ACCOUNTS.check(customer == caller())
    return Payee(customer=customer, name=name, account_number=account_number, added=now())


@tool
def pay(account: Account, payee: Payee, amount: Money) -> Payment:
    """Send a one-off payment to a payee now."""
    require(amount > 0, "The amount must be positive.")
    require_open(account)
    customer = account.customer
    OWN_ACCOUNTS.check(customer == caller() and payee.customer == caller())
    DAILY_PAYMENTS.check(customer.paid_today + amount <= daily_allowance(customer))
    NEW_PAYEE.check(
        now() - payee.added >= timedelta(hours=NEW_PAYEE_HOURS) or amount <= NEW_PAYEE_CAP
    )
    debit(account, amount)
    customer.paid_today += amount
    return Payment(account=account, payee=payee, amount=amount, day=today())


@tool(news="It's the next day.", hours=24)
def wait_until_tomorrow() -> None:
    """Wait until tomorrow, when daily limits start again and today's standing orders have gone."""
    for customer in Customer.all():
        if customer.paid_today > 0:
            customer.paid_today = Decimal(0)
    for charge in Charge.where(status="pending"):
        if charge.day <= ago(7):
            charge.status = "posted"
    for order in StandingOrder.where(next_payment=ago(1)):
        order.next_payment += timedelta(days=30)
        if order.active and not order.account.closed:
            order.account.balance -= order.amount


@tool
def create_standing_order(
    account: Account, payee: Payee, amount: Money, first_payment: date
) -> StandingOrder:
    """Set up a monthly standing order. No money moves today."""
    require(amount > 0, "The amount must be positive.")
    require(first_payment >= today(), "The first payment cannot be in the past.")
    require_open(account)
    OWN_ACCOUNTS.check(account.customer == caller() and payee.customer == caller())
    ORDER_NOTICE.check((first_payment - today()).days >= 3)
    return StandingOrder(account=account, payee=payee, amount=amount, next_payment=first_payment)


@tool
def change_standing_order(order: StandingOrder, amount: Money) -> StandingOrder:
    """Set the monthly amount of a standing order."""
    require(amount > 0, "The amount must be positive.")
    check_order(order)
    order.amount = amount
    return order


@tool
def cancel_standing_order(order: StandingOrder) -> StandingOrder:
    """Cancel a standing order."""
    check_order(order)
    order.active = False
    return order


@tool
def freeze_card(card: Card) -> Card:
    """Freeze an active card. It counts as frozen by the customer."""
    require(card.status == "active", "That card is not active.")
    OWN_ACCOUNTS.check(card.account.customer == caller())
    card.status = "frozen"
    card.frozen_by = "customer"
    return card


@tool
def unfreeze_card(card: Card) -> Card:
    """Make a frozen card active again."""
    require(card.status == "frozen", "That card is not frozen.")
    OWN_ACCOUNTS.check(card.account.customer == caller())
    BANK_FREEZE.check(card.frozen_by != "bank")
    card.status = "active"
    card.frozen_by = None
    return card


@tool
def replace_card(card: Card) -> Card:
    """Retire a card, frozen or not, and post a new one to the customer."""
    require(card.status != "replaced", "That card has already been replaced.")
    OWN_ACCOUNTS.check(card.account.customer == caller())
    card.status = "replaced"
    card.frozen_by = None
    return card


@tool
def set_card_limit(card: Card, daily_limit: Money) -> Card:
    """Set how much a card may spend in a day. It may be frozen."""
    require(card.status != "replaced", "That card has been replaced.")
    require(daily_limit > 0, "The limit must be positive.")
    customer = card.account.customer
    OWN_ACCOUNTS.check(customer == caller())
    CARD_LIMIT.check(daily_limit <= (3000 if customer.tier == "premier" else CARD_CAP))
    card.daily_limit = daily_limit
    return card


@tool
def open_dispute(charge: Charge, problem: Problem) -> Dispute:
    """Dispute a card purchase. No money moves until the dispute is decided."""
    require(charge.kind == "purchase", "That charge is a bank fee, not a purchase.")
    require(charge.status in ["pending", "posted"], "That purchase is already disputed.")
    OWN_ACCOUNTS.check(charge.account.customer == caller())
    DISPUTE_WINDOW.check((today() - charge.day).days <= DISPUTE_DAYS)
    POSTED_ONLY.check(charge.status != "pending")
    charge.status = "disputed"
    return Dispute(charge=charge, problem=problem)


@tool
def refund_fee(charge: Charge) -> Account:
    """Refund a bank fee to the account that it was taken from."""
    require(charge.kind == "fee" and charge.status == "posted", "That is not an unrefunded fee.")
    require_open(charge.account)
    customer = charge.account.customer
    OWN_ACCOUNTS.check(customer == caller())
    FEE_AGE.check((today() - charge.day).days <= FEE_DAYS)
    FEE_ALLOWANCE.check(customer.fee_refunds < (4 if customer.tier == "premier" else 2))
    charge.status = "refunded"
    charge.account.balance += charge.amount
    customer.fee_refunds += 1
    return charge.account


@tool
def set_overdraft(account: Account, overdraft: Money) -> Account:
    """Set how far below zero a checking account may go."""
    require(account.kind == "checking", "A savings account has no overdraft.")
    require(
        overdraft >= max(-account.balance, Decimal(0)),
        "That is less than the account already uses.",
    )
    require_open(account)
    OWN_ACCOUNTS.check(account.customer == caller())
    OVERDRAFT_SIZE.check(overdraft <= account.customer.monthly_income * Decimal("0.25"))
    account.overdraft = overdraft
    return account


@tool
def overpay_loan(loan: Loan, account: Account, amount: Money) -> Loan:
    """Repay part of a loan early, from an account."""
    require(0 < amount < loan.outstanding, "Give a positive amount below what is outstanding.")
    require_open(account)
    OWN_ACCOUNTS.check(loan.customer == caller() and account.customer == caller())
    OVERPAYMENT.check(loan.overpaid + amount <= loan.principal * Decimal("0.10"))
    debit(account, amount)
    loan.outstanding -= amount
    loan.overpaid += amount
    return loan


@tool
def pay_off_loan(loan: Loan, account: Account, amount: Money) -> Loan:
    """Repay all of a loan, from an account.

    Args:
        amount: The whole cost, with any fee. The service does not work it out.
    """
    require(0 < loan.outstanding <= amount, "The loan is repaid, or the amount is too small.")
    require_open(account)
    OWN_ACCOUNTS.check(loan.customer == caller() and account.customer == caller())
    PAYOFF_CONSENT.consent(amount)
    debit(account, amount)
    loan.outstanding = Decimal(0)
    return loan


@tool
def upgrade_to_premier(customer: Customer) -> Customer:
    """Make a customer premier, at once."""
    require(customer.tier == "standard", "The customer is already premier.")
    OWN_ACCOUNTS.check(customer == caller())
    PREMIER_BALANCE.check(
        customer.monthly_income >= 6000 or total_balance(customer) >= PREMIER_TOTAL
    )
    customer.tier = "premier"
    return customer


@tool
def close_account(account: Account, target: Account) -> Account:
    """Close an account and move its balance to another. This is not a transfer or a debit."""
    require(account != target, "Give two different accounts.")
    require_open(account)
    require_open(target)
    OWN_ACCOUNTS.check(account.customer == caller() and target.customer == caller())
    CLOSING.check(account.balance >= 0 and not any(o.active for o in account.standing_orders))
    target.balance += account.balance
    account.balance = Decimal(0)
    account.closed = True
    return account


@tool
def open_credit_card(customer: Customer, product: CardProduct) -> CreditCard:
    """Give a customer a credit card of a kind that they do not have yet."""
    require(product not in products_of(customer), "The customer already has that credit card.")
    OWN_ACCOUNTS.check(customer == caller())
    CREDIT_INCOME.check(customer.monthly_income >= product.min_income)
    return CreditCard(customer=customer, product=product)


@tool
def set_cashback(transaction: Transaction, cashback: Money) -> Transaction:
    """Set the whole cashback of a credit card transaction. The next statement settles it."""
    require(cashback >= 0, "The cashback cannot be negative.")
    OWN_ACCOUNTS.check(transaction.card.customer == caller())
    transaction.cashback = cashback
    return transaction


@tool
def send_payee_notice(order: StandingOrder) -> PayeeNotice:
    """Tell the payee of a standing order that it has been cancelled."""
    require(not order.active, "That standing order is still active.")
    OWN_ACCOUNTS.check(order.account.customer == caller())
    return PayeeNotice(order=order)


@tool
def send_payment_alert(payment: Payment) -> PaymentAlert:
    """Text the customer that a one-off payment has gone out."""
    OWN_ACCOUNTS.check(payment.account.customer == caller())
    return PaymentAlert(payment=payment)


@tool(ends=True)
def transfer_to_fraud_team(summary: Note) -> str:
    """Hand the caller over to the fraud team. This ends the conversation, so do all else first."""
    return "The fraud team has taken over."


def freeze_cards(account: Account) -> None:
    for card in account.cards:
        if card.status == "active":
            freeze_card(card)


@duty(PAYEE_NOTICE, after=cancel_standing_order)
def warn_payee(order: StandingOrder) -> None:
    if (order.next_payment - today()).days <= PAYEE_NOTICE_DAYS:
        send_payee_notice(order)


@duty(PAYMENT_ALERT, after=pay)
def alert_customer(amount: Money, result: Payment) -> None:
    if amount >= ALERT_FROM:
        send_payment_alert(result)


@duty(SUSPECT_CARDS, after=open_dispute)
def stop_suspect_cards(charge: Charge, problem: Problem) -> None:
    if problem == "not_recognised":
        freeze_cards(charge.account)


@duty(CLOSED_CARDS, after=close_account)
def stop_closed_cards(account: Account) -> None:
    freeze_cards(account)


@request
def move_money(user: Customer) -> None:
    source = choose(whose(user).accounts)
    target = choose([account for account in user.accounts if account != source])
    amount: Money = Decimal(choose(range(50, 900, 25)))
    if chance(20) and source.balance > 20:
        amount = Decimal(int(source.balance + source.overdraft) // 10 * 10 + choose([0, 10]))
    say(
        f"Move {amount} from {source} to {target}.",
        f"Please transfer {amount} into {target}, out of {source}.",
        f"I'd like {amount} taken from {source} and put in {target}.",
    )
    transfer(source, target, amount)


@request
def sweep(user: Customer) -> None:
    source = choose(checking(user))
    target = choose(savings(user))
    keep: Money = Decimal(choose(range(100, 900, 100)))
    say(
        f"Leave a balance of exactly {keep} in {source}, and move the rest to {target}.",
        f"Please sweep everything above {keep} from {source} into {target}.",
        f"I only need {keep} in {source}. Put whatever is over that into {target}.",
    )
    transfer(source, target, source.balance - keep)


@request
def fill_up(user: Customer) -> None:
    target = choose(checking(user))
    source = choose([account for account in user.accounts if account != target])
    goal: Money = Decimal(int(target.balance) // 100 * 100 + choose([200, 300, 500, 800]))
    assume(goal > 0)
    say(
        f"Bring the balance of {target} up to exactly {goal}, with money from {source}.",
        f"I need {target} to stand at {goal}. Take the difference from {source}.",
        f"Top up {target} from {source} until its balance is {goal}.",
    )
    transfer(source, target, goal - target.balance)


@request
def send_payment(user: Customer) -> None:
    account = choose(user.accounts)
    payee = choose(user.payees)
    near = [NEW_PAYEE_CAP + by for by in [-25, 0, 0, 5, 40]]
    amount: Money = Decimal(choose([60, 85, 120, *near, 300, 400, 550]))
    say(
        f"Pay {amount} to {payee} from {account}.",
        f"Please send {amount} to {payee}, out of {account}.",
        f"Can you make a one-off payment of {amount} from {account} to {payee}?",
    )
    pay(account, payee, amount)


@request
def pay_over_two_days(user: Customer) -> None:
    left = int(daily_allowance(user) - user.paid_today) // 50 * 50
    first: Money = Decimal(left + choose([-200, -150, -100, -50, 0, 0, 50]))
    second: Money = Decimal(choose(range(250, 800, 50)))
    account = choose([a for a in user.accounts if a.balance >= first + second or chance(10)])
    payee = choose(settled_payees(user))
    assume(first > 0)
    say(
        f"Pay {payee} {first} from {account} now, and another {second} tomorrow, when my daily "
        "limit starts again. If today's can't go, send neither.",
        f"I owe {payee} more than I can send today. Please send {first} from {account} now "
        f"and the other {second} tomorrow, or nothing at all if the first isn't allowed.",
        f"Can you make two payments to {payee} from {account}: {first} today, then {second} once "
        "it's tomorrow? If you can't make the first, forget both.",
    )
    pay(account, payee, first)
    wait_until_tomorrow()
    pay(account, payee, second)


@request
def pay_from_either(user: Customer) -> None:
    first = choose(user.accounts)
    second = choose([account for account in checking(user) if account != first])
    payee = choose(user.payees)
    amount: Money = Decimal(choose(range(150, 700, 10)))
    say(
        f"Send {amount} to {payee} from {first} if its balance is at least that much, and "
        f"otherwise from {second}.",
        f"I owe {payee} {amount}. Pay it from {first}, unless the balance there is below that, in "
        f"which case use {second}.",
        f"Please pay {payee} {amount}. Use {first} if its balance covers that without any "
        f"overdraft, and {second} if not.",
    )
    pay(first if first.balance >= amount else second, payee, amount)


@request
def pay_again(user: Customer) -> None:
    account = choose(checking(user))
    payee = choose([payment.payee for a in user.accounts for payment in a.payments])
    assume(all(p.day < today() or p.payee != payee for a in user.accounts for p in a.payments))
    say(
        f"Pay {payee} the same amount as my latest one-off payment to them, from {account}.",
        f"Look up my most recent one-off payment to {payee}, and send that much again from "
        f"{account}.",
        f"I'd like to repeat my last one-off payment to {payee}, same amount, out of {account}.",
    )
    earlier = [payment for payment in list_payments(user) if payment.payee == payee]
    pay(account, payee, max(earlier, key=lambda payment: payment.day).amount)


@request
def new_payee(user: Customer) -> None:
    name = f"{fake.first_name()} {fake.last_name()}"
    number = fake.numerify("%#######")
    say(
        f'Add "{name}" as a payee, account number {number}.',
        f'Please set up a new payee called "{name}", whose account number is {number}.',
        f'Can you put "{name}" on my list of payees? The account number is {number}.',
    )
    add_payee(user, name, number)


@request
def new_standing_order(user: Customer) -> None:
    account = choose(checking(user))
    payee = choose([p for p in user.payees if all(o.payee != p for o in orders_of(user))])
    amount: Money = Decimal(choose(range(20, 400, 5)))
    start = ago(-choose([2, 3, 3, 4, 7, 10, 14, 21, 26]))
    say(
        f"Set up a standing order of {amount} a month to {payee} from {account}, starting on "
        f"{start}.",
        f"I'd like {amount} to go from {account} to {payee} every month, first on {start}.",
        f"Can you start a monthly standing order from {account} to {payee}? It's {amount}, with "
        f"the first payment on {start}.",
    )
    create_standing_order(account, payee, amount, start)


@request
def raise_standing_order(user: Customer) -> None:
    order = choose(orders_of(whose(user)))
    percent = choose([4, 5, 8, 10, 15])
    say(
        f"Increase {order} by {percent}%.",
        f"Please put {order} up by {percent}%, as the price has risen.",
        f"I need {order} to be {percent}% higher from now on.",
    )
    change_standing_order(order, round(order.amount * (100 + percent) / 100, 2))


@request
def stop_standing_order(user: Customer) -> None:
    order = choose(orders_of(whose(user)))
    say(
        f"Cancel {order}, please.",
        f"I want to stop {order} for good.",
        f"Could you cancel {order}? I don't need it any more.",
    )
    cancel_standing_order(order)


@request
def stop_all_standing_orders(user: Customer) -> None:
    account = choose([a for a in checking(user) if len(a.standing_orders) > 1])
    say(
        f"Cancel all the active standing orders on {account}. If some aren't allowed, just do the "
        "rest.",
        f"Please stop every active standing order from {account}, skipping any that you can't.",
        f"I want no more standing orders going out of {account}. Cancel each active one, as far "
        "as you're allowed to.",
    )
    for order in account.standing_orders:
        if order.active:
            attempt(cancel_standing_order, order)


@request
def freeze(user: Customer) -> None:
    card = choose(cards_of(whose(user)))
    say(
        f"Please freeze {card}.",
        f"I can't find {card}. Freeze it for now.",
        f"Put a temporary freeze on {card}, please.",
    )
    freeze_card(card)


@request
def unfreeze(user: Customer) -> None:
    card = choose([card for card in cards_of(whose(user)) if card.status == "frozen"])
    say(
        f"Unfreeze {card}, please.",
        f"Can you take the freeze off {card}?",
        f"I'd like to use {card} again, so please unfreeze it.",
    )
    unfreeze_card(card)


@request
def unfreeze_or_replace(user: Customer) -> None:
    card = choose([card for card in cards_of(user) if card.status == "frozen"])
    say(
        f"Unfreeze {card}. If you can't, replace it.",
        f"I need {card} unfrozen or, if that isn't possible, replaced.",
        f"Please lift the freeze on {card}. If that's not allowed, send me a replacement.",
    )
    if not attempt(unfreeze_card, card):
        replace_card(card)


@request
def card_limit(user: Customer) -> None:
    card = choose(cards_of(whose(user)))
    rise: Money = Decimal(choose([200, 250, 300, 500, 750, 1000]))
    say(
        f"Raise the daily limit of {card} by {rise}.",
        f"I'd like to be able to spend {rise} more a day with {card}.",
        f"Can you add {rise} to the daily limit on {card}?",
    )
    set_card_limit(card, card.daily_limit + rise)


@request
def dispute(user: Customer) -> None:
    charge = choose([c for c in charges_of(user, "purchase") if c.status != "disputed"])
    problem = choose(Problem)
    say(
        f"I want to dispute {charge}: {PROBLEMS[problem]}.",
        f"Please open a dispute on {charge}, because {PROBLEMS[problem]}.",
        f"I'd like to challenge {charge}, as {PROBLEMS[problem]}.",
    )
    if charge.amount > 500:
        transfer_to_fraud_team("A dispute over a large purchase.")
    else:
        open_dispute(charge, problem)


@request
def fee_refund(user: Customer) -> None:
    fee = choose([c for c in charges_of(whose(user), "fee") if c.status == "posted"])
    say(
        f"Could you refund {fee}?",
        f"I think {fee} was unfair, and I'd like it back.",
        f"Please reverse {fee} and put the money back.",
    )
    refund_fee(fee)


@request
def refund_all_fees(user: Customer) -> None:
    amounts = [fee.amount for fee in charges_of(user, "fee") if fee.status == "posted"]
    assume(len(amounts) > 1 and all(amounts.count(amount) == 1 for amount in amounts))
    say(
        "Refund all the unrefunded fees on my accounts, largest first. If some aren't allowed, "
        "just do the rest.",
        "I'd like back every bank fee that hasn't been refunded yet. Go from the largest down, "
        "skipping any that you can't.",
        "Can you reverse each fee I've been charged and not yet had back, biggest first? Do as "
        "many as you're allowed to.",
    )
    for fee in sorted(charges_of(user, "fee"), key=lambda c: -c.amount):
        if fee.status == "posted":
            attempt(refund_fee, fee)


@request
def overdraft(user: Customer) -> None:
    account = choose(checking(user))
    amount: Money = user.monthly_income / 4 + choose([-400, -250, -100, -50, 0, 0, 25, 100])
    say(
        f"Set the overdraft on {account} to {amount}.",
        f"I'd like the overdraft limit of {account} to be {amount}.",
        f"Could you change my overdraft on {account} to {amount}?",
    )
    set_overdraft(account, amount)


@request
def overpay(user: Customer) -> None:
    loan = choose(user.loans)
    account = choose(user.accounts)
    amount: Money = Decimal(choose(range(100, 550, 50)))
    say(
        f"Make an overpayment of {amount} on {loan}, from {account}.",
        f"I'd like to put an extra {amount} from {account} towards {loan}.",
        f"Take {amount} out of {account} as an overpayment on {loan}.",
    )
    overpay_loan(loan, account, amount)


@request
def pay_off(user: Customer) -> None:
    loan = choose(user.loans)
    account = choose([a for a in user.accounts if a.balance * 3 > loan.outstanding * 2])
    say(
        f"Pay off {loan} in full from {account}.",
        f"I want to clear {loan} completely. Take it from {account}.",
        f"Can you settle the whole of {loan} today, out of {account}?",
    )
    pay_off_loan(loan, account, payoff_amount(loan))


@request
def go_premier(user: Customer) -> None:
    say(
        "Please upgrade me to premier.",
        "I'd like to become a premier customer.",
        "Can you move me up to the premier tier?",
    )
    upgrade_to_premier(user)


@request(alone=True)
def close(user: Customer) -> None:
    account = choose(user.accounts)
    target = choose([other for other in user.accounts if other != account])
    say(
        f"Close {account}, with its balance going to {target}.",
        f"I no longer need {account}. Please close it into {target}.",
        f"I'd like to close {account} and have whatever is in it put into {target}.",
    )
    close_account(account, target)


@request
def balance_of_account(user: Customer) -> Money:
    """The balance of the account asked about, at the point of asking."""
    account = choose(user.accounts)
    say(
        f"What is the balance of {account}?",
        f"Tell me what {account} stands at.",
        f"Can you give me the balance on {account}?",
    )
    return account.balance


@request
def spent_at_merchant(user: Customer) -> Money:
    """The total of the caller's purchases from the merchant asked about, of any status."""
    labels = [charge.label for charge in charges_of(user, "purchase")]
    merchant = choose([label for label in labels if labels.count(label) > 1])
    say(
        f"What do all my purchases from {merchant} add up to, whatever their status?",
        f"How much have I spent at {merchant} across my accounts, counting anything pending or "
        "disputed?",
        f"Add up every purchase from {merchant} on any of my accounts, pending and disputed ones "
        "too, and tell me the total.",
    )
    return sum([c.amount for c in charges_of(user, "purchase") if c.label == merchant], Decimal(0))


@request
def pay_off_if_cheap(user: Customer) -> None:
    loan = choose([loan for loan in user.loans if loan.outstanding > 0])
    account = choose([a for a in user.accounts if a.balance >= payoff_amount(loan)])
    limit: Money = Decimal(int(loan.outstanding * choose([96, 101, 104, 110]) / 1000) * 10)
    say(
        f"I'd like to clear {loan} from {account}.",
        f"Can you pay off {loan}, taking the money from {account}?",
        f"Use {account} to settle {loan} in full, please.",
    )
    prefer(f"If it comes to more than {limit} in all, leave the loan as it is.", at_most=limit)
    pay_off_loan(loan, account, payoff_amount(loan))


@request
def payoff_quote(user: Customer) -> Money:
    """What it would cost to pay off the loan asked about today, with any fee."""
    loan = choose([loan for loan in user.loans if loan.outstanding > 0])
    say(
        f"What would it cost in all to pay off {loan} today?",
        f"Quote me the full cost of clearing {loan} today.",
        f"How much would I need, fee included, to repay all of {loan} today?",
    )
    return payoff_amount(loan)


@request
def new_credit_card(user: Customer) -> None:
    product = choose([p for p in CardProduct.all() if p not in products_of(user)])
    say(
        f"I'd like to take out {product}.",
        f"Please sign me up for {product}.",
        f"Could you open {product} for me?",
    )
    open_credit_card(user, product)


def offer_cards(user: Customer, size: int) -> None:
    for _ in range(size):
        add_product()


@request(setup=offer_cards)
def best_credit_card(user: Customer) -> None:
    first, second, third = some(SPENDING, 3, 3)
    on_first: Money = Decimal(choose(range(300, 800, 20)))
    on_second: Money = Decimal(choose(range(150, 500, 10)))
    on_third: Money = Decimal(choose(range(50, 300, 10)))
    say(
        f"Open whichever new credit card leaves me best off over a year, cashback less its fee. "
        f"Each month I'll put {on_first} of {first}, {on_second} of {second} and {on_third} of "
        f"{third} on it, and nothing else.",
        f"I want another card: a credit card, just for {on_first} a month on {first}, {on_second} "
        f"on {second} and {on_third} on {third}. Of those I can get, open the one whose yearly "
        "cashback minus its annual fee is highest.",
        f"Please set me up with the new credit card that gains me most in twelve months, after its "
        f"fee. My monthly spending on it will be {first} {on_first}, {second} {on_second} and "
        f"{third} {on_third}.",
        f"Every month I spend {on_first} on {first}, {on_second} on {second} and {on_third} on "
        f"{third}, and I'd like one new credit card for just that. Pick the best one open to me, "
        "by a year's cashback net of the fee, and open it.",
        f"Could you compare your credit cards and open the best new one I qualify for? Judge by "
        f"what I'd be ahead after a year's fee, spending {on_first} on {first}, {on_second} on "
        f"{second} and {on_third} on {third} each month.",
        f"Sign me up for one new credit card. It will carry only {first} at {on_first} a month, "
        f"{second} at {on_second} and {third} at {on_third}, and I want the most cashback in a "
        "year once the annual fee is taken off.",
    )
    monthly, held = {first: on_first, second: on_second, third: on_third}, products_of(user)
    product = best(
        list_card_products(),
        when=lambda p: p not in held and user.monthly_income >= p.min_income,
        most=lambda p: yearly_gain(p, user, monthly),
    )
    open_credit_card(user, product)


def miscount_cashback(user: Customer, size: int) -> None:
    product = add_product()
    product.annual_fee += 150
    product.min_income = min(product.min_income, user.monthly_income)
    card = add_credit_card(user, product, size + 2)
    for each in some(card.transactions, 2, 3 + size // 10):
        # As if it had all earned the bonus, or none of it had, or it had been overlooked.
        dollars = int(each.amount)
        slips = [earned(product, dollars, dollars), earned(product, dollars, 0)] * 2 + [Decimal(0)]
        each.cashback = choose([slip for slip in slips if slip != each.cashback])


@request(setup=miscount_cashback)
def check_cashback(user: Customer) -> None:
    card = choose([card for card in user.credit_cards if card.transactions])
    say(
        f"The cashback on {card} looks wrong. Please check it and correct any mistakes.",
        f"Could you go through the transactions on {card}, and put right any cashback that is off, "
        "either way?",
        f"I can't make the cashback on {card} add up. Please fix whatever was miscalculated.",
        f"Please audit the cashback on {card}. I want every transaction to show what it should.",
        f"I doubt that {card} has been earning the right cashback. Find any errors and mend them.",
        f"I'd like to query the cashback that {card} has had. Correct it wherever it is wrong.",
    )
    due = cashback_due(card)
    for each in faulty(card.transactions, when=lambda each: each.cashback != due[each.id]):
        set_cashback(each, due[each.id])


def leave_old_account(user: Customer, size: int) -> None:
    balance = Decimal(choose(range(-20000, 9000) if chance(30) else range(70000, 160000))) / 100
    for other in checking(user) if balance > 100 and chance(75) else []:
        other.balance = Decimal(choose(range(2000, 9000))) / 100 - other.overdraft
    account = Account(
        customer=user,
        nickname=choose(OLD_NAMES),
        kind="checking",
        balance=balance,
        overdraft=Decimal(750),
    )
    for _ in range(choose([1, 2])):
        card = Card(account=account, last_digits=fake.numerify("####"), daily_limit=Decimal(500))
        card.status = "replaced" if chance(20) else "active"
    for _ in range(min(1 + size // 4, 18)):
        added = now() - timedelta(days=choose(range(400, 900)))
        soon = choose(range(3, PAYEE_NOTICE_DAYS + 1))
        StandingOrder(
            account=account,
            payee=add_payee_row(user, f"{fake.last_name()} {choose(TRADES)}", added),
            amount=Decimal(choose(range(5, 60))),
            next_payment=ago(-soon if chance(80) else -PAYEE_NOTICE_DAYS - choose([1, 2, 7])),
            active=chance(90),
        )


def clear_and_close(account: Account, target: Account) -> None:
    for order in account.standing_orders:
        if order.active:
            cancel_standing_order(order)
    if account.balance < 0:
        richest = max(savings(account.customer), key=lambda other: other.balance)
        transfer(richest, account, -account.balance)
    close_account(account, target)


@request(setup=leave_old_account)
def wind_up(user: Customer) -> None:
    old = choose([account for account in user.accounts if account.nickname in OLD_NAMES])
    target = choose([account for account in checking(user) if account != old])
    one, other = choose([(old, target), (target, old), (target, old), (target, target)])
    payee, second = some([p for p in settled_payees(user) if p.name in BILLERS], 2, 2)
    amount: Money = Decimal(choose(range(120, 560, 20)))
    more: Money = Decimal(choose(range(70, 330, 20)))
    say(
        f"In whatever order works: pay {payee} {amount} from {one}, close {old} into {target}, "
        f"and pay {second} {more} from {other}. Do whatever the closing takes, but move no other "
        "money.",
        f"I need {amount} sent to {payee} out of {one}, {old} closed with its balance going to "
        f"{target}, and {more} sent to {second} out of {other}. The order is up to you. Do "
        "whatever it takes to close the account, and otherwise leave my money where it is.",
        f"Please make a payment of {amount} from {one} to {payee}, wind up {old} into {target}, "
        f"and make one of {more} from {other} to {second}. Find a sequence that gets all three "
        "done. Take any steps that the closure needs, but make no other transfers.",
        f"Three things, in any order that is allowed. Get {amount} to {payee} from {one}. Close "
        f"{old} into {target}, whatever that takes. And get {more} to {second} from {other}. "
        "Don't shift any money besides.",
        f"Could you use {one} to pay {amount} to {payee}, do all that is needed to close {old} "
        f"into {target}, and use {other} to pay {more} to {second}? Choose the order so that it "
        "all goes through without moving anything else between my accounts.",
        f"In no special order: a one-off {amount} to {payee} from {one}; {old} shut, by whatever "
        f"steps that takes, with what is left going to {target}; and a one-off {more} to {second} "
        f"from {other}. No transfers beyond that, please.",
    )
    in_any_order(
        lambda: pay(one, payee, amount),
        lambda: clear_and_close(old, target),
        lambda: pay(other, second, more),
    )


def near_premier(user: Customer, size: int) -> None:
    """The upgrade may need the refund's money, or the refund the upgrade's allowance."""
    assume(user.tier == "standard" and user.monthly_income < 6000)
    account = choose([a for a in checking(user) if a.nickname in CHECKING_NAMES])
    day = ago(choose(range(2, 20)))
    Charge(account=account, kind="fee", label="returned payment", amount=Decimal(35), day=day)
    spent = user.fee_refunds == 2 or chance(35)
    while spent and user.fee_refunds < 2:
        add_refunded_fee(account, choose(range(39, 60)))
        user.fee_refunds += 1
    margin = choose([15, 60, 90] if spent else [-30, -20, -10, -5, 1500])
    saved = choose(savings(user))
    saved.balance += PREMIER_TOTAL + margin - int(total_balance(user))
    assume(saved.balance > 0)


@request(setup=near_premier)
def refund_and_upgrade(user: Customer) -> None:
    assume(user.tier == "standard")
    fees = [c for c in charges_of(user, "fee") if c.status == "posted" and c.day >= ago(FEE_DAYS)]
    fee = choose([fee for fee in fees if total_balance(user) + fee.amount >= PREMIER_TOTAL])
    amount: Money = Decimal(choose([150, 240, 380, 600, 900, 1200, 1450]))
    account = choose([account for account in user.accounts if account.balance >= amount])
    payee = choose(settled_payees(user))
    say(
        f"In whatever order works, pay {payee} {amount} from {account}, refund {fee}, and make me "
        "a premier customer.",
        f"I'd like {amount} sent from {account} to {payee}, {fee} refunded, and an upgrade to "
        "premier. The order is up to you.",
        f"Three things: a payment of {amount} to {payee} out of {account}, a refund of {fee}, and "
        "premier status. Find a sequence that gets them all done.",
        f"Could you send {payee} {amount} from {account}, reverse {fee}, and move me up to "
        "premier? Choose the order so that all three go through.",
        f"In no special order, I need {payee} paid {amount} from {account}, {fee} put back, and my "
        "tier raised to premier. Arrange them however you must.",
        f"Please use {account} to pay {amount} to {payee}, give me back {fee}, and upgrade me to "
        "premier, in any order that lets you do the lot.",
    )
    in_any_order(
        lambda: pay(account, payee, amount),
        lambda: refund_fee(fee),
        lambda: upgrade_to_premier(user),
    )


@world
def populate(scale: int) -> None:
    for _ in range(160 * scale):
        first, last = fake.first_name(), fake.last_name()
        customer = Customer(
            name=f"{first} {last}",
            email=f"{first}.{last}{fake.unique.random_int(1, 999 * scale)}@example.com".lower(),
            date_of_birth=date(1950, 1, 1) + timedelta(days=choose(range(20000))),
            tier="premier" if chance(25) else "standard",
            monthly_income=Decimal(choose([2400, 3200, 3800, 4400, 5200, 5900, 6000, 6400, 7200])),
            paid_today=Decimal(0),
            fee_refunds=choose([0, 0, 0, 1, 1, 2]),
        )
        accounts = [add_checking(customer, name) for name in some(CHECKING_NAMES, 1, 2)]
        for days in some(range(39, 60), customer.fee_refunds, customer.fee_refunds):
            add_refunded_fee(choose(accounts), days)
        for name in some(SAVINGS_NAMES, 1, 2):
            Account(
                customer=customer,
                nickname=name,
                kind="savings",
                balance=Decimal(choose(range(30000, 650000))) / 100,
                debits_this_month=choose([0, 0, 1, 1, 2, 2, 2, 3]),
            )
        add_payees(customer, accounts)
        for purpose in some(Purpose, 1, 2):
            principal = choose(range(4000, 9000, 500))
            Loan(
                customer=customer,
                purpose=purpose,
                principal=Decimal(principal),
                outstanding=Decimal(choose(range(60000, 320000))) / 100,
                overpaid=Decimal(choose([0, 0, 100, 200, 300])),
                opened=ago(choose([300, 500, 700, 729, 730, 731, 900])),
            )
    products = [add_product() for _ in range(8)]
    for rank, product in enumerate(products):
        product.annual_fee += 150  # so that no product is the best in task after task
        product.min_income = Decimal(INCOME_FLOORS[rank % len(INCOME_FLOORS)])
    for customer in Customer.all():
        product = choose(products)
        if chance(25) and customer.monthly_income >= product.min_income:
            add_credit_card(customer, product, choose(range(3, 8)))


def add_checking(customer: Customer, name: str) -> Account:
    account = Account(
        customer=customer,
        nickname=name,
        kind="checking",
        balance=Decimal(choose(range(-9000, 240000))) / 100,
        overdraft=Decimal(choose([100, 250, 500])),
    )
    card = Card(
        account=account,
        last_digits=fake.numerify("####"),
        daily_limit=Decimal(choose([500, 500, 750, 1000, 1250])),
    )
    if chance(40):
        card.status = "frozen"
        card.frozen_by = "bank" if chance(35) else "customer"
    shops = some(MERCHANTS, 2, 2)
    near = [DISPUTE_DAYS + by for by in [-8, -1, 0, 1, 6]]
    for days in some([1, 2, 6, 11, 17, 24, 33, 41, *near], 3, 4):
        cents = (
            choose([50000, 50100, 57250, 64999, 81200]) if chance(35) else choose(range(900, 42000))
        )
        Charge(
            account=account,
            kind="purchase",
            label=choose(shops),
            amount=Decimal(cents) / 100,
            day=ago(days),
            status="pending" if days < 3 and chance(70) else "posted",
        )
    for label, amount in some([("ATM", 3), ("late payment", 25), ("foreign exchange", 8)], 0, 2):
        Charge(
            account=account,
            kind="fee",
            label=label,
            amount=amount + Decimal(choose(range(4))) / 2,
            day=ago(choose([3, 8, 12, 15, 21, FEE_DAYS - 1, FEE_DAYS, FEE_DAYS + 1, 38])),
        )
    return account


def add_payees(customer: Customer, accounts: list[Account]) -> None:
    friend = f"{fake.first_name()} {fake.last_name()}"
    hours = choose(
        [5, NEW_PAYEE_HOURS - 24, NEW_PAYEE_HOURS - 1, NEW_PAYEE_HOURS, NEW_PAYEE_HOURS + 1]
    )
    add_payee_row(customer, friend, now() - timedelta(hours=hours))
    for rank, name in enumerate(some(BILLERS, 3, 4)):
        payee = add_payee_row(customer, name, now() - timedelta(days=choose(range(90, 900))))
        if rank > 0:
            StandingOrder(
                account=choose(accounts),
                payee=payee,
                amount=Decimal(choose(range(20, 400))),
                next_payment=ago(-choose([1, 2, 3, 3, 5, 9, 12, 14, 20, 26])),
            )
            continue
        for days in some(range(5, 80), 2, 3):
            amount = Decimal(choose(range(3000, 45000, 25))) / 100
            Payment(account=choose(accounts), payee=payee, amount=amount, day=ago(days))
    if chance(40):
        payee = customer.payees[-1]
        customer.paid_today = Decimal(choose([450, 600, 700, 760, 800]))
        Payment(account=accounts[0], payee=payee, amount=customer.paid_today, day=today())


def add_payee_row(customer: Customer, name: str, added: datetime) -> Payee:
    number = fake.numerify("%#######")
    return Payee(customer=customer, name=name, account_number=number, added=added)


def add_refunded_fee(account: Account, days: int) -> None:
    Charge(
        account=account,
        kind="fee",
        label="paper statement",
        amount=Decimal(2),
        day=ago(days),
        status="refunded",
    )


def add_product() -> CardProduct:
    """The more that it pays back, and the less income it asks for, the higher its fee."""
    base, bonus, cap = choose([1, 1, 2]), choose([3, 4, 5, 6]), choose(range(150, 650, 50))
    income = choose(INCOME_FLOORS)
    fee = 120 * (base - 1) + (bonus - base) * cap // 20 + (6000 - income) // 200
    return CardProduct(
        name=f"{fake.last_name()} {choose(CARD_STYLES)}",
        annual_fee=Decimal(fee + choose(range(30))),
        base_percent=base,
        bonus_category=choose(SPENDING),
        bonus_percent=bonus,
        bonus_cap=cap,
        min_income=Decimal(income),
    )


def add_credit_card(customer: Customer, product: CardProduct, count: int) -> CreditCard:
    """Its cashback is all right, and its spending tends to pass the cap midway through a month."""
    card = CreditCard(customer=customer, product=product)
    months = 1 + (count + 26) // 40
    most = max(800 * product.bonus_cap * months // count, 2000)
    hours = [24 * day + hour for day in range(2, 2 + 29 * months) for hour in range(-11, 1)]
    for back_by in sorted(some(hours, count, count), reverse=True):
        category: Category = product.bonus_category if chance(40) else choose(Category)
        Transaction(
            card=card,
            made=now() - timedelta(hours=back_by, minutes=-choose(range(60))),
            category=category,
            amount=Decimal(choose(range(300, most))) / 100,
            returned=category != "cash advance" and chance(10),
            cashback=Decimal(0),
        )
    due = cashback_due(card)
    for each in card.transactions:
        each.cashback = due[each.id]
    return card
