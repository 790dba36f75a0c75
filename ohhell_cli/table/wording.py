"""The games' own sentences as a player would say them, and the words of the form that the games do not have."""

import re

import ohhell_env as oh
from ohhell_env import RowRules, Rules, TrickRules
from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.family import HouseRule, family_of
from ohhell_env.core.rules import deck_of
from ohhell_env.core.words import preset_in_words
from ohhell_env.wizard.options import JESTERS, WIZARDS

PRESETS = {rules.preset: preset_in_words(rules) for rules in map(oh.make_rules, oh.PRESETS)}

_FRENCH_RANKS = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_SPANISH_RANKS = {"1": "ace", "10": "jack", "11": "knight", "12": "king"}
# What the shared sentences say for those who type moves and options. Here cards are pictures, and moves are buttons.
_FOR_TYPISTS = re.compile(r" A card's name is .*| [WJ]1 to [WJ]4|, with a move such as `[^`]*`| \(\w+=\w+\)")


def card_words(rules: Rules, card: str) -> str:
    """Such as "the 5 of coins", or "a wizard"."""
    if card in WIZARDS + JESTERS:
        return "a wizard" if card in WIZARDS else "a jester"
    ranks = _SPANISH_RANKS if deck_of(rules).is_spanish else _FRENCH_RANKS
    return f"the {ranks.get(card[:-1], card[:-1])} of {SUIT_NAMES[card[-1]]}"


def for_a_player(rules: Rules, sentence: str) -> str:
    def spoken(found: re.Match[str]) -> str:
        word = found[0]
        return card_words(rules, word) if word in deck_of(rules).names else "10" if word == "T" else word

    return re.sub(r"\w+", spoken, _FOR_TYPISTS.sub("", sentence))


def house_rules(rules: Rules) -> dict[str, HouseRule]:
    """The family's common ones, with those that need a few values picked for a form."""
    common = family_of(rules).words.house_rules(rules)
    targets = (50, 100, 150, 200, 300, 500) if isinstance(rules, TrickRules) else (5, 10, 25, 50, 100)
    ends = ((None, "After the last round"), *((score, f"When somebody has {score} points") for score in targets))
    added = {"target_score": HouseRule("The match ends", ends)}
    if isinstance(rules, TrickRules):
        every_third = (["turned", "turned", "none"], "The turned card's suit, but none every third round")
        hooked = ((1, "In every round"), *((size, f"With {size} cards or more") for size in range(2, 6)))
        added["trump"] = HouseRule(common["trump"].label, (*common["trump"].choices, every_third))
        added["hook_from"] = HouseRule("The dealer's bid is restricted", hooked)
        added["high_three"] = HouseRule("The three ranks second, just under the ace")
    else:
        cards = tuple((card, card_words(rules, card).capitalize()) for card in deck_of(rules).names)
        times = ((None, "Any number"), *((number, f"{number} a round") for number in (1, 2, 3, 5)))
        added["opening_card"] = HouseRule("Opening card, whose rank starts every row", cards)
        added["free_passes"] = HouseRule("Passes while able to play", times)
    return common | added


def length_of(rules: Rules) -> str:
    if rules.episode == "round":
        return "one round"
    if isinstance(rules, RowRules) and rules.target_score:
        return f"to {rules.target_score} points"
    rounds = "1 round" if rules.num_rounds == 1 else f"{rules.num_rounds} rounds"
    cards = f", up to {rules.max_hand} cards" if isinstance(rules, TrickRules) and rules.max_hand > 1 else ""
    return rounds + cards + (f", or to {rules.target_score} points" if rules.target_score else "")
