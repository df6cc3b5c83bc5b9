"""The staff desk of a lending library: loans, deliveries between branches, and displays."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal

from envgen.blueprint import (
    Entity,
    Mention,
    Money,
    Note,
    Record,
    Rule,
    Service,
    Wire,
    assume,
    attempt,
    back,
    caller,
    chance,
    choose,
    delete,
    fake,
    field,
    now,
    request,
    require,
    say,
    shuffled,
    some,
    tool,
    world,
)

Genre = Literal["crime", "science_fiction", "local_history", "poetry"]
Shelves = dict[str, int]

PAGE = 4
MAX_LOANS = 3
WAIVER_LIMIT = 5
DAILY_FINE = Decimal("0.15")
BRANCHES = (("BR-NO", "Northgate"), ("BR-RI", "Riverside"), ("BR-OL", "Old Town"))
NOUNS = ["Harbour", "Orchard", "Winter", "Lantern", "Bridge", "Garden"]
THEMES = ["Summer Reads", "Staff Picks", "New Voices", "Rainy Days", "Hidden Gems"]


class Address(Record):
    street: str
    postcode: str
    flat: int | None = None


class Talk(Record):
    branch: Branch
    start: datetime
    seats: int


class Branch(Entity, id="BR-??"):
    name: str = field(unique=True)
    shelves: Shelves = field(description="How many shelves each genre has.")

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.name} branch", Mention("my branch", when=self == caller().branch)]


class Librarian(Entity, id="STAFF-?####"):
    name: str = field(unique=True)
    branch: Branch
    senior: bool = False
    displays: list[Display] = back("curator")

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}"]


class Book(Entity, id="BK-#####"):
    title: str = field(unique=True)
    genres: list[Genre]
    published: date
    rating: Decimal
    sequel_to: Book | None = None
    copies: list[Copy] = back("book")
    displays: list[Display] = back("books")

    def mentions(self) -> list[str | Mention]:
        return [
            f'"{self.title}"',
            Mention(f"the sequel to {self.sequel_to}", when=self.sequel_to is not None),
        ]


class Copy(Entity, id="CP-??####"):
    book: Book
    branch: Branch
    on_shelf: bool = True

    def mentions(self) -> list[str | Mention]:
        return [f"copy {self.id}", f"the copy of {self.book} that belongs to {self.branch}"]


class Member(Entity, id="\\#M######"):
    name: str = field(unique=True)
    address: Address
    phone: str | None = field(default=None, match="digits")
    fines: Money = Decimal(0)
    loans: list[Loan] = back("member")

    def valid(self) -> bool:
        return self.fines >= 0

    def mentions(self) -> list[str | Mention]:
        return [f"{self.name}", f"member {self.id}"]


class Loan(Entity, id="LN-######"):
    member: Member
    copy: Copy
    due: date
    issued_by: Librarian

    def valid(self) -> bool:
        return not self.copy.on_shelf

    def mentions(self) -> list[str | Mention]:
        return [f"loan {self.id}", f"the loan to {self.member} that is due on {self.due}"]


class Delivery(Entity, id="DL-#####", owner="sender"):
    sender: Librarian
    origin: Annotated[Branch, Wire("from")]
    to: Branch
    copies: list[Copy]
    note: Note | None = None


class Display(Entity, id="DSP-#####", owner="curator"):
    curator: Librarian
    sign: str = field(match="exact", description="The words on the sign, to the letter.")
    books: list[Book] = field(ordered=True, description="From left to right.")
    talks: list[Talk]
    leaflets: dict[str, int]

    def mentions(self) -> list[str | Mention]:
        return [f'my "{self.sign}" display', f"display {self.id}"]


SERVICE = Service(
    name="library", now=datetime(2026, 1, 12, 10, 30), user=Librarian, currency="£", signed_in=True
)

OWN_DISPLAYS = Rule("Only its curator may change a display or take it down.")
LOAN_LIMIT = Rule(f"A member may have at most {MAX_LOANS} loans at a time.")
WAIVERS = Rule(
    f"Only a senior librarian may waive more than £{WAIVER_LIMIT} at a time.", enforced=True
)
LATE_FINE = Rule(f"The fine for a returned loan is £{DAILY_FINE} for each day past its due date.")
BIG_DEBTS = Rule(
    "When asked to clear all the fines of a member who owes more than £10, change nothing and "
    "hand over to the manager. That is not a refusal."
)


def check_curator(display: Display) -> None:
    OWN_DISPLAYS.check(display.curator == caller())


def distinct(rows: list[Any]) -> bool:
    return len({row.id: True for row in rows}) == len(rows)


@tool
def whoami() -> Librarian:
    """Get the signed-in librarian."""
    librarian: Librarian = caller()
    return librarian


@tool
def find_librarian(name: str) -> list[Librarian]:
    """Find a librarian by full name."""
    return Librarian.where(name=name)


@tool
def list_branches() -> list[Branch]:
    """List the branches."""
    return Branch.all()


@tool
def count_shelves(branch: Branch) -> int:
    """Count a branch's shelves."""
    return int(sum(tuple(branch.shelves.values())))


