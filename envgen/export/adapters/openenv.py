# mypy: disable-error-code="import-not-found, misc"
"""An OpenEnv environment. A failure of the host raises in the client, and has no reward."""

import json
import random
from functools import cache
from itertools import accumulate
from typing import Any, Literal

from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app

from .client import HERE, data_file, start
from .stepping import Stepper


class EnvgenAction(Action):
    """An assistant's `message`, or one tool call; or `finish`, to be graded as things stand."""

    type: Literal["call_tool", "finish"] = "call_tool"
    message: dict[str, Any] | None = None
    tool_name: str = ""
    arguments: Any = {}  # noqa: RUF012 (pydantic copies it)


class EnvgenObservation(Observation):
    """`reset` gives the first messages and the tools. A step gives the new messages."""

    messages: list[dict[str, Any]] | None = None
    tools: list[dict[str, Any]] | None = None
    result: str | None = None


class EnvgenEnvironment(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self) -> None:
        super().__init__()
        self._stepper: Stepper | None = None
        self._state = State()

    def reset(
        self,
        seed: int | None = None,
        episode_id: str | None = None,
        split: str = "train",
        index: int | None = None,
    ) -> EnvgenObservation:
        """Starts the task at `index` of `split`, or one that is drawn with `seed`."""
        self.close()
        if index is None:
            index = random.Random(seed).randrange(self.num_tasks(split))
        row = self.get_task(split, index)
        self._stepper = stepper = start(row["task_id"], row["options"])
        self._state = State(episode_id=episode_id, task_id=row["task_id"])
        return EnvgenObservation(messages=stepper.messages, tools=stepper.tools)

    def step(self, action: EnvgenAction, timeout_s: float | None = None) -> EnvgenObservation:
        stepper = self._stepper
        if stepper is None:
            raise RuntimeError("No episode is running. Call reset first, over the WebSocket.")
        self._state.step_count += 1
        if action.type != "finish":
            if action.message is None:
                call = {"function": {"name": action.tool_name, "arguments": action.arguments}}
                return EnvgenObservation(result=stepper.step({"tool_calls": [call]})[0]["content"])
            if answers := stepper.step(action.message):
                return EnvgenObservation(messages=answers)
        self._stepper = None
        graded = stepper.finish()
        grade = {key: getattr(graded, key) for key in ("reward", "progress", "reasons", "faults")}
        return EnvgenObservation(messages=[], done=True, reward=graded.score, metadata=grade)

    @property
    def state(self) -> State:
        return self._state

    def close(self) -> None:
        stepper, self._stepper = self._stepper, None
        if stepper:
            stepper.close()

    def list_splits(self) -> list[str]:
        return sorted(path.stem for path in HERE.glob("*.jsonl"))

    def num_tasks(self, split: str) -> int:
        return len(_offsets(split))

    def get_task(self, split: str, index: int) -> dict[str, Any]:
        if not 0 <= index < (count := self.num_tasks(split)):
            raise IndexError(f'"{split}" has tasks 0 to {count - 1}, and no task {index}.')
        with data_file(split).open("rb") as lines:
            lines.seek(_offsets(split)[index])
            return dict(json.loads(lines.readline()))


@cache
def _offsets(split: str) -> list[int]:
    with data_file(split).open("rb") as lines:
        return list(accumulate(map(len, lines), initial=0))[:-1]


app = create_fastapi_app(
    EnvgenEnvironment, EnvgenAction, EnvgenObservation, max_concurrent_envs=1024, env_name="envgen"
)
