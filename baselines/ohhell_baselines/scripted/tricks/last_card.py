"""A trick in which every seat has one card. Nobody has a choice, so the chance can be counted outright."""

from ohhell_baselines.scripted.tricks.counting import chance_to_lack, tricks_needed
from ohhell_env.families.tricks.play import cards_beating
from ohhell_env.families.tricks.view import known_bids
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def chance_of_last_card(rules: Struct, view: Struct, coefs: Struct, unseen: int, card: int, leader: int) -> float:
    """It wins if nobody holds better, and it is a trump or of the suit led."""
    beating, other_suits = cards_beating(rules, view, card), ~rules.suit_cards[rules.suit_of[card]]
    chance = 1.0
    for seat in range(rules.num_players):
        if seat != view.viewer:
            sets_the_suit = seat == leader and not contains(view.trumps, card)
            is_harmless = chance_to_lack(view, unseen, seat, 1, beating | other_suits if sets_the_suit else beating)
            odds = odds_of_strength(rules, view, coefs, seat, sets_the_suit)
            chance *= is_harmless / (is_harmless + odds * (1 - is_harmless))
    return chance


@kernel
def odds_of_strength(rules: Struct, view: Struct, coefs: Struct, seat: int, sets_the_suit: bool) -> float:
    """By how much the seat's bid multiplies the odds that its card is the better one."""
    if not contains(known_bids(rules, view, view.viewer), seat):
        return 1.0
    is_needy = tricks_needed(view, seat) > 0
    if sets_the_suit:
        return float(coefs.odds_leader)
    if view.bidding:
        return float(coefs.odds_bid_one if is_needy else coefs.odds_bid_zero)
    return float(coefs.odds_needy if is_needy else coefs.odds_made)
