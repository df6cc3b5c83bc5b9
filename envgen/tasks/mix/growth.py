"""Growing a task request by request, along the tool graph."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from envgen.engine.draws import Dice
from envgen.engine.state import State
from envgen.grading.changes import diff
from envgen.grading.task import Spec
from envgen.runtime.stops import Discarded, Stop
from envgen.runtime.values import Row
from envgen.tasks.context import Context
from envgen.tasks.draft import Draft, Part, intend
from envgen.tasks.mix.toolkits import Toolkits
from envgen.tasks.requests.coherence import Intent
from envgen.tasks.requests.stats import RequestStats, cause
from envgen.tasks.scenario.boundaries import both_sides, checked_facts
from envgen.tasks.scenario.history import moved

_TRIES = 14
_INSISTING = 10  # tries during which a wish for a decline or an interaction holds
_SEEKING = 40  # draws of a request that is still missing
_RELATED = 0.5  # how often a request leans towards the rows of the last
_TIPPINGS = 2  # tries at moving the start so that a request interacts
_AGAIN = 0.2  # the weight of a request that the task already has
_STAYING = 0.02  # the weight of one that would keep a fused pack's task within a single service
_FAILING = 0.5  # the most often that a condition of the user's should leave nothing to do
_SPANNING = ("", "bridge")


@dataclass(frozen=True)
class RoundPlan:
    """What one round of generation aims at. The dicts hold weights, and the floats chances."""

    requests: dict[str, float]
    rules: dict[str, float]
    lengths: dict[int, float]
    depths: dict[int, float]
    declined: float
    interacting: float
    nothing_to_do: float
    claims: dict[bool, float]  # chances, by whether the request is declined
    splits: dict[str, float]
    admitted: dict[str, float]  # for each capped tag, the chance that a task with it is audited
    missing: list[str]  # the requests that no task has yet
    problem: float
    problems: dict[str, float]  # the requests that can be one
    impostor: float
    toolkits: Toolkits | None = None  # where tasks list only some tools


@dataclass
class Grower:
    context: Context
    stats: RequestStats
    plan: RoundPlan
    random: Random
    test_share: float
    discards: Counter[str] = field(default_factory=Counter)
    barred: Collection[str] = ()  # the capped tags with which this task would be given up
    avoided: set[str] = field(default_factory=set)  # those that it would have had

    def start(self, user: Row, state: State, introduction: list[int] | None = None) -> Draft:
        setup = diff(self.context.untouched, state, graded=False)
        draft = Draft(
            self.context, user, setup, self.random if introduction is None else introduction
        )
        draft.split = self.context.split_of(user, self.test_share)
        return draft

    def depth(self) -> int:
        return self.random.choices(list(self.plan.depths), list(self.plan.depths.values()))[0]

    def add(self, draft: Draft, intent: Intent, like: Spec | None = None) -> Part:
        chance = self.plan.claims[bool(intent.handling.declined)]
        return draft.add(intent, like, self.random, self.depth(), self.random.random() < chance)

    def rebuilt(
        self, draft: Draft, state: State, specs: list[Spec] | None = None, wish: int | None = None
    ) -> Draft:
        """The same requests from another starting state, or other specs from the same."""
        other = self.start(draft.user, state, draft.introduced)
        for at, spec in enumerate([part.spec for part in draft.parts] if specs is None else specs):
            part = other.replay(spec, self.random, self.depth() if wish is None else wish)
            old = draft.parts[at]
            if spec["draws"] == old.spec["draws"] and part.handling.broken == old.handling.broken:
                part.tags |= old.tags & {"close_call", "exemption"}
        return other

    def weights(
        self, draft: Draft, single: bool, decline: bool, interact: bool
    ) -> dict[str, float]:
        requests = self.context.program.blueprint.requests
        present = [part.intent.name for part in draft.parts]
        weights = {
            name: weight * _AGAIN ** present.count(name)
            for name, weight in self.plan.requests.items()
            if weight
            and (single or not requests[name].alone)
            and name not in self.stats.only_problems
        }
        service_of = self.context.program.blueprint.service_of
        if len(services := set(map(service_of, present))) == 1 and services.isdisjoint(_SPANNING):
            weights = {
                n: w * (_STAYING if service_of(n) in services else 1) for n, w in weights.items()
            }
        wanted = weights
        if decline:
            found = self.stats.requests
            taken = {rule for part in draft.parts for rule in part.handling.broken}
            wanted = {
                n: w * sum(self.plan.rules.get(r, 0) for r in found[n].users if r not in taken)
                for n, w in weights.items()
            }
        elif interact:
            following = {
                n
                for p in draft.parts
                if p.handling.changed
                for n in self.context.followers(p.intent.name)
            }
            wanted = {name: weight for name, weight in weights.items() if name in following}
        return wanted if any(wanted.values()) else weights

    def grow(self, draft: Draft, single: bool, last: bool, interact: bool) -> Draft | None:
        """The draft with one more request, or None if this user has nothing more to ask."""
        decline = self.random.random() < self.plan.declined
        interact = interact and any(part.handling.changed for part in draft.parts)
        # A request is likely to be about what the last one was, or what an interaction needs.
        touched = {row for part in draft.parts for row in part.intent.edits}
        if not interact:
            related = draft.parts[-1:] if self.random.random() < _RELATED else []
            touched = {row for p in related for row in p.intent.concerns - p.intent.edits.keys()}
        tippings = 0
        for attempt in range(_TRIES):
            insisting = attempt < _INSISTING
            if attempt in (0, _INSISTING):
                weights = self.weights(
                    draft, single, decline and insisting and not interact, interact and insisting
                )
            if not weights:
                break
            dice = Dice(self.random)
            dice.favoured = touched
            try:
                intent = draft.intend(
                    self.random.choices(list(weights), list(weights.values()))[0], dice
                )
                if (intent.closes and not last) or self.too_idle(intent):
                    continue
                if insisting and interact:
                    if not draft.interacts(intent, draft.alone(intent)):
                        tippings += (near := self.within_reach(draft, intent))
                        if (
                            near
                            and tippings <= _TIPPINGS
                            and (tipped := self.tipped(draft, intent))
                        ):
                            return tipped
                        continue
                elif insisting and bool(intent.handling.declined) != decline:
                    continue
                if self.avoids(intent):
                    continue
                self.add(draft, intent)
                return draft
            except Stop as stop:
                self.discard(stop)
        return None

    def opened(self, name: str, users: list[Row]) -> Draft | None:
        """A draft that begins with this request, for whichever user it fits."""
        state = self.context.untouched
        for _ in range(_SEEKING):
            user = self.random.choice(users)
            try:
                intent = intend(self.context, state, user, name, Dice(self.random))
                self.add(draft := self.start(user, state), intent)
                return draft
            except Stop as stop:
                self.discard(stop)
        return None

    def avoids(self, intent: Intent) -> bool:
        """Whether a request would have its task given up, which is cheaper to see now."""
        tags = self.stats.easy_tags(intent).intersection(self.barred)
        self.avoided |= tags
        return bool(tags)

    def too_idle(self, intent: Intent) -> bool:
        """Thins out the draws with nothing to do, where they would be more than their share."""
        if not intent.handling.idle:
            return False
        found, conditional = self.stats.requests[intent.name], intent.handling.conditional
        share = _FAILING if conditional else self.plan.nothing_to_do
        kept = share * found.handled / max((1 - share) * found.idle[conditional], 1e-9)
        return self.random.random() >= kept

    def discard(self, stop: Stop) -> None:
        crashed = "" if isinstance(stop, Discarded) else "a crash: "
        self.discards[crashed + cause(stop)] += 1

    def within_reach(self, draft: Draft, intent: Intent) -> bool:
        """Whether the earlier requests have moved a quantity that one of its limits reads."""
        cells = {cell for part in draft.parts for cell in part.intent.cells}
        limits = self.stats.requests[intent.name].limits
        return any(not cells.isdisjoint(checked_facts(intent.handling, rule)) for rule in limits)

    def tipped(self, draft: Draft, intent: Intent) -> Draft | None:
        """Starts a balance or a count where the earlier requests tip it over a rule's limit."""
        start, state, context = draft.states[0], draft.state, self.context
        cells = {cell for part in draft.parts for cell in part.intent.cells}
        for rule in self.stats.requests[intent.name].limits:
            for fact, scale, (kept, broken) in both_sides(
                context, intent.drawn, intent.handling, state, rule, self.random, cells
            ):
                if start.values(fact[0]) is None or start.get(*fact) is None:
                    continue
                drift = state.get(*fact) - start.get(*fact)
                # Just on the side to which they move it, so that it starts on the other.
                by = kept if (kept > broken) == (drift > drift * 0) else broken
                seed = self.random.getrandbits(32)
                fits = scale.low <= start.get(*fact) + by <= scale.high
                if fits and (begin := moved(context, start, draft.user, fact, scale, by, seed)):
                    with suppress(Discarded):
                        other = self.rebuilt(draft, begin)
                        again = other.intend(intent.name, Dice(None, intent.drawn.dice.tape))
                        if other.interacts(again, other.alone(again)):
                            self.add(other, again).tags.add("close_call")
                            return other
        return None
