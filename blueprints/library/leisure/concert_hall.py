"""The venue console of a concert hall, where signed-in event managers pencil and confirm promoters'
hall hires, book rehearsals, crew and equipment for them, and settle the box office afterwards.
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

Grade = Literal["associate", "senior"]
PromoterKind = Literal["commercial", "charity", "resident"]
Trade = Literal["sound", "lighting", "stage", "rigging"]
HireStatus = Literal["first_pencil", "second_pencil", "confirmed", "played", "released"]
NoticeKind = Literal["contract", "statement"]
MAX_PENCILS = 2
COMMERCIAL_DEPOSIT = varies(25, 20, 30)
CHARITY_DEPOSIT = varies(10, 5, 15)
LATE_DAYS = varies(14, 10, 21)
LATE_PERCENT = varies(50, 40, 60)
DAY_HOURS = varies(12, 11, 13)
MINIMUM_CALL = varies(4, 5)
CHARITY_DISCOUNT = varies(50, 25, 40)
ASSOCIATE_GOODWILL = varies(150, 125, 200)
SENIOR_GOODWILL = varies(400, 350, 500)
HOUSE_PERCENT = varies(15, 12, 18)
TRADES: list[Trade] = ["sound", "lighting", "stage", "rigging"]
HALLS: list[tuple[str, int, int, int]] = [
    ("Great Hall", 1850, 6400, 110),
    ("Assembly Room", 900, 3200, 70),
    ("Foundry", 650, 2200, 40),
    ("Recital Room", 380, 1400, 24),
    ("Lantern Studio", 220, 800, 16),
    ("Undercroft", 160, 600, 10),
]
PROMOTERS: list[tuple[str, PromoterKind, int, bool]] = [
    ("Northgate Sinfonia Society", "resident", 260, False),
    ("Meridian Music Collective", "resident", 170, False),
    ("Northgate Academy of Music", "resident", 22, False),
    ("Harbour Lights Live", "commercial", 200, False),
    ("Harbour Classics", "commercial", 19, False),
    ("Kestrel Concerts", "commercial", 320, False),
    ("Bellwether Touring", "commercial", 140, True),
    ("Ostinato Productions", "commercial", 80, False),
    ("Blue Door Promotions", "commercial", 12, False),
    ("Marchmont Artists", "commercial", 230, False),
    ("Redshank Events", "commercial", 110, True),
    ("Fermata Presents", "commercial", 290, False),
    ("St Cecilia Hospice Trust", "charity", 170, False),
    ("Young Strings Foundation", "charity", 26, False),
    ("Music for Memory", "charity", 260, False),
    ("Riverside Arts Trust", "charity", 80, True),
    ("Friends of the Infirmary", "charity", 350, False),
    ("Open Stage Foundation", "charity", 16, False),
]
STORE: list[tuple[str, int, int, Trade | None]] = [
    ("concert grand pianos", 2, 320, "stage"),
    ("harpsichords", 2, 180, None),
    ("timpani sets", 3, 110, None),
    ("conductor's podiums", 3, 20, None),
    ("stage risers", 12, 18, "stage"),
    ("radio microphones", 10, 24, "sound"),
    ("stage monitors", 8, 30, "sound"),
    ("digital mixing desks", 2, 160, "sound"),
    ("follow spots", 4, 65, "lighting"),
    ("moving-head lights", 10, 35, "lighting"),
    ("haze machines", 3, 28, None),
    ("music stand lamps", 24, 4, None),
    ("chain hoists", 6, 45, "rigging"),
    ("projection screens", 2, 140, "rigging"),
]
AMPLIFIED_KIT = [
    "radio microphones",
    "stage monitors",
    "digital mixing desks",
    "haze machines",
    "moving-head lights",
]
ACOUSTIC_KIT = ["harpsichords"]
ORCHESTRAL_KIT = ["timpani sets", "conductor's podiums", "music stand lamps"]
SYMPHONIC_SHOWS = [
    "Beethoven's Fifth",
    "Beethoven's Seventh",
    "A Night in Vienna",
    "Sibelius and Grieg",
    "Russian Masters",
    "The New World Symphony",
    "Elgar at Dusk",
    "Brahms in Autumn",
    "Opera Gala",
    "Scheherazade",
]
ENSEMBLE_SHOWS = [
    "Baroque by Candlelight",
    "Mozart by Candlelight",
    "The Four Seasons",
    "Serenade for Strings",
    "Tudor Voices",
    "The Brandenburg Concertos",
    "Handel in Italy",
    "Brass Spectacular",
    "Songs of Farewell",
    "Nordic Voices",
]
CHAMBER_SHOWS = [
    "An Evening of Schubert",
    "An Evening of Haydn",
    "French Chamber Classics",
    "Bach and Sons",
    "Bohemian Rhapsodies",
    "Rising Stars",
    "Music from Versailles",
    "The Art of Fugue",
    "Tango Nuevo",
    "Winds of Autumn",
]
SPECTACULAR_SHOWS = [
    "Symphonic Rock",
    "Symphonic Soul",
    "Heroes of the Silver Screen",
    "West End Showstoppers",
    "Gospel Rising",
    "Disco Orchestral",
    "Video Game Anthems",
    "Broadway in Concert",
    "Ibiza Strings",
    "Space at the Movies",
]
BAND_SHOWS = [
    "Swing into Autumn",
    "Motown Revue",
    "Northern Soul Revue",
    "Havana Nights",
    "Celtic Crossings",
    "Late Night Jazz",
    "Delta Blues Night",
    "Afrobeat Express",
    "Nashville Stories",
    "Funk Assembly",
]
ALOFT = "the job involves work at height"
GROUNDED = "the job is all at floor level"


class EventManager(Entity, id="MGR-####"):
    name: str = field(unique=True)
    email: str = field(unique=True)
    grade: Grade
    hires: list[Hire] = back("manager")


class Promoter(Entity, id="PRM-####"):
    name: str = field(unique=True)
    kind: PromoterKind
    insured_until: date = field(
        label="insurance end date", description="The last day of its public liability cover."
    )
    on_stop: bool = field(
        label="stop on the account", description="True if finance has put the account on stop."
    )

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"the promoter {self.name}"]


class Hall(Entity, id="HAL-###"):
    name: str = field(unique=True)
    seats: int
    day_rate: Money
    stage_players: int = field(
        label="stage size", description="The most players that its stage takes."
    )
    shares_wall_with: Hall | None = None

    def valid(self) -> bool:
        return (
            self.seats > 0
            and self.day_rate > 0
            and self.stage_players > 0
            and self.shares_wall_with != self
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.name}",
            f"the {self.seats}-seat hall",
            Mention("the hall with the most seats", most=self.seats),
            Mention("the hall with the lowest day rate", least=self.day_rate),
        ]


class Hire(Entity, id="HIR-######", owner="manager"):
    manager: EventManager
    promoter: Promoter
    hall: Hall
    title: str
    day: date = field(description="The day of the concert, which is in the evening.")
    players: int = field(label="number of players")
    amplified: bool
    status: HireStatus = field(
        final=["played", "released"],
        description="A pencil is a provisional hold; the second pencil waits behind the first.",
    )
    deposit: Money = field(
        default=Decimal(0), description="What the promoter paid on confirmation."
    )
    cancellation_fee: Money = field(default=Decimal(0))
    rehearsals: list[Rehearsal] = back("hire")
    crew_calls: list[CrewCall] = back("hire")
    kit_bookings: list[KitBooking] = back("hire")
    settlements: list[Settlement] = back("hire")
    notices: list[Notice] = back("hire")

    def valid(self) -> bool:
        return (
            self.players > 0
            and self.deposit >= 0
            and self.cancellation_fee >= 0
            and (self.status == "released" or self.cancellation_fee == 0)
            and (
                self.status == "released" or (self.status == "played") == (self.day < now().date())
            )
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"hire {self.id}",
            f'my show "{self.title}"',
            f"my {self.promoter.name} hire of {self.day}",
            Mention("my next confirmed hire", when=self.status == "confirmed", least=self.day),
        ]


class Rehearsal(Entity, id="REH-######", owner="hire.manager"):
    hire: Hire
    hall: Hall
    day: date
    starts_at: datetime = field(label="start")
    hours: int
    status: Literal["booked", "cancelled"] = field(default="booked", final=["cancelled"])

    def valid(self) -> bool:
        return self.hours > 0 and self.starts_at.date() == self.day and self.day <= self.hire.day

    def mentions(self) -> list[str | Mention]:
        return [
            f"the rehearsal on {self.day} for {self.hire}",
            f"my rehearsal in {self.hall} starting on {self.starts_at}",
            Mention("my next booked rehearsal", when=self.status == "booked", least=self.starts_at),
        ]


class Technician(Entity, id="TEC-####"):
    name: str = field(unique=True)
    trade: Trade
    hourly_rate: Money
    height_cert_until: date | None = field(
        default=None,
        label="height certificate",
        description="The last day of their certificate for work at height, if they have one.",
    )

    def valid(self) -> bool:
        return self.hourly_rate > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.name}",
            f"{self.name} from the {self.trade} team",
            Mention(
                f"the {self.trade} technician with the highest hourly rate", most=self.hourly_rate
            ),
        ]


class CrewCall(Entity, id="CRW-######", owner="hire.manager"):
    hire: Hire
    technician: Technician
    hours: int = field(description="The hours of work, all on the day of the hire.")
    at_height: bool = field(label="work at height")
    status: Literal["called", "stood_down"] = field(default="called", final=["stood_down"])

    def valid(self) -> bool:
        return self.hours > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.technician.name}'s call for {self.hire}",
            f"the {self.technician.trade} technician's call for {self.hire}",
            Mention(f"the longest crew call for {self.hire}", most=self.hours),
        ]


class Equipment(Entity, id="EQP-####"):
    name: str = field(unique=True)
    units: int = field(description="How many the venue owns.")
    day_rate: Money = field(description="The charge for one unit for one hire.")
    needs_trade: Trade | None = field(
        default=None,
        label="operator's trade",
        description="The trade that must operate it, if any.",
    )

    def valid(self) -> bool:
        return self.units > 0 and self.day_rate > 0

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name}", f"the house {self.name}"]


class KitBooking(Entity, id="KIT-######", owner="hire.manager"):
    hire: Hire
    equipment: Equipment
    quantity: int
    status: Literal["reserved", "released"] = field(default="reserved", final=["released"])

    def valid(self) -> bool:
        return 0 < self.quantity <= self.equipment.units

    def mentions(self) -> list[str | Mention]:
        return [f"the booking of {self.equipment.name} for {self.hire}", f"kit booking {self.id}"]


class Settlement(Entity, id="SET-######", owner="hire.manager"):
    hire: Hire
    box_office: Money = field(
        description="The ticket takings, which the venue holds for the promoter."
    )
    goodwill: Money = field(
        default=Decimal(0), description="All the goodwill credited to the promoter so far."
    )
    status: Literal["draft", "paid"] = field(default="draft", final=["paid"])
    payout: Money | None = None
    recharges: list[Recharge] = back("settlement")

    def valid(self) -> bool:
        return (
            self.hire.status == "played"
            and self.box_office > 0
            and self.goodwill >= 0
            and (self.status == "paid") == (self.payout is not None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the settlement for {self.hire}",
            Mention(f"my draft settlement with {self.hire.promoter}", when=self.status == "draft"),
            Mention(
                "my unpaid settlement with the biggest box office",
                when=self.status == "draft",
                most=self.box_office,
            ),
        ]


class Recharge(Entity, id="RCH-######", owner="settlement.hire.manager"):
    settlement: Settlement
    amount: Money
    crew_call: CrewCall | None = None
    kit_booking: KitBooking | None = None
    status: Literal["charged", "void"] = field(default="charged", final=["void"])

    def valid(self) -> bool:
        call = self.crew_call
        kit = self.kit_booking
        return (
            self.amount > 0
            and (call is None) != (kit is None)
            and (call is None or call.hire == self.settlement.hire)
            and (kit is None or kit.hire == self.settlement.hire)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.amount} recharge on {self.settlement}",
            Mention(f"the recharge for {self.crew_call}", when=self.crew_call is not None),
            Mention(f"the recharge for {self.kit_booking}", when=self.kit_booking is not None),
            f"recharge {self.id}",
        ]


class Notice(Entity, id="NTC-######", owner="hire.manager"):
    hire: Hire
    kind: NoticeKind
    sent_on: date
    message: Note | None = None


SERVICE = Service(
    name="concert_hall",
    now=datetime(2026, 10, 12, 9),
    user=EventManager,
    currency="£",
    signed_in=True,
)

OWN_HIRES = Rule(
    "A manager may act only on their own hires and on those hires' rehearsals, crew calls, kit "
    "bookings, settlements and recharges, and may send notices only about their own hires."
)
ON_STOP = Rule("No new hire may be pencilled for a promoter who is on stop.")
STAGE_SIZE = Rule(
    "A hire may be pencilled in a hall, moved to it or given a rehearsal in it only if the "
    "hall's stage takes at least as many players as the hire has."
)
DIARY = Rule(
    "A hire cannot be pencilled in, or moved to, a hall on a day when that hall already has a "
    f"confirmed hire, or already has {MAX_PENCILS} pencilled ones.",
    enforced=True,
)
FIRST_PENCIL = Rule("A hire that holds the second pencil cannot be confirmed.", enforced=True)
INSURED = Rule(
    "A hire may be confirmed only if its promoter is insured until the day of the hire or later."
)
DEPOSIT = Rule(
    f"The deposit on confirming a hire must be exactly {COMMERCIAL_DEPOSIT}% of its hall's day "
    f"rate for a commercial promoter, {CHARITY_DEPOSIT}% of it for a charity, and £0 for a "
    "resident company."
)
CANCELLATION_FEE = Rule(
    f"Releasing a confirmed hire fewer than {LATE_DAYS} days before its day costs the promoter "
    f"{LATE_PERCENT}% of the hall's day rate, whatever deposit was paid. Tell the caller that "
    "fee and wait for them to agree before releasing it. Any other release is free.",
    figure="the cancellation fee",
)
ROOM_FREE = Rule(
    "A rehearsal cannot overlap another booked rehearsal in the same hall. It may start at the "
    "moment that another ends. Concerts are in the evening and never block a rehearsal.",
    enforced=True,
)
SOUND_BLEED = Rule(
    "A new rehearsal may not overlap a booked rehearsal in the hall that shares a wall with the "
    "new one's hall if either rehearsal is for an amplified hire."
)
CREW_HOURS = Rule(
    f"A new crew call may not take a technician above {DAY_HOURS} hours on the day of the hire, "
    "counting their calls on every manager's hires that day, other than calls that were stood "
    "down."
)
HEIGHT = Rule(
    "A technician may be called for work at height only if they have a height certificate that "
    "runs until the day of the hire or later."
)
KIT_STOCK = Rule(
    "Equipment cannot be reserved if the new quantity, plus what is already reserved for every "
    "manager's hires on the same day, would be more than the units that the venue owns.",
    enforced=True,
)
OPERATOR = Rule(
    "Equipment that needs a trade must have an operator: it may be reserved only for a hire "
    "that already has a technician of that trade called, and a hire's last called technician of "
    "that trade may not be stood down while the hire has such equipment reserved."
)
RECHARGE_RATE = Rule(
    "A recharge may be changed only to its right amount. For a crew call that is the "
    f"technician's hourly rate times the call's hours, with a call of under {MINIMUM_CALL} hours "
    f"charged as {MINIMUM_CALL} hours. For a kit booking it is the equipment's day rate times "
    f"the quantity, less {CHARITY_DISCOUNT}% if the promoter is a charity. Crew is never "
    "discounted."
)
VOIDING = Rule(
    "A recharge may be voided only if its crew call was stood down or its kit booking was released."
)
GOODWILL = Rule(
    "Goodwill may be granted only if the settlement's goodwill, counting what it already has, "
    f"will then be at most £{ASSOCIATE_GOODWILL} for an associate manager, or at most "
    f"£{SENIOR_GOODWILL} for a senior manager."
)
PAYOUT = Rule(
    "The payout on a settlement must be exactly its box office, less the rent, less its "
    "recharges that are not void (at the amounts entered), plus the hire's deposit and the "
    "settlement's goodwill. The rent is the hall's day rate or, for a commercial promoter only, "
    f"{HOUSE_PERCENT}% of the box office if that is more."
)
MENDING = Rule(
    "When asked to check recharges, look at those that are not void. Void any whose crew call "
    "was stood down or whose kit booking was released, leaving its amount alone. Change any "
    "other that is not at its right amount to that amount."
)
SEND_CONTRACT = Rule(
    "After confirming a hire, send 1 'contract' notice about it, unless its promoter is a "
    "resident company, which gets none."
)
SEND_STATEMENT = Rule("After paying a settlement, send 1 'statement' notice about its hire.")


def percent_of(amount: Decimal, percent: int) -> Decimal:
    return round(amount * percent / Decimal(100), 2)


def is_pencil(hire: Hire) -> bool:
    return hire.status in ["first_pencil", "second_pencil"]


def holders(hall: Hall, day: date) -> list[Hire]:
    return [
        h
        for h in Hire.where(day=day)
        if h.hall == hall and (is_pencil(h) or h.status == "confirmed")
    ]


def can_pencil(hall: Hall, day: date) -> bool:
    queue = holders(hall, day)
    return len(queue) < MAX_PENCILS and all(h.status != "confirmed" for h in queue)


def next_pencil(hall: Hall, day: date) -> HireStatus:
    if len(holders(hall, day)) == 0:
        return "first_pencil"
    return "second_pencil"


def close_up_queue(hall: Hall, day: date) -> None:
    queue = holders(hall, day)
    if len(queue) == 1 and queue[0].status == "second_pencil":
        waiting = queue[0]
        waiting.status = "first_pencil"


def deposit_due(hire: Hire) -> Decimal:
    if hire.promoter.kind == "resident":
        return Decimal(0)
    return percent_of(
        hire.hall.day_rate,
        COMMERCIAL_DEPOSIT if hire.promoter.kind == "commercial" else CHARITY_DEPOSIT,
    )


def release_fee(hire: Hire) -> Decimal:
    if hire.status == "confirmed" and (hire.day - now().date()).days < LATE_DAYS:
        return percent_of(hire.hall.day_rate, LATE_PERCENT)
    return Decimal(0)


def rehearsing(starts_at: datetime, hours: int) -> list[Rehearsal]:
    return [
        r
        for r in Rehearsal.where(day=starts_at.date())
        if r.status == "booked"
        and r.starts_at < starts_at + timedelta(hours=hours)
        and starts_at < r.starts_at + timedelta(hours=r.hours)
    ]


def room_free(hall: Hall, starts_at: datetime, hours: int) -> bool:
    return all(r.hall != hall for r in rehearsing(starts_at, hours))


def no_bleed(hire: Hire, hall: Hall, starts_at: datetime, hours: int) -> bool:
    return not any(
        r.hall == hall.shares_wall_with and (hire.amplified or r.hire.amplified)
        for r in rehearsing(starts_at, hours)
    )


def crew_of(hire: Hire) -> list[CrewCall]:
    return [c for c in hire.crew_calls if c.status == "called"]


def kit_of(hire: Hire) -> list[KitBooking]:
    return [k for k in hire.kit_bookings if k.status == "reserved"]


def hours_called(technician: Technician, day: date) -> int:
    return sum(
        [c.hours for h in Hire.where(day=day) for c in crew_of(h) if c.technician == technician]
    )


def certified(technician: Technician, day: date) -> bool:
    until = technician.height_cert_until
    return until is not None and until >= day


def units_free(equipment: Equipment, day: date) -> int:
    return equipment.units - sum(
        [k.quantity for h in Hire.where(day=day) for k in kit_of(h) if k.equipment == equipment]
    )


def has_operator(hire: Hire, equipment: Equipment) -> bool:
    return equipment.needs_trade is None or any(
        c.technician.trade == equipment.needs_trade for c in crew_of(hire)
    )


def can_spare(call: CrewCall) -> bool:
    trade = call.technician.trade
    return any(c != call and c.technician.trade == trade for c in crew_of(call.hire)) or all(
        k.equipment.needs_trade != trade for k in kit_of(call.hire)
    )


def crew_charge(call: CrewCall) -> Decimal:
    return round(call.technician.hourly_rate * max(call.hours, MINIMUM_CALL), 2)


def kit_charge(kit: KitBooking) -> Decimal:
    full = round(kit.equipment.day_rate * kit.quantity, 2)
    if kit.hire.promoter.kind == "charity":
        return full - percent_of(full, CHARITY_DISCOUNT)
    return full


def right_amount(recharge: Recharge) -> Decimal:
    call = recharge.crew_call
    kit = recharge.kit_booking
    if call is not None:
        return crew_charge(call)
    if kit is not None:
        return kit_charge(kit)
    return recharge.amount


def unused(recharge: Recharge) -> bool:
    call = recharge.crew_call
    kit = recharge.kit_booking
    return (call is not None and call.status == "stood_down") or (
        kit is not None and kit.status == "released"
    )


def goodwill_limit(manager: EventManager) -> int:
    return ASSOCIATE_GOODWILL if manager.grade == "associate" else SENIOR_GOODWILL


def rent_due(settlement: Settlement) -> Decimal:
    hire = settlement.hire
    if hire.promoter.kind == "commercial":
        return max(hire.hall.day_rate, percent_of(settlement.box_office, HOUSE_PERCENT))
    return hire.hall.day_rate


def payout_due(settlement: Settlement) -> Decimal:
    charged = sum([r.amount for r in settlement.recharges if r.status == "charged"], Decimal(0))
    return round(
        settlement.box_office
        - rent_due(settlement)
        - charged
        + settlement.hire.deposit
        + settlement.goodwill,
        2,
    )


def settlements_of(manager: EventManager) -> list[Settlement]:
    return [s for h in manager.hires for s in h.settlements]


def recharges_of(manager: EventManager) -> list[Recharge]:
    return [r for s in settlements_of(manager) for r in s.recharges]


def recharge_view(recharge: Recharge) -> dict[str, Any]:
    if recharge.crew_call is not None:
        return {"recharge": recharge, "crew_call": recharge.crew_call}
    return {"recharge": recharge, "kit_booking": recharge.kit_booking}


def day_at(offset: int) -> date:
    return now().date() + timedelta(days=offset)


def at_hour(day: date, hour: int) -> datetime:
    return datetime(day.year, day.month, day.day, hour)


def draw_name(taken: list[str]) -> str:
    name = f"{fake.first_name()} {fake.last_name()}"
    while name in taken:
        name = f"{fake.first_name()} {fake.last_name()}"
    return name


def draw_title(manager: EventManager, players: int, amplified: bool) -> str:
    titles = SPECTACULAR_SHOWS if players >= 30 else BAND_SHOWS
    if not amplified:
        titles = (
            SYMPHONIC_SHOWS
            if players >= 36
            else (ENSEMBLE_SHOWS if players >= 12 else CHAMBER_SHOWS)
        )
    fresh = [t for t in titles if all(h.title != t for h in manager.hires)]
    return choose(fresh if len(fresh) > 0 else titles)


def draw_amplified(promoter: Promoter) -> bool:
    return chance(
        60 if promoter.kind == "commercial" else (30 if promoter.kind == "charity" else 10)
    )


def clear_day(hall: Hall, direction: int, span: int) -> date:
    reach = span
    day = day_at(direction * choose(range(2, reach)))
    while any(h.hall == hall and h.status != "released" for h in Hire.where(day=day)):
        reach = reach + 1
        day = day_at(direction * choose(range(2, reach)))
    return day


def kit_for(hire: Hire) -> list[Equipment]:
    return [
        e
        for e in Equipment.all()
        if e.name not in (ACOUSTIC_KIT if hire.amplified else AMPLIFIED_KIT)
        and (hire.players >= 18 or e.name not in ORCHESTRAL_KIT)
        and all(k.equipment != e for k in kit_of(hire))
    ]


def may_call(hire: Hire, technician: Technician, hours: int, at_height: bool) -> bool:
    return (
        all(c.technician != technician for c in crew_of(hire))
        and hours_called(technician, hire.day) + hours <= DAY_HOURS
        and (not at_height or certified(technician, hire.day))
    )


def seed_hire(manager: EventManager, hall: Hall, day: date, status: HireStatus) -> Hire:
    firm = status in ["confirmed", "played"]
    promoter = choose(
        [p for p in Promoter.all() if not firm or p.insured_until >= day]
        or Promoter.where(kind="resident")
    )
    if firm and promoter.insured_until < day:
        promoter.insured_until = day + timedelta(days=30)
    players = max(3, hall.stage_players * choose([35, 50, 60, 75, 90, 100]) // 100)
    amplified = draw_amplified(promoter)
    title = draw_title(manager, players, amplified)
    hire = Hire(
        manager=manager,
        promoter=promoter,
        hall=hall,
        title=title,
        day=day,
        players=players,
        amplified=amplified,
        status=status,
    )
    if firm:
        hire.deposit = deposit_due(hire)
        if promoter.kind != "resident":
            Notice(
                hire=hire,
                kind="contract",
                sent_on=min(day, now().date()) - timedelta(days=choose([14, 21, 28, 35, 49])),
            )
    return hire


def seed_production(hire: Hire) -> None:
    lead: Trade = "sound" if hire.amplified else "stage"
    trades: list[Trade] = [lead]
    trades = trades + some([t for t in TRADES if t != lead and t != "sound"], 1, 2)
    if chance(25):
        trades = trades + [lead]
    for trade in trades:
        hours = choose([3, 3, 4, 5, 6, 6, 7, 8, 8])
        at_height = trade == "rigging" or (trade == "lighting" and chance(40))
        able = [t for t in Technician.where(trade=trade) if may_call(hire, t, hours, at_height)]
        if len(able) > 0:
            CrewCall(hire=hire, technician=choose(able), hours=hours, at_height=at_height)
    usable = [e for e in kit_for(hire) if has_operator(hire, e) and units_free(e, hire.day) > 0]
    for equipment in shuffled(usable)[: choose([2, 2, 3])]:
        most = min(units_free(equipment, hire.day), max(1, equipment.units * 2 // 3))
        KitBooking(
            hire=hire, equipment=equipment, quantity=choose(range((most + 1) // 2, most + 1))
        )


def seed_confirmed(manager: EventManager, span: int) -> Hire:
    hall = choose(Hall.all())
    hire = seed_hire(manager, hall, clear_day(hall, 1, span), "confirmed")
    seed_production(hire)
    spare = [c for c in crew_of(hire) if can_spare(c)]
    if len(spare) > 0 and len(crew_of(hire)) > 2 and chance(25):
        dropped = choose(spare)
        dropped.status = "stood_down"
    for before in some([0, 1], 1, 2):
        room = (
            hall
            if chance(70)
            else choose([h for h in Hall.all() if h.stage_players >= hire.players])
        )
        start = at_hour(hire.day - timedelta(days=before), choose([10, 10, 11, 14, 14, 15]))
        hours = choose([2, 3, 3])
        if room_free(room, start, hours) and no_bleed(hire, room, start, hours):
            Rehearsal(
                hire=hire,
                hall=room,
                day=start.date(),
                starts_at=start,
                hours=hours,
                status="cancelled" if chance(8) else "booked",
            )
    return hire


def wrong_amount(recharge: Recharge) -> Decimal:
    right = right_amount(recharge)
    slips = [right + 10, right * 2]
    call = recharge.crew_call
    kit = recharge.kit_booking
    if call is not None:
        rate = call.technician.hourly_rate
        slips = [
            right + rate,
            right + rate * 2,
            right - rate,
            (rate + 2) * max(call.hours, MINIMUM_CALL),
            rate * call.hours,
        ]
        if call.hire.promoter.kind == "charity":
            slips = slips + [right - percent_of(right, CHARITY_DISCOUNT)]
    if kit is not None:
        full = kit.equipment.day_rate * kit.quantity
        slips = slips + [
            full,
            full,
            full - percent_of(full, CHARITY_DISCOUNT),
            right * (kit.quantity + 1) / kit.quantity,
        ]
    return choose([round(s, 2) for s in slips if s > 0 and round(s, 2) != right])


def can_drop(recharge: Recharge) -> bool:
    call = recharge.crew_call
    return not unused(recharge) and (
        call is None or (can_spare(call) and len(crew_of(call.hire)) > 1)
    )


def drop_item(recharge: Recharge) -> None:
    call = recharge.crew_call
    kit = recharge.kit_booking
    if call is not None:
        call.status = "stood_down"
    if kit is not None:
        kit.status = "released"


def seed_played(manager: EventManager, span: int) -> Settlement:
    hall = choose(Hall.all())
    hire = seed_hire(manager, hall, clear_day(hall, -1, span), "played")
    seed_production(hire)
    sold = hall.seats * choose(range(60, 99)) // 100
    settlement = Settlement(
        hire=hire,
        box_office=Decimal(sold * choose([24, 26, 28, 32, 36, 40, 44])),
        goodwill=Decimal(choose([0, 0, 0, 50, 75, 100])),
    )
    for call in hire.crew_calls:
        Recharge(settlement=settlement, crew_call=call, amount=crew_charge(call))
    for kit in hire.kit_bookings:
        Recharge(settlement=settlement, kit_booking=kit, amount=kit_charge(kit))
    droppable = [r for r in settlement.recharges if can_drop(r)]
    if len(droppable) > 0 and chance(30):
        struck = choose(droppable)
        drop_item(struck)
        struck.status = "void"
    while payout_due(settlement) < 900:
        settlement.box_office = settlement.box_office + 480
    return settlement


def seed_settlements(manager: EventManager, span: int) -> None:
    seed_played(manager, span)
    queried = seed_played(manager, span)
    droppable = [r for r in queried.recharges if can_drop(r)]
    if len(droppable) > 0 and chance(80):
        drop_item(choose(droppable))
    used = [r for r in queried.recharges if not unused(r)]
    if len(used) > 0 and chance(85):
        slipped = choose(used)
        slipped.amount = wrong_amount(slipped)
    if chance(60):
        closed = seed_played(manager, span + span // 2)
        closed.payout = payout_due(closed)
        closed.status = "paid"
        Notice(
            hire=closed.hire,
            kind="statement",
            sent_on=min(now().date(), closed.hire.day + timedelta(days=choose([2, 4, 7]))),
        )


def seed_pencils(manager: EventManager, span: int) -> None:
    hall = choose(Hall.all())
    seed_hire(manager, hall, clear_day(hall, 1, span), "first_pencil")
    if chance(45):
        show = choose([h for h in manager.hires if h.status == "confirmed"])
        Hire(
            manager=manager,
            promoter=show.promoter,
            hall=show.hall,
            title=show.title,
            day=clear_day(show.hall, 1, span),
            players=show.players,
            amplified=show.amplified,
            status="first_pencil",
        )
    else:
        hall = choose(Hall.all())
        seed_hire(manager, hall, clear_day(hall, 1, span), "first_pencil")
    if chance(25):
        seed_hire(manager, choose(Hall.all()), day_at(choose(range(2, span))), "released")


def pencils_of(manager: EventManager) -> list[Hire]:
    return [h for h in manager.hires if is_pencil(h)]


def confirmed_of(manager: EventManager) -> list[Hire]:
    return [h for h in manager.hires if h.status == "confirmed"]


def is_open(recharge: Recharge) -> bool:
    return recharge.status == "charged" and recharge.settlement.status == "draft"


def mischarged(recharge: Recharge) -> bool:
    return is_open(recharge) and (unused(recharge) or recharge.amount != right_amount(recharge))


def sound_drafts(manager: EventManager) -> list[Settlement]:
    return [
        s
        for s in settlements_of(manager)
        if s.status == "draft" and not any(mischarged(r) for r in s.recharges)
    ]


def can_host(hire: Hire, hall: Hall, starts_at: datetime, hours: int) -> bool:
    return (
        hire.players <= hall.stage_players
        and room_free(hall, starts_at, hours)
        and no_bleed(hire, hall, starts_at, hours)
    )


def nearby_rehearsals(hire: Hire) -> list[Rehearsal]:
    return [
        r
        for before in range(4)
        for r in Rehearsal.where(day=hire.day - timedelta(days=before))
        if r.status == "booked" and r.hire != hire
    ]


def sensible_slot(hire: Hire, starts_at: datetime, hours: int) -> bool:
    return (
        starts_at.date() > now().date()
        and 9 <= starts_at.hour <= 18 - hours
        and all(r.hire != hire for r in rehearsing(starts_at, hours))
    )


def draw_height(trade: Trade) -> str:
    return (
        ALOFT
        if chance(90 if trade == "rigging" else (50 if trade == "lighting" else 15))
        else GROUNDED
    )


def plant_recharges(user: EventManager, size: int) -> None:
    planted: list[Recharge] = []
    while len(planted) < max(3, size - 3):
        settlement = seed_played(user, 40 + size // 3)
        planted = planted + [r for r in settlement.recharges]
    for n in range(choose([2, 3]) + size // 40):
        sound = [r for r in planted if is_open(r) and not mischarged(r)]
        droppable = [r for r in sound if can_drop(r)]
        if n % 3 == 1 and len(droppable) > 0:
            drop_item(choose(droppable))
        elif len(sound) > 1 or (n < 2 and len(sound) > 0):
            slipped = choose(sound)
            slipped.amount = wrong_amount(slipped)


@tool
def get_manager(manager: EventManager) -> EventManager:
    """Get an event manager by id, with their grade."""
    return manager


@tool
def list_promoters() -> list[Promoter]:
    """List all promoters, with their kind, their insurance and whether they are on stop."""
    return Promoter.all()


@tool
def list_halls() -> list[Hall]:
    """List the venue's halls, with their day rates, stage sizes and shared walls."""
    return Hall.all()


