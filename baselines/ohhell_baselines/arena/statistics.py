"""Means with 95% intervals over seeds. Rounds of one seed are not independent, so a seed is one sample.

Student's interval fails when nearly all seeds give the same value: it misses a rare event that has not come up, and
has no width at all if none has. There, and always for wins, the interval also uses the range that a seed's value has.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Range = tuple[float, float]
Interval = tuple[float, float] | None  # None from a single seed

_TAIL = 0.025
_FEW_EVENTS = 30  # seeds with another value than the usual one. With fewer, Student's interval covers too seldom


class Estimate(NamedTuple):
    mean: float
    interval: Interval


class Ratio:
    """A total per count, such as points a round, gathered a few seeds at a time."""

    def __init__(self) -> None:
        self._seeds = 0
        self._sums = np.zeros(2)
        self._products = np.zeros((2, 2))
        self._values: Counter[float] = Counter()

    @property
    def count(self) -> int:
        return int(self._sums[1])

    def add(self, totals: Numbers, counts: Numbers) -> None:
        pairs = np.stack([totals, counts])
        self._seeds += int(np.count_nonzero(counts))
        self._sums += pairs.sum(axis=1)
        self._products += (pairs[:, None] * pairs[None]).sum(axis=2)
        if len(self._values) <= _FEW_EVENTS:  # after that, the events are no longer few
            self._values += _counted(totals[counts > 0] / counts[counts > 0])

    def estimate(self, limits: Range, *, is_share_of_wins: bool = False, is_skewed: bool = False) -> Estimate:
        """By the delta method, which is the usual interval when every seed has the same count."""
        mean = float(self._sums[0] / self._sums[1])
        weights = np.array([1, -mean]) * self._seeds / self._sums[1]
        squares = max(float(weights @ self._products @ weights), 0)
        is_bounded = is_share_of_wins or _has_few_events(self._values)
        return Estimate(mean, _interval(mean, squares, self._seeds, limits, is_bounded=is_bounded, is_skewed=is_skewed))


def weighted_sum(
    parts: Sequence[tuple[float, Numbers, NDArray[Any]]],
    limits: Range,
    *,
    is_share_of_wins: bool = False,
    is_skewed: bool = False,
) -> Estimate:
    """Of means over the same seeds. Each part is a factor, and each seed's value and count."""
    mean, pulls, by_seed = 0.0, np.zeros(len(parts[0][1])), np.zeros(len(parts[0][1]))
    for factor, values, counts in parts:
        own = float(np.average(values, weights=counts))
        mean += factor * own
        pulls += factor * (values - own) * counts / counts.mean()
        by_seed += factor * values
    is_bounded = is_share_of_wins or _has_few_events(_counted(by_seed))
    return Estimate(
        mean, _interval(mean, float(pulls @ pulls), len(pulls), limits, is_bounded=is_bounded, is_skewed=is_skewed)
    )


def difference_of_groups(
    first: Numbers, second: Numbers, limits: Range, *, is_share_of_wins: bool = False
) -> tuple[Interval, str]:
    """For the difference of two groups' means, each (runs, seeds), and whether "runs" or "deals" limit it more.

    A group of one is a fixed agent. The runs' own means vary with the luck that each meets alone, so the deals add
    only the luck that all the runs of a side share. It is never narrower than Welch's interval for the runs alone.
    """
    groups, seeds = [group for group in (first, second) if len(group) > 1], first.shape[1]
    if seeds < 2:
        return None, "deals"
    by_seed = first.mean(axis=0) - second.mean(axis=0)
    of_runs = [group.mean(axis=1).var(ddof=1) / len(group) for group in groups]
    own_luck = sum(
        (group - group.mean(axis=0)).var(axis=1, ddof=1).sum() / (len(group) - 1) / group.size for group in groups
    )
    of_deals = by_seed.var(ddof=1) / seeds
    parts = [(variance, len(group) - 1) for variance, group in zip(of_runs, groups, strict=True)]
    shared = max(of_deals - own_luck, 0), seeds - 1
    mean, reach = float(by_seed.mean()), max(_welch_reach(parts), _welch_reach([*parts, shared]))
    low, high = mean - reach, mean + reach
    if is_share_of_wins or _has_few_events(_counted(by_seed)):  # never narrower than for these runs as fixed agents
        squares = float(by_seed.var()) * seeds
        low = min(low, _bound(mean, squares, seeds, *limits[::-1]))
        high = max(high, _bound(mean, squares, seeds, *limits))
    return (low, high), "runs" if sum(of_runs) - own_luck > of_deals else "deals"


def _welch_reach(parts: Sequence[tuple[float, int]]) -> float:
    """Each part is a variance and its degrees of freedom, which are joined as by Satterthwaite."""
    from scipy.special import stdtrit

    total = sum(variance for variance, _ in parts)
    freedom = total**2 / sum(variance**2 / degrees for variance, degrees in parts) if total else 1
    return float(stdtrit(freedom, 1 - _TAIL)) * math.sqrt(total)


def _counted(values: Numbers) -> Counter[float]:
    return Counter(values.round(9).tolist())


def _has_few_events(values: Counter[float]) -> bool:
    usual = max(values.values())
    return values.total() - usual < min(usual, _FEW_EVENTS)


def _interval(mean: float, squares: float, seeds: int, limits: Range, *, is_bounded: bool, is_skewed: bool) -> Interval:
    """`squares` is the sum over the seeds of their squared distances from the mean.

    An adjusted margin `is_skewed`, since a few large gains or losses make most of it. With 5 to 20 seeds Student's
    interval then covers as little as 90%. The widening is fitted by simulation, for a skewness of up to 2.
    """
    from scipy.special import stdtrit

    if seeds < 2:
        return None
    if is_bounded:
        limits = min(limits[0], mean), max(limits[1], mean)  # an adjusted margin may pass any that was seen
        return _bound(mean, squares, seeds, *limits[::-1]), _bound(mean, squares, seeds, *limits)
    reach = float(stdtrit(seeds - 1, 1 - _TAIL)) * math.sqrt(squares / (seeds * (seeds - 1)))
    reach *= 1 + is_skewed * 4 / (seeds + 5)
    return mean - reach, mean + reach


def _bound(mean: float, squares: float, seeds: int, far: float, near: float) -> float:
    """The end of the interval that lies toward the limit `near`.

    One more seed is imagined at that limit, and the seeds are weighted at random (Gaffke's bound). The weighted mean is
    taken to have a beta distribution. For outcomes of 0 or 1 this is exactly the Clopper-Pearson interval, and with
    many seeds it nears Student's.
    """
    from scipy.special import betaincinv

    if math.isclose(mean, near, abs_tol=1e-12):
        return float(near)
    gap = (near - mean) / (near - far)  # in units of the whole range, as all that follows
    centre = 1 - gap * seeds / (seeds + 1)
    variance = (squares / (near - far) ** 2 + gap**2 * seeds / (seeds + 1)) / ((seeds + 1) * (seeds + 2))
    size = max(centre * (1 - centre) / variance - 1, 1)
    return far + (near - far) * float(betaincinv(centre * size, (1 - centre) * size, 1 - _TAIL))
