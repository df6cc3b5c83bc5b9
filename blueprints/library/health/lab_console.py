"""The console of a water-testing laboratory, in which signed-in technicians manage samples,
analyser runs, reagent lots and quality controls, and take each determination (one test on one
sample) through to a released result in µg/L.
"""

from __future__ import annotations

from datetime import date, datetime, timedelta
from typing import Any, Literal

from envgen.blueprint import (
    Entity,
    Mention,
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

Grade = Literal["trainee", "analyst", "senior"]
Sector = Literal["utility", "industry", "private"]
Technique = Literal["icp_ms", "ion_chromatography", "colorimetry"]
Preservative = Literal["none", "nitric_acid", "sulfuric_acid"]
Matrix = Literal["drinking_water", "surface_water", "effluent"]
LotStatus = Literal["sealed", "open", "quarantined"]
RunStatus = Literal["loading", "running", "measured", "accepted", "rejected"]
TestStatus = Literal["waiting", "loaded", "running", "measured", "released", "cancelled"]
NoticeKind = Literal["exceedance", "amended_report", "resample"]
KEEP_DAYS = varies(14, 10, 21)
KEEP_DRINKING_DAYS = varies(28, 30, 35)
CONTROL_SLOTS = varies(3, 4)
MIN_STANDARDS = 2
METHOD_TABLE: list[tuple[str, str, Technique, Preservative, int, int, int, int, int]] = [
    ("copper", "CU", "icp_ms", "nitric_acid", 672, 25, 2000, 1300, 10),
    ("manganese", "MN", "icp_ms", "nitric_acid", 672, 30, 200, 50, 15),
    ("nitrate", "NA", "ion_chromatography", "none", 48, 40, 80000, 50000, 10),
    ("nitrite", "NI", "ion_chromatography", "none", 48, 35, 1000, 500, 15),
    ("ammonium", "AM", "colorimetry", "sulfuric_acid", 168, 50, 1200, 500, 12),
    ("phosphorus", "PH", "colorimetry", "sulfuric_acid", 672, 60, 3000, 2200, 8),
]
ANALYSER_TABLE: list[tuple[str, Technique]] = [
    ("ICP", "icp_ms"),
    ("IC", "ion_chromatography"),
    ("Photometer", "colorimetry"),
]
CLIENT_TABLE: list[tuple[str, Sector, int]] = [
    ("Ashdale Water", "utility", 2),
    ("Ashford Vale Water", "utility", 3),
    ("Northmoor Utilities", "utility", 2),
    ("Kestrel Plating", "industry", 7),
    ("Harlow Paper Mill", "industry", 6),
    ("Brindle Dairies", "industry", 3),
    ("Fernhill Estate", "private", 10),
    ("Oakridge Holiday Park", "private", 7),
]
POINTS: dict[str, list[tuple[str, Matrix]]] = {
    "Ashdale Water": [
        ("Beacon Hill Tower", "drinking_water"),
        ("Mill Lane Hydrant", "drinking_water"),
        ("Ashdale Works Outlet", "drinking_water"),
        ("Chapel Street Tap", "drinking_water"),
        ("River Ash Intake", "surface_water"),
    ],
    "Ashford Vale Water": [
        ("Vale Works Outlet", "drinking_water"),
        ("Mill Road Hydrant", "drinking_water"),
        ("Station Square Tap", "drinking_water"),
        ("Upper Vale Lake", "surface_water"),
        ("Lower Vale Lake", "surface_water"),
    ],
    "Northmoor Utilities": [
        ("Moor Top Tank", "drinking_water"),
        ("Infirmary Main", "drinking_water"),
        ("School Lane Tap", "drinking_water"),
        ("Blackbeck Weir", "surface_water"),
        ("Northmoor Sewage Outfall", "effluent"),
    ],
    "Kestrel Plating": [
        ("Rinse Line Drain", "effluent"),
        ("North Outfall", "effluent"),
        ("South Outfall", "effluent"),
        ("Kestrel Brook", "surface_water"),
    ],
    "Harlow Paper Mill": [
        ("Clarifier Overflow", "effluent"),
        ("Settling Lagoon", "effluent"),
        ("Harlow Bridge Upstream", "surface_water"),
        ("Harlow Bridge Downstream", "surface_water"),
    ],
    "Brindle Dairies": [
        ("Creamery Drain", "effluent"),
        ("Reed Bed Outlet", "effluent"),
        ("Dairy Borehole", "drinking_water"),
        ("Brindle Ditch", "surface_water"),
    ],
    "Fernhill Estate": [
        ("East Well", "drinking_water"),
        ("West Well", "drinking_water"),
        ("Lodge Kitchen Tap", "drinking_water"),
        ("Trout Pond", "surface_water"),
    ],
    "Oakridge Holiday Park": [
        ("Campsite Standpipe", "drinking_water"),
        ("Clubhouse Tap", "drinking_water"),
        ("Boating Lake", "surface_water"),
        ("Septic Plant Outlet", "effluent"),
    ],
}
GRADE_MIX: list[Grade] = ["analyst", "senior", "analyst", "trainee", "analyst", "senior"]


class Method(Entity, id="MTH-####"):
    analyte: str = field(unique=True)
    technique: Technique
    preservative: Preservative
    holding_hours: int = field(label="holding time in hours")
    aliquot_ml: int = field(
        label="aliquot in mL", description="The volume of sample that one test uses."
    )
    top_of_range: int = field(label="top of range", description="In µg/L.")
    drinking_limit: int = field(label="drinking water limit", description="In µg/L.")
    recovery_tolerance_percent: int = field(label="recovery tolerance percentage")
    lots: list[ReagentLot] = back("method")

    def valid(self) -> bool:
        return self.holding_hours > 0 and self.aliquot_ml > 0 and self.top_of_range > 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.analyte}"]


class Technician(Entity, id="TEC-#####"):
    name: str
    badge: str = field(unique=True)
    grade: Grade
    signed_off_on: list[Method] = field(label="signed-off methods")
    samples: list[Sample] = back("custodian")
    runs: list[Run] = back("operator")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name} (badge {self.badge})", f"the technician with badge {self.badge}"]


class Client(Entity, id="CLI-####"):
    name: str = field(unique=True)
    sector: Sector
    notice_days: int = field(
        description="The days within which the client must be sent an amended report."
    )

    def valid(self) -> bool:
        return self.notice_days > 0


class Analyser(Entity, id="ANA-####"):
    name: str = field(unique=True)
    technique: Technique
    status: Literal["in_service", "out_of_service"] = "in_service"
    calibrated_until: date = field(label="last day of calibration")
    positions: int = field(
        label="number of rack positions", description="The positions in the rack of one run."
    )

    def valid(self) -> bool:
        return self.positions > CONTROL_SLOTS

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"analyser {self.name}"]


class ReagentLot(Entity, id="LOT-#####"):
    lot_number: str = field(unique=True)
    method: Method
    expires_on: date = field(label="expiry date")
    opened_on: date | None = field(default=None, label="opening date")
    days_stable_once_open: int = field(label="number of stable days once open")
    tests_left: int = field(label="number of tests left")
    status: LotStatus = field(default="sealed", final=["quarantined"])

    def valid(self) -> bool:
        return (
            self.tests_left >= 0
            and (self.status != "open" or self.opened_on is not None)
            and (self.status != "sealed" or self.opened_on is None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"lot {self.lot_number}",
            f"the {self.method.analyte} reagent lot with an expiry date of {self.expires_on}",
            Mention(
                f"the open {self.method.analyte} lot with the most tests left",
                when=self.status == "open",
                most=self.tests_left,
            ),
        ]


class Sample(Entity, id="SMP-######", owner="custodian"):
    custodian: Technician
    client: Client
    sampling_point: str
    matrix: Matrix
    collected_at: datetime = field(label="collection time")
    preservative: Preservative
    volume_ml: int = field(
        label="remaining volume in mL",
        description="What is in the bottle now. A test's aliquot is taken out when its run starts.",
    )
    status: Literal["stored", "disposed"] = field(default="stored", final=["disposed"])
    determinations: list[Determination] = back("sample")

    def valid(self) -> bool:
        return self.volume_ml >= 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"sample {self.id}",
            f"my {self.sampling_point} sample",
            f"my sample taken at {self.sampling_point} on {self.collected_at.date()}",
            Mention(
                f"my {self.preservative} bottle from {self.sampling_point}",
                when=self.preservative != "none",
            ),
        ]


