"""The Muon optimizer, which steps along the nearest orthogonal matrix to the momentum.

`torch.optim.Muon` takes its matrices one at a time and always in bfloat16, which crawls on a CPU
without it. This one stacks matrices of equal shape, and follows the run's precision.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # five steps bring every singular value near 1
_STEP_SIZE = 0.4  # the root mean square of a step, in learning rates


def orthogonalised(matrices: Tensor, dtype: torch.dtype) -> Tensor:
    """For a stack of shape (matrices, rows, columns)."""
    linear, cubic, quintic = _NEWTON_SCHULZ
    result: Tensor = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)).to(dtype)
    for _ in range(5):
        gram = result @ result.mT
        result = torch.baddbmm(result, torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic), result, beta=linear)
    return result.float()


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], dtype: torch.dtype) -> None:
        super().__init__(matrices, {"lr": 0.0})
        self._dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        by_shape = defaultdict(list)
        for matrix in group["params"]:
            if not self.state[matrix]:
                self.state[matrix]["momentum"] = torch.zeros_like(matrix)
            by_shape[matrix.shape].append(matrix)
        for shape, matrices in by_shape.items():
            gradients = [matrix.grad for matrix in matrices]
            momenta = [self.state[matrix]["momentum"] for matrix in matrices]
            torch._foreach_lerp_(momenta, gradients, 1 - MOMENTUM)
            steps = orthogonalised(torch.stack(torch._foreach_lerp(gradients, momenta, MOMENTUM)), self._dtype)
            torch._foreach_add_(matrices, steps.unbind(), alpha=-group["lr"] * _STEP_SIZE * max(shape) ** 0.5)
