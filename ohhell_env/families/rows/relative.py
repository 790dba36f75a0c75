"""The `relative` encoding of the row games: a summary of the round, made for learning.

Suits go in slots, the observer's longest first. Every row is laid over 14 places with its five or
seven at place 6, so that both decks, and an ace high or low, fit the same inputs and actions. Under an
`opening_card` with which a row would stick out, the row is moved just far enough to fit.
"""

from ohhell_env.core.appended import appended, partner_field, partners_from
from ohhell_env.core.family import Encoding
from ohhell_env.core.layout import (
    RELEASED_SEATS,
    Field,
    Layout,
    SuitOrder,
    legal_for,
    ordered_suits,
    put_bits,
    put_zeros,
    squash,
    starts_of,
)
from ohhell_env.core.state import NONE, seat_after
from ohhell_env.core.teams import same_side
from ohhell_env.families.rows.absolute import PASS_SCALE
from ohhell_env.families.rows.play import has_a_choice
from ohhell_env.families.rows.points import is_dealt_short
from ohhell_env.families.rows.state import CHIPS, PIPS, POINTS_PENALTY
from ohhell_env.kernels.bits import below, contains
from ohhell_env.kernels.compile import Array, Struct, kernel, unaliased_kernel
from ohhell_env.kernels.intrinsics import count

PLACES, MIDDLE = 14, 6
PASS = 4 * PLACES
_SEAT, _SEAT_SUIT = (RELEASED_SEATS,), (RELEASED_SEATS, 4)

LAYOUT = Layout(
    (
        Field("hand", (4, PLACES), "Your cards"),
        Field("unseen", (4, PLACES), "Cards that are neither yours nor laid"),
        Field("playable", (4, PLACES), "The cards that fit the rows now"),
        Field("passed_low", _SEAT_SUIT, "The seat's last forced pass was on the card that now fits the low end"),
        Field("passed_high", _SEAT_SUIT, "The same for the high end; a row not yet open counts as both"),
        Field("opened", _SEAT_SUIT, "It opened the row"),
        Field("played", _SEAT_SUIT, "Cards that it has laid in the suit, squashed with scale 2"),
        Field("seated", _SEAT, "The seat is in use"),
        Field("cards_left", _SEAT, "Its cards, squashed with scale 4"),
        Field("lead", _SEAT, "Your cards less its cards, squashed with scale 2"),
        Field("passes", _SEAT, "Its passes, squashed with scale 8"),
        Field("double_ante", _SEAT, "Under `chips`, it was dealt fewer cards than another"),
        Field("stock", (1,), "Cards in the stock / 32"),
        Field("pass_streak", (1,), "Passes since the last card, squashed with scale `num_players`"),
        Field("free_pass", (2,), "The rules have free passes; one is allowed now"),
        Field("scoring", (4,), "points, points_penalty, chips, wins"),
    ),
    num_actions=PASS + 1,
)
AT = starts_of(LAYOUT)
_SIZE = LAYOUT.size


@kernel
def _first_place(rules: Struct) -> int:
    return int(min(max(MIDDLE - rules.middle_rank, 0), PLACES - rules.num_ranks))


@kernel
def by_place(rules: Struct, cards: int, suit: int) -> int:
    """The cards of one suit as 14 bits."""
    return int((cards >> suit * rules.num_ranks & below(rules.num_ranks)) << _first_place(rules))


@kernel
def _suit_key(rules: Struct, state: Struct, hand: int, suit: int) -> int:
    own = by_place(rules, hand, suit)
    # Between equal holdings, the order of play decides, so that the names of the suits never matter.
    opened_on = state.turn_of[suit * rules.num_ranks + rules.middle_rank]
    return int(count(own) << 40 | own << 26 | by_place(rules, state.laid, suit) << 12 | opened_on)


@kernel
def suit_order(rules: Struct, state: Struct, seat: int) -> SuitOrder:
    hand = state.hands[seat]
    return ordered_suits(
        _suit_key(rules, state, hand, 0),
        _suit_key(rules, state, hand, 1),
        _suit_key(rules, state, hand, 2),
        _suit_key(rules, state, hand, 3),
    )


