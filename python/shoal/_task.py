"""What all worlds of one environment have in common, above all their spaces."""

import weakref
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from shoal import _arguments, _modules

if TYPE_CHECKING:
    from shoal import _native


class Task:
    """An environment's id with its settings and options. Equal ones are one object, so that they share snapshots."""

    _made: "weakref.WeakValueDictionary[tuple[Any, ...], Task]" = weakref.WeakValueDictionary()

    def __init__(self, env_id: str, settings: _arguments.TextPairs, options: _arguments.TextPairs) -> None:
        namespace, slash, name = env_id.rpartition("/")
        if not slash:
            raise ValueError(f"an environment's id is its module and its name, such as 'shoal/{env_id}'")
        self._key = (env_id, settings, options)
        self.env_id = env_id
        self.module = _modules.find(namespace)
        self.native: _native.Task = self.module.Task(name, options, settings)
        self.agents = self.native.agents
        self._arrays = self.native.observation_arrays()
        self._is_flat = self._arrays[0][0] == ""
        self._numbers = self.native.action_numbers()
        self._is_discrete = self.native.is_discrete
        self.action_shape = self.action_space().shape or ()

    @classmethod
    def of(cls, env_id: str, settings: Mapping[str, Any] | None, options: Mapping[str, Any]) -> "Task":
        key = (_arguments.text("env_id", env_id), _arguments.as_text(settings), _arguments.as_text(options))
        return cls._made.get(key) or cls._made.setdefault(key, cls(*key))

    def __reduce__(self) -> tuple[Any, ...]:
        env_id, settings, options = self._key
        return Task.of, (env_id, dict(settings), dict(options))

    def __repr__(self) -> str:
        env_id, settings, options = self._key
        return " ".join([env_id, *(f"{name}={value}" for name, value in options + settings)])

    def observation_space(self) -> spaces.Space[Any]:
        boxes: list[tuple[str, spaces.Space[Any]]] = []
        for name, shape, has_bytes, numbers in self._arrays:
            dtype: type[np.uint8 | np.float32] = np.uint8 if has_bytes else np.float32
            low, high = (np.array([each[end] for each in numbers]).astype(dtype).reshape(shape) for end in (1, 2))
            boxes.append((name, spaces.Box(low, high, dtype=dtype)))
        return boxes[0][1] if self._is_flat else spaces.Dict(boxes)

    def action_space(self) -> spaces.Space[Any]:
        low, high = (np.array([each[end] for each in self._numbers], np.float32) for end in (1, 2))
        if not self._is_discrete:
            return spaces.Box(low, high)
        counts = high.astype(np.int64) + 1
        return spaces.Discrete(int(counts[0])) if len(counts) == 1 else spaces.MultiDiscrete(counts)

    def observation_names(self) -> list[str]:
        return [number[0] for _, _, _, numbers in self._arrays for number in numbers]

    def action_names(self) -> list[str]:
        return [number[0] for number in self._numbers]

    def observations(self, arrays: Sequence[Any]) -> Any:
        """Puts the arrays of an observation, or of a batch of them, into the form of the space."""
        if self._is_flat:
            return arrays[0]
        return {description[0]: array for description, array in zip(self._arrays, arrays, strict=True)}

    def actions(self, given: Any, batch_shape: tuple[int, ...] = ()) -> NDArray[np.float64]:
        """Returns a copy of an action, or of a batch of them, with a row for each."""
        try:
            array = np.asarray(given)
        except ValueError as error:
            raise ValueError(f"actions must have the shape {batch_shape + self.action_shape}: {error}") from None
        if array.dtype.kind not in "biuf":
            raise TypeError(f"actions must be numbers, not {array.dtype if array.ndim else type(given).__name__}")
        if array.shape != batch_shape + self.action_shape:
            raise ValueError(f"actions must have the shape {batch_shape + self.action_shape}, not {array.shape}")
        return array.astype(np.float64, order="C").reshape(-1, len(self._numbers))
