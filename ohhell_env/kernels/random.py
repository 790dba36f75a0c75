"""Random numbers without state: every draw is a hash of a key and a counter (SplitMix64).

Unsigned integers stay inside this file. Mixed with signed ones, Numba turns them into floats.
"""

import numpy as np

from ohhell_env.kernels.bits import nth
from ohhell_env.kernels.compile import Array, Index, kernel
from ohhell_env.kernels.intrinsics import count


@kernel
def derive(key: int, counter: int) -> int:
    """A new key, unrelated to this one and to those of other counters."""
    word = np.uint64(key) + (np.uint64(counter) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(word ^ (word >> np.uint64(31)))  # type: ignore[return-value]


@kernel
def draw_below(key: int, counter: int, limit: int) -> int:
    """An integer from 0 to `limit - 1`. `limit` is at most 512, and the bias under 1 in 10^13."""
    return ((derive(key, counter) & (2**54 - 1)) * limit) >> 54


@kernel
def draw_fraction(key: int, counter: int) -> float:
    return (derive(key, counter) & (2**53 - 1)) / 2.0**53


@kernel
def draw_member(key: int, counter: int, members: int) -> int:
    """One member of a bit set that is not empty."""
    return nth(members, draw_below(key, counter, count(members)))


@kernel
def _derive_each(keys: Array, counters: Array) -> None:
    for index in range(len(keys)):
        keys[index] = derive(keys[index], counters[index])


def derive_each(keys: Array | int, counters: Array | int) -> Index:
    """`derive` over flat arrays, which are broadcast together."""
    derived, steps = np.empty((2, np.broadcast(keys, counters).size), np.int64)
    derived[:], steps[:] = keys, counters
    _derive_each(derived, steps)
    return derived


def streams_of(seed: int, slots: Array | int) -> Index:
    """The key from which each slot of a batch draws all its deals."""
    signed_seed = (seed + 2**63) % 2**64 - 2**63
    return derive_each(derive_each(signed_seed, 0), slots)
