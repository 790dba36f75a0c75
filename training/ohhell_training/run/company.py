"""The opponents and partners of a run that are not its own networks, loaded for each of its tables."""

import contextlib
import warnings
from collections.abc import Collection, Iterator
from typing import Any

import torch

from ohhell_baselines.neural.familiarity import RefusedScoringError
from ohhell_env import Agent, Rules, load_agent
from ohhell_env.agents.asking import asking_of
from ohhell_env.plumbing.checks import shown
from ohhell_training.config import OWN_NETWORKS, POOLS, TrainConfig, fixed_agents
from ohhell_training.opponents_on_gpu import beside_learner

MOST_WARNINGS = 3  # for one agent. In a wide mix a network has one for nearly every table


@contextlib.contextmanager
def _first_warnings(agent: Any) -> Iterator[None]:
    with warnings.catch_warnings(record=True) as caught:
        yield
    for each in caught[:MOST_WARNINGS]:
        warnings.warn(each.message, stacklevel=1)
    if more := caught[MOST_WARNINGS:]:
        warnings.warn(f"loading {shown(agent)} gave {len(more)} more, the last being: {more[-1].message}", stacklevel=1)


def _key_of(agent: Any) -> object:
    return agent if isinstance(agent, str) else id(agent)


class Company:
    """A network sits out the tables of a mix whose scoring it refuses, as long as others are left to play there."""

    def __init__(self, config: TrainConfig, tables: Collection[Rules], device: torch.device) -> None:
        self._config = config
        self._agents: dict[object, dict[Rules, Agent]] = {}
        refusals: dict[Rules, RefusedScoringError] = {}
        named = {_key_of(agent): agent for agent in fixed_agents(config)}
        for key, agent in named.items():
            loaded = self._agents[key] = {}
            with _first_warnings(agent):
                for rules in tables:
                    try:
                        loaded[rules] = beside_learner(load_agent(agent, rules, config.seed), device)
                    except RefusedScoringError as refusal:
                        refusals[rules] = refusal
            if not loaded:
                raise refusals[rules]
        for rules, reason in refusals.items():
            if not all(any(weight for _, weight in self.pool(setting, rules)) for setting in POOLS):
                raise reason
        for key, agent in named.items():
            if missed := len(tables) - len(self._agents[key]):
                message = (
                    f"{shown(agent)} sits out {missed} of the {len(tables)} games of mix, whose scoring it refuses"
                )
                warnings.warn(message, stacklevel=1)

    @property
    def needs_matches(self) -> bool:
        seated = (pair for each in self._agents.values() for pair in each.items())
        return any(asking_of(agent).may_read_standing(rules) for rules, agent in seated)

    def tables_of(self, agent: Any) -> dict[Rules, Agent]:
        """Where it plays, and as which object. It is empty for the run's own networks."""
        return self._agents.get(_key_of(agent), {})

    def pool(self, setting: str, rules: Rules) -> list[tuple[Any, float]]:
        """The entries of `opponents` or of `partner` that play at this table, with their weights."""
        names = getattr(self._config, setting)
        entries = zip(names, getattr(self._config, POOLS[setting]) or [1] * len(names), strict=True)
        return [(name, weight) for name, weight in entries if name in OWN_NETWORKS or rules in self.tables_of(name)]
