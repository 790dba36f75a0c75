"""The moves of the opponent that `imitate` names, in the learner's own positions."""

from collections.abc import Mapping
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ohhell_env import Agent, Batch, Rules, Views
from ohhell_env.core.codec import Codec
from ohhell_env.core.rules import sides_of
from ohhell_env.core.view import states_of
from ohhell_env.kernels.compile import Index


class Teacher:
    """For one iteration. `agents` has that opponent for each table, and `encoding` is the learner's."""

    def __init__(self, agents: Mapping[Rules, Agent], encoding: str) -> None:
        self._agents, self._encoding = agents, encoding
        self._is_taught: dict[Batch, NDArray[np.bool_]] = {}

    def probabilities(self, batch: Batch, games: Index) -> NDArray[np.float32]:
        """Its chance of each action. A row is all 0 unless it is the only opponent in that game."""
        agent, codec = self._agents[batch.rules], Codec(batch.rules, self._encoding)
        if batch not in self._is_taught:
            seated = batch.seating().agents
            self._is_taught[batch] = (seated == np.array(agent)).sum(axis=1) >= sum(map(len, sides_of(batch.rules)[1:]))
        targets = np.zeros((len(games), codec.num_actions), np.float32)
        taught = np.flatnonzero(self._is_taught[batch][games])
        if len(taught):
            views = cast(Views, batch.views()[games[taught]])
            chances = agent.predict(views).probabilities
            rows, moves = map(np.ascontiguousarray, np.nonzero(chances))
            targets[taught[rows], codec.encode(states_of(views), rows, moves)] = chances[rows, moves]
        return targets
