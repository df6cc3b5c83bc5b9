"""A run's figures, as JSON and as lines for the terminal."""

from collections import Counter
from typing import Any

from envgen.plural import counted
from envgen.rollout.rates import Rate, counts, pass_all, pass_any
from envgen.rollout.results import Results
from envgen.rollout.runner import shortfall

_SHOWN = 8


def summarize(results: Results) -> dict[str, Any]:
    scores = results.scores
    by_task = counts(scores)
    tasks = list(by_task.values())
    # Beyond the fewest samples of any task, the tasks left are no fair sample of the pack.
    most = min(Counter(score.task for score in scores).values(), default=0)
    most = min(most, max((count.scored for count in tasks), default=0))
    ks = sorted({most, *(2**power for power in range(most.bit_length()))} - {0})
    progress = [score.progress for score in scores if score.progress is not None]
    return {
        "rollouts": len(scores),
        "scored": len(progress),
        "tasks": len(tasks),
        "pass_rate": pass_any(tasks)["rate"] if tasks else None,
        "progress": round(sum(progress) / len(progress), 6) if progress else None,
        "pass@k": {str(k): pass_any(tasks, k) for k in ks},
        "pass^k": {str(k): pass_all(tasks, k) for k in ks},
        **{
            f"by_{kind}": {
                name: pass_any(by_task[task] for task in some)
                for name, some in results.by(kind).items()
            }
            for kind in ("pack", "request", "rule", "tag", "difficulty")
        },
        "stops": dict(Counter(score.stop for score in scores).most_common()),
        "errors": dict(Counter(score.error for score in scores if score.error).most_common(3)),
        "shortfall": shortfall(scores),
        "tokens": {
            "prompt": sum(score.prompt_tokens for score in scores),
            "completion": sum(score.completion_tokens for score in scores),
            "user": sum(score.user_tokens for score in scores),
        },
        "drifts": sum(score.drifts for score in scores),
    }


def _tasks(count: int) -> str:
    """For a column, in which the numbers line up."""
    return f"{count:>5,} task{'s' * (count != 1)}"


def _spelled(rate: Rate) -> str:
    return f"{rate['rate']:6.1%}  ({rate['low']:.1%} to {rate['high']:.1%})"


def lines(summary: dict[str, Any]) -> list[str]:
    found = [
        f"{counted(summary['rollouts'], 'rollout')}, {summary['scored']:,} scored, "
        f"on {counted(summary['tasks'], 'task')}"
    ]
    for k, rate in summary["pass@k"].items():
        both = f"   {'pass^' + k:<8}{_spelled(summary['pass^k'][k])}" if k != "1" else ""
        found.append(f"  {'pass@' + k:<9}{_spelled(rate):<26}{both}".rstrip())
    tokens = summary["tokens"]
    found += [
        "  stops    " + ", ".join(f"{n:,} {stop}" for stop, n in summary["stops"].items()),
        f"  tokens   {tokens['prompt']:,} in, {tokens['completion']:,} out"
        + (f", {tokens['user']:,} for the user" if tokens["user"] else ""),
    ]
    if summary["drifts"]:
        found.append(f"  drift    {counted(summary['drifts'], 'message')} of the user's refused")
    found += [f"  unscored {counted(n, 'time')}: {error}" for error, n in summary["errors"].items()]
    for kind in ("pack", "request", "rule", "difficulty"):
        rates = list(summary[f"by_{kind}"].items())
        if kind in ("request", "rule"):
            rates = sorted(rates, key=lambda pair: pair[1]["rate"])[:_SHOWN]
        if len(rates) > (kind == "pack"):
            cut = len(rates) < len(summary[f"by_{kind}"])
            found.append(f"By {kind}" + (f" (the weakest {_SHOWN})" if cut else ""))
            width = max(len(name) for name, _ in rates)
            found += [
                f"  {name:<{width}} {_spelled(rate):<26} {_tasks(rate['tasks'])}"
                for name, rate in rates
            ]
    if "curriculum" in summary:
        found.append(f"Noise curriculum (it has reached {summary['noise']:g})")
        found += [
            f"  level {stage['noise']:<5g} clean {stage['clean']:6.1%}   "
            f"noisy {stage['noisy']:6.1%} {_tasks(stage['tasks'])}"
            for stage in summary["curriculum"]
        ]
    return found
