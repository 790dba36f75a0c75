"""Sixteen small integers in one vector register: a row of four suits for each of four seats. For kernels only.

Vectors take `&`, `|`, `^`, `+`, `-` and `>>`, with each other or with an integer, which then stands in every place.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.containers import UniTuple
from numba.extending import models, overload, register_model

from ohhell_env.kernels.intrinsics import LANES, intrinsic, vector_at

Vector: TypeAlias = Any
ROWS = 4
_LANES, _WORDS = ir.VectorType(ir.IntType(16), LANES), ir.VectorType(ir.IntType(64), ROWS)


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("ohhell_vector")


_VECTOR = _VectorType()
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _LANES))


def _gathered(builder: Any, kind: Any, numbers: Any) -> Any:
    vector = kind(ir.Undefined)
    for place, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, ir.IntType(32)(place))
    return vector


def _as_vector(builder: Any, value: Any) -> Any:
    return value if value.type == _LANES else _gathered(builder, _LANES, [builder.trunc(value, _LANES.element)] * LANES)


def _operand(kind: Any) -> Any:
    return kind if kind == _VECTOR else types.int64


@intrinsic
def by_suit(typing: Any, sets: Any, starts: Any, ranks: Any) -> Any:
    """A row for each of four sets of cards. Its suits are the bits of `ranks`, from each of four `starts` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words, rows = _gathered(builder, _WORDS, cgutils.unpack_tuple(builder, args[0])), _WORDS([0] * ROWS)
        for column, start in enumerate(cgutils.unpack_tuple(builder, args[1])):
            shift, mask = (_gathered(builder, _WORDS, [each] * ROWS) for each in (start, args[2]))
            suit = builder.and_(builder.lshr(words, shift), mask)
            rows = builder.or_(rows, builder.shl(suit, _WORDS([16 * column] * ROWS)))
        return builder.bitcast(rows, _LANES)

    four = UniTuple(types.int64, ROWS)
    return _VECTOR(four, four, types.int64), generate


def _define(operation: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(*(_as_vector(builder, arg) for arg in args))

        return _VECTOR(_operand(left), _operand(right)), generate

    overload(operation)(
        lambda left, right: (lambda left, right: apply(left, right)) if _VECTOR in (left, right) else None
    )


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.add, "add")
_define(operator.sub, "sub")
_define(operator.rshift, "lshr")


def _call(builder: Any, name: str, *args: Any) -> Any:
    function_type = ir.FunctionType(_LANES, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, f"llvm.{name}.v16i16"), args)


@intrinsic
def counts(typing: Any, sets: Any) -> Any:
    return _VECTOR(_VECTOR), lambda _, builder, __, args: _call(builder, "ctpop", args[0])


@intrinsic
def any_of(typing: Any, sets: Any) -> Any:
    """1 for a set with members, and 0 for an empty one."""
    return _VECTOR(_VECTOR), lambda _, builder, __, args: _call(builder, "umin", args[0], _LANES([1] * LANES))


@intrinsic
def store_ratios(typing: Any, out: Any, at: Any, numerators: Any, denominators: Any) -> Any:
    """Writes the quotients from `out[at]` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        target = vector_at(context, builder, out, args[0], args[1])
        above, below = (builder.uitofp(_as_vector(builder, arg), target.type.pointee) for arg in args[2:])
        builder.store(builder.fdiv(above, below), target, align=1)

    return types.void(out, types.int64, _VECTOR, _operand(denominators)), generate
