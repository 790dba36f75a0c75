"""The tells of a card in a trick game: what the other seats are likely to be able to do about it."""

from typing import NamedTuple

from ohhell_baselines.neural.belief.evidence import make_list_events
from ohhell_baselines.neural.belief.model import chance_to_lack
from ohhell_baselines.neural.belief.tells import make_tells
from ohhell_baselines.neural.feature_io import put
from ohhell_baselines.neural.seats_apart import SEATS_APART, slot_of
from ohhell_env.core.layout import put_zeros
from ohhell_env.core.state import NONE, seat_after
from ohhell_env.families.tricks.play import cards_beating
from ohhell_env.families.tricks.relative import suit_order
from ohhell_env.families.tricks.view import known_bids, side_needs
from ohhell_env.kernels.bits import above, below, contains
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import lowest

_PER_SEAT = 9
NUM_FEATURES = _PER_SEAT * SEATS_APART + 5


class Threat(NamedTuple):
    """One seat's chances against one card, if that card's suit is led."""

    is_void: float
    has_higher: float
    has_only_higher: float
    has_trump: float
    can_ruff: float
    takes: float  # by choice if it wants tricks, and else only when it must


@kernel
def put_suited(rules: Struct, view: Struct, notes: Struct, out: Array, entry: int) -> int:
    """Fills a row for each card that has a suit, from `entry` on. Returns the next entry."""
    for suit in suit_order(rules, view, view.viewer):
        cards = view.hands[view.viewer] & rules.suit_cards[suit]
        while cards:
            card, cards = lowest(cards), cards & (cards - 1)
            _put_card(rules, view, notes, card, out[entry])
            entry += 1
    return entry


@kernel
def _threat(rules: Struct, view: Struct, notes: Struct, seat: int, card: int, is_content: bool) -> Threat:
    suit = rules.suit_cards[rules.suit_of[card]]
    is_void = chance_to_lack(view, notes, seat, suit)
    has_higher = 1 - chance_to_lack(view, notes, seat, suit & above(card))
    has_only_higher = chance_to_lack(view, notes, seat, suit & below(card)) - is_void
    has_trump = 1 - chance_to_lack(view, notes, seat, view.trumps)
    can_ruff = is_void - chance_to_lack(view, notes, seat, suit | view.trumps)
    if is_content:
        must_ruff = chance_to_lack(view, notes, seat, rules.deck & ~view.trumps) if can_ruff > 0 else 0.0
        takes = has_only_higher + must_ruff
    else:
        takes = has_higher + can_ruff
    return Threat(is_void, has_higher, has_only_higher, has_trump, can_ruff, min(takes, 1.0))


@kernel
def _put_card(rules: Struct, view: Struct, notes: Struct, card: int, out: Array) -> None:
    put_zeros(out, 0, _PER_SEAT * SEATS_APART)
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
        slot = slot_of(rules, place)
        if slot != NONE:
            start = put(out, _PER_SEAT * slot, (follows, is_content, has_bid and needed > 0))
            put(out, start, threat)
    put(out, _PER_SEAT * SEATS_APART, (wins_now, safe_now, wins_if_led, safe_if_led, unforced_if_led))


@kernel
def _no_suitless(rules: Struct) -> tuple[int, int]:
    return 0, 0


TELLS = make_tells(NUM_FEATURES, make_list_events(cards_beating, _no_suitless), put_suited)
