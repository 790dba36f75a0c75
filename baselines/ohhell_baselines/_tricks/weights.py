"""The heuristic's numbers: first for free play, then for games in which a trick must be headed.

They were fitted in self-play, so that the difference in worth between two close moves matches the
difference in margin when both are played out.
"""

import numpy as np

from ohhell_env._kernels.compile import Record, kernel
from ohhell_env._state import record_dtype

_TABLE = {
    # trick.py: how often a seat overtakes, by whether its bid is lost, just made, or still needs tricks.
    "lost_overtakes": (0.42, 0.40),  # when it can
    "made_overtakes": (0.14, 0.13),
    "made_is_forced": (0.67, 0.78),  # how often it has no choice, beside an average hand
    "needy_is_forced": (1.18, 1.45),
    "needy_heads": (0.29, 0.32),  # when it can, in the suit led
    "urgent_heads": (1.19, 1.05),  # added, times the share of the tricks left that it needs
    "urgent_ruffs": (0.44, 0.40),
    # trick.py: the harm of a trick to the seat that takes it, as a share of what a bid is worth.
    "spoil_made": (0.38, 0.06),
    "spoil_made_late": (0.36, 0.59),  # added, divided by the tricks left
    "spoil_urgent": (0.13, 0.11),  # the good that it does to a seat that needs them all
    # last_card.py: what multiplies the odds that a seat's last card beats ours.
    "odds_bid_one": (10.74, 13.13),  # in a one-card round
    "odds_bid_zero": (0.18, 0.18),
    "odds_needy": (1.99, 1.96),  # in a longer one
    "odds_made": (0.50, 0.39),
    "odds_leader": (1.39, 1.10),
    # suits.py: ruffs by the others.
    "will_ruff": (0.67, 0.96),  # for a seat that can
    "made_will_ruff": (0.41, 0.52),
    "runs_out": (1.07, 0.52),  # the chance of a new void after each round
    "runs_out_long": (0.69, 0.26),  # lessens it when they hold many
    # suits.py: whether an outranked card must win, or can. These add up to the argument of `soft_step`.
    "trump_must": (0.77, 0.12),
    "trump_must_guards": (1.21, 0.93),  # for each lower card of ours
    "trump_must_drawn": (0.93, 0.25),  # when the suit is being played now
    "trump_must_outranked": (0.31, 0.18),  # less, for each higher card that they are likely to hold
    "trump_must_cannot_duck": (0.59, 0.01),  # less, for each seat likely to hold only higher ones
    "trump_can": (0.70, 0.19),
    "trump_can_tops": (0.42, 0.93),  # for each higher card of ours
    "trump_can_outranked": (0.26, 0.37),
    "trump_can_cannot_duck": (0.46, 0.07),
    "side_must": (0.03, -0.19),
    "side_must_tops": (0.25, 0.53),
    "side_must_drawn": (0.57, 0.85),
    "side_must_outranked": (0.03, 0.25),
    "side_must_cannot_duck": (1.22, 0.80),
    "side_can": (0.13, -0.05),
    "side_can_outranked": (0.21, 0.49),
    "side_can_cannot_duck": (1.48, 1.15),
    "cards_to_spare": (0.44, 0.10),  # with this many, such a card has half its chance
    # suits.py: the shape of a side suit.
    "guard": (0.49, 0.98),  # the share of a card's danger that is left behind each lower one
    "high_guard": (0.77, 0.11),  # added, times the lower card's own danger
    "never_led": (0.73, 0.79),  # the danger that goes when the others are void
    "long_suit": (0.89, 0.88),  # how fast our own length ends the shortness
    # outlook.py: from suits to a hand.
    "half_short": (3.84, 4.22),  # the shortness that has half the effect
    "short_ruffs": (0.69, 0.49),  # the share of our losing trumps that can then ruff
    "short_discards": (0.30, 0.47),  # the share of dangerous side cards that can then be thrown
    "stuck": (1.23, 1.08),  # scales the side tricks that we must take
    "cashed": (1.36, 1.31),  # and those that we can take
    "cashed_late": (2.06, 0.94),  # with this many tricks left, half of those come in time
    # points.py: how far from the ends of its range a bid is as likely missed as made, and the doubt about that.
    "short_margin": (0.61, 0.47),
    "short_spread": (1.97, 2.05),
    "over_margin": (0.94, 0.81),
    "over_spread": (2.09, 1.45),
    "half_shift": (0.92, 0.91),  # the variance at which half of a shift applies
    "shift_fewest": (1.45, 1.94),  # the low end moves this much more than the high one
    # bidding.py and card_play.py: the shift, in tricks.
    "bid_shift": (-0.73, -0.27),
    "bid_per_card": (-0.03, -0.01),
    "bid_per_seat": (0.18, 0.12),
    "bid_reading": (0.43, 0.31),  # for each trick by which an earlier bid is under its share
    "shift_unwanted": (0.63, 0.39),  # for each trick that nobody wants
    "shift_lost": (0.61, 0.88),  # when the trick on the table goes to another seat
}
_WEIGHTS = np.array(list(zip(*_TABLE.values(), strict=True)), record_dtype([(name, np.float64) for name in _TABLE]))


@kernel
def weights_for(rules: Record) -> Record:
    return _WEIGHTS[int(rules.must_head)]
