"""The words of the form that the games themselves do not have."""

import ohhell_env as oh
from ohhell_env import RowRules, Rules, TrickRules
from ohhell_env.core.family import HouseRule, family_of
from ohhell_env.core.words import preset_in_words

_DRAWN = ("tricks", "rows")  # the families whose cards and moves the page has
PRESETS = {rules.preset: preset_in_words(rules) for rules in map(oh.make_rules, oh.PRESETS) if rules.family in _DRAWN}


def check_is_drawn(rules: Rules) -> None:
    if rules.preset not in PRESETS:
        raise ValueError(
            f"the browser table cannot show {preset_in_words(rules).title}: "
            "play it with `ohhell play`, and see its records with `ohhell replay`"
        )


def house_rules(rules: Rules) -> dict[str, HouseRule]:
    return family_of(rules).words.house_rules(rules)


def length_of(rules: Rules) -> str:
    if rules.episode == "round":
        return "one round"
    if isinstance(rules, RowRules) and rules.target_score:
        return f"to {rules.target_score} points"
    rounds = "1 round" if rules.num_rounds == 1 else f"{rules.num_rounds} rounds"
    cards = f", up to {rules.max_hand} cards" if isinstance(rules, TrickRules) and rules.max_hand > 1 else ""
    return rounds + cards + (f", or to {rules.target_score} points" if rules.target_score else "")
