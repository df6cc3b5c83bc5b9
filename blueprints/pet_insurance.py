"""The customer line of a pet insurer: policies, premiums, claims and appeals."""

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

Species = Literal["dog", "cat", "rabbit"]
Category = Literal["injury", "illness", "dental", "routine care"]
Document = Literal["itemised invoice", "medical notes", "proof of payment"]
Brand = Literal["Visa", "Mastercard", "Amex"]
Subject = Literal["history_request", "low_limit", "new_terms"]

OPTIONAL_COVER: list[Category] = ["dental", "routine care"]
DOCUMENTS: list[Document] = ["itemised invoice", "medical notes", "proof of payment"]
DEDUCTIBLES = [25, 50, 100, 200]
PET_NAMES = [
    "Archie", "Bean", "Cleo", "Daisy", "Finn", "Ginger", "Honey", "Koda", "Loki", "Maple",
    "Nico", "Poppy", "Remy", "Sable", "Teddy", "Willow",
]  # fmt: skip
PRACTICES = ["Alder Road", "Brookside", "Castle Hill", "Elm Court", "Ferry Lane", "Greenacre"]
MEDICINES = [
    ("Amoxicillin", True, 14), ("Meloxicam", True, 19), ("Prednisolone", True, 11),
    ("Dermavex", False, 48), ("Cardiozen", False, 72), ("Flexitol Plus", False, 36),
]  # fmt: skip
CARE: list[tuple[str, Category]] = [
    ("physiotherapy", "injury"), ("wound check", "injury"), ("blood test", "illness"),
    ("allergy injection", "illness"), ("scale and polish", "dental"), ("gum treatment", "dental"),
    ("booster", "routine care"), ("worming", "routine care"),
]  # fmt: skip


class Customer(Entity, id="CUS-######"):
    name: str
    email: str = field(unique=True)
    phone: str = field(match="digits")
    zip_code: str
    credit: Money = field(
        description="Claim payouts that have not been spent or withdrawn.",
        label="I have {value} in credit",
    )
    pets: list[Pet] = back("owner")
    cards: list[Card] = back("customer")

    def valid(self) -> bool:
        return self.credit >= 0

    def introductions(self) -> list[str | Mention]:
        return [
            f"This is {self.name}, and my email is {self.email}.",
            f"I'm insured with you under {self.email}.",
            f"It's {self.name} here ({self.email}).",
        ]


class Pet(Entity, id="ANM-######", owner="owner"):
    owner: Customer
    name: str
    species: Species
    born: date
    policies: list[Policy] = back("pet")

    def valid(self) -> bool:
        return self.born <= today()

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.name}",
            f"my {self.species}",
            Mention("my oldest pet", when=len(self.owner.pets) > 1, least=self.born),
        ]


class Plan(Entity, id="PLN-###"):
    name: str = field(unique=True)
    premium: Money = field(description="For one month.")
    percent: int = field(description="The share of a claim that is paid, after the deductible.")
    annual_limit: Money
    age_limit: int = field(description="In years.")
    covers: list[Category]

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} plan"]


class Policy(Entity, id="POL-######", owner="pet.owner"):
    pet: Pet
    plan: Plan
    started: date = field(label="{row} started on {value}")
    deductible: Money
    paid_out: Money = field(
        default=Decimal(0),
        description="Payouts so far this policy year.",
        label="you've paid out {value} on {row} this year",
    )
    status: Literal["active", "lapsed", "cancelled"] = "active"
    lapsed_on: date | None = None
    claims: list[Claim] = back("policy")
    bills: list[Bill] = back("policy")
    approvals: list[Approval] = back("policy")

    def valid(self) -> bool:
        return (
            self.started <= today()
            and self.paid_out == sum([claim.payout or 0 for claim in self.claims])
            and self.deductible in DEDUCTIBLES
            and (
                self.status == "cancelled"
                or (self.status == "lapsed") == (self.lapsed_on is not None)
            )
            and (self.lapsed_on is None or self.lapsed_on <= today())
        )

    def mentions(self) -> list[str | Mention]:
        return [f"{self.pet}'s policy", f"the policy for {self.pet}", f"policy {self.id}"]


class Claim(Entity, id="CLM-######", owner="policy.pet.owner"):
    policy: Policy
    invoice_number: str
    category: Category
    treated_on: date = field(label="treatment date")
    amount: Money
    documents: list[Document] = field(default=[], description="Those that have been received.")
    status: Literal["submitted", "paid", "rejected", "appealed", "withdrawn"] = "submitted"
    payout: Money | None = None
    decided_on: date | None = None
    appeal_grounds: Note | None = None

    def valid(self) -> bool:
        return (
            self.amount > 0
            and self.treated_on <= (self.decided_on or today()) <= today()
            and (self.status == "paid") == (self.payout is not None)
            and (self.status in ["submitted", "withdrawn"]) == (self.decided_on is None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.policy.pet}'s {self.category} claim",
            f"the claim for {self.policy.pet}'s treatment on {self.treated_on}",
            f"my claim for {self.amount}",
            f"claim {self.id}",
        ]


class Bill(Entity, id="BIL-######", owner="policy.pet.owner"):
    policy: Policy
    due: date = field(label="{row} is due on {value}")
    amount: Money
    paid: bool = False
    card: Card | None = field(default=None, description="The card that paid it, if one did.")

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.policy.pet}'s premium due on {self.due}",
            Mention(
                f"{self.policy.pet}'s earliest unpaid premium",
                when=not self.paid,
                least=self.due,
            ),
            f"bill {self.id}",
        ]


class Card(Entity, id="CRD-######", owner="customer"):
    customer: Customer
    brand: Brand
    last_digits: str
    expires: date = field(label="{row} is valid until {value}")

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.brand}", f"my card ending in {self.last_digits}"]


class Practice(Entity, id="PRC-###"):
    name: str = field(unique=True)
    in_network: bool

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Approval(Entity, id="APR-######", owner="policy.pet.owner", label="pre-approval"):
    policy: Policy
    practice: Practice
    category: Category
    estimate: Money
    void: bool = False


class Quote(Entity, id="QTE-######", owner="policy.pet.owner"):
    policy: Policy
    practice: Practice
    category: Category
    fee: Money
    nights: int
    nightly_rate: Money
    operates_on: date
    valid_until: date


class Forecast(Entity, id="FRC-######", owner="policy.pet.owner", label="forecast item"):
    policy: Policy
    treatment: str
    category: Category
    cost: Money


class Medicine(Entity, id="MED-###"):
    name: str = field(unique=True)
    generic: bool
    pack_price: Money


class Refill(Entity, id="RFL-#######", owner="policy.pet.owner"):
    policy: Policy
    receipt: str
    billed_on: date
    medicine: Medicine
    packs: int
    posted: bool
    copay: Money = field(description="What the customer paid.")

    def valid(self) -> bool:
        return self.packs > 0 and self.copay >= 0


