"""The features of a card that come from the belief table, for the networks that have one.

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

BELIEF_TABLE = "tells"  # the table's name among a network's tensors
BELIEF_FAMILY, BELIEF_SHAPE, NUM_BELIEF_FEATURES = "tricks", evidence.TABLE_SHAPE, features.NUM_BELIEF_FEATURES


def belief_features(views: Views, table: NDArray[np.float32], num_cards: int | None = None) -> NDArray[np.float32]:
    """A row for each card that `cards_in` lists for these views. `num_cards` saves counting them."""
    states = states_of(views)
    if num_cards is None:
        num_cards = int(np.bitwise_count(states["hands"][np.arange(len(states)), states["viewer"]]).sum())
    out = np.empty((num_cards, NUM_BELIEF_FEATURES), np.float32)
    features.describe(struct_of(views.rules), states, table.ravel(), scratch(model.NOTES), out)
    return out


def tally(views: Views, hands: NDArray[np.int64], table: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each of the table's cells, the cards that the true `hands` hold, and those that it expected them to."""
    tallies = np.zeros((2, table.size), np.float32)
    model.tally(struct_of(views.rules), states_of(views), hands, table.ravel(), scratch(model.NOTES), tallies)
    return tallies.reshape(2, *table.shape)
