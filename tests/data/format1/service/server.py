"""The library service: an MCP server whose tools keep their state in SQLite.

    python server.py [--http PORT] [--db FILE] [--reset] [--user ID]

Each call is a transaction. In the functions below `/` gives a Decimal and `round` rounds a half up:
support/sandbox.py runs them, and gives them nothing but the names of this file.
"""

from __future__ import annotations

from datetime import date, datetime, timedelta
from typing import Annotated, Any

from fastmcp import FastMCP

from models import (
    MODELS,
    Address,
    Book,
    Branch,
    Copy,
    Delivery,
    Display,
    Genre,
    Librarian,
    Loan,
    Member,
    Talk,
)
from support.kinds import Money, Note, Wire
from support.language import Rule, caller, delete, invariant, now, require, tool
from support.serve import POLICY, add_tools, main
from support.service import Service

PAGE = 4
MAX_LOANS = 3
WAIVER_LIMIT = 5

OWN_DISPLAYS = Rule("Only its curator may change a display or take it down.")
LOAN_LIMIT = Rule("A member may have at most 3 loans at a time.")
WAIVERS = Rule("Only a senior librarian may waive more than £5 at a time.", enforced=True)


def check_curator(display: Display) -> None:
    OWN_DISPLAYS.check(display.curator == caller())


def distinct(rows: list[Any]) -> bool:
    return len({row.id: True for row in rows}) == len(rows)


@tool(read_only=True)
def whoami() -> Librarian:
    """Get the signed-in librarian."""
    librarian: Librarian = caller()
    return librarian


@tool(read_only=True)
def find_librarian(name: str) -> list[Librarian]:
    """Find a librarian by full name."""
    return Librarian.where(name=name)


@tool(read_only=True)
def list_branches() -> list[Branch]:
    """List the branches."""
    return Branch.all()


@tool(read_only=True)
def count_shelves(branch: Branch) -> int:
    """Count a branch's shelves."""
    return int(sum(tuple(branch.shelves.values())))


@tool(read_only=True)
def find_book(title: str) -> list[Book]:
    """Find a book by its exact title."""
    return Book.where(title=title)


@tool(read_only=True)
def get_book(book: Book) -> dict[str, Any]:
    """Get a book with its copies and its sequels."""
    return {"book": book, "copies": book.copies, "sequels": Book.where(sequel_to=book)}


@tool(read_only=True)
def search_books(genre: Genre, page: int = 1) -> list[Book]:
    """List the books of a genre by title, four to a page.

    Args:
        page: Counted from 1. A page past the last is empty.
    """
    require(page >= 1, "Pages are counted from 1.")
    found = sorted((b for b in Book.all() if genre in b.genres), key=lambda b: b.title)
    return found[(page - 1) * PAGE : page * PAGE]


@tool(read_only=True)
def get_copy(copy: Copy) -> Copy:
    """Get a copy by its id."""
    return copy


@tool(read_only=True)
def find_member(name: str) -> list[Member]:
    """Find a member by full name."""
    return Member.where(name=name)


@tool(read_only=True)
def get_member(member: Member) -> Member:
    """Get a member by id."""
    return member


@tool(read_only=True)
def list_loans(member: Member) -> list[Loan]:
    """List a member's loans."""
    return member.loans


@tool(read_only=True)
def get_loan(loan: Loan) -> Loan:
    """Get a loan by its id."""
    return loan


@tool(read_only=True)
def list_my_displays() -> list[Display]:
    """List the signed-in librarian's displays."""
    return whoami().displays


@tool(read_only=True)
def get_display(display: Display) -> Display:
    """Get a display by its id."""
    return display


@tool(read_only=True)
def displays_with(book: Book) -> list[Display]:
    """List the displays that show a book."""
    return book.displays


@tool()
def lend(member: Member, copy: Copy, days: int = 21) -> Loan:
    """Lend a copy to a member."""
    require(copy.on_shelf, "That copy is out.")
    require(1 <= days <= 60, "A loan lasts from 1 to 60 days.")
    LOAN_LIMIT.check(len(member.loans) < MAX_LOANS)
    copy.on_shelf = False
    due = now().date() + timedelta(days=days)
    return Loan(member=member, copy=copy, due=due, issued_by=caller())


@tool()
def take_back(loan: Loan, fine: Money) -> Money:
    """End a loan and charge its fine, which may be 0. Returns all that the member now owes."""
    require(fine >= 0, "A fine cannot be negative.")
    member, copy = loan.member, loan.copy
    delete(loan)
    copy.on_shelf = True
    member.fines += fine
    return member.fines


@tool()
def waive_fines(member: Member, amount: Money) -> Member:
    """Take an amount off a member's fines."""
    require(0 < amount <= member.fines, "The amount must be positive and no more than is owed.")
    WAIVERS.check(caller().senior or amount <= WAIVER_LIMIT)
    member.fines -= amount
    return member


@tool()
def update_member(
    member: Member, address: Address | None = None, phone: str | None = None
) -> Member:
    """Change a member's address, phone number or both."""
    require(bool(phone) or address is not None, "Give an address or a phone number.")
    if address is not None:
        member.address = address
    member.phone = phone or member.phone
    return member


@tool()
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


@tool()
def withdraw_copy(copy: Copy) -> bool:
    """Remove a copy from the catalogue. This fails while a loan or a delivery refers to it."""
    delete(copy)
    return True


@tool()
def create_display(sign: str, books: list[Book]) -> Display:
    """Put up a display of books, from left to right."""
    require(len(books) > 0 and distinct(books), "List each book once.")
    return Display(curator=caller(), sign=sign, books=books, talks=[], leaflets={})


@tool()
def arrange_display(display: Display, books: list[Book]) -> Display:
    """Set the books of a display, from left to right."""
    require(len(books) > 0 and distinct(books), "List each book once.")
    check_curator(display)
    display.books = books
    return display


@tool()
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


@tool()
def cancel_talk(display: Display, talk: Talk) -> Display:
    """Cancel one of the talks that go with a display."""
    require(talk in display.talks, "The display has no such talk.")
    check_curator(display)
    display.talks = [other for other in display.talks if other != talk]
    return display


@tool()
def hand_display_to(display: Display, curator: Librarian) -> Display:
    """Make another librarian the curator of a display."""
    check_curator(display)
    display.curator = curator
    return display


@tool()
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


@invariant(Member)
def valid_member(self) -> bool:
    return self.fines >= 0


@invariant(Loan, reads=[Copy, Loan])
def valid_loan(self) -> bool:
    return not self.copy.on_shelf


SERVICE = Service(
    module=globals(),
    models=MODELS,
    user=Librarian,
    now=datetime(2026, 1, 12, 10, 30),
    seed=0,
    steps=2_061_200,
)
mcp = FastMCP("library", instructions=POLICY.read_text("utf-8"))
add_tools(mcp, SERVICE)

if __name__ == "__main__":
    main(mcp, SERVICE)
