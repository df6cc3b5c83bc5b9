"""The chats that design stages send: a system message on the purpose, then the stage's prompt."""

from envgen.languages.language import Language
from envgen.llm.reply import Message
from envgen.templates import Templates

PROMPTS = Templates(__file__)


def planning(name: str, /, **values: object) -> list[Message]:
    """Tools, rules and requests are planned in the knowledge of what the language can say."""
    system = [PROMPTS.fill("purpose"), *([_language(True)] if name == "plan" else [])]
    return [{"role": "system", "content": "\n".join(system)}, *PROMPTS.chat(name, **values)]


def coding(name: str, problems: bool = False, /, **values: object) -> list[Message]:
    system = [PROMPTS.fill("purpose"), _language(problems), PROMPTS.fill("replies")]
    return [{"role": "system", "content": "\n".join(system)}, *PROMPTS.chat(name, **values)]


def _language(problems: bool) -> str:
    """What it says of problems is long, and left out where a stage has no use for it."""
    text = PROMPTS.fill("language", example=PROMPTS.fill("example").strip())
    return f"{text}\n{PROMPTS.fill('problems')}" if problems else text


def in_language(language: Language) -> str:
    """The last line of a prompt that asks for a user's words."""
    if language.english:
        return ""
    return PROMPTS.fill("in_language", language=language.locale.english_name)
