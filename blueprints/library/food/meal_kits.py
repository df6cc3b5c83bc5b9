"""The support desk of an American meal-kit subscription, where customers edit or skip their weekly
boxes, choose recipes around their household's allergies, pick delivery slots, report problems and
spend credits.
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
    tool,
    varies,
    world,
)

Plan = Literal["starter", "classic", "gourmet"]
Allergen = Literal["peanut", "tree_nut", "dairy", "shellfish", "soy", "wheat"]
Protein = Literal["beef", "chicken", "pork", "seafood", "veggie"]
Zone = Literal["city", "suburbs", "rural"]
Window = Literal["morning", "evening", "overnight"]
Problem = Literal["missing_ingredient", "spoiled", "missing_meal"]
CreditKind = Literal["referral", "goodwill", "gift_card"]
TicketKind = Literal["cold_chain_check", "allergy_review"]
COMPLAINT_DAYS = varies(5, 4)
SPOILED_DAYS = varies(3, 2)
INGREDIENT_PERCENT = varies(20, 32, 40)
MISSING_BONUS = varies(5, 8, 10)
LAPSE_DAYS = varies(14, 7, 21)
NEW_DAYS = varies(90, 60, 120)
CHECK_DAYS = varies(2, 1, 3)
STARTER_MEALS = 3
CLASSIC_MEALS = 4
GOURMET_MEALS = 5
MIN_MEALS = 2
STARTER_SERVINGS = 4
MAX_SERVINGS = 6
PLAN_MIX: list[Plan] = ["starter", "classic", "classic", "gourmet"]
ZONES: list[Zone] = ["city", "suburbs", "rural"]
ALLERGEN_LIST: list[Allergen] = ["peanut", "tree_nut", "dairy", "shellfish", "soy", "wheat"]
PROBLEMS: list[Problem] = ["missing_ingredient", "spoiled", "missing_meal"]
CREDIT_MIX: list[CreditKind] = ["referral", "referral", "goodwill", "goodwill", "gift_card"]
COOKBOOK: list[tuple[str, Protein, list[Allergen], list[Allergen], str, bool, int, int]] = [
    ("Lemon Herb Chicken", "chicken", [], [], "9.50", False, 15, 30),
    ("Black Bean Burrito Bowl", "veggie", [], [], "8.00", False, 20, 20),
    ("Pork Carnitas Bowl", "pork", [], [], "9.75", False, 10, 40),
    ("Beef Picadillo", "beef", [], [], "10.00", False, 12, 25),
    ("Chicken Pad Thai", "chicken", ["peanut", "soy"], ["shellfish"], "10.25", False, 12, 12),
    ("Shrimp Pad Thai", "seafood", ["peanut", "soy", "shellfish"], [], "11.50", False, 12, 10),
    ("Pesto Gnocchi", "veggie", ["tree_nut", "dairy", "wheat"], ["peanut"], "8.75", False, 5, 12),
    ("Mushroom Risotto", "veggie", ["dairy"], ["wheat"], "9.00", False, 8, 35),
    ("Beef Tacos", "beef", ["dairy", "wheat"], ["soy"], "10.00", False, 15, 10),
    ("Chicken Tacos", "chicken", ["wheat"], ["dairy"], "9.25", False, 15, 13),
    ("Teriyaki Pork Noodles", "pork", ["soy", "wheat"], ["peanut"], "9.75", False, 6, 20),
    ("Chickpea Coconut Curry", "veggie", [], ["peanut", "tree_nut"], "8.25", False, 10, 20),
    (
        "Garlic Shrimp Linguine",
        "seafood",
        ["shellfish", "wheat", "dairy"],
        [],
        "11.75",
        False,
        8,
        15,
    ),
    ("Cashew Chicken", "chicken", ["tree_nut", "soy"], ["peanut", "wheat"], "10.50", False, 18, 9),
    ("Blackened Tilapia", "seafood", [], ["shellfish"], "10.75", False, 22, 10),
    ("Ginger Tofu Stir-Fry", "veggie", ["soy"], ["wheat", "tree_nut"], "8.50", False, 20, 8),
    ("Ribeye with Garlic Butter", "beef", ["dairy"], [], "18.50", True, 6, 14),
    ("Seared Scallops", "seafood", ["shellfish", "dairy"], [], "19.00", True, 10, 6),
    ("Chimichurri Sirloin", "beef", [], ["soy"], "16.50", True, 12, 9),
    (
        "Pecan-Crusted Salmon",
        "seafood",
        ["tree_nut", "wheat"],
        ["shellfish"],
        "15.75",
        True,
        10,
        15,
    ),
]
ROUNDS: list[tuple[int, Window]] = [
    (1, "overnight"),
    (2, "evening"),
    (3, "morning"),
    (4, "overnight"),
    (4, "evening"),
    (5, "morning"),
    (5, "evening"),
]
GRIPES: dict[str, Problem] = {
    "one of the ingredients was missing": "missing_ingredient",
    "the food arrived spoiled": "spoiled",
    "the entire meal was left out of the box": "missing_meal",
}
PLANS: list[Plan] = ["starter", "classic", "gourmet"]


class Customer(Entity, id="CUS-#####"):
    name: str
    email: str = field(unique=True)
    plan: Plan
    joined_on: date = field(label="joining date")
    diners: list[Diner] = back("customer")
    addresses: list[Address] = back("customer")
    boxes: list[Box] = back("customer")
    credits: list[Credit] = back("customer")

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my email is {self.email}.",
            f"This is {self.name}. My subscription is under {self.email}.",
            f"I log in with {self.email}.",
        ]


class Diner(Entity, id="DIN-#####", owner="customer"):
    customer: Customer
    name: str
    relation: Literal["self", "partner", "child", "roommate"] = field(
        description="Who they are to the customer."
    )
    allergies: list[Allergen]
    severe: bool = field(
        default=False,
        label="severe allergies",
        description="Whether all their allergies count as severe.",
    )
    status: Literal["eating", "left"] = field(default="eating", final=["left"])

    def mentions(self) -> list[str | Mention]:
        return [
            Mention("myself", when=self.relation == "self"),
            Mention(f"{self.name}", when=self.relation != "self"),
            Mention(
                f"my {self.relation}", when=self.relation != "self" and self.status == "eating"
            ),
        ]


class Address(Entity, id="ADR-#####", owner="customer"):
    customer: Customer
    label: str
    street: str
    zone: Zone
    safe_drop: bool = field(
        label="safe drop", description="Whether a box can be left there unattended."
    )

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.label} address", f"my saved address at {self.street}"]


class Recipe(Entity, id="RCP-####"):
    name: str = field(unique=True)
    protein: Protein
    contains: list[Allergen]
    traces: list[Allergen] = field(description="Allergens of which it may hold traces.")
    serving_price: Money
    premium: bool
    prep_minutes: int
    cook_minutes: int

    def valid(self) -> bool:
        return self.serving_price > 0 and self.prep_minutes >= 0 and self.cook_minutes >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name}", f"your {self.name} recipe"]


class MenuWeek(Entity, id="WK-#####"):
    starts_on: date = field(label="first day")
    cutoff: datetime
    recipes: list[Recipe]
    slots: list[DeliverySlot] = back("week")


class DeliverySlot(Entity, id="SLT-#####"):
    week: MenuWeek
    zone: Zone
    day: date = field(label="delivery day")
    window: Window
    fee: Money
    places_left: int

    def valid(self) -> bool:
        return self.fee >= 0 and self.places_left >= 0


class Box(Entity, id="BOX-######", owner="customer"):
    customer: Customer
    week: MenuWeek
    address: Address
    slot: DeliverySlot
    servings: int = field(description="The servings of each of its meals.")
    status: Literal["scheduled", "skipped", "delivered"] = field(
        default="scheduled", final=["delivered"]
    )
    meals: list[Meal] = back("box")
    tickets: list[Ticket] = back("box")

    def valid(self) -> bool:
        return (
            self.servings >= 2
            and self.slot.week == self.week
            and self.address.customer == self.customer
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"box {self.id}",
            f"my box for the week of {self.week.starts_on}",
            f"my {self.slot.day} box",
            Mention(
                "the last box that was delivered to me",
                when=self.status == "delivered",
                most=self.slot.day,
            ),
        ]


class Meal(Entity, id="MEL-#######", owner="box.customer"):
    box: Box
    recipe: Recipe
    status: Literal["included", "removed"] = field(default="included", final=["removed"])
    complaints: list[Complaint] = back("meal")

    def valid(self) -> bool:
        return len(self.complaints) <= 1

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"the {self.recipe.name} in {self.box}", when=self.status == "included"),
            Mention(
                f"the {self.recipe.protein} meal in {self.box}", when=self.status == "included"
            ),
        ]


class Complaint(Entity, id="CMP-######", owner="meal.box.customer"):
    meal: Meal
    problem: Problem
    reported_on: date = field(label="report date")
    refund: Money

    def valid(self) -> bool:
        return self.refund >= 0


class Credit(Entity, id="CRD-######", owner="customer"):
    customer: Customer
    kind: CreditKind
    amount: Money
    expires_on: date = field(label="expiry date", description="Its last valid day.")
    box: Box | None = field(
        default=None, description="The box to which it is applied; empty if it is unused."
    )
    extended: bool = False

    def valid(self) -> bool:
        return self.amount > 0 and (self.box is None or self.box.customer == self.customer)

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.amount} {self.kind} credit",
            f"my credit with an expiry date of {self.expires_on}",
            Mention(
                "my largest unused credit, expired or not", when=self.box is None, most=self.amount
            ),
        ]


class Ticket(Entity, id="TKT-######", owner="box.customer"):
    box: Box
    kind: TicketKind
    due_on: date = field(label="due date")
    status: Literal["open", "closed"] = field(default="open", final=["closed"])


SERVICE = Service(name="meal_kits", now=datetime(2026, 3, 9, 10), user=Customer, currency="$")

OWN_ACCOUNT = Rule("Change nothing that belongs to any customer but the caller.")
CUTOFF = Rule(
    "A box may be skipped or restored, or have its meals, servings, address or slot changed, "
    "only before its week's cutoff. Credits and tickets are not affected."
)
SKIP_LIMIT = Rule(
    "A box may not be skipped if the customer already has 1 or more skipped boxes on the "
    "starter plan, or 2 or more on any other plan. Only boxes whose week starts after today "
    "count."
)
CREDIT_ON_BOX = Rule("A box cannot be skipped while any credit is applied to it.", enforced=True)
SLOT_FULL = Rule(
    "A box cannot be moved to a different slot that has no places left, nor restored if its own "
    "slot has none left.",
    enforced=True,
)
ON_MENU = Rule("A recipe can be added only to a box whose week has it on the menu.", enforced=True)
BOX_FULL = Rule(
    f"A meal may be added only if the box would then include at most {STARTER_MEALS} meals on "
    f"the starter plan, {CLASSIC_MEALS} on classic or {GOURMET_MEALS} on gourmet."
)
BOX_MINIMUM = Rule(
    f"A meal cannot be removed if that would leave its box with fewer than {MIN_MEALS} included "
    "meals, even for a moment.",
    enforced=True,
)
ALLERGENS = Rule(
    "A recipe may not be added if it contains an allergen of any of the household's diners, or "
    "has traces of an allergen of a diner who is marked severe. Diners who have left do not "
    "count."
)
PREMIUM = Rule(
    "A premium recipe may be added only for a customer on the gourmet plan, or for one on the "
    "classic plan if the box includes no premium meal yet."
)
SERVINGS = Rule(
    f"A box may be set to at most {STARTER_SERVINGS} servings on the starter plan, and at most "
    f"{MAX_SERVINGS} on any other plan."
)
SAME_ZONE = Rule(
    "When a box's delivery is changed, its slot must be in the same zone as its address.",
    enforced=True,
)
OVERNIGHT = Rule(
    "When a box's delivery is changed, its slot may be an overnight one only if its address has "
    "a safe drop."
)
SEVERE_STAYS = Rule("An allergy may not be removed from a diner who is marked severe.")
COMPLAINT_WINDOW = Rule(
    f"Spoiled food may be reported only if the box's delivery day was at most {SPOILED_DAYS} "
    f"days before today, and any other problem only if it was at most {COMPLAINT_DAYS} days "
    "before today."
)
REFUND = Rule(
    f"A refund, new or corrected, must be exactly {INGREDIENT_PERCENT}% of the meal's value for "
    "a missing ingredient, the whole value for spoiled food, or the whole value plus "
    f"${MISSING_BONUS} for a missing meal. A meal's value is its recipe's serving price times "
    "its box's servings."
)
CREDIT_VALID = Rule(
    "A credit may be applied only to a box whose delivery day is on or before the credit's "
    "expiry date."
)
ONE_PROMO = Rule(
    "A referral or goodwill credit may not be applied to a box that already has a credit of "
    "either of those kinds. Gift cards are not limited, and do not count."
)
EXTENSION = Rule(
    "A credit may be extended only if it has not been extended before, and its expiry date is "
    f"not more than {LAPSE_DAYS} days before today."
)
STARTER_ONLY_NEW = Rule(
    f"A customer may move to the starter plan only if they joined at most {NEW_DAYS} days before "
    "today."
)
COLD_CHAIN = Rule(
    "After reporting spoiled food, open 1 cold_chain_check ticket on that meal's box, due "
    f"{CHECK_DAYS} days after today, unless the box already has an open ticket of that kind."
)
ALLERGY_REVIEW = Rule(
    "After recording an allergy, open 1 allergy_review ticket, due today, on each of the "
    "customer's scheduled boxes, past its cutoff or not, that includes a meal whose recipe "
    "contains that allergen (traces do not count), unless the box already has an open ticket of "
    "that kind. Staff then see to the meals, so change none yourself."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def days_since(day: date) -> int:
    return (today() - day).days


def meals_of(customer: Customer) -> list[Meal]:
    return [m for b in customer.boxes for m in b.meals]


def complaints_of(customer: Customer) -> list[Complaint]:
    return [c for m in meals_of(customer) for c in m.complaints]


def included(box: Box) -> list[Meal]:
    return [m for m in box.meals if m.status == "included"]


def has_recipe(box: Box, recipe: Recipe) -> bool:
    return any(m.recipe == recipe for m in included(box))


def credits_on(box: Box) -> list[Credit]:
    return [c for c in box.customer.credits if c.box == box]


def before_cutoff(box: Box) -> bool:
    return now() < box.week.cutoff


def may_skip(customer: Customer) -> bool:
    skipped = [b for b in customer.boxes if b.status == "skipped" and b.week.starts_on > today()]
    return len(skipped) < (1 if customer.plan == "starter" else 2)


def meal_limit(customer: Customer) -> int:
    if customer.plan == "starter":
        return STARTER_MEALS
    if customer.plan == "classic":
        return CLASSIC_MEALS
    return GOURMET_MEALS


def safe_for(customer: Customer, recipe: Recipe) -> bool:
    return not any(
        a in recipe.contains or (d.severe and a in recipe.traces)
        for d in customer.diners
        if d.status == "eating"
        for a in d.allergies
    )


def premium_allowed(box: Box, recipe: Recipe) -> bool:
    plan = box.customer.plan
    return (
        not recipe.premium
        or plan == "gourmet"
        or (plan == "classic" and not any(m.recipe.premium for m in included(box)))
    )


def meal_value(meal: Meal) -> Decimal:
    return meal.recipe.serving_price * meal.box.servings


def refund_for(meal: Meal, problem: Problem) -> Decimal:
    value = meal_value(meal)
    if problem == "missing_ingredient":
        return (value * INGREDIENT_PERCENT / 100).quantize(Decimal("0.01"))
    if problem == "missing_meal":
        return value + MISSING_BONUS
    return value


def in_window(meal: Meal, problem: Problem) -> bool:
    return days_since(meal.box.slot.day) <= (
        SPOILED_DAYS if problem == "spoiled" else COMPLAINT_DAYS
    )


def promo_fits(credit: Credit, box: Box) -> bool:
    return credit.kind == "gift_card" or all(c.kind == "gift_card" for c in credits_on(box))


def extendable(credit: Credit) -> bool:
    return not credit.extended and days_since(credit.expires_on) <= LAPSE_DAYS


def has_open(box: Box, kind: TicketKind) -> bool:
    return any(t.kind == kind and t.status == "open" for t in box.tickets)


def new_week(starts_on: date) -> MenuWeek:
    plain = [r for r in Recipe.all() if len(r.contains) + len(r.traces) == 0]
    premium = [r for r in Recipe.all() if r.premium]
    rest = [r for r in Recipe.all() if r not in plain and not r.premium]
    return MenuWeek(
        starts_on=starts_on,
        cutoff=datetime(starts_on.year, starts_on.month, starts_on.day, 12) - timedelta(days=4),
        recipes=shuffled(plain)[:3] + shuffled(rest)[:8] + shuffled(premium)[:3],
    )


def new_slot_in(week: MenuWeek, zone: Zone, offset: int, window: Window) -> DeliverySlot:
    return DeliverySlot(
        week=week,
        zone=zone,
        day=week.starts_on + timedelta(days=offset),
        window=window,
        fee=Decimal(choose(["2.99", "3.99", "4.99", "5.99", "6.99", "7.99"]))
        + (2 if zone == "rural" else 0),
        places_left=choose([0, 0, 1, 3, 6, 9, 14, 20]),
    )


def seed_household(customer: Customer, first: str) -> None:
    household = [Diner(customer=customer, name=first, relation="self", allergies=[])]
    for n in range(choose([0, 1, 1, 1, 2, 2])):
        name = fake.first_name()
        if all(d.name != name for d in household):
            household.append(
                Diner(
                    customer=customer,
                    name=name,
                    relation="partner" if n == 0 else "child",
                    allergies=[],
                )
            )
    for diner in household:
        if chance(38):
            diner.allergies = shuffled(ALLERGEN_LIST)[: choose([1, 1, 2])]
            diner.severe = chance(38)
    other = fake.first_name()
    if chance(12) and all(d.name != other for d in household):
        Diner(
            customer=customer,
            name=other,
            relation="roommate",
            allergies=[choose(ALLERGEN_LIST)],
            status="left",
        )


def seed_addresses(customer: Customer) -> Address:
    zone = choose(ZONES)
    home = Address(
        customer=customer,
        label="home",
        street=fake.street_address(),
        zone=zone,
        safe_drop=chance(55),
    )
    if chance(60):
        label = choose(["office", "parents' house", "studio"])
        Address(
            customer=customer,
            label=label,
            street=fake.street_address(),
            zone=zone if chance(55) else choose(ZONES),
            safe_drop=chance(50),
        )
    return home


def fill_box(box: Box, count: int) -> None:
    for recipe in shuffled(box.week.recipes):
        if (
            len(included(box)) < count
            and safe_for(box.customer, recipe)
            and premium_allowed(box, recipe)
        ):
            Meal(box=box, recipe=recipe)


def seed_boxes(customer: Customer, home: Address, weeks: list[MenuWeek]) -> None:
    rounds = [r for r in ROUNDS + ROUNDS[3:] + ROUNDS[5:] if r[1] != "overnight" or home.safe_drop]
    usual = choose(rounds)
    eaters = len([d for d in customer.diners if d.status == "eating"])
    servings = 2 if eaters <= 2 else choose([3, 4])
    for week in weeks:
        slot = [
            s
            for s in week.slots
            if s.zone == home.zone and s.day.weekday() == usual[0] and s.window == usual[1]
        ][0]
        box = Box(
            customer=customer,
            week=week,
            address=home,
            slot=slot,
            servings=servings,
            status="delivered" if slot.day < today() else "scheduled",
        )
        fill_box(
            box,
            meal_limit(customer)
            if week.starts_on > today() and chance(18)
            else choose([2, 2, 2, 3, 3]),
        )
        if box.status == "delivered" and chance(18):
            meal = choose(box.meals)
            problem = choose(PROBLEMS)
            Complaint(
                meal=meal,
                problem=problem,
                reported_on=slot.day + timedelta(days=1),
                refund=refund_for(meal, problem),
            )
            if problem == "spoiled":
                due_on = slot.day + timedelta(days=1 + CHECK_DAYS)
                Ticket(
                    box=box,
                    kind="cold_chain_check",
                    due_on=due_on,
                    status="open" if due_on >= today() else "closed",
                )
    ahead = shuffled([b for b in customer.boxes if b.week.starts_on > today()])
    for box in ahead[: choose([0, 0, 0, 1, 1, 2])]:
        if may_skip(customer):
            box.status = "skipped"


def seed_credits(customer: Customer) -> None:
    for amount in shuffled([5, 8, 10, 12, 15, 20, 25])[: choose([1, 2, 2, 3])]:
        kind = choose(CREDIT_MIX)
        credit = Credit(
            customer=customer,
            kind=kind,
            amount=Decimal(amount),
            expires_on=day_at(choose(range(1840, 1900)) - 70),
        )
        if kind != "gift_card":
            credit.expires_on = day_at(
                choose([-LAPSE_DAYS - 1, -LAPSE_DAYS, -2, 6, 12, 13, 19, 20, 26, 33, 45])
            )
            credit.extended = chance(15)
        boxes = [
            b
            for b in customer.boxes
            if b.status == "scheduled" and b.slot.day <= credit.expires_on and promo_fits(credit, b)
        ]
        if len(boxes) > 0 and chance(40):
            box = choose(boxes)
            if sum([c.amount for c in credits_on(box)], credit.amount) <= 30:
                credit.box = box


def scheduled_boxes(customer: Customer) -> list[Box]:
    return [b for b in customer.boxes if b.status == "scheduled"]


def editable_boxes(customer: Customer) -> list[Box]:
    return [b for b in scheduled_boxes(customer) if before_cutoff(b)]


def draw_box(customer: Customer) -> Box:
    return choose(editable_boxes(customer) if chance(65) else scheduled_boxes(customer))


def roomy_boxes(customer: Customer) -> list[Box]:
    return [b for b in editable_boxes(customer) if len(included(b)) < meal_limit(customer)]


def can_add(box: Box, recipe: Recipe) -> bool:
    return (
        recipe in box.week.recipes
        and not has_recipe(box, recipe)
        and safe_for(box.customer, recipe)
        and premium_allowed(box, recipe)
    )


def slot_for(box: Box, address: Address, day: date, window: Window) -> DeliverySlot:
    return [
        s
        for s in list_slots(box.week)
        if s.zone == address.zone and s.day == day and s.window == window
    ][0]


def other_day_works(box: Box, slot: DeliverySlot) -> bool:
    return (
        slot.day != box.slot.day
        and slot.zone == box.address.zone
        and slot.places_left > 0
        and (slot.window != "overnight" or box.address.safe_drop)
    )


def reportable(customer: Customer) -> list[Meal]:
    return [
        m
        for b in customer.boxes
        if b.status == "delivered"
        for m in included(b)
        if len(m.complaints) == 0
    ]


def right_refund(complaint: Complaint) -> Decimal:
    return refund_for(complaint.meal, complaint.problem)


def box_cost(box: Box) -> Decimal:
    food = sum([meal_value(m) for m in included(box)], Decimal(0))
    return food + box.slot.fee - sum([c.amount for c in credits_on(box)], Decimal(0))


def plant_complaints(user: Customer, size: int) -> None:
    count = max(size, 3)
    wrong = shuffled(list(range(count)))[:2]
    home = user.addresses[0]
    starts_on = min([w.starts_on for w in MenuWeek.all()])
    made = 0
    while made < count:
        starts_on = starts_on - timedelta(days=7)
        week = new_week(starts_on)
        slot = new_slot_in(week, home.zone, choose([2, 4, 5]), "evening")
        box = Box(
            customer=user,
            week=week,
            address=home,
            slot=slot,
            servings=choose([2, 2, 3, 4]),
            status="delivered",
        )
        fill_box(box, meal_limit(user))
        for meal in shuffled(box.meals)[
            : min(count - made, choose([1, 2] if count < 30 else [2, 3]))
        ]:
            problem = choose(PROBLEMS)
            refund = refund_for(meal, problem)
            if made in wrong or chance(7):
                slips = [refund_for(meal, p) for p in PROBLEMS] + [
                    meal.recipe.serving_price,
                    refund + MISSING_BONUS,
                ]
                refund = choose([v for v in slips if v != refund])
            Complaint(
                meal=meal,
                problem=problem,
                reported_on=slot.day + timedelta(days=choose([0, 1])),
                refund=refund,
            )
            made = made + 1
    user.joined_on = min(user.joined_on, starts_on - timedelta(days=10))


@tool
def find_customer(email: str) -> Customer:
    """Look up a customer by email address."""
    found = Customer.where(email=email.strip().lower())
    require(len(found) == 1, "No customer has that email address.")
    return found[0]


@tool
def list_diners(customer: Customer) -> list[Diner]:
    """List a household's diners with their allergies. The one whose relation is 'self' is the
    customer.
    """
    return customer.diners


@tool
def list_addresses(customer: Customer) -> list[Address]:
    """List a customer's delivery addresses, with their zones and whether each has a safe drop."""
    return customer.addresses


