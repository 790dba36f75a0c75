"""What a `Batch` gives after each call."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ohhell_env.core.layout import Layout


class _Arrays(NamedTuple):
    observation: NDArray[np.float32]
    action_mask: NDArray[np.bool_]
    player: NDArray[np.int64]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]


class Step(_Arrays):
    """The positions of a `Batch`, and what the last call paid. It unpacks into its first five arrays.

    Attributes:
        observation: (games, features), as the seat to move sees each game.
        action_mask: (games, actions), true for each legal move.
        player: (games,), the seat to move, or -1 in a finished game.
        rewards: (games, seats), what this call paid.
        done: (games,), whether the episode has ended.
        round_over: (games,), whether this call ended a round, even one that paid nothing.
    """

    round_over: NDArray[np.bool_]

    def _replace(self, **arrays: Any) -> Self:
        round_over = arrays.pop("round_over", self.round_over)
        step = super()._replace(**arrays)
        step.round_over = round_over
        return step


def step_of(arrays: list[Any]) -> Step:
    """From all six."""
    step = Step._make(arrays[:5])
    step.round_over = arrays[5]
    return step


def step_arrays(layout: Layout, size: int, seats: int) -> list[Any]:
    """Room for a step, in which nothing is paid yet. The positions are still to be written."""
    return [
        np.empty((size, layout.size), np.float32),
        np.empty((size, layout.num_actions), np.bool_),
        np.empty(size, np.int64),
        np.zeros((size, seats), np.float32),
        np.zeros(size, np.bool_),
        np.zeros(size, np.bool_),
    ]
