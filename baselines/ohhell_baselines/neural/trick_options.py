"""The options of the trick games and of Wizard, as a network meets them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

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


def pay_of_a_miss(rules: TrickRules) -> int:
    """1 if missing some bid can pay more than making it, 0 if it can pay as much, and otherwise -1."""
    gains = ((points - points.diagonal()[:, None])[~np.eye(len(points), dtype=bool)] for points in _point_tables(rules))
    return int(np.sign(max(each.max() for each in gains)))


def pays_for_missing(rules: TrickRules) -> bool:
    return pay_of_a_miss(rules) > 0


def forgives_missing(rules: TrickRules) -> bool:
    """Whether it pays for missing, or a miss by one trick can be free."""
    return pays_for_missing(rules) or any(
        (points.diagonal(1) == points.diagonal()[:-1]).any() or (points.diagonal(-1) == points.diagonal()[1:]).any()
        for points in _point_tables(rules)
    )


def pays_for_ducking(rules: TrickRules) -> bool:
    """Whether nothing pays more than a made bid of 0, while some bids pay best when they are missed."""
    return pays_for_missing(rules) and all(points.max() == points[0, 0] for points in _point_tables(rules))


def pays_for_boldness(rules: TrickRules) -> bool:
    """Whether a made bid of 1 pays more than a made bid of 0, by at least half."""
    none, one = max(_point_tables(rules), key=len).diagonal()[:2]
    return bool(one > none and one >= 1.5 * none)


def pays_for_overbidding(rules: TrickRules) -> bool:
    """Whether it pays for missing, and in the largest hand nothing beats bidding every trick and taking none or one."""
    points = max(_point_tables(rules), key=len)
    return pays_for_missing(rules) and bool(points[-1, :2].min() == points.max())


def _point_tables(rules: TrickRules) -> Iterator[Array]:
    """For each hand size, the points by bid and by tricks."""
    states = scratch(family_of(rules).state)
    for size in round_shapes(rules).hand_sizes:
        _put_points(struct_of(rules), states, points := np.empty((size + 1, size + 1), np.int64))
        yield points


@kernel
def _put_points(rules_array: Array, states: Array, out: Array) -> None:
    rules, state = rules_array[0], states[0]
    state.hand_size = len(out) - 1
    for bid in range(len(out)):
        for tricks in range(len(out)):
            out[bid, tricks] = points_for(rules, state, bid, tricks)