@tool
def list_weeks() -> list[MenuWeek]:
    """List the menu weeks in order, each with its first day (a Monday), its cutoff and the recipes
    on its menu.
    """
    return sorted(MenuWeek.all(), key=lambda w: w.starts_on)


@tool
def list_recipes() -> list[Recipe]:
    """List all the recipes, with their allergens, serving prices and times. Each week's menu has
    only some of them.
    """
    return Recipe.all()


@tool
def list_slots(week: MenuWeek) -> list[DeliverySlot]:
    """List a week's delivery slots in all zones, with their fees and the places that they have
    left.
    """
    return week.slots


@tool
def get_slot(slot: DeliverySlot) -> DeliverySlot:
    """Get a delivery slot by id."""
    return slot


@tool
def list_boxes(customer: Customer) -> list[dict[str, Any]]:
    """List a customer's boxes, past and coming, each with its delivery slot. A box's delivery day
    is its slot's day.
    """
    return [{"box": b, "slot": b.slot} for b in customer.boxes]


@tool
def get_box(box: Box) -> dict[str, Any]:
    """Get a box with its week, slot, meals, applied credits and tickets. It costs its servings
    times each included meal's serving price, plus its slot's fee, less its credits.
    """
    return {
        "box": box,
        "week": box.week,
        "slot": box.slot,
        "meals": box.meals,
        "credits": credits_on(box),
        "tickets": box.tickets,
    }


