"""What the network is told about each card of its hand in a row game."""

from typing import NamedTuple

from ohhell_baselines.neural.feature_io import put, read_bits
from ohhell_env.core.layout import RELEASED_SEATS, squash
from ohhell_env.families.rows.relative import AT, MIDDLE, PASS, PLACES
from ohhell_env.kernels.bits import above, below, contains
from ohhell_env.kernels.compile import Array, kernel
from ohhell_env.kernels.intrinsics import count, highest, lowest

NUM_FEATURES = 32


class Situation(NamedTuple):
    hand: int
    unseen: int
    playable: int
    rivals: int
    lead: float  # over the rival with the fewest cards


@kernel
def describe(observations: Array, masks: Array, rows: Array, out: Array) -> None:
    entry = 0
    while entry < len(rows):
        observation, mask = observations[rows[entry]], masks[rows[entry]]
        situation = _read_situation(observation)
        cards = situation.hand
        while cards:
            card, cards = lowest(cards), cards & (cards - 1)
            out[entry, 0] = mask[card]
            written = _put_card(situation, card // PLACES, card % PLACES, out[entry], 1)
            _put_round(observation, situation, card // PLACES, out[entry], written)
            entry += 1


@kernel
def read_hand(observation: Array) -> int:
    return read_bits(observation, AT.hand, PASS)


@kernel
def _read_situation(observation: Array) -> Situation:
    rivals, lead = count(read_bits(observation, AT.seated, RELEASED_SEATS)) - 1, -1.0
    for place in range(1, rivals + 1):
        lead = max(lead, observation[AT.lead + place])
    hand, unseen = read_hand(observation), read_bits(observation, AT.unseen, PASS)
    return Situation(hand, unseen, read_bits(observation, AT.playable, PASS), rivals, lead)


@kernel
def _put_card(situation: Situation, slot: int, place: int, out: Array, start: int) -> int:
    own, unseen = situation.hand >> slot * PLACES & below(PLACES), situation.unseen >> slot * PLACES & below(PLACES)
    behind = (above(place) if place >= MIDDLE else 0) | (below(place) if place <= MIDDLE else 0)
    before = below(max(place, MIDDLE) + 1) & ~below(min(place, MIDDLE)) & ~(1 << place)
    ours, theirs, next_to = own & behind, unseen & behind, behind & 5 << place >> 1
    needed = theirs & above(lowest(ours | 1 << place)) & below(highest(ours | 1 << place))
    until_ours = below(lowest(ours & above(place) | 1 << PLACES)) & ~below(highest(ours & below(place) | 1))
    switches = (
        contains(situation.playable, slot * PLACES + place),
        place == MIDDLE,
        contains(own, MIDDLE),
        contains(unseen, MIDDLE),
        ours == 0,
        theirs == 0,
        needed == 0,
        unseen & before == 0,
    )
    numbers = (
        count(ours) / 3,
        count(theirs) / 4,
        count(needed) / 3,
        count(theirs & ~needed) / 4,
        count(theirs & until_ours) / 4,
        count(ours & next_to),
        count(theirs & next_to),
        count(own & before) / 3,
        count(unseen & before) / 3,
        count(own) / 6,
        count(unseen) / 8,
    )
    return int(put(out, put(out, start, switches), numbers))


@kernel
def _put_round(observation: Array, situation: Situation, slot: int, out: Array, start: int) -> None:
    passes = 0.0
    for place in range(1, situation.rivals + 1):
        passes += observation[AT.passed_low + 4 * place + slot] + observation[AT.passed_high + 4 * place + slot]
    numbers = (
        squash(count(situation.hand), 4),
        squash(count(situation.hand & situation.playable), 2),
        squash(count(situation.unseen & situation.playable), 2),
        1 / situation.rivals,
        situation.lead,
        passes / situation.rivals,
        observation[AT.stock],
        observation[AT.free_pass],
    )
    written = put(out, start, numbers)
    for scoring in range(4):
        out[written + scoring] = observation[AT.scoring + scoring]
