"""The policy and value network. `ohhell_baselines` runs the same one in NumPy."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import linear, pad

from ohhell_baselines.neural.belief.table import BELIEF_SHAPE, BELIEF_TABLE
from ohhell_baselines.neural.cards import cards_in
from ohhell_baselines.neural.layers import NORM_EPSILON
from ohhell_baselines.neural.tensors import Tensors
from ohhell_baselines.neural.weights import ENCODING, HAND_SCALE, OBSERVATION_SCALE, card_width, num_card_features
from ohhell_env import Rules
from ohhell_env.core.codec import Codec
from ohhell_training.inputs import Inputs

MASKED = -1e9  # not -inf, which makes the entropy's 0 * log 0 a NaN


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
    tells: Tensor | None  # learnt by counting, and not by gradients

    def __init__(self, rules: Rules, width: int, depth: int, *, tells: bool = False, in_bfloat16: bool = False) -> None:
        super().__init__()
        codec = Codec(rules, ENCODING)
        self.family, self.in_bfloat16 = rules.family, in_bfloat16
        self.register_buffer(BELIEF_TABLE, torch.zeros(BELIEF_SHAPE) if tells else None)
        self.card = CardReader(num_card_features(rules.family, tells), card_width(width))
        self.hand = nn.Linear(card_width(width), width)
        self.embed = nn.Linear(codec.size, width)
        self.blocks = nn.Sequential(*(Block(width) for _ in range(depth)))
        self.norm = nn.LayerNorm(width, NORM_EPSILON)
        self.query = nn.Linear(width, card_width(width))
        self.policy = nn.Linear(width, codec.num_actions)
        self.value = nn.Linear(width, 1)
        for head in (self.query, self.policy, self.value):  # start with even chances, and no opinion of a position
            nn.init.normal_(head.weight, std=0.001)
            nn.init.zeros_(head.bias)

    def hidden_matrices(self) -> list[Tensor]:
        parts = (self.card, self.hand, self.embed, self.blocks, self.query)
        return [each for part in parts for each in part.parameters() if each.ndim == 2]

    def inputs_for(self, observations: Tensor, masks: Tensor, beliefs: NDArray[np.float32] | None = None) -> Inputs:
        """A copy on the network's device, from the CPU. A network with tells needs its cards' belief features too."""
        device, dtype = self.embed.weight.device, torch.bfloat16 if self.in_bfloat16 else torch.float32
        copied = observations.to(device, non_blocking=True).to(dtype, copy=True)  # travels while the cards are read
        empty = _pinned if device.type == "cuda" else None
        cards = cards_in(self.family, observations.numpy(), masks.numpy(), torch.get_num_threads(), empty)
        features = torch.from_numpy(cards.features).to(device).to(dtype)
        if beliefs is not None:
            features = torch.hstack([features, torch.from_numpy(beliefs).to(device).to(dtype)])
        return Inputs(
            copied,
            masks.to(device, copy=True),
            torch.from_numpy(cards.hand_sizes).to(device),
            torch.from_numpy(cards.actions).to(device),
            features,
        )

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Log-probabilities (rows, actions) and values (rows,)."""
        rows, num_cards = len(inputs.masks), len(inputs.card_actions)
        owners = torch.repeat_interleave(inputs.hand_sizes, output_size=num_cards)
        observations, card_features, embedding = inputs.observations, inputs.card_features, self.embed.weight
        if self.in_bfloat16:  # its kernels are slow on ragged widths, and each new number of rows compiles its own
            spare = -observations.shape[1] % 16
            observations, embedding = pad(observations, (0, spare, 0, 64 - rows % 64)), pad(embedding, (0, spare))
            card_features = pad(card_features, (0, 0, 0, -num_cards % 512))
            owners = pad(owners, (0, -num_cards % 512), value=rows)  # the spare cards go to a spare row
        # Without autocast's cache, the parts of a run can never share a cast of the weights.
        with torch.autocast(observations.device.type, torch.bfloat16, self.in_bfloat16, cache_enabled=False):
            cards = self.card(card_features)
            hands = cards.new_zeros(len(observations), cards.shape[1]).index_add_(0, owners, cards)
            hidden = linear(observations, embedding, self.embed.bias).mul_(OBSERVATION_SCALE)
            hidden = self.norm(self.blocks(hidden.add_(self.hand(hands), alpha=HAND_SCALE)))
            fits = (self.query(hidden).index_select(0, owners) * cards).sum(dim=1)[:num_cards].float()
            logits, values = self.policy(hidden)[:rows].float(), self.value(hidden)[:rows, 0].float()
        places = owners[:num_cards] * logits.shape[1] + inputs.card_actions
        logits = logits.flatten().index_add(0, places, fits).view_as(logits)
        return torch.where(inputs.masks, logits, MASKED).log_softmax(dim=1), values

    def to_tensors(self) -> Tensors:
        return {name: tensor.numpy(force=True).copy() for name, tensor in self.state_dict().items()}

    def load_tensors(self, tensors: Tensors) -> None:
        self.load_state_dict({name: torch.tensor(tensor) for name, tensor in tensors.items()})
