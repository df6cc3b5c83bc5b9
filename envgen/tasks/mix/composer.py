"""Making one numbered candidate: an audited task, perhaps with its twin or its variants.

A candidate is a function of the world, the recipe, the round's plan and its number, so it does
not matter which process makes it.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.engine.draws import Dice
from envgen.grading.task import Spec, Task
from envgen.runtime.stops import Discarded, Stop
from envgen.runtime.values import Row
from envgen.tasks.assembly import assemble
from envgen.tasks.audit.handbook import audit_whole
from envgen.tasks.context import Context
from envgen.tasks.draft import Draft
from envgen.tasks.mix.growth import Grower, RoundPlan
from envgen.tasks.mix.posing import find_problem, pose
from envgen.tasks.mix.profile import Profile, profile
from envgen.tasks.mix.recipe import Recipe
from envgen.tasks.mix.shortcuts import shortcut_tags
from envgen.tasks.mix.toolkits import listed
from envgen.tasks.requests.callers import stranger
from envgen.tasks.requests.stats import RequestStats
from envgen.tasks.scenario.look_alikes import plant
from envgen.tasks.scenario.targets import Target, TargetFinder
from envgen.tasks.turns.moves import with_conversation

TOO_LONG = "it takes more calls than the recipe allows"
_SOUGHT = 0.3  # how often a candidate is made for a request that no task has yet
_TARGETED_DECLINES = 0.5  # of the chance of a decline: how often a task is built around one


@dataclass
class Candidate:
    """Tasks that are kept or dropped together, and what was thrown away on the way to them."""

    family: list[Profile] = field(default_factory=list)
    discards: Counter[str] = field(default_factory=Counter)
    played: Counter[str] = field(default_factory=Counter)
    misgraded: Counter[str] = field(default_factory=Counter)
    tags: set[str] = field(default_factory=set)
    unwanted: str = ""  # the capped tag for which it was given up before its audit


@dataclass
class Composer:
    context: Context
    stats: RequestStats
    recipe: Recipe

    def compose(self, plan: RoundPlan, number: int) -> Candidate:
        job = _Job(self, plan, Random(f"task/{self.context.environment.world.seed}/{number}"))
        try:
            job.run()
        except Stop as stop:
            job.grower.discard(stop)
        job.candidate.discards = job.grower.discards
        job.candidate.tags |= job.grower.avoided
        return job.candidate


class _Job:
    def __init__(self, composer: Composer, plan: RoundPlan, random: Random) -> None:
        self.context, self.stats, self.recipe = composer.context, composer.stats, composer.recipe
        self.plan, self.random = plan, random
        self.grower = Grower(self.context, self.stats, plan, random, self.recipe.test)
        self.candidate = Candidate()
        split = random.choices(list(plan.splits), list(plan.splits.values()))[0]
        self.users = self.context.splits(self.recipe.test)[split] or self.context.users
        luck = random.random()
        self.grower.barred = [tag for tag, chance in plan.admitted.items() if luck > chance]
        self.layout, self.courtesy = random.getrandbits(32), random.getrandbits(16)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def run(self) -> None:
        plan = self.plan
        if self.context.program.blueprint.verifier and self.chance(plan.impostor):
            return self.impostor()
        length = self.random.choices(list(plan.lengths), list(plan.lengths.values()))[0]
        target, opened, problems, sought = None, None, [], None
        if plan.missing and self.chance(_SOUGHT):
            sought = self.random.choice(plan.missing)
            if sought not in self.stats.only_problems:
                opened, sought = self.grower.opened(sought, self.context.users), None
        if opened is None:
            count = 1 if sought else self.problem_count(length)
            target = self.target(length) if length > count else None
            problems = self.problems(count, target, sought)
            if target and not problems and (problems := self.problems(count, None, sought)):
                target = None  # its user has none
            if problems and self.is_alone(problems[0].spec["request"]):
                target, length = None, 1
        draft, targeted = (opened, None) if opened else self.grown(target, length, problems)
        if self.chance(self.recipe.look_alikes) and not (target and target.twin):
            draft = self.planted(draft)
        twin = None
        if target and targeted is not None and self.chance(self.recipe.twins):
            twin = self.twin(draft, targeted, target)
        kin = self.finish(twin, 1, "twin") if twin else None
        task = self.finish(draft, 0, "twin") if kin else self.finish(draft, 0)
        if task is None:
            return
        self.keep(draft, task)
        if twin and kin:
            self.keep(twin, kin, task)
        elif self.chance(self.recipe.variants):
            for tag, other, way in (
                ("easier", self.easier(draft), -1),
                ("harder", self.harder(draft), 1),
            ):
                variant = self.finish(other, way, tag) if other else None
                if (
                    other
                    and variant
                    and (variant.difficulty["score"] - task.difficulty["score"]) * way > 0
                ):
                    self.keep(other, variant, task)

    def impostor(self) -> None:
        """One request from a caller whose proof is another user's."""
        honest, _ = self.grown(None, 1)
        assert honest.proving is not None
        other = stranger(self.context, honest.proving, self.random)
        draft = Draft(self.context, honest.user, honest.setup, honest.introduced, posing_as=other)
        spec = honest.parts[0].spec.copy()
        spec.pop("claim", None)
        draft.replay(spec)
        if task := self.finish(draft, 0):
            self.keep(draft, task)

    def problem_count(self, length: int) -> int:
        """A long task of a recipe that is full of problems may have two."""
        share = self.plan.problem
        if not (share and self.chance(share)):
            return 0
        return 1 + (length > 3 and self.chance(self.recipe.problems - 0.5))

    def problems(self, count: int, target: Target | None, sought: str | None) -> list[Target]:
        """Each is planted on the state of the one before it, and all are one user's.

        One that is never joined with other requests is the only one.
        """
        found = list[Target]()
        for _ in range(count):
            weights = {
                name: weight
                for name, weight in self.plan.problems.items()
                if not (found and self.is_alone(name))
                and all(name != other.spec["request"] for other in found)
            }
            base = found[-1] if found else target
            users, state = ([base.user], base.state) if base else (self.users, None)
            size = self.random.randint(*self.recipe.size)
            weights = {sought: 1} if sought else weights
            if problem := find_problem(self.grower, weights, users, state, size):
                found.append(problem)
                if self.is_alone(problem.spec["request"]):
                    break
        return found

    def is_alone(self, request: str) -> bool:
        return self.context.program.blueprint.requests[request].alone

    def target(self, length: int) -> Target | None:
        plan, requests = self.plan, self.context.program.blueprint.requests
        if not any(plan.rules.values()):
            return None
        rule = self.random.choices(list(plan.rules), list(plan.rules.values()))[0]
        weights = {
            name: w for name, w in plan.requests.items() if length == 1 or not requests[name].alone
        }
        finder = TargetFinder(self.context, self.stats, weights, self.users, self.random)
        if self.chance(self.recipe.close_calls):
            return finder.close_call(rule, broken=self.chance(min(0.5, 2.5 * self.recipe.declined)))
        return (
            finder.decline(rule) if self.chance(self.recipe.declined * _TARGETED_DECLINES) else None
        )

    def grown(
        self, target: Target | None, length: int, problems: Sequence[Target] = ()
    ) -> tuple[Draft, int | None]:
        """A draft, and which of its requests is the targeted one."""
        grower, targeted = self.grower, None
        base = problems[-1] if problems else target
        user = base.user if base else self.random.choice(self.users)
        draft = grower.start(user, base.state if base else self.context.untouched)
        place, interact = self.random.randrange(length), self.chance(self.plan.interacting)
        free = [slot for slot in range(length) if not (target and slot == place)]
        places = self.random.sample(free, min(len(problems), len(free))) if problems else []
        posed, missed = dict(zip(places, problems, strict=False)), bool(places)
        for slot in range(length):
            if draft.parts and draft.parts[-1].intent.closes:
                break
            if target and slot == place and self.added(draft, target):
                targeted = len(draft.parts) - 1
                continue
            if slot in posed and pose(grower, draft, posed[slot], slot == length - 1):
                missed = False
                continue
            wanted = interact and (
                not any("interaction" in p.tags for p in draft.parts) or self.chance(0.25)
            )
            if longer := grower.grow(draft, length == 1, slot == length - 1, wanted):
                draft = longer
            elif slot >= max(places, default=0):
                break
        if missed:
            raise Discarded("its problem did not fit among its requests")
        if not draft.parts:
            raise Discarded("no request fitted the user")
        return draft, targeted

    def added(self, draft: Draft, target: Target) -> bool:
        try:
            intent = draft.intend(target.spec["request"], Dice(None, target.spec["draws"]))
            if intent.handling.broken != target.broken:
                return False
            part = self.grower.add(draft, intent)
        except Discarded as discard:
            self.grower.discard(discard)
            return False
        if target.tag:
            part.tags.add(target.tag)
        return True

    def planted(self, draft: Draft) -> Draft:
        start = draft.states[0]
        refs = [r for part in draft.parts for ref in part.wording.refs for r in (ref, *ref.nested)]
        sought = [ref.value for ref in refs if ref.kind == "query" and ref.look_alikes < 2]
        lonely = [row for row in sought if isinstance(row, Row) and start.owner(row) is draft.user]
        if lonely and (
            state := plant(self.context, start, self.random.choice(lonely), self.random)
        ):
            with suppress(Discarded):
                other = self.grower.rebuilt(
                    draft, state, [_unworded(part.spec) for part in draft.parts]
                )
                if [p.handling.broken for p in other.parts] == [
                    p.handling.broken for p in draft.parts
                ]:
                    other.parts[0].tags.add("planted")
                    return other
        return draft

    def twin(self, draft: Draft, targeted: int, target: Target) -> Draft | None:
        twin = target.twin
        if twin is None or draft.setup != self.grower.start(draft.user, target.state).setup:
            return None
        specs = [part.spec for part in draft.parts]
        if twin.spec["draws"] != target.spec["draws"]:
            specs[targeted] = Spec(**twin.spec, wording=specs[targeted]["wording"])
        with suppress(Discarded):
            other = self.grower.rebuilt(draft, twin.state, specs)
            if other.parts[targeted].handling.broken == twin.broken:
                if twin.tag:
                    other.parts[targeted].tags.add(twin.tag)
                return other
        return None

    def easier(self, draft: Draft) -> Draft | None:
        """Without the last request or any claim, and with the plainest mentions."""
        specs = [_unworded(part.spec) for part in draft.parts[: max(len(draft.parts) - 1, 1)]]
        for spec in specs:
            spec.pop("claim", None)
        with suppress(Discarded):
            return self.grower.rebuilt(draft, draft.states[0], specs, wish=0)
        return None

    def harder(self, draft: Draft) -> Draft | None:
        """With the deepest mentions, a look-alike, and one more request that interacts."""
        with suppress(Discarded):
            other = self.planted(
                self.grower.rebuilt(
                    draft, draft.states[0], [_unworded(p.spec) for p in draft.parts], wish=3
                )
            )
            room = len(other.parts) < max(self.plan.lengths)
            return (self.grower.grow(other, False, True, True) if room else None) or other
        return None

    def finish(self, draft: Draft, shift: int, *tags: str) -> Task | None:
        """`shift` varies the greeting, since twins may otherwise read exactly alike."""
        task = assemble(draft, self.layout, self.courtesy + 2 * shift, self.recipe.test, tags)
        if kits := self.plan.toolkits:
            tools = listed(self.context, kits, task.requests, self.recipe.tools or 0)
            task = replace(task, tools=tools)
        if excess := self.excess(task):
            self.grower.discards[excess] += 1
            return None
        task = replace(task, tags=sorted([*task.tags, *shortcut_tags(draft, task, self.stats)]))
        self.candidate.tags.update(task.tags)
        for tag in task.tags if not self.candidate.family else ():
            if tag in self.grower.barred:
                self.candidate.unwanted = tag
        if self.candidate.unwanted:
            return None
        task = with_conversation(draft, task, self.recipe.conversation, Random(self.layout))
        verdict = audit_whole(self.context, task, draft)
        self.candidate.played.update(verdict.played)
        if verdict.fault:
            self.candidate.misgraded[verdict.fault] += 1
            return None
        return task

    def excess(self, task: Task) -> str | None:
        """How a task goes beyond the recipe's `calls` or `tools`, if it does."""
        if self.recipe.calls and len(task.solution) > self.recipe.calls:
            return TOO_LONG
        if task.tools and any(c["name"] not in (*task.tools, REPORT_TOOL) for c in task.solution):
            return "it needs a tool that its requests do not list"
        return None

    def keep(self, draft: Draft, task: Task, base: Task | None = None) -> None:
        if base:
            task = replace(task, origin=task.origin | {"of": base.id})
        self.candidate.family.append(profile(draft, task))


def _unworded(spec: Spec) -> Spec:
    other = spec.copy()
    other.pop("mentions", None)
    return other
