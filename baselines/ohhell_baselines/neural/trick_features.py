"""What the network is told about each card of its hand in a trick game."""

from typing import Any, NamedTuple

from ohhell_baselines.neural.feature_io import put, read_bits
from ohhell_env.core.layout import squash
from ohhell_env.families.tricks.relative import AT, CARDS, RANKS, WIDE_AT
from ohhell_env.kernels.bits import above, below, contains
from ohhell_env.kernels.compile import Array, kernel
from ohhell_env.kernels.intrinsics import count, highest, lowest

NUM_FEATURES, ROUND_FEATURES_AT = 48, 31
_OVER, _MADE, _NEEDS_ONE, _NEEDS_TWO, _NEEDS_MORE = range(5)  # the observation's `need_class`


class Situation(NamedTuple):
    """Sets of seats are bits, counted from the observer."""

    hand: int
    others: int
    followers: int  # still to play to this trick; in the bidding, all the others
    wanting: int
    content: int  # those who have exactly their bid
    trump_holders: int  # those who may have one
    absent: float  # the chance that an unseen card is in no follower's hand
    elsewhere: float  # the chance that it is not in one given hand


class Suit(NamedTuple):
    """Sets of cards are bits, by rank among the living."""

    own: int
    unseen: int
    beating: int
    is_trump: bool
    is_led: bool
    voids: int
    is_void: float  # the chance for a seat that has not shown it
    eager_ruffs: float  # how many followers who want tricks are likely to be able to ruff
    other_ruffs: float


@kernel
def describe(observations: Array, masks: Array, rows: Array, out: Array) -> None:
    _describe(AT, observations, masks, rows, out)


@kernel
def describe_wide(observations: Array, masks: Array, rows: Array, out: Array) -> None:
    _describe(WIDE_AT, observations, masks, rows, out)


@kernel
def _describe(at: Any, observations: Array, masks: Array, rows: Array, out: Array) -> None:
    """`at` is where the observation's fields start."""
    entry = 0
    while entry < len(rows):
        observation, mask = observations[rows[entry]], masks[rows[entry]]
        situation = read_situation(at, observation, read_hand(observation))
        entry = put_suits(at, observation, mask, situation, out, entry)


@kernel
def read_hand(observation: Array) -> int:
    return read_bits(observation, AT.hand, CARDS)


@kernel
def put_suits(at: Any, observation: Array, mask: Array, situation: Situation, out: Array, entry: int) -> int:
    """Fills a row for each card that has a suit, from `entry` on. Returns the next entry."""
    for slot in range(4):
        cards = situation.hand >> slot * RANKS & below(RANKS)
        if cards:
            suit = _read_suit(at, observation, situation, slot, cards)
            while cards:
                rank, cards = lowest(cards), cards & (cards - 1)
                written = _put_card(situation, suit, rank, mask[slot * RANKS + rank], out[entry])
                put_round(at, observation, situation, out[entry], _put_suit(situation, suit, out[entry], written))
                entry += 1
    return entry


@kernel
def _seats_with(at: Any, observation: Array, start: int, stride: int) -> int:
    seats = 0
    for place in range(at.seats):
        seats |= (observation[start + stride * place] != 0) << place
    return seats


@kernel
def read_situation(at: Any, observation: Array, hand: int) -> Situation:
    others = _seats_with(at, observation, at.seated, 1) & ~1
    followers = others & ~_seats_with(at, observation, at.has_played, 1)
    wanting = 0
    for need in range(_NEEDS_ONE, _NEEDS_MORE + 1):
        wanting |= _seats_with(at, observation, at.need_class + need, 5)
    content = _seats_with(at, observation, at.need_class + _MADE, 5)
    trump_holders = 0 if observation[at.no_trump] else others & ~_seats_with(at, observation, at.void, 4)
    in_one_hand = observation[at.dealt_share] / count(others)
    absent = max(1 - in_one_hand * count(followers), 0.0)
    return Situation(hand, others, followers, wanting, content, trump_holders, absent, 1 - in_one_hand)


