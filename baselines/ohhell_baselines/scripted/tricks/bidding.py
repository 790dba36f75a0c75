"""The heuristic's bid: the legal one that promises the most points."""

import math

from ohhell_baselines.scripted.tricks.counting import unseen_cards
from ohhell_baselines.scripted.tricks.hand_strength import judge_hand, reach_of
from ohhell_baselines.scripted.tricks.partners import with_partners
from ohhell_baselines.scripted.tricks.points import Reach, expected_points, stakes_of
from ohhell_baselines.scripted.tricks.suits import threats_over
from ohhell_baselines.scripted.tricks.trick import chance_of_last_card
from ohhell_env.families.tricks.points import points_for
from ohhell_env.families.tricks.view import known_bids, known_side_bid
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import count, lowest


@kernel
def choose_bid(rules: Struct, view: Struct, coefs: Struct) -> int:
    if view.hand_size == 1:
        return _bid_on_one_card(rules, view, coefs)
    trumps, sides = judge_hand(rules, view, coefs, threats_over(rules, view, view.hand_size))
    return best_bid(rules, view, coefs, reach_of(coefs, trumps, sides, view.leader == view.viewer))


@kernel
def best_bid(rules: Struct, view: Struct, coefs: Struct, reach: Reach) -> int:
    tricks = view.hand_size
    # Low bids before ours leave more tricks to take, and high ones fewer.
    fair_share = (tricks - (reach.fewest.mean + reach.most.mean) / 2) / (rules.num_players - 1)
    shift = coefs.bid_shift + coefs.bid_per_card * tricks + coefs.bid_per_seat * rules.num_players
    for seat in range(rules.num_players):
        if contains(known_bids(rules, view, view.viewer), seat):
            shift += coefs.bid_reading * (fair_share - view.bids[seat])

    claimed = known_side_bid(rules, view, view.viewer, view.viewer)  # by partners. One yet to bid will bid its own
    best, best_points, reach = lowest(view.legal), -math.inf, with_partners(reach, float(claimed))
    for bid in range(tricks + 1):
        if contains(view.legal, bid):
            points = expected_points(coefs, stakes_of(rules, view, claimed + bid), claimed + bid, tricks, reach, shift)
            if points > best_points:
                best, best_points = bid, points
    return int(best)


@kernel
def _bid_on_one_card(rules: Struct, view: Struct, coefs: Struct) -> int:
    unseen = unseen_cards(rules, view)
    possible = cards = view.hands[view.viewer] or unseen  # on the forehead, it is any card that does not show
    chance = 0.0
    while cards:
        chance += chance_of_last_card(rules, view, coefs, unseen, lowest(cards), view.leader) / count(possible)
        cards &= cards - 1
    return bid_for_one_trick(rules, view, chance)


@kernel
def bid_for_one_trick(rules: Struct, view: Struct, chance: float) -> int:
    """`chance` is that of taking it."""
    low = known_side_bid(rules, view, view.viewer, view.viewer)  # the team's bid, if ours is 0
    bid_one = chance * points_for(rules, view, low + 1, 1) + (1 - chance) * points_for(rules, view, low + 1, 0)
    bid_zero = chance * points_for(rules, view, low, 1) + (1 - chance) * points_for(rules, view, low, 0)
    bid = int(bid_one > bid_zero)
    return bid if contains(view.legal, bid) else 1 - bid
