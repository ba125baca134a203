"""random_edits.py SCENE SEED ROUNDS: gives a world extreme values and random structural changes, and ticks it.

Any exception that names a fault is fine. The process must neither crash nor hang.
"""

import random
import sys
import warnings

import shoal

SETTINGS = {"crowd": {"crowd.count": 50}, "horde": {"horde.enemies": 30}, "whales": {"whales.fish": 100}}
REALS = [0.0, -1.0, 1e-30, 0.5, 1e6, -1e9, 3e38, float("inf"), -float("inf")]
WHOLES = [0, 1, -1, 2, 63, 64, 255, 1000, 65535, 2**31 - 1, -(2**31), 2**32 - 1, 2**63]


def mutated(value, chance, entities):
    """The value, with one of its numbers or lists changed."""
    if isinstance(value, dict) and value:
        key = chance.choice(list(value))
        return {key: mutated(value[key], chance, entities)}
    if isinstance(value, list) and value:
        index = chance.randrange(len(value))
        middle = chance.choice([[], [value[index]] * 2, *[[mutated(value[index], chance, entities)]] * 6])
        return value[:index] + middle + value[index + 1 :]
    if isinstance(value, bool):
        return not value
    if isinstance(value, float):
        return chance.choice(REALS)
    return chance.choice([*WHOLES, chance.choice(entities), *(["", "?"] if isinstance(value, str) else [])])


def edit(world, chance, names):
    entities = world.entities().tolist()
    name = chance.choice(world.components())
    entity = chance.choice(world.entities(name).tolist() or entities)
    singleton = chance.choice(world.singletons())
    edits = [
        *[lambda: world.write(name, mutated(world.get(name, entity), chance, entities), entity)] * 6,
        *[lambda: world.set_singleton(singleton, mutated(world.singleton(singleton), chance, entities))] * 3,
        lambda: world.remove(name, entity),
        lambda: world.add(chance.choice(names), entity),
        lambda: world.spawn(dict.fromkeys(chance.sample(names, 2))),
        lambda: world.instantiate(entity),
        lambda: world.destroy(entity),
    ]
    chance.choice(edits)()


def main(scene, seed, rounds):
    warnings.simplefilter("ignore")
    world = shoal.World(scene, settings=SETTINGS.get(scene), threads=1)
    world.tick(200 if scene == "danmaku" else 10)
    start, names = world.snapshot(), world.components()
    accepted = 0
    for turn in range(int(seed), int(seed) + int(rounds)):
        print("round", turn, flush=True)
        chance = random.Random(turn)
        world.restore(start)
        try:
            edit(world, chance, names)
            accepted += 1
            world.tick(3)
        except (ValueError, TypeError, RuntimeError):
            pass
    print("accepted", accepted)


if __name__ == "__main__":
    main(*sys.argv[1:])
