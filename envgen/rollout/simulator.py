"""The model-played user. The script decides what is said and when; a model finds the words.

In a spoken conversation it also reads the agent's words for the listener. It gives no verdict.

The model is shown the chat and the script's next line, and never the task. So it cannot give away
a detail that is being held back, and it has no way to end the conversation.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel

from envgen.design.prompt import PROMPTS as DESIGN_PROMPTS
from envgen.design.prompt import in_language
from envgen.episode.user.script import Cue
from envgen.errors import EnvgenError
from envgen.grading.canonical import tidy
from envgen.grading.trace import MAX_REPLY
from envgen.languages.boundaries import TOKEN, keeps, occurrences, parted
from envgen.languages.language import ENGLISH, Language
from envgen.llm.client import Client
from envgen.llm.errors import ModelError
from envgen.llm.reply import Message, Reply
from envgen.llm.structured import read_json, schema_of
from envgen.templates import Templates

_PROMPTS = Templates(__file__)
TRIES = 2
_MAX_TOKENS = 4096
_MESSAGE = re.compile(r".*<message>(.*?)</message>", re.DOTALL)
_MARKUP = re.compile(r"#{2,}\s*[A-Z_-]+\s*#{2,}|</?(think|thinking|reasoning|line)>")
_VALUE = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\d+(?:[.,:]\d+)*")


class UserFailed(EnvgenError):
    """The simulator's provider failed."""


class Check(BaseModel):
    reason: str
    drifted: bool


class ModelReading(BaseModel):
    asks: bool
    identity: bool
    confirms: bool
    offers: bool
    corrects: bool
    outcome: Literal["done", "partly", "refused", "unchanged", "open"]
    says: bool | None
    stated: str | None


class DeviceReading(ModelReading):
    steps: list[str]


# Each outcome as the cues that the listener would have heard.
_CUES = {
    "done": ("done", "claims_done"),
    "partly": ("done", "fell_short", "doubts"),
    "refused": ("refuses", "doubts"),
    "unchanged": ("left_alone",),
    "open": (),
}


class Simulator:
    def __init__(
        self, client: Client, seed: int, steps: Sequence[str] = (), language: Language = ENGLISH
    ) -> None:
        """`steps` name what the user can do on their device."""
        self._steps, self._language = steps, language
        personas = DESIGN_PROMPTS.fill("personas").splitlines()
        self._client, self._seed = client, seed
        self._persona = personas[seed % len(personas)]
        self._chat: list[str] = []
        self._said = ""
        self.tokens = 0
        self.drifts = 0

    async def voice(self, heard: str | None, cue: Cue) -> str:
        """The user's message once the agent has said `heard`: the script's own, if need be."""
        self._chat += [f"Agent: {heard}"] if heard else []
        text = await self._reworded(cue) or cue.text
        self._chat.append(f"Customer: {text}")
        self._said += f"\n{cue.text}"
        return text

    async def read(self, text: str) -> dict[str, Any] | None:
        """What the agent's words ask and claim, for the listener. It sees nothing but the chat."""
        if not text.strip() or len(text) > MAX_REPLY:
            return None
        chat = _PROMPTS.chat("reading", conversation="\n\n".join(self._chat), message=text)
        form = DeviceReading if self._steps else ModelReading
        if self._steps:
            chat[0]["content"] += _PROMPTS.fill("steps", steps=json.dumps(list(self._steps)))
        for _ in range(TRIES):
            reply = await self._ask(chat, schema_of(form))
            try:
                found = read_json(reply.text, form).model_dump()
            except ValueError as error:
                fault = str(error)
            else:
                # An answer counts only if the agent gave it.
                if not _within(found["stated"] or "", text):
                    fault = '"stated" has words that the message does not.'
                elif not {*found.get("steps", ())} <= {*self._steps}:
                    fault = '"steps" has a name that is not in the list.'
                else:
                    return dict.fromkeys(_CUES[found.pop("outcome")], True) | found
            chat += [
                {"role": "assistant", "content": reply.text or "(nothing)"},
                {"role": "user", "content": f"{fault}\nReply with the JSON again."},
            ]
        raise UserFailed(f"The user's model could not read the agent's message: {fault}")

    async def _reworded(self, cue: Cue) -> str | None:
        scene = {"conversation": "\n\n".join(self._chat) or "(nothing yet)", "line": cue.text}
        messages = _PROMPTS.chat("user", persona=self._persona, **scene)
        messages[0]["content"] += in_language(self._language)
        for _ in range(TRIES):
            reply = await self._ask(messages)
            found = _MESSAGE.match(reply.text) if reply.outcome == "text" else None
            text = found[1].strip() if found else ""
            fault = self._fault(text, cue) or await self._drift(text, scene)
            if not fault:
                return text
            self.drifts += 1
            messages += [
                {"role": "assistant", "content": reply.text or "(nothing)"},
                {"role": "user", "content": f"That was not sent. {fault} Write it again."},
            ]
        return None

    def _fault(self, text: str, cue: Cue) -> str | None:
        if not text:
            return "There was nothing between <message> and </message>."
        if _MARKUP.search(text):
            return "It has markup that no customer would write."
        values, wanted, earlier = (
            set(_VALUE.findall(parted(tidy(words)))) for words in (text, cue.text, self._said)
        )
        gone = [p for p in cue.keep if not keeps(*map(_plain, (text, p, cue.text)))]
        if lost := gone + sorted(wanted - values):
            return f'It must have "{lost[0]}", letter for letter.'
        # Naming the phrase would tell the model that it had guessed right.
        if values - wanted - earlier or any(
            _has(text, phrase) and not _has(cue.text, phrase) for phrase in cue.unsaid
        ):
            return "It has a detail that the line does not give."
        return None

    async def _drift(self, text: str, scene: dict[str, str]) -> str | None:
        if text == scene["line"]:
            return None
        reply = await self._ask(_PROMPTS.chat("drift", message=text, **scene), schema_of(Check))
        try:
            check = read_json(reply.text, Check)
        except ValueError:
            return "It could not be checked; keep closer to the line."
        return f"It drifted: {check.reason}" if check.drifted else None

    async def _ask(self, messages: list[Message], schema: dict[str, object] | None = None) -> Reply:
        try:
            reply = await self._client.chat(
                "user", messages, schema=schema, max_tokens=_MAX_TOKENS, seed=self._seed
            )
        except ModelError as error:
            raise UserFailed(str(error)) from error
        self.tokens += reply.prompt_tokens + reply.completion_tokens
        return reply


def _within(stated: str, text: str) -> bool:
    return all(occurrences(word, tidy(text)) for word in TOKEN.findall(tidy(stated)))


def _plain(text: str) -> str:
    return " ".join(tidy(text).split())


def _has(text: str, phrase: str) -> bool:
    return bool(occurrences(_plain(phrase), _plain(text)))
