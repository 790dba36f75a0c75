"""A batch as the learner plays it: a choice at a time, with all other moves made for it."""

import numpy as np

from ohhell_env import Batch, Step
from ohhell_env.api.batch import seating_of
from ohhell_env.kernels.compile import Array, Index
from ohhell_training.rewards import ScoreSheet


class Table:
    """After `advance`, `games` are those in which the learner has a choice, and `step` has their positions."""

    step: Step
    games: Index

    def __init__(self, batch: Batch, sheet: ScoreSheet, *, is_in_a_mix: bool) -> None:
        self.batch, self.sheet = batch, sheet
        self._is_learner = batch.seating().agents == np.array(None)  # by game and seat
        # With a game that the learner plays alone, it is asked at every move anyway. The others then move at that pace
        # too, since running ahead to its next seat would only split the opponents' calls, which are small in a mix.
        seating_of(batch).asks_once = is_in_a_mix and bool(self._is_learner.all(axis=1).any())

    def advance(self) -> None:
        """Moves the opponents, and makes the forced moves."""
        self.step = self.batch.advance(self.sheet.note_rounds)
        live = np.flatnonzero(~self.step.done)
        self.games = live[self._is_learner[live, self.step.player[live]]]
        self.is_over = not len(live)

    def play(self, actions: Array) -> None:
        """One for each of `games`."""
        if len(self.games):
            chosen, moves = np.zeros(self.batch.num_games, np.int64), np.zeros(self.batch.num_games, np.bool_)
            chosen[self.games], moves[self.games] = actions, True
            self.sheet.note_step(self.batch.step(chosen, where=moves))
