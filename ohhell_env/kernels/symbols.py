"""Keeps the machine code of kernels apart, whichever processes compiled them.

Numba names a function by counters that start again in each process, and the linker takes the first body that it has
seen under a name. Here a kernel's name is a digest of its content, and all that is linked into it is private to it.
"""

from typing import Any

from numba.core import config
from numba.core.codegen import JITCodeLibrary
from numba.core.funcdesc import default_mangler

from ohhell_env.kernels.stamps import digest

_MARK = "_kernel_"


def name_by_content(state: Any) -> None:
    """Sets up the compiler's state for one kernel and one list of argument types."""
    is_callee, arguments = state.flags.no_cpython_wrapper, [str(argument) for argument in state.args]
    own_id = _MARK + digest(state.func_id.func.kernel.stamp, arguments, is_callee, config.BOUNDSCHECK)
    state.func_id.unique_id, state.targetctx.mangler = own_id, _mangled
    state.library = _KernelLibrary(state.targetctx.codegen(), own_id, is_callee)
    state.library.enable_object_caching()


def _mangled(name: str, types: Any, *, abi_tags: Any = (), uid: Any = None) -> Any:
    """A kernel's id covers its argument types, where Numba would spell a struct by a counter."""
    return default_mangler(name, () if isinstance(uid, str) else types, abi_tags=abi_tags, uid=uid)


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    def __init__(self, codegen: Any, own_id: str, is_callee: bool) -> None:
        super().__init__(codegen, own_id)
        self._is_callee = is_callee

    def _optimize_final_module(self) -> None:
        self._hide_all_but_own_symbols()
        if self._is_callee:
            self._leave_to_callers()
        super()._optimize_final_module()

    def _hide_all_but_own_symbols(self) -> None:
        functions = [function for function in self._final_module.functions if self.name not in function.name]
        variables = [variable for variable in self._final_module.global_variables if _MARK not in variable.name]
        for symbol in functions + variables:
            # Numba's runtime, which is not mangled, has fixed names, and its optimiser looks for them.
            if symbol.name.startswith("_Z") and not symbol.is_declaration:
                symbol.name, symbol.linkage = f"private{symbol.name}", "internal"

    def _leave_to_callers(self) -> None:
        """Each caller optimises its own copy, so machine code for the callee alone would be wasted work."""
        for function in self._final_module.functions:
            if self.name in function.name:
                function.linkage = "linkonce_odr"  # which the optimiser drops while nothing calls it
        self._finalize_dynamic_globals()
        self._shared_module = self._final_module.clone()
