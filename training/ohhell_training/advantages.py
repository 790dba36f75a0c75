"""Generalised advantage estimation when several seats share a game."""

import numpy as np
from numpy.typing import NDArray

from ohhell_env.kernels.compile import Index

Floats = NDArray[np.float32]


def advantages_by_seat(owners: list[Index], values: list[Floats], rewards: Floats, gae_lambda: float) -> list[Floats]:
    """An owner is one seat of one game, and `rewards[owner]` is what the round paid it.

    `owners[t]` decided at step t, and expected `values[t]`. A seat's next value is the one at its own
    next decision, and its last decision leads to its reward. Nothing is discounted.
    """
    next_value, next_advantage = rewards.copy(), np.zeros_like(rewards)
    advantages = []
    for owner, value in zip(reversed(owners), reversed(values), strict=True):
        advantage = next_value[owner] - value + np.float32(gae_lambda) * next_advantage[owner]
        next_value[owner], next_advantage[owner] = value, advantage
        advantages.append(advantage)
    return advantages[::-1]
