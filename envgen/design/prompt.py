"""The chats that design stages send: a system message on the purpose, then the stage's prompt."""

from envgen.llm.reply import Message
from envgen.templates import Templates

PROMPTS = Templates(__file__)


def planning(name: str, /, **values: object) -> list[Message]:
    return [{"role": "system", "content": PROMPTS.fill("purpose")}, *PROMPTS.chat(name, **values)]


def coding(name: str, /, **values: object) -> list[Message]:
    language = PROMPTS.fill("language", example=PROMPTS.fill("example").strip())
    system = f"{PROMPTS.fill('purpose')}\n{language}"
    return [{"role": "system", "content": system}, *PROMPTS.chat(name, **values)]
