"""`reward=`: what a finished round pays, by one of our names or by a user's function of its results."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ohhell_env.agents.importing import is_reference
from ohhell_env.agents.user_functions import UserFunction
from ohhell_env.core.family import family_of
from ohhell_env.core.outcome import REWARDS, rewards_of
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.checks import one_of

Results: TypeAlias = dict[str, NDArray[Any]]
RewardLike: TypeAlias = str | Callable[[Results], ArrayLike]

_RESULTS = ("round", "dealer", "points", "scores")


def results_of(rules: Rules, states: Array, ended: Index) -> Results:
    """The lines of the score sheet, as arrays."""
    fields = {name: states[name] for name in _RESULTS + family_of(rules).result_fields}
    lines = {name: each[ended, : rules.num_players] if each.ndim > 1 else each[ended] for name, each in fields.items()}
    return {name: each.astype(np.int64) for name, each in lines.items()} | {"is_over": states["is_over"][ended]}


def is_users_own(reward: object) -> bool:
    return callable(reward) or (isinstance(reward, str) and is_reference(reward))


class Reward:
    """A user's has a `function`. Ours has a `code`, with which the compiled step pays it."""

    def __init__(self, reward: RewardLike) -> None:
        self.function = UserFunction("reward", reward) if is_users_own(reward) else None
        self.code = 0 if self.function else REWARDS.index(one_of("reward", reward, REWARDS))

    def paid(self, rules: Rules, states: Array, ended: Index) -> NDArray[np.float64]:
        """(games, seats), for games whose round has just ended."""
        paid = np.empty((len(ended), rules.num_players))
        if not self.function:
            rewards_of(struct_of(rules), states, ended, self.code, paid)
        elif len(ended):
            results = results_of(rules, states, ended)
            paid[:] = self.function.table(results, "as a round ended", *paid.shape, "(games, seats)")
        return paid
