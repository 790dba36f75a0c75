"""What an array of games remembers beside their states: an id for each match and, on request, the finished rounds."""

from __future__ import annotations

import copy
import os
from typing import Any

import numpy as np

from ohhell_env.core.family import family_of
from ohhell_env.core.rounds import EarlierRounds, as_bytes
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.core.state import NONE
from ohhell_env.kernels.compile import Array, Index

SEAT_BITS = 3  # a view's id is its match's, with the seat in the low bits


def fresh_ids(count: int) -> Index:
    """From the operating system, so that they tell nothing of a seed and differ between processes too."""
    return (np.frombuffer(os.urandom(8 * count), np.int64) & 2**63 - 1) >> SEAT_BITS << SEAT_BITS


def as_seen(rules: Rules, states: Array, index: Index, seats: Index) -> Array:
    """Some of the states, each without what its seat cannot see."""
    seen = np.empty(len(index), states.dtype)
    family_of(rules).loops.views(struct_of(rules), states, index, seats, seen)
    return seen


class Memory:
    def __init__(self, states: Array, *, history: bool) -> None:
        self.first_rounds = np.zeros(len(states), np.int64)  # where each match began, as far as is known
        self.finished: Array | None = np.zeros((len(states), 0), states.dtype) if history else None  # (games, rounds)
        self.match_ids = np.zeros(len(states), np.int64)
        # A kernel may restart a game, so an id is drawn when it is asked for, and holds for one episode.
        self.named_episodes = np.full(len(states), NONE)

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """Unpickled arrays may be read-only."""
        vars(self).update(copy.deepcopy(attributes))

    def restart(self, index: Index) -> None:
        self.first_rounds[index], self.named_episodes[index] = 0, NONE

    def ids(self, states: Array, index: Index) -> Index:
        unnamed = index[states["episode"][index] != self.named_episodes[index]]
        if len(unnamed):
            self.match_ids[unnamed], self.named_episodes[unnamed] = fresh_ids(len(unnamed)), states["episode"][unnamed]
        return self.match_ids[index]

    def keep(self, states: Array, index: Index) -> None:
        """Notes the rounds that have just ended."""
        if self.finished is None or not len(index):
            return
        places, room = states["round"][index] - self.first_rounds[index], self.finished.shape[1]
        if places.max() >= room:
            larger = np.zeros((len(states), max(places.max() + 1, room + room // 2)), states.dtype)
            as_bytes(larger)[:, :room] = as_bytes(self.finished)
            self.finished = larger
        as_bytes(self.finished)[index, places] = as_bytes(states)[index]

    def counts(self, states: Array, index: Index) -> Index:
        """How many rounds each game has finished."""
        counts: Index = states["round"][index] - self.first_rounds[index] + states["is_over"][index]
        return counts

    def seen_by(self, rules: Rules, states: Array, index: Index, seats: Index) -> EarlierRounds | None:
        if self.finished is None:
            return None
        counts = self.counts(states, index)
        table = np.zeros((len(index), counts.max(initial=0)), states.dtype)
        rows, places = np.nonzero(np.arange(table.shape[1]) < counts[:, None])
        seen = as_seen(rules, self.finished.ravel(), index[rows] * self.finished.shape[1] + places, seats[rows])
        as_bytes(table)[rows, places] = as_bytes(seen)
        return EarlierRounds(table, counts)
