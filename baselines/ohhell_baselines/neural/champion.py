"""The agent that learns its opponents' styles, and plays to win the match."""

import functools
from collections.abc import Hashable

import numpy as np

from ohhell_baselines.neural.agent import NeuralAgent, neural_can_play, shipped_weights, trained_for
from ohhell_baselines.neural.last_round import rule_out_hopeless_bids
from ohhell_baselines.neural.network import Floats
from ohhell_baselines.neural.profiles.features import heuristic_agreement
from ohhell_baselines.neural.weights import Weights
from ohhell_baselines.registry import players_of
from ohhell_baselines.search.agent import SearchAgent
from ohhell_env import Opinion, Prediction, Rules, View, Views, make_rules
from ohhell_env.agents.agent import certain_of, checked_view, checked_views
from ohhell_env.core.rules import struct_of
from ohhell_env.core.view import states_of
from ohhell_env.engine.presets import RulesLike
from ohhell_env.kernels.compile import Index

_SKILLED = 0.2  # the agreement of skilled networks after a few rounds. `greedy` is near 0, and `random` far below
_NEURALS_SHARE = 0.5  # of the logits, against such opponents


@functools.lru_cache(maxsize=256)
def champion_weights(rules: Rules) -> Weights:
    """The network that was trained on this table, or else `neural`'s."""
    return trained_for(rules, players_of(rules.family).champion) or shipped_weights(rules)


class ChampionAgent(NeuralAgent):
    """The strongest agent over a match. It reads its opponents from `view.earlier_rounds`, and plays to win.

    At a table that it has no network for it plays as `neural`, and as `search` where `neural` refuses the scoring.

    Args:
        rules: A preset, a rules file or a rules object. The agent can sit at any table of the same family.
        seed: Fixes its draws under a temperature, and where it plays as `search`.
        temperature: As for `NeuralAgent`.
    """

    def __init__(self, rules: RulesLike = "oh_hell", seed: int | None = None, temperature: float = 0) -> None:
        self._search = SearchAgent(make_rules(rules), seed)
        super().__init__(rules, seed, temperature=temperature)
        if players_of(self._rules.family).champion:  # it may yet be seated at a table where it reads earlier rounds
            self._is_thread_safe, self._has_memory = False, True

    def opinion(self, view: View) -> Opinion:
        """Returns its move in `view`, with each legal move's probability, or its value where it plays as `search`."""
        return super().opinion(view) if neural_can_play(checked_view(view).rules) else self._search.opinion(view)

    def predict(self, views: Views) -> Prediction:
        """Returns its network's prediction for each of `views`. Where it plays as `search`, its move is certain."""
        has_network = neural_can_play(checked_views(views).rules)
        return super().predict(views) if has_network else certain_of(views, self.act(views))

    def _choose_each(self, views: Views, keys: Index) -> Index:
        has_network = neural_can_play(views.rules)
        return super()._choose_each(views, keys) if has_network else self._search._choose_each(views, keys)

    def _weights_for(self, rules: Rules) -> Weights:
        return champion_weights(rules)

    def _check_fits(self, rules: Rules) -> None:
        if neural_can_play(rules):
            super()._check_fits(rules)
        elif self._temperature:
            raise ValueError("under this scoring champion plays as search, which has no temperature")

    def _network_name(self, rules: Rules) -> str:
        return super()._network_name(rules) if neural_can_play(rules) else "none, since it plays as search"

    def _identity(self, rules: Rules) -> Hashable:
        return super()._identity(rules) if neural_can_play(rules) else id(self)

    def _outputs(self, views: Views) -> tuple[Floats, Floats]:
        logits, values = super()._outputs(views)
        if "profiles" in champion_weights(views.rules).extras:
            _lean_on_neural(views, logits)
            rule_out_hopeless_bids(struct_of(views.rules), states_of(views), logits)
        return logits, values


def _lean_on_neural(views: Views, logits: Floats) -> None:
    """Learning to exploit costs the network some of `neural`'s precision, which pays more at a skilled table."""
    shares = _NEURALS_SHARE * np.minimum(heuristic_agreement(views) / _SKILLED, 1)
    if (skilled := shares > 0).any():
        share = shares[skilled, None]
        logits[skilled] = (1 - share) * logits[skilled] + share * shipped_weights(views.rules).logits(views)[skilled]
