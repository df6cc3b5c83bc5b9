# mypy: disable-error-code="import-not-found"
"""A dataset and an `environment_factory` for TRL's GRPOTrainer."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from .client import HostError, check_host, converses, data_file, settings, start
from .stepping import Message, Stepper

log = logging.getLogger(__name__)


def dataset(split: str) -> Any:
    from datasets import Dataset

    return Dataset.from_json(str(data_file(split)))


def limits() -> dict[str, int]:
    """The tokens of `prompt`, of `response` and in `total`, and the `turns`, that rows need."""
    return dict(settings()["limits"])


def environment_factory() -> dict[str, Callable[[], "Environment"]]:
    """For GRPOTrainer itself, in which no user can answer."""
    if any(map(converses, settings()["options"])):
        raise ValueError(
            "GRPOTrainer cannot hold this export's conversations. "
            "Use envgen_trl.trainer.ConversationTrainer in its place."
        )
    return factories()


def factories() -> dict[str, Callable[[], "Environment"]]:
    """One for each list of tools. TRL routes a row to it by its `environment` column."""
    check_host()  # later failures are masked, so a wrong set-up has to show now
    found: dict[str, Callable[[], Environment]] = {}
    for pack in settings()["packs"].values():
        for name, tools in pack["environments"].items():
            # TRL lists the functions of the class, then takes each by name from the instance.
            # Numbered slots keep the tools in order, and let a tool be called `reset`.
            slots = {_slot(number): lambda: None for number in range(len(tools))}
            found[name] = partial(type(name, (Environment,), slots), tools)
    return found


class Environment:
    """TRL takes any other public method for a tool."""

    def __init__(self, tools: list[dict[str, Any]]) -> None:
        self._stepper: Stepper | None = None
        for number, schema in enumerate(tools):
            setattr(self, _slot(number), _Tool(schema, self._call))

    def reset(self, task_id: str, options: dict[str, Any] | None = None, **columns: object) -> None:
        if self._stepper:
            self._stepper.close()
        self._stepper = None
        with self._masking():
            self._stepper = start(task_id, options)

    def get_reward(self) -> float | None:
        """None makes TRL leave the rollout out of its group's baseline, with no advantage."""
        stepper, self._stepper = self._stepper, None
        with self._masking():
            return stepper.finish().score if stepper else None
        return None

    def _step(self, message: Message) -> list[Message]:
        """There are no answers once the episode is over or lost."""
        with self._masking():
            return self._stepper.step(message) if self._stepper else []
        return []

    def _call(self, name: str, arguments: dict[str, Any]) -> str:
        answers = self._step({"tool_calls": [{"function": {"name": name, "arguments": arguments}}]})
        return answers[0]["content"] if answers else "Error: the service is unavailable."

    @contextmanager
    def _masking(self) -> Iterator[None]:
        try:
            yield
        except HostError as error:
            log.warning("Masking a rollout: %s", error)
            stepper, self._stepper = self._stepper, None
            if stepper:
                stepper.close()


class _Tool(dict[str, Any]):
    """A schema that can be called.

    Chat templates take a dict as it is. From a function they would rebuild the schema out of type
    hints, which cannot say nested properties or limits.
    """

    def __init__(self, schema: dict[str, Any], call: Callable[[str, dict[str, Any]], str]) -> None:
        super().__init__(schema)
        self.__name__: str = schema["function"]["name"]
        self._call = call

    def __call__(self, /, **arguments: Any) -> str:
        return self._call(self.__name__, arguments)


def _slot(number: int) -> str:
    return f"tool_{number:04}"
