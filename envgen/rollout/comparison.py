"""`envgen compare`: two runs, task by task."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from envgen.errors import UsageError
from envgen.pack.pack import Pack
from envgen.plural import counted
from envgen.rollout import paired
from envgen.rollout.evaluation import named_runs
from envgen.rollout.rates import counts
from envgen.rollout.record import Score, Setup
from envgen.rollout.results import Results, chosen, labels
from envgen.rollout.store import Store

KINDS = ("pack", "request", "rule", "tag")
_LISTED = 1000
_SHOWN = 6


def compare(
    packs: Sequence[Pack], before: str | None, after: str | None, split: str | None = None
) -> dict[str, Any]:
    """`before` and `after` are agents' names, or numbers of runs of the first pack."""
    setups = pair(packs, before, after)
    sides = Results(len(packs) > 1), Results(len(packs) > 1)
    wanted = chosen(packs, split, None) if split else [None] * len(packs)
    left_out = []
    for label, pack, tasks in zip(labels(packs), packs, wanted, strict=True):
        found = [scores_of(pack, setup, tasks) for setup in setups]
        if not all(found):
            left_out.append(label)
            continue
        for side, scores in zip(sides, found, strict=True):
            side.add(label, pack, scores)
    if (result := compared(setups, sides)) is None:
        raise UsageError(
            f"No task{f' of the {split} split' if split else ''} has a scored rollout of both "
            f"{setups[0].agent} and {setups[1].agent}. Play the same tasks with each."
        )
    return result | {"left_out": left_out}


def scores_of(pack: Pack, setup: Setup, tasks: Sequence[str] | None = None) -> list[Score]:
    with Store(pack.path) as store:
        run = next((id for id, other in store.runs().items() if other == setup), None)
        scores = store.scores(run) if run is not None else []
    wanted = set(tasks or ())
    return [score for score in scores if tasks is None or score.task in wanted]


def pair(packs: Sequence[Pack], before: str | None, after: str | None) -> tuple[Setup, Setup]:
    """The latest runs that fit what was asked for, under the same conditions if there are such."""
    olds = named_runs(packs, before)
    pairs = [(old, new) for new in named_runs(packs, after) for old in olds if old != new]
    if not pairs:
        raise UsageError(
            "A comparison needs two different runs. Make another with `envgen rollout`, under "
            "another agent's name or with other options."
        )
    if before is None and after is None:
        return pairs[0]
    return next((both for both in pairs if not differences(*both)), pairs[0])


def differences(before: Setup, after: Setup) -> list[str]:
    """The conditions, other than the agent, in which two runs differ."""
    old, new = replace(before, agent=after.agent).to_json(), after.to_json()
    return [key for key in new if old[key] != new[key]]


def compared(setups: Sequence[Setup], sides: Sequence[Results]) -> dict[str, Any] | None:
    """Over the tasks that both runs have scored, if there are any."""
    old, new = ({task: c.passed / c.scored for task, c in counts(s.scores).items()} for s in sides)
    changes = {task: new[task] - old[task] for task in old if task in new}
    if not changes:
        return None
    groups = {
        (kind, name): shared
        for kind in KINDS
        for name, tasks in sides[0].by(kind).items()
        if (shared := [task for task in tasks if task in changes])
    }
    moved = paired.moved({group: [changes[t] for t in tasks] for group, tasks in groups.items()})

    def figures(tasks: Sequence[str], beyond_chance: bool = True) -> dict[str, Any]:
        some = [changes[task] for task in tasks]
        low, high = paired.interval(some)
        verdict = "better" if low > 0 else "worse" if high < 0 else None
        return {
            "tasks": len(tasks),
            "before": round(fmean(old[task] for task in tasks), 6),
            "after": round(fmean(new[task] for task in tasks), 6),
            "change": round(fmean(some), 6),
            "low": round(low, 6),
            "high": round(high, 6),
            "better": sum(change > 0 for change in some),
            "worse": sum(change < 0 for change in some),
            "verdict": verdict if beyond_chance else None,
        }

    tables: dict[str, dict[str, Any]] = {f"by_{kind}": {} for kind in KINDS}
    for (kind, name), tasks in groups.items():
        tables[f"by_{kind}"][name] = figures(tasks, (kind, name) in moved)
    changed = sorted(filter(changes.__getitem__, changes), key=lambda task: -abs(changes[task]))
    return {
        "runs": {"before": setups[0].to_json(), "after": setups[1].to_json()},
        "conditions_differ": differences(*setups),
        **figures(list(changes)),
        "unpaired": {"before": len(old) - len(changes), "after": len(new) - len(changes)},
        "causes": [
            {"kind": kind, "name": name, **tables[f"by_{kind}"][name]}
            for kind, name in paired.explaining(changes, groups)
        ],
        **tables,
        "changed": [
            {"pack": pack, "task": id, "before": round(old[task], 6), "after": round(new[task], 6)}
            for task in changed[:_LISTED]
            for pack, _, id in [task.rpartition("/")]
        ],
    }


def _row(name: str, width: int, row: Mapping[str, Any]) -> str:
    reach = f"({100 * row['low']:+.1f} to {100 * row['high']:+.1f})"
    return (
        f"  {name:<{width}} {row['before']:7.1%} {row['after']:7.1%} {100 * row['change']:+7.1f} "
        f"{reach:<18} {row['tasks']:>6,} {row['better']:>6,} {row['worse']:>6,}  "
        f"{row['verdict'] or ''}"
    ).rstrip()


def lines(result: Mapping[str, Any]) -> list[str]:
    old, new = result["runs"]["before"], result["runs"]["after"]
    verdict = result["verdict"] and f"{result['verdict']} overall"
    found = [
        f"From {old['agent']} to {new['agent']}, on {counted(result['tasks'], 'task')}: "
        f"{verdict or 'no overall change beyond chance'}."
    ]
    if causes := result["causes"]:
        named = (f"the {c['kind']} {c['name']} ({100 * c['change']:+.1f} points)" for c in causes)
        found.append(f"What stands out: {', '.join(named)}.")
    else:
        found.append("No request, rule or tag stands out.")
    tables = {"Overall": {"all tasks": result}}
    for kind in KINDS:
        rows = result[f"by_{kind}"]
        if kind == "pack":
            tables["By pack"] = rows if len(rows) > 1 else {}
            continue
        names = [name for name, row in rows.items() if row["better"] or row["worse"]]
        names.sort(key=lambda n: (not rows[n]["verdict"], -abs(rows[n]["change"])))
        cut = f" ({_SHOWN} of the {len(names)} with changes)" if len(names) > _SHOWN else ""
        tables[f"By {kind}{cut}"] = {name: rows[name] for name in names[:_SHOWN]}
    width = max(len(name) for rows in tables.values() for name in rows)
    found.append(f"  {'':<{width}}  before   after  points (95% interval)      tasks better  worse")
    for title, rows in tables.items():
        found += [title, *(_row(name, width, row) for name, row in rows.items())] if rows else []
    if differ := result["conditions_differ"]:
        ways = ", ".join(f"{key} ({old[key]}, then {new[key]})" for key in differ)
        found.append(f"The runs differ in {ways}.")
    for side, count in result["unpaired"].items():
        if count:
            found.append(f"Left out: {counted(count, 'task')} scored only in the run {side}.")
    if result["left_out"]:
        found.append(f"Left out, for lack of one of the runs: {', '.join(result['left_out'])}.")
    return found