class Letter(Entity, id="LTR-######", owner="claim.policy.pet.owner"):
    claim: Claim
    subject: Subject


SERVICE = Service(name="pet_insurance", now=datetime(2026, 3, 2, 9), user=Customer)

FILING_DAYS = varies(90, 75, 80)
WAITING_DAYS = varies(14, 10, 15)
NOTES_ABOVE = varies(500, 400, 600)
APPEAL_DAYS = varies(30, 21, 28)
REINSTATE_DAYS = varies(30, 21, 35)
HISTORY_ABOVE = varies(120, 100, 150)
LOW_LIMIT = varies(1800, 1600, 2200)
GENERIC_COPAY = varies(4, 3, 5)


OWN_POLICIES = Rule("Change nothing that belongs to anyone but the caller.")
VERIFY_CALLER = Rule(
    "Before you change anything, or tell a caller anything from a customer's records, ask for "
    "their zip code and check it against the record. If it does not match, do nothing for "
    "them, and never say what the record holds.",
    verifies="zip_code",
)
PREMIUM_CONSENT = Rule(
    "Before you move a policy to a plan with a higher premium, tell the customer that plan's "
    "monthly premium and wait for them to agree.",
    figure="the plan's premium",
)
ACTIVE_POLICY = Rule(
    "Filing a claim, getting a pre-approval, and changing the plan or the deductible all need an "
    "active policy. A claim that is already filed is handled whatever the policy's status."
)
COVERED = Rule(
    "A claim may be filed, or a pre-approval given, only in a category that the policy's current "
    "plan covers."
)
FILING_WINDOW = Rule(f"A claim must be filed at most {FILING_DAYS} days after the treatment.")
WAITING_PERIOD = Rule(
    f"A claim may be filed only for treatment given at least {WAITING_DAYS} days after the policy "
    "started. For an injury, any day from the start will do."
)
ABOVE_DEDUCTIBLE = Rule("A claim may be filed only for more than the policy's deductible.")
ONE_CLAIM = Rule(
    "An invoice number may not be claimed again on a policy, unless its earlier claim was "
    "withdrawn."
)
PAPERWORK = Rule(
    "A claim may be settled only once its itemised invoice has been received. A claim for more "
    f"than ${NOTES_ABOVE} also needs the medical notes."
)
PAYOUT = Rule(
    "A claim's payout is its amount less the policy's current deductible, times the current "
    "plan's percent, to the nearest cent. It is capped at what is left of the plan's annual "
    "limit after the policy's paid_out."
)
APPEAL_WINDOW = Rule(
    f"A rejected claim can be appealed at most {APPEAL_DAYS} days after it was decided."
)
LARGE_APPEALS = Rule(
    "When the caller appeals a rejected claim of theirs for more than $1,000, whatever its dates, "
    "record nothing and transfer them to an assessor. That is not a refusal."
)
AGE_LIMIT = Rule(
    "A pet may be put on a plan, by a new policy or a change of plan, only while it is younger "
    "than that plan's age limit."
)
OVERDUE_PREMIUM = Rule(
    "A policy may not be reinstated or cancelled, nor its plan changed, while it has an unpaid "
    "premium that was due before today."
)
REINSTATEMENT = Rule(f"A policy can be reinstated at most {REINSTATE_DAYS} days after it lapsed.")
LOWER_DEDUCTIBLE = Rule(
    "A deductible may be lowered only if the policy has paid out nothing this policy year. "
    "Raising it is not restricted in this way."
)
NETWORK = Rule("A pre-approval needs a practice in the network, unless it is for an injury.")
CARD_IN_DATE = Rule("A card may be charged up to and including its expiry date.")
CREDIT_COVERS = Rule(
    "Account credit pays a premium or a withdrawal only if it covers all of it.", enforced=True
)
QUOTES = Rule(
    "A vet's quote can be used up to and including its valid_until date. Its total is its fee plus "
    "its nightly rate for each night. To pre-approve a quote, give its practice and its category, "
    "with that total as the estimate."
)
YEARLY_COST = Rule(
    "The best plan on a policy's care forecast is the one with the lowest yearly cost, which is a "
    "year of its monthly premiums less what it would pay back. It pays back its percent of the "
    "forecast's costs in the categories that it covers, up to its annual limit, with no regard to "
    "the deductible or to past payouts."
)
COPAYS = Rule(
    f"The copay due for a refill is ${GENERIC_COPAY} a pack for a generic medicine, and 25% of the "
    "packs' price for any other. Either way $6 is added if it was posted, and the whole is at most "
    "$40. Where a policy's refills share a receipt, nothing is due for any but the one that was "
    "billed first."
)
COPAY_REVIEW = Rule(
    "In a review of refills, lower each copay that is above what is due to just that amount. Leave "
    "alone one that is below it."
)
VET_HISTORY = Rule(
    f"Whenever you file a claim for more than ${HISTORY_ABOVE} that is not for an injury, send one "
    "history_request letter about it."
)
LIMIT_WARNING = Rule(
    f"Whenever you settle a claim and that leaves less than ${LOW_LIMIT:,} of the plan's annual "
    "limit, send one low_limit letter about that claim."
)
NEW_TERMS = Rule(
    "Whenever you move a policy to another plan, send one new_terms letter about each of its "
    "claims whose status is submitted at that moment."
)
LOST_COVER = Rule(
    "Whenever you move a policy to another plan, void each of its pre-approvals in a category that "
    "the new plan does not cover, unless it is void already."
)


def today() -> date:
    return now().date()


def ago(days: int) -> date:
    return today() - timedelta(days=days)


def whose(user: Customer) -> Customer:
    """Mostly the user; now and then somebody else, whose rows are then given by id."""
    return choose(Customer.all()) if chance(8) else user


def policies_of(customer: Customer) -> list[Policy]:
    return [policy for pet in customer.pets for policy in pet.policies]


def claims_of(customer: Customer, status: str) -> list[Claim]:
    return [c for policy in policies_of(customer) for c in policy.claims if c.status == status]


def unpaid(policy: Policy) -> list[Bill]:
    return [bill for bill in policy.bills if not bill.paid]


def overdue(policy: Policy) -> list[Bill]:
    return [bill for bill in unpaid(policy) if bill.due < today()]


def age(pet: Pet) -> int:
    before_birthday = (today().month, today().day) < (pet.born.month, pet.born.day)
    return today().year - pet.born.year - (1 if before_birthday else 0)


def limit_left(policy: Policy) -> Money:
    return max(policy.plan.annual_limit - policy.paid_out, Decimal(0))


def payout_due(claim: Claim) -> Money:
    policy = claim.policy
    share = round((claim.amount - policy.deductible) * policy.plan.percent / 100, 2)
    return max(min(share, limit_left(policy)), Decimal(0))


def check_owner(policy: Policy) -> None:
    OWN_POLICIES.check(policy.pet.owner == caller())


def likely_category(policy: Policy) -> Category:
    category: Category = choose(policy.plan.covers) if chance(75) else choose(Category)
    return category


