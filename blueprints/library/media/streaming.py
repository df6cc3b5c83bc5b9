"""The support desk of a video streaming service, where subscribers change plans and add-on
channels, manage profiles, parental controls, devices and downloads, rent films and query their
charges.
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
    request,
    require,
    say,
    shuffled,
    some,
    tool,
    varies,
    world,
)

Quality = Literal["HD", "UHD"]
Rating = Literal["G", "PG", "PG-13", "R"]
ProfileKind = Literal["owner", "adult", "child"]
NewProfileKind = Literal["adult", "child"]
DeviceKind = Literal["tv", "phone", "tablet", "console"]
Genre = Literal["animation", "comedy", "drama", "thriller", "documentary"]
NoticeKind = Literal["controls_loosened", "device_signed_out"]
RATINGS: list[Rating] = ["G", "PG", "PG-13", "R"]
RENTAL_DAYS = 30
EXTRA_DAYS = varies(7, 5, 10)
REFUND_DAYS = varies(14, 7, 10)
WATCHED_PERCENT = varies(10, 15, 20)
RECENT_DAYS = varies(7, 3, 14)
IDLE_DAYS = varies(60, 45, 90)
IDLE_TV_DAYS = varies(120, 150, 180)
PLAN_TABLE: list[tuple[str, str, int, int, int, Quality, int]] = [
    ("Basic", "7.99", 2, 2, 1, "HD", 0),
    ("Standard", "11.99", 3, 4, 2, "HD", 10),
    ("Family", "15.49", 6, 6, 4, "HD", 15),
    ("Cinema", "16.99", 3, 4, 2, "UHD", 20),
    ("Premium", "21.99", 7, 10, 6, "UHD", 25),
]
PLAN_MIX = [
    "Basic",
    "Standard",
    "Standard",
    "Family",
    "Family",
    "Cinema",
    "Cinema",
    "Premium",
    "Premium",
    "Premium",
]
CHANNEL_TABLE: list[tuple[str, str, int, bool]] = [
    ("Matchday", "12.99", 90, False),
    ("Matchday Ultra", "17.99", 90, True),
    ("Silver Screen Classics", "4.99", 30, False),
    ("Anime Harbor", "6.99", 30, False),
    ("Little Sprouts", "3.99", 0, False),
    ("Wild Planet 4K", "7.49", 60, True),
    ("Crime Vault", "5.99", 60, False),
]
FILM_TABLE: list[tuple[str, int, Genre, Rating, int]] = [
    ("Pip and the Paper Moon", 2021, "animation", "G", 82),
    ("Pip and the Paper Sun", 2024, "animation", "G", 88),
    ("The Button Kingdom", 2018, "animation", "G", 76),
    ("Otter Patrol", 2023, "animation", "PG", 94),
    ("Skyship Juniper", 2025, "animation", "PG", 108),
    ("Iron Lantern", 2022, "animation", "PG-13", 117),
    ("Grandpa Goes to Camp", 2016, "comedy", "G", 91),
    ("The Spelling Bee Heist", 2022, "comedy", "PG", 98),
    ("Two Left Skates", 2019, "comedy", "PG", 104),
    ("My Roommate the Mayor", 2024, "comedy", "PG-13", 101),
    ("Best Man Down Under", 2023, "comedy", "R", 112),
    ("Office Hours", 2020, "comedy", "R", 95),
    ("The Long Harvest", 1998, "drama", "PG", 128),
    ("The Long Harvest", 2023, "drama", "PG-13", 141),
    ("A Horse Called Tuesday", 2015, "drama", "G", 99),
    ("Letters from Tromso", 2021, "drama", "PG-13", 119),
    ("The Understudy's Daughter", 2024, "drama", "R", 133),
    ("Salt and Cedar", 2025, "drama", "R", 124),
    ("Night Signal", 2004, "thriller", "PG-13", 106),
    ("Night Signal", 2025, "thriller", "R", 121),
    ("The Ninth Passenger List", 2022, "thriller", "PG-13", 113),
    ("Cold Ledger", 2020, "thriller", "R", 109),
    ("The Attic Key", 2017, "thriller", "PG", 92),
    ("Undertow Point", 2024, "thriller", "R", 137),
    ("A Year with Puffins", 2019, "documentary", "G", 74),
    ("Deep Reef", 2023, "documentary", "G", 86),
    ("Building the Big Telescope", 2021, "documentary", "PG", 97),
    ("The Last Record Shop", 2018, "documentary", "PG-13", 89),
    ("Eight Summits", 2024, "documentary", "PG-13", 115),
    ("Inside the Cartel Trials", 2022, "documentary", "R", 126),
]
DEVICE_TABLE: list[tuple[str, DeviceKind, bool]] = [
    ("iPhone 15", "phone", False),
    ("iPhone 12", "phone", False),
    ("Pixel 8", "phone", False),
    ("Galaxy S23", "phone", False),
    ("iPad Air", "tablet", False),
    ("iPad Mini", "tablet", False),
    ("Fire Tablet", "tablet", False),
    ("Living Room TV", "tv", True),
    ("Den TV", "tv", True),
    ("Bedroom TV", "tv", False),
    ("Guest Room TV", "tv", False),
    ("PlayStation 5", "console", True),
    ("PlayStation 4", "console", False),
    ("Xbox Series X", "console", True),
]
CHILD_NAMES = [
    "Mia",
    "Maya",
    "Leo",
    "Theo",
    "Ava",
    "Eva",
    "Noah",
    "Zoe",
    "Finn",
    "Ruby",
    "Omar",
    "Lily",
]
CHILD_RATINGS: list[Rating] = ["G", "PG", "PG", "PG-13"]
TRAVEL_PLACES = [
    "Hotel",
    "Motel",
    "Cabin",
    "Beach House",
    "Dorm",
    "Office",
    "Gym",
    "Lodge",
    "Camper",
    "Guesthouse",
]


class Plan(Entity, id="PLN-###"):
    name: str = field(unique=True)
    monthly_price: Money
    max_profiles: int = field(label="maximum of profiles")
    max_devices: int = field(label="maximum of signed-in devices")
    max_downloads: int = field(label="maximum of downloads")
    best_quality: Quality = field(description="UHD is also called 4K.")
    rental_discount_percent: int = field(label="rental discount percentage")

    def valid(self) -> bool:
        return (
            self.monthly_price > 0
            and 0 <= self.rental_discount_percent
            and self.rental_discount_percent < 100
        )

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} plan", f"the plan that costs {self.monthly_price} a month"]


class Subscriber(Entity, id="SUB-######"):
    name: str
    email: str = field(unique=True)
    billing_zip: str = field(label="billing ZIP code")
    plan: Plan
    renews_on: date = field(label="renewal date")
    status: Literal["active", "past_due", "ending"] = field(
        default="active", description="An ending account works as usual until its renewal date."
    )
    joined_on: date
    profiles: list[Profile] = back("subscriber")
    devices: list[Device] = back("subscriber")
    passes: list[ChannelPass] = back("subscriber")
    charges: list[Charge] = back("subscriber")
    notices: list[Notice] = back("subscriber")

    def valid(self) -> bool:
        return self.joined_on < self.renews_on and (self.status == "past_due") == any(
            [c.status == "failed" for c in self.charges]
        )

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my email is {self.email}.",
            f"My account is under {self.email}.",
            f"This is {self.name}; I log in as {self.email}.",
            f"The email on my subscription is {self.email}.",
        ]


class Title(Entity, id="FLM-#####"):
    name: str
    year: int
    genre: Genre
    rating: Rating
    runtime_minutes: int = field(label="runtime in minutes")
    hd_price: Money = field(label="HD price")
    uhd_price: Money | None = field(
        default=None, label="UHD price", description="Empty if there is no UHD version."
    )
    leaves_on: date | None = field(
        default=None, label="last day in the store", description="Empty if it is not due to leave."
    )

    def valid(self) -> bool:
        return self.runtime_minutes > 0 and self.hd_price > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f'"{self.name}"',
            f'the {self.year} film "{self.name}"',
            f'the {self.rating}-rated movie "{self.name}"',
        ]


class Profile(Entity, id="PRF-######", owner="subscriber"):
    subscriber: Subscriber
    name: str
    kind: ProfileKind
    max_rating: Rating = field(label="highest rating")
    blocked_titles: list[Title] = field(label="blocked films")
    status: Literal["active", "deleted"] = field(default="active", final=["deleted"])
    rentals: list[Rental] = back("profile")

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.name}'s profile",
            f"the profile called {self.name}",
            Mention("my own profile", when=self.kind == "owner"),
            Mention("my child's profile", when=self.kind == "child"),
        ]


class Device(Entity, id="DEV-######", owner="subscriber"):
    subscriber: Subscriber
    name: str
    kind: DeviceKind
    supports_uhd: bool = field(label="UHD support")
    last_used_on: date = field(label="day last used")
    status: Literal["signed_in", "signed_out"] = "signed_in"
    downloads: list[Download] = back("device")

    def valid(self) -> bool:
        return self.status == "signed_in" or all([d.status == "removed" for d in self.downloads])

    def mentions(self) -> list[str | Mention]:
        return [
            f"device {self.id}",
            f"my {self.name}",
            f"the {self.kind} on my account",
            f"the {self.kind} that was last used on {self.last_used_on}",
        ]


class Rental(Entity, id="RNT-######", owner="profile.subscriber"):
    profile: Profile
    title: Title
    quality: Quality
    price: Money = field(
        label="agreed price", description="The price agreed when it was rented, after any discount."
    )
    rented_on: date
    expires_on: date = field(label="last day")
    minutes_watched: int = 0
    extended: bool = field(default=False, label="earlier extension")
    status: Literal["active", "expired", "refunded"] = field(default="active", final=["refunded"])
    charges: list[Charge] = back("rental")
    downloads: list[Download] = back("rental")

    def valid(self) -> bool:
        return (
            self.price > 0
            and self.rented_on <= self.expires_on
            and 0 <= self.minutes_watched
            and self.minutes_watched <= self.title.runtime_minutes
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f'our rental of "{self.title.name}"',
            f"the rental we took out on {self.rented_on}",
            Mention(f"the latest rental on {self.profile}", most=self.rented_on),
            Mention(
                "the active rental of ours that runs out first",
                when=self.status == "active",
                least=self.expires_on,
            ),
        ]


class Download(Entity, id="DWN-######", owner="device.subscriber"):
    device: Device
    rental: Rental
    saved_on: date
    status: Literal["saved", "removed"] = field(default="saved", final=["removed"])

    def valid(self) -> bool:
        return self.device.subscriber == self.rental.profile.subscriber and (
            self.status == "removed" or self.rental.status == "active"
        )

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f'the download of "{self.rental.title.name}"', when=self.status == "saved"),
            Mention(f"the download on {self.device}", when=self.status == "saved"),
            Mention(
                f'the copy of "{self.rental.title.name}" saved on my {self.device.name}',
                when=self.status == "saved",
            ),
        ]


class Channel(Entity, id="CHN-###"):
    name: str = field(unique=True)
    monthly_price: Money
    minimum_days: int = field(label="minimum term in days")
    needs_uhd_plan: bool = field(label="need for a UHD plan")

    def valid(self) -> bool:
        return self.monthly_price > 0 and self.minimum_days >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} channel", f"the {self.name} add-on"]


class ChannelPass(Entity, id="PAS-######", owner="subscriber"):
    subscriber: Subscriber
    channel: Channel
    started_on: date = field(label="start date")
    status: Literal["active", "cancelled"] = field(default="active", final=["cancelled"])

    def mentions(self) -> list[str | Mention]:
        return [
            f"my {self.channel.name} pass",
            f"the add-on channel I pay {self.channel.monthly_price} a month for",
            Mention("the add-on channel I signed up for most recently", most=self.started_on),
        ]


class Charge(Entity, id="CHG-#######", owner="subscriber"):
    subscriber: Subscriber
    kind: Literal["plan", "upgrade", "channel", "rental"]
    charged_on: date
    amount: Money
    refunded: Money = field(label="amount refunded so far")
    rental: Rental | None = None
    status: Literal["paid", "failed"] = "paid"

    def valid(self) -> bool:
        return (
            self.amount > 0
            and 0 <= self.refunded
            and self.refunded <= self.amount
            and (self.kind == "rental") == (self.rental is not None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"charge {self.id}",
            f"the {self.amount} charge dated {self.charged_on}",
            f"my {self.kind} charge of {self.charged_on}",
        ]


class Notice(Entity, id="NTC-######", owner="subscriber"):
    subscriber: Subscriber
    kind: NoticeKind
    profile: Profile | None = None
    device: Device | None = None
    sent_on: date

    def valid(self) -> bool:
        return (self.kind == "controls_loosened") == (self.profile is not None) and (
            self.kind == "device_signed_out"
        ) == (self.device is not None)


SERVICE = Service(name="streaming", now=datetime(2026, 7, 17, 18), user=Subscriber, currency="$")

IDENTITY = Rule(
    "Before discussing or changing an account, have the caller give its billing ZIP code, and "
    "go on only if it matches.",
    verifies="billing_zip",
)
OWN_ACCOUNT = Rule("Act only on the caller's own account and what belongs to it.")
PAID_UP = Rule(
    "While an account is past due, it may not rent a film, add a channel or change plan."
)
PLAN_FIT = Rule(
    "An account may move to a plan only if its active profiles and its signed-in devices each "
    "number at most that plan's maximum. Downloads do not limit a move."
)
PRORATION = Rule(
    "The charge for a move to a dearer plan must be exactly the difference in monthly price "
    "times the days from today to the renewal date, divided by 30 and rounded down to a whole "
    "cent (100 cents make a dollar). The charge for a move to a cheaper plan must be 0."
)
UHD_CHANNEL = Rule(
    "A channel that needs a UHD plan may be added only while the best quality of the account's "
    "plan is UHD, and an account with an active pass for such a channel may not move to a plan "
    "whose best quality is HD."
)
PROFILE_LIMIT = Rule(
    "A profile can be added only while the account has fewer active profiles than its plan's "
    "maximum.",
    enforced=True,
)
CHILD_RATING = Rule("A child profile, new or existing, may not be given R as its highest rating.")
PROFILE_IN_USE = Rule(
    "A profile may not be deleted if it is the owner's profile or has an active rental."
)
DEVICE_LIMIT = Rule(
    "A device can be signed in only while the account has fewer signed-in devices than its "
    "plan's maximum.",
    enforced=True,
)
PARENTAL = Rule(
    "A film may be rented for a profile only if it is not blocked on that profile and its "
    "rating is at most the profile's highest rating. From low to high, the ratings are G, PG, "
    "PG-13 and R."
)
UHD_RENTAL = Rule(
    "A film may be rented in UHD only if the best quality of the account's plan is UHD and the "
    "account has a signed-in device that supports UHD."
)
EXTENSION = Rule(
    "A rental may be extended only if it has not been extended before, to a day at most "
    f"{EXTRA_DAYS} days after its present last day and no later than its film's last day in the "
    "store, if it has one."
)
RENTAL_REFUND = Rule(
    f"A whole rental may be refunded only if it was rented at most {REFUND_DAYS} days before "
    f"today and its minutes watched are at most {WATCHED_PERCENT}% of the film's runtime (100% "
    "being all of it). This does not limit refunding an overcharge."
)
MOBILE_ONLY = Rule("A rental can be downloaded only to a phone or a tablet.", enforced=True)
DOWNLOAD_LIMIT = Rule(
    "A download can be saved only while the account has fewer saved downloads, over all its "
    "devices, than its plan's maximum.",
    enforced=True,
)
MINIMUM_TERM = Rule(
    "A channel pass may be cancelled only if it started at least the channel's minimum days "
    "before today. This does not limit ending the whole subscription."
)
OVERCHARGE = Rule(
    "An overcharge refund must be exactly the excess on that rental charge. The earliest charge "
    "for a rental should come to the rental's agreed price, and any later charge for the same "
    "rental to 0. The excess is the charge's amount, less what has been refunded on it, less "
    "what it should come to."
)
LOOSENED_NOTICE = Rule(
    "After changing an existing child profile's highest rating to PG-13, and after each "
    "unblocking of a film on a child profile, send 1 controls_loosened notice about that "
    "profile. No other change to a profile needs one."
)
SIGN_OUT_NOTICE = Rule(
    f"After signing out a device that was last used at most {RECENT_DAYS} days before today, "
    "send 1 device_signed_out notice about that device."
)
DEVICE_TIDY = Rule(
    "A signed-in device is idle if it has no saved download and was last used more than "
    f"{IDLE_DAYS} days before today, or more than {IDLE_TV_DAYS} days for a TV. When asked to "
    "tidy up unused devices, sign out every idle device and no other."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def active_profiles(subscriber: Subscriber) -> list[Profile]:
    return [p for p in subscriber.profiles if p.status == "active"]


def signed_in(subscriber: Subscriber) -> list[Device]:
    return [d for d in subscriber.devices if d.status == "signed_in"]


def active_passes(subscriber: Subscriber) -> list[ChannelPass]:
    return [p for p in subscriber.passes if p.status == "active"]


def rentals_of(subscriber: Subscriber) -> list[Rental]:
    return [r for p in subscriber.profiles for r in p.rentals]


def downloads_of(subscriber: Subscriber) -> list[Download]:
    return [x for d in subscriber.devices for x in d.downloads]


def saved_downloads(subscriber: Subscriber) -> list[Download]:
    return [x for x in downloads_of(subscriber) if x.status == "saved"]


def fits_plan(subscriber: Subscriber, plan: Plan) -> bool:
    return (
        len(active_profiles(subscriber)) <= plan.max_profiles
        and len(signed_in(subscriber)) <= plan.max_devices
    )


def keeps_channels(subscriber: Subscriber, plan: Plan) -> bool:
    return plan.best_quality == "UHD" or not any(
        [p.channel.needs_uhd_plan for p in active_passes(subscriber)]
    )


def switch_charge(subscriber: Subscriber, plan: Plan) -> Money:
    cents = int((plan.monthly_price - subscriber.plan.monthly_price) * 100)
    days = (subscriber.renews_on - today()).days
    return Decimal(max(0, cents) * max(0, days) // 30) / 100


def may_watch(profile: Profile, title: Title) -> bool:
    return title not in profile.blocked_titles and RATINGS.index(title.rating) <= RATINGS.index(
        profile.max_rating
    )


def uhd_ready(subscriber: Subscriber) -> bool:
    return subscriber.plan.best_quality == "UHD" and any(
        [d.supports_uhd for d in signed_in(subscriber)]
    )


def rental_price(plan: Plan, title: Title, quality: Quality) -> Money:
    uhd = title.uhd_price
    full = uhd if quality == "UHD" and uhd is not None else title.hd_price
    return Decimal(int(full * (100 - plan.rental_discount_percent))) / 100


def rental_end(title: Title, start: date) -> date:
    end = start + timedelta(days=RENTAL_DAYS)
    leaves = title.leaves_on
    return end if leaves is None else min(end, leaves)


def is_renting(profile: Profile, title: Title) -> bool:
    return any([r.title == title and r.status == "active" for r in profile.rentals])


def excess_on(charge: Charge) -> Money:
    rental = charge.rental
    if rental is None:
        return Decimal(0)
    repeat = any([c.charged_on < charge.charged_on for c in rental.charges])
    return charge.amount - charge.refunded - (Decimal(0) if repeat else rental.price)


def seed_catalogues() -> None:
    for plan in PLAN_TABLE:
        Plan(
            name=plan[0],
            monthly_price=Decimal(plan[1]),
            max_profiles=plan[2],
            max_devices=plan[3],
            max_downloads=plan[4],
            best_quality=plan[5],
            rental_discount_percent=plan[6],
        )
    for channel in CHANNEL_TABLE:
        Channel(
            name=channel[0],
            monthly_price=Decimal(channel[1]),
            minimum_days=channel[2],
            needs_uhd_plan=channel[3],
        )
    for film in FILM_TABLE:
        price = Decimal(
            choose(
                ["4.49", "4.99", "5.49", "5.99"]
                if film[1] >= 2023
                else ["2.49", "2.99", "3.49", "3.79", "3.99"]
            )
        )
        Title(
            name=film[0],
            year=film[1],
            genre=film[2],
            rating=film[3],
            runtime_minutes=film[4],
            hd_price=price,
            uhd_price=price + choose([1, 2]) if film[1] >= 2019 else None,
            leaves_on=day_at(choose([9, 14, 21, 25, 28, 31])) if chance(20) else None,
        )


def seed_profiles(subscriber: Subscriber) -> None:
    Profile(
        subscriber=subscriber,
        name=subscriber.name.split(" ")[0],
        kind="owner",
        max_rating="R",
        blocked_titles=[],
    )
    for n in range(choose(range(1, min(subscriber.plan.max_profiles, 5)))):
        taken = [p.name for p in subscriber.profiles]
        if chance(68):
            rating = choose(CHILD_RATINGS)
            allowed = [t for t in Title.all() if RATINGS.index(t.rating) <= RATINGS.index(rating)]
            Profile(
                subscriber=subscriber,
                name=choose([x for x in CHILD_NAMES if x not in taken]),
                kind="child",
                max_rating=rating,
                blocked_titles=some(allowed, 1, 2) if chance(70) else [],
            )
        else:
            name = fake.first_name()
            while name in taken:
                name = fake.first_name()
            Profile(
                subscriber=subscriber,
                name=name,
                kind="adult",
                max_rating="R" if chance(75) else "PG-13",
                blocked_titles=[],
            )


def seed_device(subscriber: Subscriber, kinds: list[str], ago: int) -> Device:
    taken = [d.name for d in subscriber.devices]
    model = choose([m for m in DEVICE_TABLE if m[1] in kinds and m[0] not in taken])
    return Device(
        subscriber=subscriber,
        name=model[0],
        kind=model[1],
        supports_uhd=model[2],
        last_used_on=day_at(-ago),
    )


def seed_devices(subscriber: Subscriber) -> None:
    seed_device(subscriber, ["phone"], choose([0, 0, 1]))
    screen = seed_device(subscriber, ["tv"], choose([0, 1, 2, 5]))
    if subscriber.plan.best_quality == "UHD" and chance(55):
        screen.supports_uhd = True
    kinds = ["phone", "tablet", "tv", "console"]
    for n in range(choose(range(0, min(subscriber.plan.max_devices, 6) - 1))):
        ago = choose([1, RECENT_DAYS, RECENT_DAYS + 1, 20, 35, IDLE_DAYS + 10])
        seed_device(subscriber, ["tablet"] if n == 0 and chance(60) else kinds, ago)
    if chance(80):
        old = seed_device(subscriber, kinds, choose([18, 30, 55, 90, 140]))
        old.status = "signed_out"


def seed_rental(profile: Profile, ago: int) -> Rental:
    subscriber = profile.subscriber
    start = day_at(-ago)
    options = [t for t in Title.all() if may_watch(profile, t) and t.year <= start.year]
    unseen = [t for t in options if all([r.title != t for r in profile.rentals])]
    title = choose(unseen if len(unseen) > 0 else options)
    quality: Quality = (
        "UHD" if title.uhd_price is not None and uhd_ready(subscriber) and chance(50) else "HD"
    )
    end = rental_end(title, start)
    runtime = title.runtime_minutes
    edge = runtime * WATCHED_PERCENT // 100
    rental = Rental(
        profile=profile,
        title=title,
        quality=quality,
        price=rental_price(subscriber.plan, title, quality),
        rented_on=start,
        expires_on=end,
        minutes_watched=choose([0, 0, 3, edge - 1, edge, edge + 1, runtime // 2])
        if end >= today()
        else runtime,
        status="active" if end >= today() else "expired",
    )
    Charge(
        subscriber=subscriber,
        kind="rental",
        charged_on=start,
        amount=rental.price,
        refunded=Decimal(0),
        rental=rental,
    )
    return rental


def inflate_charge(rental: Rental) -> Charge:
    charge = rental.charges[0]
    title = rental.title
    uhd = title.uhd_price
    prices = [title.hd_price, rental.price + 1] + ([uhd] if uhd is not None else [])
    charge.amount = choose([p for p in prices if p > rental.price])
    return charge


def repeat_charge(rental: Rental) -> Charge:
    return Charge(
        subscriber=rental.profile.subscriber,
        kind="rental",
        charged_on=rental.rented_on + timedelta(days=1),
        amount=rental.price,
        refunded=Decimal(0),
        rental=rental,
    )


def seed_rentals(subscriber: Subscriber) -> None:
    recent = some([2, 3, 5, 6, REFUND_DAYS, REFUND_DAYS + 1, 21, 27, 29], 2, 3)
    for ago in recent + some([38, 52, 75, 110], 1, 2):
        profile = subscriber.profiles[0] if chance(40) else choose(subscriber.profiles)
        rental = seed_rental(profile, max(ago, 6) if subscriber.status == "past_due" else ago)
        if rental.status == "active" and ago > 20 and rental.title.leaves_on is None and chance(35):
            rental.expires_on = rental.expires_on + timedelta(days=choose([2, 3, EXTRA_DAYS]))
            rental.extended = True
        if rental.status == "expired" and chance(12):
            rental.status = "refunded"
            rental.minutes_watched = 0
            rental.charges[0].refunded = rental.price
        elif chance(8):
            inflate_charge(rental)
        elif chance(7):
            repeat_charge(rental)


def seed_downloads(subscriber: Subscriber) -> None:
    pairs = [
        (d, r)
        for d in signed_in(subscriber)
        for r in rentals_of(subscriber)
        if (d.kind == "phone" or d.kind == "tablet")
        and r.status == "active"
        and d.last_used_on >= r.rented_on
    ]
    count = min(choose([0, 1, 1, 1, 2, 2]), subscriber.plan.max_downloads)
    for pair in shuffled(pairs)[:count]:
        Download(device=pair[0], rental=pair[1], saved_on=pair[1].rented_on)


def seed_passes(subscriber: Subscriber) -> None:
    if chance(15):
        return
    options = [
        c for c in Channel.all() if not c.needs_uhd_plan or subscriber.plan.best_quality == "UHD"
    ]
    for channel in some(options, 1, 2):
        if any([p.channel.name[:8] == channel.name[:8] for p in subscriber.passes]):
            continue
        ago = max(6, channel.minimum_days + choose([-20, -1, 0, 1, 25, 130]))
        ChannelPass(subscriber=subscriber, channel=channel, started_on=day_at(-ago))
        Charge(
            subscriber=subscriber,
            kind="channel",
            charged_on=day_at(-(ago % 30)),
            amount=channel.monthly_price,
            refunded=Decimal(0),
        )


def active_rentals(subscriber: Subscriber) -> list[Rental]:
    return [r for r in rentals_of(subscriber) if r.status == "active"]


def child_profiles(subscriber: Subscriber) -> list[Profile]:
    return [p for p in active_profiles(subscriber) if p.kind == "child"]


def is_idle(device: Device) -> bool:
    limit = IDLE_TV_DAYS if device.kind == "tv" else IDLE_DAYS
    return (
        device.status == "signed_in"
        and (today() - device.last_used_on).days > limit
        and all([x.status != "saved" for x in device.downloads])
    )


def overcharged(charge: Charge) -> bool:
    return charge.kind == "rental" and excess_on(charge) > 0


def monthly_outlay(plan: Plan, spend: Money) -> Decimal:
    return plan.monthly_price + spend * (100 - plan.rental_discount_percent) / 100


def plan_suits(subscriber: Subscriber, plan: Plan) -> bool:
    return fits_plan(subscriber, plan) and keeps_channels(subscriber, plan)


def film_suits(profile: Profile, title: Title, minutes: int) -> bool:
    return (
        may_watch(profile, title)
        and title.runtime_minutes <= minutes
        and all([r.title != title for r in profile.rentals])
    )


def rent_once_paid_up(profile: Profile, title: Title) -> None:
    if profile.subscriber.status == "past_due":
        for charge in profile.subscriber.charges:
            if charge.status == "failed":
                retry_payment(charge)
    rent_title(profile, title, "HD")


def plant_charges(user: Subscriber, size: int) -> None:
    count = max(size, 3)
    for n, ago in enumerate(shuffled(list(range(32, 40 + 2 * count)))[:count]):
        rental = seed_rental(choose(active_profiles(user)), ago)
        shape = (
            choose(["inflated", "repeated", "mended", "mended_repeat", "part_mended"])
            if chance(22)
            else "sound"
        )
        if n < 3:
            shape = ["inflated", "repeated", "mended"][n]
        if shape == "inflated" or shape == "mended":
            charge = inflate_charge(rental)
            if shape == "mended":
                charge.refunded = charge.amount - rental.price
        elif shape != "sound":
            charge = repeat_charge(rental)
            if shape == "mended_repeat":
                charge.refunded = charge.amount
            elif shape == "part_mended":
                charge.refunded = Decimal(1)


def plant_devices(user: Subscriber, size: int) -> None:
    user.plan = max(Plan.all(), key=lambda p: p.max_devices)
    for charge in user.charges:
        if charge.kind == "plan":
            charge.amount = user.plan.monthly_price
    count = max(size, 4)
    live = min(count, user.plan.max_devices - len(signed_in(user)))
    for n in range(count):
        name = f"{choose(TRAVEL_PLACES)} {n + 1}"
        shape = choose(["edge", "resting_tv", "stocked", "idle"])
        if n < 4:
            shape = ["idle", "idle_tv", "resting_tv", "stocked"][n]
        if n >= live:
            Device(
                subscriber=user,
                name=f"{name} TV",
                kind="tv",
                supports_uhd=False,
                last_used_on=day_at(-choose(range(20, 480))),
                status="signed_out",
            )
        elif shape == "idle_tv" or shape == "resting_tv":
            ago = (
                IDLE_TV_DAYS + choose([1, 12, 70])
                if shape == "idle_tv"
                else IDLE_TV_DAYS - choose([0, 5, 25])
            )
            Device(
                subscriber=user,
                name=f"{name} TV",
                kind="tv",
                supports_uhd=False,
                last_used_on=day_at(-ago),
            )
        else:
            ago = IDLE_DAYS if shape == "edge" else IDLE_DAYS + choose([1, 9, 28])
            device = Device(
                subscriber=user,
                name=f"{name} Tablet",
                kind="tablet",
                supports_uhd=False,
                last_used_on=day_at(-ago),
            )
            rentals = active_rentals(user)
            if (
                shape == "stocked"
                and len(rentals) > 0
                and len(saved_downloads(user)) < user.plan.max_downloads
            ):
                rental = choose(rentals)
                Download(device=device, rental=rental, saved_on=rental.rented_on)


@tool
def find_subscriber(email: str) -> Subscriber:
    """Look up a subscriber by email address."""
    found = Subscriber.where(email=email.strip().lower())
    require(len(found) == 1, "No account has that email address.")
    return found[0]


@tool
def get_subscriber(subscriber: Subscriber) -> Subscriber:
    """Get a subscriber by id."""
    return subscriber


@tool
def list_plans() -> list[Plan]:
    """List the plans, with their prices and limits."""
    return Plan.all()


@tool
def list_titles() -> list[Title]:
    """List the films in the rental store, with their prices before any plan discount."""
    return Title.all()


@tool
def list_channels() -> list[Channel]:
    """List the add-on channels."""
    return Channel.all()


@tool
def list_profiles(subscriber: Subscriber) -> list[Profile]:
    """List an account's profiles, with their parental controls. The subscriber's own has the kind
    owner.
    """
    return subscriber.profiles


@tool
def list_devices(subscriber: Subscriber) -> list[Device]:
    """List all of an account's devices, signed in or out."""
    return subscriber.devices


