"""Loads an evaluation's opponents once, and names them."""

import os
from collections.abc import Mapping, Set
from typing import Any

from ohhell_baselines.hints import AgentLike, Opponents
from ohhell_baselines.scripted.policy import is_built_in
from ohhell_env import Agent, PolicyAgent, Rules, load_agent


def label_of(agent: Opponents) -> str:
    """What results and records call an agent, a list of them or a pool."""
    if isinstance(agent, str | os.PathLike):
        return os.fspath(agent)
    if isinstance(agent, list | tuple):
        return f"[{', '.join(map(label_of, agent))}]"
    if isinstance(agent, Mapping):
        return "{" + ", ".join(f"{label_of(each)}: {weight}" for each, weight in agent.items()) + "}"
    return str(getattr(agent, "__name__", type(agent).__name__))


class Field:
    """`opponents` has the shape of what was given, with loaded agents in it. `Batch.seat` checks that shape."""

    def __init__(self, against: Opponents, rules: Rules, seed: int) -> None:
        self._rules, self._seed = rules, seed
        self._loaded: dict[object, Agent] = {}
        self.labels: dict[int, str] = {}  # by the id of the loaded agent
        is_list = isinstance(against, list | tuple)
        self.opponents = [self._place(each) for each in against] if is_list else self._place(against)  # type: ignore[union-attr]

    @property
    def agents(self) -> list[Agent]:
        return list(self._loaded.values())

    def _place(self, place: Any) -> Any:
        if isinstance(place, Mapping):
            return {self._agent(each): weight for each, weight in place.items()}
        return place if isinstance(place, Set) else self._agent(place)

    def _agent(self, agent: AgentLike) -> Agent:
        key = agent if isinstance(agent, str) else id(agent)
        if key not in self._loaded:
            loaded = self._loaded[key] = load_agent(agent, self._rules, self._seed ^ (len(self._loaded) + 1))
            self.labels[id(loaded)] = label_of(agent)
        return self._loaded[key]


def needs_history(agent: Agent) -> bool:
    """A policy sees observations only."""
    return not is_built_in(agent) and type(agent) is not PolicyAgent
