"""The way back through a round, from a later state of it."""

from ohhell_env.core.state import NONE, card_played_next, clear_round
from ohhell_env.families.tricks.play import begin_round
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def rewind(rules: Struct, later: Struct, state: Struct) -> None:
    deal_again(rules, later, state)
    begin_round(rules, state, later.turned)


@kernel
def deal_again(rules: Struct, later: Struct, state: Struct) -> None:
    clear_round(rules, later, state)
    state.stage, state.hand_size = later.stage, later.hand_size
    for seat in range(rules.num_players):
        state.hands[seat] = later.hands[seat] | later.played_by[seat]


@kernel
def move_made(rules: Struct, later: Struct, state: Struct) -> int:
    if not state.bidding:
        return card_played_next(later, state)
    return int(rules.num_cards + later.bids[state.player]) if contains(later.bidders, state.player) else NONE
