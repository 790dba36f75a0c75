"""The words of the form that the games themselves do not have."""

import ohhell_env as oh
from ohhell_env import RowRules, Rules, TrickRules
from ohhell_env.core.family import HouseRule, family_of
from ohhell_env.core.words import preset_in_words

PRESETS = {name: preset_in_words(oh.make_rules(name)) for name in oh.PRESETS}


def house_rules(rules: Rules) -> dict[str, HouseRule]:
    return family_of(rules).words.house_rules(rules)


def length_of(rules: Rules) -> str:
    if rules.episode == "round":
        return "one round"
    if isinstance(rules, RowRules) and rules.target_score:
        return f"to {rules.target_score} points"
    rounds = "1 round" if rules.num_rounds == 1 else f"{rules.num_rounds} rounds"
    return f"{rounds}, up to {rules.max_hand} cards" if isinstance(rules, TrickRules) and rules.max_hand > 1 else rounds
