"""The finished rounds of many games, or of many views, in one table of structs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ohhell_env.core.lone import copied
from ohhell_env.core.state import NONE
from ohhell_env.kernels.compile import Array, Index


def joined(parts: Sequence[Array]) -> Array:
    """Arrays of structs end to end. It goes by bytes, since NumPy copies a struct a field at a time."""
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), parts[0].dtype)


def as_bytes(structs: Array) -> Array:
    """The same memory, which NumPy then copies whole."""
    return structs.view(np.dtype((np.void, structs.itemsize)))


class EarlierRounds(NamedTuple):
    table: Array  # (rows, rounds), each row filled from the left
    counts: Index  # (rows,); NONE where they were not kept

    @classmethod
    def of(cls, rows: Sequence[Array | None], struct: np.dtype[Any]) -> EarlierRounds:
        counts = np.array([NONE if rounds is None else len(rounds) for rounds in rows], np.int64)
        table = np.zeros((len(rows), max(counts.max(), 0)), struct)
        for row, rounds in enumerate(rows):
            if rounds is not None and len(rounds):
                as_bytes(table)[row, : len(rounds)] = as_bytes(rounds)
        return cls(table, counts)

    def take(self, rows: Index) -> EarlierRounds:
        return EarlierRounds(self.table.take(rows, axis=0), self.counts[rows])

    def of_row(self, row: int) -> Array | None:
        """A copy, which keeps no hold on the other rows."""
        return None if self.counts[row] == NONE else copied(self.table[row, : self.counts[row]])
