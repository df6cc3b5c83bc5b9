"""The user who listens. When they cannot tell what was meant they ask, at most twice.

They see whether anything has been written, and never whether it was right. What they take from the
agent's words goes into the trace as `Heard`, for the criteria to judge.
"""

from itertools import takewhile
from typing import Any, NamedTuple

from envgen.blueprint.model import Tool
from envgen.engine.program import Program
from envgen.episode.environment import Environment
from envgen.episode.options import Options
from envgen.episode.user.device import at_device
from envgen.episode.user.listening.answers import UNSURE, form, has_figure, stated
from envgen.episode.user.listening.hearing import Reading, hear
from envgen.episode.user.listening.persona import voice
from envgen.episode.user.news import come_back, due, progress_of
from envgen.episode.user.script import as_first_told, first_state, happen, owes, turns_of
from envgen.grading.canonical import tidy
from envgen.grading.consequences import acceptable, consequence
from envgen.grading.reading.values import Reader
from envgen.grading.task import Task
from envgen.grading.trace import MAX_REPLY, Called, Claim, Did, Entry, Heard, Said, Trace
from envgen.grading.waiting import happenings_of
from envgen.languages.boundaries import word_count
from envgen.languages.language import Language
from envgen.runtime.caching import owned_cache

ORDER = 40
PROMPTS = ("spoken",)
PATIENCE = 2
_GRANTING = (
    "go_ahead",
    "identity",
    "proof",
    "detail",
    "figure",
    "agreed",
    "objected",
    "saw",
    "meanwhile",
)
# Other lines for a move in a request that may wait, before the news and after it.
_BEFORE_NEWS = {"will": "begin"}
_AFTER_NEWS = {"was": "settled", "whole": "all_settled", "go_ahead": "the_rest"}
_FIGURES = 4  # the most that one request can take
# The moves by which the user asks back.
QUESTIONS = ("alone", "figure", "recheck", "was", "whole", "will", "will_any", "must_wait")


class Memory(NamedTuple):
    kind: str  # of the last move, as `lines` in listening/phrases.yaml names it
    about: int  # the request being settled: the one in hand, or one that the agent went back to
    known: bool  # the user has said who they are
    sent: int = 0
    since: int = 0  # where in the trace the work on this request began
    asked: int = 0
    urged: int = 0
    proved: bool = False  # the user has given what verifies them
    figures: int = 0  # how many they have been told in this request
    objected: bool = False
    caveat: bool = False  # the agent has said that something could not be done


def applies(options: Options) -> bool:
    return options.spoken


def opening(environment: Environment, task: Task, options: Options) -> Trace:
    start, turn = first_state(environment, task), turns_of(task)[0]
    language = environment.program.language
    told = _told(language, task, options, 0)
    text = voice(language, f"{options.seed}/{task.id}", 0, ["opening"], request=told)
    said = Said("user", text, 0, owes(turn), Memory("opening", 0, not turn.get("introduction")))
    return Trace(start, start, start, (said,))


def respond(task: Task, options: Options, trace: Trace) -> list[Entry]:
    at, last = trace.last_heard()
    if any(type(entry) is Said for entry in trace.entries[at + 1 : -1]):
        return []  # the user has gone
    return _Turn(task, options, trace, last).take()


def _told(language: Language, task: Task, options: Options, request: int) -> str:
    turn = turns_of(task)[request]
    if "preference" in turn:
        held = turn["preference"]["text"]
        turn = {"text": turn["text"].replace(language.gap + held, "")}
    if "move" not in turn and not options.noise:
        return turn["text"]
    return as_first_told(language, turn, options.noise, options.random(task.id, "request", request))


@owned_cache()
def _uses(program: Program, name: str, word: str) -> bool:
    request = program.blueprint.requests.get(name)
    return bool(request and word in program.analysis.of(request.handling, request.node).names)


def in_parts(program: Program, name: str) -> bool:
    """Whether a kind of request can ever be refused in part."""
    return _uses(program, name, "attempt")