@tool
def list_technicians() -> list[Technician]:
    """List the technicians, with their trades, rates and height certificates."""
    return Technician.all()


@tool
def list_equipment() -> list[Equipment]:
    """List the venue's equipment, with the units owned, the day rates and any trade that must
    operate it.
    """
    return Equipment.all()


@tool
def list_hires(manager: EventManager) -> list[Hire]:
    """List a manager's hires: pencilled, confirmed, played and released."""
    return manager.hires


@tool
def get_hire(hire: Hire) -> dict[str, Any]:
    """Get a hire with its promoter, hall, rehearsals, crew calls and kit bookings."""
    return {
        "hire": hire,
        "promoter": hire.promoter,
        "hall": hire.hall,
        "rehearsals": hire.rehearsals,
        "crew_calls": hire.crew_calls,
        "kit_bookings": hire.kit_bookings,
    }


@tool
def get_diary(day: date) -> dict[str, Any]:
    """Get the whole venue's diary for a day: every manager's hires, each with its crew calls and
    kit bookings, and the day's rehearsals, each with its hire.
    """
    return {
        "hires": [
            {"hire": h, "crew_calls": h.crew_calls, "kit_bookings": h.kit_bookings}
            for h in Hire.where(day=day)
        ],
        "rehearsals": [{"rehearsal": r, "hire": r.hire} for r in Rehearsal.where(day=day)],
    }


