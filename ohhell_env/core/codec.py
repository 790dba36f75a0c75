"""One encoding under one set of rules: observations, masks, and action ids to and from absolute ones."""

import functools
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_env.core.family import Encoding, family_of
from ohhell_env.core.layout import Layout
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.core.state import NONE
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.kernels.direct import direct
from ohhell_env.plumbing.checks import integer_array, one_of

NO_ORDERS = np.zeros((0, 4), np.int64)  # where no step has kept the games' orders of suits
_FLOAT, _BYTE = np.dtype(np.float32), np.dtype(np.int8)  # NumPy would look each up for every array


@functools.lru_cache(maxsize=256)
def _layout(rules: Rules, encoding: Encoding) -> tuple[Layout, int]:
    layout = encoding.layout(rules)
    return layout, layout.size


class Codec:
    """Methods take an array of states or views, and the index of those to use."""

    def __init__(self, rules: Rules, encoding: str) -> None:
        known = family_of(rules).encodings
        self.rules, self._rules_array = rules, struct_of(rules)
        self.name = one_of("encoding", encoding, known)
        self.encoding, self.loops = known[self.name]
        if rules.num_players > self.encoding.most_seats:
            raise ValueError(f"the {self.name} encoding has room for {self.encoding.most_seats} seats")
        self.layout, self.size = _layout(rules, self.encoding)
        self.num_actions = self.layout.num_actions

    def __reduce__(self) -> tuple[Any, ...]:
        return Codec, (self.rules, self.name)

    @cached_property
    def _observe_one(self) -> Callable[[Array, Array, int, Array, Array], None]:
        return direct(self.loops.observe_one, self._rules_array.dtype, family_of(self.rules).state, int, _FLOAT, _BYTE)

    @cached_property
    def _decode_one(self) -> Callable[[Array, Array, int], int]:
        return direct(self.loops.decode_one, self._rules_array.dtype, family_of(self.rules).state, int)

    def decode_one(self, states: Array, action: int) -> int:
        """The absolute id, or NONE unless it is legal."""
        return self._decode_one(self._rules_array, states, action) if 0 <= action < self.num_actions else NONE

    def observe_one(self, states: Array, seat: int) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        observation, mask = np.empty(self.size, _FLOAT), np.empty(self.num_actions, _BYTE)
        self._observe_one(self._rules_array, states, seat, observation, mask)
        return observation, mask

    def observe(
        self, states: Array, index: Index, seats: Index | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Fresh arrays, for the seats given or else for the seats to move."""
        observations = np.empty((len(index), self.size), np.float32)
        masks = np.empty((len(index), self.num_actions), np.bool_)
        self.observe_into(states, index, seats, observations, masks)
        return observations, masks

    def observe_views(self, views: Array) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        return self.observe(views, np.arange(len(views)), views["viewer"].astype(np.int64))

    def observe_into(self, states: Array, index: Index, seats: Index | None, observations: Array, masks: Array) -> None:
        seats = np.full(len(index), NONE) if seats is None else seats
        self.loops.observe_each(self._rules_array, states, index, seats, observations, masks.view(np.int8))

    def decode(self, states: Array, index: Index, actions: Index, orders: Index = NO_ORDERS) -> tuple[Index, int]:
        """Absolute ids, with NONE for an id that names no move, and the number that are not legal."""
        out = np.empty(len(index), np.int64)
        return out, self.loops.decode(self._rules_array, states, index, orders, actions, self.num_actions, out)

    def encode(self, states: Array, index: Index, actions: Index) -> Index:
        """Ids in this encoding, with NONE for a move that has none just now."""
        encoded = np.empty(len(index), np.int64)
        self.loops.encode(self._rules_array, states, index, actions, encoded)
        return encoded

    def convert(self, states: Array, ids: object, *, to_absolute: bool) -> Index:
        """For users: refuses an id with no counterpart. A finished game gets 0."""
        index, actions = np.arange(len(states)), integer_array("actions", ids, len(states))
        converted = self.decode(states, index, actions)[0] if to_absolute else self.encode(states, index, actions)
        converted[states["is_over"]] = 0
        if (converted == NONE).any():
            game = int(np.argmax(converted == NONE))
            place = f"game {game}: " if len(states) > 1 else ""
            source = self.name if to_absolute else "absolute"
            raise ValueError(f"{place}the {source} action id {actions[game]} names no move that is still in play")
        return converted