@tool
def get_device(device: Device) -> Device:
    """Get a device by its id."""
    return device


@tool
def list_rentals(subscriber: Subscriber) -> list[Rental]:
    """List the rentals, present and past, of all of an account's profiles."""
    return rentals_of(subscriber)


@tool
def get_rental(rental: Rental) -> Rental:
    """Get a rental by its id."""
    return rental


@tool
def list_downloads(subscriber: Subscriber) -> list[Download]:
    """List the downloads on all of an account's devices."""
    return downloads_of(subscriber)


@tool
def list_channel_passes(subscriber: Subscriber) -> list[ChannelPass]:
    """List an account's passes for add-on channels."""
    return subscriber.passes


@tool
def list_charges(subscriber: Subscriber) -> list[Charge]:
    """List an account's charges: the latest for its plan and channels, and all those for
    rentals.
    """
    return subscriber.charges


@tool
def list_notices(subscriber: Subscriber) -> list[Notice]:
    """List the security notices sent to an account."""
    return subscriber.notices


@tool
def change_plan(subscriber: Subscriber, plan: Plan, charge: Money) -> Subscriber:
    """Move an account to another plan at once. Its renewal date stays the same. Use it only when
    the subscriber asks to change plan.

    Args:
        charge: The one-off amount to take today, which may be 0.
    """
    require(plan != subscriber.plan, "The account is already on that plan.")
    require(
        charge == 0 or (charge >= Decimal("0.01") and charge <= 1000),
        "The charge must be from 0 to 1000.",
    )
    OWN_ACCOUNT.check(subscriber == caller())
    PAID_UP.check(subscriber.status != "past_due")
    PLAN_FIT.check(fits_plan(subscriber, plan))
    UHD_CHANNEL.check(keeps_channels(subscriber, plan))
    PRORATION.check(charge == switch_charge(subscriber, plan))
    subscriber.plan = plan
    if charge > 0:
        Charge(
            subscriber=subscriber,
            kind="upgrade",
            charged_on=today(),
            amount=charge,
            refunded=Decimal(0),
        )
    return subscriber


