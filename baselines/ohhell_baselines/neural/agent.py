"""The agent that plays from weights: the shipped ones, or a user's."""

import functools
import os
from pathlib import Path
from typing import cast

import numpy as np

from ohhell_baselines.neural.familiarity import play_options
from ohhell_baselines.neural.network import Floats
from ohhell_baselines.neural.scales import value_scale
from ohhell_baselines.neural.user_network import NetworkLike, UserNetwork
from ohhell_baselines.neural.weights import Weights
from ohhell_baselines.scripted.policy import SeededAgent
from ohhell_env import Opinion, Prediction, Rules, View, Views, make_rules
from ohhell_env.agents.agent import checked_view, checked_views, probabilities_from_logits
from ohhell_env.core.rules import presets_of
from ohhell_env.core.view import alone, states_of
from ohhell_env.engine.presets import RulesLike
from ohhell_env.kernels.compile import Array, Index, kernel
from ohhell_env.kernels.intrinsics import count, lowest

SHIPPED = Path(__file__).parent / "shipped"
_ROWS_AT_ONCE = 96  # keeps the activations in the cache. Larger arrays also cost fresh pages each time


@functools.cache
def shipped(name: str, preset: str) -> Weights:
    return Weights.load(SHIPPED / f"{name}.safetensors", make_rules(preset))


def shipped_weights(rules: Rules) -> Weights:
    """The flagship plays the four-player tables that it was trained on. Each family has a network for the rest."""
    flagship = shipped("oh_hell", "oh_hell")
    if play_options(rules) in map(play_options, flagship.trained_on):
        return flagship
    return shipped(rules.family, next(iter(presets_of(rules))))


class NeuralAgent(SeededAgent):
    """Plays the move that a network likes best. `weights` is a file or a run's folder; without it, ours.

    A run that was trained with `network`, a class of the user's own, needs it here too.
    """

    def __init__(
        self,
        rules: RulesLike = "oh_hell",
        seed: int | None = None,
        weights: str | os.PathLike[str] | Weights | None = None,
        network: NetworkLike | None = None,
    ) -> None:
        super().__init__(rules, seed)
        if weights is None:
            weights = shipped_weights(self._rules)
        self._weights = weights if isinstance(weights, Weights) else Weights.load(weights, self._rules)
        self._weights.check_network(network, f"load it as {self._weights.source}:network=")
        self._weights.warn_if_unfamiliar(self._rules)
        if self._weights.profiles:
            self._is_thread_safe, self._has_memory = False, True
        self._network = None
        if network is not None:
            layout = self._weights.codec_for(self._rules).layout
            self._network = UserNetwork(network, layout, self._weights.tensors, self._weights.source)
            self._is_thread_safe = False

    def opinion(self, view: View) -> Opinion:
        self._check_family(checked_view(view).rules.family)
        codec, legal = self._weights.codec_for(view.rules), view.legal_actions
        ids = codec.encode(states_of(view), np.zeros(len(legal), np.int64), np.array(legal))
        logits = self._outputs(alone(view))[0][0, ids].astype(np.float64)
        odds = np.exp(logits - logits.max())
        return Opinion(self.choose(view), "probability", dict(zip(legal, (odds / odds.sum()).tolist(), strict=True)))

    def predict(self, views: Views) -> Prediction:
        """A value is for the viewer's seat. Networks are trained on the views of seats that have a choice to make."""
        self._check_family(checked_views(views).rules.family)
        rules, states = views.rules, states_of(views)
        codec = self._weights.codec_for(rules)
        probabilities, values = np.zeros((len(views), len(rules.moves)), np.float32), np.zeros(len(views), np.float32)
        for first in range(0, len(views), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            logits, values[rows] = self._outputs(views[rows])
            probabilities[rows] = probabilities_from_logits(codec, states[rows], logits, logits > -np.inf)
        if not self._weights.values_are_margins:
            return Prediction(probabilities, None)
        return Prediction(probabilities, values * np.float32(value_scale(rules, self._weights.trained_on)))

    def _outputs(self, views: Views) -> tuple[Floats, Floats]:
        return self._weights.outputs(views, self._network)

    def _choose_each(self, views: Views, keys: Index) -> Index:
        codec, states = self._weights.codec_for(views.rules), states_of(views)
        actions, rows = np.empty(len(states), np.int64), np.empty(len(states), np.int64)
        with_choice = rows[: _make_forced_moves(states, actions, rows)]
        for first in range(0, len(with_choice), _ROWS_AT_ONCE):
            index = with_choice[first : first + _ROWS_AT_ONCE]
            logits = self._outputs(views if len(index) == len(views) else cast(Views, views[index]))[0]
            actions[index] = codec.decode(states, index, logits.argmax(axis=1))[0]
        return actions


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
