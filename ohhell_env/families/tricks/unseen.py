"""What may differ between two deals that a seat cannot tell apart."""

from ohhell_env.core.unseen import Unseen, cards_never_shown
from ohhell_env.families.tricks.view import known_bids
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def unseen_cards(rules: Struct, view: Struct) -> int:
    return int(cards_never_shown(rules, view) & ~view.gone)


@kernel
def hides_bid(rules: Struct, view: Struct, earlier: Struct) -> bool:
    return bool(earlier.bidding and not contains(known_bids(rules, view, view.viewer), earlier.player))


UNSEEN = Unseen(cards=unseen_cards, hides_move=hides_bid)
