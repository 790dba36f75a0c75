"""What a network reads: a row for each decision and, for ours, a list of the cards in all their hands."""

from typing import NamedTuple

import torch
from torch import Tensor


class Hands(NamedTuple):
    sizes: Tensor  # how many of the cards below belong to each row
    actions: Tensor
    features: Tensor

    def select(self, rows: Tensor) -> "Hands":
        sizes = self.sizes[rows]
        shifts = self.sizes.cumsum(0)[rows] - sizes.cumsum(0)
        cards = shifts.repeat_interleave(sizes)
        cards += torch.arange(len(cards), device=cards.device)
        return Hands(sizes, self.actions.index_select(0, cards), self.features.index_select(0, cards))


class Inputs(NamedTuple):
    observations: Tensor
    masks: Tensor
    hands: Hands | None = None

    def select(self, rows: Tensor) -> "Inputs":
        hands = self.hands and self.hands.select(rows)
        return Inputs(self.observations.index_select(0, rows), self.masks.index_select(0, rows), hands)


class InputStore:
    """Joins a rollout's inputs in memory that the next rollout reuses, since fresh pages cost more than the copy."""

    def __init__(self) -> None:
        self._buffers: dict[int, Tensor] = {}
        self._lengths: dict[int, int] = {}

    def append(self, inputs: Inputs) -> None:
        for place, part in enumerate((inputs.observations, inputs.masks, *(inputs.hands or ()))):
            start, buffer = self._lengths.get(place, 0), self._buffers.get(place, part[:0])
            stop = start + len(part)
            if stop > len(buffer):
                kept, buffer = buffer[:start], part.new_empty(stop + stop // 2, *part.shape[1:])
                buffer[:start] = kept
            buffer[start:stop] = part
            self._buffers[place], self._lengths[place] = buffer, stop

    def take(self) -> Inputs:
        """All that was appended since the last `take`. The next `append` overwrites it."""
        observations, masks, *hands = (self._buffers[place][:length] for place, length in self._lengths.items())
        self._lengths.clear()
        return Inputs(observations, masks, Hands(*hands) if hands else None)
