"""The tool-calling loop, and its replay."""

import json
from dataclasses import asdict, dataclass, replace

from envgen.episode.episode import Episode
from envgen.episode.user.script import cue
from envgen.errors import EnvgenError
from envgen.grading import playing
from envgen.grading.device import steps
from envgen.grading.task import Task
from envgen.grading.trace import Action, Called, Result, Trace
from envgen.llm.client import Client
from envgen.llm.errors import ModelError, ModelUnavailable, PromptTooLong
from envgen.llm.reply import Message, ToolCall
from envgen.pack.pack import Pack
from envgen.rollout.agents import Agent, AgentCrashed
from envgen.rollout.hints import hint
from envgen.rollout.record import Job, Rollout, Setup, digest
from envgen.rollout.simulator import Simulator, UserFailed

_SPARE_TURNS, _TURNS_A_CALL = 30, 4
_TURNS_TO_READ = 40  # with the handbook: for its general articles, and for each request
_FAILURES: dict[type[EnvgenError], str] = {
    PromptTooLong: "context_full",
    ModelError: "provider_failed",
    UserFailed: "user_failed",
    AgentCrashed: "agent_crashed",
}


def start(pack: Pack, task: Task, setup: Setup, seed: int) -> Episode:
    return pack.start(task, **asdict(replace(setup.options, seed=seed)))


def replay(pack: Pack, setup: Setup, rollout: Rollout) -> Episode:
    """The episode as the rollout left it. No model is needed."""
    return playing.play(start(pack, pack.task(rollout.task), setup, rollout.seed), rollout.steps)


def result_text(result: Result) -> str:
    """A result as the agent reads it."""
    return json.dumps(result.value, ensure_ascii=False) if result.ok else f"Error: {result.error}"


def answer(episode: Episode, call: ToolCall) -> Message:
    """Makes a call, and gives the message with its result."""
    result = episode.call(call.name, call.arguments) if call.error is None else None
    text = result_text(result) if result else f"Error: {call.error}"
    return {"role": "tool", "tool_call_id": call.id, "content": text}


def steps_of(trace: Trace) -> list[Action]:
    """A trace as a rollout stores it."""
    steps = trace.actions()
    for at, step in steps:
        if type(entry := trace.entries[at]) is Called:
            step |= {"ok": entry.error is None, "result": digest(result_text(entry.result))}
    return [step for _, step in steps]


@dataclass
class _Attempt:
    episode: Episode
    user: Simulator | None
    messages: list[Message]
    prompt_tokens: int = 0
    completion_tokens: int = 0

    async def run(self, agent: Agent, setup: Setup, seed: int, turns: int) -> str:
        """Gives the reason for stopping."""
        episode, messages = self.episode, self.messages
        messages.append(await self._hear(None, messages.pop()["content"]))
        for _ in range(turns):
            reply = await agent.act(messages, episode.tools, setup, seed)
            self.prompt_tokens += reply.prompt_tokens
            self.completion_tokens += reply.completion_tokens
            messages.append(reply.message)
            if reply.outcome == "calls":
                messages += [answer(episode, call) for call in reply.calls]
                continue
            if reply.outcome == "truncated":
                return reply.outcome
            reader = self.user if episode.options.spoken else None
            reading = await reader.read(reply.text) if reader else None
            line = episode.reply(reply.text, reading)
            if line is None:
                last = "ended" if episode.ended else "finished"
                return last if reply.outcome == "text" else reply.outcome
            messages.append(await self._hear(reply.text, line))
        return "max_turns"

    async def _hear(self, heard: str | None, line: str) -> Message:
        if self.user and (task := self.episode.task):
            line = await self.user.voice(heard, cue(task, self.episode.trace.last_heard()[1]))
        return {"role": "user", "content": line}


async def play(pack: Pack, agent: Agent, client: Client, setup: Setup, job: Job) -> Rollout:
    """One rollout. It raises only what stops them all: `ModelUnavailable` or `BudgetSpent`."""
    task, seed = pack.task(job.task), job.seed(setup)
    episode = start(pack, task, setup, seed)
    messages = [dict(message) for message in episode.messages]
    program = episode.trace.state.world.program
    if setup.hint:
        messages[-1]["content"] += hint(task, setup.hint, program.language)
    names = [step.name for step in steps(program)]
    user = Simulator(client, seed, names, program.language) if setup.user == "model" else None
    attempt = _Attempt(episode, user, messages)
    reading = _TURNS_TO_READ * (1 + len(task.requests)) if setup.options.handbook else 0
    turns = setup.max_turns or _SPARE_TURNS + _TURNS_A_CALL * len(task.solution) + reading
    grade = error = None
    try:
        stop = await attempt.run(agent, setup, seed, turns)
        grade = episode.grade()
    except tuple(_FAILURES) as failure:
        for cause in (failure, failure.__cause__):
            if isinstance(cause, ModelUnavailable):
                raise cause from None
        stop = next(name for kind, name in _FAILURES.items() if isinstance(failure, kind))
        error = str(failure).encode(errors="replace").decode()
    return Rollout(
        task=job.task,
        sample=job.sample,
        seed=seed,
        stop=stop,
        error=error,
        reward=grade.reward if grade else None,
        progress=grade.progress if grade else None,
        reasons=grade.reasons if grade else [],
        changes=episode.changes(),
        messages=messages,
        steps=steps_of(episode.trace),
        prompt_tokens=attempt.prompt_tokens,
        completion_tokens=attempt.completion_tokens,
        user_tokens=user.tokens if user else 0,
        drifts=user.drifts if user else 0,
    )
