"""PettingZoo's parallel API."""

from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import numpy as np

from shoal._base import DEFAULT_RENDER_SIZE, OneWorld
from shoal._batch import Results, Snapshot
from shoal._task import Task

ByAgent = dict[str, Any]


class ParallelEnv(OneWorld):
    """One world in which several agents act at once. It follows PettingZoo's ParallelEnv, without that package.

    The agents are "agent_0", "agent_1" and so on, and the option ``agents`` says how many there are. The other
    arguments are those of `Env`.
    """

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
        super().__init__(Task.of(env_id, settings, options), render_mode, render_size, threads, simd)
        self.metadata["name"] = env_id
        self._rows = {f"agent_{row}": row for row in range(self._task.agents)}
        self.possible_agents = list(self._rows)
        #: The agents whose episodes are under way.
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._task.observation_space() for agent in self._rows}
        self.action_spaces = {agent: self._task.action_space() for agent in self._rows}

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    @property
    def unwrapped(self) -> "ParallelEnv":
        return self

    def observation_space(self, agent: str) -> gym.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gym.Space[Any]:
        return self.action_spaces[agent]

    def state(self) -> Any:
        """PettingZoo's global observation, which a task does not have."""
        raise NotImplementedError("the environment has no global observation; `snapshot` has its whole state")

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[ByAgent, ByAgent]:
        """Begins an episode, and returns each agent's observation and info."""
        observations = self._begin(self._reset(seed, np.random.default_rng()))
        return observations, {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """Takes an action for each of `agents`, and has those that finish leave that list.

        Returns their observations, rewards, terminations, truncations and infos.
        """
        acting = self.agents
        if not acting:
            raise gym.error.ResetNeeded("no episode is under way: call reset first")
        if not isinstance(actions, Mapping):
            raise TypeError(f"step takes a dict of each agent's action, not {type(actions).__name__}")
        if strangers := [agent for agent in actions if agent not in self._rows]:
            raise ValueError(f"there is no agent {strangers[0]!r}")
        if idle := [agent for agent in acting if agent not in actions]:
            raise ValueError(f"{idle[0]} has no action")
        rows = {agent: self._task.actions(actions[agent])[0] for agent in acting}
        # The engine ignores the action of an agent that has finished, but checks it like the rest.
        results = self._batch.step(np.array([rows.get(agent, rows[acting[0]]) for agent in self._rows]))

        rewards, terminated, truncated = (
            {agent: array[self._rows[agent]].item() for agent in acting} for array in results[1:]
        )
        observations = self._observe(results)
        self.agents = [agent for agent in acting if not (terminated[agent] or truncated[agent])]
        return observations, rewards, terminated, truncated, {agent: {} for agent in acting}

    def restore(self, snapshot: Snapshot) -> ByAgent:
        """Puts the world into the state of a snapshot, and returns the observations of `agents`."""
        return self._begin(self._batch.restore([0], [snapshot]))

    def _begin(self, results: Results) -> ByAgent:
        _, _, terminated, truncated = results
        self.agents = [agent for agent, row in self._rows.items() if not (terminated[row] or truncated[row])]
        return self._observe(results)

    def _observe(self, results: Results) -> ByAgent:
        return {
            agent: self._task.observations([array[self._rows[agent]] for array in results[0]]) for agent in self.agents
        }
