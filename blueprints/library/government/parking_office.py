"""The parking office of an English town, where residents manage their vehicles, emissions-priced
permits, books of visitors' vouchers, penalty notices and appeals.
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

Fuel = Literal["petrol", "diesel", "hybrid", "electric"]
Ground = Literal["valid_permit", "loading", "breakdown", "unclear_signs"]
DocumentKind = Literal["logbook", "appeal_evidence"]
DEBT_DAYS = varies(28, 35, 42)
CO2_LINE = varies(150, 130, 160)
CO2_SURCHARGE = varies(40, 30, 55)
DIESEL_SURCHARGE = varies(50, 35, 65)
RENEW_DAYS = varies(30, 21, 42)
CO2_STEP = varies(20, 10, 30)
YEARLY_VOUCHERS = varies(50, 60, 45)
REFUND_DAYS = varies(30, 21, 45)
STAY_DAYS = varies(7, 5, 6)
DISCOUNT_DAYS = varies(14, 21)
FULL_DAYS = varies(56, 60, 70)
APPEAL_DAYS = varies(28, 25, 35)
EXTRA_DAYS = varies(14, 10, 21)
LOGBOOK_DAYS = varies(21, 14, 28)
EVIDENCE_DAYS = varies(10, 7, 14)
ZONE_TABLE: list[tuple[str, int, str, int, int]] = [
    ("Old Town", 120, "3.00", 480, 1),
    ("Riverside", 90, "2.50", 520, 2),
    ("Stadium", 70, "2.00", 540, 2),
    ("Station North", 100, "2.50", 495, 1),
    ("Station South", 84, "2.00", 510, 2),
]
STREETS: dict[str, list[str]] = {
    "Old Town": ["Sheep Street", "Abbey Lane", "Corn Hill"],
    "Riverside": ["Wharf Road", "Mill Lane", "Ferry Walk"],
    "Stadium": ["Victoria Road", "Albert Road", "Recreation Terrace"],
    "Station North": ["Railway Terrace", "Brunel Street", "Junction Road"],
    "Station South": ["Clarence Street", "Alma Road", "Nelson Place"],
}
EVENT_TABLE: list[tuple[str, int, str]] = [
    ("Old Town", 10, "Food Festival"),
    ("Old Town", 11, "Food Festival"),
    ("Old Town", 31, "Summer Carnival"),
    ("Riverside", 3, "Town Regatta"),
    ("Riverside", 18, "Riverside Half Marathon"),
    ("Stadium", 6, "Pre-season friendly"),
    ("Stadium", 17, "Stadium concert"),
    ("Stadium", 31, "Opening league match"),
    ("Station North", 9, "County Show"),
    ("Station North", 24, "Steam Railway Gala"),
    ("Station South", 4, "Charity Cycle Ride"),
    ("Station South", 24, "Steam Railway Gala"),
]
CODE_TABLE: list[tuple[str, str, int, bool, bool]] = [
    ("01", "parking on a yellow line", 70, True, False),
    ("02", "parking where loading is banned", 70, False, False),
    ("05", "parking after the paid time ran out", 50, False, False),
    ("12", "parking in a residents' bay without a permit", 70, True, True),
    ("19", "parking in a residents' bay with an invalid permit", 50, True, True),
    ("24", "parking outside the bay markings", 50, False, False),
    ("47", "stopping at a bus stop", 70, False, False),
]
MODELS: list[tuple[str, Fuel, int, int]] = [
    ("Ford Fiesta", "petrol", 114, 407),
    ("Ford Focus", "petrol", 126, 438),
    ("Ford Mondeo", "diesel", 134, 487),
    ("Volkswagen Golf", "petrol", 124, 428),
    ("Volkswagen Polo", "petrol", 118, 405),
    ("Toyota Yaris", "hybrid", 92, 394),
    ("Toyota Corolla", "hybrid", 104, 437),
    ("Nissan Leaf", "electric", 0, 449),
    ("Renault Zoe", "electric", 0, 409),
    ("Nissan Qashqai", "petrol", 144, 443),
    ("Kia Sportage", "petrol", 150, 452),
    ("Mazda CX-5", "petrol", 162, 455),
    ("Skoda Octavia", "diesel", 120, 469),
    ("Volvo XC90", "diesel", 185, 495),
    ("Mercedes Vito", "diesel", 179, 514),
    ("Ford Transit", "diesel", 212, 553),
]
PLATE_AREAS = ["AV", "BD", "BK", "FG", "KM", "KP", "LB", "OE", "OV", "RX", "VE", "YH"]
PLATE_AGES = ["19", "20", "21", "22", "23", "68", "69", "70", "71", "72"]
PLATE_LETTERS = ["B", "C", "D", "F", "G", "H", "J", "L", "M", "N", "P", "R", "T", "V", "W", "X"]
REASONS: dict[str, Ground] = {
    "I was loading at the time": "loading",
    "the vehicle had broken down": "breakdown",
    "the signs were unclear": "unclear_signs",
    "the vehicle had a valid permit": "valid_permit",
}


class Zone(Entity, id="ZON-###"):
    name: str = field(unique=True)
    permit_price: Money = field(label="base permit price")
    voucher_price: Money = field(description="The price of one day voucher.")
    max_length_cm: int = field(label="vehicle length limit")
    max_permits: int = field(
        label="permit limit", description="How many active permits one resident may hold."
    )
    events: list[EventDay] = back("zone")

    def valid(self) -> bool:
        return (
            self.permit_price > 0
            and self.voucher_price > 0
            and self.max_length_cm > 0
            and self.max_permits >= 1
        )


class EventDay(Entity, id="EVT-####"):
    zone: Zone
    day: date
    name: str


class Resident(Entity, id="RES-#####"):
    name: str
    email: str = field(unique=True)
    address: str
    zone: Zone
    car_free_home: bool = field(default=False, label="car-free home")
    blue_badge: bool = field(default=False, label="Blue Badge")
    vehicles: list[Vehicle] = back("keeper")
    books: list[VoucherBook] = back("resident")

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my email is {self.email}.",
            f"This is {self.name} of {self.address}. My account is under {self.email}.",
            f"My parking account is registered to {self.email}.",
        ]


class Vehicle(Entity, id="VEH-#####", owner="keeper"):
    keeper: Resident
    registration: str = field(unique=True)
    model: str
    fuel: Fuel
    co2: int = field(label="CO2 figure", description="Its CO2 emissions, in g/km.")
    length_cm: int = field(label="length in cm")
    status: Literal["listed", "removed"] = field(default="listed", final=["removed"])
    permits: list[Permit] = back("vehicle")
    notices: list[PenaltyNotice] = back("vehicle")
    document_requests: list[DocumentRequest] = back("vehicle")

    def valid(self) -> bool:
        return (
            self.co2 >= 0
            and self.length_cm > 0
            and len([p for p in self.permits if p.status == "active"]) <= 1
        )

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.model}", f"my vehicle {self.registration}", f"my {self.fuel} vehicle"]


class Permit(Entity, id="PMT-######", owner="vehicle.keeper"):
    vehicle: Vehicle
    starts_on: date = field(label="first day")
    ends_on: date = field(label="last day")
    price: Money = field(description="What was paid for its latest year.")
    renewed: bool = field(
        default=False, description="Whether the year after the present one has been bought."
    )
    refund: Money | None = None
    status: Literal["active", "surrendered", "expired"] = field(
        default="active", final=["surrendered", "expired"]
    )

    def valid(self) -> bool:
        return (
            self.starts_on <= self.ends_on
            and self.price >= 0
            and (self.status != "active" or self.ends_on >= now().date())
        )

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(f"the current permit for {self.vehicle}", when=self.status == "active"),
            Mention(f"my permit that runs out on {self.ends_on}", when=self.status == "active"),
            Mention("my current parking permit", when=self.status == "active"),
        ]


class VoucherBook(Entity, id="BK-######", owner="resident"):
    resident: Resident
    bought_on: date = field(label="purchase date")
    expires_on: date = field(
        label="expiry date", description="The last day on which its vouchers can be used."
    )
    vouchers: int = field(label="vouchers bought")
    left: int = field(label="vouchers left")
    price: Money
    status: Literal["held", "refunded"] = field(default="held", final=["refunded"])
    stays: list[VisitorStay] = back("book")

    def valid(self) -> bool:
        return self.vouchers > 0 and self.left == self.vouchers - sum(
            [s.days for s in self.stays if s.status == "booked"]
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the voucher book I bought on {self.bought_on}",
            f"my voucher book that expires on {self.expires_on}",
            Mention("the voucher book I bought most recently", most=self.bought_on),
            f"the voucher book that cost me {self.price}",
        ]


class VisitorStay(Entity, id="STY-######", owner="book.resident"):
    book: VoucherBook
    registration: str = field(label="visitor's registration")
    first_day: date
    days: int
    status: Literal["booked", "cancelled"] = field(default="booked", final=["cancelled"])

    def valid(self) -> bool:
        return self.days >= 1

    def mentions(self) -> list[str | Mention]:
        return [
            f"the visitor's stay with a start date of {self.first_day}",
            f"the {self.days}-day stay for {self.registration}",
            Mention(
                "the next booked visitor's stay that starts after today",
                when=self.status == "booked" and self.first_day > now().date(),
                least=self.first_day,
            ),
        ]


class Contravention(Entity, id="CTV-###"):
    code: str = field(unique=True)
    description: str
    penalty: Money = field(label="full penalty")
    loading_exempt: bool = field(
        label="loading exemption", description="Whether loading can be a ground of appeal."
    )
    permit_defence: bool = field(
        label="permit defence", description="Whether a valid permit can be a ground of appeal."
    )

    def valid(self) -> bool:
        return self.penalty > 0


class PenaltyNotice(Entity, id="PCN-######", owner="vehicle.keeper"):
    vehicle: Vehicle
    number: str = field(unique=True, label="notice number")
    contravention: Contravention
    zone: Zone
    issued_on: date = field(label="issue date")
    status: Literal["unpaid", "under_appeal", "paid", "cancelled"] = field(
        default="unpaid", final=["paid", "cancelled"]
    )
    payments: list[Payment] = back("notice")
    appeals: list[Appeal] = back("notice")

    def valid(self) -> bool:
        return len(self.payments) == (1 if self.status == "paid" else 0) and len(
            [a for a in self.appeals if a.status == "pending"]
        ) == (1 if self.status == "under_appeal" else 0)

    def mentions(self) -> list[str | Mention]:
        return [
            f"penalty notice {self.number}",
            f"the ticket I got on {self.issued_on}",
            f"my ticket for {self.contravention.description}",
            Mention(f"the most recent ticket on {self.vehicle}", most=self.issued_on),
        ]


class Payment(Entity, id="PAY-######", owner="notice.vehicle.keeper"):
    notice: PenaltyNotice
    paid_on: date = field(label="payment date")
    amount: Money

    def valid(self) -> bool:
        return self.amount > 0 and self.paid_on >= self.notice.issued_on


class Appeal(Entity, id="APL-######", owner="notice.vehicle.keeper"):
    notice: PenaltyNotice
    ground: Ground
    lodged_on: date
    status: Literal["pending", "upheld", "rejected", "withdrawn"] = field(
        default="pending", final=["upheld", "rejected", "withdrawn"]
    )

    def mentions(self) -> list[str | Mention]:
        return [
            f"my appeal against {self.notice}",
            f"the appeal I lodged on {self.lodged_on}",
            Mention("my pending appeal", when=self.status == "pending"),
        ]


class DocumentRequest(Entity, id="DOC-######", owner="vehicle.keeper"):
    vehicle: Vehicle
    kind: DocumentKind
    due_on: date = field(label="deadline")
    extended: bool = False
    status: Literal["awaited", "received"] = field(default="awaited", final=["received"])

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                f"the {self.kind} you're waiting on for {self.vehicle}",
                when=self.status == "awaited",
            ),
            f"the document I was asked to send by {self.due_on}",
            Mention(
                f"the {self.kind} that I still have to send you", when=self.status == "awaited"
            ),
        ]


SERVICE = Service(name="parking_office", now=datetime(2026, 7, 8, 10), user=Resident, currency="£")

OWN_RECORDS = Rule(
    "Change nothing that belongs to any resident but the caller, and add nothing to another "
    "resident's account."
)
PERMIT_STANDS = Rule("A vehicle cannot be removed while it has an active permit.", enforced=True)
CAR_FREE = Rule(
    "A resident of a car-free home may be issued a new permit only if they hold a Blue Badge."
)
PERMIT_CAP = Rule(
    "A new permit cannot be issued to a resident who already has as many active permits as "
    "their zone's limit (max_permits), or more.",
    enforced=True,
)
VEHICLE_LENGTH = Rule(
    "A permit may be newly issued, or transferred, only to a vehicle whose length is at most "
    "the limit of the resident's zone (max_length_cm)."
)
OLD_PENALTIES = Rule(
    "No permit may be issued or renewed while any of the resident's vehicles, removed ones "
    "included, has a penalty notice with the status 'unpaid' that was issued more than "
    f"{DEBT_DAYS} days before today. Notices under appeal do not count."
)
PERMIT_PRICE = Rule(
    "The price of a new permit or a renewal must be exactly the base permit price of the "
    f"resident's zone, halved if the vehicle is electric, plus £{CO2_SURCHARGE} if its CO2 is "
    f"more than {CO2_LINE} g/km, plus £{DIESEL_SURCHARGE} if it is a diesel. For a Blue Badge "
    "holder the whole price is £0."
)
RENEWAL_WINDOW = Rule(
    f"A permit may be renewed only if its last day is at most {RENEW_DAYS} days after today."
)
CLEANER_VEHICLE = Rule(
    f"A permit may be transferred only to a vehicle whose CO2 is at most {CO2_STEP} g/km above "
    "that of the vehicle that has the permit now."
)
VOUCHER_ALLOWANCE = Rule(
    "A purchase may not take the vouchers that a resident has bought in this calendar year, "
    f"used or not, to more than {YEARLY_VOUCHERS}. Refunded books do not count."
)
REFUND_WINDOW = Rule(
    f"A voucher book may be refunded only if it was bought at most {REFUND_DAYS} days before today."
)
UNUSED_BOOK = Rule("A voucher book may be refunded only if it still has all its vouchers left.")
BOOK_COVERS = Rule(
    "A stay can be booked from a voucher book only if that book has at least 1 voucher left for "
    "each day of it, and its expiry date is on or after the stay's last day.",
    enforced=True,
)
STAY_LENGTH = Rule(f"A new stay may last at most {STAY_DAYS} days.")
EVENT_DAYS = Rule(
    "A new stay may not include any event day of the resident's own zone, unless the resident "
    "holds a Blue Badge."
)
STAY_NOT_STARTED = Rule("A stay may be cancelled only if its first day is after today.")
PENALTY_AMOUNT = Rule(
    "A penalty payment, new or corrected, must be exactly 50% of the contravention's penalty if "
    f"its payment date is at most {DISCOUNT_DAYS} days after the notice's issue date, the full "
    f"penalty if it is later than that but at most {FULL_DAYS} days after the issue date, and "
    "150% of the penalty if it is later still. An appeal does not stop the clock."
)
APPEAL_WINDOW = Rule(
    f"An appeal may be lodged only if the notice was issued at most {APPEAL_DAYS} days before "
    "today."
)
ONE_APPEAL = Rule(
    "A penalty notice that has had an appeal before, even a withdrawn one, cannot be appealed "
    "again.",
    enforced=True,
)
GROUND_FITS = Rule(
    "An appeal may be lodged on the ground of loading only if the contravention is marked "
    "loading_exempt."
)
PERMIT_GROUND = Rule(
    "An appeal may be lodged on the ground of a valid permit only if the contravention is "
    "marked permit_defence, the notice was issued in the resident's own zone, and that vehicle "
    "has a permit on record, of any status, whose first to last days include the issue date."
)
EXTENSION = Rule(
    "A document's deadline may be extended only if it has not been extended before, and only to "
    f"a date at most {EXTRA_DAYS} days after its present deadline."
)
ASK_LOGBOOK = Rule(
    f"After adding a vehicle, open 1 logbook request for it, due {LOGBOOK_DAYS} days after today."
)
ASK_EVIDENCE = Rule(
    "After lodging an appeal on the ground of loading or of a breakdown, open 1 appeal_evidence "
    f"request for the notice's vehicle, due {EVIDENCE_DAYS} days after today, even if it has one "
    "already. Other grounds need none."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def days_since(day: date) -> int:
    return (today() - day).days


def tidy_plate(text: str) -> str:
    return " ".join(text.upper().split())


def plate_known(text: str) -> bool:
    bare = tidy_plate(text).replace(" ", "")
    return any(v.registration.replace(" ", "") == bare for v in Vehicle.all())


def permits_of(resident: Resident) -> list[Permit]:
    return [p for v in resident.vehicles for p in v.permits]


def active_permits(resident: Resident) -> list[Permit]:
    return [p for p in permits_of(resident) if p.status == "active"]


def has_permit(vehicle: Vehicle) -> bool:
    return any(p.status == "active" for p in vehicle.permits)


def stays_of(resident: Resident) -> list[VisitorStay]:
    return [s for b in resident.books for s in b.stays]


def notices_of(resident: Resident) -> list[PenaltyNotice]:
    return [n for v in resident.vehicles for n in v.notices]


def payments_of(resident: Resident) -> list[Payment]:
    return [p for n in notices_of(resident) for p in n.payments]


def appeals_of(resident: Resident) -> list[Appeal]:
    return [a for n in notices_of(resident) for a in n.appeals]


def document_requests_of(resident: Resident) -> list[DocumentRequest]:
    return [d for v in resident.vehicles for d in v.document_requests]


def in_debt(resident: Resident) -> bool:
    return any(
        n.status == "unpaid" and days_since(n.issued_on) > DEBT_DAYS for n in notices_of(resident)
    )


def fits_zone(vehicle: Vehicle) -> bool:
    return vehicle.length_cm <= vehicle.keeper.zone.max_length_cm


def permit_cost(vehicle: Vehicle) -> Decimal:
    if vehicle.keeper.blue_badge:
        return Decimal(0)
    price = vehicle.keeper.zone.permit_price
    if vehicle.fuel == "electric":
        price = price / 2
    if vehicle.co2 > CO2_LINE:
        price = price + CO2_SURCHARGE
    if vehicle.fuel == "diesel":
        price = price + DIESEL_SURCHARGE
    return price.quantize(Decimal("0.01"))


def bought_this_year(resident: Resident) -> int:
    return sum(
        [
            b.vouchers
            for b in resident.books
            if b.status != "refunded" and b.bought_on.year == today().year
        ]
    )


def book_covers(book: VoucherBook, first_day: date, days: int) -> bool:
    return book.left >= days and first_day + timedelta(days=days - 1) <= book.expires_on


def clear_of_events(resident: Resident, first_day: date, days: int) -> bool:
    return resident.blue_badge or not any(
        0 <= (e.day - first_day).days < days for e in resident.zone.events
    )


def due_on_notice(notice: PenaltyNotice, day: date) -> Decimal:
    age = (day - notice.issued_on).days
    percent = 150
    if age <= DISCOUNT_DAYS:
        percent = 50
    elif age <= FULL_DAYS:
        percent = 100
    return (notice.contravention.penalty * percent / 100).quantize(Decimal("0.01"))


def permit_applied(notice: PenaltyNotice) -> bool:
    vehicle = notice.vehicle
    return (
        notice.contravention.permit_defence
        and notice.zone == vehicle.keeper.zone
        and any(p.starts_on <= notice.issued_on <= p.ends_on for p in vehicle.permits)
    )


def draw_plate() -> str:
    while True:
        letters = choose(PLATE_LETTERS) + choose(PLATE_LETTERS) + choose(PLATE_LETTERS)
        plate = f"{choose(PLATE_AREAS)}{choose(PLATE_AGES)} {letters}"
        if len(Vehicle.where(registration=plate)) == 0:
            return plate


def seed_vehicles(resident: Resident) -> list[Vehicle]:
    fleet = [
        Vehicle(
            keeper=resident,
            registration=draw_plate(),
            model=row[0],
            fuel=row[1],
            co2=row[2],
            length_cm=row[3],
        )
        for row in shuffled(MODELS)[: choose([1, 2, 2, 2, 2, 3, 3])]
    ]
    if not resident.car_free_home or resident.blue_badge:
        for vehicle in fleet[: max(1, len(fleet) - 1)]:
            if (
                fits_zone(vehicle)
                and len(active_permits(resident)) < resident.zone.max_permits
                and chance(88)
            ):
                ends_on = day_at(
                    choose(
                        [
                            3,
                            10,
                            16,
                            RENEW_DAYS - 1,
                            RENEW_DAYS,
                            RENEW_DAYS + 1,
                            RENEW_DAYS + 12,
                            130,
                            250,
                        ]
                    )
                )
                Permit(
                    vehicle=vehicle,
                    starts_on=ends_on - timedelta(days=364),
                    ends_on=ends_on,
                    price=permit_cost(vehicle),
                )
    if len(fleet) > 1 and chance(60):
        DocumentRequest(
            vehicle=fleet[-1],
            kind="logbook",
            due_on=day_at(choose([1, 2, 5, 7, 9])),
            extended=chance(20),
        )
        return fleet[:-1]
    return fleet


def seed_stay(book: VoucherBook, plate: str, first_day: date, days: int) -> None:
    resident = book.resident
    taken = any(
        s.first_day < first_day + timedelta(days=days)
        and first_day < s.first_day + timedelta(days=s.days)
        for s in stays_of(resident)
    )
    if (
        not taken
        and first_day >= book.bought_on
        and book_covers(book, first_day, days)
        and clear_of_events(resident, first_day, days)
    ):
        if chance(8):
            VisitorStay(
                book=book, registration=plate, first_day=first_day, days=days, status="cancelled"
            )
        else:
            VisitorStay(book=book, registration=plate, first_day=first_day, days=days)
            book.left = book.left - days


def seed_book(resident: Resident, ago: int, vouchers: int) -> VoucherBook:
    return VoucherBook(
        resident=resident,
        bought_on=day_at(-ago),
        expires_on=day_at(364 - ago),
        vouchers=vouchers,
        left=vouchers,
        price=resident.zone.voucher_price * vouchers,
    )


def seed_books(resident: Resident) -> None:
    visitors = [draw_plate(), draw_plate(), draw_plate()]
    if chance(70):
        old = seed_book(resident, choose([325, 338, 347, 352, 357]), 10)
        for n in range(choose([1, 2])):
            seed_stay(old, choose(visitors), day_at(-choose(range(160, 320))), choose([2, 3, 4]))
    ago = choose([62, 85, 110, 140, 165])
    main = seed_book(resident, ago, choose([10, 20, 20]))
    seed_stay(main, choose(visitors), day_at(-choose(range(8, ago))), choose([1, 2, 3, 4]))
    if chance(40):
        seed_stay(main, choose(visitors), day_at(choose([-1, 0])), choose([2, 3]))
    for n in range(choose([1, 2, 2])):
        seed_stay(
            main, choose(visitors), day_at(choose([1, 2, 5, 7, 12, 15, 20, 26])), choose([1, 2, 3])
        )
    if chance(75):
        recent = seed_book(
            resident,
            choose([2, 6, 12, 19, REFUND_DAYS, REFUND_DAYS + 1, REFUND_DAYS + 8]),
            choose([10, 10, 20]),
        )
        if chance(25):
            seed_stay(recent, choose(visitors), recent.bought_on, 1)
        elif chance(10):
            recent.status = "refunded"


def seed_notice(vehicle: Vehicle, ago: int) -> PenaltyNotice:
    return PenaltyNotice(
        vehicle=vehicle,
        number=fake.unique.numerify("WB7#######"),
        contravention=choose(Contravention.all() + Contravention.where(permit_defence=True)),
        zone=vehicle.keeper.zone if chance(65) else choose(Zone.all()),
        issued_on=day_at(-ago),
    )


def seed_payment(notice: PenaltyNotice, delay: int) -> Payment:
    paid_on = min(notice.issued_on + timedelta(days=delay), day_at(-1))
    notice.status = "paid"
    return Payment(notice=notice, paid_on=paid_on, amount=due_on_notice(notice, paid_on))


def seed_appeal(notice: PenaltyNotice, pending: bool) -> None:
    grounds: list[Ground] = ["breakdown", "unclear_signs"]
    if notice.contravention.loading_exempt:
        grounds.append("loading")
    ground = choose(grounds)
    lodged_on = notice.issued_on + timedelta(days=choose([1, 2]))
    Appeal(
        notice=notice,
        ground=ground,
        lodged_on=lodged_on,
        status="pending" if pending else "rejected",
    )
    if pending:
        notice.status = "under_appeal"
    if ground != "unclear_signs":
        due_on = lodged_on + timedelta(days=EVIDENCE_DAYS)
        DocumentRequest(
            vehicle=notice.vehicle,
            kind="appeal_evidence",
            due_on=due_on,
            status="awaited" if pending and due_on >= today() else "received",
        )


def seed_notices(fleet: list[Vehicle]) -> None:
    ages = shuffled([1, 3, 8, 11, DISCOUNT_DAYS, DISCOUNT_DAYS + 1, 19, APPEAL_DAYS])[
        : choose([0, 1, 1, 2, 2])
    ]
    if chance(32):
        ages.append(
            choose(
                [
                    APPEAL_DAYS + 1,
                    DEBT_DAYS + 2,
                    DEBT_DAYS + 9,
                    FULL_DAYS,
                    FULL_DAYS + 1,
                    FULL_DAYS + 15,
                ]
            )
        )
    for ago in ages:
        notice = seed_notice(choose(fleet), ago)
        if ago >= 14 and chance(22):
            seed_appeal(notice, False)
    if chance(42):
        seed_appeal(seed_notice(choose(fleet), choose([4, 6, 7, 13, 17, 23, 33])), True)
    for ago in shuffled([95, 130, 175, 220, 290])[: choose([0, 1, 1, 2])]:
        seed_payment(
            seed_notice(choose(fleet), ago),
            choose([2, 9, DISCOUNT_DAYS, DISCOUNT_DAYS + 1, 30, FULL_DAYS + 4]),
        )


def listed_vehicles(resident: Resident) -> list[Vehicle]:
    return [v for v in resident.vehicles if v.status == "listed"]


def spare_vehicles(resident: Resident) -> list[Vehicle]:
    return [v for v in listed_vehicles(resident) if not has_permit(v)]


def held_books(resident: Resident) -> list[VoucherBook]:
    return [b for b in resident.books if b.status == "held"]


def unpaid_notices(resident: Resident) -> list[PenaltyNotice]:
    return [n for n in notices_of(resident) if n.status == "unpaid"]


def renewable(resident: Resident, days: int) -> list[Permit]:
    return [p for p in active_permits(resident) if not p.renewed and p.ends_on <= day_at(days)]


def pay_all(resident: Resident) -> None:
    for notice in unpaid_notices(resident):
        pay_penalty(notice, due_on_notice(notice, today()))


def right_payment(payment: Payment) -> Decimal:
    return due_on_notice(payment.notice, payment.paid_on)


def plant_payments(user: Resident, size: int) -> None:
    count = max(size, 2)
    wrong = shuffled(list(range(count)))[:2]
    for n in range(count):
        notice = seed_notice(user.vehicles[0], choose(range(100, 950)))
        delay = choose(
            [
                1,
                6,
                DISCOUNT_DAYS - 1,
                DISCOUNT_DAYS,
                DISCOUNT_DAYS + 1,
                33,
                FULL_DAYS,
                FULL_DAYS + 1,
                FULL_DAYS + 12,
            ]
        )
        payment = seed_payment(notice, delay)
        if n in wrong or chance(7):
            penalty = notice.contravention.penalty
            slips = [penalty, penalty * 3 / 2, payment.amount * 2, payment.amount + 10]
            payment.amount = choose([v for v in slips if v > payment.amount])


@tool
def find_resident(email: str) -> Resident:
    """Look up a resident by email address."""
    found = Resident.where(email=email.strip().lower())
    require(len(found) == 1, "No resident has that email address.")
    return found[0]


@tool
def get_resident(resident: Resident) -> Resident:
    """Get a resident by id, with their zone."""
    return resident


@tool
def list_zones() -> list[Zone]:
    """List the parking zones, with their base permit prices, voucher prices, and limits on vehicle
    length and permits.
    """
    return Zone.all()


@tool
def list_event_days(zone: Zone) -> list[EventDay]:
    """List a zone's event days, such as match days and festivals."""
    return sorted(zone.events, key=lambda e: e.day)


