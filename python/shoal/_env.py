"""Gymnasium's Env."""

from collections.abc import Mapping
from typing import Any

import gymnasium as gym

from shoal import _arguments
from shoal._base import DEFAULT_RENDER_SIZE, OneWorld, task_for_one_agent
from shoal._batch import Results, Snapshot


class Env(OneWorld, gym.Env[Any, Any]):  # type: ignore[misc]  # Gymnasium leaves the type of a picture open.
    """One world with one agent. `gymnasium.make` returns it in wrappers, under `unwrapped`.

    Args:
        env_id: Such as "shoal/FindWater-v0". Its first part names the module that has the game.
        render_mode: None or "rgb_array".
        render_size: The width and height of pictures.
        settings: The game's settings, such as ``{"danmaku.lives": 1}``.
        threads: The threads of the world's own systems, or 0 for one a core. They change no result.
        simd: The SIMD target, such as "avx2" or "scalar". It changes no result.
        options: The environment's options, such as ``max_steps``.
    """

    metadata = {"render_modes": ["rgb_array"]}  # Gymnasium reads it from the class.

    def __init__(
        self,
        env_id: str,
        *,
        render_mode: str | None = None,
        render_size: tuple[int, int] = DEFAULT_RENDER_SIZE,
        settings: Mapping[str, Any] | None = None,
        threads: int = 1,
        simd: str = "best",
        **options: Any,
    ) -> None:
        super().__init__(task_for_one_agent(env_id, settings, options), render_mode, render_size, threads, simd)
        self.observation_space = self._task.observation_space()
        self.action_space = self._task.action_space()
        self._needs_reset = True

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Begins an episode. Without a seed it takes one that follows from the last, as a vector's autoreset does.

        With ``options={"snapshot": snapshot}`` it goes on from that snapshot, and any wrappers begin anew.
        """
        if (snapshot := _arguments.reset_option(options, "snapshot")) is not None:
            if seed is not None:
                raise ValueError("a snapshot has its own seed, so reset takes one or the other")
            return self.restore(snapshot), {}
        gym.Env.reset(self, seed=None if seed is None else _arguments.seed(seed))
        return self._observe(self._reset(seed, self.np_random)), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Takes one step. A Box's numbers are clipped to its bounds. A refused action changes nothing."""
        if self._needs_reset:
            raise gym.error.ResetNeeded("no episode is under way: call reset first")
        results = self._batch.step(self._task.actions(action))
        _, rewards, terminated, truncated = results
        return self._observe(results), rewards.item(), terminated.item(), truncated.item(), {}

    def restore(self, snapshot: Snapshot) -> Any:
        """Puts the world into the state of a snapshot, and returns its observation."""
        return self._observe(self._batch.restore([0], [snapshot]))

    def _observe(self, results: Results) -> Any:
        arrays, _, terminated, truncated = results
        self._needs_reset = terminated.item() or truncated.item()
        return self._task.observations([array[0] for array in arrays])
