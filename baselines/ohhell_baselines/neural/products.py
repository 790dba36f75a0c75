"""A network's dense matrix products.

NumPy's start threads, which only slow them at these sizes, and round each row by its place in the batch.
Here a block of sums stays in registers, and a row's result depends on that row alone.
"""

import itertools
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numpy.typing import NDArray

from ohhell_env.kernels.compile import Array, wide_kernel
from ohhell_env.kernels.intrinsics import intrinsic, vector_at

ROWS, COLUMNS = 8, 48  # of a block. Its sums fill 24 registers of AVX-512, and elsewhere it is done in quarters
_ABREAST = 3  # registers for one row
_CACHE_LINE = 16  # floats


def padded(weight: NDArray[np.float32]) -> NDArray[np.float32]:
    """(inputs, outputs) as `multiply` takes it: in whole blocks of columns, and from the start of a cache line."""
    rows, columns = len(weight), -(-weight.shape[1] // COLUMNS) * COLUMNS
    memory = np.zeros(rows * columns + _CACHE_LINE, np.float32)
    wider = memory[-memory.ctypes.data // 4 % _CACHE_LINE :][: rows * columns].reshape(rows, columns)
    wider[:, : weight.shape[1]] = weight
    return wider


@intrinsic
def _sum_block(typing: Any, inputs: Any, row: Any, weight: Any, column: Any, block: Any) -> Any:
    """Fills the flat `block` from this row and this column on. Past the last row, it repeats that one."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def at(place: int, offset: Any, lanes: int) -> Any:
            return vector_at(context, builder, signature.args[place], args[place], offset, lanes)

        def load(place: int, offset: Any, lanes: int) -> Any:
            return builder.load(at(place, offset, lanes), align=1)

        def shape_of(place: int) -> Any:
            array = context.make_array(signature.args[place])(context, builder, args[place])
            return cgutils.unpack_tuple(builder, array.shape)

        word, (num_rows, depth), stride = args[1].type, shape_of(0), shape_of(2)[1]
        height, lanes = (ROWS, 16) if "+avx512f" in context.codegen().magic_tuple()[2] else (ROWS // 2, 8)
        floats, first_lane = ir.VectorType(ir.FloatType(), lanes), ir.VectorType(ir.IntType(32), lanes)(None)
        last, across = builder.sub(num_rows, word(1)), range(0, _ABREAST * lanes, lanes)
        for top, left in itertools.product(range(0, ROWS, height), range(0, COLUMNS, _ABREAST * lanes)):
            rows = [builder.add(args[1], word(top + step)) for step in range(height)]
            starts = [builder.mul(builder.select(builder.icmp_signed("<", r, last), r, last), depth) for r in rows]
            sums = [[cgutils.alloca_once_value(builder, floats(None)) for _ in across] for _ in rows]
            with builder.if_then(builder.icmp_signed("<=", rows[0], last)), cgutils.for_range(builder, depth) as loop:
                offset = builder.add(builder.mul(loop.index, stride), args[3])
                weights = [load(2, builder.add(offset, word(left + lane)), lanes) for lane in across]
                for start, totals in zip(starts, sums, strict=True):
                    one = load(0, builder.add(start, loop.index), 1)
                    for total, some in zip(totals, weights, strict=True):
                        term = builder.fmul(builder.shuffle_vector(one, one, first_lane), some, flags=["contract"])
                        builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
            for step, totals in enumerate(sums):
                for lane, total in zip(across, totals, strict=True):
                    builder.store(
                        builder.load(total), at(4, word((top + step) * COLUMNS + left + lane), lanes), align=1
                    )
        return context.get_dummy_value()

    are_plain = all(each.dtype == types.float32 and each.layout == "C" for each in (inputs, weight, block))
    return (types.none(inputs, types.int64, weight, types.int64, block), generate) if are_plain else None


@wide_kernel
def multiply(
    inputs: Array, weight: Array, bias: Array, rectifies: bool, scale: float, block: Array, out: Array
) -> None:
    """Writes `inputs @ weight + bias`. Unless `scale` is 0, it adds that many times the result to `out` instead."""
    floor, factor = np.float32(0 if rectifies else -np.inf), np.float32(scale)
    for column in range(0, len(bias), COLUMNS):  # these weights then stay in the nearest cache
        biases = bias[column : column + COLUMNS]
        for row in range(0, len(inputs), ROWS):
            _sum_block(inputs, row, weight, column, block)
            for step in range(min(ROWS, len(inputs) - row)):
                sums, results = block[step * COLUMNS :], out[row + step, column:]
                for unit in range(len(biases)):
                    result = max(sums[unit] + biases[unit], floor)
                    results[unit] = results[unit] + factor * result if scale else result
