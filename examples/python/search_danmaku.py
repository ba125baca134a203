"""Plays Danmaku with no policy at all: it tries each move in a copy of the game, and makes the one that ends best."""

import argparse
import itertools

import numpy as np
import shoal

ENV_ID = "shoal/Danmaku-v0"
# Each of nine directions at both speeds, always firing. The numbers are right, up, fire, slow and bomb.
MOVES = np.array([[right, up, 1, slow, 0] for right, up, slow in itertools.product(range(3), range(3), range(2))])
# A move is tried for this many steps, of four ticks each, and made for one.
HORIZON = 7


def best_move(game: shoal.Env, futures: shoal.VectorEnv) -> int:
    futures.restore(game.snapshot())
    worth, goes_on = np.zeros(len(MOVES)), np.ones(len(MOVES), bool)
    doomed, enemy = (game.observation_names.index(name) for name in ("doomed", "enemies[0].offset[0]"))
    for step in range(HORIZON):
        observations, rewards, terminated, truncated, _ = futures.step(MOVES)
        # A hit costs its life some ticks later, so it counts as soon as it shows. The later it comes, the better.
        worth += goes_on * (rewards - 100 * observations[:, doomed]) * 0.8**step
        goes_on &= ~(terminated | truncated)
        if step == 1:
            # Among moves that are as safe, stay low in the middle, and under the nearest enemy.
            worth -= 0.01 * (abs(observations[:, 0]) + abs(observations[:, 1] + 7) + 2 * abs(observations[:, enemy]))
    return int(worth.argmax())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    game = shoal.Env(ENV_ID)
    futures = shoal.VectorEnv(ENV_ID, len(MOVES))
    random = np.random.default_rng(0)
    for name in ("random", "search"):
        game.reset(seed=arguments.seed)
        steps, is_over = 0, False
        while steps < arguments.steps and not is_over:
            move = best_move(game, futures) if name == "search" else random.integers(len(MOVES))
            _, _, terminated, truncated, _ = game.step(MOVES[move])
            steps, is_over = steps + 1, terminated or truncated
        stats = game.stats()
        print(
            f"{name}: {steps} steps, {stats['hits']:.0f} hits, {stats['lives']:.0f} lives, {stats['score']:.0f} points"
        )


if __name__ == "__main__":
    main()
