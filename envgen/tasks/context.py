"""What the making of tasks for one world shares: its graph, caches and facts about requests."""

import ast
import hashlib
import json
from functools import cache, cached_property

from envgen.blueprint.model import Duty, Tool
from envgen.blueprint.placement import stated
from envgen.blueprint.vocabulary import FORKS
from envgen.engine.program import Program
from envgen.episode.environment import Environment
from envgen.grading.canonical import plain_text
from envgen.grading.task import Call
from envgen.graph.tools import ToolGraph
from envgen.runtime.syntax import walk
from envgen.runtime.values import Row, Table
from envgen.tasks.audit.rehearsal import Rehearsal
from envgen.tasks.lookup.observation import Observations, field_shown
from envgen.tasks.requests.finality import Finality
from envgen.tasks.scenario.field_stats import FieldStats
from envgen.tasks.scenario.regularities import Regularities
from envgen.tasks.scenario.totals import Totals
from envgen.tasks.wording.matching import Matcher
from envgen.tasks.wording.values import ValueFormatter


def checked_rules(program: Program) -> set[str]:
    """The names of the rules that some tool checks. The others are guidance."""
    return {rule for tool in program.tools for rule in program.analysis.total(tool).rules}


class Traits:
    """What can be told of a request without running it."""

    def __init__(self, environment: Environment, name: str) -> None:
        program = environment.program
        request = program.blueprint.requests[name]
        effects = program.analysis.of(request.handling, request.node)
        own = program.analysis.own(request.handling, request.node).names
        self.duties: list[Duty] = []  # those that it may come to owe
        while fresh := [
            duty
            for duty in program.blueprint.duties.values()
            if duty not in self.duties and not effects.names.isdisjoint(duty.after)
        ]:
            self.duties += fresh
            for duty in fresh:
                effects.add(program.analysis.total(duty.node.name))
                own.add(duty.node.name)
        self.tools = [name for name, t in program.tools.items() if t.node.name in effects.names]
        self.forks = FORKS & effects.names & program.blueprint.imported
        self.problem = bool(self.forks or request.setup)  # it is made only as a task's problem
        helpers = [
            n
            for n in program.analysis.reached(own, through_tools=False)
            if n not in program.blueprint.tools
        ]
        nodes = list(walk(*request.handling, *(program.blueprint.functions[n] for n in helpers)))
        named = program.analysis.of(request.node.body, request.node).names
        self.accounts = [t for t in program.accounts if t.name in named and t is not program.user]
        self.used = {node.id for node in stated(request)}
        self.reads, self.writes = effects.reads, effects.writes
        self.rules = sorted(rule.lower() for rule in effects.rules)
        # Its draws are traced only if their reads may be needed to place a mention.
        drawn = program.analysis.reached(program.analysis.own(request.draws, request.node).names)
        draws = walk(*request.draws, *(program.blueprint.functions[n] for n in drawn))
        alone = all(
            {b.names[0] for b in w.braces if b.alone} >= self.used
            for w in program.scripts[name].wordings
        )
        records = any("mentions" in shape.methods for shape in program.blueprint.records.values())
        self.traced = (
            not alone
            or records
            or any(isinstance(n, ast.keyword) and n.arg == "mentions" for n in draws)
        )
        # The orders that could decide its outcome unsaid. Taking an item by position is deliberate.
        picks = any(
            isinstance(n, ast.Subscript)
            and isinstance(n.slice, ast.UnaryOp | ast.Slice | ast.Constant)
            and not isinstance(getattr(n.slice, "value", None), str)
            for n in nodes
        )
        ranks = any(
            getattr(n, "id", getattr(n, "attr", "")) in ("min", "max", "sorted", "sort")
            for n in nodes
        )
        loops = any(isinstance(n, ast.For) for n in nodes)
        self.flips = ["lists"] if loops and not picks else []
        if ranks:
            self.flips.append("ties")


class Context:
    """Everything here is a function of the world, so it changes no result, only the time taken."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.program = environment.program
        self.untouched = environment.untouched
        self.users = self.untouched.users()
        self.guidance = self.program.rules.keys() - map(str.lower, checked_rules(self.program))
        self.graph = ToolGraph(self.program)
        self.formatter = ValueFormatter(self.program)
        self.matcher = Matcher(self.formatter, self.untouched)
        self.field_stats = FieldStats(self.untouched)
        self.finality = Finality(self.untouched, self.users)
        self.regularities = Regularities(self.field_stats)
        self.totals = Totals(self.program)
        self.writing = cache(self._writing)
        self.rehearsal = Rehearsal(environment)
        self.observations = Observations(self.untouched)
        self.traits = {name: Traits(environment, name) for name in self.program.scripts}
        self.followers = cache(self.graph.followers)
        self.providers = cache(self._providers)
        self.splits = cache(self._splits)
        self._testers = cache(lambda share: set(self.splits(share)["test"]))
        self.spare_writes: dict[str, list[Call]] = {}  # for the audit, by user

    def split_of(self, user: Row, test_share: float) -> str:
        return "test" if user in self._testers(test_share) else "train"

    def _writing(self, entity: str, field: str) -> list[str]:
        """The requests that may change a field, and can go before others."""
        requests = self.program.blueprint.requests
        return [
            name
            for name, traits in self.traits.items()
            if (entity, field) in traits.writes and not requests[name].alone
        ]

    def _splits(self, test_share: float) -> dict[str, list[Row]]:
        """A split goes by the user, so that none is in both."""
        seed = self.environment.world.seed
        ranked = sorted(
            self.users, key=lambda u: hashlib.sha256(f"{seed}/{u.id}".encode()).digest()
        )
        count = round(test_share * len(ranked))
        if 0 < test_share < 1:
            count = min(max(count, 1), len(ranked) - 1)
        return {"test": ranked[:count], "train": ranked[count:]}

    def _providers(self, table: Table) -> list[Tool]:
        """Those that return the rows themselves come first."""
        tools = self.graph.providers(table.name)
        tools += [  # one that returns a bare field, such as a balance
            tool
            for name, tool in self.program.tools.items()
            if name not in self.program.writers
            and not tool.user
            and tool not in tools
            and any(
                (table.name, field_shown(node.value)) in self.program.analysis.total(name).reads
                for node in walk(tool.node)
                if isinstance(node, ast.Return)
            )
        ]
        return sorted(tools, key=lambda tool: table.shape.type not in tool.returns.walk())

    @cached_property
    def public_text(self) -> str:
        """The policy and the tools' schemas, as plain text to search."""
        return plain_text(
            self.environment.policy + json.dumps(self.environment.tools, ensure_ascii=False)
        )
