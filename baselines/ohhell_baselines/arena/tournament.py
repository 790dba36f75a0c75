"""Measures every agent against tables of every other, or with every other as its partner."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.arena.entrants import Entrants, label_of
from ohhell_baselines.arena.evaluation import Evaluation, evaluate, evaluation_seed
from ohhell_baselines.arena.statistics import Interval, weighted_sum
from ohhell_baselines.arena.totals import margin_limits
from ohhell_env import Rules, make_rules
from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.opponents import Opponents, Pool, PoolOfTeams
from ohhell_env.engine.presets import RulesLike
from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError


def tournament(
    agents: Sequence[AgentLike] | Mapping[str, AgentLike | Pool],
    game: RulesLike = "oh_hell",
    *,
    matches: int = 200,
    seed: int | None = None,
    num_threads: int = 1,
    on_progress: Callable[[int], object] | None = None,
    on_illegal: str = "raise",
    on_result: Callable[[Evaluation], object] | None = None,
    **options: Any,
) -> list[Evaluation]:
    """Measures every agent against a table of every other, all on the same deals. `rank` orders them by the results.

    Args:
        agents: A list of two or more of anything that `evaluate` takes, or a dict of them under names of your own.
        game: A preset, a rules file or a rules object.
        matches: How many seeds each ordered pair plays, from every seat.
        seed: Fixes the deals and the agents' draws, as in `evaluate`.
        num_threads: Threads for the built-in agents. The result is the same for any number.
        on_progress: Called with each further number of seeds that are finished.
        on_illegal: "raise" stops at an illegal answer. "replace" counts it, and makes a random legal move.
        on_result: Called with each pair's evaluation as it is finished, so that a later failure costs none of them.
        **options: The game's options, such as `num_players=5`.
    """
    rules, seed = make_rules(game, **options), evaluation_seed(seed)
    settings: dict[str, Any] = {"num_threads": num_threads, "on_progress": on_progress, "on_illegal": on_illegal}
    entrants, results = _named(agents, rules, seed, fewest=2), []
    for one, other in itertools.permutations(entrants, 2):
        against = PoolOfTeams(other.agent.items()) if isinstance(other.agent, Mapping) else other.agent  # as a row is
        result = evaluate(one.agent, against, rules, matches=matches, seed=seed, **settings)
        results.append(replace(result, agent=one.name, against=other.name, networks=one.networks | other.networks))
        if on_result:
            on_result(results[-1])
    return results


def cross_play(
    agents: Sequence[AgentLike] | Mapping[str, AgentLike | Pool],
    against: Opponents = "heuristic",
    game: RulesLike = "oh_hell",
    *,
    matches: int = 200,
    seed: int | None = None,
    num_threads: int = 1,
    on_progress: Callable[[int], object] | None = None,
    on_illegal: str = "raise",
    on_result: Callable[[Evaluation], object] | None = None,
    **options: Any,
) -> list[Evaluation]:
    """Measures each agent with each of them as its partner, itself included. The results go agent by agent.

    Args:
        agents: A list of anything that `evaluate` takes, or a dict of them under names of your own.
        against: The agent in the seats of the other teams, a list with one for each of those seats, or a pool.
        game: A preset, a rules file or a rules object. The table must have teams.
        matches: How many seeds each pair plays, with the agent in every seat.
        seed: Fixes the deals and the agents' draws, as in `evaluate`. All the pairs get the same deals.
        num_threads: Threads for the built-in agents. The result is the same for any number.
        on_progress: Called with each further number of seeds that are finished.
        on_illegal: "raise" stops at an illegal answer. "replace" counts it, and makes a random legal move.
        on_result: Called with each pair's evaluation as it is finished, so that a later failure costs none of them.
        **options: The game's options, such as `teams=2`.
    """
    rules, seed = make_rules(game, **options), evaluation_seed(seed)
    settings: dict[str, Any] = {"num_threads": num_threads, "on_progress": on_progress, "on_illegal": on_illegal}
    results, networks = [], Entrants("random", against, rules, seed).networks()
    for one, other in itertools.product(_named(agents, rules, seed, fewest=1), repeat=2):
        result = evaluate(one.agent, against, rules, partner=other.agent, matches=matches, seed=seed, **settings)
        results.append(
            replace(result, agent=one.name, partner=other.name, networks=one.networks | other.networks | networks)
        )
        if on_result:
            on_result(results[-1])
    return results


class _Entrant(NamedTuple):
    name: str
    agent: Any
    networks: dict[str, str]


def _named(agents: Any, rules: Rules, seed: int, fewest: int) -> list[_Entrant]:
    """Each is loaded, since an agent that cannot play here should fail now, and not an hour in."""
    if isinstance(agents, str) or not isinstance(agents, Sequence | Mapping) or len(agents) < fewest:
        raise BadValueError(
            f"this needs a list of {'two agents' if fewest > 1 else 'one agent'} or more, not {shown(agents)}"
        )
    if isinstance(agents, Mapping):
        if not all(isinstance(name, str) for name in agents) or any(isinstance(x, Real) for x in agents.values()):
            raise BadTypeError(f'a dict gives each agent a name, as in {{"mine": agent}}, and is not {shown(agents)}')
        named = dict(agents)
    else:
        named, labels = {}, [label_of(agent) for agent in agents]
        for place, (label, agent) in enumerate(zip(labels, agents, strict=True)):
            if agent in agents[:place]:
                raise BadValueError(f"{shown(agent)} is in the tournament twice")
            named[label + f" ({labels[:place].count(label) + 1})" * (label in labels[:place])] = agent
    behind = {name: " and ".join(Entrants(agent, [], rules, seed).networks().values()) for name, agent in named.items()}
    return [_Entrant(name, agent, {name: behind[name]} if behind[name] else {}) for name, agent in named.items()]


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
    names = _entrants_of(results, "rank")
    ranks = []
    for name in names:
        own = [each for each in results if each.agent == name]
        parts = [(1 / len(names), each.by_seed["margin"], each.by_seed["rounds"]) for each in own]
        ranks.append(Rank(name, *weighted_sum(parts, margin_limits(*(each.points_range for each in own)))))
    return sorted(ranks, key=lambda each: -each.margin)


def payoffs(results: Sequence[Evaluation]) -> tuple[list[str], NDArray[np.float64]]:
    """Gives a tournament's names, and a square array with the margin of each row's agent against the column's.

    With two sides, that is the matrix of a zero-sum game. With more, a cell is what one side gets when every other side
    plays as the column's agent. It then says nothing of mixed tables, and need not be minus its mirror image.
    OpenSpiel's `alpharank.compute` takes a list of such tables, so give it `[margins]`.

    Args:
        results: The whole list that `tournament` returned.
    """
    names = _entrants_of(results, "payoffs")
    margins = np.zeros((len(names), len(names)))  # among its own copies, an agent can expect 0
    for each in results:
        margins[names.index(each.agent), names.index(each.against)] = each.margin
    return names, margins


def _entrants_of(results: Sequence[Evaluation], caller: str) -> list[str]:
    if not isinstance(results, Sequence) or not results or not all(isinstance(each, Evaluation) for each in results):
        raise BadTypeError(f"{caller} takes the list that tournament returns, not {shown(results)}")
    names = list(dict.fromkeys(name for each in results for name in (each.agent, each.against)))
    is_whole = sorted((each.agent, each.against) for each in results) == sorted(itertools.permutations(names, 2))
    if not is_whole or len({(each.rules, each.seed, each.matches) for each in results}) > 1:
        raise BadValueError(
            f"{caller} needs one result for each ordered pair of agents, all with the same rules and seeds"
        )
    return names
