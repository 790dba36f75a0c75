"""Our network in NumPy: its tensors, and its forward pass. The trainer has the same one in torch."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.belief.tells import BELIEF_SHAPE, BELIEF_WEIGHTS
from ohhell_baselines.neural.layers import add_fits, add_to_owners, normalise
from ohhell_baselines.neural.products import COLUMNS, ROWS, add_sparse_product, multiply, padded
from ohhell_baselines.neural.tensors import Tensors
from ohhell_env import Layout

Floats = NDArray[np.float32]

MAX_WIDTH, MAX_DEPTH = 2048, 16
# Both are long sums. At full size they drown what the blocks add, and the network learns more slowly.
OBSERVATION_SCALE, HAND_SCALE = 0.3, 0.5
# These parts join the observation, each by a layer.
ROW_LAYERS = {"profiles": "profile", "stakes": "stakes", "advice": "advice"}


def card_width(width: int) -> int:
    """The units for each card. A hand has several, so wide networks save time here."""
    return min(width, max(64, width // 2))


def parts_read(sizes: Mapping[str, int], extras: Collection[str]) -> tuple[str, ...]:
    """By our network, which reads its hand card by card where the encoding allows that."""
    wanted = ("tells" if "tells" in extras else "cards", *(name for name in ROW_LAYERS if name in extras))
    return tuple(name for name in wanted if name in sizes)


def extras_in(tensors: Tensors) -> tuple[str, ...]:
    marks = {"tells": BELIEF_WEIGHTS} | {name: f"{layer}.weight" for name, layer in ROW_LAYERS.items()}
    return tuple(name for name, tensor in marks.items() if tensor in tensors)


def shapes_of(
    layout: Layout, sizes: Mapping[str, int], width: int, depth: int, reads: Sequence[str]
) -> dict[str, tuple[int, ...]]:
    """What `Network` needs. Its kernels check no bounds, so a file is held to this first."""
    layers = {
        "embed": (width, layout.size),
        "norm": (width,),
        "policy": (layout.num_actions, width),
        "value": (1, width),
    }
    for block in range(depth):
        layers |= {f"blocks.{block}.{name}": (width, width) for name in ("first", "second")}
        layers[f"blocks.{block}.norm"] = (width,)
    if {"cards", "tells"} & {*reads}:
        narrow, features = card_width(width), sizes[reads[0]]
        layers |= {"card.first": (narrow, features), "card.second": (narrow, narrow)}
        layers |= {"hand": (width, narrow), "query": (narrow, width)}
    if "advice" in reads:
        layers["trust"] = (1, width)
    weights = {f"{name}.weight": shape for name, shape in layers.items()}
    biases = {f"{name}.bias": shape[:1] for name, shape in layers.items()}
    weights |= {f"{ROW_LAYERS[name]}.weight": (width, sizes[name]) for name in reads if name in ROW_LAYERS}
    return weights | biases | ({BELIEF_WEIGHTS: BELIEF_SHAPE} if "tells" in reads else {})


class ForwardPass(Protocol):
    """`Network`, or one in torch. It takes observations, masks and the parts that it `reads`."""

    reads: tuple[str, ...]

    def __call__(self, observations: Floats, masks: NDArray[np.bool_], /, *parts: Any) -> tuple[Floats, Floats]: ...


class Layer(NamedTuple):
    weight: Floats  # for a matrix, (inputs, outputs), `padded`
    bias: Floats

    @classmethod
    def of(cls, weight: Floats, bias: Floats) -> Self:
        """From torch's layout."""
        return cls(padded(weight.T) if weight.ndim == 2 else weight, bias)

    def linear(self, inputs: Floats, *, rectifies: bool = False) -> Floats:
        outputs = np.empty((len(inputs), len(self.bias)), np.float32)
        multiply(inputs, self.weight, self.bias, rectifies, 0.0, np.empty(ROWS * COLUMNS, np.float32), outputs)
        return outputs

    def rectified(self, inputs: Floats) -> Floats:
        return self.linear(inputs, rectifies=True)

    def add_to(self, totals: Floats, inputs: Floats, scale: float = 1.0) -> None:
        multiply(inputs, self.weight, self.bias, False, scale, np.empty(ROWS * COLUMNS, np.float32), totals)

    def add_sparse_to(self, totals: Floats, inputs: Floats, scale: float = 1.0) -> None:
        add_sparse_product(inputs, self.weight, self.bias, scale, np.empty(self.weight.shape[1], np.float32), totals)

    def normalised(self, inputs: Floats, out: Floats) -> Floats:
        normalise(inputs, self.weight, self.bias, out)
        return out


class Network:
    def __init__(self, tensors: Tensors, depth: int, reads: tuple[str, ...]) -> None:
        self.reads = reads
        names = [name.removesuffix(".bias") for name in tensors if name.endswith(".bias")]
        self._layers = {name: Layer.of(tensors[f"{name}.weight"], tensors[f"{name}.bias"]) for name in names}
        self._blocks = [
            [self._layers[f"blocks.{block}.{name}"] for name in ("norm", "first", "second")] for block in range(depth)
        ]
        heads = [name for name in ("policy", "value", "query") if self._layers.pop(name, None)]  # as one product
        self._heads = Layer.of(
            *(np.concatenate([tensors[f"{name}.{part}"] for name in heads]) for part in Layer._fields)
        )
        no_bias = np.zeros_like(tensors["embed.bias"])
        self._by_row = {
            place: Layer.of(tensors[f"{ROW_LAYERS[name]}.weight"], no_bias)
            for place, name in enumerate(reads)
            if name in ROW_LAYERS
        }

    def __call__(self, observations: Floats, masks: NDArray[np.bool_], *parts: Any) -> tuple[Floats, Floats]:
        """Logits (views, actions), which are not yet masked, and values (views,)."""
        layers = self._layers
        hidden = np.zeros((len(masks), len(layers["embed"].bias)), np.float32)
        spare = hidden.copy()
        layers["embed"].add_sparse_to(hidden, observations, OBSERVATION_SCALE)
        for place, layer in self._by_row.items():
            layer.add_to(hidden, parts[place])
        if has_cards := "hand" in layers:
            _, owners, actions, features = parts[0]
            cards = layers["card.second"].rectified(layers["card.first"].rectified(features))
            hands = np.zeros((len(masks), cards.shape[1]), np.float32)  # a hand may be empty, as in a forehead round
            add_to_owners(cards, owners, hands)
            layers["hand"].add_to(hidden, hands, HAND_SCALE)
        for norm, first, second in self._blocks:
            second.add_sparse_to(hidden, first.rectified(norm.normalised(hidden, spare)))  # three in four are 0
        last, num_actions = layers["norm"].normalised(hidden, spare), masks.shape[1]
        heads = self._heads.linear(last)
        if "trust" in layers:
            heads[:, :num_actions] += layers["trust"].linear(last) * parts[self.reads.index("advice")]
        if has_cards:
            add_fits(cards, owners, actions, heads)
        return heads[:, :num_actions], heads[:, num_actions]
