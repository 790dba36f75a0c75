"""Adds up runs of matches into the figures of an evaluation."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.arena.matches import Figure, Matches, is_adjusted
from ohhell_baselines.arena.statistics import Estimate, Range, Ratio


def margin_limits(*points_ranges: tuple[int, int]) -> Range:
    """The lowest and highest margin that a round with such points can have."""
    spread = int(np.ptp(points_ranges))
    return -spread, spread


class Totals:
    def __init__(self, *, is_self_play: bool) -> None:
        self.is_self_play = is_self_play
        self._ratios: dict[Figure, Ratio] = defaultdict(Ratio)
        self._by_seed: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self._counts = Counter[str]()
        self._points_seen: set[int] = set()

    def add(self, played: Matches) -> None:
        for figure, (totals, counts) in played.tally.items():
            self._ratios[figure].add(totals, counts)
            if isinstance(figure, str):
                self._by_seed[figure].append(totals / counts)
        self._by_seed["rounds"].append(played.tally["margin"][1].astype(np.int64))
        self._counts += played.counts()
        self._points_seen.update(played.points_seen)

    def figures(self, places: int) -> dict[str, Any]:
        """The fields of an `Evaluation` that come from play."""
        points_range = min(self._points_seen), max(self._points_seen)
        by_seed = {name: np.concatenate(runs) for name, runs in self._by_seed.items()}
        deals = int(by_seed["rounds"].sum()) // places
        by_seed["rounds"] //= places if self.is_self_play else 1
        figures: dict[str, Any] = {"bids_made": None, "bids_made_interval": None}
        breakdowns: dict[str, dict[Any, Estimate]] = {"hand_size": {}, "position": {}, "kind": {}}
        for figure in self._ratios:
            estimate = self._estimate(figure, points_range)
            if isinstance(figure, str):
                figures[figure], figures[f"{figure}_interval"] = estimate
            else:
                breakdowns[figure[0]][figure[1]] = estimate
        if kinds := breakdowns.pop("kind"):
            figures["adjusted_by_kind"] = {kind: each.mean for kind, each in kinds.items()}
            figures["adjusted_by_kind_interval"] = {kind: each.interval for kind, each in kinds.items()}
        return figures | {
            **{f"margin_by_{name}": dict(sorted(parts.items())) for name, parts in breakdowns.items()},
            "deals": deals,
            "rounds": int(by_seed["rounds"].sum()),
            **self._counts,
            "by_seed": by_seed,
            "is_self_play": self.is_self_play,
            "points_range": points_range,
        }

    def _estimate(self, figure: Figure, points_range: tuple[int, int]) -> Estimate:
        name = figure if isinstance(figure, str) else figure[0]
        limits = {"points": points_range, "bids_made": (0, 1), "wins": (0, 1)}.get(name, margin_limits(points_range))
        mean, interval = self._ratios[figure].estimate(
            limits, is_share_of_wins=name == "wins", is_skewed=is_adjusted(figure)
        )
        is_same_in_any_deal = name in ("margin", "wins", "hand_size") or is_adjusted(figure)
        if interval and self.is_self_play and is_same_in_any_deal:
            interval = mean, mean
        if interval and name == "bids_made":
            interval = max(interval[0], 0), min(interval[1], 1)
        return Estimate(mean, interval)
