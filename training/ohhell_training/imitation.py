"""The moves of the opponent that `imitate` names, in the learner's own positions."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines import HeuristicAgent
from ohhell_env import Agent, Batch, Rules
from ohhell_env.agents.asking import asking_of
from ohhell_env.api.batch import games_of
from ohhell_env.core.codec import Codec
from ohhell_env.core.view import states_of
from ohhell_env.kernels.compile import Index

# Of the budget. Without a start from `heuristic`, a network that has always bid its hand never finds out that it should
# bid the most and take nothing. Later the same pull would only keep it from passing `heuristic`.
STAND_IN_UNTIL = 0.4


class Teacher:
    """For one iteration. `agents` has that opponent for each table that it plays, and `encoding` is the learner's."""

    def __init__(self, agents: Mapping[Rules, Agent], encoding: str, elsewhere: float, progress: float) -> None:
        self._agents, self._encoding, self._elsewhere = agents, encoding, elsewhere
        self._stand_in_weight = max(1 - progress / STAND_IN_UNTIL, 0)
        self._lessons: dict[Batch, tuple[Agent, NDArray[np.float64]]] = {}

    def probabilities(self, batch: Batch, games: Index) -> NDArray[np.float32]:
        """Its chance of each action. They add up to the game's share of the imitation's weight."""
        if batch not in self._lessons:
            self._lessons[batch] = self._lesson(batch)
        (agent, by_game), codec = self._lessons[batch], Codec(batch.rules, self._encoding)
        targets, weights = np.zeros((len(games), codec.num_actions), np.float32), by_game[games]
        if len(taught := np.flatnonzero(weights)):
            views = games_of(batch).views(games[taught])
            chances = asking_of(agent).predict(views).probabilities * weights[taught, None]
            rows, moves = map(np.ascontiguousarray, np.nonzero(chances))
            targets[taught[rows], codec.encode(states_of(views), rows, moves)] = chances[rows, moves]
        return targets

    def _lesson(self, batch: Batch) -> tuple[Agent, NDArray[np.float64]]:
        """Who is imitated in this batch, and how much in each game."""
        if (agent := self._agents.get(batch.rules)) is None:  # it sits this table out
            return HeuristicAgent(batch.rules, 0), np.full(batch.num_games, self._stand_in_weight)
        return agent, np.where(_is_alone_with(agent, batch), 1.0, self._elsewhere)


def _is_alone_with(agent: Agent, batch: Batch) -> NDArray[np.bool_]:
    seats, seated, _ = batch.seating()
    sides = np.array(batch.rules.teams or range(batch.rules.num_players))
    is_own_partner = (sides == sides[seats, None]) & (seated == np.array(None))
    return np.asarray(((seated == np.array(agent)) | is_own_partner).all(axis=1))