@tool
def list_contraventions() -> list[Contravention]:
    """List the contraventions, with their full penalties and the grounds of appeal that they
    allow.
    """
    return Contravention.all()


@tool
def list_vehicles(resident: Resident) -> list[Vehicle]:
    """List a resident's vehicles, removed ones included."""
    return resident.vehicles


@tool
def list_permits(resident: Resident) -> list[Permit]:
    """List the permits of all a resident's vehicles, past ones included. A permit is for the
    resident's own zone.
    """
    return permits_of(resident)


@tool
def list_voucher_books(resident: Resident) -> list[VoucherBook]:
    """List a resident's books of visitors' vouchers. A book's vouchers left already allow for its
    booked stays, and a refunded book cannot be used.
    """
    return resident.books


@tool
def list_stays(resident: Resident) -> list[VisitorStay]:
    """List the visitors' stays booked from a resident's voucher books. Past stays keep the status
    'booked'.
    """
    return stays_of(resident)


@tool
def list_penalties(resident: Resident) -> list[PenaltyNotice]:
    """List the penalty notices (parking tickets) of all a resident's vehicles."""
    return notices_of(resident)


@tool
def find_penalty(number: str) -> dict[str, Any]:
    """Look up a penalty notice by the number printed on it, with its vehicle and its appeals."""
    found = PenaltyNotice.where(number=number.strip().upper())
    require(len(found) == 1, "No penalty notice has that number.")
    return {"notice": found[0], "vehicle": found[0].vehicle, "appeals": found[0].appeals}


