"""The moves of the opponent that `imitate` names, in the learner's own positions."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ohhell_env import Agent, Batch, Rules
from ohhell_env.api.batch import games_of
from ohhell_env.core.codec import Codec
from ohhell_env.core.view import states_of
from ohhell_env.kernels.compile import Index


class Teacher:
    """For one iteration. `agents` has that opponent for each table that it plays, and `encoding` is the learner's."""

    def __init__(self, agents: Mapping[Rules, Agent], encoding: str, elsewhere: float) -> None:
        self._agents, self._encoding, self._elsewhere = agents, encoding, elsewhere
        self._weights: dict[Batch, NDArray[np.float64]] = {}

    def probabilities(self, batch: Batch, games: Index) -> NDArray[np.float32]:
        """Its chance of each action. Where the learner meets any other agent too, they add up to `elsewhere`."""
        agent, codec = self._agents.get(batch.rules), Codec(batch.rules, self._encoding)
        targets = np.zeros((len(games), codec.num_actions), np.float32)
        if agent is None:
            return targets
        if batch not in self._weights:
            self._weights[batch] = np.where(_is_alone_with(agent, batch), 1.0, self._elsewhere)
        weights = self._weights[batch][games]
        if len(taught := np.flatnonzero(weights)):
            views = games_of(batch).views(games[taught])
            chances = agent.predict(views).probabilities * weights[taught, None]
            rows, moves = map(np.ascontiguousarray, np.nonzero(chances))
            targets[taught[rows], codec.encode(states_of(views), rows, moves)] = chances[rows, moves]
        return targets


def _is_alone_with(agent: Agent, batch: Batch) -> NDArray[np.bool_]:
    seats, seated, _ = batch.seating()
    sides = np.array(batch.rules.teams or range(batch.rules.num_players))
    is_own_partner = (sides == sides[seats, None]) & (seated == np.array(None))
    return np.asarray(((seated == np.array(agent)) | is_own_partner).all(axis=1))
