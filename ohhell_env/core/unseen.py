"""How one deal is turned into another that a seat cannot tell from it. The defaults suit a plain game."""

from collections.abc import Callable
from typing import NamedTuple

from ohhell_env.kernels.compile import Struct, kernel


@kernel
def _swapped(cards: int, first: int, second: int) -> int:
    """The set, with each of two cards in the other's place."""
    differ = (cards >> first ^ cards >> second) & 1
    return cards ^ (differ << first | differ << second)


@kernel
def cards_never_shown(rules: Struct, view: Struct) -> int:
    cards: int = rules.deck
    for seat in range(rules.num_players):
        cards &= ~(view.hands[seat] | view.played_by[seat])
    return cards


@kernel
def _cards_in_hands(rules: Struct, state: Struct) -> int:
    cards = 0
    for seat in range(rules.num_players):
        cards |= state.hands[seat]
    return cards


@kernel
def swap_in_hands(rules: Struct, state: Struct, first: int, second: int) -> None:
    for seat in range(rules.num_players):
        state.hands[seat] = _swapped(state.hands[seat], first, second)


@kernel
def _hides_none(rules: Struct, view: Struct, earlier: Struct) -> bool:
    return False


@kernel
def _are_equal(rules: Struct, move: int, other: int) -> bool:
    return move == other


class Unseen(NamedTuple):
    """Kernels. Swapping `cards` leaves the view as it is, if the same moves are legal and lead to the same mover."""

    cards: Callable[[Struct, Struct], int] = cards_never_shown  # those whose place in the deal a view does not show
    # These two take a round's first state, which needs `rewind` after a swap.
    dealt: Callable[[Struct, Struct], int] = _cards_in_hands  # the cards that may come into play
    swap: Callable[[Struct, Struct, int, int], None] = swap_in_hands
    # Whether a view hides the move that followed an earlier state. Only its maker has seen such a move, and the rules
    # of play go on alike whichever it was.
    hides_move: Callable[[Struct, Struct, Struct], bool] = _hides_none
    are_alike: Callable[[Struct, int, int], bool] = _are_equal  # whether two moves differ in name at most
