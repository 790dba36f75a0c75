"""The features of a card that come from the belief weights, for the networks that have them.

Unlike the other features they need the seat's whole view, since the `relative` observation forgets the order of play.
They are part of the weights format too.
"""

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.belief import evidence, features, model
from ohhell_env import Views
from ohhell_env.core.rules import struct_of
from ohhell_env.core.structs import scratch
from ohhell_env.core.view import states_of

BELIEF_WEIGHTS = "tells"  # their name among a network's tensors
BELIEF_SHAPE, NUM_BELIEF_FEATURES = evidence.BELIEF_SHAPE, features.NUM_BELIEF_FEATURES


def belief_features(views: Views, weights: NDArray[np.float32], num_cards: int | None = None) -> NDArray[np.float32]:
    """A row for each card that `cards_in` lists for these views. `num_cards` saves counting them."""
    states = states_of(views)
    if num_cards is None:
        num_cards = int(np.bitwise_count(states["hands"][np.arange(len(states)), states["viewer"]]).sum())
    out = np.empty((num_cards, NUM_BELIEF_FEATURES), np.float32)
    features.describe(struct_of(views.rules), states, weights.ravel(), scratch(model.NOTES), out)
    return out


def tally(views: Views, hands: NDArray[np.int64], weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each cell of the weights, the cards that the true `hands` hold, and those that they were expected to."""
    tallies = np.zeros((2, weights.size), np.float32)
    model.tally(struct_of(views.rules), states_of(views), hands, weights.ravel(), scratch(model.NOTES), tallies)
    return tallies.reshape(2, *weights.shape)
