"""Where the unseen cards are likely to be, by some belief weights.

A cell is the logarithm of how much likelier an event makes a card, so a seat's cells add up. The weights come flat.
"""

import math

import numpy as np

from ohhell_baselines.neural.belief.evidence import EVIDENCE_FIELDS
from ohhell_baselines.scripted.tricks.counting import unseen_cards
from ohhell_env.core.state import seat_after, struct_dtype
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import count, lowest
from ohhell_env.plumbing.limits import MAX_CARDS, MAX_PLAYERS

# A share is the chance that a given hidden card of the seat is this one.
_SHARES = ("shares", np.float32, (MAX_PLAYERS, MAX_CARDS))
NOTES = struct_dtype([*EVIDENCE_FIELDS, _SHARES, ("shares_before", np.float64, (MAX_PLAYERS, MAX_CARDS + 1))])
_LARGEST_SUM = 30  # keeps the shares finite under any weights


@kernel
def hidden_count(view: Struct, seat: int) -> int:
    return int(view.hand_size - count(view.played_by[seat] | view.hands[seat]))


@kernel
def weigh_cards(rules: Struct, view: Struct, weights: Array, notes: Struct) -> None:
    """Sets the other seats' `shares` and their running totals, from the events that `notes` lists."""
    for place in range(1, rules.num_players):
        seat, total = seat_after(rules, view.viewer, place), 0.0
        candidates = unseen_cards(rules, view) & ~view.lacks[seat]
        shares, cards = notes.shares[seat], candidates
        shares[:] = 0
        while cards:
            card, cards = lowest(cards), cards & (cards - 1)
            shares[card] = odds = _odds(weights, notes, seat, card)
            total += odds
        while candidates:
            shares[lowest(candidates)] /= total
            candidates &= candidates - 1
        total = 0.0
        for card in range(rules.num_cards):
            total += shares[card]
            notes.shares_before[seat, card + 1] = total


@kernel
def _odds(weights: Array, notes: Struct, seat: int, card: int) -> float:
    total = 0.0
    for event in range(notes.num_events[seat]):
        total += weights[notes.cells[seat, event, card]]
    return math.exp(min(max(total, -_LARGEST_SUM), _LARGEST_SUM))


@kernel
def add_to_tallies(rules: Struct, view: Struct, hands: Array, notes: Struct, tallies: Array) -> None:
    """Adds up, for each cell, how many of its cards the true `hands` hold, and how many the shares expected."""
    for place in range(1, rules.num_players):
        seat = seat_after(rules, view.viewer, place)
        cards = unseen_cards(rules, view) & ~view.lacks[seat]
        while cards:
            card, cards = lowest(cards), cards & (cards - 1)
            expected = hidden_count(view, seat) * notes.shares[seat, card]
            for event in range(notes.num_events[seat]):
                tallies[0, notes.cells[seat, event, card]] += contains(hands[seat], card)
                tallies[1, notes.cells[seat, event, card]] += expected


@kernel
def chance_to_lack(view: Struct, notes: Struct, seat: int, cards: int) -> float:
    """As if each of the seat's hidden cards were drawn alone."""
    if view.hands[seat] & cards:
        return 0.0
    elsewhere = 1.0
    while cards:  # a run of neighbours at a time
        carried = cards + (cards & -cards)
        elsewhere -= notes.shares_before[seat, lowest(carried)] - notes.shares_before[seat, lowest(cards)]
        cards &= carried
    return float(max(elsewhere, 0.0) ** hidden_count(view, seat))
