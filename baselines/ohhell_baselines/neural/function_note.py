"""How a run tells the `features`, the `reward` or the network's class that it was trained with from any other."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.trial_matches import trial_results, trial_views
from ohhell_env import Rules
from ohhell_env.agents.features import Features
from ohhell_env.agents.importing import words_for
from ohhell_env.agents.user_functions import UserFunction

Function = str | Callable[[Any], Any]

# Another machine's floats differ in their last bits. The first is a share of a column's largest number.
_RELATIVE_SLACK, _ABSOLUTE_SLACK = 1e-4, 1e-6
_TRIES = 24  # a function that tosses one coin for each call can look fixed, and is given time to repeat itself


class Trial(NamedTuple):
    """A function with the fixed positions that it is tried on."""

    name: str
    outputs: Callable[[], NDArray[Any]]  # (positions, columns), worked out afresh at each call
    slack: float = _RELATIVE_SLACK

    def thinned(self, stride: int) -> Self:
        return self._replace(outputs=lambda: self.outputs()[::stride])


def features_trial(function: Function, rules: Rules) -> Trial:
    features = Features(function, rules)
    return Trial(features.name, lambda: features(trial_views(rules)))


def reward_trial(function: Function, rules: Rules) -> Trial:
    reward, results = UserFunction("reward", function), trial_results(rules)

    def outputs() -> NDArray[Any]:
        copies = {name: each.copy() for name, each in results.items()}
        return reward.table(copies, "as a round ended", len(results["round"]), rules.num_players, "(games, seats)")

    return Trial(reward.name, outputs)


def means_trial(function: Function, rules: Rules) -> Trial:
    """All that weights of version 4 know of their features: a weighted mean of each, over a few first moves."""

    def outputs() -> NDArray[Any]:
        table = Features(function, rules).trial
        return np.asarray(np.average(table, 0, np.linspace(0.5, 1.5, len(table)), keepdims=True))

    return Trial(Features(function, rules).name, outputs)


class FunctionNote(NamedTuple):
    """What a run remembers of a function, which it needs again and can never import."""

    name: str  # only ever shown
    columns: tuple[tuple[float, ...] | None, ...]  # every output of its trial. None for a column that is random
    are_means: bool = False  # whether that was `means_trial`

    @classmethod
    def of(cls, trial: Trial) -> Self:
        first, second = trial.outputs(), trial.outputs()
        columns = zip(first.T.tolist(), ~_differ(first, second, _RELATIVE_SLACK).any(axis=0), strict=True)
        return cls(words_for(trial.name), tuple(tuple(column) if is_fixed else None for column, is_fixed in columns))

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        """From the JSON of `_asdict`. What is not a number raises a TypeError."""
        if "means" in stored:
            stored = stored | {"columns": [None if x is None else [x] for x in stored["means"]], "are_means": True}
        columns = tuple(None if column is None else tuple(+x for x in column) for column in stored["columns"])
        return cls(words_for(stored["name"]), columns, bool(stored["are_means"]))

    def difference(self, trial: Trial) -> str | None:
        """What the function now gives, in words, if that is not what it gave."""
        fixed = {place: column for place, column in enumerate(self.columns) if column is not None}
        unmet = np.True_
        for _ in range(_TRIES):
            now = trial.outputs()
            if now.shape[1] != len(self.columns):
                return f"{now.shape[1]} numbers in place of {len(self.columns)}"
            if any(len(column) != len(now) for column in fixed.values()):
                break
            before = np.reshape([*fixed.values()], (len(fixed), len(now))).T
            unmet = unmet & _differ(before, now[:, [*fixed]], trial.slack)
            if not unmet.any():
                return None
        return "other numbers"


def _differ(before: NDArray[Any], now: NDArray[Any], slack: float) -> Any:
    return abs(now.astype(np.float64) - before) > slack * abs(before).max(axis=0) + _ABSOLUTE_SLACK