@tool
def list_rehearsals(manager: EventManager) -> list[Rehearsal]:
    """List the rehearsals of a manager's hires, cancelled ones included."""
    return [r for h in manager.hires for r in h.rehearsals]


@tool
def list_crew_calls(manager: EventManager) -> list[CrewCall]:
    """List the crew calls of a manager's hires, past and stood-down ones included."""
    return [c for h in manager.hires for c in h.crew_calls]


@tool
def list_kit_bookings(manager: EventManager) -> list[KitBooking]:
    """List the kit bookings of a manager's hires, past and released ones included."""
    return [k for h in manager.hires for k in h.kit_bookings]


@tool
def list_settlements(manager: EventManager) -> list[dict[str, Any]]:
    """List a manager's settlements, each with its hire."""
    return [{"settlement": s, "hire": s.hire} for s in settlements_of(manager)]


@tool
def get_settlement(settlement: Settlement) -> dict[str, Any]:
    """Get a settlement with its hire and its recharges, each with the crew call or kit booking that
    it is for.
    """
    return {
        "settlement": settlement,
        "hire": settlement.hire,
        "recharges": [recharge_view(r) for r in settlement.recharges],
    }


@tool
def list_recharges(manager: EventManager) -> list[dict[str, Any]]:
    """List the recharges on all of a manager's settlements, each with the crew call or kit booking
    that it is for.
    """
    return [recharge_view(r) for r in recharges_of(manager)]