@kernel
def to_absolute(rules: Struct, state: Struct, order: SuitOrder, action: int) -> int:
    if action == PASS:
        return int(rules.num_cards)
    suit = order[action // PLACES]
    rank = action % PLACES - _first_place(rules)
    return int(suit * rules.num_ranks + rank) if 0 <= rank < rules.num_ranks else NONE


@kernel
def from_absolute(rules: Struct, state: Struct, order: SuitOrder, action: int) -> int:
    for slot in range(4):
        if contains(rules.suit_cards[order[slot]], action):
            return int(slot * PLACES + action % rules.num_ranks + _first_place(rules))
    return PASS


@unaliased_kernel
def observe(rules: Struct, state: Struct, seat: int, order: SuitOrder, out: Array, mask: Array) -> int:
    hand, legal = state.hands[seat], legal_for(state, seat)
    put_zeros(out, AT.passed_low, _SIZE)
    middle = _first_place(rules) + rules.middle_rank  # its card belongs to both sides
    own = unseen = playable = allowed = 0
    for slot in range(4):
        suit = order[slot]
        own |= by_place(rules, hand, suit) << slot * PLACES
        unseen |= by_place(rules, ~(hand | state.laid), suit) << slot * PLACES
        playable |= by_place(rules, state.playable, suit) << slot * PLACES
        allowed |= by_place(rules, legal, suit) << slot * PLACES
        for place in range(rules.num_players):
            other, cell = seat_after(rules, seat, place), 4 * place + slot
            passed = by_place(rules, state.passed_on[other] & state.playable, suit)
            played = by_place(rules, state.played_by[other], suit)
            out[AT.passed_low + cell] = passed & below(middle + 1) != 0
            out[AT.passed_high + cell] = passed >> middle != 0
            out[AT.opened + cell] = contains(played, middle)
            out[AT.played + cell] = squash(count(played), 2)
    put_bits(out, AT.hand, own, PASS)
    put_bits(out, AT.unseen, unseen, PASS)
    put_bits(out, AT.playable, playable, PASS)
    put_bits(mask, 0, allowed | contains(legal, rules.num_cards) << PASS, PASS + 1)

    for place in range(rules.num_players):
        other = seat_after(rules, seat, place)
        out[AT.seated + place] = 1
        out[AT.cards_left + place] = squash(state.cards_left[other], 4)
        out[AT.lead + place] = squash(state.cards_left[seat] - state.cards_left[other], 2)
        out[AT.passes + place] = squash(state.passes[other], PASS_SCALE)
        out[AT.double_ante + place] = rules.scoring == CHIPS and is_dealt_short(rules, state.dealer, other)
    out[AT.stock] = (rules.stock_size - state.drawn) / 32
    out[AT.pass_streak] = squash(state.pass_streak, rules.num_players)
    out[AT.free_pass] = rules.free_pass
    out[AT.free_pass + 1] = has_a_choice(rules, state, seat)
    out[AT.scoring + (POINTS_PENALTY if rules.scoring == PIPS else rules.scoring)] = 1  # the nearest that it has
    return _SIZE


TEAM_FIELDS = (
    partner_field(RELEASED_SEATS),
    Field(
        "team_lead", (1,), "The fewest cards of a seat on your side, less the fewest of a rival, squashed with scale 2"
    ),
)


@kernel
def _write_teams(rules: Struct, state: Struct, seat: int, out: Array, at: int) -> int:
    at, ours, theirs = put_bits(out, at, partners_from(rules, seat), RELEASED_SEATS), rules.num_cards, rules.num_cards
    for other in range(rules.num_players):
        if same_side(rules, seat, other):
            ours = min(ours, state.cards_left[other])
        else:
            theirs = min(theirs, state.cards_left[other])
    out[at] = squash(ours - theirs, 2)
    return at + 1


ENCODING = Encoding("relative", 1, lambda rules: LAYOUT, observe, suit_order, to_absolute, from_absolute, PASS)
WITH_TEAMS = appended(ENCODING, lambda rules: TEAM_FIELDS, _write_teams, version=2, shows_teams=True)
