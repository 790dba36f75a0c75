"""Two agents on the same deals, seats and opponents, so that most of the luck cancels."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ohhell_baselines.arena.evaluation import Evaluation, evaluate, margin_limits
from ohhell_baselines.arena.statistics import Interval, weighted_sum
from ohhell_baselines.type_aliases import AgentLike, Opponents, RulesLike
from ohhell_env import load_agent, make_rules
from ohhell_env.plumbing.checks import seed_or_fresh
from ohhell_env.plumbing.seeds import agent_seed


@dataclass(frozen=True)
class Comparison:
    """Two agents on the same deals, as `compare` returns it. Each interval is 95%, and is paired by seed.

    Attributes:
        a: The evaluation of the first agent.
        b: The evaluation of the second.
        difference: The first agent's margin less the second's.
        difference_interval: The 95% interval of `difference`.
        wins_difference: The first agent's share of wins less the second's.
        wins_difference_interval: The 95% interval of `wins_difference`.
    """

    a: Evaluation
    b: Evaluation
    difference: float
    difference_interval: Interval
    wins_difference: float
    wins_difference_interval: Interval

    def to_dict(self) -> dict[str, Any]:
        """Returns the differences and both evaluations as values that `json.dumps` takes."""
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
    """Tells which of two agents is better, by evaluating both on the same deals, seats and opponents.

    Args:
        a: Anything that `load_agent` takes. Each difference is its figure less that of `b`.
        b: The agent to set beside it.
        against: The agent in every other seat, a list with one for each seat, or a pool of agents and their weights.
        game: A preset, a rules file or a rules object.
        matches: How many seeds each agent plays, from every seat.
        seed: Fixes the deals and the agents' draws.
        num_threads: Threads for the built-in agents. The result is the same for any number.
        on_progress: Called with each further number of seeds that are finished, up to twice `matches`.
        on_illegal: "raise" stops at an illegal answer. "replace" counts it, and makes the first legal move.
        **options: The game's options, such as `num_players=5`.
    """
    rules, seed = make_rules(game, **options), seed_or_fresh(seed)
    load_agent(b, rules, agent_seed(seed, 0))  # a misspelt name should fail now, not after the first half
    settings: dict[str, Any] = {"num_threads": num_threads, "on_progress": on_progress, "on_illegal": on_illegal}
    first, second = (evaluate(each, against, rules, matches=matches, seed=seed, **settings) for each in (a, b))
    result = paired(first, second)
    is_same_agent = a is b or (isinstance(a, str) and a == b)
    if is_same_agent and matches > 1 and np.array_equal(first.by_seed["margin"], second.by_seed["margin"]):
        return replace(result, difference_interval=(0, 0), wins_difference_interval=(0, 0))  # an agent beside itself
    return result


def paired(first: Evaluation, second: Evaluation) -> Comparison:
    """Both must be of the same seeds and opponents."""
    sides = (1, first.by_seed), (-1, second.by_seed)
    low, high = margin_limits(first.points_range, second.points_range)
    margin = weighted_sum([(sign, each["margin"], each["rounds"]) for sign, each in sides], (2 * low, 2 * high))
    wins = [(sign, each["wins"], np.ones(first.matches)) for sign, each in sides]
    return Comparison(first, second, *margin, *weighted_sum(wins, (-1, 1), is_share_of_wins=True))
