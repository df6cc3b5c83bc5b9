"""A second model's reading of whether a blueprint's text says what its code does."""

from collections.abc import Iterator

from pydantic import BaseModel

from envgen.design.draft import Draft
from envgen.design.finding import Finding
from envgen.design.prompt import PROMPTS
from envgen.llm.client import Client

MAX_TOKENS = 16_000
MOST_DOUBTS = 5


class Verdict(BaseModel):
    name: str
    code_does: str = ""
    disagreement: str | None


class Doubt(BaseModel):
    name: str
    why: str


class Review(BaseModel):
    verdicts: list[Verdict]
    implausible: list[Doubt] = []


def claims(draft: Draft) -> dict[str, Draft]:
    """Each piece of text that code must live up to, with the code that bears on it."""
    found = {}
    for name, definition in draft.definitions.items():
        if definition.kind == "rule":
            users = draft.named("tool") + draft.named("duty")
            checkers = [t for t in users if name in draft.around([t]).definitions]
            found[name] = draft.around([name, *checkers])
        elif definition.kind == "request":
            found[name] = draft.around([name])
        elif "mentions" in definition.methods():
            found[f"{name}.mentions"] = draft.around([name])
    return found


def changed(before: Draft, after: Draft) -> list[str]:
    """The claims of `after` that a review of `before` does not cover."""

    def gist(name: str, code: Draft) -> list[str]:
        # Entities all refer to each other, so a new field would otherwise touch every claim.
        own = name.removesuffix(".mentions")
        return [d.text for d in code.definitions.values() if d.kind != "entity" or d.name == own]

    old = {name: gist(name, code) for name, code in claims(before).items()}
    return [name for name, code in claims(after).items() if gist(name, code) != old.get(name)]


async def review(client: Client, draft: Draft, names: list[str], rows: str = "") -> list[Finding]:
    """With some `rows` of the world, it also asks what is implausible."""
    code = claims(draft)
    shown = ["__doc__", *draft.named("service"), *draft.named("rule"), *draft.named("duty")]
    shown += [used for name in names for used in code[name].definitions]
    if set(names) >= set(draft.named("rule")):
        shown += draft.named("tool")  # a tool that should check a rule, and does not, counts too

    def unjudged(reply: Review) -> Iterator[str]:
        judged = {_claim(verdict.name, names) for verdict in reply.verdicts}
        return (f"There is no verdict on {name}." for name in names if name not in judged)

    messages = PROMPTS.chat(
        "review",
        blueprint=draft.around(shown).text().strip(),
        problems=PROMPTS.fill("review_problems") if draft.has_problems else "",
        names=", ".join(names),
        plausible=PROMPTS.fill("plausible", rows=rows) if rows else "",
    )
    reply = await client.ask(
        "reviewer", messages, Review, stage="review", check=unjudged, max_tokens=MAX_TOKENS
    )
    doubts = [Finding("review", d.name, f"This is implausible: {d.why}") for d in reply.implausible]
    return doubts[:MOST_DOUBTS] + [
        Finding("review", _claim(verdict.name, names), verdict.disagreement)
        for verdict in reply.verdicts
        if verdict.disagreement and verdict.disagreement.lower().strip(" .") not in ("", "none")
    ]


def _claim(name: str, names: list[str]) -> str:
    return f"{name}.mentions" if name not in names and f"{name}.mentions" in names else name
