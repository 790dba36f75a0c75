"""What many views know, as arrays, and the ways to line those up with an encoding."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ohhell_env.core.codec import Codec
from ohhell_env.core.rules import Rules, deck_of, same_side_of, struct_of
from ohhell_env.core.state import NONE
from ohhell_env.core.structs import copied
from ohhell_env.kernels.bits import as_flags
from ohhell_env.kernels.compile import Array
from ohhell_env.plumbing.refusals import BadValueError

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]


class ViewArrays:
    """The part of `Views` that gives arrays. Each is a fresh copy, whose first axis is the views."""

    _rules: Rules
    _states: Array

    def _numbers(self, field: str) -> Numbers:
        numbers: Numbers = self._states[field].astype(np.int64)
        return numbers

    def _by_seat(self, field: str) -> Numbers:
        numbers: Numbers = self._states[field][:, : self._rules.num_players].astype(np.int64)
        return numbers

    def _cards(self, sets: Array) -> Flags:
        return as_flags(sets, deck_of(self._rules).size)

    @property
    def seat(self) -> Numbers:
        """(views,): the seat whose view each is."""
        return self._numbers("viewer")

    @property
    def partners(self) -> Flags:
        """(views, seats): true for the other seats of the viewer's team."""
        partners: Flags = same_side_of(self._rules) & ~np.eye(self._rules.num_players, dtype=np.bool_)
        return partners.take(self.seat, axis=0)

    @property
    def dealer(self) -> Numbers:
        """(views,): the seat that dealt the round."""
        return self._numbers("dealer")

    @property
    def round(self) -> Numbers:
        """(views,): the round being played, from 0."""
        return self._numbers("round")

    @property
    def phase(self) -> NDArray[np.str_]:
        """(views,): each view's `phase`, as text."""
        return np.where(self._states["is_over"], "over", "playing")

    @property
    def current_player(self) -> Numbers:
        """(views,): the seat to move, or -1 once the round is over."""
        return self._numbers("player")

    @property
    def scores(self) -> Numbers:
        """(views, seats): each seat's points from the finished rounds."""
        return self._by_seat("scores")

    @property
    def hand(self) -> Flags:
        """(views, cards): the viewer's cards, by absolute id."""
        return self._cards(self._states["hands"][np.arange(len(self._states)), self._states["viewer"]])

    @property
    def known_hands(self) -> Flags:
        """(views, seats, cards): the cards that the viewer has seen in each hand."""
        return self._cards(self._by_seat("hands"))

    @property
    def played_by(self) -> Flags:
        """(views, seats, cards): the cards that each seat has played in this round."""
        return self._cards(self._by_seat("played_by"))

    @property
    def turn_played(self) -> Numbers:
        """(views, cards): the turn on which each card was played, from 0, or -1. A pass is a turn, and a bid is not."""
        return self._numbers("turn_of")[:, : deck_of(self._rules).size] - 1

    @property
    def legal_actions(self) -> Flags:
        """(views, actions): true for each legal move, by absolute id. There are none unless the viewer is to move."""
        bits = np.arange(len(self._rules.moves)) - self._states["first_action"][:, None]
        mask: Flags = (bits >= 0) & (self._states["legal"][:, None] >> np.clip(bits, 0, 63) & 1 == 1)
        return mask

    def rotated(self, by_seat: ArrayLike) -> NDArray[Any]:
        """Counts the seats of `by_seat`, which is (views, seats, ...), from each viewer, as every encoding does."""
        seats = self._rules.num_players
        values = self._checked("rotated", by_seat, 1, seats, f"(views, {seats} seats, ...)")
        places = (np.arange(seats)[:, None] + np.arange(seats)) % seats
        rows = places.take(self._states["viewer"], axis=0) + np.arange(0, len(values) * seats, seats)[:, None]
        rotated: NDArray[Any] = values.reshape(rows.size, *values.shape[2:]).take(rows, axis=0)
        return rotated

    def suit_order(self, encoding: str = "relative") -> Numbers:
        """(views, 4): the suit that this `encoding` puts in each slot, by its place in the deck."""
        orders = np.empty((len(self._states), 4), np.int64)
        Codec(self._rules, encoding).loops.suit_orders(struct_of(self._rules), self._states, orders)
        return orders

    def ordered_suits(self, by_suit: ArrayLike, encoding: str = "relative") -> NDArray[Any]:
        """Puts the last axis of `by_suit` into the four slots of this `encoding`. A suit that the deck lacks gets 0."""
        suits = len(deck_of(self._rules).suits)
        values = self._checked("ordered_suits", by_suit, -1, suits, f"(views, ..., {suits} suits)")
        padded = np.pad(values, [(0, 0)] * (values.ndim - 1) + [(0, 4 - suits)]) if suits < 4 else values
        return np.take_along_axis(padded, np.expand_dims(self.suit_order(encoding), (*range(1, values.ndim - 1),)), -1)

    def ordered_cards(self, by_card: ArrayLike, encoding: str = "relative") -> NDArray[Any]:
        """Moves the last axis of `by_card` from absolute ids to those of this `encoding`.

        A card that has no id there, such as one of a finished trick, is left out. An id that has no card gets 0.
        """
        codec, cards, rows = Codec(self._rules, encoding), deck_of(self._rules).size, np.arange(len(self._states))
        values = self._checked("ordered_cards", by_card, -1, cards, f"(views, ..., {cards} cards)")
        ids = codec.encode(self._as_if_to_move(), rows, np.broadcast_to(np.arange(cards), (len(rows), cards)))
        moved = np.zeros((*values.shape[:-1], codec.num_cards + 1), values.dtype)  # NONE picks the spare last one
        np.put_along_axis(moved, np.expand_dims(ids, (*range(1, values.ndim - 1),)), values, -1)
        return moved[..., :NONE]

    def from_absolute(self, actions: ArrayLike, encoding: str) -> Numbers:
        """Turns absolute `actions`, of shape (views, ...), into the ids that this `encoding` gives each viewer."""
        return Codec(self._rules, encoding).convert(self._as_if_to_move(), actions, to_absolute=False)

    def to_absolute(self, actions: ArrayLike, encoding: str) -> Numbers:
        """Turns `actions` in this `encoding`, of shape (views, ...), into absolute ids."""
        return Codec(self._rules, encoding).convert(self._as_if_to_move(), actions, to_absolute=True)

    def _as_if_to_move(self) -> Array:
        """Kernels number the actions for the seat to move."""
        states = copied(self._states)
        states["player"], states["round_is_over"] = states["viewer"], False
        return states

    def _checked(self, method: str, array: ArrayLike, axis: int, length: int, wanted: str) -> NDArray[Any]:
        values = np.asarray(array)
        if values.ndim < 2 or (len(values), values.shape[axis]) != (len(self._states), length):
            raise BadValueError(f"{method} takes the shape {wanted} for {len(self._states)} views, not {values.shape}")
        return values
