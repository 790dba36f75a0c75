"""Finds a place for every card, when each place allows only some: a perfect matching, kept up as places narrow."""

from collections.abc import Iterable

from ohhell_env.kernels.bits import members_of


class Placement:
    def __init__(self, num_cards: int) -> None:
        self.allowed = [2**num_cards - 1] * num_cards  # by place, a set of cards
        self._place_of = dict(enumerate(range(num_cards)))

    def forbid(self, places: Iterable[int], cards: int) -> None:
        for place in places:
            self.allowed[place] &= ~cards

    def confine(self, card: int, places: Iterable[int]) -> None:
        """The card lies in one of these places."""
        self.forbid(set(range(len(self.allowed))) - set(places), 1 << card)

    def cards(self) -> list[int] | None:
        """A card for each place, or None if there is no way."""
        self._place_of = {card: place for card, place in self._place_of.items() if self.allowed[place] >> card & 1}
        for place in set(range(len(self.allowed))) - set(self._place_of.values()):
            if not self._fill(place, set()):
                return None
        return sorted(self._place_of, key=self._place_of.__getitem__)

    def _fill(self, place: int, tried: set[int]) -> bool:
        """Takes a free card, or one whose place can be filled with another."""
        for card in sorted(members_of(self.allowed[place]), key=self._place_of.__contains__):
            if card not in tried:
                tried.add(card)
                if card not in self._place_of or self._fill(self._place_of[card], tried):
                    self._place_of[card] = place
                    return True
        return False
