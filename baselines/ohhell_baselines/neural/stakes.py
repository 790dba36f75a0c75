"""What each number of tricks would pay, so that one network can play any scoring. They are part of the weights format.

Points are those of a seat's side, by the bids that the viewer knows. Their unit is that of the network's values.
"""

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.scales import reward_scale
from ohhell_baselines.neural.seats_apart import SEATS_APART, slot_of
from ohhell_env import Views
from ohhell_env.core.layout import squash
from ohhell_env.core.rules import struct_of
from ohhell_env.core.state import NONE, seat_after
from ohhell_env.core.teams import side_total
from ohhell_env.core.view import states_of
from ohhell_env.families.tricks.points import points_for
from ohhell_env.families.tricks.state import LONGEST_HAND
from ohhell_env.families.tricks.view import known_bids, known_side_bid
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, Struct, kernel

_NUM_BIDS, _PER_BID = 10, 7  # higher bids are rare
_OWN_TRICKS, _OTHERS_TRICKS = 8, 4  # how many further tricks are priced
_OWN_AT = _NUM_BIDS * _PER_BID
_CHOICE_AT = _OWN_AT + 1 + _OWN_TRICKS
_OTHERS_AT = _CHOICE_AT + 4
NUM_STAKES = _OTHERS_AT + SEATS_APART * (1 + _OTHERS_TRICKS)
_BOUND = 4  # in units. Larger sums are squashed to stay below it


def stakes_features(views: Views) -> NDArray[np.float32]:
    """A row for each view."""
    out = np.zeros((len(views), NUM_STAKES), np.float32)
    _describe(struct_of(views.rules), states_of(views), reward_scale(views.rules), out)
    return out


@kernel
def _describe(rules_array: Array, views: Array, unit: float, out: Array) -> None:
    rules = rules_array[0]
    for row in range(len(views)):
        view, known = views[row], known_bids(rules, views[row], views[row].viewer)
        if contains(known, view.viewer):
            _put_further_tricks(rules, view, view.viewer, unit, out[row, _OWN_AT:_CHOICE_AT])
            _put_best_count(rules, view, unit, out[row, _CHOICE_AT:_OTHERS_AT])
        elif view.first_action == rules.num_cards:  # and not while trump is named
            _put_bids(rules, view, unit, out[row])
        for place in range(1, rules.num_players):
            seat, slot = seat_after(rules, view.viewer, place), slot_of(rules, place)
            if contains(known, seat) and slot != NONE:
                start = _OTHERS_AT + slot * (1 + _OTHERS_TRICKS)
                _put_further_tricks(rules, view, seat, unit, out[row, start : start + 1 + _OTHERS_TRICKS])


@kernel
def _pay(rules: Struct, view: Struct, bid: int, tricks: int) -> int:
    return points_for(rules, view, bid, min(max(tricks, 0), view.hand_size))


@kernel
def _scaled(points: int, unit: float) -> float:
    return _BOUND * points / (abs(points) + _BOUND * unit)


@kernel
def _put_bids(rules: Struct, view: Struct, unit: float, out: Array) -> None:
    """For each legal bid: making it beside making 0, and then some misses beside making it."""
    for own in range(_NUM_BIDS):
        if contains(view.legal, own):
            bid = known_side_bid(rules, view, view.viewer, view.viewer) + own
            made = _pay(rules, view, bid, bid)
            out[own * _PER_BID] = _scaled(made - _pay(rules, view, 0, 0), unit)
            for place, tricks in enumerate((0, bid - 2, bid - 1, bid + 1, bid + 2, LONGEST_HAND)):
                out[own * _PER_BID + 1 + place] = _scaled(_pay(rules, view, bid, tricks) - made, unit)


@kernel
def _put_further_tricks(rules: Struct, view: Struct, seat: int, unit: float, out: Array) -> None:
    """Taking no more beside making a bid of 0, and then what each further trick adds."""
    bid, taken = known_side_bid(rules, view, view.viewer, seat), side_total(rules, view.tricks, seat)
    before = _pay(rules, view, 0, 0)
    for further in range(min(view.tricks_left + 1, len(out))):
        points = _pay(rules, view, bid, taken + further)
        out[further], before = _scaled(points - before, unit), points


@kernel
def _put_best_count(rules: Struct, view: Struct, unit: float, out: Array) -> None:
    """Among the numbers of tricks that the viewer can still end with."""
    bid, taken = known_side_bid(rules, view, view.viewer, view.viewer), side_total(rules, view.tricks, view.viewer)
    best, most = 0, _pay(rules, view, bid, taken)
    least = none = most
    for further in range(1, view.tricks_left + 1):
        points = _pay(rules, view, bid, taken + further)
        if points > most:
            best, most = further, points
        least = min(least, points)
    out[0], out[1] = squash(best, 3), most > _pay(rules, view, bid, bid)
    out[2], out[3] = _scaled(most - least, unit), _scaled(_pay(rules, view, bid, taken + view.tricks_left) - none, unit)
