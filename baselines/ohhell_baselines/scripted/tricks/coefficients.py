"""The heuristic's numbers: first for free play, then for games in which a trick must be headed.

They were fitted in self-play, so that the difference in worth between two close moves matches the
difference in margin when both are played out.
"""

import numpy as np

from ohhell_env.core.state import struct_dtype
from ohhell_env.kernels.compile import Struct, kernel

TABLE = {
    # trick.py: how often a seat overtakes, by whether its bid is lost, just made, or still needs tricks.
    "lost_overtakes": (0.55, 0.39),  # when it can
    "made_overtakes": (0.17, 0.12),
    "made_is_forced": (0.75, 0.75),  # how often it has no choice, beside an average hand
    "needy_is_forced": (1.12, 1.48),
    "needy_heads": (0.18, 0.34),  # when it can, in the suit led
    "urgent_heads": (1.40, 0.98),  # added, times the share of the tricks left that it needs
    "urgent_ruffs": (0.09, 0.38),
    # trick.py: the harm of a trick to the seat that takes it, as a share of what a bid is worth.
    "spoil_made": (0.40, 0.05),
    "spoil_made_late": (0.09, 0.54),  # added, divided by the tricks left
    "spoil_urgent": (0.27, 0.20),  # the good that it does to a seat that needs them all
    # trick.py: what multiplies the odds that a seat's last card beats ours.
    "odds_bid_one": (14.09, 11.81),  # in a one-card round
    "odds_bid_zero": (0.19, 0.25),
    "odds_needy": (2.14, 2.15),  # in a longer one
    "odds_made": (0.52, 0.32),
    "odds_leader": (1.30, 1.12),
    # suits.py: ruffs by the others.
    "will_ruff": (0.58, 0.98),  # for a seat that can
    "made_will_ruff": (0.50, 0.53),
    "runs_out": (1.30, 0.48),  # the chance of a new void after each round
    "runs_out_long": (0.97, 0.15),  # lessens it when they hold many
    # suits.py: whether an outranked card must win, or can. These add up to the argument of `soft_step`.
    "trump_must": (0.94, -0.04),
    "trump_must_guards": (1.55, 1.59),  # for each lower card of ours
    "trump_must_drawn": (1.07, 0.76),  # when the suit is being played now
    "trump_must_outranked": (0.23, 0.21),  # less, for each higher card that they are likely to hold
    "trump_must_cannot_duck": (0.96, 0.01),  # less, for each seat likely to hold only higher ones
    "trump_can": (0.70, 0.22),
    "trump_can_tops": (0.36, 1.04),  # for each higher card of ours
    "trump_can_outranked": (0.34, 0.43),
    "trump_can_cannot_duck": (0.24, 0.00),
    "side_must": (0.08, 0.05),
    "side_must_tops": (0.26, 0.49),
    "side_must_drawn": (0.62, 0.84),
    "side_must_outranked": (0.02, 0.41),
    "side_must_cannot_duck": (1.29, 0.64),
    "side_can": (0.32, 0.02),
    "side_can_outranked": (0.42, 0.56),
    "side_can_cannot_duck": (2.04, 1.14),
    "cards_to_spare": (0.44, 0.18),  # with this many, such a card has half its chance
    # suits.py: the shape of a side suit.
    "guard": (0.50, 1.02),  # the share of a card's danger that is left behind each lower one
    "high_guard": (0.67, 0.01),  # added, times the lower card's own danger
    "never_led": (0.76, 0.84),  # the danger that goes when the others are void
    "long_suit": (0.58, 0.83),  # how fast our own length ends the shortness
    # hand_strength.py: from suits to a hand.
    "half_short": (4.06, 4.52),  # the shortness that has half the effect
    "short_ruffs": (0.63, 0.26),  # the share of our losing trumps that can then ruff
    "short_discards": (0.37, 0.06),  # the share of dangerous side cards that can then be thrown
    "stuck": (1.39, 0.97),  # scales the side tricks that we must take
    "cashed": (1.29, 1.29),  # and those that we can take
    "cashed_late": (2.33, 0.91),  # with this many tricks left, half of those come in time
    # points.py: how far from the ends of its range a bid is as likely missed as made, and the doubt about that.
    "short_margin": (0.65, 0.51),
    "short_spread": (2.21, 1.73),
    "over_margin": (0.98, 0.85),
    "over_spread": (2.49, 1.65),
    "half_shift": (1.02, 0.56),  # the variance at which half of a shift applies
    "shift_fewest": (1.65, 2.09),  # the low end moves this much more than the high one
    # bidding.py and card_play.py: the shift, in tricks.
    "bid_shift": (-0.90, -0.33),
    "bid_per_card": (0.01, 0.01),
    "bid_per_seat": (0.15, 0.10),
    "bid_reading": (0.41, 0.25),  # for each trick by which an earlier bid is under its share
    "shift_unwanted": (0.62, 0.30),  # for each trick that nobody wants
    "shift_lost": (0.68, 0.75),  # when the trick on the table goes to another seat
}
_COEFFICIENTS = np.array(list(zip(*TABLE.values(), strict=True)), struct_dtype([(name, np.float64) for name in TABLE]))


@kernel
def coefficients_for(rules: Struct) -> Struct:
    return _COEFFICIENTS[int(rules.must_head)]