@tool
def list_meals(customer: Customer) -> list[Meal]:
    """List the meals of all a customer's boxes, removed ones included."""
    return meals_of(customer)


@tool
def list_complaints(customer: Customer) -> list[Complaint]:
    """List all a customer's complaints about meals, with the refunds that were paid."""
    return complaints_of(customer)


@tool
def list_credits(customer: Customer) -> list[Credit]:
    """List a customer's credits. One with no box is unused; it is valid through its expiry date."""
    return customer.credits


@tool
def list_tickets(customer: Customer) -> list[Ticket]:
    """List the staff tickets on all a customer's boxes."""
    return [t for b in customer.boxes for t in b.tickets]


@tool
def skip_box(box: Box) -> Box:
    """Skip a scheduled box, and give up its place in its slot. Its meals are kept in case it is
    restored.
    """
    require(box.status == "scheduled", "That box is not scheduled.")
    OWN_ACCOUNT.check(box.customer == caller())
    CUTOFF.check(before_cutoff(box))
    SKIP_LIMIT.check(may_skip(box.customer))
    CREDIT_ON_BOX.check(len(credits_on(box)) == 0)
    box.status = "skipped"
    box.slot.places_left = box.slot.places_left + 1
    return box


@tool
def restore_box(box: Box) -> Box:
    """Schedule a skipped box again, with the meals, address and slot that it had."""
    require(box.status == "skipped", "That box is not skipped.")
    OWN_ACCOUNT.check(box.customer == caller())
    CUTOFF.check(before_cutoff(box))
    SLOT_FULL.check(box.slot.places_left > 0)
    box.status = "scheduled"
    box.slot.places_left = max(0, box.slot.places_left - 1)
    return box


