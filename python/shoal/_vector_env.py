"""Gymnasium's VectorEnv."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from shoal import _arguments
from shoal._base import DEFAULT_RENDER_SIZE, Environment, task_for_one_agent
from shoal._batch import AnyBatch, Batch, Reset, Results, Snapshot, check_snapshot

Flags = NDArray[np.bool_]


class VectorEnv(Environment, gym.vector.VectorEnv[Any, Any, NDArray[Any]]):
    """Many worlds with one agent each, stepped in parallel without the GIL. `gymnasium.make_vec` returns it.

    World ``i`` goes as an `Env` with the same seed and actions does. Each result is a new array.

    Args:
        num_envs: The number of worlds, up to 65,536.
        threads: The threads that step them, or 0 for one a core. They change no result.
        autoreset_mode: Any of Gymnasium's three. By default, the step after an episode's last begins the next.
        max_episode_steps: As in `gymnasium.make`, it only shortens episodes. The option ``max_steps`` lengthens too.

    The other arguments are those of `Env`.
    """

    #: `render` refuses more worlds, since each picture of a game needs an OpenGL context.
    MAX_RENDERED = 32

    def __init__(
        self,
        env_id: str,
        num_envs: int = 1,
        *,
        render_mode: str | None = None,
        render_size: tuple[int, int] = DEFAULT_RENDER_SIZE,
        settings: Mapping[str, Any] | None = None,
        threads: int = 0,
        simd: str = "best",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        task = task_for_one_agent(env_id, settings, options)
        limit = task.native.max_steps
        if max_episode_steps is not None and max_episode_steps < limit:
            task = task_for_one_agent(env_id, settings, {**options, "max_steps": max_episode_steps})
        elif max_episode_steps is not None and max_episode_steps > limit:
            warnings.warn(f"episodes still end after {limit} steps. Pass max_steps to lengthen them", stacklevel=2)
        super().__init__(task, render_mode, render_size)
        self.num_envs = _arguments.whole("num_envs", num_envs, 1, self._task.module.max_worlds)
        self.autoreset_mode = self.metadata["autoreset_mode"] = AutoresetMode(autoreset_mode)
        self.single_observation_space = self._task.observation_space()
        self.single_action_space = self._task.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        # Which episodes have ended. None before the first reset.
        self._ended: Flags | None = None
        self._batch = self._make_batch(threads, simd)

    def _make_batch(self, threads: int, simd: str) -> AnyBatch:
        return Batch(self._task, self.num_envs, threads, simd)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Begins an episode in each world, or in those of ``options["reset_mask"]``.

        World ``i`` takes ``seed + i``, or ``seed[i]``. Without a seed it takes one that follows from its last.
        """
        seeds = self._seeds(seed)
        given = _arguments.reset_option(options, "reset_mask")
        mask = np.ones(self.num_envs, bool) if given is None else np.asarray(given)
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be bools of the shape ({self.num_envs},), not {mask.dtype} {mask.shape}")
        if seeds[0] is not None:
            super().reset(seed=seeds[0])
        first_seeds = self.np_random.integers(2**63, size=self.num_envs).tolist()
        resets = [Reset(world, seeds[world], first_seeds[world]) for world in np.flatnonzero(mask).tolist()]
        return self._observe(self._batch.reset(resets)), {}

    def step(self, actions: Any) -> tuple[Any, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Steps every world. A Box's numbers are clipped to its bounds. If any action is refused, no world steps."""
        if self._ended is None:
            raise gym.error.ResetNeeded("no episode is under way: call reset first")
        if self.autoreset_mode is AutoresetMode.DISABLED and self._ended.any():
            raise gym.error.ResetNeeded(f"the episode of world {self._ended.argmax()} has ended: reset it first")
        results = self._batch.step(self._task.actions(actions, (self.num_envs,)))
        arrays, rewards, terminated, truncated = results
        observations = self._observe(results)
        if self.autoreset_mode is not AutoresetMode.SAME_STEP or not self._ended.any():
            return observations, rewards, terminated, truncated, {}

        ended = np.flatnonzero(self._ended).tolist()
        last = np.full(self.num_envs, None)
        for world in ended:
            last[world] = self._task.observations([array[world] for array in arrays])
        infos = {"final_obs": last, "_final_obs": self._ended, "final_info": {}, "_final_info": self._ended.copy()}
        observations = self._observe(self._batch.reset([Reset(world, None) for world in ended]))
        return observations, rewards, terminated, truncated, infos

    def snapshot(self, world: int) -> Snapshot:
        """Returns one world as it is now, for `restore`."""
        return self._batch.snapshot(self._index(world))

    def restore(self, snapshots: Snapshot | Sequence[Snapshot], worlds: Sequence[int] | None = None) -> Any:
        """Puts worlds into the states of snapshots, and returns the observations of all worlds.

        Args:
            snapshots: One for each of `worlds`, or one for all of them.
            worlds: Their indices. By default, every world.
        """
        indices = list(range(self.num_envs)) if worlds is None else [self._index(world) for world in worlds]
        each = list(snapshots) if isinstance(snapshots, Sequence) else [snapshots] * len(indices)
        if len(each) != len(indices):
            raise ValueError(f"{len(indices)} worlds take as many snapshots, or one, and not {len(each)}")
        if len(set(indices)) != len(indices):
            raise ValueError("a world is named twice")
        for snapshot in each:
            check_snapshot(self._task, snapshot)
        return self._observe(self._batch.restore(indices, each))

    def state_hash(self, world: int) -> int:
        """Returns a checksum of one world's state."""
        return self._batch.state_hash(self._index(world))

    def stats(self, world: int) -> dict[str, float]:
        """Returns the game's own figures for one world, such as its score."""
        return self._batch.stats(self._index(world))

    def render(self) -> tuple[Any, ...] | None:
        """Returns a picture of each world, if `render_mode` is "rgb_array"."""
        if not self.render_mode:
            return None
        if self.num_envs > self.MAX_RENDERED:
            raise ValueError(f"render draws up to {self.MAX_RENDERED} worlds. Restore a snapshot of one into an Env")
        return tuple(self._batch.render(world, *self._render_size) for world in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_batch"):  # Gymnasium also closes an environment whose constructor has raised.
            self._batch.close()

    def _index(self, world: Any) -> int:
        return _arguments.whole("a world's index", world, 0, self.num_envs - 1)

    def _seeds(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, list | tuple | range | np.ndarray):
            first = _arguments.seed(seed)
            return [(first + world) % 2**64 for world in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise ValueError(f"{self.num_envs} worlds take as many seeds, or one, and not {len(seed)}")
        return [None if each is None else _arguments.seed(each) for each in seed]

    def _observe(self, results: Results) -> Any:
        arrays, _, terminated, truncated = results
        self._ended = terminated | truncated
        return self._task.observations(arrays)
