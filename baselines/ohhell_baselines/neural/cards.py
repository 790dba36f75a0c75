"""A list of the cards in each observer's hand, with features that a network reads card by card.

These features are worked out from the `relative` observation alone. They are part of the weights format:
a change to them changes what every stored network plays.
"""

import functools
from collections.abc import Callable
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.registry import CardFeatures, players_of
from ohhell_env import Rules
from ohhell_env.core.codec import Codec
from ohhell_env.core.family import family_of, plain_encoding
from ohhell_env.engine.threads import run_sliced
from ohhell_env.kernels.compile import Array, kernel
from ohhell_env.kernels.intrinsics import count, lowest

CARDS_ENCODING = "relative"

Allocate = Callable[[tuple[int, int]], NDArray[np.float32]]


def shows_standing(encoding: str) -> bool:
    return plain_encoding(encoding) != CARDS_ENCODING


class Cards(NamedTuple):
    """The cards of many hands, end to end, as arrays or as tensors."""

    sizes: Array  # (rows,): how many cards each observer holds. The others have an entry for each card
    rows: Array  # the observation that it is in
    actions: Array  # the action that plays it
    features: Array


def card_features(
    module: ModuleType, encoding: str = CARDS_ENCODING, describe: Callable[..., None] | None = None
) -> CardFeatures:
    """From a family's module, such as `trick_features`."""
    read_hand = module.read_hand

    @kernel
    def read_hands(observations: Array, hands: Array, sizes: Array) -> int:
        total = 0
        for row in range(len(hands)):
            hands[row] = read_hand(observations[row])
            sizes[row] = count(hands[row])
            total += sizes[row]
        return total

    return CardFeatures(encoding, module.NUM_FEATURES, read_hands, describe or module.describe)


def card_features_for(codec: Codec) -> CardFeatures | None:
    """Those that can be worked out from this encoding."""
    return _card_features_for(codec.rules, codec.name)


@functools.lru_cache(maxsize=256)
def _card_features_for(rules: Rules, encoding: str) -> CardFeatures | None:
    fields = Codec(rules, encoding).layout.fields
    for each in players_of(rules.family).card_features:
        start = family_of(rules).encodings[each.encoding][0].layout(rules).fields
        if fields[: len(start)] == start:
            return each
    return None


def cards_in(
    kind: CardFeatures,
    observations: NDArray[np.float32],
    masks: NDArray[np.bool_],
    num_threads: int = 1,
    empty: Allocate | None = None,
) -> Cards:
    """`empty` makes the array of features, which a GPU reads much faster from pinned memory."""
    hands, sizes = np.empty(len(masks), np.int64), np.empty(len(masks), np.int64)
    total = kind.read_hands(observations, hands, sizes)
    features = empty((total, kind.size)) if empty else np.empty((total, kind.size), np.float32)
    cards = Cards(sizes, np.empty(total, np.int64), np.empty(total, np.int64), features)
    _list_cards(hands, cards.rows, cards.actions)

    def fill(part: slice) -> None:
        entries = slice(*cards.rows.searchsorted((part.start, part.stop)))
        kind.describe(observations, masks, cards.rows[entries], cards.features[entries])

    if num_threads == 1:
        kind.describe(observations, masks, cards.rows, cards.features)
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
