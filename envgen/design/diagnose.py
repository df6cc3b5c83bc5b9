"""What is wrong with a draft: its errors, where it is shallow, and where it left its plan."""

import ast
import re
from collections.abc import Iterator
from dataclasses import asdict, replace

import networkx as nx

from envgen.blueprint.parse import examine
from envgen.blueprint.problems import Problem
from envgen.check.check import check_blueprint
from envgen.check.other_values import other_values
from envgen.check.rule_numbers import unstated_numbers
from envgen.design.brief import Brief
from envgen.design.fidelity import against_api
from envgen.design.finding import Finding
from envgen.design.lessons import implausible, wasteful
from envgen.design.plan import ServicePlan, Size
from envgen.design.standard import below_standard
from envgen.engine.program import Program
from envgen.errors import EnvgenError
from envgen.graph.tools import ToolGraph
from envgen.tasks.requests.stats import RequestStats


def diagnose(source: str, plan: ServicePlan, brief: Brief) -> list[Finding]:
    database, lines = brief.database, source.split("\n")
    try:
        checked = check_blueprint(source, "blueprint.py", 0, 1, database.fill if database else None)
        checked.problems += list(other_values(checked, database.fill if database else None))
    except EnvgenError as error:
        if database is None:
            raise
        return [database.misfit(error, source)]
    problems = [p for p in checked.problems if p.severity in ("error", "warning")]
    found = [finding(problem, lines) for problem in problems]
    if database:
        unrun = set(examine(source, "blueprint.py").problems)  # found before any row was read
        unrun.update(unstated_numbers(checked.context.program) if checked.context else ())
        found = [
            f if problem in unrun else replace(f, message=database.screen(f.message, source))
            for problem, f in zip(problems, found, strict=True)
        ]
    if checked.context and checked.stats:
        program = checked.context.program
        if database:
            found += database.departures(program)
        if brief.api:
            found += against_api(checked.context.environment.world, checked.stats, brief.api)
        if not checked.errors:  # or else their consequences would be reported as well
            graph = ToolGraph(program)
            found += _too_small(program, checked.stats, brief.size)
            found += [
                f if not database else replace(f, message=database.screen(f.message, source))
                for f in _misgraded(checked.stats)
            ]
            found += below_standard(program.blueprint, checked.stats) if brief.library else ()
            found += _unused(graph)
            found += _unreachable(graph)
            found += _against_plan(graph, plan)
            for name, message in wasteful(checked.stats):
                message = database.screen(message, source) if database else message
                found.append(Finding("lesson", name, _quoting(message, lines)))
            found += () if database else implausible(checked.context)
    return list(dict.fromkeys(found))


def _quoted(number: int, lines: list[str]) -> str:
    return f"`{lines[number - 1].strip()[:160]}`" if 0 < number <= len(lines) else "?"


def _quoting(message: str, lines: list[str]) -> str:
    """Quotes code in place of line numbers, which the model is not shown."""
    return re.sub(r"\(line ([0-9]+)\)", lambda m: f"(at {_quoted(int(m[1]), lines)})", message)


def finding(problem: Problem, lines: list[str]) -> Finding:
    message = _quoting(problem.message, lines)
    if problem.severity == "warning":
        return Finding("shallow", problem.definition, message)
    where = f"At {_quoted(problem.line, lines)}: " if problem.definition else ""
    return Finding("error", problem.definition, where + message)


def _too_small(program: Program, stats: RequestStats, size: Size) -> Iterator[Finding]:
    checked = {rule for tool in program.tools for rule in program.analysis.total(tool).rules}
    counts = {
        "entities": (len(program.blueprint.entities), ""),
        "tools": (len(program.tools), ""),
        "rules": (len(checked), " that a tool checks"),
        "requests": (len(stats.usable), " that yield tasks"),
    }
    for what, least in asdict(size).items():
        count, which = counts[what]
        if count < least:
            message = f"There are {count} {what}{which}, and there must be at least {least}."
            yield Finding("shallow" if count else "error", "", message)
    doomed = [name for name in stats.usable if stats.requests[name].telltale]
    if len(doomed) > max(len(stats.usable) // 3, 1):
        message = (
            f"Too many requests are nearly always declined, so their wording gives the outcome "
            f"away: {', '.join(doomed)}. Let them draw allowed cases too."
        )
        yield Finding("shallow", "", message)


def _misgraded(stats: RequestStats) -> Iterator[Finding]:
    """Too few for `check` to call an error, yet enough to stop a pack once the model has gone."""
    for name, found in stats.requests.items():
        for fault, _ in found.misgraded.most_common(1):
            yield Finding("shallow", name, f"Some of its tasks are misgraded: {fault}.")


def _unused(graph: ToolGraph) -> Iterator[Finding]:
    program, used = graph.program, set[str]()
    for request in program.blueprint.requests.values():
        used |= program.analysis.of(request.handling, request.node).names
    for name in program.blueprint.duties:
        used |= program.analysis.total(name).names
    for name, node in graph.graph.nodes(data=True):
        if not node["read_only"] and program.tools[name].node.name not in used:
            yield Finding("shallow", name, "No request calls this tool. Add one that does.")


def _unreachable(graph: ToolGraph) -> Iterator[Finding]:
    """Tools that take an id which neither a user nor any chain of calls can give."""
    blueprint = graph.program.blueprint
    waiting = {name: graph.graph.nodes[name] for name in graph.graph}
    known = {blueprint.service.user} if blueprint.service.signed_in else set()
    for name, shape in blueprint.entities.items():
        if any("self.id" in ast.unparse(method) for method in shape.methods.values()):
            known.add(name)
    while ready := [name for name, node in waiting.items() if known.issuperset(node["needs"])]:
        for name in ready:
            known.update(waiting.pop(name)["provides"])
    for name, node in waiting.items():
        missing = " or ".join(entity for entity in node["needs"] if entity not in known)
        message = f"An agent cannot call this: no tool that it can reach shows a {missing}."
        yield Finding("shallow", name, message)


def _against_plan(graph: ToolGraph, plan: ServicePlan) -> Iterator[Finding]:
    functions = {name: tool.node.name for name, tool in graph.program.tools.items()}
    derived = nx.relabel_nodes(graph.graph, functions)  # a plan knows tools by their functions
    for tool in plan.tools:
        if tool.name not in derived:
            yield Finding("plan", tool.name, "This tool was planned, and is not defined.")
            continue
        node = derived.nodes[tool.name]
        # Another route to the same ids, or one of several writers, keeps the plan's intent.
        gaps = [f"check {rule}" for rule in tool.rules if rule.lower() not in node["rules"]]
        if tool.writes and node["read_only"] and not node["ends"]:
            gaps.append("change something")
        sources = tool.needs if node["needs"] else []
        if sources and not any(derived.has_edge(s, tool.name, "provides") for s in sources):
            gaps.append(f"take an id that {' or '.join(sources)} gives")
        writers = tool.after if tool.writes else []
        if writers and not any(derived.has_edge(w, tool.name) for w in writers):
            gaps.append(f"depend on what {' or '.join(writers)} changes")
        if gaps:
            message = f"It was planned to {', and to '.join(gaps)}, and the code does not."
            yield Finding("plan", tool.name, message)
