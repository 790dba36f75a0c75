"""A lower bound on what one seat can gain against an agent, in a game of any size."""

import functools
from typing import Any

from ohhell_baselines.arena.evaluation import Evaluation, evaluate
from ohhell_baselines.beliefs.fairness import CannotAdjustError
from ohhell_baselines.beliefs.reading import draws_deals
from ohhell_baselines.beliefs.responder import SAMPLES
from ohhell_env import Rules, load_agent
from ohhell_env.core.rules import reads_standing

DEALS = 100


def best_response_found(
    agent: str, rules: Rules, *, matches: int | None = None, samples: int | None = None, **settings: Any
) -> tuple[Evaluation, str | None]:
    """How `responder` does with the agent in every other seat, and if that margin is not adjusted, why not.

    It plays single rounds, as the exact answer does, unless a rule would never bind in those.
    """
    target = (
        "heuristic" if draws_deals(load_agent(agent, rules, 0)) else agent
    )  # the policy that such agents start from
    responder = f"responder:samples={SAMPLES if samples is None else samples},to={target}"
    table, partner = rules.replace(episode=episode_for(rules)), agent if rules.teams else None
    settings |= {"partner": partner, "matches": default_matches(rules) if matches is None else matches}
    measure = functools.partial(evaluate, responder, agent, table, **settings)
    try:
        return measure(adjust=True), None
    except CannotAdjustError as refusal:
        return measure(), refusal.reason


def episode_for(rules: Rules) -> str:
    return "match" if reads_standing(rules) else "round"


def default_matches(rules: Rules) -> int:
    return DEALS if episode_for(rules) == "round" else max(-(-DEALS // rules.num_rounds), 2)