def vet_bill() -> Money:
    return Decimal(choose(range(9000, 90000 if chance(75) else 160000, 50))) / 100


def quote_total(quote: Quote) -> Money:
    return quote.fee + quote.nights * quote.nightly_rate


def usable(quote: Quote, by: date) -> bool:
    return (
        quote.operates_on <= by
        and quote.valid_until >= today()
        and (quote.practice.in_network or quote.category == "injury")
    )


def yearly_cost(plan: Plan, forecast: list[Forecast]) -> Money:
    covers = plan.covers
    covered = sum([item.cost for item in forecast if item.category in covers], Decimal(0))
    return 12 * plan.premium - min(covered * plan.percent / 100, plan.annual_limit)


def copay_for(medicine: Medicine, packs: int, posted: bool) -> Money:
    each = Decimal(GENERIC_COPAY) if medicine.generic else medicine.pack_price * 25 / 100
    return round(min(each * packs + (6 if posted else 0), Decimal(40)), 2)


def first_billed(refills: list[Refill]) -> dict[str, date]:
    """The earliest day of each receipt."""
    days: dict[str, date] = {}
    for refill in refills:
        days[refill.receipt] = min(refill.billed_on, days.get(refill.receipt, refill.billed_on))
    return days


def copay_due(refill: Refill, first: dict[str, date]) -> Money:
    if refill.billed_on > first[refill.receipt]:
        return Decimal(0)
    return copay_for(refill.medicine, refill.packs, refill.posted)


@tool
def find_customer(email: str) -> Customer:
    """Look up a customer's account by email address."""
    customers = Customer.where(email=email.strip().lower())
    require(len(customers) == 1, "No account has that email address.")
    return customers[0]


@tool
def get_customer(customer: Customer) -> Customer:
    """Get a customer's account by its id."""
    return customer


@tool
def list_pets(customer: Customer) -> list[Pet]:
    """List a customer's pets, insured or not."""
    return customer.pets


@tool
def get_pet(pet: Pet) -> Pet:
    """Get a pet by its id."""
    return pet


@tool
def list_policies(customer: Customer) -> list[Policy]:
    """List the policies of all of a customer's pets."""
    return policies_of(customer)


@tool
def get_policy(policy: Policy) -> Policy:
    """Get a policy by its id."""
    return policy


@tool
def list_plans() -> list[Plan]:
    """List the plans, with their monthly premiums, cover, limits and age limits in years."""
    return Plan.all()


@tool
def list_claims(policy: Policy) -> list[Claim]:
    """List the claims on a policy, with the documents received for each."""
    return policy.claims


@tool
def get_claim(claim: Claim) -> Claim:
    """Get a claim by its id."""
    return claim


@tool
def list_bills(policy: Policy) -> list[Bill]:
    """List a policy's premium bills, paid and unpaid."""
    return policy.bills


@tool
def get_bill(bill: Bill) -> Bill:
    """Get a premium bill by its id."""
    return bill


@tool
def list_cards(customer: Customer) -> list[Card]:
    """List a customer's payment cards."""
    return customer.cards


@tool
def list_practices() -> list[Practice]:
    """List the veterinary practices, and whether each is in the network."""
    return Practice.all()


@tool
def list_approvals(policy: Policy) -> list[Approval]:
    """List the pre-approvals given on a policy."""
    return policy.approvals


@tool
def start_policy(pet: Pet, plan: Plan, deductible: Money) -> Policy:
    """Insure a pet that has no policy, from today. The first premium is billed, due today.

    Args:
        deductible: 25, 50, 100 or 200.
    """
    require(len(pet.policies) == 0, "That pet already has a policy.")
    require(deductible in DEDUCTIBLES, "The deductible must be 25, 50, 100 or 200.")
    OWN_POLICIES.check(pet.owner == caller())
    AGE_LIMIT.check(age(pet) < plan.age_limit)
    policy = Policy(pet=pet, plan=plan, started=today(), deductible=deductible)
    Bill(policy=policy, due=today(), amount=plan.premium)
    return policy


@tool
def change_plan(policy: Policy, plan: Plan) -> Policy:
    """Move a policy to another plan, at once. Bills already issued stay as they are."""
    require(plan != policy.plan, "The policy is already on that plan.")
    check_owner(policy)
    ACTIVE_POLICY.check(policy.status == "active")
    AGE_LIMIT.check(age(policy.pet) < plan.age_limit)
    OVERDUE_PREMIUM.check(len(overdue(policy)) == 0)
    PREMIUM_CONSENT.consent(plan.premium if plan.premium > policy.plan.premium else None)
    policy.plan = plan
    return policy


@tool
def set_deductible(policy: Policy, deductible: Money) -> Policy:
    """Change a policy's deductible, at once.

    Args:
        deductible: 25, 50, 100 or 200.
    """
    require(deductible in DEDUCTIBLES, "The deductible must be 25, 50, 100 or 200.")
    require(deductible != policy.deductible, "The policy already has that deductible.")
    check_owner(policy)
    ACTIVE_POLICY.check(policy.status == "active")
    LOWER_DEDUCTIBLE.check(deductible > policy.deductible or policy.paid_out == 0)
    policy.deductible = deductible
    return policy


@tool
def reinstate_policy(policy: Policy) -> Policy:
    """Make a lapsed policy active again."""
    require(policy.status == "lapsed", "That policy has not lapsed.")
    check_owner(policy)
    REINSTATEMENT.check(
        policy.lapsed_on is not None and (today() - policy.lapsed_on).days <= REINSTATE_DAYS
    )
    OVERDUE_PREMIUM.check(len(overdue(policy)) == 0)
    policy.status = "active"
    policy.lapsed_on = None
    return policy


@tool
def cancel_policy(policy: Policy) -> Policy:
    """End a policy for good."""
    require(policy.status != "cancelled", "That policy is already cancelled.")
    check_owner(policy)
    OVERDUE_PREMIUM.check(len(overdue(policy)) == 0)
    policy.status = "cancelled"
    return policy


@tool
def file_claim(
    policy: Policy, invoice_number: str, category: Category, treated_on: date, amount: Money
) -> Claim:
    """File a claim for a vet's invoice. It pays nothing until it is settled.

    Args:
        invoice_number: The number on the vet's invoice, such as "INV-123456".
        amount: The whole amount of the invoice.
    """
    number = invoice_number.strip().upper()
    require(number != "" and amount > 0, "Give an invoice number and a positive amount.")
    require(treated_on <= today(), "The treatment cannot be in the future.")
    check_owner(policy)
    ACTIVE_POLICY.check(policy.status == "active")
    COVERED.check(category in policy.plan.covers)
    FILING_WINDOW.check((today() - treated_on).days <= FILING_DAYS)
    WAITING_PERIOD.check(
        (treated_on - policy.started).days >= (0 if category == "injury" else WAITING_DAYS)
    )
    ABOVE_DEDUCTIBLE.check(amount > policy.deductible)
    ONE_CLAIM.check(
        all(c.invoice_number != number or c.status == "withdrawn" for c in policy.claims)
    )
    return Claim(
        policy=policy,
        invoice_number=number,
        category=category,
        treated_on=treated_on,
        amount=amount,
    )


