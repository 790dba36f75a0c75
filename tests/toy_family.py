"""A whole family in one file, to show that `Family` is all that the rest of the project asks of one.

Each seat is dealt two cards, and they lay one each in turn. A seat scores the ranks of the card that it keeps and of
the card that the next seat laid.
"""

from dataclasses import dataclass

import numpy as np

import ohhell_env as oh
from ohhell_env.core.cards import FRENCH_SUITS, Deck
from ohhell_env.core.deals import DealReader
from ohhell_env.core.family import Descriptions, Encoding, Family, Preset, register
from ohhell_env.core.layout import Field, legal_for, put_bits
from ohhell_env.core.rules import COMMON_FIELDS, EPISODE, Option, deck_of
from ohhell_env.core.state import (
    ROUND_START,
    card_played_next,
    clear_round,
    close_round,
    deal_key,
    hide_from,
    open_match,
    pass_the_deal,
    seat_after,
    state_dtype,
    struct_dtype,
)
from ohhell_env.kernels.compile import kernel
from ohhell_env.kernels.intrinsics import clear_struct, copy_struct, count, lowest
from ohhell_env.kernels.random import derive, draw_member

CARDS = 8


class ToyRules(oh.Rules):
    family = "toy"
    _PRESETS = {"keep": {"num_players": 3, "player_range": (2, 4)}}  # noqa: RUF012
    _OPTIONS = {"num_players": Option("2 to 4"), "episode": EPISODE}  # noqa: RUF012
    _other_moves = ()

    def _settle(self, options):
        self._deck, self.num_rounds = Deck(FRENCH_SUITS[:1], tuple("23456789")), 2

    def _kernel_fields(self):
        return struct_dtype(COMMON_FIELDS), {}


@kernel
def legal_moves(rules, state):
    return state.hands[state.player]


@kernel
def fill_hands(rules, state, key):
    free = rules.deck
    for seat in range(rules.num_players):
        free &= ~(state.hands[seat] | state.played_by[seat])
    for seat in range(rules.num_players):
        while count(state.hands[seat] | state.played_by[seat]) < 2:
            card = draw_member(key, count(free), free)
            state.hands[seat] |= 1 << card
            free &= ~(1 << card)
    state.legal = 0 if state.round_is_over else legal_moves(rules, state)


@kernel
def deal(rules, state):
    clear_struct(state, ROUND_START)
    state.player = seat_after(rules, state.dealer, 1)
    fill_hands(rules, state, deal_key(state))


@kernel
def start_match(rules, state):
    open_match(rules, state)
    deal(rules, state)


@kernel
def next_round(rules, state):
    pass_the_deal(rules, state)
    deal(rules, state)


@kernel
def play(rules, state, card):
    state.hands[state.player] &= ~(1 << card)
    state.played_by[state.player] = 1 << card
    state.turns += 1
    state.turn_of[card] = state.turns
    state.player = seat_after(rules, state.player, 1)
    state.legal = legal_moves(rules, state)
    if state.turns == rules.num_players:
        for seat in range(rules.num_players):
            state.points[seat] = lowest(state.hands[seat]) + lowest(state.played_by[seat_after(rules, seat, 1)])
        close_round(rules, state)
        state.is_over = rules.single_round or state.round + 1 == rules.num_rounds


@kernel
def rewind(rules, later, state):
    clear_round(rules, later, state)
    for seat in range(rules.num_players):
        state.hands[seat] = later.hands[seat] | later.played_by[seat]
    state.player = seat_after(rules, state.dealer, 1)
    state.legal = legal_moves(rules, state)


@kernel
def move_made(rules, later, state):
    return card_played_next(later, state)


@kernel
def fill_view(rules, state, seat, view):
    copy_struct(state, view)
    hide_from(view, seat)
    for other in range(rules.num_players):
        view.hands[other] *= other == seat


@kernel
def plan_samples(rules, view):
    return 0


@kernel
def sample(rules, view, plan, key, state):
    copy_struct(view, state)
    state.viewer, state.stream = 0, derive(key, 0)
    fill_hands(rules, state, key)


@kernel
def observe(rules, state, seat, order, out, mask):
    put_bits(out, 0, state.hands[seat], CARDS)
    put_bits(mask, 0, legal_for(state, seat), CARDS)
    return CARDS


class ToyView(oh.View):
    @property
    def cards_left(self):
        return [2 - cards.bit_count() for cards in self._by_seat("played_by")]

    @property
    def table(self):
        return [card for _, card in self.history]

    @property
    def history(self):
        return list(self._plays().values())

    def _deal_facts(self):
        return ()


@dataclass
class ToyResult:
    points: list


def fix_deal(rules, states, named):
    reader = DealReader(rules, named, ())
    dealer, hands = reader.dealer(states[0]), reader.hands()
    states["dealer"], states["player"] = dealer, (dealer + 1) % rules.num_players
    states["hands"][0, : len(hands)], states["legal"] = hands, hands[(dealer + 1) % rules.num_players]


def deal_of(rules, state):
    hands = (state.hands | state.played_by)[: rules.num_players]
    return {"dealer": int(state.dealer), "hands": [deck_of(rules).names_of(hand) for hand in hands]}


register(
    Family(
        rules=ToyRules,
        state=state_dtype([("unused", np.int8)]),
        start_match=start_match,
        next_round=next_round,
        legal_moves=legal_moves,
        play=play,
        rewind=rewind,
        move_made=move_made,
        fill_view=fill_view,
        view=ToyView,
        plan_samples=plan_samples,
        sample=sample,
        fix_deal=fix_deal,
        deal_of=deal_of,
        result_of=lambda rules, state: ToyResult(state.points[: rules.num_players].tolist()),
        why_illegal=lambda rules, states, action: "that card is not in the hand",
        view_text=lambda view: f"Your cards: {' '.join(view.hand)}",
        descriptions=Descriptions({"keep": Preset("Keep", "Keep your higher card.")}, dict, lambda _: [], lambda _: []),
        most_moves=lambda rules: rules.num_players,
        score_bounds=lambda rules: (0, 2 * CARDS),
    ),
    Encoding("absolute", 1, lambda rules: oh.Layout((Field("hand", (CARDS,), "Your cards"),), CARDS), observe),
)
