"""What the network reads: a row for each decision, and a list of the cards in all their hands."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor


class Inputs(NamedTuple):
    observations: Tensor
    masks: Tensor
    hand_sizes: Tensor  # how many of the cards below belong to each row
    card_actions: Tensor
    card_features: Tensor

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls._make(map(torch.cat, zip(*parts, strict=True)))

    def select(self, rows: Tensor) -> "Inputs":
        sizes = self.hand_sizes[rows]
        shifts = self.hand_sizes.cumsum(0)[rows] - sizes.cumsum(0)
        cards = shifts.repeat_interleave(sizes)
        cards += torch.arange(len(cards), device=cards.device)
        return Inputs(
            self.observations.index_select(0, rows),
            self.masks.index_select(0, rows),
            sizes,
            self.card_actions.index_select(0, cards),
            self.card_features.index_select(0, cards),
        )
