"""Finds a place for every card, when each place allows only some: a perfect matching."""

from collections.abc import Iterable

import numpy as np


class Placement:
    def __init__(self, num_cards: int) -> None:
        self.allowed = [2**num_cards - 1] * num_cards  # by place, a set of cards

    def forbid(self, places: Iterable[int], cards: int) -> None:
        for place in places:
            self.allowed[place] &= ~cards

    def confine(self, card: int, places: Iterable[int]) -> None:
        """The card lies in one of these places."""
        self.forbid(set(range(len(self.allowed))) - set(places), 1 << card)

    def cards(self) -> list[int] | None:
        """A card for each place, or None if there is no way."""
        from scipy.optimize import linear_sum_assignment

        is_allowed = np.array(self.allowed)[:, None] >> np.arange(len(self.allowed)) & 1
        places, cards = linear_sum_assignment(is_allowed, maximize=True)
        return list(cards.tolist()) if is_allowed[places, cards].all() else None
