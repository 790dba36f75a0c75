"""The heuristic player of Wizard: the bid or the card that promises the most points."""

import math

from ohhell_baselines.scripted.tricks import counting
from ohhell_baselines.scripted.tricks.bidding import best_bid, bid_for_one_trick
from ohhell_baselines.scripted.tricks.card_play import points_after, tricks_wanted_by_others
from ohhell_baselines.scripted.tricks.hand_strength import combined, judge_hand
from ohhell_baselines.scripted.tricks.points import stakes_of
from ohhell_baselines.scripted.tricks.suits import Holding, Threats, judge_suit, read_suit, threats_over
from ohhell_baselines.scripted.wizard.coefficients import COEFFICIENTS
from ohhell_baselines.scripted.wizard.hand_strength import reach_of
from ohhell_baselines.scripted.wizard.naming import choose_trump
from ohhell_baselines.scripted.wizard.trick import chance_of_last_card, foresee_trick
from ohhell_env.core.cards import NO_SUIT
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import count, lowest


@kernel
def choose(rules: Struct, view: Struct, key: int) -> int:
    return choose_by(rules, view, COEFFICIENTS[0])


@kernel
def choose_by(rules: Struct, view: Struct, coefs: Struct) -> int:
    if view.naming:
        return choose_trump(rules, view)
    return int(rules.num_cards + choose_bid(rules, view, coefs)) if view.bidding else _card(rules, view, coefs)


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


@kernel
def _card(rules: Struct, view: Struct, coefs: Struct) -> int:
    cards = distinct_moves(rules, view)
    if count(cards) == 1:
        return int(lowest(cards))
    hand, unseen = view.hands[view.viewer], counting.unseen_cards(rules, view)
    threats, stakes = threats_over(rules, view, view.tricks_left - 1), stakes_of(rules, view, view.bids[view.viewer])
    unwanted = threats.tricks - tricks_wanted_by_others(rules, view)
    whole_hand = judge_hand(rules, view, coefs, threats)

    best, best_worth = lowest(cards), -math.inf
    while cards:
        card, cards = lowest(cards), cards & (cards - 1)
        trumps, sides = _without(rules, view, coefs, threats, whole_hand, card)
        chance, harm = foresee_trick(rules, view, coefs, unseen, card)
        worth = harm * stakes.over
        for wins, share in enumerate((1 - chance, chance)):
            if share > 0:
                reach = reach_of(rules, coefs, threats, hand & ~(1 << card), trumps, sides, wins == 1)
                worth += share * points_after(view, coefs, stakes, unwanted, reach, wins)
        if worth > best_worth:
            best, best_worth = card, worth
    return int(best)


@kernel
def _without(
    rules: Struct, view: Struct, coefs: Struct, threats: Threats, whole_hand: tuple[Holding, Holding], card: int
) -> tuple[Holding, Holding]:
    """The trumps and the side suits that are left once a card is played."""
    if rules.suit_of[card] == NO_SUIT:
        return whole_hand
    (trumps, sides), hand = whole_hand, view.hands[view.viewer]
    suit = read_suit(rules, view, coefs, threats, rules.suit_cards[rules.suit_of[card]])
    drawn = 1 - count(view.table) / (rules.num_players - 1) if view.led & ~suit.cards == 0 else 0.0
    rest = judge_suit(view, coefs, threats, suit, hand & ~(1 << card), drawn)
    if suit.cards == view.trumps:
        return rest, sides
    return trumps, combined(combined(sides, judge_suit(view, coefs, threats, suit, hand, 0.0), -1), rest, 1)
