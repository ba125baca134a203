"""Runs a sample, edits it, saves it, and plots the save. It writes school.save and school.png."""

import matplotlib.pyplot as plt
import numpy as np
import shoal

world = shoal.World("boids", seed=1, settings={"boids.count": 5000, "boids.wall_scale": 30})
world.tick(300)

fish = world.entities("Boid")
places = world.read("Position", fish)  # A copy, of the shape (5000, 3).
world.write("Velocity", [0, 4, 0], fish[places[:, 1] < -10])
world.destroy(fish[places[:, 0] > 12])
world.instantiate(fish[places[:, 0].argmin()], count=10)
markers = world.spawn({"Position": np.eye(3), "LocalToWorld": None, "Look": {"model": "sphere"}}, count=3)
world.save("school.save")

saved = shoal.World.load("school.save")
fish = saved.entities("Boid")
x, _, z = saved.read("Position", fish).T
plt.scatter(x, z, c=np.linalg.norm(saved.read("Velocity", fish), axis=1), s=2)
plt.savefig("school.png")
assert saved.state_hash() == world.state_hash()

for run in world.view("Velocity", writable=True):
    run.values[:] *= 0.5
del run  # The world cannot tick while a view is alive.
world.tick()
