"""Opens the rows that it needs, and holds back the cards that only the others are waiting for."""

from ohhell_baselines._rows.greedy import cards_behind
from ohhell_env._kernels.bits import above, below
from ohhell_env._kernels.compile import Record, kernel
from ohhell_env._kernels.intrinsics import count, highest, lowest


@kernel
def choose(rules: Record, view: Record, key: int) -> int:
    hand, cards = view.hands[view.viewer], view.legal & rules.deck
    best, best_worth = rules.num_cards, -1e9
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        down, up = cards_behind(rules, card)
        span = above(lowest(hand & down | 1 << card)) & below(highest(hand & up | 1 << card))
        worth = count(span & ~hand) - 0.5 * count((down | up) & ~span & ~hand)
        if worth > best_worth:
            best, best_worth = card, worth
    return int(best)
