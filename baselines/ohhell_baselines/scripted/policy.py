"""The base of the built-in agents, whose choice depends on a view and a random key alone."""

import copy
import dataclasses
import functools
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.registry import Policy
from ohhell_env import Agent, Prediction, Rules, Views, make_rules
from ohhell_env.agents.agent import BatchAgent, certain_of
from ohhell_env.agents.asking import Asking, has_short_cuts
from ohhell_env.core.loops import Kernel
from ohhell_env.core.rules import struct_of
from ohhell_env.core.structs import scratch
from ohhell_env.core.view import states_of
from ohhell_env.engine.presets import RulesLike
from ohhell_env.kernels.compile import Array, Index, Struct, kernel
from ohhell_env.kernels.direct import direct
from ohhell_env.kernels.intrinsics import copy_struct, count, lowest
from ohhell_env.kernels.random import derive
from ohhell_env.plumbing.checks import seed_or_fresh
from ohhell_env.plumbing.refusals import BadValueError


def until_round_ends(policy: Policy, fill_view: Kernel, play: Kernel) -> Callable[[Struct, Struct, Struct, int], None]:
    @kernel
    def finish(rules: Struct, state: Struct, seen: Struct, key: int) -> None:
        """The policy plays every seat. `seen` is working memory."""
        while not state.round_is_over:
            action = state.first_action + lowest(state.legal)
            if count(state.legal) > 1:
                fill_view(rules, state, state.player, seen)  # so that no seat plays as if it saw the deal
                action = policy(rules, seen, key)
            play(rules, state, action)
            key += 1

    return finish


class SeededAgent(BatchAgent):
    """Plays by the rules that each view carries, so one agent can sit at any table of its family."""

    def __init__(self, rules: RulesLike = "oh_hell", seed: int | None = None) -> None:
        self._rules = make_rules(rules)
        self._generator = np.random.default_rng(seed_or_fresh(seed))

    def predict(self, views: Views) -> Prediction:
        """Returns, for each of `views`, a probability of 1 for the move that the agent makes, and no values."""
        return certain_of(views, self.act(views))

    def _fresh_keys(self, count: int) -> Index:
        return self._generator.bit_generator.random_raw(count).view(np.int64)

    def _asking(self) -> Asking:
        return Asking(self, self._moves_by_keys, runs_users_code=False, reads_history=False, is_costly=False)

    def _own_moves(self, views: Views) -> Index:
        return self._moves_by_keys(views, self._fresh_keys(len(views)))

    def _moves_by_keys(self, views: Views, keys: Index) -> Index:
        self._check_family(views.rules.family)
        return self._choose_each(views, keys)

    def _check_family(self, family: str) -> None:
        if family != self._rules.family:
            raise BadValueError(
                f"this agent was loaded for {self._rules.preset}, and cannot play a game of the {family} family"
            )

    def _network_name(self, rules: Rules) -> str | None:
        return None

    def _identity(self, rules: Rules) -> Hashable:
        return id(self)

    @abstractmethod
    def _choose_each(self, views: Views, keys: Index) -> Index: ...


def drawing_from(agent: Agent, generator: np.random.Generator) -> Agent:
    """A copy of one of ours, whose draws do not depend on what the agent was asked before. Any other is itself."""
    if isinstance(agent, SeededAgent) and has_short_cuts(agent):
        agent = copy.copy(agent)
        agent._generator = generator
    return agent


def network_of(agent: Agent, rules: Rules) -> str | None:
    """The network that it plays with at this table: the name of a shipped one, or a path."""
    return agent._network_name(rules) if isinstance(agent, SeededAgent) else None


def networks_of(agents: Iterable[Agent], rules: Rules) -> str:
    """Each of their networks once, in words. It is empty if none has one."""
    return " and ".join(dict.fromkeys(filter(None, (network_of(agent, rules) for agent in agents))))


def identity_of(agent: Agent, rules: Rules) -> Hashable:
    """Two agents have the same one only if they are sure to play alike at this table."""
    return agent._identity(rules) if isinstance(agent, SeededAgent) and has_short_cuts(agent) else id(agent)


class Kernels(NamedTuple):
    """One policy's loops, for one family."""

    choose_each: Callable[[Array, Array, Array, Array], None]
    play_out_each: Callable[[Array, Array, int, int, Array, Array], None]

    def choose(self, views: Views, keys: Index) -> Index:
        rules_array, states, actions = struct_of(views.rules), states_of(views), np.empty(len(keys), np.int64)
        choose_each = direct(self.choose_each, rules_array.dtype, states.dtype, actions.dtype, actions.dtype)
        choose_each(rules_array, states, keys, actions)
        return actions


@functools.cache
def kernels_for(policy: Policy, fill_view: Kernel, play: Kernel) -> Kernels:
    finish = until_round_ends(policy, fill_view, play)

    @kernel
    def choose_each(rules_array: Array, views: Array, keys: Array, actions: Array) -> None:
        """The policy is asked only where there is a move to make."""
        for row in range(len(views)):
            actions[row] = policy(rules_array[0], views[row], keys[row]) if views[row].legal else 0

    @kernel
    def play_out_each(rules_array: Array, states: Array, seed: int, first: int, spare: Array, points: Array) -> None:
        for row in range(len(states)):
            copy_struct(states[row], spare[0])
            finish(rules_array[0], spare[0], spare[1], derive(derive(seed, 1), first + row))
            for seat in range(rules_array[0].num_players):
                points[row, seat] = spare[0].points[seat]

    return Kernels(choose_each, play_out_each)


class ScriptedAgent(SeededAgent):
    """An agent that is one kernel for each family."""

    def __init__(self, rules: RulesLike = "oh_hell", seed: int | None = None) -> None:
        super().__init__(rules, seed)
        self._kernels = self._kernels_for(self._rules)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_kernels": None}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, _kernels=self._kernels_for(attributes["_rules"]))

    @abstractmethod
    def _kernels_for(self, rules: Rules) -> Kernels: ...

    def _asking(self) -> Asking:
        return dataclasses.replace(super()._asking(), play_out=self._play_out)

    def _identity(self, rules: Rules) -> Hashable:
        return type(self)

    def _choose_each(self, views: Views, keys: Index) -> Index:
        return self._kernels.choose(views, keys)

    def _play_out(self, rules: Rules, states: Array, seed: int, first: int) -> NDArray[np.int64]:
        self._check_family(rules.family)
        points = np.empty((len(states), rules.num_players), np.int64)
        self._kernels.play_out_each(struct_of(rules), states, seed, first, scratch(states.dtype, 2), points)
        return points
