"""The counter of a community pharmacy, where patients order repeats of their prescriptions, choose
substitutes, settle co-payments and book home deliveries.
"""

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
    tool,
    varies,
    world,
)

Zone = Literal["town", "north", "south"]
Allergen = Literal["lactose", "gelatin", "soya"]
Handling = Literal["standard", "refrigerated", "controlled"]
PrescriptionStatus = Literal["active", "stopped", "transferred"]
FillStatus = Literal["ready", "booked_for_delivery", "supplied", "cancelled"]
ChargeStatus = Literal["due", "paid", "void"]
Period = Literal["morning", "afternoon"]
Handover = Literal["in_person", "safe_place"]
FollowUpKind = Literal["renewal_request", "pharmacist_call", "refill_reminder"]
Bookable = Literal["pharmacist_call", "refill_reminder"]
VALID_DAYS = 365
CONTROLLED_VALID_DAYS = 180
EARLY_DAYS = varies(7, 5, 10)
CONTROLLED_EARLY_DAYS = 2
ARREARS_DAYS = varies(45, 30, 60)
FIRST_HOLD_DAYS = 7
HOLD_DAYS = varies(21, 18, 28)
CONTROLLED_HOLD_DAYS = 10
RENEWAL_DAYS = varies(30, 21, 45)
CUTOFF_DAYS = varies(2, 3)
SCHEME_ROWS: list[tuple[str, str, bool]] = [
    ("General", "25.00", False),
    ("Workplace Health", "14.00", False),
    ("Concession", "7.70", False),
    ("Seniors", "6.50", True),
    ("Veterans", "4.00", True),
]
MEDICINE_ROWS: list[tuple[str, str, Handling, str, str]] = [
    ("atorvastatin", "20 mg", "standard", "11.40", "Lipestat"),
    ("atorvastatin", "40 mg", "standard", "15.20", "Lipestat"),
    ("ramipril", "5 mg", "standard", "8.90", "Tensace"),
    ("ramipril", "10 mg", "standard", "12.60", "Tensace"),
    ("metformin", "500 mg", "standard", "7.20", "Glucoren"),
    ("sertraline", "50 mg", "standard", "13.50", "Serenta"),
    ("warfarin", "3 mg", "standard", "9.80", "Coumarex"),
    ("levothyroxine", "100 mcg", "standard", "18.30", "Thyronel"),
    ("omeprazole", "20 mg", "standard", "10.50", "Gastrel"),
    ("spironolactone", "25 mg", "standard", "14.70", "Aldaren"),
    ("insulin glargine", "100 units/mL", "refrigerated", "64.00", "Basalin"),
    ("latanoprost", "50 mcg/mL", "refrigerated", "21.50", "Ocuvan"),
    ("tramadol", "50 mg", "controlled", "12.20", "Tralgen"),
    ("pregabalin", "75 mg", "controlled", "23.40", "Neurica"),
]
INTERACTIONS = [
    ("warfarin", "sertraline"),
    ("warfarin", "levothyroxine"),
    ("sertraline", "tramadol"),
    ("ramipril", "spironolactone"),
    ("metformin", "insulin glargine"),
    ("omeprazole", "levothyroxine"),
    ("pregabalin", "tramadol"),
]
PRESCRIBER_ROWS: list[tuple[str, str, bool]] = [
    ("Dr Anjali Rao", "Mill Lane Surgery", True),
    ("Dr Peter Hollis", "Mill Lane Surgery", True),
    ("Dr Grace Mensah", "Northgate Medical Centre", True),
    ("Dr Simon Whitaker", "Northgate Medical Centre", True),
    ("Dr Leila Farouk", "Riverside Family Practice", True),
    ("Dr Martin Kowalski", "Riverside Family Practice", True),
    ("Dr Helen Strand", "County Hospital Outpatients", False),
    ("Dr Kenji Mori", "Station Road Specialist Clinic", False),
]
RUN_ROWS: list[tuple[int, Period]] = [
    (1, "afternoon"),
    (2, "morning"),
    (3, "morning"),
    (3, "afternoon"),
    (4, "morning"),
    (4, "afternoon"),
    (7, "morning"),
    (8, "afternoon"),
    (9, "morning"),
    (10, "afternoon"),
    (11, "morning"),
]
ZONES: list[Zone] = ["town", "north", "south"]
ALLERGENS: list[Allergen] = ["lactose", "gelatin", "soya"]
OTHER_PHARMACIES = [
    "Harbour Street Pharmacy",
    "Greenway Chemist",
    "Lakeside Pharmacy",
    "Castle Hill Chemist",
    "Oakfield Pharmacy",
]
IN_PERSON = "handed to me in person"
SAFE_PLACE = "left in my safe place"


class Scheme(Entity, id="SCH-###"):
    name: str = field(unique=True)
    copay_cap: Money = field(label="co-payment cap")
    free_delivery: bool

    def valid(self) -> bool:
        return self.copay_cap > 0


class Medicine(Entity, id="MED-####"):
    ingredient: str
    strength: str
    handling: Handling
    interacts_with: list[Medicine]
    products: list[Product] = back("medicine")


class Product(Entity, id="PRD-####"):
    medicine: Medicine
    brand: str
    price: Money
    brand_premium: Money
    contains: list[Allergen] = field(label="allergens")
    stock: int = field(description="Packs in stock.")

    def valid(self) -> bool:
        return self.price > 0 and self.brand_premium >= 0 and self.stock >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.brand} {self.medicine.ingredient} {self.medicine.strength}",
            f"the {self.brand} brand of {self.medicine.ingredient} {self.medicine.strength}",
        ]


class Prescriber(Entity, id="DOC-####"):
    name: str
    practice: str
    takes_renewal_requests: bool


class Patient(Entity, id="PAT-#####"):
    name: str
    card_number: str = field(unique=True, match="digits", label="pharmacy card number")
    date_of_birth: date
    scheme: Scheme
    zone: Zone = field(label="delivery zone")
    allergies: list[Allergen]
    prescriptions: list[Prescription] = back("patient")

    def introductions(self) -> list[str | Mention]:
        return [
            f"I'm {self.name}, and my pharmacy card number is {self.card_number}.",
            f"This is {self.name}, card number {self.card_number}.",
            f"The number on my pharmacy card is {self.card_number}.",
        ]


class Prescription(Entity, id="RX-######", owner="patient"):
    patient: Patient
    prescriber: Prescriber
    product: Product = field(label="prescribed product")
    written_on: date = field(label="date of writing")
    repeats_left: int = field(description="How many more packs can be dispensed.")
    days_supply: int = field(label="days of supply", description="How many days one pack lasts.")
    substitution_allowed: bool
    status: PrescriptionStatus = field(default="active", final=["stopped", "transferred"])
    transferred_to: str | None = None
    fills: list[Fill] = back("prescription")
    follow_ups: list[FollowUp] = back("prescription")

    def valid(self) -> bool:
        return (
            self.repeats_left >= 0
            and self.days_supply > 0
            and (self.status == "transferred") == (self.transferred_to is not None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                f"my current {self.product.medicine.ingredient} prescription",
                when=self.status == "active",
            ),
            f"my prescription for {self.product.medicine.ingredient} "
            f"{self.product.medicine.strength}",
            f"my prescription written on {self.written_on}",
            f"my prescription from {self.prescriber.name}",
        ]


class Fill(Entity, id="FIL-######", owner="prescription.patient"):
    prescription: Prescription
    product: Product = field(label="dispensed product")
    filled_on: date = field(label="fill date")
    hold_until: date = field(
        label="last day of hold",
        description="The last day on which the pharmacy keeps the pack for the patient.",
    )
    status: FillStatus = field(default="ready", final=["supplied", "cancelled"])
    charges: list[Charge] = back("fill")
    deliveries: list[Delivery] = back("fill")

    def valid(self) -> bool:
        booked = len([d for d in self.deliveries if d.status == "booked"])
        return self.hold_until >= self.filled_on and booked == (
            1 if self.status == "booked_for_delivery" else 0
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"the pack numbered {self.id}",
            Mention(
                f"my {self.product.medicine.ingredient} waiting at the counter",
                when=self.status == "ready",
            ),
            f"my pack of {self.product.medicine.ingredient} filled on {self.filled_on}",
            Mention(f"my latest pack of {self.product.medicine.ingredient}", most=self.filled_on),
        ]


