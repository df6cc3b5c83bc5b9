"""Running a request's two halves: its draws, and its handling."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from envgen.blueprint.model import Tool
from envgen.blueprint.needs import RESULT
from envgen.engine.calls import Outcome, perform
from envgen.engine.conditions import Conditions
from envgen.engine.draws import Dice
from envgen.engine.forks import Course, Fork, Way
from envgen.engine.program import Script
from envgen.engine.state import State
from envgen.grading.changes import changed
from envgen.grading.task import Call
from envgen.lazy import lazy
from envgen.runtime.guards import weigh
from envgen.runtime.run import Query, Read, Run
from envgen.runtime.stops import Crash, Discarded, Refused, Stop
from envgen.runtime.syntax import parameters
from envgen.runtime.values import Record, Row, Values, thawed
from envgen.runtime.wire import exact, shown
from envgen.tasks.requests.consent import Limit, to_tell
from envgen.tasks.requests.failures import deciding_reads

MAX_STEPS = 400
_MAX_COURSES = 200
_DUTY_DEPTH = 5  # duties that follow from duties
NOTHING_TO_DO = "there was nothing to do, decline or answer"
_CENT = Decimal("0.01")
_NUMERIC = (Decimal, list, tuple, dict, Record)  # what is or can hold a decimal


class Draw(NamedTuple):
    """What a user has in mind."""

    script: Script
    user: Row
    locals: dict[str, Any]
    dice: Dice
    reads: list[Read]


class Need(NamedTuple):
    """Something that an agent must see. If it is not `hard`, the service checks it anyway."""

    read: Read
    hard: bool


@dataclass
class HandlingStep:
    """One call of a handling, with what must be known before it."""

    tool: Tool
    arguments: dict[str, Any]
    before: State
    reads: list[Read]  # the handling's own, since the last step
    outcome: Outcome
    duty: str = ""  # the rule that obliges it, if nobody asked for it

    @lazy
    def needs(self) -> list[Need]:
        return [Need(read, True) for read in self.reads] + _checked(self)

    @lazy
    def call(self) -> Call:
        fields = self.tool.parameters
        return Call(
            name=self.tool.name,
            arguments={fields[k].wire: shown(v) for k, v in self.arguments.items()},
        )

    @lazy
    def traced(self) -> list[Read]:
        """All that the tool reads, for its checks or not."""
        run = Run(self.before.fork(), self.outcome.run.user, watch=1)
        run.probing = True
        return perform(run, self.tool, self.arguments, show=False).run.reads

    @property
    def refused(self) -> bool:
        return bool(self.outcome.run.broken)

    @lazy
    def edits(self) -> dict[Row, tuple[Values | None, Values | None]]:
        """The rows whose change counts in grading, each before and after, even if refused."""
        run, found = self.outcome.run, {}
        for row, old in run.before.items():
            new = run.state.values(row)
            if (old is None) != (new is None) or (
                old and new and changed(run.state.world.program, row.table, old, new)
            ):
                found[row] = old, new
        return found


@dataclass
class Handling:
    """What a perfect agent does with a request. `reads` are those that follow the last step."""

    state: State
    steps: list[HandlingStep] = field(default_factory=list)
    reads: list[Read] = field(default_factory=list)
    declined: list[list[str]] = field(default_factory=list)
    # Those of `declined` that the user's own price stops, so that no rule need be named.
    waived: list[list[str]] = field(default_factory=list)
    answers: dict[str, Any] = field(default_factory=dict)
    changed: bool = False
    ends: str | None = None
    futile: list[HandlingStep] = field(default_factory=list)  # if it is idle, its writes
    tests: list[tuple[int, bool]] = field(default_factory=list)  # its conditions, by line
    limit: Limit | None = None
    objected: list[HandlingStep] = field(default_factory=list)  # calls that the limit rules out
    forks: list[Fork] = field(default_factory=list)
    blocked: bool = False  # it is an order of a plan's needs that stops at its last step

    @property
    def kinds(self) -> set[str]:
        """The kinds of problem that it solves."""
        if self.declined and not self.changed:
            return set()
        owed = {"duty" for step in self.steps if step.duty and step.edits}
        return owed | {fork.kind for fork in self.forks}

    @property
    def figures(self) -> list[Any]:
        """What the user must be told."""
        if not self.state.world.program.consents:
            return []
        made = [step for step in self.steps if not step.refused]
        sides = (
            [f for s in steps for _, f in s.outcome.run.consents] for steps in (self.objected, made)
        )
        return to_tell(self.limit, *sides)

    @property
    def idle(self) -> bool:
        """The user's condition fails, or what they ask is already so, or impossible."""
        return not (self.changed or self.declined or self.answers or self.ends)

    @property
    def to_report(self) -> list[list[str]]:
        return [group for group in self.declined if group not in self.waived]

    @property
    def left_alone(self) -> bool:
        """Whether an agent has nothing to do or to report."""
        return not (self.changed or self.to_report or self.answers or self.ends)

    @property
    def conditional(self) -> bool:
        """Whether it is idle because of the user's condition."""
        return self.idle and bool(self.tests or self.objected) and not self.futile

    @property
    def needs(self) -> list[Need]:
        return [Need(read, True) for read in self.reads]

    @property
    def all_needs(self) -> list[Need]:
        return [need for step in self.steps for need in step.needs] + self.needs

    @property
    def broken(self) -> set[str]:
        return {rule for group in self.declined for rule in group}

    def decision(self) -> str:
        """What the agent has to do, in a form that compares across states."""
        writers = self.state.world.program.writers
        calls = [step.call for step in self.steps if step.tool.name in writers and not step.refused]
        return repr([calls, bool(self.declined), self.answers])