@tool
def record_document(claim: Claim, document: Document) -> Claim:
    """Record that a document for a submitted claim has been received. The caller's word will do."""
    require(claim.status == "submitted", "That claim is no longer open.")
    require(document not in claim.documents, "That document is already recorded.")
    check_owner(claim.policy)
    claim.documents = [*claim.documents, document]
    return claim


@tool
def settle_claim(claim: Claim, payout: Money) -> Claim:
    """Pay a submitted claim into the customer's account credit.

    Args:
        payout: What the policy says that the claim pays. The service does not work it out.
    """
    require(claim.status == "submitted", "That claim is no longer open.")
    require(0 < payout <= claim.amount, "The payout must be positive and within the amount.")
    check_owner(claim.policy)
    PAPERWORK.check(
        "itemised invoice" in claim.documents
        and (claim.amount <= NOTES_ABOVE or "medical notes" in claim.documents)
    )
    claim.status = "paid"
    claim.payout = payout
    claim.decided_on = today()
    claim.policy.paid_out += payout
    claim.policy.pet.owner.credit += payout
    return claim


@tool
def withdraw_claim(claim: Claim) -> Claim:
    """Withdraw a submitted claim."""
    require(claim.status == "submitted", "That claim is no longer open.")
    check_owner(claim.policy)
    claim.status = "withdrawn"
    return claim


@tool
def appeal_claim(claim: Claim, grounds: Note) -> Claim:
    """Record an appeal against a rejected claim."""
    require(claim.status == "rejected", "That claim does not stand rejected.")
    check_owner(claim.policy)
    APPEAL_WINDOW.check(
        claim.decided_on is not None and (today() - claim.decided_on).days <= APPEAL_DAYS
    )
    claim.status = "appealed"
    claim.appeal_grounds = grounds
    return claim


@tool
def preapprove(policy: Policy, practice: Practice, category: Category, estimate: Money) -> Approval:
    """Give a pre-approval for planned treatment at a practice."""
    require(estimate > 0, "The estimate must be positive.")
    check_owner(policy)
    ACTIVE_POLICY.check(policy.status == "active")
    COVERED.check(category in policy.plan.covers)
    NETWORK.check(practice.in_network or category == "injury")
    return Approval(policy=policy, practice=practice, category=category, estimate=estimate)


@tool
def pay_bill_by_card(bill: Bill, card: Card) -> Bill:
    """Charge a premium bill to a card."""
    require(not bill.paid, "That bill is already paid.")
    OWN_POLICIES.check(bill.policy.pet.owner == caller() and card.customer == caller())
    CARD_IN_DATE.check(card.expires >= today())
    bill.paid = True
    bill.card = card
    return bill


@tool
def pay_bill_from_credit(bill: Bill) -> Bill:
    """Pay a premium bill from the customer's account credit."""
    require(not bill.paid, "That bill is already paid.")
    customer = bill.policy.pet.owner
    check_owner(bill.policy)
    CREDIT_COVERS.check(customer.credit >= bill.amount)
    customer.credit -= bill.amount
    bill.paid = True
    return bill


@tool
def withdraw_credit(customer: Customer, amount: Money) -> Customer:
    """Send account credit to the customer's bank."""
    require(amount > 0, "The amount must be positive.")
    OWN_POLICIES.check(customer == caller())
    CREDIT_COVERS.check(customer.credit >= amount)
    customer.credit -= amount
    return customer


@tool
def update_phone(customer: Customer, phone: str) -> Customer:
    """Change a customer's phone number."""
    OWN_POLICIES.check(customer == caller())
    customer.phone = phone
    return customer


@tool
def list_quotes(policy: Policy) -> list[Quote]:
    """List the vets' quotes for planned operations on a policy, expired ones included."""
    return Quote.where(policy=policy)


@tool
def list_forecast(policy: Policy) -> list[Forecast]:
    """List a policy's care forecast: each treatment that the vet expects in the coming year."""
    return Forecast.where(policy=policy)


@tool
def list_medicines() -> list[Medicine]:
    """List the medicines of the insurer's pharmacy."""
    return Medicine.all()


@tool
def list_refills(policy: Policy) -> list[Refill]:
    """List the prescription refills that the insurer's pharmacy has billed on a policy."""
    return Refill.where(policy=policy)


@tool
def lower_copay(refill: Refill, copay: Money) -> Refill:
    """Lower a refill's copay, whatever the policy's status. The difference becomes account credit.

    Args:
        copay: The new copay. The service does not work it out.
    """
    require(0 <= copay < refill.copay, "Give a copay below the present one, and not negative.")
    check_owner(refill.policy)
    refill.policy.pet.owner.credit += refill.copay - copay
    refill.copay = copay
    return refill


@tool
def void_approval(approval: Approval) -> Approval:
    """Void a pre-approval, for good."""
    require(not approval.void, "That pre-approval is already void.")
    check_owner(approval.policy)
    approval.void = True
    return approval


@tool
def send_letter(claim: Claim, subject: Subject) -> Letter:
    """Send a standard letter about a claim."""
    check_owner(claim.policy)
    return Letter(claim=claim, subject=subject)


@tool(ends=True)
def transfer_to_assessor(summary: Note) -> str:
    """Hand the caller over to an assessor. This ends the conversation, so do all else first."""
    return "An assessor has taken over."


@request
def claim(user: Customer) -> None:
    policy = choose(policies_of(whose(user)))
    category = likely_category(policy)
    day = ago(FILING_DAYS + choose([-1, 0, 1, 2]) if chance(20) else choose(range(1, 70)))
    if chance(40) and policy.started > ago(60):
        day = min(
            policy.started + timedelta(days=choose([2, WAITING_DAYS - 1, WAITING_DAYS])), today()
        )
    amount: Money = policy.deductible + choose([-5, 0, 5]) if chance(12) else vet_bill()
    number = fake.numerify("INV-######")
    if chance(15) and policy.claims:
        old = choose(policy.claims)  # they forget that they have sent it in
        number, category, day, amount = old.invoice_number, old.category, old.treated_on, old.amount
    say(
        f"Please file a claim on {policy}, under {category}: invoice {number} for {amount}, for "
        f"treatment on {day}.",
        f"I'd like to claim {amount} on {policy}. The vet's invoice is {number}, the treatment "
        f"was on {day}, and it comes under {category}.",
        f"Can you put in invoice {number} as a new claim on {policy}? It's {amount}, category "
        f"{category}, treated on {day}.",
    )
    file_claim(policy, number, category, day, amount)


