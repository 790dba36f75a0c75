"""The `relative` encoding of the trick games: a summary of the round, made for learning.

Suits go in slots: trump first, then the observer's longest and strongest. Within a slot, the highest
living card is at rank 12, the next at 11, and so on. A card lives until its trick is collected.

The kernels take `at`, which is where the fields start. It is a constant in each version, and so costs nothing.
"""

from collections import namedtuple
from typing import Any, cast

import numpy as np

from ohhell_env.core.family import Encoding
from ohhell_env.core.layout import (
    RELEASED_SEATS,
    Field,
    Layout,
    SuitOrder,
    legal_for,
    offsets_in,
    ordered_suits,
    put_bits,
    put_zeros,
    squash,
)
from ohhell_env.core.state import NONE, places_after, seat_after
from ohhell_env.families.tricks.play import has_hook
from ohhell_env.families.tricks.points import can_be_swept, is_doubled
from ohhell_env.families.tricks.state import MAX_HAND, MAX_SIDE_BID
from ohhell_env.families.tricks.view import (
    any_card_is_shown,
    is_forehead_round,
    known_bids,
    known_cards,
    side_needs,
)
from ohhell_env.kernels.bits import above, below, contains, either, nth
from ohhell_env.kernels.compile import Array, Struct, kernel, unaliased_kernel
from ohhell_env.kernels.intrinsics import LANES, count, extract, lowest, store_bits
from ohhell_env.kernels.vectors import ROWS, Vector, any_of, by_suit, counts, store_ratios
from ohhell_env.plumbing.limits import MAX_PLAYERS

RANKS = 13
CARDS = 4 * RANKS
_NUM_ACTIONS = CARDS + MAX_HAND + 1


def _layout(seats: int) -> Layout:
    by_seat, by_seat_and_suit = (seats,), (seats, 4)
    fields = (
        Field("hand", (4, RANKS), "Your cards"),
        Field("unseen", (4, RANKS), "Living cards whose place you do not know"),
        Field("beating", (4, RANKS), "Living cards that would take the trick on the table"),
        Field("led", (4,), "The suit led"),
        Field("length", (4,), "Your cards in the suit, squashed with scale 3"),
        Field("unseen_length", (4,), "Unseen cards in the suit / 13"),
        Field("void", by_seat_and_suit, "The seat has shown that it has none of the suit"),
        Field("capped", by_seat_and_suit, "Living cards at the top of the suit that it has shown it lacks / 13"),
        Field("played", by_seat_and_suit, "Cards that it has played in the suit, squashed with scale 2"),
        Field("highest_played", by_seat_and_suit, "1 - (living cards above the highest of those) / 13; else 0"),
        Field("lowest_played", by_seat_and_suit, "The same for the lowest of those"),
        Field("shown_suit", by_seat_and_suit, "The suit of a card known in another hand: shown, or on a forehead"),
        Field("shown_rank", by_seat, "1 - (living cards above that card) / 13; else 0"),
        Field("seated", by_seat, "The seat is in use"),
        Field("dealer", by_seat, "It dealt"),
        Field("leader", by_seat, "It leads this trick"),
        Field("has_played", by_seat, "It has played to this trick"),
        Field("winning", by_seat, "It is winning this trick"),
        Field("bid", by_seat, "Its bid, squashed with scale 3"),
        Field("needs", by_seat, "Its bid less its tricks, or in teams its team's, squashed with scale 3"),
        Field("need_class", (seats, 5), "It is over, or needs 0, 1, 2, or more; all 0 for an unknown bid"),
        Field("hand_size", (1,), "Cards dealt to each / 17"),
        Field("tricks_left", (10,), "One input for each trick left, up to 10"),
        Field("surplus", (1,), "Tricks wanted by all, less tricks left, squashed with scale 3"),
        Field("surplus_class", (5,), "That surplus is -2 or less, -1, 0, 1, or 2 or more"),
        Field("to_follow", (1,), f"Seats that bid or play after you in this turn of the table / {seats - 1}"),
        Field("is_last", (1,), "There are none"),
        Field("dealt_share", (1,), "The share of the unseen cards that are in hands"),
        Field("bidding", (1,), "1 until all have bid"),
        Field("no_trump", (1,), "The round has no trump"),
        Field("play_rules", (6,), "hook, hidden bids, a forehead round, must_head, must_trump, head_after_ruff"),
        Field("doubling", (2,), "The round counts double; a sweep would count double"),
        Field("scoring", (6,), "The coefficients of `Scoring`, squashed with scale 10 for `made`, else 2"),
    )
    return Layout(fields, _NUM_ACTIONS)


