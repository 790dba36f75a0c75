"""More features for each card of the hand: what the belief weights suggest that the other seats can do about it.

Unlike the other features they need the seat's whole view, since the `relative` observation forgets the order of play.
They are part of the weights format too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.belief import model
from ohhell_baselines.neural.belief.evidence import BELIEF_SHAPE as BELIEF_SHAPE
from ohhell_baselines.neural.feature_io import put
from ohhell_env import Views
from ohhell_env.core.layout import put_zeros
from ohhell_env.core.rules import struct_of
from ohhell_env.core.state import seat_after
from ohhell_env.core.structs import scratch
from ohhell_env.core.view import states_of
from ohhell_env.families.tricks.relative import suit_order
from ohhell_env.families.tricks.view import known_bids, side_needs
from ohhell_env.kernels.bits import above, below, contains
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import lowest

BELIEF_WEIGHTS = "tells"  # their name among a network's tensors
_PER_SEAT, _SEATS_APART = 9, 3  # the next two seats and the one before have features of their own
NUM_BELIEF_FEATURES = _PER_SEAT * _SEATS_APART + 5


class Threat(NamedTuple):
    """One seat's chances against one card, if that card's suit is led."""

    is_void: float
    has_higher: float
    has_only_higher: float
    has_trump: float
    can_ruff: float
    takes: float  # by choice if it wants tricks, and else only when it must


def belief_features(views: Views, weights: NDArray[np.float32], num_cards: int | None = None) -> NDArray[np.float32]:
    """A row for each card that `cards_in` lists for these views. `num_cards` saves counting them."""
    states = states_of(views)
    if num_cards is None:
        num_cards = int(np.bitwise_count(states["hands"][np.arange(len(states)), states["viewer"]]).sum())
    out = np.empty((num_cards, NUM_BELIEF_FEATURES), np.float32)
    describe(struct_of(views.rules), states, weights.ravel(), scratch(model.NOTES), out)
    return out


def tally(views: Views, hands: NDArray[np.int64], weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each cell of the weights, the cards that the true `hands` hold, and those that they were expected to."""
    tallies = np.zeros((2, weights.size), np.float32)
    model.tally(struct_of(views.rules), states_of(views), hands, weights.ravel(), scratch(model.NOTES), tallies)
    return tallies.reshape(2, *weights.shape)


@kernel
def describe(rules_array: Array, views: Array, weights: Array, scratch: Array, out: Array) -> None:
    """A row for each card of each viewer's hand, in the order of the `relative` encoding."""
    rules, notes, entry = rules_array[0], scratch[0], 0
    for row in range(len(views)):
        view = views[row]
        model.weigh_cards(rules, view, weights, notes)
        hand = view.hands[view.viewer]
        for suit in suit_order(rules, view, view.viewer):
            cards = hand & rules.suit_cards[suit]
            while cards:
                card, cards = lowest(cards), cards & (cards - 1)
                _put_card(rules, view, notes, card, out[entry])
                entry += 1


@kernel
def _chance_to_lack(view: Struct, notes: Struct, seat: int, cards: int) -> float:
    """As if each of the seat's hidden cards were drawn alone."""
    if view.hands[seat] & cards:
        return 0.0
    elsewhere = 1.0
    while cards:
        elsewhere -= notes.shares[seat, lowest(cards)]
        cards &= cards - 1
    return float(max(elsewhere, 0.0) ** model.hidden_count(view, seat))


@kernel
def _threat(rules: Struct, view: Struct, notes: Struct, seat: int, card: int, is_content: bool) -> Threat:
    suit = rules.suit_cards[rules.suit_of[card]]
    is_void = _chance_to_lack(view, notes, seat, suit)
    has_higher = 1 - _chance_to_lack(view, notes, seat, suit & above(card))
    has_only_higher = _chance_to_lack(view, notes, seat, suit & below(card)) - is_void
    has_trump = 1 - _chance_to_lack(view, notes, seat, view.trumps)
    can_ruff = is_void - _chance_to_lack(view, notes, seat, suit | view.trumps)
    if is_content:
        must_ruff = _chance_to_lack(view, notes, seat, rules.deck & ~view.trumps) if can_ruff > 0 else 0.0
        takes = has_only_higher + must_ruff
    else:
        takes = has_higher + can_ruff
    return Threat(is_void, has_higher, has_only_higher, has_trump, can_ruff, min(takes, 1.0))


@kernel
def _put_card(rules: Struct, view: Struct, notes: Struct, card: int, out: Array) -> None:
    put_zeros(out, 0, _PER_SEAT * _SEATS_APART)
    wins_now = safe_now = 1.0 * (view.table == 0 or contains(view.beating, card))
    wins_if_led = safe_if_led = unforced_if_led = 1.0
    for place in range(1, rules.num_players):
        seat = seat_after(rules, view.viewer, place)
        has_bid, needed = (
            contains(known_bids(rules, view, view.viewer), seat),
            side_needs(rules, view, view.viewer, seat),
        )
        is_content, follows = has_bid and needed == 0, view.played_by[seat] & view.table == 0
        threat = _threat(rules, view, notes, seat, card, is_content)
        safe = max(1 - threat.has_higher - threat.can_ruff, 0.0)
        wins_if_led, safe_if_led = wins_if_led * (1 - threat.takes), safe_if_led * safe
        unforced_if_led *= 1 - threat.has_only_higher
        if follows:
            wins_now, safe_now = wins_now * (1 - threat.takes), safe_now * safe
        if place < _SEATS_APART or place == rules.num_players - 1:
            start = put(out, _PER_SEAT * (min(place, _SEATS_APART) - 1), (follows, is_content, has_bid and needed > 0))
            put(out, start, threat)
    put(out, _PER_SEAT * _SEATS_APART, (wins_now, safe_now, wins_if_led, safe_if_led, unforced_if_led))
