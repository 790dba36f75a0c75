"""Reading an observation, and writing features, inside a kernel."""

from typing import Any

from llvmlite import ir
from numba.core import types

from ohhell_env.kernels.compile import Array, kernel
from ohhell_env.kernels.intrinsics import intrinsic, vector_at

SET_SIZE = 64


@kernel
def read_bits(observation: Array, start: int, length: int) -> int:
    bits = 0
    for index in range(length):
        bits |= (observation[start + index] != 0) << index
    return bits


@intrinsic
def put(typing: Any, out: Any, start: Any, values: Any) -> Any:
    """Writes a tuple of numbers and switches from `out[start]` on, and returns where it stopped.

    Plain Numba cannot loop over a tuple of mixed types.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target = vector_at(context, builder, out, args[0], args[1], len(values))
        vector = target.type.pointee(None)
        for lane, kind in enumerate(values):
            value = context.cast(builder, builder.extract_value(args[2], lane), kind, out.dtype)
            vector = builder.insert_element(vector, value, args[1].type(lane))
        builder.store(vector, target, align=1)
        return builder.add(args[1], args[1].type(len(values)))

    return types.int64(out, types.int64, values), generate


@intrinsic
def add_for_members(typing: Any, out: Any, source: Any, members: Any, amount: Any) -> Any:
    """Copies `SET_SIZE` whole numbers at once, and adds `amount` to those whose places are members of a set."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target, origin = (
            vector_at(context, builder, signature.args[place], args[place], args[2].type(0), SET_SIZE)
            for place in (0, 1)
        )
        zeros, first_lane = target.type.pointee(None), ir.VectorType(ir.IntType(32), SET_SIZE)(None)
        one = builder.insert_element(zeros, builder.trunc(args[3], zeros.type.element), args[2].type(0))
        is_member = builder.bitcast(args[2], ir.VectorType(ir.IntType(1), SET_SIZE))
        amounts = builder.select(is_member, builder.shuffle_vector(one, one, first_lane), zeros)
        builder.store(builder.add(builder.load(origin, align=1), amounts), target, align=1)
        return context.get_dummy_value()

    return types.none(out, source, types.int64, types.int64), generate
