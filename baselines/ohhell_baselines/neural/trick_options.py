"""The options of the trick games and of Wizard, as a network meets them."""

from typing import Any

from ohhell_env import TrickRules
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import struct_of
from ohhell_env.core.structs import scratch
from ohhell_env.families.tricks.options import round_shapes, trump_cycle
from ohhell_env.families.tricks.points import points_for
from ohhell_env.families.tricks.scoring import checked_scoring, nearest_coefficients
from ohhell_env.kernels.compile import Array, kernel


def trick_options_as_met(rules: TrickRules) -> dict[str, list[Any]]:
    """The encoding hides the names of suits, so to a network one is like another."""
    coefficients, are_exact = nearest_coefficients(rules.scoring, round_shapes(rules))
    scoring = checked_scoring(coefficients, round_shapes(rules)) if are_exact else rules.scoring
    return {
        "trump": sorted({trump if trump in ("turned", "none") else "fixed" for trump in trump_cycle(rules)}),
        "hook": [False, True] if rules.hook and rules.hook_from > 1 else [rules.hook],
        "hook_from": [],  # a network is told whether the hook binds in its round
        "scoring": [scoring if isinstance(scoring, str) else vars(scoring)],
        "double_suit": [rules.double_suit and "any suit"],
    }


def pays_for_missing(rules: TrickRules) -> bool:
    states = scratch(family_of(rules).state)
    return any(_pays_for_missing(struct_of(rules), states, size) for size in round_shapes(rules).hand_sizes)


@kernel
def _pays_for_missing(rules_array: Array, states: Array, hand_size: int) -> bool:
    rules, state = rules_array[0], states[0]
    state.hand_size = hand_size
    for bid in range(hand_size + 1):
        for tricks in range(hand_size + 1):
            if points_for(rules, state, bid, tricks) > points_for(rules, state, bid, bid):
                return True
    return False
