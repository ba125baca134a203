"""What the tests of environments share."""

import pathlib

import numpy as np
from gymnasium.vector.utils import iterate

ROOT = pathlib.Path(__file__).resolve().parents[2]

# Each has a time limit of 15 steps, so that the tests cross from one episode into the next.
TASKS = {
    "FindWater": {"env_id": "shoal/FindWater-v0", "max_steps": 15},
    "DigWell": {"env_id": "shoal/DigWell-v0", "max_steps": 15, "chunks": 1, "eye": True},
    "Danmaku": {"env_id": "shoal/Danmaku-v0", "max_steps": 15},
    "Whales": {"env_id": "shoal/Whales-v0", "max_steps": 15, "settings": {"whales.fish": 300}},
}


def actions_for(envs, steps, seed=0):
    envs.action_space.seed(seed)
    return [envs.action_space.sample() for _ in range(steps)]


def bits(observation):
    arrays = [observation[name] for name in sorted(observation)] if isinstance(observation, dict) else [observation]
    return b"".join(np.ascontiguousarray(array).tobytes() for array in arrays)


def play(envs, actions):
    """Returns each world's list of what the steps have given it."""
    worlds = [[] for _ in range(envs.num_envs)]
    for batch in actions:
        observations, *rest, _ = envs.step(batch)
        for world, observation, *outcome in zip(
            worlds, iterate(envs.observation_space, observations), *rest, strict=True
        ):
            world.append((bits(observation), *(each.item() for each in outcome)))
    return worlds


def play_alone(env, actions):
    """Like `play` for one world, with the autoreset done by hand."""
    steps = []
    for action in actions:
        if steps and any(steps[-1][2:]):
            steps.append((bits(env.reset()[0]), 0, False, False))
        else:
            observation, *outcome, _ = env.step(action)
            steps.append((bits(observation), *outcome))
    return steps
