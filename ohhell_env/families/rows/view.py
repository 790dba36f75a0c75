"""What a seat may know in a row game."""

from collections.abc import Hashable

from ohhell_env.core.rules import deck_of
from ohhell_env.core.state import NONE, hide_from
from ohhell_env.core.view import View
from ohhell_env.families.rows.options import RowRules, stock_size
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import copy_struct


@kernel
def was_drawn_by(state: Struct, index: int, seat: int) -> bool:
    return bool(index < state.drawn and state.drawn_by[index] == seat)


@kernel
def fill_view(rules: Struct, state: Struct, seat: int, view: Struct) -> None:
    """A view is a copy of the state without its secrets."""
    copy_struct(state, view)
    hide_from(view, seat)
    for other in range(rules.num_players):
        view.hands[other] *= other == seat
        view.chosen_passes[other] *= other == seat
    for index in range(rules.stock_size):
        if not was_drawn_by(state, index, seat):
            view.stock[index] = NONE


class RowView(View):
    """A seat's view of a row game. Lists of numbers are by seat."""

    rules: RowRules

    @property
    def cards_left(self) -> list[int]:
        return self._by_seat("cards_left")

    @property
    def table(self) -> list[str]:
        """The cards in the rows, in the order that they were laid."""
        return [card for _, card in self._plays().values()]

    @property
    def rows(self) -> dict[str, list[str]]:
        """Each suit's row, from its low end."""
        deck, laid = deck_of(self.rules), int(self._state.laid)
        return {suit: deck.names_of(laid & deck.cards_of_suit(index)) for index, suit in enumerate(deck.suits)}

    @property
    def playable(self) -> list[str]:
        """The cards that fit the rows now, whoever holds them."""
        return deck_of(self.rules).names_of(self._state.playable)

    @property
    def passes(self) -> list[int]:
        """How often each seat has passed in this round."""
        return self._by_seat("passes")

    @property
    def stock_left(self) -> int:
        """How many cards are still in the stock, which only a game of two players has."""
        return stock_size(self.rules) - int(self._state.drawn)

    @property
    def drawn(self) -> list[str]:
        """The cards that this seat has drawn from the stock, in order."""
        state = self._state
        draws = zip(state.stock[: state.drawn], state.drawn_by, strict=False)
        return [self.rules.moves[card] for card, seat in draws if seat == state.viewer]

    @property
    def history(self) -> list[tuple[int, str]]:
        cards = {turn: card for turn, (_, card) in self._plays().items()}
        starter, players = int(self._state.starter), self.rules.num_players
        return [((starter + turn) % players, cards.get(turn + 1, "pass")) for turn in range(self._state.turns)]

    def _deal_facts(self) -> tuple[Hashable, ...]:
        return tuple(self.drawn)
