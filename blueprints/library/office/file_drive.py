"""A company's file drive, where signed-in staff organise folders and documents, share them with
colleagues and outside partners, restore versions, and stay within storage, retention and
confidentiality rules.
"""

from __future__ import annotations

from datetime import date, datetime, timedelta
from typing import Any, Literal

from envgen.blueprint import (
    Entity,
    Mention,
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
    request,
    require,
    say,
    shuffled,
    some,
    tool,
    varies,
    world,
)

Label = Literal["public", "internal", "confidential", "restricted"]
Clearance = Literal["internal", "confidential", "restricted"]
Department = Literal["finance", "legal", "people", "product", "sales"]
Role = Literal["viewer", "commenter", "editor"]
PartnerKind = Literal["auditor", "law_firm", "agency", "supplier", "customer"]
CountedFrom = Literal["record_date", "year_end"]
NoticeKind = Literal["version_restored", "access_denied"]
LEVELS: list[str] = ["public", "internal", "confidential", "restricted"]
RESTRICTED_SHARES = varies(3, 2, 4)
CONFIDENTIAL_LINK_DAYS = varies(14, 10, 21)
INTERNAL_LINK_DAYS = varies(30, 45, 60)
TRASH_DAYS = varies(30, 21, 45)
CHECKOUT_HOURS = varies(48, 24, 72)
VERSION_DAYS = varies(30, 14, 60)
DEPARTMENTS: list[Department] = ["finance", "legal", "people", "product", "sales"]
LABELS: list[Label] = ["public", "internal", "confidential", "restricted"]
ROLES: list[Role] = ["viewer", "commenter", "editor"]
TEAM_CLEARANCES: list[Clearance] = [
    "restricted",
    "restricted",
    "restricted",
    "confidential",
    "confidential",
    "internal",
]
REGIONS = ["EMEA", "APAC", "Americas"]
TITLE_LEVELS = [0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3]
TITLES: dict[str, list[str]] = {
    "finance": [
        "Investor Factsheet.pdf",
        "Supplier Payment Guide.pdf",
        "Month-End Checklist.docx",
        "Expense Summary.xlsx",
        "Asset Register.xlsx",
        "Close Process Training.pptx",
        "Cost Center Report.pdf",
        "Budget Model.xlsx",
        "Audit Findings.pdf",
        "Cash Flow Review.pptx",
        "Acquisition Valuation.xlsx",
        "Board Earnings Pack.pptx",
    ],
    "legal": [
        "Privacy Statement.pdf",
        "Terms of Service.docx",
        "Contract Playbook.docx",
        "Trademark Register.xlsx",
        "Compliance Training.pptx",
        "Signing Authority List.xlsx",
        "Lease Summary.pdf",
        "Reseller Agreement.docx",
        "Regulator Correspondence.pdf",
        "Risk Review.pptx",
        "Settlement Terms.docx",
        "Investigation Report.pdf",
    ],
    "people": [
        "Careers Brochure.pdf",
        "Graduate Scheme Talk.pptx",
        "Staff Handbook.docx",
        "Induction Slides.pptx",
        "Training Log.xlsx",
        "Interview Guide.docx",
        "Benefits Overview.pdf",
        "Headcount Plan.xlsx",
        "Engagement Survey.pptx",
        "Exit Interview Digest.docx",
        "Salary Review.xlsx",
        "Restructuring Proposal.pptx",
    ],
    "product": [
        "Release Notes.pdf",
        "Feature Tour.pptx",
        "Design Guidelines.pdf",
        "Test Plan.docx",
        "Sprint Metrics.xlsx",
        "Usability Study.pptx",
        "Launch Checklist.docx",
        "Product Roadmap.pptx",
        "Usage Analysis.xlsx",
        "Architecture Review.pdf",
        "Penetration Test Report.pdf",
        "Patent Disclosure.docx",
    ],
    "sales": [
        "Customer Case Study.pdf",
        "Company Overview.pptx",
        "Territory Plan.xlsx",
        "Demo Script.docx",
        "Kickoff Slides.pptx",
        "Competitor Briefing.pdf",
        "Proposal Template.docx",
        "Pipeline Forecast.xlsx",
        "Key Account Review.pptx",
        "Tender Response.docx",
        "Commission Statement.xlsx",
        "Pricing Strategy.pptx",
    ],
}
SIZES: dict[str, list[int]] = {"docx": [4, 22], "xlsx": [12, 70], "pdf": [8, 55], "pptx": [45, 190]}
CLASS_NAMES: dict[str, list[str]] = {
    "finance": ["Accounting Records", "Management Reports"],
    "legal": ["Compliance Records", "Legal Working Papers"],
    "people": ["Personnel Records", "Workforce Planning Records"],
    "product": ["Project Records", "Design Records"],
    "sales": ["Sales Records", "Bids and Proposals"],
}
CLASS_YEARS: dict[str, list[int]] = {
    "finance": [7, 3],
    "legal": [5, 6],
    "people": [6, 2],
    "product": [3, 5],
    "sales": [4, 2],
}
FOLDER_NAMES: list[list[str]] = [
    ["Private Working Files", "Under Review", "Sensitive Papers"],
    ["Current Projects", "Planning", "This Quarter"],
    ["Past Projects", "Archive", "Last Quarter"],
    ["Team Reference", "Team Handover", "General"],
    ["Published", "Cleared for Release", "Website Material"],
]
FOLDER_LEVELS = [3, 2, 2, 1, 0]
PARTNER_NAMES = [
    "Ashcombe Audit",
    "Ashcombe Advisory",
    "Merrow Finch",
    "Dunmore Legal",
    "Brightloom Studio",
    "Northlight Media",
    "Calder Systems",
    "Calder Logistics",
    "Oakhaven Bank",
    "Verity Health",
]
PARTNER_KINDS: list[PartnerKind] = [
    "auditor",
    "supplier",
    "law_firm",
    "law_firm",
    "agency",
    "agency",
    "supplier",
    "supplier",
    "customer",
    "customer",
]
MATTERS = [
    "Harlow contract dispute",
    "Regulatory inquiry 26-114",
    "Pendle employment claim",
    "Stanwick patent challenge",
    "Tax authority review",
]
NEW_FOLDER_NAMES = [
    "Year End",
    "Offsite Prep",
    "Steering Group",
    "Next Year",
    "To Sort",
    "Regional Reviews",
    "Handover Notes",
]
COPY_SUFFIXES = ["working copy", "draft 2", "backup", "for workshop", "annotated"]


class Employee(Entity, id="EMP-#####"):
    name: str = field(unique=True)
    email: str = field(unique=True)
    department: Department
    clearance: Clearance
    contractor: bool
    quota_mb: int = field(label="quota", description="The person's storage quota, in MB.")
    used_mb: int = field(
        label="storage used",
        description="The total size, in MB, of all current and earlier versions of the person's "
        "documents, trashed ones included.",
    )
    active: bool = field(default=True, description="False once the person has left the company.")
    folders: list[Folder] = back("owner")
    shares_received: list[Share] = back("grantee")
    notices: list[Notice] = back("recipient")

    def valid(self) -> bool:
        return self.quota_mb > 0 and self.used_mb == sum([folder_mb(f) for f in self.folders])

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"{self.name} ({self.email})"]


class Folder(Entity, id="FLD-#####", owner="owner"):
    owner: Employee
    name: str
    max_label: Label = field(
        label="highest allowed label", description="The highest label allowed in this folder."
    )
    documents: list[Document] = back("folder")
    holds: list[LegalHold] = back("folder")

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.name} folder", f"the folder I named {self.name}"]


class Document(Entity, id="DOC-######", owner="folder.owner"):
    folder: Folder
    name: str
    label: Label = field(description="Its confidentiality label.")
    status: Literal["active", "trashed", "purged"] = field(default="active", final=["purged"])
    trashed_on: date | None = None
    checked_out_by: Employee | None = None
    checked_out_at: datetime | None = None
    versions: list[Version] = back("document")
    shares: list[Share] = back("document")
    access_requests: list[AccessRequest] = back("document")
    links: list[Link] = back("document")
    retention: list[RetentionEntry] = back("document")
    notices: list[Notice] = back("document")

    def valid(self) -> bool:
        return (
            (self.status == "active") == (self.trashed_on is None)
            and (self.checked_out_by is None) == (self.checked_out_at is None)
            and len([v for v in self.versions if v.status == "current"])
            == (0 if self.status == "purged" else 1)
            and len(self.retention) <= 1
        )

    def mentions(self) -> list[str | Mention]:
        return [
            f"document {self.id}",
            f"my file {self.name}",
            f"{self.name} (filed under {self.folder.name})",
            f"the {self.label} file that I keep in {self.folder}",
        ]


