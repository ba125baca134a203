"""A batch of worlds, on which all the environments stand."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from shoal import _arguments
from shoal._task import Task

if TYPE_CHECKING:
    from shoal import _native

# The arrays of the observations, the rewards, terminated and truncated, each with a row for every agent of every world.
Results = tuple[list[NDArray[Any]], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]


class Reset(NamedTuple):
    world: int
    seed: int | None
    # Takes the place of a seed of None in a world that has had no episode, from whose seed the next could follow.
    first_seed: int = 0


class Snapshot:
    """One world of an environment at one step, with all that decides its future and its later episodes.

    Any world of any environment that has the same id, settings and options can restore it, any number of times. It
    can be pickled.
    """

    def __init__(self, task: Task, native: "_native.Snapshot") -> None:
        self._task = task
        self._native = native

    def __reduce__(self) -> tuple[Any, ...]:
        scratch = Batch(self._task, 1, 1, "best")
        scratch.restore([0], [self])
        return _load_snapshot, (scratch,)

    def __repr__(self) -> str:
        return f"<Snapshot of {self._task}>"


def _load_snapshot(scratch: "Batch") -> Snapshot:
    return scratch.snapshot(0)


def check_snapshot(task: Task, snapshot: Any) -> None:
    if not isinstance(snapshot, Snapshot):
        raise TypeError(f"restore takes what snapshot has returned, not {type(snapshot).__name__}")
    if snapshot._task is not task:
        raise ValueError(f"the snapshot is of {snapshot._task}, and the environment is {task}")


class AnyBatch(Protocol):
    """Worlds in this process, or on a cluster. The caller has checked the worlds' indices and the actions' shape."""

    def reset(self, resets: Sequence[Reset]) -> Results: ...
    def step(self, actions: NDArray[np.float64]) -> Results: ...
    def restore(self, worlds: Sequence[int], snapshots: Sequence[Snapshot]) -> Results: ...
    def snapshot(self, world: int) -> Snapshot: ...
    def state_hash(self, world: int) -> int: ...
    def stats(self, world: int) -> dict[str, float]: ...
    def render(self, world: int, width: int, height: int) -> NDArray[np.uint8]: ...
    def close(self) -> None: ...


class Batch:
    """Worlds in this process. Its pickle has a save of each."""

    def __init__(self, task: Task, size: int, threads: int, simd: str) -> None:
        self._recipe = (task, size, _arguments.threads(threads), _arguments.text("simd", simd))
        self._task = task
        self._native: _native.Worlds | None = task.module.Worlds(task.native, *self._recipe[1:])

    @property
    def _worlds(self) -> "_native.Worlds":
        if self._native is None:
            raise RuntimeError("the environment is closed")
        return self._native

    def __reduce__(self) -> tuple[Any, ...]:
        task, size, threads, _ = self._recipe
        saves = [self._worlds.save(world) if self._worlds.is_ready(world) else None for world in range(size)]
        # Another machine may lack this one's SIMD target, and any gives the same results.
        return Batch, (task, size, threads, "best"), saves

    def __setstate__(self, saves: list[bytes | None]) -> None:
        for world, save in enumerate(saves):
            if save is not None:
                self._worlds.load(world, save)

    def reset(self, resets: Sequence[Reset]) -> Results:
        worlds = self._worlds
        return worlds.reset(
            [(world, first if seed is None and not worlds.is_ready(world) else seed) for world, seed, first in resets]
        )

    def step(self, actions: NDArray[np.float64]) -> Results:
        return self._worlds.step(actions)

    def restore(self, worlds: Sequence[int], snapshots: Sequence[Snapshot]) -> Results:
        for snapshot in snapshots:
            check_snapshot(self._task, snapshot)
        return self._worlds.restore(worlds, [snapshot._native for snapshot in snapshots])

    def snapshot(self, world: int) -> Snapshot:
        return Snapshot(self._task, self._worlds.snapshot(world))

    def state_hash(self, world: int) -> int:
        return self._worlds.state_hash(world)

    def stats(self, world: int) -> dict[str, float]:
        return dict(self._worlds.stats(world))

    def render(self, world: int, width: int, height: int) -> NDArray[np.uint8]:
        return self._worlds.render(world, width, height)

    def close(self) -> None:
        self._native = None
