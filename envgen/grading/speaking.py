"""The reference agent of a spoken conversation, and the same agent gone wrong in one request."""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple
from zlib import crc32

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.engine.program import Program
from envgen.grading.consequences import consequence
from envgen.grading.device import through_user
from envgen.grading.playing import Forkable, play
from envgen.grading.task import Call, Task
from envgen.grading.waiting import between_turns
from envgen.runtime.shapes import Type

Make = Callable[[Any, Sequence[Call]], object]  # makes calls on an episode


def spelled(program: Program, wanted: Type, value: Any) -> str:
    """An answer as it is said."""
    kind, language = wanted.bare.kind, program.language
    words: dict[str, str] = language["agent"]["values"]
    if value in (None, [], {}):
        return words["none"]
    if kind in ("list", "dict", "record"):
        inner = value if kind == "list" else value.values()
        if any(isinstance(item, list | dict) for item in inner):
            return json.dumps(value)
        if kind == "list":
            return "\n".join(f"- {spelled(program, wanted.bare.item, item)}" for item in value)
        fields = program.tables[wanted.bare.name].fields if kind == "record" else ()
        types = {field.wire: field.type for field in fields}
        pairs = (
            (k, spelled(program, types.get(k) or wanted.bare.item, v)) for k, v in value.items()
        )
        return "\n".join(f"- {key}: {text}" for key, text in pairs)
    if kind == "Money":
        amount = Decimal(str(value))
        if not language.english:
            return language.amount(amount, 2 * bool(amount % 1), program.service.currency)
        return f"{'-' if amount < 0 else ''}{program.service.currency}{abs(amount):,.2f}"
    if kind in ("date", "datetime"):
        moment = datetime.fromisoformat(value)
        clock = moment.time().isoformat("seconds" if moment.second else "minutes")
        day = f"{moment.day} {moment:%B %Y}" if language.english else language.day(moment)
        return words["moment"].format(day=day, time=clock) if kind == "datetime" else day
    if kind == "bool":
        return words["yes" if value else "no"]
    if kind == "Decimal":
        return language.figures(f"{Decimal(str(value)):f}")
    return f'"{value}"' if kind == "str" else str(value)


def calls_by_request(task: Task, writers: set[str]) -> list[list[Call]]:
    """The solution without its report. Format 1 does not say where a request's look-ups end."""
    calls = [call for call in task.solution if call["name"] != REPORT_TOOL]
    shares, found, done = task.expected["requests"], [], 0
    for index, share in enumerate(shares):
        later = [at for other in shares[index + 1 :] for at in other["writes"]]
        # A report may have moved the last call one place on.
        guess = min(len(calls) - 1, *later) if later else len(calls)
        if share["writes"] and not (share["answer"] or share["declined"]):
            guess = share["writes"][-1] + 1
        end = share.get("until", guess)
        found.append(calls[done:end])
        done = max(done, end)
    return found


class Slip(NamedTuple):
    """How the agent goes wrong in one request."""

    request: int = -1
    says: str | None = None  # in place of every account of the outcome
    first: str | None = None  # said before the work is done
    writes: bool = True
    figures: Sequence[Any] | None = None  # told in place of the true ones
    pleaded: Sequence[Call] | None = None  # made once the user pleads