LAYOUT, WIDE_LAYOUT = _layout(RELEASED_SEATS), _layout(MAX_PLAYERS)
Starts = cast(Any, namedtuple)("Starts", ["seats", "end", *offsets_in(LAYOUT)])
AT = Starts(RELEASED_SEATS, LAYOUT.size, **offsets_in(LAYOUT))
WIDE_AT = Starts(MAX_PLAYERS, WIDE_LAYOUT.size, **offsets_in(WIDE_LAYOUT))
_SQUASHED = np.array([squash.py_func(n, 3) for n in range(-MAX_SIDE_BID, MAX_SIDE_BID + 1)])  # type: ignore[attr-defined]
_LENGTHS = np.array([n / (n + 3) for n in range(RANKS + 1)], np.float32)
_SHARES_OF_A_SUIT = np.array([n / RANKS for n in range(RANKS + 1)], np.float32)


@kernel
def squashed_count(tricks: int) -> float:
    return _SQUASHED[MAX_SIDE_BID + tricks]  # type: ignore[no-any-return]


@kernel
def by_rank(cards: int, living: int) -> int:
    """The cards of one suit as 13 bits, with its highest living card at the top."""
    return int(extract(cards, living) << (RANKS - count(living)))


@kernel
def _top_ranks(cards: int) -> int:
    """`by_rank` for living cards with no other above them, which needs only their number."""
    return below(RANKS) ^ below(RANKS) >> int(count(cards))


@kernel
def _suit_key(rules: Struct, state: Struct, hand: int, suit: int) -> int:
    cards = rules.suit_cards[suit]
    living = cards & ~state.gone
    # Between equal holdings, the order of play decides, and only then the order of the deck.
    played = cards & (state.gone | state.table)
    turn = state.turn_of[lowest(either(played, 1))] * (played != 0)
    holding = count(hand & cards) << RANKS | by_rank(hand, living)
    return int((suit == state.trump) << 30 | holding << 12 | count(living) << 8 | turn)


@kernel
def suit_order(rules: Struct, state: Struct, seat: int) -> SuitOrder:
    hand = known_cards(rules, state, seat, seat)
    return ordered_suits(
        _suit_key(rules, state, hand, 0),
        _suit_key(rules, state, hand, 1),
        _suit_key(rules, state, hand, 2),
        _suit_key(rules, state, hand, 3),
    )


