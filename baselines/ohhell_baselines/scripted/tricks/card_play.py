"""The heuristic's card: the one that promises the most points, over winning the trick and losing it."""

import math
from collections.abc import Callable

from ohhell_baselines.scripted.tricks.counting import distinct_moves, tricks_needed, unseen_cards
from ohhell_baselines.scripted.tricks.hand_strength import combined, judge_hand, reach_of
from ohhell_baselines.scripted.tricks.partners import by_sides, partners_claim, partners_tricks, with_partners
from ohhell_baselines.scripted.tricks.points import Reach, Stakes, expected_points, stakes_of
from ohhell_baselines.scripted.tricks.suits import Holding, Threats, judge_suit, read_suit, threats_over
from ohhell_baselines.scripted.tricks.trick import chance_of_last_card, foresee_trick
from ohhell_env.core.state import seat_after
from ohhell_env.core.teams import same_side
from ohhell_env.families.tricks.points import points_for
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import count, lowest, spare_like


@kernel
def choose_card(rules: Struct, view: Struct, coefs: Struct) -> int:
    cards = distinct_moves(rules, view)
    if count(cards) == 1:
        return int(lowest(cards))
    if view.tricks_left == 2 and rules.side_size == 1:
        return _one_of_two(rules, by_sides(rules, view, spare_like(view)), coefs, cards)
    return _one_of_many(rules, view, coefs, cards)


def make_best_card(
    foresee_trick: Callable[..., tuple[float, float]], reach_of_hand: Callable[..., Reach]
) -> Callable[..., int]:
    """A kernel that picks the best of some cards, by a family's own judgement of a trick and of the hand kept."""

    @kernel
    def best_card(rules: Struct, seen: Struct, coefs: Struct, cards: int) -> int:
        view, claim = by_sides(rules, seen, spare_like(seen)), partners_claim(rules, seen)
        hand, unseen = view.hands[view.viewer], unseen_cards(rules, view)
        threats, stakes = (
            threats_over(rules, view, view.tricks_left - 1),
            stakes_of(rules, view, view.bids[view.viewer]),
        )
        unwanted = threats.tricks - _tricks_wanted_by_others(rules, view)
        yet_to_play = 1 - count(view.table) / (rules.num_players - 1)
        all_trumps, all_sides = judge_hand(rules, view, coefs, threats)

        best, best_worth = lowest(cards), -math.inf
        while cards:  # a suit at a time, since a card changes the judgement of its own suit only
            suit = read_suit(rules, view, coefs, threats, rules.suit_cards[rules.suit_of[lowest(cards)]])
            choices = cards & suit.cards or cards  # those without a suit come last, and change no suit
            cards &= ~choices
            is_trump, drawn = suit.cards == view.trumps, yet_to_play if view.led & ~suit.cards == 0 else 0.0
            other_sides = all_sides
            if not is_trump:
                other_sides = combined(all_sides, judge_suit(view, coefs, threats, suit, hand, 0.0), -1)
            while choices:
                card, choices = lowest(choices), choices & (choices - 1)
                rest = judge_suit(view, coefs, threats, suit, hand & ~(1 << card), drawn)
                trumps, sides = (rest, other_sides) if is_trump else (all_trumps, combined(other_sides, rest, 1))
                chance, harm = foresee_trick(rules, view, coefs, unseen, card)
                worth = harm * stakes.over
                for wins in range(2):
                    share = chance if wins else 1 - chance
                    if share > 0:
                        reach = reach_of_hand(rules, coefs, threats, hand & ~(1 << card), trumps, sides, wins == 1)
                        if rules.side_size > 1:
                            reach = with_partners(reach, partners_tricks(rules, reach, threats.tricks, claim))
                        worth += share * _points_after(view, coefs, stakes, unwanted, reach, wins)
                if worth > best_worth:
                    best, best_worth = card, worth
        return int(best)

    return best_card


@kernel
def _reach_of_hand(
    rules: Struct, coefs: Struct, threats: Threats, hand: int, trumps: Holding, sides: Holding, on_lead: bool
) -> Reach:
    return reach_of(coefs, trumps, sides, on_lead)


_one_of_many = make_best_card(foresee_trick, _reach_of_hand)


@kernel
def _tricks_wanted_by_others(rules: Struct, view: Struct) -> int:
    wanted = 0
    for seat in range(rules.num_players):
        if lowest(rules.side_of[seat]) == seat and not same_side(rules, view.viewer, seat):  # once for a side
            wanted += min(max(tricks_needed(view, seat), 0), view.tricks_left)
    return wanted


@kernel
def _points_after(view: Struct, coefs: Struct, stakes: Stakes, unwanted: int, reach: Reach, wins: int) -> float:
    """What the cards kept promise once this trick is won or lost. Tricks that nobody wants tend to come our way."""
    shift = coefs.shift_unwanted * (unwanted - (reach.fewest.mean + reach.most.mean) / 2)
    shift += coefs.shift_lost * (1 - wins)
    return expected_points(coefs, stakes, tricks_needed(view, view.viewer) - wins, view.tricks_left - 1, reach, shift)


@kernel
def _one_of_two(rules: Struct, view: Struct, coefs: Struct, cards: int) -> int:
    """The card that is kept has no choice left, so each of the four outcomes can be counted."""
    hand, unseen = view.hands[view.viewer], unseen_cards(rules, view)
    bid, taken = view.bids[view.viewer], view.tricks[view.viewer]
    best, best_worth = lowest(cards), -math.inf
    while cards:
        card, cards = lowest(cards), cards & (cards - 1)
        chance, harm = foresee_trick(rules, view, coefs, unseen, card)
        worth = harm * stakes_of(rules, view, bid).over
        rival = view.winner if view.table and chance == 0 else seat_after(rules, view.viewer, 1)
        for wins in range(2):
            leader = view.viewer if wins else rival
            again = chance_of_last_card(rules, view, coefs, unseen, lowest(hand & ~(1 << card)), leader)
            points = again * points_for(rules, view, bid, taken + wins + 1)
            points += (1 - again) * points_for(rules, view, bid, taken + wins)
            worth += (chance if wins else 1 - chance) * points
        if worth > best_worth:
            best, best_worth = card, worth
    return int(best)
