"""`generate --focus`: a recipe that leans towards what an agent gets wrong.

A task has many requests and traps, so a failure does not say which was to blame. Each is given its
own chance of making a task fail, and the chances are fitted to all the results at once.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean, median

from envgen.errors import EnvgenError
from envgen.grading.task import Task
from envgen.pack.pack import Pack
from envgen.plural import counted
from envgen.rollout.evaluation import latest_run
from envgen.rollout.rates import counts
from envgen.rollout.results import declined_rules
from envgen.rollout.store import Store
from envgen.tasks.mix.recipe import Recipe

Cause = tuple[str, str]  # "request", "rule" or "trap", and its name

BOOST = 24  # the weight that is added for the worst weakness
_HEAVIEST = 1e6  # that a recipe takes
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
            f"There is nothing to focus on: {agent} fails {failures:.0%} of "
            f"{counted(len(tasks), 'task')}, and no request, rule or trap stands out. Roll out "
            "more tasks, or leave --focus out and use "
            f"--recipe {'easy' if failures > 0.5 else 'hard'}."
        )
    named = ", ".join(f"the {kind} {name} ({weak[kind, name]:.0%})" for kind, name in weak)
    said = f"Focusing on what makes {agent} fail: {named}."
    return _leaning(recipe, weak, [task for task, _ in tasks]), said


def _leaning(recipe: Recipe, weak: Mapping[Cause, float], tasks: Sequence[Task]) -> Recipe:
    settings, worst = recipe.model_dump(), max(weak.values())
    asked = Counter(name for task in tasks for name in task.requests)
    refusals: dict[str, Counter[str]] = defaultdict(Counter)  # by rule, the requests it refused
    for task in tasks:
        for request, share in zip(task.requests, task.expected["requests"], strict=True):
            for rule in dict.fromkeys(rule for group in share["declined"] for rule in group):
                refusals[rule][request] += 1
    requests: dict[str, float] = defaultdict(float)  # weight to add, as in `rules`
    rules: dict[str, float] = defaultdict(float)

    for (kind, name), chance in weak.items():
        pull = chance / worst
        having = [task for task in tasks if (kind, name) in _causes(task)]
        if kind == "request":
            requests[name] += BOOST * pull
            # A request that is mostly refused is rare unless refusals are common.
            refused = min(sum(by[name] for by in refusals.values()) / asked[name], 1)
            _lift(settings, "declined", refused / 2, pull)
        elif kind == "rule":
            rules[name] += BOOST * pull
            _lift(settings, "declined", 0.45, pull)
            _lift(settings, "close_calls", 0.6, pull)
            for request, count in refusals[name].items():
                requests[request] += BOOST / 4 * pull * count / refusals[name].total()
        else:
            _lift(settings, *_TRAPS[name], pull)
            if pull == 1 and name in ("close_call", "interaction", "false_claim"):
                settings["floors"][name] = round(min(2.25 * len(having) / len(tasks), 0.8), 4)
            # Only some requests, rules and lengths have room for a given trap.
            hosts = _hosts(having, tasks)
            for request, fit in hosts.items():
                requests[request] += BOOST * pull * fit
            for rule, by in refusals.items():
                rules[rule] += 2 * BOOST * pull * fmean(hosts[request] for request in by.elements())
            if name == "close_call":  # a twin is one too
                _lift(settings, "twins", 0.8, pull)
            for length in recipe.lengths if name == "interaction" else ():
                settings["lengths"][length] *= min(length / 4, 1) ** (3 * pull)
        for tag in _CAPPED:
            _lift(settings["caps"], tag, fmean(tag in task.tags for task in having), pull)

    for name, boost in requests.items():
        usual = recipe.requests.get(name, max(asked[name] / median(asked.values()), 1))
        settings["requests"][name] = min(round(usual * (1 + boost), 4), _HEAVIEST)
    for name, boost in rules.items():
        settings["rules"][name] = min(round(recipe.rules.get(name, 1) * (1 + boost), 4), _HEAVIEST)
    return Recipe.model_validate(settings)


def _lift(shares: dict[str, float], key: str, most: float, pull: float) -> None:
    shares[key] = round(shares[key] + max(most - shares[key], 0) * pull, 4)


def _hosts(having: Sequence[Task], tasks: Sequence[Task]) -> dict[str, float]:
    """From 0 to 1, how much more than others each request's tasks are among `having`."""
    inside, every = (
        Counter(name for task in some for name in dict.fromkeys(task.requests))
        for some in (having, tasks)
    )
    usual = inside.total() / every.total()
    excess = {name: max(inside[name] - usual * n, 0) / (n + 5) for name, n in every.items()}
    return {name: (value / (max(excess.values()) or 1)) ** 2 / 3 for name, value in excess.items()}
