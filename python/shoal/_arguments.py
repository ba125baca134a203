"""Checks of what users pass, with errors that name the argument."""

import numbers
import os
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

TextPairs = tuple[tuple[str, str], ...]


def whole(name: str, value: Any, low: int, high: int) -> int:
    """Returns an integer that is within a range, of which both ends are part."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if not low <= int(value) <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value}")
    return int(value)


def seed(value: Any) -> int:
    return whole("a seed", value, 0, 2**64 - 1)


def threads(value: Any) -> int:
    return whole("threads", value, 0, 256)


def picture_size(value: Any) -> tuple[int, int]:
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise TypeError(f"a picture's size must be (width, height), not {value!r}")
    return whole("a picture's width", value[0], 16, 8192), whole("a picture's height", value[1], 16, 8192)


def text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    if "\0" in value:
        raise ValueError(f"{name} must not have a null character")
    return value


def path(value: Any) -> str:
    return text("a path", os.fspath(value))


def reset_option(options: Mapping[str, Any] | None, name: str) -> Any:
    """Returns the one option that a reset knows, or None. Gymnasium's checker passes others, so those only warn."""
    for other in set(options or ()) - {name}:
        warnings.warn(f"reset ignores the option {other!r}: it has only {name!r}", stacklevel=3)
    return (options or {}).get(name)


def as_text(values: Mapping[str, Any] | None) -> TextPairs:
    """Settings or options as a command line would give them, in the order of their names."""
    if values is None:
        return ()
    if not isinstance(values, Mapping):
        raise TypeError(f"settings must be a dict, not {type(values).__name__}")
    pairs = []
    for name, value in values.items():
        plain = value.item() if isinstance(value, np.generic) else value
        if isinstance(plain, bool):
            plain = "true" if plain else "false"
        elif isinstance(plain, float) and plain.is_integer() and abs(plain) < 2**53:
            plain = int(plain)
        elif not isinstance(plain, int | float | str | os.PathLike):
            raise TypeError(f"{name} must be a number, a bool or a str, not {type(value).__name__}")
        pairs.append((text("a setting's name", name), text(name, str(plain))))
    return tuple(sorted(pairs))


def same_setting(one: str, other: str) -> bool:
    """Whether two texts of a setting mean the same, as far as a 32-bit float can tell."""
    try:
        return bool(np.float32(one) == np.float32(other))
    except ValueError:
        return one == other
