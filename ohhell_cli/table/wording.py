"""The games' own sentences as a player would say them."""

import re

from ohhell_env import Rules
from ohhell_env.core.family import family_of
from ohhell_env.core.page import Page
from ohhell_env.core.rules import deck_of
from ohhell_env.plumbing.refusals import BadValueError

# What the shared sentences say for those who type moves and options. Here cards are pictures, and moves are buttons.
_FOR_TYPISTS = re.compile(r" A card's name is .*| [WJ]1 to [WJ]4|, with a move such as `[^`]*`| \(\w+=\w+\)")


def page_of(rules: Rules) -> Page:
    if (page := family_of(rules).page) is None:
        raise BadValueError(f"the browser table cannot show {rules.preset}")
    return page


def for_a_player(rules: Rules, sentence: str) -> str:
    def spoken(found: re.Match[str]) -> str:
        word = found[0]
        return deck_of(rules).spoken(word) if word in deck_of(rules).names else "10" if word == "T" else word

    return re.sub(r"\w+", spoken, _FOR_TYPISTS.sub("", sentence))
