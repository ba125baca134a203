"""Runs on a Ray cluster of two nodes, and loses workers and a node. test_ray.py starts it, cut off from any network."""

import contextlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
import ray
import shoal
from episodes import ROOT, TASKS, actions_for, bits, play
from ray.cluster_utils import Cluster
from shoal.ray import RayVectorEnv


def place_of(actor):
    """The process and the node of an actor."""
    return ray.get(actor.__ray_call__.remote(lambda _: (os.getpid(), ray.get_runtime_context().get_node_id())))


def pair(task, **options):
    spread = {"scheduling_strategy": "SPREAD"}
    return shoal.VectorEnv(num_envs=5, **task), RayVectorEnv(
        num_envs=5, shards=2, actor_options=spread, **task, **options
    )


def check_interface(task):
    local, remote = pair({**task, "render_mode": "rgb_array", "render_size": (32, 32)})
    actions = actions_for(local, 20)
    assert bits(remote.reset(seed=9)[0]) == bits(local.reset(seed=9)[0])
    assert play(remote, actions) == play(local, actions)
    with pytest.raises(ValueError, match="action 4: .* is NaN"):
        remote.step(actions[0] * np.array([[1], [1], [1], [1], [np.nan]]))
    theirs, ours = remote.snapshot(4), local.snapshot(4)
    assert bits(remote.restore(ours, [0, 3])) == bits(local.restore(theirs, [0, 3]))
    assert (remote.state_hash(3), remote.stats(1)) == (local.state_hash(3), local.stats(1))
    assert remote.render()[4].shape == (32, 32, 3)
    pickled = pickle.dumps(remote)
    remote.close()
    twin = pickle.loads(pickled)
    assert play(twin, actions) == play(local, actions)
    twin.close()


def check_losses(cluster, second_node):
    local, remote = pair(TASKS["Danmaku"], checkpoint_interval=16)
    actions = actions_for(local, 25)
    local.reset(seed=1), remote.reset(seed=1)
    assert play(remote, actions) == play(local, actions)
    places = [place_of(actor) for actor in remote.actors]
    assert places[0][1] != places[1][1], "the shards must be on two nodes"

    os.kill(places[0][0], signal.SIGKILL)
    assert play(remote, actions) == play(local, actions)
    assert place_of(remote.actors[0])[0] != places[0][0]

    shard = next(each for each in remote.actors if place_of(each)[1] == second_node.node_id)
    process, _ = place_of(shard)
    cluster.remove_node(second_node, allow_graceful=False)
    with contextlib.suppress(ProcessLookupError):  # A worker may outlive its node's daemon, but not a lost machine.
        os.kill(process, signal.SIGKILL)
    assert play(remote, actions) == play(local, actions)
    assert place_of(shard)[1] != second_node.node_id
    remote.close()


def check_loss_in_a_call():
    local, remote = pair({"env_id": "shoal/Whales-v0", "ticks_per_step": 1000})
    actions = actions_for(local, 3)
    local.reset(seed=1), remote.reset(seed=1)
    process, _ = place_of(remote.actors[1])
    killer = subprocess.Popen(["sh", "-c", f"sleep 0.2; kill -9 {process}"])
    assert play(remote, actions) == play(local, actions)
    assert killer.wait() == 0 and place_of(remote.actors[1])[0] != process
    remote.close()


def main():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "this must run in a network namespace of its own"
    with pytest.raises(RuntimeError, match="ray.init"):
        RayVectorEnv("shoal/FindWater-v0")
    node = {"num_cpus": 2, "node_ip_address": "127.0.0.1", "object_store_memory": 100 * 2**20}
    cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
    try:
        # The driver joins while there is only the head, which is the one node that it cannot lose.
        ray.init(address=cluster.address, _node_ip_address="127.0.0.1")
        second_node = cluster.add_node(**node)
        for task in TASKS.values():
            check_interface(task)
        check_loss_in_a_call()
        check_losses(cluster, second_node)
        time.sleep(1)  # Ray frees the CPUs of closed shards in the background.
        example = [sys.executable, ROOT / "examples/python/on_ray.py"]
        subprocess.run(example, check=True, env={**os.environ, "RAY_ADDRESS": cluster.address})
    finally:
        ray.shutdown()
        cluster.shutdown()
    print("the results are the same")


if __name__ == "__main__":
    main()