class Version(Entity, id="VER-######", owner="document.folder.owner"):
    document: Document
    number: int
    author: Employee
    saved_on: date
    size_mb: int = field(label="size")
    pinned: bool = False
    status: Literal["current", "earlier", "deleted"] = field(default="current", final=["deleted"])

    def valid(self) -> bool:
        return self.number > 0 and self.size_mb > 0

    def mentions(self) -> list[str | Mention]:
        return [
            f"version {self.number} of {self.document}",
            f"the version of {self.document} that was saved on {self.saved_on}",
            Mention(
                f"the last version but one of {self.document}",
                when=self.status == "earlier",
                most=self.number,
            ),
            Mention(
                f"the oldest surviving version of {self.document}",
                when=self.status != "deleted",
                least=self.number,
            ),
        ]


class Share(Entity, id="SHR-######", owner="document.folder.owner"):
    document: Document
    grantee: Employee
    role: Role
    granted_on: date
    status: Literal["active", "revoked"] = field(default="active", final=["revoked"])

    def valid(self) -> bool:
        return self.grantee != self.document.folder.owner

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.grantee.name}'s access to {self.document}",
            f"the {self.role} access that I gave {self.grantee.name}",
            f"the access that I gave {self.grantee.name} on {self.granted_on}",
        ]


class AccessRequest(Entity, id="REQ-######", owner="document.folder.owner"):
    document: Document
    requester: Employee
    role: Role
    requested_on: date
    status: Literal["pending", "granted", "denied"] = field(
        default="pending", final=["granted", "denied"]
    )
    reason: Note | None = None

    def valid(self) -> bool:
        return self.requester != self.document.folder.owner

    def mentions(self) -> list[str | Mention]:
        return [
            f"{self.requester.name}'s request for access to {self.document}",
            Mention(
                f"the pending access request from {self.requester.name}",
                when=self.status == "pending",
            ),
            Mention(
                "the oldest access request still waiting for my answer",
                when=self.status == "pending",
                least=self.requested_on,
            ),
        ]


class Partner(Entity, id="PTR-####"):
    name: str = field(unique=True)
    domain: str = field(unique=True)
    kind: PartnerKind
    nda_until: date | None = field(
        default=None,
        label="NDA end date",
        description="The last day of its non-disclosure agreement, if it has one.",
    )

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"our partner at {self.domain}"]


class Link(Entity, id="LNK-######", owner="document.folder.owner"):
    document: Document
    partner: Partner
    created_on: date
    expires_on: date = field(label="expiry date")
    status: Literal["enabled", "disabled", "expired"] = field(
        default="enabled", final=["disabled", "expired"]
    )

    def valid(self) -> bool:
        return self.created_on <= self.expires_on and (
            self.status != "enabled" or self.expires_on >= now().date()
        )


class RecordClass(Entity, id="RC-####"):
    name: str = field(unique=True)
    retention_years: int
    counted_from: CountedFrom

    def valid(self) -> bool:
        return self.retention_years > 0

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} class", f"the record class {self.name}"]


class RetentionEntry(Entity, id="RET-######", owner="document.folder.owner"):
    document: Document
    record_class: RecordClass
    record_date: date = field(
        description="The date that the record bears, such as the day on which it was signed."
    )
    keep_until: date = field(label="keep-until date")

    def valid(self) -> bool:
        return self.record_date <= self.keep_until

    def mentions(self) -> list[str | Mention]:
        return [
            f"the retention entry for {self.document}",
            f"my retention entry in the {self.record_class.name} class",
        ]


class LegalHold(Entity, id="HLD-#####", owner="folder.owner"):
    folder: Folder
    matter: str
    placed_on: date
    status: Literal["in_force", "lifted"] = field(default="in_force", final=["lifted"])


class Notice(Entity, id="NTC-######", owner="recipient"):
    recipient: Employee
    document: Document
    kind: NoticeKind
    sent_on: date
    message: Note | None = None


SERVICE = Service(
    name="file_drive", now=datetime(2026, 9, 17, 14), user=Employee, currency="$", signed_in=True
)

OWNER_ONLY = Rule(
    "A document belongs to the owner of its folder. Only that owner may copy, move or share it, "
    "or change it, its versions, check-out, shares, access requests, links or retention entry. "
    "Having it shared with you, even as an editor, is not enough."
)
FOLDER_CEILING = Rule(
    "A document cannot be moved, copied or relabelled so that its label is above the highest "
    "allowed label of the folder that it is then in. Labels rank, from low to high: public, "
    "internal, confidential, restricted.",
    enforced=True,
)
QUOTA = Rule(
    "A document cannot be copied, nor a version restored, if the owner's storage used plus the "
    "size of the new version would be more than their quota. A copy is the size of the "
    "document's current version; a restored version is the size of the one that it restores.",
    enforced=True,
)
LOWER_LABEL = Rule(
    "The label of a confidential or restricted document may be lowered only if its owner has "
    "restricted clearance."
)
RAISE_LABEL = Rule(
    "Do not raise a document's label while it has an active share with someone whose clearance "
    "is below the new label."
)
CLEARANCE = Rule(
    "Share a document, or grant a request for access to it, only if the colleague's clearance "
    "is at least as high as its label. Clearances rank as labels do, from low to high: public, "
    "internal, confidential, restricted."
)
CONTRACTOR_ROLE = Rule(
    "Do not make a contractor an editor of a document, by sharing it or by granting a request, "
    "unless its label is public."
)
NEED_TO_KNOW = Rule(
    "Do not share a restricted document, or grant a request for access to it, if it already has "
    f"{RESTRICTED_SHARES} or more active shares."
)
OUTSIDE_SHARING = Rule(
    "Never create a link to a restricted document. Create one to a confidential document only "
    "if the partner has an NDA that ends on or after the link's expiry date."
)
LINK_LIFE = Rule(
    f"A new link must expire at most {CONFIDENTIAL_LINK_DAYS} days after today if the document "
    f"is confidential, and at most {INTERNAL_LINK_DAYS} days after today if it is internal."
)
LEGAL_HOLD = Rule(
    "While a folder has a legal hold in force, do not move a document out of it, trash or purge "
    "a document in it, or delete a version of a document in it."
)
RETENTION = Rule(
    "A document with a retention entry may be trashed only if the entry's keep-until date is "
    "before today."
)
TRASH_WINDOW = Rule(
    f"A document can be recovered only if it was trashed at most {TRASH_DAYS} days before today.",
    enforced=True,
)
CHECKED_OUT = Rule(
    "While a document is checked out, it cannot be trashed and none of its versions can be "
    "restored.",
    enforced=True,
)
STALE_CHECKOUT = Rule(
    f"A check-out may be broken only if it began at least {CHECKOUT_HOURS} hours ago, or the "
    "person who holds it has left the company."
)
KEEP_VERSIONS = Rule(
    "A version may be deleted on its own only if it is not pinned and was saved at least "
    f"{VERSION_DAYS} days before today. This does not limit purging a whole document."
)
KEEP_UNTIL = Rule(
    "A keep-until date, new or corrected, must be exactly the date that the record class gives. "
    "Add the class's retention years to the year of the record date. If the class counts from "
    "year end, the date is 31 December of that year. Otherwise it is the record date's own day "
    "and month in that year (1 March for a 29 February that the year lacks)."
)
TELL_EDITORS = Rule(
    "After restoring a version, send 1 'version_restored' notice about the document to each "
    "person who has an active share of it as an editor and has not left the company. Nobody "
    "else gets one."
)
TELL_REQUESTER = Rule(
    "After denying an access request, send the requester 1 'access_denied' notice about the "
    "document."
)


def rank(level: str) -> int:
    return LEVELS.index(level)


def day_at(offset: int) -> date:
    return now().date() + timedelta(days=offset)


def days_since(day: date) -> int:
    return (now().date() - day).days


def document_mb(document: Document) -> int:
    return sum([v.size_mb for v in document.versions if v.status != "deleted"])


def folder_mb(folder: Folder) -> int:
    return sum([document_mb(d) for d in folder.documents])


def current_mb(document: Document) -> int:
    return sum([v.size_mb for v in document.versions if v.status == "current"])


def documents_of(owner: Employee) -> list[Document]:
    return [d for f in owner.folders for d in f.documents]


def versions_of(owner: Employee) -> list[Version]:
    return [v for d in documents_of(owner) for v in d.versions]


def shares_of(owner: Employee) -> list[Share]:
    return [s for d in documents_of(owner) for s in d.shares]


def requests_of(owner: Employee) -> list[AccessRequest]:
    return [r for d in documents_of(owner) for r in d.access_requests]


