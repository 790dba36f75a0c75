"""Deals the unseen cards evenly at eight seats or more, where counting the ways as `sampling.py` does takes too long.

Cards form a chain if a seat that may hold one of them may also hold all the later ones. The ways to deal a chain are a
simple product. The other cards are loose. Each goes to a seat by lot, and the try is kept in proportion to the ways in
which the chain can then fill the room that is left. The lot is weighted so that tries seldom fail, and keeping them
undoes the weights, so every deal is equally likely. The undealt cards count as one more seat.
"""

import math
from typing import NamedTuple

import numpy as np

from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, allocating_kernel, kernel
from ohhell_env.kernels.intrinsics import count, lowest
from ohhell_env.kernels.random import derive, draw_fraction, draw_member
from ohhell_env.plumbing.limits import MAX_CARDS

_SEAT, _NEED, _ALLOWED, _DEALT = range(4)  # the columns of a plan's seats
_WAYS = np.array([[math.comb(cards, drawn) for drawn in range(MAX_CARDS + 1)] for cards in range(MAX_CARDS + 1)], float)
_FITTING_PASSES = 12


class CrowdedPlan(NamedTuple):
    chain: int
    loose: int
    seats: Array  # those that need cards, from the one that may hold the least of the chain. `_DEALT` is working memory
    weights: Array  # for each of those
    most_ways: float  # no try has more


@allocating_kernel
def plan_crowded(unseen: int, needs: Array, lacks: Array) -> CrowdedPlan:
    seats, listed, undealt = np.zeros((len(needs) + 1, 4), np.int64), 0, count(unseen)
    for seat in range(len(needs) + 1):
        need, allowed = (needs[seat], unseen & ~lacks[seat]) if seat < len(needs) else (undealt, unseen)
        seats[listed, _SEAT], seats[listed, _NEED], seats[listed, _ALLOWED] = seat, need, allowed
        listed, undealt = listed + (need > 0), undealt - need
    seats, working = seats[:listed], np.zeros((3, MAX_CARDS + 1), np.int64)
    chain = _longest_chain(unseen, seats, working[0], working[1], working[2])
    _sort_by_reach(seats, chain)
    weights, spare = np.zeros(listed), np.zeros(MAX_CARDS + 1)
    _fit_weights(unseen, seats, _FITTING_PASSES if chain != unseen else 0, weights, spare)
    return CrowdedPlan(chain, unseen & ~chain, seats, weights, _most_ways(seats, chain, weights, spare))


@kernel
def _longest_chain(unseen: int, seats: Array, takers: Array, alike: Array, chains: Array) -> int:
    """Cards with the same possible `takers` are `alike`. `chains` has the longest chain that ends with each kind."""
    kinds = longest = 0
    while unseen:
        cards = unseen
        for row in range(len(seats)):
            may_take = contains(seats[row, _ALLOWED], lowest(unseen))
            takers[kinds] |= may_take << row
            cards &= seats[row, _ALLOWED] if may_take else ~seats[row, _ALLOWED]
        alike[kinds], unseen, kinds = cards, unseen & ~cards, kinds + 1
    for size in range(len(seats) + 1):
        for kind in range(kinds):
            if count(takers[kind]) == size:
                for before in range(kinds):
                    if not takers[before] & ~takers[kind] and count(chains[before]) > count(chains[kind]):
                        chains[kind] = chains[before]
                chains[kind] |= alike[kind]
                longest = chains[kind] if count(chains[kind]) > count(longest) else longest
    return longest


@kernel
def _sort_by_reach(seats: Array, chain: int) -> None:
    for first in range(len(seats)):
        for other in range(first + 1, len(seats)):
            if count(seats[other, _ALLOWED] & chain) < count(seats[first, _ALLOWED] & chain):
                for column in range(_DEALT):
                    seats[first, column], seats[other, column] = seats[other, column], seats[first, column]


@kernel
def _total_weight(seats: Array, weights: Array, card: int) -> float:
    total = 0.0
    for row in range(len(seats)):
        total += weights[row] * contains(seats[row, _ALLOWED], card)
    return total


@kernel
def _fit_weights(unseen: int, seats: Array, passes: int, weights: Array, expected: Array) -> None:
    """So that if every card went by lot, each seat could expect what it needs (Sinkhorn's scaling)."""
    for row in range(len(seats)):
        weights[row] = seats[row, _NEED]
    for _ in range(passes):
        cards = unseen
        for row in range(len(seats)):
            expected[row] = 0
        while cards:
            card, cards = lowest(cards), cards & (cards - 1)
            share = 1 / _total_weight(seats, weights, card)
            for row in range(len(seats)):
                expected[row] += share * contains(seats[row, _ALLOWED], card)
        for row in range(len(seats)):
            weights[row] = seats[row, _NEED] / expected[row]


@kernel
def _ways_for(seats: Array, row: int, chain: int, used: int, taken: int) -> float:
    """To give a seat this many cards of the chain, when the seats before it have `used` some."""
    return float(_WAYS[max(count(seats[row, _ALLOWED] & chain) - used, 0), taken])


@kernel
def _most_ways(seats: Array, chain: int, weights: Array, most: Array) -> float:
    """The largest `_weighted_ways` of any try. `most` holds it for the seats so far, by the cards used."""
    for used in range(len(most)):
        most[used] = used == 0
    for row in range(len(seats)):
        for used in range(count(chain), -1, -1):
            power = 1.0
            for taken in range(1, min(seats[row, _NEED], count(chain) - used) + 1 if most[used] else 0):
                power *= weights[row]
                ways = most[used] * _ways_for(seats, row, chain, used, taken) * power
                most[used + taken] = max(most[used + taken], ways)
    return float(most[count(chain)])


@kernel
def _weighted_ways(plan: CrowdedPlan) -> float:
    """To fill the room that a try has left, over the chance of that try, up to a constant."""
    seats, ways, used = plan.seats, 1.0, 0
    for row in range(len(seats)):
        room = seats[row, _NEED] - count(seats[row, _DEALT])
        ways *= _ways_for(seats, row, plan.chain, used, room) * plan.weights[row] ** room
        used += room
    return ways


@kernel
def _try_loose_cards(plan: CrowdedPlan, key: int) -> bool:
    seats, cards = plan.seats, plan.loose
    for row in range(len(seats)):
        seats[row, _DEALT] = 0
    while cards:
        card, cards = lowest(cards), cards & (cards - 1)
        point, taker = draw_fraction(key, card) * _total_weight(seats, plan.weights, card), 0
        for row in range(len(seats)):
            if point >= 0 and contains(seats[row, _ALLOWED], card):
                point, taker = point - plan.weights[row], row
        if count(seats[taker, _DEALT]) == seats[taker, _NEED]:
            return False
        seats[taker, _DEALT] |= 1 << card
    return not plan.loose or draw_fraction(key, MAX_CARDS) * plan.most_ways < _weighted_ways(plan)


@kernel
def deal_crowded(plan: CrowdedPlan, key: int, hands: Array) -> None:
    """Adds to each hand the cards that it needs. `hands` has one for each seat of the table, and no more."""
    tries, seats, chain = 1, plan.seats, plan.chain
    while not _try_loose_cards(plan, derive(key, -tries)):
        tries += 1
    for row in range(len(seats)):
        for _ in range(seats[row, _NEED] - count(seats[row, _DEALT])):
            card = 1 << draw_member(key, count(chain), chain & seats[row, _ALLOWED])
            seats[row, _DEALT] |= card
            chain &= ~card
        if seats[row, _SEAT] < len(hands):
            hands[seats[row, _SEAT]] |= seats[row, _DEALT]
