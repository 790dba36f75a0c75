"""Our policy and value network. `ohhell_baselines` has the same one in NumPy."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import linear, pad

from ohhell_baselines.neural.belief.tells import BELIEF_SHAPE, BELIEF_WEIGHTS
from ohhell_baselines.neural.cards import cards_in
from ohhell_baselines.neural.layers import NORM_EPSILON
from ohhell_baselines.neural.network import CARDS_ENCODING, HAND_SCALE, OBSERVATION_SCALE, card_width, num_card_features
from ohhell_baselines.neural.profiles.features import NUM_PROFILE_FEATURES
from ohhell_baselines.neural.tensors import Tensors
from ohhell_baselines.registry import players_of
from ohhell_env import PRESETS, Layout, make_rules
from ohhell_env.core.codec import Codec
from ohhell_training.config import DEFAULT_DEPTH, DEFAULT_WIDTH
from ohhell_training.inputs import Hands


def _family_with_cards(layout: Layout) -> str | None:
    """The family whose card features can be worked out from this layout."""
    for rules in map(make_rules, PRESETS):
        if players_of(rules.family).card_features is None:
            continue
        fields = Codec(rules, CARDS_ENCODING).layout.fields
        if layout.fields[: len(fields)] == fields:
            return rules.family
    return None


def _pinned(shape: tuple[int, ...]) -> NDArray[np.float32]:
    return torch.empty(shape, pin_memory=True).numpy()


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

    tells: Tensor | None  # learnt by counting, and not by gradients

    def __init__(
        self,
        layout: Layout,
        width: int = DEFAULT_WIDTH,
        depth: int = DEFAULT_DEPTH,
        *,
        tells: bool = False,
        profiles: bool = False,
    ) -> None:
        super().__init__()
        self.family = _family_with_cards(layout)
        self.register_buffer(BELIEF_WEIGHTS, torch.zeros(BELIEF_SHAPE) if tells else None)
        if self.family:
            self.card = CardReader(num_card_features(self.family, tells), card_width(width))
            self.hand = nn.Linear(card_width(width), width)
        self.embed = nn.Linear(layout.size, width)
        self.blocks = nn.Sequential(*(Block(width) for _ in range(depth)))
        self.norm = nn.LayerNorm(width, NORM_EPSILON)
        if self.family:
            self.query = nn.Linear(width, card_width(width))
        self.policy = nn.Linear(width, layout.num_actions)
        self.value = nn.Linear(width, 1)
        self.profile = nn.Linear(NUM_PROFILE_FEATURES, width, bias=False) if profiles else None
        for name, head in self.named_children():
            if isinstance(head, nn.Linear) and name in ("query", "policy", "value"):
                nn.init.normal_(head.weight, std=0.001)  # even chances, and no opinion of a position
                nn.init.zeros_(head.bias)

    def hidden_matrices(self) -> list[Tensor]:
        named = self.named_parameters()
        return [each for name, each in named if each.ndim == 2 and not name.startswith(("policy", "value"))]

    def hands_in(
        self, observations: NDArray[np.float32], masks: NDArray[np.bool_], beliefs: NDArray[np.float32] | None = None
    ) -> Hands | None:
        """On the network's device. A network with tells needs its cards' belief features too."""
        if not self.family:
            return None
        device = self.embed.weight.device
        empty = _pinned if device.type == "cuda" else None
        cards = cards_in(self.family, observations, masks, torch.get_num_threads(), empty)
        sizes, actions, features = (
            torch.from_numpy(each).to(device) for each in (cards.hand_sizes, cards.actions, cards.features)
        )
        if beliefs is not None:
            features = torch.hstack([features, torch.from_numpy(beliefs).to(device)])
        return Hands(sizes, actions, features)

    def forward(
        self, observations: Tensor, masks: Tensor, hands: Hands | None = None, profiles: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Logits (rows, actions) and values (rows,). The trainer gives `hands` only to save working them out again."""
        if self.family and not hands:
            hands = self.hands_in(observations.numpy(force=True), masks.numpy(force=True))
        rows, embedding = len(masks), self.embed.weight
        # The kernels for bfloat16 are slow on ragged widths, and each new number of rows compiles its own.
        is_padded = torch.is_autocast_enabled(masks.device.type)
        if is_padded:
            spare = -observations.shape[1] % 16
            observations, embedding = pad(observations, (0, spare, 0, 64 - rows % 64)), pad(embedding, (0, spare))
        hidden = linear(observations, embedding, self.embed.bias).mul_(OBSERVATION_SCALE)
        if self.profile is not None and profiles is not None:
            hidden = hidden.add_(self.profile(pad(profiles, (0, 0, 0, len(hidden) - rows))))
        if hands:
            num_cards, features = len(hands.actions), hands.features
            owners = torch.repeat_interleave(hands.sizes, output_size=num_cards)
            if is_padded:  # the spare cards go to a spare row
                features = pad(features, (0, 0, 0, -num_cards % 512))
                owners = pad(owners, (0, -num_cards % 512), value=rows)
            cards = self.card(features)
            sums = cards.new_zeros(len(hidden), cards.shape[1]).index_add_(0, owners, cards)
            hidden = hidden.add_(self.hand(sums), alpha=HAND_SCALE)
        hidden = self.norm(self.blocks(hidden))
        logits, values = self.policy(hidden)[:rows].float(), self.value(hidden)[:rows, 0].float()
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
        adds_to_stream = layer in ("embed", "hand", "profile") or (
            layer.startswith("blocks") and layer.endswith("second")
        )
        tensor = tensors[name] = np.zeros_like(start) if adds_to_stream or layer == "query" else start.copy()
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
