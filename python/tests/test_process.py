"""The package in a process with other threads, signals and forks."""

import contextlib
import pathlib
import threading
import time

import numpy as np
import pytest
import shoal
from episodes import ROOT


def test_these_tests_have_the_installed_wheel():
    package = pathlib.Path(shoal.__file__).parent
    assert package.parent.name == "site-packages"
    assert (package / "py.typed").exists()
    assert f'engine_version = "{shoal.__version__}"' in (ROOT / "include/shoal/core/version.hpp").read_text()


def test_the_stubs_name_all_that_the_native_module_has():
    stubs = (pathlib.Path(shoal.__file__).parent / "_native.pyi").read_text()
    for name, value in vars(shoal._native).items():
        if not name.startswith("_"):
            assert any(form in stubs for form in (f"\n{name}:", f"def {name}(", f"class {name}:"))
        if isinstance(value, type):
            body = stubs.split(f"class {name}:")[1].split("\nclass ")[0]
            declared = {line.split("def ")[1].split("(")[0] for line in body.splitlines() if " def " in line}
            assert declared - {"__init__"} == {member for member in vars(value) if not member.startswith("_")}


def test_other_threads_run_during_a_step_and_are_refused_the_same_environment():
    envs = shoal.VectorEnv("shoal/Whales-v0", 2, threads=1, ticks_per_step=300)
    envs.reset(seed=0)
    refusals = []

    def step():
        with contextlib.suppress(RuntimeError):  # The other thread's call may have come first.
            envs.step(np.zeros((2, 5)))

    for _ in range(20):
        stepping = threading.Thread(target=step)
        stepping.start()
        while stepping.is_alive() and not refusals:
            try:
                envs.state_hash(0)
            except RuntimeError as error:
                refusals.append(str(error))
            time.sleep(0.001)
        stepping.join()
        if refusals:
            break
    assert refusals and "in use by another call" in refusals[0]


def test_any_thread_may_draw_and_close():
    env = shoal.Env("shoal/Danmaku-v0", render_mode="rgb_array", render_size=(64, 64))
    env.reset(seed=0)
    pictures = [env.render()]
    thread = threading.Thread(target=lambda: (pictures.append(env.render()), env.close()))
    thread.start(), thread.join()
    assert (pictures[0] == pictures[1]).all()


@pytest.mark.parametrize(
    ("make", "call", "afterwards"),
    [
        ('shoal.World("boids")', "it.tick(10**12)", "it.tick()"),
        (
            'shoal.VectorEnv("shoal/Whales-v0", 300, ticks_per_step=1000, settings={"whales.fish": 5000}); it.reset()',
            "it.step(it.action_space.sample())",
            "it.reset()",
        ),
    ],
    ids=["tick", "step"],
)
def test_ctrl_c_stops_a_long_call(run_python, make, call, afterwards):
    code = f"""
        import os, signal, threading, shoal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        it = {make}
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            {afterwards}
            print("stopped")
    """
    assert run_python(code, timeout=30) == "stopped\n"


def test_a_fork_neither_hangs_nor_crashes(run_python):
    printed = run_python("""
        import os, shoal
        threaded, plain = shoal.VectorEnv("shoal/FindWater-v0", 4, threads=3), shoal.Env("shoal/FindWater-v0")
        threaded.reset(seed=0), plain.reset(seed=0)
        if (child := os.fork()) == 0:
            plain.step(plain.action_space.sample())
            try:
                threaded.reset()
            except RuntimeError as error:
                print(error)
        else:
            print(os.waitpid(child, 0)[1])
    """)
    assert "lost its threads to a fork" in printed and printed.endswith("\n0\n")


def test_gymnasiums_subprocesses_can_run_an_environment(run_python):
    code = """
        import gymnasium as gym, shoal
        forked, native = (gym.make_vec("shoal/Danmaku-v0", 2, vectorization_mode=mode) for mode in ("async", None))
        forked.reset(seed=5), native.reset(seed=5)
        print(forked.call("state_hash") == (native.state_hash(0), native.state_hash(1)))
        forked.close()
    """
    assert run_python(code) == "True\n"


def test_python_can_end_while_a_daemon_thread_steps(run_python):
    code = """
        import threading, time, shoal
        def work(envs):
            envs.reset()
            while True:
                envs.step(envs.action_space.sample())
        threading.Thread(target=work, args=[shoal.VectorEnv("shoal/Danmaku-v0", 8)], daemon=True).start()
        time.sleep(0.1)
        print("done")
    """
    for _ in range(3):
        assert run_python(code) == "done\n"


def test_a_child_of_a_process_that_has_drawn_says_that_it_cannot_draw(run_python):
    printed = run_python("""
        import os, shoal
        make = lambda: shoal.Env("shoal/Danmaku-v0", render_mode="rgb_array", render_size=(32, 32))
        env, world = make(), shoal.World("boids", threads=1, settings={"boids.count": 10})
        env.reset(), env.render()
        if (child := os.fork()) == 0:
            world.tick()
            other = make()
            other.reset()
            try:
                other.render()
            except RuntimeError as error:
                print(error, flush=True)
            os._exit(0)
        print(os.waitpid(child, 0)[1])
    """)
    assert "with 'spawn'" in printed and printed.endswith("\n0\n")
