"""Two agents on the same deals, seats and opponents, so that most of the luck cancels."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.arena.evaluation import Evaluation, Interval, evaluate
from ohhell_baselines.arena.statistics import interval_around, residuals
from ohhell_baselines.hints import AgentLike, Opponents, RulesLike
from ohhell_env import load_agent, make_rules
from ohhell_env.plumbing.checks import seed_or_fresh


@dataclass(frozen=True)
class Comparison:
    """Each difference is the first agent's figure less the second's. Its interval is 95%, paired by seed."""

    a: Evaluation
    b: Evaluation
    difference: float  # in margin
    difference_interval: Interval
    wins_difference: float
    wins_difference_interval: Interval

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON values."""
        plain: dict[str, Any] = json.loads(json.dumps(vars(self) | {"a": self.a.to_dict(), "b": self.b.to_dict()}))
        return plain


def compare(
    a: AgentLike,
    b: AgentLike,
    against: Opponents = "heuristic",
    game: RulesLike = "oh_hell",
    *,
    matches: int = 200,
    seed: int = 0,
    num_threads: int = 1,
    on_progress: Callable[[int], object] | None = None,
    on_illegal: str = "raise",
    **options: Any,
) -> Comparison:
    """Evaluates both agents as `evaluate` does, and pairs the results."""
    rules, seed = make_rules(game, **options), seed_or_fresh(seed)
    load_agent(b, rules, seed)  # a misspelt name should fail now, not after the first half
    settings: dict[str, Any] = {"num_threads": num_threads, "on_progress": on_progress, "on_illegal": on_illegal}
    first = evaluate(a, against, rules, matches=matches, seed=seed, **settings)
    return paired(first, evaluate(b, against, rules, matches=matches, seed=seed, **settings))


def paired(first: Evaluation, second: Evaluation) -> Comparison:
    """Both must be of the same seeds and opponents."""
    margin, wins = first.margin - second.margin, first.wins - second.wins
    margin_pulls = margin_residuals(first) - margin_residuals(second)
    win_pulls = first.by_seed["wins"] - second.by_seed["wins"] - wins
    return Comparison(
        first, second, margin, interval_around(margin, margin_pulls), wins, interval_around(wins, win_pulls)
    )


def margin_residuals(result: Evaluation) -> NDArray[np.float64]:
    return residuals(result.by_seed["margin"], result.by_seed["rounds"])
