"""The part of a game's struct that all families share, and the steps of a match that they share."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import clear_struct, copy_struct, lowest, pick
from ohhell_env.kernels.random import derive, draw_below
from ohhell_env.plumbing.limits import MAX_PLAYERS

PER_SEAT = (MAX_PLAYERS,)
SEAT_SET = np.min_scalar_type(-(2**MAX_PLAYERS))  # the smallest signed integer with a bit for each seat
NONE = -1  # no card, suit or seat
FIRST = np.zeros(1, np.int64)  # the index of a single game

_MATCH_FIELDS = [
    ("stream", np.int64),  # secret: the key of all this slot's deals
    ("episode", np.int64),  # secret
    ("scores", np.int32, PER_SEAT),
    ("round", np.int16),  # rounds finished before this one
    ("dealer", np.int8),
    ("is_over", np.bool_),
]
_ROUND_FIELDS = [
    ("legal", np.int64),  # secret: bit i stands for action `first_action + i`
    ("first_action", np.int8),
    ("player", np.int8),
    ("viewer", np.int8),  # in a view, whose it is
    ("round_is_over", np.bool_),
    ("turns", np.int16),  # cards played, and passes, in this round
]
ROUND_START = np.dtype(_MATCH_FIELDS, align=True).itemsize  # a deal clears the struct from here on


def struct_dtype(fields: list[Any]) -> np.dtype[Any]:
    return np.dtype((np.record, np.dtype(fields, align=True)))


def state_dtype(own_fields: list[Any], most_cards: int = 52) -> np.dtype[Any]:
    round_tables = [
        ("hands", np.int64, PER_SEAT),  # secret; in a view, the cards known to be there
        ("played_by", np.int64, PER_SEAT),
        ("turn_of", np.int16, (most_cards,)),  # the turn, from 1, on which each card was played
        ("points", np.int32, PER_SEAT),  # set when the round ends
    ]
    return struct_dtype(_MATCH_FIELDS + _ROUND_FIELDS + own_fields + round_tables)


def fill_struct(structs: Array, fields: Mapping[str, Any]) -> None:
    """Sets fields in an array of one struct. A list may be shorter than its field."""
    for name, value in fields.items():
        if isinstance(value, list):
            structs[name][0, : len(value)] = value
        else:
            structs[name] = value


@kernel
def seat_after(rules: Struct, seat: int, steps: int) -> int:
    """The seat `steps` places on, for up to one lap."""
    later = seat + steps
    return int(pick(later < rules.num_players, later, later - rules.num_players))


@kernel
def places_after(rules: Struct, seat: int, other: int) -> int:
    """How many places after `seat` the other sits."""
    return int(pick(other >= seat, other - seat, other - seat + rules.num_players))


@kernel
def counted_from(rules: Struct, seat: int, seats: int) -> int:
    """A set of seats as the places after `seat`."""
    players: int = rules.num_players
    return (seats | seats << players) >> seat & ((1 << players) - 1)


@kernel
def match_key(state: Struct) -> int:
    return derive(state.stream, state.episode)


@kernel
def deal_key(state: Struct) -> int:
    """Depends on the seed, the slot, the episode and the round: never on a move."""
    return derive(derive(match_key(state), 0), state.round)


@kernel
def open_match(rules: Struct, state: Struct) -> None:
    for seat in range(rules.num_players):
        state.scores[seat] = 0
    state.round = 0
    state.is_over = False
    state.dealer = draw_below(match_key(state), 1, rules.num_players)


@kernel
def pass_the_deal(rules: Struct, state: Struct) -> None:
    state.round += 1
    state.dealer = seat_after(rules, state.dealer, 1)


@kernel
def close_round(rules: Struct, state: Struct) -> None:
    """Adds the round's points to the scores."""
    for seat in range(rules.num_players):
        state.scores[seat] += state.points[seat]
    state.round_is_over = True
    state.legal = 0
    state.player = NONE


@kernel
def is_legal(state: Struct, action: int) -> bool:
    return state.first_action <= action < state.first_action + 63 and contains(state.legal, action - state.first_action)


@kernel
def card_played_next(later: Struct, state: Struct) -> int:
    """The card that the seat to move went on to play, by a `later` state of the same round. NONE if it passed."""
    cards = later.played_by[state.player] & ~state.played_by[state.player]
    while cards and later.turn_of[lowest(cards)] != state.turns + 1:
        cards &= cards - 1
    return int(lowest(cards)) if cards else NONE


@kernel
def clear_round(rules: Struct, later: Struct, state: Struct) -> None:
    """Makes `state` the match as it stood before the round of `later` was dealt."""
    copy_struct(later, state)
    clear_struct(state, ROUND_START)
    state.is_over = False
    for seat in range(rules.num_players):
        state.scores[seat] -= later.points[seat]


@kernel
def hide_from(state: Struct, seat: int) -> None:
    """Erases the shared secrets, other than the hands, from a copy that is to be the seat's view."""
    state.stream = 0
    state.episode = 0
    state.viewer = seat
    if state.player != seat:
        state.legal = 0
