"""Plays toward its own far cards, and never passes while it can play."""

from ohhell_env.kernels.bits import above, below
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import highest, lowest


@kernel
def cards_behind(rules: Struct, card: int) -> tuple[int, int]:
    """The cards that cannot be laid before this one: down its row, and up it."""
    suit: int = rules.suit_cards[rules.suit_of[card]]
    middle = lowest(suit & rules.middles)
    return suit & below(card) if card <= middle else 0, suit & above(card) if card >= middle else 0


@kernel
def choose(rules: Struct, view: Struct, key: int) -> int:
    hand, cards = view.hands[view.viewer], view.legal & rules.deck
    best, best_reach = rules.num_cards, -1
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        down, up = cards_behind(rules, card)
        reach = highest(hand & up | 1 << card) - lowest(hand & down | 1 << card)
        if reach > best_reach:
            best, best_reach = card, reach
    return int(best)
