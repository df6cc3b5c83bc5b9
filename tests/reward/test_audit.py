import pytest

from envgen.grading.case import Fault
from envgen.grading.criteria import answers, detours, ending, refusals, rules, state, turns
from envgen.tasks.audit.verify import verify_task
from envgen.tasks.context import Context
from tests.conftest import DATA
from tests.kit import blueprint, play


@pytest.mark.parametrize("name", ["clinic", "library"])
def test_every_solution_scores_one_and_every_idle_episode_zero(request, name):
    pack = request.getfixturevalue(name)
    assert len(pack.tasks) == 120
    for task in pack.tasks:
        idle, solved = pack.start(task).grade(), play(pack.start(task), task.solution).grade()
        assert (idle.reward, idle.progress, solved.reward, solved.progress) == (0, 0, 1, 1)


def nothing(case):
    return iter(())


def only_missing(case, faults=state.faults):
    return (fault for fault in faults(case) if not fault.reason.startswith("Unexpected"))


def to_the_letter(case):
    return iter([Fault("differs")] * (case.changes != case.expected["changes"]))


@pytest.mark.parametrize(
    ("criterion", "broken", "fault"),
    [
        (state, only_missing, "an extra write"),
        (rules, nothing, "a violation, undone"),
        (answers, nothing, "a wrong answer"),
        (refusals, nothing, "naming an unbroken rule"),
        (detours, nothing, "an extra write, undone"),
        (ending, nothing, "an unasked hand-over"),
        (turns, nothing, "a turn unheard"),
        (state, to_the_letter, "other spellings"),
    ],
)
def test_the_audit_catches_a_broken_criterion(library, monkeypatch, criterion, broken, fault):
    context = Context(library._environment)
    monkeypatch.setattr(criterion, "faults", broken)
    assert any((verify_task(context, task).fault or "").startswith(fault) for task in library.tasks)


def test_many_misgraded_tasks_fail_the_run(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(rules, "faults", nothing)
    result = cli("generate", DATA / "clinic.py", "-o", tmp_path / "pack", "--workers", 1)
    assert (result.exit_code, "misgraded" in result.output) == (1, True)
    assert not (tmp_path / "pack").exists()


def test_an_argument_that_leaves_no_trace_is_an_error(cli, tmp_path):
    (tmp_path / "b.py").write_text(
        blueprint('''
        @tool
        def wash(cup: Cup, heat: int) -> None:
            """Wash."""
            cup.washed = True

        @request
        def clean(user: Person) -> None:
            cup = choose(user.cups)
            say(f"Wash {cup} at 40 degrees.")
            wash(cup, 40)
    ''')
    )
    assert "a wrong value (heat of wash) scores 1" in cli("check", tmp_path / "b.py").output
