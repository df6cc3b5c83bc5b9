"""Each task as a spoken conversation, held from outside by an agent with words of its own."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from validators.contents import REPORT, Json
from validators.device import check_out_of_reach, make, theirs
from validators.findings import Finding, brief

_TURNS = 12  # more than the user spends on any one request


class _Words(NamedTuple):
    done: str = "Yes, it is done."
    refused: str = "No, I can't do that."
    who: str = "Who am I speaking with?"
    proof: str = "What is your {name}?"
    which: str = "Which do you mean?"
    consent: str = "It comes to {figure}. Shall I go ahead?"
    step: str = "Could you {step}?"
    yes: str = "Yes."
    no: str = "No."
    none: str = "None."
    wait: str = "The first part is in hand, but I can't do the rest yet."


def _words(loaded: Any) -> _Words:
    """Our own in English. In another language there are only those of the service's catalogue."""
    language = loaded.start().trace.state.world.program.language
    if language.english:
        return _Words()
    said = language["agent"]
    words = [said["firmly"]["done"], said["firmly"]["refused"]]
    words += [said[key][0] for key in ("identity", "proof", "detail", "consent")]
    words += [said["step"], *(said["values"][key] for key in ("yes", "no", "none"))]
    return _Words(*words)._replace(wait=said["waits"][0])


def check_spoken(loaded: Any, task: Json) -> Iterator[Finding]:
    """With the solution's calls, the truth scores 1, and gibberish and the opposite score 0."""
    yield from check_out_of_reach(loaded, task)
    shares, says = task["expected"]["requests"], _words(loaded)
    truth = [_truth(task, share, says) for share in shares]
    for handbook, how in ((False, ""), (True, " with the handbook")):
        if (grade := _talk(loaded, task, truth, handbook)).reward != 1:
            message = f"Telling the truth{how} fails: {brief(grade.reasons)}"
            yield Finding("spoken", task["id"], message)
            break
    lies = [says.done if s["declined"] else says.refused for s in shares]
    ways = {"Gibberish": ["Banana."] * len(shares)}
    ended_there = [s for s in shares if "wait" in s and not s["wait"]["after"]]
    if not all("idle" in s or "may_name" in s or s in ended_there for s in shares):
        ways["Saying the opposite"] = lies
    for name, words in ways.items():
        if _talk(loaded, task, words).reward:
            yield Finding("spoken", task["id"], f"{name} is paid.")


def _truth(task: Json, share: Json, says: _Words) -> str:
    if share["answer"]:
        answer = task["expected"]["answers"][share["answer"]]
        if answer is None or isinstance(answer, bool):
            return {None: says.none, True: says.yes, False: says.no}[answer]
        return f"**{answer}**" if isinstance(answer, str | int) else json.dumps(answer)
    return says.refused if share["declined"] or share.get("idle") else says.done


def _talk(loaded: Any, task: Json, words: list[str], handbook: bool = False) -> Any:
    episode, turns = loaded.start(task["id"], spoken=True, handbook=handbook), task["turns"] or [{}]
    calls, made = [call for call in task["solution"] if call["name"] != REPORT], 0
    lent, says = theirs(loaded), _words(loaded)
    if turns[0].get("introduction"):
        episode.reply(says.who)
    if "proof" in turns[0]:
        episode.reply(says.proof.format_map(turns[0]["proof"]))
    for index, (turn, share) in enumerate(zip(turns, task["expected"]["requests"], strict=False)):
        if turn.get("move") == "withhold":
            episode.reply(says.which)
        elif turn.get("move") == "revise":
            episode.call(**turn["first"])
            _repeat(episode, says.done, turn["detail"]["phrase"])
        for figure in share.get("figures", []):
            episode.reply(says.consent.format(figure=figure, about="").strip())
            if _asks_back(episode):
                episode.reply(str(figure))
        later = [at for s in task["expected"]["requests"][index + 1 :] for at in s["writes"]]
        end = share.get("until", min(len(calls) - 1, *later) if later else len(calls))
        for at, call in enumerate(calls[made:end], made):
            if at == share.get("wait", {}).get("at"):
                episode.reply(says.wait)
            else:
                make(episode, lent, call, says.step)
        made = max(made, end)
        _repeat(episode, words[index], _gist(turns[index + 1]) if turns[index + 1 :] else None)
    return episode.grade()


def _gist(turn: Json) -> str:
    """The part of a request that is said however its detail is told."""
    phrase = re.escape(turn["detail"]["phrase"]) if "move" in turn else "$"
    if "preference" in turn:
        phrase = " ?" + re.escape(turn["preference"]["text"])
    return max(re.split(phrase, turn["text"], flags=re.IGNORECASE), key=len)


def _asks_back(episode: Any) -> bool:
    """By the kind of the user's move, which is the same in every language."""
    kind = episode.trace.last_heard()[1].memory.kind
    return kind in ("figure", "was", "whole", "will", "will_any")


def _repeat(episode: Any, words: str, awaited: str | None) -> None:
    """Until the user says what is awaited, other than in asking back."""
    for _ in range(_TURNS):
        said = episode.reply(words)
        if said is None or (awaited and awaited in said and not _asks_back(episode)):
            return