@tool
def end_subscription(subscriber: Subscriber) -> Subscriber:
    """Set an active subscription to end on its renewal date. Its channel passes lapse with it, and
    need no cancelling.
    """
    require(subscriber.status == "active", "Only an active subscription can be set to end.")
    OWN_ACCOUNT.check(subscriber == caller())
    subscriber.status = "ending"
    return subscriber


@tool
def retry_payment(charge: Charge) -> Charge:
    """Collect a failed charge from the card on file. The account is active again once it has no
    failed charge. Use it only when the subscriber asks for that or has said that you may.
    """
    require(charge.status == "failed", "That charge has not failed.")
    subscriber = charge.subscriber
    OWN_ACCOUNT.check(subscriber == caller())
    charge.status = "paid"
    if all([c.status == "paid" for c in subscriber.charges]):
        subscriber.status = "active"
    return charge


@tool
def add_profile(
    subscriber: Subscriber, name: str, kind: NewProfileKind, max_rating: Rating
) -> Profile:
    """Add a profile, with no blocked films, to an account.

    Args:
        name: Its name, as the subscriber gives it.
        max_rating: The highest rating that it may watch.
    """
    text = name.strip()
    require(len(text) > 0, "A profile needs a name.")
    require(
        all([p.name.lower() != text.lower() for p in active_profiles(subscriber)]),
        "The account already has a profile of that name.",
    )
    OWN_ACCOUNT.check(subscriber == caller())
    PROFILE_LIMIT.check(len(active_profiles(subscriber)) < subscriber.plan.max_profiles)
    CHILD_RATING.check(kind != "child" or max_rating != "R")
    return Profile(
        subscriber=subscriber, name=text, kind=kind, max_rating=max_rating, blocked_titles=[]
    )