@kernel
def _read_suit(at: Any, observation: Array, situation: Situation, slot: int, own: int) -> Suit:
    unseen = read_bits(observation, at.unseen + slot * RANKS, RANKS)
    beating = read_bits(observation, at.beating + slot * RANKS, RANKS)
    is_trump = slot == 0 and not observation[at.no_trump]
    voids, is_void = _seats_with(at, observation, at.void + slot, 4), situation.elsewhere ** count(unseen)
    has_trump = 1 - situation.elsewhere ** round(observation[at.unseen_length] * RANKS)
    ruffers = 0 if is_trump else situation.followers & situation.trump_holders
    eager, other = ruffers & situation.wanting, ruffers & ~situation.wanting
    eager_ruffs = has_trump * (count(eager & voids) + is_void * count(eager & ~voids))
    other_ruffs = has_trump * (count(other & voids) + is_void * count(other & ~voids))
    is_led = observation[at.led + slot] != 0
    return Suit(own, unseen, beating, is_trump, is_led, voids, is_void, eager_ruffs, other_ruffs)


@kernel
def _height(suit: Suit, rank: int) -> float:
    """The share of the suit's unseen cards that a rank beats."""
    return float((count(suit.unseen & below(rank)) + 0.5) / (count(suit.unseen) + 1))


@kernel
def _put_card(situation: Situation, suit: Suit, rank: int, is_legal: bool, out: Array) -> int:
    higher, lower = suit.unseen & above(rank), suit.unseen & below(rank)
    tops, guards = suit.own & above(rank), suit.own & below(rank)
    gap_up = count(higher & below(lowest(tops | 1 << RANKS)))
    gap_down = count(lower & above(highest(guards))) if guards else count(lower)
    beats = contains(suit.beating, rank)
    unbeaten = situation.absent ** count(higher) / (1 + suit.eager_ruffs + suit.other_ruffs / 4) ** 2
    is_leading = situation.followers == situation.others
    switches = (
        is_legal,
        beats,
        higher == 0,
        lower == 0,
        tops == 0,
        guards == 0,
        beats and guards & suit.beating == 0,  # the cheapest that takes the trick
        not beats and tops & ~suit.beating == 0,  # the dearest that ducks it
        count(guards) >= count(higher),
    )
    numbers = (
        _height(suit, rank),
        squash(count(higher), 3),
        squash(count(lower), 3),
        squash(count(tops), 2),
        squash(count(guards), 2),
        squash(gap_up, 2),
        squash(gap_down, 2),
        (1 - (1 - situation.elsewhere) * count(situation.others)) ** count(higher),
        situation.elsewhere ** count(lower),
        unbeaten * (beats or is_leading),
    )
    return int(put(out, put(out, 0, switches), numbers))


@kernel
def _put_suit(situation: Situation, suit: Suit, out: Array, start: int) -> int:
    switches = (suit.is_trump, suit.is_led, count(suit.own) == 1)
    numbers = (
        squash(count(suit.own), 3),
        count(suit.unseen) / RANKS,
        _height(suit, lowest(suit.own)),
        _height(suit, highest(suit.own)),
        suit.is_void,
        count(suit.voids & situation.others) / count(situation.others),
        squash(count(suit.voids & situation.followers), 1),
        suit.eager_ruffs / (suit.eager_ruffs + 0.5),
        suit.other_ruffs / (suit.other_ruffs + 0.5),
    )
    return int(put(out, put(out, start, switches), numbers))


@kernel
def put_round(at: Any, observation: Array, situation: Situation, out: Array, start: int) -> None:
    is_bidding = observation[at.bidding] != 0
    for need in range(5):
        out[start + need] = observation[at.need_class + need]
    trumps = 0 if observation[at.no_trump] else count(situation.hand & below(RANKS))
    winner = _seats_with(at, observation, at.winning, 1)
    switches = (is_bidding, observation[at.leader] != 0, situation.followers == 0, winner & situation.wanting != 0)
    numbers = (
        observation[at.needs],
        2.0 * observation[at.surplus],
        observation[at.dealt_share],
        squash(count(situation.hand), 4),
        squash(trumps, 2),
        count(situation.followers) / count(situation.others),
        squash(count(situation.followers & situation.wanting), 1),
        squash(count(situation.followers & situation.content), 1),
    )
    put(out, put(out, start + 5, switches), numbers)
