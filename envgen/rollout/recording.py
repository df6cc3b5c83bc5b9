"""An episode that some other program has played, as a rollout."""

import json
from dataclasses import replace
from pathlib import Path

from envgen.episode.episode import Episode
from envgen.episode.user.script import cue
from envgen.grading.trace import Called, Said
from envgen.llm.reply import Message
from envgen.rollout.loop import result_text, steps_of
from envgen.rollout.record import Rollout, Setup, digest
from envgen.rollout.store import Store


def record(folder: Path, agent: str, key: str, episode: Episode) -> None:
    """Stores the episode as its task's next sample, once however often `key` is given."""
    grade, options = episode.grade(), episode.options
    rollout = Rollout(
        task=episode.case().task.id,
        sample=0,
        seed=options.seed,
        stop=_stop(episode),
        error=None,
        reward=grade.reward,
        progress=grade.progress,
        reasons=grade.reasons,
        changes=episode.changes(),
        messages=_chat(episode),
        steps=steps_of(episode.trace),
    )
    # Episodes that differ only in their seeds are samples of one run.
    shared = replace(options, seed=0, dialogue=options.dialogue and not options.spoken)
    with Store(folder, write=True) as store:
        store.append(store.run(Setup(agent, shared)), rollout, digest(key))


def _stop(episode: Episode) -> str:
    if episode.ended:
        return "ended"
    said = [entry for entry in episode.trace.entries if type(entry) is Said]
    talks = episode.options.dialogue or episode.options.spoken
    waits = talks and said[-1].by == "user" and cue(episode.case().task, said[-1]).kind != "goodbye"
    return "unanswered" if waits else "finished"


def _chat(episode: Episode) -> list[Message]:
    """What passed between the agent and the episode, with one call to a turn."""
    messages = episode.messages[:1]
    for at, entry in enumerate(episode.trace.entries):
        if type(entry) is Said:
            role = "user" if entry.by == "user" else "assistant"
            messages.append({"role": role, "content": entry.text})
        elif type(entry) is Called:
            given = entry.arguments
            arguments = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
            function = {"name": entry.name, "arguments": arguments}
            call = {"id": f"call_{at}", "type": "function", "function": function}
            messages += [
                {"role": "assistant", "content": None, "tool_calls": [call]},
                {"role": "tool", "tool_call_id": call["id"], "content": result_text(entry.result)},
            ]
    return messages
