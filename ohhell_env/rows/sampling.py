"""Whole states that a seat cannot tell from the one it is in."""

import numpy as np

from ohhell_env.core.sampling import Plan, deal_unseen, plan_deals
from ohhell_env.core.state import seat_after
from ohhell_env.kernels.compile import Struct, allocating_kernel, kernel
from ohhell_env.kernels.intrinsics import copy_struct, count
from ohhell_env.kernels.random import derive
from ohhell_env.rows.play import legal_moves
from ohhell_env.rows.stock import StockPlan, deal_with_stock, plan_stock


@kernel
def _starter_holds_opener(rules: Struct, view: Struct) -> bool:
    """Being first to move shows the opening card, except for the seat that starts when it is in the stock."""
    starts_anyway = rules.stock_size > 0 and view.starter == seat_after(rules, view.dealer, 1)
    return bool(view.turns == 0 and not starts_anyway)


@allocating_kernel
def plan_samples(rules: Struct, view: Struct) -> tuple[Plan, StockPlan]:
    """The slow half of sampling, done once for any number of samples."""
    unseen = rules.deck & ~view.laid & ~view.hands[view.viewer]
    needs, lacks = np.zeros(rules.num_players, np.int64), np.zeros(rules.num_players, np.int64)
    opener = rules.opener & unseen if _starter_holds_opener(rules, view) else 0
    for seat in range(rules.num_players):
        if seat != view.viewer:
            needs[seat] = view.cards_left[seat] - (count(opener) if seat == view.starter else 0)
            lacks[seat] = 0 if rules.stock_size else view.passed_on[seat]
    return plan_deals(unseen & ~opener, needs, lacks), plan_stock(rules, view)


@kernel
def sample(rules: Struct, view: Struct, plan: tuple[Plan, StockPlan], key: int, state: Struct) -> None:
    copy_struct(view, state)
    state.viewer = 0
    state.stream = derive(key, 0)
    if rules.stock_size:
        deal_with_stock(rules, view, plan[1], derive(key, 1), state)
    else:
        if _starter_holds_opener(rules, view):
            state.hands[view.starter] |= rules.opener
        deal_unseen(plan[0], derive(key, 1), state.hands)
    if not state.round_is_over:
        state.legal = legal_moves(rules, state)
