"""The game that `shoal new --learning` writes, with the same rules, in plain Python.

It uses floats and not NumPy's arrays, which at this size are several times slower.
"""

import math
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

REACH = 10.0
DT = 1 / 60
MAX_STEPS = 1000

Vector = NDArray[np.float32]


class Collect(gym.Env[Vector, Vector]):
    def __init__(self) -> None:
        self.observation_space = gym.spaces.Box(-2 * REACH, 2 * REACH, (14,))
        self.action_space = gym.spaces.Box(-1, 1, (2,))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        self.x = self.z = self.speed_x = self.speed_z = 0.0
        self.hunter_x, self.hunter_z = REACH, -REACH
        self.motes = [self.somewhere() for _ in range(4)]
        self.steps = 0
        return self.observe(), {}

    def somewhere(self) -> list[float]:
        place: list[float] = self.np_random.uniform(-REACH, REACH, 2).tolist()
        return place

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        push_x, push_z = action.tolist()
        self.speed_x += (30 * max(-1.0, min(push_x, 1.0)) - 3 * self.speed_x) * DT
        self.speed_z += (30 * max(-1.0, min(push_z, 1.0)) - 3 * self.speed_z) * DT
        x = self.x = max(-REACH, min(self.x + self.speed_x * DT, REACH))
        z = self.z = max(-REACH, min(self.z + self.speed_z * DT, REACH))
        reward = 0.0
        for mote in self.motes:
            if math.hypot(mote[0] - x, mote[1] - z) <= 1:
                reward += 1
                mote[:] = self.somewhere()
        distance = math.hypot(self.hunter_x - x, self.hunter_z - z)
        caught = distance <= 1
        if not caught:
            self.hunter_x += (x - self.hunter_x) * 3 * DT / distance
            self.hunter_z += (z - self.hunter_z) * 3 * DT / distance
        self.steps += 1
        return self.observe(), reward, caught, not caught and self.steps >= MAX_STEPS, {}

    def observe(self) -> Vector:
        x, z = self.x, self.z
        numbers = [x, z, self.speed_x, self.speed_z, self.hunter_x - x, self.hunter_z - z]
        for mote_x, mote_z in self.motes:
            numbers += (mote_x - x, mote_z - z)
        return np.array(numbers, np.float32)
