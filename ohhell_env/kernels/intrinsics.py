"""Machine instructions that Numba has no Python spelling for. They work inside kernels only."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic as _intrinsic

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = _intrinsic

LANES = 16
_WORD = ir.IntType(64)
_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)
_COPIED_AT_ONCE = 256  # bytes. LLVM turns a much longer copy into a call, which is slower
_SLOW_AT_BMI2 = ("bdver4", "znver1", "znver2")  # they run it as microcode, for up to hundreds of cycles


@intrinsic
def count(typing: Any, bits: Any) -> Any:
    """The number of set bits."""
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def lowest(typing: Any, bits: Any) -> Any:
    """The position of the lowest set bit, or 64 if there is none."""
    return types.int64(types.int64), lambda _, builder, __, args: builder.cttz(args[0], _ZERO_IS_DEFINED)


@intrinsic
def highest(typing: Any, bits: Any) -> Any:
    """The position of the highest set bit, or -1 if there is none."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sub(_WORD(63), builder.ctlz(args[0], _ZERO_IS_DEFINED))

    return types.int64(types.int64), generate


@intrinsic
def pick(typing: Any, condition: Any, first: Any, second: Any) -> Any:
    """`first if condition else second`, without the branch, which the processor cannot foresee in a card game."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), generate


def _bmi2(instruction: str, portable: Callable[[int, int], int]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _, processor, features = context.codegen().magic_tuple()
        if "+bmi2" not in features or processor in _SLOW_AT_BMI2:
            return context.compile_internal(builder, portable, signature, args)
        function_type = ir.FunctionType(_WORD, [_WORD, _WORD])
        name = f"llvm.x86.bmi.{instruction}.64"
        return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), args)

    return types.int64(types.int64, types.int64), generate


_AMONG, _BITS = np.divmod(np.arange(128 * 128), 128)
_PACKED = np.array(sum(((_BITS & _AMONG) >> at & 1) << np.bitwise_count(_AMONG % 2**at) for at in range(7)), np.uint8)
_NTH_IN_BYTE = np.array([sorted(range(8), key=lambda at: ~byte >> at & 1) for byte in range(256)], np.uint8).ravel()
_ONES = 0x0101010101010101


def _portable_extract(bits: int, among: int) -> int:
    """Seven places at a time, from a table."""
    start = lowest(among) & 63
    bits, among = bits >> start, among >> start
    low, high = _PACKED[(among & 127) << 7 | bits & 127], _PACKED[among & 127 << 7 | bits >> 7 & 127]
    return int(low | high << count(among & 127))


def _portable_select(only_bit: int, among: int) -> int:
    """Counts the members of all eight bytes at once, to find the byte. A table then finds the place in it."""
    index = lowest(only_bit)
    counts = among - (among >> 1 & 0x55 * _ONES)
    counts = (counts & 0x33 * _ONES) + (counts >> 2 & 0x33 * _ONES)
    so_far = (counts + (counts >> 4) & 0x0F * _ONES) * _ONES
    start = 8 * count((index + 64) * _ONES - so_far & 0x40 * _ONES) & 63
    index -= so_far << 8 >> start & 127
    return 1 << int(start + _NTH_IN_BYTE[(among >> start & 255) << 3 | index & 7])


@intrinsic
def extract(typing: Any, bits: Any, among: Any) -> Any:
    """The bits at the positions set in `among`, moved together at the low end. Those must lie within 14 places."""
    return _bmi2("pext", _portable_extract)


@intrinsic
def deposit(typing: Any, only_bit: Any, among: Any) -> Any:
    """The reverse of `extract` for one bit, in any `among`: `1 << n` gives the member that has n others below it."""
    return _bmi2("pdep", _portable_select)


def vector_at(context: Any, builder: Any, array_type: Any, array: Any, at: Any, lanes: int = LANES) -> Any:
    """A pointer to some elements of a flat array, checked when Numba's bounds checks are on."""
    fields = context.make_array(array_type)(context, builder, array)
    if context.enable_boundscheck:
        for index in (at, builder.add(at, _WORD(lanes - 1))):
            cgutils.do_boundscheck(context, builder, index, fields.nitems, 0)
    vector = ir.VectorType(context.get_data_type(array_type.dtype), lanes)
    return builder.bitcast(builder.gep(fields.data, [at]), vector.as_pointer())


