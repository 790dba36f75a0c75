"""Deals the unseen cards evenly over all the ways that respect what each seat is known to lack.

Dealing seat by seat from the allowed cards is biased, and dealing until a deal fits can take for
ever. So the ways are counted first, by dynamic programming, and each card then goes to a seat in
proportion to the deals that remain. Only the restricted cards and seats enter the count: the other
seats and the undealt cards act as one pile.
"""

from typing import NamedTuple

import numpy as np

from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, allocating_kernel, kernel
from ohhell_env.kernels.intrinsics import count, highest, lowest
from ohhell_env.kernels.random import draw_fraction, draw_member


class Plan(NamedTuple):
    """A position counts the restricted cards that each restricted seat has been given, in mixed radix."""

    unseen: int
    restricted: int  # the unseen cards that some seat lacks
    needs: Array  # (seats,) cards to deal
    allowed: Array  # (seats,) restricted cards that the seat may hold
    strides: Array  # (seats,) the seat's digit in a position; 0 for a seat in the pile
    most: Array  # (seats,) the largest value of that digit
    ways: Array  # (restricted cards + 1, positions) in proportion to the deals that can follow


@allocating_kernel
def plan_deals(unseen: int, needs: Array, lacks: Array) -> Plan:
    seats = len(needs)
    restricted = 0
    for seat in range(seats):
        if needs[seat]:
            restricted |= lacks[seat] & unseen
    allowed, strides, most = np.zeros(seats, np.int64), np.zeros(seats, np.int64), np.zeros(seats, np.int64)
    positions, pile = 1, count(unseen)
    for seat in range(seats):
        if needs[seat] and lacks[seat] & unseen:
            allowed[seat] = restricted & ~lacks[seat]
            most[seat] = min(needs[seat], count(allowed[seat]))
            strides[seat] = positions
            positions *= most[seat] + 1
            pile -= needs[seat]
    plan = Plan(unseen, restricted, needs, allowed, strides, most, np.zeros((count(restricted) + 1, positions)))
    _count_ways(plan, pile, np.zeros(seats, np.int64))
    return plan


@kernel
def _count_ways(plan: Plan, pile: int, given: Array) -> None:
    """Fills `plan.ways` from the last position back. `given` holds the digits of the position."""
    total = count(plan.restricted)
    for seat in range(len(given)):
        given[seat] = plan.most[seat]
    for position in range(plan.ways.shape[1] - 1, -1, -1):
        # Once all are placed, the free cards fill the room that is left in (multinomial) many ways.
        orders, to_seats = 1.0, 0
        for seat in range(len(given)):
            orders *= _falling(plan.needs[seat], given[seat])
            to_seats += given[seat]
        if to_seats <= total:
            plan.ways[total, position] = orders * _falling(pile, total - to_seats)
        cards = plan.restricted  # placed from the highest down, so the lowest is the last
        for placed in range(total - 1, to_seats - 1, -1):
            ways = plan.ways[placed + 1, position]
            for seat in range(len(given)):
                if given[seat] < plan.most[seat] and contains(plan.allowed[seat], lowest(cards)):
                    ways += plan.ways[placed + 1, position + plan.strides[seat]]
            plan.ways[placed, position] = ways
            cards &= cards - 1
        for seat in range(len(given)):
            if given[seat]:
                given[seat] -= 1
                break
            given[seat] = plan.most[seat]


@kernel
def _falling(places: int, cards: int) -> float:
    """The ways to put that many different cards in that many places."""
    ways = 1.0
    for used in range(cards):
        ways *= max(places - used, 0)
    return ways


@kernel
def deal_unseen(plan: Plan, key: int, hands: Array) -> None:
    """Adds to each hand the cards that it needs. Uses the counters 0 to 127 of the key."""
    pile = _place_restricted(plan, key, hands)
    free = plan.unseen & ~plan.restricted
    draws = 64
    for from_pile in (False, True):
        for seat in range(len(plan.needs)):
            if (plan.strides[seat] == 0) == from_pile:
                for _ in range(plan.needs[seat] - count(hands[seat] & plan.unseen)):
                    card = 1 << draw_member(key, draws, free)
                    hands[seat] |= card
                    free &= ~card
                    draws += 1
        free |= pile


@kernel
def _place_restricted(plan: Plan, key: int, hands: Array) -> int:
    """Gives the restricted seats their restricted cards. Returns those that go to the pile."""
    cards, position, pile = plan.restricted, 0, plan.restricted
    for placed in range(count(cards)):
        card = highest(cards)
        cards &= ~(1 << card)
        later = plan.ways[placed + 1]
        point = draw_fraction(key, placed) * plan.ways[placed, position] - later[position]
        taker = -1
        for seat in range(len(plan.needs)):
            has_room = count(hands[seat] & plan.unseen) < plan.most[seat]
            if point >= 0 and has_room and contains(plan.allowed[seat], card):
                ways = later[position + plan.strides[seat]]
                point -= ways
                if ways > 0:  # so that rounding never picks a dead end
                    taker = seat
        if taker >= 0:
            hands[taker] |= 1 << card
            pile &= ~(1 << card)
            position += plan.strides[taker]
    return pile