def links_of(owner: Employee) -> list[Link]:
    return [link for d in documents_of(owner) for link in d.links]


def entries_of(owner: Employee) -> list[RetentionEntry]:
    return [e for d in documents_of(owner) for e in d.retention]


def active_shares(document: Document) -> list[Share]:
    return [s for s in document.shares if s.status == "active"]


def has_access(document: Document, person: Employee) -> bool:
    return any(s.grantee == person for s in active_shares(document))


def on_hold(folder: Folder) -> bool:
    return any(h.status == "in_force" for h in folder.holds)


def cleared(person: Employee, label: Label) -> bool:
    return rank(person.clearance) >= rank(label)


def role_allowed(document: Document, person: Employee, role: Role) -> bool:
    return not person.contractor or role != "editor" or document.label == "public"


def room_to_share(document: Document) -> bool:
    return document.label != "restricted" or len(active_shares(document)) < RESTRICTED_SHARES


def nda_covers(partner: Partner, day: date) -> bool:
    until = partner.nda_until
    return until is not None and until >= day


def recoverable(document: Document) -> bool:
    trashed = document.trashed_on
    return trashed is not None and days_since(trashed) <= TRASH_DAYS


def checkout_stale(document: Document) -> bool:
    holder = document.checked_out_by
    since = document.checked_out_at
    if holder is None or since is None:
        return False
    return now() - since >= timedelta(hours=CHECKOUT_HOURS) or not holder.active


def expendable(version: Version) -> bool:
    return not version.pinned and days_since(version.saved_on) >= VERSION_DAYS


def keep_date(record_class: RecordClass, record_date: date) -> date:
    year = record_date.year + record_class.retention_years
    if record_class.counted_from == "year_end":
        return date(year + 1, 1, 1) - timedelta(days=1)
    return date(year, record_date.month, 1) + timedelta(days=record_date.day - 1)


def seed_person(
    department: Department, clearance: Clearance, contractor: bool, active: bool
) -> Employee:
    first = str(fake.first_name())
    last = str(fake.last_name())
    while len(Employee.where(email=f"{first}.{last}@tolland.example".lower())) > 0:
        first = str(fake.first_name())
        last = str(fake.last_name())
    return Employee(
        name=f"{first} {last}",
        email=f"{first}.{last}@tolland.example".lower(),
        department=department,
        clearance=clearance,
        contractor=contractor,
        quota_mb=2000,
        used_mb=0,
        active=active,
    )


def classes_for(person: Employee) -> list[RecordClass]:
    return [c for c in RecordClass.all() if c.name in CLASS_NAMES[person.department]]


def wrong_keep_date(record_class: RecordClass, record_date: date) -> date:
    right = keep_date(record_class, record_date)
    day = min(record_date.day, 28)
    slips = [
        date(right.year, 12, 31),
        date(right.year, record_date.month, day),
        date(right.year + 1, right.month, min(right.day, 28) if right.month == 2 else right.day),
        date(right.year - 1, right.month, min(right.day, 28) if right.month == 2 else right.day),
    ]
    return choose([s for s in slips if s != right])


def draw_record_date(record_class: RecordClass, lapsed: bool) -> date:
    back_years = (
        record_class.retention_years + choose([0, 1, 1])
        if lapsed
        else choose(range(1, record_class.retention_years + 1))
    )
    day = date(now().year - back_years, choose(range(1, 13)), choose(range(3, 29)))
    while day.weekday() >= 5:
        day = day - timedelta(days=1)
    return day


def seed_shares(document: Document, circle: list[Employee], staff: list[Employee]) -> None:
    owner = document.folder.owner
    count = choose([0, 1, 1, 2, 2, 3])
    pool = circle
    if document.label == "restricted":
        count = choose([1, RESTRICTED_SHARES - 1, RESTRICTED_SHARES, RESTRICTED_SHARES])
        pool = staff
    for person in shuffled([p for p in pool if p != owner and cleared(p, document.label)])[:count]:
        role: Role = "editor" if chance(25) else choose(ROLES)
        if not role_allowed(document, person, role):
            role = "commenter"
        Share(
            document=document,
            grantee=person,
            role=role,
            granted_on=day_at(
                -choose([105, 108, 112] if role == "editor" else [14, 23, 37, 58, 86])
            ),
            status="revoked" if document.label != "restricted" and chance(12) else "active",
        )


