"""The back office of a restaurant group, where each signed-in manager runs one restaurant's menu
from the group's recipes, along with its stock, table bookings, rota and tip pools.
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

Grade = Literal["acting", "general"]
Allergen = Literal["none", "nuts", "gluten", "dairy", "fish", "shellfish"]
Course = Literal["starter", "main", "dessert"]
Area = Literal["main_room", "terrace", "upstairs"]
Role = Literal["server", "bartender", "chef", "porter"]
NoticeKind = Literal["shift_added", "shift_cancelled"]
FOOD_COST_PERCENT = varies(30, 28, 32)
DISHES_PER_COURSE = varies(4, 3)
ACTING_WASTE = varies(40, 30, 50)
GENERAL_WASTE = varies(100, 80, 120)
SPARE_SEATS = 2
SITTING_MINUTES = varies(120, 90, 150)
DEPOSIT_PARTY = varies(6, 5, 7)
DEPOSIT_HEAD = varies(10, 8, 12)
WEEKEND_HEAD = varies(15, 14, 20)
CURFEW_HOUR = varies(22, 21)
REST_HOURS = varies(11, 12)
NOTICE_HOURS = varies(48, 36, 72)
NOTICE_PERCENT = varies(50, 40, 60)
FRONT_POINTS = varies(2, 3)
COURSES: list[Course] = ["starter", "main", "dessert"]
PANTRY: list[tuple[str, int, Allergen, int]] = [
    ("potatoes", 2, "none", 10),
    ("tomatoes", 5, "none", 5),
    ("mushrooms", 10, "none", 2),
    ("salad leaves", 12, "none", 1),
    ("flour", 2, "gluten", 10),
    ("sourdough", 5, "gluten", 4),
    ("butter", 9, "dairy", 2),
    ("double cream", 6, "dairy", 2),
    ("goat's cheese", 18, "dairy", 1),
    ("chicken thighs", 10, "none", 5),
    ("ribeye steak", 30, "none", 4),
    ("cod fillet", 20, "fish", 3),
    ("smoked salmon", 32, "fish", 1),
    ("king prawns", 22, "shellfish", 2),
    ("walnuts", 14, "nuts", 1),
    ("almonds", 12, "nuts", 1),
    ("dark chocolate", 16, "dairy", 2),
    ("raspberries", 18, "none", 1),
    ("apples", 4, "none", 5),
]
COOKBOOK: list[tuple[str, Course, bool, dict[str, int]]] = [
    ("Garlic Prawns", "starter", True, {"king prawns": 100, "butter": 30, "sourdough": 60}),
    ("Tomato Soup", "starter", False, {"tomatoes": 250, "double cream": 40, "sourdough": 80}),
    ("Mushrooms on Toast", "starter", False, {"mushrooms": 150, "sourdough": 80, "butter": 20}),
    (
        "Smoked Salmon Plate",
        "starter",
        False,
        {"smoked salmon": 70, "salad leaves": 30, "sourdough": 50},
    ),
    (
        "Goat's Cheese Salad",
        "starter",
        False,
        {"goat's cheese": 80, "salad leaves": 60, "walnuts": 20},
    ),
    ("Orchard Salad", "starter", False, {"apples": 120, "salad leaves": 80, "walnuts": 40}),
    ("Ribeye and Chips", "main", True, {"ribeye steak": 230, "potatoes": 300, "butter": 30}),
    ("Fish and Chips", "main", False, {"cod fillet": 200, "potatoes": 350, "flour": 80}),
    (
        "Chicken Pie",
        "main",
        False,
        {"chicken thighs": 240, "mushrooms": 100, "flour": 120, "double cream": 90},
    ),
    (
        "Fish Pie",
        "main",
        False,
        {"cod fillet": 140, "king prawns": 60, "potatoes": 250, "double cream": 80},
    ),
    ("Chicken Romesco", "main", False, {"chicken thighs": 300, "tomatoes": 160, "almonds": 50}),
    (
        "Mushroom Wellington",
        "main",
        False,
        {"mushrooms": 260, "flour": 120, "butter": 60, "walnuts": 40},
    ),
    ("Chocolate Mousse", "dessert", True, {"dark chocolate": 80, "double cream": 110}),
    ("Apple Crumble", "dessert", False, {"apples": 260, "flour": 70, "butter": 60}),
    ("Raspberry Fool", "dessert", False, {"raspberries": 80, "double cream": 110}),
    (
        "Tarte Tatin",
        "dessert",
        False,
        {"apples": 240, "flour": 60, "butter": 70, "double cream": 40},
    ),
    (
        "Chocolate Brownie",
        "dessert",
        False,
        {"dark chocolate": 70, "butter": 50, "flour": 30, "walnuts": 30},
    ),
    (
        "Bakewell Tart",
        "dessert",
        False,
        {"almonds": 60, "raspberries": 40, "flour": 60, "butter": 50},
    ),
]
BRANCHES = [
    "Bath",
    "Brighton",
    "Cambridge",
    "Canterbury",
    "Cardiff",
    "Cheltenham",
    "Chester",
    "Chichester",
    "Durham",
    "Exeter",
    "Guildford",
    "Harrogate",
    "Hereford",
    "Ipswich",
    "Lancaster",
    "Leamington",
    "Lincoln",
    "Ludlow",
    "Marlow",
    "Norwich",
    "Oxford",
    "Richmond",
    "Salisbury",
    "Shrewsbury",
    "St Albans",
    "Stamford",
    "Truro",
    "Winchester",
    "Windsor",
    "York",
]
TABLE_SEATS = [2, 2, 4, 4, 4, 6, 6, 8, 10]
AREAS: list[Area] = ["main_room", "main_room", "terrace", "upstairs"]
CREW: list[tuple[Role, bool, int, int]] = [
    ("server", False, 32, 1280),
    ("server", False, 24, 1260),
    ("server", False, 20, 1260),
    ("server", True, 16, 900),
    ("bartender", False, 32, 1340),
    ("chef", False, 45, 1720),
    ("chef", False, 40, 1560),
    ("porter", True, 20, 880),
]
NEEDS_ACCESS = "one of the party needs step-free access"
NO_ACCESS = "nobody in the party needs step-free access"
RECALLED: list[Allergen] = ["nuts", "nuts", "gluten", "dairy", "fish", "shellfish"]
COVER_ROLES: list[Role] = ["server", "server", "server", "chef"]


class Manager(Entity, id="MGR-####"):
    name: str = field(unique=True)
    email: str = field(unique=True)
    restaurant: str = field(unique=True)
    grade: Grade
    nut_free_kitchen: bool = field(label="nut-free kitchen")
    menu: list[MenuItem] = back("manager")
    stock: list[StockItem] = back("manager")
    tables: list[DiningTable] = back("manager")
    staff: list[StaffMember] = back("manager")
    pools: list[TipPool] = back("manager")


class Ingredient(Entity, id="ING-####"):
    name: str = field(unique=True)
    cost_per_kg: Money
    allergen: Allergen
    case_kg: int = field(label="case size in kg")

    def valid(self) -> bool:
        return self.cost_per_kg > 0 and self.case_kg > 0


class Recipe(Entity, id="RCP-####"):
    name: str = field(unique=True)
    course: Course
    core: bool = field(description="True for a signature dish of the group.")
    lines: list[RecipeLine] = back("recipe")

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.name}",
            f"the group's {self.name}",
            Mention(f"the group's signature {self.course}", when=self.core),
        ]


class RecipeLine(Entity, id="RLN-#####"):
    recipe: Recipe
    ingredient: Ingredient
    grams: int = field(description="The amount in one portion.")

    def valid(self) -> bool:
        return self.grams > 0


class MenuItem(Entity, id="DSH-######", owner="manager"):
    manager: Manager
    recipe: Recipe
    price: Money
    status: Literal["on_sale", "sold_out", "removed"] = field(
        default="on_sale",
        final=["removed"],
        description="A sold-out dish is still on the menu; a removed one is not.",
    )

    def valid(self) -> bool:
        return self.price > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"our {self.recipe.name}",
            Mention(
                f"the dearest {self.recipe.course} currently on our menu",
                when=self.status != "removed",
                most=self.price,
            ),
            Mention(f"our {self.price} {self.recipe.course}", when=self.status != "removed"),
            Mention(f"our sold-out {self.recipe.course}", when=self.status == "sold_out"),
        ]


class StockItem(Entity, id="STK-######", owner="manager"):
    manager: Manager
    ingredient: Ingredient
    on_hand_kg: int = field(label="kg on hand")
    max_kg: int = field(label="storage maximum")
    on_order_kg: int = field(default=0, label="kg on order")
    wasted_kg: int = field(default=0, description="What has been written off this month.")

    def valid(self) -> bool:
        return (
            self.on_hand_kg >= 0
            and self.on_order_kg >= 0
            and self.wasted_kg >= 0
            and self.max_kg > 0
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.ingredient.name}",
            Mention("the ingredient that is showing 0 kg on hand", when=self.on_hand_kg == 0),
            f"stock item {self.id}",
        ]


class DiningTable(Entity, id="TBL-#####", owner="manager"):
    manager: Manager
    number: int
    seats: int
    area: Area
    step_free: bool = field(label="step-free access")
    bookings: list[Booking] = back("table")

    def valid(self) -> bool:
        return self.seats > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"table {self.number}",
            f"our {self.seats}-seater in the {self.area} area",
            Mention("our biggest table", most=self.seats),
        ]


class Booking(Entity, id="BKG-######", owner="table.manager"):
    table: DiningTable
    guest_name: str
    starts_at: datetime = field(label="start")
    party_size: int
    needs_step_free: bool = field(label="need for step-free access")
    deposit: Money
    status: Literal["confirmed", "cancelled", "no_show", "dined"] = field(
        default="confirmed", final=["cancelled", "no_show", "dined"]
    )

    def valid(self) -> bool:
        return (
            self.party_size > 0
            and self.deposit >= 0
            and (self.status != "confirmed" or self.starts_at > now())
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"booking {self.id}",
            f"{self.guest_name}'s booking",
            Mention(
                f"the confirmed booking at {self.table} on {self.starts_at.date()}",
                when=self.status == "confirmed",
            ),
            Mention(
                f"the confirmed booking with the largest party on {self.starts_at.date()}",
                when=self.status == "confirmed",
                most=self.party_size,
            ),
        ]


class StaffMember(Entity, id="STF-#####", owner="manager"):
    manager: Manager
    name: str
    role: Role
    under_18: bool
    max_weekly_hours: int = field(label="weekly maximum")
    hourly_rate: Money
    shifts: list[Shift] = back("staff")
    notices: list[Notice] = back("staff")

    def valid(self) -> bool:
        return self.max_weekly_hours > 0 and self.hourly_rate > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.name}",
            f"our {self.role}",
            Mention(f"our highest-paid {self.role}", most=self.hourly_rate),
        ]


class TipPool(Entity, id="TIP-######", owner="manager"):
    manager: Manager
    day: date
    amount: Money = field(description="All the tips taken that day.")
    status: Literal["open", "paid_out"] = field(default="open", final=["paid_out"])
    shifts: list[Shift] = back("pool")

    def valid(self) -> bool:
        return self.amount > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the tip pool for {self.day}",
            f"our {self.amount} tip pool",
            Mention("our most recent tip pool", most=self.day),
        ]


class Shift(Entity, id="SHF-######", owner="staff.manager"):
    staff: StaffMember
    starts_at: datetime = field(label="start")
    hours: int
    status: Literal["scheduled", "worked", "cancelled"] = field(
        default="scheduled", final=["cancelled"]
    )
    pool: TipPool | None = field(
        default=None, description="The tip pool of its day, once it has been worked."
    )
    tip_share: Money | None = field(
        default=None, description="Its share of that pool, once one has been entered."
    )
    short_notice_pay: Money = field(
        default=Decimal(0), description="What was owed for cancelling it late."
    )

    def valid(self) -> bool:
        pool = self.pool
        return (
            self.hours > 0
            and (self.status == "worked") == (pool is not None)
            and (
                pool is None
                or (pool.day == self.starts_at.date() and pool.manager == self.staff.manager)
            )
            and (pool is not None or self.tip_share is None)
            and (self.status != "scheduled" or self.starts_at > now())
            and (self.status == "cancelled" or self.short_notice_pay == 0)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.staff}'s shift on {self.starts_at.date()}",
            f"the {self.staff.role} shift starting on {self.starts_at}",
            Mention(
                f"{self.staff}'s next scheduled shift",
                when=self.status == "scheduled",
                least=self.starts_at,
            ),
            Mention(
                f"the last shift that {self.staff} worked",
                when=self.status == "worked",
                most=self.starts_at,
            ),
        ]


class Notice(Entity, id="NTC-######", owner="staff.manager"):
    staff: StaffMember
    kind: NoticeKind
    sent_on: date
    message: Note | None = None


SERVICE = Service(
    name="restaurant_office",
    now=datetime(2026, 3, 18, 9),
    user=Manager,
    currency="£",
    signed_in=True,
)

OWN_RESTAURANT = Rule(
    "A manager may change only their own restaurant's menu, stock, bookings, shifts and tips, "
    "and send notices only to its staff."
)
FOOD_COST = Rule(
    f"A dish may be added or repriced only if its portion cost is at most {FOOD_COST_PERCENT}% "
    "of its new price. The portion cost is the sum, over its recipe's lines, of the grams "
    "divided by 1000 times the ingredient's cost per kg."
)
NUT_FREE = Rule(
    "A restaurant with a nut-free kitchen may not add a dish that has an ingredient whose "
    "allergen is nuts."
)
MENU_SIZE = Rule(
    f"A dish cannot be added if the menu already has {DISHES_PER_COURSE} or more dishes of its "
    "course. Sold-out dishes count, and removed ones do not.",
    enforced=True,
)
CORE_DISH = Rule(
    "A dish whose recipe is a core one may not be removed from the menu, though it may be "
    "marked as sold out."
)
IN_STOCK = Rule(
    "A sold-out dish can be put back on sale only if the restaurant has more than 0 kg on hand "
    "of every ingredient in its recipe. Stock on order does not count.",
    enforced=True,
)
STORAGE = Rule(
    "Do not order stock if its kg on hand, plus its kg on order, plus the new cases times the "
    "ingredient's case size, would be more than its storage maximum."
)
WASTE_LIMIT = Rule(
    "Waste may be recorded only if the kg being written off, times the ingredient's cost per "
    f"kg, come to at most £{ACTING_WASTE} for an acting manager, or at most £{GENERAL_WASTE} for "
    "a general manager. Earlier waste does not count, but one write-off may not be split to get "
    "under the limit."
)
TABLE_SIZE = Rule(
    "A party may be booked on, or moved to, only a table that has at least as many seats as the "
    f"party has people, and at most {SPARE_SEATS} more."
)
STEP_FREE = Rule(
    "A party that needs step-free access may be booked on, or moved to, only a step-free table."
)
TABLE_FREE = Rule(
    "A booking cannot be made on, or moved to, a table that has another confirmed booking "
    f"starting less than {SITTING_MINUTES} minutes before or after it.",
    enforced=True,
)
DEPOSIT = Rule(
    f"The deposit on a new booking must be exactly £0 for a party of fewer than {DEPOSIT_PARTY}. "
    f"For any other party it must be exactly £{DEPOSIT_HEAD} a head, or £{WEEKEND_HEAD} a head "
    "if the booking is for a Friday or a Saturday."
)
YOUNG_WORKER = Rule(
    f"A new shift for someone under 18 must end no later than {CURFEW_HOUR}:00 on the day that "
    "it starts."
)
REST = Rule(
    f"A new shift must leave a gap of at least {REST_HOURS} hours between itself and each of "
    "that person's other shifts, earlier or later, that is not cancelled."
)
WEEKLY_HOURS = Rule(
    "A new shift may not take a person's hours in its week above their weekly maximum. A week "
    "runs from Monday to Sunday, and its hours are those of the worked and scheduled shifts "
    "that start in it."
)
SHORT_NOTICE = Rule(
    f"Cancelling a shift that starts less than {NOTICE_HOURS} hours from now costs the "
    f"restaurant short-notice pay of {NOTICE_PERCENT}% of the shift's hours times the person's "
    "hourly rate. Tell the caller that cost and wait for them to agree before cancelling.",
    figure="the short-notice pay",
)
TIP_SHARE = Rule(
    "A shift's tip share, new or changed, must be exactly its pool's amount times the shift's "
    "points, divided by the points of all the shifts in that pool, rounded down to a whole "
    f"penny (100 to the pound). A shift earns {FRONT_POINTS} points an hour for a server or a "
    "bartender, and 1 point an hour for a chef or a porter. Any pennies left over are not "
    "shared out."
)
ALL_SHARED = Rule(
    "A tip pool cannot be paid out until every shift in it has a tip share.", enforced=True
)
EIGHTY_SIX = Rule(
    "After recording waste that leaves 0 kg of an ingredient on hand, mark as sold out each of "
    "the restaurant's dishes that is on sale and whose recipe uses that ingredient, even if "
    "more is on order."
)
TELL_STAFF = Rule(
    "After adding a shift, send its member of staff 1 'shift_added' notice. After cancelling a "
    "shift, send its member of staff 1 'shift_cancelled' notice."
)


def day_at(offset: int) -> date:
    return now().date() + timedelta(days=offset)


def at_time(day: date, hour: int, minute: int) -> datetime:
    return datetime(day.year, day.month, day.day, hour, minute)


def dishes_of(manager: Manager) -> list[MenuItem]:
    return [i for i in manager.menu if i.status != "removed"]


def bookings_of(manager: Manager) -> list[Booking]:
    return [b for t in manager.tables for b in t.bookings]


def shifts_of(manager: Manager) -> list[Shift]:
    return [s for person in manager.staff for s in person.shifts]


def portion_cost(recipe: Recipe) -> Decimal:
    return sum(
        [line.ingredient.cost_per_kg * line.grams / Decimal(1000) for line in recipe.lines],
        Decimal(0),
    )


def covers_cost(recipe: Recipe, price: Decimal) -> bool:
    return portion_cost(recipe) * 100 <= price * FOOD_COST_PERCENT


def contains(recipe: Recipe, allergen: Allergen) -> bool:
    return any(line.ingredient.allergen == allergen for line in recipe.lines)


def uses(recipe: Recipe, ingredient: Ingredient) -> bool:
    return any(line.ingredient == ingredient for line in recipe.lines)


def course_full(manager: Manager, course: Course) -> bool:
    return len([i for i in dishes_of(manager) if i.recipe.course == course]) >= DISHES_PER_COURSE


def can_cook(manager: Manager, recipe: Recipe) -> bool:
    return all(
        any(s.ingredient == line.ingredient and s.on_hand_kg > 0 for s in manager.stock)
        for line in recipe.lines
    )


def waste_limit(manager: Manager) -> int:
    return ACTING_WASTE if manager.grade == "acting" else GENERAL_WASTE


def right_size(table: DiningTable, party_size: int) -> bool:
    return party_size <= table.seats <= party_size + SPARE_SEATS


def table_free(table: DiningTable, starts_at: datetime) -> bool:
    gap = timedelta(minutes=SITTING_MINUTES)
    return not any(
        b.status == "confirmed" and starts_at - gap < b.starts_at < starts_at + gap
        for b in table.bookings
    )


def deposit_due(starts_at: datetime, party_size: int) -> Decimal:
    if party_size < DEPOSIT_PARTY:
        return Decimal(0)
    return Decimal(party_size * (WEEKEND_HEAD if starts_at.weekday() in [4, 5] else DEPOSIT_HEAD))


def live_shifts(person: StaffMember) -> list[Shift]:
    return [s for s in person.shifts if s.status != "cancelled"]


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def week_hours(person: StaffMember, day: date) -> int:
    return sum(
        [s.hours for s in live_shifts(person) if monday_of(s.starts_at.date()) == monday_of(day)]
    )


def before_curfew(person: StaffMember, starts_at: datetime, hours: int) -> bool:
    return not person.under_18 or starts_at + timedelta(hours=hours) <= at_time(
        starts_at.date(), CURFEW_HOUR, 0
    )


def rested(person: StaffMember, starts_at: datetime, hours: int) -> bool:
    return all(
        s.starts_at + timedelta(hours=s.hours + REST_HOURS) <= starts_at
        or starts_at + timedelta(hours=hours + REST_HOURS) <= s.starts_at
        for s in live_shifts(person)
    )


def within_week(person: StaffMember, starts_at: datetime, hours: int) -> bool:
    return week_hours(person, starts_at.date()) + hours <= person.max_weekly_hours


def notice_pay(shift: Shift) -> Decimal:
    if shift.starts_at - now() >= timedelta(hours=NOTICE_HOURS):
        return Decimal(0)
    return round(shift.staff.hourly_rate * shift.hours * NOTICE_PERCENT / Decimal(100), 2)


def points(shift: Shift) -> int:
    return shift.hours * (FRONT_POINTS if shift.staff.role in ["server", "bartender"] else 1)


def share_due(shift: Shift) -> Decimal:
    pool = shift.pool
    if pool is None:
        return Decimal(0)
    pence = int(pool.amount * 100) * points(shift) // sum([points(s) for s in pool.shifts])
    return round(Decimal(pence) / Decimal(100), 2)


def pounds(pence: int) -> Decimal:
    return round(Decimal(pence) / Decimal(100), 2)


def floor_price(recipe: Recipe) -> Decimal:
    price = Decimal("0.50")
    while not covers_cost(recipe, price):
        price = price + Decimal("0.50")
    return price


def draw_name(taken: list[str]) -> str:
    name = f"{fake.first_name()} {fake.last_name()}"
    while name in taken:
        name = f"{fake.first_name()} {fake.last_name()}"
    return name


def may_work(person: StaffMember, starts_at: datetime, hours: int) -> bool:
    return (
        before_curfew(person, starts_at, hours)
        and rested(person, starts_at, hours)
        and within_week(person, starts_at, hours)
    )


def wrong_share(shift: Shift) -> Decimal:
    right = share_due(shift)
    pool = shift.pool
    slips = [right + 5, right + pounds(90)]
    if pool is not None:
        pence = int(pool.amount * 100)
        by_hours = pounds(pence * shift.hours // sum([s.hours for s in pool.shifts]))
        one_hour_short = pounds(int(right * 100) * (shift.hours - 1) // shift.hours)
        slips = slips + [by_hours, by_hours, pounds(pence // len(pool.shifts)), one_hour_short]
    return choose([s for s in slips if s != right])


def seed_menu(manager: Manager) -> None:
    for course in COURSES:
        allowed = [
            r
            for r in Recipe.where(course=course)
            if not (manager.nut_free_kitchen and contains(r, "nuts"))
        ]
        count = DISHES_PER_COURSE - (0 if chance(30) else 1)
        recipes = [r for r in allowed if r.core] + shuffled([r for r in allowed if not r.core])
        for recipe in recipes[:count]:
            MenuItem(
                manager=manager,
                recipe=recipe,
                price=floor_price(recipe) + pounds(choose([0, 50, 50, 100, 150, 200])),
            )
        if len(recipes) > count and chance(12):
            MenuItem(
                manager=manager,
                recipe=recipes[count],
                price=floor_price(recipes[count]),
                status="removed",
            )


def seed_stock(manager: Manager) -> None:
    for ingredient in Ingredient.all():
        if manager.nut_free_kitchen and ingredient.allergen == "nuts":
            continue
        case = ingredient.case_kg
        most = case * (choose([5, 6, 8]) if case <= 2 else choose([3, 4, 5]))
        on_hand = choose(range(1, most * 2 // 3 + 1))
        StockItem(
            manager=manager,
            ingredient=ingredient,
            on_hand_kg=on_hand,
            max_kg=most,
            on_order_kg=case if on_hand + case <= most and chance(18) else 0,
            wasted_kg=choose([0, 0, 0, 1, 2]),
        )
    dishes = dishes_of(manager)
    scarce = [
        s
        for s in manager.stock
        if 1 <= len([i for i in dishes if uses(i.recipe, s.ingredient)]) <= 2
    ]
    for stock in shuffled(scarce)[:1]:
        stock.on_hand_kg = 0
        stock.on_order_kg = stock.ingredient.case_kg * choose([1, 2]) if chance(85) else 0
    for item in dishes:
        if not can_cook(manager, item.recipe):
            item.status = "sold_out"
    for item in some([i for i in dishes if i.status == "on_sale"], 1, 2):
        item.status = "sold_out"


def seed_floor(manager: Manager) -> None:
    for n, seats in enumerate(shuffled(TABLE_SEATS)):
        area: Area = choose(AREAS)
        DiningTable(
            manager=manager,
            number=n + 1,
            seats=seats,
            area=area,
            step_free=area == "main_room" or (area == "terrace" and chance(50)),
        )
    for n in range(13):
        table = choose(manager.tables)
        offset = -choose([1, 2]) if n == 0 else choose([0, 1, 2, 2, 2, 3, 3, 3])
        start = at_time(day_at(offset), choose([13, 18, 19, 19, 20]), choose([0, 30]))
        if not table_free(table, start):
            continue
        party = max(2, table.seats - choose([0, 0, 1, 2]))
        booking = Booking(
            table=table,
            guest_name=draw_name([b.guest_name for b in bookings_of(manager)]),
            starts_at=start,
            party_size=party,
            needs_step_free=table.step_free and chance(30),
            deposit=deposit_due(start, party),
            status="dined" if offset < 0 else "confirmed",
        )
        if offset < 0 and chance(25):
            booking.status = "no_show"
        elif offset >= 0 and chance(10):
            booking.status = "cancelled"


def seed_pool(manager: Manager, day: date) -> TipPool:
    pool = TipPool(manager=manager, day=day, amount=pounds(choose(range(9000, 26000, 50))))
    wanted = choose([4, 4, 5])
    for role in ["chef", "server"]:
        for person in shuffled([p for p in manager.staff if p.role == role]):
            if all(s.staff.role != role for s in pool.shifts):
                seed_worked_shift(person, pool)
    for person in shuffled(manager.staff):
        if len(pool.shifts) < wanted:
            seed_worked_shift(person, pool)
    for shift in pool.shifts:
        shift.tip_share = share_due(shift)
    return pool


def seed_rota(manager: Manager) -> None:
    for member in CREW:
        young = member[1] and (member[0] == "server" or chance(50))
        StaffMember(
            manager=manager,
            name=draw_name([p.name for p in manager.staff] + [manager.name]),
            role=member[0],
            under_18=young,
            max_weekly_hours=member[2],
            hourly_rate=pounds(
                (member[3] if young or not member[1] else 1260) + choose([0, 20, 40])
            ),
        )
    monday = seed_pool(manager, day_at(-2))
    if chance(35):
        slipped = choose(monday.shifts)
        slipped.tip_share = wrong_share(slipped)
    tuesday = seed_pool(manager, day_at(-1))
    if chance(70):
        for shift in some(tuesday.shifts, 1, 3):
            shift.tip_share = None
    for offset in range(5):
        for role in ["chef", "server"]:
            team = [p for p in manager.staff if p.role == role]
            for person in shuffled(team):
                if not any(on_duty(p, day_at(offset)) for p in team):
                    seed_planned_shift(person, offset, False)
        for person in some([p for p in manager.staff if not on_duty(p, day_at(offset))], 1, 2):
            seed_planned_shift(person, offset, offset >= 3)


def confirmed_bookings(manager: Manager) -> list[Booking]:
    return [b for b in bookings_of(manager) if b.status == "confirmed"]


def untried_recipes(manager: Manager) -> list[Recipe]:
    return [r for r in Recipe.all() if all(i.recipe != r for i in manager.menu)]


def cases_that_fit(stock: StockItem) -> int:
    return (stock.max_kg - stock.on_hand_kg - stock.on_order_kg) // stock.ingredient.case_kg


def suits(table: DiningTable, starts_at: datetime, party_size: int, needs_step_free: bool) -> bool:
    return (
        right_size(table, party_size)
        and table_free(table, starts_at)
        and (table.step_free or not needs_step_free)
    )


def in_open_pool(shift: Shift) -> bool:
    pool = shift.pool
    return pool is not None and pool.status == "open"


def misshared(shift: Shift) -> bool:
    return (
        in_open_pool(shift) and shift.tip_share is not None and shift.tip_share != share_due(shift)
    )


def sound_pools(manager: Manager) -> list[TipPool]:
    return [
        p for p in manager.pools if p.status == "open" and not any(misshared(s) for s in p.shifts)
    ]


def draw_sitting() -> datetime:
    return at_time(
        day_at(choose([0, 1, 2, 2, 3, 3, 4, 8, 9, 10])),
        choose([13, 18, 19, 19, 20]),
        choose([0, 30]),
    )


def plant_tip_pools(user: Manager, size: int) -> None:
    planted: list[Shift] = []
    for days in range(3, 80):
        if len(planted) >= max(4, size - 2):
            break
        pool = seed_pool(user, day_at(-days))
        planted = planted + [s for s in pool.shifts]
    count = min(len(planted) - 1, choose([2, 3]) + size // 40)
    for shift in shuffled(planted)[:count]:
        shift.tip_share = wrong_share(shift)


def seed_worked_shift(person: StaffMember, pool: TipPool) -> None:
    start = at_time(pool.day, choose([11, 12]) if person.under_18 else choose([11, 12, 15, 16]), 0)
    hours = choose([4, 5, 6, 7])
    if may_work(person, start, hours):
        Shift(staff=person, starts_at=start, hours=hours, status="worked", pool=pool)


def seed_planned_shift(person: StaffMember, offset: int, may_cancel: bool) -> None:
    hour = choose([11, 12, 16]) if person.under_18 else choose([11, 12, 16, 17, 17, 18])
    start = at_time(day_at(offset), hour, 0)
    hours = choose([4, 5]) if person.under_18 else choose([5, 6, 6, 7])
    if may_work(person, start, hours):
        planned = Shift(staff=person, starts_at=start, hours=hours)
        if may_cancel and chance(20):
            planned.status = "cancelled"
            Notice(staff=person, kind="shift_cancelled", sent_on=day_at(-2))
        elif chance(10):
            Notice(staff=person, kind="shift_added", sent_on=day_at(-choose([1, 2])))


def on_duty(person: StaffMember, day: date) -> bool:
    return any(s.starts_at.date() == day for s in live_shifts(person))


@tool
def get_manager(manager: Manager) -> Manager:
    """Get a manager by id, with their grade and their restaurant."""
    return manager


@tool
def list_ingredients() -> list[Ingredient]:
    """List the group's ingredients, with their costs, allergens and case sizes."""
    return Ingredient.all()


