"""Which rules are alike to a network, and which it has never met."""

import functools
from collections.abc import Iterable
from typing import Any

from ohhell_baselines.registry import players_of
from ohhell_env import RowRules, Rules, TrickRules
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import deck_of, options_of, presets_of, struct_of
from ohhell_env.core.structs import scratch
from ohhell_env.families.tricks.options import sizes_dealt, trump_cycle
from ohhell_env.families.tricks.points import points_for
from ohhell_env.families.tricks.scoring import checked_scoring, nearest_coefficients
from ohhell_env.kernels.compile import Array, kernel


@functools.lru_cache(maxsize=1024)
def play_options(rules: Rules) -> dict[str, list[Any]]:
    """The options that change how a round is played or paid, each with the values that a network meets in rounds."""
    values = rules.to_dict()
    options = {name: [values[name]] for name, option in options_of(rules).items() if option.changes_play}
    deck = "Spanish" if deck_of(rules).is_spanish else "French"
    return {"deck": [deck]} | options | players_of(rules.family).options_as_met(rules)


def trick_options_as_met(rules: TrickRules) -> dict[str, list[Any]]:
    """The encoding hides the names of suits, so to a network one is like another."""
    coefficients, are_exact = nearest_coefficients(rules.scoring, sizes_dealt(rules))
    scoring = checked_scoring(coefficients, sizes_dealt(rules)) if are_exact else rules.scoring
    return {
        "trump": sorted({trump if trump in ("turned", "none") else "fixed" for trump in trump_cycle(rules)}),
        "hook": [False, True] if rules.hook and rules.hook_from > 1 else [rules.hook],
        "hook_from": [],  # a network is told whether the hook binds in its round
        "scoring": [scoring if isinstance(scoring, str) else vars(scoring)],
        "double_suit": [rules.double_suit and "any suit"],
    }


def row_options_as_met(rules: RowRules) -> dict[str, list[Any]]:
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


def misreads_scoring(rules: Rules, trained_on: Iterable[Rules]) -> bool:
    """A network that has always tried to make its bid plays worse than at random where it should try to miss."""
    if not players_of(rules.family).pays_for_missing(rules):
        return False
    scorings = [(each.to_dict()["scoring"], play_options(each)["scoring"]) for each in (rules, *trained_on)]
    return all(written != scorings[0][0] and met != scorings[0][1] for written, met in scorings[1:])


def pays_for_missing(rules: TrickRules) -> bool:
    states = scratch(family_of(rules).state)
    return any(_pays_for_missing(struct_of(rules), states, size) for size in sizes_dealt(rules))


@kernel
def _pays_for_missing(rules_array: Array, states: Array, hand_size: int) -> bool:
    rules, state = rules_array[0], states[0]
    state.hand_size = hand_size
    for bid in range(hand_size + 1):
        for tricks in range(hand_size + 1):
            if points_for(rules, state, bid, tricks) > points_for(rules, state, bid, bid):
                return True
    return False
