"""What an array of games remembers beside their states: an id for each match, and the rounds that it has finished."""

from __future__ import annotations

import copy
import os
from typing import Any

import numpy as np

from ohhell_env.core.family import family_of
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.core.state import NONE
from ohhell_env.core.structs import as_bytes
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.limits import MAX_PLAYERS

SEAT_BITS = (MAX_PLAYERS - 1).bit_length()  # a view's id is its match's, with the seat in the low bits


def fresh_ids(count: int) -> Index:
    """From the operating system, so that they tell nothing of a seed and differ between processes too."""
    return (np.frombuffer(os.urandom(8 * count), np.int64) & 2**63 - 1) >> SEAT_BITS << SEAT_BITS


def as_seen(rules: Rules, states: Array, index: Index, seats: Index) -> Array:
    """Some of the states, each without what its seat cannot see."""
    seen = np.empty(len(index), states.dtype)
    family_of(rules).loops.views(struct_of(rules), states, index, seats, seen)
    return seen


def places_in(counts: Index) -> tuple[Index, Index]:
    """For lists of these lengths that lie end to end: each item's list, and its place there."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts)[owners]


class History:
    def __init__(self, states: Array, *, is_kept: bool) -> None:
        self.is_kept = is_kept
        self.counts = np.zeros(len(states), np.int64)  # of finished rounds, kept or not
        self.finished: Array = np.zeros((0, len(states)), states.dtype)  # (rounds, games)
        self.longest = 0  # no count is larger
        self.match_ids = np.zeros(len(states), np.int64)
        # A kernel may restart a game, so an id is drawn when it is asked for, and holds for one episode.
        self.named_episodes = np.full(len(states), NONE)
        self._seen: tuple[Array, Index] | None = None  # by game and seat: an `Earlier`, and how many rounds it holds

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_seen": None}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """Unpickled arrays may be read-only."""
        vars(self).update(copy.deepcopy(attributes))

    def copy_from(self, source: History, index: Index) -> None:
        """Gives each game the finished rounds of the game that `index` names."""
        self.counts[:] = source.counts[index]
        self.longest = int(self.counts.max(initial=0))
        if self.is_kept:
            self.finished = as_bytes(source.finished[: self.longest]).take(index, axis=1).view(self.finished.dtype)

    def fill(self, rounds: Array, counts: Index) -> None:
        """Takes the finished rounds of all the games, end to end. Only the counts matter if rounds are not kept."""
        self.counts[:], self.longest = counts, int(counts.max())
        if self.is_kept:
            games, places = places_in(counts)
            self.finished = np.zeros((self.longest, len(counts)), rounds.dtype)
            as_bytes(self.finished)[places, games] = as_bytes(rounds)

    def end_to_end(self) -> Array:
        """The reverse of `fill`."""
        games, places = places_in(self.counts)
        return as_bytes(self.finished)[places, games].view(self.finished.dtype)

    def make_room(self) -> None:
        """For one more round in any game."""
        room = len(self.finished)
        if self.is_kept and room <= self.longest:
            larger = np.zeros((max(self.longest + 1, room + room // 2), len(self.counts)), self.finished.dtype)
            as_bytes(larger)[:room] = as_bytes(self.finished)
            self.finished = larger

    def keep(self, states: Array, index: Index) -> None:
        """Notes the rounds that have just ended."""
        if not len(index):
            return
        if self.is_kept:
            self.make_room()
            as_bytes(self.finished)[self.counts[index], index] = as_bytes(states)[index]
        self.longest = max(self.longest, int(self.counts[index].max()) + 1)
        self.counts[index] += 1

    def keep_if_whole(self) -> None:
        """Keeps the rounds from now on, unless some are lost already."""
        if not self.is_kept and not self.counts.any():
            self.is_kept, self.longest = True, 0

    def restart(self, index: Index) -> None:
        self.counts[index], self.named_episodes[index] = 0, NONE

    def forget_views(self) -> None:
        """For when moves have been taken back."""
        self._seen = None

    def ids(self, states: Array, index: Index) -> Index:
        unnamed = index[states["episode"][index] != self.named_episodes[index]]
        if len(unnamed):
            self.match_ids[unnamed], self.named_episodes[unnamed] = fresh_ids(len(unnamed)), states["episode"][unnamed]
            if self._seen is not None:
                self._seen[0][unnamed], self._seen[1][unnamed] = b"", 0
        return self.match_ids[index]

    def seen_by(self, rules: Rules, states: Array, index: Index, seats: Index) -> Array | None:
        """The `Earlier` of a view of each game, after `ids`. A seat's view of a finished round is made only once."""
        if not self.is_kept:
            return None
        if self._seen is None:
            shape = len(states), rules.num_players
            self._seen = np.full(shape, b"", object), np.zeros(shape, np.int64)
        seen, known = self._seen
        behind = np.flatnonzero(known[index, seats] < self.counts[index])
        if len(behind):
            games, viewers = index[behind], seats[behind]
            first, missing = known[games, viewers], self.counts[games] - known[games, viewers]
            rows, places = places_in(missing)
            where = (first[rows] + places) * len(states) + games[rows]
            fresh = as_seen(rules, self.finished.ravel(), where, viewers[rows]).tobytes()
            stops = (missing.cumsum() * states.itemsize).tolist()
            parts = [fresh[start:stop] for start, stop in zip([0, *stops], stops, strict=False)]
            seen[games, viewers] += np.fromiter(parts, object)
            known[games, viewers] += missing
        return seen[index, seats]