@request
def claim_itemised(user: Customer) -> None:
    policy = choose(policies_of(user))
    category = likely_category(policy)
    day = ago(choose(range(1, 100)))
    fee: Money = Decimal(choose(range(35, 95, 5)))
    medicine: Money = Decimal(choose(range(850, 6000, 25))) / 100
    doses = choose([2, 3, 4])
    number = fake.numerify("INV-######")
    say(
        f"File a claim under {category} on {policy} for the whole of invoice {number}: a {fee} "
        f"consultation on {day}, plus {doses} injections at {medicine} each.",
        f"I want to claim the total of invoice {number} on {policy}, under {category}. The visit "
        f"on {day} cost {fee}, and on top of that came {doses} doses at {medicine} a dose.",
        f"Please put in a claim on {policy} for all of invoice {number}, category {category}, "
        f"treated on {day}. It lists one exam at {fee} and {doses} tests at {medicine} apiece.",
    )
    file_claim(policy, number, category, day, fee + doses * medicine)


@request
def send_document(user: Customer) -> None:
    open_claim = choose(claims_of(whose(user), "submitted"))
    document = choose([d for d in DOCUMENTS if d not in open_claim.documents])
    say(
        f"Please record that I've sent you the {document} for {open_claim}.",
        f"Can you mark the {document} for {open_claim} as received? I handed that in yesterday.",
        f"Update {open_claim} to show that you now have the {document} from me.",
    )
    record_document(open_claim, document)


@request
def settle(user: Customer) -> None:
    open_claim = choose(claims_of(whose(user), "submitted"))
    say(
        f"Please settle {open_claim}.",
        f"Can you pay out {open_claim} now?",
        f"I'd like {open_claim} settled, for whatever it pays.",
    )
    settle_claim(open_claim, payout_due(open_claim))


@request
def settle_all(user: Customer) -> None:
    policy = choose(
        [p for p in policies_of(user) if len([c for c in p.claims if c.status == "submitted"]) > 1]
    )
    days = [c.treated_on for c in policy.claims]
    assume(all(days.count(day) == 1 for day in days))
    say(
        f"Settle all the submitted claims on {policy}, earliest treatment first. If some aren't "
        "allowed, just do the rest.",
        f"Please pay out every submitted claim on {policy}, from the earliest treatment to the "
        "latest, skipping any that you can't.",
        f"I'd like each submitted claim on {policy} settled, in order of treatment date, oldest "
        "first. Do as many as you're allowed to.",
    )
    for open_claim in sorted(policy.claims, key=lambda c: c.treated_on):
        if open_claim.status == "submitted":
            attempt(settle_claim, open_claim, payout_due(open_claim))


@request
def settle_or_withdraw(user: Customer) -> None:
    open_claim = choose(claims_of(user, "submitted"))
    floor: Money = Decimal(choose(range(100, 500, 50)))
    say(
        f"Settle {open_claim} if its payout comes to at least {floor}. If it comes to less, "
        "withdraw it.",
        f"Work out the payout on {open_claim}. Withdraw the claim if that is under {floor}, and "
        "otherwise settle it.",
        f"I only want {open_claim} settled if it pays {floor} or more. If it pays less, withdraw "
        "it.",
    )
    if payout_due(open_claim) >= floor:
        settle_claim(open_claim, payout_due(open_claim))
    else:
        withdraw_claim(open_claim)


@request
def withdraw(user: Customer) -> None:
    open_claim = choose(claims_of(whose(user), "submitted"))
    say(
        f"Please withdraw {open_claim}.",
        f"I've decided not to pursue {open_claim}. Withdraw it.",
        f"Can you take {open_claim} back for me? I want it withdrawn.",
    )
    withdraw_claim(open_claim)


@request
def appeal(user: Customer) -> None:
    rejected = choose(claims_of(user, "rejected"))
    grounds = choose(["the condition was new", "my vet disagrees", "you misread the notes"])
    say(
        f"I want to appeal the rejection of {rejected}, because {grounds}.",
        f"Please lodge an appeal on {rejected}: {grounds}.",
        f"I don't accept your decision on {rejected}, since {grounds}. I'd like to appeal.",
    )
    if rejected.amount > 1000:
        transfer_to_assessor("An appeal against a large claim.")
    else:
        appeal_claim(rejected, grounds)


@request
def approval(user: Customer) -> None:
    policy = choose(policies_of(whose(user)))
    category = likely_category(policy)
    practice = choose(Practice.all())
    estimate: Money = Decimal(choose(range(200, 1500, 20)))
    say(
        f"I need a pre-approval on {policy} for treatment at {practice}, under {category}. The "
        f"estimate is {estimate}.",
        f"Could you pre-approve an estimate of {estimate} from {practice} on {policy}? It comes "
        f"under {category}.",
        f"Please give me a pre-approval under {category} on {policy}. The treatment will be at "
        f"{practice}, who estimate {estimate}.",
    )
    preapprove(policy, practice, category, estimate)


@request
def insure(user: Customer) -> None:
    pet = choose([pet for pet in user.pets if not pet.policies])
    plan = choose(Plan.all())
    deductible: Money = Decimal(choose(DEDUCTIBLES))
    say(
        f"I'd like to insure {pet} on {plan}, with a {deductible} deductible.",
        f"Please start a policy for {pet}: {plan}, deductible {deductible}.",
        f"Can you set {pet} up with {plan}? Make the deductible {deductible}.",
    )
    start_policy(pet, plan, deductible)


@request
def switch_plan(user: Customer) -> None:
    policy = choose(policies_of(whose(user)))
    plan = choose(Plan.all())
    say(
        f"Please move {policy} to {plan}.",
        f"Can you switch {policy} over to {plan}?",
        f"I'd like {policy} changed to {plan}.",
    )
    change_plan(policy, plan)


@request
def upgrade_if_cheap(user: Customer) -> None:
    policy = choose(policies_of(user))
    plan = choose([plan for plan in Plan.all() if plan.premium > policy.plan.premium])
    limit: Money = Decimal(int(plan.premium) + choose([-6, -2, 3, 8]))
    say(
        f"I'm thinking of more cover, so please move {policy} to {plan}.",
        f"Could you upgrade {policy} to {plan}?",
        f"Put {policy} on {plan}, please.",
    )
    prefer(f"If that plan's premium is over {limit}, I'll stay on the one I have.", at_most=limit)
    change_plan(policy, plan)


@request
def switch_for_cover(user: Customer) -> None:
    policy = choose(policies_of(user))
    category = choose([c for c in OPTIONAL_COVER if c not in policy.plan.covers])
    say(
        f"Find the plan with the lowest premium of all those that cover the {category} category, "
        f"and move {policy} to it. If that one isn't possible, leave things as they are.",
        f"I want {policy} on the cheapest plan that covers the {category} category, and on no "
        "other.",
        f"Of the plans whose cover includes {category}, I'd like the one with the lowest premium "
        f"for {policy}. Don't pick another if that is refused.",
    )
    plans = [plan for plan in list_plans() if category in plan.covers]
    change_plan(policy, min(plans, key=lambda plan: plan.premium))