@tool
def list_payments(resident: Resident) -> list[Payment]:
    """List the payments made on a resident's penalty notices."""
    return payments_of(resident)


@tool
def list_appeals(resident: Resident) -> list[Appeal]:
    """List the appeals against a resident's penalty notices."""
    return appeals_of(resident)


@tool
def list_document_requests(resident: Resident) -> list[DocumentRequest]:
    """List the documents that a resident has been asked to send in, with their deadlines."""
    return document_requests_of(resident)


@tool
def add_vehicle(
    resident: Resident, registration: str, model: str, fuel: Fuel, co2: int, length_cm: int
) -> Vehicle:
    """List a vehicle on a resident's account. Issues no permit, and asks for no document.

    Args:
        resident: Its keeper.
        registration: Its registration, as the caller gives it.
        model: Its make and model, as the caller gives them.
        fuel: Its fuel.
        co2: Its CO2 emissions in g/km.
        length_cm: Its length in cm.
    """
    plate = tidy_plate(registration)
    require(2 <= len(plate) <= 40, "Give a registration.")
    require(not plate_known(plate), "That registration is already on record.")
    require(1 <= len(model.strip()) <= 60, "The make and model must have from 1 to 60 characters.")
    require(0 <= co2 <= 600, "The CO2 figure must be from 0 to 600.")
    require(100 <= length_cm <= 1200, "The length must be from 100 to 1200 cm.")
    OWN_RECORDS.check(resident == caller())
    return Vehicle(
        keeper=resident,
        registration=plate,
        model=model.strip(),
        fuel=fuel,
        co2=co2,
        length_cm=length_cm,
    )