@tool
def list_recipes() -> list[dict[str, Any]]:
    """List the group's recipes, each with its lines."""
    return [{"recipe": r, "lines": r.lines} for r in Recipe.all()]


@tool
def get_recipe(recipe: Recipe) -> dict[str, Any]:
    """Get a recipe with its lines and their ingredients."""
    return {
        "recipe": recipe,
        "lines": recipe.lines,
        "ingredients": [line.ingredient for line in recipe.lines],
    }


@tool
def list_menu(manager: Manager) -> list[dict[str, Any]]:
    """List the dishes of a manager's restaurant, removed ones included, each with its recipe."""
    return [{"item": i, "recipe": i.recipe} for i in manager.menu]


@tool
def list_stock(manager: Manager) -> list[dict[str, Any]]:
    """List the stock of a manager's restaurant, each item with its ingredient."""
    return [{"stock": s, "ingredient": s.ingredient} for s in manager.stock]


@tool
def list_tables(manager: Manager) -> list[DiningTable]:
    """List the tables of a manager's restaurant."""
    return manager.tables


@tool
def list_bookings(manager: Manager) -> list[Booking]:
    """List the table bookings of a manager's restaurant, past and cancelled ones included."""
    return bookings_of(manager)


@tool
def get_booking(booking: Booking) -> dict[str, Any]:
    """Get a booking with its table."""
    return {"booking": booking, "table": booking.table}