class Run(Entity, id="RUN-######", owner="operator"):
    operator: Technician
    method: Method
    analyser: Analyser
    lot: ReagentLot
    set_up_on: date = field(label="set-up date")
    status: RunStatus = field(default="loading", final=["rejected"])
    controls: list[Control] = back("run")
    determinations: list[Determination] = back("run")

    def valid(self) -> bool:
        return (
            self.lot.method == self.method
            and len([c for c in self.controls if c.kind == "blank"]) <= 1
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"run {self.id}",
            f"my {self.method.analyte} run on {self.analyser.name}",
            Mention(
                f"the {self.method.analyte} run I'm still loading", when=self.status == "loading"
            ),
            Mention(
                f"my measured {self.method.analyte} run that's awaiting a decision",
                when=self.status == "measured",
            ),
        ]


class Control(Entity, id="QC-######", owner="run.operator"):
    run: Run
    kind: Literal["blank", "check_standard"]
    target: int = field(description="In µg/L; 0 for a blank.")
    measured: int = field(label="measured value", description="In µg/L.")

    def valid(self) -> bool:
        return (
            self.measured >= 0 and self.target >= 0 and (self.kind == "blank") == (self.target == 0)
        )


class Determination(Entity, id="DET-######", owner="sample.custodian"):
    sample: Sample
    method: Method
    run: Run | None = None
    dilution: int = field(default=1, label="dilution factor", description="1 means undiluted.")
    reading: int | None = field(
        default=None,
        label="raw reading",
        description="In µg/L, before the blank and the dilution are applied.",
    )
    reported_value: int | None = field(default=None, description="In µg/L.")
    status: TestStatus = field(default="waiting", final=["cancelled"])
    released_on: date | None = field(default=None, label="release date")
    notices: list[Notice] = back("determination")

    def valid(self) -> bool:
        return (
            self.dilution >= 1
            and (self.status == "waiting" or self.status == "cancelled") == (self.run is None)
            and (self.run is None or self.run.method == self.method)
            and (self.status == "measured" or self.status == "released")
            == (self.reading is not None)
            and (self.status == "released") == (self.reported_value is not None)
            and (self.status == "released") == (self.released_on is not None)
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"test {self.id}",
            f"the {self.method.analyte} test on {self.sample}",
            f"my {self.method.analyte} test for {self.sample.sampling_point}",
            Mention(
                f"my waiting {self.method.analyte} test with the most recently collected sample",
                when=self.status == "waiting",
                most=self.sample.collected_at,
            ),
        ]


class Notice(Entity, id="NTC-######", owner="determination.sample.custodian"):
    determination: Determination
    kind: NoticeKind
    due_on: date = field(label="due date")
    status: Literal["open", "done"] = field(default="open", final=["done"])

    def mentions(self) -> list[str | Mention]:
        return [
            f"notice {self.id}",
            Mention(
                f"my open {self.kind} notice for {self.determination.sample.sampling_point}",
                when=self.status == "open",
            ),
            Mention(f"my open client notice due on {self.due_on}", when=self.status == "open"),
        ]


SERVICE = Service(
    name="lab_console",
    now=datetime(2026, 10, 20, 11),
    user=Technician,
    currency="$",
    signed_in=True,
)

OWN_BENCH = Rule(
    "Act only on samples in the caller's custody, with their tests, results and notices, and on "
    "runs that the caller operates. Reagent lots and analysers are shared."
)
PRESERVATIVE = Rule(
    "A test may be ordered or loaded only if its sample's preservative is the same as its method's."
)
VOLUME = Rule(
    "A test can be ordered only if the sample's remaining volume is at least the method's "
    "aliquot plus the aliquots of the sample's tests whose status is waiting or loaded.",
    enforced=True,
)
CUSTODY = Rule(
    "A sample may be handed only to a technician who is signed off on the method of every test "
    "waiting on it."
)
RETENTION = Rule(
    "A sample may be disposed of only if each of its released results was released at least "
    f"{KEEP_DAYS} days before today, or at least {KEEP_DRINKING_DAYS} days before today if it is "
    "drinking water."
)
FIRST_EXPIRING = Rule(
    "A sealed lot may be opened only if its expiry date is today or later, and no other sealed "
    "lot of its method has an earlier expiry date that is also today or later."
)
QUARANTINE_GRADE = Rule(
    "A senior technician may quarantine any lot, an analyst only a lot of a method that they "
    "are signed off on, and a trainee none."
)
SIGNED_OFF = Rule("A run may be set up only by a technician who is signed off on its method.")
ANALYSER_FIT = Rule(
    "A run may be set up only on an analyser that is of the method's technique, is in service, "
    "and is calibrated until today or later."
)
LOT_IN_DATE = Rule(
    "A run may be set up only with a lot that is in date. An open lot is in date up to and "
    "including the earlier of two days: its expiry date, and its opening date plus its days "
    "stable once open."
)
HOLDING_TIME = Rule(
    "A test may be loaded only if its sample was collected at most the method's holding hours ago."
)
POSITIONS = Rule(
    f"A run can hold at most as many tests as its analyser has positions, less {CONTROL_SLOTS} "
    "that are kept for controls.",
    enforced=True,
)
REAGENT_STOCK = Rule(
    "A run can be started only if its lot has at least as many tests left as the number of "
    f"tests loaded on the run plus {CONTROL_SLOTS} for controls.",
    enforced=True,
)
QC_PASS = Rule(
    f"A run may be accepted only if it has at least {MIN_STANDARDS} check standards and all of "
    "its check standards pass. One passes if its measured value differs from its target, up or "
    "down, by at most the target times the method's recovery tolerance percentage, divided by "
    "100."
)
ACCEPTED_RUN = Rule("A result can be released only once its run has been accepted.", enforced=True)
IN_RANGE = Rule(
    "A result may be released only if its raw reading, before blank and dilution, is at most "
    "the top of the method's range."
)
REPORTED_VALUE = Rule(
    "The value with which a result is released or amended must be exactly this: subtract the "
    "measured value of its run's blank from its raw reading, then multiply by its dilution "
    "factor; if that is negative, the value is 0."
)
EXCEEDANCE = Rule(
    "After releasing a result on a drinking water sample with a value of more than the method's "
    "drinking limit, raise 1 exceedance notice for it, due 1 day after today. This does not "
    "apply to amending a result."
)
AMENDED_REPORT = Rule(
    "After amending a released result, raise 1 amended_report notice for it, due as many "
    "calendar days after today as the notice days of the sample's client."
)
BACKLOG_SWEEP = Rule(
    "In a backlog sweep, cancel each of the caller's tests with status waiting whose sample was "
    "collected more than the method's holding hours ago, or whose sample's preservative is not "
    "the method's. Leave every other test alone, and raise no notice."
)


def today() -> date:
    return now().date()


def tests_of(technician: Technician) -> list[Determination]:
    return [d for s in technician.samples for d in s.determinations]


def notices_of(technician: Technician) -> list[Notice]:
    return [n for d in tests_of(technician) for n in d.notices]


def committed_ml(sample: Sample) -> int:
    return sum(
        [
            d.method.aliquot_ml
            for d in sample.determinations
            if d.status == "waiting" or d.status == "loaded"
        ]
    )


def on_instrument(sample: Sample) -> bool:
    return any(
        [
            d.status == "loaded" or d.status == "running" or d.status == "measured"
            for d in sample.determinations
        ]
    )


def finished(sample: Sample) -> bool:
    return all([d.status == "released" or d.status == "cancelled" for d in sample.determinations])


