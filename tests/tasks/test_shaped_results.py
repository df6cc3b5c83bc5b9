"""Look-ups through tools that answer as web APIs do: with dicts, and no word of the parent."""

from envgen.blueprint.parse import parse
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world
from envgen.episode.environment import Environment
from envgen.tasks.context import Context
from envgen.tasks.requests.stats import RequestStats
from tests.kit import blueprint

SOURCE = '''
class Person(Entity, id="P-####"):
    login: str = field(unique=True)
    memos: list[Memo] = back("author")

    def introductions(self) -> list[str | Mention]:
        return [f"I'm {self.login}."]

class Memo(Entity, id="M-####", owner="author"):
    author: Person
    number: int = field(unique=True)
    title: str
    done: bool = False

    def mentions(self) -> list[str | Mention]:
        return [f"my memo on {self.title}"]

SERVICE = Service(name="memos", now=datetime(2026, 3, 2, 9), user=Person)
OWN = Rule("Close only the caller's memos.")

@tool
def get_person(login: str) -> list[Person]:
    """Find a person."""
    return Person.where(login=login)

@tool
def list_memos(login: str) -> list[dict[str, Any]]:
    """List a person's memos."""
    return [SHOWN for p in Person.where(login=login) for m in p.memos]

@tool
def close_memo(number: int) -> bool:
    """Close a memo."""
    found = Memo.where(number=number)
    require(len(found) == 1, "Not found.")
    OWN.check(found[0].author == caller())
    found[0].done = True
    return True

@request
def close(user: Person) -> None:
    memo = choose(user.memos)
    say(f"Close {memo}.")
    close_memo(memo.number)

@world
def populate(scale: int) -> None:
    for n in range(6):
        person = Person(login=f"guest{n}")
        Memo(author=person, number=700 + n, title="tea")
        Memo(author=person, number=800 + n, title="milk")
'''


def tasks_with(shown):
    program = Program(parse(blueprint(base=SOURCE.replace("SHOWN", shown)), "memos.py"))
    return RequestStats(Context(Environment(seed_world(program, 0, 1)))).requests["close"].examples


def test_a_row_is_known_to_belong_to_the_parent_that_it_was_listed_under():
    tasks = tasks_with('{"node": m.id, "number": m.number, "title": m.title}')
    assert tasks
    assert all("list_memos" in [call["name"] for call in task.solution] for task in tasks)


def test_a_list_that_hides_the_number_gives_no_task():
    assert tasks_with('{"node": m.id, "title": m.title}') == []
