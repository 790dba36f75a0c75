"""The named parts that a network may read beside its observations and masks. It lists them in `reads`."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np

from ohhell_baselines.neural.advice import advice_features
from ohhell_baselines.neural.belief.tells import belief_features
from ohhell_baselines.neural.cards import Allocate, Cards, card_features_for, cards_in
from ohhell_baselines.neural.profiles.features import NUM_PROFILE_FEATURES, profile_features
from ohhell_baselines.neural.stakes import NUM_STAKES, stakes_features
from ohhell_baselines.registry import CardFeatures, players_of
from ohhell_env import Rules, Views
from ohhell_env.core.codec import Codec
from ohhell_env.kernels.compile import Array

EXTRAS = ("tells", "profiles", "stakes", "advice")  # each is a switch of the built-in network
PARTS = ("cards", *EXTRAS)  # all come from the seat's view
TRUE_HANDS = "hands"  # only the trainer has this one, and gives it to a critic alone


def part_sizes(codec: Codec, tables: Iterable[Rules] = ()) -> dict[str, int]:
    """The features of each part that this game and encoding have. The true hands have room for the largest table."""
    players, cards = players_of(codec.rules.family), card_features_for(codec)
    sizes = {
        "cards": cards and cards.size,
        "tells": cards and players.tells and cards.size + players.tells.size,
        "profiles": NUM_PROFILE_FEATURES if players.profiles else 0,
        "stakes": players.has_bids and NUM_STAKES,
        "advice": codec.num_actions if players.heuristic else 0,
        TRUE_HANDS: max(rules.num_players for rules in (codec.rules, *tables)) * codec.num_cards,
    }
    return {name: size for name, size in sizes.items() if size}


def needs_views(names: Iterable[str]) -> bool:
    return any(name in EXTRAS for name in names)


def read_parts(
    names: Sequence[str],
    codec: Codec,
    observations: Array,
    masks: Array,
    views: Views,
    beliefs: Array,
    num_threads: int = 1,
    empty: Allocate | None = None,
    profiles: Array | None = None,
) -> list[Any]:
    """In the order of `names`. `views` is read only if `needs_views`, and the `beliefs` only for the tells."""
    parts: dict[str, Cards | Array] = {}
    if "cards" in names or "tells" in names:
        kind = cast(CardFeatures, card_features_for(codec))
        cards = parts["cards"] = cards_in(kind, observations, masks, num_threads, empty)
        if "tells" in names:
            features = np.concatenate([cards.features, belief_features(views, beliefs, len(cards.rows))], axis=1)
            parts["tells"] = Cards(*cards[:3], features)
    if "profiles" in names:
        parts["profiles"] = profile_features(views) if profiles is None else profiles
    if "stakes" in names:
        parts["stakes"] = stakes_features(views)
    if "advice" in names:
        parts["advice"] = advice_features(codec, views)
    return [parts[name] for name in names]
