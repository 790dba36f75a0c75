"""Markov chains over deals, which visit each in proportion to the chance that a policy gives the moves made.

A step swaps a few unseen cards, replays the round, and asks the policy again for each seat that sees a difference. It
is taken or not by Metropolis's rule. A *miss* is a move that the policy would never make, and a deal's *cost* is minus
the logarithm of its likelihood.

From a view, a chain starts at an even sample, may pass through deals with misses, and counts only the time that it
spends at the fewest that it has met. From the true deal it never leaves the deals without a miss. That deal is a fair
sample, so every later one is too, however slowly the chain mixes.
"""

import math
from collections.abc import Callable

import numpy as np

from ohhell_baselines.beliefs.answers import Answers, Ask, draw_move
from ohhell_env.core.family import Family
from ohhell_env.core.state import NONE, PER_SEAT, is_legal, struct_dtype
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, Index, Struct, kernel
from ohhell_env.kernels.intrinsics import copy_struct, count, lowest, spare_like
from ohhell_env.kernels.random import derive, derive_each, draw_fraction, draw_member

CHAIN = struct_dtype(
    [
        ("key", np.int64),
        ("fixed_seats", np.int64),  # whose views stay as they are, and whose moves are no evidence
        ("is_from_view", np.bool_),
        ("warm_up", np.int64),  # steps before the first sample
        ("stride", np.int64),  # steps between samples
        ("most_steps", np.int64),  # or NONE
        # The rest start at 0.
        ("steps", np.int64),
        ("fewest_misses", np.int64),
        ("clock", np.int64),  # steps at the fewest misses, since the warm-up
        ("kept", np.int64),
        ("costs", np.float64, PER_SEAT),
        ("misses", np.int64, PER_SEAT),
    ]
)
_HIDDEN = -2  # in a list of moves
_TAKEN, _REFUSED, _WAITING = range(3)
_ANOTHER_SWAP = 0.3  # the chance of one more in a step. Where suits are void, single swaps do not reach every deal
_MISS_COST, _FORBIDDING_COST = -math.log(0.02), 1e6
_FEWEST_CARDS = 16  # a smaller deal takes as many steps, which cost little there
_LONGER_SEARCH = 4  # times the warm-up, while there may be a deal with fewer misses

# (rules, chains, each one's present deal, samples by chain, room for a round's moves, answers) -> unfinished chains
RunChains = Callable[[Array, Array, Array, Array, Array, Answers], int]


def chains_from(deals: Array, keys: Array, fixed_seats: Array) -> Array:
    """A chain for each deal, which takes a sample after a step for every two cards in the hands."""
    chains = np.zeros(len(deals), CHAIN)
    cards = np.bitwise_count(deals["hands"] | deals["played_by"]).sum(axis=1, dtype=np.int64)
    chains["key"], chains["fixed_seats"], chains["most_steps"] = keys, fixed_seats, NONE
    chains["stride"] = np.maximum(cards, _FEWEST_CARDS) // 2
    return chains


def keys_under(keys: Array, counters: Array) -> Index:
    """A key for each of the counters under the first key, then under the next."""
    return derive_each(keys.repeat(len(counters)), np.tile(counters, len(keys)))


