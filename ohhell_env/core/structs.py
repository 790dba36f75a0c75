"""Arrays of structs, made and copied as bytes. NumPy would walk a struct's fields, which takes microseconds."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ohhell_env.kernels.compile import Array


def scratch(kind: np.dtype[Any], length: int = 1) -> Array:
    """`np.zeros` for structs."""
    return np.ndarray((length,), kind, bytearray(length * kind.itemsize))


def copied(structs: Array) -> Array:
    return np.ndarray(structs.shape, structs.dtype, bytearray(structs.tobytes()))


def joined(parts: Iterable[Any], kind: np.dtype[Any]) -> Array:
    """One array from the bytes of several."""
    return np.frombuffer(bytearray().join(parts), kind)


def as_bytes(structs: Array) -> Array:
    """The same memory, which NumPy then copies whole."""
    return structs.view(np.dtype((np.void, structs.itemsize)))
