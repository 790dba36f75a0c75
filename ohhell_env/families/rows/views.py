"""Many views of a row game, as arrays."""

import numpy as np

from ohhell_env.core.rules import deck_of
from ohhell_env.core.view import Views
from ohhell_env.core.view_arrays import Flags, Numbers
from ohhell_env.families.rows.options import stock_size


class RowViews(Views):
    """The `Views` of a row game. Each array holds what the `RowView` member of that name does."""

    @property
    def cards_left(self) -> Numbers:
        """(views, seats): how many cards each seat holds."""
        return self._by_seat("cards_left")

    @property
    def table(self) -> Flags:
        """(views, cards): the cards in the rows."""
        return self._cards(self._states["laid"])

    @property
    def rows(self) -> Flags:
        """(views, suits, ranks): the same cards, by row."""
        return self.table.reshape(len(self), 4, len(deck_of(self._rules).ranks))

    @property
    def playable(self) -> Flags:
        """(views, cards): the cards that fit the rows now, whoever holds them."""
        return self._cards(self._states["playable"])

    @property
    def passes(self) -> Numbers:
        """(views, seats): how often each seat has passed in this round."""
        return self._by_seat("passes")

    @property
    def stock_left(self) -> Numbers:
        """(views,): how many cards are still in the stock."""
        return stock_size(self._rules) - self._numbers("drawn")

    @property
    def drawn(self) -> Flags:
        """(views, cards): the cards that the viewer has drawn from the stock."""
        own_draws = self._numbers("stock")[:, : stock_size(self._rules)]  # the others are NONE
        return self._cards(((own_draws >= 0).astype(np.int64) << own_draws.clip(0)).sum(axis=1))
