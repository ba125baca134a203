"""A vector environment on a Ray cluster. It needs the extra ``shoal[ray]``."""

import bisect
import dataclasses
import pickle
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import ray
from numpy.typing import NDArray

from shoal import _arguments
from shoal._batch import AnyBatch, Batch, Reset, Results, Snapshot
from shoal._task import Task
from shoal._vector_env import VectorEnv

__all__ = ["RayVectorEnv"]

# A method of Batch, and its arguments.
Call = tuple[str, tuple[Any, ...]]

# An actor holds its CPUs while it is idle too. With whole ones, a second environment would wait for ever.
_ACTOR_OPTIONS = {"num_cpus": 0.01, "scheduling_strategy": "SPREAD", "max_restarts": 100, "max_task_retries": -1}


def _require_ray() -> None:
    # Ray would otherwise start a cluster by itself, which listens on every interface and reports its usage.
    if not ray.is_initialized():
        raise RuntimeError("call ray.init before making a RayVectorEnv")


@dataclasses.dataclass
class _History:
    """All that it takes to rebuild a shard: its last pickle, and the calls that have changed it since."""

    checkpoint: bytes
    calls: list[Call] = dataclasses.field(default_factory=list)
    # The calls that have ever changed the shard.
    count: int = 0


class _Shard:
    """The actor. It knows how many changes it has made, and so whether it is the shard that the driver expects."""

    def __init__(self) -> None:
        self._batch: Batch | None = None
        self._count = -1

    def call(self, count: int, call: Call, changes: bool, history: _History | None = None) -> Any:
        """Returns the result of the call, or None if that needs the history."""
        if history:
            self._count = -1
            self._batch = pickle.loads(history.checkpoint)
            for method, arguments in history.calls:
                getattr(self._batch, method)(*arguments)
        elif count != self._count:
            return None
        self._count = -1  # A call that raises may have changed the worlds.
        method, arguments = call
        result = pickle.dumps(self._batch) if method == "pickle" else getattr(self._batch, method)(*arguments)
        self._count = count + changes
        return result


