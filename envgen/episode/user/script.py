"""A task's turns as any user delivers them: their words, their events, and cues for a model."""

from random import Random
from typing import NamedTuple

from envgen.engine.state import State
from envgen.episode.environment import Environment
from envgen.episode.user.chatter import corrected, muddled, swapped
from envgen.grading.changes import altered, apply
from envgen.grading.task import Task, Turn
from envgen.grading.trace import Event, Said, Trace
from envgen.languages.boundaries import occurrences
from envgen.languages.language import Language


class Cue(NamedTuple):
    """A move of the user's. Other words for it must hold all of `keep` and none of `unsaid`."""

    kind: str
    text: str
    keep: tuple[str, ...]
    unsaid: tuple[str, ...]


def turns_of(task: Task) -> list[Turn]:
    return task.turns or [{"text": task.prompt}]


def owes(turn: Turn) -> bool:
    return turn.get("move") in ("withhold", "revise")


def first_state(environment: Environment, task: Task) -> State:
    """Without the task's setup, if that is to happen between two turns."""
    return environment.start_state([] if any("event" in t for t in task.turns) else task.setup)


def happen(task: Task, trace: Trace) -> Event:
    """The task's setup, but for any part that would wipe out a change of the agent's."""
    changes = [change for change in task.setup if not altered(change, trace.start, trace.state)]
    event = Event(changes, trace.start.fork(), trace.state.fork())
    apply(event.start, changes)
    apply(event.state, changes)
    return event


def as_first_told(language: Language, turn: Turn, noise: float, random: Random) -> str:
    """A request's words, with its detail held back or wrong if its move says so."""
    text, move = turn["text"], turn.get("move")
    if move == "correct":
        text = corrected(language, text, turn["detail"], random) or text
    elif move:
        detail = turn["detail"]
        other = detail["vague"] if move == "withhold" else detail["other"]
        text = swapped(text, detail["phrase"], other) or text
    return muddled(language, text, [] if move else [turn], noise, random) if noise else text


def cue(task: Task, said: Said) -> Cue:
    """What must hold of other words for a message. Its `memory` has the `kind` of move."""
    turns, text, kind = turns_of(task), said.text, said.memory.kind
    turn, told, untold = turns[said.request], turns[: said.request + 1], turns[said.request + 1 :]
    phrases = [turn.get("introduction"), *turn.get("stated", ()), turn.get("event")]
    phrases += [turn["preference"]["text"]] if "preference" in turn else []
    phrases += map(str, turn["detail"].values()) if "detail" in turn else ()
    telling = kind in ("opening", "request", "identity", "detail", "revision", "objected")
    keep = [phrase for phrase in phrases if telling and phrase and occurrences(phrase, text)]
    # Neither what a device shows nor the news may be put in other words.
    keep += [text] if "saw" in kind or kind == "news" else []
    heard = " ".join([turns[0].get("introduction", ""), *(t["text"] for t in told), text])
    unsaid = [turn["detail"]["phrase"]] if said.owing else []
    unsaid += [p for later in untold for p in later.get("stated", ()) if not occurrences(p, heard)]
    return Cue(kind, text, tuple(dict.fromkeys(keep)), tuple(dict.fromkeys(unsaid)))
