"""A trained network: its file, what it may play, and its forward pass in NumPy."""

import os
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.belief.table import (
    BELIEF_FAMILY,
    BELIEF_SHAPE,
    BELIEF_TABLE,
    NUM_BELIEF_FEATURES,
    belief_features,
)
from ohhell_baselines.neural.cards import DESCRIBERS, cards_in
from ohhell_baselines.neural.familiarity import unfamiliar_options
from ohhell_baselines.neural.layers import add_fits, add_scaled, add_to_owners, normalise, rectify
from ohhell_baselines.neural.tensors import Tensors, read_tensors, write_tensors
from ohhell_env import Rules, Views, make_rules
from ohhell_env.core.codec import Codec
from ohhell_env.core.family import encoding_label, family_of
from ohhell_env.plumbing.checks import whole_number

FORMAT_VERSION = 2
FILE_NAME = "weights.safetensors"  # in a run's folder
ENCODING = "relative"
MAX_WIDTH, MAX_DEPTH = 2048, 16
# Both are long sums. At full size they drown what the blocks add, and the network learns more slowly.
OBSERVATION_SCALE, HAND_SCALE = 0.3, 0.5


def describe_encoding(rules: Rules, label: str) -> dict[str, Any]:
    """How a file names its encoding."""
    encoding = Codec(rules, label).encoding
    return {"family": rules.family, "name": encoding.name, "version": encoding.version}


def stored_encoding(source: object, stored: dict[str, Any], rules: Rules) -> str:
    """The label of the encoding that a file asks for."""
    if stored["family"] != rules.family:
        raise ValueError(
            f"{source} was made for the {stored['family']} family, and {rules.preset} is of the {rules.family} family"
        )
    label, known = encoding_label(stored["name"], stored["version"]), family_of(rules).encodings
    if label not in known:
        raise ValueError(
            f"{source} was made for the {stored['name']} encoding, version {stored['version']}, "
            f"and this release has only {', '.join(known)}"
        )
    return label


def extends_relative(codec: Codec) -> bool:
    """Whether an encoding has the actions of `relative` and begins with its fields, as the card features need."""
    relative = Codec(codec.rules, ENCODING)
    begins_alike = codec.layout.fields[: len(relative.layout.fields)] == relative.layout.fields
    return begins_alike and codec.encoding.to_absolute is relative.encoding.to_absolute