@tool
def add_meal(box: Box, recipe: Recipe) -> Meal:
    """Add a meal to a scheduled box that does not already include that recipe."""
    require(box.status == "scheduled", "That box is not scheduled.")
    require(not has_recipe(box, recipe), "The box already includes that recipe.")
    OWN_ACCOUNT.check(box.customer == caller())
    CUTOFF.check(before_cutoff(box))
    ON_MENU.check(recipe in box.week.recipes)
    BOX_FULL.check(len(included(box)) < meal_limit(box.customer))
    ALLERGENS.check(safe_for(box.customer, recipe))
    PREMIUM.check(premium_allowed(box, recipe))
    return Meal(box=box, recipe=recipe)


@tool
def remove_meal(meal: Meal) -> Meal:
    """Take an included meal out of a scheduled box."""
    box = meal.box
    require(box.status == "scheduled", "That box is not scheduled.")
    require(meal.status == "included", "That meal has already been removed.")
    OWN_ACCOUNT.check(box.customer == caller())
    CUTOFF.check(before_cutoff(box))
    BOX_MINIMUM.check(len(included(box)) > MIN_MEALS)
    meal.status = "removed"
    return meal


@tool
def set_servings(box: Box, servings: int) -> Box:
    """Change how many servings each meal of one scheduled box has. The least is 2."""
    require(box.status == "scheduled", "That box is not scheduled.")
    require(2 <= servings <= 20, "The servings must be from 2 to 20.")
    require(servings != box.servings, "The box already has that many servings.")
    OWN_ACCOUNT.check(box.customer == caller())
    CUTOFF.check(before_cutoff(box))
    SERVINGS.check(
        servings <= (STARTER_SERVINGS if box.customer.plan == "starter" else MAX_SERVINGS)
    )
    box.servings = servings
    return box


