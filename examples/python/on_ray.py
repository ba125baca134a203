"""Steps FindWater on the Ray cluster that RAY_ADDRESS names, or that runs on this machine."""

import ray
from shoal.ray import RayVectorEnv

ray.init(address="auto")
envs = RayVectorEnv("shoal/FindWater-v0", num_envs=1024)
observations, infos = envs.reset(seed=7)
observations, rewards, terminations, truncations, infos = envs.step(envs.action_space.sample())
print(f"{len(envs.actors)} shards have stepped {len(rewards)} worlds")
