"""The range of tricks within which a whole hand can steer."""

from ohhell_baselines.scripted.tricks.points import Estimate, Reach, added, scaled
from ohhell_baselines.scripted.tricks.suits import Holding, Threats, judge_suit, read_suit
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def judge_hand(rules: Struct, view: Struct, coefs: Struct, threats: Threats) -> tuple[Holding, Holding]:
    """The viewer's trumps, and its side suits."""
    trumps = sides = Holding(0, 0, Estimate(0.0, 0.0), Estimate(0.0, 0.0), 0.0)
    for index in range(rules.num_suits):
        suit = read_suit(rules, view, coefs, threats, rules.suit_cards[index])
        holding = judge_suit(view, coefs, threats, suit, view.hands[view.viewer], 0.0)
        if index == view.trump:
            trumps = holding
        else:
            sides = combined(sides, holding, 1)
    return trumps, sides


@kernel
def combined(holding: Holding, other: Holding, sign: int) -> Holding:
    """The first holding with the other added, or with a sign of -1 taken away."""
    return Holding(
        holding.length + sign * other.length,
        holding.sure + sign * other.sure,
        added(holding.fewest, other.fewest, sign),
        added(holding.most, other.most, sign),
        holding.shortness + sign * other.shortness,
    )


@kernel
def reach_of(coefs: Struct, trumps: Holding, sides: Holding, on_lead: bool) -> Reach:
    """The fewest tricks that the hand can get away with, and the most that it can take."""
    tricks = trumps.length + sides.length
    shortness = sides.shortness / (sides.shortness + coefs.half_short)
    ruffs = coefs.short_ruffs * shortness * (trumps.length - trumps.most.mean)
    # A side card wins only if its suit is led while we still hold it.
    stuck = coefs.stuck * (1 - coefs.short_discards * shortness)
    cashed = coefs.cashed * tricks / (tricks + coefs.cashed_late)
    if on_lead:
        cashed += (1 - cashed) / tricks
    fewest = added(trumps.fewest, scaled(sides.fewest, stuck), 1)
    most = added(trumps.most, scaled(sides.most, cashed), 1)
    return Reach(
        trumps.sure,
        Estimate(fewest.mean, max(fewest.variance, 0.0)),
        Estimate(most.mean + ruffs, max(most.variance, 0.0)),
    )