@tool
def change_delivery(box: Box, address: Address, slot: DeliverySlot) -> Box:
    """Change where or when one scheduled box is delivered.

    Args:
        box: The box.
        address: One of the customer's addresses; give the present one to keep it.
        slot: A slot in the box's own week; give the present one to keep it.
    """
    require(box.status == "scheduled", "That box is not scheduled.")
    require(address.customer == box.customer, "That is not one of this customer's addresses.")
    require(slot.week == box.week, "That slot is in another week.")
    require(address != box.address or slot != box.slot, "That is already the box's delivery.")
    OWN_ACCOUNT.check(box.customer == caller())
    CUTOFF.check(before_cutoff(box))
    SAME_ZONE.check(slot.zone == address.zone)
    SLOT_FULL.check(slot == box.slot or slot.places_left > 0)
    OVERNIGHT.check(slot.window != "overnight" or address.safe_drop)
    if slot != box.slot:
        box.slot.places_left = box.slot.places_left + 1
        slot.places_left = max(0, slot.places_left - 1)
    box.address = address
    box.slot = slot
    return box


@tool
def add_allergy(diner: Diner, allergen: Allergen) -> Diner:
    """Record a new allergy for a diner who has not left. Changes no meal, and opens no ticket."""
    require(diner.status == "eating", "That diner has left the household.")
    require(allergen not in diner.allergies, "That allergy is already recorded.")
    OWN_ACCOUNT.check(diner.customer == caller())
    diner.allergies = diner.allergies + [allergen]
    return diner


@tool
def remove_allergy(diner: Diner, allergen: Allergen) -> Diner:
    """Take an allergy off a diner's record. Use it only when the caller asks for that."""
    require(allergen in diner.allergies, "That allergy is not recorded.")
    OWN_ACCOUNT.check(diner.customer == caller())
    SEVERE_STAYS.check(not diner.severe)
    diner.allergies = [a for a in diner.allergies if a != allergen]
    return diner


@tool
def report_problem(meal: Meal, problem: Problem, refund: Money) -> Complaint:
    """Record a complaint about a meal of a delivered box that has had none, and pay its refund to
    the card on file. Opens no ticket.
    """
    require(meal.box.status == "delivered", "That box has not been delivered.")
    require(meal.status == "included", "That meal was removed before delivery.")
    require(len(meal.complaints) == 0, "That meal already has a complaint.")
    require(0 <= refund <= 1000, "The refund must be from 0 to 1000.")
    OWN_ACCOUNT.check(meal.box.customer == caller())
    COMPLAINT_WINDOW.check(in_window(meal, problem))
    REFUND.check(refund == refund_for(meal, problem))
    return Complaint(meal=meal, problem=problem, reported_on=today(), refund=refund)


@tool
def correct_refund(complaint: Complaint, refund: Money) -> Complaint:
    """Correct the refund of a past complaint, however old. The difference is settled on the card on
    file. This is not a new report.

    Args:
        complaint: The complaint.
        refund: Its whole new refund, not the difference.
    """
    require(0 <= refund <= 1000, "The refund must be from 0 to 1000.")
    require(refund != complaint.refund, "The refund is already that amount.")
    OWN_ACCOUNT.check(complaint.meal.box.customer == caller())
    REFUND.check(refund == refund_for(complaint.meal, complaint.problem))
    complaint.refund = refund
    return complaint


@tool
def apply_credit(credit: Credit, box: Box) -> Credit:
    """Apply the whole of an unused credit to one of the same customer's scheduled boxes."""
    require(credit.box is None, "That credit is already applied to a box.")
    require(box.status == "scheduled", "That box is not scheduled.")
    require(
        box.customer == credit.customer, "The credit and the box must belong to the same customer."
    )
    OWN_ACCOUNT.check(credit.customer == caller())
    CREDIT_VALID.check(box.slot.day <= credit.expires_on)
    ONE_PROMO.check(promo_fits(credit, box))
    credit.box = box
    return credit


@tool
def release_credit(credit: Credit) -> Credit:
    """Take a credit back off a box that has not been delivered, so that it is unused again. Use it
    only when the caller asks for that.
    """
    require(
        credit.box is not None and credit.box.status != "delivered",
        "That credit is not on an undelivered box.",
    )
    OWN_ACCOUNT.check(credit.customer == caller())
    credit.box = None
    return credit


@tool
def extend_credit(credit: Credit) -> Credit:
    """Add 30 days to the expiry date of a credit that has not been spent on a delivered box. Use it
    only when the caller asks for that.
    """
    require(credit.box is None or credit.box.status != "delivered", "That credit has been spent.")
    require(credit.expires_on <= day_at(3650), "That credit cannot run any longer.")
    OWN_ACCOUNT.check(credit.customer == caller())
    EXTENSION.check(extendable(credit))
    credit.expires_on = credit.expires_on + timedelta(days=30)
    credit.extended = True
    return credit


@tool
def change_plan(customer: Customer, plan: Plan) -> Customer:
    """Move a customer to another plan at once. Their boxes stay as they are, even any that are
    beyond the new plan's limits. Use it only when the caller asks for that.
    """
    require(plan != customer.plan, "The customer is already on that plan.")
    OWN_ACCOUNT.check(customer == caller())
    STARTER_ONLY_NEW.check(plan != "starter" or days_since(customer.joined_on) <= NEW_DAYS)
    customer.plan = plan
    return customer


@tool
def open_ticket(box: Box, kind: TicketKind, due_on: date) -> Ticket:
    """Open a staff ticket on a box, due today or within a year."""
    require(today() <= due_on <= day_at(365), "The due date must be today or within a year.")
    OWN_ACCOUNT.check(box.customer == caller())
    return Ticket(box=box, kind=kind, due_on=due_on)


@duty(COLD_CHAIN, after=report_problem)
def check_cold_chain(result: Complaint) -> None:
    box = result.meal.box
    if result.problem == "spoiled" and not has_open(box, "cold_chain_check"):
        open_ticket(box, "cold_chain_check", day_at(CHECK_DAYS))


@duty(ALLERGY_REVIEW, after=add_allergy)
def review_boxes(diner: Diner, allergen: Allergen) -> None:
    for box in scheduled_boxes(diner.customer):
        if any(allergen in m.recipe.contains for m in included(box)) and not has_open(
            box, "allergy_review"
        ):
            open_ticket(box, "allergy_review", today())


@request
def week_off(user: Customer) -> None:
    box = draw_box(user)
    say(
        f"Please skip {box}, and don't change anything else.",
        f"I'll be out of town, so can you skip {box}? Leave any credits where they are.",
        f"Our fridge is overflowing. Could you just skip {box}, with no other changes?",
        f"Skip request for {box}, and nothing more.",
        f"I don't want {box} after all. Mark it skipped if you can as things stand.",
        f"We're eating out a lot that week, so skip {box}. Don't touch my credits or my other "
        "boxes.",
    )
    skip_box(box)


@request
def free_credit_and_skip(user: Customer) -> None:
    assume(may_skip(user))
    box = choose([b for b in editable_boxes(user) if len(credits_on(b)) > 0])
    say(
        f"Please take any credits back off {box}, and then skip it.",
        f"I need to skip {box}, but I don't want to lose what I put toward it. Release its "
        "credits and skip it.",
        f"Could you free up all the credit that's on {box} and skip that delivery? Leave the "
        "credit unused for now.",
        f"Two steps for {box}: remove every credit from it, then skip it.",
        f"A work trip has come up. Skip {box} once you've returned its credits to my account.",
        f"I'd like {box} skipped, with whatever credits are on it handed back to me unused.",
    )
    for credit in credits_on(box):
        release_credit(credit)
    skip_box(box)