def make_run_chains(family: Family, ask: Ask) -> RunChains:
    rewind, move_made, play, fill_view = family.rewind, family.move_made, family.play, family.fill_view
    unseen_cards, dealt_cards, swap, hides_move, are_alike = family.unseen

    @kernel
    def unseen_by(rules: Struct, deal: Struct, seat: int) -> int:
        view = spare_like(deal)
        fill_view(rules, deal, seat, view)
        return unseen_cards(rules, view)

    @kernel
    def list_moves(rules: Struct, chain: Struct, deal: Struct, moves: Array) -> int:
        state, view, length = spare_like(deal), spare_like(deal), 0
        fill_view(rules, deal, lowest(chain.fixed_seats), view)
        rewind(rules, deal, state)
        while not state.round_is_over:
            move = move_made(rules, deal, state)
            if move == NONE:
                break
            moves[length] = _HIDDEN if chain.is_from_view and hides_move(rules, view, state) else move
            play(rules, state, move)
            length += 1
        return length

    @kernel
    def propose(rules: Struct, chain: Struct, deal: Struct, free: int, key: int, opening: Struct) -> int:
        """Fills in the start of a round with some `free` cards swapped, and returns those.

        The chances go by the cards' places alone, so the way back is as likely.
        """
        changed, moved, draws = spare_like(deal), 0, 0
        rewind(rules, deal, changed)
        can_swap = chain.steps > 0 and dealt_cards(rules, changed) & free != 0
        while can_swap and (draws == 0 or draw_fraction(key, draws) < _ANOTHER_SWAP):
            first, others = draw_member(key, draws + 1, dealt_cards(rules, changed) & free), free
            for seat in range(rules.num_players):
                others &= ~changed.hands[seat] if contains(changed.hands[seat], first) else -1
            if others:
                second = draw_member(key, draws + 2, others)
                swap(rules, changed, first, second)
                moved |= 1 << first | 1 << second
            draws += 3
        rewind(rules, changed, opening)
        return moved

    @kernel
    def is_possible(rules: Struct, deal: Struct, opening: Struct, moves: Array) -> bool:
        state = spare_like(deal)
        copy_struct(opening, state)
        for listed in moves:
            move = move_made(rules, deal, state) if listed == _HIDDEN else listed
            if not is_legal(state, move):
                return False
            play(rules, state, move)
        return bool(state.player == deal.player)

    @kernel
    def chance_of(rules: Struct, chain: Struct, state: Struct, chances: Array, move: int) -> float:
        """From a view, the number on a wizard is no evidence."""
        chance, others = 0.0, state.legal
        while others:
            other, others = state.first_action + lowest(others), others & (others - 1)
            if other == move or (chain.is_from_view and are_alike(rules, move, other)):
                chance += chances[other]
        return chance

    @kernel
    def judge(
        rules: Struct, chain: Struct, deal: Struct, state: Struct, moves: Array, seats: int, key: int, answers: Answers
    ) -> int:
        """Plays `state` from its start to the present, and asks about the moves of `seats`. If taken, it is the deal.

        Their hidden moves are drawn from the policy, whose chances of them then cancel in Metropolis's ratio.
        """
        trial, view, verdict = spare_like(chain), spare_like(deal), _TAKEN
        copy_struct(chain, trial)
        miss_cost = _MISS_COST if chain.is_from_view else _FORBIDDING_COST
        allowance = -math.log(1 - draw_fraction(key, -1)) if chain.steps else math.inf
        for seat in range(rules.num_players):
            if contains(seats, seat):
                allowance += chain.costs[seat]
                trial.costs[seat], trial.misses[seat] = 0, 0
        for turn, listed in enumerate(moves):
            move, seat = move_made(rules, deal, state) if listed == _HIDDEN else listed, state.player
            if contains(seats, seat) and count(state.legal) > 1:
                fill_view(rules, state, seat, view)
                row = ask(rules, view, answers)
                if row == NONE:
                    if listed == _HIDDEN:
                        return _WAITING
                    verdict = _WAITING  # but it goes on, so that one batch has all the questions of this step
                elif listed == _HIDDEN:
                    move = draw_move(state, answers.chances[row], key, -2 - turn)
                else:
                    chance = chance_of(rules, chain, state, answers.chances[row], move)
                    cost = 0.0 if chance >= 1 else -math.log(chance) if chance else miss_cost
                    trial.costs[seat] += cost
                    trial.misses[seat] += chance == 0
                    allowance -= cost
                    if allowance < 0:
                        return _REFUSED
            play(rules, state, move)
        if verdict == _TAKEN:
            copy_struct(trial, chain)
            copy_struct(state, deal)
        return verdict

    @kernel
    def take_step(rules: Struct, chain: Struct, deal: Struct, free: int, moves: Array, answers: Answers) -> bool:
        """False if it must wait for answers. The first step swaps nothing, and so finds the costs."""
        key, opening = derive(chain.key, chain.steps), spare_like(deal)
        moved = propose(rules, chain, deal, free, key, opening)
        if not is_possible(rules, deal, opening, moves):
            return True
        seats = 0
        for seat in range(rules.num_players):
            if not contains(chain.fixed_seats, seat) and (not moved or moved & ~unseen_by(rules, deal, seat)):
                seats |= 1 << seat
        return judge(rules, chain, deal, opening, moves, seats, key, answers) != _WAITING

    @kernel
    def run_chains(
        rules_array: Array, chains: Array, deals: Array, samples: Array, moves: Array, answers: Answers
    ) -> int:
        rules, unfinished = rules_array[0], 0
        for row in range(len(chains)):
            chain, deal, free = chains[row], deals[row], rules.deck
            if _is_finished(chain, samples[row]):
                continue
            length = list_moves(rules, chain, deal, moves)
            for seat in range(rules.num_players):
                free &= unseen_by(rules, deal, seat) if contains(chain.fixed_seats, seat) else -1
            while not _is_finished(chain, samples[row]):
                if not take_step(rules, chain, deal, free, moves[:length], answers):
                    unfinished += 1
                    break
                _count_step(rules, chain, deal, samples[row])
        return unfinished

    return run_chains


@kernel
def _is_finished(chain: Struct, samples: Array) -> bool:
    return bool(chain.clock == chain.stride * len(samples) or chain.steps == chain.most_steps)


@kernel
def _count_step(rules: Struct, chain: Struct, deal: Struct, samples: Array) -> None:
    misses = 0
    for seat in range(rules.num_players):
        misses += chain.misses[seat]
    if chain.steps == 0 or misses < chain.fewest_misses:
        chain.fewest_misses, chain.clock = misses, -chain.warm_up * (_LONGER_SEARCH if misses else 1)
    elif misses == chain.fewest_misses:
        chain.clock += 1
    # Until the first sample is due, the latest deal stands in for it, in case the steps run out.
    if misses == chain.fewest_misses and (chain.clock <= 0 or chain.clock % chain.stride == 0):
        chain.kept = max(chain.clock // chain.stride, 1)
        copy_struct(deal, samples[chain.kept - 1])
    chain.steps += 1
