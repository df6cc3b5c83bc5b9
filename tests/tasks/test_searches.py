"""Look-ups through searches with filters and pages. No parameter has a telling name."""

import pytest

from tests.tasks.test_summaries import drafted

BASE = """
class Person(Entity, id="P-####"):
    email: str = field(unique=True)

class Depot(Entity, id="D-#"):
    town: str
    crates: list[Crate] = back("depot")

    def mentions(self) -> list[str | Mention]:
        return [f"the {self.town} depot"]

class Crate(Entity, id="C-####"):
    depot: Depot
    contents: str
    kilos: int

    def mentions(self) -> list[str | Mention]:
        return [f"the crate of {self.contents} at {self.depot}"]

SERVICE = Service(name="crates", now=datetime(2026, 3, 2, 9), user=Person, signed_in=True)

@tool
def depots() -> list[Depot]:
    \"\"\"Depots.\"\"\"
    return Depot.all()

@world
def populate(scale: int) -> None:
    Person(email="a@example.com")
    for n, town in enumerate(["Ely", "Rye", "Looe", "Bude", "Hull"]):
        depot = Depot(id=f"D-{n}", town=town)
        for k in range(7):
            Crate(id=f"C-{n}{k}", depot=depot, contents=f"lot {n}{k}", kilos=k)
"""
SEARCH = '''
@tool{marks}
def search(where: Depot | None = None, q: str = "", size: int = 3, {parameter}) -> dict[str, Any]:
    """Search."""
    found = [c for c in Crate.all() if where in (None, c.depot) and q in c.contents]
    {body}
'''
TOTAL = '''
@request
def ask(user: Person) -> int:
    """Kilos."""
    depot = Depot.all()[1]
    say(f"How many kilos are at {depot}?")
    return sum(crate.kilos for crate in depot.crates)
'''
PAGED = {
    "number": ("n: int = 1", 'return {"hits": found[(n - 1) * size : n * size]}', [2, 3]),
    "from zero": ("n: int = 0", 'return {"hits": found[n * size :][:size]}', [1, 2]),
    "offset": ("n: int = 0", 'return {"hits": found[n : n + size], "of": len(found)}', [3, 6]),
    "token": (
        "n: str | None = None",
        'at = int(n[1:]) if n else 0\n    return {"q": "all", "hits": found[at : at + size], '
        '"more": f"t{at + size}" if at + size < len(found) else None}',
        ["t3", "t6"],
    ),
    "last id": (
        'n: str = ""',
        'return {"hits": [{"id": c.id, "kilos": c.kilos} for c in found if c.id > n][:size]}',
        ["C-12", "C-15"],
    ),
    "declared": (
        "n: int = 1",
        'return {"hits": [c for i, c in enumerate(found) if i // size + 1 == n]}',
        [2, 3],
    ),
}


def searches(way, asked):
    parameter, body, _ = PAGED[way]
    marks = '(pages="n")' if way == "declared" else ""
    draft = drafted(SEARCH.format(marks=marks, parameter=parameter, body=body), asked, base=BASE)
    assert draft.planner.known.calls[0]["name"] == "depots"
    return [call["arguments"] for call in draft.planner.known.calls[1:]]


@pytest.mark.parametrize("way", PAGED)
def test_every_page_of_a_list_is_read(way):
    first = {"where_id": "D-1"}
    assert searches(way, TOTAL) == [first, *(first | {"n": n} for n in PAGED[way][2])]


def test_a_row_is_found_in_one_call_by_the_filters_that_the_user_gave():
    asked = '''
    @request
    def ask(user: Person) -> int:
        """Kilos."""
        crate = Crate.all()[-1]
        say(f"How heavy is {crate}?")
        return crate.kilos
    '''
    assert searches("number", asked) == [{"where_id": "D-4", "q": "lot 46"}]


def test_one_list_is_read_in_place_of_one_for_each_parent():
    asked = '''
    @tool
    def crates_at(depot: Depot) -> list[Crate]:
        """At one depot."""
        return depot.crates

    @tool
    def all_crates() -> list[Crate]:
        """Everywhere."""
        return Crate.all()

    @request
    def ask(user: Person) -> int:
        """Kilos."""
        say("How many kilos are in all depots?")
        return sum(crate.kilos for depot in Depot.all() for crate in depot.crates)
    '''
    names = {call["name"] for call in drafted(asked, base=BASE).planner.known.calls}
    assert names == {"depots", "all_crates"}