@tool
def remove_vehicle(vehicle: Vehicle) -> Vehicle:
    """Take a vehicle off its keeper's account. Its penalty notices and document requests stay as
    they are.
    """
    require(vehicle.status == "listed", "That vehicle has already been removed.")
    OWN_RECORDS.check(vehicle.keeper == caller())
    PERMIT_STANDS.check(not has_permit(vehicle))
    vehicle.status = "removed"
    return vehicle


@tool
def issue_permit(vehicle: Vehicle, price: Money) -> Permit:
    """Issue a permit for a year from today to a listed vehicle that has no active one, and take its
    price from the card on file.
    """
    require(vehicle.status == "listed", "That vehicle has been removed.")
    require(not has_permit(vehicle), "That vehicle already has an active permit.")
    require(0 <= price <= 5000, "The price must be from 0 to 5000.")
    resident = vehicle.keeper
    OWN_RECORDS.check(resident == caller())
    CAR_FREE.check(not resident.car_free_home or resident.blue_badge)
    PERMIT_CAP.check(len(active_permits(resident)) < resident.zone.max_permits)
    VEHICLE_LENGTH.check(fits_zone(vehicle))
    OLD_PENALTIES.check(not in_debt(resident))
    PERMIT_PRICE.check(price == permit_cost(vehicle))
    return Permit(vehicle=vehicle, starts_on=today(), ends_on=day_at(364), price=price)


