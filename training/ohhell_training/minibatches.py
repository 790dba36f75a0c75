"""Chooses the decisions that an update trains on.

A decision's gradient grows with its advantage, and with how unlikely its move was. Most are tiny, so a draw in
proportion to their size, weighted back, gives nearly the whole gradient for a part of the work.
"""

import torch
from torch import Tensor

VALUE_PULL = 0.3  # a move that was certain teaches the policy nothing, but still teaches the value
LEAST_PULL = 0.03  # keeps the weights bounded


def chances_of(advantages: Tensor, logprobs: Tensor, share: float) -> Tensor:
    """Each decision's chance to be in a pass. Their mean comes close to `share`."""
    if share == 1:
        return torch.ones_like(advantages)
    chances = advantages.abs() * (1 - logprobs.exp() + VALUE_PULL) + LEAST_PULL
    for _ in range(4):  # what the cap cuts off goes to the others in the next turn
        chances = (chances * (share / chances.mean())).clamp_(max=1)
    return chances


def draw_pass(chances: Tensor, num_minibatches: int, noise: torch.Generator) -> list[tuple[Tensor, Tensor]]:
    """Rows and their weights, under which a minibatch's sum estimates the mean over all decisions."""
    order = torch.randperm(len(chances), generator=noise, device=noise.device)
    drawn = order[torch.rand(len(order), generator=noise, device=noise.device) < chances[order]]
    return [(rows, num_minibatches / (len(chances) * chances[rows])) for rows in drawn.tensor_split(num_minibatches)]
