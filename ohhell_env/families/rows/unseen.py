"""What may differ between two deals that a seat cannot tell apart."""

from ohhell_env.core.unseen import Unseen, cards_never_shown, swap_in_hands
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def _cards(rules: Struct, view: Struct) -> int:
    """With a stock, a card that the rival has laid may have been dealt, or drawn at any of its passes."""
    laid_by_rival = view.laid & ~view.played_by[view.viewer] if rules.stock_size else 0
    return cards_never_shown(rules, view) | laid_by_rival


@kernel
def _whole_deck(rules: Struct, state: Struct) -> int:
    return int(rules.deck)


@kernel
def _swap(rules: Struct, state: Struct, first: int, second: int) -> None:
    swap_in_hands(rules, state, first, second)
    for index in range(rules.stock_size):
        if state.stock[index] == first or state.stock[index] == second:
            state.stock[index] ^= first ^ second


UNSEEN = Unseen(cards=_cards, dealt=_whole_deck, swap=_swap)