@tool
def renew_permit(permit: Permit, price: Money) -> Permit:
    """Add a year to an active permit that has not already been renewed, and take the price from the
    card on file.
    """
    require(permit.status == "active", "That permit is not active.")
    require(not permit.renewed, "That permit has already been renewed.")
    require(0 <= price <= 5000, "The price must be from 0 to 5000.")
    resident = permit.vehicle.keeper
    OWN_RECORDS.check(resident == caller())
    RENEWAL_WINDOW.check((permit.ends_on - today()).days <= RENEW_DAYS)
    OLD_PENALTIES.check(not in_debt(resident))
    PERMIT_PRICE.check(price == permit_cost(permit.vehicle))
    permit.ends_on = permit.ends_on + timedelta(days=365)
    permit.price = price
    permit.renewed = True
    return permit


@tool
def transfer_permit(permit: Permit, vehicle: Vehicle) -> Permit:
    """Move an active permit, free of charge and with its dates unchanged, to another listed vehicle
    of the same resident that has no active permit.
    """
    require(permit.status == "active", "That permit is not active.")
    require(vehicle.status == "listed", "That vehicle has been removed.")
    require(
        vehicle.keeper == permit.vehicle.keeper, "Both vehicles must belong to the same resident."
    )
    require(not has_permit(vehicle), "That vehicle already has an active permit.")
    OWN_RECORDS.check(vehicle.keeper == caller())
    VEHICLE_LENGTH.check(fits_zone(vehicle))
    CLEANER_VEHICLE.check(vehicle.co2 - permit.vehicle.co2 <= CO2_STEP)
    permit.vehicle = vehicle
    return permit


@tool
def surrender_permit(permit: Permit) -> Permit:
    """End an active permit today. Its unused part is worked out and refunded automatically. Use it
    only when the caller asks to give the permit up.
    """
    require(permit.status == "active", "That permit is not active.")
    OWN_RECORDS.check(permit.vehicle.keeper == caller())
    permit.refund = Decimal(int(permit.price * (permit.ends_on - today()).days / 365))
    permit.ends_on = today()
    permit.status = "surrendered"
    return permit


@tool
def buy_vouchers(resident: Resident, vouchers: int) -> VoucherBook:
    """Sell a resident one book of day vouchers at their zone's voucher price, taken from the card
    on file. It lasts for a year.

    Args:
        resident: The resident.
        vouchers: How many vouchers the book holds.
    """
    require(1 <= vouchers <= 200, "A book holds from 1 to 200 vouchers.")
    OWN_RECORDS.check(resident == caller())
    VOUCHER_ALLOWANCE.check(bought_this_year(resident) + vouchers <= YEARLY_VOUCHERS)
    return VoucherBook(
        resident=resident,
        bought_on=today(),
        expires_on=day_at(364),
        vouchers=vouchers,
        left=vouchers,
        price=resident.zone.voucher_price * vouchers,
    )


@tool
def refund_book(book: VoucherBook) -> VoucherBook:
    """Take back a voucher book, and refund its price to the card on file."""
    require(book.status == "held", "That book has already been refunded.")
    OWN_RECORDS.check(book.resident == caller())
    REFUND_WINDOW.check(days_since(book.bought_on) <= REFUND_DAYS)
    UNUSED_BOOK.check(book.left == book.vouchers)
    book.status = "refunded"
    return book


@tool
def book_stay(book: VoucherBook, registration: str, first_day: date, days: int) -> VisitorStay:
    """Book a visitor's parking for a run of days, using 1 voucher a day, all from one book.

    Args:
        book: The voucher book.
        registration: The visitor's registration, as the caller gives it.
        first_day: The first day: today, or within a year.
        days: How many days in a row, counting the first.
    """
    plate = tidy_plate(registration)
    require(book.status == "held", "That book has been refunded.")
    require(2 <= len(plate) <= 40, "Give a registration.")
    require(today() <= first_day <= day_at(365), "The first day must be today or within a year.")
    require(1 <= days <= 60, "The days must be from 1 to 60.")
    OWN_RECORDS.check(book.resident == caller())
    BOOK_COVERS.check(book_covers(book, first_day, days))
    STAY_LENGTH.check(days <= STAY_DAYS)
    EVENT_DAYS.check(clear_of_events(book.resident, first_day, days))
    book.left = book.left - days
    return VisitorStay(book=book, registration=plate, first_day=first_day, days=days)


@tool
def cancel_stay(stay: VisitorStay) -> VisitorStay:
    """Cancel a whole booked stay, and put its vouchers back in its book."""
    require(stay.status == "booked", "That stay has already been cancelled.")
    OWN_RECORDS.check(stay.book.resident == caller())
    STAY_NOT_STARTED.check(stay.first_day > today())
    stay.status = "cancelled"
    stay.book.left = stay.book.left + stay.days
    return stay


@tool
def pay_penalty(notice: PenaltyNotice, amount: Money) -> Payment:
    """Pay an unpaid penalty notice today from the card on file. One under appeal can be paid only
    once its appeal is withdrawn. Use it only when the caller asks to pay.
    """
    require(notice.status == "unpaid", "That notice does not have the status 'unpaid'.")
    require(Decimal("0.01") <= amount <= 5000, "The amount must be from 0.01 to 5000.")
    OWN_RECORDS.check(notice.vehicle.keeper == caller())
    PENALTY_AMOUNT.check(amount == due_on_notice(notice, today()))
    notice.status = "paid"
    return Payment(notice=notice, paid_on=today(), amount=amount)


@tool
def correct_payment(payment: Payment, amount: Money) -> Payment:
    """Correct the amount of a past penalty payment, however old. Its payment date stays as it is,
    and the difference is settled on the card on file.

    Args:
        payment: The payment.
        amount: Its whole new amount, not the difference.
    """
    require(Decimal("0.01") <= amount <= 5000, "The amount must be from 0.01 to 5000.")
    require(amount != payment.amount, "The payment is already for that amount.")
    OWN_RECORDS.check(payment.notice.vehicle.keeper == caller())
    PENALTY_AMOUNT.check(amount == due_on_notice(payment.notice, payment.paid_on))
    payment.amount = amount
    return payment


@tool
def lodge_appeal(notice: PenaltyNotice, ground: Ground) -> Appeal:
    """Lodge an appeal against an unpaid penalty notice, on the ground that the caller gives. Asks
    for no document.
    """
    require(notice.status == "unpaid", "Only an unpaid notice can be appealed.")
    OWN_RECORDS.check(notice.vehicle.keeper == caller())
    ONE_APPEAL.check(len(notice.appeals) == 0)
    APPEAL_WINDOW.check(days_since(notice.issued_on) <= APPEAL_DAYS)
    GROUND_FITS.check(ground != "loading" or notice.contravention.loading_exempt)
    PERMIT_GROUND.check(ground != "valid_permit" or permit_applied(notice))
    notice.status = "under_appeal"
    return Appeal(notice=notice, ground=ground, lodged_on=today())


@tool
def withdraw_appeal(appeal: Appeal) -> Appeal:
    """Withdraw a pending appeal, so that its notice is unpaid again."""
    require(appeal.status == "pending", "That appeal is not pending.")
    OWN_RECORDS.check(appeal.notice.vehicle.keeper == caller())
    appeal.status = "withdrawn"
    appeal.notice.status = "unpaid"
    return appeal


@tool
def request_document(vehicle: Vehicle, kind: DocumentKind, due_on: date) -> DocumentRequest:
    """Open a request for a vehicle's keeper to send in a document, by a deadline that is today or
    within a year.
    """
    require(today() <= due_on <= day_at(365), "The deadline must be today or within a year.")
    OWN_RECORDS.check(vehicle.keeper == caller())
    return DocumentRequest(vehicle=vehicle, kind=kind, due_on=due_on)


@tool
def extend_deadline(document_request: DocumentRequest, due_on: date) -> DocumentRequest:
    """Move the deadline of an awaited document to a later date, which is today or within a year."""
    require(document_request.status == "awaited", "That document has already been received.")
    require(
        due_on > document_request.due_on, "The new deadline must be later than the present one."
    )
    require(today() <= due_on <= day_at(365), "The deadline must be today or within a year.")
    OWN_RECORDS.check(document_request.vehicle.keeper == caller())
    EXTENSION.check(
        not document_request.extended and (due_on - document_request.due_on).days <= EXTRA_DAYS
    )
    document_request.due_on = due_on
    document_request.extended = True
    return document_request


