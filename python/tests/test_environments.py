"""Gymnasium's contract, and the same episodes by every route."""

import copy
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
import shoal
from episodes import TASKS, actions_for, bits, play, play_alone
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

each_task = pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)


def test_importing_registers_the_environments():
    names = {spec.name for spec in gym.registry.values() if spec.namespace == "shoal"}
    assert names == set(TASKS)
    assert isinstance(gym.make_vec("shoal/Danmaku-v0", num_envs=2), shoal.VectorEnv)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "options"), [*((name, {}) for name in TASKS), ("FindWater", {"eye": True})])
def test_gymnasiums_checker_passes_without_a_warning(name, options):
    check_env(gym.make(f"shoal/{name}-v0", render_size=(64, 48), **options).unwrapped)


def test_the_spaces_follow_from_the_types():
    env = shoal.Env("shoal/FindWater-v0", eye=True)
    shapes = {name: (box.shape, box.dtype) for name, box in env.observation_space.items()}
    assert shapes == {"senses": ((75,), "f4"), "depth": ((24, 32), "f4"), "kind": ((24, 32), "u1")}
    assert env.action_names == ["walk", "turn", "jump", "dig", "place", "drink", "aim"]
    env = shoal.Env("shoal/Danmaku-v0", settings={"danmaku.lives": 5})
    assert env.action_space == gym.spaces.MultiDiscrete([3, 3, 2, 2, 2])
    first = dict(zip(env.observation_names, env.reset(seed=0)[0], strict=True))
    assert (first["lives"], first["place[1]"]) == (5, -9)
    moved = env.step([2, 1, 0, 0, 0])[0]
    assert moved[:2] == pytest.approx([first["place[0]"] + 4 * 10 / 60, -9], abs=1e-5)


@each_task
def test_a_world_goes_alike_alone_in_a_vector_and_on_any_threads(task):
    envs = shoal.VectorEnv(num_envs=4, threads=3, **task)
    actions = actions_for(envs, 40)
    envs.reset(seed=20)
    wanted = play(envs, actions)
    assert wanted[0] != wanted[1] and sum(step[3] for step in wanted[0]) == 2

    for threads, simd in [(1, "scalar"), (8, "best")]:
        others = shoal.VectorEnv(num_envs=4, threads=threads, simd=simd, **task)
        others.reset(seed=[20, 21, 22, 23])
        assert play(others, actions) == wanted
    env = shoal.Env(**task)
    env.reset(seed=22)
    assert play_alone(env, [batch[2] for batch in actions]) == wanted[2]
    assert env.state_hash() == envs.state_hash(2)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP, AutoresetMode.DISABLED])
@pytest.mark.parametrize("task", [TASKS["DigWell"], TASKS["Danmaku"]], ids=["DigWell", "Danmaku"])
def test_a_vector_gives_what_gymnasiums_own_does(task, mode):
    ours = shoal.VectorEnv(num_envs=3, autoreset_mode=mode, **task)
    theirs = gym.vector.SyncVectorEnv([lambda: shoal.Env(**task)] * 3, autoreset_mode=mode)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert data_equivalence(ours.reset(seed=1), theirs.reset(seed=1), exact=True)
    for step, actions in enumerate(actions_for(ours, 40)):
        results = ours.step(actions)
        assert data_equivalence(results, theirs.step(actions), exact=True)
        mask = np.array([False, step == 4, False])
        if mode is AutoresetMode.DISABLED and (results[2] | results[3]).any():
            with pytest.raises(gym.error.ResetNeeded):
                ours.step(actions)
            mask = results[2] | results[3]
        if mask.any():
            both = (envs.reset(options={"reset_mask": mask}) for envs in (ours, theirs))
            assert data_equivalence(*both, exact=True)


@each_task
def test_a_pickle_goes_on_alike_in_another_process(task, tmp_path, run_python):
    envs = shoal.VectorEnv(num_envs=2, **task)
    actions = actions_for(envs, 30)
    envs.reset(seed=3)
    play(envs, actions[:9])
    (tmp_path / "in").write_bytes(pickle.dumps((envs, envs.snapshot(1), actions[9:])))
    twin = copy.deepcopy(envs)
    assert play(twin, actions[9:]) == play(envs, actions[9:])

    printed = run_python("""
        import pickle
        envs, snapshot, actions = pickle.load(open("in", "rb"))
        envs.restore(snapshot, [0])
        for batch in actions:
            envs.step(batch[[1, 1]])
        print(envs.state_hash(0), envs.state_hash(1))
    """)
    assert printed.split() == [str(envs.state_hash(1))] * 2


def test_an_environment_in_gymnasiums_wrappers_can_be_pickled_at_any_time():
    env = pickle.loads(pickle.dumps(gym.make("shoal/Danmaku-v0")))
    actions = actions_for(env, 20)
    env.reset(seed=1)
    play_alone(env, actions)
    twin = pickle.loads(pickle.dumps(env))
    assert play_alone(twin, actions) == play_alone(env, actions)


@each_task
def test_a_snapshot_serves_any_world_of_the_same_task(task):
    env, envs = shoal.Env(**task), shoal.VectorEnv(num_envs=3, **task)
    actions = actions_for(env, 20)
    env.reset(seed=8)
    seen = play_alone(env, actions[:6])[-1][0]
    snapshot = env.snapshot()
    future = play_alone(env, actions)
    assert bits(env.restore(snapshot)) == seen
    assert play_alone(env, actions) == future
    envs.restore(snapshot)
    assert play(envs, [[action] * 3 for action in actions]) == [future] * 3


