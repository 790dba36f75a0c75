"""Learns a network's belief table, from the hands that the seats turn out to hold."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from ohhell_baselines.neural.belief.table import belief_features, tally
from ohhell_env.kernels.compile import Index
from ohhell_training.tables import Tables

TALLY_EVERY = 8  # games. A share of them is plenty for so small a table
PACE = 0.1  # a card has a dozen events, which all move at once
PRIOR = 5  # cards. Keeps a rare cell from leaping


class BeliefReader:
    """Gives one rollout its belief features, and keeps count of how they turned out."""

    def __init__(self, table: torch.Tensor) -> None:
        self._table = table.numpy(force=True)
        self.tallies = np.zeros((2, *table.shape), np.float32)

    def read(self, all_tables: Sequence[Tables], indexes: Sequence[Index]) -> NDArray[np.float32]:
        beliefs = []
        for tables, index in zip(all_tables, indexes, strict=True):
            games, checked = tables.games, index[index % TALLY_EVERY == 0]
            self.tallies += tally(games.views(checked), games.states["hands"][checked], self._table)
            beliefs.append(belief_features(games.views(index), self._table))
        return np.concatenate(beliefs)


def learn_beliefs(table: torch.Tensor, tallies: Sequence[NDArray[np.float32]]) -> None:
    """A step of iterative scaling: a cell rises if its cards were held more often than it expected."""
    held, expected = np.sum(tallies, axis=0)
    table += torch.from_numpy(PACE * (held - expected) / ((held + expected) / 2 + PRIOR)).to(table.device)
