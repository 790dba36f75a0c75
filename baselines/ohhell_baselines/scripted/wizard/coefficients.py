"""The heuristic's numbers for Wizard, as `benchmarks/fit_wizard.py` prints them."""

import numpy as np

from ohhell_env.core.state import struct_dtype

TABLE = {
    # hand_strength.py: how fast the chance of a trick falls, for each wizard to expect in it from the others.
    "wizards_take": 1.94,  # a trick in a suit that we want
    "wizards_relieve": 0.935,  # one that we do not want
    "wizard_is_late": 0.98,  # our wizard's, when we want it
    "wizard_is_thrown": 1.37,  # and when we do not
    # hand_strength.py: for each jester of ours.
    "jesters_relieve": 0.523,  # how fast the unwanted tricks fall
    "jesters_wait": 0.478,  # what is gained by keeping winners for a better trick
    # trick.py: how often a seat that holds a wizard plays it.
    "needy_wizard": 0.165,
    "urgent_wizard": 0.211,  # added, times the share of the tricks left that it needs
    "made_wizard": 0.459,  # divided by the tricks left
    # The rest mean what they do in the other trick games.
    "lost_overtakes": 0.361,
    "made_overtakes": 0.16,
    "made_is_forced": 0.433,
    "needy_is_forced": 0.909,
    "needy_heads": 0.132,
    "urgent_heads": 1.03,
    "urgent_ruffs": 0.128,
    "spoil_made": 0.468,
    "spoil_made_late": 0.0648,
    "spoil_urgent": 0.466,
    "odds_bid_one": 17.9,
    "odds_bid_zero": 0.231,
    "odds_needy": 5.02,
    "odds_made": 1.02,
    "odds_leader": 0.646,
    "will_ruff": 1,
    "made_will_ruff": 0.279,
    "runs_out": 0.854,
    "runs_out_long": 0.93,
    "trump_must": 0.64,
    "trump_must_guards": 2.88,
    "trump_must_drawn": 1.01,
    "trump_must_outranked": 0.142,
    "trump_must_cannot_duck": 0.451,
    "trump_can": 0.879,
    "trump_can_tops": 0.344,
    "trump_can_outranked": 0.337,
    "trump_can_cannot_duck": 0.306,
    "side_must": 0.0605,
    "side_must_tops": 0.283,
    "side_must_drawn": 0.485,
    "side_must_outranked": 0.019,
    "side_must_cannot_duck": 0.74,
    "side_can": 0.545,
    "side_can_outranked": 0.436,
    "side_can_cannot_duck": 2.03,
    "cards_to_spare": 0.865,
    "guard": 0.478,
    "high_guard": 0.551,
    "never_led": 0.818,
    "long_suit": 0.762,
    "half_short": 2.68,
    "short_ruffs": 0.653,
    "short_discards": 0.702,
    "stuck": 1.93,
    "cashed": 1.66,
    "cashed_late": 5.72,
    "short_margin": 0.741,
    "short_spread": 2.74,
    "over_margin": 0.838,
    "over_spread": 2.39,
    "half_shift": 1.77,
    "shift_fewest": 1.29,
    "bid_shift": -0.402,
    "bid_per_card": 0.022,
    "bid_per_seat": 0.0566,
    "bid_reading": 0.788,
    "shift_unwanted": 0.999,
    "shift_lost": 0.725,
}
COEFFICIENTS = np.array([tuple(TABLE.values())], struct_dtype([(name, np.float64) for name in TABLE]))
