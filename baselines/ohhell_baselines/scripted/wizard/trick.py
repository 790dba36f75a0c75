"""Who will take a trick that wizards and jesters may fall on."""

from ohhell_baselines.scripted.tricks.counting import chance_to_lack, tricks_needed
from ohhell_baselines.scripted.tricks.trick import after_turn_of, chance_to_overtake, if_it_stands, odds_of_strength
from ohhell_env.core.outcome import margin
from ohhell_env.core.state import places_after, seat_after
from ohhell_env.families.wizard.play import cards_beating, led_after
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def foresee_trick(rules: Struct, view: Struct, coefs: Struct, unseen: int, card: int) -> tuple[float, float]:
    """The chance that our side takes the trick after this card, and the harm that it does to a rival who takes it."""
    led, leads = led_after(rules, view, card), view.table == 0 or contains(view.beating, card)
    beating = cards_beating(rules, view, card) if leads else view.beating
    if beating and not led:  # nothing but jesters so far
        return 0.0, 0.0
    chance, harm = (1.0, 0.0) if leads else if_it_stands(rules, view, coefs)
    seat = seat_after(rules, view.viewer, 1)
    while beating and seat != view.leader:
        holds = 1 - chance_to_overtake(rules, view, coefs, unseen, seat, led, beating & ~rules.wizards)
        holds *= 1 - _chance_of_a_wizard(rules, view, coefs, unseen, seat)
        chance, harm = after_turn_of(rules, view, coefs, seat, holds, 1 - holds, chance, harm)
        seat = seat_after(rules, seat, 1)
    return chance, margin(rules, 0.0, -harm)


@kernel
def _chance_of_a_wizard(rules: Struct, view: Struct, coefs: Struct, unseen: int, seat: int) -> float:
    """A seat that has its bid seldom holds one, and plays it last."""
    need, left = tricks_needed(view, seat), view.tricks_left
    plays_it = coefs.needy_wizard + coefs.urgent_wizard * need / left if need > 0 else coefs.made_wizard / left
    return float(min(plays_it * (1 - chance_to_lack(view, unseen, seat, left, rules.wizards)), 1.0))


@kernel
def chance_of_last_card(rules: Struct, view: Struct, coefs: Struct, unseen: int, card: int) -> float:
    """When every seat has one card. A wizard fears only those before it, and a jester all but never wins."""
    if contains(rules.jesters, card):
        return 0.0
    is_wizard, own_place = contains(rules.wizards, card), places_after(rules, view.leader, view.viewer)
    beating = rules.wizards if is_wizard else cards_beating(rules, view, card)
    other_suits = ~(rules.suit_cards[rules.suit_of[card]] | rules.jesters)
    chance = 1.0
    for place in range(own_place if is_wizard else rules.num_players):
        if place != own_place:
            seat = seat_after(rules, view.leader, place)
            sets_the_suit = place == 0 and not contains(view.trumps | rules.wizards, card)
            is_harmless = chance_to_lack(view, unseen, seat, 1, beating | other_suits if sets_the_suit else beating)
            odds = odds_of_strength(rules, view, coefs, seat, sets_the_suit)
            chance *= is_harmless / (is_harmless + odds * (1 - is_harmless))
    return chance
