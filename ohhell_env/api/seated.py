"""The agents that `Batch.seat` has seated."""

import contextlib
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ohhell_env.agents.opponents import OpponentPools
from ohhell_env.api.rewards import Results
from ohhell_env.engine.game_array import GameArray
from ohhell_env.kernels.compile import Index
from ohhell_env.kernels.random import derive_each

RoundCallback: TypeAlias = Callable[[NDArray[np.int64], Results], object]
_LUCKS_IN_AN_EPISODE = 7  # at least. Published results depend on it


class SeatedAgents:
    def __init__(self, pools: OpponentPools, seats: Index, num_players: int) -> None:
        self._pools, self._given_seats, self.seating = pools, seats, pools.seating
        self.replaced = np.zeros((len(seats), num_players), np.int64)
        self._is_remembered = np.zeros(len(seats), np.bool_)

    def take(self, index: Index) -> "SeatedAgents":
        return SeatedAgents(self._pools, self._given_seats[index], self.replaced.shape[1])

    def seats(self, games: GameArray) -> Index:
        return self._pools.draw(games.states, games.everyone, self._given_seats)[0]

    def agents(self, games: GameArray) -> NDArray[np.object_]:
        agents = np.full(len(self._pools.seating.agents) + 1, None, object)  # NONE picks the last
        for number, agent in enumerate(self._pools.seating.agents):
            agents[number] = agent
        return agents[self._pools.draw(games.states, games.everyone, self._given_seats)[1]]

    def advance(self, games: GameArray, on_round_end: Callable[[Index], None]) -> None:
        states, seating = games.states, self._pools.seating
        seats, seated = self._pools.draw(states, games.everyone, self._given_seats)
        # Agents that are compared on a deal, from the same seat, meet the same luck.
        luck = derive_each(
            ~states["stream"], seats + max(_LUCKS_IN_AN_EPISODE, games.rules.num_players) * states["episode"]
        )

        def keys_for(index: Index) -> Index:
            return derive_each(luck[index], games.moves_made[index])

        live = np.flatnonzero(~states["is_over"])
        self._is_remembered[live] = seating.reads_history
        with games.undone_on_error(self.replaced) if seating.agents else contextlib.nullcontext():
            seating.play(games, live, seated, keys_for, on_round_end, plays_forced=True, replaced=self.replaced)
        self.forget(games, np.flatnonzero(states["is_over"]))

    def forget(self, games: GameArray, index: Index) -> None:
        """For matches that have ended, or are about to be dropped."""
        index = index[self._is_remembered[index]]
        if len(index):
            self._is_remembered[index] = False
            seated = self._pools.draw(games.states, index, self._given_seats[index])[1]
            self._pools.seating.forget(games.match_ids(index), seated)
