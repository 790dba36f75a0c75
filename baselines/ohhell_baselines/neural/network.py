"""Our network in NumPy: its tensors, and its forward pass. The trainer has the same one in torch."""

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.belief.table import BELIEF_SHAPE, BELIEF_TABLE, NUM_BELIEF_FEATURES, belief_features
from ohhell_baselines.neural.cards import DESCRIBERS, cards_in
from ohhell_baselines.neural.layers import add_fits, add_scaled, add_to_owners, normalise, rectify
from ohhell_baselines.neural.tensors import Tensors
from ohhell_env import Views
from ohhell_env.core.codec import Codec

Floats = NDArray[np.float32]

CARDS_ENCODING = "relative"  # the card features are worked out from it
MAX_WIDTH, MAX_DEPTH = 2048, 16
# Both are long sums. At full size they drown what the blocks add, and the network learns more slowly.
OBSERVATION_SCALE, HAND_SCALE = 0.3, 0.5


def extends(codec: Codec, encoding: str) -> bool:
    """Whether the codec has the actions of that encoding, and begins with its fields."""
    base = Codec(codec.rules, encoding)
    begins_alike = codec.layout.fields[: len(base.layout.fields)] == base.layout.fields
    return begins_alike and codec.encoding.to_absolute is base.encoding.to_absolute


def card_width(width: int) -> int:
    """The units for each card. A hand has several, so wide networks save time here."""
    return min(width, max(64, width // 2))


def num_card_features(family: str, has_beliefs: bool) -> int:
    return DESCRIBERS[family].num_features + NUM_BELIEF_FEATURES * has_beliefs


def shapes_of(codec: Codec, width: int, depth: int, has_beliefs: bool) -> dict[str, tuple[int, ...]]:
    """What `forward` needs. Its kernels check no bounds, so a file is held to this first."""
    layers = {"embed": (width, codec.size), "norm": (width,), "policy": (codec.num_actions, width), "value": (1, width)}
    for block in range(depth):
        layers |= {f"blocks.{block}.{name}": (width, width) for name in ("first", "second")}
        layers[f"blocks.{block}.norm"] = (width,)
    reads_cards = extends(codec, CARDS_ENCODING)
    if reads_cards:
        narrow, features = card_width(width), num_card_features(codec.rules.family, has_beliefs)
        layers |= {"card.first": (narrow, features), "card.second": (narrow, narrow)}
        layers |= {"hand": (width, narrow), "query": (narrow, width)}
    weights = {f"{name}.weight": shape for name, shape in layers.items()}
    biases = {f"{name}.bias": shape[:1] for name, shape in layers.items()}
    return weights | biases | ({BELIEF_TABLE: BELIEF_SHAPE} if has_beliefs and reads_cards else {})


def forward(
    tensors: Tensors, depth: int, views: Views, observations: Floats, masks: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """Logits (views, actions), which are not yet masked, and values (views,)."""

    def linear(name: str, inputs: Floats) -> tuple[Floats, Floats]:
        """The products and the bias, which the next step adds as it goes."""
        return np.dot(inputs, tensors[f"{name}.weight"].T), tensors[f"{name}.bias"]

    def rectified(name: str, inputs: Floats) -> Floats:
        outputs, bias = linear(name, inputs)
        rectify(outputs, bias)
        return outputs

    def norm(name: str, inputs: Floats) -> Floats:
        outputs = np.empty_like(inputs)
        normalise(inputs, tensors[f"{name}.weight"], tensors[f"{name}.bias"], outputs)
        return outputs

    hidden = np.zeros((len(masks), len(tensors["embed.bias"])), np.float32)
    add_scaled(*linear("embed", observations), OBSERVATION_SCALE, hidden)
    reads_cards = "hand.weight" in tensors
    if reads_cards:
        _, owners, actions, features = cards_in(views.rules.family, observations, masks)
        if BELIEF_TABLE in tensors:
            features = np.hstack([features, belief_features(views, tensors[BELIEF_TABLE])])
        cards = rectified("card.second", rectified("card.first", features))
        hands = np.zeros((len(masks), cards.shape[1]), np.float32)  # a hand may be empty, as in a forehead round
        add_to_owners(cards, owners, hands)
        add_scaled(*linear("hand", hands), HAND_SCALE, hidden)
    for block in range(depth):
        inner = rectified(f"blocks.{block}.first", norm(f"blocks.{block}.norm", hidden))
        add_scaled(*linear(f"blocks.{block}.second", inner), 1.0, hidden)
    hidden = norm("norm", hidden)
    logits = np.add(*linear("policy", hidden))
    if reads_cards:
        add_fits(*linear("query", hidden), cards, owners, actions, logits)
    return logits, np.add(*linear("value", hidden))[:, 0]
