"""Calls to a kernel that skip Numba's choice of a signature, which for one game costs more than the kernel does."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Kernel = TypeVar("_Kernel", bound=Callable[..., Any])


def direct(compiled: _Kernel, *examples: object) -> _Kernel:
    """The kernel for arguments of the examples' types. Nothing checks them, so only our own arrays may go in."""
    return cast(_Kernel, cast(Any, compiled).compile(tuple(map(numba.typeof, examples))))
