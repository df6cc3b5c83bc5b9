"""A criterion, a tool layer and a user are each one new file in their folder."""

import sys
import textwrap
from importlib import import_module

import pytest

from envgen.episode.environment import seams
from envgen.seams import members
from envgen.tasks.audit.verify import verify_task
from envgen.tasks.context import Context
from tests.kit import play

BRISK = """
    from envgen.grading.bench import Variant
    from envgen.grading.case import Fault

    ORDER = 99

    def faults(case):
        if len(case.trace.actions()) > LIMIT:
            yield Fault("It took too many steps.")

    def variants(bench):
        dawdling = bench.then(bench.solved, [{"text": "Hm."}] * 200)
        yield Variant("dawdling", False, dawdling, own=True)
"""


@pytest.fixture
def add(tmp_path, monkeypatch):
    def forget():
        members.cache_clear()
        seams.cache_clear()

    def add(package, source):
        (tmp_path / "added.py").write_text(textwrap.dedent(source))
        module = import_module(package)
        monkeypatch.setattr(module, "__path__", [*module.__path__, str(tmp_path)])
        names.append(f"{package}.added")
        forget()

    names = []
    yield add
    for name in names:
        del sys.modules[name]
    forget()


def test_a_new_criterion_is_graded_and_audited(library, add):
    add("envgen.grading.criteria", BRISK.replace("LIMIT", "150"))
    task = library.tasks[0]
    episode = play(library.start(task), task.solution)
    assert episode.grade().reward == 1
    for _ in range(150):
        episode.reply("Hm.")
    assert episode.grade().reasons == ["It took too many steps."]
    verdict = verify_task(Context(library._environment), task)
    assert (verdict.fault, verdict.played["dawdling"]) == (None, 1)


@pytest.mark.parametrize(("limit", "fault"), [(999, "dawdling scores 1"), (0, "the solution scor")])
def test_the_audit_catches_a_new_criterion_that_is_broken(library, add, limit, fault):
    add("envgen.grading.criteria", BRISK.replace("LIMIT", str(limit)))
    assert verify_task(Context(library._environment), library.tasks[0]).fault.startswith(fault)


def test_a_new_tool_layer_wraps_the_others_and_remembers_through_the_trace(library, add):
    source = """
        from envgen.episode.tools.layer import Added, Layer, Response
        from envgen.grading.trace import Result

        ORDER = 50
        TALLY = Added("tally", (), "Count.", [])

        class Tallied: ...

        def applies(options):
            return True

        class Tools(Layer):
            def fixed(self):
                return [*self.below.fixed(), TALLY.schema]

            def call(self, scene, name, arguments):
                if name != "tally":
                    return self.below.call(scene, name, arguments)
                return Response(Result(True, len(scene.trace.notes(Tallied))), notes=(Tallied(),))
    """
    add("envgen.episode.tools", source)
    task = library.tasks[0]
    episode = library.start(task)
    assert episode.tools[-1]["function"]["name"] == "tally"
    assert episode.call("tally").value == 0
    fork = episode.fork()
    assert [e.call("tally").value for e in (episode, episode, fork)] == [1, 2, 1]
    assert play(episode, task.solution).grade().reward == 1


def test_a_new_user_responds_to_the_trace(library, add):
    source = """
        from envgen.episode.user.single import PROMPTS, opening
        from envgen.grading.trace import Said

        ORDER = 1

        def applies(options):
            return options.seed == 77

        def respond(task, options, trace):
            return [Said("user", trace.entries[-1].text.upper())]
    """
    add("envgen.episode.user", source)
    assert library.start(library.tasks[0], seed=77).reply("echo") == "ECHO"
    assert library.start(library.tasks[0]).reply("echo") is None


def test_a_trace_keeps_what_was_sent_and_seen_whatever_the_caller_does_to_them(library):
    task = next(task for task in library.tasks if task.solution[0]["arguments"])
    for noise in (0, 1):
        episode, seen = library.start(task, noise=noise), []
        for step in task.solution:
            arguments = dict(step["arguments"])
            result = episode.call(step["name"], arguments)
            seen.append(repr(result))
            arguments.clear()
            if isinstance(result.value, list | dict):
                result.value.clear()
        assert [action for _, action in episode.trace.actions()] == task.solution
        assert [repr(entry.result) for entry in episode.trace.entries[1:]] == seen
