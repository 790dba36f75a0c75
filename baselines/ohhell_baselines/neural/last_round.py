"""The bids of a last round that give the match away. They are too rare in training for a network to learn them."""

import numpy as np

from ohhell_env.core.outcome import leading_seats
from ohhell_env.families.tricks.points import points_for
from ohhell_env.families.tricks.relative import CARDS
from ohhell_env.families.tricks.view import known_bids
from ohhell_env.kernels.bits import below, contains
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import count, spare_like

REACH = 3  # tricks above the bid that the network likes. Higher bids cost 5 points each, and won none of 346 matches


@kernel
def rule_out_hopeless_bids(rules_array: Array, views: Array, logits: Array) -> None:
    """Masks the bids that cannot reach first place even if all the others fail.

    It masks nothing if no bid can, or if several can and all are out of reach.
    """
    rules, ending = rules_array[0], spare_like(views[0])
    for row in range(len(views)):
        view, hopeful = views[row], 0
        if not view.bidding or view.round < rules.num_rounds - 1:
            continue
        _write_lowest_totals(rules, view, ending.scores)
        for bid in range(view.hand_size + 1):
            ending.scores[view.viewer] = view.scores[view.viewer] + points_for(rules, view, bid, bid)
            hopeful |= contains(leading_seats(rules, ending.scores), view.viewer) << bid
        hopeful &= view.legal
        if count(hopeful) > 1:
            hopeful &= below(int(np.argmax(logits[row, CARDS:])) + REACH + 1)
        for bid in range(view.hand_size + 1 if hopeful else 0):
            if not contains(hopeful, bid):
                logits[row, CARDS + bid] = -np.inf


@kernel
def _write_lowest_totals(rules: Struct, view: Struct, totals: Array) -> None:
    """Each seat's total at the end of the round, if it does as badly as it can."""
    known = known_bids(rules, view, view.viewer)
    for seat in range(rules.num_players):
        worst = 2**40
        for bid in range(view.hand_size + 1):
            for tricks in range(view.hand_size + 1 if bid == view.bids[seat] or not contains(known, seat) else 0):
                worst = min(worst, points_for(rules, view, bid, tricks))
        totals[seat] = view.scores[seat] + worst
