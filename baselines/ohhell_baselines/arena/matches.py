"""Plays a run of match seeds, each from every seat, and tallies how one agent did."""

import math
import threading
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.hints import Opponents
from ohhell_env import Agent, Batch, Game, Rules

Figure = str | tuple[str, int]  # a name; for part of the margin, a breakdown's name and the part
Tally = dict[Figure, NDArray[np.float64]]  # shape (2, seeds): each seed's total, and its count
Numbers = NDArray[np.int64]


class Matches:
    """Game `i` has seed `i // seats`, with the agent in seat `i % seats`.

    Sums are of whole numbers, and are divided last, so that an agent among its equals has a margin of exactly 0.
    """

    def __init__(self, rules: Rules, seed: int, slots: range, *, history: bool, on_illegal: str) -> None:
        self._rules, self._seats = rules, rules.num_players
        settings: dict[str, Any] = {"autoreset": False, "history": history, "on_illegal": on_illegal}
        deals = Batch(rules, len(slots), seed=seed, first_slot=slots.start, **settings)
        deals.reset()
        self._batch = deals.take(np.arange(len(slots)).repeat(self._seats))
        self._seat = np.arange(self._batch.num_games) % self._seats
        self._scores = np.zeros((self._batch.num_games, self._seats), np.int64)
        self.tally: Tally = defaultdict(lambda: np.zeros((2, len(slots))))

    def play(self, agent: Agent, opponents: Opponents, stop: threading.Event) -> None:
        def on_round_end(games: Numbers, results: dict[str, Numbers]) -> None:
            if stop.is_set():
                raise InterruptedError
            self._tally_round(games, results)

        self._batch.seat(opponents, self._seat, agent)
        self._batch.advance(on_round_end)
        games, whole = np.arange(len(self._seat)), math.lcm(*range(1, self._seats + 1))
        leaders = self._scores == self._scores.max(axis=1, keepdims=True)
        self._add("wins", games, leaders[games, self._seat] * whole // leaders.sum(axis=1))
        for figure, (totals, _) in self.tally.items():
            totals /= whole if figure == "wins" else 1 if figure in ("points", "bids_made") else self._seats - 1

    def illegal_moves(self) -> tuple[int, int]:
        """Those that were replaced: the agent's, and its opponents'."""
        counts = self._batch.seating().illegal_moves
        own = int(counts[np.arange(len(counts)), self._seat].sum())
        return own, int(counts.sum()) - own

    def finished_games(self) -> Iterator[tuple[Game, int, list[Agent]]]:
        """Each match, with the agent's seat and everybody at the table."""
        for index, agents in enumerate(self._batch.seating().agents.tolist()):
            yield self._batch.game(index), index % self._seats, agents

    def _add(self, figure: Figure, games: Numbers, values: NDArray[Any]) -> None:
        tally, seeds = self.tally[figure], games // self._seats
        tally[0] += np.bincount(seeds, values, tally.shape[1])
        tally[1] += np.bincount(seeds, None, tally.shape[1])

    def _tally_round(self, games: Numbers, results: dict[str, Numbers]) -> None:
        self._scores[games] = results["scores"]
        counted = np.flatnonzero(results["round"] < self._rules.num_rounds)  # tie-breaks count toward the win only
        games, seat = games[counted], self._seat[games[counted]]
        points = results["points"][counted, seat]
        margin = points * self._seats - results["points"].sum(axis=1)[counted]
        self._add("margin", games, margin)
        self._add("points", games, points)
        breakdowns = {"position": (seat - results["dealer"][counted] - 1) % self._seats + 1}
        if "bids" in results:
            self._add("bids_made", games, results["bids"][counted, seat] == results["tricks"][counted, seat])
            breakdowns["hand_size"] = results["hand_size"][counted]
        for name, parts in breakdowns.items():
            for part in np.flatnonzero(np.bincount(parts)).tolist():
                self._add((name, part), games[parts == part], margin[parts == part])
