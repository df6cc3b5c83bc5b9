"""`envgen check`: reads a blueprint, then runs it, and reports every problem."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from envgen.blueprint.parse import examine
from envgen.blueprint.problems import BlueprintError, Problem
from envgen.check.happenings import happening_problems, never_waiting
from envgen.check.language import left_in_english
from envgen.check.problems import shallow_problems
from envgen.check.rule_numbers import unstated_numbers
from envgen.check.varying import stale_texts
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world
from envgen.engine.state import World
from envgen.episode.environment import Environment
from envgen.episode.handbook.handbook import ARTICLES
from envgen.runtime.run import allowance
from envgen.runtime.syntax import TANGLED, Tangled, effort
from envgen.tasks.context import Context, checked_rules
from envgen.tasks.requests.stats import RequestStats

MAX_SECONDS = 60  # of CPU time; a built-in takes about 3
_TESTED = 20  # draws, before a condition is said to go one way


@dataclass
class Checked:
    """`context` and `stats` are None if the blueprint could not be run."""

    problems: list[Problem]
    context: Context | None = None
    stats: RequestStats | None = None

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]


def check_blueprint(
    source: str,
    filename: str,
    seed: int = 0,
    scale: int = 1,
    fill: Callable[[Program], World] | None = None,
    fuzz: bool = True,
    articles: int = ARTICLES,
    audit: bool = True,
) -> Checked:
    """`fill` makes the world, in place of the blueprint's `@world`.

    `fuzz` tries random calls, and `audit` audits sample tasks of each request.
    """
    from envgen.check.fuzz import find_faults

    blueprint = examine(source, filename)
    problems = list(blueprint.problems)
    try:
        program = Program(blueprint)
        with effort():
            problems += [
                *unstated_numbers(program),
                *stale_texts(program),
                *_guidance(program),
                *left_in_english(blueprint),
            ]
        world = fill(program) if fill else seed_world(program, seed, scale)
        with effort():
            context = Context(Environment(world, articles=articles))
    except BlueprintError as error:
        return Checked(sorted({*problems, *error.problems}))
    except Tangled:
        return Checked(sorted({*problems, blueprint.problem(1, TANGLED)}))
    if not context.users:
        message = f"The world has no {program.user.name}. Create some."
        return Checked(sorted([*problems, blueprint.problem(blueprint.world or 1, message)]))
    if not blueprint.requests and not blueprint.refused:
        message = "There is no request, so there can be no task. Add a @request."
        problems.append(blueprint.problem(1, message, "warning"))
    with allowance(MAX_SECONDS * (1 + world.size / 20_000)):
        stats = RequestStats(context, audit)
        faults = [*happening_problems(world), *(find_faults(world) if fuzz else [])]
    for problem in [*faults, *_request_problems(context, stats)]:
        # A fault that reading has found would otherwise be reported again when it runs.
        errors = [other for other in problems if other.severity == "error"]
        unsound = any(other.definition == problem.definition for other in blueprint.problems)
        if not unsound and not any(other.line == problem.line for other in errors):
            problems.append(problem)
    if not any(problem.severity == "error" for problem in problems):
        problems += [*_unbroken(context, stats), *_one_way(context, stats)]
        problems += shallow_problems(context, stats)
    problems += never_waiting(blueprint, stats)
    return Checked(sorted(set(problems)), context, stats)


def _guidance(program: Program) -> Iterator[Problem]:
    checked = checked_rules(program)
    for name, rule in program.blueprint.rules.items():
        owed = any(duty.rule == rule.id for duty in program.blueprint.duties.values())
        if name not in checked and not rule.verifies and not owed:
            message = (
                f"No tool checks {name}, so it is guidance: requests must follow it, and nothing "
                "is declined under it."
            )
            yield program.blueprint.problem(rule.text, message, "note")


def _request_problems(context: Context, stats: RequestStats) -> Iterator[Problem]:
    blueprint = context.program.blueprint
    for name, found in stats.requests.items():
        node = blueprint.requests[name].node
        if found.crash:
            line, what = found.crash
            yield blueprint.problem(
                line or node,
                f"The request {name} crashed {what.rstrip('.')}. Handle that case, or rule it out "
                "with assume(...).",
            )
        elif found.misgraded.total() > max(found.tasks, 2):
            fault = found.misgraded.most_common(1)[0][0]
            yield blueprint.problem(
                node,
                f"The tasks of {name} are misgraded: {fault}. Every call and every argument must "
                "leave a trace in the data; make free text a Note, and remove what has no effect.",
            )
        elif not found.tasks and found.discards:
            causes = "; ".join(
                f"{count} because {why}" for why, count in found.discards.most_common(4)
            )
            yield blueprint.problem(
                node,
                f"{name} yields no task. Of {found.draws} draws, {causes}. Change the request, the "
                "read tools or the world.",
                "warning",
            )


def _unbroken(context: Context, stats: RequestStats) -> Iterator[Problem]:
    blueprint, checked = context.program.blueprint, checked_rules(context.program)
    for name, rule in blueprint.rules.items():
        breakable = name in checked and not rule.figure
        tried = stats.requests.values()
        if breakable and not any(one.broken[rule.id] or rule.id in one.avoided for one in tried):
            message = (
                f"No request was seen to break {name}. Let a request ask for what it forbids, and "
                "give the world such cases."
            )
            yield blueprint.problem(rule.text, message, "warning")


def _one_way(context: Context, stats: RequestStats) -> Iterator[Problem]:
    for name in stats.usable:
        tests = stats.requests[name].tests
        for (line, result), count in tests.items():
            if count >= _TESTED and not tests[line, not result]:
                message = (
                    f"This condition of {name} was {str(result).lower()} in all {count} draws, so "
                    "an agent is paid for ignoring it. Let the draws and the world give both cases."
                )
                yield context.program.blueprint.problem(line, message, "warning")
