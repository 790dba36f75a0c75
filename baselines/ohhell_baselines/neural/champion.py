"""The agent that learns its opponents' styles, and plays to win the match."""

import numpy as np

from ohhell_baselines.neural.agent import NeuralAgent, shipped, shipped_weights
from ohhell_baselines.neural.familiarity import play_options
from ohhell_baselines.neural.last_round import rule_out_hopeless_bids
from ohhell_baselines.neural.network import Floats
from ohhell_baselines.neural.profiles.features import PROFILE_FAMILY, orthodoxy
from ohhell_baselines.neural.weights import Weights
from ohhell_env import Rules, Views, make_rules
from ohhell_env.core.rules import struct_of
from ohhell_env.core.view import states_of
from ohhell_env.engine.presets import RulesLike

_SKILLED = 0.2  # the orthodoxy of skilled networks after a few rounds. `greedy` is near 0, and `random` far below
_NEURALS_SHARE = 0.5  # of the logits, against such opponents


def champion_weights(rules: Rules) -> Weights:
    """The network that was trained on this table, or else `neural`'s."""
    for name in ("champion_oh_hell", "champion_tricks") if rules.family == PROFILE_FAMILY else ():
        weights = shipped(name, "oh_hell")
        if play_options(rules) in map(play_options, weights.trained_on):
            return weights
    return shipped_weights(rules)


class ChampionAgent(NeuralAgent):
    """Reads each opponent from `view.earlier_rounds`, and the standing from the scores. It keeps nothing itself."""

    def __init__(self, rules: RulesLike = "oh_hell", seed: int | None = None) -> None:
        super().__init__(rules, seed, champion_weights(make_rules(rules)))
        self._neural = shipped_weights(self._rules)

    def _outputs(self, views: Views) -> tuple[Floats, Floats]:
        logits, values = super()._outputs(views)
        if self._weights.profiles:
            self._lean_on_neural(views, logits)
            rule_out_hopeless_bids(struct_of(views.rules), states_of(views), logits)
        return logits, values

    def _lean_on_neural(self, views: Views, logits: Floats) -> None:
        """Learning to exploit costs the network some of `neural`'s precision, which pays more at a skilled table."""
        shares = _NEURALS_SHARE * np.minimum(orthodoxy(views) / _SKILLED, 1)
        if (skilled := shares > 0).any():
            share = shares[skilled, None]
            logits[skilled] = (1 - share) * logits[skilled] + share * self._neural.logits(views)[skilled]