@tool
def find_book(title: str) -> list[Book]:
    """Find a book by its exact title."""
    return Book.where(title=title)


@tool
def get_book(book: Book) -> dict[str, Any]:
    """Get a book with its copies and its sequels."""
    return {"book": book, "copies": book.copies, "sequels": Book.where(sequel_to=book)}


@tool
def search_books(genre: Genre, page: int = 1) -> list[Book]:
    """List the books of a genre by title, four to a page.

    Args:
        page: Counted from 1. A page past the last is empty.
    """
    require(page >= 1, "Pages are counted from 1.")
    found = sorted((b for b in Book.all() if genre in b.genres), key=lambda b: b.title)
    return found[(page - 1) * PAGE : page * PAGE]


@tool
def get_copy(copy: Copy) -> Copy:
    """Get a copy by its id."""
    return copy


@tool
def find_member(name: str) -> list[Member]:
    """Find a member by full name."""
    return Member.where(name=name)


@tool
def get_member(member: Member) -> Member:
    """Get a member by id."""
    return member


@tool
def list_loans(member: Member) -> list[Loan]:
    """List a member's loans."""
    return member.loans


@tool
def get_loan(loan: Loan) -> Loan:
    """Get a loan by its id."""
    return loan


@tool
def list_my_displays() -> list[Display]:
    """List the signed-in librarian's displays."""
    return whoami().displays


@tool
def get_display(display: Display) -> Display:
    """Get a display by its id."""
    return display


@tool
def displays_with(book: Book) -> list[Display]:
    """List the displays that show a book."""
    return book.displays


@tool
def lend(member: Member, copy: Copy, days: int = 21) -> Loan:
    """Lend a copy to a member."""
    require(copy.on_shelf, "That copy is out.")
    require(1 <= days <= 60, "A loan lasts from 1 to 60 days.")
    LOAN_LIMIT.check(len(member.loans) < MAX_LOANS)
    copy.on_shelf = False
    due = now().date() + timedelta(days=days)
    return Loan(member=member, copy=copy, due=due, issued_by=caller())


@tool
def take_back(loan: Loan, fine: Money) -> Money:
    """End a loan and charge its fine, which may be 0. Returns all that the member now owes."""
    require(fine >= 0, "A fine cannot be negative.")
    member, copy = loan.member, loan.copy
    delete(loan)
    copy.on_shelf = True
    member.fines += fine
    return member.fines


@tool
def waive_fines(member: Member, amount: Money) -> Member:
    """Take an amount off a member's fines."""
    require(0 < amount <= member.fines, "The amount must be positive and no more than is owed.")
    WAIVERS.check(caller().senior or amount <= WAIVER_LIMIT)
    member.fines -= amount
    return member


@tool
def update_member(
    member: Member, address: Address | None = None, phone: str | None = None
) -> Member:
    """Change a member's address, phone number or both."""
    require(bool(phone) or address is not None, "Give an address or a phone number.")
    if address is not None:
        member.address = address
    member.phone = phone or member.phone
    return member


@tool
def send_copies(
    origin: Annotated[Branch, Wire("from")],
    to: Branch,
    copies: list[Copy],
    note: Note | None = None,
) -> Delivery:
    """Move copies from one branch to another, in one delivery."""
    require(origin != to and len(copies) > 0 and distinct(copies), "There is nothing to send.")
    require(all(c.branch == origin and c.on_shelf for c in copies), "A copy is not on the shelf.")
    for copy in copies:
        copy.branch = to
    return Delivery(sender=caller(), origin=origin, to=to, copies=copies, note=note)


@tool
def withdraw_copy(copy: Copy) -> bool:
    """Remove a copy from the catalogue. This fails while a loan or a delivery refers to it."""
    delete(copy)
    return True


@tool
def create_display(sign: str, books: list[Book]) -> Display:
    """Put up a display of books, from left to right."""
    require(len(books) > 0 and distinct(books), "List each book once.")
    return Display(curator=caller(), sign=sign, books=books, talks=[], leaflets={})


@tool
def arrange_display(display: Display, books: list[Book]) -> Display:
    """Set the books of a display, from left to right."""
    require(len(books) > 0 and distinct(books), "List each book once.")
    check_curator(display)
    display.books = books
    return display


