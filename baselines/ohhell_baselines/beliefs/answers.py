"""How a kernel asks a policy, which may be compiled or may be any agent.

`ask` takes a view and gives a row of `Answers.chances`. Row `i` of the first ones is certain of action `i`, so a
compiled policy's move is its answer. Any other agent's answers are looked up. A view that it has not met is noted and
gets NONE, and the kernel leaves that piece of work until the agent has been asked about all such views at once.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ohhell_baselines.registry import Policy
from ohhell_env.core.keys import hash_of
from ohhell_env.core.state import NONE
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import copy_struct, lowest
from ohhell_env.kernels.random import derive_each, draw_fraction

MOST_QUESTIONS = 4096  # in one batch
MOST_ANSWERS = 16 * MOST_QUESTIONS  # a step may take a batch for each hidden move, and needs all of them at once
ANSWERED, ASKED = range(2)


class Answers(NamedTuple):
    chances: Array  # (rows, actions)
    counts: Array  # the rows that are ANSWERED, and those that are ASKED for too
    questions: Array  # the views of the rows between those two
    slots: Array  # (slots, 2): a hash table of each view's hash and its row, which is never 0
    salts: Array  # for a hash of the whole view, since an agent may read the scores


Ask = Callable[[Struct, Struct, Answers], int]


def no_answers(actions: int, state: np.dtype[np.void], *, is_compiled: bool) -> Answers:
    rows, questions = (actions, 0) if is_compiled else (MOST_ANSWERS, MOST_QUESTIONS)
    chances, slots = np.zeros((rows, actions), np.float32), np.zeros((2 * rows, 2), np.int64)
    np.fill_diagonal(chances[:actions], 1)
    salts = derive_each(0, np.arange(state.itemsize))
    return Answers(chances, np.full(2, actions), np.empty(questions, state), slots, salts)


def make_room(answers: Answers) -> None:
    """For one more batch, by forgetting every answer if need be."""
    if answers.counts[ASKED] + MOST_QUESTIONS > MOST_ANSWERS:
        answers.slots[:], answers.counts[:] = 0, answers.chances.shape[1]


def ask_compiled(policy: Policy) -> Ask:
    @kernel
    def ask(rules: Struct, view: Struct, answers: Answers) -> int:
        return policy(rules, view, 0)

    return ask


@kernel
def look_up(rules: Struct, view: Struct, answers: Answers) -> int:
    key, slots, counts = hash_of(view, answers.salts), answers.slots, answers.counts
    slot = key & (len(slots) - 1)
    while slots[slot, 1]:
        if slots[slot, 0] == key:
            return int(slots[slot, 1]) if slots[slot, 1] < counts[ANSWERED] else NONE
        slot = (slot + 1) & (len(slots) - 1)
    if counts[ASKED] - counts[ANSWERED] < len(answers.questions):
        copy_struct(view, answers.questions[counts[ASKED] - counts[ANSWERED]])
        slots[slot, 0], slots[slot, 1] = key, counts[ASKED]
        counts[ASKED] += 1
    return NONE


@kernel
def draw_move(state: Struct, chances: Array, key: int, counter: int) -> int:
    moves, point, drawn = state.legal, draw_fraction(key, counter), NONE
    while moves and point >= 0:
        move, moves = state.first_action + lowest(moves), moves & (moves - 1)
        if chances[move] > 0:  # so that rounding never picks a move without a chance
            point, drawn = point - chances[move], move
    return drawn
