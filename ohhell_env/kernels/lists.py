"""A set of bits as a Python list, made in compiled code. A loop in Python would cost more than a move does."""

from typing import Any

from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.extending import box, register_model

from ohhell_env.kernels.intrinsics import intrinsic


class _PythonList(types.Type):
    """A kernel can do nothing with one but return it."""


register_model(_PythonList)(models.OpaqueModel)
box(_PythonList)(lambda kind, pointer, context: pointer)
_LIST = _PythonList("ohhell_list")


@intrinsic
def as_list(typing: Any, members: Any, first: Any) -> Any:
    """Each member plus `first`, which keeps them among Python's small integers. Only a `brief_kernel` may call it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        python, one = context.get_python_api(builder), args[0].type(1)
        length, rest = builder.ctpop(args[0]), cgutils.alloca_once_value(builder, args[0])
        listed = python.list_new(length)
        with builder.if_then(cgutils.is_not_null(builder, listed)), cgutils.for_range(builder, length) as loop:
            bits = builder.load(rest)
            member = builder.add(builder.cttz(bits, cgutils.false_bit), args[1])
            python.list_setitem(listed, loop.index, python.long_from_longlong(member))
            builder.store(builder.and_(bits, builder.sub(bits, one)), rest)
        return listed

    return _LIST(types.int64, types.int64), generate
