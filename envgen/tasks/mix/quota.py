"""Balance: which candidates are kept, and what the next round should aim at."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

from envgen.tasks.mix.composer import Candidate
from envgen.tasks.mix.growth import RoundPlan
from envgen.tasks.mix.profile import Edge, Profile
from envgen.tasks.mix.recipe import Recipe
from envgen.tasks.problems.skills import KINDS, SLIPS
from envgen.tasks.requests.stats import RequestStats

K = TypeVar("K")
CAPPED_TAGS = ("blind", "guessable", "telltale", "revealed")
CROWDED = "the cap on one request was reached"
_SPARE = 1.15
_SPLIT_SLACK = 0.02
_SMALLEST_BASE = 30  # caps are shares, which mean nothing of the first few tasks


class Tally:
    """Counts over the tasks that were kept."""

    def __init__(self) -> None:
        self.tasks = 0
        self.declined = 0
        self.problems = 0  # tasks that have any
        self.prompts: set[bytes] = set()
        self.contents: set[bytes] = set()
        self.sequences: set[bytes] = set()
        self.edges: set[Edge] = set()
        self.splits: Counter[str] = Counter()
        self.requests: Counter[str] = Counter()  # tasks that have it, as with the next five
        self.tags: Counter[str] = Counter()
        self.tools: Counter[str] = Counter()
        self.checked: Counter[str] = Counter()
        self.broken: Counter[str] = Counter()
        self.sole: Counter[str] = Counter()  # the only reason for a decline
        self.shortcuts: Counter[str] = Counter()  # tasks that each such agent passes
        self.claims: Counter[bool] = Counter()  # by whether their request is declined
        self.lengths: Counter[int] = Counter()
        self.depths: Counter[int] = Counter()
        self.calls: Counter[int] = Counter()
        self.difficulties: Counter[float] = Counter()

    @property
    def asked(self) -> int:
        return sum(length * count for length, count in self.lengths.items())

    def add(self, task: Profile) -> None:
        self.tasks += 1
        self.declined += len(task.declined)
        self.problems += any(kind in task.tags for kind in KINDS)
        self.prompts.add(task.prompt)
        self.contents.add(task.content)
        self.sequences.add(task.sequence)
        self.edges.update(task.edges)
        self.splits[task.split] += 1
        self.requests.update(set(task.requests))
        self.tags.update(task.tags)
        self.shortcuts.update({name: int(passes) for name, passes in task.shortcuts.items()})
        self.tools.update(task.tools)
        self.checked.update(task.rules)
        self.broken.update(rule for rules in task.declined for rule in rules)
        self.sole.update(rules[0] for rules in task.declined if len(rules) == 1)
        self.lengths[len(task.requests)] += 1
        self.claims.update(task.claims)
        self.depths.update(task.depths)
        self.calls[task.calls] += 1
        self.difficulties[task.difficulty] += 1


class Quota:
    def __init__(self, recipe: Recipe, stats: RequestStats, wanted: int, both_splits: bool) -> None:
        self.recipe, self.wanted, self.both_splits = recipe, wanted, both_splits
        self.tally = Tally()
        self.capped = True
        self.offered: Counter[str] = Counter()  # candidates by tag, and under "" all of them
        self.slack = 1.0  # widens the cap on one request, where there are too few others
        self.requests = {
            name: weight
            for name, usual in stats.weights.items()
            if (weight := recipe.requests.get(name, usual))
        }
        self.stats = stats
        self.problems = {n: self.requests[n] for n in stats.problems if n in self.requests}
        # Ordinary requests that bring a duty come by themselves, so together they weigh as one.
        for name in (ordinary := self.problems.keys() - stats.only_problems):
            self.problems[name] /= len(ordinary)
        self.rules = {rule: recipe.rules.get(rule, 1) for rule in stats.deciders}
        self._declined, self._interacting = recipe.declined * 0.7, recipe.interacting
        self._last = (0, 0)
        self._problem = self.problem_share
        # What tends to earn each capped tag, and how far it is being held back.
        telltale = {name for name in self.requests if stats.requests[name].telltale}
        self._earners = {
            "telltale": telltale
            | {r for r, names in stats.deciders.items() if telltale.issuperset(names)},
            "guessable": {name for name in self.requests if stats.requests[name].mostly_guessable},
            "revealed": stats.enforced,
        }
        self._restraint = dict.fromkeys(self._earners, 1.0)

    def leave_out(self, request: str) -> None:
        del self.requests[request]
        self.problems.pop(request, None)

    @property
    def missing(self) -> list[str]:
        return [name for name in self.requests if not self.tally.requests[name]]

    @property
    def problem_share(self) -> float:
        """The recipe's, as far as the cap on each request leaves room for it."""
        recipe = self.recipe
        if not self.requests.keys() - self.stats.only_problems:
            return 1
        floors = [share for tag, share in recipe.floors.items() if tag in (*KINDS, *SLIPS)]
        room = 0.9 * recipe.caps.request * len(self.problems)
        return max([min(recipe.problems, room), *floors]) if self.problems else 0

    def request_cap(self, name: str) -> float:
        """The recipe's cap, unless few requests, or this one's weight, put it out of reach."""
        lengths = self.recipe.lengths
        mean = sum(length * weight for length, weight in lengths.items()) / sum(lengths.values())
        return self.slack * max(
            self.recipe.caps.request,
            *(1.25 * f for tag, f in self.recipe.floors.items() if self._gives(name, tag)),
            1.25 * mean * self.requests[name] / sum(self.requests.values()),
        )

    def _gives(self, request: str, tag: str) -> bool:
        stats = self.stats
        return stats.requests[request].tags[tag] > 0 or request in stats.may_need.get(tag, ())

    @property
    def _short(self) -> set[str]:
        """The tags that are at their floors."""
        tally, floors = self.tally, self.recipe.floors
        return {t for t, f in floors.items() if f and tally.tags[t] <= 1.1 * f * tally.tasks}

    def _floored(self, weights: dict[str, float]) -> dict[str, float]:
        """Far more of the requests that give such a tag."""
        short = self._short
        return {n: w * 20 ** sum(self._gives(n, t) for t in short) for n, w in weights.items()}

    def refusal(self, candidate: Candidate) -> str | None:
        """Why a candidate is not kept, if it is not."""
        tally, family = self.tally, candidate.family
        prompts = {task.prompt for task in family}
        if (
            len(prompts) < len(family)
            or prompts & tally.prompts
            or any(t.content in tally.contents for t in family)
        ):
            return "it duplicates another task"
        if tally.tasks + len(family) > self.wanted:
            return "there were enough tasks"
        if not all(tally.requests[name] for task in family for name in task.requests):
            return None  # no cap keeps a request out altogether
        base = max(tally.tasks + len(family), min(_SMALLEST_BASE, self.wanted))
        for trap, floor in self.recipe.floors.items():
            more = sum(trap not in task.tags for task in family)
            if more and tally.tasks - tally.tags[trap] + more > (1 - floor) * base:
                return f"there were too few {trap} tasks"
        for tag in CAPPED_TAGS if self.capped else ():
            more = sum(tag in task.tags for task in family)
            if more and tally.tags[tag] + more > getattr(self.recipe.caps, tag) * base:
                return f"the cap on {tag} tasks was reached"
        if self.capped and self.problem_share:
            more = sum(task.shortcuts["careless"] for task in family)
            if more and tally.shortcuts["careless"] + more > self.recipe.caps.careless * base:
                return "the cap on tasks that a careless agent passes was reached"
        split = family[0].split
        share = self.recipe.test if split == "test" else 1 - self.recipe.test
        room = (share + _SPLIT_SLACK) * base + _leeway(base, self.wanted)
        if self.capped and self.both_splits and tally.splits[split] + len(family) > room:
            return f"the {split} split was full"
        if self.capped and self._skews_claims(Counter(c for task in family for c in task.claims)):
            return "its claim would have hinted at the outcome"
        for name, more in (
            Counter(n for task in family for n in set(task.requests)).items() if self.capped else ()
        ):
            if tally.requests[name] + more > self.request_cap(name) * base + _leeway(
                base, self.wanted
            ):
                return CROWDED
        return None

    def _outcomes(self) -> dict[bool, float]:
        """The shares of requests that are and are not declined. The recipe's is the first guess."""
        tally = self.tally
        share = (tally.declined + _SMALLEST_BASE * self.recipe.declined + 0.5) / (
            tally.asked + _SMALLEST_BASE + 1
        )
        return {True: share, False: 1 - share}

    def _skews_claims(self, more: Counter[bool]) -> bool:
        """Requests with a claim must be declined as often as those without."""
        before, share = self.tally.claims, self._outcomes()[True]
        old, new = (abs(c[True] - share * c.total()) for c in (before, before + more))
        return new > max(old, 1.5 + 0.03 * before.total())

    def passed_caps(self) -> dict[str, dict[str, float]]:
        """The tags and requests that are in more of the tasks than the recipe allows."""
        tally, caps = self.tally, self.recipe.caps
        counts = [(f"the tag {tag}", tally.tags[tag], getattr(caps, tag)) for tag in CAPPED_TAGS]
        counts += [(f"the request {n}", tally.requests[n], caps.request) for n in self.requests]
        return {
            name: {"share": round(count / tally.tasks, 4), "cap": cap}
            for name, count, cap in counts
            if count > cap * tally.tasks + 2  # twins come in pairs
        }

    def plan(self) -> RoundPlan:
        """Leans towards whatever is behind its quota. Each call moves the controls a step."""
        tally, recipe = self.tally, self.recipe
        asked, declined = tally.asked - self._last[0], tally.declined - self._last[1]
        self._last = tally.asked, tally.declined
        if asked:
            behind = (recipe.declined - declined / asked) + (
                recipe.declined - tally.declined / tally.asked
            )
            self._declined = min(max(self._declined + 0.6 * behind, 0), 1)
        if several := tally.tasks - tally.lengths[1]:
            behind = recipe.interacting - tally.tags["interaction"] / several
            self._interacting = min(max(self._interacting + behind, 0), 1)
        if tally.tasks and (share := self.problem_share):
            # Those duties may fill the share alone, and must not crowd the other problems out.
            least = share / 2 if self.problems.keys() & self.stats.only_problems else 0
            self._problem = min(max(self._problem + share - tally.problems / tally.tasks, least), 1)
        for tag, factor in self._restraint.items():
            full = tally.tags[tag] > 0.85 * getattr(recipe.caps, tag) * tally.tasks
            self._restraint[tag] = max(factor / 2, 0.03) if full else min(factor * 1.5, 1)
        outcomes = self._outcomes()
        claims = _leaning(outcomes, tally.claims)
        rules = self._restrained(_leaning(self.rules, tally.sole))
        if "needs_amendments" in self._short:
            rules = {r: w * 20 if r in self.stats.amended else w for r, w in rules.items()}
        return RoundPlan(
            requests=self._floored(self._restrained(_leaning(self.requests, tally.requests))),
            rules=rules,
            lengths=_leaning(recipe.lengths, tally.lengths),
            depths=_leaning(recipe.depths, tally.depths),
            declined=self._declined,
            interacting=self._interacting,
            nothing_to_do=recipe.nothing_to_do,
            claims={side: recipe.claims * claims[side] / outcomes[side] for side in outcomes},
            splits=_leaning({"train": 1 - recipe.test, "test": recipe.test}, tally.splits),
            admitted={tag: self._admitted(tag) for tag in CAPPED_TAGS},
            missing=self.missing if tally.tasks else [],
            problem=max(self._problem, 0.9 * bool(self._short & {*KINDS, *SLIPS})),
            problems=self._floored(_leaning(self.problems, tally.requests)),
            impostor=max(recipe.impostors, 1.2 * recipe.floors.get("needs_verifying", 0)),
        )

    def _admitted(self, tag: str) -> float:
        """Few more tasks with a capped tag are finished than there will be room for."""
        offered = self.offered[tag] / max(self.offered[""], 1)
        room = _SPARE * getattr(self.recipe.caps, tag)
        return min(room / offered, 1) if offered and self.capped and not self.missing else 1

    def _restrained(self, weights: dict[str, float]) -> dict[str, float]:
        return {
            name: weight
            * math.prod(f for tag, f in self._restraint.items() if name in self._earners[tag])
            for name, weight in weights.items()
        }


def _leeway(kept: int, wanted: int) -> float:
    """Room for chance, which is gone by the end."""
    return 1 + 0.5 * math.sqrt(kept) * (1 - kept / wanted)


def _leaning(shares: Mapping[K, float], counts: Counter[K]) -> dict[K, float]:
    """Each weight, raised by how far its count is behind. One that cannot catch up is held back."""
    whole, total = sum(shares.values()) or 1, sum(counts[key] for key in shares)
    weights = {}
    for key, weight in shares.items():
        behind = (weight / whole * total + 3) / (counts[key] + 3)
        weights[key] = round(weight * min(max(behind * behind, 0.15), 5), 6)
    return weights
