"""The move that `heuristic` would make. It reads every rule, so a network can follow it at a table that is strange."""

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.scripted.agents import registered_kernels
from ohhell_env import Views
from ohhell_env.core.codec import Codec
from ohhell_env.core.view import states_of


def advice_features(codec: Codec, views: Views) -> NDArray[np.float32]:
    """A row for each view, with 1 at the encoding's id of that move. A seat with no move to make has only zeros."""
    states, out = states_of(views), np.zeros((len(views), codec.num_actions), np.float32)
    rows = np.flatnonzero(states["legal"])
    moves = registered_kernels(views.rules, "heuristic").choose(views, np.zeros(len(views), np.int64))
    out[rows, codec.encode(states, rows, moves[rows])] = 1
    return out
