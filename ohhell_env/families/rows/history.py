"""What a round's earlier turns say about passes by choice, under a limit on them.

The others cannot tell such a pass from a forced one. So a seat's count is a secret, and the limit shows something
of its hand only once it has passed more often than that.
"""

from ohhell_env.core.state import NONE
from ohhell_env.families.rows.play import playable_after
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def card_of_turn(rules: Struct, view: Struct, turn: int) -> int:
    """The card laid on a turn, from 1, or NONE for a pass."""
    for card in range(rules.num_cards):
        if view.turn_of[card] == turn:
            return card
    return NONE


@kernel
def passes_by_choice(rules: Struct, state: Struct, seat: int, cards: int) -> int:
    """How many the seat has made, if these are all the cards that it has been dealt and has drawn."""
    undrawn = 0
    for index in range(rules.stock_size):
        undrawn |= 1 << state.stock[index]
    laid, playable, drawn, chosen = 0, rules.middles, 0, 0
    for turn in range(state.turns):
        card = card_of_turn(rules, state, turn + 1)
        if card != NONE:
            playable = playable_after(rules, laid, playable, card)
            laid |= 1 << card
            continue
        chosen += (state.starter + turn) % rules.num_players == seat and cards & ~undrawn & playable != 0
        if drawn < rules.stock_size:
            undrawn &= ~(1 << state.stock[drawn])
            drawn += 1
    return chosen
