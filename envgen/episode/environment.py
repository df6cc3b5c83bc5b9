"""What all the episodes of a pack share."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from envgen.engine.state import State, World
from envgen.episode.handbook.handbook import ARTICLES, Handbook
from envgen.episode.options import PLAIN, Options
from envgen.episode.policy import policy
from envgen.episode.tools.layer import Layer, Schema
from envgen.episode.tools.service import Service
from envgen.errors import EnvgenError
from envgen.grading.changes import apply
from envgen.grading.task import Change, Task
from envgen.runtime.values import Row
from envgen.runtime.wire import exact
from envgen.seams import members

_CONVENTIONS = ("nothing_to_do", "dictation")  # prompts that came with format 2
_STACKS = 256  # that are kept, since each task may list other tools


class Environment:
    """A world with its tools and its policy."""

    def __init__(self, world: World, format: int = 2, articles: int = ARTICLES) -> None:
        """An agent is told only the conventions that tasks of the pack's `format` rely on."""
        self.world = world
        self.conventions: tuple[str, ...] = _CONVENTIONS if format > 1 else ()
        self.program = world.program
        if self.program.consents:
            self.conventions += ("consent",)
        if "in_any_order" in self.program.blueprint.imported:
            self.conventions += ("plans",)
        if self.program.duties:
            self.conventions += ("duties",)
        self.untouched = State(world)
        self.handbook = Handbook(self.program, world.seed, articles)
        self.service = Service(self.program, self.handbook)
        self._stacks: dict[tuple[Any, ...], Layer] = {}

    @cached_property
    def policy(self) -> str:
        return policy(self.program)

    def stack(self, layers: tuple[Any, ...], listed: Sequence[str] = ()) -> Layer:
        """The topmost of some tool layers, over the service or over its `listed` tools."""
        if (top := self._stacks.get(key := (layers, *listed))) is None:
            top = self.service.only(listed) if listed else self.service
            for layer in layers:
                top = layer.Tools(top, self.program)
            if len(self._stacks) >= _STACKS:
                self._stacks.clear()
            self._stacks[key] = top
        return top

    @cached_property
    def tools(self) -> list[Schema]:
        """Those of an episode with no options."""
        top = self.stack(seams(PLAIN)[0])
        return top.tools(PLAIN) + top.fixed()

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the blueprint and the world's rows."""
        digest = hashlib.sha256(f"{self.world.seed}\n{self.program.blueprint.source}".encode())
        for rows in self.world.rows.values():
            for row in rows.values():
                digest.update(json.dumps([row.id, exact(row.base)]).encode())
        return digest.hexdigest()

    def start_state(self, setup: list[Change]) -> State:
        """The state that a task starts from. It may be shared, so fork it before any write."""
        if not setup:
            return self.untouched
        state = State(self.world)
        apply(state, setup)
        return state

    def user_of(self, task: Task, state: State) -> Row:
        user = state.find(self.program.user, task.user)
        if user is None:
            raise EnvgenError(
                f"Task {task.id} is not from this pack: there is no user {task.user}."
            )
        return user


@lru_cache(maxsize=256)
def seams(options: Options) -> tuple[tuple[Any, ...], Any]:
    """The tool layers, lowest first, and the user that the options call for."""
    layers = tuple(layer for layer in members("envgen.episode.tools") if layer.applies(options))
    return layers, next(user for user in members("envgen.episode.user") if user.applies(options))
