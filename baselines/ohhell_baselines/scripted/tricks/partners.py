"""What the heuristic adds for teams and for secret bids. The numbers were picked by play in four-player Oh Hell."""

from ohhell_baselines.scripted.tricks.points import Estimate, Reach, added
from ohhell_env.core.teams import same_side, side_total
from ohhell_env.families.tricks.view import known_bids
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import copy_struct

# For each trick that the partners are expected to take:
FEWEST, MOST = 0.7, 1.2  # the range within which they can steer
DOUBT = 0.35  # the variance of each end
TRUST = 0.6  # the weight of their own bids, beside an even share of the tricks. A partner may have bid for both


@kernel
def _likely_bid(rules: Struct, view: Struct, seat: int) -> int:
    """A secret bid is taken to be an even share."""
    is_known = contains(known_bids(rules, view, view.viewer), seat)
    return int(view.bids[seat] if is_known else (view.hand_size + rules.num_players // 2) // rules.num_players)


@kernel
def by_sides(rules: Struct, view: Struct, spare: Struct) -> Struct:
    """A view of the play in which every seat has the bid and the tricks of its side."""
    if rules.side_size == 1 and not rules.secret_bids:
        return view
    copy_struct(view, spare)
    for seat in range(rules.num_players):
        spare.bids[seat], spare.tricks[seat] = 0, side_total(rules, view.tricks, seat)
        for member in range(rules.num_players):
            spare.bids[seat] += _likely_bid(rules, view, member) * same_side(rules, seat, member)
    return spare


@kernel
def partners_claim(rules: Struct, view: Struct) -> float:
    """The share of the tricks left that the partners' own bids still ask for."""
    tricks = 0
    for seat in range(rules.num_players if rules.side_size > 1 else 0):
        if seat != view.viewer and same_side(rules, view.viewer, seat):
            tricks += max(_likely_bid(rules, view, seat) - view.tricks[seat], 0)
    return float(min(tricks / view.tricks_left, 1.0))


@kernel
def partners_tricks(rules: Struct, reach: Reach, tricks: int, claim: float) -> float:
    """How many of the `tricks` to expect from the partners, beside a hand of this reach."""
    others = max(tricks - (reach.fewest.mean + reach.most.mean) / 2, 0.0)
    even_share = others * (rules.side_size - 1) / (rules.num_players - 1)
    return float(TRUST * min(claim * tricks, others) + (1 - TRUST) * even_share)


@kernel
def with_partners(reach: Reach, expected: float) -> Reach:
    fewest, most = Estimate(FEWEST * expected, DOUBT * expected), Estimate(MOST * expected, DOUBT * expected)
    return Reach(reach.sure, added(reach.fewest, fewest, 1), added(reach.most, most, 1))
