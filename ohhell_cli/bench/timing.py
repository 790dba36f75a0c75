"""Times loops in turns, so that a slow moment on the machine falls on all of them alike."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple


class Loop(NamedTuple):
    label: str
    run: Callable[[], int]  # does a short piece of work, and returns how much
    unit: str = "decisions"
    features: int | None = None  # the size of the observation that it writes


class Spread(NamedTuple):
    median: float
    low: float
    high: float

    @classmethod
    def of(cls, samples: Sequence[float]) -> "Spread":
        return cls(statistics.median(samples), min(samples), max(samples))


def rates_in_turns(
    loops: Mapping[str, Loop], repeats: int, seconds: float, advance: Callable[[int], None]
) -> dict[str, list[float]]:
    """Each loop's units a second, once for each repeat."""
    rates: dict[str, list[float]] = {name: [] for name in loops}
    for _ in range(repeats):
        for name, loop in loops.items():
            loop.run()  # compiles it, and brings its arrays back into the cache
            done, began = 0, time.perf_counter()
            while not done or time.perf_counter() - began < seconds:
                done += loop.run()
            rates[name].append(done / (time.perf_counter() - began))
            advance(1)
    return rates
