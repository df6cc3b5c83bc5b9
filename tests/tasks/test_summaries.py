"""Look-ups through tools that return dicts, text and scalars, and take keys in place of ids."""

from random import Random

import pytest

from envgen.blueprint.parse import parse
from envgen.engine.draws import Dice
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world
from envgen.episode.environment import Environment
from envgen.runtime.stops import Discarded
from envgen.tasks.context import Context
from envgen.tasks.draft import Draft
from envgen.tasks.lookup.planner import Ungrounded
from tests.kit import blueprint

BASE = """
class Person(Entity, id="P-####"):
    email: str = field(unique=True)
    credit: Money = Decimal(10)
    jobs: list[Job] = back("owner")

class Job(Entity, id="J-####", owner="owner"):
    owner: Person
    title: str
    due: date
    price: Money
    done: bool
    secret: bool

    def mentions(self) -> list[str | Mention]:
        return [f"my {self.title} job"]

SERVICE = Service(name="jobs", now=datetime(2026, 3, 2, 9), user=Person)

@world
def populate(scale: int) -> None:
    person = Person(id="P-1", email="a@example.com")
    for n, title in enumerate(["poster", "flyer"]):
        Job(id=f"J-{n}", owner=person, title=title, due=date(2026, 4, n + 1),
            price=Decimal("2.5") + n, done=n == 0, secret=n == 0)
"""
IDS = '''
@tool
def ids(person: Person) -> list[str]:
    """Ids."""
    return [job.id for job in person.jobs]

@tool
def details(job: Job) -> dict[str, Any]:
    """Details."""
    return {"title": job.title, "finished": job.done, "due": job.due.isoformat()}
'''
DETAILS = ["ids", "details", "details"]


def question(returns, text, value):
    return f'''
@request
def ask(user: Person) -> {returns}:
    """The answer."""
    job = user.jobs[0]
    say(f"{text}")
    return {value}
'''


def drafted(*parts, base=BASE, seed=0):
    world = seed_world(Program(parse(blueprint(*parts, base=base), "b.py")), 0, 1)
    context, random = Context(Environment(world)), Random(seed)
    draft = Draft(context, context.users[0], [], random)
    draft.add(draft.intend("ask", Dice(random)), None, random)
    return draft


def calls(*parts, base=BASE):
    return [call["name"] for call in drafted(*parts, base=base).planner.known.calls]


@pytest.mark.parametrize(("returns", "field"), [("bool", "done"), ("date", "due")])
def test_a_field_is_seen_under_another_key_or_as_text(returns, field):
    assert calls(IDS, question(returns, "And {job}?", f"job.{field}")) == DETAILS


def test_a_filter_that_the_list_lacks_is_looked_up_for_each_row():
    asked = question("list[Job]", "Which?", "Job.where(owner=user, done=True)")
    assert calls(IDS, asked) == DETAILS
    with pytest.raises(Ungrounded, match=r"Job\.secret"):
        calls(IDS, asked.replace("done", "secret"))


def test_ids_and_fields_are_seen_in_lines_of_text():
    lines = '''
    @tool
    def lines(person: Person) -> list[str]:
        """Summaries."""
        return [f"{j.id}: {j.title}, ${j.price:.2f}." for j in person.jobs]
    '''
    assert calls(lines, question("Money", "What does {job} cost?", "job.price")) == ["lines"]
    with pytest.raises(Ungrounded, match=r"Job\.due"):
        calls(lines, question("date", "When is {job} due?", "job.due"))


def test_a_stated_key_serves_a_tool_that_takes_it_but_gives_no_id():
    base = BASE.replace(
        '    jobs: list[Job] = back("owner")\n',
        '    jobs: list[Job] = back("owner")\n'
        "    def introductions(self) -> list[str | Mention]:\n"
        '        return [f"I am {self.email}."]\n',
    )
    balance = '''
    @tool
    def balance(email: str) -> Money:
        """The credit."""
        return Person.where(email=email)[0].credit
    '''
    assert calls(balance, question("Money", "My credit?", "user.credit"), base=base) == ["balance"]
    with pytest.raises(Ungrounded):
        calls(IDS, question("int", "How many jobs?", "len(user.jobs)"), base=base)


def test_a_summary_that_the_handling_asks_for_shows_what_a_rule_reads():
    source = '''
    FEW = Rule("A bonus needs fewer than 3 jobs.")

    @tool
    def count(person: Person) -> int:
        """The number of jobs."""
        return len(person.jobs)

    @tool
    def bonus(person: Person) -> None:
        """Give a bonus."""
        FEW.check(len(person.jobs) < 3)
        person.credit += 1

    @request
    def ask(user: Person) -> None:
        say("A bonus, please.")
        count(user)
        bonus(user)
    '''
    assert calls(source) == ["count", "bonus"]
    with pytest.raises(Ungrounded, match="all rows of Job"):
        calls(source.replace("count(user)", "pass"))


def test_a_question_is_not_asked_by_a_mention_that_states_its_answer():
    with pytest.raises(Discarded, match="states the answer"):
        calls(IDS, question("str", "What is {job} called?", "job.title"))


SEARCH = '''
@tool
def search(owner: Person | None = None, title: str = "", cursor: str = "") -> list[Job]:
    """Search."""
    return [j for j in Job.all() if owner in (None, j.owner) and title in ("", j.title)]
'''


def test_a_whole_list_is_not_read_through_a_filter_that_happens_to_hide_nothing():
    asked = question("int", "How many jobs has anyone?", "len(Job.all())")
    assert drafted(SEARCH, asked).planner.known.calls == [{"name": "search", "arguments": {}}]


@pytest.mark.parametrize(
    "brace", ["None if self.done else 1", '["a"] if self.done else ["a", "b"]']
)
def test_a_mention_has_no_empty_brace_and_no_list_that_a_rival_includes(brace):
    base = BASE.replace(
        'return [f"my {self.title} job"]',
        f"""return [f'my job with {{{brace}}}', f"{{self.id}}"]""",
    )
    asked = question("date", "When is {job} due?", "job.due")
    said = {drafted(SEARCH, asked, base=base, seed=n).parts[0].wording.text for n in range(4)}
    assert said == {"When is J-0 due?"}
