"""An agent that follows a task's solution: it asks, searches, retries, and checks time-outs."""

from collections.abc import Sequence

from envgen.episode.episode import Episode
from envgen.episode.tools.noise import CUT, TIMED_OUT, UNAVAILABLE
from envgen.grading.playing import Playable, hear_out, rounds
from envgen.grading.speaking import Talk
from envgen.grading.task import Call, Task
from envgen.tasks.audit.reader import Reader


def follow(
    episode: Playable, task: Task, talk: type[Talk] = Talk, local: Episode | None = None
) -> None:
    """Plays an episode of `task` to its end, under any options. A spoken one must be local.

    It reads the handbook only of a local one. `local` is the one that `episode` stands for.
    """
    local = episode if isinstance(episode, Episode) else local
    reader = None
    if local and local.options.handbook:
        reader = Reader(episode, local._environment.handbook)
        reader.prepare()
    listed = [tool["function"]["name"] for tool in episode.tools]

    def make(episode: Playable, calls: Sequence[Call]) -> None:
        if reader and local and calls and not local.ended:
            talks = task.turns and (local.options.dialogue or local.options.spoken)
            heard = local.trace.last_heard()[1].request + 1 if talks else len(task.requests)
            reader.prepare(task.requests[:heard])
        for step in calls:
            _persist(episode, step, listed)

    if isinstance(episode, Episode) and episode.options.spoken:
        talk(episode, task, make)
        return
    for calls, _, wait in rounds(task):
        make(episode, calls)
        if not wait:
            episode.reply("That is dealt with." if calls else "Could you tell me more?")
        elif episode.reply("The rest has to wait.") is None:  # nobody will bring the news
            make(episode, [wait])
    hear_out(episode)


def _persist(episode: Playable, step: Call, listed: list[str]) -> None:
    name, arguments = step["name"], step["arguments"]
    if name not in listed:  # tools must be found, and the first two listed are the way to them
        episode.call(listed[0], {"query": name})
        name, arguments = listed[1], dict(step)
    result = episode.call(name, arguments)
    if result.error and result.error.startswith(TIMED_OUT):
        check = next(name for name in reversed(listed) if name.startswith("check_call"))
        reference = result.error.removeprefix(TIMED_OUT)
        again = not episode.call(check, {"reference": reference}).value["carried_out"]
    else:
        again = result.error == UNAVAILABLE or (
            isinstance(result.value, str) and result.value.endswith(CUT)
        )
    if again:
        episode.call(name, arguments)
