"""One game at a time, where the Python around a kernel costs more than the kernel.

NumPy walks a struct's fields to make, copy or index one, which takes microseconds. So a single state lies in a
bytearray, which is copied and read directly, and the array that kernels take is laid over it.
"""

import struct
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.ctypeslib import as_ctypes_type

from ohhell_env.core.family import Family, family_of
from ohhell_env.core.keys import salts_for
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.core.state import NONE, state_dtype
from ohhell_env.kernels.compile import Array, brief_kernel
from ohhell_env.kernels.direct import direct
from ohhell_env.kernels.lists import as_list
from ohhell_env.plumbing.limits import MAX_PLAYERS

_SHARED: Any = state_dtype([]).fields  # what comes before a family's own fields lies alike in every family
PLAYER_BYTE, IS_OVER_BYTE = _SHARED["player"][1], _SHARED["is_over"][1]
NO_PLAYER = NONE % 256
_LEGAL = struct.Struct(f"={_SHARED['legal'][1]}xq{_SHARED['first_action'][1] - _SHARED['legal'][1] - 8}xb")
_ROUND = struct.Struct(f"={_SHARED['round'][1]}xh")
_SCORES = struct.Struct(f"={_SHARED['scores'][1]}x{MAX_PLAYERS}i")


@brief_kernel
def _legal_list(states: Array) -> Any:
    return as_list(states[0].legal, states[0].first_action)


def legal_actions(states: Array) -> list[int]:
    """The absolute ids that are legal in a single game or view."""
    actions: list[int] = direct(_legal_list, states.dtype)(states)
    return actions


def forced_action(state: bytearray) -> int | None:
    """The legal action, if there is only one."""
    legal, first = _LEGAL.unpack_from(state)
    return None if legal & legal - 1 else int(first + legal.bit_length() - 1)


def round_in(state: bytearray) -> int:
    number: int = _ROUND.unpack_from(state)[0]
    return number


def scores_in(state: bytearray) -> tuple[int, ...]:
    """For as many seats as a table can have."""
    return _SCORES.unpack_from(state)


def signed(seed: int) -> int:
    """A seed as kernels take it."""
    return seed if seed < 2**63 else seed - 2**64


class SingleLoops:
    """A family's kernels for one state, called directly. Each is compiled when it is first asked for."""

    def __init__(self, family: Family, rules_dtype: np.dtype[Any]) -> None:
        self.struct, self.salts = family.state, salts_for(family.state)
        self.read: Callable[[Array], Any] = as_ctypes_type(family.state).from_buffer_copy  # its fields, as attributes
        self._loops, self._structs = family.loops, (rules_dtype, family.state)

    @cached_property
    def play(self) -> Callable[[Array, Array, int], int]:
        return direct(self._loops.play_one, *self._structs, int)

    @cached_property
    def legal(self) -> Callable[[Array], list[int]]:
        return direct(_legal_list, self.struct)

    @cached_property
    def view(self) -> Callable[[Array, Array, int, Array], None]:
        return direct(self._loops.view_one, *self._structs, int, self.struct)

    @cached_property
    def key(self) -> Callable[[Array, Array, int, Array], int]:
        return direct(self._loops.key_one, *self._structs, int, self.salts.dtype)

    @cached_property
    def resample(self) -> Callable[[Array, Array, int, int, Array], None]:
        return direct(self._loops.resample_one, *self._structs, int, int, self.struct)


_BY_FAMILY: dict[str, SingleLoops] = {}


def single_loops(rules: Rules) -> SingleLoops:
    try:
        return _BY_FAMILY[rules.family]
    except KeyError:
        return _BY_FAMILY.setdefault(rules.family, SingleLoops(family_of(rules), struct_of(rules).dtype))
