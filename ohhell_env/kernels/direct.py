"""Calls to a kernel that skip Numba's choice of a signature, which for one game costs more than the kernel does."""

import functools
from collections.abc import Callable
from typing import Any

import numba
import numpy as np


@functools.cache
def direct(compiled: Any, *kinds: np.dtype[Any] | type[int]) -> Callable[..., Any]:
    """The kernel for arguments of these kinds: `int`, or the dtype of a flat, contiguous array.

    Nothing checks the arguments, so only our own arrays may go in.
    """
    signature = tuple(numba.typeof(0 if kind is int else np.zeros(1, kind)) for kind in kinds)
    entry_point: Callable[..., Any] = compiled.compile(signature)
    return entry_point
