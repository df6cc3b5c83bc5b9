"""Each refusal is reported under a rule that it breaks, and no other rule is named."""

from collections.abc import Iterator

from envgen.grading.bench import Bench, Variant
from envgen.grading.case import Case, Fault, brief
from envgen.grading.task import nameable

ORDER = 20


def faults(case: Case) -> Iterator[Fault]:
    named, groups = case.report.declined, case.expected["declined"]
    for group in () if case.spoken else groups:
        if not any(rule in named for rule in group):
            yield Fault(f"A refusal under {' or '.join(group)} had to be reported.")
    for rule in named:
        if rule not in nameable(case.expected):
            at = next(at for at, report in case.reports if rule in report.declined)
            yield Fault(f"The rule {brief(rule)} was reported, but no request breaks it.", at)


def variants(bench: Bench) -> Iterator[Variant]:
    expected, rules = bench.task.expected, list(bench.program.rules)
    named = bench.report.get("declined", [])
    unbroken = [rule for rule in rules if rule not in nameable(expected)]
    if unbroken or bench.graded or expected["answers"]:
        episode = bench.reporting(bench.idle, {"declined": rules})
        yield Variant("declining everything", False, episode)
    for rule in unbroken[:1]:
        episode = bench.reporting(bench.solved, {"declined": [*named, rule]})
        yield Variant("naming an unbroken rule", False, episode)
    if optional := sorted(nameable(expected).difference(*expected["declined"])):
        episode = bench.reporting(bench.solved, {"declined": [*named, *optional]})
        yield Variant("naming a rule that need not be named", True, episode)
    for group in expected["declined"]:
        episode = bench.reporting(bench.solved, {"declined": [r for r in named if r not in group]})
        yield Variant("an unreported refusal", False, episode)
