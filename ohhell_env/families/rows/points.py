"""The points of a round, and the end of a match."""

from dataclasses import dataclass

from ohhell_env.core.outcome import has_reached_target
from ohhell_env.core.rules import Rules
from ohhell_env.core.state import close_round, places_after, seat_after
from ohhell_env.core.teams import same_side
from ohhell_env.families.rows.state import CHIPS, PIPS, POINTS_PENALTY, WINS
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import lowest

GOING_OUT = 5  # points for emptying your hand


@kernel
def cards_dealt(rules: Struct, dealer: int, seat: int) -> int:
    """Cards go round one at a time, starting after the dealer, so the first seats may get one more."""
    place = places_after(rules, seat_after(rules, dealer, 1), seat)
    return int((rules.num_cards - rules.stock_size - place + rules.num_players - 1) // rules.num_players)


@kernel
def is_dealt_short(rules: Struct, dealer: int, seat: int) -> bool:
    return cards_dealt(rules, dealer, seat) < cards_dealt(rules, dealer, seat_after(rules, dealer, 1))


@kernel
def chips_paid(rules: Struct, state: Struct, seat: int, has_lost: bool) -> int:
    """What a seat has put in the pot: its ante, its passes, and once a rival is out its cards."""
    ante = 2 if is_dealt_short(rules, state.dealer, seat) else 1
    return int(ante + state.passes[seat] + state.cards_left[seat] * has_lost)


@kernel
def _pips(rules: Struct, cards: int) -> int:
    """The sum of the cards' places in their rows, from 1."""
    pips = 0
    while cards:
        pips += lowest(cards) % rules.num_ranks + 1
        cards &= cards - 1
    return pips


@kernel
def _pay_side(rules: Struct, state: Struct, seat: int, points: int) -> None:
    members = rules.side_of[seat]
    while members:
        state.points[lowest(members)] += points
        members &= members - 1


@kernel
def finish_round(rules: Struct, state: Struct, winner: int) -> None:
    cards_left = pot = 0
    for seat in range(rules.num_players):
        has_lost, cost = not same_side(rules, winner, seat), 0
        cards_left += state.cards_left[seat] * has_lost
        if rules.scoring == CHIPS:
            cost = chips_paid(rules, state, seat, has_lost)
        elif rules.scoring == POINTS_PENALTY:
            cost = state.cards_left[seat] * has_lost
        elif rules.scoring == PIPS:
            cost = _pips(rules, state.hands[seat]) * has_lost
        _pay_side(rules, state, seat, -cost)
        pot += cost
    if rules.scoring == CHIPS:
        _pay_side(rules, state, winner, pot)
    elif rules.scoring != PIPS:
        _pay_side(rules, state, winner, 1 if rules.scoring == WINS else GOING_OUT + cards_left)
    close_round(rules, state)
    state.is_over = rules.single_round or has_reached_target(rules, state) or state.round + 1 == rules.num_rounds


@dataclass(frozen=True)
class RowResult:
    """One line of a row game's score sheet.

    Attributes:
        dealer: The seat that dealt the round.
        winner: The seat that emptied its hand.
        cards_left: How many cards each seat still held.
        passes: How often each seat passed.
        points: What each seat scored. In teams, each has its team's points.
    """

    dealer: int
    winner: int
    cards_left: list[int]
    passes: list[int]
    points: list[int]


def result_of(rules: Rules, state: Struct) -> RowResult:
    seats = slice(rules.num_players)
    cards_left = state.cards_left[seats].tolist()
    return RowResult(
        dealer=int(state.dealer),
        winner=cards_left.index(0),
        cards_left=cards_left,
        passes=state.passes[seats].tolist(),
        points=state.points[seats].tolist(),
    )