class Charge(Entity, id="CHG-######", owner="fill.prescription.patient"):
    fill: Fill
    posted_on: date = field(label="posting date")
    amount: Money
    status: ChargeStatus = field(default="due", final=["void"])

    def valid(self) -> bool:
        return self.amount >= 0 and (self.status == "void") == (self.amount == 0)

    def mentions(self) -> list[str | Mention]:
        return [
            f"the charge for {self.fill}",
            f"my {self.amount} charge from {self.posted_on}",
            Mention("my oldest unpaid charge", when=self.status == "due", least=self.posted_on),
        ]


class DeliveryRun(Entity, id="RUN-####"):
    day: date
    period: Period
    zone: Zone
    refrigerated: bool
    places_left: int
    fee: Money

    def valid(self) -> bool:
        return self.places_left >= 0 and self.fee >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"the {self.zone} zone {self.period} run on {self.day}",
            f"the {self.period} van for the {self.zone} zone on {self.day}",
        ]


class Delivery(Entity, id="DEL-######", owner="fill.prescription.patient"):
    fill: Fill
    run: DeliveryRun
    handover: Handover
    fee: Money = field(description="Paid to the driver, and not among the co-payment charges.")
    status: Literal["booked", "delivered", "cancelled"] = field(
        default="booked", final=["delivered", "cancelled"]
    )

    def valid(self) -> bool:
        return self.fee >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                f"my booked delivery of {self.fill.product.medicine.ingredient}",
                when=self.status == "booked",
            ),
            Mention(f"my delivery booked for {self.run.day}", when=self.status == "booked"),
            Mention("my next booked delivery", when=self.status == "booked", least=self.run.day),
        ]


class FollowUp(Entity, id="FUP-######", owner="prescription.patient"):
    prescription: Prescription
    kind: FollowUpKind
    due_on: date = field(label="date")
    status: Literal["open", "done", "cancelled"] = field(
        default="open", final=["done", "cancelled"]
    )
    note: Note | None = None

    def mentions(self) -> list[str | Mention]:
        return [
            Mention(
                f"the upcoming refill reminder for {self.prescription}",
                when=self.status == "open" and self.kind == "refill_reminder",
            ),
            Mention(
                f"my upcoming refill reminder set for {self.due_on}",
                when=self.status == "open" and self.kind == "refill_reminder",
            ),
            Mention(
                f"the upcoming pharmacist call about {self.prescription}",
                when=self.status == "open" and self.kind == "pharmacist_call",
            ),
            Mention(
                f"the pending renewal request for {self.prescription}",
                when=self.status == "open" and self.kind == "renewal_request",
            ),
        ]


SERVICE = Service(name="pharmacy", now=datetime(2026, 10, 5, 9, 30), user=Patient, currency="$")

IDENTITY = Rule(
    "Before changing or disclosing anything on a patient's record, have the caller give their "
    "date of birth, which must match the record.",
    verifies="date_of_birth",
)
OWN_RECORDS = Rule("Change nothing that belongs to a patient other than the caller.")
REPEATS = Rule("A prescription can be filled only if it has at least 1 repeat left.", enforced=True)
EXPIRY = Rule(
    f"A prescription may not be filled after its last valid day, which is {VALID_DAYS} days "
    f"after it was written, or {CONTROLLED_VALID_DAYS} days after for a controlled medicine."
)
TOO_SOON = Rule(
    "A pack runs out on its fill date plus the prescription's days of supply. A prescription "
    f"may be filled again no earlier than {EARLY_DAYS} days before its latest uncancelled fill "
    f"runs out, or {CONTROLLED_EARLY_DAYS} days before for a controlled medicine."
)
SUBSTITUTE = Rule(
    "A product other than the prescribed one may be dispensed only if the prescription allows "
    "substitution and the product is of the same medicine (the same ingredient and strength)."
)
ALLERGY = Rule(
    "Never dispense a product that contains any of the patient's recorded allergens, even if it "
    "is the prescribed one."
)
IN_STOCK = Rule(
    "A product can be dispensed only if at least 1 pack of it is in stock.", enforced=True
)
ARREARS = Rule(
    f"While a patient has a charge that is still due and was posted more than {ARREARS_DAYS} "
    "days ago, only their prescriptions for refrigerated medicines may be filled."
)
HOLD_LIMIT = Rule(
    f"A pack's hold may be extended to at most {HOLD_DAYS} days after its fill date, or "
    f"{CONTROLLED_HOLD_DAYS} days after for a controlled medicine."
)
TRANSFER = Rule(
    "A prescription may be transferred to another pharmacy only if its medicine is not "
    "controlled and none of its fills is ready or booked for delivery."
)
RENEWAL = Rule(
    "A renewal may be requested only if the prescription has at most 1 repeat left, or its last "
    f"valid day ({VALID_DAYS} days after it was written, or {CONTROLLED_VALID_DAYS} days after "
    f"for a controlled medicine) has passed or is at most {RENEWAL_DAYS} days after today."
)
RENEWAL_ROUTE = Rule(
    "A renewal can be requested only if the prescription's prescriber takes renewal requests.",
    enforced=True,
)
COPAY = Rule(
    "A charge may be corrected only to its right amount. That is 0 if its fill is cancelled, or "
    "has another charge that is not void and has an earlier posting date. Otherwise it is the "
    "fill's co-payment: the lower of the dispensed product's price and the co-payment cap of "
    "the patient's scheme, plus that product's brand premium if the prescription allows "
    "substitution."
)
RUN_OPEN = Rule(
    "A delivery can be booked on or moved to a run only if that run is in the patient's zone "
    "and has at least 1 place left.",
    enforced=True,
)
COLD_CHAIN = Rule("A refrigerated medicine may be booked on or moved to a refrigerated run only.")
HANDOVER = Rule(
    "A delivery of a refrigerated or controlled medicine must be handed over in person, and may "
    "not be left in a safe place."
)
PAID_FIRST = Rule(
    "A pack can be booked for delivery only if none of its own charges is still due.", enforced=True
)
WITHIN_HOLD = Rule(
    "A delivery may be booked on or moved to a run only if the run's day is on or before the "
    "last day of the pack's hold."
)
CUTOFF = Rule(
    "A delivery may be moved or cancelled only if the day of its present run is at least "
    f"{CUTOFF_DAYS} days after today."
)
DELIVERY_FEE = Rule(
    "Before booking a delivery, tell the caller any delivery fee and wait for them to agree. It "
    "is the run's fee, or nothing if their scheme has free delivery.",
    figure="the delivery fee",
)
INTERACTION_CALL = Rule(
    "After filling a prescription whose medicine interacts with the medicine of at least 1 of "
    "the patient's other prescriptions with the status active, book 1 new pharmacist call on "
    "the filled prescription, for tomorrow."
)
ALLERGY_CALL = Rule(
    "After recording an allergy, book 1 new pharmacist call, for today, on each of the "
    "patient's prescriptions with the status active whose prescribed product contains that "
    "allergen."
)
REMINDER_CHECK = Rule(
    "An open refill reminder is obsolete if its prescription is stopped or transferred, has 0 "
    f"repeats left, or has its last valid day ({VALID_DAYS} days after it was written, or "
    f"{CONTROLLED_VALID_DAYS} days after for a controlled medicine) before the reminder's date. "
    "A tidy-up of reminders cancels the obsolete ones, and no other follow-ups."
)


def today() -> date:
    return now().date()


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def fills_of(patient: Patient) -> list[Fill]:
    return [f for p in patient.prescriptions for f in p.fills]


def charges_of(patient: Patient) -> list[Charge]:
    return [c for f in fills_of(patient) for c in f.charges]


def deliveries_of(patient: Patient) -> list[Delivery]:
    return [d for f in fills_of(patient) for d in f.deliveries]


def follow_ups_of(patient: Patient) -> list[FollowUp]:
    return [f for p in patient.prescriptions for f in p.follow_ups]


def is_controlled(prescription: Prescription) -> bool:
    return prescription.product.medicine.handling == "controlled"


def last_valid_day(prescription: Prescription) -> date:
    return prescription.written_on + timedelta(
        days=CONTROLLED_VALID_DAYS if is_controlled(prescription) else VALID_DAYS
    )


def runs_out(prescription: Prescription) -> date:
    ends = [
        f.filled_on + timedelta(days=prescription.days_supply)
        for f in prescription.fills
        if f.status != "cancelled"
    ]
    return max(ends) if len(ends) > 0 else today()


def earliest_refill(prescription: Prescription) -> date:
    return runs_out(prescription) - timedelta(
        days=CONTROLLED_EARLY_DAYS if is_controlled(prescription) else EARLY_DAYS
    )


