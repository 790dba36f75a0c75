"""Measures every agent against tables of every other."""

from collections.abc import Callable, Sequence
from typing import Any

from ohhell_baselines.arena.evaluation import Evaluation, evaluate
from ohhell_env import load_agent, make_rules
from ohhell_env.agents.loading import AgentLike
from ohhell_env.engine.presets import RulesLike
from ohhell_env.plumbing.checks import shown


def tournament(
    agents: Sequence[AgentLike],
    game: RulesLike = "oh_hell",
    *,
    matches: int = 200,
    seed: int = 0,
    num_threads: int = 1,
    on_progress: Callable[[int], object] | None = None,
    **options: Any,
) -> list[Evaluation]:
    """One `evaluate` for each ordered pair of different agents, all on the same deals."""
    if isinstance(agents, str) or not isinstance(agents, Sequence) or len(agents) < 2:
        raise ValueError(f"a tournament needs a list of two agents or more, not {shown(agents)}")
    rules = make_rules(game, **options)
    for place, agent in enumerate(agents):
        if agent in agents[:place]:
            raise ValueError(f"{shown(agent)} is in the tournament twice")
        load_agent(agent, rules, seed)  # a misspelt name should fail now, not an hour in
    return [
        evaluate(agent, against, rules, matches=matches, seed=seed, num_threads=num_threads, on_progress=on_progress)
        for agent in agents
        for against in agents
        if agent is not against
    ]