@tool
def delete_profile(profile: Profile) -> Profile:
    """Delete a profile for good."""
    require(profile.status == "active", "That profile has already been deleted.")
    OWN_ACCOUNT.check(profile.subscriber == caller())
    PROFILE_IN_USE.check(
        profile.kind != "owner" and all([r.status != "active" for r in profile.rentals])
    )
    profile.status = "deleted"
    return profile


@tool
def set_max_rating(profile: Profile, rating: Rating) -> Profile:
    """Change the highest rating that a profile may watch. Rentals already made are not affected,
    and no notice is sent. Use it only when the subscriber asks for that change.
    """
    require(profile.status == "active", "That profile has been deleted.")
    require(rating != profile.max_rating, "The profile already has that highest rating.")
    OWN_ACCOUNT.check(profile.subscriber == caller())
    CHILD_RATING.check(profile.kind != "child" or rating != "R")
    profile.max_rating = rating
    return profile


@tool
def set_title_block(profile: Profile, title: Title, blocked: bool) -> Profile:
    """Block (true) or unblock (false) one film on a profile. Rentals already made are not affected,
    and no notice is sent. Use it only when the subscriber asks for that change.
    """
    require(profile.status == "active", "That profile has been deleted.")
    require(
        (title in profile.blocked_titles) != blocked,
        "The film is already in that state on the profile.",
    )
    OWN_ACCOUNT.check(profile.subscriber == caller())
    if blocked:
        profile.blocked_titles = profile.blocked_titles + [title]
    else:
        profile.blocked_titles = [t for t in profile.blocked_titles if t != title]
    return profile