@tool
def list_notices(manager: EventManager) -> list[Notice]:
    """List the notices that have been sent to promoters about a manager's hires."""
    return [n for h in manager.hires for n in h.notices]


@tool
def pencil_hire(
    promoter: Promoter, hall: Hall, title: str, day: date, players: int, amplified: bool
) -> Hire:
    """Pencil a new hire, managed by the caller. It takes the first pencil if nobody holds the hall
    that day, and otherwise the second.

    Args:
        promoter: Who is hiring the hall.
        hall: The hall.
        title: The name of the show, as the manager gives it.
        day: The day of the concert, after today and within a year.
        players: How many will be on stage, from 1 to 300.
        amplified: True for an amplified show, false for an acoustic one.
    """
    require(0 < len(title.strip()) <= 80, "A hire needs a title of up to 80 characters.")
    require(
        now().date() < day <= now().date() + timedelta(days=365),
        "The day must be after today and within a year.",
    )
    require(1 <= players <= 300, "The players must be from 1 to 300.")
    DIARY.check(can_pencil(hall, day))
    ON_STOP.check(not promoter.on_stop)
    STAGE_SIZE.check(players <= hall.stage_players)
    status = next_pencil(hall, day)
    return Hire(
        manager=caller(),
        promoter=promoter,
        hall=hall,
        title=title.strip(),
        day=day,
        players=players,
        amplified=amplified,
        status=status,
    )


@tool
def move_pencil(hire: Hire, hall: Hall, day: date) -> Hire:
    """Move a pencilled hire to another hall, another day or both. It takes the first pencil there
    if nobody holds the hall, and otherwise the second. A second pencil that waited behind it moves
    up by itself. Use it only when the manager asks for that hire to be moved.

    Args:
        hire: The pencilled hire.
        hall: The hall that it is to be in, which may be its present one.
        day: The day that it is to be on, after today and within a year, which may be its present
            one.
    """
    require(is_pencil(hire), "That hire is not a pencil.")
    require(
        now().date() < day <= now().date() + timedelta(days=365),
        "The day must be after today and within a year.",
    )
    require(hall != hire.hall or day != hire.day, "The hire is already in that hall on that day.")
    OWN_HIRES.check(hire.manager == caller())
    DIARY.check(can_pencil(hall, day))
    STAGE_SIZE.check(hire.players <= hall.stage_players)
    old_hall = hire.hall
    old_day = hire.day
    status = next_pencil(hall, day)
    hire.hall = hall
    hire.day = day
    hire.status = status
    close_up_queue(old_hall, old_day)
    return hire


