"""Whole states that a seat cannot tell from the one it is in."""

from typing import TypeAlias

import numpy as np

from ohhell_env.core.crowded_sampling import CrowdedPlan, deal_crowded, plan_crowded
from ohhell_env.core.sampling import Plan, deal_unseen, plan_deals
from ohhell_env.families.tricks.play import legal_moves
from ohhell_env.families.tricks.view import known_bids
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Struct, allocating_kernel, kernel
from ohhell_env.kernels.intrinsics import copy_struct, count
from ohhell_env.kernels.random import derive, draw_below

MOST_SEATS_TO_COUNT = (
    7  # counting is the quicker way for many samples at such a table, and `search`'s moves follow its draws
)
TrickPlan: TypeAlias = tuple[Plan, CrowdedPlan]


@allocating_kernel
def plan_samples(rules: Struct, view: Struct) -> TrickPlan:
    """The slow half of sampling, done once for any number of samples."""
    unseen = rules.deck & ~view.gone & ~view.table
    needs, lacks = np.zeros(rules.num_players, np.int64), np.zeros(rules.num_players, np.int64)
    for seat in range(rules.num_players):
        unseen &= ~view.hands[seat]
        needs[seat] = view.hand_size - count(view.played_by[seat] | view.hands[seat])
        lacks[seat] = view.lacks[seat]
    if rules.num_players > MOST_SEATS_TO_COUNT:
        return plan_deals(0, needs[:0], lacks[:0]), plan_crowded(unseen, needs, lacks)
    return plan_deals(unseen, needs, lacks), CrowdedPlan(0, 0, np.zeros((0, 0), np.int64), np.zeros(0), 0.0)


@kernel
def sample(rules: Struct, view: Struct, plan: TrickPlan, key: int, state: Struct) -> None:
    draw_secrets(rules, view, plan, key, state)
    if not state.round_is_over:
        state.legal = legal_moves(rules, state)


@kernel
def draw_secrets(rules: Struct, view: Struct, plan: TrickPlan, key: int, state: Struct) -> None:
    """Fills in all of the state but its legal moves."""
    copy_struct(view, state)
    state.viewer = 0
    state.stream = derive(key, 0)
    if rules.num_players > MOST_SEATS_TO_COUNT:
        deal_crowded(plan[1], derive(key, 1), state.hands[: rules.num_players])
    else:
        deal_unseen(plan[0], derive(key, 1), state.hands)
    hidden = view.bidders & ~known_bids(rules, view, view.viewer)
    for seat in range(rules.num_players):
        if contains(hidden, seat):
            state.bids[seat] = draw_below(key, 2 + seat, view.hand_size + 1)
