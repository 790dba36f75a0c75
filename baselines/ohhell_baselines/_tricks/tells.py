"""Where the unseen cards are likely to be, by a table of tells.

A tell is the logarithm of how much likelier a clue makes a card, so a seat's tells add up. The table comes flat.
"""

import math

import numpy as np

from ohhell_baselines._tricks.clues import CLUE_FIELDS, list_clues
from ohhell_baselines._tricks.counting import unseen_cards
from ohhell_env._kernels.bits import contains
from ohhell_env._kernels.compile import Array, Record, kernel
from ohhell_env._kernels.intrinsics import count, lowest
from ohhell_env._limits import MAX_PLAYERS
from ohhell_env._state import record_dtype, seat_after
from ohhell_env.tricks.relative import CARDS

# A share is the chance that a given hidden card of the seat is this one.
NOTES = record_dtype([*CLUE_FIELDS, ("shares", np.float32, (MAX_PLAYERS, CARDS))])
_LARGEST_SUM = 30  # keeps any table's shares finite


@kernel
def hidden_count(view: Record, seat: int) -> int:
    return int(view.hand_size - count(view.played_by[seat] | view.hands[seat]))


@kernel
def weigh_cards(rules: Record, view: Record, tells: Array, notes: Record) -> None:
    """Sets the other seats' `shares`."""
    list_clues(rules, view, notes)
    for place in range(1, rules.num_players):
        seat, total = seat_after(rules, view.viewer, place), 0.0
        candidates = unseen_cards(rules, view) & ~view.lacks[seat]
        for card in range(CARDS):
            odds = _odds(tells, notes, seat, card) if contains(candidates, card) else 0.0
            notes.shares[seat, card] = odds
            total += odds
        for card in range(CARDS if candidates else 0):
            notes.shares[seat, card] /= total


@kernel
def _odds(tells: Array, notes: Record, seat: int, card: int) -> float:
    total = 0.0
    for clue in range(notes.num_clues[seat]):
        total += tells[notes.cells[seat, clue, card]]
    return math.exp(min(max(total, -_LARGEST_SUM), _LARGEST_SUM))


@kernel
def tally(settings: Array, views: Array, hands: Array, tells: Array, scratch: Array, tallies: Array) -> None:
    """Adds up, for each cell, how many of its cards the true `hands` hold, and how many the table expected."""
    rules, notes = settings[0], scratch[0]
    for row in range(len(views)):
        view = views[row]
        weigh_cards(rules, view, tells, notes)
        for place in range(1, rules.num_players):
            seat = seat_after(rules, view.viewer, place)
            cards = unseen_cards(rules, view) & ~view.lacks[seat]
            while cards:
                card, cards = lowest(cards), cards & (cards - 1)
                expected = hidden_count(view, seat) * notes.shares[seat, card]
                for clue in range(notes.num_clues[seat]):
                    tallies[0, notes.cells[seat, clue, card]] += contains(hands[row, seat], card)
                    tallies[1, notes.cells[seat, clue, card]] += expected
