"""The client desk of a UK investment broker, where clients deal in their general, ISA and pension
accounts, move cash, query commissions and use their yearly allowances.
"""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Literal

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

Tier = Literal["standard", "frequent", "private"]
AccountKind = Literal["general", "isa", "pension"]
Wrapper = Literal["isa", "pension"]
SecurityKind = Literal["share", "tracker", "leveraged"]
Market = Literal["UK", "US"]
Side = Literal["buy", "sell"]
TransferKind = Literal["deposit", "withdrawal", "move_in", "move_out"]
NoticeKind = Literal["large_withdrawal", "risk_warning", "tax_certificate", "valuation"]
STANDARD_FEE = varies(12, 10, 14)
FREQUENT_FEE = 8
PRIVATE_FEE = 5
BAND_PERCENT = varies(20, 15, 25)
ORDER_DAYS = varies(30, 21, 45)
PRIVATE_ORDER_DAYS = 90
NEW_BANK_DAYS = varies(14, 10, 21)
NEW_BANK_CAP = varies(1000, 500, 2000)
PENSION_AGE = varies(55, 57, 60)
RECALL_DAYS = 2
RENEWAL_DAYS = varies(365, 300, 180)
FREQUENT_TRADES = 4
FREQUENT_DAYS = 90
PRIVATE_WEALTH = varies(100000, 80000, 120000)
CORRECTION_DAYS = varies(180, 120, 150)
LARGE_AMOUNT = varies(5000, 3000, 4000)
WARNING_DAYS = 90
LISTINGS: list[tuple[str, str, SecurityKind, Market, str, str, str]] = [
    ("Albion Water", "ALBW", "share", "UK", "utilities", "9.40", "0"),
    ("Albion Power", "ALBP", "share", "UK", "utilities", "14.20", "0"),
    ("Harrow & Finch", "HRFN", "share", "UK", "retail", "3.60", "0"),
    ("Northgate Bancorp", "NGB", "share", "UK", "banking", "6.80", "0"),
    ("Calder Pharma", "CLDP", "share", "UK", "healthcare", "42.00", "0"),
    ("Tamar Mining", "TAMR", "share", "UK", "mining", "2.40", "0"),
    ("Pennine Rail", "PENR", "share", "UK", "transport", "18.60", "0"),
    ("Wessex Brewers", "WSXB", "share", "UK", "drinks", "11.00", "0"),
    ("Redwood Semiconductor", "RWSC", "share", "US", "technology", "124.00", "0"),
    ("Redwood Software", "RWSW", "share", "US", "technology", "86.00", "0"),
    ("Lakeshore Motors", "LKSM", "share", "US", "transport", "48.00", "0"),
    ("Calder Biosciences", "CLDB", "share", "US", "healthcare", "32.00", "0"),
    ("Meridian World Index", "MWLD", "tracker", "UK", "global equity", "78.00", "0.22"),
    ("Meridian World Select", "MWSL", "tracker", "UK", "global equity", "52.40", "0.38"),
    ("Keystone All-World", "KAWD", "tracker", "US", "global equity", "96.00", "0.05"),
    ("Thistle Global Core", "TGCO", "tracker", "UK", "global equity", "24.60", "0.12"),
    ("Meridian Technology Index", "MTEC", "tracker", "UK", "technology", "36.80", "0.68"),
    ("Thistle Digital Leaders", "TDIG", "tracker", "UK", "technology", "15.20", "0.75"),
    ("Keystone Tech 100", "KTEC", "tracker", "US", "technology", "64.00", "0.09"),
    ("Liberty Innovation Index", "LINV", "tracker", "US", "technology", "40.00", "0.24"),
    ("Meridian Health Index", "MHLT", "tracker", "UK", "healthcare", "28.40", "0.45"),
    ("Thistle Life Sciences", "TLIF", "tracker", "UK", "healthcare", "12.80", "0.34"),
    ("Keystone Healthcare", "KHLT", "tracker", "US", "healthcare", "58.00", "0.08"),
    ("Meridian Clean Energy", "MCLN", "tracker", "UK", "clean energy", "8.20", "0.85"),
    ("Thistle Renewables", "TREN", "tracker", "UK", "clean energy", "19.00", "0.72"),
    ("Liberty Solar and Wind", "LSOL", "tracker", "US", "clean energy", "26.00", "0.11"),
    ("Apex 3x UK Daily", "AUK3", "leveraged", "UK", "UK equity", "21.00", "0.95"),
    ("Apex 2x Gold Daily", "AGD2", "leveraged", "UK", "commodities", "33.60", "0.98"),
    ("Apex 3x Technology Daily", "ATC3", "leveraged", "US", "technology", "54.00", "0.90"),
]
HALTED = ["TAMR", "TGCO"]
BANKS = ["Barclays", "Lloyds", "NatWest", "Santander", "Monzo", "Nationwide", "HSBC", "Starling"]
PROVIDERS = [
    "Fernbank Savings",
    "Oakhurst Mutual",
    "Kestrel Wealth",
    "Severn Life",
    "Penny Lane Invest",
]
TIERS: list[Tier] = ["standard", "frequent", "private"]
TIER_MIX: list[Tier] = [
    "standard",
    "standard",
    "standard",
    "standard",
    "frequent",
    "frequent",
    "private",
]
SIDES: list[Side] = ["buy", "sell"]
TRACKED_SECTORS = ["global equity", "technology", "healthcare", "clean energy"]
DOCUMENTS: list[NoticeKind] = ["tax_certificate", "tax_certificate", "valuation"]


class Client(Entity, id="CLI-#####"):
    name: str
    email: str = field(unique=True)
    date_of_birth: date
    tier: Tier
    experience: Literal["basic", "advanced"] = field(label="investing experience")
    us_form_expires: date | None = field(
        default=None,
        label="W-8BEN expiry date",
        description="The last day on which the client's W-8BEN form is valid; empty if they "
        "have none.",
    )
    accounts: list[Account] = back("client")
    bank_links: list[BankLink] = back("client")
    outside_contributions: list[OutsideContribution] = back("client")

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my email is {self.email}.",
            f"This is {self.name}; I log in with {self.email}.",
            f"My investments with you are registered to {self.email}.",
        ]


class Account(Entity, id="ACC-######", owner="client"):
    client: Client
    kind: AccountKind
    cash: Money = field(
        label="cash balance",
        description="Includes cash set aside for open buy orders. Pending withdrawals have "
        "already been taken off.",
    )
    opened: date
    holdings: list[Holding] = back("account")
    orders: list[LimitOrder] = back("account")
    trades: list[Trade] = back("account")
    transfers: list[Transfer] = back("account")
    notices: list[Notice] = back("account")

    def mentions(self) -> list[str | Mention]:
        return [
            Mention("my ISA", when=self.kind == "isa"),
            Mention("my general account", when=self.kind == "general"),
            Mention("my pension", when=self.kind == "pension"),
            f"account {self.id}",
        ]


class Security(Entity, id="SEC-####"):
    name: str = field(unique=True)
    ticker: str = field(unique=True)
    kind: SecurityKind
    market: Market
    sector: str
    price: Money = field(description="The current price of one unit, in pounds.")
    annual_charge_percent: Decimal = field(
        description="The manager's yearly charge, as a percentage of the value held."
    )
    status: Literal["trading", "suspended"] = "trading"

    def valid(self) -> bool:
        return self.price > 0 and self.annual_charge_percent >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"{self.ticker}", f"{self.name} ({self.ticker})"]


class Holding(Entity, id="HLD-######", owner="account.client"):
    account: Account
    security: Security
    units: int
    average_cost: Money = field(
        description="The average price paid for one unit, without commission."
    )

    def valid(self) -> bool:
        return self.units >= 0 and self.average_cost > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.security.name} holding",
            f"the {self.security.ticker} position in {self.account}",
            Mention(
                f"the holding in {self.account} that is worth the most today",
                most=self.security.price * Decimal(self.units),
            ),
        ]


class LimitOrder(Entity, id="ORD-######", owner="account.client"):
    account: Account
    security: Security
    side: Side
    units: int
    limit_price: Money
    expires: date = field(label="expiry date")
    status: Literal["open", "cancelled", "expired"] = field(
        default="open", final=["cancelled", "expired"]
    )

    def valid(self) -> bool:
        return self.units > 0 and self.limit_price > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"order {self.id}",
            Mention(f"my open {self.side} order for {self.security}", when=self.status == "open"),
            f"my order to {self.side} {self.security.name} at {self.limit_price}",
            Mention(
                f"the open order in {self.account} that expires soonest",
                when=self.status == "open",
                least=self.expires,
            ),
        ]


class Trade(Entity, id="TRD-######", owner="account.client"):
    account: Account
    security: Security
    side: Side
    units: int
    price: Money = field(description="The price of one unit when the trade was dealt.")
    commission: Money
    tier: Tier = field(description="The client's tier when the trade was dealt.")
    dealt: date = field(label="dealing date")
    gain: Money = field(
        description="The gain realised by a sale, negative for a loss; 0 for a purchase."
    )

    def valid(self) -> bool:
        return self.units > 0 and self.price > 0 and self.commission >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"trade {self.id}",
            f"my {self.security.name} trade of {self.dealt}",
            f"my trade of {self.units} units of {self.security}",
            Mention(f"the latest trade in {self.account}", most=self.dealt),
        ]