@request
def back_on(user: Customer) -> None:
    box = choose([b for b in user.boxes if b.status == "skipped"])
    say(
        f"Please unskip {box}, in the same slot as before.",
        f"My trip was canceled, so I'd like {box} after all, just as it was.",
        f"Could you put {box} back on the schedule? Same day and time, or else leave it skipped.",
        f"Restore {box}, please, with no other changes.",
        f"I skipped {box} by accident. Can you bring it back exactly as it was set up?",
        f"We've changed our minds and want {box} delivered as originally planned.",
    )
    restore_box(box)


@request
def skip_for_relative(user: Customer) -> None:
    other = choose([c for c in Customer.all() if c != user])
    assume(may_skip(other))
    box = choose([b for b in editable_boxes(other) if len(credits_on(b)) == 0])
    say(
        f"My mom is having surgery and asked me to skip {box} for her.",
        f"Could you skip {box}? It's on my brother's account, and he's overseas.",
        f"Please skip {box}.",
        f"I'm house-sitting for a friend, and I don't want {box} turning up. Skip it, please.",
        f"My neighbor gave me the reference for {box} and wants it skipped.",
        f"On behalf of my coworker, I'd like to skip {box}.",
    )
    skip_box(box)


@request
def extra_meal(user: Customer) -> None:
    box = draw_box(user)
    options = [r for r in Recipe.all() if not has_recipe(box, r)]
    if chance(30):
        options = [r for r in options if can_add(box, r)]
    elif chance(70):
        options = [r for r in options if r in box.week.recipes]
    recipe = choose(options)
    say(
        f"Please add {recipe} to {box}, on top of what's there.",
        f"I keep hearing about {recipe}. Can you put it in {box} as an extra meal? No swaps.",
        f"Could we get {recipe} as one more dinner in {box}? Don't substitute or remove anything.",
        f"Extra meal for {box}: {recipe}. No other changes.",
        f"We'll be home more that week, so add {recipe} to {box} and keep the rest as it is.",
        f"I'd like {box} to come with {recipe} as well. If you can't do that as things stand, "
        "leave it.",
    )
    add_meal(box, recipe)


@request
def meal_with_fallback(user: Customer) -> None:
    box = choose(roomy_boxes(user))
    second = choose([r for r in box.week.recipes if can_add(box, r)])
    first = choose([r for r in Recipe.all() if r != second and not has_recipe(box, r)])
    say(
        f"Please add {first} to {box}. If that can't be done, add {second} instead.",
        f"I want one more meal in {box}. My first choice is {first}, and my second is {second}.",
        f"Could you put {first} in {box} as an extra? Failing that, we'll have {second}.",
        f"One extra meal for {box}: {first} if possible as things stand, otherwise {second}.",
        f"Try adding {first} to {box}, and if it won't go in, go with {second}. Don't remove "
        "anything.",
        f"Ideally I'd add {first} to {box}. If you can't, then {second} will do.",
    )
    if not attempt(add_meal, box, first):
        add_meal(box, second)


@request
def drop_meal(user: Customer) -> None:
    big = [b for b in editable_boxes(user) if len(included(b)) > MIN_MEALS]
    meal = choose(included(choose(big) if len(big) > 0 and chance(45) else draw_box(user)))
    say(
        f"Please remove {meal}, without replacing it.",
        f"We won't have time to cook {meal}. Can you take it out, and change nothing else?",
        f"Could you drop {meal}? I don't want anything in its place.",
        f"One meal to remove, please: {meal}. Keep the rest of the box.",
        f"Nobody here is keen on {meal}, so just take it off.",
        f"I'm trying to spend less. Cut {meal}, with no substitute.",
    )
    remove_meal(meal)


@request
def guests_coming(user: Customer) -> None:
    box = draw_box(user)
    servings = choose([n for n in [2, 3, 4, 4, 5, 6, 6, 8] if n != box.servings])
    say(
        f"Please change {box} to exactly {servings} servings per meal.",
        f"There will be {servings} of us at dinner that week. Can you set {box} to {servings} "
        "servings? That number or no change.",
        f"Could you make each meal in {box} serve {servings}? Just that box, and don't change my "
        "plan.",
        f"Servings for {box}: {servings}, please. If you can't, leave it as it is.",
        f"Our numbers have changed, so I need {box} sized for precisely {servings} people.",
        f"I'd like {servings} servings of everything in {box}, and no other changes.",
    )
    set_servings(box, servings)


@request(alone=True)
def resize_all(user: Customer) -> None:
    servings = choose([2, 3, 4])
    assume(any(b.servings != servings for b in editable_boxes(user)))
    say(
        f"Please set all my scheduled boxes to {servings} servings, as far as they can still be "
        "changed. Leave skipped ones alone.",
        f"We're {servings} for dinner from now on. Change every upcoming box that isn't skipped "
        f"to {servings} servings, wherever you still can.",
        f"Could you resize each of my scheduled boxes to {servings} servings? Pass over any that "
        "it's too late for, and any I've skipped.",
        f"New size for all scheduled deliveries, please: {servings} servings, on whichever ones "
        "you're able to edit. Don't unskip anything.",
        f"Our household has changed, so make it {servings} servings on as many of my unskipped "
        "coming boxes as possible.",
        f"I'd like {servings} servings in every box that's still due to be delivered. If one "
        "can't be changed, just do the others.",
    )
    for box in scheduled_boxes(user):
        if box.servings != servings:
            attempt(set_servings, box, servings)


@request
def new_slot(user: Customer) -> None:
    box = draw_box(user)
    slot = choose([s for s in box.week.slots if s.zone == box.address.zone and s != box.slot])
    day = slot.day
    window: Window = slot.window
    say(
        f"Please move {box} to the {window} slot on {day}, at the same address.",
        f"I won't be around for the usual delivery. Can {box} come in the {window} slot on {day} "
        "instead? Same address.",
        f"Could you switch {box} to {day}, {window} delivery? No other time or address, please.",
        f"Delivery change for {box}: {day}, {window}, address unchanged.",
        f"My schedule has shifted, so I need the {window} slot on {day} for {box}. If not, leave "
        "it as it is.",
        f"I'd like {box} rebooked for the {window} run on {day}, going to the same place.",
    )
    change_delivery(box, box.address, slot_for(box, box.address, day, window))


@request
def send_elsewhere(user: Customer) -> None:
    box = draw_box(user)
    address = choose([a for a in user.addresses if a != box.address])
    slot = choose([s for s in box.week.slots if s.zone == address.zone and s != box.slot])
    day = slot.day
    window: Window = slot.window
    say(
        f"Please send {box} to {address}, in the {window} slot for that area on {day}.",
        f"I'll be at {address} that week. Can {box} go there on {day}, on the local {window} "
        "run? Both changes or neither.",
        f"Could you redirect {box} to {address} and book the {window} slot there on {day}? No "
        "other time, please.",
        f"New delivery for {box}: {address}, {day}, {window}. All of that or no change.",
        f"I need {box} to arrive at {address} on {day}, in whichever {window} slot serves it. "
        "Otherwise leave it as it is.",
        f"I'd like {box} delivered to {address} instead, by {window} delivery on {day}.",
    )
    change_delivery(box, address, slot_for(box, address, day, window))