@tool
def list_staff(manager: Manager) -> list[StaffMember]:
    """List the staff of a manager's restaurant."""
    return manager.staff


@tool
def list_shifts(manager: Manager) -> list[Shift]:
    """List the shifts of a manager's restaurant: worked, scheduled and cancelled."""
    return shifts_of(manager)


@tool
def list_tip_pools(manager: Manager) -> list[TipPool]:
    """List the daily tip pools of a manager's restaurant."""
    return manager.pools


@tool
def get_tip_pool(pool: TipPool) -> dict[str, Any]:
    """Get a tip pool with the worked shifts that share in it."""
    return {"pool": pool, "shifts": pool.shifts}


@tool
def list_notices(manager: Manager) -> list[Notice]:
    """List the notices that have been sent to the staff of a manager's restaurant."""
    return [n for person in manager.staff for n in person.notices]


@tool
def add_dish(recipe: Recipe, price: Money) -> MenuItem:
    """Put one of the group's recipes on the caller's menu, on sale at the given price."""
    manager = caller()
    require(
        all(i.recipe != recipe for i in dishes_of(manager)), "That dish is already on the menu."
    )
    require(1 <= price <= 200, "The price must be from 1 to 200.")
    MENU_SIZE.check(not course_full(manager, recipe.course))
    NUT_FREE.check(not manager.nut_free_kitchen or not contains(recipe, "nuts"))
    FOOD_COST.check(covers_cost(recipe, price))
    return MenuItem(manager=manager, recipe=recipe, price=price)


