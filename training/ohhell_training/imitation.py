"""The moves of the opponent that `imitate` names, in the learner's own positions."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines import HeuristicAgent
from ohhell_baselines.beliefs.reading import checked_chances
from ohhell_baselines.neural.agent import rows_of
from ohhell_baselines.scripted.policy import drawing_from
from ohhell_env import Agent, Batch, Rules, Views
from ohhell_env.agents.asking import Asking, asking_of
from ohhell_env.core.codec import Codec
from ohhell_env.core.structs import joined
from ohhell_env.core.view import states_of, views_of
from ohhell_env.kernels.compile import Array, Index

# Of the budget. Without a start from `heuristic`, a network that has always bid its hand never finds out that it should
# bid the most and take nothing. Later the same pull would only keep it from passing `heuristic`.
STAND_IN_UNTIL = 0.4

_Step: TypeAlias = tuple[Index, Index, Views]  # its rows in the rollout, its games, and their views


class Teacher:
    """For one iteration. `agents` has that opponent for each table that it plays, and `encoding` is the learner's."""

    def __init__(
        self,
        agents: Mapping[Rules, Agent],
        encoding: str,
        elsewhere: float,
        progress: float,
        draws: np.random.Generator,
    ) -> None:
        self._agents, self._encoding, self._elsewhere, self._draws = agents, encoding, elsewhere, draws
        self._stand_in_weight = max(1 - progress / STAND_IN_UNTIL, 0)
        self._noted: defaultdict[Batch, list[_Step]] = defaultdict(list)
        self._num_rows = 0

    def note(self, batch: Batch, games: Index, views: Views) -> None:
        """The learner's next decisions. Only the loss needs the teacher, so it is asked later, for many at once."""
        self._noted[batch].append((self._num_rows + np.arange(len(games)), games, views))
        self._num_rows += len(games)

    def take_probabilities(self) -> NDArray[np.float32]:
        """Its chance of each action, in all that was noted. A row adds up to its share of the imitation's weight."""
        num_actions = Codec(next(iter(self._noted)).rules, self._encoding).num_actions
        targets = np.zeros((self._num_rows, num_actions), np.float32)
        for batch, steps in self._noted.items():
            (agent, by_game), codec = self._lesson(batch), Codec(batch.rules, self._encoding)
            asking = asking_of(drawing_from(agent, self._draws))  # or a resumed run would get other lessons
            # One that may remember a match still sees it a move at a time.
            for places, games, views in steps if asking.reads_history else [_as_one(steps)]:
                if len(taught := np.flatnonzero(by_game[games])):
                    shown = rows_of(views, taught)
                    chances = _chances_of(asking, shown) * by_game[games[taught], None]
                    rows, moves = map(np.ascontiguousarray, np.nonzero(chances))
                    targets[places[taught[rows]], codec.encode(states_of(shown), rows, moves)] = chances[rows, moves]
        self._noted.clear()
        self._num_rows = 0
        return targets

    def _lesson(self, batch: Batch) -> tuple[Agent, NDArray[np.float64]]:
        """Who is imitated in this batch, and how much in each game."""
        if (agent := self._agents.get(batch.rules)) is None:  # it sits this table out
            return HeuristicAgent(batch.rules, 0), np.full(batch.num_games, self._stand_in_weight)
        return agent, np.where(_is_alone_with(agent, batch), 1.0, self._elsewhere)


def _chances_of(asking: Asking, views: Views) -> Array:
    with asking.blamed(views, "the teacher"):
        chances: Array = np.asarray(asking.predict(views).probabilities)
    return checked_chances(asking.who("the teacher"), views, chances) if asking.runs_users_code else chances


def _as_one(steps: list[_Step]) -> _Step:
    places, games, views = zip(*steps, strict=True)
    states = joined([states_of(each).tobytes() for each in views], states_of(views[0]).dtype)
    return np.concatenate(places), np.concatenate(games), views_of(views[0].rules, states)


def _is_alone_with(agent: Agent, batch: Batch) -> NDArray[np.bool_]:
    seats, seated, _ = batch.seating()
    sides = np.array(batch.rules.teams or range(batch.rules.num_players))
    is_own_partner = (sides == sides[seats, None]) & (seated == np.array(None))
    return np.asarray(((seated == np.array(agent)) | is_own_partner).all(axis=1))