def seed_versions(document: Document, first_saved: date) -> None:
    owner = document.folder.owner
    span = SIZES[document.name.split(".")[-1]]
    size = choose(range(span[0], span[1]))
    ages = some([8, 10, VERSION_DAYS - 2, VERSION_DAYS, VERSION_DAYS + 7, 85, 100], 1, 3)
    days = [first_saved] + sorted([day_at(-age) for age in ages])
    trashed = document.trashed_on
    if trashed is not None:
        days = [day for day in days if day < trashed]
    editors = [s.grantee for s in active_shares(document) if s.role == "editor"]
    for n in range(len(days)):
        latest = n == len(days) - 1
        Version(
            document=document,
            number=n + 1,
            author=owner if n == 0 else choose([owner] + editors),
            saved_on=days[n],
            size_mb=size,
            pinned=not latest and chance(18),
            status="current" if latest else "earlier",
        )
        owner.used_mb = owner.used_mb + size
        size = max(2, size + size * choose([-15, -5, 5, 10, 20]) // 100 + choose([0, 1]))


def seed_checkout(document: Document) -> None:
    editors = [s.grantee for s in active_shares(document) if s.role == "editor"]
    if len(editors) == 0:
        return
    holder = choose(editors)
    if not chance(30 if holder.active else 70):
        return
    hours = choose([2, 5, CHECKOUT_HOURS - 2, CHECKOUT_HOURS, CHECKOUT_HOURS + 3, 146, 170])
    if not holder.active:
        hours = choose([CHECKOUT_HOURS - 2, CHECKOUT_HOURS - 2, 170])
    document.checked_out_by = holder
    document.checked_out_at = now() - timedelta(hours=hours)


def seed_link(document: Document, partner: Partner) -> None:
    created = day_at(-choose([1, 2, 3]))
    expires = day_at(
        choose([1, 4, 6]) if document.label == "confidential" else choose([4, 8, 14, 25])
    )
    if document.label == "confidential" and not nda_covers(partner, expires):
        return
    if chance(18):
        Link(
            document=document,
            partner=partner,
            created_on=day_at(-35),
            expires_on=day_at(-28),
            status="expired",
        )
    else:
        Link(
            document=document,
            partner=partner,
            created_on=created,
            expires_on=expires,
            status="disabled" if chance(10) else "enabled",
        )


def seed_requests(owner: Employee, staff: list[Employee]) -> None:
    documents = [d for d in documents_of(owner) if d.status == "active" and d.label != "public"]
    for n, document in enumerate(shuffled(documents)[:4]):
        people = [p for p in staff if p != owner and not has_access(document, p)]
        if chance(50):
            people = [p for p in people if cleared(p, document.label)]
        asked = day_at(-choose([0, 1, 2, 3, 6, 7, 9]))
        access_request = AccessRequest(
            document=document, requester=choose(people), role=choose(ROLES), requested_on=asked
        )
        if n == 3:
            access_request.status = "denied"
            Notice(
                recipient=access_request.requester,
                document=document,
                kind="access_denied",
                sent_on=asked,
            )


def seed_holds(owner: Employee) -> None:
    folders = shuffled(
        [f for f in owner.folders if len(f.documents) > 0 and f.max_label != "public"]
    )
    if len(folders) > 0 and chance(65):
        age = choose([16, 44, 72])
        for document in folders[0].documents:
            trashed = document.trashed_on
            if trashed is not None:
                age = min(age, days_since(trashed) - 1)
        LegalHold(folder=folders[0], matter=choose(MATTERS), placed_on=day_at(-age))
    if len(folders) > 1 and chance(40):
        LegalHold(
            folder=folders[1],
            matter=choose(MATTERS),
            placed_on=day_at(-choose([115, 118])),
            status="lifted",
        )


def seed_drive(owner: Employee, staff: list[Employee], leavers: list[Employee]) -> None:
    top = rank(owner.clearance)
    for n in range(len(FOLDER_LEVELS)):
        Folder(
            owner=owner, name=choose(FOLDER_NAMES[n]), max_label=LABELS[min(top, FOLDER_LEVELS[n])]
        )
    circle = some([p for p in staff if p != owner], 8, 8) + [choose(leavers)]
    partners = some(Partner.all(), 3, 3)
    regions = some(REGIONS, 2, 2)
    slots = [
        (n, region)
        for n in range(len(TITLE_LEVELS))
        for region in regions
        if TITLE_LEVELS[n] <= top
    ]
    for place, slot in enumerate(shuffled(slots)[:14]):
        parts = TITLES[owner.department][slot[0]].split(".")
        label = LABELS[TITLE_LEVELS[slot[0]]]
        document = Document(
            folder=choose(
                [
                    f
                    for f in owner.folders
                    if 0 <= rank(f.max_label) - rank(label) <= (2 if label == "internal" else 1)
                ]
            ),
            name=f"{parts[0]} {slot[1]}.{parts[1]}",
            label=label,
        )
        first_saved = day_at(-choose([120, 163, 205, 310]))
        if place < 3:
            document.status = "trashed"
            document.trashed_on = day_at(
                -choose([2, 7, 13, TRASH_DAYS - 1, TRASH_DAYS, TRASH_DAYS + 1, TRASH_DAYS + 12])
            )
            seed_versions(document, first_saved)
            continue
        if label != "public" and chance(35):
            record_class = choose(classes_for(owner))
            first_saved = draw_record_date(record_class, chance(35))
            RetentionEntry(
                document=document,
                record_class=record_class,
                record_date=first_saved,
                keep_until=wrong_keep_date(record_class, first_saved)
                if chance(25)
                else keep_date(record_class, first_saved),
            )
        seed_shares(document, circle, staff)
        seed_versions(document, first_saved)
        seed_checkout(document)
        if label != "restricted" and chance(50):
            seed_link(document, choose(partners))
    seed_requests(owner, staff)
    seed_holds(owner)
    if chance(40):
        owner.quota_mb = (owner.used_mb // 50 + 1) * 50
    else:
        owner.quota_mb = (owner.used_mb // 500 + choose([1, 2])) * 500


def live_documents(owner: Employee) -> list[Document]:
    return [d for d in documents_of(owner) if d.status == "active"]


def trashed_documents(owner: Employee) -> list[Document]:
    return [d for d in documents_of(owner) if d.status == "trashed"]


def earlier_versions(owner: Employee) -> list[Version]:
    return [v for d in live_documents(owner) for v in d.versions if v.status == "earlier"]


def outsiders(document: Document) -> list[Employee]:
    asking = [r.requester for r in document.access_requests if r.status == "pending"]
    return [
        e
        for e in Employee.all()
        if e.active
        and e != document.folder.owner
        and e not in asking
        and not has_access(document, e)
    ]


def may_edit(document: Document, person: Employee) -> bool:
    return cleared(person, document.label) and role_allowed(document, person, "editor")


def shares_held(owner: Employee, person: Employee) -> int:
    return len([s for s in shares_of(owner) if s.status == "active" and s.grantee == person])


def share_of(document: Document, person: Employee) -> Share:
    return [s for s in active_shares(document) if s.grantee == person][0]


def takes(folder: Folder, label: Label) -> bool:
    return rank(label) <= rank(folder.max_label)


def next_labels(document: Document) -> list[Label]:
    return [label for label in LABELS if abs(rank(label) - rank(document.label)) == 1]


def may_relabel(document: Document, label: Label) -> bool:
    if rank(label) > rank(document.label):
        return all(cleared(s.grantee, label) for s in active_shares(document))
    return document.label == "internal" or document.folder.owner.clearance == "restricted"


def misdated(entry: RetentionEntry) -> bool:
    return entry.document.status != "purged" and entry.keep_until != keep_date(
        entry.record_class, entry.record_date
    )


def plant_records(user: Employee, size: int) -> None:
    folder = Folder(owner=user, name="Records Store", max_label="internal")
    classes = classes_for(user)
    added = 0
    for n in range(max(size, 2)):
        record_class = classes[n % 2]
        record_date = draw_record_date(record_class, chance(15))
        stem = choose(TITLES[user.department][2:7]).split(".")[0]
        document = Document(
            folder=folder, name=f"{stem} {record_date.year}-{101 + n}.pdf", label="internal"
        )
        size_mb = choose([1, 2, 3, 5])
        Version(document=document, number=1, author=user, saved_on=record_date, size_mb=size_mb)
        added = added + size_mb
        keep_until = keep_date(record_class, record_date)
        if n < 2 or chance(10):
            keep_until = wrong_keep_date(record_class, record_date)
        RetentionEntry(
            document=document,
            record_class=record_class,
            record_date=record_date,
            keep_until=keep_until,
        )
    user.used_mb = user.used_mb + added
    if user.used_mb > user.quota_mb:
        user.quota_mb = (user.used_mb // 500 + 1) * 500


@tool
def get_employee(employee: Employee) -> Employee:
    """Get a member of staff by id, with their clearance, quota and storage used."""
    return employee


@tool
def search_employees(query: str) -> list[Employee]:
    """Find staff by name or email address. Gives at most 20 matches.

    Args:
        query: All or part of a name or an email address.
    """
    text = query.strip().lower()
    require(len(text) > 0, "Give a name or an email address.")
    return [e for e in Employee.all() if text in e.name.lower() or text in e.email.lower()][:20]


@tool
def list_folders(owner: Employee) -> list[dict[str, Any]]:
    """List a person's folders, each with its legal holds."""
    return [{"folder": f, "holds": f.holds} for f in owner.folders]


@tool
def get_folder(folder: Folder) -> dict[str, Any]:
    """Get a folder with its legal holds, its documents (trashed ones included) and their
    versions.
    """
    return {
        "folder": folder,
        "holds": folder.holds,
        "documents": folder.documents,
        "versions": [v for d in folder.documents for v in d.versions],
    }


@tool
def list_documents(owner: Employee) -> list[Document]:
    """List the documents in all of a person's folders, trashed and purged ones included."""
    return documents_of(owner)


@tool
def get_document(document: Document) -> dict[str, Any]:
    """Get a document with its folder, versions, shares, access requests, outside links, retention
    entry and notices.
    """
    return {
        "document": document,
        "folder": document.folder,
        "versions": document.versions,
        "shares": document.shares,
        "access_requests": document.access_requests,
        "links": document.links,
        "retention": document.retention,
        "notices": document.notices,
    }


@tool
def list_versions(owner: Employee) -> list[Version]:
    """List the versions of all of a person's documents."""
    return versions_of(owner)


@tool
def list_shares(owner: Employee) -> list[dict[str, Any]]:
    """List the shares of all of a person's documents, each with the colleague who was given it."""
    return [{"share": s, "grantee": s.grantee} for s in shares_of(owner)]


@tool
def list_access_requests(owner: Employee) -> list[dict[str, Any]]:
    """List the requests for access to a person's documents, each with the colleague who made it."""
    return [{"access_request": r, "requester": r.requester} for r in requests_of(owner)]


@tool
def list_links(owner: Employee) -> list[Link]:
    """List the outside links to all of a person's documents."""
    return links_of(owner)


@tool
def list_partners() -> list[Partner]:
    """List the outside partners, with the end dates of their NDAs."""
    return Partner.all()


@tool
def list_record_classes() -> list[RecordClass]:
    """List the record classes of the company's retention schedule."""
    return RecordClass.all()


@tool
def list_retention_entries(owner: Employee) -> list[RetentionEntry]:
    """List the retention entries of all of a person's documents."""
    return entries_of(owner)


@tool
def create_folder(name: str, max_label: Label) -> Folder:
    """Create an empty folder for the caller.

    Args:
        name: The name, as the caller gives it. It must differ from those of their other folders.
        max_label: The highest label that documents in it may have.
    """
    title = name.strip()
    require(0 < len(title) <= 120, "A folder needs a name of up to 120 characters.")
    require(
        all(f.name.lower() != title.lower() for f in caller().folders),
        "You already have a folder of that name.",
    )
    return Folder(owner=caller(), name=title, max_label=max_label)


@tool
def move_document(document: Document, folder: Folder) -> Document:
    """Move an active document to another of its owner's folders. Its label, shares and links stay
    as they are.
    """
    require(document.status == "active", "That document is not active.")
    require(folder != document.folder, "The document is already in that folder.")
    require(
        folder.owner == document.folder.owner,
        "A document can move only between its owner's folders.",
    )
    OWNER_ONLY.check(document.folder.owner == caller())
    LEGAL_HOLD.check(not on_hold(document.folder))
    FOLDER_CEILING.check(rank(document.label) <= rank(folder.max_label))
    document.folder = folder
    return document


@tool
def copy_document(document: Document, folder: Folder, name: str) -> Document:
    """Make a new document from the current version of an active one. The copy has the same label,
    and no earlier versions, shares, links or retention entry.

    Args:
        document: The document to copy.
        folder: The folder for the copy, which must have the same owner as the original.
        name: The name of the copy, as the caller gives it.
    """
    title = name.strip()
    owner = document.folder.owner
    require(document.status == "active", "That document is not active.")
    require(folder.owner == owner, "A copy can go only into a folder of the document's owner.")
    require(0 < len(title) <= 120, "A document needs a name of up to 120 characters.")
    require(
        all(d.status != "active" or d.name.lower() != title.lower() for d in folder.documents),
        "That folder already has a document of that name.",
    )
    size = current_mb(document)
    OWNER_ONLY.check(owner == caller())
    FOLDER_CEILING.check(rank(document.label) <= rank(folder.max_label))
    QUOTA.check(owner.used_mb + size <= owner.quota_mb)
    duplicate_document = Document(folder=folder, name=title, label=document.label)
    Version(
        document=duplicate_document, number=1, author=caller(), saved_on=now().date(), size_mb=size
    )
    owner.used_mb = owner.used_mb + size
    return duplicate_document


@tool
def relabel_document(document: Document, label: Label) -> Document:
    """Change the confidentiality label of an active document. Its shares and links stay as they
    are.
    """
    require(document.status == "active", "That document is not active.")
    require(label != document.label, "The document already has that label.")
    owner = document.folder.owner
    raising = rank(label) > rank(document.label)
    OWNER_ONLY.check(owner == caller())
    FOLDER_CEILING.check(rank(label) <= rank(document.folder.max_label))
    LOWER_LABEL.check(
        raising
        or document.label not in ["confidential", "restricted"]
        or owner.clearance == "restricted"
    )
    RAISE_LABEL.check(
        not raising or all(cleared(s.grantee, label) for s in active_shares(document))
    )
    document.label = label
    return document


@tool
def trash_document(document: Document) -> Document:
    """Put an active document in the trash. It keeps its folder, shares and links, and still takes
    up storage.
    """
    require(document.status == "active", "That document is not active.")
    OWNER_ONLY.check(document.folder.owner == caller())
    CHECKED_OUT.check(document.checked_out_by is None)
    LEGAL_HOLD.check(not on_hold(document.folder))
    RETENTION.check(all(e.keep_until < now().date() for e in document.retention))
    document.status = "trashed"
    document.trashed_on = now().date()
    return document


@tool
def recover_document(document: Document) -> Document:
    """Take a document out of the trash, back into its folder."""
    require(document.status == "trashed", "That document is not in the trash.")
    OWNER_ONLY.check(document.folder.owner == caller())
    TRASH_WINDOW.check(recoverable(document))
    document.status = "active"
    document.trashed_on = None
    return document


@tool
def purge_document(document: Document) -> Document:
    """Erase a trashed document for good. This deletes all its versions and frees their storage,
    revokes its shares and disables its links.
    """
    require(document.status == "trashed", "That document is not in the trash.")
    owner = document.folder.owner
    OWNER_ONLY.check(owner == caller())
    LEGAL_HOLD.check(not on_hold(document.folder))
    owner.used_mb = owner.used_mb - document_mb(document)
    for version in document.versions:
        if version.status != "deleted":
            version.status = "deleted"
    for share in active_shares(document):
        share.status = "revoked"
    for link in document.links:
        if link.status == "enabled":
            link.status = "disabled"
    document.status = "purged"
    return document


@tool
def restore_version(version: Version) -> Version:
    """Save a copy of an earlier version of an active document as its new current version. All
    existing versions are kept. Sends no notices.
    """
    document = version.document
    require(document.status == "active", "That document is not active.")
    require(version.status == "earlier", "Only an earlier version can be restored.")
    owner = document.folder.owner
    OWNER_ONLY.check(owner == caller())
    CHECKED_OUT.check(document.checked_out_by is None)
    QUOTA.check(owner.used_mb + version.size_mb <= owner.quota_mb)
    number = max([v.number for v in document.versions]) + 1
    for other in document.versions:
        if other.status == "current":
            other.status = "earlier"
    owner.used_mb = owner.used_mb + version.size_mb
    return Version(
        document=document,
        number=number,
        author=caller(),
        saved_on=now().date(),
        size_mb=version.size_mb,
    )


@tool
def delete_version(version: Version) -> Version:
    """Delete an earlier version of an active document, and free its storage. A current version
    cannot be deleted.
    """
    document = version.document
    require(document.status == "active", "That document is not active.")
    require(version.status == "earlier", "Only an earlier version can be deleted.")
    owner = document.folder.owner
    OWNER_ONLY.check(owner == caller())
    LEGAL_HOLD.check(not on_hold(document.folder))
    KEEP_VERSIONS.check(expendable(version))
    version.status = "deleted"
    owner.used_mb = owner.used_mb - version.size_mb
    return version


@tool
def break_checkout(document: Document) -> Document:
    """End a colleague's check-out of a document, which unlocks it."""
    require(document.checked_out_by is not None, "That document is not checked out.")
    OWNER_ONLY.check(document.folder.owner == caller())
    STALE_CHECKOUT.check(checkout_stale(document))
    document.checked_out_by = None
    document.checked_out_at = None
    return document


@tool
def share_document(document: Document, grantee: Employee, role: Role) -> Share:
    """Share an active document with a colleague who still works here and has no active share of
    it.
    """
    require(document.status == "active", "That document is not active.")
    require(grantee.active, "That person has left the company.")
    require(grantee != document.folder.owner, "That person owns the document.")
    require(not has_access(document, grantee), "That person already has an active share of it.")
    OWNER_ONLY.check(document.folder.owner == caller())
    CLEARANCE.check(cleared(grantee, document.label))
    CONTRACTOR_ROLE.check(role_allowed(document, grantee, role))
    NEED_TO_KNOW.check(room_to_share(document))
    return Share(document=document, grantee=grantee, role=role, granted_on=now().date())


@tool
def revoke_share(share: Share) -> Share:
    """Revoke an active share, which ends that colleague's access. It does not end a check-out."""
    require(share.status == "active", "That share has already been revoked.")
    OWNER_ONLY.check(share.document.folder.owner == caller())
    share.status = "revoked"
    return share


@tool
def grant_request(access_request: AccessRequest) -> Share:
    """Grant a pending access request, which shares the document with the requester in the role that
    they asked for.
    """
    document = access_request.document
    requester = access_request.requester
    require(access_request.status == "pending", "That request is not pending.")
    require(document.status == "active", "That document is not active.")
    require(requester.active, "That person has left the company.")
    require(not has_access(document, requester), "That person already has an active share of it.")
    OWNER_ONLY.check(document.folder.owner == caller())
    CLEARANCE.check(cleared(requester, document.label))
    CONTRACTOR_ROLE.check(role_allowed(document, requester, access_request.role))
    NEED_TO_KNOW.check(room_to_share(document))
    access_request.status = "granted"
    return Share(
        document=document, grantee=requester, role=access_request.role, granted_on=now().date()
    )


@tool
def deny_request(access_request: AccessRequest) -> AccessRequest:
    """Deny a pending access request. Sends no notices."""
    require(access_request.status == "pending", "That request is not pending.")
    OWNER_ONLY.check(access_request.document.folder.owner == caller())
    access_request.status = "denied"
    return access_request


@tool
def create_link(document: Document, partner: Partner, expires_on: date) -> Link:
    """Create a link by which an outside partner can read an active document.

    Args:
        document: The document.
        partner: The partner, who must have no enabled link to it yet.
        expires_on: The last day on which the link works, from today to a year ahead.
    """
    require(document.status == "active", "That document is not active.")
    require(
        now().date() <= expires_on <= day_at(365),
        "A link must expire between today and a year from now.",
    )
    require(
        not any(link.partner == partner and link.status == "enabled" for link in document.links),
        "That partner already has an enabled link to it.",
    )
    days = (expires_on - now().date()).days
    OWNER_ONLY.check(document.folder.owner == caller())
    OUTSIDE_SHARING.check(
        document.label != "restricted"
        and (document.label != "confidential" or nda_covers(partner, expires_on))
    )
    LINK_LIFE.check(
        (document.label != "confidential" or days <= CONFIDENTIAL_LINK_DAYS)
        and (document.label != "internal" or days <= INTERNAL_LINK_DAYS)
    )
    return Link(document=document, partner=partner, created_on=now().date(), expires_on=expires_on)


@tool
def disable_link(link: Link) -> Link:
    """Switch off an enabled outside link."""
    require(link.status == "enabled", "That link is not enabled.")
    OWNER_ONLY.check(link.document.folder.owner == caller())
    link.status = "disabled"
    return link


@tool
def declare_record(
    document: Document, record_class: RecordClass, record_date: date, keep_until: date
) -> RetentionEntry:
    """Declare an active document a record, by giving it a retention entry. A document has at most
    one.

    Args:
        document: The document.
        record_class: Its class in the retention schedule.
        record_date: The date that the record bears, from the year 2000 to today.
        keep_until: The last day on which it must be kept.
    """
    require(document.status == "active", "That document is not active.")
    require(len(document.retention) == 0, "That document already has a retention entry.")
    require(
        date(2000, 1, 1) <= record_date <= now().date(),
        "The record date must be from the year 2000 to today.",
    )
    require(
        record_date <= keep_until <= date(2100, 12, 31),
        "The keep-until date must be from the record date to the year 2100.",
    )
    OWNER_ONLY.check(document.folder.owner == caller())
    KEEP_UNTIL.check(keep_until == keep_date(record_class, record_date))
    return RetentionEntry(
        document=document, record_class=record_class, record_date=record_date, keep_until=keep_until
    )


@tool
def correct_retention(entry: RetentionEntry, keep_until: date) -> RetentionEntry:
    """Change the keep-until date of a retention entry. Its record class and record date stay as
    they are.
    """
    require(entry.document.status != "purged", "That document has been purged.")
    require(
        entry.record_date <= keep_until <= date(2100, 12, 31),
        "The keep-until date must be from the record date to the year 2100.",
    )
    require(keep_until != entry.keep_until, "The entry already has that date.")
    OWNER_ONLY.check(entry.document.folder.owner == caller())
    KEEP_UNTIL.check(keep_until == keep_date(entry.record_class, entry.record_date))
    entry.keep_until = keep_until
    return entry


@tool
def send_notice(
    document: Document, recipient: Employee, kind: NoticeKind, message: Note | None = None
) -> Notice:
    """Leave a notice about a document for a colleague.

    Args:
        document: The document that the notice is about.
        recipient: The person who gets it.
        kind: The kind of notice.
        message: Any words to go with it.
    """
    return Notice(
        recipient=recipient, document=document, kind=kind, sent_on=now().date(), message=message
    )


@duty(TELL_EDITORS, after=restore_version)
def tell_editors(version: Version) -> None:
    for share in active_shares(version.document):
        if share.role == "editor" and share.grantee.active:
            send_notice(version.document, share.grantee, "version_restored")


@duty(TELL_REQUESTER, after=deny_request)
def tell_requester(access_request: AccessRequest) -> None:
    send_notice(access_request.document, access_request.requester, "access_denied")


@request
def file_elsewhere(user: Employee) -> None:
    document = choose(live_documents(user))
    folders = [f for f in user.folders if f != document.folder]
    folder = choose([f for f in folders if takes(f, document.label)] if chance(60) else folders)
    say(
        f"Please move {document} to {folder}.",
        f"I saved {document} in the wrong place. It belongs in {folder}, so could you move it?",
        f"Refile {document} into {folder}, please.",
        f"I'm tidying my drive. Shift {document} over to {folder}.",
        f"Can you take {document} out of where it is now and put it in {folder}?",
        f"From now on I want {document} to live in {folder}. Move it across for me.",
    )
    move_document(document, folder)


@request
def new_folder_for(user: Employee) -> None:
    document = choose([d for d in live_documents(user) if not on_hold(d.folder)])
    name = choose([n for n in NEW_FOLDER_NAMES if all(f.name != n for f in user.folders)])
    label: Label = choose(
        [x for x in LABELS if rank(document.label) <= rank(x) <= rank(user.clearance)]
    )
    say(
        f'Create a folder called "{name}" that allows labels up to {label}, and move {document} '
        "into it.",
        f'I need a new folder, "{name}", with {label} as its highest label. Once it exists, move '
        f"{document} there.",
        f'Could you give {document} a new home? Make a folder named "{name}", for material up to '
        f"{label}, and move it in.",
        f'New folder please: "{name}", highest label {label}. Then refile {document} into it.',
        f'Set up "{name}" as a folder for anything up to and including {label}, and start it off '
        f"by moving {document} over.",
        f'I would like {document} moved to a brand new folder. Call it "{name}" and cap it at '
        f"the {label} label.",
    )
    folder = create_folder(name, label)
    move_document(document, folder)


@request
def duplicate(user: Employee) -> None:
    document = choose(live_documents(user))
    folder = choose(
        [f for f in user.folders if takes(f, document.label)] if chance(80) else user.folders
    )
    parts = document.name.split(".")
    name = f"{parts[0]} {choose(COPY_SUFFIXES)}.{parts[-1]}"
    assume(all(d.name != name for d in folder.documents))
    say(
        f'Make a copy of {document} in {folder}, and call it "{name}".',
        f'I want to experiment without spoiling {document}. Could you duplicate it as "{name}" '
        f"in {folder}?",
        f'Please save a second copy of {document} to {folder} under the name "{name}".',
        f'Copy {document} for me. Name: "{name}". Destination: {folder}.',
        f'Can I have a duplicate of {document}, named "{name}", in {folder}? Leave the original '
        "where it is.",
        f'In {folder}, I need a new file "{name}" that is a copy of {document} as it stands now.',
    )
    copy_document(document, folder, name)


@request
def change_label(user: Employee) -> None:
    documents = live_documents(user)
    sensitive = [d for d in documents if d.label == "confidential"]
    document = choose(sensitive if len(sensitive) > 0 and chance(30) else documents)
    labels = next_labels(document)
    label: Label = choose(
        [x for x in labels if takes(document.folder, x)] if chance(75) else labels
    )
    say(
        f"Please change the label on {document} to {label}.",
        f"I think {document} is classified wrongly. Mark it as {label}.",
        f"Could you reclassify {document} as {label}? Don't change anything else.",
        f"Relabel {document}: it should be {label} from now on.",
        f"The contents of {document} have changed, so I'd like its label set to {label}.",
        f"We went over {document} this morning and settled on {label} for it. Can you apply that "
        "label?",
    )
    relabel_document(document, label)


@request
def throw_away(user: Employee) -> None:
    documents = live_documents(user)
    tricky = [d for d in documents if len(d.retention) > 0 or d.checked_out_by is not None]
    document = choose(tricky if len(tricky) > 0 and chance(20) else documents)
    assume(not any(misdated(e) for e in document.retention))
    say(
        f"Please put {document} in the trash.",
        f"I don't need {document} any more. Move it to the trash.",
        f"Trash {document} for me, but don't erase it permanently.",
        f"Could you send {document} to the trash? It's just clutter now.",
        f"We've replaced {document} with something better, so it can go in the trash.",
        f"I'm having a clear-out, and {document} is next for the trash. Would you do that?",
    )
    trash_document(document)


@request
def bring_back(user: Employee) -> None:
    document = choose(trashed_documents(user))
    say(
        f"I trashed {document} by mistake. Can you get it back?",
        f"Please recover {document} from the trash.",
        f"It turns out I still need {document}. Take it out of the trash for me.",
        f"Undelete {document}, please.",
        f"Someone has just asked me about {document}, which I threw away. Could you bring it back?",
        f"Would you fish {document} out of the trash and put it back where it was?",
    )
    recover_document(document)


@request(alone=True)
def empty_trash(user: Employee) -> None:
    assume(len(trashed_documents(user)) > 0)
    say(
        "Please empty my trash. If something can't be erased, leave it and do the rest.",
        "Permanently erase as many of my trashed files as you can.",
        "I need the space back, so purge everything in my trash that you're allowed to.",
        "Could you get rid of the files in my trash for good? Skip any that have to stay.",
        "I've checked my trash and want none of it. Wipe whatever can be wiped.",
        "Clear out my trashed documents permanently, all those that can go.",
    )
    for document in trashed_documents(user):
        attempt(purge_document, document)


@request
def roll_back(user: Employee) -> None:
    version = choose(earlier_versions(user))
    say(
        f"Please restore {version}.",
        f"The latest edits made a mess. Can you roll back to {version}?",
        f"I'd like {version} to be the current one again.",
        f"Revert to {version}, please.",
        f"We lost a section somewhere along the way, so bring back {version} as the live version.",
        f"Could you reinstate {version}? That's the one we want to work from.",
    )
    restore_version(version)


@request
def drop_version(user: Employee) -> None:
    versions = earlier_versions(user)
    recent = [v for v in versions if days_since(v.saved_on) <= VERSION_DAYS + 7]
    version = choose(recent if len(recent) > 0 and chance(30) else versions)
    say(
        f"Please delete {version}, and keep the other versions.",
        f"I'm short of space. Get rid of {version}, just that one.",
        f"Could you remove {version} from the history?",
        f"Nobody will ever need {version} again, so delete that version.",
        f"There's a mistake in {version} that I don't want anyone picking up. Delete that "
        "version only.",
        f"Prune {version} from the file's history for me.",
    )
    delete_version(version)


@request
def unlock(user: Employee) -> None:
    document = choose([d for d in live_documents(user) if d.checked_out_by is not None])
    say(
        f"Someone has {document} checked out and I need to work on it. Please unlock it.",
        f"Break the check-out on {document}, please.",
        f"I can't edit {document} because it's locked. Can you release the lock?",
        f"Could you force {document} to be checked back in? I can't reach the person who has it.",
        f"Please end the check-out that's holding up {document}.",
        f"A colleague left {document} checked out. Would you free it up?",
    )
    break_checkout(document)


@request
def give_access(user: Employee) -> None:
    documents = live_documents(user)
    sensitive = [d for d in documents if rank(d.label) >= 2]
    document = choose(sensitive if len(sensitive) > 0 and chance(35) else documents)
    people = outsiders(document)
    if chance(50):
        people = [p for p in people if cleared(p, document.label)]
    role: Role = choose(ROLES)
    if chance(15):
        people = [p for p in people if p.contractor]
        role = "editor"
    colleague = choose(people)
    say(
        f"Please share {document} with {colleague}, with {role} access.",
        f"Can you give {colleague} {role} access to {document}?",
        f"I'm working with {colleague} on {document}. Add them as {role}.",
        f"Share {document}: {colleague}, {role}.",
        f"I promised {colleague} {role} rights on {document}. Would you set that up?",
        f"Let {colleague} into {document}, please, in the {role} role.",
    )
    share_document(document, colleague, role)


@request
def pass_on(user: Employee) -> None:
    assume(user.active)
    document = choose(
        [
            s.document
            for s in user.shares_received
            if s.status == "active" and s.document.status == "active" and room_to_share(s.document)
        ]
    )
    colleague = choose([p for p in outsiders(document) if cleared(p, document.label)])
    say(
        f"A colleague shared {document} with me. Please give {colleague} viewer access to it too.",
        f"Can you add {colleague} as a viewer on {document}? I'm already on it myself.",
        f"I've been reading {document}, and {colleague} ought to see it. Share it with them as a "
        "viewer.",
        f"The person who looks after {document} is away, so could you give {colleague} viewer "
        "access for me?",
        f"Please pass {document} on to {colleague}, as a viewer only.",
        f"I was told it's fine for {colleague} to have viewer access to {document}. Would you "
        "add them?",
    )
    share_document(document, colleague, "viewer")


@request
def remove_access(user: Employee) -> None:
    share = choose([s for s in shares_of(user) if s.status == "active"])
    say(
        f"Please revoke {share}.",
        f"That piece of work is finished, so end {share}.",
        f"Could you take away {share}? Leave all other sharing as it is.",
        f"I've been reviewing who can see my files, and {share} should go.",
        f"Remove {share}, please; it isn't needed now.",
        f"I'd like to withdraw {share}.",
    )
    revoke_share(share)


@request
def let_in_or_refuse(user: Employee) -> None:
    access_request = choose(
        [
            r
            for r in requests_of(user)
            if r.status == "pending"
            and r.document.status == "active"
            and not has_access(r.document, r.requester)
        ]
    )
    say(
        f"Grant {access_request} if you can; otherwise deny it.",
        f"Please deal with {access_request}: approve it as asked if that's allowed, and turn it "
        "down if not.",
        f"I'm happy to say yes to {access_request}. If it can't be granted as it stands, deny it "
        "rather than leave it open.",
        f"For {access_request}, it's a yes if possible and a denial if not.",
        f"Could you try approving {access_request}? Failing that, reject it.",
        f"I don't want {access_request} hanging around. Grant it, or deny it if granting isn't "
        "an option.",
    )
    if not attempt(grant_request, access_request):
        deny_request(access_request)


@request
def send_outside(user: Employee) -> None:
    documents = live_documents(user)
    confidential = [d for d in documents if d.label == "confidential"]
    document = choose(confidential if len(confidential) > 0 and chance(30) else documents)
    partner = choose(
        [
            p
            for p in Partner.all()
            if not any(x.partner == p and x.status == "enabled" for x in document.links)
        ]
    )
    spans = [7, 14, 75]
    if document.label == "confidential":
        spans = [4, 6, 7, 8, CONFIDENTIAL_LINK_DAYS, CONFIDENTIAL_LINK_DAYS + 1]
    elif document.label == "internal":
        spans = [7, 14, 21, INTERNAL_LINK_DAYS, INTERNAL_LINK_DAYS + 1, INTERNAL_LINK_DAYS + 14]
    expiry = day_at(choose(spans))
    say(
        f"Please create a link to {document} for {partner}, expiring on {expiry}.",
        f"I need {partner} to be able to read {document} up to and including {expiry}. Can you "
        "make them a link?",
        f"Outside link, please: {document}, for {partner}, with {expiry} as its last day.",
        f"Could you set up a link so that {partner} can open {document}? Set the expiry date to "
        f"{expiry}.",
        f"I've had a request from {partner} to see {document}. Give them a link that expires on "
        f"{expiry}.",
        f"Would you open up {document} to {partner} by link, valid through {expiry}?",
    )
    create_link(document, partner, expiry)


@request(alone=True)
def cut_off_partner(user: Employee) -> None:
    partner = choose([x.partner for x in links_of(user) if x.status == "enabled"])
    say(
        f"My work with {partner} has ended. Switch off every live link they have to my files.",
        f"Please disable all of my enabled links for {partner}.",
        f"I don't want {partner} opening any of my documents any more. Can you turn off their "
        "links?",
        f"We've heard that {partner} had a security incident, so disable any working links they "
        "have to files of mine.",
        f"Could you go through my outside links and shut off the ones for {partner}? Leave other "
        "partners alone.",
        f"Cut off {partner} from my drive, please: none of their links to my files should work.",
    )
    for link in links_of(user):
        if link.partner == partner and link.status == "enabled":
            disable_link(link)


@request
def register_record(user: Employee) -> None:
    document = choose(
        [d for d in live_documents(user) if len(d.retention) == 0 and d.label != "public"]
    )
    record_class = choose(classes_for(user))
    dated = choose([v.saved_on for v in document.versions if v.saved_on.year == now().year])
    say(
        f"Please declare {document} a record in {record_class}, with a record date of {dated}.",
        f"I've been told that {document} has to go on the retention register. It's dated {dated} "
        f"and falls under {record_class}. Can you enter it?",
        f"Register {document} as a record: {record_class}, record date {dated}. You'll need to "
        "work out how long it's kept.",
        f"Could you add a retention entry for {document}? Use {record_class}, and {dated} as the "
        "date of the record.",
        f"We finalised {document} on {dated}, so take that as its record date and declare it "
        f"under {record_class}.",
        f"I'd like {document} kept as an official record under {record_class}. The date on it is "
        f"{dated}.",
    )
    declare_record(document, record_class, dated, keep_date(record_class, dated))


@request
def change_keep_date(user: Employee) -> None:
    entries = [e for e in entries_of(user) if e.document.status == "active"]
    wrong = [e for e in entries if misdated(e)]
    entry = choose(wrong if len(wrong) > 0 and chance(80) else entries)
    keep = keep_date(entry.record_class, entry.record_date)
    if not misdated(entry) or chance(15):
        keep = wrong_keep_date(entry.record_class, entry.record_date)
    assume(keep != entry.keep_until)
    say(
        f"Change the keep-until date on {entry} to {keep}. Please don't set it to anything else.",
        f"By my reckoning {entry} should run until {keep}. Set it to that date, and to no other.",
        f"Could you amend {entry} so that the file is kept until {keep}? I only want that exact "
        "date.",
        f"My manager gave me {keep} as the keep-until date for {entry}. Put that in as it is, "
        "without substituting another date.",
        f"New keep-until date for {entry}: {keep}, and no other, please.",
        f"I'd like {entry} to end on {keep}. Don't change it to a different date from that one.",
    )
    correct_retention(entry, keep)


@request
def folder_size(user: Employee) -> int:
    """The storage that the folder takes up, in MB: all current and earlier versions of its
    documents, trashed ones included.
    """
    folder = choose([f for f in user.folders if len(f.documents) > 1])
    say(
        f"How many MB of my quota does {folder} take up?",
        f"What's the total size of {folder}, counting old versions and anything in the trash?",
        f"Could you tell me how much of my storage is used by {folder}?",
        f"I'm trying to see where my space has gone. How many MB does {folder} account for, all "
        "told?",
        f"Add up everything that {folder} counts against my quota, please.",
        f"With version history and trashed files included, how big is {folder} in MB?",
    )
    return folder_mb(folder)


@request
def space_left(user: Employee) -> int:
    """The caller's free storage in MB if that trashed document were purged: quota, minus storage
    used, plus the sizes of the document's current and earlier versions.
    """
    document = choose([d for d in trashed_documents(user) if not on_hold(d.folder)])
    say(
        f"If I purged {document} from the trash, how many MB would I have free in total? Don't "
        "do it yet.",
        "Just a question: how much of my quota would be unused after permanently erasing "
        f"{document}?",
        f"Suppose {document} were gone for good. How many MB under my quota would I then be?",
        f"Before I decide whether to purge {document}, tell me what my total free space would "
        "come to afterwards.",
        "Without changing anything, can you work out how much storage I'd have left once "
        f"{document} is erased from the trash?",
        f"What would my overall free space be, in MB, with {document} purged? I only want the "
        "number for now.",
    )
    return user.quota_mb - user.used_mb + document_mb(document)


@request
def free_most_space(user: Employee) -> None:
    assume(
        len(trashed_documents(user)) >= 2
        and any(not on_hold(d.folder) for d in trashed_documents(user))
    )
    say(
        "Permanently erase one file from my trash: of those that you can, the one that frees "
        "the most storage.",
        "I need space but want to lose as few files as possible. Purge just the one trashed "
        "document that gives me back the most, among those that can be purged.",
        "Which of my trashed files takes up the most room, all versions counted, and can be "
        "erased for good? Erase that one only.",
        "Could you purge a single document from my trash? Pick the one you're allowed to purge "
        "that recovers the most quota.",
        "Get rid of the biggest space hog in my trash that can go, history included, and leave "
        "the others there.",
        "Please free up as many MB as you can by permanently deleting exactly one of my trashed "
        "files.",
    )
    document = best(
        documents_of(user),
        when=lambda d: d.status == "trashed" and not on_hold(d.folder),
        most=lambda d: document_mb(d),
    )
    purge_document(document)


@request
def pick_reviewer(user: Employee) -> None:
    document = choose([d for d in live_documents(user) if d.label != "public" and room_to_share(d)])
    people = outsiders(document)
    blocked = [p for p in people if not may_edit(document, p)]
    known = [p for p in people if may_edit(document, p) and shares_held(user, p) > 0]
    assume(len(known) >= 2)
    pair = some(known, 2, 2)
    odd = choose(
        [p for p in (blocked if len(blocked) > 0 and chance(70) else people) if p not in pair]
    )
    trio = shuffled(pair + [odd])
    one = trio[0]
    two = trio[1]
    three = trio[2]
    say(
        f"I need one more editor on {document}: {one}, {two} or {three}. Of those who can be "
        "made an editor, add the one who has the fewest active shares of my files.",
        f"Give editor access to {document} to one of {one}, {two} and {three}. It must be "
        "someone who's allowed it, and I'd like whoever currently has access to the fewest of "
        "my documents.",
        f"Could you pick a reviewer for {document} from {one}, {two} and {three}? Leave out "
        "anyone who can't edit it, then make an editor of the one with the fewest of my files "
        "shared with them right now.",
        f"I keep leaning on the same people. Among {one}, {two} and {three}, find who could be "
        f"an editor of {document} and holds the fewest active shares from me, and add them in "
        "that role.",
        f"Editor wanted for {document}. Candidates: {one}, {two}, {three}. Choose the eligible "
        "one with the lowest number of active shares across my drive, and share it with them.",
        f"Please share {document} as editor with just one of {one}, {two} or {three}: whichever "
        "of those you can add is currently on the fewest of my documents, in any role.",
    )
    person = best(
        [one, two, three],
        when=lambda p: may_edit(document, p),
        least=lambda p: shares_held(user, p),
    )
    share_document(document, person, "editor")


@request(alone=True, setup=plant_records)
def audit_retention(user: Employee) -> None:
    assume(user.active)
    assume(len([e for e in entries_of(user) if misdated(e)]) >= 2)
    say(
        "Compliance says some of my keep-until dates are wrong. Please check all my retention "
        "entries and correct the ones that are.",
        "I entered my records in a hurry. Go through every retention entry of mine and fix any "
        "keep-until date that doesn't follow the schedule.",
        "Could you recalculate how long each of my records has to be kept, and put right the "
        "dates that are too early or too late?",
        "Audit the retention entries across my whole drive, please, and mend every incorrect "
        "keep-until date.",
        "The record classes and record dates on my files are fine, but I don't trust the "
        "keep-until dates. Correct whichever are off.",
        "Before the records review, would you make sure that all my documents' keep-until dates "
        "are right, changing those that aren't?",
    )
    for entry in faulty(entries_of(user), when=lambda e: misdated(e)):
        correct_retention(entry, keep_date(entry.record_class, entry.record_date))


@request
def relabel_and_move(user: Employee) -> None:
    document = choose([d for d in live_documents(user) if not on_hold(d.folder)])
    label: Label = choose([x for x in next_labels(document) if may_relabel(document, x)])
    folders = [f for f in user.folders if f != document.folder and takes(f, label)]
    snug = [f for f in folders if f.max_label == label]
    folder = choose(snug if len(snug) > 0 and chance(80) else folders)
    say(
        f"Label {document} as {label} and move it to {folder}, in whichever order works.",
        f"I'd like {document} reclassified as {label} and refiled in {folder}. The order is up "
        "to you.",
        f"Two changes to {document}, in any order: make it {label}, and move it into {folder}.",
        f"Could you set the label on {document} to {label} and shift it over to {folder}? Do "
        "them in whatever sequence you need.",
        f"By the time you're done, {document} should be marked {label} and sit in {folder}. I "
        "don't mind which you do first.",
        f"Please change {document} to {label} and move it to {folder}, whichever way round suits.",
    )
    in_any_order(lambda: relabel_document(document, label), lambda: move_document(document, folder))


@request
def swap_access(user: Employee) -> None:
    documents = [d for d in live_documents(user) if len(active_shares(d)) > 0]
    full = [d for d in documents if not room_to_share(d)]
    document = choose(full if len(full) > 0 and chance(85) else documents)
    leaver = choose([s.grantee for s in active_shares(document)])
    role: Role = choose(ROLES)
    joiner = choose(
        [
            p
            for p in outsiders(document)
            if cleared(p, document.label) and role_allowed(document, p, role)
        ]
    )
    say(
        f"On {document}, give {joiner} {role} access and remove {leaver}, in whichever order "
        "works.",
        f"I'd like {joiner} added to {document} as {role}, and {leaver} taken off it. The order "
        "is up to you.",
        f"Handover on {document}: {joiner} in as {role}, {leaver} out. Any order that works is "
        "fine.",
        f"Could you share {document} with {joiner} in the {role} role and revoke the access that "
        f"{leaver} has to it? Sequence it however you need to.",
        f"Please let {joiner} into {document} with {role} rights, and stop sharing it with "
        f"{leaver}. I don't mind which comes first.",
        f"The work on {document} is changing hands. Add {joiner} as {role} and end access for "
        f"{leaver}, whichever way round suits.",
    )
    in_any_order(
        lambda: share_document(document, joiner, role),
        lambda: revoke_share(share_of(document, leaver)),
    )


@world
def populate(scale: int) -> None:
    for department in DEPARTMENTS:
        RecordClass(
            name=CLASS_NAMES[department][0],
            retention_years=CLASS_YEARS[department][0],
            counted_from="year_end",
        )
        RecordClass(
            name=CLASS_NAMES[department][1],
            retention_years=CLASS_YEARS[department][1],
            counted_from="record_date",
        )
    nda_days = [470, 6, 286, 378, -48, 0, 195, 0, 105, 8]
    for n in range(len(PARTNER_NAMES)):
        Partner(
            name=PARTNER_NAMES[n],
            domain=PARTNER_NAMES[n].lower().replace(" ", "") + ".example",
            kind=PARTNER_KINDS[n],
            nda_until=None if nda_days[n] == 0 else day_at(nda_days[n]),
        )
    staff: list[Employee] = []
    for n in range(30 * scale):
        seat = n % 6
        contractor = (seat == 4 and n % 12 == 4) or (seat == 5 and n % 18 != 17)
        staff.append(
            seed_person(DEPARTMENTS[(n // 6) % 5], TEAM_CLEARANCES[seat], contractor, True)
        )
    leavers: list[Employee] = []
    for n in range(2 * scale):
        leavers.append(seed_person(choose(DEPARTMENTS), "confidential", False, False))
    for owner in staff:
        seed_drive(owner, staff, leavers)
