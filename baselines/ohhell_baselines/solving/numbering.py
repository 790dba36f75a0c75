"""Numbers keys in the order in which they first appear."""

import numpy as np

from ohhell_env.kernels.compile import Array, Index, kernel

_EMPTY = -1


class Numbering:
    """A hash table with open addressing. The keys are hashes already."""

    def __init__(self) -> None:
        self.count = 0
        self._keys = np.empty(0, np.int64)  # by number
        self._slots = np.empty(0, np.int32)

    def add(self, keys: Index) -> tuple[Index, Index]:
        """Each key's number, and the rows at which new ones first appear."""
        if self.count + len(keys) > len(self._keys):
            self._grow(1 << (self.count + len(keys)).bit_length())
        numbers, new_rows = np.empty_like(keys), np.empty_like(keys)
        added = _number_each(keys, self._slots, self._keys, self.count, numbers, new_rows)
        self.count += added
        return numbers, new_rows[:added]

    def _grow(self, room: int) -> None:
        known, self.count = self._keys[: self.count], 0
        self._keys, self._slots = np.empty(room, np.int64), np.full(2 * room, _EMPTY, np.int32)
        self.add(known)


@kernel
def _number_each(keys: Array, slots: Array, known: Array, count: int, numbers: Array, new_rows: Array) -> int:
    added, last = 0, len(slots) - 1
    for row, key in enumerate(keys):
        slot = key & last
        while slots[slot] != _EMPTY and known[slots[slot]] != key:
            slot = (slot + 1) & last
        if slots[slot] == _EMPTY:
            slots[slot], known[count + added], new_rows[added] = count + added, key, row
            added += 1
        numbers[row] = slots[slot]
    return added
