"""What a seat may know in a trick game."""

from collections.abc import Hashable

from ohhell_env.core.rules import deck_of, struct_of
from ohhell_env.core.state import NONE, hide_from
from ohhell_env.core.teams import side_total
from ohhell_env.core.view import View, states_of
from ohhell_env.families.tricks.options import TrickRules
from ohhell_env.families.tricks.play import has_hook, is_full_deal
from ohhell_env.kernels.bits import members_of
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.direct import direct
from ohhell_env.kernels.intrinsics import copy_struct, lowest


@kernel
def is_forehead_round(rules: Struct, state: Struct) -> bool:
    return bool(rules.forehead and state.hand_size == 1)


@kernel
def known_cards(rules: Struct, state: Struct, seat: int, holder: int) -> int:
    """The cards that `seat` knows `holder` to have."""
    hand: int = state.hands[holder]
    sees_the_hand = (holder != seat or not state.bidding) if is_forehead_round(rules, state) else holder == seat
    if sees_the_hand:
        return hand
    return 0 if state.turned == NONE else hand & (1 << int(state.turned))  # the dealer's shown card


@kernel
def any_card_is_shown(rules: Struct, state: Struct) -> bool:
    """False if `known_cards` can give a seat nothing but its own hand."""
    return is_forehead_round(rules, state) or is_full_deal(rules, state.hand_size)


@kernel
def known_bids(rules: Struct, state: Struct, seat: int) -> int:
    """The set of seats whose bids `seat` knows."""
    bidders: int = state.bidders
    are_hidden = rules.hidden_bids and (state.bidding or (rules.secret_bids and not state.round_is_over))
    return bidders & (1 << seat) if are_hidden else bidders


@kernel
def known_side_bid(rules: Struct, state: Struct, seat: int, bidder: int) -> int:
    """The sum of the bids that `seat` knows on the side of `bidder`."""
    bid, seats = 0, known_bids(rules, state, seat) & rules.side_of[bidder]
    while seats:
        bid += state.bids[lowest(seats)]
        seats &= seats - 1
    return bid


@kernel
def side_needs(rules: Struct, state: Struct, seat: int, bidder: int) -> int:
    """That sum less the side's tricks. It is negative once the side has taken too many."""
    return known_side_bid(rules, state, seat, bidder) - side_total(rules, state.tricks, bidder)


@kernel
def fill_view(rules: Struct, state: Struct, seat: int, view: Struct) -> None:
    """A view is a copy of the state without its secrets."""
    copy_struct(state, view)
    hide_from(view, seat)
    view.hooks_leader = rules.hook_leader_only and has_hook(rules, state)
    known = known_bids(rules, state, seat)
    for other in range(rules.num_players):
        view.hands[other] = known_cards(rules, state, seat, other)
        view.bids[other] *= (known >> other) & 1


class TrickView(View):
    """A seat's view of a trick game. Lists of numbers are by seat."""

    rules: TrickRules

    @property
    def phase(self) -> str:
        return "bidding" if self._state.bidding else super().phase

    @property
    def hand_size(self) -> int:
        """The cards that each seat was dealt."""
        return int(self._state.hand_size)

    @property
    def cards_left(self) -> list[int]:
        return [self.hand_size - cards.bit_count() for cards in self._by_seat("played_by")]

    @property
    def trump(self) -> str | None:
        """The letter of the trump suit, or None in a round without one."""
        return None if self._state.trump == NONE else deck_of(self.rules).suits[self._state.trump]

    @property
    def turned(self) -> str | None:
        """The turned card, or in a full deal the one that the dealer shows."""
        return None if self._state.turned == NONE else self.rules.moves[self._state.turned]

    @property
    def bids(self) -> list[int | None]:
        """Each seat's bid, with None for one that is not made yet or is still hidden."""
        state, rules_array = self._state, struct_of(self._rules)
        known = state.bidders
        if not self._shows_all:
            known = direct(_known_bids, rules_array.dtype, self._states.dtype)(rules_array, self._states)
        return [bid if known >> seat & 1 else None for seat, bid in enumerate(state.bids[: self._rules.num_players])]

    @property
    def tricks(self) -> list[int]:
        """How many tricks each seat has taken in this round."""
        return self._by_seat("tricks")

    @property
    def team_bids(self) -> list[int | None]:
        """For each seat, the sum of its team's bids, or None until all are known. Without teams it is `bids`."""
        totals = self.rules.team_totals([bid or 0 for bid in self.bids]).tolist()
        unknown = self.rules.team_totals([bid is None for bid in self.bids])
        return [None if missing else total for total, missing in zip(totals, unknown, strict=True)]

    @property
    def team_tricks(self) -> list[int]:
        """For each seat, the tricks that its team has taken. Without teams it is `tricks`."""
        return list(self.rules.team_totals(self.tricks).tolist())

    @property
    def leader(self) -> int:
        """Who led, or is to lead, the trick on the table."""
        return int(self._state.leader)

    @property
    def table(self) -> list[str]:
        """The trick being played, in order."""
        state, names = self._state, self._rules.moves
        return [names[card] for card in sorted(members_of(state.table), key=state.turn_of.__getitem__)]

    @property
    def last_trick(self) -> list[tuple[int, str]]:
        """The last finished trick of this round, as (seat, card). Its winner is `leader`."""
        plays, players = [*self._plays().values()], self.rules.num_players
        return plays[: len(plays) // players * players][-players:]

    @property
    def history(self) -> list[tuple[int, str]]:
        made = [(seat, f"bid {bid}") for seat, bid in enumerate(self.bids) if bid is not None]
        dealer = self._state.dealer
        return [*sorted(made, key=lambda move: move[0] <= dealer), *self._plays().values()]

    def _deal_facts(self) -> tuple[Hashable, ...]:
        return self.hand_size, self.trump, self.turned, *["hooked"] * int(self._state.hooks_leader)


@kernel
def _known_bids(rules_array: Array, views: Array) -> int:
    return known_bids(rules_array[0], views[0], views[0].viewer)


def has_bid(view: TrickView) -> list[bool]:
    """By seat, in the open or not."""
    bidders = states_of(view)[0].bidders
    return [bool(bidders >> seat & 1) for seat in range(view.rules.num_players)]
