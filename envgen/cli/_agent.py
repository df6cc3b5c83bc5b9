"""The flags with which `rollout` and `filter` say who plays, and under what conditions."""

import functools
import json
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from envgen.cli._model import model_options
from envgen.cli._options import Command, Decorator, with_options
from envgen.errors import UsageError
from envgen.llm.settings import Settings

if TYPE_CHECKING:
    from envgen.rollout.agents import Function
    from envgen.rollout.record import Setup

_CONDITIONS = (
    "user",
    "spoken",
    "handbook",
    "search",
    "seed",
    "temperature",
    "max_tokens",
    "max_turns",
)


@dataclass(frozen=True)
class Players:
    models: Settings
    agent: str | None
    noise: str
    conditions: dict[str, Any]

    @property
    def name(self) -> str | None:
        """What the agent's rollouts are stored under, if there is an agent."""
        model = self.models.roles.get("agent") or self.models.model
        return self.agent or (model and model.partition("@http")[0])

    def setup(self, curriculum: bool = False) -> "Setup":
        from envgen.episode.options import Options
        from envgen.rollout.record import Setup

        try:
            noise = 0.0 if curriculum else float(self.noise)
        except ValueError:
            noise = math.nan
        if not 0 <= noise <= 1:
            raise UsageError(f'--noise takes a level from 0 to 1, not "{self.noise}".')
        if math.isnan(self.conditions["temperature"] or 0):
            raise UsageError("--temperature takes a number.")
        if not self.name:
            raise UsageError(
                "There is no agent. Pass --model NAME, with OPENAI_API_KEY set for a hosted model "
                "or --base-url URL for your own server; or pass --agent FILE.py:FUNCTION."
            )
        agent = self.agent or self.models.endpoint("agent").model
        voice = self.models.endpoint("user").model if self.conditions["user"] == "model" else None
        rest = dict(self.conditions)
        spoken = rest.pop("spoken")
        dialogue = rest.pop("user") != "none" and not spoken
        seed, search, handbook = rest.pop("seed"), rest.pop("search"), rest.pop("handbook")
        options = Options(dialogue, noise, seed, search, spoken, handbook)
        fields = None if self.agent else self.models.fields("agent")
        extra_body = json.dumps(fields, sort_keys=True) if fields else None
        return Setup(agent, options, voice, extra_body=extra_body, **rest)

    def function(self) -> "Function | None":
        from envgen.rollout.agents import load_function

        return load_function(self.agent) if self.agent else None


def player_options(*roles: str, noise: str) -> Decorator:
    """Adds the flags, and hands them to the command as one argument, `players: Players`."""
    options = [
        model_options("agent", "user", *roles, budget="300,000 a rollout"),
        click.option(
            "--agent", metavar="FILE.py:FUNCTION", help="A Python function to be the agent."
        ),
        click.option(
            "--user",
            type=click.Choice(["none", "scripted", "model"]),
            default="none",
            show_default=True,
            help="Who holds a conversation with the agent. With none it gets one message, unless "
            "--spoken is given.",
        ),
        click.option(
            "--spoken",
            is_flag=True,
            help="The user listens, and what the agent says is graded. There is no submit_report.",
        ),
        click.option(
            "--handbook", is_flag=True, help="The policy is in articles that must be searched for."
        ),
        click.option("--noise", metavar="LEVEL", default="0", help=noise),
        click.option("--search", is_flag=True, help="Tools must be found by searching."),
        click.option(
            "--seed", type=int, default=0, help="Seeds the noise, the user and the model."
        ),
        click.option(
            "--temperature",
            type=click.FloatRange(0, 2),
            help="The agent's temperature.  [default: the server's]",
        ),
        click.option(
            "--max-tokens",
            type=click.IntRange(min=1),
            default=4096,
            show_default=True,
            help="The most tokens in one turn of the agent.",
        ),
        click.option(
            "--max-turns",
            type=click.IntRange(min=1),
            help="The most turns in a rollout.  [default: 30, and 4 for each call of the solution; "
            "more with --handbook]",
        ),
    ]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_players(**flags: Any) -> Any:
            conditions = {name: flags.pop(name) for name in _CONDITIONS}
            players = Players(
                flags.pop("models"), flags.pop("agent"), flags.pop("noise"), conditions
            )
            return command(players=players, **flags)

        return with_options(with_players, options)

    return decorate
