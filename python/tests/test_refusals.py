"""Wrong arguments to environments raise an exception that names the fault, and change nothing."""

import pickle

import gymnasium as gym
import numpy as np
import pytest
import shoal

FIND_WATER, DANMAKU = "shoal/FindWater-v0", "shoal/Danmaku-v0"


def with_last(value):
    actions = np.zeros((3, 7))
    actions[2, 1] = value
    return actions


@pytest.mark.parametrize(
    ("env_id", "actions", "error", "words"),
    [
        (FIND_WATER, with_last(np.nan), ValueError, "action 2: turn is NaN"),
        (FIND_WATER, with_last(-np.inf), ValueError, "action 2: turn is infinite"),
        (FIND_WATER, np.zeros((3, 6)), ValueError, r"shape \(3, 7\), not \(3, 6\)"),
        (FIND_WATER, np.zeros((7, 3)), ValueError, r"shape \(3, 7\), not \(7, 3\)"),
        (FIND_WATER, np.zeros(21), ValueError, r"shape \(3, 7\)"),
        (FIND_WATER, [[0] * 7, [0] * 7, [0]], ValueError, r"shape \(3, 7\)"),
        (FIND_WATER, np.zeros((3, 7), complex), TypeError, "numbers, not complex"),
        (FIND_WATER, [["1"] * 7] * 3, TypeError, "numbers"),
        (FIND_WATER, None, TypeError, "not NoneType"),
        (FIND_WATER, {"walk": 1}, TypeError, "not dict"),
        (DANMAKU, [[0, 3, 0, 0, 0]] * 3, ValueError, "up must be a whole number from 0 to 2, not 3"),
        (DANMAKU, [[0, 0, 0.5, 0, 0]] * 3, ValueError, "fire must be a whole number"),
        (DANMAKU, np.full((3, 5), 2**63, np.uint64), ValueError, "right must be"),
    ],
)
def test_a_wrong_action_steps_no_world(env_id, actions, error, words):
    envs = shoal.VectorEnv(env_id, 3)
    envs.reset(seed=0)
    before = envs.state_hash(0)
    with pytest.raises(error, match=words):
        envs.step(actions)
    assert envs.state_hash(0) == before
    envs.step(envs.action_space.sample())


def test_actions_may_have_any_layout_and_are_clipped():
    envs = shoal.VectorEnv(FIND_WATER, 3)
    actions = np.linspace(-1, 1, 21, dtype=np.float16).reshape(3, 7)
    hashes = set()
    for given in (actions, np.asfortranarray(actions, ">f8"), np.repeat(actions, 2, 1)[:, ::2], actions.tolist()):
        envs.reset(seed=0), envs.step(given), envs.step(np.full((3, 7), 1 if hashes else 1e300))
        hashes.add(envs.state_hash(1))
    assert len(hashes) == 1


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"env_id": "shoal/FindWatr-v0"}, ValueError, "did you mean 'FindWater-v0'"),
        ({"env_id": "FindWater-v0"}, ValueError, "'shoal/FindWater-v0'"),
        ({"env_id": "json/Thing-v0"}, ValueError, "not built by"),
        ({"env_id": 3}, TypeError, "env_id"),
        ({"num_envs": 0}, ValueError, "num_envs must be from 1 to 65536"),
        ({"num_envs": 2.5}, TypeError, "num_envs"),
        ({"threads": -1}, ValueError, "threads"),
        ({"simd": "avx9"}, ValueError, "avx9"),
        ({"chunk": 2}, ValueError, "did you mean 'chunks'"),
        ({"chunks": 9}, ValueError, "from 1 to 8"),
        ({"chunks": [1]}, TypeError, "chunks"),
        ({"max_episode_steps": 0}, ValueError, "max_steps"),
        ({"render_mode": "human"}, ValueError, "rgb_array"),
        ({"render_size": (0, 10**9)}, ValueError, "width"),
        ({"autoreset_mode": "never"}, ValueError, "never"),
        ({"settings": {"a": 1}}, ValueError, "no settings"),
        ({"env_id": DANMAKU, "settings": {"danmaku.live": 1}}, ValueError, "did you mean 'danmaku.lives'"),
        ({"env_id": DANMAKU, "settings": {"danmaku.lives": np.nan}}, ValueError, "danmaku.lives"),
        ({"env_id": DANMAKU, "settings": "lives"}, TypeError, "dict"),
        ({"env_id": "shoal/Whales-v0", "agents": 2}, ValueError, "ParallelEnv"),
    ],
)
def test_a_wrong_environment_is_refused(arguments, error, words):
    with pytest.raises(error, match=words):
        shoal.VectorEnv(**{"env_id": FIND_WATER, **arguments})


