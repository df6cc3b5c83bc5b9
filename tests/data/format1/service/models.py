"""The service's tables, as SQLModel classes."""

from __future__ import annotations

from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal

from sqlmodel import Field, Text

from support.columns import Cents, Day, Exact, Json
from support.entity import Back, Entity, Link, prepare
from support.kinds import Money, Note
from support.values import Record

Genre = Literal["crime", "science_fiction", "local_history", "poetry"]


class Address(Record):
    street: str
    postcode: str
    flat: int | None = None


class Talk(Record):
    branch: Branch
    start: datetime
    seats: int


class Branch(Entity, table=True):
    __tablename__ = "branch"
    __ids__ = "BR-??"

    id: str = Field(primary_key=True)
    name: str = Field(unique=True)
    shelves: dict[str, int] = Field(sa_type=Json, description="How many shelves each genre has.")


class Librarian(Entity, table=True):
    __tablename__ = "librarian"
    __ids__ = "STAFF-?####"

    id: str = Field(primary_key=True)
    name: str = Field(unique=True)
    branch_id: str = Field(foreign_key="branch.id", index=True)
    senior: bool = False

    branch = Link("branch_id", lambda: Branch)
    displays = Back(lambda: Display, "curator")


class Book(Entity, table=True):
    __tablename__ = "book"
    __ids__ = "BK-#####"

    id: str = Field(primary_key=True)
    title: str = Field(unique=True)
    genres: list[Genre] = Field(sa_type=Json)
    published: date = Field(sa_type=Day)
    rating: Decimal = Field(sa_type=Exact)
    sequel_to_id: str | None = Field(default=None, foreign_key="book.id", index=True)

    sequel_to = Link("sequel_to_id", lambda: Book | None)
    copies = Back(lambda: Copy, "book")
    displays = Back(lambda: Display, "books")


class Copy(Entity, table=True):
    __tablename__ = "copy"
    __ids__ = "CP-??####"

    id: str = Field(primary_key=True)
    book_id: str = Field(foreign_key="book.id", index=True)
    branch_id: str = Field(foreign_key="branch.id", index=True)
    on_shelf: bool = True

    book = Link("book_id", lambda: Book)
    branch = Link("branch_id", lambda: Branch)


class Member(Entity, table=True):
    __tablename__ = "member"
    __ids__ = "\\#M######"

    id: str = Field(primary_key=True)
    name: str = Field(unique=True)
    address_json: dict[str, Any] = Field(sa_type=Json, sa_column_kwargs={"name": "address"})
    phone: str | None = None
    fines: Money = Field(default=Decimal("0.00"), sa_type=Cents)

    address = Link("address_json", lambda: Address)
    loans = Back(lambda: Loan, "member")


class Loan(Entity, table=True):
    __tablename__ = "loan"
    __ids__ = "LN-######"
    __renamed__ = {"copy_": "copy"}

    id: str = Field(primary_key=True)
    member_id: str = Field(foreign_key="member.id", index=True)
    copy_id: str = Field(foreign_key="copy.id", index=True)
    due: date = Field(sa_type=Day)
    issued_by_id: str = Field(foreign_key="librarian.id", index=True)

    member = Link("member_id", lambda: Member)
    copy_ = Link("copy_id", lambda: Copy)
    issued_by = Link("issued_by_id", lambda: Librarian)


class Delivery(Entity, table=True):
    __tablename__ = "delivery"
    __ids__ = "DL-#####"

    id: str = Field(primary_key=True)
    sender_id: str = Field(foreign_key="librarian.id", index=True)
    from_: str = Field(foreign_key="branch.id", index=True, sa_column_kwargs={"name": "from"})
    to_id: str = Field(foreign_key="branch.id", index=True)
    copy_ids: list[str] = Field(sa_type=Json)
    note: Note | None = Field(default=None, sa_type=Text)

    sender = Link("sender_id", lambda: Librarian)
    origin = Link("from_", lambda: Branch)
    to = Link("to_id", lambda: Branch)
    copies = Link("copy_ids", lambda: list[Copy])


class Display(Entity, table=True):
    __tablename__ = "display"
    __ids__ = "DSP-#####"

    id: str = Field(primary_key=True)
    curator_id: str = Field(foreign_key="librarian.id", index=True)
    sign: str = Field(description="The words on the sign, to the letter.")
    book_ids: list[str] = Field(sa_type=Json, description="From left to right.")
    talks_json: list[dict[str, Any]] = Field(sa_type=Json, sa_column_kwargs={"name": "talks"})
    leaflets: dict[str, int] = Field(sa_type=Json)

    curator = Link("curator_id", lambda: Librarian)
    books = Link("book_ids", lambda: list[Book])
    talks = Link("talks_json", lambda: list[Talk])


MODELS = [Address, Talk, Branch, Librarian, Book, Copy, Member, Loan, Delivery, Display]
prepare(MODELS)
