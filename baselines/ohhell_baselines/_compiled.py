"""The base of the built-in agents, whose choice depends on a view and a random key alone."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ohhell_env._agents import Agent, Opinion, checked_view, checked_views
from ohhell_env._checks import seed_or_fresh
from ohhell_env._codec import Index
from ohhell_env._kernels.chance import draw_member
from ohhell_env._kernels.compile import Array, Record, kernel
from ohhell_env._presets import RulesLike, make_rules
from ohhell_env._view import View, Views

Policy = Callable[[Record, Record, int], int]  # a kernel: (rules, the mover's view, a random key) -> action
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
        return int(self.act(Views(checked_view(view).rules, view._states))[0])

    def act(self, views: Views) -> NDArray[np.int64]:
        return self._act_seeded(views, self._fresh_keys(len(checked_views(views))))

    def _fresh_keys(self, count: int) -> Index:
        return self._generator.bit_generator.random_raw(count).view(np.int64)

    def _act_seeded(self, views: Views, keys: Index) -> Index:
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
    policy(views.rules._record, views._states, keys, actions)
    return actions


@kernel
def _any_legal_move(rules: Record, view: Record, key: int) -> int:
    return int(view.first_action + draw_member(key, 0, view.legal))


_RANDOM = over_views(_any_legal_move)


class RandomAgent(SeededAgent):
    """Any legal move, with equal chances."""

    def _choose_each(self, views: Views, keys: Index) -> Index:
        return run_policy(_RANDOM, views, keys)

    def opinion(self, view: View) -> Opinion:
        legal = checked_view(view).legal_actions
        return Opinion(self.choose(view), "probability", dict.fromkeys(legal, 1 / len(legal)))
