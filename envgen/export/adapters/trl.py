# mypy: disable-error-code="import-not-found"
"""A dataset and an `environment_factory` for TRL's GRPOTrainer."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from .client import Episode, HostError, check_host, data_file, settings

log = logging.getLogger(__name__)


def dataset(split: str) -> Any:
    from datasets import Dataset

    return Dataset.from_json(str(data_file(split)))


def environment_factory() -> dict[str, Callable[[], "Environment"]]:
    """A factory for each pack. TRL routes a row to one by its `environment` column."""
    check_host()  # later failures are masked, so a wrong set-up has to show now
    factories: dict[str, Callable[[], Environment]] = {}
    for name, pack in settings()["packs"].items():
        # TRL lists the functions of the class, then takes each by name from the instance.
        # Numbered slots keep the tools in order, and let a tool be called `reset`.
        slots = {_slot(number): lambda: None for number in range(len(pack["tools"]))}
        factories[name] = partial(type(name, (Environment,), slots), pack["tools"])
    return factories


class Environment:
    def __init__(self, tools: list[dict[str, Any]]) -> None:
        self._episode: Episode | None = None
        for number, schema in enumerate(tools):
            setattr(self, _slot(number), _Tool(schema, self._call))

    def reset(self, task_id: str, **columns: object) -> None:
        if self._episode:
            self._episode.close()
        try:
            self._episode = Episode.start(task_id)
        except HostError as error:
            log.warning("Masking a rollout: %s", error)
            self._episode = None

    def get_reward(self) -> float | None:
        """None makes TRL leave the rollout out of its group's baseline, with no advantage."""
        episode, self._episode = self._episode, None
        try:
            return episode.finish()["score"] if episode else None
        except HostError as error:
            log.warning("Masking a rollout: %s", error)
            return None

    def _call(self, name: str, arguments: dict[str, Any]) -> str:
        if self._episode is None:
            return "Error: the service is unavailable."
        return self._episode.call(name, arguments)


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
