"""The points to expect from a bid, given the range of tricks within which a hand can steer."""

import math
from typing import NamedTuple

from ohhell_env._kernels.compile import Record, kernel
from ohhell_env.tricks.scoring import points_for


class Estimate(NamedTuple):
    """A number of tricks."""

    mean: float
    variance: float


class Stakes(NamedTuple):
    """The points for making a bid, and what is lost by the first trick, and each further one, short or over."""

    made: int
    short: int
    further_short: int
    over: int
    further_over: int


@kernel
def soft_step(x: float) -> float:
    """Rises from 0 to 1, like the logistic curve but faster to compute."""
    return 0.5 + 0.5 * x / math.sqrt(1 + x * x)


@kernel
def stakes_of(rules: Record, view: Record, bid: int) -> Stakes:
    made = points_for(rules, view, bid, bid)
    short, over = points_for(rules, view, bid, bid - 1), points_for(rules, view, bid, bid + 1)
    two_short, two_over = points_for(rules, view, bid, bid - 2), points_for(rules, view, bid, bid + 2)
    return Stakes(made, made - short, short - two_short, made - over, over - two_over)


@kernel
def expected_points(
    weights: Record, stakes: Stakes, need: int, tricks: int, fewest: Estimate, most: Estimate, shift: float
) -> float:
    """With `need` of the `tricks` still to take. `shift` moves both estimates, as far as they are in doubt."""
    points = float(stakes.made)
    if need > 0:
        gap = need - weights.short_margin - most.mean - shift * most.variance / (most.variance + weights.shift_doubt)
        spread = 0.0 if need > tricks else weights.short_spread * most.variance + weights.short_floor
        points -= _cost_of_missing(max(gap, 0.5) if need > tricks else gap, spread, stakes.short, stakes.further_short)
    if need < tricks:
        gap = (
            fewest.mean
            + shift * weights.shift_fewest * fewest.variance / (fewest.variance + weights.shift_doubt)
            - need
            - weights.over_margin
        )
        spread = 0.0 if need < 0 else weights.over_spread * fewest.variance + weights.over_floor
        points -= _cost_of_missing(max(gap, 0.5) if need < 0 else gap, spread, stakes.over, stakes.further_over)
    return points


@kernel
def _cost_of_missing(gap: float, spread: float, first: int, further: int) -> float:
    """The bid is missed when the gap, which is uncertain, turns out above zero."""
    width = math.sqrt(spread + gap * gap)
    chance = 0.5 + 0.5 * gap / width
    return chance * (first + further * max(chance * width - 0.5, 0.0))