@tool
def set_price(item: MenuItem, price: Money) -> MenuItem:
    """Change the price of a dish that is on sale or sold out."""
    require(item.status != "removed", "That dish has been removed.")
    require(1 <= price <= 200, "The price must be from 1 to 200.")
    require(price != item.price, "The dish already has that price.")
    OWN_RESTAURANT.check(item.manager == caller())
    FOOD_COST.check(covers_cost(item.recipe, price))
    item.price = price
    return item


@tool
def remove_dish(item: MenuItem) -> MenuItem:
    """Take a dish off the menu for good. Use it only when the manager asks for that dish to be
    removed.
    """
    require(item.status != "removed", "That dish has already been removed.")
    OWN_RESTAURANT.check(item.manager == caller())
    CORE_DISH.check(not item.recipe.core)
    item.status = "removed"
    return item


@tool
def mark_sold_out(item: MenuItem) -> MenuItem:
    """Stop a dish being sold for the time being. It stays on the menu."""
    require(item.status == "on_sale", "That dish is not on sale.")
    OWN_RESTAURANT.check(item.manager == caller())
    item.status = "sold_out"
    return item


@tool
def put_on_sale(item: MenuItem) -> MenuItem:
    """Put a sold-out dish back on sale."""
    require(item.status == "sold_out", "That dish is not sold out.")
    OWN_RESTAURANT.check(item.manager == caller())
    IN_STOCK.check(can_cook(item.manager, item.recipe))
    item.status = "on_sale"
    return item


