"""Means with 95% intervals over seeds. Rounds of one seed are not independent, so a seed is one sample."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Student's t at 97.5% for 1 to 4 degrees of freedom, where the series below is not yet accurate.
_SMALL_T = (12.706, 4.303, 3.182, 2.776)


class Estimate(NamedTuple):
    mean: float
    interval: tuple[float, float] | None  # None from a single seed


def _t_quantile(freedom: int) -> float:
    if freedom <= len(_SMALL_T):
        return _SMALL_T[freedom - 1]
    return 1.959964 + 2.372271 / freedom + 2.822499 / freedom**2 + 2.555850 / freedom**3 + 1.589534 / freedom**4


class Ratio:
    """A total per count, such as points a round, gathered a few seeds at a time."""

    def __init__(self) -> None:
        self._seeds = 0
        self._sums = np.zeros(2)
        self._products = np.zeros((2, 2))

    @property
    def count(self) -> int:
        return int(self._sums[1])

    def add(self, totals: NDArray[np.float64], counts: NDArray[np.float64]) -> None:
        pairs = np.stack([totals, counts])
        self._seeds += int(np.count_nonzero(counts))
        self._sums += pairs.sum(axis=1)
        self._products += (pairs[:, None] * pairs[None]).sum(axis=2)

    def estimate(self, least: float = -math.inf, most: float = math.inf) -> Estimate:
        """By the delta method, which is the usual interval when every seed has the same count."""
        mean = float(self._sums[0] / self._sums[1])
        if self._seeds < 2:
            return Estimate(mean, None)
        weights = np.array([1, -mean])
        squared_residuals = max(float(weights @ self._products @ weights), 0)
        error = math.sqrt(squared_residuals * self._seeds / (self._seeds - 1)) / float(self._sums[1])
        reach = _t_quantile(self._seeds - 1) * error
        return Estimate(mean, (max(mean - reach, least), min(mean + reach, most)))


def residuals(values: NDArray[np.float64], counts: NDArray[Any]) -> NDArray[np.float64]:
    """How far each seed pulls a mean in which it has that count. Those of figures on the same seeds can be added."""
    pulls: NDArray[np.float64] = (values - np.average(values, weights=counts)) * counts / counts.mean()
    return pulls


def interval_around(mean: float, pulls: NDArray[np.float64]) -> tuple[float, float] | None:
    seeds = len(pulls)
    if seeds < 2:
        return None
    reach = _t_quantile(seeds - 1) * math.sqrt(float(pulls @ pulls) / (seeds * (seeds - 1)))
    return mean - reach, mean + reach
