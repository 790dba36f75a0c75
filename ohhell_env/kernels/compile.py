"""The decorators that turn a function into a compiled, cached kernel."""

import functools
import gc
import inspect
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numba.core import config
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.types.functions import Dispatcher
from numba.core.types.misc import unliteral
from numba.core.types.scalars import Integer
from numpy.typing import NDArray

from ohhell_env.kernels.cache import KernelCache
from ohhell_env.kernels.pipeline import KernelCompiler
from ohhell_env.kernels.stamps import source_of, stamp_of

Struct: TypeAlias = Any  # one element of a structured array; its fields are attributes in a kernel
Array: TypeAlias = Any  # a NumPy array as a kernel sees it
Index: TypeAlias = NDArray[np.int64]  # of games, seats or actions

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INT64: Any = Integer("int64")


class _AlwaysCompiled(CPUDispatcher):  # type: ignore[misc]
    def compile(self, signature: Any) -> Any:
        """Overrules NUMBA_DISABLE_JIT, which debuggers set for the user's own code. Kernels cannot run as Python."""
        with global_compiler_lock:
            usual, config.DISABLE_JIT = config.DISABLE_JIT, False
            was_collecting = gc.isenabled()
            gc.disable()  # the compiler makes millions of objects, and looking through them costs a tenth of its time
            try:
                return super().compile(signature)
            finally:
                config.DISABLE_JIT = usual
                if was_collecting:
                    gc.enable()


class _Callee(_AlwaysCompiled):
    """A kernel as other kernels call it. It has no wrapper for Python, which is slow to compile."""

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        """Passes every signed integer as int64, so that a kernel is not compiled once for each width."""
        plain: list[Any] = [unliteral(arg) for arg in args]
        widened = [_INT64 if str(arg).startswith("int") else arg for arg in plain]
        return super().get_call_template(tuple(widened), keywords)


class _Kernel(_AlwaysCompiled):
    def __init__(self, function: Callable[..., Any], *, unaliased: bool = False, **options: Any) -> None:
        # Kernels made by one factory share a name, and differ in what they close over.
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        if not all(isinstance(cell, _Kernel | int) for cell in cells):
            raise TypeError(
                f"{function.__qualname__} may close over kernels and integers only, or its cache goes stale"
            )
        cell_names = "".join(f" {getattr(cell, 'full_name', cell)}" for cell in cells)
        self.full_name: str = f"{function.__module__}.{function.__qualname__}{cell_names}"
        self._settings = self.full_name, unaliased, options["_nrt"], sorted(options)
        source_of(inspect.getfile(function))
        vars(function)["kernel"] = self  # for the compiler, which sees only the function
        super().__init__(function, targetoptions=_OPTIONS | options, pipeline_class=KernelCompiler)
        self._cache = KernelCache(self.full_name, lambda: self.stamp)
        callee_options = _OPTIONS | options | {"no_cpython_wrapper": True}
        self._callee = _Callee(function, targetoptions=callee_options, pipeline_class=KernelCompiler)
        self._callee._cache = KernelCache(f"{self.full_name} as a callee", lambda: self.stamp)
        if unaliased:
            self._callee._compiler._customize_flags = _without_aliases
        self.__signature__ = inspect.signature(function)

    @functools.cached_property
    def stamp(self) -> str:
        """Not before its first use, since it may call a kernel that is defined after it."""
        return stamp_of(self.py_func, self._settings)

    @property
    def _numba_type_(self) -> Any:
        return Dispatcher(self._callee)


def _without_aliases(flags: Any) -> Any:
    flags.noalias = True
    return flags


def kernel(function: _Function) -> _Function:
    """Compiles on first use. The kernel checks no bounds, releases the GIL, and cannot make arrays.

    Without allocation there are no reference counts, which otherwise cost more than the rules do.
    """
    return cast(_Function, _Kernel(function, _nrt=False, forceinline=True))


def brief_kernel(function: _Function) -> _Function:
    """A kernel that keeps the GIL, since letting go would cost as much as its work. Only Python may call it."""
    return cast(_Function, _Kernel(function, _nrt=False, nogil=False))


def unaliased_kernel(function: _Function) -> _Function:
    """A kernel whose arguments never overlap, so that a write to one does not make it read the others again."""
    return cast(_Function, _Kernel(function, unaliased=True, _nrt=False, forceinline=True))


def wide_kernel(function: _Function) -> _Function:
    """A kernel over long rows of floats that never overlap. Its loops are vectorised, and its sums take any order.

    Call it from Python or from another wide kernel, since a callee is optimised as its caller is.
    """
    return cast(_Function, _Kernel(function, unaliased=True, _nrt=False, fastmath={"reassoc", "contract"}))


def allocating_kernel(function: _Function) -> _Function:
    """A kernel that may make arrays of numbers. Only Python and other allocating kernels may call it."""
    return cast(_Function, _Kernel(function, _nrt=True))
