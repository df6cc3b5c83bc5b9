import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from envgen.blueprint.parse import examine
from envgen.check.fuzz import find_faults
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world

BASE = '''"""Wallets."""
from __future__ import annotations
from datetime import datetime
from envgen.blueprint import Entity, Money, Service, back, require, tool, world

class Person(Entity, id="P-####"):
    name: str
    wallets: list[Wallet] = back("person")

class Wallet(Entity, id="W-####", owner="person"):
    person: Person
    balance: Money
    stage: int = 0

    def valid(self) -> bool:
        return self.balance >= 0

SERVICE = Service(name="wallets", now=datetime(2026, 1, 1), user=Person)

@tool
def get_wallet(wallet: Wallet) -> Wallet:
    """Get a wallet."""
    return wallet

@world
def populate(scale: int) -> None:
    for n in range(40):
        Wallet(person=Person(name=f"Person {n}"), balance=50)
'''


def tool(name, parameters, *body):
    lines = "".join(f"    {line}\n" for line in body)
    return f'\n@tool\ndef {name}({parameters}) -> int:\n    """A tool."""\n{lines}    return 0\n'


def faults(source, examples=40):
    return find_faults(seed_world(Program(examine(source, "w.py")), 0, 1), examples)


def line_of(source, text):
    return source[: source.index(text)].count("\n") + 1


def test_a_sound_blueprint_has_no_faults():
    assert faults((Path(__file__).parents[1] / "data/library.py").read_text("utf-8")) == []


def test_each_fault_is_one_problem_at_its_line():
    source = BASE + tool("split", "wallet: Wallet, ways: int", "share = wallet.balance / ways")
    source += tool("first", "wallets: list[Wallet]", "found = wallets[0]")
    split, first = faults(source)
    assert (split.line, split.definition) == (line_of(source, "share ="), "split")
    assert "ways=0)" in split.message and "require(" in split.message
    assert first.line == line_of(source, "found =")
    assert ": first(wallet_ids=[])." in first.message


def test_a_tool_that_lets_a_negative_amount_break_an_invariant_is_named():
    source = BASE + tool("top_up", "wallet: Wallet, amount: Money", "wallet.balance += amount")
    (problem,) = faults(source)
    assert (problem.severity, problem.definition) == ("error", "top_up")
    assert "breaks its invariant" in problem.message and "amount=-" in problem.message


def test_a_fault_that_needs_three_calls_is_shown_with_those_three():
    source = BASE + tool("noise", "wallet: Wallet", "wallet.balance += 1")
    for name, stage in ("arm", 0), ("load", 1):
        guard = f'require(wallet.stage == {stage}, "No.")'
        source += tool(name, "wallet: Wallet", guard, "wallet.stage += 1")
    source += tool("fire", "wallet: Wallet", "wallet.balance = 10 // (2 - wallet.stage) + 10")
    (problem,) = faults(source, 100)
    calls = problem.message.split("Shortest sequence")[1].split(": ")[1].split("; ")
    assert [made.split("(")[0] for made in calls] == ["arm", "load", "fire"]


def test_an_invariant_of_an_unrelated_row_is_checked():
    source = BASE.replace(
        '    wallets: list[Wallet] = back("person")\n',
        '    wallets: list[Wallet] = back("person")\n\n    def valid(self) -> bool:\n'
        '        return self.name != "Person 39" or len(Wallet.where(stage=1)) == 0\n',
    )
    guard = 'require(wallet.person.name != "Person 39", "No.")'
    (problem,) = faults(source + tool("mark", "wallet: Wallet", guard, "wallet.stage = 1"), 10)
    assert "After mark, Person" in problem.message


@pytest.mark.parametrize(
    "change",
    [
        "named(0).wallets[0].stage = 1",
        "named(0).wallets[0].person = named(1)",
        "named(1).wallets[0].person = named(0)",
        "Wallet(person=named(0), balance=1)",
    ],
)
def test_an_invariant_is_checked_whichever_of_its_far_reads_changes(change):
    source = BASE.replace(
        '    wallets: list[Wallet] = back("person")\n',
        '    wallets: list[Wallet] = back("person")\n\n    def valid(self) -> bool:\n'
        '        return self.name != "Person 39" or [w.stage for w in named(0).wallets] == [0]\n',
    )
    source += '\ndef named(n: int) -> Person:\n    return Person.where(name=f"Person {n}")[0]\n'
    (problem,) = faults(source + tool("alter", "", change), 2)
    assert "After alter, Person" in problem.message and "Person 39" in problem.message


def test_code_outside_the_subset_is_not_reported_again():
    source = BASE + "\ndef helper() -> int:\n    return 2 ** 3\n"
    assert faults(source + tool("a", "", "helper()") + tool("b", "", "x = {1}"), 5) == []


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, 40])
def test_runaways_are_reported_and_the_search_ends(count):
    source = BASE + "".join(tool(f"spin{n}", "", "while True:", "    pass") for n in range(count))
    found = faults(source, 1000 if count > 1 else 10)
    assert 1 <= len(found) <= min(count, 16)
    assert all("budget" in problem.message for problem in found)


def test_threads_and_fresh_processes_agree_and_leave_no_files(tmp_path):
    source = BASE + tool("split", "wallet: Wallet, ways: int", "share = wallet.balance / ways")
    with ThreadPoolExecutor(2) as pool:
        one, two = pool.map(faults, [source] * 2)
    script = (
        f"import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})\n"
        f"from tests.tasks.test_procedural import faults\nprint(*faults({source!r}))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert one == two and done.stdout.strip() == str(one[0])
    assert list(tmp_path.iterdir()) == []
