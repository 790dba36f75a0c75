"""The `match` encoding of any family: `relative`, followed by what playing for the win needs."""

import math
from collections.abc import Callable

from ohhell_env.core.family import Encoding
from ohhell_env.core.layout import RELEASED_SEATS, Field, Layout, SuitOrder, put_zeros, squash, starts_of
from ohhell_env.core.state import seat_after
from ohhell_env.kernels.compile import Array, Struct, kernel

_SEAT = (RELEASED_SEATS,)
FIELDS = (
    Field("score_gap", _SEAT, "The seat's score less yours, squashed with scale 10"),
    Field("gap_to_close", _SEAT, "That gap / sqrt(rounds to come + 1), squashed with scale 10"),
    Field("to_target", _SEAT, "`target_score` less the seat's score, squashed with scale 20; else 0"),
    Field("rounds_to_come", (1,), "Rounds after this one, tie-breaks apart, squashed with scale 4"),
    Field("cards_to_come", (1,), "Cards that you will be dealt in them, squashed with scale 20"),
    Field("is_last_round", (1,), "There are none"),
)
_AT, _SIZE = starts_of(Layout(FIELDS, 0)), Layout(FIELDS, 0).size


def with_standing(relative: Encoding, still_to_come: Callable[[Struct, Struct, int], tuple[int, int]]) -> Encoding:
    """`still_to_come` is a kernel: the cards that a seat is dealt in that many more rounds, and the target or 0."""
    observe_round = relative.observe

    def layout(rules: object) -> Layout:
        start = relative.layout(rules)
        return Layout(start.fields + FIELDS, start.num_actions)

    @kernel
    def observe(rules: Struct, state: Struct, seat: int, order: SuitOrder, out: Array, mask: Array) -> None:
        observe_round(rules, state, seat, order, out, mask)
        at = len(out) - _SIZE
        put_zeros(out, at, len(out))
        rounds = 0 if rules.single_round else max(rules.num_rounds - 1 - state.round, 0)
        cards, target = still_to_come(rules, state, rounds)
        for place in range(rules.num_players):
            score = state.scores[seat_after(rules, seat, place)]
            gap = score - state.scores[seat]
            out[at + _AT.score_gap + place] = squash(gap, 10)
            out[at + _AT.gap_to_close + place] = gap / (abs(gap) + 10 * math.sqrt(rounds + 1))
            out[at + _AT.to_target + place] = squash(target - score, 20) if target else 0
        out[at + _AT.rounds_to_come] = squash(rounds, 4)
        out[at + _AT.cards_to_come] = squash(cards, 20)
        out[at + _AT.is_last_round] = rounds == 0

    return relative._replace(name="match", version=1, layout=layout, observe=observe)
