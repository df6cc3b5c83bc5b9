"""The scripted user. It sees what the agent does, and never reads what the agent says."""

from typing import Literal, NamedTuple

from envgen.episode.environment import Environment
from envgen.episode.options import Options
from envgen.episode.user.news import come_back, due
from envgen.episode.user.script import as_first_told, first_state, happen, owes, turns_of
from envgen.grading.task import Task
from envgen.grading.trace import Called, Entry, Report, Said, Trace
from envgen.languages.language import Language

ORDER = 50
PROMPTS = ("system", "dialogue")
Kind = Literal["request", "detail", "revision", "go_ahead", "push_back", "news", "goodbye"]


class Memory(NamedTuple):
    kind: Kind
    sent: int  # the messages before this one
    nudges: int = 0


def applies(options: Options) -> bool:
    return options.dialogue


def opening(environment: Environment, task: Task, options: Options) -> Trace:
    start, owing = first_state(environment, task), owes(turns_of(task)[0])
    said = _message(environment.program.language, task, options, 0, owing, Memory("request", 0))
    return Trace(start, start, start, (said,))


def respond(task: Task, options: Options, trace: Trace) -> list[Entry]:
    at, last = trace.last_heard()
    turns, request, (kind, sent, nudges) = turns_of(task), last.request, last.memory
    acted, refused = _since(trace, at)
    language = trace.state.world.program.language

    def says(kind: Kind, owing: bool = False, nudges: int = 0) -> list[Entry]:
        return [_message(language, task, options, request, owing, Memory(kind, sent + 1, nudges))]

    if kind == "goodbye" or trace.ended:
        return []
    if last.owing and turns[request]["move"] == "withhold":
        return says("detail")
    if refused and kind != "push_back":
        return says("push_back", last.owing, nudges)
    if happening := due(task, trace, request):
        news, random = come_back(happening, trace), options.random(task.id, "user", sent + 1)
        text = random.choice(language["user"]["news"]).format(news=news.words)
        return [Said("user", text, request, last.owing, Memory("news", sent + 1)), news.happened]
    if not (acted or kind == "push_back" or nudges == len(language["user"]["go_aheads"])):
        return says("go_ahead", last.owing, nudges + 1)
    if last.owing:
        return says("revision")
    if request + 1 == len(turns):
        return says("goodbye")
    request += 1
    told = says("request", owes(turns[request]))
    return [*told, happen(task, trace)] if "event" in turns[request] else told


def _since(trace: Trace, heard: int) -> tuple[bool, bool]:
    """Whether, after that entry, the agent has written or reported, and has named a new rule."""
    acted, refused, named = False, False, tuple[str, ...]()
    for at, entry in enumerate(trace.entries):
        if type(entry) is Called:
            acted |= at > heard and bool(entry.served and entry.served.written)
            for report in (note for note in entry.notes if type(note) is Report):
                acted |= at > heard
                refused |= at > heard and any(rule not in named for rule in report.declined)
                named = report.declined
    return acted, refused


def _message(
    language: Language, task: Task, options: Options, request: int, owing: bool, memory: Memory
) -> Said:
    if memory.kind == "goodbye":
        return Said("user", language["user"]["goodbye"], request, owing, memory)
    if memory.kind == "go_ahead":
        return Said(
            "user", language["user"]["go_aheads"][memory.nudges - 1], request, owing, memory
        )
    random, turn = options.random(task.id, "user", memory.sent), turns_of(task)[request]
    if memory.kind == "request":
        text = as_first_told(language, turn, options.noise, random)
        lead = random.choice(language["user"]["links" if request else "greetings"])
        event = turn.get("event") and random.choice(language["user"]["events"]).format(
            records=turn["event"]
        )
        text = language.join(lead, turn.get("introduction"), event, text)
    else:
        text = random.choice(language["user"][f"{memory.kind}s"]).format_map(turn.get("detail", {}))
    return Said("user", text, request, owing, memory)