@request
def same_slot_elsewhere(user: Customer) -> None:
    box = choose(editable_boxes(user))
    address = choose([a for a in user.addresses if a != box.address])
    say(
        f"Please send {box} to {address}, on the very truck it's booked on now. Don't rebook it "
        "into any other slot, even one at the same time.",
        f"Can you change only the address on {box}, to {address}? I want to keep my present "
        "slot, not one on another route.",
        f"I'd like {box} to go to {address} without giving up the slot that it has. If it would "
        "need a different one, leave it and I'll have a think.",
        f"Address change only for {box}: {address}. No slot change of any kind, including to "
        "another zone's.",
        f"I'll be at {address} when {box} comes. Redirect it there if it can stay on its current "
        "route and slot, and otherwise change nothing.",
        f"Could you switch {box} over to {address} but keep its existing slot booking? I don't "
        "want to be moved to another area's run.",
    )
    change_delivery(box, address, box.slot)


@request
def new_allergy(user: Customer) -> None:
    diner = choose([d for d in user.diners if d.status == "eating"])
    allergen: Allergen = choose([a for a in ALLERGEN_LIST if a not in diner.allergies])
    say(
        f"Please record a {allergen} allergy for {diner}.",
        f"The allergist just confirmed a {allergen} allergy for {diner}. Can you add it to the "
        "profile?",
        f"Could you put {allergen} on the allergy list for {diner}?",
        f"New allergy for {diner}: {allergen}.",
        f"We had a scare over the weekend, and I need a {allergen} allergy noted for {diner}.",
        f"I forgot to mention this when I signed up: please add {allergen} as an allergy for "
        f"{diner}.",
    )
    add_allergy(diner, allergen)


@request
def outgrown_allergy(user: Customer) -> None:
    diner = choose([d for d in user.diners if d.status == "eating" and len(d.allergies) > 0])
    allergen: Allergen = choose(diner.allergies)
    say(
        f"Please remove the {allergen} allergy listed for {diner}.",
        f"The latest test came back clear, so can you take {allergen} off the allergy list for "
        f"{diner}?",
        f"Could you delete {allergen} from the allergies for {diner}? It's limiting our choices "
        "for no reason.",
        f"Profile update for {diner}: no more {allergen} allergy.",
        f"I checked the wrong box when I entered {allergen} for {diner}. Please take it off.",
        f"I'd like the {allergen} allergy for {diner} dropped from your records.",
    )
    remove_allergy(diner, allergen)


@request
def something_wrong(user: Customer) -> None:
    meal = choose(reportable(user))
    gripe = choose(list(GRIPES))
    say(
        f"There was a problem with {meal}: {gripe}. Please give me whatever refund is due.",
        f"I'm disappointed about {meal}, because {gripe}. Can you log that and refund me the "
        "usual amount?",
        f"Could you put in a complaint for {meal}? The trouble is that {gripe}, and I'd like the "
        "standard refund.",
        f"Problem report for {meal}: {gripe}. Refund as per your policy, please.",
        f"We couldn't cook {meal} as planned, since {gripe}. Please record it and pay back what "
        "I'm owed.",
        f"I meant to tell you about {meal} sooner: {gripe}. Would you work out the refund and "
        "put it through?",
    )
    report_problem(meal, GRIPES[gripe], refund_for(meal, GRIPES[gripe]))


@request
def demand_refund(user: Customer) -> None:
    meal = choose(reportable(user))
    gripe = choose([g for g in GRIPES if in_window(meal, GRIPES[g])])
    amount: Money = refund_for(meal, GRIPES[gripe])
    if chance(50):
        amount = choose(
            [
                v
                for v in [meal_value(meal), meal_value(meal) + 15, meal_value(meal) * 2]
                if v > amount
            ]
        )
    say(
        f"I want exactly {amount} back for {meal}, because {gripe}. If you can't do that, log "
        "nothing and I'll call a supervisor.",
        f"With {meal}, {gripe}. I figure I'm owed {amount}, so please refund that and no other "
        "amount.",
        f"Could you refund {amount} for {meal}? The problem is that {gripe}. I won't settle for "
        "a different sum.",
        f"Claim for {meal}: {gripe}, {amount}. That amount, or leave it and I'll take it up with "
        "my bank.",
        f"Dinner was ruined. For {meal}, {gripe}, and I expect {amount}. File it at precisely "
        "that or hold off.",
        f"Please put through a {amount} refund on {meal}, since {gripe}. Don't close it out for "
        "any other figure.",
    )
    report_problem(meal, GRIPES[gripe], amount)


@request
def spend_credit(user: Customer) -> None:
    credit = choose(
        [c for c in user.credits if c.box is None and (c.expires_on >= today() or chance(25))]
    )
    boxes = scheduled_boxes(user)
    in_date = [b for b in boxes if b.slot.day <= credit.expires_on]
    box = choose(in_date if len(in_date) > 0 and chance(50) else boxes)
    assume(box_cost(box) >= credit.amount)
    say(
        f"Please apply {credit} to {box}, and change nothing else.",
        f"I'd like to put {credit} toward {box}. Leave my other credits as they are.",
        f"Could you use {credit} on {box}, just as it stands?",
        f"Credit to apply: {credit}, on {box}. No other box, and no other changes.",
        f"I just noticed {credit} in my account. Take it off the cost of {box} if you can, and "
        "otherwise leave it.",
        f"Would you knock {credit} off {box}? That's all I need.",
    )
    apply_credit(credit, box)


@request
def keep_credit_alive(user: Customer) -> None:
    credit = choose([c for c in user.credits if c.box is None and c.kind != "gift_card"])
    say(
        f"Please extend {credit}.",
        f"I haven't had a chance to use {credit}. Can you give it the usual extension?",
        f"Could you push back the expiry on {credit} by the standard amount?",
        f"Extension request for {credit}, please. Don't apply it to anything yet.",
        f"I'd hate to lose {credit}, so please add the extra time to it.",
        f"Would you give me longer to spend {credit}? Whatever your normal extension is will do.",
    )
    extend_credit(credit)


@request
def switch_plan(user: Customer) -> None:
    plan: Plan = choose([p for p in PLANS if p != user.plan])
    say(
        f"Please move me to the {plan} plan.",
        f"I've compared your plans, and I'd like to switch to {plan}. Leave my boxes as they are.",
        f"Could you change my subscription to the {plan} plan from today?",
        f"Plan change, please: {plan}, and no other.",
        f"A friend is on the {plan} plan, and it sounds right for us. Can you put me on it?",
        f"I think the {plan} plan would suit us better, so please switch me over.",
    )
    change_plan(user, plan)


@request
def box_cost_question(user: Customer) -> Money:
    """The box's servings times each included meal's serving price, plus its slot's fee, less the
    credits applied to it, in dollars.
    """
    box = choose([b for b in scheduled_boxes(user) if box_cost(b) > 0])
    say(
        f"What will {box} cost me as it stands, with delivery and after any credits that are on "
        "it?",
        f"How much am I going to be charged for {box}, counting the delivery fee and the credits "
        "already applied?",
        f"I'm doing my budget. What's the total for {box}, meals plus delivery, less any credit "
        "on it?",
        f"Final price of {box}, please, including its slot fee and net of its credits.",
        f"If I change nothing, what do I pay for {box}, all in?",
        f"Could you add up the meals and delivery for {box}, and take off whatever credits I've "
        "put on it?",
    )
    return box_cost(box)


