"""One encoding under one set of rules: observations, masks, and action ids to and from absolute ones."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_env._checks import one_of
from ohhell_env._family import ENCODINGS
from ohhell_env._kernels.compile import Array
from ohhell_env._layout import Layout
from ohhell_env._rules import Rules
from ohhell_env._state import NONE

Index = NDArray[np.int64]
FIRST = np.zeros(1, np.int64)  # the index of a lone game


@functools.lru_cache(maxsize=256)
def _layout(rules: Rules, encoding: str) -> tuple[Layout, int]:
    layout = rules._family.encodings[encoding].layout(rules)
    return layout, layout.size


class Codec:
    """Methods take an array of states or views, and the index of those to use."""

    def __init__(self, rules: Rules, encoding: str) -> None:
        self.rules = rules
        self.name = (
            encoding if isinstance(encoding, str) and encoding in ENCODINGS else one_of("encoding", encoding, ENCODINGS)
        )
        self.version, _, self.loops = rules._family.encodings[self.name]
        self.layout, self.size = _layout(rules, self.name)
        self.num_actions = self.layout.num_actions

    def __reduce__(self) -> tuple[Any, ...]:
        return Codec, (self.rules, self.name)

    def observe_one(self, states: Array, seat: int) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        observation, mask = np.empty(self.size, np.float32), np.empty(self.num_actions, np.int8)
        self.loops.observe_one(self.rules._record, states, seat, observation, mask)
        return observation, mask

    def observe(
        self, states: Array, index: Index, seats: Index | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Fresh arrays, for the seats given or else for the seats to move."""
        observations = np.empty((len(index), self.size), np.float32)
        masks = np.empty((len(index), self.num_actions), np.bool_)
        self.observe_into(states, index, seats, observations, masks)
        return observations, masks

    def observe_into(self, states: Array, index: Index, seats: Index | None, observations: Array, masks: Array) -> None:
        seats = np.full(len(index), NONE) if seats is None else seats
        self.loops.observe_each(self.rules._record, states, index, seats, observations, masks.view(np.int8))

    def decode(self, states: Array, index: Index, actions: Index) -> tuple[Index, int]:
        """Absolute ids, with NONE for an id that names no move, and the number that are not legal."""
        absolute = np.empty(len(index), np.int64)
        return absolute, self.loops.decode(self.rules._record, states, index, actions, self.num_actions, absolute)

    def encode(self, states: Array, index: Index, actions: Index) -> Index:
        """Ids in this encoding, with NONE for a move that has none just now."""
        encoded = np.empty(len(index), np.int64)
        self.loops.encode(self.rules._record, states, index, actions, encoded)
        return encoded

    def convert(self, states: Array, actions: Index, *, to_absolute: bool) -> Index:
        """For users: refuses an id with no counterpart. A finished game gets 0."""
        index = np.arange(len(states))
        converted = self.decode(states, index, actions)[0] if to_absolute else self.encode(states, index, actions)
        converted[states["is_over"]] = 0
        if (converted == NONE).any():
            game = int(np.argmax(converted == NONE))
            place = f"game {game}: " if len(states) > 1 else ""
            source = self.name if to_absolute else "absolute"
            raise ValueError(f"{place}the {source} action id {actions[game]} names no move that is still in play")
        return converted
