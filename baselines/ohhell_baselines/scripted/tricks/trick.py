"""Who will take a trick: the one on the table, or the last of the round."""

from ohhell_baselines.scripted.tricks.counting import chance_to_lack, tricks_needed
from ohhell_env.core.outcome import margin
from ohhell_env.core.state import seat_after
from ohhell_env.core.teams import same_side
from ohhell_env.families.tricks.play import cards_beating
from ohhell_env.families.tricks.view import known_bids
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def foresee_trick(rules: Struct, view: Struct, coefs: Struct, unseen: int, card: int) -> tuple[float, float]:
    """The chance that our side takes the trick after this card, and the harm that it does to a rival who takes it."""
    chance, harm, beating = 1.0, 0.0, cards_beating(rules, view, card)
    if view.table and not contains(view.beating, card):
        (chance, harm), beating = if_it_stands(rules, view, coefs), view.beating
    led = view.led or rules.suit_cards[rules.suit_of[card]]
    seat = seat_after(rules, view.viewer, 1)
    while seat != view.leader:
        overtakes = chance_to_overtake(rules, view, coefs, unseen, seat, led, beating)
        chance, harm = after_turn_of(rules, view, coefs, seat, 1 - overtakes, overtakes, chance, harm)
        seat = seat_after(rules, seat, 1)
    return chance, margin(rules, 0.0, -harm)  # what a rival's loss adds to our margin


@kernel
def if_it_stands(rules: Struct, view: Struct, coefs: Struct) -> tuple[float, float]:
    """The chance and the harm, if the seat that is winning keeps the trick."""
    return (
        (1.0, 0.0) if same_side(rules, view.viewer, view.winner) else (0.0, harm_of_a_trick(view, coefs, view.winner))
    )


@kernel
def after_turn_of(
    rules: Struct, view: Struct, coefs: Struct, seat: int, holds: float, overtakes: float, chance: float, harm: float
) -> tuple[float, float]:
    """The chance and the harm, once a seat has played that leaves the best card or beats it, with these chances."""
    if same_side(rules, view.viewer, seat):
        return chance * holds + overtakes, harm * holds
    return chance * holds, harm + overtakes * (harm_of_a_trick(view, coefs, seat) - harm)


@kernel
def harm_of_a_trick(view: Struct, coefs: Struct, seat: int) -> float:
    """A trick spoils a bid that is just made, and saves one that needs every trick."""
    need = tricks_needed(view, seat)
    if need == 0:
        return float(coefs.spoil_made + coefs.spoil_made_late / view.tricks_left)
    return float(-coefs.spoil_urgent) if need == view.tricks_left else 0.0


@kernel
def chance_to_overtake(
    rules: Struct, view: Struct, coefs: Struct, unseen: int, seat: int, led: int, beating: int
) -> float:
    """A seat beats the best card when the rules leave it no choice, or when it can and wants to."""
    left = view.tricks_left
    is_void = chance_to_lack(view, unseen, seat, left, led)
    can_head = 1 - chance_to_lack(view, unseen, seat, left, led & beating)
    can_ruff = is_void - chance_to_lack(view, unseen, seat, left, led | beating)
    must_head = can_head if rules.must_head else chance_to_lack(view, unseen, seat, left, led & ~beating) - is_void
    must_ruff = can_ruff if rules.must_trump else chance_to_lack(view, unseen, seat, left, ~beating | led)
    need = tricks_needed(view, seat)
    # A bid also tells of the hand: a seat that needs tricks holds more than its share of winners.
    if need < 0 or need > left:
        forced, heads, ruffs = 1.0, coefs.lost_overtakes, coefs.lost_overtakes
    elif need == 0:
        forced, heads, ruffs = coefs.made_is_forced, coefs.made_overtakes, coefs.made_overtakes
    else:
        urgency = need / left
        forced = coefs.needy_is_forced
        heads = coefs.needy_heads + coefs.urgent_heads * urgency
        ruffs = coefs.urgent_ruffs * urgency
    chance = forced * (must_head + must_ruff) + heads * (can_head - must_head) + ruffs * (can_ruff - must_ruff)
    return float(min(max(chance, 0.0), 1.0))


@kernel
def chance_of_last_card(rules: Struct, view: Struct, coefs: Struct, unseen: int, card: int, leader: int) -> float:
    """When every seat has one card. Nobody has a choice, so the chance can be counted outright.

    The card wins if nobody holds better, and it is a trump or of the suit led.
    """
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
