"""Which rules are alike to a network, and which it has never met."""

from collections.abc import Iterable
from typing import Any

from ohhell_env import RowRules, Rules, TrickRules
from ohhell_env.core.rules import deck_of, options_of, presets_of
from ohhell_env.tricks.options import sizes_dealt, trump_cycle
from ohhell_env.tricks.scorings import checked_scoring, nearest_coefficients


def play_options(rules: Rules) -> dict[str, list[Any]]:
    """The options that change how a round is played or paid, each with the values that a network meets in rounds."""
    values = rules.to_dict()
    options = {name: [values[name]] for name, option in options_of(rules).items() if option.changes_play}
    if isinstance(rules, TrickRules):
        del options["hook_from"]  # a network is told whether the hook binds in its round
        options |= _in_a_trick_game(rules)
    elif isinstance(rules, RowRules):
        options |= _in_a_row_game(rules)
    return {"deck": ["Spanish" if deck_of(rules).is_spanish else "French"]} | options


def _in_a_trick_game(rules: TrickRules) -> dict[str, list[Any]]:
    """The encoding hides the names of suits, so to a network one is like another."""
    coefficients, are_exact = nearest_coefficients(rules.scoring, sizes_dealt(rules))
    scoring = checked_scoring(coefficients, sizes_dealt(rules)) if are_exact else rules.scoring
    return {
        "trump": sorted({trump if trump in ("turned", "none") else "fixed" for trump in trump_cycle(rules)}),
        "hook": [False, True] if rules.hook and rules.hook_from > 1 else [rules.hook],
        "scoring": [scoring if isinstance(scoring, str) else vars(scoring)],
        "double_suit": [rules.double_suit and "any suit"],
    }


def _in_a_row_game(rules: RowRules) -> dict[str, list[Any]]:
    has_usual_rank = rules.opening_card[:-1] == presets_of(rules)[rules.preset]["opening_card"][:-1]
    has_free_passes = rules.free_pass and rules.free_passes != 0
    return {
        "opening_card": ["the usual rank" if has_usual_rank else f"{rules.opening_card[:-1]} of any suit"],
        "free_pass": [has_free_passes],
        "free_passes": [rules.free_passes if has_free_passes else None],
    }


def unfamiliar_options(rules: Rules, trained_on: Iterable[Rules]) -> list[str]:
    """The options whose values no table in training had, each as `name=value`."""
    known = [play_options(each) for each in trained_on]
    return [
        f"{name}={value}"
        for name, values in play_options(rules).items()
        for value in values
        if all(value not in each[name] for each in known)
    ]