def retention_over(sample: Sample) -> bool:
    days = KEEP_DRINKING_DAYS if sample.matrix == "drinking_water" else KEEP_DAYS
    for test in sample.determinations:
        released = test.released_on
        if released is not None and (today() - released).days < days:
            return False
    return True


def next_to_open(lot: ReagentLot) -> bool:
    return lot.expires_on >= today() and not any(
        [
            x.status == "sealed" and today() <= x.expires_on and x.expires_on < lot.expires_on
            for x in lot.method.lots
        ]
    )


def last_good_day(lot: ReagentLot) -> date:
    opened = lot.opened_on
    if opened is None:
        return lot.expires_on
    return min(lot.expires_on, opened + timedelta(days=lot.days_stable_once_open))


def analyser_fits(analyser: Analyser, method: Method) -> bool:
    return (
        analyser.technique == method.technique
        and analyser.status == "in_service"
        and analyser.calibrated_until >= today()
    )


def load_by(test: Determination) -> datetime:
    return test.sample.collected_at + timedelta(hours=test.method.holding_hours)


def standards_of(run: Run) -> list[Control]:
    return [c for c in run.controls if c.kind == "check_standard"]


def qc_passes(run: Run) -> bool:
    standards = standards_of(run)
    return len(standards) >= MIN_STANDARDS and all(
        [
            abs(c.measured - c.target) * 100 <= c.target * run.method.recovery_tolerance_percent
            for c in standards
        ]
    )


def blank_of(run: Run) -> int:
    return sum([c.measured for c in run.controls if c.kind == "blank"])


def right_value(test: Determination) -> int:
    run = test.run
    reading = test.reading
    if run is None or reading is None:
        return 0
    return max(0, (reading - blank_of(run)) * test.dilution)


def day_at(offset: int) -> date:
    return today() + timedelta(days=offset)


def time_at(offset: int, hour: int) -> datetime:
    day = day_at(offset)
    return datetime(day.year, day.month, day.day, hour)


def seed_lots(method: Method, code: str, spare: bool) -> None:
    number = choose(range(2610, 2680))
    low = choose([1, 2])
    plans = [
        (choose([61, 62, 66]), 60, choose([2, 5]), choose([18, 35, 52])),
        (choose([44, 50, 52]), 60, choose([6, 12, 25]), choose([24, 40, 64])),
        (choose([16, 22, 26, 30]), 30, choose([38, 45]), choose([28, 48, 80])),
        (choose([4, 6, 8]), choose([21, 30]), choose([70, 85]), choose([120, 150, 180])),
    ]
    for n, plan in enumerate(plans):
        ReagentLot(
            lot_number=f"{code}-{number + n}",
            method=method,
            expires_on=day_at(plan[2]),
            opened_on=day_at(-plan[0]),
            days_stable_once_open=plan[1],
            tests_left=CONTROL_SLOTS + choose([1, 2]) if n == low else plan[3],
            status="open",
        )
    for n, days in enumerate(shuffled([choose([110, 125]), choose([140, 200])])):
        ReagentLot(
            lot_number=f"{code}-{number + 4 + n}",
            method=method,
            expires_on=day_at(days),
            days_stable_once_open=choose([30, 60]),
            tests_left=200,
        )
    if spare:
        expired = chance(60)
        ReagentLot(
            lot_number=f"{code}-{number - 1}",
            method=method,
            expires_on=day_at(-70 if expired else 55),
            days_stable_once_open=30,
            tests_left=200,
            status="sealed" if expired else "quarantined",
        )


def seed_catalogues() -> None:
    for n, row in enumerate(METHOD_TABLE):
        method = Method(
            analyte=row[0],
            technique=row[2],
            preservative=row[3],
            holding_hours=row[4],
            aliquot_ml=row[5],
            top_of_range=row[6],
            drinking_limit=row[7],
            recovery_tolerance_percent=row[8],
        )
        seed_lots(method, row[1], n % 2 == 0)
    for family in ANALYSER_TABLE:
        for n, role in enumerate(shuffled(["large", "compact", "unfit"])):
            broken = role == "unfit" and family[1] == "ion_chromatography"
            lapsed = role == "unfit" and not broken
            Analyser(
                name=f"{family[0]}-{n + 1}",
                technique=family[1],
                status="out_of_service" if broken else "in_service",
                calibrated_until=day_at(choose([-1, -3]) if lapsed else choose([0, 9, 24, 60])),
                positions=8 if role == "compact" else choose([16, 24]),
            )
    for client in CLIENT_TABLE:
        Client(name=client[0], sector=client[1], notice_days=client[2])


def seed_sample(technician: Technician, preservative: Preservative, collected: datetime) -> Sample:
    client = choose(Client.all())
    used = [s.sampling_point for s in technician.samples]
    fresh = [p for p in POINTS[client.name] if p[0] not in used]
    point = choose(fresh if len(fresh) > 0 else POINTS[client.name])
    return Sample(
        custodian=technician,
        client=client,
        sampling_point=point[0],
        matrix=point[1],
        collected_at=collected,
        preservative=preservative,
        volume_ml=choose([60, 60, 100, 125, 250]),
    )


