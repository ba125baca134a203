"""One environment, many at once, a snapshot, and several agents."""

import pickle

import gymnasium as gym
import numpy as np
import shoal

env = gym.make("shoal/FindWater-v0", render_mode="rgb_array")
observation, info = env.reset(seed=7)
observation, reward, terminated, truncated, info = env.step(env.action_space.sample())
picture = np.asarray(env.render())  # Of the shape (360, 480, 3).

envs = gym.make_vec("shoal/FindWater-v0", num_envs=256)
observations, infos = envs.reset(seed=7)
observations, rewards, terminations, truncations, infos = envs.step(envs.action_space.sample())
assert observations.shape == (256, 75)

game = shoal.Env("shoal/Danmaku-v0", settings={"danmaku.stage": 2})
game.reset(seed=1)
moment = game.snapshot()
futures = shoal.VectorEnv("shoal/Danmaku-v0", 64, settings={"danmaku.stage": 2})
futures.restore(moment)  # All 64 are now that game.
twin = pickle.loads(pickle.dumps(game))
assert twin.state_hash() == futures.state_hash(63) == game.state_hash()

pod = shoal.ParallelEnv("shoal/Whales-v0", agents=4, settings={"whales.seconds": 10})
sights, _ = pod.reset(seed=3)
while pod.agents:
    actions = {agent: pod.action_space(agent).sample() for agent in pod.agents}
    sights, catches, finished, timed_out, _ = pod.step(actions)
assert np.isfinite(sights["agent_3"]).all()