@duty(ASK_LOGBOOK, after=add_vehicle)
def ask_for_logbook(result: Vehicle) -> None:
    request_document(result, "logbook", day_at(LOGBOOK_DAYS))


@duty(ASK_EVIDENCE, after=lodge_appeal)
def ask_for_evidence(result: Appeal) -> None:
    if result.ground == "loading" or result.ground == "breakdown":
        request_document(result.notice.vehicle, "appeal_evidence", day_at(EVIDENCE_DAYS))


@request
def new_car(user: Resident) -> None:
    row = choose([m for m in MODELS if all(v.model != m[0] for v in user.vehicles)])
    model = row[0]
    fuel: Fuel = row[1]
    co2 = row[2]
    length = row[3]
    plate = draw_plate()
    say(
        f"Please add my {model} to my account. It's {plate}, {fuel}, {co2} g/km and {length} cm "
        "long. No permit yet.",
        f"I've just bought a second-hand {model}, registration {plate}. The fuel is {fuel}, the "
        f"CO2 is {co2} and the length is {length} cm. Could you just list it for now?",
        f"New vehicle for my account, without a permit: {plate}, {model}, {fuel}, {co2} g/km, "
        f"{length} cm.",
        f"Can you put {plate} on my record? The make and model is {model}. It's {fuel}, with "
        f"{co2} g/km of CO2, and measures {length} cm. I'll see about a permit later.",
        f"I'd like to register another vehicle with you, and nothing more: my {fuel} {model}, "
        f"plate {plate}, emissions {co2} g/km, length {length} cm.",
        f"The dealer gave me these details for my {model}: {plate}, {fuel}, {co2} g/km, {length} "
        "cm. Please add it to my vehicles, but don't issue anything.",
    )
    add_vehicle(user, plate, model, fuel, co2, length)


@request
def sold_car(user: Resident) -> None:
    vehicle = choose(spare_vehicles(user) if chance(40) else listed_vehicles(user))
    say(
        f"I've sold {vehicle}, so please take it off my account. Don't give up or move any permit.",
        f"Could you remove {vehicle} from my vehicles? Leave any permits as they are.",
        f"The garage has written off {vehicle}. Please remove it, but I want to hang on to any "
        "permit for my next car.",
        f"Remove {vehicle} from my record, and nothing else, please.",
        f"I've passed {vehicle} on to my niece. Can you delist it without touching any permits?",
        f"I don't have {vehicle} any more. Just take it off; I'll decide about any permit "
        "another day.",
    )
    remove_vehicle(vehicle)


@request
def apply_for_permit(user: Resident) -> None:
    vehicle = choose(spare_vehicles(user))
    assume(len(active_permits(user)) < user.zone.max_permits or chance(35))
    say(
        f"I'd like a new permit for {vehicle}, at whatever the standard price is. Leave any "
        "other permit alone.",
        f"Can you issue a resident's permit for {vehicle}? Put the usual charge on my card, and "
        "change nothing else.",
        f"I'm tired of hunting for free spaces. Please set up a fresh permit for {vehicle} at "
        "the normal rate, without moving or giving up any other.",
        f"New permit, please, for {vehicle}. The regular price is fine, and that's all I want "
        "doing.",
        f"Would you work out the cost of a year's permit for {vehicle} and issue it? It's an "
        "extra one, not a swap.",
        f"Please buy me a brand new permit for {vehicle} at the going price, keeping any that I "
        "already have.",
    )
    issue_permit(vehicle, permit_cost(vehicle))


@request
def another_year(user: Resident) -> None:
    permit = choose(renewable(user, RENEW_DAYS + 15))
    say(
        f"Please renew {permit} at the standard price.",
        f"I don't want to forget, so can you put another year on {permit} now? The usual charge "
        "is fine.",
        f"Renewal, please, for {permit}, at whatever it normally costs.",
        f"Could you work out the price for renewing {permit} and take it from my card?",
        f"I'm off on holiday soon and I'd like {permit} renewed first, at the regular rate.",
        f"Would you extend {permit} by a year on the usual terms? That's all for today.",
    )
    renew_permit(permit, permit_cost(permit.vehicle))


@request
def renew_at_figure(user: Resident) -> None:
    assume(not in_debt(user) and not user.blue_badge)
    permit = choose(renewable(user, RENEW_DAYS))
    price: Money = permit_cost(permit.vehicle)
    if chance(50):
        price = choose(
            [price - 10, price - 15, min(price, user.zone.permit_price), user.zone.permit_price / 2]
        )
    say(
        f"Please renew {permit} for exactly {price}. If you can't, leave it for now.",
        f"My neighbour pays {price}, so renew {permit} at that price and no other.",
        f"Could you put another year on {permit} for {price}? Don't charge me anything different.",
        f"I make the renewal of {permit} {price}. Put it through at precisely that, or hold off.",
        f"Renewal for {permit} at {price}, please. That figure or nothing today.",
        f"I've budgeted {price} to renew {permit}. Go ahead at just that amount, or else change "
        "nothing.",
    )
    renew_permit(permit, price)


@request
def switch_car(user: Resident) -> None:
    permit = choose(active_permits(user))
    vehicle = choose(spare_vehicles(user))
    say(
        f"Please transfer {permit} to {vehicle}. I don't want to buy a new one.",
        f"I'm driving {vehicle} more these days. Can you move {permit} over to it, as it is?",
        f"Could you switch {permit} so that it covers {vehicle} instead? If not, leave it where "
        "it is.",
        f"Change of vehicle, please: {permit} goes on to {vehicle}. A straight transfer and "
        "nothing else.",
        f"I'd like {vehicle} to take over {permit} for the rest of its term.",
        f"Would you put {permit} on {vehicle} from today, without cancelling it?",
    )
    transfer_permit(permit, vehicle)


@request
def give_up_car(user: Resident) -> None:
    vehicle = choose([v for v in listed_vehicles(user) if has_permit(v)])
    say(
        f"I've sold {vehicle}. Please surrender its permit and take it off my account.",
        f"I'm getting rid of {vehicle} today, so give up its permit and remove the vehicle.",
        f"Could you cancel the permit on {vehicle}, refund what's left, and then delist it?",
        f"Two steps for {vehicle}, please: hand back the permit, and remove it from my record.",
        f"The scrapyard has collected {vehicle}. End its permit now and take it off my list.",
        f"Please remove {vehicle} from my account once you've surrendered the permit that's on it.",
    )
    for permit in vehicle.permits:
        if permit.status == "active":
            surrender_permit(permit)
    remove_vehicle(vehicle)


@request
def top_up(user: Resident) -> None:
    vouchers = choose([10, 10, 15, 20, 20, 25, 30, 40])
    say(
        f"I'd like to buy a book of {vouchers} visitors' vouchers. That number or none, please.",
        f"We have a lot of family coming this summer. Can you sell me exactly {vouchers} day "
        "vouchers in one book?",
        f"One book of {vouchers} visitor vouchers, please, on my card. Don't substitute a "
        "smaller one.",
        f"Could you add a new book with {vouchers} vouchers to my account? If you can't, leave it.",
        f"I've got builders starting soon, so I need a single book of {vouchers} vouchers, and "
        "no other amount.",
        f"Please put through a purchase of precisely {vouchers} visitors' vouchers, all in the "
        "one book.",
    )
    buy_vouchers(user, vouchers)


@request
def top_up_with_fallback(user: Resident) -> None:
    big = choose([20, 25, 30, 40])
    small = choose([5, 10, 15])
    assume(bought_this_year(user) + small <= YEARLY_VOUCHERS)
    say(
        f"I'd like a book of {big} visitors' vouchers. If I can't have that many, make it a book "
        f"of {small}.",
        f"Please sell me one book of day vouchers: {big} if possible, and otherwise {small}.",
        f"Could I buy {big} visitor vouchers in one book? Failing that, I'll take {small}.",
        f"Vouchers, please: a book of {big}, or a book of {small} if that's not allowed.",
        f"Try putting through a book of {big} vouchers for my visitors, and if it won't go, get "
        f"me exactly {small} instead.",
        f"Ideally I want a {big}-voucher book. If you can't do that, a {small}-voucher book will "
        "tide me over.",
    )
    if not attempt(buy_vouchers, user, big):
        buy_vouchers(user, small)


