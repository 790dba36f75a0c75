"""Whole states that a seat cannot tell from the one it is in."""

from typing import TypeAlias

import numpy as np

from ohhell_env.core.sampling import Plan, deal_unseen, plan_deals
from ohhell_env.core.state import seat_after
from ohhell_env.families.rows.history import passes_by_choice
from ohhell_env.families.rows.limited_passes import PassPlan, deal_within_limit, plan_passes
from ohhell_env.families.rows.play import legal_moves
from ohhell_env.families.rows.stock import StockPlan, deal_with_stock, plan_stock
from ohhell_env.kernels.compile import Array, Struct, allocating_kernel, kernel
from ohhell_env.kernels.intrinsics import copy_struct, count, lowest
from ohhell_env.kernels.random import derive

RowPlan: TypeAlias = tuple[Plan, StockPlan, PassPlan]


@kernel
def _starter_holds_opener(rules: Struct, view: Struct) -> bool:
    """Being first to move shows the opening card, except for the seat that starts when it is in the stock."""
    starts_anyway = rules.stock_size > 0 and view.starter == seat_after(rules, view.dealer, 1)
    return bool(view.turns == 0 and not starts_anyway)


@allocating_kernel
def plan_samples(rules: Struct, view: Struct) -> RowPlan:
    """The slow half of sampling, done once for any number of samples."""
    unseen = rules.deck & ~view.laid & ~view.hands[view.viewer]
    needs, lacks = np.zeros(rules.num_players, np.int64), np.zeros(rules.num_players, np.int64)
    opener = rules.opener & unseen if _starter_holds_opener(rules, view) else 0
    for seat in range(rules.num_players):
        if seat != view.viewer:
            needs[seat] = view.cards_left[seat] - (count(opener) if seat == view.starter else 0)
            lacks[seat] = 0 if rules.stock_size else view.passed_on[seat] | _past_the_limit(rules, view, seat)
    return plan_deals(unseen & ~opener, needs, lacks), plan_stock(rules, view), plan_passes(rules, view)


@kernel
def _past_the_limit(rules: Struct, view: Struct, seat: int) -> int:
    """The cards with which the seat would have made too many passes by choice.

    A card fits until it is laid, so the one that has fitted longest decides for a whole hand.
    """
    lacks, cards = 0, view.playable if 0 < rules.free_passes < view.passes[seat] else 0
    while cards:
        card, cards = 1 << lowest(cards), cards & (cards - 1)
        lacks |= card * (passes_by_choice(rules, view, seat, view.played_by[seat] | card) > rules.free_passes)
    return lacks


@kernel
def sample(rules: Struct, view: Struct, plan: RowPlan, key: int, state: Struct) -> None:
    copy_struct(view, state)
    state.viewer = 0
    state.stream = derive(key, 0)
    if len(plan[2].events):
        deal_within_limit(rules, view, plan[2], derive(key, 1), state)
    elif rules.stock_size:
        deal_with_stock(rules, view, plan[1], derive(key, 1), state)
    else:
        if _starter_holds_opener(rules, view):
            state.hands[view.starter] |= rules.opener
        deal_unseen(plan[0], derive(key, 1), state.hands)
    for seat in range(rules.num_players if rules.free_passes else 0):
        state.chosen_passes[seat] = passes_by_choice(rules, state, seat, state.hands[seat] | state.played_by[seat])
    if not state.round_is_over:
        state.legal = legal_moves(rules, state)


@allocating_kernel
def keeps_to_the_limit(rules_array: Array, views: Array) -> bool:
    """Whether, in a view of a round played without `free_passes`, the other seats may all have kept to it."""
    rules, view = rules_array[0], views[0]
    deals, _, passes = plan_samples(rules, view)
    if rules.stock_size:
        return len(passes.events) == 0 or bool(passes.chances[0, 0, 0] > 0)
    for seat in range(rules.num_players):
        if passes_by_choice(rules, view, seat, view.played_by[seat]) > rules.free_passes:
            return False
    return bool(deals.ways[0, 0] > 0)
