"""`quality.json`: what was tried, discarded and audited, and what the tasks cover."""

from collections import Counter
from typing import Any

from envgen.blueprint.problems import Problem
from envgen.tasks.mix.generation import Generation


def _ranked(counts: Counter[Any]) -> dict[str, int]:
    return {str(k): n for k, n in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))}


def _ordered(counts: Counter[Any]) -> dict[str, int]:
    return {str(key): count for key, count in sorted(counts.items())}


def _deciles(counts: Counter[float]) -> list[float]:
    """The least value, the greatest, and the nine that cut the rest into tenths."""
    values = sorted(counts.elements())
    return [values[(len(values) - 1) * tenth // 10] for tenth in range(11)]


def _missing(generation: Generation) -> dict[str, str]:
    """The requests that no task has, each with the reason."""
    quota, found = generation.quota, {}
    for name, tried in generation.composer.stats.requests.items():
        if quota.tally.requests[name]:
            continue
        if not tried.tasks:
            cause = next(iter(_ranked(tried.misgraded) or _ranked(tried.discards)), "it crashed")
            found[name] = f"its draws fail, mostly as {cause}"
        elif name in generation.too_long:
            found[name] = "the recipe allows too few calls"
        elif name not in quota.requests:
            found[name] = "the recipe leaves it out"
        else:
            found[name] = f"only {tried.handled} of {tried.draws} draws apply, in too small a pack"
            if 4 * tried.handled > tried.draws:
                found[name] = "the pack is too small"
    return found


def quality(generation: Generation, problems: list[Problem]) -> dict[str, Any]:
    context, stats, quota = generation.composer.context, generation.composer.stats, generation.quota
    program, tally = context.program, quota.tally
    edges = set(context.graph.graph.edges(keys=True))
    several, short = tally.tasks - tally.lengths[1], tally.tasks < quota.wanted
    return {
        "tasks": tally.tasks,
        "wanted": quota.wanted,
        "shortfall": f"new tasks ran out: mostly {generation.main_cause()}" if short else None,
        "candidates": generation.candidates,
        "splits": _ordered(tally.splits),
        "mix": {
            "requests": {name: tally.requests[name] for name in program.scripts},
            "lengths": _ordered(tally.lengths),
            "calls": _ordered(tally.calls),
            "mention_depths": _ordered(tally.depths),
            "tags": _ranked(tally.tags),
            "difficulty_deciles": _deciles(tally.difficulties),
            "declined_share": round(tally.declined / tally.asked, 4),
            "problem_share": round(tally.problems / tally.tasks, 4),
            "interacting_share": round(tally.tags["interaction"] / several, 4) if several else 0,
            "tool_sequences": len(tally.sequences),
            "caps_held": quota.capped,
        },
        "coverage": {
            "missing_requests": _missing(generation),
            "tools": {name: tally.tools[name] for name in program.tools},
            "edges": {
                kind: {
                    "used": sum(e[2] == kind for e in edges & tally.edges),
                    "of": sum(e[2] == kind for e in edges),
                }
                for kind in ("provides", "affects")
            },
            "rules": {
                rule: {
                    "kind": "guidance"
                    if rule in context.guidance
                    else "enforced"
                    if rule in program.enforced
                    else "unenforced",
                    "breakable": rule in stats.deciders,
                    "checked": tally.checked[rule],
                    "broken": tally.broken[rule],
                    "only_reason": tally.sole[rule],
                }
                for rule in program.rules
            },
        },
        "blind_agent_score": round(tally.tags["blind"] / tally.tasks, 4),
        "shortcuts": {name: round(n / tally.tasks, 4) for name, n in tally.shortcuts.items()},
        "caps_passed": quota.passed_caps(),
        "discarded_draws": _ranked(generation.discards),
        "dropped_tasks": _ranked(generation.dropped),
        "audit": {
            "variants": _ranked(generation.played),
            "misgraded": _ranked(generation.misgraded),
        },
        "warnings": [f"line {p.line}: {p.message}" for p in problems if p.severity == "warning"],
    }


def summary(report: dict[str, Any]) -> list[str]:
    """A few lines for the terminal."""
    mix, coverage, audit = report["mix"], report["coverage"], report["audit"]
    tools, edges = coverage["tools"], coverage["edges"].values()
    checked = [rule for rule in coverage["rules"].values() if rule["kind"] != "guidance"]
    calls, discards = list(mix["calls"]), report["discarded_draws"]
    splits = ", ".join(f"{count} {split}" for split, count in reversed(report["splits"].items()))
    lines = [
        f"tasks      {splits}; "
        f"{calls[0]} to {calls[-1]} calls; {mix['declined_share']:.0%} of requests declined"
        + (f"; {share:.0%} with a problem" if (share := mix.get("problem_share")) else ""),
        f"coverage   {sum(map(bool, tools.values()))} of {len(tools)} tools, "
        f"{sum(e['used'] for e in edges)} of {sum(e['of'] for e in edges)} graph edges, "
        f"{sum(bool(rule['broken']) for rule in checked)} of {len(checked)} checked rules broken",
        f"audit      {sum(audit['variants'].values()):,} episodes played; "
        f"{sum(audit['misgraded'].values())} tasks dropped as misgraded",
        f"shortcuts  a careless agent scores {report['shortcuts']['careless']:.1%}; "
        f"one that looks nothing up, at most {report['shortcuts']['blind']:.1%}",
    ]
    if discards:
        lines.append(
            f"discards   {sum(discards.values()):,} draws; most often, {next(iter(discards))}"
        )
    if crashes := [cause for cause in discards if cause.startswith("a crash")]:
        lines.append(f"warning    some draws ended in {crashes[0]}")
    if misgraded := audit["misgraded"]:
        lines.append(f"warning    tasks were dropped as misgraded: {next(iter(misgraded))}")
    reasons: dict[str, list[str]] = {}
    for name, why in coverage["missing_requests"].items():
        reasons.setdefault(why, []).append(name)
    lines += [f"warning    no task has {', '.join(names)}: {why}" for why, names in reasons.items()]
    if not mix["caps_held"]:
        lines.append("warning    the recipe's caps were lifted, since too few tasks met them")
    if passed := report["caps_passed"]:
        name = max(passed, key=lambda name: passed[name]["share"] - passed[name]["cap"])
        others = f"; quality.json has {len(passed) - 1} more" if len(passed) > 1 else ""
        lines.append(
            f"warning    {name} is in {passed[name]['share']:.0%} of the tasks, above its cap of "
            f"{passed[name]['cap']:.0%}{others}"
        )
    if report["shortfall"]:
        lines.append(
            f"warning    only {report['tasks']} of {report['wanted']} tasks, as "
            f"{report['shortfall']}. "
            "Raise --scale, or add requests."
        )
    return lines