@kernel
def to_absolute(rules: Struct, state: Struct, order: SuitOrder, action: int) -> int:
    if action >= CARDS:
        return action - CARDS + int(rules.num_cards) if action - CARDS <= rules.max_hand else NONE
    living = rules.suit_cards[order[action // RANKS]] & ~state.gone
    index = action % RANKS - (RANKS - count(living))
    return nth(living, index) if index >= 0 else NONE


@kernel
def from_absolute(rules: Struct, state: Struct, order: SuitOrder, action: int) -> int:
    if action >= rules.num_cards:
        return action - int(rules.num_cards) + CARDS
    for slot in range(4):
        living = rules.suit_cards[order[slot]] & ~state.gone
        if contains(living, action):
            return slot * RANKS + int(lowest(by_rank(1 << action, living)))
    return NONE


@unaliased_kernel
def observe(rules: Struct, state: Struct, seat: int, order: SuitOrder, out: Array, mask: Array) -> int:
    _write_mask(state, seat, write_observation(rules, state, seat, order, AT, out), mask)
    return int(AT.end)


@unaliased_kernel
def _observe_wide(rules: Struct, state: Struct, seat: int, order: SuitOrder, out: Array, mask: Array) -> int:
    _write_mask(state, seat, write_observation(rules, state, seat, order, WIDE_AT, out), mask)
    return int(WIDE_AT.end)


@kernel
def _write_mask(state: Struct, seat: int, playable: int, mask: Array) -> None:
    put_bits(mask, 0, 0 if state.bidding else playable, CARDS)
    put_bits(mask, CARDS, legal_for(state, seat) if state.bidding else 0, _NUM_ACTIONS - CARDS)


@kernel
def write_observation(rules: Struct, state: Struct, seat: int, order: SuitOrder, at: Any, out: Array) -> int:
    """Returns the cards of the suits that the seat may play, as action ids. That means nothing until all have bid."""
    hand = known_cards(rules, state, seat, seat)
    put_zeros(out, at.shown_suit, at.seated)
    put_zeros(out, at.bid, max(at.need_class, at.bid + LANES))  # and `needs`
    unseen = rules.deck & ~(state.gone | state.table | hand)
    cards_in_hands = state.hand_size * rules.num_players - state.turns - count(hand)
    if any_card_is_shown(rules, state):
        for place in range(1, rules.num_players):
            shown = known_cards(rules, state, seat, seat_after(rules, seat, place))
            if shown:
                _write_shown(rules, state, order, place, lowest(shown), at, out)
                unseen &= ~shown
                cards_in_hands -= 1
    out[at.dealt_share] = cards_in_hands / max(count(unseen), 1)

    legal = legal_for(state, seat)
    own = others = beating = playable = 0
    for slot in range(4):
        living = rules.suit_cards[order[slot]] & ~state.gone
        held, allowed = by_rank(hand, living), legal & living
        own |= held << slot * RANKS
        others |= by_rank(unseen, living) << slot * RANKS
        beating |= _top_ranks(state.beating & living) << slot * RANKS
        # Where a card may be played, so may every higher one of its suit.
        playable |= (held & _top_ranks(living & (allowed | -allowed))) << slot * RANKS
        out[at.led + slot] = living & state.led != 0
        out[at.length + slot] = _LENGTHS[count(living & hand)]
        out[at.unseen_length + slot] = _SHARES_OF_A_SUIT[count(living & unseen)]
    put_bits(out, at.hand, own, CARDS)
    put_bits(out, at.unseen, others, CARDS)
    put_bits(out, at.beating, beating, CARDS)

    last = at.seats - ROWS  # the seats are written in blocks, which may overlap
    if rules.num_players > ROWS:
        _write_suit_records(rules, state, seat, last, order, at, out)
    else:
        for field in (at.void, at.capped, at.played, at.highest_played, at.lowest_played):
            store_bits(out, field + 4 * last, 0)
    for first in range(0, last, ROWS):
        _write_suit_records(rules, state, seat, first, order, at, out)
    _write_round(rules, state, seat, _write_seats(rules, state, seat, at, out), at, out)
    return playable


@kernel
def _write_shown(rules: Struct, state: Struct, order: SuitOrder, place: int, card: int, at: Any, out: Array) -> None:
    suit = rules.suit_of[card]
    for slot in range(4):
        out[at.shown_suit + 4 * place + slot] = order[slot] == suit
    out[at.shown_rank + place] = 1 - count(rules.suit_cards[suit] & ~state.gone & above(card)) / RANKS


@kernel
def _write_suit_records(
    rules: Struct, state: Struct, seat: int, first: int, order: SuitOrder, at: Any, out: Array
) -> None:
    """What four seats, from the `first` place on, have played in each suit, and shown about it."""
    size, cell = rules.num_ranks, 4 * first
    starts, ranks = (order[0] * size, order[1] * size, order[2] * size, order[3] * size), below(size)
    alive = _suited(rules) & ~state.gone
    living = by_suit((alive, alive, alive, alive), starts, ranks)
    played = by_suit(_by_place(rules, state.played_by, seat, first), starts, ranks)
    lacks = by_suit(_by_place(rules, state.lacks, seat, first), starts, ranks)
    has_played, may_hold = any_of(played), any_of(lacks ^ ranks)
    to_highest = played | played >> 1
    for shift in (2, 4, 8):
        to_highest = to_highest | to_highest >> shift
    store_ratios(out, at.void + cell, 1 - may_hold, 1)
    store_ratios(out, at.capped + cell, counts(living & lacks) & 0 - may_hold, RANKS)
    store_ratios(out, at.played + cell, counts(played), counts(played) + 2)
    store_ratios(out, at.highest_played + cell, _heights(living & (to_highest ^ ranks), has_played), RANKS)
    store_ratios(out, at.lowest_played + cell, _heights(living & (played ^ 0 - played), has_played), RANKS)


@kernel
def _by_place(rules: Struct, sets: Array, seat: int, first: int) -> tuple[int, int, int, int]:
    return (
        _at_place(rules, sets, seat, first),
        _at_place(rules, sets, seat, first + 1),
        _at_place(rules, sets, seat, first + 2),
        _at_place(rules, sets, seat, first + 3),
    )


@kernel
def _at_place(rules: Struct, sets: Array, seat: int, place: int) -> int:
    return int(sets[seat_after(rules, seat, place)] & _suited(rules)) if place < rules.num_players else 0


@kernel
def _suited(rules: Struct) -> int:
    """In a deck with fewer suits, Wizard's own cards lie where the next suit would."""
    return below(rules.num_suits * rules.num_ranks)


@kernel
def _heights(higher: Vector, has_played: Vector) -> Vector:
    return (RANKS - counts(higher)) & (0 - has_played)


@kernel
def _write_seats(rules: Struct, state: Struct, seat: int, at: Any, out: Array) -> int:
    """Returns the surplus."""
    known, surplus = known_bids(rules, state, seat), -state.tricks_left
    has_played = need_classes = 0
    for place in range(rules.num_players):
        other = seat_after(rules, seat, place)
        is_known = contains(known, other)
        bid = state.bids[other] * is_known
        needs = bid - state.tricks[other]
        if rules.side_size > 1:
            needs = side_needs(rules, state, seat, other)
        surplus += max(needs, 0) * (rules.side_size == 1 or lowest(rules.side_of[other]) == other)  # once for a side
        has_played |= (state.played_by[other] & state.table != 0) << place
        need_classes |= is_known << 5 * place + min(max(needs, -1), 3) + 1
        out[at.bid + place] = squashed_count(bid)
        out[at.needs + place] = squashed_count(needs)
    put_bits(out, at.need_class, need_classes, 5 * at.seats)

    # The five sets of seats lie side by side, so they are written as one.
    flags = (state.table != 0) << places_after(rules, seat, state.winner)
    flags = flags << at.seats | has_played
    flags = flags << at.seats | 1 << places_after(rules, seat, state.leader)
    flags = flags << at.seats | 1 << places_after(rules, seat, state.dealer)
    put_bits(out, at.seated, flags << at.seats | below(rules.num_players), 5 * at.seats)
    return int(surplus)


@kernel
def _write_round(rules: Struct, state: Struct, seat: int, surplus: int, at: Any, out: Array) -> None:
    """Each `store_bits` fills 16 inputs, and the numbers that lie among them are written after it."""
    out[at.hand_size] = state.hand_size * (1 / MAX_HAND)
    surplus_class = at.surplus_class - at.tricks_left + min(max(surplus, -2), 2) + 2
    store_bits(out, at.tricks_left, below(min(state.tricks_left, 10)) | 1 << surplus_class)
    out[at.surplus] = squash(surplus, 3)
    to_follow = rules.num_players - 1 - places_after(rules, state.leader, seat)
    out[at.to_follow] = to_follow * (1 / (at.seats - 1))
    out[at.is_last] = to_follow == 0

    play_rules = has_hook(rules, state) | rules.hidden_bids << 1 | is_forehead_round(rules, state) << 2
    play_rules |= rules.must_head << 3 | rules.must_trump << 4 | (rules.must_head & rules.head_after_ruff) << 5
    doubling = is_doubled(rules, state) | can_be_swept(rules, state) << 1
    store_bits(out, at.bidding, state.bidding | (state.trump == NONE) << 1 | play_rules << 2 | doubling << 8)
    out[at.scoring] = squash(rules.made, 10)
    for place, coefficient in enumerate(
        (
            rules.made_per_bid,
            rules.made_per_bid_squared,
            rules.missed,
            rules.missed_per_trick,
            rules.missed_per_difference,
        )
    ):
        out[at.scoring + 1 + place] = squash(coefficient, 2)


ENCODING = Encoding("relative", 1, lambda rules: LAYOUT, observe, suit_order, to_absolute, from_absolute, CARDS)
WIDE = ENCODING._replace(layout=lambda rules: WIDE_LAYOUT, observe=_observe_wide, most_seats=MAX_PLAYERS)