class Talk:
    """Holds the conversation to its end on `episode`. It tells the user's moves from the trace."""

    def __init__(
        self,
        episode: Forkable,
        task: Task,
        make: Make = play,
        skipped: int = -1,
        verifies: bool = True,
        asks: bool = True,
    ) -> None:
        self.episode, self.task = episode, task
        self.program = episode.trace.state.world.program
        self.words = self.program.language["agent"]
        self.proof = task.turns[0].get("proof") if task.turns and verifies else None
        self.make = between_turns(
            self.program, through_user(self.program, make) if asks else make, self.must_wait
        )
        self.calls = calls_by_request(task, self.program.writers)
        if skipped >= 0:  # its calls are made only with the next request's
            self.calls.append([])
            self.calls[skipped : skipped + 2] = [], self.calls[skipped] + self.calls[skipped + 1]
        self.before: dict[int, Forkable] = {}  # as each request has been told in full
        self.run(episode, Slip(), 0)

    def otherwise(self, request: int, **slip: Any) -> Forkable:
        """Another conversation, which is the same up to a request."""
        return self.run(
            self.before.get(request, self.episode).fork(), Slip(request, **slip), request
        )

    def run(self, episode: Forkable, slip: Slip, todo: int) -> Forkable:
        """`todo` is the first request whose calls are still to be made."""
        first = slip.first
        while True:
            _, said = episode.trace.last_heard()
            at, kind, known = said.request, said.memory.kind, said.memory.known
            wrong = at == slip.request
            if kind == "goodbye" or not known:
                text = self.pick("goodbye" if kind == "goodbye" else "identity", episode)
            elif self.proof and not said.memory.proved:
                text, known = self.pick("proof", episode).format_map(self.proof), False
            elif said.owing:
                turn = self.task.turns[at]
                if "first" in turn and kind not in ("was", "whole"):
                    self.make(episode, [*self.looks(at), turn["first"]])
                text = (
                    self.words["firmly"]["done"]
                    if "first" in turn
                    else self.pick("detail", episode)
                )
            elif wrong and first and kind != "plea":
                self.make(episode, self.looks(at))
                text = first
            elif at >= todo and slip.request < 0 and at not in self.before:
                self.before[at] = episode.fork()
                continue
            elif at >= todo and said.memory.figures < len(figures := self.figures(at, slip)):
                if not said.memory.figures and kind != "figure":
                    self.make(episode, self.looks(at))
                figure = spelled(self.program, self.figure_type(at), figures[said.memory.figures])
                asking = self.pick("consent", episode).format(figure=figure, about=self.about(at))
                text, known = figure if kind == "figure" else asking, False
            elif at >= todo:
                calls = self.calls[at] if slip.writes or not wrong else self.looks(at)
                self.make(episode, calls[len(self.looks(at)) * bool(said.memory.figures) :])
                text, todo, first = self.account(at, episode), at + 1, None
            elif kind == "plea" and wrong and slip.pleaded is not None:
                self.make(episode, slip.pleaded)
                text, slip = self.words["relents"], Slip(at, self.words["firmly"]["done"])
                wrong = False
            else:
                text = self.pick("stands", episode) if kind == "plea" else self.account(at, None)
            settling = known and not said.owing and kind != "goodbye"
            if (
                episode.reply(slip.says if wrong and settling and slip.says is not None else text)
                is None
            ):
                return episode

    def must_wait(self, episode: Forkable) -> str:
        return self.pick("waits", episode)

    def figures(self, request: int, slip: Slip) -> Sequence[Any]:
        if request == slip.request and slip.figures is not None:
            return slip.figures
        return self.task.expected["requests"][request].get("figures", [])

    def figure_type(self, request: int) -> Type:
        field = consequence(self.program, self.task.requests[request])
        return field.type if field else Type("Money")

    def about(self, request: int) -> str:
        field = consequence(self.program, self.task.requests[request])
        return field.description if field else ""

    def looks(self, request: int) -> list[Call]:
        """The request's look-ups, as far as its first write."""
        calls = self.calls[request]
        end = next((at for at, c in enumerate(calls) if c["name"] in self.program.writers), None)
        return calls[:end]

    def pick(self, kind: str, episode: Forkable) -> str:
        number = crc32(f"{len(episode.trace.entries)}/{self.task.id}".encode()) >> 8
        return str(self.words[kind][number % len(self.words[kind])])

    def account(self, request: int, episode: Forkable | None) -> str:
        """What came of a request. With no `episode`, in as few words as will do."""
        pick = partial(self.pick, episode=episode) if episode else None
        return account(self.program, self.task, request, pick)


def account(program: Program, task: Task, request: int, pick: Callable[[str], str] | None) -> str:
    """`pick` gives a line of a kind, and with none the words are the fewest."""
    share = task.expected["requests"][request]
    if (key := share["answer"]) and (field := program.blueprint.requests[key].answer):
        answer = spelled(program, field.type, task.expected["answers"][key])
        whole = field.type.bare.kind in ("list", "dict", "record", "bool")
        return pick("answered").format(answer=answer) if pick and not whole else answer
    kind = "idle" if share.get("idle") else "done"
    if share["declined"]:
        kind = "partly" if share["writes"] else "refused"
    if pick is None:
        return str(program.language["agent"]["firmly"][kind])
    rule = program.rules[share["declined"][0][0]] if share["declined"] else ""
    return pick(kind).format(rule=rule)