@tool
def order_stock(stock: StockItem, cases: int) -> StockItem:
    """Order whole cases of an ingredient, on top of anything that is already on order.

    Args:
        stock: The restaurant's stock item for the ingredient.
        cases: How many cases (not kg), from 1 to 50.
    """
    require(1 <= cases <= 50, "The cases must be from 1 to 50.")
    kg = cases * stock.ingredient.case_kg
    OWN_RESTAURANT.check(stock.manager == caller())
    STORAGE.check(stock.on_hand_kg + stock.on_order_kg + kg <= stock.max_kg)
    stock.on_order_kg = stock.on_order_kg + kg
    return stock


@tool
def receive_stock(stock: StockItem) -> StockItem:
    """Book in everything that is on order for a stock item. It changes no dish. Use it only when
    the manager says that the delivery has come.
    """
    require(stock.on_order_kg > 0, "Nothing is on order.")
    OWN_RESTAURANT.check(stock.manager == caller())
    stock.on_hand_kg = stock.on_hand_kg + stock.on_order_kg
    stock.on_order_kg = 0
    return stock


@tool
def record_waste(stock: StockItem, kg: int) -> StockItem:
    """Write off whole kg of spoiled stock from what is on hand. It changes no dish."""
    require(1 <= kg <= stock.on_hand_kg, "The kg must be from 1 to what is on hand.")
    OWN_RESTAURANT.check(stock.manager == caller())
    WASTE_LIMIT.check(stock.ingredient.cost_per_kg * kg <= waste_limit(caller()))
    stock.on_hand_kg = stock.on_hand_kg - kg
    stock.wasted_kg = stock.wasted_kg + kg
    return stock


@tool
def create_booking(
    table: DiningTable,
    guest_name: str,
    starts_at: datetime,
    party_size: int,
    needs_step_free: bool,
    deposit: Money,
) -> Booking:
    """Book a table, and record the deposit that the guest is to be charged.

    Args:
        table: The table.
        guest_name: The name that the booking is under, as the manager gives it.
        starts_at: The start, in the future and within a year.
        party_size: How many people, from 1 to 30.
        needs_step_free: Whether anyone in the party needs step-free access.
        deposit: The deposit for the whole party, or 0 if there is none.
    """
    require(0 < len(guest_name.strip()) <= 80, "A booking needs a name of up to 80 characters.")
    require(
        now() < starts_at <= now() + timedelta(days=365),
        "A booking must start in the future and within a year.",
    )
    require(1 <= party_size <= 30, "The party must be from 1 to 30 people.")
    require(0 <= deposit <= 2000, "The deposit must be from 0 to 2000.")
    OWN_RESTAURANT.check(table.manager == caller())
    TABLE_FREE.check(table_free(table, starts_at))
    TABLE_SIZE.check(right_size(table, party_size))
    STEP_FREE.check(not needs_step_free or table.step_free)
    DEPOSIT.check(deposit == deposit_due(starts_at, party_size))
    return Booking(
        table=table,
        guest_name=guest_name.strip(),
        starts_at=starts_at,
        party_size=party_size,
        needs_step_free=needs_step_free,
        deposit=deposit,
    )


@tool
def move_booking(booking: Booking, table: DiningTable) -> Booking:
    """Put a confirmed booking on another table of the same restaurant, at the same time. Use it
    only when the manager asks for that booking to be moved.
    """
    require(booking.status == "confirmed", "That booking is not confirmed.")
    require(table != booking.table, "The booking is already on that table.")
    require(table.manager == booking.table.manager, "That table is in another restaurant.")
    OWN_RESTAURANT.check(table.manager == caller())
    TABLE_FREE.check(table_free(table, booking.starts_at))
    TABLE_SIZE.check(right_size(table, booking.party_size))
    STEP_FREE.check(not booking.needs_step_free or table.step_free)
    booking.table = table
    return booking


@tool
def cancel_booking(booking: Booking) -> Booking:
    """Cancel a confirmed booking. Any deposit is refunded automatically."""
    require(booking.status == "confirmed", "That booking is not confirmed.")
    OWN_RESTAURANT.check(booking.table.manager == caller())
    booking.status = "cancelled"
    return booking


@tool
def add_shift(staff: StaffMember, starts_at: datetime, hours: int) -> Shift:
    """Put a shift on the rota. Sends no notices.

    Args:
        staff: Who will work it.
        starts_at: The start, in the future and within 90 days.
        hours: The length in whole hours, from 2 to 10.
    """
    require(
        now() < starts_at <= now() + timedelta(days=90),
        "A shift must start in the future and within 90 days.",
    )
    require(2 <= hours <= 10, "A shift lasts from 2 to 10 hours.")
    OWN_RESTAURANT.check(staff.manager == caller())
    YOUNG_WORKER.check(before_curfew(staff, starts_at, hours))
    REST.check(rested(staff, starts_at, hours))
    WEEKLY_HOURS.check(within_week(staff, starts_at, hours))
    return Shift(staff=staff, starts_at=starts_at, hours=hours)


@tool
def cancel_shift(shift: Shift) -> Shift:
    """Cancel a scheduled shift, and record any short-notice pay on it. Sends no notices. Use it
    only when the manager asks for that shift to be cancelled.
    """
    require(shift.status == "scheduled", "That shift is not scheduled.")
    OWN_RESTAURANT.check(shift.staff.manager == caller())
    pay = notice_pay(shift)
    SHORT_NOTICE.consent(pay)
    shift.status = "cancelled"
    shift.short_notice_pay = pay
    return shift


@tool
def set_tip_share(shift: Shift, amount: Money) -> Shift:
    """Enter or change a worked shift's share of its day's tip pool, which must still be open. Use
    it only when the manager asks for shares to be entered or corrected.

    Args:
        shift: The worked shift.
        amount: Its whole share, not the difference.
    """
    pool = shift.pool
    require(pool is not None and pool.status == "open", "That shift is not in an open tip pool.")
    require(0 <= amount <= 5000, "The share must be from 0 to 5000.")
    require(amount != shift.tip_share, "The shift already has that share.")
    OWN_RESTAURANT.check(shift.staff.manager == caller())
    TIP_SHARE.check(amount == share_due(shift))
    shift.tip_share = amount
    return shift


@tool
def pay_out_pool(pool: TipPool) -> TipPool:
    """Pay out an open tip pool at the shares entered, after which they cannot be changed."""
    require(pool.status == "open", "That pool has already been paid out.")
    OWN_RESTAURANT.check(pool.manager == caller())
    ALL_SHARED.check(all(s.tip_share is not None for s in pool.shifts))
    pool.status = "paid_out"
    return pool


@tool
def send_notice(staff: StaffMember, kind: NoticeKind, message: Note | None = None) -> Notice:
    """Leave a rota notice for a member of staff.

    Args:
        staff: Who gets it.
        kind: The kind of notice.
        message: Any words to go with it.
    """
    OWN_RESTAURANT.check(staff.manager == caller())
    return Notice(staff=staff, kind=kind, sent_on=now().date(), message=message)


@duty(EIGHTY_SIX, after=record_waste)
def stop_dishes_without_stock(stock: StockItem) -> None:
    if stock.on_hand_kg == 0:
        for item in stock.manager.menu:
            if item.status == "on_sale" and uses(item.recipe, stock.ingredient):
                mark_sold_out(item)


@duty(TELL_STAFF, after=[add_shift, cancel_shift])
def tell_staff_of_rota_change(result: Shift) -> None:
    if result.status == "cancelled":
        send_notice(result.staff, "shift_cancelled")
    else:
        send_notice(result.staff, "shift_added")


@request
def new_dish(user: Manager) -> None:
    recipe = choose(untried_recipes(user))
    assume(not course_full(user, recipe.course) or chance(60))
    price: Money = round(
        floor_price(recipe) + pounds(choose([-100, -50, 0, 0, 0, 50, 50, 100, 150, 200])), 2
    )
    say(
        f"Please add {recipe} to our menu at {price}.",
        f"The kitchen wants to start doing {recipe}. Put it on the menu, priced at {price}.",
        f"New dish for us: {recipe}, selling at {price}. Can you set it up?",
        f"I'd like {recipe} on our menu from today, and the price is to be {price}.",
        f"Regulars keep asking for {recipe}. Let's list it here at {price}.",
        f"Could we put {recipe} on as an extra dish? I've settled on {price} for it.",
    )
    add_dish(recipe, price)


