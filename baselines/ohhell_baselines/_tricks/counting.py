"""Counting cards: which are still out, and how likely a seat is to hold them."""

import math

import numpy as np

from ohhell_env._kernels.compile import Record, kernel
from ohhell_env._kernels.intrinsics import count

_CHOOSE = np.array([[math.comb(cards, drawn) for cards in range(53)] for drawn in range(53)], np.float32)
_ONE_IN = 1 / np.maximum(_CHOOSE, 1)  # a product is faster than a quotient


@kernel
def cards_out(rules: Record, view: Record) -> int:
    """The cards that are in the other hands, or were not dealt."""
    return int(rules.deck & ~(view.gone | view.table | view.hands[view.viewer]))


@kernel
def chance_of_none(wanted: int, pool: int, drawn: int) -> float:
    """That `drawn` cards out of `pool` include none of `wanted` particular ones."""
    return float(_CHOOSE[drawn, pool - wanted] * _ONE_IN[drawn, pool])


@kernel
def chance_to_lack(cards: int, pool: int, known: int, hand_size: int) -> float:
    """That a hand holds none of these cards, when all but its `known` ones come from the set `pool`."""
    return 0.0 if known & cards else chance_of_none(count(cards & pool), count(pool), hand_size - count(known))


@kernel
def tricks_needed(view: Record, seat: int) -> int:
    """Negative once the seat has taken too many."""
    return int(view.bids[seat] - view.tricks[seat])