@tool
def sign_in_device(device: Device) -> Device:
    """Sign a signed-out device back in, which counts as using it today."""
    require(device.status == "signed_out", "That device is already signed in.")
    subscriber = device.subscriber
    OWN_ACCOUNT.check(subscriber == caller())
    DEVICE_LIMIT.check(len(signed_in(subscriber)) < subscriber.plan.max_devices)
    device.status = "signed_in"
    device.last_used_on = today()
    return device


@tool
def sign_out_device(device: Device) -> Device:
    """Sign a device out, which also removes its downloads. No notice is sent automatically."""
    require(device.status == "signed_in", "That device is already signed out.")
    OWN_ACCOUNT.check(device.subscriber == caller())
    device.status = "signed_out"
    for download in device.downloads:
        if download.status == "saved":
            download.status = "removed"
    return device


@tool
def rent_title(profile: Profile, title: Title, quality: Quality) -> Rental:
    """Rent a film for a profile that has no active rental of it, for 30 days or until the film
    leaves the store. Its price, less the plan's discount, is charged automatically.
    """
    require(profile.status == "active", "That profile has been deleted.")
    require(quality == "HD" or title.uhd_price is not None, "That film has no UHD version.")
    require(rental_end(title, today()) >= today(), "That film has left the store.")
    require(
        not is_renting(profile, title), "The profile already has an active rental of that film."
    )
    subscriber = profile.subscriber
    OWN_ACCOUNT.check(subscriber == caller())
    PAID_UP.check(subscriber.status != "past_due")
    PARENTAL.check(may_watch(profile, title))
    UHD_RENTAL.check(quality == "HD" or uhd_ready(subscriber))
    price = rental_price(subscriber.plan, title, quality)
    rental = Rental(
        profile=profile,
        title=title,
        quality=quality,
        price=price,
        rented_on=today(),
        expires_on=rental_end(title, today()),
    )
    Charge(
        subscriber=subscriber,
        kind="rental",
        charged_on=today(),
        amount=price,
        refunded=Decimal(0),
        rental=rental,
    )
    return rental


@tool
def extend_rental(rental: Rental, expires_on: date) -> Rental:
    """Give an active rental a later last day, free of charge.

    Args:
        expires_on: The new last day on which it can be watched.
    """
    require(rental.status == "active", "That rental is not active.")
    require(expires_on > rental.expires_on, "The new last day must be later than the present one.")
    leaves = rental.title.leaves_on
    OWN_ACCOUNT.check(rental.profile.subscriber == caller())
    EXTENSION.check(
        not rental.extended
        and (expires_on - rental.expires_on).days <= EXTRA_DAYS
        and (leaves is None or expires_on <= leaves)
    )
    rental.expires_on = expires_on
    rental.extended = True
    return rental


@tool
def refund_rental(rental: Rental) -> Rental:
    """Refund a whole rental: end it, give back all that is left of its charges, and remove its
    downloads.
    """
    require(rental.status != "refunded", "That rental has already been refunded.")
    OWN_ACCOUNT.check(rental.profile.subscriber == caller())
    RENTAL_REFUND.check(
        (today() - rental.rented_on).days <= REFUND_DAYS
        and rental.minutes_watched * 100 <= rental.title.runtime_minutes * WATCHED_PERCENT
    )
    rental.status = "refunded"
    for charge in rental.charges:
        charge.refunded = charge.amount
    for download in rental.downloads:
        if download.status == "saved":
            download.status = "removed"
    return rental


@tool
def save_download(rental: Rental, device: Device) -> Download:
    """Download an active rental to a signed-in device of the same account that does not have it
    yet.
    """
    subscriber = device.subscriber
    require(
        rental.profile.subscriber == subscriber,
        "The rental and the device are on different accounts.",
    )
    require(rental.status == "active", "That rental is not active.")
    require(device.status == "signed_in", "That device is signed out.")
    require(
        not any([x.rental == rental and x.status == "saved" for x in device.downloads]),
        "The device already has that download.",
    )
    OWN_ACCOUNT.check(subscriber == caller())
    MOBILE_ONLY.check(device.kind == "phone" or device.kind == "tablet")
    DOWNLOAD_LIMIT.check(len(saved_downloads(subscriber)) < subscriber.plan.max_downloads)
    return Download(device=device, rental=rental, saved_on=today())


@tool
def remove_download(download: Download) -> Download:
    """Remove a saved download from its device. The rental carries on."""
    require(download.status == "saved", "That download has already been removed.")
    OWN_ACCOUNT.check(download.device.subscriber == caller())
    download.status = "removed"
    return download


@tool
def add_channel(subscriber: Subscriber, channel: Channel) -> ChannelPass:
    """Start a pass for an add-on channel that the account does not have now. Its first month is
    charged automatically.
    """
    require(
        all([p.channel != channel for p in active_passes(subscriber)]),
        "The account already has that channel.",
    )
    OWN_ACCOUNT.check(subscriber == caller())
    PAID_UP.check(subscriber.status != "past_due")
    UHD_CHANNEL.check(not channel.needs_uhd_plan or subscriber.plan.best_quality == "UHD")
    Charge(
        subscriber=subscriber,
        kind="channel",
        charged_on=today(),
        amount=channel.monthly_price,
        refunded=Decimal(0),
    )
    return ChannelPass(subscriber=subscriber, channel=channel, started_on=today())


@tool
def cancel_channel(channel_pass: ChannelPass) -> ChannelPass:
    """Cancel a channel pass at once, with no refund."""
    require(channel_pass.status == "active", "That pass has already been cancelled.")
    OWN_ACCOUNT.check(channel_pass.subscriber == caller())
    MINIMUM_TERM.check(
        (today() - channel_pass.started_on).days >= channel_pass.channel.minimum_days
    )
    channel_pass.status = "cancelled"
    return channel_pass


@tool
def refund_overcharge(charge: Charge, amount: Money) -> Charge:
    """Give back money that was wrongly taken on a paid rental charge of any age. The rental itself
    is not affected.

    Args:
        amount: What to refund now, on top of anything refunded before.
    """
    require(
        charge.kind == "rental" and charge.status == "paid", "That is not a paid rental charge."
    )
    require(
        amount >= Decimal("0.01") and amount <= charge.amount - charge.refunded,
        "The amount must be from 0.01 to what is left of the charge.",
    )
    OWN_ACCOUNT.check(charge.subscriber == caller())
    OVERCHARGE.check(amount == excess_on(charge))
    charge.refunded = charge.refunded + amount
    return charge


@tool
def send_notice(
    subscriber: Subscriber,
    kind: NoticeKind,
    profile: Profile | None = None,
    device: Device | None = None,
) -> Notice:
    """Send the account holder a security notice.

    Args:
        profile: The profile that a controls_loosened notice is about. Leave it out otherwise.
        device: The device that a device_signed_out notice is about. Leave it out otherwise.
    """
    require(
        (kind == "controls_loosened") == (profile is not None)
        and (kind == "device_signed_out") == (device is not None),
        "A controls_loosened notice takes only a profile, and a device_signed_out notice only a "
        "device.",
    )
    require(
        profile is None or profile.subscriber == subscriber, "That profile is on another account."
    )
    require(device is None or device.subscriber == subscriber, "That device is on another account.")
    OWN_ACCOUNT.check(subscriber == caller())
    return Notice(subscriber=subscriber, kind=kind, profile=profile, device=device, sent_on=today())