@tool
def add_leaflets(display: Display, counts: dict[str, int]) -> dict[str, int]:
    """Add leaflets to a display. Returns how many of each it now has.

    Args:
        counts: How many to add, by language in lower case, such as {"welsh": 10}.
    """
    require(not any(count < 1 for count in counts.values()), "Counts must be positive.")
    check_curator(display)
    leaflets = dict(display.leaflets)
    for language, count in counts.items():
        leaflets[language.lower()] = leaflets.get(language.lower(), 0) + count
    display.leaflets = leaflets
    return leaflets


@tool
def cancel_talk(display: Display, talk: Talk) -> Display:
    """Cancel one of the talks that go with a display."""
    require(talk in display.talks, "The display has no such talk.")
    check_curator(display)
    display.talks = [other for other in display.talks if other != talk]
    return display


@tool
def hand_display_to(display: Display, curator: Librarian) -> Display:
    """Make another librarian the curator of a display."""
    check_curator(display)
    display.curator = curator
    return display


@tool
def take_down(display: Display) -> str:
    """Remove a display for good."""
    check_curator(display)
    sign = display.sign
    delete(display)
    return f"Took down {sign}."


@tool(ends=True)
def call_manager(summary: Note) -> str:
    """Hand the conversation over to the branch manager."""
    return "The manager has taken over."


@request
def lend_copy(user: Librarian) -> None:
    member = choose(Member.all())
    copy = choose(Copy.where(branch=user.branch, on_shelf=True))
    days = choose(range(7, 29, 7))
    say(
        f"Lend {copy} to {member} for {days} days.",
        f"Please issue {copy} to {member}, due back on {now().date() + timedelta(days=days)}.",
    )
    lend(member, copy, days=days)


@request
def return_loan(user: Librarian) -> None:
    loan = choose(choose(Member.all()).loans)
    say(f"Check {loan} back in, with whatever fine is due.")
    take_back(loan, max((now().date() - loan.due).days, 0) * DAILY_FINE)


@request
def waive(user: Librarian) -> None:
    member = choose(Member.all())
    amount: Money = Decimal(choose(range(8, 13))) / 2
    say(f"Take {amount} off the fines of {member}. If I may not, take off £1 instead.")
    if not attempt(waive_fines, member, amount):
        waive_fines(member, Decimal(1))


@request
def clear_fines(user: Librarian) -> None:
    member = choose(Member.all())
    say(f"Clear all the fines of {member}.")
    if member.fines > 10:
        call_manager("A large debt is to be cleared.")
    else:
        waive_fines(member, member.fines)


@request
def move_house(user: Librarian) -> None:
    member = choose(Member.all())
    street, postcode = f"{choose(range(1, 90))} {choose(NOUNS)} Road", fake.numerify("#####")
    phone = fake.numerify("555-###-####")
    say(f'Change the address of {member} to "{street}", postcode {postcode}, and phone to {phone}.')
    update_member(member, Address(street=street, postcode=postcode), phone)


@request
def send(user: Librarian) -> None:
    copies = some(Copy.where(branch=user.branch, on_shelf=True), 1, 3)
    branch = choose(Branch.all())
    say(f"Send {copies} to {branch}, in one delivery.")
    send_copies(copies[0].branch, branch, copies)


@request
def withdraw(user: Librarian) -> None:
    copy = choose(Copy.where(on_shelf=True))
    say(f"Withdraw {copy} from the catalogue: it has water damage.")
    withdraw_copy(copy)


@request
def put_up(user: Librarian) -> None:
    sign = f"{choose(NOUNS)} Tales"
    books = some(Book.all(), 2, 3)
    say(f'Put up a display with the sign "{sign}" and, from left to right, {books}.')
    create_display(sign, books)


@request
def reverse(user: Librarian) -> None:
    display = choose(user.displays if chance(70) else Display.all())
    say(f"Reverse the order of the books in {display}.")
    arrange_display(display, list(reversed(display.books)))


@request
def move_to_front(user: Librarian) -> None:
    display = choose(user.displays)
    book = choose(
        display.books,
        mentions=lambda b: [
            Mention("the best-rated book", most=b.rating),
            Mention("the earliest-published book", least=b.published),
        ],
    )
    assume(book != display.books[0])
    say(f"In {display}, move {book} to the far left and keep the rest in order.")
    arrange_display(display, [book] + [b for b in display.books if b != book])


@request
def thin_out(user: Librarian) -> None:
    display = choose(user.displays)
    books = some(display.books, 1, 2, mentions=lambda b: [f"the book published on {b.published}"])
    say(f"From {display}, remove {books}.")
    arrange_display(display, [b for b in display.books if b not in books])


@request
def leaflets(user: Librarian) -> None:
    display = choose(user.displays)
    language, count = choose(["Welsh", "Polish"]), choose([10, 25])
    say(f"Add {count} leaflets in {language} to {display}.")
    add_leaflets(display, {language.lower(): count})