def _is_flat(array: Any) -> bool:
    return bool(array.ndim == 1 and array.layout == "C")


@intrinsic
def store_bits(typing: Any, out: Any, at: Any, bits: Any) -> Any:
    """Writes the low LANES bits as ones and zeros from `out[at]` on, in one vector store."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        target = vector_at(context, builder, out, args[0], args[1])
        vector = target.type.pointee
        flags = builder.bitcast(builder.trunc(args[2], ir.IntType(LANES)), ir.VectorType(ir.IntType(1), LANES))
        builder.store(builder.select(flags, vector([1] * LANES), vector([0] * LANES)), target, align=1)

    return (types.void(out, types.int64, types.int64), generate) if _is_flat(out) else None


@intrinsic
def store_scaled(typing: Any, out: Any, at: Any, numbers: Any, start: Any, scale: Any) -> Any:
    """Writes LANES integers from `numbers[start]` on, times `scale`, from `out[at]` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        target = vector_at(context, builder, out, args[0], args[1])
        vector = target.type.pointee
        loaded = builder.load(vector_at(context, builder, numbers, args[2], args[3]), align=1)
        first = builder.insert_element(vector(ir.Undefined), args[4], _WORD(0))
        scales = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)([0] * LANES))
        builder.store(builder.fmul(builder.sitofp(loaded, vector), scales), target, align=1)

    signature = types.void(out, types.int64, numbers, types.int64, types.float32)
    return (signature, generate) if _is_flat(out) and _is_flat(numbers) else None


@intrinsic
def prefetch_row(typing: Any, rows: Any, row: Any) -> Any:
    """Asks for a row of a contiguous table to be brought near, to be written. Any row is safe to ask for."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        fields = context.make_array(rows)(context, builder, args[0])
        length, number = builder.extract_value(fields.strides, 0), ir.IntType(32)
        first = builder.gep(builder.bitcast(fields.data, cgutils.voidptr_t), [builder.mul(args[1], length)])
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        prefetch = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        with cgutils.for_range_slice(builder, _WORD(0), length, _WORD(64)) as (offset, _):
            builder.call(prefetch, [builder.gep(first, [offset]), number(1), number(3), number(1)])

    return types.void(rows, types.int64), generate


@intrinsic
def copy_struct(typing: Any, source: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for start in range(0, source.size, _COPIED_AT_ONCE):
            of, to = (builder.gep(builder.bitcast(each, cgutils.voidptr_t), [_WORD(start)]) for each in args)
            cgutils.raw_memcpy(builder, to, of, _WORD(min(source.size - start, _COPIED_AT_ONCE)), 1)

    return (types.void(source, target), generate) if source == target else None


@intrinsic
def spare_like(typing: Any, struct: Any) -> Any:
    """Room on the stack for another struct of the same kind. It lasts until the kernel returns, and is not zeroed."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = cgutils.alloca_once(builder, ir.ArrayType(_WORD, -(-struct.size // 8)))
        return builder.bitcast(words, args[0].type)

    return struct(struct), generate


@intrinsic
def byte_of(typing: Any, struct: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, args[1], _WORD(struct.size), 0)
        return builder.zext(builder.load(builder.gep(builder.bitcast(args[0], cgutils.voidptr_t), [args[1]])), _WORD)

    return types.int64(struct, types.int64), generate


@intrinsic
def clear_struct(typing: Any, struct: Any, start: Any) -> Any:
    """Zeroes a struct from byte `start` to its end."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        first = builder.gep(builder.bitcast(args[0], cgutils.voidptr_t), [args[1]])
        cgutils.memset(builder, first, builder.sub(_WORD(struct.size), args[1]), 0)

    return types.void(struct, types.int64), generate
