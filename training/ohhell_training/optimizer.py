"""A gradient step: SOAP for the hidden matrices, and Adam for the rest, or else Adam alone."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ohhell_training.config import TrainConfig
from ohhell_training.soap import Soap

PACE_BESIDE_SOAP = 0.5  # Adam's, in learning rates. The heads' noise goes straight into the logits
WIDEST_FOR_SOAP = 1024  # its work grows as the cube of a side

GradientSync = Callable[[Callable[[], None]], None]


def hidden_matrices(network: nn.Module, num_actions: int) -> list[Tensor]:
    """Those of linear and attention layers, apart from heads and very wide ones. An embedding's rows learn singly."""
    if own_choice := getattr(network, "hidden_matrices", None):
        return list(own_choice())
    embeddings = {each.weight for each in network.modules() if isinstance(each, nn.Embedding)}  # a layer may share one
    layers = [each for each in network.modules() if isinstance(each, nn.Linear | nn.MultiheadAttention)]
    matrices = dict.fromkeys(each for layer in layers for each in layer.parameters(recurse=False) if each.ndim == 2)
    return [
        matrix
        for matrix in matrices
        if matrix.requires_grad and matrix not in embeddings
        if len(matrix) not in (1, num_actions, num_actions + 1) and max(matrix.shape) <= WIDEST_FOR_SOAP
    ]


class Optimizer:
    """Copies of an iteration may be under way in several threads or processes. Each calls `step` equally often.

    `sync(act)` returns once all have their gradients in, and those are averaged, and `act` has been called once.
    """

    def __init__(self, network: nn.Module, num_actions: int, config: TrainConfig, sync: GradientSync) -> None:
        self.parameters = [each for each in network.parameters() if each.requires_grad]
        self._max_grad_norm, self._sync = config.max_grad_norm, sync
        has_soap = config.optimizer == "soap"
        matrices = hidden_matrices(network, num_actions) if has_soap else []
        self._paces = {"soap": 1.0, "adam": PACE_BESIDE_SOAP if has_soap else 1.0}
        others = [each for each in self.parameters if not any(each is matrix for matrix in matrices)]
        self.parts: dict[str, torch.optim.Optimizer] = {}
        if matrices:
            self.parts["soap"] = Soap(matrices)
        if others:
            self.parts["adam"] = torch.optim.Adam(others, betas=(0.9, 0.99 if has_soap else 0.999), fused=True)
        self._grad_norm = torch.zeros(())

    def step(self, loss: Tensor, learning_rate: float) -> Tensor:
        """Follows the loss's gradient, clipped. Returns its length before that."""
        if loss.requires_grad:  # an empty minibatch's does not, and it still keeps in time with the others
            loss.backward()
        self._sync(lambda: self._apply(learning_rate))
        return self._grad_norm

    def _apply(self, learning_rate: float) -> None:
        self._grad_norm = nn.utils.clip_grad_norm_(self.parameters, self._max_grad_norm)
        for kind, part in self.parts.items():
            for group in part.param_groups:
                group["lr"] = learning_rate * self._paces[kind]
            part.step()
            part.zero_grad()