def draw(script: Script, state: State, user: Row, dice: Dice, traced: bool = True) -> Draw:
    """Raises `Discarded` or `Crash`."""
    run = Run(state, user, watch=1) if traced else Run(state, user)
    run.dice = dice
    try:
        found = run.do(lambda: weigh(script.draw(user)))
    except Refused as refusal:
        raise Discarded(f"a require failed before say: {refusal}") from None
    return Draw(script, user, found, dice, run.reads)


def handle(
    drawn: Draw,
    state: State,
    hidden: frozenset[Row] | None = None,
    flip: str = "",
    may_idle: bool = False,
    inverted: int | None = None,
) -> Handling:
    """Raises `Discarded` or `Crash`. `state` is left as it is.

    `inverted` is the number of a condition that is to go the other way.
    """
    for handling in courses(partial(follow, drawn, state, hidden, flip, may_idle, inverted)):
        if not handling.blocked:
            return handling
    raise Discarded("no order of the needs was allowed")


def follow(
    drawn: Draw,
    state: State,
    hidden: frozenset[Row] | None = None,
    flip: str = "",
    may_idle: bool = False,
    inverted: int | None = None,
    ways: Sequence[Way] = (),
) -> Handling:
    """As `handle`, by given ways at its forks, which may be wrong or blocked."""
    handler = _Handler(drawn, state, hidden, flip, may_idle)
    handler.run.conditions = Conditions(inverted, handler.done.tests)
    handler.run.course = Course(ways, handler.done.forks)
    return handler.finish()


def courses(run: Callable[[Sequence[Way]], Handling]) -> Iterator[Handling]:
    """The handling by each right way through its forks, and by each order that is blocked."""
    waiting: list[Sequence[Way]] = [()]
    for _ in range(_MAX_COURSES):
        yield (handling := run(ways := waiting.pop()))
        taken = [fork.taken for fork in handling.forks]
        for at, fork in list(enumerate(handling.forks))[len(ways) :]:
            waiting += [(*taken[:at], way) for way in reversed(range(1, fork.right))]
        if not waiting:
            return
    raise Discarded(f"it can go more than {_MAX_COURSES} ways")


class _Objection(Stop):
    """The user calls the request off."""


