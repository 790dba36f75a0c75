"""A list of the cards in each observer's hand, with features that the network reads card by card.

The features are worked out from the `relative` observation alone. They are part of the weights format:
a change to them changes what every stored network plays.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines._rows import card_features as rows
from ohhell_baselines._tricks import card_features as tricks
from ohhell_env._kernels.compile import Array, kernel


class Cards(NamedTuple):
    """One entry for each card, in the order of the observations."""

    rows: Array  # the observation that it is in
    actions: Array  # the action that plays it
    features: Array


class Describer(NamedTuple):
    num_features: int
    num_places: int  # an observation begins with the hand, laid out like the first actions
    describe: Callable[[Array, Array, Array, Array], None]


DESCRIBERS = {
    "tricks": Describer(tricks.NUM_FEATURES, tricks.NUM_PLACES, tricks.describe),
    "rows": Describer(rows.NUM_FEATURES, rows.NUM_PLACES, rows.describe),
}


def cards_in(family: str, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> Cards:
    num_features, num_places, describe = DESCRIBERS[family]
    owners, actions = np.divmod(np.flatnonzero(observations[:, :num_places] != 0), num_places)
    features = np.empty((len(actions), num_features), np.float32)
    describe(observations, masks, owners, features)
    return Cards(owners, actions, features)


def summed(cards: NDArray[np.float32], rows: Array, num_rows: int) -> NDArray[np.float32]:
    """The sum of each row's cards. A hand may be empty, as in a forehead round."""
    sums = np.zeros((num_rows, cards.shape[1]), np.float32)
    _add_rows(cards, rows, sums)
    return sums


@kernel
def _add_rows(cards: Array, rows: Array, sums: Array) -> None:
    for entry in range(len(rows)):
        for unit in range(cards.shape[1]):
            sums[rows[entry], unit] += cards[entry, unit]
