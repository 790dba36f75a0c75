"""Who plays with whom. A side is a team, or a seat that has no partner."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import lowest
from ohhell_env.plumbing.checks import integer, plain_name, shown, whole_number
from ohhell_env.plumbing.refusals import BadValueError


def checked_teams(value: Any, seats: int) -> tuple[int, ...] | None:
    """Each seat's team, from a number of teams or from a list."""
    if value is None or (isinstance(value, str) and plain_name(value) == "none"):
        return None
    if is_listed(value):
        if len(value) != seats:
            raise BadValueError(f"teams lists {len(value)} seats, but num_players is {seats}: give each seat's team")
        teams = tuple(whole_number("a seat's team in teams", each, 0, seats - 1) for each in value)
    else:
        count = integer("teams, unless it is a list,", value)
        teams = tuple(seat % max(count, 1) for seat in range(seats))
    sizes = [size for _, size in sorted(Counter(teams).items())]
    if len(sizes) < 2:
        raise BadValueError(f"teams={shown(value)} makes no two teams. For each to play alone, leave teams out")
    if max(teams) >= len(sizes):
        raise BadValueError(f"teams={shown(value)} skips a number: teams are numbered from 0")
    if len(set(sizes)) > 1 or sizes[0] < 2:
        raise BadValueError(
            f"teams={shown(value)} with num_players={seats} makes teams of {', '.join(map(str, sizes))} seats. "
            "They must all be of one size, with two seats or more"
        )
    return teams


def is_listed(value: object) -> bool:
    return (isinstance(value, Sequence) and not isinstance(value, str | bytes)) or getattr(value, "ndim", 0) == 1


@kernel
def same_side(rules: Struct, seat: int, other: int) -> bool:
    return contains(rules.side_of[seat], other)


@kernel
def side_total(rules: Struct, numbers: Array, seat: int) -> int:
    """The sum of a number by seat, over this seat and its partners."""
    total: int = numbers[seat]
    partners = rules.side_of[seat] & ~(1 << seat) if rules.side_size > 1 else 0
    while partners:
        total += numbers[lowest(partners)]
        partners &= partners - 1
    return total
