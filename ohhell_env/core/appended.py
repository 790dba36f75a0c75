"""Encodings that are another with more fields at its end: one that shows teams, and `match` for any family."""

import math
from collections.abc import Callable
from typing import Any

from ohhell_env.core.family import Encoding
from ohhell_env.core.layout import Field, Layout, SuitOrder, put_bits, put_zeros, squash
from ohhell_env.core.rules import Rules
from ohhell_env.core.state import counted_from, seat_after
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.plumbing.limits import MAX_PLAYERS

Writer = Callable[
    [Struct, Struct, int, Array, int], int
]  # a kernel that fills fields from an offset on, and gives their end


def appended(base: Encoding, fields_of: Callable[[Any], tuple[Field, ...]], write: Writer, **changes: Any) -> Encoding:
    observe_base = base.observe

    def layout(rules: Rules) -> Layout:
        start = base.layout(rules)
        return Layout(start.fields + fields_of(rules), start.num_actions)

    @kernel
    def observe(rules: Struct, state: Struct, seat: int, order: SuitOrder, out: Array, mask: Array) -> int:
        return write(rules, state, seat, out, observe_base(rules, state, seat, order, out, mask))

    return base._replace(layout=layout, observe=observe, **changes)


def partner_field(seats: int) -> Field:
    return Field("partner", (seats,), "The seat is your partner")


@kernel
def partners_from(rules: Struct, seat: int) -> int:
    """The set of the seat's partners, counted from it."""
    return counted_from(rules, seat, rules.side_of[seat]) & ~1


@kernel
def _write_partners(rules: Struct, state: Struct, seat: int, out: Array, at: int) -> int:
    return put_bits(out, at, partners_from(rules, seat), rules.num_players)


def with_partners(absolute: Encoding) -> Encoding:
    """Version 2 of an encoding whose fields follow the number of seats."""
    changes = {"version": 2, "most_seats": MAX_PLAYERS, "shows_teams": True}
    return appended(absolute, lambda rules: (partner_field(rules.num_players),), _write_partners, **changes)


def standing_fields(seats: int) -> tuple[Field, ...]:
    return (
        Field("score_gap", (seats,), "The seat's score less yours, squashed with scale 10"),
        Field("gap_to_close", (seats,), "That gap / sqrt(rounds to come + 1), squashed with scale 10"),
        Field("to_target", (seats,), "`target_score` less the seat's score, squashed with scale 20; else 0"),
        Field("rounds_to_come", (1,), "Rounds after this one, tie-breaks apart, squashed with scale 4"),
        Field("cards_to_come", (1,), "Cards that you will be dealt in them, squashed with scale 20"),
        Field("is_last_round", (1,), "There are none"),
    )


def with_standing(relative: Encoding, cards_to_come: Callable[[Struct, Struct, int], int]) -> Encoding:
    """`match`: what playing for the win needs. The kernel gives the cards that a seat is dealt in that many rounds."""
    seats = relative.most_seats

    @kernel
    def write(rules: Struct, state: Struct, seat: int, out: Array, at: int) -> int:
        put_zeros(out, at, at + 3 * seats)
        rounds = 0 if rules.single_round else max(rules.num_rounds - 1 - state.round, 0)
        for place in range(rules.num_players):
            score = state.scores[seat_after(rules, seat, place)]
            gap = score - state.scores[seat]
            out[at + place] = squash(gap, 10)
            out[at + seats + place] = gap / (abs(gap) + 10 * math.sqrt(rounds + 1))
            out[at + 2 * seats + place] = squash(rules.target_score - score, 20) if rules.target_score else 0
        at += 3 * seats
        out[at], out[at + 1], out[at + 2] = (
            squash(rounds, 4),
            squash(cards_to_come(rules, state, rounds), 20),
            rounds == 0,
        )
        return at + 3

    return appended(relative, lambda rules: standing_fields(seats), write, name="match")
