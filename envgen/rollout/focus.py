"""`generate --focus`: a recipe that leans towards what an agent gets wrong.

A task has many requests and traps, so a failure does not say which was to blame. Each is given its
own chance of making a task fail, and the chances are fitted to all the results at once.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import median

from envgen.errors import EnvgenError
from envgen.grading.task import Task
from envgen.pack.pack import Pack
from envgen.rollout.evaluation import latest_run
from envgen.rollout.rates import counts
from envgen.rollout.store import Store
from envgen.rollout.summary import declined_rules
from envgen.tasks.recipe import Recipe

Cause = tuple[str, str]  # "request", "rule" or "trap", and its name

BOOST = 24  # the weight that is added for the worst weakness
_FITS = 150
_EVIDENCE = 4  # the gain in log-likelihood below which a cause may be chance
_ANY: Cause = ("any", "")
# The tag of each trap, and the share in a recipe that sets it, with the most that it is raised to.
_TRAPS = {
    "decline": ("declined", 0.6),
    "interaction": ("interacting", 1.0),
    "close_call": ("close_calls", 1.0),
    "exemption": ("close_calls", 1.0),
    "false_claim": ("claims", 0.7),
    "planted": ("look_alikes", 1.0),
    "look_alike": ("look_alikes", 1.0),
}
_CAPPED = ("guessable", "telltale", "revealed")


def _causes(task: Task) -> Counter[Cause]:
    """How many times each thing could make the task fail."""
    found = Counter(("request", name) for name in task.requests)
    found.update(("rule", rule) for rule in sorted(declined_rules(task)))
    found.update(("trap", tag) for tag in task.tags if tag in _TRAPS)
    found.update({_ANY: len(task.requests), ("any", "task"): 1})
    return found


Observed = Sequence[tuple[Counter[Cause], float]]  # a task's causes, and its rate of failure


def _fit(tasks: Observed, causes: Collection[Cause]) -> tuple[dict[Cause, float], float]:
    """A noisy-or, by expectation-maximisation: each cause's chance, and the log-likelihood."""
    rows = [([(c, n) for c, n in present.items() if c in causes], fail) for present, fail in tasks]
    exposed = {cause: sum(present[cause] for present, _ in tasks) for cause in causes}
    chances, likelihood = dict.fromkeys(causes, 0.1), 0.0
    for _ in range(_FITS):
        blame, before, likelihood = dict.fromkeys(causes, 1e-9), likelihood, 0.0
        for present, failed in rows:
            passing = math.prod((1 - chances[cause]) ** n for cause, n in present)
            likelihood += (1 - failed) * math.log(passing + 1e-300)
            if failed:
                likelihood += failed * math.log(1 - passing)
                for cause, n in present:
                    blame[cause] += failed * n * chances[cause] / (1 - passing)
        chances = {cause: blame[cause] / (exposed[cause] + 0.01) for cause in causes}
        if abs(likelihood - before) < 1e-3:
            break
    return chances, likelihood


def weaknesses(tasks: Observed) -> dict[Cause, float]:
    """The causes that the failures cannot be explained without, each with its chance."""
    every = {cause: None for present, _ in tasks for cause in present}
    chances, _ = _fit(tasks, every)
    kept = [cause for cause, chance in chances.items() if chance > 0.03 or cause[0] == "any"]
    chances, best = _fit(tasks, kept)
    for cause in sorted((c for c in kept if c[0] != "any"), key=chances.__getitem__):
        fewer = [other for other in kept if other != cause]
        without, likelihood = _fit(tasks, fewer)
        if best - likelihood < _EVIDENCE:
            kept, chances, best = fewer, without, likelihood
    ranked = sorted(chances.items(), key=lambda pair: -pair[1])
    return {cause: chance for cause, chance in ranked if cause[0] != "any"}


def focused(recipe: Recipe, pack: Pack) -> tuple[Recipe, str]:
    """The recipe leaning on the failures of the pack's latest run, and a line that says how."""
    with Store(pack.path) as store:
        run = latest_run(pack, store)
        results, agent = counts(store.scores(run)), store.runs()[run].agent
    tasks = [(pack.task(id), 1 - passed / scored) for id, (passed, scored) in results.items()]
    weak = weaknesses([(_causes(task), failed) for task, failed in tasks])
    if not weak:
        failures = sum(failed for _, failed in tasks) / len(tasks)
        raise EnvgenError(
            f"There is nothing to focus on: {agent} fails {failures:.0%} of {len(tasks):,} tasks, "
            "and no request, rule or trap stands out. Roll out more tasks, or leave --focus out "
            f"and use --recipe {'easy' if failures > 0.5 else 'hard'}."
        )
    named = ", ".join(f"the {kind} {name} ({weak[kind, name]:.0%})" for kind, name in weak)
    said = f"Focusing on what makes {agent} fail: {named}."
    return _leaning(recipe, weak, [task for task, _ in tasks]), said


def _leaning(recipe: Recipe, weak: Mapping[Cause, float], tasks: Sequence[Task]) -> Recipe:
    settings, worst = recipe.model_dump(), max(weak.values())
    asked = Counter(name for task in tasks for name in task.requests)
    boosts: dict[str, float] = defaultdict(float)

    def lift(where: dict[str, float], key: str, most: float, pull: float) -> None:
        where[key] = round(where[key] + max(most - where[key], 0) * pull, 4)

    for (kind, name), chance in weak.items():
        pull = chance / worst
        having = [task for task in tasks if (kind, name) in _causes(task)]
        shares = [p for t in having for p in zip(t.requests, t.expected["requests"], strict=True)]
        if kind == "request":
            boosts[name] += BOOST * pull
            # A request that is mostly refused is rare unless refusals are common.
            refused = sum(bool(share["declined"]) for n, share in shares if n == name) / asked[name]
            lift(settings, "declined", refused / 2, pull)
        elif kind == "rule":
            settings["rules"][name] = round(recipe.rules.get(name, 1) * (1 + BOOST * pull), 4)
            lift(settings, "declined", 0.45, pull)
            breaking = Counter(n for n, s in shares if any(name in g for g in s["declined"]))
            for request, count in breaking.items():
                boosts[request] += BOOST / 4 * pull * count / breaking.total()
        else:
            lift(settings, *_TRAPS[name], pull)
        for tag in _CAPPED:
            lift(settings["caps"], tag, sum(tag in t.tags for t in having) / len(having), pull)
    for name, boost in boosts.items():
        usual = recipe.requests.get(name, max(asked[name] / median(asked.values()), 1))
        settings["requests"][name] = min(round(usual * (1 + boost), 4), 1e6)
    settings["rules"] = {rule: min(weight, 1e6) for rule, weight in settings["rules"].items()}
    return Recipe.model_validate(settings)
