"""As in the other trick games, but trump is named in the open, and the wizards are alike, as the jesters are."""

from ohhell_env.families.tricks import unseen as tricks
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def _hides_bid(rules: Struct, view: Struct, earlier: Struct) -> bool:
    return not earlier.naming and tricks.hides_bid(rules, view, earlier)


@kernel
def _are_alike(rules: Struct, move: int, other: int) -> bool:
    if max(move, other) >= rules.num_cards:
        return move == other
    both = 1 << move | 1 << other
    return bool(move == other or both & ~rules.wizards == 0 or both & ~rules.jesters == 0)


UNSEEN = tricks.UNSEEN._replace(hides_move=_hides_bid, are_alike=_are_alike)
