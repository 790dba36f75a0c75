"""The `absolute` encoding of the trick games: the whole round as the seat knows it, card by card."""

import numpy as np

from ohhell_env.core.family import Encoding
from ohhell_env.core.layout import (
    SCORE_SCALE,
    Field,
    Layout,
    SuitOrder,
    legal_for,
    put_bits,
    put_scaled,
    put_zeros,
    squash,
)
from ohhell_env.core.rules import deck_of
from ohhell_env.core.state import NONE, counted_from, places_after, seat_after
from ohhell_env.families.tricks.options import TrickRules
from ohhell_env.families.tricks.view import known_bids, known_cards
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, Struct, kernel, unaliased_kernel

_TURN_SCALE = 1 / 64


def layout(rules: TrickRules) -> Layout:
    cards, seats = deck_of(rules).size, rules.num_players
    foreheads = Field("foreheads", (seats - 1, cards), "With `forehead` only: cards known in the other hands")
    fields = (
        Field("hand", (cards,), "Your cards"),
        *([foreheads] if rules.forehead else []),
        Field("turned", (cards,), "The turned card, or the one that the dealer shows in a full deal"),
        Field("table", (cards,), "The trick being played"),
        Field("played_by", (seats, cards), "The cards that each seat has played in this round"),
        Field("turn", (cards,), "n / 64 for the round's nth card, which is in trick ceil(n / seats); else 0"),
        Field("trump", (rules.num_suits,), "The trump suit; all 0 without one"),
        Field("dealer", (seats,), "Who dealt"),
        Field("leader", (seats,), "Who leads this trick"),
        Field("to_move", (seats,), "Whose turn it is"),
        Field("has_bid", (seats,), "Who has bid, in the open or not"),
        Field("bidding", (1,), "1 until all have bid"),
        Field("bid", (seats,), "(bid + 1) / (max_hand + 1); 0 while not made, or hidden"),
        Field("tricks", (seats,), "Tricks taken / max_hand"),
        Field("score", (seats,), "Match score, squashed with scale 100"),
        Field("hand_size", (1,), "Cards dealt to each / max_hand"),
        Field("round", (1,), "The round's place in the schedule, from 0, squashed with scale `num_rounds`"),
    )
    return Layout(fields, len(rules.moves))


@unaliased_kernel
def observe(rules: Struct, state: Struct, seat: int, order: SuitOrder, out: Array, mask: Array) -> int:
    write_mask(rules, state, seat, state.hand_size + 1 if state.bidding else rules.num_cards, mask)
    return write_observation(rules, state, seat, out)


@kernel
def write_observation(rules: Struct, state: Struct, seat: int, out: Array) -> int:
    """Returns where it ends."""
    cards, seats = rules.num_cards, rules.num_players
    at = put_bits(out, 0, known_cards(rules, state, seat, seat), cards)
    if rules.forehead:
        for place in range(1, seats):
            at = put_bits(out, at, known_cards(rules, state, seat, seat_after(rules, seat, place)), cards)
    at = put_bits(out, at, 0 if state.turned == NONE else 1 << state.turned, cards)
    at = put_bits(out, at, state.table, cards)
    for place in range(seats):
        at = put_bits(out, at, state.played_by[seat_after(rules, seat, place)], cards)
    at = put_scaled(out, at, state.turn_of, _TURN_SCALE, cards)

    # The five small sets lie side by side, so they are written as one.
    flags = np.int64(state.bidding)
    flags = flags << seats | counted_from(rules, seat, state.bidders)
    flags = flags << seats | (0 if state.round_is_over else 1 << places_after(rules, seat, state.player))
    flags = flags << seats | 1 << places_after(rules, seat, state.leader)
    flags = flags << seats | 1 << places_after(rules, seat, state.dealer)
    flags = flags << rules.num_suits | (0 if state.trump == NONE else 1 << state.trump)
    at = put_bits(out, at, flags, rules.num_suits + 4 * seats + 1)

    known = known_bids(rules, state, seat)
    per_bid, per_trick = 1 / (rules.max_hand + 1), 1 / rules.max_hand
    for place in range(seats):
        other = seat_after(rules, seat, place)
        out[at + place] = contains(known, other) * (state.bids[other] + 1) * per_bid
        out[at + seats + place] = state.tricks[other] * per_trick
        out[at + 2 * seats + place] = squash(state.scores[other], SCORE_SCALE)
    out[at + 3 * seats] = state.hand_size * per_trick
    out[at + 3 * seats + 1] = squash(state.stage, rules.num_rounds)
    return int(at + 3 * seats + 2)


@kernel
def write_mask(rules: Struct, state: Struct, seat: int, length: int, mask: Array) -> None:
    """`length` is the number of moves that the phase has."""
    put_zeros(mask, 0, rules.num_actions)
    put_bits(mask, state.first_action, legal_for(state, seat), length)


ENCODING = Encoding("absolute", 1, layout, observe)
