"""Discounted counterfactual regret minimisation, with alternating updates, on one subgame."""

import numpy as np

from ohhell_baselines.solving.subgame import Subgame
from ohhell_baselines.solving.values import Floats, payoffs_of, reach_of
from ohhell_env.kernels.compile import Array, kernel

ALPHA, BETA, GAMMA = 1.5, 0.0, 2.0  # how positive regrets, negative regrets and earlier policies fade


class Regrets:
    def __init__(self, game: Subgame, points: str) -> None:
        self.game, self._points, self._iterations = game, points, 0
        self._regrets, self._played = np.zeros((2, len(game.actions)))
        self._policy = self.average()  # even, since nothing has been played

    def iterate(self) -> None:
        game, states, t = self.game, self.game.states, self._iterations + 1
        fading = t**ALPHA / (t**ALPHA + 1), t**BETA / (t**BETA + 1)
        for place in range(game.deals.rules.num_players):
            values = payoffs_of(game, reach_of(game, self._policy), place, self._points)
            _update(states.place, states.parent, game.first, place, *fading, values, self._regrets, self._policy)
        self._played += t**GAMMA * reach_of(game, self._policy)
        self._iterations = t

    def average(self) -> Floats:
        """The policy that converges."""
        policy = np.ones_like(self._played)
        _match_all(self.game.first, self._played, policy)
        return policy


@kernel
def _match(start: int, stop: int, weights: Array, policy: Array) -> None:
    """In proportion to the positive weights, or evenly without any."""
    total = 0.0
    for sequence in range(start, stop):
        total += max(weights[sequence], 0.0)
    for sequence in range(start, stop):
        policy[sequence] = max(weights[sequence], 0.0) / total if total > 0 else 1 / (stop - start)


@kernel
def _match_all(first: Array, weights: Array, policy: Array) -> None:
    for state in range(len(first) - 1):
        _match(first[state], first[state + 1], weights, policy)


@kernel
def _update(
    places: Array,
    parents: Array,
    first: Array,
    place: int,
    keep_positive: float,
    keep_negative: float,
    values: Array,
    regrets: Array,
    policy: Array,
) -> None:
    """Goes from the last state to the first, so that `values` has all that follows a sequence when it is read."""
    for state in range(len(places) - 1, -1, -1):
        if places[state] == place:
            start, stop, expected = first[state], first[state + 1], 0.0
            for sequence in range(start, stop):
                expected += policy[sequence] * values[sequence]
            values[parents[state]] += expected
            for sequence in range(start, stop):
                regret = regrets[sequence] + values[sequence] - expected
                regrets[sequence] = regret * (keep_positive if regret > 0 else keep_negative)
            _match(start, stop, regrets, policy)