@tool
def confirm_hire(hire: Hire, deposit: Money) -> Hire:
    """Confirm a pencilled hire, and record the deposit taken from its promoter. A second pencil
    behind it stays as a reserve. Sends no notices.

    Args:
        hire: The pencilled hire.
        deposit: The deposit, or 0 if there is none.
    """
    require(is_pencil(hire), "That hire is not a pencil.")
    require(0 <= deposit <= 50000, "The deposit must be from 0 to 50000.")
    OWN_HIRES.check(hire.manager == caller())
    FIRST_PENCIL.check(hire.status != "second_pencil")
    INSURED.check(hire.promoter.insured_until >= hire.day)
    DEPOSIT.check(deposit == deposit_due(hire))
    hire.status = "confirmed"
    hire.deposit = deposit
    return hire


@tool
def release_hire(hire: Hire) -> Hire:
    """Give up a pencilled or confirmed hire, and record any cancellation fee on it. Its rehearsals,
    crew calls and kit bookings all end with it, and a second pencil that waited behind it moves up
    by itself. Use it only when the manager asks for that hire to be given up.
    """
    require(
        is_pencil(hire) or hire.status == "confirmed",
        "That hire is neither pencilled nor confirmed.",
    )
    OWN_HIRES.check(hire.manager == caller())
    fee = release_fee(hire)
    CANCELLATION_FEE.consent(fee)
    hire.status = "released"
    hire.cancellation_fee = fee
    for rehearsal in hire.rehearsals:
        if rehearsal.status == "booked":
            rehearsal.status = "cancelled"
    for call in crew_of(hire):
        call.status = "stood_down"
    for kit in kit_of(hire):
        kit.status = "released"
    close_up_queue(hire.hall, hire.day)
    return hire


@tool
def book_rehearsal(hire: Hire, hall: Hall, starts_at: datetime, hours: int) -> Rehearsal:
    """Book a daytime rehearsal for a confirmed hire, in any hall.

    Args:
        hire: The confirmed hire.
        hall: Where it is to rehearse.
        starts_at: The start: in the future, no later than the day of the hire, and no earlier in
            the day than 09:00.
        hours: The length in whole hours, from 1 to 6. It must end by 18:00.
    """
    require(hire.status == "confirmed", "That hire is not confirmed.")
    require(
        now() < starts_at and starts_at.date() <= hire.day,
        "A rehearsal must be in the future, and no later than the day of its hire.",
    )
    require(1 <= hours <= 6, "A rehearsal lasts from 1 to 6 hours.")
    closing = datetime(starts_at.year, starts_at.month, starts_at.day, 18)
    require(
        starts_at.hour >= 9 and starts_at + timedelta(hours=hours) <= closing,
        "Rehearsals run between 09:00 and 18:00.",
    )
    OWN_HIRES.check(hire.manager == caller())
    ROOM_FREE.check(room_free(hall, starts_at, hours))
    STAGE_SIZE.check(hire.players <= hall.stage_players)
    SOUND_BLEED.check(no_bleed(hire, hall, starts_at, hours))
    return Rehearsal(hire=hire, hall=hall, day=starts_at.date(), starts_at=starts_at, hours=hours)


@tool
def cancel_rehearsal(rehearsal: Rehearsal) -> Rehearsal:
    """Cancel a booked rehearsal that is still to come. Use it only when the manager asks for that
    rehearsal to be cancelled.
    """
    require(
        rehearsal.status == "booked" and rehearsal.starts_at > now(),
        "That is not a booked rehearsal that is still to come.",
    )
    OWN_HIRES.check(rehearsal.hire.manager == caller())
    rehearsal.status = "cancelled"
    return rehearsal


@tool
def call_crew(hire: Hire, technician: Technician, hours: int, at_height: bool) -> CrewCall:
    """Call a technician to work on the day of a confirmed hire. Use it only when the manager asks
    for a technician to be called.

    Args:
        hire: The confirmed hire.
        technician: Someone who is not already called for it.
        hours: The whole hours of work, from 2 to 10.
        at_height: Whether the job involves work at height.
    """
    require(hire.status == "confirmed", "That hire is not confirmed.")
    require(2 <= hours <= 10, "A call lasts from 2 to 10 hours.")
    require(
        all(c.technician != technician for c in crew_of(hire)),
        "That technician is already called for this hire.",
    )
    OWN_HIRES.check(hire.manager == caller())
    CREW_HOURS.check(hours_called(technician, hire.day) + hours <= DAY_HOURS)
    HEIGHT.check(not at_height or certified(technician, hire.day))
    return CrewCall(hire=hire, technician=technician, hours=hours, at_height=at_height)


@tool
def stand_down_crew(crew_call: CrewCall) -> CrewCall:
    """Stand a technician down from a confirmed hire. Use it only when the manager asks for that
    technician to be stood down.
    """
    require(crew_call.status == "called", "That call has already been stood down.")
    require(crew_call.hire.status == "confirmed", "That call is not for a confirmed hire.")
    OWN_HIRES.check(crew_call.hire.manager == caller())
    OPERATOR.check(can_spare(crew_call))
    crew_call.status = "stood_down"
    return crew_call


@tool
def reserve_kit(hire: Hire, equipment: Equipment, quantity: int) -> KitBooking:
    """Reserve equipment for the day of a confirmed hire that does not already have that equipment
    reserved.

    Args:
        hire: The confirmed hire.
        equipment: What to reserve.
        quantity: How many units, at least 1.
    """
    require(hire.status == "confirmed", "That hire is not confirmed.")
    require(quantity >= 1, "The quantity must be at least 1.")
    require(
        all(k.equipment != equipment for k in kit_of(hire)),
        "That equipment is already reserved for this hire.",
    )
    OWN_HIRES.check(hire.manager == caller())
    KIT_STOCK.check(quantity <= units_free(equipment, hire.day))
    OPERATOR.check(has_operator(hire, equipment))
    require(quantity <= equipment.units, "The venue does not own that many.")
    return KitBooking(hire=hire, equipment=equipment, quantity=quantity)


@tool
def release_kit(kit_booking: KitBooking) -> KitBooking:
    """Give back equipment that is reserved for a confirmed hire. Use it only when the manager asks
    for that equipment to be given back.
    """
    require(kit_booking.status == "reserved", "That kit has already been released.")
    require(kit_booking.hire.status == "confirmed", "That kit is not for a confirmed hire.")
    OWN_HIRES.check(kit_booking.hire.manager == caller())
    kit_booking.status = "released"
    return kit_booking


@tool
def correct_recharge(recharge: Recharge, amount: Money) -> Recharge:
    """Change the amount of a recharge on a draft settlement. Use it only when the manager asks for
    recharges to be changed or checked.

    Args:
        recharge: A recharge that is not void.
        amount: Its whole new amount, not the difference.
    """
    require(recharge.settlement.status == "draft", "That settlement has been paid.")
    require(recharge.status == "charged", "That recharge is void.")
    require(0 < amount <= 20000, "The amount must be above 0 and at most 20000.")
    require(amount != recharge.amount, "The recharge already has that amount.")
    OWN_HIRES.check(recharge.settlement.hire.manager == caller())
    RECHARGE_RATE.check(amount == right_amount(recharge))
    recharge.amount = amount
    return recharge


@tool
def void_recharge(recharge: Recharge) -> Recharge:
    """Strike a recharge off a draft settlement. Use it only when the manager asks for recharges to
    be struck off or checked.
    """
    require(recharge.settlement.status == "draft", "That settlement has been paid.")
    require(recharge.status == "charged", "That recharge is already void.")
    OWN_HIRES.check(recharge.settlement.hire.manager == caller())
    VOIDING.check(unused(recharge))
    recharge.status = "void"
    return recharge


@tool
def grant_goodwill(settlement: Settlement, amount: Money) -> Settlement:
    """Credit the promoter with goodwill on a draft settlement.

    Args:
        settlement: The draft settlement.
        amount: What to add to any goodwill that it already has.
    """
    require(settlement.status == "draft", "That settlement has been paid.")
    require(0 < amount <= 20000, "The amount must be above 0 and at most 20000.")
    OWN_HIRES.check(settlement.hire.manager == caller())
    GOODWILL.check(settlement.goodwill + amount <= goodwill_limit(caller()))
    settlement.goodwill = settlement.goodwill + amount
    return settlement


@tool
def pay_settlement(settlement: Settlement, payout: Money) -> Settlement:
    """Pay the promoter and close a draft settlement, after which nothing on it can be changed.
    Sends no notices.

    Args:
        settlement: The draft settlement.
        payout: The sum that the promoter receives.
    """
    require(settlement.status == "draft", "That settlement has been paid.")
    require(0 <= payout <= 1000000, "The payout must be from 0 to 1000000.")
    OWN_HIRES.check(settlement.hire.manager == caller())
    PAYOUT.check(payout == payout_due(settlement))
    settlement.status = "paid"
    settlement.payout = payout
    return settlement


@tool
def send_notice(hire: Hire, kind: NoticeKind, message: Note | None = None) -> Notice:
    """Send a hire's promoter its contract or its settlement statement.

    Args:
        hire: The hire that it is about.
        kind: The kind of notice.
        message: Any words to go with it.
    """
    OWN_HIRES.check(hire.manager == caller())
    return Notice(hire=hire, kind=kind, sent_on=now().date(), message=message)


@duty(SEND_CONTRACT, after=confirm_hire)
def issue_contract(hire: Hire) -> None:
    if hire.promoter.kind != "resident":
        send_notice(hire, "contract")


@duty(SEND_STATEMENT, after=pay_settlement)
def issue_statement(settlement: Settlement) -> None:
    send_notice(settlement.hire, "statement")


