"""The structs that the kernels of the trick games work on. Sets of cards are the bits of an int64."""

import numpy as np

from ohhell_env.core.rules import COMMON_FIELDS
from ohhell_env.core.state import PER_SEAT, SEAT_SET, state_dtype, struct_dtype
from ohhell_env.plumbing.limits import MAX_CARDS, MAX_ROUNDS

MAX_HAND = 17
LONGEST_HAND = 20  # in any game that stands on these kernels
MAX_SIDE_BID = MAX_CARDS // 2  # a team may bid all of its cards
TURNED = -2  # in `trump_cycle`, beside the suits and NONE
POINTS_SHAPE = (LONGEST_HAND + 1, MAX_SIDE_BID + 1, LONGEST_HAND + 1)

RULE_FIELDS = [
    *COMMON_FIELDS,
    ("hook", np.bool_),
    ("hook_leader_only", np.bool_),
    ("hidden_bids", np.bool_),  # at least until all have bid
    ("secret_bids", np.bool_),  # until the round is over
    ("forehead", np.bool_),
    ("must_head", np.bool_),
    ("must_trump", np.bool_),
    ("head_after_ruff", np.bool_),
    ("dealer_shows", np.bool_),  # in a full deal, the dealer's last card sets trump
    ("sweep_bonus", np.bool_),
    ("extra_rounds", np.bool_),
    ("double_suit", np.int8),
    ("max_hand", np.int8),
    ("hook_from", np.int8),
    ("has_formula", np.bool_),  # if so, the coefficients are only the nearest
    ("made", np.int16),
    ("made_per_bid", np.int16),
    ("made_per_bid_squared", np.int16),
    ("missed", np.int16),
    ("missed_per_trick", np.int16),
    ("missed_per_difference", np.int16),
    ("cycle_length", np.int16),
    ("trump_cycle", np.int8, (MAX_ROUNDS,)),
    ("hand_sizes", np.int8, (MAX_ROUNDS,)),
    ("formula_points", np.int32, POINTS_SHAPE),  # by hand size, bid and tricks
]
STATE_FIELDS = [  # their order can change the speed of play by a tenth, so time a change
    ("stage", np.int16),  # the round's place in the schedule; past its end in a tie-break
    ("hand_size", np.int8),
    ("trump", np.int8),  # a suit, or NONE
    ("turned", np.int8),  # the turned card, the dealer's shown card, or NONE
    ("bidding", np.bool_),
    ("bidders", SEAT_SET),  # the set of seats that have bid
    ("leader", np.int8),
    ("winner", np.int8),  # who is winning the trick on the table
    ("tricks_left", np.int8),  # the one on the table included
    ("bids", np.int8, PER_SEAT),  # secret while they are hidden
    ("tricks", np.int8, PER_SEAT),
    ("trumps", np.int64),  # every card of the trump suit
    ("table", np.int64),
    ("led", np.int64),  # every card of the suit led; empty before the lead
    ("beating", np.int64),  # every card that would take the trick from its winner
    ("gone", np.int64),  # finished tricks, and a turned card that nobody holds
    ("lacks", np.int64, PER_SEAT),  # cards that the seat's plays prove it does not hold
    ("hooks_leader", np.bool_),  # in a view: `hook_leader_only` binds, which its key could not tell from the scores
]
RULES, STATE = struct_dtype(RULE_FIELDS), state_dtype(STATE_FIELDS)
