"""The agent that plays from weights: the shipped ones, or a user's."""

import copy
import dataclasses
import functools
import math
import os
from collections.abc import Callable, Hashable
from pathlib import Path

import numpy as np

from ohhell_baselines.neural.cards import shows_standing
from ohhell_baselines.neural.choices import shipped_weights
from ohhell_baselines.neural.network import Floats, ForwardPass
from ohhell_baselines.neural.user_network import NetworkLike
from ohhell_baselines.neural.weights import Weights
from ohhell_baselines.scripted.policy import SeededAgent
from ohhell_env import Agent, Opinion, Prediction, Rules, View, Views
from ohhell_env.agents.agent import checked_view, checked_views, give_name, probabilities_from_logits
from ohhell_env.agents.asking import PATIENT, Asking, has_short_cuts, with_short_cuts
from ohhell_env.agents.features import FeaturesLike
from ohhell_env.agents.loading import AgentSpec
from ohhell_env.core.codec import Codec
from ohhell_env.core.view import alone, some_of, states_of
from ohhell_env.engine.presets import RulesLike
from ohhell_env.kernels.compile import Array, Index, kernel
from ohhell_env.kernels.intrinsics import count, lowest
from ohhell_env.kernels.random import draw_fraction
from ohhell_env.plumbing.checks import number

MAX_TEMPERATURE = 1000
_ROWS_AT_ONCE = 256  # keeps the activations in the cache. Larger arrays also cost fresh pages each time
_ROWS_FOR_A_DEVICE = range(256, 8193)  # an estimate: fewer are done here before a GPU has answered


def rows_of(views: Views, rows: Index) -> Views:
    """`rows` are in rising order, so all of them need no copy."""
    return views if len(rows) == len(views) else some_of(views, rows)


def how_to_load(source: str, **code: str) -> str:
    return f"load it as {AgentSpec(source, code)}"


