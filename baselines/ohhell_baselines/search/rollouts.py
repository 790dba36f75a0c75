"""Tries moves on deals that fit a view, and plays each deal out. The loop is the same for every family."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ohhell_baselines.registry import Policy, Rollouts
from ohhell_baselines.scripted.policy import until_round_ends
from ohhell_env.core.outcome import MARGIN, write_rewards
from ohhell_env.kernels.compile import Array, Struct, allocating_kernel
from ohhell_env.kernels.intrinsics import copy_struct, spare_like
from ohhell_env.kernels.random import derive

# What a move comes to in one deal. `OFF` is the tricks by which a bid is missed, and is 0 for any other move.
MARGIN_MADE, POINTS, OFF = range(3)


def make_rollouts(
    plan_samples: Callable[[Struct, Struct], Any],
    imagine: Callable[[Struct, Struct, Any, int, Struct], float],
    fill_view: Callable[[Struct, Struct, int, Struct], None],
    policy: Policy,
    play: Callable[[Struct, Struct, int], None],
    tricks_off: Callable[[Struct, Struct, int, int], int],
) -> Rollouts:
    """`imagine` fills in a whole state and returns its weight."""
    finish = until_round_ends(policy, fill_view, play)

    @allocating_kernel
    def roll_out(
        rules_array: Array, views: Array, moves: Array, key: int, first: int, outcomes: Array, weights: Array
    ) -> None:
        rules, view = rules_array[0], views[0]
        plan = plan_samples(rules, view)
        deal, state, seen = spare_like(view), spare_like(view), spare_like(view)
        rewards = np.empty(rules.num_players)
        for sample in range(len(weights)):
            weights[sample] = imagine(rules, view, plan, derive(key, first + sample), deal)
            for column in range(len(moves)):
                copy_struct(deal, state)
                play(rules, state, moves[column])
                finish(rules, state, seen, 0)
                write_rewards(rules, state, MARGIN, rewards)
                outcomes[sample, column, MARGIN_MADE] = rewards[view.viewer]
                outcomes[sample, column, POINTS] = state.points[view.viewer]
                outcomes[sample, column, OFF] = tricks_off(rules, state, view.viewer, moves[column])

    return roll_out
