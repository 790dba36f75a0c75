"""The rules of Wizard, where they differ from those of the other trick games."""

from ohhell_env.core.cards import NO_SUIT
from ohhell_env.core.state import NONE, open_match, pass_the_deal
from ohhell_env.families.tricks import play as tricks
from ohhell_env.families.tricks.points import finish_round
from ohhell_env.kernels.bits import below, contains
from ohhell_env.kernels.compile import Struct, kernel, unaliased_kernel
from ohhell_env.kernels.intrinsics import pick


@kernel
def start_match(rules: Struct, state: Struct) -> None:
    open_match(rules, state)
    begin_round(rules, state, tricks.deal(rules, state, tricks.first_stage(rules, state)))


@kernel
def next_round(rules: Struct, state: Struct) -> None:
    pass_the_deal(rules, state)
    begin_round(rules, state, tricks.deal(rules, state, state.round))


@kernel
def begin_round(rules: Struct, state: Struct, turned: int) -> None:
    """A turned jester means no trump. On a turned wizard the dealer names it before anyone bids."""
    tricks.begin_round(rules, state, turned)
    if state.trump == NO_SUIT:
        tricks.set_trump(rules, state, NONE)
    if turned_a_wizard(rules, state):
        state.naming = True
        state.first_action = rules.first_naming
        state.player = state.dealer
        state.legal = legal_moves(rules, state)


@kernel
def turned_a_wizard(rules: Struct, state: Struct) -> bool:
    return bool(state.turned != NONE and contains(rules.wizards, state.turned))


@kernel
def legal_moves(rules: Struct, state: Struct) -> int:
    if not state.bidding:
        return legal_cards(rules, state)
    return below(rules.num_suits) if state.naming else tricks.legal_bids(rules, state)


@kernel
def legal_cards(rules: Struct, state: Struct) -> int:
    """Follow suit if you can. A wizard or a jester may always be played instead."""
    hand = state.hands[state.player]
    return int(pick(hand & state.led != 0, hand & (state.led | rules.wizards | rules.jesters), hand))


@unaliased_kernel
def play(rules: Struct, state: Struct, action: int) -> None:
    """Makes a legal move. The last card of a round scores it; `next_round` deals again."""
    if not state.bidding:
        play_card(rules, state, action)
    elif state.naming:
        name_trump(rules, state, action - rules.first_naming)
    else:
        tricks.place_bid(rules, state, action - rules.num_cards)
    if state.tricks_left:
        state.legal = legal_moves(rules, state)
    else:
        finish_round(rules, state)


@kernel
def name_trump(rules: Struct, state: Struct, suit: int) -> None:
    state.naming = False
    tricks.set_trump(rules, state, suit)
    tricks.open_bidding(rules, state)


@kernel
def play_card(rules: Struct, state: Struct, card: int) -> None:
    suit = rules.suit_cards[rules.suit_of[card]]  # empty for a wizard or a jester, which so shows no void
    state.lacks[state.player] |= pick(suit != 0, state.led & ~suit, 0)
    state.led = led_after(rules, state, card)
    tricks.add_to_trick(rules, state, card, cards_beating(rules, state, card))


@kernel
def led_after(rules: Struct, state: Struct, card: int) -> int:
    """The first card that is not a jester sets the suit to follow. If it is a wizard, there is none."""
    return int(pick(state.table & ~rules.jesters == 0, rules.suit_cards[rules.suit_of[card]], state.led))


@kernel
def cards_beating(rules: Struct, state: Struct, card: int) -> int:
    """What beats a card that is winning a trick. Nothing beats a wizard, and all but a jester beats a jester."""
    beating = pick(contains(rules.jesters, card), rules.deck & ~rules.jesters, tricks.cards_beating(rules, state, card))
    return int(pick(contains(rules.wizards, card), 0, beating | rules.wizards))