@request
def reprice(user: Manager) -> None:
    item = choose(dishes_of(user))
    price: Money = round(
        floor_price(item.recipe) + pounds(choose([-150, -50, -50, 0, 0, 50, 100, 150, 250])), 2
    )
    assume(price != item.price)
    say(
        f"Change the price of {item} to {price}, please.",
        f"From today I want to charge {price} for {item}.",
        f"Can you reprice {item}? It should be {price}.",
        f"The new menus have gone to print with {price} against {item}. Make that its price on "
        "the system.",
        f"Price change: {item} goes to {price}.",
        f"I've had a look at what the place across the road charges, and I'd like to set {item} "
        f"at {price}.",
    )
    set_price(item, price)


@request
def knock_off(user: Manager) -> None:
    item = choose(dishes_of(user))
    cut: Money = round(pounds(choose([50, 50, 50, 100, 100, 150])), 2)
    assume(item.price - cut >= 1)
    say(
        f"Take {cut} off the price of {item}, please.",
        f"I'm not shifting enough of {item}. Drop its price by {cut}.",
        f"Could you make {item} cheaper by {cut}?",
        f"Let's charge {cut} less for {item} from now on.",
        f"Guests are grumbling at the price of {item}, so bring it down by {cut}.",
        f"Price cut: {cut} off {item}, starting today.",
    )
    set_price(item, item.price - cut)


@request
def drop_dish(user: Manager) -> None:
    item = choose(dishes_of(user))
    say(
        f"Take {item} off the menu for good, please.",
        f"I'm done with {item}. Remove it permanently.",
        f"Can you delete {item} from our list of dishes? We won't be bringing it back.",
        f"Hardly anyone orders {item}, so I want it removed altogether.",
        f"We're retiring {item}. Please remove it for good.",
        f"The chef and I have agreed to drop {item} permanently. Would you take it off?",
    )
    remove_dish(item)


@request
def drop_or_pause(user: Manager) -> None:
    item = choose([i for i in user.menu if i.status == "on_sale"])
    assume(item.recipe.core or chance(55))
    say(
        f"Remove {item} for good. If that can't be done, mark it as sold out instead.",
        f"I'd like to drop {item} permanently or, failing that, show it as sold out.",
        f"We can't keep cooking {item}. Take it off the menu altogether if you can, and "
        "otherwise just flag it as sold out.",
        f"First choice: delete {item} for good. Second choice, if that's not possible: set it to "
        "sold out.",
        f"Could you retire {item} permanently? If not, put it down as sold out.",
        f"Get rid of {item} for good, please. Should that not be possible, sold out will do.",
    )
    if not attempt(remove_dish, item):
        mark_sold_out(item)


@request
def back_on(user: Manager) -> None:
    item = choose([i for i in user.menu if i.status == "sold_out"])
    say(
        f"Put {item} back on sale, please.",
        f"I want to start selling {item} again today.",
        f"Can you switch {item} back on so that the servers can ring it up?",
        f"Please make {item} available again for lunch.",
        f"Guests keep asking after {item}. Get it back on sale.",
        f"Time to bring back {item}: take the sold-out flag off it.",
    )
    put_on_sale(item)


@request(alone=True)
def allergen_recall(user: Manager) -> None:
    allergen: Allergen = choose(RECALLED)
    assume(any(i.status == "on_sale" and contains(i.recipe, allergen) for i in user.menu))
    say(
        f"There's a supplier alert on everything whose listed allergen is {allergen}. Mark as "
        "sold out each dish we have on sale that uses such an ingredient. Leave the stock as it "
        "is.",
        "Until I've checked a labelling problem, every dish we have on sale with an ingredient "
        f"listed under the allergen {allergen} has to show as sold out. Please do that, and "
        "nothing else.",
        "Go through what we have on sale, and set to sold out anything with an ingredient whose "
        f"allergen is recorded as {allergen}.",
        f"Allergen scare: {allergen}. Any of our dishes on sale that has an ingredient filed "
        "under that very allergen needs marking as sold out for now.",
        "Could you flag as sold out all our on-sale dishes that contain an ingredient tagged "
        f"with the allergen {allergen}? It's only a precaution, so don't write anything off.",
        f"The inspector wants us to pause whatever has an ingredient with {allergen} as its "
        "listed allergen. Mark all such dishes that are on sale here as sold out.",
    )
    for item in user.menu:
        if item.status == "on_sale" and contains(item.recipe, allergen):
            mark_sold_out(item)


@request
def restock(user: Manager) -> None:
    stock = choose(user.stock)
    room = cases_that_fit(stock)
    cases = choose([2, room - 1, room, room, room + 1])
    assume(cases >= 2)
    say(
        f"Order {cases} more cases of {stock}, please.",
        f"We've a busy weekend coming. Put in a new order for {cases} cases of {stock}.",
        f"Can you get another {cases} cases of {stock} ordered for us?",
        f"The kitchen is asking for {cases} cases of {stock}, on top of anything that's already "
        "coming. Please order them.",
        f"New supplier order: {stock}, {cases} cases.",
        f"I'd like to place a fresh order for {stock}. Make it {cases} cases.",
    )
    order_stock(stock, cases)


@request
def fill_the_store(user: Manager) -> None:
    stock = choose([s for s in user.stock if cases_that_fit(s) >= 1])
    assume(stock.on_order_kg > 0 or chance(40))
    say(
        f"Order as many more whole cases of {stock} as we have room for.",
        f"The price of {stock} goes up next week, so put in the biggest order that our storage "
        "allows.",
        f"Could you top up {stock}? Order the most cases that we can store.",
        f"I want to stock right up on {stock}. Work out how many more cases will fit, and order "
        "that many.",
        f"Place the largest order for {stock} that we've space for, please.",
        f"We're going to get through a lot of {stock}. Order every extra case that we have the "
        "storage to take.",
    )
    order_stock(stock, cases_that_fit(stock))


@request
def delivery_came(user: Manager) -> None:
    stock = choose([s for s in user.stock if s.on_order_kg > 0])
    say(
        f"The delivery of {stock} has come, all of it. Please book it in.",
        f"Our order of {stock} turned up in full this morning. Can you add it to the stock?",
        f"Book in what we had on order of {stock}. The van has just been, and nothing was short.",
        f"I've just signed for our whole order of {stock}. Update the stock figures, please.",
        f"Goods in: {stock}, everything that was on order.",
        f"The supplier has dropped off all that we were waiting for of {stock}. Would you record "
        "it as received?",
    )
    receive_stock(stock)


@request
def spoiled(user: Manager) -> None:
    stock = choose([s for s in user.stock if s.on_hand_kg > 0])
    kg = stock.on_hand_kg if chance(65) else choose(range(1, stock.on_hand_kg + 1))
    say(
        f"We've had to bin {kg} kg of {stock}. Please write it off.",
        f"Record {kg} kg of {stock} as waste. It spoiled overnight.",
        f"There was a leak in the store, and it ruined {kg} kg of {stock}. Can you log the loss?",
        f"Wastage to enter: {stock}, {kg} kg.",
        f"The chef found {kg} kg of {stock} past its date this morning. Put it through as waste.",
        f"Could you write off {kg} kg of {stock} for me? It isn't fit to serve.",
    )
    record_waste(stock, kg)


@request
def take_booking(user: Manager) -> None:
    table = choose(user.tables)
    assume(table.seats >= 6 or chance(50))
    party = table.seats - choose([-1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3])
    assume(party >= 2)
    start = draw_sitting()
    held = [b for b in table.bookings if b.status == "confirmed"]
    if len(held) > 0 and chance(30):
        start = choose(held).starts_at + timedelta(minutes=choose([-120, -90, -60, 60, 90, 120]))
    assume(start > now() and 12 <= start.hour <= 21)
    guest = draw_name([b.guest_name for b in bookings_of(user)])
    access = NEEDS_ACCESS if chance(25) else NO_ACCESS
    say(
        f"Book {table} for {party} people on {start}, under the name {guest}, with whatever "
        f"deposit is due. Note that {access}.",
        f"{guest} has just rung for a party of {party} on {start}, and says {access}. Put them "
        f"on {table} under that name, and record any deposit that applies.",
        f"New booking on {table}: name {guest}, {party} covers, {start}, and {access}. Deposit "
        "as usual, if there is one.",
        f"Could you reserve {table} in the name of {guest} for {start}? There will be {party} of "
        f"them, and {access}. Work out any deposit for me.",
        f"I'd like {table} booked on {start} for a party of {party} under {guest}. I'm told "
        f"{access}. They're happy to pay any deposit that we normally take.",
        f"Please put {guest} in the book for {start}, {party} guests in all, on {table}. Charge "
        f"the standard deposit if one applies, and note that {access}.",
    )
    create_booking(table, guest, start, party, access == NEEDS_ACCESS, deposit_due(start, party))