@request
def change_deductible(user: Customer) -> None:
    policy = choose(policies_of(whose(user)))
    deductible: Money = Decimal(choose(DEDUCTIBLES))
    say(
        f"Set the deductible on {policy} to {deductible}.",
        f"I'd like a {deductible} deductible on {policy} from now on.",
        f"Could you change {policy} so that its deductible is {deductible}?",
    )
    set_deductible(policy, deductible)


@request
def reinstate(user: Customer) -> None:
    policy = choose([p for p in policies_of(whose(user)) if p.status == "lapsed"])
    say(
        f"Please reinstate {policy}.",
        f"Can you make {policy} active again?",
        f"I let {policy} lapse by accident, and I'd like it reinstated.",
    )
    reinstate_policy(policy)


@request(alone=True)
def cancel(user: Customer) -> None:
    policy = choose(policies_of(whose(user)))
    say(
        f"Please cancel {policy}.",
        f"I've found cover elsewhere, so I want to end {policy}.",
        f"I'd like to cancel {policy} as of today.",
    )
    cancel_policy(policy)


@request
def pay_by_card(user: Customer) -> None:
    bill = choose(unpaid(choose(policies_of(user))))
    card = choose(user.cards)
    say(
        f"Pay {bill} with {card}.",
        f"Please charge {bill} to {card}.",
        f"Can you take {bill} from {card}?",
    )
    pay_bill_by_card(bill, card)


@request
def pay_from_credit_or_card(user: Customer) -> None:
    bill = choose(unpaid(choose(policies_of(user))))
    card = choose(user.cards)
    say(
        f"Pay {bill} from my account credit. If you can't, use {card}.",
        f"Please use my credit for {bill} or, failing that, {card}.",
        f"I'd like {bill} taken out of my credit if possible, and otherwise charged to {card}.",
    )
    if not attempt(pay_bill_from_credit, bill):
        pay_bill_by_card(bill, card)


@request
def clear_overdue(user: Customer) -> None:
    card = choose(user.cards)
    say(
        f"Charge every unpaid premium of mine that was due before today to {card}.",
        f"Please use {card} to pay all my premiums that are past their due date, on every policy.",
        "I want to catch up on my premiums. Put each unpaid one that fell due before today on "
        f"{card}.",
    )
    for policy in policies_of(user):
        for bill in overdue(policy):
            pay_bill_by_card(bill, card)


@request
def cash_out(user: Customer) -> None:
    keep: Money = Decimal(choose([10, 20, 25, 40, 50]))
    say(
        f"Send my account credit to my bank, all but {keep}.",
        f"Please withdraw enough of my credit to leave exactly {keep} in the account.",
        f"I'd like to keep just {keep} of my credit and have the rest paid to my bank.",
    )
    withdraw_credit(user, user.credit - keep)


@request
def change_phone(user: Customer) -> None:
    phone = fake.numerify("555-###-####")
    say(
        f"Please update my phone number to {phone}.",
        f"Put {phone} down as my number, please.",
        f"Can you change the phone number on my account to {phone}?",
    )
    update_phone(user, phone)


@request
def annual_limit_left(user: Customer) -> Money:
    """What is left of the annual limit on the policy asked about, at the point of asking."""
    policy = choose([p for p in policies_of(user) if p.paid_out > 0 and limit_left(p) > 0])
    say(
        f"How much of the annual limit is left on {policy}?",
        f"Tell me how much more {policy} can pay out this policy year.",
        f"What remains of this year's limit on {policy}?",
    )
    return limit_left(policy)


@request
def expected_payout(user: Customer) -> Money:
    """What the claim asked about would pay if it were settled, paperwork aside."""
    open_claim = choose([c for c in claims_of(user, "submitted") if payout_due(c) > 0])
    say(
        f"What would {open_claim} pay, assuming the paperwork is in order?",
        f"How much would the payout on {open_claim} be, paperwork aside?",
        f"Work out for me what {open_claim} is worth as a payout, ignoring any missing documents.",
    )
    return payout_due(open_claim)


@request
def premiums_unpaid(user: Customer) -> Money:
    """The total of the caller's unpaid premium bills on all policies, due yet or not."""
    assume(any(unpaid(policy) for policy in policies_of(user)))
    say(
        "What do all my unpaid premium bills add up to, including any not yet due?",
        "How much is unpaid in premium bills across my policies, whether due yet or not?",
        "Add up every premium bill of mine that isn't paid yet, future due dates included, and "
        "tell me the total.",
    )
    return sum([bill.amount for p in policies_of(user) for bill in unpaid(p)], Decimal(0))


@duty(VET_HISTORY, after=file_claim)
def ask_for_history(result: Claim) -> None:
    if result.amount > HISTORY_ABOVE and result.category != "injury":
        send_letter(result, "history_request")


@duty(LIMIT_WARNING, after=settle_claim)
def warn_of_limit(claim: Claim) -> None:
    if limit_left(claim.policy) < LOW_LIMIT:
        send_letter(claim, "low_limit")


@duty(NEW_TERMS, after=change_plan)
def tell_new_terms(policy: Policy) -> None:
    for open_claim in policy.claims:
        if open_claim.status == "submitted":
            send_letter(open_claim, "new_terms")


@duty(LOST_COVER, after=change_plan)
def void_uncovered(policy: Policy, plan: Plan) -> None:
    for given in policy.approvals:
        if not given.void and given.category not in plan.covers:
            void_approval(given)


def in_good_standing(user: Customer) -> list[Policy]:
    return [p for p in policies_of(user) if p.status == "active" and not overdue(p)]


def shop_around(user: Customer, size: int) -> None:
    policy = choose(in_good_standing(user))
    categories = some([c for c in policy.plan.covers if c != "routine care"], 2, 2)
    for _ in range(max(size, 4)):
        Quote(
            policy=policy,
            practice=choose(Practice.all()),
            category=categories[0 if chance(80) else 1],
            fee=Decimal(choose(range(500, 1000, 5))),
            nights=choose([1, 2, 2, 3, 4]),
            nightly_rate=Decimal(choose(range(40, 170, 5))),
            operates_on=ago(-choose(range(3, 26))),
            valid_until=ago(choose([9, 1, 0, -2, -7, -14, -14, -30])),
        )


