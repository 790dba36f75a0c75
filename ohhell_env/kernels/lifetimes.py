"""Refuses to compile a kernel in which a struct could outlive its memory.

To Numba a struct is a bare pointer, which does not keep its array alive. So structs lie only in arrays that Python
owns, which last for the whole call, in constants, or on the stack of a kernel that returns none (see `spare_like`).
"""

from collections.abc import Iterator
from typing import Any

from numba.core import ir
from numba.core.compiler_machinery import AnalysisPass, register_pass
from numba.core.errors import TypingError
from numba.core.types.containers import BaseTuple
from numba.core.types.functions import Dispatcher
from numba.core.types.misc import Optional
from numba.core.types.npytypes import Array, NestedArray, Record

from ohhell_env.kernels.intrinsics import spare_like


def _parts(kind: Any) -> Iterator[Any]:
    """The types of all that a value holds."""
    if isinstance(kind, BaseTuple | Optional):
        for member in [kind.type] if isinstance(kind, Optional) else kind.types:
            yield from _parts(member)
    else:
        yield kind


@register_pass(mutates_CFG=False, analysis_only=True)
class CheckLifetimes(AnalysisPass):  # type: ignore[misc]
    _name = "ohhell_check_lifetimes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        name, types = state.func_id.func_qualname, state.typemap
        uses_stack = state.typingctx.resolve_value_type(spare_like) in types.values()
        if uses_stack and any(isinstance(kind, Record | NestedArray) for kind in _parts(state.return_type)):
            raise TypingError(f"{name} returns a struct or a field of one, which could lie on its stack")
        for block in state.func_ir.blocks.values() if state.flags.nrt else ():
            for line in block.find_insts(ir.Assign):
                made = types[line.target.name]
                if isinstance(made, Array) and isinstance(made.dtype, Record) and isinstance(line.value, ir.Expr):
                    cause = "which could be freed while one is in use: take it as an argument, or use spare_like"
                    raise TypingError(f"{name} makes an array of structs, {cause}", line.loc)
                if any(type(kind) is Array for kind in _parts(made)) and _calls_without_counts(line.value, types):
                    raise TypingError(f"{name} gets an array from a kernel that counts no references", line.loc)
        return False


def _calls_without_counts(value: Any, types: Any) -> bool:
    callee = types[value.func.name] if getattr(value, "op", None) == "call" else None
    return isinstance(callee, Dispatcher) and not callee.dispatcher.targetoptions["_nrt"]