class BankLink(Entity, id="BNK-#####", owner="client"):
    client: Client
    bank: str
    last_four: str
    added: date = field(label="date added")
    status: Literal["verified", "unverified", "removed"] = field(
        default="verified", final=["removed"]
    )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.bank} account",
            f"my bank account ending {self.last_four}",
            f"my {self.bank} account ending {self.last_four}",
            Mention("the bank account I linked most recently", most=self.added),
        ]


class Transfer(Entity, id="TRF-######", owner="account.client"):
    account: Account
    bank_link: BankLink | None
    kind: TransferKind
    amount: Money
    made: date = field(label="date made")
    status: Literal["pending", "completed", "cancelled"] = field(
        default="completed", final=["cancelled"]
    )

    def valid(self) -> bool:
        return (
            self.amount > 0
            and (self.bank_link is None) == (self.kind in ["move_in", "move_out"])
            and (self.status == "completed" or self.kind == "withdrawal")
        )

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"my pending withdrawal of {self.amount}", when=self.status == "pending"),
            Mention(f"the withdrawal I made on {self.made}", when=self.kind == "withdrawal"),
            Mention(
                f"the latest withdrawal from {self.account}",
                when=self.kind == "withdrawal",
                most=self.made,
            ),
        ]


class TaxYear(Entity, id="TAX-###"):
    name: str = field(unique=True)
    starts: date
    ends: date
    isa_limit: Money
    pension_limit: Money
    gains_exemption: Money

    def valid(self) -> bool:
        return self.starts < self.ends


class OutsideContribution(Entity, id="OUT-#####", owner="client"):
    client: Client
    tax_year: TaxYear
    wrapper: Wrapper
    provider: str
    amount: Money

    def valid(self) -> bool:
        return self.amount > 0


class Notice(Entity, id="NTC-######", owner="account.client"):
    account: Account
    kind: NoticeKind
    issued: date


SERVICE = Service(name="brokerage", now=datetime(2026, 3, 19, 11), user=Client, currency="£")

IDENTITY = Rule(
    "Before changing or disclosing anything, have the caller give their date of birth, and go "
    "on only if it matches the client's record.",
    verifies="date_of_birth",
)
OWN_ACCOUNTS = Rule(
    "Change nothing, and use no account or bank link, that belongs to anyone but the caller."
)
SUSPENDED = Rule(
    "A suspended security cannot be bought, sold or made the subject of a new limit order.",
    enforced=True,
)
US_FORM = Rule(
    "Buying a security on the US market, at once or by limit order, needs a W-8BEN form that "
    "expires today or later, except in a pension account."
)
LEVERAGED = Rule(
    "A leveraged product may be bought, at once or by limit order, only in a general account "
    "and only by a client with advanced experience."
)
FREE_CASH = Rule(
    "A purchase (with its commission), a new buy order (units times limit price), a withdrawal "
    "or a move of cash may take no more than the account's free cash, which is its cash less "
    "units times limit price for each of its open buy orders. A purchase's commission is the "
    f"tariff's: £{STANDARD_FEE} on the standard tier, £{FREQUENT_FEE} on frequent or "
    f"£{PRIVATE_FEE} on private, divided by 2 for a tracker; on the US market, then add 0.5% of "
    "units times price.",
    enforced=True,
)
FREE_UNITS = Rule(
    "A sale or a new sell order may take no more than the units held in the account less those "
    "under its open sell orders for that security.",
    enforced=True,
)
COMMISSION = Rule(
    "Before buying or selling at the current price, tell the caller the commission and wait for "
    f"them to agree; a limit order needs no quote. The tariff is a flat fee of £{STANDARD_FEE} "
    f"on the standard tier, £{FREQUENT_FEE} on frequent or £{PRIVATE_FEE} on private, halved for "
    "a tracker; on the US market, then add 0.5% of units times price, to the nearest penny.",
    figure="the commission",
)
LIMIT_BAND = Rule(
    f"A new order's limit price may be at most {BAND_PERCENT}% above or below the security's "
    "current price."
)
ORDER_LIFE = Rule(
    f"A limit order, new or extended, may expire at most {ORDER_DAYS} days from today, or at "
    f"most {PRIVATE_ORDER_DAYS} days for a client on the private tier."
)
BANK_VERIFIED = Rule(
    "A deposit or a withdrawal needs a bank link whose status is verified.", enforced=True
)
NEW_BANK = Rule(
    f"A withdrawal of more than £{NEW_BANK_CAP} needs a bank link that was added at least "
    f"{NEW_BANK_DAYS} days ago."
)
PENSION_LOCK = Rule(
    "Cash may be withdrawn or moved out of a pension account only if the client is at least "
    f"{PENSION_AGE} years old today."
)
ISA_ALLOWANCE = Rule(
    "Cash deposited or moved into an ISA may not be more than the client's ISA allowance left. "
    "Counting only the current tax year, that is the ISA limit, less the ISA's deposits and "
    "moves in, less outside ISA contributions, plus the ISA's completed withdrawals and moves "
    "out."
)
PENSION_ALLOWANCE = Rule(
    "Cash may be deposited or moved into a pension only if this total for the current tax year "
    "stays at or below its pension limit: 1.25 times the pension account's deposits and moves "
    "in, the new one included, plus outside pension contributions at face value."
)
RECALL = Rule(
    f"A pending withdrawal may be recalled only if it was made at most {RECALL_DAYS} days ago."
)
LINK_IN_USE = Rule(
    "A bank link may not be removed while a withdrawal to it, from any of the client's "
    "accounts, is pending."
)
LAST_LINK = Rule("A client's only verified bank link may not be removed.")
FORM_RENEWAL = Rule(
    "A new W-8BEN form may be filed only if the client has none, or theirs has expired or "
    f"expires at most {RENEWAL_DAYS} days from today."
)
TIER_ENTRY = Rule(
    f"Moving to the frequent tier needs at least {FREQUENT_TRADES} trades dealt at most "
    f"{FREQUENT_DAYS} days ago; moving to the private tier needs cash and holdings, at current "
    f"prices, worth at least £{PRIVATE_WEALTH}. Both are counted over all the client's accounts."
)
CORRECTION = Rule(
    f"A commission may be corrected only on a trade dealt at most {CORRECTION_DAYS} days ago "
    "that was charged more than its right commission, and only to that right commission. By the "
    f"tier recorded on the trade, that is £{STANDARD_FEE} on standard, £{FREQUENT_FEE} on "
    f"frequent or £{PRIVATE_FEE} on private, divided by 2 for a tracker; on the US market, then "
    "add 0.5% of the trade's units times its price."
)
CERTIFICATE = Rule("A tax certificate may be issued only for a general account.")
RIGHT_COMMISSION = Rule(
    "A past trade's right commission is what the tariff gives for its security, at the tier, "
    "units and price recorded on the trade."
)
LARGE_WITHDRAWAL = Rule(
    f"After each withdrawal to a bank of at least £{LARGE_AMOUNT}, issue one large_withdrawal "
    "notice on the account that it came from."
)
RISK_WARNING = Rule(
    "After buying a leveraged product at the current price (not after placing a limit order), "
    "issue a risk_warning notice on the account, unless it has one that was issued at most "
    f"{WARNING_DAYS} days ago."
)


def today() -> date:
    return now().date()


def days_since(day: date) -> int:
    return (today() - day).days


def this_year() -> TaxYear:
    years = [y for y in TaxYear.all() if y.starts <= today() <= y.ends]
    require(len(years) > 0, "No tax year is open.")
    return years[0]


def age(client: Client) -> int:
    born = client.date_of_birth
    years = today().year - born.year
    if today().month < born.month or (today().month == born.month and today().day < born.day):
        return years - 1
    return years


def tariff(tier: Tier, security: Security, units: int, price: Decimal) -> Decimal:
    fee = Decimal(STANDARD_FEE)
    if tier == "frequent":
        fee = Decimal(FREQUENT_FEE)
    elif tier == "private":
        fee = Decimal(PRIVATE_FEE)
    if security.kind == "tracker":
        fee = fee / Decimal(2)
    if security.market == "US":
        fee = fee + price * Decimal(units) * Decimal("0.5") / Decimal(100)
    return round(fee, 2)


def right_commission(trade: Trade) -> Decimal:
    return tariff(trade.tier, trade.security, trade.units, trade.price)


def free_cash(account: Account) -> Decimal:
    return account.cash - sum(
        [
            o.limit_price * Decimal(o.units)
            for o in account.orders
            if o.status == "open" and o.side == "buy"
        ],
        Decimal(0),
    )


def free_units(account: Account, security: Security) -> int:
    held = sum([h.units for h in account.holdings if h.security == security])
    return held - sum(
        [
            o.units
            for o in account.orders
            if o.status == "open" and o.side == "sell" and o.security == security
        ]
    )


