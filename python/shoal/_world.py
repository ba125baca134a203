"""Worlds, whose components are read and written as NumPy arrays."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shoal import _arguments, _columns, _modules

if TYPE_CHECKING:
    from shoal import _native

Path = str | os.PathLike[str]
Entities = NDArray[np.uint64]


class View(NamedTuple):
    """Rows that lie together in the world's memory."""

    entities: Entities
    values: NDArray[Any]


class WorldSnapshot:
    """A world at one moment, in memory. Any World of the same module can restore it, any number of times."""

    def __init__(self, module: str, native: "_native.WorldSnapshot") -> None:
        self._module = module
        self._native = native

    def __reduce__(self) -> tuple[Any, ...]:
        scratch = World._unstarted(self._module, 1, "best")
        scratch.restore(self)
        return World.snapshot, (scratch,)


class World:
    """A running sample, scene or game. It can be pickled, and closes at the end of a ``with``.

    A component is named as in C++, such as "Position", and one of its fields as "Whale.helm.steer". A struct of one
    field stands for that field. An entity is an integer. Each change is validated, happens whole or not at all, and
    is seen by the game's change filters.

    Args:
        scene: The name of a sample, such as "boids", or the path of a scene file. For a user's module it defaults to
            the game's own scene.
        seed: A seed in place of the scene's.
        settings: Settings in place of the scene's, such as ``{"boids.count": 1000}``.
        threads: The threads of the world's systems, or 0 for one a core. They change no result.
        simd: The SIMD target, such as "avx2" or "scalar". It changes no result.
        module: The module that has the game, if `shoal_add_python_module` has built it.
    """

    _native: "_native.World"

    def __init__(
        self,
        scene: Path = "",
        *,
        seed: int | None = None,
        settings: Mapping[str, Any] | None = None,
        threads: int = 0,
        simd: str = "best",
        module: str = "shoal",
    ) -> None:
        self._prepare(module, threads, simd)
        self._start(scene, None if seed is None else _arguments.seed(seed), settings, None)

    def _prepare(self, module: str, threads: int, simd: str) -> None:
        self._module = _arguments.text("module", module)
        self._threads = _arguments.threads(threads)
        self._native = _modules.find(module).World(self._threads, _arguments.text("simd", simd))

    def _start(self, scene: Path, seed: int | None, settings: Mapping[str, Any] | None, save: str | None) -> None:
        games = _modules.find(self._module).games
        name = _arguments.path(scene)
        if not name and "" not in games.values():
            raise ValueError(f"name a scene file, or one of the samples {', '.join(games)}")
        # A pickle must find the file from any folder.
        name = games.get(name, os.path.abspath(name) if os.path.exists(name) else name)
        self._native.start(name, seed, _arguments.as_text(settings), save)

    @classmethod
    def _unstarted(cls, module: str, threads: int, simd: str) -> Self:
        world = cls.__new__(cls)
        world._prepare(module, threads, simd)
        return world

    @classmethod
    def load(
        cls,
        path: Path,
        scene: Path | None = None,
        *,
        settings: Mapping[str, Any] | None = None,
        threads: int = 0,
        simd: str = "best",
        module: str = "shoal",
    ) -> Self:
        """Opens a save.

        The save of a sample, or of the module's own game, goes on from where it was. Any other needs its `scene` for
        that, and without one can be read and edited but not ticked. The save's settings win over `settings`.
        """
        save = _arguments.path(path)
        os.stat(save)
        world = cls._unstarted(module, threads, simd)
        native = _modules.find(module)
        if scene is None and (label := native.label_of(save)) in native.games:
            scene = label
        if scene is None:
            world._native.start_bare(save)
        else:
            world._start(scene, None, settings, save)
            held = dict(_arguments.as_text(world.settings()))
            for name, value in _arguments.as_text(settings):
                if name in held and not _arguments.same_setting(held[name], value):
                    warnings.warn(f"{name} is {held[name]}, as the save has it, and not {value}", stacklevel=2)
        return world

    def save(self, path: Path) -> None:
        """Writes a save, which ``shoal run --load`` takes too. An old file is replaced by a whole one or not at all."""
        if error := self._native.save(_arguments.path(path)):
            raise OSError(error)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._unstarted, (self._module, self._threads, "best"), self._native.export_state()

    def __setstate__(self, state: tuple[str, int | None, list[tuple[str, str]], bytes]) -> None:
        self._native.start_from(*state)

    def close(self) -> None:
        """Has the plugins finish their files, and frees the world."""
        self._native.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Time.

    def tick(self, count: int = 1) -> None:
        """Runs ticks without the GIL. Ctrl-C stops it between two of them."""
        self._native.tick(_arguments.whole("count", count, 0, 2**63))

    def snapshot(self) -> WorldSnapshot:
        """Returns the world as it is now, for `restore`."""
        return WorldSnapshot(self._module, self._native.snapshot())

    def restore(self, snapshot: WorldSnapshot) -> None:
        """Puts the world into the state of a snapshot. It then goes on exactly as it did from there."""
        if not isinstance(snapshot, WorldSnapshot) or snapshot._module != self._module:
            raise TypeError(f"restore takes what World.snapshot has returned for the module {self._module}")
        self._native.restore(snapshot._native)

    # Reading.

    def state_hash(self) -> int:
        """Returns a checksum of all that decides the world's future."""
        return self._native.state_hash()

    def stats(self) -> dict[str, int | float]:
        """Returns the game's own figures, as the summary of ``shoal run`` has them."""
        return self._native.stats()

    def settings(self) -> dict[str, int | float | bool | str]:
        """Returns each setting's value."""
        return self._native.settings()

    def components(self, entity: int | None = None) -> list[str]:
        """Returns the names of an entity's components, or of all that are in the world."""
        return self._native.components(None if entity is None else _entity(entity))

    def singletons(self) -> list[str]:
        """Returns the names of the world's singletons."""
        return self._native.singletons()

    def entities(self, *components: str, without: str | Sequence[str] = ()) -> Entities:
        """Returns the entities that have all of `components` and none of `without`, in the order of a query."""
        lacking = [without] if isinstance(without, str) else without
        return self._native.entities([_name(each) for each in components], [_name(each) for each in lacking])

    def read(self, component: str, entities: ArrayLike | None = None) -> NDArray[Any]:
        """Returns a copy of a component or a field, with a row for each entity.

        A struct gives a structured array, without its strings and growing lists; `get` has those. `entities` defaults
        to all that have the component. Pass the same ones to two reads, and their rows go together.
        """
        dtype = self._dtype(component, packed=True)
        return _columns.unpack(dtype, self._native.read(component, self._chosen(component, entities)))

    def get(self, component: str, entity: int) -> Any:
        """Returns one entity's component or field as dicts, lists, numbers and strings. An enum gives its name."""
        return self._native.get(_name(component), _entity(entity))

    def singleton(self, name: str) -> Any:
        """Returns a singleton or one of its fields, as `get` does a component."""
        return self._native.get(_name(name), None)

    def pairs(self, relation: str) -> tuple[Entities, Entities]:
        """Returns the source and the target of each pair of a relation."""
        return self._native.pairs(_name(relation))

    def view(self, component: str, *, writable: bool = False) -> list[View]:
        """Returns a component or a field without a copy, as an array for each run of rows that lie together.

        While any of those arrays or a slice of one is alive, what could move their memory raises BufferError: `tick`,
        `restore`, `close`, and all that makes or changes an entity's set of components. Only a component that is
        nothing but floats and has no validation can be `writable`.
        """
        dtype = self._dtype(component, packed=False)
        runs = self._native.view(component, bool(writable))
        return [View(entities, _columns.unpack(dtype, rows, offset)) for entities, rows, offset in runs]

    def render(self, width: int = 640, height: int = 360) -> NDArray[np.uint8]:
        """Returns the game's picture, of the shape (height, width, 3). It needs no display."""
        return self._native.render(*_arguments.picture_size((width, height)))

    # Writing.

    def write(self, component: str, values: Any, entities: ArrayLike | None = None) -> None:
        """Changes a component or a field of some entities, by default of all that have it.

        `values` is an array as `read` returns it, or anything that broadcasts to one. It may also be one value for
        all, as `get` returns it, in which a dict may leave out the fields that are to stay.
        """
        if values is None:
            raise TypeError(f"{component} takes values, not None")
        ids = self._chosen(component, entities)
        self._native.write(component, self._pack(component, values, len(ids)), ids)

    def set_singleton(self, name: str, value: Any) -> None:
        """Changes a singleton or one of its fields. A dict may leave out the fields that are to stay."""
        if value is None:
            raise TypeError(f"{name} takes a value, not None")
        self._native.write_singleton(_name(name), value)

    def spawn(self, components: Mapping[str, Any], count: int = 1) -> Entities:
        """Makes `count` entities. Each component has values as for `write`, or None for its default."""
        count = _arguments.whole("count", count, 0, _MAX_ENTITIES)
        if not isinstance(components, Mapping):
            raise TypeError(f"spawn takes a dict of components and their values, not {type(components).__name__}")
        return self._native.spawn(count, [(name, self._pack(name, given, count)) for name, given in components.items()])

    def instantiate(self, entity: int, count: int = 1) -> Entities:
        """Makes `count` copies of a prefab or any other entity, each with its children."""
        return self._native.instantiate(_entity(entity), _arguments.whole("count", count, 0, _MAX_ENTITIES))

    def add(self, component: str, entities: ArrayLike, values: Any = None) -> None:
        """Gives entities a component, or replaces the one that they have. `values` is as for `spawn`."""
        ids = _columns.entity_ids(entities)
        self._native.add(component, self._pack(component, values, len(ids)), ids)

    def remove(self, component: str, entities: ArrayLike) -> None:
        """Removes a component from those of some entities that have it."""
        self._native.remove(_name(component), _columns.entity_ids(entities))

    def destroy(self, entities: ArrayLike) -> int:
        """Destroys entities with their children, and returns how many of them were alive."""
        return self._native.destroy(_columns.entity_ids(entities))

    def _chosen(self, component: str, entities: ArrayLike | None) -> Entities:
        return self.entities(component) if entities is None else _columns.entity_ids(entities)

    def _dtype(self, component: str, packed: bool) -> np.dtype[Any]:
        dtype = self._native.dtype(_name(component), packed)
        if dtype is None:
            raise ValueError(f"{component} has no numbers for an array. Use `get`, or for a tag, `entities`")
        return dtype

    def _pack(self, component: str, values: Any, count: int) -> Any:
        return _columns.pack(component, self._native.dtype(_name(component), True), values, count)


_MAX_ENTITIES = 20_000_000


def _name(name: Any) -> str:
    return _arguments.text("a type's name", name)


def _entity(entity: Any) -> int:
    return _arguments.whole("an entity", entity, 0, 2**64 - 1)
