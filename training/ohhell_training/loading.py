"""A shipped network or a run, as a torch module."""

import functools
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ohhell_baselines.neural.belief.tells import BELIEF_WEIGHTS
from ohhell_baselines.neural.choices import shipped_weights
from ohhell_baselines.neural.parts import read_parts
from ohhell_baselines.neural.user_network import NetworkLike, as_tensors, critic_reads_of, reads_of
from ohhell_baselines.neural.weights import Weights
from ohhell_env import Rules, Views
from ohhell_env.agents.agent import checked_views
from ohhell_env.agents.features import FeaturesLike, observe
from ohhell_env.plumbing.checks import plain_name, unknown
from ohhell_env.plumbing.files import check_outputs
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_training.network import Network
from ohhell_training.policy import MASKED
from ohhell_training.run.networks import tensors_of

_SHIPPED = ("neural", "champion")


def _weights_named(source: str | os.PathLike[str], rules: Rules) -> Weights:
    if not os.path.exists(source):
        raise BadValueError(f"{unknown('network', os.fspath(source), _SHIPPED)} It is no path to weights either.")
    return Weights.load(source, rules)


class LoadedNetwork(nn.Module):
    """Call it as `network(*network.inputs(views))`, for masked logits and values.

    Attributes:
        module: The network itself, with its layers.
        encoding: The encoding of its observations and its action ids.
    """

    def __init__(
        self, source: str | os.PathLike[str], rules: Rules, network: NetworkLike | None, features: FeaturesLike
    ) -> None:
        super().__init__()
        self._agent = plain_name(source) if isinstance(source, str) and plain_name(source) in _SHIPPED else None
        weights = shipped_weights(rules, self._agent) if self._agent else _weights_named(source, rules)
        weights.check_code(network, features, functools.partial(_how_to_call, weights.source))
        self._weights, self.encoding = weights, weights.encoding
        self._check_table(rules)
        self._features = weights.features_at(rules, features)
        self._value_scale = weights.value_scale(rules) if weights.values_are_margins else 1.0
        self._code = network, features
        self.module: nn.Module = (
            Network.of(weights) if network is None else weights.user_network(network, features).module
        )
        self.eval()

    def _check_table(self, rules: Rules) -> None:
        weights = self._weights
        if rules.family != weights.trained_on[0].family:
            raise BadValueError(f"{weights.source} cannot read views of {rules.preset}, which is of another family")
        if self._agent and (right := shipped_weights(rules, self._agent)).source != weights.source:
            raise BadValueError(
                f"at this table {self._agent} plays with its network {Path(right.source).stem}, and this one is "
                f"{Path(weights.source).stem}: call load_network({self._agent!r}, views.rules)"
            )
        weights.check_fits(rules, self._agent or weights.source)
        self._rules = rules

    def inputs(self, views: Views) -> tuple[Any, ...]:
        """The observations, the masks and the parts that it reads, for these `views`, on the network's device."""
        if checked_views(views).rules != self._rules:
            self._check_table(views.rules)
        codec, reads, sample = self._weights.codec_for(views.rules), reads_of(self.module), next(self.parameters())
        observations, masks = observe(codec, self._features, views)
        beliefs = self.module.get_buffer(BELIEF_WEIGHTS).float().numpy(force=True) if "tells" in reads else None
        parts = read_parts(reads, codec, observations, masks, views, beliefs)
        return tuple(as_tensors(each, sample.device, sample.dtype) for each in (observations, masks, *parts))

    def forward(self, observations: Tensor, masks: Tensor, *parts: Any) -> tuple[Tensor, Tensor | None]:
        """An illegal action's logit is -1e9. There are no values if the network's critic reads inputs of its own."""
        logits, values = self.module(observations, masks.clone(), *parts)
        return torch.where(masks, logits, MASKED), None if critic_reads_of(self.module) else values * self._value_scale

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Writes the present weights to `path`, which then loads as an agent. `overwrite` lets it replace a file."""
        check_outputs(path, overwrite=overwrite)
        replace(self._weights, tensors=tensors_of(self.module)).with_network_note(*self._code).save(Path(path))


def _how_to_call(source: str, **code: str) -> str:
    return f"call load_network({source!r}, rules, {', '.join(f'{key}={name!r}' for key, name in code.items())})"
