"""Counting cards: which are still out, and how likely a seat is to hold them."""

import math

import numpy as np

from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import count
from ohhell_env.plumbing.limits import MAX_CARDS

_SIZES = range(MAX_CARDS + 1)
_CHOOSE = np.array([[math.comb(cards, drawn) for cards in _SIZES] for drawn in _SIZES], np.float32)


@kernel
def chance_of_none(wanted: int, pool: int, drawn: int) -> float:
    """That `drawn` cards out of `pool` include none of `wanted` particular ones."""
    hands = np.uint64(drawn)  # an unsigned index skips the test for a negative one
    return float(_CHOOSE[hands, np.uint64(pool - wanted)] / _CHOOSE[hands, np.uint64(pool)])


@kernel
def cards_out(rules: Struct, view: Struct) -> int:
    """The cards that are in the other hands, or were not dealt."""
    return int(rules.deck & ~(view.gone | view.table | view.hands[view.viewer]))


@kernel
def unseen_cards(rules: Struct, view: Struct) -> int:
    """The cards out, but for those that show in a hand."""
    unseen = cards_out(rules, view)
    for seat in range(rules.num_players):
        unseen &= ~view.hands[seat]
    return unseen


@kernel
def chance_to_lack(view: Struct, unseen: int, seat: int, hand_size: int, cards: int) -> float:
    """That a seat holds none of these cards, given all that it has shown."""
    shown, pool = view.hands[seat], unseen & ~view.lacks[seat]
    return 0.0 if shown & cards else chance_of_none(count(cards & pool), count(pool), hand_size - count(shown))


@kernel
def tricks_needed(view: Struct, seat: int) -> int:
    """Negative once the seat has taken too many."""
    return int(view.bids[seat] - view.tricks[seat])


@kernel
def distinct_moves(rules: Struct, view: Struct) -> int:
    """The legal moves, with only the lowest of each run of cards that no live card separates."""
    moves: int = view.legal
    if not view.bidding:
        for suit in range(rules.num_suits):
            alive = rules.suit_cards[suit] & ~view.gone
            moves &= ~(((view.legal & alive) << 1) + ~alive & alive)  # the carry runs on to the next live card
    return moves
