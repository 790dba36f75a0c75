"""The dealer's choice of trump."""

import math

from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import lowest


@kernel
def choose_trump(rules: Struct, view: Struct) -> int:
    """Its longest and highest suit: a top card counts as two of the lowest. Cards seen in other hands count against."""
    best, best_worth = 0, -math.inf
    for suit in range(rules.num_suits):
        worth = 0
        for seat in range(rules.num_players):
            cards = view.hands[seat] & rules.suit_cards[suit]
            while cards:
                worth += (rules.num_ranks + lowest(cards) % rules.num_ranks) * (1 if seat == view.viewer else -1)
                cards &= cards - 1
        if worth > best_worth:
            best, best_worth = suit, worth
    return int(rules.first_naming + best)
