"""A view as one number, for tables of information states.

Each byte is multiplied by a salt that comes from its field's name and its place there. So a key stays the same when
fields are moved or grow, or when one is added that is 0, and stored tables keep their meaning.
"""

import functools
import hashlib
from typing import Any

import numpy as np

from ohhell_env.kernels.compile import Array, Index, Struct, kernel
from ohhell_env.kernels.intrinsics import byte_of
from ohhell_env.kernels.random import derive

_STANDING = ("stream", "episode", "scores", "round", "is_over", "stage", "points")  # what the key leaves out


@functools.cache
def salts_for(struct: np.dtype[Any]) -> Index:
    salts = np.zeros(struct.itemsize, np.int64)
    for name, (kind, offset, *_) in dict(struct.fields or {}).items():
        if name not in _STANDING:
            salt = hashlib.shake_128(name.encode()).digest(8 * kind.itemsize)
            salts[offset : offset + kind.itemsize] = np.frombuffer(salt, "<i8")
    return salts


def information_keys(views: Array) -> Index:
    keys = np.empty(len(views), np.int64)
    _hash_each(views, salts_for(views.dtype), keys)
    return keys


@kernel
def hash_of(view: Struct, salts: Array) -> int:
    total = 0
    for place in range(len(salts)):
        total += byte_of(view, place) * salts[place]
    return derive(total, 0)


@kernel
def _hash_each(views: Array, salts: Array, keys: Array) -> None:
    for row in range(len(keys)):
        keys[row] = hash_of(views[row], salts)