class _RayBatch:
    """Worlds that are dealt out between actors. A call that fails or is interrupted changes none of them."""

    def __init__(self, task: Task, sizes: list[int], threads: int, interval: int, options: Mapping[str, Any]) -> None:
        self._task = task
        self._starts: list[int] = [sum(sizes[:shard]) for shard in range(len(sizes))]
        self._interval = interval
        self._options = {**_ACTOR_OPTIONS, **options}
        self._histories = [_History(pickle.dumps(Batch(task, size, threads, "best"))) for size in sizes]
        self._start_actors()

    def _start_actors(self) -> None:
        _require_ray()
        shard: Any = ray.remote(_Shard)
        self.actors: list[Any] = [shard.options(**self._options).remote() for _ in self._histories]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "actors"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_actors()

    def _send(self, calls: Mapping[int, Call], changes: bool) -> list[Any]:
        """Makes one call in each of some shards, and returns their results in order."""
        if not self.actors:
            raise RuntimeError("the environment is closed")

        def gather(shards: list[int], with_history: bool) -> dict[int, Any]:
            futures = []
            for shard in shards:
                history = self._histories[shard]
                futures.append(
                    self.actors[shard].call.remote(
                        history.count, calls[shard], changes, history if with_history else None
                    )
                )
            return dict(zip(shards, ray.get(futures), strict=True))

        results = gather(list(calls), with_history=False)
        results |= gather([shard for shard, result in results.items() if result is None], with_history=True)
        return list(results.values())

    def _change(self, method: str, arguments: Sequence[tuple[Any, ...]]) -> Results:
        if len(self._histories[0].calls) >= self._interval:
            checkpoints = self._send(dict.fromkeys(range(len(self.actors)), ("pickle", ())), changes=False)
            self._histories = [
                _History(checkpoint, [], old.count)
                for checkpoint, old in zip(checkpoints, self._histories, strict=True)
            ]
        calls = {shard: (method, each) for shard, each in enumerate(arguments)}
        arrays, rewards, terminated, truncated = zip(*self._send(calls, changes=True), strict=True)
        for shard, history in enumerate(self._histories):
            history.calls.append(calls[shard])
            history.count += 1
        observations = [np.concatenate(parts) for parts in zip(*arrays, strict=True)]
        return observations, np.concatenate(rewards), np.concatenate(terminated), np.concatenate(truncated)

    def _locate(self, world: int) -> tuple[int, int]:
        """Returns a world's shard, and its index there."""
        shard = bisect.bisect_right(self._starts, world) - 1
        return shard, world - self._starts[shard]

    def _ask(self, method: str, world: int, *arguments: Any) -> Any:
        shard, index = self._locate(world)
        return self._send({shard: (method, (index, *arguments))}, changes=False)[0]

    def reset(self, resets: Sequence[Reset]) -> Results:
        shares: list[tuple[list[Reset]]] = [([],) for _ in self._starts]
        for reset in resets:
            shard, index = self._locate(reset.world)
            shares[shard][0].append(reset._replace(world=index))
        return self._change("reset", shares)

    def step(self, actions: NDArray[np.float64]) -> Results:
        self._task.native.check_actions(actions)
        return self._change("step", [(share,) for share in np.split(actions, self._starts[1:])])

    def restore(self, worlds: Sequence[int], snapshots: Sequence[Snapshot]) -> Results:
        shares: list[tuple[list[int], list[Snapshot]]] = [([], []) for _ in self._starts]
        for world, snapshot in zip(worlds, snapshots, strict=True):
            shard, index = self._locate(world)
            shares[shard][0].append(index)
            shares[shard][1].append(snapshot)
        return self._change("restore", shares)

    def snapshot(self, world: int) -> Snapshot:
        snapshot: Snapshot = self._ask("snapshot", world)
        return snapshot

    def state_hash(self, world: int) -> int:
        return int(self._ask("state_hash", world))

    def stats(self, world: int) -> dict[str, float]:
        return dict(self._ask("stats", world))

    def render(self, world: int, width: int, height: int) -> NDArray[np.uint8]:
        return np.array(self._ask("render", world, width, height))

    def close(self) -> None:
        self.actors = []  # Ray ends an actor once nobody has its handle.


class RayVectorEnv(VectorEnv):
    """A `VectorEnv` whose worlds are shared out between Ray actors, with the same interface and the same results.

    Call ``ray.init`` first. If an actor or its node is lost, Ray restarts the actor, which goes on from its last
    checkpoint and the actions since.

    Args:
        shards: The number of actors, up to `num_envs`. By default, as many as the cluster has CPUs for.
        threads: The threads of each actor.
        checkpoint_interval: The steps between two checkpoints. The driver keeps the actions of that many.
        actor_options: Options of Ray's for the actors, such as ``num_cpus`` (0.01) or ``max_restarts`` (100).

    The other arguments are those of `VectorEnv`.
    """

    def __init__(
        self,
        env_id: str,
        num_envs: int = 1,
        *,
        shards: int | None = None,
        threads: int = 1,
        checkpoint_interval: int = 1000,
        actor_options: Mapping[str, Any] | None = None,
        **arguments: Any,
    ) -> None:
        self._shards = shards
        self._interval = _arguments.whole("checkpoint_interval", checkpoint_interval, 1, 2**31)
        self._actor_options = dict(actor_options or {})
        super().__init__(env_id, num_envs, threads=_arguments.whole("threads", threads, 1, 256), **arguments)

    def _make_batch(self, threads: int, simd: str) -> AnyBatch:
        _require_ray()
        room = max(int(ray.cluster_resources().get("CPU", 1)) // threads, 1)
        shards = min(room, self.num_envs) if self._shards is None else self._shards
        shards = _arguments.whole("shards", shards, 1, self.num_envs)
        sizes = [(self.num_envs + shard) // shards for shard in range(shards)]
        return _RayBatch(self._task, sizes, threads, self._interval, self._actor_options)

    @property
    def actors(self) -> list[Any]:
        """The handles of the shards' actors."""
        assert isinstance(self._batch, _RayBatch)
        return list(self._batch.actors)