@request
def money_back(user: Resident) -> None:
    book = choose([b for b in held_books(user) if days_since(b.bought_on) <= REFUND_DAYS + 10])
    say(
        f"Please refund {book}.",
        f"It turns out I won't need {book}. Can I have my money back for it?",
        f"Could you take back {book} and put the price on my card? Leave any bookings alone.",
        f"Refund request, please, for {book}.",
        f"Our building work has been called off, so I'd like to return {book} for a refund.",
        f"I overestimated how many visitors we'd have. Please cancel and refund {book}.",
    )
    refund_book(book)


@request
def visitor_coming(user: Resident) -> None:
    book = choose([b for b in held_books(user) if b.left >= 2])
    plate = draw_plate()
    first = day_at(choose([1, 2, 3, 5, 7, 8, 9, 12, 13, 14, 16, 19, 21]))
    days = choose([2, 2, 2, 3, 3, 4, STAY_DAYS, STAY_DAYS + 1, STAY_DAYS + 3])
    say(
        f"Please book {plate} in for {days} days from {first}, as one stay, using {book}. "
        "Exactly that or nothing.",
        f"My sister's visiting for {days} days, starting on {first}. Her car is {plate}. Put it "
        f"all on {book} in one booking, or leave it.",
        f"Could you cover {plate} for a single run of {days} days, the first being {first}, out "
        f"of {book} and no other?",
        f"One visitor booking: {plate}, first day {first}, {days} days, from {book}. Don't "
        "shorten or split it.",
        f"I have a decorator coming on {first} for {days} days in a row. Use only {book} to book "
        f"one stay for {plate}, all or nothing.",
        f"Using {book}, I'd like one unbroken stay of {days} days for {plate}, beginning "
        f"{first}. No changes to that, please.",
    )
    book_stay(book, plate, first, days)


@request
def visitor_not_coming(user: Resident) -> None:
    stay = choose([s for s in stays_of(user) if s.status == "booked" and s.first_day >= day_at(-1)])
    say(
        f"Please cancel {stay}.",
        f"My guest has had to pull out, so can you cancel {stay} and give me the vouchers back?",
        f"Could you scrap {stay}? The visit is off.",
        f"Cancellation, please, of {stay}.",
        f"My visitor decided on the train instead, so I don't need {stay}. Cancel it, please.",
        f"I made a mistake with {stay}. Would you cancel the whole thing?",
    )
    cancel_stay(stay)


@request(alone=True)
def going_away(user: Resident) -> None:
    assume(any(s.status == "booked" and s.first_day > today() for s in stays_of(user)))
    say(
        "I have to go abroad at short notice. Please cancel every visitor's stay of mine that "
        "can still be cancelled.",
        "We've all come down with something, so call off as many of my booked visitor stays as "
        "you can.",
        "Could you cancel all my visitors' parking that hasn't started yet?",
        "Clear my visitor bookings, please. Skip any that it's too late to cancel.",
        "The house is going to be empty all summer. Cancel each stay that begins after today, "
        "and leave the rest.",
        "I'd like my vouchers back for all my upcoming visitors, so cancel whichever stays "
        "you're able to.",
    )
    for stay in stays_of(user):
        if stay.status == "booked":
            attempt(cancel_stay, stay)


@request
def settle_ticket(user: Resident) -> None:
    notice = choose(unpaid_notices(user))
    say(
        f"Please pay {notice} from my card, whatever is due on it today.",
        f"I'm not going to argue about {notice}. Take the proper amount for it now.",
        f"Could you work out what I owe on {notice} and pay it? Just that one.",
        f"Payment, please, for {notice}, at today's rate.",
        f"I keep putting off {notice}. Settle it for me at whatever it stands at.",
        f"I'd like to clear {notice} today. Charge my card the amount that applies.",
    )
    pay_penalty(notice, due_on_notice(notice, today()))


@request
def offer_amount(user: Resident) -> None:
    notice = choose(unpaid_notices(user))
    amount: Money = due_on_notice(notice, today())
    if chance(70):
        amount = notice.contravention.penalty / 2
    say(
        f"I'll pay {notice} at exactly {amount}. If you can't take that, leave it for now.",
        f"I believe {notice} comes to {amount}. Please pay that and no other figure.",
        f"Could you settle {notice} for {amount}? Don't take anything different from my card.",
        f"Payment of {amount} for {notice}, please. That amount or nothing today.",
        f"I've put {amount} aside for {notice}. Clear it for precisely that, or hold off.",
        f"Please take {amount} in full settlement of {notice}, and otherwise change nothing.",
    )
    pay_penalty(notice, amount)


@request
def contest_ticket(user: Resident) -> None:
    notice = choose(
        [n for n in unpaid_notices(user) if days_since(n.issued_on) <= APPEAL_DAYS + 10]
    )
    claims_permit = len(notice.vehicle.permits) > 0 and (
        notice.contravention.permit_defence or chance(30)
    )
    reason = choose([r for r in REASONS if REASONS[r] != "valid_permit" or claims_permit])
    say(
        f"I want to appeal against {notice}, because {reason}.",
        f"Please lodge an appeal on {notice}. My only ground is that {reason}.",
        f"I don't think {notice} is fair, since {reason}. Could you put in an appeal on that "
        "basis?",
        f"Appeal for {notice}, please, on the ground that {reason}.",
        f"I'm challenging {notice}: {reason}. Please record an appeal for that reason and no "
        "other.",
        f"Would you start an appeal against {notice}? The point is that {reason}.",
    )
    lodge_appeal(notice, REASONS[reason])


@request
def contest_for_neighbour(user: Resident) -> None:
    notice = choose(
        [
            n
            for n in PenaltyNotice.where(status="unpaid")
            if days_since(n.issued_on) <= APPEAL_DAYS and len(n.appeals) == 0
        ]
    )
    assume(notice.vehicle.keeper != user)
    say(
        f"My friend doesn't use the internet, and asked me to appeal against {notice} because "
        "the signs were unclear.",
        f"Please lodge an appeal on {notice}, on the ground of unclear signs.",
        f"I borrowed a friend's car and came back to find {notice}. The signs were unclear, so "
        "can you appeal it for me?",
        f"My mother has her own account, but she'd like {notice} appealed over the unclear "
        "signs. Could you do that?",
        f"I'm helping a colleague with {notice}. Put in an appeal, please, as the signs were "
        "unclear.",
        f"On behalf of another resident, I want to challenge {notice} for unclear signs.",
    )
    lodge_appeal(notice, "unclear_signs")


@request
def give_in(user: Resident) -> None:
    appeal = choose([a for a in appeals_of(user) if a.status == "pending"])
    say(
        f"Please withdraw {appeal}, and pay whatever is due on that ticket today.",
        f"I can't face the paperwork. Drop {appeal} and settle the penalty from my card at the "
        "proper amount.",
        f"Could you cancel {appeal} and then take what I owe on the notice?",
        f"Two steps, please: withdraw {appeal}, then pay that ticket at today's rate.",
        f"I've looked at the photos and I was in the wrong, so withdraw {appeal} and pay the "
        "fine as it stands.",
        f"I'd rather just pay. Take back {appeal}, and charge my card the amount that applies to "
        "the ticket.",
    )
    withdraw_appeal(appeal)
    pay_penalty(appeal.notice, due_on_notice(appeal.notice, today()))


@request
def more_time(user: Resident) -> None:
    document = choose(
        [d for d in document_requests_of(user) if d.status == "awaited" and d.due_on >= today()]
    )
    day = document.due_on + timedelta(
        days=choose([5, 7, 7, EXTRA_DAYS - 1, EXTRA_DAYS, EXTRA_DAYS + 1, EXTRA_DAYS + 7])
    )
    say(
        f"Can I have until {day} for {document}? That date or leave it as it is.",
        f"I'm still waiting on the post. Please move the deadline for {document} to {day}, and "
        "no other day.",
        f"Could you extend the deadline on {document} to exactly {day}?",
        f"Extension, please, for {document}: new deadline {day}. If not, don't alter it.",
        f"I'll be away, so I need {day} as the due date for {document}. Nothing earlier is any "
        "use.",
        f"Please give me more time for {document}, up to {day} precisely, or else keep the "
        "present date.",
    )
    extend_deadline(document, day)


