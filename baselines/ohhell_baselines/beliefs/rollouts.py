"""Plays deals out under a policy that may have to be waited for."""

from collections.abc import Callable

from ohhell_baselines.beliefs.answers import Answers, Ask, draw_move
from ohhell_env.core.family import Family
from ohhell_env.core.state import NONE
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, kernel
from ohhell_env.kernels.intrinsics import count, lowest, spare_like

# (rules, states, a move to make first in each or NONE, keys, the seats to play in each, answers) -> how many wait for
# answers. It changes the states, the moves and the keys.
PlayOn = Callable[[Array, Array, Array, Array, Array, Answers], int]


def make_play_on(family: Family, ask: Ask) -> PlayOn:
    play, fill_view = family.play, family.fill_view

    @kernel
    def play_on(rules_array: Array, states: Array, moves: Array, keys: Array, seats: Array, answers: Answers) -> int:
        rules, view, unfinished = rules_array[0], spare_like(states[0]), 0
        for row in range(len(states)):
            state = states[row]
            while not state.round_is_over:
                move = state.first_action + lowest(state.legal) if moves[row] == NONE else moves[row]
                if moves[row] == NONE and count(state.legal) > 1:
                    if not contains(seats[row], state.player):
                        break
                    fill_view(rules, state, state.player, view)
                    answer = ask(rules, view, answers)
                    if answer == NONE:
                        unfinished += 1
                        break
                    move = draw_move(state, answers.chances[answer], keys[row], 0)
                play(rules, state, move)
                moves[row], keys[row] = NONE, keys[row] + 1
        return unfinished

    return play_on
