"""Finding a task's problem, and putting it among the task's requests."""

from envgen.engine.draws import Dice
from envgen.engine.state import State
from envgen.grading.task import Spec
from envgen.runtime.stops import Stop
from envgen.runtime.values import Row
from envgen.tasks.draft import Draft, intend
from envgen.tasks.mix.growth import Grower
from envgen.tasks.problems.routes import find_routes
from envgen.tasks.problems.setups import set_up
from envgen.tasks.problems.skills import SLIPS, skill_tags
from envgen.tasks.requests.coherence import Intent
from envgen.tasks.scenario.targets import Target

_TRIES = 12
_SAME_REQUEST = 4  # tries before another is drawn, so that the rarely fitting keep their share
_REDRAWS = 4
_PLAIN = 0.3  # how often a draw is kept that a shortcut would pass, so that none is always wrong


def find_problem(
    grower: Grower, weights: dict[str, float], users: list[Row], state: State | None, size: int
) -> Target | None:
    """A request, with the state in which it is a problem."""
    context, random, name = grower.context, grower.random, ""
    for attempt in range(_TRIES if any(weights.values()) else 0):
        if attempt % _SAME_REQUEST == 0:
            name = random.choices(list(weights), list(weights.values()))[0]
        user = random.choice(users)
        try:
            start = set_up(state or context.untouched, user, name, size, random)
            intent = intend(context, start, user, name, Dice(random), may_idle=True)
            if _poses(grower, intent):
                spec = Spec(request=name, draws=intent.drawn.dice.tape)
                return Target(user, spec, start, intent.handling.broken)
        except Stop as stop:
            grower.discard(stop)
    return None


def _poses(grower: Grower, intent: Intent) -> bool:
    handling = intent.handling
    if not (handling.kinds or intent.name in grower.stats.only_problems):
        return False
    if grower.too_idle(intent) or grower.avoids(intent):
        return False
    tags = skill_tags(handling, find_routes(intent.drawn, intent.state, handling))
    return not tags.isdisjoint(SLIPS) or grower.random.random() < _PLAIN


def pose(grower: Grower, draft: Draft, problem: Target, last: bool) -> bool:
    """Adds the problem as it was drawn or, if that clashes with the task so far, drawn anew."""
    for attempt in range(_REDRAWS):
        dice = Dice(grower.random) if attempt else Dice(None, problem.spec["draws"])
        try:
            intent = draft.intend(problem.spec["request"], dice)
            if (last or not intent.closes) and (not attempt or _poses(grower, intent)):
                grower.add(draft, intent)
                return True
        except Stop as stop:
            grower.discard(stop)
    return False
