"""Measures every agent against tables of every other."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ohhell_baselines.arena.comparison import margin_residuals
from ohhell_baselines.arena.entrants import label_of
from ohhell_baselines.arena.evaluation import Evaluation, Interval, evaluate
from ohhell_baselines.arena.statistics import interval_around
from ohhell_baselines.hints import AgentLike, RulesLike
from ohhell_env import load_agent, make_rules
from ohhell_env.plumbing.checks import seed_or_fresh, shown


def tournament(
    agents: Sequence[AgentLike],
    game: RulesLike = "oh_hell",
    *,
    matches: int = 200,
    seed: int = 0,
    num_threads: int = 1,
    on_progress: Callable[[int], object] | None = None,
    on_illegal: str = "raise",
    on_result: Callable[[Evaluation], object] | None = None,
    **options: Any,
) -> list[Evaluation]:
    """One `evaluate` for each ordered pair of different agents, all on the same deals.

    `on_result` gets each as it is finished, so that a later failure costs none of them.
    """
    if isinstance(agents, str) or not isinstance(agents, Sequence) or len(agents) < 2:
        raise ValueError(f"a tournament needs a list of two agents or more, not {shown(agents)}")
    rules, seed = make_rules(game, **options), seed_or_fresh(seed)
    for place, agent in enumerate(agents):
        if agent in agents[:place]:
            raise ValueError(f"{shown(agent)} is in the tournament twice")
        load_agent(agent, rules, seed)  # a misspelt name should fail now, not an hour in
    labels, results = [label_of(agent) for agent in agents], []
    names = [
        label + f" ({labels[:place].count(label) + 1})" * (label in labels[:place])
        for place, label in enumerate(labels)
    ]
    settings: dict[str, Any] = {"num_threads": num_threads, "on_progress": on_progress, "on_illegal": on_illegal}
    for one, other in itertools.permutations(range(len(agents)), 2):
        result = evaluate(agents[one], agents[other], rules, matches=matches, seed=seed, **settings)
        results.append(replace(result, agent=names[one], against=names[other]))
        if on_result:
            on_result(results[-1])
    return results


class Rank(NamedTuple):
    agent: str
    margin: float  # the mean over a table of each entrant. Among its own copies an agent has 0, so all meet one field
    margin_interval: Interval


def rank(results: Sequence[Evaluation]) -> list[Rank]:
    """One ranking, best first, from all the results of a tournament."""
    if not isinstance(results, Sequence) or not results or not all(isinstance(each, Evaluation) for each in results):
        raise TypeError(f"rank takes the list that tournament returns, not {shown(results)}")
    names = list(dict.fromkeys(name for each in results for name in (each.agent, each.against)))
    is_whole = sorted((each.agent, each.against) for each in results) == sorted(itertools.permutations(names, 2))
    if not is_whole or len({(each.rules, each.seed, each.matches) for each in results}) > 1:
        raise ValueError("rank needs one result for each ordered pair of agents, all with the same rules and seeds")
    ranks = []
    for name in names:
        own = [each for each in results if each.agent == name]
        margin = sum(each.margin for each in own) / len(names)
        pulls = np.sum([margin_residuals(each) for each in own], axis=0) / len(names)
        ranks.append(Rank(name, margin, interval_around(margin, pulls)))
    return sorted(ranks, key=lambda each: -each.margin)