def test_calls_out_of_turn_are_refused():
    env, envs = shoal.Env(FIND_WATER, max_steps=1), shoal.VectorEnv(FIND_WATER, 2)
    for call in (lambda: env.step(np.zeros(7)), lambda: envs.step(np.zeros((2, 7)))):
        with pytest.raises(gym.error.ResetNeeded):
            call()
    for call in (env.snapshot, env.state_hash, env.stats):
        with pytest.raises(RuntimeError, match="needs a reset"):
            call()
    env.reset(), env.step(np.zeros(7))
    with pytest.raises(gym.error.ResetNeeded):
        env.step(np.zeros(7))
    envs.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(RuntimeError, match="world 1 needs a reset"):
        envs.step(np.zeros((2, 7)))
    env.close(), env.close()
    with pytest.raises(RuntimeError, match="closed"):
        env.reset()


def test_wrong_seeds_worlds_and_snapshots_are_refused():
    envs = shoal.VectorEnv(FIND_WATER, 2)
    envs.reset(seed=2**64 - 1)
    own, other = envs.snapshot(0), shoal.Env(FIND_WATER, chunks=1)
    other.reset()
    before = envs.state_hash(1)
    for call, error, words in [
        (lambda: envs.reset(seed=-1), ValueError, "seed must be from 0"),
        (lambda: envs.reset(seed=1.0), TypeError, "seed must be an integer"),
        (lambda: envs.reset(seed=[1]), ValueError, "as many seeds"),
        (lambda: envs.reset(options={"reset_mask": [0, 1]}), ValueError, "reset_mask"),
        (lambda: envs.snapshot(2), ValueError, "from 0 to 1"),
        (lambda: envs.restore(other.snapshot()), ValueError, "snapshot is of .* chunks=1"),
        (lambda: envs.restore([own, None]), TypeError, "NoneType"),
        (lambda: envs.restore([own]), ValueError, "as many snapshots"),
        (lambda: envs.restore(own, [1, 1]), ValueError, "twice"),
        (lambda: shoal.VectorEnv(FIND_WATER, 33, render_mode="rgb_array").render(), ValueError, "up to 32"),
    ]:
        with pytest.raises(error, match=words):
            call()
    assert envs.state_hash(1) == before


def test_a_parallel_environment_wants_an_action_from_each_agent():
    env = shoal.ParallelEnv("shoal/Whales-v0", agents=2)
    still = np.zeros(5)
    with pytest.raises(gym.error.ResetNeeded):
        env.step({})
    env.reset()
    for actions, error, words in [
        ({"agent_0": still}, ValueError, "agent_1 has no action"),
        ({"agent_0": still, "agent_1": still, "agent_2": still}, ValueError, "no agent 'agent_2'"),
        ({"agent_0": still, "agent_1": still * np.nan}, ValueError, "NaN"),
        ([still, still], TypeError, "dict"),
    ]:
        with pytest.raises(error, match=words):
            env.step(actions)


def test_a_damaged_pickle_is_refused():
    env = shoal.Env(DANMAKU)
    env.reset(seed=0)
    data = bytearray(pickle.dumps(env))
    data[data.index(b"\x89SHOAL") + 500] ^= 1
    with pytest.raises(ValueError, match="the saved episode"):
        pickle.loads(data)
