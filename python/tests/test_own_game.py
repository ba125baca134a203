"""A user's game, from `shoal new --learning` and an installed Shoal to Gymnasium."""

import importlib
import os
import pathlib
import pickle
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
import shoal
from episodes import ROOT, actions_for, play
from gymnasium.utils.env_checker import check_env


def call(*words, cwd=None):
    done = subprocess.run(list(map(str, words)), cwd=cwd, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    build, folder = pathlib.Path(os.environ["SHOAL_BUILD"]), tmp_path_factory.mktemp("a folder")
    call("cmake", "--build", build, "--target", "shoal", "shoal_gym")
    call("cmake", "--install", build, "--prefix", folder / "prefix", "--component", "Unspecified")
    printed = call(folder / "prefix/bin/shoal", "new", "--learning", "comets", cwd=folder)
    steps = [line.strip() for line in printed.splitlines() if line.startswith("    ")]
    assert steps[-2] == "build/bin/comets"
    steps[-2] += " --headless --ticks 30 --seed 5 --json > summary.json"
    printed = call("bash", "-ec", "export CMAKE_GENERATOR=Ninja\n" + "\n".join(steps), cwd=folder)
    assert float(printed.split("collects ")[1].split()[0]) > 3
    sys.path.insert(0, str(folder / "comets/build/python"))
    importlib.import_module("comets")
    return folder / "comets"


@pytest.mark.filterwarnings("error")
def test_it_passes_gymnasiums_checker(project):
    env = gym.make("comets/Collect-v0", render_size=(64, 48)).unwrapped
    assert (env.observation_space.shape, env.action_names) == ((14,), ["way[0]", "way[1]"])
    check_env(env)


def test_an_episode_is_the_games_own_run(project):
    env = shoal.Env("comets/Collect-v0")
    env.reset(seed=5)
    for _ in range(30):
        env.step([0, -0.0])  # What the game makes of no keys.
    world = shoal.World(module="comets", seed=5)
    world.tick(30)
    assert env.state_hash() == world.state_hash()
    assert f"{env.state_hash():016x}" in (project / "summary.json").read_text()


def test_a_pickle_imports_the_game(project, tmp_path, run_python):
    envs = gym.make_vec("comets/Collect-v0", 3, settings={"game.hunter_speed": 9})
    actions = actions_for(envs, 300)
    envs.reset(seed=1)
    play(envs, actions[:50])
    (tmp_path / "in").write_bytes(pickle.dumps((envs, actions[50:], shoal.World(module="comets"))))
    assert any(step[2] for step in play(envs, actions[50:])[2])
    code = """
        import pickle
        envs, actions, world = pickle.load(open("in", "rb"))
        for batch in actions:
            envs.step(batch)
        print(envs.state_hash(2), len(world.entities("Mote")))
    """
    assert run_python(code, env={"PYTHONPATH": str(project / "build/python")}) == f"{envs.state_hash(2)} 4\n"


def test_the_package_alone_can_read_its_save(project, tmp_path):
    world = shoal.World(module="comets")
    world.tick(20)
    world.save(tmp_path / "a.save")
    assert shoal.World.load(tmp_path / "a.save", module="comets").state_hash() == world.state_hash()
    with pytest.warns(UserWarning, match="is left out"):
        opened = shoal.World.load(tmp_path / "a.save")
    assert sorted(opened.read("Position").tolist()) == sorted(world.read("Position").tolist())


def test_the_benchmarks_python_has_the_same_rules(project, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench/python")
    plain, native = importlib.import_module("collect").Collect(), shoal.Env("comets/Collect-v0")
    plain.reset()
    observation, _ = native.reset(seed=2)
    earned, is_over = 0, False
    while not is_over:
        # The two draw other random numbers, so the plain game is told where the motes are.
        plain.motes = (observation[6:].reshape(4, 2) + observation[:2]).tolist()
        push = min(observation[6:].reshape(4, 2), key=np.linalg.norm) if earned < 3 else observation[4:6]
        observation, reward, is_over, *_ = native.step(push)
        wanted = plain.step(push)
        assert (reward, is_over) == wanted[1:3]
        assert np.allclose(observation[:6], wanted[0][:6], atol=1e-3)
        earned += reward
    assert earned >= 2