def test_unseeded_worlds_differ_and_results_are_never_overwritten():
    envs = shoal.VectorEnv("shoal/FindWater-v0", 2)
    first, _ = envs.reset()
    kept = first.copy()
    envs.step(np.ones((2, 7)))
    assert (first == kept).all()
    other = shoal.VectorEnv("shoal/FindWater-v0", 2)
    other.reset()
    env = shoal.Env("shoal/FindWater-v0")
    env.reset()
    assert (
        len({envs.state_hash(0), envs.state_hash(1), other.state_hash(0), other.state_hash(1), env.state_hash()}) == 5
    )


def test_thirst_terminates_an_episode_and_each_second_earns_one():
    env = shoal.Env("shoal/FindWater-v0", chunks=1)
    env.reset(seed=0)
    steps = play_alone(env, [np.zeros(7)] * 230)
    last = next(index for index, step in enumerate(steps) if step[2])
    assert 215 < last < 228 and not steps[last][3]
    assert sum(step[1] for step in steps[: last + 1]) == pytest.approx(last / 10)


@each_task
def test_a_picture_shows_the_world_and_changes_nothing(task):
    envs = shoal.VectorEnv(num_envs=2, render_mode="rgb_array", render_size=(96, 64), **task)
    unseen = shoal.VectorEnv(num_envs=2, **task)
    actions = actions_for(envs, 10)
    envs.reset(seed=0), unseen.reset(seed=0)
    before = envs.render()
    assert play(envs, actions) == play(unseen, actions)
    after = envs.render()
    assert (after[1].shape, after[1].dtype) == ((64, 96, 3), np.uint8)
    assert after[1].std() > 10 and (after[1] != before[1]).any() and (after[1] != after[0]).any()
    assert envs.state_hash(1) == unseen.state_hash(1)
    assert unseen.render() is None


def test_whales_follows_the_parallel_api():
    env = shoal.ParallelEnv("shoal/Whales-v0", agents=3, settings={"whales.seconds": 2, "whales.fish": 300})
    observations, infos = env.reset(seed=4)
    assert list(observations) == list(infos) == env.agents == env.possible_agents == [f"agent_{i}" for i in range(3)]
    assert env.action_space("agent_1") is env.action_space("agent_1")
    depth = env.observation_names.index("depth")
    dive, cruise = [0, -1, 0, 0, 0], [0, 0, 0, 0, 0]
    twin, snapshot = pickle.loads(pickle.dumps(env)), env.snapshot()
    steps = 0
    while env.agents:
        actions = {"agent_0": cruise, "agent_1": dive, "agent_2": cruise}
        results = env.step(actions)
        assert data_equivalence(results, twin.step(actions), exact=True)
        assert all(list(each) == env.possible_agents for each in results)
        assert all(env.observation_space(agent).contains(each) for agent, each in results[0].items())
        steps += 1
    assert steps == 20 and all(results[2].values()) and not any(results[3].values())
    assert results[0]["agent_1"][depth] > results[0]["agent_2"][depth] + 3
    assert data_equivalence(env.restore(snapshot), observations, exact=True)


def test_a_whale_earns_the_fish_that_it_catches():
    env = shoal.ParallelEnv("shoal/Whales-v0", agents=2, settings={"whales.seconds": 60, "whales.bots": 0})
    observations, _ = env.reset(seed=1)
    first = env.observation_names.index("schools[0].offset[0]")
    earned = {"agent_0": 0, "agent_1": 0}
    while env.agents:
        right, up, ahead = observations["agent_0"][first : first + 3]
        chase = [3 * np.arctan2(right, ahead), up / 8, 1, 0, np.hypot(right, ahead) < 12]
        observations, rewards, *_ = env.step({"agent_0": chase, "agent_1": [1, 1, -1, 0, 0]})
        earned = {agent: earned[agent] + rewards[agent] for agent in earned}
    assert earned == {"agent_0": env.stats()["caught"], "agent_1": 0} and earned["agent_0"] > 0


def test_max_episode_steps_means_the_same_alone_and_in_a_vector():
    def length(env, action):
        env.reset(seed=0)
        return next(step for step in range(1, 9) if np.any(env.step(action)[3]))

    for asked, expected in [(2, 2), (6, 4)]:
        arguments = {"id": "shoal/FindWater-v0", "max_steps": 4, "max_episode_steps": asked}
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            envs = gym.make_vec(**arguments)
        assert any("max_steps" in str(each.message) for each in caught) == (asked > 4)
        assert length(envs, np.zeros((1, 7))) == length(gym.make(**arguments), np.zeros(7, np.float32)) == expected


def test_a_reset_takes_a_snapshot_through_wrappers():
    source = shoal.Env("shoal/Danmaku-v0", settings={"danmaku.lives": 2.0})
    source.reset(seed=3)
    env = gym.make("shoal/Danmaku-v0", settings={"danmaku.lives": 2})
    env.reset(options={"snapshot": source.snapshot()})
    assert env.unwrapped.state_hash() == source.state_hash()
    env.step(env.action_space.sample())
    with pytest.warns(UserWarning, match="'snapshots'"):
        env.reset(options={"snapshots": None})
