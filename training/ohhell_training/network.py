"""Our policy and value network. `ohhell_baselines` has the same one in NumPy."""

from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad

from ohhell_baselines.neural.belief.tells import BELIEF_SHAPE, BELIEF_WEIGHTS
from ohhell_baselines.neural.layers import NORM_EPSILON
from ohhell_baselines.neural.network import HAND_SCALE, OBSERVATION_SCALE, ROW_LAYERS, card_width, parts_read
from ohhell_baselines.neural.tensors import Tensors
from ohhell_baselines.neural.weights import Weights
from ohhell_env import Layout
from ohhell_training.config import DEFAULT_DEPTH, DEFAULT_WIDTH


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width, NORM_EPSILON)
        self.first = nn.Linear(width, width)
        self.second = nn.Linear(width, width)

    def forward(self, hidden: Tensor) -> Tensor:
        change: Tensor = self.second(self.first(self.norm(hidden)).relu_())
        return hidden + change


class CardReader(nn.Module):
    """The same two layers for every card, so that what is learnt about one holds for all."""

    def __init__(self, num_features: int, width: int) -> None:
        super().__init__()
        self.first = nn.Linear(num_features, width)
        self.second = nn.Linear(width, width)

    def forward(self, features: Tensor) -> Tensor:
        cards: Tensor = self.second(self.first(features).relu_()).relu_()
        return cards


class Network(nn.Module):
    """An MLP of residual blocks, which also reads the hand card by card where the encoding allows it."""

    takes_bfloat16 = True  # its inputs may be stored so

    def __init__(
        self,
        layout: Layout,
        sizes: Mapping[str, int],
        width: int = DEFAULT_WIDTH,
        depth: int = DEFAULT_DEPTH,
        extras: Collection[str] = (),
    ) -> None:
        super().__init__()
        self.reads = parts_read(sizes, extras)
        self.has_cards = "cards" in sizes
        if "tells" in extras:  # learnt by counting, and not by gradients
            self.register_buffer(BELIEF_WEIGHTS, torch.zeros(BELIEF_SHAPE))
        if self.has_cards:
            self.card = CardReader(sizes[self.reads[0]], card_width(width))
            self.hand = nn.Linear(card_width(width), width)
        self.embed = nn.Linear(layout.size, width)
        self.blocks = nn.Sequential(*(Block(width) for _ in range(depth)))
        self.norm = nn.LayerNorm(width, NORM_EPSILON)
        if self.has_cards:
            self.query = nn.Linear(width, card_width(width))
        self.policy = nn.Linear(width, layout.num_actions)
        self.value = nn.Linear(width, 1)
        if "advice" in self.reads:  # added to the logit of the advised move, whichever that is
            self.trust = nn.Linear(width, 1)
        for name in self.reads:
            if name in ROW_LAYERS:
                self.add_module(ROW_LAYERS[name], nn.Linear(sizes[name], width, bias=False))
        for name, head in self.named_children():
            if isinstance(head, nn.Linear) and name in ("query", "policy", "value", "trust"):
                nn.init.normal_(head.weight, std=0.001)  # even chances, and no opinion of a position
                nn.init.zeros_(head.bias)

    @classmethod
    def of(cls, weights: Weights) -> Self:
        """With copies of these weights. It draws nothing from torch's generator."""
        with torch.device("meta"):
            network = cls(weights.layout, weights.sizes, weights.width, weights.depth, weights.extras)
        network.load_state_dict({name: torch.tensor(each) for name, each in weights.tensors.items()}, assign=True)
        return network

    def hidden_matrices(self) -> list[Tensor]:
        named = self.named_parameters()
        return [each for name, each in named if each.ndim == 2 and not name.startswith(("policy", "value", "trust"))]

    def forward(self, observations: Tensor, masks: Tensor, *parts: Any) -> tuple[Tensor, Tensor]:
        """Logits (rows, actions) and values (rows,). The `parts` are those that `reads` names."""
        hands = parts[0] if self.has_cards else None
        rows, embedding = len(masks), self.embed.weight
        # The kernels for bfloat16 are slow on ragged widths, and each new number of rows compiles its own.
        is_padded = torch.is_autocast_enabled(masks.device.type)
        if is_padded:
            spare = -observations.shape[1] % 16
            observations, embedding = pad(observations, (0, spare, 0, 64 - rows % 64)), pad(embedding, (0, spare))
        hidden = linear(observations, embedding, self.embed.bias).mul_(OBSERVATION_SCALE)
        for name, part in zip(self.reads, parts, strict=True):
            if name in ROW_LAYERS:
                hidden = hidden.add_(self.get_submodule(ROW_LAYERS[name])(pad(part, (0, 0, 0, len(hidden) - rows))))
        if hands:
            num_cards, owners, features = len(hands.actions), hands.rows, hands.features
            if is_padded:  # the spare cards go to a spare row
                features = pad(features, (0, 0, 0, -num_cards % 512))
                owners = pad(owners, (0, -num_cards % 512), value=rows)
            cards = self.card(features)
            sums = cards.new_zeros(len(hidden), cards.shape[1]).index_add_(0, owners, cards)
            hidden = hidden.add_(self.hand(sums), alpha=HAND_SCALE)
        hidden = self.norm(self.blocks(hidden))
        logits, values = self.policy(hidden)[:rows].float(), self.value(hidden)[:rows, 0].float()
        if "advice" in self.reads:
            logits = logits + self.trust(hidden)[:rows].float() * parts[self.reads.index("advice")]
        if hands:
            fits = (self.query(hidden).index_select(0, owners) * cards).sum(dim=1)[:num_cards].float()
            places = owners[:num_cards] * logits.shape[1] + hands.actions
            logits = logits.flatten().index_add(0, places, fits).view_as(logits)
        return logits, values


def grown(small: Tensors, fresh: Tensors) -> Tensors:
    """A trained `Network` inside a larger one, which plays the same until it has learnt more.

    New units keep the random inputs that they have in `fresh`, so that they can learn, and are not yet heard.
    """
    tensors = {}
    for name, start in fresh.items():
        layer, _, kind = name.rpartition(".")
        adds_to_stream = layer in ("embed", "hand", *ROW_LAYERS.values()) or (
            layer.startswith("blocks") and layer.endswith("second")
        )
        is_unheard = adds_to_stream or layer in ("query", "trust")
        tensor = tensors[name] = np.zeros_like(start) if is_unheard else start.copy()
        if (old := small.get(name)) is None:
            continue
        if adds_to_stream:  # the norms ignore the mean. Without one, the new units stay at zero through them
            old = old - old.mean(axis=0)
        elif layer.endswith("norm") and kind == "weight":  # those zeros lower the spread that a norm divides by
            old = old * np.sqrt(len(old) / len(tensor))
        elif layer in ("card.first", "card.second"):
            tensor[: len(old)] = 0
        tensor[tuple(map(slice, old.shape))] = old
    return tensors