def may_supply(prescription: Prescription, product: Product) -> bool:
    return product == prescription.product or (
        prescription.substitution_allowed and product.medicine == prescription.product.medicine
    )


def is_safe(patient: Patient, product: Product) -> bool:
    return all(a not in product.contains for a in patient.allergies)


def in_arrears(patient: Patient) -> bool:
    return any(
        c.status == "due" and (today() - c.posted_on).days > ARREARS_DAYS
        for c in charges_of(patient)
    )


def copay(prescription: Prescription, product: Product) -> Decimal:
    premium = product.brand_premium if prescription.substitution_allowed else Decimal(0)
    return Decimal(min(product.price, prescription.patient.scheme.copay_cap) + premium)


def right_amount(charge: Charge) -> Decimal:
    fill = charge.fill
    if fill.status == "cancelled" or any(
        c.status != "void" and c.posted_on < charge.posted_on for c in fill.charges
    ):
        return Decimal(0)
    return copay(fill.prescription, fill.product)


def hold_limit(fill: Fill) -> date:
    return fill.filled_on + timedelta(
        days=CONTROLLED_HOLD_DAYS if fill.product.medicine.handling == "controlled" else HOLD_DAYS
    )


def run_is_open(patient: Patient, run: DeliveryRun) -> bool:
    return run.zone == patient.zone and run.places_left >= 1


def keeps_cold(fill: Fill, run: DeliveryRun) -> bool:
    return fill.product.medicine.handling != "refrigerated" or run.refrigerated


def delivery_fee(patient: Patient, run: DeliveryRun) -> Decimal:
    return Decimal(0) if patient.scheme.free_delivery else Decimal(run.fee)


