"""Loads the agents of an evaluation once, and names them and the table."""

import contextlib
import os
from collections.abc import Hashable, Mapping, Set
from typing import Any

from ohhell_baselines.scripted.policy import identity_of, is_built_in, network_of
from ohhell_baselines.type_aliases import AgentLike, Opponents, name_of
from ohhell_env import Agent, PolicyAgent, Rules, load_agent
from ohhell_env.plumbing.seeds import agent_seed


def label_of(agent: Opponents) -> str:
    """What results and records call an agent, a list of them or a pool."""
    if isinstance(agent, str | os.PathLike):
        return os.fspath(agent)
    if isinstance(agent, list | tuple):
        return f"[{', '.join(map(label_of, agent))}]"
    if isinstance(agent, Mapping):
        return "{" + ", ".join(f"{label_of(each)}: {weight}" for each, weight in agent.items()) + "}"
    return name_of(agent) if isinstance(agent, Agent) else str(getattr(agent, "__name__", type(agent).__name__))


def house_rules_of(rules: Rules) -> dict[str, Any]:
    """The options that differ from the preset, as JSON values, without those that follow from the others."""
    options = rules.to_dict()
    preset = options.pop("preset")
    for name in reversed(list(options)):
        others = {other: value for other, value in options.items() if other != name}
        with contextlib.suppress(ValueError):  # its default does not fit the others
            options = others if type(rules)(preset, **others) == rules else options
    return options


class Entrants:
    """`opponents` has the shape of what was given, with loaded agents in it. `Batch.seat` checks that shape."""

    def __init__(self, agent: AgentLike, against: Opponents, rules: Rules, seed: int) -> None:
        self._rules, self._seed = rules, seed
        self.player = load_agent(agent, rules, agent_seed(seed, 0))
        self._loaded: dict[Hashable, Agent] = {}
        self.labels = {id(self.player): label_of(agent)}  # by the id of the loaded agent
        is_list = isinstance(against, list | tuple)
        self.opponents = [self._place(each) for each in against] if is_list else self._place(against)  # type: ignore[union-attr]
        self.everyone = [self.player, *self._loaded.values()]
        self.are_all_alike = all(
            key == _key_of(agent) or identity_of(each, rules) == identity_of(self.player, rules)
            for key, each in self._loaded.items()
        )

    def networks(self) -> dict[str, str]:
        """By label, for those that have one."""
        found: dict[str, dict[str, None]] = {}
        for agent in self.everyone:
            if network := network_of(agent, self._rules):
                found.setdefault(self.labels[id(agent)], {})[network] = None
        return {label: " and ".join(networks) for label, networks in found.items()}

    def _place(self, place: Any) -> Any:
        if isinstance(place, Mapping):
            return {self._agent(each): weight for each, weight in place.items()}
        return place if isinstance(place, Set) else self._agent(place)

    def _agent(self, agent: AgentLike) -> Agent:
        if (key := _key_of(agent)) not in self._loaded:
            self._loaded[key] = load_agent(agent, self._rules, agent_seed(self._seed, len(self._loaded) + 1))
            self.labels[id(self._loaded[key])] = label_of(agent)
        return self._loaded[key]


def _key_of(agent: AgentLike) -> Hashable:
    return (type(agent), os.fspath(agent)) if isinstance(agent, str | os.PathLike) else id(agent)


def needs_history(agent: Agent) -> bool:
    """A policy sees observations only."""
    return not is_built_in(agent) and type(agent) is not PolicyAgent
