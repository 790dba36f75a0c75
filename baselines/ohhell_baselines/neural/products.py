"""A network's matrix products.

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
from ohhell_env.kernels.intrinsics import LANES, intrinsic, vector_at

ROWS, COLUMNS = 8, 48  # of a block. Its sums fill 24 registers of AVX-512, and elsewhere it is done in quarters
_ABREAST = 3  # registers for one row
_CACHE_LINE = 16  # floats
_WIDEST, _WORD = 4 * COLUMNS, 64  # the sums and the inputs that a sparse product takes at once


def padded(weight: NDArray[np.float32]) -> NDArray[np.float32]:
    """(inputs, outputs) as `multiply` takes it: in whole blocks of columns, and from the start of a cache line."""
    rows, columns = len(weight), -(-weight.shape[1] // COLUMNS) * COLUMNS
    memory = np.zeros(rows * columns + _CACHE_LINE, np.float32)
    wider = memory[-memory.ctypes.data // 4 % _CACHE_LINE :][: rows * columns].reshape(rows, columns)
    wider[:, : weight.shape[1]] = weight
    return wider


def _are_plain(*arrays: Any) -> bool:
    return all(each.dtype == types.float32 and each.layout == "C" for each in arrays)


def _shape(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return cgutils.unpack_tuple(builder, context.make_array(kind)(context, builder, array).shape)


def _add_product(builder: Any, total: Any, one: Any, some: Any) -> None:
    """Adds the vector `some`, times the lone number in the vector `one`, to the variable `total`."""
    each = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), some.type.count)(None))
    term = builder.fmul(each, some, flags=["contract"])
    builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)


@intrinsic
def _sum_block(typing: Any, inputs: Any, row: Any, weight: Any, column: Any, block: Any) -> Any:
    """Fills the flat `block` from this row and this column on. Past the last row, it repeats that one."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def at(place: int, offset: Any, lanes: int) -> Any:
            return vector_at(context, builder, signature.args[place], args[place], offset, lanes)

        def load(place: int, offset: Any, lanes: int) -> Any:
            return builder.load(at(place, offset, lanes), align=1)

        word, (num_rows, depth) = args[1].type, _shape(context, builder, inputs, args[0])
        stride = _shape(context, builder, weight, args[2])[1]
        height, lanes = (ROWS, 16) if "+avx512f" in context.codegen().magic_tuple()[2] else (ROWS // 2, 8)
        floats = ir.VectorType(ir.FloatType(), lanes)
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
                        _add_product(builder, total, one, some)
            for step, totals in enumerate(sums):
                for lane, total in zip(across, totals, strict=True):
                    builder.store(
                        builder.load(total), at(4, word((top + step) * COLUMNS + left + lane), lanes), align=1
                    )
        return context.get_dummy_value()

    signature = types.none(inputs, types.int64, weight, types.int64, block)
    return (signature, generate) if _are_plain(inputs, weight, block) else None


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


@intrinsic
def _add_terms(typing: Any, inputs: Any, chosen: Any, weight: Any, start: Any, sums: Any) -> Any:
    """For each bit of `chosen`, adds to `sums` that input times its row of `weight`, counted from the cell `start`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def at(place: int, offset: Any, lanes: int) -> Any:
            return vector_at(context, builder, signature.args[place], args[place], offset, lanes)

        word = args[1].type
        stride, length = _shape(context, builder, weight, args[2])[1], _shape(context, builder, sums, args[4])[0]
        for width in range(COLUMNS, _WIDEST + 1, COLUMNS):
            with builder.if_then(builder.icmp_signed("==", length, word(width))):
                parts = {left: at(4, word(left), LANES) for left in range(0, width, LANES)}
                totals = [cgutils.alloca_once_value(builder, builder.load(part, align=1)) for part in parts.values()]
                bits = cgutils.alloca_once_value(builder, args[1])
                with cgutils.for_range(builder, builder.ctpop(args[1])):
                    rest = builder.load(bits)
                    builder.store(builder.and_(rest, builder.sub(rest, word(1))), bits)
                    place = builder.cttz(rest, cgutils.true_bit)
                    one, row = builder.load(at(0, place, 1), align=1), builder.add(args[3], builder.mul(place, stride))
                    for left, total in zip(parts, totals, strict=True):
                        some = builder.load(at(2, builder.add(row, word(left)), LANES), align=1)
                        _add_product(builder, total, one, some)
                for part, total in zip(parts.values(), totals, strict=True):
                    builder.store(builder.load(total), part, align=1)
        return context.get_dummy_value()

    signature = types.none(inputs, types.int64, weight, types.int64, sums)
    return (signature, generate) if _are_plain(inputs, weight, sums) else None


@wide_kernel
def add_sparse_product(inputs: Array, weight: Array, bias: Array, scale: float, sums: Array, totals: Array) -> None:
    """Adds `scale * (inputs @ weight + bias)`, for inputs that are mostly 0. `sums` has room for a row of `weight`."""
    for row in range(len(inputs)):
        sums[:] = 0
        for first in range(0, inputs.shape[1], _WORD):
            given, chosen = inputs[row, first : first + _WORD], 0
            for place in range(len(given)):  # as bits, since a branch on each would be mispredicted
                chosen |= (given[place] != 0) << place
            for column in range(0, len(sums), _WIDEST):
                _add_terms(given, chosen, weight, first * len(sums) + column, sums[column : column + _WIDEST])
        for unit in range(len(bias)):
            totals[row, unit] += np.float32(scale) * (sums[unit] + bias[unit])
