"""What the later versions of a trick game's `relative` encoding add, for teams."""

from ohhell_env.core.appended import appended, partner_field, partners_from
from ohhell_env.core.family import Encoding
from ohhell_env.core.layout import Field
from ohhell_env.core.state import seat_after
from ohhell_env.core.teams import same_side
from ohhell_env.families.tricks.relative import squashed_count
from ohhell_env.families.tricks.view import known_side_bid
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import LANES, store_bits


def team_fields(seats: int) -> tuple[Field, ...]:
    return (
        partner_field(seats),
        Field("tricks", (seats,), "The tricks that it has taken itself, squashed with scale 3"),
        Field("team_bid", (1,), "The sum of your side's bids that you know, squashed with scale 3"),
        Field("team_winning", (1,), "Your side is winning this trick"),
    )


def with_teams(relative: Encoding, version: int) -> Encoding:
    seats = relative.most_seats

    @kernel
    def write(rules: Struct, state: Struct, seat: int, out: Array, at: int) -> int:
        end = at + 2 * seats + 2
        store_bits(out, end - LANES, 0)
        store_bits(out, at, partners_from(rules, seat))
        for place in range(rules.num_players):
            out[at + seats + place] = squashed_count(state.tricks[seat_after(rules, seat, place)])
        out[end - 2] = squashed_count(known_side_bid(rules, state, seat, seat))
        out[end - 1] = (state.table != 0) & same_side(rules, seat, state.winner)
        return end

    return appended(relative, lambda rules: team_fields(seats), write, version=version, shows_teams=True)