@request(setup=shop_around)
def approve_cheapest_quote(user: Customer) -> None:
    policy = choose([p for p in policies_of(user) if Quote.where(policy=p)])
    category = choose(Quote.where(policy=policy)).category
    by = ago(-choose([14, 18, 21]))
    say(
        f"I've collected quotes under {category} on {policy}. Of those that you can accept, "
        f"pre-approve the cheapest overall with the operation on or before {by}.",
        f"The operation has to happen by {by} at the latest. Go through the {category} quotes on "
        f"{policy}, and pre-approve the one with the lowest total that you're able to.",
        f"Which {category} quote on {policy} costs least in all, among those that can be "
        f"pre-approved and would operate no later than {by}? Please pre-approve it.",
        f"Please pre-approve one of the {category} quotes on {policy}: the cheapest in total that "
        f"the rules allow, so long as they operate on {by} or sooner.",
        f"I can't make sense of all the {category} quotes on {policy}. We can wait until {by}, but "
        "not a day longer. Pre-approve whichever eligible one comes to the least.",
        f"Money is tight, so find the lowest total among the {category} quotes on {policy} that "
        f"you may use, with an operation date up to and including {by}, and pre-approve that.",
    )
    quote = best(
        list_quotes(policy),
        when=lambda q: q.category == category and usable(q, by),
        least=quote_total,
    )
    preapprove(policy, quote.practice, category, quote_total(quote))


