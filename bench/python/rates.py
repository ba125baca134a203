"""rates.py BENCH_LEARN: the steps a second of environments through Python, beside C++ and beside plain Python.

Entrants take turns, on two threads, with the same random actions. Each figure is the median of five rounds, and counts
the resets. The module my_game is the project that `shoal new --learning` writes.
"""

import functools
import importlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
import shoal
from collect import Collect
from numpy.typing import NDArray

ROUNDS = 5
Actions = NDArray[np.float32]
# Takes batches of actions and a count of steps. Returns the steps a second, and the last world's hash if it has one.
Entrant = Callable[[Actions, int], tuple[float, int | None]]


def in_python(
    make: Callable[[int], gym.vector.VectorEnv[Any, Any, Any]], actions: Actions, steps: int
) -> tuple[float, int | None]:
    envs = make(actions.shape[1])
    envs.reset(seed=0)
    start = time.perf_counter()
    for step in range(steps):
        envs.step(actions[step % len(actions)])
    rate = envs.num_envs * steps / (time.perf_counter() - start)
    state = envs.state_hash(envs.num_envs - 1) if isinstance(envs, shoal.VectorEnv) else None
    envs.close()
    return rate, state


def in_cpp(name: str, actions: Actions, steps: int) -> tuple[float, int | None]:
    with tempfile.NamedTemporaryFile() as file:
        actions.tofile(file.name)
        command = [sys.argv[1], name, str(actions.shape[1]), str(steps), file.name]
        rate, state = subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout.split()
    return float(rate), int(state)


def through_python(env_id: str) -> Entrant:
    return functools.partial(in_python, lambda worlds: shoal.VectorEnv(env_id, worlds, threads=2))


def race(title: str, action_size: int, entrants: dict[str, tuple[Entrant, int, int]]) -> None:
    """Each entrant has its worlds and its steps. Those of one size must end in the same state."""
    rates: dict[str, list[float]] = {name: [] for name in entrants}
    states: dict[int, int] = {}
    for _ in range(ROUNDS):
        for name, (entrant, worlds, steps) in entrants.items():
            actions = np.random.default_rng(0).uniform(-1, 1, (100, worlds, action_size)).astype(np.float32)
            rate, state = entrant(actions, steps)
            rates[name].append(rate)
            if state is not None and states.setdefault(worlds, state) != state:
                sys.exit(f"{name} has ended in another state than the entrant before it")
    print(title)
    first = statistics.median(next(iter(rates.values())))
    for name, (_, worlds, _) in entrants.items():
        rate = statistics.median(rates[name])
        print(f"  {name:<34}{worlds:>5} worlds{rate:>12,.0f}{rate / first:>8.3f} of the first", flush=True)


def main() -> None:
    importlib.import_module("my_game")
    race(
        "FindWater",
        7,
        {
            "C++": (functools.partial(in_cpp, "find_water"), 256, 1000),
            "Through Python": (through_python("shoal/FindWater-v0"), 256, 1000),
        },
    )
    in_sync = functools.partial(in_python, lambda worlds: gym.vector.SyncVectorEnv([Collect] * worlds, copy=False))
    in_async = functools.partial(in_python, lambda worlds: gym.vector.AsyncVectorEnv([Collect] * worlds, copy=False))
    race(
        "Collect",
        2,
        {
            "Through Python": (through_python("my_game/Collect-v0"), 256, 8000),
            "C++": (functools.partial(in_cpp, "collect"), 256, 8000),
            "Through Python, with more worlds": (through_python("my_game/Collect-v0"), 1024, 2000),
            "Plain Python, SyncVectorEnv": (in_sync, 256, 1000),
            "Plain Python, AsyncVectorEnv": (in_async, 2, 10000),
        },
    )


if __name__ == "__main__":
    main()
