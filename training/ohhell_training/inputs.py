"""What a network reads: a row for each decision, and the named parts that it has asked for."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import torch
from torch import Tensor

from ohhell_baselines.neural.cards import Cards

Part: TypeAlias = Tensor | Cards


class Inputs(NamedTuple):
    observations: Tensor
    masks: Tensor
    parts: dict[str, Part]
    teacher_probs: Tensor | None = None  # for the loss alone: a teacher's chance of each action, times its weight

    def select(self, rows: Tensor) -> "Inputs":
        return self._changed(lambda tensor: tensor.index_select(0, rows), lambda cards: _cards_of_rows(cards, rows))

    def between(self, start: int, stop: int) -> "Inputs":
        """Without a copy."""
        return self._changed(lambda tensor: tensor[start:stop], lambda cards: _cards_between(cards, start, stop))

    def _changed(self, by_row: Callable[[Tensor], Tensor], by_card: Callable[[Cards], Cards]) -> "Inputs":
        parts = {name: by_card(part) if isinstance(part, Cards) else by_row(part) for name, part in self.parts.items()}
        taught = None if self.teacher_probs is None else by_row(self.teacher_probs)
        return Inputs(by_row(self.observations), by_row(self.masks), parts, taught)


def _cards_of_rows(cards: Cards, rows: Tensor) -> Cards:
    sizes = cards.sizes[rows]
    owners = torch.repeat_interleave(sizes)
    entries = (cards.sizes.cumsum(0)[rows] - sizes.cumsum(0))[owners] + torch.arange(len(owners), device=rows.device)
    return Cards(sizes, owners, cards.actions.index_select(0, entries), cards.features.index_select(0, entries))


def _cards_between(cards: Cards, start: int, stop: int) -> Cards:
    entries = slice(int(cards.sizes[:start].sum()), int(cards.sizes[:stop].sum()))
    return Cards(cards.sizes[start:stop], cards.rows[entries] - start, cards.actions[entries], cards.features[entries])


class InputStore:
    """Joins a rollout's inputs in memory that the next rollout reuses, since fresh pages cost more than the copy."""

    def __init__(self) -> None:
        self._buffers: dict[str, Tensor] = {}
        self._lengths: dict[str, int] = {}

    def append(self, inputs: Inputs) -> None:
        first_row, self._latest = self._lengths.get("masks", 0), inputs
        for name, part in (inputs._asdict() | inputs.parts).items():
            if isinstance(part, Cards):
                for field, tensor in part._replace(rows=part.rows + first_row)._asdict().items():
                    self._extend(f"{name}.{field}", tensor)
            elif isinstance(part, Tensor):
                self._extend(name, part)

    def take(self) -> Inputs:
        """All that was appended since the last `take`. The next `append` overwrites it."""
        kept = {name: self._buffers[name][:length] for name, length in self._lengths.items()}
        self._lengths.clear()
        parts: dict[str, Part] = {
            name: kept[name] if name in kept else Cards._make(kept[f"{name}.{field}"] for field in Cards._fields)
            for name in self._latest.parts
        }
        return Inputs(kept["observations"], kept["masks"], parts)

    def _extend(self, name: str, tensor: Tensor) -> None:
        start, buffer = self._lengths.get(name, 0), self._buffers.get(name, tensor[:0])
        stop = start + len(tensor)
        if stop > len(buffer):
            kept, buffer = buffer[:start], tensor.new_empty(stop + stop // 2, *tensor.shape[1:])
            buffer[:start] = kept
        buffer[start:stop] = tensor
        self._buffers[name], self._lengths[name] = buffer, stop
