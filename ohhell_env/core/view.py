"""All that one seat may know, and nothing else: one position, or many at once."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_env.core.codec import Codec
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import Rules, deck_of, struct_of
from ohhell_env.core.state import NONE, legal_actions
from ohhell_env.kernels.bits import members_of
from ohhell_env.kernels.compile import Array, Struct
from ohhell_env.kernels.random import streams_of
from ohhell_env.plumbing.checks import integer, seed_or_fresh


class View(ABC):
    """One seat's knowledge at one moment. It holds no hidden card and no seed, and never changes."""

    def __init__(self, rules: Rules, states: Array, *, shows_all: bool = False) -> None:
        self._rules = rules
        self._states = states  # an array of one struct
        self._shows_all = shows_all  # a spectator's view, for rendering

    @property
    def _state(self) -> Struct:
        return self._states[0]

    def _by_seat(self, field: str) -> list[int]:
        values: list[int] = self._states[field][0, : self.rules.num_players].tolist()
        return values

    def _plays(self) -> list[tuple[int, int, str]]:
        """The cards played in this round, as (turn, seat, card)."""
        turn_of, names = self._state.turn_of.tolist(), self.rules.moves
        by_seat = enumerate(self._by_seat("played_by"))
        return sorted((turn_of[card], seat, names[card]) for seat, cards in by_seat for card in members_of(cards))

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def seat(self) -> int:
        return int(self._state.viewer)

    @property
    def dealer(self) -> int:
        return int(self._state.dealer)

    @property
    def round(self) -> int:
        return int(self._state["round"])

    @property
    def phase(self) -> str:
        return "over" if self._state.is_over else "playing"

    @property
    def current_player(self) -> int | None:
        return None if self._state.player == NONE else int(self._state.player)

    @property
    def scores(self) -> list[int]:
        return self._by_seat("scores")

    @property
    def hand(self) -> list[str]:
        """Empty while your card is on your forehead."""
        return deck_of(self.rules).names_of(self._state.hands[self.seat])

    @property
    def known_hands(self) -> list[list[str]]:
        """The cards that this seat has seen in each hand."""
        return [deck_of(self.rules).names_of(hand) for hand in self._by_seat("hands")]

    @property
    def legal_actions(self) -> list[int]:
        """Absolute ids. Empty unless this seat is to move."""
        return legal_actions(self._states)

    @property
    def legal_moves(self) -> list[str]:
        return [self.rules.moves[action] for action in self.legal_actions]

    @property
    @abstractmethod
    def cards_left(self) -> list[int]: ...

    @property
    @abstractmethod
    def table(self) -> list[str]: ...

    @property
    @abstractmethod
    def history(self) -> list[tuple[int, str]]:
        """The moves of this round that the seat has seen, as (seat, move)."""

    @abstractmethod
    def _deal_facts(self) -> tuple[Hashable, ...]:
        """What the seat knows of the deal, beyond the dealer and the hands."""

    def observe(self, encoding: str = "absolute") -> NDArray[np.float32]:
        return Codec(self.rules, encoding).observe_one(self._states, self.seat)[0]

    def information_state(self) -> Hashable:
        """Equal exactly when the seat cannot tell two histories of a round apart."""
        hands = tuple(map(tuple, self.known_hands))
        return self.seat, self.dealer, self.current_player, self._deal_facts(), hands, tuple(self.history)

    def resample(self, seed: int | None = None) -> Any:
        """A `Game` drawn evenly from all that would give this view. Its sheet and history start at this round."""
        key, states = int(streams_of(seed_or_fresh(seed), -1)[0]), np.zeros(1, self._states.dtype)
        family_of(self.rules).loops.resample(struct_of(self.rules), self._states, key, states)
        return game_behind(self, states)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and (self.rules, self._facts()) == (other.rules, other._facts())

    def __hash__(self) -> int:
        return hash(self._facts())

    def _facts(self) -> Hashable:
        return self.round, tuple(self.scores), self.information_state()

    def __str__(self) -> str:
        return family_of(self.rules).view_text(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of seat {self.seat} in {self.rules.preset}, round {self.round}>"


class Views:
    """A view for each of several games under the same rules. Index it for a `View`."""

    def __init__(self, rules: Rules, states: Array) -> None:
        self._rules = rules
        self._states = states

    @property
    def rules(self) -> Rules:
        return self._rules

    def observe(self, encoding: str = "absolute") -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """The observations and the action masks, a row for each view."""
        codec = Codec(self.rules, encoding)
        return codec.observe(self._states, np.arange(len(self)), self._states["viewer"].astype(np.int64))

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, index: int) -> View:
        position = range(len(self))[integer("the index", index)]
        return view_of(self.rules, self._states[position : position + 1].copy())

    def __iter__(self) -> Iterator[View]:
        return (self[index] for index in range(len(self)))


@functools.singledispatch
def game_behind(view: View, states: Array) -> Any:
    """The `Game` in a state that fits the view. `games/game.py` supplies this, since games stand on views."""
    raise NotImplementedError


def view_of(rules: Rules, states: Array, *, shows_all: bool = False) -> View:
    view: View = family_of(rules).view(rules, states, shows_all=shows_all)
    return view


def alone(view: View) -> Views:
    return Views(view.rules, view._states)


def states_of(views: View | Views) -> Array:
    """The structs, for kernels."""
    return views._states


def shows_all(view: View) -> bool:
    return view._shows_all