def form_allows(account: Account, security: Security) -> bool:
    if security.market != "US" or account.kind == "pension":
        return True
    expires = account.client.us_form_expires
    return expires is not None and expires >= today()


def risk_allows(account: Account, security: Security) -> bool:
    return security.kind != "leveraged" or (
        account.kind == "general" and account.client.experience == "advanced"
    )


def longest_order(client: Client) -> int:
    return PRIVATE_ORDER_DAYS if client.tier == "private" else ORDER_DAYS


def year_flow(account: Account, inward: bool) -> Decimal:
    year = this_year()
    return sum(
        [
            t.amount
            for t in account.transfers
            if t.status == "completed"
            and (t.kind in ["deposit", "move_in"]) == inward
            and year.starts <= t.made <= year.ends
        ],
        Decimal(0),
    )


def paid_outside(client: Client, wrapper: Wrapper) -> Decimal:
    year = this_year()
    return sum(
        [
            c.amount
            for c in client.outside_contributions
            if c.wrapper == wrapper and c.tax_year == year
        ],
        Decimal(0),
    )


def isa_left(account: Account) -> Decimal:
    return (
        this_year().isa_limit
        - year_flow(account, True)
        - paid_outside(account.client, "isa")
        + year_flow(account, False)
    )


def pension_fits(account: Account, amount: Decimal) -> bool:
    gross = (year_flow(account, True) + amount) * Decimal("1.25")
    return gross + paid_outside(account.client, "pension") <= this_year().pension_limit


def account_value(account: Account) -> Decimal:
    return account.cash + sum(
        [h.security.price * Decimal(h.units) for h in account.holdings], Decimal(0)
    )


def wealth(client: Client) -> Decimal:
    return sum([account_value(a) for a in client.accounts], Decimal(0))


def recent_trades(client: Client) -> int:
    return len(
        [t for a in client.accounts for t in a.trades if days_since(t.dealt) <= FREQUENT_DAYS]
    )


def ago(days: int) -> date:
    return today() - timedelta(days=days)


def ahead(days: int) -> date:
    return today() + timedelta(days=days)


def dealing_day(days: int) -> date:
    day = ago(days)
    return day - timedelta(days=max(0, day.weekday() - 4))


