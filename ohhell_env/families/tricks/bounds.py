"""How long a round of a trick game can be, and what it can score."""

import numpy as np

from ohhell_env.core.rules import struct_of
from ohhell_env.families.tricks.options import TrickRules, round_shapes
from ohhell_env.families.tricks.points import MAX_EXTRA_ROUNDS, points_for
from ohhell_env.families.tricks.state import STATE
from ohhell_env.kernels.compile import Array, kernel


def most_moves(rules: TrickRules) -> int:
    """A round may begin by naming trump."""
    return rules.num_players * (rules.max_hand + 1) + 1


def most_rounds(rules: TrickRules) -> int:
    return rules.num_rounds + MAX_EXTRA_ROUNDS * (rules.tie_break == "extra_rounds")


def score_bounds(rules: TrickRules) -> tuple[int, int]:
    states, points = np.zeros(1, STATE), [0]
    states["trump"] = struct_of(rules)["double_suit"]
    for size, bid, tricks in round_shapes(rules).outcomes():
        states["hand_size"] = size
        points.append(_points(struct_of(rules), states, bid, tricks))
    return min(points), max(points)


@kernel
def _points(rules_array: Array, states: Array, bid: int, tricks: int) -> int:
    return points_for(rules_array[0], states[0], bid, tricks)