@request
def book_without_deposit(user: Manager) -> None:
    party = DEPOSIT_PARTY + choose([-2, -1, -1, 0, 0, 2])
    start = draw_sitting()
    table = choose([t for t in user.tables if suits(t, start, party, False)])
    guest = draw_name([b.guest_name for b in bookings_of(user)])
    say(
        f"Book {table} under {guest} for {party} people on {start}, with no deposit. They have "
        "no access needs.",
        f"{guest} is a regular and won't pay a deposit. Put a booking in that name on {table} "
        f"for {start} with none: {party} guests, no access needs.",
        f"I've promised {guest} {table} on {start} for a party of {party}, deposit-free. Please "
        "book it in that name on exactly those terms. Steps are no problem for them.",
        f"Booking for {table}: name {guest}, {party} covers, {start}, no access needs. The "
        "deposit is to be zero.",
        f"Could you reserve {table} for {start} in the name of {guest}, without taking any "
        f"deposit? It's {party} people, and nobody needs step-free access.",
        f"Put {guest} down for {party} people on {start} at {table}. None of them needs "
        "step-free access, and I don't want them charged a deposit.",
    )
    create_booking(table, guest, start, party, False, Decimal(0))


@request
def change_table(user: Manager) -> None:
    booking = choose(confirmed_bookings(user))
    others = [t for t in user.tables if t != booking.table]
    fitting = [t for t in others if right_size(t, booking.party_size)]
    table = choose(
        fitting if chance(82) else [t for t in others if abs(t.seats - booking.party_size) <= 4]
    )
    say(
        f"Move {booking} over to {table}, please.",
        f"The guests on {booking} have asked for {table} instead. Can you switch them, keeping "
        "the time?",
        f"I'm redoing the floor plan, and I want {booking} reseated at {table}.",
        f"Table change: {booking} goes to {table}.",
        f"Could you give {table} to {booking} in place of the table it has now?",
        f"For {booking}, change the table to {table}. Everything else stays the same.",
    )
    move_booking(booking, table)


@request
def guest_cancelled(user: Manager) -> None:
    booking = choose(confirmed_bookings(user))
    say(
        f"Please cancel {booking}.",
        f"The guests on {booking} have rung to say they can't come. Cancel it for me.",
        f"Can you take {booking} out of the book? They've called it off.",
        f"There's a voicemail cancelling {booking}. Would you put that through?",
        f"Cancellation: {booking}.",
        f"Illness in the family, apparently, so we need to cancel {booking}.",
    )
    cancel_booking(booking)


@request
def cancel_at_other_branch(user: Manager) -> None:
    booking = choose(Booking.where(status="confirmed"))
    assume(booking.table.manager != user)
    say(
        f"A guest has just rung me to call off {booking}. Please cancel it.",
        f"Can you cancel {booking}? An email about it landed in my inbox.",
        f"I'm doing a colleague a favour this morning: cancel {booking}, please.",
        f"Someone left a message saying they won't be needing {booking}. Take it out of the book.",
        f"Cancellation to put through: {booking}.",
        f"The guests on {booking} have changed their plans, so I'd like it cancelled.",
    )
    cancel_booking(booking)


@request
def put_on_rota(user: Manager) -> None:
    person = choose(user.staff)
    start = at_time(
        day_at(choose([0, 1, 2, 2, 3, 3, 4, 4, 5, 6])), choose([8, 11, 12, 16, 17, 18]), 0
    )
    hours = choose([4, 5, 6, 6, 7, 8])
    assume(start > now() and start.hour + hours <= 24)
    assume(all(s.starts_at.date() != start.date() for s in live_shifts(person)) or chance(15))
    say(
        f"Put {person} on the rota for {hours} hours, starting on {start}.",
        f"We're short-handed. Can you give {person} a shift of {hours} hours from {start}?",
        f"Extra shift for {person}: {start}, {hours} hours.",
        f"I'd like {person} to come in on {start} and work {hours} hours. Please add the shift.",
        f"Please schedule a new {hours}-hour shift for {person}, beginning on {start}.",
        f"I've had {person} asking for more work, so add a shift on {start}, lasting {hours} "
        "hours.",
    )
    add_shift(person, start, hours)


