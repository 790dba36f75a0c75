"""The `relative` encoding of the trick games: a summary of the round, made for learning.

Suits go in slots: trump first, then the observer's longest and strongest. Within a slot, the highest
living card is at rank 12, the next at 11, and so on. A card lives until its trick is collected.
"""

from ohhell_env._kernels.bits import above, contains, nth
from ohhell_env._kernels.compile import Array, Record, kernel, unaliased_kernel
from ohhell_env._kernels.intrinsics import count, extract, highest, lowest
from ohhell_env._layout import Field, Layout, legal_for, ordered_suits, put_bits, put_zeros, squash
from ohhell_env._limits import MAX_PLAYERS
from ohhell_env._state import NONE, places_after, seat_after
from ohhell_env.tricks.scoring import can_be_swept, is_doubled
from ohhell_env.tricks.state import MAX_HAND
from ohhell_env.tricks.view import is_forehead_round, known_bids, known_cards

VERSION = 1
RANKS = 13
CARDS = 4 * RANKS
_SEAT, _SEAT_SUIT = (MAX_PLAYERS,), (MAX_PLAYERS, 4)

LAYOUT = Layout(
    (
        Field("hand", (4, RANKS), "Your cards"),
        Field("unseen", (4, RANKS), "Living cards whose place you do not know"),
        Field("beating", (4, RANKS), "Living cards that would take the trick on the table"),
        Field("led", (4,), "The suit led"),
        Field("length", (4,), "Your cards in the suit, squashed with scale 3"),
        Field("unseen_length", (4,), "Unseen cards in the suit / 13"),
        Field("void", _SEAT_SUIT, "The seat has shown that it has none of the suit"),
        Field("capped", _SEAT_SUIT, "Living cards at the top of the suit that it has shown it lacks / 13"),
        Field("played", _SEAT_SUIT, "Cards that it has played in the suit, squashed with scale 2"),
        Field("highest_played", _SEAT_SUIT, "1 - (living cards above the highest of those) / 13; else 0"),
        Field("lowest_played", _SEAT_SUIT, "The same for the lowest of those"),
        Field("shown_suit", _SEAT_SUIT, "The suit of a card known in another hand: shown, or on a forehead"),
        Field("shown_rank", _SEAT, "1 - (living cards above that card) / 13; else 0"),
        Field("seated", _SEAT, "The seat is in use"),
        Field("dealer", _SEAT, "It dealt"),
        Field("leader", _SEAT, "It leads this trick"),
        Field("has_played", _SEAT, "It has played to this trick"),
        Field("winning", _SEAT, "It is winning this trick"),
        Field("bid", _SEAT, "Its bid, squashed with scale 3"),
        Field("needs", _SEAT, "Its bid less its tricks, squashed with scale 3"),
        Field("need_class", (MAX_PLAYERS, 5), "It is over, or needs 0, 1, 2, or more; all 0 for an unknown bid"),
        Field("hand_size", (1,), "Cards dealt to each / 17"),
        Field("tricks_left", (10,), "One input for each trick left, up to 10"),
        Field("surplus", (1,), "Tricks wanted by all, less tricks left, squashed with scale 3"),
        Field("surplus_class", (5,), "That surplus is -2 or less, -1, 0, 1, or 2 or more"),
        Field("to_follow", (1,), "Seats that bid or play after you in this turn of the table / 6"),
        Field("is_last", (1,), "There are none"),
        Field("dealt_share", (1,), "The share of the unseen cards that are in hands"),
        Field("bidding", (1,), "1 until all have bid"),
        Field("no_trump", (1,), "The round has no trump"),
        Field("play_rules", (6,), "hook, hidden bids, a forehead round, must_head, must_trump, head_after_ruff"),
        Field("doubling", (2,), "The round counts double; a sweep would count double"),
        Field("scoring", (6,), "The coefficients of `Scoring`, squashed with scale 10 for `made`, else 2"),
    ),
    num_actions=CARDS + MAX_HAND + 1,
)
AT = LAYOUT._starts()
_SIZE, _NUM_ACTIONS = LAYOUT.size, LAYOUT.num_actions


