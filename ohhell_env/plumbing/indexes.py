"""Checks on indexes into a batch."""

from collections.abc import Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_env.plumbing.checks import flag_array, integer, integer_array, shown, whole_number
from ohhell_env.plumbing.limits import MAX_GAMES
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError


class OutOfRangeError(IndexError, BadValueError):
    """An IndexError, as sequences raise, and a ValueError, as all our bad input is."""


def picked_row(index: object, length: int) -> int:
    """A negative index counts from the end."""
    row = integer("the index", index)
    if not -length <= row < length:
        raise OutOfRangeError(f"the index {shown(row)} is out of range for {length:,}")
    return row % length


def picked_rows(index: Any, length: int) -> NDArray[np.int64]:
    """The rows that a mask or a list of indexes names. An index may repeat."""
    if not isinstance(index, Sized) or isinstance(index, str | bytes) or getattr(index, "ndim", 1) != 1:
        raise BadTypeError(f"indexes must be a flat list or array of integers, or a mask, not {shown(index)}")
    count = whole_number("the number of indexes", len(index), 0, MAX_GAMES)
    try:
        rows = np.asarray(index)
    except (TypeError, ValueError, RuntimeError) as error:  # ragged, or a tensor on a GPU
        raise BadTypeError(f"indexes must be an array of integers: {error}") from None
    if rows.dtype == np.bool_:
        return np.flatnonzero(flag_array("a mask", rows, length))
    checked = integer_array("indexes", rows, count)
    for extreme in (rows.min(), rows.max()) if count else ():
        picked_row(extreme, length)
    return checked % max(length, 1)