def seed_catalogue() -> None:
    for scheme_name, cap, free in SCHEME_ROWS:
        Scheme(name=scheme_name, copay_cap=Decimal(cap), free_delivery=free)
    for doctor, practice, takes in PRESCRIBER_ROWS:
        Prescriber(name=doctor, practice=practice, takes_renewal_requests=takes)
    for n, row in enumerate(MEDICINE_ROWS):
        ingredient, strength, handling, cost, original = row
        medicine = Medicine(
            ingredient=ingredient, strength=strength, handling=handling, interacts_with=[]
        )
        base = Decimal(cost)
        first: list[Allergen] = [] if handling == "refrigerated" else [ALLERGENS[n % 3]]
        second: list[Allergen] = [] if handling == "refrigerated" else [ALLERGENS[(n // 2) % 3]]
        Product(
            medicine=medicine,
            brand=original,
            price=base + Decimal("5.50"),
            brand_premium=Decimal(choose(["2.40", "3.10", "4.50"])),
            contains=first,
            stock=0 if n == 5 else choose([4, 9, 15, 22]),
        )
        Product(
            medicine=medicine,
            brand="Norvale",
            price=base + Decimal(choose(["0.60", "1.80", "2.50"])),
            brand_premium=Decimal(0),
            contains=[] if n % 2 == 0 or handling != "standard" else second,
            stock=0 if n in [3, 8] else choose([1, 6, 12, 30]),
        )
        if handling == "standard":
            Product(
                medicine=medicine,
                brand="Calder",
                price=base,
                brand_premium=Decimal(choose(["0.90", "1.20"])),
                contains=second if n % 2 == 0 else [],
                stock=0 if n == 0 else choose([2, 8, 18]),
            )
    for medicine in Medicine.all():
        medicine.interacts_with = [
            m
            for m in Medicine.all()
            if (medicine.ingredient, m.ingredient) in INTERACTIONS
            or (m.ingredient, medicine.ingredient) in INTERACTIONS
        ]
    for z, zone in enumerate(ZONES):
        for k, slot in enumerate(RUN_ROWS):
            cold = (k + z) % 2 == 0
            DeliveryRun(
                day=day_at(slot[0]),
                period=slot[1],
                zone=zone,
                refrigerated=cold,
                places_left=0 if k in [1 + z, 7 + z] else choose([1, 3, 5, 8]),
                fee=Decimal("4.00" if zone == "town" else "6.00")
                + Decimal("1.50" if cold else "0.00"),
            )


def seed_fill(prescription: Prescription, age: int, status: FillStatus, paid: bool) -> Fill:
    patient = prescription.patient
    product = prescription.product
    if prescription.substitution_allowed and (not is_safe(patient, product) or chance(25)):
        product = choose([p for p in product.medicine.products if is_safe(patient, p)])
    filled_on = day_at(-age)
    fill = Fill(
        prescription=prescription,
        product=product,
        filled_on=filled_on,
        hold_until=filled_on + timedelta(days=FIRST_HOLD_DAYS),
        status=status,
    )
    Charge(
        fill=fill,
        posted_on=filled_on,
        amount=copay(prescription, product),
        status="paid" if paid else "due",
    )
    return fill


def overcharge(charge: Charge) -> None:
    product = charge.fill.product
    right = copay(charge.fill.prescription, product)
    slips = [
        product.price,
        product.price + product.brand_premium,
        right + product.brand_premium,
        right + Decimal("2.00"),
    ]
    charge.amount = choose([a for a in slips if a > right])


def seed_pending(
    patient: Patient, medicine: Medicine, prescriber: Prescriber, by_van: bool
) -> Prescription:
    age = choose([0, 1, 1, 2, 3, 4])
    prescription = Prescription(
        patient=patient,
        prescriber=prescriber,
        product=choose([p for p in medicine.products if is_safe(patient, p)]),
        written_on=day_at(-age - choose([0, 1, 3])),
        repeats_left=choose([1, 2, 3, 5]),
        days_supply=choose([28, 30]),
        substitution_allowed=chance(75),
    )
    fill = seed_fill(prescription, age, "ready", by_van or chance(60))
    if chance(45):
        fill.hold_until = min(hold_limit(fill), day_at(choose([8, 9, 11])))
    runs = [
        r
        for r in DeliveryRun.where(zone=patient.zone)
        if r.day <= fill.hold_until and keeps_cold(fill, r)
    ]
    if by_van and len(runs) > 0:
        run = choose(runs)
        fill.status = "booked_for_delivery"
        Delivery(
            fill=fill,
            run=run,
            handover="safe_place"
            if medicine.handling == "standard" and chance(40)
            else "in_person",
            fee=delivery_fee(patient, run),
        )
    return prescription


def seed_predecessor(current: Prescription) -> None:
    patient = current.patient
    medicine = current.product.medicine
    other = [m for m in Medicine.where(ingredient=medicine.ingredient) if m != medicine] + [
        medicine
    ]
    unpaid = chance(45)
    age = ARREARS_DAYS + choose([-1, 0, 1, 1, 9]) if unpaid else choose([33, 38, 52])
    earlier = Prescription(
        patient=patient,
        prescriber=current.prescriber,
        product=choose([p for p in other[0].products if is_safe(patient, p)]),
        written_on=day_at(-age - choose([0, 2, 5])),
        repeats_left=choose([0, 2]),
        days_supply=current.days_supply,
        substitution_allowed=current.substitution_allowed,
        status="stopped",
    )
    seed_fill(earlier, age, "supplied", not unpaid)


def seed_running(patient: Patient, medicine: Medicine, prescriber: Prescriber) -> None:
    controlled = medicine.handling == "controlled"
    supply = choose([28, 30]) if controlled else choose([28, 30, 30, 56])
    age = (
        supply
        - (CONTROLLED_EARLY_DAYS if controlled else EARLY_DAYS)
        + choose([-12, -4, -1, 0, 0, 1, 1, 2, 2, 3, 4, 5])
    )
    life = CONTROLLED_VALID_DAYS if controlled else VALID_DAYS
    written = (
        life + choose([-RENEWAL_DAYS - 1, -RENEWAL_DAYS, -10, 0, 1, 6])
        if chance(25)
        else age + choose([0, 1, 4, 9])
    )
    prescription = Prescription(
        patient=patient,
        prescriber=prescriber,
        product=choose(medicine.products),
        written_on=day_at(-written),
        repeats_left=choose([0, 1, 1, 2, 2, 3, 4, 5]),
        days_supply=supply,
        substitution_allowed=chance(
            45 if medicine.ingredient in ["warfarin", "levothyroxine"] else 80
        ),
    )
    seed_fill(prescription, age, "supplied", age > ARREARS_DAYS or chance(70))
    if prescription.repeats_left == 0 and prescriber.takes_renewal_requests and chance(30):
        FollowUp(
            prescription=prescription, kind="renewal_request", due_on=day_at(choose([1, 2, 3]))
        )
    elif chance(25):
        FollowUp(
            prescription=prescription,
            kind="refill_reminder",
            due_on=max(day_at(1), runs_out(prescription) - timedelta(days=2)),
        )


def active(patient: Patient) -> list[Prescription]:
    return [p for p in patient.prescriptions if p.status == "active"]


def in_use(patient: Patient) -> list[Prescription]:
    return [
        p for p in active(patient) if all(f.status in ["supplied", "cancelled"] for f in p.fills)
    ]


def waiting(patient: Patient) -> list[Fill]:
    return [f for f in fills_of(patient) if f.status == "ready"]


def booked_deliveries(patient: Patient) -> list[Delivery]:
    return [d for d in deliveries_of(patient) if d.status == "booked"]


def has_open(prescription: Prescription, kind: FollowUpKind) -> bool:
    return any(f.kind == kind and f.status == "open" for f in prescription.follow_ups)


def is_paid(fill: Fill) -> bool:
    return all(c.status != "due" for c in fill.charges)


def is_fillable(prescription: Prescription) -> bool:
    return (
        prescription.repeats_left >= 1
        and earliest_refill(prescription) <= today() <= last_valid_day(prescription)
        and (
            prescription.product.medicine.handling == "refrigerated"
            or not in_arrears(prescription.patient)
        )
    )


def can_have(prescription: Prescription, product: Product) -> bool:
    return (
        may_supply(prescription, product)
        and is_safe(prescription.patient, product)
        and product.stock >= 1
    )


def can_carry(fill: Fill, run: DeliveryRun) -> bool:
    return (
        run_is_open(fill.prescription.patient, run)
        and keeps_cold(fill, run)
        and today() < run.day <= fill.hold_until
    )


def is_wrong(charge: Charge) -> bool:
    return charge.status != "void" and charge.amount != right_amount(charge)


def is_obsolete(follow_up: FollowUp) -> bool:
    prescription = follow_up.prescription
    return (
        follow_up.status == "open"
        and follow_up.kind == "refill_reminder"
        and (
            prescription.status != "active"
            or prescription.repeats_left == 0
            or last_valid_day(prescription) < follow_up.due_on
        )
    )


def pay_for(fill: Fill) -> None:
    for charge in fill.charges:
        if charge.status == "due":
            pay_charge(charge)


def plant_charges(user: Patient, size: int) -> None:
    templates = active(user)
    count = max(size, 4)
    made = 0
    step = 0
    turn = 0
    while made < count:
        template = templates[turn % len(templates)]
        turn = turn + 1
        medicine = template.product.medicine
        oldest = min(
            [
                p.written_on
                for p in user.prescriptions
                if p.product.medicine.ingredient == medicine.ingredient
            ]
        )
        packs = min(6, count - made)
        start = (today() - oldest).days + 28 * packs
        prescription = Prescription(
            patient=user,
            prescriber=template.prescriber,
            product=choose([p for p in medicine.products if is_safe(user, p)]),
            written_on=day_at(-start),
            repeats_left=0,
            days_supply=28,
            substitution_allowed=chance(65),
            status="stopped",
        )
        for k in range(packs):
            if made >= count:
                break
            fill = seed_fill(prescription, start - 28 * k, "supplied", True)
            charge = fill.charges[0]
            right = copay(prescription, fill.product)
            later = fill.filled_on + timedelta(days=choose([1, 2, 4]))
            fault = ""
            if step == 0:
                fault = "over"
            elif step == 1:
                fault = choose(["twice", "cancelled"])
            elif chance(7):
                fault = choose(["over", "under", "twice", "cancelled"])
            step = step + 1
            made = made + 1
            if fault == "over":
                overcharge(charge)
            elif fault == "under":
                charge.amount = right - Decimal(choose(["0.90", "1.20", "2.40"]))
            elif fault == "cancelled":
                fill.status = "cancelled"
            elif fault == "twice":
                Charge(fill=fill, posted_on=later, amount=right, status="paid")
                made = made + 1
            elif made < count and chance(12):
                charge.amount = Decimal(0)
                charge.status = "void"
                Charge(fill=fill, posted_on=later, amount=right, status="paid")
                made = made + 1


def plant_reminders(user: Patient, size: int) -> None:
    current = active(user)
    taken = [p.product.medicine.ingredient for p in user.prescriptions]
    medicine = choose(
        [m for m in Medicine.all() if m.handling == "standard" and m.ingredient not in taken]
    )
    ended = Prescription(
        patient=user,
        prescriber=current[0].prescriber,
        product=choose([p for p in medicine.products if is_safe(user, p)]),
        written_on=day_at(-choose([40, 75, 110])),
        repeats_left=3,
        days_supply=30,
        substitution_allowed=True,
        status="stopped",
    )
    if chance(50):
        ended.status = "transferred"
        ended.transferred_to = choose(OTHER_PHARMACIES)
    live = [p for p in current if p.repeats_left > 0]
    for n in range(max(size, 4)):
        day = day_at(2 + (n * 7) % 299)
        sound = [p for p in live if last_valid_day(p) >= day]
        if n == 0 or (n > 3 and chance(4)):
            FollowUp(
                prescription=choose([ended] + [p for p in current if p.repeats_left == 0]),
                kind="refill_reminder",
                due_on=day,
            )
        elif n == 1 or (n > 3 and chance(3)):
            prescription = choose(live)
            late = last_valid_day(prescription) + timedelta(days=choose([1, 3, 8, 15]))
            FollowUp(prescription=prescription, kind="refill_reminder", due_on=max(late, day))
        elif n == 2:
            lasting = choose([p for p in live if last_valid_day(p) > today()])
            FollowUp(prescription=lasting, kind="refill_reminder", due_on=last_valid_day(lasting))
        elif n == 3:
            FollowUp(prescription=ended, kind="pharmacist_call", due_on=day_at(2))
        elif len(sound) == 0 or chance(25):
            FollowUp(
                prescription=choose(current + [ended]),
                kind="refill_reminder",
                due_on=day,
                status="cancelled",
            )
        else:
            FollowUp(prescription=choose(sound), kind="refill_reminder", due_on=day)


@tool
def find_patient(card_number: str) -> Patient:
    """Look up a patient by the number on their pharmacy card."""
    digits = "".join([c for c in card_number if c.isdigit()])
    found = Patient.where(card_number=digits)
    require(len(found) == 1, "No patient has that card number.")
    return found[0]


@tool
def list_schemes() -> list[Scheme]:
    """List the benefit schemes, with their co-payment caps and whether delivery is free."""
    return Scheme.all()


@tool
def list_medicines() -> list[Medicine]:
    """List the medicines (an ingredient at one strength), with their handling and interactions."""
    return Medicine.all()


@tool
def list_products(medicine: Medicine | None = None) -> list[Product]:
    """List the brands that the pharmacy carries, with price, premium, allergens and stock.

    Args:
        medicine: Only the brands of this medicine. Leave it out for all.
    """
    if medicine is None:
        return Product.all()
    return medicine.products


@tool
def get_product(product: Product) -> Product:
    """Get a product by its id."""
    return product


@tool
def list_prescribers() -> list[Prescriber]:
    """List the prescribers, and whether each takes renewal requests from the pharmacy."""
    return Prescriber.all()


@tool
def list_prescriptions(patient: Patient) -> list[Prescription]:
    """List a patient's prescriptions. One that has expired or has no repeats left may still have
    the status active.
    """
    return patient.prescriptions


@tool
def get_prescription(prescription: Prescription) -> Prescription:
    """Get a prescription by its id."""
    return prescription


@tool
def list_fills(patient: Patient) -> list[Fill]:
    """List a patient's fills. Each is one pack dispensed on a prescription; a ready one is waiting
    at the counter.
    """
    return fills_of(patient)


@tool
def get_fill(fill: Fill) -> Fill:
    """Get a fill by its id."""
    return fill


@tool
def list_charges(patient: Patient) -> list[Charge]:
    """List a patient's co-payment charges: due, paid and void."""
    return charges_of(patient)


@tool
def list_delivery_runs(zone: Zone | None = None) -> list[DeliveryRun]:
    """List the delivery van's runs. Only those after today can be booked.

    Args:
        zone: Only the runs in this zone. Leave it out for all.
    """
    return [r for r in DeliveryRun.all() if zone is None or r.zone == zone]


@tool
def list_deliveries(patient: Patient) -> list[Delivery]:
    """List a patient's deliveries. Each carries one pack."""
    return deliveries_of(patient)


@tool
def list_follow_ups(patient: Patient) -> list[FollowUp]:
    """List a patient's renewal requests, pharmacist calls and refill reminders."""
    return follow_ups_of(patient)


@tool
def order_fill(prescription: Prescription, product: Product) -> Fill:
    """Dispense one pack on an active prescription. This uses one repeat, posts the co-payment as a
    charge that is due, and holds the pack at the counter until the day that the result shows.

    Args:
        prescription: The prescription.
        product: The product to dispense: the prescribed one, or a substitute.
    """
    require(prescription.status == "active", "That prescription has been stopped or transferred.")
    patient = prescription.patient
    OWN_RECORDS.check(patient == caller())
    REPEATS.check(prescription.repeats_left >= 1)
    EXPIRY.check(today() <= last_valid_day(prescription))
    TOO_SOON.check(today() >= earliest_refill(prescription))
    SUBSTITUTE.check(may_supply(prescription, product))
    ALLERGY.check(is_safe(patient, product))
    IN_STOCK.check(product.stock >= 1)
    ARREARS.check(
        prescription.product.medicine.handling == "refrigerated" or not in_arrears(patient)
    )
    prescription.repeats_left = max(prescription.repeats_left - 1, 0)
    product.stock = max(product.stock - 1, 0)
    fill = Fill(
        prescription=prescription,
        product=product,
        filled_on=today(),
        hold_until=day_at(FIRST_HOLD_DAYS),
    )
    Charge(fill=fill, posted_on=today(), amount=copay(prescription, product))
    return fill


@tool
def cancel_fill(fill: Fill) -> Fill:
    """Cancel a pack that is ready at the counter. It goes back into stock, the repeat is restored,
    and its charges are voided, with anything paid refunded. If it is booked for delivery, that
    delivery must be cancelled first.
    """
    require(fill.status == "ready", "Only a pack that is ready at the counter can be cancelled.")
    OWN_RECORDS.check(fill.prescription.patient == caller())
    fill.status = "cancelled"
    fill.product.stock = fill.product.stock + 1
    fill.prescription.repeats_left = fill.prescription.repeats_left + 1
    for charge in fill.charges:
        charge.amount = Decimal(0)
        charge.status = "void"
    return fill


@tool
def extend_hold(fill: Fill, until: date) -> Fill:
    """Keep a pack that is ready or booked for delivery for longer.

    Args:
        fill: The pack.
        until: The new last day of its hold.
    """
    require(
        fill.status in ["ready", "booked_for_delivery"], "The pharmacy is not holding that pack."
    )
    require(until > fill.hold_until, "The pack is already held until that day or later.")
    require((until - today()).days <= 730, "That date is too far ahead.")
    OWN_RECORDS.check(fill.prescription.patient == caller())
    HOLD_LIMIT.check(until <= hold_limit(fill))
    fill.hold_until = until
    return fill


@tool
def transfer_prescription(prescription: Prescription, pharmacy: str) -> Prescription:
    """Transfer an active prescription to another pharmacy for good. Its follow-ups are left as they
    are.

    Args:
        prescription: The prescription.
        pharmacy: The other pharmacy's name, as the caller gives it.
    """
    require(prescription.status == "active", "That prescription has been stopped or transferred.")
    require(len(pharmacy.strip()) > 0, "Give the other pharmacy's name.")
    OWN_RECORDS.check(prescription.patient == caller())
    TRANSFER.check(
        not is_controlled(prescription)
        and all(f.status in ["supplied", "cancelled"] for f in prescription.fills)
    )
    prescription.status = "transferred"
    prescription.transferred_to = pharmacy.strip()
    return prescription


@tool
def request_renewal(prescription: Prescription, note: Note | None = None) -> FollowUp:
    """Ask the prescriber to renew an active prescription. This opens a renewal request, with an
    answer due in 4 days.
    """
    require(prescription.status == "active", "That prescription has been stopped or transferred.")
    require(
        all(f.kind != "renewal_request" or f.status != "open" for f in prescription.follow_ups),
        "That prescription already has an open renewal request.",
    )
    OWN_RECORDS.check(prescription.patient == caller())
    RENEWAL.check(
        prescription.repeats_left <= 1
        or (last_valid_day(prescription) - today()).days <= RENEWAL_DAYS
    )
    RENEWAL_ROUTE.check(prescription.prescriber.takes_renewal_requests)
    return FollowUp(prescription=prescription, kind="renewal_request", due_on=day_at(4), note=note)


@tool
def record_allergy(patient: Patient, allergen: Allergen) -> Patient:
    """Add an allergen to a patient's record."""
    require(allergen not in patient.allergies, "That allergy is already recorded.")
    OWN_RECORDS.check(patient == caller())
    patient.allergies = patient.allergies + [allergen]
    return patient


@tool
def pay_charge(charge: Charge) -> Charge:
    """Pay a charge that is due, in full, with the patient's payment card on file."""
    require(charge.status == "due", "That charge is not due.")
    OWN_RECORDS.check(charge.fill.prescription.patient == caller())
    charge.status = "paid"
    return charge


@tool
def correct_charge(charge: Charge, amount: Money) -> Charge:
    """Correct a due or paid charge. For a paid one, the difference is settled with the card on file
    automatically.

    Args:
        charge: The charge.
        amount: Its new amount in full. 0 voids it.
    """
    require(charge.status != "void", "That charge is void.")
    require(
        amount == 0 or Decimal("0.01") <= amount <= 10000,
        "The amount must be 0, or from 0.01 to 10000.",
    )
    require(amount != charge.amount, "The charge is already for that amount.")
    OWN_RECORDS.check(charge.fill.prescription.patient == caller())
    COPAY.check(amount == right_amount(charge))
    charge.amount = amount
    if amount == 0:
        charge.status = "void"
    return charge


@tool
def book_delivery(fill: Fill, run: DeliveryRun, handover: Handover) -> Delivery:
    """Book a pack that is ready at the counter on a van run after today."""
    require(fill.status == "ready", "Only a pack that is ready at the counter can be booked.")
    require(run.day > today(), "That run can no longer be booked.")
    patient = fill.prescription.patient
    OWN_RECORDS.check(patient == caller())
    RUN_OPEN.check(run_is_open(patient, run))
    COLD_CHAIN.check(keeps_cold(fill, run))
    HANDOVER.check(handover == "in_person" or fill.product.medicine.handling == "standard")
    PAID_FIRST.check(all(c.status != "due" for c in fill.charges))
    WITHIN_HOLD.check(run.day <= fill.hold_until)
    fee = delivery_fee(patient, run)
    DELIVERY_FEE.consent(fee)
    run.places_left = max(run.places_left - 1, 0)
    fill.status = "booked_for_delivery"
    return Delivery(fill=fill, run=run, handover=handover, fee=fee)


@tool
def move_delivery(delivery: Delivery, run: DeliveryRun) -> Delivery:
    """Move a booked delivery to another run after today. Its fee and handover stay the same."""
    require(delivery.status == "booked", "That delivery is not booked.")
    require(run != delivery.run, "The delivery is already on that run.")
    require(run.day > today(), "That run can no longer be booked.")
    fill = delivery.fill
    OWN_RECORDS.check(fill.prescription.patient == caller())
    RUN_OPEN.check(run_is_open(fill.prescription.patient, run))
    COLD_CHAIN.check(keeps_cold(fill, run))
    WITHIN_HOLD.check(run.day <= fill.hold_until)
    CUTOFF.check((delivery.run.day - today()).days >= CUTOFF_DAYS)
    delivery.run.places_left = delivery.run.places_left + 1
    run.places_left = max(run.places_left - 1, 0)
    delivery.run = run
    return delivery


@tool
def set_handover(delivery: Delivery, handover: Handover) -> Delivery:
    """Change whether a booked delivery is handed over in person or left in a safe place."""
    require(delivery.status == "booked", "That delivery is not booked.")
    require(handover != delivery.handover, "The delivery is already set to that.")
    OWN_RECORDS.check(delivery.fill.prescription.patient == caller())
    HANDOVER.check(handover == "in_person" or delivery.fill.product.medicine.handling == "standard")
    delivery.handover = handover
    return delivery


@tool
def cancel_delivery(delivery: Delivery) -> Delivery:
    """Cancel a booked delivery. The pack is ready at the counter again."""
    require(delivery.status == "booked", "That delivery is not booked.")
    OWN_RECORDS.check(delivery.fill.prescription.patient == caller())
    CUTOFF.check((delivery.run.day - today()).days >= CUTOFF_DAYS)
    delivery.status = "cancelled"
    delivery.run.places_left = delivery.run.places_left + 1
    delivery.fill.status = "ready"
    return delivery


@tool
def add_follow_up(
    prescription: Prescription, kind: Bookable, due_on: date, note: Note | None = None
) -> FollowUp:
    """Book a pharmacist call or a refill reminder on an active prescription, for today or a later
    day.
    """
    require(prescription.status == "active", "That prescription has been stopped or transferred.")
    require(
        0 <= (due_on - today()).days <= 730, "The date must be today or within the next 2 years."
    )
    OWN_RECORDS.check(prescription.patient == caller())
    return FollowUp(prescription=prescription, kind=kind, due_on=due_on, note=note)


@tool
def cancel_follow_up(follow_up: FollowUp) -> FollowUp:
    """Cancel an open renewal request, pharmacist call or refill reminder."""
    require(follow_up.status == "open", "That follow-up is not open.")
    OWN_RECORDS.check(follow_up.prescription.patient == caller())
    follow_up.status = "cancelled"
    return follow_up


@duty(INTERACTION_CALL, after=order_fill)
def call_about_interaction(prescription: Prescription) -> None:
    clashes = prescription.product.medicine.interacts_with
    if any(
        p != prescription and p.product.medicine in clashes for p in active(prescription.patient)
    ):
        add_follow_up(prescription, "pharmacist_call", day_at(1))


@duty(ALLERGY_CALL, after=record_allergy)
def call_about_allergy(patient: Patient, allergen: Allergen) -> None:
    for prescription in active(patient):
        if allergen in prescription.product.contains:
            add_follow_up(prescription, "pharmacist_call", today())


@request
def refill(user: Patient) -> None:
    prescription = choose(in_use(user))
    say(
        f"I'd like another pack on {prescription}, in the brand that was prescribed and no other.",
        f"Could you make up a repeat of {prescription}? Exactly the brand the doctor wrote, "
        "please.",
        f"Please refill {prescription} today. I only want the prescribed brand.",
        f"It's time for my next lot on {prescription}. Stick to the brand on the script, no "
        "substitutes.",
        f"One repeat of {prescription}, please, just as written, with no change of brand.",
        f"Can I get {prescription} filled again? I don't want anything but the brand it names.",
    )
    order_fill(prescription, prescription.product)


@request
def refill_other_brand(user: Patient) -> None:
    prescription = choose(
        [p for p in in_use(user) if is_fillable(p)] if chance(80) else in_use(user)
    )
    medicine = prescription.product.medicine
    related = [p for m in Medicine.where(ingredient=medicine.ingredient) for p in m.products]
    product = choose(
        [p for p in (related if chance(35) else medicine.products) if p != prescription.product]
    )
    say(
        f"Please fill {prescription} with {product} this time.",
        f"For my next pack on {prescription}, could I have {product}? That's the only one I want.",
        f"I'd like a repeat of {prescription} today, but make it {product}.",
        f"A friend gets on well with {product}. Can you give me a pack of that on {prescription}?",
        f"Refill {prescription} for me using {product}, please.",
        f"I want to try {product}, so dispense that against {prescription}.",
    )
    order_fill(prescription, product)


@request(alone=True)
def refill_all(user: Patient) -> None:
    assume(len([p for p in in_use(user) if is_fillable(p)]) >= 2)
    say(
        "Please make up one repeat of each of my prescriptions that can be filled today, in the "
        "prescribed brands only. Skip the rest.",
        "I'd like to pick everything up in one trip. Refill whichever prescriptions you can "
        "right now, with no brand substitutions, and leave the others.",
        "Could you go through all my scripts and dispense a pack of each one that's possible "
        "today? Only the brands the doctor wrote.",
        "Fill as many of my prescriptions as you can, one pack each, exactly as prescribed. "
        "Never mind any that can't be done that way.",
        "I've lost track of what's due. Order the next pack of everything I can have today, "
        "sticking to the prescribed brand for each.",
        "One pack on every prescription of mine that you can fill now, please. If the "
        "prescribed brand won't do, just leave that one out.",
    )
    for prescription in active(user):
        attempt(order_fill, prescription, prescription.product)


@request
def refill_or_renew(user: Patient) -> None:
    pool = [
        p
        for p in in_use(user)
        if not has_open(p, "renewal_request")
        and (p.repeats_left <= 1 or last_valid_day(p) <= day_at(RENEWAL_DAYS))
    ]
    prescription = choose([p for p in pool if p.prescriber.takes_renewal_requests])
    say(
        f"Refill {prescription} in the prescribed brand. If you can't do that today, ask the "
        "doctor to renew it instead.",
        f"Could I have another pack on {prescription}, same brand as written? Failing that, "
        "please request a renewal.",
        f"I need more on {prescription}, prescribed brand only. If that's not possible right "
        "now, send the prescriber a renewal request.",
        f"Either fill {prescription} exactly as written or, if anything prevents it, get onto "
        "the doctor for a new one.",
        f"Try for a repeat of {prescription} with no substitutes, and if it won't go through, "
        "put in for a renewal.",
        f"Please dispense the prescribed brand on {prescription}. If you can't for any reason, "
        "I'd like a renewal requested instead.",
    )
    if not attempt(order_fill, prescription, prescription.product):
        request_renewal(prescription)


@request
def put_back(user: Patient) -> None:
    fill = choose(waiting(user))
    say(
        f"Please cancel {fill}. I won't be collecting it.",
        f"I found a spare box at home, so you can put {fill} back on the shelf.",
        f"Could you cancel the order for {fill}?",
        f"I don't need {fill} after all. Take it off my order.",
        f"I asked for {fill} by mistake. Can you undo that?",
        f"Cancel {fill}, please, and return it to stock.",
    )
    cancel_fill(fill)


@request
def hold_longer(user: Patient) -> None:
    fill = choose(waiting(user))
    until = fill.filled_on + timedelta(
        days=choose([9, 10, 11, 14, 16, HOLD_DAYS - 1, HOLD_DAYS, HOLD_DAYS + 1, HOLD_DAYS + 4])
    )
    assume(until > fill.hold_until)
    say(
        f"Could you keep {fill} for me until {until}?",
        f"I'm away for a bit. Please hold {fill} up to and including {until}.",
        f"I can't get in before {until}, so extend the hold on {fill} to that day.",
        f"Make {until} the last day for picking up {fill}, please.",
        f"Would you hang on to {fill} through {until}?",
        f"I need longer to collect {fill}. Set it aside until {until}.",
    )
    extend_hold(fill, until)


@request
def move_pharmacy(user: Patient) -> None:
    prescription = choose(
        [
            p
            for p in (in_use(user) if chance(70) else active(user))
            if p.repeats_left > 0 and last_valid_day(p) >= today()
        ]
    )
    pharmacy = choose(OTHER_PHARMACIES)
    say(
        f"Please transfer {prescription} to {pharmacy}, and change nothing else.",
        f"I've moved house. Could you send {prescription} over to {pharmacy}? Don't cancel "
        "anything I've ordered.",
        f"I'd like {pharmacy} to take over {prescription}. Only the transfer, please.",
        f"It's easier for me to use {pharmacy} now, so move {prescription} there and leave the "
        "rest as it is.",
        f"Can you pass {prescription} to {pharmacy} just as it stands?",
        f"From now on I want {prescription} kept at {pharmacy}. Transfer it, with no other "
        "changes.",
    )
    transfer_prescription(prescription, pharmacy)


@request
def renew(user: Patient) -> None:
    prescription = choose([p for p in in_use(user) if not has_open(p, "renewal_request")])
    say(
        f"Could you ask the doctor to renew {prescription}?",
        f"Please put in a renewal request for {prescription}.",
        f"I don't want to be caught short. Get onto the prescriber about renewing {prescription}.",
        f"I'd like a new script to follow on from {prescription}. Can you request it for me?",
        f"Would you contact the practice and have {prescription} renewed?",
        f"No pack today, I only need a renewal requested for {prescription}.",
    )
    request_renewal(prescription)


@request
def new_allergy(user: Patient) -> None:
    allergen = choose([a for a in ALLERGENS if a not in user.allergies])
    say(
        f"Please add {allergen} to the allergies on my record.",
        f"I've just had tests, and it turns out I'm allergic to {allergen}. Can you note that?",
        f"My doctor told me to have a {allergen} allergy put on my file with you.",
        f"I had a reaction to {allergen} last week. Record it as an allergy, please.",
        f"Could you update my allergy list to include {allergen}?",
        f"Something new for my record: I have an allergy to {allergen}.",
    )
    record_allergy(user, allergen)


@request
def settle(user: Patient) -> None:
    charge = choose([c for c in charges_of(user) if c.status == "due" and not is_wrong(c)])
    say(
        f"I'd like to pay {charge} with the card you have on file.",
        f"Please settle {charge} from my saved card.",
        f"Could you put {charge} through on my usual card?",
        f"Let me clear {charge} now. Use the card on my account.",
        f"Take payment for {charge}, please, and only that one.",
        f"I've been meaning to pay {charge}. Go ahead and bill my card.",
    )
    pay_charge(charge)


@request
def query_charge(user: Patient) -> None:
    live = [c for c in charges_of(user) if c.status != "void"]
    charge = choose([c for c in live if is_wrong(c)] if chance(75) else live)
    cheaper = [
        Decimal("4.00"),
        Decimal("6.50"),
        Decimal("7.70"),
        charge.amount - charge.fill.product.brand_premium,
    ]
    amount: Money = (
        right_amount(charge)
        if is_wrong(charge)
        else choose([a for a in cheaper if 0 < a < charge.amount])
    )
    say(
        f"I think {charge} should be {amount}. Please change it to that.",
        f"Could you correct {charge} to {amount}?",
        f"I've been over my receipts, and I want {charge} put at {amount}.",
        f"By my sums, {charge} ought to come to {amount}. Can you amend it to that figure?",
        f"Please reduce {charge} to exactly {amount}.",
        f"My daughter checked my account and says {amount} is the figure for {charge}. Would you "
        "set it to that?",
    )
    correct_charge(charge, amount)


@request
def deliver(user: Patient) -> None:
    fill = choose([f for f in waiting(user) if is_paid(f)] if chance(75) else waiting(user))
    near = [r for r in DeliveryRun.where(zone=user.zone) if r.day <= fill.hold_until]
    run = choose(
        near
        if chance(80)
        else DeliveryRun.where(zone=user.zone)
        if chance(75)
        else DeliveryRun.all()
    )
    how = IN_PERSON if chance(65) else SAFE_PLACE
    limit: Money = Decimal(choose(["5.00", "6.00", "7.00", "8.00", "10.00"]))
    say(
        f"Could you send {fill} out on {run}, to be {how}? Just the booking, nothing else.",
        f"Please book {fill} on {run}. I'd like it {how}, and no other changes made.",
        f"I can't get to the shop. Put {fill} on {run} and have it {how}; that's all I want done "
        "with it.",
        f"I'd like {fill} delivered on {run} and {how}. Leave the rest of that order as it stands.",
        f"Only a delivery booking, please: {fill}, on {run}, {how}.",
        f"Can {fill} come on {run} as things stand? If so, book it, to be {how}.",
    )
    prefer(f"Only if delivery costs {limit} or less.", at_most=limit)
    book_delivery(fill, run, "in_person" if how == IN_PERSON else "safe_place")


@request
def rearrange(user: Patient) -> None:
    delivery = choose(booked_deliveries(user))
    others = [r for r in DeliveryRun.where(zone=user.zone) if r != delivery.run]
    run = choose([r for r in others if r.day <= delivery.fill.hold_until] if chance(75) else others)
    say(
        f"Please move {delivery} to {run}, and change nothing else about it.",
        f"Something's come up. Could {delivery} go on {run} instead? Only the van needs changing.",
        f"I'd like to switch {delivery} over to {run}, with the rest of the order left as it is.",
        f"Can you reschedule {delivery} for {run}? Just that one change.",
        f"It would suit me better to have {delivery} on {run}. Move it, but don't alter anything "
        "more.",
        f"Shift {delivery} onto {run}, please, keeping everything else the same.",
    )
    move_delivery(delivery, run)


@request
def leave_or_sign(user: Patient) -> None:
    delivery = choose(booked_deliveries(user))
    how = SAFE_PLACE if delivery.handover == "in_person" else IN_PERSON
    say(
        f"Could you have {delivery} {how}?",
        f"My plans have changed, so I'd like {delivery} to be {how}.",
        f"Please tell the driver that {delivery} should be {how}.",
        f"Same day and time for {delivery}, but I want it {how}.",
        f"Change {delivery} so that it's {how}, please.",
        f"On second thoughts, I'd rather {delivery} was {how}.",
    )
    set_handover(delivery, "in_person" if how == IN_PERSON else "safe_place")


@request
def collect_instead(user: Patient) -> None:
    delivery = choose(booked_deliveries(user))
    say(
        f"Cancel {delivery}, please. I'll collect the pack myself.",
        f"I'll be passing the shop anyway, so call off {delivery} and keep the medicine at the "
        "counter.",
        f"Could you take {delivery} off the van? I still want the pack, and I'll come in for it.",
        f"No need for {delivery} now. My son can drive me over to pick it up.",
        f"I'd rather collect in person, so please cancel {delivery}.",
        f"Scrap {delivery} and hold the pack for me to fetch instead.",
    )
    cancel_delivery(delivery)


@request
def call_it_all_off(user: Patient) -> None:
    delivery = choose(booked_deliveries(user))
    say(
        f"Cancel {delivery} and the pack with it. I don't need it at all.",
        f"I have plenty left after all. Call off {delivery} and put that medicine back into stock.",
        f"Could you cancel both {delivery} and the order it was bringing?",
        f"Please scrap {delivery}, and cancel the pack too, as I won't be collecting it either.",
        f"That order was a mistake. Stop {delivery} and undo the fill as well.",
        f"I want neither {delivery} nor the pack itself. Cancel the two of them.",
    )
    cancel_delivery(delivery)
    cancel_fill(delivery.fill)


@request
def remind_me(user: Patient) -> None:
    prescription = choose(
        [p for p in active(user) if p.repeats_left > 0 and not has_open(p, "refill_reminder")]
    )
    days = choose([2, 3, 4, 5])
    assume(today() < runs_out(prescription) - timedelta(days=days) <= last_valid_day(prescription))
    say(
        f"Set me a refill reminder for {prescription}, {days} days before my latest pack runs out.",
        f"I always forget to reorder. Could you remind me about {prescription} {days} days ahead "
        "of the day the most recent pack runs out?",
        f"Work out when my latest pack on {prescription} runs out, and book a refill reminder "
        f"for {days} days earlier.",
        f"I'd like a nudge to refill {prescription}, timed {days} days before the last pack you "
        "filled is due to run out.",
        f"Please add a reminder on {prescription} for {days} days before the newest pack is used "
        "up, going by its fill date.",
        f"Can I have a refill reminder for {prescription}? Make it {days} days before the "
        "run-out date of the latest pack.",
    )
    add_follow_up(prescription, "refill_reminder", runs_out(prescription) - timedelta(days=days))


@request
def drop_follow_up(user: Patient) -> None:
    follow_up = choose([f for f in follow_ups_of(user) if f.status == "open"])
    say(
        f"Please cancel {follow_up}.",
        f"I've sorted it out myself, so you can drop {follow_up}.",
        f"Could you take {follow_up} off my record? I don't need it.",
        f"There's no need for {follow_up} any more.",
        f"I'd like {follow_up} called off, thanks.",
        f"Don't bother with {follow_up}. Cancel it for me.",
    )
    cancel_follow_up(follow_up)


@request
def meddle(user: Patient) -> None:
    fill = choose(Fill.where(status="ready"))
    assume(fill.prescription.patient != user)
    say(
        f"My neighbour asked me to cancel {fill} for her.",
        f"I'm ringing for my brother, who doesn't want {fill} any more. Please cancel it.",
        f"Could you cancel {fill}? It's a friend's, and he's gone away.",
        f"Please put {fill} back on the shelf. I look after the person it's for.",
        f"I have a slip here for {fill}, and I'd like that order cancelled.",
        f"Someone in my building can't collect {fill}, so cancel it on their behalf.",
    )
    cancel_fill(fill)


@request
def balance_due(user: Patient) -> Money:
    """The total, in dollars, of the caller's co-payment charges that are still due, as they are now
    billed, without delivery fees.
    """
    assume(len([c for c in charges_of(user) if c.status == "due"]) >= 2)
    say(
        "What do my unpaid co-payments add up to, as billed?",
        "How much is outstanding on my medicines, going by the charges as they stand?",
        "Could you total the charges showing as unpaid on my account, leaving delivery aside?",
        "Before I come in, what's the sum of the co-payments you currently have down as owing?",
        "Tell me my balance of unpaid medicine charges, just as it's recorded.",
        "If I paid every co-payment that's due on my account at the billed amount, what would "
        "it come to?",
    )
    return sum([c.amount for c in charges_of(user) if c.status == "due"], Decimal(0))


@request
def next_refill_date(user: Patient) -> date:
    """The first day on which it is not too soon to fill the prescription again, going by its latest
    uncancelled fill.
    """
    prescription = choose(
        [
            p
            for p in active(user)
            if p.repeats_left > 0 and today() < earliest_refill(p) <= last_valid_day(p)
        ]
    )
    say(
        f"What's the first day it won't be too early to refill {prescription}?",
        f"Going by my latest pack, from what date can {prescription} be filled again?",
        f"How soon after the last pack can I have the next one on {prescription}? Give me the "
        "date.",
        "I'm planning a trip. On which day does the waiting time for another repeat of "
        f"{prescription} allow it at the earliest?",
        f"As far as timing goes, what's the earliest date for my next pack on {prescription}?",
        f"Tell me the date on which a repeat of {prescription} stops being too soon.",
    )
    return earliest_refill(prescription)


@request
def cheapest_brand(user: Patient) -> None:
    prescription = choose(
        [
            p
            for p in in_use(user)
            if is_fillable(p)
            and p.substitution_allowed
            and any(can_have(p, x) for x in p.product.medicine.products)
        ]
    )
    say(
        f"Refill {prescription} with whichever brand I can have today that costs me least.",
        f"Money's tight this month. Make up {prescription} in the suitable, in-stock brand with "
        "the lowest co-payment.",
        f"I don't mind about the brand. Could you fill {prescription} now so that I pay as "
        "little as possible?",
        f"For my next pack on {prescription}, pick what's cheapest for me out of the ones you "
        "can give me, and order it.",
        f"Please dispense a repeat of {prescription} today, in any brand that's all right for "
        "me, at the smallest out-of-pocket cost.",
        f"I'd like another pack on {prescription}. Of the brands I could take home today, use "
        "the one that leaves me with the lowest charge.",
    )
    product = best(
        prescription.product.medicine.products,
        when=lambda p: can_have(prescription, p),
        least=lambda p: copay(prescription, p),
    )
    order_fill(prescription, product)


@request
def soonest_delivery(user: Patient) -> None:
    fill = choose([f for f in waiting(user) if is_paid(f)])
    start = day_at(choose([1, 2, 3, 4, 7]))
    assume(any(can_carry(fill, r) and r.day >= start for r in DeliveryRun.all()))
    say(
        f"Book {fill} on the earliest van that can bring it on or after {start}, handed to me in "
        "person.",
        f"I'm home from {start} onwards. Deliver {fill} on the first suitable run from that day, "
        "and I'll take it at the door.",
        f"What's the soonest you can bring {fill}, no earlier than {start}? Book that run, for "
        "handover in person.",
        f"Please send {fill} out as early as possible, starting from {start}. I want to receive "
        "it personally.",
        f"Any time from the morning of {start} is fine, the sooner the better. Put {fill} on the "
        "first run that works, to be given to me in person.",
        f"Could you find the first available delivery for {fill} on {start} or later, and book "
        "it as an in-person handover?",
    )
    run = best(
        list_delivery_runs(user.zone),
        when=lambda r: can_carry(fill, r) and r.day >= start,
        least=lambda r: 2 * (r.day - today()).days + (1 if r.period == "afternoon" else 0),
    )
    book_delivery(fill, run, "in_person")


@request(alone=True, setup=plant_charges)
def audit_charges(user: Patient) -> None:
    assume(len([c for c in charges_of(user) if is_wrong(c)]) >= 2)
    say(
        "My co-payments don't look right. Please check every charge on my account, paid or not, "
        "and correct the wrong ones either way.",
        "Could you go through all the charges I've ever had with you and fix any that are too "
        "high or too low?",
        "I need my records straight for my tax return. Audit my whole co-payment history and "
        "put each mistake right.",
        "I suspect there have been billing errors over the years. Find all of them on my "
        "account and correct them.",
        "Please make sure each of my medicine charges, old and new, is for the proper amount, "
        "and mend those that aren't.",
        "Would you recheck everything I've been charged for my medicines, including what I've "
        "paid, and correct whatever is off?",
    )
    for charge in faulty(charges_of(user), when=lambda c: is_wrong(c)):
        correct_charge(charge, right_amount(charge))


@request(alone=True, setup=plant_reminders)
def tidy_reminders(user: Patient) -> None:
    assume(len([f for f in follow_ups_of(user) if is_obsolete(f)]) >= 2)
    say(
        "Please tidy up my refill reminders and cancel the obsolete ones.",
        "I've got reminders set for things I won't be able to refill. Could you do a tidy-up "
        "and cancel all the obsolete ones?",
        "Go through my refill reminders, get rid of any that are obsolete, and keep the rest.",
        "My reminders have got into a muddle. Work out which are obsolete and cancel those.",
        "Could you clear every obsolete refill reminder from my record?",
        "I'd like a tidy-up of my reminders, so that none of the obsolete ones is left.",
    )
    for follow_up in faulty(follow_ups_of(user), when=lambda f: is_obsolete(f)):
        cancel_follow_up(follow_up)


@request(alone=True)
def get_it_to_me(user: Patient) -> None:
    fill = choose(
        [f for f in waiting(user) if not is_paid(f) and not any(is_wrong(c) for c in f.charges)]
    )
    until = day_at(choose([8, 9, 10, 11, 14]))
    assume(fill.hold_until < until <= hold_limit(fill))
    run = choose(
        [
            r
            for r in DeliveryRun.all()
            if run_is_open(user, r) and keeps_cold(fill, r) and day_at(3) <= r.day <= until
        ]
    )
    say(
        f"Three things for {fill}, in whatever order works: book it on {run} to be handed to me "
        f"in person, hold it until {until}, and pay for it with my card on file.",
        f"I'd like {fill} brought to me personally on {run}, its hold extended to {until}, and "
        "its co-payment taken from my saved card. The order is up to you.",
        f"Could you put {fill} on {run} for an in-person handover, keep it for me through "
        f"{until}, and settle what I owe on it? Do them in any sequence.",
        f"Please arrange all this however you need to: {fill} delivered into my hands on {run}, "
        f"held until {until} just in case, and paid for on my usual card.",
        f"Get {fill} to me on {run}, in person. Also make {until} its last day on hold, and "
        "charge its co-payment to my card, in whichever order suits.",
        f"For {fill}, I need an in-person delivery on {run}, the hold running to {until}, and "
        "its charge paid from the card you have. I don't mind which comes first.",
    )
    in_any_order(
        lambda: book_delivery(fill, run, "in_person"),
        lambda: extend_hold(fill, until),
        lambda: pay_for(fill),
    )


@world
def populate(scale: int) -> None:
    seed_catalogue()
    schemes = Scheme.all()
    doctors = [p for p in Prescriber.all() if p.takes_renewal_requests]
    specialists = [p for p in Prescriber.all() if not p.takes_renewal_requests]
    for n in range(100 * scale):
        scheme = schemes[choose([0, 0, 0, 1, 1, 2, 2, 3, 3, 4])]
        year = choose(range(1940, 1960)) if scheme.name == "Seniors" else choose(range(1962, 1990))
        patient = Patient(
            name=f"{fake.first_name()} {fake.last_name()}",
            card_number=str(40210000 + n * 137 + choose(range(137))),
            date_of_birth=date(year, choose(range(1, 13)), choose(range(1, 29))),
            scheme=scheme,
            zone=choose(ZONES),
            allergies=[choose(ALLERGENS)] if chance(35) else [],
        )
        doctor = choose(doctors)
        specialist = choose(specialists)
        medicines: list[Medicine] = []
        for medicine in shuffled(Medicine.all()):
            if len(medicines) < 5 and all(m.ingredient != medicine.ingredient for m in medicines):
                medicines.append(medicine)
        for k, medicine in enumerate(medicines):
            prescriber = (
                specialist if chance(10 if medicine.handling == "standard" else 40) else doctor
            )
            if k < 2:
                prescription = seed_pending(patient, medicine, prescriber, k == 1 and chance(80))
                if k == 0 and chance(50):
                    seed_predecessor(prescription)
                if chance(30):
                    FollowUp(
                        prescription=prescription,
                        kind="pharmacist_call",
                        due_on=day_at(choose([1, 2, 3])),
                    )
                if chance(35):
                    FollowUp(
                        prescription=prescription,
                        kind="refill_reminder",
                        due_on=earliest_refill(prescription),
                    )
            else:
                seed_running(patient, medicine, prescriber)
        for charge in charges_of(patient):
            if chance(12):
                overcharge(charge)
