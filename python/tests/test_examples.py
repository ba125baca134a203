import json
import re

import pytest
from episodes import ROOT

EXAMPLES = ROOT / "examples/python"


def test_the_tour_of_environments_runs(run_python):
    run_python("", EXAMPLES / "environments.py")


def test_the_tour_of_worlds_writes_a_plot(run_python, tmp_path):
    run_python("", EXAMPLES / "worlds.py")
    assert (tmp_path / "school.png").stat().st_size > 10_000


def test_search_plays_danmaku_better_than_chance(run_python):
    printed = run_python("", EXAMPLES / "search_danmaku.py", "--steps", 700)
    random_hits, search_hits = map(int, re.findall(r"(\d+) hits", printed))
    assert search_hits == 0 < random_hits


@pytest.mark.release
def test_ppo_doubles_a_random_agents_life(run_python, tmp_path):
    printed = run_python("", EXAMPLES / "train_ppo.py", "--curve", "curve.png", timeout=3600)
    result = json.loads(printed.splitlines()[-1])
    assert result["trained"] >= 2 * result["random"]
    assert (tmp_path / "curve.png").exists()


def test_stable_baselines_sees_the_last_observation_of_an_episode():
    import shoal
    from shoal.sb3 import Sb3VecEnv

    envs = Sb3VecEnv(shoal.VectorEnv("shoal/FindWater-v0", 2, max_steps=1, autoreset_mode="SameStep"))
    env = shoal.Env("shoal/FindWater-v0", max_steps=1)
    envs.seed(3), envs.reset(), env.reset(seed=4)
    observations, _, ended, infos = envs.step([[1] * 7] * 2)
    assert ended.all() and infos[1]["TimeLimit.truncated"]
    assert (infos[1]["terminal_observation"] == env.step([1] * 7)[0]).all()
    assert (observations[1] == env.reset()[0]).all()
    with pytest.raises(ValueError, match="SameStep"):
        Sb3VecEnv(shoal.VectorEnv("shoal/FindWater-v0"))
