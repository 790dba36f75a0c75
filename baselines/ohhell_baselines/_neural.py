"""The agent that plays from weights: the shipped ones, or a user's."""

import functools
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines._compiled import SeededAgent
from ohhell_baselines._weights import ENCODING, Weights, play_options
from ohhell_env import Opinion, Rules, View, Views, make_rules
from ohhell_env._agents import checked_view
from ohhell_env._codec import FIRST, Codec, Index
from ohhell_env._kernels.compile import Array
from ohhell_env._presets import RulesLike

SHIPPED = Path(__file__).parent / "weights"
_ROWS_AT_ONCE = 2048  # keeps the activations in the cache, and the memory flat


@functools.cache
def _shipped(name: str, preset: str) -> Weights:
    return Weights.load(SHIPPED / f"{name}.safetensors", make_rules(preset))


def shipped_weights(rules: Rules) -> Weights:
    """Four-player Oh Hell has a network of its own. Each family has one for all its other tables."""
    if play_options(rules) == play_options(make_rules("oh_hell")):
        return _shipped("oh_hell", "oh_hell")
    return _shipped(rules.family, next(iter(rules._PRESETS)))


class NeuralAgent(SeededAgent):
    """Plays the move that a network likes best. `weights` is a file or a run's folder; without it, ours."""

    def __init__(
        self,
        rules: RulesLike = "oh_hell",
        seed: int | None = None,
        weights: str | os.PathLike[str] | Weights | None = None,
    ) -> None:
        super().__init__(rules, seed)
        if weights is None:
            weights = shipped_weights(self._rules)
        self._weights = weights if isinstance(weights, Weights) else Weights.load(weights, self._rules)
        self._weights.warn_if_unfamiliar(self._rules)

    def opinion(self, view: View) -> Opinion:
        self._check_family(checked_view(view).rules.family)
        codec, legal = Codec(view.rules, ENCODING), view.legal_actions
        ids = codec.encode(view._states, np.zeros(len(legal), np.int64), np.array(legal))
        logits = self._masked_logits(codec, view._states, FIRST)[0, ids].astype(np.float64)
        odds = np.exp(logits - logits.max())
        return Opinion(self.choose(view), "probability", dict(zip(legal, (odds / odds.sum()).tolist(), strict=True)))

    def _choose_each(self, views: Views, keys: Index) -> Index:
        codec, states = Codec(views.rules, ENCODING), views._states
        legal = states["legal"]
        actions: Index = np.where(legal != 0, states["first_action"] + np.bitwise_count(legal - 1).astype(np.int64), 0)
        with_choice = np.flatnonzero(legal & (legal - 1))  # a forced move, set above, needs no network
        for first in range(0, len(with_choice), _ROWS_AT_ONCE):
            index = with_choice[first : first + _ROWS_AT_ONCE]
            actions[index] = codec.decode(states, index, self._masked_logits(codec, states, index).argmax(axis=1))[0]
        return actions

    def _masked_logits(self, codec: Codec, states: Array, index: Index) -> NDArray[np.float32]:
        observations, masks = codec.observe(states, index)
        return np.where(masks, self._weights.logits(observations), np.float32(-np.inf))