@request
def owed_question(user: Resident) -> Money:
    """The sum, in pounds, of what would be due today on each of the caller's unpaid penalty
    notices, leaving out those under appeal.
    """
    assume(len(unpaid_notices(user)) > 0)
    say(
        "If I paid all my unpaid parking tickets today, leaving out any under appeal, what "
        "would it come to?",
        "How much do I owe in penalties right now, with any discount or increase applied? Don't "
        "count anything that's being appealed.",
        "Don't take anything yet, but what's today's total for my outstanding tickets that "
        "aren't under appeal?",
        "Penalty balance, please, at today's rates, for all my vehicles and ignoring notices "
        "under appeal.",
        "I'm working out this month's budget. What would clearing my unpaid tickets cost today, "
        "apart from any with an appeal pending?",
        "Could you add up what's payable today on every penalty notice of mine that's unpaid "
        "and not currently under appeal?",
    )
    return sum([due_on_notice(n, today()) for n in unpaid_notices(user)], Decimal(0))


@request
def allowance_question(user: Resident) -> int:
    """How many more visitors' vouchers the caller may buy in this calendar year."""
    say(
        "How many more visitors' vouchers am I allowed to buy this calendar year?",
        "What's left of my allowance for buying visitor vouchers this year?",
        "Before I order any, what's the largest number of vouchers that you could sell me today?",
        "Remaining voucher purchase allowance for this year, please.",
        "I've lost track of what I've bought. How many further day vouchers can I buy before "
        "the year is out?",
        "Could you tell me how many vouchers short of the yearly buying limit I am?",
    )
    return YEARLY_VOUCHERS - bought_this_year(user)


@request
def use_oldest_book(user: Resident) -> None:
    assume(len(held_books(user)) >= 2)
    plate = draw_plate()
    first = day_at(choose([1, 2, 5, 7, 8, 12, 13, 14, 19, 21, 26]))
    days = choose([2, 3, 4, 5])
    assume(
        clear_of_events(user, first, days)
        and any(book_covers(b, first, days) for b in held_books(user))
    )
    say(
        f"Please book {plate} in for {days} days from {first}. Of my voucher books that can "
        "cover the whole stay, use the one that expires soonest.",
        f"I hate wasting vouchers. Book one stay of {days} days for {plate}, starting {first}, "
        "from the book with the earliest expiry that can pay for all of it.",
        f"Could you cover {plate} for {days} days, the first being {first}? Take it all from a "
        "single book, whichever usable one runs out of date first.",
        f"Visitor booking: {plate}, first day {first}, {days} days, in one go, from the "
        "soonest-expiring book that will do.",
        f"My cousin's car, {plate}, will be here for {days} days beginning {first}. Put the "
        "whole visit on one book, choosing the nearest to expiry among those that can take it.",
        f"I need a single {days}-day stay for {plate} from {first}. Pick the voucher book "
        "yourself: it has to cover every day, and otherwise the earlier it expires the better.",
    )
    book = best(
        user.books,
        when=lambda b: b.status == "held" and book_covers(b, first, days),
        least=lambda b: (b.expires_on - today()).days,
    )
    book_stay(book, plate, first, days)


@request
def costliest_ticket(user: Resident) -> None:
    assume(len(unpaid_notices(user)) >= 2)
    say(
        "Please pay just one of my unpaid tickets: the one on which the most is due today. "
        "Leave any under appeal.",
        "I'll start with the worst. Of my outstanding penalties that aren't being appealed, pay "
        "the one that costs most right now, and only that one.",
        "Could you settle whichever single unpaid ticket has the highest amount payable today? "
        "Don't touch any that are under appeal.",
        "One payment, please: my dearest unpaid penalty at today's rates, not counting those "
        "under appeal.",
        "Work out what each of my unpaid tickets stands at today, ignoring any with an appeal "
        "pending, and pay off a single one with the biggest amount.",
        "I want to clear one parking fine today, the largest as things stand after any discount "
        "or increase. Skip anything under appeal.",
    )
    notice = best(
        notices_of(user),
        when=lambda n: n.status == "unpaid",
        most=lambda n: due_on_notice(n, today()),
    )
    pay_penalty(notice, due_on_notice(notice, today()))


@request(alone=True, setup=plant_payments)
def audit_payments(user: Resident) -> None:
    assume(len([p for p in payments_of(user) if p.amount != right_payment(p)]) >= 2)
    say(
        "I read that the council overcharged some people for parking tickets. Check every "
        "penalty payment I've made, and correct any that were wrong.",
        "Please go through all my past ticket payments and put right each one that wasn't the "
        "proper amount for the day I paid.",
        "My bank statements don't look right. Could you recalculate what I should have paid on "
        "each penalty, however old, and fix the errors?",
        "Full check of my penalty payments, please, with every overcharge corrected.",
        "I don't think I always got the early payment rate when I should have. Review all the "
        "fines I've paid, and mend any wrong amount, whatever the cause.",
        "Find each parking fine on which you took more from me than was due at the time, and "
        "set the payment to what it should have been.",
    )
    for payment in faulty(payments_of(user), when=lambda p: p.amount != right_payment(p)):
        correct_payment(payment, right_payment(payment))


@request
def renew_and_settle(user: Resident) -> None:
    permit = choose(renewable(user, RENEW_DAYS))
    assume(len(unpaid_notices(user)) > 0)
    assume(in_debt(user) or chance(30))
    say(
        f"Renew {permit} at the standard price, and pay what's due on all my unpaid tickets that "
        "aren't under appeal, in whichever order works.",
        f"I'd like another year on {permit} at the usual rate, and every unpaid penalty settled "
        "at today's amount, apart from any being appealed. The order is up to you.",
        f"Two things, in any order: a normal renewal of {permit}, and payment of all my "
        "outstanding tickets. Leave alone any under appeal.",
        f"Could you renew {permit} at the regular price and clear my unpaid fines, except any "
        "with an appeal pending? Sequence it however you need to.",
        f"I'm getting my affairs straight. Please renew {permit} on the usual terms and pay off "
        "each unpaid ticket that's not under appeal. I don't mind which comes first.",
        f"Charge my card for a standard renewal of {permit} and for whatever is due on my unpaid "
        "penalties, other than those under appeal, whichever way round suits.",
    )
    in_any_order(lambda: renew_permit(permit, permit_cost(permit.vehicle)), lambda: pay_all(user))


@request
def replace_permit(user: Resident) -> None:
    assume(not in_debt(user))
    vehicle = choose([v for v in spare_vehicles(user) if fits_zone(v)])
    permit = choose(active_permits(user))
    say(
        f"Issue a new permit for {vehicle} at the standard price, and surrender {permit}, in "
        "whichever order works. I don't want a transfer.",
        f"I'd like a fresh year's permit for {vehicle} at the usual rate, and I'm giving up "
        f"{permit}. The order is up to you.",
        f"Could you sell me a brand new permit for {vehicle} at the normal price, and end "
        f"{permit} with whatever refund is due? Either can come first.",
        f"Two things, in any order: a new full-year permit for {vehicle} at the regular price, "
        f"and the surrender of {permit}.",
        f"Rather than moving anything across, please buy me a new permit for {vehicle} at the "
        f"going rate and hand back {permit}. Do them in whatever order you need.",
        f"Please start a new permit for {vehicle} today on the usual terms, and cancel {permit} "
        "for good, whichever way round suits.",
    )
    in_any_order(
        lambda: issue_permit(vehicle, permit_cost(vehicle)), lambda: surrender_permit(permit)
    )


@world
def populate(scale: int) -> None:
    for title, base, voucher, length, most in ZONE_TABLE:
        Zone(
            name=title,
            permit_price=Decimal(base),
            voucher_price=Decimal(voucher),
            max_length_cm=length,
            max_permits=most,
        )
    for title, offset, event in EVENT_TABLE:
        EventDay(zone=Zone.where(name=title)[0], day=day_at(offset), name=event)
    for code, text, penalty, loading, defence in CODE_TABLE:
        Contravention(
            code=code,
            description=text,
            penalty=Decimal(penalty),
            loading_exempt=loading,
            permit_defence=defence,
        )
    homes: dict[str, int] = {}
    for n in range(100 * scale):
        first, last = fake.first_name(), fake.last_name()
        zone = choose(Zone.all())
        street = choose(STREETS[zone.name])
        homes[street] = homes.get(street, 0) + choose([1, 3, 4, 7, 9])
        car_free = chance(11)
        resident = Resident(
            name=f"{first} {last}",
            email=f"{first}.{last}{n}@example.co.uk".lower(),
            address=f"{homes[street]} {street}",
            zone=zone,
            car_free_home=car_free,
            blue_badge=chance(30 if car_free else 9),
        )
        fleet = seed_vehicles(resident)
        seed_books(resident)
        seed_notices(fleet)