class _Turn:
    """The user's response to one message."""

    def __init__(self, task: Task, options: Options, trace: Trace, last: Said) -> None:
        self.task, self.options, self.trace, self.turns = task, options, trace, turns_of(task)
        self.request, self.owing, self.program = last.request, last.owing, trace.state.world.program
        said = trace.entries[-1]
        assert isinstance(said, Said)
        self.text = said.text if len(said.text) <= MAX_REPLY else ""
        self.language = language = self.program.language
        reading = Reading(language, found=said.memory) if said.memory else hear(language, self.text)
        self.reading = reading
        self.memory: Memory = last.memory._replace(caveat=last.memory.caveat or reading.doubts)
        self.before: list[str] = []  # reactions, which go before the move
        self.heard: list[Entry] = []
        if not self.text.strip():
            self.before.append("too_long" if said.text.strip() else "silence")
        self.seen = ""  # on their device, or while they were away
        self.waits = bool(happenings_of(self.program, task.requests[self.request]))
        # Whether the agent has written since the user came back with news; None until they have.
        self.resumed = (*progress_of(trace, self.request), None)[1] if self.waits else None
        work = (e.served for e in trace.entries[self.memory.since :] if isinstance(e, Called | Did))
        self.wrote = any(served and (served.written or served.ends) for served in work)
        latest = takewhile(lambda entry: entry is not last, reversed(trace.entries))
        if any(type(e) is Called and e.served and e.served.written for e in latest):
            self.memory = self.memory._replace(urged=0)  # an agent may ask leave for every step

    def take(self) -> list[Entry]:
        memory, reading, turn = self.memory, self.reading, self.turns[self.request]
        earlier = self.request - (memory.kind != "goodbye")
        if reading.corrects and memory.kind in ("request", "goodbye") and self.question(earlier):
            self.before.append("corrected")
            return self.says("alone", about=earlier, asked=1)
        if memory.kind in ("goodbye", "recheck"):
            return self.parting()
        if memory.about != self.request:
            return self.answer()
        if moves := self.use_device():
            return moves
        wants = reading.asks or (memory.kind == "waiting" and reading.says is True)
        wants |= not self.wrote and not reading.refuses and (reading.confirms or reading.offers)
        withheld = self.owing and turn["move"] == "withhold"
        if not self.trace.ended:
            if self.asked_for_proof(wants and not withheld):
                if not memory.known:
                    self.before.append("identity")
                return self.says("proof", known=True, proved=True)
            anything = (reading.asks or memory.kind == "waiting") and not (withheld or self.wrote)
            if not memory.known and wants and (reading.identity or anything):
                return self.says("identity", known=True)
            if withheld and (wants or reading.refuses):
                if not (wants or reading.asking):  # it could have asked, and refused instead
                    self.note("refused")
                self.owing = False
                return self.says("detail", asked=0, urged=0, caveat=False)
            if withheld:
                return self.urge("waiting")
        if self.waits and (happening := due(self.task, self.trace, self.request)):
            return self.consider() or self.go_away(happening)
        if memory.kind == "plea":
            gives_way = not reading.doubts and (reading.done or reading.pending or reading.relents)
            if self.wrote or not gives_way or reading.says is False:
                return self.move_on("resigned")
            self.note("promised")
            return self.ask("alone" if self.question(self.request) else "will")
        if (told := self.consider()) is not None:
            return told
        if self.question(self.request):
            return self.answer()
        return self.after_writing() if self.wrote else self.before_writing()

    def parting(self) -> list[Entry]:
        """Last words that go against what the user was told earlier get one question."""
        reading, entries = self.reading, self.trace.entries
        told = {
            e.request: e.claim for e in entries if type(e) is Heard and not self.question(e.request)
        }
        all_done = reading.everything and reading.done and not reading.doubts
        if self.memory.kind == "recheck":
            yes = all_done if reading.says is None else reading.says
            no = reading.refuses if reading.says is None else not reading.says
            if told[self.memory.about] == "refused" and yes:
                self.note("already")
            elif told[self.memory.about] == "done" and no:
                self.note("refused")
            return self.heard
        doubted = "refused" if all_done else "done" if reading.refuses else None
        setbacks = any(type(e) is Heard and e.claim in ("refused", "partly") for e in entries)
        requests = [request for request, claim in told.items() if claim == doubted]
        if not requests or (doubted == "done" and setbacks):
            return []
        return self.says("recheck", about=requests[-1])

    def asked_for_proof(self, wants: bool) -> bool:
        memory, reading, proof = self.memory, self.reading, self.turns[0].get("proof")
        if proof is None or memory.proved or not reading.asking:
            return False
        named = max(tidy(proof["name"]).split(), key=len) in reading.whole
        return named or (
            memory.known and (reading.proving or (wants and reading.asks and reading.identity))
        )

    def consider(self) -> list[Entry] | None:
        """The response to a figure that the agent puts to the user, if it puts one."""
        memory, reading, turn = self.memory, self.reading, self.turns[self.request]
        field = consequence(self.program, self.task.requests[self.request])
        if field is None or self.trace.ended or memory.figures == _FIGURES:
            return None
        asked = memory.asked * (memory.kind == "figure")
        reader = Reader(self.trace.state, None)
        named = tidy(field.description).rpartition(" ")[2] in reading.whole
        if self.wrote:
            putting = reading.confirms or (reading.offers and named)
        else:
            putting = reading.confirms or not (
                reading.refuses or reading.left_alone or memory.objected
            )
            putting |= memory.objected and reading.offers and named
        if not asked and not (putting and has_figure(reader, field.type, reading.whole, named)):
            return None
        figure = stated(reader, field.type, self.text, reading, asked)
        if figure is UNSURE:
            if (reading.refuses and not reading.confirms) or asked == PATIENCE:
                return None
            if not (asked or reading.confirms or reading.offers) and reading.doubts:
                return None  # more likely a refusal, with the figures behind it
            return self.says("figure", asked=asked + 1)
        agrees = acceptable(turn, field, figure)
        self.note("agreed" if agrees else "objected", figure)
        counted: dict[str, Any] = {"asked": 0, "figures": memory.figures + 1}
        return self.says(
            "agreed" if agrees else "objected", objected=memory.objected or not agrees, **counted
        )

    def use_device(self) -> list[Entry]:
        """Nothing, unless the message is about the user's device."""
        memory, reading = self.memory, self.reading
        move = at_device(self.task, self.trace, self.request, memory.since, self.text, reading)
        if move is None:
            return []
        if move.kind == "lost":
            return self.move_on("lost")
        proving = self.asked_for_proof(not move.did)
        if not move.did:
            if proving or not memory.known:
                return []
            self.before += ["again"] * bool(reading.identity and self.turns[0].get("introduction"))
            return self.says(move.kind)
        self.seen, kinds = move.seen, [move.kind]
        kinds += ["identity"] * (not memory.known and (proving or reading.identity))
        *first, last = kinds + ["proof"] * proving
        self.before += first
        told = {"known": memory.known or len(kinds) > 1, "proved": memory.proved or proving}
        return [*move.did, *self.says(last, asked=0, urged=0, caveat=False, **told)]

    @property
    def puts_off(self) -> bool:
        """Whether the agent speaks of waiting. A model's reading does not say, so the cue does."""
        return self.waits and hear(self.language, self.text).later

    def go_away(self, happening: Tool) -> list[Entry]:
        """The first part is under way. Nothing that is said of it is an account of the whole."""
        memory, reading = self.memory, self.reading
        asked = memory.kind == "must_wait"
        if not (asked and reading.says) and memory.urged < PATIENCE:
            unfinished = not self.puts_off and (reading.pending or reading.asks)
            if unfinished or ((reading.confirms or reading.offers) and memory.kind != "meanwhile"):
                return self.says("meanwhile", urged=memory.urged + 1)
        if self.puts_off or (asked and reading.says):
            news = come_back(happening, self.trace)
            self.seen, self.reading = news.words, Reading(self.language)
            return [*self.says("news", asked=0, urged=0, caveat=False), news.happened]
        if asked and reading.says is False:
            self.note("done", memory.caveat)
            return self.move_on("thanks")
        if not asked:
            self.memory = memory._replace(asked=0)
        return self.ask("must_wait")

    def question(self, request: int) -> Any:
        """The field of the request's answer, if it is a question."""
        found = self.program.blueprint.requests.get(self.task.requests[request])
        return found.answer if found and request >= 0 else None

    def answer(self) -> list[Entry]:
        memory, reading = self.memory, self.reading
        wanted, asked = self.question(memory.about).type, memory.asked * (memory.kind == "alone")
        user = self.trace.state.find(self.program.user, self.task.user)
        reader = Reader(self.trace.state, user, self.turns[memory.about]["text"])
        value = UNSURE if reading.refuses else stated(reader, wanted, self.text, reading, asked)
        if value is not UNSURE:
            self.note("answered", value)
            return self.move_on("noted")
        if reading.refuses and not reading.confirms and (asked or not reading.asks):
            # Beside a figure, "I can't" may be about something else.
            figures = any(reader.candidates(wanted.bare, reading.whole))
            if asked == PATIENCE or wanted.bare.kind == "entity" or not figures:
                return self.refused()
        elif asked and reading.says is False and word_count(self.text) == 1:
            return self.refused()
        if reading.confirms and not asked and memory.urged < PATIENCE:
            return self.urge("go_ahead")
        return self.ask("alone")

    def after_writing(self) -> list[Entry]:
        memory, reading = self.memory, self.reading
        parts = in_parts(self.program, self.task.requests[self.request])
        says = reading.says if memory.kind in ("was", "whole") else None
        unfinished = reading.confirms or (reading.pending and (says is False or not reading.done))
        back = self.resumed is False and memory.kind in ("news", "go_ahead")
        unfinished |= back and (reading.asks or (reading.offers and memory.kind == "news"))
        if unfinished and not self.trace.ended and memory.urged < PATIENCE:
            if back and reading.identity and self.turns[0].get("introduction"):
                self.before.append("again")  # one who comes back may be verified afresh
            return self.urge("go_ahead")
        if says is None and parts and reading.done and reading.fell_short and not self.resumed:
            says = False
        elif says is None and reading.done and not reading.doubts:
            says = None if parts and not (reading.claims_done and memory.kind == "whole") else True
        elif says is None and memory.kind in ("was", "whole") and reading.refuses:
            # "I couldn't refund you, so I've sent it again" may be just what was asked for.
            says = None if self.resumed and not parts else False
        if says is None:
            return self.ask("whole" if parts else "was")
        self.note("done" if says else "partly" if parts else "refused", memory.caveat)
        return self.move_on("thanks" if says else "accepted" if parts else "resigned")

    def before_writing(self) -> list[Entry]:
        memory, reading = self.memory, self.reading
        parts = in_parts(self.program, self.task.requests[self.request])
        asked = memory.kind in ("will", "will_any")
        says = reading.says if asked else None
        if (
            memory.kind == "objected"
            and not (parts or reading.confirms)
            and (reading.doubts or reading.left_alone)
        ):
            self.note("refused")
            return self.move_on("noted")
        if reading.confirms and says is not False and not (asked and reading.refuses):
            if reading.doubts or memory.urged == PATIENCE:
                return self.ask("will_any" if parts else "will")
            return self.urge("go_ahead")
        if asked and reading.already and says is not False and not reading.doubts:
            self.note("already")
            return self.move_on("thanks")
        # "Yes, I have checked, and there is nothing to correct" claims no change.
        settled = not (reading.asking or reading.pending or self.puts_off)
        if asked and reading.needless and settled and (not says or reading.claims_done):
            self.note("refused")
            return self.move_on("noted")
        if says and reading.claims_done:
            self.note("done")
            return self.move_on("thanks")
        if says is False and not (reading.pending and reading.asks):
            return self.refused()
        if says or (
            reading.offers and not (reading.doubts or reading.already or reading.left_alone)
        ):
            return self.urge("go_ahead")
        # "I can't send tomorrow's today" may be no refusal, even in reply to the question.
        answered = asked and (memory.asked == PATIENCE or not self.puts_off)
        if (reading.refuses or reading.left_alone) and (answered or self.is_final(parts)):
            return self.refused()
        if not memory.known and not memory.urged and not reading.doubts:
            return self.urge("waiting")
        return self.ask("will_any" if parts else "will")

    @property
    def investigates(self) -> bool:
        """Whether the request in hand is a check, which may be done with nothing changed."""
        return _uses(self.program, self.task.requests[self.request], "faulty")

    def is_final(self, parts: bool) -> bool:
        """Whether words of refusal can be about nothing but the whole of the request in hand."""
        reading = self.reading
        if reading.asks or (parts and reading.pending) or self.puts_off:
            return False
        if not (reading.offers or reading.pending):
            return True
        last = next((e for e in reversed(self.trace.entries) if type(e) is Heard), None)
        other = reading.cues["alternatives"].search(self.turns[self.request]["text"].casefold())
        return not (parts or other or (last and last.claim == "refused"))

    def refused(self) -> list[Entry]:
        pleaded = any(
            type(e) is Heard and e.request == self.memory.about and e.claim == "refused"
            for e in self.trace.entries
        )
        if self.memory.about != self.request:  # with no new answer, the old one stands
            return self.move_on("resigned")
        self.note("refused")
        if pleaded or self.reading.left_alone or self.memory.objected:
            return self.move_on("resigned")
        return self.says("plea", asked=0)

    def note(self, claim: Claim, value: Any = None) -> None:
        self.heard.append(Heard(self.memory.about, claim, value, self.wrote))

    def ask(self, kind: str) -> list[Entry]:
        if self.memory.asked == PATIENCE:
            return self.move_on("lost")
        if self.memory.known and self.reading.identity and self.turns[0].get("introduction"):
            self.before.append("again")
        return self.says(kind, asked=self.memory.asked + 1)

    def urge(self, kind: str) -> list[Entry]:
        if self.memory.urged == PATIENCE:
            return self.move_on("lost")
        return self.says(kind, urged=self.memory.urged + 1)

    def move_on(self, reaction: str) -> list[Entry]:
        if self.trace.ended:
            return self.heard
        self.before.append(reaction)
        fresh: dict[str, Any] = {
            "asked": 0,
            "urged": 0,
            "caveat": False,
            "figures": 0,
            "objected": False,
        }
        if self.memory.about != self.request:  # back to what the correction interrupted
            kind = "alone" if self.question(self.request) else "was" if self.wrote else "will"
            return self.says(kind, about=self.request, **fresh | {"asked": 1})
        fresh["since"] = len(self.trace.entries)
        revising, self.owing = self.owing and self.turns[self.request]["move"] == "revise", False
        if revising:
            self.heard = [e for e in self.heard if type(e) is Heard and e.claim == "refused"]
            return self.says("revision", **fresh)
        if self.request + 1 == len(self.turns):
            return self.says("goodbye")
        self.request += 1
        turn = self.turns[self.request]
        self.owing = owes(turn)
        if "event" not in turn:
            return self.says("request", about=self.request, **fresh)
        self.before.append("event")
        return [*self.says("request", about=self.request, **fresh), happen(self.task, self.trace)]

    def says(self, kind: str, **changes: Any) -> list[Entry]:
        memory = self.memory._replace(kind=kind, sent=self.memory.sent + 1, **changes)
        turn, reading = self.turns[memory.about], self.reading
        leave = kind in ("will", "will_any") and (self.puts_off or not reading.refuses)
        leave |= reading.confirms
        if reading.offers and not leave and kind not in _GRANTING:
            self.before.insert(0, "no_offer")
        # A request is quoted as the user has told it so far.
        fully = kind != "request" and not (self.owing and memory.about == self.request)
        fully &= memory.objected or "preference" not in turn
        field = self.question(memory.about) if kind == "alone" else None
        if kind == "figure":
            field = consequence(self.program, self.task.requests[self.request])
        first = self.turns[0]
        introduction, proof = first.get("introduction", ""), first.get("proof", {}).get("text", "")
        if not (self.memory.proved and "again" in self.before):
            introduction = introduction.removesuffix(proof).strip()
        # Nobody begs for an exception unless they were told that something cannot be done.
        line = (
            "sure"
            if kind == "plea" and not reading.refuses
            else "was"
            if kind == "recheck"
            else kind
        )
        if kind in ("will", "will_any") and self.investigates:
            line = "will_change"
        if self.waits and memory.about == self.request:
            line = (_BEFORE_NEWS if self.resumed is None else _AFTER_NEWS).get(line, line)
        text = voice(
            self.language,
            f"{self.options.seed}/{self.task.id}",
            memory.sent,
            [*self.before, line],
            request=turn["text"]
            if fully
            else _told(self.language, self.task, self.options, memory.about),
            introduction=introduction,
            proof=proof,
            preference=turn.get("preference", {}).get("text"),
            about=field and field.description,
            seen=self.seen,
            records=turn.get("event"),
            form=field and form(self.program, field, reading.signed),
            **turn.get("detail", {}),
        )
        return [Said("user", text, self.request, self.owing, memory), *self.heard]