@duty(LOOSENED_NOTICE, after=set_max_rating)
def notify_raised_rating(profile: Profile) -> None:
    if profile.kind == "child" and profile.max_rating == "PG-13":
        send_notice(profile.subscriber, "controls_loosened", profile)


@duty(LOOSENED_NOTICE, after=set_title_block)
def notify_unblocking(profile: Profile, blocked: bool) -> None:
    if profile.kind == "child" and not blocked:
        send_notice(profile.subscriber, "controls_loosened", profile)


@duty(SIGN_OUT_NOTICE, after=sign_out_device)
def notify_sign_out(device: Device) -> None:
    if (today() - device.last_used_on).days <= RECENT_DAYS:
        send_notice(device.subscriber, "device_signed_out", None, device)


@request
def switch_plan(user: Subscriber) -> None:
    plan = choose([p for p in Plan.all() if p != user.plan])
    say(
        f"Please switch me to {plan} today, and leave everything else on my account as it is.",
        f"I'd like to move to {plan} right away. Charge whatever is due for it, but don't remove "
        "anything.",
        f"Could you put me on {plan} from now, keeping all my profiles, devices and channels?",
        f"We've talked it over and want {plan}. Make that one change, please.",
        f"Change my subscription to {plan}, effective immediately, without touching anything else.",
        f"I think {plan} would suit us better. Go ahead and move us over just as we are.",
    )
    change_plan(user, plan, switch_charge(user, plan))


@request
def upgrade_at_price(user: Subscriber) -> None:
    plan = choose(
        [p for p in Plan.all() if p.monthly_price > user.plan.monthly_price and plan_suits(user, p)]
    )
    due = switch_charge(user, plan)
    amount: Money = due if chance(55) else round(due * choose([Decimal("0.5"), Decimal("0.75")]), 2)
    say(
        f"Upgrade me to {plan} for a charge of {amount} today. I won't pay more than that.",
        f"I was quoted {amount} to move up to {plan} for the rest of this billing period. Please "
        "do it for that amount, and no higher.",
        f"Could you switch me to {plan} and take {amount} for it now? I don't agree to a bigger "
        "charge.",
        f"By my sums, going to {plan} today costs {amount}. Please put it through at that price; "
        "I can't stretch any further.",
        f"I'll take {plan}, with today's one-off charge set at {amount}. That's as much as I'm "
        "willing to pay for the change.",
        f"Please move my account to {plan} and bill me {amount} for the change, not a cent more.",
    )
    change_plan(user, plan, amount)


@request
def leave_service(user: Subscriber) -> None:
    assume(user.status == "active")
    say(
        "Please cancel my subscription at the end of this billing period.",
        "We hardly watch any more, so I'd like my subscription to stop at the next renewal.",
        "Could you make sure that my subscription doesn't renew?",
        "I'm cutting back on bills. End my membership when the month I've paid for runs out.",
        "I'm moving abroad and want to leave. Set my account to finish on its renewal date.",
        "Cancel my whole subscription from the next billing date, please.",
    )
    end_subscription(user)


@request
def settle_up(user: Subscriber) -> None:
    assume(user.status == "past_due")
    say(
        "My last payment failed. Please try it again.",
        "I've sorted things out with my bank, so you can take the payment that bounced.",
        "Could you retry the failed charge on my account?",
        "The app says I'm past due. Go ahead and collect what I owe from my card.",
        "Payday has come, so please run my declined subscription payment again.",
        "I'd like to settle the payment that didn't go through, with the card on file.",
    )
    for charge in user.charges:
        if charge.status == "failed":
            retry_payment(charge)


@request
def new_viewer(user: Subscriber) -> None:
    kind: NewProfileKind = choose(NewProfileKind)
    name = choose(CHILD_NAMES) if kind == "child" else fake.first_name()
    assume(all([p.name.lower() != name.lower() for p in user.profiles]))
    rating = choose(RATINGS if kind == "child" else RATINGS[2:])
    say(
        f'Please add a new {kind} profile called "{name}", allowed to watch up to {rating}.',
        f'We have someone else at home now. Set up one more {kind} profile, named "{name}", with '
        f"{rating} as its highest rating.",
        f'Could you create a profile for "{name}"? Make it the {kind} type, with the limit at '
        f"{rating}, and keep my other profiles.",
        f'New profile, please. Name: "{name}". Type: {kind}. Maximum rating: {rating}.',
        f'I\'d like another {kind} profile on my present plan, called "{name}" and able to see '
        f"films up to and including {rating}.",
        f'Add "{name}" to my account as a new {kind} profile, with the rating cap set to exactly '
        f"{rating}.",
    )
    add_profile(user, name, kind, rating)


@request
def remove_viewer(user: Subscriber) -> None:
    profile = choose([p for p in active_profiles(user) if p.kind != "owner" or chance(20)])
    say(
        f"Please delete {profile}.",
        f"Nobody uses {profile} any more, so you can remove it.",
        f"Could you take {profile} off my account? Don't change anything else.",
        f"The recommendations on {profile} are a mess. Just delete it.",
        f"I want fewer profiles on the home screen. Get rid of {profile}, please.",
        f"I'd like {profile} removed for good.",
    )
    delete_profile(profile)


@request
def change_rating(user: Subscriber) -> None:
    profile = choose(
        [
            p
            for p in active_profiles(user)
            if p.kind == "child" or (p.kind == "adult" and chance(40))
        ]
    )
    rating = choose(
        [
            r
            for r in (RATINGS if profile.kind == "child" else RATINGS[1:])
            if r != profile.max_rating
        ]
    )
    say(
        f"Set the highest rating on {profile} to {rating}.",
        f"I've been rethinking our parental controls. Please make {rating} the limit for "
        f"{profile}.",
        f"Could you change {profile} so that it can watch films up to {rating}, and nothing above?",
        f"We've agreed at home that the cap on {profile} should be {rating}. Can you update it?",
        f"Maturity setting for {profile}: {rating}, please.",
        f"I'd like the rating limit on {profile} to be exactly {rating} from now on.",
    )
    set_max_rating(profile, rating)


@request(alone=True)
def block_for_children(user: Subscriber) -> None:
    children = child_profiles(user)
    assume(len(children) >= 2)
    lowest = min([RATINGS.index(p.max_rating) for p in children])
    title = choose(
        [
            t
            for t in Title.all()
            if RATINGS.index(t.rating) <= lowest and any([may_watch(p, t) for p in children])
        ]
    )
    say(
        f"Please block {title} on all of my children's profiles.",
        f"The kids had nightmares after the trailer for {title}. Make sure it's blocked on every "
        "child profile.",
        f"Could you put {title} on the blocked list of each child profile, but not the "
        "grown-ups' ones?",
        f"I don't want any of my kids watching {title}. Block it for all of them.",
        f"Block {title} for every child on the account, wherever it isn't blocked already.",
        f"Another parent warned me about {title}, so I'd like it blocked on all the kids' "
        "profiles.",
    )
    for profile in user.profiles:
        if (
            profile.kind == "child"
            and profile.status == "active"
            and title not in profile.blocked_titles
        ):
            set_title_block(profile, title, True)


@request
def unblock_and_rent(user: Subscriber) -> None:
    assume(user.status != "past_due")
    profile = choose([p for p in active_profiles(user) if len(p.blocked_titles) > 0])
    title = choose(profile.blocked_titles)
    say(
        f"Unblock {title} on {profile}, and rent it there in HD.",
        f"I've changed my mind about {title}. Please take the block off {profile} and rent the "
        "film on it, in HD.",
        f"Could you lift the block on {title} for {profile}, then order it in HD for that profile?",
        f"As a birthday treat, I'd like {title} unblocked and rented in HD on {profile}.",
        f"I watched {title} myself and it's fine. Remove it from the blocked list on {profile} "
        "and get the HD rental there.",
        f"Two things for {profile}: unblock {title}, then rent it in HD.",
    )
    set_title_block(profile, title, False)
    rent_title(profile, title, "HD")


@request
def reconnect_device(user: Subscriber) -> None:
    device = choose([d for d in user.devices if d.status == "signed_out"])
    say(
        f"Please sign {device} back in, and leave my other devices as they are.",
        f"I want to use {device} again. Can you reconnect it without signing anything else out?",
        f"Could you get {device} logged back in? The others all need to stay on.",
        f"We've dug out {device}, so sign it in again, alongside the rest.",
        f"Reactivate {device} for me, with no other changes.",
        f"I got logged out on {device}. Please put it back on, but don't kick off any other "
        "device.",
    )
    sign_in_device(device)


