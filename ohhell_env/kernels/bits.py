"""Sets of cards, bids or seats, held as the bits of an int64."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_env.kernels.compile import Array, brief_kernel, kernel
from ohhell_env.kernels.intrinsics import deposit, lowest, pick
from ohhell_env.kernels.lists import as_list


@kernel
def contains(members: int, member: int) -> bool:
    return (members >> member) & 1 == 1


@kernel
def below(member: int) -> int:
    return (1 << member) - 1


@kernel
def above(member: int) -> int:
    return -2 << member


@kernel
def either(first: int, second: int) -> int:
    """The first set, or the second if the first is empty."""
    return int(pick(first != 0, first, second))


@kernel
def nth(members: int, index: int) -> int:
    """The member with `index` others below it."""
    return int(lowest(deposit(1 << index, members)))


@brief_kernel
def _listed(members: int) -> Any:
    return as_list(members, 0)


def members_of(members: int) -> list[int]:
    """The set as an ascending list, for Python code."""
    listed: list[int] = _listed(int(members))
    return listed


def as_flags(sets: Array, length: int) -> NDArray[np.bool_]:
    """An array of sets as booleans, along a new last axis."""
    words = np.ascontiguousarray(sets[..., None], "<i8")
    return np.unpackbits(words.view(np.uint8), -1, length, "little").view(np.bool_)
