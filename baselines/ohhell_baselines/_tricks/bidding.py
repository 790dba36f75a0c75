"""The heuristic's bid: the legal one that promises the most points."""

import math

from ohhell_baselines._tricks.counting import chance_to_lack, unseen_cards
from ohhell_baselines._tricks.outlook import judge_hand, threats_over, trick_range
from ohhell_baselines._tricks.points import expected_points, stakes_of
from ohhell_env._kernels.bits import contains
from ohhell_env._kernels.compile import Record, kernel
from ohhell_env._kernels.intrinsics import count, lowest
from ohhell_env.tricks.play import cards_beating
from ohhell_env.tricks.scoring import points_for
from ohhell_env.tricks.view import known_bids


@kernel
def choose_bid(rules: Record, view: Record, weights: Record) -> int:
    if view.hand_size == 1:
        return _bid_on_one_card(rules, view, weights)
    tricks = view.hand_size
    trumps, sides = judge_hand(rules, view, weights, threats_over(rules, view, tricks))
    num_trumps = count(view.hands[view.viewer] & view.trumps)
    fewest, most = trick_range(weights, tricks, trumps, num_trumps, sides, view.leader == view.viewer)

    # Low bids before ours leave more tricks to take, and high ones fewer.
    fair_share = (tricks - (fewest.mean + most.mean) / 2) / (rules.num_players - 1)
    shift = (
        weights.bid_shift + weights.bid_shift_per_card * tricks + weights.bid_shift_per_seat * (rules.num_players - 4)
    )
    for seat in range(rules.num_players):
        if contains(known_bids(rules, view, view.viewer), seat):
            shift += weights.bid_reading * (fair_share - view.bids[seat]) + weights.bid_late

    best, best_points = lowest(view.legal), -math.inf
    for bid in range(tricks + 1):
        if contains(view.legal, bid):
            stakes = stakes_of(rules, view, bid)
            points = expected_points(weights, stakes, bid, tricks, fewest, most, shift)
            points += weights.bid_zero * stakes.over * (bid == 0)
            if points > best_points:
                best, best_points = bid, points
    return best


@kernel
def _bid_on_one_card(rules: Record, view: Record, weights: Record) -> int:
    unseen = unseen_cards(rules, view)
    possible = cards = view.hands[view.viewer] or unseen  # on the forehead, it is any card that does not show
    chance = 0.0
    while cards:
        chance += _chance_with_one_card(rules, view, weights, unseen, lowest(cards)) / count(possible)
        cards &= cards - 1
    bid_one = chance * points_for(rules, view, 1, 1) + (1 - chance) * points_for(rules, view, 1, 0)
    bid_zero = chance * points_for(rules, view, 0, 1) + (1 - chance) * points_for(rules, view, 0, 0)
    bid = int(bid_one > bid_zero)
    return bid if contains(view.legal, bid) else 1 - bid


@kernel
def _chance_with_one_card(rules: Record, view: Record, weights: Record, unseen: int, card: int) -> float:
    """It wins if nobody holds better, and it is a trump or of the suit led."""
    beating, chance = cards_beating(rules, view, card), 1.0
    for seat in range(rules.num_players):
        if seat != view.viewer:
            must_be_led = seat == view.leader and not contains(view.trumps, card)
            fatal = beating | ~rules.suit_cards[rules.suit_of[card]] if must_be_led else beating
            is_harmless = chance_to_lack(view, unseen, seat, fatal)
            if contains(known_bids(rules, view, view.viewer), seat):
                if view.bids[seat]:
                    odds = weights.one_bid_odds
                else:
                    odds = weights.zero_lead_odds if must_be_led else weights.zero_bid_odds
                is_harmless /= is_harmless + odds * (1 - is_harmless)
            chance *= is_harmless
    return chance
