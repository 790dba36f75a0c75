"""The way back through a round, from a later state of it."""

from ohhell_env.core.state import NONE, card_played_next, clear_round
from ohhell_env.families.rows.play import begin_round
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def rewind(rules: Struct, later: Struct, state: Struct) -> None:
    clear_round(rules, later, state)
    stock = 0
    for index in range(rules.stock_size):
        state.stock[index] = later.stock[index]
        stock |= 1 << later.stock[index]
    for seat in range(rules.num_players):
        state.hands[seat] = (later.hands[seat] | later.played_by[seat]) & ~stock
    begin_round(rules, state)


@kernel
def move_made(rules: Struct, later: Struct, state: Struct) -> int:
    if state.turns == later.turns:
        return NONE
    card = card_played_next(later, state)
    return int(rules.num_cards) if card == NONE else card
