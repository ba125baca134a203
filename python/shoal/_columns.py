"""Turns what users pass for entities and components into the arrays that the native module takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def entity_ids(entities: Any) -> NDArray[np.uint64]:
    """One entity, or a sequence of them, as an array."""
    ids = np.atleast_1d(np.asarray(entities))
    if ids.size > 0 and ids.dtype.kind not in "iu":
        raise TypeError(f"entities must be integers, as World.entities returns them, not {ids.dtype}")
    if ids.ndim != 1 or (ids < 0).any():
        raise ValueError("entities must be a flat sequence of ids, none of them negative")
    return ids.astype(np.uint64, order="C")


def pack(name: str, dtype: np.dtype[Any] | None, values: Any, count: int) -> Any:
    """Returns a row of bytes for each of `count` values. What is no array is left for the native module to convert."""
    if dtype is None or values is None or isinstance(values, dict | str):
        return values
    rows = np.empty(count, dtype)
    _fill(name, rows, values)
    return rows.reshape(-1).view(np.uint8).reshape(count, dtype.itemsize)


def unpack(dtype: np.dtype[Any], rows: NDArray[np.uint8], offset: int = 0) -> NDArray[Any]:
    """Returns an array on the memory of some rows of bytes, in each of which a value lies at `offset`."""
    if len(rows) == 0:
        return np.empty(0, dtype)
    return np.ndarray(len(rows), dtype, rows, offset, (rows.shape[1],))


def _fill(name: str, target: NDArray[Any], values: Any) -> None:
    """Assigns with NumPy's broadcasting, but refuses to round, wrap or overflow."""
    source = np.asarray(values)
    if target.dtype.names:
        if set(source.dtype.names or ()) != set(target.dtype.names):
            raise TypeError(
                f"{name} takes a dict, or a structured array with the fields {', '.join(target.dtype.names)}"
            )
        for field in target.dtype.names:
            _fill(f"{name}.{field}", target[field], source[field])
        return

    if source.dtype.kind not in ("biuf" if target.dtype.kind == "f" else "biu") and source.size > 0:
        raise TypeError(f"{name} takes {target.dtype}, not {source.dtype}")
    if source.ndim > target.ndim or any(
        have not in (1, want) for have, want in zip(source.shape[::-1], target.shape[::-1], strict=False)
    ):
        raise ValueError(f"{name} takes the shape {target.shape}, not {source.shape}")
    with np.errstate(over="ignore"):
        target[...] = source
    is_lost = np.isinf(target) & np.isfinite(source) if target.dtype.kind == "f" else target != source
    if is_lost.any():
        raise ValueError(
            f"{name} is {target.dtype}, and cannot hold {np.broadcast_to(source, target.shape)[is_lost][0]}"
        )
