"""Loads the agents of an evaluation once, and names them and the table."""

import contextlib
import os
from collections.abc import Hashable, Mapping, Set
from typing import Any

from ohhell_baselines.scripted.policy import identity_of, network_of
from ohhell_env import Agent, Rules, __version__, load_agent
from ohhell_env.agents.agent import name_of
from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.opponents import LoadedPool, Opponents, Pool, PoolOfTeams
from ohhell_env.plumbing.refusals import BadTypeError
from ohhell_env.plumbing.seeds import agent_seed


def label_of(agent: Opponents) -> str:
    """What results and records call an agent, a list of them or a pool."""
    if isinstance(agent, str | os.PathLike):
        return os.fspath(agent)
    if isinstance(agent, list | tuple):
        return f"[{', '.join(map(label_of, agent))}]"
    if isinstance(agent, Mapping):
        return "{" + ", ".join(f"{label_of(each)}: {weight}" for each, weight in agent.items()) + "}"
    return name_of(agent)


def house_rules_of(rules: Rules) -> dict[str, Any]:
    """The options that differ from the preset, as JSON values, without those that follow from the others."""
    options = rules.to_dict()
    preset = options.pop("preset")
    for name in reversed(list(options)):
        others = {other: value for other, value in options.items() if other != name}
        with contextlib.suppress(ValueError):  # its default does not fit the others
            options = others if type(rules)(preset, **others) == rules else options
    return options


def about_table(rules: Rules) -> dict[str, Any]:
    """What the JSON of every result has."""
    return {"rules": rules.to_dict(), "house_rules": house_rules_of(rules), "package_version": __version__}


class Entrants:
    """`player`, `opponents` and `partner` are as they were given, with loaded agents. `Batch.seat` checks them."""

    def __init__(
        self,
        agent: AgentLike | Pool,
        against: Opponents,
        rules: Rules,
        seed: int,
        partner: AgentLike | Pool | None = None,
    ) -> None:
        if isinstance(agent, list | tuple | Set):
            raise BadTypeError('the agent to measure is one agent, or a pool with weights such as {"a": 1, "b": 3}')
        self._rules, self._seed = rules, seed
        self._loaded: dict[Hashable, Agent] = {}
        members = list(agent) if isinstance(agent, Mapping) else [agent]
        self.given = members.copy()  # how each of `everyone` was named
        own = [load_agent(each, rules, agent_seed(seed, -place)) for place, each in enumerate(members)]
        self.player: Any = LoadedPool(zip(own, agent.values(), strict=True)) if isinstance(agent, Mapping) else own[0]
        self.labels = dict(zip(map(id, own), map(label_of, members), strict=True))  # by the id of the loaded agent
        is_list = isinstance(against, list | tuple)
        self.opponents = [self._place(each) for each in against] if is_list else self._place(against)  # type: ignore[union-attr]
        self.fills_team = bool(rules.teams) and partner is None
        self.partner = self.player if self.fills_team else None if partner is None else self._place(partner)
        if self.partner is self.player and not self.fills_team:  # to `Batch.seat`, that would fill the team
            self.partner = LoadedPool([(self.player, 1)])
        self.everyone = [*own, *self._loaded.values()]
        self.are_all_alike = len(own) == 1 and all(
            key == _key_of(members[0]) or identity_of(each, rules) == identity_of(own[0], rules)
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
            kind = PoolOfTeams if isinstance(place, PoolOfTeams) else LoadedPool
            return kind((self._agent(each), weight) for each, weight in place.items())
        return place if isinstance(place, Set | list | tuple) else self._agent(place)

    def _agent(self, agent: AgentLike) -> Agent:
        if (key := _key_of(agent)) not in self._loaded:
            self._loaded[key] = load_agent(agent, self._rules, agent_seed(self._seed, len(self._loaded) + 1))
            self.labels[id(self._loaded[key])] = label_of(agent)
            self.given.append(agent)
        return self._loaded[key]


def _key_of(agent: AgentLike) -> Hashable:
    return (type(agent), os.fspath(agent)) if isinstance(agent, str | os.PathLike) else id(agent)
