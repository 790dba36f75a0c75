"""The points of a round, and the end of a match."""

from dataclasses import dataclass

from ohhell_env.core.outcome import has_reached_target, is_tied
from ohhell_env.core.rules import Rules, deck_of
from ohhell_env.core.state import NONE, close_round
from ohhell_env.core.teams import side_total
from ohhell_env.kernels.compile import Struct, kernel

SWEEP_HAND = 5  # the smallest hand that earns the sweep bonus
MAX_EXTRA_ROUNDS = 20


@kernel
def is_doubled(rules: Struct, state: Struct) -> bool:
    return bool(state.trump != NONE and state.trump == rules.double_suit)


@kernel
def can_be_swept(rules: Struct, state: Struct) -> bool:
    return bool(rules.sweep_bonus and state.hand_size >= SWEEP_HAND)


@kernel
def points_for(rules: Struct, state: Struct, bid: int, tricks: int) -> int:
    """Agents may ask about a number of tricks that cannot be taken. A formula then gives the nearest that can."""
    if rules.has_formula:
        points = rules.formula_points[state.hand_size, bid, min(max(tricks, 0), state.hand_size)]
    elif tricks == bid:
        points = rules.made + rules.made_per_bid * bid + rules.made_per_bid_squared * bid * bid
    else:
        points = rules.missed + rules.missed_per_trick * tricks + rules.missed_per_difference * abs(tricks - bid)
    if can_be_swept(rules, state) and tricks == bid == state.hand_size:
        points *= 2
    return int(2 * points if is_doubled(rules, state) else points)


@kernel
def finish_round(rules: Struct, state: Struct) -> None:
    for seat in range(rules.num_players):
        bid, tricks = side_total(rules, state.bids, seat), side_total(rules, state.tricks, seat)
        state.points[seat] = points_for(rules, state, bid, tricks)
    close_round(rules, state)
    extra_rounds_played = state.round + 1 - rules.num_rounds
    if rules.single_round or has_reached_target(rules, state):
        state.is_over = True
    elif extra_rounds_played >= 0:
        breaks_ties = rules.extra_rounds and extra_rounds_played < MAX_EXTRA_ROUNDS
        state.is_over = not (breaks_ties and is_tied(rules, state.scores))


@dataclass(frozen=True)
class TrickResult:
    """One line of a trick game's score sheet.

    Attributes:
        dealer: The seat that dealt the round.
        hand_size: How many cards each seat was dealt.
        trump: The letter of the trump suit, or None.
        bids: Each seat's bid.
        tricks: How many tricks each seat took.
        points: What each seat scored. In teams, each has its team's points.
        is_tie_break: Whether it was an extra round, to settle a tie.
    """

    dealer: int
    hand_size: int
    trump: str | None
    bids: list[int]
    tricks: list[int]
    points: list[int]
    is_tie_break: bool


def result_of(rules: Rules, state: Struct) -> TrickResult:
    seats = slice(rules.num_players)
    return TrickResult(
        dealer=int(state.dealer),
        hand_size=int(state.hand_size),
        trump=None if state.trump == NONE else deck_of(rules).suits[state.trump],
        bids=state.bids[seats].tolist(),
        tricks=state.tricks[seats].tolist(),
        points=state.points[seats].tolist(),
        is_tie_break=bool(state.stage >= rules.num_rounds),
    )
