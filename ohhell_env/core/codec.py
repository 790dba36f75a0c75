"""One encoding under one set of rules: observations, masks, and action ids to and from absolute ones."""

import functools
import math
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_env.core.family import family_of, plain_encoding
from ohhell_env.core.layout import Layout
from ohhell_env.core.rules import Rules, deck_of, struct_of
from ohhell_env.core.state import NONE
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.kernels.direct import direct
from ohhell_env.plumbing.checks import integer_array, one_of
from ohhell_env.plumbing.refusals import BadValueError

NO_ORDERS = np.zeros((0, 4), np.int64)  # where no step has kept the games' orders of suits
_FLOAT, _BYTE = np.dtype(np.float32), np.dtype(np.int8)  # NumPy would look each up for every array


@functools.lru_cache(maxsize=256)
def _chosen(rules: Rules, label: str) -> tuple[str, Layout]:
    """The version that a label stands for at this table, and its layout."""
    known, problem = family_of(rules).encodings, None
    for name, (encoding, _) in known.items():
        if label in (encoding.name, f"{encoding.name}-v{encoding.version}") and not (
            problem := encoding.lacks_for(rules)
        ):
            return name, encoding.layout(rules)
    advice = f": use {plain_encoding(label)}, which picks the version" * (label != plain_encoding(label))
    raise BadValueError(f"the {label} encoding {problem}, so it cannot describe this table{advice}")


class Codec:
    """Methods take an array of states or views, and the index of those to use."""

    def __init__(self, rules: Rules, encoding: str) -> None:
        family = family_of(rules)
        self.rules, self._rules_array = rules, struct_of(rules)
        is_known = type(encoding) is str and encoding in family.encodings
        self.name, self.layout = _chosen(rules, encoding if is_known else one_of("encoding", encoding, family.labels))
        self.encoding, self.loops = family.encodings[self.name]
        self.size, self.num_actions = self.layout.size, self.layout.num_actions
        self.num_cards = self.encoding.num_cards or deck_of(rules).size

    @classmethod
    def for_all(cls, tables: Iterable[Rules], encoding: str) -> "Codec":
        """For one of the tables, in the oldest version that can describe every one of them."""
        return max((cls(rules, encoding) for rules in tables), key=lambda codec: codec.encoding.version)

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
        """Ids in this encoding, with NONE for a move that has none just now. `actions` may have a row for each game."""
        rows = np.ascontiguousarray(actions[:, None] if actions.ndim == 1 else actions)
        encoded = np.empty(rows.shape, np.int64)
        self.loops.encode(self._rules_array, states, index, rows, encoded)
        return encoded.reshape(actions.shape)

    def hands(self, states: Array, index: Index, out: Array | None = None) -> NDArray[np.bool_]:
        """(games, seats from the mover, card ids): who truly holds what. `out` is zeros, and may have more seats."""
        hands = np.zeros((len(index), self.rules.num_players, self.num_cards), np.bool_) if out is None else out
        self.loops.encode_hands(self._rules_array, states, index, hands)
        return hands

    def convert(self, states: Array, ids: object, *, to_absolute: bool) -> Index:
        """For users: refuses an id with no counterpart. The first axis is the games, and a finished game gets 0."""
        given = integer_array("actions", ids, len(states), more_axes=True)
        index, actions = np.arange(len(states)), given.reshape(len(states), math.prod(given.shape[1:]))
        if to_absolute:
            converted = self.decode(states, index.repeat(actions.shape[1]), actions.ravel())[0].reshape(actions.shape)
        else:
            converted = self.encode(states, index, actions)
        converted[states["is_over"]] = 0
        if (converted == NONE).any():
            game, column = np.argwhere(converted == NONE)[0]
            place = f"game {game}: " if len(states) > 1 else ""
            source = self.name if to_absolute else "absolute"
            raise BadValueError(
                f"{place}the {source} action id {actions[game, column]} names no move that is still in play"
            )
        return converted.reshape(given.shape)
