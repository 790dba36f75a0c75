"""Named layouts of observations, and the kernels that fill them."""

import functools
import math
from collections import namedtuple
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import LANES, store_bits, store_scaled
from ohhell_env.plumbing.refusals import BadValueError

RELEASED_SEATS = 7  # the seats that version 1 of each encoding has room for
SCORE_SCALE = 100  # the score that is squashed to one half


SuitOrder: TypeAlias = tuple[int, int, int, int]  # the suit in each slot of an encoding


class Field(NamedTuple):
    name: str
    shape: tuple[int, ...]
    meaning: str


@dataclass(frozen=True)
class Layout:
    """What each part of a flat observation means.

    Attributes:
        fields: The parts in order, each with a name, a shape and a meaning.
        num_actions: The length of the action mask.
    """

    fields: tuple[Field, ...]
    num_actions: int

    @functools.cached_property
    def size(self) -> int:
        """The length of an observation."""
        return sum(math.prod(field.shape) for field in self.fields)

    def _spans(self) -> Iterator[tuple[Field, slice]]:
        start = 0
        for field in self.fields:
            span = slice(start, start + math.prod(field.shape))
            yield field, span
            start = span.stop

    def split(self, observation: ArrayLike) -> dict[str, NDArray[Any]]:
        """The fields of an `observation`, or of a batch of them, by name and in their shapes."""
        array = np.asarray(observation)
        if array.shape[-1:] != (self.size,):
            raise BadValueError(f"this layout has {self.size} features, but the shape given is {array.shape}")
        return {field.name: array[..., span].reshape(array.shape[:-1] + field.shape) for field, span in self._spans()}


def offsets_in(layout: Layout) -> dict[str, int]:
    return {field.name: span.start for field, span in layout._spans()}


def starts_of(layout: Layout) -> Any:
    """Where each field starts, as a named tuple, which a kernel takes as a constant."""
    return namedtuple("Starts", offsets_in(layout))(**offsets_in(layout))


@kernel
def squash(value: int, scale: int) -> float:
    """Brings any number into (-1, 1). The way back is `scale * y / (1 - abs(y))`."""
    return np.float32(value) / np.float32(abs(value) + scale)  # type: ignore[return-value]


@kernel
def put_bits(out: Array, at: int, bits: int, length: int) -> int:
    """Writes `length` bits, 63 at most, as ones and zeros. Returns where they end."""
    if length < LANES:
        for place in range(length):
            out[at + place] = (bits >> place) & 1
        return at + length
    # Four stores whatever the length: overlapping is cheaper than a loop or a partial store.
    for place in (0, min(LANES, length - LANES), min(2 * LANES, length - LANES), length - LANES):
        store_bits(out, at + place, bits >> place)
    return at + length


@kernel
def put_scaled(out: Array, at: int, numbers: Array, scale: float, length: int) -> int:
    """Writes the first `length` numbers, 64 at most, times `scale`. Returns where they end."""
    if length < LANES:
        for place in range(length):
            out[at + place] = np.float32(numbers[place]) * np.float32(scale)
        return at + length
    for place in (0, min(LANES, length - LANES), min(2 * LANES, length - LANES), length - LANES):
        store_scaled(out, at + place, numbers, place, scale)
    return at + length


@kernel
def put_zeros(out: Array, start: int, stop: int) -> None:
    if stop - start < LANES:
        put_bits(out, start, 0, stop - start)
        return
    for at in range(start, stop - LANES, LANES):
        store_bits(out, at, 0)
    store_bits(out, stop - LANES, 0)


@kernel
def legal_for(state: Struct, seat: int) -> int:
    """Nothing unless the seat is to move: the mover's mask would show the mover's cards."""
    return state.legal if seat == state.player else 0


@kernel
def ordered_suits(first: int, second: int, third: int, fourth: int) -> SuitOrder:
    """The four suits by falling key. Equal keys keep the deck's order."""
    a, b, c, d = first << 2 | 3, second << 2 | 2, third << 2 | 1, fourth << 2
    a, b, c, d = max(a, b), min(a, b), max(c, d), min(c, d)
    a, b, c, d = max(a, c), max(b, d), min(a, c), min(b, d)
    return ~a & 3, ~max(b, c) & 3, ~min(b, c) & 3, ~d & 3
