"""Two agents, or two groups of runs, on the same deals, seats and opponents, so that most of the luck cancels."""

import contextlib
import hashlib
import json
import tomllib
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ohhell_baselines.arena.entrants import Entrants, label_of
from ohhell_baselines.arena.evaluation import Evaluation, evaluate, evaluation_seed
from ohhell_baselines.arena.statistics import Estimate, Interval, Range, difference_of_groups, weighted_sum
from ohhell_baselines.arena.totals import margin_limits
from ohhell_baselines.neural.weights_file import CONFIG_NAME, FILE_NAME
from ohhell_env import __version__, make_rules
from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.opponents import Opponents, Pool
from ohhell_env.engine.presets import RulesLike
from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.refusals import BadValueError


@dataclass(frozen=True)
class Comparison:
    """Two agents on the same deals, as `compare` returns it. Each interval is 95%, and is paired by seed.

    Attributes:
        a: The evaluation of the first agent. For a group, it is a list with one for each run.
        b: The same for the second.
        difference: The first agent's margin less the second's.
        difference_interval: The 95% interval of `difference`.
        wins_difference: The first agent's share of wins less the second's.
        wins_difference_interval: The 95% interval of `wins_difference`.
        limited_by: Whether more "deals" or more "runs" would narrow `difference_interval` more. None without a group.
            With `adjust`, it is about the adjusted interval.
        adjusted_difference: With `adjust`, the difference of the adjusted margins, and otherwise None.
        adjusted_difference_interval: The 95% interval of `adjusted_difference`.
    """

    a: Any
    b: Any
    difference: float
    difference_interval: Interval
    wins_difference: float
    wins_difference_interval: Interval
    limited_by: str | None = None
    adjusted_difference: float | None = None
    adjusted_difference_interval: Interval = None

    def to_dict(self) -> dict[str, Any]:
        """Returns the differences and both evaluations as values that `json.dumps` takes."""
        plain: dict[str, Any] = json.loads(json.dumps(vars(self), default=Evaluation.to_dict))
        return plain | {"package_version": __version__}


def compare(
    a: AgentLike | Pool | list[AgentLike],
    b: AgentLike | Pool | list[AgentLike],
    against: Opponents = "heuristic",
    game: RulesLike = "oh_hell",
    *,
    partner: AgentLike | Pool | None = None,
    alike: float = 0,
    matches: int = 200,
    seed: int | None = None,
    num_threads: int = 1,
    on_progress: Callable[[int], object] | None = None,
    on_illegal: str = "raise",
    adjust: bool = False,
    **options: Any,
) -> Comparison:
    """Tells which of two agents is better, by evaluating both on the same deals, seats and opponents.

    Args:
        a: Anything that `evaluate` takes. Each difference is its figure less that of `b`. It may be a list of runs
            that differ in their training seed, and the intervals then cover that seed's luck too.
        b: The agent or the runs to set beside it.
        against: The agent in every other seat, a list with one for each seat, or a pool of agents and their weights.
        game: A preset, a rules file or a rules object.
        partner: In teams, the agent or the pool for their partners. Without it, each fills its own team.
        alike: The share of matches in which one draw from a pool fills all the opponents' seats.
        matches: How many seeds each agent plays, from every seat.
        seed: Fixes the deals and the agents' draws, as in `evaluate`.
        num_threads: Threads for the built-in agents. The result is the same for any number.
        on_progress: Called with each further number of seeds that are finished, up to `matches` for each agent.
        on_illegal: "raise" stops at an illegal answer. "replace" counts it, and makes a random legal move.
        adjust: Also gives `adjusted_difference`, which has less luck, as in `evaluate`.
        **options: The game's options, such as `num_players=5`.
    """
    rules, seed = make_rules(game, **options), evaluation_seed(seed)
    groups = _group(a), _group(b)
    for group in groups:  # a misspelt name should fail now, and not after the others have played
        _check_independent([(label_of(run), Entrants(run, [], rules, seed).networks()) for run in group])
    settings: dict[str, Any] = {"num_threads": num_threads, "on_progress": on_progress, "on_illegal": on_illegal}
    settings |= {"partner": partner, "alike": alike, "matches": matches, "seed": seed, "adjust": adjust}
    results = [[evaluate(agent, against, rules, **settings) for agent in group] for group in groups]
    if max(map(len, groups)) > 1:
        return _of_groups(*results)
    (first,), (second,) = results
    result = paired(first, second)
    is_same_agent = a is b or (isinstance(a, str) and a == b)
    if is_same_agent and matches > 1 and np.array_equal(first.by_seed["margin"], second.by_seed["margin"]):
        result = replace(result, difference_interval=(0, 0), wins_difference_interval=(0, 0))  # an agent beside itself
        return replace(result, adjusted_difference_interval=(0, 0)) if result.adjusted_difference == 0 else result
    return result


