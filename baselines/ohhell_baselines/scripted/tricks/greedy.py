"""Counts its likely tricks, bids them, then wins or ducks as its bid needs. It remembers no cards."""

from ohhell_baselines.scripted.tricks.counting import chance_of_none, tricks_needed
from ohhell_env.kernels.bits import above, contains
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import count, lowest

LOW_TRUMP = 1 / 3  # a trump that is outranked may still ruff
RUFFS = 3  # the best card of a side suit counts as if this many more tricks were lost to trumps
STRONGEST, WEAKEST = 1, -1


@kernel
def choose(rules: Struct, view: Struct, key: int) -> int:
    if view.bidding:
        return int(rules.num_cards + nearest_bid(view, likely_tricks(rules, view, view.hands[view.viewer])))
    return choose_card(rules, view, view.legal)


@kernel
def nearest_bid(view: Struct, tricks: float) -> int:
    nearest = lowest(view.legal)
    for bid in range(view.hand_size + 1):
        if contains(view.legal, bid) and abs(bid - tricks) < abs(nearest - tricks):
            nearest = bid
    return int(nearest)


@kernel
def likely_tricks(rules: Struct, view: Struct, cards: int) -> float:
    others = rules.deck & ~view.hands[view.viewer] & ~view.gone
    leads = view.hand_size - (view.leader != view.viewer)  # its chances to be led
    side_card, tricks = leads / (view.hand_size + (RUFFS if view.trumps else 0)), 0.0
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        higher = others & rules.suit_cards[rules.suit_of[card]] & above(card)
        is_best = chance_of_none(count(higher), count(others), view.hand_size * (rules.num_players - 1))
        if contains(view.trumps, card):
            tricks += is_best + LOW_TRUMP * (1 - is_best)
        else:
            tricks += is_best * side_card
    return tricks


@kernel
def choose_card(rules: Struct, view: Struct, cards: int) -> int:
    winners, losers = cards & view.beating, cards & ~view.beating
    is_last = count(view.table) == rules.num_players - 1
    if tricks_needed(view, view.viewer) > 0:
        if not view.table:
            return _extreme(rules, view, cards, STRONGEST)
        if winners and not is_last and winners & view.led:
            return _extreme(rules, view, winners, STRONGEST)
        return _extreme(rules, view, winners or losers, WEAKEST)
    if view.table and (losers or is_last):
        return _extreme(rules, view, losers or winners, STRONGEST)
    return _extreme(rules, view, cards, WEAKEST)


@kernel
def card_strength(rules: Struct, view: Struct, card: int) -> int:
    """Its rank, with every trump above every other card."""
    rank = card - rules.suit_of[card] * rules.num_ranks
    return int(rank + rules.num_ranks * contains(view.trumps, card))


@kernel
def _extreme(rules: Struct, view: Struct, cards: int, sign: int) -> int:
    best, best_strength = 0, -rules.num_cards * 2
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        strength = sign * card_strength(rules, view, card)
        if strength > best_strength:
            best, best_strength = card, strength
    return best
