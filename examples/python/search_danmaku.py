"""Plays Danmaku with no policy at all: it tries each move in a copy of the game, and makes the one that ends best."""

import argparse
import itertools

import numpy as np
import shoal
from numpy.typing import NDArray

ENV_ID = "shoal/Danmaku-v0"
# Each of nine directions at both speeds, always firing. The numbers are right, up, fire, slow and bomb.
MOVES = np.array([[right, up, 1, slow, 0] for right, up, slow in itertools.product(range(3), range(3), range(2))])
# A plan is the steps, of four ticks each, that one future takes. Each move is tried held, and as a short sidestep.
HORIZON = 8
STILL = np.array([1, 1, 1, 1, 0])
PLANS = np.array([[move] * held + [STILL] * (HORIZON - held) for held in (1, 3, HORIZON) for move in MOVES])


def best_move(game: shoal.Env, futures: shoal.VectorEnv) -> NDArray[np.int64]:
    futures.restore(game.snapshot())
    worth, goes_on = np.zeros(len(PLANS)), np.ones(len(PLANS), bool)
    for step in range(HORIZON):
        observations, rewards, terminated, truncated, _ = futures.step(PLANS[:, step])
        seen = dict(zip(futures.observation_names, observations.T, strict=True))
        # A hit costs its life some ticks later, so it counts as soon as it shows. The later it comes, the better.
        worth += goes_on * (rewards - 1000 * seen["doomed"]) * 0.7**step
        goes_on &= ~(terminated | truncated)
        if step == 0:
            # Among plans that are as safe, stay low in the middle, and under the nearest enemy.
            worth -= abs(seen["place[0]"]) / 2 + abs(seen["place[1]"] + 7) + abs(seen["enemies[0].offset[0]"])
    move: NDArray[np.int64] = PLANS[worth.argmax(), 0]
    return move


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    game = shoal.Env(ENV_ID)
    futures = shoal.VectorEnv(ENV_ID, len(PLANS))
    random = np.random.default_rng(0)
    for name in ("random", "search"):
        game.reset(seed=arguments.seed)
        steps, is_over = 0, False
        while steps < arguments.steps and not is_over:
            move = best_move(game, futures) if name == "search" else random.choice(MOVES)
            _, _, terminated, truncated, _ = game.step(move)
            steps, is_over = steps + 1, terminated or truncated
        stats = game.stats()
        print(
            f"{name}: {steps} steps, {stats['hits']:.0f} hits, {stats['lives']:.0f} lives, {stats['score']:.0f} points"
        )


if __name__ == "__main__":
    main()
