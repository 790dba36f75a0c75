"""The structs of the trick games, with what Wizard adds."""

import numpy as np

from ohhell_env.core.state import state_dtype, struct_dtype
from ohhell_env.families.tricks.state import RULE_FIELDS, STATE_FIELDS
from ohhell_env.plumbing.limits import MAX_CARDS

RULES = struct_dtype(
    [
        ("jesters", np.int64),
        ("wizards", np.int64),
        ("first_naming", np.int64),  # the action that names the first suit as trump
        *RULE_FIELDS,
    ]
)

# While the dealer is naming trump `bidding` is set too, since what holds until all have bid holds then.
STATE = state_dtype([("naming", np.bool_), *STATE_FIELDS], MAX_CARDS)
