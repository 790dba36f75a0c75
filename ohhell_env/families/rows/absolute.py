"""The `absolute` encoding of the row games: the whole round as the seat knows it, card by card."""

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
from ohhell_env.core.state import places_after, seat_after
from ohhell_env.families.rows.options import RowRules, stock_size
from ohhell_env.families.rows.view import was_drawn_by
from ohhell_env.kernels.compile import Array, Struct, unaliased_kernel

PASS_SCALE = 8
_TURN_SCALE = 1 / 1024  # seven players who pass whenever they may take under 730 turns


def layout(rules: RowRules) -> Layout:
    cards, seats = deck_of(rules).size, rules.num_players
    drawn = Field("drawn", (cards,), "With two players only: n / 32 if you drew the card as the stock's nth")
    fields = (
        Field("hand", (cards,), "Your cards"),
        Field("playable", (cards,), "The cards that fit the rows now"),
        Field("played_by", (seats, cards), "The cards that each seat has laid"),
        Field("passed_on", (seats - 1, cards), "What was playable at each other seat's last forced pass"),
        Field("turn", (cards,), "n / 1024 for a card laid on turn n, else 0; the turns between were passes"),
        *([drawn] if stock_size(rules) else []),
        Field("dealer", (seats,), "Who dealt"),
        Field("starter", (seats,), "Who moved first"),
        Field("to_move", (seats,), "Whose turn it is"),
        Field("cards_left", (seats,), "Cards in the hand / cards in the deck"),
        Field("passes", (seats,), "Passes in this round, squashed with scale 8"),
        Field("score", (seats,), "Match score, squashed with scale 100"),
        Field("turns", (1,), "Turns taken in this round / 1024"),
        Field("pass_streak", (1,), "Passes since the last card, squashed with scale `num_players`"),
        Field("stock", (1,), "Cards in the stock / 32"),
        Field("round", (1,), "Rounds finished, squashed with scale `num_rounds`"),
    )
    return Layout(fields, len(rules.moves))


@unaliased_kernel
def observe(rules: Struct, state: Struct, seat: int, order: SuitOrder, out: Array, mask: Array) -> int:
    cards, seats = rules.num_cards, rules.num_players
    at = put_bits(out, 0, state.hands[seat], cards)
    at = put_bits(out, at, state.playable, cards)
    for place in range(seats):
        at = put_bits(out, at, state.played_by[seat_after(rules, seat, place)], cards)
    for place in range(1, seats):
        at = put_bits(out, at, state.passed_on[seat_after(rules, seat, place)], cards)
    at = put_scaled(out, at, state.turn_of, _TURN_SCALE, cards)
    if rules.stock_size:
        put_zeros(out, at, at + cards)
        for index in range(state.drawn):
            if was_drawn_by(state, index, seat):
                out[at + state.stock[index]] = (index + 1) / 32
        at += cards

    # The three small sets lie side by side, so they are written as one.
    flags = np.int64(0 if state.round_is_over else 1 << places_after(rules, seat, state.player))
    flags = flags << seats | 1 << places_after(rules, seat, state.starter)
    flags = flags << seats | 1 << places_after(rules, seat, state.dealer)
    at = put_bits(out, at, flags, 3 * seats)

    per_card = 1 / cards
    for place in range(seats):
        other = seat_after(rules, seat, place)
        out[at + place] = state.cards_left[other] * per_card
        out[at + seats + place] = squash(state.passes[other], PASS_SCALE)
        out[at + 2 * seats + place] = squash(state.scores[other], SCORE_SCALE)
    at += 3 * seats
    out[at] = state.turns * _TURN_SCALE
    out[at + 1] = squash(state.pass_streak, seats)
    out[at + 2] = (rules.stock_size - state.drawn) / 32
    out[at + 3] = squash(state.round, rules.num_rounds)
    put_bits(mask, 0, legal_for(state, seat), cards + 1)
    return int(at + 4)


ENCODING = Encoding("absolute", 1, layout, observe)
