"""The one decorator that turns a function into a compiled, cached kernel."""

import inspect
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

from numba.core import types
from numba.core.registry import CPUDispatcher

from ohhell_env._kernels.cache import KernelCache, source_stamp

Record: TypeAlias = Any  # one element of a structured array; its fields are attributes in a kernel
Array: TypeAlias = Any  # a NumPy array as a kernel sees it

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        # Kernels made by one factory share a name, and differ in the kernels that they close over.
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        callees = [cell for cell in cells if isinstance(cell, _Kernel)]
        if len(callees) != len(cells):
            raise TypeError(f"{function.__qualname__} may close over kernels only, or its cache goes stale")
        function.__qualname__ += "".join(f"_{callee.full_name}" for callee in callees)
        self.full_name: str = f"{function.__module__}.{function.__qualname__}"
        self.stamp: str = source_stamp(function.__module__) + "".join(callee.stamp for callee in callees)
        common = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=common | options)
        self._cache = KernelCache(self.full_name, self.stamp)
        self.__signature__ = inspect.signature(function)

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        """Passes every signed integer as int64, so that a kernel is not compiled once for each width."""
        plain = [types.unliteral(arg) for arg in args]
        widened = [types.int64 if isinstance(arg, types.Integer) and arg.signed else arg for arg in plain]
        return super().get_call_template(tuple(widened), keywords)


def kernel(function: _Function) -> _Function:
    """Compiles on first use. The kernel checks no bounds, releases the GIL, and cannot make arrays.

    Without allocation there are no reference counts, which otherwise cost more than the rules do.
    """
    return cast(_Function, _Kernel(function, _nrt=False, forceinline=True))


def allocating_kernel(function: _Function) -> _Function:
    """A kernel that may make arrays. Only Python and other allocating kernels may call it."""
    return cast(_Function, _Kernel(function, _nrt=True))
