"""Measures every agent against tables of every other."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ohhell_baselines.arena.entrants import label_of
from ohhell_baselines.arena.evaluation import Evaluation, evaluate, margin_limits
from ohhell_baselines.arena.statistics import Interval, weighted_sum
from ohhell_baselines.scripted.policy import network_of
from ohhell_baselines.type_aliases import AgentLike, RulesLike
from ohhell_env import load_agent, make_rules
from ohhell_env.plumbing.checks import seed_or_fresh, shown
from ohhell_env.plumbing.seeds import agent_seed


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
    """Measures every agent against a table of every other, all on the same deals. `rank` orders them by the results.

    Args:
        agents: Two or more of anything that `load_agent` takes.
        game: A preset, a rules file or a rules object.
        matches: How many seeds each ordered pair plays, from every seat.
        seed: Fixes the deals and the agents' draws.
        num_threads: Threads for the built-in agents. The result is the same for any number.
        on_progress: Called with each further number of seeds that are finished.
        on_illegal: "raise" stops at an illegal answer. "replace" counts it, and makes the first legal move.
        on_result: Called with each pair's evaluation as it is finished, so that a later failure costs none of them.
        **options: The game's options, such as `num_players=5`.
    """
    if isinstance(agents, str) or not isinstance(agents, Sequence) or len(agents) < 2:
        raise ValueError(f"a tournament needs a list of two agents or more, not {shown(agents)}")
    rules, seed = make_rules(game, **options), seed_or_fresh(seed)
    behind = []
    for place, agent in enumerate(agents):
        if agent in agents[:place]:
            raise ValueError(f"{shown(agent)} is in the tournament twice")
        # An agent that cannot play here should fail now, not an hour in.
        behind.append(network_of(load_agent(agent, rules, agent_seed(seed, 0)), rules) or "")
    labels, results = [label_of(agent) for agent in agents], []
    names = [
        label + f" ({labels[:place].count(label) + 1})" * (label in labels[:place])
        for place, label in enumerate(labels)
    ]
    settings: dict[str, Any] = {"num_threads": num_threads, "on_progress": on_progress, "on_illegal": on_illegal}
    for one, other in itertools.permutations(range(len(agents)), 2):
        result = evaluate(agents[one], agents[other], rules, matches=matches, seed=seed, **settings)
        networks = {names[place]: behind[place] for place in (one, other) if behind[place]}
        results.append(replace(result, agent=names[one], against=names[other], networks=networks))
        if on_result:
            on_result(results[-1])
    return results


class Rank(NamedTuple):
    """One agent's line in the standings that `rank` returns.

    Attributes:
        agent: The name of the agent.
        margin: Its mean margin over a table of each entrant.
        margin_interval: The 95% interval of `margin`, or None after a single seed.
    """

    agent: str
    margin: float  # the mean over a table of each entrant. Among its own copies an agent has 0, so all meet one field
    margin_interval: Interval


def rank(results: Sequence[Evaluation]) -> list[Rank]:
    """Orders the agents of a tournament, best first, by their mean margin over a table of each entrant.

    Args:
        results: The whole list that `tournament` returned.
    """
    if not isinstance(results, Sequence) or not results or not all(isinstance(each, Evaluation) for each in results):
        raise TypeError(f"rank takes the list that tournament returns, not {shown(results)}")
    names = list(dict.fromkeys(name for each in results for name in (each.agent, each.against)))
    is_whole = sorted((each.agent, each.against) for each in results) == sorted(itertools.permutations(names, 2))
    if not is_whole or len({(each.rules, each.seed, each.matches) for each in results}) > 1:
        raise ValueError("rank needs one result for each ordered pair of agents, all with the same rules and seeds")
    ranks = []
    for name in names:
        own = [each for each in results if each.agent == name]
        parts = [(1 / len(names), each.by_seed["margin"], each.by_seed["rounds"]) for each in own]
        ranks.append(Rank(name, *weighted_sum(parts, margin_limits(*(each.points_range for each in own)))))
    return sorted(ranks, key=lambda each: -each.margin)