def seed_standard(run: Run, passing: bool) -> None:
    target = run.method.top_of_range // 2
    slack = target * run.method.recovery_tolerance_percent // 100
    gap = (
        choose([slack // 4, slack // 2, slack - 1, slack])
        if passing
        else slack + choose([1, slack // 3 + 1])
    )
    Control(run=run, kind="check_standard", target=target, measured=target + gap * choose([-1, 1]))


def seed_run(technician: Technician, method: Method, age: int, status: RunStatus) -> Run:
    day = day_at(-age)
    lots = [
        x
        for x in method.lots
        if x.status == "open"
        and x.opened_on is not None
        and x.opened_on <= day
        and day <= last_good_day(x)
    ]
    run = Run(
        operator=technician,
        method=method,
        analyser=choose([a for a in Analyser.all() if analyser_fits(a, method)]),
        lot=choose(lots),
        set_up_on=day,
        status=status,
    )
    if status != "loading" and status != "running":
        Control(
            run=run,
            kind="blank",
            target=0,
            measured=method.drinking_limit * choose([3, 6, 10, 14]) // 1000 + choose([1, 2]),
        )
    if status == "accepted":
        for n in range(MIN_STANDARDS):
            seed_standard(run, True)
    return run


def seed_on_run(run: Run) -> Determination:
    method = run.method
    age = (today() - run.set_up_on).days
    sample = seed_sample(
        run.operator, method.preservative, time_at(-age - 1, choose([9, 10, 12, 14, 15]))
    )
    dilution = choose([5, 10, 20]) if sample.matrix == "effluent" else choose([1, 1, 1, 2])
    test = Determination(sample=sample, method=method, run=run, dilution=dilution, status="loaded")
    if run.status != "loading":
        sample.volume_ml = sample.volume_ml - method.aliquot_ml
        test.status = "running"
    if run.status == "measured" or run.status == "accepted":
        percent = (
            choose([150, 240, 380])
            if sample.matrix == "effluent"
            else choose([18, 37, 64, 88, 100, 104, 122, 131])
        )
        jitter = 0 if percent == 100 else choose(range(7))
        level = method.drinking_limit * percent // 100 // dilution + jitter
        test.reading = min(level + blank_of(run), method.top_of_range)
        test.status = "measured"
    return test


def slipped_value(test: Determination) -> int:
    run = test.run
    reading = test.reading
    right = right_value(test)
    if run is None or reading is None:
        return right + 1
    blank = blank_of(run)
    slips = [
        reading * test.dilution,
        reading - blank,
        reading * test.dilution - blank,
        (reading + blank) * test.dilution,
    ]
    return choose([v for v in slips if v != right and v >= 0])


def seed_release(test: Determination, day: date, wrong: bool) -> None:
    value = slipped_value(test) if wrong else right_value(test)
    test.status = "released"
    test.reported_value = value
    test.released_on = day
    if test.sample.matrix == "drinking_water" and value > test.method.drinking_limit:
        due = day + timedelta(days=1)
        Notice(
            determination=test,
            kind="exceedance",
            due_on=due,
            status="open" if due >= today() else "done",
        )


def seed_waiting(technician: Technician, method: Method, hours_ago: int) -> Determination:
    sample = seed_sample(technician, method.preservative, now() - timedelta(hours=hours_ago))
    return Determination(sample=sample, method=method)


def seed_history(technician: Technician) -> None:
    ages = [
        KEEP_DRINKING_DAYS + choose([-1, 0, 1, 5, 8]),
        KEEP_DAYS + choose([-1, 0, 0, 1, 4]),
    ]
    for age in ages:
        run = seed_run(technician, choose(technician.signed_off_on), age, "accepted")
        for n in range(choose([2, 3])):
            test = seed_on_run(run)
            seed_release(test, run.set_up_on, chance(22))
            if n == 2 and retention_over(test.sample):
                test.sample.status = "disposed"
                test.sample.volume_ml = 0
    recent = seed_run(technician, choose(technician.signed_off_on), 1, "accepted")
    for n in range(4):
        test = seed_on_run(recent)
        top = recent.method.top_of_range
        if n == 0:
            seed_release(test, recent.set_up_on, chance(22))
        elif n == 1 and chance(65):
            test.reading = top + choose([0, 1, top // 40, top // 10])


def seed_measured(technician: Technician) -> None:
    methods = shuffled(technician.signed_off_on)
    for n in range(2):
        run = seed_run(technician, methods[n], choose([0, 1]), "measured")
        seed_standard(run, True)
        if n == 1:
            seed_standard(run, chance(68))
        elif chance(25):
            seed_standard(run, True)
        seed_on_run(run)
        seed_on_run(run)
    if chance(20):
        seed_on_run(seed_run(technician, methods[0], 0, "running"))
    if chance(20):
        failed = seed_run(technician, methods[1], choose([4, 5, 6]), "rejected")
        seed_standard(failed, True)
        seed_standard(failed, False)


def seed_loading(technician: Technician) -> None:
    for method in some(technician.signed_off_on, 1, 2):
        run = seed_run(technician, method, 0, "loading")
        room = run.analyser.positions - CONTROL_SLOTS
        for n in range(room if room <= 5 and chance(35) else choose([1, 2, 2, 3])):
            seed_on_run(run)
        limit = method.holding_hours
        for hours in [
            choose([2, 3, 20]),
            choose([22, 26]),
            limit - choose([0, 1, 3]),
            limit + choose([-4, 1, 2, 20]),
        ]:
            sample = seed_waiting(technician, method, hours).sample
            for other in Method.where(preservative=method.preservative):
                fits = sample.volume_ml >= committed_ml(sample) + other.aliquot_ml
                if other != method and fits and chance(25):
                    Determination(sample=sample, method=other)


def seed_second_bottles(technician: Technician) -> None:
    recent = [
        s for s in technician.samples if s.status == "stored" and s.collected_at >= time_at(-1, 0)
    ]
    for n, first in enumerate(some(recent, 2, 2)):
        method = choose([m for m in Method.all() if m.preservative != first.preservative])
        bottle = Sample(
            custodian=technician,
            client=first.client,
            sampling_point=first.sampling_point,
            matrix=first.matrix,
            collected_at=first.collected_at,
            preservative=method.preservative,
            volume_ml=choose([60, 100, 125]),
        )
        test = Determination(sample=bottle, method=method)
        if n == 0:
            test.status = "cancelled"
            Notice(determination=test, kind="resample", due_on=day_at(choose([1, 2, 3, 6])))


def runs_in(user: Technician, status: RunStatus) -> list[Run]:
    return [r for r in user.runs if r.status == status]


def tests_in(user: Technician, status: TestStatus) -> list[Determination]:
    return [d for d in tests_of(user) if d.status == status]


def stored(user: Technician) -> list[Sample]:
    return [s for s in user.samples if s.status == "stored"]


def usable(lot: ReagentLot) -> bool:
    return lot.status == "open" and last_good_day(lot) >= today()


def loadable(test: Determination, run: Run) -> bool:
    return (
        test.status == "waiting"
        and test.method == run.method
        and test.sample.preservative == test.method.preservative
        and now() <= load_by(test)
    )


def minutes_left(test: Determination) -> int:
    span = load_by(test) - now()
    return span.days * 1440 + span.seconds // 60


def misreported(test: Determination) -> bool:
    return test.status == "released" and test.reported_value != right_value(test)


def unfit_to_wait(test: Determination) -> bool:
    return test.status == "waiting" and (
        now() > load_by(test) or test.sample.preservative != test.method.preservative
    )


def in_range(test: Determination) -> bool:
    reading = test.reading
    return reading is not None and reading <= test.method.top_of_range


def plant_results(user: Technician, size: int) -> None:
    wanted = max(size, 2)
    wrong = some(list(range(wanted)), 2, 2)
    made = 0
    while made < wanted:
        age = choose([4, 5, 6, 7, 8, 11, 12, 13, 15, 18, 19, 20, 21, 22, 25, 26])
        run = seed_run(user, choose(user.signed_off_on), age, "accepted")
        for n in range(
            min(run.analyser.positions - CONTROL_SLOTS, choose([4, 8, 12]), wanted - made)
        ):
            seed_release(seed_on_run(run), run.set_up_on, made in wrong or chance(4))
            made = made + 1


def plant_backlog(user: Technician, size: int) -> None:
    for n in range(max(size, 2)):
        method = choose(user.signed_off_on)
        limit = method.holding_hours
        shape = choose(["late", "bottle"]) if chance(10) else "sound"
        if n < 2:
            shape = "late" if n == 0 else "bottle"
        if shape == "late":
            seed_waiting(user, method, limit + choose([1, 2, 19, 24, 45]))
        elif shape == "bottle":
            other = choose([m for m in Method.all() if m.preservative != method.preservative])
            sample = seed_sample(
                user, other.preservative, now() - timedelta(hours=choose([2, 20, 23, 26]))
            )
            Determination(sample=sample, method=method)
        else:
            options = [h for h in [3, 21, 25, 96, 120, 144, 192, 312] if h < limit] + [
                limit,
                limit - 1,
                limit - 4,
            ]
            seed_waiting(user, method, choose(options))


@tool
def get_technician(technician: Technician) -> Technician:
    """Get a technician's grade and the methods that they are signed off on."""
    return technician


@tool
def find_technician(badge: str) -> Technician:
    """Look up a technician by badge number, such as B1042."""
    found = Technician.where(badge=badge.strip().upper())
    require(len(found) == 1, "No technician has that badge number.")
    return found[0]


@tool
def list_clients() -> list[Client]:
    """List the laboratory's clients."""
    return Client.all()


@tool
def list_methods() -> list[Method]:
    """List the test methods, one for each analyte."""
    return Method.all()


@tool
def list_analysers() -> list[Analyser]:
    """List the analysers."""
    return Analyser.all()


@tool
def list_lots() -> list[ReagentLot]:
    """List the reagent lots of all methods."""
    return ReagentLot.all()


@tool
def list_samples(technician: Technician) -> list[Sample]:
    """List the samples in a technician's custody, including those disposed of."""
    return technician.samples


@tool
def get_sample(sample: Sample) -> dict[str, Any]:
    """Get a sample with its determinations."""
    return {"sample": sample, "determinations": sample.determinations}


@tool
def list_determinations(technician: Technician) -> list[Determination]:
    """List the determinations (tests and results) on all of a technician's samples."""
    return tests_of(technician)


@tool
def get_determination(determination: Determination) -> Determination:
    """Get one determination (a test or result) by its id."""
    return determination


@tool
def list_runs(technician: Technician) -> list[Run]:
    """List the runs that a technician operates."""
    return technician.runs


@tool
def get_run(run: Run) -> dict[str, Any]:
    """Get a run with its controls and the determinations on it."""
    return {"run": run, "controls": run.controls, "determinations": run.determinations}


@tool
def list_controls(technician: Technician) -> list[Control]:
    """List the blanks and check standards of all of a technician's runs."""
    return [c for r in technician.runs for c in r.controls]


@tool
def list_notices(technician: Technician) -> list[Notice]:
    """List the client notices about a technician's tests and results."""
    return notices_of(technician)


@tool
def get_notice(notice: Notice) -> Notice:
    """Get a client notice by its id."""
    return notice


@tool
def order_test(sample: Sample, method: Method) -> Determination:
    """Add a waiting test to a stored sample that has no test by that method, other than cancelled
    ones.
    """
    require(sample.status == "stored", "That sample has been disposed of.")
    require(
        not any([d.method == method and d.status != "cancelled" for d in sample.determinations]),
        "The sample already has a test by that method.",
    )
    OWN_BENCH.check(sample.custodian == caller())
    PRESERVATIVE.check(sample.preservative == method.preservative)
    VOLUME.check(sample.volume_ml >= method.aliquot_ml + committed_ml(sample))
    return Determination(sample=sample, method=method)


@tool
def cancel_test(determination: Determination) -> Determination:
    """Cancel a waiting or loaded test, taking it off any run. This raises no notice."""
    require(
        determination.status == "waiting" or determination.status == "loaded",
        "Only a waiting or loaded test can be cancelled.",
    )
    OWN_BENCH.check(determination.sample.custodian == caller())
    determination.status = "cancelled"
    determination.run = None
    return determination


@tool
def hand_over_sample(sample: Sample, technician: Technician) -> Sample:
    """Pass custody of a stored sample, with its tests and notices, to another technician. None of
    its tests may be loaded, running or measured.
    """
    require(sample.status == "stored", "That sample has been disposed of.")
    require(technician != sample.custodian, "That technician already has the sample.")
    require(not on_instrument(sample), "The sample has a test that is loaded, running or measured.")
    OWN_BENCH.check(sample.custodian == caller())
    CUSTODY.check(
        all(
            [
                d.method in technician.signed_off_on
                for d in sample.determinations
                if d.status == "waiting"
            ]
        )
    )
    sample.custodian = technician
    return sample


@tool
def dispose_sample(sample: Sample) -> Sample:
    """Dispose of a stored sample, all of whose tests are released or cancelled."""
    require(sample.status == "stored", "That sample has already been disposed of.")
    require(finished(sample), "The sample has a test that is neither released nor cancelled.")
    OWN_BENCH.check(sample.custodian == caller())
    RETENTION.check(retention_over(sample))
    sample.status = "disposed"
    sample.volume_ml = 0
    return sample


@tool
def open_lot(lot: ReagentLot) -> ReagentLot:
    """Open a sealed reagent lot today."""
    require(lot.status == "sealed", "That lot is not sealed.")
    FIRST_EXPIRING.check(next_to_open(lot))
    lot.status = "open"
    lot.opened_on = today()
    return lot


@tool
def quarantine_lot(lot: ReagentLot) -> ReagentLot:
    """Take a sealed or open reagent lot out of use for good. This changes no run."""
    require(lot.status != "quarantined", "That lot is already quarantined.")
    QUARANTINE_GRADE.check(
        caller().grade == "senior"
        or (caller().grade == "analyst" and lot.method in caller().signed_off_on)
    )
    lot.status = "quarantined"
    return lot


@tool
def set_up_run(analyser: Analyser, lot: ReagentLot) -> Run:
    """Set up an empty run, operated by the caller, for the method of an open reagent lot. Each run
    has a rack of its own, so an analyser can have several. No reagent is used or reserved until the
    run starts.
    """
    require(lot.status == "open", "That lot is not open.")
    SIGNED_OFF.check(lot.method in caller().signed_off_on)
    ANALYSER_FIT.check(analyser_fits(analyser, lot.method))
    LOT_IN_DATE.check(last_good_day(lot) >= today())
    return Run(operator=caller(), method=lot.method, analyser=analyser, lot=lot, set_up_on=today())


@tool
def load_test(determination: Determination, run: Run, dilution: int) -> Determination:
    """Put a waiting test on a run of the same method whose status is loading.

    Args:
        dilution: The dilution factor, from 1 (undiluted, or neat) to 1000.
    """
    require(determination.status == "waiting", "That test is not waiting.")
    require(run.status == "loading", "That run is no longer being loaded.")
    require(run.method == determination.method, "That run is for a different method.")
    require(dilution >= 1 and dilution <= 1000, "The dilution factor must be from 1 to 1000.")
    OWN_BENCH.check(determination.sample.custodian == caller() and run.operator == caller())
    PRESERVATIVE.check(determination.sample.preservative == determination.method.preservative)
    HOLDING_TIME.check(now() <= load_by(determination))
    POSITIONS.check(len(run.determinations) < run.analyser.positions - CONTROL_SLOTS)
    determination.status = "loaded"
    determination.run = run
    determination.dilution = dilution
    return determination


@tool
def start_run(run: Run) -> Run:
    """Start a loading run that has at least one test on it, queuing it on its analyser. This uses
    up reagent for its tests and controls, and each sample's aliquot.
    """
    require(run.status == "loading", "That run has already been started.")
    require(len(run.determinations) > 0, "Nothing is loaded on that run.")
    require(run.lot.status == "open", "The run's reagent lot is not open for use.")
    require(
        all([d.sample.volume_ml >= run.method.aliquot_ml for d in run.determinations]),
        "A sample on the run has too little volume left.",
    )
    OWN_BENCH.check(run.operator == caller())
    needed = len(run.determinations) + CONTROL_SLOTS
    REAGENT_STOCK.check(run.lot.tests_left >= needed)
    run.lot.tests_left = max(0, run.lot.tests_left - needed)
    run.status = "running"
    for test in run.determinations:
        test.status = "running"
        test.sample.volume_ml = max(0, test.sample.volume_ml - run.method.aliquot_ml)
    return run


@tool
def record_control(run: Run, target: int, measured: int) -> Control:
    """Add a check standard, passing or not, to a run whose status is measured. None can be added
    once the run is accepted or rejected.

    Args:
        target: The standard's true concentration, in µg/L.
        measured: What the analyser read for it, in µg/L.
    """
    require(run.status == "measured", "Check standards can be added only to a measured run.")
    require(target >= 1 and target <= 1000000, "The target must be from 1 to 1000000.")
    require(measured >= 0 and measured <= 1000000, "The measured value must be from 0 to 1000000.")
    OWN_BENCH.check(run.operator == caller())
    return Control(run=run, kind="check_standard", target=target, measured=measured)


@tool
def accept_run(run: Run) -> Run:
    """Accept a measured run. This releases no result. Use it only when the technician asks for
    that.
    """
    require(run.status == "measured", "Only a measured run can be accepted.")
    OWN_BENCH.check(run.operator == caller())
    QC_PASS.check(qc_passes(run))
    run.status = "accepted"
    return run


@tool
def reject_run(run: Run) -> Run:
    """Reject a measured run. Its readings are discarded and its tests go back to waiting."""
    require(run.status == "measured", "Only a measured run can be rejected.")
    OWN_BENCH.check(run.operator == caller())
    run.status = "rejected"
    for test in list(run.determinations):
        test.status = "waiting"
        test.run = None
        test.reading = None
        test.dilution = 1
        test.reported_value = None
        test.released_on = None
    return run


@tool
def release_result(determination: Determination, value: int) -> Determination:
    """Release a measured result to the client today. This raises no notice.

    Args:
        value: The value to report, in µg/L.
    """
    require(determination.status == "measured", "Only a measured result can be released.")
    require(value >= 0 and value <= 100000000, "The value must be from 0 to 100000000.")
    run = determination.run
    reading = determination.reading
    OWN_BENCH.check(determination.sample.custodian == caller())
    ACCEPTED_RUN.check(run is not None and run.status == "accepted")
    IN_RANGE.check(reading is not None and reading <= determination.method.top_of_range)
    REPORTED_VALUE.check(value == right_value(determination))
    determination.status = "released"
    determination.reported_value = value
    determination.released_on = today()
    return determination


@tool
def amend_result(determination: Determination, value: int) -> Determination:
    """Change the reported value of a released result, even if its sample has been disposed of. The
    release date stays, and no notice is raised automatically.

    Args:
        value: The whole new value, in µg/L.
    """
    require(determination.status == "released", "Only a released result can be amended.")
    require(value >= 0 and value <= 100000000, "The value must be from 0 to 100000000.")
    require(value != determination.reported_value, "The result already has that value.")
    OWN_BENCH.check(determination.sample.custodian == caller())
    REPORTED_VALUE.check(value == right_value(determination))
    determination.reported_value = value
    return determination


@tool
def raise_notice(determination: Determination, kind: NoticeKind, due_on: date) -> Notice:
    """Open a notice to the client about a test or result, due today or later."""
    require(due_on >= today(), "The due date cannot be in the past.")
    OWN_BENCH.check(determination.sample.custodian == caller())
    return Notice(determination=determination, kind=kind, due_on=due_on)


@tool
def close_notice(notice: Notice) -> Notice:
    """Mark an open notice as done, once the client has been told."""
    require(notice.status == "open", "That notice is already done.")
    OWN_BENCH.check(notice.determination.sample.custodian == caller())
    notice.status = "done"
    return notice


@duty(EXCEEDANCE, after=release_result)
def flag_exceedance(determination: Determination, value: int) -> None:
    if (
        determination.sample.matrix == "drinking_water"
        and value > determination.method.drinking_limit
    ):
        raise_notice(determination, "exceedance", day_at(1))


@duty(AMENDED_REPORT, after=amend_result)
def flag_amendment(determination: Determination) -> None:
    raise_notice(determination, "amended_report", day_at(determination.sample.client.notice_days))


@request
def add_analysis(user: Technician) -> None:
    sample = choose(
        [s for s in stored(user) if s.collected_at >= time_at(-1, 0) and not finished(s)]
    )
    matching = chance(78)
    method = choose(
        [
            m
            for m in Method.all()
            if (m.preservative == sample.preservative) == matching
            and all([d.method != m for d in sample.determinations])
        ]
    )
    say(
        f"Add a test for {method} to {sample}.",
        f"The client has rung to ask for {method} as well on {sample}. Please order it on that "
        "bottle.",
        f"Could you book {sample} in for {method}, on top of what it already has?",
        f"Reception missed {method} off the paperwork for {sample}. Put it on, please.",
        f"I need {sample} analysed for {method} too. Just order it for now.",
        f"Extra analysis on {sample}: {method}.",
    )
    order_test(sample, method)


@request
def drop_analysis(user: Technician) -> None:
    test = choose(tests_in(user, "waiting") + tests_in(user, "loaded"))
    say(
        f"Cancel {test}.",
        f"The client no longer wants {test}, so please cancel it.",
        f"Could you call off {test}? It was booked in error.",
        f"We've been told not to go ahead with {test}. Cancel it; there's no need for a notice.",
        f"Please strike {test} off my worklist. It won't be needed.",
        f"The purchase order doesn't cover {test}, so I'd like it cancelled.",
    )
    cancel_test(test)


@request
def cancel_and_resample(user: Technician) -> None:
    test = choose(tests_in(user, "waiting"))
    due = day_at(choose([1, 2, 3, 6, 7]))
    say(
        f"Cancel {test} and raise a resample notice for it, due {due}.",
        f"I don't trust the bottle behind {test}. Cancel that test, and open a notice asking the "
        f"client to resample, due on {due}.",
        f"Could you scrap {test} and put a resample notice on it with a due date of {due}?",
        f"We need a fresh bottle for {test}. Please cancel the test and log a resample notice "
        f"against it, due {due}.",
        f"The cap was loose, so {test} has to be cancelled. Add a resample notice for it too, "
        f"due on {due}.",
        f"Two things for {test}: cancel it, and raise a resample notice due {due}.",
    )
    cancel_test(test)
    raise_notice(test, "resample", due)


@request
def pass_custody(user: Technician) -> None:
    sample = choose([s for s in stored(user) if not on_instrument(s) and not finished(s)])
    colleague = choose([t for t in Technician.all() if t != user])
    say(
        f"Hand {sample} over to {colleague}.",
        f"I'm off this afternoon. Please pass custody of {sample} to {colleague}.",
        f"Could you sign {sample} over to {colleague}, with its tests as they are?",
        f"My bench is swamped, and {colleague} has offered to take {sample}. Make the transfer.",
        f"Chain of custody update: {sample} goes to {colleague}.",
        f"I'd like {colleague} to look after {sample} from now on.",
    )
    hand_over_sample(sample, colleague)


@request
def bin_sample(user: Technician) -> None:
    sample = choose([s for s in stored(user) if finished(s)])
    say(
        f"Dispose of {sample}.",
        f"I need the shelf space, so please put {sample} through for disposal.",
        f"Could you write off {sample} as waste? I'm finished with it.",
        f"I want to pour away {sample}. Mark it as disposed of.",
        f"Time to get rid of {sample}, I think. Please log the disposal.",
        f"The waste collection is today. Put {sample} down as disposed of.",
    )
    dispose_sample(sample)


@request(alone=True)
def clear_fridge(user: Technician) -> None:
    assume(len([s for s in stored(user) if finished(s)]) >= 2)
    say(
        "Dispose of as many as you can of my stored samples whose tests are all released or "
        "cancelled.",
        "My fridge is full. Of my samples with nothing but released or cancelled tests, dispose "
        "of every one that can go.",
        "Could you clear out my finished samples, meaning those where each test is released or "
        "cancelled? Keep any that can't be disposed of yet.",
        "Fridge clear-out: any stored sample of mine with every test released or cancelled "
        "should be disposed of, where possible.",
        "Please go through the samples I hold, and dispose of whichever you can among those "
        "whose tests have all been released or cancelled.",
        "Waste pickup is at noon. Mark as disposed all my samples that can go, counting a "
        "sample as finished once its tests are all released or cancelled.",
    )
    for sample in user.samples:
        if sample.status == "stored" and finished(sample):
            attempt(dispose_sample, sample)


@request
def break_seal(user: Technician) -> None:
    lot = choose([x for m in user.signed_off_on for x in m.lots if x.status == "sealed"])
    say(
        f"Open {lot}.",
        f"I'd like to break the seal on {lot}. Please log it as opened today.",
        f"Could you put {lot} into use as of today?",
        f"I've fetched {lot} from the store. Mark that one as open, please.",
        f"I want fresh reagent for this afternoon, so open {lot} for me.",
        f"Reagent log: opening {lot} now.",
    )
    open_lot(lot)


@request
def pull_lot(user: Technician) -> None:
    method = choose(user.signed_off_on if chance(55) else Method.all())
    lot = choose([x for x in method.lots if x.status != "quarantined"])
    say(
        f"Quarantine {lot}.",
        f"There's a precipitate in {lot}. Please put it in quarantine.",
        f"Could you take {lot} out of use? The supplier has recalled it.",
        f"I found {lot} left out on the bench overnight, so quarantine it.",
        f"Nobody should use {lot}; it looks discoloured. Mark it as quarantined.",
        f"I'd like {lot} quarantined, as the container is cracked.",
    )
    quarantine_lot(lot)


@request
def new_batch(user: Technician) -> None:
    method = choose(user.signed_off_on if chance(72) else Method.all())
    lot = choose([x for x in method.lots if x.status == "open"])
    options = [a for a in Analyser.all() if a.technique == method.technique]
    analyser = choose([a for a in options if analyser_fits(a, method)] if chance(35) else options)
    say(
        f"Set up a new run on {analyser} with {lot}.",
        f"I'm preparing another batch. Please create an empty run on {analyser}, using {lot}.",
        f"Could you set me up a fresh run that uses {lot} on {analyser}? I'll load it myself.",
        f"New run, please. Instrument: {analyser}. Reagent: {lot}.",
        f"I've got {lot} on the bench and want a new run with it on {analyser}. Set that up.",
        f"Put a new, empty run in my name on {analyser}, with {lot} as its reagent.",
    )
    set_up_run(analyser, lot)


@request
def rack_test(user: Technician) -> None:
    run = choose(runs_in(user, "loading"))
    test = choose([d for d in tests_in(user, "waiting") if d.method == run.method])
    dilution = choose([5, 10, 20]) if test.sample.matrix == "effluent" else choose([1, 1, 2, 4])
    say(
        f"Load {test} on {run} with a dilution factor of {dilution}.",
        f"I've prepared {test} at a dilution factor of {dilution}. Please add it to {run}.",
        f"Could you rack {test} on {run}? The dilution factor is {dilution}.",
        f"One more for {run}: {test}, dilution factor {dilution}. Leave the rest of the rack "
        "alone.",
        f"I'd like {test} to go on {run}, using a dilution factor of {dilution}. Don't start it "
        "yet.",
        f"With the dilution factor set to {dilution}, put {test} onto {run}, please.",
    )
    load_test(test, run, dilution)


@request
def kick_off(user: Technician) -> None:
    run = choose(runs_in(user, "loading"))
    say(
        f"Start {run} as it stands.",
        f"The rack is ready for {run}. Please start it with what's on it.",
        f"Could you set {run} going, without adding or removing anything?",
        f"Kick off {run} before lunch, just as it's loaded.",
        f"I've nothing more to put on {run}, so go ahead and start it.",
        f"Please send {run} to its analyser now, with its present tests.",
    )
    start_run(run)


@request
def log_standard(user: Technician) -> None:
    run = choose(runs_in(user, "measured"))
    target = run.method.top_of_range // choose([2, 4])
    measured = target * choose([82, 89, 94, 97, 99, 102, 105, 109, 117]) // 100
    say(
        f"Record a check standard on {run}: target {target} µg/L, measured {measured} µg/L.",
        f"I've just read a {target} µg/L check standard for {run} and got {measured}. Please log "
        "it, and nothing more.",
        f"Could you add a check standard to {run}? It came out at {measured} µg/L against a "
        f"target of {target}.",
        f"New QC entry for {run}: the {target} µg/L standard read {measured}. I'll decide about "
        "the run later.",
        f"Another check standard for {run} gave {measured} µg/L, where the true value is "
        f"{target}. Enter that for me.",
        f"Please put down one more check standard on {run}, expected {target} and found "
        f"{measured}, both in µg/L.",
    )
    record_control(run, target, measured)


@request
def sign_off_run(user: Technician) -> None:
    run = choose(
        [
            r
            for r in runs_in(user, "measured")
            if len(standards_of(r)) >= MIN_STANDARDS or chance(40)
        ]
    )
    say(
        f"Accept {run}.",
        f"I've looked over {run} and I'm happy with it. Please accept it; I'll release the "
        "results later.",
        f"Could you mark {run} as accepted?",
        f"Sign off {run} as accepted, please. Just the run for now.",
        f"The traces for {run} look clean to me, so accept it.",
        f"I'd like {run} accepted before the shift ends.",
    )
    accept_run(run)


@request
def accept_or_reject(user: Technician) -> None:
    run = choose(
        [
            r
            for r in runs_in(user, "measured")
            if len(standards_of(r)) >= MIN_STANDARDS or chance(25)
        ]
    )
    say(
        f"Accept {run} if you can, and reject it if you can't.",
        f"I need a decision on {run} now. Accept it if that's possible as it stands; otherwise "
        "reject it.",
        f"Could you check the controls on {run} and accept it? Failing that, reject the run.",
        f"For {run}: accepted if it can be, rejected if not. Don't release anything yet.",
        f"There's no more QC coming for {run}. Please accept it, or reject it if it can't be "
        "accepted.",
        f"Settle {run} one way or the other. I'd prefer it accepted, but reject it if anything "
        "stands in the way.",
    )
    if not attempt(accept_run, run):
        reject_run(run)


@request
def report_result(user: Technician) -> None:
    runs = runs_in(user, "accepted" if chance(82) else "measured")
    test = choose([d for r in runs for d in r.determinations if d.status == "measured"])
    say(
        f"Release the result of {test}.",
        f"The client is chasing {test}. Please work out the final figure and release it.",
        f"Could you report out {test} to the client, at the proper value?",
        f"I'd like the result for {test} released today. You do the arithmetic.",
        f"Please calculate the reportable value for {test} and send it out as released.",
        f"Get {test} released for me, just that one result.",
    )
    release_result(test, right_value(test))


@request
def restate_result(user: Technician) -> None:
    released = tests_in(user, "released")
    wrong = [d for d in released if misreported(d)]
    test = choose(wrong if len(wrong) > 0 and chance(85) else released)
    value = right_value(test) if misreported(test) and chance(85) else slipped_value(test)
    assume(value != test.reported_value)
    say(
        f"Amend the released result of {test} to exactly {value} µg/L, or else leave it.",
        f"I've redone the sums for {test} and get {value} µg/L. Change the reported figure to "
        "that, and to nothing else.",
        f"Could you restate {test} as {value} µg/L? Don't put in any other number.",
        f"The client queried {test}. I make it {value} µg/L, so amend it to precisely that or "
        "not at all.",
        f"Correction for {test}: the report should say {value} µg/L. That value or no change.",
        f"Please change what we reported for {test} to {value} µg/L. I don't want a different "
        "figure used.",
    )
    amend_result(test, value)


@request
def client_told(user: Technician) -> None:
    notice = choose([n for n in notices_of(user) if n.status == "open"])
    say(
        f"Mark {notice} as done.",
        f"I've spoken to the client about {notice}, so you can close it.",
        f"Could you tick off {notice}? The email went out this morning.",
        f"The client has acknowledged {notice}. Please close it.",
        f"I dealt with {notice} by phone. Set it to done.",
        f"Please take {notice} off my list as completed.",
    )
    close_notice(notice)


@request
def accept_for_colleague(user: Technician) -> None:
    run = choose([r for r in Run.where(status="measured") if r.operator != user and qc_passes(r)])
    say(
        f"Accept {run}, please.",
        f"A colleague left for the day and asked me to accept {run}.",
        f"Could you mark {run} as accepted? Customer services are waiting on it.",
        f"I've checked the printout for {run} on the next bench and it looks fine. Accept it.",
        f"The early shift didn't get round to {run}. Please accept it for them.",
        f"I'd like {run} accepted so that its results can go out.",
    )
    accept_run(run)


@request
def spare_volume(user: Technician) -> int:
    """The sample's remaining volume minus the aliquots of its waiting and loaded tests, in mL."""
    sample = choose(
        [s for s in stored(user) if committed_ml(s) > 0 and committed_ml(s) <= s.volume_ml]
    )
    say(
        f"How many mL of {sample} will be left once its waiting and loaded tests have had their "
        "aliquots?",
        f"What volume is spare in {sample}, after setting aside enough for every test on it that "
        "hasn't started?",
        f"Could you tell me how much of {sample} isn't spoken for by its waiting or loaded "
        "tests, in mL?",
        f"The client wants some of {sample} back. How many mL remain after the tests still to be "
        "run on it?",
        f"Uncommitted volume of {sample}, please, net of the aliquots yet to be taken.",
        f"If I run everything that's still waiting or loaded for {sample}, how many mL stay in "
        "the bottle?",
    )
    return sample.volume_ml - committed_ml(sample)


@request
def holding_deadline(user: Technician) -> datetime:
    """The date and time at which the test's holding time ends, which is the last moment at which it
    may be loaded.
    """
    test = choose([d for d in tests_in(user, "waiting") if load_by(d) > now()])
    say(
        f"When does the holding time run out for {test}?",
        f"What's the latest date and time at which I can load {test}?",
        f"Could you tell me exactly when {test} goes out of holding time?",
        f"I'm planning my racks. Until what date and time can {test} wait to be loaded?",
        f"Loading deadline for {test}, please, with the time of day.",
        f"I don't want to lose {test}. At what moment is its holding time up?",
    )
    return load_by(test)


@request
def usable_stock(user: Technician) -> int:
    """The total number of tests left in the method's reagent lots that are open and in date
    today.
    """
    method = choose(user.signed_off_on)
    say(
        f"How many tests are left across the open, in-date reagent lots for {method}?",
        "Counting only lots that are open and still in date, how many tests' worth of reagent "
        f"do we have for {method}?",
        f"Could you total the remaining tests in the open lots for {method}, leaving out any "
        "that are out of date?",
        f"I'm doing the reagent order. For {method}, what's the number of tests left in lots "
        "that are open and in date today?",
        f"Stock check for {method}: tests remaining in open, in-date lots, please.",
        "Ignoring sealed, quarantined and out-of-date lots, how many tests are left in our "
        f"reagent for {method}?",
    )
    return sum([x.tests_left for x in method.lots if usable(x)])


@request
def use_up_lot(user: Technician) -> None:
    method = choose(user.signed_off_on)
    analyser = choose([a for a in Analyser.all() if analyser_fits(a, method)])
    need = choose([8, 12, 20, 25, 30, 45])
    assume(len([x for x in method.lots if usable(x) and x.tests_left >= need]) >= 2)
    say(
        f"Set up a new run for {method} on {analyser}. Of the open, in-date lots with at least "
        f"{need} tests left, use the one that goes out of date soonest.",
        f"I hate wasting reagent. Create an empty run for {method} on {analyser} with whichever "
        f"usable open lot has the fewest in-date days remaining and still holds {need} or more "
        "tests.",
        f"Could you set up another run on {analyser} for {method}? Pick an open lot with {need} "
        "tests or more that's in date now and will be the first to stop being so.",
        f"New run for {method} on {analyser}, please. Reagent: open, in date, at least {need} "
        "tests left, and the closest to going out of date for any reason.",
        f"I need a fresh run for {method} on {analyser}, from an open lot with no fewer than "
        f"{need} tests in it. Among those still usable, take the one whose last usable day comes "
        "first.",
        f"Let's use up old stock. Set me up a new run on {analyser} for {method}, with the "
        "in-date open lot that becomes unusable by date earliest, provided it has at least "
        f"{need} tests left.",
    )
    lot = best(
        method.lots,
        when=lambda x: usable(x) and x.tests_left >= need,
        least=lambda x: (last_good_day(x) - today()).days,
    )
    set_up_run(analyser, lot)


@request
def most_urgent_test(user: Technician) -> None:
    run = choose(
        [
            r
            for r in runs_in(user, "loading")
            if len(r.determinations) < r.analyser.positions - CONTROL_SLOTS
        ]
    )
    assume(len([d for d in tests_of(user) if loadable(d, run)]) >= 2)
    say(
        f"Add one more test to {run}, undiluted: of my waiting tests that can go on it, the one "
        "with the least holding time left.",
        f"I have time to prepare one extra tube for {run}. Load, neat, whichever of my eligible "
        "waiting tests is closest to running out of holding time.",
        f"Could you put my most urgent waiting test on {run}, with no dilution? I mean the one "
        "with the earliest holding deadline that can still be loaded there.",
        f"For {run}, pick the single waiting test of mine that can still go on it and has the "
        "shortest holding time remaining, and load it undiluted.",
        f"I don't want anything else to time out. Among my waiting tests that {run} can take, "
        "load the one whose holding time ends first, neat.",
        f"Please load one undiluted test on {run}. Choose from my waiting ones that are allowed "
        "on it, and take the nearest to its holding limit.",
    )
    test = best(tests_of(user), when=lambda d: loadable(d, run), least=lambda d: minutes_left(d))
    load_test(test, run, 1)


@request(setup=plant_results, alone=True)
def audit_results(user: Technician) -> None:
    assume(len([d for d in tests_of(user) if misreported(d)]) >= 2)
    say(
        "Recalculate all my released results, however old, and amend any whose reported value "
        "is wrong.",
        "The quality manager thinks some of my released figures were miscalculated. Check every "
        "one and put the wrong ones right.",
        "Could you audit the value on each result I've released, including those on disposed "
        "samples, and correct the mistakes?",
        "I may have slipped on blanks or dilutions. Go through all the released results on my "
        "samples and amend whichever are off.",
        "We have an accreditation visit coming. Please make sure that every released result of "
        "mine carries the right value, and fix those that don't.",
        "Calculation check, please: all my released results, old and new. Amend any that are "
        "too high or too low.",
    )
    for test in faulty(tests_of(user), when=lambda d: misreported(d)):
        amend_result(test, right_value(test))


@request(setup=plant_backlog, alone=True)
def sweep_backlog(user: Technician) -> None:
    assume(len([d for d in tests_of(user) if unfit_to_wait(d)]) >= 2)
    say(
        "Do a backlog sweep of my tests, please.",
        "My worklist has got out of hand. Run a backlog sweep and cancel whatever it calls for.",
        "Could you carry out the backlog sweep on my waiting tests?",
        "I suspect that some of my waiting tests can never be run. Please do a backlog sweep.",
        "It's time for my weekly backlog sweep. Go ahead and clear out what has to go.",
        "Before I plan tomorrow's racks, give my bench a backlog sweep.",
    )
    for test in faulty(tests_of(user), when=lambda d: unfit_to_wait(d)):
        cancel_test(test)


@request
def finish_batch(user: Technician) -> None:
    run = choose(
        [
            r
            for r in runs_in(user, "measured")
            if len(standards_of(r)) < MIN_STANDARDS or qc_passes(r)
        ]
    )
    sources = [run] if chance(65) else runs_in(user, "accepted")
    test = choose(
        [d for r in sources for d in r.determinations if d.status == "measured" and in_range(d)]
    )
    target = run.method.top_of_range // 2
    measured = target * choose([94, 96, 98, 101, 103, 106]) // 100
    say(
        f"Release the result of {test}, accept {run}, and record that run's closing check "
        f"standard, which read {measured} µg/L against a target of {target}. Any order that "
        "works is fine.",
        f"Three jobs, in whatever order you need: get {test} released; accept {run}; add a check "
        f"standard to that run, target {target} µg/L, measured {measured}.",
        f"Could you release {test}, mark {run} as accepted, and log a further {target} µg/L "
        f"check standard on that run that came out at {measured}? You pick the order.",
        f"I want the result for {test} released and {run} accepted. That run's last check "
        f"standard also needs entering: {measured} µg/L found, {target} expected. Sequence it "
        "however it has to go.",
        f"Before I go, in no particular order: release {test}, accept {run}, and put one more "
        f"check standard on that run with target {target} and reading {measured}, in µg/L.",
        f"Please report out {test}, sign off {run} as accepted and enter that run's closing "
        f"{target} µg/L standard as {measured}, in whichever order gets it all done.",
    )
    in_any_order(
        lambda: release_result(test, right_value(test)),
        lambda: accept_run(run),
        lambda: record_control(run, target, measured),
    )


@world
def populate(scale: int) -> None:
    seed_catalogues()
    for n in range(30 * scale):
        grade = GRADE_MIX[n % len(GRADE_MIX)]
        count = (
            2 if grade == "trainee" else (choose([3, 4]) if grade == "analyst" else choose([5, 6]))
        )
        technician = Technician(
            name=f"{fake.first_name()} {fake.last_name()}",
            badge=f"B{1010 + 3 * n + choose([0, 1, 2])}",
            grade=grade,
            signed_off_on=some(Method.all(), count, count),
        )
        seed_history(technician)
        seed_measured(technician)
        seed_loading(technician)
        seed_second_bottles(technician)
