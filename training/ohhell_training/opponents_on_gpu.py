"""Opponents that are networks, with their forward pass in torch on the learner's GPU. It is untested on one.

On a CPU the agents' own kernels are faster than torch, so they are left alone there.
"""

import functools
from typing import Any

import torch

from ohhell_baselines.neural.agent import with_forward_pass
from ohhell_baselines.neural.network import Floats
from ohhell_baselines.neural.user_network import as_tensors
from ohhell_baselines.neural.weights import Weights
from ohhell_env import Agent
from ohhell_training.network import Network


@functools.lru_cache(maxsize=16)
class _ForwardPass:
    def __init__(self, weights: Weights, device: torch.device) -> None:
        self._network, self._device = Network.of(weights).to(device).eval(), device
        self.reads = self._network.reads

    @torch.no_grad()
    def __call__(self, *inputs: Any) -> tuple[Floats, Floats]:
        logits, values = self._network(*(as_tensors(each, self._device) for each in inputs))
        fetched = torch.column_stack([logits, values]).numpy(force=True)
        return fetched[:, :-1], fetched[:, -1]


def in_torch(agent: Agent, device: torch.device) -> Agent:
    return with_forward_pass(agent, lambda weights: _ForwardPass(weights, device))


def beside_learner(agent: Agent, device: torch.device) -> Agent:
    return agent if device.type == "cpu" else in_torch(agent, device)