def price_at(security: Security, percent: int) -> Decimal:
    exact = security.price * Decimal(percent) / Decimal(100)
    if security.market == "US":
        return Decimal(2 * max(1, int(exact) // 2))
    return round(exact, 2)


def lot(price: Decimal, pounds: int) -> int:
    units = int(Decimal(pounds) / price)
    step = 50 if units >= 300 else 5
    return max(5, units // step * step)


def may_hold(account: Account) -> list[Security]:
    return [
        s
        for s in Security.all()
        if risk_allows(account, s)
        and (
            s.market == "UK"
            or account.kind == "pension"
            or account.client.us_form_expires is not None
        )
    ]


def seed_trade(
    account: Account,
    security: Security,
    side: Side,
    units: int,
    price: Decimal,
    days: int,
    gain: Decimal,
) -> None:
    tier: Tier = account.client.tier
    if days > 100 and chance(30):
        tier = "standard"
    commission = tariff(tier, security, units, price)
    if chance(22):
        if tier != "standard":
            commission = tariff("standard", security, units, price)
        elif security.kind == "tracker":
            commission = commission + Decimal(STANDARD_FEE) / Decimal(2)
        else:
            commission = commission + Decimal(choose([3, STANDARD_FEE]))
    dealt = dealing_day(days)
    if side == "buy" and not form_allows(account, security):
        dealt = min(dealt, dealing_day(80))
    Trade(
        account=account,
        security=security,
        side=side,
        units=units,
        price=price,
        commission=commission,
        tier=tier,
        dealt=dealt,
        gain=gain,
    )


def seed_investments(account: Account, busy: bool, weight: int) -> None:
    options = shuffled(may_hold(account))
    count = choose([2, 3, 4]) if account.kind == "general" else choose([1, 1, 2])
    for security in options[:count]:
        cost = price_at(security, choose([70, 80, 92, 106, 115, 130]))
        units = lot(security.price, weight * choose([1500, 2500, 4000, 6000]))
        Holding(account=account, security=security, units=units, average_cost=cost)
        if chance(80 if busy else 40):
            days = choose(
                [8, 15, 29, 44, 63, 90]
                if busy
                else [21, 57, 91, CORRECTION_DAYS - 2, CORRECTION_DAYS + 1, 260]
            )
            seed_trade(account, security, "buy", units, cost, days, Decimal(0))
            if security.kind == "leveraged":
                Notice(account=account, kind="risk_warning", issued=dealing_day(days))
        if chance(25):
            LimitOrder(
                account=account,
                security=security,
                side="sell",
                units=units if chance(30) else units // 2,
                limit_price=price_at(security, choose([108, 110, 114])),
                expires=ahead(choose([1, 4, 8, 12])),
            )
    sales = choose([1, 2, 2]) if account.kind == "general" else choose([0, 0, 1])
    for security in options[count : count + sales]:
        price = price_at(security, choose([94, 98, 103]))
        units = lot(price, choose([2000, 3000, 4500]))
        gain = (price - price_at(security, choose([68, 75, 85, 112]))) * Decimal(units)
        seed_trade(
            account, security, "sell", units, price, choose([7, 35, 70, 140, 230, 349]), gain
        )
    if chance(65 if account.kind == "general" else 25):
        wanted = choose([s for s in options if s.status == "trading" and form_allows(account, s)])
        for percent in some([88, 92, 96], 1, 2 if chance(35) else 1):
            limit = price_at(wanted, percent)
            order = LimitOrder(
                account=account,
                security=wanted,
                side="buy",
                units=lot(limit, choose([800, 1500, 2400])),
                limit_price=limit,
                expires=ahead(choose([1, 4, 6, 11, 14])),
            )
            if chance(12):
                order.status = "expired"
                order.expires = ago(choose([1, 6, 13]))
            else:
                account.cash = account.cash + limit * Decimal(order.units)


def seed_transfer(
    account: Account, link: BankLink, kind: TransferKind, pounds: int, days: int
) -> Transfer:
    return Transfer(
        account=account, bank_link=link, kind=kind, amount=Decimal(pounds), made=dealing_day(days)
    )


def seed_cash(client: Client, main: BankLink, last_year: TaxYear, year: TaxYear) -> None:
    general = client.accounts[0]
    for account in client.accounts:
        if account.kind == "general":
            general = account
    for account in client.accounts:
        if account.kind == "isa":
            seed_transfer(
                account,
                main,
                "deposit",
                choose([4000, 7500, 10000, 12000]),
                choose([346, 300, 210]),
            )
            if chance(45):
                seed_transfer(
                    account, main, "deposit", choose([750, 1500, 2500]), choose([20, 65, 120])
                )
            if chance(35):
                seed_transfer(
                    account, main, "deposit", choose([3000, 5000, 8000]), choose([349, 352, 380])
                )
            if chance(30):
                seed_transfer(
                    account, main, "withdrawal", choose([400, 900, 1800]), choose([30, 85, 150])
                )
            if chance(20):
                moved = Decimal(choose([500, 1000]))
                Transfer(
                    account=general, bank_link=None, kind="move_out", amount=moved, made=ago(42)
                )
                Transfer(
                    account=account, bank_link=None, kind="move_in", amount=moved, made=ago(42)
                )
        elif account.kind == "pension":
            seed_transfer(
                account,
                main,
                "deposit",
                choose([8000, 24000, 32000, 36000]),
                choose([330, 190, 76]),
            )
            if chance(25):
                seed_transfer(account, main, "deposit", choose([6000, 16000]), 350)
        elif chance(40):
            seed_transfer(
                account, main, "deposit", choose([2000, 5000, 9000]), choose([24, 110, 275])
            )
    if chance(55):
        source = choose([a for a in client.accounts if a.kind != "pension"])
        link = choose(
            [b for b in client.bank_links if b.status == "verified" and days_since(b.added) >= 30]
        )
        for days in some([0, 1, 2, 3, 6], 1, 2 if chance(30) else 1):
            pending = seed_transfer(
                source, link, "withdrawal", choose([250, 600, 1200, 2000]), days
            )
            pending.status = "pending"
    if chance(40):
        OutsideContribution(
            client=client,
            tax_year=year if chance(70) else last_year,
            wrapper="isa",
            provider=choose(PROVIDERS),
            amount=Decimal(choose([1200, 2500, 4000])),
        )
    if chance(35):
        OutsideContribution(
            client=client,
            tax_year=year if chance(75) else last_year,
            wrapper="pension",
            provider=choose(PROVIDERS),
            amount=Decimal(choose([5000, 7500, 12500])),
        )
    if client.experience == "advanced" and len(general.notices) == 0 and chance(50):
        Notice(
            account=general,
            kind="risk_warning",
            issued=ago(choose([34, WARNING_DAYS, WARNING_DAYS + 1, 200])),
        )
    if chance(20):
        Notice(account=choose(client.accounts), kind="valuation", issued=ago(choose([16, 72])))


def of_kind(client: Client, kind: AccountKind) -> list[Account]:
    return [a for a in client.accounts if a.kind == kind]


def open_orders(client: Client) -> list[LimitOrder]:
    return [o for a in client.accounts for o in a.orders if o.status == "open"]


def positions(client: Client) -> list[Holding]:
    return [h for a in client.accounts for h in a.holdings if h.units > 0]


def linked_banks(client: Client, verified_only: bool) -> list[BankLink]:
    return [
        b
        for b in client.bank_links
        if b.status == "verified" or (b.status == "unverified" and not verified_only)
    ]


def room_in(account: Account) -> Decimal:
    if account.kind == "isa":
        return isa_left(account)
    if account.kind == "pension":
        gross = this_year().pension_limit - paid_outside(account.client, "pension")
        return gross / Decimal("1.25") - year_flow(account, True)
    return Decimal(8000)


def hundreds(amount: Decimal) -> int:
    return int(amount) // 100 * 100


def units_for(budget: Decimal, security: Security) -> int:
    return int(budget / security.price)


def first_year_cost(account: Account, security: Security, budget: Decimal) -> Decimal:
    units = units_for(budget, security)
    charge = security.price * Decimal(units) * security.annual_charge_percent / Decimal(100)
    return tariff(account.client.tier, security, units, security.price) + charge


def paper_loss(holding: Holding) -> Decimal:
    return (holding.average_cost - holding.security.price) * Decimal(holding.units)


def wholly_saleable(holding: Holding) -> bool:
    return (
        holding.units > 0
        and holding.security.status != "suspended"
        and free_units(holding.account, holding.security) == holding.units
    )


def correctable(trade: Trade) -> bool:
    return days_since(trade.dealt) <= CORRECTION_DAYS and trade.commission > right_commission(trade)


def net_gains(client: Client) -> Decimal:
    year = this_year()
    return sum(
        [
            t.gain
            for a in of_kind(client, "general")
            for t in a.trades
            if t.side == "sell" and year.starts <= t.dealt <= year.ends
        ],
        Decimal(0),
    )


def order_with_form(
    account: Account, security: Security, units: int, price: Decimal, expires: date
) -> None:
    if not form_allows(account, security):
        renew_us_form(account.client)
    place_limit_order(account, security, "buy", units, price, expires)


def billed_as(case: str, tier: Tier, security: Security, units: int, price: Decimal) -> Decimal:
    right = tariff(tier, security, units, price)
    flat = tariff(tier, security, 0, price)
    surcharge = round(price * Decimal(units) / Decimal(200), 2)
    if case == "flat":
        if tier != "standard":
            return tariff("standard", security, units, price)
        return right + flat
    if case == "surcharge":
        return right + surcharge
    if case == "under":
        return flat if security.market == "US" else flat - Decimal(1)
    return right


def plant_trades(user: Client, size: int) -> None:
    account = choose(user.accounts)
    held = [h.security for h in account.holdings]
    options = [
        s
        for s in may_hold(account)
        if s.status == "trading"
        and s.kind != "leveraged"
        and form_allows(account, s)
        and s not in held
    ]
    for i in range(max(2, (size + 1) // 2)):
        security = choose(options)
        bought = choose(range(20, CORRECTION_DAYS - 5 if i < 2 else CORRECTION_DAYS + 40))
        cost = price_at(security, choose([92, 96, 100, 104]))
        units = lot(cost, choose([600, 1200, 1800, 2600]))
        for side in SIDES:
            days = bought if side == "buy" else bought - choose([4, 9, 16])
            price = cost if side == "buy" else price_at(security, choose([94, 98, 102, 106]))
            tier: Tier = "standard" if days > 100 else user.tier
            case = choose(["sound"] * 11 + ["flat", "surcharge", "under"])
            if i == 0:
                case = "flat" if side == "buy" else "sound"
            elif i == 1:
                case = "surcharge" if side == "sell" else choose(["sound", "under"])
            Trade(
                account=account,
                security=security,
                side=side,
                units=units,
                price=price,
                commission=billed_as(case, tier, security, units, price),
                tier=tier,
                dealt=dealing_day(days),
                gain=(price - cost) * Decimal(units),
            )


@tool
def find_client(email: str) -> Client:
    """Look up a client by email address."""
    clients = Client.where(email=email.strip().lower())
    require(len(clients) == 1, "No client has that email address.")
    return clients[0]


@tool
def list_accounts(client: Client) -> list[Account]:
    """List a client's accounts. They have at most one of each kind."""
    return client.accounts


@tool
def get_account(account: Account) -> Account:
    """Get an account by id."""
    return account


@tool
def list_securities() -> list[Security]:
    """List every security that the desk deals in, with its current price."""
    return Security.all()


@tool
def get_security(security: Security) -> Security:
    """Get a security by id."""
    return security


@tool
def list_holdings(account: Account) -> list[Holding]:
    """List an account's holdings. Their units include any under open sell orders."""
    return account.holdings


@tool
def list_orders(account: Account) -> list[LimitOrder]:
    """List an account's limit orders, whatever their status."""
    return account.orders


@tool
def get_order(order: LimitOrder) -> LimitOrder:
    """Get a limit order by id."""
    return order


@tool
def list_trades(account: Account) -> list[Trade]:
    """List an account's trades of the last two tax years, oldest first."""
    return sorted(account.trades, key=lambda t: t.dealt)


@tool
def list_bank_links(client: Client) -> list[BankLink]:
    """List the bank accounts that a client has linked, whatever their status."""
    return client.bank_links


@tool
def list_transfers(account: Account) -> list[Transfer]:
    """List an account's deposits, withdrawals and moves of cash of the last two tax years, oldest
    first.
    """
    return sorted(account.transfers, key=lambda t: t.made)


@tool
def list_tax_years() -> list[TaxYear]:
    """List the tax years, with their dates and allowances."""
    return sorted(TaxYear.all(), key=lambda y: y.starts)


@tool
def list_outside_contributions(client: Client) -> list[OutsideContribution]:
    """List what a client has declared paying into ISAs and pensions with other providers."""
    return client.outside_contributions


@tool
def list_notices(account: Account) -> list[Notice]:
    """List the notices and documents issued on an account."""
    return account.notices


@tool
def buy_units(account: Account, security: Security, units: int) -> Trade:
    """Buy at once at the current price. The cost and the commission come out of the account's
    cash.
    """
    require(0 < units <= 1000000, "Units must be from 1 to 1000000.")
    commission = tariff(account.client.tier, security, units, security.price)
    value = security.price * Decimal(units)
    cost = value + commission
    OWN_ACCOUNTS.check(account.client == caller())
    SUSPENDED.check(security.status != "suspended")
    US_FORM.check(form_allows(account, security))
    LEVERAGED.check(risk_allows(account, security))
    FREE_CASH.check(cost <= free_cash(account))
    COMMISSION.consent(commission)
    account.cash = account.cash - cost
    held = [h for h in account.holdings if h.security == security]
    if len(held) > 0:
        holding = held[0]
        total = holding.units + units
        holding.average_cost = round(
            (holding.average_cost * Decimal(holding.units) + value) / Decimal(total), 2
        )
        holding.units = total
    else:
        Holding(account=account, security=security, units=units, average_cost=security.price)
    return Trade(
        account=account,
        security=security,
        side="buy",
        units=units,
        price=security.price,
        commission=commission,
        tier=account.client.tier,
        dealt=today(),
        gain=Decimal(0),
    )


@tool
def sell_units(holding: Holding, units: int) -> Trade:
    """Sell at once at the current price. The proceeds, less commission, go straight into the
    account's cash.
    """
    require(0 < units <= holding.units, "Units must be from 1 to the number held.")
    account = holding.account
    security = holding.security
    commission = tariff(account.client.tier, security, units, security.price)
    value = security.price * Decimal(units)
    require(value > commission, "The proceeds would not cover the commission.")
    OWN_ACCOUNTS.check(account.client == caller())
    SUSPENDED.check(security.status != "suspended")
    FREE_UNITS.check(units <= free_units(account, security))
    COMMISSION.consent(commission)
    holding.units = holding.units - units
    account.cash = account.cash + value - commission
    return Trade(
        account=account,
        security=security,
        side="sell",
        units=units,
        price=security.price,
        commission=commission,
        tier=account.client.tier,
        dealt=today(),
        gain=value - holding.average_cost * Decimal(units),
    )


@tool
def place_limit_order(
    account: Account, security: Security, side: Side, units: int, limit_price: Money, expires: date
) -> LimitOrder:
    """Place a limit order. It stays open for the dealers, and nothing is traded or charged now.

    Args:
        limit_price: The limit for one unit, in pounds.
        expires: The last day on which the order stands.
    """
    require(0 < units <= 1000000, "Units must be from 1 to 1000000.")
    require(
        Decimal("0.01") <= limit_price <= 1000000, "The limit price must be from 0.01 to 1000000."
    )
    require(expires >= today(), "The expiry date is in the past.")
    OWN_ACCOUNTS.check(account.client == caller())
    SUSPENDED.check(security.status != "suspended")
    US_FORM.check(side == "sell" or form_allows(account, security))
    LEVERAGED.check(side == "sell" or risk_allows(account, security))
    FREE_CASH.check(side == "sell" or limit_price * Decimal(units) <= free_cash(account))
    FREE_UNITS.check(side == "buy" or units <= free_units(account, security))
    band = security.price * Decimal(BAND_PERCENT) / Decimal(100)
    LIMIT_BAND.check(abs(limit_price - security.price) <= band)
    ORDER_LIFE.check((expires - today()).days <= longest_order(account.client))
    return LimitOrder(
        account=account,
        security=security,
        side=side,
        units=units,
        limit_price=limit_price,
        expires=expires,
    )


@tool
def extend_order(order: LimitOrder, expires: date) -> LimitOrder:
    """Give an open limit order a later expiry date."""
    require(order.status == "open", "That order is not open.")
    require(expires > order.expires, "The new date must be later than the order's expiry date.")
    OWN_ACCOUNTS.check(order.account.client == caller())
    ORDER_LIFE.check((expires - today()).days <= longest_order(order.account.client))
    order.expires = expires
    return order


@tool
def cancel_order(order: LimitOrder) -> LimitOrder:
    """Cancel an open limit order, which frees the cash or units set aside for it."""
    require(order.status == "open", "That order is not open.")
    OWN_ACCOUNTS.check(order.account.client == caller())
    order.status = "cancelled"
    return order


@tool
def deposit_cash(account: Account, bank_link: BankLink, amount: Money) -> Transfer:
    """Pay cash in from a linked bank account. It can be used at once; pension tax relief is not
    added here.
    """
    require(1 <= amount <= 10000000, "The amount must be from 1 to 10000000.")
    OWN_ACCOUNTS.check(account.client == caller() and bank_link.client == caller())
    BANK_VERIFIED.check(bank_link.status == "verified")
    ISA_ALLOWANCE.check(account.kind != "isa" or amount <= isa_left(account))
    PENSION_ALLOWANCE.check(account.kind != "pension" or pension_fits(account, amount))
    account.cash = account.cash + amount
    return Transfer(
        account=account, bank_link=bank_link, kind="deposit", amount=amount, made=today()
    )


@tool
def withdraw_cash(account: Account, bank_link: BankLink, amount: Money) -> Transfer:
    """Withdraw cash to a linked bank account. It leaves the account at once, and the transfer is
    pending.
    """
    require(1 <= amount <= 10000000, "The amount must be from 1 to 10000000.")
    OWN_ACCOUNTS.check(account.client == caller() and bank_link.client == caller())
    BANK_VERIFIED.check(bank_link.status == "verified")
    NEW_BANK.check(amount <= NEW_BANK_CAP or days_since(bank_link.added) >= NEW_BANK_DAYS)
    PENSION_LOCK.check(account.kind != "pension" or age(account.client) >= PENSION_AGE)
    FREE_CASH.check(amount <= free_cash(account))
    account.cash = account.cash - amount
    return Transfer(
        account=account,
        bank_link=bank_link,
        kind="withdrawal",
        amount=amount,
        made=today(),
        status="pending",
    )


@tool
def move_cash(source: Account, target: Account, amount: Money) -> Transfer:
    """Move cash between two accounts at once. Returns the move in; a move out is recorded on the
    source.
    """
    require(1 <= amount <= 10000000, "The amount must be from 1 to 10000000.")
    require(source != target, "The two accounts must differ.")
    OWN_ACCOUNTS.check(source.client == caller() and target.client == caller())
    PENSION_LOCK.check(source.kind != "pension" or age(source.client) >= PENSION_AGE)
    FREE_CASH.check(amount <= free_cash(source))
    ISA_ALLOWANCE.check(target.kind != "isa" or amount <= isa_left(target))
    PENSION_ALLOWANCE.check(target.kind != "pension" or pension_fits(target, amount))
    source.cash = source.cash - amount
    target.cash = target.cash + amount
    Transfer(account=source, bank_link=None, kind="move_out", amount=amount, made=today())
    return Transfer(account=target, bank_link=None, kind="move_in", amount=amount, made=today())


@tool
def recall_withdrawal(transfer: Transfer) -> Transfer:
    """Cancel a pending withdrawal, and put its cash back in the account."""
    require(transfer.status == "pending", "That transfer is not a pending withdrawal.")
    OWN_ACCOUNTS.check(transfer.account.client == caller())
    RECALL.check(days_since(transfer.made) <= RECALL_DAYS)
    transfer.status = "cancelled"
    transfer.account.cash = transfer.account.cash + transfer.amount
    return transfer


@tool
def remove_bank_link(bank_link: BankLink) -> BankLink:
    """Unlink a bank account."""
    require(bank_link.status != "removed", "That bank link has already been removed.")
    client = bank_link.client
    OWN_ACCOUNTS.check(client == caller())
    LINK_IN_USE.check(
        not any(
            t.status == "pending" and t.bank_link == bank_link
            for a in client.accounts
            for t in a.transfers
        )
    )
    LAST_LINK.check(
        bank_link.status != "verified"
        or any(b != bank_link and b.status == "verified" for b in client.bank_links)
    )
    bank_link.status = "removed"
    return bank_link


@tool
def declare_contribution(
    client: Client, wrapper: Wrapper, provider: str, amount: Money
) -> OutsideContribution:
    """Record a payment that the client made into an ISA or pension with another provider in the
    current tax year.

    Args:
        provider: The other provider's name, as the client gives it.
    """
    require(1 <= amount <= 10000000, "The amount must be from 1 to 10000000.")
    require(len(provider.strip()) > 0, "The provider's name is needed.")
    OWN_ACCOUNTS.check(client == caller())
    return OutsideContribution(
        client=client,
        tax_year=this_year(),
        wrapper=wrapper,
        provider=provider.strip(),
        amount=amount,
    )


@tool
def renew_us_form(client: Client) -> Client:
    """File a first or renewed W-8BEN form for a client. It is valid at once, to the end of the
    third calendar year from now.
    """
    OWN_ACCOUNTS.check(client == caller())
    FORM_RENEWAL.check(
        client.us_form_expires is None or (client.us_form_expires - today()).days <= RENEWAL_DAYS
    )
    client.us_form_expires = date(today().year + 3, 12, 31)
    return client


@tool
def change_tier(client: Client, tier: Tier) -> Client:
    """Move a client to another commission tier, with effect from their next trade."""
    require(tier != client.tier, "The client is already on that tier.")
    OWN_ACCOUNTS.check(client == caller())
    TIER_ENTRY.check(
        tier == "standard"
        or (tier == "frequent" and recent_trades(client) >= FREQUENT_TRADES)
        or (tier == "private" and wealth(client) >= PRIVATE_WEALTH)
    )
    client.tier = tier
    return client


@tool
def correct_commission(trade: Trade, commission: Money) -> Trade:
    """Restate a past trade's commission, and settle the difference in the account's cash.

    Args:
        commission: What the whole commission should have been, not the difference.
    """
    require(0 <= commission <= 1000000, "The commission must be from 0 to 1000000.")
    right = right_commission(trade)
    OWN_ACCOUNTS.check(trade.account.client == caller())
    CORRECTION.check(
        days_since(trade.dealt) <= CORRECTION_DAYS
        and trade.commission > right
        and commission == right
    )
    trade.account.cash = trade.account.cash + trade.commission - commission
    trade.commission = commission
    return trade


@tool
def issue_notice(account: Account, kind: NoticeKind) -> Notice:
    """Issue a notice, a tax certificate or a valuation on an account, dated today."""
    OWN_ACCOUNTS.check(account.client == caller())
    CERTIFICATE.check(kind != "tax_certificate" or account.kind == "general")
    return Notice(account=account, kind=kind, issued=today())


@duty(LARGE_WITHDRAWAL, after=withdraw_cash)
def flag_large_withdrawal(account: Account, amount: Money) -> None:
    if amount >= LARGE_AMOUNT:
        issue_notice(account, "large_withdrawal")


@duty(RISK_WARNING, after=buy_units)
def warn_of_risk(account: Account, security: Security) -> None:
    if security.kind == "leveraged" and not any(
        n.kind == "risk_warning" and days_since(n.issued) <= WARNING_DAYS for n in account.notices
    ):
        issue_notice(account, "risk_warning")


@request
def buy_now(user: Client) -> None:
    daring = chance(45 if user.experience == "advanced" else 10)
    account = choose(of_kind(user, "general") if daring and chance(85) else user.accounts)
    security = choose([s for s in Security.all() if (s.kind == "leveraged") == daring])
    units = lot(security.price, choose([500, 800, 1500, 2200, 4000]))
    limit = Decimal(
        max(1, int(tariff(user.tier, security, units, security.price)) + choose([-2, 1, 2, 4, 8]))
    )
    say(
        f"Please buy {units} units of {security} in {account} at the current price.",
        f"I'd like {units} units of {security} at market, paid for from the cash in {account}.",
        f"In {account}, pick up {units} units of {security} for me right now.",
        f"Could you deal for me straight away? It's a purchase of {units} units of {security}, "
        f"in {account}.",
        f"I've been reading about {security} and I'm convinced. Buy me {units} units at today's "
        f"price in {account}.",
        f"Market buy: {security}, {units} units, {account}.",
    )
    prefer(f"Only if the commission is {limit} or less.", at_most=limit)
    buy_units(account, security, units)


@request
def sell_now(user: Client) -> None:
    holding = choose(positions(user))
    units = max(1, holding.units * choose([20, 40, 50, 80, 100]) // 100)
    security = holding.security
    limit = Decimal(
        max(1, int(tariff(user.tier, security, units, security.price)) + choose([-2, 1, 2, 4, 8]))
    )
    say(
        f"Please sell {units} units from {holding} at the current price.",
        f"I'd like to cash in {units} units of {holding} right away.",
        f"Take {holding} down by {units} units, at market.",
        f"Could you sell {units} units out of {holding} now? The proceeds can stay in the account.",
        f"I'm getting nervous about {holding}. Sell {units} units at today's price.",
        f"Market sale, please: {units} units from {holding}.",
    )
    prefer(f"Go ahead only if the commission is no more than {limit}.", at_most=limit)
    sell_units(holding, units)


@request
def cheapest_tracker(user: Client) -> None:
    account = choose(user.accounts)
    sector = choose(TRACKED_SECTORS)
    budget = Decimal(choose([750, 1200, 2000, 3000, 5000]))
    assume(free_cash(account) >= budget + Decimal(60))
    say(
        f"Put up to {budget} into one {sector} tracker in {account}, as many whole units as that "
        "buys, commission on top. Of those I can buy as things stand, pick the one where "
        "commission plus a year's annual charge on the purchase is lowest.",
        f"I want a tracker in the {sector} sector for {account}: the most whole units that "
        f"{budget} covers, before commission. Choose whichever I can buy, without any new "
        "paperwork, that costs least in commission and first-year charge together.",
        f"Costs matter to me. Among the {sector} trackers open to me as I stand, find the one "
        "with the smallest total of dealing commission and one year's charge, and buy as many "
        f"whole units as {budget} allows in {account}, with commission extra.",
        f"In {account}, buy the largest whole number of units of a single {sector} tracker that "
        f"fits in {budget}, not counting commission. Go for the cheapest I'm currently able to "
        "buy, adding the commission to one year's management charge at today's value.",
        f"Could you invest {budget}, rounded down to whole units and with commission paid on "
        f"top, in a {sector} tracker through {account}? File no forms; just take the available "
        "one with the lowest commission plus first year's charge.",
        f"One {sector} tracker for {account}, please. Maximum whole units for {budget}, "
        "commission separate. Lowest buying commission plus twelve months' charge wins, among "
        "those I may buy with nothing else changed.",
    )
    security = best(
        Security.all(),
        when=lambda s: (
            s.kind == "tracker"
            and s.sector == sector
            and s.status != "suspended"
            and form_allows(account, s)
        ),
        least=lambda s: first_year_cost(account, s, budget),
    )
    buy_units(account, security, units_for(budget, security))


@request
def harvest_loss(user: Client) -> None:
    account = choose(of_kind(user, "general"))
    assume(len([h for h in account.holdings if paper_loss(h) > 0]) >= 2)
    assume(any(paper_loss(h) > 0 and wholly_saleable(h) for h in account.holdings))
    say(
        f"I want to book a loss before the tax year ends. Of the holdings in {account} that can "
        "be sold in full right now without touching my orders, sell all of the one that's "
        "furthest below cost in total pounds.",
        f"Please sell, at market, the whole of my biggest loser in {account}, measured in total "
        "pounds against what I paid. Skip any you can't sell entirely today, and leave my "
        "orders alone.",
        f"Which holding in {account} has the largest overall paper loss in pounds? Sell every "
        "unit of it now, passing over any that can't be sold outright as things stand. Don't "
        "cancel anything.",
        f"My accountant says to realise a loss in {account}. Sell one complete holding at "
        "today's price: the one with the greatest total loss in pounds that's free to be sold "
        "in full, with my orders left in place.",
        f"Close out one position in {account} at market. It should be the most under water in "
        "total pounds among those you can sell completely without cancelling an order.",
        f"Keeping my open orders as they are, get rid of the fully saleable holding in {account} "
        "that has lost me the most money overall. All units, current price.",
    )
    holding = best(
        account.holdings,
        when=lambda h: wholly_saleable(h) and paper_loss(h) > 0,
        most=lambda h: paper_loss(h),
    )
    sell_units(holding, holding.units)


@request
def set_limit(user: Client) -> None:
    side: Side = choose(SIDES)
    holding = choose(positions(user))
    account = holding.account
    security = holding.security if side == "sell" else choose(Security.all())
    gap = choose([4, 6, 8, 10, 12, BAND_PERCENT, BAND_PERCENT + 5])
    price = price_at(security, 100 + gap if side == "sell" else 100 - gap)
    units = lot(price, choose([600, 900, 2000]))
    if side == "sell":
        units = max(1, holding.units * choose([20, 40, 50, 100]) // 100)
    expires = ahead(choose([7, 8, 14, 15, 20, ORDER_DAYS, ORDER_DAYS + 4, 60]))
    say(
        f"Please place a limit order in {account} to {side} {units} units of {security} at "
        f"{price}, good until {expires}.",
        f"I'd like to {side} {units} units of {security} if the price reaches {price}. Leave the "
        f"order open in {account}, expiring on {expires}.",
        f"Limit order for {account}: {side} {units} units of {security}, limit {price}, expiry "
        f"{expires}.",
        f"Could you put in an order to {side} {security} at a limit of {price} each? Make it "
        f"{units} units, in {account}, with {expires} as its last day.",
        f"I won't be watching the market, so set up a limit {side} in {account} for {units} "
        f"units of {security} at {price}, to expire on {expires}.",
        f"With an expiry of {expires}, work an order in {account} to {side} {units} units of "
        f"{security}. My limit is {price} a unit.",
    )
    place_limit_order(account, security, side, units, price, expires)


@request
def keep_order_open(user: Client) -> None:
    order = choose(open_orders(user))
    expires = ahead(choose([15, 18, 20, ORDER_DAYS, ORDER_DAYS + 1, 60, 90, 95]))
    assume(expires > order.expires)
    say(
        f"Please extend {order} to {expires}.",
        f"Could you keep {order} running, with {expires} as its last day?",
        f"I'd like to give {order} more time. Make it expire on {expires}.",
        f"Push the expiry of {order} back to {expires}.",
        f"The price hasn't got there yet, so change {order} to be good until {expires}.",
        f"New expiry for {order}: {expires}, please.",
    )
    extend_order(order, expires)


@request
def drop_order(user: Client) -> None:
    order = choose(open_orders(user))
    say(
        f"Please cancel {order}.",
        f"I've changed my mind about {order}. Pull it.",
        f"Could you take {order} off the book?",
        f"I no longer want {order} to go through, so cancel it.",
        f"After this morning's news I'd like {order} scrapped.",
        f"Kill {order}, thanks.",
    )
    cancel_order(order)


@request(alone=True)
def drop_all_orders(user: Client) -> None:
    side: Side = choose(SIDES)
    assume(len([o for o in open_orders(user) if o.side == side]) >= 2)
    say(
        f"Cancel all my open {side} orders, in every account.",
        f"The market's too jumpy for me. Please pull every {side} order I have open, wherever it "
        "is.",
        f"I don't want any limit order to {side} left standing on any of my accounts. Cancel "
        "them all.",
        f"Could you clear out my open {side} orders across all accounts, and only those?",
        f"I'm off sailing for a month, so scrap each of my outstanding orders to {side}, "
        "whichever account it's in.",
        f"All open {side} orders, all accounts: cancel, please.",
    )
    for account in user.accounts:
        for order in account.orders:
            if order.status == "open" and order.side == side:
                cancel_order(order)


@request
def relatives_order(user: Client) -> None:
    order = choose(LimitOrder.where(status="open"))
    assume(order.account.client != user)
    say(
        f"My father is in hospital and wants {order} cancelled. Please do it for him.",
        f"Could you cancel {order}? It's my partner's, but I look after the money for both of us.",
        f"Please pull {order}. I have the reference written down here.",
        f"A friend from my investment club asked me to get {order} cancelled for her.",
        f"My brother placed {order} by mistake and can't log in. Cancel it, would you?",
        f"I'm calling on behalf of my aunt, who'd like {order} taken off the book.",
    )
    cancel_order(order)


@request
def pay_in(user: Client) -> None:
    account = choose(user.accounts)
    link = choose(linked_banks(user, chance(40)))
    room = hundreds(room_in(account))
    amount = Decimal(max(200, choose([500, 1500, 3000, room - 500, room, room + 100, room + 1000])))
    say(
        f"Please pay {amount} into {account} from {link}.",
        f"I'd like to top up {account} with {amount}, taken from {link}.",
        f"Collect {amount} from {link} and put it in {account}.",
        f"My bonus has arrived. Could you deposit {amount} from {link} into {account}?",
        f"Before the tax year is out I want to add {amount} to {account}. Use {link}.",
        f"Deposit of {amount}, from {link} to {account}, please.",
    )
    deposit_cash(account, link, amount)


@request
def wrapper_or_general(user: Client) -> None:
    account = choose([a for a in user.accounts if a.kind != "general"])
    link = choose(linked_banks(user, True))
    amount = Decimal(
        max(300, hundreds(room_in(account)) + choose([-2000, -400, 0, 100, 600, 2500]))
    )
    say(
        f"Pay {amount} from {link} into {account}. If it can't all go there, put the whole sum "
        "in my general account instead.",
        f"I have {amount} in {link} to invest. First choice is {account}; failing that, all of "
        "it goes to my general account. Don't split it.",
        f"Could you deposit {amount} from {link} in {account} if there's room for the lot, and "
        "otherwise the full amount in my general account?",
        f"Take {amount} from {link} as one payment: into {account} if you can, into my general "
        "account if you can't.",
        f"I've inherited {amount}, which is sitting in {link}. Keep it in one piece and pay it "
        f"into {account}, or into my general account if that's not possible.",
        f"Single deposit of {amount} from {link}, please. Try {account}, with my general account "
        "as the fallback for all of it.",
    )
    if not attempt(deposit_cash, account, link, amount):
        deposit_cash(of_kind(user, "general")[0], link, amount)


@request(alone=True)
def declare_and_fill_isa(user: Client) -> None:
    isa = choose(of_kind(user, "isa"))
    link = choose(linked_banks(user, True))
    provider = choose(
        [p for p in PROVIDERS if not any(c.provider == p for c in user.outside_contributions)]
    )
    amount = Decimal(choose([600, 1250, 2000, 3500]))
    assume(isa_left(isa) - amount >= 100)
    say(
        f"This tax year I paid {amount} into an ISA with {provider}, which I haven't told you "
        f"about. Record that, then pay whatever allowance remains into my ISA here from {link}.",
        f"Please add a new outside ISA contribution of {amount} with {provider} for this tax "
        f"year, and then fill my ISA with you right up to the allowance, using {link}.",
        f"I want to max out my ISA here from {link}. First note that I also put {amount} into an "
        f"ISA at {provider} last week.",
        f"Two things: declare {amount} that went into my ISA at {provider} this tax year, and "
        f"after that deposit exactly the rest of my allowance in my ISA with you from {link}.",
        f"I forgot to mention {amount} paid to an ISA with {provider} this month. Put it on "
        "record, and use up all the allowance that's then left with a deposit into my ISA here "
        f"from {link}.",
        f"Could you log this year's ISA payment of {amount} to {provider}, then take from {link} "
        "the most I can still pay into my ISA with you and pay it in?",
    )
    declare_contribution(user, "isa", provider, amount)
    account = of_kind(user, "isa")[0]
    deposit_cash(account, link, isa_left(account))


@request
def take_out(user: Client) -> None:
    account = choose(user.accounts)
    link = choose(linked_banks(user, chance(50)))
    free = hundreds(free_cash(account))
    amount = Decimal(
        max(
            100,
            choose([300, NEW_BANK_CAP, NEW_BANK_CAP + 200, LARGE_AMOUNT, free, free, free + 200]),
        )
    )
    assume(amount <= account.cash or chance(25))
    say(
        f"Please withdraw {amount} from {account} to {link}.",
        f"I need {amount} out of the cash in {account}. Send it to {link}.",
        f"Could you pay {amount} from {account} over to {link}?",
        f"The builder wants paying, so I'd like to take {amount} of cash out of {account} and "
        f"have it go to {link}.",
        f"Send {amount} to {link}, using the cash in {account}.",
        f"Withdrawal, please: {amount}, out of {account}, into {link}.",
    )
    withdraw_cash(account, link, amount)


@request
def shift_cash(user: Client) -> None:
    source = choose(user.accounts)
    target = choose([a for a in user.accounts if a != source])
    free = hundreds(free_cash(source))
    amount = Decimal(
        max(100, choose([400, 750, 2000, free, free + 200, hundreds(room_in(target)) + 100]))
    )
    assume(amount <= source.cash)
    say(
        f"Please move {amount} from {source} to {target}.",
        f"I'd like {amount} of the cash in {source} switched over to {target}.",
        f"Could you top up {target} with {amount} out of {source}?",
        f"There's cash doing nothing in {source}. Shift {amount} of it into {target}.",
        f"Internal transfer of {amount}: out of {source}, into {target}.",
        f"Take {amount} in cash from {source} and put it in {target} for me.",
    )
    move_cash(source, target, amount)


@request
def stop_withdrawal(user: Client) -> None:
    transfer = choose([t for a in user.accounts for t in a.transfers if t.status == "pending"])
    say(
        f"Please stop {transfer} and put the money back.",
        f"It turns out I don't need the cash. Could you recall {transfer}?",
        f"I'd like to cancel {transfer}.",
        f"Call back {transfer}; I'd rather keep that money invested.",
        f"I'm afraid {transfer} was a mistake. Please reverse it.",
        f"Don't let {transfer} go through. Return it to the account.",
    )
    recall_withdrawal(transfer)


@request
def unlink_bank(user: Client) -> None:
    link = choose(linked_banks(user, False))
    say(
        f"Please unlink {link}.",
        f"I'm closing {link}, so take it off my profile.",
        f"Could you remove {link} from my linked banks?",
        f"I don't want {link} connected to my investments any more.",
        f"I'm tidying up my details. Delete the link to {link}.",
        f"Disconnect {link}, thanks.",
    )
    remove_bank_link(link)


@request
def new_us_form(user: Client) -> None:
    say(
        "Please file a new W-8BEN for me.",
        "I'd like to put in a fresh W-8BEN form today.",
        "Could you lodge a new US tax form, the W-8BEN, in my name?",
        "I'm planning to buy American shares, so get a new W-8BEN on file for me.",
        "My accountant told me to submit a new W-8BEN. Please do that.",
        "New W-8BEN, please. My details are all as you have them.",
    )
    renew_us_form(user)


@request
def better_tier(user: Client) -> None:
    assume(user.tier != "private")
    tier: Tier = choose([t for t in TIERS if t != "standard" and t != user.tier])
    say(
        f"Please move me to the {tier} tier.",
        f"I'd like to pay the {tier} tier's commission rates from now on. Can you switch me?",
        f"Could you upgrade me to the {tier} tier?",
        f"Dealing costs are eating into my returns, so put me on the {tier} tier.",
        f"A colleague of mine is on your {tier} tier, and I want to join it too.",
        f"Tier change, please: {tier}.",
    )
    change_tier(user, tier)


@request
def query_commission(user: Client) -> None:
    wronged = chance(75)
    trade = choose(
        [
            t
            for a in user.accounts
            for t in a.trades
            if (t.commission > right_commission(t)) == wronged
        ]
    )
    say(
        f"I was overcharged on {trade}. Please correct the commission and give me back the "
        "difference.",
        f"The commission on {trade} is too high. Bring it down to what it should have been.",
        f"Please refund the excess commission on {trade}.",
        f"I've been through the contract note for {trade}, and I want the commission reduced to "
        "the proper figure.",
        f"You took too much commission for {trade}. Put it right, please.",
        f"Could you correct the commission on {trade}? I believe I paid more than the tariff.",
    )
    correct_commission(trade, right_commission(trade))


@request(setup=plant_trades, alone=True)
def audit_commissions(user: Client) -> None:
    account = choose(
        [a for a in user.accounts if len([t for t in a.trades if correctable(t)]) >= 2]
    )
    say(
        f"Please check the commission on every trade in {account}, and correct all the "
        "overcharges that you still can.",
        f"I suspect I've been paying too much to deal in {account}. Go through the trades and "
        "refund each overcharge that can be refunded.",
        f"Could you audit the commissions in {account} against your tariff, and fix whichever "
        "you're able to?",
        f"My spreadsheet doesn't agree with the commissions in {account}. Find the trades where "
        "I was overcharged and put right as many as possible.",
        f"Review all dealing commission charged in {account}. Wherever it was too high and can "
        "still be corrected, correct it.",
        f"I'd like any excess commission in {account} back. Look at each trade and mend the ones "
        "you can.",
    )
    for trade in faulty(account.trades, when=lambda t: correctable(t)):
        correct_commission(trade, right_commission(trade))


@request
def free_up_and_withdraw(user: Client) -> None:
    order = choose(
        [o for o in open_orders(user) if o.side == "buy" and o.account.kind != "pension"]
    )
    account = order.account
    link = choose([b for b in linked_banks(user, True) if days_since(b.added) >= NEW_BANK_DAYS])
    old = choose(
        [
            b
            for b in linked_banks(user, False)
            if b != link
            and not any(
                t.status == "pending" and t.bank_link == b
                for a in user.accounts
                for t in a.transfers
            )
        ]
    )
    amount = Decimal(max(100, hundreds(free_cash(account)) + choose([-500, 200, 300, 500])))
    say(
        f"Please withdraw {amount} from {account} to {link}, cancel {order}, and unlink {old}. "
        "Any order that works is fine.",
        f"I need {amount} sent from {account} to {link}. I also want {order} pulled and {old} "
        "removed from my linked banks. You decide what to do first.",
        f"Three jobs, in whatever sequence suits: pay {amount} out of {account} into {link}; "
        f"scrap {order}; disconnect {old}.",
        f"Could you take {amount} out of {account} and send it to {link}, cancel {order}, and "
        f"drop the link to {old}? I don't mind which comes first.",
        f"I'm buying a car, so send {amount} to {link} from {account}. Cancel {order} as well, "
        f"and take {old} off my profile, in whichever sequence you need.",
        f"Withdrawal of {amount} from {account} to {link}, please, plus cancelling {order} and "
        f"unlinking {old}. The sequence is up to you.",
    )
    in_any_order(
        lambda: withdraw_cash(account, link, amount),
        lambda: cancel_order(order),
        lambda: remove_bank_link(old),
    )


@request
def fund_and_order_us(user: Client) -> None:
    account = choose(of_kind(user, "general"))
    link = choose(linked_banks(user, True))
    security = choose([s for s in Security.all() if s.market == "US" and s.kind != "leveraged"])
    price = price_at(security, choose([94, 97]))
    amount = Decimal(choose([2000, 3000, 5000]))
    units = lot(price, max(500, hundreds(free_cash(account)) + choose([-600, 1200, 1800])))
    expires = ahead(choose([7, 14, 20]))
    say(
        f"Place a limit order in {account} to buy {units} units of {security} at {price}, "
        f"expiring {expires}, and pay {amount} into that account from {link}. Do it in any "
        "sequence, and file a tax form for me only if the order needs one.",
        f"I want a buy order for {units} units of {security}, limit {price}, good until "
        f"{expires}, in {account}. Also deposit {amount} there from {link}. You choose what "
        "comes first, and do any paperwork that's strictly required.",
        f"Two things for {account}, whichever way round works: a limit buy of {units} units of "
        f"{security} at {price} with expiry {expires}, and a deposit of {amount} from {link}. If "
        "the order can't go in without a new form, file it.",
        f"Could you set up an order in {account} to buy {units} units of {security} at a limit "
        f"of {price}, last day {expires}, and top the account up with {amount} from {link}? "
        "Sequence is up to you, as is filing any form it can't do without.",
        f"Bid {price} each for {units} units of {security} in {account}, as a limit order "
        f"expiring on {expires}, and collect {amount} from {link} for the same account. Take the "
        "steps as you see fit, including a new form if, and only if, one is necessary.",
        f"In {account}: limit order to buy {units} units of {security} at {price}, expiry "
        f"{expires}; deposit {amount} from {link}. Any sequence. You have my permission for "
        "whatever form the order requires, but no others.",
    )
    in_any_order(
        lambda: order_with_form(account, security, units, price, expires),
        lambda: deposit_cash(account, link, amount),
    )


@request
def get_document(user: Client) -> None:
    account = choose(user.accounts)
    kind: NoticeKind = choose(DOCUMENTS)
    say(
        f"Please issue a new {kind} for {account}.",
        f"My accountant wants a {kind} for {account}, dated today. Could you issue one?",
        f"I'd like a fresh {kind} issued on {account}.",
        f"I'm getting my papers together and need you to issue a {kind} for {account}.",
        f"Can you put a new {kind} on file for {account}?",
        f"One official {kind} for {account}, issued today, please.",
    )
    issue_notice(account, kind)


@request
def isa_room(user: Client) -> Money:
    """The caller's ISA allowance left for the current tax year, in pounds."""
    assume(len(of_kind(user, "isa")) > 0)
    say(
        "How much of this tax year's ISA allowance do I have left?",
        "What's the most I could still pay into my ISA today?",
        "The tax year is nearly over. How much room is there in my ISA right now?",
        "Taking everything on your records into account, what remains of my ISA allowance?",
        "Remaining ISA allowance for this tax year, please.",
        "I've lost track of my ISA payments. How much more can go in, as things stand?",
    )
    return isa_left(of_kind(user, "isa")[0])


@request
def account_worth(user: Client) -> Money:
    """The account's whole cash balance plus its holdings at current prices, in pounds."""
    account = choose(user.accounts)
    say(
        f"What is {account} worth today, counting all the cash and the holdings?",
        f"Just tell me the figure: what's the total of cash and investments in {account} at "
        "current prices?",
        f"How much do I have in {account} altogether, with the full cash balance included?",
        f"Could you add up the holdings in {account} at today's prices, plus all its cash?",
        f"For a mortgage form I need one number: the present value of {account}, cash and "
        "holdings together.",
        f"At current prices, and with every penny of cash, what does {account} come to?",
    )
    return account_value(account)


@request
def gains_room(user: Client) -> Money:
    """The current tax year's gains exemption minus the gains, net of losses, recorded on that
    year's sales in the caller's general account, in pounds.
    """
    assume(0 < net_gains(user) < this_year().gains_exemption)
    say(
        "Going by the gains and losses recorded on sales in my general account, how much of "
        "this tax year's gains exemption is left?",
        "How much more gain can I realise tax-free this tax year? Use the net gains shown on my "
        "general account's trades.",
        "What remains of my capital gains exemption for this tax year, after the net gains "
        "you've recorded in my general account?",
        "Take this tax year's recorded gains in my general account, less losses, off the yearly "
        "exemption. What's left?",
        "I'm thinking of selling before April. On the gain figures for my general account's "
        "sales this tax year, losses netted off, how much exemption have I still got?",
        "Unused gains exemption for the current tax year, please, based on the net recorded "
        "gains in my general account.",
    )
    return this_year().gains_exemption - net_gains(user)


@world
def populate(scale: int) -> None:
    years = [
        TaxYear(
            name=f"{y}/{y - 1999}",
            starts=date(y, 4, 6),
            ends=date(y + 1, 4, 5),
            isa_limit=Decimal(20000),
            pension_limit=Decimal(60000),
            gains_exemption=Decimal(3000),
        )
        for y in [today().year - 2, today().year - 1, today().year]
    ]
    for name, ticker, kind, market, sector, price, charge in LISTINGS:
        Security(
            name=name,
            ticker=ticker,
            kind=kind,
            market=market,
            sector=sector,
            price=Decimal(price),
            annual_charge_percent=Decimal(charge),
            status="suspended" if ticker in HALTED else "trading",
        )
    for n in range(100 * scale):
        first, last = fake.first_name(), fake.last_name()
        born = ago(365 * choose(range(28, 78)) + choose(range(365)))
        if chance(25):
            born = date(today().year - PENSION_AGE, today().month, today().day) + timedelta(
                days=choose([-200, -20, -1, 0, 2, 15, 120])
            )
        client = Client(
            name=f"{first} {last}",
            email=f"{first}.{last}{n}@example.co.uk".lower().replace(" ", ""),
            date_of_birth=born,
            tier=choose(TIER_MIX),
            experience="advanced" if chance(45) else "basic",
        )
        if chance(82):
            client.us_form_expires = date(today().year + choose([-1, -1, 0, 0, 0, 1, 1, 2]), 12, 31)
        banks = shuffled(BANKS)
        digits = choose(range(1000, 9000))
        main = BankLink(
            client=client, bank=banks[0], last_four=str(digits), added=ago(choose(range(800, 1100)))
        )
        if chance(82):
            BankLink(
                client=client,
                bank=banks[0] if chance(30) else banks[1],
                last_four=str(digits + choose(range(9, 400))),
                added=ago(choose([3, NEW_BANK_DAYS - 1, NEW_BANK_DAYS, 45, 220])),
                status="verified" if chance(78) else "unverified",
            )
        if chance(25):
            BankLink(
                client=client,
                bank=banks[2],
                last_four=str(digits + choose(range(400, 999))),
                added=ago(choose(range(400, 790))),
                status="removed" if chance(40) else "verified",
            )
        kinds: list[AccountKind] = ["general"]
        if chance(88):
            kinds.append("isa")
        if chance(55):
            kinds.append("pension")
        busy = client.tier == "frequent" or chance(45)
        weight = 7 if client.tier == "private" else choose([1, 1, 2, 5, 6])
        for account_kind in kinds:
            account = Account(
                client=client,
                kind=account_kind,
                cash=Decimal(choose([900, 2400, 4200, 6500, 9000, 14000]))
                + Decimal(choose(range(0, 30000, 5))) / Decimal(100),
                opened=ago(choose(range(1100, 3200))),
            )
            seed_investments(account, busy, weight)
        seed_cash(client, main, years[0], years[1])
