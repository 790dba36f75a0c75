"""The base of the built-in agents, whose choice depends on a view and a random key alone."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ohhell_env import Agent, View, Views, make_rules
from ohhell_env.agents.agent import checked_view, checked_views
from ohhell_env.core.rules import struct_of
from ohhell_env.core.view import alone, states_of
from ohhell_env.engine.presets import RulesLike
from ohhell_env.kernels.compile import Array, Index, Struct, kernel
from ohhell_env.plumbing.checks import seed_or_fresh

Policy = Callable[[Struct, Struct, int], int]  # a kernel: (rules, the mover's view, a random key) -> action
BatchPolicy = Callable[[Array, Array, Array, Array], None]


def over_views(policy: Policy) -> BatchPolicy:
    """The policy as a loop over views. It is asked only where there is a move to make."""

    @kernel
    def choose_each(settings: Array, views: Array, keys: Array, actions: Array) -> None:
        for row in range(len(views)):
            actions[row] = policy(settings[0], views[row], keys[row]) if views[row].legal else 0

    return choose_each


class SeededAgent(Agent):
    """Plays by the rules that each view carries, so one agent can sit at any table of its family."""

    _is_thread_safe = True

    def __init__(self, rules: RulesLike = "oh_hell", seed: int | None = None) -> None:
        self._rules = make_rules(rules)
        self._generator = np.random.default_rng(seed_or_fresh(seed))

    def choose(self, view: View) -> int:
        return int(self.act(alone(checked_view(view)))[0])

    def act(self, views: Views) -> NDArray[np.int64]:
        return self._act_with_keys(views, self._fresh_keys(len(checked_views(views))))

    def _fresh_keys(self, count: int) -> Index:
        return self._generator.bit_generator.random_raw(count).view(np.int64)

    def _act_with_keys(self, views: Views, keys: Index) -> Index:
        self._check_family(views.rules.family)
        return self._choose_each(views, keys)

    def _check_family(self, family: str) -> None:
        if family != self._rules.family:
            raise ValueError(
                f"this agent was loaded for {self._rules.preset}, and cannot play a game of the {family} family"
            )

    @abstractmethod
    def _choose_each(self, views: Views, keys: Index) -> Index: ...


def run_policy(policy: BatchPolicy, views: Views, keys: Index) -> Index:
    actions = np.empty(len(views), np.int64)
    policy(struct_of(views.rules), states_of(views), keys, actions)
    return actions
