"""Every deal of a round, in groups that all the seats can tell apart."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_env import Batch, Rules
from ohhell_env.api.dealt import DealShape, deal_shapes
from ohhell_env.kernels.bits import as_flags

Sets = NDArray[np.int64]  # of cards, as bits


class Deals(NamedTuple):
    """All those with one round of the schedule and one turned card. Places count from the seat after the dealer."""

    rules: Rules
    shape: DealShape
    turned: str | None
    hands: Sets  # (deals, places)

    @property
    def chance(self) -> float:
        """Of each deal, given the dealer."""
        return 1 / (self.shape.num_deals * self.rules.num_rounds)

    def batch(self, rows: NDArray[np.integer], shift: int = 0, *, history: bool = False) -> Batch:
        """Some of the deals, with place 0 at seat `shift`. Nobody is seated, so `advance` makes the forced moves."""
        held = as_flags(np.roll(self.hands[rows], shift, axis=1), self.shape.num_cards)
        dealer, number = (shift - 1) % self.rules.num_players, self.shape.round or 0
        batch = Batch.from_hands(self.rules, held, dealer=dealer, turned=self.turned, round=number, history=history)
        batch.seat(None)
        return batch


def groups_of_deals(rules: Rules) -> Iterator[Deals]:
    for shape in deal_shapes(rules):
        for turned in range(shape.num_cards) if shape.turns_a_card else [None]:
            name = None if turned is None else rules.moves[turned]
            yield Deals(rules, shape, name, _all_hands(shape, turned))


def _all_hands(shape: DealShape, turned: int | None) -> Sets:
    cards = [1 << card for card in range(shape.num_cards) if card != turned]
    dealers_card = 0 if turned is None or shape.left_over else 1 << turned
    hands = np.zeros((1, 0), np.int64)
    for size in (*shape.hand_sizes[:-1], shape.hand_sizes[-1] - bool(dealers_card)):
        choices = np.array([sum(hand) for hand in itertools.combinations(cards, size)], np.int64)
        rows, columns = np.nonzero(hands.sum(axis=1)[:, None] & choices == 0)
        hands = np.column_stack([hands[rows], choices[columns]])
    hands[:, -1] |= dealers_card
    return hands
