"""The rules of the row games: dealing, laying cards, and passing."""

from ohhell_env.core.state import ROUND_START, deal_key, open_match, pass_the_deal, seat_after
from ohhell_env.families.rows.points import cards_dealt, finish_round
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import clear_struct, count
from ohhell_env.kernels.random import draw_member


@kernel
def start_match(rules: Struct, state: Struct) -> None:
    open_match(rules, state)
    deal(rules, state)


@kernel
def next_round(rules: Struct, state: Struct) -> None:
    pass_the_deal(rules, state)
    deal(rules, state)


@kernel
def deal(rules: Struct, state: Struct) -> None:
    clear_struct(state, ROUND_START)
    key, undealt = deal_key(state), rules.deck
    for place in range(rules.num_players):
        seat = seat_after(rules, state.dealer, place + 1)
        for _ in range(cards_dealt(rules, state.dealer, seat)):
            card = draw_member(key, count(undealt), undealt)
            state.hands[seat] |= 1 << card
            undealt &= ~(1 << card)
    for index in range(rules.stock_size):
        state.stock[index] = draw_member(key, count(undealt), undealt)
        undealt &= ~(1 << state.stock[index])
    begin_round(rules, state)


@kernel
def begin_round(rules: Struct, state: Struct) -> None:
    """Whoever holds the opening card starts. Without one, the seat after the dealer does."""
    state.starter = seat_after(rules, state.dealer, 1)
    for seat in range(rules.num_players):
        state.cards_left[seat] = count(state.hands[seat])
        if state.hands[seat] & rules.opener:
            state.starter = seat
    state.playable = rules.middles
    state.player = state.starter
    state.legal = legal_moves(rules, state)


@kernel
def may_pass_freely(rules: Struct, pass_streak: int) -> bool:
    """Once everyone has passed in a row, whoever can play must."""
    return bool(rules.free_pass and pass_streak < rules.num_players)


@kernel
def has_a_choice(rules: Struct, state: Struct, seat: int) -> bool:
    """Whether the seat could pass now while able to play. Nobody else knows how many such passes it has made."""
    has_passes_left = rules.free_passes == 0 or state.chosen_passes[seat] < rules.free_passes
    return bool(may_pass_freely(rules, state.pass_streak) and has_passes_left)


@kernel
def legal_moves(rules: Struct, state: Struct) -> int:
    hand: int = state.hands[state.player]
    if state.turns == 0 and hand & rules.opener:
        return int(rules.opener)
    cards: int = hand & state.playable
    may_pass = (cards == 0) | has_a_choice(rules, state, state.player)
    return cards | may_pass << int(rules.num_cards)


@kernel
def play(rules: Struct, state: Struct, action: int) -> None:
    """Makes a legal move. The card that empties a hand scores the round; `next_round` deals again."""
    seat = state.player
    state.turns += 1
    if action == rules.num_cards:
        pass_turn(rules, state, seat)
    else:
        lay_card(rules, state, seat, action)
    if state.cards_left[seat]:
        state.player = seat_after(rules, seat, 1)
        state.legal = legal_moves(rules, state)
    else:
        finish_round(rules, state, seat)


@kernel
def playable_after(rules: Struct, laid: int, playable: int, card: int) -> int:
    """Laying a card makes room for its neighbours in the row."""
    neighbours: int = (2 << card | 1 << card >> 1) & rules.suit_cards[rules.suit_of[card]]
    return (playable | neighbours) & ~(laid | 1 << card)


@kernel
def lay_card(rules: Struct, state: Struct, seat: int, card: int) -> None:
    state.playable = playable_after(rules, state.laid, state.playable, card)
    state.laid |= 1 << card
    state.hands[seat] &= ~(1 << card)
    state.played_by[seat] |= 1 << card
    state.cards_left[seat] -= 1
    state.turn_of[card] = state.turns
    state.pass_streak = 0


@kernel
def pass_turn(rules: Struct, state: Struct, seat: int) -> None:
    if not may_pass_freely(rules, state.pass_streak):
        state.passed_on[seat] = state.playable
    elif rules.free_passes:
        state.chosen_passes[seat] += state.hands[seat] & state.playable != 0
    state.passes[seat] += 1
    state.pass_streak += 1
    if state.drawn < rules.stock_size:
        state.hands[seat] |= 1 << state.stock[state.drawn]
        state.cards_left[seat] += 1
        state.drawn_by[state.drawn] = seat
        state.drawn += 1