def layout(rules: object) -> Layout:
    return LAYOUT


@kernel
def by_rank(cards: int, living: int) -> int:
    """The cards of one suit as 13 bits, with its highest living card at the top."""
    return int(extract(cards, living) << (RANKS - count(living)))


@kernel
def _suit_key(rules: Record, state: Record, hand: int, suit: int) -> int:
    cards = rules.suit_cards[suit]
    living = cards & ~state.gone
    # Between equal holdings, the order of play decides, and only then the order of the deck.
    played = cards & (state.gone | state.table)
    turn = state.turn_of[lowest(played)] if played else 0
    holding = count(hand & cards) << RANKS | by_rank(hand, living)
    return int((suit == state.trump) << 30 | holding << 12 | count(living) << 8 | turn)


@kernel
def suit_order(rules: Record, state: Record, hand: int) -> tuple[int, int, int, int]:
    return ordered_suits(
        _suit_key(rules, state, hand, 0),
        _suit_key(rules, state, hand, 1),
        _suit_key(rules, state, hand, 2),
        _suit_key(rules, state, hand, 3),
    )


@kernel
def to_absolute(rules: Record, state: Record, action: int) -> int:
    if action >= CARDS:
        return action - CARDS + int(rules.num_cards) if action - CARDS <= rules.max_hand else NONE
    order = suit_order(rules, state, known_cards(rules, state, state.player, state.player))
    living = rules.suit_cards[order[action // RANKS]] & ~state.gone
    index = action % RANKS - (RANKS - count(living))
    return nth(living, index) if index >= 0 else NONE


@kernel
def from_absolute(rules: Record, state: Record, action: int) -> int:
    if action >= rules.num_cards:
        return action - int(rules.num_cards) + CARDS
    order = suit_order(rules, state, known_cards(rules, state, state.player, state.player))
    for slot in range(4):
        living = rules.suit_cards[order[slot]] & ~state.gone
        if contains(living, action):
            return slot * RANKS + int(lowest(by_rank(1 << action, living)))
    return NONE


@unaliased_kernel
def observe(rules: Record, state: Record, seat: int, out: Array, mask: Array) -> None:
    hand = known_cards(rules, state, seat, seat)
    order = suit_order(rules, state, hand)
    put_zeros(out, AT.led, _SIZE)
    unseen = rules.deck & ~(state.gone | state.table | hand)
    cards_in_hands = state.hand_size * rules.num_players - state.turns - count(hand)
    for place in range(1, rules.num_players):
        shown = known_cards(rules, state, seat, seat_after(rules, seat, place))
        if shown:
            _write_shown(rules, state, order, place, lowest(shown), out)
            unseen &= ~shown
            cards_in_hands -= 1
    out[AT.dealt_share] = cards_in_hands / max(count(unseen), 1)

    legal = legal_for(state, seat)
    own = others = beating = playable = 0
    for slot in range(4):
        cards = rules.suit_cards[order[slot]]
        living = cards & ~state.gone
        own |= by_rank(hand, living) << slot * RANKS
        others |= by_rank(unseen, living) << slot * RANKS
        beating |= by_rank(state.beating, living) << slot * RANKS
        playable |= by_rank(legal, living) << slot * RANKS
        out[AT.led + slot] = state.led & cards != 0
        out[AT.length + slot] = squash(count(hand & cards), 3)
        out[AT.unseen_length + slot] = count(unseen & cards) * (1 / RANKS)
        _write_suit_record(rules, state, seat, slot, cards, out)
    put_bits(out, AT.hand, own, CARDS)
    put_bits(out, AT.unseen, others, CARDS)
    put_bits(out, AT.beating, beating, CARDS)
    _write_seats(rules, state, seat, out)
    _write_round(rules, state, seat, out)
    put_bits(mask, 0, 0 if state.bidding else playable, CARDS)
    put_bits(mask, CARDS, legal if state.bidding else 0, _NUM_ACTIONS - CARDS)


@kernel
def _height(living: int, card: int) -> float:
    return float((RANKS - count(living & above(card))) * (1 / RANKS))


@kernel
def _write_shown(rules: Record, state: Record, order: tuple[int, ...], place: int, card: int, out: Array) -> None:
    suit = rules.suit_of[card]
    for slot in range(4):
        out[AT.shown_suit + 4 * place + slot] = order[slot] == suit
    out[AT.shown_rank + place] = _height(rules.suit_cards[suit] & ~state.gone, card)


@kernel
def _write_suit_record(rules: Record, state: Record, seat: int, slot: int, cards: int, out: Array) -> None:
    """What each seat has played in one suit, and shown about it."""
    living = cards & ~state.gone
    for place in range(rules.num_players):
        other, cell = seat_after(rules, seat, place), 4 * place + slot
        lacks, played = state.lacks[other] & cards, state.played_by[other] & cards
        is_void, has_played = (lacks == cards) & (cards != 0), played != 0
        out[AT.void + cell] = is_void
        out[AT.capped + cell] = count(lacks & living) * (not is_void) * (1 / RANKS)
        out[AT.played + cell] = squash(count(played), 2)
        out[AT.highest_played + cell] = has_played * _height(living, highest(played) & 63)
        out[AT.lowest_played + cell] = has_played * _height(living, lowest(played) & 63)


@kernel
def _write_seats(rules: Record, state: Record, seat: int, out: Array) -> None:
    known, surplus = known_bids(rules, state, seat), -state.tricks_left
    for place in range(rules.num_players):
        other = seat_after(rules, seat, place)
        is_known = contains(known, other)
        bid = state.bids[other] * is_known
        needs = bid - state.tricks[other]
        surplus += max(needs, 0)
        out[AT.seated + place] = 1
        out[AT.has_played + place] = state.played_by[other] & state.table != 0
        out[AT.bid + place] = squash(bid, 3)
        out[AT.needs + place] = squash(needs, 3)
        out[AT.need_class + 5 * place + min(max(needs, -1), 3) + 1] = is_known
    out[AT.dealer + places_after(rules, seat, state.dealer)] = 1
    out[AT.leader + places_after(rules, seat, state.leader)] = 1
    out[AT.winning + places_after(rules, seat, state.winner)] = state.table != 0
    out[AT.surplus] = squash(surplus, 3)
    out[AT.surplus_class + min(max(surplus, -2), 2) + 2] = 1


@kernel
def _write_round(rules: Record, state: Record, seat: int, out: Array) -> None:
    out[AT.hand_size] = state.hand_size * (1 / MAX_HAND)
    put_bits(out, AT.tricks_left, (1 << state.tricks_left) - 1, 10)
    to_follow = rules.num_players - 1 - places_after(rules, state.leader, seat)
    out[AT.to_follow] = to_follow * (1 / (MAX_PLAYERS - 1))
    out[AT.is_last] = to_follow == 0
    out[AT.bidding] = state.bidding
    out[AT.no_trump] = state.trump == NONE
    out[AT.play_rules] = rules.hook
    out[AT.play_rules + 1] = rules.hidden_bids
    out[AT.play_rules + 2] = is_forehead_round(rules, state)
    out[AT.play_rules + 3] = rules.must_head
    out[AT.play_rules + 4] = rules.must_trump
    out[AT.play_rules + 5] = rules.must_head and rules.head_after_ruff
    out[AT.doubling] = is_doubled(rules, state)
    out[AT.doubling + 1] = can_be_swept(rules, state)
    out[AT.scoring] = squash(rules.made, 10)
    out[AT.scoring + 1] = squash(rules.made_per_bid, 2)
    out[AT.scoring + 2] = squash(rules.made_per_bid_squared, 2)
    out[AT.scoring + 3] = squash(rules.missed, 2)
    out[AT.scoring + 4] = squash(rules.missed_per_trick, 2)
    out[AT.scoring + 5] = squash(rules.missed_per_difference, 2)