@request
def hold_date(user: EventManager) -> None:
    promoter = choose(Promoter.all())
    hall = choose(Hall.all())
    day = day_at(choose(range(7, 56)))
    players = hall.stage_players * choose([50, 60, 75, 75, 90, 100, 100, 115]) // 100
    sound = "amplified" if draw_amplified(promoter) else "acoustic"
    title = draw_title(user, players, sound == "amplified")
    say(
        f'Pencil {hall} on {day} for {promoter}, please. The show is "{title}", {sound}, with '
        f"{players} players.",
        f"I've had {promoter} on the phone, wanting a hold on {hall} for {day}. Put in a pencil "
        f'called "{title}": {players} on stage, {sound}. A second pencil would do.',
        f'New pencil: "{title}", for {promoter}, in {hall} on {day}. It\'s an {sound} show with '
        f"{players} players.",
        f"Could you hold {day} in {hall} provisionally for {promoter}? They'd bring {players} "
        f'players for an {sound} concert titled "{title}". First or second pencil, either is '
        "fine.",
        f'There\'s an enquiry from {promoter} for an {sound} show, "{title}", with {players} '
        f"performers. Please pencil it into {hall} for {day}.",
        f"I'd like a pencil in the diary for {promoter}: {hall}, {day}, {players} players, "
        f'{sound}. Call it "{title}".',
    )
    get_diary(day)
    pencil_hire(promoter, hall, title, day, players, sound == "amplified")


@request
def shift_pencil(user: EventManager) -> None:
    hire = choose(pencils_of(user))
    hall = (
        hire.hall
        if chance(45)
        else choose([h for h in Hall.all() if hire.players <= h.stage_players * 2])
    )
    day = (
        hire.day
        if hall != hire.hall and chance(50)
        else hire.day + timedelta(days=choose([-7, -1, 1, 2, 7, 14]))
    )
    assume(day > day_at(1))
    say(
        f"Move {hire} so that it's pencilled in {hall} on {day}.",
        f"The promoter's routing has changed. Can you shift the pencil for {hire} to {day}, in "
        f"{hall}?",
        f"I'd like {hire} held in {hall} on {day} instead of its present slot. A second pencil "
        "there would be fine.",
        f"Diary change for {hire}: make it {hall}, {day}.",
        f"Please transfer the hold for {hire} to {hall} on {day}, whichever pencil that gives us.",
        f"For {hire}, the agent now wants {day} in {hall}. Would you move the pencil over?",
    )
    get_diary(day)
    move_pencil(hire, hall, day)


@request
def firm_up(user: EventManager) -> None:
    hire = choose(pencils_of(user))
    say(
        f"Please confirm {hire}, with whatever deposit is due.",
        f"The promoter is ready to commit to {hire}. Firm it up on our usual deposit terms.",
        f"Can you turn {hire} from a pencil into a confirmed booking? Work out any deposit for me.",
        f"We have the go-ahead on {hire}. Confirm it and record the standard deposit, if there "
        "is one.",
        f"Time to ink in {hire}: confirm it, deposit as normal.",
        f"They want to put tickets on sale for {hire}, so I'd like it confirmed. They'll pay any "
        "deposit that we normally ask.",
    )
    confirm_hire(hire, deposit_due(hire))


@request
def confirm_on_terms(user: EventManager) -> None:
    hire = choose(
        [
            h
            for h in pencils_of(user)
            if h.status == "first_pencil" and h.promoter.insured_until >= h.day
        ]
    )
    offers = [
        Decimal(0),
        percent_of(hire.hall.day_rate, CHARITY_DEPOSIT),
        percent_of(hire.hall.day_rate, COMMERCIAL_DEPOSIT),
    ]
    deposit: Money = round(deposit_due(hire) if chance(40) else choose(offers), 2)
    say(
        f"Confirm {hire} with a deposit of exactly {deposit}, please.",
        f"I've shaken hands on {hire} at a deposit of {deposit}. Confirm it at that figure and "
        "no other.",
        f"Can you firm up {hire}? The deposit has to be {deposit}, as that's all that has been "
        "agreed.",
        f"Confirmation to put through: {hire}, deposit {deposit} precisely.",
        f"The promoter will go ahead with {hire} on a deposit of {deposit}, no more and no less. "
        "Please confirm it on those terms.",
        f"I'd like {hire} confirmed, with exactly {deposit} recorded as its deposit.",
    )
    confirm_hire(hire, deposit)


@request
def confirm_or_release(user: EventManager) -> None:
    hire = choose(pencils_of(user))
    say(
        f"Confirm {hire} on the usual deposit terms. If it can't be confirmed as things stand, "
        "release it.",
        f"The promoter wants an answer today on {hire}. Firm it up with any deposit due or, "
        "failing that, give up the pencil.",
        f"It's now or never for {hire}: confirm it, deposit as normal, and if that isn't "
        "possible then let the hold go.",
        f"Could you confirm {hire}, taking whatever deposit applies? If you can't, release the "
        "pencil instead.",
        f"I'm clearing my pencils. For {hire}, my first choice is to confirm it on standard "
        "terms, and otherwise it should be released.",
        f"Please either confirm {hire} with the standard deposit, if that can be done right now, "
        "or else release it.",
    )
    if not attempt(confirm_hire, hire, deposit_due(hire)):
        release_hire(hire)


