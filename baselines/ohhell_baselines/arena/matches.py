"""Plays a run of match seeds, each from every seat, and tallies how one agent did."""

import threading
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from ohhell_env import Game, Rules
from ohhell_env.agents.seating import Seating
from ohhell_env.engine.game_array import GameArray
from ohhell_env.games.game import game_from_states
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.kernels.random import derive_each, streams_of

Figure = str | tuple[str, int]  # a name; for part of the margin, a breakdown's name and the part
Tally = dict[Figure, NDArray[np.float64]]  # shape (2, seeds): each seed's total, and its count


class Matches:
    """Game `i` has seed `i // seats`, with the agent in seat `i % seats`."""

    def __init__(self, rules: Rules, seed: int, slots: range, *, keeps_games: bool) -> None:
        self._rules, self._seats = rules, rules.num_players
        streams = np.repeat(streams_of(seed, np.array(slots)), self._seats)
        self._games = GameArray.undealt(rules, streams)
        self._seat = self._games.everyone % self._seats
        self._luck = derive_each(~streams, self._seat)
        self._finished: list[list[Array]] = [[] for _ in streams] if keeps_games else []
        self.tally: Tally = defaultdict(lambda: np.zeros((2, len(slots))))

    def play(self, seating: Seating, stop: threading.Event) -> None:
        """The seating has the agent, and then its opponent."""
        games = self._games
        moves_made = np.zeros(len(games.states), np.int64)

        def keys_for(index: Index) -> Index:
            if stop.is_set():
                raise InterruptedError
            moves_made[index] += 1
            return derive_each(self._luck[index], moves_made[index] - 1)

        def on_round_end(ended: Index) -> None:
            self._tally_round(ended)
            games.deal(ended)

        games.start(games.everyone)
        seated = (np.arange(self._seats) != self._seat[:, None]).astype(np.int64)
        seating.play(games, games.everyone, seated, keys_for, on_round_end)
        leaders = games.leaders(games.everyone)
        self._add("wins", games.everyone, (leaders >> self._seat & 1) / np.bitwise_count(leaders))

    def finished_games(self) -> list[tuple[int, Game]]:
        """The agent's seat, and the match."""
        return [
            (game % self._seats, game_from_states(self._rules, rounds, rounds[-1].copy()))
            for game, rounds in enumerate(self._finished)
        ]

    def _add(self, figure: Figure, index: Index, values: Array) -> None:
        tally, seeds = self.tally[figure], index // self._seats
        tally[0] += np.bincount(seeds, values, tally.shape[1])
        tally[1] += np.bincount(seeds, None, tally.shape[1])

    def _tally_round(self, index: Index) -> None:
        games, states = self._games, self._games.states
        if self._finished:
            for game in index:
                self._finished[game].append(states[game : game + 1].copy())
        index = index[states["round"][index] < self._rules.num_rounds]  # tie-breaks count toward the win only
        seat = self._seat[index]
        margin = games.rewards(index, "margin")[np.arange(len(index)), seat]
        self._add("margin", index, margin)
        self._add("points", index, states["points"][index, seat])
        breakdowns = {"position": (seat - states["dealer"][index] - 1) % self._seats + 1}
        if "bids" in states.dtype.names:
            self._add("bids_made", index, states["bids"][index, seat] == states["tricks"][index, seat])
            breakdowns["hand_size"] = states["hand_size"][index]
        for name, parts in breakdowns.items():
            for part in np.flatnonzero(np.bincount(parts)).tolist():
                self._add((name, part), index[parts == part], margin[parts == part])
