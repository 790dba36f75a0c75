"""Learns a network's belief table, from the hands that the seats turn out to hold."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from ohhell_baselines.neural.belief.tells import tally
from ohhell_env import Batch, Views
from ohhell_env.api.batch import games_of
from ohhell_env.kernels.compile import Index

TALLY_EVERY = 8  # games. A share of them is plenty for so small a table
PRIOR = 5  # cards. Keeps a rare cell from leaping


class BeliefCounter:
    """Keeps count of how the beliefs of one rollout turned out."""

    def __init__(self, table: torch.Tensor) -> None:
        self.table = table.numpy(force=True)
        self.tallies = np.zeros((2, *table.shape), np.float32)

    def count(self, batch: Batch, games: Index, views: Views) -> None:
        """`views` are those of some `games` of the batch."""
        checked = games % TALLY_EVERY == 0
        self.tallies += tally(views[checked], games_of(batch).states["hands"][games[checked]], self.table)


def learn_beliefs(table: torch.Tensor, tallies: Sequence[NDArray[np.float32]], pace: float) -> None:
    """A step of iterative scaling: a cell rises if its cards were held more often than it expected."""
    held, expected = np.sum(tallies, axis=0)
    table += torch.from_numpy(pace * (held - expected) / ((held + expected) / 2 + PRIOR)).to(table.device)
