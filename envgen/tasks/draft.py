"""A task under construction: one user, a starting state, and the requests so far."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random

from envgen.engine.draws import Dice
from envgen.engine.state import State
from envgen.grading.answers import canonical_answer
from envgen.grading.canonical import canonical_changes, key, name_new_rows
from envgen.grading.changes import diff
from envgen.grading.task import Call, Change, Impostor, Proof, Spec
from envgen.runtime.stops import Discarded, Stop
from envgen.runtime.values import Row, rows_in
from envgen.tasks.context import Context
from envgen.tasks.lookup.grounding import Placement, ground_account, ground_mentions, ground_request
from envgen.tasks.lookup.planner import Planner
from envgen.tasks.problems.independence import check_independent, left_open
from envgen.tasks.problems.routes import Routes, find_routes
from envgen.tasks.requests.callers import proof, proving, turned_away
from envgen.tasks.requests.coherence import Intent, check_coherent
from envgen.tasks.requests.handling import Draw, Handling, draw, handle
from envgen.tasks.requests.troubleshooting import check_troubleshooting
from envgen.tasks.requests.waiting import check_alike, check_waiting
from envgen.tasks.wording.claims import make_claim, voice
from envgen.tasks.wording.mentions import Mentioner, Stated
from envgen.tasks.wording.sentences import Wording, word, wordings_for


@dataclass
class Part:
    """One request of a task."""

    intent: Intent
    spec: Spec
    wording: Wording
    placement: Placement
    until: int  # the calls of the solution so far
    tags: set[str] = field(default_factory=set)
    routes: Routes = field(default_factory=Routes)

    @property
    def handling(self) -> Handling:
        return self.intent.handling


class Draft:
    """Methods that raise `Discarded` leave the draft as it was."""

    def __init__(
        self,
        context: Context,
        user: Row,
        setup: list[Change],
        introduction: list[int] | Random,
        permit: Callable[[Call], bool] | None = None,
        posing_as: str | None = None,
    ) -> None:
        self.posing_as, self.proving = posing_as, proving(context.program, user)
        self.proof: Proof | None = None
        self.impostor: Impostor | None = None
        self.context, self.user, self.setup = context, user, setup
        self.states = [context.environment.start_state(setup)]
        self.parts: list[Part] = []
        self.split: str | None = None  # whose wordings it may have; with None, any
        self.called: dict[Row, int] = {}  # the phrase that each row has gone by
        self._alone: tuple[Intent | None, Handling | None] = None, None  # the last one asked for
        self.planner = Planner(context, self.state, user, permit)
        self.introduction, self.introduced = "", list[int]()
        self.accounts: tuple[Row, ...] = self.state.accounts(user)
        self.identity: list[Stated] | None = None  # what the introduction says, if there is one
        if context.program.service.signed_in:
            self.planner.known.ids.update(self.accounts)
            return
        random = introduction if isinstance(introduction, Random) else None
        script = [] if isinstance(introduction, Random) else introduction
        ref = Mentioner(context.matcher, self.states, user, random, script, wish=1).introduce()
        self.identity = ref.stated
        if len(self.accounts) > 1:  # the introduction may quote the other accounts too
            self.planner.stated = ref.stated
            quoted = [value for _, value in ref.stated]
            self.planner.known.ids.update(r for r in self.accounts if r.id in quoted)
        ground_mentions(self.planner, [ref])
        self.introduction, self.introduced = ref.text, ref.tape
        if self.proving:
            self.planner.need_fact(self.proving)
            self.proof = proof(context, self.state, self.proving, posing_as)
            self.introduction += context.program.language.gap + self.proof["text"]

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def refusals(self) -> list[tuple[int, Call]]:
        """The calls that must not be made, each with the number of writes before it."""
        calls, writers = self.planner.known.calls, self.context.program.writers
        refused = [entry for part in self.parts for entry in part.placement.refused]
        return [(sum(call["name"] in writers for call in calls[:at]), step) for at, step in refused]

    def intend(self, request: str, dice: Dice) -> Intent:
        return intend(self.context, self.state, self.user, request, dice, may_idle=True)

    def alone(self, intent: Intent) -> Handling | None:
        """How a request would go had the earlier ones not been made; None if it could not."""
        if not any(part.handling.changed for part in self.parts):
            return intent.handling
        if self._alone[0] is not intent:
            start, drawn, handling = self.states[0], intent.drawn, None
            if all(start.values(row) is not None for row in rows_in(list(drawn.locals.values()))):
                with suppress(Stop):
                    handling = handle(drawn, start, may_idle=True)
            self._alone = intent, handling
        return self._alone[1]

    def interacts(self, intent: Intent, alone: Handling | None) -> bool:
        return alone is None or (
            alone is not intent.handling and alone.decision() != intent.handling.decision()
        )

    def replay(self, spec: Spec, random: Random | None = None, wish: int = 2) -> Part:
        """Adds a request as it was drawn. With a `random`, what the spec leaves open is chosen."""
        return self.add(self.intend(spec["request"], Dice(None, spec["draws"])), spec, random, wish)

    def add(
        self,
        intent: Intent,
        like: Spec | None,
        random: Random | None,
        wish: int = 2,
        claim: bool = False,
    ) -> Part:
        context, drawn, handling = self.context, intent.drawn, intent.handling
        traits, alone = context.traits[intent.name], self.alone(intent)
        check_coherent([part.intent for part in self.parts], intent, alone)
        claimed = {(c["row"], c["field"]) for p in self.parts if (c := p.spec.get("claim"))}
        if any((row.id, row.table.fields[at].name) in claimed for row, at in intent.choices):
            raise Discarded("it changes what an earlier request takes for granted")
        check_troubleshooting([p.handling for p in self.parts], handling, bool(self.posing_as))
        check_waiting([p.intent.name for p in self.parts], intent.name, handling)
        for flip in traits.flips:
            self.check_order(drawn, handling, flip)
        if self.posing_as and self.proving:
            intent, self.impostor = turned_away(intent, self.proving)
            handling = alone = intent.handling
        routes = find_routes(drawn, self.state, handling)
        check_alike(handling, routes.others)
        if routes.others and any(part.routes.others for part in self.parts):
            raise Discarded("an earlier request has several right outcomes too")
        spec = Spec(request=intent.name, draws=drawn.dice.tape)
        wordings = drawn.script.wordings
        index = like.get("wording") if like else None
        if index is None:
            index = random.choice(wordings_for(len(wordings), self.split)) if random else 0
        spec["wording"] = index
        script = like.get("mentions") if like else None
        mentioner = Mentioner(
            context.matcher,
            self.states,
            self.user,
            random if script is None else None,
            script or [],
            wish,
            drawn.dice.choices,
            drawn.reads,
            self.called,
        )
        wording = word(drawn, wordings[index % len(wordings)], traits.used, mentioner)
        if wording.gives_away(handling):
            raise Discarded("a mention states the answer")
        for ref in (ref for ref in wording.refs if ref.kind == "new"):
            made = [r for p in self.parts for r, (old, _) in p.intent.edits.items() if old is None]
            if sum(row.table is ref.value.table for row in made) > 1:  # one was refused
                raise Discarded(f"several new rows of {ref.value.table.name} cannot be told apart")
        for part in (part for part in self.parts if part.routes.others):
            unsettled = left_open([part.handling, *part.routes.others])
            check_independent(unsettled, handling, wording.refs)
        spec["mentions"] = wording.tape
        tags = {"interaction"} if self.interacts(intent, alone) else set()
        said = like.get("claim") if like else None
        if claim and random and not handling.forks:
            said = make_claim(context, drawn, handling, wording, self.states, random)
        if said:
            sentence, false = voice(context, said, drawn, handling, wording, self.state)
            spec["claim"] = said
            wording = replace(wording, claim=sentence)
            tags.add("false_claim" if false else "true_claim")
        heard = " ".join(
            [self.introduction, *(part.wording.text for part in self.parts), wording.text]
        )
        others = [row for row in self.accounts if row.table in traits.accounts]
        stated = wording.stated + [s for r in wording.refs for s in r.stated]
        self.planner.begin(self.state, [self.user, *others], stated)
        with self.planner.trying():
            for account in others if self.identity is not None else ():
                ground_account(self.planner, account, self.identity or [])
            placement = ground_request(self.planner, drawn, wording, handling, heard)
        until = len(self.planner.known.calls)
        self.parts.append(Part(intent, spec, wording, placement, until, tags, routes))
        refs = list(wording.refs)
        for ref in refs:
            refs += ref.nested
            if ref.tape and ref.options is None and isinstance(ref.value, Row):
                self.called[ref.value] = ref.tape[0]
        self.states.append(
            handling.state if handling.state.changed != self.state.changed else self.state
        )
        return self.parts[-1]

    def check_order(self, drawn: Draw, handling: Handling, flip: str) -> None:
        with suppress(Discarded):
            flipped = handle(drawn, self.state, flip=flip, may_idle=True)
            if self.outcome(flipped) == self.outcome(handling):
                return
        what = "a tie" if flip == "ties" else "the order of a list, which nothing states; sort it"
        raise Discarded(f"its outcome hangs on {what}")

    def outcome(self, handling: Handling) -> str:
        program, changes = self.context.program, diff(self.state, handling.state)
        names, requests = name_new_rows(program, changes), program.blueprint.requests
        answers = [
            canonical_answer(program, f, v, names)
            for k, v in handling.answers.items()
            if (f := requests[k].answer)
        ]
        canonical = canonical_changes(program, changes, names)
        return key([canonical, sorted(handling.broken), answers, handling.ends])


def intend(
    context: Context, state: State, user: Row, request: str, dice: Dice, may_idle: bool = False
) -> Intent:
    """Draws a request and handles it."""
    drawn = draw(
        context.program.scripts[request], state, user, dice, context.traits[request].traced
    )
    return Intent(drawn, handle(drawn, state, may_idle=may_idle), state, context.finality)