def forecast_care(user: Customer, size: int) -> None:
    """A year's care, whose total and mix decide which plan is best."""
    policy, rows = choose(in_good_standing(user)), max(size, 3)
    usual = max(choose([500, 900, 1500, 2400, 3600, 6000]) // rows, 6)
    chronic = some(CARE, 1, 3)
    for _ in range(rows):
        treatment, category = choose(chronic if chance(70) else CARE)
        cost = Decimal(choose(range(usual // 2, usual * 3 // 2)))
        Forecast(policy=policy, treatment=treatment, category=category, cost=cost)


@request(setup=forecast_care)
def switch_to_best_value(user: Customer) -> None:
    policy = choose([p for p in policies_of(user) if Forecast.where(policy=p)])
    say(
        f"My vet has sent you a care forecast for {policy}. Move it to whichever plan would cost "
        "me least on that forecast, of those that it can have, unless it's on that one already.",
        f"Am I on the right plan? Going by the care forecast on {policy}, switch it to the "
        "eligible plan that leaves me best off over the year, if that's a different one.",
        f"Please compare the plans that {policy} may have on its care forecast, the present one "
        "included, and see that it ends up on the one with the lowest yearly cost.",
        f"I want to spend as little as I can over the next year, premiums and vet's bills "
        f"together. Use the care forecast to put {policy} on the best plan open to it, or keep it "
        "there.",
        f"Can you work out from the care forecast which plan is the best value for {policy}, among "
        "those allowed? Change it to that plan, if it isn't on it now.",
        f"There's a year of treatment ahead, and it's all in the care forecast for {policy}. If "
        "another permitted plan works out cheaper on that, move it to the cheapest.",
    )
    forecast = list_forecast(policy)
    plan = best(
        list_plans(),
        when=lambda p: p == policy.plan or age(policy.pet) < p.age_limit,
        least=lambda p: yearly_cost(p, forecast),
    )
    if plan != policy.plan:
        change_plan(policy, plan)


def misbilled_refills(user: Customer, size: int) -> None:
    """Overcharges of four sorts, among undercharges and doubles that were already put right."""
    policy = choose([p for p in in_good_standing(user) if p.started < ago(120)])
    rows, medicines = max(size, 5), some(Medicine.all(), 4, 6)
    wrong = some(range(rows), 2, 3 + size // 15)
    for number in range(rows):
        medicine, packs, posted = choose(medicines), choose([1, 2, 2, 3, 4]), chance(40)
        due = copay_for(medicine, packs, posted)
        receipt, day = fake.unique.numerify("RX-######"), ago(110 - number * 100 // rows)
        price = medicine.pack_price * packs / 4 + (6 if posted else 0)
        # The price of a brand or with no cap, postage that was not owed, and a pack too many.
        slips = [price, due + 6, copay_for(medicine, packs + 1, posted)]
        copay, again = due, None
        if number in wrong and chance(75):
            copay = choose([slip for slip in slips if slip > due])
        elif number in wrong:
            again = due
        elif chance(10):
            again = Decimal(0)
        elif chance(10):
            copay = due - 2
        billings = [(day, copay)]
        if again is not None:
            billings.append((day + timedelta(days=choose([1, 3, 8])), again))
        for billed_on, paid in shuffled(billings):
            Refill(
                policy=policy,
                receipt=receipt,
                billed_on=billed_on,
                medicine=medicine,
                packs=packs,
                posted=posted,
                copay=paid,
            )


@request(setup=misbilled_refills)
def review_copays(user: Customer) -> None:
    policy = choose([p for p in policies_of(user) if Refill.where(policy=p)])
    say(
        f"I think your pharmacy has been overcharging me on {policy}. Please review the refills, "
        "and put right any where I paid too much.",
        f"The copays for the refills on {policy} look high to me. Can you check them all, and "
        "correct the ones that are?",
        f"Please review every refill on {policy}, and give me back whatever I overpaid.",
        f"I've spent more on prescriptions than I expected. Go through the refills on {policy} and "
        "fix any overcharge.",
        f"My vet says that some of the pharmacy copays on {policy} can't be right. Would you "
        "review them and make the corrections?",
        f"Something is off with what I've paid for medicines on {policy}. Audit the refills, and "
        "lower each copay that was too much.",
    )
    refills = list_refills(policy)
    first = first_billed(refills)
    for refill in faulty(refills, when=lambda r: r.copay > copay_due(r, first)):
        lower_copay(refill, copay_due(refill, first))


def earlier_approvals(user: Customer, size: int) -> None:
    for _ in range(min(size // 5, 12)):
        add_approval(choose(policies_of(user)))


def catch_up(policy: Policy, card: Card) -> None:
    for bill in overdue(policy):
        pay_bill_by_card(bill, card)
    if policy.status == "lapsed":
        reinstate_policy(policy)


def move_plan(policy: Policy, plan: Plan, card: Card) -> None:
    catch_up(policy, card)
    change_plan(policy, plan)


def revived(policy: Policy, card: Card) -> Policy:
    if policy.status == "lapsed":
        catch_up(policy, card)
    return policy


@request(setup=earlier_approvals)
def rearrange_cover(user: Customer) -> None:
    policy = choose(policies_of(user))
    old = policy.plan
    plan = choose([p for p in Plan.all() if p != old and age(policy.pet) < p.age_limit])
    deductible: Money = Decimal(
        choose([d for d in DEDUCTIBLES if d > policy.deductible or policy.paid_out == 0])
    )
    assume(deductible != policy.deductible)
    one_sided = [c for c in OPTIONAL_COVER if (c in old.covers) != (c in plan.covers)]
    category = choose(one_sided or plan.covers)
    low, high = sorted([int(deductible), int(policy.deductible)])
    amount: Money = Decimal(choose(range(low + 5, high + 1, 5))) if chance(65) else vet_bill()
    number, day = fake.numerify("INV-######"), ago(choose(range(1, 8)))
    card = choose([card for card in user.cards if card.expires >= today()])
    say(
        f"Three things on {policy}, in whatever order works: move it to {plan}, set its deductible "
        f"to {deductible}, and file invoice {number}, which is {amount} under {category} for "
        f"treatment on {day}. Do whatever else that takes, and put anything that must be paid "
        f"first on {card}.",
        f"I want {policy} on {plan}, with a {deductible} deductible, and a claim filed on it for "
        f"invoice {number} ({amount}, {category}, treated on {day}). You pick the order. If "
        f"anything stands in the way, clear it, charging {card} only for what has to be paid.",
        f"Can you sort out {policy}? By the end it should be on {plan}, its deductible should be "
        f"{deductible}, and invoice {number} for {amount} should be claimed under {category}, for "
        f"treatment on {day}. Any order will do. Take any step that this needs, and use {card} if "
        "something has to be paid for it.",
        f"Please switch {policy} to {plan}, make the deductible {deductible}, and put in a "
        f"{category} claim of {amount} for {day}, invoice {number}. Sequence those however you "
        f"must and do what it takes, with {card} for any payment that can't wait.",
        f"For {policy} I need {plan}, a deductible of {deductible}, and a new claim: invoice "
        f"{number}, {amount}, category {category}, treated on {day}. It doesn't matter which comes "
        f"first. Deal with whatever blocks them, and if that means paying something, use {card}.",
        f"I'm reorganising {policy}. Change it to {plan} and to a {deductible} deductible, and "
        f"claim {amount} under {category} for invoice {number}, from the visit on {day}, in any "
        f"order that's allowed. Do anything that has to come first, paying what you must with "
        f"{card}.",
    )
    in_any_order(
        lambda: move_plan(policy, plan, card),
        lambda: set_deductible(revived(policy, card), deductible),
        lambda: file_claim(revived(policy, card), number, category, day, amount),
    )


@world
def populate(scale: int) -> None:
    plans = [
        add_plan("Starter", 18, 70, 1500, 14, ["injury", "illness"]),
        add_plan("Wellness", 27, 70, 2000, 10, ["injury", "illness", "routine care"]),
        add_plan("Classic", 34, 80, 3000, 12, ["injury", "illness", "dental"]),
        add_plan("Complete", 46, 80, 4000, 10, ["injury", "illness", "dental", "routine care"]),
        add_plan("Premier", 59, 90, 6000, 8, ["injury", "illness", "dental", "routine care"]),
    ]
    for rank, place in enumerate(PRACTICES):
        Practice(name=f"{place} Vets", in_network=rank != 2)
        Practice(name=f"{place} Animal Hospital", in_network=rank % 3 != 0)
    for _ in range(150 * scale):
        first, last = fake.first_name(), fake.last_name()
        customer = Customer(
            name=f"{first} {last}",
            email=f"{first}.{last}{fake.unique.random_int(1, 999 * scale)}@example.com".lower(),
            phone=fake.numerify("555-###-####"),
            zip_code=fake.zipcode(),
            credit=Decimal(choose(range(0, 14000, 25))) / 100,
        )
        for _ in range(choose([2, 2, 3])):
            Card(
                customer=customer,
                brand=choose(Brand),
                last_digits=fake.numerify("####"),
                expires=ago(choose([30, 1, 0, -29, -120, -300, -400, -500, -700, -900])),
            )
        for rank, name in enumerate(some(PET_NAMES, 2, 4)):
            years = choose([1, 2, 3, 4, 5, 6, 7, 8, 8, 10, 10, 12])
            born = ago(years * 1461 // 4 + choose([-20, -2, 2, 20, 150]))
            pet = Pet(owner=customer, name=name, species=choose(Species), born=born)
            if rank < 2 or chance(25):
                add_policy(pet, choose([plan for plan in plans if age(pet) < plan.age_limit]))
    for name, generic, price in MEDICINES:
        Medicine(name=name, generic=generic, pack_price=Decimal(price))
    for policy in Policy.all():
        for _ in range(choose([0, 0, 1, 2])):
            add_approval(policy)


def add_plan(
    name: str, premium: int, percent: int, limit: int, years: int, covers: list[Category]
) -> Plan:
    return Plan(
        name=name,
        premium=premium + Decimal("0.50"),
        percent=percent,
        annual_limit=Decimal(limit),
        age_limit=years,
        covers=covers,
    )


def add_policy(pet: Pet, plan: Plan) -> None:
    held = choose(range(16, 60)) if chance(20) else choose(range(130, 340))
    policy = Policy(pet=pet, plan=plan, started=ago(held), deductible=Decimal(choose(DEDUCTIBLES)))
    if held > 60 and chance(16):
        policy.status = "lapsed"
        near = [REINSTATE_DAYS + by for by in [-1, 0, 0, 1]]
        policy.lapsed_on = ago(choose([5, 12, 20, *near, 40]))
    last_due = choose([0, 1, 1, 6, 15])
    Bill(policy=policy, due=ago(last_due), amount=plan.premium, paid=chance(70))
    Bill(policy=policy, due=ago(last_due - 30), amount=plan.premium)
    if held < 60:
        return
    for days in some(range(42, 115), 1, 4):
        claim = Claim(
            policy=policy,
            invoice_number=fake.numerify("INV-######"),
            category=choose(plan.covers),
            treated_on=ago(days),
            amount=Decimal(choose([NOTES_ABOVE, NOTES_ABOVE + 5, 1000, 1010, 1240]))
            if chance(25)
            else vet_bill() + 120,
            documents=["itemised invoice", "medical notes"],
        )
        fate = choose(range(100))
        if fate < 50:
            if chance(40):
                claim.documents = some(Document, 0, 2)
        elif fate < 70:
            claim.payout = payout_due(claim)
            claim.status = "paid"
            claim.decided_on = ago(days - 10)
            policy.paid_out += claim.payout
        elif fate < 93:
            claim.status = "rejected"
            if chance(30):
                claim.amount = Decimal(choose([1000, 1005, 1180, 1460]))
            claim.decided_on = ago(
                choose([4, 11, 18, 25, APPEAL_DAYS - 1, APPEAL_DAYS, APPEAL_DAYS + 1, 36])
            )
        else:
            claim.status = "withdrawn"
    if chance(15):
        add_large_claim(policy, limit_left(policy) - choose(range(150, 600, 10)))


def add_large_claim(policy: Policy, payout: Money) -> None:
    """An operation that has nearly used up the limit."""
    if payout > 0:
        claim = Claim(
            policy=policy,
            invoice_number=fake.numerify("INV-######"),
            category="injury",
            treated_on=ago(115),
            amount=round(payout * 100 / policy.plan.percent) + policy.deductible,
            documents=["itemised invoice", "medical notes"],
            status="paid",
            decided_on=ago(105),
        )
        claim.payout = payout_due(claim)
        policy.paid_out += claim.payout


def add_approval(policy: Policy) -> None:
    covers = policy.plan.covers
    Approval(
        policy=policy,
        practice=choose(Practice.where(in_network=True)),
        category=choose(covers + [c for c in covers if c in OPTIONAL_COVER]),
        estimate=Decimal(choose(range(200, 1500, 20))),
        void=chance(15),
    )
