"""Goes through a finished round again, and sets each seat's choices beside those of two yardsticks.

All hands are known once a round ends. The yardsticks, `heuristic` and `greedy`, see what the seat saw at the time.
"""

from collections.abc import Callable

import numpy as np

from ohhell_baselines.registry import Policy
from ohhell_env.core.cards import NO_SUIT
from ohhell_env.core.family import Family
from ohhell_env.core.state import struct_dtype
from ohhell_env.families.tricks.view import side_needs
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import count
from ohhell_env.plumbing.limits import MAX_PLAYERS

# A trait is a mean of marks. A yes is 1 and a no is -1, so that 0 is what nothing is known about.
_WAS_SEEN, _MADE_BID, _TRICKS_OVER_BID = range(3)
_BID_OVER_HEURISTIC, BID_UNLIKE_HEURISTIC, _BID_FAR_FROM_HEURISTIC, _BID_OVER_GREEDY, _BID_UNLIKE_GREEDY = range(3, 8)
CARD_UNLIKE_HEURISTIC, CARD_UNLIKE_GREEDY, _CARD_UNLIKE_BOTH, _BEAT_WHEN_CONTENT, _DUCKED_WHEN_SHORT = range(8, 13)
_CARD_UNLIKE_BY_CASE, _CARD_HIGHER_BY_CASE = 13, 17  # four cases each: leading or following, needing tricks or not
NUM_TRAITS = 21

FADING = 0.92  # what a round's marks keep of their weight with each later round, so that a new style shows
TALLY = struct_dtype([(name, np.float32, (MAX_PLAYERS, NUM_TRAITS)) for name in ("marks", "weights")])


def make_add_round(
    family: Family, heuristic: Policy, greedy: Policy, strength: Callable[[Struct, Struct, int], int]
) -> Callable[[Struct, Struct, Array, Struct], None]:
    """`strength` orders a hand's cards."""
    rewind, move_made, fill_view, play = family.rewind, family.move_made, family.fill_view, family.play

    @kernel
    def add_round(rules: Struct, ending: Struct, spare: Array, tally: Struct) -> None:
        """`ending` is anybody's view as the round ended. `spare` is two states of working memory."""
        state, view = spare[0], spare[1]
        rewind(rules, ending, state)
        _mark_results(rules, ending, tally)
        while state.tricks_left:
            action = move_made(rules, ending, state)
            if count(state.legal) > 1:
                fill_view(rules, state, state.player, view)
                careful, plain = heuristic(rules, view, 0), greedy(rules, view, 0)
                if not state.bidding:
                    own = strength(rules, view, action)
                    over_careful, over_plain = own - strength(rules, view, careful), own - strength(rules, view, plain)
                    is_suited = rules.suit_of[action] != NO_SUIT  # one wizard is as good as another
                    unlike_careful = action != careful if is_suited else over_careful != 0
                    unlike_plain = action != plain if is_suited else over_plain != 0
                    _mark_card(rules, view, tally, action, unlike_careful, unlike_plain, over_careful)
                elif state.first_action == rules.num_cards:  # and not the naming of trump
                    _mark_bid(tally, state.player, action - careful, action - plain)
            play(rules, state, action)

    return add_round


@kernel
def _mark_results(rules: Struct, ending: Struct, tally: Struct) -> None:
    for seat in range(rules.num_players):
        for trait in range(NUM_TRAITS):
            tally.marks[seat, trait] *= FADING
            tally.weights[seat, trait] *= FADING
        needed = side_needs(rules, ending, seat, seat)
        _mark(tally, seat, _WAS_SEEN, 1)
        _mark_whether(tally, seat, _MADE_BID, needed == 0)
        _mark(tally, seat, _TRICKS_OVER_BID, _within_two(-needed))


@kernel
def _mark(tally: Struct, seat: int, trait: int, mark: int) -> None:
    tally.marks[seat, trait] += mark
    tally.weights[seat, trait] += 1


@kernel
def _mark_whether(tally: Struct, seat: int, trait: int, holds: bool) -> None:
    _mark(tally, seat, trait, 1 if holds else -1)


@kernel
def _within_two(difference: int) -> int:
    return min(max(difference, -2), 2)


@kernel
def _mark_bid(tally: Struct, seat: int, over_heuristic: int, over_greedy: int) -> None:
    _mark(tally, seat, _BID_OVER_HEURISTIC, _within_two(over_heuristic))
    _mark_whether(tally, seat, BID_UNLIKE_HEURISTIC, over_heuristic != 0)
    _mark_whether(tally, seat, _BID_FAR_FROM_HEURISTIC, abs(over_heuristic) > 1)
    _mark(tally, seat, _BID_OVER_GREEDY, _within_two(over_greedy))
    _mark_whether(tally, seat, _BID_UNLIKE_GREEDY, over_greedy != 0)


@kernel
def _mark_card(
    rules: Struct, view: Struct, tally: Struct, card: int, unlike_careful: bool, unlike_plain: bool, higher: int
) -> None:
    seat, needed = view.viewer, side_needs(rules, view, view.viewer, view.viewer)
    _mark_whether(tally, seat, CARD_UNLIKE_HEURISTIC, unlike_careful)
    _mark_whether(tally, seat, CARD_UNLIKE_GREEDY, unlike_plain)
    _mark_whether(tally, seat, _CARD_UNLIKE_BOTH, unlike_careful & unlike_plain)
    case = 2 * (view.table != 0) + (needed > 0)
    _mark_whether(tally, seat, _CARD_UNLIKE_BY_CASE + case, unlike_careful)
    _mark(tally, seat, _CARD_HIGHER_BY_CASE + case, 2 * (int(higher > 0) - int(higher < 0)))
    if view.legal & view.beating and view.legal & ~view.beating and needed >= 0:
        beats = contains(view.beating, card)
        _mark_whether(tally, seat, _DUCKED_WHEN_SHORT if needed else _BEAT_WHEN_CONTENT, beats == (needed == 0))
