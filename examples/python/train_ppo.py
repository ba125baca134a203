"""Trains Stable-Baselines3's PPO to find water, and compares it with a random agent on land that it has never seen."""

import argparse
import json
import time
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
import shoal
import torch
from matplotlib.figure import Figure
from numpy.typing import NDArray
from shoal.sb3 import Sb3VecEnv
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

ENV_ID = "shoal/FindWater-v0"
WORLDS = 128
# The number of the block kind, as the observations have it.
WATER = 1
# Training takes its first seeds from 0 up.
TEST_SEED = 1_000_000


class Senses(BaseFeaturesExtractor):
    """A kind's number is a name and not an amount, so the network is told where there is water, and where ground."""

    def __init__(self, space: gym.spaces.Box) -> None:
        super().__init__(space, features_dim=3 + 2 * 28 + 3 * 21)

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        body, nearby, depth, seen = torch.split(observations, [5, 28, 21, 21], dim=1)
        nearness = 1 - depth / 20
        parts = [body[:, [0, 2, 3]], nearby == WATER, nearby > 3, nearness, seen == WATER, nearness * (seen == WATER)]
        return torch.cat([part.float() for part in parts], dim=1)


class LearningCurve(BaseCallback):
    """Keeps the mean life of the last 100 episodes after each rollout. An episode's return is its seconds."""

    def __init__(self) -> None:
        super().__init__()
        self.points: list[tuple[int, float]] = []

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        if episodes := self.model.ep_info_buffer:
            self.points.append((self.num_timesteps, float(np.mean([episode["r"] for episode in episodes]))))


def mean_life(policy: Callable[[NDArray[np.float32]], Any], worlds: int = 100) -> float:
    """The mean seconds of one episode in each of some fresh worlds."""
    envs = shoal.VectorEnv(ENV_ID, worlds)
    observations, _ = envs.reset(seed=TEST_SEED)
    lives, alive = np.zeros(worlds), np.ones(worlds, bool)
    while alive.any():
        observations, rewards, terminated, truncated, _ = envs.step(policy(observations))
        lives += rewards * alive
        alive &= ~(terminated | truncated)
    return float(lives.mean())


def draw(points: list[tuple[int, float]], random_life: float, path: str) -> None:
    figure = Figure(figsize=(6.4, 3.2), layout="constrained")
    axes = figure.subplots()
    steps, lives = np.transpose(points)
    axes.plot(steps / 1e6, lives, label="PPO, over its last 100 episodes")
    axes.axhline(random_life, color="grey", linestyle="--", label="A random agent")
    axes.set(xlabel="Millions of steps", ylabel="Seconds lived", xlim=(0, None), ylim=(0, None))
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--curve", help="a picture file for the learning curve")
    arguments = parser.parse_args()

    torch.set_num_threads(1)  # The network is too small to gain from more.
    start = time.perf_counter()
    envs = Sb3VecEnv(shoal.VectorEnv(ENV_ID, WORLDS, autoreset_mode="SameStep"))
    model = PPO(
        "MlpPolicy",
        VecNormalize(VecMonitor(envs), norm_obs=False, gamma=0.995),
        n_steps=128,
        batch_size=2048,
        n_epochs=3,
        gamma=0.995,
        gae_lambda=0.98,
        learning_rate=lambda left: 2e-3 * left,
        policy_kwargs={"features_extractor_class": Senses},
        seed=arguments.seed,
    )
    curve = LearningCurve()
    model.learn(arguments.steps, callback=curve, progress_bar=True)
    minutes = (time.perf_counter() - start) / 60

    random = np.random.default_rng(0)
    lives = {
        "trained": mean_life(lambda observations: model.predict(observations)[0]),
        "random": mean_life(lambda observations: random.uniform(-1, 1, (len(observations), 7))),
    }
    if arguments.curve:
        draw(curve.points, lives["random"], arguments.curve)
    print(json.dumps({"minutes": round(minutes, 1), **{name: round(life, 1) for name, life in lives.items()}}))


if __name__ == "__main__":
    main()
