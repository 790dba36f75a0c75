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
        name, allocates = state.func_id.func_qualname, state.flags.nrt
        assignments = [each for block in state.func_ir.blocks.values() for each in block.find_insts(ir.Assign)]
        uses_stack = state.typingctx.resolve_value_type(spare_like) in state.typemap.values()
        for kind in _parts(state.return_type):
            if isinstance(kind, Record | NestedArray):
                if uses_stack:
                    raise TypingError(f"{name} returns a struct or a field of one, which could lie on its stack")
            elif isinstance(kind, Array) and not allocates:
                raise TypingError(f"{name} returns an array, but only an allocating kernel counts references to one")
        for assignment in assignments if allocates else ():
            kind = state.typemap[assignment.target.name]
            if isinstance(kind, Array) and isinstance(kind.dtype, Record) and isinstance(assignment.value, ir.Expr):
                cause = "which could be freed while one is in use: take it as an argument, or use spare_like"
                raise TypingError(f"{name} makes an array of structs, {cause}", assignment.loc)
        return False