@request
def drop_device(user: Subscriber) -> None:
    device = choose(signed_in(user))
    say(
        f"Please sign out {device}.",
        f"I'm selling {device}, so log it out of my account.",
        f"Could you disconnect {device}? I don't mind losing anything saved on it.",
        f"I've given {device} away and forgot to log out. Can you do it from your end?",
        f"Sign {device} out remotely, please.",
        f"I'm sending {device} off for repair, and I'd like it signed out first.",
    )
    sign_out_device(device)


@request
def drop_others_device(user: Subscriber) -> None:
    device = choose(Device.where(status="signed_in"))
    assume(device.subscriber != user)
    say(
        f"My mother asked me to get {device} signed out of her account.",
        f"I bought {device} second-hand and it's still logged in as the last owner. Please sign "
        "it out.",
        f"Could you log out {device}? It's on my roommate's subscription, and he's away.",
        f"My ex's account is still active on {device}. Sign it out, please.",
        f"A friend texted me to have {device} disconnected from her account.",
        f"Please sign out {device} for my brother, who can't get through to you.",
    )
    sign_out_device(device)


@request
def movie_night(user: Subscriber) -> None:
    profile = choose(active_profiles(user))
    title = choose(
        [
            t
            for t in Title.all()
            if not is_renting(profile, t) and (may_watch(profile, t) or chance(45))
        ]
    )
    quality: Quality = "UHD" if title.uhd_price is not None and chance(40) else "HD"
    say(
        f"Please rent {title} in {quality} on {profile}.",
        f"It's movie night. Can you order {title} for {profile}? It has to be the {quality} "
        "version.",
        f"Could you get the {quality} rental of {title} on {profile}, leaving my settings as "
        "they are?",
        f"I'd like {title} rented for {profile}, in {quality} and no other quality.",
        f"One {quality} rental of {title}, please, on {profile}.",
        f"The app keeps crashing at checkout. Rent {title} in {quality} for me on {profile}, and "
        "charge my card.",
    )
    rent_title(profile, title, quality)


@request
def uhd_or_hd(user: Subscriber) -> None:
    assume(user.status != "past_due")
    profile = choose(active_profiles(user))
    title = choose(
        [
            t
            for t in Title.all()
            if t.uhd_price is not None and may_watch(profile, t) and not is_renting(profile, t)
        ]
    )
    say(
        f"Rent {title} on {profile} in UHD if you can, and otherwise in HD. Don't change my plan "
        "or devices.",
        f"I'd love {title} in 4K on {profile}. If that's not possible as things stand, HD will do.",
        f"Could you order {title} for {profile}? UHD is my first choice and HD my second, with "
        "no other changes.",
        f"Please rent {title} on {profile} in the best quality that I can get right now.",
        f"For {profile}: {title} in UHD, or in HD if my present setup won't take that.",
        f"Try for the UHD rental of {title} on {profile}. Failing that, just get the HD one.",
    )
    if not attempt(rent_title, profile, title, "UHD"):
        rent_title(profile, title, "HD")


@request
def more_time(user: Subscriber) -> None:
    rental = choose(active_rentals(user))
    day = rental.expires_on + timedelta(
        days=choose([2, 3, 4, EXTRA_DAYS, EXTRA_DAYS, EXTRA_DAYS + 1, EXTRA_DAYS + 5])
    )
    say(
        f"Please extend {rental} through {day}.",
        f"We haven't had time to finish {rental}. Could you make {day} its last day?",
        f"Can I keep {rental} up to and including {day}? An earlier day is no use.",
        f"We're traveling, so I'd like {rental} to run until the end of {day}.",
        f"Push the expiry of {rental} back to {day}, please.",
        f"Our next free evening is {day}. Would you stretch {rental} to that day?",
    )
    extend_rental(rental, day)


@request
def money_back(user: Subscriber) -> None:
    rental = choose(
        [
            r
            for r in active_rentals(user)
            if (today() - r.rented_on).days <= REFUND_DAYS + 1 or chance(30)
        ]
    )
    say(
        f"Please cancel {rental} and refund it in full.",
        f"We picked the wrong film. Can I have all my money back for {rental}?",
        f"Could you give me a full refund on {rental}? We won't be watching it.",
        f"I'd like to return {rental} for a complete refund.",
        f"Someone sat on the remote. Undo {rental} and refund the whole thing, please.",
        f"We couldn't get into it at all, so I want {rental} ended and fully refunded.",
    )
    refund_rental(rental)


@request
def take_offline(user: Subscriber) -> None:
    rental = choose(active_rentals(user))
    device = choose(
        [d for d in signed_in(user) if d.kind == "phone" or d.kind == "tablet" or chance(25)]
    )
    assume(all([x.rental != rental or x.status != "saved" for x in device.downloads]))
    say(
        f"Please download {rental} to {device}, and keep any other downloads.",
        f"We'll be without internet for a few days. Can you save {rental} on {device} without "
        "deleting anything?",
        f"Could you send {rental} to {device} for offline viewing? Leave whatever else is saved "
        "alone.",
        f"I'd like an offline copy of {rental} on {device}, with no other changes.",
        f"Put {rental} on {device} as a download, please, and don't remove anything for it.",
        f"Our connection keeps dropping, so download {rental} onto {device}. Everything else "
        "stays.",
    )
    save_download(rental, device)


@request
def free_space(user: Subscriber) -> None:
    download = choose(saved_downloads(user))
    say(
        f"Please remove {download}.",
        f"I'm out of storage. Can you delete {download}? I still want the rental.",
        f"Could you clear {download}? We'll stream it instead.",
        f"The trip is over, so get rid of {download}.",
        f"I don't need {download} offline any more. Please take it off.",
        f"Delete {download} to free up some space, and nothing else.",
    )
    remove_download(download)


@request
def join_channel(user: Subscriber) -> None:
    channel = choose(
        [
            c
            for c in Channel.all()
            if all([p.channel.name[:8] != c.name[:8] for p in active_passes(user)])
        ]
    )
    say(
        f"Please add {channel} to my present plan.",
        f"I'd like to subscribe to {channel}, starting today. Don't change anything else.",
        f"Could you turn on {channel} for my account as it stands?",
        f"Everyone at work is watching {channel}. Sign me up, and charge the first month.",
        f"Add {channel}, please, and only that.",
        f"We want to try {channel}. Go ahead and start it, keeping our plan as it is.",
    )
    add_channel(user, channel)


@request
def quit_channel(user: Subscriber) -> None:
    channel_pass = choose(active_passes(user))
    say(
        f"Please cancel {channel_pass}.",
        f"We never watch {channel_pass}, so stop it today. I'm keeping my main subscription.",
        f"Could you drop {channel_pass} from my account?",
        f"I'm trimming my bills, and {channel_pass} has to go. Cancel it now, please.",
        f"I've seen everything I wanted on {channel_pass}. You can end it.",
        f"I'd like to unsubscribe from {channel_pass} right away.",
    )
    cancel_channel(channel_pass)


@request
def query_charge(user: Subscriber) -> None:
    charges = [c for c in user.charges if c.kind == "rental" and c.refunded == 0]
    wrong = [c for c in charges if overcharged(c)]
    assume(len(wrong) > 0 or chance(25))
    charge = choose(wrong if len(wrong) > 0 else charges)
    amount: Money = excess_on(charge)
    if amount < charge.amount and (amount <= 0 or chance(30)):
        amount = max(amount, Decimal(0)) + choose(
            [Decimal("0.50"), Decimal("1.00"), Decimal("1.50")]
        )
    assume(amount <= charge.amount)
    say(
        f"I think I was overcharged by {amount} on {charge}. Please refund that. If you make it "
        "less, refund nothing for now, and don't touch the rental.",
        f"By my sums, {amount} of {charge} shouldn't have been taken. Please give it back. I "
        "won't settle for a smaller sum.",
        f"Could you refund an overcharge of {amount} on {charge}? If you can't give me all of "
        "that, leave it, and I'll take it up with my bank.",
        f"My statement looks wrong: {charge} is {amount} more than I owed. I'd like that "
        "returned, and I'm not accepting part of it.",
        f"Billing error on {charge}. Please put {amount} back on my card for it, nothing less, "
        "and leave the rental be.",
        f"I'm disputing {amount} of {charge} as an overcharge. Refund the whole of that; if "
        "you'd only offer less, change nothing and I'll complain in writing.",
    )
    refund_overcharge(charge, amount)


@request
def monthly_total(user: Subscriber) -> Money:
    """The monthly price of the caller's plan plus the monthly prices of the channels for which they
    have an active pass, in dollars.
    """
    assume(len(active_passes(user)) >= 1)
    say(
        "What do my plan and my add-on channels cost together each month?",
        "Leaving rentals aside, what's my total monthly bill, channels included?",
        "Could you add up the monthly price of my plan and of every channel I have now?",
        "I'm doing a budget. How much a month am I paying for the subscription plus add-ons?",
        "Total of my recurring monthly charges, please.",
        "If I rent nothing, what does a full month of my current plan and channels come to?",
    )
    return user.plan.monthly_price + sum(
        [p.channel.monthly_price for p in active_passes(user)], Decimal(0)
    )


