"""More features for each card of the hand: what the belief weights suggest that the other seats can do about it.

Unlike the other features they need the seat's whole view, since the `relative` observation forgets the order of play.
They are part of the weights format too.
"""

from collections.abc import Callable
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.belief.evidence import BELIEF_SHAPE as BELIEF_SHAPE
from ohhell_baselines.neural.belief.model import NOTES, add_to_tallies, weigh_cards
from ohhell_baselines.registry import Tells, players_of
from ohhell_env import Views
from ohhell_env.core.rules import struct_of
from ohhell_env.core.structs import scratch
from ohhell_env.core.view import states_of
from ohhell_env.kernels.compile import Array, Struct, kernel

BELIEF_WEIGHTS = "tells"  # their name among a network's tensors


def belief_features(views: Views, weights: NDArray[np.float32], num_cards: int | None = None) -> NDArray[np.float32]:
    """A row for each card that `cards_in` lists for these views. `num_cards` saves counting them."""
    states, tells = states_of(views), cast(Tells, players_of(views.rules.family).tells)
    if num_cards is None:
        num_cards = int(np.bitwise_count(states["hands"][np.arange(len(states)), states["viewer"]]).sum())
    out = np.empty((num_cards, tells.size), np.float32)
    tells.describe(struct_of(views.rules), states, weights.ravel(), scratch(NOTES), out)
    return out


def tally(views: Views, hands: NDArray[np.int64], weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each cell of the weights, the cards that the true `hands` hold, and those that they were expected to."""
    tallies, tells = np.zeros((2, weights.size), np.float32), cast(Tells, players_of(views.rules.family).tells)
    tells.tally(struct_of(views.rules), states_of(views), hands, weights.ravel(), scratch(NOTES), tallies)
    return tallies.reshape(2, *weights.shape)


def make_tells(
    size: int,
    list_events: Callable[[Struct, Struct, Struct], None],
    put_hand: Callable[[Struct, Struct, Struct, Array, int], int],
) -> Tells:
    """`put_hand` fills a row for each card of the viewer's hand, in the order of the `relative` encoding."""

    @kernel
    def describe(rules_array: Array, views: Array, weights: Array, scratch: Array, out: Array) -> None:
        rules, notes, entry = rules_array[0], scratch[0], 0
        for row in range(len(views)):
            list_events(rules, views[row], notes)
            weigh_cards(rules, views[row], weights, notes)
            entry = put_hand(rules, views[row], notes, out, entry)

    @kernel
    def tally(rules_array: Array, views: Array, hands: Array, weights: Array, scratch: Array, tallies: Array) -> None:
        rules, notes = rules_array[0], scratch[0]
        for row in range(len(views)):
            list_events(rules, views[row], notes)
            weigh_cards(rules, views[row], weights, notes)
            add_to_tallies(rules, views[row], hands[row], notes, tallies)

    return Tells(size, describe, tally)
