"""A list of the cards in each observer's hand, with features that the network reads card by card.

These features are worked out from the `relative` observation alone. They are part of the weights format:
a change to them changes what every stored network plays.
"""

from collections.abc import Callable
from types import ModuleType
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.registry import CardFeatures, players_of
from ohhell_env.engine.threads import run_sliced
from ohhell_env.kernels.compile import Array, kernel
from ohhell_env.kernels.intrinsics import count, lowest


class Cards(NamedTuple):
    """The cards are in the order of the observations."""

    hand_sizes: Array  # one for each observation, where the others have one entry for each card
    rows: Array  # the observation that it is in
    actions: Array  # the action that plays it
    features: Array


def card_features(module: ModuleType) -> CardFeatures:
    """From a family's module, such as `trick_features`."""
    read_hand = module.read_hand

    @kernel
    def read_hands(observations: Array, hands: Array, sizes: Array) -> int:
        for row in range(len(hands)):
            hands[row] = read_hand(observations[row])
            sizes[row] = count(hands[row])
        return int(sizes.sum())

    return CardFeatures(module.NUM_FEATURES, read_hands, module.describe)


def cards_in(
    family: str,
    observations: NDArray[np.float32],
    masks: NDArray[np.bool_],
    num_threads: int = 1,
    empty: Callable[[tuple[int, int]], NDArray[np.float32]] | None = None,
) -> Cards:
    """`empty` makes the array of features, which a GPU reads much faster from pinned memory."""
    num_features, read_hands, describe = cast(CardFeatures, players_of(family).card_features)
    hands, sizes = np.empty(len(masks), np.int64), np.empty(len(masks), np.int64)
    total = read_hands(observations, hands, sizes)
    features = empty((total, num_features)) if empty else np.empty((total, num_features), np.float32)
    cards = Cards(sizes, np.empty(total, np.int64), np.empty(total, np.int64), features)
    _list_cards(hands, cards.rows, cards.actions)

    def fill(part: slice) -> None:
        entries = slice(*cards.rows.searchsorted((part.start, part.stop)))
        describe(observations, masks, cards.rows[entries], cards.features[entries])

    if num_threads == 1:
        describe(observations, masks, cards.rows, cards.features)
    else:
        run_sliced(fill, len(hands), num_threads)
    return cards


@kernel
def _list_cards(hands: Array, rows: Array, actions: Array) -> None:
    entry = 0
    for row in range(len(hands)):
        hand = hands[row]
        while hand:
            rows[entry], actions[entry] = row, lowest(hand)
            entry, hand = entry + 1, hand & (hand - 1)
