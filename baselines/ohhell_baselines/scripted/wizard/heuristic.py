"""The heuristic player of Wizard: the bid or the card that promises the most points."""

from ohhell_baselines.scripted.tricks import counting
from ohhell_baselines.scripted.tricks.bidding import best_bid, bid_for_one_trick
from ohhell_baselines.scripted.tricks.card_play import make_best_card
from ohhell_baselines.scripted.tricks.hand_strength import judge_hand
from ohhell_baselines.scripted.tricks.suits import threats_over
from ohhell_baselines.scripted.wizard.coefficients import COEFFICIENTS
from ohhell_baselines.scripted.wizard.greedy import choose_trump
from ohhell_baselines.scripted.wizard.hand_strength import reach_of
from ohhell_baselines.scripted.wizard.trick import chance_of_last_card, foresee_trick
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import count, lowest

_best_card = make_best_card(foresee_trick, reach_of)


@kernel
def choose(rules: Struct, view: Struct, key: int) -> int:
    return choose_by(rules, view, COEFFICIENTS[0])


@kernel
def choose_by(rules: Struct, view: Struct, coefs: Struct) -> int:
    if view.naming:
        return choose_trump(rules, view)
    if view.bidding:
        return int(rules.num_cards + choose_bid(rules, view, coefs))
    cards = distinct_moves(rules, view)
    return int(lowest(cards)) if count(cards) == 1 else _best_card(rules, view, coefs, cards)


@kernel
def choose_bid(rules: Struct, view: Struct, coefs: Struct) -> int:
    hand = view.hands[view.viewer]
    if view.hand_size > 1:
        threats = threats_over(rules, view, view.hand_size)
        trumps, sides = judge_hand(rules, view, coefs, threats)
        reach = reach_of(rules, coefs, threats, hand, trumps, sides, view.leader == view.viewer)
        return best_bid(rules, view, coefs, reach)
    unseen, chance = counting.unseen_cards(rules, view), 0.0
    cards = hand or unseen  # on the forehead, it is any card that does not show
    while cards:
        chance += chance_of_last_card(rules, view, coefs, unseen, lowest(cards))
        cards &= cards - 1
    return bid_for_one_trick(rules, view, chance / count(hand or unseen))


@kernel
def distinct_moves(rules: Struct, view: Struct) -> int:
    """As in the other trick games, with only the first wizard and the first jester."""
    moves = counting.distinct_moves(rules, view)
    for kind in (rules.wizards, rules.jesters):
        alike = 0 if view.bidding else moves & kind
        moves &= ~(alike & (alike - 1))
    return moves