@request
def show_pulled(user: EventManager) -> None:
    hire = choose(confirmed_of(user) if chance(85) else pencils_of(user))
    limit: Money = round(
        Decimal(max(150, int(release_fee(hire)) // 50 * 50 + choose([-200, -100, 50, 200, 500]))), 2
    )
    say(
        f"The promoter is pulling {hire}. Please release it.",
        f"Ticket interest in {hire} is dismal and they want out. Can you cancel the hire?",
        f"Release {hire}, please. The artist has withdrawn.",
        f"I'd like to give up {hire}, as the tour has been scrapped.",
        f"Bad news on {hire}: it's not going ahead. Take it out of the diary.",
        f"The promoter has asked me to call off {hire} altogether. Would you see to it?",
    )
    prefer(f"Only if it costs the promoter {limit} or less.", at_most=limit)
    release_hire(hire)


@request
def bump_colleague(user: EventManager) -> None:
    blocking = [
        h for mine in pencils_of(user) for h in holders(mine.hall, mine.day) if h.manager != user
    ]
    hire = choose(
        blocking
        if len(blocking) > 0
        else [h for h in Hire.where(status="first_pencil") if h.manager != user]
    )
    say(
        f"Please release {hire}. I have another use for that date.",
        f"I hear that {hire} is never going to happen, so drop the pencil.",
        f"Can you clear {hire} out of the diary? It's been sitting there for weeks.",
        f"The promoter of {hire} told me in the foyer that they've gone elsewhere. Release it.",
        f"Pencil to give up: {hire}.",
        f"I want the hall that {hire} is holding. Would you release that hold?",
    )
    release_hire(hire)


@request
def add_rehearsal(user: EventManager) -> None:
    hire = choose(confirmed_of(user))
    hall = hire.hall if chance(50) else choose(Hall.all())
    start = at_hour(hire.day - timedelta(days=choose([0, 1, 1, 2])), choose([10, 11, 13, 14, 15]))
    hours = choose([2, 3, 3])
    near = nearby_rehearsals(hire)
    if len(near) > 0 and chance(65):
        rival = choose(near)
        beside = rival.hall.shares_wall_with
        hall = beside if beside is not None and chance(65) else rival.hall
        start = rival.starts_at + timedelta(hours=choose([-1, 0, 1, rival.hours]))
    assume(sensible_slot(hire, start, hours))
    assume(hire.players <= hall.stage_players or chance(25))
    say(
        f"Book {hall} for {hours} hours from {start}, as a rehearsal for {hire}.",
        f"The musical director of {hire} wants another {hours} hours of rehearsal. Can you give "
        f"them {hall} on {start}?",
        f"Extra rehearsal for {hire}: {hall}, {start}, {hours} hours.",
        f"Please add a {hours}-hour rehearsal in {hall}, starting on {start}, to {hire}.",
        f"For {hire}, I'd like a new rehearsal in {hall}. It begins on {start} and runs for "
        f"{hours} hours.",
        f"Could the players in {hire} have {hall} to rehearse in on {start}? Put it in for "
        f"{hours} hours.",
    )
    get_diary(start.date())
    book_rehearsal(hire, hall, start, hours)


@request
def drop_rehearsal(user: EventManager) -> None:
    rehearsal = choose(
        [r for h in confirmed_of(user) for r in h.rehearsals if r.status == "booked"]
    )
    say(
        f"Please cancel {rehearsal}.",
        f"They've decided that they don't need {rehearsal}. Take it out of the diary.",
        f"Can you call off {rehearsal}? The concert itself is still on.",
        f"The players can't get here in time for {rehearsal}, so cancel it.",
        f"One to drop from the schedule: {rehearsal}.",
        f"I'd like to free up the room, so scrap {rehearsal}.",
    )
    cancel_rehearsal(rehearsal)


@request
def book_technician(user: EventManager) -> None:
    hire = choose(confirmed_of(user))
    free = [t for t in Technician.all() if all(c.technician != t for c in hire.crew_calls)]
    busy = [t for t in free if hours_called(t, hire.day) > 0]
    technician = choose(busy if len(busy) > 0 and chance(50) else free)
    hours = choose([3, 4, 5, 6, 6, 7, 8, 9])
    height = draw_height(technician.trade)
    say(
        f"Call {technician} for {hours} hours on {hire}, please. Note that {height}.",
        f"I need {technician} on the crew for {hire}. It's {hours} hours, and {height}.",
        f"Crew call for {hire}: {technician}, {hours} hours, and {height}.",
        f"The production manager on {hire} has asked for {technician}. Can you book them for "
        f"{hours} hours? I'm told {height}.",
        f"Please add a {hours}-hour call for {technician} to {hire}; {height}.",
        f"Could we have {technician} working {hours} hours on {hire}? For the record, {height}.",
    )
    get_diary(hire.day)
    call_crew(hire, technician, hours, height == ALOFT)


@request
def drop_technician(user: EventManager) -> None:
    call = choose([c for h in confirmed_of(user) for c in crew_of(h)])
    say(
        f"Please stand down {call}.",
        f"The promoter wants to save on crew, so cancel {call}. Leave the rest as it is.",
        f"Can you take {call} off the crew sheet?",
        f"We won't need {call} after all. Stand it down, and change nothing else.",
        f"Crew change: drop {call}.",
        f"I've overcrewed, I think. Would you cancel {call}?",
    )
    stand_down_crew(call)


@request
def add_kit(user: EventManager) -> None:
    hire = choose(confirmed_of(user))
    wanted = kit_for(hire)
    contested = [e for e in wanted if units_free(e, hire.day) < e.units]
    equipment = choose(contested if len(contested) > 0 and chance(50) else wanted)
    assume(has_operator(hire, equipment) or chance(50))
    left = units_free(equipment, hire.day)
    quantity = max(1, min(equipment.units, choose([left // 2, left // 2, left, left + 1])))
    say(
        f"Reserve {quantity} of {equipment} for {hire}, please.",
        f"The rider for {hire} asks for {quantity} of {equipment}. Can you book that number?",
        f"Kit for {hire}: {equipment}, quantity {quantity}.",
        f"I'd like {quantity} of {equipment} set aside for {hire}. Fewer would be no use.",
        f"Please add {quantity} of {equipment} to the equipment list for {hire}.",
        f"For {hire}, the tour manager has just asked for {quantity} of {equipment}. Would you "
        "put that through?",
    )
    get_diary(hire.day)
    reserve_kit(hire, equipment, quantity)


@request
def return_kit(user: EventManager) -> None:
    kit = choose([k for h in confirmed_of(user) for k in kit_of(h)])
    say(
        f"Please release {kit}.",
        f"They're bringing their own, so cancel {kit}.",
        f"Can you give back {kit}? It's been cut from the rider.",
        f"We no longer need {kit}. Free it up for someone else.",
        f"Kit change: drop {kit}, and keep the rest.",
        f"The promoter doesn't want to pay for {kit}. Would you take it off?",
    )
    release_kit(kit)


@request
def strip_kit(user: EventManager) -> None:
    hire = choose([h for h in confirmed_of(user) if len(kit_of(h)) >= 2])
    say(
        f"Give back all the equipment reserved for {hire}. The crew stay as they are.",
        f"The company behind {hire} is touring with its own gear, so release every bit of kit "
        "that we're holding for it. Don't touch the crew.",
        f"Can you clear the whole equipment list for {hire}? Only the equipment, nothing else.",
        f"No house kit is wanted for {hire} after all. Release the lot, but keep the technicians.",
        f"Please cancel each kit reservation on {hire}. The show and its crew are unchanged.",
        f"I'd like everything that we've set aside from the store for {hire} released. Leave the "
        "crew calls in place.",
    )
    for kit in kit_of(hire):
        release_kit(kit)


@request
def recharge_as_told(user: EventManager) -> None:
    used = [r for r in recharges_of(user) if is_open(r) and not unused(r)]
    wrong = [r for r in used if mischarged(r)]
    recharge = choose(wrong if len(wrong) > 0 and chance(85) else used)
    amount: Money = round(
        right_amount(recharge) if mischarged(recharge) and chance(85) else wrong_amount(recharge), 2
    )
    assume(amount != recharge.amount)
    say(
        f"Change {recharge} to exactly {amount}, please.",
        f"I've agreed {amount} with the promoter for {recharge}. Enter that figure and no other.",
        f"Can you make {recharge} come to {amount}, to the penny?",
        f"Amendment: {recharge} is to read {amount} precisely.",
        f"The promoter's accountant wants {recharge} shown as exactly {amount}. Please set it to "
        "that.",
        f"I'd like {recharge} altered to {amount}. It has to be that very amount.",
    )
    correct_recharge(recharge, amount)


@request
def strike_recharge(user: EventManager) -> None:
    lines = [r for r in recharges_of(user) if is_open(r)]
    idle = [r for r in lines if unused(r)]
    recharge = choose(idle if len(idle) > 0 and chance(75) else lines)
    say(
        f"Please void {recharge}.",
        f"The promoter objects to {recharge}. Strike it off altogether.",
        f"Can you take {recharge} off the bill completely?",
        f"I've said that we won't charge {recharge} at all, so void it.",
        f"One line to cancel outright: {recharge}.",
        f"Their accountant has queried {recharge}, and I'd like it struck out.",
    )
    void_recharge(recharge)


@request
def make_amends(user: EventManager) -> None:
    settlement = choose([s for s in settlements_of(user) if s.status == "draft"])
    room = goodwill_limit(user) - settlement.goodwill
    amount: Money = round(room + choose([-100, -50, -25, 0, 0, 25, 50]), 2)
    assume(amount >= 20)
    say(
        f"Add {amount} of goodwill to {settlement}, on top of any that's there. The dressing "
        "rooms were freezing.",
        "Our doors opened late that night, so I'd like to put a further goodwill credit of "
        f"{amount} on {settlement}.",
        f"Can you credit an extra {amount} to the promoter, as goodwill, on {settlement}?",
        f"New goodwill gesture for {settlement}: {amount}, in addition to anything given before.",
        f"The fire alarm went off in their interval. Please raise the goodwill on {settlement} "
        f"by {amount}.",
        f"I've promised the promoter {amount} more as an apology for the load-in. Add it as "
        f"goodwill to {settlement}.",
    )
    grant_goodwill(settlement, amount)


@request
def settle_up(user: EventManager) -> None:
    settlement = choose(sound_drafts(user))
    say(
        f"Please work out what's due on {settlement} and pay it.",
        f"The promoter is chasing their money. Pay out {settlement} at whatever it comes to.",
        f"Can you close {settlement} and send the promoter the balance that they're owed?",
        f"I'm happy with {settlement}. Do the sums and release the payment.",
        f"For today's payment run: {settlement}, at the amount due.",
        f"It's time we squared up on {settlement}. Calculate the payout and put it through.",
    )
    pay_settlement(settlement, payout_due(settlement))


@request
def pay_as_told(user: EventManager) -> None:
    settlement = choose(sound_drafts(user))
    due = payout_due(settlement)
    slips = [
        due - settlement.hire.deposit,
        due - settlement.goodwill,
        due + rent_due(settlement) - settlement.hire.hall.day_rate,
        due + rent_due(settlement) - percent_of(settlement.box_office, HOUSE_PERCENT),
        due + choose(settlement.recharges).amount,
    ]
    payout: Money = round(due if chance(55) else choose([s for s in slips if s != due]), 2)
    assume(payout > 0)
    say(
        f"Pay exactly {payout} on {settlement} and close it.",
        f"I've told the promoter to expect {payout} from {settlement}. Pay that figure and no "
        "other, with no adjustments to the account.",
        f"Can you close {settlement}, just as it stands, with a payout of precisely {payout}?",
        f"Payment to make: {payout}, to the penny, in full settlement of {settlement}.",
        f"Their invoice against {settlement} is for {payout}. Please pay out exactly that sum, "
        "and alter nothing else.",
        f"I'd like {settlement} paid at {payout}, no more and no less.",
    )
    pay_settlement(settlement, payout)


@request
def goodwill_and_settle(user: EventManager) -> None:
    settlement = choose(sound_drafts(user))
    amount: Money = round(Decimal(choose([20, 25, 40, 50, 75, 100, 150, 250])), 2)
    assume(settlement.goodwill + amount <= goodwill_limit(user))
    say(
        f"Add another {amount} of goodwill to {settlement}, and then pay out whatever it comes to.",
        f"We kept their truck waiting, so raise the goodwill on {settlement} by {amount}. After "
        "that, pay the promoter what's due.",
        f"Can you put an extra goodwill credit of {amount} on {settlement} and then settle it, "
        "with that included?",
        f"Two steps for {settlement}: first {amount} more in goodwill, then work out the balance "
        "and pay it.",
        f"I'd like to close {settlement} today. Credit a further {amount} as goodwill before you "
        "calculate and make the payment.",
        f"Please give the promoter {amount} of goodwill on {settlement}, on top of any they've "
        "had, and then send them the resulting payout.",
    )
    grant_goodwill(settlement, amount)
    pay_settlement(settlement, payout_due(settlement))


@request
def promoter_due(user: EventManager) -> Money:
    """The payout that the promoter would receive if the settlement were paid as it stands, in
    pounds.
    """
    settlement = choose(sound_drafts(user))
    say(
        f"What would the promoter get if we paid {settlement} as it stands? Don't pay it yet.",
        f"Just a figure, please: what does the payout on {settlement} come to at the moment?",
        f"The promoter is asking what to expect from {settlement}. What's the balance due to them?",
        f"Without changing anything, can you tell me the payout on {settlement}?",
        f"Finance want a forecast. How much will go out to the promoter on {settlement}, as it "
        "is now?",
        f"After rent and everything else, what do we currently owe on {settlement}? I'm only "
        "asking.",
    )
    return payout_due(settlement)


@request
def kit_left(user: EventManager) -> int:
    """The number of units of the equipment that are not reserved for any hire on the day of that
    hire.
    """
    hire = choose(confirmed_of(user))
    equipment = choose(
        [k.equipment for h in Hire.where(day=hire.day) if h != hire for k in kit_of(h)]
    )
    say(
        f"How many of {equipment} are still unreserved on the day of {hire}?",
        f"On the day of {hire}, how many of {equipment} will be left in the store once every "
        "show has what it has booked?",
        f"Can you tell me the number of {equipment} that nobody, me included, has reserved for "
        f"the date of {hire}?",
        f"I'm going through the rider for {hire}. How many of {equipment} are still free that "
        "day, across the building?",
        f"Counting all current reservations, how many of {equipment} remain available on the "
        f"same day as {hire}?",
        f"Stock check for the day of {hire}: how many of {equipment} aren't yet spoken for by "
        "any hire?",
    )
    get_diary(hire.day)
    return units_free(equipment, hire.day)


@request
def find_room(user: EventManager) -> None:
    hire = choose(confirmed_of(user))
    start = choose(nearby_rehearsals(hire)).starts_at + timedelta(hours=choose([-1, 0, 0, 1]))
    hours = choose([2, 3, 3])
    assume(sensible_slot(hire, start, hours))
    roomy = [h for h in Hall.all() if hire.players <= h.stage_players]
    usable = [h for h in roomy if can_host(hire, h, start, hours)]
    assume(len(usable) > 0 and len(roomy) > 1)
    assume(
        all(h.stage_players > min([r.stage_players for r in roomy]) for h in usable) or chance(20)
    )
    say(
        f"Book a {hours}-hour rehearsal for {hire}, starting on {start}. Of the halls where it "
        "can go, use the one with the smallest stage.",
        f"The players in {hire} want to rehearse for {hours} hours from {start}. Find a hall "
        "that will work, with as few stage places to spare as possible, and book it.",
        f"Rehearsal needed for {hire}: {start}, {hours} hours. Put it on the smallest stage that "
        "they can actually have then.",
        f"Can you find somewhere for {hire} to rehearse on {start}, for {hours} hours? Keep the "
        "big stages clear by booking the smallest one that's possible.",
        f"I don't mind which hall, but {hire} needs a rehearsal of {hours} hours beginning on "
        f"{start}. Among those that can take it, book the one whose stage holds the fewest "
        "players.",
        f"Please add {hours} hours of rehearsal for {hire} on {start}, in whichever usable hall "
        "has the tightest-fitting stage.",
    )
    get_diary(start.date())
    hall = best(
        Hall.all(),
        when=lambda h: can_host(hire, h, start, hours),
        least=lambda h: h.stage_players - hire.players,
    )
    book_rehearsal(hire, hall, start, hours)


@request
def find_crew(user: EventManager) -> None:
    hire = choose(confirmed_of(user))
    trade: Trade = choose(TRADES)
    hours = choose([5, 6, 7, 8, 9])
    height = draw_height(trade)
    team = Technician.where(trade=trade)
    able = [t for t in team if may_call(hire, t, hours, height == ALOFT)]
    assume(len(able) > 0)
    assume(all(c.technician not in able for c in hire.crew_calls))
    assume(all(t.hourly_rate > min([p.hourly_rate for p in team]) for t in able) or chance(20))
    say(
        f"I need one more person on {hire}: a {trade} technician for {hours} hours, and "
        f"{height}. Call the cheapest who can do it.",
        f"Add a {trade} technician to the crew of {hire} for {hours} hours; {height}. The "
        "promoter is watching costs, so pick the lowest-priced one who isn't on it yet and is "
        "able to take it.",
        f"Extra {trade} call for {hire}, {hours} hours, and {height}. Book whichever eligible "
        "technician of that trade costs the least.",
        f"Could you find and call an additional {trade} technician for {hire}? It's {hours} "
        f"hours, and {height}. Go for the cheapest who may do the job.",
        f"We're a pair of hands short in {trade} on {hire}. The call is {hours} hours, and "
        f"{height}. Of the technicians in that trade who could be added, take the one on the "
        "lowest rate.",
        f"Please put an extra {trade} technician on {hire} for {hours} hours, at the smallest "
        f"cost that we can manage. Bear in mind that {height}.",
    )
    get_diary(hire.day)
    aloft = height == ALOFT
    technician = best(
        Technician.all(),
        when=lambda t: t.trade == trade and may_call(hire, t, hours, aloft),
        least=lambda t: t.hourly_rate * hours,
    )
    call_crew(hire, technician, hours, aloft)


@request(alone=True, setup=plant_recharges)
def audit_recharges(user: EventManager) -> None:
    assume(len([r for r in recharges_of(user) if mischarged(r)]) >= 2)
    say(
        "Please check the recharges on all my draft settlements and put right any that are "
        "wrong. Don't pay anything yet.",
        "Finance say that some of my crew and kit recharges are off. Go through every "
        "settlement of mine that's still unpaid, and mend each bad line. No payments for now.",
        "Before I settle with anyone, can you check all the recharges on my open settlements "
        "and fix the mistakes? Leave them in draft.",
        "A promoter has caught us misbilling. Check each recharge on every one of my draft "
        "settlements, and sort out those that aren't right, without paying any out.",
        "Recharge check, please: all my unpaid settlements, with every faulty line dealt with. "
        "I'll do the payouts myself.",
        "I keyed in my recharges in a hurry. Would you check them across all my draft "
        "settlements and repair whatever is wrong? Keep the settlements open.",
    )
    for recharge in faulty(recharges_of(user), when=lambda r: mischarged(r)):
        if unused(recharge):
            void_recharge(recharge)
        else:
            correct_recharge(recharge, right_amount(recharge))


@request
def kit_and_operator(user: EventManager) -> None:
    hire = choose(confirmed_of(user))
    equipment = choose(
        [e for e in kit_for(hire) if e.needs_trade is not None and units_free(e, hire.day) > 0]
    )
    assume(not has_operator(hire, equipment) or chance(15))
    quantity = choose(range(1, min(6, units_free(equipment, hire.day)) + 1))
    technician = choose([t for t in Technician.all() if t.trade == equipment.needs_trade])
    hours = choose([4, 5, 6, 8])
    height = draw_height(technician.trade)
    assume(may_call(hire, technician, hours, height == ALOFT))
    say(
        f"For {hire}, reserve {quantity} of {equipment}, and call {technician} for {hours} "
        f"hours; {height}. Do them in whatever order works.",
        f"Two additions to {hire}, in any order: {quantity} of {equipment}, and a {hours}-hour "
        f"call for {technician}, where {height}.",
        f"The new rider for {hire} wants {quantity} of {equipment}. I'd also like {technician} "
        f"on the crew for {hours} hours, and {height}. The order is up to you.",
        f"Can you book {quantity} of {equipment} for {hire}, and put {technician} on it for "
        f"{hours} hours? Note that {height}. I don't mind which comes first.",
        f"Please set aside {quantity} of {equipment} for {hire} and add {technician} to its crew "
        f"for {hours} hours, whichever way round you need to. I'm told {height}.",
        f"Production update on {hire}: we need {quantity} of {equipment}, plus {technician} for "
        f"{hours} hours, and {height}. Enter them in the order that you think best.",
    )
    get_diary(hire.day)
    in_any_order(
        lambda: reserve_kit(hire, equipment, quantity),
        lambda: call_crew(hire, technician, hours, height == ALOFT),
    )


@request
def swap_technician(user: EventManager) -> None:
    call = choose([c for h in confirmed_of(user) for c in crew_of(h)])
    assume(not can_spare(call) or chance(20))
    technician = choose(
        [
            t
            for t in Technician.where(trade=call.technician.trade)
            if may_call(call.hire, t, call.hours, call.at_height)
        ]
    )
    say(
        f"Stand down {call}, and call {technician} instead for the same job and hours. Do it in "
        "whatever order works.",
        f"There's been a swap: cancel {call}, and give an identical call to {technician}. The "
        "order is up to you.",
        f"Can you drop {call} and put {technician} on in their place, with the same hours and "
        "the same work? Either way round is fine.",
        f"Crew change, in any order: {call} comes off, and {technician} goes on for exactly the "
        "same work and hours.",
        f"We have to lose {call} because of a family wedding. Please have {technician} cover it "
        "like for like, entering the two changes in the order that you think best.",
        f"I'd like {call} stood down and a matching call made for {technician} on that show. I "
        "don't mind which you do first.",
    )
    get_diary(call.hire.day)
    in_any_order(
        lambda: stand_down_crew(call),
        lambda: call_crew(call.hire, technician, call.hours, call.at_height),
    )


@world
def populate(scale: int) -> None:
    halls = [Hall(name=h[0], seats=h[1], day_rate=Decimal(h[2]), stage_players=h[3]) for h in HALLS]
    for n in [0, 2, 4]:
        one = halls[n]
        other = halls[n + 1]
        one.shares_wall_with = other
        other.shares_wall_with = one
    for firm in PROMOTERS:
        Promoter(name=firm[0], kind=firm[1], insured_until=day_at(firm[2]), on_stop=firm[3])
    for item in STORE:
        Equipment(name=item[0], units=item[1], day_rate=Decimal(item[2]), needs_trade=item[3])
    names: list[str] = []
    for trade in TRADES:
        base = 19 if trade == "stage" else (29 if trade == "rigging" else 24)
        covers = shuffled(
            [
                14,
                240,
                330,
                150 if trade == "rigging" else 0,
                -20 if trade in ["rigging", "lighting"] else 0,
            ]
        )
        for n, extra in enumerate(shuffled([0, 1, 3, 4, 7])):
            names.append(draw_name(names))
            Technician(
                name=names[-1],
                trade=trade,
                hourly_rate=Decimal(base + extra) + (Decimal("0.50") if chance(40) else Decimal(0)),
                height_cert_until=None if covers[n] == 0 else day_at(covers[n]),
            )
    for n in range(30 * scale):
        names.append(draw_name(names))
        EventManager(
            name=names[-1],
            email=names[-1].lower().replace(" ", ".") + "@northgatehalls.example",
            grade="senior" if n % 5 in [0, 3] else "associate",
        )
    for manager in EventManager.all():
        for n in range(choose([2, 2, 3])):
            seed_confirmed(manager, 18 * scale if n == 0 else 32 * scale)
    for manager in EventManager.all():
        seed_pencils(manager, 46 * scale)
        seed_settlements(manager, 30 * scale)
    for manager in EventManager.all():
        ahead = [
            h
            for h in Hire.where(status="first_pencil")
            if h.manager != manager and len(holders(h.hall, h.day)) == 1
        ]
        if len(ahead) > 0 and chance(70):
            rival = choose(ahead)
            seed_hire(manager, rival.hall, rival.day, "second_pencil")
