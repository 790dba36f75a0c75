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
    profiles: Tensor | None = None
    teacher_probs: Tensor | None = None  # for the loss alone: a teacher's chance of each action, or a row of 0

    def select(self, rows: Tensor) -> "Inputs":
        hands = self.hands and self.hands.select(rows)
        extras = (None if each is None else each.index_select(0, rows) for each in (self.profiles, self.teacher_probs))
        return Inputs(self.observations.index_select(0, rows), self.masks.index_select(0, rows), hands, *extras)


class InputStore:
    """Joins a rollout's inputs in memory that the next rollout reuses, since fresh pages cost more than the copy."""

    def __init__(self) -> None:
        self._buffers: dict[str, Tensor] = {}
        self._lengths: dict[str, int] = {}

    def append(self, inputs: Inputs) -> None:
        parts = inputs._asdict() | (inputs.hands._asdict() if inputs.hands else {})
        for name, part in parts.items():
            if not isinstance(part, Tensor):
                continue
            start, buffer = self._lengths.get(name, 0), self._buffers.get(name, part[:0])
            stop = start + len(part)
            if stop > len(buffer):
                kept, buffer = buffer[:start], part.new_empty(stop + stop // 2, *part.shape[1:])
                buffer[:start] = kept
            buffer[start:stop] = part
            self._buffers[name], self._lengths[name] = buffer, stop

    def take(self) -> Inputs:
        """All that was appended since the last `take`. The next `append` overwrites it."""
        parts = {name: self._buffers[name][:length] for name, length in self._lengths.items()}
        self._lengths.clear()
        hands = Hands(parts["sizes"], parts["actions"], parts["features"]) if "sizes" in parts else None
        return Inputs(parts["observations"], parts["masks"], hands, parts.get("profiles"), parts.get("teacher_probs"))
