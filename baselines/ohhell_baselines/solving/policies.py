"""Reads an agent's policy off it, by asking it at every state."""

import numpy as np

from ohhell_baselines.beliefs.reading import PolicyReader
from ohhell_baselines.solving.subgame import Subgame
from ohhell_baselines.solving.values import Floats

_ADVICE = "If its `predict` gives the chances of its moves, ask for that with predict (--predict)"


def policy_of(reader: PolicyReader, game: Subgame, shift: int) -> Floats:
    """When place 0 is at seat `shift`."""
    policy = np.ones(len(game.actions))
    for rows, batch in game.positions(shift, history=reader.asking.reads_history):
        sequences, states = game.sequences_of(rows)
        chances = reader.steady_chances(batch.views(), _ADVICE)[states, game.actions[sequences]]
        policy[sequences] = chances / np.bincount(states, chances)[states]
    return policy
