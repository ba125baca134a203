"""What the environments of one agent, of several and of many worlds share."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shoal import _arguments
from shoal._batch import AnyBatch, Batch, Reset, Results, Snapshot
from shoal._task import Task

DEFAULT_RENDER_SIZE = (480, 360)


class Environment:
    """The task, the batch and the settings of pictures."""

    _batch: AnyBatch

    def __init__(self, task: Task, render_mode: str | None, render_size: tuple[int, int]) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be None or 'rgb_array', not {render_mode!r}")
        self._task = task
        self._render_size = _arguments.picture_size(render_size)
        self.render_mode = render_mode
        self.metadata: dict[str, Any] = {
            "render_modes": ["rgb_array"],
            "render_fps": max(round(1 / task.native.step_seconds), 1),
        }

    @property
    def observation_names(self) -> list[str]:
        """The C++ field behind each number of an observation, such as "depth[3]"."""
        return self._task.observation_names()

    @property
    def action_names(self) -> list[str]:
        """The C++ field behind each number of an action."""
        return self._task.action_names()


def task_for_one_agent(env_id: str, settings: Mapping[str, Any] | None, options: Mapping[str, Any]) -> Task:
    task = Task.of(env_id, settings, {"agents": 1, **options})
    if task.agents != 1:
        raise ValueError(f"Gymnasium has one agent in a world, and not {task.agents}. Use shoal.ParallelEnv")
    return task


class OneWorld(Environment):
    """An environment of a single world."""

    def __init__(
        self, task: Task, render_mode: str | None, render_size: tuple[int, int], threads: int, simd: str
    ) -> None:
        super().__init__(task, render_mode, render_size)
        self._batch = Batch(task, 1, threads, simd)

    def _reset(self, seed: int | None, entropy: np.random.Generator) -> Results:
        return self._batch.reset(
            [Reset(0, None if seed is None else _arguments.seed(seed), int(entropy.integers(2**63)))]
        )

    def snapshot(self) -> Snapshot:
        """Returns the world as it is now, for `restore`."""
        return self._batch.snapshot(0)

    def state_hash(self) -> int:
        """Returns a checksum of the world's state."""
        return self._batch.state_hash(0)

    def stats(self) -> dict[str, float]:
        """Returns the game's own figures, such as its score."""
        return self._batch.stats(0)

    def render(self) -> NDArray[np.uint8] | None:
        """Returns a picture of the shape (height, width, 3), if `render_mode` is "rgb_array". It needs no display."""
        return self._batch.render(0, *self._render_size) if self.render_mode else None

    def close(self) -> None:
        """Frees the world and its threads."""
        self._batch.close()
