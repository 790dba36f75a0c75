"""The greedy player of the trick games, who counts a wizard as a trick and a jester as a way out of one."""

import math

from ohhell_baselines.scripted.tricks.counting import tricks_needed
from ohhell_baselines.scripted.tricks.greedy import choose_card, likely_tricks, nearest_bid
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import count, lowest


@kernel
def choose(rules: Struct, view: Struct, key: int) -> int:
    if view.naming:
        return choose_trump(rules, view)
    if not view.bidding:
        return _card(rules, view)
    hand = view.hands[view.viewer]
    tricks = count(hand & rules.wizards) + likely_tricks(rules, view, hand & ~(rules.wizards | rules.jesters))
    return int(rules.num_cards + nearest_bid(view, tricks))


@kernel
def _card(rules: Struct, view: Struct) -> int:
    wizards, jesters = view.legal & rules.wizards, view.legal & rules.jesters
    suited, need = view.legal & ~(wizards | jesters), tricks_needed(view, view.viewer)
    is_taken = view.table & rules.wizards != 0
    if wizards and is_taken and count(wizards) > need:
        return int(lowest(wizards))  # the one way to be rid of it
    if wizards and not is_taken and need > 0 and (need <= count(wizards) or (view.table and not suited & view.beating)):
        return int(lowest(wizards))
    if jesters and need <= 0 and not (view.table and suited & ~view.beating):
        return int(lowest(jesters))
    return choose_card(rules, view, suited) if suited else int(lowest(jesters or wizards))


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
