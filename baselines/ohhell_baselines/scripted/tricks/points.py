"""The points to expect from a bid, given the range of tricks within which a hand can steer."""

import math
from typing import NamedTuple

from ohhell_env.families.tricks.points import points_for
from ohhell_env.kernels.compile import Struct, kernel

LEAST_SPREAD = 0.02  # even a count that looks certain may be wrong


class Estimate(NamedTuple):
    """A number of tricks."""

    mean: float
    variance: float


class Reach(NamedTuple):
    """The tricks that a hand can steer between."""

    sure: int  # trumps that nothing can beat: as good as taken
    fewest: Estimate
    most: Estimate


class Stakes(NamedTuple):
    """The points for making a bid, and what is lost by the first trick short or over, and by each further one."""

    made: int
    short: int
    further_short: int
    over: int
    further_over: int


@kernel
def added(tricks: Estimate, others: Estimate, sign: int) -> Estimate:
    return Estimate(tricks.mean + sign * others.mean, tricks.variance + sign * others.variance)


@kernel
def scaled(tricks: Estimate, chance: float) -> Estimate:
    """When each of the tricks comes off only with this chance."""
    return Estimate(chance * tricks.mean, chance * (chance * tricks.variance + (1 - chance) * tricks.mean))


@kernel
def soft_step(x: float) -> float:
    """Rises from 0 to 1 like the logistic curve, but is faster, and rounds the same way on every machine."""
    return 0.5 + 0.5 * x / math.sqrt(1 + x * x)


@kernel
def stakes_of(rules: Struct, view: Struct, bid: int) -> Stakes:
    made = points_for(rules, view, bid, bid)
    short, over = points_for(rules, view, bid, bid - 1), points_for(rules, view, bid, bid + 1)
    two_short, two_over = points_for(rules, view, bid, bid - 2), points_for(rules, view, bid, bid + 2)
    return Stakes(made, made - short, short - two_short, made - over, over - two_over)


@kernel
def expected_points(coefs: Struct, stakes: Stakes, need: int, tricks: int, reach: Reach, shift: float) -> float:
    """With `need` of the `tricks` still to take. `shift` moves the range, as far as it is in doubt."""
    short = over = short_by = over_by = 0.0
    if need > reach.sure:
        gap = need - coefs.short_margin - _shifted(coefs, reach.most, shift)
        short, short_by = _miss(gap, coefs.short_spread * reach.most.variance, need - tricks)
    if need < tricks:
        gap = _shifted(coefs, reach.fewest, shift * coefs.shift_fewest) - need - coefs.over_margin
        over, over_by = _miss(gap, coefs.over_spread * reach.fewest.variance, reach.sure - need)
    cost_short, cost_over = stakes.short + stakes.further_short * short_by, stakes.over + stakes.further_over * over_by
    return stakes.made - short * cost_short - (1 - short) * over * cost_over


@kernel
def _shifted(coefs: Struct, tricks: Estimate, shift: float) -> float:
    return float(tricks.mean + shift * tricks.variance / (tricks.variance + coefs.half_shift))


@kernel
def _miss(gap: float, spread: float, at_least: int) -> tuple[float, float]:
    """The chance that an uncertain gap turns out above zero, and the tricks missed then beyond the first."""
    width = math.sqrt(LEAST_SPREAD + spread + gap * gap)
    return 1.0 if at_least > 0 else 0.5 + 0.5 * gap / width, max(0.5 * (gap + width - 1), at_least - 1.0, 0.0)
