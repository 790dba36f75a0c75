"""Tries moves on deals that fit a view, and plays each deal out. The loop is the same for every family."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ohhell_baselines.scripted.policy import Policy, until_round_ends
from ohhell_env.core.outcome import MARGIN, write_rewards
from ohhell_env.kernels.compile import Array, Struct, allocating_kernel
from ohhell_env.kernels.intrinsics import copy_struct, spare_like
from ohhell_env.kernels.random import derive

# (rules, a view, moves, a key, the first sample's number, margins by sample and move, weights by sample)
Rollouts: TypeAlias = Callable[[Array, Array, Array, int, int, Array, Array], None]


class Search(NamedTuple):
    """What search needs for one family of games."""

    moves_to_try: Callable[[Array, Array], int]  # a subset of a view's `legal`; each stands for those up to the next
    roll_out: Rollouts
    samples: int  # the default budget


def make_rollouts(
    plan_samples: Callable[[Struct, Struct], Any],
    imagine: Callable[[Struct, Struct, Any, int, Struct], float],
    fill_view: Callable[[Struct, Struct, int, Struct], None],
    policy: Policy,
    play: Callable[[Struct, Struct, int], None],
) -> Rollouts:
    """`imagine` fills in a whole state and returns its weight."""
    finish = until_round_ends(policy, fill_view, play)

    @allocating_kernel
    def roll_out(
        settings: Array, views: Array, moves: Array, key: int, first: int, margins: Array, weights: Array
    ) -> None:
        rules, view = settings[0], views[0]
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
                margins[sample, column] = rewards[view.viewer]

    return roll_out
