"""The other seats that have features of their own: the next two, and the one before."""

from ohhell_env.core.state import NONE
from ohhell_env.kernels.compile import Struct, kernel

SEATS_APART = 3


@kernel
def slot_of(rules: Struct, place: int) -> int:
    """Of the seat that many places after the viewer, or NONE."""
    return min(place, SEATS_APART) - 1 if place < SEATS_APART or place == rules.num_players - 1 else NONE
