"""Many views of a trick game, as arrays."""

import numpy as np
from numpy.typing import NDArray

from ohhell_env.core.rules import struct_of
from ohhell_env.core.state import NONE
from ohhell_env.core.view import Views
from ohhell_env.core.view_arrays import Flags, Numbers
from ohhell_env.families.tricks.view import known_bids
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, kernel


class TrickViews(Views):
    """The `Views` of a trick game. Each array holds what the `TrickView` member of that name does."""

    @property
    def phase(self) -> NDArray[np.str_]:
        return np.where(self._states["bidding"], "bidding", super().phase)

    @property
    def hand_size(self) -> Numbers:
        """(views,): the cards that each seat was dealt."""
        return self._numbers("hand_size")

    @property
    def cards_left(self) -> Numbers:
        """(views, seats): how many cards each seat holds."""
        left: Numbers = self.hand_size[:, None] - np.bitwise_count(self._by_seat("played_by"))
        return left

    @property
    def trump(self) -> Numbers:
        """(views,): the trump suit's place in the deck, or -1 in a round without one."""
        return self._numbers("trump")

    @property
    def turned(self) -> Numbers:
        """(views,): the absolute id of the card that was turned or shown, or -1."""
        return self._numbers("turned")

    @property
    def bids(self) -> Numbers:
        """(views, seats): each seat's bid, or -1 for one that is not made yet or is still hidden."""
        bids = np.empty((len(self), self._rules.num_players), np.int64)
        _write_bids(struct_of(self._rules), self._states, bids)
        return bids

    @property
    def tricks(self) -> Numbers:
        """(views, seats): how many tricks each seat has taken in this round."""
        return self._by_seat("tricks")

    @property
    def team_bids(self) -> Numbers:
        """(views, seats): the sum of the bids of each seat's team, or -1 until all of them are known."""
        bids = self.bids
        return np.where(self._rules.team_totals(bids == NONE), NONE, self._rules.team_totals(bids))

    @property
    def team_tricks(self) -> Numbers:
        """(views, seats): the tricks that each seat's team has taken."""
        return self._rules.team_totals(self.tricks)

    @property
    def leader(self) -> Numbers:
        """(views,): who led, or is to lead, the trick on the table."""
        return self._numbers("leader")

    @property
    def table(self) -> Flags:
        """(views, cards): the trick being played."""
        return self._cards(self._states["table"])

    @property
    def last_trick(self) -> Flags:
        """(views, cards): the last finished trick of this round. `played_by` says whose each card was."""
        seats, turns = self._rules.num_players, self.turn_played
        cards: Flags = (turns != NONE) & (turns // seats + 1 == self._states["turns"][:, None] // seats)
        return cards


@kernel
def _write_bids(rules_array: Array, views: Array, out: Array) -> None:
    for row in range(len(views)):
        known = known_bids(rules_array[0], views[row], views[row].viewer)
        for seat in range(out.shape[1]):
            out[row, seat] = views[row].bids[seat] if contains(known, seat) else NONE
