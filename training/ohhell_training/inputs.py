"""What the network reads: a row for each decision, and a list of the cards in all their hands."""

from typing import NamedTuple

import torch
from torch import Tensor


class Inputs(NamedTuple):
    observations: Tensor
    masks: Tensor
    hand_sizes: Tensor  # how many of the cards below belong to each row
    card_actions: Tensor
    card_features: Tensor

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


class InputStore:
    """Joins a rollout's inputs in memory that the next rollout reuses, since fresh pages cost more than the copy."""

    def __init__(self) -> None:
        self._buffers: dict[str, Tensor] = {}
        self._lengths: dict[str, int] = {}

    def clear(self) -> None:
        self._lengths.clear()

    def append(self, inputs: Inputs) -> None:
        for name, part in inputs._asdict().items():
            start, buffer = self._lengths.get(name, 0), self._buffers.get(name, part[:0])
            stop = start + len(part)
            if stop > len(buffer):
                kept, buffer = buffer[:start], part.new_empty(stop + stop // 2, *part.shape[1:])
                buffer[:start] = kept
            buffer[start:stop] = part
            self._buffers[name], self._lengths[name] = buffer, stop

    def joined(self) -> Inputs:
        """All that was appended since `clear`, which the next `clear` gives up."""
        return Inputs(**{name: self._buffers[name][:length] for name, length in self._lengths.items()})
