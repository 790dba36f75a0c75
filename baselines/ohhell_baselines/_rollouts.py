"""Tries moves on deals that fit a view, and plays each deal out. The loop is the same for every family."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ohhell_baselines._compiled import Policy
from ohhell_env._kernels.chance import derive
from ohhell_env._kernels.compile import Array, Record, allocating_kernel
from ohhell_env._kernels.intrinsics import copy_record, count, lowest
from ohhell_env._state import MARGIN, write_rewards

# (rules, a view, moves, a key, the first sample's number, margins by sample and move, weights by sample)
Rollouts: TypeAlias = Callable[[Array, Array, Array, int, int, Array, Array], None]


def make_rollouts(
    plan_samples: Callable[[Record, Record], Any],
    imagine: Callable[[Record, Record, Any, int, Record, Array], float],
    fill_view: Callable[[Record, Record, int, Record], None],
    policy: Policy,
    play: Callable[[Record, Record, int], None],
) -> Rollouts:
    """`imagine` fills in a whole state and returns its weight. It may use three spare records."""

    @allocating_kernel
    def roll_out(
        settings: Array, views: Array, moves: Array, key: int, first: int, margins: Array, weights: Array
    ) -> None:
        rules, view = settings[0], views[0]
        plan = plan_samples(rules, view)
        records, rewards = np.empty(4, views.dtype), np.empty(rules.num_players)
        deal, state, seen, spare = records[0], records[1], records[2], records[1:]
        for sample in range(len(weights)):
            weights[sample] = imagine(rules, view, plan, derive(key, first + sample), deal, spare)
            for column in range(len(moves)):
                copy_record(deal, state)
                play(rules, state, moves[column])
                while not state.round_is_over:
                    action = state.first_action + lowest(state.legal)
                    if count(state.legal) > 1:
                        fill_view(rules, state, state.player, seen)  # so that no seat plays as if it saw the deal
                        action = policy(rules, seen, 0)
                    play(rules, state, action)
                write_rewards(rules, state, MARGIN, rewards)
                margins[sample, column] = rewards[view.viewer]

    return roll_out
