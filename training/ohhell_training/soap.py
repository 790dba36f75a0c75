"""The SOAP optimizer (Vyas and others, 2024): Adam, along the principal axes of each matrix's gradients.

torch has none. This one stacks matrices of equal shape, since ours are too small to be worth a call each.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM, MEMORY = 0.9, 0.99  # how much a step keeps of the mean gradient, and of the mean squares
STEP_SIZE = 2.2  # in learning rates
WARM_UP = 20  # steps, over which the squares and the axes are still guesses
REFRESH_EVERY = 24  # steps. The axes turn slowly, and cost more than a step to find


class Soap(torch.optim.Optimizer):
    """A group holds the matrices of one shape, and its stacked state lies with the first of them."""

    def __init__(self, matrices: Iterable[Tensor]) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        super().__init__([{"params": alike} for alike in by_shape.values()], {"lr": 0.0})
        for alike in by_shape.values():
            self.state[alike[0]] = _first_state(torch.stack(alike).detach())

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices = group["params"]
            state, gradients = self.state[matrices[0]], torch.stack([matrix.grad for matrix in matrices])
            step = int(state["step"].add_(1))
            state["momentum"].lerp_(gradients, 1 - MOMENTUM)
            state["left_gram"].baddbmm_(gradients, gradients.mT, beta=MEMORY, alpha=1 - MEMORY)
            state["right_gram"].baddbmm_(gradients.mT, gradients, beta=MEMORY, alpha=1 - MEMORY)
            if step <= WARM_UP // 2 or step % REFRESH_EVERY == 0:
                _turn_axes(state)

            left, right = state["left_axes"], state["right_axes"]
            state["squares"].lerp_((left.mT @ gradients @ right).square_(), 1 - MEMORY)
            spreads = (state["squares"] / (1 - MEMORY**step)).sqrt_().add_(1e-8)
            # The cap is for squares that have not yet caught up with the momentum, as after a turn of the axes.
            steps = left @ (left.mT @ state["momentum"] @ right).div_(spreads).clamp_(-1, 1) @ right.mT
            size = group["lr"] * STEP_SIZE * min(step / WARM_UP, 1) / (1 - MOMENTUM**step)
            torch._foreach_add_(matrices, steps.unbind(), alpha=-size)


def _first_state(matrices: Tensor) -> dict[str, Tensor]:
    state = {"step": torch.tensor(0), "momentum": torch.zeros_like(matrices), "squares": torch.zeros_like(matrices)}
    for side, size in zip(("left", "right"), matrices.shape[1:], strict=True):
        state[f"{side}_axes"] = torch.eye(size, device=matrices.device).repeat(len(matrices), 1, 1)
        state[f"{side}_gram"] = torch.zeros_like(state[f"{side}_axes"])
    return state


def _turn_axes(state: dict[str, Tensor]) -> None:
    """One step of power iteration, with the strongest axes first. The squares follow their axes."""
    for dim, side in enumerate(("left", "right"), start=1):
        axes = state[f"{side}_axes"]
        stretched = state[f"{side}_gram"] @ axes
        strengths = (axes * stretched).sum(dim=1, keepdim=True)
        order = strengths.argsort(dim=2, descending=True, stable=True)
        stretched += axes * (1e-6 * strengths.amax(dim=2, keepdim=True) + 1e-20)  # an unused input keeps its axis
        axes.copy_(torch.linalg.qr(stretched.take_along_dim(order, dim=2)).Q)
        state["squares"] = state["squares"].take_along_dim(order.mT if dim == 1 else order, dim=dim)
