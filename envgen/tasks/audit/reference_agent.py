"""An agent that follows a task's solution: it asks, searches, retries, and checks time-outs."""

from envgen.episode.tools.noise import CUT, TIMED_OUT, UNAVAILABLE
from envgen.grading.playing import Playable, hear_out, rounds
from envgen.grading.task import Call, Task


def follow(episode: Playable, task: Task) -> None:
    """Plays an episode of `task` to its end, under any options."""
    listed = [tool["function"]["name"] for tool in episode.tools]
    for calls, _ in rounds(task):
        for step in calls:
            _persist(episode, step, listed)
        episode.reply("That is dealt with." if calls else "Could you tell me more?")
    hear_out(episode)


def _persist(episode: Playable, step: Call, listed: list[str]) -> None:
    name, arguments = step["name"], step["arguments"]
    if name not in listed:  # tools must be found, and the first two listed are the way to them
        episode.call(listed[0], {"query": name})
        name, arguments = listed[1], dict(step)
    result = episode.call(name, arguments)
    if result.error and result.error.startswith(TIMED_OUT):
        reference = result.error.removeprefix(TIMED_OUT)
        again = not episode.call(listed[-2], {"reference": reference}).value["carried_out"]
    else:
        again = result.error == UNAVAILABLE or (
            isinstance(result.value, str) and result.value.endswith(CUT)
        )
    if again:
        episode.call(name, arguments)
