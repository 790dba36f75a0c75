"""The games' own sentences as a player would say them, and the words of the form that the games do not have."""

import re

import ohhell_env as oh
from ohhell_env import Rules
from ohhell_env.core.descriptions import preset_in_words
from ohhell_env.core.family import family_of
from ohhell_env.core.page import HouseRule, Page
from ohhell_env.core.rules import deck_of

PRESETS = {rules.preset: preset_in_words(rules) for rules in map(oh.make_rules, oh.PRESETS)}

# What the shared sentences say for those who type moves and options. Here cards are pictures, and moves are buttons.
_FOR_TYPISTS = re.compile(r" A card's name is .*| [WJ]1 to [WJ]4|, with a move such as `[^`]*`| \(\w+=\w+\)")


def page_of(rules: Rules) -> Page:
    if (page := family_of(rules).page) is None:
        raise ValueError(f"the browser table cannot show {rules.preset}")
    return page


def for_a_player(rules: Rules, sentence: str) -> str:
    def spoken(found: re.Match[str]) -> str:
        word = found[0]
        return deck_of(rules).spoken(word) if word in deck_of(rules).names else "10" if word == "T" else word

    return re.sub(r"\w+", spoken, _FOR_TYPISTS.sub("", sentence))


def house_rules(rules: Rules) -> dict[str, HouseRule]:
    """The family's common ones, with those that need a few values picked for a form."""
    page = page_of(rules)
    ends = ((None, "After the last round"), *((score, f"When somebody has {score} points") for score in page.targets))
    common = family_of(rules).descriptions.house_rules(rules)
    return common | {"target_score": HouseRule("The match ends", ends)} | page.more_house_rules(rules)


def length_of(rules: Rules) -> str:
    return "one round" if rules.episode == "round" else page_of(rules).length(rules)
