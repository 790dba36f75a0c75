"""The adjusted margin at an evaluation's table: who plays the opponents' policy there, and who does not."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ohhell_baselines.arena.entrants import Entrants
from ohhell_baselines.beliefs.adjusting import Adjusted, Adjuster
from ohhell_baselines.beliefs.fairness import CannotAdjustError
from ohhell_baselines.scripted.policy import identity_of
from ohhell_env import Agent, Rules
from ohhell_env.core.rules import same_side_of
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.kernels.random import derive_each


class Adjustment:
    """It raises `CannotAdjustError` at once if the result could be biased."""

    def __init__(self, rules: Rules, entrants: Entrants, samples: int | None = None) -> None:
        opponents = list(_agents_in(entrants.opponents))
        policies = {identity_of(each, rules) for each in opponents}
        if len(policies) != 1:
            raise CannotAdjustError("the opponents are mixed, and one agent must play all their seats")
        self._adjuster = Adjuster(opponents[0], rules, samples)
        self.is_thread_safe = self._adjuster.is_thread_safe
        plays_as_opponents = {identity_of(each, rules) for each in _agents_in(entrants.partner)} <= policies
        is_alone = plays_as_opponents and not entrants.fills_team
        self._seats = np.eye(rules.num_players, dtype=np.bool_) if is_alone else same_side_of(rules)

    def of(self, rounds: Array, seats: Index, num_threads: int = 1) -> Adjusted:
        """For the last states of some rounds, and the agent's seat in each. The deal's own seed fixes the draws."""
        keys = derive_each(derive_each(~rounds["stream"], ~seats), rounds["episode"] << 16 | rounds["round"])
        return self._adjuster.adjusted(rounds, self._seats[seats], keys, num_threads)


def _agents_in(place: Any) -> Iterator[Agent]:
    if isinstance(place, Mapping | list | tuple):
        for member in place:
            yield from _agents_in(member)
    elif place is not None:
        yield place
