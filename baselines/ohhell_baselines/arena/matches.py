"""Plays a run of match seeds, each from every seat, and tallies how one agent did."""

import math
import threading
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.type_aliases import Opponents
from ohhell_env import Agent, Batch, Game, Rules

Figure = str | tuple[str, int]  # a name; for part of the margin, a breakdown's name and the part
Tally = dict[Figure, NDArray[np.float64]]  # shape (2, seeds): each seed's total, and its count
Numbers = NDArray[np.int64]


class Matches:
    """Each seed has a row for each seat: row `i` has seed `i // seats`, with the agent in seat `i % seats`.

    A row is a game of its own, unless a deterministic agent fills every seat: with `once`, a seed's rows share one.
    """

    def __init__(self, rules: Rules, seed: int, slots: range, *, history: bool, on_illegal: str, once: bool) -> None:
        self._rules, self._seats = rules, rules.num_players
        settings: dict[str, Any] = {"autoreset": False, "copy": False, "history": history, "on_illegal": on_illegal}
        deals = Batch(rules, len(slots), seed=seed, first_slot=slots.start, **settings)
        deals.reset()
        self._rows_a_game = self._seats if once else 1
        self._batch = deals.take(np.arange(len(slots)).repeat(self._seats // self._rows_a_game))
        self._seat = np.arange(len(slots) * self._seats) % self._seats
        self._kept = np.arange(self._batch.num_games)  # the games that count as played
        self._scores = np.zeros((len(self._seat), self._seats), np.int64)
        self.tally: Tally = defaultdict(lambda: np.zeros((2, len(slots))))
        self.points_seen: list[int] = []  # each round's lowest and highest, of any seat

    def play(self, agent: Agent, opponents: Opponents, stop: threading.Event) -> None:
        def on_round_end(games: Numbers, results: dict[str, Numbers]) -> None:
            if stop.is_set():
                raise InterruptedError
            if (copies := self._rows_a_game) > 1:
                games = (games[:, None] * copies + np.arange(copies)).ravel()
                results = {name: values.repeat(copies, axis=0) for name, values in results.items()}
            self._tally_round(games, results)

        self._batch.seat(opponents, self._seat[:: self._rows_a_game], agent)
        self._batch.advance(on_round_end)
        games, whole = np.arange(len(self._seat)), math.lcm(*range(1, self._seats + 1))
        self._add("wins", games, self._rules.win_shares(self._scores)[games, self._seat])
        # All are in parts of `whole`, so that an agent among equals has exactly 0.
        for totals, _ in self.tally.values():
            totals[:] = (totals * whole).round() / whole + 0.0

    def drop_copies(self) -> bool:
        """If every seed gave the same match from every seat, keeps one of each and returns True."""
        histories = [self._batch.game(index).history for index in self._kept.tolist()]
        are_copies = all(each == histories[index - index % self._seats] for index, each in enumerate(histories))
        if are_copies:
            self._kept = self._kept[:: self._seats]
        return are_copies

    def illegal_moves(self) -> tuple[int, int]:
        """Those that were replaced: the agent's, and its opponents'."""
        seats, _, counts = self._batch.seating()
        own = int(counts[self._kept, seats[self._kept]].sum())
        return own, int(counts[self._kept].sum()) - own

    def finished_games(self) -> Iterator[tuple[Game, list[Agent]]]:
        """Each match, with everybody at the table."""
        for index, agents in zip(self._kept.tolist(), self._batch.seating().agents[self._kept].tolist(), strict=True):
            yield self._batch.game(index), agents

    def _add(self, figure: Figure, games: Numbers, values: NDArray[Any]) -> None:
        tally, seeds = self.tally[figure], games // self._seats
        tally[0] += np.bincount(seeds, values, tally.shape[1])
        tally[1] += np.bincount(seeds, None, tally.shape[1])

    def _tally_round(self, games: Numbers, results: dict[str, Numbers]) -> None:
        self._scores[games] = results["scores"]
        self.points_seen += [int(results["points"].min()), int(results["points"].max())]
        counted = np.flatnonzero(results["round"] < self._rules.num_rounds)  # tie-breaks count toward the win only
        games, seat = games[counted], self._seat[games[counted]]
        points = results["points"][counted, seat]
        margin = self._rules.margins(results["points"])[counted, seat]
        self._add("margin", games, margin)
        self._add("points", games, points)
        breakdowns = {"position": (seat - results["dealer"][counted] - 1) % self._seats + 1}
        if "bids" in results:
            self._add("bids_made", games, results["bids"][counted, seat] == results["tricks"][counted, seat])
            breakdowns["hand_size"] = results["hand_size"][counted]
        for name, parts in breakdowns.items():
            for part in np.flatnonzero(np.bincount(parts)).tolist():
                self._add((name, part), games[parts == part], margin[parts == part])
