"""Four integers in one vector register, one for each suit. They work inside kernels only.

Vectors take `&`, `+` and `-`, with each other or with an integer, which then stands in every place.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, overload, register_model

from ohhell_env.kernels.intrinsics import intrinsic, vector_at

Vector: TypeAlias = Any
_WORDS = ir.VectorType(ir.IntType(64), 4)


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("ohhell_vector")


_VECTOR = _VectorType()
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WORDS))


def _gathered(builder: Any, words: Any) -> Any:
    vector = _WORDS(ir.Undefined)
    for place, word in enumerate(words):
        vector = builder.insert_element(vector, word, ir.IntType(32)(place))
    return vector


def _as_vector(builder: Any, value: Any) -> Any:
    return value if value.type == _WORDS else _gathered(builder, [value] * 4)


def _operand(kind: Any) -> Any:
    return kind if kind == _VECTOR else types.int64


@intrinsic
def vector_of(typing: Any, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    return _VECTOR(*[types.int64] * 4), lambda _, builder, __, args: _gathered(builder, args)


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
_define(operator.add, "add")
_define(operator.sub, "sub")


def _call(builder: Any, name: str, *args: Any) -> Any:
    function_type = ir.FunctionType(_WORDS, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, f"llvm.{name}.v4i64"), args)


@intrinsic
def counts(typing: Any, sets: Any) -> Any:
    return _VECTOR(_VECTOR), lambda _, builder, __, args: _call(builder, "ctpop", args[0])


@intrinsic
def magnitudes(typing: Any, numbers: Any) -> Any:
    return _VECTOR(_VECTOR), lambda _, builder, __, args: _call(builder, "abs", args[0], cgutils.false_bit)


@intrinsic
def any_of(typing: Any, sets: Any) -> Any:
    """1 for a set with members, and 0 for an empty one."""
    return _VECTOR(_VECTOR), lambda _, builder, __, args: _call(builder, "umin", args[0], _WORDS([1] * 4))


@intrinsic
def above_lowest(typing: Any, sets: Any) -> Any:
    """Every position above each set's lowest member."""
    return _VECTOR(_VECTOR), lambda _, builder, __, args: builder.xor(args[0], builder.sub(_WORDS([0] * 4), args[0]))


@intrinsic
def above_highest(typing: Any, sets: Any) -> Any:
    """Every position above each set's highest member. No set may hold position 63."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        length = builder.sub(_WORDS([64] * 4), _call(builder, "ctlz", args[0], cgutils.false_bit))
        return builder.shl(_WORDS([-1] * 4), length)

    return _VECTOR(_VECTOR), generate


@intrinsic
def store_ratios(typing: Any, out: Any, at: Any, numerators: Any, denominators: Any) -> Any:
    """Writes four quotients of small integers from `out[at]` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        target = vector_at(context, builder, out, args[0], args[1], 4)
        narrow = (builder.trunc(_as_vector(builder, arg), ir.VectorType(ir.IntType(32), 4)) for arg in args[2:])
        builder.store(builder.fdiv(*(builder.sitofp(each, target.type.pointee) for each in narrow)), target, align=1)

    return types.void(out, types.int64, _VECTOR, _operand(denominators)), generate
