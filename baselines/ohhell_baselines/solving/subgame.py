"""A group of deals, played out in every way on a `Batch`, and kept in sequence form.

A state is an information state with a choice. A sequence is one move at one state, and stands for all of that seat's
choices up to it; sequence 0 is that of no choice yet. The rules treat all seats alike, so one dealer's tree serves for
every dealer, and has places in it for seats.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.solving.deals import Deals
from ohhell_baselines.solving.numbering import Numbering
from ohhell_env import Batch, Step
from ohhell_env.kernels.compile import Array, Index

_AT_ONCE = 2048  # games; more fall out of the cache, and fewer leave the time to Python
Numbers = NDArray[np.int32]


class States(NamedTuple):
    """Each comes after its parent. With a deal and the choices made in it, the engine can show a state again."""

    place: NDArray[np.int8]  # who chooses
    parent: Numbers  # that place's sequence before it
    deal: Numbers
    line: NDArray[np.int8]  # (states, moves) everybody's choices, then -1


class Subgame(NamedTuple):
    deals: Deals
    states: States
    first: Numbers  # (states + 1,) where each state's sequences start
    actions: NDArray[np.uint8]  # (sequences,) absolute ids
    endings: Numbers  # (endings, places) the last sequence of each place
    points: NDArray[np.float32]  # (endings, places)

    def positions(self, shift: int, *, history: bool = False) -> Iterator[tuple[slice, Batch]]:
        """Batches with a game at each state, when place 0 is at seat `shift`."""
        for start in range(0, len(self.states.place), _AT_ONCE):
            rows = slice(start, min(start + _AT_ONCE, len(self.states.place)))
            batch = self.deals.batch(self.states.deal[rows], shift, history=history)
            batch.advance()
            for choices in self.states.line[rows].T:
                if (choices >= 0).any():
                    batch.step(choices, where=choices >= 0)
                    batch.advance()
            yield rows, batch

    def sequences_of(self, rows: slice) -> tuple[slice, Index]:
        """The sequences of some states, and which of these states each belongs to."""
        first = self.first[rows.start : rows.stop + 1]
        return slice(first[0], first[-1]), np.repeat(np.arange(len(first) - 1), np.diff(first))


def play_all(deals: Deals) -> Subgame:
    walk = _Walk(deals)
    for start in range(0, len(deals.hands), _AT_ONCE):
        rows = np.arange(start, min(start + _AT_ONCE, len(deals.hands)), dtype=np.int32)
        batch, sequences = deals.batch(rows), np.zeros((len(rows), deals.rules.num_players), np.int32)
        walk.visit(batch, batch.advance(), rows, np.zeros((len(rows), 0), np.int8), sequences)
    return walk.subgame()


class _Walk:
    def __init__(self, deals: Deals) -> None:
        self._deals, self._numbering = deals, Numbering()
        self._most_moves = deals.rules.num_players * (deals.shape.hand_sizes[0] + 1)  # the last cards are forced
        self._first = np.ones(1, np.int32)  # with room to spare
        self._states: list[States] = []
        self._actions: list[Array] = [np.zeros(1, np.uint8)]
        self._endings: list[Array] = []
        self._points: list[Array] = []

    def visit(self, batch: Batch, step: Step, deal: Numbers, line: Array, sequences: Numbers) -> None:
        """Plays on from games that each have a choice to make, or have just ended. The arrays have a row for each."""
        if step.done.any():
            self._endings.append(sequences.compress(step.done, axis=0))
            self._points.append(step.rewards.compress(step.done, axis=0))
        if step.done.all():
            return
        live = np.flatnonzero(~step.done)
        legal, place = step.action_mask[live], step.player[live]
        states, new = self._numbering.add(batch.information_keys()[live])
        lines = np.full((len(new), self._most_moves), -1, np.int8)
        lines[:, : line.shape[1]] = line[live[new]]
        self._add(
            States(place[new].astype(np.int8), sequences[live[new], place[new]], deal[live[new]], lines), legal[new]
        )

        origins, actions = np.divmod(np.flatnonzero(legal), legal.shape[1])
        starts = np.flatnonzero(np.diff(origins, prepend=-1))
        chosen = (self._first[states] - starts)[origins] + np.arange(len(origins))
        for part in np.array_split(np.arange(len(origins)), -(-len(origins) // _AT_ONCE)):
            rows = live[origins[part]]
            children, later = batch.take(rows), sequences.take(rows, axis=0)
            later[np.arange(len(part)), place[origins[part]]] = chosen[part]
            children.step(actions[part])  # a round's last move is never a choice, so this pays nothing
            longer = np.column_stack([line.take(rows, axis=0), actions[part].astype(np.int8)])
            self.visit(children, children.advance(), deal[rows], longer, later)

    def _add(self, states: States, legal: NDArray[np.bool_]) -> None:
        start, stop = self._numbering.count - len(legal), self._numbering.count
        if stop >= len(self._first):
            self._first = np.resize(self._first, 2 * stop)
        self._first[start + 1 : stop + 1] = self._first[start] + legal.sum(axis=1).cumsum()
        self._states.append(states)
        self._actions.append(np.nonzero(legal)[1].astype(np.uint8))

    def subgame(self) -> Subgame:
        states = States(*map(np.concatenate, zip(*self._states, strict=True)))
        first = self._first[: self._numbering.count + 1].copy()
        return Subgame(self._deals, states, first, *map(_joined, (self._actions, self._endings, self._points)))


def _joined(parts: list[Array]) -> Array:
    """It empties the list, so that only one array at a time is held twice."""
    whole = np.concatenate(parts)
    parts.clear()
    return whole