@request
def credit_question(user: Customer) -> Money:
    """The sum, in dollars, of the caller's credits of all kinds that are applied to no box and
    expire today or later.
    """
    assume(any(c.box is None and c.expires_on >= today() for c in user.credits))
    say(
        "How much unexpired credit do I have that isn't on any box, gift cards included?",
        "What do my unused credits of every kind add up to, leaving out any that have expired "
        "or are already applied to a box?",
        "Not counting anything expired or already put toward a box, what's my total in credits "
        "and gift cards?",
        "Free credit balance, please: all kinds, still in date, and not applied anywhere.",
        "I've lost track of my referrals, goodwill credits and gift cards. How much is still "
        "valid and unassigned today?",
        "Could you total all the credit on my account that's still in date and hasn't been put "
        "on a box?",
    )
    return sum(
        [c.amount for c in user.credits if c.box is None and c.expires_on >= today()], Decimal(0)
    )


@request
def quickest_recipe(user: Customer) -> None:
    box = choose(roomy_boxes(user))
    assume(any(can_add(box, r) for r in box.week.recipes))
    say(
        f"Please add one more meal to {box}: of the recipes that can go in it, the one with the "
        "least prep and cooking time together, whatever it costs.",
        f"That week is going to be hectic. Add to {box} the fastest recipe, prep plus cooking, "
        "that we can have and don't already have in it. Price doesn't matter.",
        f"Could you find the quickest eligible dinner, start to finish, and put it in {box} as "
        "an extra? Premium is fine if I'm allowed it.",
        f"One extra meal for {box}, please: the allowed recipe with the lowest total of prep and "
        "cook minutes, at any price.",
        "I hate spending ages in the kitchen. Without removing anything or worrying about cost, "
        f"add whichever suitable new recipe takes the least total time to {box}.",
        f"Pick an additional meal for {box}. It has to be one that we can get, and no other such "
        "recipe should be faster once prep and cooking are added up. Any price is okay.",
    )
    recipe = best(
        Recipe.all(),
        when=lambda r: can_add(box, r),
        least=lambda r: r.prep_minutes + r.cook_minutes,
    )
    add_meal(box, recipe)


@request
def cheapest_slot(user: Customer) -> None:
    box = choose([b for b in editable_boxes(user) if len(credits_on(b)) == 0])
    assume(any(other_day_works(box, s) for s in box.week.slots))
    say(
        f"I can't take {box} on its present day. Move it to the cheapest slot I can have on any "
        "other day that week, at the same address.",
        f"Please rebook {box} for a different day, any time of day or night, in whichever usable "
        "slot has the lowest fee. Keep the address.",
        f"Could you find the least expensive delivery for {box} that isn't on the day it's "
        "booked for now, and switch to it? Same address, and any window that's allowed.",
        f"Day change for {box}: any other day that week, any window, same address, lowest "
        "delivery fee available.",
        f"Nobody will be in on the day that {box} is due. Any other day works, so go with the "
        "cheapest slot that's open to us at that address, even if it costs more than now.",
        f"I need {box} on another day of the same week, still going to the same place. I'm "
        "flexible on time, so just take the smallest fee that you can book.",
    )
    slot = best(list_slots(box.week), when=lambda s: other_day_works(box, s), least=lambda s: s.fee)
    change_delivery(box, box.address, slot)


@request(alone=True, setup=plant_complaints)
def audit_refunds(user: Customer) -> None:
    assume(len([c for c in complaints_of(user) if c.refund != right_refund(c)]) >= 2)
    say(
        "I don't think my refunds have always been right. Check the refund on every complaint "
        "I've made, and correct the wrong ones, up or down.",
        "Please go through all my past complaints and put right each refund that was too high "
        "or too low.",
        "My card statements don't match what I expected back from you. Could you recalculate "
        "all my refunds, however old, and fix any errors, even those in my favor?",
        "Full refund check, please, on all my complaints: mend each wrong amount, whether I was "
        "over- or underpaid.",
        "Different agents seem to have worked out my refunds in different ways. Set every one "
        "that's off to the proper amount, higher or lower.",
        "I'd like us to be square. Find each complaint of mine with an incorrect refund and "
        "correct it, whichever way it goes.",
    )
    for complaint in faulty(complaints_of(user), when=lambda c: c.refund != right_refund(c)):
        correct_refund(complaint, right_refund(complaint))


@request
def swap_meal(user: Customer) -> None:
    box = choose([b for b in editable_boxes(user) if len(included(b)) <= meal_limit(user)])
    meal = choose(included(box))
    recipe = choose([r for r in box.week.recipes if can_add(box, r)])
    say(
        f"Please put {recipe} in and take out {meal}, all in that same box, in whichever order "
        "works.",
        f"I'd like {recipe} instead of {meal}. Make the swap in whatever order you need.",
        f"Could you add {recipe} as a replacement for {meal}, and remove the old one? Either "
        "step can come first.",
        f"Meal swap within one box, in any order: {recipe} in, and {meal} out.",
        f"The family has voted for {recipe} over {meal}, so please switch them. The sequence is "
        "up to you.",
        f"Can we have {recipe} in place of {meal}? Add and remove whichever way round suits.",
    )
    in_any_order(lambda: add_meal(meal.box, recipe), lambda: remove_meal(meal))


@request
def apply_and_extend(user: Customer) -> None:
    credit = choose(
        [c for c in user.credits if c.box is None and c.kind != "gift_card" and extendable(c)]
    )
    boxes = [
        b
        for b in scheduled_boxes(user)
        if promo_fits(credit, b)
        and b.slot.day <= credit.expires_on + timedelta(days=30)
        and box_cost(b) >= credit.amount
    ]
    late = [b for b in boxes if b.slot.day > credit.expires_on]
    assume(len(late) > 0 or chance(25))
    box = choose(late if len(late) > 0 else boxes)
    say(
        f"Please apply {credit} to {box}, and give that credit the standard extension, in "
        "whichever order works.",
        f"I'd like {credit} put toward {box}, and its expiry extended too. The order is up to you.",
        f"Could you use {credit} on {box} and also extend it by the usual amount? Either can "
        "come first.",
        f"Two things for {credit}, in any order: apply it to {box}, and extend it.",
        f"I want {credit} to go on {box}, and I want the normal extension on it either way. Do "
        "them in whatever sequence you need.",
        f"Would you put {credit} on {box} and push back its expiry date as you normally do, "
        "whichever way round suits?",
    )
    in_any_order(lambda: apply_credit(credit, box), lambda: extend_credit(credit))


@world
def populate(scale: int) -> None:
    for title, protein, contains, traces, price, premium, prep, cook in COOKBOOK:
        Recipe(
            name=title,
            protein=protein,
            contains=list(contains),
            traces=list(traces),
            serving_price=Decimal(price),
            premium=premium,
            prep_minutes=prep,
            cook_minutes=cook,
        )
    weeks = [new_week(day_at(offset)) for offset in [-7, 0, 7, 14, 21]]
    for week in weeks:
        for zone in ZONES:
            for offset, window in ROUNDS:
                new_slot_in(week, zone, offset, window)
    for n in range(100 * scale):
        first, last = fake.first_name(), fake.last_name()
        customer = Customer(
            name=f"{first} {last}",
            email=f"{first}.{last}{n}@example.com".lower(),
            plan=choose(PLAN_MIX),
            joined_on=day_at(
                -choose([45, NEW_DAYS - 5, NEW_DAYS, NEW_DAYS + 1, 200, 380, 640, 1100])
            ),
        )
        seed_household(customer, first)
        seed_boxes(customer, seed_addresses(customer), weeks)
        seed_credits(customer)
