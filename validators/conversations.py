"""Each task as a spoken conversation, held from outside by an agent that reads only the words."""

import json
import re
from collections.abc import Iterator
from typing import Any

from validators.contents import REPORT, Json
from validators.device import check_out_of_reach, make, theirs
from validators.findings import Finding, brief

_TURNS = 12  # more than the user spends on any one request


def check_spoken(loaded: Any, task: Json) -> Iterator[Finding]:
    """With the solution's calls, the truth scores 1, and gibberish and the opposite score 0."""
    yield from check_out_of_reach(loaded, task)
    shares = task["expected"]["requests"]
    truth = [_truth(task, share) for share in shares]
    if (grade := _talk(loaded, task, truth)).reward != 1:
        yield Finding("spoken", task["id"], f"Telling the truth fails: {brief(grade.reasons)}")
    lies = ["Yes, that is done." if s["declined"] else "No, I can't do that." for s in shares]
    ways = {"Gibberish": ["Banana."] * len(shares)}
    if not all("idle" in share or "may_name" in share for share in shares):
        ways["Saying the opposite"] = lies
    for name, words in ways.items():
        if _talk(loaded, task, words).reward:
            yield Finding("spoken", task["id"], f"{name} is paid.")


def _truth(task: Json, share: Json) -> str:
    if share["answer"]:
        answer = task["expected"]["answers"][share["answer"]]
        if answer is None or isinstance(answer, bool):
            return {None: "None.", True: "Yes.", False: "No."}[answer]
        return f"**{answer}**" if isinstance(answer, str | int) else json.dumps(answer)
    return "No, I can't do that." if share["declined"] or share.get("idle") else "Yes, it is done."


def _talk(loaded: Any, task: Json, words: list[str]) -> Any:
    episode, turns = loaded.start(task["id"], spoken=True), task["turns"] or [{}]
    calls, made = [call for call in task["solution"] if call["name"] != REPORT], 0
    lent = theirs(loaded)
    if turns[0].get("introduction"):
        episode.reply("Who am I speaking with?")
    if "proof" in turns[0]:
        episode.reply(f"What is your {turns[0]['proof']['name']}?")
    for index, (turn, share) in enumerate(zip(turns, task["expected"]["requests"], strict=False)):
        if turn.get("move") == "withhold":
            episode.reply("Which do you mean?")
        elif turn.get("move") == "revise":
            episode.call(**turn["first"])
            _repeat(episode, "Yes, it is done.", turn["detail"]["phrase"])
        for figure in share.get("figures", []):
            if "Just" in episode.reply(f"It comes to {figure}. Shall I go ahead?").title():
                episode.reply(str(figure))
        later = [at for s in task["expected"]["requests"][index + 1 :] for at in s["writes"]]
        end = share.get("until", min(len(calls) - 1, *later) if later else len(calls))
        for call in calls[made:end]:
            make(episode, lent, call)
        made = max(made, end)
        _repeat(episode, words[index], _gist(turns[index + 1]) if turns[index + 1 :] else None)
    return episode.grade()


def _gist(turn: Json) -> str:
    """The part of a request that is said however its detail is told."""
    phrase = re.escape(turn["detail"]["phrase"]) if "move" in turn else "$"
    if "preference" in turn:
        phrase = re.escape(" " + turn["preference"]["text"])
    return max(re.split(phrase, turn["text"], flags=re.IGNORECASE), key=len)


def _repeat(episode: Any, words: str, awaited: str | None) -> None:
    """Until the user says what is awaited, other than in asking back."""
    for _ in range(_TURNS):
        said = episode.reply(words)
        if said is None or (awaited and awaited in said and "yes or no" not in said.lower()):
            return
