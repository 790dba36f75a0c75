"""The heuristic's numbers for Wizard, as `benchmarks/fit_wizard.py` prints them."""

import numpy as np

from ohhell_env.core.state import struct_dtype

TABLE = {
    # hand_strength.py: how fast the chance of a trick falls, for each wizard to expect in it from the others.
    "wizards_take": 0.5,  # a trick in a suit that we want
    "wizards_relieve": 0.5,  # one that we do not want
    "wizard_is_late": 0.5,  # our wizard's, when we want it
    "wizard_is_thrown": 0.5,  # and when we do not
    # hand_strength.py: for each jester of ours.
    "jesters_relieve": 0.5,  # how fast the unwanted tricks fall
    "jesters_wait": 0.5,  # what is gained by keeping winners for a better trick
    # trick.py: how often a seat that holds a wizard plays it.
    "needy_wizard": 0.5,
    "urgent_wizard": 0.5,  # added, times the share of the tricks left that it needs
    "made_wizard": 0.5,  # divided by the tricks left
    # The rest mean what they do in the other trick games.
    "lost_overtakes": 0.55,
    "made_overtakes": 0.17,
    "made_is_forced": 0.75,
    "needy_is_forced": 1.12,
    "needy_heads": 0.18,
    "urgent_heads": 1.4,
    "urgent_ruffs": 0.09,
    "spoil_made": 0.4,
    "spoil_made_late": 0.09,
    "spoil_urgent": 0.27,
    "odds_bid_one": 14.09,
    "odds_bid_zero": 0.19,
    "odds_needy": 2.14,
    "odds_made": 0.52,
    "odds_leader": 1.3,
    "will_ruff": 0.58,
    "made_will_ruff": 0.5,
    "runs_out": 1.3,
    "runs_out_long": 0.97,
    "trump_must": 0.94,
    "trump_must_guards": 1.55,
    "trump_must_drawn": 1.07,
    "trump_must_outranked": 0.23,
    "trump_must_cannot_duck": 0.96,
    "trump_can": 0.7,
    "trump_can_tops": 0.36,
    "trump_can_outranked": 0.34,
    "trump_can_cannot_duck": 0.24,
    "side_must": 0.08,
    "side_must_tops": 0.26,
    "side_must_drawn": 0.62,
    "side_must_outranked": 0.02,
    "side_must_cannot_duck": 1.29,
    "side_can": 0.32,
    "side_can_outranked": 0.42,
    "side_can_cannot_duck": 2.04,
    "cards_to_spare": 0.44,
    "guard": 0.5,
    "high_guard": 0.67,
    "never_led": 0.76,
    "long_suit": 0.58,
    "half_short": 4.06,
    "short_ruffs": 0.63,
    "short_discards": 0.37,
    "stuck": 1.39,
    "cashed": 1.29,
    "cashed_late": 2.33,
    "short_margin": 0.65,
    "short_spread": 2.21,
    "over_margin": 0.98,
    "over_spread": 2.49,
    "half_shift": 1.02,
    "shift_fewest": 1.65,
    "bid_shift": -0.9,
    "bid_per_card": 0.01,
    "bid_per_seat": 0.15,
    "bid_reading": 0.41,
    "shift_unwanted": 0.62,
    "shift_lost": 0.68,
}
COEFFICIENTS = np.array([tuple(TABLE.values())], struct_dtype([(name, np.float64) for name in TABLE]))
