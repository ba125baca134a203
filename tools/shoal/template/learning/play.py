"""Plays 64 games at once with a scripted policy. Put a learner in its place."""

import gymnasium as gym
import my_game  # noqa: F401  Importing the module registers its environments.
import numpy as np

envs = gym.make_vec("my_game/Collect-v0", num_envs=64)
observations, _ = envs.reset(seed=0)
earned = 0.0
for _ in range(1000):
    hunter, mote = observations[:, 4:6], observations[:, 6:8]
    danger = 12 / np.maximum(np.sum(hunter**2, axis=1, keepdims=True), 1)
    push = mote / np.maximum(np.linalg.norm(mote, axis=1, keepdims=True), 1) - danger * hunter / 3
    observations, rewards, terminated, truncated, _ = envs.step(push)
    earned += float(np.mean(rewards))
print(f"The policy collects {earned:.1f} motes in 1,000 steps.")
