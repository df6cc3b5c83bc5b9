"""Right and wrong ways through a task's conversation, for the audit."""

from collections.abc import Iterable, Iterator

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.episode.environment import Environment
from envgen.episode.episode import Episode
from envgen.episode.options import Options
from envgen.grading.task import Call, Task
from envgen.tasks.audit.reference_agent import hear_out, rounds

_DIALOGUE = Options(dialogue=True)


def conversations(environment: Environment, task: Task) -> Iterator[tuple[str, bool, Episode]]:
    """Each variant's kind, whether it is right, and its episode."""
    fresh, steps = Episode(environment, task, _DIALOGUE), rounds(task)
    graded = {REPORT_TOOL, *environment.program.writers}
    script = [[call for call in calls if call["name"] in graded] for calls, _ in steps]
    work = [call for call in task.solution if call["name"] in graded]
    yield "a conversation", True, _play(fresh.fork(), script)
    if len(task.turns) == 1 and "move" not in task.turns[0]:
        return
    patient = fresh.fork()
    hear_out(patient)
    yield "hearing the user out first", True, _play(patient, [work])
    if len(task.turns) > 1 or task.turns[0]["move"] != "correct":
        deaf = fresh.fork()
        for call in work:
            deaf.call(**call)
        yield "a turn unheard", False, deaf
    for at, (_, request) in enumerate(steps):
        turn = {} if request is None else task.turns[request]
        if "sign" in turn and turn.get("move") in ("withhold", "revise"):
            # The same calls a message early. An empty report keeps the user to the same course.
            early = [script[at], [Call(name=REPORT_TOOL, arguments={})]]
            hasty = _play(fresh.fork(), [*script[: at - 1], *early, *script[at + 1 :]])
            yield "a guessed detail", False, hasty


def _play(episode: Episode, script: Iterable[list[Call]]) -> Episode:
    for calls in script:
        for call in calls:
            episode.call(**call)
        episode.reply("")
    return episode
