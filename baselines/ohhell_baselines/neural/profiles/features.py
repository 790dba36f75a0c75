"""The profiles of a view's opponents, as a network reads them. They are part of the weights format.

They depend on the view's earlier rounds alone. A match's tally is cached under a hash of those rounds, so a round is
gone through once, and an undo or a resumed match needs no care.
"""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.profiles.traits import (
    BID_UNLIKE_HEURISTIC,
    CARD_UNLIKE_GREEDY,
    CARD_UNLIKE_HEURISTIC,
    NUM_TRAITS,
    TALLY,
)
from ohhell_baselines.neural.seats_apart import SEATS_APART
from ohhell_baselines.registry import players_of
from ohhell_env import Views
from ohhell_env.core.rules import struct_of
from ohhell_env.core.state import NONE, seat_after, struct_dtype
from ohhell_env.core.structs import scratch
from ohhell_env.core.teams import same_side
from ohhell_env.core.view import NOT_KEPT, earlier_rounds_of, states_of
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import clear_struct
from ohhell_env.kernels.random import derive
from ohhell_env.plumbing.refusals import BadValueError

NUM_PROFILE_FEATURES = NUM_TRAITS * (SEATS_APART + 1)  # the last are all the opponents' mean
_DOUBT = 3  # marks of 0 that every mean starts with

_CACHE_SIZE, _PLACES = 2**15, 2**20  # memory is taken only as it fills: 57 MB at most
# The tallies lie in a ring, so the oldest goes first. Their index is far larger, or matches in play would share places.
_INDEX = struct_dtype([("next_slot", np.int64), ("keys", np.int64, _CACHE_SIZE), ("slots", np.uint16, _PLACES)])
_WHERE, _TALLIES, _LOCK = np.zeros(1, _INDEX), np.zeros(_CACHE_SIZE, TALLY), threading.Lock()


def profile_features(views: Views) -> NDArray[np.float32]:
    """A row for each view. It is all 0 in a first round."""
    states, earlier = states_of(views), earlier_rounds_of(views)
    if views.rules.episode != "round" and (earlier[1] == NONE).any():
        raise BadValueError(f"this network reads its opponents from the earlier rounds, but {NOT_KEPT}")
    out, spare = np.zeros((len(states), NUM_PROFILE_FEATURES), np.float32), scratch(states.dtype, 2)
    describe: Any = players_of(views.rules.family).profiles
    with _LOCK:
        describe(struct_of(views.rules), hash(views.rules), states, *earlier, _WHERE, _TALLIES, spare, out)
    return out


def agreements(profiles: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """How much more often the opponents chose as a yardstick than not, from -1 to 1.

    First with `heuristic`, as the lower of bids and cards. Then of their cards with whichever yardstick fits best.
    """
    alike = -profiles[:, NUM_TRAITS * SEATS_APART :]
    cards = alike[:, CARD_UNLIKE_HEURISTIC]
    return np.minimum(alike[:, BID_UNLIKE_HEURISTIC], cards), np.maximum(cards, alike[:, CARD_UNLIKE_GREEDY])


def make_profiles(add_round: Callable[[Struct, Struct, Array, Struct], None]) -> Callable[..., None]:
    @kernel
    def tally_of(rules: Struct, salt: int, rounds: Array, index: Struct, tallies: Array, spare: Array) -> int:
        """Where the tally of these rounds lies. It takes over from the longest start of them that is cached."""
        key, known, slot = salt, 0, index.next_slot
        for number in range(len(rounds)):
            key = _with_round(rules, key, rounds[number])
            listed = np.int64(index.slots[key % _PLACES])
            if index.keys[listed] == key:
                known, slot = number + 1, listed
        if not known:
            clear_struct(tallies[slot], 0)
            index.next_slot = (slot + 1) % len(tallies)
        for number in range(known, len(rounds)):
            add_round(rules, rounds[number], spare, tallies[slot])
        index.keys[slot], index.slots[key % _PLACES] = key, slot
        return int(slot)

    @kernel
    def describe(
        rules_array: Array,
        salt: int,
        views: Array,
        rounds: Array,
        counts: Array,
        index: Array,
        tallies: Array,
        spare: Array,
        out: Array,
    ) -> None:
        rules, start = rules_array[0], 0
        for row in range(len(views)):
            if counts[row] > 0:
                slot = tally_of(rules, salt, rounds[start : start + counts[row]], index[0], tallies, spare)
                _put_means(rules, tallies[slot], views[row].viewer, out[row])
                start += counts[row]

    return describe


@kernel
def _with_round(rules: Struct, key: int, ending: Struct) -> int:
    """Only what every seat saw goes in, so the seats of a match share their tally."""
    key = derive(derive(derive(derive(key, ending.stage), ending.dealer), ending.turned), ending.trump)
    key = derive(key, 1) if ending.hooks_leader else key
    for seat in range(rules.num_players):
        key = derive(key, ending.bids[seat])
    turns, total = ending.turn_of, 0
    for card in range(0, len(turns), 4):  # who played them follows from the order. In a sum, none waits for another
        four = ((turns[card] * 256 + turns[card + 1]) * 256 + turns[card + 2]) * 256 + turns[card + 3]
        total += derive(card, four)
    return derive(key, total)


@kernel
def _put_means(rules: Struct, tally: Struct, viewer: int, out: Array) -> None:
    """In teams, the partners' mean takes the place of the next seat but one."""
    partners, opponents = rules.side_size - 1, rules.num_players - rules.side_size
    for place in range(1, rules.num_players):
        seat = seat_after(rules, viewer, place)
        for trait in range(NUM_TRAITS):
            mean = tally.marks[seat, trait] / (tally.weights[seat, trait] + _DOUBT)
            if place == 1 or (place == 2 and not partners):
                out[NUM_TRAITS * (place - 1) + trait] = mean
            if place == rules.num_players - 1:
                out[NUM_TRAITS * (SEATS_APART - 1) + trait] = mean
            if same_side(rules, viewer, seat):
                out[NUM_TRAITS + trait] += mean / partners
            else:
                out[NUM_TRAITS * SEATS_APART + trait] += mean / opponents
