"""The client against a real server, whose model is far too weak to design anything."""

import asyncio
import re
from typing import Literal

import pytest
from pydantic import BaseModel

from envgen.llm.client import Client
from envgen.llm.errors import PromptTooLong
from envgen.llm.settings import Settings
from tests.integration.local_model import local_model  # noqa: F401


@pytest.fixture
def url(request):
    return request.getfixturevalue("local_model")


def run(url, job):
    async def main():
        async with Client(Settings("local", url)) as client:
            return await job(client)

    return asyncio.run(main())


def user(text):
    return {"role": "user", "content": text}


def test_the_cap_holds_and_tokens_are_counted(url):
    story = [user("Write a long story about a fox.")]
    reply = run(url, lambda c: c.chat("agent", story, max_tokens=8, temperature=0))
    assert (reply.outcome, reply.completion_tokens) == ("truncated", 8)


def test_a_structured_reply_is_valid(url):
    class Verdict(BaseModel):
        colour: Literal["red", "blue"]

    question = [user('What colour is the sky? Reply as {"colour": ...}.')]
    assert run(url, lambda c: c.ask("judge", question, Verdict)).colour in ("red", "blue")


def test_a_tool_call_comes_back_parsed(url):
    parameters = {
        "type": "object",
        "properties": {"city": {"type": "string"}},
        "required": ["city"],
    }
    tools = [{"type": "function", "function": {"name": "weather", "parameters": parameters}}]
    history = []
    for city in ("Oslo", "Lima", "Rome"):
        function = {"name": "weather", "arguments": f'{{"city": "{city}"}}'}
        call = {"id": city, "type": "function", "function": function}
        history += [
            user(f"Weather in {city}?"),
            {"role": "assistant", "content": "", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": city, "content": "Sunny"},
        ]
    history.append(user("Weather in Paris?"))
    reply = run(url, lambda c: c.chat("agent", history, tools=tools, temperature=0, max_tokens=60))
    assert [(c.name, c.arguments) for c in reply.calls[:1]] == [("weather", {"city": "Paris"})]


def test_an_overlong_prompt_is_named(url):
    with pytest.raises(PromptTooLong):
        run(url, lambda c: c.chat("agent", [user("word " * 20_000)]))


def test_design_fails_cleanly_within_its_budget(url, cli, tmp_path):
    model = ["--model", "local", "--base-url", url, "--budget", 60_000]
    result = cli("generate", "--describe", "a bike-share help desk", "-o", tmp_path / "p", *model)
    print(result.output)
    assert result.exit_code == 1
    assert re.search("^Error: (local gave no usable|The budget|The prompt is)", result.output, re.M)
    total = re.search(r"^total +\d+ +0 +([\d,]+) +([\d,]+)$", result.output, re.M)
    assert 0 < sum(int(count.replace(",", "")) for count in total.groups()) <= 60_000
    assert not (tmp_path / "p").exists()