@request
def rental_spend(user: Subscriber) -> Money:
    """The total of all the charges for the profile's rentals as recorded, less what has been
    refunded on them, in dollars.
    """
    profile = choose([p for p in active_profiles(user) if len(p.rentals) >= 2])
    say(
        f"How much have I actually been charged for all the rentals on {profile}, after any "
        "refunds?",
        f"Could you total the charges on my statement for rentals by {profile}, less whatever "
        "has been refunded so far?",
        f"Going by what was really billed, what have the rentals on {profile} cost me to date, "
        "net of refunds?",
        f"I'm curious about {profile}. Add up every charge taken for its rentals, take off the "
        "refunds, and tell me the result.",
        f"Net amount billed so far for rentals on {profile}, please, with the charges as they "
        "stand.",
        f"Counting every rental charge for {profile}, old ones too, how much money has left my "
        "card and not come back?",
    )
    return sum([c.amount - c.refunded for r in profile.rentals for c in r.charges], Decimal(0))


@request
def cheapest_plan(user: Subscriber) -> None:
    assume(user.status == "active")
    spend: Money = Decimal(choose([15, 25, 35, 45, 60]))
    assume(
        any(
            [
                plan_suits(user, p) and monthly_outlay(p, spend) < monthly_outlay(user.plan, spend)
                for p in Plan.all()
            ]
        )
    )
    say(
        f"We expect to rent about {spend} of films a month at full price. Move us to whichever "
        "plan makes the subscription plus those rentals cheapest, keeping all our profiles, "
        "devices and channels.",
        f"Which plan would cost me least each month, counting {spend} of rentals before any "
        "discount? Switch me to it, as long as I don't have to give up a profile, device or "
        "channel.",
        f"Could you put me on the best-value plan for someone renting {spend} a month at list "
        "prices? I mean the lowest monthly total, among plans that take my profiles, devices "
        "and channels as they are.",
        f"I want my monthly outlay as low as it can be. Figure on {spend} of rentals at "
        "undiscounted prices, and change me to the cheapest plan overall that my present "
        "profiles, devices and channels fit.",
        f"Picture quality doesn't matter to us, only the monthly total with {spend} of "
        "full-price rentals. Move me to the plan that wins on that, without dropping any "
        "profile, device or channel.",
        "Please change my plan to the one with the smallest monthly bill once its discount is "
        f"applied to {spend} of rentals. Every profile, signed-in device and channel has to stay.",
    )
    plan = best(
        list_plans(), when=lambda p: plan_suits(user, p), least=lambda p: monthly_outlay(p, spend)
    )
    change_plan(user, plan, switch_charge(user, plan))


@request
def pick_a_film(user: Subscriber) -> None:
    assume(user.status != "past_due")
    profile = choose(child_profiles(user) if chance(75) else active_profiles(user))
    minutes = choose([85, 90, 95, 100, 110, 120])
    assume(len([t for t in Title.all() if film_suits(profile, t, minutes)]) >= 2)
    say(
        f"Rent the cheapest HD film that {profile} is allowed to watch, has never rented, and "
        f"that runs {minutes} minutes or less.",
        f"We have {minutes} minutes at most before bedtime. Get an HD rental on {profile} of "
        "something it hasn't rented before and can watch, for as little as possible.",
        f"Could you pick a film for {profile} and rent it in HD? No repeats of that profile's "
        f"rentals, nothing its controls rule out, no longer than {minutes} minutes, and the "
        "lowest price you can find.",
        f"Surprise us on {profile}: one HD rental, new to that profile, within its present "
        f"settings and up to {minutes} minutes long. The cheapest one wins.",
        f"I'm watching the pennies. Of the films of at most {minutes} minutes that {profile} may "
        "see and hasn't had before, rent the least expensive in HD.",
        f"Please order the lowest-priced HD film for {profile} that fits in {minutes} minutes, "
        "passes its parental controls and isn't in its rental history.",
    )
    title = best(
        list_titles(),
        when=lambda t: film_suits(profile, t, minutes),
        least=lambda t: rental_price(user.plan, t, "HD"),
    )
    rent_title(profile, title, "HD")


@request(setup=plant_charges, alone=True)
def audit_charges(user: Subscriber) -> None:
    assume(len([c for c in user.charges if overcharged(c)]) >= 2)
    say(
        "Please check all my rental charges, however old, and refund anything that I've overpaid.",
        "My bank statement shows more for films than I expected. Go through every rental charge "
        "and give back whatever was taken wrongly.",
        "Could you look for double or inflated charges on all our rentals, and refund the "
        "excess on each?",
        "I think your billing has been glitching. Audit the whole history of rental charges on "
        "my account and return any overcharges still outstanding.",
        "I only want to pay the agreed price for each film we rented, once. Please refund "
        "everything beyond that.",
        "Rental billing check, please: every charge, old and new. Put right any where I'm still "
        "out of pocket.",
    )
    for charge in faulty(user.charges, when=lambda c: overcharged(c)):
        refund_overcharge(charge, excess_on(charge))


@request(setup=plant_devices, alone=True)
def tidy_devices(user: Subscriber) -> None:
    assume(len([d for d in user.devices if is_idle(d)]) >= 2)
    say(
        "Please tidy up the unused devices on my account.",
        "I've logged in all over the place through the years. Sign out whichever devices count "
        "as idle.",
        "Could you go through my devices and sign out the idle ones?",
        "My device list is cluttered. Do your usual tidy-up of the unused ones, please.",
        "For security, I'd like every idle device signed out, and the rest left on.",
        "We've lost track of what's still logged in. Can you clear out the devices that have "
        "gone idle?",
    )
    for device in faulty(user.devices, when=lambda d: is_idle(d)):
        sign_out_device(device)


@request
def set_up_viewing(user: Subscriber) -> None:
    assume(user.status == "past_due" or chance(40))
    profile = choose(child_profiles(user))
    rating = choose([r for r in RATINGS[:3] if r != profile.max_rating])
    titles = [
        t
        for t in Title.all()
        if RATINGS.index(t.rating) <= RATINGS.index(rating)
        and t not in profile.blocked_titles
        and not is_renting(profile, t)
    ]
    title = choose([t for t in titles if t.rating == rating] if chance(70) else titles)
    say(
        f"Rent {title} in HD on {profile}, and set that profile's highest rating to {rating}, in "
        "whichever order works. If a failed payment is in the way, retry it.",
        f"I'd like the HD rental of {title} on {profile}, and its rating limit changed to "
        f"{rating}. The order is up to you, and you may collect any payment of mine that bounced.",
        f"Could you order {title} in HD for {profile} and make {rating} its cap? Do it in any "
        "order, settling any overdue charge from my card if you need to.",
        f"Two things for {profile}, either way round: {title} rented in HD, and the limit set to "
        f"{rating}. If I'm behind on a payment, go ahead and take it.",
        f"We want {title} in HD on {profile} tonight, and from now on that profile should go up "
        f"to {rating}. Sequence it as you must, and retry my last payment if it failed.",
        f"Please get {title} on {profile} as an HD rental and put its maximum rating at "
        f"{rating}, in whatever order suits. You have my OK to rerun a declined payment if there "
        "is one.",
    )
    in_any_order(
        lambda: rent_once_paid_up(profile, title),
        lambda: set_max_rating(profile, rating),
    )


@world
def populate(scale: int) -> None:
    seed_catalogues()
    for n in range(100 * scale):
        first, last = fake.first_name(), fake.last_name()
        behind = chance(15)
        subscriber = Subscriber(
            name=f"{first} {last}",
            email=f"{first}.{last}{n}@example.com".lower().replace(" ", ""),
            billing_zip=str(fake.random_int(10001, 99499)),
            plan=Plan.where(name=choose(PLAN_MIX))[0],
            renews_on=day_at(choose(range(26, 30)) if behind else choose(range(2, 30))),
            status="past_due" if behind else ("ending" if chance(5) else "active"),
            joined_on=day_at(-choose(range(500, 1800))),
        )
        Charge(
            subscriber=subscriber,
            kind="plan",
            charged_on=subscriber.renews_on - timedelta(days=30),
            amount=subscriber.plan.monthly_price,
            refunded=Decimal(0),
            status="failed" if behind else "paid",
        )
        seed_profiles(subscriber)
        seed_devices(subscriber)
        seed_rentals(subscriber)
        seed_downloads(subscriber)
        seed_passes(subscriber)
        for profile in subscriber.profiles:
            if profile.kind == "child" and profile.max_rating == "PG-13" and chance(50):
                Notice(
                    subscriber=subscriber,
                    kind="controls_loosened",
                    profile=profile,
                    sent_on=day_at(-choose(range(120, 300))),
                )