@request
def stand_down(user: Manager) -> None:
    shift = choose([s for s in shifts_of(user) if s.status == "scheduled"])
    pay = notice_pay(shift)
    limit: Money = round(Decimal(max(10, int(pay) // 5 * 5 + choose([-10, -5, 5, 10, 20]))), 2)
    say(
        f"Please cancel {shift}.",
        f"Bookings are thin, so I want to take {shift} off the rota.",
        f"Can you call off {shift}? We're overstaffed.",
        f"I need to trim the wage bill. Cancel {shift}.",
        f"Rota change: scrap {shift}.",
        f"We won't be needing {shift} after all. Would you cancel it?",
    )
    prefer(f"Only if it costs us {limit} or less.", at_most=limit)
    cancel_shift(shift)


@request
def tip_as_told(user: Manager) -> None:
    shift = choose([s for s in shifts_of(user) if in_open_pool(s)])
    assume(shift.tip_share != share_due(shift) or chance(8))
    amount: Money = round(share_due(shift) if chance(65) else wrong_share(shift), 2)
    assume(amount != shift.tip_share)
    say(
        f"Set the tip share for {shift} to exactly {amount}, please.",
        f"I've settled on {amount} in tips for {shift}. Enter that figure and no other.",
        f"Can you put down exactly {amount} as the share of the tips for {shift}?",
        f"Tips for {shift}: {amount}. Record that very amount.",
        f"For {shift}, I want the tip share to read {amount}, to the penny.",
        f"I've promised {amount} from the tips for {shift}. Please make the share precisely that.",
    )
    set_tip_share(shift, amount)


@request
def share_and_pay(user: Manager) -> None:
    pool = choose([p for p in sound_pools(user) if any(s.tip_share is None for s in p.shifts)])
    say(
        f"Fill in whatever shares are missing from {pool}, and then pay it out.",
        f"I never finished splitting {pool}. Work out and enter the blank shares, then release "
        "the money.",
        f"Can you complete {pool} for anyone who has no share yet, and pay it out?",
        f"The team are chasing their tips. Enter the outstanding shares in {pool} and get it "
        "paid out.",
        f"To do for {pool}: add each missing share, then pay out.",
        f"Please close off {pool}. Give any shift that is still blank its proper share, and then "
        "make the payout.",
    )
    for shift in pool.shifts:
        if shift.tip_share is None:
            set_tip_share(shift, share_due(shift))
    pay_out_pool(pool)


@request
def release_tips(user: Manager) -> None:
    pool = choose(sound_pools(user))
    say(
        f"Pay out {pool} just as it stands, please.",
        f"Release {pool} to the team. Don't enter or change any shares.",
        f"Can you make the payout on {pool}, leaving the shares exactly as they are?",
        f"The staff want their money, so pay out {pool} without touching the split.",
        f"I'm signing off {pool} as it is. Pay it out, with no edits.",
        f"Please put {pool} through for payment in its present state, with nothing added or "
        "altered.",
    )
    pay_out_pool(pool)


@request
def plate_cost(user: Manager) -> Money:
    """The cost of the ingredients in one portion of the dish, in pounds."""
    item = choose(dishes_of(user))
    say(
        f"What do the ingredients for one portion of {item} cost us?",
        f"Can you work out the portion cost of {item}?",
        f"I'm looking at margins. How much does the food in a single serving of {item} cost?",
        f"Give me the ingredient cost per plate for {item}, please.",
        f"Going by the recipe, what do we spend on ingredients each time we serve {item}?",
        f"The chef wants to know the food cost, in pounds, of one portion of {item}. What is it?",
    )
    return round(portion_cost(item.recipe), 2)


@request
def covers_booked(user: Manager) -> int:
    """The total number of guests on the restaurant's confirmed bookings for that day."""
    day = choose(confirmed_bookings(user)).starts_at.date()
    say(
        f"How many guests in all do we have on confirmed bookings for {day}?",
        f"The kitchen needs numbers for {day}. How many covers are confirmed?",
        f"What's our total of confirmed covers on {day}?",
        f"Add up the party sizes on our confirmed bookings for {day}, would you?",
        f"Leaving out cancellations, how many people are booked in with us on {day}?",
        f"I'm planning prep for {day}. How many diners are we expecting from confirmed bookings?",
    )
    return sum([b.party_size for b in confirmed_bookings(user) if b.starts_at.date() == day])


@request
def find_table(user: Manager) -> None:
    rival = choose(confirmed_bookings(user))
    start = rival.starts_at + timedelta(minutes=choose([-60, -30, 0, 30, 60]))
    party = rival.table.seats - choose([0, 0, 1, 2])
    access = NEEDS_ACCESS if chance(40) else NO_ACCESS
    assume(party >= 2 and start > now())
    assume(any(suits(t, start, party, access == NEEDS_ACCESS) for t in user.tables))
    guest = draw_name([b.guest_name for b in bookings_of(user)])
    say(
        f"Book a party of {party} for {start} under {guest}, on the smallest table that can take "
        f"them. Note that {access}, and record any deposit that's due.",
        f"{guest} wants to come on {start} with a party of {party} in all, and {access}. Book "
        "them in under that name on whichever suitable table wastes the fewest seats, with the "
        "usual deposit if any.",
        f"Find a table and book it: name {guest}, {party} covers, {start}, and {access}. Of the "
        "tables that would work, use the one with the fewest seats. Deposit as normal.",
        f"Can you fit in {party} people on {start}, in the name of {guest}? I'm told {access}. "
        "Give them the smallest table that they can have, and charge whatever deposit applies.",
        f"I need a booking under {guest} for {party} guests on {start}, and {access}. Pick the "
        "available table that suits them with the fewest chairs left empty, and work out any "
        "deposit.",
        f"Please reserve for {guest} on {start}, party of {party}, where {access}. Keep the "
        "bigger tables back by using the smallest one that will do, and take the standard "
        "deposit if there is one.",
    )
    needs = access == NEEDS_ACCESS
    table = best(
        user.tables, when=lambda t: suits(t, start, party, needs), least=lambda t: t.seats - party
    )
    create_booking(table, guest, start, party, needs, deposit_due(start, party))


@request
def find_cover(user: Manager) -> None:
    role: Role = choose(COVER_ROLES)
    start = at_time(day_at(choose([1, 2, 2, 3, 3, 4])), choose([11, 12, 16, 17, 17, 18]), 0)
    hours = choose([4, 5, 6, 6, 7])
    assume(start.hour + hours <= 24)
    team = [p for p in user.staff if p.role == role]
    able = [p for p in team if may_work(p, start, hours)]
    assume(len(able) >= 1)
    assume(len(able) < len(team) or chance(40))
    say(
        f"I need one more {role} for {hours} hours from {start}. Of those who can work it, give "
        "it to whoever has the fewest hours, worked and scheduled, in that week.",
        f"Add a {hours}-hour {role} shift starting on {start}. It should go to the {role} who is "
        "able to take it and has the lowest total of worked and scheduled hours that week.",
        f"We're a {role} short on {start}, for {hours} hours. See who in that job could do it, "
        "and put on the one with the fewest hours worked or scheduled that week.",
        f"Could you find cover for {start}? It's {hours} hours for a {role}. To be fair, rota "
        "the eligible one whose worked and scheduled hours for that week add up to the least.",
        f"Extra {role} wanted: {start}, {hours} hours. Among those who may work it, schedule the "
        "one with the lightest week, counting hours worked and hours scheduled.",
        f"Please put another {role} on for {hours} hours on {start}. Choose, from the ones who "
        "can do the shift, the person with the fewest hours that week, both worked and still to "
        "come.",
    )
    person = best(
        user.staff,
        when=lambda p: p.role == role and may_work(p, start, hours),
        least=lambda p: week_hours(p, start.date()),
    )
    add_shift(person, start, hours)


@request(alone=True, setup=plant_tip_pools)
def audit_tips(user: Manager) -> None:
    assume(len([s for s in shifts_of(user) if misshared(s)]) >= 2)
    say(
        "The staff think some tips have been split wrongly. Check every share entered in our "
        "open tip pools and correct the wrong ones. Leave any blanks blank, and don't pay "
        "anything out.",
        "Please audit all our tip pools that haven't been paid out, and put right each entered "
        "share that isn't what it should be. I'll deal with missing shares and the payouts "
        "myself.",
        "I don't trust the sums in our open tip pools. Can you fix every share that has been "
        "entered at the wrong amount? Don't fill in empty ones or release any money yet.",
        "Tip check: in each of our open pools, correct any share that has a wrong figure. "
        "Shifts with no figure stay as they are, and no payouts for now.",
        "My deputy has been doing the tips by hand. Go over the figures entered in all our "
        "unpaid pools and amend those that are wrong, without adding missing ones or paying out.",
        "Before any more tips go out, I want every mistaken share in our open pools found and "
        "corrected. Skip shifts that have no share yet, and keep the pools open.",
    )
    for shift in faulty(shifts_of(user), when=lambda s: misshared(s)):
        set_tip_share(shift, share_due(shift))


@request
def swap_dish(user: Manager) -> None:
    item = choose([i for i in dishes_of(user) if not i.recipe.core])
    assume(course_full(user, item.recipe.course) or chance(25))
    recipe = choose(
        [
            r
            for r in untried_recipes(user)
            if r.course == item.recipe.course
            and not (user.nut_free_kitchen and contains(r, "nuts"))
        ]
    )
    price: Money = round(floor_price(recipe) + pounds(choose([0, 50, 100, 150])), 2)
    say(
        f"I want {recipe} on our menu at {price}, and {item} removed for good. Do them in "
        "whatever order works.",
        f"Spring menu: in comes {recipe} at {price}, and out goes {item}, permanently. The order "
        "is up to you.",
        f"Could you add {recipe} for us at {price} and retire {item} for good? I don't mind "
        "which happens first.",
        f"Two menu changes, in any order: list {recipe} at {price}, and delete {item} altogether.",
        f"The chef would like to start {recipe}, priced at {price}, and to drop {item} "
        "permanently. Please see to both, whichever way round you need to.",
        f"Put {recipe} on at {price} and take {item} off for good, in the order that you think "
        "best.",
    )
    in_any_order(lambda: add_dish(recipe, price), lambda: remove_dish(item))


@request
def delivery_and_menu(user: Manager) -> None:
    item = choose([i for i in user.menu if i.status == "sold_out"])
    stock = choose([s for s in user.stock if s.on_order_kg > 0])
    assume(
        all(s.on_hand_kg > 0 or s == stock for s in user.stock if uses(item.recipe, s.ingredient))
    )
    assume(not can_cook(user, item.recipe) or chance(12))
    say(
        f"Put {item} back on sale, and book in our order of {stock}, which has just arrived in "
        "full. Either order is fine.",
        f"Two things, in whatever order works: I want {item} on sale again, and the delivery of "
        f"{stock} has all come and needs booking in.",
        f"Can you make {item} available again and record that our whole order of {stock} has "
        "been delivered? Do them whichever way round you like.",
        f"Before lunch, in any order: switch {item} back on, and add to our stock the full "
        f"delivery of {stock} that I've just signed for.",
        f"I'd like to be selling {item} again today. Also, everything we had on order of {stock} "
        "turned up this morning, so book it in. The sequence is up to you.",
        f"Please take the sold-out flag off {item} and enter our order of {stock} as received, "
        "as it's all here. I don't mind which comes first.",
    )
    in_any_order(lambda: put_on_sale(item), lambda: receive_stock(stock))


@request
def late_cover(user: Manager) -> None:
    person = choose([p for p in user.staff if p.under_18] if chance(75) else user.staff)
    hours = choose([4, 5])
    start = at_time(
        day_at(choose([1, 2, 3, 4, 5, 6, 9, 10])),
        CURFEW_HOUR + choose([-1, 0, 0, 1, 1, 2]) - hours,
        0,
    )
    assume(rested(person, start, hours) and within_week(person, start, hours))
    say(
        f"I need another pair of hands for evening service. Put {person} on for {hours} hours "
        f"from {start}.",
        f"Can you add an evening shift for {person}? It starts on {start} and lasts {hours} hours.",
        f"We're expecting a busy dinner, so rota {person} for {hours} hours, beginning on {start}.",
        f"Evening cover: {person}, {start}, {hours} hours. Please add it.",
        f"I've had an offer of extra help from {person}. Schedule a shift of {hours} hours on "
        f"{start}.",
        f"Please give {person} a new dinner shift, {hours} hours long, starting on {start}.",
    )
    add_shift(person, start, hours)


@world
def populate(scale: int) -> None:
    for row in PANTRY:
        Ingredient(name=row[0], cost_per_kg=Decimal(row[1]), allergen=row[2], case_kg=row[3])
    for page in COOKBOOK:
        recipe = Recipe(name=page[0], course=page[1], core=page[2])
        for title in page[3]:
            RecipeLine(
                recipe=recipe, ingredient=Ingredient.where(name=title)[0], grams=page[3][title]
            )
    names: list[str] = []
    for n in range(30 * scale):
        name = draw_name(names)
        names.append(name)
        town = BRANCHES[n % len(BRANCHES)]
        manager = Manager(
            name=name,
            email=name.lower().replace(" ", ".") + "@copperpot.example",
            restaurant=f"Copper Pot {town}"
            if n < len(BRANCHES)
            else f"Copper Pot {town} {n // len(BRANCHES) + 1}",
            grade="acting" if n % 5 in [1, 3] else "general",
            nut_free_kitchen=n % 3 == 0,
        )
        seed_menu(manager)
        seed_stock(manager)
        seed_floor(manager)
        seed_rota(manager)