def card_width(width: int) -> int:
    """The units for each card. A hand has several, so wide networks save time here."""
    return min(width, max(64, width // 2))


def num_card_features(family: str, has_beliefs: bool) -> int:
    return DESCRIBERS[family].num_features + NUM_BELIEF_FEATURES * has_beliefs


def _shapes(codec: Codec, width: int, depth: int, has_beliefs: bool) -> dict[str, tuple[int, ...]]:
    rules, narrow = codec.rules, card_width(width)
    layers: dict[str, tuple[int, ...]] = {
        "card.first": (narrow, num_card_features(rules.family, has_beliefs)),
        "card.second": (narrow, narrow),
        "hand": (width, narrow),
        "embed": (width, codec.size),
        "norm": (width,),
        "query": (narrow, width),
        "policy": (codec.num_actions, width),
        "value": (1, width),
    }
    for block in range(depth):
        layers |= {f"blocks.{block}.{name}": (width, width) for name in ("first", "second")}
        layers[f"blocks.{block}.norm"] = (width,)
    weights = {f"{name}.weight": shape for name, shape in layers.items()}
    biases = {f"{name}.bias": shape[:1] for name, shape in layers.items()}
    return weights | biases | ({BELIEF_TABLE: BELIEF_SHAPE} if has_beliefs else {})


@dataclass(frozen=True, eq=False)
class Weights:
    trained_on: tuple[Rules, ...]
    width: int
    depth: int
    tensors: Tensors  # float32, under the names of the trainer's network
    source: str = "the network"
    encoding: str = ENCODING
    _warned: set[str] = field(default_factory=set)

    @property
    def tells(self) -> bool:
        return BELIEF_TABLE in self.tensors

    def save(self, path: Path, dtype: type[np.floating[Any]] = np.float32) -> None:
        description = {
            "encoding": describe_encoding(self.trained_on[0], self.encoding),
            "rules": [rules.to_dict() for rules in self.trained_on],
            "network": {"width": self.width, "depth": self.depth},
        }
        tensors = {name: tensor.astype(dtype) for name, tensor in self.tensors.items()}
        write_tensors(path, "weights", FORMAT_VERSION, description, tensors)

    @classmethod
    def load(cls, location: str | os.PathLike[str], rules: Rules) -> Self:
        """Reads a file, or a run's folder, to play under these rules."""
        path = Path(location) / FILE_NAME if Path(location).is_dir() else Path(location)
        description, tensors = read_tensors(path, "weights", FORMAT_VERSION)
        try:
            encoding = stored_encoding(path, description["encoding"], rules)
            trained_on = tuple(make_rules(dict(table)) for table in description["rules"])
            width = whole_number("the network's width", description["network"]["width"], 1, MAX_WIDTH)
            depth = whole_number("the network's depth", description["network"]["depth"], 0, MAX_DEPTH)
        except (KeyError, TypeError) as error:
            raise ValueError(f"{path} is damaged: its description lacks or mistakes {error}") from None
        if not extends_relative(Codec(rules, encoding)):
            raise ValueError(
                f"{path} is damaged: its network reads cards, which the {encoding} encoding does not allow"
            )
        shapes = {name: tensor.shape for name, tensor in tensors.items()}
        if shapes != _shapes(
            Codec(rules, encoding), width, depth, BELIEF_TABLE in tensors and rules.family == BELIEF_FAMILY
        ):
            raise ValueError(f"{path} is damaged: its tensors do not fit width {width} and depth {depth}")
        if {each.family for each in trained_on} != {rules.family}:
            raise ValueError(f"{path} is damaged: its rules are not of the {rules.family} family")
        if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
            raise ValueError(f"{path} is damaged: it holds numbers that are not finite")
        floats = {name: tensor.astype(np.float32) for name, tensor in tensors.items()}
        return cls(trained_on, width, depth, floats, os.fspath(location), encoding)

    def warn_if_unfamiliar(self, rules: Rules) -> None:
        """Warns once about the options whose values no table in training had."""
        news = unfamiliar_options(rules, self.trained_on)
        message = f"{self.source} was not trained with {', '.join(news)}, so it may play weakly"
        if news and message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, stacklevel=2)

    def logits(self, views: Views) -> NDArray[np.float32]:
        """For the actions of its encoding. Minus infinity for those that are masked."""
        observations, masks = views.observe(self.encoding)
        _, owners, actions, features = cards_in(views.rules.family, observations, masks)
        if self.tells:
            features = np.hstack([features, belief_features(views, self.tensors[BELIEF_TABLE])])
        cards = self._rectified("card.second", self._rectified("card.first", features))
        hands = np.zeros((len(masks), cards.shape[1]), np.float32)  # a hand may be empty, as in a forehead round
        add_to_owners(cards, owners, hands)
        hidden = np.zeros((len(masks), self.width), np.float32)
        add_scaled(*self._linear("embed", observations), OBSERVATION_SCALE, hidden)
        add_scaled(*self._linear("hand", hands), HAND_SCALE, hidden)
        for block in range(self.depth):
            inner = self._rectified(f"blocks.{block}.first", self._norm(f"blocks.{block}.norm", hidden))
            add_scaled(*self._linear(f"blocks.{block}.second", inner), 1.0, hidden)
        hidden = self._norm("norm", hidden)
        logits = np.add(*self._linear("policy", hidden))
        add_fits(*self._linear("query", hidden), cards, owners, actions, logits)
        return np.where(masks, logits, np.float32(-np.inf))

    def _linear(self, name: str, inputs: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The products and the bias, which the next step adds as it goes."""
        return np.dot(inputs, self.tensors[f"{name}.weight"].T), self.tensors[f"{name}.bias"]

    def _rectified(self, name: str, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        outputs, bias = self._linear(name, inputs)
        rectify(outputs, bias)
        return outputs

    def _norm(self, name: str, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        outputs = np.empty_like(inputs)
        normalise(inputs, self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"], outputs)
        return outputs