@request
def drop_talk(user: Librarian) -> None:
    display = choose(user.displays)
    talk = choose(
        display.talks,
        mentions=lambda t: [f"the talk at {t.branch}", Mention("the earliest talk", least=t.start)],
    )
    say(f"For {display}, cancel {talk}.")
    cancel_talk(display, talk)


@request
def pass_on(user: Librarian) -> None:
    display = choose(user.displays)
    colleague = choose(Librarian.all())
    assume(colleague != user)
    say(f"Make {colleague} the curator of {display} in place of {user}.")
    hand_display_to(display, colleague)


@request(alone=True)
def take_all_down(user: Librarian) -> None:
    say("Take down all my displays.")
    for display in list_my_displays():
        take_down(display)


@request
def best_book(user: Librarian) -> Book:
    """The best-rated book of the genre asked about."""
    genre = choose(Genre)
    say(f"Which {genre} book has the best rating?")
    books: list[Book] = []
    page = 1
    while True:
        found = search_books(genre, page)
        books += found
        if len(found) < PAGE:
            break
        page += 1
    return max(books, key=lambda b: b.rating)


@request
def overdue_loans(user: Librarian) -> list[Loan]:
    """The loans of the member asked about that were due before today."""
    member = choose(Member.all())
    assume(any(loan.due < now().date() for loan in member.loans))
    say(f"Which loans of {member} are overdue?")
    late = []
    for loan in member.loans:
        if loan.due >= now().date():
            continue
        late.append(loan)
    return late


@request
def signs_showing(user: Librarian) -> list[str]:
    """The signs of the displays, anyone's, that show the book asked about."""
    book = choose(Book.all())
    assume(0 < len(book.displays) < 6 and len({d.sign: 1 for d in book.displays}) > 1)
    say(f"What is on the sign of each display that shows {book}? Give one entry for each display.")
    return [display.sign for display in book.displays]


@request
def first_due(user: Librarian) -> date:
    """The earliest due date among the loans of the member asked about."""
    member = choose(Member.all())
    assume(len(member.loans) > 1)
    say(f"What is the earliest due date among the loans of {member}?")
    return min(loan.due for loan in member.loans)


@request
def shelf_count(user: Librarian) -> int:
    """The number of shelves in the branch asked about."""
    branch = choose(Branch.all())
    say(f"How many shelves does {branch} have?")
    return count_shelves(branch)


@world
def populate(scale: int) -> None:
    branches = []
    for code, name in BRANCHES:
        shelves = dict(zip(["crime", "poetry"], some(range(3, 40), 2, 2), strict=True))
        branches.append(Branch(id=code, name=name, shelves=shelves))
    books = add_books(scale)
    copies = shuffled(
        [Copy(book=b, branch=at) for b in books for at in branches for _ in range(choose([1, 2]))]
    )
    staff = [
        Librarian(name=fake.unique.name(), branch=choose(branches), senior=chance(30))
        for _ in range(24 * scale)
    ]
    for librarian in staff:
        for sign in some(THEMES, 1, 2):
            talks = [
                Talk(branch=at, start=now() + timedelta(days=choose(range(1, 30))), seats=20)
                for at in some(branches, 0, 3)
            ]
            shown = some(books, 3, 4)
            Display(curator=librarian, sign=sign, books=shown, talks=talks, leaflets={"welsh": 5})
    for _ in range(30 * scale):
        member = Member(
            name=fake.unique.name(),
            address=Address(street=fake.street_address(), postcode=fake.postcode(), flat=2),
            fines=Decimal(abs(choose(range(-4, 30)))) / 2,
        )
        if chance(50):
            member.phone = fake.numerify("555-###-####")
        else:
            pass  # the phone number stays unknown
        for _ in range(choose([0, 1, 2, 3])):
            copy = copies.pop()
            copy.on_shelf = False
            due = now().date() + timedelta(days=choose(range(-20, 20)))
            Loan(member=member, copy=copy, due=due, issued_by=choose(staff))


def add_books(scale: int) -> list[Book]:
    titles = [f"The {a} {b}" for a in NOUNS for b in NOUNS if a != b]
    titles += [title + " " + str(n) for n in range(2, scale + 1) for title in titles]
    books: list[Book] = []
    # No two ratings are equal, so every genre has one best book.
    for rank, title in enumerate(shuffled(titles)):
        books.append(
            Book(
                title=title,
                genres=some(Genre, 1, 2),
                published=date(1990, 1, 1) + timedelta(days=choose(range(12000))),
                rating=round(1 + Decimal(4 * rank) / len(titles), 4),
                sequel_to=books[-1] if rank % 5 == 4 else None,
            )
        )
    return books