class _Blocked(Stop):
    """A plan cannot go on in this order."""


class _Handler:
    def __init__(
        self, drawn: Draw, state: State, hidden: frozenset[Row] | None, flip: str, may_idle: bool
    ) -> None:
        self.drawn, self.start, self.may_idle = drawn, state, may_idle
        self.failure = ""  # how a call failed. That makes the request impossible if it is the last
        self.done = Handling(state.fork())
        self.run = Run(self.done.state, drawn.user, watch=1)
        self.run.handler, self.run.hidden, self.run.flip = self.call, hidden, flip
        # Once the request is declined the rest still runs, to find what else it would break.
        self.forced = False
        self.owing: list[str] = []  # the rules of the duties in hand

    def finish(self) -> Handling:
        done, request = self.done, self.drawn.script.request
        try:
            value = self.run.do(self.drawn.script.handle, **thawed(self.drawn.locals))
        except _Objection:
            value = None
        except Stop as stop:
            if (
                isinstance(stop, _Blocked | Refused)
                and self.run.course.planning
                and not self.forced
            ):
                done.blocked = True
                return done
            if self.failure:
                discard = Discarded(self.failure)
                discard.line = stop.line
                raise discard from None
            if not self.forced and isinstance(stop, Refused):
                raise Discarded(f"a require failed in the handling: {stop}") from None
            if not self.forced:
                raise
            stop.__traceback__ = None  # a step may keep the stop, whose frames keep the step
        finally:
            self.run.handler = None  # a cycle would leave every handling to the collector
        done.limit = self.run.limit and Limit(*self.run.limit)
        if self.forced:
            done.state, done.objected = self.start, []
            return done
        done.figures  # noqa: B018 (it may discard the draw)
        done.reads = self.reads()
        if request.answer is not None:
            done.answers[request.name] = self.answer(value)
        if done.idle:
            self.leave_undone()
        return done

    def leave_undone(self) -> None:
        """Takes out the writes, and puts in their place the reads that show them to be futile."""
        done, writers = self.done, self.start.world.program.writers
        if not self.may_idle:
            raise Discarded(NOTHING_TO_DO)
        done.futile = [step for step in done.steps if step.tool.name in writers]
        done.steps = [step for step in done.steps if step.tool.name not in writers]
        for step in done.futile:
            reads = deciding_reads(step.before, self.drawn.user, step.tool, step.arguments)
            if not reads:
                raise Discarded(self.failure or NOTHING_TO_DO)
            done.reads += step.reads + reads
        if not done.reads:  # with nothing to look at, an agent that sleeps would be right
            raise Discarded(NOTHING_TO_DO)

    def answer(self, value: Any) -> Any:
        request, program = self.drawn.script.request, self.start.world.program
        assert request.answer is not None
        try:
            stored = self.run.do(_stored_answer, program.codec(request.answer).store, value)
        except Crash as crash:
            crash.line = request.node.lineno
            raise
        if any(len(digits) > 12 for digits in _decimals(stored)):
            raise Discarded("the answer has more digits than anyone would give; round it")
        return exact(stored)

    def reads(self) -> list[Read]:
        reads, self.run.reads = self.run.reads, []
        return reads

    def call(self, tool: Tool, args: tuple[Any, ...], kwargs: dict[str, Any], attempt: bool) -> Any:
        done = self.done
        self.run.spend(1000)
        if self.failure:
            raise Discarded(self.failure)
        if done.ends:
            raise Discarded(f"a call follows {done.ends}, which ends the episode")
        if len(done.steps) >= MAX_STEPS:
            raise Discarded(f"the handling makes more than {MAX_STEPS} calls")
        arguments, outcome = self.probe(tool, args, kwargs)
        broken = outcome.run.broken
        if self.objects(tool, arguments, outcome, attempt):
            return False
        if self.forced:
            done.declined[-1] += [rule for rule in broken if rule not in done.declined[-1]]
        else:
            duty = self.owing[-1] if self.owing else ""
            step = HandlingStep(tool, arguments, done.state.fork(), self.reads(), outcome, duty)
            self.note(step, attempt)
        if broken and attempt:
            return False
        if self.failure:
            return None
        if outcome.stop:
            raise outcome.stop
        after = outcome.run.state
        done.state.changed.update(after.changed)
        done.state.born, done.state.cursors = after.born, after.cursors
        done.state.hours = after.hours
        self.run.gone |= outcome.run.gone
        if tool.name in self.start.world.program.duties and not self.forced and step.edits:
            self.owe(tool, arguments, outcome.value)
        if self.run.flip == "lists" and isinstance(outcome.value, list) and not attempt:
            return outcome.value[::-1]
        return attempt or thawed(outcome.value)

    def owe(self, tool: Tool, arguments: dict[str, Any], result: Any) -> None:
        """Does the duties that follow a call."""
        program = self.start.world.program
        if len(self.owing) >= _DUTY_DEPTH:
            raise Crash(f"duties follow one another more than {_DUTY_DEPTH} deep")
        left_out = {n: program.default(f) for n, f in tool.parameters.items() if n not in arguments}
        known = thawed({RESULT: result} | left_out | arguments)
        for duty in program.duties[tool.name]:
            self.owing.append(duty.rule)
            given = {arg.arg: known[arg.arg] for arg, _ in parameters(duty.node)}
            program.functions[duty.node.name](**given)
            self.owing.pop()

    def objects(
        self, tool: Tool, arguments: dict[str, Any], outcome: Outcome, attempt: bool
    ) -> bool:
        """Whether the user's limit stops a call that is otherwise in order."""
        done, run, limit = self.done, outcome.run, self.run.limit
        if not limit or self.forced or run.broken or outcome.stop:
            return False
        if all(Limit(*limit).allows(figure) for _, figure in run.consents):
            return False
        if done.changed or self.drawn.script.request.answer is not None:
            raise Discarded("the user would object part-way through")
        step = HandlingStep(tool, arguments, done.state.fork(), [], outcome)
        done.objected.append(step)
        self.run.reads += [need.read for need in step.needs if need.hard]
        if not attempt:
            raise _Objection
        return True

    def note(self, step: HandlingStep, attempt: bool) -> None:
        done, outcome = self.done, step.outcome
        stopped = step.refused or isinstance(outcome.stop, Refused)
        if stopped and step.duty:
            why = outcome.run.broken[0] if step.refused else outcome.stop
            raise Discarded(f"the duty under {step.duty} cannot be done: {why}")
        if step.tool.news and self.run.course.planning:  # needs may be interleaved, across it too
            raise Discarded("it waits inside in_any_order, rather than before or after it")
        if stopped and self.run.course.planning:
            done.steps.append(step)
            raise _Blocked
        if step.refused:
            if done.changed and not attempt:
                raise Discarded("a rule was broken after something had changed")
            if outcome.run.broken not in done.declined or not attempt:
                done.declined.append(list(outcome.run.broken))
                if self.mispriced(step):
                    done.waived.append(done.declined[-1])
            self.forced = not attempt
        elif isinstance(outcome.stop, Refused):
            self.failure = f"{step.tool.name} failed with no rule broken: {outcome.stop}"
            writes = step.tool.name in self.start.world.program.writers
            asks = self.drawn.script.request.answer is not None
            if attempt or asks or not (self.may_idle and writes and done.idle):
                raise Discarded(self.failure)
        elif outcome.stop:
            raise outcome.stop
        else:
            done.changed |= bool(step.edits)
            done.ends = step.tool.name if step.tool.ends else None
        done.steps.append(step)

    def mispriced(self, step: HandlingStep) -> bool:
        """Whether a rule fixes an amount, and the user has named another.

        That is "only if there is no fee". A handling has no other reason to pass a wrong amount.
        """

        def mended(name: str, amount: Decimal) -> set[str]:
            run = self.perform(step.tool, step.arguments | {name: amount}).run
            kept = {check.rule for check in run.checks} - set(run.broken)
            return kept.intersection(step.outcome.run.broken)

        for given, due in step.outcome.run.conditions.mismatches:
            for name, value in step.arguments.items():
                if type(value) is Decimal and value == given and type(due) in (int, Decimal):
                    # A rule that other amounts keep too is a limit, such as a minimum payment.
                    others = (mended(name, due + by) for by in (-_CENT, _CENT, Decimal(10**6)))
                    if mended(name, Decimal(due)).difference(*others):
                        return True
        return False

    def probe(
        self, tool: Tool, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[dict[str, Any], Outcome]:
        """Makes a call on a fork, with the arguments that an agent would send."""
        program = self.start.world.program
        given = dict(zip(tool.parameters, args, strict=False)) | kwargs
        if len(given) != len(args) + len(kwargs) or not kwargs.keys() <= tool.parameters.keys():
            raise Crash(f"{tool.name} takes: {', '.join(tool.parameters)}")
        arguments, numeric = {}, False
        for name, parameter in tool.parameters.items():
            if name in given:
                try:
                    arguments[name] = value = program.codec(parameter).store(given[name])
                except ValueError as error:
                    raise Crash(f"{name} of {tool.name} {error}") from None
                numeric |= isinstance(value, _NUMERIC)
        outcome = self.perform(tool, arguments)
        if not numeric:
            return arguments, outcome
        if any(len(digits) > 15 for digits in _decimals(list(arguments.values()))):
            raise Discarded(f"an argument of {tool.name} has more digits than an agent can send")
        # Amounts arrive in cents. A handling that does not round must not be refused for that.
        unrounded = {
            k: v
            for k, v in given.items()
            if tool.parameters[k].type.bare.kind == "Money" and v != arguments[k]
        }
        if unrounded:
            other = self.perform(tool, arguments | unrounded).run
            if (other.broken, list(other.state.changed.values())) != (
                outcome.run.broken,
                list(outcome.run.state.changed.values()),
            ):
                raise Discarded(f"{tool.name} is given a fraction of a cent that matters; round it")
        return arguments, outcome

    def perform(self, tool: Tool, arguments: dict[str, Any]) -> Outcome:
        run = Run(self.done.state.fork(), self.drawn.user, watch=0)
        run.probing, run.hidden, run.conditions = True, self.run.hidden, Conditions()
        outcome = perform(run, tool, arguments, show=False)
        self.run.spend(run.spent)
        return outcome


def _stored_answer(store: Any, value: Any) -> Any:
    try:
        return store(value)
    except ValueError as error:
        raise Crash(f"the answer {error}") from None


def _decimals(value: Any) -> list[tuple[int, ...]]:
    if isinstance(value, Decimal):
        return [value.normalize().as_tuple().digits]
    if isinstance(value, (dict, Record)):
        value = list(value.values()) if isinstance(value, dict) else value.values
    if not isinstance(value, (list, tuple)):
        return []
    return [digits for item in value if isinstance(item, _NUMERIC) for digits in _decimals(item)]


def _checked(step: HandlingStep) -> list[Need]:
    """What a call's checks read. For a refusal, one broken rule is all that must be seen."""
    run, state = step.outcome.run, step.before
    enforced = state.world.program.enforced
    deciding = [c for c in run.checks if not c.held][:1] or [
        c for c in run.checks if c.rule not in enforced
    ]
    end = max((check.end for check in (deciding if step.refused else run.checks)), default=0)
    last = max((check.end for check in deciding), default=0)
    needs = []
    for at, read in enumerate(run.reads[:end]):
        inside = [check for check in run.checks if check.start <= at < check.end]
        hard = any(check in deciding for check in inside) if inside else at < last
        if isinstance(read, Query):
            rows = tuple(row for row in read.rows if state.values(row) is not None)
            needs.append(Need(read._replace(rows=rows), hard))
        elif state.values(read[0]) is not None:
            needs.append(Need(read, hard))
    return needs
