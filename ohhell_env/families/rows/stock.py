"""Even sampling for two players, where a pass shows less because a card is drawn after it.

The viewer cannot see the rival's ten dealt cards, the rival's draws, or the rest of the stock. These
are the slots. A card that the rival laid came from a slot filled before then. If it was playable at
the rival's last forced pass, it came from a fresh slot: one filled since that pass. Cards still
unseen take the slots that are left, under the same condition. The ways to do so are counted back
from the end, by the number of fresh slots free, and each card is then placed in proportion.
"""

from typing import NamedTuple

import numpy as np

from ohhell_env.core.state import NONE
from ohhell_env.families.rows.history import card_of_turn
from ohhell_env.families.rows.play import may_pass_freely, playable_after
from ohhell_env.families.rows.state import MAX_STOCK, TWO_PLAYER_HAND
from ohhell_env.kernels.bits import below, contains
from ohhell_env.kernels.compile import Array, Struct, allocating_kernel, kernel
from ohhell_env.kernels.intrinsics import count, lowest
from ohhell_env.kernels.random import derive, draw_fraction, draw_member

DEALT = ((1 << TWO_PLAYER_HAND) - 1) << MAX_STOCK  # slot i is stock[i]; the dealt cards come after
_CARD, _FILLED, _FRESH, _IS_LATE = range(4)


class StockPlan(NamedTuple):
    cards: Array  # (cards, 4): the card, the slots filled by then, the fresh ones, whether it needs one
    ways: Array  # (cards + 1, fresh slots free)


@allocating_kernel
def plan_stock(rules: Struct, view: Struct) -> StockPlan:
    if not rules.stock_size:
        return StockPlan(np.zeros((0, 4), np.int64), np.zeros((0, 0)))
    hidden = rules.deck & ~(view.hands[view.viewer] | view.played_by[view.viewer])
    plan = StockPlan(np.zeros((count(hidden), 4), np.int64), np.zeros((count(hidden) + 1, 2 * MAX_STOCK + 2)))
    _list_cards(rules, view, hidden & ~view.laid, plan.cards)
    _count_ways(plan)
    return plan


@kernel
def _note(row: Array, card: int, filled: int, fresh: int, passed_on: int) -> None:
    row[_CARD], row[_FILLED], row[_FRESH], row[_IS_LATE] = card, filled, fresh, contains(passed_on, card)


@kernel
def _list_cards(rules: Struct, view: Struct, unseen: int, cards: Array) -> None:
    """Replays the round: the rival's cards in the order laid, then the unseen ones."""
    filled, fresh, passed_on = DEALT, 0, 0
    laid, playable, streak, drawn, listed = 0, rules.middles, 0, 0, 0
    for turn in range(view.turns):
        card = card_of_turn(rules, view, turn + 1)
        is_rival = (view.starter + turn) % 2 != view.viewer
        if card != NONE:
            if is_rival:
                _note(cards[listed], card, filled, fresh, passed_on)
                listed += 1
            playable = playable_after(rules, laid, playable, card)
            laid |= 1 << card
            streak = 0
            continue
        if is_rival and not may_pass_freely(rules, streak):
            fresh, passed_on = 0, playable
        if is_rival and drawn < rules.stock_size:
            filled |= 1 << drawn
            fresh |= 1 << drawn
        drawn += drawn < rules.stock_size
        streak += 1
    undrawn = below(rules.stock_size) & ~below(drawn)
    while unseen:
        _note(cards[listed], lowest(unseen), filled | undrawn, fresh | undrawn, passed_on)
        listed += 1
        unseen &= unseen - 1


@kernel
def _weights(plan: StockPlan, index: int, fresh_free: int) -> tuple[float, float]:
    """The ways to go on after putting a card in an old slot, and in a fresh one."""
    row = plan.cards[index]
    old_free = 0 if row[_IS_LATE] else max(count(row[_FILLED]) - index - fresh_free, 0)
    kept, added = True, 0
    if index + 1 < len(plan.cards):
        later = plan.cards[index + 1, _FRESH]
        kept, added = later & row[_FRESH] != 0, count(later & ~row[_FRESH])
    after_old = plan.ways[index + 1, kept * fresh_free + added]
    after_fresh = plan.ways[index + 1, kept * max(fresh_free - 1, 0) + added]
    return old_free * after_old, fresh_free * after_fresh


@kernel
def _count_ways(plan: StockPlan) -> None:
    for fresh_free in range(plan.ways.shape[1]):
        plan.ways[len(plan.cards), fresh_free] = 1
    for index in range(len(plan.cards) - 1, -1, -1):
        for fresh_free in range(count(plan.cards[index, _FRESH]) + 1):
            old, fresh = _weights(plan, index, fresh_free)
            plan.ways[index, fresh_free] = old + fresh


@kernel
def _place_cards(rules: Struct, view: Struct, plan: StockPlan, key: int, state: Struct) -> int:
    """Fills the rival's hand and the stock. Returns the cards that the rival was dealt."""
    used = dealt = hand = 0
    for index in range(len(plan.cards)):
        row = plan.cards[index]
        card, fresh_slots = row[_CARD], row[_FRESH] & ~used
        old, fresh = _weights(plan, index, count(fresh_slots))
        takes_fresh = old == 0 or draw_fraction(key, 2 * index) * (old + fresh) < fresh
        slot = draw_member(key, 2 * index + 1, fresh_slots if takes_fresh else row[_FILLED] & ~row[_FRESH] & ~used)
        used |= 1 << slot
        if slot < MAX_STOCK:
            state.stock[slot] = card
        else:
            dealt |= 1 << card
        if slot < view.drawn or slot >= MAX_STOCK:
            hand |= 1 << card
    state.hands[1 - view.viewer] = hand & ~view.laid
    return dealt


@kernel
def deal_with_stock(rules: Struct, view: Struct, plan: StockPlan, key: int, state: Struct) -> None:
    """Deals until the opening card lies where the start of the round says. That takes a few tries."""
    rival_started = view.starter != view.viewer
    opened_with_it = rules.opener != 0 and view.turn_of[lowest(rules.opener)] == 1
    was_dealt_it = rival_started and (view.starter == view.dealer or opened_with_it)
    may_hold_it = was_dealt_it or (rival_started and view.turns == 0)
    attempt = 0
    while True:
        holds_it = _place_cards(rules, view, plan, derive(key, attempt), state) & rules.opener != 0
        if may_hold_it if holds_it else not was_dealt_it:
            return
        attempt += 1
