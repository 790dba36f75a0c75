"""Reading an observation, and writing features, inside a kernel."""

from typing import Any

from numba.core import types

from ohhell_env.kernels.compile import Array, kernel
from ohhell_env.kernels.intrinsics import intrinsic, vector_at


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
