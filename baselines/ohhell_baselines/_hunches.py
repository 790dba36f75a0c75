"""Hunches: the features of a card that come from a table of tells, for the networks that have one.

Unlike the other features they need the seat's whole view, since the `relative` observation forgets the order of play.
They are part of the weights format too.
"""

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines._tricks import clues, hunches, tells
from ohhell_env import Views

TELLS = "tells"  # the table's name among a network's tensors
TELLS_FAMILY, TELLS_SHAPE, NUM_HUNCHES = "tricks", clues.TABLE_SHAPE, hunches.NUM_HUNCHES


def hunches_in(views: Views, table: NDArray[np.float32]) -> NDArray[np.float32]:
    """A row for each card that `cards_in` lists for these views."""
    states = views._states
    num_cards = int(np.bitwise_count(states["hands"][np.arange(len(states)), states["viewer"]]).sum())
    features = np.empty((num_cards, NUM_HUNCHES), np.float32)
    hunches.describe(views.rules._record, states, table.ravel(), np.empty(1, tells.NOTES), features)
    return features


def tally(views: Views, hands: NDArray[np.int64], table: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each of the table's cells, the cards that the true `hands` hold, and those that it expected them to."""
    tallies = np.zeros((2, table.size), np.float32)
    tells.tally(views.rules._record, views._states, hands, table.ravel(), np.empty(1, tells.NOTES), tallies)
    return tallies.reshape(2, *table.shape)
