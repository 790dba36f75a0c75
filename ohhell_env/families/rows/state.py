"""The structs that the kernels of the row games work on. Sets of cards are the bits of an int64."""

import numpy as np

from ohhell_env.core.rules import COMMON_FIELDS
from ohhell_env.core.state import PER_SEAT, state_dtype, struct_dtype

TWO_PLAYER_HAND = 10
MAX_STOCK = 52 - 2 * TWO_PLAYER_HAND
SCORINGS = ("points", "points_penalty", "chips", "wins", "pips")
POINTS, POINTS_PENALTY, CHIPS, WINS, PIPS = range(5)

RULES = struct_dtype(
    [
        *COMMON_FIELDS,
        ("free_pass", np.bool_),
        ("free_passes", np.int16),  # for each seat in a round; 0 for no limit
        ("scoring", np.int8),
        ("middle_rank", np.int8),  # where the opening card stands in its row
        ("stock_size", np.int8),
        ("middles", np.int64),  # the cards that open rows
        ("opener", np.int64),  # the card that must open the round; empty if any may
    ]
)

STATE = state_dtype(
    [
        ("starter", np.int8),
        ("pass_streak", np.int8),  # passes since the last card
        ("drawn", np.int8),  # cards taken from the stock
        ("cards_left", np.int8, PER_SEAT),
        ("chosen_passes", np.int8, PER_SEAT),  # secret: made while able to play. Counted only under a limit
        ("passes", np.int16, PER_SEAT),
        ("laid", np.int64),
        ("playable", np.int64),  # the cards that fit the rows now
        ("passed_on", np.int64, PER_SEAT),  # what was playable at the seat's last pass that all know was forced
        ("stock", np.int8, (MAX_STOCK,)),  # secret, next card first; a view keeps the viewer's own draws
        ("drawn_by", np.int8, (MAX_STOCK,)),
    ]
)