@with_short_cuts
class NeuralAgent(SeededAgent):
    """Plays the move that a trained network likes best.

    It refuses a scoring under which a miss can pay as much as the made bid, unless the network was trained on it.

    Args:
        rules: A preset, a rules file or a rules object. The agent can sit at any table of the same family.
        seed: Fixes its draws under a temperature. Without one, the same view always gets the same move.
        weights: A weights file or a run's folder. Without it, each table gets the shipped network that suits it.
        network: For a run that was trained with a torch class of your own, that class or its "module:attribute".
        features: For a run that was trained with a function of views, that function or its "module:attribute".
        temperature: Above 0, it draws each move from the softmax of its logits over this number. 1 draws from the
            network's own probabilities.
    """

    def __init__(
        self,
        rules: RulesLike = "oh_hell",
        seed: int | None = None,
        weights: str | os.PathLike[str] | Weights | None = None,
        network: NetworkLike | None = None,
        features: FeaturesLike = None,
        temperature: float = 0,
    ) -> None:
        super().__init__(rules, seed)
        if weights is not None and not isinstance(weights, Weights):
            give_name(self, os.fspath(weights))
            weights = Weights.load(weights, self._rules)
        self._own_weights, self._temperature = weights, number("temperature", temperature, 0, MAX_TEMPERATURE)
        weights = self._weights_for(self._rules)
        weights.check_code(network, features, functools.partial(how_to_load, weights.source))
        self._check_fits(self._rules)
        self._latest_rules, self._features = self._rules, weights.features_at(self._rules, features)
        self._network = None if network is None else weights.user_network(network, features)
        self._forward_for: Callable[[Weights], ForwardPass] | None = None

    @property
    def _rows_at_once(self) -> int:
        return _ROWS_FOR_A_DEVICE[-1] if self._forward_for else _ROWS_AT_ONCE

    @property
    def draws_from_predict(self) -> bool:
        """Whether its moves are drawn from the probabilities that it predicts, as they are under a temperature."""
        return self._temperature > 0

    def opinion(self, view: View) -> Opinion:
        """Returns its move in `view`, and the probability that the network gives each legal move."""
        codec, legal = self._codec_at(checked_view(view).rules), view.legal_actions
        ids = codec.encode(states_of(view), np.zeros(len(legal), np.int64), np.array(legal))
        logits = self._tempered(self._logits(alone(view)))[0, ids].astype(np.float64)
        odds, action = np.exp(logits - logits.max()), SeededAgent.choose(self, view)
        return Opinion(action, "probability", dict(zip(legal, (odds / odds.sum()).tolist(), strict=True)))

    def predict(self, views: Views) -> Prediction:
        """Returns the network's probabilities for each of `views`, and the margin that the viewer can expect.

        A value is NaN for a seat that is not to move, since networks never train on such views. The values are None if
        the network was trained on anything but the margin of a round.
        """
        rules, states = checked_views(views).rules, states_of(views)
        codec, weights = self._codec_at(rules), self._weights_for(rules)
        probabilities, values = np.zeros((len(views), len(rules.moves)), np.float32), np.zeros(len(views), np.float32)
        for first in range(0, len(views), self._rows_at_once):
            rows = slice(first, first + self._rows_at_once)
            logits, values[rows] = self._outputs(views[rows])
            probabilities[rows] = probabilities_from_logits(
                codec, states[rows], self._tempered(logits), logits > -np.inf
            )
        if not weights.values_are_margins:
            return Prediction(probabilities, None)
        values[states["legal"] == 0] = np.nan
        return Prediction(probabilities, values * np.float32(weights.value_scale(rules)))

    def _asking(self) -> Asking:
        return dataclasses.replace(
            super()._asking(),
            runs_users_code=bool(self._features or self._network),
            reads_history=self._reads_history(),
            reads_scores=self._reads_scores,
            patience=PATIENT,
        )

    def _reads_history(self) -> bool:
        reads = self._network.reads if self._network else self._weights_for(self._rules).extras
        return bool(self._features) or "profiles" in reads

    def _reads_scores(self, rules: Rules) -> bool:
        return shows_standing(self._weights_for(rules).encoding)

    def _weights_for(self, rules: Rules) -> Weights:
        return self._own_weights or shipped_weights(rules)

    def _check_fits(self, rules: Rules) -> None:
        weights = self._weights_for(rules)
        weights.check_fits(rules, weights.source if self._own_weights else "neural")

    def _codec_at(self, rules: Rules) -> Codec:
        """Each table that it comes to is checked as the one that it was loaded for was."""
        if rules is not self._latest_rules:
            self._check_family(rules.family)
            self._check_fits(rules)
            self._latest_rules = rules
        return self._weights_for(rules).codec_for(rules)

    def _network_name(self, rules: Rules) -> str:
        self._codec_at(rules)
        source = self._weights_for(rules).source
        return source if self._own_weights else Path(source).stem

    def _identity(self, rules: Rules) -> Hashable:
        return id(self if self._own_weights or self._temperature else self._weights_for(rules))

    def _outputs(self, views: Views) -> tuple[Floats, Floats]:
        weights = self._weights_for(views.rules)
        network = (
            self._forward_for(weights) if self._forward_for and len(views) in _ROWS_FOR_A_DEVICE else self._network
        )
        return weights.outputs(views, network, self._features)

    def _logits(self, views: Views) -> Floats:
        return self._outputs(views)[0]

    def _tempered(self, logits: Floats) -> Array:
        return logits.astype(np.float64) / max(self._temperature, 1e-200) if self._temperature else logits

    def _choose_each(self, views: Views, keys: Index) -> Index:
        codec, states = self._codec_at(views.rules), states_of(views)
        actions, rows = np.empty(len(states), np.int64), np.empty(len(states), np.int64)
        with_choice = rows[: _make_forced_moves(states, actions, rows)]
        for first in range(0, len(with_choice), self._rows_at_once):
            index = with_choice[first : first + self._rows_at_once]
            logits = self._logits(rows_of(views, index))
            if self._temperature:
                _add_noise(keys[index], logits := self._tempered(logits))
            actions[index] = codec.decode(states, index, logits.argmax(axis=1))[0]
        return actions


def with_forward_pass(agent: Agent, forward_for: Callable[[Weights], ForwardPass]) -> Agent:
    """A copy that gives its large batches to a device, if the agent is just one built-in network. Or else itself."""
    if type(agent) is not NeuralAgent or not has_short_cuts(agent) or agent._network:
        return agent
    moved = copy.copy(agent)
    moved._forward_for = forward_for
    return moved


@kernel
def _make_forced_moves(views: Array, actions: Array, with_choice: Array) -> int:
    """They need no network. Lists the other rows, and returns their number."""
    listed = 0
    for row in range(len(views)):
        legal = views[row].legal
        actions[row] = views[row].first_action + lowest(legal) if legal else 0
        with_choice[listed] = row
        listed += count(legal) > 1
    return listed


@kernel
def _add_noise(keys: Array, logits: Array) -> None:
    """The largest logit is then a draw from their softmax (Gumbel's trick)."""
    for row in range(len(keys)):
        for action in range(logits.shape[1]):
            logits[row, action] -= math.log(-math.log(max(draw_fraction(keys[row], action), 1e-300)))
