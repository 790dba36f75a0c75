"""The heuristic's card: the one that leaves the best prospects, whether it wins the trick or not."""

import math

from ohhell_baselines._tricks.counting import distinct_moves, tricks_needed, unseen_cards
from ohhell_baselines._tricks.outlook import combined, judge_hand, judge_suit, threats_over, trick_range
from ohhell_baselines._tricks.points import expected_points, stakes_of
from ohhell_baselines._tricks.trick import foresee_trick
from ohhell_env._kernels.compile import Record, kernel
from ohhell_env._kernels.intrinsics import count, lowest


@kernel
def choose_card(rules: Record, view: Record, weights: Record) -> int:
    cards = distinct_moves(rules, view)
    if count(cards) == 1:
        return int(lowest(cards))
    hand, need, tricks = view.hands[view.viewer], tricks_needed(view, view.viewer), view.tricks_left - 1
    unseen, threats = unseen_cards(rules, view), threats_over(rules, view, tricks)
    stakes = stakes_of(rules, view, view.bids[view.viewer])
    all_trumps, all_sides = judge_hand(rules, view, weights, threats)
    unwanted = tricks - _tricks_wanted_by_others(rules, view)

    best, best_worth = lowest(cards), -math.inf
    for suit in range(rules.num_suits):
        suit_cards = rules.suit_cards[suit]
        choices = cards & suit_cards
        if not choices:
            continue
        other_sides = all_sides
        if suit != view.trump:
            other_sides = combined(all_sides, judge_suit(rules, view, weights, threats, suit_cards, hand), -1)
        while choices:
            card = lowest(choices)
            choices &= choices - 1
            kept = hand & ~(1 << card)
            rest = judge_suit(rules, view, weights, threats, suit_cards, kept)
            trumps, sides = (rest, all_sides) if suit == view.trump else (all_trumps, combined(other_sides, rest, 1))
            chance, harm = foresee_trick(rules, view, weights, unseen, card)
            worth = harm * stakes.over / (rules.num_players - 1)
            for wins in range(2):
                share = chance if wins else 1 - chance
                if share > 0:
                    fewest, most = trick_range(weights, tricks, trumps, count(kept & view.trumps), sides, wins == 1)
                    shift = weights.shift_unwanted * (unwanted - (fewest.mean + most.mean) / 2)
                    shift += weights.shift_won if wins else weights.shift_lost
                    if not view.table and suit == view.trump:
                        shift += weights.shift_trump_lead + weights.draws_trumps * sides.most.mean
                    worth += share * expected_points(weights, stakes, need - wins, tricks, fewest, most, shift)
            if worth > best_worth:
                best, best_worth = card, worth
    return best


@kernel
def _tricks_wanted_by_others(rules: Record, view: Record) -> int:
    wanted = 0
    for seat in range(rules.num_players):
        if seat != view.viewer:
            wanted += min(max(tricks_needed(view, seat), 0), view.tricks_left)
    return wanted