def _group(side: Any) -> list[Any]:
    if not isinstance(side, list | tuple):
        return [side]
    if len(side) < 2 or any(run in side[:place] for place, run in enumerate(side)):
        raise BadValueError(f"a group needs two different runs or more, each named once, not {shown(side)}")
    return list(side)


def _check_independent(runs: list[tuple[str, dict[str, str]]]) -> None:
    """Each run comes with its networks. Two from one training seed are one sample, even if they stopped apart."""
    first_with: dict[Hashable, str] = {}
    for label, networks in runs if len(runs) > 1 else ():
        for origin in {each for network in networks.values() for each in _origins_of(Path(network))}:
            if origin in first_with:
                raise BadValueError(
                    f"{first_with[origin]} and {label} come from the same training seed, so they are one run twice: "
                    "train each with a --seed of its own"
                )
            first_with[origin] = label


def _origins_of(network: Path) -> Iterator[Hashable]:
    """Its weights, and if its run's settings lie beside them, the seed and the start of that run."""
    weights = network / FILE_NAME if network.is_dir() else network
    if weights.is_file():
        yield hashlib.sha256(weights.read_bytes()).digest()
        with contextlib.suppress(OSError, ValueError):
            config = tomllib.loads(weights.with_name(CONFIG_NAME).read_text("utf-8"))
            if weights.name == FILE_NAME and "seed" in config:
                yield str(config["seed"]), str(config.get("init"))


def _of_groups(first: list[Evaluation], second: list[Evaluation]) -> Comparison:
    def difference(figure: str, limits: Range) -> tuple[float, Interval, str]:
        a, b = (np.array([_shares_of(each, figure) for each in group]) for group in (first, second))
        return float(a.mean() - b.mean()), *difference_of_groups(a, b, limits, is_share_of_wins=figure == "wins")

    limits = _limits_of_difference([*first, *second])
    margin, wins = difference("margin", limits), difference("wins", (-1, 1))
    adjusted = difference("adjusted_margin", limits) if first[0].adjusted_by_kind else (None, None, margin[2])
    a, b = (group if len(group) > 1 else group[0] for group in (first, second))
    return Comparison(a, b, *margin[:2], *wins[:2], adjusted[2], *adjusted[:2])


def _shares_of(result: Evaluation, figure: str) -> Any:
    """By seed, with the figure as their plain mean, though some seeds may have more rounds than others."""
    mean, rounds = getattr(result, figure), result.by_seed["rounds"] if figure != "wins" else np.ones(1)
    return mean + (result.by_seed[figure] - mean) * rounds / rounds.mean()


def _limits_of_difference(results: list[Evaluation]) -> Range:
    low, high = margin_limits(*(each.points_range for each in results))
    return 2 * low, 2 * high


def paired(first: Evaluation, second: Evaluation) -> Comparison:
    """Both must be of the same seeds and opponents."""
    sides = (1, first.by_seed), (-1, second.by_seed)

    def difference(figure: str) -> Estimate:
        margins = [(sign, each[figure], each["rounds"]) for sign, each in sides]
        return weighted_sum(margins, _limits_of_difference([first, second]), is_skewed=figure == "adjusted_margin")

    wins = weighted_sum(
        [(sign, each["wins"], np.ones(first.matches)) for sign, each in sides], (-1, 1), is_share_of_wins=True
    )
    adjusted = difference("adjusted_margin") if first.adjusted_by_kind and second.adjusted_by_kind else (None, None)
    return Comparison(first, second, *difference("margin"), *wins, None, *adjusted)
